//! Runs generated programs: compiled by us in a simulator, or compiled by the host's C++ compiler.

use std::fmt::{self, Write};
use std::fs;
use std::num::NonZeroUsize;
use std::process::Command;

use warpsmith::launch::{Argument, Buffer, Element, Launch};
use warpsmith::{Compiled, Options, Program, sim};

use crate::generator::{Generated, INPUT_WORDS, OUTPUT_WORDS, PRELUDE, THREADS};

const OUTPUT_BYTES: usize = 4 * OUTPUT_WORDS;
/// The kernel's last argument is the start of the input, by value.
const GIVEN_BYTES: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Setting {
    pub target: &'static str,
    pub level: &'static str,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--target {} {}", self.target, self.level)
    }
}

fn input_words(seed: u64) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..INPUT_WORDS).map(|_| rng.u32(..) >> [0, 0, 16, 28][rng.usize(..4)]).collect()
}

/// The output buffer, or what went wrong.
pub fn simulate(program: &Generated, seed: u64, setting: Setting) -> Result<Vec<u8>, String> {
    let outcome =
        std::panic::catch_unwind(|| compile_and_run(program, seed, setting).map_err(|error| error.to_string()));
    outcome.unwrap_or_else(|_| Err("a panic".to_owned()))
}

fn compile_and_run(program: &Generated, seed: u64, setting: Setting) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let arguments = ["--verify-ir", "--target", setting.target, setting.level];
    let options = Options::parse(arguments.into_iter().chain(program.options.iter().copied()))?;
    let compiled = Program::new("generated.cu", &format!("{PRELUDE}{}", program.text)).compile(&options)?;
    let input: Vec<u8> = input_words(seed).into_iter().flat_map(u32::to_le_bytes).collect();
    let mut launch = Launch {
        block: [THREADS as u32, 1, 1],
        arguments: vec![Argument::buffer(0, 0), Argument::buffer(1, 0), Argument::scalar(&input[..GIVEN_BYTES])],
        buffers: vec![Buffer::new("in", Element::U32, input), Buffer::new("out", Element::U32, vec![0; OUTPUT_BYTES])],
        ..Launch::default()
    };
    run(&compiled, &options, &mut launch)?;
    Ok(launch.buffers.swap_remove(1).bytes)
}

pub fn run(compiled: &Compiled, options: &Options, launch: &mut Launch) -> Result<(), sim::Error> {
    let limits = sim::Options { threads: NonZeroUsize::MIN, ..sim::Options::default() };
    options.target().simulate("generated", compiled.bytes(), launch, &limits)?.fault.map_or(Ok(()), Err)
}

/// The output buffer of each program. They make one file, since starting the compiler costs more than one of them.
pub fn run_on_host(command: &str, programs: &[(u64, &Generated)]) -> Vec<Vec<u8>> {
    let mut source = format!("#define THREADS {THREADS}\n{}{PRELUDE}", include_str!("host.h"));
    let mut main = String::new();
    for (seed, program) in programs {
        let text = program.text.replace("extern \"C\"", "");
        let words = format!("{:?}", input_words(*seed)).replace(['[', ']'], "");
        let data = format!("alignas(16) u32 in[] = {{{words}}}, out[{OUTPUT_WORDS}];");
        let start = "void start() { generated(in, out, bits<Given>(in, 0)); }";
        writeln!(source, "namespace seed{seed} {{\n{text}{data}\n{start}\n}}").unwrap();
        writeln!(main, "run_block(seed{seed}::start), write(1, seed{seed}::out, {OUTPUT_BYTES});").unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let (file, binary) = (folder.path().join("host.cpp"), folder.path().join("host"));
    fs::write(&file, format!("{source}int main() {{\n{main}}}")).unwrap();

    let mut words = command.split_whitespace();
    let mut compiler = Command::new(words.next().expect("WARPSMITH_HOST_CXX names a compiler"));
    compiler.args(["-w", "-std=c++20", "-fno-strict-aliasing", "-ffp-contract=off", "-fno-exceptions"]).args(words);
    assert!(compiler.arg("-o").args([&binary, &file]).status().unwrap().success());
    let run = Command::new(binary).output().unwrap();
    assert!(run.status.success() && run.stderr.is_empty(), "{}: {}", run.status, String::from_utf8_lossy(&run.stderr));
    assert_eq!(run.stdout.len(), programs.len() * OUTPUT_BYTES);
    run.stdout.chunks(OUTPUT_BYTES).map(<[u8]>::to_vec).collect()
}
