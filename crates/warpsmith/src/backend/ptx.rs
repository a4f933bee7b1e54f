//! NVIDIA's GPUs.

use std::sync::Arc;

use warpsmith_back_ptx as ptx;
use warpsmith_front_cxx::Device;
use warpsmith_ir::{Module, Type};
use warpsmith_isa_ptx::Feature;
use warpsmith_opt::Machine;

use super::{Backend, Calls, Emission, Target};

pub fn parse(name: &str, features: &str) -> Result<Arc<dyn Backend>, String> {
    Ok(Arc::new(ptx::Target::parse(name, features).map_err(|cause| cause.to_string())?))
}

impl Backend for ptx::Target {
    fn target(&self) -> Target {
        Target::Ptx(self.processor())
    }

    fn device(&self) -> Device {
        Device { name: self.processor().name(), ..Device::default() }
    }

    fn machine(&self) -> Machine {
        let features = self.features();
        // Where a type is computed by way of f32, fusing would change how it rounds to no gain.
        let fused_types: &[Type] = if features.has(Feature::Sm80) {
            &[Type::F32, Type::F64, Type::F16, Type::F16x2, Type::BF16, Type::BF16x2]
        } else if features.has(Feature::Sm53) {
            &[Type::F32, Type::F64, Type::F16, Type::F16x2]
        } else if features.has(Feature::Sm20) {
            &[Type::F32, Type::F64]
        } else {
            &[]
        };
        Machine {
            vector_bytes: 16,
            has_loose_vectors: false,
            has_triples: false,
            has_calls: features.has(Feature::Sm20),
            permutes_bytes: features.has(Feature::Sm20),
            fused_types,
        }
    }

    fn calls(&self) -> Calls {
        Calls::ByDriver
    }

    fn emit(&self, module: &Module, emission: Emission) -> Option<()> {
        let options = ptx::EmitOptions { line_info: emission.options.line_info };
        emission.compiled.text = ptx::emit(module, self, &options, emission.sources, emission.diagnostics)?;
        Some(())
    }

    fn with_features(&self, features: &str) -> Result<Arc<dyn Backend>, String> {
        parse(self.name(), features)
    }

    fn ptx_features(&self) -> Option<ptx::Features> {
        Some(self.features())
    }

    fn max_grid(&self) -> Option<[u32; 3]> {
        Some(warpsmith_isa_ptx::MAX_GRID)
    }

    fn cuda_arch(&self) -> (u32, Option<char>) {
        (10 * self.processor().capability(), self.processor().name().chars().last().filter(char::is_ascii_alphabetic))
    }
}
