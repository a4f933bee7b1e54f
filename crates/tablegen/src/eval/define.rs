//! Builds records: declares and sets fields, inherits from classes, and finishes defs.

use super::World;
use super::record::{Check, Field, RecordId};
use super::resolve::{Bindings, Resolver};
use super::types::Type;
use super::value::{Id, Items, Kind};
use crate::error::Severity;
use crate::limits;
use crate::source::Position;

/// Evaluation has halted, and the reason is among the diagnostics.
pub struct Halted;

pub type Outcome<T = ()> = Result<T, Halted>;

/// A class or multiclass with the arguments written after it.
pub struct Application {
    pub template: RecordId,
    /// Pairs of key and value. A key is a position or a qualified name.
    pub arguments: Items,
    pub position: Position,
}

/// `let field = value` or `let field{bits} = value`.
pub struct Assignment {
    pub field: Id,
    /// Least significant first. Empty for the whole field.
    pub bits: Vec<usize>,
    pub value: Id,
    pub position: Position,
}

pub struct Defset {
    pub position: Position,
    pub element: Type,
    pub members: Vec<Id>,
}

/// What is known of one `Class<...>` value. Equal ones share a record.
pub struct Instance {
    pub position: Position,
    def: Option<Id>,
}

impl World {
    #[cold]
    pub fn fail<T>(&mut self, position: Position, message: impl Into<String>) -> Outcome<T> {
        self.must_stop();
        self.report(Severity::Error, position, message);
        self.halted = true;
        Err(Halted)
    }

    pub fn checkpoint(&mut self) -> Outcome {
        if self.records.live() > limits::RECORDS {
            self.halt(None, format!("there are more than {} records", limits::RECORDS));
        }
        if self.records.fields > limits::FIELDS {
            self.halt(None, format!("the records have more than {} fields in all", limits::FIELDS));
        }
        if self.diagnostics.len() > limits::DIAGNOSTICS {
            self.halt(None, format!("there are more than {} messages", limits::DIAGNOSTICS));
        }
        if self.must_stop() { Err(Halted) } else { Ok(()) }
    }

    pub fn new_anonymous_name(&mut self) -> Id {
        self.anonymous_names += 1;
        self.values.anonymous_name(self.anonymous_names - 1)
    }

    pub fn new_anonymous_record(&mut self, name: Id, position: Position) -> RecordId {
        let record = self.records.create(name, position);
        self.records[record].is_anonymous = true;
        record
    }

    pub fn mismatch(&self, field: &Field, value: Id) -> String {
        let (name, ty) = (self.values.text(field.name), self.types.name(field.ty));
        format!("'{name}' has type '{ty}' and cannot hold {}", self.describe(value))
    }

    fn store(&mut self, record: RecordId, slot: usize, value: Id, position: Position) -> Outcome {
        let field = self.records[record].shape.fields()[slot];
        let Some(value) = self.cast_for_field(value, field.ty) else {
            return self.fail(position, self.mismatch(&field, value));
        };
        self.records[record].values[slot] = value;
        Ok(())
    }

    /// Adds a field. Declaring one again unsets it, and keeps its first type.
    pub fn declare(&mut self, record: RecordId, field: Field) -> Outcome {
        let unset = self.cast_for_field(Id::UNSET, field.ty).unwrap_or(Id::UNSET);
        match self.records[record].shape.slot(field.name) {
            Some(slot) => return self.store(record, slot, unset, field.position),
            None => self.records.add_field(record, field, unset),
        }
        Ok(())
    }

    pub fn slot_or_fail(&mut self, record: RecordId, field: Id, position: Position) -> Outcome<usize> {
        match self.records[record].shape.slot(field) {
            Some(slot) => Ok(slot),
            None => self.fail(position, format!("there is no field '{}' to set", self.values.text(field))),
        }
    }

    pub fn initialise(&mut self, record: RecordId, field: Id, value: Id, position: Position) -> Outcome {
        let slot = self.slot_or_fail(record, field, position)?;
        if self.values[value].kind == Kind::Variable && self.values[value].subject() == field {
            return self.fail(position, format!("'{}' cannot be set to itself", self.values.text(field)));
        }
        self.store(record, slot, value, position)
    }

