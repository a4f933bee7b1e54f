//! The `llvm.nvvm.*` intrinsics that are several operations or have several types, in LLVM's forms and in libNVVM's.

use warpsmith_ir::{Mode, Op, SpecialRegister, Type, Value};

use super::{Call, Known};
use crate::Result;
use crate::translate::attributes::module_flag;
use crate::translate::integers::Int;
use crate::translate::{Parts, Translator, one};
use crate::types::TypeId;
use crate::unit::{Update, named};

/// In the order of libNVVM's numbers for them.
const SHUFFLES: [(&str, Op); 4] =
    [("idx", Op::ShuffleIndex), ("up", Op::ShuffleUp), ("down", Op::ShuffleDown), ("bfly", Op::ShuffleXor)];
const VOTES: [(&str, Op); 4] =
    [("all", Op::VoteAll), ("any", Op::VoteAny), ("uni", Op::VoteUniform), ("ballot", Op::Ballot)];

impl Translator<'_, '_> {
    pub(super) fn reflect(&mut self, call: &Call) -> Result<Parts> {
        self.takes(call, "p")?;
        let pointer = self.pointer(call.arguments[0])?;
        let Some(name) = self.string_at(pointer) else { return self.fail("`__nvvm_reflect` needs a constant string") };
        let options = self.linker.options;
        let flag = |name| module_flag(&self.units[0], name);
        // A module with this flag is meant for LLVM, which answers from flags alone. libNVVM answers from its options.
        let flushes = flag("nvvm-reflect-ftz");
        let is_for_llvm = flushes.is_some();
        let answer = match name {
            b"__CUDA_ARCH" => options.cuda_arch.into(),
            b"__CUDA_FTZ" => flushes.unwrap_or(0) | u64::from(options.float.flush_denormals),
            b"__CUDA_PREC_SQRT" if is_for_llvm => flag("nvvm-reflect-prec-sqrt").unwrap_or(0),
            b"__CUDA_PREC_SQRT" => (!options.float.approximate_sqrt).into(),
            b"__CUDA_PREC_DIV" => (options.float.division == Mode::EXACT).into(),
            _ => 0,
        };
        Ok(one(self.out.constant(Type::I32, answer)))
    }

