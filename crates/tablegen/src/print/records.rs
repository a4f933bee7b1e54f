//! `--print-records`: every class and def as TableGen text.

use std::io::{self, Write};

use super::{flush_if_full, join};
use crate::eval::World;
use crate::eval::record::RecordId;
use crate::eval::types::Type;
use crate::eval::value::{Id, Kind};

/// The text of one record after its name. Records of one shape differ in few fields, so the rest is copied from here.
#[derive(Default)]
struct Model {
    record: Option<RecordId>,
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

/// How many shapes have a model at once.
const MODELS: usize = 127;

impl World {
    pub fn write_records(&self, writer: &mut dyn Write) -> io::Result<()> {
        let mut out = String::new();
        let mut models: Vec<Model> = std::iter::repeat_with(Model::default).take(MODELS).collect();
        let sections = [("Classes", "class ", self.classes_by_name()), ("Defs", "def ", self.defs_by_name())];
        for (title, keyword, records) in sections {
            append!(out, "------------- ", title, " -----------------\n");
            for record in records {
                out.push_str(keyword);
                let model = &mut models[self.records[record].shape.serial as usize % MODELS];
                self.write_record(&mut out, record, model);
                flush_if_full(&mut out, writer)?;
            }
        }
        writer.write_all(out.as_bytes())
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
        if model.record.is_none_or(|known| self.records[known].shape.serial != data.shape.serial) {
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
            let field = &data.shape.fields[line.slot as usize];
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

    fn rebuild_model(&self, Model { record: known, text, lines }: &mut Model, record: RecordId) {
        let data = &self.records[record];
        *known = Some(record);
        text.clear();
        lines.clear();
        text.push_str(if data.shape.parents.is_empty() { " {" } else { " {\t//" });
        self.records.visit_superclasses(record, &mut |class| append!(text, " ", self.name_of(class)));
        text.push('\n');
        for (is_lenient, prefix) in [(true, "  field "), (false, "  ")] {
            for (slot, field) in data.shape.fields.iter().enumerate().filter(|(_, it)| it.is_lenient == is_lenient) {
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
