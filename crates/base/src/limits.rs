//! The stated limits. Input past one is refused with an error that names it.

/// Bytes in one source file.
pub const FILE_BYTES: usize = 256 << 20;
/// Bytes in all the files of one compile, counting each inclusion.
pub const TOTAL_SOURCE_BYTES: usize = 1 << 30;
/// Files included inside one another.
pub const INCLUDE_DEPTH: usize = 200;
/// Tokens that preprocessing may produce, those of intermediate expansions included.
pub const TOKENS: usize = 1 << 25;
/// Brackets, statements, declarators or macro arguments inside one another.
pub const NESTING: usize = 2048;
/// Template instantiations, or constant-evaluated calls, inside one another.
pub const INSTANTIATION_DEPTH: usize = 1024;
/// Times that a template's arguments are substituted into some part of it, in one compile.
pub const SUBSTITUTIONS: usize = 1 << 21;
/// Those inside one other, with no class or body read in between. Only failures that repeat themselves need many.
pub const INNER_SUBSTITUTIONS: usize = 1 << 16;
/// Types and functions made from templates, in one compile.
pub const INSTANCES: usize = 1 << 18;
/// Bases and members of a class, counting theirs. An array counts as one element.
pub const SUBOBJECTS: u32 = 1 << 16;
/// Bases of a class, counting theirs.
pub const BASES: u32 = 1 << 12;
/// Steps in evaluating one constant expression.
pub const CONSTANT_STEPS: usize = 1 << 24;
/// Errors recorded in one compile, and likewise warnings.
pub const DIAGNOSTICS: usize = 50;
