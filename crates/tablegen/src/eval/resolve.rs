//! Substitution: replaces variables in a value, and folds each operation whose operands changed.

use std::mem;

use smallvec::SmallVec;

use super::World;
use super::memo::Pass;
use super::op::Op;
use super::record::RecordId;
use super::value::{Id, Items, Kind, Node, mentions};
use crate::limits;

/// Names and their values.
pub type Bindings = SmallVec<[(Id, Id); 12]>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// The value may still mention other variables of the same resolver.
    Fresh,
    /// Being resolved: a variable that is met inside its own value stays as it is.
    Active,
    Resolved,
}

#[derive(Clone, Copy)]
struct Binding {
    name: Id,
    value: Id,
    state: State,
}

/// Where the resolver stands inside the value that it is rewriting.
#[derive(Default)]
struct Nesting {
    /// Variables bound by the enclosing `!foreach`, `!filter` and `!foldl`, outermost first.
    shadowed: SmallVec<[Id; 4]>,
    /// Inside the arguments of `Class<...>`, which is instantiated once no variable is left in them.
    in_arguments: bool,
    /// For the variables left so far, the least number of `shadowed` names that are needed to bind one.
    outermost_left: Option<usize>,
}

impl Nesting {
    fn note_left(&mut self, level: usize) {
        self.outermost_left = Some(self.outermost_left.map_or(level, |known| known.min(level)));
    }
}

/// The variables to replace, and what with.
#[derive(Default)]
pub struct Resolver {
    /// The record being built, which errors are reported in.
    pub current: Option<RecordId>,
    /// The variables are the fields of `current`, and `bindings` is a cache of them, by slot.
    reads_fields: bool,
    bindings: SmallVec<[Binding; 12]>,
    active: usize,
    /// The anonymous name of `current` and the one to replace it, if it is taken.
    renaming: Option<(Id, Id)>,
    /// Values whose filter shares no bit with this one cannot change.
    filter: u64,
    nesting: Nesting,
    /// Names what this resolver has put in the memo. It is dropped when earlier results may no longer hold.
    pass: Option<Pass>,
}

impl Resolver {
    pub fn new(current: Option<RecordId>) -> Self {
        Resolver { current, filter: mentions::ALWAYS, ..Default::default() }
    }

    /// The last substitution in a record: of its own fields.
    pub fn of_fields(record: RecordId, renaming: Option<(Id, Id)>) -> Self {
        Resolver { current: Some(record), reads_fields: true, renaming, filter: !0, ..Default::default() }
    }

    /// Says that nothing more will be defined before the result is used, so lookups by name must give an answer.
    pub fn make_final(&mut self) {
        self.filter |= mentions::FINAL;
        self.pass = None;
    }

    #[inline]
    pub fn bind(&mut self, world: &World, name: Id, value: Id) {
        self.filter |= world.values.filter_of(name);
        self.pass = None;
        let binding = Binding { name, value, state: State::Fresh };
        match self.bindings.iter_mut().find(|binding| binding.name == name) {
            Some(old) => *old = binding,
            None => self.bindings.push(binding),
        }
    }

    /// Binds the one variable of a `!foreach` or `!filter`, for a turn that resolves `body`.
    pub fn bind_element(&mut self, world: &World, name: Id, element: Id, body: Id) {
        self.bind(world, name, element);
        // Unless a record is looked up by name, the result depends on nothing else, and holds for later loops too.
        if world.values[body].mentions & mentions::FINAL == 0 && element.is_finished() {
            self.pass = Pass::of_binding(name, element);
        }
    }

    pub fn with(world: &World, current: Option<RecordId>, bindings: &[(Id, Id)]) -> Self {
        let mut resolver = Resolver::new(current);
        for &(name, value) in bindings {
            resolver.bind(world, name, value);
        }
        resolver
    }

    /// Passes on an answer that holds only while some variable is being resolved.
    fn in_cycle(&mut self, answer: Option<Id>) -> Option<Id> {
        self.pass = None;
        answer
    }

    fn is_final(&self) -> bool {
        self.filter & mentions::FINAL != 0 && !self.nesting.in_arguments
    }

