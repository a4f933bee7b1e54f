//! What instructions compute.

use std::collections::BTreeSet;

use warpsmith_isa_gcn::{Extension, OperandKind, Trait, Unit};

use super::*;

/// Runs `code` on one wave with a row of `inputs` in each of v2, v3 and so on, and returns v10 and v11.
fn compute(processor: Processor, inputs: &[Vec<u32>], code: &[Inst]) -> Vec<u64> {
    let lanes = processor.wave_size() as usize;
    let mut kernel = Kernel::new(processor, lanes as u32);
    let mut words = vec![0; 4 * lanes];
    for (row, values) in inputs.iter().enumerate() {
        words[row * lanes..][..values.len()].copy_from_slice(values);
        kernel.load(v(2 + row as u32), row as u32);
    }
    kernel
        .wait(Counter::Load, 0)
        .add(VMovB32, &[v(10)], &[int(-1)])
        .add(VMovB32, &[v(11)], &[int(0)])
        .code
        .extend(code);
    let words = kernel.store(v(10), 0).store(v(11), 1).cured().run(&words).unwrap();
    (0..lanes).map(|lane| u64::from(words[lane]) | u64::from(words[lanes + lane]) << 32).collect()
}

#[test]
fn single_instructions() {
    use Processor::*;
    let plain = |opcode: Opcode| Inst::new(opcode, &[v(10)], &[v(2), v(3), v(4)][..opcode.info().source_count()]);
    let clamped = |opcode| Inst { flags: Flags::CLAMP, ..plain(opcode) };
    let bytes = Extension::Sdwa { dst_sel: 1, dst_unused: 2, src_sel: [2, 0], sext: 1 };
    let (one, two, half_one, half_two) = (0x3f80_0000, 0x4000_0000, 0x3c00, 0x4000);
    let cases = [
        (Gfx1100, plain(VMulHiI32), [u32::MAX, 2, 0], u32::MAX),
        (Gfx1100, plain(VMulHiU32), [u32::MAX, u32::MAX, 0], u32::MAX - 1),
        (Gfx1100, plain(VMadI32I24), [0x01ff_ffff, 5, 7], 2),
        (Gfx1100, plain(VBfeI32), [0x80, 4, 4], -8i32 as u32),
        (Gfx1100, plain(VPermB32), [0x8877_6655, 0x4433_2211, 0x0b0c_0500], 0xff00_6611),
        (Gfx1100, plain(VClsI32), [0xfff0_0000, 0, 0], 12),
        (Gfx1100, clamped(VSubNcU32), [1, 2, 0], 0),
        (Gfx1100, clamped(VAddF32), [one, one, 0], one),
        (Gfx1100, plain(VCvtU32F32), [0xbf80_0000, 0, 0], 0),
        (Gfx1100, plain(VCvtI32F32), [0x7f80_0000, 0, 0], i32::MAX as u32),
        (Gfx1100, plain(VMinF32), [0x7fc0_0000, two, 0], two),
        (Gfx1100, plain(VRcpF32), [1 << 22, 0, 0], 0x7f80_0000),
        (Gfx1100, Inst { neg: 1, abs: 1, ..plain(VMulF32) }, [two, one, 0], 0xc000_0000),
        // Who keeps the other half of a register?
        (Gfx1100, plain(VAddF16), [half_one, half_one, 0], 0xffff_4000),
        (Gfx942, plain(VAddF16), [half_one, half_one, 0], half_two),
        (Gfx942, plain(VFmaF16), [half_one, half_one, half_one], 0xffff_4000),
        (Gfx1100, Inst { op_sel: 9, ..plain(VAddF16) }, [half_one << 16, half_one, 0], 0x4000_ffff),
        (Gfx942, Inst { op_sel: 1, op_sel_hi: 2, ..plain(VPkSubI16) }, [0x0005_0009, 0x0001_0007, 0], 0x0008_fffe),
        (Gfx1030, Inst { op_sel_hi: 1, ..plain(VFmaMixF32) }, [half_two, one, two], 0x4080_0000),
        (Gfx1030, Inst { extension: bytes, ..plain(VMaxI32) }, [0x0080_0000, 3, 0], 0xffff_03ff),
        (Gfx1100, Inst { neg: 1, ..plain(VDot4I32Iu8) }, [0xff02, 0xff03, 1], -248i32 as u32),
        (Gfx950, Inst { omod: 2, abs: 2, neg: 6, ..plain(VBitop3B32) }, [0xf0, 0xcc, 0xaa], 0x96),
    ];
    for (processor, inst, sources, expected) in cases {
        let result = compute(processor, &sources.map(|source| vec![source]), &[inst])[0];
        assert_eq!(result, u64::from(expected), "{inst:?}");
    }
}

