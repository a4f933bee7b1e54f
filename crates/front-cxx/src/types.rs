//! Interned types and template arguments.

use std::hash::{Hash, Hasher};

use bitflags::bitflags;
use rustc_hash::FxHashMap;
use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind;

use crate::entity::{ClassId, EnumId, FunctionId, ScopeId, TemplateId, VariableId};
use crate::syntax;

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Qualifiers: u8 {
        const CONST = 1;
        const VOLATILE = 2;
        const RESTRICT = 4;
        // The address spaces. An object with none may be anywhere.
        const GLOBAL_SPACE = 8;
        /// OpenCL's `__local`.
        const SHARED_SPACE = 16;
        /// OpenCL's `__constant`: global memory that no kernel writes.
        const CONSTANT_SPACE = 32;

        const SPACES = Self::GLOBAL_SPACE.bits() | Self::SHARED_SPACE.bits() | Self::CONSTANT_SPACE.bits();
    }
}

/// An index into [`Types`], over a byte of qualifiers. An array carries the qualifiers of its elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u32);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Signed,
    Unsigned,
    Float,
    Other,
}

/// The facts about a type that the language names with keywords.
pub struct Basic {
    pub name: &'static str,
    pub mangling: &'static str,
    pub size: u8,
    family: Family,
    /// The conversion rank within integers or within floats.
    pub rank: u8,
}

macro_rules! basic_types {
    ($($id:ident: $name:literal, $mangling:literal, $size:literal, $family:ident, $rank:literal;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($id,)* }
        impl Type {
            $(pub const $id: Type = Type((Position::$id as u32) << 8);)*
        }
        const BASICS: &[Basic] =
            &[$(Basic { name: $name, mangling: $mangling, size: $size, family: Family::$family, rank: $rank },)*];
    };
}

basic_types! {
    BOOL: "bool", "b", 1, Unsigned, 0;
    CHAR: "char", "c", 1, Signed, 1;
    SIGNED_CHAR: "signed char", "a", 1, Signed, 1;
    UNSIGNED_CHAR: "unsigned char", "h", 1, Unsigned, 1;
    SHORT: "short", "s", 2, Signed, 2;
    UNSIGNED_SHORT: "unsigned short", "t", 2, Unsigned, 2;
    WCHAR: "wchar_t", "w", 4, Signed, 3;
    CHAR16: "char16_t", "Ds", 2, Unsigned, 2;
    CHAR32: "char32_t", "Di", 4, Unsigned, 3;
    INT: "int", "i", 4, Signed, 3;
    UNSIGNED: "unsigned int", "j", 4, Unsigned, 3;
    LONG: "long", "l", 8, Signed, 4;
    UNSIGNED_LONG: "unsigned long", "m", 8, Unsigned, 4;
    LONG_LONG: "long long", "x", 8, Signed, 5;
    UNSIGNED_LONG_LONG: "unsigned long long", "y", 8, Unsigned, 5;
    INT128: "__int128", "n", 16, Signed, 6;
    UNSIGNED_INT128: "unsigned __int128", "o", 16, Unsigned, 6;
    BFLOAT16: "__bf16", "DF16b", 2, Float, 0;
    FLOAT16: "_Float16", "DF16_", 2, Float, 1;
    STORED_HALF: "__fp16", "Dh", 2, Float, 1;
    FLOAT: "float", "f", 4, Float, 2;
    DOUBLE: "double", "d", 8, Float, 3;
    LONG_DOUBLE: "long double", "e", 8, Float, 4;
    NULLPTR: "decltype(nullptr)", "Dn", 8, Other, 0;
    VOID: "void", "v", 0, Other, 0;
    AUTO: "auto", "Da", 0, Other, 0;
    DECLTYPE_AUTO: "decltype(auto)", "Dc", 0, Other, 0;
    UNRESOLVED: "<overloaded function or braced list>", "", 0, Other, 0;
}

impl Type {
    pub const SIZE: Type = Type::UNSIGNED_LONG;
    pub const POINTER_DIFFERENCE: Type = Type::LONG;

    #[inline]
    fn index(self) -> usize {
        (self.0 >> 8) as usize
    }

    #[inline]
    pub fn qualifiers(self) -> Qualifiers {
        Qualifiers::from_bits_retain(self.0 as u8)
    }

    #[inline]
    pub fn unqualified(self) -> Type {
        Type(self.0 & !0xff)
    }

    /// Adds qualifiers. For a type that may be a reference or a function, use [`Types::qualified`].
    #[inline]
    pub fn with(self, qualifiers: Qualifiers) -> Type {
        Type(self.0 | u32::from(qualifiers.bits()))
    }

    pub fn without(self, qualifiers: Qualifiers) -> Type {
        Type(self.0 & !u32::from(qualifiers.bits()))
    }

    #[inline]
    pub fn space(self) -> Qualifiers {
        self.qualifiers() & Qualifiers::SPACES
    }

    /// The type as a pointer or reference to `target` sees it: one that names no address space reaches them all.
    #[inline]
    pub fn seen_as(self, target: Type) -> Type {
        if target.space().is_empty() { self.without(Qualifiers::SPACES) } else { self }
    }

    pub fn as_const(self) -> Type {
        self.with(Qualifiers::CONST)
    }

    pub fn is_const(self) -> bool {
        self.qualifiers().contains(Qualifiers::CONST)
    }

    pub fn is_volatile(self) -> bool {
        self.qualifiers().contains(Qualifiers::VOLATILE)
    }

