//! Makes recursion and function pointers work on a machine that has no calls.
//!
//! The functions that could not be inlined become one loop, the *dispatcher*, which runs a piece of one of them at
//! each turn: from its entry or from a call, to a call or a return. What outlives a piece is kept in a frame, on a
//! stack in private memory, and a function's address is the number of its first piece. Each call from a kernel gets a
//! copy of the dispatcher, so that the threads which made it go on together.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpsmith_base::Span;
use warpsmith_ir::{
    Block, Body, Builder, Function, FunctionId, Inlining, Layout, Linkage, Mode, Module, Op, Param, Schedule,
    Signature, Target, Type, Value, Variable,
};

use crate::Options;
use crate::copier::{self, Copier, Rewrite, Source};

/// A frame starts with the piece to return to, and then has a cell for each argument or result.
const CELL: u32 = 8;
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

/// Returns whether it changed the module, which must have been optimised, and must then be optimised again.
/// It leaves one alone in which a callee needs threads to run together, since the dispatcher lets them drift apart.
pub fn emulate_calls(module: &mut Module, options: &Options) -> bool {
    let holds_function = |target: Target| matches!(target, Target::Function(_));
    let has_pointers =
        module.globals.values().any(|global| global.relocations.iter().any(|it| holds_function(it.target)));
    if !has_pointers && !module.functions.values().any(is_callee) {
        return false;
    }
    let schedules: Vec<_> =
        module.functions.values().map(|it| it.is_defined().then(|| Schedule::new(&it.body))).collect();
    let defined = || {
        module.functions.iter().zip(&schedules).filter_map(|((id, it), schedule)| Some((id, it, schedule.as_ref()?)))
    };
    let is_needed = |(_, function, schedule): (FunctionId, &Function, &Schedule)| {
        let is_address = |value: Value| function.body[value].op == Op::FunctionAddress && schedule.use_count(value) > 0;
        function.body.values().any(is_address)
            || schedule.all_insts().iter().any(|&value| is_call(module, &function.body, value))
    };
    if !has_pointers && !defined().any(is_needed) {
        return false;
    }
    let needs_company = |op: Op| op.info().is_convergent && !matches!(op, Op::Call | Op::CallIndirect | Op::Asm);
    let callees: Vec<_> = defined().filter(|each| is_callee(each.1)).collect();
    if callees
        .iter()
        .any(|(_, callee, schedule)| schedule.all_insts().iter().any(|&at| needs_company(callee.body[at].op)))
    {
        return false;
    }

    let widest_call = defined().flat_map(|(_, function, schedule)| {
        let (body, signature) = (&function.body, &function.signature);
        let calls = schedule.all_insts().iter().filter(|&&value| is_call(module, body, value));
        let own = is_callee(function).then_some(signature.params.len().max(signature.results.len()));
        calls.map(|&call| body.operands(call).len().max(body.results(call).len())).chain(own)
    });
    let header = CELL * (1 + widest_call.max().unwrap_or(0) as u32);
    let align =
        callees.iter().flat_map(|each| each.1.body.slots.values()).fold(CELL, |align, slot| align.max(slot.align));
    let frames: Vec<Frame> = callees
        .iter()
        .map(|&(id, _, schedule)| Frame::new(module, id, schedule, Layout { size: header, align }))
        .collect();
    let largest = frames.iter().fold(header, |largest, frame| largest.max(frame.size));
    let room = largest.saturating_mul(STACK_FRAMES).clamp(LEAST_STACK, MOST_STACK).max(2 * largest + header);
    let dispatcher = build_dispatcher(module, &frames, room - header);

    let (stack, id) = (Layout { size: room, align }, FunctionId(module.functions.len() as u32));
    let rewritten = |(kernel, function, schedule): (FunctionId, &Function, &Schedule)| {
        let source = Source { module, function, body: &function.body, schedule, options };
        (kernel, copier::rewrite(source, &mut CallFromKernel { dispatcher: id, layout: stack, stack: None }))
    };
    let kernels: Vec<_> = defined().filter(|each| !is_callee(each.1)).map(rewritten).collect();
    module.functions.values_mut().filter(|it| is_callee(it)).for_each(|callee| callee.linkage = Linkage::Internal);
    kernels.into_iter().for_each(|(kernel, body)| module.functions[kernel].body = body);
    module.functions.push(dispatcher);
    for global in module.globals.values_mut() {
        for relocation in global.relocations.extract_if(.., |relocation| holds_function(relocation.target)) {
            let (Target::Function(function), start) = (relocation.target, relocation.offset as usize) else { continue };
            global.data.resize(global.data.len().max(start + 8), 0);
            global.data[start..start + 8].copy_from_slice(&first_piece(function).to_le_bytes());
        }
    }
    true
}

