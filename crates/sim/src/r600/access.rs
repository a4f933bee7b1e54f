//! Accesses to memory: LDS, vertex fetches, RAT 0 and scratch.

use warpsmith_isa_r600::abi::{ARGUMENT_BUFFER, CODE_BUFFER, GLOBAL_BUFFER, RETURN_BUFFER, RETURN_LANES};
use warpsmith_isa_r600::{Fetch, Opcode, ScratchFetch, StoreWord, Swizzle, VertexFetch};

use super::arithmetic::Operands;
use super::launch::lds_bytes;
use super::wave::Wave;
use crate::atomic::Atomic;
use crate::memory::{Direction, describe_offset, grow, padded};
use crate::terascale::{Group, SmallMemory};
use crate::wave::{Lanes, Step, UNWRITTEN, fault, in_lane, lanes_of};

fn atomic(opcode: Opcode) -> Atomic {
    use Opcode::*;
    match opcode {
        LdsAdd | LdsAddRet | RatAdd | RatAddRtn => Atomic::Add,
        LdsSub | LdsSubRet | RatSub | RatSubRtn => Atomic::Subtract,
        LdsRsub | LdsRsubRet | RatRsub | RatRsubRtn => Atomic::SubtractFrom,
        LdsInc | LdsIncRet | RatIncUint | RatIncUintRtn => Atomic::Increment,
        LdsDec | LdsDecRet | RatDecUint | RatDecUintRtn => Atomic::Decrement,
        LdsMinInt | LdsMinIntRet | RatMinInt | RatMinIntRtn => Atomic::SignedMin,
        LdsMaxInt | LdsMaxIntRet | RatMaxInt | RatMaxIntRtn => Atomic::SignedMax,
        LdsMinUint | LdsMinUintRet | RatMinUint | RatMinUintRtn => Atomic::Min,
        LdsMaxUint | LdsMaxUintRet | RatMaxUint | RatMaxUintRtn => Atomic::Max,
        LdsAnd | LdsAndRet | RatAnd | RatAndRtn => Atomic::And,
        LdsOr | LdsOrRet | RatOr | RatOrRtn => Atomic::Or,
        LdsXor | LdsXorRet | RatXor | RatXorRtn => Atomic::Xor,
        LdsMskor | LdsMskorRet | RatMskor => Atomic::MaskedOr,
        LdsCmpStore | LdsCmpXchgRet | RatCmpxchgInt | RatCmpxchgIntRtn => Atomic::CompareSwap,
        _ => Atomic::Exchange,
    }
}

fn read_bytes(bytes: &[u8], name: &str, address: u32, size: usize) -> Result<u32, String> {
    let refuse = || format!("out-of-bounds access: it reads {}", describe_offset(address.into(), name, bytes.len()));
    Ok(u64::from_le_bytes(padded(bytes.get(address as usize..address as usize + size).ok_or_else(refuse)?)) as u32)
}

impl<'a> Wave<'a> {
    pub fn access_lds(&mut self, opcode: Opcode, operands: &Operands, mask: u64, group: &mut Group) -> Step {
        use Opcode::*;
        let (size, mut results) = (lds_bytes(opcode), UNWRITTEN);
        let is_read = opcode.sources() == 1;
        let is_atomic = !is_read && !matches!(opcode, LdsWrite | LdsByteWrite | LdsShortWrite);
        for lane in lanes_of(mask) {
            let [address, second, third] = operands.each_ref().map(|operand| operand[lane]);
            let (value, other) = if opcode.sources() == 3 { (third, second) } else { (second, 0) };
            let change = |old| (!is_read).then(|| atomic(opcode).apply_to_word(old, value, other));
            results[lane] = match in_lane(lane, group.access(self.index, (address, size), is_atomic, change))? {
                byte if opcode == LdsByteReadRet => byte as i8 as u32,
                short if opcode == LdsShortReadRet => short as i16 as u32,
                old => old,
            };
        }
        self.lds_queue.extend(opcode.is_returning().then_some(results));
        Ok(())
    }

