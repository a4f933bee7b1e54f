//! A block's shared memory, which notices races.
//!
//! Each granule remembers its last write and two of its readers. Two accesses are ordered if one thread made both,
//! or if synchronisation came between them. That test errs toward "ordered": it does not pair a release with the
//! acquire that saw it. So it can miss a race, but what it reports is one.

use crate::memory::{Direction, Place, Storage, describe_offset};

/// Addresses below this are invalid, so that null is. It is also the strictest alignment that hardware asks for.
const FIRST_ADDRESS: u32 = 1024;
/// The invalid bytes between two variables.
const GAP: u32 = 256;

/// Where a kernel's shared variables are.
#[derive(Default)]
pub struct SharedLayout {
    variables: Vec<Variable>,
    /// No access is smaller than this many bytes, or less aligned.
    granule: Option<usize>,
}

struct Variable {
    description: String,
    address: u32,
    size: u32,
}

impl SharedLayout {
    pub fn add(&mut self, description: String, size: u32, alignment: u32) -> u32 {
        let address = self.variables.last().map_or(FIRST_ADDRESS, |last| last.address + last.size + GAP);
        let address = address.next_multiple_of(alignment.max(16));
        self.variables.push(Variable { description, address, size });
        address
    }

    /// Declares that some instruction may access `size` bytes, a power of two.
    pub fn note_access_size(&mut self, size: usize) {
        self.granule = Some(self.granule.unwrap_or(16).min(size));
    }

    pub fn bytes_used(&self) -> u64 {
        self.variables.iter().map(|variable| u64::from(variable.size)).sum()
    }

    #[cold]
    pub fn describe(&self, address: u32) -> String {
        let mut sized = self.variables.iter().filter(|variable| variable.size > 0);
        let before = sized.clone().rfind(|variable| variable.address - GAP / 2 <= address);
        match before.or(sized.next()) {
            Some(nearest) => {
                let offset = address.wrapping_sub(nearest.address) as i32;
                describe_offset(offset.into(), &nearest.description, nearest.size as usize)
            }
            None => "an address in shared memory, of which the launch has none".to_owned(),
        }
    }
}

/// When, where and by whom an access was made. Stamps compare by time.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Stamp(u64);

impl Stamp {
    const THREAD_BITS: u32 = 12;
    const TIME_SHIFT: u32 = 36;
    /// Stands for several threads that wrote one value.
    const MANY: usize = (1 << Stamp::THREAD_BITS) - 1;
    /// In place of a write: there is no variable here.
    const GAP: Stamp = Stamp(u64::MAX);

    #[inline]
    fn thread(self) -> usize {
        self.0 as usize & Stamp::MANY
    }

    fn site(self) -> u32 {
        ((self.0 % (1 << Stamp::TIME_SHIFT)) >> Stamp::THREAD_BITS) as u32
    }
}

/// How many instructions a stamp can tell apart.
pub const SITES: usize = 1 << (Stamp::TIME_SHIFT - Stamp::THREAD_BITS);

#[derive(Clone, Copy, Default)]
struct History {
    write: Stamp,
    read: Stamp,
    /// An earlier read by another thread.
    earlier_read: Stamp,
}

/// Who accesses memory: a thread of the block, at an instruction.
#[derive(Clone, Copy)]
pub struct Accessor {
    pub thread: usize,
    pub site: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
    /// A write of the value that is there already.
    Rewrite,
    /// An atomic or volatile access, which may meet others of its kind.
    Strong(Direction),
}

impl Access {
    /// That of a plain store, which has changed what was there or not.
    #[inline]
    pub fn of_store(changes: bool) -> Access {
        if changes { Access::Write } else { Access::Rewrite }
    }
}

pub enum Violation {
    OutOfBounds,
    /// The thread is `None` where several wrote.
    Race {
        thread: Option<usize>,
        site: u32,
        direction: Direction,
    },
}

pub struct SharedMemory {
    storage: Storage,
    size: usize,
    granule_shift: u32,
    histories: Vec<History>,
    order: Order,
}

/// The times of the latest synchronisation of each kind.
struct Order {
    now: Stamp,
    warp_size: usize,
    barrier: Stamp,
    warp_syncs: Vec<Stamp>,
    releases: Vec<Stamp>,
    acquires: Vec<Stamp>,
}

impl Order {
    /// Whether `earlier` may be concurrent with what `thread` does now.
    #[inline(always)]
    fn is_concurrent(&self, earlier: Stamp, thread: usize) -> bool {
        earlier >= self.barrier && earlier.thread() != thread && !self.is_synchronised(earlier, thread)
    }

    fn is_synchronised(&self, earlier: Stamp, thread: usize) -> bool {
        let (other, warp) = (earlier.thread(), thread / self.warp_size);
        let warp_synced = self.warp_syncs[thread] > earlier;
        if other == Stamp::MANY {
            return warp_synced || self.acquires[warp] > earlier;
        }
        let other_warp = other / self.warp_size;
        (other_warp == warp && warp_synced && self.warp_syncs[other] > earlier)
            || (self.releases[other_warp] > earlier && self.acquires[warp] > earlier)
    }
}

