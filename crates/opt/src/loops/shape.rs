//! Gives the loops that remain their final shape: unrolled in part where that pays, and tested at the bottom.

use smallvec::SmallVec;
use warpsmith_ir::{Block, Body, Builder, Loop, Mode, Op, Table, Type, Unroll, Value};

use super::induction::CountedExit;
use super::{is_convergent, peel_all, repeat_iteration};
use crate::Level;
use crate::copier::{self, Arguments, Copier, Rewrite, Source};

/// The most that the unrolled body of a loop with no pragma may cost, for a count known now and for one that is not.
const CONSTANT_BUDGET: u32 = 200;
const RUN_TIME_BUDGET: u32 = 160;
const MOST_CONSTANT_COPIES: u32 = 16;
const MOST_RUN_TIME_COPIES: u32 = 4;
const PRAGMA_BUDGET: u32 = 50_000;
/// The most that a header may cost and still be copied to the bottom of its loop.
const ROTATED_COST: u32 = 16;

pub fn shape_loops(source: Source) -> Option<Body> {
    (!source.cfg().loops.is_empty()).then(|| copier::rewrite(source, &mut Shape { exported: source.exported_values() }))
}

struct Shape {
    exported: Table<Loop, Vec<Value>>,
}

impl Rewrite for Shape {
    // An empty block can become the header of a rotated loop.
    const SEES_EMPTY_BLOCKS: bool = true;

    fn whole_loop(&mut self, copier: &mut Copier, of: Loop) {
        let source = copier.source;
        let exit = source.counted_exit(of).filter(|exit| can_unroll(source, of, exit));
        let header = Some(source.cfg().loops[of].header);
        let is_duplicated = |value: &Value| exit.is_some() || source.schedule.block_of(*value) == header;
        let exported: Vec<Value> = self.exported[of].iter().copied().filter(is_duplicated).collect();
        copier.duplicating(of, &exported, |copier| {
            let is_remainder = exit.is_some_and(|exit| self.unroll(copier, of, exit));
            let hint = if is_remainder { Unroll::Times(1) } else { source.unroll_hint(of) };
            match rotated_header(source, of) {
                Some(first) => self.rotate(copier, of, first, hint),
                None => copier.copy_loop(self, of, hint),
            }
        });
    }
}

fn can_unroll(source: Source, of: Loop, exit: &CountedExit) -> bool {
    let (cfg, step) = (source.cfg(), source.body.signed_constant(exit.variable.step));
    let moves_toward_bound = match exit.condition.without(Mode::UNSIGNED) {
        Mode::SLT | Mode::SLE => step.is_none_or(|step| step > 0),
        Mode::SGT | Mode::SGE => step.is_some_and(|step| step < 0),
        Mode::NE => step.is_some(),
        _ => false,
    };
    let is_modest = step.is_none_or(|step| (1..1 << 15).contains(&step.unsigned_abs()));
    let has_one_exit = cfg.blocks_of(of).iter().all(|&block| block == exit.test.block || !source.is_exiting(block, of));
    // A run-time step makes each copy compute its addresses, which pays only if their loads can then overlap.
    let writes = || source.schedule.loop_insts(of).iter().any(|&value| source.body[value].op.info().writes_memory);
    let can_pay = step.is_some() || source.unroll_hint(of) != Unroll::Default || !writes();
    moves_toward_bound && is_modest && can_pay && has_one_exit && source.body.ty(exit.variable.phi).bits() >= 32
}

