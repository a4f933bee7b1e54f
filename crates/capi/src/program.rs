//! What an `nvrtcProgram` or a `hiprtcProgram` points to.

use std::borrow::Cow;
use std::ffi::{CStr, CString};

use warpsmith::{ErrorKind, Options, Program};

use crate::Status;

#[derive(Clone, Copy)]
pub(crate) enum Interface {
    Nvrtc,
    Hiprtc,
}

pub struct Compilation {
    program: Program,
    name_expressions: Vec<String>,
    /// One for each name expression, once a compile has succeeded.
    lowered_names: Option<Vec<CString>>,
    /// A code object, or else text. Text and the log end in a zero byte.
    output: Vec<u8>,
    log: Vec<u8>,
}

/// The text as a C string. A zero byte quoted from the source would end it early.
fn terminated(text: String) -> Vec<u8> {
    let mut bytes = if text.contains('\0') { text.replace('\0', " ") } else { text }.into_bytes();
    bytes.push(0);
    bytes
}

impl Compilation {
    pub(crate) fn new(program: Program) -> Compilation {
        Compilation { program, name_expressions: Vec::new(), lowered_names: None, output: vec![0], log: vec![0] }
    }

    pub(crate) fn add_name_expression(&mut self, expression: &str) -> Result<(), Status> {
        if self.lowered_names.is_some() {
            return Err(Status::NoNameExpressionsAfterCompilation);
        }
        self.name_expressions.push(expression.to_owned());
        Ok(())
    }

    pub(crate) fn compile(&mut self, arguments: &[Cow<str>], interface: Interface) -> Result<(), Status> {
        (self.lowered_names, self.output) = (None, vec![0]);
        let parsed = Options::parse(arguments).map_err(|error| error.to_string());
        let mut options = parsed.and_then(|options| self.check(options, interface)).map_err(|error| {
            self.log = terminated(format!("error: {error}\n"));
            Status::InvalidOption
        })?;
        let from_options = options.name_expressions().len();
        for expression in &self.name_expressions {
            options.add_name_expression(expression);
        }
        let compiled = self.program.compile(&options).map_err(|error| {
            self.log = terminated(error.log);
            if error.kind == ErrorKind::Internal { Status::InternalError } else { Status::Compilation }
        })?;
        let names = compiled.lowered_names.into_iter().skip(from_options);
        self.lowered_names = Some(names.map(|name| CString::new(name).unwrap_or_default()).collect());
        self.output = if compiled.object.is_empty() { terminated(compiled.text) } else { compiled.object };
        self.log = terminated(compiled.log);
        Ok(())
    }

    /// hipRTC's own defaults are the language HIP and the GPU at hand, which we cannot ask for.
    fn check(&self, mut options: Options, interface: Interface) -> Result<Options, String> {
        if matches!(interface, Interface::Hiprtc) {
            if !options.names_target() {
                return Err("name the processor, as in `--offload-arch=gfx1100`".into());
            }
            options.set_default_language(warpsmith::Language::Hip);
        }
        Ok(options)
    }

    pub(crate) fn lowered_name(&self, expression: &str) -> Result<&CStr, Status> {
        let names = self.lowered_names.as_ref().ok_or(Status::NoLoweredNamesBeforeCompilation)?;
        let found = self.name_expressions.iter().zip(names).find(|(added, _)| *added == expression);
        found.map(|(_, name)| name.as_c_str()).ok_or(Status::NameExpressionNotValid)
    }

    pub(crate) fn output(&self) -> &[u8] {
        &self.output
    }

    pub(crate) fn log(&self) -> &[u8] {
        &self.log
    }
}
