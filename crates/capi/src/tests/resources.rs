//! What a compile takes of its caller's heap and stack.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::CString;

use super::nvrtc::Handle;
use crate::compilation::Status;

thread_local! {
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size().cast_signed());
        // SAFETY: the contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size().cast_signed());
        // SAFETY: the contract is the same.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// No two are alike, and each third is wrong.
fn compile_numbered(number: u32) {
    let function = if number.is_multiple_of(3) { "missing" } else { "sinf" };
    let source =
        format!("__global__ void k{number}(float *p{number}) {{ *p{number} = {function}({number} * *p{number}); }}");
    let option = if number.is_multiple_of(2) { c"-arch=sm_90" } else { c"-arch=gfx1100" };
    let status = Handle::new(&CString::new(source).unwrap()).compile(option);
    assert_eq!(status, if number.is_multiple_of(3) { Status::Compilation } else { Status::Success });
}

#[test]
fn compiles_leave_nothing_on_the_heap() {
    (0..30).for_each(compile_numbered);
    let before = LIVE_BYTES.get();
    (30..330).for_each(compile_numbered);
    assert_eq!(LIVE_BYTES.get() - before, 0);
}

#[test]
fn a_small_stack_is_enough() {
    let sum = format!("{}*p{}", "(1 + ".repeat(200), ")".repeat(200));
    let source = CString::new(format!("__global__ void k(double *p) {{ *p = tgamma({sum}); }}")).unwrap();
    let thread = std::thread::Builder::new().stack_size(32 << 10).spawn(move || Handle::new(&source).compile(c"-O3"));
    assert_eq!(thread.unwrap().join().unwrap(), Status::Success);
}
