//! AMD's GCN, CDNA and RDNA processors.

use warpsmith_back_gcn as gcn;
use warpsmith_front_cxx::{Device, Family};
use warpsmith_ir::Module;
use warpsmith_opt::Machine;

use super::{Backend, Calls, Emission, Target};
use crate::Language;

pub fn parse(name: &str) -> Option<Target> {
    // Our code runs with XNACK and SRAM ECC on or off, so a target id's settings of them change nothing.
    let mut parts = name.split(':');
    let processor = gcn::Processor::parse(parts.next()?)?;
    parts.all(|part| ["xnack+", "xnack-", "sramecc+", "sramecc-"].contains(&part)).then_some(Target::Gcn(processor))
}

impl Backend for gcn::Processor {
    fn target(&self) -> Target {
        Target::Gcn(*self)
    }

    fn device(&self) -> Device {
        Device { family: Family::Gcn, name: self.name(), wave_lanes: self.wave_size(), ..Device::default() }
    }

    fn machine(&self) -> Machine {
        gcn::machine(*self)
    }

    fn calls(&self) -> Calls {
        Calls::Costly
    }

    fn emit(&self, module: &Module, emission: Emission) -> Option<()> {
        let Emission { options, language, .. } = emission;
        let runtime = if language == Language::OpenCl { gcn::Runtime::OpenCl } else { gcn::Runtime::Hip };
        let flushes_denormals = options.front.float.flush_denormals;
        let settings = gcn::Options { processor: *self, runtime, flushes_denormals, verifies: options.verifies };
        let object = gcn::compile(module, &settings, emission.diagnostics)?;
        emission.keep(|| object.to_assembly(), || object.to_elf(), object.resources());
        Some(())
    }
}
