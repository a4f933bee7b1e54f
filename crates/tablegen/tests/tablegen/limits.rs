//! Runaway input ends in an error, and input just inside the limits works on a small stack.

use warpsmith_tablegen::{Loader, Severity, limits};

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let loader = Loader::new().file_in_memory("again.td", "include \"again.td\"");
    let error = loader.load_text("case.td", text).unwrap_err();
    let message = &error.diagnostics().iter().rfind(|shown| shown.severity == Severity::Error).unwrap().message;
    assert!(message.contains(cause), "{message}");
}

#[test]
fn cycles_are_errors() {
    assert_refused("include \"again.td\"", "includes nest too deeply");
    assert_refused("class C<int n> { int v = C<!add(n, 1)>.w; } def : C<0>;", "no field 'w'");
    assert_refused("class C<int n> { int w; int v = C<!add(n, 1)>.w; } def : C<0>;", "evaluation nests too deeply");
    assert_refused("class A; class B : A; class A : B;", "cannot derive from itself");
}

#[test]
fn deep_nesting_is_an_error() {
    let deep = 10 * limits::SYNTAX_DEPTH as usize;
    for (start, level) in
        [("defvar x = ", "["), ("defvar x = ", "!not("), ("deftype t = ", "list<"), ("", "if 1 then ")]
    {
        assert_refused(&format!("{start}{}", level.repeat(deep)), "nesting is deeper");
    }
    assert_refused("def op; defvar x = !foldl((op), !range(9999), all, i, (op all));", "nested too deeply");
    let chain: String = (0..=limits::SUPERCLASSES).map(|n| format!("class C{} : C{n};", n + 1)).collect();
    assert_refused(&format!("class C0; {chain}"), "superclasses");
    let diamonds: String =
        (0..64).map(|n| format!("class L{n} : D{n}; class R{n} : D{n}; class D{} : L{n}, R{n};", n + 1)).collect();
    assert_refused(&format!("class D0; {diamonds}"), "superclasses");
}

#[test]
fn huge_values_are_errors() {
    assert_refused("defvar x = !range(0x7fffffffffffffff);", "cannot have more than");
    assert_refused("defvar x = !listsplat(0, 0x7fffffffffff);", "cannot have more than");
    assert_refused("foreach i = 0...9999999999 in def;", "cannot have more than");
    assert_refused("def { bits<9999999999> b; }", "number of bits");
    assert_refused("defvar x = !foldl(\"ab\", !range(99), all, i, all # all);", "string is too long");
}

#[test]
fn deep_recursion_and_deep_values_work() {
    let text = "class Sum<int n> { int total = !if(n, !add(n, Sum<!sub(n, 1)>.total), 0); }
        def op;
        def Deep { int total = Sum<2000>.total; dag nest = !foldl((op), !range(3900), all, i, (op all)); }";
    let records = Loader::new().load_text("case.td", text).unwrap();
    let deep = records.def("Deep").unwrap();
    assert_eq!(deep.int("total").unwrap(), 2000 * 2001 / 2);
    assert_eq!(deep.dag("nest").unwrap().to_string(), format!("{}(op){}", "(op ".repeat(3900), ")".repeat(3900)));
}

#[test]
fn endless_work_is_an_error() {
    let text = "defvar s = !foldl(\"ab\", !range(20), all, i, all # all);
        foreach i = 0...999999 in assert !size(!strconcat(s, !if(i, \"a\", \"b\"))), \"\";";
    assert_refused(text, "more steps");
    assert_refused("foreach i = 0...999 in foreach j = 0...999 in assert 0, \"no\";", "more than 65536 messages");
}

#[test]
fn a_record_with_an_endless_text_is_an_error() {
    let text = "def op; defvar s = !foldl(\"ab\", !range(20), all, i, all # all);
        def Wide { dag tree = !foldl((op s), !range(60), all, i, (op all, all)); }";
    let records = Loader::new().load_text("case.td", text).unwrap();
    for written in [records.write_records(std::io::sink()), records.write_json(std::io::sink())] {
        assert!(written.unwrap_err().to_string().contains("over the limit"));
    }
}
