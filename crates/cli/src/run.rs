//! `warpsmith run`: launches a kernel, checks the result, and saves it.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use warpsmith::launch::{Error, Launch, Statistics, cuda};
use warpsmith::sim::{self, ptx};
use warpsmith::{Emit, Options, Processor, Program, Target};

use crate::{Outcome, compile, refuse_command_line};

#[derive(Args)]
pub struct Arguments {
    /// A CUDA C++ or PTX file
    file: PathBuf,
    /// The launch file: the grid, buffers, arguments and expected results
    #[arg(long, value_name = "FILE")]
    launch: PathBuf,
    /// Write each buffer here as NAME.npy, with stats.json
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Device::Cpu)]
    device: Device,
    /// On the CPU, stop once this many warp instructions have run without any block finishing
    #[arg(long, value_name = "N", default_value_t = sim::Options::DEFAULT_INSTRUCTION_BUDGET)]
    instruction_budget: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Device {
    /// The simulator
    Cpu,
    /// The first NVIDIA GPU
    Gpu,
}

pub fn main(arguments: &Arguments, options: &Options) -> Outcome {
    let file = &arguments.file;
    let Target::Ptx(processor) = options.target() else { refuse_command_line("`run` takes only PTX targets") };
    if file.extension().is_some_and(|extension| extension == "ptx") && !options.names_language() {
        let program = Program::read(file)?;
        return Ok(run_ptx(arguments, processor, program.name(), program.text())?);
    }
    if !matches!(options.emit(), Emit::Object | Emit::Assembly) {
        refuse_command_line("`run` cannot run what this `--emit` gives");
    }
    let compiled = compile::compile(file, options)?;
    eprint!("{}", compiled.log);
    Ok(run_ptx(arguments, processor, &format!("{} (as PTX)", file.display()), &compiled.text)?)
}

/// Runs the PTX `text`, which messages call `name`.
fn run_ptx(arguments: &Arguments, processor: Processor, name: &str, text: &str) -> Result<(), Error> {
    let module = ptx::Module::parse(name, text)?;
    let mut launch = Launch::read(&arguments.launch)?;
    let mut statistics = Statistics::default();
    match arguments.device {
        Device::Gpu => cuda::run(text, &module.kernels(), &mut launch)?,
        Device::Cpu => {
            let limits = sim::Options { instruction_budget: arguments.instruction_budget, ..Default::default() };
            let report = module.run(processor, &mut launch, &limits)?;
            // A reader that has gone away, as `head` does, is no reason to lose the results.
            let _ = std::io::stdout().write_all(report.printed.as_bytes());
            report.fault.map_or(Ok(()), Err)?;
            statistics.instructions = Some(report.instructions);
        }
    }
    // Wrong results are saved too, so that they can be looked at.
    if let Some(folder) = &arguments.out {
        launch.save(folder, statistics)?;
    }
    match launch.check()? {
        0 => eprintln!("ok: the kernel finished; the launch file expects no values"),
        1 => eprintln!("ok: 1 buffer holds the expected values"),
        count => eprintln!("ok: {count} buffers hold the expected values"),
    }
    Ok(())
}
