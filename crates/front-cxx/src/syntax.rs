//! The syntax of expressions, types and declarators, before names are bound.
//!
//! Statements and declarations have no syntax tree: the parser hands each part to `sema` as it reads it. What is kept
//! here can be checked many times under different template arguments, which is how substitution works.

use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind;

use crate::entity::{Flags, VariableId};
use crate::tree::Node;
use crate::types::{Qualifiers, RefQualifier, Type, VectorStyle};

/// The index of a token. A name sees the declarations at lower positions, whenever it is looked up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos(pub u32);

impl Pos {
    /// The position from which every declaration is visible.
    pub const ANYWHERE: Pos = Pos(u32::MAX);

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn after(self, tokens: u32) -> Pos {
        Pos(self.0 + tokens)
    }
}

#[derive(Clone, Copy)]
pub enum Qualifier<'a> {
    None,
    Global,
    Decltype(&'a Operand<'a>),
    Name(&'a Name<'a>),
}

#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub qualifier: Qualifier<'a>,
    pub symbol: Symbol,
    pub pos: Pos,
    pub arguments: Option<&'a [Operand<'a>]>,
    /// The type in `operator T`.
    pub conversion: Option<&'a TypeId<'a>>,
}

impl Name<'_> {
    pub fn plain(symbol: Symbol, pos: Pos) -> Self {
        Name { qualifier: Qualifier::None, symbol, pos, arguments: None, conversion: None }
    }

    pub fn is_qualified(&self) -> bool {
        !matches!(self.qualifier, Qualifier::None)
    }
}

/// An expression or type inside a type, with its tokens, which say whether it depends on a template parameter.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub expr: &'a Expr<'a>,
    pub start: Pos,
    pub end: Pos,
}

#[derive(Clone, Copy)]
pub struct Expr<'a> {
    pub kind: Kind<'a>,
    pub pos: Pos,
}

pub type Exprs<'a> = &'a [&'a Expr<'a>];

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    /// The number, character, `true`, `false` or `nullptr` at this position.
    Literal,
    /// This many adjacent string literals.
    Strings(u32),
    This,
    Name(&'a Name<'a>),
    /// A plain name that the parser has already found to be this variable.
    Variable(VariableId),
    /// A type where an expression could also stand.
    Type(&'a TypeId<'a>),
    Parenthesized(&'a Expr<'a>),
    Prefix(TokenKind, &'a Expr<'a>),
    Postfix(TokenKind, &'a Expr<'a>),
    Binary(TokenKind, &'a Expr<'a>, &'a Expr<'a>),
    Conditional(&'a [&'a Expr<'a>; 3]),
    Call(&'a Expr<'a>, Exprs<'a>),
    Index(&'a Expr<'a>, &'a Expr<'a>),
    /// `object.name` or `object->name`, by the token.
    Member(TokenKind, &'a Expr<'a>, &'a Name<'a>),
    /// A named cast by its keyword, or a C-style cast as `OpenParen`.
    Cast(TokenKind, &'a TypeId<'a>, &'a Expr<'a>),
    /// `T{...}`; `T(...)` is a `Call`.
    BracedCast(&'a Expr<'a>, &'a Expr<'a>),
    List(Exprs<'a>),
    Designated(Symbol, &'a Expr<'a>),
    /// C's `[index] = value`.
    DesignatedIndex(&'a Expr<'a>, &'a Expr<'a>),
    /// OpenCL's `(float4)(a, b)`.
    VectorLiteral(Type, Exprs<'a>),
    /// A statement expression, whose statements were checked as they were read.
    Checked(Node<'a>),
    /// `sizeof`, `alignof` or `noexcept`, by the keyword.
    Query(TokenKind, &'a Expr<'a>),
    PackSize(Symbol),
    /// `pattern...`, with the packs that it names.
    Expansion(&'a Expr<'a>, &'a [Symbol]),
    Fold(&'a Fold<'a>),
    Lambda(&'a Lambda<'a>),
    New(&'a New<'a>),
    Delete(&'a Expr<'a>, Allocator),
    /// A builtin whose operands may be types.
    Builtin(Symbol, Exprs<'a>),
    /// Something that parses but cannot run on a GPU, with the message for it.
    Unsupported(&'static str),
}

pub struct Fold<'a> {
    pub operator: TokenKind,
    pub pattern: &'a Expr<'a>,
    pub packs: &'a [Symbol],
    pub initial: Option<&'a Expr<'a>>,
    pub is_left: bool,
}

/// Which operator a `new` or `delete` asks for.
#[derive(Clone, Copy)]
pub struct Allocator {
    pub is_array: bool,
    /// Written after `::`, which passes over the class's own operators.
    pub is_global: bool,
}

pub struct New<'a> {
    pub is_global: bool,
    pub placement: Exprs<'a>,
    pub ty: &'a TypeId<'a>,
    pub initializer: Initializer<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaptureMode {
    Copy,
    Reference,
}

#[derive(Clone, Copy)]
pub struct Capture<'a> {
    /// `None` for `this`.
    pub name: Option<Symbol>,
    pub mode: CaptureMode,
    pub initializer: Initializer<'a>,
    pub pos: Pos,
}

pub struct Lambda<'a> {
    pub default_capture: Option<CaptureMode>,
    pub captures: &'a [Capture<'a>],
    /// Those that are written, then one for each `auto` among the parameters.
    pub template_parameters: &'a [TemplateParameter<'a>],
    /// The type of the call operator.
    pub signature: &'a TypeId<'a>,
    pub body: Pos,
}

#[derive(Clone, Copy)]
pub enum Initializer<'a> {
    None,
    /// `= value` or `= {...}`.
    Copy(&'a Expr<'a>),
    /// `{...}`, as a `List`.
    Braces(&'a Expr<'a>),
    Parentheses(Exprs<'a>),
}

impl Initializer<'_> {
    pub fn is_none(&self) -> bool {
        matches!(self, Initializer::None)
    }
}

#[derive(Clone, Copy)]
pub struct MemberInitializer<'a> {
    pub name: &'a Name<'a>,
    pub initializer: Initializer<'a>,
    /// The packs named, if `...` follows.
    pub packs: &'a [Symbol],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AttributeKind {
    Aligned,
    LaunchBounds,
    MaxRegisters,
    ClusterDims,
    /// The least and the most threads in a block.
    BlockSizeRange,
    BlockShape,
    UnrollHint,
    // These change the type that the specifiers name.
    Vector(VectorStyle),
    AddressSpace,
}

