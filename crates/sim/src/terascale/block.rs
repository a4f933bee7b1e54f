//! Runs the waves of one block in turn, and keeps its LDS and its barrier.

use crate::Error;
use crate::grid::{self, Progress};
use crate::memory::Direction;
use crate::shared::{Access, Accessor, SharedLayout, SharedMemory, Violation};
use crate::wave::{Shape, Step, fault};

/// A wave lets the others run after going round its loops so many times, in case it waits for one of them.
pub const TURNS: u32 = 1 << 12;
/// Likewise a block, after so many rounds of that.
const ROUNDS: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    Ended,
    AtBarrier,
    Yielded,
}

/// What the waves of a block share.
pub struct Group {
    layout: SharedLayout,
    /// What the layout calls address 0.
    origin: u32,
    lds: SharedMemory,
    pub budget: u64,
}

impl Group {
    /// No access is smaller than `granule` bytes.
    pub fn new(lds_bytes: u32, granule: usize, waves: usize) -> Group {
        let mut layout = SharedLayout::default();
        let origin = layout.add("LDS".to_owned(), lds_bytes.next_multiple_of(4), 4);
        layout.note_access_size(granule);
        // The lanes of a wave run in step, so to the race checker a wave is one thread.
        Group { lds: SharedMemory::new(&layout, waves, 1), layout, origin, budget: 0 }
    }

    #[inline]
    pub fn spend(&mut self) -> Step {
        match self.budget.checked_sub(1) {
            Some(left) => self.budget = left,
            None => return fault("the instruction budget ran out: the kernel may never end"),
        }
        Ok(())
    }

    /// Gives what LDS holds, and replaces that if `change` gives a value.
    pub fn access(
        &mut self,
        wave: usize,
        (address, size): (u32, usize),
        is_atomic: bool,
        change: impl FnOnce(u32) -> Option<u32>,
    ) -> Result<u32, String> {
        let address = address.wrapping_add(self.origin);
        let refuse = |kind: &str| format!("{kind}: it accesses {size} bytes at {}", self.layout.describe(address));
        if !(address as usize).is_multiple_of(size) {
            return Err(refuse("misaligned access"));
        }
        let place = self.lds.place(address, size).ok_or_else(|| refuse("out-of-bounds access"))?;
        let old = place.get(0, size) as u32;
        let access = match change(old).inspect(|&new| place.set(0, size, new.into())) {
            _ if is_atomic => Access::Strong(Direction::Write),
            None => Access::Read,
            Some(_) => Access::of_store(place.get(0, size) != u64::from(old)),
        };
        if is_atomic {
            self.lds.release(wave);
            self.lds.acquire(wave);
        }
        match self.lds.record(address, size, access, Accessor { thread: wave, site: 0 }) {
            Ok(()) => Ok(old),
            Err(Violation::OutOfBounds) => Err(refuse("out-of-bounds access")),
            Err(Violation::Race { direction, .. }) => {
                Err(refuse(&format!("race with another wave, which {direction} with no barrier between")))
            }
        }
    }
}

pub trait Wave {
    fn start(&mut self, block: [u32; 3]);
    fn run(&mut self, group: &mut Group) -> Step<Stop>;
    /// Where it is, and the text of what is there.
    fn site(&self) -> String;
}

pub struct Block<W> {
    shape: Shape,
    index: u64,
    group: Group,
    waves: Vec<W>,
    /// Why each wave last stopped.
    stops: Vec<Stop>,
}

impl<W: Wave> Block<W> {
    pub fn new(shape: Shape, group: Group, wave: impl Fn(usize) -> W) -> Block<W> {
        let (waves, stops) = (0..shape.waves()).map(|index| (wave(index), Stop::Ended)).collect();
        Block { shape, index: 0, group, waves, stops }
    }

    fn run(&mut self) -> Result<Progress, Error> {
        let mut rounds = 0;
        while rounds < ROUNDS {
            for (index, (wave, stop)) in self.waves.iter_mut().zip(&mut self.stops).enumerate() {
                if *stop == Stop::Yielded {
                    let outcome = wave.run(&mut self.group);
                    *stop =
                        outcome.map_err(|fault| Error::new(fault.text(self.shape, self.index, index, &wave.site())))?;
                }
            }
            if self.stops.contains(&Stop::Yielded) {
                rounds += 1;
            } else if self.stops.contains(&Stop::AtBarrier) {
                self.group.lds.barrier();
                self.stops.iter_mut().filter(|stop| **stop == Stop::AtBarrier).for_each(|stop| *stop = Stop::Yielded);
            } else {
                return Ok(Progress::Finished);
            }
        }
        Ok(Progress::Waiting)
    }
}

impl<W: Wave> grid::Block for Block<W> {
    fn start(&mut self, index: u64) -> Result<(), Error> {
        self.index = index;
        self.waves.iter_mut().for_each(|wave| wave.start(grid::coordinates(index, self.shape.grid)));
        self.stops.fill(Stop::Yielded);
        self.group.lds.reset().map_err(Error::new)
    }

    fn resume(&mut self, budget: &mut u64, _: &mut String) -> Result<Progress, Error> {
        self.group.budget = *budget;
        let progress = self.run();
        *budget = self.group.budget;
        progress
    }
}
