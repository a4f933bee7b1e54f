//! Applies the chosen rules in structured order. Each value has the x of a register: the driver allocates.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpsmith_codegen::select::{Choice, Offer, Operand as Matched, Selection};
use warpsmith_codegen::structure::{Flag, Step, structure};
use warpsmith_codegen::tables::Operation;
use warpsmith_codegen::words::{Modifiers, Words, word_bits};
use warpsmith_codegen::{Coalescing, Copies, Move};
use warpsmith_ir::{Body, Op, Schedule, SpecialRegister, Table, Value};
use warpsmith_isa_amdil::{Instruction, Opcode, Operand, RegisterKind, SourceModifier};

use crate::generated::{Hook, OPERATIONS, TABLES, select};
use crate::lifetimes::last_readers;

/// The first registers hold what lasts for one rule alone.
const SCRATCH_REGISTERS: usize = 16;

/// The instruction that IL has no code for.
pub type Outcome<T = ()> = Result<T, Value>;

#[derive(Default)]
pub struct Lowered {
    pub code: Vec<Instruction>,
    /// Four to a literal register.
    pub literals: Vec<u32>,
    pub registers: usize,
    pub reads_constants: bool,
}

pub struct Lowering<'a> {
    pub body: &'a Body,
    pub schedule: &'a Schedule,
    pub selection: &'a Selection,
    coalescing: &'a Coalescing,
    pub out: Lowered,
    literal_indices: FxHashMap<u32, usize>,
    /// The register of each leader, and of each flag.
    registers: FxHashMap<Value, u16>,
    flags: FxHashMap<Flag, u16>,
    last_readers: Table<Value, Value>,
    /// Registers whose values are read no more. Only a value that stays in its block may take one.
    free: Vec<u16>,
    next_scratch: u16,
    /// What the branch of the last block tests.
    test: Option<Operand>,
}

pub fn lower(words: &Words) -> Outcome<Lowered> {
    let (body, schedule) = (&words.body, &words.schedule);
    let selection = &Selection::new(body, schedule, Offer { tables: &TABLES, features: 0, enabled: 0 }, &[], select)?;
    let coalescing = &Coalescing::new(body, schedule, selection);
    let mut lowering = Lowering {
        body,
        schedule,
        selection,
        coalescing,
        out: Lowered { registers: SCRATCH_REGISTERS, ..Lowered::default() },
        literal_indices: FxHashMap::default(),
        registers: FxHashMap::default(),
        flags: FxHashMap::default(),
        last_readers: last_readers(body, schedule, selection, coalescing),
        free: Vec::new(),
        next_scratch: 0,
        test: None,
    };
    let copies = |from, to| Copies::on_edge(body, schedule, selection, coalescing, from, to);
    for step in structure(body, &schedule.cfg, &|from, to| !copies(from, to).0.is_empty()) {
        match step {
            Step::Block(block) => schedule.insts(block).iter().try_for_each(|&value| lowering.lower_value(value))?,
            Step::Edge(from, to) => lowering.make_copies(copies(from, to)),
            _ => lowering.control(step),
        }
    }
    Ok(lowering.out)
}

pub fn temporary(number: u16) -> Operand {
    Operand::new(RegisterKind::Temporary, number)
}

/// The register that a source reads, as a destination that writes x.
fn written(source: &Operand) -> Operand {
    temporary(source.number).masked(1)
}

fn fresh(out: &mut Lowered) -> u16 {
    out.registers += 1;
    (out.registers - 1) as u16
}

