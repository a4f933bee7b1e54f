//! A shared library with nothing in it but a name and a need for another.
//!
//! Once it is loaded, the loader answers every request for that name with it, and finds the symbols in the other.

use std::error::Error;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use object::read::elf::FileHeader as _;
use object::write::elf::{FileHeader, ProgramHeader, Verdef, Writer};
use object::write::{self, StringId};
use object::{Endianness, elf};

const DYNAMIC_ENTRIES: usize = 9;
const LARGEST_PAGE: u64 = 0x10000;

/// Where the tables start, both in the file and in memory.
struct Layout {
    symbols: u64,
    strings: u64,
    strings_size: u64,
    symbol_versions: u64,
    versions: u64,
    dynamic: u64,
    /// The end of what is loaded.
    end: u64,
}

/// `real` is the path of the library whose bytes are `model`.
pub fn library(model: &[u8], name: &str, real: &Path) -> Result<Vec<u8>, Box<dyn Error + Send + Sync>> {
    let model = elf::FileHeader64::<Endianness>::parse(model)?;
    let (endian, mut bytes) = (model.endian()?, Vec::new());
    let mut writer = Writer::new(endian, true, &mut bytes);
    let own_name = writer.add_dynamic_string(name.as_bytes());
    let needed = writer.add_dynamic_string(real.as_os_str().as_bytes());
    let layout = reserve(&mut writer)?;

    writer.write_file_header(&FileHeader {
        os_abi: elf::ELFOSABI_NONE,
        abi_version: 0,
        e_type: elf::ET_DYN,
        e_machine: model.e_machine(endian),
        e_entry: 0,
        e_flags: model.e_flags(endian),
    })?;
    write_segments(&mut writer, &layout);
    writer.write_null_dynamic_symbol();
    writer.write_dynstr();
    write_versions(&mut writer, name, own_name);
    write_dynamic_table(&mut writer, &layout, own_name, needed)?;
    write_section_headers(&mut writer, &layout);
    Ok(bytes)
}

fn reserve(writer: &mut Writer) -> write::Result<Layout> {
    writer.reserve_file_header();
    writer.reserve_program_headers(3);

    writer.reserve_null_section_index();
    writer.reserve_dynsym_section_index();
    writer.reserve_dynstr_section_index();
    writer.reserve_gnu_versym_section_index();
    writer.reserve_gnu_verdef_section_index();
    writer.reserve_dynamic_section_index();
    writer.reserve_shstrtab_section_index();

    writer.reserve_null_dynamic_symbol_index();
    let (symbols, strings) = (writer.reserve_dynsym(), writer.reserve_dynstr()?);
    let strings_size = writer.reserved_len() - strings;
    let symbol_versions = writer.reserve_gnu_versym();
    let versions = writer.reserve_gnu_verdef(2, 2);
    let dynamic = writer.reserve_dynamic(DYNAMIC_ENTRIES);
    let end = writer.reserved_len();

    writer.reserve_shstrtab()?;
    writer.reserve_section_headers();
    Ok(Layout { symbols, strings, strings_size, symbol_versions, versions, dynamic, end })
}

fn write_segments(writer: &mut Writer, &Layout { dynamic, end, .. }: &Layout) {
    writer.write_align_program_headers();
    // Without the last, the loader would make the stack executable.
    let segments =
        [(elf::PT_LOAD, 0..end, LARGEST_PAGE), (elf::PT_DYNAMIC, dynamic..end, 8), (elf::PT_GNU_STACK, 0..0, 16)];
    for (p_type, range, p_align) in segments {
        let (start, size) = (range.start, range.end - range.start);
        writer.write_program_header(&ProgramHeader {
            p_type,
            p_flags: elf::PF_R | elf::PF_W,
            p_offset: start,
            p_vaddr: start,
            p_paddr: start,
            p_filesz: size,
            p_memsz: size,
            p_align,
        });
    }
}

/// NVIDIA's symbols have the library's name as their version, and programs linked to them ask for that.
fn write_versions(writer: &mut Writer, name: &str, own_name: StringId) {
    writer.write_null_gnu_versym();
    writer.write_align_gnu_verdef();
    for (index, flags) in [(1, elf::VER_FLG_BASE), (2, Default::default())] {
        writer.write_gnu_verdef(&Verdef {
            version: elf::VER_DEF_CURRENT,
            flags,
            index: elf::VersionIndex(index),
            aux_count: 1,
            name: writer.dynamic_string_offset(Some(own_name)),
            hash: elf::hash(name.as_bytes()),
        });
    }
}

fn write_dynamic_table(
    writer: &mut Writer,
    layout: &Layout,
    own_name: StringId,
    needed: StringId,
) -> write::Result<()> {
    writer.write_align_dynamic();
    writer.write_dynamic_string(elf::DT_SONAME, own_name)?;
    writer.write_dynamic_string(elf::DT_NEEDED, needed)?;
    for (tag, value) in [
        (elf::DT_SYMTAB, layout.symbols),
        (elf::DT_STRTAB, layout.strings),
        (elf::DT_STRSZ, layout.strings_size),
        (elf::DT_VERSYM, layout.symbol_versions),
        (elf::DT_VERDEF, layout.versions),
        (elf::DT_VERDEFNUM, 2),
        (elf::DT_NULL, 0),
    ] {
        writer.write_dynamic(tag, value)?;
    }
    Ok(())
}

fn write_section_headers(writer: &mut Writer, layout: &Layout) {
    writer.write_shstrtab();
    writer.write_null_section_header();
    writer.write_dynsym_section_header(layout.symbols, 1);
    writer.write_dynstr_section_header(layout.strings);
    writer.write_gnu_versym_section_header(layout.symbol_versions);
    writer.write_gnu_verdef_section_header(layout.versions);
    writer.write_dynamic_section_header(layout.dynamic);
    writer.write_shstrtab_section_header();
}
