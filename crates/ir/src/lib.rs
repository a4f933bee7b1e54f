//! warpsmith's intermediate form: scalar SSA in which pure values float.
//!
//! A [`Body`] is one flat list of instructions, each of which is its own [`Value`]. Loads, stores, calls, phis and
//! terminators are *pinned* to a block, in the order of their numbers. Everything else is pure: the [`Builder`] folds
//! it and gives equal expressions one number, wherever they were written. A [`Schedule`] then finds the live
//! instructions and places each pure one, out of loops where it can. So value numbering, dead-code elimination and
//! code motion are not passes: they follow from building and scheduling.
//!
//! Every operand has a lower number than its user, unless one of the two is a phi or the operand is a leaf.
//! The operations, and what each means, are in `td/Ops.td`; the C builtins are in `td/Builtins.td`.

mod analysis;
mod body;
mod builder;
pub mod builtins;
mod evaluate;
mod facts;
mod graphics;
mod intrinsics;
mod module;
mod op;
mod simplify;
mod table;
pub mod text;
mod verify;
mod wide;

pub use analysis::{Cfg, Loop, LoopData, Schedule};
pub use body::{
    AsmConstraint, Block, BlockData, Body, InlineAsm, Inst, Layout, Slot, Unroll, Value, placement_alignment,
    placement_order,
};
pub use builder::{Builder, Variable};
pub use evaluate::{evaluate, float_bits, sign_extend};
pub use facts::Facts;
pub use intrinsics::{Intrinsic, IntrinsicInfo, Lanes, Shape};
pub use module::{
    Attributes, Function, FunctionId, Global, GlobalId, Grouping, Inlining, Linkage, Module, Param, Relocation,
    Signature, Stage, SymbolId,
};
pub use op::{Field, FloatRules, Mode, Op, OpInfo, SpecialRegister, Type, TypeRule};
pub use table::Table;
pub use verify::verify;
pub use wide::Wide;