fn store(out: &mut Builder, frame: Value, offset: u32, value: Value) {
    let value = if out.ty(value) == Type::I1 { out.zero_extend(value, Type::I8) } else { value };
    let address = out.ptr_offset(frame, offset.into());
    out.store(address, value, Mode::aligned(out.ty(value).bytes()));
}

fn load(out: &mut Builder, frame: Value, offset: u32, ty: Type) -> Value {
    let (address, stored) = (out.ptr_offset(frame, offset.into()), if ty == Type::I1 { Type::I8 } else { ty });
    let value = out.load(stored, address, Mode::aligned(stored.bytes()));
    if ty == Type::I1 { out.is_non_zero(value) } else { value }
}

fn cell(index: usize) -> u32 {
    CELL * (1 + index as u32)
}

/// Fills the start of the callee's frame, and gives its first piece.
fn start_call(out: &mut Builder, call: &warpsmith_ir::Inst, operands: &[Value], frame: Value, resume: u64) -> Value {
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

/// Where one function keeps things.
struct Frame<'a> {
    id: FunctionId,
    body: &'a Body,
    schedule: &'a Schedule,
    /// Of the values that are used beyond their own stretch of a block between calls.
    homes: FxHashMap<Value, u32>,
    /// Where an edge leaves the operand of each phi.
    incoming: FxHashMap<Value, u32>,
    slots: Vec<u32>,
    calls: Vec<Value>,
    size: u32,
}

impl<'a> Frame<'a> {
    fn new(module: &'a Module, id: FunctionId, schedule: &'a Schedule, header: Layout) -> Frame<'a> {
        let (body, mut size) = (&module.functions[id].body, header.size);
        let mut reserve = |bytes: u32, align: u32| {
            let start = size.next_multiple_of(align);
            size = start.saturating_add(bytes).min(1 << 24);
            start
        };
        let (mut homes, mut incoming, mut calls) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
        let (mut stretches, mut stretch) = (vec![0; body.value_count()], 0);
        for &block in &schedule.cfg.order {
            stretch += 1;
            for &value in schedule.insts(block) {
                let (bytes, is_phi) = (body.ty(value).bytes().max(1), body[value].op == Op::Phi);
                let passed_on = (value == body.blocks[block].terminator).then(|| phi_inputs(body, schedule, block));
                let own = body.operands(value).iter().copied().filter(|_| !is_phi && body[value].op != Op::Result);
                for operand in own.chain(passed_on.into_iter().flatten().map(|(_, operand)| operand)) {
                    if stretches[operand.0 as usize] != stretch && !body[operand].op.info().is_leaf {
                        let bytes = body.ty(operand).bytes();
                        homes.entry(operand).or_insert_with(|| reserve(bytes, bytes));
                    }
                }
                if is_phi {
                    incoming.insert(value, reserve(bytes, bytes));
                } else if is_call(module, body, value) {
                    calls.push(value);
                    stretch += 1;
                }
                stretches[value.0 as usize] = stretch;
            }
        }
        let slots = body.slots.values().map(|slot| reserve(slot.size, slot.align)).collect();
        Frame { id, body, schedule, homes, incoming, slots, calls, size: reserve(0, header.align) }
    }
}

