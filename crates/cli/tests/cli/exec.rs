//! `warpsmith exec`, with this test program as the client.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use std::ptr::{null, null_mut};

use libloading::os::unix::Library;

use crate::support::PROGRAM;

fn exec(cache: &Path, arguments: &[&str]) -> Output {
    let mut command = Command::new(PROGRAM);
    command.env("XDG_CACHE_HOME", cache).current_dir(cache).arg("exec").args(arguments).output().unwrap()
}

#[test]
#[ignore = "it runs under `exec`, in the next test"]
fn client() {
    type Texts = *const *const c_char;
    type Create = unsafe extern "C" fn(*mut *mut c_void, *const c_char, *const c_char, c_int, Texts, Texts) -> c_int;
    type Compile = unsafe extern "C" fn(*mut c_void, c_int, Texts) -> c_int;
    // SAFETY: the functions have these types, and every pointer is valid.
    unsafe {
        let nvrtc = Library::new("libnvrtc.so.13").unwrap();
        let compile = |source: &CStr| {
            let (mut program, name) = (null_mut(), c"../../k.cu".as_ptr());
            nvrtc.get::<Create>("nvrtcCreateProgram").unwrap()(&mut program, source.as_ptr(), name, 0, null(), null());
            nvrtc.get::<Compile>("nvrtcCompileProgram").unwrap()(program, 1, &c"-DA=1".as_ptr())
        };
        assert_eq!([compile(c"__global__ void k() {}"), compile(c"nonsense")], [0, 6]);
        assert!(Library::new("libnvvm.so.4").unwrap().get::<Compile>("nvvmCompileProgram").is_ok());
        assert!(Library::this().get::<Compile>("amd_comgr_do_action").is_err());
        assert!(
            Library::new(std::env::var("COMGR_PATH").unwrap()).unwrap().get::<Compile>("amd_comgr_do_action").is_ok()
        );
    }
}

#[test]
fn a_client_gets_our_library_and_its_compiles_are_recorded() {
    let (cache, own) = (tempfile::tempdir().unwrap(), std::env::current_exe().unwrap());
    let client = [own.to_str().unwrap(), "--ignored", "--exact", "exec::client"];
    let done = exec(cache.path(), &[&["--report", "--save-failures", "saved", "--"][..], &client].concat());
    let log = String::from_utf8_lossy(&done.stderr);
    assert!(done.status.success(), "{}{log}", String::from_utf8_lossy(&done.stdout));
    assert!(log.contains("warpsmith: 2 compiles in ") && log.ends_with(" ms, of which 1 failed\n"), "{log}");
    let saved = fs::read_dir(cache.path().join("saved")).unwrap().next().unwrap().unwrap().path();
    let read = |name| fs::read_to_string(saved.join(name)).unwrap();
    assert_eq!([read("files/k.cu"), read("options.txt")], ["nonsense", "-DA=1\n"]);
}

#[test]
fn the_status_is_the_programs_and_caches_are_apart() {
    let cache = tempfile::tempdir().unwrap();
    let done = exec(cache.path(), &["sh", "-c", "echo $CUPY_CACHE_DIR; exit 7"]);
    assert_eq!((done.status.code(), &done.stderr[..]), (Some(7), &b""[..]));
    assert!(Path::new(str::from_utf8(&done.stdout).unwrap().trim()).starts_with(cache.path().join("warpsmith")));
    assert_eq!(exec(cache.path(), &["--report", "sh", "-c", "kill $$"]).status.code(), Some(143));
    assert_eq!(exec(cache.path(), &["./absent"]).status.code(), Some(127));
}
