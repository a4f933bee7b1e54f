//! The POSIX extended regular expressions of `!match` and `!instances`, put into `regex-lite`'s syntax.

use std::iter::Peekable;
use std::str::Chars;

use regex_lite::{Regex, RegexBuilder};

/// `None` if the pattern is invalid, or has a back-reference.
pub fn compile(pattern: &str) -> Option<Regex> {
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
