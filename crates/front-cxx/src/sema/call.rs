//! Calls: finding what is called, converting the arguments, and what every use of a function must check.

use smallvec::SmallVec;
use warpsmith_base::Symbol;

use super::access::Access;
use super::initialize::Arguments;
use super::lookup::{NameClass, Want};
use super::overload::Request;
use super::{Checked, Failed, Sema, Task, fail};
use crate::Standard;
use crate::entity::*;
use crate::names;
use crate::syntax::{self, Name, Noexcept, Pos};
use crate::tree::{Category, Expr, Intrinsic, Kind, Node, Nodes, Overloads, Statement, Written};
use crate::types::{Qualifiers, RefQualifier, Signature, Type};

pub(super) type NodeList<'a> = SmallVec<[Node<'a>; 8]>;

/// Whether a call of a virtual destructor goes through the object's table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dispatch {
    Virtual,
    Direct,
}

impl<'a> Sema<'a> {
    pub(super) fn call_expression(
        &mut self,
        callee: &'a syntax::Expr<'a>,
        arguments: syntax::Exprs<'a>,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let callee = match callee.kind {
            syntax::Kind::Name(name) => return self.call_by_name(name, arguments),
            syntax::Kind::Type(ty) => {
                let (ty, arguments) = (self.type_of(ty)?, self.check_list(arguments)?);
                return self.functional_cast(ty, arguments, pos);
            }
            syntax::Kind::Member(access, object, name) if name.symbol == names::DESTRUCTOR => {
                let object = self.accessed_object(access, object)?;
                let dispatch = if name.is_qualified() { Dispatch::Direct } else { Dispatch::Virtual };
                return self.destroy(object, dispatch, pos);
            }
            _ => self.check(callee)?,
        };
        let arguments = self.check_list(arguments)?;
        self.call(callee, arguments, pos)
    }

    fn call_by_name(&mut self, name: &'a Name<'a>, syntax: syntax::Exprs<'a>) -> Checked<Node<'a>> {
        let pos = name.pos;
        let entity = if name.is_qualified() {
            Some(self.resolve(name, Want::Any)?)
        } else {
            self.lookup(name.symbol, pos, Want::Any)?
        };
        let functions = match entity {
            None => &[],
            Some(Entity::Functions(functions)) => functions,
            Some(Entity::Builtin(builtin)) => return self.builtin_call(builtin, syntax, pos),
            Some(entity) => {
                let arguments = self.check_list(syntax)?;
                return match (self.class_of_entity(entity), entity, name.arguments) {
                    (NameClass::TypeTemplate, Entity::Template(template), None) => {
                        let ty = self.deduce_class(template, &Arguments::Direct(arguments), pos)?;
                        self.functional_cast(ty, arguments, pos)
                    }
                    (NameClass::Type | NameClass::TypeTemplate | NameClass::InjectedTemplate, ..) => {
                        let ty = self.entity_type(entity, name)?;
                        self.functional_cast(ty, arguments, pos)
                    }
                    _ => {
                        let callee = self.entity_expression(entity, name)?;
                        self.call(callee, arguments, pos)
                    }
                };
            }
        };
        let mut set = self.overloads(functions, name, None)?;
        let arguments = self.check_list(syntax)?;
        if self.is_c(pos) && !functions.is_empty() {
            return self.call_in_opencl(&set, arguments, pos);
        }
        let is_member = functions.first().is_some_and(|&first| self.functions[first].class.is_some());
        if !name.is_qualified()
            && !is_member
            && !self.is_c(pos)
            && !arguments.iter().all(|argument| argument.ty.is_arithmetic())
        {
            let mut all = SmallVec::from_slice(functions);
            self.add_associated_functions(name.symbol, pos, arguments, &mut all);
            if all.len() > functions.len() {
                set.functions = self.list(&all);
            }
        }
        if set.functions.is_empty() {
            fail!(self, pos, "`{}` is not declared", self.text(name.symbol));
        }
        self.call_overloads(&set, arguments, pos)
    }

    pub(super) fn call_overloads(
        &mut self,
        set: &Overloads<'a>,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let method = set.functions.iter().find(|&&id| self.functions[id].flags.contains(Flags::METHOD));
        let object = match (set.object, method.and_then(|&id| self.functions[id].class)) {
            (None, Some(class)) => self.implicit_object(class, pos)?,
            (object, _) => object,
        };
        let request = Request { object, template_arguments: set.template_arguments, ..Request::new(arguments, pos) };
        let function = self.select(set.name, set.functions, &request)?;
        let call = self.call_function(function, object, arguments, pos)?;
        let is_direct = set.is_qualified && self.functions[function].flags.contains(Flags::VIRTUAL);
        Ok(if is_direct { self.devirtualized(call) } else { call })
    }

    fn devirtualized(&self, call: Node<'a>) -> Node<'a> {
        let kind = match call.kind {
            Kind::CallVirtual(function, arguments) => Kind::Call(function, arguments),
            Kind::Deref(pointer) => Kind::Deref(self.devirtualized(pointer)),
            other => other,
        };
        self.node(kind, call.ty, call.category, call.pos)
    }

    fn call(&mut self, callee: Node<'a>, arguments: &[Node<'a>], pos: Pos) -> Checked<Node<'a>> {
        match callee.kind {
            Kind::Overloads(set) => return self.call_overloads(set, arguments, pos),
            Kind::BoundPointer(object, pointer) => {
                return self.call_through_member_pointer(object, pointer, arguments, pos);
            }
            _ => {}
        }
        let mut pointer = self.load(callee)?;
        if let Some(class) = self.types.class(callee.ty) {
            self.complete_class(class, pos)?;
            let targets = self.conversion_targets(callee)?;
            let surrogate = targets.into_iter().find(|&ty| self.types.pointee_signature(ty).is_some());
            // A conversion to a function is used only where no `operator()` can be.
            let call_operator = |sema: &mut Self| sema.call_member(callee, names::OPERATOR_CALL, arguments, pos);
            match surrogate.filter(|_| self.classes[class].closure().is_none()) {
                Some(ty) if self.quietly(|sema| sema.unevaluated(call_operator)).is_none() => {
                    pointer = self.copy_initialize(ty, callee)?
                }
                _ => return call_operator(self),
            }
        }
        let Some(signature) = self.types.pointee_signature(pointer.ty) else {
            fail!(self, pos, "a `{}` cannot be called", self.show(callee.ty))
        };
        let converted = self.convert_for_signature(signature, NodeList::new(), arguments, pos)?;
        let kind = match pointer.kind {
            Kind::AddressOf(&Expr { kind: Kind::Function(function), ty, .. })
                if self.types.pointee(pointer.ty) == Some(ty) =>
            {
                Kind::Call(function, converted)
            }
            _ => Kind::CallPointer(pointer, converted),
        };
        self.call_result(kind, signature.result, pos)
    }

    fn call_through_member_pointer(
        &mut self,
        object: Node<'a>,
        pointer: Node<'a>,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let signature =
            self.types.member_pointer(pointer.ty).and_then(|(_, ty)| self.types.signature(ty)).ok_or(Failed)?;
        let suits_category = match signature.ref_qualifier {
            RefQualifier::Lvalue => object.is_lvalue() || signature.qualifiers == Qualifiers::CONST,
            RefQualifier::Rvalue => !object.is_lvalue(),
            RefQualifier::None => true,
        };
        if !suits_category || !signature.qualifiers.contains(object.ty.qualifiers()) {
            fail!(self, pos, "`{}` cannot be called on this `{}`", self.show(pointer.ty), self.show(object.ty));
        }
        // No conversion that is supported moves the object, so the second half of the pointer is always 0.
        let this = self.address_of(object);
        let parameters: SmallVec<[Type; 8]> = [this.ty].iter().chain(signature.parameters).copied().collect();
        let plain = Signature {
            is_variadic: signature.is_variadic,
            is_noexcept: signature.is_noexcept,
            ..Signature::new(signature.result, self.list(&parameters))
        };
        let (plain, code) = (self.types.function(plain), self.comparable(pointer));
        let plain = self.types.pointer(plain);
        let code = self.retyped(code, plain);
        let converted = self.convert_for_signature(signature, NodeList::from_slice(&[this]), arguments, pos)?;
        self.call_result(Kind::CallPointer(code, converted), signature.result, pos)
    }

    /// Calls the member function `name` of an object.
    pub(super) fn call_member(
        &mut self,
        object: Node<'a>,
        name: Symbol,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let name = Name::plain(name, pos);
        let entity = self.member_named(object, &name)?;
        let callee = self.member_of(object, entity, &name)?;
        self.call(callee, arguments, pos)
    }

    /// `object.name()` if there is such a member, or else `name(object)` by argument-dependent lookup alone.
    pub(super) fn call_member_or_associated(
        &mut self,
        object: Node<'a>,
        name: Symbol,
        template_arguments: Option<&'a [Written<'a>]>,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let set = Overloads {
            name,
            functions: &[],
            template_arguments,
            object: None,
            is_qualified: false,
            is_address: false,
        };
        if let Some(Entity::Functions(functions)) =
            self.quietly(|sema| sema.member_named(object, &Name::plain(name, pos)))
        {
            return self.call_overloads(&Overloads { functions, object: Some(object), ..set }, &[], pos);
        }
        let mut functions = SmallVec::new();
        self.add_associated_functions(name, pos, &[object], &mut functions);
        self.call_overloads(&Overloads { functions: self.list(&functions), ..set }, &[object], pos)
    }

    /// Calls a function that has been chosen.
    pub(super) fn call_function(
        &mut self,
        id: FunctionId,
        object: Option<Node<'a>>,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Checked<Node<'a>> {
        self.use_function(id, pos)?;
        let Function { flags, class, name, .. } = self.functions[id];
        if flags.contains(Flags::KERNEL) && !self.is_unevaluated && !self.is_opencl() {
            fail!(self, pos, "the kernel `{}` can only be launched from the host", self.text(name));
        }
        let this = match (object, class.filter(|_| flags.contains(Flags::METHOD))) {
            (Some(object), Some(class)) => {
                let object = self.base_object(object, class, Access::Ignored)?;
                Some(self.address_of(object))
            }
            (None, Some(_)) => fail!(self, pos, "`{}` needs an object", self.show_function(id)),
            (_, None) => None,
        };
        let converted = self.convert_arguments(id, this, arguments, pos)?;
        if flags.contains(Flags::TRIVIAL)
            && let &[this, source] = converted
        {
            let source = match source.kind {
                Kind::AddressOf(&Expr { kind: Kind::Temporary(value), .. }) => value,
                _ => self.deref(source, Category::Lvalue),
            };
            return Ok(self.assign_bytes(self.deref(this, Category::Lvalue), source, pos));
        }
        let is_virtual = flags.contains(Flags::VIRTUAL) && !self.is_final_overrider(id, object);
        let kind = if is_virtual { Kind::CallVirtual(id, converted) } else { Kind::Call(id, converted) };
        let call = self.call_result(kind, self.signature(id).result, pos)?;
        Ok(match object {
            Some(object) if this.is_none() => self.after_object(object, call),
            _ => call,
        })
    }

    fn call_result(&mut self, kind: Kind<'a>, result: Type, pos: Pos) -> Checked<Node<'a>> {
        if let Some(class) = self.types.class(result).filter(|_| !self.is_unevaluated) {
            self.complete_class(class, pos)?;
        }
        Ok(self.result_of(kind, result, pos))
    }

    /// The arguments of a call as the callee gets them, with its defaults.
    pub(super) fn convert_arguments(
        &mut self,
        id: FunctionId,
        this: Option<Node<'a>>,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Checked<Nodes<'a>> {
        let signature = self.signature(id);
        if arguments.len() >= signature.parameters.len() {
            return self.convert_for_signature(signature, this.into_iter().collect(), arguments, pos);
        }
        let mut all = NodeList::from_slice(arguments);
        for index in arguments.len()..signature.parameters.len() {
            all.push(self.default_argument(id, index, pos)?);
        }
        self.convert_for_signature(signature, this.into_iter().collect(), &all, pos)
    }

    fn convert_for_signature(
        &mut self,
        signature: Signature<'a>,
        mut converted: NodeList<'a>,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Checked<Nodes<'a>> {
        let count = signature.parameters.len();
        if arguments.len() < count || (arguments.len() > count && !signature.is_variadic) {
            fail!(self, pos, "this function takes {count} arguments, not {}", arguments.len());
        }
        for (&argument, &parameter) in arguments.iter().zip(signature.parameters) {
            let value = self.copy_initialize(parameter, argument)?;
            converted.push(if self.types.is_composite(parameter) { self.address_of(value) } else { value });
        }
        if signature.is_variadic {
            converted.push(self.variadic_arguments(&arguments[count..], pos)?);
        }
        Ok(self.list(&converted))
    }

    /// The arguments for a `...`, promoted and packed.
    pub(super) fn variadic_arguments(&mut self, arguments: &[Node<'a>], pos: Pos) -> Checked<Node<'a>> {
        let mut values = NodeList::new();
        for &argument in arguments {
            let value = self.load(argument)?;
            values.push(match self.integer_type(value.ty) {
                Some(integer) => self.convert(value, self.promoted(integer)),
                None if value.ty.is_float() => self.convert(value, Type::DOUBLE),
                None if self.is_opencl() && self.types.is_vector(value.ty) => {
                    let (element, lanes) = self.types.shape(value.ty);
                    let promoted = if element.is_float() { Type::DOUBLE } else { self.promoted(element) };
                    let ty = self.types.lanes_of(promoted, lanes);
                    self.convert(value, ty)
                }
                None if value.ty.is(Type::VOID) => fail!(self, value.pos, "this argument has no value"),
                None if self.is_unevaluated => value,
                None => self.copy_initialize(value.ty, value)?,
            });
        }
        let buffer = self.types.pointer(Type::CHAR);
        Ok(self.value(Kind::Intrinsic(Intrinsic::PassVariadic, self.list(&values)), buffer, pos))
    }

    fn default_argument(&mut self, id: FunctionId, index: usize, pos: Pos) -> Checked<Node<'a>> {
        let function = self.functions[id];
        let parameters = self.signature(id).parameters;
        let first = function.declaration.and_then(|it| it.ty.function()).map(|it| (it.parameters, function.scope));
        let default = first.into_iter().chain(function.more_defaults).find_map(|(syntax, scope)| {
            let follows_pack = syntax.iter().take(index + 1).any(|parameter| !parameter.packs.is_empty());
            let place = if follows_pack { (index + syntax.len()).checked_sub(parameters.len())? } else { index };
            Some((syntax.get(place)?.default?, scope))
        });
        let Some((default, scope)) = default else {
            fail!(self, pos, "`{}` needs more arguments", self.show_function(id))
        };
        let scope = self.new_scope(ScopeKind::Block, scope);
        let value = self.substituting(scope, pos, |sema| {
            let value = sema.check(default)?;
            sema.copy_initialize(parameters[index], value)
        })?;
        Ok(if self.types.is_reference(parameters[index]) {
            self.deref(value, self.category_of(parameters[index]))
        } else {
            value
        })
    }

    /// Checks that a function may be used here, and makes sure that its result type is known.
    pub(super) fn use_function(&mut self, id: FunctionId, pos: Pos) -> Checked<()> {
        if self.functions[id].flags.contains(Flags::DEFAULTED) {
            self.settle_defaulted(id, pos);
        }
        let Function { flags, class, name, .. } = self.functions[id];
        if flags.contains(Flags::DELETED) {
            let reason =
                if flags.contains(Flags::DEFAULTED) { ", since a member or base does not allow it" } else { "" };
            fail!(self, pos, "`{}` is deleted{reason}", self.show_function(id));
        }
        if let Some(class) = class {
            self.check_access(flags, class, name, pos)?;
        }
        if !self.is_unevaluated {
            // A function that may also run on the host is checked only if a kernel turns out to reach it.
            let user = self.current_function();
            if user.is_some_and(|user| self.runs_only_on_device(user)) {
                self.require_device_function(id, pos)?;
            }
            self.functions[id].first_use.get_or_insert((pos, user));
        }
        self.settle_result(id, pos)
    }

    pub fn require_device_function(&mut self, id: FunctionId, pos: Pos) -> Checked<()> {
        if !self.is_device_function(id) {
            fail!(self, pos, "`{}` is a host function; mark it `__device__` to call it here", self.show_function(id));
        }
        Ok(())
    }

    /// Checks the body of a function whose result type is deduced from it.
    #[inline]
    pub(super) fn settle_result(&mut self, id: FunctionId, pos: Pos) -> Checked<()> {
        if self.types.has_auto(self.functions[id].ty) {
            self.body(id, pos)?;
            if self.types.has_auto(self.functions[id].ty) {
                fail!(self, pos, "`{}` is used before its result type is known", self.show_function(id));
            }
        }
        Ok(())
    }

    /// An explicit call of a destructor.
    pub(super) fn destroy(&mut self, object: Node<'a>, dispatch: Dispatch, pos: Pos) -> Checked<Node<'a>> {
        let object = self.materialize(object);
        let Some(class) = self.types.class(object.ty) else {
            return Ok(self.value(Kind::Convert(object), Type::VOID, pos));
        };
        self.complete_class(class, pos)?;
        let destructor = self.destructor(class);
        self.use_function(destructor, pos)?;
        let kind = if dispatch == Dispatch::Virtual && self.functions[destructor].flags.contains(Flags::VIRTUAL) {
            let this = self.address_of(object);
            Kind::CallVirtual(destructor, self.list(&[this]))
        } else {
            Kind::Destroy(object)
        };
        Ok(self.value(kind, Type::VOID, pos))
    }

    /// The `noexcept` operator.
    pub(super) fn cannot_throw(&mut self, expr: Node<'a>) -> Checked<bool> {
        let mut pending = vec![expr];
        while let Some(next) = pending.pop() {
            let is_safe = match next.kind {
                Kind::Call(id, _) | Kind::CallVirtual(id, _) | Kind::Construct(id, _) => {
                    self.is_noexcept(id, next.pos)?
                }
                Kind::CallPointer(pointer, _) => {
                    self.types.pointee_signature(pointer.ty).is_some_and(|it| it.is_noexcept)
                }
                _ => true,
            };
            if !is_safe {
                return Ok(false);
            }
            next.for_each_operand(|operand| pending.push(operand));
        }
        Ok(true)
    }

    /// The type of a function as an expression has it, which says whether it is `noexcept`.
    pub(super) fn function_type(&mut self, id: FunctionId, pos: Pos) -> Checked<Type> {
        let is_noexcept = self.options.standard >= Standard::Cxx17
            && self.functions[id].declaration.is_some()
            && self.is_noexcept(id, pos)?;
        Ok(self.types.function(Signature { is_noexcept, ..self.signature(id) }))
    }

    fn is_noexcept(&mut self, id: FunctionId, pos: Pos) -> Checked<bool> {
        let function = self.functions[id];
        let Some(syntax) = function.declaration.and_then(|it| it.ty.function()) else {
            return self.defaulted_cannot_throw(id);
        };
        match syntax.noexcept {
            Noexcept::No if function.flags.contains(Flags::DEFAULTED) => self.defaulted_cannot_throw(id),
            Noexcept::No => Ok(function.name == names::DESTRUCTOR),
            Noexcept::Yes => Ok(true),
            Noexcept::If(condition) => {
                let scope = self.new_scope(ScopeKind::Prototype(self.object_type(id)), function.scope);
                self.run_task(Task::Function(id), scope, pos, |sema| {
                    sema.declare_parameters(syntax.parameters)?;
                    sema.scope = sema.new_scope(ScopeKind::Block, scope);
                    sema.constant_condition(condition.expr)
                })
            }
        }
    }

    fn defaulted_cannot_throw(&mut self, id: FunctionId) -> Checked<bool> {
        let Progress::Done(body) = self.functions[id].body else { return Ok(true) };
        let Statement::Block(statements, _) = body.statement else { return Ok(true) };
        for statement in statements {
            if let Statement::Expr(expr) = *statement
                && !self.cannot_throw(expr)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
