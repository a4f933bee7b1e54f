//! The preprocessor's state, and its main loop.

use warpsmith_base::{Diagnostic, Diagnostics, Interner, SourceMap, Span, Symbol, Text, limits};

use crate::directive::Conditional;
use crate::include::{Headers, OpenFile};
use crate::macros::Macros;
use crate::stream::OpenBrackets;
use crate::{Input, Output, Token, TokenFlags, TokenKind};

pub(crate) struct Preprocessor<'a> {
    pub input: &'a Input<'a>,
    pub interner: &'a mut Interner,
    pub sources: &'a mut SourceMap,
    pub diagnostics: &'a mut Diagnostics,
    pub macros: Macros,
    pub headers: Headers,
    pub file: OpenFile,
    /// The files to go back to, the next one last.
    pub suspended: Vec<OpenFile>,
    pub conditionals: Vec<Conditional>,
    /// Tokens to read before the file's, the next one last.
    pub pending: Vec<Token>,
    pub spare_buffers: Vec<Vec<Token>>,
    pub counter: u32,
    pub depth: usize,
    pub tokens_made: usize,
    /// Set by an error after which nothing more is read.
    pub has_stopped: bool,
}

/// `interner` must have started as a clone of [`crate::starting_interner`].
pub fn preprocess(
    input: &Input,
    interner: &mut Interner,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Output {
    if input.text.len() > limits::FILE_BYTES {
        diagnostics.error(Span::NONE, format!("{} is over the limit of {} bytes", input.name, limits::FILE_BYTES));
        return Output { tokens: vec![Token::new(TokenKind::End, 0, Span::NONE)], ..Output::default() };
    }
    let main = sources.add(Text::copy_of(input.name), input.text.clone());
    let prologue = sources.add(Text::Static("<command line>"), input.prologue.clone());
    let mut preprocessor = Preprocessor {
        file: OpenFile::new(prologue, sources, TokenFlags::default()),
        suspended: vec![OpenFile::new(main, sources, TokenFlags::MAIN_FILE)],
        macros: Macros::new(interner),
        headers: Headers::default(),
        conditionals: Vec::new(),
        pending: Vec::new(),
        spare_buffers: Vec::new(),
        counter: 0,
        depth: 0,
        tokens_made: 0,
        has_stopped: false,
        input,
        interner,
        sources,
        diagnostics,
    };
    let tokens = preprocessor.run();
    Output { tokens, builtin_headers: preprocessor.headers.builtins }
}

impl Preprocessor<'_> {
    fn run(&mut self) -> Vec<Token> {
        let mut tokens = Vec::with_capacity(self.input.text.len() / 2 + 256);
        let mut brackets = OpenBrackets::default();
        loop {
            let token = self.next_expanded();
            brackets.append(&mut tokens, token);
            if token.kind == TokenKind::End {
                return tokens;
            }
            if tokens.len() == limits::TOKENS {
                self.stop_at_token_limit(token.span);
            }
        }
    }

    /// The next token, with directives carried out but macros not expanded.
    #[inline]
    pub fn next_unexpanded(&mut self) -> Token {
        loop {
            if let Some(token) = self.pending.pop() {
                if token.kind != TokenKind::MacroEnd {
                    return token;
                }
                self.macros.set_expanding(token.symbol(), false);
                continue;
            }
            if self.has_stopped {
                return Token::new(TokenKind::End, 0, self.file.lexer.span());
            }
            let token = self.file.lexer.next(self.interner);
            match token.kind {
                TokenKind::Hash if token.flags.has(TokenFlags::LINE_START) => self.run_directive(),
                TokenKind::End if !self.file.lexer.is_in_directive && self.leave_file() => {}
                _ => {
                    self.file.items_read += 1;
                    return token;
                }
            }
        }
    }

    #[cold]
    pub fn stop(&mut self, diagnostic: Diagnostic) {
        if !self.has_stopped {
            self.diagnostics.push(diagnostic);
        }
        self.has_stopped = true;
        self.pending.clear();
    }

    pub fn stop_at_token_limit(&mut self, span: Span) {
        self.stop(Diagnostic::error(span, format!("preprocessing passes the limit of {} tokens", limits::TOKENS)));
    }

    #[cold]
    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        if !self.has_stopped {
            self.diagnostics.error(span, message);
        }
    }

    /// Runs a step that may recurse, within the limit on nesting.
    pub fn nested<T: Default>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= limits::NESTING {
            self.stop(Diagnostic::error(span, format!("nesting passes the limit of {} levels", limits::NESTING)));
            return T::default();
        }
        self.depth += 1;
        let result = stacker::maybe_grow(64 << 10, 1 << 20, || step(self));
        self.depth -= 1;
        result
    }

    pub fn text_of(&self, token: Token) -> &str {
        token.spelling(self.interner)
    }

    /// A token that stands in the place of another.
    pub fn token_for(&mut self, replaced: Token, kind: TokenKind, spelling: &str) -> Token {
        let Symbol(payload) = self.interner.intern(spelling);
        Token { kind, payload, ..replaced }
    }
}
