//! The targets, and what the rest of the compiler needs to know of each family.

use warpsmith_back_amdil as amdil;
use warpsmith_back_gcn as gcn;
use warpsmith_back_ptx as ptx;
use warpsmith_back_r600 as r600;
use warpsmith_front_cxx::{Device, Family};
use warpsmith_ir::Type;
use warpsmith_isa_ptx::Feature;
use warpsmith_opt::Machine;

/// The `__CUDA_ARCH__` that CUDA source sees on AMD processors: that of the newest GPU whose operations they all have.
const CUDA_ARCH_ON_AMD: u32 = 800;

/// A processor that can be compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// An NVIDIA GPU, which takes PTX.
    Ptx(ptx::Processor),
    /// An AMD GPU, which takes a code object.
    Gcn(gcn::Processor),
    /// One of AMD's VLIW GPUs, which takes an ELF file of its own kind.
    R600(r600::Processor),
    /// AMD's intermediate language.
    Amdil,
}

impl Target {
    pub fn name(self) -> &'static str {
        match self {
            Target::Ptx(processor) => processor.name(),
            Target::Gcn(processor) => processor.name(),
            Target::R600(processor) => processor.name(),
            Target::Amdil => amdil::NAME,
        }
    }

    pub fn all() -> impl Iterator<Item = Target> {
        let amd = gcn::Processor::ALL.into_iter();
        let older = r600::Processor::ALL.into_iter().map(Target::R600).chain([Target::Amdil]);
        ptx::Processor::ALL.into_iter().map(Target::Ptx).chain(amd.map(Target::Gcn)).chain(older)
    }
}

/// A target, with the features that were asked for.
#[derive(Clone, Debug)]
pub enum Backend {
    Ptx(ptx::Target),
    Gcn(gcn::Processor),
    R600(r600::Processor),
    Amdil,
}

impl Backend {
    pub fn parse(name: &str) -> Result<Backend, String> {
        // Our code runs with XNACK and SRAM ECC on or off, so a target id's settings of them change nothing.
        let mut parts = name.split(':');
        let processor = parts.next().and_then(gcn::Processor::parse);
        match processor.filter(|_| parts.all(|part| ["xnack+", "xnack-", "sramecc+", "sramecc-"].contains(&part))) {
            Some(processor) => Ok(Backend::Gcn(processor)),
            None if let Some(processor) = r600::Processor::from_name(name) => Ok(Backend::R600(processor)),
            None if name == amdil::NAME => Ok(Backend::Amdil),
            None if name.starts_with("gfx") => {
                Err(format!("`{name}` is not a known processor: see `warpsmith targets`"))
            }
            None => ptx::Target::parse(name, "").map(Backend::Ptx).map_err(|cause| cause.to_string()),
        }
    }

    pub fn with_features(&self, features: &str) -> Result<Backend, String> {
        match self {
            Backend::Ptx(target) => {
                ptx::Target::parse(target.name(), features).map(Backend::Ptx).map_err(|cause| cause.to_string())
            }
            _ => Err(format!("{} has no features to add or remove", self.target().name())),
        }
    }

    pub fn target(&self) -> Target {
        match self {
            Backend::Ptx(target) => Target::Ptx(target.processor()),
            Backend::Gcn(processor) => Target::Gcn(*processor),
            Backend::R600(processor) => Target::R600(*processor),
            Backend::Amdil => Target::Amdil,
        }
    }

    /// `None` for AMD's processors, which all look the same to the optimiser.
    pub fn ptx_features(&self) -> Option<ptx::Features> {
        if let Backend::Ptx(target) = self { Some(target.features()) } else { None }
    }

    /// `__CUDA_ARCH__`, and whether the code is for that architecture alone.
    pub fn cuda_arch(&self) -> (u32, bool) {
        match self.target() {
            Target::Ptx(processor) => (10 * processor.capability(), processor.name().ends_with('a')),
            _ => (CUDA_ARCH_ON_AMD, false),
        }
    }

    /// What HIP and OpenCL source can learn of the processor.
    pub fn device(&self) -> Device {
        match self.target() {
            Target::Ptx(processor) => Device { name: processor.name(), ..Device::default() },
            Target::Gcn(processor) => Device {
                family: Family::Gcn,
                name: processor.name(),
                wave_lanes: processor.wave_size(),
                ..Device::default()
            },
            target @ (Target::R600(_) | Target::Amdil) => Device {
                family: Family::TeraScale,
                name: target.name(),
                wave_lanes: if let Target::R600(processor) = target { processor.wave_size() } else { 64 },
                has_doubles: false,
                has_halves: false,
                has_wide_atomics: false,
            },
        }
    }

    pub fn machine(&self) -> Machine {
        let features = match self {
            Backend::Ptx(target) => target.features(),
            &Backend::Gcn(processor) => return gcn::machine(processor),
            Backend::R600(_) => return r600::MACHINE,
            Backend::Amdil => return amdil::MACHINE,
        };
        // Where a type is computed by way of f32, fusing would change how it rounds to no gain.
        let fused_types: &[Type] = match () {
            () if features.has(Feature::Sm80) => {
                &[Type::F32, Type::F64, Type::F16, Type::F16x2, Type::BF16, Type::BF16x2]
            }
            () if features.has(Feature::Sm53) => &[Type::F32, Type::F64, Type::F16, Type::F16x2],
            () if features.has(Feature::Sm20) => &[Type::F32, Type::F64],
            () => &[],
        };
        Machine { vector_bytes: 16, has_loose_vectors: false, has_calls: features.has(Feature::Sm20), fused_types }
    }
}
