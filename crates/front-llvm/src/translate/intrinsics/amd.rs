//! The `llvm.amdgcn.*` and `llvm.r600.*` intrinsics that mean the same on any target.

use warpsmith_ir::{Intrinsic, Mode, Op, SpecialRegister, Type, Value};

use super::{Call, Known};
use crate::translate::bits::Bits;
use crate::translate::integers::Int;
use crate::translate::{Parts, Translator, one};
use crate::types::{TypeId, container};
use crate::unit::{FIRST_INT_CONDITION, FLOAT_CONDITIONS, INT_CONDITIONS, ORDERINGS, UPDATES, Update, named};
use crate::{Family, Result};

/// The thread's number, the block's number, the block's size and the grid's size along an axis.
fn registers_of(axis: &str) -> Option<[SpecialRegister; 4]> {
    use SpecialRegister::*;
    match axis {
        "x" => Some([ThreadX, BlockX, BlockSizeX, GridSizeX]),
        "y" => Some([ThreadY, BlockY, BlockSizeY, GridSizeY]),
        "z" => Some([ThreadZ, BlockZ, BlockSizeZ, GridSizeZ]),
        _ => None,
    }
}

impl Translator<'_, '_> {
    /// `words` follow the family's name.
    pub(super) fn amd_intrinsic(&mut self, call: &Call, words: &[&str]) -> Known {
        if let [stem @ .., axis] = words
            && let Some(registers) = registers_of(axis)
        {
            return Ok(self.place_in_launch(stem, registers).map(one));
        }
        let is_single = call.result == TypeId::FLOAT;
        // The hardware's f32 approximations take denormals as zero.
        let approximate = |translator: &mut Self, op: Op, mode: Mode| {
            translator.float_by_lane(call, "=", |t, x| Ok(one(t.out.unary(op, mode | Mode::FTZ, x[0]))))
        };
        match words {
            ["s", "barrier"] | ["group", "barrier"] => {
                let number = self.out.constant(Type::I32, 0);
                self.out.emit(Op::Barrier, Type::Void, Mode::NONE, &[number]);
                Ok(Parts::new())
            }
            ["wavefrontsize"] => Ok(one(self.out.constant(Type::I32, self.linker.options.wave_lanes.into()))),
            ["wave", "id"] => Ok(one(self.wave_number())),
            ["unreachable"] | ["s" | "flat" | "global", "prefetch", ..] => Ok(Parts::new()),
            ["dead", ..] => Ok(self.blank(call.result, false).collect()),
            ["s", "memrealtime"] => Ok(one(self.out.special(SpecialRegister::GlobalTimer))),
            ["addrspacecast", "nonnull", ..] if self.types[call.result].part.is_pointer() => {
                self.takes(call, "p")?;
                let pointer = self.pointer(call.arguments[0])?;
                Ok(one(self.fit(pointer, self.types[call.result].part)))
            }
            ["is", "shared"] => self.listed_intrinsic(call, "llvm.nvvm.isspacep.shared"),
            ["is", "private"] => self.listed_intrinsic(call, "llvm.nvvm.isspacep.local"),
            ["rcp", "f32"] if is_single => approximate(self, Op::Rcp, Mode::APPROX),
            ["sqrt", "f32"] if is_single => approximate(self, Op::Sqrt, Mode::APPROX),
            ["rsq", "f32"] | ["recipsqrt", "ieee", ..] if is_single => approximate(self, Op::Rsqrt, Mode::NONE),
            ["exp2", "f32"] if is_single => approximate(self, Op::Exp2, Mode::NONE),
            ["log", "f32"] if is_single => approximate(self, Op::Log2, Mode::NONE),
            ["rsq", "clamp", ..] | ["recipsqrt", "clamped", ..] => {
                self.float_by_lane(call, "=", |t, x| Ok(one(t.finite_rsqrt(x[0]))))
            }
            ["fdiv", "fast"] if is_single => self.float_by_lane(call, "==", |t, x| {
                Ok(one(t.out.binary(Op::FDiv, Mode::FULL_RANGE | Mode::FTZ, x[0], x[1])))
            }),
            ["fmad", "ftz", ..] => self.float_by_lane(call, "===", |t, x| {
                let product = t.out.binary(Op::FMul, Mode::FTZ.when(is_single), x[0], x[1]);
                Ok(one(t.out.binary(Op::FAdd, Mode::FTZ.when(is_single), product, x[2])))
            }),
            ["fma", "legacy"] => self.float_by_lane(call, "===", |t, x| Ok(one(t.fma_where_zero_wins(x)))),
            ["ldexp", ..] => return self.float_intrinsic(call, words),
            ["alignbit"] => self.int_lanes(call, 3, |t, x| t.funnel(false, &x[0], &x[1], &x[2])),
            ["dot4"] => self.listed_intrinsic(call, "llvm.AMDGPU.dp4"),
            ["cube"] => self.listed_intrinsic(call, "llvm.AMDGPU.cube"),
            ["atomic", "inc", ..] => self.old_atomic(call, Update::Increment),
            ["atomic", "dec", ..] => self.old_atomic(call, Update::Decrement),
            ["atomic", "cond", "sub", ..] => self.old_atomic(call, Update::SubtractIfAble),
            ["global", "atomic", "csub", ..] => self.old_atomic(call, Update::SubtractToZero),
            ["ds", name, ..] | ["global" | "flat", "atomic", name, ..] if name.starts_with('f') => match *name {
                "fadd" => self.old_atomic(call, Update::Float(Op::FAdd)),
                "fmin" => self.old_atomic(call, Update::Float(Op::FMin)),
                "fmax" => self.old_atomic(call, Update::Float(Op::FMax)),
                _ => return Ok(None),
            },
            [name @ ("icmp" | "fcmp"), ..] => self.compare_across_wave(call, *name == "fcmp"),
            ["inverse", "ballot", ..] => {
                self.takes(call, "i")?;
                let mask = self.integer(call.arguments[0])?;
                let lane = self.lanes_before(None);
                let lane = self.resize(&Int::of(lane, 32), mask.bits, false);
                let shifted = self.combine(Op::LShr, &mask, &lane);
                Ok(self.resize(&shifted, 1, false).words)
            }
            ["ds", name @ ("append" | "consume"), ..] => self.count_lanes_in_memory(call, *name == "consume"),
            ["wave", "reduce", name, ..] => return self.reduce_across_wave(call, name),
            // They only steer AMD's scheduler.
            ["sched" | "iglp", ..] if self.linker.options.target != Family::Amdgcn => Ok(Parts::new()),
            _ => return Ok(None),
        }
        .map(Some)
    }

