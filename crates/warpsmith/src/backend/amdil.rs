//! AMD's intermediate language.

use warpsmith_back_amdil as amdil;
use warpsmith_front_cxx::Device;
use warpsmith_ir::Module;
use warpsmith_opt::Machine;

use super::{Backend, Calls, Emission, Target, terascale_device};

#[derive(Debug)]
pub struct Amdil;

impl Backend for Amdil {
    fn target(&self) -> Target {
        Target::Amdil
    }

    fn device(&self) -> Device {
        terascale_device(amdil::NAME, amdil::WAVE_LANES)
    }

    fn machine(&self) -> Machine {
        amdil::MACHINE
    }

    fn calls(&self) -> Calls {
        Calls::Emulated
    }

    fn emit(&self, module: &Module, emission: Emission) -> Option<()> {
        let stream = amdil::compile(module, emission.diagnostics)?;
        emission.keep(|| stream.to_text(), || stream.to_bytes(), std::iter::empty::<(&str, &str)>());
        Some(())
    }
}
