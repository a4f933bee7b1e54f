//! Does for a kernel what the driver would: fills constant buffer 0, and starts the blocks.

use warpsmith_isa_r600::abi::{self, Implicit, Launching, Role};
use warpsmith_isa_r600::{Control, LDS_BYTES, Opcode};
use warpsmith_launch::{Argument, Launch, Signature};

use super::Module;
use super::object::Function;
use super::wave::{Context, Wave};
use crate::lockstep::{Block, Group, Shape};
use crate::small_memory::SmallMemory;
use crate::{Error, Options, Report, grid};

/// What a `__local` argument is aligned to.
const LOCAL_ALIGNMENT: u32 = 128;

/// LLVM's files do not describe arguments, so the launch must. A value is taken to be aligned to its size.
fn inferred(launch: &Launch) -> Launching {
    let mut launching = Launching::default();
    for argument in &launch.arguments {
        match argument {
            Argument::Value { bytes, pointers } if bytes.len() != 8 || pointers.is_empty() => {
                let size = bytes.len() as u32;
                launching.push(
                    size,
                    if size.is_power_of_two() { size } else { (size & size.wrapping_neg()).min(4) },
                    false,
                );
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
    let shape = Shape::new(launch, module.processor().wave_size() as usize).map_err(refuse)?;
    let mut memory = SmallMemory::new(launch).map_err(refuse)?;
    let data = module.object.data.relocated(memory.next_address() as u32);
    let data_address = memory.allocate("the module's variables".to_owned(), &data).map_err(refuse)?;
    let (constants, lds_bytes) = arguments(kernel, &launching, launch, &memory, data_address).map_err(refuse)?;
    let context = Context::new(module, kernel, constants, Some((&memory, data_address)), None);
    let granule = smallest_lds_access(kernel);
    let block = || {
        Block::new(shape, Group::new(lds_bytes, granule, shape.waves()), |index| {
            Wave::for_kernel(&context, shape, index)
        })
    };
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
    let is_outside = |it: &abi::Argument| it.offset.saturating_add(it.bytes) > length;
    if length > abi::CONSTANT_BUFFER_BYTES || launching.arguments.iter().any(is_outside) {
        return Err("the arguments do not fit in a constant buffer".to_owned());
    }
    let mut buffer = vec![0; length as usize];
    let mut put = |offset: u32, bytes: &[u8]| buffer[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    let threads = [0, 1, 2].map(|axis| launch.grid[axis].wrapping_mul(launch.block[axis]));
    for (offset, sizes) in [(abi::GRID_SIZE, launch.grid), (abi::GLOBAL_SIZE, threads), (abi::BLOCK_SIZE, launch.block)]
    {
        put(offset, sizes.map(u32::to_le_bytes).as_flattened());
    }
    put(launching.implicit(Implicit::Dimensions), &launch.dimensions.to_le_bytes());
    put(launching.implicit(Implicit::Data), &data_address.to_le_bytes());
    put(launching.implicit(Implicit::DynamicLdsBytes), &launch.shared_bytes.to_le_bytes());

    let mut lds_bytes = 4 * u64::from(kernel.config.lds_dwords) + u64::from(launch.shared_bytes);
    for (argument, place) in launch.arguments.iter().zip(&launching.arguments) {
        let bytes = memory.argument_bytes(argument).unwrap_or_else(|| {
            lds_bytes = lds_bytes.next_multiple_of(LOCAL_ALIGNMENT.into());
            lds_bytes.to_le_bytes().to_vec()
        });
        if let &Argument::Local { bytes } = argument {
            lds_bytes += u64::from(bytes);
        }
        put(place.offset, &bytes[..bytes.len().min(place.bytes as usize)]);
    }
    if lds_bytes > LDS_BYTES.into() {
        return Err(format!("a block needs {lds_bytes} bytes of LDS, and there are {LDS_BYTES}"));
    }
    Ok((buffer, lds_bytes as u32))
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
