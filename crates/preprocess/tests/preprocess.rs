//! Small inputs, and the text or the error that each must give.

mod reuse;

use warpsmith_base::{Diagnostics, SourceMap, Text};
use warpsmith_preprocess::literal::{parse_character, parse_integer, parse_string};
use warpsmith_preprocess::{BuiltinHeader, Files, Input, Language, preprocess, print, starting_interner};

struct Host;

impl Files for Host {
    fn read(&self, path: &str) -> Result<Option<Text>, String> {
        Ok(Some(Text::Static(match path {
            "first/guarded.h" => "// A comment.\n#ifndef GUARD\n#define GUARD\nguarded\n#endif\n",
            "first/leaky.h" => "#ifndef LEAKY\n#define LEAKY\n#endif\nleak",
            "first/once.h" | "first/../first/once.h" => "#pragma once\nonce",
            "first/layer.h" => "upper\n#include_next <layer.h>",
            "second/layer.h" => "lower\n#include \"beside.h\"",
            "second/beside.h" => "beside __FILE__",
            "first/cycle.h" => "#include <cycle.h>",
            "first/open.h" => "#if 1",
            "first/ours.h" | "first/fallback.h" => "from_disk",
            "first/locked.h" => return Err("permission denied".into()),
            _ => return Ok(None),
        })))
    }
}

impl Language for Host {
    fn builtin_header(&self, name: &str) -> Option<BuiltinHeader> {
        ["ours.h", "fallback.h"]
            .contains(&name)
            .then_some(BuiltinHeader { text: "built_in", overrides_files: name == "ours.h" })
    }

    fn has_builtin(&self, name: &str) -> bool {
        name == "__builtin_known"
    }

    fn attribute_version(&self, name: &str) -> u32 {
        if name == "gnu::cold" { 201803 } else { 0 }
    }
}

/// The output on one line, and the diagnostics.
fn run(source: &str) -> (String, String) {
    let folders = ["first".to_owned(), "second".to_owned()];
    let text = Text::copy_of(source);
    let prologue = Text::Static("#define PREDEFINED 7\n");
    let input = Input {
        name: "main.cu",
        text,
        prologue,
        include_folders: &folders,
        looks_beside: true,
        files: &Host,
        language: &Host,
    };
    let mut interner = starting_interner().clone();
    let mut sources = SourceMap::default();
    let mut diagnostics = Diagnostics::default();
    let output = preprocess(&input, &mut interner, &mut sources, &mut diagnostics);
    (print(&output.tokens, &interner).trim().replace('\n', " "), diagnostics.render(&sources))
}

#[track_caller]
fn gives(source: &str, expected: &str) {
    assert_eq!(run(source), (expected.to_owned(), String::new()));
    assert_eq!(run(&format!("\u{feff}{}", source.replace('\n', "\r\n"))), (expected.to_owned(), String::new()));
}

#[track_caller]
fn fails(source: &str, expected: &str) {
    let log = run(source).1;
    assert!(log.lines().next().is_some_and(|first| first.contains(expected)), "{log}");
}

#[test]
fn lexing() {
    gives("a /* \u{e9} */ b // c \\\n still a comment\nd", "a b d");
    gives("na\\\nme +\\\n= 1.5e+\\\n3f \"two \\\nlines\"", "name += 1.5e+3f \"two lines\"");
    gives("R\"x(a \")\" // b)x\" u8'c' 1'000 v<::T> <% and %>", "R\"x(a \")\" // b)x\" u8'c' 1'000 v<::T> { && }");
    fails("a /* open", "main.cu:1:3: error: this comment never ends");
}

#[test]
fn expansion_and_rescanning() {
    gives("#define A B + A\n#define B A\nA B PREDEFINED", "A + A B + A 7");
    gives("#define twice(x) x x\n#define ID(x) x\ntwice(ID(ID(1))) ID(twice)(2) ID", "1 1 2 2 ID");
    gives("#define p(a) a*q\n#define q(a) p(a)\np(2)(9)", "2*9*q");
    gives("#define self(x) self(x)\n#define ID(x) x\nID(self(1))", "self(1)");
    gives("#define F(x) <x>\nF(\n#if 0\n1\n#else\n(2, 3)\n#endif\n) F()", "<(2, 3)> <>");
    gives("#define MINUS -\n-MINUS 1", "- - 1");
    gives("#define N 1\n#pragma push_macro(\"N\")\n#undef N\nN\n#pragma pop_macro(\"N\")\nN", "N 1");
    gives("\n__LINE__ __COUNTER__ __COUNTER__\n#line 70 \"other.cu\"\n__LINE__ __FILE__", "2 0 1 70 \"other.cu\"");
}

