//! Loop passes, and what they need to know of a loop.

mod count;
mod dependences;
mod full;
mod induction;
mod shape;
mod unswitch;

use warpsmith_ir::{Block, Body, Loop, Mode, Op, Table, Unroll, Value};

pub use self::full::unroll_fully;
pub use self::induction::{Induction, induction_facts};
pub use self::shape::shape_loops;
pub use self::unswitch::unswitch_loops;
use crate::copier::{Arguments, Copier, Rewrite, Source};

/// In a loop with more instructions, nothing counts as certain to run.
const LARGEST_SEARCHED: usize = 6144;

/// A branch out of a loop that every iteration comes to once.
#[derive(Clone, Copy)]
struct ExitTest {
    block: Block,
    condition: Value,
    /// The index of the successor that is in the loop.
    staying_side: usize,
}

impl<'a> Source<'a> {
    fn latches(self, of: Loop) -> impl Iterator<Item = Block> + 'a {
        let predecessors = &self.body.blocks[self.cfg().loops[of].header].predecessors;
        predecessors.iter().copied().filter(move |&from| self.cfg().is_in_loop(from, of))
    }

    pub fn unroll_hint(self, of: Loop) -> Unroll {
        self.body.blocks[self.cfg().loops[of].header].unroll
    }

    pub fn is_exiting(self, block: Block, of: Loop) -> bool {
        self.body.blocks[block].successors().iter().any(|&to| !self.cfg().is_in_loop(to, of))
    }

    pub fn is_in_every_iteration(self, block: Block, of: Loop) -> bool {
        self.latches(of).all(|latch| self.cfg().dominates(block, latch))
    }

    /// Whether control that enters a loop comes to `block`, so that an access there cannot be one that a test guards.
    pub fn is_certain_to_run(self, block: Block, of: Loop) -> bool {
        let up_to = self.cfg().blocks_of(of).iter().take_while(|&&earlier| earlier != block);
        let can_stop = |&earlier: &Block| self.schedule.insts(earlier).iter().any(|&value| self.may_stop(value));
        // An inner loop that can go round without the block would let later blocks run before it.
        let inner = self.cfg().loops_around(block).take_while(|&around| around != of);
        self.schedule.loop_insts(of).len() <= LARGEST_SEARCHED
            && inner.chain([of]).all(|around| self.is_in_every_iteration(block, around))
            && !up_to.clone().any(|&earlier| self.is_exiting(earlier, of))
            && !up_to.chain([&block]).any(can_stop)
    }

    /// Whether a thread may end, or never return, in an instruction.
    pub fn may_stop(self, value: Value) -> bool {
        matches!(self.body[value].op, Op::Trap | Op::Call | Op::CallIndirect | Op::Asm | Op::Intrinsic)
            && self.body.has_effect(value)
    }

    fn exit_tests(self, of: Loop) -> impl Iterator<Item = ExitTest> + 'a {
        let cfg = self.cfg();
        let is_test = move |&&block: &&Block| {
            cfg.innermost_loop(block) == Some(of) && self.is_exiting(block, of) && self.is_in_every_iteration(block, of)
        };
        cfg.blocks_of(of).iter().filter(is_test).map(move |&block| {
            let data = &self.body.blocks[block];
            let staying_side = usize::from(!cfg.is_in_loop(data.successors()[0], of));
            ExitTest { block, condition: self.body[data.terminator].args[0], staying_side }
        })
    }

    /// The one value that a header phi takes from inside its loop, or the one from outside.
    fn incoming(self, phi: Value, of: Loop, side: Side) -> Option<Value> {
        let edges = self.body.operands(phi).iter().zip(&self.body.blocks[self.body.origin(phi)].predecessors);
        let is_on_side =
            |from: Block| self.cfg().is_reachable(from) && self.cfg().is_in_loop(from, of) == (side == Side::Inside);
        let mut values = edges.filter(|(_, from)| is_on_side(**from)).map(|(&value, _)| value);
        let first = values.next()?;
        values.all(|value| value == first).then_some(first)
    }

    /// For each loop, its values that are used after it.
    fn exported_values(self) -> Table<Loop, Vec<Value>> {
        let (body, cfg) = (self.body, self.cfg());
        let mut exported = Table::new(cfg.loops.len(), Vec::new());
        let mut note_use = |value: Value, used_in: Block| {
            let Some(block) = self.schedule.block_of(value).filter(|&block| block != used_in) else { return };
            for left in cfg.loops_without(block, used_in) {
                exported[left].push(value);
            }
        };
        for &block in &cfg.order {
            for &value in self.schedule.insts(block) {
                for (index, &operand) in body.operands(value).iter().enumerate() {
                    let used_in =
                        if body[value].op == Op::Phi { body.blocks[block].predecessors[index] } else { block };
                    if cfg.is_reachable(used_in) {
                        note_use(operand, used_in);
                    }
                }
            }
        }
        for of in cfg.loops.keys() {
            exported[of].sort_unstable();
            exported[of].dedup();
        }
        exported
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Inside,
    Outside,
}

/// Copies iterations in a line from the builder's block, each staying in the loop at `test`.
/// Gives the values for the next, unless control never gets there.
fn repeat_iteration(
    copier: &mut Copier,
    pass: &mut impl Rewrite,
    of: Loop,
    test: ExitTest,
    times: u64,
    mut arguments: Arguments,
) -> Option<Arguments> {
    let header = copier.source.cfg().loops[of].header;
    for _ in 0..times {
        copier.copy_iteration(pass, of, &arguments, Some((test.block, test.staying_side)));
        arguments = copier.enter(header)?;
    }
    Some(arguments)
}

/// Copies a loop that stays `stays` times at `test` and then leaves there, as straight-line code.
fn peel_all(copier: &mut Copier, pass: &mut impl Rewrite, of: Loop, test: ExitTest, stays: u64, arguments: Arguments) {
    if let Some(last) = repeat_iteration(copier, pass, of, test, stays, arguments) {
        copier.copy_iteration(pass, of, &last, Some((test.block, 1 - test.staying_side)));
    }
}

fn is_convergent(body: &Body, value: Value) -> bool {
    let inst = &body[value];
    inst.op.info().is_convergent && !(inst.op == Op::Call && inst.mode.has(Mode::NO_EFFECT))
}
