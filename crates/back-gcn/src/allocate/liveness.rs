//! Where each unit is live, as segments of the code in its written order.
//!
//! Instruction `i` reads at point `2i` and writes at `2i + 1`. A vector register is live along the edges that lanes
//! take, since a write leaves other lanes alone; a scalar one along those that the wave takes.

use smallvec::SmallVec;
use warpsmith_codegen::effort::Effort;
use warpsmith_isa_gcn::{Access, Feature, Trait};

use crate::code::{Bank, BlockId, Code, Instruction, OPERANDS, RESULTS, Role, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Birth {
    /// It holds a value already where a block starts.
    LiveIn,
    Written,
    CopyOf(Unit),
}

#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub start: u32,
    pub end: u32,
    pub birth: Birth,
}

/// In order, and apart.
pub type Segments = SmallVec<[Segment; 1]>;

pub struct Liveness {
    pub units: Vec<Segments>,
}

/// Whether an instruction's result must not share a register with its sources.
pub fn clobbers_early(instruction: &Instruction, code: &Code) -> bool {
    let info = instruction.inst.opcode.info();
    // After a page fault, CDNA runs a load again.
    let is_early = info.has(Trait::EarlyClobber) || info.access != Access::None && code.processor.has(Feature::Agprs);
    is_early && instruction.widths[0] > 0
}

impl Liveness {
    pub fn new(code: &Code) -> Liveness {
        let mut units = vec![Segments::new(); code.unit_count()];
        // Each unit that a block reads before it writes it, with that block.
        let mut exposed: Vec<(u32, BlockId)> = Vec::new();
        for (id, block) in (0..).zip(&code.blocks) {
            let block_start = 2 * block.instructions.start as u32;
            for (index, instruction) in block.instructions.clone().zip(&code.instructions[block.instructions.clone()]) {
                let point = 2 * index as u32;
                let clobbers_early = clobbers_early(instruction, code);
                for slot in RESULTS..OPERANDS {
                    let end = point + 1 + u32::from(clobbers_early && !instruction.is_tied(slot));
                    for unit in instruction.units_of(slot) {
                        match units[unit].last_mut() {
                            Some(last) if last.start >= block_start => last.end = end,
                            _ => {
                                units[unit].push(Segment { start: block_start, end, birth: Birth::LiveIn });
                                exposed.push((unit as u32, id));
                            }
                        }
                    }
                }
                for (offset, unit) in instruction.units_of(0).enumerate() {
                    let is_copy = instruction.role == Role::Copy;
                    let birth =
                        if is_copy { Birth::CopyOf(instruction.units[RESULTS].plus(offset)) } else { Birth::Written };
                    units[unit].push(Segment { start: point + 1, end: point + 2, birth });
                }
            }
        }
        exposed.sort_unstable();
        let mut extender = Extender::new(code);
        for of_unit in exposed.chunk_by(|a, b| a.0 == b.0) {
            let unit = Unit(of_unit[0].0);
            extender.extend(unit, &mut units[unit.index()], of_unit.iter().map(|&(_, block)| block));
        }
        Liveness { units }
    }
}

/// Follows a unit back from the blocks that read it to those that write it.
struct Extender<'a> {
    code: &'a Code,
    wave_sources: Vec<SmallVec<[BlockId; 2]>>,
    /// For each block, the last unit that was found live at its end.
    live_out: Vec<Unit>,
    pending: Vec<BlockId>,
    effort: Effort,
    /// Found when the effort is spent.
    loops: Option<Loops>,
}

