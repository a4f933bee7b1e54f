//! Describes how a kernel is started, which depends on all that it may call.

use std::fmt;

use warpsmith_base::Diagnostic;
use warpsmith_ir::{FunctionId, Module, Table};
use warpsmith_isa_gcn::{Descriptor, Feature, Processor, UserSgprs};

use crate::allocate::Usage;
use crate::plan::{Legal, Plan};
use crate::routine::{Routine, check_scratch};
use crate::{Options, budget, scratch};

/// A stack whose depth is not known has room for so many of the largest frame, and for at least so many bytes.
const UNKNOWN_FRAMES: u32 = 32;
const UNKNOWN_STACK_BYTES: u32 = 4096;

/// The two fields of a descriptor's `denormals`: for `f32`, and for `f16` and `f64`.
const KEEP_F32_DENORMALS: u32 = 0b0011;
const KEEP_OTHER_DENORMALS: u32 = 0b1100;

pub struct Kernel {
    /// Its index among the routines.
    pub routine: usize,
    pub descriptor: Descriptor,
    pub max_threads: u32,
    pub resources: Resources,
}

/// What a kernel takes of a processor.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    pub vgprs: u32,
    pub sgprs: u32,
    pub spilled_vgprs: u32,
    pub spilled_sgprs: u32,
    /// Without what a launch adds.
    pub lds_bytes: u32,
    /// For each lane.
    pub scratch_bytes: u32,
    /// How many of its waves a SIMD holds at once.
    pub occupancy: u32,
}

impl fmt::Display for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Resources { vgprs, sgprs, spilled_vgprs, spilled_sgprs, lds_bytes, scratch_bytes, occupancy } = self;
        write!(f, "{vgprs} VGPRs ({spilled_vgprs} spilled), {sgprs} SGPRs ({spilled_sgprs} spilled), ")?;
        write!(f, "{lds_bytes} bytes of LDS, {scratch_bytes} bytes of scratch, {occupancy} waves a SIMD")
    }
}

/// For each of the module's functions, the stack that it needs with all that it calls, if that is known.
fn stack_depths(module: &Module, all: &[Legal], routines: &[Routine]) -> Table<FunctionId, Option<u32>> {
    let mut depths = Table::new(module.functions.len(), None);
    let mut callers = Table::new(module.functions.len(), Vec::new());
    for (index, legal) in all.iter().enumerate() {
        legal.callees.iter().for_each(|&callee| callers[callee].push(index));
    }
    let mut open_calls: Vec<usize> = all.iter().map(|it| it.callees.len() + usize::from(it.calls_unknown)).collect();
    let mut ready: Vec<usize> = (0..all.len()).filter(|&index| open_calls[index] == 0).collect();
    while let Some(index) = ready.pop() {
        let deepest = all[index].callees.iter().filter_map(|&callee| depths[callee]).max();
        depths[all[index].id] = Some(routines[index].frame_bytes.saturating_add(deepest.unwrap_or(0)));
        for &caller in &callers[all[index].id] {
            open_calls[caller] -= 1;
            ready.extend((open_calls[caller] == 0).then_some(caller));
        }
    }
    depths
}

