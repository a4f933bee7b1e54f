//! Runs the warps of one block in turn, keeps its barriers, and words its faults.

use warpsmith_base::{Diagnostic, Span};

use super::Source;
use super::context::{BlockState, Fault, FaultDetail};
use super::program::{BARRIERS, GROUP_WARPS, LANES, Mask, Program, first_lane};
use super::warp::{Arrival, Stop, Warp};
use crate::Error;
use crate::grid::{self, Progress, describe_coordinates};
use crate::shared::SharedMemory;

/// After this many turns in which warps spin, the block lets others run.
const SPINNING_ROUNDS: u32 = 64;

/// The threads that have come to one barrier so far.
#[derive(Clone, Default)]
struct Gathering {
    /// For each warp, its lanes that have arrived. Empty while none has.
    arrived: Vec<Mask>,
    ayes: u32,
    threads: Option<u32>,
    /// The instruction that all threads must use, if there is one.
    site: Option<u32>,
}

pub struct Block<'p> {
    program: &'p Program,
    source: &'p Source,
    state: BlockState,
    warps: Vec<Warp<'p>>,
    barriers: Vec<Gathering>,
}

impl grid::Block for Block<'_> {
    fn start(&mut self, index: u64) -> Result<(), Error> {
        (self.state.index, self.state.clock) = (index, 0);
        self.barriers.fill(Gathering::default());
        for warp in 0..self.warps.len() {
            self.warps[warp].start(index).map_err(|fault| self.error(warp, self.warps[warp].site, fault))?;
        }
        self.state.shared.reset().map_err(Error::new)
    }

    fn resume(&mut self, budget: &mut u64, printed: &mut String) -> Result<Progress, Error> {
        self.state.budget = *budget;
        let progress = self.run();
        *budget = self.state.budget;
        *printed += &std::mem::take(&mut self.state.printed);
        progress
    }
}

impl<'p> Block<'p> {
    pub fn new(program: &'p Program, source: &'p Source) -> Block<'p> {
        let threads = program.block_threads();
        let shared = SharedMemory::new(&program.shared, threads, LANES);
        let state = BlockState { index: 0, shared, printed: String::new(), budget: 0, clock: 0 };
        let warps = (0..threads.div_ceil(LANES)).map(|index| Warp::new(program, index)).collect();
        let barriers = vec![Gathering::default(); BARRIERS + threads.div_ceil(GROUP_WARPS * LANES)];
        Block { program, source, state, warps, barriers }
    }

    fn run(&mut self) -> Result<Progress, Error> {
        let mut spinning_rounds = 0;
        while spinning_rounds < SPINNING_ROUNDS {
            let (mut spins, mut passed_barrier) = (false, false);
            for index in 0..self.warps.len() {
                let spun = self.run_warp(index, &mut passed_barrier);
                spins |= spun.map_err(|fault| self.error(index, self.warps[index].site, fault))?;
            }
            if !spins && !passed_barrier {
                return self.check_finished().map(|()| Progress::Finished);
            }
            spinning_rounds += u32::from(spins);
        }
        Ok(Progress::Waiting)
    }

    /// Runs a warp as far as it can go. Returns whether it is spinning.
    fn run_warp(&mut self, index: usize, passed_barrier: &mut bool) -> Result<bool, Fault> {
        loop {
            match self.warps[index].run(&mut self.state)? {
                Stop::Arrived(arrival) => {
                    self.arrive(index, &arrival)?;
                    // A warp that does not wait may come to the same barrier again.
                    *passed_barrier |= !arrival.barrier.waits && self.try_to_pass(arrival.number);
                }
                stop => {
                    (0..self.barriers.len()).for_each(|number| *passed_barrier |= self.try_to_pass(number));
                    return Ok(matches!(stop, Stop::Spinning));
                }
            }
        }
    }

    fn arrive(&mut self, warp: usize, arrival: &Arrival) -> Result<(), Fault> {
        let lane = first_lane(arrival.mask);
        let exists = arrival.number < BARRIERS || arrival.barrier.is_of_group;
        let Some(gathering) = self.barriers.get_mut(arrival.number).filter(|_| exists) else {
            return Err(Fault::new(lane, format!("uses barrier {}, of {BARRIERS}", arrival.number)));
        };
        if arrival.barrier.is_aligned && arrival.threads.is_none() {
            let site = *gathering.site.get_or_insert(arrival.site);
            if site != arrival.site {
                let fault = Fault::new(lane, "waits at a barrier that not all threads reach");
                return Err(fault.related_to(site, "other threads of the block wait at this barrier instead"));
            }
        }
        gathering.arrived.resize(self.warps.len(), 0);
        gathering.arrived[warp] |= arrival.mask;
        gathering.ayes += arrival.ayes.count_ones();
        gathering.threads = arrival.threads;
        if arrival.threads.is_some() {
            self.state.shared.release(warp);
        }
        Ok(())
    }

    /// Opens a barrier if all the threads that it awaits are there. Those that have exited are not awaited.
    fn try_to_pass(&mut self, number: usize) -> bool {
        let gathering = &self.barriers[number];
        let warps = || gathering.arrived.iter().zip(&self.warps);
        let complete = warps().filter(|&(&arrived, warp)| arrived != 0 && warp.alive & !arrived == 0).count();
        let everyone = complete > 0 && warps().all(|(&arrived, warp)| warp.alive & !arrived == 0);
        if !everyone && gathering.threads.is_none_or(|threads| complete * LANES < threads as usize) {
            return false;
        }
        let gathering = std::mem::take(&mut self.barriers[number]);
        let total = gathering.arrived.iter().map(|lanes| lanes.count_ones()).sum();
        for (index, warp) in self.warps.iter_mut().enumerate().filter(|(index, _)| gathering.arrived[*index] != 0) {
            warp.pass_barrier(number, gathering.ayes, total);
            if !everyone {
                self.state.shared.acquire(index);
            }
        }
        if everyone {
            self.state.shared.barrier();
        }
        true
    }

    /// Nothing can run any more: any thread that has not exited never will.
    fn check_finished(&self) -> Result<(), Error> {
        let waits = || self.warps.iter().flat_map(Warp::waits);
        let Some(wait) = waits().min_by_key(|wait| wait.is_at_barrier) else { return Ok(()) };
        let awaited =
            if wait.is_at_barrier { "at a barrier that not all threads reach" } else { "for lanes that never come" };
        let mut fault = Fault::new(wait.lane, format!("waits {awaited}"));
        if let Some(other) = waits().find(|other| other.site != wait.site) {
            fault = fault.related_to(other.site, "other threads of the block wait here instead");
        }
        Err(self.error(wait.warp, wait.site, fault))
    }

    fn error(&self, warp: usize, site: u32, fault: Fault) -> Error {
        let (FaultDetail { lane, cause, related }, program) = (*fault.0, self.program);
        let span = |site: u32| self.source.span(program.sites[site as usize].offset);
        let thread = describe_coordinates((warp * LANES + lane) as u64, program.block);
        let block = describe_coordinates(self.state.index, program.grid);
        let mut diagnostic = Diagnostic::error(span(site), format!("thread {thread} of block {block} {cause}"));
        if let Some((file, line)) = program.sites[site as usize].origin
            && let Some((_, name)) = program.files.iter().find(|(number, _)| *number == file)
        {
            diagnostic = diagnostic.with_note(Span::NONE, format!("that instruction comes from {name}:{line}"));
        }
        if let Some((site, note)) = related {
            diagnostic = diagnostic.with_note(span(site), note);
        }
        Error::located(&diagnostic, &self.source.map)
    }
}
