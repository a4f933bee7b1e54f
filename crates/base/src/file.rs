//! Reads a file that is within the limit on size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::limits;

pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity((file.metadata()?.len() as usize).min(limits::FILE_BYTES) + 1);
    // A device such as /dev/zero has no end.
    if file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)? > limits::FILE_BYTES {
        return Err(io::Error::other(format!("it is over the limit of {} bytes", limits::FILE_BYTES)));
    }
    Ok(bytes)
}
