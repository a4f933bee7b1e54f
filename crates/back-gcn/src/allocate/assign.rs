//! Places the groups of one bank, first fit in order of birth.

use std::ops::Range;

use warpsmith_isa_gcn::Operand;

use super::coalesce::Groups;
use super::liveness::Segment;
use super::pins::Pin;
use crate::code::{Bank, Code, RESULTS, Role};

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
        let mut booked = &self.0[..];
        segments.iter().filter(|segment| segment.start < segment.end).all(|segment| {
            if booked.last().is_some_and(|range| range.end <= segment.start) {
                booked = &booked[..booked.partition_point(|range| range.end > segment.start)];
            }
            booked.last().is_none_or(|range| range.start >= segment.end)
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

/// What is known of which registers are taken, which spares most looks at their bookings.
struct Taken {
    until: Vec<u32>,
    /// For each register before the first that may be free: until when it and all before it are taken.
    all_until: Vec<u32>,
}

impl Taken {
    fn first_maybe_free(&mut self, now: u32) -> usize {
        while self.all_until.pop_if(|until| *until <= now).is_some() {}
        while let Some(&until) = self.until.get(self.all_until.len()).filter(|&&until| until > now) {
            self.all_until.push(self.all_until.last().map_or(until, |&others| others.min(until)));
        }
        self.all_until.len()
    }
}

/// For each leader that is moved to or from a physical register, the place at which that move would do nothing.
fn preferences(code: &Code, groups: &Groups) -> Vec<Option<u8>> {
    let mut preferred = vec![None; code.registers.len()];
    let end = if code.follows_convention() { code.instructions.len() } else { code.blocks[0].instructions.end };
    for instruction in &code.instructions[..end] {
        let (unit, fixed) = match instruction.role {
            Role::FromFixed => (instruction.units[0], instruction.inst.src[0]),
            Role::ToFixed if instruction.widths[RESULTS] > 0 => (instruction.units[RESULTS], instruction.inst.dst[0]),
            _ => continue,
        };
        if fixed.is_vgpr() != (code.register(unit).bank == Bank::Vector) {
            continue;
        }
        let (leader, offset) = groups.leader(code.owner(unit));
        let offset = offset as u32 + code.offset_of(unit);
        preferred[leader] = preferred[leader].or(fixed.index().checked_sub(offset).map(|first| first as u8));
    }
    preferred
}

/// Sets the places of a bank's registers and gives which physical ones that takes, unless `limit` is too few.
pub fn assign(
    code: &Code,
    groups: &Groups,
    bank: Bank,
    limit: usize,
    pins: &[Pin],
    places: &mut [Operand],
) -> Option<Vec<bool>> {
    let segments_of = |leader: usize| &groups.segments[code.registers[leader].units()];
    let in_bank = (0..code.registers.len()).filter(|&register| code.registers[register].bank == bank);
    let birth = |leader: usize| segments_of(leader).iter().filter_map(|slot| Some(slot.first()?.start)).min();
    let preferred = preferences(code, groups);
    let mut order: Vec<(u32, u32)> =
        in_bank.clone().filter_map(|leader| Some((birth(leader)?, leader as u32))).collect();
    order.sort_unstable();

    let mut file = vec![Bookings::default(); limit];
    let mut taken = Taken { until: vec![0; limit], all_until: Vec::new() };
    for pin in pins {
        file.get_mut(pin.index)?.0.push(pin.points.clone());
    }
    let mut is_used = vec![false; limit];
    for (now, leader) in order {
        let register = &code.registers[leader as usize];
        let slots = segments_of(leader as usize);
        let eldest = slots.iter().position(|slot| slot.first().is_some_and(|first| first.start == now))?;
        let alignment = register.alignment(code.processor);
        let lowest = taken.first_maybe_free(now).saturating_sub(eldest).next_multiple_of(alignment);
        let mut fits = |first: usize| {
            if taken.until[first + eldest] > now {
                return false;
            }
            if let Some(end) = file[first + eldest].advance(now) {
                taken.until[first + eldest] = end;
                return false;
            }
            slots.iter().zip(&file[first..]).all(|(slot, bookings)| bookings.has_room(slot))
        };
        let last = limit.checked_sub(slots.len())?;
        let wish = preferred[leader as usize].map(usize::from).filter(|&at| at <= last && at.is_multiple_of(alignment));
        let first = wish.filter(|&at| fits(at)).or_else(|| (lowest..=last).step_by(alignment).find(|&at| fits(at)))?;
        slots.iter().zip(&mut file[first..]).for_each(|(slot, bookings)| bookings.book(slot));
        is_used[first..first + slots.len()].fill(true);
        places[leader as usize] = bank.register(first as u32);
    }
    for register in in_bank {
        let (leader, offset) = groups.leader(register);
        places[register] = Operand(places[leader].0.saturating_add(offset as u16));
    }
    Some(is_used)
}
