//! Keeps registers in scratch: each is stored after every write, and loaded before any read that is not soon after.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use warpsmith_isa_r600::{Opcode, Space};

use crate::code::{Code, Effects, Inst, Kind, Mark, Place, Reg, RegData};

/// For how many instructions the register that a spilled one was loaded into, or stored from, serves again.
const REUSE_DISTANCE: usize = 4;

pub fn spill(code: &mut Code, victims: &[Reg]) {
    // Those that must share a GPR go together, so that each use can have a GPR of its own.
    let leaders: FxHashSet<_> = victims.iter().filter_map(|victim| code.regs[victim.index()].leader).collect();
    let followers =
        (0..).map(Reg).zip(&code.regs).filter(|(_, data)| data.leader.is_some_and(|it| leaders.contains(&it)));
    let (mut elements, mut next) = (vec![None; code.regs.len()], code.scratch_elements);
    for reg in victims.iter().copied().chain(followers.map(|(reg, _)| reg)) {
        if elements[reg.index()].is_none() {
            elements[reg.index()] = Some(next);
            next += 1;
        }
    }
    code.scratch_elements = next;
    let mut runs = std::mem::take(&mut code.runs);
    for run in &mut runs {
        let insts = std::mem::take(&mut run.insts);
        let mut rewriter =
            Rewriter { code, elements: &elements, unfinished: None, recent: VecDeque::new(), out: Vec::new() };
        insts.into_iter().enumerate().for_each(|(at, inst)| rewriter.rewrite(at, inst));
        run.insts = rewriter.out;
        if let Some(Mark::Loop(carried)) = &mut run.then {
            carried.retain(|reg| elements[reg.index()].is_none());
        }
    }
    code.runs = runs;
}

/// Rewrites one run, with short-lived registers that stand in for the spilled ones.
struct Rewriter<'a> {
    code: &'a mut Code,
    /// For each register that is spilled, its element of scratch.
    elements: &'a [Option<u32>],
    /// The elements stored since the last wait. Before the run's first, that may be any.
    unfinished: Option<FxHashSet<u32>>,
    /// Each with the instruction that it was made for, and the register that it stands in for.
    recent: VecDeque<(usize, Reg, Reg)>,
    out: Vec<Inst>,
}

/// The stand-ins on one side of an instruction, each after its spilled register.
type StandIns = SmallVec<[(Reg, Reg); 4]>;

impl Rewriter<'_> {
    fn rewrite(&mut self, at: usize, mut inst: Inst) {
        while self.recent.pop_front_if(|(made_for, ..)| *made_for + REUSE_DISTANCE < at).is_some() {}
        // Whether the instruction cares where its registers are.
        let is_bound = !matches!(inst.kind, Kind::Alu { .. } | Kind::ReadArray(_) | Kind::WriteArray(_));
        let (mut loaded, mut written) = (StandIns::new(), StandIns::new());
        for source in &mut inst.sources {
            if let Some(spilled) = source.reg().filter(|reg| self.elements[reg.index()].is_some()) {
                source.place = Place::Reg(self.load(at, spilled, is_bound, &mut loaded));
            }
        }
        // Only the first channel can be stored.
        let takes_any_channel = matches!(inst.kind, Kind::Alu { opcode, .. } if opcode.in_space() != Space::Lds);
        for result in inst.results.iter_mut().filter(|reg| self.elements[reg.index()].is_some()) {
            *result = self.stand_in(*result, is_bound, &mut written);
            if takes_any_channel {
                self.code.regs[result.index()].channel = Some(0);
            }
        }
        self.out.push(inst);
        for (spilled, stand_in) in written {
            self.store(spilled, stand_in);
            self.recent.retain(|&(_, other, _)| other != spilled);
            self.recent.push_back((at, spilled, stand_in));
        }
    }

    fn stand_in(&mut self, spilled: Reg, is_bound: bool, others: &mut StandIns) -> Reg {
        let (regs, new) = (&self.code.regs, Reg(self.code.regs.len() as u32));
        let old = if is_bound { regs[spilled.index()] } else { RegData::default() };
        let first_of_group = others.iter().find(|(other, _)| regs[other.index()].leader == old.leader);
        let leader = old.leader.map(|_| first_of_group.map_or(new, |&(_, first)| first));
        others.push((spilled, new));
        self.code.create(RegData { channel: old.channel, leader, ..RegData::default() })
    }

    fn element(&self, spilled: Reg) -> u32 {
        self.elements[spilled.index()].expect("it is spilled")
    }

    /// It counts as a read of private memory even if it stores, which is enough to keep it between its waits.
    fn access(&mut self, spilled: Reg, inst: Inst) {
        self.out.push(Inst { spilled: Some(spilled), effects: Effects::reading(Effects::PRIVATE), ..inst });
    }

    fn load(&mut self, at: usize, spilled: Reg, is_bound: bool, loaded: &mut StandIns) -> Reg {
        let recent = self.recent.iter().filter(|_| !is_bound).map(|&(_, spilled, stand_in)| (spilled, stand_in));
        if let Some((_, stand_in)) = loaded.iter().copied().chain(recent).find(|&(other, _)| other == spilled) {
            return stand_in;
        }
        let stand_in = self.stand_in(spilled, is_bound, loaded);
        let element = self.element(spilled);
        if self.unfinished.as_ref().is_none_or(|unfinished| unfinished.contains(&element)) {
            self.out.push(Inst::wait());
            self.unfinished = Some(FxHashSet::default());
        }
        self.access(spilled, self.code.read_scratch(stand_in, element, None));
        self.recent.push_back((at, spilled, stand_in));
        stand_in
    }

    fn store(&mut self, spilled: Reg, mut value: Reg) {
        let element = self.element(spilled);
        if self.code.regs[value.index()].channel != Some(0) {
            let first = self.code.create(RegData::in_channel(0));
            self.out.push(Inst::alu(Opcode::Mov, &[first], &[value.into()]));
            value = first;
        }
        self.access(spilled, self.code.write_scratch(value, element, None));
        if let Some(unfinished) = &mut self.unfinished {
            unfinished.insert(element);
        }
    }
}
