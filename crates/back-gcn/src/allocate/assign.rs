//! Places the groups of one bank, first fit in order of birth.

use std::ops::Range;

use warpsmith_isa_gcn::Operand;

use super::coalesce::Groups;
use super::liveness::Segment;
use crate::code::{Bank, Code};

/// When one physical register is taken: ranges that are apart, the latest first.
#[derive(Clone, Default)]
struct Bookings(Vec<Range<u32>>);

impl Bookings {
    /// Forgets what ends by `now`. If it is taken then, gives until when.
    fn advance(&mut self, now: u32) -> Option<u32> {
        while self.0.pop_if(|booked| booked.end <= now).is_some() {}
        self.0.last().filter(|booked| booked.start <= now).map(|booked| booked.end)
    }

    fn has_room(&self, segments: &[Segment]) -> bool {
        let mut booked = self.0.iter().rev().peekable();
        segments.iter().filter(|segment| segment.start < segment.end).all(|segment| {
            while booked.next_if(|range| range.end <= segment.start).is_some() {}
            booked.peek().is_none_or(|range| range.start >= segment.end)
        })
    }

    fn book(&mut self, segments: &[Segment]) {
        for segment in segments.iter().rev().filter(|segment| segment.start < segment.end) {
            let at = self.0.partition_point(|booked| booked.start > segment.start);
            match at.checked_sub(1).map(|later| &mut self.0[later]) {
                Some(later) if later.start == segment.end => later.start = segment.start,
                _ => self.0.insert(at, segment.start..segment.end),
            }
        }
    }
}

/// Sets the places of a bank's registers and gives how many physical ones that takes, unless it is over `limit`.
pub fn assign(
    code: &Code,
    groups: &Groups,
    bank: Bank,
    limit: usize,
    reserved: Range<usize>,
    places: &mut [Operand],
) -> Option<u32> {
    let segments_of = |leader: usize| &groups.segments[code.registers[leader].units()];
    let in_bank = (0..code.registers.len()).filter(|&register| code.registers[register].bank == bank);
    let birth = |leader: usize| segments_of(leader).iter().filter_map(|slot| Some(slot.first()?.start)).min();
    let mut order: Vec<(bool, u32, u32)> = (in_bank.clone())
        .filter_map(|leader| Some((code.registers[leader].fixed.is_none(), birth(leader)?, leader as u32)))
        .collect();
    order.sort_unstable();

    let mut file = vec![Bookings::default(); limit];
    // A register is known to be taken until this point, which spares most looks at its bookings.
    let mut taken_until = vec![0; limit];
    file.get_mut(reserved.clone())?.iter_mut().for_each(|bookings| bookings.0.push(0..u32::MAX));
    let mut count = if reserved.is_empty() { 0 } else { reserved.end };
    for (_, now, leader) in order {
        let (register, slots) = (&code.registers[leader as usize], segments_of(leader as usize));
        let eldest = slots.iter().position(|slot| slot.first().is_some_and(|first| first.start == now))?;
        let mut fits = |first: usize| {
            if taken_until[first + eldest] > now {
                return false;
            }
            if let Some(end) = file[first + eldest].advance(now) {
                taken_until[first + eldest] = end;
                return false;
            }
            slots.iter().zip(&file[first..]).all(|(slot, bookings)| bookings.has_room(slot))
        };
        let first = match register.fixed {
            Some(operand) => operand.index() as usize,
            None => (0..=limit.checked_sub(slots.len())?)
                .step_by(register.alignment(code.processor))
                .find(|&at| fits(at))?,
        };
        slots.iter().zip(&mut file[first..]).for_each(|(slot, bookings)| bookings.book(slot));
        count = count.max(first + slots.len());
        places[leader as usize] = if bank == Bank::Scalar { Operand::sgpr } else { Operand::vgpr }(first as u32);
    }
    for register in in_bank {
        let (leader, offset) = groups.leader(register);
        places[register] = Operand(places[leader].0.saturating_add(offset as u16));
    }
    Some(count as u32)
}
