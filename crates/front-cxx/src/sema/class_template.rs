//! Class, alias and variable templates: declaring them, specialising them and choosing among partial specialisations.

use smallvec::SmallVec;
use warpsmith_base::Symbol;

use super::class::ClassHead;
use super::lookup::{Qualified, Want};
use super::template::Parameters;
use super::{Checked, Declared, Failed, Sema, Task, fail};
use crate::entity::*;
use crate::parse::{Header, Parser};
use crate::syntax::{Initializer, Name, Pos, Qualifier, TypeId};
use crate::tree::Written;
use crate::types::{Argument, Arguments, Qualifiers, Type, TypeKind};

impl<'a> Sema<'a> {
    fn new_template(&mut self, name: Symbol, pos: Pos, header: Header<'a>, kind: TemplateKind<'a>) -> TemplateId {
        self.templates.push(Template {
            name,
            pos,
            scope: header.scope,
            parameters: header.parameters,
            other_parameters: Vec::new(),
            kind,
            partials: Vec::new(),
            specializes: None,
            outside_members: Vec::new(),
            guides: Vec::new(),
            has_implicit_guides: false,
        })
    }

    pub fn declare_alias_template(
        &mut self,
        name: Symbol,
        pos: Pos,
        ty: &'a TypeId<'a>,
        header: Header<'a>,
    ) -> Checked<()> {
        let id = self.new_template(name, pos, header, TemplateKind::Alias(ty));
        self.bind(self.owner_scope(self.scope), name, pos, Entity::Template(id));
        Ok(())
    }

    /// Declares or defines a class template, or a partial specialisation, whose name belongs to `owner`.
    pub(super) fn declare_class_template(
        &mut self,
        head: &ClassHead<'a>,
        name: &Name<'a>,
        header: Header<'a>,
        owner: ScopeId,
    ) -> Checked<TemplateId> {
        let kind = TemplateKind::Class { key: head.key, attributes: head.attributes, definition: head.definition };
        self.declare_template(name, header, owner, kind)
    }

    fn declare_template(
        &mut self,
        name: &Name<'a>,
        mut header: Header<'a>,
        owner: ScopeId,
        kind: TemplateKind<'a>,
    ) -> Checked<TemplateId> {
        if name.is_qualified() {
            header.scope = self.moved_into(header.scope, owner);
        }
        let earlier = match name.arguments {
            None => match self.earlier_type(owner, name, is_definition(kind)) {
                Some(Entity::Template(id)) => Some(id),
                None | Some(Entity::Poisoned) if !name.is_qualified() => None,
                _ => fail!(self, name.pos, "`{}` is not declared as a template here", self.text(name.symbol)),
            },
            Some(operands) => {
                let primary = self.template_named(name)?;
                let written = self.written_arguments(operands)?;
                let pattern = self.pattern_arguments(primary, &written, name.pos)?;
                let parameters = Parameters { list: header.parameters, scope: header.scope };
                let mut same = self.partials_with_pattern(primary, pattern);
                same.retain(|&mut id| self.are_equivalent(self.parameters_of(id), parameters, name.pos));
                if same.is_empty() {
                    let id = self.new_template(name.symbol, name.pos, header, kind);
                    self.templates[id].specializes = Some((operands, pattern));
                    self.templates[primary].partials.push(id);
                    return Ok(id);
                }
                if is_definition(kind) {
                    self.templates[same[0]].specializes = Some((operands, pattern));
                }
                Some(same[0])
            }
        };
        let Some(id) = earlier else {
            let id = self.new_template(name.symbol, name.pos, header, kind);
            self.bind(owner, name.symbol, name.pos, Entity::Template(id));
            return Ok(id);
        };
        let template = &mut self.templates[id];
        if template.parameters.len() != header.parameters.len() {
            fail!(self, name.pos, "`{}` was declared with other template parameters", self.text(name.symbol));
        }
        match (is_definition(kind), is_definition(template.kind)) {
            (true, true) if !name.is_qualified() => {
                fail!(self, name.pos, "`{}` is already defined", self.text(name.symbol))
            }
            (true, _) => {
                template.other_parameters.push(template.parameters);
                (template.parameters, template.scope, template.kind) = (header.parameters, header.scope, kind);
            }
            (false, _) => template.other_parameters.push(header.parameters),
        }
        Ok(id)
    }

