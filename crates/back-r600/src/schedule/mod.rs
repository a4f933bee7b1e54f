//! Orders each run into clauses and bundles, from the top down, and picks each register's channel.
//!
//! ALU instructions go on until none is ready, so that clauses are few. The longest chain goes first, among the
//! instructions that are within a window of the oldest one left. That bounds both the time and the live registers.

mod bundle;
mod graph;

use std::cmp::Reverse;

use bundle::Draft;
pub use bundle::{Entry, LOCKED_DWORDS, Locks, Slots};
use graph::{History, Node};
use smallvec::SmallVec;
use warpsmith_isa_r600::{CLAUSE_WORDS, Opcode, Space, Unit, Use};

use crate::code::{Code, Inst, Kind, Mark, Operand, Place, Reg};

/// Five instructions and four literals.
const BUNDLE_WORDS: usize = 7;
/// With more registers than this alive, the window is no wider than the next.
const CROWDED: u32 = 240;
const CROWDED_WINDOW: usize = 24;
/// How many instructions may fail to fit before a bundle is closed.
const MOST_REFUSALS: u32 = 12;

/// The instructions that one bundle completes.
type Placed = SmallVec<[u32; 5]>;

pub enum Item {
    Alu { bundles: Vec<Slots>, locks: Locks },
    Fetches(Vec<Inst>),
    Control(Box<Inst>),
    Mark(Mark),
}

pub struct Scheduled {
    pub items: Vec<Item>,
    pub channels: Vec<Option<u8>>,
}

/// The ALU clause that is being filled.
#[derive(Default)]
struct Clause {
    bundles: Vec<Slots>,
    locks: Locks,
    words: usize,
    /// The instruction whose second half starts the next bundle.
    unfinished: Option<u32>,
}

struct Scheduler<'a> {
    code: &'a Code,
    window: usize,
    out: Scheduled,
    /// For each register, the reads that are still to come, and for each channel, the registers that have some.
    reads_left: Vec<u32>,
    load: [u32; 4],
    clause: Clause,
    insts: &'a [Inst],
    nodes: Vec<Node>,
    is_done: Vec<bool>,
    /// The oldest instruction that is not done, the first beyond the window, and how many are not done.
    oldest: usize,
    admitted: usize,
    left: usize,
    ready: Vec<u32>,
}

pub fn schedule(code: &Code, window: usize) -> Scheduled {
    let mut scheduler = Scheduler {
        code,
        window,
        out: Scheduled { items: Vec::new(), channels: code.regs.iter().map(|reg| reg.channel).collect() },
        reads_left: vec![0; code.regs.len()],
        load: [0; 4],
        clause: Clause::default(),
        insts: &[],
        nodes: Vec::new(),
        is_done: Vec::new(),
        oldest: 0,
        admitted: 0,
        left: 0,
        ready: Vec::new(),
    };
    scheduler.load[usize::from(Code::ARRAY_CHANNEL)] = code.array_words;
    let reads = code.runs.iter().flat_map(|run| &run.insts).flat_map(Inst::read_regs);
    reads.for_each(|reg| scheduler.reads_left[reg.index()] += 1);
    for (data, _) in code.regs.iter().zip(&scheduler.reads_left).filter(|(_, reads)| **reads > 0) {
        if let Some(channel) = data.channel.filter(|_| data.gpr.is_some()) {
            scheduler.load[usize::from(channel)] += 1;
        }
    }
    let mut histories = vec![History::default(); code.regs.len()];
    for run in &code.runs {
        scheduler.run(&run.insts, &mut histories);
        if let Some(mark) = &run.then {
            scheduler.push(Item::Mark(mark.clone()));
        }
    }
    scheduler.close_clause();
    scheduler.out
}

fn purpose(inst: &Inst) -> Use {
    if let Kind::Alu { opcode, .. } = inst.kind { opcode.purpose() } else { Use::Computes }
}

fn is_alu(inst: &Inst) -> bool {
    matches!(inst.kind, Kind::Alu { .. } | Kind::Across(_) | Kind::ReadArray(_) | Kind::WriteArray(_))
}

/// Whether it uses LDS or the index register. A bundle has at most one such.
fn is_exclusive(inst: &Inst) -> bool {
    match inst.kind {
        Kind::Alu { opcode, .. } => opcode.in_space() == Space::Lds,
        Kind::ReadArray(_) => inst.sources.len() == 1,
        Kind::WriteArray(_) => inst.sources.len() == 2,
        _ => false,
    }
}

