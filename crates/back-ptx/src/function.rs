//! Writes a function's body: selects its instructions, numbers its registers, and prints each rule's steps.

use warpsmith_base::Span;
use warpsmith_codegen::select::{Choice, Offer, Operand, Selection};
use warpsmith_codegen::tables::{Hole, Input, Text};
use warpsmith_codegen::{BlockLayout, Coalescing, span_in};
use warpsmith_ir::{
    Block, Body, Function, FunctionId, GlobalId, Op, Schedule, SpecialRegister, SymbolId, Table, Type, Unroll, Value,
    placement_alignment, sign_extend,
};
use warpsmith_isa_ptx::{Feature, Features, RegisterClass};

use crate::call;
use crate::generated::{self, Hook, INSTRUCTIONS, TABLES};
use crate::module::ModuleWriter;
use crate::text::{Comma, Hex, Offset, Output, Print, put};

#[derive(Clone, Copy)]
pub struct Register {
    pub class: RegisterClass,
    pub number: u32,
}

impl Register {
    pub fn scratch(class: RegisterClass) -> Register {
        Register { class, number: 0 }
    }
}

impl Print for Register {
    #[inline]
    fn print(self, out: &mut Output) {
        // The text is built backward in one integer, and stored at once.
        let (mut text, mut length, mut rest) = (0u128, 0, self.number);
        let mut prepend = |byte: u8| (text, length) = (text << 8 | u128::from(byte), length + 1);
        loop {
            prepend(b'0' + (rest % 10) as u8);
            rest /= 10;
            if rest == 0 {
                break;
            }
        }
        self.class.prefix().bytes().rev().for_each(prepend);
        out.push_start(&text.to_le_bytes(), length);
    }
}

/// An operand as it is printed.
#[derive(Clone, Copy)]
pub enum Argument {
    /// A register, and the offset that an address adds to it.
    Register(Register, i32),
    Symbol(Value, i32),
    /// A `const` or `undef`, and the type that it is used as, which a bitcast may have changed.
    Constant(Value, Type),
    Integer(i64),
    /// The registers of all of an instruction's results.
    Results(Value),
}

impl From<Register> for Argument {
    fn from(register: Register) -> Argument {
        Argument::Register(register, 0)
    }
}

pub fn class_of(ty: Type) -> RegisterClass {
    generated::register_class(ty).expect("every type of value has a class of registers")
}

/// What is decided about a function before any of it is printed.
pub struct Plan<'a> {
    pub function: &'a Function,
    pub parameters: Vec<call::Place>,
    pub schedule: Schedule,
    pub selection: Selection,
    pub coalescing: Coalescing,
    pub layout: BlockLayout,
}

pub struct FunctionWriter<'w, 'a> {
    pub module: &'w mut ModuleWriter<'a>,
    pub plan: &'w Plan<'a>,
    pub body: &'a Body,
    pub out: Output,
    /// The block that is being written, and the one that will follow it.
    pub block: Block,
    pub next_block: Option<Block>,
    pub is_branched_to: Table<Block, bool>,
    /// The edges whose copies are written after all the blocks.
    pub detours: Vec<(Block, Block)>,
    /// For each value that leads a register, its number, or 0 until it has one.
    numbers: Table<Value, u32>,
    counts: [u32; RegisterClass::ALL.len()],
    used_slots: Vec<bool>,
    /// What each step of the current rule has given.
    step_results: Vec<Argument>,
    last_line: (usize, u32),
}

/// Spells an instruction with its modes and types, for a message. `codegen`'s wording names what AMD's targets lack,
/// which would mislead here.
fn spell_operation(body: &Body, value: Value) -> String {
    if let Some(intrinsic) = body.intrinsic(value) {
        return format!("this call of `{}`", intrinsic.source_name());
    }
    let (inst, info) = (&body[value], body[value].op.info());
    let modes = info.modes.iter().filter(|(_, field, mode)| mode.0 != 0 && inst.mode.get(*field) == *mode);
    let mut name = modes.fold(info.name.to_owned(), |name, (mode, _, _)| name + "." + mode);
    if matches!(inst.op, Op::Special | Op::ReadCounter) {
        name = name + " " + SpecialRegister::ALL[inst.immediate() as usize].info().name;
    }
    let types: Vec<_> = body.operands(value).iter().map(|&operand| body.ty(operand).info().name).collect();
    format!("the operation '{name}({})'", types.join(", "))
}

