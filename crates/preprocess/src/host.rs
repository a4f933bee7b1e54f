//! What the preprocessor asks of its caller. It does no input or output itself.

use warpsmith_base::Text;

/// Where included files come from: a disk, or headers held in memory.
pub trait Files {
    /// The file's text, `None` if there is no such file, or the reason why it cannot be read.
    fn read(&self, path: &str) -> Result<Option<Text>, String>;

    /// The headers that the caller handed over. Under exactly its name, one is found before any folder is searched.
    fn given(&self) -> &[(String, Text)] {
        &[]
    }

    /// The stamp of a file or folder, or `None` if a change to it could go unseen. Files are then read to compare them.
    fn stamp(&self, _path: &str) -> Option<Stamp> {
        None
    }
}

/// Something that changes whenever a file's text does, or the names in a folder do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stamp {
    Absent,
    Present([u64; 4]),
}

/// A header that is part of the compiler.
pub struct BuiltinHeader {
    pub text: &'static str,
    /// Whether it is taken even where an include folder has a file of this name.
    pub overrides_files: bool,
}

/// What the language being compiled offers.
pub trait Language {
    fn builtin_header(&self, name: &str) -> Option<BuiltinHeader>;
    /// The answer to `__has_builtin`.
    fn has_builtin(&self, name: &str) -> bool;
    /// The answer to `__has_attribute` and `__has_cpp_attribute`: 0, 1 or a date.
    fn attribute_version(&self, name: &str) -> u32;
}

/// One translation unit to preprocess.
pub struct Input<'a> {
    pub name: &'a str,
    pub text: Text,
    /// Directives that run before the main file: predefined macros, `-D`, `-U` and pre-included headers.
    pub prologue: Text,
    pub include_folders: &'a [String],
    /// Whether `#include "name"` looks first in the folder of the file that has it.
    pub looks_beside: bool,
    pub files: &'a dyn Files,
    pub language: &'a dyn Language,
}

#[derive(Default)]
pub struct Output {
    /// Ends with one `End` token.
    pub tokens: Vec<crate::Token>,
    /// The built-in headers that were included, in order.
    pub builtin_headers: Vec<String>,
    /// Whether a pragma anywhere forbids fusing multiplications and additions.
    pub forbids_contraction: bool,
    /// Whether a `#pragma pack` is among the tokens.
    pub has_packing: bool,
}
