//! `warpsmith tablegen`: options, files and exit status.

use std::fs::{self, File};
use std::path::Path;
use std::time::SystemTime;

use tempfile::TempDir;

use crate::support::{command, outcome_of};

fn project() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(directory.path().join(name), text).unwrap();
    fs::create_dir(directory.path().join("lib")).unwrap();
    write("lib/base.td", "class Reg;");
    write("main.td", "include \"base.td\"\ndef R10 : Reg;\ndef R2 : Reg;\n#ifdef BAD\ndef R2;\n#endif\n");
    directory
}

/// Exit status, standard output and standard error. Standard input is `main.td`.
fn tablegen(directory: &Path, args: &str) -> (i32, String, String) {
    let input = File::open(directory.join("main.td")).unwrap();
    let ran = outcome_of(command(directory, &format!("tablegen {args}")).stdin(input));
    (ran.status, ran.out, ran.log)
}

#[test]
fn options_take_one_dash_or_two() {
    let project = project();
    for args in [
        "main.td -I lib --print-enums --class Reg",
        "-Ilib -print-enums -class=Reg",
        "--I=lib -print-enums -class Reg -",
    ] {
        assert_eq!(tablegen(project.path(), args), (0, "R2, R10, \n".to_owned(), String::new()), "{args}");
    }
    assert!(tablegen(project.path(), "-Ilib -dump-json").1.starts_with("{\"!instanceof\":{\"Reg\":[\"R10\",\"R2\"]}"));
    assert_eq!(tablegen(project.path(), "-Ilib -null-backend"), (0, String::new(), String::new()));
}

#[test]
fn the_status_tells_bad_input_from_a_bad_command() {
    let project = project();
    for (args, expected, cause) in [
        ("main.td -Ilib -DBAD", 1, "main.td:5:5: error: def 'R2' already exists"),
        ("absent.td", 1, "cannot read 'absent.td'"),
        ("-Ilib -print-enums -class Absent", 1, "no class 'Absent'"),
        ("-Ilib -o absent/out", 1, "cannot write absent/out"),
        ("-gen-instr-info", 2, "C++ emitters are not offered"),
        ("--dump-json --print-records", 2, "cannot be used with"),
        ("-d out.d", 2, "-o"),
    ] {
        let (status, output, errors) = tablegen(project.path(), args);
        assert!(status == expected && output.is_empty() && errors.contains(cause), "{args}: {status} {errors}");
    }
}

#[test]
fn output_files_change_only_when_they_should() {
    let project = project();
    let read = |name| fs::read_to_string(project.path().join(name)).unwrap();
    assert_eq!(tablegen(project.path(), "main.td -Ilib -o out -d out.d").0, 0);
    assert_eq!(read("out"), tablegen(project.path(), "main.td -Ilib").1);
    assert_eq!(read("out.d"), format!("out: {}\n", Path::new("lib").join("base.td").display()));

    let out = project.path().join("out");
    File::options().write(true).open(&out).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let is_untouched = || fs::metadata(&out).unwrap().modified().unwrap() == SystemTime::UNIX_EPOCH;
    assert_eq!((tablegen(project.path(), "main.td -Ilib -o out -DBAD").0, is_untouched()), (1, true));
    assert_eq!((tablegen(project.path(), "main.td -Ilib -o out --write-if-changed").0, is_untouched()), (0, true));
    assert_eq!(
        (tablegen(project.path(), "main.td -Ilib -o out --write-if-changed --dump-json").0, is_untouched()),
        (0, false)
    );
}
