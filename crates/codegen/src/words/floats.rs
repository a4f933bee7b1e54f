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
const HALF_SIGN: i64 = 1 << 15;
const HALF_INFINITY: i64 = 0x1f << 10;
const HALF_LEAST_NORMAL: i64 = 1 << 10;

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
        let top = self.with_int(Op::LShr, bits, FRACTION_BITS);
        let fraction = self.with_int(Op::And, bits, HIDDEN_BIT - 1);
        let exponent = self.with_int(Op::And, top, 0xff);
        let significand = self.with_int(Op::Or, fraction, HIDDEN_BIT);
        let lowered = self.with_int(Op::Add, exponent, -1);
        Parts { bits, exponent, significand, is_special: self.out.compare_constant(Mode::UGE, lowered, 0xfe) }
    }

    /// The float with the sign of `signed`, and a rounded significand from 2^23 up to 2^24 inclusive.
    fn assemble(&mut self, signed: Value, exponent: Value, significand: Value) -> Value {
        let capped = self.with_int(Op::SMin, exponent, 0xff);
        let field = self.with_int(Op::Shl, capped, FRACTION_BITS);
        let fraction = self.with_int(Op::Add, significand, -HIDDEN_BIT);
        let size = self.op(Op::Add, &[field, fraction]);
        let finite = self.with_int(Op::UMin, size, INFINITY);
        let carry = self.with_int(Op::LShr, fraction, FRACTION_BITS);
        let rounded_exponent = self.op(Op::Add, &[exponent, carry]);
        let is_normal = self.out.compare_constant(Mode::SGT, rounded_exponent, 0);
        let zero = self.out.int(Type::I32, 0);
        let size = self.out.select(is_normal, finite, zero);
        let sign = self.with_int(Op::And, signed, SIGN);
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
        let dividend = ex.convert(Op::SToF, dividend, Type::F32);
        let factor = ex.with_float(Op::FMul, reciprocal, scale as f64);
        let quotient = ex.op(Op::FMul, &[dividend, factor]);
        ex.emit(Op::FToS, Type::I32, Mode::NEAREST, &[quotient])
    };
    let guess = guess_over(ex, dividend, HIDDEN_BIT);
    let scaled = ex.with_int(Op::Shl, dividend, FRACTION_BITS);
    let rest = ex.shortfall(scaled, guess, divisor);
    let step = guess_over(ex, rest, 1);
    let better = ex.op(Op::Add, &[guess, step]);
    let rest = ex.shortfall(rest, step, divisor);
    // No quotient of two floats is halfway between two others.
    let twice = ex.with_int(Op::Shl, rest, 1);
    let negated = ex.out.negate(Mode::NONE, divisor);
    let rises = ex.out.compare(Mode::SGT, twice, divisor);
    let falls = ex.out.compare(Mode::SLT, twice, negated);
    let significand = ex.nudged(better, rises, falls);

    let difference = ex.op(Op::Sub, &[a.exponent, b.exponent]);
    let signs = ex.op(Op::Xor, &[a.bits, b.bits]);
    let biased = ex.with_int(Op::Add, difference, BIAS);
    let exponent = ex.op(Op::Sub, &[biased, shift]);
    let ordinary = ex.assemble(signs, exponent, significand);

    let unit = ex.op(Op::CopySign, &[one, y]);
    let limit = ex.emit(Op::Rcp, Type::F32, Mode::APPROX, &[y]);
    let factor = ex.out.select(b.is_special, limit, unit);
    let special = ex.op(Op::FMul, &[x, factor]);
    let is_special = ex.op(Op::Or, &[a.is_special, b.is_special]);
    ex.out.select(is_special, special, ordinary)
}

/// The hardware is within one place, and what the square of its root leaves over says which way.
pub fn square_root(ex: &mut Expander, Inst { args: [x, ..], .. }: Inst) -> Value {
    let guess = ex.emit(Op::Sqrt, Type::F32, Mode::APPROX, &[x]);
    let operand = ex.parts(x);
    let root = ex.parts(guess);
    // The square has 23 or 24 bits more than the operand, or one either side of that if the guess crossed a power of 2.
    let twice = ex.with_int(Op::Shl, root.exponent, 1);
    let difference = ex.op(Op::Sub, &[operand.exponent, twice]);
    let shift = ex.with_int(Op::Add, difference, BIAS + FRACTION_BITS);
    let scaled = ex.op(Op::Shl, &[operand.significand, shift]);
    let rest = ex.shortfall(scaled, root.significand, root.significand);
    // Floats are twice as close just below a power of 2.
    let is_power = ex.out.compare_constant(Mode::EQ, root.significand, HIDDEN_BIT);
    let near = ex.out.int(Type::I32, -HIDDEN_BIT / 2);
    let far = ex.out.negate(Mode::NONE, root.significand);
    let negated = ex.out.select(is_power, near, far);
    let rises = ex.out.compare(Mode::SGT, rest, root.significand);
    let falls = ex.out.compare(Mode::SLE, rest, negated);
    let bits = ex.nudged(root.bits, rises, falls);
    let rounded = ex.out.bitcast(bits, Type::F32);
    ex.out.select(root.is_special, guess, rounded)
}

/// One side of the sum in a fused multiply-add.
struct Term {
    significand: Value,
    exponent: Value,
    /// A word whose top bit is the sign.
    signed: Value,
}