impl Lowering<'_> {
    pub fn push(&mut self, opcode: Opcode, destination: Option<Operand>, sources: &[Operand]) -> &mut Instruction {
        self.out.code.push_mut(Instruction::new(opcode, destination, sources.to_vec()))
    }

    pub fn scratch(&mut self) -> u16 {
        self.next_scratch += 1;
        self.next_scratch - 1
    }

    /// Gives the result in a scratch register.
    pub fn compute(&mut self, opcode: Opcode, sources: &[Operand]) -> Operand {
        let result = temporary(self.scratch()).component(0);
        self.push(opcode, Some(written(&result)), sources);
        result
    }

    pub fn literal(&mut self, bits: u32) -> Operand {
        let index = *self.literal_indices.entry(bits).or_insert_with(|| {
            self.out.literals.push(bits);
            self.out.literals.len() - 1
        });
        Operand::new(RegisterKind::Literal, (index / 4) as u16).component(index as u32 % 4)
    }

    pub fn operand(&mut self, value: Value) -> Operand {
        let value = self.selection.resolve(value);
        match word_bits(self.body, value) {
            Some(bits) => self.literal(bits),
            None => {
                let is_local = self.last_readers[value] != Value::NONE;
                let take = || self.free.pop_if(|_| is_local).unwrap_or_else(|| fresh(&mut self.out));
                temporary(*self.registers.entry(self.coalescing.leader(value)).or_insert_with(take)).component(0)
            }
        }
    }

    /// Makes the instruction that has just computed `result` write the value's own register, or else copies it.
    pub fn define(&mut self, value: Value, result: Operand) {
        let destination = written(&self.operand(value));
        let is_scratch = usize::from(result.number) < SCRATCH_REGISTERS;
        let is_plain = is_scratch && result == temporary(result.number).component(0);
        match self.out.code.last_mut().and_then(|last| last.destination.as_mut()) {
            Some(last) if is_plain && *last == written(&result) => *last = destination,
            _ => _ = self.push(Opcode::Mov, Some(destination), &[result]),
        }
    }

    fn matched(&mut self, matched: Matched, is_address: bool) -> Operand {
        let (value, Modifiers { is_absolute, is_negated }) = match matched {
            Matched::Address { base, offset } if !is_address => (base, Modifiers::of(offset)),
            Matched::Value(value) => (value, Modifiers::default()),
            // The hooks take an address apart themselves.
            _ => return temporary(0),
        };
        let operand = self.operand(value);
        let modifier = SourceModifier {
            is_absolute: is_absolute.into(),
            negated: 0xf * u32::from(is_negated),
            ..operand.source_modifier()
        };
        Operand { modifier: Some(modifier.encode()), ..operand }
    }

    fn lower_value(&mut self, place: Value) -> Outcome {
        let Some(choice) = self.selection.choice(place) else { return Ok(()) };
        let (is_access, selection) = (self.body[place].op.info().is_pinned, self.selection);
        let operands: SmallVec<[Operand; 5]> =
            selection.operands(choice).iter().map(|&it| self.matched(it, is_access)).collect();
        let mut results = SmallVec::<[Operand; 4]>::new();
        self.next_scratch = 0;
        for step in TABLES.steps(choice.rule) {
            let inputs = step.gather(&operands, &results, |integer| self.literal(integer as u32));
            match OPERATIONS[usize::from(step.instruction)] {
                Operation::Machine(opcode) => results.push(self.compute(opcode, &inputs)),
                Operation::Pseudo(hook) => self.hook(hook, choice, &inputs)?,
            }
        }
        if let Some(result) = results.pop() {
            self.define(choice.root, result);
        }
        for read in selection.operands(choice).iter().filter_map(|it| Some(selection.resolve(it.used_value()?))) {
            if self.last_readers[read] == place {
                self.free.extend(self.registers.remove(&read));
            }
        }
        Ok(())
    }

    fn hook(&mut self, hook: Hook, choice: Choice, inputs: &[Operand]) -> Outcome {
        match hook {
            Hook::Read => self.load(choice),
            Hook::Write => self.store(choice, &inputs[1..])?,
            Hook::Update => self.atomic(choice, &inputs[1..])?,
            Hook::Order => self.fence(0),
            Hook::Barrier => self.fence(Instruction::FENCE_THREADS),
            Hook::LaunchValue => {
                use SpecialRegister::*;
                let register = SpecialRegister::ALL[self.body[choice.root].immediate() as usize];
                let kind = if matches!(register, ThreadX | ThreadY | ThreadZ) {
                    RegisterKind::ThreadInGroup
                } else {
                    RegisterKind::GroupId
                };
                let axis = match register {
                    ThreadY | BlockY => 1,
                    ThreadZ | BlockZ => 2,
                    _ => 0,
                };
                self.define(choice.root, Operand::new(kind, 0).component(axis));
            }
            Hook::Trap => self.trap(),
            Hook::Test => self.test = Some(inputs[0].clone()),
            Hook::NoCode | Hook::NoHook => {}
        }
        Ok(())
    }

    fn make_copies(&mut self, copies: Copies) {
        let saved = temporary(0).component(0);
        copies.in_order(self.body, |step| {
            let (to, from) = match step {
                Move::Copy { to, from } => (self.operand(to), self.operand(from)),
                Move::Save { from } => (saved.clone(), self.operand(from)),
                Move::Restore { to } => (self.operand(to), saved.clone()),
            };
            self.push(Opcode::Mov, Some(written(&to)), &[from]);
        });
    }

    fn flag(&mut self, name: Flag) -> Operand {
        temporary(*self.flags.entry(name).or_insert_with(|| fresh(&mut self.out))).component(0)
    }

    fn control(&mut self, step: Step) {
        let (opcode, source) = match step {
            Step::If(true) => (Opcode::IfLogicalnz, self.test.take()),
            Step::If(false) => (Opcode::IfLogicalz, self.test.take()),
            Step::IfFlag(flag) => (Opcode::IfLogicalnz, Some(self.flag(flag))),
            Step::IfFlagIs(flag, number) => {
                let sources = [self.flag(flag), self.literal(number)];
                self.next_scratch = 0;
                (Opcode::IfLogicalnz, Some(self.compute(Opcode::Ieq, &sources)))
            }
            Step::SetFlag(flag, number) => {
                let (flag, number) = (self.flag(flag), self.literal(number));
                self.push(Opcode::Mov, Some(written(&flag)), &[number]);
                return;
            }
            Step::EndIf if self.fold_break() => return,
            Step::EndIf => (Opcode::Endif, None),
            Step::Else => (Opcode::Else, None),
            Step::Loop(_) => (Opcode::Whileloop, None),
            Step::Break => (Opcode::Break, None),
            Step::EndLoop => (Opcode::Endloop, None),
            Step::Block(_) | Step::Edge(..) => unreachable!("these are not control instructions"),
        };
        self.push(opcode, None, source.as_slice());
    }

    /// Makes one instruction of a branch that only breaks.
    fn fold_break(&mut self) -> bool {
        let [.., test, Instruction { opcode: Opcode::Break, .. }] = &mut self.out.code[..] else { return false };
        test.opcode = match test.opcode {
            Opcode::IfLogicalz => Opcode::BreakLogicalz,
            Opcode::IfLogicalnz => Opcode::BreakLogicalnz,
            _ => return false,
        };
        self.out.code.pop().is_some()
    }

    pub fn is_vector(&self, access: Value) -> bool {
        matches!(self.body[access].op, Op::LoadVector | Op::StoreVector)
    }
}
