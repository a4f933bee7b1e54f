//! `warpsmith run`: launches a kernel, checks the result, and saves it.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use warpsmith_isa_ptx::Processor;
use warpsmith_launch::{Error, Launch, Statistics, cuda};
use warpsmith_sim::ptx;

#[derive(Args)]
pub struct Options {
    /// The PTX file
    file: PathBuf,
    /// The processor to run as, such as sm_90
    #[arg(long, value_parser = parse_processor)]
    target: Processor,
    /// The launch file: the grid, buffers, arguments and expected results
    #[arg(long, value_name = "FILE")]
    launch: PathBuf,
    /// Write each buffer here as NAME.npy, with stats.json
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Device::Cpu)]
    device: Device,
    /// On the CPU, stop once this many warp instructions have run without any block finishing
    #[arg(long, value_name = "N", default_value_t = warpsmith_sim::Options::DEFAULT_INSTRUCTION_BUDGET)]
    instruction_budget: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Device {
    /// The simulator
    Cpu,
    /// The first NVIDIA GPU
    Gpu,
}

fn parse_processor(name: &str) -> Result<Processor, &'static str> {
    Processor::from_name(name).ok_or("there is no such processor")
}

pub fn main(options: &Options) -> ExitCode {
    match run(options) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<(), Error> {
    let name = options.file.display().to_string();
    let bytes = std::fs::read(&options.file).map_err(|cause| Error::new(format!("cannot read {name}: {cause}")))?;
    run_ptx(options, &name, &String::from_utf8_lossy(&bytes))
}

/// Runs the PTX `text`, which messages call `name`.
fn run_ptx(options: &Options, name: &str, text: &str) -> Result<(), Error> {
    let module = ptx::Module::parse(name, text)?;
    let mut launch = Launch::read(&options.launch)?;
    let mut statistics = Statistics::default();
    match options.device {
        Device::Gpu => cuda::run(text, &module.kernels(), &mut launch)?,
        Device::Cpu => {
            let limits =
                warpsmith_sim::Options { instruction_budget: options.instruction_budget, ..Default::default() };
            let report = module.run(options.target, &mut launch, &limits)?;
            // A reader that has gone away, as `head` does, is no reason to lose the results.
            let _ = std::io::stdout().write_all(report.printed.as_bytes());
            report.fault.map_or(Ok(()), Err)?;
            statistics.instructions = Some(report.instructions);
        }
    }
    // Wrong results are saved too, so that they can be looked at.
    if let Some(folder) = &options.out {
        launch.save(folder, statistics)?;
    }
    match launch.check()? {
        0 => eprintln!("ok: the kernel finished; the launch file expects no values"),
        1 => eprintln!("ok: 1 buffer holds the expected values"),
        count => eprintln!("ok: {count} buffers hold the expected values"),
    }
    Ok(())
}
