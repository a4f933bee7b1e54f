//! The statements of inline PTX that mean the same on any GPU: reading a special register, and converting a float.

use warpsmith_ir::{InlineAsm, Inst, Mode, Op, SpecialRegister, Type, Value};

use super::Expander;

fn special_register(operand: &str) -> Option<SpecialRegister> {
    let operand = operand.strip_prefix('%')?.trim_start_matches('%');
    let name = match operand.split_once(['.', '_']).unwrap_or((operand, "")) {
        ("laneid", "") => "lane".to_owned(),
        ("lanemask", relation) => format!("lanes_{relation}"),
        ("tid", axis) => format!("{axis}_thread"),
        ("ntid", axis) => format!("{axis}_block_size"),
        ("ctaid", axis) => format!("{axis}_block"),
        ("nctaid", axis) => format!("{axis}_grid_size"),
        ("dynamic", "smem_size") => "dynamic_shared_bytes".to_owned(),
        _ => return None,
    };
    SpecialRegister::ALL.into_iter().find(|register| register.info().name == name)
}

fn float_type(name: &str) -> Option<Type> {
    match name {
        "f16" => Some(Type::F16),
        "bf16" => Some(Type::BF16),
        "f32" => Some(Type::F32),
        "f64" => Some(Type::F64),
        _ => None,
    }
}

fn rounding(name: &str) -> Option<Mode> {
    match name {
        "rn" => Some(Mode::NEAREST),
        "rz" => Some(Mode::TOWARD_ZERO),
        "rm" => Some(Mode::DOWN),
        "rp" => Some(Mode::UP),
        _ => None,
    }
}

impl Expander<'_> {
    /// The value of a statement with one output, of type `ty`, or with none.
    pub(super) fn inline_assembly(&mut self, asm: &InlineAsm, ty: Type, inputs: &[Value]) -> Option<Value> {
        let template = asm.template.trim();
        if template.is_empty() && asm.outputs.is_empty() {
            return Some(self.out.undef(Type::I32));
        }
        let is_separator = |mark: char| mark.is_whitespace() || ",;{}".contains(mark);
        let words: Vec<&str> = template.split(is_separator).filter(|word| !word.is_empty()).collect();
        let result = match (&words[..], inputs) {
            (["mov.u32" | "mov.s32" | "mov.b32", "%0", register], []) if ty == Type::I32 => {
                let register = special_register(register)?;
                self.add_inst(Inst::new(Op::Special, ty, Mode::NONE, &[]).with_immediate(register as u32))
            }
            // This is how a bf16 is widened.
            (["mov.b32", "%0", "0", "%1"], &[high]) if ty.bits() == 32 && self.out.ty(high) == Type::I16 => {
                let low = self.out.int(Type::I16, 0);
                self.emit(Op::Pack, Type::I32, Mode::NONE, &[low, high])
            }
            ([mnemonic, "%0", "%1"], &[input]) => {
                let (mode, to, from) = match mnemonic.split('.').collect::<Vec<_>>()[..] {
                    ["cvt", to, from] => (Mode::NONE, float_type(to)?, float_type(from)?),
                    ["cvt", direction, to, from] => (rounding(direction)?, float_type(to)?, float_type(from)?),
                    _ => return None,
                };
                if to == from || (to.bits(), from.bits()) != (ty.bits(), self.out.ty(input).bits()) {
                    return None;
                }
                let input = self.out.bitcast(input, from);
                self.emit(Op::FConvert, to, mode, &[input])
            }
            _ => return None,
        };
        Some(self.out.bitcast(result, ty))
    }
}
