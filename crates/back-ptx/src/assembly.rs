//! Inline assembly: fills in its operands, and finds the version of the language that it needs.

use smallvec::SmallVec;
use warpsmith_base::Span;
use warpsmith_codegen::Copies;
use warpsmith_ir::{AsmConstraint, Value};
use warpsmith_isa_ptx::{Feature, Features, LaterUse, Opcode, RegisterClass, SpecialRegister};

use crate::function::{Argument, FunctionWriter, class_of};
use crate::module::ModuleWriter;
use crate::target::every_version;
use crate::text::put;

fn class_of_constraint(letter: char) -> Option<RegisterClass> {
    match letter {
        'b' => Some(RegisterClass::Pred),
        'c' | 'h' => Some(RegisterClass::B16),
        'r' | 'f' => Some(RegisterClass::B32),
        'l' | 'd' | 'N' => Some(RegisterClass::B64),
        _ => None,
    }
}

/// Whether the text after a `%` goes on as the name of one of our registers does, or declares a range of such names.
fn continues_like_our_register(after: &str) -> bool {
    let mut rests = RegisterClass::ALL.into_iter().filter_map(|class| after.strip_prefix(&class.prefix()[1..]));
    rests.any(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '<') || rest.starts_with("%="))
}

/// `text` without its comments, in pieces.
fn code_of(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let whole = Some(std::mem::take(&mut text)).filter(|whole| !whole.is_empty())?;
        let starts = |(at, _): &(usize, &str)| whole[at + 1..].starts_with(['/', '*']);
        let Some((start, _)) = whole.match_indices('/').find(starts) else { return Some(whole) };
        let end = if whole[start..].starts_with("//") { "\n" } else { "*/" };
        text = whole[start + 2..].split_once(end).map_or("", |(_, rest)| rest);
        Some(&whole[..start])
    })
}

/// What some PTX needs. An instruction that the description lacks is taken to need the newest version.
fn needs(text: &str, available: Features) -> Features {
    let mut needs = Features::default();
    let words = code_of(text).flat_map(|code| code.split(|c: char| !c.is_ascii_alphanumeric() && !"_$%.:".contains(c)));
    for word in words.filter(|word| !word.is_empty()) {
        // What starts with a letter and has a modifier is an instruction, unless it is a part of a vector.
        let word = if word.contains("::") { word } else { word.rsplit(':').next().unwrap_or(word) };
        let is_part = |suffix: &str| suffix.len() == 1;
        // Most words are registers and numbers, which are shorter than any such use.
        if word.len() > "%r1000".len() {
            let uses = LaterUse::ALL.into_iter().filter(|it| word.starts_with(it.stem()) && word.contains(it.part()));
            uses.map(LaterUse::needs).filter(|&later| available.includes(later)).for_each(|later| needs |= later);
        }
        if let Some(register) = SpecialRegister::from_name(word) {
            needs |= register.needs();
        } else if word == ".b128" {
            needs |= Feature::Ptx83.closure();
        } else if word.starts_with(|c: char| c.is_ascii_lowercase())
            && word.split_once('.').is_some_and(|(_, suffix)| !is_part(suffix))
        {
            needs |= Opcode::parse(word).map_or_else(|_| every_version(), |op| op.needs());
        }
    }
    needs
}

impl ModuleWriter<'_> {
    /// Whether the processor has the instructions of some text is for the assembler to say: only the version is ours.
    pub fn note_assembly(&mut self, text: &str, span: Span) {
        if text.contains('\0') {
            self.error(span, "inline assembly cannot hold a NUL");
        }
        self.needs |= Feature::language_version(needs(text, self.available).version()).closure();
    }
}

impl FunctionWriter<'_, '_> {
    pub fn inline_assembly(&mut self, inst: Value) {
        let start = self.out.0.len();
        if let Err(cause) = self.expand_assembly(inst) {
            return self.module.error(self.span(inst), cause);
        }
        self.module.note_assembly(&String::from_utf8_lossy(&self.out.0[start..]), self.span(inst));
    }

    fn check_constraint(&self, constraint: AsmConstraint, value: Value) -> Result<(), String> {
        let (AsmConstraint::Register(letter), ty) = (constraint, self.body.ty(value)) else { return Ok(()) };
        match class_of_constraint(letter) {
            None if constraint == AsmConstraint::ADDRESS && ty.is_pointer() => Ok(()),
            Some(class) if class == class_of(ty) => Ok(()),
            Some(class) => {
                Err(format!("the constraint '{letter}' takes {} bits, not a value of type {ty}", class.bits()))
            }
            None => Err(format!("{letter:?} is not a constraint of PTX")),
        }
    }

    fn assembly_operands(&mut self, inst: Value) -> Result<SmallVec<[Argument; 8]>, String> {
        let (body, mut arguments) = (self.body, SmallVec::new());
        let asm = &body.asms[body[inst].immediate() as usize];
        for (&constraint, output) in asm.outputs.iter().zip(body.results(inst)) {
            self.check_constraint(constraint, output)?;
            arguments.push(self.register(output).into());
        }
        for (&constraint, &input) in asm.inputs.iter().zip(body.operands(inst)) {
            self.check_constraint(constraint, input)?;
            arguments.push(match (constraint, self.value(input)) {
                (AsmConstraint::Register(_), _) => self.in_register(input).into(),
                (AsmConstraint::Immediate, constant @ Argument::Constant(..)) => constant,
                (AsmConstraint::Immediate, _) => return Err("the constraint 'n' needs a constant".to_owned()),
                (AsmConstraint::Tied(index), _) => match arguments[..asm.outputs.len()].get(index as usize) {
                    Some(&Argument::Register(output, _)) if output.class == class_of(body.ty(input)) => output.into(),
                    _ => return Err(format!("an input is tied to output {index}, which does not match it")),
                },
            });
        }
        self.write_copies(Copies::between(body, &self.plan.selection, &self.plan.coalescing, body.tied_operands(inst)));
        Ok(arguments)
    }

    fn expand_assembly(&mut self, inst: Value) -> Result<(), String> {
        let arguments = self.assembly_operands(inst)?;
        let asm = &self.body.asms[self.body[inst].immediate() as usize];
        let mut rest = asm.template.trim();
        self.module.assembly_count += 1;
        put!(self.out, "\t");
        while let Some((text, after)) = rest.split_once('%') {
            put!(self.out, text);
            let digits = after.len() - after.trim_start_matches(|c: char| c.is_ascii_digit()).len();
            rest = if let Some(after) = after.strip_prefix('=') {
                put!(self.out, self.module.assembly_count);
                after
            } else if let Some(after) = after.strip_prefix('@') {
                let address = asm.inputs.iter().position(|&input| input == AsmConstraint::ADDRESS);
                self.write_space_of(self.body.operands(inst)[address.ok_or("`%@` needs an input of constraint 'p'")?]);
                after
            } else if digits > 0 {
                let argument = after[..digits].parse().ok().and_then(|index: usize| arguments.get(index));
                self.write_argument(*argument.ok_or_else(|| format!("there is no operand %{}", &after[..digits]))?);
                &after[digits..]
            } else {
                // `%%tid.x`, and also `%tid.x`, which NVIDIA's compiler allows.
                let name = after.strip_prefix('%').unwrap_or(after);
                // A register that the text declares must not hide an operand.
                put!(self.out, if continues_like_our_register(name) { "%_" } else { "%" });
                name
            };
        }
        put!(self.out, rest, "\n");
        Ok(())
    }
}
