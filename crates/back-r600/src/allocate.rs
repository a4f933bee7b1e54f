//! Gives each register a GPR, by a linear scan of each channel.
//!
//! A lane that is off writes nothing, so a register need only be kept from its first mention to its last, and to the
//! end of any loop that it was alive before and is mentioned in. What reads at time `2n` writes at `2n + 1`.

use std::collections::BTreeSet;

use warpsmith_isa_r600::{GPRS, Space};

use crate::code::{Code, Inst, Mark, Place, Reg, RegData};
use crate::schedule::{Item, Scheduled};

const NEVER: u32 = u32::MAX;

pub struct Allocation {
    /// `None` for a register that is only read as the previous bundle's result.
    pub gpr_of: Vec<Option<u8>>,
    pub array_gpr: u8,
    pub gprs: u32,
}

#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
    is_needed: bool,
}

/// The last time that a channel of a GPR is in use, and the register that could be spilled to free it.
#[derive(Clone, Copy)]
struct Tenancy {
    until: u32,
    holder: Option<Reg>,
}

type Gpr = [Tenancy; 4];

struct Spans {
    spans: Vec<Span>,
    time: u32,
    /// For each loop that is open: its start, and the registers that last to its end.
    loops: Vec<(u32, Vec<Reg>)>,
}

impl Spans {
    fn new(code: &Code) -> Spans {
        let initial = |reg: &RegData| Span {
            start: if reg.is_input() { 0 } else { NEVER },
            end: 0,
            is_needed: reg.gpr.is_some(),
        };
        Spans { spans: code.regs.iter().map(initial).collect(), time: 2, loops: Vec::new() }
    }

    fn mention(&mut self, reg: Reg, time: u32, is_needed: bool) {
        let span = &mut self.spans[reg.index()];
        let before = std::mem::replace(&mut span.end, time);
        (span.start, span.is_needed) = (span.start.min(time), span.is_needed || is_needed);
        if let Some((start, lasting)) = self.loops.iter_mut().find(|(start, _)| *start > span.start)
            && before < *start
        {
            lasting.push(reg);
        }
    }

    fn inst(&mut self, inst: &Inst) {
        inst.read_regs().for_each(|reg| self.mention(reg, self.time, true));
        inst.results.iter().for_each(|&reg| self.mention(reg, self.time + 1, true));
        self.time += 2;
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::Alu { bundles, .. } => {
                for slots in bundles {
                    let sources = slots.iter().flatten().flat_map(|entry| entry.used_sources());
                    sources.filter_map(|source| source.reg()).for_each(|reg| self.mention(reg, self.time, true));
                    for entry in slots.iter().flatten() {
                        if let Some(Place::Reg(reg)) = entry.result {
                            self.mention(reg, self.time + 1, entry.opcode.in_space() == Space::Ternary);
                        }
                    }
                    self.time += 2;
                }
            }
            Item::Fetches(fetches) => fetches.iter().for_each(|fetch| self.inst(fetch)),
            Item::Control(inst) => self.inst(inst),
            Item::Mark(mark) => self.mark(mark),
        }
    }

    fn mark(&mut self, mark: &Mark) {
        match mark {
            Mark::Loop(carried) => {
                carried.iter().for_each(|&reg| self.mention(reg, self.time, false));
                self.time += 2;
                self.loops.push((self.time, Vec::new()));
            }
            Mark::EndLoop => {
                let (_, lasting) = self.loops.pop().expect("the marks are nested");
                lasting.iter().for_each(|reg| self.spans[reg.index()].end = self.time);
                self.time += 2;
            }
            _ => {}
        }
    }
}

/// What to spill before any scheduling, if the code in its own order needs far more channels than there are.
pub fn sure_victims(code: &Code) -> Option<Vec<Reg>> {
    const CHANNELS: usize = 4 * GPRS as usize;
    if code.regs.len() < 2 * CHANNELS {
        return None;
    }
    let mut spans = Spans::new(code);
    for run in &code.runs {
        run.insts.iter().for_each(|inst| spans.inst(inst));
        run.then.iter().for_each(|mark| spans.mark(mark));
    }
    let can_spill = |&reg: &usize| spans.spans[reg].is_needed && code.regs[reg].gpr.is_none();
    let mut order: Vec<usize> = (0..code.regs.len()).filter(can_spill).collect();
    order.sort_by_key(|&reg| spans.spans[reg].start);
    // The rest are left for the scheduler, and for what stands in for the victims.
    let room = CHANNELS * 7 / 8 - code.array_words as usize;
    let (mut alive, mut victims) = (BTreeSet::new(), Vec::new());
    for reg in order {
        let Span { start, end, .. } = spans.spans[reg];
        while alive.first().is_some_and(|&(end, _)| end < start) {
            alive.pop_first();
        }
        if alive.len() == room {
            victims.extend(alive.pop_last().map(|(_, longest)| Reg(longest as u32)));
        }
        alive.insert((end, reg));
    }
    Some(victims).filter(|victims| victims.len() > CHANNELS)
}

