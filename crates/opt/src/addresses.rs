//! Rewrites each address as a root, a sum of scaled terms and a constant.
//!
//! Terms are added in the order of the loops that they vary in, so that the builder shares the front of the sum
//! between accesses and the schedule hoists it. The constant comes last, where it is free, and where it shows that
//! two accesses are neighbours.

use smallvec::SmallVec;
use warpsmith_ir::{Builder, Mode, Op, Type, Value};

use crate::copier::{Copier, Source};

/// How many of an address's instructions are looked into.
const MOST_STEPS: u32 = 24;

/// How a part of an offset was widened to the pointer's size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Widening {
    None,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Term {
    /// The number of loops that it varies in.
    depth: u32,
    widening: Widening,
    value: Value,
    scale: i64,
}

struct Sum<'a> {
    source: Source<'a>,
    terms: SmallVec<[Term; 6]>,
    constant: i64,
    steps_left: u32,
}

impl Sum<'_> {
    /// Adds `value * scale`. The 64-bit arithmetic may wrap, as the address's own does.
    fn add(&mut self, value: Value, scale: i64, widening: Widening) {
        let (body, inst) = (self.source.body, &self.source.body[value]);
        let number = |value| match widening {
            Widening::Unsigned => body.constant_bits(value).map(|bits| bits as i64),
            _ => body.signed_constant(value),
        };
        if let Some(constant) = number(value) {
            self.constant = self.constant.wrapping_add(constant.wrapping_mul(scale));
            return;
        }
        self.steps_left = self.steps_left.saturating_sub(1);
        // Under a widening, only arithmetic that does not wrap can be done after it instead.
        let is_linear = self.steps_left > 0
            && match widening {
                Widening::None => true,
                Widening::Signed => inst.mode.has(Mode::NSW),
                Widening::Unsigned => inst.mode.has(Mode::NUW),
            };
        let [a, b, _] = inst.args;
        match inst.op {
            Op::Add | Op::Sub if is_linear => {
                self.add(a, scale, widening);
                self.add(b, if inst.op == Op::Sub { scale.wrapping_neg() } else { scale }, widening);
            }
            Op::Mul if is_linear && let Some(factor) = number(b) => self.add(a, scale.wrapping_mul(factor), widening),
            Op::Shl if is_linear && let Some(amount) = body.constant_bits(b) => {
                self.add(a, scale.unbounded_shl(amount as u32), widening);
            }
            Op::SExt | Op::ZExt if widening == Widening::None && (inst.ty, body.ty(a)) == (Type::I64, Type::I32) => {
                let is_signed = inst.op == Op::SExt || body.facts(a).is_non_negative();
                self.add(a, scale, if is_signed { Widening::Signed } else { Widening::Unsigned });
            }
            _ => self.add_term(value, scale, widening),
        }
    }

    fn add_term(&mut self, value: Value, scale: i64, widening: Widening) {
        let is_natural = widening == Widening::Unsigned && self.source.body.facts(value).is_non_negative();
        let widening = if is_natural { Widening::Signed } else { widening };
        match self.terms.iter_mut().find(|term| (term.value, term.widening) == (value, widening)) {
            Some(term) => term.scale = term.scale.wrapping_add(scale),
            None => self.terms.push(Term { depth: loop_depth(self.source, value), widening, value, scale }),
        }
    }
}

fn loop_depth(source: Source, value: Value) -> u32 {
    source.schedule.block_of(value).map_or(0, |block| source.cfg().loops_around(block).count() as u32)
}

/// Emits the copy of a `ptr_add`.
pub fn rewrite_address(copier: &mut Copier, address: Value) -> Value {
    let (source, body) = (copier.source, copier.source.body);
    let mut sum = Sum { source, terms: SmallVec::new(), constant: 0, steps_left: MOST_STEPS };
    let mut root = address;
    while body[root].op == Op::PtrAdd && sum.steps_left > 0 {
        sum.add(body[root].args[1], 1, Widening::None);
        root = body[root].args[0];
    }
    sum.terms.sort_unstable();
    let (mut pointer, mut terms) = (copier.value(root), sum.terms);
    for term in &mut terms {
        term.value = copier.value(term.value);
    }
    let (out, mut rest) = (&mut *copier.out, &terms[..]);
    while let Some((&first, after)) = rest.split_first() {
        let mut term = first;
        rest = after;
        while let Some(joined) = rest.first().and_then(|&next| join(out, term, next)) {
            (term, rest) = (joined, &rest[1..]);
        }
        let wide = match term.widening {
            Widening::None => term.value,
            Widening::Signed => out.sign_extend(term.value, Type::I64),
            Widening::Unsigned => out.zero_extend(term.value, Type::I64),
        };
        let bytes = out.binary_constant(Op::Mul, Mode::NONE, wide, term.scale);
        pointer = out.ptr_add(pointer, bytes);
    }
    out.ptr_offset(pointer, sum.constant)
}

/// Two widened terms as one, where their sum surely fits in 32 bits: that is cheaper than two wide multiplies.
fn join(out: &mut Builder, a: Term, b: Term) -> Option<Term> {
    let is_alike = a.depth == b.depth && a.widening == Widening::Signed && b.widening == Widening::Signed;
    let scale = a.scale.min(b.scale);
    if !is_alike || scale <= 0 || a.scale % scale != 0 || b.scale % scale != 0 {
        return None;
    }
    let largest = |term: Term| {
        let facts = out.facts(term.value);
        i128::from(facts.max.max(-facts.min)) * i128::from(term.scale / scale)
    };
    if largest(a) + largest(b) > i32::MAX.into() {
        return None;
    }
    let [x, y] = [a, b].map(|term| out.binary_constant(Op::Mul, Mode::NSW, term.value, term.scale / scale));
    Some(Term { value: out.binary(Op::Add, Mode::NSW, x, y), scale, ..a })
}
