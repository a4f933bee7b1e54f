//! Knows which memory operations of a wave may be unfinished, and so which registers it must leave alone.
//!
//! The simulator finishes every operation at once. This is what makes a missing wait a fault all the same.

use std::ops::Range;

use warpsmith_isa_gcn::{Access, Counter, Feature, Inst, Operand, Processor, Registers, Trait, Unit, Wait};

use super::program::register_name;
use crate::wave::{Fault, Step, lanes_of};

/// Operations that share a counter and an order of finishing. The first five are those of each [`Counter`].
const QUEUES: usize = Counter::ALL.len() + 1;
/// Before RDNA, flat operations overtake the others on the load counter.
const FLAT: usize = QUEUES - 1;
const SCALAR: usize = Counter::Scalar as usize;
const EXPORT: usize = Counter::Export as usize;
const LDS: usize = Counter::Lds as usize;
/// No counter holds more than this.
const MOST_SCALAR_READS: usize = 64;

/// Whether a queue's operations finish in the order that they start.
fn is_ordered(queue: usize) -> bool {
    queue != SCALAR && queue != FLAT
}

/// Which memories the lanes of a flat instruction reached.
#[derive(Clone, Copy, Default)]
pub struct Reached {
    pub lds: bool,
    pub memory: bool,
}

#[derive(Clone, Copy, Default)]
struct Busy {
    /// In each queue, the number of the last operation that uses the register.
    until: [u64; QUEUES],
    site: u32,
    /// A bit for each half of the register that is being written.
    halves: u8,
}

#[derive(Clone, Copy, Default)]
pub struct RegisterSet([u64; Operand::REGISTERS / 64]);

impl RegisterSet {
    pub fn touched_by<'a>(instructions: impl Iterator<Item = &'a Inst>, processor: Processor) -> RegisterSet {
        let mut set = RegisterSet::default();
        let touched = instructions.flat_map(|inst| reads(inst, processor).chain(inst.writes(processor)));
        touched
            .flat_map(Registers::numbers)
            .filter(|&number| number < Operand::REGISTERS)
            .for_each(|number| set.insert(number));
        set
    }

    fn insert(&mut self, register: usize) {
        self.0[register / 64] |= 1 << (register % 64);
    }
}

fn reads(inst: &Inst, processor: Processor) -> impl Iterator<Item = Registers> {
    let vcc = inst.opcode.info().has(Trait::ReadsVcc).then_some(Registers { first: Operand::VCC, count: 1 });
    inst.reads(processor).chain(vcc)
}

pub struct Counters {
    processor: Processor,
    issued: [u64; QUEUES],
    finished: [u64; QUEUES],
    registers: Vec<Busy>,
    /// Holds every register that an unfinished operation uses.
    maybe_busy: RegisterSet,
    /// The number and the site of the last write to LDS.
    lds_write: (u64, usize),
    /// The addresses and the site of each unfinished scalar load.
    scalar_reads: Vec<(Range<u64>, usize)>,
}

/// The halves of its data register that a memory instruction uses.
fn halves(inst: &Inst) -> u8 {
    let info = inst.opcode.info();
    let is_narrow_store = info.access == Access::Store && info.src[1].element.bits() <= 16;
    match info.unit {
        Unit::Vector => 0b11,
        _ if info.has(Trait::HighHalf) => 0b10,
        _ if info.has(Trait::KeepsRest) || is_narrow_store => 0b01,
        _ => 0b11,
    }
}

impl Counters {
    pub fn new(processor: Processor) -> Counters {
        let registers = vec![Busy::default(); Operand::REGISTERS];
        Counters {
            processor,
            issued: [0; QUEUES],
            finished: [0; QUEUES],
            registers,
            maybe_busy: RegisterSet::default(),
            lds_write: (0, 0),
            scalar_reads: Vec::new(),
        }
    }

    pub fn reset(&mut self) {
        self.finished = self.issued;
        self.scalar_reads.clear();
    }

    fn counter(&self, queue: usize) -> Counter {
        self.processor.counter(Counter::ALL.get(queue).copied().unwrap_or(Counter::Load))
    }

    fn queue(&self, job: Counter, is_flat: bool) -> usize {
        match job {
            Counter::Lds if is_flat && !self.processor.has(Feature::Gfx10) => SCALAR,
            Counter::Load | Counter::Store if is_flat && !self.processor.has(Feature::Gfx10) => FLAT,
            Counter::Store => self.processor.counter(job) as usize,
            _ => job as usize,
        }
    }

    pub fn wait(&mut self, wait: Wait) {
        for queue in 0..QUEUES {
            if let Some(count) = wait.count(self.counter(queue)).filter(|&count| is_ordered(queue) || count == 0) {
                self.finished[queue] = self.finished[queue].max(self.issued[queue].saturating_sub(count.into()));
            }
        }
        if self.finished[SCALAR] == self.issued[SCALAR] {
            self.scalar_reads.clear();
        }
        for word in 0..self.maybe_busy.0.len() {
            for bit in lanes_of(self.maybe_busy.0[word]) {
                if self.blocking(64 * word + bit, None).is_none() {
                    self.maybe_busy.0[word] &= !(1 << bit);
                }
            }
        }
    }

