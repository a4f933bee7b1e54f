//! How a parameter or result of each type travels, and the signature that follows from that.

use warpsmith_base::Span;
use warpsmith_ir::{Attributes, Grouping, Layout, Param, Signature, Type};

use super::memory::stack_layout;
use super::part_types;
use crate::types::{Kind, TypeId, Types, container};
use crate::unit::{AttributeList, ParamAttributes, Unit, convention};
use crate::{Family, Result, error, limits};

/// No driver aligns a parameter to more.
const MOST_ALIGNED: u32 = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Function,
    Kernel,
    Shader,
}

#[derive(Clone, Copy)]
pub enum Way {
    /// As its own parts.
    Parts,
    /// As one integer of this type: with its sign extended, or a pointer at the data layout's width.
    Integer { ty: Type, is_signed: bool },
    /// As its bytes, or those that a `byval` points to, cut into words of one type.
    Words { layout: Layout, word: Type },
    /// As the address of its bytes among a kernel's parameters.
    InParameters(Layout),
    /// A `byval`, as the address of a copy.
    Copied(Layout),
}

#[derive(Clone, Copy)]
pub struct Passing {
    pub ty: TypeId,
    pub way: Way,
    pub attributes: ParamAttributes,
    /// How many of the signature's parameters or results carry it.
    pub count: usize,
}

pub struct Convention {
    pub signature: Signature,
    pub grouping: Grouping,
    pub result: Passing,
    pub params: Vec<Passing>,
    pub is_variadic: bool,
}

fn way_of(types: &Types, ty: TypeId, attributes: ParamAttributes, role: Role, span: Span) -> Result<Way> {
    let (data, target) = (&types[ty], types.layout().target);
    let pointee = attributes.by_value.or(attributes.by_reference.filter(|_| role == Role::Kernel));
    if pointee.is_some_and(|pointee| !types[pointee].is_sized || !data.part.is_pointer() || types.is_vector(ty)) {
        return Err(error(span, "`byval` and `byref` need a pointer to a type with a size"));
    }
    let held = &types[pointee.unwrap_or(ty)];
    let align = match (pointee, attributes.stack_align) {
        (Some(_), _) if target != Family::Nvptx && attributes.align > 0 => attributes.align,
        (Some(_), stated) => held.align.max(attributes.align).max(stated),
        (None, 0) => held.align,
        (None, stated) => stated,
    };
    let layout = || stack_layout(held.size, align.min(MOST_ALIGNED), span);
    let is_block = pointee.is_some() || types.is_aggregate(ty) || types.is_vector(ty) || data.parts > 1;
    let is_int = matches!(data.kind, Kind::Int(_));
    Ok(match role {
        Role::Shader => Way::Parts,
        Role::Kernel if is_block => Way::InParameters(layout()?),
        Role::Kernel if is_int => {
            Way::Integer { ty: container(data.bits.next_power_of_two().max(8)), is_signed: false }
        }
        Role::Kernel => Way::Parts,
        Role::Function if is_block && target == Family::Nvptx => {
            let has_long_parts = pointee.is_some() || part_types(types, ty, span)?.iter().any(|part| part.bits() == 64);
            let layout = layout()?;
            let bytes = 1 << (layout.size | layout.align | if has_long_parts { 8 } else { 4 }).trailing_zeros();
            Way::Words { layout, word: container(8 * bytes) }
        }
        Role::Function if pointee.is_some() => Way::Copied(stack_layout(held.size, align, span)?),
        Role::Function if is_block => Way::Parts,
        Role::Function if attributes.sign_extends && is_int => {
            Way::Integer { ty: container(data.bits.next_multiple_of(32)), is_signed: true }
        }
        Role::Function if data.part.is_pointer() && data.part.bits() < data.bits => {
            Way::Integer { ty: Type::I64, is_signed: false }
        }
        Role::Function => Way::Parts,
    })
}

