//! Accesses to UAVs, which all are the one global memory, and to LDS.

use warpsmith_isa_amdil::abi::TRAP_ADDRESS;
use warpsmith_isa_amdil::{DestinationModifier, Instruction, Opcode};

use super::wave::Wave;
use crate::atomic::Atomic;
use crate::memory::Direction;
use crate::terascale::Group;
use crate::wave::{MOST_LANES, Step, UNWRITTEN, fault, in_lane, lanes_of};

/// The size of what an instruction accesses, and whether that is signed.
pub fn access_bytes(opcode: Opcode) -> (usize, bool) {
    use Opcode::*;
    match opcode {
        LdsLoadByte | UavByteLoad => (1, true),
        LdsLoadShort | UavShortLoad => (2, true),
        LdsLoadUbyte | UavUbyteLoad | LdsStoreByte => (1, false),
        LdsLoadUshort | UavUshortLoad | LdsStoreShort => (2, false),
        _ => (4, false),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Load,
    Store,
    Atomic(Atomic),
}

fn action(opcode: Opcode) -> Option<Action> {
    use Opcode::*;
    Some(Action::Atomic(match opcode {
        UavRawLoad | UavByteLoad | UavShortLoad | UavUbyteLoad | UavUshortLoad => return Some(Action::Load),
        LdsLoad | LdsLoadVec | LdsLoadByte | LdsLoadShort | LdsLoadUbyte | LdsLoadUshort => return Some(Action::Load),
        UavRawStore | LdsStore | LdsStoreVec | LdsStoreByte | LdsStoreShort => return Some(Action::Store),
        UavAdd | UavReadAdd | LdsAdd | LdsReadAdd => Atomic::Add,
        UavSub | UavReadSub | LdsSub | LdsReadSub => Atomic::Subtract,
        UavRsub | UavReadRsub | LdsRsub | LdsReadRsub => Atomic::SubtractFrom,
        UavMin | UavReadMin | LdsMin | LdsReadMin => Atomic::SignedMin,
        UavMax | UavReadMax | LdsMax | LdsReadMax => Atomic::SignedMax,
        UavUmin | UavReadUmin | LdsUmin | LdsReadUmin => Atomic::Min,
        UavUmax | UavReadUmax | LdsUmax | LdsReadUmax => Atomic::Max,
        UavAnd | UavReadAnd | LdsAnd | LdsReadAnd => Atomic::And,
        UavOr | UavReadOr | LdsOr | LdsReadOr => Atomic::Or,
        UavXor | UavReadXor | LdsXor | LdsReadXor => Atomic::Xor,
        UavUinc | UavReadUinc | LdsInc | LdsReadInc => Atomic::Increment,
        UavUdec | UavReadUdec | LdsDec | LdsReadDec => Atomic::Decrement,
        UavCmp | UavReadCmpXchg | LdsCmp | LdsReadCmpXchg => Atomic::CompareSwap,
        UavReadXchg | LdsReadXchg => Atomic::Exchange,
        _ => return None,
    }))
}

impl Wave<'_> {
    pub fn access(&mut self, instruction: &Instruction, group: &mut Group) -> Step {
        let (opcode, sources) = (instruction.opcode, &instruction.sources[..]);
        let Some(action) = action(opcode) else { return fault("this instruction is not supported") };
        let is_lds = opcode.mnemonic().starts_with("lds");
        if !is_lds && !self.context.kernel.uavs.contains(&(instruction.control & Instruction::ID_MASK)) {
            return fault("this UAV is not declared");
        }
        let (addresses, mut rest) = (self.read(&sources[0], 0)?, &sources[1..]);
        if let Opcode::LdsLoadVec | Opcode::LdsStoreVec = opcode {
            // The second source only counts in structured LDS.
            rest = &sources[2..];
        }
        // The components of a vector are words in a row. Any other result goes to every component.
        let is_vector =
            matches!(opcode, Opcode::UavRawLoad | Opcode::UavRawStore | Opcode::LdsLoadVec | Opcode::LdsStoreVec);
        let actions =
            instruction.destination.as_ref().filter(|_| is_vector).map(|it| it.destination_modifier().actions());
        let is_taken =
            |&component: &usize| actions.map_or(component == 0, |it| it[component] == DestinationModifier::WRITE);
        let (size, is_signed) = access_bytes(opcode);
        let mut olds = [UNWRITTEN; 4];
        for component in (0..4).filter(is_taken) {
            let operand =
                |index: usize| rest.get(index).map_or(Ok([0; MOST_LANES]), |source| self.read(source, component));
            let expects_first = is_lds && action == Action::Atomic(Atomic::CompareSwap);
            let (values, others) = (operand(expects_first.into())?, operand((!expects_first).into())?);
            for lane in lanes_of(self.masks.active) {
                let change = |old: u32| match action {
                    Action::Load => None,
                    Action::Store => Some(values[lane]),
                    Action::Atomic(atomic) => Some(atomic.apply_to_word(old, values[lane], others[lane])),
                };
                let place = (addresses[lane].wrapping_add(4 * component as u32), size);
                let old = match is_lds {
                    true => group.access(self.index, place, matches!(action, Action::Atomic(_)), change),
                    false => self.access_global(place, action, change),
                };
                let spare = if is_signed { 32 - 8 * size } else { 0 };
                olds[component][lane] = ((in_lane(lane, old)? << spare) as i32 >> spare) as u32;
            }
        }
        match instruction.destination.as_ref().filter(|_| action != Action::Store) {
            Some(destination) => {
                self.write(destination, |_, component| Ok(olds[if is_vector { component } else { 0 }]))
            }
            None => Ok(()),
        }
    }

    fn access_global(
        &self,
        (address, size): (u32, usize),
        action: Action,
        change: impl Fn(u32) -> Option<u32>,
    ) -> Result<u32, String> {
        if action == Action::Load {
            return Ok(self.context.memory.place(address, size, Direction::Read)?.get(0, size) as u32);
        }
        if address == TRAP_ADDRESS {
            return Err("the kernel trapped".to_owned());
        }
        let place = self.context.memory.place(address, size, Direction::Write)?;
        Ok(place.update(0, size, |old| change(old as u32).map_or(old, u64::from)) as u32)
    }
}
