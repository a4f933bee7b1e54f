//! Parses instructions, and the constant expressions that share their syntax.

use smallvec::SmallVec;
use warpsmith_ir::{Mode, Op};

use super::Parser;
use super::constants::starts_value;
use super::cursor::Cursor;
use crate::types::TypeId;
use crate::unit::{
    AttributeList, Cast, ConstantKind, FLOAT_CONDITIONS, Flags, INT_CONDITIONS, Instruction, ORDERINGS, Operand,
    Operation, ParamAttributes, Run, UPDATES, Update, joint_ordering, named, scope_named,
};
use crate::{Locate, Result, error};

type Operands = SmallVec<[Operand; 16]>;

/// What an opcode does. Where the operation holds more, that is filled in later.
fn operation_named(word: &str) -> Option<Operation> {
    Some(match word {
        "add" => Operation::Int(Op::Add),
        "sub" => Operation::Int(Op::Sub),
        "mul" => Operation::Int(Op::Mul),
        "udiv" => Operation::Int(Op::UDiv),
        "sdiv" => Operation::Int(Op::SDiv),
        "urem" => Operation::Int(Op::URem),
        "srem" => Operation::Int(Op::SRem),
        "shl" => Operation::Int(Op::Shl),
        "lshr" => Operation::Int(Op::LShr),
        "ashr" => Operation::Int(Op::AShr),
        "and" => Operation::Int(Op::And),
        "or" => Operation::Int(Op::Or),
        "xor" => Operation::Int(Op::Xor),
        "fadd" => Operation::Float(Op::FAdd),
        "fsub" => Operation::Float(Op::FSub),
        "fmul" => Operation::Float(Op::FMul),
        "fdiv" => Operation::Float(Op::FDiv),
        "fneg" => Operation::Float(Op::FNeg),
        "frem" => Operation::FloatRemainder,
        "trunc" => Operation::Cast(Cast::Trunc),
        "zext" => Operation::Cast(Cast::ZExt),
        "sext" => Operation::Cast(Cast::SExt),
        "fptoui" => Operation::Cast(Cast::FloatToUnsigned),
        "fptosi" => Operation::Cast(Cast::FloatToSigned),
        "uitofp" => Operation::Cast(Cast::UnsignedToFloat),
        "sitofp" => Operation::Cast(Cast::SignedToFloat),
        "fptrunc" | "fpext" => Operation::Cast(Cast::Float),
        "ptrtoint" | "ptrtoaddr" => Operation::Cast(Cast::PointerToInt),
        "inttoptr" => Operation::Cast(Cast::IntToPointer),
        "bitcast" => Operation::Cast(Cast::Bit),
        "addrspacecast" => Operation::Cast(Cast::Space),
        "icmp" => Operation::CompareInts,
        "fcmp" => Operation::CompareFloats,
        "select" => Operation::Select,
        "freeze" => Operation::Freeze,
        "getelementptr" => Operation::Address(TypeId::VOID),
        "extractvalue" => Operation::ExtractValue,
        "insertvalue" => Operation::InsertValue,
        "extractelement" => Operation::ExtractLane,
        "insertelement" => Operation::InsertLane,
        "shufflevector" => Operation::Shuffle,
        "alloca" => Operation::Allocate(TypeId::VOID),
        "load" => Operation::Load,
        "store" => Operation::Store,
        "atomicrmw" => Operation::Update(Update::Exchange),
        "cmpxchg" => Operation::CompareExchange,
        "fence" => Operation::Fence,
        "call" | "tail" | "musttail" | "notail" => Operation::Call { function_type: TypeId::VOID, attributes: 0 },
        "va_arg" => Operation::NextArgument,
        "phi" => Operation::Phi,
        "br" => Operation::Branch,
        "switch" => Operation::Switch,
        "ret" => Operation::Return,
        "unreachable" => Operation::Unreachable,
        _ => return None,
    })
}

pub fn is_opcode(word: &str) -> bool {
    operation_named(word).is_some()
}

fn flags_named(word: &str) -> Option<Flags> {
    Some(match word {
        "nsw" | "inbounds" | "nusw" => Flags::NO_SIGNED_WRAP,
        "nuw" => Flags::NO_UNSIGNED_WRAP,
        "disjoint" => Flags::DISJOINT,
        "contract" => Flags::CONTRACT,
        "afn" => Flags::APPROXIMATE,
        "nnan" => Flags::NO_NANS,
        "fast" => Flags::CONTRACT | Flags::APPROXIMATE | Flags::NO_NANS,
        "exact" | "nneg" | "samesign" | "ninf" | "nsz" | "arcp" | "reassoc" | "call" | "inalloca" | "swifterror"
        | "weak" | "atomic" => Flags::empty(),
        _ => return None,
    })
}

/// Whether a word after a call's arguments is one of its attributes, and not the start of the next statement.
fn is_call_attribute(cursor: &Cursor, word: &str) -> bool {
    !cursor.starts_line() && !is_opcode(word) && cursor.byte_at(word.len()) != b':'
}

