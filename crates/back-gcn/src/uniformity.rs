//! Finds the values that are the same in every lane, and with them the wave's [`Flow`]: each depends on the other.
//!
//! Cost: one sweep, and another for each step by which a loop's phis or exits turn out to differ between lanes.

use warpsmith_ir::{AsmConstraint, Block, Body, Field, Intrinsic, Mode, Op, Schedule, SpecialRegister, Type, Value};
use warpsmith_isa_gcn::{Feature, Processor};

use crate::flow::Flow;
use crate::inputs::Launched;
use crate::plan::Legal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// The same in every lane, and in scalar registers.
    Scalar,
    /// The same in every lane, but made by the vector unit.
    Uniform,
    Divergent,
}

/// A value's class, and whether it is used after a loop that lanes leave at different times.
#[derive(Clone, Copy)]
pub struct Note(pub u8);

impl Note {
    const ESCAPES: u8 = 4;

    #[inline]
    pub fn class(self) -> Class {
        match self.0 & 3 {
            0 => Class::Scalar,
            1 => Class::Uniform,
            _ => Class::Divergent,
        }
    }

    #[inline]
    pub fn escapes(self) -> bool {
        self.0 & Note::ESCAPES != 0
    }
}

/// After this many sweeps every loop's phis count as divergent, so that a long chain of them costs no more.
const PATIENT_SWEEPS: u32 = 10;

pub struct Uniformity {
    pub flow: Flow,
    /// A [`Note`] for each value.
    pub notes: Vec<u8>,
}

struct Analysis<'a> {
    body: &'a Body,
    schedule: &'a Schedule,
    processor: Processor,
    is_kernel: bool,
    result: Uniformity,
    /// The place in the schedule from which on global memory may have changed since the launch.
    first_write: usize,
}

impl Uniformity {
    pub fn new(legal: &Legal, processor: Processor) -> Uniformity {
        let (body, schedule) = (&*legal.body, &legal.schedule);
        let is_kernel = legal.is_kernel() && legal.function.attributes.stage.is_none();
        let first_write = if is_kernel { first_write(body, schedule) } else { 0 };
        let result = Uniformity { flow: Flow::new(body, schedule), notes: vec![0; body.value_count()] };
        let mut analysis = Analysis { body, schedule, processor, is_kernel, result, first_write };
        let mut sweeps = 1;
        while analysis.sweep(sweeps >= PATIENT_SWEEPS) {
            analysis.result.flow.restart();
            sweeps += 1;
        }
        analysis.result.flow.find_rejoins(body, &schedule.cfg);
        analysis.result
    }

    #[inline]
    pub fn note(&self, value: Value) -> Note {
        Note(self.notes[value.0 as usize])
    }
}

/// The scalar cache does not see vector stores, so it may serve only loads that come before any.
fn first_write(body: &Body, schedule: &Schedule) -> usize {
    let writes = |value: Value| match body[value].op {
        Op::Barrier | Op::WarpSync => false,
        Op::Call => body.has_effect(value),
        op if op.is_access() => {
            let is_private = matches!(body.ty(body.operands(value)[0]), Type::SharedPtr | Type::LocalPtr);
            // Wherever its flag is, an acquire may be followed by reads of what other waves have written.
            let ordering = body[value].mode.get(Field::ORDERING);
            let acquires = matches!(ordering, Mode::ACQUIRE | Mode::ACQUIRE_RELEASE | Mode::SEQUENTIAL);
            body.has_effect(value) && (acquires || !is_private)
        }
        op => op.info().writes_memory,
    };
    let (insts, cfg) = (schedule.all_insts(), &schedule.cfg);
    let Some(place) = insts.iter().position(|&value| writes(value)) else { return usize::MAX };
    let outermost = cfg.loops_around(body.origin(insts[place])).last();
    outermost
        .and_then(|around| insts.iter().position(|&value| value == schedule.loop_insts(around)[0]))
        .unwrap_or(place)
}

