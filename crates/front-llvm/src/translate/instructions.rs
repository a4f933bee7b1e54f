//! Sends each instruction to its translation, and has those that only compute or move values.

use smallvec::SmallVec;
use warpsmith_ir::{Mode, Op, Type, Value};

use super::integers::Int;
use super::{Parts, Translator, one};
use crate::types::TypeId;
use crate::unit::{Cast, Flags, Instruction, Operand, Operation};
use crate::{Family, Result};

/// How far into an expression `freeze` reaches.
const FREEZING_DEPTH: u32 = 4;

/// How many offsets are looked through for the object that a pointer is in.
const MOST_OFFSETS: usize = 8;

impl Translator<'_, '_> {
    /// Anything but a phi or a terminator. Gives the parts of the result.
    pub(super) fn instruction(&mut self, instruction: &Instruction) -> Result<Parts> {
        let (unit, &Instruction { ty, flags, mode, .. }) = (self.unit, instruction);
        let operands = &unit[instruction.operands];
        self.part_count(ty)?;
        match instruction.operation {
            Operation::Int(op) => self.integer_operation(op, flags, ty, operands),
            Operation::Float(op) => {
                let mode = self.float_mode(op, self.float_type(ty)?, flags);
                let (first, last) = (self.operand(operands[0])?, self.operand(operands[operands.len() - 1])?);
                Ok(self.float_lanes(op, mode, &[first, last][..operands.len()]))
            }
            Operation::FloatRemainder => {
                self.float_type(ty)?;
                self.by_lane(operands, |translator, lanes| {
                    translator.maths("fmod", &[lanes[0][0], lanes[1][0]]).map(one)
                })
            }
            Operation::Cast(cast) => self.cast(cast, operands[0], ty),
            Operation::CompareInts => {
                let bits = self.types.lane_bits(self.type_of(operands[0]));
                self.by_lane(operands, |translator, lanes| {
                    Ok(one(match translator.out.ty(lanes[0][0]).is_pointer() {
                        true => translator.out.compare(mode, lanes[0][0], lanes[1][0]),
                        false => translator.compare(mode, &Int::new(lanes[0], bits), &Int::new(lanes[1], bits)),
                    }))
                })
            }
            Operation::CompareFloats => {
                self.float_type(self.type_of(operands[0]))?;
                self.by_lane(operands, |translator, lanes| {
                    Ok(one(translator.compare_floats(mode, lanes[0][0], lanes[1][0])))
                })
            }
            Operation::Select => {
                self.by_lane(operands, |translator, lanes| Ok(translator.select_parts(lanes[0][0], lanes[1], lanes[2])))
            }
            Operation::Freeze => {
                Ok(self.operand(operands[0])?.into_iter().map(|part| self.freeze(part, FREEZING_DEPTH)).collect())
            }
            Operation::Address(pointee) => self.element_address(pointee, flags, operands),
            Operation::ExtractValue | Operation::InsertValue => self.member_operation(instruction.operation, operands),
            Operation::ExtractLane => self.extract_lane(operands[0], operands[1]),
            Operation::InsertLane => self.insert_lane(operands),
            Operation::Shuffle => self.shuffle(operands),
            Operation::Allocate(held) => self.allocate(held, operands[0], instruction).map(one),
            Operation::Load => {
                let (address, mode) = self.access(operands[0], ty, instruction)?;
                self.load(ty, address, mode)
            }
            Operation::Store => {
                let (stored, parts) = (self.type_of(operands[1]), self.operand(operands[1])?);
                let (address, mode) = self.access(operands[0], stored, instruction)?;
                self.store(stored, address, &parts, mode).map(|()| Parts::new())
            }
            Operation::Update(update) => self.atomic_update(update, operands[0], operands[1], mode),
            Operation::CompareExchange => self.compare_exchange(operands, mode),
            Operation::Fence => {
                self.out.emit(Op::Fence, Type::Void, mode.without(Mode::VOLATILE), &[]);
                Ok(Parts::new())
            }
            Operation::Call { function_type, attributes } => self.call(instruction, function_type, attributes),
            Operation::NextArgument => self.next_argument(operands[0], ty),
            _ => self.fail("a `phi` must come before the other instructions of its block"),
        }
    }

