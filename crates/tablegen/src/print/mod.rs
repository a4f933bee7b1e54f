//! The output formats of `llvm-tblgen`. Each is streamed: only one record at a time is held as text.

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

/// Text is handed to the writer once there is this much.
const CHUNK_BYTES: usize = 1 << 16;

fn flush_if_full(text: &mut String, writer: &mut dyn Write) -> io::Result<()> {
    if text.len() >= CHUNK_BYTES {
        writer.write_all(text.as_bytes())?;
        text.clear();
    }
    Ok(())
}

/// Writes each item, with `separator` between them.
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
    fn by_name(&self, records: impl IntoIterator<Item = RecordId>) -> Vec<(&str, RecordId)> {
        // Comparing the first bytes as one number decides most comparisons without reading the text.
        let keyed = |record| {
            let (name, mut head) = (self.name_of(record), [0; 16]);
            let length = name.len().min(head.len());
            head[..length].copy_from_slice(&name.as_bytes()[..length]);
            (u128::from_be_bytes(head), name, record)
        };
        let mut named: Vec<_> = records.into_iter().map(keyed).collect();
        named.sort_unstable_by_key(|&(head, name, _)| (head, name));
        named.into_iter().map(|(_, name, record)| (name, record)).collect()
    }

    pub fn classes_by_name(&self) -> Vec<(&str, RecordId)> {
        self.by_name(self.classes.values().copied())
    }

    fn defs_by_name(&self) -> Vec<(&str, RecordId)> {
        self.by_name(self.defs_in_order.iter().copied())
    }
}
