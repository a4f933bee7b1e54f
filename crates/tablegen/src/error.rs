//! Errors, warnings and notes, in the `file:line:column: error:` form that editors follow.

use std::fmt;

use crate::source::{Location, Position, Sources};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The description is wrong.
    Error,
    /// The description is valid but suspect.
    Warning,
    /// More about the diagnostic before it, or the output of `dump`.
    Note,
}

/// One message. It displays with its source line and a caret.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// Where it applies, if anywhere.
    pub location: Option<Location>,
    /// What it says.
    pub message: String,
    line_text: String,
    /// The `include` lines that lead to the location, innermost first.
    includes: Vec<Location>,
}

impl Diagnostic {
    pub(crate) fn unlocated(severity: Severity, message: String) -> Self {
        Self { severity, location: None, message, line_text: String::new(), includes: Vec::new() }
    }

    pub(crate) fn new(sources: &Sources, severity: Severity, position: Position, message: String) -> Self {
        let includer = |position: &Position| sources.file_of(*position).included_at;
        let includes = std::iter::successors(includer(&position), includer).map(|at| sources.locate(at)).collect();
        let line_text = sources.line_text(position).to_owned();
        Self { severity, location: Some(sources.locate(position)), message, line_text, includes }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let Some(location) = &self.location else { return write!(f, "{severity}: {}", self.message) };
        for include in self.includes.iter().rev() {
            writeln!(f, "Included from {}:{}:", include.file(), include.line())?;
        }
        let before = self.line_text.char_indices().take_while(|&(offset, _)| offset + 1 < location.column() as usize);
        let indent: String = before.map(|(_, c)| if c == '\t' { '\t' } else { ' ' }).collect();
        write!(f, "{location}: {severity}: {}\n{}\n{indent}^", self.message, self.line_text)
    }
}

/// Why a description could not be loaded or read: at least one error, with the notes and warnings around it.
#[derive(Clone)]
pub struct Error {
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn unlocated(message: String) -> Self {
        Self { diagnostics: vec![Diagnostic::unlocated(Severity::Error, message)] }
    }

    /// Every message, in the order it arose.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

/// The same as `Display`, because that is what a build script shows when `main` returns this error.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
