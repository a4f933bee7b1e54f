//! Finds where values that stay in one block are last read, so that their registers can serve again.
//! A register's number has only 16 bits.

use warpsmith_codegen::Coalescing;
use warpsmith_codegen::select::Selection;
use warpsmith_ir::{Block, Body, Schedule, Table, Value};

/// For each value, the instruction after which its register is free, or `Value::NONE`.
pub fn last_readers(
    body: &Body,
    schedule: &Schedule,
    selection: &Selection,
    coalescing: &Coalescing,
) -> Table<Value, Value> {
    let mut readers = Table::for_values(body, Value::NONE);
    let mut homes = Table::for_values(body, Block::NONE);
    for &block in &schedule.cfg.order {
        for (&place, choice) in schedule.insts(block).iter().filter_map(|at| Some((at, selection.choice(*at)?))) {
            for read in selection.operands(choice).iter().filter_map(|operand| operand.used_value()) {
                let read = selection.resolve(read);
                // A value's own block comes before any other that reads it.
                readers[read] = if homes[read] == block { place } else { Value::NONE };
            }
            let results = body.results(choice.root).filter(|&result| !coalescing.may_share(result));
            results.for_each(|result| homes[result] = block);
        }
    }
    readers
}
