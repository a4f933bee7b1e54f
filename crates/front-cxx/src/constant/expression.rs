//! Evaluating expressions: a scalar to its value, a glvalue to its place, and a composite into a place.

use super::memory::{Pointer, Static};
use super::{Evaluated, Evaluator, Value, stop};
use crate::entity::{BitRange, VariableId};
use crate::syntax::Pos;
use crate::tree::{Element, Expr, Intrinsic, Kind, Node, Update};
use crate::types::Type;

/// What an expression of type `void` gives.
pub(super) const NOTHING: Value = Value::Int(0);

#[derive(Clone, Copy)]
struct Place {
    pointer: Pointer,
    bits: Option<BitRange>,
}

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn value(&mut self, expr: Node<'a>) -> Evaluated<Value> {
        self.step(expr.pos, |evaluator| evaluator.compute(expr))
    }

    pub(super) fn integer(&mut self, expr: Node<'a>) -> Evaluated<i128> {
        match self.value(expr)? {
            Value::Int(value) => Ok(value),
            _ => stop(expr.pos, "it uses an address as a number"),
        }
    }

    pub(super) fn pointer(&mut self, expr: Node<'a>) -> Evaluated<Pointer> {
        match self.value(expr)? {
            Value::Pointer(pointer) => Ok(pointer),
            _ => stop(expr.pos, "it uses a number as an address"),
        }
    }

    fn compute(&mut self, expr: Node<'a>) -> Evaluated<Value> {
        let (ty, pos) = (expr.ty, expr.pos);
        let truth = |holds: bool| Value::Int(holds.into());
        if let Some(value) = self.vector_operation(expr)? {
            return Ok(value);
        }
        Ok(match expr.kind {
            Kind::Int(value) => Value::Int(value.0),
            Kind::Float(value) => Value::Float(value),
            Kind::Zero => super::memory::decode(self.sema, &[0; 16], ty),
            Kind::Uninitialized if ty.is(Type::VOID) => NOTHING,
            Kind::This => Value::Pointer(self.frame.this.map_or_else(|| stop(pos, "`this` is not one"), Ok)?),
            Kind::Load(object) => {
                let place = self.place(object)?;
                self.load(place, ty, pos)?
            }
            Kind::AddressOf(object) => Value::Pointer(self.place(object)?.pointer),
            Kind::Convert(operand) if ty.is(Type::VOID) => self.discard(operand).map(|()| NOTHING)?,
            Kind::Convert(operand) => self.value(operand).and_then(|value| self.convert(value, operand.ty, ty, pos))?,
            Kind::BitCast(operand) => self.value(operand).map(|value| self.bit_cast(value, operand.ty, ty))?,
            Kind::Unary(op, operand) => self.value(operand).and_then(|value| self.unary(op, value, ty, pos))?,
            Kind::Binary(op, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.binary(op, left, right, ty, pos)?
            }
            Kind::Compare(comparison, left, right) => {
                let (one, other) = (self.value(left)?, self.value(right)?);
                truth(self.compare(comparison, one, other, left.ty, pos)?)
            }
            Kind::And(left, right) => truth(self.value(left)?.is_true() && self.value(right)?.is_true()),
            Kind::Or(left, right) => truth(self.value(left)?.is_true() || self.value(right)?.is_true()),
            Kind::Offset(pointer, index, scale) => {
                let (pointer, index) = (self.pointer(pointer)?, self.integer(index)?);
                moved(pointer, index.saturating_mul(scale.into()), pos)?
            }
            Kind::Reversed(&Expr { kind: Kind::Offset(pointer, index, scale), .. }) => {
                let (index, pointer) = (self.integer(index)?, self.pointer(pointer)?);
                moved(pointer, index.saturating_mul(scale.into()), pos)?
            }
            Kind::Rebase(pointer, offset) => match self.pointer(pointer)? {
                Pointer::NULL => Value::Pointer(Pointer::NULL),
                pointer => moved(pointer, offset.into(), pos)?,
            },
            Kind::Distance(left, right, size) => match (self.pointer(left)?, self.pointer(right)?) {
                (left, right) if left.object == right.object => {
                    Value::Int((i128::from(left.offset) - i128::from(right.offset)) / i128::from(size))
                }
                _ => return stop(pos, "it subtracts the addresses of different objects"),
            },
            Kind::Previous => self.update[0],
            Kind::Operand => self.update[1],
            Kind::Update(update) => self.apply(update)?.1,
            Kind::Conditional(..) | Kind::Comma(..) => self.chosen(expr).and_then(|chosen| self.value(chosen))?,
            Kind::Call(..) | Kind::CallPointer(..) | Kind::CallVirtual(..) | Kind::Reversed(_) => {
                self.call_expression(expr, None)?
            }
            Kind::VirtualTable(class, index) => {
                Value::Pointer(self.sema.statics.pointer_to(Static::Table(class, index)))
            }
            Kind::Intrinsic(Intrinsic::PassVariadic, values) => {
                values.iter().try_for_each(|value| self.discard(value)).map(|()| Value::Pointer(Pointer::NULL))?
            }
            Kind::Intrinsic(Intrinsic::IsConstantEvaluated, _) => truth(!self.is_optional),
            Kind::Intrinsic(Intrinsic::Memcpy, &[to, from, size]) => {
                let (to, from, size) = (self.pointer(to)?, self.pointer(from)?, self.integer(size)?);
                self.copy(to, from, size as u64, pos).map(|()| Value::Pointer(to))?
            }
            Kind::Initialize(pointer, value) => {
                let pointer = self.pointer(pointer)?;
                self.build(value, pointer).map(|()| Value::Pointer(pointer))?
            }
            Kind::Destroy(object) if !self.sema.needs_destruction(object.ty) => {
                self.discard(object).map(|()| NOTHING)?
            }
            _ => return stop(pos, "a part of it is known only when the kernel runs"),
        })
    }

    /// The operand that gives the result of `?:` or `,`, once the one before it has been evaluated.
    fn chosen(&mut self, expr: Node<'a>) -> Evaluated<Node<'a>> {
        match expr.kind {
            Kind::Conditional(condition, then, otherwise) => {
                Ok(if self.value(condition)?.is_true() { then } else { otherwise })
            }
            Kind::Comma(first, second) => self.discard(first).map(|()| second),
            _ => Ok(expr),
        }
    }

    pub(super) fn discard(&mut self, expr: Node<'a>) -> Evaluated<()> {
        if !expr.is_prvalue() {
            return self.place(expr).map(|_| ());
        }
        if !self.sema.types.is_composite(expr.ty) {
            return self.value(expr).map(|_| ());
        }
        let object = self.allocate(expr.ty, expr.pos)?;
        self.build(expr, object)
    }

    fn place(&mut self, expr: Node<'a>) -> Evaluated<Place> {
        self.step(expr.pos, |evaluator| evaluator.locate(expr))
    }

    fn locate(&mut self, expr: Node<'a>) -> Evaluated<Place> {
        let pointer = match expr.kind {
            Kind::Variable(id) => self.variable(id),
            Kind::String(bytes) => self.sema.statics.pointer_to(Static::String(bytes)),
            Kind::Function(id) => self.sema.statics.pointer_to(Static::Function(id)),
            Kind::Deref(pointer) => self.pointer(pointer)?,
            Kind::Member(object, offset) => self.place(object)?.pointer.plus(offset),
            Kind::BitField(object, offset, bits) => {
                return Ok(Place { pointer: self.place(object)?.pointer.plus(offset), bits: Some(bits) });
            }
            Kind::Temporary(value) => {
                let object = self.allocate(value.ty, expr.pos)?;
                self.build(value, object).map(|()| object)?
            }
            Kind::Assign(target, value) if self.sema.types.is_composite(value.ty) => {
                let source = self.allocate(value.ty, expr.pos)?;
                self.build(value, source)?;
                let target = self.place(target)?.pointer;
                self.copy(target, source, self.sema.data_size(value.ty), expr.pos).map(|()| target)?
            }
            Kind::Assign(target, value) => {
                let (value, place) = (self.value(value)?, self.place(target)?);
                return self.store(place, expr.ty, value, expr.pos).map(|()| place);
            }
            Kind::Update(update) => return Ok(self.apply(update)?.0),
            Kind::Conditional(..) | Kind::Comma(..) => return self.chosen(expr).and_then(|chosen| self.place(chosen)),
            _ => return stop(expr.pos, "it uses an object that does not exist"),
        };
        Ok(Place { pointer, bits: None })
    }

    fn variable(&mut self, id: VariableId) -> Pointer {
        match self.locals[self.frame.first_local..].iter().rfind(|(local, _)| *local == id) {
            Some(&(_, pointer)) => pointer,
            None => self.sema.statics.pointer_to(Static::Variable(id)),
        }
    }

    fn load(&mut self, place: Place, ty: Type, pos: Pos) -> Evaluated<Value> {
        match place.bits {
            Some(bits) => self.read_bits(place.pointer, bits, ty, pos),
            None => self.read(place.pointer, ty, pos),
        }
    }

    fn store(&mut self, place: Place, ty: Type, value: Value, pos: Pos) -> Evaluated<()> {
        match (place.bits, value) {
            (Some(bits), Value::Int(value)) => self.write_bits(place.pointer, bits, value, pos),
            _ => self.write(place.pointer, ty, value, pos),
        }
    }

    /// Gives the target and its old value.
    fn apply(&mut self, update: &'a Update<'a>) -> Evaluated<(Place, Value)> {
        let (ty, pos) = (update.target.ty, update.target.pos);
        let (operand, place) = (self.value(update.operand)?, self.place(update.target)?);
        let previous = self.load(place, ty, pos)?;
        self.update = [previous, operand];
        let value = self.value(update.value)?;
        self.store(place, ty, value, pos).map(|()| (place, previous))
    }

    /// Initialises the object at `target` from a prvalue.
    pub(super) fn build(&mut self, expr: Node<'a>, target: Pointer) -> Evaluated<()> {
        let (ty, pos) = (expr.ty, expr.pos);
        self.step(pos, |evaluator| match expr.kind {
            Kind::Uninitialized => Ok(()),
            Kind::Zero => evaluator.fill(target, 0, evaluator.sema.data_size(ty), pos),
            _ if !evaluator.sema.types.is_composite(ty) => {
                evaluator.value(expr).and_then(|value| evaluator.write(target, ty, value, pos))
            }
            Kind::Load(source) => evaluator
                .place(source)
                .and_then(|source| evaluator.copy(target, source.pointer, evaluator.sema.data_size(ty), pos)),
            Kind::Aggregate(elements) => {
                elements.iter().try_for_each(|element| evaluator.build_element(element, target))
            }
            Kind::Conditional(..) | Kind::Comma(..) => {
                evaluator.chosen(expr).and_then(|chosen| evaluator.build(chosen, target))
            }
            _ => evaluator.call_expression(expr, Some(target)).map(|_| ()),
        })
    }

    fn build_element(&mut self, element: &Element<'a>, object: Pointer) -> Evaluated<()> {
        let (value, start) = (element.value, object.plus(element.offset));
        let (size, this) = (self.sema.known_layout(value.ty).size, self.frame.this);
        if element.has_own_this {
            self.frame.this = Some(object);
        }
        match (element.bits, value.kind) {
            (Some(bits), _) => {
                self.integer(value).and_then(|integer| self.write_bits(start, bits, integer, value.pos))?
            }
            (None, Kind::Zero) if element.count > 1 => self.fill(start, 0, size * element.count, value.pos)?,
            (None, _) => (0..element.count).try_for_each(|index| self.build(value, start.plus(index * size)))?,
        }
        self.frame.this = this;
        Ok(())
    }
}

fn moved(pointer: Pointer, bytes: i128, pos: Pos) -> Evaluated<Value> {
    match i32::try_from(bytes.saturating_add(pointer.offset.into())) {
        Ok(offset) => Ok(Value::Pointer(Pointer { offset, ..pointer })),
        Err(_) => stop(pos, "it reaches outside an object"),
    }
}
