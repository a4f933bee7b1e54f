//! The way from one kernel's IR to its program, and the declarations that this starts with.

use warpsmith_base::Diagnostic;
use warpsmith_codegen::unsupported;
use warpsmith_codegen::words::{Abilities, Arguments, Data, launch_number_offset, to_words};
use warpsmith_ir::{Function, Linkage, Module, SpecialRegister, Type};
use warpsmith_isa_amdil::abi::{self, ELEMENT, MOST_ELEMENTS, Metadata, Passing};
use warpsmith_isa_amdil::{Instruction, Item, Opcode, Operand, RegisterKind};

use crate::NAME;
use crate::lower::{Lowered, lower};

const ABILITIES: Abilities = Abilities {
    name: NAME,
    has_fma: true,
    has_bit_counts: true,
    narrow_loads: &[Type::SharedPtr],
    narrow_stores: &[Type::SharedPtr],
    vector_accesses: &[Type::GlobalPtr],
};

/// Parameter memory is constant buffer 0 and then constant buffer 1.
fn special_offset(register: SpecialRegister) -> Option<u32> {
    launch_number_offset(register, [abi::GRID_SIZE, abi::BLOCK_SIZE, abi::GLOBAL_OFFSET, abi::DIMENSIONS])
}

pub fn compile(module: &Module, kernel: &Function, data: &Data) -> Result<Vec<Item>, Diagnostic> {
    let refuse = |cause: &str| Diagnostic::error(kernel.span, format!("`{}` {cause}", kernel.name));
    if kernel.attributes.stage.is_some() {
        return Err(refuse("is a shader, and amdil takes only kernels"));
    }
    if let Some(symbol) = data.variables.symbols.first() {
        let global = &module.globals[symbol.global];
        return Err(Diagnostic::error(
            global.span,
            format!("`{}` can change, and amdil has no variables in global memory", global.name),
        ));
    }
    let mut metadata = Metadata { name: kernel.name.clone(), ..Metadata::default() };
    for param in &kernel.signature.params {
        metadata.push(match param.bytes {
            Some(layout) => Passing::Value(layout.size),
            None if param.ty == Type::SharedPtr => Passing::LocalPointer,
            None if param.ty.is_pointer() => Passing::GlobalPointer,
            None => Passing::Value(param.ty.bytes()),
        });
    }
    let offsets: Vec<_> = metadata.arguments.iter().map(|argument| abi::LAUNCH_BYTES + argument.offset).collect();
    let arguments = Arguments { offsets: &offsets, special: &special_offset, variables: None };
    let words = to_words(module, kernel, data, ABILITIES, Some(arguments))?;
    let lowered = lower(&words).map_err(|value| unsupported(module, kernel, &words.body, value, NAME))?;

    let argument_elements = metadata.arguments.last().map_or(0, |last| last.end().div_ceil(ELEMENT));
    let constants = if lowered.reads_constants { &data.constants.bytes[..] } else { &[] };
    let limits = [
        (argument_elements.into(), MOST_ELEMENTS, "has over 64 KiB of arguments"),
        (
            constants.len() as u64,
            MOST_ELEMENTS * ELEMENT,
            "reads the module's constants, of which there are over 64 KiB",
        ),
        (words.private_bytes / 4, MOST_ELEMENTS, "needs over 16 KiB of local memory for each thread"),
        (words.shared_bytes, abi::LDS_BYTES, "has over 32 KiB of shared memory"),
        (
            lowered.registers.max(lowered.literals.len() / 4) as u64,
            u16::MAX.into(),
            "needs more registers than AMD IL can number",
        ),
    ];
    if let Some((_, _, cause)) = limits.iter().find(|(wanted, most, _)| *wanted > u64::from(*most)) {
        return Err(refuse(cause));
    }
    metadata.lds_bytes = words.shared_bytes as u32;
    let has_dynamic_lds = metadata.arguments.iter().any(|argument| argument.passing == Passing::LocalPointer)
        || module.globals.values().any(|global| global.space == Type::SharedPtr && global.linkage == Linkage::External);
    let sizes = Sizes {
        argument_elements,
        lds_bytes: if has_dynamic_lds { abi::LDS_BYTES } else { metadata.lds_bytes },
        private_words: words.private_bytes as u32 / 4,
    };
    let comments = metadata.comments().into_iter().map(|text| Instruction::comment(&text));
    let declarations = declarations(kernel, sizes, constants, &lowered);
    let instructions =
        comments.chain(declarations).chain(lowered.code).chain([Instruction::new(Opcode::End, None, Vec::new())]);
    Ok(std::iter::once(Item::compute_header()).chain(instructions.map(Item::Instruction)).collect())
}

struct Sizes {
    argument_elements: u32,
    lds_bytes: u32,
    private_words: u32,
}

fn declarations(kernel: &Function, sizes: Sizes, constants: &[u8], lowered: &Lowered) -> Vec<Instruction> {
    let plain =
        |opcode, control, words: &[u32]| Instruction { control, ..Instruction::with_words(opcode, Vec::new(), words) };
    let array = |opcode, kind, number, length: u32| {
        (length > 0).then(|| Instruction::new(opcode, None, vec![Operand::new(kind, number).at(None, length)]))
    };
    let most_threads = kernel.attributes.max_threads.unwrap_or(abi::MOST_BLOCK_THREADS).min(abi::MOST_BLOCK_THREADS);
    let mut all = vec![match kernel.attributes.block_shape {
        Some(shape) => plain(Opcode::DclNumThreadPerGroup, 3, &shape),
        None => plain(Opcode::DclMaxThreadPerGroup, 0, &[most_threads]),
    }];
    all.push(plain(Opcode::DclRawUav, abi::GLOBAL_UAV, &[]));
    all.extend((sizes.lds_bytes > 0).then(|| plain(Opcode::DclLds, abi::LDS_ID, &[sizes.lds_bytes])));
    all.extend(array(Opcode::DclCb, RegisterKind::ConstantBuffer, 0, abi::LAUNCH_BYTES / ELEMENT));
    all.extend(array(Opcode::DclCb, RegisterKind::ConstantBuffer, 1, sizes.argument_elements));
    all.extend(array(Opcode::DclIndexedTempArray, RegisterKind::IndexedTemporary, 0, sizes.private_words));
    if !constants.is_empty() {
        let mut words: Vec<u32> = constants.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        words.resize(words.len().next_multiple_of(4), 0);
        all.push(Instruction { primary: Some(words.len() as u32), ..plain(Opcode::DclCb, 0, &words) });
    }
    all.extend((0..).zip(lowered.literals.chunks(4)).map(|(number, literals)| {
        let words = [0, 1, 2, 3].map(|component| literals.get(component).copied().unwrap_or(0));
        Instruction::with_words(Opcode::DclLiteral, vec![Operand::new(RegisterKind::Literal, number)], &words)
    }));
    all
}
