//! Bounds on size and nesting. Input past one of them is an error rather than a crash or a hang.

/// Files open at once through `include`.
pub const INCLUDE_DEPTH: usize = 200;
/// Statements, values and types written inside one another.
pub const SYNTAX_DEPTH: u32 = 2_000;
/// Values stored inside one another.
pub const VALUE_DEPTH: u16 = 4_000;
/// Evaluation steps in progress at once. A class that instantiates itself takes a few for each level.
pub const EVALUATION_DEPTH: u32 = 20_000;
/// Superclasses of one record, direct or not.
pub const SUPERCLASSES: usize = 2_000;
/// Elements in a list or dag, and bits in a `bits` value.
pub const ELEMENTS: usize = 1 << 22;
/// Bytes in a string.
pub const STRING_BYTES: usize = 1 << 26;
/// Records alive at once.
pub const RECORDS: usize = 1 << 20;
/// Fields in all the records alive at once.
pub const FIELDS: usize = 1 << 27;
/// Bytes of source text; also bytes that all values take, and bytes in one record as it is printed.
pub const TOTAL: usize = 1 << 28;
/// Steps of evaluation. An operation or a turn of a loop is one, and so are a few fields, elements or bytes.
pub const STEPS: usize = 1 << 26;
/// Errors, warnings and notes.
pub const DIAGNOSTICS: usize = 1 << 16;

/// Address space for the evaluator's stack: enough for the depths above in an unoptimised build.
pub(crate) const STACK_BYTES: usize = 256 << 20;
