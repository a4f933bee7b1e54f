//! Rewrites, as other IR, the operations that have no short pattern. What is left over and still has none is an error.
//!
//! An expansion builds through [`Expander::emit`], so it may use any operation that is itself expanded.

mod conversions;
mod float;
mod inline_ptx;
mod integer;
mod threads;

use smallvec::SmallVec;
use warpsmith_ir::{Body, Builder, Function, GlobalId, Inst, Mode, Module, Op, Schedule, Type, Value};
use warpsmith_opt::{Copier, Level, Rewrite, Source, rewrite};

use crate::{MACHINE, Options};

/// Takes the instruction, with its operands in its place, and gives its value.
type Expansion = fn(&mut Expander, Inst) -> Value;

struct Expander<'a> {
    out: &'a mut Builder,
    options: &'a Options,
    /// The number that stands for a word of LDS of the back end's own.
    spare_global: GlobalId,
}

/// `body` is the one that the instruction's operands are in.
#[inline]
fn expansion(body: &Body, inst: &Inst, options: &Options) -> Option<Expansion> {
    if inst.op.info().is_pooled {
        return None;
    }
    let from = if inst.op.info().operands.is_empty() { Type::Void } else { body.ty(inst.args[0]) };
    (integer::expansion(body, inst, from))
        .or_else(|| conversions::expansion(inst, from))
        .or_else(|| float::expansion(inst, from, options))
        .or_else(|| threads::expansion(inst, from, options))
}

/// `None` if there is nothing to change.
pub fn legalize(module: &Module, function: &Function, schedule: &Schedule, options: &Options) -> Option<Body> {
    let body = &function.body;
    let optimizer = warpsmith_opt::Options { level: Level::O0, machine: MACHINE };
    let source = Source { module, function, body, schedule, options: &optimizer };
    let changes =
        |value: Value| threads::may_change_pooled(body[value].op) || expansion(body, &body[value], options).is_some();
    source.has_any(changes).then(|| rewrite(source, &mut Legalize { options }))
}

struct Legalize<'a> {
    options: &'a Options,
}

impl Rewrite for Legalize<'_> {
    #[inline]
    fn instruction(&mut self, copier: &mut Copier, value: Value) {
        let source = copier.source;
        let (inst, spare_global) = (source.body[value], GlobalId(source.module.globals.len() as u32));
        if !threads::may_change_pooled(inst.op) && expansion(source.body, &inst, self.options).is_none() {
            return copier.copy_inst(value);
        }
        let operands: SmallVec<[Value; 8]> = copier.operands(value);
        let mut expander = Expander { out: copier.out, options: self.options, spare_global };
        let copy = match inst.op {
            _ if inst.op.info().is_pooled => expander.expand_pooled(source, value, &operands),
            Op::Special => Some(expander.add(inst)),
            _ => Some(expander.emit(inst.op, inst.ty, inst.mode, &operands)),
        };
        match copy {
            Some(copy) => copier.define(value, copy),
            None => copier.copy_inst(value),
        }
    }
}

impl Expander<'_> {
    fn add(&mut self, inst: Inst) -> Value {
        match expansion(self.out, &inst, self.options) {
            Some(expand) => expand(self, inst),
            None => self.out.add_inst(inst),
        }
    }

    fn emit(&mut self, op: Op, ty: Type, mode: Mode, operands: &[Value]) -> Value {
        self.add(Inst::new(op, ty, mode, operands))
    }

    /// An operation with no mode, of its first operand's type.
    fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        self.emit(op, self.out.ty(operands[0]), Mode::NONE, operands)
    }

    fn with_int(&mut self, op: Op, a: Value, b: i64) -> Value {
        self.out.binary_constant(op, Mode::NONE, a, b)
    }

    fn with_float(&mut self, op: Op, a: Value, b: f64) -> Value {
        let b = self.out.float(self.out.ty(a), b);
        self.op(op, &[a, b])
    }

    fn compare_float(&mut self, condition: Mode, a: Value, b: f64) -> Value {
        let b = self.out.float(self.out.ty(a), b);
        self.out.compare(condition, a, b)
    }

    fn choose_float(&mut self, condition: Value, ty: Type, [if_true, if_false]: [f64; 2]) -> Value {
        let (if_true, if_false) = (self.out.float(ty, if_true), self.out.float(ty, if_false));
        self.out.select(condition, if_true, if_false)
    }

    /// A conversion that rounds to nearest, if it rounds.
    fn convert(&mut self, op: Op, value: Value, to: Type) -> Value {
        if self.out.ty(value) == to { value } else { self.emit(op, to, Mode::NONE, &[value]) }
    }

    /// The low and high halves of an i32 or i64.
    fn halves(&mut self, value: Value) -> [Value; 2] {
        let half = if self.out.ty(value) == Type::I64 { Type::I32 } else { Type::I16 };
        [Op::Trunc, Op::HighHalf].map(|op| self.out.convert(op, Mode::NONE, value, half))
    }

    fn bits(&mut self, value: Value) -> Value {
        self.out.bitcast(value, self.out.ty(value).as_int())
    }

    /// Repeats `step` on a value until it says that it is done, and gives its last result.
    fn repeat(&mut self, first: Value, step: impl FnOnce(&mut Self, Value) -> (Value, Value)) -> Value {
        let (header, exit) = (self.out.create_block(), self.out.create_block());
        let state = self.out.declare(self.out.ty(first));
        self.out.set(state, first);
        self.out.jump(header);
        self.out.switch_to(header);
        let current = self.out.get(state);
        let (next, is_done) = step(self, current);
        self.out.set(state, next);
        self.out.branch(is_done, exit, header);
        self.out.seal(header);
        self.out.seal_and_switch_to(exit);
        next
    }
}
