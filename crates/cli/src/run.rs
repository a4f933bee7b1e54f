//! `warpsmith run`: launches a kernel, checks the result, and saves it.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use warpsmith::launch::{Error, Launch, Statistics, cuda};
use warpsmith::sim::{self, gcn, ptx};
use warpsmith::{Emit, Options, Processor, Program, Target};

use crate::{Outcome, compile, disasm, refuse_command_line};

#[derive(Args)]
pub struct Arguments {
    /// A source file, a PTX file, or an AMD code object (.hsaco, .o)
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
    let extension = file.extension().and_then(|extension| extension.to_str()).filter(|_| !options.names_language());
    let compile = || {
        let is_text = matches!(options.target(), Target::Ptx(_)) && options.emit() == Emit::Assembly;
        if options.emit() != Emit::Object && !is_text {
            refuse_command_line("`run` cannot run what this `--emit` gives");
        }
        compile::compile(file, options).inspect(|compiled| eprint!("{}", compiled.log))
    };
    match (options.target(), extension) {
        (Target::Ptx(processor), Some("ptx")) => run_ptx(arguments, processor, &name, Program::read(file)?.text())?,
        (Target::Gcn(_), Some("hsaco" | "o")) => run_code_object(arguments, options, &disasm::read(file)?)?,
        (_, Some("ptx" | "hsaco" | "o")) => {
            return Err(Error::new(format!("{name} is not code for this target")).into());
        }
        (Target::Ptx(processor), _) => run_ptx(arguments, processor, &format!("{name} (as PTX)"), &compile()?.text)?,
        (Target::Gcn(_), _) => run_code_object(arguments, options, &gcn::Module::parse(&name, &compile()?.object)?)?,
    }
    Ok(())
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

fn run_code_object(arguments: &Arguments, options: &Options, module: &gcn::Module) -> Result<(), Error> {
    if let Device::Gpu = arguments.device {
        refuse_command_line("`--device gpu` takes only NVIDIA targets");
    }
    if options.target() != Target::Gcn(module.processor()) {
        let (file, processor) = (arguments.file.display(), module.processor().name());
        return Err(Error::new(format!("{file} is code for {processor}, and not for this target")));
    }
    let mut launch = Launch::read(&arguments.launch)?;
    let statistics = show(module.run(&mut launch, &limits(arguments))?)?;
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