    /// Computes each lane of a result from that lane of each operand. An operand that is no vector serves every lane.
    #[inline]
    pub(super) fn by_lane(
        &mut self,
        operands: &[Operand],
        mut compute: impl FnMut(&mut Self, &[&[Value]]) -> Result<Parts>,
    ) -> Result<Parts> {
        let mut all = SmallVec::<[(Parts, usize); 3]>::new();
        for &operand in operands {
            all.push((self.fitted_operand(operand)?, self.types[self.type_of(operand)].lanes as usize));
        }
        let mut results = Parts::new();
        for lane in 0..all.iter().map(|operand| operand.1).max().unwrap_or(1) {
            let lanes = all.iter().map(|(parts, lanes)| match *lanes {
                1 => &parts[..],
                _ => &parts[lane * (parts.len() / lanes)..][..parts.len() / lanes],
            });
            results.extend_from_slice(&compute(self, &lanes.collect::<SmallVec<[&[Value]; 4]>>())?);
            self.spend(0)?;
        }
        Ok(results)
    }

    fn integer_operation(&mut self, op: Op, flags: Flags, ty: TypeId, operands: &[Operand]) -> Result<Parts> {
        let bits = self.types.lane_bits(ty);
        if !matches!(bits, 8 | 16 | 32 | 64) {
            return self.by_lane(operands, |translator, lanes| {
                Ok(translator.combine(op, &Int::new(lanes[0], bits), &Int::new(lanes[1], bits)).words)
            });
        }
        // As a sum, a disjoint `or` can join an address.
        let (op, mode) = match op {
            Op::Or if flags.contains(Flags::DISJOINT) => (Op::Add, Mode::NSW | Mode::NUW),
            Op::Add | Op::Sub | Op::Mul | Op::Shl => {
                let signed = flags.contains(Flags::NO_SIGNED_WRAP);
                let unsigned = flags.contains(Flags::NO_UNSIGNED_WRAP);
                (op, Mode::NSW.when(signed) | Mode::NUW.when(unsigned))
            }
            _ => (op, Mode::NONE),
        };
        let (mut results, seconds) = (self.operand(operands[0])?, self.operand(operands[1])?);
        for (result, &second) in results.iter_mut().zip(&seconds) {
            let is_shift = matches!(op, Op::Shl | Op::LShr | Op::AShr);
            let second = if is_shift { self.out.zero_extend(second, Type::I32) } else { second };
            *result = self.out.binary(op, mode, *result, second);
        }
        Ok(results)
    }

    /// One definite value for what may be poison: arithmetic under it loses its promises not to wrap.
    fn freeze(&mut self, value: Value, depth: u32) -> Value {
        let inst = self.out[value];
        match inst.op {
            Op::Undef => self.out.constant(inst.ty, 0),
            Op::Add | Op::Sub | Op::Mul | Op::Shl if depth > 0 => {
                let [a, b] = [0, 1].map(|side| self.freeze(inst.args[side], depth - 1));
                self.out.binary(inst.op, Mode::NONE, a, b)
            }
            _ => value,
        }
    }

    /// The cast must be valid for these types.
    pub(super) fn cast(&mut self, cast: Cast, operand: Operand, to: TypeId) -> Result<Parts> {
        let types = self.types;
        let from = self.type_of(operand);
        let parts = self.operand(operand)?;
        let (source, result) = (types[from].lane, types[to].lane);
        if cast == Cast::Bit {
            if source == result {
                return Ok(parts);
            }
            let bits = self.bits_of(from, &parts)?;
            return self.value_of_bits(&bits, to);
        }
        let mut results = Parts::new();
        for lane in self.lanes(from, &parts) {
            let (int, bits) = (Int::new(lane, types[source].bits), types[result].bits);
            results.extend_from_slice(&match cast {
                Cast::Trunc | Cast::ZExt | Cast::SExt => self.resize(&int, bits, cast == Cast::SExt).words,
                Cast::FloatToSigned | Cast::FloatToUnsigned => {
                    self.float_type(source)?;
                    self.float_to_int(lane[0], cast == Cast::FloatToSigned, bits).words
                }
                Cast::SignedToFloat | Cast::UnsignedToFloat => {
                    one(self.int_to_float(&int, cast == Cast::SignedToFloat, self.float_type(result)?))
                }
                Cast::Float => {
                    self.float_type(source)?;
                    one(self.convert_float(lane[0], self.float_type(result)?, Mode::NEAREST))
                }
                Cast::PointerToInt => {
                    let address = self.pointer_as_integer(source, lane)?;
                    self.resize(&address, bits, false).words
                }
                Cast::IntToPointer => self.integer_as_pointer(int, result)?,
                _ if !types[source].part.is_pointer() => return self.unsupported("a cast from", source),
                _ if !types[result].part.is_pointer() => return self.unsupported("a cast to", result),
                _ if self.out.ty(lane[0]) == Type::ParamPtr => lane.into(),
                _ => one(self.cast_space(lane[0], types[result].part)),
            });
            self.spend(0)?;
        }
        Ok(results)
    }

