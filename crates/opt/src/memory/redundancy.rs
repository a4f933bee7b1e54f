//! Finds loads whose value is at hand or the same in every iteration, and stores that are overwritten unread or
//! that put back what was read.
//!
//! With loops' blocks together in the order, every path from one access to a later one that it dominates stays
//! between the two, or in a loop around the later. So a check is a scan of the writes in one range.

use std::ops::Range;

use rustc_hash::FxHashMap;
use warpsmith_ir::{Op, Value};

use super::alias::{Access, accesses_in};
use super::{Change, Plan};

/// The most accesses that one check looks at before it gives up.
const SCAN_LIMIT: usize = 96;

impl Plan<'_> {
    /// Gives the stores that change nothing. They stay for now, since one may complete a vector.
    pub(super) fn remove_redundancy(&mut self) -> Vec<Value> {
        let mut idle_stores = Vec::new();
        let accesses = std::mem::take(&mut self.memory.accesses);
        let writes: Vec<usize> = (0..accesses.len()).filter(|&index| accesses[index].writes).collect();
        let search = Search { accesses: &accesses, writes: &writes };
        // The latest access to each address, by base, offset and size.
        let mut latest = FxHashMap::with_capacity_and_hasher(accesses.len(), Default::default());
        for (index, access) in accesses.iter().enumerate().filter(|(_, access)| access.is_plain) {
            let earlier = latest.insert((access.base, access.offset, access.bytes), index);
            match earlier {
                Some(earlier) if access.writes && self.puts_back(&search, earlier, index) => {
                    idle_stores.push(access.inst)
                }
                Some(earlier) if access.writes => self.drop_if_overwritten(&search, earlier, index),
                Some(earlier) if self.reuse(&search, earlier, index) => {
                    // The earlier one dominates more, and stays the one to reuse.
                    latest.insert((access.base, access.offset, access.bytes), earlier);
                }
                _ if access.writes => {}
                _ => self.hoist(&search, access),
            }
        }
        self.memory.accesses = accesses;
        idle_stores
    }

    /// Whether no write among these accesses can change what `load` gives.
    fn is_undisturbed(&self, search: &Search, load: &Access, range: Range<usize>) -> bool {
        let writes = search.writes_in(range);
        let disturbs = |&index: &usize| self.memory.may_conflict(&search.accesses[index], load);
        load.is_fixed() || (writes.len() <= SCAN_LIMIT && !writes.iter().any(disturbs))
    }

    /// Whether what an earlier access read or wrote is still there at a later one to its address.
    fn lasts(&self, search: &Search, earlier: usize, later: usize) -> bool {
        let (source, from, to) = (self.memory.source, &search.accesses[earlier], &search.accesses[later]);
        if !source.cfg().dominates(from.block, to.block) {
            return false;
        }
        let entered = source.cfg().loops_without(to.block, from.block).last();
        let end = entered.map_or(later, |entered| accesses_in(source, search.accesses, entered).end);
        self.is_undisturbed(search, to, earlier + 1..end)
    }

    /// As for the untouched members of a struct that is read, changed and written whole.
    fn puts_back(&self, search: &Search, earlier: usize, store: usize) -> bool {
        let body = self.memory.source.body;
        let stored = body[search.accesses[store].inst].args[1];
        let bits = if body[stored].op == Op::Bitcast { body[stored].args[0] } else { stored };
        bits == search.accesses[earlier].inst && self.lasts(search, earlier, store)
    }

    fn reuse(&mut self, search: &Search, earlier: usize, index: usize) -> bool {
        let (source, from, load) = (self.memory.source, &search.accesses[earlier], &search.accesses[index]);
        let is_reusable = self.lasts(search, earlier, index);
        if is_reusable {
            let value = if from.writes { source.body[from.inst].args[1] } else { from.inst };
            self.change(load.inst, Change::Reuse(value));
        }
        is_reusable
    }

    fn drop_if_overwritten(&mut self, search: &Search, earlier: usize, index: usize) {
        let (first, between) = (&search.accesses[earlier], &search.accesses[earlier + 1..index]);
        let observes = |other: &Access| {
            let is_removed = matches!(self.changes[other.inst], Change::Reuse(_));
            let may_read = !other.is_plain || !other.writes;
            may_read && !is_removed && self.memory.may_conflict(first, other)
        };
        let is_near = first.block == search.accesses[index].block && between.len() <= SCAN_LIMIT;
        if first.writes && is_near && !between.iter().any(observes) {
            self.change(first.inst, Change::Drop);
        }
    }

    fn hoist(&mut self, search: &Search, load: &Access) {
        let (source, mut block, mut outermost) = (self.memory.source, load.block, None);
        let address = source.body[load.inst].args[0];
        for around in source.cfg().loops_around(load.block) {
            let can_leave = !source.schedule.varies_in(address, around)
                && source.is_certain_to_run(block, around)
                && self.is_undisturbed(search, load, accesses_in(source, search.accesses, around));
            if !can_leave {
                break;
            }
            (block, outermost) = (source.cfg().dominator(source.cfg().loops[around].header), Some(around));
            if source.cfg().innermost_loop(block) != source.cfg().loops[around].parent
                || source.body.blocks[block].successors().len() > 1
            {
                break;
            }
        }
        if let Some(outermost) = outermost {
            self.hoisted[outermost].push(load.inst);
            self.change(load.inst, Change::Drop);
        }
    }
}

struct Search<'a> {
    accesses: &'a [Access],
    /// The indices of those that write.
    writes: &'a [usize],
}

impl Search<'_> {
    fn writes_in(&self, range: Range<usize>) -> &[usize] {
        let at = |bound: usize| self.writes.partition_point(|&index| index < bound);
        &self.writes[at(range.start)..at(range.end)]
    }
}
