//! Changes that leave an input nearly valid, and so reach further than libFuzzer's own.

use fastrand::Rng;

const BOUNDARIES: [&str; 14] = [
    "0",
    "1",
    "-1",
    "3",
    "33",
    "64",
    "128",
    "256",
    "65536",
    "2147483647",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "18446744073709551615",
];

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Replaces, moves or drops a few of a text's words, marks or lines.
pub fn tokens(text: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut pieces: Vec<&[u8]> = match random.u8(..5) {
        0 => text.split_inclusive(|&byte| byte == b'\n').collect(),
        _ => text.chunk_by(|&a, &b| is_in_word(a) && is_in_word(b) || b == b' ' && a == b' ').collect(),
    };
    if pieces.is_empty() {
        return b"0".to_vec();
    }
    let mut run = || {
        let start = random.usize(..pieces.len());
        start..pieces.len().min(start + random.usize(1..6))
    };
    let (here, there) = (run(), run());
    let places_of = |test: fn(&u8) -> bool| (0..pieces.len()).filter(|&at| test(&pieces[at][0])).collect::<Vec<_>>();
    let (numbers, words) = (places_of(u8::is_ascii_digit), places_of(u8::is_ascii_alphabetic));
    match (random.u8(..8), random.choice(&numbers), random.choice(&words), random.choice(&words)) {
        (0, Some(&number), ..) => pieces[number] = BOUNDARIES[random.usize(..BOUNDARIES.len())].as_bytes(),
        (1..=3, _, Some(&word), Some(&other)) => pieces[word] = pieces[other],
        (4, ..) => drop(pieces.drain(here)),
        (5, ..) => drop(pieces.splice(here.start..here.start, pieces[there].to_vec())),
        (6, ..) => drop(pieces.splice(here, pieces[there].to_vec())),
        _ => pieces[here.start] = pieces[there.start],
    }
    pieces.concat()
}

/// Flips a few neighbouring bits, which keeps a file's offsets true.
pub fn bits(bytes: &mut [u8], random: &mut Rng) {
    let first = random.usize(..bytes.len() * 8);
    for _ in 0..random.u8(1..4) {
        let bit = (first + random.usize(..8)) % (bytes.len() * 8);
        bytes[bit / 8] ^= 1 << (bit % 8);
    }
}
