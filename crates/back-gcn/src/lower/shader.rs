//! How a shader starts, reads textures and exports its outputs.

use smallvec::SmallVec;
use warpsmith_base::conventions::TEXTURE_UNITS;
use warpsmith_codegen::words::TextureTarget;
use warpsmith_ir::{Intrinsic, Op, Stage, Type, Value};
use warpsmith_isa_gcn::Opcode;
use warpsmith_isa_gcn::graphics::{self, IMAGE_WORDS, SAMPLER_WORDS};

use super::memory::Address;
use super::source::{Source, Word};
use super::{Lowering, Unsupported};
use crate::code::{Bank, Place};

type Words = SmallVec<[Word; 16]>;

const ZERO: Word = Word::Constant(0);

impl Lowering<'_> {
    /// Lanes that only help their quad run the whole shader, so it may have no effect but on its own memory.
    pub(super) fn check_shader(&self) -> Result<(), Unsupported> {
        let body = self.body;
        let is_refused = |&&value: &&Value| match body[value].op {
            Op::Store | Op::StoreVector | Op::Atomic | Op::CompareSwap => {
                body.ty(body.operands(value)[0]) != Type::LocalPtr
            }
            Op::Load | Op::LoadVector => body.ty(body.operands(value)[0]) == Type::SharedPtr,
            Op::Param => body.ty(value).bits() != 32 || body[value].immediate() >= 4 * graphics::PARAMETERS,
            op => matches!(op, Op::Special | Op::Barrier | Op::Call | Op::CallIndirect),
        };
        self.schedule.all_insts().iter().find(is_refused).map_or(Ok(()), |&value| Err(Unsupported(value)))
    }

    /// Each parameter has the VGPR of its number.
    pub(super) fn take_shader_inputs(&mut self, stage: Stage) {
        let body = self.body;
        for &param in self.schedule.all_insts().iter().filter(|&&value| body[value].op == Op::Param) {
            let index = body[param].immediate();
            self.entry.params.resize(self.entry.params.len().max(index as usize + 1), Source::NONE);
            self.entry.params[index as usize] = self.take_fixed(Bank::Vector.register(index), 1);
        }
        if stage == Stage::Pixel {
            let covered = Place::Virtual(self.code.create(Bank::Scalar, 2), 2);
            self.code.push(Opcode::SMovB64, &[covered], &[Place::EXEC]);
            self.code.push(Opcode::SWqmB64, &[Place::EXEC], &[Place::EXEC]);
            self.entry.covered = Some(covered);
        }
    }

    fn plain_words(&mut self, values: &[Value]) -> Words {
        let word = |&value: &Value| {
            let source = self.source(value);
            self.unmodified(source).words[0]
        };
        values.iter().map(word).collect()
    }

    pub(super) fn export_outputs(&mut self, terminator: Value) {
        let (&is_kept, channels) = self.body.operands(terminator).split_first().expect("legalizing has added it");
        let mut words = self.plain_words(channels);
        words.resize(words.len().max(4), ZERO);
        let places: Vec<_> = words.iter().map(|&word| self.in_bank(Bank::Vector, &[word])).collect();
        if let Some(covered) = self.entry.covered {
            let is_kept = self.source(is_kept);
            let is_kept = self.in_bank(Bank::Scalar, is_kept.used_words());
            self.code.push(Opcode::SAndB64, &[Place::EXEC], &[covered, is_kept]);
        }
        for (number, register) in (0..).zip(places.chunks(4)) {
            let target = match self.entry.covered {
                None if number == 0 => graphics::FIRST_POSITION | graphics::DONE,
                None => graphics::FIRST_PARAMETER + number - 1,
                Some(_) if channels.is_empty() => graphics::NO_TARGET | graphics::DONE | graphics::VALID_MASK,
                Some(_) if 4 * (number + 1) == places.len() as i32 => number | graphics::DONE | graphics::VALID_MASK,
                Some(_) => number,
            };
            self.code.push(Opcode::Exp, &[], register).inst.offset = target;
        }
    }

    fn descriptor(&mut self, word: u32, count: u32) -> Place {
        let first = self.scalar_load(Address::at(self.entry.dispatch_packet, 4 * i64::from(word)), count as usize);
        Place::Virtual(first, count as u8)
    }

    pub(super) fn read_texture(&mut self, call: Value) -> Option<()> {
        let (body, stage) = (self.body, self.stage?);
        let (intrinsic, &[ref operands @ .., unit, target]) = (body.intrinsic(call)?, body.operands(call)) else {
            return None;
        };
        let unit = body.constant_bits(unit).filter(|&unit| unit < TEXTURE_UNITS.into())? as u32;
        let target = TextureTarget::new(body.constant_bits(target)?)?;
        if stage != Stage::Pixel && matches!(intrinsic, Intrinsic::AmdgpuTex | Intrinsic::AmdgpuTxb) {
            return None;
        }
        let mut words = self.plain_words(operands);
        if intrinsic == Intrinsic::AmdgpuTxf {
            for axis in 0..target.axes {
                let Word::Constant(offset) = words[4 + axis] else { return None };
                if offset != 0 {
                    let coordinate = self.in_bank(Bank::Vector, &[words[axis]]);
                    words[axis] = Word::Vector(self.code.add_words(Place::integer(offset as i32), coordinate));
                }
            }
        }
        let (opcode, mut address) = image_address(intrinsic, target, &words)?;
        address.resize(opcode.info().src[0].dwords.into(), ZERO);
        let address = self.in_bank(Bank::Vector, &address);
        let first = unit * (IMAGE_WORDS + SAMPLER_WORDS);
        let image = self.descriptor(first, IMAGE_WORDS);
        let samples = opcode.info().src[3].dwords > 0;
        let sampler = if samples { self.descriptor(first + IMAGE_WORDS, SAMPLER_WORDS) } else { Place::NONE };
        let texel = self.code.create(Bank::Vector, 4);
        let inst =
            &mut self.code.push(opcode, &[Place::Virtual(texel, 4)], &[address, Place::NONE, image, sampler]).inst;
        inst.offset = if target.is_rectangle || !samples { graphics::UNNORMALIZED } else { 0 }
            | if target.has_layers || target.is_cube { graphics::LAYERED } else { 0 };
        for (channel, result) in body.results(call).enumerate() {
            self.define(result, Source::word(Word::Vector(texel.plus(channel))));
        }
        Some(())
    }
}

