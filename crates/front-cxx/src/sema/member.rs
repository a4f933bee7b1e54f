//! Member access, `this`, and pointers to members.

use warpsmith_preprocess::TokenKind as T;

use super::access::Access;
use super::layout::POINTER_SIZE;
use super::lookup::{NameClass, Want};
use super::{Checked, Failed, Sema, fail};
use crate::entity::*;
use crate::names;
use crate::syntax::{self, Name, Pos, Qualifier};
use crate::tree::{Category, Element, Kind, Node, Overloads};
use crate::types::{Qualifiers, Type, TypeKind};

/// How many times `operator->` may give another class.
const ARROW_CHAIN: usize = 64;

impl<'a> Sema<'a> {
    pub(super) fn member_expression(
        &mut self,
        access: T,
        object: &'a syntax::Expr<'a>,
        name: &'a Name<'a>,
    ) -> Checked<Node<'a>> {
        if let Some(register) = self.geometry_member(access, object, name) {
            return Ok(register);
        }
        let object = self.accessed_object(access, object)?;
        if let Some(vector) = self.types.vector(object.ty) {
            return self.named_lanes(object, vector, name);
        }
        let entity = self.member_named(object, name)?;
        self.member_of(object, entity, name)
    }

    pub(super) fn member_of(&mut self, object: Node<'a>, entity: Entity<'a>, name: &Name<'a>) -> Checked<Node<'a>> {
        match entity {
            Entity::Field(field) => self.field_of(object, field, name.pos),
            Entity::Functions(functions) => self.overload_set(functions, name, Some(object)),
            _ => {
                let member = self.entity_expression(entity, name)?;
                Ok(self.after_object(object, member))
            }
        }
    }

    /// A static member that is named through an object, which is evaluated only if that can have an effect.
    pub(super) fn after_object(&mut self, object: Node<'a>, member: Node<'a>) -> Node<'a> {
        let mut inner = object;
        while let Kind::Member(part, _) | Kind::Deref(part) | Kind::Load(part) = inner.kind {
            inner = part;
        }
        match inner.kind {
            Kind::Variable(_) | Kind::This => member,
            _ => self.node(Kind::Comma(object, member), member.ty, member.category, member.pos),
        }
    }

    /// The object to the left of `.`, or the one that what is left of `->` points to.
    pub(super) fn accessed_object(&mut self, access: T, syntax: &'a syntax::Expr<'a>) -> Checked<Node<'a>> {
        let mut object = self.check(syntax)?;
        if access == T::Dot {
            return Ok(object);
        }
        for _ in 0..ARROW_CHAIN {
            if !self.types.is_class(object.ty) {
                break;
            }
            object = self.call_member(object, names::OPERATOR_ARROW, &[], syntax.pos)?;
        }
        let pointer = self.load(object)?;
        if !self.types.is_pointer(pointer.ty) {
            fail!(self, syntax.pos, "`->` needs a pointer, not `{}`", self.show(pointer.ty));
        }
        Ok(self.deref(pointer, Category::Lvalue))
    }

    pub(super) fn member_named(&mut self, object: Node<'a>, name: &Name<'a>) -> Checked<Entity<'a>> {
        let Some(class) = self.types.class(object.ty) else {
            let hint = if self.types.is_pointer(object.ty) { "; use `->`" } else { "" };
            fail!(self, name.pos, "`{}` has no members{hint}", self.show(object.ty))
        };
        self.enter_class(class, name.pos)?;
        if name.is_qualified() {
            // The first qualifier is looked up in the object's class too.
            if let Qualifier::Name(first) = name.qualifier
                && !first.is_qualified()
                && first.arguments.is_none()
                && self.lookup(first.symbol, first.pos, Want::TypeOrNamespace)?.is_none()
            {
                return self.in_scope(self.classes[class].scope, |sema| sema.resolve(name, Want::Any));
            }
            return self.resolve(name, Want::Any);
        }
        match self.lookup_member(class, name.symbol, name.pos)? {
            Some(Entity::Poisoned) => Err(Failed),
            Some(entity) => Ok(entity),
            None => fail!(self, name.pos, "`{}` has no member `{}`", self.show(object.ty), self.show_name(name.symbol)),
        }
    }

    /// What a member access names, if it is valid. Nothing is evaluated or reported.
    pub(super) fn member_entity(
        &mut self,
        access: T,
        object: &'a syntax::Expr<'a>,
        name: &Name<'a>,
    ) -> Option<Entity<'a>> {
        self.quietly(|sema| {
            let object = sema.unevaluated(|sema| sema.accessed_object(access, object))?;
            sema.member_named(object, name)
        })
    }

    pub fn is_member_template(&mut self, access: T, object: &'a syntax::Expr<'a>, name: &Name<'a>) -> bool {
        self.member_entity(access, object, name).is_some_and(|it| self.class_of_entity(it) == NameClass::ValueTemplate)
    }

    pub(super) fn field_of(&mut self, object: Node<'a>, id: FieldId, pos: Pos) -> Checked<Node<'a>> {
        let Field { class, flags, name, .. } = self.fields[id];
        self.check_access(flags, class, name, pos)?;
        let object = match self.classes[class].holder {
            Some(Entity::Field(holder)) if !object.ty.is(self.classes[class].ty) => {
                self.field_of(object, holder, pos)?
            }
            _ => self.base_object(object, class, Access::Ignored)?,
        };
        Ok(self.own_field(object, id, pos))
    }

    /// A field of a glvalue of its very class.
    pub(super) fn own_field(&mut self, object: Node<'a>, id: FieldId, pos: Pos) -> Node<'a> {
        let Field { ty, flags, offset, bits, .. } = self.fields[id];
        let mut qualifiers = object.ty.qualifiers();
        if flags.contains(Flags::MUTABLE) {
            qualifiers -= Qualifiers::CONST;
        }
        let kind = bits.map_or(Kind::Member(object, offset), |bits| Kind::BitField(object, offset, bits));
        self.stored_object(kind, self.types.qualified(ty, qualifiers), object.category, pos)
    }

    pub(super) fn array_element(&mut self, array: Node<'a>, index: u64) -> Checked<Node<'a>> {
        let (element, _) = self.types.element(array.ty).ok_or(Failed)?;
        let offset = index * self.layout(element, array.pos)?.size;
        Ok(self.node(Kind::Member(array, offset), element, array.category, array.pos))
    }

    /// A field that is named with no object.
    pub(super) fn implicit_member(&mut self, field: FieldId, pos: Pos) -> Checked<Node<'a>> {
        let mut class = self.fields[field].class;
        while let Some(holder) = self.classes[class].holder {
            match holder {
                Entity::Field(outer) => class = self.fields[outer].class,
                Entity::Variable(variable) => {
                    let object = self.variable_expression(variable, pos)?;
                    return self.field_of(object, field, pos);
                }
                _ => break,
            }
        }
        let object = match self.implicit_object(class, pos)? {
            Some(object) => object,
            None if self.is_unevaluated => {
                self.node(Kind::Uninitialized, self.classes[class].ty, Category::Lvalue, pos)
            }
            None => fail!(self, pos, "the member `{}` needs an object", self.text(self.fields[field].name)),
        };
        self.field_of(object, field, pos)
    }

    /// `*this`, if there is one and it is of this class or derived from it.
    pub(super) fn implicit_object(&mut self, class: ClassId, pos: Pos) -> Checked<Option<Node<'a>>> {
        let own_class = self.this_type().and_then(|ty| self.types.class(ty));
        if own_class.is_none_or(|own| self.base_path(own, class).is_none()) {
            return Ok(None);
        }
        Ok(self.this_pointer(pos)?.map(|this| self.deref(this, Category::Lvalue)))
    }

    /// The type of `*this` as the user sees it, which is never that of a lambda.
    pub(super) fn this_type(&self) -> Option<Type> {
        let is_closure = |class: Option<ClassId>| class.is_some_and(|class| self.classes[class].closure().is_some());
        self.enclosing(self.scope).find_map(|scope| match self.scopes[scope].kind {
            ScopeKind::Prototype(Some(ty)) if !is_closure(self.types.class(ty)) => Some(Some(ty)),
            ScopeKind::Function(function, _) if !is_closure(self.functions[function].class) => {
                Some(self.object_type(function))
            }
            ScopeKind::Class(class) if !is_closure(Some(class)) => Some(None),
            _ => None,
        })?
    }

    /// The type of the object that a member function is called on.
    pub fn object_type(&self, function: FunctionId) -> Option<Type> {
        let class =
            self.functions[function].class.filter(|_| self.functions[function].flags.contains(Flags::METHOD))?;
        Some(self.classes[class].ty.with(self.signature(function).qualifiers))
    }

    pub(super) fn this_of_type(&mut self, ty: Type, pos: Pos) -> Node<'a> {
        let pointer = self.types.pointer(ty);
        self.value(Kind::This, pointer, pos)
    }

    pub(super) fn this_pointer(&mut self, pos: Pos) -> Checked<Option<Node<'a>>> {
        let Some(ty) = self.this_type() else { return Ok(None) };
        if self.current_closure().is_none() || self.is_unevaluated {
            return Ok(Some(self.this_of_type(ty, pos)));
        }
        if let Some(copy) = self.captured(Captured::Object, pos)? {
            return Ok(Some(self.address_of(copy)));
        }
        match self.captured(Captured::This, pos)? {
            Some(pointer) => Ok(Some(self.load_scalar(pointer))),
            None => fail!(self, pos, "this lambda does not capture `this`"),
        }
    }

    pub(super) fn address_expression(&mut self, operand: &'a syntax::Expr<'a>, pos: Pos) -> Checked<Node<'a>> {
        let object = match operand.kind {
            syntax::Kind::Name(name) if name.is_qualified() => match self.resolve(name, Want::Any)? {
                Entity::Field(field) => return self.field_pointer(field, pos),
                entity => self.entity_expression(entity, name)?,
            },
            _ => self.check(operand)?,
        };
        match object.kind {
            Kind::Overloads(set) if !set.is_address => {
                let set = self.alloc(Overloads { is_address: true, ..*set });
                Ok(self.value(Kind::Overloads(set), Type::UNRESOLVED, pos))
            }
            _ => self.prefix(T::Amp, object, pos),
        }
    }

    fn field_pointer(&mut self, id: FieldId, pos: Pos) -> Checked<Node<'a>> {
        let Field { ty: member, mut class, mut offset, bits, name, flags, .. } = self.fields[id];
        self.check_access(flags, class, name, pos)?;
        if bits.is_some() || self.types.is_reference(member) {
            fail!(self, pos, "there is no pointer to the member `{}`", self.text(name));
        }
        while let Some(Entity::Field(holder)) = self.classes[class].holder {
            (class, offset) = (self.fields[holder].class, offset + self.fields[holder].offset);
        }
        if !self.is_unevaluated {
            self.complete_class(class, pos)?;
        }
        let ty = self.types.intern(TypeKind::MemberPointer { class: self.classes[class].ty, member });
        Ok(self.int(offset.into(), ty, pos))
    }

    /// A pointer to a member function is the function's address, then what to add to the object's.
    pub(super) fn method_pointer(&mut self, function: FunctionId, pos: Pos) -> Checked<Node<'a>> {
        let member = self.function_type(function, pos)?;
        let Function { class, flags, .. } = self.functions[function];
        let function = if flags.contains(Flags::VIRTUAL) { self.dispatcher(function) } else { function };
        let ty = self.types.intern(TypeKind::MemberPointer { class: self.classes[class.ok_or(Failed)?].ty, member });
        let code = self.address_of(self.node(Kind::Function(function), member, Category::Lvalue, pos));
        let parts = [Element::at(0, code), Element::at(POINTER_SIZE, self.int(0, Type::LONG, pos))];
        Ok(self.aggregate_of(&parts, ty, pos))
    }

    /// `object.*pointer`.
    pub(super) fn through_member_pointer(
        &mut self,
        object: Node<'a>,
        pointer: Node<'a>,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let pointer = self.load(pointer)?;
        let parts = self.types.member_pointer(pointer.ty).filter(|&(class, _)| self.is_related(object.ty, class, pos));
        let Some((Some(class), member)) = parts.map(|(class, member)| (self.types.class(class), member)) else {
            fail!(self, pos, "`{}` does not point to a member of `{}`", self.show(pointer.ty), self.show(object.ty))
        };
        let object = self.base_object(object, class, Access::Checked)?;
        if self.types.is_function(member) {
            return Ok(self.value(Kind::BoundPointer(object, pointer), Type::UNRESOLVED, pos));
        }
        let ty = self.types.pointer(member.with(object.ty.qualifiers()));
        let address = Kind::Offset(self.address_of(object), self.retyped(pointer, Type::LONG), 1);
        Ok(self.deref(self.value(address, ty, pos), object.category))
    }
}
