//! Turns patterns' results into tables of rules, steps and instructions.
//!
//! The tables refer to each other by index, so a program that holds them has nothing to relocate when it starts.

use warpsmith_tablegen::{Dag, Error, Record, Records, Value};

use super::conditions::Tests;
use super::table::{Table, listed};
use super::text::Texts;
use crate::features::{FeatureSet, FeatureTable};
use crate::ir_tables::type_path;
use crate::rust::{self, emit};

/// This agrees with `warpsmith-codegen`'s `Step`.
const STEP_INPUTS: usize = 6;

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

pub struct Rules<'f, 'a> {
    records: &'a Records,
    features: &'f FeatureTable<'a>,
    texts: Texts<'f, 'a>,
    rules: Table,
    steps: Table,
    instructions: Table,
    operations: Table,
}

impl<'f, 'a> Rules<'f, 'a> {
    pub fn new(records: &'a Records, features: &'f FeatureTable<'a>) -> Result<Rules<'f, 'a>, Error> {
        Ok(Rules {
            records,
            features,
            texts: Texts::new(records, features)?,
            rules: Table::default(),
            steps: Table::default(),
            instructions: Table::default(),
            operations: Table::default(),
        })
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
        draft.rule.needs |= self.texts.needs(draft.pattern, &asm)?;

        let text = self.texts.add_template(draft.pattern, &asm, count)?;
        let class = |class: Record| format!("Some(RegisterClass::{})", rust::variant(class.name()));
        let result = draft.result.map_or("None".to_owned(), class);
        let hook = rust::variant(instruction.def("Handler")?.name());
        Ok(self.instructions.add(format!("Instruction {{ text: {text}, result: {result}, hook: Hook::{hook} }}")))
    }

    pub fn tables(self) -> Result<String, Error> {
        let mut out = String::new();
        let hook = |hook: Record| match hook.name() {
            // Only an instruction that is text can name it.
            "NoHook" => "#[allow(dead_code)] NoHook".to_owned(),
            name => rust::variant(name),
        };
        let hooks: Vec<String> = self.records.derived_from("Hook").into_iter().map(hook).collect();
        emit!(out, "#[derive(Clone, Copy, Debug, PartialEq, Eq)]");
        emit!(out, "#[allow(clippy::enum_variant_names)]\npub enum Hook {{ {} }}", hooks.join(", "));
        if self.operations.rows.is_empty() {
            self.write_register_classes(&mut out)?;
            let rows = listed(&self.instructions.rows);
            emit!(out, "pub static INSTRUCTIONS: &[Instruction<RegisterClass, Hook>] = &[{rows}\n];");
        } else {
            emit!(out, "pub static OPERATIONS: &[Operation<Opcode, Hook>] = &[{}\n];", listed(&self.operations.rows));
        }
        emit!(out, "pub static TABLES: Tables = Tables {{");
        emit!(out, "rules: &[{}\n],\nsteps: &[{}\n],", listed(&self.rules.rows), listed(&self.steps.rows));
        self.texts.write_fields(&mut out)?;
        emit!(out, "}};");
        Ok(out)
    }

    fn write_register_classes(&self, out: &mut String) -> Result<(), Error> {
        emit!(out, "#[inline]\npub fn register_class(ty: Type) -> Option<RegisterClass> {{\n    match ty {{");
        for storage in self.records.derived_from("Storage") {
            let types = storage.defs("Types")?.into_iter().map(type_path).collect::<Result<Vec<_>, _>>()?.join(" | ");
            emit!(out, "        {types} => Some(RegisterClass::{}),", rust::variant(storage.def("Registers")?.name()));
        }
        emit!(out, "        _ => None,\n    }}\n}}");
        Ok(())
    }
}
