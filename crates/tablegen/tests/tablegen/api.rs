//! The library as a generator uses it.

use std::fs;

use expect_test::expect;
use warpsmith_tablegen::{Error, Loader, Records};

fn sample() -> Records {
    let text = r#"def ins;
class Reg<int number> { bits<4> Number = number; Reg Pair = ?; }
def R10 : Reg<10>;
def R2 : Reg<2> {
  let Pair = R10;
}
multiclass Twice { def _x : Reg<0>; }
defm T : Twice;
def Mov {
  bit Pure = true;
  code Body = [{ copy }];
  list<Reg> Uses = [R2, R10];
  list<string> Tags = ["a", "b"];
  list<int> Sizes = [1, -2];
  dag In = (ins:$all R2:$a, $b, 7);
  bits<2> dst;
  bit negate;
  bits<4> Inst = { 1, negate, dst };
}
defvar Answer = 42;"#;
    Loader::new().load_text("sample.td", text).unwrap()
}

#[test]
fn records_are_found_by_class() {
    let records = sample();
    assert_eq!(format!("{:?}", records.derived_from("Reg")), "[R10, R2, T_x]");
    assert_eq!(format!("{:?}", records.derived_from_by_name("Reg")), "[R2, R10, T_x]");
    assert!(records.derived_from("Absent").is_empty());
    assert!(records.def("R2").unwrap().is_a("Reg") && !records.def("Mov").unwrap().is_a("Reg"));
    assert_eq!(records.global("Answer").unwrap().as_int(), Some(42));
}

#[test]
fn fields_are_read_by_type() -> Result<(), Error> {
    let records = sample();
    let [r2, r10, mov] = ["R2", "R10", "Mov"].map(|name| records.def(name).unwrap());
    assert_eq!((r2.int("Number")?, r2.def("Pair")?, r10.optional_def("Pair")?), (2, r10, None));
    assert_eq!((mov.bit("Pure")?, mov.string("Body")?), (true, " copy "));
    assert_eq!(
        (mov.defs("Uses")?, mov.strings("Tags")?, mov.ints("Sizes")?),
        (vec![r2, r10], vec!["a", "b"], vec![1, -2])
    );
    let dag = mov.dag("In")?;
    assert_eq!((dag.operator().as_def(), dag.operator_name()), (records.def("ins"), Some("all")));
    assert_eq!(format!("{:?}", dag.args().collect::<Vec<_>>()), r#"[(R2, Some("a")), (?, Some("b")), (7, None)]"#);
    let operands: Vec<_> = mov.bits("Inst")?.into_iter().map(|bit| bit.as_field_bit()).collect();
    assert_eq!(operands, [Some(("dst", 0)), Some(("dst", 1)), Some(("negate", 0)), None]);
    Ok(())
}

#[test]
fn fields_and_complaints_have_places() {
    let records = sample();
    let r2 = records.def("R2").unwrap();
    assert_eq!(r2.field_location("Pair").unwrap().to_string(), "sample.td:5:7");
    assert_eq!(r2.field_location("Number").unwrap().to_string(), "sample.td:2:33");
    assert!(r2.int("Size").unwrap_err().to_string().starts_with("sample.td:4:5: error: 'R2' has no field 'Size'"));
    expect![[r#"
        sample.td:7:24: error: field 'Pair' of 'T_x' must be a def, not ?
        multiclass Twice { def _x : Reg<0>; }
                               ^
        sample.td:8:10: note: instantiated from multiclass
        defm T : Twice;
                 ^"#]]
    .assert_eq(&records.def("T_x").unwrap().def("Pair").unwrap_err().to_string());
}

#[test]
fn includes_come_from_memory_and_from_directories() {
    let directory = tempfile::tempdir().unwrap();
    let [main, guarded] = ["main.td", "guarded.td"].map(|name| directory.path().join(name));
    fs::write(&main, "include \"guarded.td\"\ninclude \"guarded.td\"\n#ifdef EXTRA\ndef B : Base;\n#endif\n").unwrap();
    fs::write(&guarded, b"#ifndef G // \xe9\n#define G\ninclude \"base.td\"\ndef A : Base;\n#endif").unwrap();
    let loader = Loader::new().include_dir(directory.path()).file_in_memory("base.td", "class Base;");
    let records = loader.load_file(&main).unwrap();
    assert_eq!(format!("{records:?}"), "[A]");
    assert_eq!(records.files().collect::<Vec<_>>(), [&main, &guarded]);
    assert_eq!(format!("{:?}", loader.define("EXTRA").load_file(&main).unwrap()), "[A, B]");
}

#[test]
fn an_error_in_an_included_file_names_the_includer() {
    let error = Loader::new().file_in_memory("inner.td", "def A : B;").load_text("outer.td", "\ninclude \"inner.td\"");
    assert!(error.unwrap_err().to_string().starts_with("Included from outer.td:2:\ninner.td:1:9: error: "));
}

#[test]
fn dumps_and_warnings_are_kept() {
    let records =
        Loader::new().warn_of_unused_arguments().load_text("t.td", "class C<int a>; dump \"n=\" # 3;").unwrap();
    let messages: Vec<_> = records.diagnostics().iter().map(|diagnostic| &diagnostic.message).collect();
    assert_eq!(messages, ["unused template argument: C:a", "n=3"]);
}
