//! Finding, entering and leaving files.

use rustc_hash::FxHashMap;
use warpsmith_base::{Diagnostic, FileId, SourceMap, Span, Symbol, Text, limits};

use crate::lexer::Lexer;
use crate::preprocessor::Preprocessor;
use crate::{Token, TokenFlags, TokenKind, names};

pub(crate) struct OpenFile {
    id: FileId,
    pub lexer: Lexer,
    /// The include folder after the one that it was found in, where `#include_next` goes on.
    next_folder: usize,
    /// How many conditionals were open when it was entered.
    pub outer_conditionals: usize,
    /// How many tokens and directives have been read, outside skipped groups.
    pub items_read: usize,
    /// The macro of a closed `#ifndef` that opened the file, and `items_read` at its `#endif`.
    pub guard: Option<(Symbol, usize)>,
}

impl OpenFile {
    pub fn new(id: FileId, sources: &SourceMap, origin: TokenFlags) -> OpenFile {
        let lexer = Lexer::new(sources.text(id).clone(), sources.start(id), origin);
        OpenFile { id, lexer, next_folder: 0, outer_conditionals: 0, items_read: 0, guard: None }
    }
}

#[derive(Clone, Copy)]
enum Repetition {
    Never,
    UnlessDefined(Symbol),
}

#[derive(Clone, Default)]
pub(crate) struct Headers {
    /// Every path tried, with what was there.
    by_path: FxHashMap<String, Option<FileId>>,
    repetitions: FxHashMap<FileId, Repetition>,
    bytes_entered: usize,
    pub builtins: Vec<String>,
    pub has_sought_beside_main: bool,
}

struct Request {
    name: String,
    is_quoted: bool,
    continues_search: bool,
    span: Span,
}

enum Found {
    File { id: FileId, next_folder: usize },
    Builtin(&'static str),
}

pub(crate) fn folder_of(path: &str) -> &str {
    path.rfind('/').map_or("", |slash| &path[..slash.max(1)])
}

/// A path without its `.` steps and repeated slashes. A `..` stays, since it may cross a link.
fn join(folder: &str, name: &str) -> String {
    let path = if folder.is_empty() || name.starts_with('/') { name.to_owned() } else { format!("{folder}/{name}") };
    if !path.contains("./") && !path.contains("//") {
        return path;
    }
    let steps: Vec<&str> = path.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, steps.join("/"))
}

