//! Jump threading: an edge goes straight past a block whose branch that edge decides.
//!
//! Iterators leave this shape: one branch steps a counter if any is left, and the next leaves the loop if none was.
//! Only a block that every edge into it decides is passed, so it is gone from the copy.

use warpsmith_ir::{Block, Body, Op, Table};

use crate::copier::{self, Copier, Rewrite, Source};

/// The most work that is repeated on the edges into one block.
const REPEATED_COST: u32 = 24;

pub fn thread_branches(source: Source) -> Option<Body> {
    let (body, cfg) = (source.body, source.cfg());
    let mut passed: Option<Table<Block, bool>> = None;
    for &block in cfg.order.iter().filter(|&&block| body.blocks[block].predecessors.len() > 1) {
        let predecessors = &body.blocks[block].predecessors;
        let insts = source.inner_insts(block);
        let is_passable = |(index, &from): (usize, &Block)| {
            cfg.is_reachable(from)
                && decided_side(source, block, index).is_some()
                && cfg.innermost_loop(from) == cfg.innermost_loop(block)
                && passed.as_ref().is_none_or(|passed| !passed[from])
        };
        if predecessors.len() <= REPEATED_COST as usize
            && predecessors.iter().enumerate().all(is_passable)
            && cfg.loop_headed_by(block).is_none()
            && insts.iter().all(|&value| !body[value].op.info().is_pinned)
            && source.cost(insts) * (predecessors.len() as u32 - 1) <= REPEATED_COST
        {
            passed.get_or_insert_with(|| Table::for_blocks(body, false))[block] = true;
        }
    }
    passed.map(|passed| copier::rewrite(source, &mut Thread { passed }))
}

/// The side that a block's branch takes when control comes from its predecessor with this index.
fn decided_side(source: Source, block: Block, index: usize) -> Option<usize> {
    let (body, cfg) = (source.body, source.cfg());
    let condition_of = |block: Block| {
        Some(body[body.blocks[block].terminator]).filter(|end| end.op == Op::Branch).map(|end| end.args[0])
    };
    let condition = condition_of(block)?;
    let from = body.blocks[block].predecessors[index];
    let earlier = cfg.dominator(block);
    if body[condition].op == Op::Phi && body.origin(condition) == block {
        return body.constant_bits(body.operands(condition)[index]).map(|truth| usize::from(truth == 0));
    }
    let leads_here = |&to: &Block| match from == earlier {
        true => to == block,
        false => body.blocks[to].predecessors.len() == 1 && cfg.dominates(to, from),
    };
    body.blocks[earlier].successors().iter().position(leads_here).filter(|_| condition_of(earlier) == Some(condition))
}

struct Thread {
    passed: Table<Block, bool>,
}

impl Rewrite for Thread {
    const SEES_EMPTY_BLOCKS: bool = true;

    fn terminator(&mut self, copier: &mut Copier, from: Block) {
        let source = copier.source;
        copier.copy_terminator(from);
        for &block in source.body.blocks[from].successors().iter().filter(|&&block| self.passed[block]) {
            let Some(arguments) = copier.enter(block) else { continue };
            copier.bind_phis(block, &arguments);
            source.inner_insts(block).iter().for_each(|&value| copier.copy_inst(value));
            let side = decided_side(source, block, source.body.edge_index(from, block)).expect("every edge decides it");
            let onward = source.body.blocks[block].successors()[side];
            let arguments = copier.arguments(block, onward);
            source.phis(block).iter().chain(source.inner_insts(block)).for_each(|&value| copier.add_copy(value));
            copier.jump(onward, arguments);
        }
    }
}
