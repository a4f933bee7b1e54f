//! Rules for conversions between integer widths, and from integers to floats.

use crate::{Builder, Inst, Mode, Op, Type, Value};

/// How far into an expression a truncation is pushed.
const NARROWING_DEPTH: u32 = 4;

impl Builder {
    pub(super) fn simplify_extension(&mut self, inst: &Inst) -> Option<Value> {
        let value = inst.args[0];
        let Inst { op, args: [x, ..], .. } = self[value];
        match op {
            Op::Undef => Some(self.constant(inst.ty, 0)),
            Op::ZExt => Some(self.zero_extend(x, inst.ty)),
            Op::SExt if inst.op == Op::SExt => Some(self.sign_extend(x, inst.ty)),
            Op::Trunc if inst.op == Op::SExt && self.facts(x).fits_signed(self.ty(value)) => {
                Some(self.sign_extend(x, inst.ty))
            }
            Op::Trunc if inst.op == Op::ZExt && self.ty(x) == inst.ty => {
                Some(self.binary_constant(Op::And, Mode::NONE, x, self.ty(value).mask() as i64))
            }
            Op::HighHalf if (self.ty(x), inst.ty) == (Type::I32, Type::I32) => {
                Some(self.binary_constant(if inst.op == Op::ZExt { Op::LShr } else { Op::AShr }, Mode::NONE, x, 16))
            }
            // The two extensions agree here. One form lets equal values meet, and this one costs less.
            _ if inst.op == Op::SExt && self.facts(value).is_non_negative() => Some(self.zero_extend(value, inst.ty)),
            _ => None,
        }
    }

    pub(super) fn simplify_truncation(&mut self, inst: &Inst) -> Option<Value> {
        let (value, to) = (inst.args[0], inst.ty);
        let Inst { op, args: [x, y, _], .. } = self[value];
        match op {
            Op::Undef => Some(self.undef(to)),
            Op::ZExt => Some(self.zero_extend(x, to)),
            Op::SExt => Some(self.sign_extend(x, to)),
            Op::Trunc => Some(self.truncate(x, to)),
            Op::Pack => Some(self.truncate(x, to)),
            Op::And if self.constant_bits(y).is_some_and(|mask| mask & to.mask() == to.mask()) => {
                Some(self.truncate(x, to))
            }
            Op::LShr | Op::AShr if self.is_half_shift(value, to) => Some(self.convert(Op::HighHalf, Mode::NONE, x, to)),
            _ if to == Type::I32 && self.narrows_freely(value, NARROWING_DEPTH) => Some(self.narrow(value)),
            _ => None,
        }
    }

    fn is_half_shift(&self, shift: Value, to: Type) -> bool {
        let amount = self.constant_bits(self[shift].args[1]);
        to.bits() >= 16 && self.ty(shift).bits() == 2 * to.bits() && amount == Some(to.bits().into())
    }

    /// Whether an `i64` is 32-bit values, extended and then combined in ways that do not look at the high half.
    fn narrows_freely(&self, value: Value, depth: u32) -> bool {
        match self[value].op {
            Op::Const | Op::ZExt | Op::SExt => true,
            _ => {
                depth > 0
                    && self
                        .low_half_operands(value)
                        .is_some_and(|operands| operands.iter().all(|&operand| self.narrows_freely(operand, depth - 1)))
            }
        }
    }

    /// The `i64` operands of an operation whose low half depends on their low halves alone.
    fn low_half_operands(&self, value: Value) -> Option<&[Value]> {
        let inst = &self[value];
        match inst.op {
            Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor => Some(&inst.args[..2]),
            Op::Shl if self.constant_bits(inst.args[1]).is_some_and(|amount| amount < 32) => Some(&inst.args[..1]),
            _ => None,
        }
    }

    /// The low half of an `i64`, computed in 32 bits as far as that goes.
    pub(super) fn narrow(&mut self, value: Value) -> Value {
        self.narrow_within(value, NARROWING_DEPTH)
    }

    fn narrow_within(&mut self, value: Value, depth: u32) -> Value {
        let Inst { op, args: [a, b, _], .. } = self[value];
        if depth == 0 || self.low_half_operands(value).is_none() {
            return self.truncate(value, Type::I32);
        }
        let a = self.narrow_within(a, depth - 1);
        let b = if op == Op::Shl { b } else { self.narrow_within(b, depth - 1) };
        self.binary(op, Mode::NONE, a, b)
    }

    pub(super) fn simplify_halves(&mut self, inst: &Inst) -> Option<Value> {
        let [first, second, _] = inst.args;
        if inst.op == Op::HighHalf {
            return match self[first].op {
                Op::Pack => Some(self[first].args[1]),
                Op::Undef => Some(self.undef(inst.ty)),
                Op::ZExt => Some(self.constant(inst.ty, 0)),
                _ => None,
            };
        }
        if self.constant_bits(second) == Some(0) || self[second].op == Op::Undef {
            return Some(self.zero_extend(first, inst.ty));
        }
        let whole = self.operand_of(Op::HighHalf, second)?;
        (self.operand_of(Op::Trunc, first) == Some(whole)).then_some(whole)
    }

    pub(super) fn simplify_bitcast(&mut self, inst: &Inst) -> Option<Value> {
        let value = inst.args[0];
        let Inst { op, args: [x, ..], .. } = self[value];
        match op {
            _ if self.ty(value) == inst.ty => Some(value),
            Op::Undef => Some(self.undef(inst.ty)),
            Op::Bitcast => Some(self.bitcast(x, inst.ty)),
            // What is known of integers' bits is lost in floats.
            Op::Select if inst.ty.is_int() && self.ty(value).is_float() => {
                let [_, a, b] = self[value].args;
                let as_bits = |arm: Value| (self[arm].op == Op::Bitcast).then_some(self[arm].args[0]);
                let [a, b] = [a, b].map(|arm| as_bits(arm).filter(|&bits| self.ty(bits) == inst.ty));
                Some(self.select(x, a?, b?))
            }
            // A global address is its own generic address.
            Op::SpaceCast if self.ty(x) == Type::GlobalPtr => Some(self.bitcast(x, inst.ty)),
            _ if (self.ty(value), inst.ty) == (Type::GlobalPtr, Type::Ptr) => Some(self.space_cast(value, Type::Ptr)),
            _ => None,
        }
    }

    pub(super) fn simplify_int_to_float(&mut self, inst: &Inst) -> Option<Value> {
        let Inst { op, args: [x, ..], .. } = self[inst.args[0]];
        let conversion = match op {
            Op::ZExt if self.ty(x) == Type::I1 => {
                let (one, zero) = (self.float(inst.ty, 1.0), self.constant(inst.ty, 0));
                return Some(self.select(x, one, zero));
            }
            Op::ZExt => Op::UToF,
            Op::SExt if inst.op == Op::SToF => Op::SToF,
            _ => return None,
        };
        (self.ty(x).bits() >= 16).then(|| self.convert(conversion, inst.mode, x, inst.ty))
    }
}
