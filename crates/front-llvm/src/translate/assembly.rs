//! Inline assembly: LLVM's templates and constraints as GCC's, and operands at the widths of their registers.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpsmith_ir::{AsmConstraint, InlineAsm, Type, Value};

use super::{Parts, Translator};
use crate::types::{TypeId, container};
use crate::unit::{Assembly, Operand};
use crate::{Family, Result};

/// `$0`, `${0:c}`, `$$` and `%` become `%0`, `%0`, `$` and `%%`.
fn template_of(text: &str) -> Result<String, String> {
    let (mut template, mut rest) = (String::with_capacity(text.len() + 16), text);
    while let Some(at) = memchr::memchr2(b'$', b'%', rest.as_bytes()) {
        let (sigil, after) = (rest.as_bytes()[at], &rest[at + 1..]);
        template += &rest[..at];
        let (pieces, length) = match (sigil, after.as_bytes().first()) {
            (b'%', _) => (["%%", ""], 0),
            (_, Some(b'$')) => (["$", ""], 1),
            (_, Some(b'0'..=b'9')) => (["%", ""], 0),
            (_, Some(b'{')) => {
                let inside = after[1..].split_once('}').ok_or("a `${` in this inline assembly is never closed")?.0;
                let is_number = |text: &str| text.parse::<u32>().is_ok();
                let pieces = match inside.split_once(':').unwrap_or((inside, "")) {
                    ("", "uid") => ["%=", ""],
                    ("", "comment") => ["//", ""],
                    ("", "private") => ["$L__", ""],
                    (number, "" | "c" | "r" | "a") if is_number(number) => ["%", number],
                    (number, "n") if is_number(number) => ["-%", number],
                    _ => return Err(format!("`${{{}}}` is not supported in inline assembly", inside.escape_debug())),
                };
                (pieces, inside.len() + 2)
            }
            _ => return Err("a `$` in inline assembly must start an operand, or be doubled".to_owned()),
        };
        template.extend(pieces);
        rest = &after[length..];
    }
    Ok(template + rest)
}

fn constraint_of(text: &str) -> Option<AsmConstraint> {
    let code = text.trim_start_matches(['=', '&', '%']);
    match *code.as_bytes() {
        [b'n' | b'i'] => Some(AsmConstraint::Immediate),
        [letter] if letter.is_ascii_alphabetic() => Some(AsmConstraint::Register(letter.into())),
        _ => code.parse().ok().map(AsmConstraint::Tied),
    }
}

/// The integer that fills a register of a class, where the letter says how wide that is.
fn register_type(constraint: AsmConstraint) -> Option<Type> {
    match constraint {
        AsmConstraint::Register('b') => Some(Type::I1),
        AsmConstraint::Register('c' | 'h') => Some(Type::I16),
        AsmConstraint::Register('r' | 'f') => Some(Type::I32),
        AsmConstraint::Register('l' | 'd' | 'N') => Some(Type::I64),
        _ => None,
    }
}

impl Translator<'_, '_> {
    /// The one scalar in which a value goes to or from inline assembly.
    fn carrier(&self, ty: TypeId, constraint: AsmConstraint) -> Result<Type> {
        let data = &self.types[ty];
        let register = register_type(constraint).unwrap_or(container(data.bits));
        match data.bits {
            bits if data.parts == 1 && data.part.bits() == register.bits() && bits > 0 => Ok(data.part),
            bits if bits == 0 || bits > register.bits() => {
                self.unsupported("with this constraint, an operand of type", ty)
            }
            _ => Ok(register),
        }
    }

