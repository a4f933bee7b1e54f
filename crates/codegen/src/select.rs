//! Covers a function's live instructions with a target's patterns.
//!
//! Needs: a `Schedule`. One backward scan asks the generated selector about each value that something still needs, so
//! a value that all of its users have folded is never selected. Cost: linear.

use smallvec::SmallVec;
use warpsmith_ir::{Body, Mode, Op, Schedule, Table, Type, Value, sign_extend};

use crate::tables::{FeatureBits, Tables};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Value(Value),
    Integer(i64),
    /// The address `base + offset`.
    Address {
        base: Value,
        offset: i32,
    },
    /// The same, where `base` is written as a name and needs no register.
    Symbol {
        base: Value,
        offset: i32,
    },
    /// The address `base + index + offset`.
    Indexed {
        base: Value,
        index: Value,
        offset: i32,
    },
}

impl Operand {
    /// The value that must be computed for this, beside any index.
    #[inline]
    pub fn used_value(self) -> Option<Value> {
        match self {
            Operand::Value(value) | Operand::Address { base: value, .. } | Operand::Indexed { base: value, .. } => {
                Some(value)
            }
            Operand::Integer(_) | Operand::Symbol { .. } => None,
        }
    }
}

/// The rule that is applied at an instruction's place.
#[derive(Clone, Copy)]
pub struct Choice {
    pub rule: u16,
    /// The mode that spellings follow.
    pub mode: Mode,
    /// The instruction whose results it gives: the one at this place, or a later one that has folded it.
    pub root: Value,
    first_operand: u32,
    operand_count: u32,
}

#[derive(Clone, Copy)]
enum State {
    Unneeded,
    Needed,
    Chosen(Choice),
    /// It is this other value, under another type.
    Alias(Value),
}

pub struct Selection {
    states: Table<Value, State>,
    operands: Vec<Operand>,
    /// The addresses that are needed in registers. Being in no block, they are computed on entry.
    pub leaves: Vec<Value>,
    /// All that the chosen rules need.
    pub needs: FeatureBits,
}

/// What a processor offers to patterns.
#[derive(Clone, Copy)]
pub struct Offer {
    pub tables: &'static Tables,
    pub features: FeatureBits,
    /// The features that count as present for `Lacks`.
    pub enabled: FeatureBits,
}

impl Selection {
    /// An error is the instruction that no pattern matches.
    #[inline]
    pub fn new(
        body: &Body,
        schedule: &Schedule,
        offer: Offer,
        notes: &[u8],
        select: impl Fn(&mut Matcher, Value) -> bool,
    ) -> Result<Selection, Value> {
        let insts = schedule.all_insts();
        let states = Table::for_values(body, State::Unneeded);
        let selection =
            Selection { states, operands: Vec::with_capacity(2 * insts.len()), leaves: Vec::new(), needs: 0 };
        let mut cx = Matcher { body, notes, schedule, offer, selection };
        for &block in &schedule.cfg.order {
            for &phi in schedule.phis(body, block) {
                let incoming = body.operands(phi).iter().zip(&body.blocks[block].predecessors);
                incoming.filter(|(_, from)| schedule.cfg.is_reachable(**from)).for_each(|(&value, _)| cx.need(value));
            }
        }
        for &value in insts.iter().rev() {
            let is_needed = match cx.selection.states[value] {
                State::Needed => true,
                State::Unneeded => body.has_effect(value),
                State::Chosen(_) | State::Alias(_) => false,
            };
            match body[value].op {
                _ if !is_needed => {}
                Op::Phi => {}
                Op::Result => cx.need(body[value].args[0]),
                _ if select(&mut cx, value) => {}
                _ => return Err(value),
            }
        }
        for index in 0..cx.selection.leaves.len() {
            let leaf = cx.selection.leaves[index];
            if !select(&mut cx, leaf) {
                return Err(leaf);
            }
        }
        Ok(cx.selection)
    }

