//! Remembers recent results of substitution. A `defvar` puts one expression in many places, and it is evaluated once.

use std::num::NonZeroU64;

use super::value::Id;

/// Tells one substitution from all others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pass(NonZeroU64);

impl Pass {
    /// The pass that every substitution of just this value for this name shares.
    pub fn of_binding(name: Id, value: Id) -> Option<Pass> {
        NonZeroU64::new(1 << 63 | (name.index() as u64) << 32 | value.index() as u64).map(Pass)
    }
}

fn place(value: Id, pass: Option<Pass>) -> usize {
    (value.index() + pass.map_or(0, |pass| pass.0.get() as usize).wrapping_mul(613)) % ENTRIES
}

/// Small enough to stay in the processor's cache. A collision only costs evaluating something again.
const ENTRIES: usize = 4096;

#[derive(Clone, Copy)]
struct Entry {
    pass: Option<Pass>,
    value: Id,
    result: Id,
}

pub struct Memo {
    entries: Box<[Entry; ENTRIES]>,
    passes: u64,
}

impl Default for Memo {
    fn default() -> Self {
        Memo { entries: Box::new([Entry { pass: None, value: Id::UNSET, result: Id::UNSET }; ENTRIES]), passes: 0 }
    }
}

impl Memo {
    /// What `value` became earlier in this pass. Starts a pass if there is none.
    pub fn get(&mut self, value: Id, pass: &mut Option<Pass>) -> Option<Id> {
        if pass.is_none() {
            self.passes += 1;
            *pass = NonZeroU64::new(self.passes).map(Pass);
            return None;
        }
        let entry = &self.entries[place(value, *pass)];
        (entry.pass == *pass && entry.value == value).then_some(entry.result)
    }

    pub fn set(&mut self, value: Id, pass: Option<Pass>, result: Id) {
        self.entries[place(value, pass)] = Entry { pass, value, result };
    }
}
