//! Sorts the accesses by base, and chooses the cheapest way to make each base.

use rustc_hash::FxHashMap;
use warpsmith_ir::{Block, Loop, Op, Table, Value};

use super::sum::{self, Base, Depth, Factor, Term, Widening};
use crate::copier::Source;
use crate::loops::Induction;

/// The most pointers that one loop steps. Each takes registers for the whole loop.
const MOST_STEPPED: usize = 12;
/// How many of the bases before it a base may follow. A farther one would stay in registers too long.
const NEIGHBOURS: usize = 8;

#[derive(Clone, Copy)]
pub enum Making {
    /// As the source does, by the first access that needs it. That serves the accesses that this one dominates.
    AsWritten,
    /// From its terms, in the pointer's width. Nothing can overflow then, so that serves every access.
    FromTerms,
    /// It is a pointer that a loop steps.
    Stepped,
    /// From the base with this number, by adding one term.
    Following(u32, Term),
}

/// The accesses that have one base.
pub struct Group {
    pub base: Base,
    pub making: Making,
    pub first: Value,
    /// The last of them that would have to make it as written, and how many different ways of writing it those have.
    last_maker: Value,
    spellings: usize,
    /// It will serve at least the blocks that this one dominates.
    serves: Block,
}

impl Group {
    fn new(source: Source, base: Base, first: Value) -> Group {
        let (making, serves) = (Making::AsWritten, source.body.origin(first));
        Group { base, making, first, last_maker: first, spellings: 1, serves }
    }

    pub fn first_dominates_all(&self) -> bool {
        self.last_maker == self.first
    }

    fn add(&mut self, source: Source, access: Value) {
        let body = source.body;
        if !source.cfg().dominates(body.origin(self.last_maker), body.origin(access)) {
            let spelling = |access: Value| sum::read(body, body[access].args[0], Depth::Outer).0;
            self.spellings += usize::from(spelling(access) != spelling(self.last_maker));
            self.last_maker = access;
        }
    }
}

pub struct Plan {
    /// For each access with a computed address: the number of its group, and its constant.
    pub accesses: Table<Value, Option<(u32, i64)>>,
    pub groups: Vec<Group>,
    pub stepped: Table<Loop, Vec<u32>>,
}

impl Plan {
    pub fn new(source: Source) -> Plan {
        let accesses = Table::for_values(source.body, None);
        let stepped = Table::new(source.cfg().loops.len(), Vec::new());
        let mut plan = Plan { accesses, groups: Vec::new(), stepped };
        plan.group_accesses(source);
        for number in 0..plan.groups.len() {
            (plan.groups[number].making, plan.groups[number].serves) = plan.choose(source, number);
        }
        plan
    }

    fn group_accesses(&mut self, source: Source) {
        let (body, mut numbers) = (source.body, FxHashMap::default());
        let has_computed_address = |&&value: &&Value| {
            matches!(body[value].op, Op::Load | Op::Store | Op::Atomic | Op::CompareSwap)
                && body[body[value].args[0]].op == Op::PtrAdd
        };
        for &access in source.schedule.all_insts().iter().filter(has_computed_address) {
            let (base, constant) = sum::read(body, body[access].args[0], Depth::Whole);
            let number = *numbers.entry(base).or_insert_with_key(|base| {
                self.groups.push(Group::new(source, base.clone(), access));
                self.groups.len() as u32 - 1
            });
            self.groups[number as usize].add(source, access);
            self.accesses[access] = Some((number, constant));
        }
    }

    fn choose(&mut self, source: Source, number: usize) -> (Making, Block) {
        let group = &self.groups[number];
        let around = loop_of(source, group);
        let steps_in = around.filter(|&of| self.stepped[of].len() < MOST_STEPPED && can_step(source, of, &group.base));
        let is_better_stepped = |distance: &Term| steps_in.is_some_and(|of| varies_in(source, distance, of));
        if let Some((leader, distance)) = self.leader(source, number).filter(|(_, it)| !is_better_stepped(it)) {
            return (Making::Following(leader as u32, distance), self.groups[leader].serves);
        }
        if let Some(of) = steps_in {
            self.stepped[of].push(number as u32);
            let serves = if group.first_dominates_all() { group.serves } else { source.cfg().loops[of].header };
            return (Making::Stepped, serves);
        }
        // As written, each spelling would at least add to an index, and that to the root.
        if group.spellings > 1 && 2 * group.spellings > group.base.factors().count() {
            return (Making::FromTerms, Block::ENTRY);
        }
        (Making::AsWritten, group.serves)
    }

    /// A recent base that is one term away from this one, and will be at hand for all its accesses.
    fn leader(&self, source: Source, number: usize) -> Option<(usize, Term)> {
        let (group, cfg) = (&self.groups[number], source.cfg());
        let block = source.body.origin(group.first);
        let cost_as_written = group.base.factors().count();
        let candidates = (number.saturating_sub(NEIGHBOURS)..number).rev().filter_map(|earlier| {
            let leader = &self.groups[earlier];
            let distance = group.base.distance_from(&leader.base)?;
            let serves_all = leader.serves == Block::ENTRY
                || cfg.loop_headed_by(leader.serves).is_some()
                || group.first_dominates_all();
            let is_at_hand =
                serves_all && cfg.dominates(leader.serves, block) && loop_of(source, leader) == loop_of(source, group);
            (is_at_hand && distance.factors().count() < cost_as_written).then_some((earlier, distance))
        });
        candidates.min_by_key(|(_, distance)| distance.factors().count())
    }
}

/// The innermost loop in which a base changes.
fn loop_of(source: Source, group: &Group) -> Option<Loop> {
    let address = source.body[group.first].args[0];
    source.cfg().innermost_loop(source.schedule.block_of(address)?)
}

fn varies_in(source: Source, term: &Term, of: Loop) -> bool {
    term.factors().any(|factor| source.schedule.varies_in(factor.value, of))
}

/// The variable of a loop that a factor is, if widening it each iteration is the same as adding its widened step.
fn as_induction(source: Source, of: Loop, factor: Factor) -> Option<Induction> {
    let (body, Factor { value, widening }) = (source.body, factor);
    let is_header_phi = body[value].op == Op::Phi && body.origin(value) == source.cfg().loops[of].header;
    let variable = source.induction(of, is_header_phi.then_some(value)?)?;
    let is_natural = body.facts(variable.phi).is_non_negative() && body.facts(variable.step).is_non_negative();
    let stays_in_range = widening == Widening::Signed && is_natural;
    (stays_in_range || widening.commutes_with(body[variable.next].mode)).then_some(variable)
}

/// What a term grows by in each iteration, if just one of its factors changes, and that by steps.
pub fn growth(source: Source, of: Loop, term: Term) -> Option<Term> {
    let mut varying = term.factors().filter(|factor| source.schedule.varies_in(factor.value, of));
    let variable = as_induction(source, of, varying.next()?)?;
    varying.next().is_none().then(|| term.replacing(variable.phi, variable.step))
}

fn can_step(source: Source, of: Loop, base: &Base) -> bool {
    let mut varying = base.terms.iter().filter(|term| varies_in(source, term, of)).peekable();
    !source.schedule.varies_in(base.root, of)
        && varying.peek().is_some()
        && varying.all(|&term| growth(source, of, term).is_some())
}
