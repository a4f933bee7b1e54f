//! Copies a body through the builder, letting a pass change instructions, terminators and loops on the way.
//!
//! Needs: reducible control flow. Whatever the pass, the copy has branches on constants folded, blocks in a line
//! joined, one entry and one back edge for each loop, and pointer phis in their own address space.

mod edges;
mod instructions;
mod loops;
mod spaces;

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpsmith_base::Span;
use warpsmith_ir::{
    Block, Body, Builder, Cfg, Function, Inst, Loop, Module, Op, Schedule, Slot, Table, Type, Value, Variable,
};

pub use self::edges::{Arguments, Edge};
use self::loops::Duplicated;
use crate::{Options, deeper};

/// What a pass reads.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub body: &'a Body,
    pub schedule: &'a Schedule,
    pub options: &'a Options,
}

impl<'a> Source<'a> {
    #[inline]
    pub fn cfg(self) -> &'a Cfg {
        &self.schedule.cfg
    }

    #[inline]
    pub fn phis(self, block: Block) -> &'a [Value] {
        self.schedule.phis(self.body, block)
    }

    /// A block's instructions between its phis and its terminator.
    #[inline]
    pub fn inner_insts(self, block: Block) -> &'a [Value] {
        let insts = self.schedule.insts(block);
        &insts[self.phis(block).len()..insts.len() - 1]
    }

    /// Roughly how many machine instructions these come to.
    pub fn cost(self, insts: &[Value]) -> u32 {
        const DIVISION_BY_CONSTANT: u32 = 4;
        let cost = |inst: &Inst| match inst.op {
            Op::SDiv | Op::UDiv | Op::SRem | Op::URem if self.body[inst.args[1]].op == Op::Const => {
                DIVISION_BY_CONSTANT
            }
            op => op.info().cost.into(),
        };
        insts.iter().map(|&value| cost(&self.body[value])).sum()
    }

    pub fn has_any(self, test: impl Fn(Value) -> bool) -> bool {
        self.schedule.all_insts().iter().any(|&value| test(value))
    }
}

/// A pass's changes. Each method must leave the copy able to go on, as its default does.
pub trait Rewrite: Sized {
    /// Whether `terminator` must be called for blocks that only jump. Otherwise edges go past them.
    const SEES_EMPTY_BLOCKS: bool = false;

    /// For each live instruction but phis and terminators.
    #[inline]
    fn instruction(&mut self, copier: &mut Copier, value: Value) {
        copier.copy_inst(value);
    }

    fn terminator(&mut self, copier: &mut Copier, block: Block) {
        copier.copy_terminator(block);
    }

    /// For each loop that is reached, with the edges into it pending.
    fn whole_loop(&mut self, copier: &mut Copier, of: Loop) {
        copier.copy_loop(self, of, copier.source.unroll_hint(of));
    }
}

/// The pass that only copies.
pub struct Unchanged;

impl Rewrite for Unchanged {}

pub fn rewrite(source: Source, pass: &mut impl Rewrite) -> Body {
    let mut out = Builder::new(source.function);
    Copier::new(source, &mut out).copy_body(pass);
    out.finish()
}

pub struct Copier<'a, 'out> {
    pub source: Source<'a>,
    pub out: &'out mut Builder,
    /// The latest copy of each value.
    copies: Table<Value, Value>,
    /// For values that leave a duplicated loop by several ways: the variable that merges their copies.
    merged: FxHashMap<Value, Variable>,
    /// For each block, the edges to its next copy.
    pending: Table<Block, SmallVec<[Edge; 1]>>,
    /// Branches that are known to go to the successor with this index.
    forced: SmallVec<[(Block, usize); 4]>,
    duplicated: Vec<Duplicated>,
    skips_empty_blocks: bool,
    /// The type of each generic pointer phi's copy, once it has been asked for.
    phi_spaces: FxHashMap<Value, Type>,
    /// Present when a body is copied into a caller.
    call: Option<InlinedCall<'out>>,
}

