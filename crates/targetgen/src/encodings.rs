//! Generates the tables that encode, decode and spell instructions, from the classes of `Encoding.td`.
//!
//! The including module defines `Format` and `Piece`, with the fields that are written here.

use std::collections::BTreeMap;

use warpsmith_tablegen::{Error, Record, Records};

use crate::layout::{self, Layout, Piece};
use crate::rust::{self, emit, path};

/// `Opcode` and `Field`, for the root of the crate.
pub fn names(records: &Records) -> Result<String, Error> {
    let (mut out, instructions) = (String::new(), records.derived_from("Encoded"));
    rust::check_distinct(&instructions)?;
    rust::spelled_enum(&mut out, "Opcode", &instructions.iter().map(|record| record.name()).collect::<Vec<_>>());
    let mut fields = Vec::new();
    for format in records.derived_from("Format") {
        let pieces = Layout::of(format)?.pieces;
        for name in format.strings("Holders")?.into_iter().chain(pieces.iter().map(|piece| piece.field)) {
            if !fields.contains(&name) {
                fields.push(name);
            }
        }
    }
    rust::spelled_enum(&mut out, "Field", &fields);
    Ok(out)
}

/// `FORMATS` and `BY_NUMBER` for each generation, and `PLACEMENTS` and `MNEMONICS` for each opcode and generation.
pub fn tables(records: &Records) -> Result<String, Error> {
    let instructions = records.derived_from("Encoded");
    let generations = records.derived_from("Generation");
    let (mut formats, mut by_number) = (Vec::new(), Vec::new());
    let mut placements = vec![String::new(); instructions.len()];
    let mut mnemonics = Mnemonics { spans: vec![String::new(); instructions.len()], ..Mnemonics::default() };
    for (column, &generation) in generations.iter().enumerate() {
        let own = on_generation(records, "Format", generation)?;
        let literals: Vec<_> = own.iter().map(|&format| format_literal(format)).collect::<Result<_, _>>()?;
        formats.push(format!("&[\n{}]", literals.concat()));

        let rules = on_generation(records, "Respell", generation)?;
        let mut numbered = BTreeMap::new();
        for (row, &instruction) in instructions.iter().enumerate() {
            let number = layout::numbers(instruction, &generations)?[column];
            let space = instruction.def("InSpace")?;
            let holders = formats_holding(&own, instruction, number)?;
            placements[row] += &format!("({}, {holders:#x}), ", number.max(0));
            let mnemonic = if holders == 0 { instruction.name().to_owned() } else { respelled(instruction, &rules)? };
            mnemonics.add(row, mnemonic);
            let space_index = records.derived_from("Space").iter().position(|&other| other == space);
            if holders != 0
                && let Some((_, rival)) = numbered.insert((space_index, number), (space, instruction))
            {
                return Err(layout::number_taken(instruction, rival, generation));
            }
        }
        let entries = numbered.iter().map(|((_, number), &(space, instruction))| {
            format!("({}, {number}, {}), ", path("Space", space), path("Opcode", instruction))
        });
        by_number.push(format!("&[{}]", entries.collect::<String>()));
    }

    let mut out = String::new();
    let columns = generations.len();
    let rows = instructions.len();
    let matrix = |cells: &[String]| cells.iter().map(|row| format!("[{row}],\n")).collect::<String>();
    emit!(out, "pub static FORMATS: [&[Format]; {columns}] = [{}];", formats.join(",\n"));
    emit!(
        out,
        "/// Sorted.\npub static BY_NUMBER: [&[(Space, u16, Opcode)]; {columns}] = [{}];",
        by_number.join(",\n")
    );
    emit!(out, "/// The number, and a bit for each of the generation's formats that holds the instruction.");
    emit!(out, "pub static PLACEMENTS: [[(u16, u32); {columns}]; {rows}] = [{}];", matrix(&placements));
    emit!(out, "/// Ranges of `MNEMONIC_TEXT`, which need no relocating when a program starts.");
    emit!(out, "pub static MNEMONICS: [[(u16, u16); {columns}]; {rows}] = [{}];", matrix(&mnemonics.spans));
    emit!(out, "pub static MNEMONIC_TEXT: &str = {:?};", mnemonics.text);
    Ok(out)
}

fn on_generation<'a>(records: &'a Records, class: &str, generation: Record<'a>) -> Result<Vec<Record<'a>>, Error> {
    let mut found = Vec::new();
    for record in records.derived_from(class) {
        if record.defs("Generations")?.contains(&generation) {
            found.push(record);
        }
    }
    Ok(found)
}

fn formats_holding<'a>(formats: &[Record<'a>], instruction: Record<'a>, number: i64) -> Result<u32, Error> {
    let traits = instruction.defs("Traits")?;
    let space = instruction.def("InSpace")?;
    let mut set = 0;
    for (index, format) in formats.iter().enumerate() {
        if format.def("InSpace")? == space
            && (format.int("First")?..=format.int("Last")?).contains(&number)
            && format.defs("Wants")?.iter().all(|wanted| traits.contains(wanted))
            && !format.defs("Rejects")?.iter().any(|rejected| traits.contains(rejected))
        {
            set |= 1u32.checked_shl(index as u32).ok_or_else(|| Error::at(*format, "a generation has 32 formats"))?;
        }
    }
    Ok(set)
}

fn respelled(instruction: Record, rules: &[Record]) -> Result<String, Error> {
    let mut name = format!("{}$", instruction.name());
    for rule in rules {
        if rule.strings("Prefixes")?.iter().any(|prefix| name.starts_with(prefix)) {
            name = name.replacen(rule.string("From")?, rule.string("To")?, 1);
        }
    }
    Ok(name.replace('$', ""))
}

#[derive(Default)]
struct Mnemonics {
    text: String,
    starts: BTreeMap<String, usize>,
    spans: Vec<String>,
}

impl Mnemonics {
    fn add(&mut self, row: usize, name: String) {
        let length = name.len();
        let start = *self.starts.entry(name).or_insert_with_key(|name| {
            self.text += name;
            self.text.len() - length
        });
        self.spans[row] += &format!("({start}, {}), ", start + length);
    }
}

fn format_literal(format: Record) -> Result<String, Error> {
    let Layout { bits, fixed_mask, fixed, pieces } = Layout::of(format)?;
    let field = |name: &str| format!("Field::{}", rust::variant(name));
    let fields = |list| Ok::<_, Error>(format.strings(list)?.into_iter().map(field).collect::<Vec<_>>().join(", "));
    let piece = |piece: &Piece| {
        let Piece { from, at, width, .. } = piece;
        format!("Piece {{ field: {}, from: {from}, at: {at}, width: {width} }}, ", field(piece.field))
    };
    let codecs: Vec<_> = format.defs("Codecs")?.into_iter().map(|codec| path("Codec", codec)).collect();
    Ok(format!(
        "// {}\nFormat {{ space: {}, first: {}, dwords: {}, fixed_mask: {fixed_mask:#x}, fixed: {fixed:#x}, \
         pieces: &[{}], codecs: [{}], holders: [{}], signed: &[{}] }},\n",
        rust::citation(format),
        path("Space", format.def("InSpace")?),
        format.int("First")?,
        bits / 32,
        pieces.iter().map(piece).collect::<String>(),
        codecs.join(", "),
        fields("Holders")?,
        fields("SignedFields")?,
    ))
}
