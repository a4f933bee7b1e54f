//! What the simulators of the R600 family and of AMD IL share: lanes of 32 bits, floats without denormals, LDS, and
//! the running of a block's waves.

use crate::Error;
use crate::grid::{self, Progress, describe_coordinates};
use crate::memory::Direction;
use crate::shared::{Access, Accessor, SharedLayout, SharedMemory, Violation};

pub const MOST_LANES: usize = 64;
pub const MOST_THREADS: u64 = 1024;
pub type Lanes = [u32; MOST_LANES];
/// What registers hold until they are written.
pub const UNWRITTEN: Lanes = [0xcdcd_cdcd; MOST_LANES];

/// A wave lets the others run after going round its loops so many times, in case it waits for one of them.
pub const TURNS: u32 = 1 << 12;
/// Likewise a block, after so many rounds of that.
const ROUNDS: u32 = 64;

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

/// A float as these machines see it: a denormal is zero.
#[inline]
pub fn flushed(bits: u32) -> f32 {
    f32::from_bits(if bits & 0x7f80_0000 == 0 { bits & 0x8000_0000 } else { bits })
}

/// The lesser or greater, where -0 is below +0 and a NaN loses.
pub fn extreme(a: f32, b: f32, wanted: std::cmp::Ordering) -> f32 {
    if b.is_nan() || (!a.is_nan() && a.total_cmp(&b) == wanted) { a } else { b }
}

/// The `width` bits from bit `offset` on. Both counts are taken modulo 32.
pub fn bit_field(value: u32, offset: u32, width: u32, is_signed: bool) -> u32 {
    let (offset, width) = (offset % 32, width % 32);
    let raised = value << (32u32.saturating_sub(offset + width) % 32);
    match (width, (32 - width).max(offset)) {
        (0, _) => 0,
        (_, down) if is_signed => (raised as i32 >> down) as u32,
        (_, down) => raised >> down,
    }
}

/// Zero times anything is zero.
pub fn legacy_product(a: f32, b: f32) -> f32 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}

/// What a search for a set bit gives, from the zeros that it passed.
pub fn position(zeros: u32) -> u32 {
    if zeros == 32 { u32::MAX } else { zeros }
}

#[inline(always)]
pub fn each_lane([a, b, c]: [&Lanes; 3], lanes: usize, operation: impl Fn(u32, u32, u32) -> u32) -> Lanes {
    let mut result = [0; MOST_LANES];
    (0..lanes.min(MOST_LANES)).for_each(|lane| result[lane] = operation(a[lane], b[lane], c[lane]));
    result
}

/// What an atomic does.
#[derive(Clone, Copy, PartialEq)]
pub enum Combiner {
    Exchange,
    Add,
    Subtract,
    SubtractFrom,
    Increment,
    Decrement,
    SignedMin,
    SignedMax,
    Min,
    Max,
    And,
    Or,
    Xor,
    MaskedOr,
    Swap,
}

impl Combiner {
    /// What it leaves in memory. `other` is what a swap expects, or the bits that a masked or clears.
    pub fn apply(self, old: u32, value: u32, other: u32) -> u32 {
        match self {
            Combiner::Add => old.wrapping_add(value),
            Combiner::Subtract => old.wrapping_sub(value),
            Combiner::SubtractFrom => value.wrapping_sub(old),
            Combiner::Increment if old >= value => 0,
            Combiner::Increment => old + 1,
            Combiner::Decrement if old != 0 && old <= value => old - 1,
            Combiner::SignedMin => (old as i32).min(value as i32) as u32,
            Combiner::SignedMax => (old as i32).max(value as i32) as u32,
            Combiner::Min => old.min(value),
            Combiner::Max => old.max(value),
            Combiner::And => old & value,
            Combiner::Or => old | value,
            Combiner::Xor => old ^ value,
            Combiner::MaskedOr => old & !other | value,
            Combiner::Swap if old != other => old,
            Combiner::Exchange | Combiner::Decrement | Combiner::Swap => value,
        }
    }
}

/// What stops a wave, and the lane at fault if there is one.
pub struct Fault {
    pub cause: String,
    pub lane: Option<usize>,
}

pub type Step<T = ()> = Result<T, Box<Fault>>;

#[cold]
pub fn fault<T>(cause: impl Into<String>) -> Step<T> {
    Err(Box::new(Fault { cause: cause.into(), lane: None }))
}

pub fn in_lane<T>(lane: usize, outcome: Result<T, String>) -> Step<T> {
    outcome.map_err(|cause| Box::new(Fault { cause, lane: Some(lane) }))
}

#[derive(PartialEq)]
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
            Some(_) if place.get(0, size) == u64::from(old) => Access::Rewrite,
            Some(_) => Access::Write,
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

/// A launch's grid and block, and the lanes of a wave.
#[derive(Clone, Copy)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub lanes: usize,
}