    /// A record keeps `field{3}` in its bits when that bit is unset: this is how operands show in an encoding.
    fn keeps_unset_bits(&self) -> bool {
        self.reads_fields && !self.nesting.in_arguments && self.nesting.shadowed.is_empty()
    }
}

impl World {
    #[inline]
    pub fn resolve(&mut self, value: Id, resolver: &mut Resolver) -> Id {
        if value.is_finished() { value } else { self.resolve_unfinished(value, resolver) }
    }

    /// Only dispatches, so that it needs no stack frame.
    fn resolve_unfinished(&mut self, value: Id, resolver: &mut Resolver) -> Id {
        let node = &self.values[value];
        if node.mentions & resolver.filter == 0 {
            return if resolver.nesting.in_arguments { self.note_variables(value, resolver) } else { value };
        }
        match node.kind {
            Kind::Variable => self.resolve_variable(value, node.subject(), resolver),
            _ => self.resolve_compound(value, resolver),
        }
    }

    #[inline(never)]
    fn resolve_variable(&mut self, value: Id, name: Id, resolver: &mut Resolver) -> Id {
        self.look_up(name, resolver).unwrap_or(value)
    }

    #[inline(never)]
    fn resolve_compound(&mut self, value: Id, resolver: &mut Resolver) -> Id {
        let is_plain = !resolver.nesting.in_arguments && resolver.nesting.shadowed.is_empty();
        if is_plain && let Some(known) = self.memo.get(value, &mut resolver.pass) {
            return known;
        }
        if self.depth >= limits::EVALUATION_DEPTH {
            self.halt(resolver.current, "evaluation nests too deeply: does a class instantiate itself without end?");
        }
        self.values.spend(1);
        if self.must_stop() {
            return value;
        }
        let pass = resolver.pass;
        self.depth += 1;
        let result = match self.values[value].kind {
            Kind::Operation(op @ (Op::StrConcat | Op::ListConcat)) => self.resolve_concatenation(value, op, resolver),
            Kind::Operation(op) => self.resolve_operation(value, op, self.values[value], resolver),
            Kind::BitOf | Kind::FieldOf | Kind::Query => self.resolve_access(value, self.values[value], resolver),
            _ => self.resolve_aggregate(value, self.values[value], resolver),
        };
        self.depth -= 1;
        if is_plain && resolver.pass == pass {
            self.memo.set(value, pass, result);
        }
        result
    }

    /// For a value that cannot change, inside the arguments of a class: notes whether variables are left in it.
    #[inline(never)]
    fn note_variables(&mut self, value: Id, resolver: &mut Resolver) -> Id {
        let (node, nesting) = (&self.values[value], &mut resolver.nesting);
        if node.mentions & mentions::VARIABLES == 0 || nesting.outermost_left == Some(0) {
            return value;
        }
        let bound = nesting.shadowed.iter().fold(mentions::BINDER, |bits, &name| bits | self.values.filter_of(name));
        match node.kind {
            _ if node.mentions & bound == 0 => {
                nesting.note_left(0);
                value
            }
            Kind::Variable => self.resolve_variable(value, node.subject(), resolver),
            _ => self.resolve_compound(value, resolver),
        }
    }

    #[inline(never)]
    fn resolve_aggregate(&mut self, value: Id, node: Node, resolver: &mut Resolver) -> Id {
        match node.kind {
            Kind::Bits => self.resolve_bits(value, node, resolver),
            Kind::Instance => self.resolve_instance(value, node, resolver),
            Kind::Foldl => self.resolve_foldl(value, resolver),
            Kind::Dag => self.resolve_dag(value, resolver),
            Kind::AnonymousName => {
                let name = self.look_up(value, resolver).unwrap_or(value);
                if resolver.is_final() { self.settled_name(name) } else { name }
            }
            _ => {
                let mut items = Items::new();
                match self.resolve_items(value, 0, &mut items, resolver) {
                    false => value,
                    true if node.kind == Kind::Cond => self.cond(&items, node.ty, resolver.current),
                    true => self.values.sequence(Kind::List, node.ty, &items, 0),
                }
            }
        }
    }

