//! A forest of dominators that grows as blocks are built, so that a variable's search can skip what cannot set it.
//!
//! A block that is sealed before it is filled hangs under its predecessors' common ancestor; any other is a root.
//! So all blocks between an ancestor and a descendant were filled after the ancestor was ended.

use crate::Block;

#[derive(Clone, Copy)]
struct Node {
    parent: Block,
    /// A further ancestor, placed so that any is reached in logarithmic time (Myers, 1983).
    leap: Block,
    depth: u32,
    /// The clock just after its terminator was added.
    ended: u32,
    is_entered: bool,
}

#[derive(Default)]
pub(super) struct Ancestry {
    nodes: Vec<Node>,
    /// How many blocks have been ended.
    pub clock: u32,
}

impl Ancestry {
    fn node(&self, block: Block) -> &Node {
        &self.nodes[block.0 as usize]
    }

    pub fn add_block(&mut self) {
        let own = Block(self.nodes.len() as u32);
        self.nodes.push(Node { parent: own, leap: own, depth: 0, ended: 0, is_entered: false });
    }

    pub fn enter(&mut self, block: Block) {
        self.nodes[block.0 as usize].is_entered = true;
    }

    pub fn end(&mut self, block: Block) {
        self.clock += 1;
        self.nodes[block.0 as usize].ended = self.clock;
    }

    pub fn seal(&mut self, block: Block, predecessors: &[Block]) {
        let Some((&first, others)) = predecessors.split_first().filter(|_| !self.node(block).is_entered) else {
            return;
        };
        let Some(parent) = others.iter().try_fold(first, |a, &b| self.common_ancestor(a, b)) else { return };
        let (near, middle) = (self.node(parent), self.node(self.node(parent).leap));
        let doubles = near.depth - middle.depth == middle.depth - self.node(middle.leap).depth;
        let (leap, depth) = (if doubles { middle.leap } else { parent }, near.depth + 1);
        self.nodes[block.0 as usize] = Node { parent, leap, depth, ..*self.node(block) };
    }

    fn common_ancestor(&self, a: Block, b: Block) -> Option<Block> {
        let depth = self.node(a).depth.min(self.node(b).depth);
        let [mut a, mut b] = [a, b].map(|block| self.climb(block, |node| node.depth >= depth));
        while a != b {
            let (left, right) = (self.node(a), self.node(b));
            if left.depth == 0 {
                return None;
            }
            (a, b) = if left.leap == right.leap { (left.parent, right.parent) } else { (left.leap, right.leap) };
        }
        Some(a)
    }

    /// The highest ancestor that passes a test, which must fail for all above one that fails.
    #[inline]
    fn climb(&self, mut block: Block, passes: impl Fn(&Node) -> bool) -> Block {
        loop {
            let node = self.node(block);
            if node.depth == 0 || !passes(self.node(node.parent)) {
                return block;
            }
            block = if passes(self.node(node.leap)) { node.leap } else { node.parent };
        }
    }

    /// The highest ancestor of `block` with nothing between the two that was filled by the time `clock`.
    #[inline]
    pub fn untouched_since(&self, block: Block, clock: u32) -> Block {
        self.climb(block, |node| node.ended > clock)
    }
}
