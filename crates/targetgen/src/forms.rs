//! Instruction forms: generates a parser's tables, and finds the form that takes a spelling.
//!
//! The including module defines the structs `Form` and `Slot`.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use warpsmith_tablegen::{Error, Record, Records};

use crate::features::{self, FeatureSet, FeatureTable};
use crate::rust::{self, emit, variant};

struct Slot<'a> {
    choices: Vec<&'a str>,
    optional: bool,
}

struct Form<'a> {
    record: Record<'a>,
    slots: Vec<Slot<'a>>,
    needs: FeatureSet,
    open: bool,
}

impl Form<'_> {
    fn takes(&self, modifiers: &[&str]) -> bool {
        let mut empty: Vec<&Slot> = self.slots.iter().collect();
        for modifier in modifiers {
            match empty.iter().position(|slot| slot.choices.contains(modifier)) {
                Some(index) => drop(empty.remove(index)),
                None if self.open => {}
                None => return false,
            }
        }
        empty.iter().all(|slot| slot.optional)
    }
}

pub struct Forms<'a> {
    by_mnemonic: BTreeMap<&'a str, Vec<Form<'a>>>,
    modifier_needs: HashMap<&'a str, FeatureSet>,
}

impl<'a> Forms<'a> {
    pub fn new(records: &'a Records, features: &FeatureTable<'a>) -> Result<Forms<'a>, Error> {
        let mut forms = Forms { by_mnemonic: BTreeMap::new(), modifier_needs: HashMap::new() };
        for record in records.derived_from("Form") {
            let slot =
                |slot: Record<'a>| Ok(Slot { choices: slot.strings("Choices")?, optional: slot.bit("IsOptional")? });
            let slots = record.defs("Slots")?.into_iter().map(slot).collect::<Result<_, Error>>()?;
            let form = Form { record, slots, needs: features.field(record, "Needs")?, open: record.bit("Open")? };
            forms.by_mnemonic.entry(record.string("Mnemonic")?).or_default().push(form);
        }
        let modifiers = records.derived_from("Modifier");
        rust::check_distinct(&modifiers)?;
        for modifier in modifiers {
            forms.modifier_needs.insert(modifier.string("Name")?, features.field(modifier, "Needs")?);
        }
        Ok(forms)
    }

    /// What the statements of some assembly need. An error is the spelling of one that has no form.
    pub fn assembly_needs<'t>(&self, text: &'t str) -> Result<FeatureSet, &'t str> {
        let is_prefix = |word: &&str| matches!(*word, "{" | "}") || word.starts_with('@') || word.ends_with(':');
        let first_words =
            text.split(';').filter_map(|statement| statement.split_whitespace().find(|word| !is_prefix(word)));
        let mut spellings = first_words.filter(|word| !word.starts_with('.') && !self.by_mnemonic.is_empty());
        spellings.try_fold(0, |all, spelling| Ok(all | self.needs(spelling).ok_or(spelling)?))
    }

    /// What the instruction spelled `mnemonic.modifier...` needs, if there is such an instruction.
    fn needs(&self, spelling: &str) -> Option<FeatureSet> {
        let words: Vec<&str> = spelling.split('.').collect();
        let form = self.by_mnemonic.get(words[0])?.iter().find(|form| form.takes(&words[1..]))?;
        Some(
            words[1..].iter().filter_map(|word| self.modifier_needs.get(word)).fold(form.needs, |all, more| all | more),
        )
    }
}

pub fn generate(records: &Records) -> Result<String, Error> {
    let forms = Forms::new(records, &FeatureTable::new(records)?)?;
    let mut out = String::new();

    let slots = forms.by_mnemonic.values().flatten().flat_map(|form| &form.slots);
    let modifiers: BTreeSet<&str> =
        slots.flat_map(|slot| &slot.choices).chain(forms.modifier_needs.keys()).copied().collect();
    let needs = |name| features::literal(forms.modifier_needs.get(name).copied().unwrap_or(0));
    rust::spelled_enum(&mut out, "Modifier", &modifiers.iter().copied().collect::<Vec<_>>());
    emit!(out, "impl Modifier {{");
    rust::table_method(&mut out, "needs", "Features", &modifiers.iter().map(needs).collect::<Vec<_>>());
    emit!(out, "}}");

    rust::spelled_enum(&mut out, "Mnemonic", &forms.by_mnemonic.keys().copied().collect::<Vec<_>>());
    emit!(out, "impl Mnemonic {{\n    pub fn forms(self) -> &'static [Form] {{\n        match self {{");
    for (mnemonic, forms) in &forms.by_mnemonic {
        emit!(out, "            Self::{} => &[", variant(mnemonic));
        for Form { record, slots, needs, open } in forms {
            let slot = |Slot { choices, optional }: &Slot| {
                let choices: String = choices.iter().map(|choice| format!("Modifier::{}, ", variant(choice))).collect();
                format!("Slot {{ choices: &[{choices}], optional: {optional} }}, ")
            };
            let operand = |kind: &Record| format!("OperandKind::{}, ", variant(kind.name()));
            let slots: String = slots.iter().map(slot).collect();
            let operands: String = record.defs("Operands")?.iter().map(operand).collect();
            let needs = features::literal(*needs);
            emit!(out, "                // {}", rust::citation(*record));
            emit!(
                out,
                "                Form {{ slots: &[{slots}], operands: &[{operands}], needs: {needs}, open: {open} }},"
            );
        }
        emit!(out, "            ],");
    }
    emit!(out, "        }}\n    }}\n}}");
    Ok(out)
}
