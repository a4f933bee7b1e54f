//! The code object as a shared ELF file of version 6, which the runtime loads as it is.
//!
//! It has three segments: the metadata, symbols and read-only data; the code; and the dynamic table with the variables.

use std::ops::Range;

use object::write::elf::{FileHeader, ProgramHeader, Rel, SectionHeader, SectionIndex, Sym, Writer};
use object::write::{Result, StringId};
use object::{Endianness, elf};
use warpsmith_ir::{Linkage, SymbolId};
use warpsmith_isa_gcn::{Descriptor, NT_AMDGPU_METADATA, Opcode, relocation};

use super::{CodeObject, KERNEL_ALIGN, Section, Variable, is_external};
use crate::finish::Link;

const PAGE: u64 = 0x1000;
const OS_ABI_HSA: elf::OsAbi = elf::OsAbi(64);
const ABI_VERSION: u8 = 4;
const NOTE_OWNER: &[u8] = b"AMDGPU\0\0";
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
    target: SymbolId,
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
    fn symbols<'s>(
        &'s self,
        descriptor_names: &'s [String],
        entries: &[u64],
        externals: &[SymbolId],
    ) -> Vec<Symbol<'s>> {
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
    fn code(&self, start: u64, address_of: impl Fn(SymbolId) -> u64) -> Vec<u8> {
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

    fn write_elf(&self, bytes: &mut Vec<u8>) -> Result<()> {
        let descriptor_names: Vec<String> = self.resources().map(|(name, _)| format!("{name}.kd")).collect();
        let contents = Contents::new(self, &descriptor_names);
        let mut writer = Writer::new(Endianness::Little, true, bytes);
        let layout = Layout::reserve(&contents, &mut writer)?;
        let file = File { object: self, contents: &contents, layout };
        file.write_headers(&mut writer)?;
        file.write_read_only_segment(&mut writer);
        writer.pad_until(file.layout.text.offset);
        writer.write(&self.code(file.layout.text.address, |target| file.address_of(target)));
        file.write_data_segment(&mut writer)?;
        file.write_symbols(&mut writer);
        file.write_section_headers(&mut writer);
        Ok(())
    }
}

/// What is known of the file before anything has a place in it.
struct Contents<'a> {
    object: &'a CodeObject<'a>,
    note: Vec<u8>,
    entries: Vec<u64>,
    pointers: Vec<Pointer>,
    /// The symbols of other modules that `pointers` lead to.
    externals: Vec<SymbolId>,
    symbols: Vec<Symbol<'a>>,
}

impl<'a> Contents<'a> {
    fn new(object: &'a CodeObject<'a>, descriptor_names: &'a [String]) -> Contents<'a> {
        let (entries, pointers) = (object.entries(), object.pointers());
        let mut externals = Vec::new();
        for &Pointer { target, .. } in &pointers {
            if is_external(object.module, target) && !externals.contains(&target) {
                externals.push(target);
            }
        }
        let symbols = object.symbols(descriptor_names, &entries, &externals);
        Contents { object, note: object.note(), entries, pointers, externals, symbols }
    }

    fn dynamic_symbols(&self) -> &[Symbol<'a>] {
        &self.symbols[self.symbols.partition_point(Symbol::is_local)..]
    }

    /// With the null symbol that starts their table.
    fn dynamic_symbol_count(&self) -> u32 {
        self.dynamic_symbols().len() as u32 + 1
    }
}

/// Where everything is. The plain numbers are offsets in the file, and in the first segment addresses too.
struct Layout {
    page: u64,
    names: Vec<StringId>,
    dynamic_names: Vec<StringId>,
    dynsym_index: SectionIndex,
    dynsym: u64,
    hash: u64,
    dynstr: Range<u64>,
    notes: Placed,
    relocations: Option<Placed>,
    rodata: Placed,
    text: Placed,
    dynamic: Range<u64>,
    data: Placed,
    bss: Placed,
}

impl Layout {
    fn reserve<'a>(contents: &Contents<'a>, writer: &mut Writer<'a>) -> Result<Layout> {
        let Contents { object, note, entries, pointers, symbols, .. } = contents;
        writer.reserve_file_header();
        writer.reserve_program_headers(5);
        writer.reserve_null_section_index();
        let dynsym_index = writer.reserve_dynsym_section_index();
        writer.reserve_hash_section_index();
        writer.reserve_dynstr_section_index();
        writer.reserve_null_dynamic_symbol_index();
        writer.reserve_null_symbol_index();
        let (mut names, mut dynamic_names) = (Vec::new(), Vec::new());
        for symbol in symbols {
            names.push(writer.add_string(symbol.name));
            writer.reserve_symbol_index(None);
        }
        for symbol in contents.dynamic_symbols() {
            dynamic_names.push(writer.add_dynamic_string(symbol.name));
            writer.reserve_dynamic_symbol_index();
        }
        let dynsym = writer.reserve_dynsym();
        let hash = writer.reserve_hash(contents.dynamic_symbol_count(), contents.dynamic_symbol_count());
        let dynstr = writer.reserve_dynstr()?..writer.reserved_len();

