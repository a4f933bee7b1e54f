//! Runs a shader on Southern Islands: its start, its images and its exports.

use std::collections::BTreeMap;

use warpsmith_base::conventions::TEXTURE_UNITS;
use warpsmith_isa_gcn::graphics::{self, IMAGE_WORDS, SAMPLER_WORDS};
use warpsmith_isa_gcn::{Inst, Opcode, Operand};
use warpsmith_launch::Launch;

use super::Module;
use super::block::Group;
use super::metadata::Kernel;
use super::program::Program;
use super::wave::{Stop, Wave};
use crate::graphics::{Level, Registers, Resources, Sampling, Shader, Texture, choose_shader};
use crate::memory::{Protection, Storage};
use crate::shared::SharedMemory;
use crate::wave::{Lanes, MOST_LANES, Step, fault, first_lanes, lanes_of, write_lanes};
use crate::{Error, Options};

/// Here a descriptor holds no more than one of these and the number of its texture unit, in every word.
const IMAGE_MARK: u32 = 0x1a6e_0000;
const SAMPLER_MARK: u32 = 0x5a3e_0000;

/// What a wave of a shader has besides that of a kernel.
pub struct Shading<'p> {
    resources: &'p Resources,
    /// By target.
    exports: BTreeMap<i32, [Lanes; 4]>,
    kept: u64,
    is_done: bool,
}

struct LoadedShader<'m> {
    module: &'m Module,
    kernel: &'m Kernel,
}

impl Module {
    /// The pixel shader called `name`, or the only one.
    pub fn pixel_shader(&self, name: Option<&str>) -> Result<impl Shader + use<'_>, Error> {
        self.shader(graphics::PIXEL_STAGE, name)
    }

    pub fn vertex_shader(&self, name: Option<&str>) -> Result<impl Shader + use<'_>, Error> {
        self.shader(graphics::VERTEX_STAGE, name)
    }

    fn shader(&self, stage: &str, name: Option<&str>) -> Result<LoadedShader<'_>, Error> {
        let shaders = self.object.kernels.iter().filter(|kernel| kernel.stage.as_deref() == Some(stage));
        let kernel = choose_shader(&self.name, stage, name, shaders.map(|kernel| (&*kernel.name, kernel)))?;
        let shader = LoadedShader { module: self, kernel };
        self.check_hazards(&shader.program(&Resources::default())?)?;
        Ok(shader)
    }
}

impl LoadedShader<'_> {
    fn program(&self, resources: &Resources) -> Result<Program<'_>, Error> {
        let launch = Launch { block: [MOST_LANES as u32, 1, 1], ..Launch::default() };
        let mut program = self.module.program(self.kernel, &launch)?;
        let mut allocate = |name: &str, words: Vec<u32>| {
            let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
            program.global.allocate(name.into(), Storage::new(&bytes), Protection::ReadOnly)
        };
        let mut constants: Vec<u32> = resources.constants.iter().map(|constant| constant.to_bits()).collect();
        constants.resize(graphics::CONSTANTS as usize, 0);
        let descriptors = |unit: u32| {
            [IMAGE_MARK | unit; IMAGE_WORDS as usize].into_iter().chain([SAMPLER_MARK | unit; SAMPLER_WORDS as usize])
        };
        let table = (0..TEXTURE_UNITS).flat_map(descriptors).collect();
        (program.kernarg_address, program.dispatch_address) =
            (allocate("the constants", constants), allocate("the table of textures", table));
        Ok(program)
    }
}

impl Shader for LoadedShader<'_> {
    fn lanes(&self) -> usize {
        MOST_LANES
    }

    fn run(&self, resources: &Resources, inputs: &[Registers]) -> Result<Vec<Registers>, Error> {
        if inputs.len() > MOST_LANES {
            return Err(Error::new(format!("a wave has only {MOST_LANES} lanes")));
        }
        let program = self.program(resources)?;
        let mut wave = Wave::new(&program, 0);
        wave.start(0);
        let covered = first_lanes(inputs.len());
        wave.set_scalar(Operand::EXEC, 2, covered);
        wave.shading = Some(Box::new(Shading { resources, exports: BTreeMap::new(), kept: covered, is_done: false }));
        for index in 0..program.descriptor.vgprs.min(4 * graphics::PARAMETERS) {
            let input = |lane: usize| Some(inputs.get(lane)?.get(index as usize / 4)?[index as usize % 4].to_bits());
            *wave.row_mut(Operand::vgpr(index)) = std::array::from_fn(|lane| input(lane).unwrap_or(0));
        }
        let lds = SharedMemory::new(&program.shared, 1, 1);
        let mut group = Group { lds, budget: Options::DEFAULT_INSTRUCTION_BUDGET, barriers: u64::MAX };
        let at = |cause: &str, site| Error::new(format!("{cause}\n  at {}", self.module.describe(site)));
        while wave.run(&mut group).map_err(|fault| at(&fault.cause, wave.site))? != Stop::Ended {}
        let Some(Shading { exports, kept, is_done: true, .. }) = wave.shading.as_deref() else {
            return Err(at("the shader ends with no export that is marked `done`", wave.site));
        };
        let outputs = |lane: usize| {
            let exports = exports.values().filter(|_| kept >> lane & 1 == 1);
            exports.map(|rows| rows.each_ref().map(|row| f32::from_bits(row[lane]))).collect()
        };
        Ok((0..inputs.len()).map(outputs).collect())
    }
}

