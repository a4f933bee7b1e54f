//! The way from one kernel's IR to its instructions and descriptor.

use std::fmt;

use warpsmith_base::{Diagnostic, Span};
use warpsmith_ir::{Body, Function, FunctionId, Module, Op, Schedule, SpecialRegister, Value};
use warpsmith_isa_gcn::{Descriptor, Feature, Generation, Processor, UserSgprs};

use crate::allocate::{Usage, allocate};
use crate::finish::{Listing, Setup, finish};
use crate::lower::{Argument, Interface, Unsupported, lower};
use crate::{Options, legalize, scratch};

/// What a block may have if the kernel sets no bound.
const MOST_THREADS: u32 = 1024;
/// A lower limit that the user asks for is raised to this, so that the operands of any one instruction fit.
const FEWEST_VGPRS: u32 = 24;
/// The scratch of a wave is counted in 13 bits of kilobytes.
const MOST_WAVE_SCRATCH: u32 = 8191 << 10;

pub struct Kernel<'a> {
    pub function: &'a Function,
    pub listing: Listing,
    pub descriptor: Descriptor,
    pub arguments: Vec<Argument>,
    pub argument_align: u32,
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

pub fn compile<'a>(module: &Module, function: &'a Function, options: &Options) -> Result<Kernel<'a>, Diagnostic> {
    let processor = options.processor;
    let refuse = |cause: String| Diagnostic::error(function.span, format!("the kernel `{}` {cause}", function.name));
    let mut schedule = Schedule::new(&function.body);
    let legal = legalize::legalize(module, function, &schedule, options);
    if let Some(body) = &legal {
        schedule = Schedule::new(body);
    }
    let body = legal.as_ref().unwrap_or(&function.body);
    let (mut code, interface) =
        lower(module, function, (body, &schedule), processor).map_err(|Unsupported(value)| {
            let span = Some(body.span(value)).filter(|&span| span != Span::NONE).unwrap_or(function.span);
            Diagnostic::error(
                span,
                format!("{} is not supported on {}", describe(module, body, value), processor.name()),
            )
        })?;
    if interface.lds_bytes > processor.lds_bytes().into() {
        let (wanted, most) = (interface.lds_bytes, processor.lds_bytes());
        return Err(refuse(format!("has {wanted} bytes of shared memory, and {} has {most}", processor.name())));
    }
    let most_scratch = MOST_WAVE_SCRATCH / processor.wave_size();
    let too_much_scratch = || refuse(format!("needs over {most_scratch} bytes of local memory for each thread"));
    if code.scratch_bytes > most_scratch {
        return Err(too_much_scratch());
    }

    let shaped = function.attributes.block_shape.map(|shape| shape.iter().product());
    let max_threads = shaped.or(function.attributes.max_threads).unwrap_or(MOST_THREADS).clamp(1, MOST_THREADS);
    // On RDNA a block that does not fit in one compute unit may spread over two.
    let most_units = if processor.has(Feature::Gfx10) { 2 } else { 1 };
    let asked = function.attributes.max_registers.map_or(u32::MAX, |asked| asked.max(FEWEST_VGPRS));
    let budget = vgpr_budget(processor, max_threads, most_units).min(asked) - spare_vgprs(processor);
    let usage = allocate(&mut code, budget as usize)
        .ok_or_else(|| refuse("needs more registers than spilling can free".to_owned()))?;
    if code.scratch_bytes > most_scratch {
        return Err(too_much_scratch());
    }

    let mut descriptor = describe_start(&interface, usage, code.scratch_bytes.next_multiple_of(4), options);
    descriptor.wgp_mode = usage.vgprs > vgpr_budget(processor, max_threads, 1);
    let adds_wave_offset = descriptor.uses_scratch && scratch::is_a_buffer(processor);
    let setup = Setup {
        spans_units: descriptor.wgp_mode,
        wave_offset_sgpr: adds_wave_offset.then_some(interface.initial_sgprs - 1),
    };
    let listing =
        finish(&code, setup).ok_or_else(|| refuse("has a branch over more than 128 KiB of code".to_owned()))?;
    let resources = resources(processor, &descriptor, usage, max_threads);
    let Interface { arguments, argument_align, .. } = interface;
    Ok(Kernel { function, listing, descriptor, arguments, argument_align, max_threads, resources })
}

