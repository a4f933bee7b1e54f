//! Generates the tables of operations, builtins and intrinsics from `td/`.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use warpsmith_tablegen::Loader;
use warpsmith_targetgen::ir_tables;

fn generate() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=td");
    let records = Loader::new().include_dir("td").load_file("td/IR.td")?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("operations.rs"), ir_tables::operations(&records)?)?;
    fs::write(out.join("builtins.rs"), ir_tables::builtins(&records)?)?;
    fs::write(out.join("intrinsics.rs"), ir_tables::intrinsics(&records)?)?;
    Ok(())
}

fn main() -> ExitCode {
    generate().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
