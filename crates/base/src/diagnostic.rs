//! Errors and warnings, kept as values and turned into text only when shown.

use std::fmt::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{SourceMap, Span, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub notes: Vec<(Span, String)>,
}

impl Diagnostic {
    #[cold]
    pub fn error(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Error, span, message: message.into(), notes: Vec::new() }
    }

    #[cold]
    pub fn warning(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(span, message) }
    }

    pub fn with_note(mut self, span: Span, note: impl Into<String>) -> Diagnostic {
        self.notes.push((span, note.into()));
        self
    }

    /// `file:line:column: error: cause` and the source line, then the same for each note.
    pub fn render(&self, sources: &SourceMap) -> String {
        let mut text = String::new();
        render_entry(&mut text, sources, self.span, &self.severity, &self.message);
        for (span, note) in &self.notes {
            render_entry(&mut text, sources, *span, &"note", note);
        }
        text
    }
}

/// The name of the text that options such as `-D` are turned into. Its line numbers would mean nothing to a user.
pub const COMMAND_LINE: &str = "<command line>";

fn render_entry(out: &mut String, sources: &SourceMap, span: Span, label: &dyn fmt::Display, message: &str) {
    let Some(place) = sources.locate(span) else {
        let _ = writeln!(out, "{label}: {message}");
        return;
    };
    if place.file == COMMAND_LINE {
        let _ = writeln!(out, "{COMMAND_LINE}: {label}: {message}\n  {}", place.line_text);
        return;
    }
    let _ = writeln!(out, "{}:{}:{}: {label}: {message}", place.file, place.line, place.column);
    let rest = &place.line_text[place.byte_in_line..];
    let word_length = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
    let word = place.byte_in_line..place.byte_in_line + word_length;
    let snippet =
        Snippet::source(place.line_text).line_start(place.line as usize).annotation(AnnotationKind::Primary.span(word));
    let drawn = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
    for line in drawn.lines().filter(|line| line.trim() != "|") {
        let _ = writeln!(out, " {line}");
    }
}

/// What one compile has to say, in the order it was found.
#[derive(Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    /// Records a diagnostic, unless so many of its kind are recorded that no one would read it.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let is_error = diagnostic.severity == Severity::Error;
        let recorded = if is_error { self.errors } else { self.list.len() - self.errors };
        if recorded < limits::DIAGNOSTICS && self.list.last() != Some(&diagnostic) {
            self.errors += usize::from(is_error);
            self.list.push(diagnostic);
        }
    }

    #[cold]
    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.push(Diagnostic::error(span, message));
    }

    #[cold]
    pub fn warning(&mut self, span: Span, message: impl Into<String>) {
        self.push(Diagnostic::warning(span, message));
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether further errors would be dropped, so that a stage may as well stop.
    pub fn is_full(&self) -> bool {
        self.errors >= limits::DIAGNOSTICS
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.list.iter()
    }

    pub fn render(&self, sources: &SourceMap) -> String {
        self.list.iter().map(|diagnostic| diagnostic.render(sources)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Text;

    #[test]
    fn shows_the_place_and_the_source_line() {
        let mut sources = SourceMap::default();
        let file = sources.add(Text::Static("k.cu"), Text::Static("\nint x = oops;\n"));
        let text = Diagnostic::error(sources.start(file).offset(9), "`oops` is not declared").render(&sources);
        assert_eq!(text, "k.cu:2:9: error: `oops` is not declared\n 2 | int x = oops;\n   |         ^^^^\n");
    }
}
