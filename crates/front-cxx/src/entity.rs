//! What declarations declare: scopes, classes, functions, variables and templates, each under a dense id.

use bitflags::bitflags;
use cranelift_entity::entity_impl;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpsmith_base::Symbol;

use crate::constant::Constant;
use crate::sema::IrBuiltin;
use crate::syntax::{self, Attribute, Initializer, Operand, Pos, TemplateParameter, TypeId};
use crate::tree::{Body, Node};
use crate::types::{Argument, Arguments, Type};

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        entity_impl!($name);
    )*};
}

ids!(ScopeId, ClassId, EnumId, FieldId, FunctionId, VariableId, TemplateId);

impl ScopeId {
    pub const GLOBAL: ScopeId = ScopeId(0);
}

bitflags! {
    /// The specifiers and attributes of a declaration, and what has been learnt about it since.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u64 {
        const TYPEDEF = 1 << 0;
        const STATIC = 1 << 1;
        const EXTERN = 1 << 2;
        const INLINE = 1 << 3;
        const CONSTEXPR = 1 << 4;
        const FRIEND = 1 << 5;
        const VIRTUAL = 1 << 6;
        const EXPLICIT = 1 << 7;
        const MUTABLE = 1 << 8;
        const KERNEL = 1 << 9;
        const DEVICE = 1 << 10;
        const HOST = 1 << 11;
        const SHARED = 1 << 12;
        const CONSTANT = 1 << 13;
        const MANAGED = 1 << 14;
        const GRID_CONSTANT = 1 << 15;
        const FORCE_INLINE = 1 << 16;
        const NO_INLINE = 1 << 17;
        /// `[[ws::library]]`: compiled once a process, not in each unit that calls it.
        const LIBRARY = 1 << 18;
        const PACKED = 1 << 19;
        const C_LINKAGE = 1 << 20;
        const DELETED = 1 << 21;
        const DEFAULTED = 1 << 22;
        const PURE = 1 << 23;
        const FINAL = 1 << 24;
        const OVERRIDE = 1 << 25;
        /// Declared by the compiler.
        const IMPLICIT = 1 << 26;
        /// A special member that copies bytes or does nothing.
        const TRIVIAL = 1 << 27;
        /// A member function that has a `this`.
        const METHOD = 1 << 28;
        /// Explicitly specialised, so that the template's definition does not apply.
        const SPECIALIZED = 1 << 29;
        /// A variable that lives in its function's frame.
        const AUTOMATIC = 1 << 30;
        const PARAMETER = 1 << 31;
        const REASSIGNED = 1 << 32;
        /// Its address is taken, or a reference is bound to it.
        const ESCAPES = 1 << 33;
        const DEFINED = 1 << 34;
        const PRIVATE = 1 << 35;
        const PROTECTED = 1 << 36;
        /// Whether a defaulted function is deleted or trivial has been worked out.
        const SETTLED = 1 << 37;
        /// Must be emitted even if nothing uses it.
        const ROOT = 1 << 38;
        const OVERLOADABLE = 1 << 39;
        const PIXEL_SHADER = 1 << 40;
        const VERTEX_SHADER = 1 << 41;
        /// `[[ws::aggregate]]`: the result's members, all of one type, are the arguments. It needs no call.
        const AGGREGATES = 1 << 42;
        /// `[[no_unique_address]]`: a member that is laid out as a base is.
        const MAY_OVERLAP = 1 << 43;

        const MEMORY_SPACE = Self::DEVICE.bits() | Self::SHARED.bits() | Self::CONSTANT.bits() | Self::MANAGED.bits();
        const SHADER = Self::PIXEL_SHADER.bits() | Self::VERTEX_SHADER.bits();
        const ACCESS = Self::PRIVATE.bits() | Self::PROTECTED.bits();
    }
}

