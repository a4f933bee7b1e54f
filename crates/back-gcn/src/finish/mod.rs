//! From allocated code to machine words: tidies blocks, and adds waits, the cures of hazards, and branches.

mod hazards;
mod islands;
mod packed;
mod pairs;
mod tidy;
mod waits;

use std::ops::Range;

use warpsmith_ir::SymbolId;
use warpsmith_isa_gcn::{Inst, Opcode, Processor, encode, encode_dual};

use crate::code::Code;
use crate::frame::Ends;

/// What a line needs beyond its instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    None,
    /// It branches to the section with this index.
    Branch(usize),
    /// Its literal is the low or the high half of a symbol's distance from the last `s_getpc_b64`.
    Low(SymbolId),
    High(SymbolId),
    /// It stands for a wait for every access so far, until waits are added.
    Drain,
    /// It is a scalar load that must finish before the next write to global memory, which could overtake it.
    ReadsWritable,
    /// It is issued together with the next line.
    Dual,
}

#[derive(Clone, Copy)]
pub struct Line {
    pub inst: Inst,
    pub link: Link,
}

impl From<Inst> for Line {
    fn from(inst: Inst) -> Line {
        Line { inst, link: Link::None }
    }
}

/// Lines that control enters only at the top.
#[derive(Clone, Default)]
pub struct Section {
    pub lines: Range<usize>,
    /// Whether a branch leads here, and the last section from which one leads back here.
    pub is_target: bool,
    pub last_of_loop: Option<usize>,
}

pub struct Listing {
    pub lines: Vec<Line>,
    pub sections: Vec<Section>,
    pub words: Vec<u32>,
    pub references: Vec<Reference>,
}

/// A literal that is half of the distance from the word `origin` to a symbol.
pub struct Reference {
    pub word: usize,
    pub origin: usize,
    pub link: Link,
}

/// `None` if there are so many long branches that their hops are too long themselves.
pub fn finish(code: &Code, ends: &Ends, spans_units: bool) -> Option<Listing> {
    let mut listing = tidy::lay_out(code, ends, spans_units);
    packed::pack_floats(&mut listing, code.processor);
    waits::insert_waits(&mut listing, code);
    pairs::pair_instructions(&mut listing, code.processor);
    hazards::cure_hazards(&mut listing, code);
    if listing.may_branch_too_far() {
        listing.add_islands();
    }
    listing.encode(code.processor)?;
    Some(listing)
}

/// Whether control never reaches the line after this.
fn ends_flow(inst: &Inst) -> bool {
    matches!(inst.opcode, Opcode::SBranch | Opcode::SEndpgm | Opcode::SSetpcB64)
}

impl Listing {
    /// `None` if a branch is too long for its field.
    fn encode(&mut self, processor: Processor) -> Option<()> {
        let mut starts = Vec::with_capacity(self.sections.len());
        let mut branches = Vec::new();
        let mut origin = 0;
        let words = &mut self.words;
        words.reserve(2 * self.lines.len());
        for section in &self.sections {
            starts.push(words.len());
            let mut lines = self.lines[section.lines.clone()].iter();
            while let Some(&Line { ref inst, link }) = lines.next() {
                let outcome = match link {
                    Link::Dual => encode_dual(inst, &lines.next().expect("a pair is whole").inst, processor, words),
                    _ => encode(inst, processor, words),
                };
                outcome.unwrap_or_else(|fault| panic!("{fault}: {inst:?}"));
                let word = words.len() - 1;
                match link {
                    Link::Branch(target) => branches.push((word, target)),
                    Link::Low(_) | Link::High(_) => self.references.push(Reference { word, origin, link }),
                    _ if inst.opcode == Opcode::SGetpcB64 => origin = word + 1,
                    _ => {}
                }
            }
        }
        for (word, target) in branches {
            let distance = i16::try_from(starts[target] as i64 - word as i64 - 1).ok()?;
            words[word] |= u32::from(distance as u16);
        }
        Some(())
    }
}
