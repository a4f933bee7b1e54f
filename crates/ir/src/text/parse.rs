//! Reads a module's text exactly as written: nothing is folded, so a pass can be tested alone.

use rustc_hash::FxHashMap;
use warpsmith_base::{Diagnostic, Span};

use super::lexer::{Lexer, Parsed};
use super::{INLININGS, KINDS, LINKAGES, counts, immediate_names, shapes};
use crate::{
    AsmConstraint, Block, Body, Builder, Facts, Function, Global, InlineAsm, Inst, Layout, Linkage, Mode, Module, Op,
    Param, Relocation, Signature, SpecialRegister, SymbolId, Type, Unroll, Value, float_bits, verify,
};

type Symbols = FxHashMap<String, SymbolId>;

/// Parses and verifies the text of a file that starts at `start`.
pub fn parse(text: &str, start: Span) -> Result<Module, Diagnostic> {
    let mut lexer = Lexer::new(text, start);
    let (mut module, mut symbols) = (Module::default(), Symbols::default());
    // Bodies and relocations may name what is declared later, so they are read afterwards.
    let mut deferred = Vec::new();
    lexer.skip_blank_lines();
    while !lexer.is_at_end() {
        let span = lexer.span();
        let kind = lexer.read("`global`, `kernel`, `function` or a shader's stage", |word| {
            KINDS.iter().find(|kind| kind.0 == word).map(Some).or((word == "global").then_some(None))
        })?;
        let linkage = lexer.read("a linkage", |word| LINKAGES.iter().find(|entry| entry.0 == word))?.1;
        let name = lexer.symbol()?;
        let target = if let Some(&(_, is_kernel, stage)) = kind {
            let mut function = Function::new(name.clone(), span, linkage, parse_signature(&mut lexer)?);
            (function.attributes.is_kernel, function.attributes.stage) = (is_kernel, stage);
            parse_attributes(&mut lexer, &mut function)?;
            SymbolId::Function(module.functions.push(function))
        } else {
            SymbolId::Global(module.globals.push(parse_global(&mut lexer, name.clone(), span, linkage)?))
        };
        if symbols.insert(name, target).is_some() {
            return Err(Diagnostic::error(span, "this name is declared twice"));
        }
        deferred.push((target, lexer.clone()));
        if lexer.is_at('{') {
            while !lexer.is_at_end() && !lexer.is_at('}') {
                lexer.skip_line();
            }
        }
        lexer.skip_line();
    }
    for (target, mut lexer) in deferred {
        match target {
            SymbolId::Global(id) => module.globals[id].relocations = parse_relocations(&mut lexer, &symbols)?,
            SymbolId::Function(id) if lexer.eat('{') => {
                let builder = Builder::without_params(&module.functions[id], 64);
                let parser = BodyParser {
                    lexer,
                    module: &module,
                    symbols: &symbols,
                    builder,
                    values: FxHashMap::default(),
                    blocks: FxHashMap::default(),
                    phis: Vec::new(),
                };
                module.functions[id].body = parser.parse()?;
                let function = &module.functions[id];
                verify(&module, function).map_err(|fault| Diagnostic::error(function.span, fault))?;
            }
            SymbolId::Function(_) => lexer.end_line()?,
        }
    }
    Ok(module)
}

fn parse_type(lexer: &mut Lexer) -> Parsed<Type> {
    lexer.read("a type", |word| Type::ALL.into_iter().find(|&ty| ty != Type::Void && ty.info().name == word))
}

fn parse_layout(lexer: &mut Lexer) -> Parsed<Layout> {
    Ok(Layout { size: lexer.labelled_number("size")?, align: parse_alignment(lexer)? })
}

fn parse_alignment(lexer: &mut Lexer) -> Parsed<u32> {
    let align: u32 = lexer.labelled_number("align")?;
    if align.is_power_of_two() { Ok(align) } else { lexer.error("an alignment is a power of two") }
}

