//! Finds the live instructions, and gives each a block.
//!
//! This is Click's "Global Code Motion / Global Value Numbering" (1995), with one change: a pure value stays in the
//! block where it was written if it can. Sinking a long sum to its last use would keep all of its terms in registers.
//! Values that come from parameters and thread ids alone hold nothing else alive, and do sink.

use crate::{Block, Body, Cfg, Loop, Op, Value};

pub struct Schedule {
    pub cfg: Cfg,
    /// The live instructions, block after block.
    insts: Vec<Value>,
    /// For each position in the order of blocks, where its instructions end.
    ends: Vec<u32>,
    blocks: Vec<Block>,
    uses: Vec<u32>,
}

/// How late a pure value can be placed, given the uses seen so far.
#[derive(Clone, Copy)]
struct Latest {
    block: Block,
    sinks: bool,
}

impl Schedule {
    pub fn new(body: &Body) -> Schedule {
        let count = body.value_count();
        let mut schedule = Schedule {
            cfg: Cfg::new(body),
            insts: Vec::new(),
            ends: Vec::new(),
            blocks: vec![Block::NONE; count],
            uses: vec![0; count],
        };
        let phis = schedule.mark_live(body);
        if schedule.cfg.order.len() > 1 {
            schedule.place_pure_values(body, &phis);
        }
        schedule.sort_into_blocks(body, &phis);
        schedule
    }

    /// A block's phis, then its other instructions in an order that works, then its terminator.
    /// Leaves are in no block. An instruction's `Result`s all follow it, used or not.
    #[inline]
    pub fn insts(&self, block: Block) -> &[Value] {
        let position = self.cfg.position(block) as usize;
        let start = position.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.insts[start as usize..self.ends[position] as usize]
    }

    /// The instructions of all blocks, in the order of [`Cfg::order`].
    pub fn all_insts(&self) -> &[Value] {
        &self.insts
    }

    /// The instructions of all of a loop's blocks.
    pub fn loop_insts(&self, of: Loop) -> &[Value] {
        let positions = &self.cfg.loops[of].positions;
        &self.insts[self.ends[positions.start as usize - 1] as usize..self.ends[positions.end as usize - 1] as usize]
    }

