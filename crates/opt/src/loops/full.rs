//! Unrolls loops with known counts completely, from the outside in: an inner count may depend on an outer variable.

use warpsmith_ir::{Body, Inst, Loop, Op, Table, Unroll, Value};

use super::count::{InSource, Known, Surroundings, count_stays};
use super::dependences::Dependences;
use super::{Side, peel_all};
use crate::Level;
use crate::copier::{self, Copier, Rewrite, Source};

/// The most that a loop may come to: with no reason but its overhead, to make its strides constant, to keep an array
/// in registers, and by pragma.
const PLAIN_BUDGET: u64 = 600;
const STRIDE_BUDGET: u64 = 1_600;
const ARRAY_BUDGET: u64 = 8_000;
const PRAGMA_BUDGET: u64 = 200_000;
/// Nothing more is unrolled once a body has this many instructions.
const LARGEST_BODY: usize = 1 << 20;
/// The count assumed of an inner loop until the loops around it are unrolled.
const GUESSED_COUNT: u64 = 4;

/// What becomes of the loops inside one.
#[derive(Clone, Copy, Default)]
struct InnerLoops {
    /// What they add to its cost by being unrolled.
    added_cost: u64,
    keeps_a_loop: bool,
}

pub fn unroll_fully(source: Source) -> Option<Body> {
    let cfg = source.cfg();
    if cfg.loops.is_empty() {
        return None;
    }
    let dependences = Dependences::new(source);
    let mut most_stays = Table::new(cfg.loops.len(), 0);
    let mut inner = Table::new(cfg.loops.len(), InnerLoops::default());
    let mut has_any = false;
    for (of, data) in &cfg.loops {
        let own_cost = u64::from(source.cost(source.schedule.loop_insts(of)));
        let InnerLoops { added_cost, keeps_a_loop } = inner[of];
        let cost = own_cost + added_cost;
        let is_indexing = dependences.frees_an_array(of);
        most_stays[of] = match source.unroll_hint(of) {
            Unroll::Times(0 | 1) => 0,
            Unroll::Times(times) => u64::from(times).min(PRAGMA_BUDGET / cost),
            Unroll::Full => PRAGMA_BUDGET / cost,
            Unroll::Default if source.options.level < Level::O2 => 0,
            Unroll::Default if is_indexing => ARRAY_BUDGET / cost,
            Unroll::Default if keeps_a_loop => 0,
            Unroll::Default if counts_by_doubling(source, of) => STRIDE_BUDGET / cost,
            Unroll::Default => PLAIN_BUDGET / cost,
        }
        .max(1);
        let stays = count_stays(source, of, most_stays[of], &mut InSource { source, of }).map(|(_, stays)| stays);
        has_any |= stays.is_some();
        if let Some(parent) = data.parent {
            let may_unroll_later =
                stays.is_none() && most_stays[of] >= GUESSED_COUNT && dependences.follows_outer_loops(of);
            let copies = stays.unwrap_or(if is_indexing || may_unroll_later { GUESSED_COUNT } else { 1 }).max(1);
            inner[parent].added_cost += cost * copies - own_cost;
            inner[parent].keeps_a_loop |= (stays.is_none() && !may_unroll_later) || keeps_a_loop;
        }
    }
    has_any.then(|| copier::rewrite(source, &mut UnrollFully { most_stays, exported: source.exported_values() }))
}

/// As the stages of a sort, a scan or an FFT do, upward or downward. Their divisions and masks then fold away.
fn counts_by_doubling(source: Source, of: Loop) -> bool {
    let body = source.body;
    let is_tested = |value| source.exit_tests(of).any(|test| body.operands(test.condition).contains(&value));
    source.phis(source.cfg().loops[of].header).iter().any(|&phi| {
        source.incoming(phi, of, Side::Inside).is_some_and(|next| {
            let Inst { op, args: [operand, ..], .. } = body[next];
            matches!(op, Op::Shl | Op::LShr | Op::AShr | Op::SDiv)
                && operand == phi
                && (is_tested(phi) || is_tested(next))
        })
    })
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
