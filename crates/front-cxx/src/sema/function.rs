//! Declaring functions: matching redeclarations, friends, specialisations and explicit instantiations.

use smallvec::SmallVec;
use warpsmith_base::Symbol;

use super::lookup::Want;
use super::template::Parameters;
use super::{Checked, Failed, Sema, fail};
use crate::entity::*;
use crate::names;
use crate::options::ExecutionSpace;
use crate::parse::Header;
use crate::syntax::{BaseType, Declarator, FunctionPart, Name, ParameterKind, Pos};
use crate::tree::Kind;
use crate::types::{Signature, Type, TypeKind};

/// A declarator with what stands before it.
pub struct Declared<'a> {
    pub declarator: Declarator<'a>,
    pub header: Option<Header<'a>>,
    /// The scope in which the declaration is written. A qualified name leads from there to another.
    pub lexical: ScopeId,
    /// The token after the declarator. A function is not visible in its own signature.
    pub end: Pos,
}

/// What follows a function's declarator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FunctionTail {
    None,
    Body(Pos),
    Defaulted,
    Deleted,
    Pure,
}

/// What a later declaration can add to a function.
const ACCUMULATED: Flags = Flags::INLINE
    .union(Flags::CONSTEXPR)
    .union(Flags::KERNEL)
    .union(Flags::DEVICE)
    .union(Flags::HOST)
    .union(Flags::FORCE_INLINE)
    .union(Flags::NO_INLINE)
    .union(Flags::LIBRARY);