/// How many copies of the body an unrolled loop should have.
fn copies(source: Source, of: Loop, stays: Option<u64>) -> u32 {
    let body = source.body;
    let data = &source.cfg().loops[of];
    let insts = source.schedule.loop_insts(of);
    let cost = source.cost(insts);
    // With a count that may differ between threads, some would meet at the main loop's copy and some at the last.
    if stays.is_none() && insts.iter().any(|&value| is_convergent(body, value)) {
        return 1;
    }
    match (source.unroll_hint(of), stays) {
        (Unroll::Times(times), _) => times.min(PRAGMA_BUDGET / cost).min(1 << 12),
        _ if !data.is_innermost || source.options.level < Level::O3 => 1,
        (_, None) => 1 << (RUN_TIME_BUDGET / cost).clamp(1, MOST_RUN_TIME_COPIES).ilog2(),
        (_, Some(stays)) => {
            let most = (CONSTANT_BUDGET / cost).clamp(1, MOST_CONSTANT_COPIES);
            let leaves_none_over = |&copies: &u32| stays.is_multiple_of(copies.into());
            (most.div_ceil(2)..=most).rfind(leaves_none_over).unwrap_or(1 << most.ilog2())
        }
    }
}

/// The numbers of a counted exit, as integers of the copy.
#[derive(Clone, Copy)]
struct Counter {
    exit: CountedExit,
    /// The variable's place among the header's phis.
    index: usize,
    step: Value,
    bound: Value,
}

impl Counter {
    fn value_in(&self, out: &mut Builder, arguments: &[Value]) -> Value {
        let value = arguments[self.index];
        // A pointer's copy may be in its own space while the bound is still generic.
        let is_widened = out.ty(value).bits() != out.ty(self.bound).bits();
        let value = if is_widened { out.space_cast(value, Type::Ptr) } else { value };
        out.bitcast(value, out.ty(self.bound))
    }

    /// How many times the test stays in the loop, if all is constant and nothing wraps.
    fn stays(&self, out: &Builder, first: Value) -> Option<u64> {
        let (condition, ty) = (self.exit.condition, out.ty(first));
        let is_unsigned = condition.has(Mode::UNSIGNED);
        let number = |value| {
            if is_unsigned {
                out.constant_bits(value).map(i128::from)
            } else {
                out.signed_constant(value).map(i128::from)
            }
        };
        let step = i128::from(out.signed_constant(self.step)?);
        let start = number(first)? + if self.exit.tests_next { step } else { 0 };
        let distance = (number(self.bound)? - start) * step.signum() + i128::from(condition.has(Mode::EQUAL));
        let stays = u128::try_from(distance).ok()?.div_ceil(step.unsigned_abs()) as i128;
        let range =
            if is_unsigned { 0..=ty.mask().into() } else { i128::from(ty.signed_min())..=ty.signed_max().into() };
        let ends_there = condition != Mode::NE || distance % step == 0;
        (ends_there && range.contains(&start) && range.contains(&(start + stays * step))).then_some(stays as u64)
    }

    /// Whether the next `copies` tests all stay in the loop, with no overflow on the way.
    fn has_room(&self, out: &mut Builder, value: Value, copies: u32) -> Value {
        let (condition, ty) = (self.exit.condition, out.ty(value));
        let is_rising = out.signed_constant(self.step).is_none_or(|step| step > 0);
        let steps = i64::from(copies - 1 + u32::from(self.exit.tests_next));
        let reach = out.binary_constant(Op::Mul, Mode::NONE, self.step, steps);
        if condition == Mode::NE {
            let (low, high) = if is_rising { (value, self.bound) } else { (self.bound, value) };
            let distance = out.binary(Op::Sub, Mode::NONE, high, low);
            let needed = out.unary(Op::Abs, Mode::NONE, reach);
            return out.compare(Mode::UGT, distance, needed);
        }
        let (clamp, extreme) = match (condition.has(Mode::UNSIGNED), is_rising) {
            (false, true) => (Op::SMax, ty.signed_min()),
            (false, false) => (Op::SMin, ty.signed_max()),
            (true, true) => (Op::UMax, 0),
            (true, false) => (Op::UMin, -1),
        };
        let nearest_safe = out.binary_constant(Op::Add, Mode::NONE, reach, extreme);
        let bound = out.binary(clamp, Mode::NONE, self.bound, nearest_safe);
        let limit = out.binary(Op::Sub, Mode::NONE, bound, reach);
        out.compare(condition.without(Mode::EQUAL), value, limit)
    }

