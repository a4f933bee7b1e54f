//! Applies the chosen rules, and makes instructions on virtual registers in structured runs.

mod control;
mod memory;
mod shader;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpsmith_codegen::Coalescing;
use warpsmith_codegen::select::{Choice, Offer, Operand as Matched, Selection};
use warpsmith_codegen::structure::Flag;
use warpsmith_codegen::tables::Operation;
use warpsmith_codegen::words::{Modifiers, Words, word_bits};
use warpsmith_ir::{Body, Function, Mode, Op, Schedule, SpecialRegister, Stage, Table, Value};
use warpsmith_isa_r600::{GPRS, Opcode, Processor};

use crate::code::{Code, Inst, Kind, Operand, Place, Reg, RegData};
use crate::generated::{Hook, OPERATIONS, TABLES, select};

/// A private array of up to so many words stays in GPRs.
const ARRAY_WORDS: u64 = 80;
const SIGN: u32 = 1 << 31;

/// The instruction that the processor has no code for.
type Outcome<T = ()> = Result<T, Value>;

/// The kinds of store that may not have finished.
#[derive(Clone, Copy, Default)]
struct Unfinished {
    global: bool,
    scratch: bool,
}

struct Lowering<'a> {
    function: &'a Function,
    body: &'a Body,
    schedule: &'a Schedule,
    selection: &'a Selection,
    coalescing: &'a Coalescing,
    code: Code,
    /// The run so far, and the first register that was made in it.
    insts: Vec<Inst>,
    first_of_run: Reg,
    /// Where each value is. Those that share a register with a phi have it under their leader.
    places: Table<Value, Option<Operand>>,
    /// By channel, four to a GPR.
    inputs: FxHashMap<u32, Reg>,
    outputs: BTreeMap<u32, Reg>,
    flags: FxHashMap<Flag, Reg>,
    /// The addresses that this run has divided by four.
    word_indices: FxHashMap<Value, Operand>,
    /// What the branch of the last block compares.
    test: (Mode, [Operand; 2]),
    unfinished: Unfinished,
    /// What that was on entering each branch and loop that is open.
    unfinished_outside: Vec<Unfinished>,
}

pub fn lower(function: &Function, words: &Words, processor: Processor) -> Outcome<Code> {
    let body = &words.body;
    let schedule = &words.schedule;
    let features = processor.features().0;
    let selection =
        Selection::new(body, schedule, Offer { tables: &TABLES, features, enabled: features }, &[], select)?;
    let coalescing = Coalescing::new(body, schedule, &selection);
    let private_words = words.private_bytes / 4;
    let (array_words, scratch_elements) =
        if private_words <= ARRAY_WORDS { (private_words as u32, 0) } else { (0, private_words as u32) };
    let mut lowering = Lowering {
        function,
        body,
        schedule,
        selection: &selection,
        coalescing: &coalescing,
        code: Code {
            processor,
            regs: Vec::new(),
            runs: Vec::new(),
            reserved: Vec::new(),
            array_words,
            scratch_elements,
        },
        insts: Vec::new(),
        first_of_run: Reg(0),
        places: Table::for_values(body, None),
        inputs: FxHashMap::default(),
        outputs: BTreeMap::new(),
        flags: FxHashMap::default(),
        word_indices: FxHashMap::default(),
        test: (Mode::NONE, [Operand::ZERO; 2]),
        unfinished: Unfinished::default(),
        unfinished_outside: Vec::new(),
    };
    lowering.lower_body()?;
    Ok(lowering.code)
}

fn modified(operand: Operand, modifiers: Modifiers) -> Operand {
    let Modifiers { is_absolute, is_negated } = modifiers;
    match operand.place {
        Place::Constant(bits) => {
            let bits = if is_absolute { bits & !SIGN } else { bits };
            Operand::constant(if is_negated { bits ^ SIGN } else { bits })
        }
        _ if is_absolute => Operand { modifiers, ..operand },
        _ => {
            let is_negated = operand.modifiers.is_negated != is_negated;
            Operand { modifiers: Modifiers { is_negated, ..operand.modifiers }, ..operand }
        }
    }
}

