//! Objects: finding the place of a glvalue, reading and writing it, and building composites in place.

use smallvec::SmallVec;
use warpsmith_ir as ir;
use warpsmith_ir::{Mode, Op, Value};

use super::function::{Emitter, NOTHING, Register, Scalar, single};
use super::is_wide;
use super::vector::IS_VECTOR;
use crate::constant::Static;
use crate::entity::{BitRange, Flags};
use crate::sema::{Checked, Failed, fail};
use crate::syntax::Pos;
use crate::tree::{Element, Kind, Node, Nodes, Update};
use crate::types::{Qualifiers, Type};

/// An array of up to this many elements is built without a loop.
const UNROLLED_ELEMENTS: u64 = 8;

#[derive(Clone, Copy)]
pub(super) struct Memory {
    /// In its own address space, where that is known.
    pub address: Value,
    pub align: u32,
    pub is_volatile: bool,
}

impl Memory {
    #[inline]
    pub fn mode(self) -> Mode {
        Mode::aligned(self.align) | Mode::VOLATILE.when(self.is_volatile)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    /// A variable that never changes.
    Fixed(Scalar),
    Register(Register),
    Memory(Memory),
    Bits(Memory, BitRange),
    /// A vector with a place for each lane, by its number in `Vectors`.
    Lanes(u32),
    /// The fourth lane of a vector of three.
    Padding,
}

/// What an assignment has done.
pub(super) struct Assigned {
    pub target: Place,
    /// The value that a scalar has been given.
    pub value: Scalar,
    /// The value that it had, if the assignment has read it.
    pub previous: Scalar,
}

#[derive(Clone, Copy)]
pub(super) enum Order {
    FirstToLast,
    LastToFirst,
}

impl<'a> Emitter<'_, '_, 'a> {
    /// The object of type `ty` that an address points to.
    #[inline]
    pub fn object_at(&self, address: Value, ty: Type) -> Memory {
        Memory { address, align: self.unit.sema.known_layout(ty).align, is_volatile: ty.is_volatile() }
    }

    #[inline]
    pub fn part_of(&mut self, object: Memory, offset: u64) -> Memory {
        let align = 1 << (offset | u64::from(object.align)).trailing_zeros();
        Memory { address: self.builder.ptr_offset(object.address, offset as i64), align, ..object }
    }

    pub fn temporary(&mut self, ty: Type, pos: Pos) -> Checked<Memory> {
        let layout = self.unit.layout(ty, pos)?;
        Ok(Memory { address: self.builder.create_slot(layout), align: layout.align, is_volatile: false })
    }

    #[inline]
    pub fn place(&mut self, expr: Node<'a>) -> Checked<Place> {
        match expr.kind {
            Kind::Variable(id) => self.variable(id, expr.pos),
            _ => self.descend(|emitter| emitter.compound_place(expr)),
        }
    }

    fn compound_place(&mut self, expr: Node<'a>) -> Checked<Place> {
        let (ty, pos) = (expr.ty, expr.pos);
        let object = match expr.kind {
            Kind::Deref(pointer) => self.pointee(pointer, ty)?,
            Kind::Member(object, offset) if self.unit.sema.types.is_vector(object.ty) && ty.is_arithmetic() => {
                let whole = self.place(object)?;
                return Ok(self.part_of_vector(whole, object.ty, offset, ty));
            }
            Kind::Swizzle(object, lanes) => return self.swizzled_place(object, lanes),
            Kind::Member(object, offset) | Kind::BitField(object, offset, _) => {
                let object = self.memory(object)?;
                let part = Memory { is_volatile: ty.is_volatile(), ..self.part_of(object, offset) };
                if let Kind::BitField(_, _, bits) = expr.kind {
                    return Ok(Place::Bits(part, bits));
                }
                part
            }
            Kind::Temporary(value) => {
                let object = self.temporary(value.ty, pos)?;
                self.build(value, object)?;
                self.destroy_temporary_later(object, value);
                object
            }
            Kind::String(bytes) => self.static_object(Static::String(bytes), pos)?,
            Kind::Function(id) => {
                let function = self.unit.function(id, pos)?;
                Memory { address: self.builder.function_address(function), align: 1, is_volatile: false }
            }
            Kind::Assign(target, value) => return Ok(self.assign(target, value)?.target),
            Kind::Update(update) => return Ok(self.update(update)?.target),
            Kind::Comma(first, second) => return self.discard(first).and_then(|()| self.place(second)),
            Kind::Conditional(condition, then, otherwise) => {
                let address = self.choose(expr, condition, [then, otherwise], Type::NULLPTR, |emitter, chosen| {
                    let object = emitter.memory(chosen)?;
                    Ok(single(emitter.generic(object.address)))
                })?;
                self.object_at(address.low, ty)
            }
            _ => fail!(self.unit.sema, pos, "this does not designate an object"),
        };
        Ok(Place::Memory(object))
    }

