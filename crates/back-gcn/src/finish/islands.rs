//! Takes a branch that is too long for its field by hops. That needs no register, and leaves SCC alone.

use std::collections::BTreeMap;

use warpsmith_isa_gcn::{Inst, Opcode};

use super::{Line, Link, Listing, Section};

/// An island follows each stretch of about so many lines. A branch reaches over two of them, at three words a line.
const STRETCH: usize = 3500;

fn branch_to(section: usize) -> Line {
    Line { inst: Inst::new(Opcode::SBranch, &[], &[]), link: Link::Branch(section) }
}

/// The island at the start of a stretch has a hop for each of these old sections, which is numbered once it is placed.
type Hops = BTreeMap<(usize, usize), usize>;

impl Listing {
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
        // Each line, with the stretch that it is in. Until the end, branches name old sections.
        let (mut lines, mut starts) = (Vec::<(Line, Option<usize>)>::new(), Vec::new());
        let (mut renumbered, mut stretch) = (Vec::new(), 0);
        for section in &self.sections {
            renumbered.push(starts.len());
            starts.push(lines.len());
            for index in section.lines.clone() {
                if index / STRETCH > stretch && self.lines[index - 1].link != Link::Dual {
                    stretch += 1;
                    let island = (stretch, 0)..(stretch + 1, 0);
                    lines.push((branch_to(starts.len() + hops.range(island.clone()).count()), None));
                    for (&(_, target), hop) in hops.range_mut(island) {
                        *hop = starts.len();
                        starts.push(lines.len());
                        lines.push((branch_to(target), Some(stretch)));
                    }
                    starts.push(lines.len());
                }
                lines.push((self.lines[index], Some(index / STRETCH)));
            }
        }
        for (line, stretch) in &mut lines {
            if let (Link::Branch(target), Some(stretch)) = (&mut line.link, *stretch) {
                *target = self.next_island(stretch, *target).map_or(renumbered[*target], |next| hops[&(next, *target)]);
            }
        }
        starts.push(lines.len());
        let section = |ends: &[usize]| Section { lines: ends[0]..ends[1], is_target: true, last_of_loop: None };
        self.sections = starts.windows(2).map(section).collect();
        self.lines = lines.into_iter().map(|(line, _)| line).collect();
    }
}
