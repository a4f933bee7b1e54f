//! Writes instructions as the assembly text that LLVM's assembler takes.

use std::fmt::{self, Write};

use crate::format::Format;
use crate::{
    Counter, Element, Extension, Feature, Flags, Generation, Info, Inst, Opcode, Operand, OperandKind, Processor,
    Registers, Space, Trait, Unit, Wait, cache, encode, graphics,
};

/// Appends `inst`, with no newline. `label` stands in for a branch's distance, or for the literal.
pub fn print(inst: &Inst, processor: Processor, label: Option<&str>, out: &mut String) {
    let format = encode::choose(inst, processor).map(|(format, _)| format);
    let mut printer = Printer { inst, info: inst.opcode.info(), processor, format, label, out, operands: 0 };
    printer.instruction().expect("a string takes any text");
}

/// Appends a dual-issue pair.
pub fn print_dual(x: &Inst, y: &Inst, processor: Processor, out: &mut String) {
    for (inst, separator) in [(x, " :: "), (y, "")] {
        *out += "v_dual";
        *out += &inst.opcode.mnemonic(processor)[1..];
        let info = inst.opcode.info();
        let mut printer = Printer { inst, info, processor, format: None, label: None, out, operands: 0 };
        let sources = if inst.opcode == Opcode::VCndmaskB32 { 2 } else { 3 };
        printer.alu_operands(sources).expect("a string takes any text");
        *out += separator;
    }
}

/// Writes the name of a register or of a tuple.
pub fn print_registers(registers: Registers, out: &mut dyn Write) -> fmt::Result {
    let Registers { first, count } = registers;
    let (file, index) = match (first, count) {
        (Operand::VCC, 2) => return out.write_str("vcc"),
        (Operand::EXEC, 2) => return out.write_str("exec"),
        (Operand::VCC, _) => return out.write_str("vcc_lo"),
        (Operand::EXEC, _) => return out.write_str("exec_lo"),
        (Operand::VCC_HI, _) => return out.write_str("vcc_hi"),
        (Operand::EXEC_HI, _) => return out.write_str("exec_hi"),
        (Operand::M0, _) => return out.write_str("m0"),
        (Operand(Operand::FIRST_TTMP..128), _) => ("ttmp", first.index() - u32::from(Operand::FIRST_TTMP)),
        _ if first.is_vgpr() => ("v", first.index()),
        _ if first.is_agpr() => ("a", first.index()),
        _ => ("s", first.index()),
    };
    if count > 1 {
        write!(out, "{file}[{index}:{}]", index + u32::from(count) - 1)
    } else {
        write!(out, "{file}{index}")
    }
}

struct Printer<'a> {
    inst: &'a Inst,
    info: &'a Info,
    processor: Processor,
    format: Option<&'static Format>,
    label: Option<&'a str>,
    out: &'a mut String,
    operands: usize,
}

