//! Float arithmetic and conversions, under the flags of an instruction and the attributes of its function.

use warpsmith_ir::{Field, FloatRules, Mode, Op, Type, Value};

use super::integers::Int;
use super::{Parts, Translator};
use crate::Result;
use crate::types::{Kind, TypeId};
use crate::unit::{ALWAYS, Flags};

// Of an f64.
const FRACTION_BITS: i64 = 52;
const EXPONENT_BIAS: i64 = 1023;
const EXPONENT_MASK: i64 = 0x7ff;

impl Translator<'_, '_> {
    /// The type of a float or of a vector's floats, unless no GPU computes with it.
    pub(super) fn float_type(&self, ty: TypeId) -> Result<Type> {
        match self.types.lane_kind(ty) {
            Kind::Float(format) => Ok(format),
            _ => self.unsupported("float arithmetic on", ty),
        }
    }

    pub(super) fn float_mode(&self, op: Op, ty: Type, flags: Flags) -> Mode {
        let contract = self.linker.options.contracts.unwrap_or(flags.contains(Flags::CONTRACT));
        let mode = FloatRules { contract, ..self.rules }.mode(op, ty);
        let is_open = match op {
            Op::FDiv => self.linker.options.flags_loosen_division,
            Op::Sqrt => self.linker.options.flags_loosen_square_root,
            _ => false,
        };
        let may_approximate = is_open && flags.contains(Flags::APPROXIMATE) && ty == Type::F32;
        if may_approximate { mode.with(Field::ACCURACY, Mode::APPROX) } else { mode }
    }

    /// One operation on scalars, which is never fused with another.
    pub(super) fn float(&mut self, op: Op, operands: &[Value]) -> Value {
        let ty = self.out.ty(operands[0]);
        self.out.emit(op, ty, self.rules.mode(op, ty).without(Mode::CONTRACT), operands)
    }

