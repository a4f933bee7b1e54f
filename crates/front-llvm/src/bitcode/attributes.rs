//! Reads groups of attributes, and the lists that join them for a function or call.

use smallvec::SmallVec;

use super::stream::Record;
use super::{Fields, Outcome, Reader, text_of};
use crate::types::TypeId;
use crate::unit::{AttributeGroup, AttributeList, ParamAttributes, Unit};

/// What follows an attribute's key.
mod form {
    pub const FLAG: u64 = 0;
    pub const NUMBER: u64 = 1;
    pub const STRING: u64 = 3;
    pub const STRING_WITH_VALUE: u64 = 4;
    pub const NO_TYPE: u64 = 5;
    pub const TYPE: u64 = 6;
    pub const RANGE: u64 = 7;
    pub const RANGES: u64 = 8;
}

mod key {
    pub const ALIGN: u64 = 1;
    pub const ALWAYS_INLINE: u64 = 2;
    pub const BY_VALUE: u64 = 3;
    pub const NO_ALIAS: u64 = 9;
    pub const NO_INLINE: u64 = 14;
    pub const SIGN_EXTEND: u64 = 24;
    pub const STACK_ALIGN: u64 = 25;
    pub const BY_REFERENCE: u64 = 69;
}

/// Stands for the type of a `byval` that leaves it to its typed pointer.
const POINTEE: TypeId = TypeId::VOID;

#[derive(Clone, Copy)]
pub enum Group {
    /// In `Unit::attribute_groups`.
    Function(u32),
    /// Of the result, at position 0, or of a parameter.
    Value(usize, ParamAttributes),
}

#[derive(Clone, Default)]
pub struct List {
    /// In `Unit::attribute_lists`.
    pub values: u32,
    pub groups: SmallVec<[u32; 2]>,
}

fn terminated<'r>(fields: &mut Fields<'r>) -> Outcome<&'r [u64]> {
    let text = fields.take(fields.0.iter().take_while(|&&field| field != 0).count() as u64)?;
    fields.next().map(|_| text)
}

pub fn skip_range(fields: &mut Fields, bits: u64) -> Outcome<()> {
    let words = if bits > 64 { fields.next().map(|counts| (counts >> 32) + (counts & 0xffff_ffff))? } else { 2 };
    fields.take(words).map(drop)
}

impl<'a> Reader<'a> {
    pub(super) fn attribute_group(&mut self, unit: &mut Unit<'a>, record: &Record) -> Outcome<()> {
        let mut fields = Fields(&record.fields);
        let (number, position) = (fields.next()?, fields.word()?);
        let (mut own, mut named) = (ParamAttributes::default(), AttributeGroup::new());
        while let Ok(form) = fields.next() {
            if let form::STRING | form::STRING_WITH_VALUE = form {
                let name = terminated(&mut fields)?;
                let value = if form == form::STRING_WITH_VALUE { terminated(&mut fields)? } else { &[] };
                named.push((text_of(name), text_of(value)));
                continue;
            }
            let (key, mut value, mut ty) = (fields.next()?, 0, POINTEE);
            match form {
                form::FLAG | form::NO_TYPE => {}
                form::NUMBER => value = fields.next()?,
                form::TYPE => ty = self.ty(&mut fields)?,
                form::RANGE | form::RANGES => {
                    let count = if form == form::RANGES { fields.next()? } else { 1 };
                    let bits = fields.next()?;
                    (0..count).try_for_each(|_| skip_range(&mut fields, bits))?;
                }
                _ => return Err(format!("attributes of the form {form} are not known")),
            }
            let alignment = || crate::alignment(value).ok_or("an alignment must be a power of two");
            match key {
                key::ALIGN => own.align = alignment()?,
                key::ALWAYS_INLINE => named.push(("alwaysinline".into(), "".into())),
                key::BY_VALUE => own.by_value = Some(ty),
                key::NO_ALIAS => own.no_alias = true,
                key::NO_INLINE => named.push(("noinline".into(), "".into())),
                key::SIGN_EXTEND => own.sign_extends = true,
                key::STACK_ALIGN => own.stack_align = alignment()?,
                key::BY_REFERENCE => own.by_reference = Some(ty),
                _ => {}
            }
        }
        if position == u32::MAX {
            self.groups.insert(number, Group::Function(unit.attribute_groups.len() as u32));
            unit.attribute_groups.push(named);
        } else if own != ParamAttributes::default() {
            self.groups.insert(number, Group::Value(position as usize, own));
        }
        Ok(())
    }

    pub(super) fn reserve(&mut self, count: usize) -> Outcome<()> {
        self.room = self.room.checked_sub(count).ok_or("names and attributes take far more room than the file")?;
        Ok(())
    }

    pub(super) fn attribute_list(&mut self, unit: &mut Unit, record: &Record) -> Outcome<()> {
        let (mut values, mut groups) = (AttributeList::default(), SmallVec::new());
        for number in &record.fields {
            match self.groups.get(number).copied() {
                Some(Group::Function(group)) if groups.is_empty() => groups.push(group),
                Some(Group::Value(position, attributes)) => {
                    self.reserve((position + 1).saturating_sub(values.0.len()))?;
                    *values.at(position) = attributes;
                }
                _ => {}
            }
        }
        self.lists.push(List { values: unit.add_attribute_list(values), groups });
        Ok(())
    }

    /// A list like `values` in which each `byval` has its type, for a function whose type has this number.
    pub(super) fn with_pointees(&mut self, unit: &mut Unit, values: u32, function_type: u64) -> Outcome<u32> {
        let (list, stated) = (&unit.attribute_lists[values as usize], &self.types[function_type as usize].parts);
        if list.0.iter().take(stated.len()).all(|attributes| attributes.by_value != Some(POINTEE)) {
            return Ok(values);
        }
        let mut list = list.clone();
        for (attributes, &pointer) in list.0.iter_mut().zip(stated).filter(|each| each.0.by_value == Some(POINTEE)) {
            attributes.by_value = Some(self.pointee(pointer).ok_or("a `byval` has no type")?.id);
        }
        self.reserve(list.0.len()).map(|()| unit.add_attribute_list(list))
    }
}
