//! Edges of the copy. Each is held back until its target is reached, when it is known whether a block is needed.

use smallvec::SmallVec;
use warpsmith_ir::{Block, Op, Type, Value};

use super::Copier;

/// The values that an edge gives to its target's phis.
pub type Arguments = SmallVec<[Value; 4]>;

#[derive(Clone)]
pub struct Edge {
    /// A block of the copy.
    pub from: Block,
    /// Which side of that block's branch this is, or `None` if the block has not been ended.
    pub side: Option<usize>,
    pub arguments: Arguments,
}

impl Copier<'_, '_> {
    pub fn copy_terminator(&mut self, block: Block) {
        let body = self.source.body;
        let (terminator, successors) = (body.blocks[block].terminator, body.blocks[block].successors());
        match body[terminator].op {
            Op::Jump => self.follow(block, successors[0]),
            Op::Branch => {
                let condition = self.value(body[terminator].args[0]);
                let known = self.out.constant_bits(condition).map(|truth| usize::from(truth == 0));
                match self.forced_side(block).or(known) {
                    Some(side) => self.follow(block, successors[side]),
                    None => {
                        let ways = [0, 1].map(|side| self.leave_for(block, successors[side]));
                        self.branch(condition, ways);
                    }
                }
            }
            Op::Return => {
                let arguments = Arguments::from_slice(&self.operands(terminator));
                match &mut self.call {
                    Some(call) => {
                        call.returns.extend(self.out.leave_block().map(|from| Edge { from, side: None, arguments }))
                    }
                    None => self.out.ret(&arguments),
                }
            }
            _ => self.out.unreachable(),
        }
    }

    fn forced_side(&self, block: Block) -> Option<usize> {
        self.forced.iter().find(|&&(forced, _)| forced == block).map(|&(_, side)| side)
    }

    fn follow(&mut self, from: Block, to: Block) {
        let (to, arguments) = self.leave_for(from, to);
        self.jump(to, arguments);
    }

    /// Leaves the builder's block by an edge to the next copy of a block of the source.
    pub fn jump(&mut self, to: Block, arguments: Arguments) {
        if let Some(from) = self.out.leave_block() {
            self.pending[to].push(Edge { from, side: None, arguments });
        }
    }

    /// Ends the builder's block with a branch, the true way first.
    pub fn branch(&mut self, condition: Value, ways: [(Block, Arguments); 2]) {
        let [if_true, if_false] = ways;
        if let Some(truth) = self.out.constant_bits(condition) {
            let (to, arguments) = if truth != 0 { if_true } else { if_false };
            return self.jump(to, arguments);
        }
        let (condition, ways) = match self.out[condition] {
            test if test.op == Op::Xor && self.out.constant_bits(test.args[1]).is_some() => {
                (test.args[0], [if_false, if_true])
            }
            _ => (condition, [if_true, if_false]),
        };
        if let Some(from) = self.out.open_branch(condition) {
            for (side, (to, arguments)) in ways.into_iter().enumerate() {
                self.pending[to].push(Edge { from, side: Some(side), arguments });
            }
        }
    }

    /// Where an edge of the source leads in the copy, and with what. It may go past a block.
    fn leave_for(&mut self, from: Block, to: Block) -> (Block, Arguments) {
        let arguments = self.arguments(from, to);
        if let Some(onward) = self.known_way_through(from, to, &arguments) {
            self.export_values(to, onward);
            return (onward, self.arguments(to, onward));
        }
        self.export_values(from, to);
        (to, arguments)
    }

    /// The successor of a block that only jumps, or only branches on its one phi where that is given a constant.
    fn known_way_through(&self, from: Block, block: Block, arguments: &[Value]) -> Option<Block> {
        let body = self.source.body;
        let schedule = self.source.schedule;
        let cfg = self.source.cfg();
        let side = match (arguments, schedule.insts(block)) {
            (&[], &[only]) if body[only].op == Op::Jump => 0,
            (&[argument], &[phi, branch]) if body[branch].op == Op::Branch && body[branch].args[0] == phi => {
                usize::from(self.out.constant_bits(argument).filter(|_| schedule.use_count(phi) == 1)? == 0)
            }
            _ => return None,
        };
        let is_ordinary = cfg.loop_headed_by(block).is_none() && cfg.innermost_loop(block) == cfg.innermost_loop(from);
        (is_ordinary && self.skips_empty_blocks).then(|| body.blocks[block].successors()[side])
    }

    /// The copies of what an edge of the source gives to its target's phis.
    pub fn arguments(&mut self, from: Block, to: Block) -> Arguments {
        let (body, phis) = (self.source.body, self.source.phis(to));
        if phis.is_empty() {
            return Arguments::new();
        }
        let index = body.edge_index(from, to);
        let argument = |&phi: &Value| {
            let copy = self.value(body.operands(phi)[index]);
            if body.ty(phi) != Type::Ptr {
                return copy;
            }
            let space = self.space_of_phi(phi);
            self.out.space_cast(copy, space)
        };
        phis.iter().map(argument).collect()
    }

    pub fn bind_phis(&mut self, block: Block, arguments: &[Value]) {
        for (&phi, &argument) in self.source.phis(block).iter().zip(arguments) {
            let copy = self.out.space_cast(argument, self.source.body.ty(phi));
            self.define(phi, copy);
        }
    }

    pub fn take_pending(&mut self, block: Block) -> SmallVec<[Edge; 1]> {
        std::mem::take(&mut self.pending[block])
    }

    pub fn restore_pending(&mut self, block: Block, edges: SmallVec<[Edge; 1]>) {
        self.pending[block].insert_many(0, edges);
    }

    /// Moves the builder to where the edges pending for a block meet. Gives the values for its phis, if any edge is.
    pub fn enter(&mut self, block: Block) -> Option<Arguments> {
        let edges = self.take_pending(block);
        self.merge(edges)
    }

    pub(super) fn merge(&mut self, mut edges: SmallVec<[Edge; 1]>) -> Option<Arguments> {
        if let [Edge { from, side: None, .. }] = edges[..] {
            self.out.switch_to(from);
            return edges.pop().map(|edge| edge.arguments);
        }
        let count = edges.first()?.arguments.len();
        let block = self.out.create_block();
        for edge in &edges {
            self.connect(edge, block);
        }
        self.out.seal_and_switch_to(block);
        let merged = |index: usize| {
            self.out.narrowest_phi(&edges.iter().map(|edge| edge.arguments[index]).collect::<Arguments>())
        };
        Some((0..count).map(merged).collect())
    }

    pub fn connect(&mut self, edge: &Edge, to: Block) {
        match edge.side {
            Some(side) => self.out.connect(edge.from, side, to),
            None => {
                self.out.switch_to(edge.from);
                self.out.jump(to);
            }
        }
    }
}
