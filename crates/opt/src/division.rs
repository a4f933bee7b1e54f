//! Integer division: by multiplication where the divisor is constant, and in 32 bits where the operands turn out small.
//!
//! The multipliers are those of Granlund and Montgomery, "Division by Invariant Integers using Multiplication" (1994).

use warpsmith_ir::{Builder, Mode, Op, Type, Value};

fn with(out: &mut Builder, op: Op, a: Value, constant: i64) -> Value {
    out.binary_constant(op, Mode::NONE, a, constant)
}

/// The least shift `s`, and multiplier `m`, with `x * m >> (width + s) == x / divisor` for all `x` up to `largest`.
fn multiplier(divisor: u64, largest: u64, width: u32) -> (u128, u32) {
    let divisor = u128::from(divisor);
    (0..=width)
        .find_map(|shift| {
            // One less than the power of two, which itself may not fit.
            let below_power = u128::MAX >> (128 - width - shift);
            let (multiplier, excess) = (below_power / divisor + 1, divisor - 1 - below_power % divisor);
            (excess * u128::from(largest) <= below_power).then_some((multiplier, shift))
        })
        .expect("the divisor's own length always serves")
}

fn unsigned_quotient(out: &mut Builder, x: Value, divisor: u64) -> Value {
    let ty = out.ty(x);
    let (multiplier, shift) = multiplier(divisor, out.facts(x).unsigned_range(ty).1, ty.bits());
    let is_too_wide = multiplier > ty.mask().into();
    if is_too_wide && divisor.is_multiple_of(2) {
        let halved = with(out, Op::LShr, x, divisor.trailing_zeros().into());
        return unsigned_quotient(out, halved, divisor >> divisor.trailing_zeros());
    }
    let high = with(out, Op::UMulHi, x, multiplier as i64);
    if !is_too_wide {
        return with(out, Op::LShr, high, shift.into());
    }
    // The multiplier's top bit adds `x` itself. Averaging the two keeps the sum in range.
    let difference = out.binary(Op::Sub, Mode::NONE, x, high);
    let half = with(out, Op::LShr, difference, 1);
    let mean = out.binary(Op::Add, Mode::NONE, half, high);
    with(out, Op::LShr, mean, i64::from(shift) - 1)
}

fn signed_quotient(out: &mut Builder, x: Value, divisor: i64) -> Value {
    let (ty, magnitude) = (out.ty(x), divisor.unsigned_abs());
    let sign_bit = i64::from(ty.bits()) - 1;
    let quotient = if magnitude.is_power_of_two() {
        // A negative number gains `magnitude - 1`, which is that many copies of its sign.
        let log2 = i64::from(magnitude.trailing_zeros());
        let signs = if log2 > 1 { with(out, Op::AShr, x, sign_bit) } else { x };
        let bias = with(out, Op::LShr, signs, sign_bit + 1 - log2);
        let biased = out.binary(Op::Add, Mode::NONE, x, bias);
        with(out, Op::AShr, biased, log2)
    } else {
        let facts = out.facts(x);
        let (multiplier, shift) =
            multiplier(magnitude, facts.min.unsigned_abs().max(facts.max.unsigned_abs()), ty.bits());
        let mut high = with(out, Op::SMulHi, x, multiplier as i64);
        if multiplier > ty.signed_max() as u128 {
            high = out.binary(Op::Add, Mode::NONE, high, x);
        }
        let floor = with(out, Op::AShr, high, shift.into());
        let is_negative = with(out, Op::LShr, x, sign_bit);
        out.binary(Op::Add, Mode::NONE, floor, is_negative)
    };
    if divisor < 0 { out.negate(Mode::NONE, quotient) } else { quotient }
}

/// `op` is `SDiv` or `UDiv`, and the divisor a constant other than zero.
pub fn quotient_by_constant(out: &mut Builder, op: Op, x: Value, divisor: Value) -> Value {
    let ty = out.ty(x);
    if ty.bits() < 32 {
        let [x, divisor] = [x, divisor]
            .map(|v| if op == Op::SDiv { out.sign_extend(v, Type::I32) } else { out.zero_extend(v, Type::I32) });
        let quotient = quotient_by_constant(out, op, x, divisor);
        return out.truncate(quotient, ty);
    }
    let bits = out.constant_bits(divisor).expect("the divisor is constant");
    match op {
        Op::SDiv => signed_quotient(out, x, warpsmith_ir::sign_extend(bits, ty)),
        _ if bits.is_power_of_two() => with(out, Op::LShr, x, bits.trailing_zeros().into()),
        _ => unsigned_quotient(out, x, bits),
    }
}