/// An attribute with operands. Those without are `Flags`.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    pub kind: AttributeKind,
    pub operands: Exprs<'a>,
    pub pos: Pos,
    /// The token after it.
    pub end: Pos,
}

#[derive(Clone, Copy, Default)]
pub struct Attributes<'a> {
    pub flags: Flags,
    pub list: &'a [Attribute<'a>],
}

#[derive(Clone, Copy)]
pub enum BaseType<'a> {
    /// Constructors, destructors and conversion functions name no type.
    None,
    Known(Type),
    Named(&'a Name<'a>),
    /// `struct Name`, which finds the class even where a variable or function hides it.
    Elaborated(&'a Name<'a>),
    Decltype(&'a Operand<'a>),
    Typeof(&'a Operand<'a>),
    Underlying(&'a Operand<'a>),
}

#[derive(Clone, Copy)]
pub struct Specifiers<'a> {
    pub base: BaseType<'a>,
    pub qualifiers: Qualifiers,
    pub attributes: Attributes<'a>,
    pub pos: Pos,
}

impl Specifiers<'_> {
    pub fn of(base: BaseType<'_>, pos: Pos) -> Specifiers<'_> {
        Specifiers { base, qualifiers: Qualifiers::empty(), attributes: Attributes::default(), pos }
    }
}

/// One step from the specifiers' type towards the declared type.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Pointer(Qualifiers),
    Reference,
    RvalueReference,
    MemberPointer(&'a Name<'a>, Qualifiers),
    Array(Option<&'a Operand<'a>>),
    Function(&'a FunctionPart<'a>),
}

#[derive(Clone, Copy, Default)]
pub enum Noexcept<'a> {
    #[default]
    No,
    Yes,
    If(&'a Operand<'a>),
}

#[derive(Clone, Copy, Default)]
pub struct FunctionPart<'a> {
    pub parameters: &'a [Parameter<'a>],
    pub is_variadic: bool,
    pub qualifiers: Qualifiers,
    pub ref_qualifier: RefQualifier,
    pub noexcept: Noexcept<'a>,
    pub trailing_result: Option<&'a TypeId<'a>>,
    /// Whether a type in it holds an expression, which may name the parameters.
    pub names_parameters: bool,
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub ty: TypeId<'a>,
    pub name: Option<Symbol>,
    pub pos: Pos,
    pub default: Option<&'a Expr<'a>>,
    /// For a parameter pack: the packs that its type names.
    pub packs: &'a [Symbol],
}

#[derive(Clone, Copy)]
pub struct TypeId<'a> {
    pub specifiers: Specifiers<'a>,
    pub parts: &'a [Part<'a>],
}

impl<'a> TypeId<'a> {
    /// The part that makes this the type of a function, if one does.
    pub fn function(&self) -> Option<&'a FunctionPart<'a>> {
        match self.parts.last() {
            Some(Part::Function(function)) => Some(function),
            _ => None,
        }
    }
}

/// One declared name with its whole type. Attributes after the name are added to the specifiers'.
#[derive(Clone, Copy)]
pub struct Declarator<'a> {
    pub ty: TypeId<'a>,
    pub name: Option<&'a Name<'a>>,
    pub pos: Pos,
    pub is_pack: bool,
}

impl Declarator<'_> {
    pub fn flags(&self) -> Flags {
        self.ty.specifiers.attributes.flags
    }
}

#[derive(Clone, Copy)]
pub enum ParameterKind<'a> {
    Type,
    Value(&'a TypeId<'a>),
    /// With its own parameters.
    Template(&'a [TemplateParameter<'a>]),
}

#[derive(Clone, Copy)]
pub struct TemplateParameter<'a> {
    pub name: Symbol,
    pub kind: ParameterKind<'a>,
    pub is_pack: bool,
    pub default: Option<&'a Operand<'a>>,
}
