//! Steps one warp, and schedules its lanes when they diverge.
//!
//! Lanes that run together form a path. Where a path splits, its parts wait for each other at the branch's
//! post-dominator, as on hardware. But that wait yields: if the other lanes cannot get there, because they spin on a
//! lock or wait at a `.sync` instruction or a barrier, the lanes that have arrived go on without them.

use std::cell::Cell;
use std::rc::Rc;

use super::context::{BlockState, Context, Fault, WarpState};
use super::frame::Frames;
use super::program::{
    Action, Barrier, Call, Callee, Instruction, LANES, Mask, Program, Row, first_lane, lanes, true_lanes,
};

/// After this many polls in a row, a path lets others run.
const POLLS: u32 = 128;

/// A place where the parts of a split path meet.
struct Join {
    frame: usize,
    position: usize,
    /// The lanes that are still awaited.
    lanes: Cell<Mask>,
    outer: Option<Rc<Join>>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Ready,
    Spinning,
    AtJoin,
    /// At a collective instruction that these lanes must all come to.
    AtCollective(Mask),
    AtBarrier(usize),
}

#[derive(Clone)]
struct Path {
    frame: usize,
    position: usize,
    mask: Mask,
    join: Option<Rc<Join>>,
    state: State,
}

impl Path {
    fn has_join(&self, join: &Option<Rc<Join>>) -> bool {
        self.join.as_ref().map(Rc::as_ptr) == join.as_ref().map(Rc::as_ptr)
    }

    /// Arranges for its lanes to meet again at `position`.
    fn meet_at(&mut self, position: Option<usize>) {
        let is_new = |&position: &usize| {
            self.join.as_ref().is_none_or(|join| (join.frame, join.position) != (self.frame, position))
        };
        if let Some(position) = position.filter(is_new) {
            let outer = self.join.take();
            self.join = Some(Rc::new(Join { frame: self.frame, position, lanes: Cell::new(self.mask), outer }));
        }
    }

    /// Takes its lanes out of the innermost join.
    fn leave_join(&mut self) {
        if let Some(join) = self.join.take() {
            join.lanes.set(join.lanes.get() & !self.mask);
            self.join.clone_from(&join.outer);
        }
    }
}

/// Some lanes that have come to a barrier.
pub struct Arrival<'p> {
    pub barrier: &'p Barrier,
    pub number: usize,
    pub threads: Option<u32>,
    pub site: u32,
    pub mask: Mask,
    /// Those whose predicate is true, where the barrier has one.
    pub ayes: Mask,
}

/// One lane of a path that cannot go on.
pub struct Wait {
    pub warp: usize,
    pub lane: usize,
    pub site: u32,
    pub is_at_barrier: bool,
}

pub enum Stop<'p> {
    /// Every lane has exited or is at a barrier.
    Blocked,
    Spinning,
    Arrived(Arrival<'p>),
}

pub struct Warp<'p> {
    program: &'p Program,
    pub state: WarpState,
    frames: Frames,
    paths: Vec<Path>,
    /// The lanes that have not exited.
    pub alive: Mask,
    /// The instruction that ran last, which is the one at fault if any is.
    pub site: u32,
}

impl<'p> Warp<'p> {
    pub fn new(program: &'p Program, index: usize) -> Warp<'p> {
        let state = WarpState { index, stacks: Default::default(), shown: [0; LANES], participants: 0, polls: 0 };
        Warp { program, state, frames: Frames::default(), paths: Vec::new(), alive: 0, site: 0 }
    }

    pub fn start(&mut self, block: u64) -> Result<(), Fault> {
        let threads = (self.program.block_threads() - self.state.index * LANES).min(LANES);
        self.alive = Mask::MAX >> (LANES - threads);
        self.frames.clear();
        self.site = self.program.functions[0].code[0].site;
        let frame = self.frames.enter((self.program, block), &mut self.state, 0, self.alive, None)?;
        self.paths = vec![Path { frame, position: 0, mask: self.alive, join: None, state: State::Ready }];
        Ok(())
    }

    fn instruction(&self, path: &Path) -> &'p Instruction {
        &self.program.functions[self.frames[path.frame].function].code[path.position]
    }

