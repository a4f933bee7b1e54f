//! Every short chain of operations keeps its value through the builder's rules, for every 8-bit input.
//!
//! Wider types and floats, which have rules of their own, get their boundary values. `WARPSMITH_EXHAUSTIVE=1` tries
//! all chains instead of a sample, and adds those with every pair of 8-bit constants.

use warpsmith_base::Span;
use warpsmith_ir::{
    Builder, Field, Function, Inst, Linkage, Mode, Op, Param, Signature, Type, Value, evaluate, float_bits, sign_extend,
};

/// A prime, so that a sample favours no form.
const SAMPLE_STRIDE: usize = 211;

/// What a step takes: the result of the step before, one of the two inputs, or a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Operand {
    Last,
    X,
    Y,
    Constant(Type, u64),
}
use Operand::{Constant, Last, X, Y};

#[derive(Clone, Debug)]
struct Step {
    op: Op,
    mode: Mode,
    ty: Type,
    operands: Vec<Operand>,
}

fn is_shift(op: Op) -> bool {
    matches!(op, Op::Shl | Op::LShr | Op::AShr)
}

fn boundaries(ty: Type) -> Vec<u64> {
    let mut values: Vec<u64> = if ty.is_float() {
        let sizes = [0.0, 0.5, 1.0, 2.0, 3.0, f64::INFINITY].map(|size| [size, -size]);
        sizes.as_flattened().iter().chain(&[f64::NAN]).map(|&value| float_bits(value, ty)).collect()
    } else {
        let half = 1 << (ty.bits() / 2);
        let values = [0, 1, 2, 3, half - 1, half, -1, -2, -half, ty.signed_min(), ty.signed_max()];
        values.map(|value| value as u64 & ty.mask()).into()
    };
    values.sort_unstable();
    values.dedup();
    values
}

/// Every value of a byte. A wider type gets each byte at its top, over all zeros or all ones.
fn inputs(ty: Type) -> Vec<u64> {
    let low_bits = ty.mask() >> 8;
    let spread = (0..256).map(|top: u64| (top * (low_bits + 1)) | (low_bits * (top >> 1 & 1)));
    spread.chain(boundaries(ty)).collect()
}

/// Each operation of two operands on a type, in each mode that the rules look at.
fn binary_forms(ty: Type) -> Vec<(Op, Mode, Type)> {
    use Op::*;
    let flags = [Mode::NONE, Mode::NSW, Mode::NUW, Mode::NSW | Mode::NUW];
    let (comparison, field, plain, flagged): (_, _, &[Op], &[Op]) = match ty {
        _ if ty.is_float() => (FCmp, Field::FLOAT_CONDITION, &[FAdd, FSub, FMul, FDiv, FMin, FMax], &[]),
        Type::I1 => (ICmp, Field::INT_CONDITION, &[And, Or, Xor, Add, Mul], &[]),
        _ => {
            let plain = &[And, Or, Xor, LShr, AShr, SDiv, UDiv, SRem, URem, SMin, SMax, UMin, UMax];
            (ICmp, Field::INT_CONDITION, plain, &[Add, Sub, Mul, Shl])
        }
    };
    let conditions = comparison.info().modes.iter().filter(|mode| mode.1 == field);
    (plain.iter().map(|&op| (op, Mode::NONE, ty)))
        .chain(flagged.iter().flat_map(|&op| flags.map(|mode| (op, mode, ty))))
        .chain(conditions.map(|&(_, _, mode)| (comparison, mode, Type::I1)))
        .collect()
}

fn unary_forms(ty: Type) -> Vec<(Op, Type)> {
    if ty.is_float() {
        let other = if ty == Type::F32 { Type::F16 } else { Type::F32 };
        return vec![(Op::FNeg, ty), (Op::FAbs, ty), (Op::FConvert, other)];
    }
    let mut forms = Vec::from_iter((ty != Type::I1).then_some((Op::Abs, ty)));
    for to in [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64].into_iter().filter(|&to| to != ty) {
        let ops: &[Op] = if to.bits() > ty.bits() { &[Op::ZExt, Op::SExt] } else { &[Op::Trunc] };
        forms.extend(ops.iter().map(|&op| (op, to)));
    }
    forms.extend([Op::SToF, Op::UToF].map(|op| (op, Type::F32)).into_iter().filter(|_| ty.bits() >= 32));
    forms
}

