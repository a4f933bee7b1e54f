//! Tokens to instructions, and back.

use crate::{
    Controls, Generation, Instruction, LanguageToken, LiteralToken, Opcode, OpcodeToken, Operand, RegisterKind,
    RegisterToken, RelativeToken, Space, VersionToken,
};

const RELATIVE: u32 = 1;
const BY_SOURCE: u32 = 2;
/// The bits of a sampler's control that announce a further word each. The first also announces two more sources.
const INDEXED_SAMPLER: u32 = 1 << 12;
const TEXEL_OFFSETS: u32 = 1 << 13;
/// How deeply operands may index one another.
const MOST_NESTING: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// Starts a program. Only macros may come before it.
    Header(LanguageToken, VersionToken),
    Instruction(Instruction),
}

impl Item {
    pub const COMPUTE_STAGE: u32 = 3;

    /// `il_cs_2_0`.
    pub fn compute_header() -> Item {
        Item::Header(
            LanguageToken::default(),
            VersionToken { major: 2, stage: Item::COMPUTE_STAGE, ..Default::default() },
        )
    }
}

pub fn encode(items: &[Item]) -> Vec<u32> {
    let mut tokens = Vec::new();
    for item in items {
        match item {
            Item::Header(language, version) => tokens.extend([language.encode(), version.encode()]),
            Item::Instruction(instruction) => encode_instruction(instruction, &mut tokens),
        }
    }
    tokens
}

fn encode_instruction(instruction: &Instruction, tokens: &mut Vec<u32>) {
    let Instruction { opcode, control, primary, secondary, .. } = *instruction;
    let code = opcode.numbers()[0].map_or(0, u32::from);
    let has_secondary = u32::from(secondary.is_some()) | control >> 14;
    let has_primary = u32::from(primary.is_some()) | control >> 15;
    tokens.push(OpcodeToken { number: code, control, has_secondary, has_primary }.encode());
    tokens.extend(primary.iter().chain(&secondary).chain(&instruction.leading));
    instruction.destination.iter().chain(&instruction.sources).for_each(|operand| encode_operand(operand, tokens));
    tokens.extend(instruction.words.iter().map(|&value| LiteralToken { value }.encode()));
}

fn encode_operand(operand: &Operand, tokens: &mut Vec<u32>) {
    let token = RegisterToken {
        number: operand.number.into(),
        kind: operand.kind.number(),
        has_modifier: operand.modifier.is_some().into(),
        addressing: if operand.index.is_some() { BY_SOURCE } else { RELATIVE * u32::from(operand.relative.is_some()) },
        has_dimension: operand.dimension.is_some().into(),
        has_immediate: operand.immediate.is_some().into(),
        is_extended: operand.is_extended.into(),
    };
    tokens.push(token.encode());
    tokens.extend(operand.modifier.into_iter().chain(operand.relative.map(|it| it.encode())));
    operand.index.iter().chain(&operand.dimension).for_each(|inner| encode_operand(inner, tokens));
    tokens.extend(operand.immediate);
}

/// A stream may hold several programs, each from its header to its `end`.
pub fn decode(tokens: &[u32]) -> Result<Vec<Item>, String> {
    let (mut reader, mut items) = (Reader(tokens), Vec::new());
    let (mut is_in_program, mut is_in_macro) = (false, false);
    while let Some(&first) = reader.0.first() {
        let at = tokens.len() - reader.0.len();
        let starts_macro = Some(OpcodeToken::decode(first).number as u16) == Opcode::Mdef.numbers()[0];
        let item = if is_in_program || is_in_macro || starts_macro {
            reader.instruction().map(Item::Instruction)
        } else {
            reader.header()
        };
        match item.as_ref().map_err(|cause| format!("at token {at}: {cause}"))? {
            Item::Header(..) => is_in_program = true,
            Item::Instruction(Instruction { opcode: Opcode::End, .. }) => is_in_program = false,
            Item::Instruction(Instruction { opcode, .. }) => {
                is_in_macro = starts_macro || (is_in_macro && *opcode != Opcode::Mend)
            }
        }
        items.extend(item);
    }
    if is_in_program || is_in_macro { Err("the stream stops before its `end`".to_owned()) } else { Ok(items) }
}

