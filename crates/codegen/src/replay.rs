//! Checks an assignment of registers by running the code on symbols: every read must find the value last written.
//!
//! A *unit* is a word of a virtual register, and a *cell* one of a physical register. On each path a unit is unwritten,
//! *held* by its cell, or *lost* because something else was written there. This goes forward and knows nothing of
//! liveness, so it shares no mistake with an allocator. Cost: blocks times units.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

/// What is true of each unit on some path to a point.
#[derive(Clone)]
struct State {
    held: FixedBitSet,
    lost: FixedBitSet,
}

/// The machine's registers, which a back end reads and writes as its instructions would.
pub struct Cells<'a> {
    cell_of: &'a dyn Fn(usize) -> usize,
    state: State,
    /// For each cell, the units that it holds.
    holders: Vec<Vec<usize>>,
}

impl Cells<'_> {
    pub fn is_lost(&self, unit: usize) -> bool {
        self.state.lost[unit]
    }

    /// Loses what the cell holds.
    pub fn overwrite(&mut self, cell: usize) {
        for unit in self.holders[cell].drain(..) {
            self.state.held.remove(unit);
            self.state.lost.insert(unit);
        }
    }

    /// Adds a unit to those that its cell holds.
    pub fn hold(&mut self, unit: usize) {
        self.state.lost.remove(unit);
        if !self.state.held.put(unit) {
            self.holders[(self.cell_of)(unit)].push(unit);
        }
    }

    fn reset(&mut self, state: &State) {
        self.state.held.ones().for_each(|unit| self.holders[(self.cell_of)(unit)].clear());
        self.state.clone_from(state);
        self.state.held.ones().for_each(|unit| self.holders[(self.cell_of)(unit)].push(unit));
    }
}

/// The ways through some code. Its blocks are numbered so that only a loop's edges lead back.
pub struct Paths {
    pub successors: Vec<Vec<usize>>,
    /// The first block in which each unit means anything.
    pub floors: Vec<usize>,
}

impl Paths {
    /// Runs blocks until nothing new is learnt of any, or one has a fault.
    pub fn replay<Fault>(
        &self,
        cell_count: usize,
        cell_of: &dyn Fn(usize) -> usize,
        mut run_block: impl FnMut(usize, &mut Cells) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let [held, lost] = [self.floors.len(); 2].map(FixedBitSet::with_capacity);
        let mut cells = Cells { cell_of, state: State { held, lost }, holders: vec![Vec::new(); cell_count] };
        let mut entries = vec![cells.state.clone(); self.successors.len()];
        let mut pending: BTreeSet<usize> = (0..entries.len()).collect();
        while let Some(block) = pending.pop_first() {
            cells.reset(&entries[block]);
            run_block(block, &mut cells)?;
            for &next in &self.successors[block] {
                let entry = &mut entries[next];
                for (known, new) in [(&mut entry.held, &cells.state.held), (&mut entry.lost, &cells.state.lost)] {
                    let count_before = known.count_ones(..);
                    if next > block {
                        known.union_with(new);
                    } else {
                        // What starts inside a loop is written anew in each turn that reads it.
                        known.extend(new.ones().filter(|&unit| self.floors[unit] <= next));
                    }
                    pending.extend((known.count_ones(..) > count_before).then_some(next));
                }
            }
        }
        Ok(())
    }
}
