//! A generated table, as the text of its rows.

use std::collections::HashMap;
use std::ops::Range;

/// Rows, or runs of rows, that are each kept once.
#[derive(Default)]
pub struct Table {
    pub rows: Vec<String>,
    starts: HashMap<Vec<String>, usize>,
}

impl Table {
    /// Returns where the rows are. They stay together.
    pub fn add_all(&mut self, rows: Vec<String>) -> Range<usize> {
        let count = rows.len();
        let start = *self.starts.entry(rows).or_insert_with_key(|rows| {
            self.rows.extend_from_slice(rows);
            self.rows.len() - count
        });
        start..start + count
    }

    pub fn add(&mut self, row: String) -> usize {
        self.add_all(vec![row]).start
    }
}

/// The inside of an array, with one row a line.
pub fn listed(rows: &[String]) -> String {
    rows.iter().map(|row| format!("\n    {row},")).collect()
}