    #[inline]
    pub fn memory(&mut self, expr: Node<'a>) -> Checked<Memory> {
        match self.place(expr)? {
            Place::Memory(object) => Ok(object),
            _ => fail!(self.unit.sema, expr.pos, "this has no address"),
        }
    }

    #[inline]
    pub fn generic(&mut self, address: Value) -> Value {
        self.builder.space_cast(address, ir::Type::Ptr)
    }

    /// A generic pointer, in the address space that its type names, if any.
    #[inline]
    fn in_own_space(&mut self, address: Value, pointer: Type) -> Value {
        match self.unit.sema.types.pointee(pointer).map(Type::space) {
            Some(Qualifiers::SHARED_SPACE) => self.builder.space_cast(address, ir::Type::SharedPtr),
            Some(Qualifiers::GLOBAL_SPACE | Qualifiers::CONSTANT_SPACE) => {
                self.builder.space_cast(address, ir::Type::GlobalPtr)
            }
            _ => address,
        }
    }

    /// The value of a pointer, in its own address space where that is plain to see.
    pub fn address(&mut self, pointer: Node<'a>) -> Checked<Value> {
        let (operation, is_reversed) = pointer.with_order();
        let Kind::Offset(base, index, scale) = operation.kind else {
            return match pointer.kind {
                Kind::AddressOf(object) => Ok(self.memory(object)?.address),
                _ => self.scalar(pointer).map(|value| self.in_own_space(value.low, pointer.ty)),
            };
        };
        let early = is_reversed.then(|| self.scalar(index)).transpose()?;
        let base = self.descend(|emitter| emitter.address(base))?;
        let count = early.map_or_else(|| self.scalar(index), Ok)?.low;
        let bytes = self.distance_from(base, count, index.ty, scale);
        Ok(self.builder.ptr_add(base, bytes))
    }

    /// So many times `scale` bytes, in the width of a pointer.
    fn distance_from(&mut self, pointer: Value, count: Value, count_type: Type, scale: i64) -> Value {
        let width = self.builder.ty(pointer).as_int();
        let count = if count_type.is_signed() {
            self.builder.sign_extend(count, width)
        } else {
            self.builder.zero_extend(count, width)
        };
        self.builder.binary_constant(Op::Mul, Mode::NSW.when(width == ir::Type::I64), count, scale)
    }

    /// In a member, an array's element is aligned by its place: less than its type if packed, and more if over-aligned.
    fn pointee(&mut self, pointer: Node<'a>, ty: Type) -> Checked<Memory> {
        if self.is_in_member_array(pointer, ty) {
            return Ok(Memory { is_volatile: ty.is_volatile(), ..self.in_member_array(pointer)? });
        }
        let address = self.address(pointer)?;
        Ok(self.object_at(address, ty))
    }

    /// Whether a pointer is plainly whole elements from the start of a member that is an array of `ty`.
    fn is_in_member_array(&self, mut pointer: Node<'a>, ty: Type) -> bool {
        let sema = &self.unit.sema;
        while let Kind::Offset(base, _, scale) = pointer.kind
            && scale.unsigned_abs().is_multiple_of(sema.known_layout(ty).size)
        {
            pointer = base;
        }
        let Kind::AddressOf(member) = pointer.kind else { return false };
        let mut inner_types = std::iter::successors(Some(member.ty), |&ty| Some(sema.types.element(ty)?.0)).skip(1);
        matches!(member.kind, Kind::Member(..)) && inner_types.any(|inner| inner.unqualified() == ty.unqualified())
    }

    fn in_member_array(&mut self, pointer: Node<'a>) -> Checked<Memory> {
        match pointer.kind {
            Kind::Offset(base, index, scale) => {
                let start = self.descend(|emitter| emitter.in_member_array(base))?;
                let count = self.scalar(index)?.low;
                let bytes = self.distance_from(start.address, count, index.ty, scale);
                let align = self.builder.known_alignment(bytes, start.align);
                Ok(Memory { address: self.builder.ptr_add(start.address, bytes), align, ..start })
            }
            Kind::AddressOf(member) => self.memory(member),
            _ => unreachable!("the pointer is in a member array"),
        }
    }

