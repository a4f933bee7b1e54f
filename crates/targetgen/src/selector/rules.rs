//! Turns patterns' results into tables of rules, steps, instruction templates and spellings.
//!
//! The tables refer to each other by index, so a program that holds them has nothing to relocate when it starts.

use std::collections::HashMap;
use std::ops::Range;

use warpsmith_tablegen::{Dag, Error, Record, Records, Value};

use super::conditions::Tests;
use crate::features::{FeatureSet, FeatureTable};
use crate::forms::Forms;
use crate::rust::{self, emit};

/// These agree with `warpsmith-codegen`'s `Step` and `Piece`.
const STEP_INPUTS: usize = 6;
const PIECE_BYTES: usize = 13;

pub struct Rule<'a> {
    pub index: usize,
    pub needs: FeatureSet,
    /// The names that it takes, in the order of its operands.
    pub names: Vec<&'a str>,
}

/// The rule that is being built.
struct Draft<'t, 'a> {
    pattern: Record<'a>,
    tests: &'t Tests<'a>,
    rule: Rule<'a>,
    steps: Vec<String>,
    result: Option<Record<'a>>,
}

/// Rows, or runs of rows, that are each kept once.
#[derive(Default)]
struct Table {
    rows: Vec<String>,
    starts: HashMap<Vec<String>, usize>,
}

impl Table {
    /// Returns where the rows are. They stay together.
    fn add_all(&mut self, rows: Vec<String>) -> Range<usize> {
        let count = rows.len();
        let start = *self.starts.entry(rows).or_insert_with_key(|rows| {
            self.rows.extend_from_slice(rows);
            self.rows.len() - count
        });
        start..start + count
    }

