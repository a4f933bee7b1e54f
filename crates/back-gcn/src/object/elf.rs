//! The code object as a shared ELF file of version 6, which the runtime loads as it is.
//!
//! It has three segments: the metadata, symbols and read-only data; the code; and the dynamic table with the variables.

use object::write::StringId;
use object::write::elf::{FileHeader, ProgramHeader, Rel, SectionHeader, SectionIndex, Sym, Writer};
use object::{Endianness, elf};
use warpsmith_ir::{Linkage, Target};
use warpsmith_isa_gcn::{Descriptor, Opcode};

use super::{CodeObject, KERNEL_ALIGN, Section, Variable, is_external};
use crate::finish::Link;

const PAGE: u64 = 0x1000;
const OS_ABI_HSA: elf::OsAbi = elf::OsAbi(64);
const ABI_VERSION: u8 = 4;
const NOTE_OWNER: &[u8] = b"AMDGPU\0\0";
const NT_AMDGPU_METADATA: u32 = 32;
const R_AMDGPU_ABS64: elf::RelocationType = elf::RelocationType(3);
const R_AMDGPU_RELATIVE64: elf::RelocationType = elf::RelocationType(13);
const SYMBOL_BYTES: u64 = 24;
const RELOCATION_BYTES: u64 = 24;
const DYNAMIC_ENTRIES: usize = 9;
const RELOCATION_TAGS: [elf::DynamicTag; 3] = [elf::DT_RELA, elf::DT_RELASZ, elf::DT_RELAENT];

/// Where a section is in the file and in memory.
#[derive(Clone, Copy)]
struct Placed {
    index: SectionIndex,
    name: StringId,
    offset: u64,
    address: u64,
    size: u64,
}

#[derive(Clone, Copy)]
enum Home {
    Code,
    Data(Section),
    OtherModule,
}

struct Symbol<'a> {
    name: &'a [u8],
    kind: elf::SymbolType,
    linkage: Linkage,
    home: Home,
    offset: u64,
    size: u64,
}

impl Symbol<'_> {
    fn is_local(&self) -> bool {
        matches!(self.linkage, Linkage::Internal | Linkage::Library)
    }
}

/// Eight bytes of the data that the loader sets to an address.
struct Pointer {
    offset: u64,
    target: Target,
    addend: i64,
}

