//! Merges the tests of one operation's patterns into nested `match`es.

use super::Pattern;
use super::conditions::Test;
use crate::rust::{self, emit};

/// A pattern, and the tests that the enclosing code has not made yet.
#[derive(Clone)]
struct Pending<'p, 'a> {
    pattern: &'p Pattern<'a>,
    tests: Vec<&'p Test>,
}

/// Writes statements that return the first of `patterns` to match, and fall through if none does.
pub fn write(out: &mut String, patterns: &[Pattern]) {
    let pending = patterns.iter().map(|pattern| Pending { pattern, tests: pattern.tests.iter().collect() });
    write_level(out, pending.collect(), 1);
}

fn write_level(out: &mut String, mut rest: Vec<Pending>, depth: usize) {
    let indent = "    ".repeat(depth);
    while let Some(first) = rest.first() {
        let Some(&test) = first.tests.first() else {
            let Pattern { record, action, .. } = rest.remove(0).pattern;
            emit!(out, "{indent}// {}\n{indent}if {action} {{ return true; }}", rust::citation(*record));
            continue;
        };

        // A pattern joins those that make this test if it need not come after any that do not.
        let (mut group, mut later): (Vec<(Pending, &Test)>, Vec<Pending>) = Default::default();
        for mut each in rest {
            let position = each.tests.iter().position(|other| other.subject == test.subject);
            match position.filter(|_| later.iter().all(|skipped| !skipped.pattern.overlaps(each.pattern))) {
                Some(position) => {
                    let own = each.tests.remove(position);
                    group.push((each, own));
                }
                None => later.push(each),
            }
        }
        rest = later;

        if test.arms == ["true"] {
            let binding = test.binding.as_ref().map_or(String::new(), |name| format!("let Some({name}) = "));
            emit!(out, "{indent}if {binding}{} {{", test.subject);
            write_level(out, group.into_iter().map(|(each, _)| each).collect(), depth + 1);
        } else {
            emit!(out, "{indent}match {} {{", test.subject);
            for (arms, members) in distinct_arms(&group) {
                emit!(out, "{indent}    {} => {{", arms.join(" | "));
                write_level(out, members.into_iter().map(|index| group[index].0.clone()).collect(), depth + 2);
                emit!(out, "{indent}    }}");
            }
            emit!(out, "{indent}    _ => {{}}");
        }
        emit!(out, "{indent}}}");
    }
}

/// The arms that lead to the same members of `group`, with those members.
fn distinct_arms<'t>(group: &[(Pending, &'t Test)]) -> Vec<(Vec<&'t str>, Vec<usize>)> {
    let mut distinct: Vec<(Vec<&str>, Vec<usize>)> = Vec::new();
    for arm in group.iter().flat_map(|(_, test)| &test.arms) {
        let members: Vec<usize> = (0..group.len()).filter(|&index| group[index].1.arms.contains(arm)).collect();
        match distinct.iter_mut().find(|(_, others)| *others == members) {
            Some((arms, _)) if arms.contains(&arm.as_str()) => {}
            Some((arms, _)) => arms.push(arm),
            None => distinct.push((vec![arm], members)),
        }
    }
    distinct
}