fn has_two_halves(inst: &Inst) -> bool {
    is_exclusive(inst) && (!inst.results.is_empty() || matches!(inst.kind, Kind::WriteArray(_)))
}

fn is_barrier(inst: &Inst) -> bool {
    matches!(inst.kind, Kind::Alu { opcode: Opcode::GroupBarrier, .. })
}

impl<'a> Scheduler<'a> {
    fn run(&mut self, insts: &'a [Inst], histories: &mut [History]) {
        (self.insts, self.nodes, self.is_done) = (insts, graph::build(insts, histories), vec![false; insts.len()]);
        (self.oldest, self.admitted, self.left) = (0, 0, insts.len());
        self.ready.clear();
        while self.left > 0 {
            self.admit();
            if !self.bundle() && !self.controls() {
                self.fetch_clause();
            }
        }
    }

    fn admit(&mut self) {
        self.oldest += self.is_done[self.oldest..].iter().take_while(|&&is_done| is_done).count();
        let window =
            if self.load.iter().sum::<u32>() > CROWDED { self.window.min(CROWDED_WINDOW) } else { self.window };
        let end = (self.oldest + window).min(self.insts.len());
        self.ready.retain(|&at| (at as usize) < end && !self.is_done[at as usize]);
        let is_ready = |&at: &usize| self.nodes[at].waiting == 0 && !self.is_done[at];
        self.ready.extend((self.admitted..end).filter(is_ready).map(|at| at as u32));
        self.admitted = end;
    }

    fn close_clause(&mut self) {
        let Clause { mut bundles, locks, .. } = std::mem::take(&mut self.clause);
        if !bundles.is_empty() {
            // Bundles are large, and code that spills has a clause for every one or two.
            bundles.shrink_to_fit();
            self.out.items.push(Item::Alu { bundles, locks });
        }
    }

    fn push(&mut self, item: Item) {
        self.close_clause();
        self.out.items.push(item);
    }

    fn release(&mut self, at: u32, loose: bool) {
        for index in 0..self.nodes[at as usize].successors.len() {
            let edge = self.nodes[at as usize].successors[index];
            if edge.is_loose == loose {
                let waiting = &mut self.nodes[edge.to as usize].waiting;
                *waiting -= 1;
                self.ready.extend((*waiting == 0 && (edge.to as usize) < self.admitted).then_some(edge.to));
            }
        }
    }

    /// Notes that an instruction has read its sources.
    fn issue(&mut self, at: u32) {
        (self.is_done[at as usize], self.left) = (true, self.left - 1);
        for reg in self.insts[at as usize].read_regs() {
            self.reads_left[reg.index()] -= 1;
            if let Some(channel) = self.out.channels[reg.index()].filter(|_| self.reads_left[reg.index()] == 0) {
                self.load[usize::from(channel)] = self.load[usize::from(channel)].saturating_sub(1);
            }
        }
        self.release(at, true);
    }

    /// Gives a register that is written its channel, if it has none.
    fn settle(&mut self, reg: Reg, channel: Option<u8>) {
        let lightest = || (0..4).min_by_key(|&it| self.load[usize::from(it)]).unwrap_or(0);
        let known = self.out.channels[reg.index()];
        let channel = known.or(channel).unwrap_or_else(lightest);
        self.out.channels[reg.index()] = Some(channel);
        let is_new = known.is_none() || !self.code.regs[reg.index()].is_variable;
        self.load[usize::from(channel)] += u32::from(is_new && self.reads_left[reg.index()] > 0);
    }

    /// A variable can be read before any write in the order of the code, where its value does not matter.
    fn settle_sources(&mut self, inst: &Inst) {
        for reg in inst.read_regs() {
            if self.out.channels[reg.index()].is_none() {
                self.settle(reg, None);
            }
        }
    }

    fn controls(&mut self) -> bool {
        let insts = self.insts;
        let is_control =
            |&at: &u32| !is_alu(&insts[at as usize]) && !matches!(insts[at as usize].kind, Kind::Fetch { .. });
        let mut any = false;
        while let Some(position) = self.ready.iter().position(is_control) {
            let at = self.ready.swap_remove(position);
            self.settle_sources(&insts[at as usize]);
            self.push(Item::Control(Box::new(insts[at as usize].clone())));
            self.issue(at);
            self.release(at, false);
            any = true;
        }
        any
    }

