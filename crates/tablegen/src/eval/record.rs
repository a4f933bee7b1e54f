//! Records, stored as a shared shape and one id for each field.
//!
//! Records with the same superclasses have the same shape, so inheriting is a copy of ids along a plan that is worked
//! out once, and a field costs four bytes.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::World;
use super::types::Type;
use super::value::{ARENA_BYTES, Id};
use crate::source::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RecordId(pub(super) u32);

#[derive(Clone, Copy)]
pub struct Field {
    pub name: Id,
    pub ty: Type,
    pub position: Position,
    /// Declared with `field`, so it may stay unresolved.
    pub is_lenient: bool,
}

/// The fields of a record, in order of declaration. A subclass that declares nothing shares its parent's.
#[derive(Clone, Default)]
pub struct Layout {
    /// Equal for two layouts only if they are the same.
    pub serial: u32,
    fields: Vec<Field>,
    slots: FxHashMap<Id, u32>,
}

impl Layout {
    fn push(&mut self, field: Field, serial: u32) -> u32 {
        let slot = self.fields.len() as u32;
        self.slots.insert(field.name, slot);
        self.fields.push(field);
        self.serial = serial;
        slot
    }
}

#[derive(Clone, Default)]
pub struct Shape {
    /// Equal for two shapes only if they are the same.
    pub serial: u32,
    pub layout: Arc<Layout>,
    /// How many superclasses there are, each counted once for every way that it is inherited.
    pub ancestors: usize,
    /// The direct superclasses.
    pub parents: SmallVec<[RecordId; 4]>,
}

impl Shape {
    pub fn fields(&self) -> &[Field] {
        &self.layout.fields
    }

    pub fn slot(&self, name: Id) -> Option<usize> {
        self.layout.slots.get(&name).map(|&slot| slot as usize)
    }
}

/// How a record of one shape takes on the fields of one class.
pub struct Merge {
    pub shape: Arc<Shape>,
    /// For each field of the class, its slot in the merged shape. Empty if the record had no fields before.
    pub slots: Vec<u32>,
    /// The class is already among the record's superclasses.
    pub is_repeat: bool,
}

/// A template argument of a class or multiclass.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub short_name: Id,
    /// `Class:name` or `Multiclass::name`.
    pub name: Id,
    pub ty: Type,
    pub default: Id,
    pub position: Position,
    pub is_used: bool,
}

/// What a class or multiclass has that a def does not.
#[derive(Clone)]
pub struct Template {
    pub parameters: Vec<Parameter>,
    /// The qualified name of the implicit argument `NAME`.
    pub implicit_name: Id,
    /// A class is visible as a superclass or in a type before it is complete.
    pub was_declared: bool,
}

/// An `assert`, or a `dump` if it has no condition.
#[derive(Clone, Copy)]
pub struct Check {
    pub position: Position,
    pub condition: Option<Id>,
    pub message: Id,
}

/// A link in a list that records share with the copies made of them.
#[derive(Clone, Copy)]
struct Link {
    field: Id,
    position: Position,
    previous: Option<u32>,
}

#[derive(Clone)]
pub struct RecordData {
    pub name: Id,
    pub position: Position,
    pub is_anonymous: bool,
    pub shape: Arc<Shape>,
    pub values: Vec<Id>,
    pub checks: Vec<Check>,
    pub template: Option<Box<Template>>,
    /// The value that refers to this record, once one is needed.
    reference: Id,
    defms: Option<u32>,
    lets: Option<u32>,
}

impl RecordData {
    pub fn parameters(&self) -> &[Parameter] {
        self.template.as_ref().map_or(&[], |template| &template.parameters)
    }

    pub fn value(&self, field: Id) -> Option<Id> {
        self.shape.slot(field).map(|slot| self.values[slot])
    }
}

#[derive(Default)]
pub struct RecordTable {
    records: Vec<RecordData>,
    free: Vec<RecordId>,
    links: Vec<Link>,
    empty_shape: Arc<Shape>,
    serials: u32,
    /// How many fields the live records have inherited or copied.
    pub fields: usize,
    merges: FxHashMap<(u32, RecordId, u32), Arc<Merge>>,
}

