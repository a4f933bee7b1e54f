//! Rules for floats. Each keeps the result's bits, but for which NaN it is.

use crate::evaluate::float_value;
use crate::{Builder, Field, Inst, Mode, Op, Type, Value, float_bits};

impl Builder {
    pub(super) fn float_constant(&self, value: Value) -> Option<f64> {
        float_value(self.constant_bits(value)?, self.ty(value))
    }

    pub(super) fn simplify_float(&mut self, inst: &Inst) -> Option<Value> {
        let [a, b, c] = inst.args;
        // An operation that would leave its operand as it is still flushes it.
        let is_transparent = !inst.mode.has(Mode::FTZ) && inst.mode.get(Field::ROUNDING) == Mode::NEAREST;
        match inst.op {
            Op::FNeg => self.operand_of(Op::FNeg, a),
            Op::FAbs if matches!(self[a].op, Op::FNeg | Op::FAbs) => {
                Some(self.unary(Op::FAbs, inst.mode, self[a].args[0]))
            }
            Op::FAdd => {
                let as_difference = [(a, b), (b, a)].into_iter().find(|&(_, y)| self[y].op == Op::FNeg);
                if let Some((x, negated)) = as_difference {
                    return Some(self.binary(Op::FSub, inst.mode, x, self[negated].args[0]));
                }
                (is_transparent && self.float_constant(b)?.to_bits() == (-0.0f64).to_bits()).then_some(a)
            }
            Op::FSub => match self.operand_of(Op::FNeg, b) {
                Some(y) => Some(self.binary(Op::FAdd, inst.mode, a, y)),
                None => (is_transparent && self.constant_bits(b)? == 0).then_some(a),
            },
            Op::FMul => {
                let factor = self.float_constant(b)?;
                if let Some(x) = self.operand_of(Op::FNeg, a) {
                    let negated = self.unary(Op::FNeg, Mode::NONE, b);
                    return Some(self.binary(Op::FMul, inst.mode, x, negated));
                }
                (is_transparent && factor == 1.0).then_some(a)
            }
            Op::FCmp => {
                let (x, y) = (self.operand_of(Op::FNeg, a)?, self.operand_of(Op::FNeg, b)?);
                Some(self.emit(Op::FCmp, inst.ty, inst.mode, &[y, x]))
            }
            Op::FDiv => self.simplify_float_division(inst),
            Op::Fma if self[a].op == Op::Const && self[b].op != Op::Const => {
                Some(self.emit(Op::Fma, inst.ty, inst.mode, &[b, a, c]))
            }
            Op::FMin | Op::FMax => (is_transparent && a == b).then_some(a),
            // What is denormal in f32 is zero in f16, so the power needs no scaling.
            Op::FConvert if inst.ty == Type::F16 && self.is_scaled_power(a) && is_transparent => {
                let power = self.unary(Op::Exp2, self[a].mode | Mode::FTZ, self[a].args[0]);
                Some(self.convert(Op::FConvert, inst.mode, power, inst.ty))
            }
            Op::FConvert => self.simplify_float_conversion(inst),
            _ => None,
        }
    }

    fn is_scaled_power(&self, value: Value) -> bool {
        (self[value].op, self[value].ty) == (Op::Exp2, Type::F32) && !self[value].mode.has(Mode::FTZ)
    }

    fn simplify_float_division(&mut self, inst: &Inst) -> Option<Value> {
        let ([a, b, _], ty) = (inst.args, inst.ty);
        if self.float_constant(a) == Some(1.0) && inst.mode.get(Field::ACCURACY) != Mode::FULL_RANGE {
            return Some(self.unary(Op::Rcp, inst.mode, b));
        }
        let divisor = self.float_constant(b)?;
        let reciprocal = float_bits(1.0 / divisor, ty);
        let is_normal = |value: f64| if ty == Type::F64 { value.is_normal() } else { (value as f32).is_normal() };
        let is_power_of_two = divisor.to_bits() << 12 == 0 && float_value(reciprocal, ty)? == 1.0 / divisor;
        let may_multiply = is_power_of_two || inst.mode.get(Field::ACCURACY) != Mode::EXACT;
        (may_multiply && is_normal(divisor) && is_normal(1.0 / divisor)).then(|| {
            let reciprocal = self.constant(ty, reciprocal);
            self.binary(Op::FMul, inst.mode.with(Field::ACCURACY, Mode::EXACT), a, reciprocal)
        })
    }

    /// Like [`Builder::phi`], but f64 values that are all exactly f32 are chosen between as f32, and then widened.
    /// Languages whose literals are all f64 widen much that is narrowed again.
    pub fn narrowest_phi(&mut self, values: &[Value]) -> Value {
        let is_widened = |value: Value| {
            let inst = &self[value];
            (inst.op, inst.ty, inst.mode) == (Op::FConvert, Type::F64, Mode::NONE) && self.ty(inst.args[0]) == Type::F32
        };
        let is_exact = |value: Value| self.float_constant(value).is_some_and(|wide| f64::from(wide as f32) == wide);
        if !values.iter().any(|&value| is_widened(value))
            || !values.iter().all(|&value| is_widened(value) || is_exact(value))
        {
            return self.phi(values);
        }
        let narrow: Vec<Value> =
            values.iter().map(|&value| self.convert(Op::FConvert, Mode::NONE, value, Type::F32)).collect();
        let chosen = self.phi(&narrow);
        self.convert(Op::FConvert, Mode::NONE, chosen, Type::F64)
    }

    /// Widening is exact, so a conversion can start from the value before it.
    fn simplify_float_conversion(&mut self, inst: &Inst) -> Option<Value> {
        let wide = inst.args[0];
        let narrow = self.operand_of(Op::FConvert, wide)?;
        let is_exact = self.ty(narrow).bits() < self.ty(wide).bits() && !(self[wide].mode | inst.mode).has(Mode::FTZ);
        (is_exact && self.ty(narrow) == inst.ty).then_some(narrow)
    }
}