    pub fn assign(&mut self, record: RecordId, assignment: &Assignment) -> Outcome {
        let &Assignment { field, ref bits, value, position } = assignment;
        self.records.note_let(record, field, position);
        if bits.is_empty() {
            return self.initialise(record, field, value, position);
        }
        let slot = self.slot_or_fail(record, field, position)?;
        let Some(old) = self.values.items_if(Kind::Bits, self.records[record].values[slot]) else {
            return self.fail(position, format!("'{}' is not of a bits type", self.values.text(field)));
        };
        let (mut merged, mut is_set) = (old.to_vec(), vec![false; old.len()]);
        let part_type = self.types.bits(bits.len());
        let Some(part) = self.cast(value, part_type) else {
            return self.fail(position, format!("{} bits cannot hold {}", bits.len(), self.describe(value)));
        };
        for (from, &to) in bits.iter().enumerate() {
            match is_set.get_mut(to) {
                Some(is_set @ false) => *is_set = true,
                Some(true) => return self.fail(position, format!("bit {to} is set more than once")),
                None => return self.fail(position, format!("'{}' has no bit {to}", self.values.text(field))),
            }
            merged[to] = self.bit(part, from);
        }
        self.records[record].values[slot] = self.bits(&merged);
        Ok(())
    }

    /// The index of the parameter that an argument's key stands for.
    pub fn parameter_index(&self, template: RecordId, key: Id) -> usize {
        let by_name = || self.records[template].parameters().iter().position(|parameter| parameter.name == key);
        self.values.as_int(key).map(|index| index as usize).or_else(by_name).expect("the parser checks keys")
    }

    /// Pairs each parameter with its argument or its default.
    pub fn bind_arguments(&mut self, application: &Application) -> Outcome<Bindings> {
        let &Application { template, ref arguments, position } = application;
        let parameters = self.records[template].parameters();
        let mut bindings = Bindings::new();
        bindings.extend(parameters.iter().map(|parameter| (Id::UNSET, parameter.default)));
        for argument in arguments.chunks(2) {
            let index = self.parameter_index(template, argument[0]);
            let name = parameters[index].name;
            if std::mem::replace(&mut bindings[index], (name, argument[1])).0 == name {
                return self.fail(position, format!("template argument '{}' is given twice", self.values.text(name)));
            }
        }
        for (binding, &parameter) in bindings.iter_mut().zip(parameters) {
            if binding.0 == Id::UNSET && !self.values.is_complete(parameter.default) {
                let message = format!("template argument '{}' needs a value", self.values.text(parameter.name));
                self.report(Severity::Error, position, message);
                self.report(Severity::Note, parameter.position, "it is declared here");
                self.halted = true;
                return Err(Halted);
            }
            binding.0 = parameter.name;
        }
        Ok(bindings)
    }

    /// The variable `NAME` of a class or multiclass, or the name of a def.
    pub fn own_name(&mut self, record: RecordId) -> Id {
        match &self.records[record].template {
            Some(template) => self.values.variable(template.implicit_name, Type::STRING),
            None => self.records[record].name,
        }
    }

    pub fn implicit_name(&self, template: RecordId) -> Id {
        self.records[template].template.as_ref().map_or(Id::UNSET, |template| template.implicit_name)
    }

    pub fn inherit(&mut self, record: RecordId, application: &Application) -> Outcome {
        let &Application { template: class, position, .. } = application;
        if let Some(template) = &self.records[record].template
            && (template.was_declared || record == class || self.has_class_type(record))
        {
            if record == class || self.records.derives_from(class, record) {
                return self.fail(position, "a class cannot derive from itself");
            }
            self.types.subtypes.clear();
        }
        let fields_before = self.records[record].values.len();
        let is_repeat = self.take_fields(record, class, position)?;
        self.records.fields += self.records[record].values.len().saturating_sub(fields_before);
        if self.records[record].shape.ancestors > limits::SUPERCLASSES {
            return self
                .fail(position, format!("a record cannot have more than {} superclasses", limits::SUPERCLASSES));
        }
        let mut bindings = self.bind_arguments(application)?;
        bindings.push((self.implicit_name(class), self.own_name(record)));
        self.resolve_record(record, &mut Resolver::with(self, Some(record), &bindings));
        if is_repeat {
            return self.fail(position, format!("'{}' is already a superclass", self.name_of(class)));
        }
        self.checkpoint()
    }

