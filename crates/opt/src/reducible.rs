//! Gives a cycle with several entries one: a new block that all edges to them go through, and that then branches.
//!
//! Nothing is duplicated. Values that the entries' phis merge are merged in the new block first.

use rustc_hash::FxHashSet;
use warpsmith_ir::{Block, Body, Function, Mode, Schedule, Type, Value};

/// Repairs one irreducible cycle. The cycles inside it are found by the next call.
pub fn give_cycles_one_entry(function: &mut Function, schedule: &Schedule) {
    let entries = entries_of_a_cycle(&function.body, schedule);
    let mut builder = warpsmith_ir::Builder::reopen(function);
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
        for &phi in schedule.phis(&builder, entry) {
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
        let (is_chosen, next) = (builder.compare_constant(Mode::EQ, choice, index as i64), builder.create_block());
        builder.branch(is_chosen, entry, next);
        builder.switch_to(next);
    }
    builder.jump(last);
    function.body = builder.finish();
}

/// The entries of the largest cycle around the first back edge whose target does not dominate its source.
fn entries_of_a_cycle(body: &Body, schedule: &Schedule) -> Vec<Block> {
    let cfg = &schedule.cfg;
    let is_stray =
        |from: Block, to: Block| cfg.is_reachable(from) && cfg.is_back_edge(from, to) && !cfg.dominates(to, from);
    let mut blocks = cfg.order.iter().copied();
    let start = blocks.find(|&to| body.blocks[to].predecessors.iter().any(|&from| is_stray(from, to)));
    let start = start.expect("the graph is irreducible");
    // Paths through a dominator go round an outer loop, which has one entry already.
    let is_inside = |block: Block| cfg.is_reachable(block) && (block == start || !cfg.dominates(block, start));
    let ahead = reached(start, is_inside, |block| body.blocks[block].successors());
    let cycle = reached(start, |block| ahead.contains(&block), |block| &body.blocks[block].predecessors);
    let is_outside = |from: &Block| cfg.is_reachable(*from) && !cycle.contains(from);
    let is_entry = |block: &Block| cycle.contains(block) && body.blocks[*block].predecessors.iter().any(is_outside);
    cfg.order.iter().copied().filter(is_entry).collect()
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
