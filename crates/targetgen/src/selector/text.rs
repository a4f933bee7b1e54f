//! For instructions that are text: checks their assembly, and cuts it into the pieces that it is printed from.

use std::ops::Range;

use warpsmith_tablegen::{Error, Record, Records};

use super::table::{Table, listed};
use crate::features::{FeatureSet, FeatureTable};
use crate::forms::Forms;
use crate::rust::emit;

/// This agrees with `warpsmith-codegen`'s `Piece`.
const PIECE_BYTES: usize = 13;

pub struct Texts<'f, 'a> {
    features: &'f FeatureTable<'a>,
    forms: Forms<'a>,
    spellings: Vec<Record<'a>>,
    pieces: Table,
}

impl<'f, 'a> Texts<'f, 'a> {
    pub fn new(records: &'a Records, features: &'f FeatureTable<'a>) -> Result<Texts<'f, 'a>, Error> {
        let forms = Forms::new(records, features)?;
        let spellings = records.derived_from("Spelling");
        Ok(Texts { features, forms, spellings, pieces: Table::default() })
    }

    fn add_text(&mut self, pieces: Vec<String>) -> String {
        let Range { start, end } = self.pieces.add_all(pieces);
        format!("Text {{ start: {start}, end: {end} }}")
    }

    /// What `asm` needs with the last case of each spelling. Every other case must be valid too, and state its needs.
    pub fn needs(&self, pattern: Record<'a>, asm: &str) -> Result<FeatureSet, Error> {
        let placeholder = |spelling: Record| format!("${{{}}}", spelling.name());
        let used: Vec<Record> =
            self.spellings.iter().copied().filter(|&each| asm.contains(&placeholder(each))).collect();
        let needs_of = |mut text: String| {
            for &spelling in &used {
                let last = spelling.defs("Cases")?.pop().ok_or_else(|| Error::at(spelling, "there is no case"))?;
                text = text.replace(&placeholder(spelling), last.string("Text")?);
            }
            self.forms.assembly_needs(&text).map_err(|bad| Error::at(pattern, format!("`{bad}` has no form")))
        };
        let base = needs_of(asm.to_owned())?;
        let declared = self.features.field(pattern, "Needs")?;
        for &spelling in &used {
            for case in spelling.defs("Cases")? {
                let text = asm.replace(&placeholder(spelling), case.string("Text")?);
                if needs_of(text.clone())? & !(base | declared | self.features.field(case, "Needs")?) != 0 {
                    return Err(Error::at(pattern, format!("`{text}` needs more than its case of a spelling says")));
                }
            }
        }
        Ok(base)
    }

    /// Adds the pieces of `asm`, with each of its lines indented, and returns their `Text`.
    pub fn add_template(&mut self, pattern: Record<'a>, asm: &str, inputs: usize) -> Result<String, Error> {
        let lines = asm.lines().map(str::trim).filter(|line| !line.is_empty());
        let text: String = lines.flat_map(|line| ["\t", line, "\n"]).collect();
        let (mut all, mut rest) = (Vec::new(), text.as_str());
        while let Some((literal, after)) = rest.split_once('$') {
            let spelled = after.strip_prefix('{').and_then(|after| after.split_once('}')).and_then(|(name, after)| {
                Some((format!("Spelling({})", self.spellings.iter().position(|each| each.name() == name)?), after))
            });
            let number = after.chars().next().and_then(|digit| digit.to_digit(10)).filter(|&n| n as usize <= inputs);
            let Some((hole, after)) = spelled.or(number.map(|n| (format!("Operand({n})"), &after[1..]))) else {
                return Err(Error::at(pattern, format!("`{asm}` names an operand or a spelling that does not exist")));
            };
            all.extend(pieces(literal, &hole));
            rest = after;
        }
        all.extend(pieces(rest, "None"));
        Ok(self.add_text(all))
    }

    /// Writes the fields `cases`, `spellings` and `pieces` of the tables.
    pub fn write_fields(mut self, out: &mut String) -> Result<(), Error> {
        let (mut cases, mut spellings) = (Vec::new(), Vec::new());
        for spelling in self.spellings.clone() {
            let first = cases.len();
            for case in spelling.defs("Cases")? {
                let (mut fields, mut mode) = (String::from("0"), String::from("0"));
                for value in case.defs("Modes")? {
                    fields += &format!(" | Field::{}.0", value.def("Field")?.name());
                    mode += &format!(" | Mode::{}.0", value.name());
                }
                let needs = self.features.field(case, "Needs")?;
                let text = self.add_text(pieces(case.string("Text")?, "None"));
                cases.push(format!("Case {{ needs: {needs:#x}, fields: {fields}, mode: {mode}, text: {text} }}"));
            }
            spellings.push(format!("{first}..{}", cases.len()));
        }
        emit!(out, "cases: &[{}\n],\nspellings: &[{}],", listed(&cases), spellings.join(", "));
        emit!(out, "pieces: &[{}\n],", listed(&self.pieces.rows));
        Ok(())
    }
}

/// The pieces of some literal text, the last of which is followed by `hole`.
fn pieces(literal: &str, hole: &str) -> Vec<String> {
    let count = literal.len().div_ceil(PIECE_BYTES).max(usize::from(hole != "None"));
    let piece = |index: usize| {
        let mut bytes: Vec<u8> = literal.bytes().skip(index * PIECE_BYTES).take(PIECE_BYTES).collect();
        let (length, then) = (bytes.len(), if index + 1 == count { hole } else { "None" });
        bytes.resize(PIECE_BYTES, b' ');
        format!("Piece {{ bytes: *b\"{}\", length: {length}, then: Hole::{then} }}", bytes.escape_ascii())
    };
    (0..count).map(piece).collect()
}
