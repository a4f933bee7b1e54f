//! Statements.

use warpsmith_ir as ir;
use warpsmith_ir::{Block, Value};

use super::function::{Emitter, Exit, NOTHING};
use crate::sema::{Checked, Failed};
use crate::tree::{If, Label, Loop, Node, Statement, Switch, Unroll};

impl<'a> Emitter<'_, '_, 'a> {
    pub fn statement(&mut self, statement: &Statement<'a>) -> Checked<()> {
        // Only a label leads back from code that cannot be reached.
        if self.builder.current_block().is_none() && self.body.labels.is_empty() {
            return Ok(());
        }
        match *statement {
            Statement::Expr(expr) => self.effect(expr),
            Statement::Declare(variable, value) => {
                self.locate_at(value.pos);
                self.declare(variable, value)
            }
            Statement::Block(statements, end) => {
                let outer = std::mem::replace(&mut self.block_end, end);
                self.descend(|emitter| {
                    emitter.full(|emitter| statements.iter().try_for_each(|inner| emitter.statement(inner)))
                })?;
                self.block_end = outer;
                Ok(())
            }
            Statement::If(branch) => self.descend(|emitter| emitter.if_statement(branch)),
            Statement::Loop(repeated) => self.descend(|emitter| emitter.loop_statement(repeated)),
            Statement::Switch(switch) => self.descend(|emitter| emitter.switch_statement(switch)),
            Statement::Label(label) => {
                self.label(label);
                Ok(())
            }
            Statement::Goto(label) => {
                let target = self.body.labels[label.0 as usize];
                self.run_cleanups(0, |cleanup| !(cleanup.start..cleanup.end).contains(&target))?;
                self.builder.jump(self.labels[label.0 as usize]);
                Ok(())
            }
            Statement::Break => self.leave(self.break_to),
            Statement::Continue => self.leave(self.continue_to),
            Statement::Return(value) => self.return_statement(value),
            Statement::DestroyAtExit(object) => {
                self.memory(object).map(|memory| self.destroy_later(memory, object.ty, object.pos, None))
            }
            Statement::Asm(asm) => self.full(|emitter| emitter.inline_asm(asm)),
        }
    }

