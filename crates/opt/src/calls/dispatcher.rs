//! Writes the loop that runs the pieces of all the functions.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpsmith_base::Span;
use warpsmith_ir::{
    Block, Builder, Function, FunctionId, Inlining, Linkage, Mode, Module, Op, Param, Signature, Type, Value, Variable,
};

use super::frame::{Frame, cell, load, phi_inputs, store};
use super::{DONE, PIECE_STEP, first_piece, start_call};

/// `dispatch(piece, stack)` runs until the frame at the stack's start returns. No frame may end past `limit`.
/// Beyond that is room for the start of one more, which a caller fills before the callee checks.
pub fn build_dispatcher(module: &Module, frames: &[Frame], limit: u32) -> Function {
    let signature = Signature { params: [Type::I32, Type::LocalPtr].map(Param::scalar).into(), results: Vec::new() };
    let mut function = Function::new("dispatch$calls".to_owned(), Span::NONE, Linkage::Internal, signature);
    function.attributes.inlining = Inlining::Always;
    let mut out = Builder::new(&function);
    let piece = out.declare(Type::I32);
    let depth = out.declare(Type::I32);
    let stack = out.param(1);
    let [header, done, fault] = out.create_blocks();
    let zero = out.int(Type::I32, 0);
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
        let mut writer = PieceWriter {
            out: &mut out,
            frame,
            base: stack,
            at_hand: FxHashMap::default(),
            copies: FxHashMap::default(),
            incoming: FxHashMap::default(),
            stack,
            piece,
            depth,
            header,
        };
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
    /// The frame's address, and those values with homes that are at hand, in the stretch that is being written.
    base: Value,
    at_hand: FxHashMap<Value, Value>,
    /// Of the other values. No call comes between one and its uses, so it still dominates them.
    copies: FxHashMap<Value, Value>,
    /// Where an edge leaves the operand of each phi.
    incoming: FxHashMap<Value, Variable>,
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
        self.at_hand.clear();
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
            _ => match self.frame.homes.get(&value) {
                Some(&home) => *self.at_hand.entry(value).or_insert_with(|| load(self.out, self.base, home, inst.ty)),
                None => self.copies[&value],
            },
        }
    }

    fn define(&mut self, value: Value, copy: Value) {
        match self.frame.homes.get(&value) {
            Some(&home) => {
                store(self.out, self.base, home, copy);
                self.at_hand.insert(value, copy);
            }
            None => _ = self.copies.insert(value, copy),
        }
    }

    fn incoming(&mut self, phi: Value) -> Variable {
        *self.incoming.entry(phi).or_insert_with(|| self.out.declare(self.frame.body.ty(phi)))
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
                Op::Phi => {
                    let variable = self.incoming(value);
                    let copy = self.out.get(variable);
                    self.define(value, copy);
                }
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
            let (variable, copy) = (self.incoming(phi), self.value(operand));
            self.out.set(variable, copy);
        }
        let target = |index: usize| blocks[body.blocks[block].successors()[index].0 as usize];
        match body[body.blocks[block].terminator].op {
            Op::Jump => self.out.jump(target(0)),
            Op::Branch => self.out.branch(operands[0], target(0), target(1)),
            Op::Return => {
                for (index, &result) in operands.iter().enumerate() {
                    store(self.out, self.base, cell(index), result);
                }
                let resume = load(self.out, self.base, 0, Type::I32);
                self.go_to(resume);
            }
            _ => self.out.unreachable(),
        }
    }
}
