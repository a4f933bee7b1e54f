//! Gives each phi and its operands one register wherever their lifetimes do not overlap, so that few copies remain.
//! The same goes for an output of inline assembly and the input that is tied to it.
//!
//! Needs: a `Selection`, since folding moves uses. Only those values are tracked.
//! Cost: for each of those, the blocks that it is live in, up to a budget.
//!
//! The instruction at index `i` of the schedule reads at time `2i`, and writes at `2i + 1`.

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::SmallVec;
use warpsmith_ir::{AsmConstraint, Block, Body, Op, Schedule, Table, Value};

use crate::effort::Effort;
use crate::select::Selection;

const UNTRACKED: u32 = u32::MAX;

/// Sorted, disjoint spans of time.
#[derive(Default)]
struct Lifetime(SmallVec<[Range<u32>; 2]>);

impl Lifetime {
    fn overlaps(&self, span: &Range<u32>) -> bool {
        let next = self.0.partition_point(|each| each.end <= span.start);
        self.0.get(next).is_some_and(|each| each.start < span.end)
    }

    fn add(&mut self, mut span: Range<u32>) {
        let touching =
            self.0.partition_point(|each| each.end < span.start)..self.0.partition_point(|each| each.start <= span.end);
        if touching.is_empty() {
            return self.0.insert(touching.start, span);
        }
        span = span.start.min(self.0[touching.start].start)..span.end.max(self.0[touching.end - 1].end);
        self.0[touching.start] = span;
        self.0.drain(touching.start + 1..touching.end);
    }
}

struct Member {
    value: Value,
    /// Another member with the same register, or itself if it leads them.
    parent: u32,
    block: Block,
    written_at: u32,
    /// For a leader, that of the whole group.
    lifetime: Lifetime,
}

/// Two members that should have one register, and the block in which a copy would otherwise be.
struct Affinity {
    to: u32,
    from: u32,
    block: Block,
}

/// A member is read in `block`, and must last until this time.
struct Use {
    member: u32,
    block: Block,
    until: u32,
}

#[derive(Default)]
pub struct Coalescing {
    /// For each value, its index among the members. Empty where there are no phis.
    indices: Vec<u32>,
    members: Vec<Member>,
    /// The times that each block spans.
    block_times: Table<Block, Range<u32>>,
}

impl Coalescing {
    pub fn new(body: &Body, schedule: &Schedule, selection: &Selection) -> Coalescing {
        let mut this = Coalescing::default();
        let mut affinities = this.track_phis(body, schedule, selection);
        let tied = this.track_tied_operands(body, schedule, selection);
        if this.members.is_empty() {
            return this;
        }

        let mut uses = this.find_writes_and_uses(body, schedule, selection);
        for &Affinity { from, block, .. } in &affinities {
            uses.push(Use { member: from, block, until: this.block_times[block].end });
        }
        uses.sort_unstable_by_key(|each| each.member);
        this.find_lifetimes(body, schedule, &uses);

        // Copies that would be in a loop go first.
        affinities.extend(tied);
        affinities.sort_by_cached_key(|each| Reverse(schedule.cfg.loops_around(each.block).count()));
        affinities.iter().for_each(|each| this.try_to_unite(each.to, each.from));
        for index in 0..this.members.len() {
            this.members[index].parent = this.find(index as u32);
        }
        this
    }

    /// Pairs each phi with those of its operands that have registers of their own.
    fn track_phis(&mut self, body: &Body, schedule: &Schedule, selection: &Selection) -> Vec<Affinity> {
        let mut affinities = Vec::new();
        for &join in &schedule.cfg.order {
            for &phi in schedule.phis(body, join) {
                let to = self.track(body, phi);
                for (&operand, &block) in body.operands(phi).iter().zip(&body.blocks[join].predecessors) {
                    let operand = selection.resolve(operand);
                    if schedule.cfg.is_reachable(block) && !body[operand].op.info().is_leaf {
                        affinities.push(Affinity { to, from: self.track(body, operand), block });
                    }
                }
            }
        }
        affinities
    }

    fn track_tied_operands(&mut self, body: &Body, schedule: &Schedule, selection: &Selection) -> Vec<Affinity> {
        let mut affinities = Vec::new();
        for &asm in schedule.all_insts().iter().filter(|&&value| !body.asms.is_empty() && body[value].op == Op::Asm) {
            for (output, input) in body.tied_operands(asm) {
                let input = selection.resolve(input);
                if selection.choice(asm).is_some() && !body[input].op.info().is_leaf {
                    let [to, from] = [output, input].map(|value| self.track(body, value));
                    affinities.push(Affinity { to, from, block: body.origin(asm) });
                }
            }
        }
        affinities
    }

    fn track(&mut self, body: &Body, value: Value) -> u32 {
        self.indices.resize(body.value_count(), UNTRACKED);
        let index = &mut self.indices[value.0 as usize];
        if *index == UNTRACKED {
            *index = self.members.len() as u32;
            let lifetime = Lifetime::default();
            self.members.push(Member { value, parent: *index, block: Block::NONE, written_at: 0, lifetime });
        }
        *index
    }

