//! The typed tree: what a checked function body means, with every conversion and call made explicit.
//!
//! The constant evaluator and the lowering read it. References are pointers here, members are byte offsets, and a
//! prvalue of composite type is a recipe that builds the object in a place which its user provides.

use warpsmith_base::Symbol;
use warpsmith_ir::Mode;

use crate::entity::{BitRange, FunctionId, VariableId};
use crate::syntax::Pos;
use crate::types::{Argument, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Prvalue,
    Xvalue,
    Lvalue,
}

pub type Node<'a> = &'a Expr<'a>;
pub type Nodes<'a> = &'a [Node<'a>];

#[derive(Clone, Copy)]
pub struct Expr<'a> {
    pub kind: Kind<'a>,
    pub ty: Type,
    pub category: Category,
    pub pos: Pos,
}

impl<'a> Expr<'a> {
    /// Calls `visit` with each operand.
    pub fn for_each_operand(&self, mut visit: impl FnMut(Node<'a>)) {
        use Kind::*;
        match self.kind {
            Int(_) | Float(_) | Zero | Uninitialized | This | String(_) | Variable(_) | Function(_) => {}
            Previous | Operand | VirtualTable(..) | Overloads(_) => {}
            Deref(one) | Member(one, _) | BitField(one, ..) | Temporary(one) | Load(one) | AddressOf(one) => visit(one),
            Reversed(one) | Swizzle(one, _) | DesignatedIndex(_, one) => visit(one),
            Statements(_, result) => result.into_iter().for_each(visit),
            Convert(one) | BitCast(one) | Unary(_, one) | Rebase(one, _) | Destroy(one) | Designated(_, one) => {
                visit(one)
            }
            Assign(left, right) | Binary(_, left, right) | Compare(_, left, right) | Offset(left, right, _) => {
                [left, right].into_iter().for_each(visit);
            }
            Distance(left, right, _) | And(left, right) | Or(left, right) | Comma(left, right) => {
                [left, right].into_iter().for_each(visit);
            }
            Initialize(left, right) | DestroyEach(left, right) | Let(_, left, right) | BoundPointer(left, right) => {
                [left, right].into_iter().for_each(visit)
            }
            Update(update) => [update.target, update.operand].into_iter().for_each(visit),
            Conditional(first, second, third) | InitializeEach(first, second, third) => {
                [first, second, third].into_iter().for_each(visit)
            }
            Call(_, all) | CallVirtual(_, all) | Intrinsic(_, all) | Construct(_, all) | List(all) => {
                all.iter().copied().for_each(visit);
            }
            Vector(all) | CallEachLane(_, all) => {
                all.iter().copied().for_each(visit);
            }
            CallPointer(callee, all) => [callee].iter().chain(all).copied().for_each(visit),
            Aggregate(elements) => elements.iter().for_each(|element| visit(element.value)),
        }
    }

    /// The operation inside a `Reversed`, or else this one, and whether it was reversed.
    #[inline]
    pub fn with_order(&'a self) -> (Node<'a>, bool) {
        match self.kind {
            Kind::Reversed(operation) => (operation, true),
            _ => (self, false),
        }
    }

    pub fn is_lvalue(&self) -> bool {
        self.category == Category::Lvalue
    }

    pub fn is_prvalue(&self) -> bool {
        self.category == Category::Prvalue
    }
}

/// A 128-bit integer that does not raise the alignment of the node that holds it.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(Rust, packed(8))]
pub struct Integer(pub i128);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Complement,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    /// One axis of `threadIdx`, `blockIdx`, `blockDim` or `gridDim`.
    Geometry(Symbol, u8),
    /// The address of a buffer that holds the arguments for a `...`, each at its own alignment.
    PassVariadic,
    /// That address, in the function which was given it.
    ReceiveVariadic,
    Printf,
    Memcpy,
    Memset,
    Unreachable,
    IsConstantEvaluated,
    /// A pointer comes first, and the mode has the ordering and scope.
    Atomic(Atomic, Mode),
    Fence(Mode),
    /// Room in the function's frame, of a size and an alignment that are constants.
    Allocate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Load,
    Store,
    /// These give the old value.
    Exchange,
    Fetch(BinaryOp),
    FetchMinimum,
    FetchMaximum,
    /// Of a pointer to the expected value, which gets the old one, and the new value. Gives whether it stored.
    CompareExchange,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Int(Integer),
    Float(f64),
    /// All bits zero, of any type.
    Zero,
    /// The default initialisation that does nothing.
    Uninitialized,
    This,

