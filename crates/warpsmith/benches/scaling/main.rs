//! How much more processor time and memory ten times the input takes, for each shape of program and each back end.
//!
//! Arguments choose the rows whose text holds them all. `WARPSMITH_SAVE=DIR` writes the sources there, for a profiler.

mod shapes;

use std::{env, fs};

use cpu_time::ProcessTime;
use peak_alloc::PeakAlloc;
use warpsmith::{Options, Program};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const TARGETS: [&str; 4] = ["sm_90", "gfx1100", "cypress", "amdil"];
const GROWTH: usize = 10;

/// The least milliseconds of some compiles, and the most MB of heap.
fn measure(source: &str, options: &Options, repeats: usize) -> Result<[f64; 2], String> {
    let (program, mut least) = (Program::new("scaling.cu", source), f64::INFINITY);
    HEAP.reset_peak_usage();
    let heap_before = HEAP.current_usage();
    for _ in 0..repeats {
        let start = ProcessTime::now();
        program.compile(options).map_err(|error| error.log.lines().next().unwrap_or_default().to_owned())?;
        least = least.min(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok([least, (HEAP.peak_usage() - heap_before) as f64 / 1e6])
}

fn main() {
    let filters: Vec<String> = env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    println!("{:26} {:>8} {:>8} {:>6} {:>7} {:>7} {:>6}", "", "ms", "ms", "ratio", "MB", "MB", "ratio");
    for shape in shapes::SHAPES {
        let [small, large] = [shape.size, GROWTH * shape.size].map(shape.source);
        if let Ok(folder) = env::var("WARPSMITH_SAVE") {
            fs::write(format!("{folder}/{}-small.cu", shape.name), &small).unwrap();
            fs::write(format!("{folder}/{}-large.cu", shape.name), &large).unwrap();
        }
        for target in TARGETS {
            let row = format!("{} {target}", shape.name);
            let options = Options::parse(["--target", target]).unwrap();
            if !filters.iter().all(|filter| row.contains(filter)) {
                continue;
            }
            match measure(&small, &options, 3).and_then(|small| Ok([small, measure(&large, &options, 2)?])) {
                Ok([[ms, mb], [more_ms, more_mb]]) => {
                    let (time, memory) = (more_ms / ms, more_mb / mb);
                    println!("{row:26} {ms:8.1} {more_ms:8.1} {time:6.1} {mb:7.1} {more_mb:7.1} {memory:6.1}");
                }
                Err(refusal) => println!("{row:26} {refusal}"),
            }
        }
    }
}
