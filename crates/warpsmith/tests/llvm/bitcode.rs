//! Bitcode means what its text does, and links with text.

use std::fs;

use warpsmith::Program;

use crate::{compile, samples};

fn sample(name: &str) -> Program {
    Program::read(samples().join(name)).unwrap()
}

#[test]
fn bitcode_gives_the_output_of_its_text() {
    for (text, bitcode, options) in [
        ("typed.ll", "typed.14.bc", ""),
        ("typed.ll", "typed.22.bc", ""),
        ("opaque.ll", "opaque.22.bc", "--target=gfx1100"),
        ("opaque.ll", "opaque.22.bc", ""),
    ] {
        assert_eq!(compile(&sample(bitcode), options).unwrap(), compile(&sample(text), options).unwrap(), "{bitcode}");
    }
}

#[test]
fn bitcode_keeps_its_lines() {
    for name in ["typed.ll", "typed.14.bc", "typed.22.bc"] {
        let ptx = compile(&sample(name), "-lineinfo").unwrap();
        let file = ptx.lines().find_map(|line| line.strip_prefix(".file ")?.strip_suffix(" \"typed.py\"")).unwrap();
        assert!(ptx.contains(&format!(".loc {file} 4 9\n")), "{name}: {ptx}");
    }
}

#[test]
fn a_wrapper_is_looked_through() {
    let bare = fs::read(samples().join("opaque.22.bc")).unwrap();
    let header = [0x0b17_c0de, 0, 20, bare.len() as u32, 0].map(u32::to_le_bytes);
    let wrapped = Program::from_bytes("wrapped", &[header.as_flattened(), &bare].concat());
    assert_eq!(compile(&wrapped, "").unwrap(), compile(&sample("opaque.ll"), "").unwrap());
}

#[test]
fn a_library_gives_only_what_is_lacking() {
    let user = "declare i32 @bounded(ptr, i128)
        define i32 @user(ptr %p) {
          %r = call i32 @bounded(ptr %p, i128 12345)
          ret i32 %r
        }";
    let mut program = Program::new("user.ll", user);
    program.link_library(sample("opaque.22.bc"));
    let ptx = compile(&program, "").unwrap();
    assert!(ptx.contains("[%v], 45;") && !ptx.contains("bounded") && !ptx.contains("kernel"), "{ptx}");

    program.link(Program::new("own.ll", "define weak i32 @bounded(ptr %p, i128 %x) { ret i32 7 }"));
    assert!(compile(&program, "").unwrap().contains("[%v], 7;"));
}

#[test]
fn a_definition_wins_over_the_device_library() {
    let text = "declare float @__nv_sinf(float)
        define float @user(float %x) {
          %r = call float @__nv_sinf(float %x)
          ret float %r
        }";
    let mut program = Program::new("user.ll", text);
    assert!(compile(&program, "").unwrap().contains("fma"));
    program.link_library(Program::new("own.ll", "define float @__nv_sinf(float %x) { ret float %x }"));
    assert!(!compile(&program, "").unwrap().contains("fma"));
}

#[test]
fn text_is_read_as_people_save_it() {
    let text = fs::read_to_string(samples().join("typed.ll")).unwrap();
    let saved = format!("\u{feff}; caf\u{e9}\r\n{}", text.trim_end().replace('\n', "\r\n").replace("  ", "\t"));
    assert_eq!(compile(&Program::new("saved.ll", &saved), "").unwrap(), compile(&sample("typed.ll"), "").unwrap());
}
