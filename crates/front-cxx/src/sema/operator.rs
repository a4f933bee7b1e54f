//! The built-in operators.

use warpsmith_preprocess::TokenKind as T;

use super::node::bit_field_width;
use super::{Checked, Sema, fail};
use crate::entity::Flags;
use crate::options::Standard;
use crate::syntax::Pos;
use crate::tree::{BinaryOp, Category, Comparison, Expr, Kind, Node, UnaryOp, Update};
use crate::types::{Qualifiers, Type, TypeKind};

/// What a binary operator's token does.
#[derive(Clone, Copy)]
pub(super) enum Operation {
    Arithmetic(BinaryOp),
    Compare(Comparison),
    Compound(BinaryOp),
    Other,
}

#[inline]
pub(super) fn operation(operator: T) -> Operation {
    use Operation::*;
    match operator {
        T::Plus => Arithmetic(BinaryOp::Add),
        T::Minus => Arithmetic(BinaryOp::Subtract),
        T::Star => Arithmetic(BinaryOp::Multiply),
        T::Slash => Arithmetic(BinaryOp::Divide),
        T::Percent => Arithmetic(BinaryOp::Remainder),
        T::Amp => Arithmetic(BinaryOp::And),
        T::Pipe => Arithmetic(BinaryOp::Or),
        T::Caret => Arithmetic(BinaryOp::Xor),
        T::LessLess => Arithmetic(BinaryOp::ShiftLeft),
        T::GreaterGreater => Arithmetic(BinaryOp::ShiftRight),
        T::PlusEqual => Compound(BinaryOp::Add),
        T::MinusEqual => Compound(BinaryOp::Subtract),
        T::StarEqual => Compound(BinaryOp::Multiply),
        T::SlashEqual => Compound(BinaryOp::Divide),
        T::PercentEqual => Compound(BinaryOp::Remainder),
        T::AmpEqual => Compound(BinaryOp::And),
        T::PipeEqual => Compound(BinaryOp::Or),
        T::CaretEqual => Compound(BinaryOp::Xor),
        T::LessLessEqual => Compound(BinaryOp::ShiftLeft),
        T::GreaterGreaterEqual => Compound(BinaryOp::ShiftRight),
        T::EqualEqual => Compare(Comparison::Equal),
        T::BangEqual => Compare(Comparison::NotEqual),
        T::Less => Compare(Comparison::Less),
        T::LessEqual => Compare(Comparison::LessEqual),
        T::Greater => Compare(Comparison::Greater),
        T::GreaterEqual => Compare(Comparison::GreaterEqual),
        _ => Other,
    }
}

impl BinaryOp {
    pub(super) fn takes_floats(self) -> bool {
        matches!(self, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide)
    }
}

/// The usual arithmetic conversions, on types that are promoted already.
#[inline]
pub(super) fn common_arithmetic_type(left: Type, right: Type) -> Type {
    if left == right {
        return left;
    }
    let key = |ty: Type| (ty.is_float(), ty.basic().map_or(0, |basic| basic.rank), !ty.is_signed());
    let (lesser, greater) = if key(left) < key(right) { (left, right) } else { (right, left) };
    let loses_values = greater.is_signed() && !lesser.is_signed() && greater.bits() == lesser.bits();
    if loses_values { greater.to_unsigned() } else { greater }
}

impl<'a> Sema<'a> {
    #[inline]
    fn may_overload(&self, operand: Node<'a>) -> bool {
        operand.ty.basic().is_none() && matches!(self.types.kind(operand.ty), TypeKind::Class(_) | TypeKind::Enum(_))
    }

