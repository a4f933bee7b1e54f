//! Inline AMD assembly: comments, waits, and arithmetic on the statement's operands and on numbers.
//!
//! An instruction's result takes the place of the operand that it names, so the text needs no register of its own.

use warpsmith_ir::{AsmConstraint, Type, Value};
use warpsmith_isa_gcn::{Element, Info, Opcode, OperandKind, Trait, Unit};

use super::Lowering;
use super::source::Source;

/// What reaches beyond an instruction's plain operands.
const SPECIAL_TRAITS: [Trait; 12] = [
    Trait::ReadsScc,
    Trait::ReadsVcc,
    Trait::ReadsExec,
    Trait::WritesExec,
    Trait::ReadsM0,
    Trait::WritesM0,
    Trait::KeepsRest,
    Trait::Immediate,
    Trait::CarryOut,
    Trait::Permute,
    Trait::Mfma,
    Trait::Wmma,
];

fn is_plain_arithmetic(info: &Info) -> bool {
    let is_plain = |kind| !matches!(kind, OperandKind::Literal | OperandKind::Agpr | OperandKind::Accumulator);
    matches!(info.unit, Unit::Scalar | Unit::Vector)
        && info.tied.is_none()
        && info.dst[0].kind != OperandKind::None
        && !SPECIAL_TRAITS.iter().any(|&special| info.has(special))
        && info.dst.iter().chain(&info.src).all(|operand| is_plain(operand.kind))
}

fn integer(text: &str) -> Option<i64> {
    text.strip_prefix("0x").map_or(text.parse(), |digits| i64::from_str_radix(digits, 16)).ok()
}

fn operand_index(text: &str) -> Option<usize> {
    text.strip_prefix('%')?.parse().ok()
}

fn source_operand(text: &str, element: Element, operands: &[Source]) -> Option<Source> {
    let float = || match (text.parse::<f64>().ok()?, element) {
        (value, Element::F64) => Some(value.to_bits() as i64),
        (value, _) => (element.bits() == 32).then_some((value as f32).to_bits().into()),
    };
    let modified = |inner: &str| source_operand(inner, element, operands).filter(|_| element.is_float());
    if let Some(bits) = integer(text).or_else(float) {
        Some(Source::integer(bits))
    } else if let Some(inner) = text.strip_prefix('-') {
        modified(inner).map(Source::negated)
    } else if let Some(inner) = text.strip_prefix('|').and_then(|rest| rest.strip_suffix('|')) {
        modified(inner).map(Source::magnitude)
    } else {
        operands.get(operand_index(text)?).copied()
    }
}

impl Lowering<'_> {
    /// `None` if the text has more than this module knows.
    pub(super) fn inline_assembly(&mut self, statement: Value) -> Option<()> {
        let body = self.body;
        let asm = &self.body.asms[self.body[statement].immediate() as usize];
        let is_amd = |constraint: &AsmConstraint| match *constraint {
            AsmConstraint::Register(letter) => "vsr".contains(letter),
            _ => true,
        };
        let mut values = body.results(statement).chain(body.operands(statement).iter().copied());
        if !asm.outputs.iter().chain(&asm.inputs).all(is_amd) || values.any(|value| body.ty(value) == Type::I1) {
            return None;
        }
        let mut operands = vec![Source::integer(0); asm.outputs.len()];
        for (&constraint, &input) in asm.inputs.iter().zip(body.operands(statement)) {
            let source = self.source(input);
            operands.push(self.unmodified(source));
            if let AsmConstraint::Tied(output) = constraint {
                operands[output as usize] = operands[operands.len() - 1];
            }
        }
        for line in asm.template.lines() {
            let code = line.split(';').next()?.split("//").next()?.trim();
            if !code.is_empty() {
                self.assemble(code, &mut operands)?;
            }
        }
        body.results(statement).zip(operands).for_each(|(result, source)| self.define(result, source));
        Some(())
    }

    fn assemble(&mut self, code: &str, operands: &mut [Source]) -> Option<()> {
        let (mnemonic, rest) = code.split_once(char::is_whitespace).unwrap_or((code, ""));
        let name = mnemonic.trim_end_matches("_e32").trim_end_matches("_e64");
        let processor = self.processor;
        // Waiting for more than was asked is always right.
        if name.starts_with("s_wait") {
            self.drain();
            return Some(());
        }
        let is_named = |opcode: &Opcode| [opcode.mnemonic(processor), opcode.name()].contains(&name);
        let opcode = Opcode::ALL.into_iter().filter(|opcode| opcode.exists_on(processor)).find(is_named)?;
        let info = opcode.info();
        let texts = rest.split(',').map(str::trim).collect::<Vec<_>>();
        match opcode {
            Opcode::SBarrier => self.barrier(),
            Opcode::SNop | Opcode::SSleep | Opcode::SSetprio => {
                self.code.push(opcode, &[], &[]).inst.offset = i16::try_from(integer(texts[0])?).ok()?.into();
            }
            _ if is_plain_arithmetic(info) && texts.len() == 1 + info.source_count() => {
                let mut sources = Vec::new();
                for (text, wanted) in texts[1..].iter().zip(&info.src) {
                    let source = source_operand(text, wanted.element, operands)?;
                    let words = usize::from(wanted.dwords_on(processor));
                    sources.push(Some(source).filter(|source| source.used_words().len() >= words)?);
                }
                let result = self.compute(opcode, &sources);
                let written = operands.get_mut(operand_index(texts[0])?)?;
                *written = Source { words: [result.words[0], result.words[1].or(written.words[1])], ..result };
            }
            _ => return None,
        }
        Some(())
    }
}
