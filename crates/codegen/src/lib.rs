//! What back ends share. It knows no one target.

mod coalesce;
mod copies;
pub mod effort;
pub mod expand;
mod layout;
pub mod replay;
pub mod select;
pub mod structure;
pub mod tables;
mod unsupported;
pub mod words;

pub use coalesce::Coalescing;
pub use copies::{Copies, Move};
pub use layout::BlockLayout;
pub use unsupported::{span_in, unsupported};