fn parse_target(lexer: &mut Lexer, symbols: &Symbols) -> Parsed<SymbolId> {
    let span = lexer.span();
    let name = lexer.symbol()?;
    symbols.get(&name).copied().ok_or_else(|| Diagnostic::error(span, format!("`{name}` is not declared")))
}

fn parse_global(lexer: &mut Lexer, name: String, span: Span, linkage: Linkage) -> Parsed<Global> {
    let space = parse_type(lexer)?;
    let size = lexer.labelled_number("size")?;
    let align = parse_alignment(lexer)?;
    let mut global = Global::new(name, span, linkage, space, size, align);
    global.is_immutable = lexer.eat_word("immutable");
    global.is_managed = lexer.eat_word("managed");
    if lexer.eat_word("data") {
        global.data = lexer.bytes()?;
    }
    Ok(global)
}

fn parse_relocations(lexer: &mut Lexer, symbols: &Symbols) -> Parsed<Vec<Relocation>> {
    let mut relocations = Vec::new();
    while !lexer.is_at_line_end() {
        let (offset, target) = (lexer.labelled_number("at")?, parse_target(lexer, symbols)?);
        relocations.push(Relocation { offset, target, addend: lexer.number()? });
    }
    Ok(relocations)
}

fn parse_signature(lexer: &mut Lexer) -> Parsed<Signature> {
    let mut signature = Signature::default();
    lexer.expect('(')?;
    while !lexer.eat(')') {
        signature.params.push(match lexer.peek() {
            "size" => Param::bytes(parse_layout(lexer)?),
            _ => {
                let (ty, no_alias) = (parse_type(lexer)?, lexer.eat_word("no_alias"));
                let align = if lexer.peek() == "align" { parse_alignment(lexer)? } else { 1 };
                Param { ty, bytes: None, no_alias, align }
            }
        });
        lexer.eat(',');
    }
    while lexer.eat_word("gives") || lexer.eat(',') {
        signature.results.push(parse_type(lexer)?);
    }
    Ok(signature)
}

fn parse_attributes(lexer: &mut Lexer, function: &mut Function) -> Parsed<()> {
    let attributes = &mut function.attributes;
    if let Some(&(_, inlining)) = INLININGS.iter().find(|entry| lexer.eat_word(entry.0)) {
        attributes.inlining = inlining;
    }
    for (name, count) in counts(attributes) {
        if lexer.eat_word(name) {
            *count = Some(lexer.number()?);
        }
    }
    for (name, shape) in shapes(attributes) {
        if lexer.eat_word(name) {
            *shape = Some([lexer.number()?, lexer.number()?, lexer.number()?]);
        }
    }
    Ok(())
}

fn is_numbered(word: &str, prefix: &str) -> bool {
    word.strip_prefix(prefix).is_some_and(|digits| digits.parse::<u32>().is_ok())
}

struct BodyParser<'a> {
    lexer: Lexer<'a>,
    module: &'a Module,
    symbols: &'a Symbols,
    builder: Builder,
    values: FxHashMap<&'a str, Value>,
    blocks: FxHashMap<&'a str, Block>,
    /// Each phi, with the place of its operands: they are read once all values and edges exist.
    phis: Vec<(Value, Lexer<'a>)>,
}

impl<'a> BodyParser<'a> {
    fn parse(mut self) -> Parsed<Body> {
        self.lexer.end_line()?;
        while is_numbered(self.lexer.peek(), "slot") {
            let (name, layout) = (self.lexer.word(), parse_layout(&mut self.lexer)?);
            let address = self.builder.create_slot(layout);
            self.values.insert(name, address);
            self.lexer.end_line()?;
        }
        self.blocks.insert(self.lexer.peek(), Block::ENTRY);
        while !self.lexer.eat('}') {
            self.parse_block()?;
        }
        for (phi, lexer) in std::mem::take(&mut self.phis) {
            self.lexer = lexer;
            self.parse_incoming(phi)?;
        }
        Ok(std::mem::take(self.builder.body_mut()))
    }