    /// One operation on every lane. Lanes of 16 bits go in pairs, where the hardware has such operations.
    pub(super) fn float_lanes(&mut self, op: Op, mode: Mode, operands: &[Parts]) -> Parts {
        let (ty, count) = (self.out.ty(operands[0][0]), operands[0].len());
        let has_pairs =
            matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::Fma | Op::FMin | Op::FMax | Op::FNeg | Op::FAbs);
        let paired = if has_pairs && ty.bits() == 16 { count & !1 } else { 0 };
        let pair = if ty == Type::F16 { Type::F16x2 } else { Type::BF16x2 };
        let mut results = Parts::new();
        for lane in (0..paired).step_by(2) {
            let pack = |parts: &Parts| {
                let word = self.out.pack_words(&parts[lane..lane + 2])[0];
                self.out.bitcast(word, pair)
            };
            let pairs: Parts = operands.iter().map(pack).collect();
            let result = self.out.emit(op, pair, mode, &pairs);
            let word = self.out.bitcast(result, Type::I32);
            results.extend(self.out.unpack_words(&[word], ty));
        }
        for lane in paired..count {
            let scalars: Parts = operands.iter().map(|parts| parts[lane]).collect();
            results.push(self.out.emit(op, ty, mode, &scalars));
        }
        results
    }

    pub(super) fn compare_floats(&mut self, condition: Mode, a: Value, b: Value) -> Value {
        match condition {
            Mode::NONE | ALWAYS => self.out.boolean(condition == ALWAYS),
            _ => self.out.compare(condition | self.rules.mode(Op::FCmp, self.out.ty(a)), a, b),
        }
    }

    /// The minimum or maximum that is NaN if either operand is.
    pub(super) fn extreme_or_nan(&mut self, op: Op, a: Value, b: Value) -> Value {
        let extreme = self.float(op, &[a, b]);
        let is_nan = self.out.compare(Mode::UNORDERED, a, b);
        // Any NaN will do, and NVIDIA's instruction gives this one.
        let nan = self.out.constant(self.out.ty(a), self.out.ty(a).mask() >> 1);
        self.out.select(is_nan, nan, extreme)
    }

    pub(super) fn convert_float(&mut self, value: Value, to: Type, rounding: Mode) -> Value {
        let from = self.out.ty(value);
        // A widened f16 is never denormal, and a widened bf16 only moves its bits.
        let flushes = [from, to].contains(&Type::F64) && [from, to].contains(&Type::F32);
        self.out.convert(Op::FConvert, rounding | self.rules.mode(Op::FConvert, Type::F32).when(flushes), value, to)
    }

    /// Calls the maths function `name`, on f32 or f64. A 16-bit float goes there and back by way of f32.
    pub(super) fn maths(&mut self, name: &str, arguments: &[Value]) -> Result<Value> {
        let ty = self.out.ty(arguments[0]);
        let wide = if ty == Type::F64 { ty } else { Type::F32 };
        let widen = |&argument: &Value| match self.out.ty(argument).is_float() {
            true => self.convert_float(argument, wide, Mode::NEAREST),
            false => argument,
        };
        let arguments: Parts = arguments.iter().map(widen).collect();
        let name = format!("__nv_{name}{}", if wide == Type::F64 { "" } else { "f" });
        let Some(callee) = self.linker.library_function(&name) else {
            return self.fail(format!("this needs `{name}`, which the device library lacks on this target"));
        };
        let result = self.out.call(callee, &arguments, &[wide])[0];
        Ok(self.convert_float(result, ty, Mode::NEAREST))
    }

    pub(super) fn int_to_float(&mut self, int: &Int, is_signed: bool, to: Type) -> Value {
        if int.bits <= 64 {
            let whole = self.resize(int, if int.bits <= 32 { 32 } else { 64 }, is_signed);
            return self.out.convert(if is_signed { Op::SToF } else { Op::UToF }, Mode::NEAREST, whole.words[0], to);
        }
        if is_signed {
            let (magnitude, is_negative) = self.magnitude(int);
            let positive = self.int_to_float(&magnitude, false, to);
            let negative = self.out.unary(Op::FNeg, Mode::NONE, positive);
            return self.out.select(is_negative, negative, positive);
        }
        // The top 64 bits round as the whole does, if their lowest is set when any bit below them is.
        let whole = self.resize(int, int.bits.next_multiple_of(64), false);
        let spare = self.leading_zeros(&whole);
        let spare = self.out.binary_constant(Op::UMin, Mode::NONE, spare, i64::from(whole.bits) - 64);
        let amount = self.resize(&Int::of(spare, 32), whole.bits, false);
        let mut raised = self.combine(Op::Shl, &whole, &amount);
        let top = raised.words.pop().expect("it has several words");
        let is_inexact = self.compare_with(Mode::NE, &Int { bits: whole.bits - 64, ..raised }, 0);
        let sticky = self.out.zero_extend(is_inexact, Type::I64);
        let significand = self.out.binary(Op::Or, Mode::NONE, top, sticky);
        let rounded =
            self.out.convert(Op::UToF, Mode::NEAREST, significand, if to == Type::F16 { Type::F32 } else { to });
        let rounded = self.out.convert(Op::FConvert, Mode::NEAREST, rounded, Type::F64);

        let most = self.out.int(Type::I32, i64::from(whole.bits) - 64 + EXPONENT_BIAS);
        let exponent = self.out.binary(Op::Sub, Mode::NONE, most, spare);
        let exponent = self.out.binary_constant(Op::UMin, Mode::NONE, exponent, EXPONENT_MASK - 1);
        let exponent = self.out.zero_extend(exponent, Type::I64);
        let scale = self.out.binary_constant(Op::Shl, Mode::NONE, exponent, FRACTION_BITS);
        let scale = self.out.bitcast(scale, Type::F64);
        let scaled = self.out.binary(Op::FMul, Mode::NEAREST, rounded, scale);
        self.out.convert(Op::FConvert, Mode::NEAREST, scaled, to)
    }

    /// Toward zero. What does not fit gives some value.
    pub(super) fn float_to_int(&mut self, value: Value, is_signed: bool, bits: u32) -> Int {
        if bits <= 64 {
            let op = if is_signed { Op::FToS } else { Op::FToU };
            let word = if bits <= 32 { Type::I32 } else { Type::I64 };
            let whole = Int::of(self.out.convert(op, Mode::TOWARD_ZERO, value, word), word.bits());
            return self.resize(&whole, bits, false);
        }
        let double = self.out.convert(Op::FConvert, Mode::NEAREST, value, Type::F64);
        let magnitude = self.out.unary(Op::FAbs, Mode::NONE, double);
        let pattern = self.out.bitcast(double, Type::I64);
        let small = self.out.convert(Op::FToU, Mode::TOWARD_ZERO, magnitude, Type::I64);
        let fraction = self.out.binary_constant(Op::And, Mode::NONE, pattern, (1 << FRACTION_BITS) - 1);
        let significand = self.out.binary_constant(Op::Or, Mode::NONE, fraction, 1 << FRACTION_BITS);
        let exponent = self.out.binary_constant(Op::LShr, Mode::NONE, pattern, FRACTION_BITS);
        let exponent = self.out.binary_constant(Op::And, Mode::NONE, exponent, EXPONENT_MASK);
        let amount = self.out.binary_constant(Op::Sub, Mode::NONE, exponent, EXPONENT_BIAS + FRACTION_BITS);
        let is_large = self.out.compare_constant(Mode::SGT, amount, 0);
        let [small, significand, amount] =
            [small, significand, amount].map(|word| self.resize(&Int::of(word, 64), bits, false));
        let large = self.combine(Op::Shl, &significand, &amount);
        let whole = self.choose(is_large, &large, &small);
        let is_negative = self.out.compare_constant(Mode::SLT, pattern, 0);
        if is_signed { self.negate_if(is_negative, &whole) } else { whole }
    }
}
