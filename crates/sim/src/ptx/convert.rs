//! Moves, selections and conversions.

use warpsmith_isa_ptx::{DataType, Mnemonic, Modifier, TypeKind};

use super::Parsed;
use super::arithmetic::Float;
use super::decode::{Decoder, for_each_lane};
use super::integer::Integer;
use super::program::Action;

impl Decoder<'_, '_, '_, '_> {
    pub fn conversion(&mut self) -> Parsed<Action> {
        let ty = self.ty();
        match self.opcode.mnemonic {
            Mnemonic::Mov if ty == DataType::B128 => self.not_simulated(),
            Mnemonic::Mov if self.part_count(0) > 1 || self.part_count(1) > 1 => self.regroup(),
            Mnemonic::Mov => self.map([ty], |[value]| value),
            Mnemonic::Selp => self.map([ty, ty, DataType::Pred], |[a, b, test]| if test & 1 == 1 { a } else { b }),
            Mnemonic::Slct if self.type_at(1) == DataType::S32 => {
                self.map([ty, ty, DataType::S32], |[a, b, test]| if test as i32 >= 0 { a } else { b })
            }
            Mnemonic::Slct => {
                let float = self.float(DataType::F32);
                self.map([ty, ty, DataType::F32], move |[a, b, test]| if float.read(test, 0) >= 0.0 { a } else { b })
            }
            _ if self.has(Modifier::Pack) => self.pack_saturated(),
            _ => self.convert(ty, self.type_at(1)),
        }
    }

    /// A move that joins or splits registers.
    fn regroup(&mut self) -> Parsed<Action> {
        let bits = self.ty().bits();
        let result_count = self.part_count(0);
        let source_count = self.part_count(1);
        let part_type = |count: usize| DataType::from_name(&format!("b{}", bits as usize / count.max(1)));
        let (Some(result_type), Some(source_type)) = (part_type(result_count), part_type(source_count)) else {
            return self.fail(format!("'{}' cannot be split so", self.spelling));
        };
        let results = self.results(0, result_count)?;
        let sources = self.sources(1, source_count, source_type)?;
        let (part, step) = (Integer::of(source_type), result_type.bits());
        Ok(for_each_lane(move |rows, lane| {
            let join = |whole: u64, &source: &usize| whole.unbounded_shl(part.bits) | rows[source][lane] & part.ones();
            let mut whole = sources.iter().rev().fold(0, join);
            for &result in &results {
                rows[result][lane] = whole;
                whole = whole.unbounded_shr(step);
            }
        }))
    }

    fn pack_saturated(&mut self) -> Parsed<Action> {
        let (to, from) = (Integer::of(self.ty()), Integer::of(DataType::S32));
        let pack = move |a, b| (to.saturate(from.value(a)) << to.bits) | to.saturate(from.value(b)) & to.ones();
        if to.bits == 16 {
            return self.map([DataType::S32; 2], move |[a, b]| pack(a, b));
        }
        self.map([DataType::S32; 3], move |[a, b, rest]| rest << 16 | pack(a, b) & 0xffff)
    }

    /// Like the other float modifiers, but in a conversion `.ftz` is only for f32.
    fn converted_float(&self, ty: DataType) -> Float {
        let mut float = self.float(ty);
        float.flushes &= ty == DataType::F32;
        float
    }

    fn convert(&mut self, to: DataType, from: DataType) -> Parsed<Action> {
        let (to_int, from_int) = (Integer::of(to), Integer::of(from));
        let (to_float, from_float) = (self.converted_float(to), self.converted_float(from));
        let rounding = to_float.rounding;
        match (to.kind() == TypeKind::Floating, from.kind() == TypeKind::Floating) {
            (false, false) if self.has(Modifier::Sat) => {
                self.map([from], move |[a]| to_int.saturate(from_int.value(a)))
            }
            (false, false) => self.map([from], move |[a]| to_int.extend(from_int.extend(a))),
            (true, false) => self
                .map([from], move |[a]| to_float.write(to_float.format.round_integer(from_int.value(a), rounding), 0)),
            (false, true) => {
                // NaN gives zero, except that where either type has 64 bits it gives just the top bit.
                let nan = if from.bits() == 64 || to.bits() == 64 { to_int.extend(1 << (to.bits() - 1)) } else { 0 };
                self.map([from], move |[a]| match rounding.to_integer(from_float.read(a, 0)) {
                    value if value.is_nan() => nan,
                    value => to_int.saturate(value as i128),
                })
            }
            (true, true) => {
                let to_whole =
                    [Modifier::Rni, Modifier::Rzi, Modifier::Rmi, Modifier::Rpi].iter().any(|&m| self.has(m));
                let limit = if self.has(Modifier::Satfinite) { to_float.format.largest() } else { f64::INFINITY };
                let lane = move |bits, from_lane, to_lane| {
                    let value = from_float.read(bits, from_lane).clamp(-limit, limit);
                    to_float.write(to_float.round(if to_whole { rounding.to_integer(value) } else { value }), to_lane)
                };
                match (to.lanes(), from.lanes()) {
                    (1, _) => self.map([from], move |[a]| lane(a, 0, 0)),
                    (_, 1) => self.map([from; 2], move |[high, low]| lane(high, 0, 1) | lane(low, 0, 0)),
                    _ => self.map([from], move |[a]| lane(a, 1, 1) | lane(a, 0, 0)),
                }
            }
        }
    }
}
