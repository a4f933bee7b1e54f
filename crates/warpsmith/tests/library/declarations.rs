//! Declarations are parsed only when used, so a slip in one would otherwise wait for a user to find it.

use std::fmt::Write;

use warpsmith::{Options, Program};
use warpsmith_devlib::{Declaration, declarations, header_names, names};

/// For a plain function, one with its signature that calls it. For all else, something that names it.
fn use_of(name: &str, declaration: &Declaration) -> String {
    let Declaration { id, text, namespace, .. } = declaration;
    if text.starts_with("namespace") {
        return format!("namespace use{id} = {name};");
    }
    let is_class_or_template = ["template", "struct", "typedef", "using"].iter().any(|word| text.starts_with(word));
    let Some((result, rest)) = text.split_once(&format!("{name}(")).filter(|_| !is_class_or_template) else {
        let is_complete = text.starts_with("struct") && text.ends_with("};");
        let size_check = if is_complete { format!("static_assert(sizeof({name}), \"\");") } else { String::new() };
        return format!("namespace use{id} {{ using {namespace}::{name}; {size_check} }}");
    };
    let result = result.replace("[[ws::library]]", "").replace("constexpr ", "").replace("extern\"C\"", "");
    let parameters = rest.split_once(')').unwrap().0.split(',').filter(|parameter| !parameter.is_empty());
    let (mut declared, mut passed) = (Vec::new(), Vec::new());
    for (index, parameter) in parameters.enumerate() {
        let parameter = parameter.split('=').next().unwrap();
        let unnamed = parameter.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        let of_type = if parameter == "unsigned long" { parameter } else { unnamed };
        declared.push(format!("{of_type} a{index}"));
        passed.push(format!("a{index}"));
    }
    format!("__device__ {result} use{id}({}) {{ return {name}({}); }}", declared.join(", "), passed.join(", "))
}

/// The front end's own test lowers the functions of the other dialects.
fn is_cuda(header: &str) -> bool {
    !header.starts_with("hip/") && !warpsmith_devlib::is_removal(header) && warpsmith_devlib::header(header).is_some()
}

fn use_everything(arguments: &[&str]) {
    let mut source = String::new();
    let mut headers: Vec<&str> = header_names().filter(|header| is_cuda(header)).collect();
    headers.sort_unstable();
    for header in headers {
        writeln!(source, "#include <{header}>").unwrap();
    }
    let mut names: Vec<&str> = names().collect();
    names.sort_unstable();
    for name in names {
        for declaration in declarations(name).iter().filter(|declaration| declaration.header.is_none_or(is_cuda)) {
            match (declaration.namespace, use_of(name, declaration)) {
                ("", text) => writeln!(source, "{text}").unwrap(),
                (namespace, text) => writeln!(source, "namespace {namespace} {{ {text} }}").unwrap(),
            }
        }
    }
    let options = Options::parse(arguments.iter().copied().chain(["-rdc=true", "--verify-ir"])).unwrap();
    let compiled = Program::new("everything.cu", &source).compile(&options).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(compiled.text.matches(".visible .func").count(), source.matches("__device__").count());
    warpsmith::sim::ptx::Module::parse("everything.ptx", &compiled.text).unwrap();
}

#[test]
fn every_declaration_compiles() {
    use_everything(&["--target=sm_90"]);
}

#[test]
fn every_declaration_compiles_with_fast_maths() {
    use_everything(&["--target=sm_90", "--use_fast_math"]);
}
