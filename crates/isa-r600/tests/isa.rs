//! Every instruction decodes to what was encoded, known words mean what they should, and each limit is enforced.

use fastrand::Rng;
use warpsmith_isa_r600::abi::{Config, Role};
use warpsmith_isa_r600::*;

const ONE_OF_EACH: [Processor; 4] = [Processor::R600, Processor::Rv770, Processor::Cypress, Processor::Cayman];
const CONFIG: Config = Config { role: Role::Kernel, gprs: 16, stack_entries: 1, kills: false, lds_dwords: 0 };

fn program(processor: Processor, control: Control) -> Program {
    let end = if processor == Processor::Cayman { Opcode::CfEnd } else { Opcode::Nop };
    Program { controls: vec![control, Control::flow(end)] }
}

fn clause(bundles: Vec<Bundle>) -> Control {
    Control::Alu { opcode: Opcode::Alu, locks: [Lock { buffer: 0, line: 0, lines: 2 }, Lock::default()], bundles }
}

fn random_alu(rng: &mut Rng, opcode: Opcode, generation: Generation) -> Bundle {
    let (space, channel) = (opcode.in_space(), rng.u8(..4));
    let mut alu =
        Alu { bank_swizzle: rng.u8(..6), predicate: rng.bool().then(|| rng.bool()), ..Alu::new(opcode, channel) };
    for source in &mut alu.sources[..opcode.sources() as usize] {
        let cached = Origin::Cached { lock: rng.u8(..2), index: rng.u8(..32) };
        let origins = [Origin::Gpr(rng.u8(..128)), cached, Origin::Inline(1), Origin::PreviousVector, Origin::LdsQueue];
        *source = Source { is_relative: rng.bool(), ..Source::new(rng.choice(origins).unwrap(), rng.u8(..4)) };
        (source.is_negated, source.is_absolute) =
            (space != Space::Lds && rng.bool(), space == Space::Binary && rng.bool());
    }
    if space != Space::Lds {
        alu = Alu { gpr: rng.u8(..128), is_relative: rng.bool(), clamps: rng.bool(), writes: true, ..alu };
    }
    if space == Space::Binary {
        alu = Alu {
            writes: rng.bool(),
            scale: rng.u8(..4),
            updates_mask: rng.bool(),
            updates_predicate: rng.bool(),
            ..alu
        };
    }
    let mut bundle = Bundle::default();
    if opcode.sources() > 0 && rng.bool() {
        bundle.literals = (0..rng.usize(1..=4)).map(|_| rng.u32(..)).collect();
        alu.sources[0] = Source::new(Origin::Literal, bundle.literals.len() as u8 - 1);
    }
    bundle.slots[if opcode.unit(generation) == Unit::TransSlot { TRANS } else { channel.into() }] = Some(alu);
    bundle
}

fn random_control(rng: &mut Rng, opcode: Opcode, generation: Generation) -> Control {
    let [gpr, source_gpr, swizzle, base] = [128, 128, 1 << 12, 1 << 13].map(|bound| rng.u32(..bound));
    let store =
        StoreWord { gpr, index_gpr: source_gpr, channels: rng.u32(..16), burst: rng.u32(..16), ..Default::default() };
    let fetches =
        |fetch: Fetch| Control::Fetch { opcode: Opcode::Tex, fetches: vec![fetch; generation.most_fetches() as usize] };
    let vertex =
        Fetch::Vertex(VertexFetch { gpr, source_gpr, swizzle, offset: base, buffer: 160, ..Default::default() });
    let rat = |operation| StoreWord { base: StoreWord::rat_base(operation, generation).unwrap(), ..store };
    match (opcode, opcode.in_space()) {
        (_, Space::Binary | Space::Ternary | Space::Lds) => clause(vec![random_alu(rng, opcode, generation)]),
        (_, Space::AluClause) => {
            let locks = [(); 2].map(|()| Lock { buffer: rng.u8(..16), line: rng.u8(..), lines: rng.u8(..3) });
            Control::Alu { opcode, locks, bundles: vec![random_alu(rng, Opcode::Add, generation)] }
        }
        (_, Space::Rat) => Control::Store(Opcode::MemRat, rat(opcode)),
        (Opcode::MemRat | Opcode::MemRatCacheless, _) => Control::Store(opcode, rat(Opcode::RatAdd)),
        (Opcode::MemScratch, _) => Control::Store(opcode, StoreWord { base, ..store }),
        (Opcode::Export | Opcode::ExportDone, _) => {
            Control::Export(opcode, ExportWord { gpr, swizzle, base, ..Default::default() })
        }
        (Opcode::Tex | Opcode::Vtx, _) => Control::Fetch { opcode, fetches: vec![vertex] },
        (Opcode::Vfetch, _) => fetches(vertex),
        (Opcode::ReadScratch, _) => {
            fetches(Fetch::Scratch(ScratchFetch { gpr, source_gpr, swizzle, base, ..Default::default() }))
        }
        (_, Space::Fetch) => fetches(Fetch::Texture(
            opcode,
            TextureFetch { gpr, source_gpr, swizzle, offsets: base, ..Default::default() },
        )),
        _ => Control::Flow { opcode, target: base, pops: rng.u8(..8) },
    }
}

