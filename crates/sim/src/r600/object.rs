//! Reads an ELF file as Mesa does: the code, a configuration for each function, and relocations.

use object::elf::{EM_AMDGPU, FileHeader32};
use object::read::elf::{ElfFile32, FileHeader};
use object::{LittleEndian, Object as _, ObjectSection, ObjectSymbol, RelocationTarget, SymbolKind};
use warpsmith_isa_r600::abi::{CONFIG_SECTION, Config, LAUNCH_SECTION, Launching};
use warpsmith_isa_r600::{Processor, Program};

type File<'a> = ElfFile32<'a, LittleEndian>;

pub struct Function {
    pub name: String,
    pub config: Config,
    /// LLVM's files have none.
    pub launching: Option<Launching>,
    pub program: Program,
}

/// A section's contents.
#[derive(Clone, Default)]
pub struct Segment {
    pub bytes: Vec<u8>,
    /// The offsets of the dwords that the address of `.data` must be added to.
    data_pointers: Vec<usize>,
}

impl Segment {
    pub fn relocated(&self, data_address: u32) -> Vec<u8> {
        let mut bytes = self.bytes.clone();
        self.data_pointers.iter().for_each(|&offset| add_to_dword(&mut bytes, offset, data_address));
        bytes
    }
}

fn add_to_dword(bytes: &mut [u8], offset: usize, addend: u32) {
    if let Some(dword) = bytes.get_mut(offset..).and_then(<[u8]>::first_chunk_mut) {
        *dword = u32::from_le_bytes(*dword).wrapping_add(addend).to_le_bytes();
    }
}

pub struct Object {
    pub processor: Processor,
    pub functions: Vec<Function>,
    pub text: Segment,
    pub data: Segment,
}

fn malformed(cause: object::Error) -> String {
    format!("the ELF file is malformed: {cause}")
}

fn segment(file: &File, name: &str) -> Result<Segment, String> {
    let Some(section) = file.section_by_name(name) else { return Ok(Segment::default()) };
    let mut segment = Segment { bytes: section.data().map_err(malformed)?.to_vec(), data_pointers: Vec::new() };
    for (offset, relocation) in section.relocations() {
        let RelocationTarget::Symbol(index) = relocation.target() else { continue };
        let symbol = file.symbol_by_index(index).map_err(malformed)?;
        let Some(home) = symbol.section_index() else {
            return Err(format!("`{}` is not defined", symbol.name().map_err(malformed)?));
        };
        add_to_dword(&mut segment.bytes, offset as usize, symbol.address() as u32);
        if file.section_by_index(home).and_then(|home| home.name()).map_err(malformed)? == ".data" {
            segment.data_pointers.push(offset as usize);
        }
    }
    Ok(segment)
}

fn dwords(file: &File, name: &str) -> Result<Vec<u32>, String> {
    Ok(segment(file, name)?.bytes.as_chunks().0.iter().map(|&dword| u32::from_le_bytes(dword)).collect())
}

impl Object {
    pub fn parse(bytes: &[u8]) -> Result<Object, String> {
        let file = File::parse(bytes).map_err(|_| "this is not an ELF file for the R600 family".to_owned())?;
        let header: &FileHeader32<_> = file.elf_header();
        let is_named = |processor: &Processor| processor.machine() == header.e_flags(LittleEndian).0;
        let processor =
            Processor::ALL.into_iter().find(is_named).filter(|_| header.e_machine(LittleEndian) == EM_AMDGPU);
        let processor = processor.ok_or("this ELF file is not for a processor of the R600 family")?;

        let (text, data) = (segment(&file, ".text")?, segment(&file, ".data")?);
        let (configs, launchings) = (dwords(&file, CONFIG_SECTION)?, dwords(&file, LAUNCH_SECTION)?);
        let (mut configs, mut launchings) = (&configs[..], &launchings[..]);
        let mut symbols: Vec<_> = file.symbols().filter(|it| it.kind() == SymbolKind::Text && it.size() > 0).collect();
        symbols.sort_by_key(ObjectSymbol::address);
        symbols.dedup_by_key(|symbol| symbol.address());
        let mut functions = Vec::new();
        for symbol in symbols {
            let name = symbol.name().map_err(malformed)?.to_owned();
            let start = symbol.address() as usize;
            let code = text.bytes.get(start..start + symbol.size() as usize);
            let code = code.ok_or_else(|| format!("`{name}` is outside the section .text"))?;
            let words: Vec<_> = code.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect();
            let program =
                Program::decode(processor.generation(), &words).map_err(|cause| format!("{name}: {cause}"))?;
            let config = Config::read(processor, &mut configs);
            let config = config.ok_or_else(|| format!("{CONFIG_SECTION} has nothing for `{name}`"))?;
            functions.push(Function { name, config, launching: Launching::read(&mut launchings), program });
        }
        Ok(Object { processor, functions, text, data })
    }
}