    // Glvalues.
    String(&'a [u8]),
    /// The variable itself. For a reference, that is a pointer.
    Variable(VariableId),
    Function(FunctionId),
    Deref(Node<'a>),
    Member(Node<'a>, u64),
    BitField(Node<'a>, u64, BitRange),
    Temporary(Node<'a>),
    Assign(Node<'a>, Node<'a>),
    /// As a prvalue, it gives the old value.
    Update(&'a Update<'a>),

    // Prvalues.
    /// The value of a scalar, or a byte-wise copy of a composite.
    Load(Node<'a>),
    AddressOf(Node<'a>),
    /// Between scalar types, between vectors lane by lane, from an element to all lanes, or to `void`.
    Convert(Node<'a>),
    /// Between arithmetic or vector types of one size.
    BitCast(Node<'a>),
    Unary(UnaryOp, Node<'a>),
    Binary(BinaryOp, Node<'a>, Node<'a>),
    /// Of vectors, it gives all ones in each lane where it holds.
    Compare(Comparison, Node<'a>, Node<'a>),
    /// The lanes of these scalars and vectors, one after another.
    Vector(Nodes<'a>),
    /// Calls a function of scalars once for each lane of the vectors, or pointers to vectors, that it is given.
    CallEachLane(FunctionId, Nodes<'a>),
    /// GNU's `({ ... })`: statements, and then the expression that gives its value.
    Statements(&'a [Statement<'a>], Option<Node<'a>>),
    /// A pointer, plus an integer times this many bytes.
    Offset(Node<'a>, Node<'a>, i64),
    /// How many elements of this size lie between two pointers.
    Distance(Node<'a>, Node<'a>, u64),
    /// A pointer moved by this many bytes, unless it is null.
    Rebase(Node<'a>, i64),
    And(Node<'a>, Node<'a>),
    Or(Node<'a>, Node<'a>),
    /// Inside an `Update`: the target's old value.
    Previous,
    /// Inside an `Update`: the right operand's value.
    Operand,
    /// `this` comes first, and composite arguments are addresses of temporaries.
    Call(FunctionId, Nodes<'a>),
    CallPointer(Node<'a>, Nodes<'a>),
    /// A call through the table of the object that the first argument points to.
    CallVirtual(FunctionId, Nodes<'a>),
    /// A `Call`, `CallVirtual` or `Offset` whose second operand is evaluated before its first.
    Reversed(Node<'a>),
    /// The address of one of a class's tables of virtual functions.
    VirtualTable(Type, u32),
    Intrinsic(Intrinsic, Nodes<'a>),
    Construct(FunctionId, Nodes<'a>),
    Aggregate(&'a [Element<'a>]),
    /// Builds a value at the place that a pointer gives, and yields the pointer.
    Initialize(Node<'a>, Node<'a>),
    /// The same for a pointer, a count and the value of each element.
    InitializeEach(Node<'a>, Node<'a>, Node<'a>),
    Destroy(Node<'a>),
    /// Destroys the elements that a pointer and a count give.
    DestroyEach(Node<'a>, Node<'a>),
    /// Gives a hidden variable its value, and then evaluates a scalar or `void` expression.
    Let(VariableId, Node<'a>, Node<'a>),

    // Of any category.
    /// A vector as the condition chooses each lane by its top bit.
    Conditional(Node<'a>, Node<'a>, Node<'a>),
    /// Some lanes of a vector. One lane of a glvalue is a `Member` instead.
    Swizzle(Node<'a>, &'a [u16]),
    Comma(Node<'a>, Node<'a>),

    // These wait for their context to give them a meaning, and never stay in a finished tree.
    Overloads(&'a Overloads<'a>),
    List(Nodes<'a>),
    Designated(Symbol, Node<'a>),
    DesignatedIndex(u64, Node<'a>),
    /// `object.*pointer`, where that is a member function.
    BoundPointer(Node<'a>, Node<'a>),
}

/// A compound assignment, increment or decrement.
pub struct Update<'a> {
    pub target: Node<'a>,
    pub operand: Node<'a>,
    /// The new value, in terms of `Previous` and `Operand`.
    pub value: Node<'a>,
}

/// A part of an object that is being built. Later parts overwrite earlier ones.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub offset: u64,
    pub value: Node<'a>,
    pub bits: Option<BitRange>,
    /// How many objects in a row are built from `value`.
    pub count: u64,
    /// Whether it is a default member initialiser, in which `this` is the object being built.
    pub has_own_this: bool,
}

impl<'a> Element<'a> {
    pub fn at(offset: u64, value: Node<'a>) -> Element<'a> {
        Element { offset, value, bits: None, count: 1, has_own_this: false }
    }
}

/// A template argument as written, before the parameter that it is for says what a value must convert to.
#[derive(Clone, Copy)]
pub enum Written<'a> {
    Argument(Argument<'a>),
    Value(Node<'a>),
}

#[derive(Clone, Copy)]
pub struct Overloads<'a> {
    pub name: Symbol,
    pub functions: &'a [FunctionId],
    pub template_arguments: Option<&'a [Written<'a>]>,
    /// The object in `object.name`.
    pub object: Option<Node<'a>>,
    pub is_qualified: bool,
    /// Whether `&` stands before it.
    pub is_address: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unroll {
    #[default]
    Unspecified,
    Full,
    By(u32),
}

#[derive(Clone, Copy)]
pub enum Statement<'a> {
    Expr(Node<'a>),
    Declare(VariableId, Node<'a>),
    /// With the position of its end, which tells a `goto` whether it leaves the block.
    Block(&'a [Statement<'a>], Pos),
    If(&'a If<'a>),
    Loop(&'a Loop<'a>),
    Switch(&'a Switch<'a>),
    Label(Label),
    Goto(Label),
    Break,
    Continue,
    Return(Option<Node<'a>>),
    /// In a destructor: this member or base is destroyed when the function is left.
    DestroyAtExit(Node<'a>),
    Asm(&'a Asm<'a>),
}

impl Statement<'_> {
    pub const EMPTY: Self = Statement::Block(&[], Pos(0));
}

pub struct If<'a> {
    pub condition: Node<'a>,
    pub then: Statement<'a>,
    pub otherwise: Option<Statement<'a>>,
}

pub struct Loop<'a> {
    /// For a condition that declares a variable: that, and a `break` unless it holds. The variable outlives the step.
    pub head: &'a [Statement<'a>],
    /// The token after the loop.
    pub end: Pos,
    pub condition: Option<Node<'a>>,
    pub step: Option<Node<'a>>,
    pub body: Statement<'a>,
    pub tests_first: bool,
    pub unroll: Unroll,
}

pub struct Switch<'a> {
    pub value: Node<'a>,
    pub cases: &'a [(i64, Label)],
    pub default: Option<Label>,
    pub body: Statement<'a>,
}

#[derive(Clone, Copy)]
pub struct AsmOperand<'a> {
    /// The constraint's letter, without `=`, `+` or `&`.
    pub constraint: u8,
    pub value: Node<'a>,
    /// For an output: whether it is an input too.
    pub is_read: bool,
}

pub struct Asm<'a> {
    pub text: &'a str,
    pub outputs: &'a [AsmOperand<'a>],
    pub inputs: &'a [AsmOperand<'a>],
    pub is_volatile: bool,
    pub clobbers_memory: bool,
    pub pos: Pos,
}

pub struct Body<'a> {
    pub parameters: &'a [VariableId],
    pub statement: Statement<'a>,
    /// Where each label stands.
    pub labels: &'a [Pos],
    pub has_goto: bool,
    /// The local that every `return` gives, which is then built in the caller's place.
    pub named_result: Option<VariableId>,
}

impl<'a> Body<'a> {
    /// A body that the compiler has written.
    pub fn of(parameters: &'a [VariableId], statement: Statement<'a>) -> Body<'a> {
        Body { parameters, statement, labels: &[], has_goto: false, named_result: None }
    }
}
