//! Counts a loop's iterations by running its exit test. So any constant recurrence counts, such as `mask /= 2`.

use smallvec::SmallVec;
use warpsmith_ir::{Body, Inst, Loop, Mode, Op, Type, Value, evaluate, sign_extend};

use super::{ExitTest, Side};
use crate::copier::Source;

/// How deep the expressions of a test and of a step may be.
const DEPTH: u32 = 6;

/// A constant or, with a base, that unknown value plus a constant, with no signed overflow.
#[derive(Clone, Copy)]
pub(super) struct Known {
    base: Option<Value>,
    bits: u64,
}

impl Known {
    pub fn of(body: &Body, value: Value) -> Known {
        Known::within(body, value, DEPTH)
    }

    fn within(body: &Body, value: Value, depth: u32) -> Known {
        let operand = |operand: Value| (depth > 0).then(|| Known::within(body, operand, depth - 1));
        apply(body, value, operand).unwrap_or(Known { base: Some(value), bits: 0 })
    }
}

/// What a pure instruction gives, from what its operands do.
fn apply(body: &Body, value: Value, mut operand: impl FnMut(Value) -> Option<Known>) -> Option<Known> {
    let inst = &body[value];
    if inst.op == Op::Const {
        return Some(Known { base: None, bits: inst.bits() });
    }
    let operands = body.operands(value);
    if inst.op.info().is_pinned || operands.is_empty() {
        return None;
    }
    let mut known = [Known { base: None, bits: 0 }; 3];
    for (slot, &value) in known.iter_mut().zip(operands) {
        *slot = operand(value)?;
    }
    let (source, [a, b, _]) = (body.ty(operands[0]), known);
    if known.iter().all(|operand| operand.base.is_none()) {
        return Some(Known { base: None, bits: evaluate(inst, source, known.map(|operand| operand.bits))? });
    }
    let is_ordered = source.is_pointer() || !inst.mode.has(Mode::UNSIGNED);
    match inst.op {
        Op::SpaceCast => Some(a),
        Op::PtrAdd | Op::Add if b.base.is_none() && (inst.op == Op::PtrAdd || inst.mode.has(Mode::NSW)) => {
            Some(Known { bits: a.bits.wrapping_add(sign_extend(b.bits, source) as u64), ..a })
        }
        Op::ICmp if a.base == b.base && is_ordered => {
            let by_offsets = Inst { mode: inst.mode.without(Mode::UNSIGNED), ..*inst };
            Some(Known { base: None, bits: evaluate(&by_offsets, Type::I64, [a.bits, b.bits, 0])? })
        }
        _ => None,
    }
}

/// Where a loop's first values, and those from outside it, are looked up: in the source or in its copy.
pub(super) trait Surroundings {
    fn initial(&mut self, phi: Value) -> Option<Known>;
    fn outside(&mut self, value: Value) -> Known;
}

pub(super) struct InSource<'a> {
    pub source: Source<'a>,
    pub of: Loop,
}

impl Surroundings for InSource<'_> {
    fn initial(&mut self, phi: Value) -> Option<Known> {
        Some(self.outside(self.source.incoming(phi, self.of, Side::Outside)?))
    }

    fn outside(&mut self, value: Value) -> Known {
        Known::of(self.source.body, value)
    }
}

struct Run<'a, S> {
    source: Source<'a>,
    of: Loop,
    surroundings: &'a mut S,
    /// The header phis that the test depends on, with their values in this iteration.
    phis: SmallVec<[(Value, Known); 4]>,
    outside: SmallVec<[(Value, Known); 4]>,
    is_first_iteration: bool,
}

impl<S: Surroundings> Run<'_, S> {
    fn evaluate(&mut self, value: Value, depth: u32) -> Option<Known> {
        let (body, header) = (self.source.body, self.source.cfg().loops[self.of].header);
        if let Some(&(_, known)) = self.phis.iter().chain(&self.outside).find(|entry| entry.0 == value) {
            return Some(known);
        }
        if !self.source.schedule.varies_in(value, self.of) {
            self.outside.push((value, self.surroundings.outside(value)));
            return self.outside.last().map(|entry| entry.1);
        }
        if body[value].op == Op::Phi && body.origin(value) == header && self.is_first_iteration {
            self.phis.push((value, self.surroundings.initial(value)?));
            return self.phis.last().map(|entry| entry.1);
        }
        apply(body, value, |operand| self.evaluate(operand, depth.checked_sub(1)?))
    }

    fn step(&mut self) -> Option<()> {
        let mut next = SmallVec::new();
        // In the first iteration the list grows as the steps name further phis.
        while let Some(&(phi, _)) = self.phis.get(next.len()) {
            next.push((phi, self.evaluate(self.source.incoming(phi, self.of, Side::Inside)?, DEPTH)?));
        }
        (self.phis, self.is_first_iteration) = (next, false);
        Some(())
    }

    fn count(&mut self, test: ExitTest, most: u64) -> Option<u64> {
        for stays in 0..=most {
            let truth = self.evaluate(test.condition, DEPTH).filter(|known| known.base.is_none())?;
            if usize::from(truth.bits == 0) != test.staying_side {
                return Some(stays);
            }
            self.step()?;
        }
        None
    }
}

/// A test by which the loop is certain to leave, if nothing ends it sooner, after staying at most `most` times.
pub(super) fn count_stays(
    source: Source,
    of: Loop,
    most: u64,
    surroundings: &mut impl Surroundings,
) -> Option<(ExitTest, u64)> {
    source.exit_tests(of).find_map(|test| {
        let mut run =
            Run { source, of, surroundings, phis: SmallVec::new(), outside: SmallVec::new(), is_first_iteration: true };
        Some((test, run.count(test, most)?))
    })
}
