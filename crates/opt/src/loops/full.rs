//! Unrolls loops with known counts completely, from the outside in: an inner count may depend on an outer variable.

use warpsmith_ir::{Body, Loop, Op, Slot, Unroll, Value};

use super::count::{Known, Surroundings, count_stays};
use super::{Side, peel_all};
use crate::Level;
use crate::copier::{self, Copier, Rewrite, Source};
use crate::table::Table;

/// The most that a loop may come to: with no reason but its overhead, to keep an array in registers, and by pragma.
const PLAIN_BUDGET: u64 = 400;
const ARRAY_BUDGET: u64 = 8_000;
const PRAGMA_BUDGET: u64 = 200_000;
/// Nothing more is unrolled once a body has this many instructions.
const LARGEST_BODY: usize = 1 << 20;
/// The count assumed of an inner loop until the loops around it are unrolled.
const GUESSED_COUNT: u64 = 4;

pub fn unroll_fully(source: Source) -> Option<Body> {
    let cfg = source.cfg();
    if cfg.loops.is_empty() {
        return None;
    }
    let indexing = loops_that_index_arrays(source);
    let mut most_stays = Table::new(cfg.loops.len(), 0);
    // What inner loops add to each loop's cost by being unrolled, and whether any of them stays a loop.
    let mut inner = Table::new(cfg.loops.len(), (0, false));
    let mut has_any = false;
    for (of, data) in &cfg.loops {
        let own_cost = u64::from(source.cost(source.schedule.loop_insts(of)));
        let (added, keeps_a_loop) = inner[of];
        let cost = own_cost + added;
        let is_indexing = indexing & bit(of) != 0;
        most_stays[of] = match source.unroll_hint(of) {
            Unroll::Times(0 | 1) => 0,
            Unroll::Times(times) => u64::from(times).min(PRAGMA_BUDGET / cost),
            Unroll::Full => PRAGMA_BUDGET / cost,
            Unroll::Default if source.options.level < Level::O2 => 0,
            Unroll::Default if is_indexing => ARRAY_BUDGET / cost,
            Unroll::Default if keeps_a_loop => 0,
            Unroll::Default => PLAIN_BUDGET / cost,
        }
        .max(1);
        let stays = count_stays(source, of, most_stays[of], &mut (source, of)).map(|(_, stays)| stays);
        has_any |= stays.is_some();
        if let Some(parent) = data.parent {
            let copies = stays.unwrap_or(if is_indexing { GUESSED_COUNT } else { 1 }).max(1);
            inner[parent].0 += cost * copies - own_cost;
            inner[parent].1 |= stays.is_none() || keeps_a_loop;
        }
    }
    has_any.then(|| copier::rewrite(source, &mut UnrollFully { most_stays, exported: source.exported_values() }))
}

struct UnrollFully {
    most_stays: Table<Loop, u64>,
    exported: Table<Loop, Vec<Value>>,
}

struct InCopy<'a, 'source, 'out>(&'a mut Copier<'source, 'out>);

impl Surroundings for InCopy<'_, '_, '_> {
    fn initial(&mut self, phi: Value) -> Option<Known> {
        Some(self.outside(phi))
    }

    fn outside(&mut self, value: Value) -> Known {
        let copy = self.0.value(value);
        Known::of(self.0.out, copy)
    }
}

impl Rewrite for UnrollFully {
    fn whole_loop(&mut self, copier: &mut Copier, of: Loop) {
        let (source, header) = (copier.source, copier.source.cfg().loops[of].header);
        let Some(initial) = copier.enter(header) else { return };
        copier.bind_phis(header, &initial);
        let most = if copier.out.value_count() < LARGEST_BODY { self.most_stays[of] } else { 0 };
        match count_stays(source, of, most, &mut InCopy(copier)) {
            Some((test, stays)) => {
                let exported = self.exported[of].clone();
                copier.duplicating(of, &exported, |copier| peel_all(copier, self, of, test, stays, initial));
            }
            None => {
                copier.jump(header, initial);
                copier.copy_loop(self, of, source.unroll_hint(of));
            }
        }
    }
}

/// A set of loops. Loops past the first 63 share bits, which can only make a budget larger.
type Loops = u64;
/// Stands in a set of loops for anything that unrolling cannot make constant.
const RUN_TIME: Loops = 1 << 63;

fn bit(of: Loop) -> Loops {
    1 << (of.0 % 63)
}

/// The loops whose unrolling would leave some array with constant indices alone.
fn loops_that_index_arrays(source: Source) -> Loops {
    let (body, cfg) = (source.body, source.cfg());
    if body.slots.is_empty() {
        return 0;
    }
    // For each value, the loops that it depends on, and the slot that it points into.
    let mut values: Table<Value, (Loops, Option<Slot>)> = Table::for_values(body, (0, None));
    let mut slots = Table::new(body.slots.len(), 0);
    let read = |values: &Table<Value, _>, value: Value| match body[value].op {
        Op::SlotAddress => (0, Some(Slot(body[value].immediate()))),
        _ => values[value],
    };
    for &value in source.schedule.all_insts() {
        let (op, operands) = (body[value].op, body.operands(value));
        let headed = if op == Op::Phi { cfg.loop_headed_by(body.origin(value)) } else { None };
        if let Some((of, initial)) = headed.and_then(|of| Some((of, source.incoming(value, of, Side::Outside)?))) {
            let (loops, slot) = read(&values, initial);
            values[value] = (loops | bit(of), slot);
            continue;
        }
        let addresses = match op {
            Op::Copy => 2,
            Op::Load | Op::Store | Op::Fill => 1,
            _ => 0,
        };
        let mut result = (if op.info().is_pinned || operands.is_empty() { RUN_TIME } else { 0 }, None);
        for (index, &operand) in operands.iter().enumerate() {
            let (loops, slot) = read(&values, operand);
            result.0 |= loops;
            match (slot, op) {
                (None, _) | (_, Op::ICmp) => {}
                (_, Op::PtrAdd | Op::SpaceCast | Op::Select) => result.1 = slot,
                (Some(slot), _) => slots[slot] |= if index < addresses { loops } else { RUN_TIME },
            }
        }
        values[value] = result;
    }
    let mut wanted =
        body.slots.keys().map(|slot| slots[slot]).filter(|loops| loops & RUN_TIME == 0).fold(0, |a, b| a | b);
    for of in cfg.loops.keys() {
        if wanted & bit(of) != 0 {
            wanted |= source.exit_tests(of).fold(0, |loops, test| loops | values[test.condition].0);
        }
    }
    wanted
}
