//! The constant evaluator: an interpreter of typed trees over bytes.
//!
//! Objects are laid out as they are on the device, so a finished one is also the initial value of a variable. Each
//! byte records whether it is set, and whether a pointer starts there.

mod arithmetic;
mod changeable;
mod expression;
mod memory;
mod statement;
mod vector;

use warpsmith_base::{Diagnostic, Symbol, limits};

use crate::entity::{Flags, Progress, Variable, VariableId, VariableInitializer};
use crate::names::UNNAMED;
use crate::sema::{Checked, Failed, Sema, fail, with_stack};
use crate::syntax::Pos;
use crate::tree::{Expr, Integer, Kind, Node};
use crate::types::{Argument, Type};
pub use arithmetic::{float_from_bits, float_to_bits};
pub use memory::{Constant, Static, Statics};
use memory::{Pointer, Stack};

/// A scalar or a vector.
#[derive(Clone, Copy)]
enum Value {
    Int(i128),
    Float(f64),
    Pointer(Pointer),
    /// Where a vector starts in `Evaluator::lanes`.
    Lanes(usize),
}

/// Why an expression is not constant.
#[derive(Clone, Copy)]
enum Stop {
    /// An error in something that it needs has been reported.
    Failed,
    /// `{}` in the message stands for the name.
    Because(Pos, &'static str, Symbol),
}

impl From<Failed> for Stop {
    fn from(_: Failed) -> Stop {
        Stop::Failed
    }
}

const TOO_MANY_STEPS: &str = "it takes more steps than the limit allows";
const STEPS_AFTER_LIMIT: usize = 1 << 12;

type Evaluated<T> = Result<T, Stop>;

fn stop<T>(pos: Pos, reason: &'static str) -> Evaluated<T> {
    Err(Stop::Because(pos, reason, UNNAMED))
}

/// What the function being evaluated has been given.
#[derive(Clone, Copy, Default)]
struct Frame {
    /// Where its variables start in `Evaluator::locals`.
    first_local: usize,
    this: Option<Pointer>,
    /// Where a composite result is built.
    result: Option<Pointer>,
}

struct Evaluator<'s, 'a> {
    sema: &'s mut Sema<'a>,
    stack: Stack,
    lanes: Vec<Value>,
    locals: Vec<(VariableId, Pointer)>,
    frame: Frame,
    /// The old value and the right operand of the `Update` being evaluated.
    update: [Value; 2],
    /// Whether any function may be called, as in the initialiser of a `__device__` variable.
    is_lenient: bool,
    /// Whether the language leaves the value to run time, so that it is found early only to save work.
    is_optional: bool,
    steps: usize,
    calls: usize,
    depth: usize,
}

impl<'s, 'a> Evaluator<'s, 'a> {
    fn new(sema: &'s mut Sema<'a>) -> Evaluator<'s, 'a> {
        // A compile that has passed a limit is lost, and need not pass it again for each error.
        let steps = if sema.has_run_away { limits::CONSTANT_STEPS - STEPS_AFTER_LIMIT } else { 0 };
        Evaluator {
            sema,
            stack: Stack::default(),
            lanes: Vec::new(),
            locals: Vec::new(),
            frame: Frame::default(),
            update: [Value::Int(0); 2],
            is_lenient: false,
            is_optional: false,
            steps,
            calls: 0,
            depth: 0,
        }
    }

    /// Runs one step, which may hold others.
    #[inline]
    fn step<R>(&mut self, pos: Pos, work: impl FnOnce(&mut Self) -> Evaluated<R>) -> Evaluated<R> {
        self.steps += 1;
        if self.steps > limits::CONSTANT_STEPS {
            return stop(pos, TOO_MANY_STEPS);
        }
        self.depth += 1;
        let result = if self.depth.is_multiple_of(16) { with_stack(|| work(self)) } else { work(self) };
        self.depth -= 1;
        result
    }
}

impl<'a> Sema<'a> {
    #[cold]
    fn report_stop(&mut self, stop: Stop, pos: Pos, what: &str) -> Failed {
        let (Stop::Because(cause, reason, name), false) = (stop, self.is_quiet) else { return Failed };
        if reason == TOO_MANY_STEPS && std::mem::replace(&mut self.has_run_away, true) {
            return Failed;
        }
        let message = format!("{what} must be a constant, but {}", reason.replace("{}", self.text(name)));
        let mut diagnostic = Diagnostic::error(self.span(pos), message);
        if self.sources.locate(self.span(cause)).map(|it| it.line)
            != self.sources.locate(self.span(pos)).map(|it| it.line)
        {
            diagnostic = diagnostic.with_note(self.span(cause), "that is here");
        }
        self.report(diagnostic)
    }

    fn evaluate(&mut self, expr: Node<'a>) -> Checked<Value> {
        Evaluator::new(self).value(expr).map_err(|stop| self.report_stop(stop, expr.pos, "this"))
    }

    pub fn evaluate_integer(&mut self, expr: Node<'a>) -> Checked<i128> {
        match self.evaluate(expr)? {
            Value::Int(value) => Ok(value),
            _ => fail!(self, expr.pos, "this must be an integer constant"),
        }
    }

