//! A source with its headers, and all that is linked to it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use warpsmith_base::{Diagnostics, SourceMap, Text, read_file};

use crate::headers::Headers;
use crate::link::{self, Linked};
use crate::{Compiled, Error, ErrorKind, Options, modules, pipeline};

/// A compile moves to a stack of its own if the caller's has less room than this. Recursions grow it further.
const STACK_NEEDED: usize = if cfg!(debug_assertions) { 7 << 18 } else { 5 << 18 };
const NEW_STACK: usize = 8 << 20;

/// One source file. Its `#include`s find the headers added here first, and then files on disk.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) name: String,
    pub(crate) text: Text,
    /// LLVM bitcode, in place of the text.
    pub(crate) bitcode: Option<Arc<[u8]>>,
    pub(crate) linked: Vec<Linked<Program>>,
    pub(crate) headers: Headers,
}

impl Program {
    /// `name` appears in diagnostics and `__FILE__`, and quoted includes are looked for beside it.
    pub fn new(name: &str, source: &str) -> Program {
        Program {
            name: name.to_owned(),
            text: Text::of_file(source),
            bitcode: None,
            linked: Vec::new(),
            headers: Headers::default(),
        }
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
    pub fn read(path: impl AsRef<Path>) -> Result<Program, Error> {
        Program::load(path.as_ref()).map_err(|cause| Error { kind: ErrorKind::Input, log: format!("error: {cause}\n") })
    }

    pub(crate) fn load(path: &Path) -> Result<Program, String> {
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
        self.linked.push(Linked { source: program, is_library: false });
    }

    /// Like [`Program::link`], but only what the others use and lack is taken from it, and nothing is exported.
    /// Of bitcode, only those functions are read.
    pub fn link_library(&mut self, program: Program) {
        self.linked.push(Linked { source: program, is_library: true });
    }

    /// Whether this is what [`Emit::Module`](crate::Emit::Module) gives.
    pub fn is_module(&self) -> bool {
        modules::after_mark(&self.text).is_some()
    }

    /// The name and contents of the source, of its added headers, and of all that is linked to it.
    pub fn files(&self) -> Vec<(&str, &[u8])> {
        let own = (&*self.name, self.bitcode.as_deref().unwrap_or(self.text.as_bytes()));
        let headers = self.headers.given.iter().map(|(name, text)| (&**name, text.as_bytes()));
        [own].into_iter().chain(headers).chain(self.linked.iter().flat_map(|linked| linked.source.files())).collect()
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
        self.headers.given.push((name.trim_start_matches("./").to_owned(), Text::of_file(text)));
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
        let inputs = link::inputs(self, &[]);
        let programs = inputs.iter().map(|input| &*input.program.name);
        let linked_files = options.linked_files.iter().map(|file| &*file.source);
        let included = sources.names().map(|name| &**name).filter(|name| self.headers.given_as(name).is_none());
        let names = programs.chain(linked_files).chain(included);
        let mut seen = FxHashSet::default();
        names.filter(|name| seen.insert(*name) && Path::new(name).is_file()).map(str::to_owned).collect()
    }
}
