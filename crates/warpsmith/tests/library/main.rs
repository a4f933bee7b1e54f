//! The built-in library: that all of it compiles, and how accurate it is. `docs/maths.md` describes the settings.

mod accuracy;
mod amd;
mod declarations;
mod functions;
mod narrow_floats;
mod opencl;
mod words;

use warpsmith::launch::{Argument, Buffer, Element, Launch, cuda};
use warpsmith::{Options, Program, sim};

const THREADS_PER_BLOCK: usize = 128;

/// Evaluates `out[i] = expression` with `x` and `y` from two arrays of the type `input`. `output` is a type and its size.
fn evaluate(expression: &str, input: &str, output: (&str, usize), count: usize, arrays: [Vec<u8>; 2]) -> Vec<u8> {
    let target = std::env::var("WARPSMITH_TARGET").unwrap_or("sm_90".to_owned());
    evaluate_on(&target, "", expression, input, output, count, arrays)
}

fn evaluate_on(
    target: &str,
    prelude: &str,
    expression: &str,
    input: &str,
    output: (&str, usize),
    count: usize,
    arrays: [Vec<u8>; 2],
) -> Vec<u8> {
    let (output, output_bytes) = output;
    let source = format!(
        "#include <cuda_fp8.h>
        {prelude}
        __global__ void evaluate(const {input}* xs, const {input}* ys, {output}* out) {{
          unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i >= {count}) return;
          {input} x = xs[i], y = ys[i];
          out[i] = {expression};
        }}"
    );
    run_on(target, &Program::new("evaluate.cu", &source), count, arrays, count * output_bytes)
}

/// Runs at least `count` threads of a kernel that takes two arrays and its output.
fn run_on(target: &str, program: &Program, count: usize, arrays: [Vec<u8>; 2], output_bytes: usize) -> Vec<u8> {
    let options = Options::parse(["--target", target, "--verify-ir"]).unwrap();
    let compiled = program.compile(&options).unwrap_or_else(|error| panic!("{error}"));
    let [xs, ys] = arrays;
    let buffers = [("xs", xs), ("ys", ys), ("out", vec![0; output_bytes])];
    let mut launch = Launch {
        grid: [count.div_ceil(THREADS_PER_BLOCK) as u32, 1, 1],
        block: [THREADS_PER_BLOCK as u32, 1, 1],
        buffers: buffers.map(|(name, bytes)| Buffer::new(name, Element::U8, bytes)).into(),
        arguments: (0..3).map(|index| Argument::buffer(index, 0)).collect(),
        ..Launch::default()
    };
    let fault = if options.target().is_ptx() && std::env::var("WARPSMITH_DEVICE").is_ok_and(|device| device == "gpu") {
        let kernels = sim::ptx::Module::parse("evaluate.ptx", &compiled.text).unwrap().kernels();
        cuda::run(&compiled.text, &kernels, &mut launch).err()
    } else {
        options.target().simulate("evaluate", compiled.bytes(), &mut launch, &sim::Options::default()).unwrap().fault
    };
    assert_eq!(fault, None, "on {target}:\n{}", program.text());
    launch.buffers.swap_remove(2).bytes
}

/// Prints each function's line of the error table, and fails if any has a fault.
fn conclude(results: impl IntoIterator<Item = (String, Option<String>)>) {
    let mut faults = Vec::new();
    for (line, fault) in results {
        println!("{line}");
        faults.extend(fault);
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
