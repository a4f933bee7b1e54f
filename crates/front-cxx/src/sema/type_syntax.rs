//! From the syntax of a type to the type.

use smallvec::SmallVec;

use super::lookup::Want;
use super::{Checked, Declared, Failed, Sema, fail, with_stack};
use crate::entity::{Declaration, Entity, Flags, ScopeKind, TemplateKind, VariableId};
use crate::names;
use crate::options::Standard;
use crate::syntax::{
    self, AttributeKind, BaseType, FunctionPart, Name, Noexcept, Operand, Parameter, Part, Pos, Specifiers, TypeId,
};
use crate::tree::{Category, Node};
use crate::types::{Argument, Qualifiers, RefQualifier, Signature, Type, TypeKind};

impl<'a> Sema<'a> {
    pub fn type_of(&mut self, ty: &TypeId<'a>) -> Checked<Type> {
        let base = self.specified_type(&ty.specifiers)?;
        self.apply_parts(base, ty.parts, ty.specifiers.pos)
    }

    #[inline]
    pub fn specified_type(&mut self, specifiers: &Specifiers<'a>) -> Checked<Type> {
        let ty = match specifiers.base {
            BaseType::Known(ty) if specifiers.attributes.list.is_empty() => return Ok(ty.with(specifiers.qualifiers)),
            BaseType::Known(ty) => ty,
            BaseType::None => Type::VOID,
            BaseType::Named(name) => self.type_named(name, Want::Any)?,
            BaseType::Elaborated(name) => self.type_named(name, Want::TypeOrNamespace)?,
            BaseType::Decltype(operand) => self.decltype(operand)?,
            BaseType::Typeof(operand) => match self.dependent_expression(operand) {
                Some(dependent) => self.types.intern(TypeKind::Decltype(dependent)),
                None => self.type_of_operand(operand.expr)?,
            },
            BaseType::Underlying(operand) => self.underlying_type(operand)?,
        };
        self.with_specifiers(ty, specifiers)
    }

    /// Applies the qualifiers, and the attributes that make another type of this one.
    #[inline]
    fn with_specifiers(&mut self, mut ty: Type, specifiers: &Specifiers<'a>) -> Checked<Type> {
        for attribute in specifiers.attributes.list {
            match attribute.kind {
                AttributeKind::Vector(style) => ty = self.vector_type(ty, style, attribute)?,
                AttributeKind::AddressSpace => ty = ty.with(self.numbered_space(attribute)?),
                _ => {}
            }
        }
        Ok(self.types.qualified(ty, specifiers.qualifiers))
    }

    /// AMD's numbers. Objects in its constant and private spaces are reached through generic pointers.
    fn numbered_space(&mut self, attribute: &syntax::Attribute<'a>) -> Checked<Qualifiers> {
        let &[number] = attribute.operands else { fail!(self, attribute.pos, "`address_space` takes one number") };
        match self.integer_constant(number)? {
            0 | 4 | 5 => Ok(Qualifiers::empty()),
            1 => Ok(Qualifiers::GLOBAL_SPACE),
            3 => Ok(Qualifiers::SHARED_SPACE),
            other => fail!(self, number.pos, "the address space {other} is not supported"),
        }
    }

    fn underlying_type(&mut self, operand: &Operand<'a>) -> Checked<Type> {
        if let Some(dependent) = self.dependent_expression(operand) {
            return Ok(self.types.intern(TypeKind::Decltype(dependent)));
        }
        let ty = self.type_of_operand(operand.expr)?;
        match self.types.enumeration(ty) {
            Some(id) => Ok(self.enums[id].underlying),
            None => fail!(self, operand.start, "`{}` is not an enumeration", self.show(ty)),
        }
    }

    /// The type that an operand names, or else the type of the expression that it is.
    pub(super) fn type_of_operand(&mut self, operand: &'a syntax::Expr<'a>) -> Checked<Type> {
        if let syntax::Kind::Type(ty) = operand.kind {
            return self.type_of(ty);
        }
        let expr = self.unevaluated(|sema| sema.check(operand))?;
        Ok(self.resolved(expr)?.ty)
    }

    /// The type of an operand that must be one.
    pub(super) fn named_type(&mut self, operand: &'a syntax::Expr<'a>) -> Checked<Type> {
        match operand.kind {
            syntax::Kind::Type(ty) => self.type_of(ty),
            syntax::Kind::Name(name) => self.type_named(name, Want::TypeOrNamespace),
            _ => fail!(self, operand.pos, "a type is needed here"),
        }
    }

    pub(super) fn type_named(&mut self, name: &Name<'a>, want: Want) -> Checked<Type> {
        let entity = self.resolve(name, want)?;
        self.entity_type(entity, name)
    }

