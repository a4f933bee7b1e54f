//! The generated tables, through the public API.

use warpsmith_isa_ptx::{DataType, Feature, Opcode, Processor};

/// The first processor that has an instruction, and the first version of the language that has it there.
fn first_with(spelling: &str) -> (&'static str, u32) {
    let needs = Opcode::parse(spelling).unwrap().needs();
    let any_version = Feature::language_version(u32::MAX).closure();
    let processor = Processor::ALL.into_iter().find(|each| (each.features() | any_version).includes(needs)).unwrap();
    (processor.name(), (needs | processor.features()).version())
}

#[test]
fn instructions_know_what_they_need() {
    assert_eq!(first_with("add.s32"), ("sm_10", 20));
    assert_eq!(first_with("add.f64"), ("sm_13", 20));
    assert_eq!(first_with("ld.global.u32"), ("sm_10", 20));
    assert_eq!(first_with("ld.u32"), ("sm_20", 20));
    assert_eq!(first_with("shfl.sync.bfly.b32"), ("sm_30", 60));
    assert_eq!(first_with("atom.global.gpu.relaxed.add.f32"), ("sm_70", 60));
    assert_eq!(first_with("ld.global.L2::128B.v4.f32"), ("sm_75", 74));
    assert_eq!(first_with("fma.rn.bf16x2"), ("sm_80", 70));
    assert_eq!(first_with("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16"), ("sm_90a", 80));
}

#[test]
fn bad_spellings_are_refused() {
    for spelling in ["", "plus.s32", "add", "add.s32.s32", "add.lo.s32", "fma.f32", "add.s33", "mul.wide.s64"] {
        assert!(Opcode::parse(spelling).is_err(), "{spelling}");
    }
}

#[test]
fn types_keep_their_order() {
    let types: Vec<_> = Opcode::parse("cvt.rzi.s32.f64").unwrap().types().collect();
    assert_eq!(types, [DataType::S32, DataType::F64]);
}

#[test]
fn features_imply_others() {
    let features = |name| Processor::from_name(name).unwrap().features();
    assert!(features("sm_13").has(Feature::Double) && !features("sm_12").has(Feature::Double));
    assert!(features("sm_90a").has(Feature::Sm50) && !features("sm_100a").has(Feature::Sm90a));
    assert!(Feature::Ptx22.closure().has(Feature::Ptx20));
}
