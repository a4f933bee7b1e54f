//! Running destructors: of temporaries at the end of their full expression, and of variables when a block is left.

use warpsmith_ir as ir;

use super::function::Emitter;
use super::place::{Memory, Order};
use crate::entity::{Variable, VariableId};
use crate::sema::{Checked, Failed};
use crate::syntax::Pos;
use crate::tree::{Kind, Node};
use crate::types::Type;

/// An object that must be destroyed.
#[derive(Clone, Copy)]
pub(super) struct Cleanup<'a> {
    object: Memory,
    ty: Type,
    /// Where its life starts, and the token after its block, for a `goto` to tell whether it leaves that range.
    pub start: Pos,
    pub end: Pos,
    pub variable: Option<VariableId>,
    /// For a temporary: what initialises it.
    temporary: Option<Node<'a>>,
    /// Whether it has been made, if only some paths make it.
    guard: Option<ir::Variable>,
}

impl<'a> Emitter<'_, '_, 'a> {
    #[inline]
    pub fn destroy_later(&mut self, object: Memory, ty: Type, start: Pos, variable: Option<VariableId>) {
        if self.unit.sema.needs_destruction(ty) {
            self.cleanups.push(Cleanup {
                object,
                ty,
                start,
                end: self.block_end,
                variable,
                temporary: None,
                guard: None,
            });
        }
    }

    #[inline]
    pub fn destroy_temporary_later(&mut self, object: Memory, value: Node<'a>) {
        if !self.unit.sema.needs_destruction(value.ty) {
            return;
        }
        let guard = self.guards.iter().rfind(|(guarded, _)| std::ptr::eq(*guarded, value)).map(|&(_, guard)| guard);
        if let Some(guard) = guard {
            let is_made = self.builder.boolean(true);
            self.builder.set(guard, is_made);
        }
        let (ty, start, end) = (value.ty, value.pos, self.block_end);
        self.cleanups.push(Cleanup { object, ty, start, end, variable: None, temporary: Some(value), guard });
    }

    /// Lowers an expression of which only some parts run. Each object that those may make gets a guard first.
    #[inline]
    pub fn conditionally(&mut self, whole: Node<'a>, work: impl FnOnce(&mut Self) -> Checked<()>) -> Checked<()> {
        let guards = self.guards.len();
        if self.open_conditions == 0 && self.unit.sema.has_destructors {
            for value in self.destructible_values(whole) {
                let guard = self.builder.declare(ir::Type::I1);
                let is_made = self.builder.boolean(false);
                self.builder.set(guard, is_made);
                self.guards.push((value, guard));
            }
        }
        self.open_conditions += 1;
        let result = work(self);
        self.open_conditions -= 1;
        self.guards.truncate(guards);
        result
    }

    /// The prvalues in an expression that would need destruction as temporaries.
    pub fn destructible_values(&self, expr: Node<'a>) -> Vec<Node<'a>> {
        let (mut found, mut pending) = (Vec::new(), vec![expr]);
        while let Some(next) = pending.pop() {
            if next.is_prvalue() && self.unit.sema.needs_destruction(next.ty) {
                found.push(next);
            }
            next.for_each_operand(|operand| pending.push(operand));
        }
        found
    }

    /// Lowers a full expression, after which its temporaries are destroyed.
    #[inline]
    pub fn full<R>(&mut self, work: impl FnOnce(&mut Self) -> Checked<R>) -> Checked<R> {
        let mark = self.cleanups.len();
        let result = work(self)?;
        if self.cleanups.len() > mark {
            self.run_cleanups(mark, |_| true)?;
            self.cleanups.truncate(mark);
        }
        Ok(result)
    }

    /// Ends a declaration's temporaries, but for those that the variable keeps alive.
    #[inline]
    pub fn end_declaration(&mut self, mark: usize, variable: VariableId, initializer: Node<'a>) -> Checked<()> {
        if self.cleanups.len() == mark {
            return Ok(());
        }
        let Variable { ty, pos, .. } = self.unit.sema.variables[variable];
        let mut extended = Vec::new();
        if !self.unit.sema.types.is_pointer(ty) {
            extended_temporaries(initializer, &mut extended);
        }
        let is_extended = |cleanup: &Cleanup<'a>| {
            cleanup.temporary.is_some_and(|value| extended.iter().any(|other| std::ptr::eq(*other, value)))
        };
        self.run_cleanups(mark, |cleanup| !is_extended(cleanup))?;
        let kept: Vec<_> =
            self.cleanups.drain(mark..).filter(is_extended).map(|cleanup| Cleanup { start: pos, ..cleanup }).collect();
        self.cleanups.extend(kept);
        Ok(())
    }

    /// Destroys some of the objects made since `mark`, latest first. They stay listed, for other ways out.
    #[inline]
    pub fn run_cleanups(&mut self, mark: usize, is_due: impl Fn(&Cleanup<'a>) -> bool) -> Checked<()> {
        for index in (mark..self.cleanups.len()).rev() {
            let cleanup = self.cleanups[index];
            if is_due(&cleanup) && self.builder.current_block().is_some() {
                self.run_cleanup(cleanup)?;
            }
        }
        Ok(())
    }

    fn run_cleanup(&mut self, cleanup: Cleanup<'a>) -> Checked<()> {
        let Some(guard) = cleanup.guard else { return self.destroy(cleanup.object, cleanup.ty, cleanup.start) };
        let is_made = self.builder.get(guard);
        let made = self.builder.create_block();
        let after = self.builder.create_block();
        self.builder.branch(is_made, made, after);
        self.builder.seal_and_switch_to(made);
        self.destroy(cleanup.object, cleanup.ty, cleanup.start)?;
        self.builder.jump(after);
        self.builder.seal_and_switch_to(after);
        Ok(())
    }

    pub fn destroy(&mut self, object: Memory, ty: Type, pos: Pos) -> Checked<()> {
        if !self.unit.sema.needs_destruction(ty) {
            return Ok(());
        }
        let (element, count) = self.unit.sema.types.innermost_element(ty);
        let destructor = self.unit.sema.destructor(self.unit.sema.types.class(element).ok_or(Failed)?);
        let callee = self.unit.function(destructor, pos)?;
        self.for_each_element(object, element, count, Order::LastToFirst, |emitter, one| {
            let this = emitter.generic(one.address);
            emitter.builder.call(callee, &[this], &[]);
            Ok(())
        })
    }
}

/// The temporaries that an initialiser binds references to.
fn extended_temporaries<'a>(value: Node<'a>, all: &mut Vec<Node<'a>>) {
    match value.kind {
        Kind::AddressOf(inner) | Kind::Member(inner, _) | Kind::Comma(_, inner) => extended_temporaries(inner, all),
        // An element, or the object seen as another class.
        Kind::Deref(inner) | Kind::Offset(inner, ..) => extended_temporaries(inner, all),
        Kind::Temporary(inner) => {
            all.push(inner);
            extended_temporaries(inner, all);
        }
        Kind::Conditional(_, then, otherwise) => {
            extended_temporaries(then, all);
            extended_temporaries(otherwise, all);
        }
        Kind::Aggregate(elements) => elements.iter().for_each(|element| extended_temporaries(element.value, all)),
        _ => {}
    }
}
