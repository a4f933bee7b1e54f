//! Keeps some groups elsewhere, with a store after each write and a load before each read: VGPRs in scratch, and
//! SGPRs in the lanes of VGPRs that are set aside or, when those are full, in scratch too.

use std::ops::Range;

use smallvec::SmallVec;
use warpsmith_isa_gcn::{Opcode, Operand};

use super::Usage;
use super::coalesce::Groups;
use super::liveness::Segment;
use super::pins::Pin;
use super::pressure::Pressure;
use crate::code::{Bank, Code, Instruction, OPERANDS, Place, RESULTS, Role, Unit};
use crate::convention;
use crate::scratch::{Direction, ScratchAddress};

/// The VGPRs before this may hold a thread's ids when it starts.
const FIRST_HOLDER: u32 = 3;
/// One VGPR in so many may be a holder.
const HOLDERS_SHARE: u32 = 8;
/// How many times more often a loop's code is taken to run than the code around it.
const LOOP_WEIGHT: f32 = 8.0;

/// Where a spilled word is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    /// The lanes of the holders are numbered in a row.
    Lane(u32),
    /// In words from the frame's start.
    Scratch(u32),
}

impl Home {
    fn plus(self, words: u32) -> Home {
        match self {
            Home::Lane(first) => Home::Lane(first + words),
            Home::Scratch(first) => Home::Scratch(first + words),
        }
    }
}

pub struct Spiller {
    pub usage: Usage,
    pub used_lanes: u32,
    /// The lanes that SGPRs may be kept in. The two holders after those are for reaching scratch.
    most_lanes: u32,
    wave_size: u32,
    follows_convention: bool,
    /// Registers from here on were made by spilling, and gain nothing from it.
    original_count: usize,
}

impl Spiller {
    pub fn new(code: &Code, most_vgprs: usize) -> Spiller {
        let wave_size = code.processor.wave_size();
        Spiller {
            usage: Usage::default(),
            used_lanes: 0,
            most_lanes: most_vgprs as u32 / HOLDERS_SHARE * wave_size,
            wave_size,
            follows_convention: code.follows_convention(),
            original_count: code.registers.len(),
        }
    }

    /// The VGPR and the lane that hold a word from the SGPRs.
    pub fn lane_of(&self, word: u32) -> (Operand, u32) {
        let nth = word / self.wave_size;
        let holder =
            if self.follows_convention { convention::preserved_vgpr(nth) } else { Operand::vgpr(FIRST_HOLDER + nth) };
        (holder, word % self.wave_size)
    }

    /// The VGPRs that hold the spilled SGPRs, and so many more.
    pub fn holders(&self, more: u32) -> Vec<Operand> {
        (0..self.used_lanes + more).step_by(self.wave_size as usize).map(|word| self.lane_of(word).0).collect()
    }

    /// Spills until no more than `room` units of a bank are live at once, as far as spills can do that.
    pub fn spill(&mut self, code: &mut Code, groups: &Groups, bank: Bank, pins: &[Pin], room: usize) {
        let mut homes = vec![None; code.registers.len()];
        for victim in self.choose(code, groups, bank, pins, room) {
            homes[victim] = Some(self.find_home(code, bank, code.registers[victim].width.into()));
        }
        for register in 0..homes.len() {
            let (leader, offset) = groups.leader(register);
            homes[register] = homes[leader].map(|home| home.plus(offset as u32));
        }
        let old = std::mem::take(&mut code.instructions);
        for index in 0..code.blocks.len() {
            let start = code.instructions.len();
            for &instruction in &old[code.blocks[index].instructions.clone()] {
                self.rewrite(code, instruction, bank, &homes);
            }
            code.blocks[index].instructions = start..code.instructions.len();
        }
        code.instructions.shrink_to_fit();
    }

    fn find_home(&mut self, code: &mut Code, bank: Bank, width: u32) -> Home {
        match bank {
            Bank::Vector => self.usage.spilled_vgprs += width,
            Bank::Scalar => {
                self.usage.spilled_sgprs += width;
                if self.used_lanes + width <= self.most_lanes {
                    self.used_lanes += width;
                    return Home::Lane(self.used_lanes - width);
                }
                self.used_lanes = self.most_lanes + self.wave_size + 1;
            }
        }
        code.scratch_bytes = code.scratch_bytes.next_multiple_of(4) + 4 * width;
        Home::Scratch(code.scratch_bytes / 4 - width)
    }