        // Each segment is a page further on in memory than in the file, so that no two share one.
        let page = PAGE.max(object.align);
        let place = |writer: &mut Writer, name: &'static str, size: u64, align: u64, segment: u64| {
            let index = writer.reserve_section_index();
            let name = writer.add_section_name(name.as_bytes());
            let offset = writer.reserve(size, align);
            Placed { index, name, offset, address: offset + segment * page, size }
        };
        let size_of = |section: Section| object.sizes[section as usize];
        let notes = place(writer, ".note", note.len() as u64, 4, 0);
        // tinygrad's loader fails on this section even if it is empty.
        let relocations_size = pointers.len() as u64 * RELOCATION_BYTES;
        let relocations = (relocations_size > 0).then(|| place(writer, ".rela.dyn", relocations_size, 8, 0));
        let rodata = place(writer, ".rodata", size_of(Section::ReadOnly), object.align, 0);
        let code_size = entries[object.routines.len()] + 4 * object.code_padding().1 as u64;
        let text = place(writer, ".text", code_size, KERNEL_ALIGN as u64, 1);
        writer.reserve_dynamic_section_index();
        let dynamic_entries = DYNAMIC_ENTRIES - if relocations.is_some() { 0 } else { RELOCATION_TAGS.len() };
        let dynamic = writer.reserve_dynamic(dynamic_entries)..writer.reserved_len();
        let data = place(writer, ".data", size_of(Section::Data), object.align, 2);
        let bss = Placed { size: size_of(Section::Zeroed), ..place(writer, ".bss", 0, object.align, 2) };

        writer.reserve_symtab_section_index();
        writer.reserve_symtab();
        writer.reserve_strtab_section_index();
        writer.reserve_strtab()?;
        writer.reserve_shstrtab_section_index();
        writer.reserve_shstrtab()?;
        writer.reserve_section_headers();
        Ok(Layout {
            page,
            names,
            dynamic_names,
            dynsym_index,
            dynsym,
            hash,
            dynstr,
            notes,
            relocations,
            rodata,
            text,
            dynamic,
            data,
            bss,
        })
    }

    fn section(&self, section: Section) -> Placed {
        match section {
            Section::ReadOnly => self.rodata,
            Section::Data => self.data,
            Section::Zeroed => self.bss,
        }
    }

    /// The dynamic table starts the third segment.
    fn dynamic_address(&self) -> u64 {
        self.dynamic.start + 2 * self.page
    }
}

struct File<'a> {
    object: &'a CodeObject<'a>,
    contents: &'a Contents<'a>,
    layout: Layout,
}

