//! A module's kernels and variables, laid out in sections, to be written as an ELF file or as assembly.

mod assembly;
mod elf;
mod metadata;

use warpsmith_base::Diagnostic;
use warpsmith_ir::{Global, GlobalId, Linkage, Module, Target, Type};
use warpsmith_isa_gcn::{Descriptor, Feature, Inst, Opcode, Processor, encode};

use crate::Resources;
use crate::finish::Link;
use crate::kernel::Kernel;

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

struct Variable<'a> {
    global: &'a Global,
    section: Section,
    offset: u64,
}

pub struct CodeObject<'a> {
    processor: Processor,
    kernels: Vec<Kernel<'a>>,
    /// For each of the module's variables. Shared and external ones have no place here.
    variables: Vec<Option<Variable<'a>>>,
    /// For each [`Section`].
    sizes: [u64; 3],
    /// The greatest alignment of any of those.
    align: u64,
}

impl<'a> CodeObject<'a> {
    pub(crate) fn new(
        module: &'a Module,
        processor: Processor,
        kernels: Vec<Kernel<'a>>,
    ) -> Result<CodeObject<'a>, Diagnostic> {
        let (mut sizes, mut align) = ([(kernels.len() * Descriptor::BYTES) as u64, 0, 0], Descriptor::BYTES as u64);
        let mut variables = Vec::with_capacity(module.globals.len());
        for global in module.globals.values() {
            let section = match () {
                () if global.is_immutable && global.relocations.is_empty() => Section::ReadOnly,
                () if global.relocations.is_empty() && global.data.iter().all(|&byte| byte == 0) => Section::Zeroed,
                () => Section::Data,
            };
            let has_place = global.space != Type::SharedPtr && global.linkage != Linkage::External;
            let offset = sizes[section as usize].next_multiple_of(global.align.into());
            if has_place {
                (sizes[section as usize], align) = (offset.saturating_add(global.size), align.max(global.align.into()));
            }
            if sizes[section as usize] > MOST_DATA_BYTES {
                return Err(Diagnostic::error(global.span, format!("variables take over {MOST_DATA_BYTES} bytes")));
            }
            variables.push(has_place.then_some(Variable { global, section, offset }));
        }
        let object = CodeObject { processor, kernels, variables, sizes, align };
        object.check_variables(module).map(|()| object)
    }

    /// There is no linker to supply what is missing.
    fn check_variables(&self, module: &Module) -> Result<(), Diagnostic> {
        let refuse = |global: &Global, what: &str| {
            let (name, processor) = (&global.name, self.processor.name());
            Err(Diagnostic::error(global.span, format!("`{name}` {what}, which is not supported on {processor}")))
        };
        let in_code = self.kernels.iter().flat_map(|kernel| &kernel.listing.references);
        let mut used: Vec<GlobalId> =
            in_code.filter_map(|reference| if let Link::Low(id) = reference.link { Some(id) } else { None }).collect();
        for &Variable { global, .. } in self.variables() {
            if global.is_managed {
                return refuse(global, "is a managed variable");
            }
            for relocation in &global.relocations {
                let Target::Global(id) = relocation.target else { return refuse(global, "holds a function pointer") };
                used.push(id);
            }
        }
        let missing = used.into_iter().find(|id| self.variables[id.0 as usize].is_none());
        missing
            .map_or(Ok(()), |id| refuse(&module.globals[id], "is needed at an address that only a linker could give"))
    }

    /// Each kernel's symbol, and what it takes.
    pub fn resources(&self) -> impl Iterator<Item = (&str, Resources)> {
        self.kernels.iter().map(|kernel| (kernel.function.name.as_str(), kernel.resources))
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
