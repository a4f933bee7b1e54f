//! The copies that phis leave on an edge, and an order to make them in.

use smallvec::SmallVec;
use warpsmith_ir::{Block, Body, Op, Schedule, Value};

use crate::Coalescing;
use crate::select::Selection;

/// Copies that happen all at once, as `(to, from)`. Each side is the leader of its register, or a leaf.
pub struct Copies(pub SmallVec<[(Value, Value); 4]>);

/// One copy of a sequence. A cycle is broken with a scratch register.
pub enum Move {
    Copy { to: Value, from: Value },
    Save { from: Value },
    Restore { to: Value },
}

impl Copies {
    pub fn on_edge(
        body: &Body,
        schedule: &Schedule,
        selection: &Selection,
        coalescing: &Coalescing,
        from: Block,
        to: Block,
    ) -> Copies {
        let phis = schedule.phis(body, to);
        if phis.is_empty() {
            return Copies(SmallVec::new());
        }
        let index = body.edge_index(from, to);
        Copies::between(body, selection, coalescing, phis.iter().map(|&phi| (phi, body.operands(phi)[index])))
    }

    /// The copies that give the first of each pair the value of the second.
    pub fn between(
        body: &Body,
        selection: &Selection,
        coalescing: &Coalescing,
        pairs: impl Iterator<Item = (Value, Value)>,
    ) -> Copies {
        let register = |value: Value| coalescing.leader(selection.resolve(value));
        let copies = pairs.map(|(to, from)| (register(to), register(from)));
        Copies(copies.filter(|&(to, from)| to != from && body[from].op != Op::Undef).collect())
    }

    /// Calls `emit` for each move, in an order that overwrites nothing before it is read.
    pub fn in_order(self, body: &Body, mut emit: impl FnMut(Move)) {
        // Leaves are never overwritten, so they can come last.
        let (last, mut pending): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) =
            self.0.into_iter().partition(|&(_, from)| body[from].op.info().is_leaf);
        while let Some(&(blocked, _)) = pending.first() {
            let is_free = |&(to, _): &(Value, Value)| pending.iter().all(|&(_, from)| from != to);
            match pending.iter().position(is_free).map(|index| pending.remove(index)) {
                Some((to, Value::NONE)) => emit(Move::Restore { to }),
                Some((to, from)) => emit(Move::Copy { to, from }),
                None => {
                    emit(Move::Save { from: blocked });
                    pending.iter_mut().filter(|(_, from)| *from == blocked).for_each(|(_, from)| *from = Value::NONE);
                }
            }
        }
        last.into_iter().for_each(|(to, from)| emit(Move::Copy { to, from }));
    }
}
