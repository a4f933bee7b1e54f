//! Gives a small loop one version for each way of a branch that a kernel's parameters decide, as `if (bias)` does.
//!
//! The versions have fewer blocks, so their loads can overlap once they are unrolled.

use smallvec::SmallVec;
use warpsmith_ir::{Body, Loop, Op, Table, Type, Value};

use super::is_convergent;
use crate::copier::{self, Arguments, Copier, Rewrite, Source};

/// The most that all versions of a loop may cost together, and the most conditions that tell them apart.
const BUDGET: u32 = 240;
const MOST_CONDITIONS: usize = 2;
/// How many operations deep a condition is followed back to the parameters.
const CONDITION_DEPTH: u32 = 5;

type Conditions = SmallVec<[Value; MOST_CONDITIONS]>;

struct Unswitch {
    conditions: Table<Loop, Conditions>,
    exported: Table<Loop, Vec<Value>>,
}

pub fn unswitch_loops(source: Source) -> Option<Body> {
    let cfg = source.cfg();
    if cfg.loops.is_empty() || !source.function.attributes.is_kernel {
        return None;
    }
    let mut conditions = Table::new(cfg.loops.len(), Conditions::new());
    for of in cfg.loops.keys().filter(|&of| cfg.loops[of].is_innermost) {
        conditions[of] = fixed_conditions(source, of);
    }
    let has_any = cfg.loops.keys().any(|of| !conditions[of].is_empty());
    has_any.then(|| copier::rewrite(source, &mut Unswitch { conditions, exported: source.exported_values() }))
}

fn fixed_conditions(source: Source, of: Loop) -> Conditions {
    let (body, insts) = (source.body, source.schedule.loop_insts(of));
    let terminators = source.cfg().blocks_of(of).iter().map(|&block| &body[body.blocks[block].terminator]);
    let mut conditions = Conditions::new();
    for condition in terminators.filter(|inst| inst.op == Op::Branch).map(|branch| branch.args[0]) {
        let is_fixed = !source.schedule.varies_in(condition, of) && is_uniform(body, condition, CONDITION_DEPTH);
        if !is_fixed || conditions.contains(&condition) {
            continue;
        }
        let fits = conditions.len() < MOST_CONDITIONS && source.cost(insts) <= BUDGET >> (conditions.len() + 1);
        if !fits || insts.iter().any(|&value| is_convergent(body, value)) {
            break;
        }
        conditions.push(condition);
    }
    conditions
}

/// Whether a value of a kernel plainly comes from its parameters. Threads that differed would run both versions in turn.
fn is_uniform(body: &Body, value: Value, depth: u32) -> bool {
    let inst = &body[value];
    match inst.op {
        Op::Param | Op::Const => true,
        Op::Special => false,
        op if op.info().is_pinned && (op != Op::Load || body.ty(inst.args[0]) != Type::ParamPtr) => false,
        _ => depth > 0 && body.operands(value).iter().all(|&operand| is_uniform(body, operand, depth - 1)),
    }
}

impl Rewrite for Unswitch {
    fn whole_loop(&mut self, copier: &mut Copier, of: Loop) {
        let (source, conditions) = (copier.source, self.conditions[of].clone());
        if conditions.is_empty() {
            return copier.copy_loop(self, of, source.unroll_hint(of));
        }
        let Some(initial) = copier.enter(source.cfg().loops[of].header) else { return };
        let exported = self.exported[of].clone();
        copier.duplicating(of, &exported, |copier| self.copy_versions(copier, of, &conditions, &initial));
    }
}

impl Unswitch {
    fn copy_versions(&mut self, copier: &mut Copier, of: Loop, conditions: &[Value], initial: &Arguments) {
        let source = copier.source;
        let Some((&condition, others)) = conditions.split_first() else {
            copier.jump(source.cfg().loops[of].header, initial.clone());
            return copier.copy_loop(self, of, source.unroll_hint(of));
        };
        let test = copier.value(condition);
        if copier.out.constant_bits(test).is_some() {
            return self.copy_versions(copier, of, others, initial);
        }
        let [if_true, if_false] = copier.out.create_blocks();
        copier.out.branch(test, if_true, if_false);
        for (block, holds) in [(if_true, true), (if_false, false)] {
            copier.out.seal_and_switch_to(block);
            let known = copier.out.boolean(holds);
            copier.define(condition, known);
            self.copy_versions(copier, of, others, initial);
        }
        copier.define(condition, test);
    }
}
