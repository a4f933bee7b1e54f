//! Fills one bundle within the limits on slots, literals, cached constants and read ports.

use smallvec::SmallVec;
use warpsmith_isa_r600::ports::{self, NO_READS, Read, Reads};
use warpsmith_isa_r600::{Bundle, Generation, Lock, Opcode, Origin, TRANS, Unit};

use crate::code::{Code, Operand, Place};

/// The dwords of constant buffer 0 that one lock holds.
pub const LOCKED_DWORDS: u32 = 4 * 2 * Lock::LINE;

/// For each of a clause's locks, which run of `LOCKED_DWORDS` it holds.
pub type Locks = [Option<u32>; 2];

/// An ALU instruction that is on its way into a slot.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub opcode: Opcode,
    pub result: Option<Place>,
    /// Known before it has a slot if it is pinned.
    pub channel: Option<u8>,
    pub sources: [Operand; 3],
    pub clamps: bool,
    /// It is one of four that work together, or must otherwise stay in the slot of its channel.
    pub is_fixed: bool,
}

impl Entry {
    pub fn new(opcode: Opcode, result: Option<Place>, channel: Option<u8>, given: &[Operand]) -> Entry {
        let mut sources = [Operand::ZERO; 3];
        sources[..given.len()].copy_from_slice(given);
        Entry { opcode, result, channel, sources, clamps: false, is_fixed: false }
    }

    pub fn used_sources(&self) -> &[Operand] {
        &self.sources[..self.opcode.sources() as usize]
    }
}

pub type Slots = [Option<Entry>; 5];
/// For each slot, the index of its entry.
type Arrangement = [Option<u8>; 5];

#[derive(Clone)]
pub struct Draft {
    generation: Generation,
    entries: SmallVec<[(Entry, [Read; 3]); 5]>,
    arrangement: Arrangement,
    literals: SmallVec<[u32; 4]>,
    pub locks: Locks,
}

impl Draft {
    pub fn new(generation: Generation, locks: Locks) -> Draft {
        Draft { generation, entries: SmallVec::new(), arrangement: [None; 5], literals: SmallVec::new(), locks }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.arrangement.iter().flatten().count() == self.generation.slots() as usize
    }

    /// Its size, in words of 64 bits.
    pub fn words(&self) -> usize {
        self.arrangement.iter().flatten().count() + self.literals.len().div_ceil(2)
    }

    /// Adds an entry, unless that would break a limit. `channels` has that of each register so far.
    pub fn add(&mut self, entry: Entry, channels: &[Option<u8>]) -> bool {
        let (literals, locks) = (self.literals.len(), self.locks);
        self.entries.push((entry, [Read::Nothing; 3]));
        let arrangement = self.arrange().filter(|it| self.take_sources(channels).is_some() && self.can_read(it));
        match arrangement {
            Some(arrangement) => self.arrangement = arrangement,
            None => {
                self.entries.pop();
                self.literals.truncate(literals);
                self.locks = locks;
            }
        }
        arrangement.is_some()
    }

    /// Notes what the last entry reads, and finds room for its constants.
    fn take_sources(&mut self, channels: &[Option<u8>]) -> Option<()> {
        let (entry, reads) = self.entries.last_mut()?;
        for (read, source) in reads.iter_mut().zip(entry.used_sources()) {
            *read = match source.place {
                Place::Reg(reg) => Read::Register { number: reg.0, channel: channels[reg.index()].unwrap_or(0) },
                Place::Array { word, is_indexed } => Read::Register {
                    number: u32::MAX / 2 + 2 * u32::from(word) + u32::from(is_indexed),
                    channel: Code::ARRAY_CHANNEL,
                },
                Place::Constant(bits) => {
                    if Origin::inline(bits).is_none() && !self.literals.contains(&bits) {
                        self.literals.push(bits);
                    }
                    Read::Constant
                }
                Place::Cached(dword) => {
                    let wanted = dword / LOCKED_DWORDS;
                    *self.locks.iter_mut().find(|lock| lock.is_none_or(|held| held == wanted))? = Some(wanted);
                    Read::Cached { index: dword / 4, channel: dword as u8 % 4 }
                }
                Place::Previous(_) => Read::Forwarded,
                Place::LdsQueue | Place::WaveId | Place::EngineId => Read::Nothing,
            };
        }
        (self.literals.len() <= Bundle::MOST_LITERALS).then_some(())
    }

