//! The order of blocks, their dominators and their loops.
//!
//! Dominators are found as in Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001).

use std::ops::Range;

use cranelift_entity::{PrimaryMap, entity_impl};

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

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    position: u32,
    dominator: Block,
    /// The blocks that it dominates are those whose `first` is in `first..first + dominated`.
    first: u32,
    dominated: u32,
    innermost_loop: Option<Loop>,
}

pub struct Cfg {
    /// The reachable blocks. Each comes after its predecessors, back edges aside, and a loop's blocks stand together.
    pub order: Vec<Block>,
    /// Inner loops come before the loops around them.
    pub loops: PrimaryMap<Loop, LoopData>,
    /// Whether every cycle is entered through one block. Other cycles are not among `loops`.
    pub is_reducible: bool,
    nodes: Vec<Node>,
}

impl Cfg {
    pub fn new(body: &Body) -> Cfg {
        let unreached =
            Node { position: UNREACHED, dominator: Block::NONE, first: 0, dominated: 1, innermost_loop: None };
        let mut cfg = Cfg {
            order: Vec::with_capacity(body.blocks.len()),
            loops: PrimaryMap::new(),
            is_reducible: true,
            nodes: vec![unreached; body.blocks.len()],
        };
        if body.blocks.len() == 1 {
            cfg.order.push(Block::ENTRY);
            cfg.number_positions();
            return cfg;
        }
        cfg.order_blocks(body);
        cfg.refine_dominators(body);
        cfg.number_dominator_tree();
        cfg.is_reducible = cfg.order.iter().all(|&block| {
            let successors = body.blocks[block].successors();
            successors.iter().all(|&to| !cfg.is_back_edge(block, to) || cfg.dominates(to, block))
        });
        if !cfg.is_reducible {
            while cfg.refine_dominators(body) {}
            cfg.number_dominator_tree();
        }
        cfg.find_loops(body);
        if !cfg.loops.is_empty() {
            cfg.gather_loops();
        }
        cfg
    }

    #[inline]
    fn node(&self, block: Block) -> &Node {
        &self.nodes[block.0 as usize]
    }

    #[inline]
    fn node_mut(&mut self, block: Block) -> &mut Node {
        &mut self.nodes[block.0 as usize]
    }

    /// False for `Block::NONE` too.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes.get(block.0 as usize).is_some_and(|node| node.position != UNREACHED)
    }

    #[inline]
    pub fn position(&self, block: Block) -> u32 {
        self.node(block).position
    }

    #[inline]
    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        self.position(to) <= self.position(from)
    }

    /// The nearest other block that every path to this one goes through. The entry has `Block::NONE`.
    #[inline]
    pub fn dominator(&self, block: Block) -> Block {
        self.node(block).dominator
    }

    /// Whether every path to `block` goes through `by`. Both must be reachable. A block dominates itself.
    #[inline]
    pub fn dominates(&self, by: Block, block: Block) -> bool {
        self.node(block).first.wrapping_sub(self.node(by).first) < self.node(by).dominated
    }

    #[inline]
    pub fn common_dominator(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            if self.position(a) > self.position(b) {
                a = self.dominator(a);
            } else {
                b = self.dominator(b);
            }
        }
        a
    }

    #[inline]
    pub fn innermost_loop(&self, block: Block) -> Option<Loop> {
        self.node(block).innermost_loop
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

    fn number_positions(&mut self) {
        for (position, block) in self.order.iter().enumerate() {
            self.nodes[block.0 as usize].position = position as u32;
        }
    }

    /// Reverse post-order, with a branch's true side first.
    fn order_blocks(&mut self, body: &Body) {
        let mut stack = Vec::with_capacity(16);
        stack.push((Block::ENTRY, body.blocks[Block::ENTRY].successors()));
        self.node_mut(Block::ENTRY).position = 0;
        while let Some((block, unvisited)) = stack.last_mut() {
            match unvisited.split_off_last() {
                Some(&next) if !self.is_reachable(next) => {
                    self.node_mut(next).position = 0;
                    stack.push((next, body.blocks[next].successors()));
                }
                Some(_) => {}
                None => {
                    self.order.push(*block);
                    stack.pop();
                }
            }
        }
        self.order.reverse();
        self.number_positions();
    }

    /// One round, which is enough for a reducible graph. Returns whether anything changed.
    fn refine_dominators(&mut self, body: &Body) -> bool {
        let mut changed = false;
        for position in 1..self.order.len() {
            let block = self.order[position];
            // From the last: along a chain of early exits, each step up is then taken once.
            let predecessors = body.blocks[block].predecessors.iter().rev().copied();
            let known = predecessors.filter(|&from| from == Block::ENTRY || self.dominator(from) != Block::NONE);
            let dominator = known.reduce(|a, b| self.common_dominator(a, b)).unwrap_or(Block::ENTRY);
            changed |= std::mem::replace(&mut self.node_mut(block).dominator, dominator) != dominator;
        }
        changed
    }

    fn number_dominator_tree(&mut self) {
        for node in &mut self.nodes {
            node.dominated = 1;
        }
        // First each block's distance from its dominator in the numbering, then its own number.
        for position in (1..self.order.len()).rev() {
            let block = self.order[position];
            let Node { dominator, dominated, .. } = *self.node(block);
            self.node_mut(block).first = self.node(dominator).dominated;
            self.node_mut(dominator).dominated += dominated;
        }
        for position in 1..self.order.len() {
            let block = self.order[position];
            self.node_mut(block).first += self.node(self.dominator(block)).first;
        }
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
            self.node_mut(header).innermost_loop = Some(this);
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
                        self.node_mut(block).innermost_loop = Some(this);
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
        self.number_positions();
    }
}
