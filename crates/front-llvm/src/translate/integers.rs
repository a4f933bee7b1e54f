//! Arithmetic on integers of any width.

use warpsmith_ir::{Mode, Op, Type, Value, Wide};

use super::bits::Bits;
use super::{Parts, Translator, one};
use crate::Result;
use crate::types::container;
use crate::unit::Operand;

/// An integer in its container, or in 64-bit words with the lowest first. Bits above its width are zero.
#[derive(Clone)]
pub struct Int {
    pub words: Parts,
    pub bits: u32,
}

impl Int {
    #[inline]
    pub fn of(value: Value, bits: u32) -> Int {
        Int { words: one(value), bits }
    }

    #[inline]
    pub fn new(words: &[Value], bits: u32) -> Int {
        Int { words: Parts::from_slice(words), bits }
    }

    fn top(&self) -> Value {
        self.words[self.words.len() - 1]
    }

    /// The least width at or above its own that has arithmetic with no bits to spare.
    fn whole_bits(&self) -> u32 {
        if self.bits == 1 { 32 } else { container(self.bits).bits() * self.words.len() as u32 }
    }
}

impl Translator<'_, '_> {
    /// An operand that is a scalar integer.
    pub(super) fn integer(&mut self, operand: Operand) -> Result<Int> {
        Ok(Int { words: self.operand(operand)?, bits: self.types[self.type_of(operand)].bits })
    }

    /// The low bits of a number, or the number with its sign extended.
    pub(super) fn int_constant(&mut self, bits: u32, value: i64) -> Int {
        let word = |at: u32| {
            let word = if at == 0 { value } else { value >> 63 };
            self.out.constant(container(bits), word as u64 & u64::MAX >> (64 - (bits - at).min(64)))
        };
        Int { words: (0..bits).step_by(64).map(word).collect(), bits }
    }

    pub(super) fn resize(&mut self, int: &Int, bits: u32, is_signed: bool) -> Int {
        if bits == int.bits {
            return Int::new(&int.words, bits);
        }
        if let (Some(_), Some(to)) = (Type::int(int.bits), Type::int(bits)) {
            let value = int.words[0];
            return Int::of(
                if is_signed { self.out.sign_extend(value, to) } else { self.out.zero_extend(value, to) },
                bits,
            );
        }
        let (mut all, count) = (Bits::default(), int.words.len());
        if !is_signed || bits < int.bits {
            all.push_int(int);
            return all.take_int(&mut self.out, 0, bits);
        }
        let word = if bits > 32 { Type::I64 } else { Type::I32 };
        let top = match Type::int(int.bits) {
            Some(_) => self.out.sign_extend(int.top(), word),
            None => {
                let spare = word.bits() * count as u32 - int.bits;
                let top = self.out.zero_extend(int.top(), word);
                let raised = self.out.binary_constant(Op::Shl, Mode::NONE, top, spare.into());
                self.out.binary_constant(Op::AShr, Mode::NONE, raised, spare.into())
            }
        };
        let sign = self.out.binary_constant(Op::AShr, Mode::NONE, top, i64::from(word.bits()) - 1);
        let words = int.words[..count - 1].iter().copied().chain([top]).chain(std::iter::repeat(sign));
        words.take(bits.div_ceil(64) as usize).for_each(|each| all.push(each, word.bits()));
        all.take_int(&mut self.out, 0, bits)
    }

    /// The low 32 bits, or all that there are.
    pub(super) fn low_word(&mut self, int: &Int) -> Value {
        self.out.zero_extend(int.words[0], Type::I32)
    }

    pub(super) fn choose(&mut self, condition: Value, a: &Int, b: &Int) -> Int {
        Int { words: self.select_parts(condition, &a.words, &b.words), bits: a.bits }
    }

    pub(super) fn select_parts(&mut self, condition: Value, a: &[Value], b: &[Value]) -> Parts {
        a.iter().zip(b).map(|(&a, &b)| self.out.select(condition, a, b)).collect()
    }

    /// `condition` is any of `icmp`'s.
    pub(super) fn compare(&mut self, condition: Mode, a: &Int, b: &Int) -> Value {
        let is_equality = matches!(condition, Mode::EQ | Mode::NE);
        let is_signed = !is_equality && !condition.has(Mode::UNSIGNED);
        if (is_signed || (a.bits == 1 && !is_equality)) && a.bits != a.whole_bits() {
            let [a, b] = [a, b].map(|int| self.resize(int, a.whole_bits(), is_signed));
            return self.compare(condition, &a, &b);
        }
        let last = a.words.len() - 1;
        let at = |word: usize| condition | Mode::UNSIGNED.when(word < last && !is_equality);
        let mut outcome = self.out.compare(at(0), a.words[0], b.words[0]);
        for word in 1..=last {
            let [is_tied, own] = [Mode::EQ, at(word)].map(|test| self.out.compare(test, a.words[word], b.words[word]));
            outcome = self.out.select(is_tied, outcome, own);
        }
        outcome
    }

