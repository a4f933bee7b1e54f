//! Blocks, edges and terminators.

use smallvec::SmallVec;

use crate::{Block, BlockData, Builder, Facts, Inst, Mode, Op, Type, Unroll, Value};

impl Builder {
    pub fn create_blocks<const N: usize>(&mut self) -> [Block; N] {
        std::array::from_fn(|_| self.create_block())
    }

    /// A new block. [`Builder::seal`] it once no more edges will lead to it.
    pub fn create_block(&mut self) -> Block {
        self.variables.add_block();
        self.body.blocks.push(BlockData {
            predecessors: SmallVec::new(),
            terminator: Value::NONE,
            unroll: Unroll::Default,
            targets: [Block::NONE; 2],
            target_count: 0,
        })
    }

    /// Goes on in a block that has no terminator yet. A sealed block that nothing leads to is left empty.
    pub fn switch_to(&mut self, block: Block) {
        let is_dead = block != Block::ENTRY && self.is_sealed(block) && self.blocks[block].predecessors.is_empty();
        self.variables.ancestry.enter(block);
        self.current = if is_dead { Block::NONE } else { block };
    }

    /// The block being filled, or `None` in code that cannot be reached.
    #[inline]
    pub fn current_block(&self) -> Option<Block> {
        (self.current != Block::NONE).then_some(self.current)
    }

    /// Leaves the current block without ending it, so that it can be switched to again.
    pub fn leave_block(&mut self) -> Option<Block> {
        let block = self.current_block();
        self.current = Block::NONE;
        block
    }

    /// Marks the block that a loop's back edge leads to.
    pub fn set_unroll(&mut self, header: Block, unroll: Unroll) {
        self.body.blocks[header].unroll = unroll;
    }

    pub fn jump(&mut self, to: Block) {
        if let Some(from) = self.terminate(Op::Jump, &[], 1) {
            self.connect(from, 0, to);
        }
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        match self.constant_bits(condition) {
            Some(0) => self.jump(if_false),
            Some(_) => self.jump(if_true),
            None if if_true == if_false => self.jump(if_true),
            None => {
                if let Some(from) = self.open_branch(condition) {
                    self.connect(from, 0, if_true);
                    self.connect(from, 1, if_false);
                }
            }
        }
    }

    /// Ends the current block with a branch whose two targets are given later, by [`Builder::connect`].
    pub fn open_branch(&mut self, condition: Value) -> Option<Block> {
        self.terminate(Op::Branch, &[condition], 2)
    }

    /// Sets successor `index` of a terminated block. `to` gains one predecessor, at the end of its list.
    pub fn connect(&mut self, from: Block, index: usize, to: Block) {
        debug_assert!(!self.is_sealed(to), "an edge to a sealed block");
        if self.blocks[from].targets[1 - index] == to {
            // A phi could not tell two edges from one block apart.
            let (between, resumed) = (self.create_block(), self.current);
            self.connect(from, index, between);
            self.seal(between);
            self.current = between;
            self.jump(to);
            self.current = resumed;
            return;
        }
        self.body.blocks[from].targets[index] = to;
        self.body.blocks[to].predecessors.push(from);
    }

    /// Removes all edges to a block. Gives each one's block and successor index, for [`Builder::connect`].
    pub fn disconnect(&mut self, to: Block) -> Vec<(Block, usize)> {
        let predecessors = std::mem::take(&mut self.body.blocks[to].predecessors);
        let cut = |from: Block| {
            let targets = &mut self.body.blocks[from].targets;
            let index = usize::from(targets[0] != to);
            targets[index] = Block::NONE;
            (from, index)
        };
        predecessors.into_iter().map(cut).collect()
    }

    /// Goes to the block of the case whose bits equal `value`, by a binary search. No two cases may be equal.
    pub fn switch(&mut self, value: Value, cases: &[(u64, Block)], default: Block) {
        let mask = self.ty(value).mask();
        let mut sorted: Vec<_> = cases.iter().map(|&(bits, block)| (bits & mask, block)).collect();
        sorted.sort_unstable();
        self.search_cases(value, &sorted, (0, mask), default);
    }

    fn search_cases(&mut self, value: Value, cases: &[(u64, Block)], (least, most): (u64, u64), default: Block) {
        const SEARCHED_IN_ORDER: usize = 3;
        let Some((&(bits, target), rest)) = cases.split_first() else { return self.jump(default) };
        if least == most {
            return self.jump(target);
        }
        let remaining = self.create_block();
        if cases.len() <= SEARCHED_IN_ORDER {
            let is_case = self.compare_constant(Mode::EQ, value, bits as i64);
            self.branch(is_case, target, remaining);
            self.seal_and_switch_to(remaining);
            return self.search_cases(value, rest, (least + u64::from(bits == least), most), default);
        }
        let (lower, upper) = cases.split_at(cases.len() / 2);
        let (pivot, below) = (upper[0].0, self.create_block());
        let is_below = self.compare_constant(Mode::ULT, value, pivot as i64);
        self.branch(is_below, below, remaining);
        self.seal_and_switch_to(below);
        self.search_cases(value, lower, (least, pivot - 1), default);
        self.seal_and_switch_to(remaining);
        self.search_cases(value, upper, (pivot, most), default);
    }

    pub fn seal_and_switch_to(&mut self, block: Block) {
        self.seal(block);
        self.switch_to(block);
    }

    pub fn ret(&mut self, results: &[Value]) {
        self.terminate(Op::Return, results, 0);
    }

    pub fn unreachable(&mut self) {
        self.terminate(Op::Unreachable, &[], 0);
    }

    pub(crate) fn terminate(&mut self, op: Op, operands: &[Value], target_count: u8) -> Option<Block> {
        let block = self.current_block()?;
        let terminator = self.emit(op, Type::Void, Mode::NONE, operands);
        let data = &mut self.body.blocks[block];
        (data.terminator, data.target_count) = (terminator, target_count);
        self.variables.ancestry.end(block);
        self.leave_block()
    }

    /// The value that is `operands[i]` when control came from predecessor `i` of the current block.
    pub fn phi(&mut self, operands: &[Value]) -> Value {
        let first = operands[0];
        if operands.iter().all(|&operand| operand == first) {
            return first;
        }
        let phi = self.open_phi(self.ty(first));
        self.close_phi(phi, operands);
        self.assume(phi, self.union_of_facts(operands));
        phi
    }

    pub(super) fn union_of_facts(&self, values: &[Value]) -> Facts {
        values[1..].iter().fold(self.facts(values[0]), |facts, &value| facts.union(self.facts(value)))
    }

    /// A phi in the current block whose operands are given later, by [`Builder::close_phi`].
    pub fn open_phi(&mut self, ty: Type) -> Value {
        self.add_pooled(Inst::new(Op::Phi, ty, Mode::NONE, &[]), &[])
    }

    pub fn close_phi(&mut self, phi: Value, operands: &[Value]) {
        let args = &mut self.body.insts[phi.0 as usize].args;
        (args[0], args[1]) = (Value(self.body.pool.len() as u32), Value(operands.len() as u32));
        self.body.pool.extend_from_slice(operands);
        self.variables.note_phi(phi);
    }
}
