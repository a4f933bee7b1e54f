//! Rules for integer arithmetic.

use crate::facts::exact_range;
use crate::{Builder, Inst, Mode, Op, Type, Value};

impl Builder {
    /// Add, subtract, multiply and left shift. Where no rule applies, `inst` gains the flags that can be proved.
    pub(super) fn simplify_wrapping(&mut self, inst: &mut Inst) -> Option<Value> {
        let [a, b, _] = inst.args;
        if inst.ty == Type::I1 {
            return Some(match inst.op {
                Op::Mul => self.binary(Op::And, Mode::NONE, a, b),
                Op::Shl => a,
                _ => self.binary(Op::Xor, Mode::NONE, a, b),
            });
        }
        inst.mode = inst.mode | self.provable_flags(inst);
        match (inst.op, self.signed_constant(b)) {
            (Op::Add | Op::Sub | Op::Shl, Some(0)) | (Op::Mul, Some(1)) => Some(a),
            (Op::Mul, Some(0)) => Some(b),
            (Op::Add, Some(constant)) => self.add_constant(inst, constant),
            (Op::Add, None) => {
                self.add_either_way(a, b).or_else(|| self.add_either_way(b, a)).or_else(|| self.join_shifts(inst))
            }
            (Op::Sub, Some(constant)) => {
                let mode = inst.mode.common(Mode::NSW).when(constant != inst.ty.signed_min());
                Some(self.binary_constant(Op::Add, mode, a, constant.wrapping_neg()))
            }
            (Op::Sub, None) => self.subtract(a, b).or_else(|| self.subtract_from_constant(inst)),
            (Op::Mul, None) => self.mask_by_truth(a, b).or_else(|| self.mask_by_truth(b, a)),
            (Op::Mul, Some(constant)) => self.scale(inst, constant),
            (Op::Shl, Some(amount)) if (0..inst.ty.bits().into()).contains(&amount) => self.shift_left(inst, amount),
            (Op::Shl, Some(_)) => Some(self.constant(inst.ty, 0)),
            _ => None,
        }
    }

    fn provable_flags(&self, inst: &Inst) -> Mode {
        let (ty, a, b) = (inst.ty, self.facts(inst.args[0]), self.facts(inst.args[1]));
        if inst.op == Op::Add && a.possible_bits(ty) & b.possible_bits(ty) == 0 {
            return Mode::NSW | Mode::NUW;
        }
        let (min, max) = exact_range(inst.op, a, b);
        let fits = min >= ty.signed_min().into() && max <= ty.signed_max().into();
        let is_natural = a.is_non_negative() && b.is_non_negative() && min >= 0;
        Mode::NSW.when(fits) | Mode::NUW.when(is_natural && (max <= ty.mask().into() || inst.mode.has(Mode::NSW)))
    }

    /// The flags of `(x op first) op second` that still hold once the two constants are one, `exact`.
    fn merged_flags(&self, inst: &Inst, first: i64, second: i64, exact: i128) -> Mode {
        let fits = (inst.ty.signed_min().into()..=inst.ty.signed_max().into()).contains(&exact);
        let both = inst.mode.common(self[inst.args[0]].mode);
        both.common(Mode::NSW | Mode::NUW.when(first >= 0 && second >= 0)).when(fits)
    }

    // (x + c) + d = x + (c + d)
    fn add_constant(&mut self, inst: &Inst, second: i64) -> Option<Value> {
        let (x, first) = self.with_constant(Op::Add, inst.args[0])?;
        let sum = i128::from(first) + i128::from(second);
        Some(self.binary_constant(Op::Add, self.merged_flags(inst, first, second, sum), x, sum as i64))
    }

    fn add_either_way(&mut self, a: Value, b: Value) -> Option<Value> {
        let Inst { op, args: [x, y, _], .. } = self[a];
        match op {
            // (x - b) + b = x
            Op::Sub if y == b => Some(x),
            // (0 - y) + b = b - y
            Op::Sub if self.constant_bits(x) == Some(0) => Some(self.binary(Op::Sub, Mode::NONE, b, y)),
            _ => None,
        }
    }

    // x * (int)truth = truth ? x : 0
    fn mask_by_truth(&mut self, x: Value, factor: Value) -> Option<Value> {
        let (truth, zero) = (self.as_truth(factor)?, self.constant(self.ty(x), 0));
        Some(self.select(truth, x, zero))
    }

    fn subtract(&mut self, a: Value, b: Value) -> Option<Value> {
        let (left, right) = (self[a], self[b]);
        if a == b {
            return Some(self.constant(left.ty, 0));
        }
        match (left.op, right.op) {
            // (b + y) - b = y
            (Op::Add, _) if left.args[0] == b => Some(left.args[1]),
            (Op::Add, _) if left.args[1] == b => Some(left.args[0]),
            // a - (a - y) = y
            (_, Op::Sub) if right.args[0] == a => Some(right.args[1]),
            (Op::Bitcast, Op::Bitcast) => self.pointer_difference(left.args[0], right.args[0]),
            _ => None,
        }
    }