    /// Copies in a class's fields and checks. Says whether the class was a superclass already.
    fn take_fields(&mut self, record: RecordId, class: RecordId, position: Position) -> Outcome<bool> {
        let merge = self.records.merge(record, class);
        self.records[record].shape = merge.shape.clone();
        let known = self.records[record].values.len();
        if known == 0 {
            self.records[record].values = self.records[class].values.clone();
        } else {
            self.records[record].values.reserve_exact(merge.shape.fields().len() - known);
            for (from, &to) in merge.slots.iter().enumerate() {
                let value = self.records[class].values[from];
                if to as usize >= known {
                    self.records[record].values.push(value);
                } else {
                    self.store(record, to as usize, value, position)?;
                }
            }
        }
        for index in 0..self.records[class].checks.len() {
            let check = self.records[class].checks[index];
            self.records[record].checks.push(check);
        }
        Ok(merge.is_repeat)
    }

    /// The value `Class<arguments>`, where `ty` is the class's type.
    pub fn instance(&mut self, ty: Type, arguments: &[Id], position: Position) -> Id {
        let instance = self.values.sequence(Kind::Instance, ty, arguments, self.instances.len() as u32);
        if self.values[instance].instance_index() == self.instances.len() {
            self.instances.push(Instance { position, def: None });
        }
        instance
    }

    /// The def that `Class<...>` stands for, or the value itself while its arguments have variables.
    pub fn instantiate_if_ready(&mut self, instance: Id) -> Id {
        let node = self.values[instance];
        let is_made = self.instances[node.instance_index()].def.is_some();
        if is_made || !self.has_free_variables(instance) { self.instantiate(instance) } else { instance }
    }

    pub(super) fn instantiate(&mut self, instance: Id) -> Id {
        let node = self.values[instance];
        let Instance { position, def } = self.instances[node.instance_index()];
        if let Some(def) = def {
            return def;
        }
        let class = self.types.classes(node.ty)[0];
        // This record is never copied, so its name is settled from the start.
        let name = self.values.anonymous_string(self.anonymous_names);
        self.anonymous_names += 1;
        let record = self.new_anonymous_record(name, position);
        if self.checkpoint().and_then(|()| self.take_fields(record, class, position)).is_err() {
            return instance;
        }
        let mut resolver = Resolver::new(Some(record));
        let parameters = self.records[class].parameters();
        for parameter in parameters {
            resolver.bind(self, parameter.name, parameter.default);
        }
        for argument in self.values.items(instance).chunks(2) {
            resolver.bind(self, parameters[self.parameter_index(class, argument[0])].name, argument[1]);
        }
        self.resolve_record(record, &mut resolver);
        self.resolve_record(record, &mut Resolver::of_fields(record, None));
        self.register(record);
        self.run_checks(record);
        let def = self.reference_to(record);
        self.instances[node.instance_index()].def = Some(def);
        def
    }

    fn register(&mut self, record: RecordId) {
        let name = match self.records[record].name {
            name if self.values[name].kind == Kind::Code => self.values.string(&self.show_unquoted(name)),
            name => name,
        };
        if self.values.def_of(name).is_none() {
            self.values.set_def(name, record);
            self.defs_in_order.push(record);
        }
    }

