//! Reads the record of each instruction.

use smallvec::SmallVec;
use warpsmith_ir::{Mode, Op};

use super::function::Scope;
use super::{Fields, Outcome, alignment_of, entry, signed};
use crate::types::{Kind, TypeId, Types};
use crate::unit::{
    Cast, FIRST_INT_CONDITION, FLOAT_CONDITIONS, Flags, INT_CONDITIONS, Instruction, ORDERINGS, Operand, Operation,
    Run, UPDATES, joint_ordering,
};

/// An instruction that is being read, and what is left of its record.
struct Draft<'r> {
    fields: Fields<'r>,
    instruction: Instruction,
    operands: SmallVec<[Operand; 16]>,
}

const BINARY: u64 = 2;
const CAST: u64 = 3;
const EXTRACT_LANE: u64 = 6;
const INSERT_LANE: u64 = 7;
const SHUFFLE: u64 = 8;
const RETURN: u64 = 10;
const BRANCH: u64 = 11;
const SWITCH: u64 = 12;
const UNREACHABLE: u64 = 15;
const PHI: u64 = 16;
const ALLOCATE: u64 = 19;
const LOAD: u64 = 20;
const NEXT_ARGUMENT: u64 = 23;
const EXTRACT_VALUE: u64 = 26;
const INSERT_VALUE: u64 = 27;
const COMPARE: u64 = 28;
const SELECT: u64 = 29;
const CALL: u64 = 34;
const FENCE: u64 = 36;
const UNTYPED_UPDATE: u64 = 38;
const ATOMIC_LOAD: u64 = 41;
const ADDRESS: u64 = 43;
const STORE: u64 = 44;
const ATOMIC_STORE: u64 = 45;
const COMPARE_EXCHANGE: u64 = 46;
const NEGATE: u64 = 56;
const FREEZE: u64 = 58;
const UPDATE: u64 = 59;

/// The flags that some bits of a field stand for.
fn flags_of(field: u64, meanings: &[(u64, Flags)]) -> Flags {
    meanings.iter().filter(|meaning| field & meaning.0 != 0).map(|meaning| meaning.1).collect()
}

/// The lowest bit is the old `fast`.
fn float_flags(field: u64) -> Flags {
    flags_of(field, &[(1 | 2, Flags::NO_NANS), (1 | 32, Flags::CONTRACT), (1 | 64, Flags::APPROXIMATE)])
}

pub fn address_flags(field: u64) -> Flags {
    flags_of(field, &[(1 | 2, Flags::NO_SIGNED_WRAP)])
}

pub fn binary(types: &Types, ty: TypeId, opcode: u64, flags: u64) -> Outcome<(Operation, Flags)> {
    use Op::*;
    if let Kind::Int(_) = types.lane_kind(ty) {
        let op = *entry(&[Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor], opcode, "operator")?;
        let meanings: &[_] = match op {
            Add | Sub | Mul | Shl => &[(1, Flags::NO_UNSIGNED_WRAP), (2, Flags::NO_SIGNED_WRAP)],
            Or => &[(1, Flags::DISJOINT)],
            _ => &[],
        };
        return Ok((Operation::Int(op), flags_of(flags, meanings)));
    }
    let operation = match opcode {
        0..=2 => Operation::Float([FAdd, FSub, FMul][opcode as usize]),
        4 => Operation::Float(FDiv),
        6 => Operation::FloatRemainder,
        _ => return Err(format!("there is no operator on floats with the number {opcode}")),
    };
    Ok((operation, float_flags(flags)))
}

pub fn cast(opcode: u64) -> Outcome<Operation> {
    use Cast::*;
    #[rustfmt::skip]
    const CASTS: [Cast; 14] = [
        Trunc, ZExt, SExt, FloatToUnsigned, FloatToSigned, UnsignedToFloat, SignedToFloat, Float, Float, PointerToInt,
        IntToPointer, Bit, Space, PointerToInt,
    ];
    entry(&CASTS, opcode, "cast").map(|&cast| Operation::Cast(cast))
}

pub fn comparison(condition: u64) -> Outcome<(Operation, Mode)> {
    Ok(match condition.checked_sub(FIRST_INT_CONDITION) {
        Some(index) => (Operation::CompareInts, entry(&INT_CONDITIONS, index, "condition")?.1),
        None => (Operation::CompareFloats, entry(&FLOAT_CONDITIONS, condition, "condition")?.1),
    })
}

