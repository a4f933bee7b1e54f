//! Random kernels give the same results at every level and target, and as the host's C++ compiler gives.
//!
//! `WARPSMITH_SEEDS=FIRST..END` chooses other programs. `WARPSMITH_HOST_CXX=g++` adds the host as a judge.

mod generator;

use std::process::Command;
use std::{env, fs};

use generator::{INPUT_WORDS, THREADS, WORDS_PER_THREAD, generate};
use warpsmith::launch::{Argument, Buffer, Element, Launch};
use warpsmith::{Options, Program, Target, sim};

const OUTPUT_BYTES: usize = 4 * THREADS * WORDS_PER_THREAD;

fn input_words(seed: u64) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..INPUT_WORDS).map(|_| rng.u32(..) >> [0, 0, 16, 28][rng.usize(..4)]).collect()
}

fn simulate(source: &str, seed: u64, arguments: [&str; 2]) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    // This makes AMD targets spill.
    let few_registers = seed.is_multiple_of(5).then_some("--maxrregcount=24");
    let options = Options::parse(arguments.into_iter().chain(["--verify-ir"]).chain(few_registers))?;
    let compiled = Program::new("generated.cu", source).compile(&options)?;
    let input = input_words(seed).into_iter().flat_map(u32::to_le_bytes).collect();
    let mut launch = Launch {
        kernel: None,
        grid: [1; 3],
        block: [THREADS as u32, 1, 1],
        dimensions: 1,
        shared_bytes: 0,
        buffers: vec![Buffer::new("in", Element::U32, input), Buffer::new("out", Element::U32, vec![0; OUTPUT_BYTES])],
        arguments: vec![Argument::buffer(0, 0), Argument::buffer(1, 0)],
    };
    let limits = sim::Options::default();
    let report = match options.target() {
        Target::Ptx(processor) => {
            sim::ptx::Module::parse("generated.ptx", &compiled.text)?.run(processor, &mut launch, &limits)
        }
        _ => sim::Binary::parse("generated", &compiled.object)?.run(&mut launch, &limits),
    };
    report?.fault.map_or(Ok(()), Err)?;
    Ok(launch.buffers.swap_remove(1).bytes)
}

/// Threads share nothing, so the host runs them one after another.
fn run_on_host(compiler: &str, source: &str, seed: u64) -> Vec<u8> {
    let words = format!("{:?}", input_words(seed)).replace(['[', ']'], "");
    let program = format!(
        "#define __global__\n#define __device__\n#define __noinline__\n#define __shared__ static\n\
         struct {{ unsigned x; }} threadIdx;\n{source}\n\
         extern \"C\" long write(int, const void *, unsigned long);\n\
         alignas(16) unsigned in[] = {{{words}}}, out[{OUTPUT_BYTES} / 4];\n\
         int main() {{ for (; threadIdx.x < {THREADS}; threadIdx.x++) generated(in, out); write(1, out, sizeof out); }}"
    );
    let folder = tempfile::tempdir().unwrap();
    let (file, binary) = (folder.path().join("host.cpp"), folder.path().join("host"));
    fs::write(&file, program).unwrap();
    assert!(Command::new(compiler).args(["-w", "-o"]).args([&binary, &file]).status().unwrap().success());
    Command::new(binary).output().unwrap().stdout
}

/// Each program goes to an RDNA, a CDNA and two older targets, which take turns, as their levels do.
fn settings(seed: u64) -> [[&'static str; 2]; 7] {
    let pick = |choices: &[&'static str], period: u64| choices[(seed / period) as usize % choices.len()];
    [
        ["-arch=sm_90", "-O0"],
        ["-arch=sm_90", "-O3"],
        ["-arch=sm_50", "-O2"],
        [pick(&["-arch=gfx1100", "-arch=gfx1200", "-arch=gfx1030"], 1), pick(&["-O3", "-O0", "-O1"], 3)],
        [pick(&["-arch=gfx942", "-arch=gfx90a", "-arch=gfx600"], 1), pick(&["-O1", "-O3", "-O0"], 2)],
        [pick(&["-arch=cypress", "-arch=cayman", "-arch=cedar", "-arch=redwood"], 1), pick(&["-O3", "-O0", "-O1"], 1)],
        ["-arch=amdil", pick(&["-O3", "-O0"], 1)],
    ]
}

#[test]
fn generated_kernels_agree() {
    let seeds = env::var("WARPSMITH_SEEDS").unwrap_or("0..40".to_owned());
    let (first, end) = seeds.split_once("..").expect("WARPSMITH_SEEDS is FIRST..END");
    let mut faults = Vec::new();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let source = generate(seed);
        let mut expected = env::var("WARPSMITH_HOST_CXX").ok().map(|compiler| run_on_host(&compiler, &source, seed));
        let fault = settings(seed).into_iter().find_map(|options| match simulate(&source, seed, options) {
            Ok(output) if *expected.get_or_insert_with(|| output.clone()) == output => None,
            Ok(_) => Some(format!("{options:?} gives other values")),
            Err(error) => Some(format!("{options:?}: {error}")),
        });
        if let Some(fault) = fault {
            let path = format!("{}/generated_{seed}.cu", env!("CARGO_TARGET_TMPDIR"));
            fs::write(&path, source).unwrap();
            faults.push(format!("{path}: {fault}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
