//! Short ways to make pure values.

use crate::{Builder, FunctionId, Global, GlobalId, Inst, Mode, Op, SpecialRegister, Type, Value, float_bits};

impl Builder {
    /// A constant of any type. Bits that the type lacks are dropped.
    #[inline]
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.number(Inst::new(Op::Const, ty, Mode::NONE, &[]).with_bits(bits & ty.mask()))
    }

    #[inline]
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.constant(ty, value as u64)
    }

    #[inline]
    pub fn boolean(&mut self, value: bool) -> Value {
        self.constant(Type::I1, value.into())
    }

    pub fn float(&mut self, ty: Type, value: f64) -> Value {
        self.constant(ty, float_bits(value, ty))
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.number(Inst::new(Op::Undef, ty, Mode::NONE, &[]))
    }

    pub fn special(&mut self, register: SpecialRegister) -> Value {
        let info = register.info();
        let op = if info.can_change { Op::ReadCounter } else { Op::Special };
        self.add_inst(Inst::new(op, info.ty, Mode::NONE, &[]).with_immediate(register as u32))
    }

    /// The address in the variable's own space.
    pub fn global_address(&mut self, id: GlobalId, global: &Global) -> Value {
        self.address_in(global.space, id, global.align)
    }

    /// The same for a variable that the module may not have, such as one of a back end's own.
    pub fn address_in(&mut self, space: Type, id: GlobalId, align: u32) -> Value {
        let bits = u64::from(align.trailing_zeros()) << 32 | u64::from(id.0);
        self.number(Inst::new(Op::GlobalAddress, space, Mode::NONE, &[]).with_bits(bits))
    }

    pub fn function_address(&mut self, function: FunctionId) -> Value {
        self.number(Inst::new(Op::FunctionAddress, Type::Ptr, Mode::NONE, &[]).with_immediate(function.0))
    }

    /// An operation whose result has its operand's type.
    #[inline]
    pub fn unary(&mut self, op: Op, mode: Mode, a: Value) -> Value {
        self.simplify(Inst::new(op, self.ty(a), mode, &[a]))
    }

    /// An operation whose result has its first operand's type. A shift's amount is an `i32`.
    #[inline]
    pub fn binary(&mut self, op: Op, mode: Mode, a: Value, b: Value) -> Value {
        self.simplify(Inst::new(op, self.ty(a), mode, &[a, b]))
    }

    /// An integer operation with a constant on the right.
    #[inline]
    pub fn binary_constant(&mut self, op: Op, mode: Mode, a: Value, b: i64) -> Value {
        let ty = if matches!(op, Op::Shl | Op::LShr | Op::AShr) { Type::I32 } else { self.ty(a) };
        let b = self.int(ty, b);
        self.binary(op, mode, a, b)
    }

    /// The complement of an integer, or the negation of an `i1`.
    pub fn not(&mut self, a: Value) -> Value {
        self.binary_constant(Op::Xor, Mode::NONE, a, -1)
    }

    pub fn negate(&mut self, mode: Mode, a: Value) -> Value {
        let zero = self.constant(self.ty(a), 0);
        self.binary(Op::Sub, mode, zero, a)
    }

    /// `icmp` or `fcmp`, by the operands' type. The condition must suit it: `Mode::SLT` or `Mode::FOLT`, say.
    #[inline]
    pub fn compare(&mut self, condition: Mode, a: Value, b: Value) -> Value {
        let op = if self.ty(a).is_float() { Op::FCmp } else { Op::ICmp };
        self.simplify(Inst::new(op, Type::I1, condition, &[a, b]))
    }

    pub fn compare_constant(&mut self, condition: Mode, a: Value, b: i64) -> Value {
        let b = self.int(self.ty(a), b);
        self.compare(condition, a, b)
    }

    /// The truth of an integer or pointer.
    pub fn is_non_zero(&mut self, a: Value) -> Value {
        self.compare_constant(Mode::NE, a, 0)
    }

    #[inline]
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.simplify(Inst::new(Op::Select, self.ty(if_true), Mode::NONE, &[condition, if_true, if_false]))
    }

    /// A conversion, or nothing if the value has the type already. `ftos` in C rounds `Mode::TOWARD_ZERO`.
    #[inline]
    pub fn convert(&mut self, op: Op, mode: Mode, value: Value, to: Type) -> Value {
        if self.ty(value) == to { value } else { self.simplify(Inst::new(op, to, mode, &[value])) }
    }

    /// An unsigned integer as an integer of any width.
    #[inline]
    pub fn zero_extend(&mut self, value: Value, to: Type) -> Value {
        let op = if to.bits() < self.ty(value).bits() { Op::Trunc } else { Op::ZExt };
        self.convert(op, Mode::NONE, value, to)
    }

    /// A signed integer as an integer of any width.
    #[inline]
    pub fn sign_extend(&mut self, value: Value, to: Type) -> Value {
        let op = if to.bits() < self.ty(value).bits() { Op::Trunc } else { Op::SExt };
        self.convert(op, Mode::NONE, value, to)
    }

    pub fn truncate(&mut self, value: Value, to: Type) -> Value {
        self.convert(Op::Trunc, Mode::NONE, value, to)
    }

    pub fn bitcast(&mut self, value: Value, to: Type) -> Value {
        self.convert(Op::Bitcast, Mode::NONE, value, to)
    }

    /// A pointer as a generic one (`Type::Ptr`), or a generic one as a pointer into the space that it is in.
    #[inline]
    pub fn space_cast(&mut self, pointer: Value, to: Type) -> Value {
        self.convert(Op::SpaceCast, Mode::NONE, pointer, to)
    }

    /// A pointer plus a signed number of bytes, of any integer type.
    pub fn ptr_add(&mut self, pointer: Value, bytes: Value) -> Value {
        let bytes = self.sign_extend(bytes, self.ty(pointer).as_int());
        self.binary(Op::PtrAdd, Mode::NONE, pointer, bytes)
    }

    #[inline]
    pub fn ptr_offset(&mut self, pointer: Value, bytes: i64) -> Value {
        if bytes == 0 {
            return pointer;
        }
        let bytes = self.int(self.ty(pointer).as_int(), bytes);
        self.binary(Op::PtrAdd, Mode::NONE, pointer, bytes)
    }
}