#[test]
fn every_instruction_decodes_to_what_was_encoded() {
    let mut rng = Rng::with_seed(600);
    for processor in ONE_OF_EACH {
        let generation = processor.generation();
        for opcode in Opcode::ALL.into_iter().filter(|&it| processor.supports(it) && it != Opcode::CfEnd) {
            for _ in 0..20 {
                let program = program(processor, random_control(&mut rng, opcode, generation));
                assert_eq!(Program::decode(generation, &program.encode(generation)).as_ref(), Ok(&program));
                assert!(program.text(generation).to_lowercase().contains(opcode.mnemonic().trim_start_matches("rat_")));
            }
        }
    }
}

/// The words follow from the fields' positions, and not from the encoder.
#[test]
fn known_words_are_encoded() {
    let add =
        Alu { gpr: 3, writes: true, sources: [gpr(1, 0), gpr(2, 3), Source::UNUSED], ..Alu::new(Opcode::AddInt, 1) };
    let encode = |processor: Processor| program(processor, clause(vec![bundle(&[add])])).encode(processor.generation());
    assert_eq!(encode(Processor::Cypress), [0xa000_0000_8000_0002, 0x8020_0000_0000_0000, 0x2060_1a10_8180_4001]);
    assert_eq!(encode(Processor::Cayman)[1], 0x8800_0000_0000_0000);
    assert_eq!(encode(Processor::R600)[2], 0x2060_3410_8180_4001);
}

#[test]
fn noise_is_refused_or_printed() {
    let (mut rng, mut refusals) = (Rng::with_seed(700), 0);
    for (_, processor) in (0..20_000).zip(ONE_OF_EACH.into_iter().cycle()) {
        let generation = processor.generation();
        let opcode = rng.choice(Opcode::ALL).filter(|&it| processor.supports(it)).unwrap_or(Opcode::Mov);
        let mut words = program(processor, random_control(&mut rng, opcode, generation)).encode(generation);
        let at = rng.usize(..words.len());
        words[at] ^= 1 << rng.u32(..64);
        if let Ok(program) = Program::decode(generation, &words) {
            assert!(program.text(generation).lines().count() >= program.controls.len());
            refusals += usize::from(program.check(processor, &CONFIG).is_err());
        }
    }
    assert!(refusals > 1000);
}

fn gpr(number: u8, channel: u8) -> Source {
    Source::new(Origin::Gpr(number), channel)
}

fn alu(opcode: Opcode, channel: u8, given: &[Source]) -> Alu {
    let mut alu = Alu { writes: opcode.in_space() != Space::Lds, ..Alu::new(opcode, channel) };
    alu.sources[..given.len()].copy_from_slice(given);
    alu
}

/// Each in the slot of its channel or, if that is taken, in the fifth.
fn bundle(instructions: &[Alu]) -> Bundle {
    let mut bundle = Bundle::default();
    for alu in instructions {
        let slot = if bundle.slots[usize::from(alu.channel)].is_some() { TRANS } else { alu.channel.into() };
        bundle.slots[slot] = Some(*alu);
    }
    bundle
}

#[track_caller]
fn assert_refused(processor: Processor, control: Control, cause: &str) {
    let found = program(processor, control).check(processor, &CONFIG).expect_err("it should be refused").2;
    assert!(found.contains(cause), "{found}");
}