impl<'a> Sema<'a> {
    pub fn signature(&self, function: FunctionId) -> Signature<'a> {
        self.types.signature(self.functions[function].ty).unwrap_or(Signature::new(Type::VOID, &[]))
    }

    /// Adds a function with no declaration or definition yet, in the current scope.
    pub(super) fn new_function(
        &mut self,
        name: Symbol,
        ty: Type,
        flags: Flags,
        pos: Pos,
        owner: ScopeId,
    ) -> FunctionId {
        self.functions.push(Function {
            name,
            ty,
            flags,
            pos,
            owner,
            class: self.class_of_scope(owner),
            scope: self.scope,
            declaration: None,
            more_defaults: None,
            attributes: &[],
            required: self.required_arguments(ty, None),
            template_parameters: None,
            instance: None,
            definition: Definition::None,
            body: Progress::Unchecked,
            first_use: None,
        })
    }

    /// Adds a member function that the compiler writes for its own use, and that no name finds.
    pub(super) fn new_helper(
        &mut self,
        name: Symbol,
        ty: Type,
        definition: Definition<'a>,
        pos: Pos,
        owner: ScopeId,
    ) -> FunctionId {
        let flags = Flags::IMPLICIT | Flags::METHOD | Flags::INLINE | Flags::DEFINED;
        let id = self.new_function(name, ty, flags, pos, owner);
        (self.functions[id].definition, self.functions[id].scope) = (definition, owner);
        id
    }

    /// Keeps the syntax that declares a function, and the scope in which it is read again for each instance.
    pub(super) fn set_declaration(&mut self, id: FunctionId, declaration: Declaration<'a>, scope: ScopeId) {
        self.functions[id].required = self.required_arguments(self.functions[id].ty, declaration.ty.function());
        self.functions[id].declaration = Some(self.alloc(declaration));
        self.functions[id].scope = scope;
    }

    pub(super) fn bind_function(&mut self, scope: ScopeId, function: FunctionId, pos: Pos) {
        self.bind(scope, self.functions[function].name, pos, Entity::Functions(self.list(&[function])));
    }

    pub(super) fn required_arguments(&self, ty: Type, syntax: Option<&FunctionPart>) -> u16 {
        let types = self.types.signature(ty).map_or(&[][..], |signature| signature.parameters);
        let known = types.iter().filter(|&&ty| !matches!(self.types.kind(ty), TypeKind::Expansion(_))).count();
        let defaults = syntax.map_or(0, |it| it.parameters.iter().filter(|it| it.default.is_some()).count());
        known.saturating_sub(defaults) as u16
    }

    /// Whether a function can run on the device.
    pub fn is_device_function(&self, function: FunctionId) -> bool {
        let Function { flags, pos, .. } = self.functions[function];
        flags.intersects(Flags::DEVICE | Flags::KERNEL | Flags::CONSTEXPR | Flags::IMPLICIT | Flags::DEFAULTED)
            || self.is_library(pos)
            || (!flags.contains(Flags::HOST) && self.options.default_execution_space == ExecutionSpace::Device)
    }

    pub(super) fn runs_only_on_device(&self, function: FunctionId) -> bool {
        let flags = self.functions[function].flags;
        flags.intersects(Flags::DEVICE | Flags::KERNEL) && !flags.intersects(Flags::HOST | Flags::CONSTEXPR)
    }

    pub fn declare_function(&mut self, declared: &Declared<'a>, ty: Type, tail: FunctionTail) -> Checked<()> {
        let declarator = &declared.declarator;
        let Some(name) = declarator.name else { fail!(self, declarator.pos, "a function needs a name") };
        let header = declared.header.filter(|header| !header.is_specialization());
        let is_friend = declarator.flags().contains(Flags::FRIEND);
        let mut owner = self.owner_scope(self.scope);
        if is_friend && let Some(class) = self.class_being_declared() {
            self.classes[class].extra().friends.push(Friend::Function(name.symbol));
            if name.is_qualified() || name.arguments.is_some() {
                return Ok(());
            }
        }
        let has_type = !matches!(declarator.ty.specifiers.base, BaseType::None);
        if !has_type && !matches!(name.symbol, names::CONSTRUCTOR | names::DESTRUCTOR | names::CONVERSION) {
            return self.declare_guide(declared, name, ty);
        }
        if is_friend || self.scopes[owner].function.is_some() {
            owner = self.enclosing_namespace(owner);
        }
        if names::is_builtin(name.symbol)
            && owner == ScopeId::GLOBAL
            && tail == FunctionTail::None
            && !self.is_c(name.pos)
        {
            return Ok(());
        }
        // The scope around the function's own template parameters.
        let scope = if header.is_some() { self.scopes[self.scope].parent } else { self.scope };
        let parameters = header.map(|header| Parameters { list: header.parameters, scope });

        let function = if declared.header.is_some_and(|header| header.is_specialization()) || name.arguments.is_some() {
            self.specialize_explicitly(declarator, name, ty, owner)?
        } else if let Some(earlier) = self.earlier_function(owner, name, ty, parameters, is_friend) {
            self.redeclare_function(earlier, declarator, ty, parameters.unwrap_or(Parameters { list: &[], scope }))?;
            earlier
        } else if name.is_qualified() {
            fail!(
                self,
                name.pos,
                "`{}` declares no `{}` of this type",
                self.show_scope(owner),
                self.show_name(name.symbol)
            )
        } else {
            self.first_declaration(declarator, ty, owner, scope, parameters, tail)?
        };
        self.make_visible(function, name, declared.end, is_friend, tail);
        self.define_function(function, declarator, parameters.unwrap_or(Parameters { list: &[], scope }), tail)
    }

    fn first_declaration(
        &mut self,
        declarator: &Declarator<'a>,
        ty: Type,
        owner: ScopeId,
        scope: ScopeId,
        parameters: Option<Parameters<'a>>,
        tail: FunctionTail,
    ) -> Checked<FunctionId> {
        let name = declarator.name.ok_or(Failed)?;
        let class = self.class_of_scope(owner);
        let mut flags = self.first_flags(declarator.flags(), name.symbol, class, tail);
        if !self.is_library(name.pos) {
            flags -= Flags::AGGREGATES;
        }
        if parameters.is_some() {
            flags -= Flags::C_LINKAGE;
        }
        let signature = self.types.signature(ty).ok_or(Failed)?;
        self.check_entry_point(flags, signature, name.pos)?;
        if flags.contains(Flags::KERNEL) && self.is_opencl() {
            self.check_opencl_kernel(signature, declarator)?;
            flags |= Flags::C_LINKAGE;
        }
        let clashes =
            |earlier| !matches!(earlier, Entity::Functions(_) | Entity::Hidden(_) | Entity::Tag(_) | Entity::Poisoned);
        if self.earlier_declarations(owner, name.symbol, name.pos).any(clashes) {
            fail!(self, name.pos, "`{}` is already declared as something else", self.text(name.symbol));
        }

        let id = self.new_function(name.symbol, ty, flags, name.pos, owner);
        self.set_declaration(id, Declaration { ty: declarator.ty, conversion: name.conversion }, scope);
        let function = &mut self.functions[id];
        function.attributes = declarator.ty.specifiers.attributes.list;
        function.template_parameters = parameters.map(|parameters| parameters.list);
        match class {
            Some(class) => {
                self.note_member_function(class, id);
                if self.functions[id].flags & (Flags::OVERRIDE | Flags::VIRTUAL) == Flags::OVERRIDE {
                    fail!(self, name.pos, "`{}` is marked `override`, but overrides nothing", self.show_function(id));
                }
            }
            None if tail == FunctionTail::None && parameters.is_none() => self.link_to_library(id),
            None => {}
        }
        Ok(id)
    }

    /// The flags that are written, with those that the place and the tail of a first declaration imply.
    fn first_flags(&self, written: Flags, name: Symbol, class: Option<ClassId>, tail: FunctionTail) -> Flags {
        let mut flags = written - Flags::FRIEND;
        flags -= if class.is_some() { Flags::C_LINKAGE } else { Flags::ACCESS };
        if self.class_being_declared().is_some() && tail != FunctionTail::None {
            flags |= Flags::INLINE;
        }
        // The members of a class inside a device function are device functions too.
        if self.enclosing(self.scope).any(|scope| self.scopes[scope].function.is_some()) {
            flags |= Flags::DEVICE;
        }
        let is_allocation = (names::OPERATOR_NEW..=names::OPERATOR_DELETE_ARRAY).contains(&name);
        flags.set(Flags::METHOD, class.is_some() && !flags.contains(Flags::STATIC) && !is_allocation);
        flags.set(Flags::DEFAULTED, tail == FunctionTail::Defaulted);
        flags.set(Flags::DELETED, tail == FunctionTail::Deleted);
        flags.set(Flags::PURE, tail == FunctionTail::Pure);
        flags
    }

    /// Fails if a kernel or a shader cannot have this signature.
    fn check_entry_point(&mut self, flags: Flags, signature: Signature<'a>, pos: Pos) -> Checked<()> {
        if flags.contains(Flags::KERNEL) {
            if !signature.result.is(Type::VOID) && !self.types.is_dependent(signature.result) {
                fail!(self, pos, "a kernel must return `void`");
            }
            if signature.is_variadic {
                fail!(self, pos, "a `__global__` function cannot take `...`");
            }
            if flags.contains(Flags::METHOD) {
                fail!(self, pos, "a `__global__` function cannot be a non-static member");
            }
        }
        let is_word =
            |&ty: &Type| matches!(self.types.shape(ty).0, Type::FLOAT | Type::INT | Type::UNSIGNED | Type::VOID);
        if flags.intersects(Flags::SHADER) && !signature.parameters.iter().chain([&signature.result]).all(is_word) {
            fail!(self, pos, "a shader takes and gives only 32-bit numbers, and vectors of them");
        }
        Ok(())
    }

    /// A user may declare a library function for themselves, and then means the library's unless they define it.
    fn link_to_library(&mut self, function: FunctionId) {
        let Function { name, pos, owner, .. } = self.functions[function];
        if self.is_library(pos) || (self.is_opencl() && !self.text(name).starts_with("__")) {
            return;
        }
        self.load_library(name);
        let is_same = |other: &Function| self.is_library(other.pos) && other.ty == self.functions[function].ty;
        let library = self.functions_in(owner, name).into_iter().find(|&other| is_same(&self.functions[other]));
        if let Some(library) = library {
            self.functions[function].definition = Definition::Library(library);
            self.functions[function].flags |= Flags::DEVICE;
        }
    }

    /// The functions that this very scope declares under a name.
    pub(super) fn functions_in(&self, scope: ScopeId, name: Symbol) -> SmallVec<[FunctionId; 16]> {
        let mut all = SmallVec::new();
        for binding in self.bindings(scope, name) {
            if let Entity::Functions(some) = binding.entity {
                all.extend_from_slice(some);
            }
        }
        all.reverse();
        all
    }

    fn make_visible(&mut self, function: FunctionId, name: &Name<'a>, from: Pos, is_friend: bool, tail: FunctionTail) {
        let Function { owner, pos, instance, .. } = self.functions[function];
        let (is_new, here) = (pos == name.pos, self.owner_scope(self.scope));
        if is_friend && let Some(class) = self.class_being_declared() {
            self.classes[class].extra().hidden_friends.push(function);
        }
        if instance.is_some() || name.is_qualified() {
            return;
        }
        if here != owner {
            if !is_friend {
                self.bind_function(here, function, from);
            }
            if is_new && tail == FunctionTail::None {
                self.bind(owner, name.symbol, name.pos, Entity::Hidden(function));
            }
        } else if is_new || !self.functions_in(owner, name.symbol).contains(&function) {
            self.bind_function(owner, function, from);
        }
    }

    fn earlier_function(
        &mut self,
        owner: ScopeId,
        name: &Name<'a>,
        ty: Type,
        parameters: Option<Parameters<'a>>,
        is_friend: bool,
    ) -> Option<FunctionId> {
        if is_friend {
            self.load_library(name.symbol);
        }
        let signature = self.types.signature(ty)?;
        let compares_result = parameters.is_some() || name.symbol == names::CONVERSION;
        let mut same = SmallVec::<[FunctionId; 2]>::new();
        let scopes = if name.is_qualified() { self.inline_set(owner) } else { SmallVec::from_slice(&[owner]) };
        for scope in scopes {
            for earlier in self.earlier_declarations(scope, name.symbol, name.pos) {
                let (Entity::Functions(&[id]) | Entity::Hidden(id)) = earlier else { continue };
                let other = self.signature(id);
                let result = if compares_result { other.result } else { signature.result };
                if self.functions[id].owner == scope && (Signature { result, ..other }) == signature {
                    same.push(id);
                }
            }
        }
        same.into_iter().find(|&id| match (self.functions[id].template_parameters, parameters) {
            (None, None) => true,
            (Some(list), Some(parameters)) => {
                self.are_equivalent(Parameters { list, scope: self.functions[id].scope }, parameters, name.pos)
            }
            _ => false,
        })
    }

    /// Whether two template parameter lists could belong to one template.
    pub(super) fn are_equivalent(&mut self, one: Parameters<'a>, other: Parameters<'a>, pos: Pos) -> bool {
        let value_type = |sema: &mut Self, parameters: Parameters<'a>, ty| {
            let scope = sema.dependent_scope(parameters.scope, parameters.list);
            sema.quietly(|sema| sema.substituting(scope, pos, |sema| sema.type_of(ty)))
        };
        one.list.len() == other.list.len()
            && one.list.iter().zip(other.list).all(|(left, right)| {
                left.is_pack == right.is_pack
                    && match (left.kind, right.kind) {
                        (ParameterKind::Type, ParameterKind::Type)
                        | (ParameterKind::Template(_), ParameterKind::Template(_)) => true,
                        (ParameterKind::Value(left), ParameterKind::Value(right)) => {
                            value_type(self, one, left) == value_type(self, other, right)
                        }
                        _ => false,
                    }
            })
    }

    fn redeclare_function(
        &mut self,
        id: FunctionId,
        declarator: &Declarator<'a>,
        ty: Type,
        parameters: Parameters<'a>,
    ) -> Checked<()> {
        let is_deduced = self.types.signature(ty).is_some_and(|signature| self.types.has_auto(signature.result));
        if self.functions[id].ty != ty && !is_deduced {
            fail!(self, declarator.pos, "`{}` was declared with another result type", self.show_function(id));
        }
        let function = &mut self.functions[id];
        function.flags |= declarator.flags() & ACCUMULATED;
        for &attribute in declarator.ty.specifiers.attributes.list {
            self.later_attributes.entry(id).or_default().push((attribute, parameters));
        }
        if let Some(syntax) = declarator.ty.function()
            && let Some(first) = syntax.parameters.iter().position(|parameter| parameter.default.is_some())
            && first < usize::from(function.required)
        {
            (function.required, function.more_defaults) = (first as u16, Some((syntax.parameters, parameters.scope)));
        }
        Ok(())
    }

    fn define_function(
        &mut self,
        id: FunctionId,
        declarator: &Declarator<'a>,
        parameters: Parameters<'a>,
        tail: FunctionTail,
    ) -> Checked<()> {
        let definition = match tail {
            FunctionTail::None | FunctionTail::Pure => return Ok(()),
            FunctionTail::Deleted => {
                self.functions[id].flags |= Flags::DELETED;
                return Ok(());
            }
            FunctionTail::Defaulted => Definition::Defaulted,
            FunctionTail::Body(start) => {
                let Some(syntax) = declarator.ty.function() else {
                    fail!(self, declarator.pos, "a function's definition must list its parameters")
                };
                let (scope, template_parameters) = (parameters.scope, parameters.list);
                Definition::Source(self.alloc(Source {
                    scope,
                    template_parameters,
                    parameters: syntax.parameters,
                    start,
                }))
            }
        };
        let flags = self.functions[id].flags;
        if flags.contains(Flags::DEFINED) {
            // An explicit specialisation keeps its place when the class template's own definition is read.
            if declarator.flags().contains(Flags::FRIEND)
                || (flags.contains(Flags::SPECIALIZED) && self.scopes[self.scope].is_templated)
            {
                return Ok(());
            }
            fail!(self, declarator.pos, "`{}` is already defined", self.show_function(id));
        }
        let is_plain = parameters.list.is_empty() && !self.scopes[self.scope].is_templated;
        let is_exported = self.options.relocatable
            && !flags.intersects(Flags::STATIC | Flags::INLINE | Flags::CONSTEXPR)
            && !self.is_library(declarator.pos)
            && !self.has_internal_linkage(self.functions[id].owner);
        let is_device = self.is_device_function(id);
        let function = &mut self.functions[id];
        function.definition = definition;
        function.flags |= Flags::DEFINED;
        let is_root = is_plain && (flags.intersects(Flags::KERNEL | Flags::SHADER) || (is_exported && is_device));
        function.flags.set(Flags::ROOT, is_root);
        if is_plain && is_device && self.is_in_main_file(declarator.pos) && matches!(tail, FunctionTail::Body(_)) {
            self.pending_bodies.push(id);
        }
        Ok(())
    }

    /// An OpenCL kernel as an ordinary function, for other kernels to call.
    pub fn callable_copy(&mut self, kernel: FunctionId) -> FunctionId {
        let original = self.functions[kernel];
        let flags = (original.flags - Flags::KERNEL - Flags::SHADER - Flags::ROOT - Flags::C_LINKAGE) | Flags::DEVICE;
        self.functions.push(Function { flags, body: Progress::Unchecked, ..original })
    }

    pub fn has_internal_linkage(&self, scope: ScopeId) -> bool {
        self.enclosing(scope).any(|scope| {
            matches!(
                self.scopes[scope].kind,
                ScopeKind::Namespace { name: names::ANONYMOUS_NAMESPACE, .. } | ScopeKind::Function(..)
            )
        })
    }

    /// The member of a class template, or the instance of a function template, that a declarator names.
    fn named_instance(&mut self, name: &Name<'a>, ty: Type, owner: ScopeId) -> Checked<FunctionId> {
        let written = name.arguments.map(|operands| self.written_arguments(operands)).transpose()?;
        let candidates = match self.lookup_in(owner, name.symbol, Pos::ANYWHERE, Want::Any)? {
            Some(Entity::Functions(all)) => all,
            _ => &[],
        };
        let wanted = self.types.signature(ty).ok_or(Failed)?;
        let mut matches = SmallVec::<[FunctionId; 2]>::new();
        for &candidate in candidates {
            let function = match self.functions[candidate].template_parameters {
                Some(_) => self.deduce_function(candidate, written.as_deref(), Some(ty), name.pos),
                None => (written.is_none() && self.functions[candidate].class.is_some()).then_some(candidate),
            };
            let has_type = |&id: &FunctionId| {
                let actual = self.signature(id);
                actual == wanted || (self.types.has_auto(wanted.result) && actual.parameters == wanted.parameters)
            };
            matches.extend(function.filter(has_type));
        }
        match self.most_specialized(&matches) {
            Some(function) => Ok(function),
            None => {
                fail!(self, name.pos, "no single template `{}` matches this declaration", self.show_name(name.symbol))
            }
        }
    }

    fn specialize_explicitly(
        &mut self,
        declarator: &Declarator<'a>,
        name: &Name<'a>,
        ty: Type,
        owner: ScopeId,
    ) -> Checked<FunctionId> {
        let id = self.named_instance(name, ty, owner)?;
        let function = &mut self.functions[id];
        if !function.flags.contains(Flags::SPECIALIZED) {
            function.flags -= Flags::DEFINED | Flags::DELETED | Flags::NO_INLINE | Flags::FORCE_INLINE;
            (function.definition, function.body) = (Definition::None, Progress::Unchecked);
        }
        function.flags |= Flags::SPECIALIZED | (declarator.flags() & ACCUMULATED);
        if !declarator.ty.specifiers.attributes.list.is_empty() {
            function.attributes = declarator.ty.specifiers.attributes.list;
        }
        Ok(id)
    }

    pub fn instantiate_explicitly(&mut self, declarator: &Declarator<'a>, lexical: ScopeId) -> Checked<()> {
        let name = declarator.name.ok_or(Failed)?;
        let ty = self.declarator_type(&Declared { declarator: *declarator, header: None, lexical, end: name.pos })?;
        if self.types.is_function(ty) {
            let id = self.named_instance(name, ty, self.owner_scope(self.scope))?;
            let is_root = self.functions[id].flags.contains(Flags::KERNEL)
                || (self.options.relocatable && self.is_device_function(id));
            self.functions[id].flags.set(Flags::ROOT, is_root);
            self.functions[id].first_use.get_or_insert((name.pos, None));
        } else if let Kind::Variable(id) = self.in_scope(lexical, |sema| sema.name_expression(name))?.kind {
            let is_root = self.variables[id].flags.intersects(Flags::MEMORY_SPACE);
            self.variables[id].flags.set(Flags::ROOT, is_root);
        }
        Ok(())
    }
}