impl SharedMemory {
    pub fn new(layout: &SharedLayout, threads: usize, warp_size: usize) -> SharedMemory {
        let granule = layout.granule.unwrap_or(16);
        let size = layout.variables.last().map_or(0, |last| last.address + last.size) as usize;
        let mut histories = vec![History { write: Stamp::GAP, ..History::default() }; size / granule];
        for variable in &layout.variables {
            let start = variable.address as usize;
            let end = (variable.address + variable.size) as usize;
            histories[start / granule..end / granule].fill(History::default());
        }
        let (never, warps) = (Stamp::default(), threads.div_ceil(warp_size));
        let order = Order {
            now: never,
            warp_size,
            barrier: never,
            warp_syncs: vec![never; threads],
            releases: vec![never; warps],
            acquires: vec![never; warps],
        };
        SharedMemory { storage: Storage::default(), size, granule_shift: granule.ilog2(), histories, order }
    }

    /// Forgets the contents, for the next block. It fails if the host has no room.
    pub fn reset(&mut self) -> Result<(), String> {
        self.barrier();
        self.storage.truncate(0);
        self.storage.grow(self.size)
    }

    /// The bytes themselves. They are only known to be a variable's once `record` has passed them.
    #[inline]
    pub fn place(&self, address: u32, size: usize) -> Option<Place<'_>> {
        self.storage.place(address.into(), size)
    }

    #[inline(always)]
    pub fn record(&mut self, address: u32, size: usize, access: Access, by: Accessor) -> Result<(), Violation> {
        let order = &self.order;
        let stamp = Stamp(order.now.0 | u64::from(by.site) << Stamp::THREAD_BITS | by.thread as u64);
        let first = address as usize >> self.granule_shift;
        let histories = self.histories.get_mut(first..first + (size >> self.granule_shift));
        for history in histories.ok_or(Violation::OutOfBounds)? {
            if history.write >= order.barrier {
                if history.write == Stamp::GAP {
                    return Err(Violation::OutOfBounds);
                }
                if order.is_concurrent(history.write, by.thread) {
                    match access {
                        Access::Rewrite => {
                            history.write = Stamp(stamp.0 | Stamp::MANY as u64);
                            continue;
                        }
                        Access::Read | Access::Strong(_) if history.write.thread() == Stamp::MANY => {}
                        _ => return Err(race(history.write, Direction::Write)),
                    }
                }
            }
            if let Access::Write | Access::Strong(Direction::Write) = access {
                let mut reads = [history.read, history.earlier_read].into_iter();
                if let Some(read) = reads.find(|&read| order.is_concurrent(read, by.thread)) {
                    return Err(race(read, Direction::Read));
                }
            }
            match access {
                Access::Read => {
                    // Keep the reader that is the hardest to be ordered with: one of another warp, if possible.
                    let distance = |read: Stamp| if read < order.barrier { 0 } else { read.thread() ^ by.thread };
                    if distance(history.read) >= distance(history.earlier_read).clamp(1, order.warp_size) {
                        history.earlier_read = history.read;
                    }
                    history.read = stamp;
                }
                Access::Write | Access::Rewrite => history.write = stamp,
                Access::Strong(_) => {}
            }
        }
        Ok(())
    }

    fn tick(&mut self) -> Stamp {
        const STEP: u64 = 1 << Stamp::TIME_SHIFT;
        let order = &mut self.order;
        if order.now.0 >= u64::MAX - 2 * STEP {
            // Time has run out: start again, with no memory of what came before.
            let live = self.histories.iter_mut().filter(|history| history.write != Stamp::GAP);
            live.for_each(|history| *history = History::default());
            for times in [&mut order.warp_syncs, &mut order.releases, &mut order.acquires] {
                times.fill(Stamp::default());
            }
            (order.now, order.barrier) = (Stamp::default(), Stamp(STEP));
        }
        order.now.0 += STEP;
        order.now
    }

    /// Orders everything so far before everything to come.
    pub fn barrier(&mut self) {
        self.order.barrier = self.tick();
    }

    /// Orders the accesses of some threads of one warp among themselves.
    pub fn warp_sync(&mut self, threads: impl Iterator<Item = usize>) {
        let now = self.tick();
        threads.for_each(|thread| self.order.warp_syncs[thread] = now);
    }

    /// Publishes the accesses of `warp` so far to any warp that acquires.
    pub fn release(&mut self, warp: usize) {
        self.order.releases[warp] = self.tick();
    }

    pub fn acquire(&mut self, warp: usize) {
        self.order.acquires[warp] = self.tick();
    }
}

#[cold]
fn race(earlier: Stamp, direction: Direction) -> Violation {
    let thread = Some(earlier.thread()).filter(|&thread| thread != Stamp::MANY);
    Violation::Race { thread, site: earlier.site(), direction }
}
