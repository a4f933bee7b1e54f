//! What the library records for its user, where the environment asks. A record that cannot be written stops no compile.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use warpsmith::Program;

fn setting(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Adds a line to the file that `warpsmith exec --report` sums. One short append is whole, from any process.
pub fn note(has_succeeded: bool, time: Duration) {
    static REPORT: LazyLock<Option<PathBuf>> = LazyLock::new(|| setting("WARPSMITH_REPORT"));
    if let Some(Ok(mut file)) = REPORT.as_ref().map(|path| OpenOptions::new().append(true).open(path)) {
        let line = format!("{} {}\n", if has_succeeded { "ok" } else { "failed" }, time.as_micros());
        let _ = file.write_all(line.as_bytes());
    }
}

pub fn save_failure(program: &Program, arguments: &[impl AsRef<str>], log: &[u8]) {
    let Some(root) = setting("WARPSMITH_SAVE_FAILURES") else { return };
    let options: String = arguments.iter().flat_map(|argument| [argument.as_ref(), "\n"]).collect();
    match save(&root, program, &options, log) {
        Ok(folder) => eprintln!("warpsmith: a compile failed, and is saved in {}", folder.display()),
        Err(cause) => eprintln!("warpsmith: a compile failed, and cannot be saved in {}: {cause}", root.display()),
    }
}

/// The folder is new, and only its owner can read it.
fn save(root: &Path, program: &Program, options: &str, log: &[u8]) -> io::Result<PathBuf> {
    fs::create_dir_all(root)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = builder.prefix("failure-").tempdir_in(root)?;
    fs::write(folder.path().join("options.txt"), options)?;
    fs::write(folder.path().join("log.txt"), log)?;
    for (index, (name, contents)) in program.files().into_iter().enumerate() {
        // The caller chooses the names, which must not lead out of the folder or over each other.
        let inside: PathBuf =
            Path::new(name).components().filter(|part| matches!(part, Component::Normal(_))).collect();
        let mut path = folder.path().join("files").join(inside);
        fs::create_dir_all(folder.path().join("files"))?;
        if path.exists() || fs::create_dir_all(path.parent().unwrap_or(root)).is_err() {
            path = folder.path().join(format!("file-{index}"));
        }
        fs::write(path, contents)?;
    }
    Ok(folder.keep())
}