    /// Any operator with two operands. `OpenBracket` stands for subscripting.
    #[inline]
    pub(super) fn binary(&mut self, operator: T, left: Node<'a>, right: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        if self.may_overload(left) || self.may_overload(right) {
            return self.overloaded_binary(operator, left, right, pos);
        }
        self.builtin_binary(operator, left, right, pos)
    }

    pub(super) fn builtin_binary(
        &mut self,
        operator: T,
        left: Node<'a>,
        right: Node<'a>,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let result = match (operation(operator), operator) {
            (Operation::Arithmetic(op), _) => {
                let (left, right) = (self.load(left)?, self.load(right)?);
                self.arithmetic(op, left, right, pos)?
            }
            (Operation::Compare(comparison), _) => self.comparison(comparison, left, right, pos)?,
            (Operation::Compound(op), _) => {
                let operand = self.load(right)?;
                self.update(op, left, operand, Category::Lvalue, pos)?
            }
            (_, T::Equal) => return self.assignment(left, right, pos),
            (_, T::OpenBracket) => self.subscript(left, right, pos)?,
            (_, T::AmpAmp | T::PipePipe) if self.has_vector(left, right) => {
                self.vector_logic(if operator == T::AmpAmp { BinaryOp::And } else { BinaryOp::Or }, left, right, pos)
            }
            (_, T::AmpAmp | T::PipePipe) => {
                let (left, right) = (self.truth(left)?, self.truth(right)?);
                let kind = if operator == T::AmpAmp { Kind::And(left, right) } else { Kind::Or(left, right) };
                Some(self.value(kind, Type::BOOL, pos))
            }
            (_, T::Comma) => {
                let (left, right) = (self.discarded(left)?, self.resolved(right)?);
                Some(self.node(Kind::Comma(left, right), right.ty, right.category, pos))
            }
            (_, T::Question) => return self.value_or(left, right, pos),
            (_, T::ArrowStar) => {
                let object = self.prefix(T::Star, left, pos)?;
                return self.through_member_pointer(object, right, pos);
            }
            _ => return self.through_member_pointer(left, right, pos),
        };
        match result {
            Some(result) if result.is_prvalue() && operator != T::Comma => Ok(self.as_c_truth(result)),
            Some(result) => Ok(result),
            None => self.invalid_operands(operator, left, right, pos),
        }
    }

    /// In C, an operator's truth is an `int`.
    #[inline]
    fn as_c_truth(&self, result: Node<'a>) -> Node<'a> {
        if self.is_c(result.pos) && result.ty == Type::BOOL { self.convert(result, Type::INT) } else { result }
    }

    /// Either operand may be the array, and the left one is evaluated first.
    fn subscript(&mut self, left: Node<'a>, right: Node<'a>, pos: Pos) -> Checked<Option<Node<'a>>> {
        if let Some(vector) = self.types.vector(left.ty) {
            return self.indexed_lane(left, vector, right, pos).map(Some);
        }
        let is_xvalue = [left, right].iter().any(|operand| !operand.is_lvalue() && self.types.is_array(operand.ty));
        let (left, right) = (self.load(left)?, self.load(right)?);
        let sum = self.arithmetic(BinaryOp::Add, left, right, pos)?;
        let Some(mut address) = sum.filter(|sum| self.types.is_pointer(sum.ty)) else { return Ok(None) };
        if self.types.is_pointer(right.ty) {
            address = self.value(Kind::Reversed(address), address.ty, pos);
        }
        Ok(Some(self.deref(address, if is_xvalue { Category::Xvalue } else { Category::Lvalue })))
    }

    pub(super) fn invalid_operands(
        &mut self,
        operator: T,
        left: Node<'a>,
        right: Node<'a>,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let spelling = if operator == T::OpenBracket { "[]" } else { operator.spelling().unwrap_or_default() };
        fail!(self, pos, "`{spelling}` cannot be applied to `{}` and `{}`", self.show(left.ty), self.show(right.ty))
    }

    /// Gives `None` if the operator does not take values of these types.
    fn arithmetic(&mut self, op: BinaryOp, left: Node<'a>, right: Node<'a>, pos: Pos) -> Checked<Option<Node<'a>>> {
        let (left_type, right_type) = (self.promoted_operand(left), self.promoted_operand(right));
        if !left_type.is_arithmetic() || !right_type.is_arithmetic() {
            if self.has_vector(left, right) {
                return Ok(self.vector_arithmetic(op, left, right, pos));
            }
            return self.pointer_arithmetic(op, left, right, pos);
        }
        if (left_type.is_float() || right_type.is_float()) && !op.takes_floats() {
            return Ok(None);
        }
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let ty = if is_shift { left_type } else { common_arithmetic_type(left_type, right_type) };
        let mut right = self.convert(right, if is_shift { right_type } else { ty });
        if is_shift && self.is_c(pos) {
            right = self.wrapped_count(right, ty);
        }
        Ok(Some(self.value(Kind::Binary(op, self.convert(left, ty), right), ty, pos)))
    }

    /// OpenCL shifts by the count modulo the width.
    pub(super) fn wrapped_count(&mut self, count: Node<'a>, shifted: Type) -> Node<'a> {
        let mask = i128::from(shifted.bits() - 1);
        match count.kind {
            Kind::Int(known) => self.int(known.0 & mask, count.ty, count.pos),
            _ => {
                let mask = self.to_vector(self.int(mask, Type::INT, count.pos), count.ty);
                self.value(Kind::Binary(BinaryOp::And, count, mask), count.ty, count.pos)
            }
        }
    }

    fn pointer_arithmetic(
        &mut self,
        op: BinaryOp,
        left: Node<'a>,
        right: Node<'a>,
        pos: Pos,
    ) -> Checked<Option<Node<'a>>> {
        let (pointer, index, pointee) = match (op, self.types.pointee(left.ty), self.types.pointee(right.ty)) {
            (BinaryOp::Subtract, Some(one), Some(other)) if one.is(other) => {
                let size = self.stride(one, pos)?.max(1);
                return Ok(Some(self.value(Kind::Distance(left, right, size), Type::POINTER_DIFFERENCE, pos)));
            }
            (BinaryOp::Add | BinaryOp::Subtract, Some(pointee), None) => (left, right, pointee),
            (BinaryOp::Add, None, Some(pointee)) => (right, left, pointee),
            _ => return Ok(None),
        };
        let index_type = self.promoted(index.ty);
        if !index_type.is_integer() {
            return Ok(None);
        }
        let size = self.stride(pointee, pos)? as i64;
        let index = self.convert(index, if index_type.bits() > 64 { Type::LONG } else { index_type });
        let scale = if op == BinaryOp::Add { size } else { -size };
        Ok(Some(self.value(Kind::Offset(pointer, index, scale), pointer.ty, pos)))
    }

    /// As in GNU C, a `void` pointer counts bytes.
    fn stride(&mut self, pointee: Type, pos: Pos) -> Checked<u64> {
        if pointee.is(Type::VOID) && !self.is_quiet { Ok(1) } else { Ok(self.layout(pointee, pos)?.size) }
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        left: Node<'a>,
        right: Node<'a>,
        pos: Pos,
    ) -> Checked<Option<Node<'a>>> {
        let (left, right) = (self.load(left)?, self.load(right)?);
        let (left_type, right_type) = (self.promoted_operand(left), self.promoted_operand(right));
        let (left, right) = if left_type.is_arithmetic() && right_type.is_arithmetic() {
            let ty = common_arithmetic_type(left_type, right_type);
            (self.convert(left, ty), self.convert(right, ty))
        } else if self.has_vector(left, right) {
            return Ok(self.vector_comparison(comparison, left, right, pos));
        } else {
            let Some(ty) = self.common_scalar_type(left, right).filter(|&ty| !self.types.is_class(ty)) else {
                return Ok(None);
            };
            let has_order = !matches!(self.types.kind(ty), TypeKind::MemberPointer { .. })
                && left.ty != Type::NULLPTR
                && right.ty != Type::NULLPTR;
            if !has_order && !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
                return Ok(None);
            }
            let (left, right) = (self.copy_initialize(ty, left)?, self.copy_initialize(ty, right)?);
            (self.comparable(left), self.comparable(right))
        };
        Ok(Some(self.value(Kind::Compare(comparison, left, right), Type::BOOL, pos)))
    }

    /// A pointer to a member function is compared by the function's address.
    pub(super) fn comparable(&mut self, value: Node<'a>) -> Node<'a> {
        if !self.types.is_composite(value.ty) {
            return value;
        }
        let pointer = self.types.pointer(Type::VOID);
        let code = self.node(Kind::Member(self.materialize(value), 0), pointer, Category::Xvalue, value.pos);
        self.load_scalar(code)
    }

    /// The type to which two values that are not both arithmetic convert, to be compared or chosen between.
    pub(super) fn common_scalar_type(&mut self, left: Node<'a>, right: Node<'a>) -> Option<Type> {
        let takes_null = |sema: &Self, ty: Type| {
            sema.types.is_pointer(ty) || sema.types.member_pointer(ty).is_some() || ty == Type::NULLPTR
        };
        if left.ty == right.ty
            || (takes_null(self, left.ty) && self.is_null_pointer(right) && right.ty != Type::NULLPTR)
        {
            return Some(left.ty).filter(|&ty| ty != Type::VOID);
        }
        if takes_null(self, right.ty) && self.is_null_pointer(left) {
            return Some(right.ty);
        }
        if takes_null(self, left.ty) && self.is_null_pointer(right) {
            return Some(left.ty);
        }
        let candidates = match (self.types.pointee(left.ty), self.types.pointee(right.ty)) {
            (Some(one), Some(other)) => {
                let mut both = one.qualifiers() | other.qualifiers();
                if one.space() != other.space() {
                    both -= Qualifiers::SPACES;
                }
                [one, other].map(|pointee| self.types.pointer(pointee.unqualified().with(both)))
            }
            _ => self.types.member_pointer(left.ty).map(|_| [left.ty, right.ty])?,
        };
        candidates
            .into_iter()
            .find(|&ty| [left, right].iter().all(|value| self.standard_conversion(value, ty).is_some()))
    }

    fn check_assignable(&mut self, target: Node<'a>, pos: Pos) -> Checked<()> {
        if !target.is_lvalue() || target.ty == Type::UNRESOLVED || self.types.is_function(target.ty) {
            fail!(self, pos, "only an lvalue can be assigned to");
        }
        if target.ty.is_const() || self.types.is_array(target.ty) {
            fail!(self, pos, "an object of type `{}` cannot be assigned to", self.show(target.ty));
        }
        if let Kind::Swizzle(_, lanes) = target.kind
            && (1..lanes.len()).any(|index| lanes[..index].contains(&lanes[index]))
        {
            fail!(self, pos, "a lane that is named twice cannot be assigned to");
        }
        self.mark_variables(target, Flags::REASSIGNED);
        Ok(())
    }

    fn assignment(&mut self, target: Node<'a>, value: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        self.check_assignable(target, pos)?;
        let value = self.copy_initialize(target.ty.unqualified(), value)?;
        Ok(self.node(Kind::Assign(target, value), target.ty, Category::Lvalue, pos))
    }

    fn update(
        &mut self,
        op: BinaryOp,
        target: Node<'a>,
        operand: Node<'a>,
        category: Category,
        pos: Pos,
    ) -> Checked<Option<Node<'a>>> {
        self.check_assignable(target, pos)?;
        let ty = target.ty.unqualified();
        let previous = self.convert(self.value(Kind::Previous, ty, pos), self.promoted_operand(target));
        let operand = self.convert(operand, self.promoted_operand(operand));
        let right =
            if matches!(operand.kind, Kind::Int(_)) { operand } else { self.value(Kind::Operand, operand.ty, pos) };
        let value = self.arithmetic(op, previous, right, pos)?;
        let is_number = ty.is_arithmetic() || (self.is_c(pos) && self.types.is_enum(ty));
        let Some(value) = value.filter(|value| value.ty == ty || (is_number && value.ty.is_arithmetic())) else {
            return Ok(None);
        };
        let update = self.alloc(Update { target, operand, value: self.convert(value, ty) });
        let ty = if category == Category::Lvalue { target.ty } else { ty };
        Ok(Some(self.node(Kind::Update(update), ty, category, pos)))
    }

    pub(super) fn prefix(&mut self, operator: T, operand: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        if self.may_overload(operand) {
            self.overloaded_unary(operator, &[operand], pos)
        } else {
            self.builtin_prefix(operator, operand, pos)
        }
    }

    pub(super) fn postfix(&mut self, operator: T, operand: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        if self.may_overload(operand) {
            return self.overloaded_unary(operator, &[operand, self.int(0, Type::INT, pos)], pos);
        }
        self.step(operator, operand, Category::Prvalue, pos)
    }

    /// `++` or `--`. As a prvalue, it gives the old value.
    pub(super) fn step(&mut self, operator: T, target: Node<'a>, category: Category, pos: Pos) -> Checked<Node<'a>> {
        let op = if operator == T::PlusPlus { BinaryOp::Add } else { BinaryOp::Subtract };
        let takes_bool = self.is_c(pos) || (op == BinaryOp::Add && self.options.standard < Standard::Cxx17);
        match self.update(op, target, self.int(1, Type::INT, pos), category, pos)? {
            Some(result) if takes_bool || !target.ty.is(Type::BOOL) => Ok(result),
            _ => self.invalid_operand(operator, target, pos),
        }
    }

    pub(super) fn builtin_prefix(&mut self, operator: T, operand: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        match operator {
            T::PlusPlus | T::MinusMinus => return self.step(operator, operand, Category::Lvalue, pos),
            T::Plus | T::Minus | T::Tilde | T::Bang if self.types.is_vector(operand.ty) => {
                return self.vector_prefix(operator, operand, pos);
            }
            T::Bang => {
                let truth = self.truth(operand)?;
                return Ok(self.as_c_truth(self.value(Kind::Unary(UnaryOp::Not, truth), Type::BOOL, pos)));
            }
            T::Amp if !operand.is_lvalue() => fail!(self, pos, "only an lvalue has an address"),
            T::Amp if bit_field_width(operand).is_some() => fail!(self, pos, "a bit-field has no address"),
            T::Amp => return Ok(self.address_of(operand)),
            _ => {}
        }
        let value = self.load(operand)?;
        let ty = self.promoted_operand(value);
        let op = match (operator, value.kind) {
            (T::Star, _) if self.types.pointee(ty).is_some_and(|it| !it.is(Type::VOID)) => {
                return Ok(self.deref(value, Category::Lvalue));
            }
            (T::Plus, _) if ty.is_arithmetic() || self.types.is_pointer(ty) => return Ok(self.convert(value, ty)),
            (T::Minus, Kind::Int(integer)) if ty.is_integer() => {
                return Ok(self.int(ty.wrap(integer.0.wrapping_neg()), ty, pos));
            }
            (T::Minus, Kind::Float(float)) => return Ok(self.value(Kind::Float(-float), ty, pos)),
            (T::Minus, _) if ty.is_arithmetic() => UnaryOp::Negate,
            (T::Tilde, _) if ty.is_integer() => UnaryOp::Complement,
            _ => return self.invalid_operand(operator, operand, pos),
        };
        Ok(self.value(Kind::Unary(op, self.convert(value, ty)), ty, pos))
    }

    pub(super) fn invalid_operand(&mut self, operator: T, operand: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        let spelling = operator.spelling().unwrap_or_default();
        fail!(self, pos, "`{spelling}` cannot be applied to `{}`", self.show(operand.ty))
    }

    /// The contextual conversion to `bool`.
    #[inline]
    pub(super) fn truth(&mut self, expr: Node<'a>) -> Checked<Node<'a>> {
        if expr.ty.is_arithmetic() {
            let value = self.load_scalar(expr);
            if let Kind::Convert(truth @ &Expr { ty: Type::BOOL, .. }) = value.kind {
                return Ok(truth);
            }
            return Ok(self.convert(value, Type::BOOL));
        }
        self.direct_initialize(Type::BOOL, &[expr], expr.pos)
    }
}
