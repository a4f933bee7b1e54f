//! Reads groups of attributes, and the lists that join them for a function or call.

use smallvec::SmallVec;

use super::stream::Record;
use super::{Fields, Outcome, Reader, text_of};
use crate::types::TypeId;
use crate::unit::{AttributeGroup, AttributeList, ParamAttributes, Unit};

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
            if let 3 | 4 = form {
                named.push((
                    text_of(terminated(&mut fields)?),
                    text_of(if form == 4 { terminated(&mut fields)? } else { &[] }),
                ));
                continue;
            }
            let (key, mut value, mut ty) = (fields.next()?, 0, POINTEE);
            match form {
                0 | 5 => {}
                1 => value = fields.next()?,
                6 => ty = self.ty(&mut fields)?,
                7 | 8 => {
                    let (count, bits) = (if form == 8 { fields.next()? } else { 1 }, fields.next()?);
                    (0..count).try_for_each(|_| skip_range(&mut fields, bits))?;
                }
                _ => return Err(format!("attributes of the form {form} are not known")),
            }
            let alignment = || crate::alignment(value).ok_or("an alignment must be a power of two");
            match key {
                1 => own.align = alignment()?,
                2 => named.push(("alwaysinline".into(), "".into())),
                3 => own.by_value = Some(ty),
                9 => own.no_alias = true,
                14 => named.push(("noinline".into(), "".into())),
                24 => own.sign_extends = true,
                25 => own.stack_align = alignment()?,
                69 => own.by_reference = Some(ty),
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
