//! Generates a struct for each shape of `BitLayout`, and the numbers and mnemonics of `Encoded` instructions.
//!
//! The description makes enumerations of `Generation`, `Space` and, as `Opcode`, of `Encoded`.

use std::collections::BTreeMap;

use warpsmith_tablegen::{Error, Record, Records};

use crate::layout::{self, Layout, Piece};
use crate::rust::{self, emit, path};

pub fn generate(records: &Records) -> Result<String, Error> {
    let (mut out, generations) = (String::new(), records.derived_from("Generation"));
    let mut shapes: BTreeMap<&str, Vec<Record>> = BTreeMap::new();
    for layout in records.derived_from("BitLayout") {
        shapes.entry(layout.string("Shape")?).or_default().push(layout);
    }
    for (shape, layouts) in shapes {
        write_shape(&mut out, shape, &layouts, &generations)?;
    }
    write_numbers(&mut out, records, &generations)?;
    Ok(out)
}

fn write_shape(out: &mut String, shape: &str, records: &[Record], generations: &[Record]) -> Result<(), Error> {
    let mut fields = Vec::new();
    let (mut encoders, mut decoders, mut masks) = (String::new(), String::new(), String::new());
    let ty = format!("u{}", Layout::of(records[0])?.bits.next_power_of_two());
    // Where there is one generation, no one need name it.
    let (parameter, subject) =
        if generations.len() > 1 { ("generation: Generation", "generation") } else { ("", "()") };
    for &record in records {
        let layout = Layout::of(record)?;
        let own: Vec<_> = record.defs("Generations")?.into_iter().map(|it| path("Generation", it)).collect();
        let arm = if generations.len() > 1 { own.join(" | ") } else { "()".to_owned() };
        let (mut encoder, mut decoder) = (format!("{:#x}", layout.fixed), String::new());
        for Piece { field, from, at, width } in layout.pieces {
            let mask = u32::MAX >> (32 - width);
            encoder += &format!(" | ((self.{field} >> {from} & {mask:#x}) as {ty}) << {at}");
            decoder += &format!("word.{field} |= ((bits >> {at}) as u32 & {mask:#x}) << {from}; ");
            if !fields.contains(&field) {
                fields.push(field);
            }
        }
        emit!(encoders, "// {}\n{arm} => {encoder},", rust::citation(record));
        emit!(decoders, "{arm} => {{ {decoder}}}");
        emit!(masks, "{arm} => bits & {:#x} == {:#x},", layout.fixed_mask, layout.fixed);
    }
    let fields: String = fields.iter().map(|field| format!("pub {field}: u32, ")).collect();
    emit!(out, "#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]\npub struct {shape} {{ {fields}}}");
    emit!(out, "#[allow(clippy::all)]\nimpl {shape} {{");
    emit!(out, "/// What does not fit in a field is dropped.");
    emit!(out, "#[inline]\npub fn encode(&self, {parameter}) -> {ty} {{ match {subject} {{\n{encoders}}} }}");
    emit!(out, "pub fn decode(bits: {ty}, {parameter}) -> Self {{\nlet mut word = Self::default();");
    emit!(out, "match {subject} {{\n{decoders}}}\nword\n}}");
    emit!(out, "/// Whether the bits that are in no field are as they should be.");
    emit!(out, "pub fn is_exact(bits: {ty}, {parameter}) -> bool {{ match {subject} {{\n{masks}}} }}\n}}");
    Ok(())
}

fn write_numbers(out: &mut String, records: &Records, generations: &[Record]) -> Result<(), Error> {
    let instructions = records.derived_from("Encoded");
    let mut rows = Vec::new();
    let mut taken = BTreeMap::new();
    for &instruction in &instructions {
        let numbers = layout::numbers(instruction, generations)?;
        let space = path("Space", instruction.def("InSpace")?);
        for (&number, &generation) in numbers.iter().zip(generations).filter(|(number, _)| **number >= 0) {
            let key = format!("({}, {space}, {number})", path("Generation", generation));
            if let Some(rival) = taken.insert(key, instruction) {
                return Err(layout::number_taken(instruction, rival, generation));
            }
        }
        rows.push(format!("{:?}", numbers.iter().map(|&it| u16::try_from(it).ok()).collect::<Vec<_>>()));
    }
    emit!(out, "impl Opcode {{");
    rust::table_method(out, "numbers", &format!("[Option<u16>; {}]", generations.len()), &rows);
    let mnemonics: Vec<_> = instructions.iter().map(|it| format!("{:?}", rust::snake_case(it.name()))).collect();
    rust::table_method(out, "mnemonic", "&'static str", &mnemonics);
    emit!(out, "pub fn from_number(generation: Generation, space: Space, number: u32) -> Option<Opcode> {{");
    emit!(out, "match (generation, space, number) {{");
    for (key, instruction) in taken {
        emit!(out, "{key} => Some({}),", path("Opcode", instruction));
    }
    emit!(out, "_ => None,\n}}\n}}\n}}");
    Ok(())
}
