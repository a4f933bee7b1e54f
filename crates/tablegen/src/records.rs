//! The public view of a loaded description and of its records.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::io::{self, Write};
use std::path::Path;

use crate::error::{Diagnostic, Error, Severity};
use crate::eval::World;
use crate::eval::record::RecordId;
use crate::source::Location;
use crate::value::{Dag, Value};

/// The classes and defs of a description.
pub struct Records {
    pub(crate) world: World,
}

impl Records {
    fn record(&self, id: RecordId) -> Record<'_> {
        Record { world: &self.world, id }
    }

    /// The files read from disk, the main one first: what a build script should watch.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.world.sources.files.iter().filter_map(|file| file.path.as_deref())
    }

    /// The warnings, and the output of `dump` statements.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.world.diagnostics
    }

    /// The def of this name.
    pub fn def(&self, name: &str) -> Option<Record<'_>> {
        self.world.def_named(name).map(|id| self.record(id))
    }

    /// The class of this name.
    pub fn class(&self, name: &str) -> Option<Record<'_>> {
        self.world.class_named(name).map(|id| self.record(id))
    }

    /// The value of a top-level `defvar` or of a `defset`.
    pub fn global(&self, name: &str) -> Option<Value<'_>> {
        let id = *self.world.globals.get(&self.world.values.find_string(name)?)?;
        Some(Value { world: &self.world, id })
    }

    /// All defs, in order of definition.
    pub fn defs(&self) -> impl Iterator<Item = Record<'_>> {
        self.world.defs_in_order.iter().map(|&id| self.record(id))
    }

    /// All classes, by name.
    pub fn classes(&self) -> impl Iterator<Item = Record<'_>> {
        self.world.classes_by_name().into_iter().map(|id| self.record(id))
    }

    /// The defs that derive from a class, in order of definition. Empty if there is no such class.
    pub fn derived_from(&self, class: &str) -> Vec<Record<'_>> {
        let Some(class) = self.world.class_named(class) else { return Vec::new() };
        self.world.derived(class).map(|id| self.record(id)).collect()
    }

    /// As [`Self::derived_from`], in LLVM's order: by name, with `R2` before `R10`.
    pub fn derived_from_by_name(&self, class: &str) -> Vec<Record<'_>> {
        let defs = self.world.class_named(class).map(|class| self.world.in_natural_order(self.world.derived(class)));
        defs.into_iter().flatten().map(|id| self.record(id)).collect()
    }

    /// Writes what `llvm-tblgen --print-records` does. The writer needs no buffer.
    pub fn write_records(&self, mut writer: impl Write) -> io::Result<()> {
        self.world.write_records(&mut writer)
    }

    /// Writes what `llvm-tblgen --dump-json` does.
    pub fn write_json(&self, mut writer: impl Write) -> io::Result<()> {
        self.world.write_json(&mut writer)
    }

    /// Writes what `llvm-tblgen --print-detailed-records` does, less the statistics of LLVM's own allocator.
    pub fn write_detailed_records(&self, mut writer: impl Write) -> io::Result<()> {
        self.world.write_detailed_records(&mut writer, &self.world.sources.files[0].name)
    }
}

impl fmt::Debug for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.defs()).finish()
    }
}

/// A def or a class. It displays as its name.
///
/// The typed getters fail, at the record's location, if the field is missing, unset or of another type.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(crate) world: &'a World,
    pub(crate) id: RecordId,
}