    /// The template argument of type `ty` that a converted expression gives.
    pub fn evaluate_argument(&mut self, expr: Node<'a>, ty: Type) -> Checked<Argument<'a>> {
        let target = match self.evaluate(expr)? {
            Value::Int(value) if i64::try_from(value).is_ok() || ty.bits() <= 64 => {
                return Ok(Argument::Value(ty, value as i64));
            }
            Value::Pointer(Pointer::NULL) => return Ok(Argument::Value(ty, 0)),
            Value::Pointer(pointer) => self.statics.target(pointer).filter(|&(_, offset)| offset == 0),
            _ => None,
        };
        match target {
            Some((Static::Function(function), _)) => Ok(Argument::Function(ty, function)),
            Some((Static::Variable(id), _)) if !self.variables[id].flags.contains(Flags::AUTOMATIC) => {
                Ok(Argument::Variable(ty, id))
            }
            _ => fail!(self, expr.pos, "this value cannot be a template argument"),
        }
    }

    /// The characters that a constant pointer points to, with no terminator.
    pub fn evaluate_string(&mut self, pointer: Node<'a>) -> Checked<&'a [u8]> {
        let (mut evaluator, mut bytes) = (Evaluator::new(self), Vec::new());
        let read = evaluator.pointer(pointer).and_then(|start| {
            while let Value::Int(byte @ 1..) =
                evaluator.read(start.plus(bytes.len() as u64), Type::UNSIGNED_CHAR, pointer.pos)?
            {
                bytes.push(byte as u8);
            }
            Ok(())
        });
        read.map(|()| self.list(&bytes)).map_err(|stop| self.report_stop(stop, pointer.pos, "this string"))
    }

    fn evaluate_variable(&mut self, id: VariableId, pos: Pos) -> Evaluated<&'a Constant<'a>> {
        let Variable { name, value, flags, ty, .. } = self.variables[id];
        let unknown = Err(Stop::Because(pos, "the value of `{}` is not known", name));
        match value {
            Progress::Done(constant) => return Ok(constant),
            Progress::Unchecked => {}
            Progress::Checking | Progress::Failed => return unknown,
        }
        let Some(initializer) = self.variable_initializer(id, pos)? else { return unknown };
        self.variables[id].value = Progress::Checking;
        let is_optional = flags.contains(Flags::AUTOMATIC) && !self.may_be_constant(flags, ty);
        let is_lenient = !flags.intersects(Flags::CONSTEXPR | Flags::AUTOMATIC);
        let result =
            with_stack(|| Evaluator { is_optional, is_lenient, ..Evaluator::new(self) }.initial_value(id, initializer));
        self.variables[id].value = match result {
            Ok(constant) => Progress::Done(constant),
            // What must be constant is evaluated again for each error, which can then give the cause.
            Err(_) if flags.contains(Flags::CONSTEXPR) || !flags.contains(Flags::AUTOMATIC) => Progress::Unchecked,
            Err(_) => Progress::Failed,
        };
        result
    }

    /// Whether a variable that is declared so is a constant, if its initialiser is.
    fn may_be_constant(&self, flags: Flags, ty: Type) -> bool {
        flags.contains(Flags::CONSTEXPR) || (ty.is_const() && !ty.is_volatile() && self.integer_type(ty).is_some())
    }

    /// Whether the language makes a variable a constant, and no part of it can change.
    pub fn is_constant(&mut self, id: VariableId, pos: Pos) -> bool {
        let Variable { ty, flags, .. } = self.variables[id];
        self.may_be_constant(flags, ty) && !self.has_mutable_part(ty) && self.constant_of(id, pos).is_some()
    }

    /// The initial value of a variable, if it is constant.
    pub fn constant_of(&mut self, id: VariableId, pos: Pos) -> Option<&'a Constant<'a>> {
        self.evaluate_variable(id, pos).ok().filter(|_| !self.is_left_to_host(id))
    }

    /// Whether a variable has no initialiser, so that even if it is `const` its value is for the host to set.
    pub fn is_left_to_host(&self, id: VariableId) -> bool {
        let Variable { initializer, flags, .. } = self.variables[id];
        flags.intersects(Flags::MEMORY_SPACE)
            && matches!(initializer, VariableInitializer::Checked(value) if matches!(value.kind, Kind::Uninitialized))
    }

    pub fn require_constant(&mut self, id: VariableId, pos: Pos) -> Checked<&'a Constant<'a>> {
        self.evaluate_variable(id, pos).map_err(|stop| {
            self.variables[id].initializer = VariableInitializer::Failed;
            let what = format!("the initial value of `{}`", self.text(self.variables[id].name));
            self.report_stop(stop, self.variables[id].pos, &what)
        })
    }

    /// A `const` scalar variable as a literal, where that takes no work which might be wasted.
    pub fn folded_variable(&mut self, id: VariableId, pos: Pos) -> Option<Kind<'a>> {
        let Variable { ty, flags, initializer, value, .. } = self.variables[id];
        if !ty.is_const() || ty.is_volatile() || !(ty.is_arithmetic() || self.types.is_enum(ty)) {
            return None;
        }
        if let VariableInitializer::Checked(&Expr { kind: kind @ (Kind::Int(_) | Kind::Float(_)), .. }) = initializer {
            return Some(kind);
        }
        if flags.contains(Flags::AUTOMATIC) && !matches!(value, Progress::Done(_)) {
            return None;
        }
        let constant = self.constant_of(id, pos)?;
        match memory::decode(self, constant.bytes, ty) {
            Value::Int(value) => Some(Kind::Int(Integer(value))),
            Value::Float(value) => Some(Kind::Float(value)),
            Value::Pointer(_) | Value::Lanes(_) => None,
        }
    }
}
