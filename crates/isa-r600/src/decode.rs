//! Reads a program from its words. Whether it keeps the hardware's limits is for `check.rs` to say.

use crate::check::require;
use crate::{
    Alu, AluClauseWord, BinaryWord, Bundle, Control, ExportWord, Fetch, FlowWord, Generation, LdsWord, Lock, Opcode,
    Origin, Program, ScratchFetch, Source, Space, StoreWord, TRANS, TernaryWord, TextureFetch, Unit, VertexFetch,
};

const LDS_OPCODE: u32 = 0x11;
const FIRST_TERNARY_OPCODE: u32 = 4;
const FIRST_CLAUSE_OPCODE: u32 = 8;

fn opcode(generation: Generation, space: Space, number: u32) -> Result<Opcode, String> {
    let unknown = || format!("the {} opcode {number:#x} is not supported", space.name().to_lowercase());
    Opcode::from_number(generation, space, number).ok_or_else(unknown)
}

impl Program {
    pub fn decode(generation: Generation, words: &[u64]) -> Result<Program, String> {
        let mut controls = Vec::new();
        for (index, &bits) in words.iter().enumerate() {
            let control = decode_control(generation, bits, words).map_err(|cause| format!("at {index}: {cause}"))?;
            let is_last = match control {
                Control::Alu { .. } => false,
                _ => control.opcode() == Opcode::CfEnd || FlowWord::decode(bits, generation).ends_program == 1,
            };
            controls.push(control);
            if is_last {
                return Ok(Program { controls });
            }
        }
        Err("the program has no end".to_owned())
    }
}

fn decode_control(generation: Generation, bits: u64, words: &[u64]) -> Result<Control, String> {
    let clause = |address: u32, count: u32| {
        words.get(address as usize..(address + count) as usize).ok_or("its clause is outside the function".to_owned())
    };
    let word = AluClauseWord::decode(bits, generation);
    if word.opcode >= FIRST_CLAUSE_OPCODE {
        require(word.mode0 < 3 && word.mode1 < 3, "constants that follow the loop index are not supported")?;
        let locks = [(word.bank0, word.line0, word.mode0), (word.bank1, word.line1, word.mode1)]
            .map(|(buffer, line, lines)| Lock { buffer: buffer as u8, line: line as u8, lines: lines as u8 });
        let (mut rest, mut bundles) = (clause(word.address, word.count + 1)?, Vec::new());
        while !rest.is_empty() {
            bundles.push(decode_bundle(generation, &mut rest)?);
        }
        return Ok(Control::Alu { opcode: opcode(generation, Space::AluClause, word.opcode)?, locks, bundles });
    }
    let word = FlowWord::decode(bits, generation);
    Ok(match opcode(generation, Space::Flow, word.opcode)? {
        opcode @ (Opcode::Export | Opcode::ExportDone) => {
            let word = ExportWord::decode(bits, generation);
            Control::Export(opcode, ExportWord { opcode: 0, barrier: 0, ends_program: 0, ..word })
        }
        opcode @ (Opcode::MemScratch | Opcode::MemRat | Opcode::MemRatCacheless) => {
            let word = StoreWord::decode(bits, generation);
            let is_known = opcode == Opcode::MemScratch || word.rat_operation(generation).is_some();
            require(is_known, "this operation on a RAT is not supported")?;
            Control::Store(opcode, StoreWord { opcode: 0, barrier: 0, ends_program: 0, ..word })
        }
        opcode @ (Opcode::Tex | Opcode::Vtx) => {
            require(word.address.is_multiple_of(2), "a fetch clause must start at a multiple of 16 bytes")?;
            let (pairs, _) = clause(word.address, 2 * (word.count + 1))?.as_chunks();
            let fetch = |&[low, high]: &[u64; 2]| decode_fetch(generation, u128::from(high) << 64 | u128::from(low));
            Control::Fetch { opcode, fetches: pairs.iter().map(fetch).collect::<Result<_, _>>()? }
        }
        opcode => {
            require(word.condition == 0, "conditions on boolean constants are not supported")?;
            Control::Flow { opcode, target: word.address, pops: word.pops as u8 }
        }
    })
}

