//! The dependences between the instructions of one run.

use smallvec::SmallVec;

use crate::code::{Effects, Inst, Kind};

/// How many bundles' worth of other work a fetch is worth starting ahead of.
const FETCH_LATENCY: u32 = 8;

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u32,
    /// It only must not come first. A bundle reads before it writes, so the two can share one.
    pub is_loose: bool,
}

#[derive(Clone, Default)]
pub struct Node {
    pub successors: SmallVec<[Edge; 4]>,
    /// How many edges to it are still to be released.
    pub waiting: u32,
    /// The length of the longest chain that it starts.
    pub height: u32,
}

/// The last write of a register or of a class of effects, and the reads since.
#[derive(Clone, Default)]
pub struct History {
    write: Option<u32>,
    reads: SmallVec<[u32; 2]>,
}

impl History {
    fn read(&mut self, nodes: &mut [Node], at: u32) {
        connect(nodes, self.write, at, false);
        self.reads.push(at);
    }

    fn write(&mut self, nodes: &mut [Node], at: u32, is_loose: bool) {
        connect(nodes, self.write.replace(at), at, false);
        self.reads.drain(..).for_each(|read| connect(nodes, Some(read), at, is_loose));
    }
}

fn connect(nodes: &mut [Node], from: Option<u32>, to: u32, is_loose: bool) {
    if let Some(from) = from.filter(|&from| from != to) {
        nodes[from as usize].successors.push(Edge { to, is_loose });
        nodes[to as usize].waiting += 1;
    }
}

/// `registers` has an empty history for each register, and is left so.
pub fn build(insts: &[Inst], registers: &mut [History]) -> Vec<Node> {
    let mut nodes = vec![Node::default(); insts.len()];
    let mut classes = <[History; Effects::CLASSES]>::default();
    for (at, inst) in (0..).zip(insts) {
        inst.read_regs().for_each(|reg| registers[reg.index()].read(&mut nodes, at));
        inst.results.iter().for_each(|reg| registers[reg.index()].write(&mut nodes, at, true));
        match (inst.spilled, inst.kind) {
            (Some(reg), Kind::Fetch { .. }) => registers[reg.index()].read(&mut nodes, at),
            (Some(reg), _) => registers[reg.index()].write(&mut nodes, at, false),
            (None, _) => {}
        }
        for (class, history) in classes.iter_mut().enumerate() {
            if inst.effects.writes >> class & 1 == 1 {
                history.write(&mut nodes, at, false);
            } else if inst.effects.reads >> class & 1 == 1 {
                history.read(&mut nodes, at);
            }
        }
    }
    for (at, inst) in insts.iter().enumerate().rev() {
        let latency = if let Kind::Fetch { .. } = inst.kind { FETCH_LATENCY } else { 1 };
        let through = |edge: &Edge| nodes[edge.to as usize].height + if edge.is_loose { 0 } else { latency };
        nodes[at].height = nodes[at].successors.iter().map(through).max().unwrap_or(0);
        for reg in inst.read_regs().chain(inst.results.iter().copied()).chain(inst.spilled) {
            registers[reg.index()] = History::default();
        }
    }
    nodes
}
