//! Checks an instruction's operands and finds the type of its result, for both readers.
//!
//! The translator relies on these checks. A reader must give each operation the number of operands that it takes.

use smallvec::SmallVec;

use crate::types::{Field, Kind, TypeId};
use crate::unit::{Cast, Instruction, Operand, Operation, Unit, Update};

fn is_int(kind: Kind) -> bool {
    matches!(kind, Kind::Int(_))
}

fn is_float(kind: Kind) -> bool {
    matches!(kind, Kind::Float(_) | Kind::LongFloat(_))
}

fn is_pointer(kind: Kind) -> bool {
    matches!(kind, Kind::Pointer(_))
}

impl Unit<'_> {
    /// Sets `instruction.ty`.
    pub fn check(&mut self, locals: &[TypeId], instruction: &mut Instruction) -> Result<(), String> {
        instruction.ty = self.result_type(locals, instruction)?.ok_or_else(|| self.misfit(locals, instruction))?;
        Ok(())
    }

    #[cold]
    fn misfit(&self, locals: &[TypeId], instruction: &Instruction) -> String {
        let operands = &self[instruction.operands];
        let values = match instruction.operation {
            Operation::ExtractValue | Operation::Branch | Operation::Switch => &operands[..1],
            Operation::InsertValue => &operands[..2],
            Operation::Call { .. } => &operands[1..],
            _ => operands,
        };
        let shown: Vec<String> = values.iter().map(|&value| self.types.show(self.type_of(locals, value))).collect();
        let shown = shown.join("`, `");
        match instruction.operation {
            Operation::Cast(_) => format!("this cast cannot make `{shown}` into `{}`", self.types.show(instruction.ty)),
            Operation::Call { function_type, .. } => {
                format!("`{}` cannot be called with `{shown}`", self.types.show(function_type))
            }
            Operation::ExtractValue | Operation::InsertValue => format!("these indices do not fit `{shown}`"),
            Operation::Load => format!("`{}` cannot be loaded from `{shown}`", self.types.show(instruction.ty)),
            Operation::Address(ty) => format!("`{}` cannot be indexed with these `{shown}`", self.types.show(ty)),
            Operation::Allocate(ty) => format!("`{}` cannot be allocated", self.types.show(ty)),
            _ => format!("this instruction cannot take `{shown}`"),
        }
    }

    /// Whether some constants are the members of an aggregate or vector of this type.
    pub fn are_members(&self, ty: TypeId, members: &[Operand]) -> bool {
        let fits =
            |(&member, index)| self.types.member(ty, index).is_some_and(|own| own.ty == self.type_of(&[], member));
        (self.types.is_aggregate(ty) || self.types.is_vector(ty))
            && self.types.member_count(ty) == members.len() as u64
            && members.iter().zip(0..).all(fits)
    }

    /// The member of an aggregate that some indices name, with its place in the whole.
    pub fn nested_member(&self, ty: TypeId, indices: &[Operand]) -> Option<Field> {
        indices.iter().try_fold(Field { ty, offset: 0, first_part: 0 }, |outer, index| {
            let inner = self.types.member(outer.ty, index.0.into()).filter(|_| self.types.is_aggregate(outer.ty))?;
            let first_part = outer.first_part.saturating_add(inner.first_part);
            Some(Field { ty: inner.ty, offset: outer.offset + inner.offset, first_part })
        })
    }

    /// `None` if the operands do not suit the operation.
    fn result_type(&mut self, locals: &[TypeId], instruction: &Instruction) -> Result<Option<TypeId>, String> {
        let (operands, types) = (&self[instruction.operands], &self.types);
        let ty = |index: usize| self.type_of(locals, operands[index]);
        let (kind, lane) = (|index| types[ty(index)].kind, |index| types.lane_kind(ty(index)));
        let are_alike = || ty(0) == ty(operands.len() - 1);
        let stated = instruction.ty;
        let (fits, result) = match instruction.operation {
            Operation::Int(_) => (is_int(lane(0)) && are_alike(), ty(0)),
            Operation::Float(_) | Operation::FloatRemainder => (is_float(lane(0)) && are_alike(), ty(0)),
            Operation::Cast(cast) => (self.can_cast(cast, ty(0), stated), stated),
            Operation::CompareInts | Operation::CompareFloats => {
                let is_suited = match instruction.operation {
                    Operation::CompareInts => is_int(lane(0)) || is_pointer(lane(0)),
                    _ => is_float(lane(0)),
                };
                let (fits, shape) = (is_suited && are_alike(), ty(0));
                (fits, self.types.shaped_like(shape, TypeId::I1)?)
            }
            Operation::Select => {
                let is_by_lane = types[ty(0)].lane == TypeId::I1 && self.have_one_shape(ty(0), ty(1));
                ((ty(0) == TypeId::I1 || is_by_lane) && ty(1) == ty(2), ty(1))
            }
            Operation::Freeze => (true, ty(0)),
            Operation::Address(pointee) => return self.address_type(locals, pointee, instruction),
            Operation::ExtractValue => return Ok(self.nested_member(ty(0), &operands[1..]).map(|member| member.ty)),
            Operation::InsertValue => {
                (self.nested_member(ty(0), &operands[2..]).is_some_and(|member| member.ty == ty(1)), ty(0))
            }
            Operation::ExtractLane => (types.is_vector(ty(0)) && is_int(kind(1)), types[ty(0)].lane),
            Operation::InsertLane => (types.is_vector(ty(0)) && types[ty(0)].lane == ty(1) && is_int(kind(2)), ty(0)),
            Operation::Shuffle => {
                let is_mask = matches!(kind(2), Kind::Vector(TypeId::I32, _)) && operands[2].constant().is_some();
                let fits = types.is_vector(ty(0)) && ty(0) == ty(1) && is_mask;
                let shape = ty(2);
                let lane = types[ty(0)].lane;
                if !fits {
                    return Ok(None);
                }
                (true, self.types.shaped_like(shape, lane)?)
            }
            Operation::Allocate(held) => (types[held].is_sized && is_int(kind(0)), stated),
            Operation::Load | Operation::NextArgument => (is_pointer(kind(0)) && types[stated].is_sized, stated),
            Operation::Store => (is_pointer(kind(0)) && types[ty(1)].is_sized, TypeId::VOID),
            Operation::Update(update) => {
                let is_suited = match update {
                    Update::Exchange => types[ty(1)].bits > 0,
                    Update::Float(_) | Update::KeepingNan(_) => is_float(lane(1)),
                    _ => is_int(kind(1)),
                };
                (is_pointer(kind(0)) && is_suited, ty(1))
            }
            Operation::CompareExchange => {
                let fits = is_pointer(kind(0)) && (is_int(kind(1)) || is_pointer(kind(1))) && ty(1) == ty(2);
                let fields = [ty(1), TypeId::I1];
                (fits, self.types.structure(&fields, false)?)
            }
            Operation::Call { function_type, .. } => {
                let Some((result, params, is_variadic)) = types.signature(function_type) else { return Ok(None) };
                let count = operands.len() - 1;
                let is_counted = count == params.len() || (is_variadic && count > params.len());
                let fits = is_counted && params.iter().enumerate().all(|(index, &param)| param == ty(index + 1));
                (fits && is_pointer(kind(0)), result)
            }
            Operation::Phi => {
                if (1..operands.len()).step_by(2).any(|index| ty(index) != stated) {
                    return Err("a value of this `phi` has another type".to_owned());
                }
                (true, stated)
            }
            Operation::Branch => (ty(0) == TypeId::I1, TypeId::VOID),
            Operation::Switch => {
                let is_case = |index: usize| operands[index].constant().is_some() && ty(index) == ty(0);
                (is_int(kind(0)) && (2..operands.len()).step_by(2).all(is_case), TypeId::VOID)
            }
            Operation::Fence | Operation::Jump | Operation::Return | Operation::Unreachable => (true, TypeId::VOID),
        };
        Ok(fits.then_some(result))
    }

    fn have_one_shape(&self, a: TypeId, b: TypeId) -> bool {
        self.types[a].lanes == self.types[b].lanes && self.types.is_vector(a) == self.types.is_vector(b)
    }

    pub fn can_cast(&self, cast: Cast, from: TypeId, to: TypeId) -> bool {
        let types = &self.types;
        let (source, result) = (types.lane_kind(from), types.lane_kind(to));
        let widens = types.lane_bits(from) < types.lane_bits(to);
        let by_lane = match cast {
            Cast::Trunc => is_int(source) && is_int(result) && !widens,
            Cast::ZExt | Cast::SExt => is_int(source) && is_int(result) && widens,
            Cast::FloatToUnsigned | Cast::FloatToSigned => is_float(source) && is_int(result),
            Cast::UnsignedToFloat | Cast::SignedToFloat => is_int(source) && is_float(result),
            Cast::Float => is_float(source) && is_float(result),
            Cast::PointerToInt => is_pointer(source) && is_int(result),
            Cast::IntToPointer => is_int(source) && is_pointer(result),
            Cast::Space => is_pointer(source) && is_pointer(result),
            Cast::Bit if is_pointer(source) || is_pointer(result) => {
                return source == result && types[from].lanes == types[to].lanes;
            }
            Cast::Bit => return types[from].bits > 0 && types[from].bits == types[to].bits,
        };
        by_lane && self.have_one_shape(from, to)
    }

    fn address_type(
        &mut self,
        locals: &[TypeId],
        pointee: TypeId,
        instruction: &Instruction,
    ) -> Result<Option<TypeId>, String> {
        let (operands, types) = (&self[instruction.operands], &self.types);
        let operand_types: SmallVec<[TypeId; 4]> = operands.iter().map(|&each| self.type_of(locals, each)).collect();
        let (base, indices) = (operand_types[0], &operand_types[1..]);
        let shape = operand_types.iter().copied().find(|&ty| types.is_vector(ty)).unwrap_or(base);
        let step = |outer: TypeId, &index: &Operand| match types[outer].kind {
            Kind::Array(element, _) | Kind::Vector(element, _) => Some(element),
            _ => Some(types.member(outer, self.constant_bits(index)?)?.ty),
        };
        let fits = is_pointer(types.lane_kind(base))
            && (types[pointee].is_sized || indices.is_empty())
            && indices.iter().all(|&index| is_int(types.lane_kind(index)))
            && operand_types.iter().all(|&ty| !types.is_vector(ty) || self.have_one_shape(ty, shape))
            && operands.iter().skip(2).try_fold(pointee, step).is_some();
        let lane = types[base].lane;
        fits.then(|| self.types.shaped_like(shape, lane)).transpose()
    }
}
