//! Threads that compile at once get what one thread gets.

use std::ffi::{CStr, CString};
use std::path::Path;
use std::{fs, thread};

use super::nvrtc::Handle;
use crate::compilation::Status;

/// These use the maths library and headers, which are all that a process keeps from one compile to the next.
fn sources() -> Vec<CString> {
    let kernels = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/kernels");
    let files = ["headers", "library"].into_iter().flat_map(|folder| fs::read_dir(kernels.join(folder)).unwrap());
    files.filter_map(|file| CString::new(fs::read(file.unwrap().path()).ok()?).ok()).collect()
}

fn compile(source: &CStr) -> [Option<Vec<u8>>; 2] {
    [c"-arch=sm_90", c"-arch=gfx1100"].map(|target| {
        let program = Handle::new(source);
        (program.compile(target) == Status::Success).then(|| program.code())
    })
}

#[test]
fn eight_threads_give_the_bytes_of_one() {
    let sources = &sources();
    let starting_at = |first: usize| {
        let mut results: Vec<_> = sources.iter().cycle().skip(first).take(sources.len()).map(|s| compile(s)).collect();
        results.rotate_right(first);
        results
    };
    // They start in pairs, so that some race to fill the same cache entries.
    let together: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = (0..8).map(|index| scope.spawn(move || starting_at(index / 2))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let alone = starting_at(0);
    assert!(alone.iter().flatten().flatten().filter(|code| !code.is_empty()).count() > sources.len());
    assert!(together.iter().all(|results| *results == alone));
}
