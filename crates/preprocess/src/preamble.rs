//! Reuse of headers within a process.
//!
//! Programs that a library generates start with the same lines: a run of `#include`s, and perhaps a little more.
//! The second time that such a start is seen, the preprocessor's state at its end is kept. Later programs that start
//! with the same text, under the same options, go on from there, once every file that was read or looked for is known
//! to be unchanged. The shortest start is empty, and saves defining the predefined macros. A process that compiles once
//! pays for none of this.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHasher};
use warpsmith_base::{Diagnostics, FileId, Interner, SourceMap, Span, Text, limits};

use crate::include::folder_of;
use crate::preprocessor::{State, preprocess, resume, start};
use crate::{Files, Input, Output, Stamp, TokenFlags, TokenKind};

/// How many states are kept. One is about twice the size of its headers.
const KEPT: usize = 16;
/// How many starts are remembered as having been seen once.
const REMEMBERED: usize = 256;
/// How many places in one file are tried as the end of its start.
const ENDS: usize = 4;

/// The main file is the first that is added.
const MAIN_FILE: FileId = FileId(0);

/// The states kept so far. Use each with one language, and one starting interner.
#[derive(Default)]
pub struct Preambles(Mutex<Store>);

#[derive(Default)]
struct Store {
    /// The one used last comes first.
    kept: Vec<Arc<Preamble>>,
    /// The hash of each start seen, and whether it is worth keeping.
    seen: FxHashMap<u64, bool>,
}

/// What shows that reading a path would give what it gave before.
enum Evidence {
    /// The stamp of the file or, if there was none, of the innermost folder on its path.
    Stamp(Stamp),
    Text(Option<Text>),
}

struct Preamble {
    text: String,
    /// The main file's name and folder, if the result depends on them. Generated programs each have their own.
    name: Option<String>,
    folder: Option<String>,
    prologue: Text,
    include_folders: Vec<String>,
    looks_beside: bool,
    given: Vec<(String, Text)>,
    evidence: FxHashMap<String, Evidence>,
    state: State,
    interner: Interner,
    sources: SourceMap,
}

impl Preambles {
    /// Gives what [`preprocess`] does.
    pub fn preprocess(
        &self,
        input: &Input,
        interner: &mut Interner,
        sources: &mut SourceMap,
        diagnostics: &mut Diagnostics,
    ) -> Output {
        let is_fresh = sources.end() == Span::NONE && input.text.len() <= limits::FILE_BYTES;
        let ends = if is_fresh { ends_of_includes(input) } else { Vec::new() };
        let Some(preamble) = ends.iter().rev().find_map(|&end| self.preamble(input, &input.text[..end], interner))
        else {
            return preprocess(input, interner, sources, diagnostics);
        };
        (*interner, *sources) = (preamble.interner.clone(), preamble.sources.clone());
        sources.rename(MAIN_FILE, Text::copy_of(input.name));
        resume(input, &preamble.state, preamble.text.len(), interner, sources, diagnostics)
    }

    fn store(&self) -> std::sync::MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The state after `text`, if that is kept or now worth keeping.
    fn preamble(&self, input: &Input, text: &str, interner: &Interner) -> Option<Arc<Preamble>> {
        let known = self.store().find(input, text);
        let preamble = match known.filter(|known| known.is_current(input.files)) {
            Some(known) => known,
            None => {
                let mut hasher = FxHasher::default();
                (text, &*input.prologue, input.include_folders).hash(&mut hasher);
                let key = hasher.finish();
                if !self.store().is_worth_recording(key) {
                    return None;
                }
                let recorded = Preamble::record(input, text, interner);
                self.store().seen.insert(key, recorded.is_some());
                Arc::new(recorded?)
            }
        };
        let mut store = self.store();
        store.kept.retain(|other| !other.starts(input, text));
        store.kept.truncate(KEPT - 1);
        store.kept.insert(0, preamble.clone());
        Some(preamble)
    }
}

impl Store {
    fn find(&self, input: &Input, text: &str) -> Option<Arc<Preamble>> {
        self.kept.iter().find(|preamble| preamble.starts(input, text)).cloned()
    }

    /// Notes that a start has been seen. It is worth recording from the second time on, until that fails.
    fn is_worth_recording(&mut self, key: u64) -> bool {
        if self.seen.len() >= REMEMBERED {
            self.seen.clear();
        }
        let is_worth_it = self.seen.get(&key) == Some(&true);
        self.seen.entry(key).or_insert(true);
        is_worth_it
    }
}

impl Preamble {
    fn starts(&self, input: &Input, text: &str) -> bool {
        let given = input.files.given();
        let is_same = |(one, other): (&(String, Text), &(String, Text))| one.0 == other.0 && *one.1 == *other.1;
        self.text == text
            && *self.prologue == *input.prologue
            && self.include_folders == input.include_folders
            && self.looks_beside == input.looks_beside
            && self.name.as_ref().is_none_or(|name| name == input.name)
            && self.folder.as_ref().is_none_or(|folder| folder == folder_of(input.name))
            && self.given.len() == given.len()
            && self.given.iter().zip(given).all(is_same)
    }