    pub(super) fn parameters_of(&self, template: TemplateId) -> Parameters<'a> {
        Parameters { list: self.templates[template].parameters, scope: self.templates[template].scope }
    }

    fn partials_with_pattern(&self, primary: TemplateId, pattern: Arguments<'a>) -> SmallVec<[TemplateId; 2]> {
        let has_pattern = |id: &TemplateId| self.templates[*id].specializes.is_some_and(|(_, other)| other == pattern);
        self.templates[primary].partials.iter().copied().filter(has_pattern).collect()
    }

    pub(super) fn template_named(&mut self, name: &Name<'a>) -> Checked<TemplateId> {
        let template = match self.resolve(name, Want::TypeOrNamespace)? {
            Entity::Template(id) => Some(id),
            Entity::Tag(ty) => self.template_of(ty),
            _ => None,
        };
        let Some(template) = template else { fail!(self, name.pos, "`{}` is not a template", self.text(name.symbol)) };
        Ok(template)
    }

    /// The flat arguments of a specialisation, which may be dependent.
    fn pattern_arguments(&mut self, template: TemplateId, written: &[Written<'a>], pos: Pos) -> Checked<Arguments<'a>> {
        match self.match_arguments(template, written, pos)? {
            Some(arguments) => Ok(self.flattened(arguments)),
            None => self.unmatched(written),
        }
    }

    /// `Template<written...>`, for a class or alias template.
    pub(super) fn specialize_type(&mut self, template: TemplateId, written: &[Written<'a>], pos: Pos) -> Checked<Type> {
        let Some(arguments) = self.match_arguments(template, written, pos)? else {
            let arguments = self.unmatched(written)?;
            return Ok(self
                .types
                .intern(TypeKind::Specialization(self.alloc(Argument::Template(template)), arguments)));
        };
        let flat = self.flattened(arguments);
        if let Some(&(Entity::Type(ty) | Entity::Tag(ty))) = self.instances.get(&(template, flat)) {
            return Ok(ty);
        }
        let Template { name, scope, parameters, kind, pos: declared_at, .. } = self.templates[template];
        let ty = match kind {
            TemplateKind::Alias(aliased) => {
                let scope = self.template_scope(scope, parameters, arguments);
                self.substituting(scope, pos, |sema| sema.aliased_type(aliased))?
            }
            TemplateKind::Class { .. } if self.types.any_dependent(flat) => {
                self.types.intern(TypeKind::Specialization(self.alloc(Argument::Template(template)), flat))
            }
            TemplateKind::Class { key, .. } => {
                self.limit_instances(pos)?;
                let class = self.new_class(name, key, declared_at, scope);
                self.classes[class].instance = Some((template, flat));
                let ty = self.classes[class].ty;
                for argument in flat {
                    if let Argument::Type(part) = *argument {
                        self.types.deepen(ty, part);
                    }
                }
                self.limit_depth(ty, pos).map(|()| ty)?
            }
            TemplateKind::Variable(..) => fail!(self, pos, "`{}` is not a type", self.text(name)),
        };
        self.instances.insert((template, flat), Entity::Type(ty));
        Ok(ty)
    }

    /// The template or partial specialisation that these arguments select, with the arguments of that.
    fn select_pattern(
        &mut self,
        primary: TemplateId,
        flat: Arguments<'a>,
        pos: Pos,
    ) -> Checked<(TemplateId, Arguments<'a>)> {
        if let Some(class) = self.class_of_scope(self.templates[primary].scope) {
            self.load_outside_members(class, self.templates[primary].name, pos)?;
        }
        let mut matches = SmallVec::<[(TemplateId, Arguments); 2]>::new();
        for index in 0..self.templates[primary].partials.len() {
            let partial = self.templates[primary].partials[index];
            let arguments = self.quietly(|sema| sema.match_partial(primary, partial, flat, pos));
            matches.extend(arguments.map(|arguments| (partial, arguments)));
        }
        if matches.is_empty() {
            return Ok((primary, self.grouped(self.templates[primary].parameters, flat)));
        }
        for &(partial, arguments) in &matches {
            let beats = |&(other, _): &(TemplateId, Arguments)| {
                other == partial || (self.covers_partial(other, partial) && !self.covers_partial(partial, other))
            };
            if matches.iter().all(beats) {
                return Ok((partial, arguments));
            }
        }
        let name = self.text(self.templates[primary].name);
        fail!(self, pos, "`{name}{}` matches several partial specialisations equally well", self.show_arguments(flat))
    }

    fn match_partial(
        &mut self,
        primary: TemplateId,
        partial: TemplateId,
        flat: Arguments<'a>,
        pos: Pos,
    ) -> Checked<Arguments<'a>> {
        let (operands, pattern) = self.templates[partial].specializes.ok_or(Failed)?;
        let parameters = self.parameters_of(partial);
        let arguments = self.deduce_from_arguments(parameters, pattern, flat, pos)?;
        // What could not be deduced from must still substitute, and agree.
        let scope = self.template_scope(parameters.scope, parameters.list, arguments);
        let substituted = self.substituting(scope, pos, |sema| {
            let written = sema.written_arguments(operands)?;
            sema.pattern_arguments(primary, &written, pos)
        })?;
        if substituted == flat { Ok(arguments) } else { Err(Failed) }
    }

    /// Finds the definition that an instance of a class template is made from, if there is one yet.
    pub(super) fn select_definition(&mut self, class: ClassId, pos: Pos) -> Checked<()> {
        let Some((primary, flat)) = self.classes[class].instance else { return Ok(()) };
        let (pattern, arguments) =
            self.run_task(Task::Other, self.scope, pos, |sema| sema.select_pattern(primary, flat, pos))?;
        let Template { kind, scope, parameters, .. } = self.templates[pattern];
        if let TemplateKind::Class { key, attributes, definition: Some(start) } = kind
            && self.classes[class].state == ClassState::Declared
        {
            let parent = self.template_scope(scope, parameters, arguments);
            self.move_class(class, parent);
            let class = &mut self.classes[class];
            (class.key, class.flags, class.attributes) = (key, attributes.flags, attributes.list);
            (class.pattern, class.state) = (Some((pattern, arguments)), ClassState::Pending(start));
        }
        Ok(())
    }

    pub fn instantiate_class_explicitly(&mut self, name: &Name<'a>) -> Checked<()> {
        let ty = self.type_named(name, Want::TypeOrNamespace)?;
        self.layout(ty, name.pos).map(|_| ())
    }

    /// Notes the definition of a member of a class template, which is read for each class that needs it.
    pub fn declare_outside_member(&mut self, name: &Name<'a>, header: Option<Header<'a>>) -> Checked<()> {
        let mut class_type = None;
        let mut part = name;
        while let (Some(Qualified::Dependent(ty)), Qualifier::Name(outer)) =
            (self.qualified_scope(part)?, part.qualifier)
        {
            (class_type, part) = (Some(ty), outer);
        }
        let kind = class_type.map(|ty| self.types.kind(ty));
        let (Some(TypeKind::Specialization(&Argument::Template(primary), pattern)), Some((parameters, scope, start))) =
            (kind, header.and_then(|header| header.outermost))
        else {
            fail!(self, name.pos, "`{}` is not a member of a class template", self.text(name.symbol))
        };
        let template = self.partials_with_pattern(primary, pattern).first().copied().unwrap_or(primary);
        if self.templates[template].parameters.len() != parameters.len() {
            fail!(
                self,
                name.pos,
                "these template parameters are not those of `{}`",
                self.text(self.templates[primary].name)
            );
        }
        self.templates[template].outside_members.push(OutsideMember { name: name.symbol, scope, parameters, start });
        Ok(())
    }

    /// Reads the definitions of members called `name` that stand outside the templates that `class` comes from.
    pub(super) fn load_outside_members(&mut self, class: ClassId, name: Symbol, pos: Pos) -> Checked<()> {
        if let Some(outer) = self.class_of_scope(self.scopes[self.classes[class].scope].parent) {
            self.load_outside_members(outer, name, pos)?;
        }
        let Some((template, arguments)) = self.classes[class].pattern else { return Ok(()) };
        for index in 0..self.templates[template].outside_members.len() {
            let member = self.templates[template].outside_members[index];
            if member.name == name && !self.classes[class].extra().loaded_members.contains(&member.start) {
                self.classes[class].extra().loaded_members.push(member.start);
                let scope = self.template_scope(member.scope, member.parameters, arguments);
                self.run_task(Task::Class(class), scope, pos, |sema| {
                    Parser::new(sema, member.start).recovering_declaration()
                })?;
            }
        }
        Ok(())
    }

    pub fn declare_variable_template(&mut self, declared: &Declared<'a>, initializer: Initializer<'a>) -> Checked<()> {
        let (declarator, header) = (&declared.declarator, declared.header.ok_or(Failed)?);
        let Some(name) = declarator.name else { fail!(self, declarator.pos, "a template needs a name") };
        if !header.is_specialization() {
            let kind = TemplateKind::Variable(self.alloc(declarator.ty), initializer);
            return self.declare_template(name, header, self.owner_scope(self.scope), kind).map(|_| ());
        }
        let ty = self.declarator_type(declared)?;
        let variable = match name.arguments {
            None => self.declare_variable(declarator, ty, !initializer.is_none())?,
            Some(operands) => {
                let template = self.template_named(name)?;
                let written = self.written_arguments(operands)?;
                let flat = self.pattern_arguments(template, &written, name.pos)?;
                self.variable_instance(template, flat, ty, &declarator.ty, name.pos)?
            }
        };
        self.variables[variable].flags |= Flags::SPECIALIZED;
        self.initialize_variable(variable, initializer, declarator).map(|_| ())
    }

    fn variable_instance(
        &mut self,
        template: TemplateId,
        flat: Arguments<'a>,
        ty: Type,
        syntax: &TypeId<'a>,
        pos: Pos,
    ) -> Checked<VariableId> {
        let flags = syntax.specifiers.attributes.flags;
        let ty = if flags.contains(Flags::CONSTEXPR) { self.types.qualified(ty, Qualifiers::CONST) } else { ty };
        let variable = self.new_variable(self.templates[template].name, ty, flags | Flags::DEFINED, pos);
        self.variables[variable].instance = Some(self.alloc((template, flat)));
        self.variables[variable].align = self.declared_alignment(syntax)?;
        self.instances.insert((template, flat), Entity::Variable(variable));
        Ok(variable)
    }

    /// `Template<written...>`, for a variable template.
    pub(super) fn specialize_variable(
        &mut self,
        template: TemplateId,
        written: &[Written<'a>],
        pos: Pos,
    ) -> Checked<VariableId> {
        let flat = self.pattern_arguments(template, written, pos)?;
        if let Some(&Entity::Variable(variable)) = self.instances.get(&(template, flat)) {
            return Ok(variable);
        }
        let (pattern, arguments) = self.select_pattern(template, flat, pos)?;
        let Template { kind: TemplateKind::Variable(syntax, initializer), scope, parameters, pos: declared_at, .. } =
            self.templates[pattern]
        else {
            return Err(Failed);
        };
        let scope = self.template_scope(scope, parameters, arguments);
        self.substituting(scope, pos, |sema| {
            let ty = sema.type_of(syntax)?;
            let variable = sema.variable_instance(template, flat, ty, syntax, declared_at)?;
            sema.defer_initializer(variable, initializer, pos)?;
            Ok(variable)
        })
    }
}

fn is_definition(kind: TemplateKind) -> bool {
    match kind {
        TemplateKind::Class { definition, .. } => definition.is_some(),
        TemplateKind::Variable(_, initializer) => !initializer.is_none(),
        TemplateKind::Alias(_) => true,
    }
}
