//! The simulator of AMD's R600 to Cayman.
//!
//! [`Module::parse`] loads an ELF file and decodes it. A function is held to the hardware's limits before it runs.

mod access;
mod arithmetic;
mod bundle;
mod launch;
mod object;
mod textures;
mod wave;

use warpsmith_isa_r600::abi::Role;
use warpsmith_isa_r600::{Control, Processor};
use warpsmith_launch::Launch;

use crate::graphics::{Registers, Resources, Shader, choose_shader};
use crate::terascale::{Group, Stop, Wave as _};
use crate::{Error, Options, Report};
use object::{Function, Object};
use wave::{Context, Wave};

pub struct Module {
    name: String,
    object: Object,
}

impl Module {
    /// Loads and decodes `bytes`. Messages call it `name`.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Module, Error> {
        let object = Object::parse(bytes).map_err(|cause| Error::new(format!("{name}: {cause}")))?;
        Ok(Module { name: name.to_owned(), object })
    }

    pub fn processor(&self) -> Processor {
        self.object.processor
    }

    pub fn disassemble(&self) -> String {
        let generation = self.processor().generation();
        let text = |it: &Function| format!("\n{}{}", it.config.heading(&it.name), it.program.text(generation));
        format!("; {}\n", self.processor().name()) + &self.object.functions.iter().map(text).collect::<String>()
    }

    /// Holds every function to the hardware's limits on bundles and clauses.
    pub fn check(&self) -> Result<(), Error> {
        self.object.functions.iter().try_for_each(|function| self.check_function(function))
    }

    fn check_function(&self, function: &Function) -> Result<(), Error> {
        let refuse =
            |(index, part, cause)| Error::new(format!("{cause}\n  at {}", self.describe(function, index, part)));
        function.program.check(self.processor(), &function.config).map_err(refuse)
    }

    /// Runs `launch`, and leaves the results in its buffers.
    ///
    /// An error means that it could not start. A kernel that starts and then faults says so in its report.
    pub fn run(&self, launch: &mut Launch, options: &Options) -> Result<Report, Error> {
        launch::run(self, launch, options)
    }

    /// The pixel shader called `name`, or the only one.
    pub fn pixel_shader(&self, name: Option<&str>) -> Result<impl Shader + use<'_>, Error> {
        self.shader(Role::PixelShader, "pixel", name)
    }

    pub fn vertex_shader(&self, name: Option<&str>) -> Result<impl Shader + use<'_>, Error> {
        self.shader(Role::VertexShader, "vertex", name)
    }

    fn shader(&self, role: Role, stage: &str, name: Option<&str>) -> Result<LoadedShader<'_>, Error> {
        let shaders = self.object.functions.iter().filter(|function| function.config.role == role);
        let function = choose_shader(&self.name, stage, name, shaders.map(|function| (&*function.name, function)))?;
        self.check_function(function).map(|()| LoadedShader { module: self, function })
    }

    /// Where an instruction is, and its text. `part` is a bundle or fetch of its clause.
    fn describe(&self, function: &Function, index: usize, part: Option<usize>) -> String {
        let (place, text) = match (function.program.controls.get(index), part) {
            (Some(Control::Alu { bundles, .. }), Some(part)) if part < bundles.len() => {
                (format!("{index}.{part}"), bundles[part].lines().collect::<Vec<_>>().join("; "))
            }
            (Some(Control::Fetch { fetches, .. }), Some(part)) if part < fetches.len() => {
                (format!("{index}.{part}"), fetches[part].text())
            }
            (control, _) => {
                (index.to_string(), control.map_or(String::new(), |it| it.text(self.processor().generation())))
            }
        };
        format!("{}: {} @{place}: {text}", self.name, function.name)
    }
}

struct LoadedShader<'m> {
    module: &'m Module,
    function: &'m Function,
}

impl Shader for LoadedShader<'_> {
    fn lanes(&self) -> usize {
        self.module.processor().wave_size() as usize
    }

    fn run(&self, resources: &Resources, inputs: &[Registers]) -> Result<Vec<Registers>, Error> {
        if inputs.len() > self.lanes() {
            return Err(Error::new(format!("a wave has only {} lanes", self.lanes())));
        }
        let constants = resources.constants.iter().flat_map(|constant| constant.to_le_bytes()).collect();
        let context = Context::new(self.module, self.function, constants, None, Some(resources));
        let mut wave = Wave::for_shader(&context, inputs);
        let mut group = Group::new(0, 4, 1);
        group.budget = Options::DEFAULT_INSTRUCTION_BUDGET;
        loop {
            match wave.run(&mut group) {
                Ok(Stop::Ended) => return Ok(wave.outputs()),
                Ok(_) => {}
                Err(fault) => return Err(Error::new(format!("{}\n  at {}", fault.cause, wave.site()))),
            }
        }
    }
}