fn volatility(fields: &mut Fields) -> Outcome<Mode> {
    Ok(Mode::VOLATILE.when(fields.next()? != 0))
}

impl Scope<'_, '_> {
    pub fn instruction(&mut self, code: u64, fields: Fields) -> Outcome<Instruction> {
        let instruction = Instruction::new(Operation::Unreachable, TypeId::VOID, self.span);
        let draft = &mut Draft { fields, instruction, operands: SmallVec::new() };
        let operation = match code {
            BINARY | CAST | EXTRACT_LANE..=SHUFFLE | EXTRACT_VALUE..=SELECT | NEGATE | FREEZE => {
                self.computation(code, draft)
            }
            LOAD | ATOMIC_LOAD | STORE | ATOMIC_STORE | UPDATE | UNTYPED_UPDATE | COMPARE_EXCHANGE => {
                self.access(code, draft)
            }
            RETURN | BRANCH | SWITCH | UNREACHABLE => self.terminator(code, draft),
            CALL => self.call(draft),
            _ => self.other(code, draft),
        }?;
        Ok(Instruction {
            operation,
            operands: Run::append(&mut self.unit.operands, &draft.operands),
            ..draft.instruction
        })
    }

    fn other(&mut self, code: u64, Draft { fields, instruction, operands }: &mut Draft) -> Outcome<Operation> {
        Ok(match code {
            FENCE => {
                instruction.mode = self.ordering_and_scope(fields).map(|(ordering, scope)| ordering | scope)?;
                Operation::Fence
            }
            ADDRESS => {
                instruction.flags = address_flags(fields.next()?);
                let pointee = self.reader.ty(fields)?;
                while operands.is_empty() || !fields.0.is_empty() {
                    operands.push(self.typed_value(fields)?);
                }
                Operation::Address(pointee)
            }
            PHI => {
                instruction.ty = self.reader.ty(fields)?;
                while fields.0.len() >= 2 {
                    let value = self.numbered(self.number_before(signed(fields.next()?) as u64), instruction.ty)?;
                    operands.extend([self.block(fields)?, value]);
                }
                Operation::Phi
            }
            ALLOCATE => {
                let (held, count_type) = (self.reader.ty(fields)?, self.reader.ty(fields)?);
                operands.push(self.numbered(fields.word()?, count_type)?);
                let packed = fields.next()?;
                instruction.align = alignment_of(packed & 31 | (packed >> 8 & 7) << 5);
                let space = fields.word().unwrap_or(self.unit.types.layout().stated_stack_space());
                instruction.ty = self.unit.types.intern(Kind::Pointer(space))?;
                Operation::Allocate(held)
            }
            NEXT_ARGUMENT => {
                let list_type = self.reader.ty(fields)?;
                operands.push(self.value(fields, list_type)?);
                instruction.ty = self.reader.ty(fields)?;
                Operation::NextArgument
            }
            _ => return Err(format!("the instruction with the code {code} is not supported on GPUs")),
        })
    }

    /// An instruction that starts with a value, and touches no memory.
    fn computation(&mut self, code: u64, Draft { fields, instruction, operands }: &mut Draft) -> Outcome<Operation> {
        let first = self.typed_value(fields)?;
        let ty = self.type_of(first);
        operands.push(first);
        match code {
            BINARY | COMPARE | SELECT | SHUFFLE => operands.push(self.value(fields, ty)?),
            INSERT_LANE => operands.push(self.value(fields, self.unit.types[ty].lane)?),
            _ => {}
        }
        match code {
            SELECT => operands.insert(0, self.typed_value(fields)?),
            EXTRACT_LANE | INSERT_LANE | SHUFFLE | INSERT_VALUE => operands.push(self.typed_value(fields)?),
            _ => {}
        }
        Ok(match code {
            BINARY => {
                let (operation, flags) = binary(&self.unit.types, ty, fields.next()?, fields.next_or_zero())?;
                instruction.flags = flags;
                operation
            }
            COMPARE => {
                let (operation, condition) = comparison(fields.next()?)?;
                instruction.mode = condition;
                operation
            }
            CAST => {
                instruction.ty = self.reader.ty(fields)?;
                cast(fields.next()?)?
            }
            EXTRACT_VALUE | INSERT_VALUE => {
                while !fields.0.is_empty() {
                    operands.push(Operand(fields.word()?));
                }
                if code == EXTRACT_VALUE { Operation::ExtractValue } else { Operation::InsertValue }
            }
            NEGATE => Operation::Float(Op::FNeg),
            SELECT => Operation::Select,
            SHUFFLE => Operation::Shuffle,
            EXTRACT_LANE => Operation::ExtractLane,
            INSERT_LANE => Operation::InsertLane,
            _ => Operation::Freeze,
        })
    }

