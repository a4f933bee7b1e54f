//! Accesses to a lane's private memory, for slots and spills alike.

use warpsmith_isa_gcn::{Feature, Flags, Opcode, Operand, Processor, Unit};

use crate::code::{Bank, Code, Place};

/// Where hardware does not set scratch up, s[0:3] describe it as a buffer for the whole kernel.
pub const BUFFER: Operand = Operand::sgpr(0);
pub const BUFFER_SGPRS: usize = 4;

pub fn is_a_buffer(processor: Processor) -> bool {
    !processor.has(Feature::ArchitectedScratch)
}

/// What the stack pointer moves by for each byte of a lane.
pub fn stack_scale(processor: Processor) -> u32 {
    if is_a_buffer(processor) { processor.wave_size() } else { 1 }
}

/// `base + index + offset`, where `base` is a pointer into the stack or none, and `index` a VGPR or none.
#[derive(Clone, Copy)]
pub struct ScratchAddress {
    pub base: Operand,
    pub index: Place,
    pub offset: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Load,
    Store,
}

impl Code {
    /// A place in the function's own scratch.
    pub fn in_frame(&self, offset: u32) -> ScratchAddress {
        ScratchAddress { base: self.frame_base(), index: Place::NONE, offset: offset as i32 }
    }

    /// Moves 1, 2, 4, 8 or 16 bytes between `data` and scratch.
    pub fn access_scratch(&mut self, direction: Direction, data: Place, bytes: u32, at: ScratchAddress) {
        let as_buffer = is_a_buffer(self.processor);
        let ScratchAddress { base, index, offset } = at;
        if let Place::Virtual(first, width @ 2..) = data
            && as_buffer
        {
            // The buffer interleaves the lanes' words.
            for word in 0..usize::from(width) {
                let at = ScratchAddress { offset: offset.wrapping_add(4 * word as i32), ..at };
                self.access_scratch(direction, Place::Virtual(first.plus(word), 1), 4, at);
            }
            return;
        }
        let unit = if as_buffer { Unit::Buffer } else { Unit::Scratch };
        let opcode = if direction == Direction::Load { Opcode::load(unit, bytes) } else { Opcode::store(unit, bytes) };
        // The base is aligned, so only the offset has low bits to carry with the index's.
        let may_carry = base != Operand::NONE && index != Place::NONE && offset % 4 != 0;
        let is_safe = !(may_carry && self.processor.has(Feature::ScratchCarryFault));
        let (index, offset) = if is_safe && offset >= 0 && self.processor.offset_range(opcode).contains(&offset) {
            (index, offset)
        } else if index == Place::NONE {
            let whole = Place::Virtual(self.create(Bank::Vector, 1), 1);
            self.push(Opcode::VMovB32, &[whole], &[Place::integer(offset)]);
            (whole, 0)
        } else {
            (Place::Virtual(self.add_words(Place::integer(offset), index), 1), 0)
        };
        let (result, stored) = if direction == Direction::Load { (data, Place::NONE) } else { (Place::NONE, data) };
        let wave_offset = if base == Operand::NONE { Place::ZERO } else { Place::Fixed(base) };
        let sources = match as_buffer {
            true => [index, stored, Place::Fixed(BUFFER), wave_offset],
            false => [index, stored, Place::Fixed(base), Place::NONE],
        };
        let inst = &mut self.push(opcode, &[result], &sources).inst;
        inst.offset = offset;
        inst.flags.set(Flags::OFFEN, as_buffer && index != Place::NONE);
    }
}
