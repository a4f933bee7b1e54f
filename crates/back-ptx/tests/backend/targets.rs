//! Names of processors and features, and the header that each gives.

use warpsmith_back_ptx::{Feature, Processor, Target, TargetError};
use warpsmith_ir::Builder;

use crate::{compile_kernel, empty_kernel};

fn header(target: &Target) -> String {
    let mut kernel = empty_kernel();
    let mut builder = Builder::new(&kernel);
    builder.ret(&[]);
    kernel.body = builder.finish();
    compile_kernel(kernel, target).lines().skip(1).take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

#[test]
fn headers_have_the_lowest_version() {
    for (name, features, expected) in [
        ("sm_10", "", ".version 2.0 .target sm_10"),
        ("sm_10", "+double", ".version 2.0 .target sm_13"),
        ("generic", "+sm20,+ptx22", ".version 2.2 .target sm_20"),
        ("sm_52", "", ".version 4.1 .target sm_52 .address_size 64"),
        ("compute_90", "", ".version 7.8 .target sm_90 .address_size 64"),
        ("sm_90a", "+ptx87", ".version 8.7 .target sm_90a .address_size 64"),
        ("sm_130", "", ".version 8.8 .target sm_121 .address_size 64"),
    ] {
        assert_eq!(header(&Target::parse(name, features).unwrap()), expected);
    }
}

#[test]
fn every_processor_has_its_own_name() {
    for processor in Processor::ALL.into_iter().filter(|processor| processor.capability() != 101) {
        assert!(header(&Target::parse(processor.name(), "").unwrap()).contains(processor.name()));
    }
}

#[test]
fn bad_names_are_errors() {
    assert_eq!(Target::parse("sm_85", ""), Err(TargetError::UnknownProcessor("sm_85".to_owned())));
    assert_eq!(Target::parse("sm_90", "+ptx1"), Err(TargetError::UnknownFeature("ptx1".to_owned())));
    assert_eq!(Target::parse("sm_90", "-sm80"), Err(TargetError::CannotDisable(Feature::Sm80)));
    assert_eq!(Target::parse("sm_100", "+sm90a"), Err(TargetError::NoSuchCombination));
}
