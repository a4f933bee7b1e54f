//! The evaluator: values, types and records, and the substitution that turns templates into definitions.
//!
//! TableGen evaluates by rewriting. Each inheritance, `defm` and loop turn substitutes some variables and folds what
//! it can. The order of those steps shows in the output (it numbers the anonymous records), so it is LLVM's order.
//! The speed comes from what is skipped: see `value` and `record`.
//!
//! Evaluation does not return `Result`. A fatal error is recorded, sets `halted`, and makes later steps do nothing.

mod convert;
pub mod define;
pub mod expand;
mod fold;
mod fold_collections;
mod memo;
pub mod op;
pub mod record;
pub mod resolve;
pub mod types;
pub mod value;

use rustc_hash::FxHashMap;

use crate::error::{Diagnostic, Severity};
use crate::source::{Position, Sources};
use record::{RecordId, RecordTable};
use types::Types;
use value::{Id, Values};

/// Everything that a description has defined so far.
#[derive(Default)]
pub struct World {
    pub sources: Sources,
    pub types: Types,
    pub values: Values,
    pub records: RecordTable,
    pub classes: FxHashMap<Id, RecordId>,

    pub defs_in_order: Vec<RecordId>,
    /// Top-level `defvar`s and `defset`s.
    pub globals: FxHashMap<Id, Id>,
    pub open_defsets: Vec<define::Defset>,
    instances: Vec<define::Instance>,
    anonymous_names: u32,
    regexes: FxHashMap<Id, crate::posix::Pattern>,
    memo: memo::Memo,
    depth: u32,
    pub diagnostics: Vec<Diagnostic>,
    pub halted: bool,
    /// The token being parsed: the place for an error that belongs to no record.
    pub here: Position,
}

impl World {
    pub fn report(&mut self, severity: Severity, position: Position, message: impl Into<String>) {
        if !self.halted {
            self.diagnostics.push(Diagnostic::new(&self.sources, severity, position, message.into()));
        }
    }

    /// A message at a record, then a note for each `defm` that it came through.
    pub fn record_diagnostics(&self, severity: Severity, record: RecordId, message: String) -> Vec<Diagnostic> {
        let mut diagnostics = vec![Diagnostic::new(&self.sources, severity, self.records[record].position, message)];
        for &defm in &self.records.origins(record)[1..] {
            let note = "instantiated from multiclass".to_owned();
            diagnostics.push(Diagnostic::new(&self.sources, Severity::Note, defm, note));
        }
        diagnostics
    }

    pub fn report_in(&mut self, severity: Severity, record: Option<RecordId>, message: impl Into<String>) {
        match record {
            _ if self.halted => {}
            Some(record) => self.diagnostics.extend(self.record_diagnostics(severity, record, message.into())),
            None => self.report(severity, self.here, message),
        }
    }

    /// Reports a fatal error. The result stands in for the value that could not be made.
    #[cold]
    #[inline(never)]
    pub fn halt(&mut self, record: Option<RecordId>, message: impl Into<String>) -> Id {
        self.report_in(Severity::Error, record, message);
        self.halted = true;
        Id::UNSET
    }

    /// As `halt`, for the errors that `llvm-tblgen` gives no place. Ours follows as a note.
    #[cold]
    fn halt_unlocated(&mut self, record: Option<RecordId>, message: String) -> Id {
        if !self.halted {
            self.diagnostics.push(Diagnostic::unlocated(Severity::Error, message));
        }
        self.report_in(Severity::Note, record, "while evaluating this");
        self.halted = true;
        Id::UNSET
    }

    /// Halts if a value has passed a limit, and says whether evaluation has halted for any reason.
    #[inline]
    pub fn must_stop(&mut self) -> bool {
        if let Some(message) = self.values.exceeded {
            self.halt(None, message);
        }
        self.halted
    }
}
