//! The rewrites that hide what a value means, and so come late: addresses, bounds, division, permutations of
//! bytes and fused multiply-adds.

use rustc_hash::FxHashMap;
use warpsmith_ir::{Block, Body, Builder, Field, Inst, Loop, Mode, Op, Table, Type, Value};

use crate::addresses::Addresses;
use crate::bytes::Permutations;
use crate::copier::{self, Copier, Rewrite, Source};
use crate::division;

/// How deep in a sum a constant is looked for.
const MOST_NESTED_SUMS: u32 = 3;

pub fn lower_arithmetic(source: Source) -> Option<Body> {
    let body = source.body;
    let mut pass = Lower {
        addresses: Addresses::new(source),
        fusable_uses: Table::for_values(body, 0),
        quotients: FxHashMap::default(),
        permutations: Permutations::default(),
    };
    for &value in source.schedule.all_insts() {
        let inst = &body[value];
        match inst.op {
            Op::FAdd | Op::FSub => {
                for &product in inst.args[..2].iter().filter(|&&operand| can_fuse(source, value, operand)) {
                    pass.fusable_uses[product] += 1;
                }
            }
            Op::SDiv | Op::UDiv => _ = pass.quotients.insert((inst.op, inst.args[0], inst.args[1]), None),
            _ => {}
        }
    }
    Some(copier::rewrite(source, &mut pass))
}

fn can_fuse(source: Source, sum: Value, product: Value) -> bool {
    let (outer, inner) = (&source.body[sum], &source.body[product]);
    inner.op == Op::FMul
        && inner.mode == outer.mode
        && outer.mode.has(Mode::CONTRACT)
        && source.options.machine.fused_types.contains(&outer.ty)
}

struct Lower {
    addresses: Addresses,
    /// For each product, how many of its uses could be fused with it.
    fusable_uses: Table<Value, u32>,
    /// Each division of the source by its operands, with its copy and the block of that once it is made.
    quotients: FxHashMap<(Op, Value, Value), Option<(Value, Block)>>,
    permutations: Permutations,
}

impl Rewrite for Lower {
    #[inline]
    fn instruction(&mut self, copier: &mut Copier, value: Value) {
        if let Some(address) = self.addresses.address_of(copier, value) {
            return copier.copy_access(value, address);
        }
        let copy = match copier.source.body[value].op {
            Op::FAdd | Op::FSub => self.fuse(copier, value),
            Op::Add => add_words_first(copier, value),
            Op::Or if copier.source.options.machine.permutes_bytes => self.permutations.replace(copier, value),
            Op::ICmp => compare_without_addend(copier, value),
            Op::SDiv | Op::UDiv | Op::SRem | Op::URem => Some(self.divide(copier, value)),
            _ => None,
        };
        match copy {
            Some(copy) => copier.define(value, copy),
            None => copier.copy_inst(value),
        }
    }

    fn whole_loop(&mut self, copier: &mut Copier, of: Loop) {
        Addresses::copy_loop(copier, self, |pass| &mut pass.addresses, of);
    }
}

impl Lower {
    /// A product is fused only where that leaves no use of it: otherwise its factors would stay in registers too.
    fn fuse(&mut self, copier: &mut Copier, sum: Value) -> Option<Value> {
        let source = copier.source;
        let Inst { op, ty, mode, args: [a, b, _] } = source.body[sum];
        let vanishes = |&product: &Value| {
            self.fusable_uses[product] == source.schedule.use_count(product) && can_fuse(source, sum, product)
        };
        let product = [a, b].into_iter().filter(vanishes).min_by_key(|&product| source.schedule.use_count(product))?;
        let [x, y, _] = source.body[product].args;
        let [x, mut y, mut addend] = [x, y, if product == a { b } else { a }].map(|operand| copier.value(operand));
        if op == Op::FSub {
            let subtracted = if product == a { &mut addend } else { &mut y };
            *subtracted = copier.out.unary(Op::FNeg, Mode::NONE, *subtracted);
        }
        Some(copier.out.emit(Op::Fma, ty, mode.with(Field::CONTRACT_FIELD, Mode::NONE), &[x, y, addend]))
    }

