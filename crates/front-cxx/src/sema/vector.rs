//! Vector types: making them and their values, converting them, and naming their lanes.

use smallvec::SmallVec;
use warpsmith_preprocess::TokenKind as T;

use super::conversion::Rank;
use super::{Checked, Sema, fail};
use crate::entity::Flags;
use crate::syntax::{self, Attribute, Name, Operand, Pos};
use crate::tree::{Category, Kind, Node, UnaryOp};
use crate::types::{Argument, Type, TypeKind, Vector, VectorStyle};

const MAX_LANES: i128 = 1024;

type LaneList = SmallVec<[u16; 16]>;

/// The lanes that a name such as `xy`, `s0A` or `hi` stands for. Only the halves may reach the padding of three lanes.
fn lanes_named(name: &str, lanes: u16) -> Option<LaneList> {
    let whole = lanes.next_multiple_of(2);
    let in_alphabet =
        |letters: &str| name.chars().map(|letter| Some(letters.find(letter)? as u16)).collect::<Option<_>>();
    let listed: Option<LaneList> = match (name, name.strip_prefix(['s', 'S'])) {
        ("lo", _) => return Some((0..whole / 2).collect()),
        ("hi", _) => return Some((whole / 2..whole).collect()),
        ("even", _) => return Some((0..whole).step_by(2).collect()),
        ("odd", _) => return Some((1..whole).step_by(2).collect()),
        (_, Some(digits)) => digits.chars().map(|digit| Some(digit.to_digit(16)? as u16)).collect(),
        _ => in_alphabet("xyzw").or_else(|| in_alphabet("rgba")),
    };
    listed.filter(|listed| !listed.is_empty() && listed.iter().all(|&lane| lane < lanes))
}

impl<'a> Sema<'a> {
    /// The type that `ext_vector_type` or `vector_size` makes of an element.
    pub(super) fn vector_type(
        &mut self,
        element: Type,
        style: VectorStyle,
        attribute: &Attribute<'a>,
    ) -> Checked<Type> {
        let (&[expr], pos) = (attribute.operands, attribute.pos) else {
            fail!(self, attribute.pos, "this attribute takes one number")
        };
        let (qualifiers, element) = (element.qualifiers(), element.unqualified());
        let length = match self.dependent_value(&Operand { expr, start: pos.after(2), end: Pos(attribute.end.0 - 1) }) {
            Some(length) => length,
            None => Argument::Value(Type::INT, self.integer_constant(expr)?.clamp(-1, i64::MAX.into()) as i64),
        };
        let length = match length {
            Argument::Value(_, known) if !self.types.is_dependent(element) => known,
            _ => {
                let pattern = TypeKind::DependentVector(element, self.alloc(length), style);
                return Ok(self.types.intern(pattern).with(qualifiers));
            }
        };
        if !element.is_arithmetic() || element.bits() > 64 || matches!(element, Type::BOOL | Type::LONG_DOUBLE) {
            fail!(self, pos, "there are no vectors of `{}`", self.show(element));
        }
        let unit = if style == VectorStyle::Gnu { i128::from(element.bits() / 8) } else { 1 };
        let lanes = i128::from(length) / unit;
        if lanes * unit != length.into() || !(1..=MAX_LANES).contains(&lanes) {
            fail!(self, expr.pos, "a vector must have from 1 to {MAX_LANES} whole lanes");
        }
        Ok(self.types.vector_of(Vector { element, lanes: lanes as u16, style, align: None }).with(qualifiers))
    }

    /// How well a value converts to a vector without a cast. GNU's vectors convert to any others of their size.
    pub(super) fn vector_conversion(&self, from: Type, to: Vector) -> Option<Rank> {
        match self.types.vector(from) {
            Some(from) if (from.element, from.lanes) == (to.element, to.lanes) => Some(Rank::Qualification),
            Some(from) => {
                let is_lax = from.style == VectorStyle::Gnu || to.style == VectorStyle::Gnu;
                (is_lax && from.size() == to.size()).then_some(Rank::Conversion)
            }
            None => (to.style == VectorStyle::Extended && self.promoted(from).is_arithmetic()).then_some(Rank::Splat),
        }
    }

