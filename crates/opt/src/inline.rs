//! Inlines calls from the top down, so that each callee is folded once, with its arguments in hand.
//!
//! A call is dear on a GPU: its pointer arguments become generic and what they point to goes to memory. So nearly
//! everything is inlined, and size only limits large functions with many callers.

use rustc_hash::FxHashMap;
use warpsmith_ir::{Body, Function, FunctionId, GlobalId, Inlining, Inst, Mode, Module, Op, Schedule, Table, Value};

use crate::copier::{self, Copier, Rewrite, Source};
use crate::pipeline::prepare;
use crate::{Level, Options, deeper};

/// A function this small is inlined however many call it.
const SMALL: u64 = 600;
/// How many instructions the copies of one larger function may add.
const GROWTH: u64 = 20_000;
/// No function that has grown past this is inlined further, whatever the source asks.
pub const LARGEST: u64 = 1 << 18;
/// A module may grow to this many instructions, and `MODULE_FACTOR` times its own size besides.
const MODULE_SIZE: u64 = 1 << 21;
const MODULE_FACTOR: u64 = 32;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Progress {
    #[default]
    Unseen,
    Visiting,
    Done,
}

#[derive(Clone, Copy, Default)]
struct Summary {
    progress: Progress,
    call_sites: u64,
    /// With what it inlines.
    size: u64,
    /// It closes a cycle of calls. Leaving these alone breaks every cycle.
    is_recursive: bool,
    is_inlined: bool,
    has_no_effect: bool,
}

pub struct Inliner {
    summaries: Table<FunctionId, Summary>,
    schedules: Table<FunctionId, Option<Schedule>>,
    /// How many instructions the whole module may grow to.
    pub size_limit: u64,
}

impl Inliner {
    pub fn new(module: &mut Module, options: &Options) -> Inliner {
        let schedules: Table<FunctionId, _> =
            module.functions.values_mut().map(|f| f.is_defined().then(|| prepare(f))).collect();
        let defined = module.functions.keys().filter_map(|id| schedules[id].as_ref());
        let own_size: usize = defined.map(|schedule| schedule.all_insts().len()).sum();
        let size_limit = MODULE_SIZE + MODULE_FACTOR * own_size as u64;
        let summaries = Table::new(module.functions.len(), Summary::default());
        let mut inliner = Inliner { summaries, schedules, size_limit };
        for (id, function) in &module.functions {
            for callee in inliner.schedules[id].iter().flat_map(|schedule| callees(&function.body, schedule)) {
                inliner.summaries[callee].call_sites += 1;
            }
        }
        let mut largest = LARGEST;
        while inliner.choose(module, options, largest) > size_limit {
            largest /= 4;
        }
        inliner
    }

    /// Chooses what to inline among functions of at most `largest` instructions. Gives the size of all that is left.
    fn choose(&mut self, module: &Module, options: &Options, largest: u64) -> u64 {
        for id in module.functions.keys() {
            self.summaries[id] = Summary { call_sites: self.summaries[id].call_sites, ..Summary::default() };
        }
        for id in module.functions.keys() {
            summarize(&mut self.summaries, &self.schedules, module, options, largest, id);
        }
        let is_left = |&(id, function): &(FunctionId, &Function)| {
            !self.summaries[id].is_inlined || function.linkage.is_exported()
        };
        module.functions.iter().filter(is_left).map(|(id, _)| self.summaries[id].size).sum()
    }

    /// Hands over the schedule of a function that is about to change.
    pub fn take_schedule(&mut self, id: FunctionId) -> Schedule {
        self.schedules[id].take().expect("a defined function is optimised once")
    }

    /// Takes the schedule of a function that has been optimised, and that others may yet inline.
    pub fn return_schedule(&mut self, id: FunctionId, schedule: Schedule) {
        self.schedules[id] = Some(schedule);
    }

    fn inlined_schedule(&self, id: FunctionId) -> Option<&Schedule> {
        self.schedules[id].as_ref().filter(|_| self.summaries[id].is_inlined)
    }

    pub fn inline_calls(&self, source: Source) -> Option<Body> {
        let changes = |value: Value| {
            let inst = &source.body[value];
            let callee = FunctionId(inst.immediate());
            inst.op == Op::Call && (self.inlined_schedule(callee).is_some() || self.call_mode(callee) != inst.mode)
        };
        let mut pass = Inline { inliner: self, callers: Vec::new(), shared_slots: FxHashMap::default() };
        source.has_any(changes).then(|| copier::rewrite(source, &mut pass))
    }

    fn call_mode(&self, callee: FunctionId) -> Mode {
        Mode::NO_EFFECT.when(self.summaries[callee].has_no_effect)
    }
}

