//! Types and template arguments.

mod table;

use std::hash::{Hash, Hasher};

use bitflags::bitflags;
use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind;

use crate::entity::{ClassId, EnumId, FunctionId, ScopeId, TemplateId, VariableId};
use crate::syntax;

pub use table::Types;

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