    /// The type that `name` gives with its template arguments, where the name itself stands for `entity`.
    pub(super) fn entity_type(&mut self, entity: Entity<'a>, name: &Name<'a>) -> Checked<Type> {
        let template = match (entity, name.arguments) {
            (Entity::Type(ty) | Entity::AlignedType(ty, _) | Entity::Tag(ty), None) => return Ok(ty),
            (Entity::Tag(ty), Some(_)) => self.template_of(ty),
            (Entity::MemberTypedef(typedef), None) => {
                return self.substituting(self.scope, name.pos, |sema| sema.type_of(&typedef.0));
            }
            (Entity::OwnClass(id), None) => return self.own_class(id, name.pos),
            (Entity::OwnClass(id), Some(_)) => Some(id),
            (Entity::Template(id), _) if matches!(self.templates[id].kind, TemplateKind::Variable(..)) => None,
            (Entity::Template(id), Some(_)) => Some(id),
            (Entity::Template(_), None) => {
                fail!(self, name.pos, "the template `{}` needs arguments here", self.text(name.symbol))
            }
            (Entity::Dependent(scope), _) => {
                let arguments = self.unmatched_arguments(name.arguments.unwrap_or_default())?;
                return Ok(self.types.intern(TypeKind::Member(scope, name.symbol, arguments)));
            }
            (
                Entity::Argument(parameter @ (Argument::TemplateParameter(_) | Argument::Expression(_))),
                Some(written),
            ) => {
                let arguments = self.unmatched_arguments(written)?;
                return Ok(self.types.intern(TypeKind::Specialization(parameter, arguments)));
            }
            (Entity::Pack(..), _) => fail!(self, name.pos, "the pack `{}` must be expanded", self.text(name.symbol)),
            (Entity::Poisoned, _) => return Err(Failed),
            _ => None,
        };
        let Some(template) = template else {
            let needed = if name.arguments.is_some() { "a class or alias template" } else { "a type" };
            fail!(self, name.pos, "`{}` is not {needed}", self.text(name.symbol))
        };
        let written = self.written_arguments(name.arguments.unwrap_or_default())?;
        self.specialize_type(template, &written, name.pos)
    }

    pub(super) fn decltype(&mut self, operand: &Operand<'a>) -> Checked<Type> {
        match self.dependent_expression(operand) {
            Some(dependent) => Ok(self.types.intern(TypeKind::Decltype(dependent))),
            None => {
                let expr = self.unevaluated(|sema| sema.check(operand.expr))?;
                self.declared_type(operand.expr, expr)
            }
        }
    }

