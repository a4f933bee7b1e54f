//! Memory instructions: where each lane's address leads, and what is done there.

use std::cmp::Ordering;

use warpsmith_isa_gcn::{Access, Element, Feature, Flags, Inst, Operand, Trait, Unit};

use super::block::Group;
use super::counters::Reached;
use super::operations::{extend, format_of, narrow};
use super::program::{PRIVATE_APERTURE, SCRATCH_BASE, SHARED_APERTURE};
use super::wave::{Wave, not_simulated};
use crate::atomic::Atomic;
use crate::float::extreme;
use crate::memory::{Direction, Place, describe_offset, grow};
use crate::shared::{self, Accessor, Violation};
use crate::wave::{Fault, Step, UNINITIALISED, fault, lanes_of};

/// Up to four dwords of one lane.
type Data = u128;

#[derive(Clone, Copy)]
enum Location {
    Global(u64),
    Lds(u32),
    /// An offset in the lane's own scratch.
    Scratch(u32),
    /// Past the end of a buffer descriptor's range, where loads give 0 and stores do nothing.
    Nowhere,
}

fn read_place(place: Place, address: u64, size: usize) -> Data {
    let unit = if address.is_multiple_of(4) && size >= 4 { 4 } else { 1 };
    (0..size / unit).fold(0, |data, index| data | Data::from(place.get(index, unit)) << (8 * unit * index))
}

fn write_place(place: Place, address: u64, size: usize, data: Data) {
    let unit = if address.is_multiple_of(4) && size >= 4 { 4 } else { 1 };
    (0..size / unit).for_each(|index| place.set(index, unit, (data >> (8 * unit * index)) as u64));
}

/// What an atomic leaves in memory.
fn combine(access: Access, element: Element, old: u64, value: u64, expected: u64) -> u64 {
    let format = format_of(element);
    let float = |function: fn(f64, f64) -> f64| narrow(function(format.value(old), format.value(value)), format);
    let atomic = match access {
        Access::Add if element.is_float() => return float(|a, b| a + b),
        Access::Min if element.is_float() => return float(|a, b| extreme(a, b, Ordering::Less)),
        Access::Max if element.is_float() => return float(|a, b| extreme(a, b, Ordering::Greater)),
        Access::Min if element.is_signed() => Atomic::SignedMin,
        Access::Max if element.is_signed() => Atomic::SignedMax,
        Access::Min => Atomic::Min,
        Access::Max => Atomic::Max,
        Access::Add => Atomic::Add,
        Access::Sub => Atomic::Subtract,
        Access::And => Atomic::And,
        Access::Or => Atomic::Or,
        Access::Xor => Atomic::Xor,
        Access::Inc => Atomic::Increment,
        Access::Dec => Atomic::Decrement,
        Access::CompareSwap => Atomic::CompareSwap,
        _ => Atomic::Exchange,
    };
    atomic.apply(element.bits(), old, value, expected)
}

