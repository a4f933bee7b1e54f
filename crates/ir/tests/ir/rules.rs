//! Random expressions give the same through the builder's rules and facts as they do one operation at a time.

use fastrand::Rng;
use warpsmith_base::Span;
use warpsmith_ir::{Builder, Function, Inst, Linkage, Mode, Op, Param, Signature, Type, Value, evaluate, sign_extend};

const TYPES: [Type; 5] = [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64];
const WRAPPING: [Op; 4] = [Op::Add, Op::Sub, Op::Mul, Op::Shl];
const OTHERS: [Op; 13] = {
    use Op::*;
    [And, Or, Xor, LShr, AShr, SDiv, UDiv, SRem, URem, SMin, SMax, UMin, UMax]
};
const CONDITIONS: [Mode; 10] =
    [Mode::EQ, Mode::NE, Mode::SLT, Mode::SLE, Mode::SGT, Mode::SGE, Mode::ULT, Mode::ULE, Mode::UGT, Mode::UGE];

/// A built value, and what it must come to.
#[derive(Clone, Copy)]
struct Known {
    value: Value,
    ty: Type,
    bits: u64,
}

fn edgy_bits(rng: &mut Rng, ty: Type) -> u64 {
    let power = 1u64 << rng.u32(0..ty.bits());
    let choices = [rng.u64(0..4), rng.u64(0..33), power, power - 1, power.wrapping_neg(), !rng.u64(0..3), rng.u64(..)];
    choices[rng.usize(..choices.len())] & ty.mask()
}

struct Expressions {
    rng: Rng,
    builder: Builder,
    known: Vec<Known>,
    /// What each of the body's instructions comes to, by number.
    results: Vec<u64>,
}

impl Expressions {
    fn new(seed: u64) -> Expressions {
        let mut rng = Rng::with_seed(seed);
        let params = TYPES.iter().chain(&TYPES).map(|&ty| Param::scalar(ty)).collect();
        let function = Function::new("f".into(), Span::NONE, Linkage::Internal, Signature { params, results: vec![] });
        let builder = Builder::new(&function);
        let known: Vec<Known> = (builder.values())
            .map(|value| Known { value, ty: builder.ty(value), bits: edgy_bits(&mut rng, builder.ty(value)) })
            .collect();
        Expressions { results: known.iter().map(|param| param.bits).collect(), rng, builder, known }
    }

    fn constant(&mut self, ty: Type, bits: u64) -> Known {
        Known { value: self.builder.constant(ty, bits), ty, bits }
    }

    fn operand(&mut self, ty: Type) -> Known {
        if self.rng.u8(..3) == 0 {
            let bits = edgy_bits(&mut self.rng, ty);
            return self.constant(ty, bits);
        }
        let recent: Vec<Known> = self.known.iter().rev().filter(|known| known.ty == ty).take(3).copied().collect();
        recent[self.rng.usize(..recent.len())]
    }

    fn binary(&mut self, op: Op, ty: Type) -> (Op, Mode, Vec<Known>) {
        let a = self.operand(ty);
        let mut b = self.operand(if matches!(op, Op::Shl | Op::LShr | Op::AShr) { Type::I32 } else { ty });
        if matches!(op, Op::Shl | Op::LShr | Op::AShr) && b.bits >= ty.bits().into() {
            b = self.constant(Type::I32, b.bits % u64::from(ty.bits()));
        }
        let exact = |x: i128, y: i128| match op {
            Op::Add => Some(x + y),
            Op::Sub => Some(x - y),
            Op::Mul => x.checked_mul(y),
            Op::Shl => Some(x << b.bits),
            _ => None,
        };
        let signed = exact(sign_extend(a.bits, ty).into(), sign_extend(b.bits, b.ty).into());
        let fits_signed =
            signed.is_some_and(|value| (ty.signed_min().into()..=ty.signed_max().into()).contains(&value));
        let fits_unsigned = exact(a.bits.into(), b.bits.into()).is_some_and(|v| (0..=ty.mask().into()).contains(&v));
        let mode = Mode::NSW.when(fits_signed && self.rng.bool()) | Mode::NUW.when(fits_unsigned && self.rng.bool());
        (op, mode, vec![a, b])
    }

