//! Chooses the operations that are rewritten as other IR. What is left over and still has no pattern is an error.

mod directed;
mod generic;
mod indirect;
mod printf;
mod shader;
mod southern_islands;
mod threads;

use std::borrow::Cow;

use warpsmith_codegen::expand::{self, Expander, Expansion, Target, conversions, float, integer, warps};
use warpsmith_ir::{Body, Inst, Intrinsic, Module, Op, Schedule, Value};
use warpsmith_isa_gcn::Feature;
use warpsmith_opt::{Level, Source};

use self::printf::Printer;
use crate::plan::Legal;
use crate::{Options, machine};

impl Target for Options {
    #[inline]
    fn expansion(&self, body: &Body, inst: &Inst) -> Option<Expansion> {
        let from = expand::operand_type(body, inst);
        (if self.processor.has(Feature::Gfx9) { None } else { southern_islands::expansion(inst, from) })
            .or_else(|| integer::expansion(body, inst, from))
            .or_else(|| conversions::expansion(inst, from))
            .or_else(|| float::expansion(inst, from, self.flushes_denormals))
            .or_else(|| directed::expansion(inst))
            .or_else(|| threads::expansion(inst, from, self))
    }

    fn may_change_pooled(&self, inst: &Inst) -> bool {
        let reduces = || threads::wave_reduction(Intrinsic::ALL[inst.immediate() as usize]).is_some();
        warps::is_shuffle(inst.op) || inst.op == Op::WaveIntrinsic && reduces()
    }

    fn expand_pooled(&self, ex: &mut Expander, source: Source, value: Value, operands: &[Value]) -> Option<Value> {
        Some(match source.body.intrinsic(value) {
            Some(intrinsic) => threads::reduce_wave(ex, threads::wave_reduction(intrinsic)?, operands[0]),
            None => warps::shuffle(ex, source.body[value].op, operands[1], operands[2], operands[3]),
        })
    }
}

/// Every kernel and function that the module defines, and the formats that they print.
pub fn legalize_all<'a>(module: &'a Module, options: &Options) -> (Vec<Legal<'a>>, Vec<String>) {
    let optimizer = warpsmith_opt::Options { level: Level::O0, machine: machine(options.processor) };
    let has_flat_addresses = options.processor.has(Feature::FlatAddresses);
    let spaces = (!has_flat_addresses).then(|| generic::spaces_in_use(module));
    let vprintf = module.functions.iter().find(|(_, function)| function.name == "vprintf" && !function.is_defined());
    let printer =
        vprintf.map(|(vprintf, _)| Printer { vprintf, runtime: options.runtime, formats: Default::default() });
    let mut all = Vec::new();
    for (id, function) in module.functions.iter().filter(|(_, function)| function.is_defined()) {
        let mut body = Cow::Borrowed(&function.body);
        let mut schedule = Schedule::new(&function.body);
        let mut run = |pass: &dyn Fn(Source) -> Option<Body>| {
            if let Some(new) = pass(Source { module, function, body: &body, schedule: &schedule, options: &optimizer })
            {
                (schedule, body) = (Schedule::new(&new), Cow::Owned(new));
            }
        };
        run(&shader::project_cubes);
        run(&shader::gather_outputs);
        run(&|source| expand::expand(source, printer.as_ref()?));
        run(&|source| generic::choose_spaces(source, spaces.as_deref()?));
        run(&|source| expand::expand(source, options));
        run(&indirect::call_one_target_at_a_time);
        if !options.processor.has(Feature::Gfx9) {
            // Apart from the other expansions, since they make shuffles.
            run(&|source| expand::expand(source, &southern_islands::NoPermutes));
        }
        all.push(Legal::new(module, id, body, schedule));
    }
    (all, printer.map(|printer| printer.formats.into_inner()).unwrap_or_default())
}
