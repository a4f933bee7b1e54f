//! Reads a function's body: its scopes, labels and operands. `decode` gives each instruction its meaning.

use rustc_hash::FxHashMap;
use warpsmith_isa_ptx::{Mnemonic, Opcode, SpecialRegister};

use super::context::STACK_BYTES;
use super::declaration::{Space, Variable};
use super::decode::{Decoder, is_decoded};
use super::lexer::{Constant, Cursor, Kind, NESTING, Token};
use super::link::{Linker, Symbol, parameter_offsets};
use super::program::{Action, Function, Instruction, Mask, Preset, Register, Site, Slot};
use super::{Parsed, control, outline, problem};
use crate::shared::SITES;

#[derive(Clone)]
pub enum Operand {
    Register {
        row: Register,
        bits: u32,
    },
    Not(Register),
    Constant(Constant),
    Special(SpecialRegister),
    /// The address of a variable, in its own space.
    Variable {
        space: Space,
        address: u64,
    },
    /// The address of a `.local` variable, or of a `.param` variable that is not a kernel's parameter.
    Frame {
        offset: u64,
        size: u32,
    },
    Function(usize),
    /// `_`
    Sink,
    /// `{a, b}`, or `a|b`.
    Vector(Vec<Operand>),
    /// `(a, b)`, or a tensor map and its coordinates: `[map, {x, y}]`.
    List(Vec<Operand>),
    /// `[base + offset]`
    Address(Box<Operand>, i64),
    /// An index into the function's label references.
    Label(usize),
}

/// The registers of `name<count>`. Rows are given out on first use, since many go unused.
struct Numbered {
    count: u32,
    bits: u32,
    rows: FxHashMap<u32, Register>,
}

#[derive(Default)]
struct Scope<'a> {
    parent: Option<usize>,
    depth: u32,
    names: FxHashMap<&'a str, Operand>,
    numbered: FxHashMap<&'a str, Numbered>,
    labels: FxHashMap<&'a str, usize>,
}

/// A function that is being decoded.
pub struct Body<'l, 'm, 'a> {
    pub linker: &'l mut Linker<'m, 'a>,
    pub function: Function,
    pub is_kernel: bool,
    /// The bytes of the next load that matter, where a pragma says that the compiler has widened it.
    pub used_bytes: Option<u32>,
    scopes: Vec<Scope<'a>>,
    scope: usize,
    label_references: Vec<(usize, Token<'a>)>,
    /// The label references of each `.branchtargets`.
    target_lists: FxHashMap<&'a str, Vec<usize>>,
    presets: FxHashMap<Preset, Register>,
    carry: Option<Register>,
    origin: Option<(u32, u32)>,
}

pub fn decode<'a>(linker: &mut Linker<'_, 'a>, header: &outline::Function<'a>, position: usize) -> Parsed<Function> {
    let mut cursor = Cursor { tokens: &linker.outline.tokens, position };
    let mut body = Body {
        linker,
        function: Function { name: header.name.to_owned(), frame_alignment: 16, ..Function::default() },
        is_kernel: header.is_kernel,
        used_bytes: None,
        scopes: vec![Scope::default()],
        scope: 0,
        label_references: Vec::new(),
        target_lists: FxHashMap::default(),
        presets: FxHashMap::default(),
        carry: None,
        origin: None,
    };
    if header.is_kernel {
        for (parameter, address) in header.parameters.iter().zip(parameter_offsets(&header.parameters)) {
            body.bind(parameter, Operand::Variable { space: Space::Param, address })?;
        }
    } else {
        body.function.parameters = header.parameters.iter().map(|each| body.slot(each)).collect::<Parsed<_>>()?;
        body.function.results = header.results.iter().map(|each| body.slot(each)).collect::<Parsed<_>>()?;
    }
    body.statement(&mut cursor)?;
    while body.scope != 0 {
        body.statement(&mut cursor)?;
    }
    body.add_site(cursor.tokens[cursor.position - 1].offset)?;
    body.push(if header.is_kernel { Action::Exit } else { Action::Return }, None, 0);
    body.resolve_labels()?;
    control::find_rejoins(&mut body.function.code);
    Ok(body.function)
}

