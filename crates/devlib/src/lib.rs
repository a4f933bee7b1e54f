//! The built-in headers and the maths library.
//!
//! No prelude is parsed. The C++ under `library/` is preprocessed and cut into declarations at build time, and the
//! front end asks for those of a name when a program first looks it up. The files under `include/` hold only macros.

use warpsmith_preprocess::BuiltinHeader;

// The macros that are visible with no include.
pub const C_MACROS: &str = include_str!("../include/predefined/c.h");
pub const CLANG_MACROS: &str = include_str!("../include/predefined/clang.h");
pub const CUDA_MACROS: &str = include_str!("../include/predefined/cuda.h");
pub const HIP_MACROS: &str = include_str!("../include/predefined/hip.h");
pub const OPENCL_MACROS: &str = include_str!("../include/predefined/opencl.h");

/// One declaration at namespace scope, with its macros expanded. It may be parsed before or after any other.
#[derive(Debug)]
pub struct Declaration {
    /// Dense, and the same under each name that the declaration declares.
    pub id: u32,
    pub text: &'static str,
    /// The header that a program must include to see it.
    pub header: Option<&'static str>,
    /// Empty for the global namespace.
    pub namespace: &'static str,
}

/// A function that a class in the global namespace defines as a friend. The class's own text leaves it out.
#[derive(Debug)]
pub struct Friend {
    /// Unlike that of any `Declaration`.
    pub id: u32,
    pub name: &'static str,
    pub text: &'static str,
    /// The header that removes it from programs that include it.
    pub unless: Option<&'static str>,
}

/// A class as it is in programs that include a header which removes some of its members.
#[derive(Debug)]
pub struct ReducedClass {
    /// That of the class's `Declaration`.
    pub id: u32,
    pub header: &'static str,
    pub text: &'static str,
}

// `DECLARATIONS`, grouped by name; `NAMES`, with each name's range of them; `FRIENDS`; `REDUCED_CLASSES`; and `HEADERS`.
include!(concat!(env!("OUT_DIR"), "/index.rs"));

/// Whether a built-in header only removes something from the library.
pub fn is_removal(header: &str) -> bool {
    header.starts_with("without/")
}

/// The built-in header that `#include <name>` may find.
pub fn header(name: &str) -> Option<BuiltinHeader> {
    HEADERS.get(name).map(|&(text, overrides_files)| BuiltinHeader { text, overrides_files })
}

/// The name of every built-in header, in no particular order.
pub fn header_names() -> impl Iterator<Item = &'static str> {
    HEADERS.keys().copied()
}

/// Every declaration of an unqualified name, in any namespace. An operator's name is like `operator+`.
pub fn declarations(name: &str) -> &'static [Declaration] {
    NAMES.get(name).map_or(&[], |&(start, end)| &DECLARATIONS[usize::from(start)..usize::from(end)])
}

/// Every name that has declarations, in no particular order.
pub fn names() -> impl Iterator<Item = &'static str> {
    NAMES.keys().copied()
}

pub fn friends(class: &str) -> &'static [Friend] {
    FRIENDS.get(class).copied().unwrap_or_default()
}
