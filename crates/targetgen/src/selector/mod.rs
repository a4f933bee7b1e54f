//! Generates an instruction selector from `Pat` records.
//!
//! Each source becomes a list of tests, and each result a rule: a run of steps in a table. The tests of all patterns
//! are merged into nested `match`es. The including module brings the names of `warpsmith-codegen`'s `select` into
//! scope, with the IR's `Op`, `Type`, `Mode`, `Field`, `SpecialRegister` and `Value`, and its own `matchers`.

mod conditions;
mod rules;
mod source;
mod table;
mod text;
mod tree;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use warpsmith_tablegen::{Error, Record, Records};

use crate::features::{FeatureSet, FeatureTable};
use crate::rust::{self, emit};
use conditions::{Test, Tests};
use rules::Rules;

/// One form of one `Pat`.
struct Pattern<'a> {
    record: Record<'a>,
    tests: Vec<Test>,
    needs: FeatureSet,
    rank: Rank,
    /// The Rust expression that chooses it.
    action: String,
}

/// Of two patterns that match, the one of higher rank wins. The fields are compared in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    priority: i64,
    operations: usize,
    tests: usize,
    features: u32,
}

impl Pattern<'_> {
    fn arms(&self, subject: &str) -> Option<&[String]> {
        self.tests.iter().find(|test| test.subject == subject).map(|test| &test.arms[..])
    }

    /// Whether one instruction might match both.
    fn overlaps(&self, other: &Pattern) -> bool {
        let agrees =
            |test: &Test| other.arms(&test.subject).is_none_or(|arms| arms.iter().any(|a| test.arms.contains(a)));
        self.tests.iter().all(agrees)
    }

    /// Whether this matches wherever `other` does.
    fn covers(&self, other: &Pattern) -> bool {
        let holds =
            |test: &Test| other.arms(&test.subject).is_some_and(|arms| arms.iter().all(|a| test.arms.contains(a)));
        self.needs & !other.needs == 0 && self.tests.iter().all(holds)
    }
}

pub fn generate(records: &Records) -> Result<String, Error> {
    let features = FeatureTable::new(records)?;
    let mut rules = Rules::new(records, &features)?;
    let mut by_op: BTreeMap<&str, Vec<Pattern>> = BTreeMap::new();
    for record in records.derived_from("Pat") {
        let absent = features.listed(record, "Absent")?;
        for node in source::parse(record)? {
            let op = node.op.ok_or_else(|| Error::at(record, "a pattern's root must be an operation"))?;
            let mut tests = Tests::of(record, &node)?;
            let rule = rules.add(record, &tests)?;
            if absent != 0 {
                tests.list.push(Test::condition(format!("cx.lacks({absent:#x})")));
            }
            let rank = Rank {
                priority: record.int("Priority")?,
                operations: tests.operations,
                tests: tests.list.len(),
                features: rule.needs.count_ones(),
            };
            let action = tests.action(rule.index, &rule.names);
            let pattern = Pattern { record, tests: tests.list, needs: rule.needs, rank, action };
            by_op.entry(op.string("Variant")?).or_default().push(pattern);
        }
    }

    let mut out = rules.tables()?;
    emit!(out, "pub fn select(cx: &mut Matcher, v: Value) -> bool {{\n    match cx.op(v) {{");
    for op in by_op.keys() {
        emit!(out, "        Op::{op} => select_{}(cx, v),", rust::snake_case(op));
    }
    emit!(out, "        _ => false,\n    }}\n}}");
    for (op, patterns) in &mut by_op {
        patterns.sort_by_key(|pattern| Reverse(pattern.rank));
        check(patterns)?;
        emit!(out, "fn select_{}(cx: &mut Matcher, v: Value) -> bool {{", rust::snake_case(op));
        tree::write(&mut out, patterns);
        emit!(out, "    false\n}}");
    }
    Ok(out)
}

/// Refuses ties and dead patterns among those of one operation, which are in order of rank.
fn check(patterns: &[Pattern]) -> Result<(), Error> {
    for (index, pattern) in patterns.iter().enumerate() {
        for earlier in patterns[..index].iter().filter(|earlier| earlier.record != pattern.record) {
            let verdict = if earlier.rank == pattern.rank && earlier.overlaps(pattern) {
                "is ambiguous: it ties with"
            } else if earlier.covers(pattern) {
                "is dead: it always loses to"
            } else {
                continue;
            };
            let (this, other) = (pattern.record.dag("Source")?, earlier.record.dag("Source")?);
            let message = format!("the pattern {this} {verdict} {other}, at {}", earlier.record.location());
            return Err(Error::at(pattern.record, message));
        }
    }
    Ok(())
}