impl<'a> Body<'_, '_, 'a> {
    pub fn new_row(&mut self) -> Register {
        self.function.rows += 1;
        self.function.rows - 1
    }

    pub fn preset(&mut self, preset: Preset) -> Register {
        *self.presets.entry(preset).or_insert_with(|| {
            self.function.presets.push((self.function.rows, preset));
            self.function.rows += 1;
            self.function.rows - 1
        })
    }

    /// The row that holds the carry flag.
    pub fn carry(&mut self) -> Register {
        let row = self.carry.unwrap_or_else(|| self.new_row());
        *self.carry.insert(row)
    }

    pub fn push(&mut self, action: Action, guard: Option<(Register, Mask)>, cost: u8) {
        let site = self.linker.program.sites.len() as u32 - 1;
        self.function.code.push(Instruction { action, guard, rejoin: None, site, cost });
    }

    /// The label references that the `.branchtargets` named by `reference` lists.
    pub fn target_list(&self, reference: usize) -> Option<&Vec<usize>> {
        self.target_lists.get(self.label_references[reference].1.text)
    }

    pub fn label_name(&self, reference: usize) -> &str {
        self.label_references[reference].1.text
    }

    fn add_site(&mut self, offset: u32) -> Parsed<()> {
        let sites = &mut self.linker.program.sites;
        sites.push(Site { offset, origin: self.origin });
        if sites.len() > SITES {
            problem(offset, format!("a kernel is limited to {SITES} instructions"))
        } else {
            Ok(())
        }
    }