    /// Notes that the memory instruction `inst` has started.
    pub fn issue(&mut self, inst: &Inst, site: usize, reached: Reached) {
        let (info, processor) = (inst.opcode.info(), self.processor);
        let is_flat = info.unit == Unit::Flat;
        for job in inst.counters(processor) {
            let queue = self.queue(job, is_flat);
            self.issued[queue] += 1;
            let number = self.issued[queue];
            if is_ordered(queue) {
                // The wave stalls rather than let a counter overflow.
                let limit = processor.count_limit(self.counter(queue));
                self.finished[queue] = self.finished[queue].max(number.saturating_sub(limit.into()));
            }
            if is_flat && !(if job == Counter::Lds { reached.lds } else { reached.memory }) {
                continue;
            }
            if queue == LDS && !matches!(info.access, Access::Load | Access::None) {
                self.lds_write = (number, site);
            }
            for register in inst.held_by(job, processor).flat_map(Registers::numbers) {
                let is_idle = self.blocking(register, None).is_none();
                self.maybe_busy.insert(register);
                let busy = &mut self.registers[register];
                busy.halves = halves(inst) | if is_idle { 0 } else { busy.halves };
                (busy.until[queue], busy.site) = (number, site as u32);
            }
        }
    }

    /// A queue, other than `except`, in which an unfinished operation uses `register`.
    fn blocking(&self, register: usize, except: Option<usize>) -> Option<usize> {
        let until = &self.registers[register].until;
        (0..QUEUES).find(|&queue| until[queue] > self.finished[queue] && Some(queue) != except)
    }

    /// Whether an instruction that touches these needs no check.
    #[inline]
    pub fn are_free(&self, registers: &RegisterSet) -> bool {
        self.maybe_busy.0.iter().zip(&registers.0).fold(0, |shared, (a, b)| shared | a & b) == 0
    }

    /// Fails if `inst` touches a register too soon.
    pub fn check(&self, inst: &Inst) -> Step {
        let (info, processor) = (inst.opcode.info(), self.processor);
        for registers in reads(inst, processor) {
            let is_data = registers.first == inst.src[1] && registers.first != inst.src[0];
            self.check_free(registers, if is_data { halves(inst) } else { 0b11 }, Some(EXPORT), "read")?;
        }
        // Results in one queue arrive in order, so one may replace another.
        let own = inst.counters(processor).next().map(|job| self.queue(job, info.unit == Unit::Flat));
        let own = own.filter(|&queue| is_ordered(queue));
        inst.writes(processor).try_for_each(|registers| self.check_free(registers, halves(inst), own, "overwritten"))
    }

    fn check_free(&self, registers: Registers, halves: u8, except: Option<usize>, verb: &str) -> Step {
        for register in registers.numbers() {
            let busy = &self.registers[register];
            if let Some(queue) = self.blocking(register, except).filter(|_| busy.halves & halves != 0) {
                let name = register_name(Registers { first: Operand(register as u16), count: 1 });
                let user = if queue == EXPORT { "a store to read it" } else { "the load that writes it" };
                return self.missing_wait(
                    format!("{name} is {verb} with no wait for {user}"),
                    queue,
                    busy.site as usize,
                );
            }
        }
        Ok(())
    }

    pub fn note_scalar_read(&mut self, addresses: Range<u64>, site: usize) {
        if self.scalar_reads.len() < MOST_SCALAR_READS {
            self.scalar_reads.push((addresses, site));
        }
    }

    /// Fails if a write to global memory could overtake a scalar load of it, which goes through another cache.
    #[inline]
    pub fn check_write(&self, address: u64, size: usize) -> Step {
        let overlaps = |read: &Range<u64>| address < read.end && read.start < address.saturating_add(size as u64);
        let Some(&(_, site)) = self.scalar_reads.iter().find(|(read, _)| overlaps(read)) else { return Ok(()) };
        self.missing_wait("memory is written with no wait for a scalar load of it".to_owned(), SCALAR, site)
    }

    /// Fails if other waves could pass a barrier before this one's writes to LDS are done.
    pub fn check_barrier(&self) -> Step {
        let (number, site) = self.lds_write;
        if number <= self.finished[LDS] {
            return Ok(());
        }
        self.missing_wait("a barrier is reached with no wait for a write to LDS".to_owned(), LDS, site)
    }

    #[cold]
    fn missing_wait(&self, cause: String, queue: usize, site: usize) -> Step {
        let (old, new) = match self.counter(queue) {
            Counter::Load => ("vmcnt", "loadcnt"),
            Counter::Store => ("vscnt", "storecnt"),
            Counter::Lds => ("lgkmcnt", "dscnt"),
            Counter::Scalar => ("lgkmcnt", "kmcnt"),
            Counter::Export => ("expcnt", "expcnt"),
        };
        let cause = format!("{cause} ({})", if self.processor.has(Feature::SplitCounters) { new } else { old });
        Err(Box::new(Fault { cause, lane: None, related: Some(("still unfinished", site)) }))
    }
}
