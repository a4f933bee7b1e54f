//! Makes recursion and function pointers work on a machine that has no calls.
//!
//! The functions that could not be inlined become one loop, the *dispatcher*, which runs a piece of one of them at
//! each turn: from its entry or from a call, to a call or a return. What outlives a call is kept in a frame, on a
//! stack in private memory, and a function's address is the number of its first piece. Each call from a kernel gets a
//! copy of the dispatcher, so that the threads which made it go on together.

mod dispatcher;
mod frame;

use warpsmith_ir::{
    Block, Body, Builder, Function, FunctionId, Global, Inst, Layout, Linkage, Module, Op, Schedule, SymbolId, Type,
    Value,
};

use self::dispatcher::build_dispatcher;
use self::frame::{CELL, Frame, cell, load, store};
use crate::copier::{self, Copier, Rewrite, Source};
use crate::pipeline::prepare;
use crate::{Options, inline};

/// The piece that a kernel's call returns to.
const DONE: u64 = 0;
/// The low bit of a pointer to a member function says that it is virtual.
const PIECE_STEP: u64 = 2;
/// The stack has room for so many of the largest frame, within bounds in bytes. Overflow traps.
const STACK_FRAMES: u32 = 32;
const LEAST_STACK: u32 = 4096;
/// Half of a thread's private memory on the machines that have no calls.
const MOST_STACK: u32 = 8192;

fn first_piece(function: FunctionId) -> u64 {
    PIECE_STEP * (u64::from(function.0) + 1)
}

fn is_callee(function: &Function) -> bool {
    function.is_defined() && !function.attributes.is_kernel
}

fn is_call(module: &Module, body: &Body, value: Value) -> bool {
    let inst = &body[value];
    inst.op == Op::CallIndirect || inst.op == Op::Call && is_callee(&module.functions[FunctionId(inst.immediate())])
}

/// A function that the module defines.
struct Defined<'a> {
    id: FunctionId,
    function: &'a Function,
    schedule: Schedule,
}

impl Defined<'_> {
    fn calls(&self, module: &Module) -> impl Iterator<Item = Value> {
        self.schedule.all_insts().iter().copied().filter(|&value| is_call(module, &self.function.body, value))
    }

    fn needs_dispatcher(&self, module: &Module) -> bool {
        let body = &self.function.body;
        let is_address = |value: Value| body[value].op == Op::FunctionAddress && self.schedule.use_count(value) > 0;
        body.values().any(is_address) || self.calls(module).next().is_some()
    }

    fn needs_threads_together(&self) -> bool {
        let needs_company = |op: Op| op.info().is_convergent && !matches!(op, Op::Call | Op::CallIndirect | Op::Asm);
        self.schedule.all_insts().iter().any(|&value| needs_company(self.function.body[value].op))
    }

    /// The most arguments or results that any call of it, or in it, has.
    fn most_cells(&self, module: &Module) -> usize {
        let Function { body, signature, .. } = self.function;
        let own = if is_callee(self.function) { signature.params.len().max(signature.results.len()) } else { 0 };
        self.calls(module).map(|call| body.operands(call).len().max(body.results(call).len())).fold(own, usize::max)
    }
}

fn is_function(target: SymbolId) -> bool {
    matches!(target, SymbolId::Function(_))
}

