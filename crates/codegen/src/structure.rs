//! Turns reducible control flow into nested `if`, `loop` and `break`, with no block written twice.
//!
//! As in Ramsey's "Beyond Relooper" (2022), a block where paths meet follows its dominator's code. These machines
//! cannot leave several levels at once, so a thread falls out of its branches instead. Where others may fall with
//! it, the block is guarded by a flag that the edges to it set. The blocks that follow one block or loop share a flag.
//!
//! The machines' stacks are small, so a block that would be nested too deeply is put off to the end of its loop's body.

use std::collections::BTreeSet;

use smallvec::{SmallVec, smallvec};
use warpsmith_ir::{Block, Body, Cfg, Loop, Table};

/// The most branches inside one another, not counting those around the innermost loop.
const MOST_DEPTH: u32 = 32;

/// A variable that says where a thread is going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flag(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Block(Block),
    /// The copies that phis leave on an edge.
    Edge(Block, Block),
    /// Goes in where the branch of the block just before has this outcome.
    If(bool),
    /// Goes in where the flag is not zero.
    IfFlag(Flag),
    IfFlagIs(Flag, u32),
    SetFlag(Flag, u32),
    Else,
    EndIf,
    /// Repeats until a `Break`. The block is its header.
    Loop(Block),
    Break,
    EndLoop,
}

/// A step, before it is known which goals are guarded, and by which flags.
#[derive(Clone, Copy)]
enum Draft {
    Step(Step),
    Clear(Flag),
    HeadFor(Block),
    Guard(Block),
}

/// The blocks that threads may be on their way to, sorted. `Block::NONE` stands for the end of the function.
type Goals = SmallVec<[Block; 4]>;

fn unite(goals: &mut Goals, more: &[Block]) {
    for goal in more {
        if let Err(place) = goals.binary_search_by_key(&goal.0, |known| known.0) {
            goals.insert(place, *goal);
        }
    }
}

/// The function's body, or that of a loop.
#[derive(Default)]
struct Region {
    of: Option<Loop>,
    /// Where its breaks lead.
    exits: Goals,
    /// How many of its branches are open.
    depth: u32,
    /// The blocks that are put off, by their places in the order, and their flag.
    put_off: BTreeSet<u32>,
    flag: Flag,
}

struct Structurer<'a> {
    body: &'a Body,
    cfg: &'a Cfg,
    has_copies: &'a dyn Fn(Block, Block) -> bool,
    /// By block, and by loop: the blocks that follow it, in order.
    after_block: Table<Block, Goals>,
    after_loop: Table<Loop, Goals>,
    /// Whether a block is written where its one edge is.
    is_nested: Table<Block, bool>,
    place_in_order: Table<Block, u32>,
    /// There are two goals for each block: see `repetition`.
    flag_of_goal: Table<Block, Flag>,
    flag_count: u32,
    region: Region,
    drafts: Vec<Draft>,
}

pub fn structure(body: &Body, cfg: &Cfg, has_copies: &dyn Fn(Block, Block) -> bool) -> Vec<Step> {
    let mut structurer = Structurer {
        body,
        cfg,
        has_copies,
        after_block: Table::for_blocks(body, Goals::new()),
        after_loop: Table::new(cfg.loops.len(), Goals::new()),
        is_nested: Table::for_blocks(body, false),
        place_in_order: Table::for_blocks(body, 0),
        flag_of_goal: Table::new(2 * body.blocks.len(), Flag::default()),
        flag_count: 0,
        region: Region::default(),
        drafts: Vec::new(),
    };
    (0..).zip(&cfg.order).skip(1).for_each(|(place, &block)| structurer.place(block, place));
    structurer.write_region(None, |structurer| structurer.enter(Block::ENTRY));
    structurer.finish()
}

