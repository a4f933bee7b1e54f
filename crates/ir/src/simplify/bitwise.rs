//! Rules for bitwise operations and right shifts.

use crate::{Builder, Inst, Mode, Op, Type, Value};

impl Builder {
    fn is_complement_of(&self, a: Value, b: Value) -> bool {
        let (left, right) = (&self[a], &self[b]);
        let are_opposite_tests = matches!(left.op, Op::ICmp | Op::FCmp)
            && (right.op, right.args, right.mode) == (left.op, left.args, left.mode.inverted(left.op));
        are_opposite_tests
            || self.with_constant(Op::Xor, a) == Some((b, -1))
            || self.with_constant(Op::Xor, b) == Some((a, -1))
    }

    /// The rules that `and`, `or` and `xor` share.
    fn simplify_logic(&mut self, inst: &Inst) -> Option<Value> {
        let [a, b, _] = inst.args;
        // (x op c) op d = x op (c op d)
        if self[b].op == Op::Const && self.with_constant(inst.op, a).is_some() {
            let [x, first, _] = self[a].args;
            let merged = self.binary(inst.op, Mode::NONE, first, b);
            return Some(self.binary(inst.op, Mode::NONE, x, merged));
        }
        if self.is_complement_of(a, b) {
            return Some(self.int(inst.ty, if inst.op == Op::And { 0 } else { -1 }));
        }
        if inst.op != Op::And
            && let Some(factored) = self.factor_mask(inst.op, a, b)
        {
            return Some(factored);
        }
        // C promotes truth values to int before it combines them.
        let (a, b) = (self.as_truth(a)?, self.as_truth(b)?);
        let truth = self.binary(inst.op, Mode::NONE, a, b);
        Some(self.zero_extend(truth, inst.ty))
    }

    /// (m & x) op (m & y) = m & (x op y)
    fn factor_mask(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let (Inst { op: Op::And, args: [p, q, _], .. }, Inst { op: Op::And, args: [r, s, _], .. }) = (self[a], self[b])
        else {
            return None;
        };
        let pairings = [[p, q, r, s], [p, q, s, r], [q, p, r, s], [q, p, s, r]];
        let [mask, x, _, y] = pairings.into_iter().find(|[mask, _, other_mask, _]| mask == other_mask)?;
        // Otherwise the rule would recurse down two chains of any length.
        if (self[x].op, self[y].op) == (Op::And, Op::And) {
            return None;
        }
        let joined = self.binary(op, Mode::NONE, x, y);
        Some(self.binary(Op::And, Mode::NONE, mask, joined))
    }

    /// The `i1` that an integer wider than that is the extension of.
    pub(super) fn as_truth(&mut self, value: Value) -> Option<Value> {
        let inst = self[value];
        match inst.op {
            Op::ZExt if self.ty(inst.args[0]) == Type::I1 => Some(inst.args[0]),
            Op::Const if inst.ty != Type::I1 && inst.bits() <= 1 => Some(self.boolean(inst.bits() == 1)),
            _ => None,
        }
    }

    fn possible_bits(&self, value: Value) -> u64 {
        self.constant_bits(value).unwrap_or_else(|| self.facts(value).possible_bits(self.ty(value)))
    }

    pub(super) fn simplify_and(&mut self, inst: &Inst) -> Option<Value> {
        let [a, b, _] = inst.args;
        if a == b || self.constant_bits(b).is_some_and(|mask| self.possible_bits(a) & !mask == 0) {
            return Some(a);
        }
        if self.possible_bits(a) & self.possible_bits(b) == 0 {
            return Some(self.constant(inst.ty, 0));
        }
        // What is added above a mask's highest bit does not show through it.
        if let (Some(mask), Op::Add) = (self.constant_bits(b), self[a].op) {
            let [x, y, _] = self[a].args;
            let is_hidden = |term: Value| mask.unbounded_shr(self.facts(term).low_zeros.into()) == 0;
            if let Some(shown) = is_hidden(y).then_some(x).or(is_hidden(x).then_some(y)) {
                return Some(self.binary(Op::And, Mode::NONE, shown, b));
            }
        }
        self.simplify_logic(inst)
    }

    pub(super) fn simplify_or(&mut self, inst: &Inst) -> Option<Value> {
        let [a, b, _] = inst.args;
        match self.constant_bits(b) {
            Some(0) => Some(a),
            Some(bits) if self.possible_bits(a) & !bits == 0 => Some(b),
            // As a sum, the constant can move into an address.
            Some(bits) if self.possible_bits(a) & bits == 0 => Some(self.binary(Op::Add, Mode::NONE, a, b)),
            None if a == b => Some(a),
            _ => self.join_shifts(inst).or_else(|| self.simplify_logic(inst)),
        }
    }

    pub(super) fn simplify_xor(&mut self, inst: &Inst) -> Option<Value> {
        let [a, b, _] = inst.args;
        let left = self[a];
        match self.constant_bits(b) {
            Some(0) => Some(a),
            Some(_) if matches!(left.op, Op::ICmp | Op::FCmp) => {
                Some(self.simplify(Inst { mode: left.mode.inverted(left.op), ..left }))
            }
            None if a == b => Some(self.constant(inst.ty, 0)),
            _ => self.join_shifts(inst).or_else(|| self.simplify_logic(inst)),
        }
    }

    pub(super) fn simplify_right_shift(&mut self, inst: &Inst) -> Option<Value> {
        let [a, b, _] = inst.args;
        if inst.op == Op::AShr && self.facts(a).is_non_negative() {
            return Some(self.binary(Op::LShr, Mode::NONE, a, b));
        }
        let (amount, width) = (self.constant_bits(b)? as i64, i64::from(inst.ty.bits()));
        if amount == 0 {
            return Some(a);
        }
        if amount >= width {
            let sign = (inst.op == Op::AShr).then(|| self.binary_constant(Op::AShr, Mode::NONE, a, width - 1));
            return Some(sign.unwrap_or_else(|| self.constant(inst.ty, 0)));
        }
        if let Some((x, first)) = self.with_constant(inst.op, a) {
            return Some(self.binary_constant(inst.op, Mode::NONE, x, first + amount));
        }
        // (x << n) >> n = x, if the left shift lost nothing.
        let lossless = if inst.op == Op::LShr { Mode::NUW } else { Mode::NSW };
        match self.with_constant(Op::Shl, a)? {
            (x, first) if first >= amount && self[a].mode.has(lossless) => {
                Some(self.binary_constant(Op::Shl, lossless, x, first - amount))
            }
            (x, first) if first == amount && inst.op == Op::LShr => {
                Some(self.binary_constant(Op::And, Mode::NONE, x, (inst.ty.mask() >> amount) as i64))
            }
            _ => None,
        }
    }
}
