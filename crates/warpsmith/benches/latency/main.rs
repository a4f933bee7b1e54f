//! Times compiling each kernel in `examples/`, beside NVRTC where that is installed.
//!
//! `cargo bench -p warpsmith [-- FILE.cu...]`. `NVRTC_PATH` names NVRTC's library if the loader would not find it.
//! `WARPSMITH_CHART` names an SVG file to draw the times in.

mod chart;

use std::error::Error;
use std::ffi::{CString, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, ptr};

use libloading::Library;
use warpsmith::{Options, Program};

const OPTIONS: [&str; 3] = ["--gpu-architecture=compute_90", "--minimal", "--no-cache"];
const TIME_FOR_EACH: Duration = Duration::from_millis(300);

type Outcome<T> = Result<T, Box<dyn Error>>;

fn nvrtc_compile(nvrtc: &Library, source: &str, options: &[String]) -> Outcome<()> {
    type Strings = *const *const c_char;
    type Create =
        unsafe extern "C" fn(*mut *mut c_void, *const c_char, *const c_char, c_int, Strings, Strings) -> c_int;
    type Compile = unsafe extern "C" fn(*mut c_void, c_int, Strings) -> c_int;
    type Destroy = unsafe extern "C" fn(*mut *mut c_void) -> c_int;
    let (source, mut program) = (CString::new(source)?, ptr::null_mut());
    let options = options.iter().map(|option| CString::new(option.as_str())).collect::<Result<Vec<_>, _>>()?;
    let pointers: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
    // SAFETY: the signatures are those of NVRTC's manual, and every pointer outlives its call.
    let status = unsafe {
        let no_headers = ptr::null();
        nvrtc.get::<Create>(b"nvrtcCreateProgram")?(
            &mut program,
            source.as_ptr(),
            ptr::null(),
            0,
            no_headers,
            no_headers,
        );
        let status = nvrtc.get::<Compile>(b"nvrtcCompileProgram")?(program, pointers.len() as c_int, pointers.as_ptr());
        nvrtc.get::<Destroy>(b"nvrtcDestroyProgram")?(&mut program);
        status
    };
    if status == 0 { Ok(()) } else { Err(format!("NVRTC gave status {status}").into()) }
}

/// The quickest of several runs, in milliseconds.
fn best_time(mut compile: impl FnMut() -> Outcome<()>) -> Outcome<f64> {
    let (began, mut best, mut runs) = (Instant::now(), Duration::MAX, 0);
    while runs < 3 || began.elapsed() < TIME_FOR_EACH {
        let start = Instant::now();
        compile()?;
        (best, runs) = (best.min(start.elapsed()), runs + 1);
    }
    Ok(best.as_secs_f64() * 1000.0)
}

fn main() -> Outcome<()> {
    let (extra_options, mut files): (Vec<String>, Vec<String>) =
        env::args().skip(1).filter(|argument| argument != "--bench").partition(|argument| argument.starts_with('-'));
    if files.is_empty() {
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples"))? {
            files.extend(entry?.path().to_str().filter(|path| path.ends_with(".cu")).map(str::to_owned));
        }
        files.sort();
    }
    let mut arguments: Vec<String> = OPTIONS.iter().map(|&option| option.to_owned()).chain(extra_options).collect();
    let path = env::var_os("NVRTC_PATH").map_or_else(|| PathBuf::from("libnvrtc.so.13"), PathBuf::from);
    arguments.extend(path.parent().map(|folder| format!("-I{}", folder.join("../include").display())));
    // NVRTC asks the loader for this by name, so in a folder of its own it must be loaded first.
    let neighbours = path.parent().into_iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let builtins = neighbours.filter(|path| path.to_string_lossy().contains("libnvrtc-builtins.so"));
    // SAFETY: loading these runs only their own initialisers.
    let _builtins: Vec<_> = builtins.map(|path| unsafe { Library::new(&path) }).collect();
    // SAFETY: the same holds for NVRTC.
    let nvrtc =
        unsafe { Library::new(&path) }.inspect_err(|_| println!("NVRTC was not found: timing warpsmith alone."));

    println!("{:32} {:>12} {:>12} {:>8}", "kernel", "warpsmith ms", "NVRTC ms", "ratio");
    let mut rows = Vec::new();
    for file in &files {
        let source = fs::read_to_string(file)?;
        let ours = best_time(|| Ok(Program::new(file, &source).compile(&Options::parse(&arguments)?).map(drop)?))?;
        let name = file.rsplit('/').next().unwrap_or(file).to_owned();
        print!("{name:32} {ours:12.3}");
        if let Ok(nvrtc) = &nvrtc {
            let theirs = best_time(|| nvrtc_compile(nvrtc, &source, &arguments))?;
            print!(" {theirs:12.3} {:7.0}x", theirs / ours);
            rows.push(chart::Row { name, ours, theirs });
        }
        println!();
    }
    if !rows.is_empty() {
        let log_ratios = rows.iter().map(|row| (row.theirs / row.ours).ln());
        println!("geometric mean: {:.0}x", (log_ratios.sum::<f64>() / rows.len() as f64).exp());
        env::var_os("WARPSMITH_CHART").map(|path| svg::save(path, &chart::draw(&rows))).transpose()?;
    }
    let programs = files.iter().map(Program::read).collect::<Result<Vec<_>, _>>()?;
    let [one, two] = [1, 2].map(|threads| throughput(threads, &programs, &arguments));
    println!("compiles a second: {one:.0} on one thread, {two:.0} on two ({:.2}x)", two / one);
    Ok(())
}

fn throughput(threads: usize, programs: &[Program], arguments: &[String]) -> f64 {
    const TIME: Duration = Duration::from_secs(2);
    let options = Options::parse(arguments).expect("they have been used");
    let start = Instant::now();
    let work = || {
        let in_time = programs.iter().cycle().take_while(|_| start.elapsed() < TIME);
        in_time.filter(|program| program.compile(&options).is_ok()).count()
    };
    let count: usize = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join().expect("no compile panics")).sum()
    });
    count as f64 / start.elapsed().as_secs_f64()
}