impl Wave<'_> {
    pub fn access(&mut self, inst: &Inst, group: &mut Group, reached: &mut Reached) -> Step {
        let info = inst.opcode.info();
        match (info.unit, info.access) {
            (Unit::ScalarMemory, _) => return self.scalar_load(inst),
            (Unit::Lds, Access::None) => return self.crossbar(inst),
            (_, Access::Invalidate | Access::WriteBack) => return Ok(()),
            (_, Access::Store) => self.polls = 0,
            _ => self.polls += u32::from(info.is_atomic() || inst.cache != 0),
        }
        // Machine code does not say which atomics synchronise, so all are taken to.
        if info.is_atomic() {
            group.lds.release(self.index);
            group.lds.acquire(self.index);
        }
        if self.load_rows(inst, group) {
            return Ok(());
        }
        for lane in lanes_of(self.exec()) {
            let blame = |fault: Box<Fault>| Box::new(Fault { lane: Some(lane), ..*fault });
            self.access_lane(inst, lane, group, reached).map_err(blame)?;
        }
        Ok(())
    }

    fn data(&self, first: Operand, dwords: u8, lane: usize) -> Data {
        (0..u32::from(dwords))
            .fold(0, |data, dword| data | Data::from(self.row(first.plus(dword))[lane]) << (32 * dword))
    }

    fn access_lane(&mut self, inst: &Inst, lane: usize, group: &mut Group, reached: &mut Reached) -> Step {
        let info = inst.opcode.info();
        let parts = if info.has(Trait::TwoAddresses) { 2 } else { 1 };
        let shift: u32 = if info.has(Trait::HighHalf) { 16 } else { 0 };
        let size = if info.access == Access::Load { info.data().bytes() / parts } else { info.data().bytes() };
        let mut loaded = 0;
        for part in 0..parts {
            let location = self.locate(inst, lane, part, size)?;
            match location {
                Location::Lds(_) => reached.lds = true,
                _ => reached.memory = true,
            }
            match info.access {
                Access::Load => loaded |= self.load(location, lane, size, group)? << (8 * size * part),
                Access::Store => {
                    let data = self.data(inst.src[1 + part], info.src[1].dwords, lane) >> shift;
                    self.store(location, lane, size, data & Data::MAX >> (128 - 8 * size), group)?;
                }
                _ => loaded = self.atomic(inst, location, lane, group)?.into(),
            }
        }
        if inst.dst[0] == Operand::NONE {
            return Ok(());
        }
        if size < 4 {
            let value = extend(loaded as u64, info.dst[0].element) as u32;
            let kept = self.row(inst.dst[0])[lane] & !(0xffff << shift);
            loaded = if info.has(Trait::KeepsRest) { kept | (value & 0xffff) << shift } else { value }.into();
        }
        for dword in 0..u32::from(info.dst[0].dwords) {
            self.row_mut(inst.dst[0].plus(dword))[lane] = (loaded >> (32 * dword)) as u32;
        }
        Ok(())
    }

    /// Where a lane's access of `size` bytes goes. `part` is 1 for the second address of an LDS instruction.
    fn locate(&self, inst: &Inst, lane: usize, part: usize, size: usize) -> Step<Location> {
        let info = inst.opcode.info();
        let processor = self.program.processor;
        let offset = inst.offset;
        let vector =
            if inst.src[0].is_vgpr() { self.lane(inst.src[0], inst.src_dwords(0, processor), lane) } else { 0 };
        let base = self.scalar(inst.src[2], info.src[2].dwords);
        Ok(match info.unit {
            Unit::Lds => {
                let stride = size as u32 * if info.has(Trait::Stride64) { 64 } else { 1 };
                let paired = (offset as u32 >> (8 * part) & 0xff) * stride;
                let offset = if info.has(Trait::TwoAddresses) { paired } else { offset as u32 };
                let address = (vector as u32).wrapping_add(offset);
                if processor.has(Feature::LdsLimitInM0) && (address >= self.m0() || (vector as i32) < 0) {
                    return fault("an LDS address is not below the limit in M0, or has a negative base");
                }
                Location::Lds(address)
            }
            Unit::Scratch => {
                let uniform = base.wrapping_add_signed(offset.into());
                let carries = inst.src[2] != Operand::NONE && vector % 4 + uniform % 4 >= 4;
                if carries && processor.has(Feature::ScratchCarryFault) {
                    return fault("the two low bits of a scratch address carry, which this processor gets wrong");
                }
                Location::Scratch(vector.wrapping_add(uniform) as u32)
            }
            Unit::Buffer => return self.locate_in_buffer(inst, vector, size),
            Unit::Flat => return self.locate_flat(vector, offset),
            _ => Location::Global(base.wrapping_add(vector).wrapping_add_signed(offset.into())),
        })
    }

    fn locate_flat(&self, base: u64, offset: i32) -> Step<Location> {
        let processor = self.program.processor;
        let address = base.wrapping_add_signed(offset.into());
        let is_aperture = |address: u64| [SHARED_APERTURE, PRIVATE_APERTURE].contains(&((address >> 32) as u32));
        // Older releases of LLVM fold any offset in, and as with hazards they are not held to the later rule.
        let is_excused = self.program.module.object.llvm_release.is_some_and(|release| release < 22);
        if base >> 32 != address >> 32 && (is_aperture(base) || is_aperture(address)) && !is_excused {
            return fault(
                "a flat access crosses into or out of an aperture by its offset, which the hardware does not see",
            );
        }
        let register =
            if processor.has(Feature::Gfx10) { self.flat_scratch } else { self.scalar(Operand::FLAT_SCRATCH, 2) };
        match (address >> 32) as u32 {
            SHARED_APERTURE => Ok(Location::Lds(address as u32)),
            PRIVATE_APERTURE if !processor.has(Feature::ArchitectedScratch) && register != self.own_scratch() => {
                fault("a flat address is in scratch, and the kernel has not set FLAT_SCRATCH up")
            }
            PRIVATE_APERTURE => Ok(Location::Scratch(address as u32)),
            _ => Ok(Location::Global(address)),
        }
    }

    fn own_scratch(&self) -> u64 {
        SCRATCH_BASE + u64::from(self.scratch_offset())
    }

    fn locate_in_buffer(&self, inst: &Inst, vector: u64, size: usize) -> Step<Location> {
        let (low, high) = (self.scalar(inst.src[2], 2), self.scalar(inst.src[2].plus(2), 2));
        let (stride, records, is_swizzled) = (low >> 48 & 0x3fff, high & 0xffff_ffff, low >> 63 == 1);
        let scalar_offset = self.uniform(inst, 3, Element::U32);
        let adds_lane = high >> 55 & 1 == 1;
        let base = (low & 0xffff_ffff_ffff) + scalar_offset;
        if inst.flags.contains(Flags::ADDR64) {
            // The base has 48 bits, so a negative one wraps there.
            return Ok(Location::Global(base.wrapping_add(vector).wrapping_add(inst.offset as u64) % (1 << 48)));
        }
        let (index, offset) =
            if inst.flags.contains(Flags::IDXEN) { (vector & 0xffff_ffff, vector >> 32) } else { (0, vector) };
        let offset = (offset as u32).wrapping_add_signed(inst.offset);
        if is_swizzled || adds_lane {
            // An offset from the wave's scratch counts the bytes of all lanes.
            let distance = base.wrapping_sub(self.own_scratch()) as i64;
            let lanes = self.program.lanes() as i64;
            return match i32::try_from(distance / lanes) {
                Ok(start) if is_swizzled && adds_lane && index == 0 && distance % (4 * lanes) == 0 => {
                    Ok(Location::Scratch(offset.wrapping_add_signed(start)))
                }
                _ => fault("a swizzled buffer access is not to this wave's scratch"),
            };
        }
        let is_inside = if stride == 0 { u64::from(offset) + size as u64 <= records } else { index < records };
        Ok(if is_inside { Location::Global(base + index * stride + u64::from(offset)) } else { Location::Nowhere })
    }

    /// Fails unless `address` is a multiple of `alignment`.
    fn check_alignment(address: u64, alignment: usize) -> Step {
        if address.is_multiple_of(alignment as u64) {
            return Ok(());
        }
        fault(format!("address {address:#x} is not aligned to {alignment} bytes, as this access must be"))
    }

    fn global(&self, address: u64, size: usize, direction: Direction) -> Step<Place<'_>> {
        if !self.program.processor.has(Feature::UnalignedAccess) {
            Wave::check_alignment(address, size.min(4))?;
        }
        let global = &self.program.global;
        let outside = || fault(format!("the kernel {direction} {size} bytes at {}", global.describe(address)));
        global.place(address, size, direction).map_or_else(outside, Ok)
    }

    fn lds<'g>(&self, address: u32, size: usize, direction: Direction, group: &'g Group) -> Step<Place<'g>> {
        let program = self.program;
        if !program.processor.has(Feature::UnalignedAccess) {
            Wave::check_alignment(address.into(), size)?;
        }
        let outside = || {
            let place = describe_offset((address as i32).into(), "LDS", program.lds_bytes as usize);
            fault(format!("the kernel {direction} {size} bytes at {place}"))
        };
        group.lds.place(program.lds_base.saturating_add(address), size).map_or_else(outside, Ok)
    }

    /// Looks for a race with an access that [`Wave::lds`] has passed.
    fn record(&self, address: u32, size: usize, access: shared::Access, group: &mut Group) -> Step {
        let by = Accessor { thread: self.index, site: self.site as u32 };
        match group.lds.record(self.program.lds_base + address, size, access, by) {
            Ok(()) | Err(Violation::OutOfBounds) => Ok(()),
            Err(Violation::Race { thread, site, direction }) => {
                let other = thread.map_or("another wave".to_owned(), |wave| format!("wave {wave}"));
                let cause =
                    format!("a race at offset {address} of LDS: {other} {direction} it too, with no barrier between");
                Err(Box::new(Fault { cause, lane: None, related: Some(("the other access", site as usize)) }))
            }
        }
    }

    /// The bytes of a lane's scratch. Each lane's are kept together, whatever order the hardware has them in.
    fn scratch(&mut self, offset: u32, lane: usize, size: usize, direction: Direction) -> Step<&mut [u8]> {
        let length = self.program.scratch_bytes as usize;
        if !self.program.processor.has(Feature::UnalignedAccess) {
            Wave::check_alignment(offset.into(), size.min(4))?;
        }
        if offset as usize + size > length {
            let place = describe_offset((offset as i32).into(), "the thread's scratch", length);
            return fault(format!("the kernel {direction} {size} bytes at {place}"));
        }
        grow(&mut self.scratch, length * self.program.lanes(), || UNINITIALISED as u8).or_else(fault)?;
        Ok(&mut self.scratch[lane * length + offset as usize..][..size])
    }

    fn load(&mut self, location: Location, lane: usize, size: usize, group: &mut Group) -> Step<Data> {
        Ok(match location {
            Location::Global(address) => read_place(self.global(address, size, Direction::Read)?, address, size),
            Location::Lds(address) => {
                let data = read_place(self.lds(address, size, Direction::Read, group)?, address.into(), size);
                self.record(address, size, shared::Access::Read, group)?;
                data
            }
            Location::Scratch(offset) => {
                let bytes = self.scratch(offset, lane, size, Direction::Read)?;
                bytes.iter().rev().fold(0, |data, &byte| data << 8 | Data::from(byte))
            }
            Location::Nowhere => 0,
        })
    }

    fn store(&mut self, location: Location, lane: usize, size: usize, data: Data, group: &mut Group) -> Step {
        match location {
            Location::Global(address) => {
                self.counters.check_write(address, size)?;
                write_place(self.global(address, size, Direction::Write)?, address, size, data)
            }
            Location::Lds(address) => {
                let place = self.lds(address, size, Direction::Write, group)?;
                let access = shared::Access::of_store(read_place(place, address.into(), size) != data);
                write_place(place, address.into(), size, data);
                self.record(address, size, access, group)?;
            }
            Location::Scratch(offset) => {
                self.scratch(offset, lane, size, Direction::Write)?.copy_from_slice(&data.to_le_bytes()[..size]);
            }
            Location::Nowhere => {}
        }
        Ok(())
    }

    /// Returns the old value.
    fn atomic(&mut self, inst: &Inst, location: Location, lane: usize, group: &mut Group) -> Step<u64> {
        let info = inst.opcode.info();
        let (element, dwords) = (info.src[1].element, info.src[1].element.bits() as u8 / 32);
        let (size, first) = (4 * usize::from(dwords), self.lane(inst.src[1], dwords, lane));
        let (value, expected) = match info.access {
            Access::CompareSwap if info.unit != Unit::Lds => {
                (first, self.lane(inst.src[1].plus(dwords.into()), dwords, lane))
            }
            Access::CompareSwap if info.has(Trait::ExpectsFirst) => (self.lane(inst.src[2], dwords, lane), first),
            Access::CompareSwap => (first, self.lane(inst.src[2], dwords, lane)),
            _ => (first, 0),
        };
        let change = |old| combine(info.access, element, old, value, expected);
        match location {
            Location::Global(address) => {
                Wave::check_alignment(address, size)?;
                self.counters.check_write(address, size)?;
                Ok(self.global(address, size, Direction::Write)?.update(0, size, change))
            }
            Location::Lds(address) => {
                Wave::check_alignment(address.into(), size)?;
                let old = self.lds(address, size, Direction::Write, group)?.update(0, size, change);
                self.record(address, size, shared::Access::Strong(Direction::Write), group).map(|()| old)
            }
            Location::Scratch(_) => fault("an atomic operation on scratch memory is not simulated"),
            Location::Nowhere => Ok(0),
        }
    }

    fn scalar_load(&mut self, inst: &Inst) -> Step {
        let (info, global) = (inst.opcode.info(), &self.program.global);
        if info.src[0].dwords != 2 || !inst.dst[0].is_scalar_register() {
            return not_simulated();
        }
        let (size, base) = (info.dst[0].bytes(), self.scalar(inst.src[0], 2));
        let address = base.wrapping_add(self.scalar(inst.src[1], 1)).wrapping_add_signed(inst.offset.into());
        // The hardware would ignore the low bits.
        Wave::check_alignment(address, size.min(4))?;
        self.polls += u32::from(inst.cache != 0);
        // Compilers widen a load to the end of an aligned block, which cannot fault, and ignore what is past the data.
        let is_block = address.is_multiple_of(size as u64);
        self.global(address, if is_block { 1 } else { size }, Direction::Read)?;
        // LLVM waits only before a write through the same pointer.
        if self.program.module.object.llvm_release.is_none() {
            self.counters.note_scalar_read(address..address + size as u64, self.site);
        }
        let byte =
            |at: u64| global.place(at, 1, Direction::Read).map_or(UNINITIALISED as u8, |place| place.get(0, 1) as u8);
        for dword in 0..u32::from(info.dst[0].dwords) {
            let start = address + 4 * u64::from(dword);
            let bits = u32::from_le_bytes([0, 1, 2, 3].map(|index| byte(start + index)));
            self.set_scalar(inst.dst[0].plus(dword), 1, extend(bits.into(), info.dst[0].element) as u64);
        }
        Ok(())
    }
}