impl Printer<'_> {
    fn instruction(&mut self) -> fmt::Result {
        self.out.push_str(self.inst.opcode.mnemonic(self.processor));
        match self.info.unit {
            Unit::Scalar | Unit::Control => self.scalar(),
            Unit::Vector => self.vector(),
            Unit::Image | Unit::Export => self.graphics(),
            _ => self.memory(),
        }
    }

    fn graphics(&mut self) -> fmt::Result {
        let (bits, is_export) = (self.inst.offset, self.info.unit == Unit::Export);
        self.word(is_export, &graphics::target_name(bits & graphics::TARGET));
        self.alu_operands(4)?;
        self.word(is_export && bits & graphics::DONE != 0, "done");
        self.word(is_export && bits & graphics::VALID_MASK != 0, "vm");
        self.word(!is_export, "dmask:0xf");
        self.word(!is_export && bits & graphics::UNNORMALIZED != 0, "unorm");
        self.cache_policy()?;
        self.word(!is_export && bits & graphics::LAYERED != 0, "da");
        Ok(())
    }

    /// Starts the next operand.
    fn next(&mut self) -> &mut String {
        self.out.push_str(if self.operands == 0 { " " } else { ", " });
        self.operands += 1;
        self.out
    }

    fn word(&mut self, wanted: bool, word: &str) {
        if wanted {
            self.out.push(' ');
            self.out.push_str(word);
        }
    }

    fn value(&mut self, operand: Operand, element: Element, count: u8) -> fmt::Result {
        const FLOATS: [&str; 9] = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"];
        let flat_scratch = self.processor.has(Feature::Agprs);
        let name = match operand {
            Operand::NONE => "off",
            Operand::NULL => "null",
            Operand::SCC => "src_scc",
            Operand::SHARED_BASE => "src_shared_base",
            Operand::SHARED_LIMIT => "src_shared_limit",
            Operand::PRIVATE_BASE => "src_private_base",
            Operand::PRIVATE_LIMIT => "src_private_limit",
            Operand::FLAT_SCRATCH if flat_scratch && count == 2 => "flat_scratch",
            Operand::FLAT_SCRATCH if flat_scratch => "flat_scratch_lo",
            Operand::FLAT_SCRATCH_HI if flat_scratch => "flat_scratch_hi",
            Operand::INVERSE_TWO_PI if element.bits() == 64 => "0.15915494309189532",
            _ if operand.is_inline_float() => FLOATS[usize::from(operand.0 - Operand::FIRST_FLOAT)],
            Operand::LITERAL => return self.literal(element),
            _ => match operand.as_integer() {
                Some(integer) => return write!(self.out, "{integer}"),
                None => return print_registers(Registers { first: operand, count }, self.out),
            },
        };
        self.out.write_str(name)
    }

    fn literal(&mut self, element: Element) -> fmt::Result {
        let literal = self.inst.literal;
        let bits = if element == Element::F64 { u64::from(literal) << 32 } else { literal.into() };
        let always = self.info.src.iter().any(|source| source.kind == OperandKind::Literal);
        match self.label {
            Some(label) => self.out.write_str(label),
            // The assembler would make an inline constant of this.
            None if !always && Operand::inline(bits, element, self.processor).is_some() => {
                write!(self.out, "lit({literal:#x})")
            }
            None => write!(self.out, "{literal:#x}"),
        }
    }

    fn half(&mut self, operand: Operand, is_half: bool, bit: usize) {
        if is_half && operand.is_vgpr() && self.processor.generation() == Generation::Rdna3 {
            self.out.push_str(if self.inst.op_sel >> bit & 1 == 1 { ".h" } else { ".l" });
        }
    }

    fn result(&mut self, index: usize) -> fmt::Result {
        let (operand, info) = (self.inst.dst[index], self.info.dst[index]);
        if operand != Operand::NONE {
            self.next();
            self.value(operand, info.element, self.inst.dst_dwords(index, self.processor))?;
            self.half(operand, self.info.is_half(info), 3);
        }
        Ok(())
    }

    fn source(&mut self, index: usize) -> fmt::Result {
        let (inst, info) = (self.inst, self.info.src[index]);
        if info.kind == OperandKind::None || self.info.tied == Some(index as u8) {
            return Ok(());
        }
        let in_lists = (self.is_vop3p() && !self.info.has(Trait::Mix)) || self.is_bitop();
        let is_extended = matches!(inst.extension, Extension::Sdwa { sext, .. } if sext >> index & 1 == 1);
        let wrappers = [
            ("neg(", !in_lists && inst.neg >> index & 1 == 1),
            ("abs(", !in_lists && inst.abs >> index & 1 == 1),
            ("sext(", is_extended),
        ];
        let wrappers = wrappers.into_iter().filter(|&(_, applies)| applies);
        self.next().extend(wrappers.clone().map(|(opening, _)| opening));
        self.value(inst.src[index], info.element, inst.src_dwords(index, self.processor))?;
        self.half(inst.src[index], self.info.is_half(info), index);
        self.out.extend(wrappers.map(|_| ')'));
        Ok(())
    }

    fn is_vop3p(&self) -> bool {
        self.format.is_some_and(|format| format.space == Space::Vop3p)
    }

    fn is_bitop(&self) -> bool {
        matches!(self.inst.opcode, Opcode::VBitop3B32 | Opcode::VBitop3B16)
    }

    fn alu_operands(&mut self, sources: usize) -> fmt::Result {
        let implies_exec = self.info.has(Trait::Compare) && self.info.has(Trait::WritesExec);
        if !(implies_exec && self.processor.has(Feature::Gfx10)) {
            self.result(0)?;
        }
        self.result(1)?;
        (0..sources).try_for_each(|index| self.source(index))
    }

    fn scalar(&mut self) -> fmt::Result {
        let (inst, immediate) = (self.inst, self.inst.offset as u16);
        match inst.opcode {
            Opcode::SWaitcnt => return self.counts(),
            Opcode::SSetregB32 | Opcode::SSetregImm32B32 => {
                write!(self.next(), "{immediate:#x}")?;
                return self.source(0);
            }
            Opcode::SSendmsgRtnB32 | Opcode::SSendmsgRtnB64 => {
                return self.result(0).and_then(|()| write!(self.next(), "{}", inst.src[0].0));
            }
            Opcode::SSetGprIdxOn => return self.source(0).and_then(|()| write!(self.next(), "{}", inst.src[1].0)),
            _ => self.alu_operands(3)?,
        }
        match self.label {
            Some(label) if self.info.has(Trait::Branch) => self.next().write_str(label),
            _ if self.info.has(Trait::Branch) => write!(self.next(), "{}", inst.offset),
            _ if !self.info.has(Trait::Immediate) => Ok(()),
            _ if immediate < 64 => write!(self.next(), "{immediate}"),
            _ => write!(self.next(), "{immediate:#x}"),
        }
    }

    fn counts(&mut self) -> fmt::Result {
        let wait = Wait::of(self.inst, self.processor);
        let is_canonical = |other: Inst| other.offset as u16 == self.inst.offset as u16;
        if !wait.instructions(self.processor).any(is_canonical) {
            return write!(self.out, " {:#x}", self.inst.offset as u16);
        }
        for (counter, name) in [(Counter::Load, "vmcnt"), (Counter::Export, "expcnt"), (Counter::Lds, "lgkmcnt")] {
            if let Some(count) = wait.count(counter) {
                write!(self.out, " {name}({count})")?;
            }
        }
        Ok(())
    }

    fn list(&mut self, name: &str, wanted: bool, bits: u8, positions: impl Iterator<Item = usize>) {
        if wanted {
            let digits: Vec<_> = positions.map(|position| if bits >> position & 1 == 1 { "1" } else { "0" }).collect();
            self.out.extend([" ", name, ":[", &digits.join(","), "]"]);
        }
    }

    fn vector(&mut self) -> fmt::Result {
        let (inst, info) = (self.inst, self.info);
        let is_short = self.format.is_some_and(Format::is_short_vector);
        let has_short = Format::holding(inst.opcode, self.processor).1.any(Format::is_short_vector);
        self.out.push_str(match inst.extension {
            Extension::Sdwa { .. } => "_sdwa",
            Extension::Dpp { .. } if is_short => "_dpp",
            Extension::Dpp { .. } => "_e64_dpp",
            _ if has_short && !is_short => "_e64",
            _ => "",
        });
        self.alu_operands(3)?;
        let sources = 0..info.source_count();
        if self.is_vop3p() {
            self.list("op_sel", inst.op_sel != 0, inst.op_sel, sources.clone());
            self.list("op_sel_hi", inst.op_sel_hi != info.default_op_sel_hi(), inst.op_sel_hi, sources.clone());
            self.list("neg_lo", inst.neg != 0 && !info.has(Trait::Mix), inst.neg, sources.clone());
            self.list("neg_hi", inst.abs != 0 && !info.has(Trait::Mix), inst.abs, sources);
        } else if info.has(Trait::Permute) {
            self.list("op_sel", inst.op_sel != 0, inst.op_sel, 0..2);
        } else {
            if self.is_bitop() {
                write!(self.out, " bitop3:{:#x}", inst.omod << 6 | inst.abs << 3 | inst.neg)?;
            }
            let positions = sources.chain((!info.has(Trait::Compare)).then_some(3));
            // Where the registers' names say it all, some instructions do not take the list.
            let is_in_names = self.processor.generation() == Generation::Rdna3
                && (0..3).all(|index| inst.op_sel >> index & 1 == 0 || inst.src[index].is_vgpr());
            self.list("op_sel", inst.op_sel != 0 && !is_short && !is_in_names, inst.op_sel, positions);
        }
        self.word(inst.flags.contains(Flags::CLAMP), "clamp");
        self.word(inst.omod != 0 && !self.is_bitop(), ["", "mul:2", "mul:4", "div:2"][usize::from(inst.omod & 3)]);
        self.extension()
    }

    fn extension(&mut self) -> fmt::Result {
        const PARTS: [&str; 8] = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD", "7"];
        let part = |selector: u8| PARTS[usize::from(selector & 7)];
        match self.inst.extension {
            Extension::None => {}
            Extension::Sdwa { dst_sel, dst_unused, src_sel, .. } => {
                if !self.info.has(Trait::Compare) {
                    let rest = ["PAD", "SEXT", "PRESERVE", "3"][usize::from(dst_unused & 3)];
                    write!(self.out, " dst_sel:{} dst_unused:UNUSED_{rest}", part(dst_sel))?;
                }
                for (index, &selector) in src_sel.iter().enumerate().take(self.info.source_count()) {
                    write!(self.out, " src{index}_sel:{}", part(selector))?;
                }
            }
            Extension::Dpp { control, row_mask, bank_mask, bound_ctrl, fetch_inactive } => {
                self.lane_pattern(control)?;
                write!(self.out, " row_mask:{row_mask:#x} bank_mask:{bank_mask:#x}")?;
                self.word(bound_ctrl, "bound_ctrl:1");
                self.word(fetch_inactive, "fi:1");
            }
            Extension::Broadcast { cbsz, abid, blgp } => write!(self.out, " cbsz:{cbsz} abid:{abid} blgp:{blgp}")?,
        }
        Ok(())
    }

    fn lane_pattern(&mut self, control: u16) -> fmt::Result {
        let (name, count) = match (control >> 4, control & 15) {
            (0..16, _) => {
                let [a, b, c, d] = [0, 2, 4, 6].map(|shift| control >> shift & 3);
                return write!(self.out, " quad_perm:[{a},{b},{c},{d}]");
            }
            (0x10, count) => ("row_shl", count),
            (0x11, count) => ("row_shr", count),
            (0x12, count) => ("row_ror", count),
            (0x13, kind) => (["wave_shl", "wave_rol", "wave_shr", "wave_ror"][usize::from(kind / 4)], 1),
            (0x14, 0) => return self.out.write_str(" row_mirror"),
            (0x14, 1) => return self.out.write_str(" row_half_mirror"),
            (0x14, kind) => ("row_bcast", if kind == 2 { 15 } else { 31 }),
            (0x15, lane) => (if self.processor.has(Feature::Gfx10) { "row_share" } else { "row_newbcast" }, lane),
            (_, mask) => ("row_xmask", mask),
        };
        write!(self.out, " {name}:{count}")
    }

    fn memory(&mut self) -> fmt::Result {
        let (inst, offset) = (self.inst, self.inst.offset);
        match self.info.unit {
            Unit::ScalarMemory if self.info.source_count() == 0 => return self.result(0),
            Unit::ScalarMemory if inst.src[1] == Operand::NONE => {
                self.alu_operands(1)?;
                let scale = if self.processor.generation() == Generation::Gcn1 { 4 } else { 1 };
                write!(self.next(), "{}", offset / scale)?;
                return self.cache_policy();
            }
            Unit::Buffer => {
                if self.info.src[1].kind == OperandKind::None { self.result(0) } else { self.source(1) }?;
                [0, 2, 3].into_iter().try_for_each(|index| self.source(index))?;
                self.word(inst.flags.contains(Flags::IDXEN), "idxen");
                self.word(inst.flags.contains(Flags::OFFEN), "offen");
                self.word(inst.flags.contains(Flags::ADDR64), "addr64");
            }
            _ => self.alu_operands(3)?,
        }
        if self.info.has(Trait::TwoAddresses) {
            write!(self.out, " offset0:{} offset1:{}", offset & 0xff, offset >> 8)?;
        } else if offset != 0 {
            write!(self.out, " offset:{offset}")?;
        }
        self.cache_policy()
    }

    fn cache_policy(&mut self) -> fmt::Result {
        let (info, processor) = (self.info, self.processor);
        let bits = self.inst.encoded_cache();
        if processor.has(Feature::CacheScopes) {
            let is_system = bits & cache::SCOPE_SYS == cache::SCOPE_SYS;
            let (kind, hints) = match info.dst[0].kind {
                _ if info.is_atomic() => {
                    ("ATOMIC", ["", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "5", "CASCADE_NT", "7"])
                }
                OperandKind::None => ("STORE", ["", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"]),
                _ => ("LOAD", ["", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", "7"]),
            };
            match bits & 7 {
                0 => {}
                3 if is_system && !info.is_atomic() => write!(self.out, " th:TH_{kind}_BYPASS")?,
                hint => write!(self.out, " th:TH_{kind}_{}", hints[usize::from(hint)])?,
            }
            let scope = usize::from(bits >> 3 & 3);
            self.word(scope != 0, ["", "scope:SCOPE_SE", "scope:SCOPE_DEV", "scope:SCOPE_SYS"][scope]);
        } else {
            let renamed = processor.generation() == Generation::Cdna3 && info.is_vector_memory();
            self.word(bits & cache::GLC != 0, if renamed { "sc0" } else { "glc" });
            self.word(bits & cache::SLC != 0, if renamed { "nt" } else { "slc" });
            self.word(bits & cache::DLC != 0, "dlc");
            self.word(bits & cache::SC1 != 0, "sc1");
        }
        Ok(())
    }
}
