//! Rules for `select`.

use crate::{Builder, Inst, Mode, Op, Type, Value};

impl Builder {
    pub(super) fn simplify_select(&mut self, inst: &Inst) -> Option<Value> {
        let [condition, a, b] = inst.args;
        if let Some(truth) = self.constant_bits(condition) {
            return Some(if truth != 0 { a } else { b });
        }
        let (test, if_true, if_false) = (self[condition], self[a], self[b]);
        if a == b || if_false.op == Op::Undef {
            return Some(a);
        }
        if if_true.op == Op::Undef {
            return Some(b);
        }
        if let Some((opposite, _)) = self.with_constant(Op::Xor, condition) {
            return Some(self.select(opposite, b, a));
        }
        // An inner select on the same condition goes the same way.
        if if_true.op == Op::Select && if_true.args[0] == condition {
            return Some(self.select(condition, if_true.args[1], b));
        }
        if if_false.op == Op::Select && if_false.args[0] == condition {
            return Some(self.select(condition, a, if_false.args[2]));
        }
        if inst.ty == Type::I1 {
            return self.select_truth(condition, a, b);
        }
        if inst.ty.is_pointer() {
            return self.select_pointer(condition, a, b);
        }
        if inst.ty.is_int()
            && let (Some(a), Some(b)) = (self.as_truth(a), self.as_truth(b))
        {
            let truth = self.select(condition, a, b);
            return Some(self.zero_extend(truth, inst.ty));
        }
        if (if_true.op, if_false.op) == (Op::FNeg, Op::FNeg) {
            let chosen = self.select(condition, if_true.args[0], if_false.args[0]);
            return Some(self.unary(Op::FNeg, Mode::NONE, chosen));
        }
        match test.args {
            [x, y, _] if test.op == Op::FCmp && (x, y) == (a, b) => self.clamp_float(test.mode, x, y),
            [x, y, _] if test.op == Op::FCmp && (x, y) == (b, a) => {
                self.clamp_float(test.mode.inverted(Op::FCmp), x, y)
            }
            _ if test.op != Op::ICmp => None,
            [x, y, _] if (x, y) == (a, b) => self.select_compared(test.mode, a, b),
            [x, y, _] if (x, y) == (b, a) => self.select_compared(test.mode.swapped(), a, b),
            [x, y, _] if inst.ty == Type::I8 && self.ty(x) == Type::I32 => self.select_byte(condition, [x, y], [a, b]),
            _ => None,
        }
    }

    /// Bytes are compared as words. A choice between those can be a minimum or maximum, and needs no new extension.
    fn select_byte(&mut self, condition: Value, [x, y]: [Value; 2], arms: [Value; 2]) -> Option<Value> {
        let word = match [x, y].map(|word| self.truncate(word, Type::I8)) {
            bytes if bytes == arms => self.select(condition, x, y),
            [first, second] if [second, first] == arms => self.select(condition, y, x),
            _ => return None,
        };
        Some(self.truncate(word, Type::I8))
    }

    fn select_truth(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        let (first, op, second) = match (self.constant_bits(a), self.constant_bits(b)) {
            (Some(1), _) => (condition, Op::Or, b),
            (_, Some(0)) => (condition, Op::And, a),
            (Some(_), _) => (self.not(condition), Op::And, b),
            (_, Some(_)) => (self.not(condition), Op::Or, a),
            (None, None) => return None,
        };
        Some(self.binary(op, Mode::NONE, first, second))
    }

    /// `x condition bound ? x : bound`, where that is a minimum or maximum for NaN and for both zeros too.
    fn clamp_float(&mut self, condition: Mode, x: Value, bound: Value) -> Option<Value> {
        let limit = self.float_constant(bound).filter(|limit| !limit.is_nan() && self.ty(x).bits() >= 32)?;
        let op = match condition {
            Mode::FOGT if limit != 0.0 || limit.is_sign_positive() => Op::FMax,
            Mode::FOLT if limit != 0.0 || limit.is_sign_negative() => Op::FMin,
            Mode::FOGE if limit != 0.0 => Op::FMax,
            Mode::FOLE if limit != 0.0 => Op::FMin,
            _ => return None,
        };
        Some(self.binary(op, Mode::NONE, x, bound))
    }

    /// `a condition b ? a : b`
    fn select_compared(&mut self, condition: Mode, a: Value, b: Value) -> Option<Value> {
        let op = match condition {
            Mode::EQ => return Some(b),
            Mode::NE => return Some(a),
            Mode::SLT | Mode::SLE => Op::SMin,
            Mode::SGT | Mode::SGE => Op::SMax,
            Mode::ULT | Mode::ULE => Op::UMin,
            _ => Op::UMax,
        };
        Some(self.binary(op, Mode::NONE, a, b))
    }
}