impl Lowering<'_> {
    fn variable(&mut self) -> Reg {
        self.code.create(RegData { is_variable: true, ..RegData::default() })
    }

    fn operand(&self, value: Value) -> Operand {
        let value = self.selection.resolve(value);
        match word_bits(self.body, value) {
            Some(bits) => Operand::constant(bits),
            None => self.places[self.coalescing.leader(value)].unwrap_or(Operand::ZERO),
        }
    }

    fn matched(&self, matched: Matched) -> Operand {
        match matched {
            Matched::Value(value) => self.operand(value),
            Matched::Integer(integer) => Operand::constant(integer as u32),
            Matched::Address { base, offset } => modified(self.operand(base), Modifiers::of(offset)),
            Matched::Symbol { .. } | Matched::Indexed { .. } => unreachable!("no matcher gives these"),
        }
    }

    /// Says where a value is. One that shares a phi's register is put there.
    fn define(&mut self, value: Value, operand: Operand) {
        let place = &mut self.places[self.coalescing.leader(value)];
        let Some(variable) = place.and_then(|shared| shared.reg()) else {
            *place = Some(operand);
            return;
        };
        if operand == variable.into() {
            return;
        }
        let last = self.insts.last_mut().filter(|last| matches!(last.kind, Kind::Alu { .. }) && !operand.is_modified());
        let is_fresh =
            |reg: Reg| reg.index() + 1 == self.code.regs.len() && self.code.regs[reg.index()].channel.is_none();
        match last.and_then(|last| last.results.first_mut()).filter(|result| operand.reg() == Some(**result)) {
            Some(result) if is_fresh(*result) => *result = variable,
            _ => self.copy(variable, operand),
        }
    }

    fn copy(&mut self, to: Reg, from: Operand) {
        self.insts.push(Inst::alu(Opcode::Mov, &[to], &[from]));
    }

    /// In a register, with no modifiers.
    fn in_register(&mut self, operand: Operand) -> Operand {
        if operand.reg().is_some() && !operand.is_modified() { operand } else { self.compute(Opcode::Mov, &[operand]) }
    }

    /// Moves to registers what one instruction cannot read where it is.
    fn readable(&mut self, opcode: Opcode, sources: &[Operand]) -> SmallVec<[Operand; 3]> {
        let (mut sources, mut cached) = (SmallVec::<[Operand; 3]>::from_slice(sources), 0);
        for source in &mut sources {
            cached += usize::from(matches!(source.place, Place::Cached(_)));
            let is_third_constant = cached > 2 && matches!(source.place, Place::Cached(_));
            if is_third_constant || (source.modifiers.is_absolute && opcode.sources() == 3) {
                *source = self.in_register(*source);
            }
        }
        sources
    }

    fn compute(&mut self, opcode: Opcode, sources: &[Operand]) -> Operand {
        let (sources, result) = (self.readable(opcode, sources), self.code.temporary());
        self.insts.push(Inst::alu(opcode, &[result], &sources));
        result.into()
    }

    /// The operands in these channels of one GPR. An instruction of this run that computes one writes it there.
    fn in_channels(&mut self, operands: &[(u8, Operand)]) -> SmallVec<[Operand; 4]> {
        let (mut placed, mut leader) = (SmallVec::new(), None);
        for &(channel, operand) in operands {
            let can_be_there = |reg: &Reg| {
                let data = self.code.regs[reg.index()];
                let is_alone = data.leader.is_none() && data.gpr.is_none() && !data.is_variable;
                let is_movable = data.channel.is_none() && is_alone && reg.0 >= self.first_of_run.0;
                !operand.is_modified()
                    && (is_movable || (data.channel == Some(channel) && (is_alone || operands.len() == 1)))
            };
            let reg = operand.reg().filter(can_be_there).unwrap_or_else(|| {
                let reg = self.code.temporary();
                self.copy(reg, operand);
                reg
            });
            let data = &mut self.code.regs[reg.index()];
            data.channel = Some(channel);
            if operands.len() > 1 {
                data.leader = Some(*leader.get_or_insert(reg));
            }
            placed.push(reg.into());
        }
        placed
    }

    fn in_first_channel(&mut self, operand: Operand) -> Reg {
        self.in_channels(&[(0, operand)])[0].reg().expect("it is in a register")
    }

    /// Registers for those results of an instruction that are used, and the index of each among them all.
    fn result_registers(&mut self, root: Value) -> (SmallVec<[Reg; 4]>, [u8; 4]) {
        let is_used = |&(_, result): &(u8, Value)| self.schedule.use_count(result) > 0;
        let used: SmallVec<[_; 4]> = (0..).zip(self.body.results(root)).filter(is_used).collect();
        let mut regs = SmallVec::<[Reg; 4]>::new();
        let mut components = [0; 4];
        let mut leader = None;
        for &(component, result) in &used {
            // A result that shares a phi's register goes straight there, unless that has a place in another GPR.
            let shared = self.places[self.coalescing.leader(result)].and_then(|place| place.reg());
            let is_free = |reg: &Reg| used.len() == 1 || self.code.regs[reg.index()].channel.is_none();
            let reg = shared.filter(is_free).unwrap_or_else(|| self.code.temporary());
            if used.len() > 1 {
                let data = &mut self.code.regs[reg.index()];
                (data.channel, data.leader) = (Some(component), Some(*leader.get_or_insert(reg)));
            }
            components[regs.len()] = component;
            regs.push(reg);
        }
        (regs, components)
    }

    fn define_results(&mut self, root: Value, (regs, components): (&[Reg], [u8; 4])) {
        for (&reg, component) in regs.iter().zip(components) {
            self.define(self.body.results(root).nth(component.into()).expect("it has this result"), reg.into());
        }
    }

    fn input(&mut self, root: Value) -> Outcome<Operand> {
        use SpecialRegister::*;
        let (inst, is_shader) = (self.body[root], self.function.attributes.stage.is_some());
        let index = match inst.op {
            Op::Param if inst.immediate() < 4 * GPRS / 2 => inst.immediate(),
            Op::Special if self.function.attributes.is_kernel && !is_shader => {
                let register = Some(SpecialRegister::ALL[inst.immediate() as usize]);
                let channels =
                    [Some(ThreadX), Some(ThreadY), Some(ThreadZ), None, Some(BlockX), Some(BlockY), Some(BlockZ)];
                channels.iter().position(|&it| it == register).ok_or(root)? as u32
            }
            _ => return Err(root),
        };
        let create = || self.code.create(RegData::fixed(index));
        Ok((*self.inputs.entry(index).or_insert_with(create)).into())
    }

    fn lower_value(&mut self, place: Value) -> Outcome {
        let Some(choice) = self.selection.choice(place) else { return Ok(()) };
        let operands: SmallVec<[Operand; 6]> =
            self.selection.operands(choice).iter().map(|&it| self.matched(it)).collect();
        let mut results = SmallVec::<[Operand; 4]>::new();
        for step in TABLES.steps(choice.rule) {
            let inputs = step.gather(&operands, &results, |integer| Operand::constant(integer as u32));
            let result = match OPERATIONS[usize::from(step.instruction)] {
                Operation::Machine(opcode) => Some(self.compute(opcode, &inputs)),
                Operation::Pseudo(hook) => self.hook(hook, choice, &inputs)?,
            };
            results.extend(result);
        }
        if let Some(&result) = results.last() {
            self.define(choice.root, result);
        }
        Ok(())
    }

    /// `None` where there is no result, or the hook has defined them itself.
    fn hook(&mut self, hook: Hook, choice: Choice, inputs: &[Operand]) -> Outcome<Option<Operand>> {
        let (root, stage) = (choice.root, self.function.attributes.stage);
        match hook {
            Hook::Negated => return Ok(Some(modified(inputs[0], Modifiers { is_absolute: false, is_negated: true }))),
            Hook::Magnitude => {
                return Ok(Some(modified(inputs[0], Modifiers { is_absolute: true, is_negated: false })));
            }
            Hook::Clamped => {
                if let Some(Inst { kind: Kind::Alu { clamps, .. }, .. }) = self.insts.last_mut() {
                    *clamps = true;
                }
                return Ok(Some(inputs[0]));
            }
            Hook::InputRegister => return self.input(root).map(Some),
            Hook::MemoryLoad => self.load(choice)?,
            Hook::MemoryStore => self.store(choice, &inputs[1..])?,
            Hook::MemoryAtomic => self.atomic(choice, &inputs[1..])?,
            Hook::MemoryFence => self.finish_global_stores(),
            Hook::Barrier => self.barrier(),
            Hook::Trap => self.trap(),
            Hook::TestTruth => self.test = (Mode::NE, [inputs[0], Operand::ZERO]),
            Hook::TestIntegers => self.test = (choice.mode, [inputs[0], inputs[1]]),
            Hook::Leave => {
                for (index, &result) in self.body.operands(root).iter().enumerate() {
                    self.write_output(root, self.operand(result), index as u32)?;
                }
            }
            Hook::NoCode | Hook::NoHook => {}
            Hook::DotProduct => self.dot_product(root),
            Hook::CubeAxes => self.cube_axes(root),
            Hook::Discard if stage == Some(Stage::Pixel) => self.discard(inputs[0]),
            Hook::Discard => return Err(root),
            _ if stage.is_none() => return Err(root),
            Hook::ReadTexture => self.read_texture(root)?,
            Hook::ReadConstant => return shader::constant(inputs[0]).map(Some).ok_or(root),
            Hook::WriteOutput => self.write_output(root, inputs[0], shader::immediate(inputs[1]).ok_or(root)?)?,
            Hook::Reserve => {
                self.code.reserved.push(shader::immediate(inputs[0]).filter(|&it| it < 4 * GPRS).ok_or(root)?)
            }
        }
        Ok(None)
    }
}
