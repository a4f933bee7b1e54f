//! Does for a kernel what the driver would: fills constant buffer 0, and starts the blocks.

use warpsmith_isa_r600::abi::{self, Implicit, Launching, Role};
use warpsmith_isa_r600::{Control, LDS_BYTES, MOST_BLOCK_THREADS, Opcode};
use warpsmith_launch::{Argument, Launch, Signature};

use super::Module;
use super::object::Function;
use super::wave::{Context, Wave};
use crate::terascale::{Block, Group, SmallMemory, write_sizes};
use crate::wave::Shape;
use crate::{Error, Options, Report, grid};

/// LLVM's files do not describe arguments, so the launch must. A value is taken to be aligned to its size.
fn inferred(launch: &Launch) -> Launching {
    let mut launching = Launching::default();
    for argument in &launch.arguments {
        match argument {
            Argument::Value { bytes, pointers } if bytes.len() != 8 || pointers.is_empty() => {
                let size = bytes.len() as u32;
                let alignment = if size.is_power_of_two() { size } else { (size & size.wrapping_neg()).min(4) };
                launching.push(size, alignment, false);
            }
            _ => launching.push(4, 4, true),
        }
    }
    launching
}

pub fn run(module: &Module, launch: &mut Launch, options: &Options) -> Result<Report, Error> {
    let is_kernel = |it: &&Function| it.launching.as_ref().map_or(it.config.role == Role::Kernel, |it| it.is_launched);
    let kernels: Vec<_> = module.object.functions.iter().filter(is_kernel).collect();
    let launching_of = |kernel: &Function| kernel.launching.clone().unwrap_or_else(|| inferred(launch));
    // A launch file's pointers have 8 bytes.
    let size = |argument: &abi::Argument| if argument.is_pointer { 8 } else { argument.bytes as usize };
    let signature = |kernel: &&Function| Signature {
        name: kernel.name.clone(),
        parameter_bytes: launching_of(kernel).arguments.iter().map(size).collect(),
    };
    let kernel = kernels[launch.choose_kernel(&kernels.iter().map(signature).collect::<Vec<_>>())?];
    let launching = launching_of(kernel);
    module.check_function(kernel)?;

    let refuse = |cause: String| Error::new(format!("{}: {cause}", module.name));
    let shape = Shape::new(launch, module.processor().wave_size(), MOST_BLOCK_THREADS).map_err(refuse)?;
    let mut memory = SmallMemory::new(launch).map_err(refuse)?;
    let data = module.object.data.relocated(memory.next_address() as u32);
    let data_address = memory.allocate("the module's variables".to_owned(), &data).map_err(refuse)?;
    let (constants, lds_bytes) = arguments(kernel, &launching, launch, &memory, data_address).map_err(refuse)?;
    let context = Context::new(module, kernel, constants, Some((&memory, data_address)), None);
    let granule = smallest_lds_access(kernel);
    let group = || Group::new(lds_bytes, granule, shape.waves());
    let block = || Block::new(shape, group(), |index| Wave::for_kernel(&context, shape, index));
    let report = grid::run(launch.grid, options, block);
    memory.copy_back(launch);
    Ok(report)
}

/// Constant buffer 0, and the bytes of LDS that a block needs.
fn arguments(
    kernel: &Function,
    launching: &Launching,
    launch: &Launch,
    memory: &SmallMemory,
    data_address: u32,
) -> Result<(Vec<u8>, u32), String> {
    let length = launching.implicit(Implicit::Dimensions) + 4 * abi::IMPLICIT_DWORDS;
    if length > abi::CONSTANT_BUFFER_BYTES {
        return Err("the arguments do not fit in a constant buffer".to_owned());
    }
    let mut buffer = vec![0; length as usize];
    let dimensions = launching.implicit(Implicit::Dimensions);
    write_sizes(launch, [abi::GRID_SIZE, abi::GLOBAL_SIZE, abi::BLOCK_SIZE, dimensions], &mut buffer);
    for (which, word) in [(Implicit::Data, data_address), (Implicit::DynamicLdsBytes, launch.shared_bytes)] {
        buffer[launching.implicit(which) as usize..][..4].copy_from_slice(&word.to_le_bytes());
    }
    let places = launching.arguments.iter().map(|argument| (argument.offset, argument.bytes));
    let lds_bytes =
        memory.write_arguments(launch, places, (4 * u64::from(kernel.config.lds_dwords), LDS_BYTES), &mut buffer)?;
    Ok((buffer, lds_bytes))
}

fn smallest_lds_access(kernel: &Function) -> usize {
    let clauses = kernel.program.controls.iter().filter_map(|control| match control {
        Control::Alu { bundles, .. } => Some(bundles),
        _ => None,
    });
    let opcodes = clauses.flatten().flat_map(|bundle| bundle.instructions().map(|(_, alu)| alu.opcode));
    opcodes.map(lds_bytes).min().unwrap_or(4)
}

/// The size of what an LDS instruction accesses.
pub fn lds_bytes(opcode: Opcode) -> usize {
    match opcode {
        Opcode::LdsByteWrite | Opcode::LdsByteReadRet | Opcode::LdsUbyteReadRet => 1,
        Opcode::LdsShortWrite | Opcode::LdsShortReadRet | Opcode::LdsUshortReadRet => 2,
        _ => 4,
    }
}
