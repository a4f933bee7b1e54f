//! The functions that `PatLeaf` records cite. Each gives the operand for a value that it matches.

use warpsmith_codegen::select::{Matcher, Operand};
use warpsmith_ir::{Op, Type, Value};

#[inline]
pub fn address(cx: &Matcher, value: Value) -> Option<Operand> {
    let (base, offset) = cx.body.base_and_offset(value);
    let (base, offset) = i32::try_from(offset).map_or((value, 0), |offset| (base, offset));
    Some(match (cx.op(base), cx.ty(base)) {
        (Op::SlotAddress | Op::GlobalAddress, _) | (Op::Param, Type::ParamPtr) => Operand::Symbol { base, offset },
        _ => Operand::Address { base, offset },
    })
}

pub fn raw_bits(cx: &Matcher, value: Value) -> Option<Operand> {
    Some(match cx.op(value) {
        Op::Const => Operand::Integer(cx.signed_bits(value)),
        Op::Undef => Operand::Integer(0),
        _ => Operand::Value(value),
    })
}

/// Two to the power of a constant, where that fits in an `i32`.
pub fn shift_factor(cx: &Matcher, amount: Value) -> Option<Operand> {
    cx.body.constant_bits(amount).filter(|&amount| amount < 31).map(|amount| Operand::Integer(1 << amount))
}

pub fn constant_s32(cx: &Matcher, value: Value) -> Option<Operand> {
    cx.body.signed_constant(value).filter(|&value| i32::try_from(value).is_ok()).map(Operand::Integer)
}

pub fn constant_u32(cx: &Matcher, value: Value) -> Option<Operand> {
    cx.body.signed_constant(value).filter(|&value| u32::try_from(value).is_ok()).map(Operand::Integer)
}

pub fn mask_width(cx: &Matcher, mask: Value) -> Option<Operand> {
    let is_low_bits = |bits: &u64| bits.wrapping_add(1).is_power_of_two();
    cx.body.constant_bits(mask).filter(is_low_bits).map(|bits| Operand::Integer(bits.count_ones().into()))
}

pub fn natural(cx: &Matcher, value: Value) -> Option<Operand> {
    cx.body.facts(value).is_non_negative().then_some(Operand::Value(value))
}
