//! `--print-detailed-records`: globals, classes and defs, with the place of every field.

use std::io::{self, Write};

use super::{join, stream};
use crate::eval::World;
use crate::eval::record::RecordId;
use crate::source::Position;

fn write_heading(out: &mut String, title: &str, count: usize) {
    out.push_str(&format!("\n-------------------- {title} ({count}) --------------------\n"));
}

impl World {
    pub fn write_detailed_records(&self, writer: &mut dyn Write, input_name: &str) -> io::Result<()> {
        let mut out = format!("DETAILED RECORDS for file {input_name}\n");
        let mut globals: Vec<_> = self.globals.iter().map(|(&name, &value)| (self.values.text(name), value)).collect();
        globals.sort_unstable_by_key(|&(name, _)| name);
        write_heading(&mut out, "Global Variables", globals.len());
        out.push('\n');
        for (name, value) in globals {
            append!(out, name, " = ", &self.show(value), "\n");
        }
        for (title, records) in [("Classes", self.classes_by_name()), ("Records", self.defs_by_name())] {
            write_heading(&mut out, title, records.len());
            writer.write_all(std::mem::take(&mut out).as_bytes())?;
            stream(writer, &records, |out, &record| {
                let name = self.name_of(record);
                append!(out, "\n", if name.is_empty() { "\"\"" } else { name });
                self.write_details(out, record);
            })?;
        }
        Ok(())
    }

    /// `file:line`, without the file's directory.
    pub(super) fn short_place(&self, position: Position) -> String {
        let location = self.sources.locate(position);
        format!("{}:{}", location.file_name(), location.line())
    }

    fn write_details(&self, out: &mut String, record: RecordId) {
        let data = &self.records[record];
        let end_line = |out: &mut String, position| append!(out, "  |", &self.short_place(position), "|\n");
        let write_label = |out: &mut String, label, is_empty| {
            append!(out, "  ", label, if is_empty { ": (none)\n" } else { ":\n" });
        };
        end_line(out, data.position);
        let origins = self.records.origins(record);
        if origins.len() > 1 {
            out.push_str("  Defm sequence: ");
            join(out, " ", origins.iter().rev(), |out, &origin| append!(out, "|", &self.short_place(origin), "|"));
            out.push('\n');
        }
        if data.template.is_some() {
            write_label(out, "Template args", data.parameters().is_empty());
        }
        for parameter in data.parameters() {
            out.push_str("    ");
            self.write_declaration(out, parameter.ty, parameter.name, parameter.default);
            end_line(out, parameter.position);
        }
        out.push_str(if data.shape.parents.is_empty() { "  Superclasses: (none)" } else { "  Superclasses:" });
        self.records.visit_superclasses(record, &mut |class| {
            let (open, close) = if data.shape.parents.contains(&class) { (" ", "") } else { (" (", ")") };
            append!(out, open, self.name_of(class), close);
        });
        out.push('\n');
        write_label(out, "Fields", data.values.is_empty() && data.parameters().is_empty());
        for (field, &value) in data.shape.fields().iter().zip(&data.values) {
            out.push_str(if field.is_lenient { "    field " } else { "    " });
            self.write_declaration(out, field.ty, field.name, value);
            end_line(out, self.records.field_position(record, field));
        }
    }
}
