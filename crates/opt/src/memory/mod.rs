//! Makes accesses fewer and cheaper: reuses values that are already at hand, hoists loads out of loops, drops stores
//! that are overwritten or idle, marks read-only loads, and merges neighbours into vectors.

mod accumulators;
mod alias;
mod redundancy;
mod vectors;

use smallvec::SmallVec;
use warpsmith_ir::{Body, Field, Loop, LoopData, Mode, Op, Table, Type, Value};

pub use self::accumulators::keep_accumulators;
use self::alias::Memory;
use self::vectors::Vector;
use crate::copier::{self, Copier, Rewrite, Source};
use crate::expand;

/// What becomes of one access.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    None,
    /// A load gives this earlier value.
    Reuse(Value),
    /// Something else does its work: a load before its loop, a vector, or a later store.
    Drop,
    /// The vector with this index goes here.
    Vector(u32),
}

struct Plan<'a> {
    memory: Memory<'a>,
    changes: Table<Value, Change>,
    hoisted: Table<Loop, SmallVec<[Value; 2]>>,
    vectors: Vec<Vector>,
    has_changes: bool,
}

impl<'a> Plan<'a> {
    fn new(source: Source<'a>) -> Plan<'a> {
        Plan {
            memory: Memory::new(source),
            changes: Table::for_values(source.body, Change::None),
            hoisted: Table::new(source.cfg().loops.len(), SmallVec::new()),
            vectors: Vec::new(),
            has_changes: false,
        }
    }

    fn change(&mut self, access: Value, change: Change) {
        self.changes[access] = change;
        self.has_changes = true;
    }
}

/// Reuses and hoists loads early where a loop's test has one. A bound that is read once lets its loop be unrolled,
/// and a test that has moved to the bottom of its loop no longer comes before the loads that repeat it.
pub fn settle_loop_tests(source: Source) -> Option<Body> {
    let loads_for_test = |(of, data): (Loop, &LoopData)| {
        let has_load = || source.inner_insts(data.header).iter().any(|&value| source.body[value].op == Op::Load);
        data.positions.len() > 1 && source.is_exiting(data.header, of) && has_load()
    };
    let mut plan = source.cfg().loops.iter().any(loads_for_test).then(|| Plan::new(source))?;
    plan.remove_redundancy();
    plan.has_changes.then(|| copier::rewrite(source, &mut plan))
}

pub fn optimize_memory(source: Source) -> Option<Body> {
    let mut plan = Plan::new(source);
    let idle_stores = plan.remove_redundancy();
    plan.merge_neighbours();
    for store in idle_stores {
        if plan.changes[store] == Change::None {
            plan.change(store, Change::Drop);
        }
    }
    let gains_a_mark =
        |access: &alias::Access| access.is_read_only && !source.body[access.inst].mode.has(Mode::READ_ONLY);
    (plan.has_changes || plan.memory.accesses.iter().any(gains_a_mark)).then(|| copier::rewrite(source, &mut plan))
}

impl Rewrite for Plan<'_> {
    #[inline]
    fn instruction(&mut self, copier: &mut Copier, value: Value) {
        let inst = &copier.source.body[value];
        match self.changes[value] {
            Change::None if inst.op == Op::Load => self.load(copier, value),
            Change::None => copier.copy_inst(value),
            Change::Reuse(earlier) => {
                let earlier = copier.value(earlier);
                let same_bits = copier.out.bitcast(earlier, inst.ty);
                copier.define(value, same_bits);
            }
            Change::Drop => {}
            Change::Vector(index) if inst.op == Op::Load => self.load_vector(copier, &self.vectors[index as usize]),
            Change::Vector(index) => store_vector(copier, &self.vectors[index as usize]),
        }
    }

    fn whole_loop(&mut self, copier: &mut Copier, of: Loop) {
        let header = copier.source.cfg().loops[of].header;
        let Some(initial) = copier.enter(header) else { return };
        for &load in &self.hoisted[of] {
            self.load(copier, load);
        }
        copier.jump(header, initial);
        copier.copy_loop(self, of, copier.source.unroll_hint(of));
    }
}

impl Plan<'_> {
    fn load_mode(&self, load: Value) -> Mode {
        self.memory.source.body[load].mode | Mode::READ_ONLY.when(self.memory.access_of(load).is_read_only)
    }

    fn load(&self, copier: &mut Copier, load: Value) {
        let inst = &copier.source.body[load];
        let address = copier.value(inst.args[0]);
        let copy = copier.load(inst.ty, address, self.load_mode(load));
        copier.define(load, copy);
    }

    fn load_vector(&self, copier: &mut Copier, vector: &Vector) {
        let (body, address) = (copier.source.body, vector.address(copier));
        let first = vector.members[0].1;
        let mode = self.load_mode(first).with(Field::ALIGNMENT, Mode::aligned(vector.alignment));
        let word = vector.word.as_int();
        let type_at = |offset: u32| match vector.members.iter().find(|member| member.0 == offset) {
            Some(&(_, member)) if body.ty(member).bits() == word.bits() => body.ty(member),
            _ => word,
        };
        let types: SmallVec<[Type; 4]> = (0..vector.bytes).step_by(word.bytes() as usize).map(type_at).collect();
        let words = match types[..] {
            [only] => smallvec::smallvec![copier.out.load(only, address, mode)],
            _ => copier.out.load_vector(&types, address, mode),
        };
        for &(offset, member) in &vector.members {
            let whole = words[(offset / word.bytes()) as usize];
            let copy = expand::extract(copier.out, whole, offset % word.bytes(), body.ty(member));
            copier.define(member, copy);
        }
    }
}

fn store_vector(copier: &mut Copier, vector: &Vector) {
    let body = copier.source.body;
    let address = vector.address(copier);
    let mode = Mode::aligned(vector.alignment);
    let parts: SmallVec<[(u32, Value); 8]> =
        vector.members.iter().map(|&(offset, store)| (offset, copier.value(body[store].args[1]))).collect();
    let word = |parts: &[(u32, Value)]| match *parts {
        [(_, only)] => only,
        _ => expand::assemble(copier.out, parts, vector.word),
    };
    let parts_per_word = parts.len() * vector.word.bytes() as usize / vector.bytes as usize;
    let words: SmallVec<[Value; 4]> = parts.chunks(parts_per_word).map(word).collect();
    match words[..] {
        [only] => copier.out.store(address, only, mode),
        _ => copier.out.store_vector(address, &words, mode),
    }
}
