//! Variables that move by the same step each iteration, and exit tests that compare one with a bound.

use warpsmith_ir::{Facts, Inst, Loop, Mode, Op, Value};

use super::{ExitTest, Side};
use crate::copier::Source;

#[derive(Clone, Copy)]
pub struct Induction {
    pub phi: Value,
    /// The phi plus the step.
    pub next: Value,
    pub step: Value,
}

/// A test that stays in the loop while `variable condition bound`.
#[derive(Clone, Copy)]
pub(super) struct CountedExit {
    pub test: ExitTest,
    pub variable: Induction,
    /// It compares the variable after its step, not before.
    pub tests_next: bool,
    pub condition: Mode,
    pub bound: Value,
}

impl Source<'_> {
    pub fn induction(self, of: Loop, phi: Value) -> Option<Induction> {
        let next = self.incoming(phi, of, Side::Inside)?;
        let step = match self.body[next] {
            Inst { op: Op::Add | Op::PtrAdd, args: [first, step, _], .. } if first == phi => step,
            Inst { op: Op::Add, args: [step, second, _], .. } if second == phi => step,
            _ => return None,
        };
        (!self.schedule.varies_in(step, of)).then_some(Induction { phi, next, step })
    }

    pub(super) fn counted_exit(self, of: Loop) -> Option<CountedExit> {
        let header = self.cfg().loops[of].header;
        self.exit_tests(of).find_map(|test| {
            let Inst { op: Op::ICmp, args: [a, b, _], mode, .. } = self.body[test.condition] else { return None };
            let condition = if test.staying_side == 0 { mode } else { mode.inverted(Op::ICmp) };
            let (moving, bound, condition) =
                if self.schedule.varies_in(b, of) { (b, a, condition.swapped()) } else { (a, b, condition) };
            let is_header_phi = |&value: &Value| self.body[value].op == Op::Phi && self.body.origin(value) == header;
            let phi = [moving].iter().chain(self.body.operands(moving)).copied().find(is_header_phi)?;
            let variable = self.induction(of, phi).filter(|variable| moving == phi || moving == variable.next)?;
            let exit = CountedExit { test, variable, tests_next: moving != phi, condition, bound };
            (!self.schedule.varies_in(bound, of)).then_some(exit)
        })
    }
}

/// What holds of a header phi in every iteration, given what holds of its first value.
pub fn induction_facts(source: Source, of: Loop, phi: Value, initial: Facts) -> Option<Facts> {
    let (body, variable) = (source.body, source.induction(of, phi)?);
    let (ty, step) = (body.ty(phi), body.facts(variable.step));
    let mut facts = Facts { low_zeros: initial.low_zeros.min(step.low_zeros), ..Facts::unknown(ty) };
    if !ty.is_int() {
        return Some(facts);
    }
    if body[variable.next].mode.has(Mode::NSW) {
        facts.min = if step.min >= 0 { initial.min } else { facts.min };
        facts.max = if step.max <= 0 { initial.max } else { facts.max };
    }
    if let Some(exit) = source.counted_exit(of).filter(|exit| exit.variable.phi == phi && step.is_non_negative()) {
        let bound = body.facts(exit.bound);
        let is_signed_alike =
            !exit.condition.has(Mode::UNSIGNED) || (initial.is_non_negative() && bound.is_non_negative());
        let last_inside = i128::from(bound.max) - i128::from(!exit.condition.has(Mode::EQUAL));
        let highest = last_inside.max(initial.max.into()) + i128::from(step.max);
        let is_upper_bound = exit.condition.has(Mode::LESS) && !exit.condition.has(Mode::GREATER);
        if is_upper_bound && is_signed_alike && highest <= ty.signed_max().into() {
            (facts.min, facts.max) = (initial.min, highest as i64);
        }
    }
    Some(facts)
}
