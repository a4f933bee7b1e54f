//! Evaluating vectors, lane by lane.

use super::memory::{Pointer, decode};
use super::{Evaluated, Evaluator, Value};
use crate::syntax::Pos;
use crate::tree::{Kind, Node};
use crate::types::{Type, Vector};

impl<'a> Evaluator<'_, 'a> {
    /// The lanes of a vector, or a scalar as the only one.
    fn lanes_in(&self, value: Value, ty: Type) -> Vec<Value> {
        match value {
            Value::Lanes(start) => self.lanes[start..][..self.sema.types.shape(ty).1.into()].to_vec(),
            scalar => vec![scalar],
        }
    }

    fn lanes_of(&mut self, expr: Node<'a>) -> Evaluated<Vec<Value>> {
        self.value(expr).map(|value| self.lanes_in(value, expr.ty))
    }

    fn joined(&mut self, lanes: Vec<Value>) -> Value {
        self.steps += lanes.len();
        self.lanes.extend(&lanes);
        Value::Lanes(self.lanes.len() - lanes.len())
    }

    pub(super) fn read_lanes(&mut self, pointer: Pointer, vector: Vector, pos: Pos) -> Evaluated<Value> {
        let read = |lane| self.read(pointer.plus(u64::from(lane) * vector.lane_size()), vector.element, pos);
        let lanes = (0..vector.lanes).map(read).collect::<Evaluated<_>>()?;
        Ok(self.joined(lanes))
    }

    pub(super) fn write_lanes(&mut self, pointer: Pointer, ty: Type, value: Value, pos: Pos) -> Evaluated<()> {
        let element = self.sema.types.shape(ty).0;
        self.fill(pointer, 0, self.sema.known_layout(ty).size, pos)?;
        let offsets = (0..).step_by(element.bits() as usize / 8);
        offsets
            .zip(self.lanes_in(value, ty))
            .try_for_each(|(at, lane)| self.write(pointer.plus(at), element, lane, pos))
    }

    /// The value of an expression that works on the lanes of a vector, if it is one.
    pub(super) fn vector_operation(&mut self, expr: Node<'a>) -> Evaluated<Option<Value>> {
        let (types, pos) = (&self.sema.types, expr.pos);
        let is_vector = types.is_vector(expr.ty);
        let (element, count) = types.shape(expr.ty);
        let (zero, element_of) = (
            |evaluator: &Self| decode(evaluator.sema, &[0; 16], element),
            |evaluator: &Self, operand: Node| evaluator.sema.types.shape(operand.ty).0,
        );
        // Narrow lanes wrap around.
        let widened = self.sema.promoted(element);
        let lanes: Evaluated<Vec<Value>> = match expr.kind {
            Kind::Swizzle(vector, chosen) => {
                let all = self.lanes_of(vector)?;
                Ok(chosen.iter().map(|&lane| all.get(usize::from(lane)).copied().unwrap_or(zero(self))).collect())
            }
            Kind::BitCast(operand) if is_vector || types.is_vector(operand.ty) => {
                let object = self.allocate(operand.ty, pos)?;
                self.build(operand, object)?;
                return self.read(object, expr.ty, pos).map(Some);
            }
            _ if !is_vector => return Ok(None),
            Kind::Zero => Ok(vec![zero(self); count.into()]),
            Kind::Vector(parts) => {
                parts.iter().map(|part| self.lanes_of(part)).collect::<Evaluated<Vec<_>>>().map(|all| all.concat())
            }
            Kind::Convert(operand) => {
                let given = self.lanes_of(operand)?.into_iter().cycle().take(count.into());
                given.map(|lane| self.convert(lane, element_of(self, operand), element, pos)).collect()
            }
            Kind::Unary(op, operand) => {
                let results = self.lanes_of(operand)?.into_iter().map(|lane| self.unary(op, lane, widened, pos));
                results.map(|result| self.convert(result?, widened, element, pos)).collect()
            }
            Kind::Binary(op, left, right) => {
                let pairs = self.lanes_of(left)?.into_iter().zip(self.lanes_of(right)?);
                let results = pairs.map(|(left, right)| self.binary(op, left, right, widened, pos));
                results.map(|result| self.convert(result?, widened, element, pos)).collect()
            }
            Kind::Compare(comparison, left, right) => {
                let pairs = self.lanes_of(left)?.into_iter().zip(self.lanes_of(right)?);
                let results =
                    pairs.map(|(one, other)| self.compare(comparison, one, other, element_of(self, left), pos));
                results.map(|holds| Ok(Value::Int(-i128::from(holds?)))).collect()
            }
            Kind::Conditional(mask, then, otherwise) if types.is_vector(mask.ty) => {
                let masks = self.lanes_of(mask)?;
                let then = self.lanes_of(then)?;
                let otherwise = self.lanes_of(otherwise)?;
                let is_set = |mask| matches!(mask, Value::Int(bits) if element.signed_of_size().wrap(bits) < 0);
                Ok((0..masks.len())
                    .map(|lane| if is_set(masks[lane]) { then[lane] } else { otherwise[lane] })
                    .collect())
            }
            _ => return Ok(None),
        };
        let lanes = lanes?;
        Ok(Some(if is_vector { self.joined(lanes) } else { lanes[0] }))
    }
}
