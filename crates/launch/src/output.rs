//! Saves the results of a launch.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::Serialize;

use crate::{Error, Launch, npy};

/// The contents of `stats.json`. A device reports what it can measure.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Statistics {
    /// Instructions executed, counted once for each warp.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<u64>,
}

impl Launch {
    /// Writes `NAME.npy` for each buffer, and `stats.json`. No file appears until all are complete.
    pub fn save(&self, folder: &Path, statistics: Statistics) -> Result<(), Error> {
        self.write_files(folder, statistics)
            .map_err(|cause| Error::new(format!("cannot write the results to {}: {cause}", folder.display())))
    }

    /// The names of the files that [`Launch::save`] writes: that of the statistics, and then each buffer's.
    pub fn saved_names(&self) -> Vec<String> {
        let arrays = self.buffers.iter().map(|buffer| format!("{}.npy", buffer.name));
        std::iter::once("stats.json".to_owned()).chain(arrays).collect()
    }

    fn write_files(&self, folder: &Path, statistics: Statistics) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let staging = tempfile::tempdir_in(folder)?;
        let names = self.saved_names();
        fs::write(staging.path().join(&names[0]), serde_json::to_string(&statistics)? + "\n")?;
        for (buffer, name) in self.buffers.iter().zip(&names[1..]) {
            // Two names that differ only in case are one file on some systems.
            let mut file = BufWriter::new(File::create_new(staging.path().join(name))?);
            npy::write(&mut file, buffer.element, &buffer.bytes)?;
            file.flush()?;
        }
        if let Some(name) = names.iter().find(|name| folder.join(name).is_dir()) {
            return Err(io::Error::other(format!("{name} is a folder")));
        }
        names.iter().try_for_each(|name| fs::rename(staging.path().join(name), folder.join(name)))
    }
}
