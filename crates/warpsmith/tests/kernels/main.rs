//! Compiles each file in `tests/kernels` at the repository's root, and does what its comments say.
//! `docs/testing.md` describes them.

mod run;

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};
use warpsmith::{ErrorKind, Language, Options, Program};

/// The oldest processor with all of the language, and a recent one.
const DEFAULT_TARGETS: &str = "sm_50 sm_90";
/// One of each generation. Files go to these as well as to their own targets.
const AMD_TARGETS: [&str; 6] = ["gfx600", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1200"];
/// One with five slots and one with four, one that has no fused multiply-add and a faulty stack, and the IL.
const OLDER_TARGETS: [&str; 4] = ["cypress", "cayman", "redwood", "amdil"];
/// What errors call the things that those lack. A file that needs one is not run there.
const OLDER_LACK: [&str; 7] =
    ["a `double`", "directed rounding", "of 64 bits", "`printf`", "`malloc`", "_amdgcn_", "variables in global memory"];
const LEVELS: [&str; 2] = ["-O0", "-O3"];

fn main() -> std::process::ExitCode {
    let root = std::env::var_os("WARPSMITH_KERNELS").map(PathBuf::from);
    let root = root.unwrap_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/kernels"));
    let trial = |path: PathBuf| {
        let name = path.strip_prefix(&root).unwrap().display().to_string();
        let source = fs::read_to_string(&path).unwrap_or_default();
        let is_installed = |header: &str| include_folders().iter().any(|folder| folder.join(header).exists());
        match directives(&source, "needs").into_iter().find(|(_, header)| !is_installed(header)) {
            Some((_, header)) => {
                Trial::test(format!("{name} (WARPSMITH_INCLUDE has no {header})"), || Ok(())).with_ignored_flag(true)
            }
            None => Trial::test(name, move || check(&path)),
        }
    };
    libtest_mimic::run(&Arguments::from_args(), sources_in(&root).into_iter().map(trial).collect()).exit_code()
}

/// Where other projects' headers are installed, for the files that say that they need some.
fn include_folders() -> Vec<PathBuf> {
    std::env::var_os("WARPSMITH_INCLUDE").iter().flat_map(std::env::split_paths).collect()
}

fn sources_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let expand = |path: PathBuf| if path.is_dir() { sources_in(&path) } else { vec![path] };
    paths
        .into_iter()
        .flat_map(expand)
        .filter(|path| {
            path.extension().is_some_and(|extension| extension != "cuh") && Language::of_file(path).is_some()
        })
        .collect()
}

/// The text of each `// key: text` comment, or `; key: text` in LLVM IR, with its line number.
fn directives<'a>(source: &'a str, key: &str) -> Vec<(usize, &'a str)> {
    let markers = ["//", ";"].map(|start| format!("{start} {key}: "));
    let text = |line: &'a str| markers.iter().find_map(|marker| Some(line.split_once(marker)?.1.trim()));
    (1..).zip(source.lines()).filter_map(|(number, line)| Some((number, text(line)?))).collect()
}

/// Refuses a file whose comments could never fail.
fn check_comments(source: &str) -> Result<(), &'static str> {
    let has_any = |keys: &[&str]| keys.iter().any(|key| !directives(source, key).is_empty());
    let needs_code = has_any(&["run", "ptx", "no-ptx"]);
    if !needs_code && !has_any(&["error", "warning"]) {
        return Err("the file checks nothing");
    }
    if needs_code && has_any(&["error"]) {
        return Err("a file with an error gives no code to run or to read");
    }
    Ok(())
}

/// The file's own targets, and then those that every file goes to.
fn targets_of(source: &str) -> (Vec<&str>, Vec<&str>) {
    let own = directives(source, "targets").first().map_or(DEFAULT_TARGETS, |targets| targets.1);
    let own: Vec<&str> = own.split_whitespace().collect();
    let is_for_amd = directives(source, "not-amd").is_empty()
        && own.iter().all(|target| target.starts_with("sm_"))
        && !run::is_on_gpu();
    (own, if is_for_amd { [&AMD_TARGETS[..], &OLDER_TARGETS].concat() } else { Vec::new() })
}

