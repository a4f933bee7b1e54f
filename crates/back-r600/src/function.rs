//! The way from one function's IR to its program.

use warpsmith_base::Diagnostic;
use warpsmith_codegen::unsupported;
use warpsmith_codegen::words::{Abilities, Arguments, Data, launch_number_offset, to_words};
use warpsmith_ir::{Function, Module, SpecialRegister, Stage, Type};
use warpsmith_isa_r600::abi::{self, Config, Implicit, Launching, Role};
use warpsmith_isa_r600::{Feature, LDS_BYTES, Processor, Program};

use crate::allocate::{Allocation, allocate, sure_victims};
use crate::code::Code;
use crate::emit::emit;
use crate::lower::lower;
use crate::replay;
use crate::schedule::{Scheduled, schedule};
use crate::spill::spill;

/// The field for the size of an array in scratch has 12 bits.
const MOST_SCRATCH_ELEMENTS: u32 = 1 << 12;
/// How far ahead of the oldest instruction the scheduler may look: at first, and if the GPRs then run out.
const WINDOWS: [usize; 2] = [256, 12];
const SPILLING_ROUNDS: usize = 16;

pub struct Compiled<'a> {
    pub function: &'a Function,
    pub program: Program,
    pub config: Config,
    pub launching: Launching,
}

fn abilities(processor: Processor) -> Abilities {
    Abilities {
        name: processor.name(),
        has_fma: processor.has(Feature::Fma),
        has_bit_counts: processor.has(Feature::Compute),
        narrow_loads: &[Type::GlobalPtr, Type::ConstantPtr, Type::SharedPtr],
        narrow_stores: &[Type::SharedPtr],
        vector_accesses: &[Type::GlobalPtr, Type::ConstantPtr],
    }
}

fn special_offset(launching: &Launching, register: SpecialRegister) -> Option<u32> {
    let [global_offset, dimensions] = [Implicit::GlobalOffset, Implicit::Dimensions].map(|it| launching.implicit(it));
    match register {
        SpecialRegister::DynamicSharedBytes => Some(launching.implicit(Implicit::DynamicLdsBytes)),
        _ => launch_number_offset(register, [abi::GRID_SIZE, abi::BLOCK_SIZE, global_offset, dimensions]),
    }
}

fn lay_out_arguments(function: &Function, role: Role) -> Launching {
    let is_launched = role == Role::Kernel && function.attributes.is_kernel;
    let mut launching = Launching { is_launched, ..Launching::default() };
    for param in function.signature.params.iter().filter(|_| is_launched) {
        match param.bytes {
            Some(layout) => launching.push(layout.size, layout.align, false),
            None if param.ty.is_pointer() => launching.push(4, 4, true),
            None => launching.push(param.ty.bytes(), param.ty.bytes(), false),
        }
    }
    launching
}

pub fn compile<'a>(
    module: &Module,
    function: &'a Function,
    data: &Data,
    processor: Processor,
    verifies: bool,
) -> Result<Compiled<'a>, Diagnostic> {
    let refuse = |cause: String| Diagnostic::error(function.span, format!("`{}` {cause}", function.name));
    let role = match function.attributes.stage {
        Some(Stage::Pixel) => Role::PixelShader,
        Some(Stage::Vertex) => Role::VertexShader,
        None if processor.has(Feature::Compute) => Role::Kernel,
        None => return Err(refuse(format!("is not a shader, and {} runs no kernels", processor.name()))),
    };
    let mut launching = lay_out_arguments(function, role);
    if launching.implicit(Implicit::Dimensions) + 4 * abi::IMPLICIT_DWORDS > abi::CONSTANT_BUFFER_BYTES {
        return Err(refuse("has more arguments than fit in a constant buffer".to_owned()));
    }
    let offsets: Vec<_> = launching.arguments.iter().map(|argument| argument.offset).collect();
    let special = |register| special_offset(&launching, register);
    let arguments =
        Arguments { offsets: &offsets, special: &special, variables: Some(launching.implicit(Implicit::Data)) };
    let words = to_words(module, function, data, abilities(processor), launching.is_launched.then_some(arguments))?;
    if words.shared_bytes > LDS_BYTES.into() {
        let (wanted, name) = (words.shared_bytes, processor.name());
        return Err(refuse(format!("has {wanted} bytes of shared memory, and {name} has {LDS_BYTES}")));
    }
    let too_much_scratch =
        || refuse(format!("needs over {} bytes of local memory for each thread", 4 * MOST_SCRATCH_ELEMENTS));
    if words.private_bytes > (4 * MOST_SCRATCH_ELEMENTS).into() {
        return Err(too_much_scratch());
    }

    let mut code = lower(function, &words, processor)
        .map_err(|value| unsupported(module, function, &words.body, value, processor.name()))?;
    let (scheduled, allocation) =
        fit(&mut code).ok_or_else(|| refuse(format!("needs more registers than {} has", processor.name())))?;
    if code.scratch_elements > MOST_SCRATCH_ELEMENTS {
        return Err(too_much_scratch());
    }
    code.runs = Vec::new();
    if verifies {
        replay::check(&code, &scheduled, &allocation).expect("each read finds its value");
    }
    launching.scratch_elements = code.scratch_elements;
    let mut config = Config {
        role,
        gprs: allocation.gprs,
        stack_entries: 0,
        kills: false,
        lds_dwords: words.shared_bytes as u32 / 4,
    };
    let program = emit(&code, &scheduled, &allocation, &mut config);
    if config.stack_entries > Config::MOST_STACK_ENTRIES {
        return Err(refuse("nests its branches and loops more deeply than the hardware's stack allows".to_owned()));
    }
    Ok(Compiled { function, program, config, launching })
}

/// Schedules freely, then nearly in order, and then spills, until the registers fit.
fn fit(code: &mut Code) -> Option<(Scheduled, Allocation)> {
    if let Some(victims) = sure_victims(code).filter(|_| code.processor.has(Feature::Compute)) {
        spill(code, &victims);
    }
    for round in 0..WINDOWS.len() + SPILLING_ROUNDS {
        let scheduled = schedule(code, WINDOWS[round.min(WINDOWS.len() - 1)]);
        match allocate(code, &scheduled) {
            Ok(allocation) => return Some((scheduled, allocation)),
            Err(_) if round + 1 < WINDOWS.len() => {}
            Err(victims) if !victims.is_empty() && code.processor.has(Feature::Compute) => spill(code, &victims),
            Err(_) => break,
        }
    }
    None
}