    fn statement(&mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<()> {
        let token = cursor.peek();
        match token.text {
            "{" => {
                cursor.advance();
                let depth = self.scopes[self.scope].depth + 1;
                if depth > NESTING {
                    return problem(token.offset, format!("scopes may nest only {NESTING} deep"));
                }
                self.scopes.push(Scope { parent: Some(self.scope), depth, ..Scope::default() });
                self.scope = self.scopes.len() - 1;
            }
            "}" => {
                cursor.advance();
                self.scope = self.scopes[self.scope].parent.unwrap_or(0);
            }
            ";" => drop(cursor.advance()),
            ".pragma" => {
                cursor.advance();
                let mask = cursor.peek().text.trim_matches('"').strip_prefix("used_bytes_mask ");
                self.used_bytes = mask.and_then(|mask| match mask.strip_prefix("0x") {
                    Some(digits) => u32::from_str_radix(digits, 16).ok(),
                    None => mask.parse().ok(),
                });
                cursor.skip_statement()?;
            }
            ".loc" => self.location(cursor)?,
            _ if Variable::starts_at(token) => {
                Variable::parse_statement(cursor)?.iter().try_for_each(|each| self.declare(each).map(drop))?;
            }
            _ if token.kind == Kind::Word && cursor.second_is(":") => self.label(cursor)?,
            _ => self.instruction(cursor)?,
        }
        Ok(())
    }

    fn location(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        cursor.advance();
        self.origin = Some((cursor.count()?, cursor.count()?));
        cursor.count()?;
        // `, function_name label + offset` and `, inlined_at file line column`.
        while cursor.eat(",") {
            if cursor.word()?.text == "function_name" {
                cursor.word()?;
                cursor.eat("+");
            }
            while cursor.peek().kind == Kind::Number {
                cursor.advance();
            }
        }
        Ok(())
    }

    fn label(&mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<()> {
        let name = cursor.advance();
        cursor.advance();
        if matches!(cursor.peek().text, ".callprototype" | ".calltargets") {
            return cursor.skip_statement();
        }
        if cursor.eat(".branchtargets") {
            let references = cursor.list(";", |cursor| Ok(self.refer_to_label(cursor.word()?)))?;
            self.target_lists.insert(name.text, references);
        } else if self.scopes[self.scope].labels.insert(name.text, self.function.code.len()).is_some() {
            return problem(name.offset, format!("the label '{}' is defined twice", name.text));
        }
        Ok(())
    }

    fn refer_to_label(&mut self, name: Token<'a>) -> usize {
        self.label_references.push((self.scope, name));
        self.label_references.len() - 1
    }

    fn resolve_labels(&mut self) -> Parsed<()> {
        let resolve = |target: &mut usize| {
            let (scope, name) = self.label_references[*target];
            let mut scopes = std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent);
            match scopes.find_map(|scope| self.scopes[scope].labels.get(name.text)) {
                Some(&position) => *target = position,
                None => return problem(name.offset, format!("there is no label '{}'", name.text)),
            }
            Ok(())
        };
        self.function.code.iter_mut().try_for_each(|instruction| match &mut instruction.action {
            Action::Jump(target) => resolve(target),
            Action::Switch(_, targets) => targets.iter_mut().try_for_each(resolve),
            _ => Ok(()),
        })
    }

    fn bind(&mut self, variable: &Variable<'a>, operand: Operand) -> Parsed<()> {
        match self.scopes[self.scope].names.insert(variable.name, operand) {
            Some(_) => problem(variable.offset, format!("'{}' is declared twice", variable.name)),
            None => Ok(()),
        }
    }

    fn declare(&mut self, variable: &Variable<'a>) -> Parsed<Operand> {
        let bits = variable.element.bits();
        let operand = match (variable.space, variable.numbered) {
            (Space::Register, Some(count)) => {
                let numbered = Numbered { count, bits, rows: FxHashMap::default() };
                self.scopes[self.scope].numbered.insert(variable.name, numbered);
                return Ok(Operand::Sink);
            }
            (Space::Register, None) if variable.vector > 1 => {
                Operand::Vector((0..variable.vector).map(|_| Operand::Register { row: self.new_row(), bits }).collect())
            }
            (Space::Register, None) => Operand::Register { row: self.new_row(), bits },
            (Space::Local | Space::Param, _) => {
                // Parameters are copied by the word, and callers read small results as whole words.
                let alignment = variable.alignment.max(8);
                let offset = u64::from(self.function.frame_bytes.next_multiple_of(alignment));
                let end = offset.saturating_add(variable.size());
                if end > STACK_BYTES.into() {
                    return problem(variable.offset, format!("a thread's stack is limited to {STACK_BYTES} bytes"));
                }
                self.function.frame_bytes = end as u32;
                self.function.frame_alignment = self.function.frame_alignment.max(alignment);
                Operand::Frame { offset, size: variable.size() as u32 }
            }
            (space, _) => Operand::Variable { space, address: self.linker.allocate(variable)? },
        };
        self.bind(variable, operand.clone())?;
        Ok(operand)
    }

    fn slot(&mut self, parameter: &Variable<'a>) -> Parsed<Slot> {
        match self.declare(parameter)? {
            Operand::Register { row, .. } => Ok(Slot::Register(row)),
            Operand::Frame { offset, size } => Ok(Slot::Frame { offset: offset as u32, size }),
            _ => problem(parameter.offset, "a parameter is one register or a .param variable"),
        }
    }

    fn instruction(&mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<()> {
        let mut guard = None;
        if cursor.eat("@") {
            let offset = cursor.peek().offset;
            guard = match self.value(cursor)? {
                Operand::Register { row, bits: 1 } => Some((row, 0)),
                Operand::Not(row) => Some((row, Mask::MAX)),
                _ => return problem(offset, "a guard must be a predicate register"),
            };
        }
        let Token { text, offset, .. } = cursor.word().or_else(|_| cursor.unexpected("an instruction"))?;
        let mut spelling = text.to_owned();
        while cursor.peek().kind == Kind::Directive {
            spelling += cursor.advance().text;
        }
        if self.linker.outline.maps_doubles && spelling.contains(".f64") {
            return problem(offset, "'map_f64_to_f32' is not simulated");
        }
        let opcode = Opcode::parse(&spelling).or_else(|cause| problem(offset, cause.to_string()))?;
        if let Some(feature) = opcode.needs().first_missing(self.linker.features) {
            let cause = format!("'{spelling}' needs {}, which the .target and .version lack", feature.name());
            return problem(offset, cause);
        }
        self.add_site(offset)?;
        if opcode.form.open && !is_decoded(&opcode) {
            // Its operands may have a syntax of their own.
            while !matches!(cursor.advance().text, ";" | "") {}
            self.push(control::not_simulated(&spelling), guard, 1);
            return Ok(());
        }
        let operands = cursor.list(";", |cursor| {
            if opcode.mnemonic == Mnemonic::Call && cursor.eat("(") {
                return cursor.list(")", |cursor| self.value(cursor)).map(Operand::List);
            }
            self.operand(cursor)
        })?;
        let action = Decoder { body: self, opcode, spelling: &spelling, operands, offset }.action()?;
        self.push(action, guard, 1);
        Ok(())
    }

    fn operand(&mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<Operand> {
        if cursor.eat("{") {
            return cursor.list("}", |cursor| self.value(cursor)).map(Operand::Vector);
        }
        if cursor.eat("[") {
            let base = self.value(cursor)?;
            let offset = if matches!(cursor.peek().text, "+" | "-") { cursor.integer()? } else { 0 };
            let mut address = Operand::Address(Box::new(base), offset);
            if cursor.eat(",") {
                cursor.expect("{")?;
                address = Operand::List(vec![address, Operand::Vector(cursor.list("}", |cursor| self.value(cursor))?)]);
            }
            return cursor.expect("]").map(|()| address);
        }
        let value = self.value(cursor)?;
        Ok(if cursor.eat("|") { Operand::Vector(vec![value, self.value(cursor)?]) } else { value })
    }

    fn value(&mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<Operand> {
        if cursor.starts_constant() {
            return cursor.constant().map(Operand::Constant);
        }
        let is_negated = cursor.eat("!");
        let name = cursor.word().or_else(|_| cursor.unexpected("an operand"))?;
        let mut operand = self.look_up(name)?;
        match &mut operand {
            &mut Operand::Register { row, bits: 1 } if is_negated => return Ok(Operand::Not(row)),
            _ if is_negated => return problem(name.offset, "only a predicate register can be negated"),
            Operand::Variable { address, .. } | Operand::Frame { offset: address, .. }
                if matches!(cursor.peek().text, "+" | "-") =>
            {
                *address = address.wrapping_add_signed(cursor.integer()?);
            }
            _ => {}
        }
        Ok(operand)
    }

    fn look_up(&mut self, name: Token<'a>) -> Parsed<Operand> {
        if let Some(operand) = self.look_up_in_scopes(name.text) {
            return Ok(operand);
        }
        if let Some(register) = SpecialRegister::from_name(name.text) {
            return Ok(Operand::Special(register));
        }
        if let Some((vector, part)) = name.text.split_once('.')
            && let Some(Operand::Vector(parts)) = self.look_up_in_scopes(vector)
            && let Some(index) = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|&each| each == part)
            && let Some(part) = parts.get(index % 4)
        {
            return Ok(part.clone());
        }
        if self.linker.outline.items.contains_key(name.text) {
            return Ok(match self.linker.symbol(name)? {
                Symbol::Variable(space, address) => Operand::Variable { space, address },
                Symbol::Function(index) => Operand::Function(index),
            });
        }
        // A label may be defined further on.
        Ok(if name.text == "_" { Operand::Sink } else { Operand::Label(self.refer_to_label(name)) })
    }

    fn look_up_in_scopes(&mut self, name: &str) -> Option<Operand> {
        let first_digit = name.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let mut next = Some(self.scope);
        while let Some(index) = next {
            let scope = &mut self.scopes[index];
            if let Some(operand) = scope.names.get(name) {
                return Some(operand.clone());
            }
            for (prefix, digits) in (first_digit..name.len()).map(|split| name.split_at(split)) {
                if let Some(Numbered { count, bits, rows }) = scope.numbered.get_mut(prefix)
                    && let Some(number) = digits.parse::<u32>().ok().filter(|number| *number < *count)
                {
                    let row = *rows.entry(number).or_insert(self.function.rows);
                    self.function.rows = self.function.rows.max(row + 1);
                    return Some(Operand::Register { row, bits: *bits });
                }
            }
            next = scope.parent;
        }
        None
    }
}
