//! AMD's VLIW processors.

use warpsmith_back_r600 as r600;
use warpsmith_front_cxx::Device;
use warpsmith_ir::Module;
use warpsmith_opt::Machine;

use super::{Backend, Calls, Emission, Target, terascale_device};
use crate::Emit;

impl Backend for r600::Processor {
    fn target(&self) -> Target {
        Target::R600(*self)
    }

    fn device(&self) -> Device {
        terascale_device(self.name(), self.wave_size())
    }

    fn machine(&self) -> Machine {
        r600::MACHINE
    }

    fn calls(&self) -> Calls {
        Calls::Emulated
    }

    fn emit(&self, module: &Module, emission: Emission) -> Option<()> {
        let Emission { options, diagnostics, compiled, .. } = emission;
        let object = r600::compile(module, *self, diagnostics)?;
        match options.emit {
            Emit::Assembly => compiled.text = object.to_assembly(),
            _ => compiled.object = object.to_elf(),
        }
        if options.reports_resources {
            compiled.log.extend(object.resources().map(|(name, resources)| format!("{name}: {resources}\n")));
        }
        Some(())
    }
}
