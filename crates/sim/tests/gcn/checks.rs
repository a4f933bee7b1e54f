//! Faults that the simulator must report, and their correct neighbours that it must not.

use warpsmith_isa_gcn::{Extension, Hazard};

use super::*;

#[track_caller]
fn assert_fault(result: Result<Vec<u32>, String>, wanted: &str) {
    let message = result.expect_err(wanted);
    assert!(message.contains(wanted), "{message}");
}

/// Two waves, or four, add two rows, and reverse the sums through LDS. Every wait in it is needed.
fn reversal(processor: Processor) -> Kernel {
    let mut kernel = Kernel::new(processor, 128);
    kernel.load(v(2), 0).load(v(3), 1).wait(Counter::Load, 1).add(VCvtF32U32, &[v(4)], &[v(2)]);
    kernel.wait(Counter::Load, 0).add(VCvtF32U32, &[v(5)], &[v(3)]).add(VAddF32, &[v(4)], &[v(4), v(5)]);
    kernel.add(DsStoreB32, &[], &[v(1), v(4)]).wait(Counter::Lds, 0).barrier();
    kernel.push(Inst::new(VXorB32, &[v(6)], &[Operand::LITERAL, v(1)]).with_literal(4 * 127));
    kernel.add(DsLoadB32, &[v(7)], &[v(6)]).wait(Counter::Lds, 0).add(VCvtU32F32, &[v(7)], &[v(7)]).store(v(7), 0);
    if processor.has(Feature::LateStoreData) {
        kernel.wait(Counter::Export, 0);
    }
    kernel.add(VMovB32, &[v(7)], &[int(0)]);
    kernel.cured()
}

fn without(kernel: &Kernel, index: usize) -> Kernel {
    let mut shorter = kernel.clone();
    shorter.code.remove(index);
    shorter
}

#[test]
fn each_deleted_or_weakened_wait_is_caught() {
    let words: Vec<u32> = (0..256).collect();
    for processor in PROCESSORS {
        let kernel = reversal(processor);
        assert_eq!(kernel.run(&words).unwrap()[..128], *(0..128).rev().map(|id| 2 * id + 128).collect::<Vec<_>>());
        let waits = kernel.code.iter().map(|inst| Wait::of(inst, processor)).enumerate();
        let waits: Vec<_> = waits.filter(|(_, wait)| !wait.is_empty()).collect();
        assert!(waits.len() >= 5);
        for (index, wait) in waits {
            assert_fault(without(&kernel, index).cured().run(&words), "with no wait");
            let (mut weaker, mut changed) = (Wait::default(), kernel.clone());
            for counter in Counter::ALL {
                wait.count(counter).into_iter().for_each(|count| weaker.require(counter, count + 1));
            }
            changed.code.splice(index..=index, weaker.instructions(processor));
            assert_fault(changed.run(&words), "with no wait");
        }
    }
}

#[test]
fn scalar_loads_finish_in_any_order() {
    let mut kernel = Kernel::new(Processor::Gfx1100, 1);
    kernel.add(SLoadB32, &[s(8)], &[s(4)]).add(SLoadB32, &[s(9)], &[s(4)]).wait(Counter::Scalar, 1);
    assert_fault(kernel.add(SMovB32, &[s(10)], &[s(8)]).run(&[0]), "s8 is read with no wait");
}

#[test]
fn a_store_may_not_overtake_a_scalar_load() {
    for processor in PROCESSORS {
        let mut kernel = Kernel::new(processor, 1);
        kernel.add(SLoadB32, &[s(8)], &[s(4)]);
        assert_eq!(kernel.clone().store(v(0), 1).cured().run(&[1, 2]), Ok(vec![1, 0]));
        assert_fault(kernel.clone().store(v(0), 0).cured().run(&[1, 2]), "no wait for a scalar load");
        assert_eq!(kernel.wait(Counter::Scalar, 0).store(v(0), 0).cured().run(&[1, 2]), Ok(vec![0, 2]));
    }
}

#[test]
fn a_load_in_flight_may_only_be_replaced_by_the_next() {
    let mut kernel = Kernel::new(Processor::Gfx1100, 1);
    assert_eq!(kernel.load(v(2), 0).load(v(2), 1).run(&[1, 2]), Ok(vec![1, 2]));
    assert_fault(kernel.add(VMovB32, &[v(2)], &[int(0)]).run(&[1, 2]), "v2 is overwritten with no wait");
}

