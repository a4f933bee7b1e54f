//! Global memory with addresses of 32 bits, and arguments in constant buffers.

use warpsmith_launch::{Argument, Launch};

use crate::memory::{Direction, Place, Storage, describe_offset, describe_stray};

/// The least of the unused addresses around each allocation, so that one which strays from it hits nothing else.
const GAP: u64 = 1 << 20;

/// What a `__local` argument is aligned to.
const LOCAL_ALIGNMENT: u64 = 128;

/// `offsets` are those of the grid's size, the global size, the block's size and the number of dimensions.
pub fn write_sizes(launch: &Launch, offsets: [u32; 4], buffer: &mut [u8]) {
    let threads = [0, 1, 2].map(|axis| launch.grid[axis].wrapping_mul(launch.block[axis]));
    for (offset, sizes) in offsets.into_iter().zip([&launch.grid[..], &threads, &launch.block, &[launch.dimensions]]) {
        let words = buffer[offset as usize..].as_chunks_mut().0.iter_mut();
        words.zip(sizes).for_each(|(word, size)| *word = size.to_le_bytes());
    }
}

struct Allocation {
    address: u32,
    description: String,
    /// These machines access whole dwords, so it is padded to one.
    storage: Storage,
    length: usize,
}

/// The launch's buffers come first, in order.
pub struct SmallMemory {
    allocations: Vec<Allocation>,
}

impl SmallMemory {
    pub fn new(launch: &Launch) -> Result<SmallMemory, String> {
        let mut memory = SmallMemory { allocations: Vec::new() };
        for buffer in &launch.buffers {
            memory.allocate(format!("buffer '{}'", buffer.name), &buffer.bytes)?;
        }
        Ok(memory)
    }

    /// Where the next allocation will be.
    pub fn next_address(&self) -> u64 {
        let end = self.allocations.last().map_or(0, |last| u64::from(last.address) + last.length as u64);
        end.next_multiple_of(GAP) + GAP
    }

    pub fn allocate(&mut self, description: String, bytes: &[u8]) -> Result<u32, String> {
        let address = self.next_address();
        if address + bytes.len() as u64 + GAP > u32::MAX.into() {
            return Err("the buffers do not fit in addresses of 32 bits".to_owned());
        }
        let storage = Storage::starting_with(bytes, bytes.len().next_multiple_of(4))?;
        self.allocations.push(Allocation { address: address as u32, description, storage, length: bytes.len() });
        Ok(address as u32)
    }

    /// Puts each argument at its offset, cut to its size. The launch's LDS follows the kernel's `own`, and this gives
    /// the bytes of it all.
    pub fn write_arguments(
        &self,
        launch: &Launch,
        places: impl Iterator<Item = (u32, u32)>,
        (own, most): (u64, u32),
        buffer: &mut [u8],
    ) -> Result<u32, String> {
        let addresses: Vec<u64> = self.allocations.iter().map(|allocation| allocation.address.into()).collect();
        let mut lds_bytes = own + u64::from(launch.shared_bytes);
        for (argument, (offset, size)) in launch.arguments.iter().zip(places) {
            let start = lds_bytes.next_multiple_of(LOCAL_ALIGNMENT);
            if let &Argument::Local { bytes } = argument {
                lds_bytes = start + u64::from(bytes);
            }
            let bytes = argument.bytes(&addresses).unwrap_or_else(|| start.to_le_bytes().to_vec());
            let place = buffer.get_mut(offset as usize..offset as usize + size as usize);
            let place = place.ok_or("the arguments do not fit in a constant buffer")?;
            place.iter_mut().zip(bytes).for_each(|(to, byte)| *to = byte);
        }
        if lds_bytes > most.into() {
            return Err(format!("a block needs {lds_bytes} bytes of LDS, and there are {most}"));
        }
        Ok(lds_bytes as u32)
    }

    pub fn copy_back(&self, launch: &mut Launch) {
        for (buffer, allocation) in launch.buffers.iter_mut().zip(&self.allocations) {
            allocation.storage.copy_to(&mut buffer.bytes);
        }
    }

    #[inline]
    fn nearest(&self, address: u32) -> Option<(&Allocation, i64)> {
        let after = self.allocations.partition_point(|it| u64::from(it.address) <= u64::from(address) + GAP / 2);
        let allocation = self.allocations.get(after.checked_sub(1)?)?;
        Some((allocation, i64::from(address) - i64::from(allocation.address)))
    }

    /// One element of 1, 2 or 4 bytes. An error says what is wrong with the access.
    #[inline]
    pub fn place(&self, address: u32, size: usize, direction: Direction) -> Result<Place<'_>, String> {
        let found =
            self.nearest(address).and_then(|(allocation, offset)| allocation.storage.place(offset as u64, size));
        found.filter(|_| (address as usize).is_multiple_of(size)).ok_or_else(|| self.refusal(address, size, direction))
    }

    #[cold]
    fn refusal(&self, address: u32, size: usize, direction: Direction) -> String {
        let place = match self.nearest(address) {
            Some((allocation, offset)) => describe_offset(offset, &allocation.description, allocation.length),
            None => describe_stray(address.into()),
        };
        let kind = if (address as usize).is_multiple_of(size) { "out-of-bounds" } else { "misaligned" };
        format!("{kind} access: it {direction} {size} bytes at {place}")
    }
}