    fn block(&mut self) -> Parsed<Block> {
        let name = self.lexer.read("a block", |word| is_numbered(word, "b").then_some(word))?;
        Ok(*self.blocks.entry(name).or_insert_with(|| self.builder.create_block()))
    }

    fn parse_block(&mut self) -> Parsed<()> {
        let block = self.block()?;
        if self.builder.blocks[block].terminator != Value::NONE {
            return self.lexer.error("this block is defined twice");
        }
        self.lexer.expect(':')?;
        if self.lexer.eat_word("unroll") {
            let unroll = if self.lexer.is_at_line_end() { Unroll::Full } else { Unroll::Times(self.lexer.number()?) };
            self.builder.set_unroll(block, unroll);
        }
        self.lexer.end_line()?;
        self.builder.switch_to(block);
        while self.builder.current_block().is_some() {
            self.parse_inst()?;
            self.lexer.end_line()?;
        }
        Ok(())
    }

    fn operand(&mut self) -> Parsed<Value> {
        if self.lexer.is_at('@') {
            return Ok(match parse_target(&mut self.lexer, self.symbols)? {
                SymbolId::Function(id) => self.builder.function_address(id),
                SymbolId::Global(id) => self.builder.global_address(id, &self.module.globals[id]),
            });
        }
        let (span, word) = (self.lexer.span(), self.lexer.word());
        if !self.lexer.eat(':') {
            let value = self.values.get(word).copied();
            return value.ok_or_else(|| Diagnostic::error(span, "expected a value that is defined above"));
        }
        let ty = parse_type(&mut self.lexer)?;
        let bits = match word.strip_prefix("0x") {
            _ if word == "undef" => return Ok(self.builder.undef(ty)),
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None if ty == Type::F32 => word.parse::<f32>().ok().map(|float| float.to_bits().into()),
            None if matches!(ty, Type::F16 | Type::BF16 | Type::F64) => word.parse().ok().map(|f| float_bits(f, ty)),
            None => word.parse::<i128>().ok().map(|whole| whole as u64),
        };
        Ok(self.builder.constant(ty, bits.ok_or_else(|| Diagnostic::error(span, "expected a constant"))?))
    }

    fn operation(&mut self) -> Parsed<(Op, Mode)> {
        self.lexer.read("an operation and its modes", |word| {
            let mut parts = word.split('.');
            let name = parts.next()?;
            let op =
                Op::ALL.into_iter().find(|&op| op.info().name == name && !op.info().is_leaf && op != Op::Result)?;
            let mode = parts.try_fold(Mode::NONE, |mode, part| {
                op.info().modes.iter().find(|entry| entry.0 == part).map(|&(_, field, value)| mode.with(field, value))
            })?;
            Some((op, mode))
        })
    }

    fn parse_inst(&mut self) -> Parsed<()> {
        self.builder.span = self.lexer.span();
        let (mut names, mut types) = (Vec::new(), Vec::new());
        while is_numbered(self.lexer.peek(), "v") {
            names.push(self.lexer.word());
            self.lexer.expect(':')?;
            types.push(parse_type(&mut self.lexer)?);
            if !self.lexer.eat(',') {
                self.lexer.expect('=')?;
            }
        }
        let (op, mode) = self.operation()?;
        let ty = if let [only] = types[..] { only } else { Type::Void };
        let value = if op == Op::Phi {
            let phi = self.builder.open_phi(ty);
            self.phis.push((phi, self.lexer.clone()));
            self.lexer.skip_to_line_end();
            phi
        } else {
            let immediate = self.immediate(op, types.len())?;
            let operands = self.operands(op)?;
            if op.info().is_terminator {
                return self.parse_terminator(op, &operands);
            }
            self.append(Inst::new(op, ty, mode, &operands), immediate, &operands)
        };
        if ty == Type::Void {
            self.builder.add_results(value, &types);
        }
        self.values.extend(names.into_iter().zip(self.builder.results(value)));
        Ok(())
    }

