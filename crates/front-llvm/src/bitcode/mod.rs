//! The reader of LLVM's bitcode, from release 3.8 on. A function's body is read only once something reaches it.
//!
//! This file has the file's top level, and what the readers of each kind of block share.

mod attributes;
mod constants;
mod function;
mod instructions;
mod metadata;
mod module;
mod stream;
mod types;

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use warpsmith_base::{SourceMap, Span, Text};
use warpsmith_ir::Mode;

use self::attributes::{Group, List};
use self::stream::{Block, BlockInfo, Entry, Record};
use self::types::StatedType;
use crate::unit::{Body, Operand, Unit};
use crate::{Options, Result, error};

/// The ids of blocks.
mod id {
    pub const MODULE: u64 = 8;
    pub const ATTRIBUTE_LISTS: u64 = 9;
    pub const ATTRIBUTE_GROUPS: u64 = 10;
    pub const CONSTANTS: u64 = 11;
    pub const FUNCTION: u64 = 12;
    pub const SYMBOL_NAMES: u64 = 14;
    pub const METADATA: u64 = 15;
    pub const ATTACHMENTS: u64 = 16;
    pub const TYPES: u64 = 17;
    pub const METADATA_KINDS: u64 = 22;
    pub const STRINGS: u64 = 23;
    pub const SCOPES: u64 = 26;
}

const SIGNATURE: &[u8] = b"BC\xc0\xde";
const WRAPPER_SIGNATURE: &[u8] = b"\xde\xc0\x17\x0b";

/// A fault has no place until it reaches the top, where the reader's offset is added.
type Outcome<T> = Result<T, String>;

/// Whether some bytes start as bitcode does, bare or in its wrapper.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE) || bytes.starts_with(WRAPPER_SIGNATURE)
}

fn unwrapped(bytes: &[u8]) -> Option<&[u8]> {
    let word = |index: usize| Some(u32::from_le_bytes(*bytes.get(4 * index..)?.first_chunk()?) as usize);
    let inner = if bytes.starts_with(WRAPPER_SIGNATURE) { bytes.get(word(2)?..)?.get(..word(3)?)? } else { bytes };
    inner.starts_with(SIGNATURE).then_some(inner)
}

/// The fields of a record that are still to be read.
#[derive(Clone, Copy)]
struct Fields<'r>(&'r [u64]);

impl<'r> Fields<'r> {
    #[inline]
    fn next(&mut self) -> Outcome<u64> {
        self.0.split_off_first().copied().ok_or_else(|| "a record is too short".into())
    }

    /// A field that older releases lack.
    fn next_or_zero(&mut self) -> u64 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    fn take(&mut self, count: u64) -> Outcome<&'r [u64]> {
        self.0.split_off(..count.try_into().unwrap_or(usize::MAX)).ok_or_else(|| "a record is too short".into())
    }

    fn word(&mut self) -> Outcome<u32> {
        self.next()?.try_into().map_err(|_| "a number is out of range".into())
    }

    /// The entry of a table that the next field indexes.
    #[inline]
    fn entry<'t, T>(&mut self, table: &'t [T], what: &str) -> Outcome<&'t T> {
        entry(table, self.next()?, what)
    }

    /// One more than the log2 of an alignment, or 0 for none.
    fn alignment(&mut self) -> u32 {
        alignment_of(self.next_or_zero())
    }
}

#[inline]
fn entry<'t, T>(table: &'t [T], index: u64, what: &str) -> Outcome<&'t T> {
    table.get(index as usize).ok_or_else(|| format!("there is no {what} with the number {index}"))
}

fn alignment_of(exponent: u64) -> u32 {
    exponent.checked_sub(1).and_then(|log2| crate::alignment(1 << log2.min(32))).unwrap_or(0)
}

/// A number with its sign in its lowest bit.
fn signed(field: u64) -> i64 {
    match (field >> 1, field & 1) {
        (0, 1) => i64::MIN,
        (magnitude, 1) => -(magnitude as i64),
        (magnitude, _) => magnitude as i64,
    }
}

fn text_of(fields: &[u64]) -> Cow<'static, str> {
    String::from_utf8_lossy(&fields.iter().map(|&field| field as u8).collect::<Vec<u8>>()).into_owned().into()
}

/// What is needed to read a function's body later.
pub struct Reader<'a> {
    name: &'a str,
    keeps_locations: bool,
    info: BlockInfo,
    /// The start of the record that is being read.
    offset: usize,
    strings: &'a [u8],
    /// Whether a symbol's record starts with its name's place in `strings`.
    has_string_table: bool,
    types: Vec<StatedType>,
    groups: FxHashMap<u64, Group>,
    lists: Vec<List>,
    /// How many more attributes and pieces of names may be stored. A few bits can stand for many.
    room: usize,
    /// By their numbers: the module's symbols and constants, and then the function's values.
    values: Vec<Operand>,
    /// Each scope's name, and what it is if we know it.
    scopes: Vec<(Cow<'a, str>, Option<Mode>)>,
    metadata_kinds: FxHashMap<u64, Cow<'a, str>>,
    /// How many of the unit's nodes are the module's. Each function numbers its own from there.
    module_nodes: usize,
    bodies: FxHashMap<u32, Block<'a>>,
}

