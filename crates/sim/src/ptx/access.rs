//! Loads, stores, atomics, fences, copies, and conversions between address spaces.
//!
//! Memory is sequentially consistent, and an asynchronous copy is complete at once.

use std::cmp::Ordering;

use warpsmith_isa_ptx::{DataType, Mnemonic, Modifier, TypeKind};

use super::Parsed;
use super::body::Operand;
use super::context::{Context, Fault, Request, replace, space_of, window};
use super::declaration::Space;
use super::decode::Decoder;
use super::integer::Integer;
use super::program::{Action, Register, Row, effect, lanes};
use crate::atomic::Atomic;
use crate::float::extreme;
use crate::memory::Direction;
use crate::shared::Access;

/// An address operand.
#[derive(Clone, Copy)]
pub struct Address {
    pub space: Space,
    base: Register,
    base_bits: u64,
    offset: u64,
}

impl Address {
    #[inline(always)]
    pub fn in_lane(self, rows: &[Row], lane: usize) -> u64 {
        (rows[self.base][lane] & self.base_bits).wrapping_add(self.offset)
    }
}

pub type Combiner = Box<dyn Fn(u64, u64, u64) -> u64 + Sync>;

/// How an access takes part in synchronisation.
#[derive(Clone, Copy)]
struct Strength {
    is_strong: bool,
    releases: bool,
}

impl Strength {
    /// Any strong read may be the one that sees a flag or takes a lock.
    fn synchronize(self, context: &mut Context, direction: Direction) {
        if self.releases {
            context.block.shared.release(context.warp.index);
        }
        if self.is_strong && direction == Direction::Read {
            context.block.shared.acquire(context.warp.index);
        }
    }
}

/// A load or a store of `registers.len()` elements.
struct Transfer {
    address: Address,
    registers: Vec<Register>,
    element: Integer,
    strength: Strength,
}

impl Transfer {
    #[inline(always)]
    fn request<const SIZE: usize>(&self, context: &Context, lane: usize, direction: Direction) -> Request {
        let address = self.address.in_lane(context.rows, lane);
        Request { lane, space: self.address.space, address, size: SIZE * self.registers.len(), direction }
    }

    fn load<const SIZE: usize>(&self, context: &mut Context) -> Result<(), Fault> {
        let mut access = Access::Read;
        if self.strength.is_strong {
            access = Access::Strong(Direction::Read);
            context.warp.polls += 1;
            self.strength.synchronize(context, Direction::Read);
        }
        for lane in lanes(context.mask) {
            context.access(self.request::<SIZE>(context, lane, Direction::Read), |place, rows| {
                for (index, &register) in self.registers.iter().enumerate() {
                    rows[register][lane] = self.element.extend(place.get(index, SIZE));
                }
                access
            })?;
        }
        Ok(())
    }

    /// Loads only the bytes of the mask `used`. The others may lie past the end of a buffer.
    fn load_part(&self, context: &mut Context, used: u32) -> Result<(), Fault> {
        let size = self.element.bits as usize / 8;
        for lane in lanes(context.mask) {
            let address = self.address.in_lane(context.rows, lane);
            let total = size * self.registers.len();
            if !address.is_multiple_of(total as u64) {
                return Err(Fault::new(lane, format!("makes a misaligned access: it reads {total} bytes")));
            }
            for (index, &register) in self.registers.iter().enumerate() {
                let mut value = 0;
                for byte in (index * size..(index + 1) * size).filter(|byte| used >> byte & 1 == 1) {
                    value |= context.read(lane, self.address.space, address + byte as u64, 1)? << (byte % size * 8);
                }
                context.rows[register][lane] = self.element.extend(value);
            }
        }
        Ok(())
    }

    fn store<const SIZE: usize>(&self, context: &mut Context) -> Result<(), Fault> {
        self.strength.synchronize(context, Direction::Write);
        for lane in lanes(context.mask) {
            context.access(self.request::<SIZE>(context, lane, Direction::Write), |place, rows| {
                let mut changes = false;
                for (index, &register) in self.registers.iter().enumerate() {
                    changes |= replace(place, index, SIZE, rows[register][lane]);
                }
                if self.strength.is_strong { Access::Strong(Direction::Write) } else { Access::of_store(changes) }
            })?;
        }
        Ok(())
    }
}