/// What a name stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Entity<'a> {
    Namespace(ScopeId),
    /// A typedef or a type parameter.
    Type(Type),
    /// A typedef that raises the alignment of what is declared with it.
    AlignedType(Type, u32),
    /// A class or enumeration by its own name, which other things of that name hide.
    Tag(Type),
    Template(TemplateId),
    Variable(VariableId),
    Field(FieldId),
    Enumerator(Type, i64),
    Functions(&'a [FunctionId]),
    /// A template parameter that is not a type or a known template.
    Argument(&'a Argument<'a>),
    Pack(PackKind, Arguments<'a>),
    VariablePack(&'a [VariableId]),
    /// A structured binding: another name for a part of this variable.
    Alias(VariableId, AliasPart),
    /// One of the names that `names::is_builtin` lists.
    Builtin(Symbol),
    /// In the guides made from a class template's constructors: one of its typedefs, which is read at each use.
    MemberTypedef(&'a MemberTypedef<'a>),
    /// In those guides: the template's own name.
    OwnClass(TemplateId),
    /// Something inside this dependent type.
    Dependent(Type),
    /// A function declared as a friend or in a block, which only a later declaration of it finds here.
    Hidden(FunctionId),
    /// Its declaration had an error, so that uses of it stay silent.
    Poisoned,
}

pub struct MemberTypedef<'a>(pub TypeId<'a>);

impl PartialEq for MemberTypedef<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PackKind {
    Types,
    Values,
    Templates,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AliasPart {
    Element(u32),
    Field(FieldId),
}

#[derive(Clone, Copy)]
pub enum ScopeKind<'a> {
    Namespace {
        name: Symbol,
        is_inline: bool,
    },
    Class(ClassId),
    Enum(EnumId),
    Template(&'a [TemplateParameter<'a>], Arguments<'a>),
    /// Inside it, these packs stand for their elements at one index.
    Expansion(&'a [Symbol], u32),
    /// The parameters of a declarator, or the initialiser of a member, with the type of `*this` there.
    Prototype(Option<Type>),
    /// With where its body starts.
    Function(FunctionId, Pos),
    Block,
}

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub kind: ScopeKind<'a>,
    pub parent: ScopeId,
    /// A bit for each name declared here, by its symbol's low bits, so that most misses need no hashing.
    pub filter: u64,
    /// The function whose body this is in, unless a class lies between.
    pub function: Option<FunctionId>,
    /// How many template scopes around and including this one have unknown arguments.
    pub dependent_depth: u16,
    pub is_templated: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClassKey {
    Struct,
    Class,
    Union,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClassState {
    Declared,
    /// Its definition starts here, with the base clause or the brace, and is read on first need.
    Pending(Pos),
    Defining,
    Complete,
    Failed,
}

#[derive(Clone, Copy)]
pub struct Base {
    pub class: ClassId,
    pub offset: u64,
    /// Named through a template parameter, so that unqualified lookup does not enter it.
    pub is_dependent: bool,
    pub is_public: bool,
}

bitflags! {
    /// Properties of a class. Each is set by one member or base, so that a plain struct has none.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Traits: u32 {
        const NOT_AGGREGATE = 1 << 0;
        const NOT_EMPTY = 1 << 1;
        /// Not a POD as C++03 has it, so that a derived class may reuse its tail padding.
        const REUSABLE_PADDING = 1 << 2;
        const NOT_STANDARD_LAYOUT = 1 << 3;
        const POLYMORPHIC = 1 << 4;
        const ABSTRACT = 1 << 5;
        const DECLARES_CONSTRUCTOR = 1 << 6;
        const DECLARES_COPY = 1 << 7;
        const DECLARES_MOVE = 1 << 8;
        const DECLARES_COPY_ASSIGNMENT = 1 << 9;
        const DECLARES_MOVE_ASSIGNMENT = 1 << 10;
        const DECLARES_DESTRUCTOR = 1 << 11;
        /// Default construction may do something, or fail.
        const COMPLEX_DEFAULT = 1 << 12;
        /// Copy or move construction may do more than copy bytes, or fail.
        const COMPLEX_COPY = 1 << 13;
        const COMPLEX_ASSIGNMENT = 1 << 14;
        const NEEDS_DESTRUCTION = 1 << 15;
        const HAS_CONVERSIONS = 1 << 16;
        /// A member is `mutable`, or is a reference that could keep a temporary which is not `const`.
        const HAS_MUTABLE = 1 << 17;
        const CONSTRUCTORS_ADDED = 1 << 18;
        const ASSIGNMENTS_ADDED = 1 << 19;
        /// A destructor that is deleted or not public, here or in a part.
        const RESTRICTED_DESTRUCTOR = 1 << 20;
        /// A user-provided copy or move operation, here or in a part.
        const NOT_TRIVIALLY_COPYABLE = 1 << 21;
        /// A pointer to a data member, here or in a part.
        const HOLDS_MEMBER_OFFSET = 1 << 22;
        /// A copy constructor or assignment whose source is not const, here or in a part.
        const MODIFYING_COPY = 1 << 23;
        /// Default construction would leave a `const` member unset, or skip the constructor of a union's member.
        const INCOMPLETE_DEFAULT = 1 << 24;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Captured {
    This,
    /// `*this`, by copy.
    Object,
    Variable(VariableId),
    Binding(VariableId, AliasPart),
}

#[derive(Clone, Copy)]
pub struct CaptureMember<'a> {
    pub captured: Captured,
    pub field: FieldId,
    /// What initialises it.
    pub value: Node<'a>,
}

/// What the class of a lambda has.
pub struct Closure<'a> {
    pub default: Option<syntax::CaptureMode>,
    pub captures: Vec<CaptureMember<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Friend {
    Class(ClassId),
    Template(TemplateId),
    Function(Symbol),
}

pub struct Class<'a> {
    pub name: Symbol,
    pub key: ClassKey,
    pub ty: Type,
    pub pos: Pos,
    /// Its members. The scope's parent leads, through any template arguments, to where it is declared.
    pub scope: ScopeId,
    pub state: ClassState,
    pub flags: Flags,
    pub attributes: &'a [Attribute<'a>],
    pub traits: Traits,
    pub bases: &'a [Base],
    pub fields: SmallVec<[FieldId; 4]>,
    pub size: u64,
    /// The bytes that a copy must touch: the size without padding that others may use.
    pub data_size: u64,
    /// How many bases and members it has, counting theirs.
    pub subobjects: u32,
    /// How many bases it has, counting theirs.
    pub base_subobjects: u32,
    pub align: u32,
    /// The limit that `#pragma pack` put on its members' alignment.
    pub packing: Option<u32>,
    pub instance: Option<(TemplateId, Arguments<'a>)>,
    /// The template or partial specialisation that it was made from, and the arguments of that.
    pub pattern: Option<(TemplateId, Arguments<'a>)>,
    /// For an anonymous union or struct: the unnamed field or variable that holds it.
    pub holder: Option<Entity<'a>>,
    pub extra: Option<Box<ClassExtra<'a>>>,
}

/// What few classes have.
#[derive(Default)]
pub struct ClassExtra<'a> {
    pub friends: Vec<Friend>,
    /// Functions first declared as friends here, which only argument-dependent lookup finds.
    pub hidden_friends: Vec<FunctionId>,
    /// For a class of the library: its friends, each of which is read when its name is first looked for.
    pub library_friends: &'static [warpsmith_devlib::Friend],
    pub inherits_constructors_of: Vec<ClassId>,
    /// The definitions outside the class template that have been read for this class.
    pub loaded_members: Vec<Pos>,
    pub closure: Option<Closure<'a>>,
    /// The virtual functions, in the order of their table.
    pub virtuals: Vec<FunctionId>,
}

impl<'a> Class<'a> {
    pub fn extra(&mut self) -> &mut ClassExtra<'a> {
        self.extra.get_or_insert_default()
    }

    pub fn closure(&self) -> Option<&Closure<'a>> {
        self.extra.as_ref()?.closure.as_ref()
    }

    pub fn is_union(&self) -> bool {
        self.key == ClassKey::Union
    }

    pub fn friends(&self) -> &[Friend] {
        self.extra.as_ref().map_or(&[], |extra| &extra.friends)
    }

    pub fn virtuals(&self) -> &[FunctionId] {
        self.extra.as_ref().map_or(&[], |extra| &extra.virtuals)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct BitRange {
    /// The first bit, counted from the field's byte offset.
    pub start: u8,
    pub width: u8,
}

impl BitRange {
    /// How many bytes hold a part of it.
    pub fn bytes(self) -> u64 {
        (u64::from(self.start) + u64::from(self.width)).div_ceil(8)
    }
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub name: Symbol,
    pub ty: Type,
    pub class: ClassId,
    pub pos: Pos,
    pub flags: Flags,
    /// What attributes ask for, or 0. Once its class is laid out, the alignment that it has there.
    pub align: u32,
    pub offset: u64,
    pub bits: Option<BitRange>,
    pub initializer: Initializer<'a>,
}

pub struct Enum {
    pub name: Symbol,
    pub scope: ScopeId,
    pub underlying: Type,
    /// What its values become in arithmetic.
    pub promoted: Type,
    pub is_scoped: bool,
    pub is_fixed: bool,
    pub is_defined: bool,
    /// Inside its braces, an enumerator has the type of its value. These are the ones that are not an `int`.
    pub early_types: FxHashMap<Symbol, Type>,
}

/// Where a function's behaviour comes from.
#[derive(Clone, Copy)]
pub enum Definition<'a> {
    None,
    Source(&'a Source<'a>),
    /// A special member that the compiler writes.
    Defaulted,
    /// Passes its arguments on to this function: a virtual one, or the body of a lambda that captures nothing.
    Forwarding(FunctionId),
    /// Builds an object with this constructor of a base.
    Inherited(FunctionId),
    /// Gives an object's storage to this `operator delete` of its class.
    Deallocation(FunctionId),
    /// Gives the address of this function.
    LambdaConversion(FunctionId),
    Builtin(IrBuiltin),
    /// An operation that only some targets have.
    Intrinsic(warpsmith_ir::Intrinsic),
    /// A user's declaration of a library function, which stands for that unless the user defines it.
    Library(FunctionId),
}

/// A function body that has not been read, with what is needed to read it.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub scope: ScopeId,
    /// For a template: its parameters as this definition names them.
    pub template_parameters: &'a [TemplateParameter<'a>],
    pub parameters: &'a [syntax::Parameter<'a>],
    /// The `{`, or the `:` before member initialisers.
    pub start: Pos,
}

