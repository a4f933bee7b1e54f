//! Instructions, and the bodies that hold them.

use warpsmith_base::Span;
use warpsmith_ir::{Mode, Op};

use super::{NONE, Run};
use crate::types::TypeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cast {
    Trunc,
    ZExt,
    SExt,
    FloatToUnsigned,
    FloatToSigned,
    UnsignedToFloat,
    SignedToFloat,
    /// `fptrunc` or `fpext`.
    Float,
    PointerToInt,
    IntToPointer,
    Bit,
    Space,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    Exchange,
    Int(Op),
    Float(Op),
    KeepingNan(Op),
    Nand,
    Increment,
    Decrement,
    SubtractIfAble,
    SubtractToZero,
}

/// What an instruction does. Its operands are in the order of the text, except where noted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Int(Op),
    /// `fneg` too.
    Float(Op),
    FloatRemainder,
    Cast(Cast),
    /// The instruction's mode is the condition.
    CompareInts,
    CompareFloats,
    Select,
    Freeze,
    Address(TypeId),
    ExtractValue,
    InsertValue,
    ExtractLane,
    InsertLane,
    Shuffle,
    /// Takes the count.
    Allocate(TypeId),
    Load,
    /// Takes the address, and then the value.
    Store,
    Update(Update),
    CompareExchange,
    Fence,
    /// Takes the callee, and then the arguments. `attributes` is in `Unit::attribute_lists`.
    Call {
        function_type: TypeId,
        attributes: u32,
    },
    NextArgument,
    /// Takes pairs of a block and a value.
    Phi,
    /// Takes a block.
    Jump,
    Branch,
    /// Takes the value, the default block, and then pairs of a constant and a block.
    Switch,
    Return,
    Unreachable,
}

impl Operation {
    pub fn is_terminator(self) -> bool {
        use Operation::*;
        matches!(self, Jump | Branch | Switch | Return | Unreachable)
    }
}

bitflags::bitflags! {
    /// The flags that change our code. Dropping any other is always right.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u8 {
        /// Also `inbounds`.
        const NO_SIGNED_WRAP = 1;
        const NO_UNSIGNED_WRAP = 2;
        const DISJOINT = 4;
        const CONTRACT = 8;
        const APPROXIMATE = 16;
        const NO_NANS = 32;
        const INVARIANT = 64;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub operation: Operation,
    pub flags: Flags,
    /// A comparison's condition, or an access's volatility, ordering and scope.
    pub mode: Mode,
    /// In bytes, or 0 for the type's own.
    pub align: u32,
    /// The type of the result.
    pub ty: TypeId,
    pub result: u32,
    pub operands: Run,
    pub span: Span,
    /// Its `!dbg` node, which is kept only if line information is wanted.
    pub location: u32,
}

impl Instruction {
    /// `ty` matters only where the operands do not imply it.
    #[inline]
    pub fn new(operation: Operation, ty: TypeId, span: Span) -> Instruction {
        Instruction {
            operation,
            flags: Flags::empty(),
            mode: Mode::NONE,
            align: 0,
            ty,
            result: NONE,
            operands: Run::default(),
            span,
            location: NONE,
        }
    }
}

#[derive(Debug, Default)]
pub struct Body {
    /// The type of each of the function's own values. The parameters are first.
    pub locals: Vec<TypeId>,
    pub instructions: Vec<Instruction>,
    /// In `instructions`. The first is the entry. Each ends in its only terminator.
    pub blocks: Vec<Run>,
    /// Each block whose terminator has a `!llvm.loop`, with that node.
    pub loops: Vec<(u32, u32)>,
}
