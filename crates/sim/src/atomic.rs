//! What atomic operations on integers do, in any instruction set.

#[derive(Clone, Copy, PartialEq)]
pub enum Atomic {
    Exchange,
    Add,
    Subtract,
    SubtractFrom,
    /// Counts up to the value, and then wraps to zero.
    Increment,
    /// Counts down to zero, and then wraps to the value.
    Decrement,
    SignedMin,
    SignedMax,
    Min,
    Max,
    And,
    Or,
    Xor,
    MaskedOr,
    CompareSwap,
}

impl Atomic {
    /// What it leaves in an element of `bits` bits. `other` is what a swap expects, or what a masked or clears.
    /// No bit above those counts, in the operands or in the result.
    #[inline]
    pub fn apply(self, bits: u32, old: u64, value: u64, other: u64) -> u64 {
        let unused = 64 - bits;
        let (old, value, other) = (old << unused >> unused, value << unused >> unused, other << unused >> unused);
        let signed = |element: &u64| (element << unused).cast_signed();
        match self {
            Atomic::Add => old.wrapping_add(value),
            Atomic::Subtract => old.wrapping_sub(value),
            Atomic::SubtractFrom => value.wrapping_sub(old),
            Atomic::Increment if old >= value => 0,
            Atomic::Increment => old + 1,
            Atomic::Decrement if old != 0 && old <= value => old - 1,
            Atomic::SignedMin => std::cmp::min_by_key(old, value, signed),
            Atomic::SignedMax => std::cmp::max_by_key(old, value, signed),
            Atomic::Min => old.min(value),
            Atomic::Max => old.max(value),
            Atomic::And => old & value,
            Atomic::Or => old | value,
            Atomic::Xor => old ^ value,
            Atomic::MaskedOr => old & !other | value,
            Atomic::CompareSwap if old != other => old,
            Atomic::Exchange | Atomic::Decrement | Atomic::CompareSwap => value,
        }
    }

    pub fn apply_to_word(self, old: u32, value: u32, other: u32) -> u32 {
        self.apply(u32::BITS, old.into(), value.into(), other.into()) as u32
    }
}