    /// What an expression stands for, if it is just a name or a member access.
    pub(super) fn named_entity(&mut self, syntax: &'a syntax::Expr<'a>) -> Checked<Option<Entity<'a>>> {
        Ok(match syntax.kind {
            syntax::Kind::Variable(variable) => Some(Entity::Variable(variable)),
            syntax::Kind::Name(name) => Some(self.resolve(name, Want::Any)?),
            syntax::Kind::Member(access, object, name) => self.member_entity(access, object, name),
            _ => None,
        })
    }

    /// What `decltype` gives for `syntax`, which has been checked as `expr`.
    pub(super) fn declared_type(&mut self, syntax: &'a syntax::Expr<'a>, expr: Node<'a>) -> Checked<Type> {
        let expr = self.resolved(expr)?;
        Ok(match self.named_entity(syntax)? {
            Some(Entity::Variable(variable)) if self.variables[variable].flags.contains(Flags::IMPLICIT) => expr.ty,
            Some(Entity::Variable(variable)) => self.variables[variable].ty,
            Some(Entity::Field(field)) => self.fields[field].ty,
            Some(Entity::Argument(&Argument::Variable(ty, _) | &Argument::Function(ty, _))) => ty,
            Some(_) => expr.ty,
            None => self.type_with_category(expr),
        })
    }

    pub(super) fn type_with_category(&mut self, expr: Node<'a>) -> Type {
        match expr.category {
            Category::Lvalue => self.types.reference(expr.ty),
            Category::Xvalue => self.types.rvalue_reference(expr.ty),
            Category::Prvalue => expr.ty,
        }
    }

    pub(super) fn apply_parts(&mut self, mut ty: Type, parts: &[Part<'a>], pos: Pos) -> Checked<Type> {
        for part in parts {
            ty = match *part {
                Part::Pointer(qualifiers) => {
                    if self.types.is_reference(ty) || self.is_qualified_function(ty) {
                        fail!(self, pos, "there are no pointers to `{}`", self.show(ty));
                    }
                    self.types.pointer(ty).with(qualifiers)
                }
                Part::Reference | Part::RvalueReference if ty.is(Type::VOID) || self.is_qualified_function(ty) => {
                    fail!(self, pos, "there are no references to `{}`", self.show(ty))
                }
                Part::Reference => self.types.reference(ty),
                Part::RvalueReference => self.types.rvalue_reference(ty),
                Part::MemberPointer(class, qualifiers) => {
                    let class = self.type_named(class, Want::TypeOrNamespace)?.unqualified();
                    let is_class = self.types.is_class(class) || self.types.is_dependent(class);
                    if !is_class || self.types.is_reference(ty) || ty.is(Type::VOID) {
                        fail!(
                            self,
                            pos,
                            "there are no pointers to `{}` members of `{}`",
                            self.show(ty),
                            self.show(class)
                        );
                    }
                    self.types.intern(TypeKind::MemberPointer { class, member: ty }).with(qualifiers)
                }
                Part::Array(length) => self.array_of(ty, length, pos)?,
                Part::Function(function) => {
                    let mut signature = self.signature_of(ty, function, None, pos)?;
                    signature.is_noexcept =
                        self.options.standard >= Standard::Cxx17 && self.written_noexcept(function)?;
                    self.types.function(signature)
                }
            };
            self.limit_depth(ty, pos)?;
        }
        Ok(ty)
    }

    /// In a pattern, a condition that is not yet known counts as false.
    fn written_noexcept(&mut self, function: &FunctionPart<'a>) -> Checked<bool> {
        match function.noexcept {
            Noexcept::If(condition) if self.dependent_expression(condition).is_none() => {
                self.constant_condition(condition.expr)
            }
            specification => Ok(matches!(specification, Noexcept::Yes)),
        }
    }

    fn is_qualified_function(&self, ty: Type) -> bool {
        self.types.signature(ty).is_some_and(|it| !it.qualifiers.is_empty() || it.ref_qualifier != RefQualifier::None)
    }

    fn array_of(&mut self, element: Type, length: Option<&'a Operand<'a>>, pos: Pos) -> Checked<Type> {
        let is_unbounded = self.types.is_unbounded_array(element);
        if self.types.is_reference(element) || self.types.is_function(element) || element.is(Type::VOID) || is_unbounded
        {
            fail!(self, pos, "there are no arrays of `{}`", self.show(element));
        }
        let Some(operand) = length else { return Ok(self.types.array(element, None)) };
        if let Some(length) = self.dependent_value(operand) {
            let kind = TypeKind::DependentArray(element.unqualified(), self.alloc(length));
            return Ok(self.types.intern(kind).with(element.qualifiers()));
        }
        let length = self.integer_constant(operand.expr)?;
        // An array of no elements is an extension that substitution does not allow.
        let least = if self.is_quiet { 1 } else { 0 };
        if length < least || length > i128::from(i64::MAX) {
            fail!(self, operand.start, "an array cannot have {length} elements");
        }
        Ok(self.types.array(element, Some(length as u64)))
    }

    /// `this` is the class of a member function that has one.
    fn signature_of(
        &mut self,
        result: Type,
        function: &'a FunctionPart<'a>,
        this: Option<Type>,
        pos: Pos,
    ) -> Checked<Signature<'a>> {
        let outer = self.scope;
        if function.names_parameters {
            let this = this.map(|class| class.with(function.qualifiers));
            self.scope = self.new_scope(ScopeKind::Prototype(this), outer);
        }
        let signature = self.signature_in_scope(result, function, pos);
        self.scope = outer;
        signature
    }

    fn signature_in_scope(
        &mut self,
        mut result: Type,
        function: &'a FunctionPart<'a>,
        pos: Pos,
    ) -> Checked<Signature<'a>> {
        let mut types = SmallVec::<[Type; 8]>::new();
        for parameter in function.parameters {
            let first = types.len();
            self.parameter_types(parameter, &mut types)?;
            if function.names_parameters {
                self.declare_parameter(parameter, &types[first..], &mut SmallVec::new())?;
            }
        }
        types.iter_mut().for_each(|ty| *ty = ty.unqualified());
        if let Some(trailing) = function.trailing_result {
            result = self.type_of(trailing)?;
        }
        if self.types.is_array(result) || self.types.is_function(result) {
            fail!(self, pos, "a function cannot return `{}`", self.show(result));
        }
        Ok(Signature {
            is_variadic: function.is_variadic,
            qualifiers: function.qualifiers,
            ref_qualifier: function.ref_qualifier,
            ..Signature::new(result, self.list(&types))
        })
    }

    /// Adds the type of a parameter as the body sees it, or the types of a pack.
    pub(super) fn parameter_types(
        &mut self,
        parameter: &Parameter<'a>,
        types: &mut SmallVec<[Type; 8]>,
    ) -> Checked<()> {
        if parameter.packs.is_empty() {
            types.push(with_stack(|| self.parameter_type(parameter))?);
            return Ok(());
        }
        let is_regular = self.expand_patterns(parameter.packs, parameter.pos, |sema, is_open| {
            let ty = sema.parameter_type(parameter)?;
            types.push(if is_open { sema.types.intern(TypeKind::Expansion(ty.unqualified())) } else { ty });
            Ok(())
        })?;
        if !is_regular {
            // The packs that are known say how many parameters there are, and the last of them stands for all.
            let unknown = self.types.intern(TypeKind::Member(Type::VOID, parameter.packs[0], &[]));
            types.push(self.types.intern(TypeKind::Expansion(unknown)));
        }
        Ok(())
    }

    fn parameter_type(&mut self, parameter: &Parameter<'a>) -> Checked<Type> {
        let ty = self.type_of(&parameter.ty)?;
        if ty.is(Type::VOID) {
            fail!(self, parameter.pos, "a parameter cannot have the type `void`");
        }
        if self.types.has_auto(ty) {
            fail!(self, parameter.pos, "only a lambda's parameters can be `auto`; use a template");
        }
        Ok(match self.types.kind(ty) {
            TypeKind::Array(..) | TypeKind::DependentArray(..) | TypeKind::Function(_) => self.types.decayed(ty),
            _ => ty,
        })
    }

    /// Declares a parameter, or the elements of a pack, in the current scope.
    pub(super) fn declare_parameter(
        &mut self,
        parameter: &Parameter<'a>,
        types: &[Type],
        variables: &mut SmallVec<[VariableId; 8]>,
    ) -> Checked<()> {
        let name = parameter.name.unwrap_or(names::UNNAMED);
        let flags = Flags::AUTOMATIC | Flags::PARAMETER | parameter.ty.specifiers.attributes.flags;
        let first = variables.len();
        for &ty in types {
            variables.push(self.new_variable(name, ty, flags, parameter.pos));
        }
        let entity = match parameter.packs {
            [] => Entity::Variable(variables[first]),
            _ => Entity::VariablePack(self.list(&variables[first..])),
        };
        if parameter.name.is_some() { self.bind_once(self.scope, name, parameter.pos, entity) } else { Ok(()) }
    }

    /// The type that the specifiers name, or `auto` for a class template whose arguments are to be deduced.
    #[inline]
    pub(super) fn deducible_type(&mut self, ty: &TypeId<'a>) -> Checked<Type> {
        match ty.specifiers.base {
            BaseType::Named(name) if ty.parts.is_empty() && name.arguments.is_none() => {
                match self.resolve(name, Want::Any)? {
                    Entity::Template(id) if matches!(self.templates[id].kind, TemplateKind::Class { .. }) => {
                        Ok(Type::AUTO.with(ty.specifiers.qualifiers))
                    }
                    entity => {
                        let named = self.entity_type(entity, name)?;
                        self.with_specifiers(named, &ty.specifiers)
                    }
                }
            }
            _ => self.specified_type(&ty.specifiers),
        }
    }

    /// The type that a declarator gives its name. Class template argument deduction leaves that as `auto`.
    pub fn declarator_type(&mut self, declared: &Declared<'a>) -> Checked<Type> {
        let ty = &declared.declarator.ty;
        let base = self.in_scope(declared.lexical, |sema| sema.deducible_type(ty))?;
        self.declared_function_type(base, ty, declared.declarator.name.and_then(|name| name.conversion))
    }

    /// The type of a function's declaration, in the current scope.
    pub(super) fn declaration_type(&mut self, declaration: &Declaration<'a>) -> Checked<Type> {
        let base = self.specified_type(&declaration.ty.specifiers)?;
        self.declared_function_type(base, &declaration.ty, declaration.conversion)
    }

    fn declared_function_type(
        &mut self,
        mut base: Type,
        ty: &TypeId<'a>,
        conversion: Option<&'a TypeId<'a>>,
    ) -> Checked<Type> {
        let (pos, flags) = (ty.specifiers.pos, ty.specifiers.attributes.flags);
        let Some(function) = ty.function().filter(|_| !flags.contains(Flags::TYPEDEF)) else {
            return self.apply_parts(base, ty.parts, pos);
        };
        if let Some(conversion) = conversion {
            base = self.type_of(conversion)?;
        }
        let result = self.apply_parts(base, &ty.parts[..ty.parts.len() - 1], pos)?;
        let class = self.class_being_declared().filter(|_| !flags.intersects(Flags::STATIC | Flags::FRIEND));
        let mut signature = self.signature_of(result, function, class.map(|id| self.classes[id].ty), pos)?;
        let is_constructor = matches!(ty.specifiers.base, BaseType::None) && conversion.is_none();
        if self.options.standard == Standard::Cxx11
            && flags.contains(Flags::CONSTEXPR)
            && class.is_some()
            && !is_constructor
        {
            signature.qualifiers |= Qualifiers::CONST;
        }
        Ok(self.types.function(signature))
    }
}
