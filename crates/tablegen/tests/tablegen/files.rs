//! Descriptions in `cases/` beside their expected output, and the faulty ones in `errors.td`.

use std::fs;
use std::path::{Path, PathBuf};

use expect_test::expect_file;
use warpsmith_tablegen::{Loader, Records, Severity};

fn cases() -> Vec<PathBuf> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tablegen/cases");
    let files = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "td")).collect();
    assert!(!cases.is_empty());
    cases
}

fn output(records: &Records, format: &str) -> String {
    let mut bytes = Vec::new();
    match format {
        "json" => records.write_json(&mut bytes),
        "detailed" => records.write_detailed_records(&mut bytes),
        _ => records.write_records(&mut bytes),
    }
    .unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn outputs_match() {
    for case in cases() {
        let name = case.file_name().unwrap().to_str().unwrap();
        let records = Loader::new().load_text(name, fs::read_to_string(&case).unwrap()).unwrap();
        for format in ["records", "json", "detailed"] {
            let expected = case.with_extension(format);
            if format == "records" || expected.exists() {
                expect_file![expected].assert_eq(&output(&records, format));
            }
        }
    }
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let load = |text: String| output(&Loader::new().load_text("case.td", text).unwrap(), "json");
    for case in cases() {
        let clean = fs::read_to_string(&case).unwrap();
        let saved = format!("\u{feff}/* déjà vu */\t{}", clean.trim_end().replace('\n', "\r\n"));
        assert_eq!(load(saved), load(clean), "{}", case.display());
    }
}

#[test]
fn errors_name_their_line_and_cause() {
    const MARK: &str = "// error: ";
    for case in include_str!("errors.td").split("\n\n").skip(1) {
        let (line, cause) =
            case.lines().zip(1..).find_map(|(text, line)| Some((line, text.split_once(MARK)?.1))).unwrap();
        let error = Loader::new().load_text("case.td", case).expect_err(case);
        let first = error.diagnostics().iter().find(|diagnostic| diagnostic.severity == Severity::Error).unwrap();
        assert!(first.message.contains(cause), "{case}\n{error}");
        let place = error.diagnostics().iter().find_map(|diagnostic| diagnostic.location.as_ref()).unwrap();
        assert_eq!(place.line(), line, "{case}\n{error}");
    }
}