    /// Whether the two are the same but for their outermost qualifiers.
    #[inline]
    pub fn is(self, other: Type) -> bool {
        self.index() == other.index()
    }

    #[inline]
    pub fn basic(self) -> Option<&'static Basic> {
        BASICS.get(self.index())
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        self.index() <= Type::UNSIGNED_INT128.index()
    }

    #[inline]
    pub fn is_arithmetic(self) -> bool {
        self.index() <= Type::LONG_DOUBLE.index()
    }

    #[inline]
    pub fn is_float(self) -> bool {
        self.is_arithmetic() && !self.is_integer()
    }

    #[inline]
    pub fn is_signed(self) -> bool {
        self.basic().is_some_and(|basic| basic.family == Family::Signed)
    }

    /// The width of an arithmetic type.
    pub fn bits(self) -> u32 {
        self.basic().map_or(64, |basic| u32::from(basic.size) * 8)
    }

    /// The unsigned partner of a promoted signed type.
    pub fn to_unsigned(self) -> Type {
        if self.is_signed() { Type(self.0 + (1 << 8)) } else { self }
    }

    /// The signed integer of an arithmetic type's size.
    pub fn signed_of_size(self) -> Type {
        match self.bits() {
            8 => Type::CHAR,
            16 => Type::SHORT,
            32 => Type::INT,
            _ => Type::LONG,
        }
    }

    /// The value that an integer of this type holds after being given `value`.
    pub fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.bits();
        match self.unqualified() {
            Type::BOOL => i128::from(value != 0),
            _ if self.is_signed() => (value << unused) >> unused,
            _ => ((value as u128) << unused >> unused) as i128,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum RefQualifier {
    #[default]
    None,
    Lvalue,
    Rvalue,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Signature<'a> {
    pub result: Type,
    pub parameters: &'a [Type],
    pub is_variadic: bool,
    pub qualifiers: Qualifiers,
    pub ref_qualifier: RefQualifier,
    /// Not set in the type kept with a function, whose exception specification is checked only when it is needed.
    pub is_noexcept: bool,
}

impl<'a> Signature<'a> {
    pub fn new(result: Type, parameters: &'a [Type]) -> Signature<'a> {
        Signature {
            result,
            parameters,
            is_variadic: false,
            qualifiers: Qualifiers::empty(),
            ref_qualifier: RefQualifier::None,
            is_noexcept: false,
        }
    }
}

/// The vectors of OpenCL and `ext_vector_type`, or those of `vector_size`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum VectorStyle {
    Extended,
    Gnu,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Vector {
    /// Arithmetic, and unqualified.
    pub element: Type,
    pub lanes: u16,
    pub style: VectorStyle,
    /// What a typedef has made of its alignment, which is otherwise its size.
    pub align: Option<u32>,
}

impl Vector {
    pub fn extended(element: Type, lanes: u16) -> Vector {
        Vector { element, lanes, style: VectorStyle::Extended, align: None }
    }

    pub fn lane_size(self) -> u64 {
        u64::from(self.element.bits() / 8)
    }

    /// Three lanes take the room of four.
    pub fn size(self) -> u64 {
        self.lane_size() * u64::from(self.lanes).next_power_of_two()
    }
}

/// A template parameter by its place, so that two declarations of one template agree whatever they call it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placeholder {
    pub depth: u16,
    pub index: u16,
}

/// One token of a dependent expression, or the argument that a template parameter there stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Piece<'a> {
    Token(TokenKind, u32),
    Argument(Argument<'a>),
}

/// An expression that cannot be checked until template parameters are known. Two are equal if they read alike.
pub struct DependentExpr<'a> {
    pub pieces: &'a [Piece<'a>],
    pub syntax: &'a syntax::Expr<'a>,
    pub scope: ScopeId,
}

impl PartialEq for DependentExpr<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.pieces == other.pieces
    }
}

impl Eq for DependentExpr<'_> {}

impl Hash for DependentExpr<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.pieces.hash(state);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Argument<'a> {
    Type(Type),
    /// An integer, enumerator, null pointer or pointer to a data member.
    Value(Type, i64),
    /// A pointer or reference to a function.
    Function(Type, FunctionId),
    /// A pointer or reference to a variable.
    Variable(Type, VariableId),
    Template(TemplateId),
    /// What a parameter pack is bound to. Argument lists of classes are flat, and hold none.
    Pack(Arguments<'a>),
    ValueParameter(Placeholder),
    TemplateParameter(Placeholder),
    Expression(&'a DependentExpr<'a>),
    Expansion(&'a Argument<'a>),
}

pub type Arguments<'a> = &'a [Argument<'a>];

/// The kinds from `Parameter` on are dependent. They are patterns for deduction, and are never substituted into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TypeKind<'a> {
    Basic,
    Pointer(Type),
    Reference(Type),
    RvalueReference(Type),
    Array(Type, Option<u64>),
    Function(Signature<'a>),
    MemberPointer {
        class: Type,
        member: Type,
    },
    Class(ClassId),
    Enum(EnumId),
    Vector(Vector),
    Parameter(Placeholder),
    /// A template, or template parameter, with dependent arguments.
    Specialization(&'a Argument<'a>, Arguments<'a>),
    DependentArray(Type, &'a Argument<'a>),
    /// With its number of lanes or, in GNU's style, of bytes.
    DependentVector(Type, &'a Argument<'a>, VectorStyle),
    /// `typename Scope::name`, perhaps with template arguments.
    Member(Type, Symbol, Arguments<'a>),
    Decltype(&'a DependentExpr<'a>),
    Expansion(Type),
}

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
