//! `warpsmith run`: launches a kernel, checks the result, and saves it.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use warpsmith::Options;
use warpsmith::launch::{Error, Launch, Statistics, cuda};
use warpsmith::sim::{self, ptx};

use crate::input::{self, Code};
use crate::{Outcome, console, output, refuse_command_line};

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
    if matches!(arguments.device, Device::Gpu) && !target.is_ptx() {
        refuse_command_line("`--device gpu` takes only NVIDIA targets");
    }
    let Code { name, bytes: code, files } = input::code(&arguments.file, options)?;
    let (mut launch, arrays) = Launch::read_with_arrays(&arguments.launch)?;
    if let Some(folder) = &arguments.out {
        let results: Vec<PathBuf> = launch.saved_names().iter().map(|name| folder.join(name)).collect();
        output::refuse_overwriting(files.iter().chain(&arrays).chain([&arguments.launch]), &results);
    }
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
