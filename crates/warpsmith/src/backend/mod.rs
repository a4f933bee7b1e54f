//! The targets, and what the rest of the compiler needs of each family.

#[cfg(feature = "amdil")]
mod amdil;
#[cfg(feature = "gcn")]
mod gcn;
mod ptx;
#[cfg(feature = "r600")]
mod r600;

use std::fmt::Debug;
use std::sync::Arc;

use warpsmith_base::{Diagnostics, SourceMap};
use warpsmith_front_cxx::Device;
use warpsmith_ir::Module;
use warpsmith_opt::Machine;

use crate::{Compiled, Language, Options};

/// The `__CUDA_ARCH__` that CUDA source sees on AMD processors: that of the newest GPU whose operations they all have.
const CUDA_ARCH_ON_AMD: u32 = 800;

/// A processor that can be compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// An NVIDIA GPU, which takes PTX.
    Ptx(warpsmith_back_ptx::Processor),
    /// An AMD GPU, which takes a code object.
    #[cfg(feature = "gcn")]
    Gcn(warpsmith_back_gcn::Processor),
    /// One of AMD's VLIW GPUs, which takes an ELF file of its own kind.
    #[cfg(feature = "r600")]
    R600(warpsmith_back_r600::Processor),
    /// AMD's intermediate language.
    #[cfg(feature = "amdil")]
    Amdil,
}

impl Target {
    /// What `--target` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Target::Ptx(processor) => processor.name(),
            #[cfg(feature = "gcn")]
            Target::Gcn(processor) => processor.name(),
            #[cfg(feature = "r600")]
            Target::R600(processor) => processor.name(),
            #[cfg(feature = "amdil")]
            Target::Amdil => warpsmith_back_amdil::NAME,
        }
    }

    /// Whether it is one of NVIDIA's, whose code is text.
    pub fn is_ptx(self) -> bool {
        matches!(self, Target::Ptx(_))
    }

    /// Every target of the back ends that were built in.
    pub fn all() -> impl Iterator<Item = Target> {
        let all = warpsmith_back_ptx::Processor::ALL.into_iter().map(Target::Ptx);
        #[cfg(feature = "gcn")]
        let all = all.chain(warpsmith_back_gcn::Processor::ALL.map(Target::Gcn));
        #[cfg(feature = "r600")]
        let all = all.chain(warpsmith_back_r600::Processor::ALL.map(Target::R600));
        #[cfg(feature = "amdil")]
        let all = all.chain([Target::Amdil]);
        all
    }

    pub(crate) fn backend(self) -> Arc<dyn Backend> {
        match self {
            Target::Ptx(processor) => Arc::new(warpsmith_back_ptx::Target::from(processor)),
            #[cfg(feature = "gcn")]
            Target::Gcn(processor) => Arc::new(processor),
            #[cfg(feature = "r600")]
            Target::R600(processor) => Arc::new(processor),
            #[cfg(feature = "amdil")]
            Target::Amdil => Arc::new(amdil::Amdil),
        }
    }
}

/// How a family calls functions.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(all(feature = "gcn", feature = "r600")), allow(dead_code))]
pub enum Calls {
    /// The driver's compiler sees to them, and has `malloc` and `free`.
    ByDriver,
    /// We make them, and each takes more registers than a rare path takes code.
    Costly,
    /// What cannot be inlined becomes a loop.
    Emulated,
}

/// What a back end is given beside the module, and where its results go.
pub struct Emission<'a> {
    pub options: &'a Options,
    #[cfg_attr(not(feature = "gcn"), allow(dead_code))]
    pub language: Language,
    pub sources: &'a SourceMap,
    pub diagnostics: &'a mut Diagnostics,
    pub compiled: &'a mut Compiled,
}

#[cfg(any(feature = "gcn", feature = "r600", feature = "amdil"))]
impl Emission<'_> {
    /// Keeps the form of an AMD object that the options ask for, and logs what its kernels take if they ask that too.
    fn keep<'k>(
        self,
        assembly: impl FnOnce() -> String,
        object: impl FnOnce() -> Vec<u8>,
        resources: impl Iterator<Item = (&'k str, impl std::fmt::Display)>,
    ) {
        match self.options.emit {
            crate::Emit::Assembly => self.compiled.text = assembly(),
            _ => self.compiled.object = object(),
        }
        if self.options.reports_resources {
            self.compiled.log.extend(resources.map(|(name, resources)| format!("{name}: {resources}\n")));
        }
    }
}

/// A target, with the features that were asked for.
pub trait Backend: Debug + Send + Sync + std::panic::RefUnwindSafe {
    fn target(&self) -> Target;

    /// What HIP and OpenCL source can learn of the processor.
    fn device(&self) -> Device;

    fn machine(&self) -> Machine;

    fn calls(&self) -> Calls;

    /// `None` if an error has been reported.
    fn emit(&self, module: &Module, emission: Emission) -> Option<()>;

    fn with_features(&self, _features: &str) -> Result<Arc<dyn Backend>, String> {
        Err(format!("{} has no features to add or remove", self.target().name()))
    }

    fn ptx_features(&self) -> Option<warpsmith_back_ptx::Features> {
        None
    }

    /// The most blocks along each axis. AMD's runtimes bound only the threads along one, by 2^32.
    fn max_grid(&self) -> Option<[u32; 3]> {
        None
    }

    /// `__CUDA_ARCH__`, and the letter that ends the processor's name.
    fn cuda_arch(&self) -> (u32, Option<char>) {
        (CUDA_ARCH_ON_AMD, None)
    }
}

pub fn parse(name: &str) -> Result<Arc<dyn Backend>, String> {
    let families = [
        #[cfg(feature = "gcn")]
        gcn::parse(name),
        #[cfg(feature = "r600")]
        warpsmith_back_r600::Processor::from_name(name).map(Target::R600),
        #[cfg(feature = "amdil")]
        (name == warpsmith_back_amdil::NAME).then_some(Target::Amdil),
    ];
    match families.into_iter().find_map(|target: Option<Target>| target) {
        Some(target) => Ok(target.backend()),
        None => ptx::parse(name, "").map_err(|_| format!("`{name}` is not a known processor: see `warpsmith targets`")),
    }
}

/// The R600 family and AMD IL have no type wider than a word but in pairs, and no halves.
#[cfg(any(feature = "r600", feature = "amdil"))]
fn terascale_device(name: &'static str, wave_lanes: u32) -> Device {
    let family = warpsmith_front_cxx::Family::TeraScale;
    Device { family, name, wave_lanes, has_doubles: false, has_halves: false, has_wide_atomics: false }
}
