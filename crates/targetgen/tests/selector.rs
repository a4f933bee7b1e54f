//! What the selector's generator makes of small descriptions, and what it refuses.

use warpsmith_tablegen::Loader;

const TOY: &str = r#"include "Selection.td"
def Fast : SubtargetFeature<"fast", "">;
def Word32 : RegisterClass<32>;
def Word64 : RegisterClass<64>;
def : Storage<Word32, [i32, f32]>;
def : Form<"add", [Flag<"x">], []>;
def : Form<"mad", [], [], [Fast]>;
def Add : Instruction<"add $*;", Word32>;
def Mad : Instruction<"mad $*;", Word32>;
"#;

fn generate(patterns: &str) -> Result<String, String> {
    let loader = Loader::new().include_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../ir/td"));
    let records = warpsmith_targetgen::with_common_classes(loader).load_text("toy.td", TOY.to_owned() + patterns);
    warpsmith_targetgen::selector(&records.unwrap()).map_err(|error| error.to_string())
}

/// The lines of the patterns, in the order that they are tried.
fn citations(code: &str) -> Vec<&str> {
    code.lines().filter_map(|line| line.trim().strip_prefix("// ")).collect()
}

#[test]
fn larger_patterns_come_first_in_both_orders_and_cite_their_lines() {
    let code = generate(
        "def : Pat<(i32 (add $a, $b)), (Add $a, $b)>;
         def : Pat<(i32 (add (mul $a, $b), $c)), (Mad $a, $b, $c)>;",
    )
    .unwrap();
    assert_eq!(citations(&code), ["toy.td:11", "toy.td:11", "toy.td:10"]);
    assert!(code.contains("match cx.op(cx.operand(v, 1))") && code.contains("Rule { needs: 0x1,"), "{code}");
}

#[test]
fn a_pattern_that_needs_less_is_a_fallback() {
    let code = generate("def : Pat<(add $a, $b), (Add $a, $b)>;\ndef : Pat<(add $a, $b), (Mad $a, 1, $b)>;").unwrap();
    assert_eq!(citations(&code), ["toy.td:11", "toy.td:10"]);
}

#[test]
fn faulty_patterns_are_located_errors() {
    let sum = "def : Pat<(add $a, $b), (Add $a, $b)>;";
    for (first, second, cause) in [
        (
            "def : Pat<(add (mul $a, $b), $c), (Add $a, $c)>;",
            "Pat<(add (shl $a, $b), $c), (Add $a, $c)>",
            "is ambiguous",
        ),
        (&format!("let Priority = 1 in {sum}"), "Pat<(i32 (add $a, 1)), (Add $a, 1)>", "is dead: it always loses"),
        ("", "Pat<(i32 (add f32:$a, $b)), (Add $a, $b)>", "this pattern is dead"),
        ("", "Pat<(add $a), (Add $a)>", "`add` takes 2 operands"),
        ("", "Pat<(add $a, $b), (Add $a, $c)>", "does not bind `$c`"),
        ("", "Pat<(With<[FTZ]> (add $a, $b)), (Add $a, $b)>", "no mode `FTZ`"),
        ("", r#"Pat<(add $a, $b), (Instruction<"add.y $*;"> $a)>"#, "`add.y` has no form"),
        ("", r#"Pat<(add $a, $b), (Instruction<"add $2;"> $a)>"#, "does not exist"),
        ("", r#"Pat<(i32 (add $a, $b)), (Instruction<"add $*;", Word64> $a)>"#, "must be in Word32"),
    ] {
        let error = generate(&format!("{first}\ndef : {second};")).unwrap_err();
        assert!(error.starts_with("toy.td:11:") && error.contains(cause), "{error}");
    }
}
