//! Accesses to a lane's private memory, for slots and spills alike.

use warpsmith_isa_gcn::{Feature, Flags, Opcode, Operand, Processor};

use crate::code::{Bank, Code, Place};

/// Where hardware does not set scratch up, s[0:3] describe it as a buffer for the whole kernel.
pub const BUFFER: Operand = Operand::sgpr(0);
pub const BUFFER_SGPRS: usize = 4;

pub fn is_a_buffer(processor: Processor) -> bool {
    !processor.has(Feature::ArchitectedScratch)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Load,
    Store,
}

impl Code {
    /// Moves 1, 2, 4, 8 or 16 bytes between `data` and the address `index + offset`. `index` is a VGPR or none.
    pub fn access_scratch(&mut self, direction: Direction, data: Place, bytes: u32, index: Place, offset: i32) {
        use Opcode::*;
        let as_buffer = is_a_buffer(self.processor);
        if let Place::Virtual(first, width @ 2..) = data
            && as_buffer
        {
            // The buffer interleaves the lanes' words.
            for word in 0..usize::from(width) {
                self.access_scratch(direction, Place::Virtual(first.plus(word), 1), 4, index, offset + 4 * word as i32);
            }
            return;
        }
        let opcodes: &[Opcode] = match (as_buffer, direction) {
            (true, Direction::Load) => &[BufferLoadU8, BufferLoadU16, BufferLoadB32],
            (true, Direction::Store) => &[BufferStoreB8, BufferStoreB16, BufferStoreB32],
            (_, Direction::Load) => &[ScratchLoadU8, ScratchLoadU16, ScratchLoadB32, ScratchLoadB64, ScratchLoadB128],
            (_, Direction::Store) => {
                &[ScratchStoreB8, ScratchStoreB16, ScratchStoreB32, ScratchStoreB64, ScratchStoreB128]
            }
        };
        let opcode = opcodes[bytes.ilog2() as usize];
        let (index, offset) = if offset >= 0 && self.processor.offset_range(opcode).contains(&offset) {
            (index, offset)
        } else {
            let sum = Place::Virtual(self.create(Bank::Vector, 1), 1);
            match index {
                Place::NONE => self.push(VMovB32, &[sum], &[Place::integer(offset)]),
                _ => self.push(VAddNcU32, &[sum], &[Place::integer(offset), index]),
            };
            (sum, 0)
        };
        let (result, stored) = if direction == Direction::Load { (data, Place::NONE) } else { (Place::NONE, data) };
        let sources = [index, stored, Place::Fixed(BUFFER), Place::ZERO];
        let inst = &mut self.push(opcode, &[result], &sources[..if as_buffer { 4 } else { 2 }]).inst;
        inst.offset = offset;
        inst.flags.set(Flags::OFFEN, as_buffer && index != Place::NONE);
    }
}
