//! Keeps registers in scratch: each is stored after every write, and loaded before every read.

use rustc_hash::FxHashMap;
use warpsmith_isa_r600::Opcode;

use crate::code::{Code, Inst, Kind, Mark, Place, Reg, RegData};

pub fn spill(code: &mut Code, victims: &[Reg]) {
    // Those that must share a GPR go together, so that each use can have a GPR of its own.
    let leaders: Vec<_> = victims.iter().filter_map(|victim| code.regs[victim.index()].leader).collect();
    let followers =
        (0..).map(Reg).zip(&code.regs).filter(|(_, data)| data.leader.is_some_and(|it| leaders.contains(&it)));
    let mut elements = FxHashMap::default();
    for reg in victims.iter().copied().chain(followers.map(|(reg, _)| reg)) {
        let next = code.scratch_elements + elements.len() as u32;
        elements.entry(reg).or_insert(next);
    }
    code.scratch_elements += elements.len() as u32;
    let mut runs = std::mem::take(&mut code.runs);
    for run in &mut runs {
        // The program's own stores to scratch are waited for only before its own loads.
        let mut may_be_storing = true;
        for inst in std::mem::take(&mut run.insts) {
            if may_be_storing && inst.read_regs().any(|reg| elements.contains_key(&reg)) {
                run.insts.push(Inst::wait());
                may_be_storing = false;
            }
            may_be_storing |= matches!(inst.kind, Kind::Store { opcode: Opcode::MemScratch, .. });
            rewrite(code, &elements, inst, &mut run.insts);
        }
        if let Some(Mark::Loop(carried)) = &mut run.then {
            carried.retain(|reg| !elements.contains_key(reg));
        }
    }
    code.runs = runs;
}

/// Short-lived registers that stand in for spilled ones in one instruction.
#[derive(Default)]
struct StandIns {
    regs: FxHashMap<Reg, Reg>,
    leaders: FxHashMap<Reg, Reg>,
}

impl StandIns {
    /// `is_bound` says whether the instruction cares where its registers are.
    fn create(&mut self, code: &mut Code, spilled: Reg, is_bound: bool) -> Reg {
        let (old, next) = (code.regs[spilled.index()], Reg(code.regs.len() as u32));
        let leader = old.leader.filter(|_| is_bound).map(|leader| *self.leaders.entry(leader).or_insert(next));
        self.regs.insert(spilled, next);
        code.create(RegData { channel: old.channel.filter(|_| is_bound), leader, ..RegData::default() })
    }
}

fn rewrite(code: &mut Code, elements: &FxHashMap<Reg, u32>, mut inst: Inst, out: &mut Vec<Inst>) {
    let is_bound = !matches!(inst.kind, Kind::Alu { .. } | Kind::ReadArray(_) | Kind::WriteArray(_));
    let (mut loaded, mut written, mut stores) = (StandIns::default(), StandIns::default(), Vec::new());
    for source in &mut inst.sources {
        let Some((spilled, &element)) = source.reg().and_then(|reg| Some((reg, elements.get(&reg)?))) else { continue };
        source.place = Place::Reg(loaded.regs.get(&spilled).copied().unwrap_or_else(|| {
            let reg = loaded.create(code, spilled, is_bound);
            out.push(code.read_scratch(reg, element, None));
            reg
        }));
    }
    for result in &mut inst.results {
        let Some(&element) = elements.get(result) else { continue };
        *result = written.create(code, *result, is_bound);
        let first = code.create(RegData { channel: Some(0), ..RegData::default() });
        stores
            .extend([Inst::alu(Opcode::Mov, &[first], &[(*result).into()]), code.write_scratch(first, element, None)]);
    }
    out.push(inst);
    if !stores.is_empty() {
        out.extend(stores);
        out.push(Inst::wait());
    }
}
