//! Reads a block of constants. They may refer to later ones, so they are checked at the block's end.

use smallvec::SmallVec;
use warpsmith_base::Span;
use warpsmith_ir::Op;

use super::attributes::skip_range;
use super::instructions::{address_flags, binary, cast, comparison};
use super::stream::{Block, Record};
use super::{Fields, Outcome, Reader, signed, text_of};
use crate::types::{Kind, TypeId};
use crate::unit::{Assembly, Cast, ConstantKind, Flags, Instruction, Operand, Operation, Run, Unit};

const SET_TYPE: u64 = 1;
const NULL: u64 = 2;
const UNDEF: u64 = 3;
const INTEGER: u64 = 4;
const WIDE_INTEGER: u64 = 5;
const FLOAT: u64 = 6;
const AGGREGATE: u64 = 7;
const STRING: u64 = 8;
const TERMINATED_STRING: u64 = 9;
const BINARY: u64 = 10;
const CAST: u64 = 11;
const PLAIN_ADDRESS: u64 = 12;
const SELECT: u64 = 13;
const EXTRACT_LANE: u64 = 14;
const INSERT_LANE: u64 = 15;
const SHUFFLE: u64 = 16;
const COMPARE: u64 = 17;
const FIRST_ASSEMBLY: u64 = 18;
const RESIZING_SHUFFLE: u64 = 19;
const ADDRESS_IN_BOUNDS: u64 = 20;
const BLOCK_ADDRESS: u64 = 21;
const DATA: u64 = 22;
const SECOND_ASSEMBLY: u64 = 23;
const ADDRESS_WITH_RANGE_INDEX: u64 = 24;
const UNARY: u64 = 25;
const POISON: u64 = 26;
const DSO_LOCAL_EQUIVALENT: u64 = 27;
const THIRD_ASSEMBLY: u64 = 28;
const NO_CFI: u64 = 29;
const TYPED_ASSEMBLY: u64 = 30;
const ADDRESS_WITH_RANGE: u64 = 31;
const ADDRESS: u64 = 32;

const MISFIT: &str = "a constant does not fit its type";

impl<'a> Reader<'a> {
    pub(super) fn constants(&mut self, unit: &mut Unit<'a>, block: Block<'a>) -> Outcome<()> {
        let (first, mut ty, mut splats) = (unit.constants.len(), TypeId::I32, Vec::new());
        self.each_record(block, |reader, record| {
            if record.code == SET_TYPE {
                return reader.ty(&mut Fields(&record.fields)).map(|stated| ty = stated);
            }
            let kind = reader.constant(unit, ty, record)?;
            if matches!(record.code, INTEGER | WIDE_INTEGER | FLOAT) && unit.types.is_vector(ty) {
                splats.push(unit.constants.len());
            }
            reader.values.push(unit.add_constant(ty, kind));
            Ok(())
        })?;
        (first..unit.constants.len()).try_for_each(|index| self.settle(unit, index))?;
        for index in splats {
            let whole = unit.constants[index];
            unit.constants[index].kind = ConstantKind::Splat(unit.add_constant(unit.types[whole.ty].lane, whole.kind));
        }
        Ok(())
    }

    /// Turns a constant's operands from numbers into constants, and checks their types.
    fn settle(&self, unit: &mut Unit, index: usize) -> Outcome<()> {
        let constant = unit.constants[index];
        let operands = match constant.kind {
            ConstantKind::Aggregate(members) => members,
            ConstantKind::Expression(expression) => unit.expressions[expression as usize].operands,
            _ => return Ok(()),
        };
        for operand in &mut unit.operands[operands.range()] {
            let value = self.values.get(operand.0 as usize).filter(|value| value.constant().is_some());
            *operand = *value.ok_or("a constant refers to what is not one")?;
        }
        let fits = match constant.kind {
            ConstantKind::Expression(index) => {
                let mut expression = unit.expressions[index as usize];
                unit.check(&[], &mut expression).map(|()| expression.ty == constant.ty)?
            }
            _ => unit.are_members(constant.ty, &unit[operands]),
        };
        if fits { Ok(()) } else { Err(MISFIT.into()) }
    }

