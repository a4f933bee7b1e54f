//! Call frames: the registers of one call, for the lanes that made it together.

use warpsmith_isa_ptx::SpecialRegister;

use super::context::{Fault, STACK_BASE, STACK_BYTES, WarpState};
use super::program::{LANES, Mask, Preset, Program, Row, Slot, first_lane, lanes};
use crate::grid::coordinates;
use crate::memory::{Storage, grow, padded};

/// How deep calls may nest.
const CALL_DEPTH: u32 = 2048;
/// The simulated GPU has one multiprocessor, with this many warp slots.
const WARP_SLOTS: u64 = 64;

#[derive(Default)]
pub struct Frame {
    pub function: usize,
    pub rows: Vec<Row>,
    /// The lanes that have not returned yet. The frame is free once there are none.
    pub lanes: Mask,
    /// The caller's frame, and the position of the call.
    pub caller: Option<(usize, usize)>,
    depth: u32,
    /// Where its variables start in each lane's stack.
    stack_start: u32,
    /// How long each lane's stack was at the call. `alloca` makes them differ.
    tops: [u32; LANES],
}

#[derive(Default)]
pub struct Frames {
    frames: Vec<Frame>,
    free: Vec<usize>,
}

impl std::ops::Index<usize> for Frames {
    type Output = Frame;

    fn index(&self, index: usize) -> &Frame {
        &self.frames[index]
    }
}

impl Frames {
    pub fn clear(&mut self) {
        self.free = (0..self.frames.len()).rev().collect();
    }

    pub fn rows(&mut self, frame: usize) -> &mut [Row] {
        &mut self.frames[frame].rows
    }

    /// Makes a frame in which the lanes of `mask` run `function`.
    pub fn enter(
        &mut self,
        (program, block): (&Program, u64),
        warp: &mut WarpState,
        function: usize,
        mask: Mask,
        caller: Option<(usize, usize)>,
    ) -> Result<usize, Fault> {
        let code = &program.functions[function];
        let depth = caller.map_or(0, |(frame, _)| self[frame].depth + 1);
        let tops = caller.map_or([0; LANES], |_| warp.stacks.each_ref().map(|stack| stack.length() as u32));
        let below = lanes(mask).map(|lane| tops[lane]).max().unwrap_or(0);
        let stack_start = below.next_multiple_of(code.frame_alignment);
        let stack_end = stack_start + code.frame_bytes.next_multiple_of(8);
        if depth > CALL_DEPTH || stack_end > STACK_BYTES {
            let cause = format!("overflows its stack, {depth} calls and {stack_end} bytes deep");
            return Err(Fault::new(first_lane(mask), cause));
        }
        for lane in lanes(mask) {
            warp.stacks[lane].truncate(tops[lane] as usize);
            warp.stacks[lane].grow(stack_end as usize).map_err(|cause| Fault::without_room(lane, &cause))?;
        }

        let index = self.free.pop().unwrap_or_else(|| {
            self.frames.push(Frame::default());
            self.frames.len() - 1
        });
        let mut rows = std::mem::take(&mut self.frames[index].rows);
        rows.clear();
        grow(&mut rows, code.rows, || [0; LANES]).map_err(|cause| Fault::without_room(first_lane(mask), &cause))?;
        for &(register, preset) in &code.presets {
            rows[register] = match preset {
                Preset::Constant(bits) => [bits; LANES],
                Preset::FrameAddress(offset) => [offset.wrapping_add(STACK_BASE + u64::from(stack_start)); LANES],
                Preset::Special(special) => {
                    std::array::from_fn(|lane| special_value(special, program, block, warp.thread(lane) as u64))
                }
            };
        }
        self.frames[index] = Frame { function, rows, lanes: mask, caller, depth, stack_start, tops };
        Ok(index)
    }

    /// Takes the lanes of `mask` out of a frame that has a caller.
    pub fn leave(&mut self, warp: &mut WarpState, frame: usize, mask: Mask) {
        for lane in lanes(mask) {
            warp.stacks[lane].truncate(self[frame].tops[lane] as usize);
        }
        self.frames[frame].lanes &= !mask;
        if self[frame].lanes == 0 {
            self.free.push(frame);
        }
    }

    /// Word `index` of a parameter or result. Slots in a frame are whole words, so none of this is out of bounds.
    pub fn get(&self, stack: &Storage, (frame, slot): (usize, Slot), lane: usize, index: u32) -> u64 {
        match slot {
            Slot::Register(register) => self[frame].rows[register][lane],
            Slot::Frame { offset, size } => {
                let start = u64::from(self[frame].stack_start + offset + 8 * index);
                let word = stack.place(start, 8).map_or(0, |place| place.get(0, 8));
                u64::from_le_bytes(padded(&word.to_le_bytes()[..(size - 8 * index).min(8) as usize]))
            }
        }
    }

    pub fn set(&mut self, stack: &Storage, (frame, slot): (usize, Slot), lane: usize, index: u32, word: u64) {
        match slot {
            Slot::Register(register) => self.frames[frame].rows[register][lane] = word,
            Slot::Frame { offset, .. } => {
                if let Some(place) = stack.place((self[frame].stack_start + offset + 8 * index).into(), 8) {
                    place.set(0, 8, word);
                }
            }
        }
    }

    /// Copies the slots `from` of one frame to the slots `to` of another.
    pub fn pass(&mut self, warp: &WarpState, mask: Mask, from: (usize, &[Slot]), to: (usize, &[Slot])) {
        for (&source, &target) in from.1.iter().zip(to.1) {
            for lane in lanes(mask) {
                for index in 0..words(source).min(words(target)) {
                    let word = self.get(&warp.stacks[lane], (from.0, source), lane, index);
                    self.set(&warp.stacks[lane], (to.0, target), lane, index, word);
                }
            }
        }
    }
}

fn words(slot: Slot) -> u32 {
    match slot {
        Slot::Register(_) => 1,
        Slot::Frame { size, .. } => size.div_ceil(8),
    }
}

fn special_value(register: SpecialRegister, program: &Program, block: u64, thread: u64) -> u64 {
    use SpecialRegister::*;
    let lane = thread % LANES as u64;
    let axis = |[x, y, z]: [u32; 3]| match register.name().chars().last() {
        Some('x') => u64::from(x),
        Some('y') => y.into(),
        _ => z.into(),
    };
    match register {
        TidX | TidY | TidZ => axis(coordinates(thread, program.block)),
        NtidX | NtidY | NtidZ => axis(program.block),
        // Each block is a cluster of its own.
        CtaidX | CtaidY | CtaidZ | ClusteridX | ClusteridY | ClusteridZ => axis(coordinates(block, program.grid)),
        NctaidX | NctaidY | NctaidZ | NclusteridX | NclusteridY | NclusteridZ => axis(program.grid),
        ClusterNctaidX | ClusterNctaidY | ClusterNctaidZ | ClusterNctarank | Nsmid | Gridid => 1,
        Laneid => lane,
        Warpid => thread / LANES as u64,
        Nwarpid => WARP_SLOTS,
        LanemaskEq => 1 << lane,
        LanemaskLt => (1 << lane) - 1,
        LanemaskLe => (2 << lane) - 1,
        LanemaskGe => u64::MAX << lane,
        LanemaskGt => u64::MAX << 1 << lane,
        DynamicSmemSize => program.dynamic_shared_bytes.into(),
        TotalSmemSize | AggrSmemSize => program.shared.bytes_used(),
        _ => 0,
    }
}
