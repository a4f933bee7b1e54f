//! Source files, and positions in them.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

/// A byte position in one of a [`SourceMap`]'s files. All files share one range of numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span(pub u32);

impl Span {
    /// The position of something that no source text stands for.
    pub const NONE: Span = Span(0);

    #[inline]
    pub fn offset(self, bytes: usize) -> Span {
        Span(self.0 + bytes as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(pub u32);

/// Text that is cheap to clone: built into the compiler, or read at run time.
#[derive(Clone, Debug)]
pub enum Text {
    Static(&'static str),
    Shared(Arc<str>),
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Text::Static(text) => text,
            Text::Shared(text) => text,
        }
    }
}

impl Text {
    pub fn copy_of(text: &str) -> Text {
        Text::Shared(text.into())
    }

    /// A file's text, with a newline for each carriage return that ends a line by itself. No position changes.
    pub fn of_file(text: &str) -> Text {
        let is_alone = |&at: &usize| text.as_bytes().get(at + 1) != Some(&b'\n');
        if !memchr::memchr_iter(b'\r', text.as_bytes()).any(|at| is_alone(&at)) {
            return Text::copy_of(text);
        }
        let ending = |(at, character)| if character == '\r' && is_alone(&at) { '\n' } else { character };
        Text::Shared(text.char_indices().map(ending).collect::<String>().into())
    }
}

/// A position as people count it: lines and columns start at 1, and a column is a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
    /// The whole line, without its ending.
    pub line_text: &'a str,
    /// The position's byte offset in `line_text`.
    pub byte_in_line: usize,
}

#[derive(Clone)]
struct File {
    name: Text,
    text: Text,
    start: Span,
    /// Worked out on first use, since most compiles never ask for a line.
    line_starts: OnceLock<Arc<[u32]>>,
    renumberings: Vec<Renumbering>,
}

/// From the line with this index on, lines count from `line` and belong to `name`.
#[derive(Clone)]
struct Renumbering {
    line_index: usize,
    line: u32,
    name: Text,
}

impl File {
    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_newlines = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1);
            std::iter::once(0).chain(after_newlines).collect()
        })
    }

    fn line_index(&self, span: Span) -> usize {
        self.line_starts().partition_point(|&start| start <= span.0 - self.start.0) - 1
    }
}

/// The files of one compile.
#[derive(Clone, Default)]
pub struct SourceMap {
    files: Vec<File>,
}

impl SourceMap {
    /// Adds a file. Callers keep the total size under [`crate::limits::TOTAL_SOURCE_BYTES`].
    pub fn add(&mut self, name: Text, text: Text) -> FileId {
        let start = self.end().offset(1);
        self.files.push(File { name, text, start, line_starts: OnceLock::new(), renumberings: Vec::new() });
        FileId(self.files.len() as u32 - 1)
    }

    /// The position just past the last file.
    pub fn end(&self) -> Span {
        self.files.last().map_or(Span::NONE, |file| file.start.offset(file.text.len()))
    }

    pub fn name(&self, file: FileId) -> &Text {
        &self.files[file.0 as usize].name
    }

    pub fn names(&self) -> impl Iterator<Item = &Text> {
        self.files.iter().map(|file| &file.name)
    }

    pub fn rename(&mut self, file: FileId, name: Text) {
        self.files[file.0 as usize].name = name;
    }

    /// Whether a `#line` has been applied to the file.
    pub fn is_renumbered(&self, file: FileId) -> bool {
        !self.files[file.0 as usize].renumberings.is_empty()
    }

    pub fn text(&self, file: FileId) -> &Text {
        &self.files[file.0 as usize].text
    }

    /// The position of the file's first byte.
    pub fn start(&self, file: FileId) -> Span {
        self.files[file.0 as usize].start
    }

    pub fn file_of(&self, span: Span) -> Option<FileId> {
        let index = self.files.partition_point(|file| file.start <= span).checked_sub(1)?;
        Some(FileId(index as u32))
    }

    /// Gives the line after the one at `span` a new number and, optionally, a new file name, as `#line` does.
    pub fn renumber_after(&mut self, span: Span, line: u32, name: Option<Text>) {
        let Some(id) = self.file_of(span) else { return };
        let file = &mut self.files[id.0 as usize];
        let name = name.unwrap_or_else(|| file.renumberings.last().map_or(&file.name, |last| &last.name).clone());
        file.renumberings.push(Renumbering { line_index: file.line_index(span) + 1, line, name });
    }

    pub fn locate(&self, span: Span) -> Option<Location<'_>> {
        let file = &self.files[self.file_of(span)?.0 as usize];
        let line_index = file.line_index(span);
        let line_start = file.line_starts()[line_index] as usize;
        let line_text = file.text[line_start..].lines().next().unwrap_or("");
        let byte_in_line = line_text.floor_char_boundary((span.0 - file.start.0) as usize - line_start);
        let column = line_text[..byte_in_line].chars().count() as u32 + 1;
        let in_force = file.renumberings.partition_point(|entry| entry.line_index <= line_index);
        let (name, line) = match file.renumberings[..in_force].last() {
            Some(entry) => (&entry.name, entry.line.saturating_add((line_index - entry.line_index) as u32)),
            None => (&file.name, line_index as u32 + 1),
        };
        Some(Location { file: name, line, column, line_text, byte_in_line })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn locates_in_the_right_file_line_and_column() {
        let mut sources = SourceMap::default();
        sources.add(Text::Static("a.cu"), Text::Static("first"));
        let file = sources.add(Text::Static("b.cu"), Text::Static("x\r\n\u{e9} = y\r\nz"));
        let start = sources.start(file);
        let place = sources.locate(start.offset(8)).unwrap();
        assert_eq!((place.file, place.line, place.column, place.line_text), ("b.cu", 2, 5, "\u{e9} = y"));
        assert_eq!(sources.locate(Span::NONE), None);

        sources.renumber_after(start, 40, Some(Text::Static("c.cu")));
        let place = sources.locate(sources.end()).unwrap();
        assert_eq!((place.file, place.line), ("c.cu", 41));
    }
}
