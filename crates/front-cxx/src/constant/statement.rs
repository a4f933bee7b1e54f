//! Evaluating calls, and the statements of the functions called.

use smallvec::SmallVec;
use warpsmith_base::limits;

use super::expression::NOTHING;
use super::memory::{Pointer, Static};
use super::{Evaluated, Evaluator, Frame, Stop, Value, stop};
use crate::entity::{Definition, Flags, FunctionId};
use crate::syntax::Pos;
use crate::tree::{Kind, Label, Loop, Node, Nodes, Statement, Switch};
use crate::types::Type;

/// How a statement ends.
#[derive(Clone, Copy)]
enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
    /// It does not hold the `case` that is being looked for.
    Seeking,
}

impl<'a> Evaluator<'_, 'a> {
    /// Any kind of call. A composite result, or the object that a constructor builds, goes to `target`.
    pub(super) fn call_expression(&mut self, expr: Node<'a>, target: Option<Pointer>) -> Evaluated<Value> {
        let mut values = SmallVec::new();
        let (call, is_reversed) = expr.with_order();
        let (function, arguments) = match call.kind {
            Kind::Call(function, &[left, right]) if is_reversed => {
                let (right, left) = (self.value(right)?, self.value(left)?);
                values.extend([left, right]);
                (function, Nodes::default())
            }
            Kind::Call(function, arguments) => (function, arguments),
            Kind::Construct(constructor, arguments) => {
                values.extend(target.map(Value::Pointer));
                (constructor, arguments)
            }
            Kind::CallPointer(callee, arguments) => {
                match self.pointer(callee).map(|it| self.sema.statics.target(it))? {
                    Some((Static::Function(function), 0)) => (function, arguments),
                    _ => return stop(expr.pos, "it calls through a pointer to no function"),
                }
            }
            _ => return stop(expr.pos, "a part of it is known only when the kernel runs"),
        };
        self.call(function, values, arguments, target, expr.pos)
    }

    fn call(
        &mut self,
        id: FunctionId,
        mut values: SmallVec<[Value; 4]>,
        arguments: Nodes<'a>,
        result: Option<Pointer>,
        pos: Pos,
    ) -> Evaluated<Value> {
        let function = self.sema.functions[id];
        if !function.flags.intersects(Flags::CONSTEXPR | Flags::DEFAULTED)
            && !self.is_lenient
            && !self.sema.is_library(function.pos)
        {
            return Err(Stop::Because(pos, "it calls `{}`, which is not `constexpr`", function.name));
        }
        for &argument in arguments {
            values.push(self.value(argument)?);
        }
        if let Definition::Builtin(builtin) = function.definition {
            let result = self.fold_builtin(builtin, self.sema.signature(id), &values);
            return result.ok_or(Stop::Because(pos, "it calls `{}`, which needs the device", function.name));
        }
        let Some(body) = self.sema.body(id, pos)? else {
            return Err(Stop::Because(
                pos,
                "it calls `{}`, which has no definition that can be evaluated",
                function.name,
            ));
        };
        if self.calls >= limits::INSTANTIATION_DEPTH {
            return stop(pos, "its calls nest deeper than the limit allows");
        }
        let this = match values.first() {
            Some(&Value::Pointer(this)) if function.flags.contains(Flags::METHOD) => Some(this),
            _ => None,
        };
        let mark = self.stack.mark();
        let frame = Frame { first_local: self.locals.len(), this, result };
        let caller = std::mem::replace(&mut self.frame, frame);
        for (&parameter, &value) in body.parameters.iter().zip(&values[usize::from(this.is_some())..]) {
            let ty = self.sema.variables[parameter].ty;
            let object = match value {
                Value::Pointer(object) if self.sema.types.is_composite(ty) => object,
                _ => self.allocate(ty, pos).and_then(|object| self.write(object, ty, value, pos).map(|()| object))?,
            };
            self.locals.push((parameter, object));
        }
        self.calls += 1;
        let flow = self.run(&body.statement, None, pos)?;
        self.calls -= 1;
        self.locals.truncate(frame.first_local);
        self.stack.release(mark);
        self.frame = caller;
        match flow {
            Flow::Return(value) => Ok(value),
            _ if self.sema.signature(id).result.is(Type::VOID) => Ok(NOTHING),
            _ => Err(Stop::Because(pos, "`{}` ends without a `return`", function.name)),
        }
    }

    /// An expression whose temporaries end with it.
    fn full<R>(&mut self, work: impl FnOnce(&mut Self) -> Evaluated<R>) -> Evaluated<R> {
        let mark = self.stack.mark();
        let result = work(self);
        self.stack.release(mark);
        result
    }

    fn test(&mut self, condition: Node<'a>) -> Evaluated<bool> {
        self.full(|evaluator| Ok(evaluator.value(condition)?.is_true()))
    }

    /// With `sought`, nothing runs until that label is met.
    fn run(&mut self, statement: &Statement<'a>, sought: Option<Label>, pos: Pos) -> Evaluated<Flow> {
        self.step(pos, |evaluator| match (*statement, sought) {
            (Statement::Block(statements, _), _) => evaluator.scoped(|it| it.sequence(statements, sought, pos)),
            (Statement::Label(label), _) if sought.is_none_or(|sought| sought == label) => Ok(Flow::Next),
            (Statement::Declare(id, value), _) => {
                let object = evaluator.allocate(evaluator.sema.variables[id].ty, value.pos)?;
                evaluator.locals.push((id, object));
                if sought.is_some() { Ok(Flow::Seeking) } else { evaluator.build(value, object).map(|()| Flow::Next) }
            }
            (_, Some(_)) => Ok(Flow::Seeking),
            (Statement::Expr(expr), _) => evaluator.full(|evaluator| evaluator.discard(expr)).map(|()| Flow::Next),
            (Statement::If(branch), _) => match (evaluator.test(branch.condition)?, &branch.otherwise) {
                (true, _) => evaluator.run(&branch.then, None, pos),
                (false, Some(otherwise)) => evaluator.run(otherwise, None, pos),
                (false, None) => Ok(Flow::Next),
            },
            (Statement::Loop(repeated), _) => evaluator.repeat(repeated, pos),
            (Statement::Switch(switch), _) => evaluator.switch(switch, pos),
            (Statement::Break, _) => Ok(Flow::Break),
            (Statement::Continue, _) => Ok(Flow::Continue),
            (Statement::Return(value), _) => match (value, evaluator.frame.result) {
                (Some(value), Some(result)) if evaluator.sema.types.is_composite(value.ty) => {
                    evaluator.build(value, result).map(|()| NOTHING)
                }
                (Some(value), _) => evaluator.value(value),
                (None, _) => Ok(NOTHING),
            }
            .map(Flow::Return),
            _ => stop(pos, "it calls a function with a `goto`, an `asm` or a destructor"),
        })
    }

    /// Runs what may declare variables, which end with it.
    fn scoped(&mut self, work: impl FnOnce(&mut Self) -> Evaluated<Flow>) -> Evaluated<Flow> {
        let locals = self.locals.len();
        let flow = self.full(work);
        self.locals.truncate(locals);
        flow
    }

    fn sequence(&mut self, statements: &[Statement<'a>], mut sought: Option<Label>, pos: Pos) -> Evaluated<Flow> {
        for statement in statements {
            match self.run(statement, sought, pos)? {
                Flow::Next => sought = None,
                Flow::Seeking => {}
                leaving => return Ok(leaving),
            }
        }
        Ok(if sought.is_some() { Flow::Seeking } else { Flow::Next })
    }

    fn repeat(&mut self, repeated: &Loop<'a>, pos: Pos) -> Evaluated<Flow> {
        let mut tests = repeated.tests_first;
        loop {
            if let Some(condition) = repeated.condition.filter(|_| tests)
                && !self.test(condition)?
            {
                return Ok(Flow::Next);
            }
            tests = true;
            match self.scoped(|evaluator| evaluator.iteration(repeated, pos))? {
                Flow::Break => return Ok(Flow::Next),
                flow @ Flow::Return(_) => return Ok(flow),
                _ => {}
            }
        }
    }

    fn iteration(&mut self, repeated: &Loop<'a>, pos: Pos) -> Evaluated<Flow> {
        let flow = match self.sequence(repeated.head, None, pos)? {
            Flow::Next => self.run(&repeated.body, None, pos)?,
            leaving => leaving,
        };
        if let (Flow::Next | Flow::Continue, Some(step)) = (flow, repeated.step) {
            self.full(|evaluator| evaluator.discard(step))?;
        }
        Ok(flow)
    }

    fn switch(&mut self, switch: &Switch<'a>, pos: Pos) -> Evaluated<Flow> {
        let value = self.integer(switch.value)? as i64;
        let case = switch.cases.iter().find(|(constant, _)| *constant == value).map(|&(_, label)| label);
        let Some(label) = case.or(switch.default) else { return Ok(Flow::Next) };
        match self.run(&switch.body, Some(label), pos)? {
            Flow::Break => Ok(Flow::Next),
            Flow::Seeking => stop(pos, "it jumps to a `case` inside a loop or branch"),
            flow => Ok(flow),
        }
    }
}