    #[inline]
    pub fn read(&mut self, place: Place, ty: Type) -> Scalar {
        match place {
            Place::Fixed(value) => value,
            Place::Register(register) => self.get(register),
            Place::Bits(object, bits) => single(self.read_bits(object, bits, ty)),
            Place::Lanes(_) => self.read_lanes(place, ty),
            Place::Padding => single(self.builder.undef(self.unit.value_type(ty))),
            Place::Memory(object) => match self.unit.value_type(ty) {
                ir::Type::Ptr if self.unit.sema.types.is_vector(ty) => self.read_lanes(place, ty),
                ir::Type::I1 => {
                    let byte = self.builder.load(ir::Type::I8, object.address, object.mode());
                    single(self.builder.is_non_zero(byte))
                }
                half if is_wide(ty) && object.mode().keeps_together(2, half) => {
                    let halves = self.builder.load_vector(&[half; 2], object.address, object.mode());
                    Scalar { low: halves[0], high: halves[1] }
                }
                half if is_wide(ty) => {
                    let upper = self.part_of(object, 8);
                    Scalar {
                        low: self.builder.load(half, object.address, object.mode()),
                        high: self.builder.load(half, upper.address, upper.mode()),
                    }
                }
                value_type => {
                    let is_constant = ty.space() == Qualifiers::CONSTANT_SPACE && !object.is_volatile;
                    let mode = object.mode() | Mode::READ_ONLY.when(is_constant);
                    single(self.builder.load(value_type, object.address, mode))
                }
            },
        }
    }

    pub fn write(&mut self, place: Place, mut value: Scalar) {
        match place {
            _ if value.high == IS_VECTOR => self.write_lanes(place, value),
            Place::Register(register) => self.set(register, value),
            Place::Padding => {}
            Place::Bits(object, bits) => self.write_bits(object, bits, value.low),
            Place::Memory(object) if value.high != Value::NONE && object.mode().keeps_together(2, ir::Type::I64) => {
                self.builder.store_vector(object.address, &[value.low, value.high], object.mode());
            }
            Place::Memory(object) => {
                if self.builder.ty(value.low) == ir::Type::I1 {
                    value.low = self.builder.zero_extend(value.low, ir::Type::I8);
                }
                self.builder.store(object.address, value.low, object.mode());
                if value.high != Value::NONE {
                    let upper = self.part_of(object, 8);
                    self.builder.store(upper.address, value.high, upper.mode());
                }
            }
            Place::Fixed(_) | Place::Lanes(_) => unreachable!("a variable that is assigned to is marked as such"),
        }
    }

    /// The aligned pieces of memory that hold a bit-field and no other member: each with its first bit and its type.
    fn units_of(&mut self, object: Memory, bits: BitRange) -> SmallVec<[(Memory, i64, ir::Type); 2]> {
        let (mut units, mut offset) = (SmallVec::new(), 0);
        while offset < bits.bytes() {
            let unit = self.part_of(object, offset);
            let size = (1 << (bits.bytes() - offset).ilog2()).min(u64::from(unit.align)).min(4);
            let first_bit = 8 * offset as i64 - i64::from(bits.start);
            units.push((unit, first_bit, ir::Type::int(8 * size as u32).unwrap_or(ir::Type::I8)));
            offset += size;
        }
        units
    }

    /// Shifts left or, by a negative amount, as `right` does.
    fn shifted(&mut self, value: Value, amount: i64, right: Op) -> Value {
        let bits = self.builder.int(ir::Type::I32, amount.abs());
        self.builder.binary(if amount >= 0 { Op::Shl } else { right }, Mode::NONE, value, bits)
    }

    fn read_bits(&mut self, object: Memory, bits: BitRange, ty: Type) -> Value {
        let wide = if bits.bytes() > 4 { ir::Type::I64 } else { ir::Type::I32 };
        let mut all = self.builder.int(wide, 0);
        for (unit, first_bit, unit_type) in self.units_of(object, bits) {
            let loaded = self.builder.load(unit_type, unit.address, unit.mode());
            let loaded = self.builder.zero_extend(loaded, wide);
            let placed = self.shifted(loaded, first_bit, Op::LShr);
            all = self.builder.binary(Op::Or, Mode::NONE, all, placed);
        }
        let unused = i64::from(wide.bits()) - i64::from(bits.width);
        let is_signed = self.is_signed(ty);
        let at_top = self.shifted(all, unused, Op::LShr);
        let value = self.shifted(at_top, -unused, if is_signed { Op::AShr } else { Op::LShr });
        let value_type = self.unit.value_type(ty);
        if is_signed {
            self.builder.sign_extend(value, value_type)
        } else {
            self.builder.zero_extend(value, value_type)
        }
    }