fn decode_fetch(generation: Generation, bits: u128) -> Result<Fetch, String> {
    let texture = TextureFetch::decode(bits, generation);
    let (fetch, is_exact) = match opcode(generation, Space::Fetch, texture.opcode)? {
        Opcode::Vfetch => {
            let word = VertexFetch { opcode: 0, ..VertexFetch::decode(bits, generation) };
            // LLVM sets the bit for a mega-fetch on Cayman too, which ignores it.
            (Fetch::Vertex(word), VertexFetch::is_exact(bits & !(1 << 83), generation))
        }
        Opcode::ReadScratch => {
            let word = ScratchFetch { opcode: 0, ..ScratchFetch::decode(bits, generation) };
            (Fetch::Scratch(word), ScratchFetch::is_exact(bits, generation))
        }
        opcode => {
            (Fetch::Texture(opcode, TextureFetch { opcode: 0, ..texture }), TextureFetch::is_exact(bits, generation))
        }
    };
    require(is_exact, "a fetch has modifiers that are not supported").map(|()| fetch)
}

/// No field names a slot: an instruction takes that of its channel if it can, and otherwise the fifth.
fn decode_bundle(generation: Generation, words: &mut &[u64]) -> Result<Bundle, String> {
    let (mut bundle, mut next_slot) = (Bundle::default(), 0);
    loop {
        let (alu, is_last) = decode_alu(generation, *words.split_off_first().ok_or("a clause ends inside a bundle")?)?;
        let slot = match (alu.opcode.unit(generation), usize::from(alu.channel)) {
            (Unit::TransSlot, _) => TRANS,
            (Unit::AnySlot, channel) if bundle.slots[channel].is_some() => TRANS,
            (_, channel) => channel,
        };
        require(bundle.slots[slot].is_none(), "two instructions of a bundle need one slot")?;
        require(slot >= next_slot, "the instructions of a bundle are out of order")?;
        (bundle.slots[slot], next_slot) = (Some(alu), slot + 1);
        if is_last {
            break;
        }
    }
    let sources = bundle.instructions().flat_map(|(_, alu)| alu.used_sources());
    let count = sources.filter(|it| it.origin == Origin::Literal).map(|it| usize::from(it.channel) + 1).max();
    let count = count.unwrap_or(0);
    let pairs = words.split_off(..count.div_ceil(2)).ok_or("a clause ends before a bundle's literals")?;
    bundle.literals = pairs.iter().flat_map(|&pair| [pair as u32, (pair >> 32) as u32]).take(count).collect();
    Ok(bundle)
}

fn decode_alu(generation: Generation, bits: u64) -> Result<(Alu, bool), String> {
    let word = TernaryWord::decode(bits, generation);
    require(word.index_mode == 0 && word.predicate != 1, "this mode of indexing or predication is not supported")?;
    let (mut sources, mut absolute) = ([word.source0, word.source1, word.source2], 0);
    let placed = Alu {
        bank_swizzle: word.bank_swizzle as u8,
        predicate: (word.predicate != 0).then_some(word.predicate == 3),
        ..Alu::new(Opcode::AluNop, word.channel as u8)
    };
    let writing = Alu { gpr: word.gpr as u8, is_relative: word.is_relative == 1, clamps: word.clamps == 1, ..placed };
    let mut alu = if word.opcode == LDS_OPCODE && generation >= Generation::Evergreen {
        let word = LdsWord::decode(bits, generation);
        require(word.offset == 0, "an offset in an LDS instruction is not supported")?;
        sources = [word.source0, word.source1, word.source2];
        Alu { opcode: opcode(generation, Space::Lds, word.opcode)?, ..placed }
    } else if word.opcode >= FIRST_TERNARY_OPCODE {
        Alu { opcode: opcode(generation, Space::Ternary, word.opcode)?, writes: true, ..writing }
    } else {
        let word = BinaryWord::decode(bits, generation);
        let [writes, updates_mask, updates_predicate] =
            [word.writes, word.updates_mask, word.updates_predicate].map(|bit| bit == 1);
        let opcode = opcode(generation, Space::Binary, word.opcode)?;
        absolute = word.absolute;
        Alu { opcode, writes, updates_mask, updates_predicate, scale: word.scale as u8, ..writing }
    };
    for (index, &bits) in sources.iter().enumerate().take(alu.opcode.sources() as usize) {
        let source = Source::from_bits(bits, absolute >> index & 1 == 1);
        alu.sources[index] = source.ok_or_else(|| format!("the source {} is not supported", bits & 0x1ff))?;
    }
    Ok((alu, word.is_last == 1))
}