/// Each phi of a block's successors, with what it gets from the block.
fn phi_inputs<'a>(body: &'a Body, schedule: &'a Schedule, from: Block) -> impl Iterator<Item = (Value, Value)> + 'a {
    body.blocks[from].successors().iter().flat_map(move |&to| {
        let index = body.blocks[to].predecessors.iter().take_while(|&&each| each != from).count();
        schedule.phis(body, to).iter().map(move |&phi| (phi, body.operands(phi)[index]))
    })
}

/// `dispatch(piece, stack)` runs until the frame at the stack's start returns. No frame may end past `limit`.
/// Beyond that is room for the start of one more, which a caller fills before the callee checks.
fn build_dispatcher(module: &Module, frames: &[Frame], limit: u32) -> Function {
    let signature = Signature { params: [Type::I32, Type::LocalPtr].map(Param::scalar).into(), results: Vec::new() };
    let mut function = Function::new("dispatch$calls".to_owned(), Span::NONE, Linkage::Internal, signature);
    function.attributes.inlining = Inlining::Always;
    let mut out = Builder::new(&function);
    let (piece, depth, stack) = (out.declare(Type::I32), out.declare(Type::I32), out.param(1));
    let ([header, done, fault], zero) = ([(); 3].map(|()| out.create_block()), out.int(Type::I32, 0));
    out.set(piece, out.param(0));
    out.set(depth, zero);
    out.jump(header);
    out.switch_to(header);
    let (this_piece, this_depth) = (out.get(piece), out.get(depth));

    let (mut cases, mut resumptions) = (vec![(DONE, done)], FxHashMap::default());
    let mut next_piece = first_piece(FunctionId(module.functions.len() as u32));
    let mut blocks: Vec<Vec<Block>> = Vec::new();
    let entries: Vec<Block> = frames.iter().map(|_| out.create_block()).collect();
    for (frame, &entry) in frames.iter().zip(&entries) {
        blocks.push(frame.body.blocks.keys().map(|_| out.create_block()).collect());
        cases.push((first_piece(frame.id), entry));
        for &call in &frame.calls {
            cases.push((next_piece, out.create_block()));
            resumptions.insert((frame.id, call), cases[cases.len() - 1]);
            next_piece += PIECE_STEP;
        }
    }
    out.switch(this_piece, &cases, fault);
    for ((frame, blocks), entry) in frames.iter().zip(&blocks).zip(entries) {
        out.seal_and_switch_to(entry);
        let overflows = out.compare_constant(Mode::UGT, this_depth, (limit - frame.size).into());
        out.branch(overflows, fault, blocks[0]);
        let copies = FxHashMap::default();
        let mut writer = PieceWriter { out: &mut out, frame, base: stack, copies, stack, piece, depth, header };
        frame.schedule.cfg.order.iter().for_each(|&block| writer.write_block(block, blocks, &resumptions));
    }
    out.switch_to(fault);
    out.emit(Op::Trap, Type::Void, Mode::NONE, &[]);
    out.unreachable();
    out.switch_to(done);
    out.ret(&[]);
    let resumed = resumptions.values().map(|&(_, block)| block);
    let mut open: Vec<Block> = blocks.into_iter().flatten().chain(resumed).chain([fault, done, header]).collect();
    open.sort_unstable();
    open.into_iter().for_each(|block| out.seal(block));
    function.body = out.finish();
    function
}

struct PieceWriter<'a> {
    out: &'a mut Builder,
    frame: &'a Frame<'a>,
    /// The frame's address, and the values that are at hand, in the stretch that is being written.
    base: Value,
    copies: FxHashMap<Value, Value>,
    stack: Value,
    piece: Variable,
    /// How many bytes into the stack the running function's frame starts.
    depth: Variable,
    header: Block,
}

