//! If-conversion: runs cheap blocks that have no effects unconditionally, and turns their phis into selects.
//!
//! A block absorbs a successor that only it leads to, as long as it then has at most two ways out. That covers
//! triangles, diamonds and their nests, and also joins the branches of `a && b`.

mod twins;

use smallvec::{SmallVec, smallvec};
use warpsmith_ir::{Block, Body, Mode, Op, Table, Value};

use self::twins::Twins;
use crate::copier::{self, Arguments, Copier, Rewrite, Source};
use crate::deeper;

/// The most work that a thread may do in vain to save one branch, the selects included.
const SPECULATED_COST: u32 = 10;

/// A block together with those that it has absorbed.
#[derive(Clone, Default)]
struct Region {
    exits: SmallVec<[Exit; 2]>,
    /// `None` if it cannot run unconditionally.
    cost: Option<u32>,
    /// The arms of its own branch, if those become one. They come before what it has absorbed.
    twins: Option<Twins>,
    absorbed: SmallVec<[Block; 2]>,
}

/// Where a region leads, and by how many of the source's edges.
#[derive(Clone, Copy)]
struct Exit {
    to: Block,
    edges: usize,
}

pub fn flatten_branches(source: Source) -> Option<Body> {
    let (body, cfg) = (source.body, source.cfg());
    if cfg.order.len() == 1 {
        return None;
    }
    let mut regions = Table::for_blocks(body, Region::default());
    let mut saves_a_branch = false;
    for &block in cfg.order.iter().rev() {
        let insts = source.inner_insts(block);
        let successors = body.blocks[block].successors();
        let is_pure = !successors.is_empty() && insts.iter().all(|&value| !body[value].op.info().is_pinned);
        let exits = successors.iter().map(|&to| Exit { to, edges: 1 }).collect();
        let mut region = Region { exits, cost: is_pure.then(|| source.cost(insts)), ..Region::default() };
        if let Some(twins) = Twins::after(source, block) {
            region =
                Region { exits: smallvec![Exit { to: twins.join, edges: 2 }], twins: Some(twins), ..Region::default() };
            saves_a_branch = true;
        }
        while let Some(index) =
            (0..region.exits.len()).find(|&index| can_absorb(source, &regions, block, &region, index))
        {
            let next = region.exits.remove(index).to;
            let mut added = regions[next].cost;
            for &Exit { to, edges } in &regions[next].exits {
                match region.exits.iter_mut().find(|exit| exit.to == to) {
                    Some(exit) => {
                        exit.edges += edges;
                        added = added.map(|cost| cost + source.phis(to).len() as u32);
                        saves_a_branch = true;
                    }
                    None => region.exits.push(Exit { to, edges }),
                }
            }
            region.cost = region.cost.zip(added).map(|(own, added)| own + added);
            region.absorbed.push(next);
        }
        regions[block] = region;
    }
    saves_a_branch.then(|| copier::rewrite(source, &mut Flatten { regions: &regions }))
}

fn can_absorb(source: Source, regions: &Table<Block, Region>, head: Block, region: &Region, index: usize) -> bool {
    let cfg = source.cfg();
    let owned = |&Exit { to: block, edges }: &Exit| {
        let is_alike = cfg.innermost_loop(block) == cfg.innermost_loop(head) && cfg.loop_headed_by(block).is_none();
        (is_alike && edges == source.body.blocks[block].predecessors.len()).then(|| &regions[block])
    };
    let is_cheap_toward = |next: &Region, join: Block| {
        let leads_there = next.exits.iter().any(|exit| exit.to == join);
        leads_there && next.cost.is_some_and(|cost| cost + source.phis(join).len() as u32 <= SPECULATED_COST)
    };
    let Some(next) = owned(&region.exits[index]) else { return false };
    let Some(other) = region.exits.get(1 - index) else { return next.cost.is_some() };
    match next.exits[..] {
        _ if is_cheap_toward(next, other.to) => true,
        [Exit { to: join, .. }] => {
            is_cheap_toward(next, join) && owned(other).is_some_and(|other| is_cheap_toward(other, join))
        }
        _ => false,
    }
}

/// One way out of a region, in the copy. A region has one, or two of which just one's condition holds.
struct Way {
    condition: Value,
    to: Block,
    arguments: Arguments,
}

type Ways = SmallVec<[Way; 2]>;

struct Flatten<'a> {
    regions: &'a Table<Block, Region>,
}

impl Rewrite for Flatten<'_> {
    fn terminator(&mut self, copier: &mut Copier, block: Block) {
        if self.regions[block].absorbed.is_empty() && self.regions[block].twins.is_none() {
            return copier.copy_terminator(block);
        }
        let mut ways = self.ways_out(copier, block).into_iter();
        match (ways.next(), ways.next()) {
            (Some(first), Some(second)) => {
                copier.branch(first.condition, [(first.to, first.arguments), (second.to, second.arguments)]);
            }
            (Some(only), None) => copier.jump(only.to, only.arguments),
            (None, _) => {}
        }
    }
}

impl Flatten<'_> {
    /// Copies the blocks that `block` has absorbed.
    fn ways_out(&self, copier: &mut Copier, block: Block) -> Ways {
        let body = copier.source.body;
        let conditions = match body.operands(body.blocks[block].terminator) {
            &[condition] => {
                let condition = copier.value(condition);
                [condition, copier.out.not(condition)]
            }
            _ => [copier.out.boolean(true); 2],
        };
        let successors = body.blocks[block].successors().iter().zip(conditions);
        let mut ways: Ways = match self.regions[block].twins {
            Some(twins) => smallvec![twins.copy(copier, conditions[0])],
            None => successors
                .map(|(&to, condition)| Way { condition, to, arguments: copier.arguments(block, to) })
                .collect(),
        };
        for &absorbed in &self.regions[block].absorbed {
            let entered = ways.remove(ways.iter().position(|way| way.to == absorbed).expect("the plan leads there"));
            copier.bind_phis(absorbed, &entered.arguments);
            for &value in copier.source.inner_insts(absorbed) {
                copier.copy_inst(value);
            }
            let onward = deeper(|| self.ways_out(copier, absorbed));
            ways = match ways.pop() {
                Some(other) => join(copier, entered.condition, onward, other),
                None => onward,
            };
        }
        ways
    }
}

/// The ways out of a branch on `condition` that takes one of `onward` if it holds, and `other` if not.
fn join(copier: &mut Copier, condition: Value, onward: Ways, mut other: Way) -> Ways {
    let (out, mut ways) = (&mut *copier.out, Ways::new());
    for way in onward {
        if way.to == other.to {
            for (argument, taken) in other.arguments.iter_mut().zip(way.arguments) {
                *argument = out.select(condition, taken, *argument);
            }
        } else {
            ways.push(Way { condition: out.binary(Op::And, Mode::NONE, condition, way.condition), ..way });
        }
    }
    other.condition = match ways.first() {
        Some(way) => out.not(way.condition),
        None => out.boolean(true),
    };
    ways.push(other);
    ways
}