#[derive(Clone, Copy)]
pub enum Progress<T> {
    Unchecked,
    Checking,
    Done(T),
    Failed,
}

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub name: Symbol,
    /// For a template, a pattern. An `auto` result is replaced once the body is checked.
    pub ty: Type,
    pub flags: Flags,
    pub pos: Pos,
    /// The namespace or class that it belongs to.
    pub owner: ScopeId,
    pub class: Option<ClassId>,
    /// The scope in which `declaration` is read. For a template, the scope around its parameters.
    pub scope: ScopeId,
    pub declaration: Option<&'a Declaration<'a>>,
    /// A later declaration that gives default arguments.
    pub more_defaults: Option<(&'a [syntax::Parameter<'a>], ScopeId)>,
    pub attributes: &'a [Attribute<'a>],
    /// How many arguments a call must give.
    pub required: u16,
    pub template_parameters: Option<&'a [TemplateParameter<'a>]>,
    pub instance: Option<(FunctionId, Arguments<'a>)>,
    pub definition: Definition<'a>,
    pub body: Progress<&'a Body<'a>>,
    /// The first use, and the function that it is in, for the chain of instantiation in errors.
    pub first_use: Option<(Pos, Option<FunctionId>)>,
}

/// The syntax of a function's type.
pub struct Declaration<'a> {
    pub ty: TypeId<'a>,
    pub conversion: Option<&'a TypeId<'a>>,
}