    #[inline]
    fn resolve_access(&mut self, value: Id, node: Node, resolver: &mut Resolver) -> Id {
        let subject = self.resolve(node.subject(), resolver);
        match node.kind {
            Kind::Query if subject != node.subject() || resolver.is_final() && node.query_op() != Op::IsA => {
                self.query(node.query_op(), subject, node.queried_type(), resolver.current, resolver.is_final())
            }
            _ if subject == node.subject() => value,
            Kind::BitOf => self.bit(subject, node.bit_index()),
            _ => self.field(subject, node.field_name(), node.ty, resolver.current),
        }
    }

    /// Copies a value's items into `items`, resolves those from `first` on, and says whether any changed.
    fn resolve_items(&mut self, value: Id, first: usize, items: &mut Items, resolver: &mut Resolver) -> bool {
        items.extend(self.values.items(value).iter().copied());
        let mut changed = false;
        for item in items[first..].iter_mut().filter(|item| !item.is_finished()) {
            let old = mem::replace(item, self.resolve_unfinished(*item, resolver));
            changed |= *item != old;
        }
        changed
    }

    fn resolve_dag(&mut self, value: Id, resolver: &mut Resolver) -> Id {
        let mut items = Items::new();
        let changed = self.resolve_items(value, 2, &mut items, resolver);
        let operator = self.resolve(items[0], resolver);
        if mem::replace(&mut items[0], operator) != operator || changed { self.values.dag(&items) } else { value }
    }

    fn resolve_bits(&mut self, value: Id, node: Node, resolver: &mut Resolver) -> Id {
        let mut changed: Option<Items> = None;
        // Neighbouring bits mostly come from one value.
        let (mut source, mut resolved_source) = (Id::UNSET, Id::UNSET);
        for (index, place) in node.span().enumerate() {
            let old = self.values.item_at(place);
            if old.is_finished() {
                continue;
            }
            let bit = self.values[old];
            let new = if bit.kind == Kind::BitOf {
                if bit.subject() != source {
                    (source, resolved_source) = (bit.subject(), self.resolve(bit.subject(), resolver));
                }
                if resolved_source == source { old } else { self.bit(resolved_source, bit.bit_index()) }
            } else {
                let resolved = self.resolve(old, resolver);
                self.bit(resolved, 0)
            };
            if new != old && !(new == Id::UNSET && resolver.keeps_unset_bits()) {
                changed.get_or_insert_with(|| Items::from_slice(self.values.items(value)))[index] = new;
            }
        }
        changed.map_or(value, |bits| self.values.sequence(Kind::Bits, node.ty, &bits, 0))
    }

    #[inline]
    fn resolve_operation(&mut self, value: Id, op: Op, node: Node, resolver: &mut Resolver) -> Id {
        let old = node.operands();
        let first = self.resolve(old[0], resolver);
        match op {
            Op::If if first != old[0] => {
                if let Some(condition) = self.values.to_int(first) {
                    return self.resolve(if condition != 0 { old[1] } else { old[2] }, resolver);
                }
            }
            Op::And | Op::Or => {
                if let Some(result) = self.values.absorbs(op, first) {
                    return self.values.int(result);
                }
            }
            _ => {}
        }
        let second = self.resolve(old[1], resolver);
        let third = match op {
            Op::Foreach | Op::Filter => self.resolve_shadowed(old[2], &[first], resolver),
            _ => self.resolve(old[2], resolver),
        };
        if op == Op::Cast && resolver.is_final() {
            self.explicit_cast(first, node.ty, resolver.current, true)
                .unwrap_or_else(|| self.values.operation(op, [first, second, third], node.ty))
        } else if [first, second, third] != old {
            self.apply(op, [first, second, third], node.ty, resolver.current)
        } else {
            value
        }
    }

