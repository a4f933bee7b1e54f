//! AMD's VLIW processors.

use warpsmith_back_r600 as r600;
use warpsmith_front_cxx::Device;
use warpsmith_ir::Module;
use warpsmith_opt::Machine;

use super::{Backend, Calls, Emission, Target, terascale_device};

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
        let object = r600::compile(module, *self, emission.options.verifies, emission.diagnostics)?;
        emission.keep(|| object.to_assembly(), || object.to_elf(), object.resources());
        Some(())
    }
}