    fn is_current(&self, files: &dyn Files) -> bool {
        self.evidence.iter().all(|(path, evidence)| match evidence {
            Evidence::Stamp(stamp) => files.stamp(path) == Some(*stamp),
            Evidence::Text(text) => files.read(path).is_ok_and(|now| now.as_deref() == text.as_deref()),
        })
    }

    /// Preprocesses `text` alone. That fails if it has any diagnostic, as it does if it ends inside something.
    fn record(input: &Input, text: &str, interner: &Interner) -> Option<Preamble> {
        let recorder = Recorder { files: input.files, evidence: RefCell::default() };
        let alone = Input { text: Text::copy_of(text), prologue: input.prologue.clone(), files: &recorder, ..*input };
        let mut interner = interner.clone();
        let mut sources = SourceMap::default();
        let mut diagnostics = Diagnostics::default();
        let (state, _) = start(&alone, &mut interner, &mut sources, &mut diagnostics);
        let has_own =
            |kind| state.tokens.iter().any(|token| token.kind == kind && token.flags.has(TokenFlags::MAIN_FILE));
        // The name of a function-like macro at the very end could still get its arguments.
        let may_go_on = state.tokens.last().is_some_and(|last| last.kind == TokenKind::Identifier);
        if diagnostics.iter().next().is_some()
            || may_go_on
            || has_own(TokenKind::Stray)
            || sources.is_renumbered(MAIN_FILE)
        {
            return None;
        }
        let evidence = recorder.evidence.into_inner();
        interner.prepare_for_copies();
        Some(Preamble {
            text: text.to_owned(),
            name: (has_own(TokenKind::String) || text.contains("__FILE__")).then(|| input.name.to_owned()),
            folder: state.headers.has_sought_beside_main.then(|| folder_of(input.name).to_owned()),
            prologue: input.prologue.clone(),
            include_folders: input.include_folders.to_vec(),
            looks_beside: input.looks_beside,
            given: input.files.given().to_vec(),
            evidence,
            state,
            interner,
            sources,
        })
    }
}

/// Reads files, and notes how to tell later that they have not changed.
struct Recorder<'a> {
    files: &'a dyn Files,
    evidence: RefCell<FxHashMap<String, Evidence>>,
}

impl Files for Recorder<'_> {
    /// The stamp is taken first, so that a change during the reading shows as one afterwards.
    fn read(&self, path: &str) -> Result<Option<Text>, String> {
        let mut evidence = self.evidence.borrow_mut();
        let folders = path.rmatch_indices('/').map(|(slash, _)| &path[..slash.max(1)]);
        let mut stamps = [path].into_iter().chain(folders).chain(["."]).map(|step| match evidence.get(step) {
            Some(&Evidence::Stamp(known)) => (step, Some(known)),
            _ => (step, self.files.stamp(step)),
        });
        let witness = stamps.find(|(_, stamp)| *stamp != Some(Stamp::Absent));
        let text = self.files.read(path)?;
        match witness {
            Some((step, Some(stamp))) if (step == path) == text.is_some() => {
                evidence.insert(step.to_owned(), Evidence::Stamp(stamp))
            }
            _ => evidence.insert(path.to_owned(), Evidence::Text(text.clone())),
        };
        Ok(text)
    }

    fn given(&self) -> &[(String, Text)] {
        self.files.given()
    }
}

/// Zero, and where the first few runs of `#include` lines end, outside all conditionals. Built-in headers do not
/// count.
///
/// This looks only at the starts of lines. If it is misled, the text up to there fails to preprocess alone.
fn ends_of_includes(input: &Input) -> Vec<usize> {
    let (text, mut ends) = (&*input.text, vec![0]);
    let (mut depth, mut has_include) = (0usize, false);
    for hash in memchr::memchr_iter(b'#', text.as_bytes()) {
        let before = text[..hash].trim_end_matches([' ', '\t']);
        if !before.is_empty() && !before.ends_with('\n') {
            continue;
        }
        let Some((line, rest)) = text[hash + 1..].split_once('\n') else { break };
        let directive = line.trim();
        if let Some(operand) = directive.strip_prefix("include") {
            let name = operand.trim_start().get(1..).and_then(|name| name.split(['>', '"']).next());
            let builtin = name.and_then(|name| input.language.builtin_header(name));
            has_include |= !builtin.is_some_and(|header| header.overrides_files);
        }
        if directive.starts_with("if") {
            depth += 1;
        } else if directive.starts_with("endif") {
            depth = depth.saturating_sub(1);
        }
        if has_include && depth == 0 && !directive.ends_with('\\') && !rest.trim_start().starts_with("#include") {
            ends.push(text.len() - rest.len());
            has_include = false;
            if ends.len() > ENDS {
                break;
            }
        }
    }
    ends
}