    fn write_bits(&mut self, object: Memory, bits: BitRange, value: Value) {
        let value = self.builder.zero_extend(value, if bits.bytes() > 4 { ir::Type::I64 } else { ir::Type::I32 });
        for (unit, first_bit, unit_type) in self.units_of(object, bits) {
            let mask = ((((1u128 << bits.width) - 1) << 8) >> (first_bit + 8)) as i64;
            let moved = self.shifted(value, -first_bit, Op::LShr);
            let moved = self.builder.zero_extend(moved, unit_type);
            let own = self.builder.binary_constant(Op::And, Mode::NONE, moved, mask);
            let old = self.builder.load(unit_type, unit.address, unit.mode());
            let others = self.builder.binary_constant(Op::And, Mode::NONE, old, !mask);
            let both = self.builder.binary(Op::Or, Mode::NONE, others, own);
            self.builder.store(unit.address, both, unit.mode());
        }
    }

    pub fn assign(&mut self, target: Node<'a>, value: Node<'a>) -> Checked<Assigned> {
        if !self.unit.sema.types.is_composite(value.ty) {
            let (value, place) = (self.scalar(value)?, self.place(target)?);
            self.locate_at(target.pos);
            self.write(place, value);
            return Ok(Assigned { target: place, value, previous: NOTHING });
        }
        let source = match value.kind {
            Kind::Load(source) => self.memory(source)?,
            _ => {
                let source = self.temporary(value.ty, value.pos)?;
                self.build(value, source)?;
                self.destroy_temporary_later(source, value);
                source
            }
        };
        let object = self.memory(target)?;
        self.locate_at(target.pos);
        self.copy(object, source, self.unit.sema.data_size(value.ty));
        Ok(Assigned { target: Place::Memory(object), value: NOTHING, previous: NOTHING })
    }

    pub fn update(&mut self, update: &'a Update<'a>) -> Checked<Assigned> {
        self.addend = Some(update.operand);
        let (operand, place) = (self.scalar(update.operand)?, self.place(update.target)?);
        self.locate_at(update.target.pos);
        let previous = self.read(place, update.target.ty);
        self.update = [previous, operand];
        let value = self.scalar(update.value)?;
        self.write(place, value);
        Ok(Assigned { target: place, value, previous })
    }

    pub fn copy(&mut self, to: Memory, from: Memory, size: u64) {
        if size > 0 {
            let mode = to.mode() | Mode::source_aligned(from.align) | Mode::VOLATILE.when(from.is_volatile);
            let bytes = self.builder.int(ir::Type::I64, size as i64);
            self.builder.copy(to.address, from.address, bytes, mode);
        }
    }

    fn clear(&mut self, object: Memory, size: u64) {
        if size > 0 {
            let zero = self.builder.int(ir::Type::I8, 0);
            let bytes = self.builder.int(ir::Type::I64, size as i64);
            self.builder.fill(object.address, zero, bytes, object.mode());
        }
    }

    /// Initialises the object at `target` from a prvalue.
    pub fn build(&mut self, expr: Node<'a>, target: Memory) -> Checked<()> {
        match expr.kind {
            Kind::Uninitialized => Ok(()),
            _ if !self.unit.sema.types.is_composite(expr.ty) => {
                self.scalar(expr).map(|value| self.write(Place::Memory(target), value))
            }
            _ => self.descend(|emitter| emitter.build_composite(expr, target)),
        }
    }

    fn build_composite(&mut self, expr: Node<'a>, target: Memory) -> Checked<()> {
        let size = self.unit.sema.data_size(expr.ty);
        match expr.kind {
            Kind::Zero => self.clear(target, size),
            Kind::Load(source) => self.memory(source).map(|source| self.copy(target, source, size))?,
            Kind::Aggregate(elements) => elements.iter().try_for_each(|element| self.build_element(element, target))?,
            Kind::Comma(first, second) => self.discard(first).and_then(|()| self.build(second, target))?,
            Kind::Conditional(condition, then, otherwise) => {
                let build = |emitter: &mut Self, chosen| emitter.build(chosen, target).map(|()| NOTHING);
                self.choose(expr, condition, [then, otherwise], Type::VOID, build)?;
            }
            Kind::Statements(statements, Some(value)) => {
                self.statements_then(statements, |it| it.build(value, target))?
            }
            Kind::Call(function, members) if self.unit.sema.functions[function].flags.contains(Flags::AGGREGATES) => {
                self.build_from_members(members, target)?
            }
            _ => self.call(expr, Some(target)).map(|_| ())?,
        }
        Ok(())
    }

