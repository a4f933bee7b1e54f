//! Which loops' variables each value depends on, to tell what unrolling would make constant.

use warpsmith_ir::{Loop, Op, Slot, Value};

use super::Side;
use crate::copier::Source;
use crate::table::Table;

/// A set of loops. Loops past the first 63 share bits, which can only make a budget larger.
type Loops = u64;
/// Stands in a set of loops for anything that unrolling cannot make constant.
const RUN_TIME: Loops = 1 << 63;

fn bit(of: Loop) -> Loops {
    1 << (of.0 % 63)
}

#[derive(Default)]
pub struct Dependences {
    indexing: Loops,
    following: Loops,
}

impl Dependences {
    pub fn new(source: Source) -> Dependences {
        let has_nest = source.cfg().loops.values().any(|data| !data.is_innermost);
        if has_nest || !source.body.slots.is_empty() { find(source) } else { Dependences::default() }
    }

    /// Whether this is one of the loops whose unrolling would leave some array with constant indices alone.
    pub fn frees_an_array(&self, of: Loop) -> bool {
        self.indexing & bit(of) != 0
    }

    /// Whether a loop's count depends on the variables of other loops, and on nothing else.
    pub fn follows_outer_loops(&self, of: Loop) -> bool {
        self.following & bit(of) != 0
    }
}

fn find(source: Source) -> Dependences {
    let (body, cfg) = (source.body, source.cfg());
    // For each value, the loops that it depends on, and the slot that it points into.
    let mut values: Table<Value, (Loops, Option<Slot>)> = Table::for_values(body, (0, None));
    let mut slots = Table::new(body.slots.len(), 0);
    let read = |values: &Table<Value, _>, value: Value| match body[value].op {
        Op::SlotAddress => (0, Some(Slot(body[value].immediate()))),
        _ => values[value],
    };
    for &value in source.schedule.all_insts() {
        let (op, operands) = (body[value].op, body.operands(value));
        let headed = if op == Op::Phi { cfg.loop_headed_by(body.origin(value)) } else { None };
        if let Some((of, initial)) = headed.and_then(|of| Some((of, source.incoming(value, of, Side::Outside)?))) {
            let (loops, slot) = read(&values, initial);
            values[value] = (loops | bit(of), slot);
            continue;
        }
        let addresses = match op {
            Op::Copy => 2,
            Op::Load | Op::Store | Op::Fill => 1,
            _ => 0,
        };
        let mut result = (if op.info().is_pinned || operands.is_empty() { RUN_TIME } else { 0 }, None);
        for (index, &operand) in operands.iter().enumerate() {
            let (loops, slot) = read(&values, operand);
            result.0 |= loops;
            match (slot, op) {
                (None, _) | (_, Op::ICmp) => {}
                (_, Op::PtrAdd | Op::SpaceCast | Op::Select) => result.1 = slot,
                (Some(slot), _) => slots[slot] |= if index < addresses { loops } else { RUN_TIME },
            }
        }
        values[value] = result;
    }
    let mut wanted =
        body.slots.keys().map(|slot| slots[slot]).filter(|loops| loops & RUN_TIME == 0).fold(0, |a, b| a | b);
    let mut following = 0;
    for of in cfg.loops.keys() {
        let tested = source.exit_tests(of).fold(0, |loops, test| loops | values[test.condition].0);
        wanted |= if wanted & bit(of) != 0 { tested } else { 0 };
        following |= if tested & RUN_TIME == 0 && tested & !bit(of) != 0 { bit(of) } else { 0 };
    }
    Dependences { indexing: wanted, following }
}
