//! Builds a body, folding and numbering pure values as they are made.

mod ancestry;
mod control;
mod memory;
mod table;
mod values;
mod variables;

use std::ops::Deref;

use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;
use warpsmith_base::Span;

use self::table::ValueTable;
pub use self::variables::Variable;
use self::variables::Variables;
use crate::body::Place;
use crate::{Attributes, Block, Body, Facts, Function, Inst, Mode, Op, SpecialRegister, Stage, Type, Value, facts};

/// Makes one function's [`Body`]. It reads as the body so far, through `Deref`.
///
/// After a terminator the builder is in no block. What is emitted then is dropped, so a front end need not know
/// whether code is reachable.
pub struct Builder {
    body: Body,
    table: ValueTable,
    variables: Variables,
    current: Block,
    /// The position given to what is emitted next.
    pub span: Span,
    attributes: Attributes,
    params: SmallVec<[Value; 8]>,
}

impl Deref for Builder {
    type Target = Body;

    #[inline]
    fn deref(&self) -> &Body {
        &self.body
    }
}

impl Builder {
    /// Starts in the entry block of a new body for `function`, whose attributes must be set already.
    pub fn new(function: &Function) -> Builder {
        const SMALL_BODY: usize = 112;
        let expected = function.body.value_count().max(SMALL_BODY);
        let mut builder = Builder::without_params(function, expected + expected / 8);
        for (index, param) in function.signature.params.iter().enumerate() {
            // The host can only hand a kernel addresses in global memory.
            let is_global = function.attributes.is_kernel && param.ty == Type::Ptr;
            let ty = if is_global { Type::GlobalPtr } else { param.ty };
            let value = builder.number(Inst::new(Op::Param, ty, Mode::NONE, &[]).with_immediate(index as u32));
            builder.assume(value, Facts { low_zeros: param.align.trailing_zeros() as u8, ..Facts::unknown(ty) });
            let value = builder.space_cast(value, param.ty);
            builder.params.push(value);
        }
        builder
    }

    pub(crate) fn without_params(function: &Function, capacity: usize) -> Builder {
        let body = Body {
            insts: Vec::with_capacity(capacity),
            places: Vec::with_capacity(capacity),
            facts: Vec::with_capacity(capacity),
            blocks: PrimaryMap::with_capacity(function.body.blocks.len()),
            ..Body::default()
        };
        let mut builder = Builder {
            body,
            table: ValueTable::with_capacity(capacity),
            variables: Variables::default(),
            current: Block::NONE,
            span: function.span,
            attributes: function.attributes,
            params: SmallVec::new(),
        };
        let entry = builder.create_block();
        builder.seal(entry);
        builder.switch_to(entry);
        builder
    }

    /// Takes a function's body, to add blocks and move edges. No block counts as sealed, and none is current.
    pub fn reopen(function: &mut Function) -> Builder {
        let mut builder = Builder::without_params(function, 16);
        builder.leave_block();
        builder.body = std::mem::take(&mut function.body);
        builder.variables = Variables::default();
        builder.body.blocks.keys().for_each(|_| builder.variables.add_block());
        builder
    }

    pub(crate) fn stage(&self) -> Option<Stage> {
        self.attributes.stage
    }

    pub fn param(&self, index: usize) -> Value {
        self.params[index]
    }

    /// Every block must be sealed, and every reachable one terminated.
    pub fn finish(mut self) -> Body {
        self.remove_trivial_phis();
        // A module may have very many small functions, each of which started with room for a typical one.
        if 8 * self.body.insts.len() < self.body.insts.capacity() {
            self.body.insts.shrink_to_fit();
            self.body.places.shrink_to_fit();
            self.body.facts.shrink_to_fit();
        }
        self.body
    }

    /// Emits any operation that has no immediate and at most one result.
    #[inline]
    pub fn emit(&mut self, op: Op, ty: Type, mode: Mode, operands: &[Value]) -> Value {
        if op.info().is_pooled {
            return self.add_pooled(Inst::new(op, ty, mode, &[]), operands);
        }
        self.add_inst(Inst::new(op, ty, mode, operands))
    }

