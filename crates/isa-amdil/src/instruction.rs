//! Instructions and their operands.

use crate::{DestinationModifier, Opcode, RegisterKind, RelativeToken, SourceModifier};

/// A destination or a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operand {
    pub kind: RegisterKind,
    pub number: u16,
    /// The bits of a [`DestinationModifier`] or of a [`SourceModifier`].
    pub modifier: Option<u32>,
    pub relative: Option<RelativeToken>,
    /// A source whose x is added to the immediate.
    pub index: Option<Box<Operand>>,
    pub dimension: Option<Box<Operand>>,
    pub immediate: Option<u32>,
    pub is_extended: bool,
}

impl Operand {
    pub fn new(kind: RegisterKind, number: u16) -> Operand {
        Operand {
            kind,
            number,
            modifier: None,
            relative: None,
            index: None,
            dimension: None,
            immediate: None,
            is_extended: false,
        }
    }

    /// An element of an array.
    pub fn at(self, index: Option<Operand>, immediate: u32) -> Operand {
        Operand {
            immediate: Some(immediate).filter(|&it| it != 0 || index.is_none()),
            index: index.map(Box::new),
            ..self
        }
    }

    /// As a source that has one of its components in all four.
    pub fn component(self, component: u32) -> Operand {
        let modifier = SourceModifier::selecting([component; 4]);
        Operand { modifier: Some(modifier.encode()), ..self }
    }

    /// As a destination that writes the components of a mask.
    pub fn masked(self, mask: u32) -> Operand {
        Operand { modifier: Some(DestinationModifier::writing(mask).encode()), ..self }
    }

    pub fn source_modifier(&self) -> SourceModifier {
        self.modifier.map_or(SourceModifier::selecting([0, 1, 2, 3]), SourceModifier::decode)
    }

    pub fn destination_modifier(&self) -> DestinationModifier {
        self.modifier.map_or(DestinationModifier::writing(0b1111), DestinationModifier::decode)
    }
}

impl SourceModifier {
    pub const ZERO: u32 = 4;
    pub const ONE: u32 = 5;

    fn selecting([x, y, z, w]: [u32; 4]) -> SourceModifier {
        SourceModifier { swizzle: x | y << 3 | z << 6 | w << 9, ..SourceModifier::default() }
    }

    pub fn selectors(&self) -> [u32; 4] {
        [0, 3, 6, 9].map(|shift| self.swizzle >> shift & 7)
    }
}

impl DestinationModifier {
    pub const SKIP: u32 = 0;
    pub const WRITE: u32 = 1;
    pub const ZERO: u32 = 2;

    fn writing(mask: u32) -> DestinationModifier {
        let components = (0..4).fold(0, |bits, component| bits | (mask >> component & 1) << (2 * component));
        DestinationModifier { components, ..DestinationModifier::default() }
    }

    pub fn actions(&self) -> [u32; 4] {
        [0, 2, 4, 6].map(|shift| self.components >> shift & 3)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub opcode: Opcode,
    /// 14 bits, or 16 where the opcode takes no modifiers.
    pub control: u32,
    pub primary: Option<u32>,
    pub secondary: Option<u32>,
    /// What a sampler's control announces: a resource's format, and texel offsets.
    pub leading: Vec<u32>,
    pub destination: Option<Operand>,
    pub sources: Vec<Operand>,
    pub words: Vec<u32>,
}

impl Instruction {
    /// The bits of a fence's control: it waits for the group's threads, and orders LDS and global memory.
    pub const FENCE_THREADS: u32 = 1;
    pub const FENCE_LDS: u32 = 2;
    pub const FENCE_MEMORY: u32 = 4;
    /// The bits of a control that are a UAV's or an LDS's number.
    pub const ID_MASK: u32 = 0x3ff;

    pub fn new(opcode: Opcode, destination: Option<Operand>, sources: Vec<Operand>) -> Instruction {
        Instruction {
            opcode,
            control: opcode.usual_control(),
            primary: None,
            secondary: None,
            leading: Vec::new(),
            destination,
            sources,
            words: Vec::new(),
        }
    }

    pub fn with_words(opcode: Opcode, sources: Vec<Operand>, words: &[u32]) -> Instruction {
        Instruction { words: words.to_vec(), ..Instruction::new(opcode, None, sources) }
    }

    pub fn comment(text: &str) -> Instruction {
        let bytes = [text.as_bytes(), &[0; 4][text.len() % 4..]].concat();
        let text = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        let words: Vec<_> = std::iter::once(text.len() as u32).chain(text).collect();
        Instruction::with_words(Opcode::Comment, Vec::new(), &words)
    }

    /// A comment's text.
    pub fn remark(&self) -> Option<String> {
        let words = self.words.get(1..).filter(|_| self.opcode == Opcode::Comment)?;
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}
