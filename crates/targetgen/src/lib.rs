//! Turns TableGen records into Rust, for build scripts. It knows no one target.

pub mod ir_tables;
