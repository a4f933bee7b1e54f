//! Source files, and positions in them.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// An offset into all source files laid end to end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Position(pub u32);

pub(crate) struct File {
    pub name: Arc<str>,
    pub text: Arc<String>,
    pub start: u32,
    /// Set when the text was read from disk.
    pub path: Option<PathBuf>,
    /// Where the file was first included.
    pub included_at: Option<Position>,
    line_starts: OnceLock<Vec<u32>>,
}

impl File {
    /// The line that holds `position`, counted from 0, and its offset in the file.
    fn line_of(&self, position: Position) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let after_breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|offset| offset as u32 + 1);
            std::iter::once(0).chain(after_breaks).collect()
        });
        let line = starts.partition_point(|&start| start <= position.0 - self.start) - 1;
        (line, starts[line] as usize)
    }
}

#[derive(Default)]
pub(crate) struct Sources {
    pub files: Vec<File>,
}

impl Sources {
    /// The position that the next file will start at. The end of each file is a position of its own.
    pub fn end(&self) -> usize {
        self.files.last().map_or(0, |file| file.start as usize + file.text.len() + 1)
    }

    pub fn add(&mut self, name: &str, mut text: String, path: Option<PathBuf>, included_at: Option<Position>) -> usize {
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let (start, text) = (self.end() as u32, Arc::new(text));
        self.files.push(File { name: name.into(), text, start, path, included_at, line_starts: OnceLock::new() });
        self.files.len() - 1
    }

    pub fn file_of(&self, position: Position) -> &File {
        &self.files[self.files.partition_point(|file| file.start <= position.0) - 1]
    }

    pub fn locate(&self, position: Position) -> Location {
        let file = self.file_of(position);
        let (line, line_start) = file.line_of(position);
        let column = position.0 - file.start - line_start as u32 + 1;
        Location { file: file.name.clone(), line: line as u32 + 1, column }
    }

    pub fn line_text(&self, position: Position) -> &str {
        let file = self.file_of(position);
        file.text[file.line_of(position).1..].lines().next().unwrap_or("")
    }
}

/// Reads a file as text. Bytes that are not UTF-8, as in a Latin-1 comment, become U+FFFD.
pub(crate) fn read_text(path: &Path) -> std::io::Result<String> {
    // One byte over is enough for the callers to refuse it, and a device such as /dev/zero has no end.
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(crate::limits::TOTAL as u64 + 1).read_to_end(&mut bytes)?;
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

/// A place in a source file. It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    file: Arc<str>,
    line: u32,
    column: u32,
}

impl Location {
    /// The file's name as it was opened.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The file's name without its directory.
    pub fn file_name(&self) -> &str {
        self.file.rsplit(std::path::is_separator).next().unwrap_or("")
    }

    /// The line, counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The column in bytes, counted from 1.
    pub fn column(&self) -> u32 {
        self.column
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
