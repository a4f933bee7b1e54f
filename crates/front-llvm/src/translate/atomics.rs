//! `atomicrmw` and `cmpxchg`. What the hardware does not do in one step is retried with a compare-and-swap.

use warpsmith_ir::{Builder, Field, Mode, Op, Type, Value};

use super::integers::Int;
use super::{Parts, Translator, one};
use crate::Result;
use crate::types::TypeId;
use crate::unit::{Operand, Update};

fn combiner_of(update: Update, bits: u32) -> Option<Mode> {
    Some(match update {
        _ if !matches!(bits, 32 | 64) => return None,
        Update::Exchange => Mode::COMBINE_EXCHANGE,
        Update::Int(Op::Add | Op::Sub) => Mode::COMBINE_ADD,
        Update::Int(Op::And) => Mode::COMBINE_AND,
        Update::Int(Op::Or) => Mode::COMBINE_OR,
        Update::Int(Op::Xor) => Mode::COMBINE_XOR,
        Update::Int(Op::SMin) => Mode::COMBINE_SMIN,
        Update::Int(Op::SMax) => Mode::COMBINE_SMAX,
        Update::Int(Op::UMin) => Mode::COMBINE_UMIN,
        Update::Int(Op::UMax) => Mode::COMBINE_UMAX,
        Update::Increment if bits == 32 => Mode::COMBINE_INCREMENT,
        Update::Decrement if bits == 32 => Mode::COMBINE_DECREMENT,
        _ => return None,
    })
}

impl Translator<'_, '_> {
    fn is_private(&self, address: Value) -> bool {
        self.out.ty(self.out.most_specific(address)) == Type::LocalPtr
    }

    /// `mode` holds the ordering and the scope.
    pub(super) fn atomic_update(
        &mut self,
        update: Update,
        pointer: Operand,
        operand: Operand,
        mode: Mode,
    ) -> Result<Parts> {
        let (ty, mode) = (self.type_of(operand), mode.without(Mode::VOLATILE));
        let address = self.pointer(pointer)?;
        let parts = self.operand(operand)?;
        let word = self.atomic_word(ty)?;
        if let Update::Float(_) | Update::KeepingNan(_) = update {
            self.float_type(ty)?;
        }
        let data = &self.types[ty];
        let summed = match (data.part, data.lanes) {
            (Type::F16, 2) => Some(Type::F16x2),
            (Type::BF16, 2) => Some(Type::BF16x2),
            (float, 1) => Some(float),
            _ => None,
        };
        let native = match update {
            _ if self.is_private(address) => None,
            Update::Float(Op::FAdd) => summed.map(|float| (Mode::COMBINE_ADD, float)),
            _ => combiner_of(update, data.bits).map(|combiner| (combiner, word)),
        };
        let old = match native {
            Some((combiner, operated)) => {
                let value = self.word_of(ty, &parts, operated)?;
                let value = if update == Update::Int(Op::Sub) { self.out.negate(Mode::NONE, value) } else { value };
                self.out.emit(Op::Atomic, operated, mode | combiner, &[address, value])
            }
            None => self.retry(address, word, mode, |translator, old| {
                let old = translator.value_of_word(old, ty)?;
                let new = translator.updated(update, ty, &old, &parts);
                translator.word_of(ty, &new, word)
            })?,
        };
        self.value_of_word(old, ty)
    }

