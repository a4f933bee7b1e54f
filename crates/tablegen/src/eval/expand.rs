//! Expands the bodies of multiclasses, loops and conditionals.

use super::World;
use super::define::Outcome;
use super::op::Op;
use super::record::{Check, RecordId};
use super::resolve::{Bindings, Resolver};
use super::value::{ITEMS_PER_STEP, Id, Kind};
use crate::source::Position;

/// A statement that waits for its variables.
pub enum Entry {
    Def(RecordId),
    Check(Check),
    Loop(Loop),
}

/// A `foreach`, or one arm of an `if`: a loop with no variable, over a list of one element or none.
pub struct Loop {
    pub position: Position,
    pub variable: Option<Id>,
    pub list: Id,
    pub body: Vec<Entry>,
}

/// One pass over a body.
pub struct Expansion {
    /// Names and their values, outermost first.
    pub bindings: Bindings,
    /// No later pass will come, so every loop must run now.
    pub is_final: bool,
    /// Where the results are kept. Without it, defs are finished and checks are run.
    pub output: Option<Vec<Entry>>,
}

impl Entry {
    pub fn visit_defs(&self, visit: &mut impl FnMut(RecordId) -> Outcome) -> Outcome {
        match self {
            Entry::Def(record) => visit(*record),
            Entry::Check(_) => Ok(()),
            Entry::Loop(inner) => inner.body.iter().try_for_each(|entry| entry.visit_defs(visit)),
        }
    }
}

impl World {
    /// `defm` is the statement that the copies are to name as their origin.
    pub fn expand(&mut self, body: &[Entry], pass: &mut Expansion, defm: Option<Position>) -> Outcome {
        self.values.spend(1 + body.len());
        for entry in body {
            match entry {
                Entry::Loop(inner) => self.expand_loop(inner, pass)?,
                Entry::Check(check) => {
                    let check = self.resolve_check(*check, &mut Resolver::with(self, None, &pass.bindings));
                    match &mut pass.output {
                        Some(output) => output.push(Entry::Check(check)),
                        None => _ = self.run_check(check),
                    }
                }
                Entry::Def(prototype) => {
                    self.values.spend(self.records[*prototype].values.len() / ITEMS_PER_STEP);
                    let record = self.records.copy(*prototype, defm);
                    self.resolve_record(record, &mut Resolver::with(self, Some(record), &pass.bindings));
                    match &mut pass.output {
                        Some(output) => output.push(Entry::Def(record)),
                        None => self.finish_def(record)?,
                    }
                }
            }
            self.checkpoint()?;
        }
        self.checkpoint()
    }

    pub fn expand_loop(&mut self, source: &Loop, pass: &mut Expansion) -> Outcome {
        let list = self.list_of_loop(source, pass)?;
        if self.values[list].kind == Kind::List {
            for place in self.values[list].span() {
                let outer = pass.bindings.len();
                pass.bindings.extend(source.variable.map(|name| (name, self.values.item_at(place))));
                self.expand(&source.body, pass, None)?;
                pass.bindings.truncate(outer);
            }
            return Ok(());
        }
        if pass.is_final {
            return self.fail(source.position, format!("cannot loop over {}: it is not a known list", self.show(list)));
        }
        let mut outer = pass.output.replace(Vec::new()).unwrap_or_default();
        self.expand(&source.body, pass, None)?;
        outer.push(Entry::Loop(Loop { list, body: pass.output.take().unwrap_or_default(), ..*source }));
        pass.output = Some(outer);
        Ok(())
    }

    fn list_of_loop(&mut self, source: &Loop, pass: &Expansion) -> Outcome<Id> {
        if source.list.is_finished() {
            return Ok(source.list);
        }
        let mut resolver = Resolver::with(self, None, &pass.bindings);
        let list = self.resolve(source.list, &mut resolver);
        let node = self.values[list];
        if !pass.is_final || node.kind != Kind::Operation(Op::If) {
            return Ok(list);
        }
        // The condition must be decided now, though the records in the arms may still wait for one another.
        let [waiting, then, otherwise] = node.operands();
        resolver.make_final();
        let condition = self.resolve(waiting, &mut resolver);
        if condition == waiting {
            return self.fail(source.position, format!("the condition {} cannot be resolved", self.show(condition)));
        }
        Ok(self.apply(Op::If, [condition, then, otherwise], node.ty, None))
    }

    /// Frees the prototypes in a loop that has been expanded.
    pub fn release(&mut self, spent: Loop) {
        for entry in spent.body {
            match entry {
                Entry::Def(prototype) => self.records.release(prototype),
                Entry::Loop(inner) => self.release(inner),
                Entry::Check(_) => {}
            }
        }
    }
}
