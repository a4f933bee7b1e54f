//! 128-bit integers, as pairs of `i64` values. Choices, comparisons, sums, products and shifts take pairs of `i32` too.

use crate::{Builder, Mode, Op, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wide {
    pub low: Value,
    pub high: Value,
}

impl Builder {
    pub fn wide_constant(&mut self, bits: u128) -> Wide {
        Wide { low: self.constant(Type::I64, bits as u64), high: self.constant(Type::I64, (bits >> 64) as u64) }
    }

    pub fn wide_from_unsigned(&mut self, value: Value) -> Wide {
        Wide { low: self.zero_extend(value, Type::I64), high: self.constant(Type::I64, 0) }
    }

    pub fn wide_from_signed(&mut self, value: Value) -> Wide {
        let low = self.sign_extend(value, Type::I64);
        Wide { low, high: self.binary_constant(Op::AShr, Mode::NONE, low, 63) }
    }

    pub fn wide_select(&mut self, condition: Value, a: Wide, b: Wide) -> Wide {
        Wide { low: self.select(condition, a.low, b.low), high: self.select(condition, a.high, b.high) }
    }

    /// `condition` is any of `icmp`'s.
    pub fn wide_compare(&mut self, condition: Mode, a: Wide, b: Wide) -> Value {
        let is_equality = matches!(condition, Mode::EQ | Mode::NE);
        let by_low = self.compare(condition | Mode::UNSIGNED.when(!is_equality), a.low, b.low);
        let by_high = self.compare(condition, a.high, b.high);
        let is_tied = self.compare(Mode::EQ, a.high, b.high);
        self.select(is_tied, by_low, by_high)
    }

    fn plain(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.binary(op, Mode::NONE, a, b)
    }

    /// Add, subtract, multiply, a division or remainder, or a bitwise operation.
    pub fn wide_binary(&mut self, op: Op, a: Wide, b: Wide) -> Wide {
        match op {
            Op::Add | Op::Sub => {
                let (low, high) = (self.plain(op, a.low, b.low), self.plain(op, a.high, b.high));
                let carry = self.compare(Mode::ULT, if op == Op::Add { low } else { a.low }, b.low);
                let carry = self.zero_extend(carry, self.ty(low));
                Wide { low, high: self.plain(op, high, carry) }
            }
            Op::Mul => {
                let mut high = self.plain(Op::UMulHi, a.low, b.low);
                for (x, y) in [(a.low, b.high), (a.high, b.low)] {
                    let product = self.plain(Op::Mul, x, y);
                    high = self.plain(Op::Add, high, product);
                }
                Wide { low: self.plain(Op::Mul, a.low, b.low), high }
            }
            Op::UDiv => self.wide_divide(a, b).0,
            Op::URem => self.wide_divide(a, b).1,
            Op::SDiv | Op::SRem => {
                let (a, a_is_negative) = self.wide_magnitude(a);
                let (b, b_is_negative) = self.wide_magnitude(b);
                let (quotient, remainder) = self.wide_divide(a, b);
                if op == Op::SRem {
                    return self.wide_negate_if(a_is_negative, remainder);
                }
                let signs_differ = self.plain(Op::Xor, a_is_negative, b_is_negative);
                self.wide_negate_if(signs_differ, quotient)
            }
            Op::And | Op::Or | Op::Xor => {
                Wide { low: self.plain(op, a.low, b.low), high: self.plain(op, a.high, b.high) }
            }
            _ => panic!("`{}` has no 128-bit form", op.info().name),
        }
    }

    /// `Op::Shl`, `Op::LShr` or `Op::AShr`, by an `i32` below the pair's width.
    pub fn wide_shift(&mut self, op: Op, a: Wide, amount: Value) -> Wide {
        let last = i64::from(self.ty(a.low).bits()) - 1;
        let within = self.binary_constant(Op::And, Mode::NONE, amount, last);
        let rest = self.binary_constant(Op::Xor, Mode::NONE, within, last);
        let is_far = self.compare_constant(Mode::UGT, amount, last);
        // Bits leave `source` and enter `target`. They go in two steps, so that no shift is by a whole half.
        let (source, target, along, against) =
            if op == Op::Shl { (a.low, a.high, Op::Shl, Op::LShr) } else { (a.high, a.low, Op::LShr, Op::Shl) };
        let crossing = self.binary_constant(against, Mode::NONE, source, 1);
        let crossing = self.plain(against, crossing, rest);
        let kept = self.plain(along, target, within);
        let near_source = self.plain(op, source, within);
        let near_target = self.plain(Op::Or, kept, crossing);
        let vacated = match op {
            Op::AShr => self.binary_constant(Op::AShr, Mode::NONE, source, last),
            _ => self.constant(self.ty(source), 0),
        };
        let source = self.select(is_far, vacated, near_source);
        let target = self.select(is_far, near_source, near_target);
        if op == Op::Shl { Wide { low: source, high: target } } else { Wide { low: target, high: source } }
    }

    fn wide_shift_by(&mut self, op: Op, a: Wide, amount: u64) -> Wide {
        let amount = self.constant(Type::I32, amount);
        self.wide_shift(op, a, amount)
    }

    fn wide_negate_if(&mut self, condition: Value, a: Wide) -> Wide {
        let zero = self.wide_constant(0);
        let negated = self.wide_binary(Op::Sub, zero, a);
        self.wide_select(condition, negated, a)
    }

    fn wide_magnitude(&mut self, a: Wide) -> (Wide, Value) {
        let is_negative = self.compare_constant(Mode::SLT, a.high, 0);
        (self.wide_negate_if(is_negative, a), is_negative)
    }

    /// The unsigned quotient and remainder, from one division of 128 bits by 64.
    ///
    /// A wider divisor is cut to its top 64 bits, and the dividend halved so that the quotient fits. That estimate,
    /// scaled back and less one, is the quotient or one under it (Warren, "Hacker's Delight", 9-5).
    fn wide_divide(&mut self, dividend: Wide, divisor: Wide) -> (Wide, Wide) {
        let is_narrow = self.compare_constant(Mode::EQ, divisor.high, 0);
        let spare = self.emit(Op::LeadingZeros, Type::I32, Mode::NONE, &[divisor.high]);
        // With 64 spare bits this is the whole of a narrow divisor.
        let top = self.wide_shift(Op::Shl, divisor, spare).high;
        let high_quotient = self.plain(Op::UDiv, dividend.high, top);
        let carried = Wide { high: self.plain(Op::URem, dividend.high, top), ..dividend };
        let halved = self.wide_shift_by(Op::LShr, dividend, 1);
        let numerator = self.wide_select(is_narrow, carried, halved);
        let low_quotient = self.divide_by_word(numerator, top);

        let scale = self.binary_constant(Op::Xor, Mode::NONE, spare, 63);
        let estimate = self.plain(Op::LShr, low_quotient, scale);
        let estimate = self.binary_constant(Op::UMax, Mode::NONE, estimate, 1);
        let estimate = self.binary_constant(Op::Add, Mode::NONE, estimate, -1);
        let estimate = self.wide_from_unsigned(estimate);
        let quotient = self.wide_select(is_narrow, Wide { low: low_quotient, high: high_quotient }, estimate);

        let product = self.wide_binary(Op::Mul, quotient, divisor);
        let remainder = self.wide_binary(Op::Sub, dividend, product);
        let is_under = self.wide_compare(Mode::UGE, remainder, divisor);
        let step = self.zero_extend(is_under, Type::I64);
        let reduced = self.wide_binary(Op::Sub, remainder, divisor);
        let quotient = Wide { low: self.plain(Op::Add, quotient.low, step), ..quotient };
        (quotient, self.wide_select(is_under, reduced, remainder))
    }

    /// A quotient that fits in 64 bits, by long division in two digits of 32 (Knuth's algorithm D).
    fn divide_by_word(&mut self, dividend: Wide, divisor: Value) -> Value {
        let spare = self.emit(Op::LeadingZeros, Type::I32, Mode::NONE, &[divisor]);
        let dividend = self.wide_shift(Op::Shl, dividend, spare);
        let divisor = self.plain(Op::Shl, divisor, spare);
        let [divisor_high, divisor_low] = self.digits(divisor);
        let (mut quotient, mut remainder) = (self.constant(Type::I64, 0), dividend.high);
        for next in self.digits(dividend.low) {
            let guess = self.plain(Op::UDiv, remainder, divisor_high);
            let left_over = self.plain(Op::URem, remainder, divisor_high);
            let needed = self.plain(Op::Mul, guess, divisor_low);
            let available = self.append_digit(left_over, next);
            let shortfall = self.plain(Op::Sub, needed, available);
            let is_over = self.compare(Mode::UGT, needed, available);
            let is_far = self.compare(Mode::UGT, shortfall, divisor);
            let [none, one, two] = [0, 1, 2].map(|count| self.constant(Type::I64, count));
            let excess = self.select(is_far, two, one);
            let excess = self.select(is_over, excess, none);
            let digit = self.plain(Op::Sub, guess, excess);
            let extended = self.append_digit(remainder, next);
            let taken = self.plain(Op::Mul, digit, divisor);
            (quotient, remainder) = (self.append_digit(quotient, digit), self.plain(Op::Sub, extended, taken));
        }
        quotient
    }

    /// The high and then the low 32 bits, each as an `i64`.
    fn digits(&mut self, word: Value) -> [Value; 2] {
        [(Op::LShr, 32), (Op::And, u32::MAX.into())].map(|(op, by)| self.binary_constant(op, Mode::NONE, word, by))
    }

    fn append_digit(&mut self, number: Value, digit: Value) -> Value {
        let shifted = self.binary_constant(Op::Shl, Mode::NONE, number, 32);
        self.plain(Op::Or, shifted, digit)
    }

    /// `Op::SToF` or `Op::UToF`, to the nearest `f32` or `f64`.
    pub fn wide_to_float(&mut self, op: Op, a: Wide, to: Type) -> Value {
        if op == Op::SToF {
            let (magnitude, is_negative) = self.wide_magnitude(a);
            let positive = self.wide_to_float(Op::UToF, magnitude, to);
            let negative = self.unary(Op::FNeg, Mode::NONE, positive);
            return self.select(is_negative, negative, positive);
        }
        // The top 64 bits round as the whole does, if their lowest is set when any bit below them is.
        let spare = self.emit(Op::LeadingZeros, Type::I32, Mode::NONE, &[a.high]);
        let top = self.wide_shift(Op::Shl, a, spare);
        let is_inexact = self.is_non_zero(top.low);
        let sticky = self.zero_extend(is_inexact, Type::I64);
        let significand = self.plain(Op::Or, top.high, sticky);
        let rounded = self.convert(Op::UToF, Mode::NEAREST, significand, to);
        let biased_64 = self.constant(Type::I32, 1023 + 64);
        let exponent = self.plain(Op::Sub, biased_64, spare);
        let exponent = self.zero_extend(exponent, Type::I64);
        let scale = self.binary_constant(Op::Shl, Mode::NONE, exponent, 52);
        let scale = self.bitcast(scale, Type::F64);
        let scale = self.convert(Op::FConvert, Mode::NEAREST, scale, to);
        self.plain(Op::FMul, rounded, scale)
    }

    /// `Op::FToS` or `Op::FToU` of any scalar float, toward zero.
    pub fn wide_from_float(&mut self, op: Op, value: Value) -> Wide {
        let value = self.convert(Op::FConvert, Mode::NEAREST, value, Type::F64);
        let magnitude = self.unary(Op::FAbs, Mode::NONE, value);
        let two_to_64 = 2.0 * (1u64 << 63) as f64;
        let (down, minus_up) = (self.float(Type::F64, 1.0 / two_to_64), self.float(Type::F64, -two_to_64));
        let upper = self.plain(Op::FMul, magnitude, down);
        let upper = self.unary(Op::FRound, Mode::TOWARD_ZERO, upper);
        let lower = self.emit(Op::Fma, Type::F64, Mode::NEAREST, &[upper, minus_up, magnitude]);
        let [low, high] = [lower, upper].map(|part| self.convert(Op::FToU, Mode::TOWARD_ZERO, part, Type::I64));
        if op == Op::FToU {
            return Wide { low, high };
        }
        let is_negative = self.compare_constant(Mode::FOLT, value, 0);
        self.wide_negate_if(is_negative, Wide { low, high })
    }
}
