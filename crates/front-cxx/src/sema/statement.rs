//! The checks that statements need of their expressions.

use warpsmith_base::Diagnostic;
use warpsmith_preprocess::TokenKind as T;

use super::{Checked, Failed, Sema, fail};
use crate::Dialect;
use crate::entity::{Flags, VariableId};
use crate::names;
use crate::syntax::{self, Pos};
use crate::tree::{AsmOperand, Category, Kind, Node, Statement, Unroll};
use crate::types::Type;

/// The parts of the loop that a range-based `for` stands for.
pub struct Iteration<'a> {
    pub condition: Node<'a>,
    pub step: Node<'a>,
    pub element: &'a syntax::Expr<'a>,
}

impl<'a> Sema<'a> {
    pub fn discarded_expression(&mut self, expr: &'a syntax::Expr<'a>) -> Checked<Node<'a>> {
        let expr = self.check(expr)?;
        self.discarded(expr)
    }

    /// An expression that is evaluated for its effects. Reading a volatile object is one.
    pub(super) fn discarded(&mut self, expr: Node<'a>) -> Checked<Node<'a>> {
        let expr = self.resolved(expr)?;
        let is_read = matches!(expr.kind, Kind::Deref(_) | Kind::Member(..) | Kind::Variable(_));
        Ok(if is_read && expr.ty.is_volatile() && !self.types.is_composite(expr.ty) {
            self.load_scalar(expr)
        } else {
            expr
        })
    }

    pub fn statement_expression(
        &mut self,
        statements: &[Statement<'a>],
        result: Option<Node<'a>>,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let ty = result.map_or(Type::VOID, |result| self.types.decayed(result.ty));
        let result = result.map(|result| self.copy_initialize(ty, result)).transpose()?;
        Ok(self.value(Kind::Statements(self.list(statements), result), ty, pos))
    }

    pub fn condition(&mut self, expr: &'a syntax::Expr<'a>) -> Checked<Node<'a>> {
        let expr = self.check(expr)?;
        self.truth(expr)
    }

    pub fn constant_condition(&mut self, expr: &'a syntax::Expr<'a>) -> Checked<bool> {
        let condition = self.condition(expr)?;
        Ok(self.integer_value(condition)? != 0)
    }

    pub fn switch_value(&mut self, expr: &'a syntax::Expr<'a>) -> Checked<Node<'a>> {
        let value = self.check(expr)?;
        let value = self.integer_operand(value)?;
        let ty = self.promoted(self.integer_type(value.ty).ok_or(Failed)?);
        if ty.bits() > 64 {
            fail!(self, expr.pos, "a `switch` cannot be on a 128-bit integer");
        }
        Ok(self.convert(value, ty))
    }

    pub fn case_value(&mut self, expr: &'a syntax::Expr<'a>, ty: Type) -> Checked<i128> {
        Ok(ty.wrap(self.integer_constant(expr)?))
    }

    pub fn unroll_count(&mut self, expr: &'a syntax::Expr<'a>) -> Checked<Unroll> {
        let count = self.integer_constant(expr)?;
        Ok(u32::try_from(count).ok().filter(|&count| count > 0).map_or(Unroll::Unspecified, Unroll::By))
    }

    /// The value of a `return`, and the local variable that it is a copy of, if that could be the result itself.
    pub fn return_value(
        &mut self,
        syntax: Option<&'a syntax::Expr<'a>>,
        pos: Pos,
    ) -> Checked<(Option<Node<'a>>, Option<VariableId>)> {
        let function = self.current_function().ok_or(Failed)?;
        let expr = syntax.map(|syntax| self.check(syntax)).transpose()?;
        let declared = self.declared_result(function);
        if self.types.has_auto(declared) {
            let deduced = match expr {
                Some(expr) if matches!(expr.kind, Kind::List(_)) => {
                    fail!(self, pos, "a result type cannot be deduced from a braced list")
                }
                Some(expr) => self.deduce_auto(declared, expr, syntax)?,
                None => Type::VOID,
            };
            let earlier = self.signature(function).result;
            if !self.types.has_auto(earlier) && earlier != deduced {
                fail!(
                    self,
                    pos,
                    "this returns `{}`, but an earlier `return` gave `{}`",
                    self.show(deduced),
                    self.show(earlier)
                );
            }
            self.set_result(function, deduced);
        }
        let result = self.signature(function).result;
        let expr = match expr {
            None if result.is(Type::VOID) => return Ok((None, None)),
            None => {
                let message =
                    format!("this `return` gives no value, and the function's result is `{}`", self.show(result));
                self.report(Diagnostic::warning(self.span(pos), message));
                return Ok((None, None));
            }
            Some(expr) if result.is(Type::VOID) && expr.ty.is(Type::VOID) => return Ok((Some(expr), None)),
            Some(_) if result.is(Type::VOID) => fail!(self, pos, "this function returns no value"),
            Some(expr) => expr,
        };
        if let Kind::Variable(local) = expr.kind
            && self.variables[local].flags.contains(Flags::AUTOMATIC)
            && self.types.is_class(expr.ty)
            && !self.types.is_reference(result)
            && expr.is_lvalue()
        {
            let moved = self.viewed_as(expr, expr.ty, Category::Xvalue);
            if let Some(value) = self.quietly(|sema| sema.copy_initialize(result, moved)) {
                let variable = &self.variables[local];
                let is_own = self.scopes[variable.scope].function == Some(function)
                    && !variable.flags.intersects(Flags::PARAMETER | Flags::CONSTEXPR);
                let can_be_result = is_own && expr.ty.is(result) && !expr.ty.is_volatile() && variable.align == 0;
                return Ok((Some(value), can_be_result.then_some(local)));
            }
        }
        Ok((Some(self.copy_initialize(result, expr)?), None))
    }

    /// Declares the hidden variables of a range-based `for`.
    pub fn begin_range(
        &mut self,
        range: &'a syntax::Expr<'a>,
        pos: Pos,
        statements: &mut Vec<Statement<'a>>,
    ) -> Checked<Iteration<'a>> {
        let range = self.check(range)?;
        let any_reference = self.types.rvalue_reference(Type::AUTO);
        let range = self.hidden_variable(any_reference, range, statements)?;
        let range = self.variable_expression(range, pos)?;
        let (begin, end) = match self.types.element(range.ty) {
            Some((_, Some(length))) => {
                (range, self.binary(T::Plus, range, self.int(length.into(), Type::LONG, pos), pos)?)
            }
            _ if !self.types.is_class(range.ty) => {
                fail!(self, pos, "a `for` cannot range over `{}`", self.show(range.ty))
            }
            _ => (
                self.call_member_or_associated(range, names::BEGIN, None, pos)?,
                self.call_member_or_associated(range, names::END_OF_RANGE, None, pos)?,
            ),
        };
        let cursor = self.hidden_variable(Type::AUTO, begin, statements)?;
        let end = self.hidden_variable(Type::AUTO, end, statements)?;
        let (current, end) = (self.variable_expression(cursor, pos)?, self.variable_expression(end, pos)?);
        let differs = self.binary(T::BangEqual, current, end, pos)?;
        let cursor = self.alloc(syntax::Expr { kind: syntax::Kind::Variable(cursor), pos });
        Ok(Iteration {
            condition: self.truth(differs)?,
            step: self.prefix(T::PlusPlus, current, pos)?,
            element: self.alloc(syntax::Expr { kind: syntax::Kind::Prefix(T::Star, cursor), pos }),
        })
    }

    pub fn asm_operand(
        &mut self,
        constraint: &str,
        value: &'a syntax::Expr<'a>,
        is_output: bool,
        pos: Pos,
    ) -> Checked<AsmOperand<'a>> {
        let letters = constraint.trim_start_matches(['=', '+', '&']);
        let &[letter] = letters.as_bytes() else {
            fail!(self, pos, "the constraint \"{constraint}\" must have one letter")
        };
        if is_output != constraint.starts_with(['=', '+']) {
            fail!(self, pos, "the constraints of outputs, and only those, start with `=` or `+`");
        }
        let mut value = self.check(value)?;
        if letter == b'C' && !is_output {
            let pointer = self.types.pointer(Type::CHAR.as_const());
            let pointer = self.copy_initialize(pointer, value)?;
            let text = self.evaluate_string(pointer)?;
            return Ok(AsmOperand { constraint: letter, value: self.string_of(text, Type::CHAR, pos), is_read: false });
        }
        if is_output {
            if !value.is_lvalue() || value.ty.is_const() {
                fail!(self, value.pos, "an `asm` output must be something that can be assigned to");
            }
            self.mark_variables(value, Flags::REASSIGNED);
        } else {
            value = self.load(value)?;
        }
        if self.types.is_composite(value.ty) || self.types.is_vector(value.ty) || value.ty.is(Type::VOID) {
            fail!(self, value.pos, "an `asm` operand must be a scalar, not `{}`", self.show(value.ty));
        }
        let needed = match letter {
            b'n' if !is_output => {
                // An argument of a function that is inlined may become a constant later.
                let known = self.quietly(|sema| sema.integer_value(value));
                value = known.map_or(value, |known| self.int(known, value.ty, value.pos));
                None
            }
            b'0'..=b'9' if !is_output => None,
            b'v' | b's' | b'a' if self.options.dialect != Dialect::Cuda && value.ty.bits() <= 64 => None,
            b'p' if !is_output && self.is_library(pos) => None,
            b'h' => Some(2),
            b'r' | b'f' => Some(4),
            b'l' | b'd' => Some(8),
            _ => fail!(self, pos, "the constraint \"{constraint}\" is not supported; use h, r, l, f, d, n or C"),
        };
        let size = self.known_layout(value.ty).size;
        if let Some(needed) = needed.filter(|&needed| needed != size) {
            fail!(
                self,
                value.pos,
                "the constraint \"{constraint}\" needs {needed} bytes, and `{}` has {size}",
                self.show(value.ty)
            );
        }
        Ok(AsmOperand { constraint: letter, value, is_read: constraint.starts_with('+') })
    }
}