struct Reader<'a>(&'a [u32]);

impl Reader<'_> {
    fn take(&mut self, count: u32) -> Result<&[u32], String> {
        self.0.split_off(..count as usize).ok_or_else(|| "the stream stops inside an instruction".to_owned())
    }

    fn token(&mut self) -> Result<u32, String> {
        Ok(self.take(1)?[0])
    }

    fn token_if(&mut self, bit: u32) -> Result<Option<u32>, String> {
        Ok(self.take(bit)?.first().copied())
    }

    fn header(&mut self) -> Result<Item, String> {
        let (language, version) = (self.token()?, self.token()?);
        if !LanguageToken::is_exact(language)
            || !VersionToken::is_exact(version)
            || VersionToken::decode(version).major != 2
        {
            return Err("this is not the start of a program in version 2 of AMD IL".to_owned());
        }
        Ok(Item::Header(LanguageToken::decode(language), VersionToken::decode(version)))
    }

    fn instruction(&mut self) -> Result<Instruction, String> {
        let OpcodeToken { number: code, control, has_secondary, has_primary } = OpcodeToken::decode(self.token()?);
        let opcode = Opcode::from_number(Generation::Version2, Space::Opcodes, code);
        let opcode = opcode.ok_or_else(|| format!("the opcode {code} is not supported"))?;
        let mut instruction = Instruction { control, ..Instruction::new(opcode, None, Vec::new()) };
        if opcode.is_unmodified() {
            instruction.control |= has_secondary << 14 | has_primary << 15;
        } else {
            (instruction.primary, instruction.secondary) = (self.token_if(has_primary)?, self.token_if(has_secondary)?);
        }
        let (mut sources, mut words) = (opcode.sources(), opcode.words());
        match (opcode.holds(), instruction.primary) {
            (Controls::Count, _) => words = control,
            (Controls::Sampler, _) => {
                instruction.leading = self.take((control & (INDEXED_SAMPLER | TEXEL_OFFSETS)).count_ones())?.to_vec();
                sources += 2 * u32::from(control & INDEXED_SAMPLER != 0);
            }
            (_, Some(count)) if opcode == Opcode::DclCb => (sources, words) = (0, count),
            _ if opcode == Opcode::Comment => words = self.0.first().map_or(1, |count| count.saturating_add(1)),
            _ => {}
        }
        instruction.destination = (opcode.destinations() == 1).then(|| self.operand(0)).transpose()?;
        instruction.sources = (0..sources).map(|_| self.operand(0)).collect::<Result<_, _>>()?;
        instruction.words = self.take(words)?.to_vec();
        Ok(instruction)
    }

    fn operand(&mut self, depth: usize) -> Result<Operand, String> {
        let bits = self.token()?;
        let token = RegisterToken::decode(bits);
        if !RegisterToken::is_exact(bits) || token.addressing > BY_SOURCE || depth > MOST_NESTING {
            return Err(format!("the operand {bits:#010x} is malformed"));
        }
        let kind = RegisterKind::ALL.into_iter().find(|kind| kind.number() == token.kind);
        let kind = kind.ok_or_else(|| format!("registers of kind {} are not supported", token.kind))?;
        let modifier = self.token_if(token.has_modifier)?;
        let relative = self.token_if((token.addressing == RELATIVE).into())?.map(RelativeToken::decode);
        let mut inner = |is_there: bool| is_there.then(|| self.operand(depth + 1).map(Box::new)).transpose();
        let (index, dimension) = (inner(token.addressing == BY_SOURCE)?, inner(token.has_dimension == 1)?);
        let immediate = self.token_if(token.has_immediate)?;
        let is_extended = token.is_extended == 1;
        Ok(Operand { kind, number: token.number as u16, modifier, relative, index, dimension, immediate, is_extended })
    }
}
