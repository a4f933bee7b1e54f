//! The output formats of `llvm-tblgen`. Each is streamed: only a few records at a time are held as text.

/// Appends each string. With a call for each, a literal is copied inline.
macro_rules! append {
    ($out:expr, $($part:expr),+) => {{ $($out.push_str($part);)+ }};
}

mod detailed;
mod json;
mod records;
mod value;

use std::io::{self, Write};

use crate::eval::World;
use crate::eval::record::RecordId;
use crate::limits;

/// Takes a step into a nested value, on a new stack if the caller's is running out.
fn with_stack(step: impl FnOnce()) {
    stacker::maybe_grow(256 << 10, 4 << 20, step);
}

/// Values share their parts, so a small one can have an endless text. Printing stops once this holds.
fn is_too_long(text: &str) -> bool {
    text.len() > limits::TOTAL
}

const CHUNK_BYTES: usize = 1 << 15;

/// Writes what `format` makes of each item, in pieces large enough that the writer needs no buffer.
fn stream<T>(writer: &mut dyn Write, items: &[T], mut format: impl FnMut(&mut String, &T)) -> io::Result<()> {
    let mut text = String::new();
    for item in items {
        format(&mut text, item);
        if is_too_long(&text) {
            return Err(io::Error::other(format!("a record's text is over the limit of {} bytes", limits::TOTAL)));
        }
        if text.len() >= CHUNK_BYTES {
            writer.write_all(text.as_bytes())?;
            text.clear();
        }
    }
    writer.write_all(text.as_bytes())
}

/// Writes each item, with `separator` between them.
#[inline]
fn join<T>(
    out: &mut String,
    separator: &str,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut String, T),
) {
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.push_str(separator);
        }
        write(out, item);
    }
}

impl World {
    fn by_name(&self, records: impl IntoIterator<Item = RecordId>) -> Vec<RecordId> {
        let mut keyed: Vec<_> = records.into_iter().map(|record| (0, record)).collect();
        self.sort_from(0, &mut keyed);
        keyed.into_iter().map(|(_, record)| record).collect()
    }

    /// Sorts records whose names agree up to `offset`. Names share long prefixes, so it takes eight bytes at a time.
    fn sort_from(&self, offset: usize, records: &mut [(u64, RecordId)]) {
        const DEEPEST: usize = 128;
        if offset >= DEEPEST {
            return records.sort_unstable_by_key(|&(_, record)| self.name_of(record));
        }
        for (key, record) in &mut *records {
            let rest = self.name_of(*record).as_bytes().get(offset..).unwrap_or(&[]);
            let padded = || std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0));
            *key = u64::from_be_bytes(rest.first_chunk().copied().unwrap_or_else(padded));
        }
        records.sort_unstable_by_key(|&(key, _)| key);
        for ties in records.chunk_by_mut(|first, second| first.0 == second.0).filter(|ties| ties.len() > 1) {
            self.sort_from(offset + 8, ties);
        }
    }

    pub fn classes_by_name(&self) -> Vec<RecordId> {
        self.by_name(self.classes.values().copied())
    }

    fn defs_by_name(&self) -> Vec<RecordId> {
        self.by_name(self.defs_in_order.iter().copied())
    }
}