#[test]
fn bundles_that_break_a_limit_are_refused() {
    use Opcode::{BcntInt, Dot4, Fma, LdsReadRet, LdsWrite, Mov, Muladd, MulloInt, Sin};
    let refused =
        |instructions: &[Alu], cause| assert_refused(Processor::Cypress, clause(vec![bundle(instructions)]), cause);
    let [cached, other, third] = [0, 1, 2].map(|index| Source::new(Origin::Cached { lock: 0, index }, 0));
    let [one, previous, queue] =
        [Origin::Inline(1), Origin::PreviousVector, Origin::LdsQueue].map(|it| Source::new(it, 0));

    refused(&[alu(Mov, 0, &[gpr(1, 0)]), alu(Mov, 1, &[gpr(2, 0)])], "read port");
    let swizzled = Alu { bank_swizzle: 2, ..alu(Mov, 1, &[gpr(2, 0)]) };
    let fine = clause(vec![bundle(&[alu(Mov, 0, &[gpr(1, 0)]), swizzled])]);
    assert_eq!(program(Processor::Cypress, fine).check(Processor::Cypress, &CONFIG), Ok(()));

    refused(&[alu(Mov, 0, &[one]), Alu { gpr: 1, ..alu(Muladd, 0, &[one; 3]) }], "read port");
    refused(&[alu(Muladd, 0, &[cached, other, third])], "too many cached constants");
    refused(&[alu(Mov, 0, &[Source::new(Origin::Cached { lock: 1, index: 0 }, 0)])], "has not locked");
    refused(&[alu(Sin, 0, &[one])], "SIN is not in the slots");
    refused(&[alu(Mov, 0, &[one]), Alu { gpr: 1, ..alu(BcntInt, 0, &[one]) }], "BCNT_INT is not in the slots");
    refused(&[alu(Dot4, 0, &[one; 2])], "DOT4 is not in the slots");
    refused(&[alu(Mov, 0, &[one]), alu(Mov, 0, &[one])], "write one register");
    refused(&[alu(Mov, 0, &[previous])], "PV names an empty slot");
    refused(&[alu(Mov, 0, &[Source { is_relative: true, ..gpr(0, 0) }])], "sets the index");
    refused(&[alu(Mov, 0, &[gpr(40, 0)])], "T40 is beyond");
    refused(&[alu(Mov, 0, &[queue])], "LDS queue");
    refused(&[alu(LdsReadRet, 0, &[one])], "ends with values in the LDS queue");
    refused(&[alu(LdsWrite, 0, &[one; 2]), alu(LdsWrite, 1, &[one; 2])], "two LDS instructions");

    let five_literals = Bundle { literals: (0..5).collect(), ..bundle(&[alu(Mov, 0, &[one])]) };
    assert_refused(Processor::Cypress, clause(vec![five_literals]), "over four literals");
    assert_refused(Processor::Juniper, clause(vec![bundle(&[alu(Fma, 0, &[one; 3])])]), "juniper has no FMA");
    assert_refused(Processor::Cayman, clause(vec![bundle(&[alu(MulloInt, 0, &[one; 2])])]), "not in the slots");
    let fifth = [alu(Mov, 0, &[one]), Alu { gpr: 1, ..alu(Mov, 0, &[one]) }];
    assert_refused(Processor::Cayman, clause(vec![bundle(&fifth)]), "no fifth slot");
}

#[test]
fn clauses_that_break_a_limit_are_refused() {
    let moves = |count| clause(vec![bundle(&[alu(Opcode::Mov, 0, &[gpr(0, 0)])]); count]);
    assert_eq!(program(Processor::Cypress, moves(128)).check(Processor::Cypress, &CONFIG), Ok(()));
    assert_refused(Processor::Cypress, moves(129), "over 128 words");

    let fetch = |gpr, source_gpr| Fetch::Vertex(VertexFetch { gpr, source_gpr, ..Default::default() });
    let fetches = |fetches| Control::Fetch { opcode: Opcode::Tex, fetches };
    assert_refused(Processor::R600, fetches(vec![fetch(1, 0); 9]), "over 8 fetches");
    assert_refused(Processor::Cypress, fetches(vec![fetch(1, 0); 17]), "over 16 fetches");
    assert_refused(Processor::Cypress, fetches(vec![fetch(1, 0), fetch(2, 1)]), "reads the result of another");
}
