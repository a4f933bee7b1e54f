//! Comparisons of every type.

use std::cmp::Ordering;

use warpsmith_isa_ptx::{DataType, Mnemonic, Modifier, TypeKind};

use super::Parsed;
use super::arithmetic::Float;
use super::decode::{Decoder, compute, for_each_lane};
use super::integer::Integer;
use super::program::Action;

const LESS: u64 = 1 << 0;
const EQUAL: u64 = 1 << 1;
const GREATER: u64 = 1 << 2;
const UNORDERED: u64 = 1 << 3;

/// The outcomes for which each comparison holds.
const RELATIONS: [(Modifier, u64); 18] = [
    (Modifier::Lt, LESS),
    (Modifier::Eq, EQUAL),
    (Modifier::Le, LESS | EQUAL),
    (Modifier::Gt, GREATER),
    (Modifier::Ne, LESS | GREATER),
    (Modifier::Ge, GREATER | EQUAL),
    (Modifier::Num, LESS | EQUAL | GREATER),
    (Modifier::Nan, UNORDERED),
    (Modifier::Ltu, UNORDERED | LESS),
    (Modifier::Equ, UNORDERED | EQUAL),
    (Modifier::Leu, UNORDERED | LESS | EQUAL),
    (Modifier::Gtu, UNORDERED | GREATER),
    (Modifier::Neu, UNORDERED | LESS | GREATER),
    (Modifier::Geu, UNORDERED | GREATER | EQUAL),
    (Modifier::Lo, LESS),
    (Modifier::Ls, LESS | EQUAL),
    (Modifier::Hi, GREATER),
    (Modifier::Hs, GREATER | EQUAL),
];

impl Decoder<'_, '_, '_, '_> {
    /// `setp` and `set`.
    pub fn comparison(&mut self) -> Parsed<Action> {
        use Modifier::*;
        let relation = self.choose(&RELATIONS).expect("every form of a comparison has a relation");
        let is_setp = self.opcode.mnemonic == Mnemonic::Setp;
        let ty = self.type_at(usize::from(!is_setp));
        let sources = [self.source(1, ty)?, self.source(2, ty)?];
        let float = (ty.kind() == TypeKind::Floating).then(|| self.float(ty));
        let is_unsigned = [Lo, Ls, Hi, Hs].into_iter().any(|modifier| self.has(modifier));
        let int = Integer { is_signed: Integer::of(ty).is_signed && !is_unsigned, ..Integer::of(ty) };
        let holds = move |order: Option<Ordering>| relation >> order.map_or(3, |order| order as i32 + 1) & 1;
        let on_integers = move |a, b| holds(Some(int.key(a).cmp(&int.key(b))));
        let on_floats = move |float: Float, a, b, lane| holds(float.read(a, lane).partial_cmp(&float.read(b, lane)));

        let (result, second) = self.result_pair()?;
        let combination = self.choose(&[(And, And), (Or, Or), (Xor, Xor)]);
        if is_setp && second.is_none() && combination.is_none() {
            return Ok(match float {
                Some(float) => compute(result, sources, move |[a, b]| on_floats(float, a, b, 0)),
                None => compute(result, sources, move |[a, b]| on_integers(a, b)),
            });
        }

        let other = if combination.is_some() { self.source(3, DataType::Pred)? } else { self.constant(0) };
        let (lanes, result_type) = (ty.lanes(), self.ty());
        let lane_bits = result_type.bits() / lanes;
        let truth = match result_type.kind() {
            _ if is_setp => 1,
            TypeKind::Floating => Float::of(result_type).round(1.0),
            _ => u64::MAX >> (64 - lane_bits),
        };
        Ok(for_each_lane(move |rows, lane| {
            let [a, b] = sources.map(|source| rows[source][lane]);
            let other = rows[other][lane] & 1;
            let outcome = |half| float.map_or_else(|| on_integers(a, b), |float| on_floats(float, a, b, half));
            let outcomes = [outcome(0), if lanes == 2 { outcome(1) } else { outcome(0) ^ 1 }];
            let [low, high] = outcomes.map(|outcome| match combination {
                Some(And) => outcome & other,
                Some(Or) => outcome | other,
                _ => outcome ^ other,
            });
            let high_half = if lanes == 2 && !is_setp { (high * truth) << lane_bits } else { 0 };
            rows[result][lane] = (low * truth) | high_half;
            if let Some(second) = second {
                rows[second][lane] = high;
            }
        }))
    }
}
