//! Gives a cycle with several entries one: a new block that all edges to them go through, and that then branches.
//!
//! Nothing is duplicated. Values that the entries' phis merge are merged in the new block first.

use rustc_hash::FxHashSet;
use warpsmith_ir::{Block, Body, Builder, Cfg, Function, Mode, Schedule, Type, Value};

/// Repairs irreducible cycles that share no block. The cycles inside those are found by the next call.
pub fn give_cycles_one_entry(function: &mut Function, schedule: &Schedule) {
    let (body, cfg) = (&function.body, &schedule.cfg);
    let is_stray =
        |from: Block, to: Block| cfg.is_reachable(from) && cfg.is_back_edge(from, to) && !cfg.dominates(to, from);
    let (mut taken, mut entry_sets) = (FxHashSet::default(), Vec::new());
    for &block in &cfg.order {
        if !taken.contains(&block) && body.blocks[block].predecessors.iter().any(|&from| is_stray(from, block)) {
            let cycle = cycle_around(body, cfg, block);
            entry_sets.extend(cycle.is_disjoint(&taken).then(|| entries_of(body, cfg, &cycle)));
            taken.extend(cycle);
        }
    }
    let mut builder = Builder::reopen(function);
    for entries in entry_sets {
        add_dispatch(&mut builder, schedule, &entries);
    }
    function.body = builder.finish();
}

fn add_dispatch(builder: &mut Builder, schedule: &Schedule, entries: &[Block]) {
    let dispatch = builder.create_block();
    // Each edge into an entry, as that entry's index and the edge's index among its predecessors.
    let mut edges = Vec::new();
    for (entry_index, &entry) in entries.iter().enumerate() {
        for (edge_index, (from, successor)) in builder.disconnect(entry).into_iter().enumerate() {
            builder.connect(from, successor, dispatch);
            edges.push((entry_index, edge_index));
        }
    }
    builder.switch_to(dispatch);
    for (entry_index, &entry) in entries.iter().enumerate() {
        for &phi in schedule.phis(builder, entry) {
            let undef = builder.undef(builder.ty(phi));
            let operand =
                |&(to, edge): &(usize, usize)| if to == entry_index { builder.operands(phi)[edge] } else { undef };
            let operands: Vec<Value> = edges.iter().map(operand).collect();
            let merged = builder.open_phi(builder.ty(phi));
            builder.close_phi(merged, &operands);
            builder.close_phi(phi, &[merged]);
        }
    }
    let choices: Vec<Value> = edges.iter().map(|&(entry, _)| builder.constant(Type::I32, entry as u64)).collect();
    let choice = builder.open_phi(Type::I32);
    builder.close_phi(choice, &choices);
    let (&last, others) = entries.split_last().expect("a cycle has entries");
    for (index, &entry) in others.iter().enumerate() {
        let is_chosen = builder.compare_constant(Mode::EQ, choice, index as i64);
        let next = builder.create_block();
        builder.branch(is_chosen, entry, next);
        builder.switch_to(next);
    }
    builder.jump(last);
}

/// The largest cycle through a block. Paths through its dominators go round an outer loop, and do not count.
fn cycle_around(body: &Body, cfg: &Cfg, start: Block) -> FxHashSet<Block> {
    let is_inside = |block: Block| cfg.is_reachable(block) && !cfg.dominates(block, start);
    let behind = reached(start, is_inside, |block| &body.blocks[block].predecessors);
    reached(start, |block| behind.contains(&block), |block| body.blocks[block].successors())
}

fn entries_of(body: &Body, cfg: &Cfg, cycle: &FxHashSet<Block>) -> Vec<Block> {
    let is_outside = |from: &Block| cfg.is_reachable(*from) && !cycle.contains(from);
    let is_entry = |block: &Block| body.blocks[*block].predecessors.iter().any(is_outside);
    let mut entries: Vec<Block> = cycle.iter().copied().filter(is_entry).collect();
    entries.sort_unstable_by_key(|&block| cfg.position(block));
    entries
}

fn reached<'a>(
    start: Block,
    may_enter: impl Fn(Block) -> bool,
    next: impl Fn(Block) -> &'a [Block],
) -> FxHashSet<Block> {
    let (mut seen, mut pending) = (FxHashSet::from_iter([start]), vec![start]);
    while let Some(block) = pending.pop() {
        pending.extend(next(block).iter().filter(|&&other| may_enter(other) && seen.insert(other)));
    }
    seen
}
