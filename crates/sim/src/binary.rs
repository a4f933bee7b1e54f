//! Compiled code for any of AMD's targets, told apart by how its file starts.

use object::elf;
use warpsmith_launch::Launch;

use crate::graphics::Shader;
use crate::{Error, Options, Report, amdil, gcn, r600};

pub enum Binary {
    Gcn(gcn::Module),
    R600(r600::Module),
    Amdil(amdil::Module),
}

impl Binary {
    /// Loads and decodes `bytes`. Messages call it `name`.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Binary, Error> {
        match bytes.strip_prefix(&elf::ELFMAG) {
            Some(&[class, ..]) if class == elf::ELFCLASS32.0 => r600::Module::parse(name, bytes).map(Binary::R600),
            Some(_) => gcn::Module::parse(name, bytes).map(Binary::Gcn),
            // The first tokens of any stream have zeros in them.
            None if !bytes.is_empty() && !bytes.contains(&0) => {
                Err(Error::new(format!("{name}: this is text, and not an ELF file or the tokens of AMD IL")))
            }
            None => amdil::Module::parse(name, bytes).map(Binary::Amdil),
        }
    }

    /// The name of the target that it is for.
    pub fn target(&self) -> &'static str {
        match self {
            Binary::Gcn(module) => module.processor().name(),
            Binary::R600(module) => module.processor().name(),
            Binary::Amdil(_) => "amdil",
        }
    }

    pub fn disassemble(&self) -> String {
        match self {
            Binary::Gcn(module) => module.disassemble(),
            Binary::R600(module) => module.disassemble(),
            Binary::Amdil(module) => module.disassemble(),
        }
    }

    /// The pixel shader called `name`, or the only one.
    pub fn pixel_shader(&self, name: Option<&str>) -> Result<Box<dyn Shader + '_>, Error> {
        match self {
            Binary::Gcn(module) => Ok(Box::new(module.pixel_shader(name)?)),
            Binary::R600(module) => Ok(Box::new(module.pixel_shader(name)?)),
            _ => Err(Error::new(format!("{} has no shaders", self.target()))),
        }
    }

    pub fn vertex_shader(&self, name: Option<&str>) -> Result<Box<dyn Shader + '_>, Error> {
        match self {
            Binary::Gcn(module) => Ok(Box::new(module.vertex_shader(name)?)),
            Binary::R600(module) => Ok(Box::new(module.vertex_shader(name)?)),
            _ => Err(Error::new(format!("{} has no shaders", self.target()))),
        }
    }

    pub fn run(&self, launch: &mut Launch, options: &Options) -> Result<Report, Error> {
        match self {
            Binary::Gcn(module) => module.run(launch, options),
            Binary::R600(module) => module.run(launch, options),
            Binary::Amdil(module) => module.run(launch, options),
        }
    }
}
