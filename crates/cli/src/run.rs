//! `warpsmith run`: launches a kernel, checks the result, and saves it.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use warpsmith::launch::{Error, Launch, Statistics, cuda};
use warpsmith::sim::{self, Binary, ptx};
use warpsmith::{Compiled, Emit, Options, Processor, Program, Target};

use crate::{Outcome, compile, disasm, refuse_command_line};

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
    let (file, name) = (&arguments.file, arguments.file.display().to_string());
    match (options.target(), compiled_extension(file, options)) {
        (Target::Ptx(processor), Some("ptx")) => run_ptx(arguments, processor, &name, Program::read(file)?.text())?,
        (Target::Ptx(_), Some(_)) => return Err(Error::new(format!("{name} is not code for this target")).into()),
        (Target::Ptx(processor), None) => {
            run_ptx(arguments, processor, &format!("{name} (as PTX)"), &compile_to_run(file, options)?.text)?
        }
        _ if matches!(arguments.device, Device::Gpu) => refuse_command_line("`--device gpu` takes only NVIDIA targets"),
        _ => {
            let (binary, mut launch) = (load_binary(file, options)?, Launch::read(&arguments.launch)?);
            let statistics = show(binary.run(&mut launch, &limits(arguments))?)?;
            finish(arguments, &launch, statistics)?
        }
    }
    Ok(())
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
    compile::compile(file, options).inspect(|compiled| eprint!("{}", compiled.log))
}

/// Reads code for the options' target, which is one of AMD's, or compiles it.
pub fn load_binary(file: &Path, options: &Options) -> Outcome<Binary> {
    let name = file.display().to_string();
    let binary = match (options.target(), compiled_extension(file, options)) {
        (Target::Ptx(_), _) => refuse_command_line("NVIDIA's targets have no shaders"),
        (_, Some("ptx")) => return Err(Error::new(format!("{name} is not code for this target")).into()),
        (_, Some(_)) => disasm::read(file)?,
        (_, None) => Binary::parse(&name, &compile_to_run(file, options)?.object)?,
    };
    if binary.target() != options.target().name() {
        return Err(Error::new(format!("{name} is code for {}, and not for this target", binary.target())).into());
    }
    Ok(binary)
}

/// Runs the PTX `text`, which messages call `name`.
fn run_ptx(arguments: &Arguments, processor: Processor, name: &str, text: &str) -> Result<(), Error> {
    let module = ptx::Module::parse(name, text)?;
    let mut launch = Launch::read(&arguments.launch)?;
    let statistics = match arguments.device {
        Device::Gpu => cuda::run(text, &module.kernels(), &mut launch).map(|()| Statistics::default())?,
        Device::Cpu => show(module.run(processor, &mut launch, &limits(arguments))?)?,
    };
    finish(arguments, &launch, statistics)
}

fn limits(arguments: &Arguments) -> sim::Options {
    sim::Options { instruction_budget: arguments.instruction_budget, ..Default::default() }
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
    match launch.check()? {
        0 => eprintln!("ok: the kernel finished; the launch file expects no values"),
        1 => eprintln!("ok: 1 buffer holds the expected values"),
        count => eprintln!("ok: {count} buffers hold the expected values"),
    }
    Ok(())
}