fn options_of(source: &str) -> Vec<String> {
    let own = directives(source, "options").into_iter().flat_map(|(_, options)| options.split_whitespace());
    let folders = if directives(source, "needs").is_empty() { Vec::new() } else { include_folders() };
    own.map(str::to_owned).chain(folders.iter().map(|folder| format!("-I{}", folder.display()))).collect()
}

fn check(path: &Path) -> Result<(), Failed> {
    let program = Program::read(path)?;
    check_comments(program.text())?;
    let (own_targets, other_targets) = targets_of(program.text());
    let own_options = options_of(program.text());
    for target in own_targets.iter().chain(&other_targets) {
        for level in LEVELS {
            let common = ["--verify-ir", "--target", target, level];
            let options = Options::parse(common.into_iter().chain(own_options.iter().map(String::as_str)))?;
            let is_final = Some(target) == own_targets.last() && level == "-O3";
            check_with(&program, &options, is_final).map_err(|fault| format!("{target} {level}: {fault}"))?;
        }
    }
    Ok(())
}

fn check_with(program: &Program, options: &Options, is_final: bool) -> Result<(), String> {
    let (source, result) = (program.text(), program.compile(options));
    let log = result.as_ref().map_or_else(|error| &error.log, |compiled| &compiled.log);
    let is_older = OLDER_TARGETS.contains(&options.target().name()) && directives(source, "error").is_empty();
    let lacks = |line: &str| line.contains("error: ") && OLDER_LACK.iter().any(|lack| line.contains(lack));
    if is_older && log.lines().any(lacks) {
        return Ok(());
    }
    for severity in ["error", "warning"] {
        check_diagnostics(program, severity, log)?;
    }
    let expects_errors = !directives(source, "error").is_empty();
    let compiled = match &result {
        Ok(compiled) if !expects_errors => compiled,
        Err(error) if expects_errors && error.kind == ErrorKind::Input => return Ok(()),
        _ => return Err(format!("the outcome does not agree with the errors:\n{log}")),
    };
    let mut printed = String::new();
    for (line, launch) in directives(source, "run") {
        printed += &run::run(launch, compiled, options.target()).map_err(|fault| format!("line {line}: {fault}"))?;
    }
    let expected: String = directives(source, "prints").iter().map(|(_, line)| format!("{line}\n")).collect();
    if printed != expected && !run::is_on_gpu() {
        return Err(format!("it printed {printed:?}, not {expected:?}"));
    }
    if is_final { check_ptx(source, &compiled.text) } else { Ok(()) }
}

fn check_diagnostics(program: &Program, severity: &str, log: &str) -> Result<(), String> {
    let expected = directives(program.text(), severity);
    let label = format!("{severity}: ");
    let reported: Vec<&str> = log.lines().filter(|line| !line.starts_with(' ') && line.contains(&label)).collect();
    let is_match = |report: &str, &(line, text): &(usize, &str)| {
        report.starts_with(&format!("{}:{line}:", program.name())) && report.contains(text)
    };
    if let Some((line, text)) = expected.iter().find(|wanted| !reported.iter().any(|report| is_match(report, wanted))) {
        return Err(format!("line {line} has no {severity} with `{text}`:\n{log}"));
    }
    match reported.iter().find(|report| !expected.iter().any(|wanted| is_match(report, wanted))) {
        Some(report) => Err(format!("unexpected: {report}\n{log}")),
        None => Ok(()),
    }
}

fn check_ptx(source: &str, ptx: &str) -> Result<(), String> {
    let forbidden = directives(source, "no-ptx").into_iter().map(|(line, text)| (line, text, Some(0)));
    let wanted = directives(source, "ptx").into_iter().map(|(line, text)| {
        let counted = text.split_once("x ").and_then(|(count, text)| Some((text, count.parse().ok()?)));
        counted.map_or((line, text, None), |(text, count)| (line, text, Some(count)))
    });
    for (line, text, count) in wanted.chain(forbidden) {
        if ptx.is_empty() {
            return Err(format!("line {line}: the last target gives no text to look in"));
        }
        let found = ptx.matches(text).count();
        if count.map_or(found == 0, |count| found != count) {
            return Err(format!("line {line}: the PTX has `{text}` {found} times:\n{ptx}"));
        }
    }
    Ok(())
}
