//! A source with its headers, and what compiling it gives.

use std::fs::File;
use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::{fmt, path};

use warpsmith_base::{Diagnostics, SourceMap, Text, limits};
use warpsmith_preprocess::Files;

use crate::{Options, pipeline};

/// One source file. Its `#include`s find the headers added here first, and then files on disk.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) name: String,
    pub(crate) text: Text,
    /// LLVM bitcode, in place of the text.
    pub(crate) bitcode: Option<Arc<[u8]>>,
    pub(crate) linked: Vec<Linked>,
    headers: Vec<(String, Text)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Linked {
    pub program: Program,
    pub is_library: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Compiled {
    /// PTX, or whatever other text the options ask to emit.
    pub text: String,
    /// An AMD code object, in place of the text. It is empty if there is text.
    pub object: Vec<u8>,
    /// Warnings, as they would be shown.
    pub log: String,
    /// The symbol for each of the options' name expressions, in order.
    pub lowered_names: Vec<String>,
}

impl Compiled {
    /// What was emitted, as a file would hold it.
    pub fn bytes(&self) -> &[u8] {
        if self.object.is_empty() { self.text.as_bytes() } else { &self.object }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The source is wrong, unreadable or past a limit, or uses what the target lacks.
    Input,
    /// A fault in the compiler.
    Internal,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: ErrorKind,
    /// Every diagnostic, with its file, line, column and source line.
    pub log: String,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.log.trim_end())
    }
}

impl std::error::Error for Error {}

impl Program {
    /// `name` appears in diagnostics and `__FILE__`, and quoted includes are looked for beside it.
    pub fn new(name: &str, source: &str) -> Program {
        let (bitcode, linked, headers) = Default::default();
        Program { name: name.to_owned(), text: Text::of_file(source), bitcode, linked, headers }
    }

    /// LLVM bitcode, which is known by its first bytes, or else any text.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Program {
        if warpsmith_front_llvm::is_bitcode(bytes) {
            return Program { bitcode: Some(bytes.into()), ..Program::new(name, "") };
        }
        Program::new(name, &String::from_utf8_lossy(bytes))
    }

    pub fn read(path: impl AsRef<path::Path>) -> Result<Program, Error> {
        Program::load(path.as_ref()).map_err(|cause| Error { kind: ErrorKind::Input, log: format!("error: {cause}\n") })
    }

    pub(crate) fn load(path: &path::Path) -> Result<Program, String> {
        let name = path.to_string_lossy();
        let bytes = read_bytes(path).map_err(|cause| format!("cannot read {name}: {cause}"))?;
        Ok(Program::from_bytes(&name, &bytes))
    }

    /// Adds more LLVM IR, text or bitcode, to this program's. They are compiled as one module.
    pub fn link(&mut self, program: Program) {
        self.linked.push(Linked { program, is_library: false });
    }

    /// Like [`Program::link`], but only what the others use and lack is taken from it, and nothing is exported.
    /// Of bitcode, only those functions are read.
    pub fn link_library(&mut self, program: Program) {
        self.linked.push(Linked { program, is_library: true });
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn add_header(&mut self, name: &str, text: &str) {
        self.headers.push((name.trim_start_matches("./").to_owned(), Text::of_file(text)));
    }

    /// The result depends on the source, its headers and the options alone. Any number of threads may call this.
    pub fn compile(&self, options: &Options) -> Result<Compiled, Error> {
        let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
        let outcome =
            catch_unwind(AssertUnwindSafe(|| pipeline::compile(self, options, &mut sources, &mut diagnostics)));
        let shown = diagnostics.iter().filter(|diagnostic| options.shows(diagnostic.severity));
        let mut log: String = shown.map(|diagnostic| diagnostic.render(&sources)).collect();
        match outcome {
            Ok(Some(compiled)) => Ok(Compiled { log: log + &compiled.log, ..compiled }),
            Ok(None) => Err(Error { kind: ErrorKind::Input, log }),
            Err(panic) => {
                let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                log += &format!("{}: error: internal fault in warpsmith: {}\n", self.name, cause.unwrap_or("unknown"));
                Err(Error { kind: ErrorKind::Internal, log })
            }
        }
    }

    fn header(&self, name: &str) -> Option<&Text> {
        self.headers.iter().find(|header| header.0 == name).map(|header| &header.1)
    }
}

fn read_bytes(path: &path::Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity((file.metadata()?.len() as usize).min(limits::FILE_BYTES) + 1);
    // A device such as /dev/zero has no end.
    if file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)? > limits::FILE_BYTES {
        return Err(io::Error::other(format!("it is over the limit of {} bytes", limits::FILE_BYTES)));
    }
    Ok(bytes)
}

fn read_text(path: &path::Path) -> io::Result<Text> {
    Ok(Text::of_file(&String::from_utf8_lossy(&read_bytes(path)?)))
}

impl Files for Program {
    fn read(&self, path: &str) -> Result<Option<Text>, String> {
        use io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
        match self.header(path).cloned().map_or_else(|| read_text(path.as_ref()), Ok) {
            Ok(text) => Ok(Some(text)),
            Err(cause) if matches!(cause.kind(), NotFound | NotADirectory | IsADirectory) => Ok(None),
            Err(cause) => Err(cause.to_string()),
        }
    }

    fn given(&self) -> &[(String, Text)] {
        &self.headers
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
