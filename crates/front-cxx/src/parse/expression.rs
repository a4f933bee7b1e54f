//! Expressions.

use smallvec::SmallVec;
use warpsmith_preprocess::TokenKind as T;

use super::Parser;
use super::name::NameUse;
use crate::names;
use crate::sema::Checked;
use crate::syntax::{Allocator, Expr, Exprs, Fold, Initializer, Kind, Name, New, Part, Pos, TypeId};

type Parsed<'a> = Checked<&'a Expr<'a>>;

/// How tightly a binary operator binds. 0 is for tokens that are none.
#[inline]
fn precedence(kind: T) -> u8 {
    match kind {
        T::DotStar | T::ArrowStar => 11,
        T::Star | T::Slash | T::Percent => 10,
        T::Plus | T::Minus => 9,
        T::LessLess | T::GreaterGreater => 8,
        T::Less | T::Greater | T::LessEqual | T::GreaterEqual => 7,
        T::EqualEqual | T::BangEqual => 6,
        T::Amp => 5,
        T::Caret => 4,
        T::Pipe => 3,
        T::AmpAmp => 2,
        T::PipePipe => 1,
        _ => 0,
    }
}

#[inline]
fn is_assignment(kind: T) -> bool {
    (T::Equal as u8..=T::GreaterGreaterEqual as u8).contains(&(kind as u8))
}

