//! Reads and writes what C callers point to. `None` means a null pointer or a negative count.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_int};

/// Defines exported functions. Each body gives `Result<(), Status>`, and may rely on the crate's contract.
/// The module's `Status` has the variants `Success` and `Internal`, and no panic gets past the second.
macro_rules! exports {
    ($($(#[$note:meta])* fn $name:ident($($param:ident: $ty:ty),* $(,)?) $body:block)*) => {$(
        $(#[$note])*
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($param: $ty),*) -> Status {
            #[allow(unused_unsafe)]
            // SAFETY: by the crate's contract.
            let call = || -> Result<(), Status> { unsafe { $body } };
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(call));
            outcome.unwrap_or(Err(Status::Internal)).err().unwrap_or(Status::Success)
        }
    )*};
}
pub(crate) use exports;

pub unsafe fn text<'a>(string: *const c_char) -> Option<Cow<'a, str>> {
    // SAFETY: it is null, or a string by the crate's contract.
    unsafe { string.as_ref().map(|first| CStr::from_ptr(first).to_string_lossy()) }
}

/// A name that the caller need not give.
pub unsafe fn name_or<'a>(name: *const c_char, default: &'a str) -> Cow<'a, str> {
    // SAFETY: by the crate's contract.
    unsafe { text(name) }.filter(|name| !name.is_empty()).unwrap_or(default.into())
}

pub unsafe fn texts<'a>(count: impl TryInto<usize>, strings: *const *const c_char) -> Option<Vec<Cow<'a, str>>> {
    let count = count.try_into().ok().filter(|&count| count == 0 || !strings.is_null())?;
    // SAFETY: the array has `count` strings by the crate's contract.
    (0..count).map(|index| unsafe { text(*strings.add(index)) }).collect()
}

pub unsafe fn bytes<'a>(start: *const u8, size: usize) -> Option<&'a [u8]> {
    // SAFETY: it is null, or has so many bytes by the crate's contract.
    (!start.is_null()).then(|| unsafe { std::slice::from_raw_parts(start, size) })
}

pub unsafe fn copy_out<T: Copy>(items: &[T], destination: *mut T) -> Option<()> {
    // SAFETY: the caller has made room for as many as it was told of.
    (!destination.is_null()).then(|| unsafe { destination.copy_from_nonoverlapping(items.as_ptr(), items.len()) })
}

pub unsafe fn put<T: Copy>(item: T, destination: *mut T) -> Option<()> {
    // SAFETY: by the crate's contract.
    unsafe { copy_out(&[item], destination) }
}

pub unsafe fn put_each<T: Copy, const N: usize>(items: [T; N], destinations: [*mut T; N]) -> Option<()> {
    // SAFETY: by the crate's contract.
    items.into_iter().zip(destinations).try_for_each(|(item, destination)| unsafe { put(item, destination) })
}

/// Gives the caller a handle to `object`.
pub unsafe fn create<T>(object: T, handle: *mut *mut T) -> Option<()> {
    // SAFETY: by the crate's contract.
    *unsafe { handle.as_mut() }? = Box::into_raw(Box::new(object));
    Some(())
}

/// The handle is cleared, so that it cannot be freed twice.
pub unsafe fn destroy<T>(handle: *mut *mut T) -> Option<()> {
    // SAFETY: by the crate's contract, the handle is null or came from `create`.
    unsafe { std::mem::take(handle.as_mut()?).as_mut().map(|object| drop(Box::from_raw(object))) }
}

/// The text as a C string. A zero byte quoted from the source would end it early.
pub fn terminated(text: String) -> Vec<u8> {
    let mut bytes = if text.contains('\0') { text.replace('\0', " ") } else { text }.into_bytes();
    bytes.push(0);
    bytes
}

/// The name of a status code, which is its index.
pub fn name_of(code: c_int, names: &[&'static CStr], unknown: &'static CStr) -> *const c_char {
    usize::try_from(code).ok().and_then(|index| names.get(index)).unwrap_or(&unknown).as_ptr()
}
