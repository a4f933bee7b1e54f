//! A source with its headers, and what compiling it gives.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::{fmt, io, path};

use rustc_hash::FxHashSet;
use warpsmith_base::{Diagnostics, SourceMap, Text, read_file};
use warpsmith_preprocess::Files;

use crate::{Options, modules, pipeline};

/// A compile moves to a stack of its own if the caller's has less room than this. Recursions grow it further.
const STACK_NEEDED: usize = if cfg!(debug_assertions) { 1 << 20 } else { 448 << 10 };
const NEW_STACK: usize = 8 << 20;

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

/// What a compile gives.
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
    /// The files on disk that were read, after [`Options::list_dependencies`].
    pub dependencies: Vec<String>,
}

impl Compiled {
    /// What was emitted, as a file would hold it.
    pub fn bytes(&self) -> &[u8] {
        if self.object.is_empty() { self.text.as_bytes() } else { &self.object }
    }
}

/// Whose fault an error is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The source is wrong, unreadable or past a limit, or uses what the target lacks.
    Input,
    /// A fault in the compiler.
    Internal,
}

/// Why a compile failed.
#[derive(Clone, Debug)]
pub struct Error {
    /// Whose fault it is.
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
        #[cfg(feature = "llvm")]
        if warpsmith_front_llvm::is_bitcode(bytes) {
            return Program { bitcode: Some(bytes.into()), ..Program::new(name, "") };
        }
        Program::new(name, &String::from_utf8_lossy(bytes))
    }

    /// Reads a file, as [`Program::from_bytes`] takes it.
    pub fn read(path: impl AsRef<path::Path>) -> Result<Program, Error> {
        Program::load(path.as_ref()).map_err(|cause| Error { kind: ErrorKind::Input, log: format!("error: {cause}\n") })
    }

    pub(crate) fn load(path: &path::Path) -> Result<Program, String> {
        let name = path.to_string_lossy();
        let bytes = read_file(path).map_err(|cause| format!("cannot read {name}: {cause}"))?;
        Ok(Program::from_bytes(&name, &bytes))
    }

    /// The same program under another name.
    pub fn renamed(self, name: &str) -> Program {
        Program { name: name.to_owned(), ..self }
    }

    /// Adds more LLVM IR to this program's, or another module to this one. They are compiled as one.
    ///
    /// ```
    /// # use warpsmith::{Options, Program};
    /// let module = |name, source| {
    ///     let options = Options::parse(["--target=sm_90", "--emit=module"]).unwrap();
    ///     Program::new(name, source).compile(&options).map(|compiled| Program::new(name, &compiled.text))
    /// };
    /// let mut program = module("a.cu", "__device__ int seven(); __global__ void put(int *p) { *p = seven(); }")?;
    /// program.link(module("b.cu", "__device__ int seven() { return 7; }")?);
    /// let ptx = program.compile(&Options::parse(["--target=sm_90"])?)?.text;
    /// assert!(!ptx.contains("call"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn link(&mut self, program: Program) {
        self.linked.push(Linked { program, is_library: false });
    }

    /// Like [`Program::link`], but only what the others use and lack is taken from it, and nothing is exported.
    /// Of bitcode, only those functions are read.
    pub fn link_library(&mut self, program: Program) {
        self.linked.push(Linked { program, is_library: true });
    }

    /// Adds this program and all that is linked to it. All that is linked to a library is part of the library.
    pub(crate) fn gather<'a>(&'a self, is_library: bool, inputs: &mut Vec<(&'a Program, bool)>) {
        inputs.push((self, is_library));
        self.linked.iter().for_each(|linked| linked.program.gather(is_library || linked.is_library, inputs));
    }

    /// Whether this is what [`Emit::Module`](crate::Emit::Module) gives.
    pub fn is_module(&self) -> bool {
        self.text.starts_with(modules::MARK)
    }

    /// The name and contents of the source, of its added headers, and of all that is linked to it.
    pub fn files(&self) -> Vec<(&str, &[u8])> {
        let own = (&*self.name, self.bitcode.as_deref().unwrap_or(self.text.as_bytes()));
        let headers = self.headers.iter().map(|(name, text)| (&**name, text.as_bytes()));
        [own].into_iter().chain(headers).chain(self.linked.iter().flat_map(|linked| linked.program.files())).collect()
    }

    /// What diagnostics call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The source, which is empty for bitcode.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Gives the text of what `#include` calls `name`.
    pub fn add_header(&mut self, name: &str, text: &str) {
        self.headers.push((name.trim_start_matches("./").to_owned(), Text::of_file(text)));
    }

    /// The result depends on the source, its headers and the options alone. Any number of threads may call this.
    pub fn compile(&self, options: &Options) -> Result<Compiled, Error> {
        let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
        let work = || pipeline::compile(self, options, &mut sources, &mut diagnostics);
        let outcome = catch_unwind(AssertUnwindSafe(|| stacker::maybe_grow(STACK_NEEDED, NEW_STACK, work)));
        let shown = diagnostics.iter().filter(|diagnostic| options.shows(diagnostic.severity));
        let mut log: String = shown.map(|diagnostic| diagnostic.render(&sources)).collect();
        match outcome {
            Ok(Some(compiled)) => {
                let dependencies =
                    if options.lists_dependencies { self.dependencies(options, &sources) } else { vec![] };
                Ok(Compiled { log: log + &compiled.log, dependencies, ..compiled })
            }
            Ok(None) => Err(Error { kind: ErrorKind::Input, log }),
            Err(panic) => {
                let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                log += &format!("{}: error: internal fault in warpsmith: {}\n", self.name, cause.unwrap_or("unknown"));
                Err(Error { kind: ErrorKind::Internal, log })
            }
        }
    }

    fn dependencies(&self, options: &Options, sources: &SourceMap) -> Vec<String> {
        let mut inputs = Vec::new();
        self.gather(false, &mut inputs);
        let names = (inputs.iter().map(|(input, _)| &*input.name))
            .chain(options.linked_files.iter().map(|(path, _)| &**path))
            .chain(sources.names().map(|name| &**name).filter(|name| self.header(name).is_none()));
        let mut seen = FxHashSet::default();
        names.filter(|name| seen.insert(*name) && path::Path::new(name).is_file()).map(str::to_owned).collect()
    }

    fn header(&self, name: &str) -> Option<&Text> {
        self.headers.iter().find(|header| header.0 == name).map(|header| &header.1)
    }
}

fn read_text(path: &path::Path) -> io::Result<Text> {
    Ok(Text::of_file(&String::from_utf8_lossy(&read_file(path)?)))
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
