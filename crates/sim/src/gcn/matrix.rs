//! WMMA and MFMA. Each sum is exact, or nearly, and is rounded once: hardware rounds in ways that it does not publish.

use warpsmith_isa_gcn::{Element, Extension, Feature, Flags, Inst, Operand, Trait};

use super::operations::{extend, format_of, narrow};
use super::wave::{Wave, not_simulated};
use crate::float::Format;
use crate::wave::{Step, fault};

/// The value of an 8-bit float that has no infinities and no negative zero.
fn fnuz_value(bits: u64, format: Format) -> f64 {
    if bits == 0x80 {
        return f64::NAN;
    }
    let exponent = (bits & 0x7f) >> format.fraction_bits;
    let fraction = bits & ((1 << format.fraction_bits) - 1);
    let significand = fraction | u64::from(exponent != 0) << format.fraction_bits;
    let scale = exponent.max(1) as i32 - (1 << (format.exponent_bits - 1)) - format.fraction_bits as i32;
    libm::scalbn(significand as f64, scale) * if bits < 0x80 { 1.0 } else { -1.0 }
}

impl Wave<'_> {
    /// The element that starts at bit `at` of a lane's part of a tuple.
    fn element(&self, first: Operand, lane: usize, at: u32, element: Element) -> f64 {
        let bits = u64::from(self.row(first.plus(at / 32))[lane] >> (at % 32));
        let format = if element == Element::Fp8 { Format::E4M3 } else { Format::E5M2 };
        match element {
            Element::Fp8 | Element::Bf8 if self.program.processor.has(Feature::FnuzFloat8) => {
                fnuz_value(bits & 0xff, format)
            }
            Element::Fp8 | Element::Bf8 => format.value(bits),
            _ if element.is_float() => format_of(element).value(bits),
            _ => extend(bits, element) as f64,
        }
    }

    /// Each lane's elements of a factor.
    fn factor(&self, inst: &Inst, index: usize) -> Vec<Vec<f64>> {
        let info = inst.opcode.info().src[index];
        let element =
            if info.element == Element::B8 && inst.neg >> index & 1 == 1 { Element::I8 } else { info.element };
        let positions = (0..32 * u32::from(info.dwords)).step_by(element.bits() as usize);
        let of_lane = |lane| positions.clone().map(|at| self.element(inst.src[index], lane, at, element)).collect();
        (0..self.program.lanes()).map(of_lane).collect()
    }

    pub fn multiply_matrices(&mut self, inst: &Inst) -> Step {
        let (info, lanes) = (inst.opcode.info(), self.program.lanes());
        let (sum, dwords) = (info.dst[0].element, u32::from(info.dst[0].dwords));
        if inst.extension != Extension::None || inst.abs != 0 || (inst.neg != 0 && sum.is_float()) {
            return not_simulated();
        }
        let (a, b) = (self.factor(inst, 0), self.factor(inst, 1));
        let is_rdna3 = info.has(Trait::Wmma) && a[0].len() == 16;
        let differs = |rows: &[Vec<f64>]| {
            !rows[..16].concat().iter().map(|x| x.to_bits()).eq(rows[16..].concat().iter().map(|x| x.to_bits()))
        };
        if is_rdna3 && (differs(&a) || differs(&b)) {
            return fault("the two halves of the wave hold different factors");
        }
        // A lane holds a part of a column of the sum. Lanes that are `size` apart share a row of a factor.
        let size = if dwords == 16 { 32 } else { 16 };
        let count = size * size / lanes;
        let depth_lanes = if is_rdna3 { size } else { lanes };
        let mut results = Vec::with_capacity(size * size);
        for (lane, index) in (0..lanes).flat_map(|lane| (0..count).map(move |index| (lane, index))) {
            let (column, group) = (lane % size, lane / size);
            let (row, at) = match info.has(Trait::Mfma) {
                true => (index / 4 * 4 * (lanes / size) + 4 * group + index % 4, 32 * index as u32),
                false if is_rdna3 => {
                    (2 * index + group, 32 * index as u32 + u32::from(inst.op_sel >> 2 & 1) * (32 - sum.bits()))
                }
                false => (8 * group + index, sum.bits() * index as u32),
            };
            let addend = match inst.src[2].constant(sum) {
                Some(bits) if sum.is_float() => format_of(sum).value(bits),
                Some(bits) => extend(bits, sum) as f64,
                None => self.element(inst.src[2], lane, at, sum),
            };
            let pairs = (0..depth_lanes).step_by(size).flat_map(|first| a[first + row].iter().zip(&b[first + column]));
            let total = pairs.fold(addend, |total, (a, b)| total + a * b);
            let bits = match sum.is_float() {
                true => narrow(total, format_of(sum)) as u32,
                false if inst.flags.contains(Flags::CLAMP) => total as i32 as u32,
                false => total as i64 as u32,
            };
            results.push((lane, at, bits));
        }
        for (lane, at, bits) in results {
            let word = &mut self.row_mut(inst.dst[0].plus(at / 32))[lane];
            let mask = u32::MAX >> (32 - sum.bits());
            *word = *word & !(mask << (at % 32)) | bits << (at % 32);
        }
        Ok(())
    }
}