/// An error lists registers that must be spilled for the rest to fit.
pub fn allocate(code: &Code, scheduled: &Scheduled) -> Result<Allocation, Vec<Reg>> {
    let mut spans = Spans::new(code);
    scheduled.items.iter().for_each(|item| spans.item(item));
    let spans = &spans.spans;
    let channel = |reg: usize| usize::from(scheduled.channels[reg].unwrap_or(0));
    let mut busy = [[Tenancy { until: 0, holder: None }; 4]; GPRS as usize];
    let mut gpr_of: Vec<_> = code.regs.iter().map(|reg| reg.gpr).collect();
    for (reg, gpr) in gpr_of.iter().enumerate().filter_map(|(reg, gpr)| Some((reg, usize::from((*gpr)?)))) {
        let tenancy = &mut busy[gpr][channel(reg)];
        tenancy.until = tenancy.until.max(spans[reg].end);
    }
    code.reserved.iter().for_each(|&index| busy[index as usize / 4][index as usize % 4].until = NEVER);
    let array_channel = usize::from(Code::ARRAY_CHANNEL);
    let array_gpr = busy.iter().rposition(|gpr| gpr[array_channel].until > 0).map_or(0, |last| last + 1);
    let array = busy.get_mut(array_gpr..array_gpr + code.array_words as usize).ok_or_else(Vec::new)?;
    array.iter_mut().for_each(|gpr| gpr[array_channel].until = NEVER);

    // The registers of one GPR stand together, at the time of the first of them.
    let mut order: Vec<usize> = (0..spans.len()).filter(|&reg| spans[reg].is_needed && gpr_of[reg].is_none()).collect();
    let leader = |reg: usize| code.regs[reg].leader.map_or(reg, Reg::index);
    let mut starts = vec![NEVER; spans.len()];
    order.iter().for_each(|&reg| starts[leader(reg)] = starts[leader(reg)].min(spans[reg].start));
    order.sort_unstable_by_key(|&reg| (starts[leader(reg)], leader(reg)));
    let mut victims = Vec::new();
    for group in order.chunk_by(|&a, &b| leader(a) == leader(b)) {
        let is_free = |gpr: &Gpr| group.iter().all(|&reg| gpr[channel(reg)].until < spans[reg].start);
        let gpr = busy.iter().position(is_free).or_else(|| {
            // The GPR whose holders would stay longest is taken from them.
            let worth = |gpr: &Gpr| {
                let each = group.iter().map(|&reg| match gpr[channel(reg)] {
                    Tenancy { until, .. } if until < spans[reg].start => NEVER,
                    Tenancy { holder: None, .. } => 0,
                    Tenancy { until, holder: Some(holder) } => until - spans[holder.index()].start,
                });
                each.min()
            };
            let gpr = (0..busy.len()).max_by_key(|&gpr| worth(&busy[gpr]))?;
            for &reg in group {
                let Tenancy { until, holder } = busy[gpr][channel(reg)];
                victims.extend(holder.filter(|_| until >= spans[reg].start));
            }
            (worth(&busy[gpr]) > Some(0)).then_some(gpr)
        });
        let gpr = gpr.ok_or_else(Vec::new)?;
        for &reg in group {
            busy[gpr][channel(reg)] = Tenancy { until: spans[reg].end, holder: Some(Reg(reg as u32)) };
            gpr_of[reg] = Some(gpr as u8);
        }
    }
    if !victims.is_empty() {
        return Err(victims);
    }
    let array_end = if code.array_words > 0 { array_gpr as u32 + code.array_words } else { 0 };
    let gprs = gpr_of.iter().flatten().map(|&gpr| u32::from(gpr) + 1).fold(array_end.max(2), u32::max);
    Ok(Allocation { gpr_of, array_gpr: array_gpr as u8, gprs })
}
