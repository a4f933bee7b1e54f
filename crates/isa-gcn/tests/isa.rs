//! Encodes, decodes and prints every instruction on every processor, and compares with `llvm-mc-22` if it is there.

use std::process::Command;

use fastrand::Rng;
use warpsmith_isa_gcn::{
    Access, Counter, Descriptor, Element, Extension, Feature, Flags, Generation, Inst, Opcode, Operand, OperandInfo,
    OperandKind, Processor, Trait, Unit, UserSgprs, Wait, cache, decode, encode, encode_dual, print, print_dual,
};

fn any_operand(info: OperandInfo, slot: u32, rng: &mut Rng) -> Operand {
    // Far apart, so that no two tuples overlap.
    let index = slot * 20 + rng.u32(0..2) * 4;
    let sgpr = Operand::sgpr(index % 80);
    let vgpr = Operand::vgpr(index);
    let agpr = Operand::agpr(index);
    let small = Operand::integer(rng.i64(-16..=64)).unwrap();
    let float = Operand(rng.u16(240..248));
    let constant = if info.element.is_float() && info.element != Element::Bf16 { float } else { small };
    let choices: &[Operand] = match info.kind {
        OperandKind::None => &[Operand::NONE],
        _ if info.is_optional && rng.u8(0..3) == 0 => &[Operand::NONE],
        OperandKind::Scalar => &[sgpr],
        OperandKind::Mask => &[sgpr, Operand::VCC, Operand::VCC, Operand::EXEC],
        OperandKind::ScalarSource => &[sgpr, small, Operand::LITERAL],
        OperandKind::Vector | OperandKind::GlobalAddress | OperandKind::BufferAddress => &[vgpr, vgpr.plus(128)],
        OperandKind::Source => &[vgpr, vgpr, vgpr, vgpr.plus(128), sgpr, constant, Operand::LITERAL],
        OperandKind::Literal => &[Operand::LITERAL],
        OperandKind::Agpr => &[agpr],
        OperandKind::Data | OperandKind::Accumulator => &[vgpr, vgpr, agpr],
    };
    choices[rng.usize(..choices.len())]
}

fn add_vector_modifiers(inst: &mut Inst, processor: Processor, rng: &mut Rng) {
    let info = inst.opcode.info();
    let each =
        |test: &dyn Fn(OperandInfo) -> bool| (0..3).fold(0, |bits, at| bits | u8::from(test(info.src[at])) << at);
    let free = !info.tied.map_or(0, |source| 1 << source);
    let floats = each(&|source| source.kind == OperandKind::Source && source.element.is_float()) & free;
    if info.has(Trait::Packed) && info.dst[0].element == info.src[0].element {
        (inst.op_sel, inst.op_sel_hi) = (rng.u8(..) & inst.op_sel_hi, rng.u8(..) & inst.op_sel_hi);
    }
    let is_plain = matches!(inst.opcode, Opcode::VAddF32 | Opcode::VCvtF32F16 | Opcode::VCmpLtF32);
    let vgprs = (0..3).fold(0, |bits, at| bits | u8::from(inst.src[at].is_vgpr()) << at);
    match rng.u8(0..6) {
        0 if !info.has(Trait::CarryOut) => (inst.neg, inst.abs) = (rng.u8(..) & floats, rng.u8(..) & floats),
        1 if processor.generation() == Generation::Rdna3 && info.tied.is_none() => {
            inst.op_sel |=
                each(&|source| info.is_half(source)) & vgprs & rng.u8(..) | u8::from(info.is_half(info.dst[0])) << 3;
        }
        2 if is_plain => {
            inst.extension = Extension::Sdwa { dst_sel: 6, dst_unused: 0, src_sel: [rng.u8(0..7), 0], sext: 0 };
        }
        3 if is_plain => {
            let control = [0x1b, 0x101, 0x112, 0x140][rng.usize(..4)];
            let (bound_ctrl, fetch_inactive) = (rng.bool(), false);
            inst.extension = Extension::Dpp { control, row_mask: 15, bank_mask: 3, bound_ctrl, fetch_inactive };
        }
        4 if inst.opcode == Opcode::VAddF32 => (inst.omod, inst.flags) = (rng.u8(0..4), Flags::CLAMP),
        _ => {}
    }
}

