//! Declaring classes and their members, and completing them on demand.

use smallvec::SmallVec;
use warpsmith_base::Symbol;

use super::lookup::{Qualified, Want};
use super::{Checked, Failed, Sema, Task, fail};
use crate::entity::*;
use crate::names;
use crate::options::{Dialect, Standard};
use crate::parse::{Header, Parser};
use crate::syntax::{self, Attributes, BaseType, Declarator, Initializer, Name, Operand, Pos, Specifiers};
use crate::tree::Statement;
use crate::types::{Type, TypeKind};

/// What stands before a class's bases and body.
pub struct ClassHead<'a> {
    pub key: ClassKey,
    pub name: Option<&'a Name<'a>>,
    pub pos: Pos,
    pub attributes: Attributes<'a>,
    /// Where the base clause or the body starts.
    pub definition: Option<Pos>,
}

/// What a class takes over from each base and member.
const INHERITED: Traits = Traits::REUSABLE_PADDING
    .union(Traits::NOT_STANDARD_LAYOUT)
    .union(Traits::COMPLEX_DEFAULT)
    .union(Traits::COMPLEX_COPY)
    .union(Traits::COMPLEX_ASSIGNMENT)
    .union(Traits::NEEDS_DESTRUCTION)
    .union(Traits::RESTRICTED_DESTRUCTOR)
    .union(Traits::NOT_TRIVIALLY_COPYABLE)
    .union(Traits::HOLDS_MEMBER_OFFSET)
    .union(Traits::MODIFYING_COPY)
    .union(Traits::HAS_MUTABLE);

impl<'a> Sema<'a> {
    pub(super) fn new_class(&mut self, name: Symbol, key: ClassKey, pos: Pos, parent: ScopeId) -> ClassId {
        let id = self.classes.next_key();
        let class = Class {
            name,
            key,
            ty: self.types.add(TypeKind::Class(id)),
            pos,
            scope: self.new_scope(ScopeKind::Class(id), parent),
            state: ClassState::Declared,
            flags: Flags::empty(),
            attributes: &[],
            traits: Traits::empty(),
            bases: &[],
            fields: SmallVec::new(),
            size: 0,
            data_size: 0,
            subobjects: 0,
            base_subobjects: 0,
            align: 1,
            packing: None,
            instance: None,
            pattern: None,
            holder: None,
            extra: None,
        };
        self.classes.push(class)
    }

    /// Puts a class that has no members yet into the scope where its definition is read.
    pub(super) fn move_class(&mut self, class: ClassId, parent: ScopeId) {
        let (scope, is_templated) = (self.classes[class].scope, self.scopes[parent].is_templated);
        let scope = &mut self.scopes[scope];
        (scope.parent, scope.is_templated) = (parent, is_templated);
    }