fn callees<'a>(body: &'a Body, schedule: &'a Schedule) -> impl Iterator<Item = FunctionId> + 'a {
    let calls = schedule.all_insts().iter().filter(|&&value| body[value].op == Op::Call);
    calls.map(|&call| FunctionId(body[call].immediate()))
}

fn summarize(
    summaries: &mut Table<FunctionId, Summary>,
    schedules: &Table<FunctionId, Option<Schedule>>,
    module: &Module,
    options: &Options,
    largest: u64,
    id: FunctionId,
) {
    summaries[id].is_recursive |= summaries[id].progress == Progress::Visiting;
    let (Progress::Unseen, Some(schedule)) = (summaries[id].progress, &schedules[id]) else { return };
    summaries[id].progress = Progress::Visiting;
    let function = &module.functions[id];
    let mut size = schedule.all_insts().len() as u64;
    let body = &function.body;
    for callee in callees(body, schedule) {
        deeper(|| summarize(summaries, schedules, module, options, largest, callee));
        size += if summaries[callee].is_inlined { summaries[callee].size } else { 0 };
    }
    let Summary { call_sites, is_recursive, .. } = summaries[id];
    let is_wanted = match function.attributes.inlining {
        _ if !options.machine.has_calls => true,
        Inlining::Always => true,
        Inlining::Never => false,
        Inlining::Allowed => {
            options.level > Level::O0 && (size <= SMALL || call_sites.saturating_sub(1) * size <= GROWTH)
        }
    };
    let has_no_effect = schedule.all_insts().iter().all(|&value| match body[value].op {
        Op::Call => summaries[FunctionId(body[value].immediate())].has_no_effect,
        Op::Load | Op::LoadVector | Op::Store | Op::StoreVector => is_private(module, body, value),
        op => op.info().is_terminator || !op.info().has_effect,
    });
    let is_inlined = is_wanted && size <= largest && !is_recursive && !function.attributes.is_kernel;
    summaries[id] = Summary { progress: Progress::Done, call_sites, size, is_recursive, is_inlined, has_no_effect };
}

/// Whether an access is to the function's own slots, or to data that never changes.
fn is_private(module: &Module, body: &Body, access: Value) -> bool {
    let mut address = &body[body.operands(access)[0]];
    while address.op == Op::PtrAdd {
        address = &body[address.args[0]];
    }
    let is_immutable = address.op == Op::GlobalAddress && module.globals[GlobalId(address.immediate())].is_immutable;
    body[access].mode.is_plain_access() && (address.op == Op::SlotAddress || is_immutable)
}

struct Inline<'a> {
    inliner: &'a Inliner,
    /// The functions being copied. Calls through pointers that became direct can close a cycle among them.
    callers: Vec<FunctionId>,
    shared_slots: FxHashMap<FunctionId, Vec<Value>>,
}

impl Rewrite for Inline<'_> {
    #[inline]
    fn instruction(&mut self, copier: &mut Copier, value: Value) {
        let inst = &copier.source.body[value];
        match inst.op {
            Op::Call => self.call(copier, value, *inst),
            // The call defined these.
            Op::Result if copier.source.body[inst.args[0]].op == Op::Call => {}
            _ => copier.copy_inst(value),
        }
    }
}

impl Inline<'_> {
    /// Where slots stay in memory, all copies of a function take turns with one set. Otherwise each has its own, so that
    /// one copy's indices do not keep another's array out of registers.
    fn slots_for(&mut self, copier: &mut Copier, callee: FunctionId) -> Vec<Value> {
        let Source { module, options, .. } = copier.source;
        if options.level > Level::O0 {
            return Vec::new();
        }
        let layouts = module.functions[callee].body.slots.values();
        let create = || layouts.map(|&layout| copier.out.create_slot(layout)).collect();
        self.shared_slots.entry(callee).or_insert_with(create).clone()
    }

    fn call(&mut self, copier: &mut Copier, call: Value, inst: Inst) {
        let id = FunctionId(inst.immediate());
        let source = copier.source;
        let arguments = copier.operands(call);
        let results = match self.inliner.inlined_schedule(id).filter(|_| !self.callers.contains(&id)) {
            Some(schedule) => {
                let function = &source.module.functions[id];
                let callee = Source { function, body: &function.body, schedule, ..source };
                let slots = self.slots_for(copier, id);
                self.callers.push(id);
                let results = deeper(|| Copier::inline(callee, copier.out, &arguments, &slots, self));
                self.callers.pop();
                results.unwrap_or_default()
            }
            None => {
                let inst = Inst { mode: self.inliner.call_mode(id), ..inst };
                let copy = copier.out.add_changed_copy(source.body, call, inst, &arguments);
                copier.out.results(copy).collect()
            }
        };
        for (result, copy) in source.body.results(call).zip(results) {
            copier.define(result, copy);
        }
    }
}