    fn choose(&mut self, ty: Type) -> (Op, Mode, Vec<Known>) {
        let other = TYPES[self.rng.usize(..TYPES.len())];
        let pick = self.rng.usize(..1000);
        match self.rng.u8(..8) {
            0 if other.bits() > ty.bits() => {
                let is_double = other.bits() == 2 * ty.bits() && ty != Type::I8;
                (
                    if is_double && pick.is_multiple_of(2) { Op::HighHalf } else { Op::Trunc },
                    Mode::NONE,
                    vec![self.operand(other)],
                )
            }
            0 | 1 if other.bits() < ty.bits() => {
                ([Op::ZExt, Op::SExt][pick % 2], Mode::NONE, vec![self.operand(other)])
            }
            2 => (Op::Select, Mode::NONE, vec![self.operand(Type::I1), self.operand(ty), self.operand(ty)]),
            _ if ty == Type::I1 && !pick.is_multiple_of(4) => {
                (Op::ICmp, CONDITIONS[pick / 4 % CONDITIONS.len()], vec![self.operand(other), self.operand(other)])
            }
            _ if ty == Type::I1 => self.binary(OTHERS[pick % 3], ty),
            3..=5 => self.binary(WRAPPING[pick % WRAPPING.len()], ty),
            _ => self.binary(OTHERS[pick % OTHERS.len()], ty),
        }
    }

    fn run_new_instructions(&mut self) {
        for value in self.builder.values().skip(self.results.len()) {
            let (inst, operands) = (&self.builder[value], self.builder.operands(value));
            let bits = self.builder.constant_bits(value).unwrap_or_else(|| {
                let bits = [0, 1, 2].map(|index| operands.get(index).map_or(0, |v| self.results[v.0 as usize]));
                evaluate(inst, self.builder.ty(operands[0]), bits).expect("no rule brings in a division by zero")
            });
            self.results.push(bits);
        }
    }

    fn step(&mut self, seed: u64) {
        let ty = TYPES[self.rng.usize(..TYPES.len())];
        let (op, mode, operands) = self.choose(ty);
        let values: Vec<Value> = operands.iter().map(|operand| operand.value).collect();
        let inst = Inst::new(op, ty, mode, &values);
        let operand_bits = [0, 1, 2].map(|index| operands.get(index).map_or(0, |operand| operand.bits));
        let Some(bits) = evaluate(&inst, operands[0].ty, operand_bits) else { return };
        let value = self.builder.add_inst(inst);
        self.run_new_instructions();

        let (facts, signed) = (self.builder.facts(value), sign_extend(bits, ty));
        let context = || format!("seed {seed}: {inst:?} of {operand_bits:x?} became {:?}", self.builder[value]);
        assert_eq!((self.builder.ty(value), self.results[value.0 as usize]), (ty, bits), "{}", context());
        let facts_hold = (facts.min..=facts.max).contains(&signed) && bits.trailing_zeros() >= facts.low_zeros.into();
        assert!(facts_hold, "{}, with {facts:?}", context());
        self.known.push(Known { value, ty, bits });
    }
}

#[test]
fn integer_rules_keep_every_value() {
    let seeds = std::env::var("WARPSMITH_CASES").map_or(2_000, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut expressions = Expressions::new(seed);
        for _ in 0..80 {
            expressions.step(seed);
        }
    }
}

#[test]
fn a_rule_does_not_follow_a_long_chain() {
    let signature = Signature { params: vec![Param::scalar(Type::I32); 3], results: vec![] };
    let mut builder = Builder::new(&Function::new("f".into(), Span::NONE, Linkage::Internal, signature));
    let mut chains = [builder.param(0), builder.param(1)];
    for count in 1..100_000 {
        let mask = builder.binary_constant(Op::Add, Mode::NONE, builder.param(2), count);
        chains = chains.map(|chain| builder.binary(Op::And, Mode::NONE, chain, mask));
    }
    let joined = builder.binary(Op::Or, Mode::NONE, chains[0], chains[1]);
    assert_eq!(builder.operands(joined), chains);
}
