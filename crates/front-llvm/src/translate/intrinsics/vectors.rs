//! The generic intrinsics that combine or rearrange a vector's lanes.

use warpsmith_ir::{Mode, Op, Value};

use super::integers::extreme_named;
use super::{Call, Known};
use crate::Result;
use crate::translate::integers::Int;
use crate::translate::{Parts, Translator, one};
use crate::unit::named;

impl Translator<'_, '_> {
    pub(super) fn vector_intrinsic(&mut self, call: &Call, words: &[&str]) -> Known {
        let words = words.strip_prefix(&["experimental"]).unwrap_or(words);
        let count = self.types[call.result].lanes as usize;
        match words {
            ["vector", "reduce", "v2", name, ..] | ["vector", "reduce", name, ..] => return self.reduce(call, name),
            ["vector", "reverse", ..] => self.rearrange(call, "=", 1, |lane| count - 1 - lane),
            ["vector", "splice", rest @ ..] => {
                self.takes(call, "==w")?;
                let by = self.immediate(call, 2)? as i32 as isize;
                let first = if rest.first() == Some(&"right") {
                    count as isize - by
                } else {
                    by + if by < 0 { count as isize } else { 0 }
                };
                self.rearrange(call, "==w", 2, |lane| lane.wrapping_add_signed(first))
            }
            ["vector", "extract", ..] => {
                self.takes(call, "?i")?;
                let first = self.immediate(call, 1)? as usize;
                self.rearrange(call, "?i", 1, |lane| first.saturating_add(lane))
            }
            ["vector", "insert", ..] => {
                self.takes(call, "=?i")?;
                let first = self.immediate(call, 2)? as usize;
                let inserted = first..first.saturating_add(self.types[self.type_of(call.arguments[1])].lanes as usize);
                self.rearrange(
                    call,
                    "=?i",
                    2,
                    |lane| if inserted.contains(&lane) { count + lane - first } else { lane },
                )
            }
            ["vector", name, ..] if name.starts_with("interleave") => {
                let ways = call.arguments.len().max(1);
                self.rearrange(call, "?*", ways, |lane| lane % ways * (count / ways) + lane / ways)
            }
            ["vector", name, ..] if name.starts_with("deinterleave") => {
                let ways = self.types.member_count(call.result).max(1) as usize;
                self.takes(call, "?")?;
                let each = (self.types[self.type_of(call.arguments[0])].lanes as usize / ways).max(1);
                self.rearrange(call, "?", 1, |lane| lane % each * ways + lane / each)
            }
            ["stepvector", ..] => {
                let bits = self.int_bits(call, call.result)?;
                Ok((0..count).flat_map(|lane| self.int_constant(bits, lane as i64).words).collect())
            }
            ["get", "active", "lane", "mask", ..] => {
                self.takes(call, "i^")?;
                let first = self.integer(call.arguments[0])?;
                let end = self.integer(call.arguments[1])?;
                let start = self.combine(Op::UMin, &first, &end);
                let left = self.combine(Op::Sub, &end, &start);
                let left = self.resize(&left, left.bits.max(32), false);
                Ok((0..count).map(|lane| self.compare_with(Mode::UGT, &left, lane as i64)).collect())
            }
            _ => return Ok(None),
        }
        .map(Some)
    }

    /// Gives each lane of the result that lane of the first few arguments, side by side, which `source` names.
    fn rearrange(
        &mut self,
        call: &Call,
        pattern: &str,
        vectors: usize,
        source: impl Fn(usize) -> usize,
    ) -> Result<Parts> {
        self.takes(call, pattern)?;
        let ty = self.type_of(call.arguments[0]);
        let mut all = Parts::new();
        let mut parts = Parts::new();
        for &vector in &call.arguments[..vectors] {
            all.extend(self.operand(vector)?);
        }
        for lane in 0..self.types[call.result].parts as usize / self.types[self.types[ty].lane].parts.max(1) as usize {
            parts.extend_from_slice(self.lanes(ty, &all).nth(source(lane)).map_or_else(|| self.misuse(call), Ok)?);
        }
        Ok(parts)
    }

    fn reduce(&mut self, call: &Call, name: &str) -> Known {
        let on_ints =
            named(&[("add", Op::Add), ("mul", Op::Mul), ("and", Op::And), ("or", Op::Or), ("xor", Op::Xor)], name);
        let (op, keeps_nan) = match name {
            _ if let Some(op) = on_ints.or(extreme_named(name)) => (op, false),
            "fadd" => (Op::FAdd, false),
            "fmul" => (Op::FMul, false),
            "fmin" | "fminimum" => (Op::FMin, name == "fminimum"),
            "fmax" | "fmaximum" => (Op::FMax, name == "fmaximum"),
            _ => return Ok(None),
        };
        self.takes(call, if matches!(op, Op::FAdd | Op::FMul) { "=?" } else { "?" })?;
        let mut all = Parts::new();
        for &argument in call.arguments {
            if self.types[self.type_of(argument)].lane != call.result {
                return self.misuse(call);
            }
            all.extend(self.operand(argument)?);
        }
        if name.starts_with('f') {
            self.float_type(call.result)?;
            let join =
                |a: Value, b: Value| if keeps_nan { self.extreme_or_nan(op, a, b) } else { self.float(op, &[a, b]) };
            return Ok(all.into_iter().reduce(join).map(one));
        }
        let bits = self.int_bits(call, call.result)?;
        let lanes = self.lanes(call.result, &all).map(|words| Int::new(words, bits));
        Ok(lanes.reduce(|a, b| self.combine(op, &a, &b)).map(|total| total.words))
    }
}
