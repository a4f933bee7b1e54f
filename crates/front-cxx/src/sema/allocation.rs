//! `new` and `delete`. An array keeps its length in front of it if destructors or `operator delete[]` need that.

use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind as T;

use super::alignment::FUNDAMENTAL_ALIGNMENT;
use super::call::Dispatch;
use super::initialize::Arguments;
use super::lookup::Want;
use super::overload::Request;
use super::polymorphism::Table;
use super::{Checked, Failed, Sema, fail};
use crate::Standard;
use crate::entity::{ClassId, Definition, Entity, Flags, Function, FunctionId, ScopeId, VariableId};
use crate::names;
use crate::syntax::{self, Allocator, BaseType, New, Part, Pos};
use crate::tree::{Body, Category, Kind, Node, Nodes, Statement};
use crate::types::{Signature, Type};

/// Where a `new` gets its storage.
#[derive(Clone, Copy)]
enum Storage<'a> {
    At(Node<'a>),
    /// From a function, with its arguments after the size.
    From(FunctionId, Nodes<'a>),
}

impl<'a> Sema<'a> {
    pub(super) fn new_expression(&mut self, new: &'a New<'a>, pos: Pos) -> Checked<Node<'a>> {
        let (mut count, parts) = match new.ty.parts.split_last() {
            Some((Part::Array(Some(count)), parts)) => (Some(self.check(count.expr)?), parts),
            _ => (None, new.ty.parts),
        };
        let written = syntax::TypeId { parts, ..*new.ty };
        let mut ty = if new.ty.parts.is_empty() { self.deducible_type(&written)? } else { self.type_of(&written)? };
        let placement = self.check_list(new.placement)?;
        let arguments = self.check_initializer(new.initializer)?;
        if self.types.has_auto(ty) {
            ty = match new.ty.specifiers.base {
                BaseType::Named(name) if ty.is(Type::AUTO) => {
                    let template = self.template_named(name)?;
                    self.deduce_class(template, &arguments, pos)?.with(ty.qualifiers())
                }
                _ => self.deduce_from_initializer(ty, new.initializer, &arguments, pos)?,
            };
        }
        if let (None, Some((element, Some(length)))) = (count, self.types.element(ty)) {
            (ty, count) = (element, Some(self.int(length.into(), Type::SIZE, pos)));
        }
        self.check_concrete(ty, pos)?;
        let size = self.size_of(ty, pos)?;
        let allocator = Allocator { is_array: count.is_some(), is_global: new.is_global };
        let storage = self.choose_storage(ty, allocator, size, placement, pos)?;
        if let Some(count) = count {
            return self.new_array(ty, count, storage, &arguments, pos);
        }
        let pointer = self.types.pointer(ty);
        self.allocate(storage, size, |sema, address| {
            let value = sema.initialize(ty, &arguments, pos)?;
            Ok(sema.value(Kind::Initialize(sema.retyped(address, pointer), value), pointer, pos))
        })
    }

    fn size_of(&mut self, ty: Type, pos: Pos) -> Checked<Node<'a>> {
        self.layout(ty, pos).map(|layout| self.int(layout.size.into(), Type::SIZE, pos))
    }

    /// The bytes before an array's first element.
    fn header_size(&mut self, element: Type) -> Checked<u32> {
        let operators = self.class_operators(element, names::OPERATOR_DELETE_ARRAY)?;
        let is_sized =
            self.usual_deallocation(operators, false).is_some_and(|id| self.signature(id).parameters.len() == 2);
        Ok(if is_sized || self.needs_destruction(element) { self.known_layout(element).align.max(8) } else { 0 })
    }

    fn stored_length(&mut self, first: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        let lengths = self.types.pointer(Type::SIZE);
        self.binary(T::OpenBracket, self.retyped(first, lengths), self.int(-1, Type::INT, pos), pos)
    }

    fn array_size(&mut self, element: Type, length: Node<'a>, header: u32, pos: Pos) -> Checked<Node<'a>> {
        let size = self.size_of(element, pos).and_then(|size| self.binary(T::Star, size, length, pos))?;
        self.binary(T::Plus, size, self.int(header.into(), Type::SIZE, pos), pos)
    }

    fn new_array(
        &mut self,
        element: Type,
        count: Node<'a>,
        storage: Storage<'a>,
        arguments: &Arguments<'a>,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let (pointer, bytes) = (self.types.pointer(element), self.types.pointer(Type::CHAR));
        let count = self.copy_initialize(Type::SIZE, count)?;
        let (count_variable, length) = self.named_value(count);
        let header = if matches!(storage, Storage::At(_)) { 0 } else { self.header_size(element)? };
        let size = self.array_size(element, length, header, pos)?;
        let result = self.allocate(storage, size, |sema, address| {
            let offset = sema.int(header.into(), Type::SIZE, pos);
            let start = sema.binary(T::Plus, sema.retyped(address, bytes), offset, pos)?;
            let start = sema.retyped(start, pointer);
            let (first_variable, first) = sema.named_value(start);
            let mut result = sema.fill_array(element, first, count, length, arguments)?;
            if header != 0 {
                let place = sema.stored_length(first, pos)?;
                let stored = sema.binary(T::Equal, place, length, pos)?;
                result = sema.value(Kind::Comma(stored, result), pointer, pos);
            }
            Ok(sema.value(Kind::Let(first_variable, start, result), pointer, pos))
        })?;
        Ok(self.value(Kind::Let(count_variable, count, result), pointer, pos))
    }

    /// Initialises a new array and gives `first`. `count` is the length as it was written, and `length` its value.
    fn fill_array(
        &mut self,
        element: Type,
        first: Node<'a>,
        count: Node<'a>,
        length: Node<'a>,
        arguments: &Arguments<'a>,
    ) -> Checked<Node<'a>> {
        let (pointer, pos) = (first.ty, first.pos);
        let list = match *arguments {
            Arguments::Braces(list) if !matches!(list.kind, Kind::List([])) => list,
            _ => {
                let value = self.initialize(element, arguments, pos)?;
                return Ok(self.value(Kind::InitializeEach(first, length, value), pointer, pos));
            }
        };
        let known = self.quietly(|sema| sema.integer_value(count));
        let array = self.types.array(element, known.map(|known| known as u64));
        let listed = self.initialize(array, arguments, pos)?;
        let head = self.value(Kind::Initialize(first, listed), pointer, pos);
        if known.is_some() {
            return Ok(head);
        }
        let given = self.types.element(listed.ty).and_then(|(_, length)| length).ok_or(Failed)?;
        let given = self.int(given.into(), Type::SIZE, pos);
        let rest = self.binary(T::Plus, head, given, pos)?;
        let left = self.binary(T::Minus, length, given, pos)?;
        let empty = self.node(Kind::List(&[]), list.ty, list.category, pos);
        let value = self.copy_initialize(element, empty)?;
        let tail = self.value(Kind::InitializeEach(rest, left, value), pointer, pos);
        Ok(self.value(Kind::Comma(tail, first), pointer, pos))
    }

    /// A hidden variable for `Let` to give a scalar to, and its value.
    pub(super) fn named_value(&mut self, value: Node<'a>) -> (VariableId, Node<'a>) {
        let variable = self.new_variable(names::UNNAMED, value.ty, Flags::AUTOMATIC, value.pos);
        (variable, self.load_scalar(self.node(Kind::Variable(variable), value.ty, Category::Lvalue, value.pos)))
    }

    /// Gets the storage and, unless that fails, builds in it.
    fn allocate(
        &mut self,
        storage: Storage<'a>,
        size: Node<'a>,
        build: impl FnOnce(&mut Self, Node<'a>) -> Checked<Node<'a>>,
    ) -> Checked<Node<'a>> {
        let (function, placement) = match storage {
            Storage::At(address) => return build(self, address),
            Storage::From(function, placement) => (function, placement),
        };
        let pos = size.pos;
        let call = self.call_function(function, None, &[&[size], placement].concat(), pos)?;
        let (variable, address) = self.named_value(call);
        let built = build(self, address)?;
        let choice = Kind::Conditional(self.convert(address, Type::BOOL), built, self.retyped(address, built.ty));
        Ok(self.value(Kind::Let(variable, call, self.value(choice, built.ty, pos)), built.ty, pos))
    }

    fn operators_in(&mut self, scope: ScopeId, name: Symbol) -> Checked<&'a [FunctionId]> {
        Ok(match self.lookup_in(scope, name, Pos::ANYWHERE, Want::Any)? {
            Some(Entity::Functions(functions)) => functions,
            _ => &[],
        })
    }

    fn class_operators(&mut self, ty: Type, name: Symbol) -> Checked<&'a [FunctionId]> {
        match self.types.innermost_class(ty) {
            Some(class) => self.operators_in(self.classes[class].scope, name),
            None => Ok(&[]),
        }
    }

    /// The class's operators if they apply, or else the global ones, or else the C library's function.
    fn visible_operators(
        &mut self,
        ty: Type,
        is_global: bool,
        name: Symbol,
        fallback: Symbol,
    ) -> Checked<&'a [FunctionId]> {
        let own = if is_global { &[] } else { self.class_operators(ty, name)? };
        let operators = if own.is_empty() { self.operators_in(ScopeId::GLOBAL, name)? } else { own };
        if operators.is_empty() { self.operators_in(ScopeId::GLOBAL, fallback) } else { Ok(operators) }
    }

    fn choose_storage(
        &mut self,
        ty: Type,
        allocator: Allocator,
        size: Node<'a>,
        placement: Nodes<'a>,
        pos: Pos,
    ) -> Checked<Storage<'a>> {
        let name = if allocator.is_array { names::OPERATOR_NEW_ARRAY } else { names::OPERATOR_NEW };
        let functions = self.visible_operators(ty, allocator.is_global, name, names::MALLOC)?;
        let arguments = [&[size], placement].concat();
        let bytes = self.types.pointer(Type::VOID);
        let chosen = self.quietly(|sema| sema.select(name, functions, &Request::new(&arguments, pos)));
        let is_standard_placement =
            |id: FunctionId| self.functions[id].class.is_none() && self.signature(id).parameters.get(1) == Some(&bytes);
        if let [address] = *placement
            && chosen.is_none_or(is_standard_placement)
            && self.standard_conversion(address, bytes).is_some()
        {
            return self.copy_initialize(bytes, address).map(Storage::At);
        }
        let Some(function) = chosen else {
            fail!(self, pos, "no `{}` takes {}", self.text(name), self.show_operands(&arguments))
        };
        let alignment = self.known_layout(ty).align;
        if alignment > FUNDAMENTAL_ALIGNMENT && placement.is_empty() && !self.is_unevaluated {
            let may_take_alignment = |&id: &FunctionId| {
                self.signature(id).parameters.get(1).is_some_and(|&ty| self.integer_type(ty).is_some())
            };
            if self.functions[function].class.is_none() || functions.iter().any(may_take_alignment) {
                fail!(self, pos, "`new` cannot align to {alignment} bytes; use placement `new` on aligned storage");
            }
        }
        Ok(Storage::From(function, placement))
    }

    /// The `operator delete` that takes the address and perhaps the size. Given both, a class's own is the one with
    /// no size, and the global one is that with a size, where that is known.
    fn usual_deallocation(&self, functions: &[FunctionId], knows_size: bool) -> Option<FunctionId> {
        let is_usual = |&id: &FunctionId| {
            self.functions[id].template_parameters.is_none()
                && matches!(self.signature(id).parameters, [_] | [_, Type::SIZE])
        };
        let rank = |&id: &FunctionId| {
            let Function { class, pos, .. } = self.functions[id];
            let wants_size = class.is_none() && knows_size && self.options.standard >= Standard::Cxx14;
            let is_on_host = class.is_none() && !self.is_device_function(id);
            (is_on_host, (self.signature(id).parameters.len() == 2) != wants_size, self.is_library(pos))
        };
        functions.iter().copied().filter(is_usual).min_by_key(rank)
    }

    fn deallocate(&mut self, operator: FunctionId, start: Node<'a>, size: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        let count = self.signature(operator).parameters.len();
        self.call_function(operator, None, &[start, size][..count], pos)
    }

    /// The `operator delete` of a class with a virtual destructor, unless it is one that serves every class alike.
    fn dynamic_deallocation(&mut self, class: ClassId) -> Checked<Option<FunctionId>> {
        let destructor = self.destructor(class);
        if !self.functions[destructor].flags.contains(Flags::VIRTUAL) {
            return Ok(None);
        }
        let operators = self.visible_operators(self.classes[class].ty, false, names::OPERATOR_DELETE, names::FREE)?;
        let is_special =
            |&id: &FunctionId| self.functions[id].class.is_some() || self.signature(id).parameters.len() == 2;
        Ok(self.usual_deallocation(operators, true).filter(is_special))
    }

    /// Refuses any `delete` through a base that could meet this class, if the class's operator cannot run here.
    pub fn check_deletions(&mut self, class: ClassId) -> Checked<()> {
        let deletion = self.virtual_deletions.iter().find(|&&(base, _)| self.base_path(class, base).is_some());
        let Some(&(_, pos)) = deletion else { return Ok(()) };
        self.dynamic_deallocation(class)?.map_or(Ok(()), |operator| self.require_device_function(operator, pos))
    }

    /// A member function that calls that operator, for the class's table.
    pub fn deallocator(&mut self, class: ClassId) -> Checked<Option<FunctionId>> {
        let destructor = self.destructor(class);
        let operator = self.dynamic_deallocation(class)?;
        let Function { ty, pos, owner, .. } = self.functions[destructor];
        let is_callable =
            |&id: &FunctionId| self.is_device_function(id) && !self.functions[id].flags.contains(Flags::DELETED);
        let operator = operator.filter(is_callable);
        let deallocator = |operator| self.new_helper(names::FREE, ty, Definition::Deallocation(operator), pos, owner);
        Ok(operator.map(deallocator))
    }

    pub(super) fn deallocation_body(&mut self, id: FunctionId, operator: FunctionId) -> Checked<Body<'a>> {
        let (ty, pos) = (self.object_type(id).ok_or(Failed)?, self.functions[id].pos);
        let (this, size) = (self.this_of_type(ty, pos), self.size_of(ty, pos)?);
        Ok(Body::of(&[], Statement::Return(Some(self.deallocate(operator, this, size, pos)?))))
    }

    pub(super) fn delete_expression(
        &mut self,
        operand: &'a syntax::Expr<'a>,
        Allocator { is_array, is_global }: Allocator,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let operand = self.check(operand).and_then(|operand| self.load(operand))?;
        let Some(ty) = self.types.pointee(operand.ty) else {
            fail!(self, pos, "`delete` needs a pointer, not `{}`", self.show(operand.ty))
        };
        let ty = if ty.is(Type::VOID) { Type::CHAR } else { ty };
        let mut size = self.size_of(ty, pos)?;
        let (variable, pointer) = self.named_value(operand);
        let header = if is_array { self.header_size(ty)? } else { 0 };
        let mut distance = self.int(header.into(), Type::SIZE, pos);
        let nothing = self.value(Kind::Uninitialized, Type::VOID, pos);
        let mut destroyed = nothing;
        if header != 0 {
            let length = self.stored_length(pointer, pos).map(|length| self.load_scalar(length))?;
            size = self.array_size(ty, length, header, pos)?;
            destroyed = self.value(Kind::DestroyEach(pointer, length), Type::VOID, pos);
        } else if self.types.is_class(ty) {
            destroyed = self.destroy(self.deref(pointer, Category::Lvalue), Dispatch::Virtual, pos)?;
        }
        // The table must be read before the destructors replace it with those of the bases.
        let is_virtual = matches!(destroyed.kind, Kind::CallVirtual(..));
        if is_virtual {
            distance = self.table_slot(pointer, Table::DISTANCE, Type::SIZE)?;
        }
        let bytes = self.types.pointer(Type::CHAR);
        let storage = self.binary(T::Minus, self.retyped(pointer, bytes), distance, pos)?;
        let (start_variable, start) = self.named_value(storage);
        let name = if is_array { names::OPERATOR_DELETE_ARRAY } else { names::OPERATOR_DELETE };
        let functions = self.visible_operators(ty, is_global, name, names::FREE)?;
        let Some(operator) = self.usual_deallocation(functions, !is_virtual && (!is_array || header != 0)) else {
            fail!(self, pos, "no `{}` takes only an address, or an address and a size", self.text(name))
        };
        let freed = self.deallocate(operator, start, size, pos)?;
        let both = if is_virtual && !is_global {
            self.virtual_deletions.extend(self.types.class(ty).map(|class| (class, pos)));
            self.with_deallocator(pointer, start, destroyed, freed)?
        } else {
            self.value(Kind::Comma(destroyed, freed), Type::VOID, pos)
        };
        let both = self.value(Kind::Let(start_variable, storage, both), Type::VOID, pos);
        let guarded = self.value(Kind::Conditional(self.convert(pointer, Type::BOOL), both, nothing), Type::VOID, pos);
        Ok(self.value(Kind::Let(variable, operand, guarded), Type::VOID, pos))
    }

    /// Destroys an object, and frees it through its table or, if that has no deallocator, as `freed` does.
    fn with_deallocator(
        &mut self,
        pointer: Node<'a>,
        start: Node<'a>,
        destroyed: Node<'a>,
        freed: Node<'a>,
    ) -> Checked<Node<'a>> {
        let pos = freed.pos;
        let function = self.types.function(Signature::new(Type::VOID, self.list(&[start.ty])));
        let function_pointer = self.types.pointer(function);
        let slot = self.table_slot(pointer, Table::DEALLOCATOR, function_pointer)?;
        let (variable, deallocator) = self.named_value(slot);
        let call = self.value(Kind::CallPointer(deallocator, self.list(&[start])), Type::VOID, pos);
        let either = self.value(Kind::Conditional(self.convert(deallocator, Type::BOOL), call, freed), Type::VOID, pos);
        let both = self.value(Kind::Comma(destroyed, either), Type::VOID, pos);
        Ok(self.value(Kind::Let(variable, slot, both), Type::VOID, pos))
    }
}