impl Index<RecordId> for RecordTable {
    type Output = RecordData;

    fn index(&self, id: RecordId) -> &RecordData {
        &self.records[id.0 as usize]
    }
}

impl IndexMut<RecordId> for RecordTable {
    fn index_mut(&mut self, id: RecordId) -> &mut RecordData {
        &mut self.records[id.0 as usize]
    }
}

impl RecordTable {
    pub fn live(&self) -> usize {
        self.records.len() - self.free.len()
    }

    fn store(&mut self, data: RecordData) -> RecordId {
        if let Some(id) = self.free.pop() {
            self[id] = data;
            return id;
        }
        if self.records.is_empty() {
            self.records.reserve(ARENA_BYTES / size_of::<RecordData>());
        }
        self.records.push(data);
        RecordId(self.records.len() as u32 - 1)
    }

    pub fn create(&mut self, name: Id, position: Position) -> RecordId {
        self.store(RecordData {
            name,
            position,
            is_anonymous: false,
            shape: self.empty_shape.clone(),
            values: Vec::new(),
            checks: Vec::new(),
            template: None,
            reference: Id::UNSET,
            defms: None,
            lets: None,
        })
    }

    pub fn copy(&mut self, prototype: RecordId, defm: Option<Position>) -> RecordId {
        let mut data = self[prototype].clone();
        self.fields += data.values.len();
        if let Some(position) = defm {
            data.defms = self.link(Id::UNSET, position, data.defms);
        }
        self.store(data)
    }

    /// Frees a prototype that will not be copied again. No value refers to a prototype.
    pub fn release(&mut self, prototype: RecordId) {
        self.fields = self.fields.saturating_sub(self[prototype].values.len());
        self.free.push(prototype);
    }

    fn link(&mut self, field: Id, position: Position, previous: Option<u32>) -> Option<u32> {
        self.links.push(Link { field, position, previous });
        Some(self.links.len() as u32 - 1)
    }

    fn chain(&self, last: Option<u32>) -> impl Iterator<Item = Link> {
        let link = |index: Option<u32>| index.map(|index| self.links[index as usize]);
        std::iter::successors(link(last), move |later| link(later.previous))
    }

    /// Where the record was written, then each `defm` that it came through, innermost first.
    pub fn origins(&self, record: RecordId) -> Vec<Position> {
        let defms = self.chain(self[record].defms).map(|link| link.position);
        let mut origins: Vec<Position> = defms.chain([self[record].position]).collect();
        origins.reverse();
        origins
    }

    pub fn note_let(&mut self, record: RecordId, field: Id, position: Position) {
        self[record].lets = self.link(field, position, self[record].lets);
    }

    /// The last `let` of a field, or else its declaration.
    pub fn field_position(&self, record: RecordId, field: &Field) -> Position {
        if let Some(link) = self.chain(self[record].lets).find(|link| link.field == field.name) {
            return link.position;
        }
        let declares = |parent: &&RecordId| {
            let shape = &self[**parent].shape;
            shape.slot(field.name).is_some_and(|slot| shape.fields()[slot].position == field.position)
        };
        let parent = self[record].shape.parents.iter().find(declares);
        parent.map_or(field.position, |&parent| self.field_position(parent, field))
    }

    pub fn add_field(&mut self, record: RecordId, field: Field, value: Id) {
        self.serials += 1;
        let data = &mut self.records[record.0 as usize];
        let shape = Arc::make_mut(&mut data.shape);
        shape.serial = self.serials;
        Arc::make_mut(&mut shape.layout).push(field, self.serials);
        data.values.push(value);
    }

