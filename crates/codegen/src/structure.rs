//! Turns reducible control flow into nested `if`, `loop` and `break`, with no block written twice.
//!
//! As in Ramsey's "Beyond Relooper" (2022), a block where paths meet follows its dominator's code. These machines
//! cannot leave several levels at once, so a thread falls out of its branches instead. Where others may fall with
//! it, the block is guarded by a flag that the edges to it set.

use smallvec::{SmallVec, smallvec};
use warpsmith_ir::{Block, Body, Cfg, Loop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Block(Block),
    /// The copies that phis leave on an edge.
    Edge(Block, Block),
    /// Goes in where the branch of the block just before has this outcome.
    If(bool),
    /// A flag is named by a number below twice that of the blocks.
    IfFlag(Block),
    SetFlag(Block, bool),
    Else,
    EndIf,
    /// Repeats until a `Break`. The block is its header.
    Loop(Block),
    Break,
    EndLoop,
}

/// The blocks that threads may be on their way to. `Block::NONE` stands for the end of the function.
type Goals = SmallVec<[Block; 4]>;

fn unite(goals: &mut Goals, more: &[Block]) {
    for goal in more {
        if !goals.contains(goal) {
            goals.push(*goal);
        }
    }
}

struct Structurer<'a> {
    body: &'a Body,
    cfg: &'a Cfg,
    has_copies: &'a dyn Fn(Block, Block) -> bool,
    /// By block, and by loop: the blocks that follow it, in order.
    after_block: Vec<Goals>,
    after_loop: Vec<Goals>,
    /// Whether a block is written where its one edge is.
    is_nested: Vec<bool>,
    is_guarded: Vec<bool>,
    /// The loops that are open, and where their breaks lead.
    open: Vec<(Loop, Goals)>,
    steps: Vec<Step>,
}

pub fn structure(body: &Body, cfg: &Cfg, has_copies: &dyn Fn(Block, Block) -> bool) -> Vec<Step> {
    let blocks = body.blocks.len();
    let mut structurer = Structurer {
        body,
        cfg,
        has_copies,
        after_block: vec![Goals::new(); blocks],
        after_loop: vec![Goals::new(); cfg.loops.len()],
        is_nested: vec![false; blocks],
        is_guarded: vec![false; 2 * blocks],
        open: Vec::new(),
        steps: Vec::new(),
    };
    cfg.order[1..].iter().for_each(|&block| structurer.place(block));
    structurer.enter(Block::ENTRY);
    structurer.tidied()
}

impl Structurer<'_> {
    fn place(&mut self, block: Block) {
        let (cfg, dominator) = (self.cfg, self.cfg.dominator(block));
        let is_entry = |from: &&Block| cfg.is_reachable(**from) && !cfg.is_back_edge(**from, block);
        let entries = self.body.blocks[block].predecessors.iter().filter(is_entry).count();
        match cfg.loops_around(dominator).take_while(|&around| !cfg.is_in_loop(block, around)).last() {
            Some(left) => self.after_loop[left.0 as usize].push(block),
            None if entries == 1 => self.is_nested[block.0 as usize] = true,
            None => self.after_block[dominator.0 as usize].push(block),
        }
    }

    /// Writes a block and all that it dominates, and gives where the threads that come out are going.
    fn enter(&mut self, block: Block) -> Goals {
        stacker::maybe_grow(64 << 10, 1 << 20, || match self.cfg.loop_headed_by(block) {
            Some(headed) => self.whole_loop(headed),
            None => self.block(block),
        })
    }

    fn whole_loop(&mut self, of: Loop) -> Goals {
        let (header, followers) = (self.cfg.loops[of].header, std::mem::take(&mut self.after_loop[of.0 as usize]));
        self.steps.extend(followers.iter().map(|&follower| Step::SetFlag(follower, false)));
        self.steps.extend([Step::Loop(header), Step::SetFlag(self.repetition(header), false)]);
        self.open.push((of, Goals::new()));
        self.block(header);
        self.steps.push(Step::EndLoop);
        let (_, exits) = self.open.pop().expect("it was opened above");
        let (further, goals): (Goals, Goals) = exits.into_iter().partition(|&exit| self.leaves_loop(exit));
        for exit in further {
            self.guard(exit);
            self.leave_loop(exit);
            self.steps.push(Step::EndIf);
        }
        self.follow(goals, &followers)
    }

    fn block(&mut self, block: Block) -> Goals {
        let (data, followers) = (&self.body.blocks[block], std::mem::take(&mut self.after_block[block.0 as usize]));
        self.steps.extend(followers.iter().map(|&follower| Step::SetFlag(follower, false)));
        self.steps.push(Step::Block(block));
        let goals = match *data.successors() {
            [to] => self.edge(block, to),
            [if_true, if_false] => self.branch(block, if_true, if_false),
            _ => smallvec![Block::NONE],
        };
        self.follow(goals, &followers)
    }

    fn branch(&mut self, block: Block, if_true: Block, if_false: Block) -> Goals {
        let outcome = !self.leaves_loop(if_false);
        let (first, second) = if outcome { (if_true, if_false) } else { (if_false, if_true) };
        self.steps.push(Step::If(outcome));
        let mut goals = self.edge(block, first);
        if goals.is_empty() {
            self.steps.push(Step::EndIf);
            return self.edge(block, second);
        }
        self.steps.push(Step::Else);
        unite(&mut goals, &self.edge(block, second));
        self.steps.push(Step::EndIf);
        goals
    }

    fn edge(&mut self, from: Block, to: Block) -> Goals {
        if (self.has_copies)(from, to) {
            self.steps.push(Step::Edge(from, to));
        }
        let goal = match self.cfg.is_back_edge(from, to) {
            true => self.repetition(to),
            false if self.is_nested[to.0 as usize] => return self.enter(to),
            false => to,
        };
        self.steps.push(Step::SetFlag(goal, true));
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
        self.open.last().is_some_and(|&(innermost, _)| !self.cfg.is_in_loop(to, innermost))
    }

    fn leave_loop(&mut self, to: Block) {
        unite(&mut self.open.last_mut().expect("there is a loop to leave").1, &[to]);
        self.steps.push(Step::Break);
    }

    fn guard(&mut self, block: Block) {
        self.is_guarded[block.0 as usize] = true;
        self.steps.push(Step::IfFlag(block));
    }

    fn follow(&mut self, mut goals: Goals, followers: &[Block]) -> Goals {
        for &follower in followers {
            goals.retain(|goal| *goal != follower);
            if goals.is_empty() {
                goals = self.enter(follower);
            } else {
                self.guard(follower);
                unite(&mut goals, &self.enter(follower));
                self.steps.push(Step::EndIf);
            }
        }
        goals
    }

    /// Drops the flags that nothing tests, and the arms that are then empty.
    fn tidied(self) -> Vec<Step> {
        let mut steps = Vec::with_capacity(self.steps.len());
        for step in self.steps {
            match (steps.last_mut(), step) {
                (_, Step::SetFlag(block, _)) if !self.is_guarded[block.0 as usize] => {}
                (Some(Step::If(outcome)), Step::Else) => *outcome = !*outcome,
                (Some(last @ Step::Else), Step::EndIf) => *last = Step::EndIf,
                _ => steps.push(step),
            }
        }
        steps
    }
}
