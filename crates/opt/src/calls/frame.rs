//! What outlives a piece of a function, and where it is in the function's frame.

use rustc_hash::FxHashMap;
use warpsmith_ir::{Block, Body, Builder, FunctionId, Layout, Mode, Module, Op, Schedule, Table, Type, Value};

use super::is_call;

/// A frame starts with the piece to return to, and then has a cell for each argument or result.
pub const CELL: u32 = 8;
/// Far more than any stack has. Sizes stop here, so that their sums cannot overflow.
const LARGEST: u32 = 1 << 24;

pub fn store(out: &mut Builder, frame: Value, offset: u32, value: Value) {
    let value = if out.ty(value) == Type::I1 { out.zero_extend(value, Type::I8) } else { value };
    let address = out.ptr_offset(frame, offset.into());
    out.store(address, value, Mode::aligned(out.ty(value).bytes()));
}

pub fn load(out: &mut Builder, frame: Value, offset: u32, ty: Type) -> Value {
    let address = out.ptr_offset(frame, offset.into());
    let stored = if ty == Type::I1 { Type::I8 } else { ty };
    let value = out.load(stored, address, Mode::aligned(stored.bytes()));
    if ty == Type::I1 { out.is_non_zero(value) } else { value }
}

pub fn cell(index: usize) -> u32 {
    CELL * (1 + index as u32)
}

/// Where one function keeps things.
pub struct Frame<'a> {
    pub id: FunctionId,
    pub body: &'a Body,
    pub schedule: &'a Schedule,
    /// Of the values that are used beyond their own stretch of a block between calls.
    pub homes: FxHashMap<Value, u32>,
    /// Where an edge leaves the operand of each phi.
    pub incoming: FxHashMap<Value, u32>,
    pub slots: Vec<u32>,
    pub calls: Vec<Value>,
    pub size: u32,
}

impl<'a> Frame<'a> {
    pub fn new(module: &'a Module, id: FunctionId, schedule: &'a Schedule, header: Layout) -> Frame<'a> {
        let (body, mut size) = (&module.functions[id].body, header.size);
        let mut reserve = |bytes: u32, align: u32| {
            let start = size.next_multiple_of(align);
            size = start.saturating_add(bytes).min(LARGEST);
            start
        };
        let mut homes = FxHashMap::default();
        let mut incoming = FxHashMap::default();
        let mut calls = Vec::new();
        let (mut stretches, mut stretch) = (Table::for_values(body, 0), 0);
        for &block in &schedule.cfg.order {
            stretch += 1;
            for &value in schedule.insts(block) {
                let (bytes, is_phi) = (body.ty(value).bytes().max(1), body[value].op == Op::Phi);
                let passed_on = (value == body.blocks[block].terminator).then(|| phi_inputs(body, schedule, block));
                let own = body.operands(value).iter().copied().filter(|_| !is_phi && body[value].op != Op::Result);
                for operand in own.chain(passed_on.into_iter().flatten().map(|(_, operand)| operand)) {
                    if stretches[operand] != stretch && !body[operand].op.info().is_leaf {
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
                stretches[value] = stretch;
            }
        }
        let slots = body.slots.values().map(|slot| reserve(slot.size, slot.align)).collect();
        Frame { id, body, schedule, homes, incoming, slots, calls, size: reserve(0, header.align) }
    }
}

/// Each phi of a block's successors, with what it gets from the block.
pub fn phi_inputs<'a>(
    body: &'a Body,
    schedule: &'a Schedule,
    from: Block,
) -> impl Iterator<Item = (Value, Value)> + 'a {
    body.blocks[from].successors().iter().flat_map(move |&to| {
        let index = body.edge_index(from, to);
        schedule.phis(body, to).iter().map(move |&phi| (phi, body.operands(phi)[index]))
    })
}