/// `None` where the result is unspecified, or the hardware's to give.
fn apply(inst: &Inst, source: Type, operands: [u64; 3]) -> Option<u64> {
    let ([a, b, _], ty) = (operands, inst.ty);
    if is_shift(inst.op) && b >= ty.bits().into() {
        return None;
    }
    if matches!(inst.op, Op::Add | Op::Sub | Op::Mul | Op::Shl) {
        let exact = |x: i128, y: i128| match inst.op {
            Op::Add => x + y,
            Op::Sub => x - y,
            Op::Mul => x.saturating_mul(y),
            _ => x << b,
        };
        let signed = exact(sign_extend(a, ty).into(), sign_extend(b, ty).into());
        let wraps_signed = signed < ty.signed_min().into() || signed > ty.signed_max().into();
        let wraps_unsigned = !(0..=ty.mask().into()).contains(&exact(a.into(), b.into()));
        if inst.mode.has(Mode::NSW) && wraps_signed || inst.mode.has(Mode::NUW) && wraps_unsigned {
            return None;
        }
    }
    evaluate(inst, source, operands)
}

struct Search {
    /// The type of `X` and `Y`.
    ty: Type,
    /// Whether constants are all bytes, and only on the right. If not, they are boundaries on either side.
    has_every_constant: bool,
    stride: usize,
    builder: Builder,
    chain: Vec<Step>,
    inputs: Vec<u64>,
    seen: usize,
    /// How many chains a rule has changed.
    simplified: usize,
}

impl Search {
    fn run(ty: Type, has_every_constant: bool, stride: usize) {
        let signature = Signature { params: vec![Param::scalar(ty); 2], results: vec![] };
        let function = Function::new("f".into(), Span::NONE, Linkage::Internal, signature);
        let (builder, chain, inputs) = (Builder::new(&function), Vec::new(), inputs(ty));
        let mut search = Search { ty, has_every_constant, stride, builder, chain, inputs, seen: 0, simplified: 0 };
        for first in search.steps_from(ty) {
            search.builder = Builder::new(&function);
            search.extend(search.builder.param(0), first);
        }
        println!("{ty}: {} of {} chains were simplified", search.simplified, search.seen / stride);
        assert!(search.simplified > 0);
    }