/// A texture of one dimension is an image that is one texel high.
fn image_address(intrinsic: Intrinsic, target: TextureTarget, words: &[Word]) -> Option<(Opcode, Words)> {
    use Opcode::*;
    let along_axes = |vector: &[Word]| -> Words {
        vector[..target.axes].iter().copied().chain((target.axes == 1).then_some(ZERO)).collect()
    };
    let mut coordinates = along_axes(words);
    coordinates.extend((target.has_layers || target.is_cube).then(|| words[target.axes]));
    let last = &words[3..4];
    let reference = target.reference.map_or(&[][..], |channel| &words[channel..=channel]);
    let ([plain, comparing], parts) = match intrinsic {
        Intrinsic::AmdgpuTxq => ([ImageGetResinfo; 2], words[..1].to_vec()),
        Intrinsic::AmdgpuTxf => ([ImageLoadMip; 2], [&coordinates, last].concat()),
        Intrinsic::AmdgpuTex => ([ImageSample, ImageSampleC], [reference, &coordinates].concat()),
        Intrinsic::AmdgpuTxd => {
            let [right, down] = [4, 8].map(|first| along_axes(&words[first..]));
            ([ImageSampleD, ImageSampleCD], [reference, &right, &down, &coordinates].concat())
        }
        // The last channel cannot be both what is compared and a level.
        _ if target.reference == Some(3) => return None,
        Intrinsic::AmdgpuTxb => ([ImageSampleB, ImageSampleCB], [last, reference, &coordinates].concat()),
        _ => ([ImageSampleL, ImageSampleCL], [reference, &coordinates, last].concat()),
    };
    Some((if reference.is_empty() { plain } else { comparing }, parts.into()))
}