impl PieceWriter<'_> {
    fn begin(&mut self, block: Block, depth_change: i64) {
        self.out.switch_to(block);
        self.move_depth(depth_change);
        let depth = self.out.get(self.depth);
        self.base = self.out.ptr_add(self.stack, depth);
        self.copies.clear();
    }

    fn move_depth(&mut self, change: i64) {
        let depth = self.out.get(self.depth);
        let moved = self.out.binary_constant(Op::Add, Mode::NONE, depth, change);
        self.out.set(self.depth, moved);
    }

    fn value(&mut self, value: Value) -> Value {
        let inst = self.frame.body[value];
        match inst.op {
            Op::SlotAddress => self.out.ptr_offset(self.base, self.frame.slots[inst.immediate() as usize].into()),
            Op::FunctionAddress => self.out.constant(Type::Ptr, first_piece(FunctionId(inst.immediate()))),
            op if op.info().is_leaf => self.out.add_inst(inst),
            _ => *self
                .copies
                .entry(value)
                .or_insert_with(|| load(self.out, self.base, self.frame.homes[&value], inst.ty)),
        }
    }

    fn define(&mut self, value: Value, copy: Value) {
        self.copies.insert(value, copy);
        if let Some(&home) = self.frame.homes.get(&value) {
            store(self.out, self.base, home, copy);
        }
    }

    fn fetch(&mut self, value: Value, offset: u32) {
        let copy = load(self.out, self.base, offset, self.frame.body.ty(value));
        self.define(value, copy);
    }

    fn go_to(&mut self, piece: Value) {
        self.out.set(self.piece, piece);
        self.out.jump(self.header);
    }

    fn write_block(
        &mut self,
        block: Block,
        blocks: &[Block],
        resumptions: &FxHashMap<(FunctionId, Value), (u64, Block)>,
    ) {
        let Frame { id, body, schedule, size, .. } = *self.frame;
        self.begin(blocks[block.0 as usize], 0);
        for &value in schedule.insts(block) {
            let (inst, resumption) = (body[value], resumptions.get(&(id, value)));
            self.out.span = body.span(value);
            match inst.op {
                Op::Phi => self.fetch(value, self.frame.incoming[&value]),
                Op::Param => self.fetch(value, cell(inst.immediate() as usize)),
                _ => {}
            }
            if matches!(inst.op, Op::Phi | Op::Param | Op::Result) {
                continue;
            }
            let operands: SmallVec<[Value; 8]> = body.operands(value).iter().map(|&each| self.value(each)).collect();
            if let Some(&(resume, resumed)) = resumption {
                let callee_frame = self.out.ptr_offset(self.base, size.into());
                let piece = start_call(self.out, &inst, &operands, callee_frame, resume);
                self.move_depth(size.into());
                self.go_to(piece);
                self.begin(resumed, -i64::from(size));
                body.results(value).enumerate().for_each(|(index, result)| self.fetch(result, size + cell(index)));
            } else if inst.op.info().is_terminator {
                self.write_terminator(block, &operands, blocks);
            } else {
                let copy = self.out.add_copy(body, value, &operands);
                let copies = if inst.ty == Type::Void { copy.0 + 1 } else { copy.0 }..;
                body.results(value).zip(copies).for_each(|(result, copy)| self.define(result, Value(copy)));
            }
        }
    }

    fn write_terminator(&mut self, block: Block, operands: &[Value], blocks: &[Block]) {
        let Frame { body, schedule, .. } = *self.frame;
        for (phi, operand) in phi_inputs(body, schedule, block) {
            let copy = self.value(operand);
            store(self.out, self.base, self.frame.incoming[&phi], copy);
        }
        let target = |index: usize| blocks[body.blocks[block].successors()[index].0 as usize];
        match body[body.blocks[block].terminator].op {
            Op::Jump => self.out.jump(target(0)),
            Op::Branch => self.out.branch(operands[0], target(0), target(1)),
            Op::Return => {
                operands
                    .iter()
                    .enumerate()
                    .for_each(|(index, &result)| store(self.out, self.base, cell(index), result));
                let resume = load(self.out, self.base, 0, Type::I32);
                self.go_to(resume);
            }
            _ => self.out.unreachable(),
        }
    }
}
