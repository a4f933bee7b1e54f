//! Rules for pointers. They move casts to generic outward, so that an access sees its address's own space,
//! and constant offsets outward, so that it sees a base and a displacement.

use crate::{Builder, Inst, Mode, Op, Type, Value};

impl Builder {
    /// The pointer, in its own space, that a generic one was made from.
    fn specific_pointer(&self, pointer: Value) -> Option<Value> {
        self.operand_of(Op::SpaceCast, pointer).filter(|_| self.ty(pointer) == Type::Ptr)
    }

    pub(super) fn simplify_ptr_add(&mut self, inst: &Inst) -> Option<Value> {
        let [pointer, bytes, _] = inst.args;
        let constant = self.signed_constant(bytes);
        if constant == Some(0) {
            return Some(pointer);
        }
        if let Some(specific) = self.specific_pointer(pointer) {
            let bytes = if self.ty(specific).bits() == 32 { self.narrow(bytes) } else { bytes };
            let moved = self.binary(Op::PtrAdd, Mode::NONE, specific, bytes);
            return Some(self.space_cast(moved, Type::Ptr));
        }
        let (base, offset) = self.with_constant(Op::PtrAdd, pointer)?;
        Some(match constant {
            Some(further) => self.ptr_offset(base, offset.wrapping_add(further)),
            None => {
                let moved = self.binary(Op::PtrAdd, Mode::NONE, base, bytes);
                self.ptr_offset(moved, offset)
            }
        })
    }

    pub(super) fn simplify_space(&mut self, inst: &Inst) -> Option<Value> {
        let pointer = inst.args[0];
        if inst.op == Op::IsSpace {
            let space = self.ty(self.specific_pointer(pointer)?);
            // A kernel's parameters lie within global memory.
            let space = if space == Type::ParamPtr { Type::GlobalPtr } else { space };
            return Some(self.boolean(space as u32 == inst.immediate()));
        }
        if self[pointer].op == Op::Undef {
            return Some(self.undef(inst.ty));
        }
        let is_null = self.constant_bits(pointer) == Some(0);
        if is_null && [inst.ty, self.ty(pointer)].contains(&Type::GlobalPtr) {
            return Some(self.constant(inst.ty, 0));
        }
        self.specific_pointer(pointer).filter(|&specific| self.ty(specific) == inst.ty)
    }

    /// Two generic pointers as pointers into the one space that both are known to be in.
    fn in_common_space(&mut self, a: Value, b: Value) -> Option<(Value, Value)> {
        let space = self.ty(self.specific_pointer(a).or_else(|| self.specific_pointer(b))?);
        let is_in_space = |pointer: Value| match self.specific_pointer(pointer) {
            Some(specific) => self.ty(specific) == space,
            None => space == Type::GlobalPtr && self.constant_bits(pointer) == Some(0),
        };
        (is_in_space(a) && is_in_space(b)).then(|| (self.space_cast(a, space), self.space_cast(b, space)))
    }

    pub(super) fn select_pointer(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        let (a, b) = self.in_common_space(a, b)?;
        let chosen = self.select(condition, a, b);
        Some(self.space_cast(chosen, Type::Ptr))
    }

    pub(super) fn simplify_pointer_compare(&mut self, condition: Mode, a: Value, b: Value) -> Option<Value> {
        if let Some((a, b)) = self.in_common_space(a, b) {
            // Offsets into the small spaces are far below 2^31, and as signed they order a pointer just before an
            // array that starts at zero rightly too.
            let condition = if self.ty(a).bits() == 32 { condition.without(Mode::UNSIGNED) } else { condition };
            return Some(self.compare(condition, a, b));
        }
        let (a_base, a_offset) = self.base_and_offset(a);
        let (b_base, b_offset) = self.base_and_offset(b);
        if a_base == b_base {
            let (a, b) = (self.int(Type::I64, a_offset), self.int(Type::I64, b_offset));
            return Some(self.compare(condition.without(Mode::UNSIGNED), a, b));
        }
        let is_object = self[a].op == Op::FunctionAddress
            || self.specific_pointer(a).is_some_and(|specific| self.ty(specific) != Type::GlobalPtr);
        let are_two_slots = self[a_base].op == Op::SlotAddress && self[b_base].op == Op::SlotAddress;
        let differ = are_two_slots || (is_object && self.constant_bits(b) == Some(0));
        (differ && matches!(condition, Mode::EQ | Mode::NE)).then(|| self.boolean(condition == Mode::NE))
    }

    /// `a - b` in bytes, where both come from one pointer.
    pub(super) fn pointer_difference(&mut self, a: Value, b: Value) -> Option<Value> {
        if !self.ty(a).is_pointer() || self.ty(a) != self.ty(b) {
            return None;
        }
        let ty = self.ty(a).as_int();
        if let Some((a, b)) = self.in_common_space(a, b) {
            let narrow = self.ty(a).as_int();
            let (a, b) = (self.bitcast(a, narrow), self.bitcast(b, narrow));
            let difference = self.binary(Op::Sub, Mode::NONE, a, b);
            return Some(self.sign_extend(difference, ty));
        }
        let (a_base, a_offset) = self.base_and_offset(a);
        let (b_base, b_offset) = self.base_and_offset(b);
        let constant = self.int(ty, a_offset.wrapping_sub(b_offset));
        if a_base == b_base {
            return Some(constant);
        }
        let Inst { op: Op::PtrAdd, args: [start, bytes, _], .. } = self[a_base] else { return None };
        (start == b_base).then(|| self.binary(Op::Add, Mode::NONE, bytes, constant))
    }
}