    /// Resolves a def's fields against one another, checks it, and makes it visible.
    pub fn finish_def(&mut self, record: RecordId) -> Outcome {
        let name = self.settled_name(self.records[record].name);
        let previous = match self.values[name].kind {
            Kind::String => self.values.def_of(name),
            _ => self.def_named(&self.show_unquoted(name)),
        };
        if let Some(previous) = previous.filter(|_| !self.records[record].is_anonymous) {
            self.report_in(Severity::Error, Some(record), format!("def '{}' already exists", self.name_of(previous)));
            self.report_in(Severity::Note, Some(previous), "the earlier definition");
            self.halted = true;
            return Err(Halted);
        }
        let renaming = previous.map(|_| (self.records[record].name, self.new_anonymous_name()));
        self.resolve_record(record, &mut Resolver::of_fields(record, renaming));
        self.require_concrete(record);
        let name = self.records[record].name;
        if self.values.as_text(name).is_none() {
            self.halt(Some(record), format!("the name {} does not resolve to a string", self.show(name)));
        }
        self.run_checks(record);
        for index in 0..self.open_defsets.len() {
            let member = self.reference_to(record);
            let Defset { position, element, .. } = &self.open_defsets[index];
            let (position, element) = (*position, *element);
            if !self.is_a(self.type_of(member), element) {
                let message = format!("{} does not belong in this defset", self.describe(member));
                self.report_in(Severity::Error, Some(record), message);
                self.report(Severity::Note, position, "the defset");
                self.halted = true;
            }
            self.open_defsets[index].members.push(member);
        }
        self.register(record);
        self.checkpoint()
    }

    fn require_concrete(&mut self, record: RecordId) {
        let data = &self.records[record];
        let is_acceptable_bit = |&bit: &Id| match self.values[bit].kind {
            Kind::Variable => true,
            Kind::BitOf => {
                let source = &self.values[self.values[bit].subject()];
                source.kind == Kind::Variable && data.shape.slot(source.subject()).is_some()
            }
            _ => self.values[bit].concrete,
        };
        let mut problems = Vec::new();
        for (&value, field) in data.values.iter().zip(data.shape.fields()) {
            let is_acceptable = value.is_finished()
                || field.is_lenient
                || self.values[value].concrete
                || self.values.items_if(Kind::Bits, value).is_some_and(|bits| bits.iter().all(is_acceptable_bit));
            if !is_acceptable {
                let (field, name) = (self.values.text(field.name), self.show_unquoted(data.name));
                problems.push(format!("field '{field}' of '{name}' cannot be resolved: {}", self.show(value)));
            }
        }
        for problem in problems {
            self.report_in(Severity::Error, Some(record), problem);
        }
    }

    pub fn resolve_check(&mut self, check: Check, resolver: &mut Resolver) -> Check {
        let condition = check.condition.map(|condition| self.resolve(condition, resolver));
        Check { position: check.position, condition, message: self.resolve(check.message, resolver) }
    }

    fn run_checks(&mut self, record: RecordId) {
        if self.records[record].checks.is_empty() {
            return;
        }
        let mut checks = std::mem::take(&mut self.records[record].checks);
        checks.sort_by_key(|check| check.condition.is_none());
        let mut resolver = Resolver::of_fields(record, None);
        let mut all_hold = true;
        for check in checks {
            let check = self.resolve_check(check, &mut resolver);
            all_hold &= self.run_check(check);
        }
        if !all_hold {
            self.report_in(Severity::Error, Some(record), "assertion failed in this record");
        }
    }

    /// Prints a dump or tests an assertion. False if the assertion fails.
    pub fn run_check(&mut self, check: Check) -> bool {
        let message = || self.show_unquoted(check.message);
        let (severity, message) = match check.condition.map(|condition| self.values.to_int(condition)) {
            None if self.values.as_text(check.message).is_some() => (Severity::Note, message()),
            None => (Severity::Error, format!("dump needs a string, not {}", self.describe(check.message))),
            Some(None) => (Severity::Error, "the condition of an assert must be a known bit, bits or int".to_owned()),
            Some(Some(0)) => (Severity::Error, format!("assertion failed: {}", message())),
            Some(Some(_)) => return true,
        };
        self.report(severity, check.position, message);
        check.condition.is_none()
    }
}
