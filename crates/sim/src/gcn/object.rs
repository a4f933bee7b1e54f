//! Lays an ELF code object out as it would be in memory.

use std::collections::BTreeSet;
use std::error::Error;
use std::ops::Range;

use object::read::elf::{ElfFile64, FileHeader, SectionHeader};
use object::{
    LittleEndian, Object as _, ObjectKind, ObjectSection, ObjectSegment, ObjectSymbol, ObjectSymbolTable, Relocation,
    RelocationFlags, RelocationTarget, SectionKind, SymbolKind,
};
use warpsmith_isa_gcn::relocation::{ABS64, GOTPCREL32_HI, GOTPCREL32_LO, REL32_HI, REL32_LO, REL64, RELATIVE64};
use warpsmith_isa_gcn::{Descriptor, NT_AMDGPU_METADATA, Processor};

use super::metadata::{self, Kernel};

type File<'a> = ElfFile64<'a, LittleEndian>;
type Loaded<T> = Result<T, Box<dyn Error>>;

/// The most bytes of code and variables.
const LOADED_BYTES: u64 = 1 << 30;
/// How much larger than the file its contents may be once they are aligned in memory.
const GAP_BYTES: u64 = 16 << 20;

pub struct Symbol {
    pub name: String,
    pub address: u64,
    pub size: u64,
    pub is_function: bool,
}

/// Addresses count from the start of `image`.
pub struct Object {
    pub processor: Processor,
    pub image: Vec<u8>,
    /// With the zeros after `image`, which a small file may ask for any number of.
    pub loaded_bytes: u64,
    /// Where a file that is not linked has a word for each symbol's address.
    offset_table: Option<u64>,
    pub executable: Vec<Range<u64>>,
    pub is_writable: bool,
    /// The 64-bit words to which the address of the image must be added.
    pub pointers: BTreeSet<u64>,
    /// In the order of their addresses.
    pub symbols: Vec<Symbol>,
    pub kernels: Vec<Kernel>,
    /// Those of `printf`.
    pub formats: Vec<String>,
    /// The release of LLVM that made it, if one did.
    pub llvm_release: Option<u32>,
}

impl Object {
    pub fn parse(bytes: &[u8]) -> Loaded<Object> {
        let file = File::parse(bytes).map_err(|error| format!("not a 64-bit ELF file: {error}"))?;
        if file.elf_header().e_machine(LittleEndian) != object::elf::EM_AMDGPU {
            return Err("not a code object for an AMD GPU".into());
        }
        let flags = file.elf_header().e_flags(LittleEndian).0;
        let processor = Processor::from_elf_flags(flags);
        let processor =
            processor.ok_or_else(|| format!("its processor, number {:#x}, is not supported", flags as u8))?;
        let mut object = Object {
            processor,
            image: Vec::new(),
            loaded_bytes: 0,
            offset_table: None,
            executable: Vec::new(),
            is_writable: false,
            pointers: BTreeSet::new(),
            symbols: Vec::new(),
            kernels: Vec::new(),
            formats: Vec::new(),
            llvm_release: llvm_release(&file),
        };
        let bases = object.place(&file)?;
        for symbol in file.symbols().chain(file.dynamic_symbols()) {
            let address =
                symbol.section_index().and_then(|section| Some(bases.get(section.0)?.wrapping_add(symbol.address())));
            if let Some(address) = address.filter(|_| symbol.kind() != SymbolKind::Section) {
                let name = symbol.name()?.to_owned();
                let is_function = symbol.kind() == SymbolKind::Text;
                object.symbols.push(Symbol { name, address, size: symbol.size(), is_function });
            }
        }
        object.symbols.sort_by(|a, b| (a.address, &a.name).cmp(&(b.address, &b.name)));
        object.symbols.dedup_by(|a, b| (a.address, &a.name) == (b.address, &b.name));
        object.relocate(&file, &bases)?;
        for section in file.sections() {
            let Some(mut notes) = section.elf_section_header().notes(file.elf_header().endian()?, bytes)? else {
                continue;
            };
            while let Some(note) = notes.next()? {
                if note.name() == b"AMDGPU" && note.n_type(LittleEndian).0 == NT_AMDGPU_METADATA {
                    let (kernels, formats) = metadata::parse(note.desc())?;
                    object.kernels.extend(kernels);
                    object.formats.extend(formats);
                }
            }
        }
        Ok(object)
    }

    /// Fills the image. Returns, for each section, what to add to the values of its symbols.
    fn place(&mut self, file: &File) -> Loaded<Vec<u64>> {
        let is_linked = file.kind() != ObjectKind::Relocatable;
        for segment in file.segments() {
            self.load(file, segment.address(), segment.size(), segment.data()?)?;
        }
        let mut bases = vec![0; file.elf_section_table().len()];
        for section in file.sections() {
            let kind = section.kind();
            let is_writable = matches!(kind, SectionKind::Data | SectionKind::UninitializedData);
            let is_loaded = matches!(kind, SectionKind::Text | SectionKind::ReadOnlyData | SectionKind::ReadOnlyString);
            if !is_linked && (is_loaded || kind == SectionKind::Data) {
                bases[section.index().0] = self.append(file, section.align(), section.size(), section.data()?)?;
            }
            self.is_writable |= is_writable;
            if kind == SectionKind::Text {
                let start = bases[section.index().0].saturating_add(section.address());
                self.bytes(start, section.size()).ok_or("its code is in no segment")?;
                self.executable.push(start..start + section.size());
            }
        }
        if !is_linked {
            self.offset_table = Some(self.append(file, 8, 0, &vec![0; 8 * file.elf_symbol_table().len()])?);
            for zeros in file.sections().filter(|section| section.kind() == SectionKind::UninitializedData) {
                bases[zeros.index().0] = self.append(file, zeros.align(), zeros.size(), &[])?;
            }
        }
        self.executable.sort_by_key(|range| range.start);
        if self.executable.windows(2).any(|pair| pair[0].end > pair[1].start) {
            return Err("its sections overlap".into());
        }
        Ok(bases)
    }

