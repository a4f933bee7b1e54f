//! Runs the command in a folder of files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_warpsmith");

pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub log: String,
}

pub fn outcome_of(command: &mut Command) -> Outcome {
    let done = command.output().unwrap();
    let [out, log] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: done.status.code().unwrap_or_else(|| panic!("{command:?} was killed: {log}")), out, log }
}

/// Spaces part the arguments.
pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.current_dir(folder).args(arguments.split(' '));
    command
}

pub fn warpsmith(folder: &Path, arguments: &str) -> Outcome {
    outcome_of(&mut command(folder, arguments))
}

pub fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

/// A launch file for one thread, whose one argument is the buffer `p` with these keys.
pub fn launch_with(keys: &str) -> String {
    format!(r#"{{"grid": [1], "block": [1], "buffers": {{"p": {{{keys}}}}}, "args": [{{"buffer": "p"}}]}}"#)
}

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}