    /// What `has_room` proves of each step that comes before a test.
    fn step_flags(&self, out: &Builder) -> Mode {
        let is_rising = out.signed_constant(self.step).is_none_or(|step| step > 0);
        match self.exit.condition {
            Mode::NE => Mode::NONE,
            condition if condition.has(Mode::UNSIGNED) => Mode::NUW.when(is_rising),
            _ => Mode::NSW,
        }
    }
}

impl Shape {
    /// Emits a loop of several iterations at a time. What is left over is emitted too, or left pending for the header.
    /// Returns whether that was worth doing.
    fn unroll(&mut self, copier: &mut Copier, of: Loop, exit: CountedExit) -> bool {
        let (source, header) = (copier.source, copier.source.cfg().loops[of].header);
        let Some(initial) = copier.enter(header) else { return false };
        let index = source.phis(header).iter().position(|&phi| phi == exit.variable.phi).expect("it is a header phi");
        let (step, bound) = (copier.value(exit.variable.step), copier.value(exit.bound));
        let bound = copier.out.bitcast(bound, copier.out.ty(bound).as_int());
        let counter = Counter { exit, index, step, bound };
        let first = counter.value_in(copier.out, &initial);
        let stays = counter.stays(copier.out, first);
        let copies = copies(source, of, stays);
        if copies < 2 || stays.is_some_and(|stays| stays < copies.into()) {
            copier.jump(header, initial);
            return false;
        }
        match stays {
            Some(stays) => self.unroll_constant(copier, of, counter, initial, copies, stays),
            None => self.unroll_run_time(copier, of, counter, initial, copies),
        }
        true
    }

    fn unroll_constant(
        &mut self,
        copier: &mut Copier,
        of: Loop,
        counter: Counter,
        initial: Arguments,
        copies: u32,
        stays: u64,
    ) {
        let (test, left_over) = (counter.exit.test, stays % u64::from(copies));
        let first = counter.value_in(copier.out, &initial);
        let travel = copier.out.binary_constant(Op::Mul, Mode::NONE, counter.step, (stays - left_over) as i64);
        let last = copier.out.binary(Op::Add, Mode::NONE, first, travel);
        let goes_on = |out: &mut Builder, value| out.compare(Mode::NE, value, last);
        if let Some(mut arguments) = self.main_loop(copier, of, counter, initial, copies, goes_on) {
            if copier.out.ty(arguments[counter.index]).is_int() {
                arguments[counter.index] = last;
            }
            peel_all(copier, self, of, test, left_over, arguments);
        }
    }

    fn unroll_run_time(&mut self, copier: &mut Copier, of: Loop, counter: Counter, initial: Arguments, copies: u32) {
        let (header, out) = (copier.source.cfg().loops[of].header, &mut *copier.out);
        let first = counter.value_in(out, &initial);
        let has_room = counter.has_room(out, first, copies);
        let mut enters = has_room;
        if out.constant_bits(counter.step).is_none() {
            let largest_step = out.ty(counter.step).signed_max() / i64::from(copies);
            let is_modest = out.compare_constant(Mode::ULE, counter.step, largest_step);
            enters = out.binary(Op::And, Mode::NONE, has_room, is_modest);
        }
        if out.constant_bits(enters) == Some(0) {
            return copier.jump(header, initial);
        }
        let [main, skipped] = out.create_blocks();
        out.branch(enters, main, skipped);
        out.seal_and_switch_to(main);
        let goes_on = |out: &mut Builder, value| counter.has_room(out, value, copies);
        if let Some(arguments) = self.main_loop(copier, of, counter, initial.clone(), copies, goes_on) {
            copier.jump(header, arguments);
        }
        copier.out.seal_and_switch_to(skipped);
        copier.jump(header, initial);
    }

