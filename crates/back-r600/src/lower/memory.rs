//! Loads, stores and atomics, in each kind of memory.

use smallvec::SmallVec;
use warpsmith_codegen::select::{Choice, Operand as Matched};
use warpsmith_codegen::words::access_bytes;
use warpsmith_ir::{Field, Mode, Op, Type, Value};
use warpsmith_isa_r600::abi::{self, ARGUMENT_BUFFER, CODE_BUFFER, GLOBAL_BUFFER, RETURN_BUFFER};
use warpsmith_isa_r600::{Feature, Fetch, Generation, Opcode, StoreWord, VertexFetch};

use super::{Lowering, Outcome, Unfinished};
use crate::code::{Effects, Inst, Kind, Operand, Place, Reg, RegData};

/// For each combiner: the operation on LDS and on a RAT, each without and with a result.
const ATOMICS: [(Mode, [[Opcode; 2]; 2]); 11] = {
    use Opcode::*;
    [
        (Mode::COMBINE_EXCHANGE, [[LdsXchgRet, LdsXchgRet], [RatXchgRtn, RatXchgRtn]]),
        (Mode::COMBINE_ADD, [[LdsAdd, LdsAddRet], [RatAdd, RatAddRtn]]),
        (Mode::COMBINE_SMIN, [[LdsMinInt, LdsMinIntRet], [RatMinInt, RatMinIntRtn]]),
        (Mode::COMBINE_SMAX, [[LdsMaxInt, LdsMaxIntRet], [RatMaxInt, RatMaxIntRtn]]),
        (Mode::COMBINE_UMIN, [[LdsMinUint, LdsMinUintRet], [RatMinUint, RatMinUintRtn]]),
        (Mode::COMBINE_UMAX, [[LdsMaxUint, LdsMaxUintRet], [RatMaxUint, RatMaxUintRtn]]),
        (Mode::COMBINE_AND, [[LdsAnd, LdsAndRet], [RatAnd, RatAndRtn]]),
        (Mode::COMBINE_OR, [[LdsOr, LdsOrRet], [RatOr, RatOrRtn]]),
        (Mode::COMBINE_XOR, [[LdsXor, LdsXorRet], [RatXor, RatXorRtn]]),
        (Mode::COMBINE_INCREMENT, [[LdsInc, LdsIncRet], [RatIncUint, RatIncUintRtn]]),
        (Mode::COMBINE_DECREMENT, [[LdsDec, LdsDecRet], [RatDecUint, RatDecUintRtn]]),
    ]
};
const SWAPS: [[Opcode; 2]; 2] =
    [[Opcode::LdsCmpStore, Opcode::LdsCmpXchgRet], [Opcode::RatCmpxchgInt, Opcode::RatCmpxchgIntRtn]];

#[derive(Clone, Copy)]
struct Address {
    space: Type,
    base: Option<Value>,
    offset: u32,
}

