//! Arithmetic on constants. A float of any format is held as the `f64` with the same value.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half};
use rustc_apfloat::{Float, FloatConvert};
use warpsmith_base::Span;
use warpsmith_ir as ir;

use super::memory::Pointer;
use super::{Evaluated, Evaluator, Value, stop};
use crate::sema::IrBuiltin;
use crate::syntax::Pos;
use crate::tree::{BinaryOp, Comparison, UnaryOp};
use crate::types::{Signature, Type};

/// How many more bits the fraction of an `f64` has than that of an `f32`.
const EXTRA_FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
const SINGLE_FRACTION: u32 = (1 << (f32::MANTISSA_DIGITS - 1)) - 1;

fn converted<From: Float + FloatConvert<To>, To: Float>(bits: u64) -> u64 {
    From::from_bits(bits.into()).convert(&mut false).value.to_bits() as u64
}

/// A cast would quiet a signalling NaN, so a NaN's bits are moved by hand.
pub fn float_to_bits(value: f64, ty: Type) -> u64 {
    let fraction = (value.to_bits() >> EXTRA_FRACTION_BITS) as u32 & SINGLE_FRACTION;
    match ty.unqualified() {
        Type::FLOAT if value.is_nan() && fraction != 0 => {
            (u32::from(value.is_sign_negative()) << 31 | f32::INFINITY.to_bits() | fraction).into()
        }
        Type::FLOAT => (value as f32).to_bits().into(),
        Type::FLOAT16 | Type::STORED_HALF => converted::<Double, Half>(value.to_bits()),
        Type::BFLOAT16 => converted::<Double, BFloat>(value.to_bits()),
        _ => value.to_bits(),
    }
}

pub fn float_from_bits(bits: u64, ty: Type) -> f64 {
    let single = f32::from_bits(bits as u32);
    f64::from_bits(match ty.unqualified() {
        Type::FLOAT if single.is_nan() => {
            (bits >> 31) << 63 | f64::INFINITY.to_bits() | (bits & u64::from(SINGLE_FRACTION)) << EXTRA_FRACTION_BITS
        }
        Type::FLOAT => return single.into(),
        Type::FLOAT16 | Type::STORED_HALF => converted::<Half, Double>(bits),
        Type::BFLOAT16 => converted::<BFloat, Double>(bits),
        _ => bits,
    })
}

fn rounded(value: f64, ty: Type) -> Value {
    Value::Float(float_from_bits(float_to_bits(value, ty), ty))
}

impl Value {
    pub(super) fn is_true(self) -> bool {
        match self {
            Value::Int(value) => value != 0,
            Value::Float(value) => value != 0.0,
            Value::Pointer(pointer) => pointer != Pointer::NULL,
            Value::Lanes(_) => true,
        }
    }
}

impl Evaluator<'_, '_> {
    pub(super) fn convert(&self, value: Value, from: Type, to: Type, pos: Pos) -> Evaluated<Value> {
        let is_huge = |value: i128| value < 0 && from.is(Type::UNSIGNED_INT128);
        Ok(match (value, self.sema.integer_type(to)) {
            (_, Some(Type::BOOL)) => Value::Int(value.is_true().into()),
            (Value::Int(value), Some(integer)) => Value::Int(integer.wrap(value)),
            (Value::Float(value), Some(Type::UNSIGNED_INT128)) => Value::Int(value as u128 as i128),
            (Value::Float(value), Some(integer)) if !value.is_nan() && integer.wrap(value as i128) == value as i128 => {
                Value::Int(value as i128)
            }
            (Value::Float(_), Some(_)) => {
                return stop(pos, "a float in it does not fit the integer that it is converted to");
            }
            (Value::Int(value), None) if to.is(Type::FLOAT) => {
                Value::Float(if is_huge(value) { value as u128 as f32 } else { value as f32 }.into())
            }
            (Value::Int(value), None) if to.is_float() => {
                rounded(if is_huge(value) { value as u128 as f64 } else { value as f64 }, to)
            }
            (Value::Float(value), None) if to.is_float() => rounded(value, to),
            (Value::Int(0), None) => Value::Pointer(Pointer::NULL),
            // The traditional `offsetof` takes the address of a member of a null pointer.
            (Value::Pointer(Pointer { object: 0, offset }), Some(integer)) => Value::Int(integer.wrap(offset.into())),
            (Value::Pointer(_), None) => value,
            _ => return stop(pos, "it converts between an address and a number"),
        })
    }

    pub(super) fn bit_cast(&self, value: Value, from: Type, to: Type) -> Value {
        let bits = match value {
            Value::Float(value) => float_to_bits(value, from).into(),
            Value::Int(value) => value,
            Value::Pointer(_) | Value::Lanes(_) => return value,
        };
        if to.is_float() {
            Value::Float(float_from_bits(bits as u64 & u64::MAX >> (64 - to.bits()), to))
        } else {
            Value::Int(to.wrap(bits))
        }
    }

