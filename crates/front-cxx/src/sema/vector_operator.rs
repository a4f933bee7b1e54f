//! The built-in operators on vectors, which work lane by lane. Lanes are never promoted.

use warpsmith_preprocess::TokenKind as T;

use super::operator::common_arithmetic_type;
use super::{Checked, Sema, fail};
use crate::syntax::Pos;
use crate::tree::{BinaryOp, Comparison, Kind, Node, UnaryOp};
use crate::types::{Type, Vector, VectorStyle};

impl<'a> Sema<'a> {
    #[inline]
    pub(super) fn has_vector(&self, left: Node<'a>, right: Node<'a>) -> bool {
        self.types.is_vector(left.ty) || self.types.is_vector(right.ty)
    }

    /// Both operands as values of the first vector type among them. A scalar goes to every lane.
    fn as_one_vector(&mut self, left: Node<'a>, right: Node<'a>) -> Option<(Node<'a>, Node<'a>, Vector)> {
        let (ty, other) = if self.types.is_vector(left.ty) { (left.ty, right.ty) } else { (right.ty, left.ty) };
        let vector = self.types.vector(ty)?;
        let suits = match self.types.is_vector(other) {
            true => self.vector_conversion(other, vector).is_some(),
            false => self.promoted(other).is_integer() || (other.is_float() && vector.element.is_float()),
        };
        let (left, right) = suits.then(|| (self.load_scalar(left), self.load_scalar(right)))?;
        Some((self.to_vector(left, ty), self.to_vector(right, ty), vector))
    }

    pub(super) fn vector_arithmetic(
        &mut self,
        op: BinaryOp,
        left: Node<'a>,
        right: Node<'a>,
        pos: Pos,
    ) -> Option<Node<'a>> {
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        // The counts of a shift may be any integers.
        let right = match self.types.vector(left.ty).zip(self.types.vector(right.ty)) {
            Some((values, counts)) if is_shift && values.lanes == counts.lanes && counts.element.is_integer() => {
                self.convert(right, left.ty)
            }
            _ => right,
        };
        let (left, mut right, vector) = self.as_one_vector(left, right)?;
        if is_shift && self.is_opencl() {
            right = self.wrapped_count(right, vector.element);
        }
        (vector.element.is_integer() || op.takes_floats())
            .then(|| self.value(Kind::Binary(op, left, right), left.ty, pos))
    }

    pub(super) fn vector_comparison(
        &mut self,
        comparison: Comparison,
        left: Node<'a>,
        right: Node<'a>,
        pos: Pos,
    ) -> Option<Node<'a>> {
        let (left, right, vector) = self.as_one_vector(left, right)?;
        let mask = self.types.vector_of(Vector { element: vector.element.signed_of_size(), align: None, ..vector });
        Some(self.value(Kind::Compare(comparison, left, right), mask, pos))
    }

    fn compared_with_zero(&mut self, comparison: Comparison, value: Node<'a>) -> Option<Node<'a>> {
        self.vector_comparison(comparison, value, self.int(0, Type::INT, value.pos), value.pos)
    }

    /// `&&` and `||`, which evaluate both operands.
    pub(super) fn vector_logic(&mut self, op: BinaryOp, left: Node<'a>, right: Node<'a>, pos: Pos) -> Option<Node<'a>> {
        let (left, right, _) = self.as_one_vector(left, right)?;
        let left = self.compared_with_zero(Comparison::NotEqual, left)?;
        let right = self.compared_with_zero(Comparison::NotEqual, right)?;
        Some(self.value(Kind::Binary(op, left, right), left.ty, pos))
    }

    pub(super) fn vector_prefix(&mut self, operator: T, operand: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        let value = self.load_scalar(operand);
        let (element, _) = self.types.shape(operand.ty);
        let result = match operator {
            T::Plus => Some(value),
            T::Minus => Some(self.value(Kind::Unary(UnaryOp::Negate, value), value.ty, pos)),
            T::Bang => self.compared_with_zero(Comparison::Equal, value),
            _ => element.is_integer().then(|| self.value(Kind::Unary(UnaryOp::Complement, value), value.ty, pos)),
        };
        result.map_or_else(|| self.invalid_operand(operator, operand, pos), Ok)
    }

    /// `condition ? then : otherwise`, by lanes. An extended vector's lane is true by its top bit, and GNU's by any.
    pub(super) fn vector_choice(
        &mut self,
        condition: Node<'a>,
        then: Node<'a>,
        otherwise: Node<'a>,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let mut condition = self.load_scalar(condition);
        let alternatives = self.types.vector(condition.ty).filter(|mask| mask.element.is_integer()).and_then(|mask| {
            if mask.style == VectorStyle::Gnu {
                condition = self.compared_with_zero(Comparison::NotEqual, condition)?;
            }
            let mut then = self.load_scalar(then);
            if then.ty.is_arithmetic() && otherwise.ty.is_arithmetic() {
                let element = common_arithmetic_type(then.ty, otherwise.ty.unqualified());
                let ty = self.types.vector_of(Vector { element, align: None, ..mask });
                then = self.to_vector(then, ty);
            }
            let (then, otherwise, vector) = self.as_one_vector(then, otherwise)?;
            (vector.lanes == mask.lanes && vector.lane_size() == mask.lane_size()).then_some((then, otherwise))
        });
        let Some((then, otherwise)) = alternatives else {
            let [mask, then, otherwise] = [condition, then, otherwise].map(|operand| self.show(operand.ty));
            fail!(self, pos, "`{mask}` cannot choose between the lanes of `{then}` and `{otherwise}`")
        };
        Ok(self.value(Kind::Conditional(condition, then, otherwise), then.ty, pos))
    }
}
