//! Reads an address as a root, a sum of scaled products and a constant.

use smallvec::SmallVec;
use warpsmith_ir::{Body, Builder, Mode, Op, Type, Value};

/// How many of an address's instructions are looked into, and how many of each side of a product.
const MOST_STEPS: u32 = 24;
const MOST_STEPS_IN_PRODUCT: u32 = 8;
/// A product is multiplied out only if that leaves no more terms than this, and no more factors in each.
const MOST_TERMS_OF_PRODUCT: usize = 6;
const MOST_FACTORS: usize = 3;

/// How a part of an offset was widened to the pointer's size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Widening {
    None,
    Signed,
    Unsigned,
}

impl Widening {
    /// Whether arithmetic in this mode gives the same if it is done after the widening instead.
    pub fn commutes_with(self, mode: Mode) -> bool {
        match self {
            Widening::None => true,
            Widening::Signed => mode.has(Mode::NSW),
            Widening::Unsigned => mode.has(Mode::NUW),
        }
    }

    fn apply(self, out: &mut Builder, value: Value) -> Value {
        match self {
            Widening::None => value,
            Widening::Signed => out.sign_extend(value, Type::I64),
            Widening::Unsigned => out.zero_extend(value, Type::I64),
        }
    }
}

/// A value that is not looked into.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Factor {
    pub value: Value,
    pub widening: Widening,
}

const NO_FACTOR: Factor = Factor { value: Value::NONE, widening: Widening::None };

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    /// Sorted, which puts the unused places last.
    factors: [Factor; MOST_FACTORS],
    scale: i64,
}

impl Term {
    fn constant(scale: i64) -> Term {
        Term { factors: [NO_FACTOR; MOST_FACTORS], scale }
    }

    pub fn factors(&self) -> impl Iterator<Item = Factor> + use<> {
        self.factors.into_iter().take_while(|&factor| factor != NO_FACTOR)
    }

    /// The term with another value in the place of one factor's.
    pub fn replacing(mut self, old: Value, new: Value) -> Term {
        self.factors.iter_mut().filter(|factor| factor.value == old).for_each(|factor| factor.value = new);
        self
    }

    fn times(self, other: Term) -> Option<Term> {
        let mut product = Term::constant(self.scale.wrapping_mul(other.scale));
        for (index, factor) in self.factors().chain(other.factors()).enumerate() {
            *product.factors.get_mut(index)? = factor;
        }
        product.factors.sort_unstable();
        Some(product)
    }

    /// Emits the bytes that the term comes to, from its factors' values in that builder.
    pub fn bytes(self, out: &mut Builder, values: &[Value]) -> Value {
        let mut product = None;
        for (factor, &value) in self.factors().zip(values) {
            let wide = factor.widening.apply(out, value);
            product = Some(product.map_or(wide, |product| out.binary(Op::Mul, Mode::NONE, product, wide)));
        }
        out.binary_constant(Op::Mul, Mode::NONE, product.expect("a term has a factor"), self.scale)
    }
}

/// All of an address but its constant. Addresses that have the same are a fixed distance apart.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Base {
    pub root: Value,
    pub terms: SmallVec<[Term; 4]>,
}

impl Base {
    pub fn factors(&self) -> impl Iterator<Item = Factor> {
        self.terms.iter().flat_map(Term::factors)
    }

    /// What must be added to `earlier` to get this base, if that is one term, and both need only this one's factors.
    pub fn distance_from(&self, earlier: &Base) -> Option<Term> {
        if self.root != earlier.root {
            return None;
        }
        let scale_in = |base: &Base, term: &Term| {
            base.terms.iter().find(|other| other.factors == term.factors).map(|other| other.scale)
        };
        let changed =
            self.terms.iter().map(|term| (term, term.scale.wrapping_sub(scale_in(earlier, term).unwrap_or(0))));
        let dropped = earlier.terms.iter().filter(|term| scale_in(self, term).is_none());
        let mut differences =
            changed.chain(dropped.map(|term| (term, term.scale.wrapping_neg()))).filter(|&(_, scale)| scale != 0);
        let (&term, scale) = differences.next()?;
        let is_own = |factor: Factor| self.factors().any(|own| own == factor);
        (differences.next().is_none() && earlier.factors().all(is_own)).then_some(Term { scale, ..term })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Only the constants at the outside of each offset are split off, so no arithmetic is added.
    Outer,
    /// Every sum is split, products of sums are multiplied out, and the terms are sorted.
    Whole,
}

struct Reader<'a> {
    body: &'a Body,
    depth: Depth,
    terms: SmallVec<[Term; 4]>,
    constant: i64,
    steps_left: u32,
}

