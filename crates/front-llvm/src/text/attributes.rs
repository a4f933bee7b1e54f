//! Parses attributes. Each release of LLVM adds some, so those that we have no use for are passed over by their shape.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::Parser;
use super::cursor::Cursor;
use crate::types::TypeId;
use crate::unit::{AttributeGroup, ParamAttributes};
use crate::{Result, error};

impl<'a> Parser<'a> {
    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Result<u32> {
        let (span, is_enclosed) = (self.cursor.span(), self.cursor.eat(b'('));
        let bytes: u64 = self.cursor.number()?;
        if is_enclosed {
            self.cursor.expect(b')')?;
        }
        crate::alignment(bytes).ok_or_else(|| error(span, "an alignment must be a power of two"))
    }

    /// Those of a parameter, argument or result, up to a word for which `ends` holds.
    /// `pointee` is what a `byval` with no type means.
    #[inline]
    pub(super) fn param_attributes(
        &mut self,
        pointee: Option<TypeId>,
        ends: fn(&str) -> bool,
    ) -> Result<ParamAttributes> {
        let mut attributes = ParamAttributes::default();
        loop {
            if self.cursor.peek() == b'"' {
                self.string_attribute()?;
                continue;
            }
            if !self.cursor.peek().is_ascii_lowercase() || ends(self.cursor.peek_word()) {
                return Ok(attributes);
            }
            match self.cursor.word() {
                "align" => attributes.align = self.alignment()?,
                "alignstack" => attributes.stack_align = self.alignment()?,
                "byval" => attributes.by_value = Some(self.attribute_type(pointee)?),
                "byref" => attributes.by_reference = Some(self.attribute_type(pointee)?),
                "noalias" => attributes.no_alias = true,
                "signext" => attributes.sign_extends = true,
                _ => drop(self.cursor.skip_parentheses()?),
            }
        }
    }

    fn attribute_type(&mut self, pointee: Option<TypeId>) -> Result<TypeId> {
        if let Some(pointee) = pointee.filter(|_| self.cursor.peek() != b'(') {
            return Ok(pointee);
        }
        self.cursor.expect(b'(')?;
        let ty = self.ty()?;
        self.cursor.expect(b')').map(|()| ty)
    }

    fn string_attribute(&mut self) -> Result<(Cow<'a, str>, Cow<'a, str>)> {
        let name = self.cursor.string()?;
        Ok((name, if self.cursor.eat(b'=') { self.cursor.string()? } else { Cow::default() }))
    }

    /// Reads `#N`, and gives the group's index in the unit.
    fn group_reference(&mut self) -> Result<u32> {
        self.cursor.expect(b'#')?;
        let groups = &mut self.unit.attribute_groups;
        Ok(*self.groups.entry(self.cursor.number()?).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() as u32 - 1
        }))
    }

    /// Those of a function or call: the groups that it names, and its own.
    /// They end at a word for which `is_attribute` does not hold.
    pub(super) fn function_attributes(
        &mut self,
        is_attribute: fn(&Cursor, &str) -> bool,
    ) -> Result<(SmallVec<[u32; 2]>, AttributeGroup<'a>)> {
        let (mut groups, mut own) = (SmallVec::new(), Vec::new());
        loop {
            match self.cursor.peek() {
                b'#' if self.cursor.byte_at(1).is_ascii_digit() => groups.push(self.group_reference()?),
                b'"' => {
                    let before = self.cursor;
                    let attribute = self.string_attribute()?;
                    if self.cursor.peek() == b':' {
                        self.cursor = before;
                        return Ok((groups, own));
                    }
                    own.push(attribute);
                }
                b'a'..=b'z' if is_attribute(&self.cursor, self.cursor.peek_word()) => {
                    let name = self.cursor.word();
                    let value = match name {
                        "prefix" | "prologue" | "personality" => self.typed_constant().map(|_| "")?,
                        "section" | "partition" | "gc" => self.cursor.raw_string()?,
                        _ if self.cursor.eat(b'=') || self.cursor.peek().is_ascii_digit() => self.cursor.word(),
                        _ => self.cursor.skip_parentheses()?,
                    };
                    own.push((name.into(), value.into()));
                }
                _ => return Ok((groups, own)),
            }
        }
    }

    pub(super) fn attribute_group(&mut self) -> Result<()> {
        let group = self.group_reference()?;
        self.cursor.expect(b'=')?;
        self.cursor.expect(b'{')?;
        let (_, attributes) = self.function_attributes(|_, _| true)?;
        self.unit.attribute_groups[group as usize].extend(attributes);
        self.cursor.expect(b'}')
    }
}
