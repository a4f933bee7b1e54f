//! Class template argument deduction, from deduction guides and from the template's constructors.

use warpsmith_base::Symbol;

use super::initialize::Arguments;
use super::overload::Request;
use super::{Checked, Declared, Failed, Sema, fail};
use crate::entity::*;
use crate::names::UNNAMED;
use crate::parse::Parser;
use crate::syntax::{Declarator, Name, Pos, TemplateParameter, TypeId};
use crate::tree::{Kind, Written};
use crate::types::{Argument, Type};

impl<'a> Sema<'a> {
    pub(super) fn declare_guide(&mut self, declared: &Declared<'a>, name: &Name<'a>, ty: Type) -> Checked<()> {
        if declared.declarator.ty.function().is_none_or(|function| function.trailing_result.is_none()) {
            fail!(self, name.pos, "`{}` needs a result type", self.text(name.symbol));
        }
        let template = self.template_named(name)?;
        let (parameters, scope) =
            declared.header.map_or((&[][..], self.scope), |header| (header.parameters, header.scope));
        self.add_guide(template, &declared.declarator, ty, parameters, scope, Flags::empty());
        Ok(())
    }

    fn add_guide(
        &mut self,
        template: TemplateId,
        declarator: &Declarator<'a>,
        ty: Type,
        parameters: &'a [TemplateParameter<'a>],
        scope: ScopeId,
        flags: Flags,
    ) {
        let name = self.templates[template].name;
        let id = self.new_function(name, ty, flags | Flags::DEVICE, declarator.pos, ScopeId::GLOBAL);
        self.set_declaration(id, Declaration { ty: declarator.ty, conversion: None }, scope);
        self.functions[id].template_parameters = Some(parameters).filter(|all| !all.is_empty());
        self.templates[template].guides.push(id);
    }

    /// Adds the defaults from a template's other declarations, where those call the earlier parameters the same.
    fn with_all_defaults(
        &self,
        template: TemplateId,
        parameters: &'a [TemplateParameter<'a>],
    ) -> &'a [TemplateParameter<'a>] {
        let mut all = parameters.to_vec();
        for others in &self.templates[template].other_parameters {
            for (own, other) in all.iter_mut().zip(*others) {
                own.default = own.default.or(other.default);
                if own.name != other.name && other.name != UNNAMED {
                    break;
                }
            }
        }
        self.list(&all)
    }

    /// A constructor gives a guide if its parameters need no more of the class than its name and typedefs.
    fn add_implicit_guides(&mut self, template: TemplateId) {
        let Template {
            kind: TemplateKind::Class { definition: Some(start), .. },
            name,
            scope,
            parameters,
            has_implicit_guides: false,
            ..
        } = self.templates[template]
        else {
            return;
        };
        self.templates[template].has_implicit_guides = true;
        let parameters = self.with_all_defaults(template, parameters);
        let scope = self.new_scope(ScopeKind::Block, scope);
        self.bind(scope, name, start, Entity::OwnClass(template));
        let inner = self.dependent_scope(scope, parameters);
        let constructors =
            self.in_scope(inner, |sema| sema.quietly(|sema| Parser::new(sema, start).constructors_of(name)));
        for (own_parameters, declarator) in constructors.unwrap_or_default() {
            let all = self.list(&[parameters, own_parameters].concat());
            let inner = self.dependent_scope(scope, all);
            let declaration = Declaration { ty: declarator.ty, conversion: None };
            if let Some(ty) = self.in_scope(inner, |sema| sema.quietly(|sema| sema.declaration_type(&declaration))) {
                self.add_guide(template, &declarator, ty, all, scope, Flags::IMPLICIT);
            }
        }
    }

    pub(super) fn deduce_class(
        &mut self,
        template: TemplateId,
        initializer: &Arguments<'a>,
        pos: Pos,
    ) -> Checked<Type> {
        let (arguments, list) = match *initializer {
            Arguments::None => (&[][..], None),
            Arguments::Direct(values) => (values, None),
            Arguments::Copy(value) | Arguments::Braces(value) => match value.kind {
                Kind::List(values) => (values, Some(value)),
                _ => (self.list(&[value]), None),
            },
        };
        if let [only] = *arguments
            && self.template_of(only.ty) == Some(template)
        {
            return Ok(only.ty.unqualified());
        }
        self.add_implicit_guides(template);
        let (name, guides) = (self.templates[template].name, self.templates[template].guides.clone());
        let takes_list =
            |&id: &FunctionId| self.signature(id).parameters.first().is_some_and(|&ty| self.is_list_parameter(ty));
        let list_guides: Vec<_> = guides.iter().copied().filter(takes_list).collect();
        let from_list = list
            .filter(|_| !arguments.is_empty())
            .and_then(|list| self.quietly(|sema| sema.select(name, &list_guides, &Request::new(&[list], pos))));
        let request = Request::new(arguments, pos);
        if arguments.is_empty() && self.quietly(|sema| sema.select(name, &guides, &request)).is_none() {
            return self.specialize_type(template, &[], pos);
        }
        let guide = from_list.map_or_else(|| self.select(name, &guides, &request), Ok)?;
        if !self.functions[guide].flags.contains(Flags::IMPLICIT) {
            return Ok(self.signature(guide).result);
        }
        let (_, deduced) = self.functions[guide].instance.ok_or(Failed)?;
        self.class_of_guide(template, deduced, pos)
    }

    /// The class whose template arguments are the first of an implicit guide's.
    fn class_of_guide(&mut self, template: TemplateId, arguments: &'a [Argument<'a>], pos: Pos) -> Checked<Type> {
        let own = self.flattened(arguments.get(..self.templates[template].parameters.len()).ok_or(Failed)?);
        let written: Vec<_> = own.iter().copied().map(Written::Argument).collect();
        self.specialize_type(template, &written, pos)
    }

    /// What a class template's plain name means in one of its implicit guides.
    pub(super) fn own_class(&mut self, template: TemplateId, pos: Pos) -> Checked<Type> {
        let arguments = self.enclosing(self.scope).find_map(|scope| match self.scopes[scope].kind {
            ScopeKind::Template(_, arguments) => Some(arguments),
            _ => None,
        });
        self.class_of_guide(template, arguments.ok_or(Failed)?, pos)
    }

    /// Makes a typedef of the class template whose constructors are being read visible to them.
    pub fn declare_guide_typedef(&mut self, name: Symbol, pos: Pos, ty: TypeId<'a>) {
        self.bind(self.owner_scope(self.scope), name, pos, Entity::MemberTypedef(self.alloc(MemberTypedef(ty))));
    }
}
