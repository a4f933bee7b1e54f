//! The tests that patterns name in `td/`. Each gives the operand that its name then stands for.

use warpsmith_codegen::select::{Matcher, Operand};
pub use warpsmith_codegen::words::{address, fits_u24, modified};
use warpsmith_ir::Value;

pub fn low_bits(cx: &Matcher, mask: Value) -> Option<Operand> {
    let above = u32::try_from(cx.signed_bits(mask)).ok()?.checked_add(1)?;
    above.is_power_of_two().then(|| Operand::Integer(above.trailing_zeros().into()))
}

pub fn other_bits(cx: &Matcher, count: Value) -> Option<Operand> {
    Some(cx.signed_bits(count) & 31).filter(|&count| count != 0).map(|count| Operand::Integer(32 - count))
}