    fn updated(&mut self, update: Update, ty: TypeId, old: &[Value], operand: &[Value]) -> Parts {
        let (bits, lanes) = (self.types[ty].bits, old.iter().zip(operand));
        let (old, operand) = (Int::new(old, bits), Int::new(operand, bits));
        let (condition, if_true, if_false) = match update {
            Update::Exchange => return operand.words,
            Update::Int(op) => return self.combine(op, &old, &operand).words,
            Update::Float(op) => return lanes.map(|(&a, &b)| self.float(op, &[a, b])).collect(),
            Update::KeepingNan(op) => return lanes.map(|(&a, &b)| self.extreme_or_nan(op, a, b)).collect(),
            Update::Nand => {
                let both = self.combine(Op::And, &old, &operand);
                return self.combine_with(Op::Xor, &both, -1).words;
            }
            Update::Increment => (
                self.compare(Mode::UGE, &old, &operand),
                self.int_constant(bits, 0),
                self.combine_with(Op::Add, &old, 1),
            ),
            Update::Decrement => {
                // Zero wraps round to what is at least the operand.
                let less = self.combine_with(Op::Sub, &old, 1);
                (self.compare(Mode::UGE, &less, &operand), operand, less)
            }
            Update::SubtractIfAble | Update::SubtractToZero => {
                let otherwise = if update == Update::SubtractIfAble { old.clone() } else { self.int_constant(bits, 0) };
                (self.compare(Mode::UGE, &old, &operand), self.combine(Op::Sub, &old, &operand), otherwise)
            }
        };
        self.choose(condition, &if_true, &if_false).words
    }

    /// Replaces the integer at an address by what `change` makes of it, in one atomic step. Gives the old one.
    fn retry(
        &mut self,
        address: Value,
        ty: Type,
        mode: Mode,
        change: impl FnOnce(&mut Self, Value) -> Result<Value>,
    ) -> Result<Value> {
        if self.is_private(address) {
            let old = self.out.load(ty, address, Mode::aligned(ty.bytes()));
            let new = change(self, old)?;
            self.out.store(address, new, Mode::aligned(ty.bytes()));
            return Ok(old);
        }
        // A narrow integer is changed within its word.
        let (word, out) = (if ty.bits() < 32 { Type::I32 } else { ty }, &mut self.out);
        let address = out.most_specific(address);
        let number = out.bitcast(address, out.ty(address).as_int());
        let within = out.binary_constant(Op::And, Mode::NONE, number, (word.bytes() - ty.bytes()).into());
        let back = out.negate(Mode::NONE, within);
        let byte = out.zero_extend(within, Type::I32);
        let address = out.ptr_add(address, back);
        let shift = out.binary_constant(Op::Shl, Mode::NONE, byte, 3);
        let field = |out: &mut Builder, whole: Value| {
            let lowered = out.binary(Op::LShr, Mode::NONE, whole, shift);
            out.truncate(lowered, ty)
        };
        let first = out.load(word, address, mode.with(Field::ORDERING, Mode::RELAXED) | Mode::aligned(word.bytes()));
        let last = self.repeat(&[first], |translator, state| {
            let old = field(&mut translator.out, state[0]);
            let (mut new, out) = (change(translator, old)?, &mut translator.out);
            if word != ty {
                let flipped = out.binary(Op::Xor, Mode::NONE, old, new);
                let flipped = out.zero_extend(flipped, word);
                let placed = out.binary(Op::Shl, Mode::NONE, flipped, shift);
                new = out.binary(Op::Xor, Mode::NONE, state[0], placed);
            }
            let found = out.emit(Op::CompareSwap, word, mode, &[address, state[0], new]);
            Ok((one(found), out.compare(Mode::NE, found, state[0])))
        })?;
        Ok(field(&mut self.out, last[0]))
    }

    /// Of an address, the expected value and the new one. Gives the old value, and whether it was the expected one.
    pub(super) fn compare_exchange(&mut self, operands: &[Operand], mode: Mode) -> Result<Parts> {
        let (ty, mode) = (self.type_of(operands[1]), mode.without(Mode::VOLATILE));
        let (address, word) = (self.pointer(operands[0])?, self.atomic_word(ty)?);
        let mut as_word = |operand| self.operand(operand).and_then(|parts| self.word_of(ty, &parts, word));
        let (expected, new) = (as_word(operands[1])?, as_word(operands[2])?);
        let old = if word.bits() >= 32 && !self.is_private(address) {
            self.out.emit(Op::CompareSwap, word, mode, &[address, expected, new])
        } else {
            self.retry(address, word, mode, |translator, old| {
                let is_expected = translator.out.compare(Mode::EQ, old, expected);
                Ok(translator.out.select(is_expected, new, old))
            })?
        };
        let mut parts = self.value_of_word(old, ty)?;
        parts.push(self.out.compare(Mode::EQ, old, expected));
        Ok(parts)
    }
}
