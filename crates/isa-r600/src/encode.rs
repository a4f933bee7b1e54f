//! Lays a program out as words: control flow, then fetch clauses, then ALU clauses.

use crate::{
    Alu, AluClauseWord, BinaryWord, Bundle, Control, ExportWord, Fetch, FlowWord, Generation, LdsWord, Opcode, Program,
    ScratchFetch, Space, StoreWord, TernaryWord, TextureFetch, VertexFetch,
};

fn number(opcode: Opcode, generation: Generation) -> u32 {
    opcode.number(generation).unwrap_or_else(|| panic!("{} has no {}", generation.name(), opcode.name()))
}

impl Program {
    /// Every opcode must exist in the generation.
    pub fn encode(&self, generation: Generation) -> Vec<u64> {
        // A fetch clause starts at a multiple of 16 bytes.
        let first_fetch = self.controls.len().next_multiple_of(2);
        let fetch_words = |control: &Control| match control {
            Control::Fetch { fetches, .. } => 2 * fetches.len(),
            _ => 0,
        };
        let mut words = vec![0; first_fetch + self.controls.iter().map(fetch_words).sum::<usize>()];
        let mut next_fetch = first_fetch;
        for (index, control) in self.controls.iter().enumerate() {
            let opcode = number(control.opcode(), generation);
            let ends_program = (index + 1 == self.controls.len()).into();
            let flow = FlowWord { opcode, ends_program, barrier: 1, ..FlowWord::default() };
            words[index] = match control {
                &Control::Flow { target, pops, .. } => {
                    FlowWord { address: target, pops: pops.into(), ..flow }.encode(generation)
                }
                Control::Fetch { fetches, .. } => {
                    let word = FlowWord { address: next_fetch as u32, count: fetches.len() as u32 - 1, ..flow };
                    for bits in fetches.iter().map(|fetch| fetch.encode(generation)) {
                        (words[next_fetch], words[next_fetch + 1]) = (bits as u64, (bits >> 64) as u64);
                        next_fetch += 2;
                    }
                    word.encode(generation)
                }
                Control::Alu { locks: [first, second], bundles, .. } => {
                    let address = words.len() as u32;
                    bundles.iter().for_each(|bundle| bundle.encode(generation, &mut words));
                    let [bank0, line0, mode0, bank1, line1, mode1] =
                        [first.buffer, first.line, first.lines, second.buffer, second.line, second.lines]
                            .map(u32::from);
                    let count = words.len() as u32 - address - 1;
                    AluClauseWord {
                        address,
                        bank0,
                        bank1,
                        mode0,
                        mode1,
                        line0,
                        line1,
                        count,
                        opcode,
                        whole_quads: 0,
                        barrier: 1,
                    }
                    .encode(generation)
                }
                &Control::Export(_, word) => ExportWord { opcode, ends_program, barrier: 1, ..word }.encode(generation),
                &Control::Store(_, word) => StoreWord { opcode, ends_program, barrier: 1, ..word }.encode(generation),
            };
        }
        words
    }
}

impl Fetch {
    fn encode(&self, generation: Generation) -> u128 {
        let opcode = number(self.opcode(), generation);
        match *self {
            Fetch::Vertex(word) => VertexFetch { opcode, ..word }.encode(generation),
            Fetch::Scratch(word) => ScratchFetch { opcode, ..word }.encode(generation),
            Fetch::Texture(_, word) => TextureFetch { opcode, ..word }.encode(generation),
        }
    }
}

impl Bundle {
    fn encode(&self, generation: Generation, words: &mut Vec<u64>) {
        let last = self.slots.iter().rposition(Option::is_some);
        words.extend(self.instructions().map(|(slot, alu)| alu.encode(generation, Some(slot) == last)));
        let pair = |pair: &[u32]| pair.iter().rev().fold(0, |bits, &literal| bits << 32 | u64::from(literal));
        words.extend(self.literals.chunks(2).map(pair));
    }
}

impl Alu {
    fn encode(&self, generation: Generation, is_last: bool) -> u64 {
        let [source0, source1, source2] = self.sources.map(|source| source.bits());
        let [gpr, channel, bank_swizzle, scale] =
            [self.gpr, self.channel, self.bank_swizzle, self.scale].map(u32::from);
        let [is_last, is_relative, clamps] = [is_last, self.is_relative, self.clamps].map(u32::from);
        let opcode = number(self.opcode, generation);
        let predicate = self.predicate.map_or(0, |it| 2 + u32::from(it));
        let index_mode = 0;
        match self.opcode.in_space() {
            Space::Lds => LdsWord {
                source0,
                source1,
                source2,
                index_mode,
                predicate,
                is_last,
                bank_swizzle,
                channel,
                opcode,
                offset: 0,
            }
            .encode(generation),
            Space::Ternary => {
                let word = TernaryWord { source0, source1, source2, gpr, channel, opcode, ..TernaryWord::default() };
                TernaryWord { predicate, is_last, bank_swizzle, is_relative, clamps, ..word }.encode(generation)
            }
            _ => {
                let absolute = u32::from(self.sources[0].is_absolute) | u32::from(self.sources[1].is_absolute) << 1;
                let [writes, updates_mask, updates_predicate] =
                    [self.writes, self.updates_mask, self.updates_predicate].map(u32::from);
                let word = BinaryWord { source0, source1, absolute, gpr, channel, opcode, ..BinaryWord::default() };
                let word = BinaryWord { predicate, is_last, bank_swizzle, is_relative, clamps, scale, ..word };
                BinaryWord { writes, updates_mask, updates_predicate, ..word }.encode(generation)
            }
        }
    }
}
