//! Runs each file in `kernels/`. Its kernel gets the address of 64 zeroed words, and comments say what to check:
//!
//! | comment | meaning |
//! | --- | --- |
//! | `; targets: sm_20 sm_90,-double` | The processors, each with any features |
//! | `; threads: 32` | The size of the block, if it is not 1 |
//! | `; words: 1 -2 0x3f800000` | The first 32-bit words afterwards |
//! | `; prints: text` | A line of its output |
//! | `; has: text`, `; lacks: text` | What the PTX does and does not contain, on the last target |
//! | `; order: first second` | Words that first appear in that PTX in this order |
//! | `; says: text` | Part of the messages. Without this there must be none |

use std::path::Path;

use warpsmith_back_ptx::Target;
use warpsmith_base::{SourceMap, Text};

use crate::{compile, run};

fn check_file(path: &Path) {
    let (name, text) = (path.file_name().unwrap().to_string_lossy(), std::fs::read_to_string(path).unwrap());
    let comments = |key: &'static str| {
        text.lines().filter_map(move |line| line.strip_prefix("; ")?.strip_prefix(key)).map(str::trim)
    };
    let mut sources = SourceMap::default();
    let file = sources.add(Text::copy_of(&name), Text::copy_of(&text));
    let module =
        warpsmith_ir::text::parse(&text, sources.start(file)).unwrap_or_else(|e| panic!("{}", e.render(&sources)));
    let word = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).unwrap() as i32,
        None => text.parse().unwrap(),
    };
    let expected: Vec<i32> = comments("words:").flat_map(str::split_whitespace).map(word).collect();

    let mut last = None;
    for spelling in comments("targets:").flat_map(str::split_whitespace) {
        let (processor, features) = spelling.split_once(',').unwrap_or((spelling, ""));
        let target = Target::parse(processor, features).unwrap();
        let (ptx, messages) = compile(&module, &sources, &target);
        assert_eq!(messages.is_empty(), comments("says:").count() == 0, "{name} on {spelling}: {messages}");
        comments("says:").for_each(|part| assert!(messages.contains(part), "{name} on {spelling}: {messages}"));
        assert_eq!(ptx.is_none(), messages.contains("error"), "{name}");
        let ptx = last.insert(ptx.unwrap_or_default());
        if !expected.is_empty() {
            let threads = comments("threads:").next().map_or(1, |count| count.parse().unwrap());
            let (memory, printed) = run(ptx, &target, threads, vec![0; 256]);
            let words: Vec<i32> = memory.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect();
            assert_eq!(words[..expected.len()], expected, "{name} on {spelling}:\n{ptx}");
            assert!(printed.lines().eq(comments("prints:")), "{name} printed {printed:?}");
        }
    }
    let ptx = last.expect("a file names its targets");
    comments("has:").for_each(|part| assert!(ptx.contains(part), "{name} lacks {part:?}:\n{ptx}"));
    for words in comments("order:") {
        let places = words.split_whitespace().map(|word| ptx.find(word).expect("each word appears"));
        assert!(places.is_sorted(), "{name} has {words:?} in another order:\n{ptx}");
    }
    comments("lacks:").for_each(|part| assert!(!ptx.contains(part), "{name} has {part:?}:\n{ptx}"));
}

#[test]
fn kernels() {
    let folder = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/backend/kernels")).unwrap();
    let paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    let failed: Vec<_> = paths.iter().filter(|path| std::panic::catch_unwind(|| check_file(path)).is_err()).collect();
    assert!(!paths.is_empty() && failed.is_empty(), "{failed:?}");
}
