//! Integer division, and the operations that exist for one width only.

use warpsmith_ir::{Body, Inst, Mode, Op, Type, Value};

use super::{Expander, Expansion, WORD};

#[inline]
pub fn expansion(body: &Body, inst: &Inst, from: Type) -> Option<Expansion> {
    use Op::*;
    Some(match (inst.op, from) {
        (SDiv | SRem | UDiv | URem | SMulHi | UMulHi | LeadingZeros | BitReverse, Type::I8 | Type::I16) => widen,
        (SDiv | SRem, _) => divide_signed,
        (UDiv | URem, _) => divide_unsigned,
        (SMulHi | UMulHi, Type::I64) => high_product,
        (LeadingZeros, Type::I64) => leading_zeros,
        (SMin | SMax | UMin | UMax | Abs, Type::I64) => choose,
        (BytePermute, _) if body.constant_bits(inst.args[2]).is_none_or(|selector| selector & 0x8888 != 0) => permute,
        (Dot4, _) if inst.mode.has(Mode::FIRST_SIGNED) != inst.mode.has(Mode::SECOND_SIGNED) => mixed_dot,
        _ => return None,
    })
}

pub fn widen(ex: &mut Expander, Inst { op, ty, args, .. }: Inst) -> Value {
    let bits = i64::from(ex.out.ty(args[0]).bits());
    let extension = if matches!(op, Op::SDiv | Op::SRem | Op::SMulHi) { Op::SExt } else { Op::ZExt };
    let count = op.info().operands.len();
    let wide = [args[0], args[count - 1]].map(|operand| ex.convert(extension, operand, Type::I32));
    let result = ex.op(if matches!(op, Op::SMulHi | Op::UMulHi) { Op::Mul } else { op }, &wide[..count]);
    let result = match op {
        Op::SMulHi | Op::UMulHi => ex.with_int(Op::LShr, result, bits),
        Op::BitReverse => ex.with_int(Op::LShr, result, 32 - bits),
        Op::LeadingZeros => ex.with_int(Op::Sub, result, 32 - bits),
        _ => result,
    };
    ex.out.truncate(result, ty)
}

pub fn divide_signed(ex: &mut Expander, Inst { op, ty, args: [a, b, _], .. }: Inst) -> Value {
    let magnitudes = [a, b].map(|operand| ex.op(Op::Abs, &[operand]));
    let (unsigned, signs) = if op == Op::SDiv { (Op::UDiv, ex.op(Op::Xor, &[a, b])) } else { (Op::URem, a) };
    let result = ex.op(unsigned, &magnitudes);
    let sign = ex.with_int(Op::AShr, signs, i64::from(ty.bits()) - 1);
    let flipped = ex.op(Op::Xor, &[result, sign]);
    ex.op(Op::Sub, &[flipped, sign])
}

pub fn divide_unsigned(ex: &mut Expander, inst: Inst) -> Value {
    let [a, b, _] = inst.args;
    let (quotient, shortfall) =
        if inst.ty == Type::I32 { (estimate_32(ex, a, b), 2) } else { (estimate_64(ex, a, b), 1) };
    correct_quotient(ex, inst, quotient, shortfall)
}

/// Takes a quotient that may be a little short, and raises it while the remainder allows.
pub fn correct_quotient(ex: &mut Expander, inst: Inst, mut quotient: Value, shortfall: u32) -> Value {
    let Inst { op, args: [a, b, _], .. } = inst;
    let mut remainder = remainder_of(ex, a, b, quotient);
    for _ in 0..shortfall {
        let is_short = ex.out.compare(Mode::UGE, remainder, b);
        let more = ex.with_int(Op::Add, quotient, 1);
        let less = ex.op(Op::Sub, &[remainder, b]);
        (quotient, remainder) = (ex.out.select(is_short, more, quotient), ex.out.select(is_short, less, remainder));
    }
    if op == Op::UDiv { quotient } else { remainder }
}

pub fn remainder_of(ex: &mut Expander, a: Value, b: Value, quotient: Value) -> Value {
    let multiple = ex.op(Op::Mul, &[quotient, b]);
    ex.op(Op::Sub, &[a, multiple])
}

/// Rodeheffer, "Software Integer Division" (2008): 2^32 / b from below, and one Newton step in integers.
fn estimate_32(ex: &mut Expander, a: Value, b: Value) -> Value {
    let divisor = ex.convert(Op::UToF, b, Type::F32);
    let reciprocal = ex.emit(Op::Rcp, Type::F32, Mode::APPROX | Mode::FTZ, &[divisor]);
    let scaled = ex.with_float(Op::FMul, reciprocal, WORD - 512.0);
    let rough = ex.emit(Op::FToU, Type::I32, Mode::TOWARD_ZERO, &[scaled]);
    let negated = ex.out.negate(Mode::NONE, b);
    let error = ex.op(Op::Mul, &[negated, rough]);
    let step = ex.op(Op::UMulHi, &[rough, error]);
    let inverse = ex.op(Op::Add, &[rough, step]);
    ex.op(Op::UMulHi, &[a, inverse])
}

/// Two digits of 49 bits. The reciprocal is lowered by more than all the roundings can raise it.
fn estimate_64(ex: &mut Expander, a: Value, b: Value) -> Value {
    let divisor = ex.convert(Op::UToF, b, Type::F64);
    let nearly_one = ex.out.float(Type::F64, 1.0 - 0.5f64.powi(50));
    let reciprocal = ex.op(Op::FDiv, &[nearly_one, divisor]);
    let digit = |ex: &mut Expander, dividend: Value| {
        let dividend = ex.convert(Op::UToF, dividend, Type::F64);
        let quotient = ex.op(Op::FMul, &[dividend, reciprocal]);
        ex.emit(Op::FToU, Type::I64, Mode::TOWARD_ZERO, &[quotient])
    };
    let first = digit(ex, a);
    let rest = remainder_of(ex, a, b, first);
    let second = digit(ex, rest);
    ex.op(Op::Add, &[first, second])
}

