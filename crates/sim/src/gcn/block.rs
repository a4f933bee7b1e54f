//! Runs the waves of one work-group in turn, keeps its barrier, and words its faults.

use super::program::Program;
use super::wave::{Stop, Wave};
use crate::Error;
use crate::grid::{self, Progress};
use crate::shared::SharedMemory;
use crate::wave::{Fault, Shape};

/// After this many turns in which waves poll memory, the block lets others run.
const POLLING_ROUNDS: u32 = 64;

/// What the waves of a work-group share.
pub struct Group {
    pub lds: SharedMemory,
    pub budget: u64,
    /// How many barriers all waves have come to.
    pub barriers: u64,
}

pub struct Block<'p> {
    program: &'p Program<'p>,
    index: u64,
    group: Group,
    waves: Vec<Wave<'p>>,
}

impl grid::Block for Block<'_> {
    fn start(&mut self, index: u64) -> Result<(), Error> {
        (self.index, self.group.barriers) = (index, 0);
        self.waves.iter_mut().for_each(|wave| wave.start(index));
        self.group.lds.reset().map_err(Error::new)
    }

    fn resume(&mut self, budget: &mut u64, _: &mut String) -> Result<Progress, Error> {
        self.group.budget = *budget;
        let progress = self.run();
        *budget = self.group.budget;
        progress
    }
}

impl<'p> Block<'p> {
    pub fn new(program: &'p Program) -> Block<'p> {
        let count = program.block_threads().div_ceil(program.lanes());
        // The lanes of a wave run in step, so to the race checker a wave is one thread.
        let group = Group { lds: SharedMemory::new(&program.shared, count, 1), budget: 0, barriers: 0 };
        Block { program, index: 0, group, waves: (0..count).map(|index| Wave::new(program, index)).collect() }
    }

    fn run(&mut self) -> Result<Progress, Error> {
        let mut polling_rounds = 0;
        while polling_rounds < POLLING_ROUNDS {
            let mut polls = false;
            for index in 0..self.waves.len() {
                let stop = self.waves[index].run(&mut self.group);
                polls |= stop.map_err(|fault| self.error(index, &fault))? == Stop::Polling;
            }
            // Waves that have ended are not waited for.
            let live = self.waves.iter().filter(|wave| !wave.has_ended);
            let Some(signalled) = live.map(|wave| wave.signals).min() else { return Ok(Progress::Finished) };
            if signalled > self.group.barriers {
                self.group.barriers = signalled;
                self.group.lds.barrier();
            }
            polling_rounds += u32::from(polls);
        }
        Ok(Progress::Waiting)
    }

    #[cold]
    fn error(&self, wave: usize, fault: &Fault) -> Error {
        let (program, module) = (self.program, self.program.module);
        let shape = Shape { grid: program.grid, block: program.block, lanes: program.lanes() };
        let mut text = fault.text(shape, self.index, wave, &module.describe(self.waves[wave].site));
        if let Some((role, site)) = fault.related {
            text += &format!("\n  {role}: {}", module.describe(site));
        }
        Error::new(text)
    }
}
