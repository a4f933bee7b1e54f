//! LLVM's types, each stored once with its layout and the scalars of ours that a value of it becomes.
//!
//! Every pointer is opaque here and structs have no names, so no type refers to itself.

use std::fmt::Write;
use std::ops::Index;

use rustc_hash::FxHashMap;
use warpsmith_ir::Type;

use crate::layout::DataLayout;
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(u32);

impl TypeId {
    pub const VOID: TypeId = TypeId(0);
    pub const METADATA: TypeId = TypeId(2);
    pub const OPAQUE: TypeId = TypeId(4);
    pub const I1: TypeId = TypeId(5);
    pub const I8: TypeId = TypeId(6);
    pub const I16: TypeId = TypeId(7);
    pub const I32: TypeId = TypeId(8);
    pub const I64: TypeId = TypeId(9);
    pub const HALF: TypeId = TypeId(10);
    pub const BFLOAT: TypeId = TypeId(11);
    pub const FLOAT: TypeId = TypeId(12);
    pub const DOUBLE: TypeId = TypeId(13);
    pub const PTR: TypeId = TypeId(14);
}

/// The first types of every module, which the constants of `TypeId` index.
const COMMON: [Kind; 15] = [
    Kind::Void,
    Kind::Label,
    Kind::Metadata,
    Kind::Token,
    Kind::Opaque,
    Kind::Int(1),
    Kind::Int(8),
    Kind::Int(16),
    Kind::Int(32),
    Kind::Int(64),
    Kind::Float(Type::F16),
    Kind::Float(Type::BF16),
    Kind::Float(Type::F32),
    Kind::Float(Type::F64),
    Kind::Pointer(0),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct List(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Void,
    Label,
    Metadata,
    Token,
    /// A struct with no body, or any other type with no size that we know.
    Opaque,
    Int(u32),
    Float(Type),
    /// A float of this many bits that no GPU computes with, but which can be moved about.
    LongFloat(u32),
    Pointer(u32),
    Vector(TypeId, u32),
    Array(TypeId, u64),
    Struct {
        fields: List,
        is_packed: bool,
    },
    Function {
        result: TypeId,
        params: List,
        is_variadic: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub ty: TypeId,
    pub offset: u64,
    /// How many of the aggregate's parts come before this field's.
    pub first_part: u32,
}

#[derive(Clone, Debug)]
pub struct TypeData {
    pub kind: Kind,
    pub is_sized: bool,
    /// The distance between neighbours in an array.
    pub size: u64,
    pub align: u32,
    /// What an access that states no alignment may rely on.
    pub implied_align: u32,
    /// Of a scalar or vector: the bits that it takes in memory.
    pub bits: u32,
    /// How many of our values hold one of this type.
    pub parts: u32,
    /// Of a scalar or vector: the type of each of those.
    pub part: Type,
    /// A vector's element, and otherwise the type itself.
    pub lane: TypeId,
    pub lanes: u32,
    depth: u32,
    fields: Vec<Field>,
}

/// Our type for an integer, or for each 64 bits of a wider one. Bits that the integer lacks are kept zero.
pub fn container(bits: u32) -> Type {
    Type::int(bits).unwrap_or(if bits < 32 { Type::I32 } else { Type::I64 })
}

pub struct Types {
    layout: DataLayout,
    all: Vec<TypeData>,
    ids: FxHashMap<Kind, TypeId>,
    lists: Vec<Box<[TypeId]>>,
    list_ids: FxHashMap<Box<[TypeId]>, List>,
}

impl Index<TypeId> for Types {
    type Output = TypeData;

    #[inline]
    fn index(&self, id: TypeId) -> &TypeData {
        &self.all[id.0 as usize]
    }
}

impl Index<List> for Types {
    type Output = [TypeId];

    #[inline]
    fn index(&self, list: List) -> &[TypeId] {
        &self.lists[list.0 as usize]
    }
}

impl Types {
    pub fn new(layout: DataLayout) -> Types {
        let mut types = Types {
            layout,
            all: Vec::with_capacity(32),
            ids: FxHashMap::default(),
            lists: Vec::new(),
            list_ids: FxHashMap::default(),
        };
        for kind in COMMON {
            types.intern(kind).expect("a valid type");
        }
        types
    }

    pub fn layout(&self) -> &DataLayout {
        &self.layout
    }

    pub fn set_layout(&mut self, layout: DataLayout) -> Result<(), String> {
        self.layout = layout;
        for index in 0..self.all.len() {
            self.all[index] = self.describe(TypeId(index as u32), self.all[index].kind)?;
        }
        Ok(())
    }

    pub fn intern(&mut self, kind: Kind) -> Result<TypeId, String> {
        if let Some(&id) = self.ids.get(&kind) {
            return Ok(id);
        }
        let id = TypeId(self.all.len() as u32);
        self.all.push(self.describe(id, kind)?);
        self.ids.insert(kind, id);
        Ok(id)
    }

    pub fn list(&mut self, members: &[TypeId]) -> List {
        if let Some(&list) = self.list_ids.get(members) {
            return list;
        }
        let list = List(self.lists.len() as u32);
        self.lists.push(members.into());
        self.list_ids.insert(members.into(), list);
        list
    }

    pub fn structure(&mut self, fields: &[TypeId], is_packed: bool) -> Result<TypeId, String> {
        let fields = self.list(fields);
        self.intern(Kind::Struct { fields, is_packed })
    }

    pub fn function(&mut self, result: TypeId, params: &[TypeId], is_variadic: bool) -> Result<TypeId, String> {
        let params = self.list(params);
        self.intern(Kind::Function { result, params, is_variadic })
    }

    /// A function type's result, its parameters, and whether more may follow.
    pub fn signature(&self, function: TypeId) -> Option<(TypeId, &[TypeId], bool)> {
        let Kind::Function { result, params, is_variadic } = self[function].kind else { return None };
        Some((result, &self[params], is_variadic))
    }

    /// `lane` or, if `shape` is a vector, a vector of as many.
    pub fn shaped_like(&mut self, shape: TypeId, lane: TypeId) -> Result<TypeId, String> {
        match self[shape].kind {
            Kind::Vector(_, lanes) => self.intern(Kind::Vector(lane, lanes)),
            _ => Ok(lane),
        }
    }

    #[inline]
    pub fn lane_kind(&self, id: TypeId) -> Kind {
        self[self[id].lane].kind
    }

    #[inline]
    pub fn lane_bits(&self, id: TypeId) -> u32 {
        self[self[id].lane].bits
    }

    pub fn is_aggregate(&self, id: TypeId) -> bool {
        matches!(self[id].kind, Kind::Array(..) | Kind::Struct { .. })
    }

    pub fn is_vector(&self, id: TypeId) -> bool {
        self[id].lane != id
    }

    /// How many fields, elements or lanes there are. A scalar has none.
    pub fn member_count(&self, id: TypeId) -> u64 {
        match self[id].kind {
            Kind::Array(_, count) => count,
            Kind::Vector(_, count) => count.into(),
            _ => self[id].fields.len() as u64,
        }
    }

    pub fn member(&self, id: TypeId, index: u64) -> Option<Field> {
        if index >= self.member_count(id) {
            return None;
        }
        let (Kind::Array(ty, _) | Kind::Vector(ty, _)) = self[id].kind else {
            return Some(self[id].fields[index as usize]);
        };
        let first_part = index.saturating_mul(self[ty].parts.into()).min(u32::MAX.into()) as u32;
        Some(Field { ty, offset: index * self[ty].size, first_part })
    }

    /// Calls `visit` with each scalar or vector in a value, and its offset. The value must be within the limits.
    pub fn for_each_leaf(&self, id: TypeId, offset: u64, visit: &mut dyn FnMut(TypeId, u64)) {
        if self[id].parts == 0 {
            return;
        }
        if !self.is_aggregate(id) {
            return visit(id, offset);
        }
        for member in (0..).map_while(|index| self.member(id, index)) {
            self.for_each_leaf(member.ty, offset + member.offset, visit);
        }
    }

    fn describe(&self, id: TypeId, kind: Kind) -> Result<TypeData, String> {
        let empty = TypeData {
            kind,
            is_sized: false,
            size: 0,
            align: 1,
            implied_align: 1,
            bits: 0,
            parts: 0,
            part: Type::Void,
            lane: id,
            lanes: 1,
            depth: 0,
            fields: Vec::new(),
        };
        let scalar = |bits: u32, align: u32, part: Option<Type>| {
            let (size, parts) = (bits.div_ceil(8).next_multiple_of(align).into(), bits.div_ceil(64));
            let (parts, part) = part.map_or((parts, container(bits)), |part| (1, part));
            TypeData { is_sized: true, size, align, implied_align: align, bits, parts, part, ..empty.clone() }
        };
        let data = match kind {
            Kind::Int(bits @ 1..=limits::INTEGER_BITS) => {
                let data = scalar(bits, self.layout.integer_alignment(bits), None);
                TypeData { implied_align: data.align.min(self.layout.most_implied_of_integers()), ..data }
            }
            Kind::Int(_) => return Err(format!("an integer must have 1 to {} bits", limits::INTEGER_BITS)),
            Kind::Float(ty) => scalar(ty.bits(), self.layout.float_alignment(ty.bits()), Some(ty)),
            Kind::LongFloat(bits) => scalar(bits, self.layout.float_alignment(bits), None),
            Kind::Pointer(space) => {
                let (bits, align) = self.layout.pointer(space);
                scalar(bits, align, self.layout.pointer_type(space))
            }
            Kind::Vector(lane, lanes) => {
                if self[lane].bits == 0 || self.is_vector(lane) {
                    return Err(format!("a vector cannot hold `{}`", self.show(lane)));
                }
                if !(1..=limits::VALUE_SCALARS).contains(&lanes) {
                    return Err(format!("a vector must have 1 to {} lanes", limits::VALUE_SCALARS));
                }
                let bits = self[lane].bits * lanes;
                let whole = scalar(bits, self.layout.vector_alignment(bits), Some(self[lane].part));
                TypeData { parts: self[lane].parts * lanes, lane, lanes, ..whole }
            }
            Kind::Array(element, count) => {
                let &TypeData { is_sized, size, align, implied_align, parts, depth, .. } = &self[element];
                let parts = count.saturating_mul(parts.into()).min(u32::MAX.into()) as u32;
                TypeData {
                    is_sized,
                    size: size.saturating_mul(count),
                    align,
                    implied_align,
                    parts,
                    depth: depth + 1,
                    ..empty
                }
            }
            Kind::Struct { fields, is_packed } => self.describe_struct(empty, &self[fields], is_packed),
            _ => empty,
        };
        if data.depth > limits::NESTING {
            return Err(format!("types are nested past the limit of {}", limits::NESTING));
        }
        if data.size > limits::TYPE_BYTES {
            return Err(format!("a type is over the limit of {} bytes", limits::TYPE_BYTES));
        }
        Ok(data)
    }

    fn describe_struct(&self, mut data: TypeData, fields: &[TypeId], is_packed: bool) -> TypeData {
        data.is_sized = true;
        for &ty in fields {
            let (field, align) = (&self[ty], if is_packed { 1 } else { self[ty].align });
            let offset = data.size.min(2 * limits::TYPE_BYTES).next_multiple_of(align.into());
            data.fields.push(Field { ty, offset, first_part: data.parts });
            (data.size, data.align) = (offset + field.size, data.align.max(align));
            (data.parts, data.depth) = (data.parts.saturating_add(field.parts), data.depth.max(field.depth + 1));
            data.is_sized &= field.is_sized;
            data.implied_align = data.implied_align.max(align.min(field.implied_align));
        }
        data.size = data.size.next_multiple_of(data.align.into());
        data
    }

    /// The type as LLVM spells it, cut short if it is long.
    #[cold]
    pub fn show(&self, id: TypeId) -> String {
        let mut text = String::new();
        self.write(&mut text, id);
        text
    }

    fn write(&self, out: &mut String, id: TypeId) {
        const LONG: usize = 100;
        let list = |out: &mut String, list: List| {
            for (index, &member) in self[list].iter().enumerate() {
                *out += if index > 0 { ", " } else { "" };
                if out.len() > LONG {
                    *out += "...";
                    return;
                }
                self.write(out, member);
            }
        };
        let _ = match self[id].kind {
            Kind::Int(bits) => write!(out, "i{bits}"),
            Kind::Float(Type::F16) => write!(out, "half"),
            Kind::Float(Type::BF16) => write!(out, "bfloat"),
            Kind::Float(Type::F32) => write!(out, "float"),
            Kind::Float(_) => write!(out, "double"),
            Kind::LongFloat(bits) => write!(out, "fp{bits}"),
            Kind::Pointer(0) => write!(out, "ptr"),
            Kind::Pointer(space) => write!(out, "ptr addrspace({space})"),
            Kind::Vector(lane, lanes) => write!(out, "<{lanes} x {}>", self.show(lane)),
            Kind::Array(element, count) => {
                let _ = write!(out, "[{count} x ");
                self.write(out, element);
                write!(out, "]")
            }
            Kind::Struct { fields, is_packed } => {
                *out += if is_packed { "<{" } else { "{" };
                list(out, fields);
                out.write_str(if is_packed { "}>" } else { "}" })
            }
            Kind::Function { .. } if out.len() > LONG => write!(out, "..."),
            Kind::Function { result, params, .. } => {
                *out += "function (";
                list(out, params);
                *out += ") of ";
                self.write(out, result);
                Ok(())
            }
            other => out.write_str(&format!("{other:?}").to_lowercase()),
        };
    }
}
