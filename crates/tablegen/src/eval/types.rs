//! Interned types, and the relations between them.

use rustc_hash::FxHashMap;

use super::World;
use super::record::RecordId;
use super::value::{Id, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(pub(super) u32);

impl Type {
    /// The type of `?`.
    pub const NONE: Type = Type(0);
    pub const BIT: Type = Type(1);
    pub const INT: Type = Type(2);
    pub const STRING: Type = Type(3);
    pub const DAG: Type = Type(4);
    pub const ANY_RECORD: Type = Type(5);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    None,
    Bit,
    Int,
    String,
    Dag,
    Bits(u32),
    List(Type),
    Record,
}

struct Entry {
    form: Form,
    name: Box<str>,
    /// For a record type, the classes that its values derive from, sorted by name.
    classes: Box<[RecordId]>,
    list: Option<Type>,
}

pub struct Types {
    entries: Vec<Entry>,
    bits: FxHashMap<u32, Type>,
    records: FxHashMap<Box<[RecordId]>, Type>,
    /// Answers to "is this record type a that one". They hold until a class in use gains a superclass.
    pub(super) subtypes: FxHashMap<(Type, Type), bool>,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Types {
            entries: Vec::new(),
            bits: FxHashMap::default(),
            records: FxHashMap::default(),
            subtypes: FxHashMap::default(),
        };
        // In the order of `Type`'s constants.
        let fixed = [
            (Form::None, "?"),
            (Form::Bit, "bit"),
            (Form::Int, "int"),
            (Form::String, "string"),
            (Form::Dag, "dag"),
            (Form::Record, "{}"),
        ];
        for (form, name) in fixed {
            types.add(form, name.to_owned(), &[]);
        }
        types.records.insert([].into(), Type::ANY_RECORD);
        types
    }
}

impl Types {
    fn add(&mut self, form: Form, name: String, classes: &[RecordId]) -> Type {
        self.entries.push(Entry { form, name: name.into(), classes: classes.into(), list: None });
        Type(self.entries.len() as u32 - 1)
    }

    pub fn form(&self, ty: Type) -> Form {
        self.entries[ty.0 as usize].form
    }

    pub fn name(&self, ty: Type) -> &str {
        &self.entries[ty.0 as usize].name
    }

    pub fn classes(&self, ty: Type) -> &[RecordId] {
        &self.entries[ty.0 as usize].classes
    }

    pub fn element(&self, ty: Type) -> Option<Type> {
        if let Form::List(element) = self.form(ty) { Some(element) } else { None }
    }

    pub fn bits(&mut self, width: usize) -> Type {
        let width = width as u32;
        if let Some(&ty) = self.bits.get(&width) {
            return ty;
        }
        let ty = self.add(Form::Bits(width), format!("bits<{width}>"), &[]);
        self.bits.insert(width, ty);
        ty
    }

    pub fn list(&mut self, element: Type) -> Type {
        if let Some(ty) = self.entries[element.0 as usize].list {
            return ty;
        }
        let ty = self.add(Form::List(element), format!("list<{}>", self.name(element)), &[]);
        self.entries[element.0 as usize].list = Some(ty);
        ty
    }
}

impl World {
    /// The type of the records that derive from all of `classes`.
    pub fn record_type(&mut self, classes: &[RecordId]) -> Type {
        if let Some(&ty) = self.types.records.get(classes) {
            return ty;
        }
        let mut sorted = classes.to_vec();
        sorted.sort_by_key(|&class| self.name_of(class));
        let ty = self.types.records.get(&sorted[..]).copied().unwrap_or_else(|| {
            let names = sorted.iter().map(|&class| self.name_of(class)).collect::<Vec<_>>().join(", ");
            self.types.add(Form::Record, if sorted.len() == 1 { names } else { format!("{{{names}}}") }, &sorted)
        });
        self.types.records.insert(sorted.into(), ty);
        self.types.records.insert(classes.into(), ty);
        ty
    }

    pub fn has_class_type(&self, class: RecordId) -> bool {
        self.types.records.contains_key(&[class][..])
    }

    fn type_derives_from(&self, ty: Type, class: RecordId) -> bool {
        self.types.classes(ty).iter().any(|&own| own == class || self.records.derives_from(own, class))
    }

    fn is_subtype(&mut self, from: Type, to: Type) -> bool {
        if let Some(&known) = self.types.subtypes.get(&(from, to)) {
            return known;
        }
        let answer = self.types.classes(to).iter().all(|&class| self.type_derives_from(from, class));
        self.types.subtypes.insert((from, to), answer);
        answer
    }

    /// Whether a value of type `from` serves as a `to` unchanged.
    pub fn is_a(&mut self, from: Type, to: Type) -> bool {
        from == to
            || match (self.types.form(from), self.types.form(to)) {
                (Form::List(from), Form::List(to)) => self.is_a(from, to),
                (Form::Record, Form::Record) => self.is_subtype(from, to),
                _ => false,
            }
    }

    /// Whether some values of type `from` can be turned into a `to`.
    pub fn is_convertible(&mut self, from: Type, to: Type) -> bool {
        from == to
            || match (self.types.form(from), self.types.form(to)) {
                (Form::Int, Form::Bit | Form::Bits(_)) | (Form::Bit | Form::Bits(_), Form::Int) => true,
                (Form::Bit, Form::Bits(1)) | (Form::Bits(1), Form::Bit) => true,
                (Form::List(from), Form::List(to)) => self.is_convertible(from, to),
                (Form::Record, Form::Record) => self.is_subtype(from, to),
                _ => false,
            }
    }

    /// A type that values of both types can be turned into.
    pub fn common_type(&mut self, first: Type, second: Type) -> Option<Type> {
        match (self.types.form(first), self.types.form(second)) {
            _ if first == second => Some(first),
            (Form::Record, Form::Record) => Some(self.common_record_type(first, second)),
            _ if self.is_convertible(first, second) => Some(second),
            _ if self.is_convertible(second, first) => Some(first),
            (Form::List(first), Form::List(second)) => self.common_type(first, second).map(|ty| self.types.list(ty)),
            _ => None,
        }
    }

    fn common_record_type(&mut self, first: Type, second: Type) -> Type {
        let mut shared = Vec::new();
        let mut candidates = self.types.classes(first).to_vec();
        while let Some(class) = candidates.pop() {
            if self.type_derives_from(second, class) {
                shared.push(class);
            } else {
                candidates.extend(&self.records[class].shape.parents);
            }
        }
        self.record_type(&shared)
    }

    /// The type of `value.field`, if there is such a field.
    pub fn field_type(&self, value: Id, field: Id) -> Option<Type> {
        let declared = |record: RecordId| {
            let shape = &self.records[record].shape;
            shape.slot(field).map(|slot| shape.fields()[slot].ty)
        };
        let node = self.values[value];
        match node.kind {
            Kind::Def => declared(node.record()),
            _ => self.types.classes(node.ty).iter().find_map(|&class| declared(class)),
        }
    }
}