    /// The class, enumeration or template that a declaration in `owner` would declare again.
    /// A user's definition takes the place of the library's, but a mere declaration refers to it.
    pub(super) fn earlier_type(&mut self, owner: ScopeId, name: &Name<'a>, is_definition: bool) -> Option<Entity<'a>> {
        let is_type = |entity: &Entity| matches!(entity, Entity::Tag(_) | Entity::Template(_));
        let scopes = if name.is_qualified() { self.inline_set(owner) } else { SmallVec::from_slice(&[owner]) };
        let own =
            scopes.iter().find_map(|&scope| self.earlier_declarations(scope, name.symbol, name.pos).find(is_type));
        if own.is_some() || is_definition || !self.is_namespace(owner) {
            return own;
        }
        self.load_library(name.symbol);
        self.bindings(owner, name.symbol).filter(|it| self.is_library(it.pos)).map(|it| it.entity).find(is_type)
    }

    /// Declares a class or class template, and notes where its definition is. Gives the class, if it is one.
    pub fn declare_class(&mut self, head: &ClassHead<'a>, header: Option<Header<'a>>) -> Checked<Option<ClassId>> {
        let (mut owner, mut parent) = (self.owner_scope(self.scope), self.scope);
        let class = match head.name {
            None => self.new_class(names::UNNAMED, head.key, head.pos, parent),
            Some(name) => {
                match self.qualified_scope(name)? {
                    Some(Qualified::Dependent(_)) => return self.declare_outside_member(name, header).map(|()| None),
                    Some(Qualified::Scope(scope)) => (owner, parent) = (scope, self.moved_into(parent, scope)),
                    None => {}
                }
                if let Some(header) = header.filter(|header| !header.is_specialization()) {
                    return self.declare_class_template(head, name, header, owner).map(|_| None);
                }
                let class = self.named_class(head, name, owner)?;
                if header.is_some() {
                    self.classes[class].flags |= Flags::SPECIALIZED;
                    parent = self.scopes[self.classes[class].scope].parent;
                }
                class
            }
        };
        // An alignment may stand on any declaration. A specialisation has none of its template's.
        let earlier = if header.is_some() { &[] } else { self.classes[class].attributes };
        self.classes[class].attributes = self.list(&[earlier, head.attributes.list].concat());
        if let Some(start) = head.definition {
            match self.classes[class].state {
                ClassState::Declared => {}
                ClassState::Pending(_) if header.is_some() => {}
                _ if header.is_some() && self.classes[class].pattern.is_some() => {
                    fail!(self, head.pos, "`{}` is specialised after its first use", self.show(self.classes[class].ty))
                }
                _ => fail!(self, head.pos, "`{}` is already defined", self.show(self.classes[class].ty)),
            }
            self.move_class(class, parent);
            let class = &mut self.classes[class];
            (class.state, class.key, class.pos) = (ClassState::Pending(start), head.key, head.pos);

            class.flags |= head.attributes.flags;
        }
        Ok(Some(class))
    }

    fn named_class(&mut self, head: &ClassHead<'a>, name: &Name<'a>, owner: ScopeId) -> Checked<ClassId> {
        let earlier = match name.arguments {
            Some(_) => Some(Entity::Tag(self.type_named(name, Want::TypeOrNamespace)?)),
            None => self.earlier_type(owner, name, head.definition.is_some()),
        };
        match earlier {
            Some(Entity::Tag(ty)) if self.types.is_class(ty) => self.types.class(ty).ok_or(Failed),
            None if !name.is_qualified() => Ok(self.bind_new_class(head, name, owner)),
            _ => fail!(self, name.pos, "`{}` is not declared as a class here", self.text(name.symbol)),
        }
    }

    fn bind_new_class(&mut self, head: &ClassHead<'a>, name: &Name<'a>, owner: ScopeId) -> ClassId {
        let class = self.new_class(name.symbol, head.key, name.pos, owner);
        self.bind(owner, name.symbol, name.pos, Entity::Tag(self.classes[class].ty));
        class
    }

    /// `struct Name` where it declares nothing by itself. An unknown name is declared outside any class.
    pub fn elaborated_class(&mut self, head: &ClassHead<'a>, name: &'a Name<'a>) -> Checked<BaseType<'a>> {
        if name.is_qualified() || self.lookup(name.symbol, name.pos, Want::TypeOrNamespace)?.is_some() {
            return Ok(BaseType::Elaborated(name));
        }
        let owner = self.scope_outside_classes();
        let class = match self.earlier_type(owner, name, false) {
            Some(Entity::Tag(ty)) => return Ok(BaseType::Known(ty)),
            _ => self.bind_new_class(head, name, owner),
        };
        Ok(BaseType::Known(self.classes[class].ty))
    }

    fn scope_outside_classes(&self) -> ScopeId {
        let is_outside =
            |&scope: &ScopeId| matches!(self.scopes[scope].kind, ScopeKind::Namespace { .. } | ScopeKind::Block);
        self.enclosing(self.scope).find(is_outside).unwrap_or(ScopeId::GLOBAL)
    }

    pub fn declare_friend_class(
        &mut self,
        head: &ClassHead<'a>,
        name: &'a Name<'a>,
        header: Option<Header<'a>>,
    ) -> Checked<()> {
        let Some(class) = self.class_being_declared() else { fail!(self, head.pos, "only a class can have friends") };
        let friend = match header {
            None => {
                let base = self.elaborated_class(head, name)?;
                let ty = self.specified_type(&Specifiers::of(base, head.pos))?;
                self.types.class(ty).map(Friend::Class)
            }
            Some(header) => match self.quietly(|sema| sema.template_named(name)) {
                None if !name.is_qualified() => {
                    let owner = self.enclosing_namespace(self.scope);
                    let header = Header { scope: owner, ..header };
                    Some(Friend::Template(self.declare_class_template(head, name, header, owner)?))
                }
                known => known.map(Friend::Template),
            },
        };
        self.classes[class].extra().friends.extend(friend);
        Ok(())
    }

    /// A declaration with no declarator, which matters if it is a friend or an anonymous union.
    pub fn declare_nothing(&mut self, specifiers: &Specifiers<'a>) -> Checked<Option<Statement<'a>>> {
        let flags = specifiers.attributes.flags;
        let outer = self.class_being_declared();
        if let Some(outer) = outer
            && flags.contains(Flags::FRIEND)
            && !self.is_dependent_context()
        {
            let ty = self.specified_type(specifiers)?;
            let friend = self.types.class(ty).map(Friend::Class);
            self.classes[outer].extra().friends.extend(friend);
            return Ok(None);
        }
        let BaseType::Known(ty) = specifiers.base else {
            return if self.is_dependent_context() { Ok(None) } else { self.specified_type(specifiers).map(|_| None) };
        };
        let Some(class) = self.types.class(ty).filter(|&id| self.classes[id].name == names::UNNAMED) else {
            return Ok(None);
        };
        let declarator = Declarator {
            ty: syntax::TypeId { specifiers: *specifiers, parts: &[] },
            name: None,
            pos: specifiers.pos,
            is_pack: false,
        };
        let mut statement = None;
        self.classes[class].holder = Some(if outer.is_some() {
            Entity::Field(self.declare_field(&declarator, ty, None, Initializer::None)?)
        } else {
            let variable = self.declare_variable(&declarator, ty, false)?;
            statement = self.initialize_variable(variable, Initializer::None, &declarator)?;
            Entity::Variable(variable)
        });
        self.expose_members(class, specifiers.pos)?;
        Ok(statement)
    }

    fn expose_members(&mut self, anonymous: ClassId, pos: Pos) -> Checked<()> {
        for id in self.classes[anonymous].fields.clone() {
            let field = self.fields[id];
            match self.anonymous_class(id) {
                Some(inner) => self.expose_members(inner, pos)?,
                None => self.bind_once(self.scope, field.name, pos, Entity::Field(id))?,
            }
        }
        Ok(())
    }

    /// The anonymous union or struct that a field holds.
    pub(super) fn anonymous_class(&self, field: FieldId) -> Option<ClassId> {
        self.types
            .class(self.fields[field].ty)
            .filter(|&class| self.classes[class].holder == Some(Entity::Field(field)))
    }

    pub fn add_bases(&mut self, class: ClassId, written: &Operand<'a>, is_public: bool) -> Checked<()> {
        let is_dependent = self.is_dependent_base(class, written);
        self.for_each_element(self.list(&[written.expr]), |sema, name| {
            let ty = sema.named_type(name)?;
            let Some(base) = sema.types.class(ty).filter(|&base| !sema.classes[base].is_union()) else {
                fail!(sema, name.pos, "`{}` cannot be a base class", sema.show(ty))
            };
            sema.complete_class(base, name.pos)?;
            if sema.classes[base].flags.contains(Flags::FINAL) {
                fail!(sema, name.pos, "`{}` is `final`", sema.show(ty));
            }
            let mut bases = SmallVec::<[Base; 4]>::from_slice(sema.classes[class].bases);
            bases.push(Base { class: base, offset: 0, is_dependent, is_public });
            let kept = INHERITED | Traits::NOT_EMPTY | Traits::POLYMORPHIC | Traits::HAS_CONVERSIONS;
            let mut traits = (sema.classes[base].traits & kept) | Traits::REUSABLE_PADDING;
            traits.set(Traits::NOT_AGGREGATE, !is_public || traits.contains(Traits::POLYMORPHIC));
            if traits.contains(Traits::NOT_EMPTY) && sema.classes[class].traits.contains(Traits::NOT_EMPTY) {
                traits |= Traits::NOT_STANDARD_LAYOUT;
            }
            sema.classes[class].bases = sema.list(&bases);
            sema.classes[class].traits |= traits;
            sema.types.deepen(sema.classes[class].ty, ty);
            Ok(())
        })
    }

    pub fn declare_field(
        &mut self,
        declarator: &Declarator<'a>,
        ty: Type,
        width: Option<&'a syntax::Expr<'a>>,
        initializer: Initializer<'a>,
    ) -> Checked<FieldId> {
        let class = self.class_being_declared().ok_or(Failed)?;
        let name = declarator.name.map_or(names::UNNAMED, |name| name.symbol);
        let pos = declarator.pos;
        if self.types.has_auto(ty) {
            fail!(self, pos, "a data member cannot be `auto`");
        }
        let mut flags = declarator.flags();
        let align = match (flags | self.classes[class].flags).contains(Flags::PACKED) {
            true => self.requested_alignment(declarator.ty.specifiers.attributes.list)?,
            false => self.declared_alignment(&declarator.ty)?,
        };
        // NVRTC heeds the attribute only from C++20 on.
        let is_heeded = self.options.dialect != Dialect::Cuda || self.options.standard >= Standard::Cxx20;
        if !is_heeded || !self.types.is_class(ty) || self.classes[class].is_union() {
            flags -= Flags::MAY_OVERLAP;
        }
        let mut bits = None;
        if let Some(width) = width {
            let Some(integer) = self.integer_type(ty).filter(|integer| integer.bits() <= 64) else {
                fail!(self, pos, "a bit-field cannot have the type `{}`", self.show(ty))
            };
            let width = self.integer_constant(width)?;
            let least = if name == names::UNNAMED { 0 } else { 1 };
            if !(least..=i128::from(integer.bits())).contains(&width) {
                fail!(self, pos, "a bit-field of type `{}` cannot be {width} bits wide", self.show(ty));
            }
            bits = Some(BitRange { start: 0, width: width as u8 });
        }
        let field = Field { name, ty, class, pos, flags, align, offset: 0, bits, initializer };
        let id = self.add_field(field).inspect_err(|_| self.poison_declarator(declarator))?;
        self.bind_once(self.classes[class].scope, name, pos, Entity::Field(id))?;
        Ok(id)
    }

    pub(super) fn add_field(&mut self, field: Field<'a>) -> Checked<FieldId> {
        let element = self.types.innermost_element(field.ty).0;
        self.layout(element, field.pos)?;
        let has_no_width = field.bits.is_some_and(|bits| bits.width == 0);
        let may_overlap = field.flags.contains(Flags::MAY_OVERLAP);
        let is_empty = has_no_width || (may_overlap && self.data_size(field.ty) == 0);
        let mut traits = if is_empty { Traits::empty() } else { Traits::NOT_EMPTY };
        traits.set(Traits::REUSABLE_PADDING, may_overlap);
        if let Some(inner) = self.types.class(element) {
            traits |= self.classes[inner].traits & INHERITED;
        }
        if element.is_const() || self.types.is_reference(element) {
            traits |= Traits::COMPLEX_ASSIGNMENT | Traits::COMPLEX_DEFAULT;
        }
        if self.types.is_reference(element) {
            traits |= Traits::NOT_STANDARD_LAYOUT | Traits::REUSABLE_PADDING;
        }
        if self.types.is_rvalue_reference(element) {
            traits |= Traits::COMPLEX_COPY;
        }
        if self.holds_member_offset(element) {
            traits |= Traits::HOLDS_MEMBER_OFFSET;
        }
        if !field.initializer.is_none() {
            traits |= Traits::COMPLEX_DEFAULT | Traits::REUSABLE_PADDING;
        }
        if field.flags.intersects(Flags::ACCESS) {
            traits |= Traits::NOT_AGGREGATE | Traits::REUSABLE_PADDING;
        }
        let may_keep_temporary =
            self.types.is_rvalue_reference(element) && !self.types.without_reference(element).is_const();
        if field.flags.contains(Flags::MUTABLE) || may_keep_temporary {
            traits |= Traits::HAS_MUTABLE;
        }
        let class = &self.classes[field.class];
        let is_uniform = match class.fields.first() {
            Some(&first) => self.fields[first].flags & Flags::ACCESS == field.flags & Flags::ACCESS,
            None => !class.traits.contains(Traits::NOT_EMPTY),
        };
        if !is_uniform {
            traits |= Traits::NOT_STANDARD_LAYOUT;
        }
        self.types.deepen(class.ty, field.ty);
        let id = self.fields.push(field);
        self.classes[field.class].traits |= traits;
        self.classes[field.class].fields.push(id);
        Ok(id)
    }

    /// Reads a class's definition if it has one that is still unread, and says whether the class is complete.
    #[inline]
    pub(super) fn try_to_complete(&mut self, class: ClassId, pos: Pos) -> Checked<bool> {
        let is_defined = match self.classes[class].state {
            ClassState::Complete => true,
            ClassState::Defining => false,
            ClassState::Failed => return Err(Failed),
            _ => self.define_class(class, pos)?,
        };
        Ok(is_defined && !self.is_defined_later(class))
    }

    /// Whether the class is defined after the function being checked, to which it is then incomplete although bodies
    /// are read late. A template may be instantiated at the end of the file, so it sees every class.
    pub(super) fn is_defined_later(&self, class: ClassId) -> bool {
        let Scope { function: Some(function), is_templated: false, .. } = self.scopes[self.scope] else { return false };
        let Definition::Source(body) = self.functions[function].definition else { return false };
        let Class { pos, pattern, scope, .. } = self.classes[class];
        let defined_at = match pattern.map(|(pattern, _)| self.templates[pattern].kind) {
            Some(TemplateKind::Class { definition: Some(start), .. }) => start,
            _ => pos,
        };
        defined_at > body.start
            && !self.is_library(defined_at)
            && self.is_namespace(self.owner_scope(self.scopes[scope].parent))
    }

    /// The bases that the code being checked knows the class to have.
    pub(super) fn known_bases(&self, class: ClassId) -> &'a [Base] {
        if self.is_defined_later(class) { &[] } else { self.classes[class].bases }
    }

    fn define_class(&mut self, class: ClassId, pos: Pos) -> Checked<bool> {
        let Class { state, flags, name, scope, instance, .. } = self.classes[class];
        if state == ClassState::Declared && !flags.contains(Flags::SPECIALIZED) {
            let found = match (instance, self.class_of_scope(self.scopes[scope].parent)) {
                (Some(_), _) => self.select_definition(class, pos),
                (None, Some(outer)) => self.load_outside_members(outer, name, pos),
                (None, None) => Ok(()),
            };
            found.inspect_err(|_| self.classes[class].state = ClassState::Failed)?;
        }
        let ClassState::Pending(start) = self.classes[class].state else {
            return Ok(self.classes[class].state == ClassState::Complete);
        };
        self.classes[class].state = ClassState::Defining;
        self.classes[class].packing = self.packing_at(start);
        self.offer_friends(class, start);
        if name != names::UNNAMED {
            self.bind(scope, name, start, Entity::Tag(self.classes[class].ty));
        }
        let result = self.run_task(Task::Class(class), scope, pos, |sema| {
            Parser::new(sema, start).class_definition(class)?;
            sema.finish_class(class)
        });
        self.classes[class].state = if result.is_ok() { ClassState::Complete } else { ClassState::Failed };
        result.map(|()| true)
    }

    pub(super) fn finish_class(&mut self, class: ClassId) -> Checked<()> {
        self.limit_depth(self.classes[class].ty, self.classes[class].pos)?;
        self.count_subobjects(class)?;
        self.finish_special_members(class)?;
        self.lay_out(class)
    }

    #[inline]
    pub fn complete_class(&mut self, class: ClassId, pos: Pos) -> Checked<()> {
        if !self.try_to_complete(class, pos)? {
            fail!(self, pos, "the type `{}` is incomplete here", self.show(self.classes[class].ty));
        }
        Ok(())
    }

    /// Makes sure that names can be looked up in a class, which they can while it is being defined.
    pub(super) fn enter_class(&mut self, class: ClassId, pos: Pos) -> Checked<()> {
        if self.classes[class].state == ClassState::Defining { Ok(()) } else { self.complete_class(class, pos) }
    }
}
