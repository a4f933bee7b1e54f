//! Writes blocks in order, without the copies that allocation made idle, and with as few branches as that allows.

use warpsmith_isa_gcn::{Feature, Inst, Opcode, Operand, Processor};

use super::{Line, Link, Listing, Section};
use crate::code::{Code, END, Instruction, Role};
use crate::frame::Ends;

fn is_idle(instruction: &Instruction, spans_units: bool) -> bool {
    match instruction.role {
        Role::Copy | Role::FromFixed | Role::ToFixed => instruction.inst.dst[0] == instruction.inst.src[0],
        Role::BetweenUnits => !spans_units,
        _ => false,
    }
}

fn inverted(branch: Opcode) -> Opcode {
    if branch == Opcode::SCbranchScc1 { Opcode::SCbranchScc0 } else { Opcode::SCbranchExecnz }
}

/// There is a section for each block, and a last one for the epilogue.
pub fn lay_out(code: &Code, ends: &Ends, spans_units: bool) -> Listing {
    let end = code.blocks.len();
    let index = |block| if block == END { end } else { block as usize };
    let kept = |at: usize| {
        code.instructions[code.blocks[at].instructions.clone()].iter().filter(|it| !is_idle(it, spans_units))
    };
    // Where control really goes from the top of each block. Only a loop of nothing at all would have no answer.
    let mut destinations: Vec<usize> = (0..=end).collect();
    for at in (1..end).rev().filter(|&at| code.blocks[at].branch.is_none() && kept(at).next().is_none()) {
        let next = index(code.blocks[at].next);
        destinations[at] = if destinations[next] == at { at } else { destinations[next] };
    }
    let destination = |block| {
        let onward = |&at: &usize| Some(destinations[at]).filter(|&to| to != at);
        std::iter::successors(Some(index(block)), onward).take(end).last().unwrap_or(end)
    };

    let lines = Vec::with_capacity(code.instructions.len() + end);
    let sections = vec![Section::default(); end + 1];
    let mut listing = Listing { lines, sections, words: Vec::new(), references: Vec::new() };
    ends.prologue.iter().for_each(|instruction| listing.add(instruction, code.processor));
    let mut start = 0;
    for (at, block) in code.blocks.iter().enumerate() {
        if destinations[at] == at {
            kept(at).for_each(|instruction| listing.add(instruction, code.processor));
            let following = (at + 1..end).find(|&later| destinations[later] == later).unwrap_or(end);
            let mut branch = block.branch.map(|(test, to)| (test, destination(to)));
            let mut next = destination(block.next);
            if let Some((test, target)) = branch
                && (target == following || next <= at)
            {
                (branch, next) = (Some((inverted(test), next)), target);
            }
            if let Some((test, target)) = branch.filter(|&(_, target)| target != next) {
                listing.add_branch(at, test, target);
            }
            match next {
                _ if next == following => {}
                _ if next == end && code.is_kernel => listing.lines.push(Inst::new(Opcode::SEndpgm, &[], &[]).into()),
                _ => listing.add_branch(at, Opcode::SBranch, next),
            }
        }
        listing.sections[at].lines = start..listing.lines.len();
        start = listing.lines.len();
    }
    ends.epilogue.iter().for_each(|instruction| listing.add(instruction, code.processor));
    listing.sections[end].lines = start..listing.lines.len();
    listing
}

impl Listing {
    fn add_branch(&mut self, from: usize, opcode: Opcode, target: usize) {
        self.lines.push(Line { inst: Inst::new(opcode, &[], &[]), link: Link::Branch(target) });
        self.sections[target].is_target = true;
        if target <= from {
            self.sections[target].last_of_loop = Some(from);
        }
    }

    fn add(&mut self, instruction: &Instruction, processor: Processor) {
        let inst = instruction.inst;
        let link = match instruction.role {
            Role::Drain => Link::Drain,
            Role::ReadsWritable => Link::ReadsWritable,
            _ => Link::None,
        };
        self.lines.push(Line { inst: shortened(inst, processor), link });
        if let Role::AddressOf(symbol) = instruction.role {
            if processor.has(Feature::UnsignedPc) {
                let high = [inst.dst[0].plus(1)];
                self.lines.push(Inst::new(Opcode::SSextI32I16, &high, &high).into());
            }
            let halves = [(Opcode::SAddU32, Link::Low(symbol)), (Opcode::SAddcU32, Link::High(symbol))];
            for ((opcode, link), half) in halves.into_iter().zip([inst.dst[0], inst.dst[0].plus(1)]) {
                // Any literal that could not be an inline constant holds the place.
                let inst = Inst::new(opcode, &[half], &[half, Operand::LITERAL]).with_literal(0x1000);
                self.lines.push(Line { inst, link });
            }
        }
    }
}

/// A multiply-add into its own addend has a form of half the length.
fn shortened(inst: Inst, processor: Processor) -> Inst {
    let accumulates = inst.opcode == Opcode::VFmaF32 && inst.dst[0] == inst.src[2] && inst.src[1].is_vgpr();
    if accumulates && inst.neg | inst.abs == 0 && Opcode::VFmacF32.exists_on(processor) {
        return Inst { opcode: Opcode::VFmacF32, ..inst };
    }
    inst
}