/// Reads all but the bodies. Bitcode has no lines, so each symbol gets one in a made-up file that lists them.
pub fn read<'a>(name: &'a str, bytes: &'a [u8], options: &Options, sources: &mut SourceMap) -> Result<Unit<'a>> {
    let mut reader = Reader {
        name,
        keeps_locations: options.line_info,
        info: BlockInfo::default(),
        offset: 0,
        strings: &[],
        has_string_table: false,
        types: Vec::new(),
        groups: FxHashMap::default(),
        lists: vec![List::default()],
        room: bytes.len() + (1 << 16),
        values: Vec::new(),
        scopes: ["singlethread", ""].map(|name| (name.into(), crate::unit::scope_named(name))).into(),
        metadata_kinds: FxHashMap::default(),
        module_nodes: 0,
        bodies: FxHashMap::default(),
    };
    let mut unit = options.empty_unit();
    reader.file(&mut unit, bytes).map_err(|cause| reader.fault(Span::NONE, &cause))?;

    const LONGEST_SHOWN: usize = 200;
    let (mut listing, start) = (String::new(), sources.end().offset(1));
    for symbol in &mut unit.symbols {
        symbol.span = start.offset(listing.len());
        let shown = &symbol.name[..symbol.name.floor_char_boundary(LONGEST_SHOWN)];
        listing.extend(["@", shown.split(char::is_control).next().unwrap_or(""), "\n"]);
    }
    unit.assembly.iter_mut().for_each(|(span, _)| *span = start.offset(listing.len()));
    listing += if unit.assembly.is_empty() { "" } else { "module asm\n" };
    if start.0 as usize + listing.len() > warpsmith_base::limits::TOTAL_SOURCE_BYTES {
        return Err(reader.fault(Span::NONE, "it has too many symbols"));
    }
    sources.add(Text::copy_of(name), Text::copy_of(&listing));
    unit.reader = Some(Box::new(reader));
    Ok(unit)
}

impl<'a> Reader<'a> {
    fn fault(&self, span: Span, cause: &str) -> Box<warpsmith_base::Diagnostic> {
        let file = if span == Span::NONE { format!("{}: ", self.name) } else { String::new() };
        error(span, format!("{file}at byte {} of the bitcode: {cause}", self.offset))
    }

    #[inline]
    fn next(&mut self, block: &mut Block<'a>, record: &mut Record<'a>) -> Outcome<Entry<'a>> {
        self.offset = block.offset();
        block.next(&self.info, record)
    }

    /// Reads a block in which only records matter.
    fn each_record(
        &mut self,
        mut block: Block<'a>,
        mut read: impl FnMut(&mut Self, &Record<'a>) -> Outcome<()>,
    ) -> Outcome<()> {
        let mut record = Record::default();
        loop {
            match self.next(&mut block, &mut record)? {
                Entry::Record => read(self, &record)?,
                Entry::Block(_) => {}
                Entry::End => return Ok(()),
            }
        }
    }

    fn file(&mut self, unit: &mut Unit<'a>, bytes: &'a [u8]) -> Outcome<()> {
        let mut file = Block::of_file(unwrapped(bytes).ok_or("its header is malformed")?);
        let mut module = None;
        loop {
            match self.next(&mut file, &mut Record::default())? {
                Entry::Block(block) if block.id == id::MODULE && module.is_some() => {
                    return Err("there are several modules".into());
                }
                Entry::Block(block) if block.id == id::MODULE => module = Some(block),
                Entry::Block(block) if block.id == id::STRINGS => self.each_record(block, |reader, record| {
                    reader.strings = record.blob;
                    Ok(())
                })?,
                Entry::Block(_) => {}
                Entry::Record => return Err("a record is outside any block".into()),
                Entry::End => return self.module(unit, module.ok_or("there is no module")?),
            }
        }
    }

    pub fn unread_bodies(&self) -> Vec<u32> {
        let mut symbols: Vec<u32> = self.bodies.keys().copied().collect();
        symbols.sort_unstable();
        symbols
    }

    /// Reads the body of a function that is defined.
    pub fn body(&mut self, unit: &mut Unit<'a>, symbol: u32) -> Result<Body> {
        let block = self.bodies.remove(&symbol).expect("it has a body");
        let span = unit.symbols[symbol as usize].span;
        let (module_values, body) = (self.values.len(), self.function(unit, symbol, block));
        self.values.truncate(module_values);
        body.map_err(|cause| self.fault(span, &cause))
    }
}
