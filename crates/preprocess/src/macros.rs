//! The table of macros. A definition is kept as a place in the source until something expands it.

use std::ops::Range;

use smallvec::SmallVec;
use warpsmith_base::{Diagnostic, Interner, Span, Symbol};

use crate::lexer::Lexer;
use crate::preprocessor::Preprocessor;
use crate::token::is_cuda_specifier;
use crate::{Token, TokenFlags, TokenKind, names};

#[derive(Clone, Default)]
pub struct Macro {
    /// `None` for an object-like macro. Variable arguments count as one.
    pub parameter_count: Option<usize>,
    pub is_variadic: bool,
    /// Whether the body has `#`, `##` or parameters.
    pub needs_substitution: bool,
    /// In [`Macros::bodies`].
    pub body: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Undefined,
    Builtin,
    /// Defined by the text that starts here, just after the name.
    Unread(Span),
    /// The macro with this index, which was read from there.
    Read(u32, Span),
}

#[derive(Clone, Copy)]
struct Entry {
    meaning: Meaning,
    is_expanding: bool,
}

const UNDEFINED: Entry = Entry { meaning: Meaning::Undefined, is_expanding: false };

#[derive(Clone)]
pub struct Macros {
    by_symbol: Vec<Entry>,
    read: Vec<Macro>,
    pub bodies: Vec<Token>,
    /// What `#pragma push_macro` saved.
    pub saved: Vec<(Symbol, Meaning)>,
    /// Set by a pragma, and kept here so that it lasts as macros do.
    pub forbids_contraction: bool,
    pub has_packing: bool,
}

impl Macros {
    pub fn new(interner: &Interner) -> Macros {
        let mut by_symbol = Vec::with_capacity(interner.count() + 128);
        by_symbol.resize(names::FILE.index(), UNDEFINED);
        by_symbol.resize(names::END as usize, Entry { meaning: Meaning::Builtin, ..UNDEFINED });
        Macros {
            by_symbol,
            read: Vec::new(),
            bodies: Vec::new(),
            saved: Vec::new(),
            forbids_contraction: false,
            has_packing: false,
        }
    }

    #[inline]
    pub fn meaning(&self, name: Symbol) -> Meaning {
        self.by_symbol.get(name.index()).map_or(Meaning::Undefined, |entry| entry.meaning)
    }

    pub fn is_defined(&self, name: Symbol) -> bool {
        self.meaning(name) != Meaning::Undefined || is_cuda_specifier(name)
    }

    pub fn set_meaning(&mut self, name: Symbol, meaning: Meaning) {
        if self.by_symbol.len() <= name.index() {
            self.by_symbol.resize(name.index() + 1, UNDEFINED);
        }
        self.by_symbol[name.index()].meaning = meaning;
    }

    #[inline]
    pub fn is_expanding(&self, name: Symbol) -> bool {
        self.by_symbol.get(name.index()).is_some_and(|entry| entry.is_expanding)
    }

    #[inline]
    pub fn set_expanding(&mut self, name: Symbol, is_expanding: bool) {
        self.by_symbol[name.index()].is_expanding = is_expanding;
    }
}

