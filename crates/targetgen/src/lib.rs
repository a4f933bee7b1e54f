//! Turns TableGen records into Rust, for build scripts. It knows no one target.
//!
//! A target's description includes `Target.td`, which this crate supplies, and uses its classes.

mod encodings;
mod enumerations;
mod features;
mod forms;
mod instruction_facts;
pub mod ir_tables;
mod layout;
mod rust;
mod selector;
mod words;

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use warpsmith_tablegen::{Error, Loader, Records};

/// `loader`, able to include the common classes.
pub fn with_common_classes(loader: Loader) -> Loader {
    loader
        .file_in_memory("Target.td", include_str!("../td/Target.td"))
        .file_in_memory("Encoding.td", include_str!("../td/Encoding.td"))
        .file_in_memory("Selection.td", include_str!("../td/Selection.td"))
}

/// The enumerations of an instruction set and its instructions, in whichever way it describes them: as text by `Form`,
/// in bits by `Format`, or as words with plain fields by `BitLayout`.
pub fn instruction_set(records: &Records) -> Result<String, Error> {
    let has = |class| !records.derived_from(class).is_empty();
    let mut out = enumerations::generate(records)?;
    if has("Form") {
        out += &forms::generate(records)?;
    }
    if has("Format") {
        let tables = instruction_facts::generate(records)? + &encodings::tables(records)?;
        out += &format!("{}mod tables {{\nuse super::*;\n{tables}}}\n", encodings::names(records)?);
    }
    if has("BitLayout") {
        out += &words::generate(records)?;
    }
    Ok(out)
}

/// The instruction selector, and the tables that its results are printed from.
pub fn selector(records: &Records) -> Result<String, Error> {
    selector::generate(records)
}

/// All that a description gives: its instruction set and, if it has patterns, its selector.
pub fn everything(records: &Records) -> Result<String, Error> {
    let selector = if records.derived_from("Pat").is_empty() { String::new() } else { selector(records)? };
    Ok(instruction_set(records)? + &selector)
}

/// The whole of a build script: reads `root`, and writes what `generate` makes of it to `OUT_DIR/generated.rs`.
pub fn build(root: &str, include_dirs: &[&str], generate: fn(&Records) -> Result<String, Error>) -> ExitCode {
    let run = || -> Result<(), Box<dyn std::error::Error>> {
        include_dirs.iter().for_each(|directory| println!("cargo::rerun-if-changed={directory}"));
        let loader = include_dirs.iter().fold(with_common_classes(Loader::new()), Loader::include_dir);
        let code = generate(&loader.load_file(root)?)?;
        Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("generated.rs"), code)?)
    };
    run().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
