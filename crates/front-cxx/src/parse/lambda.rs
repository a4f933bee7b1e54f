//! Lambda expressions. The body is skipped here, and read like that of any member function.

use smallvec::SmallVec;
use warpsmith_base::limits;
use warpsmith_preprocess::{Token, TokenKind as T};

use super::Parser;
use crate::entity::Flags;
use crate::sema::{Checked, fail};
use crate::syntax::{
    BaseType, Capture, CaptureMode, FunctionPart, Initializer, Kind, Lambda, Part, Pos, Specifiers, TypeId,
};
use crate::types::{Qualifiers, Type};

impl<'a> Parser<'_, 'a> {
    pub(super) fn lambda(&mut self) -> Checked<Kind<'a>> {
        let pos = self.advance();
        let default_capture = match (self.token.kind, self.peek(1)) {
            (T::Equal, _) => Some(CaptureMode::Copy),
            (T::Amp, T::Comma | T::CloseBracket) => Some(CaptureMode::Reference),
            _ => None,
        };
        if default_capture.is_some() {
            self.advance();
            self.eat(T::Comma);
        }
        let captures = self.bracketed(T::CloseBracket, Self::captures)?;

        let mut specifiers = Specifiers::of(BaseType::Known(Type::AUTO), pos);
        let outer_invented = self.invented.take();
        let function = self.in_scope(self.sema.scope, |parser| parser.lambda_declarator(&mut specifiers));
        let invented = std::mem::replace(&mut self.invented, outer_invented).unwrap_or_default();
        let mut function = function?;
        if !specifiers.attributes.flags.contains(Flags::MUTABLE) {
            function.qualifiers = Qualifiers::CONST;
        }
        let signature = self.alloc(TypeId { specifiers, parts: self.list(&[Part::Function(self.alloc(function))]) });

        if !self.at(T::OpenBrace) {
            return Err(self.expected("the `{` of a lambda's body"));
        }
        let body = self.pos;
        self.skip()?;
        if !invented.is_empty() || self.sema.scopes[self.sema.scope].is_templated {
            self.limit_nesting_of_body(body)?;
        }
        self.note_packs_of_body(body);
        let template_parameters = self.list(&invented);
        Ok(Kind::Lambda(self.alloc(Lambda { default_capture, captures, template_parameters, signature, body })))
    }

    /// What stands between the captures and the body. It leaves all template parameters in `invented`.
    fn lambda_declarator(&mut self, specifiers: &mut Specifiers<'a>) -> Checked<FunctionPart<'a>> {
        let written = if self.at(T::Less) { self.template_parameters()? } else { &[] };
        self.invented = Some(written.to_vec());
        let mut function = FunctionPart::default();
        self.function_suffixes(&mut function, specifiers)?;
        if self.at(T::OpenParen) { self.function_part(specifiers) } else { Ok(function) }
    }

    /// Refuses a body that is too deep before its tokens are searched, as they would be again for each lambda inside.
    fn limit_nesting_of_body(&mut self, body: Pos) -> Checked<()> {
        let tokens = &self.sema.tokens[body.index()..self.pos.index()];
        let mut depth = 0;
        let is_too_deep = |token: &Token| {
            depth += isize::from(token.kind == T::OpenBrace) - isize::from(token.kind == T::CloseBrace);
            depth > limits::NESTING as isize
        };
        if tokens.len() > limits::NESTING
            && let Some(index) = tokens.iter().position(is_too_deep)
        {
            fail!(self.sema, body.after(index as u32), "this is nested more than {} deep", limits::NESTING);
        }
        Ok(())
    }

    /// A body with no `...` in it leaves the packs that it names to an expansion around the lambda.
    fn note_packs_of_body(&mut self, body: Pos) {
        let positions = (body.0..self.pos.0).map(Pos);
        if self.sema.scopes[self.sema.scope].is_templated
            && positions.clone().all(|pos| self.kind_at(pos) != T::Ellipsis)
        {
            for pos in positions {
                let token = self.sema.tokens[pos.index()];
                if token.kind == T::Identifier {
                    self.note_pack(token.symbol(), body);
                }
            }
        }
    }

    fn captures(&mut self) -> Checked<&'a [Capture<'a>]> {
        let mut captures = SmallVec::<[Capture; 4]>::new();
        while !self.at(T::CloseBracket) {
            let (is_reference, is_object) = (self.eat(T::Amp), self.eat(T::Star));
            let pos = self.pos;
            let name = if self.eat(T::This) { None } else { Some(self.identifier()?) };
            let by_reference = is_reference || (name.is_none() && !is_object);
            let mode = if by_reference { CaptureMode::Reference } else { CaptureMode::Copy };
            let initializer = if self.eat(T::Ellipsis) { Initializer::None } else { self.initializer()? };
            captures.push(Capture { name, mode, initializer, pos });
            if !self.eat(T::Comma) {
                break;
            }
        }
        Ok(self.list(&captures))
    }
}
