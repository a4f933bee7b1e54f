//! Finds each `alloca` in a loop whose object may still be in use when the next trip makes another.
//!
//! All others can be one slot for every trip.

use smallvec::SmallVec;

use super::flow::{Flow, successors};
use crate::unit::{Body, ConstantKind, Instruction, NONE, Operand, Operation, Unit};

/// Functions that keep no pointer which they are given, where the input does not define them.
const FORGETFUL_PREFIXES: [&str; 4] = ["llvm.", "__nv_", "__ocml_", "vprintf"];

/// Gives their results, in order.
pub fn outliving_allocations(unit: &Unit, body: &Body, flow: &Flow) -> Vec<u32> {
    let is_allocation =
        |(_, instruction): &(u32, &Instruction)| matches!(instruction.operation, Operation::Allocate(_));
    let instructions = || {
        let of_block =
            |&block: &u32| body.instructions[body.blocks[block as usize].range()].iter().map(move |it| (block, it));
        flow.order[1..].iter().flat_map(of_block)
    };
    let mut allocations: Vec<(u32, &Instruction)> = instructions().filter(is_allocation).collect();
    if allocations.is_empty() {
        return Vec::new();
    }
    let is_repeated = blocks_in_cycles(unit, body, flow);
    allocations.retain(|&(block, allocation)| is_repeated[block as usize] && allocation.result != NONE);

    let mut uses = vec![SmallVec::<[Use; 2]>::new(); body.locals.len()];
    for (block, user) in instructions() {
        for (position, operand) in values_of(unit, user).filter(|(_, operand)| operand.constant().is_none()) {
            uses[operand.0 as usize].push(Use { block, user, position });
        }
    }
    let mut search = Search { unit, flow, uses, origins: vec![NONE; body.locals.len()] };
    allocations.retain(|&(block, allocation)| search.escapes(block, allocation.result));
    let mut results: Vec<u32> = allocations.iter().map(|(_, allocation)| allocation.result).collect();
    results.sort_unstable();
    results
}

#[derive(Clone, Copy)]
struct Use<'t> {
    block: u32,
    user: &'t Instruction,
    position: usize,
}

struct Search<'t, 'a> {
    unit: &'t Unit<'a>,
    flow: &'t Flow,
    uses: Vec<SmallVec<[Use<'t>; 2]>>,
    /// For each value, the `alloca` that it was found to come from.
    origins: Vec<u32>,
}

impl Search<'_, '_> {
    /// No value that the `alloca` dominates is live when it runs again. So its address must stay in such values.
    fn escapes(&mut self, home: u32, allocation: u32) -> bool {
        use Operation::*;
        let mut open = vec![allocation];
        while let Some(address) = open.pop() {
            for &Use { block, user, position } in &self.uses[address as usize] {
                match user.operation {
                    Load | CompareInts | NextArgument => continue,
                    Store | Update(_) | CompareExchange if position == 0 => continue,
                    Store | Update(_) | CompareExchange => return true,
                    Phi if block == home || !self.flow.dominators.dominates(home, block) => return true,
                    Call { attributes, .. } if !self.forgets(user, attributes, position) => return true,
                    _ if user.result == NONE => continue,
                    _ => {}
                }
                match std::mem::replace(&mut self.origins[user.result as usize], allocation) {
                    NONE => open.push(user.result),
                    // Following one value for each of several origins would be quadratic.
                    origin if origin != allocation => return true,
                    _ => {}
                }
            }
        }
        false
    }

    fn forgets(&self, call: &Instruction, attributes: u32, position: usize) -> bool {
        let unit = self.unit;
        let is_copied = |index| unit.attribute_lists[attributes as usize].param(index).by_value.is_some();
        let is_known = |index: u32| {
            let callee = &unit.symbols[index as usize];
            !callee.is_defined() && FORGETFUL_PREFIXES.iter().any(|prefix| callee.name.starts_with(prefix))
        };
        position.checked_sub(1).is_some_and(is_copied)
            || matches!(unit.constant_kind(unit[call.operands][0]), Some(ConstantKind::Symbol(index)) if is_known(index))
    }
}

/// The operands that can hand an address on, with their positions. The others are blocks, indices or conditions.
fn values_of<'t>(unit: &'t Unit, instruction: &Instruction) -> impl Iterator<Item = (usize, Operand)> + use<'t> {
    let (first, step, count) = match instruction.operation {
        Operation::Phi => (1, 2, usize::MAX),
        Operation::ExtractValue => (0, 1, 1),
        Operation::InsertValue | Operation::Shuffle => (0, 1, 2),
        operation if operation.is_terminator() => (0, 1, 0),
        _ => (0, 1, usize::MAX),
    };
    let operands: &[Operand] = &unit[instruction.operands];
    operands.iter().copied().enumerate().skip(first).step_by(step).take(count)
}

/// Kosaraju's algorithm: in reverse postorder, a walk against the edges finds one component at a time.
fn blocks_in_cycles(unit: &Unit, body: &Body, flow: &Flow) -> Vec<bool> {
    let mut predecessors = vec![SmallVec::<[u32; 4]>::new(); body.blocks.len()];
    for &block in &flow.order {
        let terminator = &body.instructions[body.blocks[block as usize].end as usize - 1];
        successors(unit, terminator).into_iter().for_each(|to| predecessors[to as usize].push(block));
    }
    let mut is_in_cycle = vec![false; body.blocks.len()];
    let mut is_settled = vec![false; body.blocks.len()];
    for &root in &flow.order {
        let mut open = if is_settled[root as usize] { Vec::new() } else { predecessors[root as usize].to_vec() };
        while let Some(block) = open.pop() {
            if !std::mem::replace(&mut is_settled[block as usize], true) {
                is_in_cycle[block as usize] = true;
                open.extend(&predecessors[block as usize]);
            }
        }
        is_settled[root as usize] = true;
    }
    is_in_cycle
}
