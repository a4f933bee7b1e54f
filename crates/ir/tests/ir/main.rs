//! The IR's integration tests, as one binary.

mod exhaustive;
mod round_trip;
mod rules;
mod wide;
