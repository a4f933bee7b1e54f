//! The generic intrinsics on floats. Those that are no single operation call the device library.

use smallvec::SmallVec;
use warpsmith_ir::{Field, Layout, Mode, Op, Type, Value, float_bits};

use super::{Call, Known};
use crate::Result;
use crate::translate::integers::Int;
use crate::translate::{Parts, Translator, one};
use crate::types::{Kind, TypeId};
use crate::unit::{Cast, ConstantKind, FLOAT_CONDITIONS, Flags, Operand, named};

/// The operation, its mode and its number of operands, for an intrinsic that is just that.
fn operation_named(word: &str) -> Option<(Op, Mode, usize)> {
    Some(match word {
        "fabs" => (Op::FAbs, Mode::NONE, 1),
        "sqrt" => (Op::Sqrt, Mode::NONE, 1),
        "floor" => (Op::FRound, Mode::DOWN, 1),
        "ceil" => (Op::FRound, Mode::UP, 1),
        "trunc" => (Op::FRound, Mode::TOWARD_ZERO, 1),
        "rint" | "nearbyint" | "roundeven" => (Op::FRound, Mode::NEAREST, 1),
        "copysign" => (Op::CopySign, Mode::NONE, 2),
        "minnum" | "minimumnum" => (Op::FMin, Mode::NONE, 2),
        "maxnum" | "maximumnum" => (Op::FMax, Mode::NONE, 2),
        "fadd" => (Op::FAdd, Mode::NONE, 2),
        "fsub" => (Op::FSub, Mode::NONE, 2),
        "fmul" => (Op::FMul, Mode::NONE, 2),
        "fdiv" => (Op::FDiv, Mode::NONE, 2),
        "fma" | "fmuladd" => (Op::Fma, Mode::NONE, 3),
        _ => return None,
    })
}

/// The hardware's approximation of a function, with factors for its operand and for its result.
fn approximation_of(name: &str) -> Option<(Op, f64, f64)> {
    use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};
    Some(match name {
        "sin" => (Op::Sin, 1.0, 1.0),
        "cos" => (Op::Cos, 1.0, 1.0),
        "exp2" => (Op::Exp2, 1.0, 1.0),
        "exp" => (Op::Exp2, LOG2_E, 1.0),
        "exp10" => (Op::Exp2, LOG2_10, 1.0),
        "log2" => (Op::Log2, 1.0, 1.0),
        "log" => (Op::Log2, 1.0, LN_2),
        "log10" => (Op::Log2, 1.0, LOG10_2),
        _ => return None,
    })
}

const ROUNDINGS: [(&str, Mode); 5] = [
    ("round.dynamic", Mode::NEAREST),
    ("round.tonearest", Mode::NEAREST),
    ("round.towardzero", Mode::TOWARD_ZERO),
    ("round.downward", Mode::DOWN),
    ("round.upward", Mode::UP),
];