impl<'w, 'a> FunctionWriter<'w, 'a> {
    pub fn write(module: &mut ModuleWriter<'a>, function: &'a Function, out: &mut Output) {
        let (body, schedule) = (&function.body, Schedule::new(&function.body));
        let offer = Offer { tables: &TABLES, features: module.available.0, enabled: module.target.features().0 };
        let selection = match Selection::new(body, &schedule, offer, &[], generated::select) {
            Ok(selection) => selection,
            Err(value) => return module.unsupported(span_in(function, body, value), &spell_operation(body, value)),
        };
        module.needs |= Features(selection.needs);
        let coalescing = Coalescing::new(body, &schedule, &selection);
        let layout = BlockLayout::new(body, &schedule, &selection, &coalescing);
        let parameters =
            call::parameter_places(function.signature.params.iter().map(|param| param.ty), &function.grouping);
        let plan = &Plan { function, parameters, schedule, selection, coalescing, layout };
        let mut writer = FunctionWriter {
            module,
            plan,
            body,
            out: Output(Vec::with_capacity(40 * plan.schedule.all_insts().len())),
            block: Block::ENTRY,
            next_block: None,
            is_branched_to: Table::for_blocks(body, false),
            detours: Vec::new(),
            numbers: Table::for_values(body, 0),
            counts: Default::default(),
            used_slots: vec![false; body.slots.len()],
            step_results: Vec::new(),
            last_line: (0, 0),
        };
        writer.write_blocks();

        put!(*out, "{\n");
        for ((slot, layout), _) in body.slots.iter().zip(&writer.used_slots).filter(|(_, is_used)| **is_used) {
            let align = placement_alignment(layout.size.into(), layout.align);
            put!(*out, "\t.local .align ", align, " .b8 %s", slot.0, "[", layout.size.max(1), "];\n");
        }
        for (class, count) in RegisterClass::ALL.into_iter().zip(writer.counts) {
            put!(*out, "\t.reg .", class.declared_type(), " ", class.prefix(), "<", count + 1, ">;\n");
        }
        put!(*out, &writer.out, "}\n");
    }

    fn write_blocks(&mut self) {
        let Plan { schedule, selection, layout, .. } = self.plan;
        selection.leaves.iter().for_each(|&leaf| self.write_place(leaf));
        for (index, &block) in layout.order.iter().enumerate() {
            (self.block, self.next_block) = (block, layout.order.get(index + 1).copied());
            if self.is_branched_to[block] || BlockLayout::is_reentered(self.body, schedule, block) {
                put!(self.out, "%L", block.0, ":\n");
                if self.body.blocks[block].unroll == Unroll::Times(1) {
                    put!(self.out, "\t.pragma \"nounroll\";\n");
                }
            }
            schedule.insts(block).iter().for_each(|&place| self.write_place(place));
        }
        self.write_detours();
    }

    pub fn span(&self, value: Value) -> Span {
        span_in(self.plan.function, self.body, value)
    }

    #[cold]
    fn write_location(&mut self, value: Value) {
        let Some(place) = self.module.sources.and_then(|sources| sources.locate(self.span(value))) else { return };
        let files = &mut self.module.files;
        if !files.contains(&place.file) {
            files.push(place.file);
        }
        let line = (1 + files.iter().take_while(|&&file| file != place.file).count(), place.line);
        if std::mem::replace(&mut self.last_line, line) != line {
            put!(self.out, "\t.loc ", line.0, " ", line.1, " ", place.column, "\n");
        }
    }

