//! Structured bindings: of an array's elements, a tuple's, or a class's fields.

use smallvec::SmallVec;
use warpsmith_base::Symbol;

use super::initialize::Arguments;
use super::lookup::Want;
use super::{Checked, Failed, Sema, fail};
use crate::entity::{AliasPart, Captured, Entity, Flags, ScopeId, TemplateId, VariableId};
use crate::names;
use crate::syntax::{Declarator, Initializer, Name, Pos};
use crate::tree::{Category, Expr, Kind, Node, Statement, Written};
use crate::types::{Argument, Type, TypeKind};

impl<'a> Sema<'a> {
    pub fn declare_bindings(
        &mut self,
        declarator: &Declarator<'a>,
        names: &[(Pos, Symbol)],
        initializer: Initializer<'a>,
        statements: &mut Vec<Statement<'a>>,
    ) -> Checked<()> {
        let pos = declarator.pos;
        if self.current_function().is_none() {
            fail!(self, pos, "structured bindings are supported only inside functions");
        }
        let declared = self.type_of(&declarator.ty)?;
        let arguments = self.check_initializer(initializer)?;
        let holder = match arguments {
            Arguments::Copy(array)
            | Arguments::Direct(&[array])
            | Arguments::Braces(&Expr { kind: Kind::List(&[array]), .. })
                if declared.is(Type::AUTO) && self.types.is_array(array.ty) =>
            {
                let id = self.new_variable(names::UNNAMED, array.ty.with(declared.qualifiers()), Flags::AUTOMATIC, pos);
                statements.push(Statement::Declare(id, self.copy_of_member(array)?));
                id
            }
            _ => {
                let ty = self.deduce_from_initializer(declared, initializer, &arguments, pos)?;
                let id = self.new_variable(names::UNNAMED, ty, Flags::AUTOMATIC, pos);
                statements.push(Statement::Declare(id, self.initialize(ty, &arguments, pos)?));
                id
            }
        };
        let ty = self.types.without_reference(self.variables[holder].ty);
        // One part more than there are names is enough to show that the numbers differ.
        let mut parts = SmallVec::<[Entity; 4]>::new();
        if let Some((_, length)) = self.types.element(ty) {
            let count = length.unwrap_or(0).min(names.len() as u64 + 1) as u32;
            parts.extend((0..count).map(|index| Entity::Alias(holder, AliasPart::Element(index))));
        } else if let Some(size) = self.tuple_size(ty, pos) {
            for index in 0..size.min(names.len() as i128 + 1) {
                parts.push(Entity::Variable(self.tuple_binding(holder, index as i64, pos, statements)?));
            }
        } else if let Some(mut class) = self.types.class(ty) {
            self.complete_class(class, pos)?;
            while let ([], Some(base)) = (&self.classes[class].fields[..], self.classes[class].bases.first()) {
                class = base.class;
            }
            let fields = &self.classes[class].fields;
            parts.extend(fields.iter().map(|&field| Entity::Alias(holder, AliasPart::Field(field))));
        }
        if parts.len() != names.len() {
            fail!(self, pos, "`{}` does not have {} parts to bind", self.show(ty), names.len());
        }
        names.iter().zip(parts).try_for_each(|(&(pos, name), part)| self.bind_once(self.scope, name, pos, part))
    }

    /// What the name of a structured binding means.
    pub(super) fn binding_expression(&mut self, holder: VariableId, part: AliasPart, pos: Pos) -> Checked<Node<'a>> {
        if self.is_outer_variable(holder)
            && let Some(captured) = self.outer_local(Captured::Binding(holder, part), holder, pos)?
        {
            return Ok(captured);
        }
        let object = self.variable_expression(holder, pos)?;
        match part {
            AliasPart::Field(field) => self.field_of(object, field, pos),
            AliasPart::Element(index) => self.array_element(object, u64::from(index)),
        }
    }

    /// A member of `std::Template<arguments...>`.
    fn standard_trait(
        &mut self,
        template: Symbol,
        arguments: &[Written<'a>],
        member: Symbol,
        pos: Pos,
    ) -> Checked<Entity<'a>> {
        let template = self.standard_template(template).ok_or(Failed)?;
        let ty = self.specialize_type(template, arguments, pos)?;
        let class = self.types.class(ty).ok_or(Failed)?;
        self.complete_class(class, pos)?;
        self.lookup_member(class, member, pos)?.ok_or(Failed)
    }

    pub(super) fn standard_template(&mut self, name: Symbol) -> Option<TemplateId> {
        let find = |sema: &mut Self, scope, name| {
            sema.quietly(|sema| sema.lookup_in(scope, name, Pos::ANYWHERE, Want::TypeOrNamespace))?
        };
        let Entity::Namespace(standard) = find(self, ScopeId::GLOBAL, names::STD)? else { return None };
        if let Entity::Template(id) = find(self, standard, name)? { Some(id) } else { None }
    }

    fn tuple_size(&mut self, ty: Type, pos: Pos) -> Option<i128> {
        self.quietly(|sema| {
            // The library's `tuple_size<const T>` would see a specialisation for `T` that comes after this body.
            let template = sema.standard_template(names::TUPLE_SIZE).ok_or(Failed)?;
            let plain = sema.specialize_type(template, &[Written::Argument(Argument::Type(ty.unqualified()))], pos)?;
            let plain = sema.types.class(plain).ok_or(Failed)?;
            if !sema.try_to_complete(plain, pos)? && sema.is_defined_later(plain) {
                return Err(Failed);
            }
            let size =
                sema.standard_trait(names::TUPLE_SIZE, &[Written::Argument(Argument::Type(ty))], names::VALUE, pos)?;
            let size = sema.entity_expression(size, &Name::plain(names::VALUE, pos))?;
            sema.integer_value(size)
        })
    }

    fn tuple_binding(
        &mut self,
        holder: VariableId,
        index: i64,
        pos: Pos,
        statements: &mut Vec<Statement<'a>>,
    ) -> Checked<VariableId> {
        let mut object = self.variable_expression(holder, pos)?;
        let arguments =
            [Written::Argument(Argument::Value(Type::SIZE, index)), Written::Argument(Argument::Type(object.ty))];
        let Some(Entity::Type(element)) =
            self.quietly(|sema| sema.standard_trait(names::TUPLE_ELEMENT, &arguments, names::TYPE, pos))
        else {
            fail!(self, pos, "`std::tuple_element<{index}, {}>` has no `type`", self.show(object.ty))
        };
        if !matches!(self.types.kind(self.variables[holder].ty), TypeKind::Reference(_)) {
            object = self.viewed_as(object, object.ty, Category::Xvalue);
        }
        let value = self.call_member_or_associated(object, names::GET, Some(self.list(&arguments[..1])), pos)?;
        let ty = if value.is_lvalue() { self.types.reference(element) } else { self.types.rvalue_reference(element) };
        let id = self.hidden_variable(ty, value, statements)?;
        self.variables[id].flags |= Flags::IMPLICIT;
        Ok(id)
    }
}
