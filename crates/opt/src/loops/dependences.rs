//! Which loops' variables each value depends on, to tell what unrolling would make constant.

use warpsmith_ir::{Loop, Op, Slot, Table, Value};

use super::Side;
use crate::copier::Source;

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

/// What is known of one value.
#[derive(Clone, Copy, Default)]
struct Trace {
    depends_on: Loops,
    points_into: Option<Slot>,
}

fn find(source: Source) -> Dependences {
    let (body, cfg) = (source.body, source.cfg());
    let mut values = Table::for_values(body, Trace::default());
    // For each slot, the loops that the addresses of its accesses depend on.
    let mut slots = Table::new(body.slots.len(), 0);
    let read = |values: &Table<Value, Trace>, value: Value| match body[value].op {
        Op::SlotAddress => Trace { depends_on: 0, points_into: Some(Slot(body[value].immediate())) },
        _ => values[value],
    };
    for &value in source.schedule.all_insts() {
        let (op, operands) = (body[value].op, body.operands(value));
        let headed = if op == Op::Phi { cfg.loop_headed_by(body.origin(value)) } else { None };
        if let Some((of, initial)) = headed.and_then(|of| Some((of, source.incoming(value, of, Side::Outside)?))) {
            let first = read(&values, initial);
            values[value] = Trace { depends_on: first.depends_on | bit(of), ..first };
            continue;
        }
        let addresses = match op {
            Op::Copy => 2,
            Op::Load | Op::Store | Op::Fill => 1,
            _ => 0,
        };
        let depends_on = if op.info().is_pinned || operands.is_empty() { RUN_TIME } else { 0 };
        let mut result = Trace { depends_on, points_into: None };
        for (index, &operand) in operands.iter().enumerate() {
            let Trace { depends_on, points_into } = read(&values, operand);
            result.depends_on |= depends_on;
            match (points_into, op) {
                (None, _) | (_, Op::ICmp) => {}
                (_, Op::PtrAdd | Op::SpaceCast | Op::Select) => result.points_into = points_into,
                (Some(slot), _) => slots[slot] |= if index < addresses { depends_on } else { RUN_TIME },
            }
        }
        values[value] = result;
    }
    let freeable = body.slots.keys().map(|slot| slots[slot]).filter(|loops| loops & RUN_TIME == 0);
    let mut indexing = freeable.fold(0, |all, loops| all | loops);
    let mut following = 0;
    for of in cfg.loops.keys() {
        let tested = source.exit_tests(of).fold(0, |loops, test| loops | values[test.condition].depends_on);
        if indexing & bit(of) != 0 {
            indexing |= tested;
        }
        if tested & RUN_TIME == 0 && tested & !bit(of) != 0 {
            following |= bit(of);
        }
    }
    Dependences { indexing, following }
}