impl Decoder<'_, '_, '_, '_> {
    pub fn access(&mut self) -> Parsed<Action> {
        use Mnemonic::*;
        match self.opcode.mnemonic {
            Cvta => match window(self.space()) {
                Some(base) if !self.has(Modifier::To) => {
                    self.map([DataType::U32], move |[address]| base.wrapping_add_signed((address as i32).into()))
                }
                base => self.map([self.ty()], move |[address]| address.wrapping_sub(base.unwrap_or(0))),
            },
            Isspacep => {
                let space = self.space();
                let holds = move |found| found == space || (space, found) == (Space::Global, Space::Param);
                self.map([DataType::U64], move |[address]| holds(space_of(address)).into())
            }
            Membar | Fence => Ok(effect(|context| {
                Strength { is_strong: true, releases: true }.synchronize(context, Direction::Read);
                Ok(())
            })),
            Cp if self.has(Modifier::Global) => self.copy(),
            Cp => Ok(effect(|_| Ok(()))),
            _ if self.ty() == DataType::B128 => self.not_simulated(),
            Ld | Ldu => self.transfer(Direction::Read),
            St => self.transfer(Direction::Write),
            _ => self.atomic(),
        }
    }

    pub fn space(&self) -> Space {
        self.opcode.modifiers.iter().find_map(|each| Space::from_name(each.name())).unwrap_or(Space::Generic)
    }

    /// The operand at `index`, for accesses of `size` bytes.
    pub fn address(&mut self, index: usize, mut space: Space, size: usize) -> Parsed<Address> {
        let Some(Operand::Address(base, offset)) = self.operands.get(index).cloned() else {
            return self.fail(format!("operand {} of '{}' must be an address in brackets", index + 1, self.spelling));
        };
        let named = match *base {
            Operand::Frame { .. } => Some(Space::Local),
            Operand::Variable { space, .. } => Some(space),
            _ => None,
        };
        match (space, named) {
            // Only a kernel's own parameters are in the parameter space. All others are on the stack.
            (Space::Generic, Some(named)) | (Space::Param, Some(named @ Space::Local)) => space = named,
            (Space::Param, None) if !self.body.is_kernel && !self.has(Modifier::ParamEntry) => space = Space::Local,
            (_, Some(named)) if named != space => return self.fail("this variable is in another space"),
            _ => {}
        }
        if matches!(space, Space::Shared | Space::Generic) {
            self.body.linker.program.shared.note_access_size(size);
        }
        let base_bits = if let Operand::Register { bits: ..64, .. } = *base { u32::MAX.into() } else { u64::MAX };
        Ok(Address { space, base: self.value(&base, DataType::B32)?, base_bits, offset: offset as u64 })
    }

    fn vector_length(&self) -> usize {
        self.choose(&[(Modifier::V2, 2), (Modifier::V4, 4), (Modifier::V8, 8)]).unwrap_or(1)
    }

    fn transfer(&mut self, direction: Direction) -> Parsed<Action> {
        use Modifier::*;
        let (ty, count) = (self.ty(), self.vector_length());
        let size = ty.bits() as usize / 8;
        let (registers, index) = match direction {
            Direction::Read => (self.results(0, count)?, 1),
            Direction::Write => (self.sources(1, count, ty)?, 0),
        };
        let is_strong = [Volatile, Relaxed, Acquire, Release, Cv].iter().any(|&each| self.has(each));
        let transfer = Transfer {
            address: self.address(index, self.space(), size * count)?,
            registers,
            element: Integer::of(ty),
            strength: Strength { is_strong, releases: self.has(Release) },
        };
        if let Some(used) = self.body.used_bytes.take().filter(|_| direction == Direction::Read) {
            self.address(index, self.space(), 1)?;
            return Ok(effect(move |context| transfer.load_part(context, used)));
        }
        let run = match direction {
            Direction::Read => [Transfer::load::<1>, Transfer::load::<2>, Transfer::load::<4>, Transfer::load::<8>],
            Direction::Write => {
                [Transfer::store::<1>, Transfer::store::<2>, Transfer::store::<4>, Transfer::store::<8>]
            }
        }[size.ilog2() as usize];
        Ok(effect(move |context| run(&transfer, context)))
    }

    /// The new value of an atomic or a warp reduction, from the old one and the operands.
    pub fn combiner(&self) -> Combiner {
        self.combiner_of(self.ty())
    }

