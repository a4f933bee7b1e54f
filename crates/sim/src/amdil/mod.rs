//! The simulator of AMD IL. It runs a stream's tokens in waves of 64, with the floats of the GPUs that took IL.

mod access;
mod arithmetic;
mod kernel;
mod wave;

use warpsmith_isa_amdil::abi::{self, Passing};
use warpsmith_isa_amdil::{Item, Opcode};
use warpsmith_launch::{Launch, Signature};

use crate::terascale::{Block, Group, SmallMemory, write_sizes};
use crate::wave::Shape;
use crate::{Error, Options, Report, grid};
use kernel::Kernel;
use wave::{Context, Wave};

pub struct Module {
    name: String,
    items: Vec<Item>,
}

impl Module {
    /// Decodes a stream of tokens. Messages call it `name`.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Module, Error> {
        let refuse = |cause: String| Error::new(format!("{name}: {cause}"));
        let (tokens, []) = bytes.as_chunks() else {
            return Err(refuse("this is neither an ELF file nor a stream of AMD IL tokens".to_owned()));
        };
        let tokens: Vec<u32> = tokens.iter().map(|&token| u32::from_le_bytes(token)).collect();
        Ok(Module { name: name.to_owned(), items: warpsmith_isa_amdil::decode(&tokens).map_err(refuse)? })
    }

    pub fn disassemble(&self) -> String {
        warpsmith_isa_amdil::print(&self.items)
    }

    /// Runs `launch`, and leaves the results in its buffers.
    ///
    /// An error means that it could not start. A kernel that starts and then faults says so in its report.
    pub fn run(&self, launch: &mut Launch, options: &Options) -> Result<Report, Error> {
        let refuse = |cause: String| Error::new(format!("{}: {cause}", self.name));
        let programs =
            self.items.split_inclusive(|item| matches!(item, Item::Instruction(it) if it.opcode == Opcode::End));
        let kernels: Vec<_> =
            programs.filter_map(|items| Kernel::new(items).transpose()).collect::<Result<_, _>>().map_err(refuse)?;
        let kernel = &kernels[launch.choose_kernel(&kernels.iter().map(signature).collect::<Vec<_>>())?];
        let shape = Shape::new(launch, abi::WAVE_LANES, abi::MOST_BLOCK_THREADS).map_err(refuse)?;
        let memory = SmallMemory::new(launch).map_err(refuse)?;
        kernel.check_block(launch.block).map_err(refuse)?;

        let mut numbers = vec![0; abi::LAUNCH_BYTES as usize];
        write_sizes(launch, [abi::GRID_SIZE, abi::GLOBAL_SIZE, abi::BLOCK_SIZE, abi::DIMENSIONS], &mut numbers);
        let places =
            kernel.metadata.arguments.iter().map(|argument| (argument.offset, argument.end() - argument.offset));
        let mut arguments = vec![0; (abi::MOST_ELEMENTS * abi::ELEMENT) as usize];
        let lds = (kernel.metadata.lds_bytes.into(), kernel.declared_lds_bytes);
        let lds_bytes = memory.write_arguments(launch, places, lds, &mut arguments).map_err(refuse)?;

        let context = Context { name: &self.name, kernel, shape, memory: &memory, buffers: [numbers, arguments] };
        let group = || Group::new(lds_bytes, kernel.smallest_lds_access(), shape.waves());
        let report = grid::run(launch.grid, options, || Block::new(shape, group(), |index| Wave::new(&context, index)));
        memory.copy_back(launch);
        Ok(report)
    }
}

fn signature(kernel: &Kernel) -> Signature {
    // A launch file's pointers have 8 bytes.
    let size = |argument: &abi::Argument| if let Passing::Value(bytes) = argument.passing { bytes as usize } else { 8 };
    Signature {
        name: kernel.metadata.name.clone(),
        parameter_bytes: kernel.metadata.arguments.iter().map(size).collect(),
    }
}
