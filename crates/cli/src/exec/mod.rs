//! `warpsmith exec`: runs a program with our library in place of the vendors' compilers.

mod alias;
mod install;

use std::ffi::OsString;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use clap::Args;

use crate::{Outcome, console};

#[derive(Args)]
pub struct Arguments {
    /// At the end, print how many compiles there were and how long they took
    #[arg(long)]
    report: bool,
    /// Save the source, options and log of each failed compile in a new folder under this one
    #[arg(long, value_name = "DIR")]
    save_failures: Option<PathBuf>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

/// The settings that move a client's kernel cache, each with its folder and its file in that, if it names one.
const CLIENT_CACHES: [(&str, &str, &str); 6] = [
    ("CUPY_CACHE_DIR", "cupy", ""),
    ("PYTORCH_KERNEL_CACHE_PATH", "torch", ""),
    ("NUMBA_CACHE_DIR", "numba", ""),
    ("CACHEDB", "tinygrad", "cache.db"),
    ("MIOPEN_CUSTOM_CACHE_DIR", "miopen", ""),
    ("ROCFFT_RTC_CACHE_PATH", "rocfft", "cache.db"),
];

/// Gives the program's exit status.
pub fn main(arguments: &Arguments) -> Outcome<u8> {
    let folder = install::folder()?;
    let mut command = prepare(arguments, &folder)
        .map_err(|cause| format!("error: cannot set up the library in {}: {cause}", folder.display()))?;
    let cannot_run = |cause: io::Error| {
        console::show(&format!("error: cannot run {}: {cause}\n", arguments.command[0].display()));
        // As a shell does.
        Ok(if cause.kind() == io::ErrorKind::NotFound { 127 } else { 126 })
    };
    if !arguments.report {
        return cannot_run(command.exec());
    }
    let journal = tempfile::NamedTempFile::new_in(&folder)?;
    let mut child = match command.env("WARPSMITH_REPORT", journal.path()).spawn() {
        Ok(child) => child,
        Err(cause) => return cannot_run(cause),
    };
    pass_on_signals(child.id());
    let status = child.wait()?;
    console::show(&summary(&fs::read_to_string(journal.path())?));
    Ok(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8)
}

fn prepare(arguments: &Arguments, folder: &Path) -> io::Result<Command> {
    let libraries = install::libraries(folder)?;
    let mut command = Command::new(&arguments.command[0]);
    let preloaded = libraries.preloaded.into_iter().map(OsString::from).chain(env::var_os("LD_PRELOAD"));
    command.args(&arguments.command[1..]).env("LD_PRELOAD", preloaded.collect::<Vec<_>>().join(":".as_ref()));
    // tinygrad looks for files by itself.
    command.envs(["NVRTC_PATH", "NVJITLINK_PATH", "COMGR_PATH", "COMGR_3_PATH"].map(|name| (name, &libraries.whole)));
    for (setting, client, file) in CLIENT_CACHES {
        let cache = folder.join("kernels").join(client);
        fs::create_dir_all(&cache)?;
        command.env(setting, if file.is_empty() { cache } else { cache.join(file) });
    }
    if let Some(failures) = &arguments.save_failures {
        command.env("WARPSMITH_SAVE_FAILURES", std::path::absolute(failures)?);
    }
    Ok(command)
}

/// A terminal sends its signals to the child too, and the report should outlive them.
fn pass_on_signals(child: u32) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever().filter(|signal| [SIGHUP, SIGTERM].contains(signal)) {
            // SAFETY: it takes only numbers.
            unsafe { libc::kill(child.cast_signed(), signal) };
        }
    });
}

/// Each line of the journal has `ok` or `failed`, and a time in microseconds.
fn summary(journal: &str) -> String {
    let compiles: Vec<(&str, &str)> = journal.lines().filter_map(|line| line.split_once(' ')).collect();
    let failed = compiles.iter().filter(|compile| compile.0 != "ok").count();
    let milliseconds = compiles.iter().filter_map(|compile| compile.1.parse::<u64>().ok()).sum::<u64>() as f64 / 1e3;
    let (count, plural) = (compiles.len(), if compiles.len() == 1 { "" } else { "s" });
    let failures = if failed == 0 { String::new() } else { format!(", of which {failed} failed") };
    format!("warpsmith: {count} compile{plural} in {milliseconds:.1} ms{failures}\n")
}
