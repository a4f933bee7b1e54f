//! `new` and `delete`. An array whose elements have destructors keeps its length in front of it.

use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind as T;

use super::initialize::Arguments;
use super::lookup::Want;
use super::{Checked, Sema, fail};
use crate::entity::{Entity, Flags, ScopeId, VariableId};
use crate::names;
use crate::syntax::{self, New, Part, Pos};
use crate::tree::{Category, Kind, Node, Nodes};
use crate::types::Type;

impl<'a> Sema<'a> {
    pub(super) fn new_expression(&mut self, new: &'a New<'a>, pos: Pos) -> Checked<Node<'a>> {
        let (mut count, parts) = match new.ty.parts.split_last() {
            Some((Part::Array(Some(count)), parts)) => (Some(self.check(count.expr)?), parts),
            _ => (None, new.ty.parts),
        };
        let mut ty = self.type_of(&syntax::TypeId { parts, ..*new.ty })?;
        let (placement, arguments) = (self.check_list(new.placement)?, self.check_initializer(new.initializer)?);
        if self.types.has_auto(ty) {
            ty = self.deduce_from_initializer(ty, new.initializer, &arguments, pos)?;
        }
        if let (None, Some((element, Some(length)))) = (count, self.types.element(ty)) {
            (ty, count) = (element, Some(self.int(length.into(), Type::SIZE, pos)));
        }
        let size = self.size_of(ty, pos)?;
        if let Some(count) = count {
            return self.new_array(ty, count, placement, &arguments, pos);
        }
        let (storage, pointer) =
            (self.allocate(ty, names::OPERATOR_NEW, size, placement, pos)?, self.types.pointer(ty));
        let value = self.initialize(ty, &arguments, pos)?;
        Ok(self.value(Kind::Initialize(self.retyped(storage, pointer), value), pointer, pos))
    }

    fn size_of(&mut self, ty: Type, pos: Pos) -> Checked<Node<'a>> {
        self.layout(ty, pos).map(|layout| self.int(layout.size.into(), Type::SIZE, pos))
    }

    /// The bytes before an array's first element.
    fn header_size(&self, element: Type, pos: Pos) -> Node<'a> {
        let size = if self.needs_destruction(element) { self.known_layout(element).align.max(8) } else { 0 };
        self.int(size.into(), Type::SIZE, pos)
    }

    fn stored_length(&mut self, first: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        let lengths = self.types.pointer(Type::SIZE);
        self.binary(T::OpenBracket, self.retyped(first, lengths), self.int(-1, Type::INT, pos), pos)
    }

    fn new_array(
        &mut self,
        element: Type,
        count: Node<'a>,
        placement: Nodes<'a>,
        arguments: &Arguments<'a>,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let (pointer, bytes) = (self.types.pointer(element), self.types.pointer(Type::CHAR));
        let count = self.copy_initialize(Type::SIZE, count)?;
        let (count_variable, length) = self.named_value(count);
        let has_header = placement.is_empty() && self.needs_destruction(element);
        let header = self.header_size(if has_header { element } else { Type::CHAR }, pos);
        let size = self.size_of(element, pos).and_then(|size| self.binary(T::Star, size, length, pos))?;
        let size = self.binary(T::Plus, size, header, pos)?;
        let storage = self.allocate(element, names::OPERATOR_NEW_ARRAY, size, placement, pos)?;
        let start = self.binary(T::Plus, self.retyped(storage, bytes), header, pos)?;
        let (first_variable, first) = self.named_value(self.retyped(start, pointer));

        let kind = match arguments {
            Arguments::Braces(list) if !matches!(list.kind, Kind::List([])) => {
                let known = self.integer_value(count)?;
                let array = self.types.array(element, Some(known as u64));
                Kind::Initialize(first, self.initialize(array, arguments, pos)?)
            }
            _ => Kind::InitializeEach(first, length, self.initialize(element, arguments, pos)?),
        };
        let mut result = self.value(kind, pointer, pos);
        if has_header {
            let stored = self.stored_length(first, pos).and_then(|place| self.binary(T::Equal, place, length, pos))?;
            result = self.value(Kind::Comma(stored, result), pointer, pos);
        }
        let result = self.value(Kind::Let(first_variable, self.retyped(start, pointer), result), pointer, pos);
        Ok(self.value(Kind::Let(count_variable, count, result), pointer, pos))
    }

    /// A hidden variable for `Let` to give a scalar to, and its value.
    fn named_value(&mut self, value: Node<'a>) -> (VariableId, Node<'a>) {
        let variable = self.new_variable(names::UNNAMED, value.ty, Flags::AUTOMATIC, value.pos);
        (variable, self.load_scalar(self.node(Kind::Variable(variable), value.ty, Category::Lvalue, value.pos)))
    }

    fn allocate(
        &mut self,
        ty: Type,
        operator: Symbol,
        size: Node<'a>,
        placement: Nodes<'a>,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let storage = self.types.pointer(Type::VOID);
        if let [address] = *placement
            && self.standard_conversion(address, storage).is_some()
        {
            return self.copy_initialize(storage, address);
        }
        let arguments: Vec<_> = [size].iter().chain(placement).copied().collect();
        self.call_allocator(ty, operator, names::MALLOC, &arguments, pos)
    }

    /// Calls the class's or the program's own operator if there is one, and else the library's function.
    fn call_allocator(
        &mut self,
        ty: Type,
        operator: Symbol,
        fallback: Symbol,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let scopes = self.types.class(ty).map(|class| self.classes[class].scope).into_iter().chain([ScopeId::GLOBAL]);
        let request = super::overload::Request::new(arguments, pos);
        for (scope, name) in scopes.map(|scope| (scope, operator)).chain([(ScopeId::GLOBAL, fallback)]) {
            if let Some(Entity::Functions(functions)) = self.lookup_in(scope, name, Pos::ANYWHERE, Want::Any)?
                && let Some(function) = self.quietly(|sema| sema.select(name, functions, &request))
            {
                return self.call_function(function, None, arguments, pos);
            }
        }
        fail!(self, pos, "no `{}` takes {}", self.text(operator), self.show_operands(arguments))
    }

    pub(super) fn delete_expression(
        &mut self,
        operand: &'a syntax::Expr<'a>,
        is_array: bool,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let operand = self.check(operand).and_then(|operand| self.load(operand))?;
        let Some(ty) = self.types.pointee(operand.ty) else {
            fail!(self, pos, "`delete` needs a pointer, not `{}`", self.show(operand.ty))
        };
        if !ty.is(Type::VOID) {
            self.layout(ty, pos)?;
        }
        let (variable, pointer) = self.named_value(operand);
        let bytes = self.types.pointer(Type::CHAR);
        let mut storage = self.retyped(pointer, bytes);
        let destroyed = if is_array && self.needs_destruction(ty) {
            storage = self.binary(T::Minus, storage, self.header_size(ty, pos), pos)?;
            let length = self.stored_length(pointer, pos).map(|length| self.load_scalar(length))?;
            self.value(Kind::DestroyEach(pointer, length), Type::VOID, pos)
        } else {
            self.destroy(self.deref(pointer, Category::Lvalue), true, pos)?
        };
        // The whole object must be found while its table is still that of its own class.
        if let Kind::CallVirtual(..) = destroyed.kind {
            let distance = self.distance_into_object(pointer);
            storage = self.binary(T::Minus, storage, distance, pos)?;
        }
        let (start_variable, start) = self.named_value(storage);
        let operator = if is_array { names::OPERATOR_DELETE_ARRAY } else { names::OPERATOR_DELETE };
        let freed = self.call_allocator(ty, operator, names::FREE, &[start], pos)?;
        let both = self.value(Kind::Comma(destroyed, freed), Type::VOID, pos);
        let both = self.value(Kind::Let(start_variable, storage, both), Type::VOID, pos);
        let nothing = self.value(Kind::Uninitialized, Type::VOID, pos);
        let guarded = self.value(Kind::Conditional(self.convert(pointer, Type::BOOL), both, nothing), Type::VOID, pos);
        Ok(self.value(Kind::Let(variable, operand, guarded), Type::VOID, pos))
    }
}
