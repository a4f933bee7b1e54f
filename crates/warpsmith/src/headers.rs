//! Where `#include` finds its text: among the headers that the caller gave, and then on disk.

use std::io;

use warpsmith_base::{Text, read_file};
use warpsmith_preprocess::Files;

#[derive(Clone, Debug, Default)]
pub struct Headers {
    /// Each with its name.
    pub given: Vec<(String, Text)>,
}

impl Headers {
    pub fn given_as(&self, name: &str) -> Option<&Text> {
        self.given.iter().find(|(own, _)| own == name).map(|(_, text)| text)
    }
}

impl Files for Headers {
    fn read(&self, path: &str) -> Result<Option<Text>, String> {
        use io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
        if let Some(text) = self.given_as(path) {
            return Ok(Some(text.clone()));
        }
        match read_file(path.as_ref()) {
            Ok(bytes) => Ok(Some(Text::of_file(&String::from_utf8_lossy(&bytes)))),
            Err(cause) if matches!(cause.kind(), NotFound | NotADirectory | IsADirectory) => Ok(None),
            Err(cause) => Err(cause.to_string()),
        }
    }

    fn given(&self) -> &[(String, Text)] {
        &self.given
    }

    /// A file's times move in ticks, so one that has only just changed could change again under the same stamp.
    #[cfg(unix)]
    fn stamp(&self, path: &str) -> Option<warpsmith_preprocess::Stamp> {
        use std::os::unix::fs::MetadataExt;
        use std::time::{Duration, SystemTime};

        use warpsmith_preprocess::Stamp;

        const LONGEST_TICK: Duration = Duration::from_secs(3);
        let Ok(file) = std::fs::metadata(path) else {
            // A link to nothing can come to life with no change to its folder.
            let is_absent = std::fs::symlink_metadata(path).is_err_and(|cause| cause.kind() == io::ErrorKind::NotFound);
            return is_absent.then_some(Stamp::Absent);
        };
        let changed = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
        let is_settled = SystemTime::UNIX_EPOCH.elapsed().ok()? > changed + LONGEST_TICK;
        is_settled.then_some(Stamp::Present([file.dev(), file.ino(), file.size(), changed.as_nanos() as u64]))
    }
}
