//! The parts of the C library that a device provides: `printf`'s formatting, and the heap.

use std::collections::BTreeMap;
use std::ops::Range;

use fish_printf::{Arg, printf_c_locale};

/// The widest field or precision that `printf` pads to.
const FIELD_WIDTH: i64 = 4096;

/// Where `printf` finds its arguments.
pub trait Arguments {
    type Error;

    /// The next argument, which has `size` bytes.
    fn next(&mut self, size: usize) -> Result<u64, Self::Error>;

    /// The next argument, which is a string. No more than `limit` bytes of it are needed.
    fn next_string(&mut self, limit: usize) -> Result<String, Self::Error>;
}

/// Appends the formatted text, and returns how many arguments it took. A bad conversion is printed as it stands.
pub fn printf<A: Arguments>(out: &mut String, mut format: &str, arguments: &mut A) -> Result<u64, A::Error> {
    let mut taken = 0;
    while let Some((text, rest)) = format.split_once('%') {
        out.push_str(text);
        let (layout, rest) = rest.split_at(rest.find(|c| !"-+ #0123456789.*".contains(c)).unwrap_or(rest.len()));
        let (length, rest) = rest.split_at(rest.find(|c| !"hljzt".contains(c)).unwrap_or(rest.len()));
        let Some(conversion) = rest.chars().next().filter(|&c| "diouxXcspeEfFgGaA".contains(c)) else {
            out.extend(["%", layout, length]);
            format = rest.strip_prefix('%').unwrap_or(rest);
            continue;
        };
        format = &rest[1..];

        let mut values = Vec::new();
        let (width, precision) = layout.split_once('.').map_or((layout, None), |(width, rest)| (width, Some(rest)));
        let flags = &width[..width.len() - width.trim_start_matches(['-', '+', ' ', '#', '0']).len()];
        let mut number = |text: &str| -> Result<i64, A::Error> {
            taken += u64::from(text == "*");
            let value = if text == "*" { (arguments.next(4)? as i32).into() } else { text.parse().unwrap_or(0) };
            Ok(value.clamp(-FIELD_WIDTH, FIELD_WIDTH))
        };
        let width = number(&width[flags.len()..])?;
        let precision = precision.map_or(Ok(-1), number)?;
        values.extend([Arg::SInt(width, 32), Arg::SInt(precision, 32)]);

        let bits = match length {
            "hh" => 8,
            "h" => 16,
            "" => 32,
            _ => 64,
        };
        let mut integer = || arguments.next(if bits == 64 { 8 } else { 4 }).map(|value| value << (64 - bits));
        values.push(match conversion {
            'd' | 'i' => Arg::SInt(integer()? as i64 >> (64 - bits), 64),
            'o' | 'u' | 'x' | 'X' => Arg::UInt(integer()? >> (64 - bits)),
            'c' => Arg::String(char::from(arguments.next(4)? as u8).into()),
            'p' => Arg::UInt(arguments.next(8)?),
            's' => Arg::String(arguments.next_string(precision.try_into().unwrap_or(usize::MAX))?),
            _ => Arg::Float(f64::from_bits(arguments.next(8)?)),
        });
        taken += 1;
        let conversion = if conversion == 'c' { 's' } else { conversion };
        if printf_c_locale(out, format!("%{flags}*.*{conversion}").as_str(), &mut values).is_err() {
            out.push_str(&format!("%{layout}{length}{conversion}"));
        }
    }
    out.push_str(format);
    Ok(taken)
}

/// Hands out the addresses of a range.
pub struct Heap {
    range: Range<u64>,
    /// The start and end of each live allocation.
    live: BTreeMap<u64, u64>,
}

impl Heap {
    /// The size of a CUDA context's heap, unless its owner asks for more.
    pub const BYTES: usize = 8 << 20;

    pub fn new(address: u64) -> Heap {
        Heap { range: address..address + Heap::BYTES as u64, live: BTreeMap::new() }
    }

    pub fn allocate(&mut self, size: u64) -> Option<u64> {
        let size = size.max(1).checked_next_multiple_of(16)?;
        let starts = self.live.values().copied().rev().chain([self.range.start]);
        let ends = [self.range.end].into_iter().chain(self.live.keys().copied().rev());
        let (start, _) = starts.zip(ends).find(|(start, end)| end - start >= size)?;
        self.live.insert(start, start + size);
        Some(start)
    }

    /// Returns whether `address` was a live allocation.
    pub fn free(&mut self, address: u64) -> bool {
        self.live.remove(&address).is_some()
    }
}