fn any_instruction(opcode: Opcode, processor: Processor, rng: &mut Rng) -> Inst {
    let info = opcode.info();
    let dst = [0, 1].map(|at| any_operand(info.dst[at], at as u32 * 4, rng));
    let src = [0, 1, 2, 3].map(|at| any_operand(info.src[at], at as u32 + 1, rng));
    let mut inst = Inst::new(opcode, &dst, &src);
    if let Some(source) = info.tied {
        inst.src[usize::from(source)] = inst.dst[0];
    }
    match info.unit {
        _ if matches!(opcode, Opcode::SSendmsgRtnB32 | Opcode::SSendmsgRtnB64) => inst.src[0] = Operand(128),
        _ if opcode == Opcode::SSetGprIdxOn => inst.src[1] = Operand(9),
        _ if opcode == Opcode::SWaitcntVscnt => inst.src[0] = Operand::NULL,
        _ if opcode == Opcode::SBarrierSignal => inst.src[0] = Operand::integer(-1).unwrap(),
        Unit::Scalar | Unit::Control => inst.offset = (info.has(Trait::Immediate) || info.has(Trait::Branch)).into(),
        Unit::Vector => add_vector_modifiers(&mut inst, processor, rng),
        _ if info.source_count() == 0 => {}
        _ => {
            let range = processor.offset_range(opcode);
            let is_signed = info.unit != Unit::ScalarMemory && rng.bool();
            inst.offset = if is_signed { *range.start() } else { *range.end() * i32::from(rng.bool()) };
            let policies = [0, cache::SLC, cache::DLC, cache::SC1];
            inst.cache =
                if info.is_vector_memory() { policies[rng.usize(..4 - usize::from(info.is_atomic()) * 2)] } else { 0 };
            inst.flags.set(Flags::OFFEN, info.unit == Unit::Buffer && inst.src[0] != Operand::NONE);
            if info.unit == Unit::Buffer && info.is_atomic() && inst.dst[0] != Operand::NONE {
                inst.dst[0] = inst.src[1];
            }
        }
    }
    if inst.has_literal() {
        inst.literal = 0x1234;
    }
    inst
}

/// Some instances of each instruction that `processor` has, with their words.
fn samples(processor: Processor) -> Vec<(Inst, Vec<u32>)> {
    let (mut rng, mut all) = (Rng::with_seed(4), Vec::new());
    for opcode in Opcode::ALL.into_iter().filter(|opcode| opcode.exists_on(processor)) {
        let encoded = (0..400).filter_map(|_| {
            let (inst, mut words) = (any_instruction(opcode, processor, &mut rng), Vec::new());
            encode(&inst, processor, &mut words).ok().map(|()| (inst, words))
        });
        let before = all.len();
        all.extend(encoded.take(if opcode == Opcode::VAddF32 { 60 } else { 8 }));
        assert!(all.len() > before, "{} never encodes on {}", opcode.name(), processor.name());
    }
    all
}

#[test]
fn decoding_undoes_encoding() {
    for processor in Processor::ALL {
        for (inst, words) in samples(processor) {
            let decoded = decode(&words, processor).map(|decoded| (decoded.inst, decoded.dwords));
            assert_eq!(decoded, Some((inst, words.len())), "{words:08x?} on {}", processor.name());
        }
    }
}

#[test]
fn any_words_decode_or_are_refused() {
    let mut rng = Rng::with_seed(5);
    for processor in Processor::ALL {
        for (_, mut words) in samples(processor) {
            let at = rng.usize(..words.len());
            words[at] ^= 1 << rng.u32(..32);
            if let Some(decoded) = decode(&words, processor) {
                assert!(decoded.dwords <= words.len());
                print(&decoded.inst, processor, None, &mut String::new());
            }
        }
    }
}

