//! The word form of pure operations.

use warpsmith_ir::{Inst, Mode, Op, Type, Value, Wide};

use super::data::tag;
use super::split::{Outcome, Splitter, one, word_type};

impl Splitter<'_> {
    pub fn with_constant(&mut self, op: Op, word: Value, constant: i64) -> Value {
        self.out.binary_constant(op, Mode::NONE, word, constant)
    }

    pub fn plain(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.out.binary(op, Mode::NONE, a, b)
    }

    pub fn lowest_bit(&mut self, word: Value) -> Value {
        let bit = self.with_constant(Op::And, word, 1);
        self.out.is_non_zero(bit)
    }

    /// An integer of at most 32 bits, with the bits above it defined.
    pub fn extended(&mut self, word: Value, ty: Type, is_signed: bool) -> Value {
        let spare = 32 - i64::from(ty.bits());
        match (ty, is_signed) {
            (Type::I1, true) => self.out.sign_extend(word, Type::I32),
            (Type::I1, false) => self.out.zero_extend(word, Type::I32),
            (_, false) => self.with_constant(Op::And, word, ty.mask() as i64),
            (_, true) => {
                let raised = self.with_constant(Op::Shl, word, spare);
                self.with_constant(Op::AShr, raised, spare)
            }
        }
    }

    pub fn operation(&mut self, value: Value) -> Outcome<Wide> {
        let (body, inst) = (self.source.body, self.source.body[value]);
        let (mut operands, count) = ([one(Value::NONE); 3], body.operands(value).len());
        for (parts, &operand) in operands.iter_mut().zip(body.operands(value)) {
            *parts = self.parts(operand)?;
        }
        let Inst { op, ty, mode, .. } = inst;
        let [a, b, c] = operands;
        if count == 0 {
            return Err(value);
        }
        let from = body.ty(inst.args[0]);
        let is_word = |ty: Type| word_type(ty) == ty;
        let high_if_wide = |high: Value| if ty.bits() == 64 { high } else { Value::NONE };
        Ok(match op {
            Op::Select if ty.bits() == 64 => self.out.wide_select(a.low, b, c),
            Op::Select => one(self.out.select(a.low, b.low, c.low)),
            Op::Bitcast => Wide { low: self.out.bitcast(a.low, word_type(ty)), ..a },
            Op::Trunc if ty == Type::I1 => one(self.lowest_bit(a.low)),
            Op::Trunc => one(a.low),
            Op::ZExt | Op::SExt => {
                let low = self.extended(a.low, from, op == Op::SExt);
                let high = if op == Op::SExt { self.with_constant(Op::AShr, low, 31) } else { self.word(0) };
                Wide { low, high: high_if_wide(high) }
            }
            Op::HighHalf if from == Type::I64 => one(a.high),
            Op::HighHalf => one(self.with_constant(Op::LShr, a.low, ty.bits().into())),
            Op::Pack if ty == Type::I64 => Wide { low: a.low, high: b.low },
            Op::Pack => {
                let low = self.extended(a.low, from, false);
                let high = self.with_constant(Op::Shl, b.low, from.bits().into());
                one(self.plain(Op::Or, low, high))
            }
            // A pointer stays in its object, so it never carries into its tag.
            Op::PtrAdd => Wide { low: self.plain(Op::Add, a.low, b.low), ..a },
            Op::SpaceCast => {
                Wide { high: high_if_wide(if from.bits() == 64 { a.high } else { self.word(tag(from)) }), ..a }
            }
            Op::IsSpace => one(self.is_in_space(a.high, Type::ALL[inst.immediate() as usize])),
            Op::CopySign => self.change_sign(op, ty, a, b),
            Op::FNeg | Op::FAbs if ty != Type::F32 => self.change_sign(op, ty, a, b),
            _ if from == Type::F64 || ty == Type::F64 => return Err(value),
            _ if from.bits() == 64 => self.wide_operation(inst, a, b).ok_or(value)?,
            _ if from == Type::I1 && !matches!(op, Op::And | Op::Or | Op::Xor) => {
                one(self.narrow_operation(inst, from, a, b))
            }
            _ if is_word(from) && is_word(ty) => one(self.out.emit(op, ty, mode, &[a.low, b.low, c.low][..count])),
            _ if !from.is_float() && !matches!(op, Op::FromE4m3 | Op::FromE5m2) => {
                one(self.narrow_operation(inst, from, a, b))
            }
            _ => return Err(value),
        })
    }

    /// Constant data counts as being in global memory too.
    fn is_in_space(&mut self, high: Value, space: Type) -> Value {
        let shown = if space == Type::GlobalPtr { !i64::from(tag(Type::ConstantPtr)) } else { -1 };
        let shown = self.with_constant(Op::And, high, shown);
        self.out.compare_constant(Mode::EQ, shown, tag(space).into())
    }

    fn change_sign(&mut self, op: Op, ty: Type, a: Wide, b: Wide) -> Wide {
        let signs = match ty {
            Type::F16 | Type::BF16 => 0x8000,
            Type::F16x2 | Type::BF16x2 => 0x8000_8000,
            _ => 0x8000_0000,
        };
        let top_of = |parts: Wide| if ty == Type::F64 { parts.high } else { parts.low };
        let bits = self.out.bitcast(top_of(a), Type::I32);
        let mut top = if op == Op::FNeg {
            self.with_constant(Op::Xor, bits, signs)
        } else {
            self.with_constant(Op::And, bits, !signs)
        };
        if op == Op::CopySign {
            let other = self.out.bitcast(top_of(b), Type::I32);
            let sign = self.with_constant(Op::And, other, signs);
            top = self.plain(Op::Or, top, sign);
        }
        if ty == Type::F64 { Wide { high: top, ..a } } else { one(self.out.bitcast(top, word_type(ty))) }
    }

    /// An operation of one or two operands, on integers of under 32 bits or on short pointers.
    fn narrow_operation(&mut self, Inst { op, ty, mode, .. }: Inst, from: Type, a: Wide, b: Wide) -> Value {
        use Op::*;
        let is_signed = match op {
            Add | Sub | Mul | Shl | And | Or | Xor => return self.plain(op, a.low, b.low),
            ICmp => !mode.has(Mode::UNSIGNED) && !matches!(mode, Mode::EQ | Mode::NE),
            _ => matches!(op, AShr | SMin | SMax | Abs | SToF | SDiv | SRem),
        };
        let count = op.info().operands.len();
        let first = self.extended(a.low, from, is_signed);
        let second =
            if count == 1 || matches!(op, LShr | AShr) { b.low } else { self.extended(b.low, from, is_signed) };
        let result_type = if op == ICmp || ty == Type::F32 { ty } else { Type::I32 };
        let result = self.out.emit(op, result_type, mode, &[first, second][..count]);
        if ty == Type::I1 && op != ICmp { self.lowest_bit(result) } else { result }
    }

    fn wide_operation(&mut self, Inst { op, mode, .. }: Inst, a: Wide, b: Wide) -> Option<Wide> {
        use Op::*;
        Some(match op {
            Add | Sub | Mul | And | Or | Xor => self.out.wide_binary(op, a, b),
            Shl | LShr | AShr => self.out.wide_shift(op, a, b.low),
            ICmp => one(self.out.wide_compare(mode, a, b)),
            // The builder makes these of a compare and a select, after they have been expanded.
            SMin | SMax | UMin | UMax => {
                let order = if matches!(op, SMin | UMin) { Mode::SLT } else { Mode::SGT };
                let is_first = self.out.wide_compare(order | Mode::UNSIGNED.when(matches!(op, UMin | UMax)), a, b);
                self.out.wide_select(is_first, a, b)
            }
            PopCount | BitReverse => {
                let [of_low, of_high] = [a.low, a.high].map(|word| self.out.unary(op, Mode::NONE, word));
                if op == PopCount { one(self.plain(Add, of_low, of_high)) } else { Wide { low: of_high, high: of_low } }
            }
            _ => return None,
        })
    }
}
