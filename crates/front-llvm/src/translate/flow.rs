//! The order and dominators of a function's blocks, before any is translated.

use smallvec::SmallVec;
use warpsmith_base::DominatorTree;

use crate::unit::{Body, Instruction, Operation, Run, Unit};

/// A terminator's targets. One can be there several times.
pub fn successors(unit: &Unit, terminator: &Instruction) -> SmallVec<[u32; 4]> {
    let operands = unit[terminator.operands].iter().map(|operand| operand.0);
    match terminator.operation {
        Operation::Jump => operands.collect(),
        Operation::Branch => operands.skip(1).collect(),
        Operation::Switch => operands.skip(1).step_by(2).collect(),
        _ => SmallVec::new(),
    }
}

#[derive(Default)]
pub struct Flow {
    /// The blocks that the entry reaches, each before all that it dominates.
    pub order: Vec<u32>,
    /// Whether an edge may still lead to the block once those before it have been translated.
    pub is_entered_late: Vec<bool>,
    /// A block's position here is that in `order`.
    pub dominators: DominatorTree<u32>,
}

impl Flow {
    pub fn new(unit: &Unit, body: &Body) -> Flow {
        let terminator = |block: &Run| &body.instructions[block.end as usize - 1];
        let edges: Vec<_> = body.blocks.iter().map(|block| successors(unit, terminator(block))).collect();
        let (dominators, order) = DominatorTree::from_successors(edges.len(), 0u32, |block| &edges[block as usize]);

        let mut is_entered_late = vec![false; edges.len()];
        for &from in &order {
            for &to in &edges[from as usize] {
                is_entered_late[to as usize] |= dominators.is_back_edge(from, to);
            }
        }
        // A cycle with several entries may be entered first at a later one, so that the order says nothing.
        if !dominators.is_reducible() {
            is_entered_late[1..].fill(true);
        }
        Flow { order, is_entered_late, dominators }
    }
}