    // c - (x + d) = (c - d) - x
    fn subtract_from_constant(&mut self, inst: &Inst) -> Option<Value> {
        let [first, sum, _] = inst.args;
        let (first, (x, second)) = (self.signed_constant(first)?, self.with_constant(Op::Add, sum)?);
        let difference = i128::from(first) - i128::from(second);
        let fits = (inst.ty.signed_min().into()..=inst.ty.signed_max().into()).contains(&difference);
        let (mode, difference) =
            (inst.mode.common(self[sum].mode).common(Mode::NSW).when(fits), self.int(inst.ty, difference as i64));
        Some(self.binary(Op::Sub, mode, difference, x))
    }

    /// If a value is another times a constant: that other, and the constant.
    fn as_scaled(&self, value: Value) -> Option<(Value, i64)> {
        let shifted = self.with_constant(Op::Shl, value).filter(|&(_, by)| by < i64::from(self.ty(value).bits()) - 1);
        shifted.map(|(x, amount)| (x, 1 << amount)).or_else(|| self.with_constant(Op::Mul, value))
    }

    // (x * c) * d = x * (c * d)
    fn merge_scales(&mut self, inst: &Inst, second: i64) -> Option<Value> {
        let (x, first) = self.as_scaled(inst.args[0])?;
        let product = i128::from(first) * i128::from(second);
        Some(self.binary_constant(Op::Mul, self.merged_flags(inst, first, second, product), x, product as i64))
    }

    fn scale(&mut self, inst: &Inst, factor: i64) -> Option<Value> {
        if factor == -1 {
            return Some(self.negate(inst.mode.common(Mode::NSW), inst.args[0]));
        }
        if factor > 0 && factor.count_ones() == 1 {
            return Some(self.binary_constant(Op::Shl, inst.mode, inst.args[0], factor.trailing_zeros().into()));
        }
        self.merge_scales(inst, factor)
    }

    fn shift_left(&mut self, inst: &Inst, amount: i64) -> Option<Value> {
        // (x >> n) << n = x & -2^n
        if let Some(x) = [Op::LShr, Op::AShr]
            .into_iter()
            .find_map(|op| self.with_constant(op, inst.args[0]).and_then(|(x, by)| (by == amount).then_some(x)))
        {
            return Some(self.binary_constant(Op::And, Mode::NONE, x, -1 << amount));
        }
        if amount < i64::from(inst.ty.bits()) - 1 { self.merge_scales(inst, 1 << amount) } else { None }
    }

    pub(super) fn simplify_division(&mut self, inst: &Inst) -> Option<Value> {
        let ([a, b, _], ty) = (inst.args, inst.ty);
        let (dividend, divisor) = (self.facts(a), self.facts(b));
        let is_quotient = matches!(inst.op, Op::SDiv | Op::UDiv);
        let is_signed = matches!(inst.op, Op::SDiv | Op::SRem);
        let constant = self.constant_bits(b);
        if constant == Some(1) {
            return Some(if is_quotient { a } else { self.constant(ty, 0) });
        }
        if is_signed && dividend.is_non_negative() && divisor.is_non_negative() {
            return Some(self.binary(if is_quotient { Op::UDiv } else { Op::URem }, Mode::NONE, a, b));
        }
        if let Some(power) = constant.filter(|constant| constant.is_power_of_two()) {
            let log2 = power.trailing_zeros();
            let is_exact = divisor.is_non_negative() && u32::from(dividend.low_zeros) >= log2;
            match inst.op {
                Op::UDiv => return Some(self.binary_constant(Op::LShr, Mode::NONE, a, log2.into())),
                Op::URem => return Some(self.binary_constant(Op::And, Mode::NONE, a, (power - 1) as i64)),
                Op::SDiv if is_exact => return Some(self.binary_constant(Op::AShr, Mode::NONE, a, log2.into())),
                Op::SRem if is_exact => return Some(self.constant(ty, 0)),
                _ => {}
            }
        }
        if inst.op == Op::URem && dividend.unsigned_range(ty).1 < divisor.unsigned_range(ty).0 {
            return Some(a);
        }
        // A 64-bit division costs several times a 32-bit one. The least i32 is left out: over -1 it would wrap.
        let narrow = if is_signed { i64::from(-i32::MAX)..=i32::MAX.into() } else { 0..=u32::MAX.into() };
        if ty == Type::I64 && [dividend.min, dividend.max, divisor.min, divisor.max].iter().all(|v| narrow.contains(v))
        {
            let (a, b) = (self.truncate(a, Type::I32), self.truncate(b, Type::I32));
            let result = self.binary(inst.op, Mode::NONE, a, b);
            return Some(if is_signed { self.sign_extend(result, ty) } else { self.zero_extend(result, ty) });
        }
        None
    }

    pub(super) fn simplify_extreme(&mut self, inst: &Inst) -> Option<Value> {
        let [a, b, _] = inst.args;
        if inst.op == Op::Abs {
            return (self.facts(a).is_non_negative() || self[a].op == Op::Abs).then_some(a);
        }
        let keeps_first = match inst.op {
            Op::SMin => Mode::SLE,
            Op::SMax => Mode::SGE,
            Op::UMin => Mode::ULE,
            _ => Mode::UGE,
        };
        if self.known_comparison(keeps_first, a, b) == Some(true) {
            return Some(a);
        }
        (self.known_comparison(keeps_first, b, a) == Some(true)).then_some(b)
    }
}
