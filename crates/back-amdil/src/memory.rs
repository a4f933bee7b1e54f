//! Loads, stores and atomics, in each kind of memory.

use warpsmith_codegen::select::{Choice, Operand as Matched};
use warpsmith_codegen::words::access_bytes;
use warpsmith_ir::{Field, Mode, Type};
use warpsmith_isa_amdil::abi::{self, ELEMENT};
use warpsmith_isa_amdil::{Instruction, Opcode, Operand, RegisterKind};

use crate::lower::{Lowering, Outcome, temporary};

/// For each combiner: the operation on LDS and on a UAV, each without and with a result.
const ATOMICS: [(Mode, [[Opcode; 2]; 2]); 11] = {
    use Opcode::*;
    [
        (Mode::COMBINE_EXCHANGE, [[LdsReadXchg, LdsReadXchg], [UavReadXchg, UavReadXchg]]),
        (Mode::COMBINE_ADD, [[LdsAdd, LdsReadAdd], [UavAdd, UavReadAdd]]),
        (Mode::COMBINE_SMIN, [[LdsMin, LdsReadMin], [UavMin, UavReadMin]]),
        (Mode::COMBINE_SMAX, [[LdsMax, LdsReadMax], [UavMax, UavReadMax]]),
        (Mode::COMBINE_UMIN, [[LdsUmin, LdsReadUmin], [UavUmin, UavReadUmin]]),
        (Mode::COMBINE_UMAX, [[LdsUmax, LdsReadUmax], [UavUmax, UavReadUmax]]),
        (Mode::COMBINE_AND, [[LdsAnd, LdsReadAnd], [UavAnd, UavReadAnd]]),
        (Mode::COMBINE_OR, [[LdsOr, LdsReadOr], [UavOr, UavReadOr]]),
        (Mode::COMBINE_XOR, [[LdsXor, LdsReadXor], [UavXor, UavReadXor]]),
        (Mode::COMBINE_INCREMENT, [[LdsInc, LdsReadInc], [UavUinc, UavReadUinc]]),
        (Mode::COMBINE_DECREMENT, [[LdsDec, LdsReadDec], [UavUdec, UavReadUdec]]),
    ]
};
const SWAPS: [[Opcode; 2]; 2] = [[Opcode::LdsCmp, Opcode::LdsReadCmpXchg], [Opcode::UavCmp, Opcode::UavReadCmpXchg]];

enum Address {
    InRegister(Operand),
    Known(u32),
}