    fn memory(&self) -> Result<&'a SmallMemory, String> {
        self.context.memory.ok_or_else(|| "a shader has no global memory".to_owned())
    }

    /// The lane of this wave that a place in the return buffer belongs to.
    fn returning_lane(&self, place: u32) -> Option<usize> {
        (place / RETURN_LANES == self.index as u32).then_some((place % RETURN_LANES) as usize)
    }

    pub fn fetch_vertex(&self, word: &VertexFetch) -> Step<[Lanes; 4]> {
        let Some((size, count)) = Fetch::components(word.format) else { return fault("this format is not supported") };
        if word.buffer == RETURN_BUFFER && self.awaits_return {
            return fault("an atomic's result is read with no WAIT_ACK since the atomic");
        }
        let addresses = &self.registers[(4 * word.source_gpr + word.source_channel) as usize];
        let selectors = Swizzle(word.swizzle).selectors();
        let mut components = [[0; _]; 4];
        for component in (0..count).filter(|&component| selectors.contains(&(component as u8))) {
            for lane in lanes_of(self.masks.active) {
                let address = addresses[lane].wrapping_add(word.offset + component * size);
                let bits = in_lane(lane, self.read_buffer(word.buffer, address, size as usize))?;
                let spare = if word.is_signed == 1 { 32 - 8 * size } else { 0 };
                components[component as usize][lane] = ((bits << spare) as i32 >> spare) as u32;
            }
        }
        Ok(components)
    }

    fn read_buffer(&self, buffer: u32, address: u32, size: usize) -> Result<u32, String> {
        match buffer {
            GLOBAL_BUFFER => Ok(self.memory()?.place(address, size, Direction::Read)?.get(0, size) as u32),
            CODE_BUFFER => read_bytes(&self.context.code, "the code and its constants", address, size),
            0 | ARGUMENT_BUFFER => read_bytes(&self.context.constants, "the arguments", address, size),
            RETURN_BUFFER => {
                let lane = self.returning_lane(address).ok_or("it reads another wave's part of the return buffer")?;
                Ok(self.returned[lane])
            }
            _ => Err(format!("it reads buffer {buffer}, which the launch does not have")),
        }
    }

    pub fn store_global(&mut self, word: &StoreWord) -> Step {
        let generation = self.context.processor.generation();
        let operation = word.rat_operation(generation).expect("the decoder knows it");
        if word.rat() != 0 || word.burst != 0 || word.kind & StoreWord::INDEXED == 0 {
            return fault("only single, indexed writes to RAT 0 are supported");
        }
        let is_store = matches!(operation, Opcode::RatStoreRaw | Opcode::RatStoreDword);
        let is_swap = matches!(operation, Opcode::RatCmpxchgInt | Opcode::RatCmpxchgIntRtn);
        for lane in lanes_of(self.masks.active) {
            let data = [0, 1, 2, 3].map(|channel| self.registers[4 * word.gpr as usize + channel][lane]);
            let memory = in_lane(lane, self.memory())?;
            let index = self.registers[4 * word.index_gpr as usize][lane];
            let place = |dword: u32| in_lane(lane, memory.place(index.wrapping_add(dword) << 2, 4, Direction::Write));
            if is_store {
                for channel in lanes_of(word.channels.into()) {
                    place(channel as u32)?.set(0, 4, data[channel].into());
                }
                continue;
            }
            let other = data[if is_swap { generation.expected_channel() as usize } else { 3 }];
            let old = place(0)?.update(0, 4, |old| atomic(operation).apply_to_word(old as u32, data[0], other).into());
            if let Some(to) = self.returning_lane(data[1]).filter(|_| operation.is_returning()) {
                self.returned[to] = old as u32;
            }
        }
        self.awaits_return |= operation.is_returning();
        self.check_acknowledged(word, operation.is_returning() && self.context.function.launching.is_some())
    }

    fn check_acknowledged(&self, word: &StoreWord, is_needed: bool) -> Step {
        if is_needed && (word.mark == 0 || word.kind & StoreWord::ACKNOWLEDGED == 0) {
            return fault("this write asks for no acknowledgement, so nothing can wait for it");
        }
        Ok(())
    }

    /// Where an element of scratch starts in `self.scratch`.
    fn scratch_element(&mut self, base: u32, index: Option<u32>, lane: usize) -> Step<usize> {
        let element = base.wrapping_add(index.map_or(0, |register| self.registers[register as usize][lane]));
        let elements = self.context.function.launching.as_ref().map_or(0, |it| it.scratch_elements.min(1 << 13));
        if element >= elements {
            let cause = format!("out-of-bounds access: element {} of scratch, which has {elements}", element as i32);
            return in_lane(lane, Err(cause));
        }
        let start = 4 * element as usize;
        grow(&mut self.scratch, start + 4, || UNWRITTEN).or_else(fault)?;
        Ok(start)
    }

    pub fn store_scratch(&mut self, word: &StoreWord) -> Step {
        let index = (word.kind & StoreWord::INDEXED != 0).then_some(4 * word.index_gpr);
        for lane in lanes_of(self.masks.active) {
            let start = self.scratch_element(word.base, index, lane)?;
            for channel in lanes_of(word.channels.into()) {
                self.scratch[start + channel][lane] = self.registers[4 * word.gpr as usize + channel][lane];
            }
            self.awaited_scratch.insert(start);
        }
        self.check_acknowledged(word, true)
    }

    pub fn fetch_scratch(&mut self, word: &ScratchFetch) -> Step<[Lanes; 4]> {
        let index = (word.is_indexed == 1).then_some(4 * word.source_gpr + word.source_channel);
        let mut components = [UNWRITTEN; 4];
        for lane in lanes_of(self.masks.active) {
            let start = self.scratch_element(word.base, index, lane)?;
            if self.awaited_scratch.contains(&start) {
                return fault("scratch is read with no WAIT_ACK since it was written");
            }
            (0..4).for_each(|channel| components[channel][lane] = self.scratch[start + channel][lane]);
        }
        Ok(components)
    }
}
