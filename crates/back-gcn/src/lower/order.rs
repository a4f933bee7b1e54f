//! Orders a block so that its loads are in flight together: what needs a load waits while later loads are issued.
//!
//! Pinned instructions keep their order. Cost: linear.

use warpsmith_ir::{Body, Op, Table, Value};

/// How many registers the loads of one batch may fill, and how many instructions may wait for them. Both add to the
/// demand for registers, and so cost occupancy.
const BATCH_WORDS: u32 = 24;
const MOST_WAITING: usize = 96;

pub struct Batches {
    /// For each value, the last batch that it depends on.
    batches: Table<Value, u32>,
    current: u32,
    waiting: Vec<Value>,
}

impl Batches {
    pub fn new(body: &Body) -> Batches {
        Batches { batches: Table::for_values(body, 0), current: 0, waiting: Vec::new() }
    }

    pub fn order(&mut self, body: &Body, insts: &[Value], out: &mut Vec<Value>) {
        out.clear();
        self.release(out);
        let mut words = 0;
        for &value in insts {
            let op = body[value].op;
            let mut depends = body.operands(value).iter().any(|&operand| self.batches[operand] == self.current);
            let is_load = matches!(op, Op::Load | Op::LoadVector | Op::ShuffleIndex);
            let has_room = words < BATCH_WORDS && self.waiting.len() < MOST_WAITING;
            if op.info().is_pinned && op != Op::Result && (depends || !is_load || !has_room) {
                self.release(out);
                (words, depends) = (0, false);
            }
            if is_load {
                words += body.results(value).map(|result| body.ty(result).bytes().div_ceil(4)).sum::<u32>();
            }
            if depends || is_load {
                self.batches[value] = self.current;
            }
            if depends {
                self.waiting.push(value);
            } else {
                out.push(value);
            }
        }
        self.release(out);
    }

    fn release(&mut self, out: &mut Vec<Value>) {
        out.append(&mut self.waiting);
        self.current += 1;
    }
}