    fn add(&mut self, row: String) -> usize {
        self.add_all(vec![row]).start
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

pub struct Rules<'f, 'a> {
    records: &'a Records,
    features: &'f FeatureTable<'a>,
    forms: Forms<'a>,
    spellings: Vec<Record<'a>>,
    rules: Table,
    steps: Table,
    instructions: Table,
    operations: Table,
    pieces: Table,
}

impl<'f, 'a> Rules<'f, 'a> {
    pub fn new(records: &'a Records, features: &'f FeatureTable<'a>) -> Result<Rules<'f, 'a>, Error> {
        let (forms, spellings) = (Forms::new(records, features)?, records.derived_from("Spelling"));
        let (rules, steps, instructions, operations, pieces) = Default::default();
        Ok(Rules { records, features, forms, spellings, rules, steps, instructions, operations, pieces })
    }

    pub fn add(&mut self, pattern: Record<'a>, tests: &Tests<'a>) -> Result<Rule<'a>, Error> {
        let rule = Rule { index: 0, needs: self.features.field(pattern, "Needs")?, names: Vec::new() };
        let mut draft = Draft { pattern, tests, rule, steps: Vec::new(), result: None };
        self.add_dag(&mut draft, pattern.dag("Result")?)?;
        for storage in self.records.derived_from("Storage") {
            let (registers, types) = (storage.def("Registers")?, storage.defs("Types")?);
            let root_is_here = tests.root_types.iter().any(|ty| types.contains(ty));
            if root_is_here && draft.result.is_some_and(|result| result != registers) {
                return Err(Error::at(pattern, format!("the result must be in {}", registers.name())));
            }
        }
        let (count, first) = (draft.steps.len(), self.steps.add_all(draft.steps).start);
        let Rule { needs, names, .. } = draft.rule;
        let index = self.rules.add(format!("Rule {{ needs: {needs:#x}, first_step: {first}, step_count: {count} }}"));
        Ok(Rule { index, needs, names })
    }

    /// Adds the steps that compute an argument, and returns it as an input.
    fn add_argument(
        &mut self,
        draft: &mut Draft<'_, 'a>,
        (value, name): (Value<'a>, Option<&'a str>),
    ) -> Result<String, Error> {
        match (value.as_dag(), value.as_int(), name) {
            (Some(dag), ..) => self.add_dag(draft, dag),
            (_, Some(integer), _) => Ok(format!("Input::Integer({integer})")),
            (.., Some(name)) if draft.tests.operands.iter().any(|(each, _)| *each == name) => {
                let names = &mut draft.rule.names;
                if !names.contains(&name) {
                    names.push(name);
                }
                Ok(format!("Input::Operand({})", names.iter().take_while(|&&each| each != name).count()))
            }
            _ => Err(Error::at(draft.pattern, format!("the source does not bind `${}`", name.unwrap_or_default()))),
        }
    }

    fn add_dag(&mut self, draft: &mut Draft<'_, 'a>, dag: Dag<'a>) -> Result<String, Error> {
        let mut inputs =
            dag.args().map(|argument| self.add_argument(draft, argument)).collect::<Result<Vec<_>, _>>()?;
        let count = inputs.len();
        let index = match dag.operator().as_def().filter(|_| count <= STEP_INPUTS) {
            Some(operator) if operator.name() == "Same" && count == 1 => return Ok(inputs.remove(0)),
            Some(operator) if operator.is_a("Instruction") => self.add_printed(draft, operator, count)?,
            Some(operator) if operator.is_a("Encoded") => {
                draft.rule.needs |= self.features.field(operator, "Needs")?;
                self.operations.add(format!("Operation::Machine(Opcode::{})", rust::variant(operator.name())))
            }
            Some(operator) if operator.is_a("Pseudo") => {
                self.operations.add(format!("Operation::Pseudo(Hook::{})", rust::variant(operator.name())))
            }
            _ => return Err(Error::at(draft.pattern, format!("{dag} is not an instruction and its operands"))),
        };
        inputs.resize(STEP_INPUTS, "Input::None".to_owned());
        let step = format!("Step {{ instruction: {index}, inputs: [{}] }}", inputs.join(", "));
        if !draft.steps.contains(&step) {
            draft.steps.push(step.clone());
        }
        Ok(format!("Input::Step({})", draft.steps.iter().take_while(|&each| *each != step).count()))
    }

    /// Adds an instruction that is text, with `count` inputs, and returns its index.
    fn add_printed(
        &mut self,
        draft: &mut Draft<'_, 'a>,
        instruction: Record<'a>,
        count: usize,
    ) -> Result<usize, Error> {
        let all: Vec<String> = (0..=count).map(|index| format!("${index}")).collect();
        draft.result = Some(instruction.def("Result")?).filter(|class| class.name() != "NoResult");
        let asm =
            instruction.string("AsmString")?.replace("$*", &all[usize::from(draft.result.is_none())..].join(", "));
        draft.rule.needs |= self.needs(draft.pattern, &asm)?;

        let template = self.template(draft.pattern, &asm, count)?;
        let text = self.add_text(template);
        let class = |class: Record| format!("Some(RegisterClass::{})", rust::variant(class.name()));
        let result = draft.result.map_or("None".to_owned(), class);
        let hook = rust::variant(instruction.def("Handler")?.name());
        Ok(self.instructions.add(format!("Instruction {{ text: {text}, result: {result}, hook: Hook::{hook} }}")))
    }

    fn add_text(&mut self, pieces: Vec<String>) -> String {
        let Range { start, end } = self.pieces.add_all(pieces);
        format!("Text {{ start: {start}, end: {end} }}")
    }

    /// What `asm` needs with the last case of each spelling. Every other case must be valid too, and state its needs.
    fn needs(&self, pattern: Record<'a>, asm: &str) -> Result<FeatureSet, Error> {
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
        let (base, declared) = (needs_of(asm.to_owned())?, self.features.field(pattern, "Needs")?);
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

    /// The pieces of `asm`, with each of its lines indented.
    fn template(&self, pattern: Record<'a>, asm: &str, inputs: usize) -> Result<Vec<String>, Error> {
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
        Ok(all)
    }

    pub fn tables(mut self) -> Result<String, Error> {
        let (mut cases, mut spellings) = (Vec::new(), Vec::new());
        for spelling in self.spellings.clone() {
            let first = cases.len();
            for case in spelling.defs("Cases")? {
                let (mut fields, mut mode) = (String::from("0"), String::from("0"));
                for value in case.defs("Modes")? {
                    fields += &format!(" | Field::{}.0", value.def("Field")?.name());
                    mode += &format!(" | Mode::{}.0", value.name());
                }
                let (needs, text) =
                    (self.features.field(case, "Needs")?, self.add_text(pieces(case.string("Text")?, "None")));
                cases.push(format!("Case {{ needs: {needs:#x}, fields: {fields}, mode: {mode}, text: {text} }}"));
            }
            spellings.push(format!("{first}..{}", cases.len()));
        }

        let mut out = String::new();
        let hooks = self.records.derived_from("Hook").into_iter().map(|hook| rust::variant(hook.name()));
        emit!(out, "#[derive(Clone, Copy, Debug, PartialEq, Eq)]");
        emit!(
            out,
            "#[allow(clippy::enum_variant_names)]\npub enum Hook {{ {} }}",
            hooks.collect::<Vec<_>>().join(", ")
        );
        let list = |rows: &[String]| rows.iter().map(|row| format!("\n    {row},")).collect::<String>();
        if self.operations.rows.is_empty() {
            self.write_register_classes(&mut out)?;
            let rows = list(&self.instructions.rows);
            emit!(out, "pub static INSTRUCTIONS: &[Instruction<RegisterClass, Hook>] = &[{rows}\n];");
        } else {
            emit!(out, "pub static OPERATIONS: &[Operation<Opcode, Hook>] = &[{}\n];", list(&self.operations.rows));
        }
        emit!(out, "pub static TABLES: Tables = Tables {{");
        emit!(out, "rules: &[{}\n],\nsteps: &[{}\n],", list(&self.rules.rows), list(&self.steps.rows));
        emit!(out, "cases: &[{}\n],\nspellings: &[{}],", list(&cases), spellings.join(", "));
        emit!(out, "pieces: &[{}\n],\n}};", list(&self.pieces.rows));
        Ok(out)
    }

    fn write_register_classes(&self, out: &mut String) -> Result<(), Error> {
        emit!(out, "#[inline]\npub fn register_class(ty: Type) -> Option<RegisterClass> {{\n    match ty {{");
        for storage in self.records.derived_from("Storage") {
            let types = storage.defs("Types")?.into_iter().map(|ty| Ok(format!("Type::{}", ty.string("Variant")?)));
            let types = types.collect::<Result<Vec<_>, Error>>()?.join(" | ");
            emit!(out, "        {types} => Some(RegisterClass::{}),", rust::variant(storage.def("Registers")?.name()));
        }
        emit!(out, "        _ => None,\n    }}\n}}");
        Ok(())
    }
}