    /// `a # b # c` nests to the right. Joining the pieces at once saves storing `b # c`.
    #[inline(never)]
    fn resolve_concatenation(&mut self, value: Id, op: Op, resolver: &mut Resolver) -> Id {
        let (mut links, mut pieces, mut rest) = (Items::new(), Items::new(), value);
        while let node = self.values[rest]
            && node.kind == Kind::Operation(op)
            && (rest == value || node.mentions & resolver.filter != 0)
        {
            links.push(rest);
            pieces.push(self.resolve(node.operands()[0], resolver));
            rest = node.operands()[1];
        }
        pieces.push(self.resolve(rest, resolver));
        let waiting = pieces.iter().rposition(|&piece| !self.is_joinable(op, piece)).map_or(0, |index| index + 1);
        let joined_from = waiting.min(links.len());
        let mut result =
            if joined_from < links.len() { self.join(op, &pieces[joined_from..]) } else { pieces[joined_from] };
        for (&link, &piece) in links[..joined_from].iter().zip(&pieces[..joined_from]).rev() {
            let (node, operands) = (self.values[link], [piece, result, Id::UNSET]);
            result =
                if operands == node.operands() { link } else { self.apply(op, operands, node.ty, resolver.current) };
        }
        result
    }

    #[inline(never)]
    fn resolve_shadowed(&mut self, body: Id, names: &[Id], resolver: &mut Resolver) -> Id {
        let outer = resolver.nesting.shadowed.len();
        resolver.nesting.shadowed.extend(names.iter().copied());
        let body = self.resolve(body, resolver);
        resolver.nesting.shadowed.truncate(outer);
        body
    }

    fn resolve_foldl(&mut self, value: Id, resolver: &mut Resolver) -> Id {
        let &[start, list, accumulator, element, body] = self.values.items(value) else { return value };
        let (start, list) = (self.resolve(start, resolver), self.resolve(list, resolver));
        let body = self.resolve_shadowed(body, &[accumulator, element], resolver);
        let parts = [start, list, accumulator, element, body];
        if parts == self.values.items(value) { value } else { self.foldl(parts, self.type_of(value), resolver.current) }
    }

    fn resolve_instance(&mut self, value: Id, node: Node, resolver: &mut Resolver) -> Id {
        let was_in_arguments = mem::replace(&mut resolver.nesting.in_arguments, true);
        let left_before = resolver.nesting.outermost_left.take();
        let mut arguments = Items::new();
        let changed = self.resolve_items(value, 0, &mut arguments, resolver);
        let nesting = &mut resolver.nesting;
        let is_ready = nesting.outermost_left.is_none_or(|level| level > nesting.shadowed.len());
        nesting.in_arguments = was_in_arguments;
        if let Some(level) = left_before {
            nesting.note_left(level);
        }
        if !changed {
            return value;
        }
        let instance = self.instance(node.ty, &arguments, self.instances[node.instance_index()].position);
        if is_ready { self.instantiate(instance) } else { instance }
    }

    /// Whether a variable is left in the value that nothing in it binds.
    pub fn has_free_variables(&mut self, value: Id) -> bool {
        let mentioned = if value.is_finished() { 0 } else { self.values[value].mentions };
        if mentioned & mentions::VARIABLES == 0 || mentioned & (mentions::BINDER | mentions::ALWAYS) == 0 {
            return mentioned & mentions::VARIABLES != 0;
        }
        let mut probe = Resolver::new(None);
        probe.nesting.in_arguments = true;
        self.resolve(value, &mut probe);
        probe.nesting.outermost_left == Some(0)
    }

    /// Whether the variable `name` occurs in the value.
    pub fn mentions_variable(&self, value: Id, name: Id) -> bool {
        let node = &self.values[value];
        let any = |parts: &[Id]| parts.iter().any(|&part| self.mentions_variable(part, name));
        match node.kind {
            _ if node.mentions & self.values.filter_of(name) == 0 => false,
            Kind::Variable => node.subject() == name,
            Kind::BitOf | Kind::FieldOf | Kind::Query => any(&[node.subject()]),
            Kind::Operation(_) => any(&node.operands()),
            _ => any(self.values.items(value)),
        }
    }

