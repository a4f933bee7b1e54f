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
    let (state, end) = start(input, interner, sources, diagnostics);
    state.finish(end)
}

/// All that preprocessing some text has made, from which more text can be preprocessed.
pub(crate) struct State {
    pub tokens: Vec<Token>,
    brackets: OpenBrackets,
    macros: Macros,
    pub headers: Headers,
    counter: u32,
    tokens_made: usize,
}

impl State {
    fn finish(mut self, end: Token) -> Output {
        self.tokens.push(end);
        Output {
            tokens: self.tokens,
            builtin_headers: self.headers.builtins,
            forbids_contraction: self.macros.forbids_contraction,
            has_packing: self.macros.has_packing,
        }
    }
}

/// Preprocesses the prologue and the main file. Gives the state, and the `End` token.
pub(crate) fn start(
    input: &Input,
    interner: &mut Interner,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> (State, Token) {
    let main = sources.add(Text::copy_of(input.name), input.text.clone());
    let prologue = sources.add(Text::Static(warpsmith_base::COMMAND_LINE), input.prologue.clone());
    let files = (
        OpenFile::new(prologue, sources, TokenFlags::default()),
        vec![OpenFile::new(main, sources, TokenFlags::MAIN_FILE)],
    );
    let state = State {
        tokens: Vec::with_capacity(input.text.len() / 2 + 256),
        brackets: OpenBrackets::default(),
        macros: Macros::new(interner),
        headers: Headers::default(),
        counter: 0,
        tokens_made: 0,
    };
    run(input, state, files, interner, sources, diagnostics)
}

/// Preprocesses the main file from a line on, where the lines before it have given `state`.
pub(crate) fn resume(
    input: &Input,
    state: &State,
    offset: usize,
    interner: &mut Interner,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Output {
    // The front end adds the library's tokens to these, and should not have to move them all.
    const SPARE_TOKENS: usize = 4096;
    let mut tokens = Vec::with_capacity(state.tokens.len() + input.text.len() / 2 + SPARE_TOKENS);
    tokens.extend_from_slice(&state.tokens);
    let state = State {
        tokens,
        brackets: state.brackets.clone(),
        macros: state.macros.clone(),
        headers: state.headers.clone(),
        ..*state
    };
    let main = sources.add(Text::copy_of(input.name), input.text.clone());
    let mut file = OpenFile::new(main, sources, TokenFlags::MAIN_FILE);
    file.lexer.skip_to_line(offset);
    let (state, end) = run(input, state, (file, Vec::new()), interner, sources, diagnostics);
    state.finish(end)
}

fn run(
    input: &Input,
    state: State,
    (file, suspended): (OpenFile, Vec<OpenFile>),
    interner: &mut Interner,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> (State, Token) {
    let State { mut tokens, mut brackets, macros, headers, counter, tokens_made } = state;
    let mut preprocessor = Preprocessor {
        file,
        suspended,
        macros,
        headers,
        conditionals: Vec::new(),
        pending: Vec::new(),
        spare_buffers: Vec::new(),
        counter,
        depth: 0,
        tokens_made,
        has_stopped: false,
        input,
        interner,
        sources,
        diagnostics,
    };
    loop {
        let token = preprocessor.next_expanded();
        if token.kind == TokenKind::End {
            let Preprocessor { macros, headers, counter, tokens_made, .. } = preprocessor;
            return (State { tokens, brackets, macros, headers, counter, tokens_made }, token);
        }
        if token.kind == TokenKind::Stray && preprocessor.text_of(token).starts_with(char::REPLACEMENT_CHARACTER) {
            preprocessor.stop(Diagnostic::error(token.span, "this is not UTF-8 text; save the file as UTF-8"));
            continue;
        }
        brackets.append(&mut tokens, token);
        if tokens.len() == limits::TOKENS {
            preprocessor.stop_at_token_limit(token.span);
        }
    }
}

impl Preprocessor<'_> {
    /// The next token, with directives carried out but macros not expanded.
    #[inline(always)]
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
