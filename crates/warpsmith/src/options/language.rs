//! The input languages, and the names that choose them.

use std::path::Path;

use warpsmith_front_cxx::Dialect;

/// What a program is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// CUDA C++.
    #[default]
    Cuda,
    /// HIP.
    Hip,
    /// OpenCL C.
    OpenCl,
    /// LLVM IR, as text or bitcode.
    Llvm,
}

impl Language {
    /// What `-x` takes.
    pub(super) const NAMES: &[(&str, Language)] =
        &[("cuda", Language::Cuda), ("hip", Language::Hip), ("cl", Language::OpenCl), ("ir", Language::Llvm)];

    /// The language that a file's extension names, if any.
    pub fn of_file(name: impl AsRef<Path>) -> Option<Language> {
        match name.as_ref().extension()?.to_str()? {
            "cu" | "cuh" => Some(Language::Cuda),
            "hip" => Some(Language::Hip),
            "cl" => Some(Language::OpenCl),
            "ll" | "bc" => Some(Language::Llvm),
            _ => None,
        }
    }

    pub(crate) fn dialect(self) -> Dialect {
        match self {
            Language::Cuda | Language::Llvm => Dialect::Cuda,
            Language::Hip => Dialect::Hip,
            Language::OpenCl => Dialect::OpenCl,
        }
    }
}
