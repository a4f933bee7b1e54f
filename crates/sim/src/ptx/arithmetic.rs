//! Floating-point arithmetic.
//!
//! The approximate instructions give the correctly rounded result, which is within each one's stated error.

use std::cmp::Ordering;

use warpsmith_isa_ptx::{DataType, Mnemonic, Modifier};

use super::Parsed;
use super::decode::{Decoder, compute};
use super::program::{Action, Register};
use crate::float::{Format, Rounding, extreme};

/// A float type, with the modifiers that apply to its operands and results.
#[derive(Clone, Copy)]
pub struct Float {
    pub format: Format,
    /// The width of one lane, which is more than the format's for `tf32`.
    pub bits: u32,
    pub lanes: u32,
    pub rounding: Rounding,
    pub flushes: bool,
    clamps_to_unit: bool,
    clamps_negatives: bool,
}

impl Float {
    pub fn of(ty: DataType) -> Float {
        Float {
            format: Format { exponent_bits: ty.exponent_bits(), fraction_bits: ty.fraction_bits() },
            bits: ty.bits() / ty.lanes(),
            lanes: ty.lanes(),
            rounding: Rounding::NearestEven,
            flushes: false,
            clamps_to_unit: false,
            clamps_negatives: false,
        }
    }

    fn padding(self) -> u32 {
        self.bits - 1 - self.format.exponent_bits - self.format.fraction_bits
    }

    /// The value of a lane of an operand.
    #[inline]
    pub fn read(self, bits: u64, lane: u32) -> f64 {
        let bits = bits >> (lane * self.bits + self.padding());
        self.format.value(if self.flushes { self.format.flush(bits) } else { bits })
    }

    /// A rounded result, flushed or clamped as the modifiers say, and moved to its lane.
    #[inline]
    pub fn write(self, mut bits: u64, lane: u32) -> u64 {
        if self.flushes {
            bits = self.format.flush(bits);
        }
        if self.clamps_to_unit || self.clamps_negatives {
            let value = self.format.value(bits);
            if value <= 0.0 || (value.is_nan() && self.clamps_to_unit) {
                bits = 0;
            } else if value > 1.0 && self.clamps_to_unit {
                bits = self.round(1.0);
            }
        }
        bits << (lane * self.bits + self.padding())
    }

    pub fn round(self, value: f64) -> u64 {
        self.format.round(value, self.rounding)
    }

    /// Applies `operation`, which gives rounded bits, to each lane.
    pub fn apply<const N: usize>(self, operands: [u64; N], operation: impl Fn([f64; N]) -> u64) -> u64 {
        let lane = |lane| self.write(operation(operands.map(|bits| self.read(bits, lane))), lane);
        (0..self.lanes).map(lane).fold(0, |result, lane| result | lane)
    }

    fn is_host(self, format: Format) -> bool {
        self.format == format && self.rounding == Rounding::NearestEven && !self.flushes && !self.clamps_to_unit
    }
}

#[inline(always)]
fn single(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

/// The hardware gives one NaN for every f32 operation.
#[inline(always)]
fn single_bits(value: f32) -> u64 {
    (if value.is_nan() { i32::MAX as u32 } else { value.to_bits() }).into()
}

/// Like `compute`, but using the host's fused multiply-add instruction where it has one.
fn compute_fused(
    result: Register,
    sources: [Register; 3],
    operation: impl Fn([u64; 3]) -> u64 + Copy + Sync + 'static,
) -> Action {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        #[target_feature(enable = "avx2,fma")]
        fn fused(
            result: Register,
            sources: [Register; 3],
            operation: impl Fn([u64; 3]) -> u64 + Copy + Sync + 'static,
        ) -> Action {
            // A closure inherits the features of the function that it is written in.
            Action::Compute(Box::new(move |rows, mask| super::decode::apply(rows, mask, result, sources, operation)))
        }
        // SAFETY: this processor has those features.
        return unsafe { fused(result, sources, operation) };
    }
    compute(result, sources, operation)
}

impl Decoder<'_, '_, '_, '_> {
    /// `ty` with this instruction's modifiers.
    pub fn float(&self, ty: DataType) -> Float {
        use Modifier::*;
        let rounding = self.choose(&[
            (Rna, Rounding::NearestAway),
            (Rz, Rounding::TowardZero),
            (Rzi, Rounding::TowardZero),
            (Rm, Rounding::Down),
            (Rmi, Rounding::Down),
            (Rp, Rounding::Up),
            (Rpi, Rounding::Up),
        ]);
        Float {
            rounding: rounding.unwrap_or(Rounding::NearestEven),
            flushes: self.has(Ftz),
            clamps_to_unit: self.has(Sat),
            clamps_negatives: self.has(Relu),
            ..Float::of(ty)
        }
    }

    fn map_floats<const N: usize>(
        &mut self,
        operation: impl Fn([f64; N]) -> u64 + Copy + Sync + 'static,
    ) -> Parsed<Action> {
        let float = self.float(self.ty());
        self.map([self.ty(); N], move |operands| float.apply(operands, operation))
    }

    fn approximate(&mut self, function: fn(f64) -> f64) -> Parsed<Action> {
        let float = self.float(self.ty());
        if float.format == Format::F64 && float.flushes {
            // These forms see and give only the high word.
            const HIGH: u64 = u64::MAX << 32;
            return self.map([self.ty()], move |[a]| float.apply([a & HIGH], |[a]| function(a).to_bits()) & HIGH);
        }
        self.map_floats(move |[a]| float.round(function(a)))
    }