impl File<'_> {
    /// For a symbol of another module, the place that holds its address.
    fn address_of(&self, target: SymbolId) -> u64 {
        let File { object, contents, layout } = self;
        match (target, object.imports.iter().position(|&import| import == target)) {
            (_, Some(import)) => layout.data.address + 8 * import as u64,
            (SymbolId::Function(id), _) => layout.text.address + contents.entries[object.routine_index(id)],
            (SymbolId::Global(id), _) => {
                layout.section(object.variable(id).section).address + object.variable(id).offset
            }
        }
    }

    fn symbol_entry(&self, symbol: &Symbol, st_name: u32) -> Sym {
        let section = match symbol.home {
            Home::Code => Some(self.layout.text),
            Home::Data(section) => Some(self.layout.section(section)),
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
    }

    fn write_headers(&self, writer: &mut Writer) -> Result<()> {
        writer.write_file_header(&FileHeader {
            os_abi: OS_ABI_HSA,
            abi_version: ABI_VERSION,
            e_type: elf::ET_DYN,
            e_machine: elf::EM_AMDGPU,
            e_entry: 0,
            e_flags: elf::FileFlags(self.object.processor.elf_flags()),
        })?;
        writer.write_align_program_headers();
        let Layout { page, notes, rodata, text, bss, ref dynamic, .. } = self.layout;
        let (dynamic_address, writable) = (self.layout.dynamic_address(), elf::PF_R | elf::PF_W);
        for (p_type, p_flags, p_offset, p_vaddr, p_filesz, zeros, p_align) in [
            (elf::PT_LOAD, elf::PF_R, 0, 0, rodata.offset + rodata.size, 0, page),
            (elf::PT_LOAD, elf::PF_R | elf::PF_X, text.offset, text.address, text.size, 0, page),
            (elf::PT_LOAD, writable, dynamic.start, dynamic_address, bss.offset - dynamic.start, bss.size, page),
            (elf::PT_DYNAMIC, writable, dynamic.start, dynamic_address, dynamic.end - dynamic.start, 0, 8),
            (elf::PT_NOTE, elf::PF_R, notes.offset, notes.address, notes.size, 0, 4),
        ] {
            let (p_paddr, p_memsz) = (p_vaddr, p_filesz + zeros);
            let header = ProgramHeader { p_type, p_flags, p_offset, p_vaddr, p_paddr, p_filesz, p_memsz, p_align };
            writer.write_program_header(&header);
        }
        Ok(())
    }

    fn write_read_only_segment(&self, writer: &mut Writer) {
        let File { contents, layout, .. } = self;
        let (symbols, count) = (contents.dynamic_symbols(), contents.dynamic_symbol_count());
        writer.write_null_dynamic_symbol();
        for (symbol, &name) in symbols.iter().zip(&layout.dynamic_names) {
            writer.write_dynamic_symbol(&self.symbol_entry(symbol, writer.dynamic_string_offset(Some(name))));
        }
        writer.write_hash(count, count, |index| Some(elf::hash(symbols[index.checked_sub(1)? as usize].name)));
        writer.write_dynstr();
        writer.pad_until(layout.notes.offset);
        writer.write(&contents.note);
        if let Some(section) = layout.relocations {
            writer.pad_until(section.offset);
            contents.pointers.iter().for_each(|pointer| writer.write_relocation(true, &self.relocation(pointer)));
        }
        writer.pad_until(layout.rodata.offset);
        writer.write(&self.descriptors_and_constants());
    }

    fn relocation(&self, &Pointer { offset, target, addend }: &Pointer) -> Rel {
        let (externals, symbol_count) = (&self.contents.externals, self.contents.dynamic_symbol_count());
        let (r_sym, kind, base) = match externals.iter().position(|&external| external == target) {
            Some(index) => (symbol_count - (externals.len() - index) as u32, relocation::ABS64, 0),
            None => (0, relocation::RELATIVE64, self.address_of(target)),
        };
        let r_type = elf::RelocationType(kind);
        Rel { r_offset: self.layout.data.address + offset, r_sym, r_type, r_addend: addend.wrapping_add_unsigned(base) }
    }

    fn descriptors_and_constants(&self) -> Vec<u8> {
        let File { object, contents, layout } = self;
        let mut bytes = object.initial_values(Section::ReadOnly);
        for (index, (kernel, place)) in object.kernels.iter().zip(bytes.chunks_mut(Descriptor::BYTES)).enumerate() {
            let address = layout.rodata.address + (index * Descriptor::BYTES) as u64;
            let entry_offset = (layout.text.address + contents.entries[kernel.routine] - address) as i64;
            place.copy_from_slice(&Descriptor { entry_offset, ..kernel.descriptor }.to_bytes(object.processor));
        }
        bytes
    }

    fn write_data_segment(&self, writer: &mut Writer) -> Result<()> {
        let Layout { dynsym, hash, ref dynstr, relocations, data, bss, .. } = self.layout;
        writer.write_align_dynamic();
        let table: [_; DYNAMIC_ENTRIES] = [
            (elf::DT_SYMTAB, dynsym),
            (elf::DT_SYMENT, SYMBOL_BYTES),
            (elf::DT_STRTAB, dynstr.start),
            (elf::DT_STRSZ, dynstr.end - dynstr.start),
            (elf::DT_HASH, hash),
            (elf::DT_RELA, relocations.map_or(0, |section| section.address)),
            (elf::DT_RELASZ, relocations.map_or(0, |section| section.size)),
            (elf::DT_RELAENT, RELOCATION_BYTES),
            (elf::DT_NULL, 0),
        ];
        let mut needed = table.into_iter().filter(|(tag, _)| relocations.is_some() || !RELOCATION_TAGS.contains(tag));
        needed.try_for_each(|(tag, value)| writer.write_dynamic(tag, value))?;
        writer.pad_until(data.offset);
        writer.write(&self.object.initial_values(Section::Data));
        writer.pad_until(bss.offset);
        Ok(())
    }

    fn write_symbols(&self, writer: &mut Writer) {
        writer.write_null_symbol();
        for (symbol, &name) in self.contents.symbols.iter().zip(&self.layout.names) {
            writer.write_symbol(&self.symbol_entry(symbol, writer.string_offset(Some(name))));
        }
        writer.write_strtab();
        writer.write_shstrtab();
    }

    fn write_section_headers(&self, writer: &mut Writer) {
        let File { object, contents, layout } = self;
        let write_header = |writer: &mut Writer, section: Placed, sh_type, sh_flags, sh_addralign| {
            let is_table = sh_type == elf::SHT_RELA;
            writer.write_section_header(&SectionHeader {
                sh_name: writer.section_name_offset(Some(section.name)),
                sh_type,
                sh_flags,
                sh_addr: section.address,
                sh_offset: section.offset,
                sh_size: section.size,
                sh_link: if is_table { layout.dynsym_index.0 } else { 0 },
                sh_info: 0,
                sh_addralign,
                sh_entsize: if is_table { RELOCATION_BYTES } else { 0 },
            });
        };
        let (executable, writable) = (elf::SHF_ALLOC | elf::SHF_EXECINSTR, elf::SHF_ALLOC | elf::SHF_WRITE);
        writer.write_null_section_header();
        writer.write_dynsym_section_header(layout.dynsym, 1);
        writer.write_hash_section_header(layout.hash);
        writer.write_dynstr_section_header(layout.dynstr.start);
        write_header(writer, layout.notes, elf::SHT_NOTE, elf::SHF_ALLOC, 4);
        if let Some(section) = layout.relocations {
            write_header(writer, section, elf::SHT_RELA, elf::SHF_ALLOC, 8);
        }
        write_header(writer, layout.rodata, elf::SHT_PROGBITS, elf::SHF_ALLOC, object.align);
        write_header(writer, layout.text, elf::SHT_PROGBITS, executable, KERNEL_ALIGN as u64);
        writer.write_dynamic_section_header(layout.dynamic_address());
        write_header(writer, layout.data, elf::SHT_PROGBITS, writable, object.align);
        write_header(writer, layout.bss, elf::SHT_NOBITS, writable, object.align);
        let first_global = 1 + contents.symbols.len() - contents.dynamic_symbols().len();
        writer.write_symtab_section_header(first_global as u32);
        writer.write_strtab_section_header();
        writer.write_shstrtab_section_header();
    }
}
