//! Variables that may be set many times, turned into SSA values as they are read.
//!
//! The method is from Braun and others, "Simple and Efficient Construction of Static Single Assignment Form" (2013).

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ancestry::Ancestry;
use crate::{Block, Builder, Op, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(pub u32);

struct VariableData {
    ty: Type,
    /// The latest definition. It enters the shared table only once another block needs this place.
    block: Block,
    value: Value,
    /// The ancestry's clock when it was last set.
    set_at: u32,
}

#[derive(Default)]
struct BlockState {
    is_sealed: bool,
    /// Phis made while predecessors could still be added.
    open_phis: Vec<(Variable, Value)>,
}

#[derive(Default)]
pub(super) struct Variables {
    list: Vec<VariableData>,
    blocks: Vec<BlockState>,
    pub ancestry: Ancestry,
    definitions: FxHashMap<(Variable, Block), Value>,
    phis: Vec<Value>,
    /// For each phi that turned out to have one value, that value. Indexed by value, and only as long as needed.
    replacements: Vec<Value>,
    /// For a phi that replaces one with a lower number, the lowest such: its users start from there.
    earliest: FxHashMap<Value, Value>,
}

impl Variables {
    pub fn add_block(&mut self) {
        self.blocks.push(BlockState::default());
        self.ancestry.add_block();
    }

    pub fn note_phi(&mut self, phi: Value) {
        self.phis.push(phi);
    }

    #[inline]
    fn define(&mut self, variable: Variable, block: Block, value: Value) {
        let data = &mut self.list[variable.0 as usize];
        if data.block != block && data.block != Block::NONE {
            self.definitions.insert((variable, data.block), data.value);
        }
        (data.block, data.value) = (block, value);
    }

    #[inline]
    fn definition(&mut self, variable: Variable, block: Block) -> Option<Value> {
        let data = &self.list[variable.0 as usize];
        let value = if data.block == block { data.value } else { *self.definitions.get(&(variable, block))? };
        Some(self.resolve(value))
    }

    #[inline]
    fn replacement(&self, value: Value) -> Option<Value> {
        self.replacements.get(value.0 as usize).copied().filter(|&next| next != Value::NONE)
    }

    /// Follows replacements to their end, and halves the way: nested loops make one as long as they are deep.
    #[inline]
    fn resolve(&mut self, mut value: Value) -> Value {
        while let Some(next) = self.replacement(value) {
            let Some(further) = self.replacement(next) else { return next };
            self.replacements[value.0 as usize] = further;
            value = further;
        }
        value
    }

    fn replace(&mut self, phi: Value, value: Value) {
        let index = phi.0 as usize;
        if self.replacements.len() <= index {
            self.replacements.resize(index + 1, Value::NONE);
        }
        self.replacements[index] = value;
    }
}

impl Builder {
    /// A variable that reads as `undef` until it is set.
    pub fn declare(&mut self, ty: Type) -> Variable {
        self.variables.list.push(VariableData { ty, block: Block::NONE, value: Value::NONE, set_at: 0 });
        Variable(self.variables.list.len() as u32 - 1)
    }

    #[inline]
    pub fn set(&mut self, variable: Variable, value: Value) {
        debug_assert_eq!(self.variables.list[variable.0 as usize].ty, self.ty(value));
        if let Some(block) = self.current_block() {
            self.variables.define(variable, block, value);
            self.variables.list[variable.0 as usize].set_at = self.variables.ancestry.clock;
        }
    }

    #[inline]
    pub fn get(&mut self, variable: Variable) -> Value {
        match self.current_block() {
            Some(block) => self.value_in(variable, block),
            None => self.undef(self.variables.list[variable.0 as usize].ty),
        }
    }

    pub(super) fn is_sealed(&self, block: Block) -> bool {
        self.variables.blocks[block.0 as usize].is_sealed
    }

    /// Says that no more edges will lead to a block.
    pub fn seal(&mut self, block: Block) {
        self.variables.ancestry.seal(block, &self.body.blocks[block].predecessors);
        let state = &mut self.variables.blocks[block.0 as usize];
        state.is_sealed = true;
        for (variable, phi) in std::mem::take(&mut state.open_phis) {
            self.complete_phi(variable, phi, block);
        }
    }

    /// The variable's value at the end of what `block` holds so far.
    #[inline]
    fn value_in(&mut self, variable: Variable, block: Block) -> Value {
        match self.variables.definition(variable, block) {
            Some(value) => value,
            // Each block between a use and its definitions takes a level of recursion.
            None => stacker::maybe_grow(32 << 10, 1 << 20, || self.value_on_entry(variable, block)),
        }
    }

    fn value_on_entry(&mut self, variable: Variable, block: Block) -> Value {
        let VariableData { ty, set_at, .. } = self.variables.list[variable.0 as usize];
        let ancestor = self.variables.ancestry.untouched_since(block, set_at);
        let value = match *self.blocks[block].predecessors {
            _ if ancestor != block => self.value_in(variable, ancestor),
            _ if !self.is_sealed(block) => {
                let phi = self.open_phi_in(block, ty);
                self.variables.blocks[block.0 as usize].open_phis.push((variable, phi));
                phi
            }
            [] => self.undef(ty),
            // Every cycle has an edge to a block with no higher number, so only there can the search come round.
            ref all if all.iter().any(|&predecessor| predecessor >= block) => {
                let phi = self.open_phi_in(block, ty);
                self.variables.define(variable, block, phi);
                self.complete_phi(variable, phi, block)
            }
            [only] => self.value_in(variable, only),
            _ => self.merge_predecessors(variable, block),
        };
        self.variables.define(variable, block, value);
        value
    }

    fn open_phi_in(&mut self, block: Block, ty: Type) -> Value {
        let resumed = std::mem::replace(&mut self.current, block);
        let phi = self.open_phi(ty);
        self.current = resumed;
        phi
    }

    fn incoming_values(&mut self, variable: Variable, block: Block) -> SmallVec<[Value; 4]> {
        let count = self.blocks[block].predecessors.len();
        let mut values: SmallVec<[Value; 4]> =
            (0..count).map(|index| self.value_in(variable, self.blocks[block].predecessors[index])).collect();
        for value in &mut values {
            *value = self.variables.resolve(*value);
        }
        values
    }

    fn merge_predecessors(&mut self, variable: Variable, block: Block) -> Value {
        let operands = self.incoming_values(variable, block);
        // The search may have gone round an enclosing loop, and through this block already.
        if let Some(value) = self.variables.definition(variable, block) {
            return value;
        }
        let resumed = std::mem::replace(&mut self.current, block);
        let value = self.phi(&operands);
        self.current = resumed;
        value
    }

    fn complete_phi(&mut self, variable: Variable, phi: Value, block: Block) -> Value {
        let operands = self.incoming_values(variable, block);
        self.close_phi(phi, &operands);
        self.replace_if_trivial(phi).unwrap_or(phi)
    }

    /// If a phi has one operand beside itself, records that that stands for it.
    fn replace_if_trivial(&mut self, phi: Value) -> Option<Value> {
        let operands = self.body.operands(phi).iter().map(|&value| self.variables.resolve(value));
        let mut others = operands.filter(|&value| value != phi);
        let only = others.next()?;
        if !others.all(|value| value == only) {
            return None;
        }
        // The phi's users have higher numbers than it, but not always than its operand.
        let earliest = self.variables.earliest.get(&phi).copied().unwrap_or(phi);
        match self[only].op {
            op if only < earliest || op.info().is_leaf => {}
            Op::Phi => {
                let known = self.variables.earliest.entry(only).or_insert(earliest);
                *known = earliest.min(*known);
            }
            _ => return None,
        }
        self.variables.replace(phi, only);
        Some(only)
    }

    pub(super) fn remove_trivial_phis(&mut self) {
        // A round can expose more only along a chain of loops. The next copy of the body removes what is left.
        const ROUNDS: usize = 4;
        let mut phis = std::mem::take(&mut self.variables.phis);
        for _ in 0..ROUNDS {
            let before = phis.len();
            phis.retain(|&phi| self.variables.resolve(phi) == phi && self.replace_if_trivial(phi).is_none());
            if phis.len() == before {
                break;
            }
        }
        if self.variables.replacements.is_empty() {
            return;
        }
        for value in self.body.values() {
            for operand in self.body.operands_mut(value) {
                *operand = self.variables.resolve(*operand);
            }
        }
    }
}
