//! `--print-records`: every class and def as TableGen text.

use std::io::{self, Write};

use super::{join, stream};
use crate::eval::World;
use crate::eval::record::RecordId;
use crate::eval::types::Type;
use crate::eval::value::{Id, Kind};

/// The text of one record after its name. Records of one layout differ in few fields, so the rest is copied from here.
#[derive(Default)]
struct Model {
    /// The serial of the shape whose superclasses `heading` lists.
    shape: Option<u32>,
    heading: String,
    /// The serial of the layout whose fields `text` shows.
    layout: Option<u32>,
    text: String,
    lines: Vec<Line>,
}

/// Where one field is in a model's text.
struct Line {
    slot: u32,
    value: Id,
    type_start: usize,
    value_start: usize,
    value_end: usize,
}

/// How many layouts have a model at once.
const MODELS: usize = 61;

impl World {
    pub fn write_records(&self, writer: &mut dyn Write) -> io::Result<()> {
        let mut models = Vec::from_iter(std::iter::repeat_with(Model::default).take(MODELS));
        for (title, keyword, records) in
            [("Classes", "class ", self.classes_by_name()), ("Defs", "def ", self.defs_by_name())]
        {
            writeln!(writer, "------------- {title} -----------------")?;

            stream(writer, &records, |out, &record| {
                out.push_str(keyword);
                let data = &self.records[record];
                // Classes have little in common, and their unevaluated text can run to megabytes.
                let index = if data.template.is_some() { 0 } else { data.shape.layout.serial as usize % MODELS };
                self.write_record(out, record, &mut models[index]);
            })?;
        }
        Ok(())
    }

    pub fn show_record(&self, record: RecordId) -> String {
        let mut text = String::new();
        self.write_record(&mut text, record, &mut Model::default());
        text
    }

    fn is_code(&self, value: Id) -> bool {
        self.values[value].kind == Kind::Code
    }

    /// Writes `type name = value`, and says where the value starts.
    pub(super) fn write_declaration(&self, out: &mut String, ty: Type, name: Id, value: Id) -> usize {
        let is_code = ty == Type::STRING && self.is_code(value);
        append!(out, if is_code { "code" } else { self.types.name(ty) }, " ", self.values.text(name), " = ");
        let value_start = out.len();
        self.write_value(out, value);
        value_start
    }

    fn write_record(&self, out: &mut String, record: RecordId, model: &mut Model) {
        let data = &self.records[record];
        self.write_unquoted(out, data.name);
        if !data.parameters().is_empty() {
            out.push('<');
            join(out, ", ", data.parameters(), |out, it| _ = self.write_declaration(out, it.ty, it.name, it.default));
            out.push('>');
        }
        if model.shape.replace(data.shape.serial) != Some(data.shape.serial) {
            let heading = &mut model.heading;
            heading.clear();
            heading.push_str(if data.shape.parents.is_empty() { " {" } else { " {\t//" });
            self.records.visit_superclasses(record, &mut |class| append!(heading, " ", self.name_of(class)));
            heading.push('\n');
        }
        out.push_str(&model.heading);
        if model.layout.replace(data.shape.layout.serial) != Some(data.shape.layout.serial) {
            self.rebuild_model(model, record);
            return out.push_str(&model.text);
        }
        // The model's text up to here has been written, or replaced.
        let mut copied = 0;
        for line in &model.lines {
            let value = data.values[line.slot as usize];
            if value == line.value {
                continue;
            }
            let field = &data.shape.fields()[line.slot as usize];
            if field.ty == Type::STRING && self.is_code(value) != self.is_code(line.value) {
                out.push_str(&model.text[copied..line.type_start]);
                self.write_declaration(out, field.ty, field.name, value);
            } else {
                out.push_str(&model.text[copied..line.value_start]);
                self.write_value(out, value);
            }
            copied = line.value_end;
        }
        out.push_str(&model.text[copied..]);
    }

    fn rebuild_model(&self, Model { text, lines, .. }: &mut Model, record: RecordId) {
        let data = &self.records[record];
        text.clear();
        lines.clear();
        for (is_lenient, prefix) in [(true, "  field "), (false, "  ")] {
            for (slot, field) in data.shape.fields().iter().enumerate().filter(|(_, it)| it.is_lenient == is_lenient) {
                text.push_str(prefix);
                let (value, type_start) = (data.values[slot], text.len());
                let value_start = self.write_declaration(text, field.ty, field.name, value);
                lines.push(Line { slot: slot as u32, value, type_start, value_start, value_end: text.len() });
                text.push_str(";\n");
            }
        }
        text.push_str("}\n");
    }
}
