//! Compiles the files beside this one. Those in `accepted/` check themselves with `static_assert`.
//!
//! A line that ends in `// error: TEXT` must get an error that contains the text, and no other line may get one.
//! A line `// symbol: EXPRESSION is SYMBOL` adds a name expression, and gives its mangled name.

mod limits;

use std::fs;
use std::path::Path;

use warpsmith_base::{Diagnostics, SourceMap, Text};
use warpsmith_front_cxx::{Compiled, Options, compile};
use warpsmith_preprocess::Files;

/// Has `checks.h`, which the test files share.
struct Headers;

impl Files for Headers {
    fn read(&self, path: &str) -> Result<Option<Text>, String> {
        Ok(path.ends_with("checks.h").then_some(Text::Static(include_str!("checks.h"))))
    }
}

/// The result, and each error's line and message. The IR of a result is verified.
fn compile_text(text: &str, options: &Options) -> (Option<Compiled>, Vec<(u32, String)>) {
    let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    let compiled = compile("test.cu", Text::copy_of(text), options, &Headers, &mut sources, &mut diagnostics);
    for module in compiled.iter().map(|compiled| &compiled.module) {
        for function in module.functions.values().filter(|function| function.is_defined()) {
            warpsmith_ir::verify(module, function).unwrap();
        }
    }
    let line = |span| sources.locate(span).map_or(0, |place| place.line);
    (compiled, diagnostics.iter().map(|error| (line(error.span), error.message.clone())).collect())
}

/// Says what is wrong with one file.
fn faults_of(text: &str) -> Vec<String> {
    let symbols = text.lines().filter_map(|line| line.strip_prefix("// symbol: "));
    let symbols: Vec<_> = symbols.map(|line| line.split_once(" is ").expect("EXPRESSION is SYMBOL")).collect();
    let name_expressions = symbols.iter().map(|(expression, _)| expression.to_string()).collect();
    let (compiled, errors) = compile_text(text, &Options { name_expressions, ..Options::default() });
    let expected: Vec<_> =
        (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, line.split_once("// error: ")?.1))).collect();
    let agree =
        |(line, message): &(u32, String), (number, part): &(u32, &str)| line == number && message.contains(part);

    let unexpected = errors.iter().filter(|error| !expected.iter().any(|wanted| agree(error, wanted)));
    let missing = expected.iter().filter(|wanted| !errors.iter().any(|error| agree(error, wanted)));
    let names = compiled.map(|compiled| compiled.lowered_names).unwrap_or_default();
    let misnamed = symbols.iter().zip(&names).filter(|((_, wanted), actual)| wanted != actual);
    unexpected
        .map(|(line, message)| format!("{line}: unexpected error: {message}"))
        .chain(missing.map(|(line, part)| format!("{line}: missing error: {part}")))
        .chain(misnamed.map(|((expression, wanted), actual)| format!(" `{expression}` is {actual}, not {wanted}")))
        .collect()
}

fn check_folder(folder: &str) {
    let mut faults = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language").join(folder)).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().display();
        faults.extend(faults_of(&fs::read_to_string(&path).unwrap()).iter().map(|fault| format!("{name}:{fault}")));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn valid_programs_are_accepted() {
    check_folder("accepted");
}

#[test]
fn invalid_programs_get_their_errors() {
    check_folder("rejected");
}