    #[inline]
    pub fn choice(&self, place: Value) -> Option<Choice> {
        if let State::Chosen(choice) = self.states[place] { Some(choice) } else { None }
    }

    #[inline]
    pub fn operands(&self, choice: Choice) -> &[Operand] {
        &self.operands[choice.first_operand as usize..][..choice.operand_count as usize]
    }

    /// The value whose register holds `value`.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let State::Alias(other) = self.states[value] {
            value = other;
        }
        value
    }
}

/// What generated code, and a back end's own matchers, see of a function.
pub struct Matcher<'a> {
    pub body: &'a Body,
    /// What the back end's own analyses say of each value, for its matchers. It may have none.
    pub notes: &'a [u8],
    schedule: &'a Schedule,
    offer: Offer,
    selection: Selection,
}

impl Matcher<'_> {
    #[inline]
    pub fn op(&self, value: Value) -> Op {
        self.body[value].op
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.body[value].ty
    }

    #[inline]
    pub fn mode(&self, value: Value) -> Mode {
        self.body[value].mode
    }

    #[inline]
    pub fn immediate(&self, value: Value) -> usize {
        self.body[value].immediate() as usize
    }

    #[inline]
    pub fn signed_bits(&self, constant: Value) -> i64 {
        sign_extend(self.body[constant].bits(), self.ty(constant))
    }

    #[inline]
    pub fn operand(&self, value: Value, index: usize) -> Value {
        self.body[value].args[index]
    }

    pub fn pooled_operand(&self, value: Value, index: usize) -> Value {
        self.body.operands(value)[index]
    }

    pub fn operand_count(&self, value: Value) -> usize {
        self.body.operands(value).len()
    }

    pub fn result_count(&self, value: Value) -> usize {
        self.body.results(value).len()
    }

    pub fn first_result_type(&self, value: Value) -> Type {
        self.body.results(value).next().map_or(Type::Void, |result| self.ty(result))
    }

    #[inline]
    pub fn lacks(&self, features: FeatureBits) -> bool {
        self.offer.enabled & features == 0
    }

    /// Whether folding `inner` into `root` does away with it, and moves no work into another block.
    #[inline]
    pub fn can_fold(&self, inner: Value, root: Value) -> bool {
        self.schedule.use_count(inner) == 1
            && matches!(self.selection.states[inner], State::Unneeded)
            && self.schedule.block_of(inner) == self.schedule.block_of(root)
    }

    #[inline]
    fn need(&mut self, value: Value) {
        let state = &mut self.selection.states[value];
        if let State::Unneeded = state {
            *state = State::Needed;
            let op = self.body[value].op;
            if op.info().is_leaf && !matches!(op, Op::Const | Op::Undef) {
                self.selection.leaves.push(value);
            }
        }
    }

    /// Computes `root` by `rule` at the place of `place`, unless the processor lacks what the rule needs.
    pub fn choose(&mut self, rule: u16, root: Value, place: Value, mode_source: Value, operands: &[Operand]) -> bool {
        let entry = &self.offer.tables.rules[usize::from(rule)];
        if entry.needs & !self.offer.features != 0 {
            return false;
        }
        self.selection.needs |= entry.needs;
        for &operand in operands {
            if let Some(value) = operand.used_value() {
                self.need(value);
            }
            if let Operand::Indexed { index, .. } = operand {
                self.need(index);
            }
        }
        self.selection.states[place] = match operands {
            &[Operand::Value(same)] if entry.step_count == 0 => State::Alias(same),
            _ => {
                let first_operand = self.selection.operands.len() as u32;
                let operand_count = operands.len() as u32;
                self.selection.operands.extend_from_slice(operands);
                State::Chosen(Choice { rule, mode: self.mode(mode_source), root, first_operand, operand_count })
            }
        };
        true
    }

    pub fn choose_with_all_operands(&mut self, rule: u16, root: Value) -> bool {
        let operands: SmallVec<[_; 8]> = self.body.operands(root).iter().copied().map(Operand::Value).collect();
        self.choose(rule, root, root, root, &operands)
    }
}
