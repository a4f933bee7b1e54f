//! The stated limits on LLVM IR. Input past one is refused with an error that names it.

/// Types, constants or metadata inside one another.
pub const NESTING: u32 = 256;
/// Bits in an integer.
pub const INTEGER_BITS: u32 = 4096;
/// Scalars in one vector or aggregate that is used as a value.
pub const VALUE_SCALARS: u32 = 1 << 16;
/// Scalars in all the values of one function, and likewise the instructions that it becomes.
pub const FUNCTION_SCALARS: usize = 1 << 21;
/// Bytes in all the initial values of variables, not counting zeros at the end of each.
pub const INITIAL_BYTES: u64 = 256 << 20;
/// Bytes in one stack object or parameter.
pub const STACK_BYTES: u64 = 1 << 30;
/// Bytes in a type.
pub const TYPE_BYTES: u64 = 1 << 48;
