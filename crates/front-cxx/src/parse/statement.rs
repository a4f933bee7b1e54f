//! Statements and function bodies. Each is checked as it is read, so these rules give typed trees.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpsmith_base::Symbol;
use warpsmith_preprocess::{TokenKind as T, names as directives};

use super::Parser;
use super::declarator::Naming;
use super::name::NameUse;
use crate::entity::{FunctionId, ScopeKind, VariableId};
use crate::sema::{Checked, Declared, Failed, fail, with_stack};
use crate::syntax::{self, Initializer, MemberInitializer, Pos};
use crate::tree::{Body, If, Label, Loop, Node, Statement, Switch, Unroll};
use crate::types::Type;

/// Each value of a range becomes a case of its own.
const CASES_IN_RANGE: i128 = 256;

/// What is known of the function body being read.
#[derive(Default)]
pub(super) struct BodyState<'a> {
    /// Those of all open blocks.
    pub statements: Vec<Statement<'a>>,
    /// For each label: where it stands or, until it has been seen, where it was first used.
    labels: Vec<Pos>,
    named_labels: FxHashMap<Symbol, NamedLabel>,
    switches: Vec<OpenSwitch>,
    loops: u32,
    /// `Some(None)` once two `return`s give different things.
    named_result: Option<Option<VariableId>>,
    has_errors: bool,
    is_open: bool,
}

#[derive(Clone, Copy)]
struct NamedLabel {
    label: Label,
    is_placed: bool,
}

struct OpenSwitch {
    ty: Type,
    cases: Vec<(i64, Label)>,
    default: Option<Label>,
}

type Parsed<'a> = Checked<Statement<'a>>;

