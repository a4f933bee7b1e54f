//! A decoded kernel: everything about a launch that does not change while it runs.

use std::sync::Mutex;

use warpsmith_isa_ptx::SpecialRegister;

use super::context::{Context, Fault};
use super::system::SystemCall;
use crate::libc::Heap;
use crate::memory::{GlobalMemory, Storage};
use crate::shared::SharedLayout;

pub const LANES: usize = 32;
/// Those that a program can name. Each group of warps has one more, after these.
pub const BARRIERS: usize = 16;
pub const GROUP_WARPS: usize = 4;

/// One register of a warp. Only as many low bits count as the instruction that reads it asks for.
pub type Row = [u64; LANES];

/// The index of a row in a function's frame. Constants and special registers have rows too.
pub type Register = usize;

/// A set of lanes.
pub type Mask = u32;

#[inline]
pub fn lanes(mut mask: Mask) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

#[inline]
pub fn first_lane(mask: Mask) -> usize {
    mask.trailing_zeros() as usize
}

/// The lanes for which a predicate is true.
#[inline]
pub fn true_lanes(row: &Row) -> Mask {
    row.iter().rev().fold(0, |mask, &value| mask << 1 | (value & 1) as Mask)
}

pub type Compute = Box<dyn Fn(&mut [Row], Mask) + Sync>;
pub type Effect = Box<dyn Fn(&mut Context) -> Result<(), Fault> + Sync>;

pub enum Action {
    /// Changes registers, and nothing else.
    Compute(Compute),
    Effect(Effect),
    /// Runs once all the lanes in the register `members` have come to an instruction of this kind. Without
    /// `members`, that is the whole warp. Each lane shows the others its value of `shown`.
    Collective {
        members: Option<Register>,
        shown: Option<Register>,
        effect: Effect,
    },
    Jump(usize),
    /// Jumps to the target that a register picks.
    Switch(Register, Vec<usize>),
    Call(Call),
    Return,
    Exit,
    Trap,
    Barrier(Barrier),
}

pub fn effect(run: impl Fn(&mut Context) -> Result<(), Fault> + Sync + 'static) -> Action {
    Action::Effect(Box::new(run))
}

pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<Slot>,
    pub results: Vec<Slot>,
}

pub enum Callee {
    Direct(usize),
    Indirect(Register),
}

/// Where a parameter or a result is kept.
#[derive(Clone, Copy)]
pub enum Slot {
    Register(Register),
    Frame { offset: u32, size: u32 },
}

pub struct Barrier {
    pub number: Register,
    /// How many threads it awaits. Without this it awaits all.
    pub threads: Option<Register>,
    /// Whether every thread must arrive by the same instruction.
    pub is_aligned: bool,
    /// Whether it is that of a group of warps.
    pub is_of_group: bool,
    pub waits: bool,
    pub reduction: Option<Reduction>,
}

#[derive(Clone, Copy)]
pub struct Reduction {
    pub result: Register,
    pub predicate: Register,
    /// Gives the result from the number of threads that passed true, and the number of all.
    pub finish: fn(u32, u32) -> u64,
}

pub struct Instruction {
    pub action: Action,
    /// A predicate, and a mask that inverts it or not.
    pub guard: Option<(Register, Mask)>,
    /// Where lanes that part here meet again, if that is within the function.
    pub rejoin: Option<usize>,
    pub site: u32,
    /// 1, or 0 for a step that the decoder added.
    pub cost: u8,
}

/// What a row holds when a frame is made.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Preset {
    Constant(u64),
    Special(SpecialRegister),
    /// The local address of an offset in the frame.
    FrameAddress(u64),
}

#[derive(Default)]
pub struct Function {
    pub name: String,
    pub code: Vec<Instruction>,
    pub rows: usize,
    pub presets: Vec<(Register, Preset)>,
    pub frame_bytes: u32,
    pub frame_alignment: u32,
    pub parameters: Vec<Slot>,
    pub results: Vec<Slot>,
    /// A function that the driver provides has this in place of code.
    pub system_call: Option<SystemCall>,
}

/// An instruction's place in the PTX text, and in the source that `.loc` names.
pub struct Site {
    pub offset: u32,
    pub origin: Option<(u32, u32)>,
}

pub struct Program {
    /// The kernel is the first.
    pub functions: Vec<Function>,
    pub sites: Vec<Site>,
    pub files: Vec<(u32, String)>,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
    pub global: GlobalMemory,
    pub buffer_addresses: Vec<u64>,
    pub parameters: Storage,
    pub shared: SharedLayout,
    pub heap: Option<Mutex<Heap>>,
    /// Blocks communicate, through atomics or the heap. They then take turns, so that results repeat.
    pub depends_on_block_order: bool,
}

const FIRST_FUNCTION_ADDRESS: u64 = 0x7000_0000;

impl Program {
    pub fn function_address(index: usize) -> u64 {
        FIRST_FUNCTION_ADDRESS + 16 * index as u64
    }

    /// The function at `address`, unless that is the kernel.
    pub fn function_at(&self, address: u64) -> Option<usize> {
        let index = (address.checked_sub(FIRST_FUNCTION_ADDRESS)? / 16) as usize;
        ((1..self.functions.len()).contains(&index) && Program::function_address(index) == address).then_some(index)
    }

    pub fn block_threads(&self) -> usize {
        self.block.iter().product::<u32>() as usize
    }
}