impl Structurer<'_> {
    fn place(&mut self, block: Block, place_in_order: u32) {
        let (cfg, dominator) = (self.cfg, self.cfg.dominator(block));
        let is_entry = |from: &&Block| cfg.is_reachable(**from) && !cfg.is_back_edge(**from, block);
        let entries = self.body.blocks[block].predecessors.iter().filter(is_entry).count();
        self.place_in_order[block] = place_in_order;
        match cfg.loops_without(dominator, block).last() {
            Some(left) => self.after_loop[left].push(block),
            None if entries == 1 => self.is_nested[block] = true,
            None => self.after_block[dominator].push(block),
        }
    }

    fn push(&mut self, step: Step) {
        self.drafts.push(Draft::Step(step));
    }

    fn start_flag(&mut self, goals: &[Block]) -> Flag {
        let flag = Flag(self.flag_count);
        self.flag_count += 1;
        goals.iter().for_each(|&goal| self.flag_of_goal[goal] = flag);
        self.drafts.push(Draft::Clear(flag));
        flag
    }

    /// Gives where the region's breaks lead.
    fn write_region(&mut self, of: Option<Loop>, write_start: impl FnOnce(&mut Self) -> Goals) -> Goals {
        let region = Region { of, flag: self.start_flag(&[]), ..Region::default() };
        let outer = std::mem::replace(&mut self.region, region);
        let mut goals = write_start(self);
        while let Some(place) = self.region.put_off.pop_first() {
            self.arrive(&mut goals, self.cfg.order[place as usize]);
        }
        std::mem::replace(&mut self.region, outer).exits
    }

    fn put_off(&mut self, block: Block) {
        self.flag_of_goal[block] = self.region.flag;
        self.region.put_off.insert(self.place_in_order[block]);
    }

    /// Writes a block and what it dominates, and gives where the threads that come out are going.
    fn enter(&mut self, block: Block) -> Goals {
        stacker::maybe_grow(64 << 10, 1 << 20, || match self.cfg.loop_headed_by(block) {
            Some(headed) => self.whole_loop(headed),
            None => self.block(block),
        })
    }

    fn whole_loop(&mut self, of: Loop) -> Goals {
        let header = self.cfg.loops[of].header;
        let followers = std::mem::take(&mut self.after_loop[of]);
        self.start_flag(&followers);
        self.push(Step::Loop(header));
        self.start_flag(&[self.repetition(header)]);
        let exits = self.write_region(Some(of), |structurer| structurer.block(header));
        self.push(Step::EndLoop);
        let (further, goals): (Goals, Goals) = exits.into_iter().partition(|&exit| self.leaves_loop(exit));
        for exit in further {
            self.drafts.push(Draft::Guard(exit));
            self.leave_loop(exit);
            self.push(Step::EndIf);
        }
        self.follow(goals, &followers, self.region.put_off.len())
    }

    fn block(&mut self, block: Block) -> Goals {
        let data = &self.body.blocks[block];
        let followers = std::mem::take(&mut self.after_block[block]);
        let put_off_before = self.region.put_off.len();
        self.start_flag(&followers);
        self.push(Step::Block(block));
        let goals = match *data.successors() {
            [to] => self.edge(block, to),
            [if_true, if_false] => self.branch(block, if_true, if_false),
            _ => smallvec![Block::NONE],
        };
        self.follow(goals, &followers, put_off_before)
    }

    fn branch(&mut self, block: Block, if_true: Block, if_false: Block) -> Goals {
        let outcome = !self.leaves_loop(if_false);
        let (first, second) = if outcome { (if_true, if_false) } else { (if_false, if_true) };
        self.push(Step::If(outcome));
        let mut goals = self.deeper(|structurer| structurer.edge(block, first));
        if goals.is_empty() {
            self.push(Step::EndIf);
            return self.edge(block, second);
        }
        self.push(Step::Else);
        unite(&mut goals, &self.deeper(|structurer| structurer.edge(block, second)));
        self.push(Step::EndIf);
        goals
    }

    fn deeper(&mut self, write_arm: impl FnOnce(&mut Self) -> Goals) -> Goals {
        self.region.depth += 1;
        let goals = write_arm(self);
        self.region.depth -= 1;
        goals
    }

    fn edge(&mut self, from: Block, to: Block) -> Goals {
        if (self.has_copies)(from, to) {
            self.push(Step::Edge(from, to));
        }
        let goal = if self.cfg.is_back_edge(from, to) { self.repetition(to) } else { to };
        if goal == to && self.is_nested[to] {
            if self.region.depth < MOST_DEPTH {
                return self.enter(to);
            }
            self.put_off(to);
        }
        self.drafts.push(Draft::HeadFor(goal));
        if self.leaves_loop(goal) {
            self.leave_loop(goal);
            return Goals::new();
        }
        smallvec![goal]
    }

    /// The goal of going round a loop again, which is not that of entering it. No block has its number.
    fn repetition(&self, header: Block) -> Block {
        Block(header.0 + self.body.blocks.len() as u32)
    }

    fn leaves_loop(&self, to: Block) -> bool {
        let to = Block(to.0 % self.body.blocks.len() as u32);
        self.region.of.is_some_and(|innermost| !self.cfg.is_in_loop(to, innermost))
    }

    fn leave_loop(&mut self, to: Block) {
        unite(&mut self.region.exits, &[to]);
        self.push(Step::Break);
    }

    fn follow(&mut self, mut goals: Goals, followers: &[Block], put_off_before: usize) -> Goals {
        for &follower in followers {
            // A block that has been put off since may lead here.
            if self.region.put_off.len() > put_off_before || self.region.depth >= MOST_DEPTH {
                self.put_off(follower);
            } else {
                self.arrive(&mut goals, follower);
            }
        }
        goals
    }

    /// Writes a block for the threads that are going there.
    fn arrive(&mut self, goals: &mut Goals, block: Block) {
        if let Ok(place) = goals.binary_search_by_key(&block.0, |goal| goal.0) {
            goals.remove(place);
        }
        if goals.is_empty() {
            *goals = self.enter(block);
        } else {
            self.drafts.push(Draft::Guard(block));
            unite(goals, &self.deeper(|structurer| structurer.enter(block)));
            self.push(Step::EndIf);
        }
    }

    /// Numbers the guarded goals of each flag from 1. Drops what nothing tests, and the arms that are then empty.
    fn finish(self) -> Vec<Step> {
        let flag_of = |goal: Block| self.flag_of_goal[goal];
        let mut numbers = Table::new(2 * self.body.blocks.len(), 0);
        let mut counts = vec![0; self.flag_count as usize];
        for draft in &self.drafts {
            if let &Draft::Guard(goal) = draft
                && numbers[goal] == 0
            {
                counts[flag_of(goal).0 as usize] += 1;
                numbers[goal] = counts[flag_of(goal).0 as usize];
            }
        }
        let mut steps = Vec::with_capacity(self.drafts.len());
        for &draft in &self.drafts {
            let step = match draft {
                Draft::Step(step) => step,
                Draft::Clear(flag) if counts[flag.0 as usize] == 0 => continue,
                Draft::Clear(flag) => Step::SetFlag(flag, 0),
                Draft::HeadFor(goal) if numbers[goal] == 0 => continue,
                Draft::HeadFor(goal) => Step::SetFlag(flag_of(goal), numbers[goal]),
                Draft::Guard(goal) if counts[flag_of(goal).0 as usize] == 1 => Step::IfFlag(flag_of(goal)),
                Draft::Guard(goal) => Step::IfFlagIs(flag_of(goal), numbers[goal]),
            };
            match (steps.last_mut(), step) {
                (Some(Step::If(outcome)), Step::Else) => *outcome = !*outcome,
                (Some(last @ Step::Else), Step::EndIf) => *last = Step::EndIf,
                _ => steps.push(step),
            }
        }
        steps
    }
}
