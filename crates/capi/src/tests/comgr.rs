//! comgr, in the order that tinygrad calls it.

use std::ffi::c_int;
use std::ptr::null_mut;

use crate::comgr::*;

/// Gives the code object, or the log.
fn compile(source: &str) -> Result<Vec<u8>, String> {
    const HIP: c_int = 3;
    let (mut info, mut data, mut sets) = (null_mut(), null_mut(), [null_mut(); 4]);
    // SAFETY: every pointer is valid, and the buffer has the size that was asked for.
    unsafe {
        amd_comgr_create_action_info(&mut info);
        amd_comgr_action_info_set_language(info, HIP);
        amd_comgr_action_info_set_isa_name(info, c"amdgcn-amd-amdhsa--gfx1100".as_ptr());
        amd_comgr_action_info_set_logging(info, true);
        sets.iter_mut().for_each(|set| assert_eq!(amd_comgr_create_data_set(set), Status::Success));
        amd_comgr_create_data(kind::SOURCE, &mut data);
        amd_comgr_set_data(data, source.len(), source.as_ptr().cast());
        amd_comgr_set_data_name(data, c"one".as_ptr());
        amd_comgr_data_set_add(sets[0], data);
        amd_comgr_release_data(data);
        let read = |set, kind| {
            let (mut data, mut size) = (null_mut(), 0);
            assert_eq!(amd_comgr_action_data_get_data(set, kind, 0, &mut data), Status::Success);
            amd_comgr_get_data(data, &mut size, null_mut());
            let mut bytes = vec![0u8; size];
            amd_comgr_get_data(data, &mut size, bytes.as_mut_ptr().cast());
            amd_comgr_release_data(data);
            bytes
        };
        let mut steps = [12, 4, 7].into_iter().zip(sets.windows(2));
        let failed =
            steps.find(|(action, sets)| amd_comgr_do_action(*action, info, sets[0], sets[1]) != Status::Success);
        let outcome = match failed {
            Some((_, sets)) => Err(String::from_utf8(read(sets[1], kind::LOG)).unwrap()),
            None => {
                let mut count = 0;
                amd_comgr_do_action(7, info, sets[2], sets[3]);
                amd_comgr_action_data_count(sets[3], kind::EXECUTABLE, &mut count);
                assert_eq!(count, 1, "an action replaces what its result held");
                Ok(read(sets[3], kind::EXECUTABLE))
            }
        };
        sets.into_iter().for_each(|set| assert_eq!(amd_comgr_destroy_data_set(set), Status::Success));
        amd_comgr_destroy_action_info(info);
        outcome
    }
}

#[test]
fn three_actions_give_a_code_object_or_a_log() {
    let object = compile("extern \"C\" __attribute__((global)) void one(int *p) { *p = 1; }").unwrap();
    assert_eq!(warpsmith::sim::Binary::parse("one", &object).unwrap().target(), "gfx1100");
    assert!(!object.windows(5).any(|name| name == b".rela"), "tinygrad loads no file with that section");
    let log = compile("\nint x = ;").unwrap_err();
    assert!(log.starts_with("one:2:9: error:"), "{log}");
}