    /// A statement expression. `finish` gives its value while the block's variables still live.
    pub fn statements_then<R>(
        &mut self,
        statements: &[Statement<'a>],
        finish: impl FnOnce(&mut Self) -> Checked<R>,
    ) -> Checked<R> {
        self.full(|emitter| {
            statements.iter().try_for_each(|inner| emitter.statement(inner))?;
            finish(emitter)
        })
    }

    fn effect(&mut self, expr: Node<'a>) -> Checked<()> {
        self.locate_at(expr.pos);
        self.full(|emitter| emitter.discard(expr))
    }

    fn label(&mut self, label: Label) {
        let block = self.labels[label.0 as usize];
        self.builder.jump(block);
        // With no `goto`, a label is a `case`, and its `switch` has come before it.
        if self.body.has_goto { self.builder.switch_to(block) } else { self.builder.seal_and_switch_to(block) }
    }

    pub fn seal_labels(&mut self) {
        if self.body.has_goto {
            self.labels.iter().for_each(|&label| self.builder.seal(label));
        }
    }

    fn leave(&mut self, exit: Option<Exit>) -> Checked<()> {
        let exit = exit.ok_or(Failed)?;
        self.run_cleanups(exit.cleanups, |_| true)?;
        self.builder.jump(exit.block);
        Ok(())
    }

    fn test(&mut self, condition: Node<'a>, if_true: Block, if_false: Block) -> Checked<()> {
        self.locate_at(condition.pos);
        if !self.unit.sema.has_destructors || self.destructible_values(condition).is_empty() {
            return self.branch_on(condition, if_true, if_false);
        }
        let holds = self.full(|emitter| emitter.scalar(condition))?;
        self.builder.branch(holds.low, if_true, if_false);
        Ok(())
    }

    fn if_statement(&mut self, branch: &If<'a>) -> Checked<()> {
        let [then, after] = self.builder.create_blocks();
        let otherwise = branch.otherwise.as_ref().map(|statement| (self.builder.create_block(), statement));
        self.test(branch.condition, then, otherwise.map_or(after, |(block, _)| block))?;
        for (block, statement) in [(then, &branch.then)].into_iter().chain(otherwise) {
            self.builder.seal_and_switch_to(block);
            self.statement(statement)?;
            self.builder.jump(after);
        }
        self.builder.seal_and_switch_to(after);
        Ok(())
    }

    fn loop_statement(&mut self, repeated: &Loop<'a>) -> Checked<()> {
        let [header, latch, after] = self.builder.create_blocks();
        let unroll = match repeated.unroll {
            Unroll::Unspecified => ir::Unroll::Default,
            Unroll::Full => ir::Unroll::Full,
            Unroll::By(count) => ir::Unroll::Times(count),
        };
        self.builder.set_unroll(header, unroll);
        self.builder.jump(header);
        self.builder.switch_to(header);
        if let Some(condition) = repeated.condition.filter(|_| repeated.tests_first) {
            let body = self.builder.create_block();
            self.test(condition, body, after)?;
            self.builder.seal_and_switch_to(body);
        }
        let (outer, mark) = ((self.break_to, self.continue_to, self.block_end), self.cleanups.len());
        (self.break_to, self.block_end) = (Some(Exit { block: after, cleanups: mark }), repeated.end);
        self.continue_to = Some(Exit { block: latch, cleanups: mark });
        repeated.head.iter().try_for_each(|statement| self.statement(statement))?;
        self.continue_to = Some(Exit { block: latch, cleanups: self.cleanups.len() });
        self.statement(&repeated.body)?;
        (self.break_to, self.continue_to, self.block_end) = outer;
        // With no `continue`, the step goes on in the body's last block.
        if self.builder.blocks[latch].predecessors.is_empty() {
            self.builder.seal(latch);
        } else {
            self.builder.jump(latch);
            self.builder.seal_and_switch_to(latch);
        }
        if self.builder.current_block().is_some() {
            repeated.step.map_or(Ok(()), |step| self.effect(step))?;
            self.run_cleanups(mark, |_| true)?;
            match repeated.condition.filter(|_| !repeated.tests_first) {
                Some(condition) => self.test(condition, header, after)?,
                None => self.builder.jump(header),
            }
        }
        self.cleanups.truncate(mark);
        self.builder.seal(header);
        self.builder.seal_and_switch_to(after);
        Ok(())
    }

    fn switch_statement(&mut self, switch: &Switch<'a>) -> Checked<()> {
        self.locate_at(switch.value.pos);
        let value = self.full(|emitter| emitter.scalar(switch.value))?.low;
        let after = self.builder.create_block();
        let mask = self.builder.ty(value).mask();
        let block = |label: Label| self.labels[label.0 as usize];
        let cases: Vec<_> =
            switch.cases.iter().map(|&(constant, label)| (constant as u64 & mask, block(label))).collect();
        let default = switch.default.map_or(after, block);
        self.builder.switch(value, &cases, default);
        let outer = self.break_to.replace(Exit { block: after, cleanups: self.cleanups.len() });
        self.statement(&switch.body)?;
        self.break_to = outer;
        self.builder.jump(after);
        self.builder.seal_and_switch_to(after);
        Ok(())
    }

    fn return_statement(&mut self, value: Option<Node<'a>>) -> Checked<()> {
        let (named, mut returned) = (self.body.named_result, NOTHING);
        match (value, self.result) {
            (Some(value), Some(result)) if named.is_none() => self.full(|emitter| emitter.build(value, result))?,
            (Some(value), None) => {
                self.locate_at(value.pos);
                returned = self.full(|emitter| emitter.scalar(value))?;
            }
            _ => {}
        }
        self.run_cleanups(0, |cleanup| named.is_none() || cleanup.variable != named)?;
        if returned.low == Value::NONE {
            self.return_nothing()
        } else {
            self.return_value(returned)
        }
        Ok(())
    }
}
