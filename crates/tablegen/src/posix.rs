//! The POSIX extended regular expressions of `!match` and `!instances`, put into `regex-lite`'s syntax.

use std::iter::Peekable;
use std::str::Chars;

use regex_lite::{Regex, RegexBuilder};

/// A compiled pattern. Most patterns in descriptions are little more than a word, and those need no automaton.
pub struct Pattern {
    /// Every match starts with this.
    prefix: String,
    is_anchored: bool,
    /// The whole pattern, unless finding the prefix is enough.
    regex: Option<Regex>,
}

impl Pattern {
    /// `None` if the pattern is invalid, or has a back-reference.
    pub fn new(pattern: &str) -> Option<Pattern> {
        let body = pattern.strip_prefix('^').unwrap_or(pattern);
        let rest = body.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let is_required = !rest.contains('|') && !rest.starts_with(['*', '?', '{']);
        let prefix = if is_required { &body[..body.len() - rest.len()] } else { "" };
        let regex = if matches!(rest, "" | ".*") && !pattern.is_empty() { None } else { Some(compile(pattern)?) };
        Some(Pattern { prefix: prefix.to_owned(), is_anchored: body.len() < pattern.len(), regex })
    }

    pub fn is_match(&self, text: &str) -> bool {
        let has_prefix = if self.is_anchored { text.starts_with(&self.prefix) } else { text.contains(&self.prefix) };
        has_prefix && self.regex.as_ref().is_none_or(|regex| regex.is_match(text))
    }
}

fn compile(pattern: &str) -> Option<Regex> {
    let mut translated = String::new();
    let mut chars = pattern.chars().peekable();
    // POSIX has no empty alternative, no repeat of nothing and no repeat of a repeat.
    let (mut previous, mut can_repeat) = ('|', false);
    while let Some(c) = chars.next() {
        let is_repeat = matches!(c, '*' | '+' | '?') || c == '{' && chars.peek().is_some_and(char::is_ascii_digit);
        match c {
            _ if is_repeat && !can_repeat => return None,
            '|' | ')' if previous == '|' || previous == '(' && c == '|' => return None,
            '\\' => push_literal(&mut translated, chars.next().filter(|c| !matches!(c, '1'..='9'))?),
            '[' => translate_bracket(&mut chars, &mut translated)?,
            '{' if is_repeat => {
                translated.push(c);
                translated.extend(chars.by_ref().take_while(|&c| c != '}').chain(['}']));
            }
            '{' | '}' | ']' => push_literal(&mut translated, c),
            _ => translated.push(c),
        }
        (previous, can_repeat) = (c, !is_repeat && !matches!(c, '(' | '|' | '^'));
    }
    RegexBuilder::new(&translated).dot_matches_new_line(true).build().ok().filter(|_| previous != '|')
}

fn push_literal(translated: &mut String, c: char) {
    translated.push_str(&regex_lite::escape(c.encode_utf8(&mut [0; 4])));
}

/// In a POSIX bracket a backslash is itself, and so is a `]` that comes first.
fn translate_bracket(chars: &mut Peekable<Chars>, translated: &mut String) -> Option<()> {
    translated.push('[');
    translated.extend(chars.next_if_eq(&'^'));
    let start = translated.len();
    loop {
        match chars.next()? {
            ']' if translated.len() > start => break,
            '[' if chars.peek() == Some(&':') => {
                translated.push('[');
                translated.extend(chars.by_ref().take_while(|&c| c != ']').chain([']']));
            }
            '-' if translated.len() > start && chars.peek() != Some(&']') => translated.push('-'),
            c => push_literal(translated, c),
        }
    }
    translated.push(']');
    Some(())
}
