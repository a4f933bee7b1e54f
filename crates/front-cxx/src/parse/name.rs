//! Names, qualified or not, and template argument lists.

use smallvec::SmallVec;
use warpsmith_base::{Symbol, limits};
use warpsmith_preprocess::TokenKind as T;

use super::{Cursor, Parser};
use crate::names;
use crate::sema::{Checked, NameClass, fail};
use crate::syntax::{Expr, Kind, Name, Operand, Pos, Qualifier, TypeId};

/// How many tokens are searched for the `>` that would make `object.name <` a template.
const TEMPLATE_LOOKAHEAD: u32 = 256;

/// Where a name stands, which decides what a `<` after it means.
#[derive(Clone, Copy)]
pub(super) enum NameUse<'a> {
    /// No expression can stand here, so `<` always opens template arguments.
    Declaration,
    Expression,
    /// After this `.` or `->` and this object.
    Member(T, &'a Expr<'a>),
}

/// A name that has been read ahead of the cursor.
#[derive(Clone, Copy)]
pub(super) struct NameAhead<'a> {
    start: Pos,
    pub name: &'a Name<'a>,
    pub end: Cursor,
    /// The packs in it that it does not expand.
    pub packs: &'a [Symbol],
}

impl<'a> Parser<'_, 'a> {
    pub(super) fn name(&mut self, usage: NameUse<'a>) -> Checked<&'a Name<'a>> {
        let start = self.pos;
        if let Some(ahead) = self.last_name
            && ahead.start == start
            && (ahead.end.token.kind != T::Less || matches!(usage, NameUse::Expression))
        {
            self.rewind(ahead.end);
            self.packs.extend_from_slice(ahead.packs);
            return Ok(ahead.name);
        }
        let mark = self.packs.len();
        let mut qualifier = Qualifier::None;
        if self.eat(T::ColonColon) {
            qualifier = Qualifier::Global;
        } else if self.eat(T::Decltype) {
            qualifier = Qualifier::Decltype(self.parenthesized(|parser| parser.operand(Self::expression))?);
            self.expect(T::ColonColon)?;
        }
        for _ in 0..limits::NESTING {
            let name = self.name_part(qualifier, usage, mark)?;
            // `Class::*` is left for the declarator.
            if !self.at(T::ColonColon) || self.peek(1) == T::Star || name.conversion.is_some() {
                return Ok(name);
            }
            self.advance();
            qualifier = Qualifier::Name(name);
        }
        fail!(self.sema, start, "this name is qualified more than {} deep", limits::NESTING)
    }

    /// Reads a name as an expression would, and then steps back so that it can be read again for free.
    pub(super) fn name_ahead(&mut self) -> Checked<NameAhead<'a>> {
        let (start, mark) = (self.cursor(), self.packs.len());
        let name = self.name(NameUse::Expression)?;
        let ahead = self.remember_name(start.pos, name, mark);
        self.rewind(start);
        Ok(ahead)
    }

    /// Keeps the name that ends at the cursor, with the packs noted since `mark`, for when it is read again.
    pub(super) fn remember_name(&mut self, start: Pos, name: &'a Name<'a>, mark: usize) -> NameAhead<'a> {
        let ahead = NameAhead { start, name, end: self.cursor(), packs: self.list(&self.packs[mark..]) };
        self.last_name = Some(ahead);
        self.packs.truncate(mark);
        ahead
    }

    #[inline]
    pub(super) fn note_pack(&mut self, symbol: Symbol, pos: Pos) {
        if !self.sema.is_pack_name(symbol) {
            return;
        }
        let is_pack = match self.parameters.iter().rfind(|parameter| parameter.0 == symbol) {
            Some(&(_, is_pack)) => is_pack,
            None => self.sema.names_pack(symbol, pos),
        };
        if is_pack {
            self.packs.push(symbol);
        }
    }

    fn name_part(&mut self, qualifier: Qualifier<'a>, usage: NameUse<'a>, mark: usize) -> Checked<&'a Name<'a>> {
        let has_keyword = self.eat(T::Template);
        let mut name = Name { qualifier, ..Name::plain(self.token.symbol(), self.pos) };
        match self.token.kind {
            T::Identifier => {
                self.advance();
                if !name.is_qualified() && (self.at(T::ColonColon) || !matches!(usage, NameUse::Member(..))) {
                    self.note_pack(name.symbol, name.pos);
                }
            }
            T::Tilde => {
                self.advance();
                name.symbol = names::DESTRUCTOR;
                if self.eat(T::Decltype) {
                    self.skip()?;
                } else {
                    self.identifier()?;
                }
                if self.at(T::Less) {
                    self.template_arguments()?;
                }
            }
            T::Operator => self.operator_name(&mut name)?,
            _ => return Err(self.expected("a name")),
        }
        if self.at(T::Less) && (has_keyword || self.opens_template_arguments(&name, usage, mark)) {
            name.arguments = Some(self.template_arguments()?);
        }
        Ok(self.alloc(name))
    }

    fn opens_template_arguments(&mut self, name: &Name<'a>, usage: NameUse<'a>, mark: usize) -> bool {
        match usage {
            NameUse::Declaration => true,
            NameUse::Member(access, object) if !name.is_qualified() => match self.after_template_arguments() {
                Some(T::ColonColon) => true,
                Some(T::OpenParen) => self.sema.is_member_template(access, object, name),
                _ => false,
            },
            _ => {
                let class = self.classify(name, self.packs.len() > mark);
                matches!(class, NameClass::TypeTemplate | NameClass::ValueTemplate | NameClass::InjectedTemplate)
            }
        }
    }

    pub(super) fn classify(&mut self, name: &Name<'a>, names_packs: bool) -> NameClass {
        if name.is_qualified() {
            if names_packs { NameClass::Value } else { self.sema.classify(name) }
        } else if self.is_parameter(name.symbol) {
            NameClass::Value
        } else {
            self.sema.classify(name)
        }
    }

    #[inline]
    pub(super) fn is_parameter(&self, symbol: Symbol) -> bool {
        self.parameters.iter().any(|parameter| parameter.0 == symbol)
    }

    /// The token after the `>` that would match the `<` at the cursor.
    fn after_template_arguments(&self) -> Option<T> {
        let (mut pos, mut depth) = (self.pos, 0);
        for _ in 0..TEMPLATE_LOOKAHEAD {
            depth += match self.kind_at(pos) {
                T::Less => 1,
                T::Greater => -1,
                T::GreaterGreater => -2,
                T::Semicolon | T::CloseParen | T::CloseBracket | T::CloseBrace | T::End => return None,
                _ => 0,
            };
            pos = self.past(pos);
            if depth <= 0 {
                return Some(self.kind_at(pos));
            }
        }
        None
    }

    fn operator_name(&mut self, name: &mut Name<'a>) -> Checked<()> {
        self.advance();
        name.symbol = match (self.token.kind, self.peek(1)) {
            (T::OpenParen, T::CloseParen) | (T::OpenBracket, T::CloseBracket) => {
                let symbol = if self.at(T::OpenParen) { names::OPERATOR_CALL } else { names::OPERATOR_INDEX };
                self.skip()?;
                symbol
            }
            (T::New | T::Delete, T::OpenBracket) if self.peek(2) == T::CloseBracket => {
                let symbol = if self.at(T::New) { names::OPERATOR_NEW_ARRAY } else { names::OPERATOR_DELETE_ARRAY };
                self.advance();
                self.skip()?;
                symbol
            }
            (T::String, _) => {
                let mut spelling = format!("operator{}", self.token.spelling(&self.sema.interner));
                self.advance();
                // The suffix may be a keyword, as in `operator""if`.
                if self.at(T::Identifier) || self.token.kind.is_keyword() {
                    spelling.push_str(self.token.spelling(&self.sema.interner));
                    self.advance();
                }
                self.sema.interner.intern(&spelling)
            }
            (kind, _) => match names::of_operator(kind) {
                Some(symbol) => {
                    self.advance();
                    symbol
                }
                None => {
                    let specifiers = self.type_specifiers()?;
                    let mut parts = SmallVec::new();
                    self.pointer_parts(&mut parts)?;
                    name.conversion = Some(self.alloc(TypeId { specifiers, parts: self.list(&parts) }));
                    names::CONVERSION
                }
            },
        };
        Ok(())
    }

    pub(super) fn template_arguments(&mut self) -> Checked<&'a [Operand<'a>]> {
        self.advance();
        let mut arguments = SmallVec::<[Operand; 4]>::new();
        self.angled(|parser| {
            while !parser.at_closing_angle() {
                arguments.push(*parser.operand(|parser| parser.expandable(Self::template_argument))?);
                if !parser.eat(T::Comma) {
                    break;
                }
            }
            Ok(())
        })?;
        Ok(self.list(&arguments))
    }

    pub(super) fn at_closing_angle(&self) -> bool {
        matches!(self.token.kind, T::Greater | T::GreaterGreater | T::GreaterEqual | T::GreaterGreaterEqual)
    }

    /// Runs a rule after a `<`, and takes the `>`, which may be the first half of a token.
    pub(super) fn angled(&mut self, rule: impl FnOnce(&mut Self) -> Checked<()>) -> Checked<()> {
        let greater_closed = std::mem::replace(&mut self.greater_closes, true);
        let result = self.nested(rule);
        self.greater_closes = greater_closed;
        result?;
        self.token.kind = match self.token.kind {
            T::GreaterGreater => T::Greater,
            T::GreaterEqual => T::Equal,
            T::GreaterGreaterEqual => T::GreaterEqual,
            _ => return self.expect(T::Greater),
        };
        Ok(())
    }

    pub(super) fn operand(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Checked<&'a Expr<'a>>,
    ) -> Checked<&'a Operand<'a>> {
        let start = self.pos;
        let expr = rule(self)?;
        self.operands_read += u32::from(!matches!(expr.kind, Kind::Type(_) | Kind::Literal));
        Ok(self.alloc(Operand { expr, start, end: self.pos }))
    }

    /// A type, a template or a constant. A name alone is left for `sema` to tell which.
    pub(super) fn template_argument(&mut self) -> Checked<&'a Expr<'a>> {
        if matches!(self.token.kind, T::Identifier | T::ColonColon) && !self.at_builtin_syntax() {
            let end = self.name_ahead()?.end;
            let is_closer = matches!(end.token.kind, T::Greater | T::GreaterGreater) && self.greater_closes;
            if is_closer || matches!(end.token.kind, T::Comma | T::Ellipsis) {
                let name = self.name(NameUse::Expression)?;
                return Ok(self.expr(Kind::Name(name), name.pos));
            }
        }
        self.type_or_expression()
    }

    pub(super) fn type_or_expression(&mut self) -> Checked<&'a Expr<'a>> {
        if self.at_type_id()? { self.type_as_expression() } else { self.assignment_expression() }
    }

    pub(super) fn type_as_expression(&mut self) -> Checked<&'a Expr<'a>> {
        let pos = self.pos;
        let ty = self.type_id()?;
        Ok(self.expr(Kind::Type(ty), pos))
    }

    /// Runs a rule for one element of a list, which `...` may follow.
    #[inline]
    pub(super) fn expandable(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Checked<&'a Expr<'a>>,
    ) -> Checked<&'a Expr<'a>> {
        let mark = self.packs.len();
        let pattern = rule(self)?;
        if !self.at(T::Ellipsis) {
            return Ok(pattern);
        }
        let pos = self.advance();
        if matches!(pattern.kind, Kind::Builtin(names::INTEGER_PACK, _)) {
            return Ok(pattern);
        }
        let packs = self.expanded_packs(mark, pos)?;
        Ok(self.expr(Kind::Expansion(pattern, packs), pos))
    }

    /// Reads a whole name expression, as NVRTC's clients give them.
    pub fn name_expression(&mut self) -> Checked<&'a Expr<'a>> {
        let expr = self.expression()?;
        if !self.at(T::End) {
            fail!(self.sema, self.pos, "a name expression must end here");
        }
        Ok(expr)
    }
}
