//! Scalar expressions and conditions.

use warpsmith_ir as ir;
use warpsmith_ir::{Block, FloatRules, Mode, Op, Value};

use super::function::{Emitter, NOTHING, Scalar, single};
use super::is_wide;
use super::place::Place;
use crate::constant::{Static, float_to_bits};
use crate::entity::Flags;
use crate::sema::{Checked, fail};
use crate::tree::{BinaryOp, Comparison, Expr, Integer, Intrinsic, Kind, Node, UnaryOp};
use crate::types::Type;

/// The most nodes that are computed when they may not be needed, to save a branch.
const SPECULATED_NODES: u32 = 40;

impl<'a> Emitter<'_, '_, 'a> {
    #[inline]
    pub fn is_signed(&self, ty: Type) -> bool {
        self.unit.sema.integer_type(ty).is_some_and(Type::is_signed)
    }

    #[inline]
    pub fn scalar(&mut self, expr: Node<'a>) -> Checked<Scalar> {
        match expr.kind {
            Kind::Int(value) => Ok(self.integer(value.0, expr.ty)),
            Kind::Load(&Expr { kind: Kind::Variable(id), ty, pos, .. }) => {
                self.variable(id, pos).map(|place| self.read(place, ty))
            }
            _ => self.descend(|emitter| emitter.compute(expr)),
        }
    }

    #[inline]
    pub fn integer(&mut self, value: i128, ty: Type) -> Scalar {
        if is_wide(ty) {
            self.builder.wide_constant(value as u128)
        } else {
            single(self.builder.constant(self.unit.value_type(ty), value as u64))
        }
    }

    fn compute(&mut self, expr: Node<'a>) -> Checked<Scalar> {
        let ty = expr.ty;
        if !ty.is_arithmetic()
            && self.unit.sema.types.is_vector(ty)
            && let Some(value) = self.vector_operation(expr)?
        {
            return Ok(value);
        }
        Ok(match expr.kind {
            Kind::Float(value) => single(self.builder.constant(self.unit.value_type(ty), float_to_bits(value, ty))),
            Kind::Uninitialized if ty.is(Type::VOID) => NOTHING,
            Kind::Zero | Kind::Uninitialized => self.integer(0, ty),
            Kind::This => single(self.this),
            Kind::Load(object) => self.load(object)?,
            Kind::Reversed(call) if !matches!(call.kind, Kind::Offset(..)) => self.call(expr, None)?,
            Kind::AddressOf(_) | Kind::Offset(..) | Kind::Reversed(_) => {
                single(self.address(expr).map(|address| self.generic(address))?)
            }
            Kind::Convert(operand) if ty.is(Type::VOID) => self.discard(operand).map(|()| NOTHING)?,
            Kind::Convert(operand) => self.scalar(operand).map(|value| self.convert(value, operand.ty, ty))?,
            Kind::Swizzle(vector, lanes) => self.swizzle(vector, lanes, ty)?,
            Kind::BitCast(operand) if self.unit.sema.types.is_vector(operand.ty) => self.regrouped(operand, ty)?,
            Kind::CallEachLane(function, arguments) => self.call_each_lane(function, arguments, expr)?,
            Kind::Statements(statements, value) => {
                self.statements_then(statements, |emitter| value.map_or(Ok(NOTHING), |value| emitter.scalar(value)))?
            }
            Kind::BitCast(operand) if is_wide(ty) => self.scalar(operand)?,
            Kind::BitCast(operand) => {
                single(self.scalar(operand).map(|value| self.builder.bitcast(value.low, self.unit.value_type(ty)))?)
            }
            Kind::Unary(op, operand) => self.scalar(operand).map(|value| self.unary(op, value, ty))?,
            Kind::Binary(op, left, right) => {
                let rules = self.rules_for(expr);
                let one = self.operand_of(op, left, Self::scalar)?;
                let other = self.operand_of(op, right, Self::scalar)?;
                self.locate_at(expr.pos);
                self.binary(op, one, other, ty, rules)
            }
            Kind::Compare(comparison, left, right) => {
                let (one, other) = (self.scalar(left)?, self.scalar(right)?);
                single(self.compare(comparison, one, other, left.ty))
            }
            Kind::Distance(left, right, size) => single(self.distance(left, right, size)?),
            Kind::Rebase(pointer, offset) => {
                let pointer = self.scalar(pointer)?.low;
                let is_object = self.builder.is_non_zero(pointer);
                let moved = self.builder.ptr_offset(pointer, offset);
                single(self.builder.select(is_object, moved, pointer))
            }
            Kind::And(left, right) | Kind::Or(left, right) => self.logical(expr, left, right)?,
            Kind::Conditional(condition, then, otherwise) => self.conditional(expr, condition, then, otherwise)?,
            Kind::Comma(first, second) => self.discard(first).and_then(|()| self.scalar(second))?,
            Kind::Previous => self.update[0],
            Kind::Operand => self.update[1],
            Kind::Update(update) => self.update(update)?.previous,
            Kind::Call(..) | Kind::CallPointer(..) | Kind::CallVirtual(..) => self.call(expr, None)?,
            Kind::Intrinsic(intrinsic, arguments) => self.intrinsic(intrinsic, arguments, expr.pos)?,
            Kind::VirtualTable(class, index) => single(
                self.static_object(Static::Table(class, index), expr.pos).map(|table| self.generic(table.address))?,
            ),
            Kind::Initialize(pointer, value) => {
                let address = self.scalar(pointer)?;
                self.build(value, self.object_at(address.low, value.ty)).map(|()| address)?
            }
            Kind::Destroy(object) => {
                self.memory(object).and_then(|memory| self.destroy(memory, object.ty, expr.pos)).map(|()| NOTHING)?
            }
            Kind::InitializeEach(pointer, count, value) => self.heap_elements(pointer, count, Some(value))?,
            Kind::DestroyEach(pointer, count) => self.heap_elements(pointer, count, None).map(|_| NOTHING)?,
            Kind::Let(variable, value, body) => self.declare(variable, value).and_then(|()| self.scalar(body))?,
            _ => fail!(self.unit.sema, expr.pos, "this has no value"),
        })
    }

