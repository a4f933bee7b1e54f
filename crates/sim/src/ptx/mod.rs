//! The PTX simulator.
//!
//! [`Module::parse`] reads the declarations. A launch then decodes each function that its kernel can reach into a
//! list of closures over rows of 32 lanes, and steps warps through those.

mod access;
mod arithmetic;
mod block;
mod body;
mod bulk;
mod collective;
mod comparison;
mod context;
mod control;
mod convert;
mod declaration;
mod decode;
mod frame;
mod integer;
mod lexer;
mod link;
mod matrix;
mod mbarrier;
mod outline;
mod program;
mod system;
mod warp;
mod wgmma;

use warpsmith_base::{Diagnostic, SourceMap, Span, Text};
use warpsmith_isa_ptx::{MAX_BLOCK_DEPTH, MAX_GRID, Processor};
use warpsmith_launch::{Launch, Signature};

use crate::{Error, Options, Report, grid};
use outline::Outline;

/// A problem with the PTX text, at a byte offset.
struct Problem {
    offset: u32,
    cause: String,
}

type Parsed<T> = Result<T, Problem>;

#[cold]
fn problem<T>(offset: u32, cause: impl Into<String>) -> Parsed<T> {
    Err(Problem { offset, cause: cause.into() })
}

/// The text of a module, for messages.
struct Source {
    map: SourceMap,
    start: Span,
}

impl Source {
    fn span(&self, offset: u32) -> Span {
        self.start.offset(offset as usize)
    }

    fn error(&self, problem: Problem) -> Error {
        Error::located(&Diagnostic::error(self.span(problem.offset), problem.cause), &self.map)
    }
}

pub struct Module<'a> {
    text: &'a str,
    source: Source,
    outline: Outline<'a>,
}

impl<'a> Module<'a> {
    /// Reads the declarations of `text`. Messages call it `name`.
    pub fn parse(name: &str, text: &'a str) -> Result<Module<'a>, Error> {
        if text.len() > warpsmith_base::limits::FILE_BYTES {
            return Err(Error::new(format!("{name} is over {} MiB", warpsmith_base::limits::FILE_BYTES >> 20)));
        }
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\0');
        let mut map = SourceMap::default();
        let file = map.add(Text::copy_of(name), Text::copy_of(text));
        let source = Source { start: map.start(file), map };
        let outline = Outline::parse(text).map_err(|problem| source.error(problem))?;
        Ok(Module { text, source, outline })
    }

    pub fn kernels(&self) -> Vec<Signature> {
        let signature = |kernel: &outline::Function| Signature {
            name: kernel.name.to_owned(),
            parameter_bytes: kernel.parameters.iter().map(|parameter| parameter.size() as usize).collect(),
        };
        self.outline.kernels().map(signature).collect()
    }

    /// Runs `launch` as `processor` would, and leaves the results in its buffers.
    ///
    /// An error means that it could not start. A kernel that starts and then faults says so in its report.
    pub fn run(&self, processor: Processor, launch: &mut Launch, options: &Options) -> Result<Report, Error> {
        let index = launch.choose_kernel(&self.kernels())?;
        let kernel = self.outline.kernels().nth(index).expect("`kernels` lists the same functions");
        let located = |problem| self.source.error(problem);
        launch.place_local_arguments(self.text);
        self.check_launch(kernel, processor, launch).map_err(located)?;
        let program = link::link(&self.outline, kernel, processor, launch).map_err(located)?;

        let options = options.for_blocks(program.depends_on_block_order);
        let report = grid::run(launch.grid, &options, || block::Block::new(&program, &self.source));
        program.global.copy_back(&program.buffer_addresses, &mut launch.buffers);
        Ok(report)
    }

    fn check_launch(&self, kernel: &outline::Function, processor: Processor, launch: &Launch) -> Parsed<()> {
        let (target, offset) = self.outline.target;
        let runs = if target.is_portable() {
            target.capability() <= processor.capability()
        } else {
            target.capability() == processor.capability()
        };
        if !runs {
            return problem(offset, format!("code for {} does not run on {}", target.name(), processor.name()));
        }
        let threads = |extents: [u32; 3]| extents.into_iter().map(u128::from).product::<u128>();
        let most = kernel.most_threads.map_or(u128::MAX, threads).min(processor.max_block_threads().into());
        let (name, Launch { grid, block, .. }) = (kernel.name, launch);
        let cause = if threads(*block) > most {
            format!("'{name}' takes at most {most} threads a block, and the launch has {block:?}")
        } else if block[2] > MAX_BLOCK_DEPTH {
            format!("a block is at most {MAX_BLOCK_DEPTH} threads deep, and the launch has {block:?}")
        } else if let Some(required) = kernel.required_threads.filter(|required| required != block) {
            format!("'{name}' requires a block of {required:?}, and the launch has {block:?}")
        } else if grid.iter().zip(MAX_GRID).any(|(&extent, most)| extent > most) {
            format!("a grid is at most {MAX_GRID:?}, and the launch has {grid:?}")
        } else {
            return Ok(());
        };
        problem(kernel.offset, cause)
    }
}
