//! What text calls by a name and bitcode by a number.

use warpsmith_ir::{Mode, Op};

use super::Update;

/// What `atomicrmw` does, in the order of the bitcode's numbers.
pub const UPDATES: [(&str, Update); 23] = [
    ("xchg", Update::Exchange),
    ("add", Update::Int(Op::Add)),
    ("sub", Update::Int(Op::Sub)),
    ("and", Update::Int(Op::And)),
    ("nand", Update::Nand),
    ("or", Update::Int(Op::Or)),
    ("xor", Update::Int(Op::Xor)),
    ("max", Update::Int(Op::SMax)),
    ("min", Update::Int(Op::SMin)),
    ("umax", Update::Int(Op::UMax)),
    ("umin", Update::Int(Op::UMin)),
    ("fadd", Update::Float(Op::FAdd)),
    ("fsub", Update::Float(Op::FSub)),
    ("fmax", Update::Float(Op::FMax)),
    ("fmin", Update::Float(Op::FMin)),
    ("uinc_wrap", Update::Increment),
    ("udec_wrap", Update::Decrement),
    ("usub_cond", Update::SubtractIfAble),
    ("usub_sat", Update::SubtractToZero),
    ("fmaximum", Update::KeepingNan(Op::FMax)),
    ("fminimum", Update::KeepingNan(Op::FMin)),
    ("fmaximumnum", Update::Float(Op::FMax)),
    ("fminimumnum", Update::Float(Op::FMin)),
];

/// The scope of a `syncscope`. A narrower one than we have becomes the block's.
pub fn scope_named(name: &str) -> Option<Mode> {
    Some(match name.strip_suffix("one-as").map_or(name, |name| name.trim_end_matches('-')) {
        "" | "system" => Mode::SYSTEM_SCOPE,
        "agent" | "device" => Mode::DEVICE_SCOPE,
        "cluster" => Mode::CLUSTER_SCOPE,
        "workgroup" | "block" | "wavefront" | "singlethread" => Mode::BLOCK_SCOPE,
        _ => return None,
    })
}

/// The orderings, in the order of the bitcode's numbers.
pub const ORDERINGS: [(&str, Mode); 7] = [
    ("", Mode::NOT_ATOMIC),
    ("unordered", Mode::RELAXED),
    ("monotonic", Mode::RELAXED),
    ("acquire", Mode::ACQUIRE),
    ("release", Mode::RELEASE),
    ("acq_rel", Mode::ACQUIRE_RELEASE),
    ("seq_cst", Mode::SEQUENTIAL),
];

/// One ordering that serves a `cmpxchg` whether it succeeds or fails.
pub fn joint_ordering(success: Mode, failure: Mode) -> Mode {
    match (success, failure) {
        (Mode::RELEASE, Mode::ACQUIRE) => Mode::ACQUIRE_RELEASE,
        _ => Mode(success.0.max(failure.0)),
    }
}

pub const FIRST_INT_CONDITION: u64 = 32;

/// The conditions of `icmp`, in the order of the bitcode's numbers, from `FIRST_INT_CONDITION` on.
pub const INT_CONDITIONS: [(&str, Mode); 10] = [
    ("eq", Mode::EQ),
    ("ne", Mode::NE),
    ("ugt", Mode::UGT),
    ("uge", Mode::UGE),
    ("ult", Mode::ULT),
    ("ule", Mode::ULE),
    ("sgt", Mode::SGT),
    ("sge", Mode::SGE),
    ("slt", Mode::SLT),
    ("sle", Mode::SLE),
];

/// The conditions of `fcmp`, in the order of the bitcode's numbers.
pub const FLOAT_CONDITIONS: [(&str, Mode); 16] = [
    ("false", Mode::NONE),
    ("oeq", Mode::FOEQ),
    ("ogt", Mode::FOGT),
    ("oge", Mode::FOGE),
    ("olt", Mode::FOLT),
    ("ole", Mode::FOLE),
    ("one", Mode::FONE),
    ("ord", Mode::ORDERED),
    ("uno", Mode::UNORDERED),
    ("ueq", Mode::FUEQ),
    ("ugt", Mode::FUGT),
    ("uge", Mode::FUGE),
    ("ult", Mode::FULT),
    ("ule", Mode::FULE),
    ("une", Mode::FUNE),
    ("true", ALWAYS),
];

/// The condition of `fcmp true`.
pub const ALWAYS: Mode = Mode(Mode::ORDERED.0 | Mode::UNORDERED.0);

/// What a table such as `ORDERINGS` has for a name.
pub fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}
