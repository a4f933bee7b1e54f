//! Compiles IR to PTX and runs it in the simulator.
//!
//! Where the variable `PTXAS` names NVIDIA's assembler, that must accept each output too.

mod control_flow;
mod expressions;
mod files;
mod targets;

use std::process::Command;

use warpsmith_back_ptx::{EmitOptions, Target, emit};
use warpsmith_base::{Diagnostics, SourceMap, Span};
use warpsmith_ir::{Function, Linkage, Module, Param, Signature, Type};
use warpsmith_launch::{Argument, Buffer, Element, Launch};
use warpsmith_sim::{Options, ptx};

/// The PTX, if there is any, and the messages.
fn compile(module: &Module, sources: &SourceMap, target: &Target) -> (Option<String>, String) {
    for function in module.functions.values().filter(|function| function.is_defined()) {
        warpsmith_ir::verify(module, function).unwrap();
    }
    let mut diagnostics = Diagnostics::default();
    let text = emit(module, target, &EmitOptions::default(), sources, &mut diagnostics);
    if let (Some(text), Some(ptxas)) = (&text, std::env::var_os("PTXAS")) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("in.ptx"), text).unwrap();
        let arch = if target.processor().capability() < 75 { "sm_75" } else { target.name() };
        let done = Command::new(ptxas).args(["-O0", "-arch", arch, "in.ptx"]).current_dir(&folder).output().unwrap();
        assert!(done.status.success(), "{}\n{text}", String::from_utf8_lossy(&done.stderr));
    }
    (text, diagnostics.render(sources))
}

/// Runs a kernel whose one parameter is the address of `memory`. Returns the memory afterwards, and what it printed.
fn run(text: &str, target: &Target, threads: u32, memory: Vec<u8>) -> (Vec<u8>, String) {
    let mut launch = Launch {
        kernel: None,
        grid: [1; 3],
        block: [threads, 1, 1],
        dimensions: 1,
        shared_bytes: 256,
        buffers: vec![Buffer::new("memory", Element::U8, memory)],
        arguments: vec![Argument::buffer(0, 0)],
    };
    let module = ptx::Module::parse("out.ptx", text);
    let report = module.and_then(|module| module.run(target.processor(), &mut launch, &Options::default()));
    match report.and_then(|report| report.fault.map_or(Ok(report.printed), Err)) {
        Ok(printed) => (launch.buffers.remove(0).bytes, printed),
        Err(error) => panic!("on {}: {error}", target.name()),
    }
}

fn empty_kernel() -> Function {
    let signature = Signature { params: vec![Param::scalar(Type::GlobalPtr)], results: Vec::new() };
    let mut kernel = Function::new("test".to_owned(), Span::NONE, Linkage::Exported, signature);
    kernel.attributes.is_kernel = true;
    kernel
}

fn compile_kernel(kernel: Function, target: &Target) -> String {
    let mut module = Module::default();
    module.functions.push(kernel);
    let (text, messages) = compile(&module, &SourceMap::default(), target);
    text.unwrap_or_else(|| panic!("{messages}"))
}

fn to_bytes(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn to_words(bytes: &[u8]) -> Vec<u64> {
    bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
}