    fn place_in_launch(&mut self, stem: &[&str], registers: [SpecialRegister; 4]) -> Option<Value> {
        let [thread, block, block_size, grid_size] = registers;
        Some(match stem {
            ["workitem", "id"] | ["read", "tidig"] => self.out.special(thread),
            ["workgroup", "id"] | ["read", "tgid"] => self.out.special(block),
            ["read", "local", "size"] => self.out.special(block_size),
            ["read", "ngroups"] => self.out.special(grid_size),
            ["read", "global", "size"] => {
                let [size, count] = [block_size, grid_size].map(|register| self.out.special(register));
                self.out.binary(Op::Mul, Mode::NONE, size, count)
            }
            _ => return None,
        })
    }

    fn finite_rsqrt(&mut self, value: Value) -> Value {
        let ty = self.out.ty(value);
        let root = self.out.unary(Op::Rsqrt, Mode::FTZ.when(ty == Type::F32), value);
        let most = self.out.constant(ty, warpsmith_ir::float_bits(f64::INFINITY, ty) - 1);
        let (least, below) = (self.float(Op::FNeg, &[most]), self.float(Op::FMin, &[root, most]));
        self.float(Op::FMax, &[below, least])
    }

    /// A fused multiply-add in which zero times anything is zero.
    fn fma_where_zero_wins(&mut self, operands: &[Value]) -> Value {
        let zero = self.out.float(self.out.ty(operands[0]), 0.0);
        let [first, second] = [0, 1].map(|index| self.compare_floats(Mode::EQ, operands[index], zero));
        let has_zero = self.out.binary(Op::Or, Mode::NONE, first, second);
        let factors = self.select_parts(has_zero, &[zero; 2], &operands[..2]);
        self.float(Op::Fma, &[factors[0], factors[1], operands[2]])
    }

    /// An atomic operation from before `atomicrmw` had it. Any third argument is its ordering.
    fn old_atomic(&mut self, call: &Call, update: Update) -> Result<Parts> {
        self.takes(call, "p=*")?;
        // LLVM's own numbers leave a gap before `acquire`.
        let stated = if call.arguments.len() > 2 { self.immediate(call, 2)? as usize } else { 2 };
        let ordering = ORDERINGS.get(if stated > 3 { stated - 1 } else { 2 }).map_or(Mode::SEQUENTIAL, |entry| entry.1);
        self.checked_update(call, update, ordering | Mode::DEVICE_SCOPE)
    }

    /// An atomic update of the first argument's memory by the second.
    pub(super) fn checked_update(&mut self, call: &Call, update: Update, mode: Mode) -> Result<Parts> {
        self.takes(call, "p=*")?;
        if !matches!(update, Update::Float(_) | Update::Exchange) {
            self.takes(call, "pi*")?;
        }
        self.atomic_update(update, call.arguments[0], call.arguments[1], mode)
    }

    fn ballot(&mut self, holds: Value, mask: Type) -> Value {
        let ballot = if mask == Type::I32 { Intrinsic::AmdgcnBallotW32 } else { Intrinsic::AmdgcnBallotW64 };
        self.out.call_intrinsic(ballot, &[holds])[0]
    }

    fn wave_number(&mut self) -> Value {
        let zero = self.out.constant(Type::I32, 0);
        let thread = ["z", "y", "x"].into_iter().filter_map(registers_of).fold(zero, |outer, [thread, _, size, _]| {
            let [thread, size] = [thread, size].map(|register| self.out.special(register));
            let before = self.out.binary(Op::Mul, Mode::NONE, outer, size);
            self.out.binary(Op::Add, Mode::NONE, before, thread)
        });
        self.out.binary_constant(Op::UDiv, Mode::NONE, thread, self.linker.options.wave_lanes.into())
    }

