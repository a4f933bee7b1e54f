//! Adds the cure of each hazard that the instruction set's tracker finds, on any path.

use warpsmith_isa_gcn::hazards::Tracker;

use super::{Line, Link, Listing, ends_flow};
use crate::code::Code;

/// Goes through the code again for as long as a loop's back edge brings its header anything new.
pub fn cure_hazards(listing: &mut Listing, code: &Code) {
    let processor = code.processor;
    let mut arriving: Vec<Option<Tracker>> = vec![None; listing.sections.len()];
    let (mut out, mut ends) = (Vec::<Line>::with_capacity(listing.lines.len() + 16), Vec::new());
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
            let mut lines = &listing.lines[section.lines.clone()];
            while let Some(first) = lines.first() {
                let together = lines.split_off(..1 + usize::from(first.link == Link::Dual)).expect("a pair is whole");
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