    #[inline]
    fn index(&self, value: Value) -> Option<usize> {
        self.indices.get(value.0 as usize).filter(|&&index| index != UNTRACKED).map(|&index| index as usize)
    }

    fn find_writes_and_uses(&mut self, body: &Body, schedule: &Schedule, selection: &Selection) -> Vec<Use> {
        let (mut uses, mut time) = (Vec::new(), 0);
        self.block_times = Table::for_blocks(body, 0..0);
        for &block in &schedule.cfg.order {
            let start = time;
            for &place in schedule.insts(block) {
                if body[place].op == Op::Phi {
                    self.note_write(place, block, start..time + 2);
                } else if let Some(choice) = selection.choice(place) {
                    // Inline assembly may write an output before it has read every input, but for the tied ones.
                    let asm = (body[place].op == Op::Asm).then(|| &body.asms[body[place].immediate() as usize]);
                    let first = if asm.is_some() { time } else { time + 1 };
                    for (index, operand) in selection.operands(choice).iter().enumerate() {
                        let member = operand.used_value().and_then(|value| self.index(selection.resolve(value)));
                        let is_tied = asm.is_some_and(|asm| matches!(asm.inputs[index], AsmConstraint::Tied(_)));
                        let until = time + u32::from(!is_tied);
                        uses.extend(member.map(|member| Use { member: member as u32, block, until }));
                    }
                    body.results(choice.root).for_each(|result| self.note_write(result, block, first..time + 2));
                }
                time += 2;
            }
            self.block_times[block] = start..time;
        }
        uses
    }

    #[inline]
    fn note_write(&mut self, value: Value, block: Block, span: Range<u32>) {
        if let Some(index) = self.index(value) {
            let member = &mut self.members[index];
            (member.block, member.written_at) = (block, span.start);
            member.lifetime.add(span);
        }
    }

    /// Walks back from each use to the definition. The uses of one member are together.
    fn find_lifetimes(&mut self, body: &Body, schedule: &Schedule, uses: &[Use]) {
        let (mut live_in, mut pending) = (Table::for_blocks(body, UNTRACKED), Vec::new());
        let mut effort = Effort::for_instructions(schedule.all_insts().len());
        for &Use { member: index, block: user, until } in uses {
            let member = &mut self.members[index as usize];
            pending.push((user, until));
            effort.start_walk();
            while let Some((block, end)) = pending.pop() {
                if !effort.allows_step() {
                    // Every block that it can be live in is between these.
                    let cfg = &schedule.cfg;
                    let entered = cfg.loops_without(user, member.block).last();
                    let last_block = entered.and_then(|of| cfg.blocks_of(of).last());
                    let end = last_block.map_or(until, |&block| self.block_times[block].end);
                    member.lifetime.add(member.written_at..end);
                    pending.clear();
                    break;
                }
                if block == member.block {
                    member.lifetime.add(member.written_at..end);
                    continue;
                }
                member.lifetime.add(self.block_times[block].start..end);
                if std::mem::replace(&mut live_in[block], index) != index {
                    let reachable =
                        body.blocks[block].predecessors.iter().filter(|&&from| schedule.cfg.is_reachable(from));
                    pending.extend(reachable.map(|&from| (from, self.block_times[from].end)));
                }
            }
        }
    }

    fn find(&mut self, mut index: u32) -> u32 {
        while self.members[index as usize].parent != index {
            let grandparent = self.members[self.members[index as usize].parent as usize].parent;
            self.members[index as usize].parent = grandparent;
            index = grandparent;
        }
        index
    }

    fn try_to_unite(&mut self, a: u32, b: u32) {
        let mut leaders = [self.find(a) as usize, self.find(b) as usize];
        leaders.sort_by_key(|&leader| self.members[leader].lifetime.0.len());
        let Ok([small, large]) = self.members.get_disjoint_mut(leaders) else { return };
        if !small.lifetime.0.iter().any(|span| large.lifetime.overlaps(span)) {
            small.lifetime.0.drain(..).for_each(|span| large.lifetime.add(span));
            small.parent = large.parent;
        }
    }

    /// Whether a value is a phi or flows into one, or is tied.
    pub fn may_share(&self, value: Value) -> bool {
        self.index(value).is_some()
    }

    /// The value that stands for all that share a register with `value`.
    #[inline]
    pub fn leader(&self, value: Value) -> Value {
        self.index(value).map_or(value, |index| self.members[self.members[index].parent as usize].value)
    }

    /// Whether the register of a phi holds anything that is needed at or after the terminator of `block`.
    pub fn is_busy_at_end(&self, phi: Value, block: Block) -> bool {
        let end = self.block_times[block].end;
        let leader = self.index(phi).map(|index| &self.members[self.members[index].parent as usize]);
        leader.is_none_or(|leader| leader.lifetime.overlaps(&(end - 2..end)))
    }
}
