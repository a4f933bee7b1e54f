//! The table in which types are interned, and what it can say of each.

use bitflags::bitflags;
use rustc_hash::FxHashMap;

use super::{Argument, BASICS, Qualifiers, Signature, Type, TypeKind, Vector};
use crate::entity::{ClassId, EnumId};

bitflags! {
    /// What a type contains, at any depth.
    #[derive(Clone, Copy, Default)]
    struct Contents: u8 {
        const DEPENDENT = 1;
        const AUTO = 2;
    }
}

struct Entry<'a> {
    kind: TypeKind<'a>,
    contents: Contents,
    /// How many types lie inside one another in it.
    depth: u16,
}

pub struct Types<'a> {
    entries: Vec<Entry<'a>>,
    /// Pointers are most of the types asked for, and a small key hashes fastest.
    pointers: FxHashMap<Type, Type>,
    others: FxHashMap<TypeKind<'a>, Type>,
}

impl<'a> Types<'a> {
    pub fn new(expected: usize) -> Types<'a> {
        let mut entries = Vec::with_capacity(BASICS.len() + 2 * expected);
        entries.extend(BASICS.iter().map(|_| Entry { kind: TypeKind::Basic, contents: Contents::empty(), depth: 0 }));
        entries[Type::AUTO.index()].contents = Contents::AUTO;
        entries[Type::DECLTYPE_AUTO.index()].contents = Contents::AUTO;
        Types {
            entries,
            pointers: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            others: FxHashMap::with_capacity_and_hasher(expected, Default::default()),
        }
    }

    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind<'a> {
        self.entries[ty.index()].kind
    }

    /// Adds a type that equals no other, as each class and enumeration does.
    pub fn add(&mut self, kind: TypeKind<'a>) -> Type {
        let mut entry = Entry { kind, contents: Contents::empty(), depth: 0 };
        let mut include = |part: Type| {
            entry.contents |= self.entries[part.index()].contents;
            entry.depth = entry.depth.max(self.entries[part.index()].depth.saturating_add(1));
        };
        match kind {
            TypeKind::Basic | TypeKind::Class(_) | TypeKind::Enum(_) | TypeKind::Vector(_) => {}
            TypeKind::Pointer(inner)
            | TypeKind::Reference(inner)
            | TypeKind::RvalueReference(inner)
            | TypeKind::Array(inner, _) => include(inner),
            TypeKind::Function(signature) => {
                signature.parameters.iter().copied().chain([signature.result]).for_each(include)
            }
            TypeKind::MemberPointer { class, member } => [class, member].into_iter().for_each(include),
            _ => entry.contents = Contents::DEPENDENT,
        }
        self.entries.push(entry);
        Type((self.entries.len() as u32 - 1) << 8)
    }

    #[inline]
    pub fn depth(&self, ty: Type) -> usize {
        self.entries[ty.index()].depth.into()
    }

    /// Notes that a class has a base, member or template argument of type `part`.
    pub fn deepen(&mut self, class: Type, part: Type) {
        let depth = self.entries[part.index()].depth.saturating_add(1);
        self.entries[class.index()].depth = self.entries[class.index()].depth.max(depth);
    }

    pub fn intern(&mut self, kind: TypeKind<'a>) -> Type {
        if let Some(&ty) = self.others.get(&kind) {
            return ty;
        }
        let ty = self.add(kind);
        self.others.insert(kind, ty);
        ty
    }

    pub fn pointer(&mut self, pointee: Type) -> Type {
        if let Some(&ty) = self.pointers.get(&pointee) {
            return ty;
        }
        let ty = self.add(TypeKind::Pointer(pointee));
        self.pointers.insert(pointee, ty);
        ty
    }

    pub fn reference(&mut self, referent: Type) -> Type {
        self.intern(TypeKind::Reference(self.without_reference(referent)))
    }

    pub fn rvalue_reference(&mut self, referent: Type) -> Type {
        if self.is_reference(referent) { referent } else { self.intern(TypeKind::RvalueReference(referent)) }
    }

    pub fn array(&mut self, element: Type, length: Option<u64>) -> Type {
        self.intern(TypeKind::Array(element.unqualified(), length)).with(element.qualifiers())
    }

    pub fn vector_of(&mut self, vector: Vector) -> Type {
        self.intern(TypeKind::Vector(vector))
    }

    /// An extended vector or, for one lane, the element itself.
    pub fn lanes_of(&mut self, element: Type, lanes: u16) -> Type {
        if lanes == 1 { element } else { self.vector_of(Vector::extended(element, lanes)) }
    }

    pub fn function(&mut self, signature: Signature<'a>) -> Type {
        self.intern(TypeKind::Function(signature))
    }

    /// Adds qualifiers, which references and functions ignore.
    pub fn qualified(&self, ty: Type, qualifiers: Qualifiers) -> Type {
        if qualifiers.is_empty() || self.is_reference(ty) || self.is_function(ty) { ty } else { ty.with(qualifiers) }
    }

    /// The type of a value copied from an object: arrays and functions become pointers.
    pub fn decayed(&mut self, ty: Type) -> Type {
        match self.kind(ty) {
            TypeKind::Array(element, _) | TypeKind::DependentArray(element, _) => {
                self.pointer(element.with(ty.qualifiers()))
            }
            TypeKind::Function(_) => self.pointer(ty),
            _ => ty.unqualified(),
        }
    }

    #[inline]
    pub fn is_dependent(&self, ty: Type) -> bool {
        self.entries[ty.index()].contents.contains(Contents::DEPENDENT)
    }

    #[inline]
    pub fn has_auto(&self, ty: Type) -> bool {
        self.entries[ty.index()].contents.contains(Contents::AUTO)
    }

    pub fn is_dependent_argument(&self, argument: &Argument) -> bool {
        match argument {
            Argument::Type(ty) => self.is_dependent(*ty),
            Argument::Value(..) | Argument::Function(..) | Argument::Variable(..) | Argument::Template(_) => false,
            Argument::Pack(elements) => self.any_dependent(elements),
            _ => true,
        }
    }

    pub fn any_dependent(&self, arguments: &[Argument]) -> bool {
        arguments.iter().any(|argument| self.is_dependent_argument(argument))
    }

    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match self.entries[ty.index()].kind {
            TypeKind::Pointer(pointee) => Some(pointee),
            _ => None,
        }
    }

    #[inline]
    pub fn referent(&self, ty: Type) -> Option<Type> {
        match self.entries[ty.index()].kind {
            TypeKind::Reference(referent) | TypeKind::RvalueReference(referent) => Some(referent),
            _ => None,
        }
    }

    pub fn without_reference(&self, ty: Type) -> Type {
        self.referent(ty).unwrap_or(ty)
    }

    #[inline]
    pub fn element(&self, ty: Type) -> Option<(Type, Option<u64>)> {
        match self.entries[ty.index()].kind {
            TypeKind::Array(element, length) => Some((element.with(ty.qualifiers()), length)),
            _ => None,
        }
    }

    /// The element type under all dimensions, and how many there are of it.
    pub fn innermost_element(&self, mut ty: Type) -> (Type, u64) {
        let mut count = 1;
        while let Some((element, length)) = self.element(ty) {
            (ty, count) = (element, count * length.unwrap_or(0));
        }
        (ty, count)
    }

    #[inline]
    pub fn class(&self, ty: Type) -> Option<ClassId> {
        match self.entries[ty.index()].kind {
            TypeKind::Class(class) => Some(class),
            _ => None,
        }
    }

    /// The class that a type is, or is an array of.
    #[inline]
    pub fn innermost_class(&self, ty: Type) -> Option<ClassId> {
        self.class(self.innermost_element(ty).0)
    }

    #[inline]
    pub fn vector(&self, ty: Type) -> Option<Vector> {
        match self.entries[ty.index()].kind {
            TypeKind::Vector(vector) => Some(vector),
            _ => None,
        }
    }

    #[inline]
    pub fn is_vector(&self, ty: Type) -> bool {
        self.vector(ty).is_some()
    }

    /// The element and the number of lanes of a vector. Anything else is one lane of its own type.
    #[inline]
    pub fn shape(&self, ty: Type) -> (Type, u16) {
        self.vector(ty).map_or((ty.unqualified(), 1), |vector| (vector.element, vector.lanes))
    }

    pub fn enumeration(&self, ty: Type) -> Option<EnumId> {
        match self.entries[ty.index()].kind {
            TypeKind::Enum(id) => Some(id),
            _ => None,
        }
    }

    pub fn signature(&self, ty: Type) -> Option<Signature<'a>> {
        match self.entries[ty.index()].kind {
            TypeKind::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// That of the function which a pointer points to.
    pub fn pointee_signature(&self, pointer: Type) -> Option<Signature<'a>> {
        self.signature(self.pointee(pointer)?)
    }

    pub fn member_pointer(&self, ty: Type) -> Option<(Type, Type)> {
        match self.entries[ty.index()].kind {
            TypeKind::MemberPointer { class, member } => Some((class, member)),
            _ => None,
        }
    }

    pub fn is_pointer(&self, ty: Type) -> bool {
        self.pointee(ty).is_some()
    }

    pub fn is_reference(&self, ty: Type) -> bool {
        self.referent(ty).is_some()
    }

    pub fn is_rvalue_reference(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::RvalueReference(_))
    }

    pub fn is_array(&self, ty: Type) -> bool {
        self.element(ty).is_some()
    }

    /// Whether a type is an array with no length yet, as `int[]` is.
    pub fn is_unbounded_array(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array(_, None))
    }

    pub fn is_function(&self, ty: Type) -> bool {
        matches!(self.entries[ty.index()].kind, TypeKind::Function(_))
    }

    pub fn is_class(&self, ty: Type) -> bool {
        self.class(ty).is_some()
    }

    pub fn is_enum(&self, ty: Type) -> bool {
        self.enumeration(ty).is_some()
    }

    /// Whether values of this type live in memory, and are built in place, not computed.
    #[inline]
    pub fn is_composite(&self, ty: Type) -> bool {
        match self.entries[ty.index()].kind {
            TypeKind::Class(_) | TypeKind::Array(..) => true,
            TypeKind::MemberPointer { member, .. } => self.is_function(member),
            _ => false,
        }
    }
}
