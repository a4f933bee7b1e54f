//! Rules that make one funnel shift of a shift to the left and one to the right.

use crate::{Builder, Inst, Mode, Op, Type, Value};

impl Builder {
    /// `high << n` and `low >> (width - n)` share no bit, so `or`, `xor` and `add` of them are all the same.
    #[inline]
    pub(super) fn join_shifts(&mut self, inst: &Inst) -> Option<Value> {
        let [a, b, _] = inst.args;
        let (left, right) = match (self[a].op, self[b].op) {
            (Op::Shl, Op::LShr) => (self[a], self[b]),
            (Op::LShr, Op::Shl) => (self[b], self[a]),
            _ => return None,
        };
        let ([high, up, _], [low, down, _]) = (left.args, right.args);
        match (inst.ty, self.signed_constant(up).zip(self.signed_constant(down))) {
            (Type::I32, Some((first, second))) if first + second == 32 => Some(self.funnel_left(low, high, up)),
            (Type::I64, Some((first, second))) if first + second == 64 => Some(self.funnel_words(low, high, first)),
            (Type::I32, None) if inst.op == Op::Or && high == low => self.rotate(high, up, down),
            _ => None,
        }
    }

    fn funnel_left(&mut self, low: Value, high: Value, amount: Value) -> Value {
        self.emit(Op::FunnelShl, Type::I32, Mode::NONE, &[low, high, amount])
    }

    /// No machine shifts 64 bits for less than two funnel shifts of 32 cost.
    fn funnel_words(&mut self, low: Value, high: Value, amount: i64) -> Value {
        let [first, third] = [low, high].map(|whole| self.truncate(whole, Type::I32));
        let [second, fourth] = [low, high].map(|whole| self.convert(Op::HighHalf, Mode::NONE, whole, Type::I32));
        let [bottom, middle, top] = if amount <= 32 { [second, third, fourth] } else { [first, second, third] };
        let halves = if amount == 32 {
            [bottom, middle]
        } else {
            let amount = self.int(Type::I32, amount % 32);
            [self.funnel_left(bottom, middle, amount), self.funnel_left(middle, top, amount)]
        };
        self.emit(Op::Pack, Type::I64, Mode::NONE, &halves)
    }

    /// `x << up | x >> down`, where the amounts cancel in their low five bits. A longer shift is unspecified.
    fn rotate(&mut self, x: Value, up: Value, down: Value) -> Option<Value> {
        let unmasked =
            |amount| self.with_constant(Op::And, amount).filter(|found| found.1 == 31).map_or(amount, |found| found.0);
        let (up, down) = (unmasked(up), unmasked(down));
        let negates = |amount: Value, other: Value| {
            let Inst { op, args: [whole, part, _], .. } = self[amount];
            op == Op::Sub && unmasked(part) == other && self.constant_bits(whole).is_some_and(|bits| bits % 32 == 0)
        };
        let (op, amount) = match (negates(down, up), negates(up, down)) {
            (true, _) => (Op::FunnelShl, up),
            (_, true) => (Op::FunnelShr, down),
            _ => return None,
        };
        Some(self.emit(op, Type::I32, Mode::NONE, &[x, x, amount]))
    }
}
