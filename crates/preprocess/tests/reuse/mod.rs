//! Headers are reused within a process, but never once anything that they depend on has changed.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use warpsmith_base::{Diagnostics, SourceMap, Text};
use warpsmith_preprocess::{Files, Input, Preambles, Stamp, preprocess, print, starting_interner};

use super::Host;

/// Each file and folder has the number of its last change.
#[derive(Default)]
struct Disk {
    entries: RefCell<HashMap<String, (u64, Option<&'static str>)>>,
    changes: Cell<u64>,
    reads: Cell<usize>,
    has_stamps: bool,
}

impl Disk {
    fn write(&self, path: &str, text: &'static str) {
        self.changes.set(self.changes.get() + 1);
        let mut entries = self.entries.borrow_mut();
        let is_new = entries.insert(path.to_owned(), (self.changes.get(), Some(text))).is_none();
        let folders = path.match_indices('/').map(|(slash, _)| &path[..slash]).chain(["."]);
        entries.extend(folders.filter(|_| is_new).map(|folder| (folder.to_owned(), (self.changes.get(), None))));
    }
}

impl Files for Disk {
    fn read(&self, path: &str) -> Result<Option<Text>, String> {
        self.reads.set(self.reads.get() + 1);
        Ok(self.entries.borrow().get(path).and_then(|entry| entry.1).map(Text::Static))
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        let stamp = self.entries.borrow().get(path).map_or(Stamp::Absent, |entry| Stamp::Present([entry.0, 0, 0, 0]));
        self.has_stamps.then_some(stamp)
    }
}

/// Runs a program often enough for it to be reused, and checks each result against a run with no reuse.
/// Gives the output, and how many files the last run read.
#[track_caller]
fn run(preambles: &Preambles, disk: &Disk, name: &str, prologue: &'static str, source: &str) -> (String, usize) {
    let folders = ["first".to_owned(), "second".to_owned()];
    let (text, prologue) = (Text::copy_of(source), Text::Static(prologue));
    let input =
        Input { name, text, prologue, include_folders: &folders, looks_beside: true, files: disk, language: &Host };
    let results = [false, true, true, true].map(|reuses| {
        let mut interner = starting_interner().clone();
        let mut sources = SourceMap::default();
        let mut log = Diagnostics::default();
        disk.reads.set(0);
        let output = match reuses {
            true => preambles.preprocess(&input, &mut interner, &mut sources, &mut log),
            false => preprocess(&input, &mut interner, &mut sources, &mut log),
        };
        let place = |span| sources.locate(span).map(|place| (place.file.to_owned(), place.line, place.column));
        let tokens: Vec<_> = output.tokens.iter().map(|token| (token.kind, token.flags, place(token.span))).collect();
        let partners: Vec<_> =
            output.tokens.iter().filter(|it| it.kind.spelling() == Some("{")).map(|it| it.payload).collect();
        (print(&output.tokens, &interner).trim().replace('\n', " ") + &log.render(&sources), tokens, partners)
    });
    assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
    (results[0].0.clone(), disk.reads.get())
}

#[test]
fn changes_are_seen() {
    for has_stamps in [true, false] {
        let preambles = Preambles::default();
        let disk = Disk { has_stamps, ..Disk::default() };
        let output =
            |prologue, rest: &str| run(&preambles, &disk, "main.cu", prologue, &format!("#include <deep/a.h>\n{rest}"));
        disk.write("second/deep/a.h", "#pragma once\n#define M(x) x X __COUNTER__\n{ M(old)");
        assert_eq!(output("", "M(1) }").0, "{ old X 0 1 X 1 }");
        assert_eq!(output("", "#include <deep/a.h>\nM(2)").1 == 0, has_stamps);
        assert_eq!(output("#define X y\n", "").0, "{ old y 0");
        disk.write("second/deep/a.h", "new");
        assert_eq!(output("", "").0, "new");
        disk.write("first/deep/a.h", "nearer");
        assert_eq!(output("", "").0, "nearer");
    }
}

#[test]
fn the_main_files_name_matters_only_where_it_shows() {
    let preambles = Preambles::default();
    let disk = Disk { has_stamps: true, ..Disk::default() };
    for (path, text) in [("first/a.h", "#define HERE __FILE__"), ("one/b.h", "1"), ("two/b.h", "2")] {
        disk.write(path, text);
    }
    for (name, beside) in [("one/x.cu", "1"), ("two/y.cu", "2")] {
        assert_eq!(run(&preambles, &disk, name, "", "early;\n#include <a.h>\nHERE"), (format!("early; \"{name}\""), 0));
        assert_eq!(
            run(&preambles, &disk, name, "", "#include <a.h>\nHERE;\n#include <a.h>\n").0,
            format!("\"{name}\";")
        );
        assert_eq!(run(&preambles, &disk, name, "", "#include \"b.h\"\n").0, beside);
    }
}

#[test]
fn a_start_that_ends_inside_something_is_not_kept() {
    let preambles = Preambles::default();
    let disk = Disk { has_stamps: true, ..Disk::default() };
    disk.write("first/a.h", "#define F(x) [x]\nF");
    disk.write("first/warns.h", "#warning once more");
    let starts = [
        "/*\n#include <a.h>\n*/ after",
        "R\"(\n#include <a.h>\n)\"",
        "#include <a.h>\n(1)",
        "#include <warns.h>\n",
        "#line 40\n;\n#include <ours.h>\n#if 0\n#include <a.h>\n#endif\n__LINE__",
    ];
    for source in starts {
        assert_ne!(run(&preambles, &disk, "main.cu", "", source).0, "");
    }
}

#[test]
fn programs_with_no_header_share_only_their_prologue() {
    let (preambles, disk) = (Preambles::default(), Disk::default());
    for (prologue, value) in [("#define X 1\n", "1"), ("#define X 2\n", "2"), ("#define X __FILE__\n", "\"main.cu\"")] {
        for source in ["X", "\u{feff}X", "\n X", "#if 1\nX\n#endif\n#undef X"] {
            assert_eq!(run(&preambles, &disk, "main.cu", prologue, source).0, value);
        }
    }
}
