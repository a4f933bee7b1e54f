//! One compile, whichever interface asks for it.

use std::time::Instant;

use warpsmith::{Compiled, ErrorKind, Options, Program};

use crate::ffi::terminated;
use crate::journal;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    Option,
    Input,
    Internal,
}

/// What a compile has left, as C gets it. Text ends in a zero byte.
pub struct Results {
    pub output: Vec<u8>,
    pub log: Vec<u8>,
}

impl Default for Results {
    fn default() -> Results {
        Results { output: vec![0], log: vec![0] }
    }
}

impl Results {
    pub fn failed(log: String) -> Results {
        Results { log: terminated(log), ..Results::default() }
    }

    pub fn refuse(&mut self, cause: impl std::fmt::Display) {
        *self = Results::failed(format!("error: {cause}\n"));
    }

    /// `prepare` applies the interface's own defaults. Gives the lowered names.
    pub fn compile(
        &mut self,
        program: &Program,
        arguments: &[impl AsRef<str>],
        prepare: impl FnOnce(&mut Options) -> Result<(), String>,
    ) -> Result<Vec<String>, Failure> {
        let start = Instant::now();
        let outcome = self.run(program, arguments, prepare);
        journal::note(outcome.is_ok(), start.elapsed());
        if outcome.is_err() {
            journal::save_failure(program, arguments, &self.log[..self.log.len() - 1]);
        }
        outcome
    }

    fn run(
        &mut self,
        program: &Program,
        arguments: &[impl AsRef<str>],
        prepare: impl FnOnce(&mut Options) -> Result<(), String>,
    ) -> Result<Vec<String>, Failure> {
        let parsed = Options::parse(arguments).map_err(|error| error.to_string());
        let options = parsed.and_then(|mut options| prepare(&mut options).map(|()| options)).map_err(|cause| {
            self.refuse(cause);
            Failure::Option
        })?;
        let Compiled { text, object, log, lowered_names, .. } = program.compile(&options).map_err(|error| {
            *self = Results::failed(error.log);
            if error.kind == ErrorKind::Internal { Failure::Internal } else { Failure::Input }
        })?;
        *self = Results { output: if object.is_empty() { terminated(text) } else { object }, log: terminated(log) };
        Ok(lowered_names)
    }
}
