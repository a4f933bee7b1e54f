//! What is done with an input of each kind. Sources are compiled to the end, and code is run for a moment.

use std::num::NonZeroUsize;

use warpsmith::launch::{Argument, Buffer, Element, Launch, Signature};
use warpsmith::sim::{self, Binary, ptx};
use warpsmith::{Options, Processor, Program};

pub enum Form {
    Text,
    Binary,
}

pub struct Parser {
    pub name: &'static str,
    pub form: Form,
    pub read: fn(&[u8]),
}

const ANY_TARGET: &[&str] = &["sm_90", "gfx1100", "sm_90", "cypress", "gfx600", "amdil"];

pub static PARSERS: [Parser; 13] = [
    Parser { name: "cuda", form: Form::Text, read: |input| compile("a.cu", input, ANY_TARGET) },
    Parser { name: "hip", form: Form::Text, read: |input| compile("a.hip", input, &["gfx1100", "gfx942"]) },
    Parser { name: "opencl", form: Form::Text, read: |input| compile("a.cl", input, ANY_TARGET) },
    Parser { name: "llvm", form: Form::Text, read: |input| compile("a.ll", input, ANY_TARGET) },
    Parser { name: "bitcode", form: Form::Binary, read: |input| compile("a.bc", input, &["sm_90"]) },
    Parser { name: "module", form: Form::Text, read: |input| compile("a.wsm", input, &["sm_90"]) },
    Parser { name: "tablegen", form: Form::Text, read: evaluate_tablegen },
    Parser { name: "ptx", form: Form::Text, read: run_ptx },
    Parser { name: "gcn", form: Form::Binary, read: run_binary },
    Parser { name: "r600", form: Form::Binary, read: run_binary },
    Parser { name: "amdil", form: Form::Binary, read: run_binary },
    Parser { name: "launch", form: Form::Text, read: read_launch },
    Parser { name: "npy", form: Form::Binary, read: read_array },
];

/// The length chooses the target, so a saved input fails in the same way again.
fn compile(name: &str, input: &[u8], targets: &[&str]) {
    let options = Options::parse(["--target", targets[input.len() % targets.len()]]).expect("the target exists");
    let _ = Program::from_bytes(name, input).compile(&options);
}

fn evaluate_tablegen(input: &[u8]) {
    let _ = match warpsmith_tablegen::Loader::new().load_text("a.td", String::from_utf8_lossy(input)) {
        Ok(records) => {
            records.write_records(&mut std::io::sink()).and_then(|()| records.write_json(&mut std::io::sink()))
        }
        Err(error) => std::io::Write::write_all(&mut std::io::sink(), error.to_string().as_bytes()),
    };
}

fn brief_run() -> sim::Options {
    sim::Options { instruction_budget: 2_000, threads: NonZeroUsize::MIN, finished_blocks: None }
}

/// Each parameter of a pointer's size gets the one buffer.
fn launch_of(kernel: Option<&str>, parameter_bytes: &[usize]) -> Launch {
    let argument = |&bytes: &usize| match bytes {
        8 => Argument::buffer(0, 0),
        _ => Argument::scalar(&vec![1; bytes.min(4096)]),
    };
    Launch {
        kernel: kernel.map(str::to_owned),
        block: [4, 1, 1],
        shared_bytes: 256,
        buffers: vec![Buffer::new("p", Element::U8, vec![0; 4096])],
        arguments: parameter_bytes.iter().map(argument).collect(),
        ..Launch::default()
    }
}

fn launches(kernels: &[Signature]) -> Vec<Launch> {
    kernels.iter().take(4).map(|kernel| launch_of(Some(&kernel.name), &kernel.parameter_bytes)).collect()
}

fn run_ptx(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let Ok(module) = ptx::Module::parse("a.ptx", &text) else { return };
    for mut launch in launches(&module.kernels()) {
        let _ = module.run(Processor::Sm90, &mut launch, &brief_run());
    }
}

fn run_binary(input: &[u8]) {
    let Ok(binary) = Binary::parse("a.o", input) else { return };
    binary.disassemble();
    let launches = match &binary {
        Binary::Gcn(module) => launches(&module.kernels()),
        _ => (1..=3).map(|pointers| launch_of(None, &vec![8; pointers])).collect(),
    };
    for mut launch in launches {
        let _ = binary.run(&mut launch, &brief_run());
    }
}

fn read_launch(input: &[u8]) {
    // A launch may rightly ask for gigabytes of buffers.
    let is_digit = |pair: &[u8]| pair.iter().all(u8::is_ascii_digit);
    if input.chunk_by(|&a, &b| is_digit(&[a, b])).any(|digits| (7..=10).contains(&digits.len())) {
        return;
    }
    if let Ok(launch) = Launch::parse(&String::from_utf8_lossy(input), "seeds/npy/launch.json".as_ref()) {
        let _ = launch.check();
    }
}

fn read_array(input: &[u8]) {
    std::fs::write("input.npy", input).expect("the current folder can be written");
    read_launch(br#"{"grid": [1], "block": [1], "buffers": {"p": {"file": "../../input.npy"}}}"#);
}
