//! The hardware's limits on bundles, clauses and the control-flow stack.

use crate::abi::Config;
use crate::{
    Alu, Bundle, CLAUSE_WORDS, Control, Feature, Fetch, GPRS, Lock, Opcode, Origin, Processor, Program, Space, Swizzle,
    TRANS, Unit, Use, ports,
};

/// What the control-flow stack holds at some point.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stack {
    pub loops: u32,
    pub pushes: u32,
}

impl Stack {
    /// A stack's size counts entries of this many elements. A push takes one element, and a loop a whole entry.
    const ENTRY: u32 = 4;

    fn pushed_elements(self, processor: Processor) -> u32 {
        if self.pushes == 0 { 0 } else { self.pushes + processor.generation().reserved_stack_elements() }
    }

    /// An entry holds more of the masks of a narrow wave.
    fn real_entry(processor: Processor) -> u32 {
        if processor.wave_size() < 64 { 2 * Stack::ENTRY } else { Stack::ENTRY }
    }

    /// The entries without which it certainly overflows.
    pub fn least_entries(self, processor: Processor) -> u32 {
        self.loops + self.pushed_elements(processor).div_ceil(Stack::ENTRY)
    }

    /// The entries to ask for. Mesa and LLVM disagree on what the hardware reserves, and this is enough for both.
    pub fn safe_entries(self, processor: Processor) -> u32 {
        const MOST_RESERVED: u32 = 3;
        (self.loops * Stack::real_entry(processor) + self.pushes + MOST_RESERVED).div_ceil(Stack::ENTRY)
    }

    /// Whether an `ALU_PUSH_BEFORE` on this stack is known to go wrong.
    pub fn breaks_push_before(self, processor: Processor) -> bool {
        let elements = self.pushed_elements(processor);
        let entry = Stack::real_entry(processor);
        let is_at_boundary = elements >= entry && [0, entry - 1].contains(&(elements % entry));
        (processor.has(Feature::PushBug) && is_at_boundary) || (processor.has(Feature::Vliw4) && self.loops > 1)
    }

    /// Whether it might, given that where an entry ends is not known for certain.
    pub fn may_break_push_before(self, processor: Processor) -> bool {
        self.breaks_push_before(processor) || (processor.has(Feature::PushBug) && self.pushes + self.loops > 0)
    }
}

/// A limit that is broken: the index of the instruction, that of its bundle or fetch, and the cause.
pub type Breach = (usize, Option<usize>, String);

pub(crate) fn require(holds: bool, cause: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(cause.to_owned()) }
}

struct Checker {
    processor: Processor,
    gprs: u32,
}

/// What a bundle finds of those before it in its clause.
#[derive(Default)]
struct Clause {
    locks: [Lock; 2],
    previous: [bool; 5],
    has_index: bool,
    queued: usize,
}

impl Program {
    /// Checks all that does not depend on the path taken.
    pub fn check(&self, processor: Processor, config: &Config) -> Result<(), Breach> {
        // LLVM gives the highest GPR and not their count, and Mesa makes up for it.
        let checker = Checker { processor, gprs: (config.gprs + 1).clamp(2, GPRS + 4) };
        for (index, control) in self.controls.iter().enumerate() {
            checker.control(control, self.controls.len()).map_err(|(part, cause)| (index, part, cause))?;
        }
        Ok(())
    }
}

impl Checker {
    fn control(&self, control: &Control, count: usize) -> Result<(), (Option<usize>, String)> {
        let whole = |outcome: Result<(), String>| outcome.map_err(|cause| (None, cause));
        whole(self.opcode(control.opcode()))?;
        match control {
            &Control::Flow { target, .. } => whole(require(target as usize <= count, "its target is past the end")),
            Control::Export(_, word) => whole(self.gpr(word.gpr + word.burst)),
            Control::Store(_, word) => whole(self.gpr(word.gpr + word.burst).and(self.gpr(word.index_gpr))),
            Control::Fetch { fetches, .. } => {
                let most = self.processor.generation().most_fetches() as usize;
                whole(require(fetches.len() <= most, &format!("a clause has over {most} fetches")))?;
                let check =
                    |index| self.fetch(&fetches[index], &fetches[..index]).map_err(|cause| (Some(index), cause));
                (0..fetches.len()).try_for_each(check)
            }
            Control::Alu { locks, bundles, .. } => {
                let words: usize = bundles.iter().map(Bundle::words).sum();
                whole(require(words <= CLAUSE_WORDS, "an ALU clause has over 128 words"))?;
                let mut clause = Clause { locks: *locks, ..Clause::default() };
                for (index, bundle) in bundles.iter().enumerate() {
                    self.bundle(bundle, &mut clause).map_err(|cause| (Some(index), cause))?;
                }
                whole(require(clause.queued == 0, "a clause ends with values in the LDS queue"))
            }
        }
    }

    fn opcode(&self, opcode: Opcode) -> Result<(), String> {
        let lacks = || format!("{} has no {}", self.processor.name(), opcode.mnemonic().to_uppercase());
        self.processor.supports(opcode).then_some(()).ok_or_else(lacks)
    }

