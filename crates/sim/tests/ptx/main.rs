//! The PTX simulator, on small kernels.

mod asynchronous;
mod checks;
mod control;
mod instructions;
mod matrix;

use warpsmith_isa_ptx::Processor;
use warpsmith_launch::{Argument, Buffer, Element, Launch};
use warpsmith_sim::{Options, Report, ptx};

const WORDS: usize = 256;

/// A kernel, and the shape of its launch.
struct Kernel<'a> {
    declarations: &'a str,
    /// Starts with `%out` at a buffer of zeroed words, `%own` at the word of this thread in its block, and `%t` as
    /// the thread's index. Its first line is line 10 where there are no declarations.
    body: &'a str,
    blocks: u32,
    threads: u32,
}

fn kernel(threads: u32, body: &str) -> Kernel<'_> {
    Kernel { declarations: "", body, blocks: 1, threads }
}

impl Kernel<'_> {
    fn text(&self) -> String {
        format!(
            ".version 8.7\n.target sm_90\n.address_size 64\n{}\n.visible .entry test(.param .u64 buffer) {{
            .reg .pred %p<4>; .reg .b16 %h<4>; .reg .b32 %t, %r<24>; .reg .b64 %out, %own, %d<8>;
            ld.param.u64 %out, [buffer];\nmov.u32 %t, %tid.x;\nmad.wide.u32 %own, %t, 4, %out;\n{}\n}}",
            self.declarations, self.body
        )
    }

    fn launch_text(&self, text: &str) -> Result<(Vec<u32>, Report), String> {
        self.launch_on(Processor::Sm90, text)
    }

    fn launch_on(&self, processor: Processor, text: &str) -> Result<(Vec<u32>, Report), String> {
        let mut launch = Launch {
            grid: [self.blocks, 1, 1],
            block: [self.threads, 1, 1],
            buffers: vec![Buffer::new("out", Element::U32, vec![0; 4 * WORDS])],
            arguments: vec![Argument::buffer(0, 0)],
            ..Launch::default()
        };
        let options = Options { instruction_budget: 1_000_000, ..Options::default() };
        let run = ptx::Module::parse("test.ptx", text).and_then(|module| module.run(processor, &mut launch, &options));
        let report = run.map_err(|error| error.to_string())?;
        let words = launch.buffers[0].bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        report.fault.clone().map_or(Ok((words, report)), |fault| Err(fault.to_string()))
    }

    fn run(&self) -> (Vec<u32>, Report) {
        self.launch_text(&self.text()).unwrap_or_else(|error| panic!("{error}"))
    }

    fn words(&self) -> Vec<u32> {
        self.run().0
    }

    /// Checks that each thread's own word is `expected` of its index.
    #[track_caller]
    fn gives(&self, expected: impl Fn(u32) -> u32) {
        assert_eq!(self.words()[..self.threads as usize], (0..self.threads).map(expected).collect::<Vec<_>>());
    }

    #[track_caller]
    fn fails_with(&self, parts: &[&str]) {
        let error = self.launch_text(&self.text()).map(|_| ()).unwrap_err();
        assert!(parts.iter().all(|part| error.contains(part)), "{error}");
    }
}
