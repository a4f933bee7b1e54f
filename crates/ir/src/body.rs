//! A function's instructions and blocks.

use std::ops::Index;

use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;
use warpsmith_base::Span;

use crate::{Facts, Mode, Op, Type, sign_extend};

/// An instruction, and the value that it gives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub u32);
entity_impl!(Value, "v");

impl Value {
    /// Stands where a table has no value yet.
    pub const NONE: Value = Value(u32::MAX);
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(pub u32);
entity_impl!(Block, "b");

impl Block {
    pub const ENTRY: Block = Block(0);
    /// Stands where a table has no block yet.
    pub const NONE: Block = Block(u32::MAX);
}

/// A piece of a thread's private memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(pub u32);
entity_impl!(Slot, "slot");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u32,
    pub align: u32,
}

/// What an object is placed at a multiple of. Programs reach plain arrays as vectors, as in `*(float4 *)tile`, and
/// NVIDIA's and AMD's compilers raise an array's alignment to suit, so there is room for the widest access that fits.
pub fn placement_alignment(size: u64, align: u32) -> u32 {
    const WIDEST_ACCESS: u64 = 16;
    align.max(1 << size.clamp(1, WIDEST_ACCESS).ilog2())
}

/// Objects that are placed in this order have no padding between them, unless two end short of their alignment.
pub fn placement_order(size: u64, align: u32) -> impl Ord {
    let align = placement_alignment(size, align);
    (std::cmp::Reverse(align), !size.is_multiple_of(align.into()))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inst {
    pub op: Op,
    /// `Void` for an instruction with no result, or with several.
    pub ty: Type,
    pub mode: Mode,
    /// Operands from the front and immediates from the back, with zero between.
    /// A pooled operation has the start and length of its operands in their place.
    pub args: [Value; 3],
}

const _: () = assert!(size_of::<Inst>() == 16);

impl Inst {
    /// An instruction that is not pooled.
    #[inline]
    pub fn new(op: Op, ty: Type, mode: Mode, operands: &[Value]) -> Inst {
        let operand = |index: usize| operands.get(index).copied().unwrap_or(Value(0));
        Inst { op, ty, mode, args: [operand(0), operand(1), operand(2)] }
    }

    #[inline]
    pub fn with_immediate(mut self, immediate: u32) -> Inst {
        self.args[2] = Value(immediate);
        self
    }

    /// The first immediate: the number of a slot, global, function, parameter, special register or result.
    #[inline]
    pub fn immediate(&self) -> u32 {
        self.args[2].0
    }

    /// Both immediates, the first in the low half: a constant's bits.
    #[inline]
    pub fn bits(&self) -> u64 {
        u64::from(self.args[1].0) << 32 | u64::from(self.args[2].0)
    }

    #[inline]
    pub fn with_bits(mut self, bits: u64) -> Inst {
        self.args[1] = Value((bits >> 32) as u32);
        self.with_immediate(bits as u32)
    }

    #[inline]
    fn pool_range(&self) -> std::ops::Range<usize> {
        let (start, length) = (self.args[0].0 as usize, self.args[1].0 as usize);
        start..start + length
    }
}

/// What the source asks for the loop that a block heads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unroll {
    #[default]
    Default,
    /// `#pragma unroll`: whole, if the count is known.
    Full,
    /// `#pragma unroll N`. 1 means never.
    Times(u32),
}

#[derive(Clone, Debug)]
pub struct BlockData {
    /// No block is listed twice. A phi's operands are in this order.
    pub predecessors: SmallVec<[Block; 4]>,
    pub terminator: Value,
    pub unroll: Unroll,
    pub(crate) targets: [Block; 2],
    pub(crate) target_count: u8,
}

impl BlockData {
    /// For a branch: where true goes, then where false goes. The two differ.
    #[inline]
    pub fn successors(&self) -> &[Block] {
        &self.targets[..self.target_count.into()]
    }
}

/// How inline assembly takes or gives one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AsmConstraint {
    /// In a register of the class with this letter, such as `r` or `f`.
    Register(char),
    /// An input that is a constant by the time it is emitted.
    Immediate,
    /// An input that starts in the register of the output with this index.
    Tied(u32),
}

impl AsmConstraint {
    /// A pointer that is passed as a global or shared one where that is known. `%@` in the text spells its space.
    pub const ADDRESS: AsmConstraint = AsmConstraint::Register('p');
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlineAsm {
    /// In GCC's notation: `%0` is the first output, inputs count on from the outputs, and `%%` is a percent sign.
    pub template: String,
    pub outputs: Vec<AsmConstraint>,
    /// One for each operand of the instruction. `"+r"` is an output and a tied input after all the others.
    pub inputs: Vec<AsmConstraint>,
    /// It is `volatile`, clobbers memory or has no outputs: it always runs, and may write any memory.
    pub has_effect: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub block: Block,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub(crate) insts: Vec<Inst>,
    pub(crate) places: Vec<Place>,
    pub(crate) facts: Vec<Facts>,
    pub(crate) pool: Vec<Value>,
    /// Control starts at `Block::ENTRY`, which has no predecessors.
    pub blocks: PrimaryMap<Block, BlockData>,
    /// Some may be unused.
    pub slots: PrimaryMap<Slot, Layout>,
    pub asms: Vec<InlineAsm>,
}

impl Index<Value> for Body {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value.0 as usize]
    }
}

