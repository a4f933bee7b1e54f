//! The tests that patterns name in `td/`. Each gives the operand that its name then stands for.

use warpsmith_codegen::select::{Matcher, Operand};
use warpsmith_ir::{Op, Type, Value};
use warpsmith_isa_gcn::Feature;

use crate::uniformity::{Class, Note};

fn note(cx: &Matcher, value: Value) -> Note {
    Note(cx.notes[value.0 as usize])
}

fn itself_if(holds: bool, value: Value) -> Option<Operand> {
    holds.then_some(Operand::Value(value))
}

fn is_within(cx: &Matcher, value: Value, least: i64, most: i64) -> bool {
    let facts = cx.body.facts(value);
    facts.min >= least && facts.max <= most
}

/// Whether `value` is this operation, and its operands may be read in its place.
fn opens_to(cx: &Matcher, value: Value, op: Op) -> bool {
    cx.op(value) == op && !note(cx, value).escapes()
}

pub fn scalar(cx: &Matcher, value: Value) -> Option<Operand> {
    itself_if(note(cx, value).class() == Class::Scalar, value)
}

pub fn transparent(cx: &Matcher, value: Value) -> Option<Operand> {
    itself_if(!note(cx, value).escapes(), value)
}

pub fn fits_u24(cx: &Matcher, value: Value) -> Option<Operand> {
    itself_if(is_within(cx, value, 0, (1 << 24) - 1), value)
}

pub fn fits_i24(cx: &Matcher, value: Value) -> Option<Operand> {
    itself_if(is_within(cx, value, -(1 << 23), (1 << 23) - 1), value)
}

pub fn fits_u32(cx: &Matcher, value: Value) -> Option<Operand> {
    itself_if(is_within(cx, value, 0, u32::MAX.into()), value)
}

pub fn small_scalar(cx: &Matcher, value: Value) -> Option<Operand> {
    scalar(cx, value).and(fits_u32(cx, value))
}

/// An i64 whose low word is its whole value, read as unsigned.
pub fn unsigned_factor(cx: &Matcher, value: Value) -> Option<Operand> {
    fits_u32(cx, value)
}

/// The same, read as signed. The high word of an extension is then never computed.
pub fn signed_factor(cx: &Matcher, value: Value) -> Option<Operand> {
    if opens_to(cx, value, Op::SExt) && cx.ty(cx.operand(value, 0)) == Type::I32 {
        return Some(Operand::Value(cx.operand(value, 0)));
    }
    itself_if(is_within(cx, value, i32::MIN.into(), i32::MAX.into()), value)
}

pub fn shift_factor(cx: &Matcher, count: Value) -> Option<Operand> {
    let count = cx.signed_bits(count);
    (0..31).contains(&count).then(|| Operand::Integer(1 << count))
}

pub fn word_count(cx: &Matcher, count: Value) -> Option<Operand> {
    itself_if((0..32).contains(&cx.signed_bits(count)), count)
}

pub fn up_to_four(cx: &Matcher, count: Value) -> Option<Operand> {
    itself_if((0..=4).contains(&cx.signed_bits(count)), count)
}

/// For a funnel shift to the left, the count to the right that does the same.
pub fn right_count(cx: &Matcher, count: Value) -> Option<Operand> {
    let count = cx.signed_bits(count) & 31;
    (count != 0).then_some(Operand::Integer(32 - count))
}

pub fn low_bits(cx: &Matcher, mask: Value) -> Option<Operand> {
    let mask = cx.signed_bits(mask);
    (mask > 0 && mask & mask.wrapping_add(1) == 0).then_some(Operand::Integer(mask.count_ones().into()))
}

/// A selector of nibbles that copy no signs, as one of bytes.
pub fn byte_selectors(cx: &Matcher, selector: Value) -> Option<Operand> {
    let nibbles = cx.signed_bits(selector);
    (nibbles & 0x8888 == 0).then(|| Operand::Integer((0..4).map(|at| (nibbles >> (4 * at) & 7) << (8 * at)).sum()))
}

/// Splits an address as its space's instructions can. Whether the offset fits their field is left to the hook.
pub fn address(cx: &Matcher, pointer: Value) -> Option<Operand> {
    let (base, offset) =
        if opens_to(cx, pointer, Op::PtrAdd) { cx.body.base_and_offset(pointer) } else { (pointer, 0) };
    let (base, offset) = i32::try_from(offset).map_or((pointer, 0), |offset| (base, offset));
    let parts = opens_to(cx, base, Op::PtrAdd).then(|| (cx.operand(base, 0), cx.operand(base, 1)));
    let is_scalar = |value: Value| note(cx, value).class() == Class::Scalar && !note(cx, value).escapes();
    // After Southern Islands, LDS addresses wrap, so any constant may move to the offset.
    let is_lds_base = |value| cx.lacks(1 << Feature::LdsLimitInM0 as u32) || cx.body.facts(value).is_non_negative();
    Some(match (cx.ty(pointer), parts) {
        (Type::GlobalPtr | Type::ConstantPtr, Some((base, index)))
            if is_scalar(base) && fits_u32(cx, index).is_some() =>
        {
            Operand::Indexed { base, index, offset }
        }
        (Type::GlobalPtr | Type::ConstantPtr, _) => Operand::Address { base, offset },
        (Type::SharedPtr, Some((base, index))) if cx.op(base) == Op::GlobalAddress && is_lds_base(index) => {
            Operand::Indexed { base, index, offset }
        }
        (Type::SharedPtr, _) if cx.op(base) == Op::GlobalAddress || is_lds_base(base) => {
            Operand::Address { base, offset }
        }
        // Elsewhere the register alone must be an address in the same space.
        (Type::LocalPtr, Some((base, index)))
            if cx.op(base) == Op::SlotAddress && cx.body.facts(index).is_non_negative() =>
        {
            Operand::Indexed { base, index, offset }
        }
        _ if matches!(cx.op(base), Op::SlotAddress | Op::Param) && cx.ty(base) != Type::Ptr => {
            Operand::Address { base, offset }
        }
        _ => Operand::Address { base: pointer, offset: 0 },
    })
}

pub fn unmasked(cx: &Matcher, value: Value) -> Option<Operand> {
    itself_if(cx.op(value) != Op::And, value)
}
