//! Writes the ELF file, or the listing.

use object::write::{Object as Writer, Relocation, SectionId, Symbol, SymbolSection};
use object::{
    Architecture, BinaryFormat, Endianness, FileFlags, RelocationFlags, SectionKind, SymbolFlags, SymbolKind,
    SymbolScope, elf,
};
use warpsmith_codegen::words::Data;
use warpsmith_ir::Module;
use warpsmith_isa_r600::Processor;
use warpsmith_isa_r600::abi::{CONFIG_SECTION, Config, LAUNCH_SECTION};

use crate::function::Compiled;

const FUNCTION_ALIGNMENT: u64 = 256;
const R_AMDGPU_ABS32: u32 = 6;
/// Where `e_machine` is in the file's header.
const MACHINE_OFFSET: usize = 18;

pub struct Object<'a> {
    pub(crate) module: &'a Module,
    pub(crate) processor: Processor,
    pub(crate) functions: Vec<Compiled<'a>>,
    pub(crate) data: Data,
}

fn symbol(name: &str, section: SectionId, (value, size): (u64, u64), kind: SymbolKind, scope: SymbolScope) -> Symbol {
    let name = name.bytes().filter(|&byte| byte != 0).collect();
    let section = SymbolSection::Section(section);
    Symbol { name, value, size, kind, scope, weak: false, section, flags: SymbolFlags::None }
}

impl Object<'_> {
    pub fn to_assembly(&self) -> String {
        let generation = self.processor.generation();
        let text = |it: &Compiled| format!("\n{}{}", it.config.heading(&it.function.name), it.program.text(generation));
        format!("; {}\n", self.processor.name()) + &self.functions.iter().map(text).collect::<String>()
    }

    /// Each function's name, and what it takes of the processor.
    pub fn resources(&self) -> impl Iterator<Item = (&str, String)> {
        self.functions.iter().map(|Compiled { function, config, launching, .. }| {
            let Config { gprs, stack_entries, .. } = config;
            let (lds, scratch) = (4 * config.lds_dwords, 16 * launching.scratch_elements);
            let text =
                format!("{gprs} GPRs, {stack_entries} stack entries, {lds} bytes of LDS, {scratch} bytes of scratch");
            (function.name.as_str(), text)
        })
    }

    pub fn to_elf(&self) -> Vec<u8> {
        // The library has no R600, but writes the same file for any little-endian machine of 32 bits.
        let mut file = Writer::new(BinaryFormat::Elf, Architecture::I386, Endianness::Little);
        file.flags = FileFlags::Elf {
            os_abi: elf::ELFOSABI_NONE,
            abi_version: 0,
            e_flags: elf::FileFlags(self.processor.machine()),
        };
        let text = file.add_section(Vec::new(), b".text".to_vec(), SectionKind::Text);
        self.write_data(&mut file, text);
        let (mut configs, mut launchings) = (Vec::new(), Vec::new());
        for compiled in &self.functions {
            let words = compiled.program.encode(self.processor.generation());
            let bytes: Vec<u8> = words.into_iter().flat_map(u64::to_le_bytes).collect();
            let place = (file.append_section_data(text, &bytes, FUNCTION_ALIGNMENT), bytes.len() as u64);
            file.add_symbol(symbol(&compiled.function.name, text, place, SymbolKind::Text, SymbolScope::Dynamic));
            compiled.config.write(self.processor, &mut configs);
            compiled.launching.write(&mut launchings);
        }
        for (name, words) in [(CONFIG_SECTION, configs), (LAUNCH_SECTION, launchings)] {
            let section = file.add_section(Vec::new(), name.into(), SectionKind::Other);
            let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
            file.append_section_data(section, &bytes, 4);
        }
        let mut bytes = file.write().expect("the file is well formed");
        bytes[MACHINE_OFFSET..][..2].copy_from_slice(&elf::EM_AMDGPU.0.to_le_bytes());
        bytes
    }

    /// Constants start `.text`, so the code needs no relocations. Mesa takes every global symbol for a function, so
    /// those of data are local.
    fn write_data(&self, file: &mut Writer, text: SectionId) {
        let has_variables = !self.data.variables.symbols.is_empty();
        let data = has_variables.then(|| file.add_section(Vec::new(), b".data".to_vec(), SectionKind::Data));
        for (section, segment) in [(Some(text), &self.data.constants), (data, &self.data.variables)] {
            let Some(section) = section else { continue };
            file.append_section_data(section, &segment.bytes, FUNCTION_ALIGNMENT);
            for entry in &segment.symbols {
                let global = &self.module.globals[entry.global];
                let place = (entry.offset.into(), global.size);
                file.add_symbol(symbol(&global.name, section, place, SymbolKind::Data, SymbolScope::Compilation));
            }
            for (&offset, data) in segment.relocations.iter().zip(data.into_iter().cycle()) {
                let flags = RelocationFlags::Elf { r_type: elf::RelocationType(R_AMDGPU_ABS32) };
                let relocation =
                    Relocation { offset: offset.into(), symbol: file.section_symbol(data), addend: 0, flags };
                file.add_relocation(section, relocation).expect("the relocation has no addend");
            }
        }
    }
}
