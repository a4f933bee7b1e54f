//! What only shaders do: constants, outputs, discarding, four-slot arithmetic and textures.

use smallvec::SmallVec;
use warpsmith_base::conventions::TEXTURE_UNITS;
use warpsmith_codegen::words::TextureTarget;
use warpsmith_ir::{Intrinsic, Stage, Value};
use warpsmith_isa_r600::abi::{self, EXPORT_PARAMETER, EXPORT_PIXEL, EXPORT_POSITION};
use warpsmith_isa_r600::{ExportWord, Fetch, Opcode, Swizzle, TextureFetch};

use super::{Lowering, Outcome};
use crate::code::{Effects, Inst, Kind, Operand, Place, Reg, RegData};

const OUTPUT_REGISTERS: u32 = 32;
const COLOUR_BUFFERS: usize = 8;

pub fn immediate(operand: Operand) -> Option<u32> {
    if let Place::Constant(bits) = operand.place { Some(bits) } else { None }
}

pub fn constant(index: Operand) -> Option<Operand> {
    immediate(index).filter(|&it| it < abi::CONSTANT_BUFFER_BYTES / 4).map(|it| Operand::new(Place::Cached(it)))
}

impl Lowering<'_> {
    fn arguments(&self, call: Value) -> SmallVec<[Operand; 16]> {
        self.body.operands(call).iter().map(|&value| self.operand(value)).collect()
    }

    pub(super) fn discard(&mut self, x: Operand) {
        let effects = Effects::writing(Effects::GRAPHICS);
        self.insts.push(Inst { effects, ..Inst::alu(Opcode::Killgt, &[], &[Operand::ZERO, x]) });
    }

    pub(super) fn write_output(&mut self, root: Value, value: Operand, index: u32) -> Outcome {
        let output = self.outputs.get(&index).copied().unwrap_or_else(|| self.variable());
        self.outputs.insert(index, output);
        self.copy(output, value);
        let is_pixel_shader = self.function.attributes.stage == Some(Stage::Pixel);
        let is_too_many =
            index >= 4 * OUTPUT_REGISTERS || (is_pixel_shader && self.output_gprs().len() > COLOUR_BUFFERS);
        if is_too_many { Err(root) } else { Ok(()) }
    }

    fn output_gprs(&self) -> Vec<u32> {
        let mut gprs: Vec<_> = self.outputs.keys().map(|index| index / 4).collect();
        gprs.dedup();
        gprs
    }

    /// Moves the outputs to their own GPRs once nothing reads the inputs any more, and exports those of a shader.
    pub(super) fn export_outputs(&mut self) {
        if !self.outputs.is_empty() {
            self.end_run(None);
        }
        let mut placed = Vec::new();
        for (index, variable) in self.outputs.clone() {
            let output = self.code.create(RegData { is_variable: true, ..RegData::fixed(index) });
            self.copy(output, variable.into());
            self.code.reserved.push(index);
            placed.push((index, output));
        }
        // The hardware waits for a last export of each kind, so there must be one even if it is empty.
        let gprs = self.output_gprs();
        let (position, parameters) = gprs.split_at(gprs.len().min(1));
        let kinds = match self.function.attributes.stage {
            Some(Stage::Pixel) => &[(EXPORT_PIXEL, 0, &gprs[..])][..],
            Some(Stage::Vertex) => {
                &[(EXPORT_POSITION, abi::FIRST_POSITION, position), (EXPORT_PARAMETER, 0, parameters)]
            }
            None => &[],
        };
        for &(kind, first, gprs) in kinds {
            for number in 0..gprs.len().max(1) {
                let own = placed.iter().filter(|(index, _)| gprs.get(number) == Some(&(index / 4)));
                let mut selectors = [if gprs.is_empty() { Swizzle::MASKED } else { Swizzle::ZERO }; 4];
                own.clone().for_each(|(index, _)| selectors[*index as usize % 4] = *index as u8 % 4);
                let word = ExportWord {
                    kind,
                    base: first + number as u32,
                    element: 3,
                    swizzle: Swizzle::new(selectors).0,
                    ..Default::default()
                };
                let opcode = if number + 1 >= gprs.len() { Opcode::ExportDone } else { Opcode::Export };
                let sources: SmallVec<[Operand; 4]> = own.map(|&(_, reg)| reg.into()).collect();
                let effects = Effects::writing(Effects::GRAPHICS);
                self.insts.push(Inst::new(Kind::Export(opcode, word), &[], &sources, effects));
            }
        }
    }

    /// A vector in the four channels of one GPR, so that the four slots that read it share no port.
    fn in_gpr(&mut self, vector: &[Operand]) -> SmallVec<[Operand; 4]> {
        let is_in_place = |(channel, it): (u8, &Operand)| {
            it.reg().is_some_and(|reg| self.code.regs[reg.index()].channel == Some(channel))
        };
        if (0..).zip(vector).all(is_in_place) {
            return vector.into();
        }
        (0..).zip(vector).map(|(channel, &operand)| self.in_channels(&[(channel, operand)])[0]).collect()
    }

    pub(super) fn dot_product(&mut self, root: Value) {
        let arguments = self.arguments(root);
        let a = self.in_gpr(&arguments[..4]);
        let b = self.in_gpr(&arguments[4..]);
        let result = self.pinned(0);
        let sources: SmallVec<[Operand; 8]> = a.into_iter().zip(b).flat_map(<[Operand; 2]>::from).collect();
        self.insts.push(Inst::new(Kind::Across([Opcode::Dot4Ieee; 4]), &[result], &sources, Effects::NONE));
        self.define(root, result.into());
    }

    fn pinned(&mut self, channel: u8) -> Reg {
        self.code.create(RegData::in_channel(channel))
    }

    pub(super) fn cube_axes(&mut self, root: Value) {
        let direction = self.in_gpr(&self.arguments(root)[..3]);
        let sources = [2, 1, 2, 0, 0, 2, 1, 2].map(|axis| direction[axis]);
        let results = [0, 1, 2, 3].map(|it| self.pinned(it));
        self.insts.push(Inst::new(Kind::Across([Opcode::Cube; 4]), &results, &sources, Effects::NONE));
        self.define_results(root, (&results, [0, 1, 2, 3]));
    }

    pub(super) fn read_texture(&mut self, root: Value) -> Outcome {
        use Intrinsic::*;
        let intrinsic = self.body.intrinsic(root).ok_or(root)?;
        let arguments = self.arguments(root);
        let &[x, y, z, w, ref middle @ .., unit, target] = &arguments[..] else { return Err(root) };
        let unit = immediate(unit).filter(|&unit| unit < TEXTURE_UNITS).ok_or(root)?;
        let is_derivative = matches!(intrinsic, AmdgpuDdx | AmdgpuDdy);
        let number = immediate(target).ok_or(root)?;
        // A derivative reads no texture, so any kind serves.
        let target = TextureTarget::new(if is_derivative { 2 } else { number.into() }).ok_or(root)?;
        let needs_quad = is_derivative || matches!(intrinsic, AmdgpuTex | AmdgpuTxb);
        if needs_quad && self.function.attributes.stage != Some(Stage::Pixel) {
            return Err(root);
        }
        let normalized = if target.is_rectangle { 0 } else { 0xf & !(u32::from(target.has_layers) << 2) };
        let mut word =
            TextureFetch { resource: abi::FIRST_TEXTURE + unit, sampler: unit, normalized, ..Default::default() };
        let (plain, comparing) = match intrinsic {
            AmdgpuTex => (Opcode::Sample, Some(Opcode::SampleC)),
            AmdgpuTxb => (Opcode::SampleLb, Some(Opcode::SampleCLb)),
            AmdgpuTxl => (Opcode::SampleL, Some(Opcode::SampleCL)),
            AmdgpuTxd => (Opcode::SampleG, Some(Opcode::SampleCG)),
            AmdgpuTxf => (Opcode::Ld, None),
            AmdgpuTxq => (Opcode::GetTextureResinfo, None),
            AmdgpuDdx => (Opcode::GetGradientsH, None),
            _ => (Opcode::GetGradientsV, None),
        };
        // The hardware has a layer in z, and what it compares in w, which moves a level or bias to z.
        let mut coordinates = [x, y, z, w];
        if target.axes == 1 && intrinsic != AmdgpuTxq {
            coordinates[1..3].copy_from_slice(&[Operand::ZERO, if target.has_layers { y } else { Operand::ZERO }]);
        }
        let comparison = comparing.zip(target.reference);
        if let Some((_, reference)) = comparison {
            if matches!(intrinsic, AmdgpuTxb | AmdgpuTxl) {
                coordinates[2] = Some(w).filter(|_| !target.has_layers && !target.is_cube).ok_or(root)?;
            }
            coordinates[3] = arguments[reference];
        }
        if intrinsic == AmdgpuTxf {
            for (axis, &offset) in middle.iter().enumerate() {
                let texels = immediate(offset).map(|it| it as i32).filter(|it| (-8..8).contains(it)).ok_or(root)?;
                word.offsets |= ((2 * texels) as u32 & 0x1f) << (5 * axis);
            }
        }
        // The gradients are set in the clause that uses them, so they are further sources of one instruction.
        let gradients = middle.chunks(4).filter(|_| intrinsic == AmdgpuTxd);
        let mut sources = SmallVec::<[Operand; 12]>::new();
        for vector in std::iter::once(&coordinates[..]).chain(gradients) {
            sources.extend(self.in_one_gpr(vector));
        }
        let (results, components) = self.result_registers(root);
        let template = Fetch::Texture(comparison.map_or(plain, |it| it.0), word);
        self.insts.push(Inst::new(Kind::Fetch { template, components }, &results, &sources, Effects::NONE));
        self.define_results(root, (&results, components));
        Ok(())
    }

    /// A texture fetch reads any channels of one GPR, and can supply 0 and 1 itself.
    fn in_one_gpr(&mut self, vector: &[Operand]) -> SmallVec<[Operand; 4]> {
        let is_free = |operand: Operand| [0, 1f32.to_bits()].map(Operand::constant).contains(&operand);
        let needed: SmallVec<[_; 4]> = (0..).zip(vector.iter().copied()).filter(|&(_, it)| !is_free(it)).collect();
        let home = |operand: Operand| {
            let data = self.code.regs[operand.reg()?.index()];
            Some((data.gpr, data.leader)).filter(|&home| home != (None, None))
        };
        let mut vector = SmallVec::<[Operand; 4]>::from_slice(vector);
        if !needed.iter().all(|&(_, it)| home(it).is_some() && home(it) == home(needed[0].1)) {
            for (&(channel, _), placed) in needed.iter().zip(self.in_channels(&needed)) {
                vector[usize::from(channel)] = placed;
            }
        }
        vector
    }
}
