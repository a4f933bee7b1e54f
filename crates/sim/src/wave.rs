//! What the simulators of all AMD's targets share: waves whose lanes run in step, and their faults.

use crate::grid::{self, describe_coordinates};

pub const MOST_LANES: usize = 64;

/// One register of a wave.
pub type Lanes = [u32; MOST_LANES];

/// What a register holds before it is written, so that relying on that gives a visibly wrong result.
pub const UNINITIALISED: u32 = crate::memory::UNINITIALISED as u32;
pub const UNWRITTEN: Lanes = [UNINITIALISED; MOST_LANES];

/// The mask of a wave's first lanes.
pub fn first_lanes(count: usize) -> u64 {
    u64::MAX.unbounded_shr((MOST_LANES - count) as u32)
}

/// The numbers of a mask's set bits.
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

pub fn mask_where(mask: u64, holds: impl Fn(usize) -> bool) -> u64 {
    lanes_of(mask).fold(0, |found, lane| found | u64::from(holds(lane)) << lane)
}

pub fn write_lanes(to: &mut Lanes, from: &Lanes, mask: u64) {
    if mask == u64::MAX {
        *to = *from;
    } else {
        lanes_of(mask).for_each(|lane| to[lane] = from[lane]);
    }
}

/// A launch's grid and block, and the lanes of a wave.
#[derive(Clone, Copy)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub lanes: usize,
}

impl Shape {
    pub fn new(launch: &warpsmith_launch::Launch, lanes: u32, most_threads: u32) -> Result<Shape, String> {
        let threads = launch.block.iter().fold(1u64, |product, &size| product.saturating_mul(size.into()));
        if threads > most_threads.into() {
            return Err(format!("a block has {threads} threads, and the most is {most_threads}"));
        }
        Ok(Shape { grid: launch.grid, block: launch.block, lanes: lanes as usize })
    }

    fn threads(self) -> usize {
        self.block.iter().product::<u32>() as usize
    }

    pub fn waves(self) -> usize {
        self.threads().div_ceil(self.lanes)
    }

    /// How many lanes of a wave have a thread.
    pub fn lanes_in(self, wave: usize) -> usize {
        (self.threads() - wave * self.lanes).min(self.lanes)
    }

    /// For each axis, each lane's position in its block.
    pub fn thread_ids(self, wave: usize) -> [Lanes; 3] {
        let position = |lane: usize| grid::coordinates((wave * self.lanes + lane) as u64, self.block);
        [0, 1, 2].map(|axis| std::array::from_fn(|lane| position(lane)[axis]))
    }
}

/// What stops a wave.
pub struct Fault {
    pub cause: String,
    pub lane: Option<usize>,
    /// What to call another instruction that has a part in it, and that instruction.
    pub related: Option<(&'static str, usize)>,
}

impl Fault {
    /// The cause, whose it is, and `site`, which says where.
    #[cold]
    pub fn text(&self, shape: Shape, block: u64, wave: usize, site: &str) -> String {
        let thread = |lane| describe_coordinates((wave * shape.lanes + lane) as u64, shape.block);
        let who = self.lane.map_or_else(|| format!("wave {wave}"), |lane| format!("thread {}", thread(lane)));
        format!("{}\n  in {who} of block {}\n  at {site}", self.cause, describe_coordinates(block, shape.grid))
    }
}

pub type Step<T = ()> = Result<T, Box<Fault>>;

#[cold]
pub fn fault<T>(cause: impl Into<String>) -> Step<T> {
    Err(Box::new(Fault { cause: cause.into(), lane: None, related: None }))
}

#[inline]
pub fn in_lane<T>(lane: usize, outcome: Result<T, String>) -> Step<T> {
    outcome.map_err(|cause| Box::new(Fault { cause, lane: Some(lane), related: None }))
}
