//! Unpacks the C library into the user's cache, under every name that clients look for.

use std::hash::Hasher;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use object::{Object, ObjectSection};

use super::alias;
use crate::Outcome;
use crate::output::{self, IfUnchanged};

static LIBRARY: &[u8] = warpsmith_embed::dependency_bytes!("libwarpsmith_capi.so");

/// The libraries that we stand in for.
const ALIASES: [&str; 6] =
    ["libnvrtc.so.13", "libnvrtc.so.12", "libnvvm.so.4", "libnvJitLink.so.13", "libhiprtc.so.7", "libhiprtc.so.6"];

pub struct Libraries {
    pub whole: PathBuf,
    pub preloaded: Vec<PathBuf>,
}

/// Each build has a folder of its own, so that none uses another's library or cached kernels.
pub fn folder() -> Outcome<PathBuf> {
    let cache = dirs::cache_dir().ok_or("error: there is no folder for caches: set HOME or XDG_CACHE_HOME")?;
    let mut hasher = rustc_hash::FxHasher::default();
    hasher.write(LIBRARY);
    let folder = cache.join("warpsmith").join(format!("{}-{:016x}", env!("CARGO_PKG_VERSION"), hasher.finish()));
    if folder.to_string_lossy().contains([' ', ':', '$']) {
        let cause = "since its path has a space, colon or dollar sign: set XDG_CACHE_HOME to another folder";
        return Err(format!("error: no library can be preloaded from {}, {cause}", folder.display()).into());
    }
    Ok(folder)
}

pub fn libraries(folder: &Path) -> io::Result<Libraries> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let place = |name: &str, make: &dyn Fn() -> io::Result<Vec<u8>>| {
        let path = folder.join(name);
        if !path.is_file() {
            output::write(&path, IfUnchanged::Replace, |file| file.write_all(&make()?))?;
        }
        io::Result::Ok(path)
    };
    let whole = place("libwarpsmith.so", &|| Ok(LIBRARY.to_vec()))?;
    let real = place("libwarpsmith-preload.so", &without_comgr)?;
    let mut preloaded = vec![real.clone()];
    for name in ALIASES {
        preloaded.push(place(name, &|| alias::library(LIBRARY, name, &real).map_err(io::Error::other))?);
    }
    Ok(Libraries { whole, preloaded })
}

/// AMD's runtime needs all of its own comgr, so a preloaded library must not take over the part that we have.
fn without_comgr() -> io::Result<Vec<u8>> {
    const PREFIX: &[u8] = b"amd_comgr_";
    let file = object::File::parse(LIBRARY).map_err(io::Error::other)?;
    let names = file.section_by_name(".dynstr").and_then(|section| section.file_range());
    let (start, size) = names.ok_or_else(|| io::Error::other("the library has no symbols"))?;
    let mut copy = LIBRARY.to_vec();
    for at in (start as usize..(start + size) as usize).filter(|&at| LIBRARY[at..].starts_with(PREFIX)) {
        copy[at..][..3].copy_from_slice(b"not");
    }
    Ok(copy)
}