    /// The commonest operations, where the host's own arithmetic gives the same bits.
    fn host_arithmetic(&mut self) -> Option<Parsed<Action>> {
        use Mnemonic::*;
        let (ty, float) = (self.ty(), self.float(self.ty()));
        let (is_single, is_double) = (float.is_host(Format::F32), float.is_host(Format::F64));
        let double = f64::from_bits;
        Some(match self.opcode.mnemonic {
            Add if is_single => self.map([ty; 2], |[a, b]| single_bits(single(a) + single(b))),
            Sub if is_single => self.map([ty; 2], |[a, b]| single_bits(single(a) - single(b))),
            Mul if is_single => self.map([ty; 2], |[a, b]| single_bits(single(a) * single(b))),
            Fma if is_single => self.registers([ty; 3]).map(|(result, sources)| {
                compute_fused(result, sources, |[a, b, c]| single_bits(single(a).mul_add(single(b), single(c))))
            }),
            Add if is_double => self.map([ty; 2], move |[a, b]| (double(a) + double(b)).to_bits()),
            Sub if is_double => self.map([ty; 2], move |[a, b]| (double(a) - double(b)).to_bits()),
            Mul if is_double => self.map([ty; 2], move |[a, b]| (double(a) * double(b)).to_bits()),
            Div if is_double => self.map([ty; 2], move |[a, b]| (double(a) / double(b)).to_bits()),
            Fma if is_double => self.registers([ty; 3]).map(|(result, sources)| {
                compute_fused(result, sources, move |[a, b, c]| double(a).mul_add(double(b), double(c)).to_bits())
            }),
            _ => return None,
        })
    }

    pub fn float_arithmetic(&mut self) -> Parsed<Action> {
        use Mnemonic::*;
        if let Some(action) = self.host_arithmetic() {
            return action;
        }
        let (ty, float) = (self.ty(), self.float(self.ty()));
        let Float { format, rounding, .. } = float;
        let signs = format.sign_bit() | format.sign_bit() << (ty.bits() - float.bits);
        let is_approximate = self.has(Modifier::Approx);
        match self.opcode.mnemonic {
            Add => self.map_floats(move |[a, b]| format.add(a, b, rounding)),
            Sub => self.map_floats(move |[a, b]| format.add(a, -b, rounding)),
            Mul => self.map_floats(move |[a, b]| format.multiply(a, b, rounding)),
            Fma | Mad => self.map_floats(move |[a, b, c]| format.multiply_add(a, b, c, rounding)),
            // It multiplies by a reciprocal, and that of a huge divisor is flushed to zero.
            Div if is_approximate => {
                let huge = 1.0 / f64::from(f32::MIN_POSITIVE);
                self.map_floats(move |[a, b]| float.round(if b.abs() > huge { a * (0.0 / b) } else { a / b }))
            }
            Div => self.map_floats(move |[a, b]| format.divide(a, b, rounding)),
            Rcp if is_approximate => self.approximate(f64::recip),
            Rcp => self.map_floats(move |[a]| format.divide(1.0, a, rounding)),
            Sqrt => self.map_floats(move |[a]| format.square_root(a, rounding)),
            Rsqrt => self.approximate(|a| a.sqrt().recip()),
            Sin => self.approximate(libm::sin),
            Cos => self.approximate(libm::cos),
            Lg2 => self.approximate(libm::log2),
            Ex2 => self.approximate(libm::exp2),
            Tanh => self.approximate(libm::tanh),
            Neg if float.flushes => self.map_floats(move |[a]| float.round(-a)),
            Abs if float.flushes => self.map_floats(move |[a]| float.round(a.abs())),
            Neg => self.map([ty], move |[a]| a ^ signs),
            Abs => self.map([ty], move |[a]| a & !signs),
            Copysign => self.map([ty; 2], move |[sign, magnitude]| sign & signs | magnitude & !signs),
            Min | Max => {
                let wanted = if self.opcode.mnemonic == Min { Ordering::Less } else { Ordering::Greater };
                let (prefers_nan, by_magnitude) = (self.has(Modifier::NaN), self.has(Modifier::Xorsign));
                self.map_floats(move |[a, b]| {
                    float.round(if prefers_nan && (a.is_nan() || b.is_nan()) {
                        f64::NAN
                    } else if by_magnitude {
                        extreme(a.abs(), b.abs(), wanted).copysign(1f64.copysign(a) * 1f64.copysign(b))
                    } else {
                        extreme(a, b, wanted)
                    })
                })
            }
            Testp => {
                let test = self.opcode.modifiers.iter().copied().find(|&each| each.name() != ty.name());
                self.map([ty], move |[bits]| {
                    let value = format.value(bits);
                    let is_subnormal = value != 0.0 && format.flush(bits) != bits;
                    u64::from(match test {
                        Some(Modifier::Finite) => value.is_finite(),
                        Some(Modifier::Infinite) => value.is_infinite(),
                        Some(Modifier::Number) => !value.is_nan(),
                        Some(Modifier::Notanumber) => value.is_nan(),
                        Some(Modifier::Subnormal) => is_subnormal,
                        _ => value.is_finite() && !is_subnormal,
                    })
                })
            }
            _ => self.not_simulated(),
        }
    }
}
