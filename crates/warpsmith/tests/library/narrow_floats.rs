//! The 16-bit maths functions and the 8-bit conversions, against tables of every value of their types.

use crate::{conclude, evaluate};

/// A float format with a sign bit.
#[derive(Clone, Copy)]
struct Format {
    name: &'static str,
    exponent_bits: u32,
    fraction_bits: u32,
    /// The code of the largest finite value. The next is infinity, or NaN in a format with none.
    largest: u16,
}

const F16: Format = Format { name: "__half", exponent_bits: 5, fraction_bits: 10, largest: 0x7bff };
const BF16: Format = Format { name: "__nv_bfloat16", exponent_bits: 8, fraction_bits: 7, largest: 0x7f7f };
const E4M3: Format = Format { name: "__nv_fp8_e4m3", exponent_bits: 4, fraction_bits: 3, largest: 0x7e };
const E5M2: Format = Format { name: "__nv_fp8_e5m2", exponent_bits: 5, fraction_bits: 2, largest: 0x7b };

impl Format {
    fn sign(self) -> u16 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    /// What a positive code would be if no code were special.
    fn magnitude(self, code: u16) -> f64 {
        let (exponent, fraction) = (code >> self.fraction_bits, code & ((1 << self.fraction_bits) - 1));
        let significand = fraction + (u16::from(exponent > 0) << self.fraction_bits);
        let bias = (1 << (self.exponent_bits - 1)) - 1;
        libm::ldexp(significand.into(), i32::from(exponent.max(1)) - bias - self.fraction_bits as i32)
    }

    fn decode(self, code: u16) -> f64 {
        let unsigned = code & !self.sign();
        let is_infinite = unsigned == self.largest + 1 && unsigned != self.sign() - 1;
        let special = if is_infinite { f64::INFINITY } else { f64::NAN };
        let value = if unsigned <= self.largest { self.magnitude(unsigned) } else { special };
        if code == unsigned { value } else { -value }
    }

    /// The nearest code up to `most`, and the even one of two. `x` is no NaN.
    fn encode(self, x: f64, most: u16) -> u16 {
        let stays_at = |code: u16| {
            let middle = (self.magnitude(code) + self.magnitude(code + 1)) / 2.0;
            x.abs() < middle || (x.abs() == middle && code.is_multiple_of(2))
        };
        let (mut low, mut high) = (0, most);
        while low < high {
            let code = low.midpoint(high);
            (low, high) = if stays_at(code) { (low, code) } else { (code + 1, high) };
        }
        low | if x.is_sign_negative() { self.sign() } else { 0 }
    }
}

type Reference = fn(f64, f64) -> f64;

/// Each call, with its bound in ulps.
const FUNCTIONS: &[(&str, u16, Reference)] = &[
    ("__hdiv(x, y)", 0, |x, y| x / y),
    ("hrcp(x)", 0, |x, _| x.recip()),
    ("hsqrt(x)", 0, |x, _| x.sqrt()),
    ("hrsqrt(x)", 0, |x, _| x.sqrt().recip()),
    ("hexp(x)", 1, |x, _| x.exp()),
    ("hexp2(x)", 1, |x, _| x.exp2()),
    ("hexp10(x)", 1, |x, _| libm::exp10(x)),
    ("hlog(x)", 1, |x, _| x.ln()),
    ("hlog2(x)", 1, |x, _| x.log2()),
    ("hlog10(x)", 1, |x, _| x.log10()),
    ("hsin(x)", 1, |x, _| x.sin()),
    ("hcos(x)", 1, |x, _| x.cos()),
    ("htanh(x)", 1, |x, _| x.tanh()),
];

/// Every code in a dense sweep. Otherwise a stride that is odd, and the special values of both formats.
fn codes() -> Vec<u16> {
    let stride = if std::env::var_os("WARPSMITH_SAMPLES").is_some() { 1 } else { 29 };
    (0..=u16::MAX).step_by(stride).chain([0x8000, 0x7c00, 0xfc00, 0x7f80, 0xff80]).collect()
}

fn bytes_of(codes: &[u16]) -> Vec<u8> {
    codes.iter().flat_map(|code| code.to_le_bytes()).collect()
}

/// The worst error, how many results are not the correctly rounded one, and a fault if the error is over the bound.
fn measure(format: Format, &(call, bound, reference): &(&str, u16, Reference)) -> (u16, usize, Option<String>) {
    let xs = codes();
    let mut rng = fastrand::Rng::with_seed(1);
    let ys: Vec<u16> = xs.iter().map(|_| rng.u16(..)).collect();
    let results = evaluate(call, format.name, (format.name, 2), xs.len(), [bytes_of(&xs), bytes_of(&ys)]);
    let error_at = |index: usize| {
        let got = u16::from_le_bytes(results.as_chunks().0[index]);
        let want = reference(format.decode(xs[index]), format.decode(ys[index]));
        match (format.decode(got).is_nan(), want.is_nan()) {
            (false, false) => got.abs_diff(format.encode(want, format.largest + 1)),
            (true, true) => 0,
            _ => u16::MAX,
        }
    };
    let errors: Vec<(u16, usize)> = (0..xs.len()).map(|index| (error_at(index), index)).collect();
    let &(ulps, at) = errors.iter().max().unwrap();
    let fault = format!("{call} on {} is {ulps} ulps out at x = {:#x}, y = {:#x}", format.name, xs[at], ys[at]);
    (ulps, errors.iter().filter(|error| error.0 > 0).count(), (ulps > bound).then_some(fault))
}

#[test]
fn half_precision_functions_are_within_their_bounds() {
    conclude(FUNCTIONS.iter().map(|function| {
        let (f16_ulps, f16_count, f16_fault) = measure(F16, function);
        let (bf16_ulps, bf16_count, bf16_fault) = measure(BF16, function);
        let name = function.0.split('(').next().unwrap();
        (format!("| `{name}` | {f16_ulps} | {f16_count} | {bf16_ulps} | {bf16_count} |"), f16_fault.or(bf16_fault))
    }));
}

#[test]
fn fp8_widens_exactly() {
    let codes: Vec<u8> = (0..=u8::MAX).collect();
    for format in [E4M3, E5M2] {
        let results = evaluate("double(x)", format.name, ("double", 8), codes.len(), [codes.clone(), codes.clone()]);
        for (&code, &bytes) in codes.iter().zip(results.as_chunks().0) {
            let (got, want) = (f64::from_le_bytes(bytes), format.decode(code.into()));
            assert!(got.to_bits() == want.to_bits() || (got.is_nan() && want.is_nan()), "{} {code:#x}", format.name);
        }
    }
}

#[test]
fn fp8_rounds_once_to_nearest_even_and_saturates() {
    for format in [E4M3, E5M2] {
        let ties = (0..=format.largest).map(|code| (format.magnitude(code) + format.magnitude(code + 1)) / 2.0);
        let near_ties = ties.flat_map(|tie| [tie.next_down(), tie, tie.next_up()]);
        let inputs: Vec<f64> =
            near_ties.chain([0.0, 1e-300, 1e30, 1e300, f64::INFINITY]).flat_map(|x| [x, -x]).collect();
        let bytes: Vec<u8> = inputs.iter().flat_map(|x| x.to_le_bytes()).collect();
        let call = format!("{}(x)", format.name);
        let results = evaluate(&call, "double", (format.name, 1), inputs.len(), [bytes.clone(), bytes]);
        for (&x, got) in inputs.iter().zip(results) {
            assert_eq!(u16::from(got), format.encode(x, format.largest), "{} of {x:e}", format.name);
        }
    }
}