impl Preprocessor<'_> {
    /// Defines a macro as the rest of the directive's line.
    pub(crate) fn define(&mut self, name: Token) {
        let start = self.file.lexer.span();
        if let Meaning::Unread(before) | Meaning::Read(_, before) = self.macros.meaning(name.symbol())
            && before != start
            && self.spelling_from(before) != self.spelling_from(start)
        {
            let warning = Diagnostic::warning(name.span, format!("`{}` is redefined", self.text_of(name)));
            self.diagnostics.push(warning.with_note(before, "this was its definition"));
        }
        self.macros.set_meaning(name.symbol(), Meaning::Unread(start));
    }

    /// A lexer for the rest of the directive that `start` is in.
    fn lexer_from(&self, start: Span) -> Lexer {
        let file = self.sources.file_of(start).expect("a definition is in a file");
        let mut lexer = Lexer::new(self.sources.text(file).clone(), self.sources.start(file), TokenFlags::default());
        lexer.resume_directive_at(start);
        lexer
    }

    fn spelling_from(&mut self, start: Span) -> Vec<(TokenKind, u32)> {
        let tokens = self.lexer_from(start).tokens_of_line(self.interner);
        tokens.iter().map(|token| (token.kind, token.payload)).collect()
    }

    /// The macro that a name stands for, which must be one defined by a directive.
    #[inline]
    pub(crate) fn definition(&mut self, name: Symbol) -> Macro {
        let start = match self.macros.meaning(name) {
            Meaning::Read(index, _) => return self.macros.read[index as usize].clone(),
            Meaning::Unread(start) => start,
            Meaning::Undefined | Meaning::Builtin => return Macro::default(),
        };
        let definition = self.read_definition(start).unwrap_or_else(|diagnostic| {
            self.diagnostics.push(diagnostic);
            Macro::default()
        });
        self.macros.set_meaning(name, Meaning::Read(self.macros.read.len() as u32, start));
        self.macros.read.push(definition.clone());
        definition
    }

    fn read_definition(&mut self, start: Span) -> Result<Macro, Diagnostic> {
        let mut lexer = self.lexer_from(start);
        let mut definition = Macro::default();
        let mut parameters = SmallVec::new();
        let mut token = lexer.next(self.interner);
        if token.kind == TokenKind::OpenParen && !token.is_spaced() {
            definition.is_variadic = self.read_parameters(&mut lexer, &mut parameters)?;
            definition.parameter_count = Some(parameters.len());
            token = lexer.next(self.interner);
        }
        let first = self.macros.bodies.len();
        while token.kind != TokenKind::End {
            if let Some(index) = parameters.iter().position(|&parameter| token.is_named(parameter)) {
                token = Token { kind: TokenKind::Parameter, payload: index as u32, ..token };
            }
            definition.needs_substitution |=
                matches!(token.kind, TokenKind::Parameter | TokenKind::HashHash) || token.is_named(names::VA_OPT);
            self.macros.bodies.push(token);
            token = lexer.next(self.interner);
        }
        definition.body = first..self.macros.bodies.len();
        check_operators(&self.macros.bodies[first..], &definition)?;
        Ok(definition)
    }

    /// Reads up to the `)`. Returns whether the last parameter takes variable arguments.
    fn read_parameters(&mut self, lexer: &mut Lexer, list: &mut SmallVec<[Symbol; 8]>) -> Result<bool, Diagnostic> {
        loop {
            let mut token = lexer.next(self.interner);
            match token.kind {
                TokenKind::CloseParen if list.is_empty() => return Ok(false),
                TokenKind::Ellipsis => list.push(names::VA_ARGS),
                TokenKind::Identifier if !list.contains(&token.symbol()) => {
                    list.push(token.symbol());
                    token = lexer.next(self.interner);
                }
                _ => return Err(Diagnostic::error(token.span, "expected a new name for a macro parameter")),
            }
            let is_variadic = token.kind == TokenKind::Ellipsis;
            if is_variadic {
                token = lexer.next(self.interner);
            }
            match token.kind {
                TokenKind::CloseParen => return Ok(is_variadic),
                TokenKind::Comma if !is_variadic => {}
                _ => return Err(Diagnostic::error(token.span, "expected `)` after a macro's parameters")),
            }
        }
    }
}

fn check_operators(body: &[Token], definition: &Macro) -> Result<(), Diagnostic> {
    if let Some(paste) = [body.first(), body.last()].into_iter().flatten().find(|t| t.kind == TokenKind::HashHash) {
        return Err(Diagnostic::error(paste.span, "`##` cannot be at either end of a macro"));
    }
    let can_be_quoted = |token: &Token| token.kind == TokenKind::Parameter || token.is_named(names::VA_OPT);
    for (index, token) in body.iter().enumerate() {
        let quotes = token.kind == TokenKind::Hash && definition.parameter_count.is_some();
        if quotes && !body.get(index + 1).is_some_and(can_be_quoted) {
            return Err(Diagnostic::error(token.span, "`#` must be followed by a macro parameter"));
        }
    }
    Ok(())
}
