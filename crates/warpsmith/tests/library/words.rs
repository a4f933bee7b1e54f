//! What the R600 family and AMD IL do in sequences of 32-bit operations must be exactly what the host computes.

use half::{bf16, f16};

use crate::evaluate_on;

const TARGETS: [&str; 4] = ["cypress", "juniper", "cayman", "amdil"];
const COUNT: usize = 4096;

/// Every width of number, with runs of ones and zeros.
fn any_integer(random: &mut fastrand::Rng) -> u64 {
    let bits = [random.u64(..), u64::MAX << random.u32(..64), random.u64(..) & random.u64(..) & random.u64(..)];
    (bits[random.usize(..3)] >> random.u32(..64)) ^ [0, u64::MAX][random.usize(..2)]
}

/// Two floats, which are never denormal. Often they are special, have few bits, or are of a size that a half has.
fn any_floats(random: &mut fastrand::Rng) -> u64 {
    let mut one = || {
        let special = [0.0, 1.0, f32::MAX, f32::MIN_POSITIVE, f32::INFINITY, f32::NAN][random.usize(..6)].to_bits();
        let exponent = if random.bool() { random.u32(1..255) } else { random.u32(100..145) };
        let size = exponent << 23 | any_integer(random) as u32 >> 9;
        u64::from(if random.u8(..16) == 0 { special } else { size } | random.u32(..2) << 31)
    };
    one() << 32 | one()
}

fn check(expression: &str, any: fn(&mut fastrand::Rng) -> u64, expected: impl Fn(u64, u64) -> Option<u64>) {
    let mut random = fastrand::Rng::with_seed(7);
    let [xs, ys] = [(); 2].map(|()| (0..COUNT).map(|_| any(&mut random)).collect::<Vec<_>>());
    let prelude = "#include <cuda_bf16.h>
        typedef unsigned long long u64; typedef long long i64;
        __device__ float low(u64 x) { return __uint_as_float(x); }
        __device__ u64 bits(float x) { return x != x ? 1 : __float_as_uint(x); }";
    for target in TARGETS {
        let arrays = [&xs, &ys].map(|values| values.iter().flat_map(|value| value.to_le_bytes()).collect());
        let results = evaluate_on(target, prelude, expression, "u64", ("u64", 8), COUNT, arrays);
        for ((&x, &y), found) in xs.iter().zip(&ys).zip(results.as_chunks().0.iter().map(|it| u64::from_le_bytes(*it)))
        {
            let wanted = expected(x, y).unwrap_or(found);
            assert!(found == wanted, "{target}: `{expression}` of {x:#x} and {y:#x} is {found:#x}, not {wanted:#x}");
        }
    }
}

fn low(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

/// These targets flush a result that is too small.
fn bits(x: f32) -> Option<u64> {
    (!x.is_subnormal() && x.abs() != f32::MIN_POSITIVE).then(|| if x.is_nan() { 1 } else { x.to_bits().into() })
}

#[test]
fn wide_integers_are_exact() {
    check("x * y + (x << (y & 63)) - (i64(y) >> (x & 63))", any_integer, |x, y| {
        Some(x.wrapping_mul(y).wrapping_add(x << (y & 63)).wrapping_sub((y as i64 >> (x & 63)) as u64))
    });
    check("x / y", any_integer, u64::checked_div);
    check("x % y", any_integer, u64::checked_rem);
    check("i64(x) / i64(y)", any_integer, |x, y| Some((x as i64).checked_div(y as i64)? as u64));
    check("i64(x) % i64(y)", any_integer, |x, y| Some((x as i64).checked_rem(y as i64)? as u64));
    check("unsigned(x) / unsigned(y)", any_integer, |x, y| Some((x as u32).checked_div(y as u32)?.into()));
    check("int(x) % int(y)", any_integer, |x, y| Some((x as i32).checked_rem(y as i32)? as u64));
    check("__umul64hi(x, y)", any_integer, |x, y| Some(((u128::from(x) * u128::from(y)) >> 64) as u64));
}

#[test]
fn conversions_round_once() {
    check("bits(float(x))", any_integer, |x, _| bits(x as f32));
    check("bits(float(i64(x)))", any_integer, |x, _| bits(x as i64 as f32));
    check("__float2ll_rz(low(x))", any_floats, |x, _| (!low(x).is_nan()).then(|| low(x) as i64 as u64));
    check("__float2ull_rz(low(x))", any_floats, |x, _| (!low(x).is_nan()).then(|| low(x) as u64));
    check("__float2int_rz(low(x))", any_floats, |x, _| Some(low(x) as i32 as u64));
    check("__float2uint_rz(low(x))", any_floats, |x, _| Some((low(x) as u32).into()));
    check("bits(__half(low(x)))", any_floats, |x, _| bits(f16::from_f32(low(x)).to_f32()));
    check("bits(__nv_bfloat16(low(x)))", any_floats, |x, _| bits(bf16::from_f32(low(x)).to_f32()));
}

#[test]
fn division_roots_and_fused_products_are_ieee() {
    check("bits(low(x) / low(y))", any_floats, |x, y| bits(low(x) / low(y)));
    check("bits(sqrtf(low(x)))", any_floats, |x, _| bits(low(x).sqrt()));
    check("bits(__fmaf_rn(low(x), low(y), low(x >> 32)))", any_floats, |x, y| {
        bits(low(x).mul_add(low(y), low(x >> 32)))
    });
    check("bits(__fmaf_rn(low(x), low(y), -__fmul_rn(low(x), low(y))))", any_floats, |x, y| {
        bits(low(x) * low(y)).and(bits(low(x).mul_add(low(y), -(low(x) * low(y)))))
    });
}