    /// A scalar in every lane of a `ty`, or a vector's bits as one. `ty` may also be a scalar, as `value` then is.
    pub(super) fn to_vector(&self, value: Node<'a>, ty: Type) -> Node<'a> {
        let (ty, (element, lanes)) = (ty.unqualified(), self.types.shape(ty));
        match self.types.vector(value.ty) {
            Some(vector) if (vector.element, vector.lanes) == (element, lanes) => self.retyped(value, ty),
            Some(_) => self.value(Kind::BitCast(value), ty, value.pos),
            None => self.convert(self.convert(value, element), ty),
        }
    }

    /// Like `to_vector`, for a cast or an initialisation, in which `true` becomes -1 in each lane.
    pub(super) fn converted_to_vector(&self, mut value: Node<'a>, ty: Type) -> Node<'a> {
        if value.ty == Type::BOOL {
            value = self.value(Kind::Unary(UnaryOp::Negate, self.convert(value, Type::INT)), Type::INT, value.pos);
        }
        self.to_vector(value, ty)
    }

    #[inline]
    pub(super) fn is_vector_cast(&self, to: Type, from: Type) -> bool {
        (self.types.is_vector(to) && (self.types.is_vector(from) || self.promoted(from).is_arithmetic()))
            || (to.is_integer() && self.types.is_vector(from))
    }

    pub(super) fn vector_cast(&mut self, ty: Type, operand: Node<'a>, pos: Pos) -> Option<Node<'a>> {
        let (ty, value) = (ty.unqualified(), self.load_scalar(operand));
        let to = self.types.vector(ty);
        if to.is_some_and(|to| self.vector_conversion(value.ty, to).is_some()) {
            return Some(self.converted_to_vector(value, ty));
        }
        let is_bits = |ty: Type| self.types.is_vector(ty) || (ty.is_integer() && ty != Type::BOOL && ty.bits() <= 64);
        let has_size = self.known_layout(ty).size == self.known_layout(value.ty).size;
        (has_size && is_bits(ty) && is_bits(value.ty) && !self.is_c(pos))
            .then(|| self.value(Kind::BitCast(value), ty, pos))
    }

    /// `{a, b}`. Lanes that are given no value are zero.
    pub(super) fn vector_from_list(&mut self, ty: Type, values: &[Node<'a>], pos: Pos) -> Checked<Node<'a>> {
        if let &[only] = values
            && self.types.is_vector(only.ty)
        {
            return self.copy_initialize(ty, only);
        }
        let (element, lanes) = self.types.shape(ty);
        let (mut parts, given) = self.vector_parts(ty, values, pos)?;
        parts.extend((given..lanes).map(|_| self.value(Kind::Zero, element, pos)));
        Ok(self.value(Kind::Vector(self.list(&parts)), ty.unqualified(), pos))
    }

    /// OpenCL's `(float4)(a, b)`, which gives every lane, or one value for all.
    pub(super) fn vector_literal(&mut self, ty: Type, values: &[Node<'a>], pos: Pos) -> Checked<Node<'a>> {
        if let &[mut only] = values {
            if only.ty.is(Type::BOOL) {
                only = self.copy_initialize(Type::INT, only)?;
            }
            return self.cast(T::OpenParen, ty, only, pos);
        }
        let lanes = self.types.shape(ty).1;
        let (parts, given) = self.vector_parts(ty, values, pos)?;
        if given < lanes {
            fail!(self, pos, "`{}` needs {lanes} values, and this has {given}", self.show(ty));
        }
        Ok(self.value(Kind::Vector(self.list(&parts)), ty.unqualified(), pos))
    }

    /// The values as elements and vectors of elements, and how many lanes they fill.
    fn vector_parts(&mut self, ty: Type, values: &[Node<'a>], pos: Pos) -> Checked<(SmallVec<[Node<'a>; 16]>, u16)> {
        let (element, lanes) = self.types.shape(ty);
        let mut parts = SmallVec::new();
        let mut given = 0;
        for &value in values {
            let (own_element, count) = self.types.shape(value.ty);
            let is_run = count > 1 && own_element == element && self.is_opencl();
            parts.push(if is_run { self.load_scalar(value) } else { self.copy_initialize(element, value)? });
            given += count;
            if given > lanes {
                fail!(self, pos, "there are too many values for `{}`", self.show(ty));
            }
        }
        Ok((parts, given))
    }

    /// `vector.name`.
    pub(super) fn named_lanes(&mut self, object: Node<'a>, vector: Vector, name: &Name<'a>) -> Checked<Node<'a>> {
        match lanes_named(self.text(name.symbol), vector.lanes).filter(|_| vector.style == VectorStyle::Extended) {
            Some(lanes) if lanes.len() as i128 <= MAX_LANES => Ok(self.swizzle(object, lanes, name.pos)),
            _ => fail!(self, name.pos, "`{}` has no lanes called `{}`", self.show(object.ty), self.text(name.symbol)),
        }
    }

    fn swizzle(&mut self, mut object: Node<'a>, mut lanes: LaneList, pos: Pos) -> Node<'a> {
        if let Kind::Swizzle(inner, chosen) = object.kind {
            let padding = self.types.shape(inner.ty).1;
            lanes.iter_mut().for_each(|lane| *lane = chosen.get(usize::from(*lane)).copied().unwrap_or(padding));
            object = inner;
        }
        let (element, count) = self.types.shape(object.ty);
        let ty = self.types.lanes_of(element, lanes.len() as u16).with(object.ty.qualifiers());
        match lanes[..] {
            [lane] if !object.is_prvalue() && lane < count => {
                // A lane of `c ? a : b` is reached through the address of either.
                self.mark_variables(object, Flags::empty());
                let offset = u64::from(lane) * u64::from(element.bits() / 8);
                self.node(Kind::Member(object, offset), ty, object.category, pos)
            }
            _ => self.node(Kind::Swizzle(object, self.list(&lanes)), ty, object.category, pos),
        }
    }

    /// `vector[index]`. An index that is not a literal puts the vector in memory, until the optimiser knows better.
    pub(super) fn indexed_lane(
        &mut self,
        mut object: Node<'a>,
        vector: Vector,
        index: Node<'a>,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let index = self.integer_operand(index)?;
        if let Kind::Int(known) = index.kind
            && (0..vector.lanes.into()).contains(&{ known.0 })
        {
            return Ok(self.swizzle(object, LaneList::from_slice(&[known.0 as u16]), pos));
        }
        if let Kind::Swizzle(..) = object.kind {
            object = self.load_scalar(object);
        }
        let pointer = self.types.pointer(vector.element.with(object.ty.qualifiers()));
        let first = self.address_as(object, pointer);
        let address = self.builtin_binary(T::Plus, first, index, pos)?;
        Ok(self.deref(address, if object.is_lvalue() { Category::Lvalue } else { Category::Xvalue }))
    }

    /// `__builtin_shufflevector(first, second, lanes...)`. A lane of -1 may hold anything.
    pub(super) fn shuffle_vectors(&mut self, arguments: &[Node<'a>], pos: Pos) -> Checked<Node<'a>> {
        let (first, second, indices) = match *arguments {
            [first, second, ref indices @ ..] if first.ty.is(second.ty) && !indices.is_empty() => {
                (first, second, indices)
            }
            _ => fail!(self, pos, "`__builtin_shufflevector` takes two vectors of one type, and then lane numbers"),
        };
        let Some(vector) = self.types.vector(first.ty).filter(|_| indices.len() as i128 <= MAX_LANES) else {
            fail!(self, first.pos, "`{}` cannot be shuffled to {} lanes", self.show(first.ty), indices.len())
        };
        let mut lanes = LaneList::new();
        for &index in indices {
            match self.integer_value(index)? {
                lane if (-1..2 * i128::from(vector.lanes)).contains(&lane) => lanes.push(lane.max(0) as u16),
                lane => fail!(self, index.pos, "these vectors have no lane {lane}"),
            }
        }
        let parts = [self.load_scalar(first), self.load_scalar(second)];
        let both = self.types.lanes_of(vector.element, 2 * vector.lanes);
        let both = self.value(Kind::Vector(self.list(&parts)), both, pos);
        let ty = self.types.vector_of(Vector { lanes: lanes.len() as u16, align: None, ..vector });
        Ok(self.value(Kind::Swizzle(both, self.list(&lanes)), ty, pos))
    }

    /// `__builtin_convertvector(value, type)`.
    pub(super) fn convert_lanes(&mut self, value: &'a syntax::Expr<'a>, ty: &'a syntax::Expr<'a>) -> Checked<Node<'a>> {
        let (value, ty) = (self.check(value)?, self.named_type(ty)?);
        match self.types.vector(value.ty).zip(self.types.vector(ty)) {
            Some((from, to)) if from.lanes == to.lanes => {
                let value = self.load_scalar(value);
                Ok(self.convert(value, ty))
            }
            _ => fail!(
                self,
                value.pos,
                "`{}` and `{}` are not vectors of one length",
                self.show(value.ty),
                self.show(ty)
            ),
        }
    }
}
