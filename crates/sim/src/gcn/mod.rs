//! The simulator of AMD's GCN, CDNA and RDNA processors.
//!
//! [`Module::parse`] loads a code object and decodes it. A launch then looks for hazards along every path, sets up
//! what the runtime would, and steps whole waves through the code.

mod access;
mod block;
mod code;
mod control;
mod counters;
mod division;
mod lanes;
mod listing;
mod matrix;
mod metadata;
mod object;
mod operations;
mod printing;
mod program;
mod scalar;
mod shader;
mod shortcuts;
mod start;
mod vector;
mod wave;

use warpsmith_isa_gcn::Processor;
use warpsmith_launch::{Launch, Signature};

use crate::{Error, Options, Report, grid};
use code::Code;
use metadata::Kernel;
use object::Object;
use program::Program;

/// A code object, linked (`.hsaco`) or not (`.o`).
pub struct Module {
    name: String,
    object: Object,
    code: Code,
}

impl Module {
    /// Loads and decodes `bytes`. Messages call it `name`.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Module, Error> {
        let object = Object::parse(bytes).map_err(|cause| Error::new(format!("{name}: {cause}")))?;
        Ok(Module { name: name.to_owned(), code: Code::decode(&object), object })
    }

    /// The processor that the code is for.
    pub fn processor(&self) -> Processor {
        self.object.processor
    }

    pub fn kernels(&self) -> Vec<Signature> {
        self.object.kernels.iter().map(Kernel::signature).collect()
    }

    /// The code and the kernel descriptors, as assembly text.
    pub fn disassemble(&self) -> String {
        listing::listing(&self.object, &self.code)
    }

    /// Runs `launch`, and leaves the results in its buffers.
    ///
    /// An error means that it could not start. A kernel that starts and then faults says so in its report.
    pub fn run(&self, launch: &mut Launch, options: &Options) -> Result<Report, Error> {
        let kernel = &self.object.kernels[launch.choose_kernel(&self.kernels())?];
        if let Some(stage) = &kernel.stage {
            return Err(Error::new(format!("{}: '{}' is a {stage} shader, and not a kernel", self.name, kernel.name)));
        }
        let program = self.program(kernel, launch)?;
        self.check_hazards(&program)?;

        let options = options.for_blocks(program.depends_on_block_order);
        let mut report = grid::run(launch.grid, &options, || block::Block::new(&program));
        if let Some(address) = program.printf_buffer
            && printing::print(&program.global.storage(address).to_bytes(), &self.object.formats, &mut report.printed)
                .is_none()
        {
            report
                .fault
                .get_or_insert(Error::new(format!("{}: the kernel has left a malformed record for printf", self.name)));
        }
        program.global.copy_back(&program.buffer_addresses, &mut launch.buffers);
        Ok(report)
    }

    fn program(&self, kernel: &Kernel, launch: &Launch) -> Result<Program<'_>, Error> {
        Program::new(self, kernel, launch).map_err(|cause| Error::new(format!("{}: {cause}", self.name)))
    }

    fn check_hazards(&self, program: &Program) -> Result<(), Error> {
        self.code.check_hazards(&self.object, &program.reachable).map_err(|(site, hazard)| {
            let (name, description) = (hazard.name(), hazard.description());
            Error::new(format!("{description} (hazard {name})\n  at {}", self.describe(site)))
        })
    }

    /// Where an instruction is, and its text.
    fn describe(&self, site: usize) -> String {
        let line = &self.code.lines[site];
        let text = listing::text(line, self.processor(), None);
        format!("{}: {}: {text}", self.name, self.object.describe(line.address))
    }
}