pub fn high_product(ex: &mut Expander, Inst { op, args: [a, b, _], .. }: Inst) -> Value {
    let split = |ex: &mut Expander, value| ex.halves(value).map(|half| ex.out.zero_extend(half, Type::I64));
    let multiply_add = |ex: &mut Expander, x, y, addend| {
        let product = ex.op(Op::Mul, &[x, y]);
        ex.op(Op::Add, &[product, addend])
    };
    let [a_low, a_high] = split(ex, a);
    let [b_low, b_high] = split(ex, b);
    let zero = ex.out.int(Type::I64, 0);
    let lowest = multiply_add(ex, a_low, b_low, zero);
    let [_, carry] = split(ex, lowest);
    let first = multiply_add(ex, a_high, b_low, carry);
    let [middle, first_carry] = split(ex, first);
    let second = multiply_add(ex, a_low, b_high, middle);
    let [_, second_carry] = split(ex, second);
    let carries = ex.op(Op::Add, &[first_carry, second_carry]);
    let mut high = multiply_add(ex, a_high, b_high, carries);
    if op == Op::SMulHi {
        for (factor, other) in [(a, b), (b, a)] {
            let sign = ex.with_int(Op::AShr, factor, 63);
            let excess = ex.op(Op::And, &[sign, other]);
            high = ex.op(Op::Sub, &[high, excess]);
        }
    }
    high
}

pub fn leading_zeros(ex: &mut Expander, inst: Inst) -> Value {
    let [low, high] = ex.halves(inst.args[0]);
    let (of_low, of_high) = (ex.op(Op::LeadingZeros, &[low]), ex.op(Op::LeadingZeros, &[high]));
    let has_high = ex.out.is_non_zero(high);
    let past_high = ex.with_int(Op::Add, of_low, 32);
    ex.out.select(has_high, of_high, past_high)
}

/// By masks, since the builder would turn a compare and a select back into the operation.
pub fn choose(ex: &mut Expander, Inst { op, args: [a, b, _], .. }: Inst) -> Value {
    let condition = match op {
        Op::Abs => {
            let sign = ex.with_int(Op::AShr, a, 63);
            let flipped = ex.op(Op::Xor, &[a, sign]);
            return ex.op(Op::Sub, &[flipped, sign]);
        }
        Op::SMin => Mode::SLT,
        Op::SMax => Mode::SGT,
        Op::UMin => Mode::ULT,
        _ => Mode::UGT,
    };
    let is_first = ex.out.compare(condition, a, b);
    let of_a = ex.halves(a);
    let of_b = ex.halves(b);
    let chosen = [0, 1].map(|half| ex.out.select(is_first, of_a[half], of_b[half]));
    ex.emit(Op::Pack, Type::I64, Mode::NONE, &chosen)
}

pub fn permute(ex: &mut Expander, Inst { args: [a, b, selector], .. }: Inst) -> Value {
    let bytes = ex.emit(Op::Pack, Type::I64, Mode::NONE, &[a, b]);
    let mut result = ex.out.int(Type::I32, 0);
    for index in 0..4 {
        let nibble = ex.with_int(Op::LShr, selector, 4 * index);
        let (position, sign_bit) = (ex.with_int(Op::And, nibble, 7), ex.with_int(Op::And, nibble, 8));
        let count = ex.with_int(Op::Shl, position, 3);
        let wants_sign = ex.out.is_non_zero(sign_bit);
        let shifted = ex.op(Op::LShr, &[bytes, count]);
        let byte = ex.out.truncate(shifted, Type::I8);
        let sign = ex.with_int(Op::AShr, byte, 7);
        let chosen = ex.out.select(wants_sign, sign, byte);
        let wide = ex.out.zero_extend(chosen, Type::I32);
        let placed = ex.with_int(Op::Shl, wide, 8 * index);
        result = ex.op(Op::Or, &[result, placed]);
    }
    result
}

pub fn dot_of_bytes(ex: &mut Expander, Inst { mode, args: [a, b, sum], .. }: Inst) -> Value {
    (0..4).fold(sum, |sum, byte| {
        let factors = [(a, Mode::FIRST_SIGNED), (b, Mode::SECOND_SIGNED)].map(|(word, signed)| {
            let top = ex.with_int(Op::Shl, word, 24 - 8 * byte);
            ex.with_int(if mode.has(signed) { Op::AShr } else { Op::LShr }, top, 24)
        });
        let product = ex.op(Op::Mul, &factors);
        ex.op(Op::Add, &[sum, product])
    })
}

/// A signed byte is its unsigned value less twice its top bit.
pub fn mixed_dot(ex: &mut Expander, Inst { mode, args: [a, b, sum], .. }: Inst) -> Value {
    let (signed, unsigned) = if mode.has(Mode::FIRST_SIGNED) { (a, b) } else { (b, a) };
    let top_bits = ex.with_int(Op::And, signed, 0x8080_8080);
    let zero = ex.out.int(Type::I32, 0);
    let whole = ex.op(Op::Dot4, &[signed, unsigned, sum]);
    let excess = ex.op(Op::Dot4, &[top_bits, unsigned, zero]);
    let twice = ex.with_int(Op::Shl, excess, 1);
    ex.op(Op::Sub, &[whole, twice])
}