    #[inline]
    pub fn fresh(&mut self, class: RegisterClass) -> Register {
        self.counts[class as usize] += 1;
        Register { class, number: self.counts[class as usize] }
    }

    /// The register of a value that is not a constant or an alias.
    #[inline(always)]
    pub fn register(&mut self, value: Value) -> Register {
        let class = class_of(self.body.ty(value));
        let leader = self.plan.coalescing.leader(value);
        if self.numbers[leader] == 0 {
            self.numbers[leader] = self.fresh(class).number;
        }
        Register { class, number: self.numbers[leader] }
    }

    #[inline]
    pub fn value(&mut self, value: Value) -> Argument {
        let (ty, value) = (self.body.ty(value), self.plan.selection.resolve(value));
        match self.body[value].op {
            Op::Const | Op::Undef => Argument::Constant(value, ty),
            _ => self.register(value).into(),
        }
    }

    /// A register that holds `value`, even if that is a constant.
    pub fn in_register(&mut self, value: Value) -> Register {
        match self.value(value) {
            Argument::Register(register, _) => register,
            constant => {
                let register = self.fresh(class_of(self.body.ty(value)));
                self.write_move(register, constant);
                register
            }
        }
    }

    pub fn write_move(&mut self, to: Register, from: Argument) {
        put!(self.out, "\tmov.", to.class.declared_type(), " ", to, ", ");
        self.write_argument(from);
        put!(self.out, ";\n");
    }

    #[inline]
    fn argument(&mut self, operand: Operand) -> Argument {
        match operand {
            Operand::Value(value) => self.value(value),
            Operand::Integer(integer) => Argument::Integer(integer),
            Operand::Address { base, offset } => Argument::Register(self.in_register(base), offset),
            Operand::Symbol { base, offset } => Argument::Symbol(base, offset),
            Operand::Indexed { .. } => unreachable!("no matcher of ours gives an index"),
        }
    }

    #[inline(always)]
    pub fn write_argument(&mut self, argument: Argument) {
        match argument {
            Argument::Register(register, 0) => put!(self.out, register),
            _ => self.write_any_argument(argument),
        }
    }

    fn write_any_argument(&mut self, argument: Argument) {
        match argument {
            Argument::Register(register, offset) => put!(self.out, register, Offset(offset.into())),
            Argument::Integer(integer) => put!(self.out, integer),
            Argument::Constant(value, ty) => self.write_constant(value, ty),
            Argument::Symbol(value, offset) => {
                self.write_symbol(value);
                put!(self.out, Offset(offset.into()));
            }
            Argument::Results(value) => {
                for (index, result) in self.body.results(value).enumerate() {
                    let register = self.register(result);
                    put!(self.out, Comma(index), register);
                }
            }
        }
    }

    fn write_constant(&mut self, value: Value, ty: Type) {
        let bits = self.body.constant_bits(value).unwrap_or(0) & ty.mask();
        match ty {
            Type::F32 => put!(self.out, "0f", Hex { bits, digits: 8 }),
            Type::F64 => put!(self.out, "0d", Hex { bits, digits: 16 }),
            Type::I1 | Type::I8 => put!(self.out, bits),
            _ => put!(self.out, sign_extend(bits, ty)),
        }
    }

    fn write_symbol(&mut self, value: Value) {
        let number = self.body[value].immediate();
        match self.body[value].op {
            Op::SlotAddress => {
                self.used_slots[number as usize] = true;
                put!(self.out, "%s", number);
            }
            Op::GlobalAddress => put!(self.out, self.module.symbols.name(SymbolId::Global(GlobalId(number)))),
            Op::FunctionAddress => put!(self.out, self.module.symbols.name(SymbolId::Function(FunctionId(number)))),
            _ => put!(self.out, "%a", number),
        }
    }

    pub fn take_address(&mut self, value: Value) {
        if self.body[value].op == Op::FunctionAddress {
            self.module.needs |= Feature::Ptx21.closure();
        }
        let register = self.register(value);
        put!(self.out, "\tmov.u", register.class.bits(), " ", register, ", ");
        self.write_symbol(value);
        put!(self.out, ";\n");
    }

