//! Rewrites, as other IR, the operations that a target has no short pattern for.
//!
//! An expansion builds through [`Expander::emit`], so it may use any operation that is itself expanded. Each module
//! here has expansions and the usual choice among them, and a [`Target`] puts its own choices before those.

pub mod conversions;
pub mod float;
mod inline_ptx;
pub mod integer;
pub mod threads;
pub mod warps;

use smallvec::SmallVec;
use warpsmith_ir::{Body, Builder, FunctionId, GlobalId, Inst, Mode, Module, Op, SpecialRegister, Type, Value};
use warpsmith_opt::{Copier, Rewrite, Source, rewrite};

/// 2^32: what a unit of an `i64`'s high word is worth.
pub const WORD: f64 = (1u64 << 32) as f64;

/// Takes the instruction, with its operands in its place, and gives its value.
pub type Expansion = fn(&mut Expander, Inst) -> Value;

pub trait Target {
    /// For an instruction that is not pooled. `body` is the one that its operands are in.
    fn expansion(&self, body: &Body, inst: &Inst) -> Option<Expansion>;

    /// Whether [`Target::expand_pooled`] should see an instruction.
    fn may_change_pooled(&self, _inst: &Inst) -> bool {
        false
    }

    /// Gives the value of an instruction of the source, from the copies of its operands. `None` leaves it as it is.
    fn expand_pooled(&self, _: &mut Expander, _: Source, _: Value, _operands: &[Value]) -> Option<Value> {
        None
    }

    /// The word that a lane of the same warp has.
    fn read_lane(&self, ex: &mut Expander, value: Value, lane: Value) -> Value {
        let [all, last] = [-1, warps::LAST_LANE].map(|constant| ex.out.int(Type::I32, constant));
        ex.out.emit(Op::ShuffleIndex, Type::I32, Mode::NONE, &[all, value, lane, last])
    }

    /// A bit for each lane of the warp that is active and has the condition.
    fn ballot(&self, ex: &mut Expander, condition: Value) -> Value {
        let all = ex.out.int(Type::I32, -1);
        ex.out.emit(Op::Ballot, Type::I32, Mode::NONE, &[all, condition])
    }
}

pub struct Expander<'a> {
    pub out: &'a mut Builder,
    target: &'a dyn Target,
    /// The first number past those of the module's variables.
    first_spare: u32,
}

/// Shared memory that expansions need. Each has a number past those of the module's variables, in this order.
#[derive(Clone, Copy)]
pub enum Spare {
    /// The word that barriers count in.
    Counter,
    /// A word for each thread of the largest block, through which lanes pass values.
    Exchange,
}

impl Spare {
    pub const ALIGN: u32 = 4;

    /// What a number stands for, if the module has no variable with it.
    pub fn of(module: &Module, id: GlobalId) -> Spare {
        if id == module.globals.next_key() { Spare::Counter } else { Spare::Exchange }
    }

    pub fn bytes(self) -> u64 {
        match self {
            Spare::Counter => 4,
            Spare::Exchange => 4 * 1024,
        }
    }
}

/// The type of an instruction's first operand, by which most expansions are chosen.
#[inline]
pub fn operand_type(body: &Body, inst: &Inst) -> Type {
    if inst.op.info().operands.is_empty() { Type::Void } else { body.ty(inst.args[0]) }
}

/// `None` if there is nothing to change.
pub fn expand(source: Source, target: &impl Target) -> Option<Body> {
    source.has_any(|value| changes(target, source.body, value)).then(|| rewrite(source, &mut Expand(target)))
}

#[inline]
fn changes(target: &impl Target, body: &Body, value: Value) -> bool {
    let inst = &body[value];
    if inst.op.info().is_pooled {
        matches!(inst.op, Op::Asm | Op::Call) || target.may_change_pooled(inst)
    } else {
        target.expansion(body, inst).is_some()
    }
}

struct Expand<'a, T>(&'a T);

