//! A module's code and variables, laid out in sections, to be written as an ELF file or as assembly.

mod assembly;
mod elf;
mod metadata;

use warpsmith_base::Diagnostic;
use warpsmith_ir::{FunctionId, Global, GlobalId, Linkage, Module, SymbolId, Type, placement_alignment};
use warpsmith_isa_gcn::{Descriptor, Feature, Inst, Opcode, Processor, encode};

use crate::Resources;
use crate::finish::Link;
use crate::kernel::Kernel;
use crate::routine::Routine;

/// The hardware starts kernels only at multiples of this.
const KERNEL_ALIGN: usize = 256;
/// Offsets between code and data are 32 bits in files that linkers write, and initial values are held whole.
const MOST_DATA_BYTES: u64 = 1 << 31;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    /// It starts with the kernels' descriptors.
    ReadOnly,
    Data,
    Zeroed,
}

impl Section {
    fn of(global: &Global) -> Section {
        if !global.relocations.is_empty() {
            Section::Data
        } else if global.is_immutable {
            Section::ReadOnly
        } else if global.data.iter().all(|&byte| byte == 0) {
            Section::Zeroed
        } else {
            Section::Data
        }
    }
}

struct Variable<'a> {
    global: &'a Global,
    section: Section,
    offset: u64,
}

pub struct CodeObject<'a> {
    module: &'a Module,
    processor: Processor,
    /// In the order of their functions.
    routines: Vec<Routine<'a>>,
    kernels: Vec<Kernel>,
    /// Those of `printf`.
    formats: Vec<String>,
    /// The symbols of other modules that code uses. Each has eight bytes at the start of the data, for its address.
    imports: Vec<SymbolId>,
    /// For each of the module's variables. Shared and external ones have no place here.
    variables: Vec<Option<Variable<'a>>>,
    /// For each [`Section`].
    sizes: [u64; 3],
    /// The greatest alignment of any of those.
    align: u64,
}

/// Whether another module defines a symbol.
pub fn is_external(module: &Module, symbol: SymbolId) -> bool {
    match symbol {
        SymbolId::Function(id) => !module.functions[id].is_defined(),
        SymbolId::Global(id) => module.globals[id].linkage == Linkage::External,
    }
}

impl<'a> CodeObject<'a> {
    pub(crate) fn new(
        module: &'a Module,
        processor: Processor,
        routines: Vec<Routine<'a>>,
        kernels: Vec<Kernel>,
        formats: Vec<String>,
    ) -> Result<CodeObject<'a>, Diagnostic> {
        let mut imports = Vec::new();
        for reference in routines.iter().flat_map(|routine| &routine.listing.references) {
            if let Link::Low(symbol) = reference.link
                && is_external(module, symbol)
                && !imports.contains(&symbol)
            {
                imports.push(symbol);
            }
        }
        let mut sizes = [kernels.len() * Descriptor::BYTES, 8 * imports.len(), 0].map(|bytes| bytes as u64);
        let mut align = Descriptor::BYTES as u64;
        let mut variables = Vec::with_capacity(module.globals.len());
        for global in module.globals.values() {
            let section = Section::of(global);
            let has_place = global.space != Type::SharedPtr && global.linkage != Linkage::External;
            let offset =
                sizes[section as usize].next_multiple_of(placement_alignment(global.size, global.align).into());
            if has_place {
                (sizes[section as usize], align) = (offset.saturating_add(global.size), align.max(global.align.into()));
            }
            if sizes[section as usize] > MOST_DATA_BYTES {
                return Err(Diagnostic::error(global.span, format!("variables take over {MOST_DATA_BYTES} bytes")));
            }
            variables.push(has_place.then_some(Variable { global, section, offset }));
        }
        let object = CodeObject { module, processor, routines, kernels, formats, imports, variables, sizes, align };
        object.variables().try_for_each(|variable| object.check_variable(variable.global))?;
        Ok(object)
    }

    fn check_variable(&self, global: &Global) -> Result<(), Diagnostic> {
        let is_shared =
            |target| matches!(target, SymbolId::Global(id) if self.module.globals[id].space == Type::SharedPtr);
        let what = if global.is_managed {
            "is a managed variable"
        } else if global.relocations.iter().any(|relocation| is_shared(relocation.target)) {
            "starts with an address in shared memory"
        } else {
            return Ok(());
        };
        let (name, processor) = (&global.name, self.processor.name());
        Err(Diagnostic::error(global.span, format!("`{name}` {what}, which is not supported on {processor}")))
    }

    /// Each kernel's symbol, and what it takes.
    pub fn resources(&self) -> impl Iterator<Item = (&str, Resources)> {
        self.kernels.iter().map(|kernel| (self.routines[kernel.routine].function.name.as_str(), kernel.resources))
    }

    fn name_of(&self, symbol: SymbolId) -> &'a str {
        match symbol {
            SymbolId::Function(id) => &self.module.functions[id].name,
            SymbolId::Global(id) => &self.module.globals[id].name,
        }
    }

    fn routine_index(&self, id: FunctionId) -> usize {
        self.routines.partition_point(|routine| routine.id < id)
    }

    fn variables(&self) -> impl Iterator<Item = &Variable<'a>> {
        self.variables.iter().flatten()
    }

    fn variable(&self, id: GlobalId) -> &Variable<'a> {
        self.variables[id.0 as usize].as_ref().expect("every variable that is used has a place")
    }

    fn word_of(&self, opcode: Opcode) -> u32 {
        let mut words = Vec::new();
        encode(&Inst::new(opcode, &[], &[]), self.processor, &mut words).expect("it has no operands");
        words[0]
    }

    /// The word that follows the last kernel, and how many times. The instruction cache reads ahead.
    fn code_padding(&self) -> (u32, usize) {
        if self.processor.has(Feature::Gfx10) {
            (self.word_of(Opcode::SCodeEnd), 96)
        } else {
            (self.word_of(Opcode::SNop), 256)
        }
    }

    fn target_name(&self) -> String {
        format!("amdgcn-amd-amdhsa--{}", self.processor.name())
    }
}