    fn gpr(&self, gpr: u32) -> Result<(), String> {
        (gpr < self.gprs).then_some(()).ok_or_else(|| format!("T{gpr} is beyond the GPRs that the function asks for"))
    }

    fn fetch(&self, fetch: &Fetch, earlier: &[Fetch]) -> Result<(), String> {
        let (gpr, swizzle) = fetch.source();
        self.opcode(fetch.opcode()).and(self.gpr(gpr)).and(self.gpr(fetch.destination().0))?;
        let feeds = |other: &Fetch| {
            let (written, selectors) = (other.destination().0, other.destination().1.selectors());
            let is_written =
                |&channel: &u8| selectors.get(usize::from(channel)).is_some_and(|&it| it != Swizzle::MASKED);
            written == gpr && swizzle.selectors().iter().any(is_written)
        };
        require(!earlier.iter().any(feeds), "a fetch reads the result of another in its clause")
    }

    fn bundle(&self, bundle: &Bundle, clause: &mut Clause) -> Result<(), String> {
        let generation = self.processor.generation();
        let count = |test: &dyn Fn(&Alu) -> bool| bundle.instructions().filter(|(_, alu)| test(alu)).count();
        for (slot, alu) in bundle.instructions() {
            self.opcode(alu.opcode)?;
            self.slot(bundle, slot, alu)?;
            self.operands(bundle, alu, clause)?;
            let is_rival = |other: &Alu| {
                other.writes && (other.gpr, other.channel, other.predicate) == (alu.gpr, alu.channel, alu.predicate)
            };
            require(!alu.writes || count(&is_rival) == 1, "two instructions of a bundle write one register")?;
        }
        require(bundle.literals.len() <= Bundle::MOST_LITERALS, "a bundle has over four literals")?;
        require(ports::constants_fit(generation, &bundle.reads()), "a bundle reads too many cached constants")?;
        require(bundle.swizzles_work(), "the bank swizzles of a bundle overload a read port")?;
        require(count(&|alu| alu.opcode.in_space() == Space::Lds) <= 1, "a bundle has two LDS instructions")?;
        require(count(&|alu| alu.opcode.purpose() == Use::Predicates) <= 1, "a bundle sets the predicate twice")?;

        let sets_index = count(&|alu| alu.opcode == Opcode::MovaInt) > 0;
        let is_indexed = count(&|alu| alu.is_relative || alu.used_sources().iter().any(|it| it.is_relative)) > 0;
        require(!is_indexed || (clause.has_index && !sets_index), "no earlier bundle of the clause sets the index")?;
        let pops = count(&|alu| alu.used_sources().iter().any(|it| it.origin == Origin::LdsQueue));
        require(pops <= clause.queued.min(1), "a bundle takes more from the LDS queue than it can give")?;
        clause.queued = clause.queued - pops + count(&|alu| alu.opcode.is_returning());
        clause.has_index |= sets_index;
        clause.previous = bundle.slots.map(|alu| alu.is_some());
        Ok(())
    }

    fn slot(&self, bundle: &Bundle, slot: usize, alu: &Alu) -> Result<(), String> {
        let generation = self.processor.generation();
        let fills = |slots: usize, shares_sources: bool| {
            let is_twin = |it: Alu| it.opcode == alu.opcode && (!shares_sources || it.sources == alu.sources);
            bundle.slots[..slots].iter().all(|other| other.is_some_and(is_twin))
        };
        let is_placed = match alu.opcode.unit(generation) {
            Unit::TransSlot => slot == TRANS,
            Unit::AnySlot if slot == TRANS => bundle.slots[usize::from(alu.channel)].is_some(),
            _ if slot != usize::from(alu.channel) => false,
            Unit::ThreeSlots => fills(3, true),
            Unit::FourSlots => fills(4, true),
            Unit::Reduction => fills(4, false),
            _ => true,
        };
        require(slot < generation.slots() as usize, "Cayman has no fifth slot")?;
        require(is_placed, &format!("{} is not in the slots that it needs", alu.opcode.mnemonic().to_uppercase()))
    }

    fn operands(&self, bundle: &Bundle, alu: &Alu, clause: &Clause) -> Result<(), String> {
        if alu.writes {
            self.gpr(alu.gpr.into())?;
        }
        for source in alu.used_sources() {
            let channel = usize::from(source.channel);
            match source.origin {
                Origin::Gpr(gpr) => self.gpr(gpr.into())?,
                Origin::Cached { lock, index } => {
                    let held = Lock::LINE * u32::from(clause.locks[usize::from(lock)].lines);
                    require(u32::from(index) < held, "a constant is read that the clause has not locked")?;
                }
                Origin::Literal => require(channel < bundle.literals.len(), "a literal is missing")?,
                Origin::PreviousVector => require(clause.previous[channel], "PV names an empty slot")?,
                Origin::PreviousScalar => require(clause.previous[TRANS], "PS names an empty slot")?,
                _ => {}
            }
            let is_gpr = matches!(source.origin, Origin::Gpr(_));
            require(is_gpr || !source.is_relative, "only a GPR can be indexed")?;
        }
        Ok(())
    }
}
