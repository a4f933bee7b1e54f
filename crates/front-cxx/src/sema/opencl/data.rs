//! `convert_*`, `as_*`, `vload*` and `vstore*`, whose names spell what they do.

use warpsmith_preprocess::TokenKind as T;

use super::{lanes_spelled, shape_spelled};
use crate::entity::Entity;
use crate::sema::overload::Request;
use crate::sema::{Checked, Failed, Sema};
use crate::syntax::Pos;
use crate::tree::{Category, Kind, Node, Written};
use crate::types::{Argument, Type, Vector};

const ROUNDINGS: [&str; 4] = ["_rte", "_rtz", "_rtp", "_rtn"];

#[derive(Clone, Copy)]
pub(super) struct Conversion {
    element: Type,
    saturates: bool,
    /// One of `ROUNDINGS`, unless it is what a cast does.
    rounding: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub(super) struct Access {
    lanes: u16,
    /// Memory holds halves, and the value is of floats or doubles.
    is_half: bool,
    /// Three lanes take the room of four.
    is_aligned: bool,
}

#[derive(Clone, Copy)]
pub(super) enum DataFunction {
    Convert(Conversion, u16),
    Reinterpret(Type, u16),
    Load(Access),
    Store(Access, Conversion),
}

impl Access {
    /// From what follows `vload` or `vstore`.
    fn parse(rest: &str) -> Option<Access> {
        let (is_aligned, rest) = rest.strip_prefix("a_half").map_or((false, rest), |_| (true, &rest[1..]));
        let (is_half, digits) = rest.strip_prefix("_half").map_or((false, rest), |digits| (true, digits));
        lanes_spelled(digits).filter(|&lanes| is_half || lanes > 1).map(|lanes| Access { lanes, is_half, is_aligned })
    }
}

impl DataFunction {
    pub fn parse(name: &str) -> Option<DataFunction> {
        if let Some(ty) = name.strip_prefix("as_") {
            return shape_spelled(ty).map(|(element, lanes)| DataFunction::Reinterpret(element, lanes));
        }
        if let Some(rest) = name.strip_prefix("vload") {
            return Access::parse(rest).map(DataFunction::Load);
        }
        let rounding = ROUNDINGS.into_iter().find(|rounding| name.ends_with(rounding));
        let name = &name[..name.len() - rounding.map_or(0, str::len)];
        let conversion = |element: Type, saturates| {
            let usual = if element.is_float() { "_rte" } else { "_rtz" };
            Conversion { element, saturates, rounding: rounding.filter(|&rounding| rounding != usual) }
        };
        if let Some(rest) = name.strip_prefix("vstore") {
            let access = Access::parse(rest).filter(|access| access.is_half || rounding.is_none())?;
            return Some(DataFunction::Store(access, conversion(Type::FLOAT16, false)));
        }
        let ty = name.strip_prefix("convert_")?;
        let (saturates, ty) = ty.strip_suffix("_sat").map_or((false, ty), |ty| (true, ty));
        let (element, lanes) = shape_spelled(ty).filter(|(element, _)| !saturates || element.is_integer())?;
        Some(DataFunction::Convert(conversion(element, saturates), lanes))
    }
}

impl<'a> Sema<'a> {
    /// `None` if the arguments do not suit the function.
    pub(super) fn data_call(
        &mut self,
        function: DataFunction,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Checked<Option<Node<'a>>> {
        match (function, arguments) {
            (DataFunction::Convert(conversion, lanes), &[value]) => self.converted_lanes(conversion, value, lanes, pos),
            (DataFunction::Reinterpret(element, lanes), &[value]) => {
                let (ty, value) = (self.types.lanes_of(element, lanes), self.load(value)?);
                let value = self.integer_type(value.ty).map_or(value, |integer| self.convert(value, integer));
                self.bit_cast(ty, value, pos).map(Some)
            }
            (DataFunction::Load(access), &[offset, pointer]) => {
                let Some(object) = self.accessed_lanes(access, offset, pointer, pos)? else { return Ok(None) };
                let value = self.load_scalar(object);
                let floats = self.types.lanes_of(Type::FLOAT, access.lanes);
                let plain = self.types.lanes_of(self.types.shape(value.ty).0, access.lanes);
                Ok(Some(if access.is_half { self.convert(value, floats) } else { self.retyped(value, plain) }))
            }
            (DataFunction::Store(access, conversion), &[data, offset, pointer]) => {
                let data = if access.is_half {
                    self.converted_lanes(conversion, data, access.lanes, pos)?
                } else {
                    Some(data)
                };
                let Some((data, object)) = data.zip(self.accessed_lanes(access, offset, pointer, pos)?) else {
                    return Ok(None);
                };
                let store = self.builtin_binary(T::Equal, object, data, pos)?;
                Ok(Some(self.value(Kind::Convert(store), Type::VOID, pos)))
            }
            _ => Ok(None),
        }
    }

    fn converted_lanes(
        &mut self,
        conversion: Conversion,
        value: Node<'a>,
        lanes: u16,
        pos: Pos,
    ) -> Checked<Option<Node<'a>>> {
        let mut value = self.load(value)?;
        if value.ty == Type::BOOL || self.types.is_enum(value.ty) {
            value = self.convert(value, self.promoted(value.ty));
        }
        let Conversion { element, saturates, rounding } = conversion;
        let (from, given) = self.types.shape(value.ty);
        if !from.is_arithmetic() || given != lanes {
            return Ok(None);
        }
        if !saturates && (rounding.is_none() || (from.is_integer() && element.is_integer())) {
            let ty = self.types.lanes_of(element, lanes);
            return Ok(Some(self.convert(value, ty)));
        }
        let name = ["__ws_convert", rounding.unwrap_or("_rtz")].concat();
        let Some(Entity::Functions(templates)) = self.library_entity(&name)? else { return Err(Failed) };
        let written = [Argument::Type(element), Argument::Value(Type::BOOL, saturates.into())].map(Written::Argument);
        let (name, lane) = (self.interner.intern(&name), [self.invented(from, pos)]);
        let function =
            self.select(name, templates, &Request { template_arguments: Some(&written), ..Request::new(&lane, pos) })?;
        self.call_on_lanes(function, &[value], pos)
    }

    /// The object that a load or store reaches. It need only be aligned as an element is.
    fn accessed_lanes(
        &mut self,
        access: Access,
        offset: Node<'a>,
        pointer: Node<'a>,
        pos: Pos,
    ) -> Checked<Option<Node<'a>>> {
        let Access { lanes, is_half, is_aligned } = access;
        let pointer = self.load(pointer)?;
        let suits = |element: &Type| {
            if is_half { element.is(Type::FLOAT16) } else { element.is_arithmetic() && !element.is(Type::BOOL) }
        };
        let Some(element) = self.types.pointee(pointer.ty).filter(suits) else { return Ok(None) };
        let mut vector = Vector::extended(element.unqualified(), lanes);
        let stride = if is_aligned { vector.size() } else { vector.lane_size() * u64::from(lanes) };
        // The fourth element of an aligned three need not exist, so nothing may read it.
        vector.align = (!is_aligned || lanes == 3).then_some(vector.lane_size() as u32);
        let object = if lanes == 1 { element } else { self.types.vector_of(vector).with(element.qualifiers()) };
        let offset = self.copy_initialize(Type::SIZE, offset)?;
        let ty = self.types.pointer(object);
        Ok(Some(self.deref(self.value(Kind::Offset(pointer, offset, stride as i64), ty, pos), Category::Lvalue)))
    }
}
