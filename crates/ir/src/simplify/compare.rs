//! Rules for comparisons of integers and pointers.

use crate::{Builder, Inst, Mode, Op, Type, Value};

impl Builder {
    /// The result of an integer comparison, where the operands' ranges settle it.
    pub fn known_comparison(&self, condition: Mode, a: Value, b: Value) -> Option<bool> {
        let range = |value: Value| {
            let facts = self.facts(value);
            let (min, max) = facts.unsigned_range(self.ty(value));
            if condition.has(Mode::UNSIGNED) { (min.into(), max.into()) } else { (facts.min.into(), facts.max.into()) }
        };
        let ((a_min, a_max), (b_min, b_max)): ((i128, i128), (i128, i128)) = (range(a), range(b));
        let possible = if a == b {
            Mode::EQUAL
        } else {
            Mode::LESS.when(a_min < b_max)
                | Mode::EQUAL.when(a_min <= b_max && b_min <= a_max)
                | Mode::GREATER.when(a_max > b_min)
        };
        if condition.has(possible) { Some(true) } else { (condition.common(possible) == Mode::NONE).then_some(false) }
    }

    pub(super) fn simplify_int_compare(&mut self, inst: &Inst) -> Option<Value> {
        let ([a, b, _], condition) = (inst.args, inst.mode);
        if let Some(result) = self.known_comparison(condition, a, b) {
            return Some(self.boolean(result));
        }
        let is_equality = matches!(condition, Mode::EQ | Mode::NE);
        let (left, right) = (self[a], self[b]);
        if left.ty.is_pointer() {
            return self.simplify_pointer_compare(condition, a, b);
        }
        if left.ty == Type::I1 && is_equality {
            let differs = self.binary(Op::Xor, Mode::NONE, a, b);
            return Some(if condition == Mode::NE { differs } else { self.not(differs) });
        }
        if let Some(narrowed) = self.compare_narrower(condition, a, b) {
            return Some(narrowed);
        }
        if right.op != Op::Const {
            return None;
        }
        let [x, y, z] = left.args;
        match left.op {
            Op::Select if self[y].op == Op::Const && self[z].op == Op::Const => {
                let (if_true, if_false) = (self.compare(condition, y, b), self.compare(condition, z, b));
                Some(self.select(x, if_true, if_false))
            }
            Op::Sub | Op::Xor if is_equality && right.bits() == 0 => Some(self.compare(condition, x, y)),
            // A remainder by a power of two is zero just when the low bits are.
            Op::SRem if is_equality && right.bits() == 0 && self.constant_bits(y).is_some_and(u64::is_power_of_two) => {
                let low_bits = self.binary(Op::URem, Mode::NONE, x, y);
                Some(self.compare(condition, low_bits, b))
            }
            _ => None,
        }
    }

    /// Compares extended values before their extension. Bytes are left alone, as no machine compares them.
    fn compare_narrower(&mut self, condition: Mode, a: Value, b: Value) -> Option<Value> {
        let Inst { op: extension @ (Op::ZExt | Op::SExt), args: [x, ..], ty, .. } = self[a] else { return None };
        let narrow = self.ty(x);
        let is_equality = matches!(condition, Mode::EQ | Mode::NE);
        if narrow == Type::I8 || (narrow == Type::I1 && !is_equality) {
            return None;
        }
        let y = match self.operand_of(extension, b) {
            Some(y) if self.ty(y) == narrow => y,
            None if self[b].op == Op::Const => self.truncate(b, narrow),
            _ => return None,
        };
        let is_same_number = self[b].op != Op::Const || self.convert(extension, Mode::NONE, y, ty) == b;
        let condition = condition | Mode::UNSIGNED.when(extension == Op::ZExt && !is_equality);
        is_same_number.then(|| self.compare(condition, x, y))
    }
}
