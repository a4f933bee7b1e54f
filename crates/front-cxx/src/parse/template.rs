//! Template headers, and explicit instantiations.

use smallvec::SmallVec;
use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind as T;

use super::Parser;
use super::declarator::Naming;
use super::name::NameUse;
use super::specifier::specifier_flag;
use crate::entity::ScopeId;
use crate::names;
use crate::sema::{Checked, Failed};
use crate::syntax::{BaseType, Declarator, Operand, ParameterKind, Pos, Specifiers, TemplateParameter};

/// The `template <...>` before a declaration.
#[derive(Clone, Copy)]
pub struct Header<'a> {
    /// Those of the last header, which are none in an explicit specialisation.
    pub parameters: &'a [TemplateParameter<'a>],
    /// The scope around the last header.
    pub scope: ScopeId,
    /// The first header that has parameters, the scope around it and the token after it. In the definition of a
    /// class template's member, it is that of the class.
    pub outermost: Option<(&'a [TemplateParameter<'a>], ScopeId, Pos)>,
}

impl Header<'_> {
    pub fn is_specialization(&self) -> bool {
        self.parameters.is_empty()
    }
}

impl<'a> Parser<'_, 'a> {
    /// Leaves `sema` in the scope of the parameters.
    pub(super) fn template_declaration(&mut self) -> Checked<()> {
        if self.peek(1) != T::Less {
            return self.explicit_instantiation();
        }
        let mut header = Header { parameters: &[], scope: self.sema.scope, outermost: None };
        while self.eat(T::Template) {
            header.scope = self.sema.scope;
            header.parameters = self.template_parameters()?;
            if header.outermost.is_none() && !header.parameters.is_empty() {
                header.outermost = Some((header.parameters, header.scope, self.pos));
            }
        }
        if self.at(T::Using) { self.using(Some(header)) } else { self.simple_declaration(Some(header)) }
    }

    pub(super) fn template_parameters(&mut self) -> Checked<&'a [TemplateParameter<'a>]> {
        self.expect(T::Less)?;
        let mut parameters = SmallVec::<[TemplateParameter; 4]>::new();
        let (outer, mut all) = (self.sema.scope, &[][..]);
        self.angled(|parser| {
            while !parser.at_closing_angle() {
                parameters.push(parser.template_parameter()?);
                all = parser.list(&parameters);
                // Each parameter is visible to those after it.
                parser.sema.scope = parser.sema.dependent_scope(outer, all);
                if !parser.eat(T::Comma) {
                    break;
                }
            }
            Ok(())
        })?;
        Ok(all)
    }

    fn template_parameter(&mut self) -> Checked<TemplateParameter<'a>> {
        let mark = self.packs.len();
        let (kind, is_pack, name) = if self.at(T::Template) || self.at_type_parameter() {
            let mut kind = ParameterKind::Type;
            if self.eat(T::Template) {
                kind = ParameterKind::Template(self.in_scope(self.sema.scope, Self::template_parameters)?);
            }
            self.advance();
            (kind, self.eat(T::Ellipsis), self.optional_identifier())
        } else {
            let specifiers = self.type_specifiers()?;
            let declarator = self.declarator(specifiers, Naming::Optional)?;
            let name = declarator.name.map(|name| name.symbol);
            (ParameterKind::Value(self.alloc(declarator.ty)), declarator.is_pack, name)
        };
        let default = if self.eat(T::Equal) { Some(self.template_default(kind)?) } else { None };
        self.packs.truncate(mark);
        let name = name.unwrap_or(names::UNNAMED);
        if is_pack {
            self.sema.mark_pack_name(name);
        }
        Ok(TemplateParameter { name, kind, is_pack, default })
    }

    fn template_default(&mut self, kind: ParameterKind<'a>) -> Checked<&'a Operand<'a>> {
        match kind {
            ParameterKind::Type => self.operand(Self::type_as_expression),
            ParameterKind::Value(_) => self.operand(Self::conditional_expression),
            ParameterKind::Template(_) => self.operand(Self::template_argument),
        }
    }

    /// Tells `typename T` from `typename T::type value`.
    fn at_type_parameter(&self) -> bool {
        let ends = |kind| matches!(kind, T::Comma | T::Greater | T::GreaterGreater | T::Equal | T::Ellipsis);
        matches!(self.token.kind, T::Class | T::Typename)
            && (ends(self.peek(1)) || (self.peek(1) == T::Identifier && ends(self.peek(2))))
    }

    /// The constructors that the class template at the cursor declares, each with its own template parameters.
    pub fn constructors_of(&mut self, class: Symbol) -> Checked<Vec<(&'a [TemplateParameter<'a>], Declarator<'a>)>> {
        while !matches!(self.token.kind, T::OpenBrace | T::End) {
            self.skip()?;
        }
        self.advance();
        let mut constructors = Vec::new();
        while !matches!(self.token.kind, T::CloseBrace | T::End) {
            if matches!(self.token.kind, T::Public | T::Protected | T::Private) {
                self.jump(self.pos.after(2));
                continue;
            }
            let start = self.pos;
            constructors.extend(self.in_scope(self.sema.scope, |parser| parser.constructor(class)).ok().flatten());
            self.forget_unfinished();
            self.jump(start);
            self.skip_declaration();
        }
        Ok(constructors)
    }

    fn constructor(&mut self, class: Symbol) -> Checked<Option<(&'a [TemplateParameter<'a>], Declarator<'a>)>> {
        if self.eat(T::Typedef) {
            let specifiers = self.type_specifiers()?;
            let declarator = self.declarator(specifiers, Naming::Member)?;
            self.sema.declare_guide_typedef(declarator.name.ok_or(Failed)?.symbol, self.pos, declarator.ty);
        } else if self.eat(T::Using) {
            let name = self.identifier()?;
            self.skip_attributes()?;
            self.expect(T::Equal)?;
            let ty = *self.type_id()?;
            self.sema.declare_guide_typedef(name, self.pos, ty);
        }
        let parameters = if self.eat(T::Template) { self.template_parameters()? } else { &[] };
        while specifier_flag(self.token.kind).is_some() || self.at_attribute() {
            if self.at_attribute() {
                self.skip_attributes()?;
            } else {
                self.advance();
            }
        }
        if !self.at_word(class) || self.peek(1) != T::OpenParen {
            return Ok(None);
        }
        Ok(Some((parameters, self.declarator(Specifiers::of(BaseType::None, self.pos), Naming::Member)?)))
    }

    /// Only kernels, variables and the device functions of a relocatable unit are affected by one.
    fn explicit_instantiation(&mut self) -> Checked<()> {
        self.advance();
        if matches!(self.token.kind, T::Struct | T::Class | T::Union) {
            self.advance();
            self.skip_attributes()?;
            let name = self.name(NameUse::Declaration)?;
            self.sema.instantiate_class_explicitly(name)?;
        } else {
            let lexical = self.sema.scope;
            let specifiers = self.specifiers(None)?;
            let declarator = self.declarator(specifiers, Naming::Member)?;
            self.sema.instantiate_explicitly(&declarator, lexical)?;
        }
        self.expect(T::Semicolon)
    }
}