    pub(super) fn compare_with(&mut self, condition: Mode, a: &Int, b: i64) -> Value {
        let b = self.int_constant(a.bits, b);
        self.compare(condition, a, &b)
    }

    pub(super) fn combine_with(&mut self, op: Op, a: &Int, b: i64) -> Int {
        let b = self.int_constant(a.bits, b);
        self.combine(op, a, &b)
    }

    pub(super) fn negate_if(&mut self, condition: Value, int: &Int) -> Int {
        let zero = self.int_constant(int.bits, 0);
        let negated = self.combine(Op::Sub, &zero, int);
        self.choose(condition, &negated, int)
    }

    /// The magnitude, and whether it was negative.
    pub(super) fn magnitude(&mut self, int: &Int) -> (Int, Value) {
        let is_negative = self.compare_with(Mode::SLT, int, 0);
        (self.negate_if(is_negative, int), is_negative)
    }

    /// Any operation on two integers that wraps, and the minima and maxima.
    pub(super) fn combine(&mut self, op: Op, a: &Int, b: &Int) -> Int {
        let (bits, is_shift) = (a.bits, matches!(op, Op::Shl | Op::LShr | Op::AShr));
        if matches!(op, Op::And | Op::Or | Op::Xor) {
            let words = a.words.iter().zip(&b.words).map(|(&a, &b)| self.out.binary(op, Mode::NONE, a, b));
            return Int { words: words.collect(), bits };
        }
        if bits != a.whole_bits() {
            let is_signed = matches!(op, Op::SDiv | Op::SRem | Op::AShr | Op::SMin | Op::SMax);
            let (a, b) =
                (self.resize(a, a.whole_bits(), is_signed), self.resize(b, a.whole_bits(), is_signed && !is_shift));
            let whole = self.combine(op, &a, &b);
            return self.resize(&whole, bits, false);
        }
        let second = if is_shift { self.low_word(b) } else { b.words[0] };
        let order = match op {
            _ if bits <= 64 => return Int::of(self.out.binary(op, Mode::NONE, a.words[0], second), bits),
            Op::SMin => Mode::SLT,
            Op::SMax => Mode::SGT,
            Op::UMin => Mode::ULT,
            Op::UMax => Mode::UGT,
            _ if is_shift => return self.shift_words(op, a, second),
            _ => return self.combine_words(op, a, b),
        };
        let is_first = self.compare(order, a, b);
        self.choose(is_first, a, b)
    }

    fn combine_words(&mut self, op: Op, a: &Int, b: &Int) -> Int {
        if let (&[low, high], &[other_low, other_high]) = (&a.words[..], &b.words[..]) {
            let result = self.out.wide_binary(op, Wide { low, high }, Wide { low: other_low, high: other_high });
            return Int::new(&[result.low, result.high], a.bits);
        }
        match op {
            Op::Add | Op::Sub => self.add_words(op, a, b),
            Op::Mul => self.multiply_words(a, b),
            Op::UDiv => self.divide_words(a, b).0,
            Op::URem => self.divide_words(a, b).1,
            _ => {
                let (a, a_is_negative) = self.magnitude(a);
                let (b, b_is_negative) = self.magnitude(b);
                let (quotient, remainder) = self.divide_words(&a, &b);
                let signs_differ = self.out.binary(Op::Xor, Mode::NONE, a_is_negative, b_is_negative);
                if op == Op::SDiv {
                    self.negate_if(signs_differ, &quotient)
                } else {
                    self.negate_if(a_is_negative, &remainder)
                }
            }
        }
    }

    fn add_words(&mut self, op: Op, a: &Int, b: &Int) -> Int {
        let (out, mut words) = (&mut self.out, Parts::new());
        let mut carries = out.boolean(false);
        for (&first, &second) in a.words.iter().zip(&b.words) {
            let (mut sum, carry) = (first, out.zero_extend(carries, Type::I64));
            carries = out.boolean(false);
            for term in [second, carry] {
                let next = out.binary(op, Mode::NONE, sum, term);
                let wraps = out.compare(Mode::ULT, if op == Op::Add { next } else { sum }, term);
                (sum, carries) = (next, out.binary(Op::Or, Mode::NONE, carries, wraps));
            }
            words.push(sum);
        }
        Int { words, bits: a.bits }
    }

    fn multiply_words(&mut self, a: &Int, b: &Int) -> Int {
        let mut product = self.int_constant(a.bits, 0);
        let zero = self.out.constant(Type::I64, 0);
        for (position, &factor) in b.words.iter().enumerate() {
            for (op, lowest) in [(Op::Mul, position), (Op::UMulHi, position + 1)] {
                let row = a.words.iter().map(|&word| self.out.binary(op, Mode::NONE, word, factor));
                let words = std::iter::repeat_n(zero, lowest).chain(row).take(a.words.len()).collect();
                product = self.add_words(Op::Add, &product, &Int { words, bits: a.bits });
            }
        }
        product
    }