pub fn describe_all(
    module: &Module,
    all: &[Legal],
    plan: &Plan,
    routines: &[Routine],
    options: &Options,
) -> Result<Vec<Kernel>, Diagnostic> {
    let (processor, depths) = (options.processor, stack_depths(module, all, routines));
    let functions = || routines.iter().filter(|routine| !routine.function.attributes.is_kernel);
    let most = |count: fn(&Routine) -> u32| functions().map(count).max().unwrap_or(0);
    let (most_vgprs, most_sgprs) = (most(|it| it.usage.vgprs), most(|it| it.usage.sgprs));
    let all_frames = functions().fold(0, |sum: u32, routine| sum.saturating_add(routine.frame_bytes));
    let unknown_stack = most(|it| it.frame_bytes).saturating_mul(UNKNOWN_FRAMES).max(UNKNOWN_STACK_BYTES);
    let unknown_stack = unknown_stack.min(budget::scratch_bytes(processor) / 2).max(all_frames);

    let mut kernels = Vec::new();
    for (index, (legal, routine)) in all.iter().zip(routines).enumerate().filter(|(_, (legal, _))| legal.is_kernel()) {
        let (mut vgprs, mut sgprs) = (routine.usage.vgprs, routine.usage.sgprs);
        let depth = depths[legal.id];
        if plan.has_externals && depth.is_none() {
            (vgprs, sgprs) = (budget::vgprs(legal.function, true, processor), budget::sgprs(processor));
        }
        if legal.makes_calls() {
            (vgprs, sgprs) = (vgprs.max(most_vgprs), sgprs.max(most_sgprs));
        }
        let scratch_bytes = depth.unwrap_or(routine.frame_bytes.saturating_add(unknown_stack));
        check_scratch(legal.function, scratch_bytes, processor)?;
        let descriptor = Descriptor {
            vgprs: (vgprs + budget::spare_vgprs(processor)).max(routine.interface.inputs.thread_axes).max(1),
            sgprs: sgprs.max(routine.interface.initial_sgprs),
            scratch_bytes,
            uses_dynamic_stack: depth.is_none(),
            wgp_mode: routine.spans_units && budget::spans_units(legal.function, vgprs, processor),
            ..describe_start(routine, options)
        };
        let max_threads = budget::threads(legal.function, processor);
        let resources = resources(processor, &descriptor, &routine.usage, max_threads);
        kernels.push(Kernel { routine: index, descriptor, max_threads, resources });
    }
    Ok(kernels)
}

fn describe_start(Routine { interface, frame_bytes, .. }: &Routine, options: &Options) -> Descriptor {
    let as_buffer = scratch::is_a_buffer(options.processor);
    let inputs = interface.inputs;
    let has_flat_scratch = interface.reaches_scratch && options.processor.has(Feature::FlatAddresses);
    let mut user_sgprs = UserSgprs::KERNARG_SEGMENT_PTR;
    user_sgprs.set(UserSgprs::PRIVATE_SEGMENT_BUFFER, as_buffer);
    user_sgprs.set(UserSgprs::DISPATCH_PTR, inputs.dispatch_packet);
    user_sgprs.set(UserSgprs::QUEUE_PTR, inputs.queue);
    user_sgprs.set(UserSgprs::FLAT_SCRATCH_INIT, as_buffer && has_flat_scratch);
    Descriptor {
        lds_bytes: interface.lds_bytes as u32,
        kernarg_bytes: interface.argument_bytes,
        user_sgprs,
        user_sgpr_count: interface.user_sgprs,
        group_ids: inputs.block_ids,
        last_item_id: inputs.thread_axes.max(1) - 1,
        uses_scratch: *frame_bytes > 0 || interface.reaches_scratch,
        denormals: if options.flushes_denormals {
            KEEP_OTHER_DENORMALS
        } else {
            KEEP_F32_DENORMALS | KEEP_OTHER_DENORMALS
        },
        ieee_mode: false,
        ..Descriptor::new(options.processor)
    }
}

fn resources(processor: Processor, descriptor: &Descriptor, usage: &Usage, max_threads: u32) -> Resources {
    let Descriptor { vgprs, sgprs, lds_bytes, scratch_bytes, .. } = *descriptor;
    let by_vgprs = processor.vgpr_file() / vgprs.next_multiple_of(processor.vgpr_granule());
    let all_sgprs = (sgprs + Descriptor::special_sgprs(processor)).next_multiple_of(processor.sgpr_granule());
    let by_sgprs = Some(processor.sgpr_file() / all_sgprs).filter(|&waves| waves > 0);
    let blocks = processor.lds_per_unit().checked_div(lds_bytes);
    let by_lds =
        blocks.map(|blocks| (blocks * max_threads.div_ceil(processor.wave_size())).div_ceil(processor.simds()));
    let occupancy = [by_sgprs, by_lds].into_iter().flatten().fold(by_vgprs.min(processor.waves_per_simd()), u32::min);
    let Usage { spilled_vgprs, spilled_sgprs, .. } = *usage;
    Resources { vgprs, sgprs, spilled_vgprs, spilled_sgprs, lds_bytes, scratch_bytes, occupancy }
}