pub fn read(body: &Body, address: Value, depth: Depth) -> (Base, i64) {
    let mut reader = Reader { body, depth, terms: SmallVec::new(), constant: 0, steps_left: MOST_STEPS };
    let mut root = address;
    while body[root].op == Op::PtrAdd && reader.steps_left > 0 {
        reader.add(body[root].args[1], 1, Widening::None);
        root = body[root].args[0];
    }
    match depth {
        Depth::Outer => reader.terms.reverse(),
        Depth::Whole => reader.terms.sort_unstable(),
    }
    (Base { root, terms: reader.terms }, reader.constant)
}

impl Reader<'_> {
    /// Adds `value * scale`. The 64-bit arithmetic may wrap, as the address's own does.
    fn add(&mut self, value: Value, scale: i64, widening: Widening) {
        let (body, inst) = (self.body, &self.body[value]);
        let number = |value| match widening {
            Widening::Unsigned => body.constant_bits(value).map(|bits| bits as i64),
            _ => body.signed_constant(value),
        };
        if let Some(constant) = number(value) {
            self.constant = self.constant.wrapping_add(constant.wrapping_mul(scale));
            return;
        }
        self.steps_left = self.steps_left.saturating_sub(1);
        let is_linear = self.steps_left > 0 && widening.commutes_with(inst.mode);
        let [a, b, _] = inst.args;
        match inst.op {
            Op::Add | Op::Sub if is_linear && (self.depth == Depth::Whole || number(b).is_some()) => {
                self.add(a, scale, widening);
                self.add(b, if inst.op == Op::Sub { scale.wrapping_neg() } else { scale }, widening);
            }
            Op::Mul if is_linear && let Some(factor) = number(b) => self.add(a, scale.wrapping_mul(factor), widening),
            Op::Mul if is_linear && let Some(terms) = self.multiply_out(a, b, scale, widening) => {
                terms.into_iter().for_each(|term| self.add_term(term));
            }
            Op::Shl if is_linear && let Some(amount) = body.constant_bits(b) => {
                self.add(a, scale.unbounded_shl(amount as u32), widening);
            }
            Op::SExt | Op::ZExt if widening == Widening::None && (inst.ty, body.ty(a)) == (Type::I64, Type::I32) => {
                let is_signed = inst.op == Op::SExt || body.facts(a).is_non_negative();
                self.add(a, scale, if is_signed { Widening::Signed } else { Widening::Unsigned });
            }
            _ => {
                let is_natural = widening == Widening::Unsigned && body.facts(value).is_non_negative();
                let mut term = Term::constant(scale);
                term.factors[0] = Factor { value, widening: if is_natural { Widening::Signed } else { widening } };
                self.add_term(term);
            }
        }
    }

    /// The terms of `a * b * scale`.
    fn multiply_out(&self, a: Value, b: Value, scale: i64, widening: Widening) -> Option<SmallVec<[Term; 4]>> {
        if self.depth == Depth::Outer {
            return None;
        }
        let [left, right] = [(a, scale), (b, 1)].map(|(side, scale)| {
            let steps_left = MOST_STEPS_IN_PRODUCT.min(self.steps_left);
            let mut reader = Reader { terms: SmallVec::new(), constant: 0, steps_left, ..*self };
            reader.add(side, scale, widening);
            reader.terms.extend((reader.constant != 0).then(|| Term::constant(reader.constant)));
            reader.terms
        });
        if left.len() * right.len() > MOST_TERMS_OF_PRODUCT {
            return None;
        }
        left.iter().flat_map(|first| right.iter().map(|&second| first.times(second))).collect()
    }

    fn add_term(&mut self, new: Term) {
        match self.terms.iter_mut().find(|term| term.factors == new.factors) {
            Some(term) => term.scale = term.scale.wrapping_add(new.scale),
            None if new.factors[0] == NO_FACTOR => self.constant = self.constant.wrapping_add(new.scale),
            None => self.terms.push(new),
        }
    }
}
