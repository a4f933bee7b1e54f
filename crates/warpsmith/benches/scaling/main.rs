//! How much more processor time and memory ten times the input takes, for each shape of program and each back end.
//!
//! Arguments choose the rows whose text holds them all. `WARPSMITH_SAVE=DIR` writes the sources there, for a profiler.

mod shapes;

use std::process::{Command, ExitCode};
use std::{env, fs};

use cpu_time::ProcessTime;
use peak_alloc::PeakAlloc;
use shapes::{SHAPES, Shape};
use warpsmith::{Options, Program};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const TARGETS: [&str; 4] = ["sm_90", "gfx1100", "cypress", "amdil"];
const GROWTH: usize = 10;
const REPEATS: usize = 5;
const CHILD_FLAG: &str = "--one-compile";

#[derive(Clone, Copy)]
struct Cost {
    milliseconds: f64,
    megabytes: f64,
}

/// Prints the cost of one compile, after a tiny one that brings the code in.
fn compile_once(shape: &Shape, size: usize, target: &str) -> Result<(), warpsmith::Error> {
    let options = Options::parse(["--target", target]).unwrap();
    let [tiny, program] = [2, size].map(|size| Program::new("scaling.cu", &(shape.source)(size)));
    _ = tiny.compile(&options);
    HEAP.reset_peak_usage();
    let (heap_before, start) = (HEAP.current_usage(), ProcessTime::now());
    program.compile(&options)?;
    println!("{} {}", start.elapsed().as_secs_f64() * 1e3, (HEAP.peak_usage() - heap_before) as f64 / 1e6);
    Ok(())
}

/// Each compile has its own process. In one, a small compile would reuse the pages that a large one must fault in.
fn measure(shape: &Shape, size: usize, target: &str) -> Result<Cost, String> {
    let arguments = [CHILD_FLAG, shape.name, &size.to_string(), target];
    let output = Command::new(env::current_exe().unwrap()).args(arguments).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    let figures = printed.trim().split_once(' ').filter(|_| output.status.success());
    let (milliseconds, megabytes) = figures.ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
    Ok(Cost { milliseconds: milliseconds.parse().unwrap(), megabytes: megabytes.parse().unwrap() })
}

/// The quickest compile at each of the two sizes, which take turns so that both meet the same load.
fn measure_both(shape: &Shape, target: &str) -> Result<[Cost; 2], String> {
    let mut least = [Cost { milliseconds: f64::INFINITY, megabytes: 0.0 }; 2];
    for _ in 0..REPEATS {
        for (least, size) in least.iter_mut().zip([shape.size, GROWTH * shape.size]) {
            let cost = measure(shape, size, target)?;
            *least = Cost { milliseconds: cost.milliseconds.min(least.milliseconds), ..cost };
        }
    }
    Ok(least)
}

fn print_row(row: &str, [small, large]: [Cost; 2]) {
    print!("{row:26}");
    for (small, large) in [(small.milliseconds, large.milliseconds), (small.megabytes, large.megabytes)] {
        print!(" {small:8.1} {large:8.1} {:6.1}", large / small);
    }
    println!();
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    if let [flag, name, size, target] = &arguments[..]
        && flag == CHILD_FLAG
    {
        let shape = SHAPES.iter().find(|shape| shape.name == name).unwrap();
        let Err(error) = compile_once(shape, size.parse().unwrap(), target) else { return ExitCode::SUCCESS };
        eprint!("{}", error.log.lines().next().unwrap_or_default());
        return ExitCode::FAILURE;
    }
    let filters: Vec<&String> = arguments.iter().filter(|argument| !argument.starts_with("--")).collect();
    println!("{:26} {:>8} {:>8} {:>6} {:>8} {:>8} {:>6}", "", "ms", "ms", "ratio", "MB", "MB", "ratio");
    for shape in &SHAPES {
        if let Ok(folder) = env::var("WARPSMITH_SAVE") {
            fs::write(format!("{folder}/{}-small.cu", shape.name), (shape.source)(shape.size)).unwrap();
            fs::write(format!("{folder}/{}-large.cu", shape.name), (shape.source)(GROWTH * shape.size)).unwrap();
        }
        for target in TARGETS {
            let row = format!("{} {target}", shape.name);
            if filters.iter().all(|filter| row.contains(*filter)) {
                match measure_both(shape, target) {
                    Ok(costs) => print_row(&row, costs),
                    Err(refusal) => println!("{row:26} {refusal}"),
                }
            }
        }
    }
    ExitCode::SUCCESS
}
