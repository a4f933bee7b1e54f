//! Correctly rounded float operations from integer ones, for machines that flush denormals and have no `f64`.

use warpsmith_ir::{Field, Inst, Mode, Op, Type, Value};

use crate::expand::Expander;

const FRACTION_BITS: i64 = 23;
const HIDDEN_BIT: i64 = 1 << FRACTION_BITS;
const BIAS: i64 = 127;
const SIGN: i64 = 1 << 31;
const INFINITY: i64 = 0xff << FRACTION_BITS;
/// What an `f16`'s exponent is short of an `f32`'s, in place.
const REBIAS: i64 = (BIAS - 15) << FRACTION_BITS;
const HALF_SHIFT: i64 = FRACTION_BITS - 10;

/// An `f32` taken apart.
struct Parts {
    bits: Value,
    /// Biased.
    exponent: Value,
    /// With its hidden bit.
    significand: Value,
    /// It is zero, denormal, infinite or not a number.
    is_special: Value,
}

impl Expander<'_> {
    fn parts(&mut self, x: Value) -> Parts {
        let bits = self.bits(x);
        let (top, fraction) =
            (self.with_int(Op::LShr, bits, FRACTION_BITS), self.with_int(Op::And, bits, HIDDEN_BIT - 1));
        let (exponent, significand) = (self.with_int(Op::And, top, 0xff), self.with_int(Op::Or, fraction, HIDDEN_BIT));
        let lowered = self.with_int(Op::Add, exponent, -1);
        Parts { bits, exponent, significand, is_special: self.out.compare_constant(Mode::UGE, lowered, 0xfe) }
    }

    /// The float with the sign of `signed`, and a rounded significand from 2^23 up to 2^24 inclusive.
    fn assemble(&mut self, signed: Value, exponent: Value, significand: Value) -> Value {
        let capped = self.with_int(Op::SMin, exponent, 0xff);
        let (field, fraction) =
            (self.with_int(Op::Shl, capped, FRACTION_BITS), self.with_int(Op::Add, significand, -HIDDEN_BIT));
        let size = self.op(Op::Add, &[field, fraction]);
        let (finite, carry) =
            (self.with_int(Op::UMin, size, INFINITY), self.with_int(Op::LShr, fraction, FRACTION_BITS));
        let rounded_exponent = self.op(Op::Add, &[exponent, carry]);
        let (is_normal, zero) = (self.out.compare_constant(Mode::SGT, rounded_exponent, 0), self.out.int(Type::I32, 0));
        let (size, sign) = (self.out.select(is_normal, finite, zero), self.with_int(Op::And, signed, SIGN));
        let bits = self.op(Op::Or, &[size, sign]);
        self.out.bitcast(bits, Type::F32)
    }

    /// `value` plus 1 where `rises`, and less 1 where `falls`.
    fn nudged(&mut self, value: Value, rises: Value, falls: Value) -> Value {
        let [up, down] = [rises, falls].map(|truth| self.out.zero_extend(truth, Type::I32));
        let raised = self.op(Op::Add, &[value, up]);
        self.op(Op::Sub, &[raised, down])
    }

    /// The low word of `scaled - a * b`.
    fn shortfall(&mut self, scaled: Value, a: Value, b: Value) -> Value {
        let product = self.op(Op::Mul, &[a, b]);
        self.op(Op::Sub, &[scaled, product])
    }
}

/// A reciprocal of more than 2^126 would be flushed, so such a divisor is scaled first.
pub fn divide_roughly(ex: &mut Expander, Inst { mode, args: [a, b, _], .. }: Inst) -> Value {
    let size = ex.op(Op::FAbs, &[b]);
    let is_huge = match mode.get(Field::ACCURACY) {
        Mode::FULL_RANGE => ex.compare_float(Mode::FOGT, size, 2f64.powi(126)),
        _ => ex.out.boolean(false),
    };
    let scale = ex.choose_float(is_huge, Type::F32, [0.25, 1.0]);
    let [a, b] = [a, b].map(|operand| ex.op(Op::FMul, &[operand, scale]));
    let reciprocal = ex.emit(Op::Rcp, Type::F32, Mode::APPROX, &[b]);
    ex.op(Op::FMul, &[a, reciprocal])
}