impl<'p> Wave<'p> {
    pub fn export(&mut self, inst: &Inst) -> Step {
        let (rows, exec) = (inst.src.map(|source| *self.row(source)), self.exec());
        let Some(shading) = &mut self.shading else { return fault("a kernel has nowhere to export to") };
        let target = inst.offset & graphics::TARGET;
        if shading.is_done && target < graphics::FIRST_PARAMETER {
            return fault("this export follows the one that is marked `done`");
        }
        if target != graphics::NO_TARGET {
            let exported = shading.exports.entry(target).or_insert([[0; MOST_LANES]; 4]);
            exported.iter_mut().zip(&rows).for_each(|(to, from)| write_lanes(to, from, exec));
        }
        shading.is_done |= inst.offset & graphics::DONE != 0;
        if inst.offset & graphics::VALID_MASK != 0 {
            shading.kept &= exec;
        }
        Ok(())
    }

    fn texture(&self, inst: &Inst) -> Step<&'p Texture> {
        let Some(shading) = &self.shading else { return fault("a kernel has no textures") };
        let unit = self.scalar(inst.src[2], 1) as u32 & !IMAGE_MARK;
        let holds = |first: Operand, words, mark: u32| {
            first == Operand::NONE || (0..words).all(|word| self.scalar(first.plus(word), 1) == u64::from(mark | unit))
        };
        if !holds(inst.src[2], IMAGE_WORDS, IMAGE_MARK) || !holds(inst.src[3], SAMPLER_WORDS, SAMPLER_MARK) {
            return fault("these registers do not hold the descriptors of one texture unit");
        }
        shading.resources.texture(unit).or_else(fault)
    }

    pub fn read_image(&mut self, inst: &Inst) -> Step {
        let words = 0..u32::from(inst.opcode.info().src[0].dwords);
        let address: Vec<Lanes> = words.map(|word| *self.row(inst.src[0].plus(word))).collect();
        for lane in lanes_of(self.exec()) {
            let texel = read_texel(self.texture(inst)?, inst, &address, lane);
            (0..).zip(texel).for_each(|(channel, bits)| self.row_mut(inst.dst[0].plus(channel))[lane] = bits);
        }
        Ok(())
    }
}

fn read_texel(texture: &Texture, inst: &Inst, address: &[Lanes], lane: usize) -> [u32; 4] {
    use Opcode::*;
    let (opcode, is_layered) = (inst.opcode, inst.offset & graphics::LAYERED != 0);
    let float = |word: usize, lane: usize| f32::from_bits(address[word][lane]);
    let count = if is_layered { 3 } else { 2 };
    let compares = matches!(opcode, ImageSampleC | ImageSampleCB | ImageSampleCL | ImageSampleCD);
    let reference = usize::from(matches!(opcode, ImageSampleB | ImageSampleCB));
    let gradients = reference + usize::from(compares);
    let first = gradients + if matches!(opcode, ImageSampleD | ImageSampleCD) { 4 } else { 0 };
    match opcode {
        ImageGetResinfo => return texture.size(address[0][lane]),
        ImageLoadMip => {
            return texture
                .fetch(address[0][lane] as i32, address[1][lane] as i32, address[count][lane])
                .map(f32::to_bits);
        }
        _ => {}
    }
    let point = |lane| std::array::from_fn(|axis| if axis < count { float(first + axis, lane) } else { 0.0 });
    let quad = [0, 1, 2, 3].map(|corner| point(lane & !3 | corner));
    let level = match opcode {
        ImageSampleL | ImageSampleCL => Level::Given(float(first + count, lane)),
        ImageSampleB | ImageSampleCB => Level::Quad(&quad, float(0, lane)),
        ImageSampleD | ImageSampleCD => {
            Level::Gradients([0, 2].map(|start| [0, 1].map(|axis| float(gradients + start + axis, lane))))
        }
        _ => Level::Quad(&quad, 0.0),
    };
    let is_normalized = inst.offset & graphics::UNNORMALIZED == 0;
    let reference = compares.then(|| float(reference, lane));
    texture.sample(&Sampling { coordinates: point(lane), is_normalized, level, reference }).map(f32::to_bits)
}
