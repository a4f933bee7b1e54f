//! Generates the tables that encode, decode and spell instructions, from the classes of `Encoding.td`.
//!
//! The including module defines `Format` and `Piece`, with the fields that are written here.

use std::collections::BTreeMap;

use warpsmith_tablegen::{Error, Record, Records};

use crate::rust::{self, emit};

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
    let (instructions, generations) = (records.derived_from("Encoded"), records.derived_from("Generation"));
    let (mut formats, mut by_number) = (Vec::new(), Vec::new());
    let mut placements = vec![String::new(); instructions.len()];
    let mut mnemonics = Mnemonics { spans: vec![String::new(); instructions.len()], ..Mnemonics::default() };
    for (column, &generation) in generations.iter().enumerate() {
        let own = on_generation(records, "Format", generation)?;
        let literals: Vec<_> = own.iter().map(|&format| format_literal(format)).collect::<Result<_, _>>()?;
        formats.push(format!("&[\n{}]", literals.concat()));

        let (rules, mut numbered) = (on_generation(records, "Respell", generation)?, BTreeMap::new());
        for (row, &instruction) in instructions.iter().enumerate() {
            let numbers = instruction.ints("Numbers")?;
            if numbers.len() != generations.len() {
                return Err(Error::at(instruction, "there must be one number for each generation"));
            }
            let (number, space) = (numbers[column], instruction.def("InSpace")?);
            let holders = formats_holding(&own, instruction, number)?;
            placements[row] += &format!("({}, {holders:#x}), ", number.max(0));
            mnemonics
                .add(row, if holders == 0 { instruction.name().to_owned() } else { respelled(instruction, &rules)? });
            let space_index = records.derived_from("Space").iter().position(|&other| other == space);
            if holders != 0
                && let Some((_, rival)) = numbered.insert((space_index, number), (space, instruction))
            {
                let cause = format!("`{}` has this number on {} too", rival.name(), generation.name());
                return Err(Error::at(instruction, cause));
            }
        }
        let entries = numbered.iter().map(|((_, number), &(space, instruction))| {
            format!("({}, {number}, {}), ", path("Space", space), path("Opcode", instruction))
        });
        by_number.push(format!("&[{}]", entries.collect::<String>()));
    }

    let (mut out, columns, rows) = (String::new(), generations.len(), instructions.len());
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

/// The variant of `enumeration` that stands for `record`.
pub fn path(enumeration: &str, record: Record) -> String {
    format!("{enumeration}::{}", rust::variant(rust::spelling(record)))
}

/// A bit for each record in `field`, by its position among those that derive from `class`.
pub fn bit_set(records: &Records, record: Record, field: &str, class: &str) -> Result<u64, Error> {
    let members = record.defs(field)?;
    let all = records.derived_from(class).into_iter().enumerate();
    Ok(all.filter(|(_, member)| members.contains(member)).fold(0, |set, (index, _)| set | 1 << index))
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
    let (traits, space, mut set) = (instruction.defs("Traits")?, instruction.def("InSpace")?, 0);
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

/// Neighbouring bits of a field that are neighbours in the instruction too.
pub struct Piece<'a> {
    pub field: &'a str,
    pub from: usize,
    pub at: usize,
    pub width: usize,
}

/// What a format's `Inst` says.
#[derive(Default)]
pub struct Layout<'a> {
    pub bits: usize,
    pub fixed_mask: u128,
    pub fixed: u128,
    pub pieces: Vec<Piece<'a>>,
}

impl<'a> Layout<'a> {
    pub fn of(format: Record<'a>) -> Result<Layout<'a>, Error> {
        let bits = format.bits("Inst")?;
        let mut layout = Layout { bits: bits.len(), ..Layout::default() };
        for (at, bit) in bits.into_iter().enumerate() {
            let Some((field, from)) = bit.as_field_bit() else {
                layout.fixed_mask |= 1 << at;
                layout.fixed |= u128::from(bit.as_bit().unwrap_or(false)) << at;
                continue;
            };
            match layout.pieces.last_mut() {
                Some(last) if last.field == field && (last.from + last.width, last.at + last.width) == (from, at) => {
                    last.width += 1;
                }
                _ => layout.pieces.push(Piece { field, from, at, width: 1 }),
            }
        }
        Ok(layout)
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