impl Lowering<'_> {
    fn address(&self, choice: Choice) -> Outcome<Address> {
        let space = self.body.ty(self.body.operands(choice.root)[0]);
        let is_private = space == Type::LocalPtr && self.code.scratch_elements == 0;
        let is_reachable = is_private || space == Type::ConstantPtr || self.function.attributes.stage.is_none();
        match self.selection.operands(choice)[0] {
            Matched::Address { base, offset } if is_reachable => {
                Ok(Address { space, base: Some(base), offset: offset as u32 })
            }
            Matched::Integer(offset) if is_reachable => Ok(Address { space, base: None, offset: offset as u32 }),
            _ => Err(choice.root),
        }
    }

    fn plus(&mut self, base: Option<Operand>, offset: u32) -> Operand {
        match (base, Operand::constant(offset)) {
            (Some(base), Operand::ZERO) => base,
            (Some(base), offset) => self.compute(Opcode::AddInt, &[base, offset]),
            (None, offset) => offset,
        }
    }

    fn byte_address(&mut self, address: Address) -> Operand {
        self.plus(address.base.map(|base| self.operand(base)), address.offset)
    }

    /// The base in dwords, and what is left to add. A base can be just below zero.
    fn in_dwords(&mut self, address: Address) -> (Option<Operand>, u32) {
        let Some(base) = address.base else { return (None, address.offset / 4) };
        if !address.offset.is_multiple_of(4) {
            let whole = self.byte_address(address);
            return (Some(self.compute(Opcode::LshrInt, &[whole, Operand::constant(2)])), 0);
        }
        let known = self.word_indices.get(&base).copied();
        let index = known.unwrap_or_else(|| self.compute(Opcode::AshrInt, &[self.operand(base), Operand::constant(2)]));
        self.word_indices.insert(base, index);
        (Some(index), address.offset / 4)
    }

    /// A private word as an index and a number below `limit`.
    fn private_word(&mut self, address: Address, limit: u32) -> (Option<Operand>, u32) {
        match self.in_dwords(address) {
            (None, word) if word < limit => (None, word),
            (base, word) => (Some(self.plus(base, word)), 0),
        }
    }

    fn wait(&mut self) {
        self.insts.push(Inst::wait());
        self.unfinished = Unfinished::default();
    }

    pub(super) fn finish_global_stores(&mut self) {
        if self.unfinished.global {
            self.wait();
        }
    }

    fn fetch(&mut self, root: Value, buffer: u32, (index, offset): (Operand, u32), bytes: u32, effects: Effects) {
        let index = self.in_register(index);
        let (results, components) = self.result_registers(root);
        let count = self.body.results(root).len() as u32;
        let word = VertexFetch {
            buffer,
            offset,
            kind: Fetch::NO_INDEX_OFFSET,
            format: Fetch::format(bytes, count).expect("there is a format for each access"),
            number_format: Fetch::INTEGERS,
            keeps_range: 1,
            mega_bytes: bytes * count,
            is_mega: 1,
            ..VertexFetch::default()
        };
        let kind = Kind::Fetch { template: Fetch::Vertex(word), components };
        self.insts.push(Inst::new(kind, &results, &[index], effects));
        self.define_results(root, (&results, components));
    }

    fn lds(&mut self, opcode: Opcode, sources: &[Operand], effects: Effects) -> Option<Reg> {
        let sources = self.readable(opcode, sources);
        let result = opcode.is_returning().then(|| self.code.temporary());
        self.insts.push(Inst { effects, ..Inst::alu(opcode, result.as_slice(), &sources) });
        result
    }

    pub(super) fn load(&mut self, choice: Choice) -> Outcome {
        let root = choice.root;
        let address = self.address(choice)?;
        let bytes = access_bytes(choice.mode);
        let is_plain = choice.mode.is_plain_access();
        let is_word = bytes == 4 && self.body[root].op == Op::Load;
        let (buffer, effects) = match address.space {
            Type::ParamPtr if address.base.is_none() && address.offset < abi::CONSTANT_BUFFER_BYTES => {
                self.define(root, Operand::new(Place::Cached(address.offset / 4)));
                return Ok(());
            }
            Type::SharedPtr => {
                let opcode =
                    [Opcode::LdsUbyteReadRet, Opcode::LdsUshortReadRet, Opcode::LdsReadRet][bytes.ilog2() as usize];
                let effects = if is_plain { Effects::reading(Effects::LDS) } else { Effects::writing(Effects::LDS) };
                let address = self.byte_address(address);
                let result = self.lds(opcode, &[address], effects).expect("a read gives a value");
                self.define(root, result.into());
                return Ok(());
            }
            Type::LocalPtr => {
                let result = self.load_private(address);
                self.define(root, result);
                return Ok(());
            }
            // Fetches go through a cache that does not see what other threads write.
            Type::GlobalPtr if !is_plain && is_word => {
                self.global_atomic(root, Opcode::RatOrRtn, address, &[Operand::ZERO]);
                return Ok(());
            }
            Type::GlobalPtr if !choice.mode.has(Mode::READ_ONLY) => {
                self.finish_global_stores();
                (GLOBAL_BUFFER, Effects::reading(Effects::GLOBAL))
            }
            Type::GlobalPtr => (GLOBAL_BUFFER, Effects::NONE),
            Type::ParamPtr => (ARGUMENT_BUFFER, Effects::NONE),
            _ => (CODE_BUFFER, Effects::NONE),
        };
        let place =
            address.base.map_or((Operand::constant(address.offset), 0), |base| (self.operand(base), address.offset));
        self.fetch(root, buffer, place, bytes, effects);
        Ok(())
    }

    fn load_private(&mut self, address: Address) -> Operand {
        let (index, word) = self.private_word(address, self.code.array_words.max(self.code.scratch_elements));
        let index = index.map(|index| self.in_register(index));
        if self.unfinished.scratch {
            self.wait();
        }
        match index {
            _ if self.code.scratch_elements > 0 => {
                let result = self.code.temporary();
                self.insts.push(self.code.read_scratch(result, word, index));
                result.into()
            }
            Some(index) if !self.has_index_register() => {
                (0..self.code.array_words).fold(Operand::ZERO, |rest, word| {
                    let own = self.read_array(word, None);
                    self.choose_at(index, word, [rest, own])
                })
            }
            _ => self.read_array(word, index),
        }
    }

    /// The first generation has several ways of setting it, each for some of its chips, so none is used.
    fn has_index_register(&self) -> bool {
        self.code.processor.generation() != Generation::R600
    }

    fn choose_at(&mut self, index: Operand, word: u32, [otherwise, if_there]: [Operand; 2]) -> Operand {
        let is_there = self.compute(Opcode::SeteInt, &[index, Operand::constant(word)]);
        self.compute(Opcode::CndeInt, &[is_there, otherwise, if_there])
    }

    fn read_array(&mut self, word: u32, index: Option<Operand>) -> Operand {
        let (result, effects) = (self.code.temporary(), Effects::reading(Effects::PRIVATE));
        self.insts.push(Inst::new(Kind::ReadArray(word as u8), &[result], index.as_slice(), effects));
        result.into()
    }

    fn store_private(&mut self, address: Address, value: Operand) {
        let (index, word) = self.private_word(address, self.code.array_words.max(self.code.scratch_elements));
        if self.code.scratch_elements > 0 {
            let value = self.in_first_channel(value);
            let index = index.map(|index| self.in_first_channel(index));
            self.insts.push(self.code.write_scratch(value, word, index));
            self.unfinished.scratch = true;
            return;
        }
        let Some(index) = index.filter(|_| !self.has_index_register()) else {
            return self.write_array(word, index, value);
        };
        for word in 0..self.code.array_words {
            let old = self.read_array(word, None);
            let new = self.choose_at(index, word, [old, value]);
            self.write_array(word, None, new);
        }
    }

    fn write_array(&mut self, word: u32, index: Option<Operand>, value: Operand) {
        // The write comes a bundle after its index is set, when the clause may be able to lock nothing more.
        let value = if matches!(value.place, Place::Cached(_)) { self.in_register(value) } else { value };
        let sources: SmallVec<[Operand; 2]> =
            std::iter::once(value).chain(index.map(|it| self.in_register(it))).collect();
        self.insts.push(Inst::new(Kind::WriteArray(word as u8), &[], &sources, Effects::writing(Effects::PRIVATE)));
    }

    pub(super) fn store(&mut self, choice: Choice, values: &[Operand]) -> Outcome {
        let (address, bytes) = (self.address(choice)?, access_bytes(choice.mode));
        match address.space {
            Type::SharedPtr => {
                let opcode = [Opcode::LdsByteWrite, Opcode::LdsShortWrite, Opcode::LdsWrite][bytes.ilog2() as usize];
                let address = self.byte_address(address);
                self.lds(opcode, &[address, values[0]], Effects::writing(Effects::LDS));
            }
            Type::LocalPtr => self.store_private(address, values[0]),
            Type::GlobalPtr if bytes < 4 => self.rat(Opcode::RatMskor, address, &[(0, values[0]), (3, values[1])]),
            Type::GlobalPtr => {
                let operation =
                    if self.code.processor.has(Feature::Vliw4) { Opcode::RatStoreDword } else { Opcode::RatStoreRaw };
                self.rat(operation, address, &(0..).zip(values.iter().copied()).collect::<SmallVec<[_; 4]>>());
            }
            _ => return Err(choice.root),
        }
        Ok(())
    }

    fn rat(&mut self, operation: Opcode, address: Address, data: &[(u8, Operand)]) {
        let (base, dwords) = self.in_dwords(address);
        let (index, mut sources) = (self.plus(base, dwords), self.in_channels(data));
        sources.push(self.in_first_channel(index).into());
        let is_store = matches!(operation, Opcode::RatStoreRaw | Opcode::RatStoreDword);
        let (opcode, channels) =
            if is_store { (Opcode::MemRatCacheless, (1 << data.len()) - 1) } else { (Opcode::MemRat, 0xf) };
        let base = StoreWord::rat_base(operation, self.code.processor.generation()).expect("the processor has it");
        let word = StoreWord { kind: StoreWord::INDEXED, base, channels, ..StoreWord::default() };
        let kind = Kind::Store { opcode, word, data: data.len() as u8 };
        self.insts.push(Inst::new(kind, &[], &sources, Effects::writing(Effects::GLOBAL)));
        self.unfinished.global = true;
    }

    /// `values` are the operand and, for a compare-and-swap, what it expects.
    pub(super) fn atomic(&mut self, choice: Choice, values: &[Operand]) -> Outcome {
        let (root, address) = (choice.root, self.address(choice)?);
        let found = ATOMICS.iter().find(|entry| entry.0 == choice.mode.get(Field::COMBINER)).ok_or(root)?;
        let is_used = usize::from(self.schedule.use_count(root) > 0);
        let [in_lds, in_rat] = if values.len() == 2 { SWAPS } else { found.1 }.map(|forms| forms[is_used]);
        if choice.mode.get(Field::ORDERING) != Mode::RELAXED {
            self.finish_global_stores();
        }
        match address.space {
            Type::SharedPtr => {
                let sources: SmallVec<[_; 3]> =
                    [self.byte_address(address)].into_iter().chain(values.iter().copied().rev()).collect();
                if let Some(result) = self.lds(in_lds, &sources, Effects::writing(Effects::LDS | Effects::GLOBAL)) {
                    self.define(root, result.into());
                }
            }
            Type::GlobalPtr => self.global_atomic(root, in_rat, address, values),
            _ => return Err(root),
        }
        Ok(())
    }

    fn global_atomic(&mut self, root: Value, operation: Opcode, address: Address, values: &[Operand]) {
        let place = operation.is_returning().then(|| self.place_in_return_buffer());
        let expected_channel = self.code.processor.generation().expected_channel() as u8;
        let data = [(0, Some(values[0])), (1, place), (expected_channel, values.get(1).copied())];
        let data: SmallVec<[_; 3]> = data.into_iter().filter_map(|(channel, value)| Some((channel, value?))).collect();
        self.rat(operation, address, &data);
        if let Some(place) = place.filter(|_| self.schedule.use_count(root) > 0) {
            self.wait();
            self.fetch(root, RETURN_BUFFER, (place, 0), 4, Effects::writing(Effects::GLOBAL | Effects::LDS));
        }
    }

    fn place_in_return_buffer(&mut self) -> Operand {
        let lane = self.code.create(RegData::in_channel(0));
        let all = Operand::constant(u32::MAX);
        let opcodes = [Opcode::Mbcnt32loAccumPrevInt, Opcode::Mbcnt32hiInt, Opcode::AluNop, Opcode::AluNop];
        self.insts.push(Inst::new(Kind::Across(opcodes), &[lane], &[all; 8], Effects::NONE));
        let [engine, wave] = [Place::EngineId, Place::WaveId].map(Operand::new);
        let wave = self.compute(Opcode::MuladdUint24, &[engine, Operand::constant(abi::RETURN_WAVES), wave]);
        self.compute(Opcode::MuladdUint24, &[wave, Operand::constant(abi::RETURN_LANES), lane.into()])
    }
}