impl<'a> Parser<'_, 'a> {
    /// Reads member initialisers and a body. `sema` is in the function's scope.
    pub fn function_body(&mut self, function: FunctionId, parameters: &'a [VariableId]) -> Checked<Body<'a>> {
        self.body.statements = self.sema.spare_statements.pop().unwrap_or_default();
        let mut initializers = SmallVec::<[MemberInitializer; 4]>::new();
        let mut has_more = self.eat(T::Colon);
        while has_more {
            let name = self.name(NameUse::Declaration)?;
            let initializer = self.initializer()?;
            let packs = if self.at(T::Ellipsis) { self.advance_over_expansion()? } else { &[] };
            initializers.push(MemberInitializer { name, initializer, packs });
            has_more = self.eat(T::Comma);
        }
        self.sema.begin_body(function, &initializers, &mut self.body.statements)?;
        self.expect(T::OpenBrace)?;
        self.body.is_open = true;
        self.statements();
        let statement = self.finish_block(0);
        self.expect(T::CloseBrace)?;
        self.sema.spare_statements.push(std::mem::take(&mut self.body.statements));

        let missing = self.body.named_labels.iter().filter(|(_, named)| !named.is_placed);
        if let Some((&name, &NamedLabel { label, .. })) = missing.min_by_key(|(_, named)| named.label.0) {
            fail!(self.sema, self.body.labels[label.0 as usize], "there is no label `{}`", self.sema.text(name));
        }
        if self.body.has_errors {
            return Err(Failed);
        }
        Ok(Body {
            parameters,
            statement,
            labels: self.list(&self.body.labels),
            has_goto: !self.body.named_labels.is_empty(),
            named_result: self.body.named_result.flatten(),
        })
    }

    fn advance_over_expansion(&mut self) -> Checked<&'a [Symbol]> {
        let pos = self.advance();
        self.expanded_packs(0, pos)
    }

    fn statements(&mut self) {
        while !matches!(self.token.kind, T::CloseBrace | T::End) {
            self.recovering_statement();
        }
    }

    fn recovering_statement(&mut self) {
        let (start, scope) = (self.pos, self.sema.scope);
        if self.nested(Self::statement).is_err() {
            self.body.has_errors = true;
            self.sema.scope = scope;
            self.forget_unfinished();
            self.jump(start);
            self.skip_statement();
            if self.pos == start && !self.at(T::CloseBrace) {
                self.advance();
            }
        }
    }

    /// Makes one statement of those pushed since `mark`.
    fn finish_block(&mut self, mark: usize) -> Statement<'a> {
        let block = match self.body.statements[mark..] {
            [only] if !matches!(only, Statement::Declare(..) | Statement::DestroyAtExit(_)) => only,
            ref several => Statement::Block(self.list(several), self.pos),
        };
        self.body.statements.truncate(mark);
        block
    }

    /// Runs a rule that pushes statements, in a new scope.
    #[inline]
    fn block(&mut self, rule: impl FnOnce(&mut Self) -> Checked<()>) -> Parsed<'a> {
        let mark = self.body.statements.len();
        let scope = self.sema.new_scope(ScopeKind::Block, self.sema.scope);
        let result = self.in_scope(scope, rule);
        let block = self.finish_block(mark);
        result.map(|()| block)
    }

    /// GNU's `({ ... })`, from its brace. Its value is that of its last statement.
    pub(super) fn statement_expression(&mut self) -> Checked<Node<'a>> {
        if !self.body.is_open || !self.parameters.is_empty() {
            fail!(self.sema, self.pos, "a statement expression must be in a function's body");
        }
        let pos = self.advance();
        let mark = self.body.statements.len();
        let packs = self.packs.len();
        let scope = self.sema.new_scope(ScopeKind::Block, self.sema.scope);
        let value = self.in_scope(scope, |parser| {
            let mut last_start = pos;
            while !matches!(parser.token.kind, T::CloseBrace | T::End) {
                last_start = parser.pos;
                parser.recovering_statement();
            }
            let mut statements = parser.body.statements.split_off(mark);
            let is_block = parser.kind_at(last_start) == T::OpenBrace;
            let result = match statements.last() {
                Some(&Statement::Expr(last)) if !is_block && !last.ty.is(Type::VOID) => statements.pop().map(|_| last),
                _ => None,
            };
            parser.sema.statement_expression(&statements, result, pos)
        })?;
        if self.packs.len() > packs {
            fail!(self.sema, pos, "a pack must be expanded inside the statement expression that names it");
        }
        self.expect(T::CloseBrace).map(|()| value)
    }

    /// The body of a loop, branch or switch.
    fn substatement(&mut self) -> Parsed<'a> {
        self.block(|parser| {
            if parser.at(T::CloseBrace) {
                return Err(parser.expected("a statement"));
            }
            if parser.eat(T::OpenBrace) {
                parser.statements();
                return parser.expect(T::CloseBrace);
            }
            parser.recovering_statement();
            Ok(())
        })
    }

    /// Reads a statement and pushes what it means.
    fn statement(&mut self) -> Checked<()> {
        let mut unroll = Unroll::Unspecified;
        loop {
            match self.token.kind {
                T::Pragma => unroll = self.loop_pragma()?.unwrap_or(unroll),
                T::OpenBracket if self.at_attribute() => self.skip_attributes()?,
                T::Attribute if self.at_statement_attribute() => unroll = self.unroll_hint()?.unwrap_or(unroll),
                T::Case | T::Default => self.case_label()?,
                T::Identifier if self.peek(1) == T::Colon => self.named_label()?,
                T::CloseBrace => return Ok(()),
                _ => break,
            }
        }
        let statement = match self.token.kind {
            T::OpenBrace => self.substatement()?,
            T::If => self.block(Self::if_statement)?,
            T::For => self.block(|parser| parser.for_statement(unroll))?,
            T::While => self.while_statement(unroll)?,
            T::Do => self.do_statement(unroll)?,
            T::Switch => self.block(Self::switch_statement)?,
            T::Return | T::Break | T::Continue | T::Goto => self.jump_statement()?,
            T::Asm => self.asm_statement()?,
            T::Try => fail!(self.sema, self.pos, "device code cannot catch exceptions"),
            T::Using | T::StaticAssert | T::Namespace | T::Extern => {
                return self.in_scope(self.sema.scope, Self::declaration);
            }
            _ => return self.simple_statement(),
        };
        self.body.statements.push(statement);
        Ok(())
    }

    /// A declaration, an expression or nothing, with its `;`.
    fn simple_statement(&mut self) -> Checked<()> {
        if self.eat(T::Semicolon) {
            return Ok(());
        }
        if self.at_declaration()? {
            return self.simple_declaration(None);
        }
        let expr = self.expression()?;
        self.expect(T::Semicolon)?;
        let expr = self.sema.discarded_expression(expr)?;
        self.body.statements.push(Statement::Expr(expr));
        Ok(())
    }

    fn loop_pragma(&mut self) -> Checked<Option<Unroll>> {
        let word = self.sema.tokens[self.pos.index() + 1].symbol();
        if word == directives::PACK {
            return self.pragma().map(|()| None);
        }
        self.jump(self.pos.after(2));
        let mut unroll = if word == directives::NOUNROLL { Unroll::By(1) } else { Unroll::Full };
        if !self.at(T::PragmaEnd) {
            let count = self.conditional_expression()?;
            unroll = self.sema.unroll_count(count)?;
        }
        self.expect(T::PragmaEnd)?;
        Ok(Some(unroll))
    }

    fn at_statement_attribute(&self) -> bool {
        matches!(self.kind_at(self.past(self.pos.after(1))), T::For | T::While | T::Do | T::Semicolon)
    }

    fn unroll_hint(&mut self) -> Checked<Option<Unroll>> {
        let mut attributes = syntax::Attributes::default();
        self.attributes(&mut attributes)?;
        let hint = attributes.list.iter().find(|attribute| attribute.kind == syntax::AttributeKind::UnrollHint);
        hint.map(|hint| hint.operands.first().map_or(Ok(Unroll::Full), |count| self.sema.unroll_count(count)))
            .transpose()
    }

    fn new_label(&mut self, pos: Pos) -> Label {
        self.body.labels.push(pos);
        Label(self.body.labels.len() as u32 - 1)
    }

    fn label_named(&mut self, name: Symbol, pos: Pos) -> NamedLabel {
        if let Some(&known) = self.body.named_labels.get(&name) {
            return known;
        }
        let label = NamedLabel { label: self.new_label(pos), is_placed: false };
        self.body.named_labels.insert(name, label);
        label
    }

    fn named_label(&mut self) -> Checked<()> {
        let (pos, name) = (self.pos, self.identifier()?);
        self.advance();
        let NamedLabel { label, is_placed } = self.label_named(name, pos);
        if is_placed {
            fail!(self.sema, pos, "the label `{}` is defined twice", self.sema.text(name));
        }
        self.body.labels[label.0 as usize] = pos;
        self.body.named_labels.insert(name, NamedLabel { label, is_placed: true });
        self.body.statements.push(Statement::Label(label));
        Ok(())
    }

    fn case_label(&mut self) -> Checked<()> {
        let is_default = self.at(T::Default);
        let pos = self.advance();
        let Some(ty) = self.body.switches.last().map(|switch| switch.ty) else {
            fail!(self.sema, pos, "this label is not in a `switch`")
        };
        let values = if is_default { None } else { Some(self.case_values(ty)?) };
        self.expect(T::Colon)?;
        let label = self.new_label(pos);
        let switch = self.body.switches.last_mut().ok_or(Failed)?;
        match values {
            Some(values) => switch.cases.extend(values.map(|value| (value as i64, label))),
            None if switch.default.replace(label).is_none() => {}
            None => fail!(self.sema, pos, "this `switch` already has a `default`"),
        }
        self.body.statements.push(Statement::Label(label));
        Ok(())
    }

    /// One value, or GNU's `first ... last`.
    fn case_values(&mut self, ty: Type) -> Checked<RangeInclusive<i128>> {
        let first = self.conditional_expression().and_then(|value| self.sema.case_value(value, ty))?;
        let pos = self.pos;
        if !self.eat(T::Ellipsis) {
            return Ok(first..=first);
        }
        let last = self.conditional_expression().and_then(|value| self.sema.case_value(value, ty))?;
        if last - first >= CASES_IN_RANGE {
            fail!(self.sema, pos, "a range of cases cannot have more than {CASES_IN_RANGE} values");
        }
        Ok(first..=last)
    }

    /// An expression, or the declaration of a variable whose value is then the condition.
    fn condition(&mut self) -> Checked<&'a syntax::Expr<'a>> {
        if !self.at_declaration()? {
            return self.expression();
        }
        let specifiers = self.type_specifiers()?;
        let declarator = self.declarator(specifiers, Naming::Required)?;
        self.declare(&Declared { declarator, header: None, lexical: self.sema.scope, end: self.pos }, false)?;
        let name = declarator.name.ok_or_else(|| self.expected("a name"))?;
        Ok(self.expr(syntax::Kind::Name(name), name.pos))
    }

    /// The first `wanted` before the bracket that closes the group at the cursor. A `:` of `?:` does not count.
    fn find_in_group(&self, wanted: T) -> Option<Pos> {
        let mut pos = self.pos;
        loop {
            match self.kind_at(pos) {
                kind if kind == wanted => return Some(pos),
                T::CloseParen | T::CloseBrace | T::End | T::Semicolon => return None,
                T::Equal | T::Question if wanted == T::Colon => return None,
                _ => pos = self.past(pos),
            }
        }
    }

    /// `(init; condition)` or `(condition)`.
    fn condition_with_initializer(&mut self) -> Checked<&'a syntax::Expr<'a>> {
        self.parenthesized(|parser| {
            if parser.find_in_group(T::Semicolon).is_some() {
                parser.simple_statement()?;
            }
            parser.condition()
        })
    }

    fn if_statement(&mut self) -> Checked<()> {
        self.advance();
        let is_constexpr = self.eat(T::Constexpr);
        let condition = self.condition_with_initializer()?;
        let statement = if is_constexpr {
            let holds = self.sema.constant_condition(condition)?;
            let then = self.substatement_if(holds)?;
            let otherwise = if self.eat(T::Else) { self.substatement_if(!holds)? } else { Statement::EMPTY };
            if holds { then } else { otherwise }
        } else {
            let condition = self.sema.condition(condition)?;
            let then = self.substatement()?;
            let otherwise = if self.eat(T::Else) { Some(self.else_branch()?) } else { None };
            Statement::If(self.alloc(If { condition, then, otherwise }))
        };
        self.body.statements.push(statement);
        Ok(())
    }

    /// A chain of `else if` is flat to its reader, so it does not count towards the limit on nesting.
    fn else_branch(&mut self) -> Parsed<'a> {
        if !self.at(T::If) {
            return self.substatement();
        }
        with_stack(|| self.block(Self::if_statement))
    }

    fn substatement_if(&mut self, is_taken: bool) -> Parsed<'a> {
        if is_taken {
            return self.substatement();
        }
        self.skip_statement();
        Ok(Statement::EMPTY)
    }

    /// Skips a statement by its tokens alone.
    fn skip_statement(&mut self) {
        // What each enclosing `if` or `do` may still take after its substatement.
        let mut open = Vec::new();
        loop {
            let keyword = self.token.kind;
            match keyword {
                T::If | T::For | T::While | T::Switch | T::Do => {
                    self.advance();
                    self.eat(T::Constexpr);
                    if keyword != T::Do && self.at(T::OpenParen) {
                        self.jump(self.past(self.pos));
                    }
                    open.extend(matches!(keyword, T::If | T::Do).then_some(keyword));
                    continue;
                }
                T::Pragma => {
                    self.skip_past(T::PragmaEnd);
                    continue;
                }
                T::Case | T::Default => {
                    self.skip_past(T::Colon);
                    continue;
                }
                T::Identifier if self.peek(1) == T::Colon => {
                    self.skip_past(T::Colon);
                    continue;
                }
                T::OpenBracket | T::Attribute if self.at_attribute() => {
                    self.eat(T::Attribute);
                    self.jump(self.past(self.pos));
                    continue;
                }
                T::OpenBrace => self.jump(self.past(self.pos)),
                _ => self.skip_past(T::Semicolon),
            }
            loop {
                match open.pop() {
                    None => return,
                    Some(T::Do) => self.skip_past(T::Semicolon),
                    Some(_) if self.eat(T::Else) => break,
                    Some(_) => {}
                }
            }
        }
    }

    /// Skips whole groups up to and over `end`, within the block. The `:` of a `?:` is no end.
    fn skip_past(&mut self, end: T) {
        let mut ends = 1;
        while ends > 0 && !matches!(self.token.kind, T::End | T::CloseBrace) {
            ends += usize::from(self.at(T::Question) && end == T::Colon);
            ends -= usize::from(self.at(end));
            self.jump(self.past(self.pos));
        }
    }

    fn loop_body(&mut self) -> Parsed<'a> {
        self.body.loops += 1;
        let body = self.substatement();
        self.body.loops -= 1;
        body
    }

    /// A loop whose condition comes first. `rest_of_head` reads up to the body, and gives the step.
    fn tested_loop(
        &mut self,
        unroll: Unroll,
        rest_of_head: impl FnOnce(&mut Self) -> Checked<Option<Node<'a>>>,
    ) -> Parsed<'a> {
        let (mut head, mut condition, mut step) = (&[][..], None, None);
        let body = self.block(|parser| {
            let mark = parser.body.statements.len();
            if !parser.at(T::Semicolon) {
                let syntax = parser.condition()?;
                condition = Some(parser.sema.condition(syntax)?);
            }
            // A variable declared in the condition is made anew each time round.
            if let Some(condition) = condition.take_if(|_| parser.body.statements.len() > mark) {
                let exit = If { condition, then: Statement::EMPTY, otherwise: Some(Statement::Break) };
                parser.body.statements.push(Statement::If(parser.sema.arena.alloc(exit)));
                head = parser.list(&parser.body.statements[mark..]);
                parser.body.statements.truncate(mark);
            }
            step = rest_of_head(parser)?;
            let body = parser.loop_body()?;
            parser.body.statements.push(body);
            Ok(())
        })?;
        Ok(Statement::Loop(self.alloc(Loop { head, end: self.pos, condition, step, body, tests_first: true, unroll })))
    }

    fn while_statement(&mut self, unroll: Unroll) -> Parsed<'a> {
        self.advance();
        self.expect(T::OpenParen)?;
        self.tested_loop(unroll, |parser| parser.expect(T::CloseParen).map(|()| None))
    }

    fn do_statement(&mut self, unroll: Unroll) -> Parsed<'a> {
        self.advance();
        let body = self.loop_body()?;
        self.expect(T::While)?;
        let condition = self.parenthesized(Self::expression)?;
        self.expect(T::Semicolon)?;
        let condition = Some(self.sema.condition(condition)?);
        let repeated = Loop { head: &[], end: self.pos, condition, step: None, body, tests_first: false, unroll };
        Ok(Statement::Loop(self.alloc(repeated)))
    }

    fn for_statement(&mut self, unroll: Unroll) -> Checked<()> {
        self.advance();
        self.expect(T::OpenParen)?;
        if let Some(colon) = self.find_in_group(T::Colon) {
            return self.range_for_statement(colon, unroll);
        }
        self.simple_statement()?;
        let statement = self.tested_loop(unroll, |parser| {
            parser.expect(T::Semicolon)?;
            let step = if parser.at(T::CloseParen) { None } else { Some(parser.expression()?) };
            parser.expect(T::CloseParen)?;
            step.map(|step| parser.sema.discarded_expression(step)).transpose()
        })?;
        self.body.statements.push(statement);
        Ok(())
    }

    fn range_for_statement(&mut self, colon: Pos, unroll: Unroll) -> Checked<()> {
        let declaration = self.pos;
        self.jump(colon.after(1));
        let range = self.bracketed(T::CloseParen, Self::expression_or_list)?;
        let body_start = self.pos;
        let iteration = self.sema.begin_range(range, colon, &mut self.body.statements)?;
        let body = self.block(|parser| {
            parser.jump(declaration);
            let specifiers = parser.type_specifiers()?;
            let element = Initializer::Copy(iteration.element);
            if parser.at_structured_binding() {
                parser.structured_binding(specifiers, |_| Ok(element))?;
            } else {
                let declarator = parser.declarator(specifiers, Naming::Required)?;
                let ty = parser.sema.type_of(&declarator.ty)?;
                let variable = parser.sema.declare_variable(&declarator, ty, true)?;
                let statement = parser.sema.initialize_variable(variable, element, &declarator)?;
                parser.body.statements.extend(statement);
            }
            parser.expect(T::Colon)?;
            parser.jump(body_start);
            let body = parser.loop_body()?;
            parser.body.statements.push(body);
            Ok(())
        })?;
        let (condition, step) = (Some(iteration.condition), Some(iteration.step));
        let repeated = self.alloc(Loop { head: &[], end: self.pos, condition, step, body, tests_first: true, unroll });
        self.body.statements.push(Statement::Loop(repeated));
        Ok(())
    }

    fn switch_statement(&mut self) -> Checked<()> {
        self.advance();
        let value = self.condition_with_initializer()?;
        let value = self.sema.switch_value(value)?;
        self.body.switches.push(OpenSwitch { ty: value.ty, cases: Vec::new(), default: None });
        let body = self.substatement();
        let OpenSwitch { mut cases, default, .. } = self.body.switches.pop().ok_or(Failed)?;
        cases.sort_by_key(|case| case.0);
        if let Some(&[_, (value, label)]) = cases.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            fail!(self.sema, self.body.labels[label.0 as usize], "this `switch` already has `case {value}`");
        }
        let switch = Switch { value, cases: self.list(&cases), default, body: body? };
        self.body.statements.push(Statement::Switch(self.sema.arena.alloc(switch)));
        Ok(())
    }

    fn jump_statement(&mut self) -> Parsed<'a> {
        let keyword = self.token.kind;
        let pos = self.advance();
        let statement = match keyword {
            T::Break if self.body.loops > 0 || !self.body.switches.is_empty() => Statement::Break,
            T::Break => fail!(self.sema, pos, "`break` is not in a loop or `switch`"),
            T::Continue if self.body.loops > 0 => Statement::Continue,
            T::Continue => fail!(self.sema, pos, "`continue` is not in a loop"),
            T::Goto => {
                let (pos, name) = (self.pos, self.identifier()?);
                Statement::Goto(self.label_named(name, pos).label)
            }
            _ => {
                let value = if self.at(T::Semicolon) { None } else { Some(self.expression_or_list()?) };
                let (value, local) = self.sema.return_value(value, pos)?;
                let agrees = self.body.named_result.is_none_or(|earlier| earlier == local);
                self.body.named_result = Some(local.filter(|_| agrees));
                Statement::Return(value)
            }
        };
        self.expect(T::Semicolon)?;
        Ok(statement)
    }
}