    fn constant(&self, unit: &mut Unit<'a>, ty: TypeId, record: &Record) -> Outcome<ConstantKind> {
        let (mut fields, lane) = (Fields(&record.fields), &unit.types[unit.types[ty].lane]);
        let mut scalar = |words: &mut dyn Iterator<Item = u64>, fill: u64| match lane.bits {
            ..=64 => ConstantKind::Bits(words.next().unwrap_or(0) & u64::MAX >> (64 - lane.bits)),
            bits => {
                let start = unit.bytes.len() as u32;
                unit.bytes.extend(
                    words.chain(std::iter::repeat(fill)).flat_map(u64::to_le_bytes).take(bits.div_ceil(8) as usize),
                );
                ConstantKind::Data(Run { start, end: unit.bytes.len() as u32 })
            }
        };
        Ok(match (record.code, lane.kind) {
            (NULL, _) => ConstantKind::Zero,
            (UNDEF | POISON, _) => ConstantKind::Undefined,
            (INTEGER | WIDE_INTEGER, Kind::Int(_)) => {
                let sign = if record.code == INTEGER { signed(fields.clone().next()?) >> 63 } else { 0 };
                scalar(&mut fields.0.iter().map(|&word| signed(word) as u64), sign as u64)
            }
            (FLOAT, Kind::LongFloat(80)) => {
                let (high, low) = (fields.next()?, fields.next()?);
                scalar(&mut [high << 16 | low & 0xffff, high >> 48].into_iter(), 0)
            }
            (FLOAT, Kind::Float(_) | Kind::LongFloat(_)) => scalar(&mut fields.0.iter().copied(), 0),
            (INTEGER | WIDE_INTEGER | FLOAT, _) => return Err(MISFIT.into()),
            (AGGREGATE, _) => ConstantKind::Aggregate(append_numbers(unit, fields.0)),
            (STRING | TERMINATED_STRING | DATA, _) => data(unit, ty, fields.0, record.code == TERMINATED_STRING)?,
            (BLOCK_ADDRESS, _) => ConstantKind::Unsupported("`blockaddress`"),
            (FIRST_ASSEMBLY | SECOND_ASSEMBLY | THIRD_ASSEMBLY | TYPED_ASSEMBLY, _) => {
                fields.take(u64::from(record.code == TYPED_ASSEMBLY))?;
                let flags = fields.next()?;
                let mut text = || fields.next().and_then(|length| fields.take(length)).map(text_of);
                unit.assemblies.push(Assembly { template: text()?, constraints: text()?, has_effect: flags & 1 == 1 });
                ConstantKind::Assembly(unit.assemblies.len() as u32 - 1)
            }
            (code, _) => {
                let expression = self.expression(unit, ty, code, fields)?;
                unit.expressions.push(expression);
                ConstantKind::Expression(unit.expressions.len() as u32 - 1)
            }
        })
    }

    fn expression(&self, unit: &mut Unit, ty: TypeId, code: u64, mut fields: Fields) -> Outcome<Instruction> {
        let mut expression = Instruction::new(Operation::Select, ty, Span::NONE);
        let operands: SmallVec<[u64; 8]> = match (code, fields.0) {
            (BINARY, &[opcode, a, b, ref flags @ ..]) => {
                (expression.operation, expression.flags) =
                    binary(&unit.types, ty, opcode, Fields(flags).next_or_zero())?;
                [a, b][..].into()
            }
            (CAST, &[opcode, _, value]) => {
                expression.operation = cast(opcode)?;
                [value][..].into()
            }
            (SELECT, &[_, _, _]) => fields.0.into(),
            (EXTRACT_LANE, &[_, vector, _, index]) => {
                expression.operation = Operation::ExtractLane;
                [vector, index][..].into()
            }
            (INSERT_LANE, &[vector, lane, _, index]) => {
                expression.operation = Operation::InsertLane;
                [vector, lane, index][..].into()
            }
            (SHUFFLE, &[a, b, mask]) | (RESIZING_SHUFFLE, &[_, a, b, mask]) => {
                expression.operation = Operation::Shuffle;
                [a, b, mask][..].into()
            }
            (COMPARE, &[_, a, b, condition]) => {
                (expression.operation, expression.mode) = comparison(condition)?;
                [a, b][..].into()
            }
            (UNARY, &[0, value]) => {
                expression.operation = Operation::Float(Op::FNeg);
                [value][..].into()
            }
            (DSO_LOCAL_EQUIVALENT | NO_CFI, &[_, value]) => {
                expression.operation = Operation::Cast(Cast::Bit);
                [value][..].into()
            }
            (PLAIN_ADDRESS | ADDRESS_IN_BOUNDS | ADDRESS_WITH_RANGE_INDEX | ADDRESS_WITH_RANGE | ADDRESS, _) => {
                expression.operation = Operation::Address(self.ty(&mut fields)?);
                expression.flags = match code {
                    PLAIN_ADDRESS => Flags::empty(),
                    ADDRESS_IN_BOUNDS => Flags::NO_SIGNED_WRAP,
                    ADDRESS_WITH_RANGE_INDEX => address_flags(fields.next()? & 1),
                    _ => address_flags(fields.next()?),
                };
                if code == ADDRESS_WITH_RANGE {
                    fields.next().and_then(|bits| skip_range(&mut fields, bits))?;
                }
                fields.clone().take(2).map(|_| fields.0.iter().copied().skip(1).step_by(2).collect())?
            }
            _ => return Err(format!("this form of a constant, with the code {code}, is not known")),
        };
        Ok(Instruction { operands: append_numbers(unit, &operands), ..expression })
    }
}

fn append_numbers(unit: &mut Unit, numbers: &[u64]) -> Run {
    let start = unit.operands.len() as u32;
    unit.operands.extend(numbers.iter().map(|&number| Operand(number.try_into().unwrap_or(u32::MAX))));
    Run { start, end: unit.operands.len() as u32 }
}

fn data(unit: &mut Unit, ty: TypeId, elements: &[u64], is_terminated: bool) -> Outcome<ConstantKind> {
    let element = &unit.types[unit.types.member(ty, 0).ok_or(MISFIT)?.ty];
    let start = unit.bytes.len() as u32;
    let fits = matches!(unit.types[ty].kind, Kind::Array(..) | Kind::Vector(..))
        && matches!(element.kind, Kind::Int(8 | 16 | 32 | 64) | Kind::Float(_))
        && unit.types.member_count(ty) == elements.len() as u64 + u64::from(is_terminated);
    if !fits {
        return Err(MISFIT.into());
    }
    for value in elements.iter().chain(is_terminated.then_some(&0)) {
        unit.bytes.extend_from_slice(&value.to_le_bytes()[..element.bits as usize / 8]);
    }
    Ok(ConstantKind::Data(Run { start, end: unit.bytes.len().try_into().map_err(|_| "the constants are too large")? }))
}
