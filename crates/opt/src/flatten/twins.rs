//! Joins the two arms of a branch that make the same accesses, as in `if (c) *p = a; else *p = b;`.

use warpsmith_ir::{Block, Op, Value};

use super::{SPECULATED_COST, Way};
use crate::copier::{Copier, Source};

const MOST_ACCESSES: usize = 8;

/// The true arm first.
#[derive(Clone, Copy)]
pub struct Twins {
    arms: [Block; 2],
    pub join: Block,
}

fn accesses(source: Source<'_>, arm: Block) -> impl Iterator<Item = Value> {
    source.inner_insts(arm).iter().copied().filter(move |&value| source.body[value].op.info().is_pinned)
}

impl Twins {
    pub fn after(source: Source, head: Block) -> Option<Twins> {
        let (body, cfg) = (source.body, source.cfg());
        let arms: [Block; 2] = body.blocks[head].successors().try_into().ok()?;
        let &[join] = body.blocks[arms[0]].successors() else { return None };
        let is_plain_arm = |arm: Block| {
            body.blocks[arm].predecessors.len() == 1
                && body.blocks[arm].successors() == [join]
                && cfg.innermost_loop(arm) == cfg.innermost_loop(head)
                && source.phis(arm).is_empty()
        };
        let are_alike = |(first, second): (Value, Value)| {
            let (first, second) = (&body[first], &body[second]);
            let is_scalar_access = matches!(first.op, Op::Load | Op::Store) && first.mode.is_plain_access();
            is_scalar_access
                && (first.op, first.ty, first.mode, first.args[0])
                    == (second.op, second.ty, second.mode, second.args[0])
                && (first.op == Op::Load || body.ty(first.args[1]) == body.ty(second.args[1]))
        };
        let count = accesses(source, arms[0]).take(MOST_ACCESSES + 1).count();
        let is_cheap = |arm: Block| {
            let pure = source.inner_insts(arm).iter().filter(|&&value| !body[value].op.info().is_pinned);
            pure.map(|&value| source.cost(&[value])).sum::<u32>() + source.phis(join).len() as u32 <= SPECULATED_COST
        };
        let can_join = (1..=MOST_ACCESSES).contains(&count)
            && arms.into_iter().all(is_plain_arm)
            && accesses(source, arms[1]).count() == count
            && accesses(source, arms[0]).zip(accesses(source, arms[1])).all(are_alike)
            && arms.into_iter().all(is_cheap);
        can_join.then_some(Twins { arms, join })
    }

    /// Copies both arms as one, and gives the way on.
    pub fn copy(self, copier: &mut Copier, condition: Value) -> Way {
        let source = copier.source;
        let mut rests = self.arms.map(|arm| source.inner_insts(arm).iter().copied());
        while let [Some(first), Some(second)] = rests.each_mut().map(|rest| copy_up_to_access(copier, rest)) {
            let [first_inst, second_inst] = [first, second].map(|access| &source.body[access]);
            if first_inst.op == Op::Load {
                copier.copy_inst(first);
                let loaded = copier.value(first);
                copier.define(second, loaded);
            } else {
                let operands = [first_inst.args[0], first_inst.args[1], second_inst.args[1]];
                let [address, if_true, if_false] = operands.map(|operand| copier.value(operand));
                let stored = copier.out.select(condition, if_true, if_false);
                copier.out.store(address, stored, first_inst.mode);
            }
        }
        let [if_true, if_false] = self.arms.map(|arm| copier.arguments(arm, self.join));
        let arguments = if_true.into_iter().zip(if_false).map(|(a, b)| copier.out.select(condition, a, b)).collect();
        Way { condition: copier.out.boolean(true), to: self.join, arguments }
    }
}

/// Copies pure instructions, and gives the access that follows them.
fn copy_up_to_access(copier: &mut Copier, rest: &mut impl Iterator<Item = Value>) -> Option<Value> {
    rest.find(|&value| {
        let is_access = copier.source.body[value].op.info().is_pinned;
        if !is_access {
            copier.copy_inst(value);
        }
        is_access
    })
}
