//! Finds where values that stay in one block are last read, so that their registers can serve again.
//! A register's number has only 16 bits.

use warpsmith_codegen::Coalescing;
use warpsmith_codegen::select::Selection;
use warpsmith_ir::{Block, Body, Schedule, Value};

/// For each value, the instruction after which its register is free, or `Value::NONE`.
pub fn last_readers(body: &Body, schedule: &Schedule, selection: &Selection, coalescing: &Coalescing) -> Vec<Value> {
    let (mut readers, mut homes) = (vec![Value::NONE; body.value_count()], vec![Block::NONE; body.value_count()]);
    for &block in &schedule.cfg.order {
        for (&place, choice) in schedule.insts(block).iter().filter_map(|at| Some((at, selection.choice(*at)?))) {
            for read in selection.operands(choice).iter().filter_map(|operand| operand.used_value()) {
                let read = selection.resolve(read).0 as usize;
                // A value's own block comes before any other that reads it.
                readers[read] = if homes[read] == block { place } else { Value::NONE };
            }
            let results = body.results(choice.root).filter(|&result| !coalescing.may_share(result));
            results.for_each(|result| homes[result.0 as usize] = block);
        }
    }
    readers
}