impl<'a> Record<'a> {
    /// The name. An anonymous def is called `anonymous_N`.
    pub fn name(self) -> &'a str {
        self.world.name_of(self.id)
    }

    /// Whether the def was written without a name, or as `Class<...>` in a value.
    pub fn is_anonymous(self) -> bool {
        self.world.records[self.id].is_anonymous
    }

    /// Whether the record derives from this class, directly or not.
    pub fn is_a(self, class: &str) -> bool {
        self.world.class_named(class).is_some_and(|class| self.world.records.derives_from(self.id, class))
    }

    /// All superclasses, each after its own.
    pub fn superclasses(self) -> Vec<Record<'a>> {
        self.world.records.superclasses(self.id).into_iter().map(|id| Record { id, ..self }).collect()
    }

    /// Where the record is written.
    pub fn location(self) -> Location {
        self.world.sources.locate(self.world.records[self.id].position)
    }

    /// Where the record is written, then each `defm` that it came through, innermost first.
    pub fn locations(self) -> Vec<Location> {
        self.world.records.origins(self.id).into_iter().map(|origin| self.world.sources.locate(origin)).collect()
    }

    /// Where a field was last set by `let`, or else where it was declared.
    pub fn field_location(self, field: &str) -> Option<Location> {
        let shape = &self.world.records[self.id].shape;
        let field = &shape.fields()[shape.slot(self.world.values.find_string(field)?)?];
        Some(self.world.sources.locate(self.world.records.field_position(self.id, field)))
    }

    /// The names and values of all fields, in order of declaration.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        let (world, data) = (self.world, &self.world.records[self.id]);
        let fields = data.shape.fields().iter().zip(&data.values);
        fields.map(move |(field, &id)| (world.values.text(field.name), Value { world, id }))
    }

    /// The value of a field, if there is one of this name.
    pub fn value(self, field: &str) -> Option<Value<'a>> {
        let id = self.world.records[self.id].value(self.world.values.find_string(field)?)?;
        Some(Value { world: self.world, id })
    }

    fn read<T>(self, field: &str, wanted: &str, view: impl FnOnce(Value<'a>) -> Option<T>) -> Result<T, Error> {
        let value = self.value(field).ok_or_else(|| Error::at(self, format!("'{self}' has no field '{field}'")))?;
        view(value).ok_or_else(|| Error::at(self, format!("field '{field}' of '{self}' must be {wanted}, not {value}")))
    }

    fn read_list<T>(self, field: &str, wanted: &str, view: fn(Value<'a>) -> Option<T>) -> Result<Vec<T>, Error> {
        self.read(field, wanted, |value| value.as_list()?.into_iter().map(view).collect())
    }

    /// A `string` or `code` field.
    pub fn string(self, field: &str) -> Result<&'a str, Error> {
        self.read(field, "a string", Value::as_str)
    }

    /// An `int` or `bit` field, or a `bits` field whose bits are all known.
    pub fn int(self, field: &str) -> Result<i64, Error> {
        self.read(field, "a number", Value::as_int)
    }

    /// A field that is 0 or 1.
    pub fn bit(self, field: &str) -> Result<bool, Error> {
        self.read(field, "0 or 1", Value::as_bit)
    }

    /// A `bits` field, least significant bit first. See [`Value::as_field_bit`] for bits that are operands.
    pub fn bits(self, field: &str) -> Result<Vec<Value<'a>>, Error> {
        self.read(field, "bits", Value::as_bits)
    }

    /// A field that refers to a def.
    pub fn def(self, field: &str) -> Result<Record<'a>, Error> {
        self.read(field, "a def", Value::as_def)
    }

    /// A field that refers to a def or is `?`.
    pub fn optional_def(self, field: &str) -> Result<Option<Record<'a>>, Error> {
        self.read(field, "a def or '?'", |value| if value.is_unset() { Some(None) } else { value.as_def().map(Some) })
    }

    /// A `dag` field.
    pub fn dag(self, field: &str) -> Result<Dag<'a>, Error> {
        self.read(field, "a dag", Value::as_dag)
    }

    /// A list of any type.
    pub fn list(self, field: &str) -> Result<Vec<Value<'a>>, Error> {
        self.read(field, "a list", Value::as_list)
    }

    /// A list of defs.
    pub fn defs(self, field: &str) -> Result<Vec<Record<'a>>, Error> {
        self.read_list(field, "a list of defs", Value::as_def)
    }

    /// A list of strings.
    pub fn strings(self, field: &str) -> Result<Vec<&'a str>, Error> {
        self.read_list(field, "a list of strings", Value::as_str)
    }

    /// A list of numbers.
    pub fn ints(self, field: &str) -> Result<Vec<i64>, Error> {
        self.read_list(field, "a list of numbers", Value::as_int)
    }
}

impl PartialEq for Record<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.world, other.world)
    }
}

impl Eq for Record<'_> {}

impl Hash for Record<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Error {
    /// An error at a record, with a note for each `defm` that it came through: for a generator's own complaints.
    pub fn at(record: Record<'_>, message: impl fmt::Display) -> Error {
        Error { diagnostics: record.world.record_diagnostics(Severity::Error, record.id, message.to_string()) }
    }
}
