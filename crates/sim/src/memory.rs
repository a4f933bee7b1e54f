//! Device memory: storage that host threads share, and the global address space.
//!
//! This is the only code that turns a kernel's address into a host address.

use std::fmt;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use warpsmith_launch::Buffer;

/// The most bytes in one allocation.
pub const ALLOCATION_BYTES: u64 = 8 << 30;

/// Each allocation sits in the middle of its own slot of the address space, so an address that strays from it hits
/// nothing else. Slot 0 is left to null and to the windows onto other spaces.
const SLOT_SHIFT: u32 = 35;
const SLOT_MIDDLE: u64 = 1 << (SLOT_SHIFT - 1);

/// Bytes that are read and written through a shared reference.
#[derive(Default)]
pub struct Storage {
    words: Vec<AtomicU64>,
    length: usize,
}

/// What fills memory that a kernel must write before it reads, so that forgetting to gives a visibly wrong result.
pub const UNINITIALISED: u64 = 0xcdcd_cdcd_cdcd_cdcd;

impl Storage {
    /// For what is small by nature, such as arguments.
    pub fn new(bytes: &[u8]) -> Storage {
        Storage::starting_with(bytes, bytes.len()).expect("there is room for a little storage")
    }

    /// Zeros follow `bytes`, and their pages cost nothing until they are touched. It fails if the host has no room.
    pub fn starting_with(bytes: &[u8], length: usize) -> Result<Storage, String> {
        let mut words =
            bytemuck::allocation::try_zeroed_vec::<AtomicU64>(length.div_ceil(8)).map_err(|()| no_memory(length))?;
        for (word, chunk) in words.iter_mut().zip(bytes.chunks(8)) {
            *word.get_mut() = u64::from_ne_bytes(padded(chunk));
        }
        Ok(Storage { words, length })
    }

    /// Keeps the first `length` bytes, a multiple of 8.
    pub fn truncate(&mut self, length: usize) {
        self.words.truncate(length / 8);
        self.length = length;
    }

    /// Adds uninitialised bytes, up to `length`. It fails if the host has no room.
    pub fn grow(&mut self, length: usize) -> Result<(), String> {
        grow(&mut self.words, length.div_ceil(8), || AtomicU64::new(UNINITIALISED))?;
        self.length = length;
        Ok(())
    }

    pub fn length(&self) -> usize {
        self.length
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.length];
        self.copy_to(&mut bytes);
        bytes
    }

    /// Fills `bytes` from the start.
    pub fn copy_to(&self, bytes: &mut [u8]) {
        for (chunk, word) in bytes.chunks_mut(8).zip(&self.words) {
            chunk.copy_from_slice(&word.load(Relaxed).to_ne_bytes()[..chunk.len()]);
        }
    }

    /// The `size` bytes at `offset`, if all of them exist.
    #[inline]
    pub fn place(&self, offset: u64, size: usize) -> Option<Place<'_>> {
        let exists = offset <= self.length as u64 && size <= self.length - offset as usize;
        exists.then_some(Place { words: &self.words, start: offset as usize })
    }
}

/// Makes `items` at least so long. It fails if the host has no room, since a kernel chooses the length.
#[inline]
pub fn grow<T>(items: &mut Vec<T>, length: usize, filler: impl FnMut() -> T) -> Result<(), String> {
    if length > items.len() {
        items.try_reserve(length - items.len()).map_err(|_| no_memory(length * size_of::<T>()))?;
        items.resize_with(length, filler);
    }
    Ok(())
}

#[cold]
pub fn no_memory(bytes: usize) -> String {
    format!("the host has no memory for {bytes} bytes")
}

/// Up to eight little-endian bytes as the start of a word.
pub fn padded(bytes: &[u8]) -> [u8; 8] {
    let mut word = [0; 8];
    word[..bytes.len()].copy_from_slice(bytes);
    word
}

/// A position in some storage. Its elements have 1, 2, 4 or 8 bytes, and are aligned to that size.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    words: &'a [AtomicU64],
    start: usize,
}

/// Evaluates `$body` with `$cell` as the atomic integer that element `$index` is.
macro_rules! with_cell {
    ($place:expr, $index:expr, $size:expr, $cell:ident => $body:expr) => {{
        let offset = $place.start + $index * $size;
        let word = $place.words[offset / 8].as_ptr();
        match $size {
            1 => with_cell!(@as AtomicU8, word, offset % 8, $cell => $body),
            2 => with_cell!(@as AtomicU16, word, offset % 8 / 2, $cell => $body),
            4 => with_cell!(@as AtomicU32, word, offset % 8 / 4, $cell => $body),
            _ => with_cell!(@as AtomicU64, word, 0, $cell => $body),
        }
    }};
    (@as $atomic:ty, $word:expr, $part:expr, $cell:ident => $body:expr) => {{
        // SAFETY: the part is aligned, and lies within a live word that is only ever accessed atomically.
        let $cell = unsafe { &*$word.cast::<$atomic>().add($part) };
        $body
    }};
}

