//! The decoded instructions of a code object, and the search for hazards among them.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;
use warpsmith_isa_gcn::hazards::Tracker;
use warpsmith_isa_gcn::{Decoded, Hazard, Inst, Opcode, Trait, decode};

use super::object::Object;

/// One instruction, or one word that is none that we know.
pub struct Line {
    pub address: u64,
    pub first_word: u32,
    pub decoded: Option<Decoded>,
}

impl Line {
    pub fn end(&self) -> u64 {
        self.address + 4 * self.decoded.map_or(1, |decoded| decoded.dwords as u64)
    }

    pub fn branch_target(&self) -> Option<u64> {
        let inst = self.decoded?.inst;
        inst.opcode.info().has(Trait::Branch).then(|| self.end().wrapping_add_signed(4 * i64::from(inst.offset)))
    }

    /// Both halves of a dual-issue pair, or the one instruction.
    pub fn instructions(&self) -> impl Iterator<Item = &Inst> {
        self.decoded.iter().flat_map(|decoded| std::iter::once(&decoded.inst).chain(&decoded.partner))
    }

    fn falls_through(&self) -> bool {
        let ends = |opcode| matches!(opcode, Opcode::SBranch | Opcode::SEndpgm | Opcode::SSetpcB64 | Opcode::SCodeEnd);
        self.decoded.is_some_and(|decoded| !ends(decoded.inst.opcode))
    }
}

/// The lines of one function.
pub struct Function {
    pub sites: Range<usize>,
    pub is_kernel: bool,
}

/// An index into `lines` is called a site.
pub struct Code {
    pub lines: Vec<Line>,
}

impl Code {
    pub fn decode(object: &Object) -> Code {
        let mut lines = Vec::new();
        for range in &object.executable {
            let bytes = &object.image[range.start as usize..range.end as usize];
            let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
            let mut address = range.start;
            while let rest @ [first_word, ..] = &words[(address - range.start) as usize / 4..] {
                let line = Line { address, first_word: *first_word, decoded: decode(rest, object.processor) };
                address = line.end();
                lines.push(line);
            }
        }
        Code { lines }
    }

    pub fn site(&self, address: u64) -> Option<usize> {
        self.lines.binary_search_by_key(&address, |line| line.address).ok()
    }

    /// The kernel that starts at `entry`, and if it calls anything, every function that is no kernel.
    pub fn reachable(&self, object: &Object, entry: usize) -> Vec<Function> {
        let entries = object.kernels.iter().filter_map(|kernel| self.site(object.descriptor(kernel)?.1));
        let kernels: BTreeSet<usize> = entries.collect();
        let functions = object.symbols.iter().filter(|symbol| symbol.is_function);
        let starts: BTreeSet<usize> =
            functions.filter_map(|symbol| self.site(symbol.address)).chain(kernels.clone()).collect();
        let function = |start: usize| {
            let end = starts.range(start + 1..).next().copied().unwrap_or(self.lines.len());
            Function { sites: start..end, is_kernel: start == entry }
        };
        let mut found = vec![function(entry)];
        let own = self.lines[found[0].sites.clone()].iter().flat_map(Line::instructions);
        if own.into_iter().any(|inst| inst.opcode.info().has(Trait::Jump)) {
            found.extend(starts.difference(&kernels).copied().map(function));
        }
        found
    }

    /// Finds an instruction that lacks a cure on some path, whether or not a launch would take that path.
    pub fn check_hazards(&self, object: &Object, functions: &[Function]) -> Result<(), (usize, Hazard)> {
        for Function { sites, is_kernel } in functions {
            let fresh = |mut tracker: Tracker| {
                // Code is not held to a rule that was found after its compiler was released.
                let is_later =
                    |hazard: &Hazard| object.llvm_release.is_some_and(|release| release < hazard.llvm_since());
                Hazard::ALL.into_iter().filter(is_later).for_each(|hazard| tracker.ignore(hazard));
                tracker
            };
            let target = |site: usize| self.site(self.lines[site].branch_target()?).filter(|site| sites.contains(site));
            let after_ends = sites.clone().skip(1).filter(|&site| !self.lines[site - 1].falls_through());
            let mut unvisited: BTreeSet<usize> = sites.clone().filter_map(target).chain(after_ends).collect();
            let empty = fresh(Tracker::new(object.processor));
            let mut states: FxHashMap<usize, Tracker> = unvisited.iter().map(|&site| (site, empty.clone())).collect();
            states.insert(sites.start, if *is_kernel { empty } else { fresh(Tracker::in_function(object.processor)) });
            unvisited.insert(sites.start);

            while let Some(start) = unvisited.pop_first() {
                let mut tracker = states[&start].clone();
                for site in start..sites.end {
                    let line = &self.lines[site];
                    if let Some((hazard, _)) = line.instructions().find_map(|inst| tracker.cure(inst)) {
                        return Err((site, hazard));
                    }
                    let Some(Decoded { inst, partner, .. }) = &line.decoded else { break };
                    tracker.issue(inst);
                    partner.iter().for_each(|partner| tracker.issue_partner(partner));
                    let next = (line.falls_through() && states.contains_key(&(site + 1))).then_some(site + 1);
                    for successor in target(site).into_iter().chain(next) {
                        if states.get_mut(&successor).is_some_and(|state| state.join(&tracker)) {
                            unvisited.insert(successor);
                        }
                    }
                    if next.is_some() || !line.falls_through() {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}
