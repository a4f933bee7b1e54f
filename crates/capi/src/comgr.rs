//! The functions of comgr 3 that take one source to a code object.
//!
//! The first action makes the whole code object. It then passes for bitcode and for a relocatable file, and the later
//! actions hand it on.

use std::ffi::{CStr, c_char, c_int};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use warpsmith::Program;

use crate::ffi::{self, bytes, copy_out, exports, name_or, put, put_each, text, texts};
use crate::job::Results;

const VERSION: [usize; 2] = [3, 0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum Status {
    Success = 0,
    /// comgr has one code for every action that fails.
    Internal = 1,
    InvalidArgument = 2,
}

pub mod kind {
    use std::ffi::c_int;

    pub const SOURCE: c_int = 1;
    pub const INCLUDE: c_int = 2;
    pub const LOG: c_int = 5;
    pub const BITCODE: c_int = 6;
    pub const RELOCATABLE: c_int = 7;
    pub const EXECUTABLE: c_int = 8;
    pub const LAST: c_int = 21;
}

mod action {
    use std::ffi::c_int;

    pub const COMPILE_SOURCE_TO_BC: c_int = 2;
    pub const LINK_BC_TO_BC: c_int = 3;
    pub const CODEGEN_BC_TO_RELOCATABLE: c_int = 4;
    pub const LINK_RELOCATABLE_TO_EXECUTABLE: c_int = 7;
    pub const COMPILE_SOURCE_WITH_DEVICE_LIBS_TO_BC: c_int = 12;
    pub const COMPILE_SOURCE_TO_RELOCATABLE: c_int = 13;
    pub const COMPILE_SOURCE_TO_EXECUTABLE: c_int = 14;
}

/// What an action takes and gives.
fn kinds_of(action: c_int) -> Option<(c_int, c_int)> {
    Some(match action {
        action::COMPILE_SOURCE_TO_BC | action::COMPILE_SOURCE_WITH_DEVICE_LIBS_TO_BC => (kind::SOURCE, kind::BITCODE),
        action::LINK_BC_TO_BC => (kind::BITCODE, kind::BITCODE),
        action::CODEGEN_BC_TO_RELOCATABLE => (kind::BITCODE, kind::RELOCATABLE),
        action::LINK_RELOCATABLE_TO_EXECUTABLE => (kind::RELOCATABLE, kind::EXECUTABLE),
        action::COMPILE_SOURCE_TO_RELOCATABLE => (kind::SOURCE, kind::RELOCATABLE),
        action::COMPILE_SOURCE_TO_EXECUTABLE => (kind::SOURCE, kind::EXECUTABLE),
        _ => return None,
    })
}

/// The options that each of comgr's languages means. The first is none.
const LANGUAGES: [&[&str]; 5] = [&[], &["-xcl"], &["-xcl", "-cl-std=CL2.0"], &["-xhip"], &["-xir"]];

#[derive(Clone, Default)]
pub struct Contents {
    kind: c_int,
    name: String,
    bytes: Vec<u8>,
}

/// Each handle, and each set that holds it, is one reference.
#[derive(Clone)]
pub struct Data(Arc<Mutex<Contents>>);

impl Data {
    fn new(contents: Contents) -> Data {
        Data(Arc::new(Mutex::new(contents)))
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub struct DataSet(Vec<Data>);

impl DataSet {
    fn of_kind(&self, kind: c_int) -> impl Iterator<Item = &Data> {
        self.0.iter().filter(move |data| data.contents().kind == kind)
    }
}

#[derive(Default)]
pub struct ActionInfo {
    language: usize,
    processor: String,
    options: Vec<String>,
    logs: bool,
}

fn is_code_object(bytes: &[u8]) -> bool {
    const TYPE_OFFSET: usize = 16;
    const SHARED_OBJECT: u8 = 3;
    bytes.starts_with(b"\x7fELF") && bytes.get(TYPE_OFFSET) == Some(&SHARED_OBJECT)
}

impl ActionInfo {
    /// `None` leaves the cause in the log.
    fn run(&self, action: c_int, inputs: &DataSet, results: &mut Results) -> Option<Contents> {
        let Some((from, to)) = kinds_of(action) else {
            results
                .refuse(format!("warpsmith has no action {action}: it compiles, and does not assemble or disassemble"));
            return None;
        };
        let [input] = inputs.of_kind(from).collect::<Vec<_>>()[..] else {
            results.refuse("warpsmith takes exactly one input for each action");
            return None;
        };
        let input = input.contents().clone();
        if is_code_object(&input.bytes) && from != kind::SOURCE {
            return Some(Contents { kind: to, ..input });
        }
        if from == kind::RELOCATABLE {
            results.refuse(format!("{}: warpsmith does not link another compiler's objects", input.name));
            return None;
        }
        let mut program = Program::from_bytes(&input.name, &input.bytes);
        for header in inputs.of_kind(kind::INCLUDE).map(Data::contents) {
            program.add_header(&header.name, &String::from_utf8_lossy(&header.bytes));
        }
        let language = if from == kind::SOURCE { LANGUAGES[self.language] } else { &["-xir"] };
        let own = ["--target", &self.processor].into_iter().chain(language.iter().copied());
        let arguments: Vec<&str> =
            own.chain(self.options.iter().map(String::as_str).filter(|it| !it.is_empty())).collect();
        results.compile(&program, &arguments, |_| Ok(())).ok()?;
        Some(Contents { kind: to, name: input.name, bytes: std::mem::take(&mut results.output) })
    }
}

unsafe fn object<'a, T>(handle: *mut T) -> Result<&'a mut T, Status> {
    // SAFETY: it is null, or came from this module and is used by no other thread.
    unsafe { handle.as_mut() }.ok_or(Status::InvalidArgument)
}

fn checked<T>(value: Option<T>) -> Result<T, Status> {
    value.ok_or(Status::InvalidArgument)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn amd_comgr_get_version(major: *mut usize, minor: *mut usize) {
    // SAFETY: by the crate's contract.
    unsafe { put_each(VERSION, [major, minor]) };
}

exports! {
    fn amd_comgr_status_string(status: c_int, string: *mut *const c_char) {
        const NAMES: [&CStr; 4] = [c"SUCCESS", c"ERROR", c"INVALID_ARGUMENT", c"OUT_OF_RESOURCES"];
        checked(put(checked(NAMES.get(status as usize))?.as_ptr(), string))
    }

    fn amd_comgr_create_data(kind: c_int, data: *mut *mut Data) {
        checked((kind::SOURCE..=kind::LAST).contains(&kind).then_some(()))?;
        checked(ffi::create(Data::new(Contents { kind, ..Contents::default() }), data))
    }

    fn amd_comgr_release_data(data: *mut Data) {
        checked(ffi::destroy(&mut { data }))
    }

    fn amd_comgr_set_data(data: *mut Data, size: usize, start: *const c_char) {
        object(data)?.contents().bytes = checked(bytes(start.cast(), size).filter(|_| size > 0))?.to_vec();
        Ok(())
    }

    fn amd_comgr_set_data_name(data: *mut Data, name: *const c_char) {
        object(data)?.contents().name = name_or(name, "").into_owned();
        Ok(())
    }

    /// With no place for the bytes, it gives their count. Otherwise it copies up to that many.
    fn amd_comgr_get_data(data: *mut Data, size: *mut usize, start: *mut c_char) {
        let (contents, size) = (object(data)?.contents(), object(size)?);
        if start.is_null() {
            *size = contents.bytes.len();
            return Ok(());
        }
        checked(copy_out(&contents.bytes[..contents.bytes.len().min(*size)], start.cast()))
    }

    fn amd_comgr_create_data_set(set: *mut *mut DataSet) {
        checked(ffi::create(DataSet::default(), set))
    }

    fn amd_comgr_destroy_data_set(set: *mut DataSet) {
        checked(ffi::destroy(&mut { set }))
    }

    fn amd_comgr_data_set_add(set: *mut DataSet, data: *mut Data) {
        let (set, data) = (object(set)?, object(data)?);
        if !set.0.iter().any(|held| Arc::ptr_eq(&held.0, &data.0)) {
            set.0.push(data.clone());
        }
        Ok(())
    }

    fn amd_comgr_action_data_count(set: *mut DataSet, kind: c_int, count: *mut usize) {
        checked(put(object(set)?.of_kind(kind).count(), count))
    }

    fn amd_comgr_action_data_get_data(set: *mut DataSet, kind: c_int, index: usize, data: *mut *mut Data) {
        checked(ffi::create(checked(object(set)?.of_kind(kind).nth(index))?.clone(), data))
    }

    fn amd_comgr_create_action_info(info: *mut *mut ActionInfo) {
        checked(ffi::create(ActionInfo::default(), info))
    }

    fn amd_comgr_destroy_action_info(info: *mut ActionInfo) {
        checked(ffi::destroy(&mut { info }))
    }

    fn amd_comgr_action_info_set_language(info: *mut ActionInfo, language: c_int) {
        object(info)?.language = checked(usize::try_from(language).ok().filter(|&index| index < LANGUAGES.len()))?;
        Ok(())
    }

    fn amd_comgr_action_info_set_isa_name(info: *mut ActionInfo, name: *const c_char) {
        let name = text(name).unwrap_or_default();
        let processor = if name.is_empty() { "" } else { checked(name.strip_prefix("amdgcn-amd-amdhsa--"))? };
        object(info)?.processor = processor.to_owned();
        Ok(())
    }

    fn amd_comgr_action_info_set_logging(info: *mut ActionInfo, logs: bool) {
        object(info)?.logs = logs;
        Ok(())
    }

    fn amd_comgr_action_info_set_option_list(info: *mut ActionInfo, options: *const *const c_char, count: usize) {
        object(info)?.options = checked(texts(count, options))?.into_iter().map(String::from).collect();
        Ok(())
    }

    fn amd_comgr_do_action(action: c_int, info: *mut ActionInfo, inputs: *mut DataSet, outputs: *mut DataSet) {
        let (info, mut results) = (object(info)?, Results::default());
        object(outputs)?;
        let made = info.run(action, object(inputs)?, &mut results);
        // comgr's log has no terminator.
        results.log.pop();
        let log = info.logs.then(|| Contents { kind: kind::LOG, name: "comgr.log".into(), bytes: results.log });
        let outcome = made.as_ref().map(drop).ok_or(Status::Internal);
        object(outputs)?.0 = made.into_iter().chain(log).map(Data::new).collect();
        outcome
    }
}