impl Preprocessor<'_> {
    pub(crate) fn include(&mut self, directive: Token) {
        self.file.lexer.skip_space();
        let span = self.file.lexer.span();
        let spelling = if self.file.lexer.rest().starts_with(['<', '"']) {
            self.file.lexer.rest().lines().next().unwrap_or("").to_owned()
        } else {
            let mut tokens = Vec::new();
            self.expand_to_end(&mut tokens);
            self.join(&tokens)
        };
        self.end_directive();
        let Some(request) = self.request(&spelling, directive, span) else { return };
        match self.find(&request) {
            Some(Found::File { id, next_folder }) => self.enter(id, next_folder, span),
            Some(Found::Builtin(text)) => {
                let path = format!("<built-in>/{}", request.name);
                let known = self.headers.by_path.get(&path).copied().flatten();
                let id = known.unwrap_or_else(|| {
                    self.headers.builtins.push(request.name);
                    self.sources.add(Text::copy_of(&path), Text::Static(text))
                });
                self.headers.by_path.insert(path, Some(id));
                self.enter(id, 0, span);
            }
            None => self.stop(Diagnostic::error(span, format!("cannot find the header `{}`", request.name))),
        }
    }

    pub(crate) fn has_include(&mut self, operator: Token) -> bool {
        let mut operand = self.read_operand(operator);
        if operand.first().is_some_and(|first| first.kind == TokenKind::Identifier) {
            operand = self.expand_alone(&operand, operator.span);
        }
        let spelling = self.join(&operand);
        self.request(&spelling, operator, operator.span).is_some_and(|request| self.find(&request).is_some())
    }

    fn request(&mut self, spelling: &str, introducer: Token, span: Span) -> Option<Request> {
        let between = |open: char, close: char| Some(spelling.strip_prefix(open)?.split_once(close)?.0);
        let Some(name) = between('"', '"').or(between('<', '>')).filter(|name| !name.is_empty()) else {
            self.error(span, "expected a header's name, as \"name\" or <name>");
            return None;
        };
        let continues_search = matches!(introducer.symbol(), names::INCLUDE_NEXT | names::HAS_INCLUDE_NEXT);
        Some(Request { name: name.to_owned(), is_quoted: spelling.starts_with('"'), continues_search, span })
    }

    fn find(&mut self, request: &Request) -> Option<Found> {
        let builtin = self.input.language.builtin_header(&request.name);
        if let Some(header) = builtin.as_ref().filter(|header| header.overrides_files) {
            return Some(Found::Builtin(header.text));
        }
        let includer = self.sources.name(self.file.id).clone();
        let is_whole_path =
            request.name.starts_with('/') || self.input.files.given().iter().any(|(name, _)| *name == request.name);
        if ((request.is_quoted && self.input.looks_beside) || is_whole_path) && !request.continues_search {
            let folder = if is_whole_path { "" } else { folder_of(&includer) };
            self.headers.has_sought_beside_main |= !is_whole_path && self.suspended.is_empty();
            if let Some(id) = self.open(join(folder, &request.name), request.span) {
                return Some(Found::File { id, next_folder: self.file.next_folder });
            }
        }
        let first = if request.continues_search { self.file.next_folder } else { 0 };
        for (index, folder) in self.input.include_folders.iter().enumerate().skip(first) {
            if let Some(id) = self.open(join(folder, &request.name), request.span) {
                return Some(Found::File { id, next_folder: index + 1 });
            }
        }
        builtin.map(|header| Found::Builtin(header.text))
    }

    fn open(&mut self, path: String, span: Span) -> Option<FileId> {
        if let Some(&known) = self.headers.by_path.get(&path) {
            return known;
        }
        let room = limits::TOTAL_SOURCE_BYTES.saturating_sub(self.sources.end().0 as usize).min(limits::FILE_BYTES);
        let id = match self.input.files.read(&path) {
            Ok(None) => None,
            Ok(Some(text)) if text.len() <= room => Some(self.sources.add(Text::copy_of(&path), text)),
            refused => {
                let reason = refused.err().unwrap_or_else(|| "it passes the limit on the size of sources".to_owned());
                self.stop(Diagnostic::error(span, format!("cannot read `{path}`: {reason}")));
                None
            }
        };
        self.headers.by_path.insert(path, id);
        id
    }

    /// Whether this file, or one with its name and text under another path, has had `#pragma once`.
    fn has_been_entered_once(&self, id: FileId) -> bool {
        let file_name = |id: FileId| self.sources.name(id).rsplit('/').next();
        let text = &**self.sources.text(id);
        self.headers.repetitions.iter().any(|(&other, repetition)| {
            matches!(repetition, Repetition::Never)
                && **self.sources.text(other) == *text
                && file_name(other) == file_name(id)
        })
    }

    fn enter(&mut self, id: FileId, next_folder: usize, span: Span) {
        let is_spent = match self.headers.repetitions.get(&id) {
            Some(Repetition::Never) => true,
            Some(&Repetition::UnlessDefined(guard)) => self.macros.is_defined(guard),
            None => self.has_been_entered_once(id),
        };
        if is_spent {
            return;
        }
        // Entering costs about as much as reading this many bytes, so that empty files cannot be entered without end.
        const BYTES_PER_ENTRY: usize = 1024;
        self.headers.bytes_entered += self.sources.text(id).len() + BYTES_PER_ENTRY;
        if self.suspended.len() >= limits::INCLUDE_DEPTH {
            let message = format!("headers include one another past the limit of {} levels", limits::INCLUDE_DEPTH);
            return self.stop(Diagnostic::error(span, message));
        }
        if self.headers.bytes_entered > limits::TOTAL_SOURCE_BYTES {
            let message = format!("included text passes the limit of {} bytes", limits::TOTAL_SOURCE_BYTES);
            return self.stop(Diagnostic::error(span, message));
        }
        let outer_conditionals = self.conditionals.len();
        let entered =
            OpenFile { next_folder, outer_conditionals, ..OpenFile::new(id, self.sources, TokenFlags::default()) };
        self.suspended.push(std::mem::replace(&mut self.file, entered));
    }

    pub(crate) fn include_only_once(&mut self) {
        self.headers.repetitions.insert(self.file.id, Repetition::Never);
    }

    /// Goes back to the including file. Returns whether there is one.
    pub(crate) fn leave_file(&mut self) -> bool {
        if let Some(span) = self.file.lexer.unclosed_comment.take() {
            self.error(span, "this comment never ends");
        }
        while self.conditionals.len() > self.file.outer_conditionals {
            let open = self.conditionals.pop().map_or(Span::NONE, |open| open.span);
            self.error(open, "this conditional has no `#endif`");
        }
        if let Some((guard, _)) = self.file.guard.filter(|&(_, items)| items == self.file.items_read) {
            self.headers.repetitions.entry(self.file.id).or_insert(Repetition::UnlessDefined(guard));
        }
        self.suspended.pop().map(|outer| self.file = outer).is_some()
    }
}
