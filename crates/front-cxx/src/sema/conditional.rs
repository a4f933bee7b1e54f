//! The conditional operator, whose alternatives must be brought to one type and category.

use warpsmith_preprocess::TokenKind as T;

use super::access::Access;
use super::conversion::{ReferenceBinding, Style};
use super::node::bit_field_width;
use super::operator::common_arithmetic_type;
use super::{Checked, Sema, fail};
use crate::entity::Flags;
use crate::syntax::Pos;
use crate::tree::{Category, Kind, Node};

impl<'a> Sema<'a> {
    pub(super) fn conditional(
        &mut self,
        condition: Node<'a>,
        then: Node<'a>,
        otherwise: Node<'a>,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let chosen = self.choice(condition, then, otherwise, pos)?;
        if !self.is_c(pos) || !self.promoted(chosen.ty).is_integer() {
            return Ok(chosen);
        }
        // C promotes the alternatives even if they have one type.
        let value = self.load_scalar(chosen);
        Ok(self.convert(value, self.promoted(value.ty)))
    }

    /// GNU's `value ?: otherwise`, which evaluates the value once.
    pub(super) fn value_or(&mut self, value: Node<'a>, otherwise: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        let value = self.load(value)?;
        if self.types.is_composite(value.ty) || self.types.is_class(otherwise.ty) {
            return self.invalid_operands(T::Question, value, otherwise, pos);
        }
        let (variable, named) = self.named_value(value);
        let chosen = self.truth(named).and_then(|holds| self.conditional(holds, named, otherwise, pos))?;
        Ok(self.value(Kind::Let(variable, value, chosen), chosen.ty, pos))
    }

    fn choice(&mut self, condition: Node<'a>, then: Node<'a>, otherwise: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        let (mut then, mut otherwise) = (self.resolved(then)?, self.resolved(otherwise)?);

        let has_class = self.types.is_class(then.ty) || self.types.is_class(otherwise.ty);
        if then.ty != otherwise.ty && (has_class || (then.category == otherwise.category && then.ty.is(otherwise.ty))) {
            match (self.matched_operand(then, otherwise), self.matched_operand(otherwise, then)) {
                (Some(converted), None) => then = converted,
                (None, Some(converted)) => otherwise = converted,
                (None, None) if has_class => (then, otherwise) = self.converted_alternatives(then, otherwise, pos)?,
                (Some(_), Some(_)) if has_class && !then.ty.is(otherwise.ty) => {
                    fail!(
                        self,
                        pos,
                        "`{}` and `{}` each convert to the other",
                        self.show(then.ty),
                        self.show(otherwise.ty)
                    )
                }
                _ => {}
            }
        }
        let is_bit_field = |operand: Node| {
            bit_field_width(operand).is_some() || (operand.is_lvalue() && matches!(operand.kind, Kind::Swizzle(..)))
        };
        if then.ty == otherwise.ty
            && then.category == otherwise.category
            && !is_bit_field(then)
            && !is_bit_field(otherwise)
        {
            let chosen = self.node(Kind::Conditional(condition, then, otherwise), then.ty, then.category, pos);
            if self.types.is_composite(chosen.ty) {
                self.mark_variables(chosen, Flags::ESCAPES);
            }
            return Ok(chosen);
        }
        let (then, otherwise) = (self.load(then)?, self.load(otherwise)?);
        let (left, right) = (self.promoted(then.ty), self.promoted(otherwise.ty));
        let ty = if then.ty.is(otherwise.ty) {
            Some(then.ty.with(otherwise.ty.qualifiers()))
        } else if left.is_arithmetic() && right.is_arithmetic() {
            Some(common_arithmetic_type(left, right))
        } else if self.has_vector(then, otherwise) {
            Some(if self.types.is_vector(left) { left } else { right })
        } else {
            self.common_scalar_type(then, otherwise)
        };
        let Some(ty) = ty else {
            fail!(self, pos, "`{}` and `{}` have no common type", self.show(then.ty), self.show(otherwise.ty))
        };
        let kind = Kind::Conditional(condition, self.copy_initialize(ty, then)?, self.copy_initialize(ty, otherwise)?);
        Ok(self.value(kind, ty, pos))
    }

    /// One operand of `?:`, converted to be like the other, if it can be.
    fn matched_operand(&mut self, operand: Node<'a>, other: Node<'a>) -> Option<Node<'a>> {
        let is_related = self.is_related(operand.ty, other.ty, operand.pos);
        let keeps_qualifiers = other.ty.qualifiers().contains(operand.ty.qualifiers());
        if is_related && keeps_qualifiers && !other.is_prvalue() && operand.category == other.category {
            let object = match self.types.class(other.ty) {
                Some(base) => self.quietly(|sema| sema.base_object(operand, base, Access::Checked))?,
                None => operand,
            };
            return Some(self.viewed_as(object, other.ty, other.category));
        }
        if other.is_lvalue() && self.types.is_class(operand.ty) {
            let reference = self.types.reference(other.ty);
            if let Some(ReferenceBinding::ThroughFunction(function)) =
                self.reference_binding(operand, reference, Some(Style::Copy))
                && self.category_of(self.signature(function).result) == Category::Lvalue
            {
                let address = self.quietly(|sema| sema.copy_initialize(reference, operand))?;
                return Some(self.deref(address, Category::Lvalue));
            }
        }
        let has_class = self.types.is_class(operand.ty) || self.types.is_class(other.ty);
        if !has_class
            || (is_related && !keeps_qualifiers)
            || (!is_related && self.is_related(other.ty, operand.ty, operand.pos))
        {
            return None;
        }
        let ty = if self.types.is_class(other.ty) { other.ty } else { self.types.decayed(other.ty) };
        self.quietly(|sema| sema.copy_initialize(ty, operand)).map(|value| self.retyped(value, ty))
    }
}