const _: () = assert!(cfg!(target_endian = "little"), "device memory is kept in the host's byte order");

#[allow(clippy::unnecessary_cast, reason = "`with_cell` expands each cast for every width")]
impl Place<'_> {
    #[inline(always)]
    pub fn get(self, index: usize, size: usize) -> u64 {
        with_cell!(self, index, size, cell => cell.load(Relaxed) as u64)
    }

    #[inline(always)]
    pub fn set(self, index: usize, size: usize, value: u64) {
        with_cell!(self, index, size, cell => cell.store(value as _, Relaxed))
    }

    /// Replaces an element atomically, and returns what it held.
    pub fn update(self, index: usize, size: usize, change: impl Fn(u64) -> u64) -> u64 {
        with_cell!(self, index, size, cell => cell.update(SeqCst, SeqCst, |old| change(old as u64) as _) as u64)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Direction::Read => "reads",
            Direction::Write => "writes",
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protection {
    ReadOnly,
    Writable,
}

struct Allocation {
    description: String,
    storage: Storage,
    protection: Protection,
}

#[derive(Default)]
pub struct GlobalMemory {
    allocations: Vec<Allocation>,
}

impl GlobalMemory {
    /// Adds `storage` to the address space, and returns its address. Messages call it `description`.
    pub fn allocate(&mut self, description: String, storage: Storage, protection: Protection) -> u64 {
        self.allocations.push(Allocation { description, storage, protection });
        (self.allocations.len() as u64) << SLOT_SHIFT | SLOT_MIDDLE
    }

    /// Copies in a launch's buffers, and gives their addresses.
    pub fn allocate_buffers(&mut self, buffers: &[Buffer]) -> Result<Vec<u64>, String> {
        let allocate = |Buffer { name, bytes, .. }: &Buffer| {
            if bytes.len() as u64 > ALLOCATION_BYTES {
                return Err(format!("buffer '{name}' is over {} GiB", ALLOCATION_BYTES >> 30));
            }
            let storage = Storage::starting_with(bytes, bytes.len())?;
            Ok(self.allocate(format!("buffer '{name}'"), storage, Protection::Writable))
        };
        buffers.iter().map(allocate).collect()
    }

    pub fn copy_back(&self, addresses: &[u64], buffers: &mut [Buffer]) {
        for (buffer, &address) in buffers.iter_mut().zip(addresses) {
            self.storage(address).copy_to(&mut buffer.bytes);
        }
    }

    #[inline]
    fn nearest(&self, address: u64) -> Option<(&Allocation, i64)> {
        let allocation = self.allocations.get(((address >> SLOT_SHIFT) as usize).wrapping_sub(1))?;
        Some((allocation, (address % (1 << SLOT_SHIFT)) as i64 - SLOT_MIDDLE as i64))
    }

    /// The storage that `allocate` returned `address` for.
    pub fn storage(&self, address: u64) -> &Storage {
        &self.nearest(address).expect("the address came from `allocate`").0.storage
    }

    #[inline]
    pub fn place(&self, address: u64, size: usize, direction: Direction) -> Option<Place<'_>> {
        let (allocation, offset) = self.nearest(address)?;
        let allowed = direction == Direction::Read || allocation.protection == Protection::Writable;
        allocation.storage.place(offset as u64, size).filter(|_| allowed)
    }

    /// Where `address` is, for a message.
    #[cold]
    pub fn describe(&self, address: u64) -> String {
        match self.nearest(address) {
            Some((allocation, offset)) => {
                let note = if allocation.protection == Protection::ReadOnly { " and is read-only" } else { "" };
                describe_offset(offset, &allocation.description, allocation.storage.length) + note
            }
            None => describe_stray(address),
        }
    }
}

pub fn describe_offset(offset: i64, object: &str, length: usize) -> String {
    format!("offset {offset} of {object}, which has {length} bytes")
}

/// An address that is near no allocation.
pub fn describe_stray(address: u64) -> String {
    if address == 0 { "a null pointer".to_owned() } else { format!("address {address:#x}, which is in no buffer") }
}