/// The quotient of the significands is guessed in floats. What that leaves over is small, so its low word is all of it.
pub fn divide(ex: &mut Expander, Inst { op, args: [x, y, _], .. }: Inst) -> Value {
    let one = ex.out.float(Type::F32, 1.0);
    let (x, y) = if op == Op::Rcp { (one, x) } else { (x, y) };
    let (a, b) = (ex.parts(x), ex.parts(y));
    let is_less = ex.out.compare(Mode::ULT, a.significand, b.significand);
    let shift = ex.out.zero_extend(is_less, Type::I32);
    let (dividend, divisor) = (ex.op(Op::Shl, &[a.significand, shift]), b.significand);
    let rough_divisor = ex.convert(Op::SToF, divisor, Type::F32);
    let reciprocal = ex.emit(Op::Rcp, Type::F32, Mode::APPROX, &[rough_divisor]);
    let guess_over = |ex: &mut Expander, dividend: Value, scale: i64| {
        let (dividend, factor) =
            (ex.convert(Op::SToF, dividend, Type::F32), ex.with_float(Op::FMul, reciprocal, scale as f64));
        let quotient = ex.op(Op::FMul, &[dividend, factor]);
        ex.emit(Op::FToS, Type::I32, Mode::NEAREST, &[quotient])
    };
    let (guess, scaled) = (guess_over(ex, dividend, HIDDEN_BIT), ex.with_int(Op::Shl, dividend, FRACTION_BITS));
    let rest = ex.shortfall(scaled, guess, divisor);
    let step = guess_over(ex, rest, 1);
    let (better, rest) = (ex.op(Op::Add, &[guess, step]), ex.shortfall(rest, step, divisor));
    // No quotient of two floats is halfway between two others.
    let (twice, negated) = (ex.with_int(Op::Shl, rest, 1), ex.out.negate(Mode::NONE, divisor));
    let (rises, falls) = (ex.out.compare(Mode::SGT, twice, divisor), ex.out.compare(Mode::SLT, twice, negated));
    let significand = ex.nudged(better, rises, falls);

    let (difference, signs) = (ex.op(Op::Sub, &[a.exponent, b.exponent]), ex.op(Op::Xor, &[a.bits, b.bits]));
    let biased = ex.with_int(Op::Add, difference, BIAS);
    let exponent = ex.op(Op::Sub, &[biased, shift]);
    let ordinary = ex.assemble(signs, exponent, significand);

    let (unit, limit) = (ex.op(Op::CopySign, &[one, y]), ex.emit(Op::Rcp, Type::F32, Mode::APPROX, &[y]));
    let factor = ex.out.select(b.is_special, limit, unit);
    let (special, is_special) = (ex.op(Op::FMul, &[x, factor]), ex.op(Op::Or, &[a.is_special, b.is_special]));
    ex.out.select(is_special, special, ordinary)
}

/// The hardware is within one place, and what the square of its root leaves over says which way.
pub fn square_root(ex: &mut Expander, Inst { args: [x, ..], .. }: Inst) -> Value {
    let (guess, operand) = (ex.emit(Op::Sqrt, Type::F32, Mode::APPROX, &[x]), ex.parts(x));
    let root = ex.parts(guess);
    // The square has 23 or 24 bits more than the operand, or one either side of that if the guess crossed a power of 2.
    let twice = ex.with_int(Op::Shl, root.exponent, 1);
    let difference = ex.op(Op::Sub, &[operand.exponent, twice]);
    let shift = ex.with_int(Op::Add, difference, BIAS + FRACTION_BITS);
    let scaled = ex.op(Op::Shl, &[operand.significand, shift]);
    let rest = ex.shortfall(scaled, root.significand, root.significand);
    // Floats are twice as close just below a power of 2.
    let is_power = ex.out.compare_constant(Mode::EQ, root.significand, HIDDEN_BIT);
    let (near, far) = (ex.out.int(Type::I32, -HIDDEN_BIT / 2), ex.out.negate(Mode::NONE, root.significand));
    let negated = ex.out.select(is_power, near, far);
    let (rises, falls) = (ex.out.compare(Mode::SGT, rest, root.significand), ex.out.compare(Mode::SLE, rest, negated));
    let bits = ex.nudged(root.bits, rises, falls);
    let rounded = ex.out.bitcast(bits, Type::F32);
    ex.out.select(root.is_special, guess, rounded)
}

