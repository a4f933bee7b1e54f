//! Chooses the operations that are rewritten as other IR. What is left over and still has no pattern is an error.

mod threads;

use warpsmith_codegen::expand::{self, Expander, Expansion, Target, conversions, float, integer};
use warpsmith_ir::{Body, Function, Inst, Module, Schedule, Value};
use warpsmith_opt::{Level, Source};

use crate::{MACHINE, Options};

impl Target for Options {
    #[inline]
    fn expansion(&self, body: &Body, inst: &Inst) -> Option<Expansion> {
        let from = expand::operand_type(body, inst);
        (integer::expansion(body, inst, from))
            .or_else(|| conversions::expansion(inst, from))
            .or_else(|| float::expansion(inst, from, self.flushes_denormals))
            .or_else(|| threads::expansion(inst, from, self))
    }

    fn may_change_pooled(&self, inst: &Inst) -> bool {
        threads::is_shuffle(inst.op)
    }

    fn expand_pooled(&self, ex: &mut Expander, source: Source, value: Value, operands: &[Value]) -> Option<Value> {
        Some(threads::shuffle(ex, source.body[value].op, operands[1], operands[2], operands[3]))
    }
}

/// `None` if there is nothing to change.
pub fn legalize(module: &Module, function: &Function, schedule: &Schedule, options: &Options) -> Option<Body> {
    let optimizer = warpsmith_opt::Options { level: Level::O0, machine: MACHINE };
    expand::expand(Source { module, function, body: &function.body, schedule, options: &optimizer }, options)
}