/// The object that `llvm-mc-22` makes of `text`, if that is installed.
fn assemble(text: &str, processor: Processor) -> Option<Vec<u8>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), text).unwrap();
    let mut command = Command::new("llvm-mc-22");
    command.args(["-triple=amdgcn-amd-amdhsa", "-filetype=obj", "-o", "-", "-mcpu", processor.name()]);
    let output = command.arg(file.path()).output().ok()?;
    assert!(output.status.success(), "{}:\n{}", processor.name(), String::from_utf8_lossy(&output.stderr));
    Some(output.stdout)
}

fn dual_pair() -> [Inst; 2] {
    let v = Operand::vgpr;
    let x = Inst::new(Opcode::VFmaakF32, &[v(2)], &[v(1), v(4), Operand::LITERAL]).with_literal(0x1234);
    [x, Inst::new(Opcode::VFmacF32, &[v(7)], &[Operand::sgpr(3), v(5), v(7)])]
}

#[test]
fn llvm_assembles_the_text_to_the_same_words() {
    let mut faults = String::new();
    for processor in Processor::ALL {
        let line = |(inst, words): (Inst, Vec<u32>)| {
            let mut text = String::new();
            print(&inst, processor, None, &mut text);
            (text, words)
        };
        let mut lines: Vec<_> = samples(processor).into_iter().map(line).collect();
        if processor.has(Feature::Gfx11) {
            let [x, y] = dual_pair();
            let mut text = String::new();
            let mut words = Vec::new();
            encode_dual(&x, &y, processor, &mut words).unwrap();
            print_dual(&x, &y, processor, &mut text);
            assert_eq!(decode(&words, processor).map(|pair| (pair.inst, pair.partner)), Some((x, Some(y))));
            lines.push((text, words));
        }
        let text: String = lines.iter().flat_map(|(text, _)| [text, "\n.p2align 4\n"]).collect();
        let Some(object) = assemble(&format!(".long 0x12345678\n.p2align 4\n{text}"), processor) else { return };
        let start = object.windows(4).position(|word| word == 0x1234_5678u32.to_le_bytes()).unwrap() + 16;
        for ((text, ours), theirs) in lines.iter().zip(object[start..].chunks(16)) {
            let theirs: Vec<_> = theirs.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
            if !theirs.starts_with(ours) {
                faults += &format!("{}: {text} is {ours:08x?}, not {theirs:08x?}\n", processor.name());
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn llvm_makes_the_same_descriptor() {
    for (processor, sgprs) in Processor::ALL.into_iter().flat_map(|processor| [2, 3, 6, 7].map(|n| (processor, n + 16)))
    {
        let descriptor = Descriptor {
            lds_bytes: 0x5678,
            scratch_bytes: 16,
            vgprs: 21,
            agprs: processor.agprs().min(16),
            sgprs,
            user_sgprs: UserSgprs::DISPATCH_PTR | UserSgprs::KERNARG_SEGMENT_PTR,
            user_sgpr_count: 4,
            group_ids: [true, false, true],
            last_item_id: 1,
            uses_scratch: true,
            ..Descriptor::new(processor)
        };
        let bytes = descriptor.to_bytes(processor);
        let mut text = "k:\ns_endpgm\n.rodata\n".to_owned();
        let read = Descriptor::from_bytes(&bytes, processor);
        assert_eq!(Descriptor { vgprs: 21, agprs: descriptor.agprs, sgprs, ..read }, descriptor);
        descriptor.directives("k", processor, &mut text);
        let Some(object) = assemble(&text, processor) else { return };
        let start = object.windows(8).position(|start| start == &bytes[..8]).unwrap();
        assert_eq!(object[start..start + Descriptor::BYTES], bytes, "{} with {sgprs} SGPRs", processor.name());
    }
}

#[test]
fn waits_say_what_they_were_made_from() {
    for processor in Processor::ALL {
        let (mut wait, mut read) = (Wait::default(), Wait::default());
        for (counter, count) in [(Counter::Load, 40), (Counter::Store, 9), (Counter::Lds, 3), (Counter::Scalar, 0)] {
            wait.require(processor.counter(counter), count);
        }
        for part in wait.instructions(processor).map(|inst| Wait::of(&inst, processor)) {
            Counter::ALL.into_iter().for_each(|each| part.count(each).into_iter().for_each(|n| read.require(each, n)));
        }
        assert_eq!(read, wait, "{}", processor.name());
    }
}

#[test]
fn memory_instructions_are_found_by_what_they_do() {
    use Opcode::*;
    assert_eq!([1, 2, 16].map(|bytes| Opcode::load(Unit::Lds, bytes)), [DsLoadU8, DsLoadU16, DsLoadB128]);
    assert_eq!([4, 64].map(|bytes| Opcode::load(Unit::ScalarMemory, bytes)), [SLoadB32, SLoadB512]);
    assert_eq!([2, 8].map(|bytes| Opcode::store(Unit::Scratch, bytes)), [ScratchStoreB16, ScratchStoreB64]);
    for (processor, access, element, wants_old_value, expected) in [
        (Processor::Gfx1100, Access::Min, Element::I64, false, Some(DsMinI64)),
        (Processor::Gfx1100, Access::Min, Element::U32, true, Some(DsMinRtnU32)),
        (Processor::Gfx1100, Access::Swap, Element::U32, false, Some(DsStorexchgRtnB32)),
        (Processor::Gfx1100, Access::CompareSwap, Element::U32, true, Some(DsCmpstoreRtnB32)),
        (Processor::Gfx942, Access::CompareSwap, Element::U32, true, Some(DsCmpstRtnB32)),
        (Processor::Gfx600, Access::Add, Element::F32, true, None),
    ] {
        assert_eq!(processor.atomic(Unit::Lds, access, element, wants_old_value), expected);
    }
}

#[test]
fn illegal_operands_are_refused() {
    let (s, v) = (Operand::sgpr, Operand::vgpr);
    let cause = |processor, inst: Inst| encode(&inst, processor, &mut Vec::new()).err().map(|error| error.cause);
    let two_scalars = Inst::new(Opcode::VAddF32, &[v(0)], &[s(0), s(1)]);
    assert_eq!(cause(Processor::Gfx1100, two_scalars), None);
    assert_eq!(cause(Processor::Gfx942, two_scalars), Some("reads too many scalar values"));
    let odd_pair = Inst::new(Opcode::VAddF64, &[v(1)], &[v(2), v(4)]);
    assert_eq!(cause(Processor::Gfx1100, odd_pair), None);
    assert!(cause(Processor::Gfx90a, odd_pair).is_some_and(|cause| cause.contains("misaligned")));
    let far = Inst::new(Opcode::GlobalLoadB32, &[v(0)], &[v(2)]).with_offset(2048);
    assert!(cause(Processor::Gfx1100, far).is_none() && cause(Processor::Gfx1030, far).is_some());
}

#[test]
fn new_code_does_not_count_on_the_scalar_unit_to_wait() {
    use warpsmith_isa_gcn::hazards::Tracker;
    let [s0, s2, s4] = [0, 2, 4].map(Operand::sgpr);
    let v0 = Operand::vgpr(0);
    let read = Inst::new(Opcode::VMovB32, &[v0], &[s2]);
    let tracker = Tracker::new(Processor::parse("gfx1200").unwrap());
    let needs_wait = [tracker.clone(), tracker.cautious()].map(|mut tracker| {
        tracker.issue(&read);
        tracker.issue(&Inst::new(Opcode::VReadfirstlaneB32, &[s2], &[v0]));
        tracker.issue(&Inst::new(Opcode::SMovB32, &[s4], &[s0]));
        tracker.cure(&read).is_some()
    });
    assert_eq!(needs_wait, [false, true]);
}