    fn operands(&mut self, op: Op) -> Parsed<Vec<Value>> {
        let (info, mut operands) = (op.info(), Vec::new());
        while operands.len() < info.operands.len() || (info.is_variadic && !self.lexer.is_at_line_end()) {
            self.lexer.eat(',');
            operands.push(self.operand()?);
        }
        Ok(operands)
    }

    fn append(&mut self, inst: Inst, immediate: Option<u32>, operands: &[Value]) -> Value {
        if inst.op.info().is_pooled {
            return self.builder.add_pooled(inst.with_immediate(immediate.unwrap_or(0)), operands);
        }
        let inst = immediate.map_or(inst, |immediate| inst.with_immediate(immediate));
        self.builder.push(inst, Facts::unknown(inst.ty))
    }

    fn parse_terminator(&mut self, op: Op, operands: &[Value]) -> Parsed<()> {
        let target_count = u8::from(op == Op::Jump) + 2 * u8::from(op == Op::Branch);
        let Some(from) = self.builder.terminate(op, operands, target_count) else { return Ok(()) };
        for index in 0..target_count.into() {
            self.lexer.eat(',');
            match self.block()? {
                Block::ENTRY => return self.lexer.error("no edge may lead to the first block"),
                to => self.builder.connect(from, index, to),
            }
        }
        Ok(())
    }

    fn immediate(&mut self, op: Op, result_count: usize) -> Parsed<Option<u32>> {
        let names = immediate_names(op);
        Ok(Some(match op {
            _ if op.info().immediates == 0 => return Ok(None),
            Op::Call => match parse_target(&mut self.lexer, self.symbols)? {
                SymbolId::Function(id) => id.0,
                SymbolId::Global(_) => return self.lexer.error("a variable cannot be called"),
            },
            Op::Asm => self.parse_asm(result_count)?,
            Op::Special | Op::ReadCounter => {
                let suits = |&at: &usize| SpecialRegister::ALL[at].info().can_change == (op == Op::ReadCounter);
                self.lexer.read("a register", |word| names.iter().position(|&name| name == word).filter(suits))? as u32
            }
            _ if op.is_intrinsic() => {
                self.lexer.read("an intrinsic", |word| names.iter().position(|&name| name == word))? as u32
            }
            Op::IsSpace => parse_type(&mut self.lexer)? as u32,
            _ => self.lexer.number()?,
        }))
    }

    fn parse_asm(&mut self, output_count: usize) -> Parsed<u32> {
        let (has_effect, template) = (self.lexer.eat_word("volatile"), self.lexer.string()?);
        let mut outputs = Vec::new();
        self.lexer.expect('(')?;
        while !self.lexer.eat(')') {
            outputs.push(self.lexer.read("a constraint", |word| match word {
                "n" => Some(AsmConstraint::Immediate),
                _ => word.parse().ok().map(AsmConstraint::Tied).or(word.parse().ok().map(AsmConstraint::Register)),
            })?);
            self.lexer.eat(',');
        }
        let inputs = outputs.split_off(output_count.min(outputs.len()));
        Ok(self.builder.add_asm(InlineAsm { template, outputs, inputs, has_effect }))
    }

    fn parse_incoming(&mut self, phi: Value) -> Parsed<()> {
        let predecessors = self.builder.blocks[self.builder.origin(phi)].predecessors.clone();
        let mut operands = vec![Value::NONE; predecessors.len()];
        while !self.lexer.is_at_line_end() {
            let from = self.block()?;
            let Some(index) = predecessors.iter().position(|&predecessor| predecessor == from) else {
                return self.lexer.error("that block is not a predecessor");
            };
            operands[index] = self.operand()?;
            self.lexer.eat(',');
        }
        if operands.contains(&Value::NONE) {
            return self.lexer.error("a predecessor has no operand");
        }
        self.builder.close_phi(phi, &operands);
        Ok(())
    }
}
