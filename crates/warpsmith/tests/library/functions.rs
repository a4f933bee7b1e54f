//! The maths functions, each with the error bounds of CUDA or else of OpenCL, and a reference that is correctly rounded in f64.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, SQRT_2};

pub struct Function {
    /// C++ in `x` and perhaps `y`. A `?` stands where the f32 function's name has an `f`. What only OpenCL has is
    /// called by the library's own name for it.
    pub call: &'static str,
    /// The most ulps from the correctly rounded result, in f32 and f64.
    pub bounds: [u64; 2],
    /// Where most of the samples of `x` fall, in f32 and f64.
    pub domains: [(f64, f64); 2],
    /// The same for `y`.
    pub second_domains: [(f64, f64); 2],
    pub reference: fn(f64, f64) -> f64,
    /// Where the function has zeros that it does not follow, the error is measured against a result of at least one.
    pub is_absolute_at: fn(f64) -> bool,
    /// Where CUDA states no bound.
    pub is_skipped_at: fn(f64) -> bool,
}

const fn function(
    call: &'static str,
    bounds: [u64; 2],
    domain: (f64, f64),
    reference: fn(f64, f64) -> f64,
) -> Function {
    let second_domains = [(-3.0, 3.0); 2];
    Function {
        call,
        bounds,
        domains: [domain; 2],
        second_domains,
        reference,
        is_absolute_at: |_| false,
        is_skipped_at: |_| false,
    }
}

impl Function {
    const fn in_f64(self, domain: (f64, f64)) -> Function {
        Function { domains: [self.domains[0], domain], ..self }
    }

    const fn second_up_to(self, single: f64, double: f64) -> Function {
        Function { second_domains: [(-single, single), (-double, double)], ..self }
    }

    const fn skipped_at(self, is_skipped_at: fn(f64) -> bool) -> Function {
        Function { is_skipped_at, ..self }
    }

    const fn absolute_at(self, is_absolute_at: fn(f64) -> bool) -> Function {
        Function { is_absolute_at, ..self }
    }
}

const UNIT: (f64, f64) = (-1.0, 1.0);
const SMALL: (f64, f64) = (-4.0, 4.0);
const POSITIVE: (f64, f64) = (0.0, 4.0);
const ANGLES: (f64, f64) = (-2e5, 2e5);
const WAVES: (f64, f64) = (-10.0, 10.0);
const EXACT: [u64; 2] = [0, 0];

