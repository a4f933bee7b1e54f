//! Conversions between types, and the bits of a value.

use super::World;
use super::op::Op;
use super::types::{Form, Type};
use super::value::{Id, Kind};

/// Whether `value` fits in `width` bits as a signed or an unsigned number.
fn fits(value: i64, width: u32) -> bool {
    width >= 64 || value >> width == 0 || value >> (width.wrapping_sub(1) % 64) == -1
}

impl World {
    /// The value as a `to`, if that can be done now.
    pub fn convert(&mut self, value: Id, to: Type) -> Option<Id> {
        let node = self.values[value];
        match (node.kind, self.types.form(to)) {
            _ if node.ty == to => Some(value),
            (Kind::Unset, _) => Some(value),
            (Kind::Bit | Kind::Bits, Form::Int) => self.values.to_int(value).map(|int| self.values.int(int)),
            (Kind::Bits, Form::Bit) => (node.span().len() == 1).then(|| self.values.items(value)[0]),
            (Kind::Int, Form::Bit) => matches!(node.int(), 0 | 1).then(|| Id::bit(node.int() == 1)),
            (Kind::Int, Form::Bits(width)) => fits(node.int(), width).then(|| self.bits_of_int(node.int(), width)),
            (Kind::List, Form::List(element)) => {
                let items = node.span().map(|place| self.convert(self.values.item_at(place), element));
                let items: Vec<Id> = items.collect::<Option<_>>()?;
                Some(if items == self.values.items(value) { value } else { self.list(&items, element) })
            }
            (_, Form::Bits(1)) if node.ty == Type::BIT => Some(self.bits(&[value])),
            _ => self.is_a(node.ty, to).then_some(value),
        }
    }

    pub fn bits_of_int(&mut self, value: i64, width: u32) -> Id {
        let bits: Vec<Id> = (0..width).map(|index| Id::bit(index < 64 && value >> index & 1 == 1)).collect();
        self.bits(&bits)
    }

    /// The value as a `to`, with a `!cast` around it if the conversion has to wait.
    pub fn cast(&mut self, value: Id, to: Type) -> Option<Id> {
        let from = self.type_of(value);
        if value == Id::UNSET || self.is_a(from, to) {
            return Some(value);
        }
        let converted = self.convert(value, to);
        let deferred = [value, Id::UNSET, Id::UNSET];
        converted.or_else(|| self.is_convertible(from, to).then(|| self.values.operation(Op::Cast, deferred, to)))
    }

    /// The value as a field of type `to` stores it: a `bits` field always holds its bits one by one.
    pub fn cast_for_field(&mut self, value: Id, to: Type) -> Option<Id> {
        let value = self.cast(value, to)?;
        match self.types.form(to) {
            Form::Bits(width) if self.values[value].kind != Kind::Bits => {
                let bits: Vec<Id> = (0..width as usize).map(|index| self.bit(value, index)).collect();
                Some(self.bits(&bits))
            }
            _ => Some(value),
        }
    }

    pub fn bit(&mut self, value: Id, index: usize) -> Id {
        let node = &self.values[value];
        match node.kind {
            Kind::Bits => self.values.items(value).get(index).copied().unwrap_or(Id::UNSET),
            Kind::Int => Id::bit(node.int().wrapping_shr(index as u32) & 1 == 1),
            _ if self.values.is_own_bit(value) => value,
            _ => self.values.bit_of(value, index),
        }
    }

    /// `value{indices}`, if the value has those bits.
    pub fn select_bits(&mut self, value: Id, indices: &[usize]) -> Option<Id> {
        let width = match self.types.form(self.type_of(value)) {
            Form::Bits(width) => width as usize,
            _ if self.values[value].kind == Kind::Int => 64,
            _ => return None,
        };
        let bits = indices.iter().map(|&index| (index < width).then(|| self.bit(value, index)));
        let bits: Vec<Id> = bits.collect::<Option<_>>()?;
        Some(self.bits(&bits))
    }
}
