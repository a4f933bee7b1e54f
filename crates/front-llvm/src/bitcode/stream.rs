//! The bitstream container: blocks of records, with abbreviations.
//!
//! A block states its length, so it can be kept to be read later. No count in the input is trusted further than the
//! bits that are left.

use std::rc::Rc;

use super::Outcome;

const ENDS_EARLY: &str = "the data ends early";
/// Far more than any of LLVM's has.
const MOST_FIELDS: u64 = 128;
/// Blocks with higher ids are never entered.
const KNOWN_BLOCKS: usize = 32;

#[derive(Clone, Copy)]
pub struct BitCursor<'a> {
    bytes: &'a [u8],
    bit: usize,
}

impl<'a> BitCursor<'a> {
    pub fn new(bytes: &'a [u8]) -> BitCursor<'a> {
        BitCursor { bytes, bit: 0 }
    }

    fn bits_left(&self) -> usize {
        (8 * self.bytes.len()).saturating_sub(self.bit)
    }

    /// At most 32 bits.
    #[inline]
    fn fixed(&mut self, width: u8) -> Outcome<u64> {
        let rest = self.bytes.get(self.bit / 8..).unwrap_or_default();
        let word = match rest.first_chunk() {
            Some(&word) => u64::from_le_bytes(word),
            None if self.bits_left() < width.into() => return Err(ENDS_EARLY.into()),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        let value = word >> (self.bit % 8) & ((1 << width) - 1);
        self.bit += usize::from(width);
        Ok(value)
    }

    /// A number in chunks of `width` bits, each of whose highest says whether another follows.
    #[inline]
    pub fn variable(&mut self, width: u8) -> Outcome<u64> {
        let (mut value, more) = (0, 1 << (width - 1));
        for shift in (0..64).step_by(usize::from(width) - 1) {
            let chunk = self.fixed(width)?;
            value |= (chunk & (more - 1)) << shift;
            if chunk < more {
                return Ok(value);
            }
        }
        Err("a number has over 64 bits".into())
    }

    /// A count of things that take at least a bit each.
    fn count(&mut self) -> Outcome<usize> {
        usize::try_from(self.variable(6)?).ok().filter(|&count| count <= self.bits_left()).ok_or(ENDS_EARLY.into())
    }

    /// Passes whole bytes from the next word on, and gives where they start.
    fn skip(&mut self, bytes: usize) -> Outcome<usize> {
        let start = self.bit.next_multiple_of(32) / 8;
        self.bit = (8 * (start + bytes)).next_multiple_of(32);
        if start + bytes <= self.bytes.len() { Ok(start) } else { Err(ENDS_EARLY.into()) }
    }
}

#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u8),
    Variable(u8),
    /// A letter, digit, dot or underscore.
    Character,
    /// A count, and then as many of the next encoding.
    Array,
    Blob,
}

impl Encoding {
    #[inline]
    fn read(self, cursor: &mut BitCursor) -> Outcome<u64> {
        const CHARACTERS: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        match self {
            Encoding::Literal(value) => Ok(value),
            Encoding::Fixed(width) => cursor.fixed(width),
            Encoding::Variable(width) => cursor.variable(width),
            Encoding::Character => Ok(CHARACTERS[cursor.fixed(6)? as usize].into()),
            Encoding::Array | Encoding::Blob => Err("an abbreviation is malformed".into()),
        }
    }
}

type Abbreviation = Rc<[Encoding]>;

/// The abbreviations that all blocks with some id start with.
#[derive(Default)]
pub struct BlockInfo([Vec<Abbreviation>; KNOWN_BLOCKS]);

#[derive(Default)]
pub struct Record<'a> {
    pub code: u64,
    pub fields: Vec<u64>,
    pub blob: &'a [u8],
}

pub enum Entry<'a> {
    /// It is in the `Record` that was passed.
    Record,
    /// The outer block has already passed it.
    Block(Block<'a>),
    End,
}

#[derive(Clone)]
pub struct Block<'a> {
    pub id: u64,
    cursor: BitCursor<'a>,
    width: u8,
    own: Vec<Abbreviation>,
}

impl<'a> Block<'a> {
    pub const INFO: u64 = 0;
    const FILE: u64 = u64::MAX;