pub const FUNCTIONS: &[Function] = &[
    function("exp?(x)", [2, 1], (-105.0, 90.0), |x, _| pxfm::f_exp(x)).in_f64((-750.0, 715.0)),
    function("exp2?(x)", [2, 1], (-152.0, 130.0), |x, _| pxfm::f_exp2(x)).in_f64((-1080.0, 1030.0)),
    function("exp10?(x)", [2, 1], (-46.0, 40.0), |x, _| pxfm::f_exp10(x)).in_f64((-325.0, 310.0)),
    function("expm1?(x)", [1, 1], (-20.0, 90.0), |x, _| pxfm::f_expm1(x)).in_f64((-45.0, 715.0)),
    function("log?(x)", [1, 1], POSITIVE, |x, _| pxfm::f_log(x)),
    function("log2?(x)", [1, 1], POSITIVE, |x, _| pxfm::f_log2(x)),
    function("log10?(x)", [2, 1], POSITIVE, |x, _| pxfm::f_log10(x)),
    function("log1p?(x)", [1, 1], (-1.0, 3.0), |x, _| pxfm::f_log1p(x)),
    function("pow?(x, y)", [4, 2], (0.6, 1.5), pxfm::f_pow).second_up_to(260.0, 2100.0),
    function("rsqrt?(x)", [2, 1], POSITIVE, |x, _| pxfm::f_rsqrt(x)),
    function("cbrt?(x)", [1, 1], SMALL, |x, _| pxfm::f_cbrt(x)),
    function("rcbrt?(x)", [1, 1], SMALL, |x, _| pxfm::f_rcbrt(x)),
    function("hypot?(x, y)", [3, 2], SMALL, |x, y| length(&[x, y], false)),
    function("rhypot?(x, y)", [2, 1], SMALL, |x, y| length(&[x, y], true)),
    function("norm3d?(x, y, x)", [3, 2], SMALL, |x, y| length(&[x, y, x], false)),
    function("rnorm3d?(x, y, x)", [2, 1], SMALL, |x, y| length(&[x, y, x], true)),
    function("norm4d?(x, y, y, y)", [3, 2], SMALL, |x, y| length(&[x, y, y, y], false)),
    function("rnorm4d?(x, y, y, y)", [2, 1], SMALL, |x, y| length(&[x, y, y, y], true)),
    function("sin?(x)", [2, 2], ANGLES, |x, _| pxfm::f_sin(x)).in_f64((-2e9, 2e9)),
    function("cos?(x)", [2, 2], ANGLES, |x, _| pxfm::f_cos(x)).in_f64((-2e9, 2e9)),
    function("tan?(x)", [4, 2], ANGLES, |x, _| pxfm::f_tan(x)).in_f64((-2e9, 2e9)),
    function("sinpi?(x)", [1, 2], SMALL, |x, _| if x.fract() == 0.0 { 0.0 * x } else { pxfm::f_sinpi(x) }),
    function("cospi?(x)", [1, 2], SMALL, |x, _| pxfm::f_cospi(x) + 0.0),
    function("asin?(x)", [2, 2], UNIT, |x, _| pxfm::f_asin(x)),
    function("acos?(x)", [2, 2], UNIT, |x, _| pxfm::f_acos(x)),
    function("atan?(x)", [2, 2], SMALL, |x, _| pxfm::f_atan(x)),
    function("atan2?(x, y)", [3, 2], SMALL, pxfm::f_atan2),
    function("sinh?(x)", [3, 2], (-90.0, 90.0), |x, _| pxfm::f_sinh(x)).in_f64((-712.0, 712.0)),
    function("cosh?(x)", [2, 1], (-90.0, 90.0), |x, _| pxfm::f_cosh(x)).in_f64((-712.0, 712.0)),
    function("tanh?(x)", [2, 1], (-1.5, 1.5), |x, _| pxfm::f_tanh(x)),
    function("asinh?(x)", [3, 3], SMALL, |x, _| pxfm::f_asinh(x)),
    function("acosh?(x)", [4, 3], (1.0, 3.0), |x, _| pxfm::f_acosh(x)),
    function("atanh?(x)", [3, 2], UNIT, |x, _| pxfm::f_atanh(x)),
    function("erf?(x)", [2, 2], SMALL, |x, _| pxfm::f_erf(x)),
    function("erfc?(x)", [4, 5], (-3.0, 10.5), |x, _| pxfm::f_erfc(x)).in_f64((-6.0, 28.0)),
    function("erfcx?(x)", [4, 4], (-10.0, 20.0), |x, _| erfcx(x)).in_f64((-27.0, 40.0)),
    function("normcdf?(x)", [5, 5], (-15.0, 6.0), |x, _| normal_cdf(x)).in_f64((-39.0, 9.0)),
    function("erfinv?(x)", [2, 5], UNIT, |x, _| pxfm::f_erfinv(x)),
    function("erfcinv?(x)", [4, 6], (0.0, 2.0), |x, _| pxfm::f_erfcinv(x)),
    function("normcdfinv?(x)", [5, 8], (0.0, 1.0), |x, _| 0.0 - SQRT_2 * pxfm::f_erfcinv(2.0 * x)),
    function("tgamma?(x)", [5, 10], (-47.0, 37.0), |x, _| pxfm::f_tgamma(x)).in_f64((-192.0, 173.0)),
    function("lgamma?(x)", [6, 4], (-30.0, 30.0), |x, _| pxfm::f_lgamma(x)).skipped_at(|x| -23.001 < x && x < -2.263),
    function("j0?(x)", [9, 7], WAVES, |x, _| pxfm::f_j0(x)).absolute_at(is_far),
    function("j1?(x)", [9, 7], WAVES, |x, _| pxfm::f_j1(x)).absolute_at(is_far),
    function("y0?(x)", [9, 7], (0.0, 10.0), |x, _| pxfm::f_y0(x)).absolute_at(is_far),
    function("y1?(x)", [9, 7], (0.0, 10.0), |x, _| pxfm::f_y1(x)).absolute_at(is_far),
    function("jn?(128, x)", [18, 22_000], (0.0, 300.0), |x, _| libm::jn(128, x)).absolute_at(|_| true),
    function("yn?(4, x)", [18, 22_000], (0.0, 20.0), |x, _| libm::yn(4, x)).absolute_at(|_| true),
    function("cyl_bessel_i0?(x)", [6, 6], (-93.0, 93.0), |x, _| pxfm::f_i0(x)).in_f64((-715.0, 715.0)),
    function("cyl_bessel_i1?(x)", [6, 6], (-93.0, 93.0), |x, _| pxfm::f_i1(x)).in_f64((-715.0, 715.0)),
    function("__ws_asinpi?(x)", [5, 5], UNIT, |x, _| pxfm::f_asinpi(x)),
    function("__ws_acospi?(x)", [5, 5], UNIT, |x, _| pxfm::f_acospi(x)),
    function("__ws_atanpi?(x)", [5, 5], SMALL, |x, _| pxfm::f_atanpi(x)),
    function("__ws_atan2pi?(x, y)", [6, 6], SMALL, pxfm::f_atan2pi),
    function("__ws_tanpi?(x)", [6, 6], SMALL, |x, _| tanpi(x)),
    function("__ws_powr?(x, y)", [16, 16], (0.6, 1.5), powr).second_up_to(260.0, 2100.0),
    function("__ws_pown?(x, y == y ? y : 0)", [16, 16], (-1.5, 1.5), |x, y| pxfm::f_pow(x, (y as i32).into()))
        .second_up_to(260.0, 2100.0),
    function("__ws_rootn?(x, y == y ? y : 0)", [16, 16], (-99.0, 99.0), |x, y| root(x, y as i32))
        .second_up_to(9.0, 9.0),
    function("fmod?(x, y)", EXACT, (-99.0, 99.0), libm::fmod),
    function("remainder?(x, y)", EXACT, (-99.0, 99.0), libm::remainder),
    function("fdim?(x, y)", EXACT, SMALL, libm::fdim),
    function("round?(x)", EXACT, SMALL, |x, _| x.round()),
    function("logb?(x)", EXACT, SMALL, |x, _| logb(x)),
    function("ldexp?(x, y == y ? y : 0)", EXACT, SMALL, |x, y| libm::ldexp(x, y as i32)).second_up_to(300.0, 2200.0),
];

