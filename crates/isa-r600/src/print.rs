//! Programs as text. Each clause stands under the instruction that starts it.

use std::fmt::Write;

use crate::{
    Alu, Bundle, Control, Fetch, Generation, Lock, Opcode, Origin, Program, Source, Space, StoreWord, Swizzle,
};

fn mnemonic(opcode: Opcode) -> String {
    opcode.mnemonic().to_uppercase()
}

fn letter(selector: u8) -> char {
    char::from(b"xyzw01?_"[usize::from(selector)])
}

/// A GPR with a swizzle, less the masked channels at its end.
fn swizzled((gpr, swizzle): (u32, Swizzle)) -> String {
    let letters: String = swizzle.selectors().map(letter).iter().collect();
    match letters.trim_end_matches('_') {
        "" => "_".to_owned(),
        letters => format!("T{gpr}.{letters}"),
    }
}

fn constant(bits: u32) -> String {
    match (bits as i32, f32::from_bits(bits)) {
        (small @ -0xffff..=0xffff, _) => small.to_string(),
        (_, float) if (1e-6..1e10).contains(&float.abs()) => format!("{bits:#x} ({float:?})"),
        _ => format!("{bits:#x}"),
    }
}

fn register(gpr: u8, channel: u8, is_relative: bool) -> String {
    if is_relative { format!("T[{gpr} + AR].{}", letter(channel)) } else { format!("T{gpr}.{}", letter(channel)) }
}

impl Source {
    fn text(self, bundle: &Bundle) -> String {
        let channel = letter(self.channel);
        let plain = match self.origin {
            Origin::Gpr(gpr) => register(gpr, self.channel, self.is_relative),
            Origin::Cached { lock, index } => format!("KC{lock}[{index}].{channel}"),
            Origin::LdsQueue => "OQAP".to_owned(),
            Origin::WaveId => "HW_WAVE_ID".to_owned(),
            Origin::EngineId => "SE_ID".to_owned(),
            Origin::Inline(bits) => constant(bits),
            Origin::Literal => {
                bundle.literals.get(usize::from(self.channel)).map_or("?".to_owned(), |&it| constant(it))
            }
            Origin::PreviousVector => format!("PV.{channel}"),
            Origin::PreviousScalar => "PS".to_owned(),
        };
        let (sign, bar) = (if self.is_negated { "-" } else { "" }, if self.is_absolute { "|" } else { "" });
        format!("{sign}{bar}{plain}{bar}")
    }
}

impl Alu {
    fn text(&self, bundle: &Bundle) -> String {
        let destination = if self.writes { register(self.gpr, self.channel, self.is_relative) } else { "_".to_owned() };
        let has_result = self.opcode.in_space() != Space::Lds && self.opcode.sources() > 0;
        let sources = self.used_sources().iter().map(|source| source.text(bundle));
        let operands: Vec<_> = has_result.then_some(destination).into_iter().chain(sources).collect();
        let swizzle = format!("bank_swizzle({})", self.bank_swizzle);
        let modifiers = [
            (self.scale != 0, ["", "*2", "*4", "/2"][usize::from(self.scale)]),
            (self.clamps, "clamp"),
            (self.updates_mask, "update_mask"),
            (self.updates_predicate, "update_predicate"),
            (self.predicate == Some(true), "if_predicate"),
            (self.predicate == Some(false), "unless_predicate"),
            (self.bank_swizzle != 0, &swizzle),
        ];
        let modifiers: String = modifiers.iter().filter(|it| it.0).flat_map(|it| [" ", it.1]).collect();
        format!("{} {}{modifiers}", mnemonic(self.opcode), operands.join(", ")).trim_end().to_owned()
    }
}

impl Bundle {
    /// A line for each instruction.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.instructions().map(|(slot, alu)| format!("{}: {}", char::from(b"xyzwt"[slot]), alu.text(self)))
    }
}