    /// In AMD's IR the null of shared and private memory is all ones, and a cast takes one null to the other.
    fn cast_space(&mut self, pointer: Value, to: Type) -> Value {
        let (cast, from, out) = (self.fit(pointer, to), self.out.ty(pointer), &mut self.out);
        let null_of = |space| if matches!(space, Type::SharedPtr | Type::LocalPtr) { space.mask() } else { 0 };
        let base_of = |&moved: &Value| (out[moved].op == Op::PtrAdd).then(|| out[moved].args[0]);
        let mut bases = std::iter::successors(Some(out.most_specific(pointer)), base_of).take(MOST_OFFSETS);
        let is_object = bases.any(|base| matches!(out[base].op, Op::SlotAddress | Op::GlobalAddress));
        if self.types.layout().family != Family::Amdgcn || null_of(from) == null_of(to) || is_object {
            return cast;
        }
        let [old_null, new_null] = [from, to].map(|space| out.constant(space, null_of(space)));
        let is_null = out.compare(Mode::EQ, pointer, old_null);
        out.select(is_null, new_null, cast)
    }

    fn member_operation(&mut self, operation: Operation, operands: &[Operand]) -> Result<Parts> {
        let inserts = operation == Operation::InsertValue;
        let member = self.unit.nested_member(self.type_of(operands[0]), &operands[1 + usize::from(inserts)..]);
        let member = member.expect("the indices have been checked");
        let mut whole = self.operand(operands[0])?;
        let range = member.first_part as usize..(member.first_part + self.types[member.ty].parts) as usize;
        if !inserts {
            return Ok(Parts::from_slice(&whole[range]));
        }
        whole[range].copy_from_slice(&self.fitted_operand(operands[1])?);
        Ok(whole)
    }

    /// A lane's index as an `i32`. One that is out of range gives poison, so its high bits do not matter.
    fn lane_index(&mut self, index: Operand) -> Result<Value> {
        self.integer(index).map(|index| self.low_word(&index))
    }

    fn extract_lane(&mut self, vector: Operand, index: Operand) -> Result<Parts> {
        let (parts, index) = (self.fitted_operand(vector)?, self.lane_index(index)?);
        let mut lanes = self.lanes(self.type_of(vector), &parts);
        if let Some(known) = self.out.constant_bits(index) {
            return Ok(Parts::from_slice(lanes.nth((known as usize).min(lanes.len() - 1)).unwrap_or_default()));
        }
        let first: Parts = lanes.next().unwrap_or_default().into();
        Ok(lanes.zip(1..).fold(first, |chosen, (lane, position)| {
            let is_wanted = self.out.compare_constant(Mode::EQ, index, position);
            self.select_parts(is_wanted, lane, &chosen)
        }))
    }

    fn insert_lane(&mut self, operands: &[Operand]) -> Result<Parts> {
        let (mut parts, lane) = (self.fitted_operand(operands[0])?, self.fitted_operand(operands[1])?);
        let index = self.lane_index(operands[2])?;
        let known = self.out.constant_bits(index);
        for (old, position) in parts.chunks_mut(lane.len()).zip(0..) {
            if known == Some(position) {
                old.copy_from_slice(&lane);
            } else if known.is_none() {
                let is_wanted = self.out.compare_constant(Mode::EQ, index, position as i64);
                let new = self.select_parts(is_wanted, &lane, old);
                old.copy_from_slice(&new);
            }
        }
        Ok(parts)
    }

    fn shuffle(&mut self, operands: &[Operand]) -> Result<Parts> {
        let (mut both, mut results) = (self.operand(operands[0])?, Parts::new());
        both.extend(self.operand(operands[1])?);
        let lane = self.types[self.type_of(operands[0])].lane;
        for index in self.operand(operands[2])? {
            match self.out.constant_bits(index).and_then(|index| self.lanes(lane, &both).nth(index as usize)) {
                Some(chosen) => results.extend_from_slice(chosen),
                None => results.extend(self.blank(lane, true)),
            }
        }
        Ok(results)
    }
}