    /// `words` follow `llvm.nvvm.`.
    pub(super) fn nvvm_intrinsic(&mut self, call: &Call, words: &[&str]) -> Known {
        let relaxed = Mode::RELAXED | Mode::DEVICE_SCOPE;
        match words {
            ["reflect", ..] => self.reflect(call),
            ["read", "ptx", "sreg", "warpsize"] => Ok(one(self.out.constant(Type::I32, 32))),
            ["shfl", rest @ ..] => self.shuffle_across_warp(call, rest),
            ["vote", "sync"] | ["vote", _] => self.vote(call, words[1]),
            ["match", "all", "sync", ..] => {
                self.takes(call, "wi")?;
                let mask = self.scalar(call, 0)?;
                let value = self.scalar(call, 1)?;
                let lanes = self.out.emit(Op::MatchAll, Type::I32, Mode::NONE, &[mask, value]);
                Ok(Parts::from_slice(&[lanes, self.out.is_non_zero(lanes)]))
            }
            ["redux", "sync", name @ ("add" | "min" | "max" | "umin" | "umax" | "and" | "or" | "xor")] => {
                let &[value, mask] = call.arguments else { return self.misuse(call) };
                let name = format!("__ws_warp_reduce_{}{name}", if name.starts_with('m') { "s" } else { "" });
                self.listed_intrinsic(&Call { arguments: &[mask, value], ..*call }, &name)
            }
            ["barrier", "cta", "red", name, "aligned", "all"]
                if self.takes(call, "wb").is_ok() && self.unit.constant_bits(call.arguments[0]) == Some(0) =>
            {
                let op = named(&[("popc", Op::BarrierCount), ("and", Op::BarrierAll), ("or", Op::BarrierAny)], name);
                let truth = self.scalar(call, 1)?;
                let Some(op) = op else { return Ok(None) };
                let ty = if op == Op::BarrierCount { Type::I32 } else { Type::I1 };
                Ok(one(self.out.emit(op, ty, Mode::NONE, &[truth])))
            }
            ["bar", "sync"] | ["barrier", "n"] | ["barrier"] | ["barrier", "sync", ..] => {
                let aligned = if words.starts_with(&["barrier", "sync"]) { "" } else { "aligned." };
                let count = if call.arguments.len() > 1 { "count" } else { "all" };
                self.listed_intrinsic(call, &format!("llvm.nvvm.barrier.cta.sync.{aligned}{count}"))
            }
            ["cp", "async", "bulk", kind, ..] if !matches!(*kind, "commit" | "wait") => self.bulk_copy(call),
            ["membar"] => match self.takes(call, "w").and_then(|()| self.immediate(call, 0))? {
                0 => self.without_flags(call, "llvm.nvvm.membar.gl"),
                1 => self.without_flags(call, "llvm.nvvm.membar.cta"),
                2 => self.without_flags(call, "llvm.nvvm.membar.sys"),
                4 => self.without_flags(call, "llvm.nvvm.fence.sc.cluster"),
                _ => self.misuse(call),
            },
            ["cluster", "barrier"] => match self.takes(call, "w").and_then(|()| self.immediate(call, 0))? {
                0 => self.without_flags(call, "llvm.nvvm.barrier.cluster.arrive"),
                1 => self.without_flags(call, "llvm.nvvm.barrier.cluster.wait"),
                0x10 => self.without_flags(call, "llvm.nvvm.barrier.cluster.arrive.relaxed"),
                _ => self.misuse(call),
            },
            ["isspacep", "cluster_shared"] => self.listed_intrinsic(call, "llvm.nvvm.isspacep.shared.cluster"),
            ["atomic", "load", "add", ..] => self.checked_update(call, Update::Float(Op::FAdd), relaxed),
            ["atomic", "load", "inc", ..] => self.checked_update(call, Update::Increment, relaxed),
            ["atomic", "load", "dec", ..] => self.checked_update(call, Update::Decrement, relaxed),
            ["atomic", name, "gen", kind, scope, ..] => {
                let scope = if *scope == "cta" { Mode::BLOCK_SCOPE } else { Mode::SYSTEM_SCOPE };
                return self.scoped_atomic(call, name, kind, Mode::RELAXED | scope);
            }
            ["ldg" | "ldu", "global", ..] => {
                self.takes(call, "pw")?;
                let align = self.immediate(call, 1)? as u32;
                let address = self.pointer(call.arguments[0])?;
                let address = self.fit(address, Type::GlobalPtr);
                let align = if align == 0 { self.types[call.result].align } else { align };
                self.load(call.result, address, Mode::aligned(align) | Mode::READ_ONLY)
            }
            ["ptr", _, "to", ..] | ["internal", "addrspace", "wrap", ..]
                if self.types[call.result].part.is_pointer() =>
            {
                self.takes(call, "p")?;
                let pointer = self.pointer(call.arguments[0])?;
                Ok(one(self.fit(pointer, self.types[call.result].part)))
            }
            _ => return self.nvvm_arithmetic(call, words),
        }
        .map(Some)
    }

    /// Those that only compute a value from their arguments.
    fn nvvm_arithmetic(&mut self, call: &Call, words: &[&str]) -> Known {
        let is_unsigned = words.get(1).is_some_and(|suffix| suffix.starts_with('u'));
        match words {
            ["move", ..] => self.takes(call, "=").and_then(|()| self.operand(call.arguments[0])),
            ["bitcast", _] | ["lohi", "i2d"] => {
                let values =
                    (0..call.arguments.len()).map(|index| self.scalar(call, index)).collect::<Result<Parts>>()?;
                self.give(call, &values)
            }
            ["d2i", half @ ("lo" | "hi")]
                if self.takes(call, "?").is_ok() && self.type_of(call.arguments[0]) == TypeId::DOUBLE =>
            {
                let double = self.scalar(call, 0)?;
                let bits = self.out.bitcast(double, Type::I64);
                let op = if *half == "lo" { Op::Trunc } else { Op::HighHalf };
                Ok(one(self.out.convert(op, Mode::NONE, bits, Type::I32)))
            }
            ["abs", "i" | "ll"] => return self.integer_intrinsic(call, &["abs"]),
            ["brev32" | "brev64"] => return self.integer_intrinsic(call, &["bitreverse"]),
            [name @ ("min" | "max"), _] => {
                return self.integer_intrinsic(call, &[&format!("{}{name}", if is_unsigned { 'u' } else { 's' })]);
            }
            ["rotate", rest @ ..] => {
                self.takes(call, "=w")?;
                let value = self.integer(call.arguments[0])?;
                let amount = self.integer(call.arguments[1])?;
                let amount = self.resize(&amount, self.int_bits(call, call.result)?, false);
                self.takes(call, "iw")
                    .map(|()| self.funnel(rest.first() != Some(&"right"), &value, &value, &amount).words)
            }
            ["swap", "lo", "hi", "b64"] => self.int_lanes(call, 1, |t, x| {
                let half = t.int_constant(x[0].bits, 32);
                t.funnel(true, &x[0], &x[0], &half)
            }),
            ["sad", _] => self.int_lanes(call, 3, |t, x| {
                let ops = if is_unsigned { [Op::UMax, Op::UMin] } else { [Op::SMax, Op::SMin] };
                let [most, least] = ops.map(|op| t.combine(op, &x[0], &x[1]));
                let difference = t.combine(Op::Sub, &most, &least);
                t.combine(Op::Add, &difference, &x[2])
            }),
            ["mul24", _] => self.int_lanes(call, 2, |t, x| {
                let [a, b] = [0, 1].map(|side| t.resize(&x[side], 24, false));
                let [a, b] = [a, b].map(|low| t.resize(&low, x[0].bits, !is_unsigned));
                t.combine(Op::Mul, &a, &b)
            }),
            [name @ ("fshl" | "fshr"), "clamp", ..] => self.int_lanes(call, 3, |t, x| {
                let is_whole = t.compare_with(Mode::UGE, &x[2], x[0].bits.into());
                let shifted = t.funnel(*name == "fshl", &x[0], &x[1], &x[2]);
                t.choose(is_whole, &x[usize::from(*name == "fshl")], &shifted)
            }),
            ["flo", sign, ..] => self.highest_bit(call, *sign == "s"),
            ["sqrt", "f"] => return self.float_intrinsic(call, &["sqrt"]),
            ["fabs", "ftz", ..] if call.result == TypeId::FLOAT => self.float_by_lane(call, "=", |t, x| {
                let magnitude = t.out.unary(Op::FAbs, Mode::NONE, x[0]);
                let zero = t.out.float(Type::F32, 0.0);
                Ok(one(t.out.binary(Op::FAdd, Mode::FTZ, magnitude, zero)))
            }),
            ["fabs" | "ex2", .., pair @ ("v2f16" | "v2bf16")] if words[..2] != ["fabs", *pair] => {
                self.listed_intrinsic(call, &call.name.replace(pair, &format!("{}x2", &pair[2..])))
            }
            ["fabs", suffix, ..] if *suffix != "ftz" => return self.float_intrinsic(call, &["fabs"]),
            _ => return Ok(None),
        }
        .map(Some)
    }

