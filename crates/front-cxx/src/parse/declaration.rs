//! Declarations, in namespaces, classes and blocks.

use smallvec::SmallVec;
use warpsmith_preprocess::TokenKind as T;

use super::declarator::Naming;
use super::name::NameUse;
use super::{Header, Parser};
use crate::entity::Flags;
use crate::names;
use crate::sema::{Checked, Declared, Failed, FunctionTail, fail};
use crate::syntax::{Attributes, BaseType, Declarator, Initializer, Specifiers, TypeId};

impl<'a> Parser<'_, 'a> {
    /// Reads declarations up to the end of the tokens.
    pub fn translation_unit(&mut self) {
        loop {
            self.declarations();
            if self.at(T::End) || self.sema.diagnostics.is_full() {
                return;
            }
            self.sema.error(self.pos, "this `}` closes nothing".into());
            self.advance();
        }
    }

    fn declarations(&mut self) {
        while !matches!(self.token.kind, T::End | T::CloseBrace) && !self.sema.diagnostics.is_full() {
            // The error has been reported, and later declarations may have others.
            let _ = self.recovering_declaration();
            if self.pos < self.sema.library_start {
                self.sema.check_pending_bodies();
            }
        }
    }

    /// Reads a declaration. Whether or not it has an error, the cursor ends up after it.
    pub fn recovering_declaration(&mut self) -> Checked<()> {
        let (start, scope) = (self.pos, self.sema.scope);
        let result = self.declaration();
        self.sema.scope = scope;
        if result.is_err() {
            self.forget_unfinished();
            let failed_at = self.pos;
            self.jump(start);
            while !self.at(T::End) && self.pos <= failed_at {
                let before = self.pos;
                self.skip_declaration();
                if self.pos >= failed_at && self.pos > start {
                    break;
                }
                if self.pos == before {
                    self.advance();
                }
            }
        }
        result
    }

    pub(super) fn forget_unfinished(&mut self) {
        self.packs.clear();
        self.parameters.clear();
        self.invented = None;
        self.has_dependent_qualifier = false;
    }

    /// May leave `sema` in another scope.
    pub(super) fn declaration(&mut self) -> Checked<()> {
        match (self.token.kind, self.peek(1)) {
            (T::Semicolon, _) => self.expect(T::Semicolon),
            (T::Namespace, _) | (T::Inline, T::Namespace) => self.namespace(),
            (T::Extern, T::String) => self.linkage_specification(),
            (T::Extern, T::Template) => {
                self.skip_declaration();
                Ok(())
            }
            (T::Extension, _) => {
                self.advance();
                self.nested(Self::declaration)
            }
            (T::Template, _) => self.template_declaration(),
            (T::Using, _) => self.using(None),
            (T::StaticAssert, _) => self.static_assertion(),
            (T::Pragma, _) => self.pragma(),
            (T::Asm, _) => fail!(self.sema, self.pos, "`asm` is supported only inside functions"),
            _ => self.simple_declaration(None),
        }
    }

    fn braced_declarations(&mut self) -> Checked<()> {
        self.expect(T::OpenBrace)?;
        self.bracketed(T::CloseBrace, |parser| {
            parser.declarations();
            Ok(())
        })
    }

    fn namespace(&mut self) -> Checked<()> {
        let is_inline = self.eat(T::Inline);
        let pos = self.advance();
        self.skip_attributes()?;
        if self.peek(1) == T::Equal {
            let alias = self.identifier()?;
            self.advance();
            let target = self.name(NameUse::Declaration)?;
            self.sema.declare_namespace_alias(alias, pos, target)?;
            return self.expect(T::Semicolon);
        }
        let name = self.optional_identifier().unwrap_or(names::ANONYMOUS_NAMESPACE);
        self.sema.enter_namespace(name, pos, is_inline)?;
        while self.eat(T::ColonColon) {
            let (is_inline, name) = (self.eat(T::Inline), self.identifier()?);
            self.sema.enter_namespace(name, pos, is_inline)?;
        }
        self.skip_attributes()?;
        self.braced_declarations()
    }

    fn linkage_specification(&mut self) -> Checked<()> {
        self.advance();
        let linkage = match self.token.spelling(&self.sema.interner) {
            "\"C\"" => Flags::C_LINKAGE,
            "\"C++\"" => Flags::empty(),
            _ => fail!(self.sema, self.pos, "the linkage must be \"C\" or \"C++\""),
        };
        self.advance();
        let outer = std::mem::replace(&mut self.context_flags, linkage);
        let result = if self.at(T::OpenBrace) {
            self.braced_declarations()
        } else {
            self.context_flags |= Flags::EXTERN;
            self.nested(Self::declaration)
        };
        self.context_flags = outer;
        result
    }

    pub(super) fn using(&mut self, header: Option<Header<'a>>) -> Checked<()> {
        let pos = self.advance();
        if self.eat(T::Namespace) {
            let name = self.name(NameUse::Declaration)?;
            self.sema.use_namespace(name, pos)?;
        } else if self.at(T::Identifier) && !matches!(self.peek(1), T::ColonColon | T::Less) {
            self.alias(header)?;
        } else {
            loop {
                self.eat(T::Typename);
                let name = self.expandable(Self::class_name)?;
                self.sema.use_names(name)?;
                if !self.eat(T::Comma) {
                    break;
                }
            }
        }
        self.expect(T::Semicolon)
    }

    fn alias(&mut self, header: Option<Header<'a>>) -> Checked<()> {
        let (name, mut attributes) = (self.identifier()?, Attributes::default());
        self.attributes(&mut attributes)?;
        self.expect(T::Equal)?;
        let mut specifiers = if header.is_some() { self.type_specifiers()? } else { self.specifiers(None)? };
        specifiers.attributes.list = self.list(&[attributes.list, specifiers.attributes.list].concat());
        let ty = self.declarator(specifiers, Naming::Abstract)?.ty;
        // The name is not yet visible in the type that it stands for.
        let pos = self.pos;
        match header {
            Some(header) => self.sema.declare_alias_template(name, pos, self.alloc(ty), header),
            None => {
                let aliased = self.sema.type_of(&ty).inspect_err(|_| self.sema.poison(name, pos))?;
                self.sema.declare_typedef(name, pos, aliased, &ty, self.context_flags)
            }
        }
    }

    fn static_assertion(&mut self) -> Checked<()> {
        let pos = self.advance();
        let (condition, message) = self.parenthesized(|parser| {
            let condition = parser.conditional_expression()?;
            Ok((condition, if parser.eat(T::Comma) { Some(parser.conditional_expression()?) } else { None }))
        })?;
        self.expect(T::Semicolon)?;
        // A failed assertion spoils nothing around it.
        let _ = self.sema.static_assertion(condition, message, pos);
        Ok(())
    }

    /// Skips `#pragma pack`, which has been read already, or a loop pragma where no loop follows.
    pub(super) fn pragma(&mut self) -> Checked<()> {
        while !matches!(self.token.kind, T::PragmaEnd | T::End) {
            self.advance();
        }
        self.advance();
        Ok(())
    }

    pub(super) fn simple_declaration(&mut self, header: Option<Header<'a>>) -> Checked<()> {
        let lexical = self.sema.scope;
        let mut specifiers = self.specifiers(header)?;
        specifiers.attributes.flags |= self.context_flags;
        if self.eat(T::Semicolon) {
            let statement = self.sema.declare_nothing(&specifiers)?;
            self.body.statements.extend(statement);
            return Ok(());
        }
        if self.at_structured_binding() {
            self.structured_binding(specifiers, Self::initializer)?;
            return self.expect(T::Semicolon);
        }
        let is_member = self.sema.class_being_declared().is_some();
        let is_function = matches!(specifiers.base, BaseType::None)
            || specifiers.attributes.flags.contains(Flags::KERNEL)
            || (header.is_some() && !specifiers.attributes.flags.contains(Flags::CONSTEXPR));
        let naming = if is_member || is_function { Naming::Member } else { Naming::Required };
        if matches!(specifiers.base, BaseType::None)
            && !matches!(self.token.kind, T::Identifier | T::ColonColon | T::Operator | T::Tilde)
        {
            return Err(self.expected("a declaration"));
        }
        loop {
            let declarator = self.declarator(specifiers, naming)?;
            if std::mem::take(&mut self.has_dependent_qualifier) {
                self.sema.declare_outside_member(declarator.name.ok_or(Failed)?, header)?;
                self.skip_declaration();
                return Ok(());
            }
            let is_finished = self.declare(&Declared { declarator, header, lexical, end: self.pos }, is_member)?;
            self.sema.scope = lexical;
            if is_finished {
                return Ok(());
            }
            if !self.eat(T::Comma) {
                return self.expect(T::Semicolon);
            }
        }
    }

    /// Declares one name and reads its initialiser or body. Says whether that has ended the declaration.
    pub(super) fn declare(&mut self, declared: &Declared<'a>, is_member: bool) -> Checked<bool> {
        let declarator = &declared.declarator;
        let flags = declarator.flags();
        if declared.header.is_some() && declarator.ty.function().is_none() {
            let initializer = self.initializer()?;
            return self.sema.declare_variable_template(declared, initializer).map(|()| false);
        }
        let ty = self.sema.declarator_type(declared).inspect_err(|_| self.sema.poison_declarator(declarator))?;
        if flags.contains(Flags::TYPEDEF) {
            let name = declarator.name.ok_or_else(|| self.expected("a name"))?;
            self.sema.declare_typedef(name.symbol, name.pos, ty, &declarator.ty, flags)?;
        } else if self.sema.types.is_function(ty) {
            let tail = self.function_tail()?;
            self.sema.declare_function(declared, ty, tail)?;
            return Ok(matches!(tail, FunctionTail::Body(_)));
        } else if is_member && !flags.contains(Flags::STATIC) {
            let width = if self.eat(T::Colon) { Some(self.conditional_expression()?) } else { None };
            let mut declarator = *declarator;
            self.attributes(&mut declarator.ty.specifiers.attributes)?;
            let initializer = self.initializer()?;
            self.sema.declare_field(&declarator, ty, width, initializer)?;
        } else {
            let has_initializer = matches!(self.token.kind, T::Equal | T::OpenBrace | T::OpenParen);
            let variable = self.sema.declare_variable(declarator, ty, has_initializer)?;
            let initializer = self.initializer()?;
            let statement = self.sema.initialize_variable(variable, initializer, declarator)?;
            self.body.statements.extend(statement);
        }
        Ok(false)
    }

    fn function_tail(&mut self) -> Checked<FunctionTail> {
        let start = self.pos;
        match self.token.kind {
            T::Equal => {
                self.advance();
                let tail = match self.token.kind {
                    T::Default => FunctionTail::Defaulted,
                    T::Delete => FunctionTail::Deleted,
                    T::Number => FunctionTail::Pure,
                    _ => return Err(self.expected("`default`, `delete` or `0`")),
                };
                self.advance();
                Ok(tail)
            }
            T::OpenBrace | T::Colon => {
                // Braces after a member's name are its initialiser, and any others are the body.
                let mut previous = T::CloseParen;
                while !(self.at(T::OpenBrace)
                    && matches!(previous, T::CloseParen | T::OpenParen | T::OpenBrace | T::Ellipsis))
                {
                    previous = self.token.kind;
                    if matches!(previous, T::End | T::Semicolon | T::CloseBrace) {
                        return Err(self.expected("the `{` of a constructor's body"));
                    }
                    self.skip()?;
                }
                self.skip()?;
                Ok(FunctionTail::Body(start))
            }
            T::Try => fail!(self.sema, start, "device code cannot catch exceptions"),
            T::Asm => fail!(self.sema, start, "`asm` labels on functions are not supported"),
            _ => Ok(FunctionTail::None),
        }
    }

    pub(super) fn at_structured_binding(&self) -> bool {
        self.at(T::OpenBracket) || (matches!(self.token.kind, T::Amp | T::AmpAmp) && self.peek(1) == T::OpenBracket)
    }

    /// `auto &[a, b]`, and then whatever `initializer` reads.
    pub(super) fn structured_binding(
        &mut self,
        mut specifiers: Specifiers<'a>,
        initializer: impl FnOnce(&mut Self) -> Checked<Initializer<'a>>,
    ) -> Checked<()> {
        let mut parts = SmallVec::new();
        self.pointer_parts(&mut parts)?;
        let pos = self.advance();
        let mut names = SmallVec::<[_; 4]>::new();
        loop {
            names.push((self.pos, self.identifier()?));
            if !self.eat(T::Comma) {
                break;
            }
        }
        self.expect(T::CloseBracket)?;
        specifiers.attributes = Attributes { list: &[], ..specifiers.attributes };
        let declarator =
            Declarator { ty: TypeId { specifiers, parts: self.list(&parts) }, name: None, pos, is_pack: false };
        let initializer = initializer(self)?;
        let result = self.sema.declare_bindings(&declarator, &names, initializer, &mut self.body.statements);
        if result.is_err() {
            names.iter().for_each(|&(pos, name)| self.sema.poison(name, pos));
        }
        result
    }
}
