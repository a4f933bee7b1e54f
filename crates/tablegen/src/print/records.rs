//! `--print-records`: every class and def as TableGen text.

use std::io::{self, Write};

use super::{flush_if_full, join};
use crate::eval::World;
use crate::eval::record::RecordId;
use crate::eval::types::Type;
use crate::eval::value::{Id, Kind};

impl World {
    pub fn write_records(&self, writer: &mut dyn Write) -> io::Result<()> {
        let mut out = String::new();
        let sections = [("Classes", "class ", self.classes_by_name()), ("Defs", "def ", self.defs_by_name())];
        for (title, keyword, records) in sections {
            out.extend(["------------- ", title, " -----------------\n"]);
            for (_, record) in records {
                out.push_str(keyword);
                self.write_record(&mut out, record);
                flush_if_full(&mut out, writer)?;
            }
        }
        writer.write_all(out.as_bytes())
    }

    pub fn show_record(&self, record: RecordId) -> String {
        let mut text = String::new();
        self.write_record(&mut text, record);
        text
    }

    /// `type name = value`.
    pub(super) fn write_declaration(&self, out: &mut String, ty: Type, name: Id, value: Id) {
        let is_code = ty == Type::STRING && self.values[value].kind == Kind::Code;
        out.extend([if is_code { "code" } else { self.types.name(ty) }, " ", self.values.text(name), " = "]);
        self.write_value(out, value);
    }

    fn write_record(&self, out: &mut String, record: RecordId) {
        let data = &self.records[record];
        self.write_unquoted(out, data.name);
        if !data.parameters().is_empty() {
            out.push('<');
            join(out, ", ", data.parameters(), |out, it| self.write_declaration(out, it.ty, it.name, it.default));
            out.push('>');
        }
        out.push_str(if data.shape.parents.is_empty() { " {" } else { " {\t//" });
        self.records.visit_superclasses(record, &mut |class| out.extend([" ", self.name_of(class)]));
        out.push('\n');
        for (is_lenient, prefix) in [(true, "  field "), (false, "  ")] {
            for (field, &value) in data.shape.fields.iter().zip(&data.values) {
                if field.is_lenient == is_lenient {
                    out.push_str(prefix);
                    self.write_declaration(out, field.ty, field.name, value);
                    out.push_str(";\n");
                }
            }
        }
        out.push_str("}\n");
    }
}
