//! Each f32 and f64 function against its reference, on special values and a seeded sample.

use fastrand::Rng;

use crate::functions::{FUNCTIONS, Function};
use crate::{conclude, evaluate};

const DEFAULT_SAMPLES: usize = 1500;

/// Each is tried with both signs and, in a function of two arguments, beside each other.
const SPECIAL_VALUES: &[f64] = &[
    0.0,
    0.5,
    1.0,
    2.0,
    2.5,
    3.0,
    100.0,
    16_777_215.0,
    1e20,
    1.5e-45,
    5e-324,
    f32::MIN_POSITIVE as f64,
    f64::MIN_POSITIVE,
    f32::MAX as f64,
    f64::MAX,
    f64::INFINITY,
    f64::NAN,
    // The f32 and the f64 that come nearest to a multiple of pi/2.
    7.729_178_919_452_29e28,
    5.319_372_648_326_541e255,
];

#[derive(Clone, Copy, PartialEq)]
enum Precision {
    Single,
    Double,
}

impl Precision {
    fn choose<T>(self, single: T, double: T) -> T {
        if self == Precision::Single { single } else { double }
    }

    fn round(self, x: f64) -> f64 {
        self.choose(f64::from(x as f32), x)
    }

    fn encode(self, values: impl Iterator<Item = f64>) -> Vec<u8> {
        match self {
            Precision::Single => values.flat_map(|x| (x as f32).to_le_bytes()).collect(),
            Precision::Double => values.flat_map(f64::to_le_bytes).collect(),
        }
    }

    fn decode(self, bytes: &[u8]) -> Vec<f64> {
        match self {
            Precision::Single => bytes.as_chunks().0.iter().map(|&x| f32::from_le_bytes(x).into()).collect(),
            Precision::Double => bytes.as_chunks().0.iter().map(|&x| f64::from_le_bytes(x)).collect(),
        }
    }

    /// A quarter are anywhere in the type, or where rounding and cancellation are worst.
    fn sample(self, (low, high): (f64, f64), rng: &mut Rng) -> f64 {
        let in_domain = low + (high - low) * rng.f64();
        let tiny = (-56.0 * rng.f64()).exp2() * if rng.bool() { 1.0 } else { -1.0 };
        match rng.u8(..12) {
            0 => self.choose(f32::from_bits(rng.u32(..)).into(), f64::from_bits(rng.u64(..))),
            1 => tiny,
            2 => (2.0 * in_domain).round() / 2.0 + tiny,
            3..=5 => (16.0 * rng.f64() - 8.0).clamp(low - 0.5, high + 0.5),
            _ => in_domain,
        }
    }

    /// How many numbers apart the two are. A wrong sign, or a NaN on one side only, is the greatest error.
    fn ulps(self, got: f64, want: f64, is_absolute: bool) -> u64 {
        let position = |x: f64| self.choose((x.abs() as f32).to_bits().into(), x.abs().to_bits());
        if got.is_nan() || want.is_nan() {
            if got.is_nan() == want.is_nan() { 0 } else { u64::MAX }
        } else if is_absolute && want.abs() < 1.0 {
            ((got - want).abs() / self.choose(f32::EPSILON.into(), f64::EPSILON)).round() as u64
        } else if got.is_sign_negative() != want.is_sign_negative() {
            u64::MAX
        } else {
            position(got).abs_diff(position(want))
        }
    }
}

fn arguments(function: &Function, precision: Precision) -> Vec<(f64, f64)> {
    let specials = || SPECIAL_VALUES.iter().flat_map(|&x| [x, -x]);
    let seconds: Vec<f64> = if function.call.contains(", y") { specials().collect() } else { vec![0.0] };
    let mut arguments: Vec<_> = specials().flat_map(|x| seconds.iter().map(move |&y| (x, y))).collect();
    let samples = std::env::var("WARPSMITH_SAMPLES").map_or(DEFAULT_SAMPLES, |count| count.parse().unwrap());
    let (first, second) = (function.domains[precision as usize], function.second_domains[precision as usize]);
    let mut rng = Rng::with_seed(1);
    arguments.extend((0..samples).map(|_| (precision.sample(first, &mut rng), precision.sample(second, &mut rng))));
    arguments.retain(|&(x, _)| !(function.is_skipped_at)(x));
    arguments.into_iter().map(|(x, y)| (precision.round(x), precision.round(y))).collect()
}

/// The worst error, and a fault if that is over the bound.
fn measure(function: &Function, precision: Precision) -> (u64, Option<String>) {
    let arguments = arguments(function, precision);
    let call = function.call.replacen('?', precision.choose("f", ""), 1);
    let real = precision.choose(("float", 4), ("double", 8));
    let xs = precision.encode(arguments.iter().map(|&(x, _)| x));
    let ys = precision.encode(arguments.iter().map(|&(_, y)| y));
    let results = precision.decode(&evaluate(&call, real.0, real, arguments.len(), [xs, ys]));
    let errors = arguments.iter().zip(results).map(|(&(x, y), got)| {
        let want = precision.round((function.reference)(x, y));
        (precision.ulps(got, want, (function.is_absolute_at)(x)), x, y, got, want)
    });
    let (ulps, x, y, got, want) = errors.max_by_key(|error| error.0).unwrap();
    let fault = format!("{call} with x = {x:e}, y = {y:e} is {got:e}, {ulps} ulps from {want:e}");
    (ulps, (ulps > function.bounds[precision as usize]).then_some(fault))
}

#[test]
fn functions_are_within_their_bounds() {
    conclude(FUNCTIONS.iter().map(|function| {
        let (single, single_fault) = measure(function, Precision::Single);
        let (double, double_fault) = measure(function, Precision::Double);
        let name = function.call.trim_start_matches("__ws_").split('?').next().unwrap();
        let [single_bound, double_bound] = function.bounds;
        let line = format!("| `{name}` | {single} | {single_bound} | {double} | {double_bound} |");
        (line, single_fault.or(double_fault))
    }));
}
