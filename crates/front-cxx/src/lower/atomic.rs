//! The atomic builtins.

use warpsmith_ir as ir;
use warpsmith_ir::{Mode, Op, Value};

use super::function::Emitter;
use crate::sema::{Checked, Failed};
use crate::syntax::Pos;
use crate::tree::{Atomic, BinaryOp, Nodes};

impl<'a> Emitter<'_, '_, 'a> {
    pub fn atomic(&mut self, operation: Atomic, mode: Mode, arguments: Nodes<'a>, pos: Pos) -> Checked<Value> {
        let ty = self.unit.sema.types.pointee(arguments[0].ty).ok_or(Failed)?;
        let (address, value_type) = (self.address(arguments[0])?, self.unit.value_type(ty));
        let bits = if value_type == ir::Type::I1 { ir::Type::I8 } else { value_type.as_int() };
        let mut operands = [Value::NONE; 2];
        for (operand, argument) in operands.iter_mut().zip(&arguments[1..]) {
            *operand = self.scalar(argument)?.low;
        }
        self.locate_at(pos);
        let (mut value, access) = (operands[0], mode | Mode::aligned(bits.bytes()));
        let combiner = match operation {
            Atomic::Load => {
                let loaded = self.builder.load(bits, address, access);
                return Ok(if value_type == ir::Type::I1 {
                    self.builder.is_non_zero(loaded)
                } else {
                    self.builder.bitcast(loaded, value_type)
                });
            }
            Atomic::Store => {
                let stored = if value_type == ir::Type::I1 {
                    self.builder.zero_extend(value, bits)
                } else {
                    self.builder.bitcast(value, bits)
                };
                self.builder.store(address, stored, access);
                return Ok(Value::NONE);
            }
            Atomic::CompareExchange => return Ok(self.compare_exchange(address, operands, bits, mode)),
            Atomic::FetchMinimum | Atomic::FetchMaximum if ty.is_float() => {
                let op = if operation == Atomic::FetchMinimum { Op::FMin } else { Op::FMax };
                return Ok(self.swap_until_stored(address, op, value, mode));
            }
            Atomic::Exchange => {
                value = self.builder.bitcast(value, bits);
                Mode::COMBINE_EXCHANGE
            }
            Atomic::Fetch(BinaryOp::Subtract) => {
                value = if ty.is_float() {
                    self.builder.unary(Op::FNeg, Mode::NONE, value)
                } else {
                    self.builder.negate(Mode::NONE, value)
                };
                Mode::COMBINE_ADD
            }
            Atomic::Fetch(BinaryOp::And) => Mode::COMBINE_AND,
            Atomic::Fetch(BinaryOp::Or) => Mode::COMBINE_OR,
            Atomic::Fetch(BinaryOp::Xor) => Mode::COMBINE_XOR,
            Atomic::Fetch(_) => Mode::COMBINE_ADD,
            Atomic::FetchMinimum if ty.is_signed() => Mode::COMBINE_SMIN,
            Atomic::FetchMinimum => Mode::COMBINE_UMIN,
            Atomic::FetchMaximum if ty.is_signed() => Mode::COMBINE_SMAX,
            Atomic::FetchMaximum => Mode::COMBINE_UMAX,
        };
        let old = self.builder.emit(Op::Atomic, self.builder.ty(value), mode | combiner, &[address, value]);
        Ok(self.builder.bitcast(old, value_type))
    }

    fn compare_exchange(
        &mut self,
        address: Value,
        [expected_at, new]: [Value; 2],
        bits: ir::Type,
        mode: Mode,
    ) -> Value {
        let (access, new) = (Mode::aligned(bits.bytes()), self.builder.bitcast(new, bits));
        let expected = self.builder.load(bits, expected_at, access);
        let old = self.builder.emit(Op::CompareSwap, bits, mode, &[address, expected, new]);
        self.builder.store(expected_at, old, access);
        self.builder.compare(Mode::EQ, old, expected)
    }

    /// Combines a float into memory by an operation that no atomic instruction has, and gives the old value.
    fn swap_until_stored(&mut self, address: Value, op: Op, operand: Value, mode: Mode) -> Value {
        let float = self.builder.ty(operand);
        let bits = float.as_int();
        let guess = self.builder.declare(bits);
        let [again, done] = self.builder.create_blocks();
        let first =
            self.builder.load(bits, address, Mode::aligned(bits.bytes()) | Mode::RELAXED | mode.get(ir::Field::SCOPE));
        self.builder.set(guess, first);
        self.builder.jump(again);
        self.builder.switch_to(again);
        let expected = self.builder.get(guess);
        let previous = self.builder.bitcast(expected, float);
        let combined = self.builder.binary(op, Mode::NONE, previous, operand);
        let new = self.builder.bitcast(combined, bits);
        let old = self.builder.emit(Op::CompareSwap, bits, mode, &[address, expected, new]);
        let is_stored = self.builder.compare(Mode::EQ, old, expected);
        self.builder.set(guess, old);
        self.builder.branch(is_stored, done, again);
        self.builder.seal(again);
        self.builder.seal_and_switch_to(done);
        previous
    }
}