    /// Calls the intrinsic that the flags of libNVVM's form stand for.
    fn without_flags(&mut self, call: &Call, name: &str) -> Result<Parts> {
        self.listed_intrinsic(&Call { arguments: &[], ..*call }, name)
    }

    /// The first argument if it is a mask of lanes, else the mask of the active ones; and the arguments after that.
    fn mask_and_rest(&mut self, call: &Call, has_mask: bool) -> Result<(Value, Parts)> {
        let mut all = (0..call.arguments.len()).map(|index| self.scalar(call, index)).collect::<Result<Parts>>()?;
        let mask = if has_mask {
            self.takes(call, "w*").map(|()| all.remove(0))?
        } else {
            self.out.emit(Op::ActiveMask, Type::I32, Mode::NONE, &[])
        };
        Ok((mask, all))
    }

    /// The operation that a word names or, in libNVVM's form, that the first of the operands numbers.
    fn chosen_operation(&mut self, call: &Call, table: &[(&str, Op)], word: &str, operands: &mut Parts) -> Result<Op> {
        let numbered = || {
            let first = (!operands.is_empty()).then(|| operands.remove(0))?;
            let number = self.out.constant_bits(first)?;
            table.get(number as usize).map(|&(_, op)| op)
        };
        named(table, word).or_else(numbered).map_or_else(|| self.misuse(call), Ok)
    }

    fn shuffle_across_warp(&mut self, call: &Call, words: &[&str]) -> Result<Parts> {
        let has_mask = words.first() == Some(&"sync");
        let (mask, mut operands) = self.mask_and_rest(call, has_mask)?;
        let op =
            self.chosen_operation(call, &SHUFFLES, words.get(usize::from(has_mask)).unwrap_or(&""), &mut operands)?;
        let (value, lane, control) = match operands[..] {
            [value, lane, control]
                if self.out.ty(value).bits() == 32
                    && [lane, control].map(|each| self.out.ty(each)) == [Type::I32; 2] =>
            {
                (value, lane, control)
            }
            _ => return self.misuse(call),
        };
        let word = self.out.bitcast(value, Type::I32);
        let mut results = one(self.out.emit(op, Type::I32, Mode::NONE, &[mask, word, lane, control]));
        if self.types.is_aggregate(call.result) {
            results.push(self.is_source_in_range(op, lane, control));
        }
        self.give(call, &results)
    }

