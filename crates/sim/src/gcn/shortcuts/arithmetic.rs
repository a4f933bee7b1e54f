//! Arithmetic on words as they stand in registers, which the host does many at a time.
//!
//! The general way widens every value first, and so cannot share these few lines. A test holds the two together.

use warpsmith_isa_gcn::{Element, Extension, Inst, Opcode, Operand};

use crate::gcn::wave::Wave;
use crate::wave::lanes_of;

/// The lanes that one call computes: a wave of 32, or half of one of 64.
const CHUNK: usize = 32;
type Chunk = [u32; CHUNK];
type Function = fn([&Chunk; 3], &mut Chunk);

/// A vector instruction on whole words, with no modifier.
#[derive(Clone, Copy)]
pub struct Plain {
    function: Function,
    target: Operand,
    sources: [Source; 3],
    is_float: bool,
}

#[derive(Clone, Copy)]
enum Source {
    Vector(Operand),
    Scalar(Operand),
    Constant(u32),
}

#[inline(always)]
fn integers([a, b, c]: [&Chunk; 3], out: &mut Chunk, function: impl Fn(u32, u32, u32) -> u32) {
    for lane in 0..CHUNK {
        out[lane] = function(a[lane], b[lane], c[lane]);
    }
}

#[inline(always)]
fn floats([a, b, c]: [&Chunk; 3], out: &mut Chunk, function: impl Fn(f32, f32, f32) -> f32) {
    for lane in 0..CHUNK {
        out[lane] = function(f32::from_bits(a[lane]), f32::from_bits(b[lane]), f32::from_bits(c[lane])).to_bits();
    }
}

fn multiply_add() -> Function {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("fma") {
        #[target_feature(enable = "fma")]
        fn in_hardware(sources: [&Chunk; 3], out: &mut Chunk) {
            // A closure inherits the features of the function that it is written in.
            floats(sources, out, |a, b, c| a.mul_add(b, c));
        }
        // SAFETY: this processor has that feature.
        return |sources, out| unsafe { in_hardware(sources, out) };
    }
    |sources, out| floats(sources, out, f32::mul_add)
}

fn function_of(opcode: Opcode) -> Option<Function> {
    use Opcode::*;
    Some(match opcode {
        VMovB32 => |sources, out| *out = *sources[0],
        VAddNcU32 => |sources, out| integers(sources, out, |a, b, _| a.wrapping_add(b)),
        VAddF32 => |sources, out| floats(sources, out, |a, b, _| a + b),
        VMulF32 => |sources, out| floats(sources, out, |a, b, _| a * b),
        VFmaF32 | VFmacF32 | VFmaakF32 | VFmamkF32 => multiply_add(),
        _ => return None,
    })
}

impl Plain {
    pub fn of(inst: &Inst) -> Option<Plain> {
        let function = function_of(inst.opcode)?;
        let is_modified = inst.neg | inst.abs | inst.op_sel | inst.omod != 0 || !inst.flags.is_empty();
        if is_modified || !matches!(inst.extension, Extension::None) {
            return None;
        }
        let (info, mut sources) = (inst.opcode.info(), [Source::Constant(0); 3]);
        for (index, &operand) in inst.src.iter().enumerate().take(info.source_count()) {
            sources[index] = match operand {
                Operand::LITERAL => Source::Constant(inst.literal),
                _ if operand.is_vector_register() => Source::Vector(operand),
                _ if operand.is_scalar_register() => Source::Scalar(operand),
                _ => Source::Constant(operand.constant(info.src[index].element)? as u32),
            };
        }
        Some(Plain { function, target: inst.dst[0], sources, is_float: info.dst[0].element == Element::F32 })
    }
}

impl Wave<'_> {
    /// Runs one instruction, or a pair that is issued together. Returns whether it did.
    #[inline]
    pub fn run_plainly(&mut self, instructions: &[Plain]) -> bool {
        const KEEPS_F32_DENORMALS: u32 = 3;
        let has_plain_floats = self.rounding == 0 && self.denormals & KEEPS_F32_DENORMALS == KEEPS_F32_DENORMALS;
        if self.indexed != 0 || !has_plain_floats && instructions.iter().any(|plain| plain.is_float) {
            return false;
        }
        let (exec, mut results) = (self.exec(), [[0; CHUNK]; 2]);
        for chunk in 0..self.program.lanes() / CHUNK {
            for (plain, out) in instructions.iter().zip(&mut results) {
                let (mut a, mut b, mut c) = (None, None, None);
                let [x, y, z] = plain.sources;
                (plain.function)(
                    [self.chunk(x, chunk, &mut a), self.chunk(y, chunk, &mut b), self.chunk(z, chunk, &mut c)],
                    out,
                );
            }
            let active = (exec >> (CHUNK * chunk)) as u32;
            for (plain, result) in instructions.iter().zip(&results) {
                let row = &mut self.row_mut(plain.target).as_chunks_mut().0[chunk];
                match active {
                    u32::MAX => *row = *result,
                    _ => lanes_of(active.into()).for_each(|lane| row[lane] = result[lane]),
                }
            }
        }
        true
    }

    #[inline(always)]
    fn chunk<'a>(&'a self, source: Source, chunk: usize, spare: &'a mut Option<Chunk>) -> &'a Chunk {
        match source {
            Source::Vector(register) => &self.row(register).as_chunks().0[chunk],
            Source::Scalar(register) => spare.insert([self.scalar(register, 1) as u32; CHUNK]),
            Source::Constant(bits) => spare.insert([bits; CHUNK]),
        }
    }
}

#[cfg(test)]
mod tests {
    use warpsmith_isa_gcn::Processor;

    use super::*;
    use crate::float::Format;
    use crate::gcn::operations::{Context, Operation, Sources, narrow};

    #[test]
    fn each_shortcut_agrees_with_the_general_way() {
        let spread = |step: u32| std::array::from_fn(|lane| ((lane as u32).wrapping_mul(step) as i32 as f32).to_bits());
        let words: [Chunk; 3] = [0x9e37_79b9, 0x85eb_ca6b, 0xc2b2_ae35].map(spread);
        for (opcode, function) in Opcode::ALL.into_iter().filter_map(|opcode| Some((opcode, function_of(opcode)?))) {
            let is_float = opcode.info().dst[0].element == Element::F32;
            let widened = |word: u32| if is_float { Format::F32.value(word.into()).to_bits() } else { word.into() };
            let narrowed = |bits: u64| if is_float { narrow(f64::from_bits(bits), Format::F32) } else { bits } as u32;

            let (mut quick, mut general) = ([0; CHUNK], [0; CHUNK]);
            function(words.each_ref(), &mut quick);
            let [a, b, c] = words.map(|chunk| chunk.map(widened));
            let sources =
                Sources { rows: [&a, &b, &c], vcc: 0, context: Context { bits: 32, source_bits: 32, table: 0 } };
            (Operation::of(opcode, Processor::Gfx1100).unwrap().value)(&sources, &mut general);
            assert_eq!(quick, general.map(narrowed), "{}", opcode.name());
        }
    }
}
