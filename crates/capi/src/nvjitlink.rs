//! nvJitLink's functions, for our own modules or for one file of PTX. In place of a cubin they give PTX.

use std::ffi::{c_char, c_uint, c_void};

use warpsmith::{Options, Program};

use crate::CUDA_VERSION;
use crate::ffi::{self, bytes, copy_out, exports, name_or, put, put_each, terminated, text, texts};
use crate::job::{Failure, Results};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum Status {
    Success = 0,
    UnrecognizedOption = 1,
    MissingArch = 2,
    InvalidInput = 3,
    NvvmCompile = 5,
    Internal = 6,
    NullInput = 10,
    IncorrectInputType = 12,
    LtoNotEnabled = 18,
}

const INPUT_PTX: c_uint = 2;
const INPUT_LTO_IR: c_uint = 3;
const INPUT_ANY: c_uint = 10;
/// The linker's options that are not the compiler's too, and that change nothing here.
const IGNORED: [&str; 8] = [
    "-lto",
    "-ptx",
    "-time",
    "-verbose",
    "-kernels-used",
    "-variables-used",
    "-optimize-unused-variables",
    "-split-compile-extended",
];

#[derive(Default)]
pub struct Linker {
    arguments: Vec<String>,
    takes_modules: bool,
    modules: Option<Program>,
    ptx: Option<String>,
    results: Results,
    is_complete: bool,
}

unsafe fn linker<'a>(handle: *mut Linker) -> Result<&'a mut Linker, Status> {
    // SAFETY: it is null, or came from `nvJitLinkCreate` and is used by no other thread.
    unsafe { handle.as_mut() }.ok_or(Status::NullInput)
}

impl Linker {
    fn fail(&mut self, status: Status, cause: impl std::fmt::Display) -> Result<(), Status> {
        self.results.refuse(cause);
        Err(status)
    }

    fn configure(&mut self, arguments: &[impl AsRef<str>]) -> Result<(), Status> {
        let arguments = arguments.iter().map(AsRef::as_ref);
        self.takes_modules = arguments.clone().any(|argument| argument == "-lto");
        let is_kept = |argument: &&str| !IGNORED.contains(&argument.split('=').next().unwrap_or_default());
        self.arguments = arguments.filter(is_kept).map(str::to_owned).collect();
        match Options::parse(&self.arguments) {
            Ok(options) if options.names_target() => Ok(()),
            Ok(_) => self.fail(Status::MissingArch, "the option `-arch=sm_NN` is needed"),
            Err(cause) => self.fail(Status::UnrecognizedOption, cause),
        }
    }

    fn add(&mut self, kind: c_uint, input: Program) -> Result<(), Status> {
        let name = input.name();
        let is_ptx = kind == INPUT_PTX || kind == INPUT_ANY && !input.is_module() && input.text().contains(".target");
        if !is_ptx && !input.is_module() {
            let what =
                if kind == INPUT_LTO_IR { "NVIDIA's own LTO IR" } else { "cubins, fatbins, objects or libraries" };
            return self.fail(Status::InvalidInput, format!("{name}: warpsmith does not link {what}"));
        }
        if self.ptx.is_some() || is_ptx && self.modules.is_some() {
            return self
                .fail(Status::InvalidInput, format!("{name}: warpsmith does not link PTX to anything; use LTO"));
        }
        match &mut self.modules {
            _ if is_ptx && !input.is_module() => self.ptx = Some(input.text().trim_end_matches('\0').to_owned()),
            _ if ![INPUT_LTO_IR, INPUT_ANY].contains(&kind) => {
                return self.fail(Status::IncorrectInputType, format!("{name} is LTO IR"));
            }
            _ if !self.takes_modules => return self.fail(Status::LtoNotEnabled, "LTO IR needs the option `-lto`"),
            Some(first) => first.link(input),
            None => self.modules = Some(input),
        }
        Ok(())
    }

    fn complete(&mut self) -> Result<(), Status> {
        match (&self.modules, &self.ptx) {
            (Some(modules), _) => {
                let outcome = self.results.compile(modules, &self.arguments, |_| Ok(()));
                outcome.map_err(
                    |failure| if failure == Failure::Internal { Status::Internal } else { Status::NvvmCompile },
                )?;
            }
            (_, Some(ptx)) => self.results = Results { output: terminated(ptx.clone()), ..Results::default() },
            _ => return self.fail(Status::InvalidInput, "there is nothing to link"),
        }
        self.is_complete = true;
        Ok(())
    }

    fn output(&self) -> Result<&[u8], Status> {
        self.is_complete.then_some(&self.results.output[..]).ok_or(Status::InvalidInput)
    }

    fn error_log(&self) -> &[u8] {
        if self.is_complete { &[0] } else { &self.results.log }
    }