#[test]
fn the_division_sequence_is_correctly_rounded() {
    let (new, one) = (Inst::new, Operand(242));
    let fma = |dst, neg, [a, b, c]: [Operand; 3]| Inst { neg, ..new(VFmaF32, &[v(dst)], &[a, b, c]) };
    let code = [
        new(VDivScaleF32, &[v(4), s(8)], &[v(3), v(3), v(2)]),
        new(VDivScaleF32, &[v(5), Operand::VCC], &[v(2), v(3), v(2)]),
        new(VRcpF32, &[v(6)], &[v(4)]),
        fma(7, 1, [v(4), v(6), one]),
        fma(6, 0, [v(7), v(6), v(6)]),
        new(VMulF32, &[v(8)], &[v(5), v(6)]),
        fma(7, 1, [v(4), v(8), v(5)]),
        fma(8, 0, [v(7), v(6), v(8)]),
        fma(7, 1, [v(4), v(8), v(5)]),
        new(VDivFmasF32, &[v(7)], &[v(7), v(6), v(8)]),
        new(VDivFixupF32, &[v(10)], &[v(7), v(3), v(2)]),
    ];
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let inputs =
            [(); 2].map(|()| (0..64).map(|_| rng.u32(..) >> [0, 0, 0, 9, 31][rng.usize(..5)]).collect::<Vec<_>>());
        for (lane, result) in compute(Processor::Gfx942, &inputs, &code).into_iter().enumerate() {
            let [numerator, denominator, result] =
                [inputs[0][lane], inputs[1][lane], result as u32].map(f32::from_bits);
            let exact = numerator / denominator;
            assert!(
                result.to_bits() == exact.to_bits() || (exact.is_nan() && result.is_nan()),
                "{numerator:e} / {denominator:e}"
            );
        }
    }
}

#[test]
fn lanes_exchange_values() {
    let run = |code: &[Inst]| {
        compute(Processor::Gfx1100, &[(100..132).collect(), (0..32).rev().map(|n| 4 * n).collect()], code)
    };
    let moved = |control, bound_ctrl| {
        let extension = Extension::Dpp { control, row_mask: 15, bank_mask: 15, bound_ctrl, fetch_inactive: false };
        run(&[Inst { extension, ..Inst::new(VMovB32, &[v(10)], &[v(2)]) }])
    };
    assert_eq!(moved(0x112, true)[15..19], [113, 0, 0, 116]);
    assert_eq!(moved(0x101, false)[14..17], [115, u32::MAX.into(), 117]);
    assert_eq!(moved(0x1b, false)[4..8], [107, 106, 105, 104]);
    let wait = Inst::new(SWaitcnt, &[], &[]);
    assert_eq!(run(&[Inst::new(DsBpermuteB32, &[v(10)], &[v(3), v(2)]), wait])[..2], [131, 130]);
    assert_eq!(run(&[Inst::new(DsSwizzleB32, &[v(10)], &[v(2)]).with_offset(16 << 10 | 31), wait])[..2], [116, 117]);
    assert_eq!(run(&[Inst::new(VPermlanex16B32, &[v(10)], &[v(2), int(0x21), int(0)])])[..3], [117, 118, 116]);
}

/// Nothing in the description is left without a meaning unawares, and nothing panics on odd values.
#[test]
fn every_instruction_runs_or_says_that_it_does_not() {
    let mut refused = BTreeSet::new();
    for processor in PROCESSORS {
        for opcode in Opcode::ALL.into_iter().filter(|opcode| opcode.exists_on(processor)) {
            let info = opcode.info();
            let operand = |kind, index: u32| match kind {
                OperandKind::None => Operand::NONE,
                OperandKind::Mask if info.has(Trait::WritesExec) => Operand::EXEC,
                OperandKind::Mask => Operand::VCC,
                OperandKind::Scalar => s(16 * index),
                OperandKind::ScalarSource => {
                    if info.unit == Unit::Vector {
                        int(-1)
                    } else {
                        s(16 * index)
                    }
                }
                OperandKind::Literal => Operand::LITERAL,
                OperandKind::Agpr => Operand::agpr(0),
                _ => v(16 * index % 48),
            };
            let sources = [0, 1, 2, 3]
                .map(|at| operand(info.src[at].kind, if info.tied == Some(at as u8) { 1 } else { at as u32 }));
            let inst = Inst::new(opcode, &info.dst.map(|result| operand(result.kind, 1)), &sources);
            let outcome = Kernel::new(processor, processor.wave_size()).push(inst).cured().run(&[0; 64]);
            if outcome.is_err_and(|message| message.contains("this form of it, is not simulated")) {
                refused.insert(opcode.name());
            }
        }
    }
    refused.retain(|name| !name.starts_with("s_buffer_load"));
    assert_eq!(Vec::from_iter(refused), ["s_sendmsg", "s_sendmsg_rtn_b32", "s_sendmsg_rtn_b64", "s_sethalt"]);
}