    /// As in a call, all are evaluated before any is stored.
    fn build_from_members(&mut self, members: Nodes<'a>, object: Memory) -> Checked<()> {
        let values: SmallVec<[Scalar; 4]> = members.iter().map(|member| self.scalar(member)).collect::<Checked<_>>()?;
        for (index, value) in (0..).zip(values) {
            let member = self.part_of(object, index * self.unit.sema.known_layout(members[0].ty).size);
            self.write(Place::Memory(member), value);
        }
        Ok(())
    }

    fn build_element(&mut self, element: &Element<'a>, object: Memory) -> Checked<()> {
        let value = element.value;
        let start = self.part_of(object, element.offset);
        let this = self.this;
        if element.has_own_this {
            self.this = self.generic(object.address);
        }
        match (element.bits, element.count, value.kind) {
            (Some(bits), ..) => self.scalar(value).map(|value| self.write_bits(start, bits, value.low))?,
            (None, 1, _) => self.build(value, start)?,
            (None, count, Kind::Zero) => self.clear(start, count * self.unit.sema.known_layout(value.ty).size),
            (None, count, _) => self.for_each_element(start, value.ty, count, Order::FirstToLast, |emitter, one| {
                emitter.full(|it| it.build(value, one))
            })?,
        }
        self.this = this;
        Ok(())
    }

    /// Emits `work` for each of `count` objects in a row.
    pub fn for_each_element(
        &mut self,
        start: Memory,
        ty: Type,
        count: u64,
        order: Order,
        mut work: impl FnMut(&mut Self, Memory) -> Checked<()>,
    ) -> Checked<()> {
        let size = self.unit.sema.known_layout(ty).size;
        if count <= UNROLLED_ELEMENTS {
            return (0..count).try_for_each(|index| {
                let index = match order {
                    Order::FirstToLast => index,
                    Order::LastToFirst => count - 1 - index,
                };
                let one = self.part_of(start, size * index);
                work(self, one)
            });
        }
        let count = self.builder.int(ir::Type::I32, count as i64);
        self.loop_over_elements(start, size, count, order, work)
    }

    /// The same as a loop, for a count that need not be constant.
    pub fn loop_over_elements(
        &mut self,
        start: Memory,
        size: u64,
        count: Value,
        order: Order,
        mut work: impl FnMut(&mut Self, Memory) -> Checked<()>,
    ) -> Checked<()> {
        let width = self.builder.ty(count);
        let (counter, zero) = (self.builder.declare(width), self.builder.int(width, 0));
        let [header, body, exit] = self.builder.create_blocks();
        self.builder.set(counter, zero);
        self.builder.jump(header);
        self.builder.switch_to(header);
        let done = self.builder.get(counter);
        let has_more = self.builder.compare(Mode::SLT, done, count);
        self.builder.branch(has_more, body, exit);
        self.builder.seal_and_switch_to(body);
        let next = self.builder.binary_constant(Op::Add, Mode::NSW, done, 1);
        let index = match order {
            Order::FirstToLast => done,
            Order::LastToFirst => self.builder.binary(Op::Sub, Mode::NSW, count, next),
        };
        let bytes = self.builder.binary_constant(Op::Mul, Mode::NSW, index, size as i64);
        let address = self.builder.ptr_add(start.address, bytes);
        let align = self.part_of(start, size).align;
        work(self, Memory { address, align, ..start })?;
        self.builder.set(counter, next);
        self.builder.jump(header);
        self.builder.seal(header);
        self.builder.seal_and_switch_to(exit);
        Ok(())
    }

    /// Builds or, with no value, destroys the elements of an array from `new`. Gives the pointer.
    pub fn heap_elements(&mut self, pointer: Node<'a>, count: Node<'a>, value: Option<Node<'a>>) -> Checked<Scalar> {
        let ty = self.unit.sema.types.pointee(pointer.ty).ok_or(Failed)?;
        let (first, count) = (self.scalar(pointer)?, self.scalar(count)?.low);
        if !value.is_some_and(|value| matches!(value.kind, Kind::Uninitialized)) {
            let start = self.object_at(first.low, ty);
            let size = self.unit.sema.known_layout(ty).size;
            let order = if value.is_some() { Order::FirstToLast } else { Order::LastToFirst };
            self.loop_over_elements(start, size, count, order, |emitter, one| match value {
                Some(value) => emitter.full(|emitter| emitter.build(value, one)),
                None => emitter.destroy(one, ty, pointer.pos),
            })?;
        }
        Ok(first)
    }
}
