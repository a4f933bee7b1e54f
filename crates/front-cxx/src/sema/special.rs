//! Special member functions: which a class has, what the defaulted ones do, and how members are initialised.

use smallvec::SmallVec;
use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind as T;

use super::access::Access;
use super::conversion::Style;
use super::list::Elements;
use super::{Checked, Failed, Sema, Task, fail};
use crate::entity::*;
use crate::names;
use crate::syntax::Pos;
use crate::tree::{Body, Category, Element, Kind, Node, Statement};
use crate::types::{Signature, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Special {
    Default,
    Copy,
    Move,
    CopyAssignment,
    MoveAssignment,
    Destructor,
}

/// A base or field of a class.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subobject {
    Base(ClassId),
    Field(FieldId),
}

/// Values that take the place of the default initialisation of some parts.
pub(super) type Overrides<'a> = SmallVec<[(Subobject, Node<'a>); 4]>;

impl<'a> Sema<'a> {
    pub(super) fn special_kind(&self, id: FunctionId) -> Option<Special> {
        let function = &self.functions[id];
        let class = self.classes[function.class?].ty;
        let first = self.signature(id).parameters.first().copied();
        let takes_class = first.filter(|&ty| self.types.without_reference(ty).is(class) && function.required <= 1);
        let is_move = takes_class.is_some_and(|ty| self.types.is_rvalue_reference(ty));
        match function.name {
            _ if function.template_parameters.is_some() || function.instance.is_some() => None,
            names::DESTRUCTOR => Some(Special::Destructor),
            names::CONSTRUCTOR if first.is_none() => Some(Special::Default),
            names::CONSTRUCTOR => takes_class.map(|_| if is_move { Special::Move } else { Special::Copy }),
            names::OPERATOR_ASSIGN => {
                takes_class.map(|_| if is_move { Special::MoveAssignment } else { Special::CopyAssignment })
            }
            _ => None,
        }
    }

    /// Records what a newly declared member function means for its class.
    pub(super) fn note_member_function(&mut self, class: ClassId, id: FunctionId) {
        let Function { name, flags, template_parameters, .. } = self.functions[id];
        let is_provided = !flags.intersects(Flags::DEFAULTED | Flags::DELETED);
        let is_restricted = flags.intersects(Flags::DELETED | Flags::ACCESS | Flags::EXPLICIT);
        let takes_const =
            self.signature(id).parameters.first().is_some_and(|&ty| self.types.without_reference(ty).is_const());
        let when = |holds: bool, traits: Traits| if holds { traits } else { Traits::empty() };
        let provided = when(is_provided, Traits::NOT_TRIVIALLY_COPYABLE | Traits::REUSABLE_PADDING);
        let is_complex = is_provided || is_restricted;
        let mut traits = match self.special_kind(id) {
            Some(Special::Copy) => {
                Traits::DECLARES_COPY | provided | when(is_complex || !takes_const, Traits::COMPLEX_COPY)
            }
            Some(Special::Move) => Traits::DECLARES_MOVE | provided | when(is_complex, Traits::COMPLEX_COPY),
            Some(Special::CopyAssignment) => {
                Traits::DECLARES_COPY_ASSIGNMENT | provided | when(is_complex, Traits::COMPLEX_ASSIGNMENT)
            }
            Some(Special::MoveAssignment) => {
                Traits::DECLARES_MOVE_ASSIGNMENT | provided | when(is_complex, Traits::COMPLEX_ASSIGNMENT)
            }
            Some(Special::Destructor) => {
                let needs_call = is_provided || flags.contains(Flags::VIRTUAL);
                Traits::DECLARES_DESTRUCTOR
                    | provided
                    | when(needs_call, Traits::NEEDS_DESTRUCTION)
                    | when(is_restricted, Traits::RESTRICTED_DESTRUCTOR)
            }
            _ => Traits::empty(),
        };
        traits |= when(
            !takes_const && traits.intersects(Traits::DECLARES_COPY | Traits::DECLARES_COPY_ASSIGNMENT),
            Traits::MODIFYING_COPY,
        );
        let may_copy = template_parameters.is_some() && self.functions[id].required <= 1;
        traits |= match name {
            names::CONSTRUCTOR => {
                let is_user_made = is_provided || flags.contains(Flags::EXPLICIT);
                Traits::DECLARES_CONSTRUCTOR
                    | when(is_user_made, Traits::NOT_AGGREGATE | Traits::REUSABLE_PADDING)
                    | when(may_copy, Traits::COMPLEX_COPY)
            }
            names::OPERATOR_ASSIGN => when(may_copy, Traits::COMPLEX_ASSIGNMENT),
            names::CONVERSION => Traits::HAS_CONVERSIONS,
            _ => Traits::empty(),
        };
        self.classes[class].traits |= traits;
        self.has_destructors |= traits.contains(Traits::NEEDS_DESTRUCTION);
        if flags.contains(Flags::VIRTUAL) || self.classes[class].traits.contains(Traits::POLYMORPHIC) {
            self.place_in_table(class, id);
        }
    }

