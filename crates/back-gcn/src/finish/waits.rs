//! Waits for each load just before its register is next touched, and for as few other accesses as the counters allow.
//!
//! Cost: one pass, since no load is left in flight on the way into a loop or round it.

use warpsmith_isa_gcn::{Access, Counter, Inst, Opcode, Operand, Processor, Registers, Unit, Wait};

use super::{Line, Link, Listing, ends_flow};
use crate::code::Code;

const COUNTERS: usize = Counter::ALL.len();

/// On Southern Islands a store counts as one too, since its data must stay as it is.
#[derive(Clone, Copy)]
struct Load {
    registers: Registers,
    job: Counter,
    /// How many accesses of the same job have been issued since.
    younger: u8,
}

#[derive(Clone, Default)]
struct InFlight {
    loads: Vec<Load>,
    /// A bit for each register of those.
    busy: [u64; Operand::REGISTERS / 64],
    /// For each counter: whether it may be above zero, and whether what it counts may finish out of order.
    is_counting: [bool; COUNTERS],
    is_unordered: [bool; COUNTERS],
    /// Whether one of the loads is a `Link::ReadsWritable`.
    reads_writable: bool,
}

impl InFlight {
    fn mark(&mut self, registers: Registers) {
        registers.numbers().for_each(|number| self.busy[number / 64] |= 1 << (number % 64));
    }

    fn join(&mut self, other: &InFlight) {
        for load in &other.loads {
            match self.loads.iter_mut().find(|own| (own.registers, own.job) == (load.registers, load.job)) {
                Some(own) => own.younger = own.younger.min(load.younger),
                None => self.loads.push(*load),
            }
            self.mark(load.registers);
        }
        self.reads_writable |= other.reads_writable;
        for counter in 0..COUNTERS {
            self.is_counting[counter] |= other.is_counting[counter];
            self.is_unordered[counter] |= other.is_unordered[counter];
        }
    }

    fn count(&mut self, inst: &Inst, processor: Processor) {
        // A function leaves nothing unfinished but stores.
        for job in inst.counters(processor).chain((inst.opcode == Opcode::SSwappcB64).then_some(Counter::Store)) {
            let counter = processor.counter(job) as usize;
            self.is_counting[counter] = true;
            self.is_unordered[counter] |= job == Counter::Scalar || inst.opcode.info().unit == Unit::Flat;
        }
    }

    fn issue(&mut self, inst: &Inst, processor: Processor) {
        self.count(inst, processor);
        for job in inst.counters(processor) {
            let older = self.loads.iter_mut().filter(|load| load.job == job);
            older.for_each(|load| load.younger = load.younger.saturating_add(1));
            for registers in inst.held_by(job, processor) {
                self.loads.push(Load { registers, job, younger: 0 });
                self.mark(registers);
            }
        }
    }

    fn needed_by(&self, inst: &Inst, processor: Processor) -> Wait {
        let mut wait = Wait::default();
        if self.reads_writable && may_write_global_memory(inst) {
            wait.require(processor.counter(Counter::Scalar), 0);
        }
        let reads = inst.reads(processor).map(|registers| (registers, false));
        for (registers, is_written) in reads.chain(inst.writes(processor).map(|registers| (registers, true))) {
            if registers.numbers().any(|number| self.busy[number / 64] >> (number % 64) & 1 == 1) {
                let blocks =
                    |load: &&Load| load.registers.overlaps(registers) && (is_written || load.job != Counter::Export);
                for load in self.loads.iter().filter(blocks) {
                    let counter = processor.counter(load.job);
                    let most = if self.is_unordered[counter as usize] { 0 } else { processor.count_limit(counter) - 1 };
                    wait.require(counter, load.younger.min(most));
                }
            }
        }
        wait
    }

    fn finish_loads(&mut self, processor: Processor, out: &mut Vec<Line>) {
        let mut wait = Wait::default();
        self.loads.iter().for_each(|load| wait.require(processor.counter(load.job), 0));
        self.wait(wait, processor, out);
    }

    fn finish_all(&mut self, processor: Processor, out: &mut Vec<Line>) {
        let mut wait = Wait::default();
        let counting = Counter::ALL.into_iter().filter(|&counter| self.is_counting[counter as usize]);
        counting.for_each(|counter| wait.require(counter, 0));
        self.wait(wait, processor, out);
    }

    fn wait(&mut self, wait: Wait, processor: Processor, out: &mut Vec<Line>) {
        if wait.is_empty() {
            return;
        }
        out.extend(wait.instructions(processor).map(Line::from));
        self.loads.retain(|load| wait.count(processor.counter(load.job)).is_none_or(|left| load.younger < left));
        self.reads_writable &= wait.count(processor.counter(Counter::Scalar)) != Some(0);
        self.busy = Default::default();
        (0..self.loads.len()).for_each(|index| self.mark(self.loads[index].registers));
        for counter in Counter::ALL.into_iter().filter(|&counter| wait.count(counter) == Some(0)) {
            (self.is_counting[counter as usize], self.is_unordered[counter as usize]) = (false, false);
        }
    }
}

fn may_write_global_memory(inst: &Inst) -> bool {
    let info = inst.opcode.info();
    matches!(info.unit, Unit::Global | Unit::Flat | Unit::Buffer) && (info.access == Access::Store || info.is_atomic())
}

pub fn insert_waits(listing: &mut Listing, code: &Code) {
    let (processor, lines) = (code.processor, std::mem::take(&mut listing.lines));
    let (out, sections) = (&mut listing.lines, &mut listing.sections);
    out.reserve(lines.len() + lines.len() / 4);
    let mut arriving: Vec<Option<Box<InFlight>>> = vec![None; sections.len()];
    let mut state = InFlight::default();
    state.is_counting[processor.counter(Counter::Store) as usize] = !code.is_kernel;
    for at in 0..sections.len() {
        let range = sections[at].lines.clone();
        if let Some(other) = arriving[at].take() {
            state.join(&other);
        }
        if let Some(last) = sections[at].last_of_loop {
            lines[range.start..sections[last].lines.end].iter().for_each(|line| state.count(&line.inst, processor));
        }
        let start = out.len();
        for &line in &lines[range] {
            match line.link {
                Link::Drain => {
                    state.finish_all(processor, out);
                    continue;
                }
                Link::Branch(target) if sections[target].last_of_loop.is_some() => state.finish_loads(processor, out),
                _ if !state.loads.is_empty() => state.wait(state.needed_by(&line.inst, processor), processor, out),
                _ => {}
            }
            out.push(line);
            match line.link {
                Link::Branch(target) if target > at => arriving[target].get_or_insert_default().join(&state),
                _ if !matches!(line.inst.opcode.info().unit, Unit::Vector | Unit::Scalar) => {
                    state.reads_writable |= line.link == Link::ReadsWritable;
                    state.issue(&line.inst, processor)
                }
                _ => {}
            }
            if ends_flow(&line.inst) {
                state = InFlight::default();
            }
        }
        if sections.get(at + 1).is_some_and(|next| next.last_of_loop.is_some()) {
            state.finish_loads(processor, out);
        }
        sections[at].lines = start..out.len();
    }
}