/// Returns whether it changed the module, which must have been optimised, and must then be optimised again.
/// It leaves one alone in which a callee needs threads to run together, since the dispatcher lets them drift apart,
/// and one whose dispatcher would be too large to inline.
pub fn emulate_calls(module: &mut Module, options: &Options) -> bool {
    let has_pointers = module.globals.values().flat_map(|global| &global.relocations).any(|it| is_function(it.target));
    if !has_pointers && !module.functions.values().any(is_callee) {
        return false;
    }
    let defined = module.functions.iter().filter(|(_, function)| function.is_defined());
    let defined: Vec<Defined> =
        defined.map(|(id, function)| Defined { id, function, schedule: Schedule::new(&function.body) }).collect();
    if !has_pointers && !defined.iter().any(|each| each.needs_dispatcher(module)) {
        return false;
    }
    let (callees, kernels): (Vec<&Defined>, Vec<&Defined>) = defined.iter().partition(|each| is_callee(each.function));
    if callees.iter().any(|callee| callee.needs_threads_together()) {
        return false;
    }

    let slots = callees.iter().flat_map(|callee| callee.function.body.slots.values());
    let align = slots.fold(CELL, |align, slot| align.max(slot.align));
    let header = cell(defined.iter().map(|each| each.most_cells(module)).max().unwrap_or(0));
    let frames: Vec<Frame> = callees
        .iter()
        .map(|callee| Frame::new(module, callee.id, &callee.schedule, Layout { size: header, align }))
        .collect();
    let largest = frames.iter().fold(header, |largest, frame| largest.max(frame.size));
    let room = largest.saturating_mul(STACK_FRAMES).clamp(LEAST_STACK, MOST_STACK).max(2 * largest + header);
    let mut dispatcher = build_dispatcher(module, &frames, room - header);
    if prepare(&mut dispatcher).all_insts().len() as u64 > inline::LARGEST {
        return false;
    }

    let rewritten = |&&Defined { id, function, ref schedule }: &&Defined| {
        let source = Source { module, function, body: &function.body, schedule, options };
        let mut pass = CallFromKernel {
            dispatcher: module.functions.next_key(),
            layout: Layout { size: room, align },
            stack: None,
        };
        (id, copier::rewrite(source, &mut pass))
    };
    let bodies: Vec<(FunctionId, Body)> = kernels.iter().map(rewritten).collect();
    for (kernel, body) in bodies {
        module.functions[kernel].body = body;
    }
    module.functions.values_mut().filter(|it| is_callee(it)).for_each(|callee| callee.linkage = Linkage::Internal);
    module.functions.push(dispatcher);
    module.globals.values_mut().for_each(replace_function_addresses);
    true
}

/// Puts the first piece of each function where a variable holds its address.
fn replace_function_addresses(global: &mut Global) {
    for relocation in global.relocations.extract_if(.., |relocation| is_function(relocation.target)) {
        let SymbolId::Function(function) = relocation.target else { continue };
        let start = relocation.offset as usize;
        global.data.resize(global.data.len().max(start + 8), 0);
        global.data[start..start + 8].copy_from_slice(&first_piece(function).to_le_bytes());
    }
}

/// Fills the start of the callee's frame, and gives its first piece.
fn start_call(out: &mut Builder, call: &Inst, operands: &[Value], frame: Value, resume: u64) -> Value {
    let resume = out.constant(Type::I32, resume);
    store(out, frame, 0, resume);
    let arguments = &operands[usize::from(call.op == Op::CallIndirect)..];
    arguments.iter().enumerate().for_each(|(index, &argument)| store(out, frame, cell(index), argument));
    if call.op == Op::Call {
        return out.constant(Type::I32, first_piece(FunctionId(call.immediate())));
    }
    let address = out.bitcast(operands[0], Type::I64);
    out.truncate(address, Type::I32)
}

struct CallFromKernel {
    dispatcher: FunctionId,
    layout: Layout,
    stack: Option<Value>,
}

impl CallFromKernel {
    /// On first use, also gives the functions their addresses.
    fn stack(&mut self, copier: &mut Copier) -> Value {
        *self.stack.get_or_insert_with(|| {
            let body = copier.source.body;
            for value in body.values().filter(|&value| body[value].op == Op::FunctionAddress) {
                let address = copier.out.constant(Type::Ptr, first_piece(FunctionId(body[value].immediate())));
                copier.define(value, address);
            }
            copier.out.create_slot(self.layout)
        })
    }
}

impl Rewrite for CallFromKernel {
    fn instruction(&mut self, copier: &mut Copier, value: Value) {
        let (Source { module, body, .. }, stack) = (copier.source, self.stack(copier));
        if body[value].op == Op::Result && is_call(module, body, body[value].args[0]) {
            return;
        }
        if !is_call(module, body, value) {
            return copier.copy_inst(value);
        }
        let operands = copier.operands(value);
        let piece = start_call(copier.out, &body[value], &operands, stack, DONE);
        copier.out.call(self.dispatcher, &[piece, stack], &[]);
        for (index, result) in body.results(value).enumerate() {
            let copy = load(copier.out, stack, cell(index), body.ty(result));
            copier.define(result, copy);
        }
    }

    fn terminator(&mut self, copier: &mut Copier, block: Block) {
        self.stack(copier);
        copier.copy_terminator(block);
    }
}
