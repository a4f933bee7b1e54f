//! `warpsmith run`: launches a kernel, checks the result, and saves it.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use warpsmith::launch::{Error, Launch, Statistics, cuda};
use warpsmith::sim::{self, ptx};
use warpsmith::{Compiled, Emit, Options, Program, Target};

use crate::{Outcome, compile, console, disasm, refuse_command_line};

#[derive(Args)]
pub struct Arguments {
    /// A source file, a PTX file, or code for an AMD target (.hsaco, .o, .il)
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
    let target = options.target();
    if matches!(arguments.device, Device::Gpu) && !matches!(target, Target::Ptx(_)) {
        refuse_command_line("`--device gpu` takes only NVIDIA targets");
    }
    let (name, code) = load(&arguments.file, options)?;
    let mut launch = Launch::read(&arguments.launch)?;
    let statistics = match arguments.device {
        Device::Gpu => {
            let text = String::from_utf8_lossy(&code);
            cuda::run(&text, &ptx::Module::parse(&name, &text)?.kernels(), &mut launch)?;
            Statistics::default()
        }
        Device::Cpu => {
            let blocks = launch.grid.iter().fold(1u64, |blocks, &extent| blocks.saturating_mul(extent.into()));
            show(console::with_progress(blocks, |finished_blocks| {
                let instruction_budget = arguments.instruction_budget;
                let limits = sim::Options { instruction_budget, finished_blocks, ..Default::default() };
                target.simulate(&name, &code, &mut launch, &limits)
            })?)?
        }
    };
    Ok(finish(arguments, &launch, statistics)?)
}

/// The extension of a file that is not source.
fn compiled_extension<'a>(file: &'a Path, options: &Options) -> Option<&'a str> {
    let extension = file.extension()?.to_str().filter(|_| !options.names_language());
    extension.filter(|extension| ["ptx", "hsaco", "o", "il"].contains(extension))
}

fn compile_to_run(file: &Path, options: &Options) -> Outcome<Compiled> {
    let is_text = matches!(options.target(), Target::Ptx(_)) && options.emit() == Emit::Assembly;
    if options.emit() != Emit::Object && !is_text {
        refuse_command_line("what this `--emit` gives cannot be run");
    }
    compile::compile(file, options).inspect(|compiled| console::show(&compiled.log))
}

/// Reads code for the options' target, or compiles it. Gives it with what messages should call it.
pub fn load(file: &Path, options: &Options) -> Outcome<(String, Vec<u8>)> {
    let (name, is_ptx) = (file.display().to_string(), matches!(options.target(), Target::Ptx(_)));
    Ok(match compiled_extension(file, options) {
        Some("ptx") if is_ptx => (name, Program::read(file)?.text().into()),
        Some(extension) if is_ptx || extension == "ptx" => {
            return Err(Error::new(format!("{name} is not code for this target")).into());
        }
        Some(_) => (name, disasm::read(file)?),
        None => (if is_ptx { name + " (as PTX)" } else { name }, compile_to_run(file, options)?.bytes().into()),
    })
}

/// Passes on what a simulated kernel printed, and its fault.
fn show(report: sim::Report) -> Result<Statistics, Error> {
    // A reader that has gone away, as `head` does, is no reason to lose the results.
    let _ = std::io::stdout().write_all(report.printed.as_bytes());
    report.fault.map_or(Ok(Statistics { instructions: Some(report.instructions) }), Err)
}

fn finish(arguments: &Arguments, launch: &Launch, statistics: Statistics) -> Result<(), Error> {
    // Wrong results are saved too, so that they can be looked at.
    if let Some(folder) = &arguments.out {
        launch.save(folder, statistics)?;
    }
    console::show(&match launch.check()? {
        0 => "ok: the kernel finished; the launch file expects no values\n".into(),
        1 => "ok: 1 buffer holds the expected values\n".into(),
        count => format!("ok: {count} buffers hold the expected values\n"),
    });
    Ok(())
}