    /// All that follows the four bytes of a file's signature.
    pub fn of_file(bytes: &'a [u8]) -> Block<'a> {
        Block { id: Block::FILE, cursor: BitCursor { bytes, bit: 32 }, width: 2, own: Vec::new() }
    }

    /// The byte of the file that reading has come to.
    pub fn offset(&self) -> usize {
        self.cursor.bit / 8
    }

    pub fn next(&mut self, info: &BlockInfo, record: &mut Record<'a>) -> Outcome<Entry<'a>> {
        // Archivers may pad a file, by less than a block's header takes.
        if self.id == Block::FILE && self.cursor.bits_left() < 64 {
            return Ok(Entry::End);
        }
        loop {
            let index = match self.cursor.fixed(self.width)? {
                0 => return Ok(Entry::End),
                1 => return self.inner_block().map(Entry::Block),
                2 => {
                    self.define_abbreviation()?;
                    continue;
                }
                3 => return self.plain_record(record).map(|()| Entry::Record),
                id => id as usize - 4,
            };
            let shared = info.0.get(self.id as usize).map_or(&[][..], Vec::as_slice);
            let found = shared.get(index).or_else(|| self.own.get(index - shared.len()));
            let encodings = found.ok_or("a record uses an abbreviation that is not defined")?;
            return abbreviated_record(&mut self.cursor, encodings, record).map(|()| Entry::Record);
        }
    }

    fn inner_block(&mut self) -> Outcome<Block<'a>> {
        let id = self.cursor.variable(8)?;
        let width = self.cursor.variable(4)?;
        self.cursor.skip(0)?;
        if !(2..=32).contains(&width) || id == Block::FILE {
            return Err("a block's header is malformed".into());
        }
        let bytes = 4 * self.cursor.fixed(32)? as usize;
        let start = self.cursor.skip(bytes)?;
        let cursor = BitCursor { bytes: &self.cursor.bytes[..start + bytes], bit: 8 * start };
        Ok(Block { id, cursor, width: width as u8, own: Vec::new() })
    }

    fn define_abbreviation(&mut self) -> Outcome<()> {
        let (count, cursor) = (self.cursor.variable(5)?, &mut self.cursor);
        let encoding = |_| -> Outcome<Encoding> {
            if cursor.fixed(1)? == 1 {
                return cursor.variable(8).map(Encoding::Literal);
            }
            let kind = cursor.fixed(3)?;
            Ok(match (kind, if kind <= 2 { cursor.variable(5)? } else { 0 }) {
                (1 | 2, 0) => Encoding::Literal(0),
                (1, width @ ..=32) => Encoding::Fixed(width as u8),
                (2, width @ 2..=32) => Encoding::Variable(width as u8),
                (3, _) => Encoding::Array,
                (4, _) => Encoding::Character,
                (5, _) => Encoding::Blob,
                _ => return Err("an abbreviation is malformed".into()),
            })
        };
        if !(1..=MOST_FIELDS).contains(&count) {
            return Err("an abbreviation is malformed".into());
        }
        self.own.push((0..count).map(encoding).collect::<Outcome<_>>()?);
        Ok(())
    }

    fn plain_record(&mut self, record: &mut Record) -> Outcome<()> {
        (record.code, record.blob) = (self.cursor.variable(6)?, &[]);
        record.fields.clear();
        (0..self.cursor.count()?).try_for_each(|_| self.cursor.variable(6).map(|field| record.fields.push(field)))
    }

    /// Reads a block of the id `INFO`.
    pub fn read_info(&mut self, info: &mut BlockInfo) -> Outcome<()> {
        const SET_ID: u64 = 1;
        let (mut record, mut described) = (Record::default(), KNOWN_BLOCKS);
        loop {
            let entry = self.next(info, &mut record)?;
            // What was defined before this entry is for the block that was named before it.
            let defined = std::mem::take(&mut self.own);
            info.0.get_mut(described).into_iter().for_each(|list| list.extend_from_slice(&defined));
            match (entry, &record.fields[..]) {
                (Entry::End, _) => return Ok(()),
                (Entry::Record, &[id]) if record.code == SET_ID => described = id as usize,
                _ => {}
            }
        }
    }
}

fn abbreviated_record<'a>(cursor: &mut BitCursor<'a>, encodings: &[Encoding], record: &mut Record<'a>) -> Outcome<()> {
    (record.code, record.blob) = (encodings[0].read(cursor)?, &[]);
    record.fields.clear();
    let mut rest = &encodings[1..];
    loop {
        match *rest {
            [] => return Ok(()),
            [Encoding::Array, Encoding::Literal(_)] => return Err("an array's elements take no bits".into()),
            [Encoding::Array, element] => {
                return (0..cursor.count()?)
                    .try_for_each(|_| element.read(cursor).map(|field| record.fields.push(field)));
            }
            [Encoding::Blob] => {
                let bytes = cursor.count()?;
                record.blob = &cursor.bytes[cursor.skip(bytes)?..][..bytes];
                return Ok(());
            }
            [scalar, ..] => record.fields.push(scalar.read(cursor)?),
        }
        rest = &rest[1..];
    }
}
