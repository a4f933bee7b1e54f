//! Vectors. Each lane is a value of its own, and a `Scalar` that stands for a vector holds the number of their list.

use smallvec::SmallVec;
use warpsmith_ir as ir;
use warpsmith_ir::{Mode, Op, Value};

use super::function::{Emitter, NOTHING, Scalar, single};
use super::place::{Memory, Place};
use crate::entity::FunctionId;
use crate::sema::Checked;
use crate::tree::{Kind, Node, Nodes};
use crate::types::Type;

/// The `high` of a `Scalar` that stands for a vector.
pub(super) const IS_VECTOR: Value = Value(Value::NONE.0 - 1);

pub(super) type Values = SmallVec<[Value; 8]>;

/// The lists of lanes that one function has made.
#[derive(Default)]
pub(super) struct Vectors<'a> {
    values: Vec<&'a [Value]>,
    places: Vec<&'a [Place]>,
}

impl<'a> Emitter<'_, '_, 'a> {
    fn vector_of(&mut self, lanes: &[Value]) -> Scalar {
        self.vectors.values.push(self.unit.sema.list(lanes));
        Scalar { low: Value(self.vectors.values.len() as u32 - 1), high: IS_VECTOR }
    }

    fn lanes_in(&self, vector: Scalar) -> &'a [Value] {
        self.vectors.values[vector.low.0 as usize]
    }

    /// The lanes of a vector, or a scalar as the only one.
    pub fn lanes(&mut self, expr: Node<'a>) -> Checked<&'a [Value]> {
        let value = self.scalar(expr)?;
        Ok(if value.high == IS_VECTOR { self.lanes_in(value) } else { self.unit.sema.list(&[value.low]) })
    }

    /// Adds the values that carry an argument or result.
    #[inline]
    pub fn push_parts(&self, value: Scalar, parts: &mut Values) {
        match (value.low, value.high) {
            (Value::NONE, _) => {}
            (only, Value::NONE) => parts.push(only),
            (_, IS_VECTOR) => parts.extend_from_slice(self.lanes_in(value)),
            (low, high) => parts.extend([low, high]),
        }
    }

    /// The `ty` that these values carry.
    #[inline]
    pub fn assembled(&mut self, parts: &[Value], ty: Type) -> Scalar {
        match *parts {
            [] => NOTHING,
            _ if self.unit.sema.types.is_vector(ty) => self.vector_of(parts),
            [only] => single(only),
            [low, high, ..] => Scalar { low, high },
        }
    }

    pub fn lane_places(&mut self, lanes: &[Place]) -> Place {
        self.vectors.places.push(self.unit.sema.list(lanes));
        Place::Lanes(self.vectors.places.len() as u32 - 1)
    }

    fn lane_place(&mut self, whole: Place, lane: usize, lane_size: u32) -> Place {
        match whole {
            Place::Memory(object) => Place::Memory(self.part_of(object, lane as u64 * u64::from(lane_size))),
            Place::Fixed(vector) => Place::Fixed(single(self.lanes_in(vector)[lane])),
            Place::Lanes(number) => self.vectors.places[number as usize][lane],
            other => other,
        }
    }

    /// The lane at an offset, as an object of type `ty`.
    pub fn part_of_vector(&mut self, whole: Place, vector: Type, offset: u64, ty: Type) -> Place {
        let lane_size = self.unit.sema.types.shape(vector).0.bits() / 8;
        match self.lane_place(whole, offset as usize / lane_size as usize, lane_size) {
            Place::Memory(part) => Place::Memory(Memory { is_volatile: ty.is_volatile(), ..part }),
            lane => lane,
        }
    }

    pub fn swizzled_place(&mut self, vector: Node<'a>, chosen: &[u16]) -> Checked<Place> {
        let whole = self.place(vector)?;
        let (element, count) = self.unit.sema.types.shape(vector.ty);
        let place = |&lane: &u16| {
            if lane < count { self.lane_place(whole, lane.into(), element.bits() / 8) } else { Place::Padding }
        };
        let places: SmallVec<[Place; 4]> = chosen.iter().map(place).collect();
        Ok(if let [only] = places[..] { only } else { self.lane_places(&places) })
    }

    pub fn read_lanes(&mut self, whole: Place, ty: Type) -> Scalar {
        let (element, count) = self.unit.sema.types.shape(ty);
        let lane_type = self.unit.value_type(element);
        if let Place::Memory(object) = whole
            && object.mode().keeps_together(count.into(), lane_type)
        {
            let lanes = self.builder.load_vector(&[lane_type; 4][..count.into()], object.address, object.mode());
            return self.vector_of(&lanes);
        }
        let read = |lane| {
            let place = self.lane_place(whole, lane, element.bits() / 8);
            self.read(place, element.with(ty.space())).low
        };
        let lanes: Values = (0..count.into()).map(read).collect();
        self.vector_of(&lanes)
    }

    pub fn write_lanes(&mut self, whole: Place, vector: Scalar) {
        let lanes = self.lanes_in(vector);
        if let Place::Memory(object) = whole
            && object.mode().keeps_together(lanes.len(), self.builder.ty(lanes[0]))
        {
            return self.builder.store_vector(object.address, lanes, object.mode());
        }
        for (lane, &value) in lanes.iter().enumerate() {
            let place = self.lane_place(whole, lane, self.builder.ty(value).bytes());
            self.write(place, single(value));
        }
    }

    pub fn swizzle(&mut self, vector: Node<'a>, chosen: &[u16], ty: Type) -> Checked<Scalar> {
        let all = self.lanes(vector)?;
        let lanes: Values = chosen.iter().map(|&lane| *all.get(usize::from(lane)).unwrap_or(&all[0])).collect();
        Ok(self.assembled(&lanes, ty))
    }

    pub fn select_lanes(&mut self, condition: impl Fn(usize) -> Value, then: Scalar, otherwise: Scalar) -> Scalar {
        let pairs = self.lanes_in(then).iter().zip(self.lanes_in(otherwise)).enumerate();
        let lanes: Values =
            pairs.map(|(lane, (&one, &other))| self.builder.select(condition(lane), one, other)).collect();
        self.vector_of(&lanes)
    }

    /// The bits of a vector or scalar as another of its size.
    pub fn regrouped(&mut self, operand: Node<'a>, ty: Type) -> Checked<Scalar> {
        let (element, count) = self.unit.sema.types.shape(ty);
        let (wanted, given) = (self.unit.value_type(element), self.lanes(operand)?);
        let mut width = self.builder.ty(given[0]).as_int();
        let mut parts: Values = given.iter().map(|&lane| self.builder.bitcast(lane, width)).collect();
        parts.resize(parts.len().next_power_of_two(), self.builder.int(width, 0));
        while let Some(half) = ir::Type::int(width.bits() / 2).filter(|_| width.bits() > wanted.bits()) {
            parts = parts.iter().flat_map(|&part| self.halves(part, half)).collect();
            width = half;
        }
        while let Some(double) = ir::Type::int(width.bits() * 2).filter(|_| width.bits() < wanted.bits()) {
            parts = parts.chunks(2).map(|pair| self.packed(pair[0], pair[1], double)).collect();
            width = double;
        }
        let lanes: Values = parts[..count.into()].iter().map(|&part| self.builder.bitcast(part, wanted)).collect();
        Ok(self.assembled(&lanes, ty))
    }

    fn halves(&mut self, whole: Value, half: ir::Type) -> [Value; 2] {
        let high = if half == ir::Type::I8 {
            let widened = self.builder.zero_extend(whole, ir::Type::I32);
            let eight = self.builder.int(ir::Type::I32, 8);
            let shifted = self.builder.binary(Op::LShr, Mode::NONE, widened, eight);
            self.builder.truncate(shifted, half)
        } else {
            self.builder.convert(Op::HighHalf, Mode::NONE, whole, half)
        };
        [self.builder.truncate(whole, half), high]
    }

    fn packed(&mut self, low: Value, high: Value, whole: ir::Type) -> Value {
        if whole != ir::Type::I16 {
            return self.builder.emit(Op::Pack, whole, Mode::NONE, &[low, high]);
        }
        let [low, high] = [low, high].map(|byte| self.builder.zero_extend(byte, ir::Type::I32));
        let shifted = self.builder.binary_constant(Op::Shl, Mode::NONE, high, 8);
        let both = self.builder.binary(Op::Or, Mode::NONE, low, shifted);
        self.builder.truncate(both, whole)
    }

    /// The lanes of an operand as values of the type that they are computed in.
    fn lanes_as(&mut self, operand: Node<'a>, ty: Type) -> Checked<SmallVec<[Scalar; 4]>> {
        let lanes = self.lanes(operand)?;
        let element = self.unit.sema.types.shape(operand.ty).0;
        Ok(lanes.iter().map(|&lane| self.converted_lane(single(lane), element, ty)).collect())
    }

    fn converted_lane(&mut self, lane: Scalar, from: Type, to: Type) -> Scalar {
        if from == to { lane } else { self.convert(lane, from, to) }
    }

    /// Narrow lanes are computed in 32 bits, where they cannot overflow.
    fn computed_type(&self, vector: Type) -> Type {
        match self.unit.sema.types.shape(vector).0 {
            element if element.is_integer() && element.bits() < 32 && !element.is_signed() => Type::UNSIGNED,
            element => self.unit.sema.promoted(element),
        }
    }

    /// The value of an expression of a vector type, unless it is of a kind that works as it does for scalars.
    pub fn vector_operation(&mut self, expr: Node<'a>) -> Checked<Option<Scalar>> {
        let (element, count) = self.unit.sema.types.shape(expr.ty);
        let (computed, mut lanes) = (self.computed_type(expr.ty), Values::new());
        match expr.kind {
            Kind::Zero | Kind::Uninitialized => lanes.resize(count.into(), self.integer(0, element).low),
            Kind::Vector(parts) => {
                for part in parts {
                    self.scalar(part).map(|value| self.push_parts(value, &mut lanes))?;
                }
            }
            Kind::BitCast(operand) => return self.regrouped(operand, expr.ty).map(Some),
            Kind::Convert(operand) => {
                lanes.extend(self.lanes_as(operand, element)?.iter().cycle().take(count.into()).map(|lane| lane.low));
            }
            Kind::Unary(op, operand) => {
                for lane in self.lanes_as(operand, computed)? {
                    let result = self.unary(op, lane, computed);
                    lanes.push(self.converted_lane(result, computed, element).low);
                }
            }
            Kind::Binary(op, left, right) => {
                let rules = self.rules_for(expr);
                let lower = |emitter: &mut Self, operand| emitter.lanes_as(operand, computed);
                let (left, right) = (self.operand_of(op, left, lower)?, self.operand_of(op, right, lower)?);
                self.locate_at(expr.pos);
                for (one, other) in left.into_iter().zip(right) {
                    let result = self.binary(op, one, other, computed, rules);
                    lanes.push(self.converted_lane(result, computed, element).low);
                }
            }
            Kind::Compare(comparison, left, right) => {
                let compared = self.computed_type(left.ty);
                for (one, other) in self.lanes_as(left, compared)?.into_iter().zip(self.lanes_as(right, compared)?) {
                    let holds = self.compare(comparison, one, other, compared);
                    lanes.push(self.builder.sign_extend(holds, self.unit.value_type(element)));
                }
            }
            Kind::Conditional(mask, then, otherwise) if mask.ty != Type::BOOL => {
                let is_set = |emitter: &mut Self, lane| emitter.builder.compare_constant(Mode::SLT, lane, 0);
                let conditions: Values = self.lanes(mask)?.iter().map(|&lane| is_set(self, lane)).collect();
                let (then, otherwise) = (self.scalar(then)?, self.scalar(otherwise)?);
                return Ok(Some(self.select_lanes(|lane| conditions[lane], then, otherwise)));
            }
            _ => return Ok(None),
        }
        Ok(Some(self.vector_of(&lanes)))
    }

    /// A `bool` from the function is all ones in its lane.
    pub fn call_each_lane(&mut self, function: FunctionId, arguments: Nodes<'a>, call: Node<'a>) -> Checked<Scalar> {
        let given: SmallVec<[_; 3]> = arguments.iter().map(|argument| self.lanes(argument)).collect::<Checked<_>>()?;
        let (element, count) = self.unit.sema.types.shape(call.ty);
        let types = self.unit.passed_types(self.unit.sema.signature(function).result);
        self.locate_at(call.pos);
        let mut lanes = Values::new();
        for lane in 0..usize::from(count) {
            let mut values = Values::new();
            for (argument, all) in arguments.iter().zip(&given) {
                let types = &self.unit.sema.types;
                values.push(match types.pointee(argument.ty).and_then(|object| types.vector(object)) {
                    Some(vector) => self.builder.ptr_offset(all[0], lane as i64 * vector.lane_size() as i64),
                    None => all[lane % all.len()],
                });
            }
            let result = self.call_function(function, &values, &types, call.pos)?[0];
            lanes.push(if types[0] == ir::Type::I1 {
                self.builder.sign_extend(result, self.unit.value_type(element))
            } else {
                result
            });
        }
        Ok(self.vector_of(&lanes))
    }
}