impl Shape {
    pub fn new(launch: &warpsmith_launch::Launch, lanes: usize) -> Result<Shape, String> {
        let threads = launch.block.iter().fold(1u64, |product, &size| product.saturating_mul(size.into()));
        if threads > MOST_THREADS {
            return Err(format!("a block has {threads} threads, and the most is {MOST_THREADS}"));
        }
        Ok(Shape { grid: launch.grid, block: launch.block, lanes })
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

pub struct Block<W> {
    shape: Shape,
    index: u64,
    group: Group,
    waves: Vec<(W, Stop)>,
}

impl<W: Wave> Block<W> {
    pub fn new(shape: Shape, group: Group, wave: impl Fn(usize) -> W) -> Block<W> {
        Block { shape, index: 0, group, waves: (0..shape.waves()).map(|index| (wave(index), Stop::Ended)).collect() }
    }

    fn run(&mut self) -> Result<Progress, Error> {
        let mut rounds = 0;
        while rounds < ROUNDS {
            for index in 0..self.waves.len() {
                if self.waves[index].1 == Stop::Yielded {
                    let stop = self.waves[index].0.run(&mut self.group);
                    self.waves[index].1 = stop.map_err(|fault| self.error(index, &fault))?;
                }
            }
            if self.waves.iter().any(|wave| wave.1 == Stop::Yielded) {
                rounds += 1;
            } else if self.waves.iter().all(|wave| wave.1 == Stop::Ended) {
                return Ok(Progress::Finished);
            } else {
                self.group.lds.barrier();
                self.waves.iter_mut().filter(|wave| wave.1 == Stop::AtBarrier).for_each(|wave| wave.1 = Stop::Yielded);
            }
        }
        Ok(Progress::Waiting)
    }

    #[cold]
    fn error(&self, wave: usize, fault: &Fault) -> Error {
        let thread = |lane| describe_coordinates((wave * self.shape.lanes + lane) as u64, self.shape.block);
        let who = fault.lane.map_or_else(|| format!("wave {wave}"), |lane| format!("thread {}", thread(lane)));
        let block = describe_coordinates(self.index, self.shape.grid);
        Error::new(format!("{}\n  in {who} of block {block}\n  at {}", fault.cause, self.waves[wave].0.site()))
    }
}

impl<W: Wave> grid::Block for Block<W> {
    fn start(&mut self, index: u64) {
        self.index = index;
        self.group.lds.reset();
        for (wave, stop) in &mut self.waves {
            wave.start(grid::coordinates(index, self.shape.grid));
            *stop = Stop::Yielded;
        }
    }

    fn resume(&mut self, budget: &mut u64, _: &mut String) -> Result<Progress, Error> {
        self.group.budget = *budget;
        let progress = self.run();
        *budget = self.group.budget;
        progress
    }
}

/// The mask of a wave's first lanes.
pub fn first_lanes(count: usize) -> u64 {
    u64::MAX.unbounded_shr((MOST_LANES - count) as u32)
}

/// What a wave's branches and loops have put aside.
#[derive(Default)]
pub struct Masks {
    pub active: u64,
    frames: Vec<Frame>,
    /// The lanes that have left the innermost loop, and those that have only left its body.
    broken: u64,
    continued: u64,
}

struct Frame {
    active: u64,
    /// For a loop: the `broken` and `continued` of the loop around it.
    outer: Option<(u64, u64)>,
}

impl Masks {
    pub fn new(active: u64) -> Masks {
        Masks { active, ..Masks::default() }
    }

    /// How many loops and how many branches it is in.
    pub fn depth(&self) -> (u32, u32) {
        let loops = self.frames.iter().filter(|frame| frame.outer.is_some()).count();
        (loops as u32, (self.frames.len() - loops) as u32)
    }

    pub fn push(&mut self) {
        self.frames.push(Frame { active: self.active, outer: None });
    }

    /// The lanes that came to the innermost branch, and are still in the body of its loop.
    fn branching(&self) -> Step<u64> {
        match self.frames.last() {
            Some(Frame { active, outer: None }) => Ok(active & !self.broken & !self.continued),
            _ => fault("there is no branch on the stack"),
        }
    }

    pub fn invert(&mut self) -> Step {
        self.branching().map(|lanes| self.active = lanes & !self.active)
    }

    pub fn pop(&mut self) -> Step {
        self.active = self.branching()?;
        self.frames.pop();
        Ok(())
    }

    pub fn start_loop(&mut self) {
        let outer = (std::mem::take(&mut self.broken), std::mem::take(&mut self.continued));
        self.frames.push(Frame { active: self.active, outer: Some(outer) });
    }

    /// Takes lanes out of the loop, or out of its body. If that was the last of them, the loop's end must come next.
    pub fn leave(&mut self, lanes: u64, comes_back: bool) -> Step<bool> {
        let Some(at) = self.frames.iter().rposition(|frame| frame.outer.is_some()) else {
            return fault("there is no loop on the stack");
        };
        *(if comes_back { &mut self.continued } else { &mut self.broken }) |= lanes;
        self.active &= !lanes;
        let is_empty = self.frames[at].active & !self.broken & !self.continued == 0;
        if is_empty {
            self.frames.truncate(at + 1);
        }
        Ok(is_empty)
    }

    /// Gives whether any lane goes round again.
    pub fn end_loop(&mut self) -> Step<bool> {
        let Some(&Frame { active, outer: Some(outer) }) = self.frames.last() else {
            return fault("a loop ends, and is not at the top of the stack");
        };
        (self.active, self.continued) = (active & !self.broken, 0);
        if self.active != 0 {
            return Ok(true);
        }
        (self.active, (self.broken, self.continued)) = (active, outer);
        self.frames.pop();
        Ok(false)
    }
}