    pub(super) fn inline_assembly(
        &mut self,
        assembly: &Assembly,
        arguments: &[Operand],
        result: TypeId,
    ) -> Result<Parts> {
        let comment = if self.types.layout().family == Family::Nvptx { "//" } else { ";" };
        let is_inert =
            || assembly.template.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with(comment));
        match self.bound_assembly(assembly, arguments, result) {
            Err(fault) if is_inert() => self.unbound_assembly(assembly, arguments, result)?.ok_or(fault),
            parts => parts,
        }
    }

    /// Assembly with no instructions, such as Rust's `black_box`, needs no registers: it only keeps accesses apart, and
    /// an output is the input that shares its register. `None` if the constraints do not fit the call.
    fn unbound_assembly(
        &mut self,
        assembly: &Assembly,
        arguments: &[Operand],
        result: TypeId,
    ) -> Result<Option<Parts>> {
        let constraints = assembly.constraints.split(',').filter(|text| !text.is_empty() && !text.starts_with('~'));
        let (outputs, inputs): (Vec<&str>, Vec<&str>) =
            constraints.partition(|text| text.starts_with('=') && !text.contains('*'));
        let (leaves, mut parts) = (self.leaves(result)?, Parts::new());
        if (outputs.len(), inputs.len()) != (leaves.len(), arguments.len()) {
            return Ok(None);
        }
        let sources: FxHashMap<&str, Operand> = inputs.into_iter().zip(arguments.iter().copied()).collect();
        for (index, (output, (ty, _))) in outputs.into_iter().zip(leaves).enumerate() {
            let named = || output.find('{').and_then(|start| sources.get(&output[start..]));
            match sources.get(&*index.to_string()).or_else(named) {
                Some(&source) if self.type_of(source) != ty => return Ok(None),
                Some(&source) => parts.extend(self.fitted_operand(source)?),
                None => parts.extend(self.blank(ty, false)),
            }
        }
        let barrier = InlineAsm { template: String::new(), outputs: Vec::new(), inputs: Vec::new(), has_effect: true };
        self.out.inline_asm(barrier, &[], &[]);
        Ok(Some(parts))
    }

    fn bound_assembly(&mut self, assembly: &Assembly, arguments: &[Operand], result: TypeId) -> Result<Parts> {
        let template = template_of(&assembly.template).or_else(|cause| self.fail(cause))?;
        let mut asm = InlineAsm { template, outputs: Vec::new(), inputs: Vec::new(), has_effect: assembly.has_effect };
        for text in assembly.constraints.split(',').filter(|text| !text.is_empty()) {
            match constraint_of(text) {
                _ if text.starts_with('~') => asm.has_effect |= text == "~{memory}",
                Some(constraint @ AsmConstraint::Register(_)) if text.starts_with('=') => asm.outputs.push(constraint),
                Some(AsmConstraint::Tied(output)) if output as usize >= asm.outputs.len() => {
                    return self.fail(format!("an input is tied to output {output}, which does not exist"));
                }
                Some(constraint) if !text.starts_with('=') => asm.inputs.push(constraint),
                _ => return self.fail(format!("the constraint {text:?} is not supported")),
            }
        }
        asm.has_effect |= asm.outputs.is_empty();
        let outputs = self.leaves(result)?;
        if (asm.outputs.len(), asm.inputs.len()) != (outputs.len(), arguments.len()) {
            return self.fail("this inline assembly has not one constraint for each result and argument");
        }
        let carriers = outputs.iter().zip(&asm.outputs).map(|(output, &constraint)| self.carrier(output.0, constraint));
        let carriers: SmallVec<[Type; 8]> = carriers.collect::<Result<_>>()?;
        let mut inputs = SmallVec::<[Value; 16]>::new();
        for (&argument, &constraint) in arguments.iter().zip(&asm.inputs) {
            let (ty, parts) = (self.type_of(argument), self.fitted_operand(argument)?);
            let class =
                if let AsmConstraint::Tied(output) = constraint { asm.outputs[output as usize] } else { constraint };
            let carrier = self.carrier(ty, class)?;
            inputs.push(match parts[..] {
                [only] if self.out.ty(only) == carrier => only,
                _ => self.word_of(ty, &parts, carrier)?,
            });
        }
        let mut parts = Parts::new();
        for (value, (ty, _)) in self.out.inline_asm(asm, &inputs, &carriers).into_iter().zip(outputs) {
            match self.out.ty(value).is_pointer() {
                true => parts.push(value),
                false => parts.extend(self.value_of_word(value, ty)?),
            }
        }
        Ok(parts)
    }
}