    /// Prints an instruction's text. `arguments` starts with its result.
    #[inline]
    pub fn write_text(&mut self, text: Text, choice: Choice, arguments: &[Argument]) {
        for piece in TABLES.pieces(text) {
            self.out.push_start(&piece.bytes, piece.length.into());
            match piece.then {
                Hole::None => {}
                Hole::Operand(index) => self.write_argument(arguments[usize::from(index)]),
                Hole::Spelling(spelling) => match TABLES.case(spelling, choice.mode, self.module.available.0) {
                    Some(case) => {
                        self.module.needs |= Features(case.needs);
                        for piece in TABLES.pieces(case.text) {
                            self.out.push_start(&piece.bytes, piece.length.into());
                        }
                    }
                    None => self.module.unsupported(self.span(choice.root), &spell_operation(self.body, choice.root)),
                },
            }
        }
    }

    /// Whether the high byte of an `i8`'s register already extends it, with zeros or with its sign.
    fn is_extended(&self, operand: Operand, hook: Hook) -> bool {
        let Operand::Value(value) = operand else { return false };
        let inst = &self.body[value];
        match inst.op {
            Op::Const => hook == Hook::UnlessZeroExtended || inst.bits() < 0x80,
            Op::Load | Op::ZExt | Op::LShr => hook == Hook::UnlessZeroExtended,
            _ => false,
        }
    }

    fn write_place(&mut self, place: Value) {
        let Some(choice) = self.plan.selection.choice(place) else { return };
        if self.module.sources.is_some() {
            self.write_location(place);
        }
        let steps = TABLES.steps(choice.rule);
        let operands = self.plan.selection.operands(choice);
        self.step_results.clear();
        for (index, step) in steps.iter().enumerate() {
            let instruction = &INSTRUCTIONS[usize::from(step.instruction)];
            let is_last = index + 1 == steps.len();
            let mut arguments = [Argument::Results(choice.root); 7];
            for (argument, &input) in arguments[1..].iter_mut().zip(&step.inputs) {
                *argument = match input {
                    Input::None => break,
                    Input::Operand(index) => self.argument(operands[usize::from(index)]),
                    Input::Step(index) => self.step_results[usize::from(index)],
                    Input::Integer(integer) => Argument::Integer(integer),
                };
            }
            match instruction.hook {
                Hook::NoHook => {}
                Hook::InRegisters => {
                    for argument in &mut arguments {
                        if let Argument::Constant(value, _) = *argument {
                            *argument = self.in_register(value).into();
                        }
                    }
                }
                hook @ (Hook::UnlessZeroExtended | Hook::UnlessSignExtended) => {
                    if let Input::Operand(index) = step.inputs[0]
                        && !is_last
                        && self.is_extended(operands[usize::from(index)], hook)
                    {
                        self.step_results.push(arguments[1]);
                        continue;
                    }
                }
                Hook::WarnOfDemotion => self.module.warn_of_demotion(self.span(choice.root)),
                Hook::TakeAddress => return self.take_address(place),
                Hook::ReadParameter => return self.read_parameter(place),
                Hook::CallFunction => return self.call(place),
                Hook::Leave => return self.leave(place),
                Hook::InlineAssembly => return self.inline_assembly(place),
                Hook::WriteIntrinsic => {
                    let start = self.out.0.len();
                    self.write_text(instruction.text, choice, &[]);
                    return self.complete_intrinsic(place, start);
                }
                Hook::Jump => return self.jump(),
                Hook::BranchIf => return self.branch(operands[0], [0, 1]),
                Hook::BranchUnless => return self.branch(operands[0], [1, 0]),
            }
            if let Some(class) = instruction.result {
                arguments[0] = if is_last { self.register(choice.root) } else { self.fresh(class) }.into();
            }
            self.write_text(instruction.text, choice, &arguments);
            if !is_last {
                self.step_results.push(arguments[0]);
            }
        }
    }
}