    pub fn combiner_of(&self, ty: DataType) -> Combiner {
        use Modifier::*;
        let int = Integer::of(ty);
        if ty.kind() == TypeKind::Floating {
            let mut float = self.float(ty);
            // The hardware that adds to global memory flushes denormals.
            float.flushes = ty == DataType::F32 && self.space() != Space::Shared;
            return match self.choose(&[(Min, Ordering::Less), (Max, Ordering::Greater)]) {
                Some(end) => Box::new(move |old, b, _| float.apply([old, b], |[a, b]| float.round(extreme(a, b, end)))),
                None => {
                    Box::new(move |old, b, _| float.apply([old, b], |[a, b]| float.format.add(a, b, float.rounding)))
                }
            };
        }
        let (least, most) =
            if int.is_signed { (Atomic::SignedMin, Atomic::SignedMax) } else { (Atomic::Min, Atomic::Max) };
        let atomic = self.choose(&[
            (And, Atomic::And),
            (Or, Atomic::Or),
            (Xor, Atomic::Xor),
            (Add, Atomic::Add),
            (Min, least),
            (Max, most),
            (Inc, Atomic::Increment),
            (Dec, Atomic::Decrement),
        ]);
        match atomic.unwrap_or(Atomic::Exchange) {
            _ if self.has(Cas) => {
                Box::new(move |old, expected, new| Atomic::CompareSwap.apply(ty.bits(), old, new, expected))
            }
            atomic => Box::new(move |old, value, _| atomic.apply(ty.bits(), old, value, 0)),
        }
    }

    fn atomic(&mut self) -> Parsed<Action> {
        use Modifier::*;
        let (ty, count) = (self.ty(), self.vector_length());
        let size = ty.bits() as usize / 8;
        let first = usize::from(self.opcode.mnemonic == Mnemonic::Atom);
        let results = if first == 1 { self.results(0, count)? } else { Vec::new() };
        let address = self.address(first, self.space(), size * count)?;
        let operands = self.sources(first + 1, count, ty)?;
        let replacement = if self.has(Cas) { self.source(3, ty)? } else { operands[0] };
        let releases = [Release, AcqRel, Exch, Cas].iter().any(|&each| self.has(each));
        let combine = self.combiner();
        self.body.linker.program.depends_on_block_order |= address.space != Space::Shared;
        Ok(effect(move |context| {
            Strength { is_strong: true, releases }.synchronize(context, Direction::Read);
            let mut changes = false;
            for lane in lanes(context.mask) {
                let request = Request::write(lane, address.space, address.in_lane(context.rows, lane), size * count);
                context.access(request, |place, rows| {
                    let mut olds = [0; 8];
                    for (index, &operand) in operands.iter().enumerate() {
                        let (b, c) = (rows[operand][lane], rows[replacement][lane]);
                        olds[index] = place.update(index, size, |old| combine(old, b, c));
                        changes |= place.get(index, size) != olds[index];
                    }
                    results.iter().zip(olds).for_each(|(&result, old)| rows[result][lane] = old);
                    Access::Strong(Direction::Write)
                })?;
            }
            context.warp.polls += u32::from(!changes);
            Ok(())
        }))
    }

    /// `cp.async`, which copies some bytes and fills the rest with zeros.
    fn copy(&mut self) -> Parsed<Action> {
        use super::lexer::Constant::Integer;
        let Operand::Constant(Integer(size @ (4 | 8 | 16))) = self.operands[2] else {
            return self.fail("the size of a copy is 4, 8 or 16");
        };
        let size = size as usize;
        let (to, from) = (self.address(0, Space::Shared, size)?, self.address(1, Space::Global, size)?);
        let has_limit = self.operands.len() - usize::from(self.has(Modifier::L2CacheHint)) > 3;
        let is_predicate = has_limit && matches!(self.operands[3], Operand::Register { bits: 1, .. } | Operand::Not(_));
        let limit =
            self.source(if has_limit { 3 } else { 2 }, if is_predicate { DataType::Pred } else { DataType::U32 })?;
        Ok(effect(move |context| {
            for lane in lanes(context.mask) {
                let limit = context.rows[limit][lane] as u32 as usize;
                let copied = if is_predicate { size * (!limit & 1) } else { limit.min(size) };
                let (mut bytes, source) = ([0; 16], from.in_lane(context.rows, lane));
                if copied > 0 && !source.is_multiple_of(size as u64) {
                    return Err(Fault::new(lane, format!("makes a misaligned access: it copies {size} bytes")));
                }
                for (index, byte) in bytes[..copied].iter_mut().enumerate() {
                    *byte = context.read(lane, Space::Global, source + index as u64, 1)? as u8;
                }
                let request = Request::write(lane, Space::Shared, to.in_lane(context.rows, lane), size);
                context.access(request, |place, _| {
                    let changed = (0..size).filter(|&index| replace(place, index, 1, bytes[index].into())).count();
                    Access::of_store(changed > 0)
                })?;
            }
            Ok(())
        }))
    }
}
