//! 128-bit operations on constants fold to what Rust's own give.

use fastrand::Rng;
use warpsmith_base::Span;
use warpsmith_ir::{Builder, Function, Linkage, Mode, Op, Signature, Type, Wide};

/// Digits of all zeros or all ones are where long division has to correct its guess.
fn edgy(rng: &mut Rng) -> u128 {
    let mut digit = || [0, 1, u32::MAX, u32::MAX - 1, 1 << 31, rng.u32(..)][rng.usize(..6)];
    (0..4).fold(0, |number, _| number << 32 | u128::from(digit())) >> [0, rng.u32(..128)][rng.usize(..2)]
}

fn bits(builder: &Builder, wide: Wide) -> u128 {
    let [low, high] = [wide.low, wide.high].map(|half| u128::from(builder.constant_bits(half).unwrap()));
    high << 64 | low
}

#[test]
fn every_operation_agrees_with_the_host() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..5_000 {
        let mut builder = Builder::new(&Function::new("f".into(), Span::NONE, Linkage::Internal, Signature::default()));
        let (a, b, count) = (edgy(&mut rng), edgy(&mut rng).max(1), rng.u32(..128));
        let (x, y, amount) =
            (builder.wide_constant(a), builder.wide_constant(b), builder.constant(Type::I32, count.into()));
        for (op, expected) in [
            (Op::Add, a.wrapping_add(b)),
            (Op::Sub, a.wrapping_sub(b)),
            (Op::Mul, a.wrapping_mul(b)),
            (Op::UDiv, a / b),
            (Op::URem, a % b),
            (Op::SDiv, (a as i128).wrapping_div(b as i128) as u128),
            (Op::SRem, (a as i128).wrapping_rem(b as i128) as u128),
        ] {
            let result = builder.wide_binary(op, x, y);
            assert_eq!(bits(&builder, result), expected, "{op:?} of {a:#x} and {b:#x}");
        }
        for (op, expected) in [(Op::Shl, a << count), (Op::LShr, a >> count), (Op::AShr, (a as i128 >> count) as u128)]
        {
            let result = builder.wide_shift(op, x, amount);
            assert_eq!(bits(&builder, result), expected, "{op:?} of {a:#x} by {count}");
        }
        let (is_less, float) = (builder.wide_compare(Mode::SLT, x, y), builder.wide_to_float(Op::UToF, x, Type::F64));
        assert_eq!(builder.constant_bits(is_less), Some(((a as i128) < b as i128).into()));
        assert_eq!(builder.constant_bits(float), Some((a as f64).to_bits()), "{a:#x}");
    }
}