    /// In C, a product may be fused only with a sum in the same expression.
    #[inline]
    pub fn rules_for(&self, operation: Node<'a>) -> FloatRules {
        let is_lone_product = self.unit.sema.is_c(operation.pos)
            && matches!(operation.kind, Kind::Binary(BinaryOp::Multiply, ..))
            && !self.addend.is_some_and(|addend| std::ptr::eq(addend, operation));
        FloatRules { contract: self.unit.rules.contract && !is_lone_product, ..self.unit.rules }
    }

    #[inline]
    pub fn operand_of<R>(
        &mut self,
        op: BinaryOp,
        operand: Node<'a>,
        lower: impl FnOnce(&mut Self, Node<'a>) -> R,
    ) -> R {
        self.addend = matches!(op, BinaryOp::Add | BinaryOp::Subtract).then_some(operand);
        lower(self, operand)
    }

    fn load(&mut self, object: Node<'a>) -> Checked<Scalar> {
        // The value of an assignment is not read back, unless a bit-field may have cut it.
        let (place, stored) = match object.kind {
            Kind::Assign(target, value) => self.assign(target, value).map(|it| (it.target, Some(it.value)))?,
            Kind::Update(update) => self.update(update).map(|it| (it.target, Some(it.value)))?,
            _ => (self.place(object)?, None),
        };
        self.locate_at(object.pos);
        Ok(stored.filter(|_| !matches!(place, Place::Bits(..))).unwrap_or_else(|| self.read(place, object.ty)))
    }

    /// Evaluates an expression for its effects.
    pub fn discard(&mut self, expr: Node<'a>) -> Checked<()> {
        match expr.kind {
            Kind::Variable(_) | Kind::Function(_) | Kind::String(_) | Kind::Int(_) => Ok(()),
            Kind::Comma(first, second) => {
                self.descend(|emitter| emitter.discard(first).and_then(|()| emitter.discard(second)))
            }
            Kind::Conditional(condition, then, otherwise) if condition.ty == Type::BOOL => {
                let discard = |emitter: &mut Self, chosen| emitter.discard(chosen).map(|()| NOTHING);
                self.descend(|emitter| emitter.choose(expr, condition, [then, otherwise], Type::VOID, discard))
                    .map(|_| ())
            }
            _ if !expr.is_prvalue() => self.place(expr).map(|_| ()),
            _ if !self.unit.sema.types.is_composite(expr.ty) => self.scalar(expr).map(|_| ()),
            _ => {
                let object = self.temporary(expr.ty, expr.pos)?;
                self.build(expr, object).map(|()| self.destroy_temporary_later(object, expr))
            }
        }
    }

    pub fn convert(&mut self, value: Scalar, from: Type, to: Type) -> Scalar {
        let (source, target) = (self.unit.value_type(from), self.unit.value_type(to));
        if target == ir::Type::I1 && source != ir::Type::I1 {
            let zero = self.integer(0, from);
            single(self.compare(Comparison::NotEqual, value, zero, from))
        } else if source.is_float() {
            self.convert_float(value.low, source, to)
        } else if target.is_float() {
            single(self.integer_to_float(value, from, target))
        } else if source.is_pointer() && target.is_pointer() {
            value
        } else if source.is_pointer() {
            let address = self.builder.bitcast(value.low, ir::Type::I64);
            self.resize(single(address), from, to)
        } else {
            self.resize(value, from, to)
        }
    }

    fn convert_float(&mut self, value: Value, source: ir::Type, to: Type) -> Scalar {
        let target = self.unit.value_type(to);
        let op = if target.is_float() {
            Op::FConvert
        } else if self.is_signed(to) {
            Op::FToS
        } else {
            Op::FToU
        };
        if is_wide(to) {
            return self.builder.wide_from_float(op, value);
        }
        let flushed_type = if source == ir::Type::F32 { source } else { target };
        let mode = self.unit.rules.mode(op, flushed_type) | Mode::TOWARD_ZERO.when(!target.is_float());
        // As in NVRTC, what a narrow integer cannot hold wraps.
        if target.is_int() && target.bits() < 32 && source.bits() >= 32 {
            let word = self.builder.convert(op, mode, value, ir::Type::I32);
            return single(self.builder.truncate(word, target));
        }
        single(self.builder.convert(op, mode, value, target))
    }

    fn integer_to_float(&mut self, mut value: Scalar, from: Type, target: ir::Type) -> Value {
        let op = if self.is_signed(from) { Op::SToF } else { Op::UToF };
        if is_wide(from) {
            let through = if target == ir::Type::F64 { target } else { ir::Type::F32 };
            let float = self.builder.wide_to_float(op, value, through);
            return self.builder.convert(Op::FConvert, Mode::NONE, float, target);
        }
        if self.unit.value_type(from) == ir::Type::I1 {
            value.low = self.builder.zero_extend(value.low, ir::Type::I32);
        }
        self.builder.convert(op, Mode::NONE, value.low, target)
    }

    /// An integer as one of another width, or as a pointer.
    fn resize(&mut self, value: Scalar, from: Type, to: Type) -> Scalar {
        let is_signed = self.is_signed(from);
        match (is_wide(from), is_wide(to)) {
            (true, true) => value,
            (false, true) if is_signed => self.builder.wide_from_signed(value.low),
            (false, true) => self.builder.wide_from_unsigned(value.low),
            (_, false) => {
                let target = self.unit.value_type(to);
                let width = if target.is_pointer() { ir::Type::I64 } else { target };
                let resized = if is_signed {
                    self.builder.sign_extend(value.low, width)
                } else {
                    self.builder.zero_extend(value.low, width)
                };
                single(self.builder.bitcast(resized, target))
            }
        }
    }

    pub fn unary(&mut self, op: UnaryOp, value: Scalar, ty: Type) -> Scalar {
        match op {
            UnaryOp::Negate if ty.is_float() => single(self.builder.unary(Op::FNeg, Mode::NONE, value.low)),
            UnaryOp::Negate => {
                let zero = self.integer(0, ty);
                self.binary(BinaryOp::Subtract, zero, value, ty, self.unit.rules)
            }
            _ if is_wide(ty) => Scalar { low: self.builder.not(value.low), high: self.builder.not(value.high) },
            _ => single(self.builder.not(value.low)),
        }
    }

    #[inline]
    pub fn binary(&mut self, op: BinaryOp, left: Scalar, right: Scalar, ty: Type, rules: FloatRules) -> Scalar {
        let (is_signed, is_float) = (ty.is_signed(), ty.is_float());
        let by_kind = |float, signed, unsigned| {
            if is_float {
                float
            } else if is_signed {
                signed
            } else {
                unsigned
            }
        };
        let op = match op {
            BinaryOp::Add => by_kind(Op::FAdd, Op::Add, Op::Add),
            BinaryOp::Subtract => by_kind(Op::FSub, Op::Sub, Op::Sub),
            BinaryOp::Multiply => by_kind(Op::FMul, Op::Mul, Op::Mul),
            BinaryOp::Divide => by_kind(Op::FDiv, Op::SDiv, Op::UDiv),
            BinaryOp::Remainder => by_kind(Op::SRem, Op::SRem, Op::URem),
            BinaryOp::And => Op::And,
            BinaryOp::Or => Op::Or,
            BinaryOp::Xor => Op::Xor,
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
                let op = if op == BinaryOp::ShiftLeft { Op::Shl } else { by_kind(Op::AShr, Op::AShr, Op::LShr) };
                let amount = self.builder.zero_extend(right.low, ir::Type::I32);
                return match is_wide(ty) {
                    true => self.builder.wide_shift(op, left, amount),
                    false => single(self.builder.binary(op, Mode::NONE, left.low, amount)),
                };
            }
        };
        if is_wide(ty) {
            return self.builder.wide_binary(op, left, right);
        }
        let mode = match is_float {
            true => rules.mode(op, self.builder.ty(left.low)),
            false => Mode::NSW.when(is_signed && matches!(op, Op::Add | Op::Sub | Op::Mul)),
        };
        single(self.builder.binary(op, mode, left.low, right.low))
    }

