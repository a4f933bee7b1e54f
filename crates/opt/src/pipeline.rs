//! The passes in order, and what runs them.

use warpsmith_ir::{Body, Function, FunctionId, Module, Schedule, Type};

use crate::copier::{self, Source};
use crate::inline::Inliner;
use crate::{arithmetic, expand, flatten, link, loops, memory, reducible, scalars, threading};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// Only what a back end needs, and the inlining that the source demands.
    O0,
    /// Adds inlining, scalar replacement and the unrolling that the source asks for.
    O1,
    /// Adds everything but the partial unrolling of loops that have no pragma.
    O2,
    #[default]
    O3,
}

/// What the optimiser may assume of the target.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    /// The widest single load or store.
    pub vector_bytes: u32,
    /// Whether a vector may be at any word of global memory, and at any multiple of half its size in shared memory.
    pub has_loose_vectors: bool,
    /// Whether a vector in global memory may be three words.
    pub has_triples: bool,
    /// Whether it can call functions. If not, everything that can be inlined is.
    pub has_calls: bool,
    /// Whether one instruction picks any four bytes of two words.
    pub permutes_bytes: bool,
    /// The float types in which a fused multiply-add is as quick as a multiply.
    pub fused_types: &'static [Type],
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub level: Level,
    pub machine: Machine,
}

/// Is told of each pass that has run, and shown the function if that changed it, to verify, print or time.
pub type Observer<'a> = &'a mut dyn FnMut(&'static str, &Module, Option<&Function>);

/// Optimises every function that an exported one reaches, and drops the rest.
///
/// At any level the result has reducible control flow, no unreachable block, no `copy` or `fill`, and only accesses
/// that are aligned to their size, or as the machine allows for vectors.
pub fn optimize(module: &mut Module, options: &Options, observer: Observer) {
    let mut inliner = Inliner::new(module, options);
    let mut finished_size = 0;
    link::keep_reachable(module, |module, id, reached| {
        let schedule = inliner.take_schedule(id);
        let mut runner = Runner { module, id, schedule, options, observer, is_copied: false };
        runner.run_pipeline(&inliner, finished_size <= inliner.size_limit);
        let schedule = runner.schedule;
        finished_size += schedule.all_insts().len() as u64;
        reached.extend(link::symbols_used(&module.functions[id].body, &schedule));
        inliner.return_schedule(id, schedule);
    });
}

/// How many times scalar replacement may uncover more for itself, through pointers that were kept in slots.
const REPLACEMENT_ROUNDS: usize = 8;
/// How many times scalar replacement may uncover more to inline or to unroll.
const DISCOVERY_ROUNDS: usize = 3;

struct Runner<'a> {
    module: &'a mut Module,
    id: FunctionId,
    schedule: Schedule,
    options: &'a Options,
    observer: Observer<'a>,
    is_copied: bool,
}

impl Runner<'_> {
    fn run_pipeline(&mut self, inliner: &Inliner, may_unroll: bool) {
        let level = self.options.level;
        for _ in 0..DISCOVERY_ROUNDS {
            let has_inlined = self.run("inline", |source| inliner.inline_calls(source));
            // A call through a pointer can become a direct one.
            if level == Level::O0 || !(self.replace_scalars() || has_inlined) {
                break;
            }
        }
        // Before unrolling, which must see each counter step by itself.
        if level >= Level::O2 {
            self.run("thread_branches", threading::thread_branches);
        }
        // Unrolling makes indices constant, and scalar replacement can then make more counts constant.
        for _ in 0..DISCOVERY_ROUNDS {
            if level == Level::O0 || !may_unroll || !self.run("unroll", loops::unroll_fully) || !self.replace_scalars()
            {
                break;
            }
        }
        self.run("expand_memory", expand::expand_memory);
        if level >= Level::O2 {
            self.run("flatten_branches", flatten::flatten_branches);
            self.run("settle_loop_tests", memory::settle_loop_tests);
            if level == Level::O3 {
                self.run("unswitch", loops::unswitch_loops);
            }
            if may_unroll {
                self.run("shape_loops", loops::shape_loops);
            }
            // After unrolling, so that the copies share addresses, and before anything compares addresses.
            self.run("lower_arithmetic", arithmetic::lower_arithmetic);
            self.run("keep_accumulators", memory::keep_accumulators);
            // A branch that only read again what its test had read is now free of accesses.
            if self.run("optimize_memory", memory::optimize_memory) {
                self.run("flatten_branches", flatten::flatten_branches);
            }
        }
        if !self.is_copied {
            self.run("copy", |source| Some(copier::rewrite(source, &mut copier::Unchanged)));
        }
    }

    fn replace_scalars(&mut self) -> bool {
        // Choices go first: a copy through one is better split whole than a piece at a time.
        let round = |_: &usize| {
            self.run("split_choices", scalars::split_pointer_choices)
                | self.run("replace_scalars", scalars::replace_scalars)
        };
        (0..REPLACEMENT_ROUNDS).take_while(round).count() > 0
    }

    /// Returns whether the pass made a new body.
    fn run(&mut self, name: &'static str, pass: impl FnOnce(Source) -> Option<Body>) -> bool {
        let function = &self.module.functions[self.id];
        let (module, schedule, options) = (&*self.module, &self.schedule, self.options);
        let Some(body) = pass(Source { module, function, body: &function.body, schedule, options }) else {
            (self.observer)(name, self.module, None);
            return false;
        };
        self.module.functions[self.id].body = body;
        (self.observer)(name, self.module, Some(&self.module.functions[self.id]));
        self.schedule = Schedule::new(&self.module.functions[self.id].body);
        self.is_copied = true;
        true
    }
}

/// A function's schedule, once its control flow has been made reducible, as every pass needs.
pub(crate) fn prepare(function: &mut Function) -> Schedule {
    loop {
        let schedule = Schedule::new(&function.body);
        if schedule.cfg.is_reducible {
            return schedule;
        }
        reducible::give_cycles_one_entry(function, &schedule);
    }
}