    pub(super) fn finish_special_members(&mut self, id: ClassId) -> Checked<()> {
        let traits = self.classes[id].traits;
        if traits.contains(Traits::DECLARES_CONSTRUCTOR) {
            let constructors = self.functions_in(self.classes[id].scope, names::CONSTRUCTOR);
            let mut usable = constructors.iter().filter(|&&it| self.functions[it].required == 0);
            let is_plain =
                |&it: &FunctionId| self.functions[it].flags & (Flags::DEFAULTED | Flags::ACCESS) == Flags::DEFAULTED;
            if !usable.next().is_some_and(is_plain) || usable.next().is_some() {
                self.classes[id].traits |= Traits::COMPLEX_DEFAULT;
            }
        }
        if traits.contains(Traits::COMPLEX_DEFAULT) && self.has_incomplete_default(id) {
            self.classes[id].traits |= Traits::INCOMPLETE_DEFAULT;
        }
        if traits.intersects(Traits::DECLARES_MOVE | Traits::DECLARES_MOVE_ASSIGNMENT) {
            // The copies that are not declared are then deleted.
            if !traits.contains(Traits::DECLARES_COPY) {
                self.classes[id].traits |= Traits::COMPLEX_COPY;
            }
            if !traits.contains(Traits::DECLARES_COPY_ASSIGNMENT) {
                self.classes[id].traits |= Traits::COMPLEX_ASSIGNMENT;
            }
        }
        if traits.contains(Traits::POLYMORPHIC) { self.finish_virtual_functions(id) } else { Ok(()) }
    }

    fn has_incomplete_default(&mut self, id: ClassId) -> bool {
        let constructors = self.functions_in(self.classes[id].scope, names::CONSTRUCTOR);
        let is_provided = |function: &Function| function.required == 0 && !function.flags.contains(Flags::DEFAULTED);
        if constructors.iter().any(|&it| is_provided(&self.functions[it])) {
            return false;
        }
        let class = &self.classes[id];
        let traits_of = |ty| self.types.innermost_class(ty).map_or(Traits::NOT_EMPTY, |it| self.classes[it].traits);
        let is_unset_constant = |ty| {
            let relevant = Traits::NOT_EMPTY | Traits::COMPLEX_DEFAULT;
            self.types.innermost_element(ty).0.is_const() && traits_of(ty) & relevant == Traits::NOT_EMPTY
        };
        let fields = class.fields.iter().map(|&field| &self.fields[field]);
        let mut unset = fields.clone().filter(|field| field.initializer.is_none()).map(|field| field.ty);
        if class.is_union() {
            return fields.clone().all(|field| field.initializer.is_none())
                && (unset.clone().all(is_unset_constant)
                    || unset.any(|ty| traits_of(ty).contains(Traits::COMPLEX_DEFAULT)));
        }
        unset.any(|ty| is_unset_constant(ty) || traits_of(ty).contains(Traits::INCOMPLETE_DEFAULT))
            || class.bases.iter().any(|base| self.classes[base.class].traits.contains(Traits::INCOMPLETE_DEFAULT))
    }