impl<'t> Translator<'t, '_> {
    /// Computes each lane from arguments that fit a pattern of `takes`. The first is of floats.
    pub(super) fn float_by_lane(
        &mut self,
        call: &Call,
        pattern: &str,
        mut compute: impl FnMut(&mut Self, &[Value]) -> Result<Parts>,
    ) -> Result<Parts> {
        self.takes(call, pattern)?;
        self.float_type(self.type_of(call.arguments[0]))?;
        self.by_lane(call.arguments, |translator, lanes| {
            compute(translator, &lanes.iter().map(|lane| lane[0]).collect::<Parts>())
        })
    }

    pub(super) fn float_intrinsic(&mut self, call: &Call, words: &[&str]) -> Known {
        match words {
            ["experimental", "constrained", name, ..] => return self.constrained(call, name),
            [name, ..] if let Some((op, mode, count)) = operation_named(name) => {
                self.float_operation(call, op, mode, count)
            }
            [name @ ("minimum" | "maximum"), ..] => {
                let op = if *name == "minimum" { Op::FMin } else { Op::FMax };
                match call.flags.contains(Flags::NO_NANS) {
                    true => self.float_operation(call, op, Mode::NONE, 2),
                    false => self.float_by_lane(call, "==", |t, x| Ok(one(t.extreme_or_nan(op, x[0], x[1])))),
                }
            }
            [name @ ("sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh"), ..]
            | [name @ ("exp" | "exp2" | "exp10" | "log" | "log2" | "log10"), ..] => {
                self.float_by_lane(call, "=", |t, x| t.elementary(name, x[0], call.flags).map(one))
            }
            [name @ ("pow" | "atan2"), ..] => self.float_by_lane(call, "==", |t, x| t.maths(name, x).map(one)),
            [name @ ("powi" | "ldexp"), ..] => {
                self.takes(call, "=I")?;
                let bits = self.int_bits(call, self.type_of(call.arguments[1]))?;
                self.float_by_lane(call, "=I", |t, x| {
                    let exponent = t.clamp_to_word(&Int::of(x[1], bits.min(64)));
                    t.maths(name, &[x[0], exponent]).map(one)
                })
            }
            [name @ ("sincos" | "sincospi" | "modf" | "frexp"), ..] => self.float_pair(call, name),
            ["round", ..] => self.float_by_lane(call, "=", |t, x| Ok(one(t.round_away(x[0])))),
            [name @ ("lround" | "llround" | "lrint" | "llrint"), ..] => {
                let bits = self.int_bits(call, call.result)?;
                self.float_by_lane(call, "?", |t, x| {
                    let whole = if name.ends_with("round") { t.round_away(x[0]) } else { t.float(Op::FRound, x) };
                    Ok(t.float_to_int(whole, true, bits).words)
                })
            }
            ["canonicalize", ..] => self.float_by_lane(call, "=", |t, x| {
                let unit = t.out.float(t.out.ty(x[0]), 1.0);
                let flushed = t.float(Op::FMul, &[x[0], unit]);
                Ok(one(t.extreme_or_nan(Op::FMax, flushed, flushed)))
            }),
            ["is", "fpclass", ..] => {
                self.takes(call, "?w")?;
                let classes = self.immediate(call, 1)?;
                self.float_by_lane(call, "?w", |t, x| Ok(one(t.is_in_classes(x[0], classes))))
            }
            [name @ ("fptosi" | "fptoui"), "sat", ..] => {
                let bits = self.int_bits(call, call.result)?;
                self.float_by_lane(call, "?", |t, x| Ok(t.saturate_to_int(x[0], *name == "fptosi", bits).words))
            }
            ["fptrunc", "round", ..] => return self.constrained(call, "fptrunc"),
            ["convert", "to", "fp16", ..] => self.float_by_lane(call, "?", |t, x| {
                let half = t.convert_float(x[0], Type::F16, Mode::NEAREST);
                Ok(one(t.out.bitcast(half, Type::I16)))
            }),
            ["convert", "from", "fp16", ..]
                if self.takes(call, "?").is_ok() && self.type_of(call.arguments[0]) == TypeId::I16 =>
            {
                let (bits, to) = (self.scalar(call, 0)?, self.float_type(call.result)?);
                let half = self.out.bitcast(bits, Type::F16);
                Ok(one(self.convert_float(half, to, Mode::NEAREST)))
            }
            _ => return Ok(None),
        }
        .map(Some)
    }

    fn float_operation(&mut self, call: &Call, op: Op, mode: Mode, count: usize) -> Result<Parts> {
        self.takes(call, &"==="[..count])?;
        let mode = mode | self.float_mode(op, self.float_type(call.result)?, call.flags);
        let operands = call.arguments.iter().map(|&argument| self.operand(argument));
        let operands: SmallVec<[Parts; 3]> = operands.collect::<Result<_>>()?;
        let is_directed = mode.get(Field::ROUNDING) != Mode::NEAREST;
        Ok(self.float_lanes(op, if is_directed { mode.without(Mode::CONTRACT) } else { mode }, &operands))
    }

    fn metadata_string(&self, argument: Operand) -> Option<&'t str> {
        let ConstantKind::Metadata(node) = self.unit.constant_kind(argument)? else { return None };
        self.unit.string(node)
    }

    /// An operation with strings after its operands. No GPU traps, so of those only a condition or rounding matters.
    fn constrained(&mut self, call: &Call, name: &str) -> Known {
        let count = call.arguments.iter().take_while(|&&argument| self.type_of(argument) != TypeId::METADATA).count();
        let (arguments, strings) = call.arguments.split_at(count);
        let call = &Call { arguments, ..*call };
        let first = strings.first().and_then(|&first| self.metadata_string(first)).unwrap_or("");
        let Some(rounding) = named(&ROUNDINGS, first).or((!first.starts_with("round.")).then_some(Mode::NEAREST))
        else {
            return self.fail(format!("the rounding {first:?} is not supported"));
        };
        let conversions = [
            ("fptosi", Cast::FloatToSigned),
            ("fptoui", Cast::FloatToUnsigned),
            ("sitofp", Cast::SignedToFloat),
            ("uitofp", Cast::UnsignedToFloat),
        ];
        match (name, operation_named(name)) {
            ("fptrunc" | "fpext", _) => {
                let to = self.float_type(call.result)?;
                self.float_by_lane(call, "?", |t, x| Ok(one(t.convert_float(x[0], to, rounding))))
            }
            ("fcmp" | "fcmps", _) if let Some(condition) = named(&FLOAT_CONDITIONS, first) => {
                self.float_by_lane(call, "?^", |t, x| Ok(one(t.compare_floats(condition, x[0], x[1]))))
            }
            (_, Some((op, mode, count))) => self.float_operation(call, op, mode | rounding, count),
            _ if rounding != Mode::NEAREST => {
                self.fail(format!("`{name}` is not supported with the rounding {first:?}"))
            }
            ("frem", _) => self.float_by_lane(call, "==", |t, x| t.maths("fmod", x).map(one)),
            _ if let Some(cast) = named(&conversions, name) => match *arguments {
                [only] if self.unit.can_cast(cast, self.type_of(only), call.result) => {
                    self.cast(cast, only, call.result)
                }
                _ => self.misuse(call),
            },
            _ => return self.float_intrinsic(call, &[name]),
        }
        .map(Some)
    }

    fn elementary(&mut self, name: &str, value: Value, flags: Flags) -> Result<Value> {
        let ty = self.out.ty(value);
        // Computed in f32, the hardware's powers and logarithms have bits to spare for a 16-bit result.
        let is_precise_enough =
            |op| flags.contains(Flags::APPROXIMATE) || (ty.bits() == 16 && matches!(op, Op::Exp2 | Op::Log2));
        let Some((op, before, after)) =
            approximation_of(name).filter(|found| ty != Type::F64 && is_precise_enough(found.0))
        else {
            return self.maths(name, &[value]);
        };
        let single = self.convert_float(value, Type::F32, Mode::NEAREST);
        let scaled = self.scale(single, before);
        let result = self.float(op, &[scaled]);
        let result = self.scale(result, after);
        Ok(self.convert_float(result, ty, Mode::NEAREST))
    }

    pub(super) fn scale(&mut self, value: Value, factor: f64) -> Value {
        let constant = self.out.float(self.out.ty(value), factor);
        if factor == 1.0 { value } else { self.float(Op::FMul, &[value, constant]) }
    }

    fn clamp_to_word(&mut self, int: &Int) -> Value {
        let mut clamped = int.clone();
        if int.bits > 32 {
            clamped = self.combine_with(Op::SMin, &clamped, i32::MAX.into());
            clamped = self.combine_with(Op::SMax, &clamped, i32::MIN.into());
        }
        self.resize(&clamped, 32, true).words[0]
    }

    /// An intrinsic with two results.
    fn float_pair(&mut self, call: &Call, name: &str) -> Result<Parts> {
        let second_type = self.types.member(call.result, 1).map(|field| self.types.lane_kind(field.ty));
        let mut seconds = Parts::new();
        let mut parts = self.float_by_lane(call, "?", |t, x| {
            let first = match (name, second_type) {
                ("frexp", Some(Kind::Int(bits))) => {
                    let slot = t.slot(Layout { size: 4, align: 4 });
                    let pointer = t.out.space_cast(slot, Type::Ptr);
                    let fraction = t.maths(name, &[x[0], pointer])?;
                    let exponent = Int::of(t.out.load(Type::I32, slot, Mode::aligned(4)), 32);
                    seconds.extend(t.resize(&exponent, bits, true).words);
                    fraction
                }
                ("sincos", _) => {
                    seconds.push(t.elementary("cos", x[0], call.flags)?);
                    t.elementary("sin", x[0], call.flags)?
                }
                ("sincospi", _) => {
                    seconds.push(t.maths("cospi", x)?);
                    t.maths("sinpi", x)?
                }
                _ => {
                    let whole = t.out.unary(Op::FRound, Mode::TOWARD_ZERO, x[0]);
                    let is_whole = t.out.compare(Mode::FOEQ, whole, x[0]);
                    let zero = t.out.float(t.out.ty(whole), 0.0);
                    let rest = t.float(Op::FSub, &[x[0], whole]);
                    let rest = t.out.select(is_whole, zero, rest);
                    seconds.push(whole);
                    t.float(Op::CopySign, &[rest, x[0]])
                }
            };
            Ok(one(first))
        })?;
        parts.extend(seconds);
        Ok(parts)
    }

    /// To the nearest whole number, and from a tie away from zero. It adds the last float below a half.
    fn round_away(&mut self, value: Value) -> Value {
        let ty = self.out.ty(value);
        let almost_half = self.out.constant(ty, float_bits(0.5, ty) - 1);
        let step = self.float(Op::CopySign, &[almost_half, value]);
        let moved = self.float(Op::FAdd, &[value, step]);
        self.out.unary(Op::FRound, Mode::TOWARD_ZERO, moved)
    }

    /// `classes` has a bit each for signalling and quiet NaNs, and then for each class from -infinity to +infinity.
    fn is_in_classes(&mut self, value: Value, classes: u64) -> Value {
        let out = &mut self.out;
        let format = out.ty(value);
        let bits = out.bitcast(value, format.as_int());
        let infinity = float_bits(f64::INFINITY, format);
        let least_normal = 1 << infinity.trailing_zeros();
        let top = format.as_int().signed_max() as u64;
        let magnitude = out.binary_constant(Op::And, Mode::NONE, bits, top as i64);
        let quiet = infinity + least_normal / 2;
        // Each range of magnitudes, with its class when negative and when positive.
        let ranges = [
            (infinity + 1, quiet - 1, 0, 0),
            (quiet, top, 1, 1),
            (infinity, infinity, 2, 9),
            (least_normal, infinity - 1, 3, 8),
            (1, least_normal - 1, 4, 7),
            (0, 0, 5, 6),
        ];
        let mut is_in_any = out.boolean(false);
        for (least, most, negative, positive) in ranges {
            let (tested, range) = match (classes >> negative & 1, classes >> positive & 1) {
                (0, 0) => continue,
                (1, 1) => (magnitude, least..=most),
                (1, _) => (bits, least + top + 1..=most + top + 1),
                _ => (bits, least..=most),
            };
            let above = out.binary_constant(Op::Sub, Mode::NONE, tested, *range.start() as i64);
            let is_in = out.compare_constant(Mode::ULE, above, (range.end() - range.start()) as i64);
            is_in_any = out.binary(Op::Or, Mode::NONE, is_in, is_in_any);
        }
        is_in_any
    }

    fn saturate_to_int(&mut self, value: Value, is_signed: bool, bits: u32) -> Int {
        let ty = if self.out.ty(value) == Type::F64 { Type::F64 } else { Type::F32 };
        let value = self.convert_float(value, ty, Mode::NEAREST);
        let mut result = self.float_to_int(value, is_signed, bits);
        let [least, most] = self.bounds(bits, is_signed);
        let beyond = 2f64.powi(bits as i32 - i32::from(is_signed));
        let zero = self.int_constant(bits, 0);
        let cases = [
            (Mode::FOGE, beyond, most),
            (Mode::FOLE, if is_signed { -beyond } else { 0.0 }, least),
            (Mode::UNORDERED, 0.0, zero),
        ];
        // The conversions to words saturate as they are.
        for (condition, bound, outcome) in &cases[if matches!(bits, 32 | 64) { 2 } else { 0 }..] {
            let bound = self.out.float(ty, *bound);
            let holds = self.out.compare(*condition, value, bound);
            result = self.choose(holds, outcome, &result);
        }
        result
    }
}
