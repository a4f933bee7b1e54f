//! Reads an address as a root, a sum of scaled terms and a constant.

use smallvec::SmallVec;
use warpsmith_ir::{Body, Builder, Mode, Op, Type, Value};

/// How many of an address's instructions are looked into.
const MOST_STEPS: u32 = 24;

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

    pub fn apply(self, out: &mut Builder, value: Value) -> Value {
        match self {
            Widening::None => value,
            Widening::Signed => out.sign_extend(value, Type::I64),
            Widening::Unsigned => out.zero_extend(value, Type::I64),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    pub value: Value,
    pub widening: Widening,
    pub scale: i64,
}

impl Term {
    /// Emits the bytes that the term comes to when its value is `copy`.
    pub fn bytes(self, out: &mut Builder, copy: Value) -> Value {
        let wide = self.widening.apply(out, copy);
        out.binary_constant(Op::Mul, Mode::NONE, wide, self.scale)
    }
}

/// All of an address but its constant. Addresses that have the same are a fixed distance apart.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Base {
    pub root: Value,
    pub terms: SmallVec<[Term; 4]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Only the constants at the outside of each offset are split off, so no arithmetic is added.
    Outer,
    /// Every sum is split, and the terms are sorted.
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
        let is_natural = widening == Widening::Unsigned && self.body.facts(value).is_non_negative();
        let widening = if is_natural { Widening::Signed } else { widening };
        match self.terms.iter_mut().find(|term| (term.value, term.widening) == (value, widening)) {
            Some(term) => term.scale = term.scale.wrapping_add(scale),
            None => self.terms.push(Term { value, widening, scale }),
        }
    }
}
