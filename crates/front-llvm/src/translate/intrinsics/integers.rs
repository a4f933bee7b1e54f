//! The generic intrinsics on integers, at any width and in any number of lanes.

use smallvec::SmallVec;
use warpsmith_ir::{Mode, Op, Type, Value};

use super::{Call, Known};
use crate::Result;
use crate::translate::bits::Bits;
use crate::translate::integers::Int;
use crate::translate::{Parts, Translator};

/// What `sadd`, `umul` and so on do, and whether they are signed.
fn signed_operation(word: &str) -> Option<(Op, bool)> {
    let (sign, name) = word.split_at_checked(1).filter(|(sign, _)| matches!(*sign, "s" | "u"))?;
    let op = match name {
        "add" => Op::Add,
        "sub" => Op::Sub,
        "mul" => Op::Mul,
        "shl" => Op::Shl,
        "div" => Op::UDiv,
        _ => return None,
    };
    Some((op, sign == "s"))
}

pub fn extreme_named(word: &str) -> Option<Op> {
    crate::unit::named(&[("smin", Op::SMin), ("smax", Op::SMax), ("umin", Op::UMin), ("umax", Op::UMax)], word)
}

impl Translator<'_, '_> {
    /// Computes each lane from the first `count` arguments, which are integers of one type.
    pub(super) fn int_lanes(
        &mut self,
        call: &Call,
        count: usize,
        mut compute: impl FnMut(&mut Self, &[Int]) -> Int,
    ) -> Result<Parts> {
        self.takes(call, &"^^^*"[3 - count..])?;
        let bits = self.int_bits(call, self.type_of(call.arguments[0]))?;
        self.by_lane(&call.arguments[..count], |translator, lanes| {
            let ints: SmallVec<[Int; 3]> = lanes.iter().map(|words| Int::new(words, bits)).collect();
            Ok(compute(translator, &ints).words)
        })
    }

    pub(super) fn integer_intrinsic(&mut self, call: &Call, words: &[&str]) -> Known {
        let count =
            |translator: &mut Self, count: Value, like: &Int| translator.resize(&Int::of(count, 32), like.bits, false);
        match (words, words.first().and_then(|word| signed_operation(word))) {
            ([word, ..], _) if let Some(op) = extreme_named(word) => {
                self.int_lanes(call, 2, |t, x| t.combine(op, &x[0], &x[1]))
            }
            (["abs", ..], _) => self.int_lanes(call, 1, |t, x| match x[0].bits {
                8 | 16 | 32 | 64 => Int::of(t.out.unary(Op::Abs, Mode::NONE, x[0].words[0]), x[0].bits),
                _ => t.magnitude(&x[0]).0,
            }),
            ([word @ ("scmp" | "ucmp"), ..], _) => {
                let bits = self.int_bits(call, call.result)?;
                let less = Mode::SLT | Mode::UNSIGNED.when(*word == "ucmp");
                self.int_lanes(call, 2, |t, x| {
                    let [above, below] = [less.swapped(), less].map(|order| Int::of(t.compare(order, &x[0], &x[1]), 1));
                    let [above, below] = [above, below].map(|truth| t.resize(&truth, bits, false));
                    t.combine(Op::Sub, &above, &below)
                })
            }
            (["ctpop", ..], _) => self.int_lanes(call, 1, |t, x| {
                let set = t.set_bits(&x[0]);
                count(t, set, &x[0])
            }),
            ([word @ ("ctlz" | "cttz"), ..], _) => self.int_lanes(call, 1, |t, x| {
                let from_top = if *word == "cttz" { t.reverse_bits(&x[0]) } else { x[0].clone() };
                let zeros = t.leading_zeros(&from_top);
                count(t, zeros, &x[0])
            }),
            (["bitreverse", ..], _) => self.int_lanes(call, 1, |t, x| t.reverse_bits(&x[0])),
            (["bswap", ..], _) => self.int_lanes(call, 1, |t, x| t.reverse_bytes(&x[0])),
            ([word @ ("fshl" | "fshr"), ..], _) => {
                self.int_lanes(call, 3, |t, x| t.funnel(*word == "fshl", &x[0], &x[1], &x[2]))
            }
            ([_, "with", "overflow", ..], Some((op @ (Op::Add | Op::Sub | Op::Mul), is_signed))) => {
                let mut flags = Parts::new();
                let mut parts = self.int_lanes(call, 2, |t, x| {
                    let (result, overflows) = t.overflowing(op, is_signed, &x[0], &x[1]);
                    flags.push(overflows);
                    result
                })?;
                parts.extend(flags);
                Ok(parts)
            }
            ([_, "sat", ..], Some((op @ (Op::Add | Op::Sub | Op::Shl), is_signed))) => {
                self.int_lanes(call, 2, |t, x| t.saturating(op, is_signed, &x[0], &x[1]))
            }
            ([_, "fix", rest @ ..], Some((op @ (Op::Mul | Op::UDiv), is_signed))) => {
                self.takes(call, "==w")?;
                let scale = self.immediate(call, 2)? as i64;
                self.int_lanes(call, 2, |t, x| {
                    let exact = t.fixed_point(op, is_signed, scale, x);
                    let result =
                        if rest.first() == Some(&"sat") { t.clamp(exact, x[0].bits, is_signed) } else { exact };
                    t.resize(&result, x[0].bits, false)
                })
            }
            _ => return Ok(None),
        }
        .map(Some)
    }