    fn can_read(&self, arrangement: &Arrangement) -> bool {
        let mut reads: Reads = NO_READS;
        for (reads, index) in reads.iter_mut().zip(arrangement) {
            *reads = index.map_or(*reads, |index| self.entries[usize::from(index)].1);
        }
        ports::constants_fit(self.generation, &reads) && ports::find_swizzles(&reads).is_some()
    }

    fn unit(&self, index: u8) -> Unit {
        let entry = &self.entries[usize::from(index)].0;
        if entry.is_fixed { Unit::VectorSlot } else { entry.opcode.unit(self.generation) }
    }

    /// Places the entries with the least choice first. The fifth slot takes one that any slot could run only when
    /// the slot of its channel is taken, since that is how the hardware knows it.
    fn arrange(&self) -> Option<Arrangement> {
        let (mut slots, mut order): (Arrangement, SmallVec<[u8; 6]>) =
            ([None; 5], (0..self.entries.len() as u8).collect());
        let pin = |index: u8| self.entries[usize::from(index)].0.channel.map(usize::from);
        let is_single = |unit: Unit| matches!(unit, Unit::VectorSlot | Unit::AnySlot);
        order.sort_by_key(|&index| {
            (is_single(self.unit(index)), pin(index).is_none(), self.unit(index) == Unit::AnySlot)
        });
        for index in order {
            let free = pin(index)
                .or_else(|| slots[..TRANS].iter().position(Option::is_none))
                .filter(|&at| slots[at].is_none());
            let range = match (self.unit(index), free) {
                (Unit::ThreeSlots, _) if pin(index) != Some(3) => 0..3,
                (Unit::ThreeSlots | Unit::FourSlots, _) => 0..4,
                (Unit::VectorSlot | Unit::AnySlot, Some(slot)) => slot..slot + 1,
                (Unit::TransSlot | Unit::AnySlot, _) => TRANS..TRANS + 1,
                _ if pin(index).is_none() && slots[TRANS].is_none() => {
                    let slot = slots.iter().position(|other| other.is_some_and(|it| self.unit(it) == Unit::AnySlot))?;
                    slots.swap(slot, TRANS);
                    slot..slot + 1
                }
                _ => return None,
            };
            if slots[range.clone()].iter().any(Option::is_some) {
                return None;
            }
            slots[range].fill(Some(index));
        }
        Some(slots)
    }

    /// Gives each entry its slot and channel. Those that have a choice take the channels with the least `load`.
    pub fn close(&self, load: [u32; 4]) -> Slots {
        let lightest =
            |among: &dyn Fn(u8) -> bool| (0..4).filter(|&it| among(it)).min_by_key(|&it| load[usize::from(it)]);
        let (mut slots, mut loose): (Slots, SmallVec<[Entry; 4]>) = ([None; 5], SmallVec::new());
        for (slot, index) in (0..).zip(self.arrangement) {
            let Some(index) = index else { continue };
            let (entry, unit) = (self.entries[usize::from(index)].0, self.unit(index));
            let is_own = |channel: u8| self.arrangement[usize::from(channel)] == Some(index);
            slots[usize::from(slot)] = Some(match unit {
                _ if usize::from(slot) == TRANS => Entry { channel: entry.channel.or(lightest(&|_| true)), ..entry },
                Unit::ThreeSlots | Unit::FourSlots => {
                    let writes = entry.channel.or(lightest(&is_own)) == Some(slot);
                    Entry { channel: Some(slot), result: entry.result.filter(|_| writes), ..entry }
                }
                _ if entry.channel.is_some() => entry,
                _ => {
                    loose.push(entry);
                    continue;
                }
            });
        }
        for entry in loose {
            let channel = lightest(&|channel| slots[usize::from(channel)].is_none()).expect("it had a slot");
            slots[usize::from(channel)] = Some(Entry { channel: Some(channel), ..entry });
        }
        slots
    }
}
