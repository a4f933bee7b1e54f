//! One libFuzzer program for every parser. `fuzz/run` builds it, and `WARPSMITH_PARSER` chooses the parser.
#![no_main]

mod faults;
mod mutate;
mod parsers;

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use parsers::{Form, PARSERS, Parser};

static PARSER: LazyLock<&Parser> = LazyLock::new(|| {
    let name = std::env::var("WARPSMITH_PARSER").unwrap_or_default();
    PARSERS.iter().find(|parser| parser.name == name).expect("WARPSMITH_PARSER names a parser")
});

fuzz_target!(init: faults::watch_panics(PARSER.name), |input: &[u8]| faults::keep_if_faulty(input, PARSER.read));

fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    match PARSER.form {
        Form::Text if random.u8(..4) != 0 => {
            let changed = mutate::tokens(&buffer[..size], &mut random);
            let size = changed.len().min(most);
            buffer[..size].copy_from_slice(&changed[..size]);
            size
        }
        Form::Binary if size > 0 && random.bool() => {
            mutate::bits(&mut buffer[..size], &mut random);
            size.min(most)
        }
        _ => fuzzer_mutate(buffer, size, most),
    }
});
