//! Output files that are written whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Outcome, refuse_command_line};

/// What to do when the file already holds the same bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfUnchanged {
    Replace,
    /// Leave the file and its time stamp alone, so that a build does not redo what depends on it.
    Keep,
}

/// Gives `path` what `fill` writes, once all of it is written. `-` is standard output. The writer has no buffer.
pub fn write(
    path: &Path,
    if_unchanged: IfUnchanged,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if is_standard_stream(path) {
        let mut stdout = io::stdout().lock();
        return match fill(&mut stdout).and_then(|()| stdout.flush()) {
            // The reader has seen enough, as `head` does.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result,
        };
    }
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or pipe, such as /dev/null, must not be replaced.
        return fill(&mut File::create(path)?);
    }
    let path = if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let directory = path.parent().unwrap_or(&path);
    let mut draft = tempfile::Builder::new().make_in(directory, |draft| File::create_new(draft))?;
    fill(draft.as_file_mut())?;
    if let Some(metadata) = existing {
        if if_unchanged == IfUnchanged::Keep && fs::read(&path)? == fs::read(draft.path())? {
            return Ok(());
        }
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Writes to standard output.
pub fn print(contents: impl AsRef<[u8]>) -> Outcome {
    save(Path::new("-"), contents)
}

pub fn save(path: &Path, contents: impl AsRef<[u8]>) -> Outcome {
    Ok(write(path, IfUnchanged::Replace, |out| out.write_all(contents.as_ref()))
        .map_err(|cause| failure(path, cause))?)
}

/// The message for a write that failed.
pub fn failure(path: &Path, cause: io::Error) -> String {
    let name = if is_standard_stream(path) { "to standard output".into() } else { path.to_string_lossy() };
    format!("error: cannot write {name}: {cause}")
}

/// Stops the command if an output is one of the inputs or another output, under any name. Devices are never replaced.
pub fn refuse_overwriting(
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    outputs: impl IntoIterator<Item = impl AsRef<Path>>,
) {
    let mut taken: HashSet<PathBuf> = inputs.into_iter().filter_map(|file| file.as_ref().canonicalize().ok()).collect();
    for output in outputs {
        let output = output.as_ref();
        if is_standard_stream(output) || fs::metadata(output).is_ok_and(|metadata| !metadata.is_file()) {
            continue;
        }
        let in_real_folder =
            || Some(Path::new(".").join(output.parent()?).canonicalize().ok()?.join(output.file_name()?));
        if !taken.insert(output.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| output.to_owned())) {
            refuse_command_line(format!("writing {} would overwrite an input or another output", output.display()));
        }
    }
}

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}