    fn steps_from(&self, ty: Type) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut add = |op, mode, ty, operands: &[Operand]| steps.push(Step { op, mode, ty, operands: operands.into() });
        let constants = if self.has_every_constant && ty == Type::I8 { (0..256).collect() } else { boundaries(ty) };
        let mut others: Vec<Operand> = constants.into_iter().map(|bits| Constant(ty, bits)).collect();
        if !self.has_every_constant {
            others.extend(if ty == self.ty { &[Last, X, Y][..] } else { &[Last] });
            unary_forms(ty).into_iter().for_each(|(op, to)| add(op, Mode::NONE, to, &[Last]));
        }
        for (op, mode, result) in binary_forms(ty) {
            if is_shift(op) {
                let amounts = (0..ty.bits())
                    .filter(|amount| matches!(amount % (ty.bits() / 2), 0..=3) || amount + 1 == ty.bits());
                amounts.for_each(|amount| add(op, mode, ty, &[Last, Constant(Type::I32, amount.into())]));
                continue;
            }
            for &other in &others {
                add(op, mode, result, &[Last, other]);
                if other != Last && !self.has_every_constant {
                    add(op, mode, result, &[other, Last]);
                }
            }
        }
        if ty == Type::I1 {
            // The constant that was compared is among the arms, which is what makes a minimum.
            let compared = self.chain.last().into_iter().flat_map(|step| &step.operands).copied();
            let compared = compared.filter(|operand| matches!(*operand, Constant(ty, _) if ty == self.ty));
            let arms: Vec<Operand> =
                [X, Y, Constant(self.ty, 0), Constant(self.ty, 1)].into_iter().chain(compared).collect();
            arms.iter().for_each(|&a| arms.iter().for_each(|&b| add(Op::Select, Mode::NONE, self.ty, &[Last, a, b])));
        }
        steps
    }

    /// Chains have two steps, and a third where one of those has a single operand.
    fn extend(&mut self, last: Value, step: Step) {
        let is_unary = |step: &Step| step.operands.len() == 1;
        let goes_on = match &self.chain[..] {
            [] => true,
            [first] if is_unary(first) => is_unary(&step) || step.operands[0] == Last && step.ty != Type::I1,
            _ => false,
        };
        self.seen += 1;
        let is_sampled = self.seen.is_multiple_of(self.stride);
        if !goes_on && !is_sampled {
            return;
        }
        let operand = |operand: &Operand| match *operand {
            Last => last,
            X | Y => self.builder.param(usize::from(*operand == Y)),
            Constant(ty, bits) => self.builder.constant(ty, bits),
        };
        let plain = Inst::new(step.op, step.ty, step.mode, &step.operands.iter().map(operand).collect::<Vec<_>>());
        let (value, ty) = (self.builder.add_inst(plain), step.ty);
        self.chain.push(step);
        let built = self.builder[value];
        let is_changed = (built.op, built.mode, built.args) != (plain.op, plain.mode, plain.args);
        if is_sampled && (is_changed || !self.has_every_constant) {
            self.simplified += usize::from(is_changed);
            self.check(value);
        }
        if goes_on {
            // After a conversion and an operation, only the way back can meet a rule that two steps do not.
            let is_last = self.chain.len() == 2 && !is_unary(&self.chain[1]);
            for next in self.steps_from(ty).into_iter().filter(|next| !is_last || is_unary(next)) {
                self.extend(value, next);
            }
        }
        self.chain.pop();
    }

    fn check(&self, value: Value) {
        let operands = || self.chain.iter().flat_map(|step| &step.operands);
        let ys = match operands().any(|&operand| operand == Y) {
            false => vec![0],
            true if self.stride > 1 || operands().any(|operand| matches!(operand, Constant(..))) => boundaries(self.ty),
            true if self.ty == Type::I8 => self.inputs.clone(),
            true => boundaries(self.ty),
        };
        let (ty, facts) = (self.builder.ty(value), self.builder.facts(value));
        for (&x, &y) in self.inputs.iter().flat_map(|x| ys.iter().map(move |y| (x, y))) {
            let Some(bits) = self.as_written(x, y) else { continue };
            let facts_hold = ty.is_float()
                || (facts.min..=facts.max).contains(&sign_extend(bits, ty))
                    && bits.trailing_zeros() >= facts.low_zeros.into();
            let (chain, built) = (&self.chain, self.as_built(value, x, y));
            let is_nan = |bits: u64| ty.is_float() && bits & ty.mask() >> 1 > float_bits(f64::INFINITY, ty);
            assert!(
                (built == Some(bits) || is_nan(bits) && built.is_none_or(is_nan)) && facts_hold,
                "{chain:x?} of {x:#x} and {y:#x} is {bits:#x}, and became {:?}, {built:x?} with {facts:?}",
                self.builder[value]
            );
        }
    }

    fn as_written(&self, x: u64, y: u64) -> Option<u64> {
        let run = |last: (Type, u64), step: &Step| {
            let operand = |index: usize| match step.operands.get(index) {
                Some(Last) => last,
                Some(X) => (self.ty, x),
                Some(Y) => (self.ty, y),
                Some(&Constant(ty, bits)) => (ty, bits),
                None => (Type::Void, 0),
            };
            let inst = Inst::new(step.op, step.ty, step.mode, &[]);
            Some((step.ty, apply(&inst, operand(0).0, [0, 1, 2].map(|index| operand(index).1))?))
        };
        self.chain.iter().try_fold((self.ty, x), run).map(|(_, bits)| bits)
    }

    fn as_built(&self, value: Value, x: u64, y: u64) -> Option<u64> {
        let inst = &self.builder[value];
        match inst.op {
            Op::Const => Some(inst.bits()),
            Op::Param => Some([x, y][inst.immediate() as usize]),
            _ => {
                let mut operands = [0; 3];
                for (bits, &operand) in operands.iter_mut().zip(self.builder.operands(value)) {
                    *bits = self.as_built(operand, x, y)?;
                }
                apply(inst, self.builder.ty(inst.args[0]), operands)
            }
        }
    }
}

fn is_exhaustive() -> bool {
    std::env::var_os("WARPSMITH_EXHAUSTIVE").is_some()
}

fn search(types: &[Type]) {
    types.iter().for_each(|&ty| Search::run(ty, false, if is_exhaustive() { 1 } else { SAMPLE_STRIDE }));
}

#[test]
fn chains_of_bytes_keep_their_values() {
    search(&[Type::I8]);
    if is_exhaustive() {
        Search::run(Type::I8, true, 1);
    }
}

#[test]
fn chains_of_wider_integers_keep_their_values() {
    search(&[Type::I32, Type::I64]);
}

#[test]
fn chains_of_floats_keep_their_values() {
    search(&[Type::F16, Type::F32]);
}