    fn add_implicit(&mut self, class: ClassId, name: Symbol, result: Type, parameters: &[Type]) -> FunctionId {
        let (scope, pos) = (self.classes[class].scope, self.classes[class].pos);
        let ty = self.types.function(Signature::new(result, self.list(parameters)));
        let flags =
            Flags::IMPLICIT | Flags::DEFAULTED | Flags::METHOD | Flags::INLINE | Flags::CONSTEXPR | Flags::DEFINED;
        let id = self.in_scope(scope, |sema| sema.new_function(name, ty, flags, pos, scope));
        self.functions[id].definition = Definition::Defaulted;
        self.bind_function(scope, id, pos);
        id
    }

    /// Adds the copying and moving forms of a constructor or assignment that a class does not declare.
    fn add_implicit_transfers(&mut self, class: ClassId, name: Symbol, result: Type, declared_copy: Traits) {
        let (ty, traits) = (self.classes[class].ty, self.classes[class].traits);
        let moves = Traits::DECLARES_MOVE | Traits::DECLARES_MOVE_ASSIGNMENT;
        if !traits.contains(declared_copy) {
            let modifies = traits.contains(Traits::MODIFYING_COPY) && self.has_modifying_copy(class, name);
            let source = self.types.reference(if modifies { ty } else { ty.as_const() });
            let copy = self.add_implicit(class, name, result, &[source]);
            self.functions[copy].flags.set(Flags::DELETED | Flags::SETTLED, traits.intersects(moves));
        }
        let copies = Traits::DECLARES_COPY | Traits::DECLARES_COPY_ASSIGNMENT;
        if !traits.intersects(moves | copies | Traits::DECLARES_DESTRUCTOR) {
            let source = self.types.rvalue_reference(ty);
            self.add_implicit(class, name, result, &[source]);
        }
    }

    /// Whether the copy constructors, or the copy assignments, of some base or member all take a source that is not const.
    fn has_modifying_copy(&mut self, class: ClassId, name: Symbol) -> bool {
        self.subobjects(class).into_iter().any(|part| {
            let inner = match part {
                Subobject::Base(base) => Some(base),
                Subobject::Field(field) => self.types.innermost_class(self.fields[field].ty),
            };
            let may_modify = |&inner: &ClassId| self.classes[inner].traits.contains(Traits::MODIFYING_COPY);
            let Some(inner) = inner.filter(may_modify) else { return false };
            super::with_stack(|| {
                if name == names::CONSTRUCTOR {
                    self.add_implicit_constructors(inner)
                } else {
                    self.add_implicit_assignments(inner)
                }
            });
            let is_copy =
                |&id: &FunctionId| matches!(self.special_kind(id), Some(Special::Copy | Special::CopyAssignment));
            let modifies =
                |id| self.types.referent(self.signature(id).parameters[0]).is_some_and(|source| !source.is_const());
            self.functions_in(self.classes[inner].scope, name).into_iter().filter(is_copy).all(modifies)
        })
    }

    pub(super) fn add_implicit_constructors(&mut self, class: ClassId) {
        let Class { traits, state, .. } = self.classes[class];
        if state == ClassState::Complete && !traits.contains(Traits::CONSTRUCTORS_ADDED) {
            self.classes[class].traits |= Traits::CONSTRUCTORS_ADDED;
            if !traits.contains(Traits::DECLARES_CONSTRUCTOR) {
                self.add_implicit(class, names::CONSTRUCTOR, Type::VOID, &[]);
            }
            self.add_implicit_transfers(class, names::CONSTRUCTOR, Type::VOID, Traits::DECLARES_COPY);
        }
    }

    pub(super) fn add_implicit_assignments(&mut self, class: ClassId) {
        let Class { traits, state, ty, .. } = self.classes[class];
        if state == ClassState::Complete && !traits.contains(Traits::ASSIGNMENTS_ADDED) {
            self.classes[class].traits |= Traits::ASSIGNMENTS_ADDED;
            let result = self.types.reference(ty);
            self.add_implicit_transfers(class, names::OPERATOR_ASSIGN, result, Traits::DECLARES_COPY_ASSIGNMENT);
        }
    }