    fn fetch_clause(&mut self) {
        let insts = self.insts;
        let mut chosen: SmallVec<[u32; 16]> =
            self.ready.iter().copied().filter(|&at| !is_alu(&insts[at as usize])).collect();
        chosen.sort_unstable();
        let kind = |at: &u32| insts[*at as usize].fetch_clause(self.code.processor);
        let first = chosen.first().map(kind);
        chosen.retain(|at| Some(kind(at)) == first);
        let mut room = self.code.processor.generation().most_fetches() as i32;
        chosen.retain(|at| {
            // Each four further sources are gradients, which a fetch of their own sets.
            room -= insts[*at as usize].sources.len().div_ceil(4).max(1) as i32;
            room >= 0
        });
        assert!(!chosen.is_empty(), "the oldest instruction is always ready");
        for &at in &chosen {
            self.settle_sources(&insts[at as usize]);
            self.issue(at);
            insts[at as usize].results.iter().for_each(|&reg| self.settle(reg, None));
        }
        self.push(Item::Fetches(chosen.iter().map(|&at| insts[at as usize].clone()).collect()));
        chosen.into_iter().for_each(|at| self.release(at, false));
    }

    /// Makes one bundle, if any ALU instruction is ready.
    fn bundle(&mut self) -> bool {
        if self.clause.unfinished.is_none() && self.clause.words + BUNDLE_WORDS > CLAUSE_WORDS {
            self.close_clause();
        }
        let mut draft = Draft::new(self.code.processor.generation(), self.clause.locks);
        let mut placed = Placed::new();
        self.add_second_half(&mut draft, &mut placed);
        let mut refusals = self.add_ready(&mut draft, &mut placed);

        // The predicate is set last of all, and not beside a kill, which ends its clause.
        let insts = self.insts;
        let ends_clause = placed.iter().any(|&at| purpose(&insts[at as usize]) == Use::Kills);
        let is_alone = placed.iter().any(|&at| is_barrier(&insts[at as usize]));
        if !ends_clause
            && !is_alone
            && let Some(at) = self.ready_predicate()
        {
            match self.try_add(&mut draft, &insts[at]) {
                true => self.issue(at as u32),
                false => refusals += 1,
            }
        }

        if draft.is_empty() {
            // What was refused needs a clause of its own.
            assert!(refusals == 0 || !self.clause.bundles.is_empty(), "an instruction fits in no bundle");
            if refusals > 0 {
                self.close_clause();
            }
            return refusals > 0;
        }

        self.finish_bundle(&draft);
        placed.into_iter().for_each(|at| self.release(at, false));
        if ends_clause && self.clause.unfinished.is_none() {
            self.close_clause();
        }
        true
    }

    /// Finishes the instruction whose first half is in the last bundle, if there is one.
    fn add_second_half(&mut self, draft: &mut Draft, placed: &mut Placed) {
        if let Some(at) = self.clause.unfinished.take() {
            assert!(draft.add(self.second_half(&self.insts[at as usize]), &self.out.channels));
            self.issue(at);
            placed.push(at);
        }
    }

    /// Adds what is ready and fits, the longest chain first. Returns how many instructions did not fit.
    fn add_ready(&mut self, draft: &mut Draft, placed: &mut Placed) -> u32 {
        let insts = self.insts;
        // A second half counts as one.
        let mut has_exclusive = !placed.is_empty();
        self.ready.sort_unstable_by_key(|&at| (Reverse(self.nodes[at as usize].height), at));

        let (mut next, mut refusals) = (0, 0);
        while let Some(&at) = self.ready.get(next).filter(|_| refusals < MOST_REFUSALS && !draft.is_full()) {
            next += 1;
            let inst = &insts[at as usize];
            if !is_alu(inst) || self.is_done[at as usize] || purpose(inst) == Use::Predicates {
                continue;
            }

            let lacks_room = has_two_halves(inst) && self.clause.words + 2 * BUNDLE_WORDS > CLAUSE_WORDS;
            let clashes = (is_exclusive(inst) && has_exclusive) || (is_barrier(inst) && !draft.is_empty());
            if lacks_room || clashes || !self.try_add(draft, inst) {
                refusals += 1;
                continue;
            }

            has_exclusive |= is_exclusive(inst);
            if has_two_halves(inst) {
                self.clause.unfinished = Some(at);
                self.is_done[at as usize] = true;
                continue;
            }
            self.issue(at);
            placed.push(at);
            if is_barrier(inst) {
                break;
            }
        }
        refusals
    }

