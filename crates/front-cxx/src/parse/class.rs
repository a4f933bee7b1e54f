//! Class and enumeration definitions.

use warpsmith_preprocess::{TokenFlags, TokenKind as T};

use super::Parser;
use super::name::NameUse;
use super::specifier::Context;
use crate::entity::{ClassId, ClassKey, Flags};
use crate::names;
use crate::sema::{Checked, ClassHead, EnumHead, Enumerators, fail};
use crate::syntax::{Attributes, BaseType, Pos};
use crate::types::Type;

impl<'a> Parser<'_, 'a> {
    /// `struct ...`, as a definition, a declaration or just a way to name the class.
    pub(super) fn class_specifier(&mut self, flags: Flags, context: Context<'a>) -> Checked<BaseType<'a>> {
        let (may_define, header) = match context {
            Context::Declaration(header) => (true, header),
            Context::Type => (false, None),
        };
        let key = match self.token.kind {
            T::Struct => ClassKey::Struct,
            T::Class => ClassKey::Class,
            _ => ClassKey::Union,
        };
        let in_main_file = self.token.flags.has(TokenFlags::MAIN_FILE);
        let pos = self.advance();
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes)?;
        let has_name = matches!(self.token.kind, T::Identifier | T::ColonColon);
        let name = if has_name { Some(self.name(NameUse::Declaration)?) } else { None };
        if self.at_word(names::FINAL) && matches!(self.peek(1), T::OpenBrace | T::Colon) {
            attributes.flags |= Flags::FINAL;
            self.advance();
        }
        let is_definition = match self.token.kind {
            T::OpenBrace => may_define || !has_name,
            T::Colon => may_define,
            _ => false,
        };
        let mut head = ClassHead { key, name, pos: name.map_or(pos, |name| name.pos), attributes, definition: None };
        if !is_definition {
            let Some(name) = name else { return Err(self.expected("a class's name or body")) };
            if !self.at(T::Semicolon) || !may_define {
                return self.sema.elaborated_class(&head, name);
            }
            if flags.contains(Flags::FRIEND) {
                self.sema.declare_friend_class(&head, name, header)?;
                return Ok(BaseType::None);
            }
        } else {
            head.definition = Some(self.pos);
            self.skip_class_definition()?;
            self.attributes(&mut head.attributes)?;
        }
        let Some(class) = self.sema.declare_class(&head, header)? else { return Ok(BaseType::None) };
        // Other classes wait until something needs their size or members.
        let scope = self.sema.scopes[self.sema.scope];
        let is_eager =
            !has_name || (in_main_file && !scope.is_templated) || scope.function.is_some() || self.sema.is_c(pos);
        if is_definition && is_eager {
            self.sema.complete_class(class, head.pos)?;
        }
        Ok(BaseType::Known(self.sema.classes[class].ty))
    }

    /// Skips the base clause and the body.
    fn skip_class_definition(&mut self) -> Checked<()> {
        let has_bases = self.at(T::Colon);
        loop {
            let kind = self.token.kind;
            if matches!(kind, T::End | T::Semicolon | T::CloseBrace) {
                return Err(self.expected("the `{` of a class's body"));
            }
            self.skip()?;
            // Braces in a base's template arguments are followed by more of that expression.
            let ends = matches!(self.token.kind, T::Semicolon | T::Identifier | T::Star | T::Attribute | T::End)
                || self.token.kind.is_keyword();
            if kind == T::OpenBrace && (ends || !has_bases) {
                return Ok(());
            }
        }
    }

    /// Reads the bases and members of a class. `sema` is in the class's scope.
    pub fn class_definition(&mut self, class: ClassId) -> Checked<()> {
        let is_private = self.sema.classes[class].key == ClassKey::Class;
        self.context_flags = if is_private { Flags::PRIVATE } else { Flags::empty() };
        let mut has_base = self.eat(T::Colon);
        while has_base {
            self.base_specifier(class)?;
            has_base = self.eat(T::Comma);
        }
        self.expect(T::OpenBrace)?;
        let mut outcome = Ok(());
        while !matches!(self.token.kind, T::CloseBrace | T::End) {
            if let Some(access) = access(self.token.kind) {
                self.advance();
                self.expect(T::Colon)?;
                self.context_flags = access;
            } else {
                outcome = outcome.and(self.recovering_declaration());
            }
        }
        outcome
    }

    fn base_specifier(&mut self, class: ClassId) -> Checked<()> {
        self.skip_attributes()?;
        let mut is_public = self.context_flags.is_empty();
        if let Some(access) = access(self.token.kind) {
            is_public = access.is_empty();
            self.advance();
        }
        if self.at(T::Virtual) {
            fail!(self.sema, self.pos, "virtual base classes are not supported");
        }
        let base = self.operand(|parser| parser.expandable(Self::class_name))?;
        self.sema.add_bases(class, base, is_public)
    }

    pub(super) fn enum_specifier(&mut self) -> Checked<BaseType<'a>> {
        let pos = self.advance();
        let is_scoped = self.eat(T::Class) || self.eat(T::Struct);
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes)?;
        let has_name = matches!(self.token.kind, T::Identifier | T::ColonColon);
        let name = if has_name { Some(self.name(NameUse::Declaration)?) } else { None };
        let mut underlying = is_scoped.then_some(Type::INT);
        if self.at(T::Colon) && self.peek(1) != T::Number {
            self.advance();
            let specifiers = self.type_specifiers()?;
            underlying = Some(self.sema.specified_type(&specifiers)?.unqualified());
        }
        if let (Some(name), None, false) = (name, underlying, self.at(T::OpenBrace)) {
            return Ok(BaseType::Elaborated(name));
        }
        let head = EnumHead { name, pos, is_scoped, underlying, is_definition: self.at(T::OpenBrace) };
        let ty = self.sema.declare_enum(&head)?;
        if self.eat(T::OpenBrace) {
            let mut enumerators = self.sema.begin_enumerators(ty);
            let read = self.in_scope(enumerators.scope, |parser| {
                parser.bracketed(T::CloseBrace, |parser| parser.enumerators(&mut enumerators))
            });
            let read = read.and_then(|()| self.attributes(&mut attributes));
            self.sema.finish_enumerators(&enumerators, attributes, pos).and(read)?;
        }
        Ok(BaseType::Known(ty))
    }

    fn enumerators(&mut self, enumerators: &mut Enumerators) -> Checked<()> {
        while !self.at(T::CloseBrace) {
            let name = self.identifier()?;
            self.skip_attributes()?;
            let value = if self.eat(T::Equal) { Some(self.conditional_expression()?) } else { None };
            // The name is not yet visible in its own value.
            self.sema.declare_enumerator(enumerators, name, Pos(self.pos.0 - 1), value)?;
            if !self.eat(T::Comma) {
                break;
            }
        }
        Ok(())
    }
}

fn access(keyword: T) -> Option<Flags> {
    match keyword {
        T::Public => Some(Flags::empty()),
        T::Protected => Some(Flags::PROTECTED),
        T::Private => Some(Flags::PRIVATE),
        _ => None,
    }
}