    pub fn destructor(&mut self, class: ClassId) -> FunctionId {
        let declared = self.functions_in(self.classes[class].scope, names::DESTRUCTOR).first().copied();
        declared.unwrap_or_else(|| self.add_implicit(class, names::DESTRUCTOR, Type::VOID, &[]))
    }

    /// Whether the end of an object's life has any effect.
    #[inline]
    pub fn needs_destruction(&self, ty: Type) -> bool {
        let class = self.types.innermost_class(ty);
        class.is_some_and(|class| self.classes[class].traits.contains(Traits::NEEDS_DESTRUCTION))
    }

    /// A defaulted move that turns out to be deleted leaves the field to the copy.
    pub(super) fn is_ignored_move(&mut self, id: FunctionId, pos: Pos) -> bool {
        if !self.functions[id].flags.contains(Flags::DEFAULTED)
            || !matches!(self.special_kind(id), Some(Special::Move | Special::MoveAssignment))
        {
            return false;
        }
        self.settle_defaulted(id, pos);
        self.functions[id].flags.contains(Flags::DELETED)
    }

    /// Writes the body of a defaulted function, which shows whether it is deleted or trivial.
    pub(super) fn settle_defaulted(&mut self, id: FunctionId, pos: Pos) {
        let Function { flags, class: Some(class), .. } = self.functions[id] else { return };
        if flags.contains(Flags::SETTLED) || self.classes[class].state != ClassState::Complete {
            return;
        }
        self.functions[id].flags |= Flags::SETTLED;
        let scope = self.new_scope(ScopeKind::Function(id, Pos(0)), self.classes[class].scope);
        let body = self.run_task(Task::Other, scope, pos, |sema| {
            sema.quietly(|sema| sema.defaulted_body(id, class)).ok_or(Failed)
        });
        match body {
            Ok((body, is_trivial)) => {
                self.functions[id].body = Progress::Done(self.alloc(body));
                self.functions[id].flags.set(Flags::TRIVIAL, is_trivial);
            }
            Err(Failed) => self.functions[id].flags |= Flags::DELETED,
        }
    }

    pub(super) fn subobjects(&self, class: ClassId) -> SmallVec<[Subobject; 8]> {
        let bases = self.classes[class].bases.iter().map(|base| Subobject::Base(base.class));
        bases.chain(self.initialized_fields(class).into_iter().map(Subobject::Field)).collect()
    }

    fn is_reference_member(&self, part: Subobject) -> bool {
        matches!(part, Subobject::Field(field) if self.types.is_reference(self.fields[field].ty))
    }

