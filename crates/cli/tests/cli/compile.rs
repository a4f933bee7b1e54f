//! `warpsmith compile`, `run`, `disasm` and `targets`.

use std::fs;

use crate::support::{folder_with, root, warpsmith};

const KERNEL: &str = "// Caf\u{e9}.\n#define ONE \\\n  1\nextern \"C\" __global__ void k(int *p) {\n\t*p = ONE;\n}\n";

#[test]
fn the_readme_example_prints_a_checked_result() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let command = readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- ")).unwrap();
    let ran = warpsmith(&root(), command);
    assert_eq!((ran.status, ran.out.lines().count()), (0, 3), "{}", ran.log);
    assert!(readme.contains(&(ran.out + &ran.log)));
}

#[test]
fn every_example_compiles() {
    for name in ["axpy", "layer_norm", "matmul", "softmax"] {
        let compiled = warpsmith(&root(), &format!("compile examples/{name}.cu --target sm_80 --verify-ir -o -"));
        assert!(compiled.out.contains(&format!(".entry {name}(")), "{}", compiled.log);
    }
}

#[test]
fn a_module_that_an_editor_has_saved_is_the_same() {
    let folder = folder_with(&[("k.cu", KERNEL.as_bytes())]);
    let module = warpsmith(folder.path(), "compile k.cu --target sm_90 --emit module -o -").out;
    let [plain, saved] = [module.clone(), format!("\u{feff}{}", module.trim_end().replace('\n', "\r\n"))]
        .map(|text| warpsmith(folder_with(&[("k.wsm", text.as_bytes())]).path(), "compile k.wsm --target sm_90 -o -"));
    assert!(plain.out.contains(".entry k("));
    assert_eq!(saved.out, plain.out);
}

#[test]
fn however_a_file_is_saved_the_output_is_the_same() {
    let latin_1: Vec<u8> = KERNEL.chars().map(|character| character as u8).collect();
    let forms = [KERNEL.replace('\n', "\r\n"), KERNEL.replace('\n', "\r"), format!("\u{feff}{}", KERNEL.trim_end())];
    let compile =
        |bytes: &[u8]| warpsmith(folder_with(&[("k.cu", bytes)]).path(), "compile k.cu --target sm_90 -o -").out;
    let expected = compile(KERNEL.as_bytes());
    assert!(expected.contains(".entry k("));
    for bytes in forms.map(String::into_bytes).into_iter().chain([latin_1]) {
        assert_eq!(compile(&bytes), expected);
    }
}

#[test]
fn other_encodings_are_named_as_the_cause() {
    let utf_16: Vec<u8> = format!("\u{feff}{KERNEL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder_with(&[("wide.cu", &utf_16), ("literal.cu", b"__device__ char name[] = \"caf\xe9\";")]);
    for name in ["wide.cu", "literal.cu"] {
        let refused = warpsmith(folder.path(), &format!("compile {name} --target sm_90"));
        assert!(refused.status == 1 && refused.log.lines().next().unwrap().contains("not UTF-8"), "{}", refused.log);
    }
}

#[test]
fn a_failed_file_leaves_its_old_output_and_the_others_go_on() {
    let folder = folder_with(&[("good.cu", KERNEL.as_bytes()), ("bad.cu", b"\n  oops x;"), ("bad.ptx", b"old")]);
    let failed = warpsmith(folder.path(), "compile bad.cu good.cu --target sm_90");
    assert!(failed.status == 1 && failed.log.starts_with("bad.cu:2:3: error:"), "{}", failed.log);
    assert_eq!(fs::read(folder.path().join("bad.ptx")).unwrap(), b"old");
    assert!(fs::read_to_string(folder.path().join("good.ptx")).unwrap().contains(".entry k("));
}

#[test]
fn a_wrong_command_line_has_status_2() {
    let folder = folder_with(&[("k.cu", KERNEL.as_bytes())]);
    for (arguments, cause) in [
        ("compile k.cu", "`--target` is needed"),
        ("compile k.cu --target sm_5", "`sm_5` is not a known processor: see `warpsmith targets`"),
        ("compile k.cu -gencode arch=compute_90", "`-gencode` is not a known option"),
        ("compile k.cu --target sm_90 --frobnicate", "--frobnicate"),
        ("compile k.cu --target sm_90 -o ./k.cu", "would overwrite an input"),
    ] {
        let refused = warpsmith(folder.path(), arguments);
        assert!(refused.status == 2 && refused.log.contains(cause), "{arguments}: {}", refused.log);
    }
}

#[test]
fn checking_the_syntax_writes_nothing() {
    let folder = folder_with(&[("k.cu", KERNEL.as_bytes()), ("k.ptx", b"old")]);
    assert_eq!(warpsmith(folder.path(), "compile k.cu --target sm_90 -fdevice-syntax-only -o k.ptx").status, 0);
    assert_eq!(fs::read(folder.path().join("k.ptx")).unwrap(), b"old");
}

#[test]
fn a_file_of_the_wrong_kind_is_named_as_the_cause() {
    let utf_16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder_with(&[("k.cu", KERNEL.as_bytes()), ("k.il", b"il_cs_2_0\nend\n\n\n"), ("l.json", &utf_16)]);
    for (arguments, cause) in [
        ("disasm k.il", "k.il: this is text"),
        ("run k.il --target sm_90 --launch l.json", "k.il is not code for sm_90"),
        ("run k.cu --target sm_90 --launch l.json", "l.json: it is not UTF-8"),
        ("compile - --target sm_90", "standard input has no name"),
    ] {
        let refused = warpsmith(folder.path(), arguments);
        assert!(refused.status == 1 && refused.log.contains(cause), "{arguments}: {}", refused.log);
    }
}

#[test]
fn each_form_can_be_emitted() {
    let folder = folder_with(&[("k.txt", KERNEL.as_bytes())]);
    for (options, expected) in [
        ("--emit preprocessed", "*p = 1;"),
        ("--emit ir", "store.align4 v0, 1:i32"),
        ("--emit asm -lineinfo -o -", ".loc 1 5 "),
    ] {
        let emitted = warpsmith(folder.path(), &format!("compile k.txt -x cuda --target sm_90 {options}"));
        assert!(emitted.out.contains(expected), "{options}: {}{}", emitted.out, emitted.log);
    }
    assert!(warpsmith(folder.path(), "targets").out.contains("sm_90a"));
}

#[test]
fn listings_are_the_same_from_source_and_from_the_binary() {
    let folder = folder_with(&[("axpy.cu", &fs::read(root().join("examples/axpy.cu")).unwrap())]);
    for (target, file) in [("cypress", "axpy.o"), ("cayman", "axpy.o"), ("amdil", "axpy.il")] {
        assert_eq!(warpsmith(folder.path(), &format!("compile axpy.cu --target {target}")).status, 0);
        let text = warpsmith(folder.path(), &format!("compile axpy.cu --target {target} --emit asm -o -")).out;
        assert!(text.lines().count() > 10, "{target}: {text}");
        assert_eq!(warpsmith(folder.path(), &format!("disasm {file}")).out, text);
    }
}
