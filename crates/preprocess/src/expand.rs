//! Macro expansion. A replacement is put back in front of the input, with a marker that ends the macro's turn.

use std::ops::Range;

use smallvec::SmallVec;
use warpsmith_base::{Span, limits};

use crate::macros::{Macro, Meaning};
use crate::preprocessor::Preprocessor;
use crate::{Token, TokenFlags, TokenKind, lexer, names, scan};

/// One use of a macro.
struct Invocation {
    name: Token,
    definition: Macro,
    /// The arguments as written and then, as they are needed, as expanded.
    tokens: Vec<Token>,
    arguments: SmallVec<[Argument; 8]>,
}

struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

impl Invocation {
    /// A token of the body, moved to where the macro is used.
    #[inline]
    fn placed(&self, token: Token) -> Token {
        let origin = self.name.flags.0 & TokenFlags::MAIN_FILE.0;
        Token { span: self.name.span, flags: TokenFlags(token.flags.0 | origin), ..token }
    }

    fn is_variable_argument(&self, token: Token) -> bool {
        let is_last = token.payload as usize + 1 == self.arguments.len();
        token.kind == TokenKind::Parameter && self.definition.is_variadic && is_last
    }
}

impl Preprocessor<'_> {
    /// It is inlined with all that leads to the lexer, so that a token stays in registers on its way to the list.
    #[inline(always)]
    pub(crate) fn next_expanded(&mut self) -> Token {
        loop {
            let token = self.next_unexpanded();
            if token.kind != TokenKind::Identifier || self.macros.meaning(token.symbol()) == Meaning::Undefined {
                return token;
            }
            if let Some(result) = self.expand(token) {
                return result;
            }
        }
    }

    /// Marks a name that is met during its own macro's expansion, so that it is never expanded later.
    #[inline]
    fn painted(&self, mut token: Token) -> Token {
        if token.kind == TokenKind::Identifier && self.macros.is_expanding(token.symbol()) {
            token.flags.insert(TokenFlags::PAINTED);
        }
        token
    }

    /// Gives the token that a macro's name comes to, or `None` if its replacement is now pending.
    #[inline(never)]
    fn expand(&mut self, name: Token) -> Option<Token> {
        let name = self.painted(name);
        if name.flags.has(TokenFlags::PAINTED) {
            return Some(name);
        }
        if self.macros.meaning(name.symbol()) == Meaning::Builtin {
            return self.nested(name.span, |this| this.expand_builtin(name));
        }
        let definition = self.definition(name.symbol());
        let is_function_like = definition.parameter_count.is_some();
        if is_function_like && !self.eat_unexpanded(TokenKind::OpenParen) {
            return Some(name);
        }
        let mut invocation = Invocation { name, definition, tokens: self.take_buffer(), arguments: SmallVec::new() };
        if !is_function_like || self.read_arguments(&mut invocation) {
            let mut replacement = self.take_buffer();
            let body = invocation.definition.body.clone();
            let ends_in_space = if invocation.definition.needs_substitution {
                self.substitute(&mut invocation, body, &mut replacement)
            } else {
                replacement.extend(self.macros.bodies[body].iter().map(|&token| invocation.placed(token)));
                if let Some(first) = replacement.first_mut() {
                    *first = first.spaced_like(name);
                }
                replacement.is_empty() && name.is_spaced()
            };
            if ends_in_space {
                self.space_next_pending();
            }
            self.macros.set_expanding(name.symbol(), true);
            self.push_back(Token { kind: TokenKind::MacroEnd, ..name }, &replacement);
            self.spare_buffers.push(replacement);
        }
        self.spare_buffers.push(invocation.tokens);
        None
    }

    /// Hands on the space before something that came to nothing. Only `#` shows it, and its operand is all pending.
    fn space_next_pending(&mut self) {
        if let Some(next) = self.pending.iter_mut().rfind(|token| token.kind != TokenKind::MacroEnd) {
            next.flags.insert(TokenFlags::SPACE_BEFORE);
        }
    }

    pub(crate) fn take_buffer(&mut self) -> Vec<Token> {
        let mut buffer = self.spare_buffers.pop().unwrap_or_default();
        buffer.clear();
        buffer
    }

    /// Makes `tokens`, and then `last`, the next input.
    pub(crate) fn push_back(&mut self, last: Token, tokens: &[Token]) {
        if self.spend(tokens.len() + 1, last.span) {
            self.pending.push(last);
            self.pending.extend(tokens.iter().rev());
        }
    }

    /// Counts tokens against the limit. Returns whether preprocessing goes on.
    fn spend(&mut self, tokens: usize, span: Span) -> bool {
        self.tokens_made += tokens;
        if self.tokens_made > limits::TOKENS {
            self.stop_at_token_limit(span);
        }
        !self.has_stopped
    }

    pub(crate) fn eat_unexpanded(&mut self, kind: TokenKind) -> bool {
        let token = self.next_unexpanded();
        if token.kind != kind {
            self.pending.push(token);
        }
        token.kind == kind
    }

    /// Reads from after the `(` to its `)`. Returns whether the arguments suit the macro.
    fn read_arguments(&mut self, invocation: &mut Invocation) -> bool {
        let Invocation { name, definition, tokens, arguments } = invocation;
        let wanted = definition.parameter_count.unwrap_or(0);
        let (mut start, mut depth) = (0, 0);
        loop {
            let token = self.next_unexpanded();
            let is_in_last = definition.is_variadic && arguments.len() + 1 == wanted;
            match token.kind {
                TokenKind::End => {
                    self.pending.push(token);
                    self.error(name.span, format!("the arguments of macro `{}` never end", self.text_of(*name)));
                    return false;
                }
                TokenKind::CloseParen if depth == 0 => break,
                TokenKind::Comma if depth == 0 && !is_in_last => {
                    arguments.push(Argument { written: start..tokens.len(), expanded: None });
                    start = tokens.len();
                    continue;
                }
                TokenKind::OpenParen => depth += 1,
                TokenKind::CloseParen => depth -= 1,
                _ => {}
            }
            tokens.push(self.painted(token));
        }
        if wanted > 0 || !tokens.is_empty() || !arguments.is_empty() {
            arguments.push(Argument { written: start..tokens.len(), expanded: None });
        }
        if definition.is_variadic && arguments.len() + 1 == wanted {
            arguments.push(Argument { written: 0..0, expanded: None });
        }
        if arguments.len() != wanted {
            let (macro_name, given) = (self.text_of(*name), arguments.len());
            self.error(name.span, format!("macro `{macro_name}` takes {wanted} arguments, but {given} are given"));
        }
        arguments.len() == wanted
    }

    /// Appends the tokens that the pending input comes to, up to the next `End`, which is dropped.
    pub(crate) fn expand_to_end(&mut self, out: &mut Vec<Token>) {
        out.extend(std::iter::repeat_with(|| self.next_expanded()).take_while(|token| token.kind != TokenKind::End));
    }

    fn expanded_argument(&mut self, invocation: &mut Invocation, index: usize) -> Range<usize> {
        let Invocation { name, tokens, arguments, .. } = invocation;
        let Argument { written, expanded } = &mut arguments[index];
        let is_macro = |this: &Self, token: &Token| {
            token.kind == TokenKind::Identifier && this.macros.meaning(token.symbol()) != Meaning::Undefined
        };
        let result = expanded.get_or_insert_with(|| {
            if !tokens[written.clone()].iter().any(|token| is_macro(self, token)) {
                return written.clone();
            }
            let start = tokens.len();
            self.push_back(Token::new(TokenKind::End, 0, name.span), &tokens[written.clone()]);
            self.nested(name.span, |this| this.expand_to_end(tokens));
            start..tokens.len()
        });
        result.clone()
    }

    /// Appends a part of a macro's body, with its parameters replaced and its operators applied.
    /// Returns whether it ends in the space before an empty operand.
    fn substitute(&mut self, invocation: &mut Invocation, body: Range<usize>, out: &mut Vec<Token>) -> bool {
        let mut at = body.start;
        // Where in `out` the operand to the left of a `##` starts. It is empty if that is the end.
        let mut left_start = out.len();
        let (mut left, mut owes_space) = (invocation.name, false);
        while at < body.end && !self.has_stopped {
            let is_pasted = self.macros.bodies[at].kind == TokenKind::HashHash && at + 1 < body.end;
            at += usize::from(is_pasted);
            let (token, start) = (self.macros.bodies[at], out.len());
            if !is_pasted {
                (left, left_start) = (if at == body.start { invocation.name } else { token }, start);
            }
            at = self.substitute_operand(invocation, at..body.end, is_pasted, out);
            let (has_left, has_right) = (start > left_start, out.len() > start);
            if has_right {
                out[start] = out[start].spaced_like(left);
                if std::mem::take(&mut owes_space) {
                    out[start].flags.insert(TokenFlags::SPACE_BEFORE);
                }
            } else {
                owes_space |= !is_pasted && left.is_spaced();
            }
            if has_left && out[start - 1].kind == TokenKind::Comma && invocation.is_variable_argument(token) {
                // GCC's `, ## __VA_ARGS__` drops the comma when there are no arguments, and pastes nothing.
                out.truncate(if has_right { out.len() } else { start - 1 });
            } else if has_left && has_right {
                self.paste(out, start);
            }
            self.spend(out.len().saturating_sub(start), invocation.name.span);
        }
        owes_space
    }

    /// Appends what the operand at the start of `rest` stands for. Returns where the next starts.
    fn substitute_operand(
        &mut self,
        invocation: &mut Invocation,
        rest: Range<usize>,
        is_pasted: bool,
        out: &mut Vec<Token>,
    ) -> usize {
        let (token, after) = (self.macros.bodies[rest.start], rest.start + 1);
        let next_kind = if after < rest.end { self.macros.bodies[after].kind } else { TokenKind::End };
        match token.kind {
            TokenKind::Parameter => {
                let index = token.payload as usize;
                let argument = if is_pasted || next_kind == TokenKind::HashHash {
                    invocation.arguments[index].written.clone()
                } else {
                    self.expanded_argument(invocation, index)
                };
                out.extend_from_slice(&invocation.tokens[argument]);
                after
            }
            TokenKind::Hash if invocation.definition.parameter_count.is_some() => {
                let start = out.len();
                let end = self.substitute_operand(invocation, after..rest.end, true, out);
                let text = quote(&self.join(&out[start..]));
                out.truncate(start);
                out.push(self.token_for(invocation.placed(token), TokenKind::String, &text));
                end
            }
            _ if token.is_named(names::VA_OPT) && invocation.definition.is_variadic => {
                let Some(close) = closing_paren(&self.macros.bodies[after..rest.end]) else {
                    self.error(token.span, "`__VA_OPT__` needs its text in parentheses");
                    return after;
                };
                if !self.expanded_argument(invocation, invocation.arguments.len() - 1).is_empty() {
                    self.nested(token.span, |this| this.substitute(invocation, after + 1..after + close, out));
                }
                after + close + 1
            }
            _ => {
                out.push(invocation.placed(token));
                after
            }
        }
    }

    /// Joins `tokens[right]` to the token before it.
    fn paste(&mut self, tokens: &mut Vec<Token>, right: usize) {
        let left = tokens[right - 1];
        let text = [self.text_of(left), self.text_of(tokens[right])].concat();
        if !self.spend(text.len() / 16, left.span) {
            return;
        }
        match (!text.is_empty()).then(|| scan::token(&text, 0)) {
            Some((kind, end)) if end == text.len() => {
                let flags = TokenFlags(left.flags.0 & !TokenFlags::PAINTED.0);
                tokens[right - 1] = Token { kind, flags, payload: lexer::payload(kind, &text, self.interner), ..left };
                tokens.remove(right);
            }
            _ => self.error(left.span, format!("pasting gives `{text}`, which is not one token")),
        }
    }

    /// The tokens' spellings, with one space where there was any.
    pub(crate) fn join(&mut self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for &token in tokens {
            if token.is_spaced() && !text.is_empty() {
                text.push(' ');
            }
            text.push_str(self.text_of(token));
            if !self.spend(self.text_of(token).len() / 2, token.span) {
                break;
            }
        }
        text
    }

    fn expand_builtin(&mut self, name: Token) -> Option<Token> {
        let number = match name.symbol() {
            names::FILE => {
                let file = quote(self.sources.locate(name.span).map_or("", |place| place.file));
                return Some(self.token_for(name, TokenKind::String, &file));
            }
            names::LINE => self.sources.locate(name.span).map_or(0, |place| place.line),
            names::COUNTER => {
                self.counter += 1;
                self.counter - 1
            }
            names::PRAGMA_OPERATOR => {
                self.run_pragma_operator(name);
                return None;
            }
            names::HAS_INCLUDE | names::HAS_INCLUDE_NEXT => self.has_include(name).into(),
            query => {
                let operand = self.read_operand(name);
                let subject = self.join(&operand).replace(' ', "");
                let language = self.input.language;
                if query == names::HAS_BUILTIN {
                    language.has_builtin(&subject).into()
                } else {
                    language.attribute_version(&subject)
                }
            }
        };
        Some(self.token_for(name, TokenKind::Number, &number.to_string()))
    }

    /// What stands in parentheses after a built-in macro's name, as written.
    pub(crate) fn read_operand(&mut self, name: Token) -> Vec<Token> {
        let definition = Macro { parameter_count: Some(1), is_variadic: true, ..Macro::default() };
        let mut invocation = Invocation { name, definition, tokens: Vec::new(), arguments: SmallVec::new() };
        if self.eat_unexpanded(TokenKind::OpenParen) {
            self.read_arguments(&mut invocation);
        } else {
            self.error(name.span, format!("expected `(` after `{}`", self.text_of(name)));
        }
        invocation.tokens
    }

    /// The tokens with their macros expanded, on their own.
    pub(crate) fn expand_alone(&mut self, tokens: &[Token], span: Span) -> Vec<Token> {
        let mut expanded = Vec::new();
        self.push_back(Token::new(TokenKind::End, 0, span), tokens);
        self.expand_to_end(&mut expanded);
        expanded
    }
}

/// The index of the `)` that matches a `(` at the start.
fn closing_paren(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += i32::from(token.kind == TokenKind::OpenParen) - i32::from(token.kind == TokenKind::CloseParen);
        depth <= 0
    });
    end.filter(|&end| end > 0)
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
