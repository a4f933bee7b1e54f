//! Saves the input of each panic and goes on, so that one run finds many faults.

use std::fs;
use std::panic::{self, PanicHookInfo};
use std::sync::Mutex;

/// The file name and message of the current input's panic.
static FAULT: Mutex<Option<(String, String)>> = Mutex::new(None);

/// A hook also sees the panics that a compile catches and gives as `ErrorKind::Internal`.
pub fn watch_panics(parser: &'static str) {
    panic::set_hook(Box::new(move |panic: &PanicHookInfo| {
        let place = panic.location().map(|place| format!("{}-{}", place.file(), place.line())).unwrap_or_default();
        let place = place.rsplit("crates/").next().unwrap_or_default().replace('/', "-");
        FAULT.lock().unwrap().get_or_insert((format!("faults/{parser}-{place}"), panic.to_string()));
    }));
}

/// Keeps the shortest input for each place that panics.
pub fn keep_if_faulty(input: &[u8], read: fn(&[u8])) {
    let _ = panic::catch_unwind(|| read(input));
    let Some((path, message)) = FAULT.lock().unwrap().take() else { return };
    eprintln!("{message}");
    if fs::metadata(&path).is_ok_and(|kept| kept.len() <= input.len() as u64) {
        return;
    }
    fs::write(&path, input).expect("the folder `faults` can be written");
}
