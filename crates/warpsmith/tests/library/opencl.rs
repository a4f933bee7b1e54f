//! OpenCL's integer functions and saturating conversions, for every type, against exact arithmetic.

use std::fmt::Write;

use fastrand::Rng;
use warpsmith::Program;

use crate::{THREADS_PER_BLOCK, run_on};

const SAMPLES: usize = 4 * THREADS_PER_BLOCK;
const TARGETS: [&str; 2] = ["sm_90", "gfx1100"];

#[derive(Clone, Copy)]
struct Integer {
    name: &'static str,
    bits: u32,
}

impl Integer {
    fn all() -> impl Iterator<Item = Integer> {
        let names = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"];
        (0..).zip(names).map(|(index, name)| Integer { name, bits: 8 << (index / 2) })
    }

    fn least(self) -> i128 {
        if self.name.starts_with('u') { 0 } else { -1 << (self.bits - 1) }
    }

    fn saturate(self, value: i128) -> i128 {
        value.clamp(self.least(), self.least() + (1 << self.bits) - 1)
    }

    fn pattern(self, value: i128) -> i128 {
        value.rem_euclid(1 << self.bits)
    }

    /// Half are within two of a power of two, or of its negative.
    fn sample(self, rng: &mut Rng) -> i128 {
        let near_power = (1 << rng.u32(..=self.bits)) + rng.i128(-2..=2);
        let value = [near_power, -near_power, rng.i128(..), rng.i128(-20..20)][rng.usize(..4)];
        self.pattern(value.wrapping_sub(self.least())) + self.least()
    }

    fn high_product(self, a: i128, b: i128) -> i128 {
        a.wrapping_mul(b) >> self.bits
    }
}

type Reference = fn(Integer, i128, i128, i128) -> i128;

const FUNCTIONS: &[(&str, Reference)] = &[
    ("abs(a)", |_, a, _, _| a.abs()),
    ("abs_diff(a, b)", |_, a, b, _| (a - b).abs()),
    ("add_sat(a, b)", |ty, a, b, _| ty.saturate(a + b)),
    ("sub_sat(a, b)", |ty, a, b, _| ty.saturate(a - b)),
    ("hadd(a, b)", |_, a, b, _| (a + b) >> 1),
    ("rhadd(a, b)", |_, a, b, _| (a + b + 1) >> 1),
    ("clamp(a, min(b, c), max(b, c))", |_, a, b, c| a.clamp(b.min(c), b.max(c))),
    ("bitselect(a, b, c)", |_, a, b, c| a & !c | b & c),
    ("popcount(a)", |ty, a, _, _| ty.pattern(a).count_ones().into()),
    ("clz(a)", |ty, a, _, _| (ty.pattern(a).leading_zeros() + ty.bits - 128).into()),
    ("ctz(a)", |ty, a, _, _| a.trailing_zeros().min(ty.bits).into()),
    ("rotate(a, b)", |ty, a, b, _| {
        let shifted = ty.pattern(a) << b.rem_euclid(ty.bits.into());
        shifted | shifted >> ty.bits
    }),
    ("mul_hi(a, b)", |ty, a, b, _| ty.high_product(a, b)),
    ("mad_hi(a, b, c)", |ty, a, b, c| ty.high_product(a, b) + c),
    ("mad_sat(a, b, c)", |ty, a, b, c| ty.saturate(a.saturating_mul(b).saturating_add(c))),
];

#[test]
fn integer_functions_are_exact() {
    for ty in Integer::all() {
        let mut rng = Rng::with_seed(1);
        let samples: Vec<[i128; 3]> = (0..SAMPLES).map(|_| [(); 3].map(|()| ty.sample(&mut rng))).collect();
        let mut cases: Vec<(String, Integer, Vec<i128>)> = Vec::new();
        for (call, reference) in FUNCTIONS {
            cases.push((call.to_string(), ty, samples.iter().map(|&[a, b, c]| reference(ty, a, b, c)).collect()));
        }
        for to in Integer::all() {
            cases.push((
                format!("convert_{}_sat(a)", to.name),
                to,
                samples.iter().map(|it| to.saturate(it[0])).collect(),
            ));
        }

        let mut source = format!(
            "kernel void evaluate(global long *in, global long *unused, global long *out) {{
              size_t i = get_global_id(0);
              {} a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];\n",
            ty.name
        );
        for (index, (call, ..)) in cases.iter().enumerate() {
            writeln!(source, "out[{} + i] = {call};", index * SAMPLES).unwrap();
        }
        let program = Program::new("evaluate.cl", &(source + "}"));
        let input: Vec<u8> = samples.as_flattened().iter().flat_map(|&value| (value as i64).to_le_bytes()).collect();
        for target in TARGETS {
            let output = run_on(target, &program, SAMPLES, [input.clone(), vec![0]], 8 * SAMPLES * cases.len());
            let mut results = output.as_chunks().0.iter().map(|&bytes| i128::from(i64::from_le_bytes(bytes)));
            for (call, result_type, expected) in &cases {
                for (arguments, (&want, got)) in samples.iter().zip(expected.iter().zip(results.by_ref())) {
                    let (got, want) = (result_type.pattern(got), result_type.pattern(want));
                    assert_eq!(got, want, "{call} of {} {arguments:?} on {target}", ty.name);
                }
            }
        }
    }
}
