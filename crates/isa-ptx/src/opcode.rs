//! Matches an instruction's spelling, such as `add.rn.f32`, against the forms.

use std::fmt;

use smallvec::SmallVec;

use crate::{DataType, Features, Mnemonic, Modifier, OperandKind};

/// A place in an instruction's name, which one of `choices` fills.
#[derive(Debug)]
pub struct Slot {
    pub choices: &'static [Modifier],
    pub optional: bool,
}

/// A family of instructions that share a mnemonic.
#[derive(Debug)]
pub struct Form {
    pub slots: &'static [Slot],
    pub operands: &'static [OperandKind],
    pub needs: Features,
    /// It also takes modifiers and operands that it does not list.
    pub open: bool,
}

impl Form {
    fn takes(&self, modifiers: &[Modifier]) -> bool {
        let mut filled = 0u32;
        for modifier in modifiers {
            let fits = |&index: &usize| filled >> index & 1 == 0 && self.slots[index].choices.contains(modifier);
            match (0..self.slots.len()).find(fits) {
                Some(index) => filled |= 1 << index,
                None if self.open => {}
                None => return false,
            }
        }
        self.slots.iter().enumerate().all(|(index, slot)| slot.optional || filled >> index & 1 == 1)
    }
}

#[derive(Debug, Clone)]
pub struct Opcode {
    pub mnemonic: Mnemonic,
    /// In the order written.
    pub modifiers: SmallVec<[Modifier; 8]>,
    pub form: &'static Form,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct UnknownInstruction<'a>(&'a str);

impl fmt::Display for UnknownInstruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}' is not a known instruction", self.0)
    }
}

impl Opcode {
    pub fn parse(spelling: &str) -> Result<Opcode, UnknownInstruction<'_>> {
        let mut words = spelling.split('.');
        let mnemonic = words.next().and_then(Mnemonic::from_name).ok_or(UnknownInstruction(spelling))?;
        let modifiers: SmallVec<_> = words.clone().filter_map(Modifier::from_name).collect();
        let all_known = modifiers.len() == words.count();
        let form = mnemonic.forms().iter().find(|form| (all_known || form.open) && form.takes(&modifiers));
        Ok(Opcode { mnemonic, modifiers, form: form.ok_or(UnknownInstruction(spelling))? })
    }

    pub fn has(&self, modifier: Modifier) -> bool {
        self.modifiers.contains(&modifier)
    }

    /// The modifiers that are types, in the order written.
    pub fn types(&self) -> impl Iterator<Item = DataType> {
        self.modifiers.iter().filter_map(|modifier| DataType::from_name(modifier.name()))
    }

    pub fn needs(&self) -> Features {
        self.modifiers.iter().fold(self.form.needs, |needs, modifier| needs | modifier.needs())
    }
}
