//! What a name means where it is written.

use rustc_hash::FxHashMap;

use super::Parser;
use crate::eval::define::Outcome;
use crate::eval::op::Op;
use crate::eval::record::RecordId;
use crate::eval::value::Id;
use crate::source::Position;

/// What a scope offers besides its `defvar`s.
#[derive(Clone, Copy)]
pub enum Owner {
    Block,
    /// The fields and template arguments of a def, class or multiclass.
    Record(RecordId),
    Loop {
        name: Id,
        variable: Id,
    },
}

pub struct Scope {
    owner: Owner,
    pub defvars: FxHashMap<Id, Id>,
}

impl Parser<'_> {
    pub(super) fn scoped<T>(&mut self, owner: Owner, rule: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.scopes.push(Scope { owner, defvars: FxHashMap::default() });
        let result = rule(self);
        self.scopes.pop();
        result
    }

    pub(super) fn is_defvar_of_this_scope(&self, name: Id) -> bool {
        self.scopes.last().is_some_and(|scope| scope.defvars.contains_key(&name))
    }

    pub(super) fn is_field(&self, name: Id) -> bool {
        self.current.is_some_and(|record| self.world.records[record].shape.slot(name).is_some())
    }

    fn member(&mut self, record: RecordId, name: Id) -> Option<Id> {
        let data = &mut self.world.records[record];
        if let Some(slot) = data.shape.slot(name) {
            return Some(self.world.values.variable(name, data.shape.fields()[slot].ty));
        }
        let parameters = &mut data.template.as_mut()?.parameters;
        if let Some(parameter) = parameters.iter_mut().find(|parameter| parameter.short_name == name) {
            parameter.is_used = true;
            return Some(self.world.values.variable(parameter.name, parameter.ty));
        }
        (name == self.name_keyword).then(|| self.world.own_name(record))
    }

    /// The value of a name that is not a global.
    pub(super) fn local(&mut self, name: Id) -> Option<Id> {
        if !self.bound.is_empty() {
            // In the body of an operator, the record's own members come before its `defvar`s.
            let bound = self.bound.iter().find(|bound| bound.0 == name).map(|bound| bound.1);
            let is_multiclass = self.current == self.multiclass;
            let found = bound.or_else(|| self.member(self.current.filter(|_| !is_multiclass)?, name));
            if found.is_some() {
                return found;
            }
        }
        (0..self.scopes.len()).rev().find_map(|index| {
            let scope = &self.scopes[index];
            match (scope.defvars.get(&name), scope.owner) {
                (Some(&value), _) => Some(value),
                (None, Owner::Record(record)) => self.member(record, name),
                (None, Owner::Loop { name: own, variable }) if own == name => Some(variable),
                _ => None,
            }
        })
    }

    pub(super) fn global(&mut self, name: Id, position: Position) -> Outcome<Id> {
        if let Some(value) = self.world.global(name) {
            return Ok(value);
        }
        match self.current.map(|record| (record, &self.world.records[record])) {
            // A def may name itself. The lookup waits until the def is complete.
            Some((record, data)) if data.name == name && data.template.is_none() && self.multiclass.is_none() => {
                let ty = self.world.type_of_record(record);
                Ok(self.world.values.operation(Op::Cast, [name, Id::UNSET, Id::UNSET], ty))
            }
            _ => self.world.fail(position, format!("'{}' is not defined", self.text(name))),
        }
    }
}