/// Adds the product of 48 bits and the addend as integers of 64, the lesser shifted down with a sticky bit.
pub fn fused(ex: &mut Expander, Inst { args: [x, y, z], .. }: Inst) -> Value {
    /// Where a significand's hidden bit is put.
    const POINT: i64 = 60;
    let [a, b, c] = [x, y, z].map(|operand| ex.parts(operand));
    let [wide_a, wide_b, wide_c] = [&a, &b, &c].map(|it| ex.out.zero_extend(it.significand, Type::I64));
    let product = ex.op(Op::Mul, &[wide_a, wide_b]);
    let exponents = ex.op(Op::Add, &[a.exponent, b.exponent]);
    let product = Term {
        significand: ex.with_int(Op::Shl, product, POINT - 2 * FRACTION_BITS),
        exponent: ex.with_int(Op::Add, exponents, -BIAS),
        signed: ex.op(Op::Xor, &[a.bits, b.bits]),
    };
    let significand = ex.with_int(Op::Shl, wide_c, POINT - FRACTION_BITS);
    let addend = Term { significand, exponent: c.exponent, signed: c.bits };
    let product_leads = ex.out.compare(Mode::SGE, product.exponent, addend.exponent);
    let mut leader_first = |a, b| [(a, b), (b, a)].map(|(own, other)| ex.out.select(product_leads, own, other));
    let [large, small] = leader_first(product.significand, addend.significand);
    let [exponent, lesser_exponent] = leader_first(product.exponent, addend.exponent);
    let [sign, lesser_sign] = leader_first(product.signed, addend.signed);
    let distance = ex.op(Op::Sub, &[exponent, lesser_exponent]);
    let distance = ex.with_int(Op::UMin, distance, 63);
    let kept = ex.op(Op::LShr, &[small, distance]);
    let restored = ex.op(Op::Shl, &[kept, distance]);
    let is_inexact = ex.out.compare(Mode::NE, restored, small);
    let sticky = ex.out.zero_extend(is_inexact, Type::I64);
    let (aligned, signs) = (ex.op(Op::Or, &[kept, sticky]), ex.op(Op::Xor, &[sign, lesser_sign]));
    let subtracts = ex.out.compare_constant(Mode::SLT, signs, 0);
    let negated = ex.out.negate(Mode::NONE, aligned);
    let term = ex.out.select(subtracts, negated, aligned);
    let sum = ex.op(Op::Add, &[large, term]);

    let rounded = ex.convert(Op::SToF, sum, Type::F32);
    let rounded = ex.parts(rounded);
    let exponent = ex.op(Op::Add, &[exponent, rounded.exponent]);
    let sign = ex.op(Op::Xor, &[sign, rounded.bits]);
    let exponent = ex.with_int(Op::Add, exponent, -BIAS - POINT);
    let ordinary = ex.assemble(sign, exponent, rounded.significand);
    let zero = ex.out.float(Type::F32, 0.0);
    let ordinary = ex.out.select(rounded.is_special, zero, ordinary);

    // Unfused operations are right for the rest, but that a finite product must not overflow against an infinity.
    let plain_product = ex.op(Op::FMul, &[x, y]);
    let has_special_factor = ex.op(Op::Or, &[a.is_special, b.is_special]);
    let plain = ex.op(Op::FAdd, &[plain_product, z]);
    let is_zero = ex.out.compare_constant(Mode::EQ, c.exponent, 0);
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
    let size = ex.with_int(Op::And, bits, HALF_SIGN - 1);
    let is_finite = ex.out.compare_constant(Mode::ULT, size, HALF_INFINITY);
    let is_tiny = ex.out.compare_constant(Mode::ULT, size, HALF_LEAST_NORMAL);
    let [once, twice] = [REBIAS, 2 * REBIAS].map(|amount| ex.out.int(Type::I32, amount));
    let placed = ex.with_int(Op::Shl, size, HALF_SHIFT);
    let rebias = ex.out.select(is_finite, once, twice);
    let normal = ex.op(Op::Add, &[placed, rebias]);
    let steps = ex.convert(Op::SToF, size, Type::F32);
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
    let parity = ex.with_int(Op::And, kept, 1);
    let nearly_half = ex.with_int(Op::Add, size, (1 << (HALF_SHIFT - 1)) - 1 - REBIAS);
    let rounded = ex.op(Op::Add, &[nearly_half, parity]);
    let normal = ex.with_int(Op::LShr, rounded, HALF_SHIFT);
    let raised = ex.with_float(Op::FAdd, magnitude, 0.5);
    let normal = ex.with_int(Op::UMin, normal, HALF_INFINITY);
    let raised = ex.bits(raised);
    let tiny = ex.with_int(Op::And, raised, 0x7ff);
    let is_tiny = ex.out.compare_constant(Mode::ULT, size, REBIAS + HIDDEN_BIT);
    let finite = ex.out.select(is_tiny, tiny, normal);
    let top = ex.with_int(Op::LShr, bits, 16);
    let sign = ex.with_int(Op::And, top, HALF_SIGN);
    let is_nan = ex.out.compare_constant(Mode::UGT, size, INFINITY);
    let (signed, nan) = (ex.op(Op::Or, &[finite, sign]), ex.out.int(Type::I32, 0x7fff));
    let chosen = ex.out.select(is_nan, nan, signed);
    let narrow = ex.out.truncate(chosen, Type::I16);
    ex.out.bitcast(narrow, Type::F16)
}
