//! Explicit conversions.

use warpsmith_preprocess::TokenKind as T;

use super::access::Access;
use super::conversion::Style;
use super::initialize::Arguments;
use super::lookup::Want;
use super::{Checked, Sema, fail};
use crate::entity::Entity;
use crate::syntax::{self, Pos};
use crate::tree::{Category, Kind, Node};
use crate::types::{Qualifiers, Type};

impl<'a> Sema<'a> {
    /// `T(arguments...)`.
    pub(super) fn functional_cast(&mut self, ty: Type, arguments: &[Node<'a>], pos: Pos) -> Checked<Node<'a>> {
        if let [only] = *arguments {
            return self.cast(T::OpenParen, ty, only, pos);
        }
        self.check_destructible(ty, pos)?;
        self.direct_initialize(ty, arguments, pos).map(|value| self.initialized_as(ty, value))
    }

    /// `T{...}`.
    pub(super) fn braced_cast(&mut self, ty: &'a syntax::Expr<'a>, list: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        let ty = match ty.kind {
            syntax::Kind::Name(name) => match self.resolve(name, Want::Any)? {
                Entity::Template(template) if name.arguments.is_none() => {
                    self.deduce_class(template, &Arguments::Braces(list), pos)?
                }
                entity => self.entity_type(entity, name)?,
            },
            _ => self.named_type(ty)?,
        };
        self.check_destructible(ty, pos)?;
        let value = self.list_initialize(ty, list, Style::Direct)?;
        Ok(self.initialized_as(ty, value))
    }

    /// The expression for something of type `ty` that `value` has initialised.
    fn initialized_as(&self, ty: Type, value: Node<'a>) -> Node<'a> {
        match self.types.referent(ty) {
            Some(_) => self.deref(value, self.category_of(ty)),
            None if self.types.is_composite(ty) => self.retyped(value, value.ty.with(ty.qualifiers())),
            None => self.without_width(value),
        }
    }

    /// A named cast by its keyword, or a C-style one as `OpenParen`.
    pub(super) fn cast(&mut self, keyword: T, ty: Type, operand: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        self.check_space_cast(ty, operand, pos)?;
        let is_numeric = ty.is_arithmetic() && operand.ty.is_arithmetic();
        let result = match keyword {
            T::OpenParen | T::StaticCast if is_numeric => Some(self.copy_initialize(ty, operand)?),
            T::OpenParen | T::StaticCast | T::ReinterpretCast if self.is_vector_cast(ty, operand.ty) => {
                self.vector_cast(ty, operand, pos)
            }
            T::StaticCast => self.static_cast(ty, operand, Access::Checked)?,
            T::ConstCast => self.const_cast(ty, operand)?,
            T::ReinterpretCast if self.is_probing() && self.drops_qualifiers(ty, operand.ty) => None,
            T::ReinterpretCast => self.reinterpret_cast(ty, operand)?,
            T::DynamicCast => fail!(self, pos, "device code has no run-time type information for `dynamic_cast`"),
            _ => match self.static_cast(ty, operand, Access::Ignored)? {
                Some(result) => Some(result),
                None => self.reinterpret_cast(ty, operand)?,
            },
        };
        match result {
            Some(result) => Ok(self.without_width(result)),
            None => fail!(self, pos, "`{}` cannot be cast to `{}`", self.show(operand.ty), self.show(ty)),
        }
    }

    /// No object is in two address spaces, but that `__constant` ones are in global memory.
    #[inline]
    fn check_space_cast(&mut self, ty: Type, operand: Node<'a>, pos: Pos) -> Checked<()> {
        let Some(want) = self.types.pointee(ty).filter(|want| !want.space().is_empty()) else { return Ok(()) };
        let decayed = self.types.decayed(operand.ty);
        let is_shared = |ty: Type| ty.space() == Qualifiers::SHARED_SPACE;
        // Before OpenCL 2.0, a pointer that names no space is to private memory.
        let is_private = self.is_c(pos) && self.options.opencl.version < 200 && !self.is_null_pointer(operand);
        let differs =
            |have: Type| if have.space().is_empty() { is_private } else { is_shared(have) != is_shared(want) };
        if self.types.pointee(decayed).is_some_and(differs) {
            fail!(self, pos, "`{}` and `{}` point into different address spaces", self.show(decayed), self.show(ty));
        }
        Ok(())
    }

    /// A C-style cast ignores access, and may drop qualifiers too.
    fn static_cast(&mut self, ty: Type, operand: Node<'a>, access: Access) -> Checked<Option<Node<'a>>> {
        let (pos, is_c_style) = (operand.pos, access == Access::Ignored);
        if ty.is(Type::VOID) {
            let operand = self.discarded(operand)?;
            return Ok(Some(self.value(Kind::Convert(operand), Type::VOID, pos)));
        }
        if let Some(referent) = self.types.referent(ty) {
            let category = self.category_of(ty);
            let suits = (is_c_style || referent.qualifiers().contains(operand.ty.qualifiers()))
                && (operand.is_lvalue() || category == Category::Xvalue)
                && !matches!(operand.kind, Kind::BitField(..));
            if suits && operand.ty.is(referent) {
                return Ok(Some(self.viewed_as(operand, referent, category)));
            }
            if suits && let Some(offset) = self.cast_offset(operand.ty, referent, access, pos)? {
                let (address, pointer) = (self.address_of(operand), self.types.pointer(referent));
                let moved =
                    self.value(Kind::Offset(address, self.int(offset.into(), Type::LONG, pos), 1), pointer, pos);
                return Ok(Some(self.deref(moved, category)));
            }
        }
        if self.types.is_class(ty)
            || (!self.types.is_reference(ty) && self.types.is_class(operand.ty))
            || operand.ty == Type::UNRESOLVED
        {
            self.check_destructible(ty, pos)?;
            let value = self.direct_initialize(ty, &[operand], pos)?;
            return Ok(Some(self.initialized_as(ty, value)));
        }
        let decayed = self.types.decayed(operand.ty);
        if let Some((have, want)) = self.types.pointee(decayed).zip(self.types.pointee(ty)) {
            let is_void = have.is(Type::VOID) != want.is(Type::VOID)
                && !self.types.is_function(have)
                && !self.types.is_function(want);
            let offset = if is_void || self.only_adds_qualifiers(have, want) {
                Some(0)
            } else {
                self.cast_offset(have, want, access, pos)?
            };
            let Some(offset) =
                offset.filter(|_| is_c_style || want.qualifiers().contains(have.seen_as(want).qualifiers()))
            else {
                return Ok(None);
            };
            let pointer = self.load(operand)?;
            return Ok(Some(self.rebased(pointer, offset, ty.unqualified())));
        }
        let is_number = |ty: Type| ty.is_arithmetic() || self.types.is_enum(ty);
        if is_number(ty) && is_number(operand.ty) {
            let value = self.load_scalar(operand);
            return Ok(Some(self.convert(value, ty)));
        }
        let value = self.quietly(|sema| sema.direct_initialize(ty, &[operand], pos));
        Ok(value.map(|value| self.initialized_as(ty, value)))
    }

    /// What to add to the address of a `from` to get that of a `to`, if one class is a base of the other.
    fn cast_offset(&mut self, from: Type, to: Type, access: Access, pos: Pos) -> Checked<Option<i64>> {
        let Some((from_class, to_class)) = self.types.class(from).zip(self.types.class(to)) else { return Ok(None) };
        if self.is_related(from, to, pos) {
            return Ok(Some(self.base_offset(from_class, to_class, access, pos)? as i64));
        }
        if self.is_related(to, from, pos) {
            return Ok(Some(-(self.base_offset(to_class, from_class, access, pos)? as i64)));
        }
        Ok(None)
    }

    fn const_cast(&mut self, ty: Type, operand: Node<'a>) -> Checked<Option<Node<'a>>> {
        let operand = if self.types.is_reference(ty) { operand } else { self.load(operand)? };
        let (mut have, mut want) = (operand.ty, self.types.without_reference(ty));
        while let Some(inner) = self.types.pointee(have).zip(self.types.pointee(want)) {
            (have, want) = inner;
        }
        let is_indirect = self.types.is_reference(ty) || self.types.is_pointer(ty);
        if have.is(want) && is_indirect { self.reinterpret_cast(ty, operand) } else { Ok(None) }
    }

    fn drops_qualifiers(&mut self, ty: Type, from: Type) -> bool {
        let decayed = self.types.decayed(from);
        let outermost = match self.types.referent(ty) {
            Some(referent) => Some((from, referent)),
            None => self.types.pointee(decayed).zip(self.types.pointee(ty)),
        };
        let inner = |&(have, want): &(Type, Type)| self.types.pointee(have).zip(self.types.pointee(want));
        std::iter::successors(outermost, inner)
            .any(|(have, want)| (have.is_const() && !want.is_const()) || (have.is_volatile() && !want.is_volatile()))
    }

    /// Like NVIDIA's compiler, this lets qualifiers be dropped and addresses be cut short.
    fn reinterpret_cast(&mut self, ty: Type, operand: Node<'a>) -> Checked<Option<Node<'a>>> {
        let operand = self.resolved(operand)?;
        if let Some(referent) = self.types.referent(ty) {
            let is_object = (!operand.is_prvalue() || self.types.is_class(operand.ty))
                && !matches!(operand.kind, Kind::BitField(..));
            return Ok(is_object.then(|| self.viewed_as(operand, referent, self.category_of(ty))));
        }
        let value = self.load(operand)?;
        let is_address = self.types.is_pointer(value.ty) || value.ty == Type::NULLPTR;
        Ok(match (is_address, self.types.is_pointer(ty)) {
            (true, true) => Some(self.retyped(value, ty.unqualified())),
            (true, false) if ty.is_integer() && ty.bits() < 64 && self.is_probing() => None,
            (true, false) if ty.is_integer() => Some(self.value(Kind::Convert(value), ty.unqualified(), value.pos)),
            (false, true) if self.integer_type(value.ty).is_some() => Some(self.convert(value, ty)),
            _ => (value.ty.is(ty) && !self.types.is_class(ty) && !ty.is_float()).then_some(value),
        })
    }
}
