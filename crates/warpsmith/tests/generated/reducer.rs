//! Shrinks a failing program by having the generator leave out its parts, so that no step can make it undefined.

use std::collections::BTreeSet;

use crate::generator::{Generated, generate};

/// The program of `seed`, with no part left that `fails` can do without.
pub fn reduce(seed: u64, fails: impl Fn(&Generated) -> bool) -> Generated {
    let mut left_out = BTreeSet::new();
    let mut smallest = generate(seed, &left_out);
    loop {
        let (count_before, mut next) = (left_out.len(), 0);
        // What comes before a part stays as it is when that goes.
        while let Some(&part) = smallest.parts.get(next) {
            left_out.insert(part);
            let candidate = generate(seed, &left_out);
            if fails(&candidate) {
                smallest = candidate;
            } else {
                left_out.remove(&part);
                next += 1;
            }
        }
        if left_out.len() == count_before {
            return smallest;
        }
    }
}

#[test]
fn only_what_the_failure_needs_is_kept() {
    let fails = |program: &Generated| program.text.contains("quotient<");
    let whole = |seed: u64| generate(seed, &BTreeSet::new());
    let seed = (0..).find(|&seed| whole(seed).parts.len() > 200 && fails(&whole(seed))).unwrap();
    let reduced = reduce(seed, fails);
    assert_eq!(reduced.text.matches("quotient<").count(), 1);
    assert!(reduced.parts.len() < 10, "{}", reduced.text);
}