    fn ordering_and_scope(&self, fields: &mut Fields) -> Outcome<(Mode, Mode)> {
        let ordering = entry(&ORDERINGS[1..], fields.next()?.wrapping_sub(1), "ordering")?.1;
        let (name, scope) = fields.entry(&self.reader.scopes, "scope")?;
        Ok((ordering, scope.ok_or_else(|| format!("{name:?} is not a known scope"))?))
    }

    fn access(&mut self, code: u64, Draft { fields, instruction, operands }: &mut Draft) -> Outcome<Operation> {
        operands.push(self.typed_value(fields)?);
        match code {
            LOAD | ATOMIC_LOAD => instruction.ty = self.reader.ty(fields)?,
            // Its type is that of a typed pointer's pointee, which is not kept.
            UNTYPED_UPDATE => {
                let number = self.number_before(fields.next()?);
                operands.push(*entry(&self.reader.values, number.into(), "earlier value")?);
            }
            _ => operands.push(self.typed_value(fields)?),
        }
        let operation = match code {
            COMPARE_EXCHANGE => {
                operands.push(self.value(fields, self.type_of(operands[1]))?);
                Operation::CompareExchange
            }
            UPDATE | UNTYPED_UPDATE => Operation::Update(fields.entry(&UPDATES, "atomic operation")?.1),
            _ => {
                instruction.align = fields.alignment();
                if matches!(code, LOAD | ATOMIC_LOAD) { Operation::Load } else { Operation::Store }
            }
        };
        instruction.mode = volatility(fields)?;
        if !matches!(code, LOAD | STORE) {
            let (ordering, scope) = self.ordering_and_scope(fields)?;
            let on_failure = if code == COMPARE_EXCHANGE { fields.entry(&ORDERINGS, "ordering")?.1 } else { ordering };
            instruction.mode = instruction.mode | scope | joint_ordering(ordering, on_failure);
        }
        Ok(operation)
    }

    fn terminator(&mut self, code: u64, Draft { fields, operands, .. }: &mut Draft) -> Outcome<Operation> {
        Ok(match (code, fields.0.len()) {
            (RETURN, 0) => Operation::Return,
            (RETURN, _) => {
                operands.push(self.typed_value(fields)?);
                Operation::Return
            }
            (BRANCH, 1) => {
                operands.push(self.block(fields)?);
                Operation::Jump
            }
            (BRANCH, _) => {
                let (if_true, if_false) = (self.block(fields)?, self.block(fields)?);
                operands.extend([self.value(fields, TypeId::I1)?, if_true, if_false]);
                Operation::Branch
            }
            (SWITCH, _) => {
                let ty = self.reader.ty(fields)?;
                operands.extend([self.value(fields, ty)?, self.block(fields)?]);
                while !fields.0.is_empty() {
                    operands.extend([self.numbered(fields.word()?, ty)?, self.block(fields)?]);
                }
                Operation::Switch
            }
            _ => Operation::Unreachable,
        })
    }

    fn call(&mut self, Draft { fields, instruction, operands }: &mut Draft) -> Outcome<Operation> {
        const HAS_FLAGS: u64 = 1 << 17;
        let values = fields.entry(&self.reader.lists, "list of attributes")?.values;
        if fields.next()? & HAS_FLAGS != 0 {
            instruction.flags = float_flags(fields.next()?);
        }
        let (number, function_type) = (fields.clone().next()?, self.reader.ty(fields)?);
        let (_, params, _) = self.unit.types.signature(function_type).ok_or("a call must state a function's type")?;
        let params = SmallVec::<[TypeId; 16]>::from_slice(&params[..params.len().min(fields.0.len())]);
        operands.push(self.typed_value(fields)?);
        for ty in params {
            operands.push(self.value(fields, ty)?);
        }
        while !fields.0.is_empty() {
            operands.push(self.typed_value(fields)?);
        }
        Ok(Operation::Call { function_type, attributes: self.reader.with_pointees(self.unit, values, number)? })
    }
}
