//! Copies loops: as they are, or an iteration at a time.

use smallvec::SmallVec;
use warpsmith_ir::{Block, Loop, Unroll, Value};

use super::{Arguments, Copier, Edge, Rewrite};
use crate::loops::induction_facts;

/// A loop of the source of which parts are being copied more than once.
pub(super) struct Duplicated {
    of: Loop,
    /// Its values that are used after it.
    exported: Vec<Value>,
    /// For each way out so far: the copy's block, and what each exported value is there, if it is defined.
    exits: Vec<(Block, Vec<Value>)>,
}

/// A loop of the copy whose back edge is still to come.
pub struct OpenLoop {
    header: Block,
    initial: Arguments,
    pub phis: Arguments,
}

impl Copier<'_, '_> {
    /// Starts a loop in the copy, entered from the builder's block with these values for its phis.
    pub fn open_loop(&mut self, initial: Arguments, unroll: Unroll) -> OpenLoop {
        let header = self.out.create_block();
        self.out.set_unroll(header, unroll);
        self.out.jump(header);
        self.out.switch_to(header);
        let phis = initial.iter().map(|&value| self.out.open_phi(self.out.ty(value))).collect();
        OpenLoop { header, initial, phis }
    }

    pub fn close_loop(&mut self, open: OpenLoop, mut back_edges: SmallVec<[Edge; 1]>) {
        if back_edges.len() > 1 {
            let merged = self.merge(back_edges).zip(self.out.leave_block());
            back_edges = merged.into_iter().map(|(arguments, from)| Edge { from, side: None, arguments }).collect();
        }
        let back_edge = back_edges.first();
        if let Some(edge) = back_edge {
            self.connect(edge, open.header);
        }
        for (index, (&phi, &initial)) in open.phis.iter().zip(&open.initial).enumerate() {
            let next = back_edge.map(|edge| edge.arguments[index]);
            self.out.close_phi(phi, &[initial].into_iter().chain(next).collect::<Arguments>());
        }
        self.out.seal(open.header);
    }

    /// Starts a loop with the phis of one of the source, and all that is known of them.
    pub fn open_copy_of_loop(&mut self, of: Loop, initial: Arguments, unroll: Unroll) -> OpenLoop {
        let (source, open) = (self.source, self.open_loop(initial, unroll));
        for (index, &phi) in source.phis(source.cfg().loops[of].header).iter().enumerate() {
            if source.body.ty(phi).is_int() {
                self.out.assume(open.phis[index], source.body.facts(phi));
            }
            if let Some(facts) = induction_facts(source, of, phi, self.out.facts(open.initial[index])) {
                self.out.assume(open.phis[index], facts);
            }
        }
        open
    }

    pub fn copy_loop(&mut self, pass: &mut impl Rewrite, of: Loop, hint: Unroll) {
        let header = self.source.cfg().loops[of].header;
        let Some(initial) = self.enter(header) else { return };
        let open = self.open_copy_of_loop(of, initial, hint);
        self.copy_iteration(pass, of, &open.phis, None);
        let back_edges = self.take_pending(header);
        self.close_loop(open, back_edges);
    }

    /// Copies a loop's blocks once, from the builder's block on, and leaves its back edges pending.
    /// `forced` is a block whose branch is known to go to the successor with that index.
    pub fn copy_iteration(
        &mut self,
        pass: &mut impl Rewrite,
        of: Loop,
        arguments: &[Value],
        forced: Option<(Block, usize)>,
    ) {
        let data = &self.source.cfg().loops[of];
        let outer_forced = self.forced.len();
        self.forced.extend(forced);
        self.bind_phis(data.header, arguments);
        self.copy_block_contents(pass, data.header);
        self.copy_blocks(pass, data.positions.start + 1..data.positions.end);
        self.forced.truncate(outer_forced);
    }

    /// Runs `copy`, which may copy a loop's exits many times. Later uses of its values then see the right copy.
    pub fn duplicating(&mut self, of: Loop, exported: &[Value], copy: impl FnOnce(&mut Self)) {
        self.duplicated.push(Duplicated { of, exported: exported.to_vec(), exits: Vec::new() });
        copy(self);
        let Duplicated { exits, .. } = self.duplicated.pop().expect("it was pushed");
        for (index, &value) in exported.iter().enumerate() {
            let mut copies = exits.iter().map(|(block, values)| (*block, values[index])).filter(|c| c.1 != Value::NONE);
            let Some((_, first)) = copies.clone().next() else { continue };
            if copies.all(|(_, copy)| copy == first) {
                self.define(value, first);
                continue;
            }
            let variable = self.out.declare(self.out.ty(first));
            for (block, values) in exits.iter().filter(|(_, values)| values[index] != Value::NONE) {
                self.out.switch_to(*block);
                self.out.set(variable, values[index]);
            }
            self.out.leave_block();
            self.merged.insert(value, variable);
            self.define(value, Value::NONE);
        }
    }

    /// Makes the latest copy of a value one of several. Later uses see whichever control came by.
    pub fn add_copy(&mut self, value: Value) {
        let (copy, ty) = (self.value(value), self.source.body.ty(value));
        let variable = *self.merged.entry(value).or_insert_with(|| self.out.declare(ty));
        self.out.set(variable, copy);
        self.define(value, Value::NONE);
    }

    /// Records what the exported values are, if the source's edge from `from` to `to` leaves a duplicated loop.
    #[inline]
    pub(super) fn export_values(&mut self, from: Block, to: Block) {
        let (schedule, cfg) = (self.source.schedule, self.source.cfg());
        for level in (0..self.duplicated.len()).rev() {
            if cfg.is_in_loop(to, self.duplicated[level].of) {
                return;
            }
            let exported = std::mem::take(&mut self.duplicated[level].exported);
            let is_defined = |value: Value| schedule.block_of(value).is_some_and(|block| cfg.dominates(block, from));
            let values = exported.iter().map(|&v| if is_defined(v) { self.value(v) } else { Value::NONE }).collect();
            let duplicated = &mut self.duplicated[level];
            duplicated.exits.extend(self.out.current_block().map(|block| (block, values)));
            duplicated.exported = exported;
        }
    }
}
