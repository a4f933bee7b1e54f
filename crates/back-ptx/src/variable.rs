//! Writes the module's variables, with their initial values.

use warpsmith_ir::{Global, GlobalId, Linkage, Relocation, SymbolId, Type, placement_alignment, placement_order};
use warpsmith_isa_ptx::Feature;

use crate::module::ModuleWriter;
use crate::text::{Hex, Offset, Output, put};

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Unwritten,
    /// It waits for the variables that it refers to.
    Open,
    /// One of those refers back to it, so it has been declared ahead.
    Declared,
    Written,
}

/// The size of the elements that a variable is written in. Words make for less text, and an address needs one.
fn element_bytes(global: &Global) -> u64 {
    match &global.relocations[..] {
        [] if !global.data.is_empty() && global.size.is_multiple_of(4) && global.align >= 4 => 4,
        [_, ..] if global.relocations.iter().all(|relocation| relocation.offset.is_multiple_of(8)) => 8,
        _ => 1,
    }
}

impl ModuleWriter<'_> {
    /// An initial value can name only what has been declared, so each variable follows those that it names.
    pub fn write_variables(&mut self, out: &mut Output) {
        let globals = &self.module.globals;
        let mut progress = vec![Progress::Unwritten; globals.len()];
        let variable = |symbol: &SymbolId| if let SymbolId::Global(id) = *symbol { Some(id) } else { None };
        let mut used: Vec<GlobalId> = self.symbols.used.iter().filter_map(variable).collect();
        // `ptxas` places them as they are declared, and programs fill shared and constant memory to the byte.
        used.sort_by_key(|&id| placement_order(globals[id].size, globals[id].align));
        // Each entry says whether the variables that it names have been dealt with.
        let mut stack: Vec<(GlobalId, bool)> = used.into_iter().rev().map(|id| (id, false)).collect();
        while let Some((id, is_ready)) = stack.pop() {
            let state = &mut progress[id.0 as usize];
            match (*state, is_ready) {
                (Progress::Unwritten, _) => {
                    *state = Progress::Open;
                    stack.push((id, true));
                    let named = globals[id].relocations.iter().filter_map(|relocation| variable(&relocation.target));
                    stack.extend(named.map(|other| (other, false)));
                }
                (Progress::Open, false) => {
                    *state = Progress::Declared;
                    self.write_variable(out, id, Linkage::External);
                }
                (_, true) => {
                    let is_public = *state == Progress::Declared && globals[id].linkage == Linkage::Internal;
                    *state = Progress::Written;
                    self.write_variable(out, id, if is_public { Linkage::Exported } else { globals[id].linkage });
                }
                _ => {}
            }
        }
    }

    fn write_variable(&mut self, out: &mut Output, id: GlobalId, mut linkage: Linkage) {
        let global = &self.module.globals[id];
        let (is_external, element) = (linkage == Linkage::External, element_bytes(global));
        let space = match global.space {
            Type::SharedPtr => ".shared",
            Type::ConstantPtr => ".const",
            _ if global.is_managed => {
                self.require(Feature::Sm30, global.span, "a managed variable");
                self.needs |= Feature::Ptx40.closure();
                ".global .attribute(.managed)"
            }
            _ => ".global",
        };
        if global.space == Type::SharedPtr && !is_external {
            linkage = Linkage::Internal;
        }
        let is_ours = global.linkage != Linkage::External;
        let align = if is_ours { placement_alignment(global.size, global.align) } else { global.align };
        put!(*out, self.linkage(linkage), space, " .align ", u64::from(align).max(element));
        put!(*out, " .u", 8 * element, " ", self.symbols.name(SymbolId::Global(id)), "[");
        if !is_external || (global.size > 0 && global.space != Type::SharedPtr) {
            put!(*out, global.size.div_ceil(element).max(1));
        }
        put!(*out, "]");
        if !is_external {
            self.write_initializer(out, global, element);
        }
        put!(*out, ";\n");
    }

    fn write_initializer(&mut self, out: &mut Output, global: &Global, element: u64) {
        let data_end = global.data.iter().rposition(|&byte| byte != 0).map_or(0, |last| last as u64 + 1);
        let end = data_end.max(global.relocations.last().map_or(0, |last| last.offset + 8));
        let mut relocations = global.relocations.iter().peekable();
        for offset in (0..end).step_by(element as usize) {
            put!(*out, if offset == 0 { " = {" } else { "," });
            relocations.next_if(|relocation| relocation.offset + 8 <= offset);
            match relocations.peek().filter(|relocation| relocation.offset <= offset) {
                Some(relocation) if element == 8 => self.write_address(out, global, relocation),
                Some(relocation) => {
                    self.needs |= Feature::Ptx71.closure();
                    let digits = 2 * (offset - relocation.offset + 1) as u32;
                    put!(*out, "0x", Hex { bits: 0xff << (4 * digits - 8), digits }, "(");
                    self.write_address(out, global, relocation);
                    put!(*out, ")");
                }
                None => {
                    let bytes = global.data.iter().skip(offset as usize).take(element as usize);
                    put!(*out, bytes.rev().fold(0, |word, &byte| word << 8 | u64::from(byte)));
                }
            }
        }
        if end > 0 {
            put!(*out, "}");
        }
    }

    fn write_address(&mut self, out: &mut Output, holder: &Global, relocation: &Relocation) {
        self.require(Feature::Sm20, holder.span, "an address in an initial value");
        match relocation.target {
            SymbolId::Function(_) => {
                self.needs |= Feature::Ptx21.closure();
                put!(*out, self.symbols.name(relocation.target));
            }
            SymbolId::Global(id) if self.module.globals[id].space == Type::SharedPtr => {
                self.error(holder.span, "the address of a shared variable cannot be an initial value");
            }
            SymbolId::Global(_) => {
                self.needs |= Feature::Ptx31.closure();
                put!(*out, "generic(", self.symbols.name(relocation.target), ")");
            }
        }
        put!(*out, Offset(relocation.addend));
    }
}
