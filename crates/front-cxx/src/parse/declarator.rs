//! Declarators: the part of a declaration that holds the name, with its pointers, arrays and parameters.

use smallvec::SmallVec;
use warpsmith_preprocess::TokenKind as T;

use super::Parser;
use super::name::NameUse;
use super::specifier::{qualifier, specifier_flag};
use crate::entity::Flags;
use crate::names;
use crate::sema::Checked;
use crate::syntax::{
    BaseType, Declarator, FunctionPart, Name, Noexcept, Operand, Parameter, ParameterKind, Part, Specifiers,
    TemplateParameter, TypeId,
};
use crate::types::{Qualifiers, RefQualifier, Type};

pub(super) type Parts<'a> = SmallVec<[Part<'a>; 4]>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    /// A type alone.
    Abstract,
    /// A parameter, which may have a name.
    Optional,
    /// A declaration, in which `(` after the name may start an initialiser.
    Required,
    /// A declaration in which `(` after the name always starts parameters.
    Member,
}

impl<'a> Parser<'_, 'a> {
    pub(super) fn type_id(&mut self) -> Checked<&'a TypeId<'a>> {
        let specifiers = self.type_specifiers()?;
        let ty = self.declarator(specifiers, Naming::Abstract)?.ty;
        Ok(self.alloc(ty))
    }

    /// Reads a declarator. After a qualified name, `sema` is left in the scope that the name leads to. If that is
    /// dependent, the rest is not read.
    pub(super) fn declarator(&mut self, specifiers: Specifiers<'a>, naming: Naming) -> Checked<Declarator<'a>> {
        let mut declarator =
            Declarator { ty: TypeId { specifiers, parts: &[] }, name: None, pos: self.pos, is_pack: false };
        let mut parts = Parts::new();
        self.declarator_parts(&mut declarator, &mut parts, naming)?;
        declarator.ty.parts = self.list(&parts);
        Ok(declarator)
    }

    fn declarator_parts(&mut self, whole: &mut Declarator<'a>, parts: &mut Parts<'a>, naming: Naming) -> Checked<()> {
        self.pointer_parts(parts)?;
        self.trailing_specifiers(whole, naming)?;
        let outer = parts.len();
        if naming == Naming::Optional && self.eat(T::Ellipsis) {
            whole.is_pack = true;
        }
        let kind = self.token.kind;
        match kind {
            T::OpenParen if self.at_nested_declarator(naming)? => {
                self.advance();
                self.nested(|parser| parser.declarator_parts(whole, parts, naming))?;
                if self.has_dependent_qualifier {
                    return Ok(());
                }
                self.expect(T::CloseParen)?;
            }
            T::Identifier | T::ColonColon | T::Operator | T::Tilde if naming != Naming::Abstract => {
                self.declarator_name(whole, naming)?;
                if self.has_dependent_qualifier {
                    return Ok(());
                }
            }
            _ if matches!(naming, Naming::Required | Naming::Member) && !self.at(T::Colon) => {
                return Err(self.expected("a name to declare"));
            }
            _ => {}
        }
        loop {
            self.attributes(&mut whole.ty.specifiers.attributes)?;
            let kind = self.token.kind;
            let part = match kind {
                T::OpenBracket if self.peek(1) == T::CloseBracket => {
                    self.skip()?;
                    Part::Array(None)
                }
                T::OpenBracket => {
                    self.advance();
                    // What C lets a parameter promise here changes nothing.
                    while naming == Naming::Optional && (self.at(T::Static) || self.at(T::Restrict)) {
                        self.advance();
                    }
                    Part::Array(Some(self.bracketed(T::CloseBracket, |parser| parser.operand(Self::expression))?))
                }
                T::OpenParen if naming != Naming::Required || self.at_parameters()? => {
                    let function = self.function_part(&mut whole.ty.specifiers)?;
                    Part::Function(self.alloc(function))
                }
                _ => return Ok(()),
            };
            parts.insert(outer, part);
        }
    }

    /// CUDA's specifiers are attributes to NVIDIA's compiler, so they may also stand just before the name.
    #[inline]
    fn trailing_specifiers(&mut self, whole: &mut Declarator<'a>, naming: Naming) -> Checked<()> {
        loop {
            self.attributes(&mut whole.ty.specifiers.attributes)?;
            match specifier_flag(self.token.kind) {
                Some(flag) if naming != Naming::Abstract => whole.ty.specifiers.attributes.flags |= flag,
                _ => return Ok(()),
            }
            self.advance();
        }
    }

    fn declarator_name(&mut self, whole: &mut Declarator<'a>, naming: Naming) -> Checked<()> {
        let mark = self.packs.len();
        let mut name = self.name(NameUse::Declaration)?;
        self.packs.truncate(mark);
        if matches!(whole.ty.specifiers.base, BaseType::None) && self.names_constructor(name) {
            name = self.alloc(Name { symbol: names::CONSTRUCTOR, arguments: None, ..*name });
        }
        (whole.name, whole.pos) = (Some(name), name.pos);
        if name.is_qualified() && naming != Naming::Optional && !whole.flags().contains(Flags::FRIEND) {
            self.has_dependent_qualifier = !self.sema.enter_qualifier(name)?;
        }
        Ok(())
    }

    fn at_nested_declarator(&mut self, naming: Naming) -> Checked<bool> {
        if matches!(naming, Naming::Required | Naming::Member) || matches!(self.peek(1), T::Star | T::Amp | T::AmpAmp) {
            return Ok(true);
        }
        let start = self.cursor();
        self.advance();
        let is_member_pointer = self.at_member_pointer();
        self.rewind(start);
        Ok(is_member_pointer
            || (naming == Naming::Optional && self.peek(1) == T::Identifier && !self.at_parameters()?))
    }

    /// Whether `Class::*` stands here.
    #[inline]
    fn at_member_pointer(&self) -> bool {
        let (mut pos, mut depth) = (self.pos, 0);
        if !matches!((self.token.kind, self.peek(1)), (T::Identifier, T::ColonColon | T::Less) | (T::ColonColon, _)) {
            return false;
        }
        loop {
            match self.kind_at(pos) {
                T::ColonColon if depth == 0 && self.kind_at(pos.after(1)) == T::Star => return true,
                T::Identifier | T::ColonColon => {}
                T::Less => depth += 1,
                T::Greater => depth -= 1,
                T::GreaterGreater => depth -= 2,
                T::Semicolon | T::End => return false,
                _ if depth <= 0 => return false,
                _ => {}
            }
            pos = self.past(pos);
        }
    }

    pub(super) fn pointer_parts(&mut self, parts: &mut Parts<'a>) -> Checked<()> {
        loop {
            let part = match self.token.kind {
                T::Star => {
                    self.advance();
                    Part::Pointer(self.qualifiers())
                }
                T::Amp | T::AmpAmp => {
                    let part = if self.at(T::Amp) { Part::Reference } else { Part::RvalueReference };
                    self.advance();
                    self.eat(T::Restrict);
                    part
                }
                _ if self.at_member_pointer() => {
                    let class = self.name(NameUse::Declaration)?;
                    self.expect(T::ColonColon)?;
                    self.expect(T::Star)?;
                    Part::MemberPointer(class, self.qualifiers())
                }
                _ => return Ok(()),
            };
            parts.push(part);
        }
    }

    fn qualifiers(&mut self) -> Qualifiers {
        let mut all = Qualifiers::empty();
        while let Some(one) = qualifier(self.token.kind) {
            all |= one;
            self.advance();
        }
        all
    }

    /// The parameter list and what follows it. Attributes and specifiers there are added to `specifiers`.
    pub(super) fn function_part(&mut self, specifiers: &mut Specifiers<'a>) -> Checked<FunctionPart<'a>> {
        let outer_parameters = self.parameters.len();
        let operands_before = self.operands_read;
        let mut function = FunctionPart::default();
        let result = self
            .parenthesized(|parser| parser.parameter_list(&mut function))
            .and_then(|()| self.function_suffixes(&mut function, specifiers));
        self.parameters.truncate(outer_parameters);
        function.names_parameters = self.operands_read != operands_before;
        result.map(|()| function)
    }

    fn parameter_list(&mut self, function: &mut FunctionPart<'a>) -> Checked<()> {
        if self.at(T::Void) && self.peek(1) == T::CloseParen {
            self.advance();
        }
        let mut parameters = SmallVec::<[Parameter; 6]>::new();
        let mut has_more = !self.at(T::CloseParen);
        while has_more && !self.at(T::Ellipsis) {
            let (parameter, is_variadic) = self.parameter()?;
            function.is_variadic = is_variadic;
            parameters.push(parameter);
            has_more = self.eat(T::Comma);
        }
        function.is_variadic |= self.eat(T::Ellipsis);
        function.parameters = self.list(&parameters);
        Ok(())
    }

    /// One parameter, and whether a `...` in it turned out to be that of a C variadic function.
    fn parameter(&mut self) -> Checked<(Parameter<'a>, bool)> {
        let mark = self.packs.len();
        // An `auto` in a nested parameter list makes no template parameter.
        let mut invented = self.invented.take();
        let specifiers = self.type_specifiers()?;
        let mut declarator = self.declarator(specifiers, Naming::Optional)?;
        if let (Some(invented), BaseType::Known(Type::AUTO)) = (&mut invented, specifiers.base) {
            let name = self.sema.interner.intern(&format!("auto:{}", invented.len() + 1));
            let is_pack = declarator.is_pack;
            invented.push(TemplateParameter { name, kind: ParameterKind::Type, is_pack, default: None });
            declarator.ty.specifiers.base = BaseType::Named(self.alloc(Name::plain(name, specifiers.pos)));
            self.packs.extend(is_pack.then_some(name));
        }
        let name = declarator.name.map(|name| name.symbol);
        let is_variadic = declarator.is_pack && name.is_none() && self.packs.len() == mark;
        let packs = if declarator.is_pack && !is_variadic { self.expanded_packs(mark, declarator.pos)? } else { &[] };
        if let Some(name) = name {
            self.parameters.push((name, declarator.is_pack));
            if declarator.is_pack {
                self.sema.mark_pack_name(name);
            }
        }
        let default = if self.eat(T::Equal) { Some(self.initializer_clause()?) } else { None };
        self.invented = invented;
        Ok((Parameter { ty: declarator.ty, name, pos: declarator.pos, default, packs }, is_variadic))
    }

    /// The condition of a `noexcept`. It is checked apart from the type, which so needs no scope for it.
    fn unrecorded_operand(&mut self) -> Checked<&'a Operand<'a>> {
        let operands_read = self.operands_read;
        let operand = self.operand(Self::expression);
        self.operands_read = operands_read;
        operand
    }

    pub(super) fn function_suffixes(
        &mut self,
        function: &mut FunctionPart<'a>,
        specifiers: &mut Specifiers<'a>,
    ) -> Checked<()> {
        loop {
            function.qualifiers |= self.qualifiers() - Qualifiers::RESTRICT;
            self.attributes(&mut specifiers.attributes)?;
            match self.token.kind {
                T::Amp => function.ref_qualifier = RefQualifier::Lvalue,
                T::AmpAmp => function.ref_qualifier = RefQualifier::Rvalue,
                T::Noexcept if self.peek(1) == T::OpenParen => {
                    self.advance();
                    function.noexcept = Noexcept::If(self.parenthesized(Self::unrecorded_operand)?);
                    continue;
                }
                T::Noexcept => function.noexcept = Noexcept::Yes,
                T::Throw => {
                    self.advance();
                    function.noexcept = if self.peek(1) == T::CloseParen { Noexcept::Yes } else { Noexcept::No };
                    self.skip()?;
                    continue;
                }
                T::Arrow => {
                    self.advance();
                    let invented = self.invented.take();
                    function.trailing_result = Some(self.nested(Self::type_id)?);
                    self.invented = invented;
                    continue;
                }
                T::Identifier if self.at_word(names::FINAL) => specifiers.attributes.flags |= Flags::FINAL,
                T::Identifier if self.at_word(names::OVERRIDE) => specifiers.attributes.flags |= Flags::OVERRIDE,
                kind @ (T::Mutable | T::Constexpr | T::Device | T::Host | T::NoInline) => {
                    specifiers.attributes.flags |= specifier_flag(kind).unwrap_or_default();
                }
                _ => return Ok(()),
            }
            self.advance();
        }
    }
}
