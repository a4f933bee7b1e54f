//! The functions that work on each lane alone. The library has them for scalars, and a call with vectors repeats one.

use smallvec::SmallVec;
use warpsmith_base::Symbol;

use super::ELEMENTS;
use crate::entity::{Entity, FunctionId};
use crate::sema::operator::common_arithmetic_type;
use crate::sema::{Checked, Sema};
use crate::syntax::Pos;
use crate::tree::{Kind, Node};
use crate::types::Type;

pub(super) fn takes_floats(name: &str) -> bool {
    is_declared(name, "_f32")
}

pub(super) fn takes_integers(name: &str) -> bool {
    is_declared(name, "_u32")
}

fn is_declared(name: &str, suffix: &str) -> bool {
    !warpsmith_devlib::declarations(&["__cl_", name, suffix].concat()).is_empty()
}

impl<'a> Sema<'a> {
    /// The type that the specification calls `gentype`, or its element. Vectors decide it before scalars, and floats
    /// before integers.
    fn generic_element(&self, name: &str, arguments: &[Node<'a>]) -> Option<Type> {
        let shapes = || arguments.iter().map(|argument| self.types.shape(argument.ty));
        let has_float = shapes().any(|(element, _)| element.is_float());
        let wants_float = takes_floats(name) && (has_float || !takes_integers(name));
        let is_candidate = |&(element, _): &(Type, u16)| {
            if wants_float { element.is_float() } else { self.promoted(element).is_integer() }
        };
        let candidates = || shapes().filter(is_candidate);
        // The second half of `upsample`'s result is unsigned whatever the first is.
        if let Some((element, _)) = candidates().find(|&(_, lanes)| lanes > 1 || name == "upsample") {
            return Some(element);
        }
        let common = |one: Type, other: Type| {
            if one == other { one } else { common_arithmetic_type(self.promoted(one), self.promoted(other)) }
        };
        match candidates().map(|(element, _)| element).reduce(common) {
            Some(element) if element == Type::BOOL || !element.is_arithmetic() => Some(self.promoted(element)),
            None if wants_float => Some(Type::FLOAT),
            element => element,
        }
    }

    pub(super) fn lanewise_call(
        &mut self,
        name: Symbol,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Checked<Option<Node<'a>>> {
        // Where the common type has no such function, as `ulong` has no `mad24`, an argument's own type may.
        let own = arguments.iter().map(|argument| self.types.shape(argument.ty).0);
        let elements: SmallVec<[Type; 4]> =
            self.generic_element(self.text(name), arguments).into_iter().chain(own).collect();
        for (_, suffix, _) in elements.iter().filter_map(|&element| ELEMENTS.iter().find(|it| it.2 == element)) {
            if let Some(Entity::Functions(&[function])) =
                self.library_entity(&["__cl_", self.text(name), "_", suffix].concat())?
            {
                return self.call_on_lanes(function, arguments, pos);
            }
        }
        Ok(None)
    }

    /// Calls a function of scalars. Any scalars among vectors go to every lane. `None` if the arguments do not suit it.
    pub(super) fn call_on_lanes(
        &mut self,
        function: FunctionId,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Checked<Option<Node<'a>>> {
        let signature = self.signature(function);
        let lanes = arguments.iter().map(|argument| self.types.shape(argument.ty).1).max().unwrap_or(1);
        let mut converted = SmallVec::<[Node; 3]>::new();
        for (&argument, &parameter) in arguments.iter().zip(signature.parameters) {
            let wanted = match self.types.pointee(parameter) {
                Some(element) => {
                    let object = self.types.lanes_of(element, lanes);
                    self.types.pointer(object)
                }
                None if self.types.is_vector(argument.ty) => self.types.lanes_of(parameter, lanes),
                None => parameter,
            };
            if !self.is_convertible(argument, wanted) {
                return Ok(None);
            }
            converted.push(self.copy_initialize(wanted, argument)?);
        }
        if arguments.len() != signature.parameters.len() {
            return Ok(None);
        }
        self.use_function(function, pos)?;
        let (result, converted) = (signature.result, self.list(&converted));
        if lanes == 1 {
            let call = self.value(Kind::Call(function, converted), result, pos);
            return Ok(Some(if result == Type::BOOL { self.convert(call, Type::INT) } else { call }));
        }
        let element = if result == Type::BOOL { signature.parameters[0].signed_of_size() } else { result };
        let ty = self.types.lanes_of(element, lanes);
        Ok(Some(self.value(Kind::CallEachLane(function, converted), ty, pos)))
    }
}