    fn info_log(&self) -> &[u8] {
        if self.is_complete { &self.results.log } else { &[0] }
    }
}

/// Defines each function under its own name, and under those by which programs built with a header of CUDA 13 call it.
/// A library such as cuSPARSE fails to load without that of its own release.
macro_rules! versioned {
    ($(fn $name:ident $params:tt $body:block)*) => {
        exports! { $(fn $name $params $body)* }
        $(versioned!(@aliases $name $params 0 1 2 3 4 5 6 7 8 9);)*
    };
    (@aliases $name:ident $params:tt $($minor:literal)*) => { $(versioned!(@alias $name $params $minor);)* };
    (@alias $name:ident ($($param:ident: $ty:ty),* $(,)?) $minor:literal) => {
        const _: () = {
            #[unsafe(export_name = concat!("__", stringify!($name), "_13_", $minor))]
            unsafe extern "C" fn alias($($param: $ty),*) -> Status {
                // SAFETY: the contract is the same.
                unsafe { $name($($param),*) }
            }
        };
    };
}

exports! {
    fn nvJitLinkVersion(major: *mut c_uint, minor: *mut c_uint) {
        put_each(CUDA_VERSION.map(i32::cast_unsigned), [major, minor]).ok_or(Status::NullInput)
    }
}

versioned! {
    // The handle is made even if an option is wrong, so that its log can say which.
    fn nvJitLinkCreate(handle: *mut *mut Linker, count: u32, options: *const *const c_char) {
        let arguments = texts(count, options).ok_or(Status::NullInput)?;
        ffi::create(Linker::default(), handle).ok_or(Status::NullInput)?;
        linker(*handle)?.configure(&arguments)
    }

    fn nvJitLinkDestroy(handle: *mut *mut Linker) {
        ffi::destroy(handle).ok_or(Status::NullInput)
    }

    fn nvJitLinkAddData(
        handle: *mut Linker,
        kind: c_uint,
        data: *const c_void,
        size: usize,
        name: *const c_char,
    ) {
        let linker = linker(handle)?;
        let bytes = bytes(data.cast(), size).ok_or(Status::NullInput)?;
        linker.add(kind, Program::from_bytes(&name_or(name, "<unnamed>"), bytes))
    }

    fn nvJitLinkAddFile(handle: *mut Linker, kind: c_uint, name: *const c_char) {
        let (linker, name) = (linker(handle)?, text(name).ok_or(Status::NullInput)?);
        let input = Program::read(&*name).map_err(|error| {
            linker.results = Results::failed(error.log);
            Status::InvalidInput
        })?;
        linker.add(kind, input)
    }

    fn nvJitLinkComplete(handle: *mut Linker) {
        linker(handle)?.complete()
    }

    fn nvJitLinkGetLinkedCubinSize(handle: *mut Linker, size: *mut usize) {
        put(linker(handle)?.output()?.len(), size).ok_or(Status::NullInput)
    }

    fn nvJitLinkGetLinkedCubin(handle: *mut Linker, cubin: *mut c_void) {
        copy_out(linker(handle)?.output()?, cubin.cast()).ok_or(Status::NullInput)
    }

    fn nvJitLinkGetLinkedPtxSize(handle: *mut Linker, size: *mut usize) {
        put(linker(handle)?.output()?.len(), size).ok_or(Status::NullInput)
    }

    fn nvJitLinkGetLinkedPtx(handle: *mut Linker, ptx: *mut c_char) {
        copy_out(linker(handle)?.output()?, ptx.cast()).ok_or(Status::NullInput)
    }

    // The vendor's is a container that other tools of theirs read, which our modules cannot stand in for.
    fn nvJitLinkGetLinkedLTOIRSize(_handle: *mut Linker, _size: *mut usize) {
        Err(Status::InvalidInput)
    }

    fn nvJitLinkGetLinkedLTOIR(_handle: *mut Linker, _container: *mut c_void) {
        Err(Status::InvalidInput)
    }

    fn nvJitLinkGetErrorLogSize(handle: *mut Linker, size: *mut usize) {
        put(linker(handle)?.error_log().len(), size).ok_or(Status::NullInput)
    }

    fn nvJitLinkGetErrorLog(handle: *mut Linker, log: *mut c_char) {
        copy_out(linker(handle)?.error_log(), log.cast()).ok_or(Status::NullInput)
    }

    fn nvJitLinkGetInfoLogSize(handle: *mut Linker, size: *mut usize) {
        put(linker(handle)?.info_log().len(), size).ok_or(Status::NullInput)
    }

    fn nvJitLinkGetInfoLog(handle: *mut Linker, log: *mut c_char) {
        copy_out(linker(handle)?.info_log(), log.cast()).ok_or(Status::NullInput)
    }
}
