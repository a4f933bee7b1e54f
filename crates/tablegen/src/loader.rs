//! The entry point: options, then a file or a text, to records.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::error::{Error, Severity};
use crate::eval::World;
use crate::{Records, limits, source, syntax};

/// Loads TableGen descriptions. One loader can load any number of them.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    pub(crate) include_dirs: Vec<PathBuf>,
    pub(crate) macros: Vec<String>,
    pub(crate) files_in_memory: FxHashMap<String, String>,
    pub(crate) warns_of_unused_arguments: bool,
}

impl Loader {
    /// A loader with no include directories and no macros.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a directory for `include` to search, after the working directory and those added before it.
    pub fn include_dir(mut self, directory: impl AsRef<Path>) -> Self {
        self.include_dirs.push(directory.as_ref().to_owned());
        self
    }

    /// Defines a macro for `#ifdef`.
    pub fn define(mut self, name: impl Into<String>) -> Self {
        self.macros.push(name.into());
        self
    }

    /// Gives the text of a file that `include "name"` finds before any on disk.
    pub fn file_in_memory(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.files_in_memory.insert(name.into(), text.into());
        self
    }

    /// Adds a warning to [`Records::diagnostics`] for each template argument that is never used.
    pub fn warn_of_unused_arguments(mut self) -> Self {
        self.warns_of_unused_arguments = true;
        self
    }

    /// Evaluates a file and all that it includes.
    pub fn load_file(&self, path: impl AsRef<Path>) -> Result<Records, Error> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let text =
            source::read_text(path).map_err(|error| Error::unlocated(format!("cannot read '{name}': {error}")))?;
        self.load(&name, text, Some(path.to_owned()))
    }

    /// Evaluates a text and all that it includes. Messages call it `name`.
    pub fn load_text(&self, name: impl AsRef<str>, text: impl Into<String>) -> Result<Records, Error> {
        self.load(name.as_ref(), text.into(), None)
    }

    fn load(&self, name: &str, text: String, path: Option<PathBuf>) -> Result<Records, Error> {
        if let Some(invalid) = self.macros.iter().find(|name| !syntax::is_macro_name(name)) {
            return Err(Error::unlocated(format!("'{invalid}' is not a valid macro name")));
        }
        if text.len() > limits::TOTAL {
            return Err(Error::unlocated(format!("'{name}' is larger than {} bytes", limits::TOTAL)));
        }
        let mut world = World::default();
        world.sources.add(name, text, path, None);
        // Descriptions recurse, and the caller's stack may be small.
        stacker::grow(limits::STACK_BYTES, || _ = syntax::parse(&mut world, self));
        if world.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            return Err(Error { diagnostics: world.diagnostics });
        }
        Ok(Records { world })
    }
}
