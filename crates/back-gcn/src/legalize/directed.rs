//! Quotients and roots that round in a direction. Sums and products need only the hardware's rounding mode.

use warpsmith_codegen::expand::{Expander, Expansion};
use warpsmith_ir::{Field, Inst, Mode, Op, Type, Value};

#[inline]
pub fn expansion(inst: &Inst) -> Option<Expansion> {
    match (inst.op, inst.ty) {
        _ if inst.mode.get(Field::ROUNDING) == Mode::NEAREST => None,
        (Op::FDiv | Op::Rcp | Op::Sqrt, Type::F32) => Some(in_f64),
        (Op::FDiv | Op::Rcp | Op::Sqrt, Type::F64) => Some(by_residue),
        _ => None,
    }
}

/// With over twice the precision, the nearest result is an f32 only if it is exact.
fn in_f64(ex: &mut Expander, Inst { op, ty, mode, mut args }: Inst) -> Value {
    let operands = &mut args[..op.info().operands.len()];
    operands.iter_mut().for_each(|operand| *operand = ex.convert(Op::FConvert, *operand, Type::F64));
    let nearest = ex.op(op, operands);
    ex.emit(Op::FConvert, ty, mode.get(Field::ROUNDING), &[nearest])
}

/// Multiplying back shows which way the nearest result is off. Rounded both ways, no such residue is lost to underflow.
fn by_residue(ex: &mut Expander, Inst { op, ty, mode, args }: Inst) -> Value {
    let nearest = ex.op(op, &args[..op.info().operands.len()]);
    let one = ex.out.float(ty, 1.0);
    let (dividend, divisor) = match op {
        Op::FDiv => (args[0], args[1]),
        Op::Rcp => (one, args[0]),
        _ => (args[0], nearest),
    };
    let negated = ex.op(Op::FNeg, &[dividend]);
    let residues = [Mode::UP, Mode::DOWN].map(|rounding| ex.emit(Op::Fma, ty, rounding, &[nearest, divisor, negated]));
    let (residue, sign) = (ex.op(Op::FAdd, &residues), ex.op(Op::CopySign, &[one, divisor]));
    let (excess, zero) = (ex.op(Op::FMul, &[residue, sign]), ex.out.float(ty, 0.0));
    ex.redirect(nearest, [excess, zero], mode)
}
