//! `--dump-json`: the defs as one JSON object, with keys in byte order and no white space.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::{is_too_long, join, stream, with_stack};
use crate::eval::World;
use crate::eval::record::RecordId;
use crate::eval::value::{Id, Kind};

/// The members of the top-level object.
enum Member {
    InstanceOf,
    Version,
    Def(RecordId),
}

/// Escapes as LLVM does, which differs from other writers in the spelling of backspace and form feed.
fn write_string(out: &mut String, mut text: &str) {
    out.push('"');
    while let Some(offset) = text.bytes().position(|byte| byte < b' ' || byte == b'"' || byte == b'\\') {
        out.push_str(&text[..offset]);
        match text.as_bytes()[offset] {
            b'\t' => out.push_str("\\t"),
            b'\n' => out.push_str("\\n"),
            b'\r' => out.push_str("\\r"),
            control @ ..b' ' => out.push_str(&format!("\\u{control:04x}")),
            quoted => out.extend(['\\', char::from(quoted)]),
        }
        text = &text[offset + 1..];
    }
    out.push_str(text);
    out.push('"');
}

fn write_array<T>(out: &mut String, items: impl IntoIterator<Item = T>, write: impl FnMut(&mut String, T)) {
    out.push('[');
    join(out, ",", items, write);
    out.push(']');
}

impl World {
    pub fn write_json(&self, writer: &mut dyn Write) -> io::Result<()> {
        let defs = self.defs_by_name();
        let mut members = vec![("!instanceof", Member::InstanceOf), ("!tablegen_json_version", Member::Version)];
        members.extend(defs.iter().map(|&def| (self.name_of(def), Member::Def(def))));
        members.sort_by_key(|&(name, _)| name);
        let mut sorted_slots = FxHashMap::default();
        stream(writer, &members, |out, (name, member)| {
            out.push(if std::ptr::eq(member, &members[0].1) { '{' } else { ',' });
            write_string(out, name);
            out.push(':');
            match *member {
                Member::InstanceOf => self.write_instances(out, &defs),
                Member::Version => out.push('1'),
                Member::Def(def) => {
                    let shape = &self.records[def].shape;
                    let slots = sorted_slots.entry(shape.layout.serial).or_insert_with(|| {
                        let mut slots = Vec::from_iter(0..shape.fields().len());
                        slots.sort_unstable_by_key(|&slot| self.values.text(shape.fields()[slot].name));
                        slots
                    });
                    self.write_json_def(out, def, slots);
                }
            }
        })?;
        writer.write_all(b"}\n")
    }

    fn write_instances(&self, out: &mut String, defs: &[RecordId]) {
        let mut instances: FxHashMap<RecordId, Vec<&str>> = FxHashMap::default();
        for &def in defs {
            let name = self.name_of(def);
            self.records.visit_superclasses(def, &mut |class| instances.entry(class).or_default().push(name));
        }
        out.push('{');
        join(out, ",", self.classes_by_name(), |out, class| {
            write_string(out, self.name_of(class));
            out.push(':');
            write_array(out, instances.remove(&class).unwrap_or_default(), write_string);
        });
        out.push('}');
    }

    fn write_json_def(&self, out: &mut String, def: RecordId, slots: &[usize]) {
        let data = &self.records[def];
        append!(out, "{\"!anonymous\":", if data.is_anonymous { "true" } else { "false" }, ",\"!fields\":");
        let lenient = data.shape.fields().iter().filter(|field| field.is_lenient);
        write_array(out, lenient, |out, field| write_string(out, self.values.text(field.name)));
        out.push_str(",\"!locs\":");
        write_array(out, self.records.origins(def), |out, origin| write_string(out, &self.short_place(origin)));
        out.push_str(",\"!name\":");
        write_string(out, self.name_of(def));
        out.push_str(",\"!superclasses\":");
        write_array(out, self.records.superclasses(def), |out, class| write_string(out, self.name_of(class)));
        for &slot in slots {
            append!(out, ",\"", self.values.text(data.shape.fields()[slot].name), "\":");
            self.write_json_value(out, data.values[slot]);
        }
        out.push('}');
    }

    fn write_json_value(&self, out: &mut String, value: Id) {
        let node = &self.values[value];
        match node.kind {
            _ if is_too_long(out) => {}
            Kind::Unset => out.push_str("null"),
            Kind::Bit | Kind::Int => self.write_value(out, value),
            Kind::String | Kind::Code => write_string(out, self.values.text(value)),
            Kind::Bits | Kind::List => {
                with_stack(|| write_array(out, self.values.items(value), |out, &item| self.write_json_value(out, item)))
            }
            _ => with_stack(|| self.write_json_object(out, value)),
        }
    }

    fn write_json_object(&self, out: &mut String, value: Id) {
        let (node, printable) = (&self.values[value], self.show(value));
        if is_too_long(&printable) {
            return *out = printable;
        }
        let mut variable = None;
        match node.kind {
            Kind::Def => {
                out.push_str("{\"def\":");
                write_string(out, &printable);
                out.push_str(",\"kind\":\"def\"");
            }
            Kind::Variable => {
                out.push_str("{\"kind\":\"var\"");
                variable = Some(node.subject());
            }
            Kind::BitOf if self.values[node.subject()].kind == Kind::Variable => {
                append!(out, "{\"index\":", itoa::Buffer::new().format(node.bit_index()), ",\"kind\":\"varbit\"");
                variable = Some(self.values[node.subject()].subject());
            }
            Kind::Dag => {
                let items = self.values.items(value);
                out.push_str("{\"args\":");
                write_array(out, items[2..].chunks(2), |out, pair| {
                    write_array(out, pair, |out, &item| self.write_json_value(out, item));
                });
                out.push_str(",\"kind\":\"dag\"");
                if let Some(name) = items[1].if_set() {
                    out.push_str(",\"name\":");
                    self.write_json_value(out, name);
                }
                out.push_str(",\"operator\":");
                self.write_json_value(out, items[0]);
            }
            _ => out.push_str("{\"kind\":\"complex\""),
        }
        out.push_str(",\"printable\":");
        write_string(out, &printable);
        if let Some(name) = variable {
            out.push_str(",\"var\":");
            self.write_json_value(out, name);
        }
        out.push('}');
    }
}