    fn divide(&mut self, copier: &mut Copier, value: Value) -> Value {
        let Inst { op, args: [a, b, _], .. } = copier.source.body[value];
        let key = (if matches!(op, Op::SDiv | Op::SRem) { Op::SDiv } else { Op::UDiv }, a, b);
        let (a, b, source) = (copier.value(a), copier.value(b), copier.source);
        let out = &mut *copier.out;
        let here = source.schedule.block_of(value).expect("it is live");
        let quotient = match self.quotients.get_mut(&key) {
            _ if out.constant_bits(b).is_some_and(|divisor| divisor != 0) => {
                division::quotient_by_constant(out, key.0, a, b)
            }
            Some(Some((quotient, block))) if source.cfg().dominates(*block, here) => *quotient,
            Some(known) => known.insert((run_time_division(out, key.0, a, b), here)).0,
            None => return run_time_division(out, op, a, b),
        };
        if op == key.0 {
            return quotient;
        }
        // Adding a multiple of the negated constant is one multiply-add.
        let factor = if out.constant_bits(b).is_some_and(|bits| !bits.is_power_of_two()) {
            out.negate(Mode::NONE, b)
        } else {
            b
        };
        let multiple = out.binary(Op::Mul, Mode::NONE, quotient, factor);
        out.binary(if factor == b { Op::Sub } else { Op::Add }, Mode::NONE, a, multiple)
    }
}

fn run_time_division(out: &mut Builder, op: Op, a: Value, b: Value) -> Value {
    if out.ty(a) == Type::I64 { division::with_narrow_path(out, op, a, b) } else { out.binary(op, Mode::NONE, a, b) }
}

/// `(product + word) + carry` as `product + (word + carry)`, in 64 bits. A multiply-add takes a pair of registers, and
/// long multiplication would have to make one for each word.
fn add_words_first(copier: &mut Copier, sum: Value) -> Option<Value> {
    let Source { body, schedule, .. } = copier.source;
    let Inst { ty: Type::I64, args: [a, b, _], .. } = body[sum] else { return None };
    let is_word = |value| body.facts(value).unsigned_range(Type::I64).1 <= u32::MAX.into();
    let (inner, carry) =
        [(a, b), (b, a)].into_iter().find(|&(_, carry)| body[carry].op == Op::LShr && is_word(carry))?;
    let Inst { op: Op::Add, args: [x, y, _], .. } = body[inner] else { return None };
    let (product, word) =
        [(x, y), (y, x)].into_iter().find(|&(product, word)| body[product].op == Op::Mul && is_word(word))?;
    (schedule.use_count(inner) == 1 && schedule.block_of(inner) == schedule.block_of(sum)).then(|| {
        let [product, word, carry] = [product, word, carry].map(|operand| copier.value(operand));
        let words = copier.out.binary(Op::Add, Mode::NONE, word, carry);
        copier.out.binary(Op::Add, Mode::NONE, product, words)
    })
}

/// `x + c < d` as `x < d - c`, so that the bounds checks of unrolled code need no sum each.
fn compare_without_addend(copier: &mut Copier, comparison: Value) -> Option<Value> {
    let Inst { mode, args: [sum, bound, _], .. } = copier.source.body[comparison];
    let bound = copier.source.body.signed_constant(bound).filter(|_| !mode.has(Mode::UNSIGNED))?;
    let sum = copier.value(sum);
    let (rest, addend) = split_addend(copier.out, sum, MOST_NESTED_SUMS)?;
    let ty = copier.out.ty(rest);
    let bound = bound.checked_sub(addend).filter(|bound| (ty.signed_min()..=ty.signed_max()).contains(bound))?;
    // A loop's variable would stay alive beside its next value.
    (copier.out[rest].op != Op::Phi).then(|| copier.out.compare_constant(mode, rest, bound))
}

/// A sum that does not wrap, as another that does not and a constant.
fn split_addend(out: &mut Builder, sum: Value, depth: u32) -> Option<(Value, i64)> {
    let Inst { op: Op::Add, ty, mode, args: [a, b, _] } = out[sum] else { return None };
    if !mode.has(Mode::NSW) || depth == 0 {
        return None;
    }
    if let Some(addend) = out.signed_constant(b) {
        return Some((a, addend));
    }
    [(a, b), (b, a)].into_iter().find_map(|(inner, other)| {
        let (rest, addend) = split_addend(out, inner, depth - 1)?;
        // The new sum is past the old one on one side only.
        let (x, y) = (out.facts(rest), out.facts(other));
        let farthest = if addend > 0 { x.min.checked_add(y.min) } else { x.max.checked_add(y.max) };
        let fits = (ty.signed_min()..=ty.signed_max()).contains(&farthest?);
        fits.then(|| (out.binary(Op::Add, Mode::NSW, rest, other), addend))
    })
}
