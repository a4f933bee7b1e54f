//! The read ports that the instructions of a bundle share.
//!
//! Sources are read over three cycles. In each, every channel can be read from one GPR, and an instruction's bank
//! swizzle says in which cycle each of its sources is. The transcendental slot takes its constants in the first cycles.

use crate::{Bundle, Generation, Origin, Source, TRANS};

/// What a source asks of the ports. The numbers of registers need only differ where the registers do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Read {
    Nothing,
    Register {
        number: u32,
        channel: u8,
    },
    Cached {
        index: u32,
        channel: u8,
    },
    /// A literal or an inline constant.
    Constant,
    /// A result of the bundle before.
    Forwarded,
}

/// For each slot, for each source.
pub type Reads = [[Read; 3]; 5];
pub const NO_READS: Reads = [[Read::Nothing; 3]; 5];

/// For each bank swizzle, the cycle of each source.
const VECTOR_CYCLES: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]];
const TRANS_CYCLES: [[usize; 3]; 4] = [[2, 1, 0], [1, 2, 2], [2, 1, 2], [2, 2, 1]];
const MOST_TRANS_CONSTANTS: usize = 2;

fn cycles(slot: usize) -> &'static [[usize; 3]] {
    if slot == TRANS { &TRANS_CYCLES } else { &VECTOR_CYCLES }
}

/// For each cycle and channel, the GPR that is read.
#[derive(Clone, Copy)]
struct Ports([[u32; 4]; 3]);

impl Ports {
    const FREE: u32 = u32::MAX;
    const ALL_FREE: Ports = Ports([[Ports::FREE; 4]; 3]);

    #[inline]
    fn with(mut self, slot: usize, reads: &[Read; 3], cycles: [usize; 3]) -> Option<Ports> {
        let is_constant = |read: &&Read| matches!(read, Read::Cached { .. } | Read::Constant);
        let constants = if slot == TRANS { reads.iter().filter(is_constant).count() } else { 0 };
        if constants > MOST_TRANS_CONSTANTS {
            return None;
        }
        for (index, (&read, cycle)) in reads.iter().zip(cycles).enumerate() {
            match read {
                Read::Register { .. } | Read::Forwarded if cycle < constants => return None,
                // A vector slot's second source can be a copy of its first.
                Read::Register { .. } if slot != TRANS && index == 1 && read == reads[0] => {}
                Read::Register { number, channel } => {
                    let port = &mut self.0[cycle][usize::from(channel)];
                    if *port != Ports::FREE && *port != number {
                        return None;
                    }
                    *port = number;
                }
                _ => {}
            }
        }
        Some(self)
    }

    fn search(self, reads: &Reads, slot: usize, swizzles: &mut [u8; 5]) -> bool {
        let Some(own) = reads.get(slot) else { return true };
        let has_choice = slot == TRANS || own.iter().any(|read| matches!(read, Read::Register { .. }));
        let choices = if has_choice { cycles(slot) } else { &cycles(slot)[..1] };
        choices.iter().enumerate().any(|(swizzle, &cycles)| {
            swizzles[slot] = swizzle as u8;
            self.with(slot, own, cycles).is_some_and(|ports| ports.search(reads, slot + 1, swizzles))
        })
    }
}

/// Whether the constant cache can give all that is asked: four channels or, from R700 on, two pairs of them.
pub fn constants_fit(generation: Generation, reads: &[[Read; 3]]) -> bool {
    let (ports, channels_each) = if generation == Generation::R600 { (4, 1) } else { (2, 2) };
    let (mut taken, mut count) = ([(0, 0); 4], 0);
    for read in reads.as_flattened() {
        if let &Read::Cached { index, channel } = read
            && !taken[..count].contains(&(index, channel / channels_each))
        {
            if count == ports {
                return false;
            }
            taken[count] = (index, channel / channels_each);
            count += 1;
        }
    }
    true
}

/// A bank swizzle for each slot with which every GPR can be read.
pub fn find_swizzles(reads: &Reads) -> Option<[u8; 5]> {
    let mut swizzles = [0; 5];
    Ports::ALL_FREE.search(reads, 0, &mut swizzles).then_some(swizzles)
}

impl Source {
    fn read(self) -> Read {
        let channel = self.channel;
        match self.origin {
            Origin::Gpr(gpr) => Read::Register { number: u32::from(gpr) | u32::from(self.is_relative) << 8, channel },
            Origin::Cached { lock, index } => Read::Cached { index: u32::from(lock) << 8 | u32::from(index), channel },
            Origin::Inline(_) | Origin::Literal => Read::Constant,
            Origin::PreviousVector | Origin::PreviousScalar => Read::Forwarded,
            Origin::LdsQueue | Origin::WaveId | Origin::EngineId => Read::Nothing,
        }
    }
}

impl Bundle {
    pub fn reads(&self) -> Reads {
        let mut reads = NO_READS;
        for (slot, alu) in self.instructions() {
            reads[slot].iter_mut().zip(alu.used_sources()).for_each(|(read, source)| *read = source.read());
        }
        reads
    }

    /// Whether its own bank swizzles let every GPR be read.
    pub fn swizzles_work(&self) -> bool {
        let reads = self.reads();
        let mut instructions = self.instructions();
        let reserve = |ports: Ports, (slot, alu): (usize, &crate::Alu)| {
            ports.with(slot, &reads[slot], *cycles(slot).get(usize::from(alu.bank_swizzle))?)
        };
        instructions.try_fold(Ports::ALL_FREE, reserve).is_some()
    }
}