    pub fn run(&mut self, block: &mut BlockState) -> Result<Stop<'p>, Fault> {
        loop {
            if let Some(index) = self.paths.iter().rposition(|path| path.state == State::Ready) {
                let path = self.paths.remove(index);
                if let Some(arrival) = self.follow(path, block)? {
                    return Ok(Stop::Arrived(arrival));
                }
            } else if !(self.finish_join() || self.finish_collective(block)? || self.abandon_join()) {
                let mut stop = Stop::Blocked;
                for path in self.paths.iter_mut().filter(|path| path.state == State::Spinning) {
                    (path.state, stop) = (State::Ready, Stop::Spinning);
                }
                return Ok(stop);
            }
        }
    }

    /// Adds a path, as part of an equal one if there is such.
    fn add(&mut self, path: Path) {
        let key = |path: &Path| (path.frame, path.position, path.state);
        match self.paths.iter_mut().find(|other| key(other) == key(&path) && other.has_join(&path.join)) {
            Some(other) => other.mask |= path.mask,
            None if path.mask != 0 => self.paths.push(path),
            None => {}
        }
    }

    /// Runs a path until it ends, splits or must wait.
    fn follow(&mut self, mut path: Path, block: &mut BlockState) -> Result<Option<Arrival<'p>>, Fault> {
        self.state.polls = 0;
        let Some((instruction, active)) = self.run_straight(&mut path, block)? else {
            self.add(path);
            return Ok(None);
        };
        if active != path.mask {
            // The lanes whose guard is false go on to the next instruction.
            path.meet_at(instruction.rejoin);
            self.add(Path { position: path.position + 1, mask: path.mask & !active, ..path.clone() });
            path.mask = active;
        }
        let leader = first_lane(active);
        let rows = self.frames.rows(path.frame);
        match &instruction.action {
            Action::Compute(_) | Action::Effect(_) => unreachable!("these never interrupt a path"),
            &Action::Jump(position) => self.add(Path { position, ..path }),
            Action::Switch(index, targets) => {
                path.meet_at(instruction.rejoin);
                for (index, mask) in groups(rows[*index].map(|index| u64::from(index as u32)), active) {
                    let bad_index = || Fault::new(first_lane(mask), "jumps past the end of a table");
                    let position = *targets.get(index as usize).ok_or_else(bad_index)?;
                    self.add(Path { position, mask, ..path.clone() });
                }
            }
            Action::Call(call) => self.call(path, call, block)?,
            Action::Return => self.return_from(path),
            Action::Exit => self.alive &= !active,
            Action::Trap => return Err(Fault::new(leader, "traps")),
            Action::Collective { members, shown, .. } => {
                let named = |lane: usize| members.map_or(Mask::MAX, |members| rows[members][lane] as Mask);
                if let Some(lane) = lanes(active).find(|&lane| named(lane) >> lane & 1 == 0) {
                    return Err(Fault::new(lane, format!("is not in its own member mask, {:#010x}", named(lane))));
                }
                if let Some(shown) = *shown {
                    lanes(active).for_each(|lane| self.state.shown[lane] = rows[shown][lane]);
                }
                path.state = State::AtCollective(lanes(active).fold(0, |all, lane| all | named(lane)));
                self.add(path);
            }
            Action::Barrier(barrier) => {
                let number = rows[barrier.number][leader] as u32 as usize;
                let threads = barrier.threads.map(|threads| rows[threads][leader] as u32);
                let ayes = barrier.reduction.map_or(0, |reduction| true_lanes(&rows[reduction.predicate]) & active);
                if barrier.waits {
                    path.state = State::AtBarrier(number);
                } else {
                    path.position += 1;
                }
                self.add(path);
                return Ok(Some(Arrival { barrier, number, threads, site: instruction.site, mask: active, ayes }));
            }
        }
        Ok(None)
    }

    /// Runs the instructions that keep a path whole. Returns the first other one and the lanes that its guard
    /// passes, or else leaves in the path's state why it stopped.
    fn run_straight(
        &mut self,
        path: &mut Path,
        block: &mut BlockState,
    ) -> Result<Option<(&'p Instruction, Mask)>, Fault> {
        let program = self.program;
        let code = &program.functions[self.frames[path.frame].function].code[..];
        let end = path.join.as_ref().filter(|join| join.frame == path.frame).map_or(usize::MAX, |join| join.position);
        let rows = self.frames.rows(path.frame);
        let mut context = Context { program, block, warp: &mut self.state, rows, mask: 0, site: 0 };
        while path.position != end {
            let instruction = &code[path.position];
            self.site = instruction.site;
            let Some(budget) = context.block.budget.checked_sub(instruction.cost.into()) else {
                let cause = "is still running when the instruction budget is spent";
                return Err(Fault::new(first_lane(path.mask), cause));
            };
            context.block.budget = budget;
            context.block.clock += 1;
            let passed = instruction.guard.map_or(Mask::MAX, |(guard, flip)| true_lanes(&context.rows[guard]) ^ flip);
            let active = path.mask & passed;
            match &instruction.action {
                _ if active == 0 => {}
                Action::Compute(compute) => compute(context.rows, active),
                Action::Effect(effect) => {
                    (context.mask, context.site) = (active, instruction.site);
                    effect(&mut context)?;
                }
                &Action::Jump(target) if active == path.mask => {
                    path.position = target;
                    if context.warp.polls >= POLLS {
                        path.state = State::Spinning;
                        return Ok(None);
                    }
                    continue;
                }
                _ => return Ok(Some((instruction, active))),
            }
            path.position += 1;
        }
        path.state = State::AtJoin;
        Ok(None)
    }

    fn call(&mut self, mut path: Path, call: &Call, block: &mut BlockState) -> Result<(), Fault> {
        let addresses = match call.callee {
            Callee::Direct(function) => [Program::function_address(function); LANES],
            Callee::Indirect(register) => self.frames[path.frame].rows[register],
        };
        path.meet_at(Some(path.position + 1));
        for (address, mask) in groups(addresses, path.mask) {
            let fault = |cause: String| Fault::new(first_lane(mask), cause);
            let missing = || fault(format!("calls address {address:#x}, which is not a function"));
            let index = self.program.function_at(address).ok_or_else(missing)?;
            let function = &self.program.functions[index];
            if let Some(system_call) = function.system_call {
                for lane in lanes(mask) {
                    let argument = |&slot| self.frames.get(&self.state.stacks[lane], (path.frame, slot), lane, 0);
                    let arguments: Vec<u64> = call.arguments.iter().map(argument).collect();
                    let (program, warp, site) = (self.program, &mut self.state, self.site);
                    let mut context = Context { program, block, warp, rows: &mut [], mask, site };
                    let result = system_call.run(&mut context, lane, &arguments)?;
                    if let Some(&slot) = call.results.first() {
                        self.frames.set(&self.state.stacks[lane], (path.frame, slot), lane, 0, result);
                    }
                }
                self.add(Path { position: path.position + 1, mask, ..path.clone() });
                continue;
            }
            if call.arguments.len() != function.parameters.len() {
                return Err(fault(format!("calls '{}' with {} arguments", function.name, call.arguments.len())));
            }
            let caller = Some((path.frame, path.position));
            let frame = self.frames.enter((self.program, block.index), &mut self.state, index, mask, caller)?;
            self.frames.pass(&self.state, mask, (path.frame, &call.arguments), (frame, &function.parameters));
            self.add(Path { frame, position: 0, mask, ..path.clone() });
        }
        Ok(())
    }

    fn return_from(&mut self, mut path: Path) {
        let callee = path.frame;
        while path.join.as_ref().is_some_and(|join| join.frame == callee) {
            path.leave_join();
        }
        (path.frame, path.position) = self.frames[callee].caller.expect("a kernel exits, and never returns");
        if let Action::Call(call) = &self.instruction(&path).action {
            let results = &self.program.functions[self.frames[callee].function].results;
            self.frames.pass(&self.state, path.mask, (callee, results), (path.frame, &call.results));
        }
        self.frames.leave(&mut self.state, callee, path.mask);
        self.add(Path { position: path.position + 1, ..path });
    }

    /// Lets the lanes at a join go on, if all that it awaits are there.
    fn finish_join(&mut self) -> bool {
        let alive = self.alive;
        self.pass_join(|path| path.join.as_ref().is_some_and(|join| join.lanes.get() & alive == path.mask))
    }

    /// Lets the lanes at a join go on without the others.
    fn abandon_join(&mut self) -> bool {
        self.pass_join(|_| true)
    }

    fn pass_join(&mut self, test: impl Fn(&Path) -> bool) -> bool {
        let passing = self.paths.iter().enumerate().filter(|(_, path)| path.state == State::AtJoin && test(path));
        // An inner join awaits fewer lanes. It goes first, since an outer one may then be met in full.
        let innermost = passing.min_by_key(|(_, path)| path.join.as_ref().map(|join| join.lanes.get().count_ones()));
        let Some((index, _)) = innermost else { return false };
        let mut path = self.paths.remove(index);
        path.leave_join();
        self.add(Path { state: State::Ready, ..path });
        true
    }

    /// Runs the collective instructions of a set of paths that await no lane outside that set.
    fn finish_collective(&mut self, block: &mut BlockState) -> Result<bool, Fault> {
        let waiting = || {
            self.paths.iter().filter_map(|path| match path.state {
                State::AtCollective(members) => Some((path, (members | path.mask) & self.alive)),
                _ => None,
            })
        };
        // Lanes at another instruction have come for this one only if they await its lanes in turn.
        let partners = |path: &Path| {
            let is_here = |other: &Path| (other.frame, other.position) == (path.frame, path.position);
            let partners = waiting().filter(|(other, members)| is_here(other) || members & path.mask != 0);
            partners.fold(0, |all, (other, _)| all | other.mask)
        };
        // Lanes that still await others can be of no help to those that await them.
        let mut present = waiting().fold(0, |all, (path, _)| all | path.mask);
        while let Some((path, _)) =
            waiting().find(|(path, members)| path.mask & present != 0 && members & !(present & partners(path)) != 0)
        {
            present &= !path.mask;
        }
        self.state.participants = present;
        while let Some(index) = self.paths.iter().position(|path| path.mask & present != 0) {
            let mut path = self.paths.remove(index);
            present &= !path.mask;
            // Lanes that are at one instruction run it together, whatever joins they are bound for.
            let mut mask = path.mask;
            for other in &mut self.paths {
                if other.mask & present != 0 && (other.frame, other.position) == (path.frame, path.position) {
                    (mask, present) = (mask | other.mask, present & !other.mask);
                    (other.position, other.state) = (other.position + 1, State::Ready);
                }
            }
            let instruction = self.instruction(&path);
            self.site = instruction.site;
            if let Action::Collective { effect, .. } = &instruction.action {
                let (program, rows) = (self.program, self.frames.rows(path.frame));
                effect(&mut Context { program, block, warp: &mut self.state, rows, mask, site: instruction.site })?;
            }
            (path.position, path.state) = (path.position + 1, State::Ready);
            self.add(path);
        }
        Ok(self.state.participants != 0)
    }

    /// Lets the lanes at a barrier go on. Of `total` threads there, `ayes` had a true predicate.
    pub fn pass_barrier(&mut self, number: usize, ayes: u32, total: u32) {
        while let Some(index) = self.paths.iter().position(|path| path.state == State::AtBarrier(number)) {
            let path = self.paths.remove(index);
            if let Action::Barrier(Barrier { reduction: Some(reduction), .. }) = self.instruction(&path).action {
                let row = &mut self.frames.rows(path.frame)[reduction.result];
                lanes(path.mask).for_each(|lane| row[lane] = (reduction.finish)(ayes, total));
            }
            self.add(Path { position: path.position + 1, state: State::Ready, ..path });
        }
    }

    pub fn waits(&self) -> impl Iterator<Item = Wait> {
        self.paths.iter().map(|path| Wait {
            warp: self.state.index,
            lane: first_lane(path.mask),
            site: self.instruction(path).site,
            is_at_barrier: matches!(path.state, State::AtBarrier(_)),
        })
    }
}

/// Each value that some lanes of `mask` have, and those lanes.
fn groups(values: Row, mut mask: Mask) -> impl Iterator<Item = (u64, Mask)> {
    std::iter::from_fn(move || {
        let value = values[lanes(mask).next()?];
        let group = lanes(mask).filter(|&lane| values[lane] == value).fold(0, |group, lane| group | 1 << lane);
        mask &= !group;
        Some((value, group))
    })
}