    pub(super) fn active_lanes(&mut self, mask: Type) -> Value {
        let always = self.out.boolean(true);
        self.ballot(always, mask)
    }

    /// How many lanes of a mask, or of the whole wave, come before this one.
    fn lanes_before(&mut self, mask: Option<Value>) -> Value {
        let mask = mask.unwrap_or_else(|| self.out.constant(Type::I64, u64::MAX));
        let (bits, zero) = (Bits::of(&self.out, &[mask]), self.out.constant(Type::I32, 0));
        let counters = [(0, Intrinsic::AmdgcnMbcntLo), (32, Intrinsic::AmdgcnMbcntHi)];
        counters.into_iter().take(self.linker.options.wave_lanes as usize / 32).fold(zero, |count, (start, counter)| {
            let word = bits.take_scalar(&mut self.out, start, Type::I32);
            self.out.call_intrinsic(counter, &[word, count])[0]
        })
    }

    /// Adds the number of active lanes to a counter, or subtracts it, and gives them all its old value.
    fn count_lanes_in_memory(&mut self, call: &Call, subtracts: bool) -> Result<Parts> {
        self.takes(call, "pb")?;
        let counter = self.pointer(call.arguments[0])?;
        let active = self.active_lanes(Type::I64);
        let count = self.set_bits(&Int::of(active, 64));
        let rank = self.lanes_before(Some(active));
        let step = if subtracts { self.out.negate(Mode::NONE, count) } else { count };
        let is_first = self.out.compare_constant(Mode::EQ, rank, 0);
        let mode = Mode::RELAXED | Mode::BLOCK_SCOPE;
        let old = self.only_if(is_first, &[step], |t| {
            Ok(one(t.out.emit(Op::Atomic, Type::I32, mode | Mode::COMBINE_ADD, &[counter, step])))
        })?;
        Ok(one(self.out.call_intrinsic(Intrinsic::AmdgcnReadfirstlane, &old)[0]))
    }

    /// Combines the active lanes' integers, which are fetched one at a time.
    fn reduce_across_wave(&mut self, call: &Call, name: &str) -> Known {
        let Some(Update::Int(op)) = named(&UPDATES, name) else { return Ok(None) };
        self.takes(call, "=w")?;
        self.takes(call, "iw")?;
        let own = self.integer(call.arguments[0])?;
        let [least, most] = self.bounds(own.bits, matches!(op, Op::SMin | Op::SMax));
        let mut state = if matches!(op, Op::And | Op::SMin | Op::UMin) { most } else { least }.words;
        let mut bits = Bits::default();
        bits.push_int(&own);
        state.push(self.active_lanes(container(self.linker.options.wave_lanes)));
        let mut state = self.repeat(&state, |t, state| {
            let (&left, total) = state.split_last().expect("the mask is last");
            let reversed = t.out.unary(Op::BitReverse, Mode::NONE, left);
            let mut fetched = Bits::default();
            let lane = t.out.emit(Op::LeadingZeros, Type::I32, Mode::NONE, &[reversed]);
            for start in (0..own.bits).step_by(32) {
                let word = bits.take_scalar(&mut t.out, start, Type::I32);
                fetched.push(t.out.call_intrinsic(Intrinsic::AmdgcnReadlane, &[word, lane])[0], 32);
            }
            let fetched = fetched.take_int(&mut t.out, 0, own.bits);
            let less = t.out.binary_constant(Op::Sub, Mode::NONE, left, 1);
            let mut next = t.combine(op, &Int::new(total, own.bits), &fetched).words;
            let left = t.out.binary(Op::And, Mode::NONE, left, less);
            next.push(left);
            Ok((next, t.out.is_non_zero(left)))
        })?;
        state.pop();
        Ok(Some(state))
    }

    /// The mask of the lanes in which a comparison holds. The third argument is its condition's number in bitcode.
    fn compare_across_wave(&mut self, call: &Call, is_float: bool) -> Result<Parts> {
        self.takes(call, if is_float { "?^w" } else { "i^w" })?;
        let number = self.immediate(call, 2)? as usize;
        let condition = if is_float {
            FLOAT_CONDITIONS.get(number)
        } else {
            INT_CONDITIONS.get(number.wrapping_sub(FIRST_INT_CONDITION as usize))
        };
        let holds = match condition {
            // LLVM makes this poison.
            None => self.out.boolean(false),
            Some(&(_, condition)) if is_float => {
                self.float_type(self.type_of(call.arguments[0]))?;
                let a = self.scalar(call, 0)?;
                let b = self.scalar(call, 1)?;
                self.compare_floats(condition, a, b)
            }
            Some(&(_, condition)) => {
                let (a, b) = (self.integer(call.arguments[0])?, self.integer(call.arguments[1])?);
                self.compare(condition, &a, &b)
            }
        };
        Ok(one(self.ballot(holds, if call.result == TypeId::I32 { Type::I32 } else { Type::I64 })))
    }
}