impl Lowering<'_> {
    fn space(&self, choice: Choice) -> Type {
        self.body.ty(self.body.operands(choice.root)[0])
    }

    /// An access's address plus `more`.
    fn address(&mut self, choice: Choice, more: u32) -> Address {
        match self.selection.operands(choice)[0] {
            Matched::Address { base, offset } => {
                let (base, offset) = (self.operand(base), more.wrapping_add_signed(offset));
                Address::InRegister(if offset == 0 { base } else { self.with_literal(Opcode::Iadd, base, offset) })
            }
            Matched::Integer(address) => Address::Known(more.wrapping_add(address as u32)),
            _ => unreachable!("an address is one of those"),
        }
    }

    fn byte_address(&mut self, choice: Choice) -> Operand {
        match self.address(choice, 0) {
            Address::InRegister(address) => address,
            Address::Known(address) => self.literal(address),
        }
    }

    fn with_literal(&mut self, opcode: Opcode, a: Operand, b: u32) -> Operand {
        let b = self.literal(b);
        self.compute(opcode, &[a, b])
    }

    /// Gives the result, if the opcode has one.
    fn access(&mut self, opcode: Opcode, space: Type, sources: &[Operand]) -> Option<Operand> {
        let number = (opcode.destinations() == 1).then(|| self.scratch());
        let id = if space == Type::SharedPtr { abi::LDS_ID } else { abi::GLOBAL_UAV };
        self.push(opcode, number.map(|number| temporary(number).masked(1)), sources).control = id;
        number.map(|number| temporary(number).component(0))
    }

    /// Private memory has a word in the x of each element.
    fn private_element(&mut self, choice: Choice) -> Operand {
        let array = Operand::new(RegisterKind::IndexedTemporary, 0);
        match self.address(choice, 0) {
            Address::InRegister(address) => array.at(Some(self.with_literal(Opcode::Ushr, address, 2)), 0),
            Address::Known(address) => array.at(None, address / 4),
        }
    }

    /// A constant buffer has four words in each element.
    fn buffer_word(&mut self, buffer: Operand, address: Address) -> Operand {
        let address = match address {
            Address::InRegister(address) => address,
            Address::Known(address) => return buffer.at(None, address / ELEMENT).component(address % ELEMENT / 4),
        };
        let element = buffer.at(Some(self.with_literal(Opcode::Ushr, address.clone(), ELEMENT.ilog2())), 0);
        let [is_odd, is_upper] = [4, 8].map(|bit| self.with_literal(Opcode::Iand, address.clone(), bit));
        let [lower, upper] = [0, 2].map(|even| {
            let sources = [is_odd.clone(), element.clone().component(even + 1), element.clone().component(even)];
            self.compute(Opcode::CmovLogical, &sources)
        });
        self.compute(Opcode::CmovLogical, &[is_upper, upper, lower])
    }

    pub fn load(&mut self, choice: Choice) {
        let (root, space) = (choice.root, self.space(choice));
        let word = match space {
            Type::LocalPtr => self.private_element(choice).component(0),
            Type::ParamPtr => {
                let is_launch_number =
                    matches!(self.selection.operands(choice)[0], Matched::Integer(at) if at < abi::LAUNCH_BYTES.into());
                let address = self.address(choice, if is_launch_number { 0 } else { abi::LAUNCH_BYTES.wrapping_neg() });
                self.buffer_word(Operand::new(RegisterKind::ConstantBuffer, (!is_launch_number).into()), address)
            }
            Type::ConstantPtr => {
                let address = self.address(choice, 0);
                self.out.reads_constants = true;
                self.buffer_word(Operand::new(RegisterKind::ImmediateBuffer, 0), address)
            }
            _ if self.is_vector(root) => return self.load_vector(choice),
            _ => {
                let opcode = match (space, access_bytes(choice.mode)) {
                    (Type::SharedPtr, 1) => Opcode::LdsLoadUbyte,
                    (Type::SharedPtr, 2) => Opcode::LdsLoadUshort,
                    (Type::SharedPtr, _) => Opcode::LdsLoad,
                    _ => Opcode::UavRawLoad,
                };
                let address = self.byte_address(choice);
                self.access(opcode, space, &[address]).expect("a load has a result")
            }
        };
        self.define(root, word);
    }

    fn load_vector(&mut self, choice: Choice) {
        let address = self.byte_address(choice);
        let (vector, results) = (temporary(self.scratch()), self.body.results(choice.root));
        let destination = vector.clone().masked((1 << results.len()) - 1);
        self.push(Opcode::UavRawLoad, Some(destination), &[address]).control = abi::GLOBAL_UAV;
        for (component, result) in (0..).zip(results) {
            if self.schedule.use_count(result) > 0 {
                self.define(result, vector.clone().component(component));
            }
        }
    }

    pub fn store(&mut self, choice: Choice, values: &[Operand]) -> Outcome {
        let (space, bytes) = (self.space(choice), access_bytes(choice.mode));
        if space == Type::LocalPtr {
            let element = self.private_element(choice).masked(1);
            self.push(Opcode::Mov, Some(element), values);
            return Ok(());
        }
        let address = self.byte_address(choice);
        match (space, values) {
            (Type::SharedPtr, [value]) => {
                let opcode = [Opcode::LdsStoreByte, Opcode::LdsStoreShort, Opcode::LdsStore][bytes.ilog2() as usize];
                self.access(opcode, space, &[address, value.clone()]);
            }
            // Other threads may be writing the word's other bytes.
            (Type::GlobalPtr, [bits, mask]) if bytes < 4 => {
                let others = self.compute(Opcode::Inot, std::slice::from_ref(mask));
                let kept = self.compute(Opcode::Ior, &[others, bits.clone()]);
                self.access(Opcode::UavAnd, space, &[address.clone(), kept]);
                self.access(Opcode::UavOr, space, &[address, bits.clone()]);
            }
            (Type::GlobalPtr, _) => self.store_words(address, values),
            _ => return Err(choice.root),
        }
        Ok(())
    }

    fn store_words(&mut self, address: Operand, values: &[Operand]) {
        let data = if let [only] = values { only.clone() } else { temporary(self.scratch()) };
        for (component, value) in values.iter().enumerate().filter(|_| values.len() > 1) {
            self.push(Opcode::Mov, Some(data.clone().masked(1 << component)), std::slice::from_ref(value));
        }
        let memory = Operand::new(RegisterKind::Memory, 0).masked((1 << values.len()) - 1);
        self.push(Opcode::UavRawStore, Some(memory), &[address, data]).control = abi::GLOBAL_UAV;
    }

    /// `values` are the operand and, for a compare-and-swap, what it expects.
    pub fn atomic(&mut self, choice: Choice, values: &[Operand]) -> Outcome {
        let (root, space) = (choice.root, self.space(choice));
        let found = ATOMICS.iter().find(|entry| entry.0 == choice.mode.get(Field::COMBINER));
        let found = found.filter(|_| matches!(space, Type::SharedPtr | Type::GlobalPtr)).ok_or(root)?;
        let forms = if values.len() == 2 { SWAPS } else { found.1 }[usize::from(space == Type::GlobalPtr)];
        let mut sources: Vec<_> = std::iter::once(self.byte_address(choice)).chain(values.iter().cloned()).collect();
        if space == Type::SharedPtr {
            sources[1..].reverse();
        }
        let is_ordered = choice.mode.get(Field::ORDERING) != Mode::RELAXED;
        if is_ordered {
            self.fence(0);
        }
        if let Some(old) = self.access(forms[usize::from(self.schedule.use_count(root) > 0)], space, &sources) {
            self.define(root, old);
        }
        if is_ordered {
            self.fence(0);
        }
        Ok(())
    }

    /// Orders the accesses to every memory. `more` has further bits of the fence's control.
    pub fn fence(&mut self, more: u32) {
        self.push(Opcode::Fence, None, &[]).control = Instruction::FENCE_LDS | Instruction::FENCE_MEMORY | more;
    }

    /// IL cannot stop a kernel with an error. The thread writes where no buffer can be, and ends.
    pub fn trap(&mut self) {
        let nowhere = self.literal(abi::TRAP_ADDRESS);
        self.store_words(nowhere.clone(), &[nowhere]);
        self.push(Opcode::RetDyn, None, &[]);
    }
}
