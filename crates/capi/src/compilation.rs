//! What an `nvrtcProgram` or a `hiprtcProgram` points to. The two interfaces have the same status codes.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char, c_int, c_void};

use warpsmith::{Emit, Options, Program};

use crate::ffi::{self, copy_out, name_or, put, text, texts};
use crate::job::{Failure, Results};

/// The codes that we return.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum Status {
    Success = 0,
    InvalidInput = 3,
    InvalidProgram = 4,
    InvalidOption = 5,
    Compilation = 6,
    NoNameExpressionsAfterCompilation = 8,
    NoLoweredNamesBeforeCompilation = 9,
    NameExpressionNotValid = 10,
    Internal = 11,
    NoPchCreateAttempted = 13,
    Cancelled = 16,
    /// hipRTC's alone.
    Linking = 100,
}

pub type Outcome = Result<(), Status>;
/// It gives 1 to cancel the compile.
pub type FlowCallback = unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int;

/// A result that a caller can ask for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Code,
    /// The code, unless the target was named as a virtual architecture.
    MachineCode,
    Module,
    Log,
    /// An empty log has no terminator here, since callers of hipRTC take any size as a sign of messages.
    LogIfAny,
    Nothing,
}

pub struct Compilation {
    program: Program,
    name_expressions: Vec<String>,
    /// One for each name expression, once a compile has succeeded.
    lowered_names: Option<Vec<CString>>,
    results: Results,
    is_module: bool,
    is_virtual: bool,
    pub flow_callback: Option<(FlowCallback, *mut c_void)>,
}

pub unsafe fn compilation<'a>(program: *mut Compilation) -> Result<&'a mut Compilation, Status> {
    // SAFETY: it is null, or came from `create` and is used by no other thread.
    unsafe { program.as_mut() }.ok_or(Status::InvalidProgram)
}

pub unsafe fn create(
    handle: *mut *mut Compilation,
    [source, name]: [*const c_char; 2],
    header_count: c_int,
    [headers, header_names]: [*const *const c_char; 2],
) -> Outcome {
    // SAFETY: by the crate's contract.
    unsafe {
        handle.as_ref().ok_or(Status::InvalidProgram)?;
        let mut program = Program::new(&name_or(name, "default_program"), &text(source).ok_or(Status::InvalidInput)?);
        let (names, headers) =
            texts(header_count, header_names).zip(texts(header_count, headers)).ok_or(Status::InvalidInput)?;
        names.iter().zip(headers).for_each(|(name, header)| program.add_header(name, &header));
        let created = Compilation {
            program,
            name_expressions: Vec::new(),
            lowered_names: None,
            results: Results::default(),
            is_module: false,
            is_virtual: false,
            flow_callback: None,
        };
        ffi::create(created, handle).ok_or(Status::InvalidProgram)
    }
}

impl Compilation {
    pub fn add_name_expression(&mut self, expression: Option<Cow<str>>) -> Outcome {
        if self.lowered_names.is_some() {
            return Err(Status::NoNameExpressionsAfterCompilation);
        }
        self.name_expressions.push(expression.ok_or(Status::InvalidInput)?.into_owned());
        Ok(())
    }

    pub fn compile(
        &mut self,
        arguments: Option<Vec<Cow<str>>>,
        prepare: fn(&mut Options) -> Result<(), String>,
    ) -> Outcome {
        let arguments = arguments.ok_or(Status::InvalidInput)?;
        (self.lowered_names, self.is_module) = (None, false);
        // SAFETY: the caller has given the two for this.
        if self.flow_callback.is_some_and(|(callback, payload)| unsafe { callback(payload, std::ptr::null_mut()) } == 1)
        {
            return Err(Status::Cancelled);
        }
        let mut from_options = 0;
        let outcome = self.results.compile(&self.program, &arguments, |options| {
            (self.is_module, self.is_virtual) = (options.emit() == Emit::Module, options.names_virtual_target());
            from_options = options.name_expressions().len();
            self.name_expressions.iter().for_each(|expression| options.add_name_expression(expression));
            prepare(options)
        });
        let names = outcome.map_err(|failure| match failure {
            Failure::Option => Status::InvalidOption,
            Failure::Input => Status::Compilation,
            Failure::Internal => Status::Internal,
        })?;
        let names = names.into_iter().skip(from_options);
        self.lowered_names = Some(names.map(|name| CString::new(name).unwrap_or_default()).collect());
        Ok(())
    }

    pub fn lowered_name(&self, expression: Option<Cow<str>>) -> Result<&CStr, Status> {
        let expression = expression.ok_or(Status::InvalidInput)?;
        let names = self.lowered_names.as_ref().ok_or(Status::NoLoweredNamesBeforeCompilation)?;
        let found = self.name_expressions.iter().zip(names).find(|(added, _)| **added == expression);
        found.map(|(_, name)| name.as_c_str()).ok_or(Status::NameExpressionNotValid)
    }

    fn part(&self, part: Part) -> &[u8] {
        let has_succeeded = self.lowered_names.is_some();
        match part {
            Part::Log => &self.results.log,
            Part::LogIfAny if self.results.log.len() > 1 => &self.results.log,
            Part::Code if self.is_module => &[0],
            Part::Code => &self.results.output,
            Part::MachineCode if has_succeeded && !self.is_module && !self.is_virtual => &self.results.output,
            Part::Module if has_succeeded && self.is_module => &self.results.output,
            _ => &[],
        }
    }

    pub unsafe fn put_size(&self, part: Part, size: *mut usize) -> Outcome {
        // SAFETY: by the crate's contract.
        unsafe { put(self.part(part).len(), size) }.ok_or(Status::InvalidInput)
    }

    pub unsafe fn copy_out(&self, part: Part, bytes: *mut c_char) -> Outcome {
        // SAFETY: by the crate's contract.
        unsafe { copy_out(self.part(part), bytes.cast()) }.ok_or(Status::InvalidInput)
    }
}

/// Defines the functions that the two interfaces have under different names.
macro_rules! program_functions {
    ($create:ident, $destroy:ident, $add_name:ident, $get_name:ident; $($part:ident: $size:ident, $get:ident;)*) => {
        $crate::ffi::exports! {
            fn $create(
                program: *mut *mut Compilation,
                source: *const c_char,
                name: *const c_char,
                header_count: c_int,
                headers: *const *const c_char,
                header_names: *const *const c_char,
            ) {
                $crate::compilation::create(program, [source, name], header_count, [headers, header_names])
            }

            fn $destroy(program: *mut *mut Compilation) {
                $crate::ffi::destroy(program).ok_or(Status::InvalidProgram)
            }

            fn $add_name(program: *mut Compilation, expression: *const c_char) {
                compilation(program)?.add_name_expression($crate::ffi::text(expression))
            }

            fn $get_name(program: *mut Compilation, expression: *const c_char, name: *mut *const c_char) {
                let lowered = compilation(program)?.lowered_name($crate::ffi::text(expression))?;
                $crate::ffi::put(lowered.as_ptr(), name).ok_or(Status::InvalidInput)
            }

            $(
                fn $size(program: *mut Compilation, size: *mut usize) {
                    compilation(program)?.put_size($crate::compilation::Part::$part, size)
                }

                fn $get(program: *mut Compilation, bytes: *mut c_char) {
                    compilation(program)?.copy_out($crate::compilation::Part::$part, bytes)
                }
            )*
        }
    };
}
pub(crate) use program_functions;