    pub fn compare(&mut self, comparison: Comparison, left: Scalar, right: Scalar, ty: Type) -> Value {
        let (float, signed, unsigned) = match comparison {
            Comparison::Equal => (Mode::FOEQ, Mode::EQ, Mode::EQ),
            Comparison::NotEqual => (Mode::FUNE, Mode::NE, Mode::NE),
            Comparison::Less => (Mode::FOLT, Mode::SLT, Mode::ULT),
            Comparison::LessEqual => (Mode::FOLE, Mode::SLE, Mode::ULE),
            Comparison::Greater => (Mode::FOGT, Mode::SGT, Mode::UGT),
            Comparison::GreaterEqual => (Mode::FOGE, Mode::SGE, Mode::UGE),
        };
        let condition = match ty.is_float() {
            true => float | self.unit.rules.mode(Op::FCmp, self.builder.ty(left.low)),
            false if self.is_signed(ty) => signed,
            false => unsigned,
        };
        if is_wide(ty) {
            self.builder.wide_compare(condition, left, right)
        } else {
            self.builder.compare(condition, left.low, right.low)
        }
    }

    fn distance(&mut self, left: Node<'a>, right: Node<'a>, size: u64) -> Checked<Value> {
        let (left, right) = (self.scalar(left)?.low, self.scalar(right)?.low);
        let left = self.builder.bitcast(left, ir::Type::I64);
        let right = self.builder.bitcast(right, ir::Type::I64);
        let bytes = self.builder.binary(Op::Sub, Mode::NONE, left, right);
        if !size.is_power_of_two() {
            return Ok(self.builder.binary_constant(Op::SDiv, Mode::NONE, bytes, size as i64));
        }
        let shift = self.builder.int(ir::Type::I32, size.ilog2().into());
        Ok(self.builder.binary(Op::AShr, Mode::NONE, bytes, shift))
    }

