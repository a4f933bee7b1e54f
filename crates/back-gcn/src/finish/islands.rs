//! Takes a branch that is too long for its field by hops. That needs no register, and leaves SCC alone.

use std::collections::BTreeMap;

use warpsmith_isa_gcn::{Inst, Opcode};

use super::{Line, Link, Listing, Section};

/// A branch reaches at least so many lines, at three words a line.
const REACH: usize = i16::MAX as usize / 3;
/// An island follows each stretch of about so many lines. A branch reaches over two of them, and their islands.
const STRETCH: usize = 3500;

fn branch_to(section: usize) -> Line {
    Line { inst: Inst::new(Opcode::SBranch, &[], &[]), link: Link::Branch(section) }
}

/// The island at the start of a stretch has a hop for each of these old sections, which is numbered once it is placed.
type Hops = BTreeMap<(usize, usize), usize>;

impl Listing {
    pub(super) fn may_branch_too_far(&self) -> bool {
        let is_far = |(index, line): (usize, &Line)| match line.link {
            Link::Branch(target) => self.sections[target].lines.start.abs_diff(index) >= REACH,
            _ => false,
        };
        self.lines.len() >= REACH && self.lines.iter().enumerate().any(is_far)
    }

    /// The stretch that starts with the next hop from one stretch toward a section, unless that section is near.
    fn next_island(&self, from: usize, target: usize) -> Option<usize> {
        let to = self.sections[target].lines.start / STRETCH;
        (from.abs_diff(to) > 1).then_some(if to > from { from + 1 } else { from - 1 })
    }

    fn plan_hops(&self) -> Hops {
        let mut hops = Hops::new();
        for (index, line) in self.lines.iter().enumerate() {
            let Link::Branch(target) = line.link else { continue };
            let mut at = index / STRETCH;
            while let Some(next) = self.next_island(at, target).filter(|&next| hops.insert((next, target), 0).is_none())
            {
                at = next;
            }
        }
        hops
    }

    pub(super) fn add_islands(&mut self) {
        let mut hops = self.plan_hops();
        let mut lines = Vec::with_capacity(self.lines.len() + self.lines.len() / STRETCH + hops.len());
        // The branches that still name an old section: each one's line, its stretch, and that section.
        let mut unresolved = Vec::new();
        let (mut starts, mut renumbered, mut stretch) = (Vec::new(), Vec::new(), 0);
        for section in &self.sections {
            renumbered.push(starts.len());
            starts.push(lines.len());
            for index in section.lines.clone() {
                if index / STRETCH > stretch && self.lines[index - 1].link != Link::Dual {
                    stretch += 1;
                    let island = (stretch, 0)..(stretch + 1, 0);
                    lines.push(branch_to(starts.len() + hops.range(island.clone()).count()));
                    for (&(_, target), hop) in hops.range_mut(island) {
                        *hop = starts.len();
                        starts.push(lines.len());
                        unresolved.push((lines.len(), stretch, target));
                        lines.push(branch_to(target));
                    }
                    starts.push(lines.len());
                }
                if let Link::Branch(target) = self.lines[index].link {
                    unresolved.push((lines.len(), index / STRETCH, target));
                }
                lines.push(self.lines[index]);
            }
        }
        for (line, stretch, target) in unresolved {
            let next = self.next_island(stretch, target).map_or(renumbered[target], |next| hops[&(next, target)]);
            lines[line].link = Link::Branch(next);
        }
        starts.push(lines.len());
        let section = |ends: &[usize]| Section { lines: ends[0]..ends[1], is_target: true, last_of_loop: None };
        self.sections = starts.windows(2).map(section).collect();
        self.lines = lines;
    }
}