/// For some hazards: a processor, the two instructions, and the cure that LLVM puts between them.
fn hazards() -> Vec<(Hazard, Processor, [Inst; 3])> {
    use Processor::*;
    let (new, nop) = (Inst::new, |states: i32| Inst::new(SNop, &[], &[]).with_offset(states - 1));
    let wait_alu = |bits| new(SWaitcntDepctr, &[], &[]).with_offset(bits);
    let (first_lane, root) = (new(VReadfirstlaneB32, &[s(8)], &[v(0)]), new(VSqrtF32, &[v(2)], &[v(0)]));
    let compare = new(VCmpEqU32, &[Operand::VCC], &[v(0), v(1)]);
    let add = new(VAddF32, &[v(3)], &[v(2), v(2)]);
    let shift = Extension::Dpp { control: 0x111, row_mask: 15, bank_mask: 15, bound_ctrl: true, fetch_inactive: false };
    let mfma = new(VMfmaF3216x16x16F16, &[v(2)], &[v(8), v(10), int(0)]);
    let wmma = |result, factor| new(VWmmaF3216x16x16F16, &[v(result)], &[v(factor), v(8), int(0)]);
    let base = new(VReadfirstlaneB32, &[s(8)], &[v(0)]);
    let load = new(BufferLoadB32, &[v(2)], &[Operand::NONE, Operand::NONE, s(4), s(8)]);
    vec![
        (Hazard::ScalarBeforeSmem, Gfx600, [first_lane, nop(4), new(SLoadB32, &[s(9)], &[s(4), s(8)])]),
        (Hazard::ScalarBeforeVmem, Gfx90a, [base, nop(5), load]),
        (Hazard::VccBeforeDivision, Gfx90a, [compare, nop(4), new(VDivFmasF32, &[v(2)], &[v(0), v(0), v(0)])]),
        (Hazard::ScalarBeforeLaneSelect, Gfx600, [first_lane, nop(4), new(VReadlaneB32, &[s(9)], &[v(0), s(8)])]),
        (Hazard::VectorBeforeDpp, Gfx90a, [root, nop(2), Inst { extension: shift, ..add }]),
        (Hazard::TransForwarding, Gfx942, [root, nop(1), add]),
        (Hazard::ScalarBeforeValu, Gfx942, [compare, nop(2), new(VCndmaskB32, &[v(2)], &[v(0), v(1), Operand::VCC])]),
        (Hazard::XdlResult, Gfx942, [mfma, nop(7), add]),
        (Hazard::Gfx950XdlResult, Gfx950, [mfma, nop(8), add]),
        (Hazard::TransUse, Gfx1100, [root, wait_alu(0x0fff), add]),
        (Hazard::WmmaResultAsFactor, Gfx1100, [wmma(16, 24), new(VNop, &[], &[]), wmma(32, 16)]),
        (
            Hazard::StaleScalar,
            Gfx1200,
            [new(VReadlaneB32, &[s(8)], &[v(0), s(8)]), wait_alu(0xf1ff), new(VMovB32, &[v(2)], &[s(8)])],
        ),
    ]
}

#[test]
fn each_deleted_or_shortened_cure_is_caught() {
    for (hazard, processor, sequence) in hazards() {
        let mut kernel = Kernel::new(processor, processor.wave_size());
        kernel.push(Inst::new(SNop, &[], &[]).with_offset(7)).code.extend(sequence);
        assert_eq!(kernel.run(&[0]), Ok(vec![0]), "{hazard:?}");
        let cure = kernel.code.len() - 2;
        assert_fault(without(&kernel, cure).run(&[0]), "(hazard ");
        kernel.code[cure].offset -= 1;
        let shorter =
            if sequence[1].opcode == SNop && sequence[1].offset > 0 { kernel } else { without(&kernel, cure) };
        assert_fault(shorter.run(&[0]), &format!("(hazard {})", hazard.name()));
    }
}

#[test]
fn a_hazard_is_found_on_a_path_that_is_not_taken() {
    let mut kernel = Kernel::new(Processor::Gfx1100, 32);
    kernel.add(VSqrtF32, &[v(2)], &[v(0)]).push(Inst::new(SCbranchExecz, &[], &[]).with_offset(1));
    kernel.push(Inst::new(SWaitcntDepctr, &[], &[]).with_offset(0x0fff)).add(VMovB32, &[v(3)], &[v(2)]);
    assert_fault(kernel.run(&[0]), "(hazard TransUse)\n  at test.o: test+0x24: v_mov_b32 v3, v2");
}

