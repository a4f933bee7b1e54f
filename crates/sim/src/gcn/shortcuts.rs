//! Quick ways to run the commonest instructions in their plainest forms, a whole row at a time.
//!
//! Each declines whatever is unusual, and whatever would be a fault: the general way then does it, or reports it.

use warpsmith_isa_gcn::{Access, Element, Extension, Feature, Inst, Opcode, Operand, Trait, Unit};

use super::block::Group;
use super::wave::{MOST_LANES, Row, Wave};
use crate::lockstep::lanes_of;
use crate::memory::Direction;
use crate::shared::{self, Accessor};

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

impl Plain {
    pub fn of(inst: &Inst) -> Option<Plain> {
        use Opcode::*;
        let function: Function = match inst.opcode {
            VMovB32 => |sources, out| *out = *sources[0],
            VAddNcU32 => |sources, out| integers(sources, out, |a, b, _| a.wrapping_add(b)),
            VAddF32 => |sources, out| floats(sources, out, |a, b, _| a + b),
            VMulF32 => |sources, out| floats(sources, out, |a, b, _| a * b),
            VFmaF32 | VFmacF32 | VFmaakF32 | VFmamkF32 => multiply_add(),
            _ => return None,
        };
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

    /// Runs a load of whole, aligned words by every lane, from LDS or from one allocation. Returns whether it did.
    pub fn load_rows(&mut self, inst: &Inst, group: &mut Group) -> bool {
        let (program, info, lanes) = (self.program, inst.opcode.info(), self.program.lanes());
        let is_plain =
            info.access == Access::Load && info.dst[0].element.bits() >= 32 && !info.has(Trait::TwoAddresses);
        let is_lenient =
            program.processor.has(Feature::UnalignedAccess) && !program.processor.has(Feature::LdsLimitInM0);
        if !is_plain || !is_lenient || !inst.src[0].is_vgpr() || self.exec().count_ones() as usize != lanes {
            return false;
        }
        let (low, size): (Row, _) = (*self.row(inst.src[0]), 4 * usize::from(info.dst[0].dwords));
        let offsets = &low[..lanes];
        let (least, most) = offsets.iter().fold((u32::MAX, 0), |(least, most), &at| (least.min(at), most.max(at)));
        let span = (most - least) as usize + size;
        let (start, place) = match info.unit {
            Unit::Lds => {
                let start = u64::from(program.lds_base) + u64::from(least) + u64::from(inst.offset as u32);
                let Ok(first) = u32::try_from(start) else { return false };
                if start % 4 != 0
                    || group.lds.place(first, span).is_none()
                    || !self.record_reads(offsets, first.wrapping_sub(least), size, group)
                {
                    return false;
                }
                (start, group.lds.place(first, span))
            }
            Unit::Global => {
                let high = if inst.src_dwords(0, program.processor) == 2 {
                    self.row(inst.src[0].plus(1))
                } else {
                    &[0; MOST_LANES]
                };
                if high[..lanes].iter().any(|&word| word != high[0]) {
                    return false;
                }
                let base = self.scalar(inst.src[2], info.src[2].dwords).wrapping_add_signed(inst.offset.into());
                let start = base.wrapping_add(u64::from(high[0]) << 32 | u64::from(least));
                (start, program.global.place(start, span, Direction::Read))
            }
            _ => return false,
        };
        let misaligned = offsets.iter().fold(start as u32, |bits, at| bits | (at - least)) % 4;
        let (Some(place), 0) = (place, misaligned) else { return false };
        for dword in 0..u32::from(info.dst[0].dwords) {
            for (word, at) in self.row_mut(inst.dst[0].plus(dword)).iter_mut().zip(offsets) {
                *word = place.get(((at - least) / 4 + dword) as usize, 4) as u32;
            }
        }
        true
    }

    /// Tells the race checker of each run of neighbouring reads once. Returns whether it passed them all.
    fn record_reads(&self, offsets: &[u32], base: u32, size: usize, group: &mut Group) -> bool {
        let by = Accessor { thread: self.index, site: self.site as u32 };
        let mut record = |start: u32, end: u32| {
            let address = base.wrapping_add(start);
            address.is_multiple_of(4)
                && group.lds.record(address, (end - start) as usize, shared::Access::Read, by).is_ok()
        };
        let (mut start, mut end) = (offsets[0], offsets[0]);
        for &at in offsets {
            if !(start..=end).contains(&at) {
                if !record(start, end) {
                    return false;
                }
                (start, end) = (at, at);
            }
            end = end.max(at + size as u32);
        }
        record(start, end)
    }
}
