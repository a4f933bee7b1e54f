//! What is known of each integer and pointer: its range and its low zero bits.
//!
//! Facts are worked out once, when a value is made, from those of its operands. They hold wherever it is used.

use crate::{Body, Inst, Mode, Op, Slot, Type, Value, sign_extend};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facts {
    /// Bounds on the value, read as signed. A true `i1` is -1.
    pub min: i64,
    pub max: i64,
    /// How many of the lowest bits are zero.
    pub low_zeros: u8,
}

impl Facts {
    #[inline]
    pub fn unknown(ty: Type) -> Facts {
        Facts { min: ty.signed_min(), max: ty.signed_max(), low_zeros: 0 }
    }

    #[inline]
    pub fn is_non_negative(self) -> bool {
        self.min >= 0
    }

    /// Bounds on the value, read as unsigned.
    #[inline]
    pub fn unsigned_range(self, ty: Type) -> (u64, u64) {
        if self.min >= 0 || self.max < 0 {
            (self.min as u64 & ty.mask(), self.max as u64 & ty.mask())
        } else {
            (0, ty.mask())
        }
    }

    /// The bits that may be set.
    #[inline]
    pub fn possible_bits(self, ty: Type) -> u64 {
        let below_highest = u64::MAX.unbounded_shr(self.unsigned_range(ty).1.leading_zeros());
        below_highest & u64::MAX.unbounded_shl(self.low_zeros.into())
    }

    /// Whether the value is unchanged by truncation to `ty` and sign extension.
    #[inline]
    pub fn fits_signed(self, ty: Type) -> bool {
        self.min >= ty.signed_min() && self.max <= ty.signed_max()
    }

    /// What holds of a value that is one or the other.
    #[inline]
    pub fn union(self, other: Facts) -> Facts {
        let low_zeros = self.low_zeros.min(other.low_zeros);
        Facts { min: self.min.min(other.min), max: self.max.max(other.max), low_zeros }
    }

    /// What holds where both do.
    pub fn intersection(self, other: Facts) -> Facts {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        // Bounds cross only in code that never runs, or whose value is unspecified.
        if min > max { self } else { Facts { min, max, low_zeros: self.low_zeros.max(other.low_zeros) } }
    }
}

/// The bounds of an add, subtract, multiply or left shift, were it never to wrap.
#[inline]
pub(crate) fn exact_range(op: Op, a: Facts, b: Facts) -> (i128, i128) {
    let [a_min, a_max, b_min, b_max] = [a.min, a.max, b.min, b.max].map(i128::from);
    let products = |low: i128, high: i128| {
        let corners = [a_min * low, a_min * high, a_max * low, a_max * high];
        corners.into_iter().fold((i128::MAX, i128::MIN), |(min, max), corner| (min.min(corner), max.max(corner)))
    };
    match op {
        Op::Add => (a_min + b_min, a_max + b_max),
        Op::Sub => (a_min - b_max, a_max - b_min),
        Op::Mul => products(b_min, b_max),
        _ => products(1 << b_min.clamp(0, 63), 1 << if b_min < 0 { 63 } else { b_max.min(63) }),
    }
}

/// The facts of an instruction that is not pooled, from those of its operands.
#[inline]
pub(crate) fn derive(body: &Body, inst: &Inst) -> Facts {
    let ty = inst.ty;
    let unknown = Facts::unknown(ty);
    let operand = |index: usize| body.facts(inst.args[index]);
    let aligned = |low_zeros: u32| Facts { low_zeros: low_zeros as u8, ..unknown };
    match inst.op {
        Op::Const => {
            let value = sign_extend(inst.bits(), ty);
            Facts { min: value, max: value, low_zeros: inst.bits().trailing_zeros() as u8 }
        }
        Op::SlotAddress => aligned(body.slots[Slot(inst.immediate())].align.trailing_zeros()),
        Op::GlobalAddress => aligned((inst.bits() >> 32) as u32),
        Op::PtrAdd => aligned(operand(0).low_zeros.min(operand(1).low_zeros).into()),
        _ if !ty.is_int() || ty == Type::I1 => unknown,
        Op::Add | Op::Sub | Op::Mul | Op::Shl => arithmetic(inst, operand(0), operand(1)),
        Op::And | Op::Or | Op::Xor => bitwise(inst, operand(0), operand(1)),
        Op::LShr | Op::AShr => right_shift(inst, operand(0), operand(1)),
        Op::UDiv | Op::URem | Op::SDiv | Op::SRem => division(inst, operand(0), operand(1)),
        Op::SMin | Op::SMax | Op::UMin | Op::UMax => extreme(inst, operand(0), operand(1)),
        Op::Select => operand(1).union(operand(2)),
        Op::SExt => operand(0),
        Op::ZExt => {
            let (min, max) = operand(0).unsigned_range(body.ty(inst.args[0]));
            Facts { min: min as i64, max: max as i64, ..operand(0) }
        }
        Op::Trunc if operand(0).fits_signed(ty) => operand(0),
        Op::Trunc => aligned(operand(0).low_zeros.into()),
        Op::Abs if operand(0).min > ty.signed_min() => {
            Facts { min: 0, max: operand(0).max.max(-operand(0).min), low_zeros: 0 }
        }
        Op::PopCount | Op::LeadingZeros => Facts { min: 0, max: body.ty(inst.args[0]).bits().into(), low_zeros: 0 },
        _ => unknown,
    }
}