/// Adds the product of 48 bits and the addend as integers of 64, the lesser shifted down with a sticky bit.
pub fn fused(ex: &mut Expander, Inst { args: [x, y, z], .. }: Inst) -> Value {
    /// Where a significand's hidden bit is put.
    const POINT: i64 = 60;
    let [a, b, c] = [x, y, z].map(|operand| ex.parts(operand));
    let [wide_a, wide_b, wide_c] = [&a, &b, &c].map(|it| ex.out.zero_extend(it.significand, Type::I64));
    let (product, exponents) = (ex.op(Op::Mul, &[wide_a, wide_b]), ex.op(Op::Add, &[a.exponent, b.exponent]));
    let product = [
        ex.with_int(Op::Shl, product, POINT - 2 * FRACTION_BITS),
        ex.with_int(Op::Add, exponents, -BIAS),
        ex.op(Op::Xor, &[a.bits, b.bits]),
    ];
    let addend = [ex.with_int(Op::Shl, wide_c, POINT - FRACTION_BITS), c.exponent, c.bits];
    let product_leads = ex.out.compare(Mode::SGE, product[1], addend[1]);
    let [(large, small), (exponent, lesser_exponent), (sign, lesser_sign)] = [0, 1, 2].map(|part| {
        (
            ex.out.select(product_leads, product[part], addend[part]),
            ex.out.select(product_leads, addend[part], product[part]),
        )
    });
    let distance = ex.op(Op::Sub, &[exponent, lesser_exponent]);
    let distance = ex.with_int(Op::UMin, distance, 63);
    let kept = ex.op(Op::LShr, &[small, distance]);
    let restored = ex.op(Op::Shl, &[kept, distance]);
    let is_inexact = ex.out.compare(Mode::NE, restored, small);
    let sticky = ex.out.zero_extend(is_inexact, Type::I64);
    let (aligned, signs) = (ex.op(Op::Or, &[kept, sticky]), ex.op(Op::Xor, &[sign, lesser_sign]));
    let (subtracts, negated) = (ex.out.compare_constant(Mode::SLT, signs, 0), ex.out.negate(Mode::NONE, aligned));
    let term = ex.out.select(subtracts, negated, aligned);
    let sum = ex.op(Op::Add, &[large, term]);

    let rounded = ex.convert(Op::SToF, sum, Type::F32);
    let rounded = ex.parts(rounded);
    let (exponent, sign) = (ex.op(Op::Add, &[exponent, rounded.exponent]), ex.op(Op::Xor, &[sign, rounded.bits]));
    let exponent = ex.with_int(Op::Add, exponent, -BIAS - POINT);
    let (ordinary, zero) = (ex.assemble(sign, exponent, rounded.significand), ex.out.float(Type::F32, 0.0));
    let ordinary = ex.out.select(rounded.is_special, zero, ordinary);

    // Unfused operations are right for the rest, but that a finite product must not overflow against an infinity.
    let (plain_product, has_special_factor) = (ex.op(Op::FMul, &[x, y]), ex.op(Op::Or, &[a.is_special, b.is_special]));
    let (plain, is_zero) = (ex.op(Op::FAdd, &[plain_product, z]), ex.out.compare_constant(Mode::EQ, c.exponent, 0));
    let for_special_addend = ex.out.select(is_zero, plain_product, z);
    let rest = ex.out.select(c.is_special, for_special_addend, ordinary);
    ex.out.select(has_special_factor, plain, rest)
}

/// An `f16` or `bf16` as an `f32`.
pub fn widen(ex: &mut Expander, Inst { args: [x, ..], .. }: Inst) -> Value {
    let narrow = ex.bits(x);
    let bits = ex.out.zero_extend(narrow, Type::I32);
    let raised = ex.with_int(Op::Shl, bits, 16);
    if ex.out.ty(x) == Type::BF16 {
        return ex.out.bitcast(raised, Type::F32);
    }
    let size = ex.with_int(Op::And, bits, 0x7fff);
    let (is_finite, is_tiny) =
        (ex.out.compare_constant(Mode::ULT, size, 0x7c00), ex.out.compare_constant(Mode::ULT, size, 0x400));
    let [once, twice] = [REBIAS, 2 * REBIAS].map(|amount| ex.out.int(Type::I32, amount));
    let (placed, rebias) = (ex.with_int(Op::Shl, size, HALF_SHIFT), ex.out.select(is_finite, once, twice));
    let (normal, steps) = (ex.op(Op::Add, &[placed, rebias]), ex.convert(Op::SToF, size, Type::F32));
    let tiny = ex.with_float(Op::FMul, steps, 0.5f64.powi(24));
    let (tiny, sign) = (ex.bits(tiny), ex.with_int(Op::And, raised, SIGN));
    let size = ex.out.select(is_tiny, tiny, normal);
    let bits = ex.op(Op::Or, &[size, sign]);
    ex.out.bitcast(bits, Type::F32)
}

/// Adding a half rounds a number to the spacing of `f16`'s denormals.
pub fn to_f16(ex: &mut Expander, Inst { args: [x, ..], .. }: Inst) -> Value {
    let (bits, magnitude) = (ex.bits(x), ex.op(Op::FAbs, &[x]));
    let (size, kept) = (ex.with_int(Op::And, bits, SIGN - 1), ex.with_int(Op::LShr, bits, HALF_SHIFT));
    let (parity, nearly_half) =
        (ex.with_int(Op::And, kept, 1), ex.with_int(Op::Add, size, (1 << (HALF_SHIFT - 1)) - 1 - REBIAS));
    let rounded = ex.op(Op::Add, &[nearly_half, parity]);
    let (normal, raised) = (ex.with_int(Op::LShr, rounded, HALF_SHIFT), ex.with_float(Op::FAdd, magnitude, 0.5));
    let (normal, raised) = (ex.with_int(Op::UMin, normal, 0x7c00), ex.bits(raised));
    let (tiny, is_tiny) =
        (ex.with_int(Op::And, raised, 0x7ff), ex.out.compare_constant(Mode::ULT, size, REBIAS + HIDDEN_BIT));
    let (finite, top) = (ex.out.select(is_tiny, tiny, normal), ex.with_int(Op::LShr, bits, 16));
    let (sign, is_nan) = (ex.with_int(Op::And, top, 0x8000), ex.out.compare_constant(Mode::UGT, size, INFINITY));
    let (signed, nan) = (ex.op(Op::Or, &[finite, sign]), ex.out.int(Type::I32, 0x7fff));
    let chosen = ex.out.select(is_nan, nan, signed);
    let narrow = ex.out.truncate(chosen, Type::I16);
    ex.out.bitcast(narrow, Type::F16)
}
