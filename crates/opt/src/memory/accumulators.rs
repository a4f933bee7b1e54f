//! Keeps in a register what a loop reads and writes at one address, as in `for (...) out[i] += x`.
//!
//! It is loaded before the loop and stored on each way out. Needs: rotated loops, so that the first iteration is certain.

use smallvec::SmallVec;
use warpsmith_ir::{Block, Body, Loop, Op, Table, Value, Variable};

use super::alias::{Access, Memory, accesses_in};
use crate::copier::{self, Copier, Rewrite, Source};

/// The most accesses in a loop that is looked at, and the most cells that it keeps.
const MOST_ACCESSES: usize = 256;
const MOST_CELLS: usize = 16;

/// The bytes at one address.
struct Cell {
    /// The loop's first access to it, and one of its stores.
    first: Value,
    store: Value,
    variable: Option<Variable>,
}

struct Accumulate {
    cells: Vec<Cell>,
    of_loop: Table<Loop, SmallVec<[usize; 2]>>,
    of_access: Table<Value, Option<u32>>,
}

pub fn keep_accumulators(source: Source) -> Option<Body> {
    let (body, cfg) = (source.body, source.cfg());
    let stores_in_place = |&value: &Value| {
        body[value].op == Op::Store
            && cfg.innermost_loop(body.origin(value)).is_some_and(|of| has_fixed_address(source, value, of))
    };
    if cfg.loops.is_empty() || !source.schedule.all_insts().iter().any(stores_in_place) {
        return None;
    }
    let memory = Memory::new(source);
    let mut pass = Accumulate {
        cells: Vec::new(),
        of_loop: Table::new(cfg.loops.len(), SmallVec::new()),
        of_access: Table::for_values(body, None),
    };
    // Outer loops come first.
    for of in cfg.order.iter().filter_map(|&block| cfg.loop_headed_by(block)) {
        pass.find_cells(&memory, of);
    }
    (!pass.cells.is_empty()).then(|| copier::rewrite(source, &mut pass))
}

fn has_fixed_address(source: Source, access: Value, of: Loop) -> bool {
    !source.schedule.varies_in(source.body[access].args[0], of)
}

impl Accumulate {
    fn find_cells(&mut self, memory: &Memory, of: Loop) {
        let source = memory.source;
        let accesses = &memory.accesses[accesses_in(source, &memory.accesses, of)];
        if accesses.len() > MOST_ACCESSES {
            return;
        }
        for store in accesses.iter().filter(|access| access.is_plain && access.writes) {
            let is_new = self.of_access[store.inst].is_none() && self.of_loop[of].len() < MOST_CELLS;
            if !is_new || !has_fixed_address(source, store.inst, of) {
                continue;
            }
            let is_same = |other: &&Access| {
                other.is_plain && (other.base, other.offset, other.bytes) == (store.base, store.offset, store.bytes)
            };
            let first = accesses.iter().find(is_same).unwrap_or(store);
            // Then no access is added that the source would not make.
            let can_move = accesses.iter().all(|other| is_same(&other) || !memory.may_conflict(store, other))
                && [first, store].iter().all(|access| source.is_certain_to_run(access.block, of))
                && !source.schedule.loop_insts(of).iter().any(|&value| source.may_stop(value));
            if can_move {
                for access in accesses.iter().filter(is_same) {
                    self.of_access[access.inst] = Some(self.cells.len() as u32);
                }
                self.of_loop[of].push(self.cells.len());
                self.cells.push(Cell { first: first.inst, store: store.inst, variable: None });
            }
        }
    }
}

impl Cell {
    fn open(&mut self, copier: &mut Copier) {
        let body = copier.source.body;
        let (first, ty) = (&body[self.first], body.ty(body[self.store].args[1]));
        let variable = *self.variable.insert(copier.out.declare(ty));
        if first.op == Op::Load {
            let address = copier.value(first.args[0]);
            let initial = copier.load(ty, address, first.mode);
            copier.out.set(variable, initial);
        }
    }

    fn close(&self, copier: &mut Copier) {
        let store = &copier.source.body[self.store];
        let (address, last) = (copier.value(store.args[0]), copier.out.get(self.variable()));
        copier.out.store(address, last, store.mode);
    }

    fn variable(&self) -> Variable {
        self.variable.expect("its loop has been entered")
    }
}

impl Rewrite for Accumulate {
    // Each way out must lead to the block that it names.
    const SEES_EMPTY_BLOCKS: bool = true;

    #[inline]
    fn instruction(&mut self, copier: &mut Copier, value: Value) {
        let Some(cell) = self.of_access[value] else { return copier.copy_inst(value) };
        let (body, cell) = (copier.source.body, &self.cells[cell as usize]);
        if body[value].op == Op::Load {
            let held = copier.out.get(cell.variable());
            let loaded = copier.out.bitcast(held, body.ty(value));
            copier.define(value, loaded);
        } else {
            let stored = copier.value(body[value].args[1]);
            let held = copier.out.bitcast(stored, body.ty(body[cell.store].args[1]));
            copier.out.set(cell.variable(), held);
        }
    }

    fn whole_loop(&mut self, copier: &mut Copier, of: Loop) {
        let (source, cells) = (copier.source, self.of_loop[of].clone());
        if cells.is_empty() {
            return copier.copy_loop(self, of, source.unroll_hint(of));
        }
        let header = source.cfg().loops[of].header;
        let Some(initial) = copier.enter(header) else { return };
        cells.iter().for_each(|&cell| self.cells[cell].open(copier));
        copier.jump(header, initial);

        let other_ways: Vec<_> = exits(source, of).into_iter().map(|exit| (exit, copier.take_pending(exit))).collect();
        copier.copy_loop(self, of, source.unroll_hint(of));
        for (exit, edges) in other_ways {
            if let Some(arguments) = copier.enter(exit) {
                cells.iter().for_each(|&cell| self.cells[cell].close(copier));
                copier.jump(exit, arguments);
            }
            copier.restore_pending(exit, edges);
        }
    }
}

/// The blocks outside a loop that it leads to.
fn exits(source: Source, of: Loop) -> Vec<Block> {
    let cfg = source.cfg();
    let successors = cfg.blocks_of(of).iter().flat_map(|&block| source.body.blocks[block].successors());
    let mut exits: Vec<Block> = successors.copied().filter(|&block| !cfg.is_in_loop(block, of)).collect();
    exits.sort_unstable();
    exits.dedup();
    exits
}