impl Fetch {
    pub fn text(&self) -> String {
        let details = match self {
            Fetch::Vertex(word) => {
                let shape = Fetch::components(word.format).map(|(bytes, count)| format!("{count}x{}", 8 * bytes));
                let shape = shape.unwrap_or_else(|| format!("{:#x}", word.format));
                format!("offset({}) buffer({}) format({shape})", word.offset, word.buffer)
            }
            Fetch::Scratch(word) => format!("base({})", word.base),
            Fetch::Texture(_, word) => {
                let offsets = word.texel_offsets().map(|offset| offset.to_string()).join(", ");
                let offsets = if word.offsets == 0 { String::new() } else { format!(" offsets({offsets})") };
                format!(
                    "resource({}) sampler({}) normalized({:#x}){offsets}",
                    word.resource, word.sampler, word.normalized
                )
            }
        };
        format!("{} {}, {} {details}", mnemonic(self.opcode()), swizzled(self.destination()), swizzled(self.source()))
    }
}

impl crate::TextureFetch {
    pub fn texel_offsets(&self) -> [i32; 3] {
        [27, 22, 17].map(|shift| (self.offsets << shift) as i32 >> 28)
    }
}

impl Control {
    /// Its own line, without its clause.
    pub fn text(&self, generation: Generation) -> String {
        let mut text = mnemonic(self.opcode());
        // Writing to a string cannot fail.
        let _ = match self {
            Control::Flow {
                opcode: Opcode::Nop | Opcode::CfEnd | Opcode::CallFs | Opcode::Halt | Opcode::WaitAck,
                ..
            }
            | Control::Fetch { .. } => Ok(()),
            Control::Flow { target, pops: 0, .. } => write!(text, " @{target}"),
            Control::Flow { target, pops, .. } => write!(text, " @{target} pop({pops})"),
            Control::Alu { locks, .. } => {
                locks.iter().enumerate().filter(|it| it.1.lines > 0).try_for_each(|(at, lock)| {
                    let first = Lock::LINE * u32::from(lock.line);
                    write!(text, " KC{at}(CB{}:{first}..{})", lock.buffer, first + Lock::LINE * u32::from(lock.lines))
                })
            }
            Control::Export(_, word) => {
                let kind = ["pixel", "position", "parameter", "?"][word.kind as usize];
                write!(text, " {kind}({}), {}", word.base, swizzled((word.gpr, Swizzle(word.swizzle))))
            }
            Control::Store(opcode, word) => {
                let channels = [0, 1, 2, 3].map(|it| if word.channels >> it & 1 == 1 { it } else { Swizzle::MASKED });
                let place = match word.rat_operation(generation).filter(|_| *opcode != Opcode::MemScratch) {
                    Some(operation) => format!("{} rat({})", &mnemonic(operation)["RAT_".len()..], word.rat()),
                    None => format!("base({})", word.base),
                };
                let index = if word.kind & StoreWord::INDEXED != 0 {
                    format!("[T{}.x]", word.index_gpr)
                } else {
                    String::new()
                };
                let mark = if word.mark == 1 { " mark" } else { "" };
                write!(text, " {place}{index}, {}{mark}", swizzled((word.gpr, Swizzle::new(channels))))
            }
        };
        text
    }
}

impl Program {
    pub fn text(&self, generation: Generation) -> String {
        let mut lines = Vec::new();
        for (index, control) in self.controls.iter().enumerate() {
            lines.push(format!("{index:4}  {}\n", control.text(generation)));
            match control {
                Control::Fetch { fetches, .. } => {
                    lines.extend(fetches.iter().map(|it| format!("{:12}{}\n", "", it.text())))
                }
                Control::Alu { bundles, .. } => {
                    for (number, bundle) in bundles.iter().enumerate() {
                        let label = |line: usize| if line == 0 { number.to_string() } else { String::new() };
                        lines.extend(
                            bundle.lines().enumerate().map(|(line, text)| format!("{:>10}  {text}\n", label(line))),
                        );
                    }
                }
                _ => {}
            }
        }
        lines.concat()
    }
}

impl crate::abi::Config {
    /// A function's label, and a comment on what it needs.
    pub fn heading(&self, name: &str) -> String {
        let (role, name) = (self.role, name.escape_debug());
        let gprs = self.gprs;
        let stack = self.stack_entries;
        let lds = 4 * u64::from(self.lds_dwords);
        format!("{name}:  ; {role:?}, {gprs} GPRs, {stack} stack entries, {lds} bytes of LDS\n")
    }
}