    /// Gives the address.
    fn append(&mut self, file: &File, alignment: u64, size: u64, data: &[u8]) -> Loaded<u64> {
        let address = self.loaded_bytes.next_multiple_of(alignment.clamp(4, 1 << 16));
        self.load(file, address, size, data).map(|()| address)
    }

    fn load(&mut self, file: &File, address: u64, size: u64, data: &[u8]) -> Loaded<()> {
        let end_of_data = address.saturating_add(data.len() as u64);
        self.loaded_bytes = self.loaded_bytes.max(end_of_data).max(address.saturating_add(size));
        if self.loaded_bytes > LOADED_BYTES {
            return Err(format!("it takes over {} MiB of memory", LOADED_BYTES >> 20).into());
        }
        if !data.is_empty() {
            if end_of_data > file.data().len() as u64 + GAP_BYTES {
                return Err(format!("its contents have over {} MiB of gaps between them", GAP_BYTES >> 20).into());
            }
            self.image.resize(self.image.len().max(end_of_data as usize), 0);
            self.image[address as usize..end_of_data as usize].copy_from_slice(data);
        }
        Ok(())
    }

    fn patch(&mut self, address: u64, bytes: &[u8]) -> Loaded<()> {
        self.bytes(address, bytes.len() as u64).ok_or("a relocation is outside the image")?;
        self.image[address as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    fn relocate(&mut self, file: &File, bases: &[u64]) -> Loaded<()> {
        let (is_linked, mut all) = (file.kind() != ObjectKind::Relocatable, Vec::new());
        if is_linked {
            all.extend(file.dynamic_relocations().into_iter().flatten());
        } else {
            for section in
                file.sections().filter(|section| !section.name().is_ok_and(|name| name.starts_with(".debug")))
            {
                let base = bases[section.index().0];
                all.extend(section.relocations().map(|(offset, relocation)| (base.wrapping_add(offset), relocation)));
            }
        }
        let table = if is_linked { file.dynamic_symbol_table() } else { file.symbol_table() };
        for (place, relocation) in all {
            let mut target = 0;
            if let RelocationTarget::Symbol(index) = relocation.target() {
                let symbol = table.as_ref().ok_or("a relocation has no symbol table")?.symbol_by_index(index)?;
                let base = symbol.section_index().and_then(|section| bases.get(section.0));
                let undefined = || format!("it uses `{}`, which it does not define", symbol.name().unwrap_or("?"));
                target = base.ok_or_else(undefined)?.wrapping_add(symbol.address());
            }
            self.apply(&relocation, place, target)?;
        }
        Ok(())
    }

    fn apply(&mut self, relocation: &Relocation, place: u64, mut target: u64) -> Loaded<()> {
        let RelocationFlags::Elf { r_type } = relocation.flags() else { return Ok(()) };
        let kind = r_type.0;
        if matches!(kind, GOTPCREL32_LO | GOTPCREL32_HI) {
            let (Some(table), RelocationTarget::Symbol(index)) = (self.offset_table, relocation.target()) else {
                return Err("a relocation needs an offset table that is not there".into());
            };
            let slot = table + 8 * index.0 as u64;
            self.patch(slot, &target.to_le_bytes())?;
            self.pointers.insert(slot);
            target = slot;
        }
        let absolute = target.wrapping_add_signed(relocation.addend());
        let relative = absolute.wrapping_sub(place);
        let (value, size) = match kind {
            ABS64 | RELATIVE64 => (absolute, 8),
            REL64 => (relative, 8),
            REL32_LO | GOTPCREL32_LO => (relative, 4),
            REL32_HI | GOTPCREL32_HI => (relative >> 32, 4),
            _ => return Err(format!("relocations of type {kind} are not supported").into()),
        };
        self.pointers.extend(matches!(kind, ABS64 | RELATIVE64).then_some(place));
        self.patch(place, &value.to_le_bytes()[..size])
    }

    pub fn bytes(&self, address: u64, size: u64) -> Option<&[u8]> {
        self.image.get(address as usize..address.checked_add(size)? as usize)
    }

    /// A kernel's descriptor, and the address of its first instruction.
    pub fn descriptor(&self, kernel: &Kernel) -> Option<(Descriptor, u64)> {
        let address = self.symbols.iter().find(|symbol| symbol.name == kernel.symbol)?.address;
        let bytes = self.bytes(address, Descriptor::BYTES as u64)?.try_into().ok()?;
        let descriptor = Descriptor::from_bytes(bytes, self.processor);
        Some((descriptor, address.wrapping_add_signed(descriptor.entry_offset)))
    }

    /// An address of code, as a function and an offset.
    pub fn describe(&self, address: u64) -> String {
        match self.symbols.iter().rfind(|symbol| symbol.is_function && symbol.address <= address) {
            Some(symbol) => format!("{}+{:#x}", symbol.name, address - symbol.address),
            None => format!("{address:#x}"),
        }
    }
}

fn llvm_release(file: &File) -> Option<u32> {
    let comment = String::from_utf8_lossy(file.section_by_name(".comment")?.data().ok()?);
    comment.split_once("clang version ")?.1.split('.').next()?.parse().ok()
}