struct InlinedCall<'a> {
    arguments: &'a [Value],
    slots: &'a [Value],
    /// An edge for each `return` so far, with the results as its arguments.
    returns: SmallVec<[Edge; 1]>,
}

impl<'a, 'out> Copier<'a, 'out> {
    fn new(source: Source<'a>, out: &'out mut Builder) -> Copier<'a, 'out> {
        Copier {
            source,
            out,
            copies: Table::for_values(source.body, Value::NONE),
            merged: Default::default(),
            pending: Table::for_blocks(source.body, SmallVec::new()),
            forced: SmallVec::new(),
            duplicated: Vec::new(),
            skips_empty_blocks: false,
            phi_spaces: Default::default(),
            call: None,
        }
    }

    /// Copies a function's body in place of a call. Gives its results, or `None` if it never returns.
    /// `slots` has an address for each of its slots, or is empty if they are to be new ones.
    pub fn inline(
        callee: Source,
        out: &mut Builder,
        arguments: &[Value],
        slots: &[Value],
        pass: &mut impl Rewrite,
    ) -> Option<Arguments> {
        let mut copier = Copier::new(callee, out);
        copier.call = Some(InlinedCall { arguments, slots, returns: SmallVec::new() });
        copier.copy_body(pass);
        let returns = copier.call.take()?.returns;
        copier.merge(returns)
    }

    fn copy_body<R: Rewrite>(&mut self, pass: &mut R) {
        self.skips_empty_blocks = !R::SEES_EMPTY_BLOCKS;
        self.copy_block_contents(pass, Block::ENTRY);
        self.copy_blocks(pass, 1..self.source.cfg().order.len() as u32);
    }

    /// Copies the blocks at these positions that have edges pending.
    pub fn copy_blocks(&mut self, pass: &mut impl Rewrite, positions: Range<u32>) {
        let cfg = self.source.cfg();
        let mut position = positions.start;
        while position < positions.end {
            let block = cfg.order[position as usize];
            let headed = cfg.loop_headed_by(block);
            position = headed.map_or(position + 1, |headed| cfg.loops[headed].positions.end);
            match headed {
                _ if self.pending[block].is_empty() => {}
                Some(headed) => deeper(|| pass.whole_loop(self, headed)),
                None => {
                    let arguments = self.enter(block).expect("edges are pending");
                    self.bind_phis(block, &arguments);
                    self.copy_block_contents(pass, block);
                }
            }
        }
    }

    /// Copies all of a block but its phis into the builder's current block.
    pub fn copy_block_contents(&mut self, pass: &mut impl Rewrite, block: Block) {
        let body = self.source.body;
        for &value in self.source.inner_insts(block) {
            self.take_span(value);
            pass.instruction(self, value);
            // An inlined call may never return.
            if body[value].op == Op::Call && self.out.current_block().is_none() {
                return;
            }
        }
        self.take_span(body.blocks[block].terminator);
        pass.terminator(self, block);
    }

    /// Library code has no positions, and so takes that of the call that it replaces.
    #[inline]
    fn take_span(&mut self, value: Value) {
        let span = self.source.body.span(value);
        if span != Span::NONE {
            self.out.span = span;
        }
    }

    /// The copy of a value, for use in the builder's current block.
    #[inline]
    pub fn value(&mut self, value: Value) -> Value {
        match self.copies[value] {
            Value::NONE => self.first_use(value),
            copy => copy,
        }
    }

    fn first_use(&mut self, value: Value) -> Value {
        let inst = self.source.body[value];
        self.copies[value] = match inst.op {
            Op::SlotAddress => {
                let given = self.call.as_ref().and_then(|call| call.slots.get(inst.immediate() as usize).copied());
                given.unwrap_or_else(|| self.out.create_slot(self.source.body.slots[Slot(inst.immediate())]))
            }
            op if op.info().is_leaf => self.out.add_inst(inst),
            _ => return self.out.get(self.merged[&value]),
        };
        self.copies[value]
    }

    #[inline]
    pub fn define(&mut self, value: Value, copy: Value) {
        self.copies[value] = copy;
    }
}
