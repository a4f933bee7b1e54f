//! C's designated initialisers, which may come in any order, reach into parts, and name elements of arrays.

use warpsmith_base::Symbol;

use super::list::Elements;
use super::{Checked, Failed, Sema, fail};
use crate::entity::BitRange;
use crate::names;
use crate::syntax::Pos;
use crate::tree::{Element, Kind, Node, Nodes};
use crate::types::Type;

pub(super) fn is_designated(value: Node) -> bool {
    matches!(value.kind, Kind::Designated(..) | Kind::DesignatedIndex(..))
}

#[derive(Clone, Copy)]
struct Part {
    ty: Type,
    offset: u64,
    bits: Option<BitRange>,
}

/// An aggregate that is being filled, and the number of its part that takes the next value.
struct Cursor {
    whole: Part,
    next: u64,
}

impl<'a> Sema<'a> {
    fn part_at(&mut self, &Cursor { whole, next }: &Cursor, pos: Pos) -> Checked<Option<Part>> {
        if let Some((ty, length)) = self.types.element(whole.ty) {
            let offset = next.saturating_mul(self.layout(ty, pos)?.size).saturating_add(whole.offset);
            return Ok(length.is_none_or(|length| next < length).then_some(Part { ty, offset, bits: None }));
        }
        let fields = self.types.class(whole.ty).map(|class| self.initialized_fields(class)).unwrap_or_default();
        let field = fields.get(next as usize).map(|&id| self.fields[id]);
        Ok(field.map(|field| Part { ty: field.ty, offset: whole.offset + field.offset, bits: field.bits }))
    }

    /// The number of the field that has this name, or is an anonymous member that holds it.
    pub(super) fn field_number(&self, ty: Type, name: Symbol) -> Option<(usize, bool)> {
        let fields = self.initialized_fields(self.types.class(ty)?);
        fields.iter().map(|&id| self.fields[id]).enumerate().find_map(|(number, field)| match field.name {
            names::UNNAMED => self.field_number(field.ty, name).map(|_| (number, false)),
            own => (own == name).then_some((number, true)),
        })
    }

    /// Follows designators from the outermost aggregate, and gives the value after them.
    fn follow_designators(&mut self, open: &mut Vec<Cursor>, mut value: Node<'a>) -> Checked<Node<'a>> {
        open.truncate(1);
        loop {
            let (cursor, pos) = (open.last_mut().ok_or(Failed)?, value.pos);
            (cursor.next, value) = match value.kind {
                Kind::DesignatedIndex(index, inner) if self.types.is_array(cursor.whole.ty) => (index, inner),
                Kind::Designated(name, inner) => match self.field_number(cursor.whole.ty, name) {
                    Some((number, is_own)) => (number as u64, if is_own { inner } else { value }),
                    None => fail!(self, pos, "`{}` has no member `{}`", self.show(cursor.whole.ty), self.text(name)),
                },
                _ => fail!(self, pos, "`{}` has no elements to number", self.show(cursor.whole.ty)),
            };
            let Some(whole) = self.part_at(cursor, pos)? else { fail!(self, pos, "this index is beyond the array") };
            if !is_designated(value) {
                return Ok(value);
            }
            open.push(Cursor { whole, next: 0 });
        }
    }

    fn step_past_part(&self, cursor: &mut Cursor) {
        let is_union = self.types.class(cursor.whole.ty).is_some_and(|id| self.classes[id].is_union());
        cursor.next = if is_union { u64::from(u32::MAX) } else { cursor.next.saturating_add(1) };
    }

    /// The part that takes a value: the next, after leaving aggregates that are full and entering those with no braces.
    fn next_target(&mut self, open: &mut Vec<Cursor>, value: Node<'a>) -> Checked<Part> {
        loop {
            match self.part_at(open.last().ok_or(Failed)?, value.pos)? {
                Some(whole) if self.has_elided_braces(whole.ty, value)? && self.data_size(whole.ty) > 0 => {
                    open.push(Cursor { whole, next: 0 })
                }
                Some(part) => return Ok(part),
                None if open.len() > 1 => {
                    open.pop();
                    self.step_past_part(open.last_mut().ok_or(Failed)?);
                }
                None => fail!(self, value.pos, "there are too many values for `{}`", self.show(open[0].whole.ty)),
            }
        }
    }

    pub(super) fn designated_aggregate(&mut self, ty: Type, values: Nodes<'a>, pos: Pos) -> Checked<Node<'a>> {
        let mut open = vec![Cursor { whole: Part { ty, offset: 0, bits: None }, next: 0 }];
        let (mut elements, mut length) = (Elements::new(), 0);
        for &given in values {
            let value = if is_designated(given) { self.follow_designators(&mut open, given)? } else { given };
            let Part { ty, offset, bits } = self.next_target(&mut open, value)?;
            elements.push(Element { bits, ..Element::at(offset, self.copy_initialize(ty.unqualified(), value)?) });
            length = length.max(open[0].next.saturating_add(1));
            self.step_past_part(open.last_mut().ok_or(Failed)?);
        }
        let ty = match self.types.element(ty) {
            Some((element, None)) => self.types.array(element, Some(length)),
            _ => ty,
        };
        self.layout(ty, pos)?;
        elements.insert(0, Element::at(0, self.null_of(ty, pos)));
        Ok(self.aggregate_of(&elements, ty.unqualified(), pos))
    }
}
