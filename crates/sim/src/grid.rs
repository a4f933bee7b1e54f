//! Runs the blocks of a grid, in order, on host threads.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::{Error, Options, Report};

/// How many blocks one host thread keeps going at once, when they wait for one another.
const RESIDENT_BLOCKS: usize = 256;

#[derive(PartialEq)]
pub enum Progress {
    Finished,
    /// It seems to be waiting for another block to write something.
    Waiting,
}

/// The state of one block. It serves for one block after another.
pub trait Block {
    /// It fails if the host has no room for the block.
    fn start(&mut self, index: u64) -> Result<(), Error>;

    /// Runs on, taking each instruction from `budget`, and appending what is printed to `printed`.
    fn resume(&mut self, budget: &mut u64, printed: &mut String) -> Result<Progress, Error>;
}

/// The position in a grid or block of the element with number `index`.
pub fn coordinates(index: u64, extents: [u32; 3]) -> [u32; 3] {
    let [x, y, _] = extents.map(u64::from);
    [index % x, index / x % y, index / x / y].map(|coordinate| coordinate as u32)
}

pub fn describe_coordinates(index: u64, extents: [u32; 3]) -> String {
    let [x, y, z] = coordinates(index, extents);
    format!("({x}, {y}, {z})")
}

struct Queue {
    blocks: u64,
    next: AtomicU64,
    /// The lowest block that has faulted. Those below it still finish, so the fault reported is always the same.
    faulted: AtomicU64,
}

#[derive(Default)]
struct Worker {
    instructions: u64,
    printed: Vec<(u64, String)>,
    fault: Option<(u64, Error)>,
}

impl Worker {
    fn run<B: Block>(queue: &Queue, options: &Options, new_block: &impl Fn() -> B) -> Worker {
        let (mut worker, mut budget) = (Worker::default(), options.instruction_budget);
        let (mut resident, mut spare) = (VecDeque::new(), None);
        loop {
            if resident.len() < RESIDENT_BLOCKS {
                let index = queue.next.fetch_add(1, Relaxed);
                if index < queue.blocks.min(queue.faulted.load(Relaxed)) {
                    let mut block = spare.take().unwrap_or_else(new_block);
                    if let Err(fault) = block.start(index) {
                        return worker.stopped(queue, index, fault);
                    }
                    resident.push_back((index, block));
                }
            }
            let Some((index, mut block)) = resident.pop_front() else { return worker };
            let (before, mut printed) = (budget, String::new());
            let progress = block.resume(&mut budget, &mut printed);
            worker.instructions += before - budget;
            if !printed.is_empty() {
                worker.printed.push((index, printed));
            }
            match progress {
                Ok(Progress::Finished) => {
                    (spare, budget) = (Some(block), options.instruction_budget);
                    if let Some(count) = &options.finished_blocks {
                        count.fetch_add(1, Relaxed);
                    }
                }
                // What it waits for may never come.
                Ok(Progress::Waiting) if queue.faulted.load(Relaxed) != u64::MAX => return worker,
                Ok(Progress::Waiting) => resident.push_back((index, block)),
                Err(fault) => return worker.stopped(queue, index, fault),
            }
        }
    }

    fn stopped(self, queue: &Queue, block: u64, fault: Error) -> Worker {
        queue.faulted.fetch_min(block, Relaxed);
        Worker { fault: Some((block, fault)), ..self }
    }
}

pub fn run<B: Block>(extents: [u32; 3], options: &Options, new_block: impl Fn() -> B + Sync) -> Report {
    let blocks = extents.iter().map(|&extent| u64::from(extent)).product();
    let queue = Queue { blocks, next: AtomicU64::new(0), faulted: AtomicU64::new(u64::MAX) };
    let work = || Worker::run(&queue, options, &new_block);
    let workers = std::thread::scope(|scope| {
        // If the host gives fewer threads, each takes more blocks.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..blocks.min(options.threads.get() as u64)).map_while(spawn).collect();
        let mut workers = vec![work()];
        let joined = others.into_iter().map(|other| other.join());
        workers.extend(joined.map(|worker| worker.unwrap_or_else(|panic| std::panic::resume_unwind(panic))));
        workers
    });

    let fault = workers.iter().filter_map(|worker| worker.fault.as_ref()).min_by_key(|(index, _)| index);
    let mut printed: Vec<_> = workers.iter().flat_map(|worker| &worker.printed).collect();
    printed.retain(|(index, _)| fault.is_none_or(|(last, _)| index <= last));
    printed.sort_by_key(|(index, _)| index);
    Report {
        instructions: workers.iter().map(|worker| worker.instructions).sum(),
        printed: printed.into_iter().map(|(_, text)| text.as_str()).collect(),
        fault: fault.map(|(_, fault)| fault.clone()),
    }
}
