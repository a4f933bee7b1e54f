//! Jumps and branches, with the copies that phis leave on their edges.

use warpsmith_codegen::select::Operand;
use warpsmith_codegen::{Copies, Move};
use warpsmith_ir::{Block, Op};

use crate::function::{FunctionWriter, Plan, Register, class_of};
use crate::text::put;

/// The most copies that are made before a branch, and so on both of its ways.
const EARLY_COPIES: usize = 2;

impl FunctionWriter<'_, '_> {
    fn copies(&self, from: Block, to: Block) -> Copies {
        let Plan { schedule, selection, coalescing, .. } = self.plan;
        Copies::on_edge(self.body, schedule, selection, coalescing, from, to)
    }

    pub fn write_copies(&mut self, copies: Copies) {
        let body = self.body;
        let scratch = |value| Register::scratch(class_of(body.ty(value)));
        copies.in_order(body, |step| {
            let (to, from) = match step {
                Move::Copy { to, from } => (self.register(to), self.value(from)),
                Move::Save { from } => (scratch(from), self.value(from)),
                Move::Restore { to } => (self.register(to), scratch(to).into()),
            };
            self.write_move(to, from);
        });
    }

    /// The opcode and operand that send control to a written block. If a kernel only ends there, it ends here.
    fn write_transfer(&mut self, to: Block) {
        let Plan { function, schedule, selection, .. } = self.plan;
        let first = schedule.insts(to).iter().find(|&&place| selection.choice(place).is_some());
        if function.attributes.is_kernel && first.is_some_and(|&first| self.body[first].op == Op::Return) {
            put!(self.out, "ret;\n");
        } else {
            self.is_branched_to[to] = true;
            put!(self.out, "bra %L", to.0, ";\n");
        }
    }

    fn follow_edge(&mut self, to: Block, copies: Copies) {
        self.write_copies(copies);
        let destination = self.plan.layout.destination(to);
        if Some(destination) != self.next_block {
            put!(self.out, "\t");
            self.write_transfer(destination);
        }
    }

    pub fn jump(&mut self) {
        let to = self.body.blocks[self.block].successors()[0];
        self.follow_edge(to, self.copies(self.block, to));
    }

    /// `ways` gives the successor for a true `condition`, and then the one for false.
    pub fn branch(&mut self, condition: Operand, ways: [usize; 2]) {
        let (Plan { schedule, layout, coalescing, .. }, from) = (self.plan, self.block);
        let cfg = &schedule.cfg;
        let [if_true, if_false] = ways.map(|way| self.body.blocks[from].successors()[way]);
        let goes_back = |to: Block| cfg.is_back_edge(from, layout.destination(to));
        // A loop should take one instruction to repeat. Otherwise, fall into the next block.
        let is_inverted =
            !goes_back(if_true) && (goes_back(if_false) || Some(layout.destination(if_true)) == self.next_block);
        let (taken, other) = if is_inverted { (if_false, if_true) } else { (if_true, if_false) };
        let condition = self.in_register(condition.used_value().expect("a branch's operand is its condition"));
        let guard = if is_inverted { "\t@!" } else { "\t@" };

        let (copies, mut other_copies) = (self.copies(from, taken), self.copies(from, other));
        let leaves_loop = cfg.innermost_loop(from).is_some_and(|around| !cfg.is_in_loop(taken, around));
        let is_worth_it = goes_back(taken) || (copies.0.len() <= EARLY_COPIES && !leaves_loop);
        if copies.0.iter().all(|&(to, _)| is_worth_it && !coalescing.is_busy_at_end(to, from)) {
            other_copies.0.retain(|copy| !copies.0.contains(copy));
            self.write_copies(copies);
            put!(self.out, guard, condition, " ");
            self.write_transfer(layout.destination(taken));
        } else {
            put!(self.out, guard, condition, " bra %E", self.detours.len(), ";\n");
            self.detours.push((from, taken));
            self.is_branched_to[layout.destination(taken)] = true;
        }
        self.follow_edge(other, other_copies);
    }

    pub fn write_detours(&mut self) {
        self.next_block = None;
        for (index, (from, to)) in std::mem::take(&mut self.detours).into_iter().enumerate() {
            put!(self.out, "%E", index, ":\n");
            self.follow_edge(to, self.copies(from, to));
        }
    }
}