    pub(super) fn subobject_of(&mut self, object: Node<'a>, part: Subobject) -> Checked<Node<'a>> {
        match part {
            Subobject::Base(base) => self.base_object(object, base, Access::Ignored),
            Subobject::Field(field) => Ok(self.own_field(object, field, object.pos)),
        }
    }

    /// The body, and whether it does no more than copy bytes.
    pub(super) fn defaulted_body(&mut self, id: FunctionId, class: ClassId) -> Checked<(Body<'a>, bool)> {
        let (pos, ty) = (self.functions[id].pos, self.classes[class].ty);
        let Some(kind) = self.special_kind(id) else {
            fail!(self, pos, "only a special member function can be defaulted")
        };
        let this = self.this_of_type(ty, pos);
        let mut statements = Vec::new();
        let mut parameters = SmallVec::<[VariableId; 1]>::new();
        let mut source = this;
        if let Some(&declared) = self.signature(id).parameters.first() {
            let (parameter, object) = self.hidden_parameter(declared, pos)?;
            parameters.push(parameter);
            source = self.viewed_as(object, object.ty, self.category_of(declared));
        }
        let is_union = self.classes[class].is_union();
        let mut is_trivial = !self.classes[class].traits.contains(Traits::POLYMORPHIC);
        match kind {
            Special::Destructor => {
                self.destroy_members(class, pos, &mut statements)?;
                is_trivial = false;
            }
            Special::Default => {
                let elements = self.member_elements(class, &Overrides::new(), pos)?;
                is_trivial &= elements.is_empty();
                self.push_initializations(this, &elements, &mut statements);
            }
            Special::Copy | Special::Move => {
                let mut overrides = Overrides::new();
                for part in self.subobjects(class) {
                    overrides.push((part, self.copy_of_part(source, part)?));
                }
                is_trivial &= overrides.iter().all(|(_, value)| matches!(value.kind, Kind::Load(_)));
                let elements = self.member_elements(class, &overrides, pos)?;
                self.push_initializations(this, &elements, &mut statements);
            }
            Special::CopyAssignment | Special::MoveAssignment => {
                for part in self.subobjects(class) {
                    if self.is_reference_member(part) {
                        return Err(Failed);
                    }
                    let target = self.subobject_of(self.deref(this, Category::Lvalue), part)?;
                    let value = self.subobject_of(source, part)?;
                    is_trivial &= self.assign_member(target, value, &mut statements)?;
                }
                statements.push(Statement::Return(Some(this)));
            }
        }
        if is_union && !is_trivial && !matches!(kind, Special::Default | Special::Destructor) {
            return Err(Failed);
        }
        let statement = Statement::Block(self.list(&statements), pos);
        Ok((Body::of(self.list(&parameters), statement), is_trivial))
    }

    fn copy_of_part(&mut self, source: Node<'a>, part: Subobject) -> Checked<Node<'a>> {
        let object = self.subobject_of(source, part)?;
        match (part, object.kind) {
            (Subobject::Field(field), Kind::Deref(pointer)) if self.types.is_reference(self.fields[field].ty) => {
                if source.is_lvalue() && self.types.is_rvalue_reference(self.fields[field].ty) {
                    Err(Failed)
                } else {
                    Ok(pointer)
                }
            }
            _ => self.copy_of_member(object),
        }
    }

    /// A copy of an object, which may be an array.
    pub(super) fn copy_of_member(&mut self, source: Node<'a>) -> Checked<Node<'a>> {
        let Some((element, length)) = self.types.element(source.ty) else {
            return self.direct_initialize(source.ty.unqualified(), &[source], source.pos);
        };
        let (mut elements, size) = (Elements::new(), self.layout(element, source.pos)?.size);
        for index in 0..length.unwrap_or(0) {
            let one = self.array_element(source, index)?;
            let copy = self.copy_of_member(one)?;
            if matches!(copy.kind, Kind::Load(_)) {
                break;
            }
            elements.push(Element::at(index * size, copy));
        }
        let kind = if elements.is_empty() { Kind::Load(source) } else { Kind::Aggregate(self.list(&elements)) };
        Ok(self.value(kind, source.ty.unqualified(), source.pos))
    }

    /// Assigns an object, which may be an array, and says whether that only copies bytes.
    fn assign_member(
        &mut self,
        target: Node<'a>,
        source: Node<'a>,
        statements: &mut Vec<Statement<'a>>,
    ) -> Checked<bool> {
        let Some((_, length)) = self.types.element(target.ty) else {
            let assignment = self.binary(T::Equal, target, source, target.pos)?;
            statements.push(Statement::Expr(assignment));
            return Ok(matches!(assignment.kind, Kind::Assign(..)));
        };
        for index in 0..length.unwrap_or(0) {
            let (to, from) = (self.array_element(target, index)?, self.array_element(source, index)?);
            if self.assign_member(to, from, statements)? {
                statements.pop();
                statements.push(Statement::Expr(self.assign_bytes(target, source, target.pos)));
                return Ok(true);
            }
        }
        Ok(length.unwrap_or(0) == 0)
    }

    pub(super) fn destroy_members(
        &mut self,
        class: ClassId,
        pos: Pos,
        statements: &mut Vec<Statement<'a>>,
    ) -> Checked<()> {
        let this = self.this_of_type(self.classes[class].ty, pos);
        self.push_initializations(this, &self.table_elements(class, pos), statements);
        if self.classes[class].is_union() {
            return Ok(());
        }
        for part in self.subobjects(class) {
            if self.is_reference_member(part) {
                continue;
            }
            let object = self.subobject_of(self.deref(this, Category::Lvalue), part)?;
            if let Some(inner) = self.types.innermost_class(object.ty)
                && self.classes[inner].traits.contains(Traits::RESTRICTED_DESTRUCTOR)
            {
                let destructor = self.destructor(inner);
                self.use_function(destructor, pos)?;
            }
            if self.needs_destruction(object.ty) {
                statements.push(Statement::DestroyAtExit(object));
            }
        }
        Ok(())
    }

    /// Each element is a statement of its own, so that its temporaries end before the next begins.
    pub(super) fn push_initializations(
        &self,
        this: Node<'a>,
        elements: &[Element<'a>],
        statements: &mut Vec<Statement<'a>>,
    ) {
        let ty = self.types.pointee(this.ty).unwrap_or(Type::VOID);
        for element in elements {
            let part = self.aggregate_of(&[*element], ty, element.value.pos);
            statements.push(Statement::Expr(self.value(Kind::Initialize(this, part), this.ty, element.value.pos)));
        }
    }

    /// How a constructor initialises the parts of a class, in order. Those that it leaves alone are not listed.
    pub(super) fn member_elements(
        &mut self,
        class: ClassId,
        overrides: &Overrides<'a>,
        pos: Pos,
    ) -> Checked<Elements<'a>> {
        let given = |part: Subobject| overrides.iter().find(|(other, _)| *other == part).map(|&(_, value)| value);
        let mut elements = Elements::new();
        for base in self.classes[class].bases {
            let value = match given(Subobject::Base(base.class)) {
                Some(value) => value,
                None => self.construct(base.class, &[], Style::Direct, pos)?,
            };
            elements.push(Element::at(base.offset, value));
        }
        elements.extend(self.table_elements(class, pos));
        let fields = self.initialized_fields(class);
        let is_union = self.classes[class].is_union();
        let chosen = fields.iter().copied().find(|&id| is_union && self.is_overridden(id, overrides));
        for id in fields {
            let field = self.fields[id];
            let value = match (given(Subobject::Field(id)), self.anonymous_class(id)) {
                (Some(value), _) => value,
                (None, _) if chosen.is_some_and(|chosen| chosen != id) => continue,
                (None, _) if !field.initializer.is_none() => {
                    elements.push(self.default_member(id, pos)?);
                    continue;
                }
                (None, Some(inner)) => match self.member_elements(inner, overrides, pos)? {
                    parts if parts.is_empty() => continue,
                    parts => self.aggregate_of(&parts, field.ty.unqualified(), pos),
                },
                (None, None) if is_union || self.types.is_unbounded_array(field.ty) => continue,
                (None, None) if self.types.is_reference(field.ty) => {
                    fail!(self, pos, "the reference `{}` is not initialised", self.text(field.name))
                }
                (None, None) => self.default_initialize(field.ty, pos)?,
            };
            elements.push(self.field_element(id, value));
        }
        elements.retain(|element| !matches!(element.value.kind, Kind::Uninitialized));
        Ok(elements)
    }

    /// Whether a field is given a value, or is an anonymous member that holds one which is.
    fn is_overridden(&self, field: FieldId, overrides: &Overrides<'a>) -> bool {
        let inner = self.anonymous_class(field).map_or(&[][..], |class| &self.classes[class].fields);
        overrides.iter().any(|&(part, _)| part == Subobject::Field(field))
            || inner.iter().any(|&id| super::with_stack(|| self.is_overridden(id, overrides)))
    }

    /// A field's default member initialiser.
    pub(super) fn default_member(&mut self, id: FieldId, pos: Pos) -> Checked<Element<'a>> {
        let field = self.fields[id];
        let scope =
            self.new_scope(ScopeKind::Prototype(Some(self.classes[field.class].ty)), self.classes[field.class].scope);
        let scope = self.new_scope(ScopeKind::Block, scope);
        let value = self.run_task(Task::Class(field.class), scope, pos, |sema| {
            let arguments = sema.check_initializer(field.initializer)?;
            sema.initialize(field.ty, &arguments, field.pos)
        })?;
        Ok(Element { has_own_this: true, ..self.field_element(id, value) })
    }
}