    /// Whether an expression is cheap, and safe to compute when it is not needed.
    fn can_speculate(&self, expr: Node<'a>, budget: &mut u32) -> bool {
        *budget = budget.saturating_sub(1);
        let is_harmless = match expr.kind {
            Kind::Variable(id) => {
                let is_local = self.unit.sema.variables[id].flags.contains(Flags::AUTOMATIC);
                is_local && !expr.ty.is_volatile() && self.unit.locals[id].is_some()
            }
            Kind::Binary(BinaryOp::Divide | BinaryOp::Remainder, _, divisor) => {
                matches!(divisor.kind, Kind::Int(_)) && !is_wide(expr.ty)
            }
            Kind::Member(..) | Kind::Swizzle(..) | Kind::Vector(_) => !expr.ty.is_volatile(),
            Kind::Convert(_) => !expr.ty.is(Type::VOID),
            Kind::Int(_) | Kind::Float(_) | Kind::Zero | Kind::This | Kind::Load(_) | Kind::BitCast(_) => true,
            Kind::Unary(..) | Kind::Binary(..) | Kind::Compare(..) | Kind::Offset(..) | Kind::AddressOf(_) => true,
            Kind::And(..) | Kind::Or(..) | Kind::Intrinsic(Intrinsic::Geometry(..), _) => true,
            Kind::Conditional(..) => expr.is_prvalue(),
            _ => false,
        };
        let mut can = is_harmless && *budget > 0;
        expr.for_each_operand(|operand| can = can && self.can_speculate(operand, budget));
        can
    }