    #[inline]
    fn look_up(&mut self, name: Id, resolver: &mut Resolver) -> Option<Id> {
        if let Some(index) = resolver.nesting.shadowed.iter().rposition(|&shadowed| shadowed == name) {
            resolver.nesting.note_left(index + 1);
            return None;
        }
        let found = match resolver.current {
            Some(record) if resolver.reads_fields => self.look_up_field(record, name, resolver),
            _ => self.look_up_binding(name, resolver),
        };
        let nesting = &mut resolver.nesting;
        if nesting.in_arguments
            && nesting.outermost_left != Some(0)
            && found.is_none_or(|value| self.has_free_variables(value))
        {
            nesting.note_left(0);
        }
        found
    }

    fn look_up_binding(&mut self, name: Id, resolver: &mut Resolver) -> Option<Id> {
        let index = resolver.bindings.iter().position(|binding| binding.name == name)?;
        let binding = resolver.bindings[index];
        match binding.state {
            State::Resolved => Some(binding.value),
            State::Fresh if binding.value.is_finished() => Some(binding.value),
            State::Active => resolver.in_cycle(None),
            // A default argument may be written in terms of the other arguments.
            State::Fresh if resolver.bindings.len() - resolver.active > 1 => {
                Some(self.resolve_binding(index, binding.value, resolver))
            }
            State::Fresh if resolver.active > 0 => resolver.in_cycle(Some(binding.value)),
            State::Fresh => Some(binding.value),
        }
    }

    fn look_up_field(&mut self, record: RecordId, name: Id, resolver: &mut Resolver) -> Option<Id> {
        let data = &self.records[record];
        let Some(slot) = data.shape.slot(name) else {
            return resolver.renaming.filter(|&(old, _)| old == name).map(|(_, new)| self.settled_name(new));
        };
        let value = data.values[slot];
        match resolver.bindings.get(slot) {
            Some(Binding { state: State::Resolved, value, .. }) => return Some(*value),
            Some(Binding { state: State::Active, .. }) => return resolver.in_cycle(None),
            _ if value.is_finished() => return value.if_set(),
            Some(_) => {}
            None => resolver.bindings.resize(slot + 1, Binding { name, value, state: State::Fresh }),
        }
        Some(self.resolve_binding(slot, value, resolver))
    }

    /// Resolves the value of a variable, outside of whatever encloses the use of that variable.
    #[inline(never)]
    fn resolve_binding(&mut self, index: usize, mut value: Id, resolver: &mut Resolver) -> Id {
        if self.values[value].mentions & resolver.filter != 0 {
            if self.depth >= limits::EVALUATION_DEPTH {
                return self.halt(resolver.current, "variables are defined by one another too deeply");
            }
            let nesting = mem::take(&mut resolver.nesting);
            resolver.bindings[index].state = State::Active;
            resolver.active += 1;
            self.depth += 1;
            value = self.resolve(value, resolver);
            resolver.active -= 1;
            self.depth -= 1;
            resolver.nesting = nesting;
        }
        (resolver.bindings[index].value, resolver.bindings[index].state) = (value, State::Resolved);
        value
    }

    /// Resolves a record's name, fields and checks in place.
    pub fn resolve_record(&mut self, record: RecordId, resolver: &mut Resolver) {
        let old_name = self.records[record].name;
        self.records[record].name = self.resolve(old_name, resolver);
        let mut next = 0;
        while let Some(skipped) = self.records[record].values[next..].iter().position(|value| !value.is_finished()) {
            let slot = next + skipped;
            let old = self.records[record].values[slot];
            if self.values[old].mentions & resolver.filter != 0 {
                let new = self.resolve_unfinished(old, resolver);
                if new != old {
                    self.store_resolved(record, slot, new);
                }
            }
            next = slot + 1;
        }
        for index in 0..self.records[record].checks.len() {
            let check = self.records[record].checks[index];
            self.records[record].checks[index] = self.resolve_check(check, resolver);
        }
    }

    fn store_resolved(&mut self, record: RecordId, slot: usize, value: Id) {
        let field = self.records[record].shape.fields()[slot];
        match self.cast_for_field(value, field.ty) {
            Some(value) => self.records[record].values[slot] = value,
            None => _ = self.halt(Some(record), self.mismatch(&field, value)),
        }
    }
}