fn is_far(x: f64) -> bool {
    x.abs() >= 8.0
}

/// The signs of its zeros and poles are those of OpenCL's specification.
fn tanpi(x: f64) -> f64 {
    match x.abs() % 2.0 {
        0.0 => 0.0 * x,
        1.0 => -0.0 * x,
        0.5 => f64::INFINITY * x,
        1.5 => f64::NEG_INFINITY * x,
        _ => pxfm::f_tanpi(x),
    }
}

fn powr(x: f64, y: f64) -> f64 {
    if (y * x.ln()).is_nan() { f64::NAN } else { pxfm::f_pow(x.abs(), y) }
}

/// Corrects for the rounding of `1 / n`, through the slope there.
fn root(x: f64, n: i32) -> f64 {
    if n == 0 || (x < 0.0 && n % 2 == 0) {
        return f64::NAN;
    }
    let (degree, inverse) = (f64::from(n), f64::from(n).recip());
    let mut size = pxfm::f_pow(x.abs(), inverse);
    if size.is_normal() {
        size = size.mul_add(inverse.mul_add(-degree, 1.0) / degree * x.abs().ln(), size);
    }
    if n % 2 == 0 { size } else { size.copysign(x) }
}

fn logb(x: f64) -> f64 {
    if x.is_finite() && x != 0.0 { f64::from(libm::ilogb(x)) } else { x.abs().ln() }
}

/// Corrects for the rounding of the argument to `erfc`, through the slope there.
fn normal_cdf(x: f64) -> f64 {
    let x = x.clamp(-40.0, 40.0);
    let constant_low = FRAC_1_SQRT_2.mul_add(-FRAC_1_SQRT_2, 0.5) / SQRT_2;
    let high = -x * FRAC_1_SQRT_2;
    let low = (-x).mul_add(FRAC_1_SQRT_2, -high) - x * constant_low;
    (pxfm::f_erfc(high) - low * FRAC_2_SQRT_PI * (-high * high).exp()) / 2.0
}

/// One Newton step with its residual in twice the precision.
fn length(elements: &[f64], is_inverse: bool) -> f64 {
    let plain = elements.iter().fold(0.0, |length: f64, &element| length.hypot(element / 4.0));
    if !plain.is_finite() || elements.iter().all(|&element| element == 0.0) {
        return if is_inverse { plain.recip() } else { plain };
    }
    let exponent = elements.iter().map(|&element| libm::ilogb(element)).max().unwrap();
    let (mut high, mut low) = (0.0, 0.0);
    for element in elements.iter().map(|&element| libm::ldexp(element, -exponent)) {
        let square = element * element;
        let sum = high + square;
        low += (square.min(high) - (sum - square.max(high))) + element.mul_add(element, -square);
        high = sum;
    }
    let root = f64::sqrt(high);
    let root_low = (root.mul_add(-root, high) + low) / (2.0 * root);
    let inverse = root.recip();
    let inverse_low = inverse * (inverse.mul_add(-root, 1.0) - inverse * root_low);
    if is_inverse { libm::ldexp(inverse + inverse_low, -exponent) } else { libm::ldexp(root + root_low, exponent) }
}

/// Far from zero `pxfm` gives NaN for some finite results. There the leading term is enough.
fn erfcx(x: f64) -> f64 {
    if x > 1e10 {
        return FRAC_2_SQRT_PI / 2.0 / x;
    }
    if !(-27.0..-8.0).contains(&x) {
        return pxfm::f_erfcx(x);
    }
    let square = x * x;
    let growth = pxfm::f_exp(square).min(f64::MAX);
    2.0 * growth.mul_add(x.mul_add(x, -square), growth)
}