    /// The unsigned quotient and remainder, a bit at a time: the dividend moves up into the remainder, and the quotient
    /// comes in behind it.
    fn divide_words(&mut self, dividend: &Int, divisor: &Int) -> (Int, Int) {
        let (bits, count) = (dividend.bits, dividend.words.len());
        let mut initial = self.resize(dividend, 2 * bits, false).words;
        initial.push(self.out.constant(Type::I32, bits.into()));
        let state = self.repeat(&initial, |translator, state| {
            let pair = Int::new(&state[..2 * count], 2 * bits);
            let overflows = translator.compare_with(Mode::SLT, &pair, 0);
            let mut next = translator.combine_with(Op::Shl, &pair, 1).words;
            let remainder = Int { words: next.drain(count..).collect(), bits };
            let reaches = translator.compare(Mode::UGE, &remainder, divisor);
            let fits = translator.out.binary(Op::Or, Mode::NONE, reaches, overflows);
            let digit = translator.out.zero_extend(fits, Type::I64);
            let reduced = translator.combine(Op::Sub, &remainder, divisor);
            next[0] = translator.out.binary(Op::Or, Mode::NONE, next[0], digit);
            next.extend(translator.choose(fits, &reduced, &remainder).words);
            let left = translator.out.binary_constant(Op::Add, Mode::NONE, state[2 * count], -1);
            next.push(left);
            Ok((next, translator.out.is_non_zero(left)))
        });
        let state = state.expect("its step does not fail");
        (Int::new(&state[..count], bits), Int::new(&state[count..2 * count], bits))
    }

    /// A left shift is a right shift with the words, and the directions, reversed.
    fn shift_words(&mut self, op: Op, int: &Int, amount: Value) -> Int {
        let (out, mut words) = (&mut self.out, int.words.clone());
        let (along, against) = if op == Op::Shl { (Op::Shl, Op::LShr) } else { (Op::LShr, Op::Shl) };
        let fill = if op == Op::AShr {
            out.binary_constant(op, Mode::NONE, int.top(), 63)
        } else {
            out.constant(Type::I64, 0)
        };
        if op == Op::Shl {
            words.reverse();
        }
        for step in (0..).map(|power| 1usize << power).take_while(|&step| step < int.words.len()) {
            let bit = out.binary_constant(Op::And, Mode::NONE, amount, 64 * step as i64);
            let moves = out.is_non_zero(bit);
            for index in 0..words.len() {
                words[index] = out.select(moves, *words.get(index + step).unwrap_or(&fill), words[index]);
            }
        }
        let within = out.binary_constant(Op::And, Mode::NONE, amount, 63);
        let rest = out.binary_constant(Op::Xor, Mode::NONE, within, 63);
        for index in 0..words.len() {
            // In two steps, so that no shift is by 64.
            let entering = out.binary_constant(against, Mode::NONE, *words.get(index + 1).unwrap_or(&fill), 1);
            let entering = out.binary(against, Mode::NONE, entering, rest);
            let kept = out.binary(along, Mode::NONE, words[index], within);
            words[index] = out.binary(Op::Or, Mode::NONE, kept, entering);
        }
        if op == Op::Shl {
            words.reverse();
        }
        Int { words, bits: int.bits }
    }

    /// The number of set bits, as an `i32`.
    pub(super) fn set_bits(&mut self, int: &Int) -> Value {
        let words = self.resize(int, int.bits.max(32), false).words;
        let zero = self.out.constant(Type::I32, 0);
        words.into_iter().fold(zero, |sum, word| {
            let count = self.out.emit(Op::PopCount, Type::I32, Mode::NONE, &[word]);
            self.out.binary(Op::Add, Mode::NSW | Mode::NUW, count, sum)
        })
    }

    /// The number of zeros above the highest set bit, as an `i32`.
    pub(super) fn leading_zeros(&mut self, int: &Int) -> Value {
        let whole = self.resize(int, int.whole_bits().max(32), false);
        let mut total = self.out.emit(Op::LeadingZeros, Type::I32, Mode::NONE, &whole.words[..1]);
        for &word in &whole.words[1..] {
            let own = self.out.emit(Op::LeadingZeros, Type::I32, Mode::NONE, &[word]);
            let is_set = self.out.is_non_zero(word);
            let further = self.out.binary_constant(Op::Add, Mode::NONE, total, 64);
            total = self.out.select(is_set, own, further);
        }
        self.out.binary_constant(Op::Sub, Mode::NONE, total, (whole.bits - int.bits).into())
    }

    pub(super) fn reverse_bits(&mut self, int: &Int) -> Int {
        let mut whole = self.resize(int, int.whole_bits().max(32), false);
        whole.words.reverse();
        whole.words.iter_mut().for_each(|word| *word = self.out.unary(Op::BitReverse, Mode::NONE, *word));
        let lowered = self.combine_with(Op::LShr, &whole, (whole.bits - int.bits).into());
        self.resize(&lowered, int.bits, false)
    }
}
