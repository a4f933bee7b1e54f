//! Lays out a module's variables, but for the shared ones.

use warpsmith_base::Diagnostic;
use warpsmith_ir::{Global, GlobalId, Linkage, Module, SymbolId, Type};

/// A segment is written out whole, zeros too.
const MOST_BYTES: u64 = 256 << 20;

/// The word above the offset, in a wide pointer to this memory.
pub(super) fn tag(space: Type) -> u32 {
    match space {
        Type::SharedPtr => 1,
        Type::LocalPtr => 2,
        Type::ParamPtr => 3,
        Type::ConstantPtr => 4,
        _ => 0,
    }
}

pub struct Symbol {
    pub global: GlobalId,
    pub offset: u32,
}

#[derive(Default)]
pub struct Segment {
    pub bytes: Vec<u8>,
    pub symbols: Vec<Symbol>,
    /// The offsets of the words that the address of [`Data::variables`] must be added to.
    pub relocations: Vec<u32>,
}

#[derive(Default)]
pub struct Data {
    /// What no kernel writes. It travels with the code.
    pub constants: Segment,
    /// What must be put in global memory.
    pub variables: Segment,
    /// For each global that is in one of those: `ConstantPtr` or `GlobalPtr`, and its offset.
    places: Vec<Option<(Type, u32)>>,
}

impl Data {
    pub fn new(module: &Module, target: &str) -> Result<Data, Diagnostic> {
        let refuse = |global: &Global, what: &str| {
            Diagnostic::error(
                global.span,
                format!("the variable `{}` {what}, which is not supported on {target}", global.name),
            )
        };
        let mut data = Data::default();
        for (id, global) in &module.globals {
            if global.space == Type::SharedPtr {
                data.places.push(None);
                continue;
            }
            if global.linkage == Linkage::External || global.is_managed {
                return Err(refuse(global, if global.is_managed { "is managed" } else { "is defined elsewhere" }));
            }
            let space = if global.is_immutable { Type::ConstantPtr } else { global.space };
            let segment = data.segment(space);
            let start = (segment.bytes.len() as u64).next_multiple_of(global.align.max(4).into());
            if start.saturating_add(global.size) > MOST_BYTES {
                return Err(refuse(global, "takes the module's variables past 256 MiB"));
            }
            segment.bytes.resize(start as usize, 0);
            segment.bytes.extend(&global.data);
            segment.bytes.resize((start + global.size).next_multiple_of(4) as usize, 0);
            segment.symbols.push(Symbol { global: id, offset: start as u32 });
            data.places.push(Some((space, start as u32)));
        }
        for (id, global) in &module.globals {
            for relocation in &global.relocations {
                let pointee =
                    if let SymbolId::Global(pointee) = relocation.target { data.place(pointee) } else { None };
                let (Some((space, start)), Some((pointee_space, offset))) = (data.place(id), pointee) else {
                    return Err(refuse(global, "holds the address of a function or of shared memory"));
                };
                let (segment, at) = (data.segment(space), start + relocation.offset as u32);
                let words = [offset.wrapping_add(relocation.addend as u32), tag(pointee_space)].map(u32::to_le_bytes);
                segment.bytes[at as usize..][..8].copy_from_slice(words.as_flattened());
                segment.relocations.extend((pointee_space == Type::GlobalPtr).then_some(at));
            }
        }
        Ok(data)
    }

    fn segment(&mut self, space: Type) -> &mut Segment {
        if space == Type::ConstantPtr { &mut self.constants } else { &mut self.variables }
    }

    pub(super) fn place(&self, global: GlobalId) -> Option<(Type, u32)> {
        self.places.get(global.0 as usize).copied().flatten()
    }
}