    /// Whether a shuffle reads the lane that it asks for, and not its own instead.
    fn is_source_in_range(&mut self, op: Op, lane: Value, control: Value) -> Value {
        let out = &mut self.out;
        let own = out.special(SpecialRegister::Lane);
        let high = out.binary_constant(Op::LShr, Mode::NONE, control, 8);
        let [lane, bound, segment] =
            [lane, control, high].map(|field| out.binary_constant(Op::And, Mode::NONE, field, 31));
        let start = out.binary(Op::And, Mode::NONE, own, segment);
        let within = out.not(segment);
        let [last, indexed] = [bound, lane].map(|field| {
            let low = out.binary(Op::And, Mode::NONE, field, within);
            out.binary(Op::Or, Mode::NONE, start, low)
        });
        let source = match op {
            Op::ShuffleUp => out.binary(Op::Sub, Mode::NONE, own, lane),
            Op::ShuffleDown => out.binary(Op::Add, Mode::NONE, own, lane),
            Op::ShuffleXor => out.binary(Op::Xor, Mode::NONE, own, lane),
            _ => indexed,
        };
        out.compare(if op == Op::ShuffleUp { Mode::SGE } else { Mode::SLE }, source, last)
    }

    fn vote(&mut self, call: &Call, word: &str) -> Result<Parts> {
        let (mask, mut operands) = self.mask_and_rest(call, word == "sync")?;
        let op = self.chosen_operation(call, &VOTES, word, &mut operands)?;
        let truth = match operands[..] {
            [truth] if self.out.ty(truth) == Type::I1 => truth,
            _ => return self.misuse(call),
        };
        let outcome =
            self.out.emit(op, if op == Op::Ballot { Type::I32 } else { Type::I1 }, Mode::NONE, &[mask, truth]);
        // libNVVM's form gives a ballot and a truth, of which only one is meant.
        Ok(match (word, op) {
            ("sync", Op::Ballot) => Parts::from_slice(&[outcome, self.out.boolean(false)]),
            ("sync", _) => Parts::from_slice(&[self.out.constant(Type::I32, 0), outcome]),
            _ => one(outcome),
        })
    }

    /// Its last arguments are flags, each of which says whether one before them counts: a mask of blocks, if there are
    /// two, and a cache policy. Since LLVM 21 a group of blocks may follow, of which only the default is supported.
    fn bulk_copy(&mut self, call: &Call) -> Result<Parts> {
        let mut arguments = call.arguments;
        if let [rest @ .., group] = arguments
            && self.type_of(*group) == TypeId::I32
            && self.unit.constant_bits(*group) == Some(0)
        {
            arguments = rest;
        }
        let count = arguments.iter().rev().take(2).take_while(|&&flag| self.type_of(flag) == TypeId::I1).count();
        let Some(first) = arguments.len().checked_sub(2 * count) else { return self.misuse(call) };
        let (mut kept, mut name) = (arguments[..first].to_vec(), call.name.to_owned());
        for (index, option) in (first..).zip(&[".multicast", ".hint"][2 - count..]) {
            if self.immediate(call, index + count)? != 0 {
                kept.push(arguments[index]);
                name += option;
            }
        }
        self.listed_intrinsic(&Call { arguments: &kept, ..*call }, &name)
    }

    /// `kind` is `f` for floats and `i` for integers.
    fn scoped_atomic(&mut self, call: &Call, name: &str, kind: &str, mode: Mode) -> Known {
        let update = match name {
            "cas" => {
                self.takes(call, "pi=")?;
                self.takes(call, "p==")?;
                let mut parts = self.compare_exchange(call.arguments, mode)?;
                parts.pop();
                return Ok(Some(parts));
            }
            "add" if kind == "f" => Update::Float(Op::FAdd),
            "exch" => Update::Exchange,
            "inc" => Update::Increment,
            "dec" => Update::Decrement,
            _ => match named(&crate::unit::UPDATES, name) {
                Some(update @ Update::Int(_)) => update,
                _ => return Ok(None),
            },
        };
        self.checked_update(call, update, mode).map(Some)
    }

    /// The position of the highest bit that differs from the sign or, if asked, its distance from the top; else -1.
    fn highest_bit(&mut self, call: &Call, is_signed: bool) -> Result<Parts> {
        self.takes(call, "ib")?;
        let wants_distance = self.immediate(call, 1)? != 0;
        let mut value = self.integer(call.arguments[0])?;
        let top = i64::from(value.bits) - 1;
        if is_signed {
            let sign = self.combine_with(Op::AShr, &value, top);
            value = self.combine(Op::Xor, &value, &sign);
        }
        let zeros = Int::of(self.leading_zeros(&value), 32);
        let [none, top] = [-1, top].map(|number| self.int_constant(32, number));
        let is_zero = self.compare_with(Mode::EQ, &value, 0);
        Ok(if wants_distance { self.choose(is_zero, &none, &zeros) } else { self.combine(Op::Sub, &top, &zeros) }.words)
    }
}