impl Passing {
    fn group(&self) -> Option<Layout> {
        if let (Way::Words { layout, .. }, 1..) = (self.way, self.count) { Some(layout) } else { None }
    }

    /// Adds what carries it to a list of parameters.
    fn declare(
        types: &Types,
        ty: TypeId,
        attributes: ParamAttributes,
        role: Role,
        params: &mut Vec<Param>,
        span: Span,
    ) -> Result<Passing> {
        let (way, before) = (way_of(types, ty, attributes, role, span)?, params.len());
        match way {
            Way::Parts => {
                let no_alias = attributes.no_alias && types[ty].part.is_pointer();
                let is_promised = types[ty].part.is_pointer() && attributes.align.is_power_of_two();
                let align = if is_promised && attributes.by_value.is_none() { attributes.align } else { 1 };
                let parts = part_types(types, ty, span)?.into_iter();
                params.extend(parts.map(|ty| Param { no_alias, align, ..Param::scalar(ty) }));
            }
            Way::Integer { ty, .. } => params.push(Param::scalar(ty)),
            Way::Words { layout, word } => {
                let count = (layout.size / word.bytes()).min(limits::VALUE_SCALARS + 1);
                params.extend(std::iter::repeat_n(Param::scalar(word), count as usize));
            }
            Way::InParameters(layout) => params.push(Param::bytes(layout)),
            Way::Copied(_) => params.push(Param::scalar(types[ty].part)),
        }
        if params.len() > limits::VALUE_SCALARS as usize {
            return Err(error(
                span,
                format!("a function's parameters are over the limit of {} scalars", limits::VALUE_SCALARS),
            ));
        }
        Ok(Passing { ty, way, attributes, count: params.len() - before })
    }
}

impl Convention {
    pub fn new(
        types: &Types,
        function_type: TypeId,
        list: &AttributeList,
        role: Role,
        span: Span,
    ) -> Result<Convention> {
        let Some((result, param_types, is_variadic)) = types.signature(function_type) else {
            return Err(error(span, "a function must have a function's type"));
        };
        if role == Role::Kernel && (result != TypeId::VOID || is_variadic) {
            return Err(error(span, "a kernel must return `void`, and cannot be variadic"));
        }
        let mut signature = Signature::default();
        let mut params = Vec::new();
        let mut results = Vec::new();
        for (index, &ty) in param_types.iter().enumerate() {
            params.push(Passing::declare(types, ty, list.param(index), role, &mut signature.params, span)?);
        }
        if is_variadic {
            signature.params.push(Param::scalar(Type::Ptr));
        }
        let attributes = ParamAttributes { by_value: None, by_reference: None, ..list.result() };
        let result = Passing::declare(types, result, attributes, role, &mut results, span)?;
        signature.results = results.iter().map(|result| result.ty).collect();
        let firsts =
            params.iter().scan(0, |next, passing: &Passing| Some(std::mem::replace(next, *next + passing.count)));
        let groups = firsts.zip(&params).filter_map(|(first, passing)| Some((first, passing.group()?)));
        let grouping = Grouping { params: groups.collect(), result: result.group() };
        Ok(Convention { signature, grouping, result, params, is_variadic })
    }

    pub fn of_symbol(unit: &Unit, symbol: u32, attributes: &Attributes) -> Result<Convention> {
        let symbol = &unit.symbols[symbol as usize];
        let function = symbol.function().expect("it is a function");
        let role = match attributes {
            Attributes { stage: Some(_), .. } => Role::Shader,
            Attributes { is_kernel: true, .. } => Role::Kernel,
            _ if (convention::AMDGPU_VS..=convention::AMDGPU_ES).contains(&function.convention) => {
                return Err(error(symbol.span, "of shaders, only `amdgpu_vs` and `amdgpu_ps` are supported"));
            }
            _ => Role::Function,
        };
        Convention::new(&unit.types, symbol.ty, &unit.attribute_lists[function.attributes as usize], role, symbol.span)
    }
}
