//! A shared library with nothing in it but a name and a need for another.
//!
//! Once it is loaded, the loader answers every request for that name with it, and finds the symbols in the other.

use std::error::Error;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use object::read::elf::FileHeader as _;
use object::write::elf::{FileHeader, ProgramHeader, Verdef, Writer};
use object::{Endianness, elf};

const DYNAMIC_ENTRIES: usize = 9;
const LARGEST_PAGE: u64 = 0x10000;

/// `real` is the path of the library whose bytes are `model`.
pub fn library(model: &[u8], name: &str, real: &Path) -> Result<Vec<u8>, Box<dyn Error + Send + Sync>> {
    let model = elf::FileHeader64::<Endianness>::parse(model)?;
    let (endian, mut bytes) = (model.endian()?, Vec::new());
    let mut writer = Writer::new(endian, true, &mut bytes);
    let own_name = writer.add_dynamic_string(name.as_bytes());
    let needed = writer.add_dynamic_string(real.as_os_str().as_bytes());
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

    writer.write_file_header(&FileHeader {
        os_abi: elf::ELFOSABI_NONE,
        abi_version: 0,
        e_type: elf::ET_DYN,
        e_machine: model.e_machine(endian),
        e_entry: 0,
        e_flags: model.e_flags(endian),
    })?;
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
    writer.write_null_dynamic_symbol();
    writer.write_dynstr();
    writer.write_null_gnu_versym();
    // NVIDIA's symbols have the library's name as their version, and programs linked to them ask for that.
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
    writer.write_align_dynamic();
    writer.write_dynamic_string(elf::DT_SONAME, own_name)?;
    writer.write_dynamic_string(elf::DT_NEEDED, needed)?;
    for (tag, value) in [
        (elf::DT_SYMTAB, symbols),
        (elf::DT_STRTAB, strings),
        (elf::DT_STRSZ, strings_size),
        (elf::DT_VERSYM, symbol_versions),
        (elf::DT_VERDEF, versions),
        (elf::DT_VERDEFNUM, 2),
        (elf::DT_NULL, 0),
    ] {
        writer.write_dynamic(tag, value)?;
    }
    writer.write_shstrtab();
    writer.write_null_section_header();
    writer.write_dynsym_section_header(symbols, 1);
    writer.write_dynstr_section_header(strings);
    writer.write_gnu_versym_section_header(symbol_versions);
    writer.write_gnu_verdef_section_header(versions);
    writer.write_dynamic_section_header(dynamic);
    writer.write_shstrtab_section_header();
    Ok(bytes)
}
