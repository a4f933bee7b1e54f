//! What outlives a call, and where it is in the function's frame.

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
    /// Of the values that may be alive during a call.
    pub homes: FxHashMap<Value, u32>,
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
        let (mut calls, mut calls_so_far) = (Vec::new(), Table::for_values(body, 0));
        for &value in schedule.all_insts() {
            calls.extend(is_call(module, body, value).then_some(value));
            calls_so_far[value] = calls.len();
        }
        let mut homes = FxHashMap::default();
        for (user, block, operand) in uses(body, schedule) {
            let Some(definer) = schedule.block_of(operand) else { continue };
            // What comes from before a loop is alive in all of it.
            let calls_by_end = match schedule.cfg.loops_without(block, definer).last() {
                Some(around) => calls_so_far[*schedule.loop_insts(around).last().expect("a loop has a terminator")],
                None => calls_so_far[user] - usize::from(is_call(module, body, user)),
            };
            if calls_by_end > calls_so_far[operand] {
                let bytes = body.ty(operand).bytes().max(1);
                homes.entry(operand).or_insert_with(|| reserve(bytes, bytes));
            }
        }
        let slots = body.slots.values().map(|slot| reserve(slot.size, slot.align)).collect();
        Frame { id, body, schedule, homes, slots, calls, size: reserve(0, header.align) }
    }
}

/// Each instruction and its block, with each value that it reads. A terminator reads what it passes to phis.
fn uses<'a>(body: &'a Body, schedule: &'a Schedule) -> impl Iterator<Item = (Value, Block, Value)> + 'a {
    schedule.cfg.order.iter().flat_map(move |&block| {
        let users = schedule.insts(block).iter().filter(|&&user| !matches!(body[user].op, Op::Phi | Op::Result));
        let own = users.flat_map(move |&user| body.operands(user).iter().map(move |&operand| (user, block, operand)));
        let terminator = body.blocks[block].terminator;
        own.chain(phi_inputs(body, schedule, block).map(move |(_, operand)| (terminator, block, operand)))
    })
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