    fn reverse_bytes(&mut self, int: &Int) -> Int {
        let (mut own, mut reversed) = (Bits::default(), Bits::default());
        own.push_int(int);
        let (width, selector) =
            if int.bits.is_multiple_of(32) { (32, self.out.constant(Type::I32, 0x0123)) } else { (8, Value::NONE) };
        for start in (0..int.bits).step_by(width as usize).rev() {
            let piece = own.take_int(&mut self.out, start, width).words[0];
            let piece = if width == 8 {
                piece
            } else {
                self.out.emit(Op::BytePermute, Type::I32, Mode::NONE, &[piece, piece, selector])
            };
            reversed.push(piece, width);
        }
        reversed.take_int(&mut self.out, 0, int.bits)
    }

    pub(super) fn funnel(&mut self, goes_left: bool, high: &Int, low: &Int, amount: &Int) -> Int {
        let bits = high.bits;
        if bits == 32 {
            let op = if goes_left { Op::FunnelShl } else { Op::FunnelShr };
            return Int::of(
                self.out.emit(op, Type::I32, Mode::NONE, &[low.words[0], high.words[0], amount.words[0]]),
                bits,
            );
        }
        let amount = match bits.is_power_of_two() {
            true => self.combine_with(Op::And, amount, i64::from(bits) - 1),
            false => self.combine_with(Op::URem, amount, bits.into()),
        };
        let last = self.int_constant(bits, i64::from(bits) - 1);
        let rest = self.combine(Op::Sub, &last, &amount);
        let (kept, along, entering, against) =
            if goes_left { (high, Op::Shl, low, Op::LShr) } else { (low, Op::LShr, high, Op::Shl) };
        // In two steps, so that no shift is by the whole width.
        let entering = self.combine_with(against, entering, 1);
        let (kept, entering) = (self.combine(along, kept, &amount), self.combine(against, &entering, &rest));
        self.combine(Op::Or, &kept, &entering)
    }

    /// The wrapped result, and whether the exact one differs.
    fn overflowing(&mut self, op: Op, is_signed: bool, a: &Int, b: &Int) -> (Int, Value) {
        let result = self.combine(op, a, b);
        let overflows = match op {
            Op::Shl => {
                let back = self.combine(if is_signed { Op::AShr } else { Op::LShr }, &result, b);
                self.compare(Mode::NE, &back, a)
            }
            Op::Mul if matches!(a.bits, 32 | 64) => {
                let op = if is_signed { Op::SMulHi } else { Op::UMulHi };
                let high = self.out.binary(op, Mode::NONE, a.words[0], b.words[0]);
                let sign = self.out.binary_constant(Op::AShr, Mode::NONE, result.words[0], i64::from(a.bits) - 1);
                if is_signed { self.out.compare(Mode::NE, high, sign) } else { self.out.is_non_zero(high) }
            }
            Op::Mul => {
                let [a, b, wrapped] = [a, b, &result].map(|int| self.resize(int, (2 * a.bits).max(32), is_signed));
                let exact = self.combine(op, &a, &b);
                self.compare(Mode::NE, &exact, &wrapped)
            }
            _ if is_signed => {
                let fell = self.compare(Mode::SLT, &result, a);
                let should_fall = self.compare_with(if op == Op::Add { Mode::SLT } else { Mode::SGT }, b, 0);
                self.out.binary(Op::Xor, Mode::NONE, fell, should_fall)
            }
            Op::Add => self.compare(Mode::ULT, &result, a),
            _ => self.compare(Mode::ULT, a, b),
        };
        (result, overflows)
    }

    /// The least and the greatest integer of a width.
    pub(super) fn bounds(&mut self, bits: u32, is_signed: bool) -> [Int; 2] {
        let ones = self.int_constant(bits, -1);
        let most = if is_signed { self.combine_with(Op::LShr, &ones, 1) } else { ones };
        [self.combine_with(Op::Xor, &most, -1), most]
    }

    fn saturating(&mut self, op: Op, is_signed: bool, a: &Int, b: &Int) -> Int {
        let (result, overflows) = self.overflowing(op, is_signed, a, b);
        let [least, most] = self.bounds(a.bits, is_signed);
        let goes_down = if is_signed { self.compare_with(Mode::SLT, a, 0) } else { self.out.boolean(op == Op::Sub) };
        let bound = self.choose(goes_down, &least, &most);
        self.choose(overflows, &bound, &result)
    }

    /// A product or quotient of numbers with `scale` bits of fraction, in an integer that is wide enough for any.
    fn fixed_point(&mut self, op: Op, is_signed: bool, scale: i64, operands: &[Int]) -> Int {
        let wide = (2 * operands[0].bits + 1).next_power_of_two().max(32);
        let [a, b] = [0, 1].map(|side| self.resize(&operands[side], wide, is_signed));
        if op == Op::Mul {
            let product = self.combine(Op::Mul, &a, &b);
            self.combine_with(Op::AShr, &product, scale)
        } else {
            let raised = self.combine_with(Op::Shl, &a, scale);
            self.combine(Op::SDiv, &raised, &b)
        }
    }

    /// Brings a wider, signed integer within the bounds of one of `bits` bits.
    fn clamp(&mut self, mut int: Int, bits: u32, is_signed: bool) -> Int {
        for (bound, op) in self.bounds(bits, is_signed).into_iter().zip([Op::SMax, Op::SMin]) {
            let bound = self.resize(&bound, int.bits, is_signed);
            int = self.combine(op, &int, &bound);
        }
        int
    }
}
