//! Operations with one right answer give the same bits on AMD targets, which expand many of them, as on NVIDIA's.

use crate::evaluate_on;

const TARGETS: [&str; 3] = ["gfx90a", "gfx1100", "gfx1200"];
const COUNT: usize = 1024;
const ROUNDINGS: [&str; 4] = ["rn", "rz", "rd", "ru"];

/// Words of every length and sign, with runs of zeros and ones, and floats of every class.
fn operands(seed: u64) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut word = || {
        let (bits, size) = (rng.u64(..), 2f64.powi(rng.i32(-30..70)) * (rng.f64() - 0.5));
        match rng.u32(..8) {
            0 => bits >> rng.u32(..64),
            1 => !(bits >> rng.u32(..64)),
            2 => (bits >> rng.u32(..64) << rng.u32(..64)).wrapping_add(rng.u64(..3)).wrapping_sub(1),
            3 => size.to_bits(),
            4 => (size as f32).to_bits().into(),
            5 => [0, 1 << 63, 1 << 31, 0x7f80_0000, 0x7ff << 52, 0x7c00, 0x7f80, 1][rng.usize(..8)],
            _ => bits,
        }
    };
    (0..COUNT).flat_map(|_| word().to_le_bytes()).collect()
}

/// `x` and `y` are 64-bit words, which `F`, `D`, `H` and `B` read as floats. `N` makes all NaNs one.
fn check(expressions: impl IntoIterator<Item = impl AsRef<str>>) {
    const PRELUDE: &str = "#include <cuda_bf16.h>
        #define F(x) __int_as_float(x)
        #define D(x) __longlong_as_double(x)
        #define H(x) __ushort_as_half(x)
        #define B(x) __ushort_as_bfloat16(x)
        __device__ long long N(double value) { return value != value ? -1 : __double_as_longlong(value); }
        __device__ long long N(float value) { return N((double)value); }
        __device__ long long N(__half value) { return N(__half2float(value)); }
        __device__ long long N(__nv_bfloat16 value) { return N(__bfloat162float(value)); }";
    let mut faults = Vec::new();
    for expression in expressions {
        let (expression, word) = (expression.as_ref(), "unsigned long long");
        let run = |target| evaluate_on(target, PRELUDE, expression, word, (word, 8), COUNT, [1, 2].map(operands));
        let expected = run("sm_90");
        for target in TARGETS {
            if let Some(at) = run(target).iter().zip(&expected).position(|(got, wanted)| got != wanted) {
                let [x, y] = [1, 2].map(|seed| u64::from_le_bytes(operands(seed).as_chunks().0[at / 8]));
                faults.push(format!("{expression} on {target}, of {x:#x} and {y:#x}"));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn integers_agree() {
    for ty in ["int", "unsigned", "long long", "unsigned long long", "short", "unsigned char"] {
        let divides = format!("({ty})y != 0 && ({ty})y != ({ty})-1");
        check(["/", "%"].map(|operator| format!("{divides} ? ({ty})(({ty})x {operator} ({ty})y) : 0")));
    }
    check([
        "__mul64hi(x, y)",
        "__umul64hi(x, y)",
        "__clzll(x) + 99 * __popcll(x) + 9999 * __ffsll(y) + __brevll(y)",
        "llabs(x | 1) ^ llmin(x, y) ^ ullmax(x, y)",
        "__byte_perm(x, y, x >> 32) ^ __byte_perm(x, y, 0x7140)",
        "__funnelshift_l(x, y, y >> 32) ^ __funnelshift_r(x, y, x >> 32) ^ __funnelshift_l(x, y, 7)",
        "__dp4a((int)x, (int)y, 5) ^ __dp4a((unsigned)x, (unsigned)y, 5u)",
        "__mul24(x, y) ^ __umulhi(x, y) ^ __mulhi(x, y) ^ __sad(x, y, 1)",
    ]);
}

#[test]
fn floats_agree() {
    check([
        "N(F(x) / F(y))",
        "N(D(x) / D(y))",
        "N(1 / F(x)) ^ N(1 / F(y | 0x7fffff))",
        "N(1 / D(x)) ^ N(D(x) / D(y | 0xfffffffffffff))",
        "N(sqrtf(F(x)))",
        "N(sqrt(D(x)))",
        "N(fminf(F(x), F(y))) ^ N(fmax(D(x), D(y)))",
        "N(__saturatef(F(x))) ^ N(rint(D(x))) ^ N(copysign(-fabs(D(x)), D(y)))",
        "N(__hfma(H(x), H(y), H(x >> 16))) ^ N(__hmax(H(x), -H(y)))",
        "N(__hfma(B(x), B(y), B(x >> 16)))",
        "N(__hadd(B(x), B(y))) ^ __hlt(B(x), B(y))",
        "N(__high2half(__hsub2(__halves2half2(H(x), H(y)), __halves2half2(H(y), H(x >> 16)))))",
    ]);
}

#[test]
fn conversions_agree() {
    for rounding in ROUNDINGS {
        let to_float =
            ["int2float", "uint2float", "ll2float", "ull2float", "ll2double", "ull2double", "int2half", "ll2bfloat16"];
        check(to_float.map(|name| format!("N(__{name}_{rounding}(x))")));
        check(
            [("double2float", "D"), ("float2half", "F"), ("float2bfloat16", "F")]
                .map(|(name, read)| format!("N(__{name}_{rounding}({read}(x)))")),
        );
        let to_int =
            [("float2int", "F"), ("float2ull", "F"), ("double2uint", "D"), ("double2ll", "D"), ("half2short", "H")];
        check(to_int.map(|(name, read)| format!("N({read}(x)) == -1 ? 0 : __{name}_{rounding}({read}(x))")));
    }
    check(["N(__double2half(D(x)))", "N(__double2bfloat16(D(x)))"]);
}

#[test]
fn warps_agree() {
    check([
        "__shfl_sync(~0u, x, y, 8) ^ __shfl_xor_sync(~0u, x, y & 31, 16)",
        "__shfl_up_sync(~0u, x, y & 7, 16) ^ __shfl_down_sync(~0u, y, x & 31)",
        "__match_any_sync(~0u, x & 0x100000003) + __reduce_add_sync(~0u, (int)y) + __reduce_max_sync(~0u, (int)x)",
        "__all_sync(~0u, x != 1) + 2 * __any_sync(~0u, x == 1) + __ballot_sync(~0u, y & 1)",
        "__syncthreads_count(x & 1) + 1000 * __syncthreads_or(x == 1) + 2000 * __syncthreads_and(y != 1)",
    ]);
}