impl Body {
    /// One more than the highest value. Dead instructions count too.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.insts.len()
    }

    /// Every instruction, live or dead, in order of number.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + use<> {
        (0..self.insts.len() as u32).map(Value)
    }

    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        let inst = &self[value];
        let info = inst.op.info();
        if info.is_pooled { &self.pool[inst.pool_range()] } else { &inst.args[..info.operands.len()] }
    }

    #[inline]
    pub(crate) fn operands_mut(&mut self, value: Value) -> &mut [Value] {
        let inst = &mut self.insts[value.0 as usize];
        let info = inst.op.info();
        if info.is_pooled { &mut self.pool[inst.pool_range()] } else { &mut inst.args[..info.operands.len()] }
    }

    /// The values that an instruction gives: itself, or the `Result`s that follow it.
    pub fn results(&self, value: Value) -> impl ExactSizeIterator<Item = Value> + Clone + use<> {
        let range = if self[value].ty == Type::Void {
            let after = &self.insts[value.0 as usize + 1..];
            value.0 + 1..value.0 + 1 + after.iter().take_while(|inst| inst.op == Op::Result).count() as u32
        } else {
            value.0..value.0 + 1
        };
        range.map(Value)
    }

    /// The size of all that an instruction gives.
    #[inline]
    pub fn result_bytes(&self, value: Value) -> u32 {
        self.results(value).map(|result| self.ty(result).bytes()).sum()
    }

    /// The place of `from` among the predecessors of `to`, and so that of its operand in each phi there.
    #[inline]
    pub fn edge_index(&self, from: Block, to: Block) -> usize {
        self.blocks[to].predecessors.iter().position(|&each| each == from).expect("the edge exists")
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self[value].ty
    }

    /// A constant's bits, zero-extended.
    #[inline]
    pub fn constant_bits(&self, value: Value) -> Option<u64> {
        let inst = &self[value];
        (inst.op == Op::Const).then(|| inst.bits())
    }

    #[inline]
    pub fn signed_constant(&self, value: Value) -> Option<i64> {
        self.constant_bits(value).map(|bits| sign_extend(bits, self.ty(value)))
    }

    /// An address in its own space, where that is known.
    #[inline]
    pub fn most_specific(&self, address: Value) -> Value {
        let inst = &self[address];
        if inst.op == Op::SpaceCast && inst.ty == Type::Ptr { inst.args[0] } else { address }
    }

    /// An address as a base and a constant number of bytes.
    #[inline]
    pub fn base_and_offset(&self, address: Value) -> (Value, i64) {
        let inst = &self[address];
        match inst.op {
            Op::PtrAdd => self.signed_constant(inst.args[1]).map_or((address, 0), |offset| (inst.args[0], offset)),
            _ => (address, 0),
        }
    }

    #[inline]
    pub fn facts(&self, value: Value) -> Facts {
        self.facts[value.0 as usize]
    }

    #[inline]
    pub fn span(&self, value: Value) -> Span {
        self.places[value.0 as usize].span
    }

    /// A pinned instruction's block, or the block in which a pure one was first written.
    #[inline]
    pub fn origin(&self, value: Value) -> Block {
        self.places[value.0 as usize].block
    }

    /// Each output of an `asm` instruction that has an input tied to it, with that input.
    pub fn tied_operands(&self, asm: Value) -> impl Iterator<Item = (Value, Value)> {
        let inputs = self.asms[self[asm].immediate() as usize].inputs.iter().zip(self.operands(asm));
        let outputs = self.results(asm);
        inputs.filter_map(move |(constraint, &input)| match *constraint {
            AsmConstraint::Tied(index) => Some((outputs.clone().nth(index as usize)?, input)),
            _ => None,
        })
    }

    /// Whether an instruction must run even if nothing uses its results.
    #[inline]
    pub fn has_effect(&self, value: Value) -> bool {
        let inst = &self[value];
        match inst.op {
            Op::Load | Op::LoadVector => !inst.mode.is_plain_access(),
            Op::Call => !inst.mode.has(Mode::NO_EFFECT),
            Op::Asm => self.asms[inst.immediate() as usize].has_effect,
            op => op.info().has_effect,
        }
    }

    /// Changes the functions and globals that instructions name, for a move to another module.
    pub fn renumber_symbols(&mut self, mut function: impl FnMut(u32) -> u32, mut global: impl FnMut(u32) -> u32) {
        for inst in &mut self.insts {
            match inst.op {
                Op::Call | Op::FunctionAddress => *inst = inst.with_immediate(function(inst.immediate())),
                Op::GlobalAddress => *inst = inst.with_immediate(global(inst.immediate())),
                _ => {}
            }
        }
    }
}
