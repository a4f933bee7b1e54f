//! The shapes of the tables that `warpsmith-targetgen` makes from patterns' results.

use std::ops::Range;

use smallvec::SmallVec;
use warpsmith_ir::Mode;

/// A target's features, one to a bit.
pub type FeatureBits = u128;

/// What a pattern gives: a run of steps. With none, the result is its first operand.
pub struct Rule {
    pub needs: FeatureBits,
    pub first_step: u16,
    pub step_count: u8,
}

pub struct Step {
    pub instruction: u16,
    pub inputs: [Input; 6],
}

impl Step {
    /// Its inputs, from the rule's operands and the results of the steps before it.
    #[inline]
    pub fn gather<T: Clone>(
        &self,
        operands: &[T],
        results: &[T],
        mut integer: impl FnMut(i64) -> T,
    ) -> SmallVec<[T; 6]> {
        let input = |&input: &Input| match input {
            Input::Operand(index) => Some(operands[usize::from(index)].clone()),
            Input::Step(index) => Some(results[usize::from(index)].clone()),
            Input::Integer(value) => Some(integer(value)),
            Input::None => None,
        };
        self.inputs.iter().map_while(input).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    None,
    /// An operand that the pattern matched.
    Operand(u8),
    /// The result of an earlier step of the rule.
    Step(u8),
    Integer(i64),
}

pub struct Instruction<Class, Hook> {
    pub text: Text,
    pub result: Option<Class>,
    pub hook: Hook,
}

/// What a step does on a target that encodes its own instructions, in place of an [`Instruction`].
#[derive(Clone, Copy)]
pub enum Operation<Opcode, Hook> {
    Machine(Opcode),
    Pseudo(Hook),
}

/// A range of [`Tables::pieces`].
#[derive(Clone, Copy)]
pub struct Text {
    pub start: u16,
    pub end: u16,
}

/// Some literal text and what follows it. Its size is fixed, so that copying it takes no loop and no call.
pub struct Piece {
    pub bytes: [u8; 13],
    pub length: u8,
    pub then: Hole,
}

#[derive(Clone, Copy)]
pub enum Hole {
    None,
    /// 0 is the result, and the inputs follow.
    Operand(u8),
    Spelling(u8),
}

/// One choice of a spelling: it applies where the `fields` of an instruction's mode hold `mode`.
pub struct Case {
    pub needs: FeatureBits,
    pub fields: u16,
    pub mode: u16,
    pub text: Text,
}

pub struct Tables {
    pub rules: &'static [Rule],
    pub steps: &'static [Step],
    pub cases: &'static [Case],
    pub spellings: &'static [Range<u16>],
    pub pieces: &'static [Piece],
}

impl Tables {
    #[inline]
    pub fn steps(&self, rule: u16) -> &'static [Step] {
        let rule = &self.rules[usize::from(rule)];
        &self.steps[rule.first_step.into()..][..rule.step_count.into()]
    }

    #[inline]
    pub fn pieces(&self, text: Text) -> &'static [Piece] {
        &self.pieces[text.start.into()..text.end.into()]
    }

    /// The first case of a spelling that suits `mode` and `features`.
    #[inline]
    pub fn case(&self, spelling: u8, mode: Mode, features: FeatureBits) -> Option<&'static Case> {
        let range = &self.spellings[usize::from(spelling)];
        let cases = &self.cases[range.start.into()..range.end.into()];
        cases.iter().find(|case| mode.0 & case.fields == case.mode && case.needs & !features == 0)
    }
}