    /// Takes the leaders of the groups that cost least for the room they free, wherever there is too little.
    fn choose(&self, code: &Code, groups: &Groups, bank: Bank, pins: &[Pin], room: usize) -> Vec<usize> {
        let segments = |register: usize| groups.segments[code.registers[register].units()].iter().flatten();
        let in_bank = (0..code.registers.len()).filter(|&register| code.registers[register].bank == bank);
        let mut pressure = vec![0i32; 2 * code.instructions.len() + 1];
        let ranges = in_bank.clone().flat_map(segments).map(|segment| segment.start..segment.end);
        for range in ranges.chain(pins.iter().map(|pin| pin.points.clone())) {
            pressure[range.start as usize] += 1;
            pressure[range.end as usize] -= 1;
        }
        for point in 1..pressure.len() {
            pressure[point] += pressure[point - 1];
        }
        let mut costs = vec![0.0; code.registers.len()];
        for block in &code.blocks {
            for instruction in &code.instructions[block.instructions.clone()] {
                for slot in (0..OPERANDS).filter(|&slot| instruction.widths[slot] > 0) {
                    let accesses = f32::from(instruction.widths[slot]) * LOOP_WEIGHT.powi(block.loop_depth as i32);
                    costs[groups.leader(code.owner(instruction.units[slot])).0] += accesses;
                }
            }
        }
        let length = |register: usize| segments(register).map(|segment| segment.end - segment.start).sum::<u32>();
        let can_gain = |&register: &usize| {
            let data = &code.registers[register];
            register < self.original_count && length(register) > 4 * u32::from(data.width)
        };
        let mut candidates: Vec<(f32, usize)> =
            in_bank.filter(can_gain).map(|register| (costs[register] / length(register) as f32, register)).collect();
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut victims, mut pressure) = (Vec::new(), Pressure::new(&pressure));
        for (_, register) in candidates {
            let ranges = joined(segments(register));
            if ranges.iter().any(|range| pressure.exceeds(range, room as i32)) {
                ranges.iter().for_each(|range| pressure.relieve(range));
                victims.push(register);
            }
        }
        victims
    }

    fn rewrite(&self, code: &mut Code, mut instruction: Instruction, bank: Bank, homes: &[Option<Home>]) {
        let home_of = |code: &Code, instruction: &Instruction, slot: usize| {
            let unit = Some(instruction.units[slot]).filter(|_| instruction.widths[slot] > 0)?;
            Some(homes[code.owner(unit)]?.plus(code.offset_of(unit)))
        };
        let (original, home) = (instruction, home_of(code, &instruction, 0));
        if original.role == Role::Copy && home.is_some() && home == home_of(code, &original, RESULTS) {
            return;
        }
        for slot in RESULTS..OPERANDS {
            let Some(home) = home_of(code, &original, slot) else { continue };
            // Two reads of one register count once on the constant bus, and must go on doing so.
            if let Some(earlier) =
                (RESULTS..slot).find(|&earlier| original.units_of(earlier) == original.units_of(slot))
            {
                instruction.units[slot] = instruction.units[earlier];
                continue;
            }
            instruction.units[slot] = code.create(bank, original.widths[slot].into());
            self.transfer(code, Direction::Load, instruction.units[slot], original.widths[slot], home);
        }
        if home.is_some() {
            let tied = (RESULTS..OPERANDS).find(|&slot| original.is_tied(slot)).map(|slot| instruction.units[slot]);
            instruction.units[0] = tied.unwrap_or_else(|| code.create(bank, original.widths[0].into()));
        }
        code.instructions.push(instruction);
        if let Some(home) = home {
            self.transfer(code, Direction::Store, instruction.units[0], original.widths[0], home);
        }
    }

    fn transfer(&self, code: &mut Code, direction: Direction, first: Unit, width: u8, home: Home) {
        for index in 0..width {
            let data = Place::Virtual(first.plus(index.into()), 1);
            match (home.plus(index.into()), code.register(first).bank) {
                (Home::Lane(lane), _) => self.transfer_by_lane(code, direction, data, lane),
                (Home::Scratch(word), Bank::Vector) => code.access_scratch(direction, data, 4, code.in_frame(4 * word)),
                (Home::Scratch(word), Bank::Scalar) => self.transfer_by_scratch(code, direction, data, word),
            }
        }
    }

    fn transfer_by_lane(&self, code: &mut Code, direction: Direction, data: Place, lane: u32) {
        let (holder, lane) = self.lane_of(lane);
        let (holder, lane) = (Place::Fixed(holder), Place::integer(lane as i32));
        match direction {
            Direction::Load => code.push(Opcode::VReadlaneB32, &[data], &[holder, lane]),
            Direction::Store => code.push(Opcode::VWritelaneB32, &[holder], &[data, lane]),
        };
    }

    /// Uses the scratch of lane 0, which may be off. Only holders are sure to keep nothing of that lane's.
    fn transfer_by_scratch(&self, code: &mut Code, direction: Direction, data: Place, word: u32) {
        let [staging, index] = [0, self.wave_size].map(|lane| Place::Fixed(self.lane_of(self.most_lanes + lane).0));
        let mask_words = code.processor.mask_dwords();
        let lanes_on = Place::Virtual(code.create(Bank::Scalar, mask_words.into()), mask_words);
        if direction == Direction::Store {
            self.transfer_by_lane(code, direction, data, self.most_lanes);
        }
        code.push(code.mask_move(), &[lanes_on], &[Place::EXEC]);
        code.push(code.mask_move(), &[Place::EXEC], &[Place::integer(1)]);
        code.push(Opcode::VMovB32, &[index], &[Place::integer(4 * word as i32)]);
        code.access_scratch(direction, staging, 4, ScratchAddress { index, ..code.in_frame(0) });
        code.push(code.mask_move(), &[Place::EXEC], &[lanes_on]);
        if direction == Direction::Load {
            self.transfer_by_lane(code, direction, data, self.most_lanes);
        }
    }
}

/// The points of some segments, with one range for each run that has no gap.
fn joined<'a>(segments: impl Iterator<Item = &'a Segment>) -> SmallVec<[Range<u32>; 4]> {
    let mut ranges: SmallVec<[Range<u32>; 4]> = SmallVec::new();
    for segment in segments {
        match ranges.last_mut() {
            Some(last) if last.end == segment.start => last.end = segment.end,
            _ => ranges.push(segment.start..segment.end),
        }
    }
    ranges
}
