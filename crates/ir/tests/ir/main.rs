//! The IR's integration tests, as one binary.

mod round_trip;
mod rules;
mod wide;
