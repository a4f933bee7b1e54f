//! Adds the cure of each hazard that the instruction set's tracker finds, on any path.

use warpsmith_isa_gcn::hazards::Tracker;
use warpsmith_isa_gcn::{Opcode, Processor, Unit};

use super::pairs::{WINDOW, are_independent};
use super::{Line, Link, Listing, ends_flow};
use crate::code::Code;

/// The place of a later vector instruction that can issue now, while the first line waits.
fn filler(lines: &[Line], tracker: &Tracker, processor: Processor) -> Option<usize> {
    let is_movable = |line: &Line| line.link == Link::None && line.inst.opcode.info().unit == Unit::Vector;
    let run = lines.iter().take(WINDOW).take_while(|line| is_movable(line)).count();
    (1..run).find(|&at| {
        let inst = &lines[at].inst;
        lines[..at].iter().all(|earlier| are_independent(&earlier.inst, inst, processor))
            && tracker.cure(inst).is_none()
    })
}

/// Goes through the code again for as long as a loop's back edge brings its header anything new.
pub fn cure_hazards(listing: &mut Listing, code: &Code) {
    let processor = code.processor;
    let mut arriving: Vec<Option<Tracker>> = vec![None; listing.sections.len()];
    let mut out = Vec::<Line>::with_capacity(listing.lines.len() + 16);
    let mut ends = Vec::new();
    let mut is_unsettled = true;
    while std::mem::take(&mut is_unsettled) {
        out.clear();
        ends.clear();
        let mut tracker =
            if code.is_kernel { Tracker::new(processor) } else { Tracker::in_function(processor) }.cautious();
        for (at, section) in listing.sections.iter().enumerate() {
            if let Some(other) = &mut arriving[at] {
                other.join(&tracker);
                tracker.clone_from(other);
            } else if section.is_target {
                arriving[at] = Some(tracker.clone());
            }
            let mut lines = &mut listing.lines[section.lines.clone()];
            while !lines.is_empty() {
                let is_delayed = tracker.cure(&lines[0].inst).is_some_and(|(_, cure)| cure.opcode == Opcode::SNop);
                if let Some(at) = is_delayed.then(|| filler(lines, &tracker, processor)).flatten() {
                    lines[..=at].rotate_right(1);
                }
                let first = lines[0];
                let count = 1 + usize::from(first.link == Link::Dual);
                let together = &*lines.split_off_mut(..count).expect("a pair is whole");
                for line in together {
                    while let Some((_, cure)) = tracker.cure(&line.inst) {
                        tracker.issue(&cure);
                        out.push(cure.into());
                    }
                }
                together.iter().for_each(|line| tracker.issue(&line.inst));
                out.extend(together);
                if let Link::Branch(target) = first.link {
                    let is_news = arriving[target].get_or_insert_with(|| tracker.clone()).join(&tracker);
                    is_unsettled |= is_news && target <= at;
                }
                if ends_flow(&first.inst) {
                    tracker = Tracker::new(processor).cautious();
                }
            }
            ends.push(out.len());
        }
    }
    let mut start = 0;
    for (section, end) in listing.sections.iter_mut().zip(ends) {
        section.lines = std::mem::replace(&mut start, end)..end;
    }
    listing.lines = out;
}
