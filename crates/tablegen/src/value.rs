//! The public view of values.

use std::fmt;

use crate::eval::World;
use crate::eval::value::{Id, Kind};
use crate::records::Record;

/// The value of a field, or a part of one. It displays as TableGen text.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(crate) world: &'a World,
    pub(crate) id: Id,
}

impl<'a> Value<'a> {
    fn parts(self, kind: Kind) -> Option<Vec<Value<'a>>> {
        Some(self.world.values.items_if(kind, self.id)?.iter().map(|&id| Value { id, ..self }).collect())
    }

    /// Whether the value is `?`.
    pub fn is_unset(self) -> bool {
        self.id == Id::UNSET
    }

    /// An `int`, a `bit`, or `bits` that are all known.
    pub fn as_int(self) -> Option<i64> {
        self.world.values.to_int(self.id)
    }

    /// A number that is 0 or 1.
    pub fn as_bit(self) -> Option<bool> {
        self.as_int().filter(|value| matches!(value, 0 | 1)).map(|value| value == 1)
    }

    /// A `string` or `code`.
    pub fn as_str(self) -> Option<&'a str> {
        self.world.values.as_text(self.id)
    }

    /// The def that the value refers to.
    pub fn as_def(self) -> Option<Record<'a>> {
        self.world.values.as_record(self.id).map(|id| Record { world: self.world, id })
    }

    /// The elements of a list.
    pub fn as_list(self) -> Option<Vec<Value<'a>>> {
        self.parts(Kind::List)
    }

    /// The bits of a `bits` value, least significant first.
    pub fn as_bits(self) -> Option<Vec<Value<'a>>> {
        self.parts(Kind::Bits)
    }

    /// A dag.
    pub fn as_dag(self) -> Option<Dag<'a>> {
        (self.world.values[self.id].kind == Kind::Dag).then_some(Dag(self))
    }

    /// A bit of an unset field, such as `dst{3}` in an encoding: the field's name and the index of the bit.
    /// A field of type `bit` has the one index 0.
    pub fn as_field_bit(self) -> Option<(&'a str, usize)> {
        let values = &self.world.values;
        let node = &values[self.id];
        let (field, index) =
            if node.kind == Kind::BitOf { (&values[node.subject()], node.bit_index()) } else { (node, 0) };
        (field.kind == Kind::Variable).then(|| (values.text(field.subject()), index))
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.world, other.world)
    }
}

impl Eq for Value<'_> {}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.world.show(self.id))
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// `(operator argument:$name, ...)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dag<'a>(Value<'a>);

impl<'a> Dag<'a> {
    fn items(self) -> &'a [Id] {
        self.0.world.values.items(self.0.id)
    }

    /// The operator, which is usually a def.
    pub fn operator(self) -> Value<'a> {
        Value { id: self.items()[0], ..self.0 }
    }

    /// The name in `(operator:$name ...)`, without the `$`.
    pub fn operator_name(self) -> Option<&'a str> {
        self.0.world.values.as_text(self.items()[1])
    }

    /// Each argument with its name, without the `$`. An argument written as only a name has the value `?`.
    pub fn args(self) -> impl ExactSizeIterator<Item = (Value<'a>, Option<&'a str>)> + DoubleEndedIterator + Clone {
        let world = self.0.world;
        self.items()[2..].chunks(2).map(move |pair| (Value { world, id: pair[0] }, world.values.as_text(pair[1])))
    }
}

impl fmt::Display for Dag<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
