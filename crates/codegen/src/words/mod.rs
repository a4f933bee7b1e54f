//! Brings a function to *word form*, for machines that have only 32-bit registers and flush denormals.
//!
//! In word form:
//! - Every value is an `i1`, an `i32` or an `f32`, but for the address of an access, which [`address`] takes apart.
//!   Its type says which memory it is in: a `constant_ptr` is an offset in the module's [`Data::constants`].
//! - An access whose alignment is under 4 moves just so many bytes, and a load fills the rest with zeros. If it is a
//!   `store_vector`, it writes some bytes of a word: it has the word's address, the new bits, and the mask of them.
//! - A kernel reads its arguments, and most of the launch's numbers, from `param_ptr` addresses. Any other function has
//!   a `param` for each word of its parameters, and returns words.
//!
//! In memory a wide pointer stays 64 bits: an offset, and above it a tag for its memory, which is 0 for global memory.

mod accesses;
mod data;
mod expansions;
mod floats;
mod lanes;
mod operations;
mod split;
mod textures;

pub use data::{Data, Segment, Symbol};
pub use textures::{TextureTarget, project_onto_cube};
use warpsmith_base::Diagnostic;
use warpsmith_ir::{Body, Function, Mode, Module, Op, Schedule, SpecialRegister, Type, Value};
use warpsmith_opt::{Level, Machine, Options, Source, Unchanged, rewrite};

use crate::select::{Matcher, Operand};
use crate::unsupported;

/// What the optimiser may assume. A multiply and an add are as quick unfused, and patterns join them.
pub const MACHINE: Machine = Machine {
    vector_bytes: 16,
    has_loose_vectors: true,
    has_triples: false,
    has_calls: false,
    permutes_bytes: false,
    fused_types: &[],
};

/// What a machine can do itself.
#[derive(Clone, Copy)]
pub struct Abilities {
    pub name: &'static str,
    pub has_fma: bool,
    /// Whether it can count and reverse bits.
    pub has_bit_counts: bool,
    /// The memories in which one access can move 1 or 2 bytes, or up to four words.
    pub narrow_loads: &'static [Type],
    pub narrow_stores: &'static [Type],
    pub vector_accesses: &'static [Type],
}

/// Where a kernel finds things in its parameter memory.
#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    /// For each parameter. A pointer has 32 bits there.
    pub offsets: &'a [u32],
    pub special: &'a dyn Fn(SpecialRegister) -> Option<u32>,
    /// The address of [`Data::variables`] in global memory, if the machine can have any.
    pub variables: Option<u32>,
}

pub struct Words {
    pub body: Body,
    pub schedule: Schedule,
    /// Without what a launch adds.
    pub shared_bytes: u64,
    pub private_bytes: u64,
}

/// `arguments` is `None` for a function that takes its parameters in registers.
pub fn to_words(
    module: &Module,
    function: &Function,
    data: &Data,
    abilities: Abilities,
    arguments: Option<Arguments>,
) -> Result<Words, Diagnostic> {
    let options = Options { level: Level::O0, machine: MACHINE };
    let schedule = Schedule::new(&function.body);
    let source = Source { module, function, body: &function.body, schedule: &schedule, options: &options };
    let expanded = crate::expand::expand(source, &abilities).map(|body| (Schedule::new(&body), body));
    let source = expanded.as_ref().map_or(source, |(schedule, body)| Source { body, schedule, ..source });
    let split = split::split(source, data, abilities, arguments)
        .map_err(|value| unsupported(module, function, source.body, value, abilities.name))?;
    // The copy folds the tests of tags that turned out to be constant round a loop.
    let body = rewrite(Source { body: &split.body, schedule: &split.schedule, ..source }, &mut Unchanged);
    Ok(Words { schedule: Schedule::new(&body), body, ..split })
}

/// Where a number of the launch is, given the offsets of the grid's size, the block's size, the global offset and the
/// number of dimensions.
pub fn launch_number_offset(register: SpecialRegister, offsets: [u32; 4]) -> Option<u32> {
    use SpecialRegister::*;
    let rows = [
        &[GridSizeX, GridSizeY, GridSizeZ][..],
        &[BlockSizeX, BlockSizeY, BlockSizeZ],
        &[GlobalOffsetX, GlobalOffsetY, GlobalOffsetZ],
        &[WorkDimensions],
    ];
    rows.iter().zip(offsets).find_map(|(row, first)| {
        let axis = row.iter().position(|&each| each == register)?;
        Some(first + 4 * axis as u32)
    })
}

/// A constant as a register holds it: truth is all ones.
pub fn word_bits(body: &Body, value: Value) -> Option<u32> {
    let bits = if body[value].op == Op::Undef { 0 } else { body.constant_bits(value)? as u32 };
    Some(if body.ty(value) == Type::I1 { bits.wrapping_neg() } else { bits })
}

/// The bytes that a scalar access moves.
pub fn access_bytes(mode: Mode) -> u32 {
    mode.alignment().min(4)
}

/// For patterns: an access's address, as an `Integer` or as an `Address` whose base is a word.
pub fn address(cx: &Matcher, pointer: Value) -> Option<Operand> {
    if let Some(bits) = cx.body.constant_bits(pointer) {
        return Some(Operand::Integer((bits as u32).into()));
    }
    let mut word = pointer;
    while cx.op(word) == Op::Pack || (cx.op(word) == Op::Bitcast && cx.ty(word).is_pointer()) {
        word = cx.operand(word, 0);
    }
    let offset = (cx.op(word) == Op::Add).then(|| cx.body.signed_constant(cx.operand(word, 1))).flatten();
    // Every machine here has room for 16 bits of offset, or adds it itself.
    Some(match offset.filter(|offset| (0..0xfff0).contains(offset)) {
        Some(offset) => Operand::Address { base: cx.operand(word, 0), offset: offset as i32 },
        None if cx.op(word) == Op::Undef => Operand::Integer(0),
        None => Operand::Address { base: word, offset: 0 },
    })
}

/// What an instruction can do to a float source for nothing. The magnitude is taken first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub is_absolute: bool,
    pub is_negated: bool,
}

impl Modifiers {
    const NEGATED: i32 = 1;
    const ABSOLUTE: i32 = 2;

    /// Those of an operand that [`modified`] gave.
    pub fn of(offset: i32) -> Modifiers {
        Modifiers { is_absolute: offset & Modifiers::ABSOLUTE != 0, is_negated: offset & Modifiers::NEGATED != 0 }
    }
}

/// For patterns: a float, as an `Address` whose base is what is left without its negation and magnitude, and whose
/// offset stands for those [`Modifiers`].
pub fn modified(cx: &Matcher, mut value: Value) -> Option<Operand> {
    let mut offset = 0;
    for (op, bit) in [(Op::FNeg, Modifiers::NEGATED), (Op::FAbs, Modifiers::ABSOLUTE)] {
        if cx.op(value) == op {
            (value, offset) = (cx.operand(value, 0), offset | bit);
        }
    }
    Some(Operand::Address { base: value, offset })
}

/// For patterns: a value that fits in 24 bits, unsigned.
pub fn fits_u24(cx: &Matcher, value: Value) -> Option<Operand> {
    let facts = cx.body.facts(value);
    (facts.min >= 0 && facts.max < 1 << 24).then_some(Operand::Value(value))
}