    fn is_cheap(&self, expr: Node<'a>) -> bool {
        self.can_speculate(expr, &mut { SPECULATED_NODES })
    }

    fn logical(&mut self, expr: Node<'a>, left: Node<'a>, right: Node<'a>) -> Checked<Scalar> {
        let is_and = matches!(expr.kind, Kind::And(..));
        if self.is_cheap(right) {
            let (left, right) = (self.scalar(left)?.low, self.scalar(right)?.low);
            return Ok(single(self.builder.binary(if is_and { Op::And } else { Op::Or }, Mode::NONE, left, right)));
        }
        let known = self.unit.sema.alloc(Expr { kind: Kind::Int(Integer((!is_and).into())), ..*expr });
        self.choose(expr, left, if is_and { [right, known] } else { [known, right] }, Type::BOOL, Self::scalar)
    }

    fn conditional(
        &mut self,
        expr: Node<'a>,
        condition: Node<'a>,
        then: Node<'a>,
        otherwise: Node<'a>,
    ) -> Checked<Scalar> {
        if expr.ty.is(Type::VOID) || !self.is_cheap(then) || !self.is_cheap(otherwise) {
            return self.choose(expr, condition, [then, otherwise], expr.ty, Self::scalar);
        }
        let condition = self.scalar(condition)?.low;
        let then = self.scalar(then)?;
        let otherwise = self.scalar(otherwise)?;
        Ok(match is_wide(expr.ty) {
            false if self.unit.sema.types.is_vector(expr.ty) => self.select_lanes(|_| condition, then, otherwise),
            true => self.builder.wide_select(condition, then, otherwise),
            false => single(self.builder.select(condition, then.low, otherwise.low)),
        })
    }

    /// Branches, lowers one alternative on each side, and joins their values, which are of type `ty`.
    pub fn choose(
        &mut self,
        whole: Node<'a>,
        condition: Node<'a>,
        alternatives: [Node<'a>; 2],
        ty: Type,
        mut lower: impl FnMut(&mut Self, Node<'a>) -> Checked<Scalar>,
    ) -> Checked<Scalar> {
        let [if_true, if_false, after] = self.builder.create_blocks();
        let result = (!ty.is(Type::VOID)).then(|| self.new_variable(ty));
        self.conditionally(whole, |emitter| {
            emitter.branch_on(condition, if_true, if_false)?;
            for (block, alternative) in [if_true, if_false].into_iter().zip(alternatives) {
                emitter.builder.seal_and_switch_to(block);
                if emitter.builder.current_block().is_some() {
                    let value = lower(emitter, alternative)?;
                    if let Some(result) = result {
                        emitter.write(result, value);
                    }
                    emitter.builder.jump(after);
                }
            }
            Ok(())
        })?;
        self.builder.seal_and_switch_to(after);
        Ok(result.map_or(NOTHING, |result| self.read(result, ty)))
    }

    /// Ends the current block by going to one of two others, as a condition says.
    pub fn branch_on(&mut self, condition: Node<'a>, if_true: Block, if_false: Block) -> Checked<()> {
        match condition.kind {
            Kind::And(left, right) | Kind::Or(left, right) if !self.is_cheap(right) => self.descend(|emitter| {
                let undecided = emitter.builder.create_block();
                match condition.kind {
                    Kind::And(..) => emitter.branch_on(left, undecided, if_false)?,
                    _ => emitter.branch_on(left, if_true, undecided)?,
                }
                emitter.builder.seal_and_switch_to(undecided);
                if emitter.builder.current_block().is_some() {
                    emitter.branch_on(right, if_true, if_false)
                } else {
                    Ok(())
                }
            }),
            Kind::Unary(UnaryOp::Not, operand) => self.descend(|emitter| emitter.branch_on(operand, if_false, if_true)),
            _ => self.scalar(condition).map(|value| self.builder.branch(value.low, if_true, if_false)),
        }
    }
}
