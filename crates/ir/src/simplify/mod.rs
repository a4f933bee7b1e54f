//! The rules that the builder applies to each pure instruction before it numbers it.
//!
//! No rule makes code dearer, and each looks only a step or two into its operands. A constant operand of a
//! commutative operation or comparison is moved to the right first, so rules need no mirror images.

mod arithmetic;
mod bitwise;
mod compare;
mod convert;
mod float;
mod funnel;
mod pointer;
mod select;

use crate::{Builder, Inst, Op, Value, evaluate};

impl Builder {
    /// The value of a pure instruction that has operands.
    pub(crate) fn simplify(&mut self, mut inst: Inst) -> Value {
        let info = inst.op.info();
        let [first, second, _] = inst.args;
        let is_comparison = matches!(inst.op, Op::ICmp | Op::FCmp);
        if self[first].op == Op::Const {
            if let Some(bits) = self.fold(&inst) {
                return self.constant(inst.ty, bits);
            }
            if info.is_commutative || is_comparison {
                inst.args.swap(0, 1);
                inst.mode = if is_comparison { inst.mode.swapped() } else { inst.mode };
            }
        } else if info.is_commutative && first > second && self[second].op != Op::Const {
            inst.args.swap(0, 1);
        }
        let simpler = match inst.op {
            Op::Add | Op::Sub | Op::Mul | Op::Shl => self.simplify_wrapping(&mut inst),
            Op::SDiv | Op::UDiv | Op::SRem | Op::URem => self.simplify_division(&inst),
            Op::SMin | Op::SMax | Op::UMin | Op::UMax | Op::Abs => self.simplify_extreme(&inst),
            Op::And => self.simplify_and(&inst),
            Op::Or => self.simplify_or(&inst),
            Op::Xor => self.simplify_xor(&inst),
            Op::LShr | Op::AShr => self.simplify_right_shift(&inst),
            Op::ICmp => self.simplify_int_compare(&inst),
            Op::Select => self.simplify_select(&inst),
            Op::ZExt | Op::SExt => self.simplify_extension(&inst),
            Op::Trunc => self.simplify_truncation(&inst),
            Op::Pack | Op::HighHalf => self.simplify_halves(&inst),
            Op::Bitcast => self.simplify_bitcast(&inst),
            Op::SToF | Op::UToF => self.simplify_int_to_float(&inst),
            Op::PtrAdd => self.simplify_ptr_add(&inst),
            Op::SpaceCast | Op::IsSpace => self.simplify_space(&inst),
            _ if inst.ty.is_float() || inst.op == Op::FCmp => self.simplify_float(&inst),
            _ => None,
        };
        simpler.unwrap_or_else(|| self.number(inst))
    }

    fn fold(&self, inst: &Inst) -> Option<u64> {
        let mut operands = [0; 3];
        for (bits, &operand) in operands.iter_mut().zip(&inst.args).take(inst.op.info().operands.len()) {
            *bits = self.constant_bits(operand)?;
        }
        evaluate(inst, self.ty(inst.args[0]), operands)
    }

    /// If `value` is `op` of something and a constant: that something, and the constant as signed.
    #[inline]
    fn with_constant(&self, op: Op, value: Value) -> Option<(Value, i64)> {
        let inst = &self[value];
        if inst.op == op { Some((inst.args[0], self.signed_constant(inst.args[1])?)) } else { None }
    }

    /// If `value` is `op` of something: its first operand.
    #[inline]
    fn operand_of(&self, op: Op, value: Value) -> Option<Value> {
        (self[value].op == op).then(|| self[value].args[0])
    }
}