impl CodeObject<'_> {
    fn note(&self) -> Vec<u8> {
        let mut packed = rmp::encode::ByteBuf::with_capacity(1024);
        self.metadata().write_packed(&mut packed);
        let header = [NOTE_OWNER.len() as u32 - 1, packed.as_slice().len() as u32, NT_AMDGPU_METADATA];
        let mut note = [header.map(u32::to_le_bytes).as_flattened(), NOTE_OWNER, packed.as_slice()].concat();
        note.resize(note.len().next_multiple_of(4), 0);
        note
    }

    /// Where each routine starts in the code, and then where the padding does.
    fn entries(&self) -> Vec<u64> {
        let ends = self.routines.iter().scan(0, |end, routine| {
            *end += (4 * routine.listing.words.len()).next_multiple_of(KERNEL_ALIGN) as u64;
            Some(*end)
        });
        [0].into_iter().chain(ends).collect()
    }

    fn pointers(&self) -> Vec<Pointer> {
        let imports =
            (0..).step_by(8).zip(&self.imports).map(|(offset, &target)| Pointer { offset, target, addend: 0 });
        let in_variables = self.variables().flat_map(|&Variable { global, offset, .. }| {
            global.relocations.iter().map(move |it| Pointer {
                offset: offset + it.offset,
                target: it.target,
                addend: it.addend,
            })
        });
        imports.chain(in_variables).collect()
    }

    /// Those that only this module sees come first, and those of other modules last.
    fn symbols<'s>(&'s self, descriptor_names: &'s [String], entries: &[u64], externals: &[Target]) -> Vec<Symbol<'s>> {
        let mut symbols = Vec::new();
        let mut add = |name: &'s str, kind, linkage, home, offset, size| {
            symbols.push(Symbol { name: name.as_bytes(), kind, linkage, home, offset, size });
        };
        for (routine, &offset) in self.routines.iter().zip(entries) {
            let (function, size) = (routine.function, 4 * routine.listing.words.len() as u64);
            add(&function.name, elf::STT_FUNC, function.linkage, Home::Code, offset, size);
        }
        for (index, (kernel, name)) in (0..).zip(self.kernels.iter().zip(descriptor_names)) {
            let (linkage, size) = (self.routines[kernel.routine].function.linkage, Descriptor::BYTES as u64);
            add(name, elf::STT_OBJECT, linkage, Home::Data(Section::ReadOnly), index * size, size);
        }
        for &Variable { global, section, offset } in self.variables().filter(|each| each.global.linkage.is_exported()) {
            add(&global.name, elf::STT_OBJECT, global.linkage, Home::Data(section), offset, global.size);
        }
        for &target in externals {
            add(self.name_of(target), elf::STT_NOTYPE, Linkage::External, Home::OtherModule, 0, 0);
        }
        symbols.sort_by_key(|symbol| !symbol.is_local());
        symbols
    }

    /// `address_of` gives, for a symbol of another module, the place that holds its address.
    fn code(&self, start: u64, address_of: impl Fn(Target) -> u64) -> Vec<u8> {
        let (mut words, nop) = (Vec::new(), self.word_of(Opcode::SNop));
        for listing in self.routines.iter().map(|routine| &routine.listing) {
            let first = words.len();
            words.extend_from_slice(&listing.words);
            for reference in &listing.references {
                let (Link::Low(target) | Link::High(target)) = reference.link else { continue };
                let distance = address_of(target).wrapping_sub(start + 4 * (first + reference.origin) as u64);
                let shift = if reference.link == Link::Low(target) { 0 } else { 32 };
                words[first + reference.word] = (distance >> shift) as u32;
            }
            words.resize(words.len().next_multiple_of(KERNEL_ALIGN / 4), nop);
        }
        let (padding, count) = self.code_padding();
        words.resize(words.len() + count, padding);
        words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    fn initial_values(&self, section: Section) -> Vec<u8> {
        let mut bytes = vec![0; self.sizes[section as usize] as usize];
        for variable in self.variables().filter(|variable| variable.section == section) {
            bytes[variable.offset as usize..][..variable.global.data.len()].copy_from_slice(&variable.global.data);
        }
        bytes
    }

    pub fn to_elf(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_elf(&mut bytes).expect("the file is far from the format's limits");
        bytes
    }

    fn write_elf(&self, bytes: &mut Vec<u8>) -> object::write::Result<()> {
        let (note, entries) = (self.note(), self.entries());
        let descriptor_names: Vec<String> = self.resources().map(|(name, _)| format!("{name}.kd")).collect();
        let (pointers, mut externals) = (self.pointers(), Vec::new());
        for target in pointers.iter().map(|pointer| pointer.target).filter(|&target| is_external(self.module, target)) {
            externals.extend((!externals.contains(&target)).then_some(target));
        }
        let symbols = self.symbols(&descriptor_names, &entries, &externals);
        let dynamic_symbols = &symbols[symbols.partition_point(Symbol::is_local)..];
        let (symbol_count, page) = (dynamic_symbols.len() as u32 + 1, PAGE.max(self.align));

        let mut writer = Writer::new(Endianness::Little, true, bytes);
        writer.reserve_file_header();
        writer.reserve_program_headers(5);
        writer.reserve_null_section_index();
        let dynsym_index = writer.reserve_dynsym_section_index();
        writer.reserve_hash_section_index();
        writer.reserve_dynstr_section_index();
        writer.reserve_null_dynamic_symbol_index();
        writer.reserve_null_symbol_index();
        let (mut names, mut dynamic_names) = (Vec::new(), Vec::new());
        for symbol in &symbols {
            names.push(writer.add_string(symbol.name));
            writer.reserve_symbol_index(None);
        }
        for symbol in dynamic_symbols {
            dynamic_names.push(writer.add_dynamic_string(symbol.name));
            writer.reserve_dynamic_symbol_index();
        }
        let (dynsym, hash) = (writer.reserve_dynsym(), writer.reserve_hash(symbol_count, symbol_count));
        let dynstr = writer.reserve_dynstr()?;
        let dynstr_size = writer.reserved_len() - dynstr;
        // Each segment is a page further on in memory than in the file, so that no two share one.
        let place = |writer: &mut Writer, name: &'static str, size: u64, align: u64, segment: u64| {
            let (index, name, offset) =
                (writer.reserve_section_index(), writer.add_section_name(name.as_bytes()), writer.reserve(size, align));
            Placed { index, name, offset, address: offset + segment * page, size }
        };
        let notes = place(&mut writer, ".note", note.len() as u64, 4, 0);
        // tinygrad's loader fails on this section even if it is empty.
        let relocations_size = pointers.len() as u64 * RELOCATION_BYTES;
        let relocations = (relocations_size > 0).then(|| place(&mut writer, ".rela.dyn", relocations_size, 8, 0));
        let rodata = place(&mut writer, ".rodata", self.sizes[Section::ReadOnly as usize], self.align, 0);
        let code_size = entries[self.routines.len()] + 4 * self.code_padding().1 as u64;
        let text = place(&mut writer, ".text", code_size, KERNEL_ALIGN as u64, 1);
        writer.reserve_dynamic_section_index();
        let dynamic =
            writer.reserve_dynamic(DYNAMIC_ENTRIES - if relocations.is_some() { 0 } else { RELOCATION_TAGS.len() });
        let (dynamic_address, dynamic_size) = (dynamic + 2 * page, writer.reserved_len() - dynamic);
        let data = place(&mut writer, ".data", self.sizes[Section::Data as usize], self.align, 2);
        let bss = Placed { size: self.sizes[Section::Zeroed as usize], ..place(&mut writer, ".bss", 0, self.align, 2) };
        writer.reserve_symtab_section_index();
        writer.reserve_symtab();
        writer.reserve_strtab_section_index();
        writer.reserve_strtab()?;
        writer.reserve_shstrtab_section_index();
        writer.reserve_shstrtab()?;
        writer.reserve_section_headers();

        let of_section = |section: Section| [rodata, data, bss][section as usize];
        let address_of = |target: Target| match (target, self.imports.iter().position(|&import| import == target)) {
            (_, Some(import)) => data.address + 8 * import as u64,
            (Target::Function(id), _) => text.address + entries[self.routine_index(id)],
            (Target::Global(id), _) => of_section(self.variable(id).section).address + self.variable(id).offset,
        };
        writer.write_file_header(&FileHeader {
            os_abi: OS_ABI_HSA,
            abi_version: ABI_VERSION,
            e_type: elf::ET_DYN,
            e_machine: elf::EM_AMDGPU,
            e_entry: 0,
            e_flags: elf::FileFlags(self.processor.elf_flags()),
        })?;
        writer.write_align_program_headers();
        let (read_only_end, writable) = (rodata.offset + rodata.size, elf::PF_R | elf::PF_W);
        for (p_type, p_flags, p_offset, p_vaddr, p_filesz, zeros, p_align) in [
            (elf::PT_LOAD, elf::PF_R, 0, 0, read_only_end, 0, page),
            (elf::PT_LOAD, elf::PF_R | elf::PF_X, text.offset, text.address, text.size, 0, page),
            (elf::PT_LOAD, writable, dynamic, dynamic_address, bss.offset - dynamic, bss.size, page),
            (elf::PT_DYNAMIC, writable, dynamic, dynamic_address, dynamic_size, 0, 8),
            (elf::PT_NOTE, elf::PF_R, notes.offset, notes.address, notes.size, 0, 4),
        ] {
            let (p_paddr, p_memsz) = (p_vaddr, p_filesz + zeros);
            let header = ProgramHeader { p_type, p_flags, p_offset, p_vaddr, p_paddr, p_filesz, p_memsz, p_align };
            writer.write_program_header(&header);
        }

        let entry_of = |symbol: &Symbol, st_name: u32| {
            let section = match symbol.home {
                Home::Code => Some(text),
                Home::Data(section) => Some(of_section(section)),
                Home::OtherModule => None,
            };
            let (binding, visibility) = match symbol.linkage {
                Linkage::Internal | Linkage::Library => (elf::STB_LOCAL, elf::STV_DEFAULT),
                Linkage::External => (elf::STB_GLOBAL, elf::STV_DEFAULT),
                Linkage::Exported => (elf::STB_GLOBAL, elf::STV_PROTECTED),
                Linkage::Weak => (elf::STB_WEAK, elf::STV_PROTECTED),
            };
            Sym {
                section: section.map(|section| section.index.0),
                st_name,
                st_info: elf::SymbolInfo::new(binding, symbol.kind),
                st_other: visibility.into(),
                st_shndx: Default::default(),
                st_value: section.map_or(0, |section| section.address + symbol.offset),
                st_size: symbol.size,
            }
        };
        writer.write_null_dynamic_symbol();
        for (symbol, &name) in dynamic_symbols.iter().zip(&dynamic_names) {
            writer.write_dynamic_symbol(&entry_of(symbol, writer.dynamic_string_offset(Some(name))));
        }
        writer.write_hash(symbol_count, symbol_count, |index| {
            Some(elf::hash(dynamic_symbols[index.checked_sub(1)? as usize].name))
        });
        writer.write_dynstr();
        writer.pad_until(notes.offset);
        writer.write(&note);
        if let Some(section) = relocations {
            writer.pad_until(section.offset);
        }
        for Pointer { offset, target, addend } in pointers {
            let (r_sym, r_type, base) = match externals.iter().position(|&external| external == target) {
                Some(index) => (symbol_count - (externals.len() - index) as u32, R_AMDGPU_ABS64, 0),
                None => (0, R_AMDGPU_RELATIVE64, address_of(target)),
            };
            let (r_offset, r_addend) = (data.address + offset, addend.wrapping_add_unsigned(base));
            writer.write_relocation(true, &Rel { r_offset, r_sym, r_type, r_addend });
        }
        let mut constants = self.initial_values(Section::ReadOnly);
        for (index, (kernel, place)) in self.kernels.iter().zip(constants.chunks_mut(Descriptor::BYTES)).enumerate() {
            let entry_offset =
                (text.address + entries[kernel.routine] - rodata.address) as i64 - (index * Descriptor::BYTES) as i64;
            place.copy_from_slice(&Descriptor { entry_offset, ..kernel.descriptor }.to_bytes(self.processor));
        }
        writer.pad_until(rodata.offset);
        writer.write(&constants);
        writer.pad_until(text.offset);
        writer.write(&self.code(text.address, address_of));
        writer.write_align_dynamic();
        let table: [_; DYNAMIC_ENTRIES] = [
            (elf::DT_SYMTAB, dynsym),
            (elf::DT_SYMENT, SYMBOL_BYTES),
            (elf::DT_STRTAB, dynstr),
            (elf::DT_STRSZ, dynstr_size),
            (elf::DT_HASH, hash),
            (elf::DT_RELA, relocations.map_or(0, |section| section.address)),
            (elf::DT_RELASZ, relocations_size),
            (elf::DT_RELAENT, RELOCATION_BYTES),
            (elf::DT_NULL, 0),
        ];
        let mut needed = table.into_iter().filter(|(tag, _)| relocations.is_some() || !RELOCATION_TAGS.contains(tag));
        needed.try_for_each(|(tag, value)| writer.write_dynamic(tag, value))?;
        writer.pad_until(data.offset);
        writer.write(&self.initial_values(Section::Data));
        writer.pad_until(bss.offset);
        writer.write_null_symbol();
        for (symbol, &name) in symbols.iter().zip(&names) {
            writer.write_symbol(&entry_of(symbol, writer.string_offset(Some(name))));
        }
        writer.write_strtab();
        writer.write_shstrtab();

        let write_header = |writer: &mut Writer, section: Placed, sh_type, sh_flags, sh_addralign| {
            let is_table = sh_type == elf::SHT_RELA;
            writer.write_section_header(&SectionHeader {
                sh_name: writer.section_name_offset(Some(section.name)),
                sh_type,
                sh_flags,
                sh_addr: section.address,
                sh_offset: section.offset,
                sh_size: section.size,
                sh_link: if is_table { dynsym_index.0 } else { 0 },
                sh_info: 0,
                sh_addralign,
                sh_entsize: if is_table { RELOCATION_BYTES } else { 0 },
            });
        };
        writer.write_null_section_header();
        writer.write_dynsym_section_header(dynsym, 1);
        writer.write_hash_section_header(hash);
        writer.write_dynstr_section_header(dynstr);
        write_header(&mut writer, notes, elf::SHT_NOTE, elf::SHF_ALLOC, 4);
        if let Some(section) = relocations {
            write_header(&mut writer, section, elf::SHT_RELA, elf::SHF_ALLOC, 8);
        }
        write_header(&mut writer, rodata, elf::SHT_PROGBITS, elf::SHF_ALLOC, self.align);
        write_header(&mut writer, text, elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_EXECINSTR, KERNEL_ALIGN as u64);
        writer.write_dynamic_section_header(dynamic_address);
        write_header(&mut writer, data, elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_WRITE, self.align);
        write_header(&mut writer, bss, elf::SHT_NOBITS, elf::SHF_ALLOC | elf::SHF_WRITE, self.align);
        writer.write_symtab_section_header((1 + symbols.len() - dynamic_symbols.len()) as u32);
        writer.write_strtab_section_header();
        writer.write_shstrtab_section_header();
        Ok(())
    }
}
