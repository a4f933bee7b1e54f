//! Issues two simple vector instructions as one, on the processors that can. Cost: a short look ahead from each.

use warpsmith_isa_gcn::{Feature, Inst, Processor, Unit, encode_dual};

use super::{Line, Link, Listing};

/// How far an instruction may move up to join another.
pub const WINDOW: usize = 8;

fn can_pair(inst: &Inst) -> bool {
    inst.opcode.info().dual.is_some() && inst.neg | inst.abs == 0 && inst.flags.is_empty()
}

pub fn are_independent(a: &Inst, b: &Inst, processor: Processor) -> bool {
    let disturbs = |writer: &Inst, other: &Inst| {
        let touches =
            |written| other.reads(processor).chain(other.writes(processor)).any(|each| each.overlaps(written));
        writer.writes(processor).any(touches)
    };
    !disturbs(a, b) && !disturbs(b, a)
}

pub fn pair_instructions(listing: &mut Listing, processor: Processor) {
    if !processor.has(Feature::Gfx11) {
        return;
    }
    let mut trial = Vec::new();
    for section in &listing.sections {
        let mut rest = &mut listing.lines[section.lines.clone()];
        while !rest.is_empty() {
            let taken = if can_pair(&rest[0].inst) && pair_first(rest, processor, &mut trial) { 2 } else { 1 };
            rest = &mut rest[taken..];
        }
    }
}

/// Returns whether it found the first line a partner, which is then beside it.
fn pair_first(lines: &mut [Line], processor: Processor, trial: &mut Vec<u32>) -> bool {
    let first = lines[0].inst;
    for at in 1..lines.len().min(WINDOW) {
        let second = lines[at].inst;
        if second.opcode.info().unit != Unit::Vector {
            break;
        }
        let suits = can_pair(&second)
            && (first.dst[0].0 ^ second.dst[0].0) & 1 == 1
            && second.src[1].0 % 4 != first.src[1].0 % 4;
        let are_moves = can_pair(&second) && first.opcode.info().source_count() == 1;
        if !(suits || are_moves) || !lines[..at].iter().all(|line| are_independent(&line.inst, &second, processor)) {
            continue;
        }
        trial.clear();
        let mut orders = [[first, second], [second, first]].into_iter();
        if let Some([x, y]) = orders.find(|[x, y]| encode_dual(x, y, processor, trial).is_ok()) {
            lines[1..=at].rotate_right(1);
            (lines[0], lines[1]) = (Line { inst: x, link: Link::Dual }, y.into());
            return true;
        }
    }
    false
}