    pub fn merge(&mut self, record: RecordId, class: RecordId) -> Arc<Merge> {
        let key = (self[record].shape.serial, class, self[class].shape.serial);
        if let Some(merge) = self.merges.get(&key) {
            return merge.clone();
        }
        self.serials += 1;
        let (own, inherited) = (&self[record].shape, &self[class].shape);
        let mut shape = Shape { serial: self.serials, ..Shape::clone(own) };
        shape.parents.push(class);
        shape.ancestors += 1 + inherited.ancestors;
        let mut slots = Vec::new();
        if own.fields().is_empty() {
            shape.layout = inherited.layout.clone();
        } else {
            slots.extend(inherited.fields().iter().map(|&field| match own.slot(field.name) {
                Some(slot) => slot as u32,
                None => Arc::make_mut(&mut shape.layout).push(field, self.serials),
            }));
        }
        let merge = Arc::new(Merge { shape: Arc::new(shape), slots, is_repeat: self.derives_from(record, class) });
        self.merges.insert(key, merge.clone());
        merge
    }

    pub fn derives_from(&self, record: RecordId, class: RecordId) -> bool {
        self[record].shape.parents.iter().any(|&parent| parent == class || self.derives_from(parent, class))
    }

    /// Visits every superclass, each after its own superclasses, and once for each way that it is inherited.
    pub fn visit_superclasses(&self, record: RecordId, visit: &mut impl FnMut(RecordId)) {
        for &parent in &self[record].shape.parents {
            self.visit_superclasses(parent, visit);
            visit(parent);
        }
    }

    pub fn superclasses(&self, record: RecordId) -> Vec<RecordId> {
        let mut classes = Vec::new();
        self.visit_superclasses(record, &mut |class| classes.push(class));
        classes
    }
}

impl World {
    /// The name of a class or of a finished def.
    pub fn name_of(&self, record: RecordId) -> &str {
        self.values.as_text(self.records[record].name).unwrap_or("")
    }

    pub fn type_of_record(&mut self, record: RecordId) -> Type {
        let shape = self.records[record].shape.clone();
        self.record_type(&shape.parents)
    }

    /// The value that refers to a def.
    pub fn reference_to(&mut self, record: RecordId) -> Id {
        if self.records[record].reference == Id::UNSET {
            let ty = self.type_of_record(record);
            self.records[record].reference = self.values.def(record, self.records[record].name, ty);
        }
        self.records[record].reference
    }

    pub fn def_named(&self, name: &str) -> Option<RecordId> {
        self.values.def_of(self.values.find_string(name)?)
    }

    pub fn class_named(&self, name: &str) -> Option<RecordId> {
        self.classes.get(&self.values.find_string(name)?).copied()
    }

    /// The def, `defvar` or `defset` of this name.
    pub fn global(&mut self, name: Id) -> Option<Id> {
        match self.values.def_of(name) {
            Some(record) => Some(self.reference_to(record)),
            None => self.globals.get(&name).copied(),
        }
    }

    /// The defs of a class, in order of definition.
    pub fn derived(&self, class: RecordId) -> impl Iterator<Item = RecordId> {
        let mut by_shape = FxHashMap::default();
        self.defs_in_order.iter().copied().filter(move |&def| {
            *by_shape.entry(self.records[def].shape.serial).or_insert_with(|| self.records.derives_from(def, class))
        })
    }

    /// Sorts by name, with runs of digits ordered as numbers.
    pub fn in_natural_order(&self, defs: impl Iterator<Item = RecordId>) -> Vec<RecordId> {
        let mut named: Vec<_> = defs.map(|def| (self.name_of(def).as_bytes(), def)).collect();
        named.sort_by(|first, second| natural_order(first.0, second.0));
        named.into_iter().map(|(_, def)| def).collect()
    }
}

/// Byte order, except that of two runs of digits that start together the shorter is the lesser.
fn natural_order(first: &[u8], second: &[u8]) -> std::cmp::Ordering {
    let shared = first.iter().zip(second).take_while(|(a, b)| a == b).count();
    let digits = |name: &[u8]| name[shared..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let in_number = shared > 0 && first[shared - 1].is_ascii_digit() || digits(first) > 0 && digits(second) > 0;
    let by_length = if in_number { digits(first).cmp(&digits(second)) } else { std::cmp::Ordering::Equal };
    by_length.then_with(|| first.cmp(second))
}
