//! The order of blocks, their dominators and their loops.

use std::ops::Range;

use cranelift_entity::{PrimaryMap, entity_impl};
use warpsmith_base::{DominatorTree, GraphNode};

use crate::{Block, Body};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loop(pub u32);
entity_impl!(Loop, "loop");

#[derive(Clone, Debug)]
pub struct LoopData {
    pub header: Block,
    pub parent: Option<Loop>,
    /// Its blocks, those of inner loops included, as positions in [`Cfg::order`]. The header is the first.
    pub positions: Range<u32>,
    pub is_innermost: bool,
}

impl GraphNode for Block {
    const NONE: Block = Block::NONE;

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

pub struct Cfg {
    /// The reachable blocks. Each comes after its predecessors, back edges aside, and a loop's blocks stand together.
    pub order: Vec<Block>,
    /// Inner loops come before the loops around them.
    pub loops: PrimaryMap<Loop, LoopData>,
    /// Whether every cycle is entered through one block. Other cycles are not among `loops`.
    pub is_reducible: bool,
    tree: DominatorTree<Block>,
    /// By block. It stays empty in a body with no loop, which saves most bodies an allocation.
    innermost_loops: Vec<Option<Loop>>,
}

impl Cfg {
    pub fn new(body: &Body) -> Cfg {
        let (tree, order) = DominatorTree::new(
            body.blocks.len(),
            Block::ENTRY,
            |block| body.blocks[block].successors(),
            |block| &body.blocks[block].predecessors,
        );
        let is_reducible = tree.is_reducible();
        let mut cfg = Cfg { order, loops: PrimaryMap::new(), is_reducible, tree, innermost_loops: Vec::new() };
        cfg.find_loops(body);
        if !cfg.loops.is_empty() {
            cfg.gather_loops();
        }
        cfg
    }

    /// False for `Block::NONE` too.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.tree.is_reachable(block)
    }

    #[inline]
    pub fn position(&self, block: Block) -> u32 {
        self.tree.position(block)
    }

    #[inline]
    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        self.tree.is_back_edge(from, to)
    }

    /// The nearest other block that every path to this one goes through. The entry has `Block::NONE`.
    #[inline]
    pub fn dominator(&self, block: Block) -> Block {
        self.tree.dominator(block)
    }

    /// Whether every path to `block` goes through `by`. Both must be reachable. A block dominates itself.
    #[inline]
    pub fn dominates(&self, by: Block, block: Block) -> bool {
        self.tree.dominates(by, block)
    }

    #[inline]
    pub fn common_dominator(&self, a: Block, b: Block) -> Block {
        self.tree.common_dominator(a, b)
    }

    #[inline]
    pub fn innermost_loop(&self, block: Block) -> Option<Loop> {
        self.innermost_loops.get(block.index()).copied().flatten()
    }

    #[inline]
    pub fn loop_headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost_loop(block).filter(|&inner| self.loops[inner].header == block)
    }

    #[inline]
    pub fn is_in_loop(&self, block: Block, of: Loop) -> bool {
        self.loops[of].positions.contains(&self.position(block))
    }

    pub fn blocks_of(&self, of: Loop) -> &[Block] {
        let positions = &self.loops[of].positions;
        &self.order[positions.start as usize..positions.end as usize]
    }

    /// The loops around a block, from the inside out.
    pub fn loops_around(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost_loop(block), |&inner| self.loops[inner].parent)
    }

    /// The loops around `block` that `other` is outside, from the inside out.
    #[inline]
    pub fn loops_without(&self, block: Block, other: Block) -> impl Iterator<Item = Loop> {
        self.loops_around(block).take_while(move |&around| !self.is_in_loop(other, around))
    }

    fn find_loops(&mut self, body: &Body) {
        let mut pending = Vec::new();
        for position in (1..self.order.len()).rev() {
            let header = self.order[position];
            let is_latch = |from: &&Block| self.is_reachable(**from) && self.dominates(header, **from);
            pending.extend(body.blocks[header].predecessors.iter().filter(is_latch));
            if pending.is_empty() {
                continue;
            }
            let this = self.loops.push(LoopData { header, parent: None, positions: 0..1, is_innermost: true });
            self.innermost_loops.resize(body.blocks.len(), None);
            self.innermost_loops[header.index()] = Some(this);
            while let Some(mut block) = pending.pop() {
                match self.loops_around(block).last() {
                    Some(outermost) if outermost == this => continue,
                    Some(inner) => {
                        self.loops[inner].parent = Some(this);
                        self.loops[this].is_innermost = false;
                        self.loops[this].positions.end += self.loops[inner].positions.end;
                        block = self.loops[inner].header;
                    }
                    None => {
                        self.innermost_loops[block.index()] = Some(this);
                        self.loops[this].positions.end += 1;
                    }
                }
                pending.extend(body.blocks[block].predecessors.iter().filter(|&&from| self.is_reachable(from)));
            }
        }
    }

    /// Reorders so that each loop's blocks stand together. Each `positions` holds just its loop's size before.
    fn gather_loops(&mut self) {
        let mut next_outside = 0;
        for block in self.order.clone() {
            let headed = self.loop_headed_by(block);
            let size = headed.map_or(1, |headed| self.loops[headed].positions.end);
            let around = headed.map_or(self.innermost_loop(block), |headed| self.loops[headed].parent);
            let next = around.map_or(&mut next_outside, |around| &mut self.loops[around].positions.end);
            let position = *next;
            *next += size;
            if let Some(headed) = headed {
                self.loops[headed].positions = position..position + 1;
            }
            self.order[position as usize] = block;
        }
        self.tree.reorder(&self.order);
    }
}
