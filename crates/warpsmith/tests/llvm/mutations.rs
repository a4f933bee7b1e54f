//! Cut and changed copies of the test files either compile or get an error: none makes the compiler fail.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use warpsmith::{ErrorKind, Program};

use crate::{compile, on_small_stack, samples, seeds};

fn files(extension: &str) -> Vec<Vec<u8>> {
    let folders = [samples(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/kernels/llvm")];
    let mut paths: Vec<_> =
        folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap()).map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
        .iter()
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .map(|path| fs::read(path).unwrap())
        .collect()
}

/// Gives whether it compiled.
fn survives(bytes: &[u8], seed: u64) -> bool {
    let options = ["", "-lineinfo -O0", "--target=gfx1100"][seed as usize % 3];
    let Err(error) = compile(&Program::from_bytes("mutant", bytes), options) else { return true };
    if error.kind != ErrorKind::Input || !error.log.contains("error: ") {
        let saved = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mutant-{seed}"));
        fs::write(&saved, bytes).unwrap();
        panic!("{} with `{options}`: {error}", saved.display());
    }
    false
}

/// Replaces a word by another of the file that starts alike, once or everywhere, so that much still parses.
fn mutate_text(rng: &mut Rng, text: &str) -> String {
    const OTHERS: [&str; 12] =
        ["i1", "i7", "i64", "i130", "half", "ptr", "<3 x i8>", "{}", "0", "-1", "undef", "ptr addrspace(5)"];
    let words: Vec<&str> = text.split([' ', '\n', ',', '(', ')']).filter(|word| !word.is_empty()).collect();
    let word = words[rng.usize(..words.len())];
    let alike: Vec<&str> = words.iter().copied().filter(|other| other.as_bytes()[0] == word.as_bytes()[0]).collect();
    let replacement = if rng.bool() { alike[rng.usize(..alike.len())] } else { OTHERS[rng.usize(..OTHERS.len())] };
    let start = word.as_ptr() as usize - text.as_ptr() as usize;
    let mut lines = text.lines().collect::<Vec<_>>();
    match rng.u8(..10) {
        0 => text[..start + 1].to_owned(),
        1 => {
            let (one, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
            lines.swap(one, other);
            lines.join("\n")
        }
        2..6 => text.replace(word, replacement),
        _ => [&text[..start], replacement, &text[start + word.len()..]].concat(),
    }
}

#[test]
fn mutated_text() {
    on_small_stack(|| {
        let texts: Vec<String> = files("ll").into_iter().map(|bytes| String::from_utf8(bytes).unwrap()).collect();
        let survivors = seeds(1500).filter(|&seed| {
            let mut rng = Rng::with_seed(seed);
            let text = &texts[rng.usize(..texts.len())];
            survives(mutate_text(&mut rng, text).as_bytes(), seed)
        });
        assert!((1..seeds(1500).count()).contains(&survivors.count()));
    });
}

#[test]
fn mutated_bitcode() {
    on_small_stack(|| {
        let originals = files("bc");
        let survivors = seeds(1500).filter(|&seed| {
            let mut rng = Rng::with_seed(seed);
            let mut bytes = originals[rng.usize(..originals.len())].clone();
            let at = rng.usize(4..bytes.len());
            match rng.u8(..10) {
                0 => bytes.truncate(at),
                1 => bytes[at..].iter_mut().take(8).for_each(|byte| *byte = 0xff),
                2..5 => bytes[at] = rng.u8(..),
                _ => bytes[at] ^= 1 << rng.u8(..8),
            }
            survives(&bytes, seed)
        });
        assert!((1..seeds(1500).count()).contains(&survivors.count()));
    });
}