#[test]
fn waves_race_and_lanes_do_not() {
    for processor in PROCESSORS {
        let mut kernel = reversal(processor);
        kernel.code.retain(|inst| !matches!(inst.opcode, SBarrier | SBarrierSignal | SBarrierWait));
        assert_fault(kernel.run(&[1; 256]), "a race at offset");
        assert!(Kernel { threads: 32, ..kernel }.run(&[1; 256]).is_ok());
    }
}

#[test]
fn stray_accesses_and_endless_loops_are_faults() {
    let start = || Kernel::new(Processor::Gfx1100, 2);
    assert_fault(start().store(v(0), 0).run(&[0]), "writes 4 bytes at offset 4 of buffer 'data', which has 4 bytes");
    assert_fault(
        start().push(Inst::new(DsLoadB32, &[v(2)], &[v(1)]).with_offset(1020)).run(&[0]),
        "in thread (1, 0, 0)",
    );
    assert_fault(start().add(ScratchLoadB32, &[v(2)], &[v(1)]).run(&[0]), "the thread's scratch, which has 0 bytes");
    assert_fault(start().add(VMovB32, &[v(64)], &[v(0)]).run(&[0]), "v64 is beyond the registers");
    assert_fault(start().push(Inst::new(SBranch, &[], &[]).with_offset(-1)).run(&[0]), "instruction budget");
    assert_fault(start().push(Inst::new(STrap, &[], &[]).with_offset(2)).run(&[0]), "traps");
    assert_fault(start().add(SSetpcB64, &[], &[s(6)]).run(&[0]), "jumps to a null pointer");
}

#[test]
fn a_flat_offset_does_not_reach_into_an_aperture() {
    let run = |base: i64, offset| {
        let mut kernel = Kernel::new(Processor::Gfx1100, 1);
        kernel.add(SMovB64, &[s(8)], &[Operand::SHARED_BASE]).add(SAddU32, &[s(8)], &[s(8), int(base)]);
        kernel.add(SAddcU32, &[s(9)], &[s(9), int(base >> 32)]).add(VMovB32, &[v(2)], &[s(8)]).add(
            VMovB32,
            &[v(3)],
            &[s(9)],
        );
        kernel.push(Inst::new(FlatLoadB32, &[v(4)], &[v(2)]).with_offset(offset)).run(&[0])
    };
    assert_eq!(run(4, 4), Ok(vec![0]));
    assert_fault(run(-4, 12), "aperture");
}

#[test]
fn damaged_files_give_errors_or_run() {
    let (mut rng, words) = (fastrand::Rng::with_seed(1), [1; 256]);
    for processor in PROCESSORS {
        let (kernel, mut failures) = (reversal(processor), 0);
        for _ in 0..300 {
            let mut object = kernel.object();
            let at = rng.usize(..object.len());
            if rng.u8(0..8) == 0 {
                object.truncate(at)
            } else {
                object[at] ^= 1 << rng.u8(0..8)
            }
            failures += u32::from(kernel.run_object(&object, &words).is_err());
            drop(gcn::Module::parse("test.o", &object).map(|module| module.disassemble()));
        }
        assert!(failures > 30);
    }
}

#[test]
fn one_stray_lane_of_a_full_wave_is_named() {
    let mut kernel = Kernel::new(Processor::Gfx1100, 32);
    kernel.load(v(2), 0);
    assert!(kernel.run(&[0; 32]).is_ok());
    assert_fault(kernel.run(&[0; 31]), "which has 124 bytes\n  in thread (31, 0, 0)");
}

#[test]
fn a_small_file_cannot_spread_its_contents_over_a_gigabyte() {
    let kernel = Kernel::new(Processor::Gfx1100, 1);
    let mut object = kernel.object();
    // One program header is added, for a segment that loads the file's first word far away.
    let (table, loads, address) = (object.len().next_multiple_of(8), 1, 1 << 29);
    object.resize(table, 0);
    object.extend([loads, 0, address, address, 4, 4, 4_u64].map(u64::to_le_bytes).concat());
    object[32..40].copy_from_slice(&table.to_le_bytes());
    object[54..58].copy_from_slice(&[56, 0, 1, 0]);
    assert!(kernel.run_object(&object, &[0]).unwrap_err().contains("MiB of gaps"));
}
