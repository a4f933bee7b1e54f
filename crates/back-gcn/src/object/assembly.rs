//! The code object as text, from which an assembler and a linker make the same code and descriptors.

use std::borrow::Cow;

use warpsmith_ir::Linkage;
use warpsmith_isa_gcn::{print, print_dual};

use super::{CodeObject, KERNEL_ALIGN, Section, Variable, is_external};
use crate::finish::Link;
use crate::routine::Routine;

const CODE_OBJECT_VERSION: u32 = 6;
const BYTES_PER_LINE: usize = 16;

fn quoted(text: &str) -> String {
    let plain = text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, "_");
    format!("\"{plain}\"")
}

fn symbol(name: &str) -> Cow<'_, str> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte));
    if is_plain && !name.starts_with(|first: char| first.is_ascii_digit()) { name.into() } else { quoted(name).into() }
}

fn declare(name: &str, linkage: Linkage, kind: &str, align: usize, out: &mut String) {
    if linkage.is_exported() {
        let binding = if linkage == Linkage::Weak { "weak" } else { "globl" };
        *out += &format!("\t.protected {name}\n\t.{binding} {name}\n");
    }
    *out += &format!("\t.p2align {}\n\t.type {name},@{kind}\n{name}:\n", align.ilog2());
}

impl CodeObject<'_> {
    pub fn to_assembly(&self) -> String {
        let mut out = format!("\t.amdgcn_target \"{}\"\n", self.target_name());
        out += &format!("\t.amdhsa_code_object_version {CODE_OBJECT_VERSION}\n\t.text\n");
        for (index, routine) in self.routines.iter().enumerate() {
            self.write_routine(index, routine, &mut out);
        }
        let (word, count) = self.code_padding();
        out += &format!("\t.p2align {}\n\t.fill {count}, 4, {word:#x}\n\n\t.section .rodata\n", KERNEL_ALIGN.ilog2());
        for kernel in &self.kernels {
            out += "\t.p2align 6\n";
            let name = symbol(&self.routines[kernel.routine].function.name);
            kernel.descriptor.directives(&name, self.processor, &mut out);
        }
        self.variables().for_each(|variable| self.write_variable(variable, &mut out));
        out += "\n\t.amdgpu_metadata\n---";
        self.metadata().write_yaml(0, &mut out);
        out + "\n...\n\t.end_amdgpu_metadata\n"
    }

    fn write_routine(&self, index: usize, Routine { function, listing, .. }: &Routine, out: &mut String) {
        let name = symbol(&function.name);
        declare(&name, function.linkage, "function", KERNEL_ALIGN, out);
        let mut references = listing.references.iter();
        for (at, section) in listing.sections.iter().enumerate() {
            if section.is_target {
                *out += &format!(".L{index}_{at}:\n");
            }
            let mut lines = listing.lines[section.lines.clone()].iter();
            while let Some(line) = lines.next() {
                let mut relative = |target, half: &str| {
                    let reference = references.next().expect("each such line has a reference");
                    let name = symbol(self.name_of(target));
                    let addend = 4 * (reference.word - reference.origin);
                    let kind = if is_external(self.module, target) { "gotpcrel32" } else { "rel32" };
                    format!("{name}@{kind}@{half}+{addend}")
                };
                let label = match line.link {
                    Link::Branch(target) => Some(format!(".L{index}_{target}")),
                    Link::Low(id) => Some(relative(id, "lo")),
                    Link::High(id) => Some(relative(id, "hi")),
                    _ => None,
                };
                out.push('\t');
                match line.link {
                    Link::Dual => {
                        print_dual(&line.inst, &lines.next().expect("a pair is whole").inst, self.processor, out)
                    }
                    _ => print(&line.inst, self.processor, label.as_deref(), out),
                }
                out.push('\n');
            }
        }
        *out += &format!("\t.size {name}, {}\n\n", 4 * listing.words.len());
    }

    fn write_variable(&self, &Variable { global, section, .. }: &Variable, out: &mut String) {
        let name = symbol(&global.name);
        *out += ["\n\t.section .rodata\n", "\n\t.data\n", "\n\t.section .bss\n"][section as usize];
        declare(&name, global.linkage, "object", global.align as usize, out);
        let data = if section == Section::Zeroed { &[][..] } else { &global.data };
        let write_bytes = |start: u64, end: u64, out: &mut String| {
            let given = &data[data.len().min(start as usize)..data.len().min(end as usize)];
            for line in given.chunks(BYTES_PER_LINE) {
                *out += &format!("\t.byte {}\n", format!("{line:?}").trim_matches(['[', ']']));
            }
            if end - start > given.len() as u64 {
                *out += &format!("\t.zero {}\n", end - start - given.len() as u64);
            }
        };
        let mut written = 0;
        for relocation in &global.relocations {
            write_bytes(written, relocation.offset, out);
            *out += &format!("\t.quad {}{:+}\n", symbol(self.name_of(relocation.target)), relocation.addend);
            written = relocation.offset + 8;
        }
        write_bytes(written, global.size, out);
        *out += &format!("\t.size {name}, {}\n", global.size);
    }
}
