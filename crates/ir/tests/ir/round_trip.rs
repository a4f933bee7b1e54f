//! Text parses and prints back, and the verifier refuses what is malformed.

use warpsmith_base::Span;
use warpsmith_ir::text::{parse, print};

const EVERY_FORM: &str = r#"global exported @table constant_ptr size 16 align 8 immutable data "\01a\22" at 8 @"odd name" -4
function external @"odd name"(ptr no_alias align 16, i32) gives i32, f16 never_inline
kernel exported @k(ptr, size 24 align 8) max_threads 256 block_shape 8 4 1 {
  slot0 size 16 align 4
b0:
  v0:global_ptr = param 0
  v1:i32 = special x_thread
  v2:ptr = space_cast slot0
  jump b1
b1: unroll 4
  v3:i32 = phi b0 v1, b1 v8
  v4:f32, v5:f32 = load_vector.align8.read_only @table
  v6:f32 = fma.rz.ftz v4, -0.1:f32, 0x7fc00000:f32
  store.align4.volatile v0, v6
  v7:i32 = asm volatile "mov.u32 %0, %1;" (r, 0), v3
  v8:i32, v9:f16 = call @"odd name", v2, v7
  v10:i1 = icmp.ult v8, -2:i32
  branch v10, b1, b2
b2:
  return
}
"#;

#[test]
fn every_form_prints_as_it_was_written() {
    assert_eq!(print(&parse(EVERY_FORM, Span(1)).unwrap()), EVERY_FORM);
}

#[test]
fn the_example_in_the_manual_parses() {
    let example = include_str!("../../../../docs/ir.md").split("```").nth(1).unwrap();
    assert_eq!(parse(example, Span(1)).unwrap().functions.len(), 2);
}

#[test]
fn malformed_bodies_are_refused() {
    for (right, wrong, cause) in [
        ("v2:ptr = space_cast", "v2:local_ptr = space_cast", "cannot take"),
        ("icmp.ult v8, -2:i32", "icmp.ult v8, -2:i64", "cannot take"),
        ("b0 v1, b1", "b0 v8, b1", "not defined on every path"),
        ("phi b0 v1, b1 v8", "phi b0 v1", "has no operand"),
        ("v2, v7", "v2", "cannot take"),
        ("b2:\n  return\n", "", "no terminator"),
        ("fma.rz", "fma.nsw", "expected an operation"),
    ] {
        let error = parse(&EVERY_FORM.replace(right, wrong), Span(1)).unwrap_err();
        assert!(error.message.contains(cause), "{wrong}: {}", error.message);
    }
}

#[test]
fn no_truncation_of_the_text_panics() {
    let refused = (0..EVERY_FORM.len()).filter(|&length| parse(&EVERY_FORM[..length], Span(1)).is_err()).count();
    assert!(refused > EVERY_FORM.len() / 2);
}