impl Analysis<'_> {
    /// Returns whether another is needed.
    fn sweep(&mut self, is_impatient: bool) -> bool {
        let (body, schedule) = (self.body, self.schedule);
        let mut is_unsettled = false;
        let mut places = schedule.all_insts().iter().enumerate();
        for at in 0..self.result.flow.stations.len() {
            let (block, is_latch) = (self.result.flow.stations[at].block, self.result.flow.stations[at].is_latch);
            if is_latch {
                for &phi in schedule.phis(body, block) {
                    let class = if is_impatient { Class::Divergent } else { self.of_operands(phi, block) };
                    is_unsettled |= self.raise(phi, class);
                }
            } else {
                let insts = schedule.insts(block);
                let start = places.find(|(_, value)| **value == insts[0]).map_or(0, |(place, _)| place);
                let merges_lanes = self.result.flow.gathers(at) && schedule.cfg.loop_headed_by(block).is_none();
                for (place, &value) in (start..).zip(insts) {
                    let operands = self.of_operands(value, block);
                    let is_merge = merges_lanes && body[value].op == Op::Phi;
                    self.raise(value, if is_merge { Class::Divergent } else { self.of_result(value, operands, place) });
                }
            }
            let is_uniform = self.result.note(body.blocks[block].terminator).class() != Class::Divergent;
            is_unsettled |= self.result.flow.plan(&schedule.cfg, at, is_uniform);
        }
        is_unsettled
    }

    #[inline]
    fn raise(&mut self, value: Value, class: Class) -> bool {
        let note = &mut self.result.notes[value.0 as usize];
        let is_higher = class > Note(*note).class();
        if is_higher {
            *note = *note & Note::ESCAPES | class as u8;
        }
        is_higher
    }

    /// The highest class among the operands of an instruction in `block`.
    #[inline]
    fn of_operands(&mut self, value: Value, block: Block) -> Class {
        let (cfg, mut class) = (&self.schedule.cfg, Class::Scalar);
        for &operand in self.body.operands(value) {
            class = class.max(self.result.note(operand).class());
            if let Some(definer) = self.schedule.block_of(operand)
                && definer != block
                && self.result.flow.escapes(cfg, definer, block)
            {
                self.result.notes[operand.0 as usize] |= Note::ESCAPES;
                class = Class::Divergent;
            }
        }
        class
    }

    #[inline]
    fn of_result(&self, value: Value, operands: Class, place: usize) -> Class {
        use Op::{Intrinsic, *};
        use SpecialRegister::{Lane, ThreadX, ThreadY, ThreadZ};
        let inst = &self.body[value];
        let least = match inst.op {
            Special => match SpecialRegister::ALL[inst.immediate() as usize] {
                ThreadX | ThreadY | ThreadZ | Lane => Class::Divergent,
                _ => Class::Scalar,
            },
            Load | LoadVector => self.of_load(value, place),
            Ballot if self.processor.wave_size() == 32 => return Class::Scalar,
            Ballot | ShuffleIndex | Atomic | CompareSwap | Call | CallIndirect => Class::Divergent,
            Param if !self.is_kernel => Class::Divergent,
            PureIntrinsic | WaveIntrinsic | Intrinsic => return self.of_intrinsic(value, operands),
            Asm => {
                let outputs = &self.body.asms[inst.immediate() as usize].outputs;
                let is_scalar = outputs.iter().all(|&output| output == AsmConstraint::Register('s'));
                return if is_scalar { Class::Scalar } else { Class::Divergent };
            }
            // Integer division goes through here, and its result is wanted for addresses and loops.
            FToS | FToU if operands == Class::Uniform => return Class::Scalar,
            ICmp if self.body.ty(inst.args[0]).bits() == 64 => {
                let is_equality = matches!(inst.mode.get(Field::INT_CONDITION), Mode::EQ | Mode::NE);
                if is_equality && self.processor.has(Feature::Gfx9) { Class::Scalar } else { Class::Uniform }
            }
            FCmp | IsSpace | FunnelShl | FunnelShr | BytePermute | Dot4 => Class::Uniform,
            Param | Phi | Result | Select | Bitcast => Class::Scalar,
            _ if inst.ty.is_float() => Class::Uniform,
            _ => Class::Scalar,
        };
        least.max(operands)
    }

    fn of_intrinsic(&self, call: Value, operands: Class) -> Class {
        use Intrinsic::*;
        match (self.body.intrinsic(call), self.body[call].op) {
            (Some(AmdgcnBallotW32 | AmdgcnBallotW64 | AmdgcnReadfirstlane | AmdgcnReadlane), _)
            | (Some(AmdgcnWavefrontsize | AmdgcnSGetpc | AmdgcnSGetreg | AmdgcnSMemtime), _) => Class::Scalar,
            (Some(AmdgcnMbcntLo | AmdgcnMbcntHi), _) | (_, Op::WaveIntrinsic | Op::Intrinsic) => Class::Divergent,
            _ if Launched::of(self.body, call).is_some() => Class::Scalar,
            _ => operands.max(Class::Uniform),
        }
    }

    fn of_load(&self, load: Value, place: usize) -> Class {
        let inst = &self.body[load];
        let is_unchanging = match self.body.ty(inst.args[0]) {
            // Each lane has its own scratch at the same address.
            Type::LocalPtr | Type::Ptr => return Class::Divergent,
            Type::SharedPtr => false,
            Type::GlobalPtr => inst.mode.has(Mode::READ_ONLY) || place < self.first_write,
            _ => true,
        };
        let bytes = self.body.result_bytes(load);
        if is_unchanging && inst.mode.is_plain_access() && bytes >= 4 { Class::Scalar } else { Class::Uniform }
    }
}