    /// Emits a loop of `copies` untested iterations, and leaves the builder after it. Gives the phis' values there.
    fn main_loop(
        &mut self,
        copier: &mut Copier,
        of: Loop,
        counter: Counter,
        initial: Arguments,
        copies: u32,
        goes_on: impl FnOnce(&mut Builder, Value) -> Value,
    ) -> Option<Arguments> {
        let open = copier.open_copy_of_loop(of, initial, Unroll::Default);
        let mut arguments = Some(open.phis.clone());
        for copy in 1..=copies {
            let Some(current) = arguments else { break };
            let variable = current[counter.index];
            arguments = repeat_iteration(copier, self, of, counter.exit.test, 1, current);
            if let Some(next) = arguments.as_mut().filter(|_| copy < copies && copier.out.ty(variable).is_int()) {
                let flags = counter.step_flags(copier.out) | copier.source.body[counter.exit.variable.next].mode;
                next[counter.index] = copier.out.binary(Op::Add, flags, variable, counter.step);
            }
        }
        let mut back_edges = SmallVec::new();
        let mut latch = None;
        if let Some(arguments) = &arguments {
            let value = counter.value_in(copier.out, arguments);
            let condition = goes_on(copier.out, value);
            latch = copier.out.open_branch(condition);
            back_edges.extend(latch.map(|from| copier::Edge { from, side: Some(0), arguments: arguments.clone() }));
        }
        copier.close_loop(open, back_edges);
        let after = copier.out.create_block();
        copier.out.connect(latch?, 1, after);
        copier.out.seal_and_switch_to(after);
        arguments
    }

    /// Copies the header once before the loop and once at its bottom, so that an iteration takes one branch.
    fn rotate(&mut self, copier: &mut Copier, of: Loop, first: Block, hint: Unroll) {
        let (source, data) = (copier.source, &copier.source.cfg().loops[of]);
        let insts = source.schedule.insts(data.header);
        let carried: Vec<Value> = insts.iter().copied().filter(|&value| source.body.ty(value) != Type::Void).collect();
        let copy_header = |copier: &mut Copier, shape: &mut Shape| {
            let arguments = copier.enter(data.header)?;
            copier.bind_phis(data.header, &arguments);
            copier.copy_block_contents(shape, data.header);
            // The phis come first, and are carried in their own address space.
            let others: Arguments = carried[arguments.len()..].iter().map(|&value| copier.value(value)).collect();
            Some(arguments.into_iter().chain(others).collect::<Arguments>())
        };
        let Some(initial) = copy_header(copier, self).filter(|_| copier.enter(first).is_some()) else { return };
        let open = copier.open_loop(initial, hint);
        for (&value, &phi) in carried.iter().zip(&open.phis) {
            copier.out.assume(phi, source.body.facts(value));
            let copy = copier.out.space_cast(phi, source.body.ty(value));
            copier.define(value, copy);
        }
        copier.copy_block_contents(self, first);
        copier.copy_blocks(self, data.positions.start + 2..data.positions.end);
        let next = copy_header(copier, self);
        let mut back_edges = copier.take_pending(first);
        for (edge, arguments) in back_edges.iter_mut().zip(next) {
            edge.arguments = arguments;
        }
        copier.close_loop(open, back_edges);
    }
}

/// The block that heads a loop once it is rotated, if it is tested at the top alone and that test is cheap.
fn rotated_header(source: Source, of: Loop) -> Option<Block> {
    let (body, cfg) = (source.body, source.cfg());
    let &[header, first, ..] = cfg.blocks_of(of) else { return None };
    let insts = source.inner_insts(header);
    let can_copy = source.cost(insts) <= ROTATED_COST && !insts.iter().any(|&value| is_convergent(body, value));
    let is_plain = body.blocks[first].predecessors.len() == 1 && source.phis(first).is_empty();
    let is_tested_at_top =
        source.is_exiting(header, of) && !source.latches(of).all(|latch| source.is_exiting(latch, of));
    (can_copy && is_plain && is_tested_at_top).then_some(first)
}