fn arithmetic(inst: &Inst, a: Facts, b: Facts) -> Facts {
    let ty = inst.ty;
    let low_zeros = match inst.op {
        Op::Mul => (a.low_zeros + b.low_zeros).min(64),
        Op::Shl => (a.low_zeros + b.min.clamp(0, 63) as u8).min(64),
        _ => a.low_zeros.min(b.low_zeros),
    };
    let (least, most) = (i128::from(ty.signed_min()), i128::from(ty.signed_max()));
    let (min, max) = exact_range(inst.op, a, b);
    let always_wraps = min > most || max < least;
    if always_wraps || ((min < least || max > most) && !inst.mode.has(Mode::NSW)) {
        return Facts { low_zeros, ..Facts::unknown(ty) };
    }
    Facts { min: min.max(least) as i64, max: max.min(most) as i64, low_zeros }
}

fn up_to(max: u64, low_zeros: u8, ty: Type) -> Facts {
    if max > ty.signed_max() as u64 {
        return Facts { low_zeros, ..Facts::unknown(ty) };
    }
    Facts { min: 0, max: max as i64, low_zeros }
}

fn bitwise(inst: &Inst, a: Facts, b: Facts) -> Facts {
    let ty = inst.ty;
    let (a_bits, b_bits) = (a.possible_bits(ty), b.possible_bits(ty));
    if inst.op == Op::And {
        let max = a.unsigned_range(ty).1.min(b.unsigned_range(ty).1).min(a_bits & b_bits);
        return up_to(max, a.low_zeros.max(b.low_zeros), ty);
    }
    up_to(a_bits | b_bits, a.low_zeros.min(b.low_zeros), ty)
}

fn right_shift(inst: &Inst, a: Facts, amount: Facts) -> Facts {
    let least = amount.min.clamp(0, 63) as u32;
    let is_constant = amount.min == amount.max;
    let low_zeros = if is_constant { a.low_zeros.saturating_sub(least as u8) } else { 0 };
    if inst.op == Op::LShr {
        return up_to(a.unsigned_range(inst.ty).1 >> least, low_zeros, inst.ty);
    }
    let (min, max) = (a.min >> least, a.max >> least);
    if is_constant { Facts { min, max, low_zeros } } else { Facts { min: min.min(0), max: max.max(-1), low_zeros } }
}

/// Bounds are given only where the divisor cannot be zero, so that code which guards against zero keeps its guard.
fn division(inst: &Inst, a: Facts, b: Facts) -> Facts {
    let ty = inst.ty;
    let dividend = a.unsigned_range(ty).1;
    let (least, most) = b.unsigned_range(ty);
    match inst.op {
        Op::UDiv if least > 0 => up_to(dividend / least, 0, ty),
        Op::URem if least > 0 => up_to(dividend.min(most - 1), 0, ty),
        Op::SDiv if b.min > 0 => Facts { min: a.min.min(0) / b.min, max: a.max.max(0) / b.min, low_zeros: 0 },
        Op::SRem if b.min > 0 => Facts { min: a.min.clamp(1 - b.max, 0), max: a.max.clamp(0, b.max - 1), low_zeros: 0 },
        _ => Facts::unknown(ty),
    }
}

fn extreme(inst: &Inst, a: Facts, b: Facts) -> Facts {
    let either = a.union(b);
    match inst.op {
        Op::SMin => Facts { max: a.max.min(b.max), ..either },
        Op::SMax => Facts { min: a.min.max(b.min), ..either },
        Op::UMin => up_to(a.unsigned_range(inst.ty).1.min(b.unsigned_range(inst.ty).1), either.low_zeros, inst.ty),
        _ => either,
    }
}

impl Body {
    /// What an address is known to be a multiple of, up to `most`.
    pub fn known_alignment(&self, address: Value, most: u32) -> u32 {
        1 << u32::from(self.facts(address).low_zeros).min(most.trailing_zeros())
    }
}
