//! The counters of unfinished memory operations, and the instructions that wait for them.

use crate::{Access, Counter, Feature, Generation, Inst, Opcode, Operand, Processor, Registers, Unit};

/// For each counter, how many operations may be left unfinished.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Wait([Option<u8>; Counter::ALL.len()]);

/// RDNA4's waits for one counter.
const SINGLE: [(Counter, Opcode); 5] = [
    (Counter::Load, Opcode::SWaitLoadcnt),
    (Counter::Store, Opcode::SWaitStorecnt),
    (Counter::Lds, Opcode::SWaitDscnt),
    (Counter::Scalar, Opcode::SWaitKmcnt),
    (Counter::Export, Opcode::SWaitExpcnt),
];

impl Processor {
    /// The greatest value of one of this processor's counters. Waiting for it is no wait.
    pub fn count_limit(self, counter: Counter) -> u8 {
        match counter {
            Counter::Load | Counter::Store => self.load_count_limit() as u8,
            Counter::Lds => self.lds_count_limit() as u8,
            Counter::Scalar => 31,
            Counter::Export => 7,
        }
    }

    /// Where `s_waitcnt` keeps the low bits of each count. Before RDNA3, two more bits of the first are at bit 14.
    fn count_shifts(self) -> [(Counter, u32); 3] {
        let [load, export, lds] = if self.has(Feature::Gfx11) { [10, 0, 4] } else { [0, 4, 8] };
        [(Counter::Load, load), (Counter::Export, export), (Counter::Lds, lds)]
    }

    fn splits_load_count(self) -> bool {
        !self.has(Feature::Gfx11) && self.generation() != Generation::Gcn1
    }
}

impl Wait {
    pub fn count(self, counter: Counter) -> Option<u8> {
        self.0[counter as usize]
    }

    pub fn is_empty(self) -> bool {
        self == Wait::default()
    }

    /// Makes this wait until at most `count` are left on `counter`, which is one that [`Processor::counter`] gives.
    pub fn require(&mut self, counter: Counter, count: u8) {
        self.0[counter as usize] = Some(self.count(counter).map_or(count, |old| old.min(count)));
    }

    /// What `inst` waits for.
    pub fn of(inst: &Inst, processor: Processor) -> Wait {
        let (mut wait, bits) = (Wait::default(), u32::from(inst.offset as u16));
        let mut note = |counter, count: u32| {
            let limit = processor.count_limit(counter);
            if count as u8 & limit < limit {
                wait.require(counter, count as u8 & limit);
            }
        };
        match inst.opcode {
            Opcode::SWaitcnt => {
                for (counter, shift) in processor.count_shifts() {
                    let is_split = counter == Counter::Load && processor.splits_load_count();
                    note(counter, if is_split { bits & 15 | bits >> 14 << 4 } else { bits >> shift });
                }
            }
            Opcode::SWaitcntVscnt if inst.src[0] == Operand::NULL => note(Counter::Store, bits),
            Opcode::SWaitLoadcntDscnt | Opcode::SWaitStorecntDscnt => {
                note(if inst.opcode == Opcode::SWaitLoadcntDscnt { Counter::Load } else { Counter::Store }, bits >> 8);
                note(Counter::Lds, bits);
            }
            opcode => SINGLE.iter().filter(|entry| entry.1 == opcode).for_each(|entry| note(entry.0, bits)),
        }
        wait
    }

    /// The fewest instructions that do this wait. A count that is too great to name is lowered.
    pub fn instructions(self, processor: Processor) -> impl Iterator<Item = Inst> {
        let mut counts = Counter::ALL.map(|counter| Some(self.count(counter)?.min(processor.count_limit(counter) - 1)));
        let mut take = |counter: Counter| counts[counter as usize].take().map(u32::from);
        let immediate = |opcode, bits: u32| Inst::new(opcode, &[], &[]).with_offset((bits as i16).into());
        let mut list = [None; 6];
        if processor.has(Feature::SplitCounters) {
            let pairs = [(Counter::Load, Opcode::SWaitLoadcntDscnt), (Counter::Store, Opcode::SWaitStorecntDscnt)];
            let pair = pairs.into_iter().find(|&(other, _)| self.count(other).and(self.count(Counter::Lds)).is_some());
            list[5] = pair.and_then(|(other, opcode)| Some(immediate(opcode, take(other)? << 8 | take(Counter::Lds)?)));
            for (entry, (counter, opcode)) in list.iter_mut().zip(SINGLE) {
                *entry = take(counter).map(|count| immediate(opcode, count));
            }
        } else {
            let shifts = processor.count_shifts();
            let bits = shifts.into_iter().fold(0, |bits, (counter, shift)| {
                let count = take(counter).unwrap_or(processor.count_limit(counter).into());
                let is_split = counter == Counter::Load && processor.splits_load_count();
                bits | if is_split { count & 15 | count >> 4 << 14 } else { count << shift }
            });
            let is_needed = shifts.into_iter().any(|(counter, _)| self.count(counter).is_some());
            list[0] = is_needed.then(|| immediate(Opcode::SWaitcnt, bits));
            let stores = Inst::new(Opcode::SWaitcntVscnt, &[], &[Operand::NULL]);
            list[1] = take(Counter::Store).map(|count| stores.with_offset(count as i32));
        }
        list.into_iter().flatten()
    }
}

impl Inst {
    /// The jobs that this instruction is counted under; [`Processor::counter`] gives the counter for each.
    ///
    /// Operations of one job finish in order, except for scalar memory, and for flat ones, which are counted twice.
    pub fn counters(&self, processor: Processor) -> impl Iterator<Item = Counter> + use<> {
        let info = self.opcode.info();
        let returns = self.dst[0] != Operand::NONE;
        let main = match (info.unit, info.access) {
            (Unit::Export, _) => Some(Counter::Export),
            (Unit::Lds, _) => Some(Counter::Lds),
            (Unit::ScalarMemory, _) => Some(Counter::Scalar),
            _ if matches!(self.opcode, Opcode::SSendmsgRtnB32 | Opcode::SSendmsgRtnB64) => Some(Counter::Scalar),
            (_, Access::None) => None,
            (_, Access::Invalidate) => (info.unit == Unit::Global).then_some(Counter::Load),
            _ => Some(if returns { Counter::Load } else { Counter::Store }),
        };
        let has_data = info.is_vector_memory() && self.src[1] != Operand::NONE;
        let export = (has_data && processor.has(Feature::LateStoreData)).then_some(Counter::Export);
        [main, (info.unit == Unit::Flat).then_some(Counter::Lds), export].into_iter().flatten()
    }

    /// The registers that one of its jobs uses until it finishes: what a load writes, or a store or export reads.
    pub fn held_by(&self, job: Counter, processor: Processor) -> impl Iterator<Item = Registers> {
        let info = self.opcode.info();
        let read = match job {
            Counter::Export if info.unit == Unit::Export => 0..4,
            Counter::Export => 1..2,
            _ => 0..0,
        };
        let read = read.map(|index| Registers { first: self.src[index], count: info.src[index].dwords });
        self.writes(processor).take(usize::from(job != Counter::Export)).chain(read)
    }
}
