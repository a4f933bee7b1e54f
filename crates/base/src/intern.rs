//! Names as small numbers.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// An interned string. Symbols count up from zero, so facts about them fit in a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub u32);

impl Symbol {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    end: u32,
}

/// Cloning is three block copies, which makes a table of keywords cheap to start each compile from.
#[derive(Default)]
pub struct Interner {
    text: String,
    entries: Vec<Entry>,
    table: HashTable<Symbol>,
}

/// How many short names a copy takes before its lists must move.
const SPARE_NAMES: usize = 256;

impl Clone for Interner {
    fn clone(&self) -> Interner {
        let mut text = String::with_capacity(self.text.len() + 8 * SPARE_NAMES);
        let mut entries = Vec::with_capacity(self.entries.len() + SPARE_NAMES);
        text.push_str(&self.text);
        entries.extend_from_slice(&self.entries);
        Interner { text, entries, table: self.table.clone() }
    }
}

impl Entry {
    #[inline]
    fn bytes_in(self, text: &str) -> &[u8] {
        &text.as_bytes()[self.start as usize..self.end as usize]
    }
}

#[inline]
fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

impl Interner {
    /// An interner with room for this many short names.
    pub fn with_capacity(names: usize) -> Interner {
        Interner { text: String::new(), entries: Vec::with_capacity(names), table: HashTable::with_capacity(names) }
    }

    #[inline]
    pub fn intern(&mut self, name: &str) -> Symbol {
        let name_hash = hash(name.as_bytes());
        match self.table.find(name_hash, |&symbol| self.entries[symbol.index()].bytes_in(&self.text) == name.as_bytes())
        {
            Some(&symbol) => symbol,
            None => self.insert(name, name_hash),
        }
    }

    fn insert(&mut self, name: &str, name_hash: u64) -> Symbol {
        let symbol = Symbol(self.entries.len() as u32);
        let start = self.text.len() as u32;
        self.text.push_str(name);
        self.entries.push(Entry { start, end: self.text.len() as u32 });
        let Interner { text, entries, table } = self;
        table.insert_unique(name_hash, symbol, |other| hash(entries[other.index()].bytes_in(text)));
        symbol
    }

    /// Grows the hash table now, so that each copy need not.
    pub fn prepare_for_copies(&mut self) {
        let Interner { text, entries, table } = self;
        table.reserve(SPARE_NAMES, |other| hash(entries[other.index()].bytes_in(text)));
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        let Entry { start, end } = self.entries[symbol.index()];
        &self.text[start as usize..end as usize]
    }

    /// One more than the highest symbol.
    pub fn count(&self) -> usize {
        self.entries.len()
    }
}