impl Parser<'_> {
    /// The opcode, the flags and any condition.
    fn opening(&mut self) -> Result<Instruction> {
        let span = self.cursor.span();
        let Some(operation) = self.cursor.word_of(operation_named) else {
            return match self.cursor.peek_word() {
                word
                @ ("invoke" | "landingpad" | "resume" | "indirectbr" | "callbr" | "catchswitch" | "cleanuppad") => {
                    Err(error(span, format!("`{word}` is not supported on GPUs")))
                }
                _ => self.cursor.expected("an instruction"),
            };
        };
        let mut instruction = Instruction::new(operation, TypeId::VOID, span);
        while let Some(flags) = self.cursor.word_of(flags_named) {
            instruction.flags |= flags;
        }
        let conditions: &[_] = match operation {
            Operation::CompareInts => &INT_CONDITIONS,
            Operation::CompareFloats => &FLOAT_CONDITIONS,
            _ => return Ok(instruction),
        };
        match self.cursor.word_of(|word| named(conditions, word)) {
            Some(mode) => Ok(Instruction { mode, ..instruction }),
            None => self.cursor.expected("a condition"),
        }
    }

    fn close(&mut self, mut instruction: Instruction, operands: &[Operand]) -> Result<Instruction> {
        instruction.operands = Run::append(&mut self.unit.operands, operands);
        self.unit.check(&self.scope.body.locals, &mut instruction).at(instruction.span)?;
        Ok(instruction)
    }

    pub(super) fn expression(&mut self) -> Result<(TypeId, ConstantKind)> {
        let (mut instruction, mut operands) = (self.opening()?, Operands::new());
        if self.cursor.eat_word("inrange") {
            self.cursor.skip_parentheses()?;
        }
        self.cursor.expect(b'(')?;
        let read = |parser: &mut Self| {
            parser.cursor.eat_word("inrange");
            parser.nested(Self::typed_constant)
        };
        self.pure_operands(&mut instruction, &mut operands, read)?;
        self.cursor.expect(b')')?;
        let instruction = self.close(instruction, &operands)?;
        self.unit.expressions.push(instruction);
        Ok((instruction.ty, ConstantKind::Expression(self.unit.expressions.len() as u32 - 1)))
    }

    /// The operands of an operation that can be a constant. `read` reads one, with its type.
    fn pure_operands(
        &mut self,
        instruction: &mut Instruction,
        operands: &mut Operands,
        read: fn(&mut Self) -> Result<Operand>,
    ) -> Result<()> {
        let count = match &mut instruction.operation {
            Operation::Float(Op::FNeg) | Operation::Freeze | Operation::Cast(_) | Operation::ExtractValue => 1,
            Operation::Int(_) | Operation::Float(_) | Operation::FloatRemainder => 2,
            Operation::CompareInts | Operation::CompareFloats | Operation::ExtractLane | Operation::InsertValue => 2,
            Operation::Select | Operation::InsertLane | Operation::Shuffle => 3,
            Operation::Address(pointee) => {
                *pointee = self.ty()?;
                self.cursor.expect(b',').map(|()| 1)?
            }
            _ => return Err(error(instruction.span, "this instruction cannot be a constant")),
        };
        operands.push(read(self)?);
        for _ in 1..count {
            self.cursor.expect(b',')?;
            operands.push(read(self)?);
        }
        match instruction.operation {
            Operation::Cast(_) => instruction.ty = self.cursor.expect_word("to").and_then(|()| self.ty())?,
            Operation::Address(_) => {
                while self.cursor.eat_comma_before_operand() {
                    operands.push(read(self)?);
                }
            }
            Operation::ExtractValue | Operation::InsertValue => {
                while self.cursor.eat_comma_before_operand() {
                    operands.push(Operand(self.cursor.number()?));
                }
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn next_operand(&mut self) -> Result<Operand> {
        self.cursor.expect(b',')?;
        self.typed_value()
    }

    fn next_label(&mut self) -> Result<Operand> {
        self.cursor.expect(b',')?;
        self.cursor.expect_word("label")?;
        self.block_reference()
    }

    pub(super) fn instruction(&mut self) -> Result<Instruction> {
        let (mut instruction, mut operands) = (self.opening()?, Operands::new());
        match instruction.operation {
            Operation::Float(Op::FNeg) => operands.push(self.typed_value()?),
            Operation::Int(_)
            | Operation::Float(_)
            | Operation::FloatRemainder
            | Operation::CompareInts
            | Operation::CompareFloats => {
                let ty = self.ty()?;
                operands.push(self.value(ty)?);
                self.cursor.expect(b',')?;
                operands.push(self.value(ty)?);
            }
            Operation::Allocate(_) => self.allocation(&mut instruction, &mut operands)?,
            Operation::Load
            | Operation::Store
            | Operation::Update(_)
            | Operation::CompareExchange
            | Operation::Fence => {
                self.access(&mut instruction, &mut operands)?;
            }
            Operation::Call { .. } => instruction.operation = self.call(&mut operands)?,
            Operation::NextArgument => {
                operands.push(self.typed_value()?);
                instruction.ty = self.cursor.expect(b',').and_then(|()| self.ty())?;
            }
            Operation::Phi => {
                instruction.ty = self.ty()?;
                while self.cursor.eat(b'[') {
                    let value = self.value(instruction.ty)?;
                    self.cursor.expect(b',')?;
                    let block = self.block_reference()?;
                    operands.extend([block, value]);
                    self.cursor.expect(b']')?;
                    self.cursor.eat_comma_before_operand();
                }
            }
            Operation::Branch if self.cursor.eat_word("label") => {
                instruction.operation = Operation::Jump;
                operands.push(self.block_reference()?);
            }
            Operation::Branch => operands.extend([self.typed_value()?, self.next_label()?, self.next_label()?]),
            Operation::Switch => {
                operands.extend([self.typed_value()?, self.next_label()?]);
                self.cursor.expect(b'[')?;
                while !self.cursor.eat(b']') {
                    operands.extend([self.typed_constant()?, self.next_label()?]);
                }
            }
            Operation::Return => match self.ty()? {
                TypeId::VOID => {}
                ty => operands.push(self.value(ty)?),
            },
            Operation::Unreachable => {}
            _ => self.pure_operands(&mut instruction, &mut operands, Self::typed_value)?,
        }
        self.close(instruction, &operands)
    }

    fn allocation(&mut self, instruction: &mut Instruction, operands: &mut Operands) -> Result<()> {
        instruction.operation = Operation::Allocate(self.ty()?);
        let (mut count, mut space) = (None, 0);
        while self.cursor.eat_comma_before_operand() {
            match self.cursor.peek_word() {
                "addrspace" => space = self.address_space()?,
                _ if self.cursor.eat_word("align") => instruction.align = self.alignment()?,
                _ => count = Some(self.typed_value()?),
            }
        }
        instruction.ty = self.pointer(space).at(instruction.span)?;
        operands.push(count.unwrap_or_else(|| self.unit.add_constant(TypeId::I32, ConstantKind::Bits(1))));
        Ok(())
    }

    fn access(&mut self, instruction: &mut Instruction, operands: &mut Operands) -> Result<()> {
        instruction.mode = Mode::VOLATILE.when(self.cursor.eat_word("volatile"));
        match &mut instruction.operation {
            Operation::Load => {
                instruction.ty = self.ty()?;
                operands.push(self.next_operand()?);
            }
            Operation::Store => {
                let value = self.typed_value()?;
                operands.extend([self.next_operand()?, value]);
            }
            Operation::Update(update) => {
                let Some(found) = self.cursor.word_of(|word| named(&UPDATES, word)) else {
                    return self.cursor.expected("an atomic operation");
                };
                *update = found;
                operands.extend([self.typed_value()?, self.next_operand()?]);
            }
            Operation::CompareExchange => {
                operands.extend([self.typed_value()?, self.next_operand()?, self.next_operand()?]);
            }
            _ => {}
        }
        let (span, mut scope) = (self.cursor.span(), Mode::SYSTEM_SCOPE);
        if self.cursor.eat_word("syncscope") {
            let name = self.cursor.skip_parentheses()?.trim().trim_matches('"');
            scope = scope_named(name).ok_or_else(|| error(span, format!("{name:?} is not a known scope")))?;
        }
        let mut ordering = || self.cursor.word_of(|word| named(&ORDERINGS[1..], word));
        match ordering() {
            Some(first) => {
                instruction.mode = instruction.mode | scope | joint_ordering(first, ordering().unwrap_or(first))
            }
            None if matches!(instruction.operation, Operation::Load | Operation::Store) => {}
            None => return self.cursor.expected("an ordering"),
        }
        if self.cursor.eat_comma_and("align") {
            instruction.align = self.alignment()?;
        }
        Ok(())
    }

    fn call(&mut self, operands: &mut Operands) -> Result<Operation> {
        let (span, mut list) = (self.cursor.span(), AttributeList::default());
        self.result_attributes(&mut list)?;
        let stated = self.ty()?;
        let whole_type = self.unit.types.signature(stated).map(|_| stated);
        operands.push(self.value(TypeId::PTR)?);
        let mut params = SmallVec::<[TypeId; 16]>::new();
        self.cursor.expect(b'(')?;
        self.list(b')', |parser| {
            if parser.cursor.eat_word("...") {
                return Ok(());
            }
            let (ty, pointee) = parser.type_and_pointee()?;
            params.push(ty);
            if ty != TypeId::METADATA {
                let attributes = ParamAttributes { no_alias: false, ..parser.param_attributes(pointee, starts_value)? };
                if attributes != ParamAttributes::default() {
                    *list.at(params.len()) = attributes;
                }
            }
            parser.value(ty).map(|argument| operands.push(argument))
        })?;
        self.function_attributes(is_call_attribute)?;
        if self.cursor.eat(b'[') {
            self.list(b']', |parser| {
                parser.cursor.raw_string().and_then(|_| parser.cursor.skip_parentheses()).map(drop)
            })?;
        }
        let function_type = whole_type.map_or_else(|| self.unit.types.function(stated, &params, false), Ok).at(span)?;
        Ok(Operation::Call { function_type, attributes: self.unit.add_attribute_list(list) })
    }
}
