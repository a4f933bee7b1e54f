//! What `--print-passes`, `--verify-ir` and `--time-passes` do between the steps of a compile.

use std::time::{Duration, Instant};

use warpsmith_ir::{Function, Module, text, verify};

use crate::Options;

pub struct Watch<'a> {
    options: &'a Options,
    log: String,
    /// When the current step began, if steps are timed.
    start: Option<Instant>,
    /// In order of first run.
    times: Vec<(&'static str, Duration)>,
}

impl Watch<'_> {
    pub fn new(options: &Options) -> Watch<'_> {
        Watch { options, log: String::new(), start: options.times_passes.then(Instant::now), times: Vec::new() }
    }

    /// Charges the time since the last step to this one.
    pub fn finish(&mut self, step: &'static str) {
        let Some(time) = self.start.map(|start| start.elapsed()) else { return };
        match self.times.iter_mut().find(|entry| entry.0 == step) {
            Some(entry) => entry.1 += time,
            None => self.times.push((step, time)),
        }
        self.start = Some(Instant::now());
    }

    pub fn observe(&mut self, pass: &'static str, module: &Module, changed: Option<&Function>) {
        self.finish(pass);
        let Some(function) = changed else { return };
        if self.options.prints_passes {
            self.log += &format!("; after {pass}\n{}", text::print_function(module, function));
        }
        if self.options.verifies
            && let Err(fault) = verify(module, function)
        {
            panic!("the IR is malformed after {pass}: {fault}");
        }
        self.start = self.start.map(|_| Instant::now());
    }

    pub fn into_log(mut self) -> String {
        let total: Duration = self.times.iter().map(|entry| entry.1).sum();
        for (step, time) in self.times.iter().chain(self.start.map(|_| ("total", total)).as_ref()) {
            let milliseconds = time.as_secs_f64() * 1e3;
            let share = time.div_duration_f64(total) * 100.0;
            self.log += &format!("{milliseconds:9.3} ms {share:5.1}%  {step}\n");
        }
        self.log
    }
}
