//! The preprocessor: `#define`, `#ifdef`, `#ifndef`, `#else` and `#endif`.

use super::lex::{Cursor, Lexer, continues_name, starts_name};
use crate::error::Severity;
use crate::eval::World;
use crate::eval::define::Outcome;
use crate::source::Position;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Directive {
    Define,
    IfDefined,
    IfNotDefined,
    Else,
    EndIf,
}

/// An `#ifdef` or `#ifndef` whose `#endif` has not come yet.
pub struct Conditional {
    position: Position,
    has_else: bool,
}

impl Cursor {
    /// The directive that starts at this `#`, if it is not a paste.
    pub fn directive(&self) -> Option<Directive> {
        let rest = self.rest().strip_prefix(b"#")?;
        let (word, after) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_lowercase()).count());
        if !matches!(after, [] | [b' ' | b'\t' | b'\n' | b'\r', ..] | [b'/', b'/' | b'*', ..]) {
            return None;
        }
        match word {
            b"define" => Some(Directive::Define),
            b"ifdef" => Some(Directive::IfDefined),
            b"ifndef" => Some(Directive::IfNotDefined),
            b"else" => Some(Directive::Else),
            b"endif" => Some(Directive::EndIf),
            _ => None,
        }
    }

    pub fn require_closed_conditionals(&self, world: &mut World) -> Outcome {
        let Some(open) = self.conditionals.last() else { return Ok(()) };
        world.report(Severity::Error, self.position(), "the file ends before an #endif");
        world.fail(open.position, "this conditional is still open")
    }

    /// Skips blanks and block comments.
    fn skip_padding(&mut self, is_blank: fn(u8) -> bool, world: &mut World) -> Outcome {
        self.take_while(is_blank);
        while self.rest().starts_with(b"/*") {
            self.skip_block_comment(world)?;
            self.take_while(is_blank);
        }
        Ok(())
    }

    /// Reads a directive's line, and keeps `conditionals` in step. Gives the macro's name, if it has one.
    fn read_directive(&mut self, directive: Directive, world: &mut World) -> Outcome<String> {
        let is_blank = |byte| matches!(byte, b' ' | b'\t');
        let position = self.position();
        self.offset += 1;
        self.take_while(continues_name);
        let mut name = String::new();
        if !matches!(directive, Directive::Else | Directive::EndIf) {
            self.take_while(is_blank);
            if !starts_name(self.peek(0)) {
                return world.fail(self.position(), "expected a macro name");
            }
            name.push_str(self.take_while(continues_name));
        }
        match (directive, self.conditionals.last_mut()) {
            (Directive::Define, _) => {}
            (Directive::IfDefined | Directive::IfNotDefined, _) => {
                self.conditionals.push(Conditional { position, has_else: false });
            }
            (_, None) => return world.fail(position, "there is no #ifdef or #ifndef for this to belong to"),
            (Directive::Else, Some(open)) if open.has_else => return world.fail(position, "a second #else"),
            (Directive::Else, Some(open)) => *open = Conditional { position, has_else: true },
            (Directive::EndIf, _) => _ = self.conditionals.pop(),
        }
        self.skip_padding(is_blank, world)?;
        if !matches!(self.rest(), [] | [b'\n' | b'\r', ..] | [b'/', b'/', ..]) {
            return world.fail(self.position(), "only a comment may follow a directive");
        }
        Ok(name)
    }

    /// Moves to the `#else` or `#endif` of the innermost conditional, or to the end of the file.
    fn skip_region(&mut self, world: &mut World) -> Outcome {
        let level = self.conditionals.len();
        while !self.rest().is_empty() {
            self.skip_line();
            self.skip_padding(|byte| byte.is_ascii_whitespace(), world)?;
            match self.directive() {
                Some(Directive::Else | Directive::EndIf) if self.conditionals.len() == level => break,
                None | Some(Directive::Define) => {}
                Some(directive) => _ = self.read_directive(directive, world)?,
            }
        }
        Ok(())
    }
}

impl Lexer<'_> {
    /// Carries out the directive at the cursor, and skips the text that it turns off.
    #[cold]
    pub fn run_directive(&mut self, world: &mut World) -> Outcome {
        let Some(directive) = self.cursor.directive() else { return Ok(()) };
        let position = self.cursor.position();
        let name = self.cursor.read_directive(directive, world)?;
        let is_defined = self.macros.contains(&name);
        match directive {
            Directive::Define if is_defined => {
                world.report(Severity::Warning, position, format!("macro '{name}' is already defined"));
            }
            Directive::Define => _ = self.macros.insert(name),
            Directive::IfDefined if is_defined => {}
            Directive::IfNotDefined if !is_defined => {}
            Directive::EndIf => {}
            _ => {
                match self.region_ends.get(&position) {
                    Some(&end) => self.cursor.offset = end,
                    None => self.cursor.skip_region(world)?,
                }
                self.region_ends.insert(position, self.cursor.offset);
                if let Some(closing) = self.cursor.directive() {
                    self.cursor.read_directive(closing, world)?;
                }
            }
        }
        Ok(())
    }
}