    /// Emits an instruction that is not pooled. A pure one may come back as another, equal value.
    #[inline]
    pub fn add_inst(&mut self, inst: Inst) -> Value {
        let info = inst.op.info();
        if info.is_pinned {
            self.add_pinned(inst)
        } else if info.operands.is_empty() {
            self.number(inst)
        } else {
            self.simplify(inst)
        }
    }

    /// Emits a pooled instruction, which keeps its immediate.
    pub fn add_pooled(&mut self, mut inst: Inst, operands: &[Value]) -> Value {
        inst.args[0] = Value(self.body.pool.len() as u32);
        inst.args[1] = Value(operands.len() as u32);
        self.body.pool.extend_from_slice(operands);
        match inst.op {
            Op::Asm | Op::Intrinsic => self.narrow_address(&inst),
            Op::StoreVector => self.body.pool[inst.args[0].0 as usize] = self.most_specific(operands[0]),
            _ => {}
        }
        self.push(inst, Facts::unknown(inst.ty))
    }

    /// Emits an instruction of another body with new operands, and with its `Result`s.
    pub fn add_copy(&mut self, from: &Body, value: Value, operands: &[Value]) -> Value {
        self.add_changed_copy(from, value, from[value], operands)
    }

    /// The same with `inst` in its place, which must have the same results.
    pub fn add_changed_copy(&mut self, from: &Body, value: Value, mut inst: Inst, operands: &[Value]) -> Value {
        if inst.op == Op::Asm {
            inst = inst.with_immediate(self.add_asm(from.asms[inst.immediate() as usize].clone()));
        }
        let copy = if inst.op.info().is_pooled {
            self.add_pooled(inst, operands)
        } else {
            inst.args[..operands.len()].copy_from_slice(operands);
            self.add_inst(inst)
        };
        if inst.ty == Type::Void {
            self.add_results(copy, &from.results(value).map(|result| from.ty(result)).collect::<SmallVec<[Type; 8]>>());
        }
        copy
    }

    /// Adds the `Result`s of the instruction just emitted.
    pub fn add_results(&mut self, of: Value, types: &[Type]) {
        for (index, &ty) in types.iter().enumerate() {
            self.push(Inst::new(Op::Result, ty, Mode::NONE, &[of]).with_immediate(index as u32), Facts::unknown(ty));
        }
    }

    /// The one value for a pure instruction that needs no more simplifying.
    #[inline]
    pub(crate) fn number(&mut self, inst: Inst) -> Value {
        let vacancy = match self.table.find(&inst, &self.body.insts) {
            Ok(value) => return value,
            Err(vacancy) => vacancy,
        };
        // The fields were just written one by one, and a copy of the whole would stall the processor.
        let Facts { min, max, low_zeros } =
            if inst.op == Op::Special { self.special_facts(&inst) } else { facts::derive(&self.body, &inst) };
        if min == max && inst.op != Op::Const {
            return self.constant(inst.ty, min as u64);
        }
        let value = self.push(inst, Facts { min, max, low_zeros });
        self.table.insert(vacancy, value, &self.body.insts);
        value
    }

    fn special_facts(&self, inst: &Inst) -> Facts {
        let info = SpecialRegister::ALL[inst.immediate() as usize].info();
        let threads = self.attributes.max_threads.filter(|_| info.follows_block_size);
        let blocks = self.attributes.max_grid.zip(info.grid_axis).map(|(grid, axis)| grid[axis]);
        let by_launch = threads.or(blocks).map(|count| i64::from(count.max(1)) - 1 + info.least);
        let most = info.most.into_iter().chain(by_launch).min().filter(|&most| most <= inst.ty.signed_max());
        most.map_or(Facts::unknown(inst.ty), |max| Facts { min: info.least, max, low_zeros: 0 })
    }

    #[inline]
    pub(crate) fn push(&mut self, inst: Inst, facts: Facts) -> Value {
        let value = Value(self.body.insts.len() as u32);
        self.body.insts.push(inst);
        self.body.places.push(Place { block: self.current, span: self.span });
        self.body.facts.push(facts);
        value
    }

    /// Adds to what is known of a phi or other pinned value, before anything is built on it.
    pub fn assume(&mut self, value: Value, facts: Facts) {
        let known = &mut self.body.facts[value.0 as usize];
        *known = known.intersection(facts);
    }

    pub(crate) fn body_mut(&mut self) -> &mut Body {
        &mut self.body
    }
}