/// Any 64-bit division, with a branch to a 32-bit one for operands that fit. Sizes and indices nearly always do.
pub fn with_narrow_path(out: &mut Builder, op: Op, a: Value, b: Value) -> Value {
    let either = out.binary(Op::Or, Mode::NONE, a, b);
    let high = out.convert(Op::HighHalf, Mode::NONE, either, Type::I32);
    let is_wide = out.is_non_zero(high);
    let result = out.declare(Type::I64);
    let [wide, narrow, done] = out.create_blocks();
    out.branch(is_wide, wide, narrow);

    out.seal_and_switch_to(wide);
    let full = out.binary(op, Mode::NONE, a, b);
    out.set(result, full);
    out.jump(done);

    out.seal_and_switch_to(narrow);
    let [a, b] = [a, b].map(|operand| out.truncate(operand, Type::I32));
    let small = out.binary(if matches!(op, Op::SDiv | Op::UDiv) { Op::UDiv } else { Op::URem }, Mode::NONE, a, b);
    let small = out.zero_extend(small, Type::I64);
    out.set(result, small);
    out.jump(done);

    out.seal_and_switch_to(done);
    out.get(result)
}

#[cfg(test)]
mod tests {
    use warpsmith_base::Span;
    use warpsmith_ir::{Function, Linkage, Param, Signature, evaluate, sign_extend};

    use super::*;

    fn run(out: &Builder, value: Value, x: u64) -> u64 {
        let operands = out.operands(value);
        if operands.is_empty() {
            return out.constant_bits(value).unwrap_or(x);
        }
        let bits = [0, 1, 2].map(|index| operands.get(index).map_or(0, |&operand| run(out, operand, x)));
        evaluate(&out[value], out.ty(operands[0]), bits).unwrap()
    }

    #[test]
    fn quotients_by_constants_are_exact_around_every_edge() {
        let divisors =
            (1..70).chain([641, 1000003, 0x7fff_ffff, 0x8000_0001, 0xffff_fffb, 1 << 40 | 1, i64::MAX, i64::MIN]);
        for divisor in divisors.flat_map(|divisor: i64| [divisor, divisor.wrapping_neg()]) {
            for (ty, source) in
                [(Type::I16, Type::I16), (Type::I32, Type::I16), (Type::I32, Type::I32), (Type::I64, Type::I64)]
            {
                let signature = Signature { params: vec![Param::scalar(source)], results: vec![] };
                let mut out = Builder::new(&Function::new("f".into(), Span::NONE, Linkage::Internal, signature));
                let (x, bits) = (out.sign_extend(out.param(0), ty), divisor as u64 & ty.mask());
                let constant = out.constant(ty, bits);
                for op in [Op::SDiv, Op::UDiv].into_iter().filter(|_| bits != 0) {
                    let quotient = quotient_by_constant(&mut out, op, x, constant);
                    let size = sign_extend(bits, ty).unsigned_abs();
                    let (top, half) = (source.mask(), source.mask() / 2);
                    let edges = [
                        0,
                        bits,
                        size,
                        top - top % bits,
                        half,
                        half - half % size,
                        (half - half % size).wrapping_neg(),
                    ];
                    for input in edges.into_iter().flat_map(|edge| [edge.wrapping_sub(1), edge, edge.wrapping_add(1)]) {
                        let input = input & top;
                        let division = warpsmith_ir::Inst::new(op, ty, Mode::NONE, &[]);
                        let expected = evaluate(&division, ty, [run(&out, x, input), bits, 0]).unwrap();
                        assert_eq!(run(&out, quotient, input), expected, "{op:?} of {input:#x} by {divisor} in {ty}");
                    }
                }
            }
        }
    }
}