    /// The result of one of the IR's builtins, if its builder folds it.
    pub(super) fn fold_builtin(&self, builtin: IrBuiltin, signature: Signature, arguments: &[Value]) -> Option<Value> {
        let function = ir::Function::new(String::new(), Span::NONE, ir::Linkage::Internal, ir::Signature::default());
        let (mut builder, mut operands) = (ir::Builder::new(&function), Vec::new());
        for ((argument, &ty), passed) in arguments.iter().zip(signature.parameters).zip(builtin.params) {
            let bits = match *argument {
                Value::Int(value) => value as u64,
                Value::Float(value) => float_to_bits(value, ty),
                Value::Pointer(_) | Value::Lanes(_) => return None,
            };
            operands.push(builder.constant(passed.c_type.value_type(), bits));
        }
        let result = builder.call_builtin(builtin, &operands, ir::FloatRules::default())?;
        Some(super::memory::decode(self.sema, &builder.constant_bits(result)?.to_le_bytes(), signature.result))
    }

    pub(super) fn unary(&self, op: UnaryOp, value: Value, ty: Type, pos: Pos) -> Evaluated<Value> {
        Ok(match (op, value) {
            (UnaryOp::Negate, Value::Float(value)) => Value::Float(-value),
            (UnaryOp::Negate, _) => return self.binary(BinaryOp::Subtract, Value::Int(0), value, ty, pos),
            (UnaryOp::Complement, Value::Int(value)) => Value::Int(ty.wrap(!value)),
            _ => Value::Int((!value.is_true()).into()),
        })
    }

    pub(super) fn binary(&self, op: BinaryOp, left: Value, right: Value, ty: Type, pos: Pos) -> Evaluated<Value> {
        let (left, right) = match (left, right) {
            (Value::Int(left), Value::Int(right)) => (left, right),
            (Value::Float(left), Value::Float(right)) => {
                let exact = match op {
                    BinaryOp::Add => left + right,
                    BinaryOp::Subtract => left - right,
                    BinaryOp::Multiply => left * right,
                    _ => left / right,
                };
                // The sign of a new NaN would depend on the machine that compiles.
                return Ok(rounded(if exact.is_nan() { f64::NAN } else { exact }, ty));
            }
            _ => return stop(pos, "it does arithmetic on an address"),
        };
        let is_signed = ty.is_signed();
        let (result, overflows) = match op {
            BinaryOp::Add => left.overflowing_add(right),
            BinaryOp::Subtract => left.overflowing_sub(right),
            BinaryOp::Multiply => left.overflowing_mul(right),
            BinaryOp::Divide | BinaryOp::Remainder if right == 0 => return stop(pos, "it divides by zero"),
            BinaryOp::Divide if is_signed => left.overflowing_div(right),
            BinaryOp::Remainder if is_signed => left.overflowing_rem(right),
            BinaryOp::Divide => ((left as u128 / right as u128) as i128, false),
            BinaryOp::Remainder => ((left as u128 % right as u128) as i128, false),
            BinaryOp::And => (left & right, false),
            BinaryOp::Or => (left | right, false),
            BinaryOp::Xor => (left ^ right, false),
            _ if !(0..i128::from(ty.bits())).contains(&right) => {
                return stop(pos, "it shifts by more bits than the type has");
            }
            BinaryOp::ShiftLeft => (ty.wrap(left << right), false),
            BinaryOp::ShiftRight if is_signed => (left >> right, false),
            BinaryOp::ShiftRight => ((left as u128 >> right) as i128, false),
        };
        if is_signed && !self.is_lenient && (overflows || ty.wrap(result) != result) {
            return stop(pos, "a signed integer in it overflows");
        }
        Ok(Value::Int(ty.wrap(result)))
    }

    pub(super) fn compare(
        &self,
        comparison: Comparison,
        left: Value,
        right: Value,
        ty: Type,
        pos: Pos,
    ) -> Evaluated<bool> {
        let order = match (left, right) {
            (Value::Int(left), Value::Int(right)) if ty.is(Type::UNSIGNED_INT128) => {
                Some((left as u128).cmp(&(right as u128)))
            }
            (Value::Int(left), Value::Int(right)) => Some(left.cmp(&right)),
            (Value::Float(left), Value::Float(right)) => left.partial_cmp(&right),
            (Value::Pointer(left), Value::Pointer(right)) if left.object == right.object => {
                Some(left.offset.cmp(&right.offset))
            }
            _ if matches!(comparison, Comparison::Equal | Comparison::NotEqual) => None,
            _ => return stop(pos, "it orders the addresses of different objects"),
        };
        Ok(match comparison {
            Comparison::Equal => order.is_some_and(Ordering::is_eq),
            Comparison::NotEqual => order.is_none_or(Ordering::is_ne),
            Comparison::Less => order.is_some_and(Ordering::is_lt),
            Comparison::LessEqual => order.is_some_and(Ordering::is_le),
            Comparison::Greater => order.is_some_and(Ordering::is_gt),
            Comparison::GreaterEqual => order.is_some_and(Ordering::is_ge),
        })
    }
}