impl<'a> Extender<'a> {
    fn new(code: &'a Code) -> Extender<'a> {
        let mut wave_sources = vec![SmallVec::new(); code.blocks.len()];
        for (id, block) in (0..).zip(&code.blocks) {
            block.targets().for_each(|target| wave_sources[target as usize].push(id));
        }
        Extender {
            code,
            wave_sources,
            live_out: vec![Unit::NONE; code.blocks.len()],
            pending: Vec::new(),
            effort: Effort::for_instructions(code.instructions.len()),
            loops: None,
        }
    }

    /// `readers` are in order.
    fn extend(&mut self, unit: Unit, segments: &mut Segments, readers: impl Iterator<Item = BlockId>) {
        let blocks = &self.code.blocks;
        // The wave can skip a write and later a read that needs it. Nothing is live on such a path before the write.
        let first_block = blocks.partition_point(|block| 2 * block.instructions.end as u32 <= segments[0].start);
        let floor = self.code.register(unit).floor.min(first_block as BlockId);
        let local_count = segments.len();
        self.pending.clear();
        self.pending.extend(readers);
        let last_reader = self.pending[self.pending.len() - 1];
        if self.follow(unit, segments, floor) {
            segments.sort_unstable_by_key(|segment| segment.start);
        } else {
            let loops = self.loops.get_or_insert_with(|| Loops::new(&self.wave_sources));
            let first = &blocks[floor as usize];
            let last = &blocks[loops.last_block_for(floor, last_reader) as usize];
            segments.truncate(local_count);
            if floor as usize != first_block {
                let start = 2 * first.instructions.start as u32;
                segments.insert(0, Segment { start, end: start, birth: Birth::LiveIn });
            }
            close_gaps(segments, 2 * last.instructions.end as u32);
        }
        segments.dedup_by(|next, kept| {
            let continues = next.birth == Birth::LiveIn && next.start == kept.end;
            kept.end = if continues { next.end } else { kept.end };
            continues
        });
        segments.shrink_to_fit();
    }

    /// Adds a segment for each block that the unit lives through. Returns whether the budget was enough.
    fn follow(&mut self, unit: Unit, segments: &mut Segments, floor: BlockId) -> bool {
        let blocks = &self.code.blocks;
        let bank = self.code.register(unit).bank;
        let local_count = segments.len();
        self.effort.start_walk();
        while let Some(block) = self.pending.pop() {
            if !self.effort.allows_step() {
                return false;
            }
            let sources = match bank {
                Bank::Scalar => &self.wave_sources[block as usize],
                Bank::Vector => &blocks[block as usize].lane_sources,
            };
            for &source in sources.iter().filter(|&&source| source >= floor) {
                if std::mem::replace(&mut self.live_out[source as usize], unit) == unit {
                    continue;
                }
                let first = if bank == Bank::Vector { self.code.with_gathering(source) } else { source };
                let start = 2 * blocks[first as usize].instructions.start as u32;
                let end = 2 * blocks[source as usize].instructions.end as u32;
                let before_end = segments[..local_count].partition_point(|segment| segment.start < end);
                match segments[..before_end].last_mut() {
                    Some(last) if last.start >= start => last.end = end,
                    _ => {
                        segments.extend((start < end).then_some(Segment { start, end, birth: Birth::LiveIn }));
                        self.pending.push(source);
                    }
                }
            }
        }
        true
    }
}

/// Makes each segment last until the next, and the last one until `end` at least.
fn close_gaps(segments: &mut Segments, end: u32) {
    let mut next_start = end;
    for segment in segments.iter_mut().rev() {
        segment.end = segment.end.max(next_start);
        next_start = segment.start;
    }
    segments.retain(|segment| segment.start < segment.end);
}

/// The loops of the code, each of which is a run of blocks.
struct Loops {
    /// For each block, the header of the innermost loop around it, not counting one that it heads.
    outer_header: Vec<Option<BlockId>>,
    /// For each block, the last of the loop that it heads, or else itself.
    last_block: Vec<BlockId>,
}

impl Loops {
    fn new(wave_sources: &[SmallVec<[BlockId; 2]>]) -> Loops {
        let mut loops = Loops { outer_header: Vec::new(), last_block: Vec::new() };
        let mut open = Vec::new();
        for (block, sources) in (0..).zip(wave_sources) {
            while open.pop_if(|header| loops.last_block[*header as usize] < block).is_some() {}
            loops.outer_header.push(open.last().copied());
            loops.last_block.push(sources.iter().copied().fold(block, BlockId::max));
            open.push(block);
        }
        loops
    }

    /// The last block from which `reader` can be reached without going back past `floor`.
    fn last_block_for(&self, floor: BlockId, reader: BlockId) -> BlockId {
        let outer = |&block: &BlockId| self.outer_header[block as usize].filter(|&header| header >= floor);
        let outermost = std::iter::successors(Some(reader), outer).last().unwrap_or(reader);
        self.last_block[outermost as usize]
    }
}
