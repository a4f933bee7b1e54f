//! The order and dominators of a function's blocks, before any is translated.
//!
//! Dominators are from Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001).

use smallvec::SmallVec;

use crate::unit::{Body, Instruction, NONE, Operation, Run, Unit};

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
    /// Each block's position in `order`.
    pub rank: Vec<u32>,
    /// Whether an edge may still lead to the block once those before it have been translated.
    pub is_entered_late: Vec<bool>,
    /// By rank: the range that the block's subtree has in a walk of the dominator tree.
    subtrees: Vec<(u32, u32)>,
}

impl Flow {
    pub fn new(unit: &Unit, body: &Body) -> Flow {
        let terminator = |block: &Run| &body.instructions[block.end as usize - 1];
        let edges: Vec<_> = body.blocks.iter().map(|block| successors(unit, terminator(block))).collect();
        let (order, mut rank) = (reverse_postorder(&edges), vec![NONE; edges.len()]);
        order.iter().zip(0..).for_each(|(&block, position)| rank[block as usize] = position);
        let mut predecessors = vec![SmallVec::<[u32; 4]>::new(); order.len()];
        for (&block, position) in order.iter().zip(0..) {
            edges[block as usize].iter().for_each(|&to| predecessors[rank[to as usize] as usize].push(position));
        }
        let subtrees = subtrees(&immediate_dominators(&predecessors));
        let mut flow = Flow { is_entered_late: vec![false; edges.len()], order, rank, subtrees };
        let mut is_reducible = true;
        for (position, sources) in predecessors.iter().enumerate() {
            for &source in sources.iter().filter(|&&source| source as usize >= position) {
                flow.is_entered_late[flow.order[position] as usize] = true;
                is_reducible &= flow.dominates(flow.order[position], flow.order[source as usize]);
            }
        }
        // A cycle with several entries may be entered first at a later one, so that the order says nothing.
        if !is_reducible {
            flow.is_entered_late[1..].fill(true);
        }
        flow
    }

    #[inline]
    pub fn dominates(&self, above: u32, below: u32) -> bool {
        let subtree = |block: u32| self.subtrees[self.rank[block as usize] as usize];
        above == below || (subtree(above).0..subtree(above).1).contains(&subtree(below).0)
    }
}

/// Of a branch's two targets, the first comes first.
fn reverse_postorder(edges: &[SmallVec<[u32; 4]>]) -> Vec<u32> {
    let mut order = Vec::with_capacity(edges.len());
    let mut is_seen = vec![false; edges.len()];
    let mut stack = vec![(0, edges[0].iter())];
    is_seen[0] = true;
    while let Some((block, targets)) = stack.last_mut() {
        match targets.rfind(|&&to| !std::mem::replace(&mut is_seen[to as usize], true)) {
            Some(&to) => stack.push((to, edges[to as usize].iter())),
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

/// Blocks are ranks here.
fn immediate_dominators(predecessors: &[SmallVec<[u32; 4]>]) -> Vec<u32> {
    let (mut parents, mut has_changed) = (vec![NONE; predecessors.len()], true);
    parents[0] = 0;
    while std::mem::take(&mut has_changed) {
        for (block, sources) in predecessors.iter().enumerate().skip(1) {
            let meet = |mut a: u32, mut b: u32| {
                while a != b {
                    (a, b) = (a.min(b), parents[a.max(b) as usize]);
                }
                a
            };
            // From the last, so that a chain of blocks which all lead here is climbed once.
            let known = sources.iter().rev().copied().filter(|&source| parents[source as usize] != NONE);
            let parent = known.reduce(meet).unwrap_or(NONE);
            has_changed |= std::mem::replace(&mut parents[block], parent) != parent;
        }
    }
    parents
}

fn subtrees(parents: &[u32]) -> Vec<(u32, u32)> {
    let mut sizes = vec![1; parents.len()];
    for block in (1..parents.len()).rev() {
        sizes[parents[block] as usize] += sizes[block];
    }
    // Each range grows to its full size as the block's children take their places.
    let mut ranges = vec![(0, 1); parents.len()];
    for block in 1..parents.len() {
        let parent = &mut ranges[parents[block] as usize];
        let start = parent.1;
        parent.1 += sizes[block];
        ranges[block] = (start, start + 1);
    }
    ranges
}
