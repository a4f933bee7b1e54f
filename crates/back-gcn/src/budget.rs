//! How much of a processor one thread may take.

use warpsmith_ir::Function;
use warpsmith_isa_gcn::{Descriptor, Feature, Processor};

/// A lower limit that the user asks for is raised to this, so that the operands of any one instruction fit.
const FEWEST_VGPRS: u32 = 24;
/// The same for code that makes calls, which needs some registers that they preserve.
const FEWEST_VGPRS_WITH_CALLS: u32 = 64;
/// The scratch of a wave is counted in 13 bits of kilobytes.
const MOST_WAVE_SCRATCH: u32 = 8191 << 10;

pub fn scratch_bytes(processor: Processor) -> u32 {
    MOST_WAVE_SCRATCH / processor.wave_size()
}

/// The most that a block may have. Any kernel may call a function.
pub fn threads(function: &Function, processor: Processor) -> u32 {
    let attributes = Some(function.attributes).filter(|it| it.is_kernel).unwrap_or_default();
    let shaped = attributes.block_shape.map(|shape| shape.into_iter().fold(1, u32::saturating_mul));
    shaped.or(attributes.max_threads).unwrap_or(u32::MAX).clamp(1, processor.max_block_threads())
}

/// The most VGPRs with which a whole block fits on so many compute units.
fn vgprs_on(processor: Processor, threads: u32, units: u32) -> u32 {
    let waves_per_simd = threads.div_ceil(processor.wave_size()).div_ceil(processor.simds() * units);
    let share = processor.vgpr_file() / waves_per_simd;
    (share - share % processor.vgpr_granule()).min(processor.vgprs())
}

/// How many VGPRs a wave asks for beyond those that it uses.
pub fn spare_vgprs(processor: Processor) -> u32 {
    u32::from(processor.has(Feature::LastVgprFault))
}

/// On Southern Islands the special registers count against the limit.
pub fn sgprs(processor: Processor) -> u32 {
    processor.sgprs() - if processor.has(Feature::Gfx9) { 0 } else { Descriptor::special_sgprs(processor) }
}

/// How many VGPRs the allocator may give out.
pub fn vgprs(function: &Function, makes_calls: bool, processor: Processor) -> u32 {
    // On RDNA a block that does not fit in one compute unit may spread over two.
    let units = if processor.has(Feature::Gfx10) { 2 } else { 1 };
    let fewest = if makes_calls || !function.attributes.is_kernel { FEWEST_VGPRS_WITH_CALLS } else { FEWEST_VGPRS };
    let asked = function.attributes.max_registers.map_or(u32::MAX, |asked| asked.max(fewest));
    vgprs_on(processor, threads(function, processor), units).min(asked) - spare_vgprs(processor)
}

/// Whether a kernel's block needs the registers of two compute units.
pub fn spans_units(kernel: &Function, vgprs: u32, processor: Processor) -> bool {
    vgprs > vgprs_on(processor, threads(kernel, processor), 1)
}