    /// The run's last instruction, if it sets the predicate and nothing else is left.
    fn ready_predicate(&self) -> Option<usize> {
        let last = self.insts.len() - 1;
        let is_ready = self.left == 1 && !self.is_done[last] && self.nodes[last].waiting == 0;
        (is_ready && purpose(&self.insts[last]) == Use::Predicates).then_some(last)
    }

    fn finish_bundle(&mut self, draft: &Draft) {
        let slots = draft.close(self.load);
        for entry in slots.iter().flatten() {
            if let Some(Place::Reg(reg)) = entry.result {
                self.settle(reg, entry.channel);
            }
        }
        (self.clause.locks, self.clause.words) = (draft.locks, self.clause.words + draft.words());
        self.clause.bundles.push(slots);
    }

    /// What the bundle before computed needs no read port, and often no register.
    fn forwarded(&self, source: Operand) -> Operand {
        let generation = self.code.processor.generation();
        let gives =
            |entry: Entry| entry.result == Some(source.place) && entry.opcode.unit(generation) != Unit::Reduction;
        let previous = self.clause.bundles.last().filter(|_| source.reg().is_some());
        let slot = previous.and_then(|slots| slots.iter().position(|entry| entry.is_some_and(gives)));
        slot.map_or(source, |slot| Operand { place: Place::Previous(slot as u8), ..source })
    }

    fn entry(&self, opcode: Opcode, result: Option<&Reg>, sources: &[Operand]) -> Entry {
        let sources: SmallVec<[Operand; 3]> = sources.iter().map(|&source| self.forwarded(source)).collect();
        let channel = result.and_then(|reg| self.out.channels[reg.index()]);
        Entry::new(opcode, result.map(|&reg| Place::Reg(reg)), channel, &sources)
    }

    /// The move that an access to the array, or a read of LDS, ends with.
    fn second_half(&self, inst: &Inst) -> Entry {
        let (result, is_indexed) = (inst.results.first(), is_exclusive(inst));
        match inst.kind {
            Kind::ReadArray(word) => {
                self.entry(Opcode::Mov, result, &[Operand::new(Place::Array { word, is_indexed })])
            }
            Kind::WriteArray(word) => {
                let (result, channel) = (Some(Place::Array { word, is_indexed }), Some(Code::ARRAY_CHANNEL));
                Entry { result, channel, ..self.entry(Opcode::Mov, None, &inst.sources[..1]) }
            }
            _ => Entry { is_fixed: true, ..self.entry(Opcode::Mov, result, &[Operand::new(Place::LdsQueue)]) },
        }
    }

    fn try_add(&mut self, draft: &mut Draft, inst: &Inst) -> bool {
        self.settle_sources(inst);
        let in_first_slot = |entry: Entry| Entry { channel: Some(0), is_fixed: true, ..entry };
        let entry = match inst.kind {
            Kind::Across(opcodes) => return self.try_add_across(draft, inst, opcodes),
            Kind::Alu { opcode, .. } if is_exclusive(inst) || is_barrier(inst) => {
                in_first_slot(self.entry(opcode, None, &inst.sources))
            }
            Kind::Alu { opcode, clamps } => Entry { clamps, ..self.entry(opcode, inst.results.first(), &inst.sources) },
            _ if is_exclusive(inst) => {
                in_first_slot(self.entry(Opcode::MovaInt, None, &inst.sources[inst.sources.len() - 1..]))
            }
            _ => self.second_half(inst),
        };
        draft.add(entry, &self.out.channels)
    }

    fn try_add_across(&self, draft: &mut Draft, inst: &Inst, opcodes: [Opcode; 4]) -> bool {
        let mut grown = draft.clone();
        let fits = (0..).zip(opcodes).zip(inst.sources.chunks(2)).all(|((channel, opcode), sources)| {
            let result = inst.results.iter().find(|reg| self.out.channels[reg.index()] == Some(channel));
            let entry = Entry { channel: Some(channel), is_fixed: true, ..self.entry(opcode, result, sources) };
            grown.add(entry, &self.out.channels)
        });
        if fits {
            *draft = grown;
        }
        fits
    }
}