impl<'a> Parser<'_, 'a> {
    #[inline]
    pub(super) fn expr(&self, kind: Kind<'a>, pos: Pos) -> &'a Expr<'a> {
        self.alloc(Expr { kind, pos })
    }

    pub(super) fn expression(&mut self) -> Parsed<'a> {
        let mut left = self.assignment_expression()?;
        while self.at(T::Comma) && self.peek(1) != T::Ellipsis {
            let pos = self.advance();
            let right = self.assignment_expression()?;
            left = self.expr(Kind::Binary(T::Comma, left, right), pos);
        }
        Ok(left)
    }

    pub(super) fn assignment_expression(&mut self) -> Parsed<'a> {
        let left = self.conditional_expression()?;
        let operator = self.token.kind;
        if !is_assignment(operator) || self.peek(1) == T::Ellipsis || self.greater_closes {
            return Ok(left);
        }
        let pos = self.advance();
        let right = self.nested(Self::initializer_clause)?;
        Ok(self.expr(Kind::Binary(operator, left, right), pos))
    }

    pub(super) fn conditional_expression(&mut self) -> Parsed<'a> {
        let condition = self.binary_expression(1)?;
        if !self.at(T::Question) {
            return Ok(condition);
        }
        let pos = self.advance();
        if self.eat(T::Colon) {
            let otherwise = self.nested(Self::assignment_expression)?;
            return Ok(self.expr(Kind::Binary(T::Question, condition, otherwise), pos));
        }
        let then = self.bracketed(T::Colon, Self::expression)?;
        let otherwise = self.nested(Self::assignment_expression)?;
        Ok(self.expr(Kind::Conditional(self.alloc([condition, then, otherwise])), pos))
    }

    fn binary_expression(&mut self, weakest: u8) -> Parsed<'a> {
        let mut left = self.unary_expression()?;
        loop {
            let operator = self.token.kind;
            let strength = precedence(operator);
            if strength < weakest
                || (self.greater_closes && matches!(operator, T::Greater | T::GreaterGreater))
                || self.peek(1) == T::Ellipsis
            {
                return Ok(left);
            }
            let pos = self.advance();
            let right = self.binary_expression(strength + 1)?;
            left = self.expr(Kind::Binary(operator, left, right), pos);
        }
    }

    fn unary_expression(&mut self) -> Parsed<'a> {
        let (pos, operator) = (self.pos, self.token.kind);
        let kind = match operator {
            T::Plus | T::Minus | T::Bang | T::Tilde | T::Star | T::Amp | T::PlusPlus | T::MinusMinus => {
                self.advance();
                Kind::Prefix(operator, self.nested(Self::unary_expression)?)
            }
            T::OpenParen => return self.cast_or_parenthesized(),
            T::Sizeof | T::Alignof | T::Noexcept => self.query()?,
            T::Extension => {
                self.advance();
                return self.nested(Self::unary_expression);
            }
            T::New => self.new_expression(false)?,
            T::ColonColon if matches!(self.peek(1), T::New | T::Delete) => {
                self.advance();
                if self.at(T::New) { self.new_expression(true)? } else { self.delete_expression(true)? }
            }
            T::Delete => self.delete_expression(false)?,
            T::Throw => {
                self.advance();
                if !matches!(self.token.kind, T::Semicolon | T::CloseParen | T::Colon | T::Comma) {
                    self.nested(Self::assignment_expression)?;
                }
                Kind::Unsupported("device code cannot throw exceptions")
            }
            _ => {
                let primary = self.primary_expression()?;
                return self.postfix_expression(primary);
            }
        };
        Ok(self.expr(kind, pos))
    }

    fn query(&mut self) -> Checked<Kind<'a>> {
        let keyword = self.token.kind;
        self.advance();
        if self.eat(T::Ellipsis) {
            return Ok(Kind::PackSize(self.parenthesized(Self::identifier)?));
        }
        let operand = if keyword == T::Noexcept {
            self.parenthesized(Self::expression)?
        } else if self.at_parenthesized(Self::at_type_id)? {
            self.parenthesized(Self::type_as_expression)?
        } else {
            self.nested(Self::unary_expression)?
        };
        Ok(Kind::Query(keyword, operand))
    }

    #[inline]
    fn at_parenthesized(&mut self, at_type: impl FnOnce(&mut Self) -> Checked<bool>) -> Checked<bool> {
        let start = self.cursor();
        if !self.eat(T::OpenParen) {
            return Ok(false);
        }
        let greater_closed = std::mem::replace(&mut self.greater_closes, false);
        let is_type = at_type(self);
        self.greater_closes = greater_closed;
        self.rewind(start);
        is_type
    }

    fn cast_or_parenthesized(&mut self) -> Parsed<'a> {
        let pos = self.pos;
        // `(typename T::U())` is a value too.
        if self.at_parenthesized(Self::at_cast_type)? && !self.group_ends_in_call() {
            let ty = self.parenthesized(Self::type_id)?;
            if self.at(T::OpenBrace) {
                let literal = Kind::BracedCast(self.expr(Kind::Type(ty), pos), self.braced_list()?);
                return self.postfix_expression(self.expr(literal, pos));
            }
            if self.sema.is_c(pos)
                && self.at(T::OpenParen)
                && self.peek(1) != T::OpenBrace
                && !self.at_parenthesized(Self::at_type_id)?
            {
                let named = self.sema.type_of(ty)?;
                if self.sema.types.is_vector(named) {
                    let literal = Kind::VectorLiteral(named, self.argument_list()?);
                    return self.postfix_expression(self.expr(literal, pos));
                }
            }
            let operand = self.nested(Self::unary_expression)?;
            return Ok(self.expr(Kind::Cast(T::OpenParen, ty, operand), pos));
        }
        let kind = if self.peek(1) == T::OpenBrace {
            Kind::Checked(self.parenthesized(Self::statement_expression)?)
        } else {
            self.parenthesized(Self::parenthesized_or_fold)?
        };
        self.postfix_expression(self.expr(kind, pos))
    }

    /// Whether the group at the cursor ends in a `()` that follows no other parentheses.
    fn group_ends_in_call(&self) -> bool {
        let length = self.token.payload;
        let from_end = |count: u32| self.peek(length - count);
        length >= 3 && from_end(1) == T::CloseParen && from_end(2) == T::OpenParen && from_end(3) != T::CloseParen
    }

    fn parenthesized_or_fold(&mut self) -> Checked<Kind<'a>> {
        let mark = self.packs.len();
        let first = if self.at(T::Ellipsis) { None } else { Some(self.expression()?) };
        if let Some(inner) = first
            && (self.at(T::CloseParen) || self.peek(1) != T::Ellipsis)
        {
            return Ok(Kind::Parenthesized(inner));
        }
        let first_has_packs = self.packs.len() > mark;
        let mut operator = self.token.kind;
        if first.is_some() {
            self.advance();
        }
        let pos = self.advance();
        let mut second = None;
        if first.is_none() || !self.at(T::CloseParen) {
            operator = self.token.kind;
            self.advance();
            second = Some(self.unary_expression()?);
        }
        let (pattern, initial) = if first_has_packs { (first, second) } else { (second, first) };
        let packs = self.expanded_packs(mark, pos)?;
        let is_operator = precedence(operator) > 0 || is_assignment(operator) || operator == T::Comma;
        let (Some(pattern), true) = (pattern, is_operator) else { return Err(self.expected("a fold expression")) };
        Ok(Kind::Fold(self.alloc(Fold { operator, pattern, packs, initial, is_left: !first_has_packs })))
    }

    fn delete_expression(&mut self, is_global: bool) -> Checked<Kind<'a>> {
        self.advance();
        let is_array = self.at(T::OpenBracket) && self.peek(1) == T::CloseBracket;
        if is_array {
            self.skip()?;
        }
        Ok(Kind::Delete(self.nested(Self::unary_expression)?, Allocator { is_array, is_global }))
    }

    fn new_expression(&mut self, is_global: bool) -> Checked<Kind<'a>> {
        self.advance();
        let mut placement: Exprs = &[];
        if self.at(T::OpenParen) && !self.at_parenthesized(Self::at_type_id)? {
            placement = self.argument_list()?;
        }
        let ty = if self.at(T::OpenParen) {
            self.parenthesized(Self::type_id)?
        } else {
            let specifiers = self.type_specifiers()?;
            let mut parts = SmallVec::new();
            self.pointer_parts(&mut parts)?;
            let pointers = parts.len();
            while self.eat(T::OpenBracket) {
                let length = self.bracketed(T::CloseBracket, |parser| parser.operand(Self::expression))?;
                parts.insert(pointers, Part::Array(Some(length)));
            }
            self.alloc(TypeId { specifiers, parts: self.list(&parts) })
        };
        let initializer = if self.at(T::Equal) { Initializer::None } else { self.initializer()? };
        Ok(Kind::New(self.alloc(New { is_global, placement, ty, initializer })))
    }

    fn postfix_expression(&mut self, mut left: &'a Expr<'a>) -> Parsed<'a> {
        loop {
            let (mut pos, operator) = (self.pos, self.token.kind);
            let kind = match operator {
                T::OpenParen => {
                    pos = left.pos;
                    Kind::Call(left, self.argument_list()?)
                }
                T::OpenBracket => {
                    self.advance();
                    let index = self.bracketed(T::CloseBracket, |parser| parser.expression_or_list())?;
                    Kind::Index(left, index)
                }
                T::Dot | T::Arrow => {
                    self.advance();
                    let name = self.name(NameUse::Member(operator, left))?;
                    pos = name.pos;
                    Kind::Member(operator, left, name)
                }
                T::PlusPlus | T::MinusMinus => {
                    self.advance();
                    Kind::Postfix(operator, left)
                }
                T::OpenBrace if matches!(left.kind, Kind::Name(_) | Kind::Type(_)) => {
                    pos = left.pos;
                    Kind::BracedCast(left, self.braced_list()?)
                }
                T::LessLess if self.peek(1) == T::Less => {
                    return Err(self.sema.error(pos, "device code cannot launch kernels with `<<<...>>>`".into()));
                }
                _ => return Ok(left),
            };
            left = self.expr(kind, pos);
        }
    }

    #[inline]
    fn primary_expression(&mut self) -> Parsed<'a> {
        let pos = self.pos;
        let kind = match self.token.kind {
            T::Identifier if self.at_builtin_syntax() => self.builtin_expression()?,
            T::Identifier if self.peek(1) != T::ColonColon && self.parameters.is_empty() => {
                match self.sema.plain_variable(self.token.symbol(), pos) {
                    Some(variable) => {
                        self.advance();
                        Kind::Variable(variable)
                    }
                    None => Kind::Name(self.name(NameUse::Expression)?),
                }
            }
            T::Number | T::Character | T::True | T::False | T::Nullptr => {
                self.advance();
                Kind::Literal
            }
            _ => self.rare_primary()?,
        };
        Ok(self.expr(kind, pos))
    }

    fn rare_primary(&mut self) -> Checked<Kind<'a>> {
        let (pos, keyword) = (self.pos, self.token.kind);
        Ok(match keyword {
            T::Identifier | T::ColonColon | T::Operator => Kind::Name(self.name(NameUse::Expression)?),
            T::Decltype if self.kind_at(self.past(pos.after(1))) == T::ColonColon => {
                Kind::Name(self.name(NameUse::Expression)?)
            }
            T::String => {
                while self.eat(T::String) {}
                Kind::Strings(self.pos.0 - pos.0)
            }
            T::This => {
                self.advance();
                Kind::This
            }
            T::OpenBracket => self.lambda()?,
            T::StaticCast | T::ReinterpretCast | T::ConstCast | T::DynamicCast => {
                self.advance();
                self.expect(T::Less)?;
                let ty = self.nested(Self::type_id)?;
                self.expect(T::Greater)?;
                Kind::Cast(keyword, ty, self.parenthesized(Self::expression)?)
            }
            T::Typeid => {
                self.advance();
                self.skip()?;
                Kind::Unsupported("device code has no run-time type information")
            }
            _ if super::specifier::starts_simple_type(keyword) => {
                let specifiers = self.type_specifiers()?;
                if !matches!(self.token.kind, T::OpenParen | T::OpenBrace) {
                    self.check_name_before_type(pos)?;
                    return Err(self.expected("`(` or `{` after a type in an expression"));
                }
                Kind::Type(self.alloc(TypeId { specifiers, parts: &[] }))
            }
            _ => return Err(self.expected("an expression")),
        })
    }

    /// A type that strays into an expression most often follows `name<` or `name(`, where the name is not declared.
    #[cold]
    fn check_name_before_type(&mut self, ty: Pos) -> Checked<()> {
        let is_boundary =
            |kind| matches!(kind, T::Less | T::OpenParen | T::Semicolon | T::OpenBrace | T::CloseBrace | T::End);
        let open = (1..ty.0).rfind(|&index| is_boundary(self.kind_at(Pos(index)))).unwrap_or(0);
        let is_name_part = |index: &u32| matches!(self.kind_at(Pos(*index)), T::Identifier | T::ColonColon);
        let Some(start) = (1..open).rev().take_while(is_name_part).last() else { return Ok(()) };
        let is_member = matches!(self.kind_at(Pos(start - 1)), T::Dot | T::Arrow | T::Greater | T::GreaterGreater);
        if is_member || !matches!(self.kind_at(Pos(open)), T::Less | T::OpenParen) {
            return Ok(());
        }
        let here = self.cursor();
        self.jump(Pos(start));
        let declared = self.name(NameUse::Expression).and_then(|name| self.sema.require_declared(name));
        self.rewind(here);
        declared
    }

    #[inline]
    pub(super) fn at_builtin_syntax(&self) -> bool {
        self.at(T::Identifier) && names::has_own_syntax(self.token.symbol()) && self.peek(1) == T::OpenParen
    }

    fn builtin_expression(&mut self) -> Checked<Kind<'a>> {
        let builtin = self.identifier()?;
        let operands = self.parenthesized(|parser| match builtin {
            names::OFFSET_OF => {
                let class = parser.type_as_expression()?;
                parser.expect(T::Comma)?;
                let pos = parser.pos;
                let member = Name::plain(parser.identifier()?, pos);
                let first = parser.expr(Kind::Member(T::Dot, class, parser.alloc(member)), pos);
                let designator = parser.postfix_expression(first)?;
                Ok(parser.list(&[designator]))
            }
            _ => parser.comma_list(T::CloseParen, Self::type_or_expression),
        })?;
        Ok(Kind::Builtin(builtin, operands))
    }

    /// Elements up to, but not including, `close`. Only braces allow a comma after the last.
    pub(super) fn comma_list(&mut self, close: T, element: impl Fn(&mut Self) -> Parsed<'a>) -> Checked<Exprs<'a>> {
        let mut elements = SmallVec::<[&Expr; 8]>::new();
        let mut has_more = !self.at(close);
        while has_more {
            elements.push(self.expandable(&element)?);
            has_more = self.eat(T::Comma) && !(close == T::CloseBrace && self.at(close));
        }
        Ok(self.list(&elements))
    }

    pub(super) fn argument_list(&mut self) -> Checked<Exprs<'a>> {
        self.parenthesized(|parser| parser.comma_list(T::CloseParen, Self::initializer_clause))
    }

    pub(super) fn initializer_clause(&mut self) -> Parsed<'a> {
        if self.at(T::OpenBrace) { self.braced_list() } else { self.assignment_expression() }
    }

    pub(super) fn expression_or_list(&mut self) -> Parsed<'a> {
        if self.at(T::OpenBrace) { self.braced_list() } else { self.expression() }
    }

    fn braced_list(&mut self) -> Parsed<'a> {
        let pos = self.advance();
        let elements = self.bracketed(T::CloseBrace, |parser| parser.comma_list(T::CloseBrace, Self::list_element))?;
        Ok(self.expr(Kind::List(elements), pos))
    }

    fn list_element(&mut self) -> Parsed<'a> {
        if self.sema.is_c(self.pos) && matches!(self.token.kind, T::Dot | T::OpenBracket) {
            return self.c_designation();
        }
        if !self.eat(T::Dot) {
            return self.initializer_clause();
        }
        let pos = self.pos;
        let member = self.identifier()?;
        if !self.at(T::OpenBrace) {
            self.expect(T::Equal)?;
        }
        let value = self.initializer_clause()?;
        Ok(self.expr(Kind::Designated(member, value), pos))
    }

    /// What is left of `.a[2].b = value`.
    fn c_designation(&mut self) -> Parsed<'a> {
        let pos = self.pos;
        let kind = if self.eat(T::Dot) {
            Kind::Designated(self.identifier()?, self.nested(Self::c_designation)?)
        } else if self.eat(T::OpenBracket) {
            let index = self.bracketed(T::CloseBracket, Self::conditional_expression)?;
            Kind::DesignatedIndex(index, self.nested(Self::c_designation)?)
        } else {
            return self.expect(T::Equal).and_then(|()| self.initializer_clause());
        };
        Ok(self.expr(kind, pos))
    }

    pub(super) fn initializer(&mut self) -> Checked<Initializer<'a>> {
        Ok(match self.token.kind {
            T::Equal => {
                self.advance();
                Initializer::Copy(self.initializer_clause()?)
            }
            T::OpenBrace => Initializer::Braces(self.braced_list()?),
            T::OpenParen => Initializer::Parentheses(self.argument_list()?),
            _ => Initializer::None,
        })
    }
}