#[test]
fn quoting_keeps_the_space_beside_nothing() {
    let macros = "#define S(x) #x\n#define X(x) S(x)\n#define NONE\n#define ID(x) x\n";
    gives(&format!("{macros}X(a NONE+b) X(a+NONE+b) X(a ID()b) X(a+ID()b)"), r#""a +b" "a++b" "a b" "a+b""#);
    gives(&format!("{macros}#define F(x) x [ x] x\nX(+F()+) X(+F(1)+)"), r#""+ [ ] +" "+1 [ 1] 1+""#);
}

#[test]
fn quoting_and_pasting() {
    gives("#define S(x) #x\n#define X(x) S(x)\nS( a  \"b\\n\" +c ) X(PREDEFINED) S()", r#""a \"b\\n\" +c" "7" """#);
    gives("#define C(a, b, c) [a ## b ## c]\nC(1, 2, 3) C(, x, ) C(, , ) C(p q, , r s)", "[123] [x] [] [p qr s]");
    gives("#define C(a, b) a##b\nC(PRE, DEFINED) C(PREDEFINED, _) C(<, <=)", "7 PREDEFINED_ <<=");
    fails("#define C(a, b) a##b\nC(+, -)", "2:3: error: pasting gives `+-`");
    fails("#define S(x) #y\nS(1)", "1:14: error: `#` must be followed");
}

#[test]
fn variable_arguments() {
    gives("#define P(f, ...) f(0, ##__VA_ARGS__)\nP(g) P(g, 1, 2)", "g(0) g(0,1, 2)");
    gives("#define O(...) f(0 __VA_OPT__(, __VA_ARGS__))\n#define E\nO() O(E) O(a, b)", "f(0 ) f(0 ) f(0 , a, b)");
    gives("#define N(first, rest...) rest first\nN(1, 2, 3)", "2, 3 1");
    fails("#define T(a, b) a\nT(1)", "macro `T` takes 2 arguments, but 1 are given");
    fails("#define T(a) a\nT(1", "never end");
}

#[test]
fn conditions() {
    for condition in [
        "1 + 2 * 3 == 7 && (1 << 4) % 5 == 1",
        "-1 < 0 && !(-1 < 0u) && -8 >> 1 == -4",
        "defined PREDEFINED and defined(__device__) and not defined(OTHER) and !OTHER",
        "1 || 1 / 0",
        "0 ? 1 / 0 : 0 ? 0 : true",
        "'a' == 97 && '\\377' < 0 && 0xffffffffffffffff > 0",
        "__has_include(<once.h>) && !__has_include(\"none.h\") && __has_builtin(__builtin_known)",
        "__has_cpp_attribute(gnu::cold) == 201803",
    ] {
        gives(&format!("#if {condition}\nyes\n#else\nno\n#endif"), "yes");
    }
    gives("#if 0\n it's /*\n#endif */\n#if 1\n#else\n#endif\n#elif 0\n#elif 1\nc\n#elif 1/0\n#else\n#endif", "c");
    fails("#if 1 / 0\n#endif", "division by zero");
    fails("#if 1 +\n#endif", "expected a value");
    fails("#if 0\n#else\n#else\n#endif", "3:2: error: `#else` comes after `#else`");
    fails("#endif", "has no `#if`");
    fails("#include <open.h>\n#endif", "first/open.h:1:2: error: this conditional has no `#endif`");
    fails("#error it's wrong", "#error it's wrong");
}

#[test]
fn includes() {
    gives("#include <guarded.h>\n#include \"guarded.h\"\n#undef GUARD\n#include <guarded.h>", "guarded guarded");
    gives("#include <leaky.h>\n#include <leaky.h>", "leak leak");
    gives("#define NAME <once.h>\n#include NAME\n#include <./once.h>\n#include <../first/once.h>", "once");
    gives("#include <layer.h>", "upper lower beside \"second/beside.h\"");
    gives("#include <ours.h>\n#include <fallback.h>", "built_in from_disk");
    fails("#include <none.h>", "1:10: error: cannot find the header `none.h`");
    fails("#include <locked.h>", "permission denied");
}

#[test]
fn pragmas() {
    gives("#pragma unknown thing\n#pragma unroll PREDEFINED\nfor", "#pragma unroll 7 for");
    gives("#define DO(x) _Pragma(#x)\n#define ID(x) x\nID(a DO(unroll 2) b)", "a #pragma unroll 2 b");
}

#[test]
fn input_past_a_limit_is_refused() {
    fails("#include <cycle.h>", "limit of 200 levels");
    let doubling: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    fails(&format!("#define M0\n{doubling}M40"), "passes the limit");
    fails(&format!("#define F(x) x\n{}1{}", "F(".repeat(2100), ")".repeat(2100)), "passes the limit");
    fails(&format!("#if {}1\n#endif", "(".repeat(100_000)), "passes the limit");
}

#[test]
fn literals() {
    let integer = parse_integer("0xFF'FFull").unwrap();
    assert_eq!((integer.value, integer.is_decimal, integer.is_unsigned, integer.longs), (0xffff, false, true, 2));
    assert!(["08", "1lL", "0x", "18446744073709551616"].iter().all(|bad| parse_integer(bad).is_err()));
    assert_eq!(parse_string(r#""a\n\101\x41\u00e9""#).unwrap().bytes(), "a\nAA\u{e9}".as_bytes());
    assert_eq!(parse_string(r#"uR"-(\n)-""#).unwrap().units, [92, 110]);
    assert_eq!(parse_character("'ab'").unwrap().value, 0x6162);
}