/// The most VGPRs with which a whole block fits on so many compute units.
fn vgpr_budget(processor: Processor, threads: u32, units: u32) -> u32 {
    let waves_per_simd = threads.div_ceil(processor.wave_size()).div_ceil(processor.simds() * units);
    let share = processor.vgpr_file() / waves_per_simd;
    (share - share % processor.vgpr_granule()).min(processor.vgprs())
}

/// On CDNA2 a 64-bit shift misreads a count that is in the last VGPR of the wave.
fn spare_vgprs(processor: Processor) -> u32 {
    u32::from(processor.generation() == Generation::Cdna2)
}

fn describe_start(interface: &Interface, usage: Usage, scratch_bytes: u32, options: &Options) -> Descriptor {
    let as_buffer = scratch::is_a_buffer(options.processor);
    let mut user_sgprs = UserSgprs::KERNARG_SEGMENT_PTR;
    user_sgprs.set(UserSgprs::PRIVATE_SEGMENT_BUFFER, as_buffer);
    user_sgprs.set(UserSgprs::DISPATCH_PTR, interface.uses_dispatch_packet);
    user_sgprs.set(UserSgprs::FLAT_SCRATCH_INIT, as_buffer && interface.uses_flat_scratch);
    Descriptor {
        lds_bytes: interface.lds_bytes as u32,
        scratch_bytes,
        kernarg_bytes: interface.argument_bytes,
        vgprs: (usage.vgprs + spare_vgprs(options.processor)).max(interface.last_thread_axis + 1),
        sgprs: usage.sgprs.max(interface.initial_sgprs),
        user_sgprs,
        user_sgpr_count: interface.user_sgprs,
        group_ids: interface.block_ids,
        last_item_id: interface.last_thread_axis,
        uses_scratch: scratch_bytes > 0 || interface.uses_flat_scratch,
        denormals: if options.flushes_denormals { 0b1100 } else { 0b1111 },
        ieee_mode: false,
        ..Descriptor::new(options.processor)
    }
}

fn resources(processor: Processor, descriptor: &Descriptor, usage: Usage, max_threads: u32) -> Resources {
    let Descriptor { vgprs, sgprs, lds_bytes, scratch_bytes, .. } = *descriptor;
    let by_vgprs = processor.vgpr_file() / vgprs.next_multiple_of(processor.vgpr_granule());
    let all_sgprs = (sgprs + Descriptor::special_sgprs(processor)).next_multiple_of(processor.sgpr_granule());
    let by_sgprs = Some(processor.sgpr_file() / all_sgprs).filter(|&waves| waves > 0);
    let blocks = processor.lds_per_unit().checked_div(lds_bytes);
    let by_lds =
        blocks.map(|blocks| (blocks * max_threads.div_ceil(processor.wave_size())).div_ceil(processor.simds()));
    let occupancy = [by_sgprs, by_lds].into_iter().flatten().fold(by_vgprs.min(processor.waves_per_simd()), u32::min);
    let Usage { spilled_vgprs, spilled_sgprs, .. } = usage;
    Resources { vgprs, sgprs, spilled_vgprs, spilled_sgprs, lds_bytes, scratch_bytes, occupancy }
}

/// An instruction that nothing selects, in the words of the source.
fn describe(module: &Module, body: &Body, value: Value) -> String {
    let inst = &body[value];
    match inst.op {
        Op::Call => match &module.functions[FunctionId(inst.immediate())] {
            callee if callee.is_defined() => format!("a call to `{}`, which cannot be inlined,", callee.name),
            callee if callee.name == "vprintf" => "`printf`".to_owned(),
            callee => format!("a call to the external function `{}`", callee.name),
        },
        Op::CallIndirect | Op::FunctionAddress => "a function pointer".to_owned(),
        Op::Asm => "this inline PTX".to_owned(),
        Op::Special | Op::ReadCounter => {
            format!("reading `{}`", SpecialRegister::ALL[inst.immediate() as usize].info().name)
        }
        Op::Barrier => "a numbered barrier".to_owned(),
        op => format!("this form of the operation `{}`", op.info().name),
    }
}
