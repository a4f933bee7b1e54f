//! Joins the registers that copies connect into groups, each of which gets one place.
//!
//! Two units interfere where one is written, by anything but a copy of the other, while the other is live: Chaitin's
//! rule. A narrow register may join a wide one at an offset, which is how tuples come to need no moves.

use std::cmp::Reverse;

use super::liveness::{Birth, Liveness, Segment, Segments};
use crate::code::{Code, RESULTS, Role, Unit};

/// A register that another is a part of, or else that one itself, and the offset of the part.
#[derive(Clone, Copy)]
struct Parent {
    register: u32,
    offset: u8,
}

pub struct Groups {
    /// For each register.
    parents: Vec<Parent>,
    /// For the units of each group's leader: where any member's unit at that offset is live.
    pub segments: Vec<Segments>,
}

impl Groups {
    pub fn coalesce(code: &Code, liveness: Liveness) -> Groups {
        let parents = (0..code.registers.len() as u32).map(|register| Parent { register, offset: 0 }).collect();
        let mut groups = Groups { parents, segments: liveness.units };
        let mut blocks: Vec<_> = code.blocks.iter().collect();
        blocks.sort_by_key(|block| Reverse(block.loop_depth));
        for instruction in blocks.into_iter().flat_map(|block| &code.instructions[block.instructions.clone()]) {
            if instruction.role == Role::Copy {
                groups.try_join(code, instruction.units[0], instruction.units[RESULTS]);
            }
        }
        for register in 0..code.registers.len() {
            groups.shorten(register);
        }
        groups
    }

    /// A register's leader, and its offset in that.
    pub fn leader(&self, mut register: usize) -> (usize, usize) {
        let mut offset = 0;
        while self.parents[register].register as usize != register {
            offset += usize::from(self.parents[register].offset);
            register = self.parents[register].register as usize;
        }
        (register, offset)
    }

    fn shorten(&mut self, register: usize) {
        let (leader, offset) = self.leader(register);
        self.parents[register] = Parent { register: leader as u32, offset: offset as u8 };
    }

    /// The leader's unit that stands for this one.
    pub fn slot(&self, code: &Code, unit: Unit) -> Unit {
        let (leader, offset) = self.leader(code.owner(unit));
        code.registers[leader].first.plus(offset + code.offset_of(unit) as usize)
    }

    fn try_join(&mut self, code: &Code, to: Unit, from: Unit) {
        let mut slots = [to, from].map(|unit| self.slot(code, unit));
        let rank = |slot: Unit| (code.register(slot).width, self.segments[slot.index()].len());
        slots.sort_by_key(|&slot| rank(slot));
        let [part, whole] = slots.map(|slot| code.register(slot));
        let shift = code.offset_of(slots[1]).checked_sub(code.offset_of(slots[0])).map(|shift| shift as usize);
        let fits = |&shift: &usize| {
            shift + usize::from(part.width) <= whole.width.into()
                && shift.is_multiple_of(part.alignment(code.processor))
        };
        let Some(shift) = shift.filter(fits).filter(|_| part.first != whole.first) else {
            return;
        };
        let pairs = part.units().zip(whole.first.index() + shift..);
        if pairs.clone().any(|(a, b)| self.interferes(code, a, b)) {
            return;
        }
        for (a, b) in pairs {
            for segment in std::mem::take(&mut self.segments[a]) {
                insert(&mut self.segments[b], segment);
            }
        }
        self.parents[code.owner(part.first)] = Parent { register: code.owner(whole.first) as u32, offset: shift as u8 };
    }

    fn interferes(&self, code: &Code, a: usize, b: usize) -> bool {
        let is_harmless = |segment: &Segment| match segment.birth {
            Birth::LiveIn => true,
            Birth::Written => false,
            Birth::CopyOf(source) => [a, b].contains(&self.slot(code, source).index()),
        };
        self.segments[a].iter().any(|mine| {
            let others = &self.segments[b];
            let overlapping = others[others.partition_point(|other| other.end <= mine.start)..].iter();
            overlapping.take_while(|other| other.start < mine.end).any(|other| {
                mine.start >= other.start && !is_harmless(mine) || other.start >= mine.start && !is_harmless(other)
            })
        })
    }
}

/// Adds a segment. Where it overlaps others, each birth ends the segment before it, so that none is forgotten.
fn insert(segments: &mut Segments, new: Segment) {
    let at = segments.partition_point(|segment| segment.start <= new.start);
    segments.insert(at, new);
    let mut index = at.max(1);
    while index < segments.len() && (index <= at || segments[index - 1].end > segments[index].start) {
        let (before, next) = (segments[index - 1], segments[index]);
        if before.end > next.start {
            (segments[index - 1].end, segments[index].end) = (next.start, next.end.max(before.end));
        }
        index += 1;
    }
}
