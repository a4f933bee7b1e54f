//! The order in which blocks are written. A block that would only jump is left out, and branches go past it.

use warpsmith_ir::{Block, Body, Schedule, Table};

use crate::select::Selection;
use crate::{Coalescing, Copies};

pub struct BlockLayout {
    pub order: Vec<Block>,
    destinations: Table<Block, Block>,
}

impl BlockLayout {
    pub fn new(body: &Body, schedule: &Schedule, selection: &Selection, coalescing: &Coalescing) -> BlockLayout {
        let cfg = &schedule.cfg;
        let mut destinations: Table<Block, Block> = body.blocks.keys().collect();
        for &block in cfg.order[1..].iter().rev() {
            let data = &body.blocks[block];
            if let &[next] = data.successors()
                && schedule.insts(block).iter().all(|&at| at == data.terminator || selection.choice(at).is_none())
                && !BlockLayout::is_reentered(body, schedule, block)
                && Copies::on_edge(body, schedule, selection, coalescing, block, next).0.is_empty()
            {
                destinations[block] = destinations[next];
            }
        }
        let order = cfg.order.iter().copied().filter(|&block| destinations[block] == block).collect();
        BlockLayout { order, destinations }
    }

    /// Whether a back edge leads to `block`.
    pub fn is_reentered(body: &Body, schedule: &Schedule, block: Block) -> bool {
        let cfg = &schedule.cfg;
        body.blocks[block].predecessors.iter().any(|&from| cfg.is_reachable(from) && cfg.is_back_edge(from, block))
    }

    /// The first written block that control comes to from `block`.
    #[inline]
    pub fn destination(&self, block: Block) -> Block {
        self.destinations[block]
    }
}
