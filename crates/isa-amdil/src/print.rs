//! Streams as IL text. A control or modifier that has no spelling here is shown as a number.

use crate::{Controls, Instruction, Item, Opcode, Operand};

const STAGES: [&str; 6] = ["vs", "ps", "gs", "cs", "hs", "ds"];
const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];
/// Deeper code is indented no further.
const MOST_INDENTS: usize = 32;

fn pick(names: &[&'static str], index: u32) -> &'static str {
    names.get(index as usize).copied().unwrap_or("?")
}

fn flags(flags: &[(u32, &str)]) -> String {
    flags.iter().filter(|flag| flag.0 != 0).map(|flag| flag.1).collect()
}

impl Operand {
    fn register(&self) -> String {
        let number = if self.kind.is_numbered() { self.number.to_string() } else { String::new() };
        let relative = self.relative.map(|it| format!("a{}.{}", it.register, pick(&COMPONENTS, it.component)));
        let terms = relative.into_iter().chain(self.index.as_ref().map(|index| index.as_source()));
        let terms: Vec<_> = terms.chain(self.immediate.map(|immediate| immediate.to_string())).collect();
        let element = if terms.is_empty() { String::new() } else { format!("[{}]", terms.join("+")) };
        let dimension = self.dimension.as_ref().map_or(String::new(), |inner| format!("[{}]", inner.as_source()));
        format!("{}{number}{element}{dimension}", self.kind.prefix())
    }

    fn as_destination(&self) -> String {
        let actions = self.destination_modifier().actions().into_iter().zip(COMPONENTS);
        match actions.map(|(action, letter)| pick(&["_", letter, "0", "1"], action)).collect::<String>().as_str() {
            "xyzw" => self.register(),
            mask => format!("{}.{mask}", self.register()),
        }
    }

    fn as_source(&self) -> String {
        let modifier = self.source_modifier();
        let letters = modifier.selectors().map(|selector| pick(&["x", "y", "z", "w", "0", "1"], selector));
        let swizzle = match letters {
            ["x", "y", "z", "w"] => String::new(),
            [first, ..] if letters == [first; 4] => format!(".{first}"),
            _ => format!(".{}", letters.concat()),
        };
        let negated = flags(&[0, 1, 2, 3].map(|index| (modifier.negated >> index & 1, COMPONENTS[index])));
        let negation = format!("_neg({negated})");
        let divisor = format!("_divcomp({})", pick(&["", "y", "z", "w"], modifier.divisor));
        let suffixes = flags(&[
            (modifier.inverts, "_invert"),
            (modifier.biases, "_bias"),
            (modifier.doubles, "_x2"),
            (modifier.takes_sign, "_sign"),
            (modifier.divisor, &divisor),
            (modifier.is_absolute, "_abs"),
            (modifier.negated, &negation),
            (modifier.clamps, "_sat"),
        ]);
        format!("{}{swizzle}{suffixes}", self.register())
    }
}

impl Instruction {
    fn suffix(&self) -> String {
        let control = self.control;
        let (spelled, bits) = match self.opcode.holds() {
            Controls::Nothing | Controls::Other => (String::new(), 0),
            Controls::Count => (String::new(), control),
            Controls::Ieee => (flags(&[(control & 1, "_ieee")]), 1),
            Controls::ZeroRule => {
                (format!("_zeroop({})", pick(&["fltmax", "zero", "infinity", "inf_else_max"], control & 3)), 3)
            }
            Controls::Id => (format!("_id({})", control & Instruction::ID_MASK), Instruction::ID_MASK),
            Controls::Resource => (format!("_resource({})", control & Instruction::ID_MASK), Instruction::ID_MASK),
            Controls::Direction => (format!("_{}", pick(&["lo", "hi", "shi"], control & 3)), 3),
            Controls::Sampler => (format!("_resource({})_sampler({})", control & 0xff, control >> 8 & 0xf), 0xfff),
            Controls::Fences => {
                let kinds =
                    [(Self::FENCE_THREADS, "_threads"), (Self::FENCE_LDS, "_lds"), (Self::FENCE_MEMORY, "_memory")];
                (flags(&kinds.map(|(bit, name)| (control & bit, name))), 7)
            }
        };
        let rest = flags(&[(control & !bits, &format!("_control({:#x})", control & !bits))]);
        let words = self.primary.iter().chain(&self.secondary).chain(&self.leading);
        let words: String = words.map(|word| format!("_modifier({word:#x})")).collect();
        let result = self.destination.as_ref().map(Operand::destination_modifier).unwrap_or_default();
        let scale = pick(&["", "_x2", "_x4", "_x8", "_d2", "_d4", "_d8"], result.scale);
        format!("{spelled}{rest}{words}{scale}{}", flags(&[(result.clamps, "_sat")]))
    }

    pub fn text(&self) -> String {
        if let Some(remark) = self.remark() {
            return format!(";{}", remark.replace(char::is_control, " "));
        }
        let hexadecimal = |words: &[u32]| words.iter().map(|word| format!("0x{word:08X}")).collect::<Vec<_>>();
        let words = match self.opcode {
            Opcode::DclCb if self.sources.is_empty() => {
                return format!("dcl_cb icb[{}], {}", self.words.len() / 4, hexadecimal(&self.words).join(", "));
            }
            Opcode::DclLiteral => hexadecimal(&self.words),
            Opcode::DclLds => self.words.iter().map(|size| format!("({size})")).collect(),
            _ => self.words.iter().map(u32::to_string).collect(),
        };
        let operands =
            self.destination.iter().map(Operand::as_destination).chain(self.sources.iter().map(Operand::as_source));
        let operands: Vec<_> = operands.chain(words).collect();
        format!("{}{} {}", self.opcode.mnemonic(), self.suffix(), operands.join(", ")).trim_end().to_owned()
    }
}

pub fn print(items: &[Item]) -> String {
    use Opcode::*;
    let (mut text, mut depth) = (String::new(), 0usize);
    for item in items {
        match item {
            Item::Header(_, version) => {
                text += &format!("il_{}_{}_{}\n", pick(&STAGES, version.stage), version.major, version.minor)
            }
            Item::Instruction(instruction) => {
                let opcode = instruction.opcode;
                depth = depth.saturating_sub(matches!(opcode, Else | Endif | Endloop | Endswitch).into());
                text += &format!("{:1$}{2}\n", "", 4 * depth.min(MOST_INDENTS), instruction.text());
                depth += usize::from(matches!(opcode, IfLogicalz | IfLogicalnz | Else | Whileloop | Switch));
            }
        }
    }
    text
}