#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub name: Symbol,
    pub ty: Type,
    pub flags: Flags,
    pub pos: Pos,
    /// Where it is declared.
    pub scope: ScopeId,
    /// 0 unless an attribute asks for more than the type does.
    pub align: u32,
    pub initializer: VariableInitializer<'a>,
    pub value: Progress<&'a Constant<'a>>,
    pub instance: Option<&'a (TemplateId, Arguments<'a>)>,
}

#[derive(Clone, Copy)]
pub enum VariableInitializer<'a> {
    None,
    Unchecked(&'a (Initializer<'a>, ScopeId)),
    Checking,
    Checked(Node<'a>),
    Failed,
}

#[derive(Clone, Copy)]
pub enum TemplateKind<'a> {
    /// With where its definition starts, once it has one.
    Class {
        key: ClassKey,
        attributes: syntax::Attributes<'a>,
        definition: Option<Pos>,
    },
    Alias(&'a TypeId<'a>),
    Variable(&'a TypeId<'a>, Initializer<'a>),
}

/// A class, alias or variable template, or a partial specialisation of one. Function templates are `Function`s.
pub struct Template<'a> {
    pub name: Symbol,
    pub pos: Pos,
    /// The scope around its parameters.
    pub scope: ScopeId,
    pub parameters: &'a [TemplateParameter<'a>],
    /// The parameter lists of its other declarations, which may give default arguments.
    pub other_parameters: Vec<&'a [TemplateParameter<'a>]>,
    pub kind: TemplateKind<'a>,
    pub partials: Vec<TemplateId>,
    /// For a partial specialisation: its arguments as written, and as a pattern.
    pub specializes: Option<(&'a [Operand<'a>], Arguments<'a>)>,
    pub outside_members: Vec<OutsideMember<'a>>,
    /// Deduction guides, as function templates that return the class.
    pub guides: Vec<FunctionId>,
    pub has_implicit_guides: bool,
}

/// A definition of a class template's member outside the class, to be read again for each class that needs it.
#[derive(Clone, Copy)]
pub struct OutsideMember<'a> {
    pub name: Symbol,
    pub scope: ScopeId,
    pub parameters: &'a [TemplateParameter<'a>],
    /// The token after the first `template <...>`.
    pub start: Pos,
}