impl<T: Target> Rewrite for Expand<'_, T> {
    #[inline]
    fn instruction(&mut self, copier: &mut Copier, value: Value) {
        let source = copier.source;
        if !changes(self.0, source.body, value) {
            return copier.copy_inst(value);
        }
        let inst = source.body[value];
        let operands: SmallVec<[Value; 8]> = copier.operands(value);
        let mut expander =
            Expander { out: copier.out, target: self.0, first_spare: source.module.globals.len() as u32 };
        let copy = match inst.op {
            Op::Call if !self.0.may_change_pooled(&inst) => {
                let is_failure = source.module.functions[FunctionId(inst.immediate())].name == "__assertfail";
                is_failure.then(|| expander.out.emit(Op::Trap, Type::Void, Mode::NONE, &[]))
            }
            Op::Asm => expander.inline_assembly(&source.body.asms[inst.immediate() as usize], inst.ty, &operands),
            _ if inst.op.info().is_pooled => self.0.expand_pooled(&mut expander, source, value, &operands),
            _ if operands.is_empty() => Some(expander.add_inst(inst)),
            _ => Some(expander.emit(inst.op, inst.ty, inst.mode, &operands)),
        };
        match copy {
            Some(copy) => copier.define(value, copy),
            None => copier.copy_inst(value),
        }
    }
}

impl Expander<'_> {
    pub fn add_inst(&mut self, inst: Inst) -> Value {
        match self.target.expansion(self.out, &inst) {
            Some(expand) => expand(self, inst),
            None => self.out.add_inst(inst),
        }
    }

    pub fn emit(&mut self, op: Op, ty: Type, mode: Mode, operands: &[Value]) -> Value {
        self.add_inst(Inst::new(op, ty, mode, operands))
    }

    pub fn special(&mut self, register: SpecialRegister) -> Value {
        let read = self.out.special(register);
        let inst = self.out[read];
        self.target.expansion(self.out, &inst).map_or(read, |expand| expand(self, inst))
    }

    pub fn spare_memory(&mut self, spare: Spare) -> Value {
        self.out.address_in(Type::SharedPtr, GlobalId(self.first_spare + spare as u32), Spare::ALIGN)
    }

    /// An operation with no mode, of its first operand's type.
    pub fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        self.emit(op, self.out.ty(operands[0]), Mode::NONE, operands)
    }

    pub fn with_int(&mut self, op: Op, a: Value, b: i64) -> Value {
        self.out.binary_constant(op, Mode::NONE, a, b)
    }

    pub fn with_float(&mut self, op: Op, a: Value, b: f64) -> Value {
        let b = self.out.float(self.out.ty(a), b);
        self.op(op, &[a, b])
    }

    pub fn compare_float(&mut self, condition: Mode, a: Value, b: f64) -> Value {
        let b = self.out.float(self.out.ty(a), b);
        self.out.compare(condition, a, b)
    }

    pub fn choose_float(&mut self, condition: Value, ty: Type, [if_true, if_false]: [f64; 2]) -> Value {
        let (if_true, if_false) = (self.out.float(ty, if_true), self.out.float(ty, if_false));
        self.out.select(condition, if_true, if_false)
    }

    /// A conversion that rounds to nearest, if it rounds.
    pub fn convert(&mut self, op: Op, value: Value, to: Type) -> Value {
        if self.out.ty(value) == to { value } else { self.emit(op, to, Mode::NONE, &[value]) }
    }

    /// The low and high halves of an i32 or i64.
    pub fn halves(&mut self, value: Value) -> [Value; 2] {
        let half = if self.out.ty(value) == Type::I64 { Type::I32 } else { Type::I16 };
        [Op::Trunc, Op::HighHalf].map(|op| self.out.convert(op, Mode::NONE, value, half))
    }

    pub fn bits(&mut self, value: Value) -> Value {
        self.out.bitcast(value, self.out.ty(value).as_int())
    }

    /// Repeats `step` on a value until it says that it is done, and gives its last result.
    pub fn repeat(&mut self, first: Value, step: impl FnOnce(&mut Self, Value) -> (Value, Value)) -> Value {
        let [header, exit] = self.out.create_blocks();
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