    #[inline]
    pub fn phis<'a>(&'a self, body: &Body, block: Block) -> &'a [Value] {
        let insts = self.insts(block);
        &insts[..insts.iter().take_while(|&&value| body[value].op == Op::Phi).count()]
    }

    /// `None` for a leaf or a dead instruction.
    #[inline]
    pub fn block_of(&self, value: Value) -> Option<Block> {
        Some(self.blocks[value.0 as usize]).filter(|&block| block != Block::NONE)
    }

    /// Whether a value is computed inside a loop.
    #[inline]
    pub fn varies_in(&self, value: Value, of: Loop) -> bool {
        self.block_of(value).is_some_and(|block| self.cfg.is_in_loop(block, of))
    }

    /// How many times live instructions name a value, which may be a leaf.
    #[inline]
    pub fn use_count(&self, value: Value) -> u32 {
        self.uses[value.0 as usize]
    }

    /// Counts uses, and puts every live instruction in its pinned block or, if pure, in the entry. Returns the phis.
    fn mark_live(&mut self, body: &Body) -> Vec<Value> {
        let mut phis = Vec::new();
        // One sweep from the end reaches nearly everything. What a loop makes live behind the sweep waits here.
        let mut behind = Vec::new();
        for swept in body.values().rev() {
            let is_root = || body.has_effect(swept) && self.cfg.is_reachable(body.origin(swept));
            if self.uses[swept.0 as usize] == 0 && !is_root() {
                continue;
            }
            let mut next = Some(swept);
            while let Some(value) = next {
                let op = body[value].op;
                let mut count_use = |operand: Value| {
                    let index = operand.0 as usize;
                    if self.uses[index] == 0 && operand > swept && self.blocks[index] == Block::NONE {
                        behind.push(operand);
                    }
                    self.uses[index] += 1;
                };
                if op == Op::Phi {
                    phis.push(value);
                    let incoming = body.operands(value).iter().zip(&body.blocks[body.origin(value)].predecessors);
                    incoming.filter(|(_, from)| self.cfg.is_reachable(**from)).for_each(|(&v, _)| count_use(v));
                } else {
                    body.operands(value).iter().for_each(|&operand| count_use(operand));
                }
                if op.info().is_pinned {
                    self.blocks[value.0 as usize] = body.origin(value);
                } else if !op.info().is_leaf {
                    self.blocks[value.0 as usize] = Block::ENTRY;
                }
                next = behind.pop();
            }
        }
        phis.sort_unstable();
        phis
    }

    fn is_live_and_pure(&self, body: &Body, value: Value) -> bool {
        self.blocks[value.0 as usize] != Block::NONE && !body[value].op.info().is_pinned
    }

    fn place_pure_values(&mut self, body: &Body, phis: &[Value]) {
        let mut latest = self.place_earliest(body);
        for &phi in phis {
            for (&operand, &from) in body.operands(phi).iter().zip(&body.blocks[body.origin(phi)].predecessors) {
                if self.cfg.is_reachable(from) {
                    self.note_use(body, &mut latest, operand, from);
                }
            }
        }
        for value in body.values().rev() {
            let index = value.0 as usize;
            if self.blocks[index] == Block::NONE || body[value].op == Op::Phi {
                continue;
            }
            if !body[value].op.info().is_pinned {
                self.blocks[index] = self.hoisted(latest[index].block, self.blocks[index]);
            }
            for &operand in body.operands(value) {
                self.note_use(body, &mut latest, operand, self.blocks[index]);
            }
        }
    }

    /// Moves each pure value to the last of its operands' blocks.
    fn place_earliest(&mut self, body: &Body) -> Vec<Latest> {
        let mut latest = vec![Latest { block: Block::NONE, sinks: false }; body.value_count()];
        for value in body.values() {
            if !self.is_live_and_pure(body, value) {
                continue;
            }
            let (mut earliest, mut sinks) = (Block::ENTRY, true);
            for &operand in body.operands(value) {
                let Some(block) = self.block_of(operand) else { continue };
                sinks &= latest[operand.0 as usize].sinks;
                earliest = std::cmp::max_by_key(earliest, block, |&block| self.cfg.position(block));
            }
            self.blocks[value.0 as usize] = earliest;
            // A parameter is read on entry, while it is certain to be there.
            let block = if body[value].op == Op::Param { Block::ENTRY } else { Block::NONE };
            latest[value.0 as usize] = Latest { block, sinks };
        }
        latest
    }

    #[inline]
    fn note_use(&self, body: &Body, latest: &mut [Latest], value: Value, used_in: Block) {
        let (cfg, origin) = (&self.cfg, body.origin(value));
        let Latest { block: so_far, sinks } = &mut latest[value.0 as usize];
        if *so_far == used_in || !self.is_live_and_pure(body, value) {
            return;
        }
        let origin_serves = || {
            cfg.is_reachable(origin)
                && cfg.dominates(origin, used_in)
                && cfg.innermost_loop(origin).is_none_or(|around| cfg.is_in_loop(used_in, around))
        };
        let needed_in = if origin == used_in || (!*sinks && origin_serves()) { origin } else { used_in };
        if *so_far == Block::NONE {
            *so_far = needed_in;
        } else if !cfg.dominates(*so_far, needed_in) {
            *so_far = cfg.common_dominator(*so_far, needed_in);
        }
    }

    /// The block just before the outermost loop around `block` that does not hold `earliest`.
    #[inline]
    fn hoisted(&self, mut block: Block, earliest: Block) -> Block {
        while let Some(around) = self.cfg.innermost_loop(block) {
            let data = &self.cfg.loops[around];
            let before = self.cfg.dominator(data.header);
            if self.cfg.is_in_loop(earliest, around) || self.cfg.innermost_loop(before) != data.parent {
                break;
            }
            block = before;
        }
        block
    }

    fn sort_into_blocks(&mut self, body: &Body, phis: &[Value]) {
        let mut next = vec![0; self.cfg.order.len()];
        for value in body.values() {
            if body[value].op == Op::Result {
                self.blocks[value.0 as usize] = self.blocks[body[value].args[0].0 as usize];
            }
            if let Some(block) = self.block_of(value) {
                next[self.cfg.position(block) as usize] += 1;
            }
        }
        let mut total = 0;
        for count in &mut next {
            total += std::mem::replace(count, total);
        }
        let mut insts = vec![Value::NONE; total as usize];
        let mut append = |value: Value, block: Block| {
            let at = &mut next[self.cfg.position(block) as usize];
            insts[*at as usize] = value;
            *at += 1;
        };
        for &phi in phis {
            append(phi, body.origin(phi));
        }
        for value in body.values() {
            let op = body[value].op;
            if let Some(block) = self.block_of(value).filter(|_| op != Op::Phi && !op.info().is_terminator) {
                append(value, block);
            }
        }
        for &block in &self.cfg.order {
            append(body.blocks[block].terminator, block);
        }
        (self.insts, self.ends) = (insts, next);
    }
}
