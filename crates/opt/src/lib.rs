//! The optimiser. It knows no target: [`Machine`] tells it the little that it needs.
//!
//! A pass never edits a body. It plans on the old one and, if there is anything to do, copies it through the folding
//! builder with its own changes, so no pass leaves anything for another to clean up. `pipeline.rs` lists them.

mod addresses;
mod arithmetic;
mod bytes;
mod calls;
mod copier;
mod division;
mod expand;
mod flatten;
mod inline;
mod link;
mod loops;
mod memory;
mod pipeline;
mod reducible;
mod scalars;
mod threading;

pub use calls::emulate_calls;
pub use copier::{Copier, Rewrite, Source, Unchanged, rewrite};
pub use link::{import, link};
pub use pipeline::{Level, Machine, Observer, Options, optimize};

/// Runs one level of a recursion whose depth follows the input, on a new stack if little of this one is left.
#[inline]
fn deeper<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, level)
}
