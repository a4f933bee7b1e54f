//! The word form of loads, stores and atomics.

use smallvec::{SmallVec, smallvec};
use warpsmith_ir::{Facts, Field, Mode, Op, Type, Value, Variable, Wide};

use super::data::tag;
use super::split::{Outcome, Splitter, WordList, one, word_type, words_of};

const VECTOR_WORDS: usize = 4;

fn with_size(mode: Mode, bytes: u32) -> Mode {
    mode.with(Field::ALIGNMENT, Mode::aligned(bytes))
}

impl Splitter<'_> {
    /// The IR wants a pointer. Any high word but zero keeps the builder from looking into the low one.
    fn pointer(&mut self, space: Type, address: Value, offset: usize) -> Value {
        let mut bits = self.with_constant(Op::Add, address, offset as i64);
        let placeholder = self.word(1);
        if space.bits() == 64 {
            bits = self.out.emit(Op::Pack, Type::I64, Mode::NONE, &[bits, placeholder]);
        }
        self.out.bitcast(bits, space)
    }

    /// Emits `access` for each memory that `pointer` may be in and that `allows`, and gives the words that it gives.
    fn in_its_space(
        &mut self,
        pointer: Value,
        allows: fn(Type) -> bool,
        mut access: impl FnMut(&mut Self, Type, Value) -> WordList,
    ) -> Outcome<WordList> {
        let (ty, Wide { low, high }) = (self.source.body.ty(pointer), self.parts(pointer)?);
        if ty.bits() == 32 {
            return Ok(access(self, ty, low));
        }
        let is_possible = |&space: &Type| allows(space) && (ty == Type::Ptr || space == Type::ConstantPtr);
        let mut spaces: SmallVec<[Type; 4]> = self.generic_spaces.iter().copied().filter(is_possible).collect();
        if let Some(known) = self.out.constant_bits(high) {
            let space = spaces.into_iter().find(|&space| u64::from(tag(space)) == known);
            return Ok(access(self, space.unwrap_or(Type::GlobalPtr), low));
        }
        if spaces.is_empty() {
            return Ok(access(self, Type::GlobalPtr, low));
        }
        spaces.push(Type::GlobalPtr);
        let (end, mut results) = (self.out.create_block(), SmallVec::<[Variable; 4]>::new());
        for space in spaces {
            let [here, elsewhere] = self.out.create_blocks();
            let is_here = match space {
                Type::GlobalPtr => self.out.boolean(true),
                _ => self.out.compare_constant(Mode::EQ, high, tag(space).into()),
            };
            self.out.branch(is_here, here, elsewhere);
            self.out.seal_and_switch_to(here);
            for (index, word) in access(self, space, low).into_iter().enumerate() {
                if index == results.len() {
                    results.push(self.out.declare(self.out.ty(word)));
                }
                self.out.set(results[index], word);
            }
            self.out.jump(end);
            self.out.seal_and_switch_to(elsewhere);
        }
        self.out.seal_and_switch_to(end);
        Ok(results.into_iter().map(|result| self.out.get(result)).collect())
    }

    /// The address of the word that a byte is in, and the number of that byte's lowest bit.
    fn containing_word(&mut self, address: Value) -> (Value, Value) {
        let byte = self.with_constant(Op::And, address, 3);
        (self.with_constant(Op::And, address, !3), self.with_constant(Op::Shl, byte, 3))
    }

    /// How many of the next `words` one access takes.
    fn words_at_once(&self, space: Type, words: usize) -> usize {
        if self.abilities.vector_accesses.contains(&space) { words.min(VECTOR_WORDS) } else { 1 }
    }

    pub fn load_in(&mut self, space: Type, address: Value, bytes: u32, ty: Type, mode: Mode) -> WordList {
        if bytes < 4 && self.abilities.narrow_loads.contains(&space) {
            let pointer = self.pointer(space, address, 0);
            let word = self.out.load(ty, pointer, with_size(mode, bytes));
            self.out.assume(word, Facts { min: 0, max: (1 << (8 * bytes)) - 1, low_zeros: 0 });
            return smallvec![word];
        }
        if bytes < 4 {
            let (address, shift) = self.containing_word(address);
            let word = self.load_in(space, address, 4, ty, mode)[0];
            return smallvec![self.plain(Op::LShr, word, shift)];
        }
        let mut words = WordList::new();
        let wanted = bytes as usize / 4;
        let mode = with_size(mode, 4);
        while words.len() < wanted {
            let pointer = self.pointer(space, address, 4 * words.len());
            match self.words_at_once(space, wanted - words.len()) {
                1 => words.push(self.out.load(ty, pointer, mode)),
                count => words.extend(self.out.load_vector(&[ty; VECTOR_WORDS][..count], pointer, mode)),
            }
        }
        words
    }

    pub fn load(&mut self, load: Value) -> Outcome<()> {
        let (body, inst) = (self.source.body, self.source.body[load]);
        let element = body.results(load).next().map_or(inst.ty, |first| body.ty(first));
        let (size, count) = (element.bytes() as usize, body.results(load).len());
        let access = |this: &mut Self, space, address| {
            this.load_in(space, address, (size * count) as u32, word_type(element), inst.mode)
        };
        let words = self.in_its_space(inst.args[0], |_| true, access)?;
        for (index, result) in body.results(load).enumerate() {
            let (word, byte) = (index * size / 4, index * size % 4);
            let parts = match size {
                8 => Wide { low: words[word], high: words[word + 1] },
                4 => one(self.out.bitcast(words[word], word_type(body.ty(result)))),
                _ => one(self.with_constant(Op::LShr, words[word], 8 * byte as i64)),
            };
            self.define(result, parts);
        }
        Ok(())
    }

    fn store_in(&mut self, space: Type, address: Value, bytes: u32, words: &[Value], mode: Mode) {
        if bytes < 4 && !self.abilities.narrow_stores.contains(&space) {
            let (address, shift) = self.containing_word(address);
            let ones = self.word((1 << (8 * bytes)) - 1);
            let value = self.plain(Op::And, words[0], ones);
            let [bits, mask] = [value, ones].map(|word| self.plain(Op::Shl, word, shift));
            if space != Type::LocalPtr {
                let pointer = self.pointer(space, address, 0);
                return self.out.store_vector(pointer, &[bits, mask], with_size(mode, 1));
            }
            let old = self.load_in(space, address, 4, Type::I32, mode)[0];
            let others = self.out.not(mask);
            let kept = self.plain(Op::And, old, others);
            let new = self.plain(Op::Or, kept, bits);
            return self.store_in(space, address, 4, &[new], mode);
        }
        let step = self.words_at_once(space, words.len());
        let mode = with_size(mode, bytes.min(4));
        for (index, words) in words.chunks(step).enumerate() {
            let pointer = self.pointer(space, address, 4 * step * index);
            match *words {
                [word] => self.out.store(pointer, word, mode),
                _ => self.out.store_vector(pointer, words, mode),
            }
        }
    }

    pub fn store(&mut self, store: Value) -> Outcome<()> {
        let (body, mode) = (self.source.body, self.source.body[store].mode);
        let (&pointer, values) = body.operands(store).split_first().expect("a store has an address");
        let (element, mut words) = (body.ty(values[0]), WordList::new());
        for (index, &value) in values.iter().enumerate() {
            let (parts, shift) = (self.parts(value)?, index as u32 * element.bits() % 32);
            if shift == 0 {
                words.extend(words_of(parts));
                continue;
            }
            let last = words.len() - 1;
            let below = self.with_constant(Op::And, words[last], (1 << shift) - 1);
            let placed = self.with_constant(Op::Shl, parts.low, shift.into());
            words[last] = self.plain(Op::Or, below, placed);
        }
        let access = |this: &mut Self, space, address| {
            this.store_in(space, address, element.bytes() * values.len() as u32, &words, mode);
            WordList::new()
        };
        self.in_its_space(pointer, |space| matches!(space, Type::SharedPtr | Type::LocalPtr), access).map(drop)
    }

    pub fn atomic(&mut self, atomic: Value) -> Outcome<Value> {
        let (body, inst) = (self.source.body, self.source.body[atomic]);
        if inst.ty.bits() != 32 {
            return Err(atomic);
        }
        let mut operands: WordList = smallvec![Value::NONE];
        for &operand in &body.operands(atomic)[1..] {
            let word = self.parts(operand)?.low;
            operands.push(self.out.bitcast(word, Type::I32));
        }
        let access = |this: &mut Self, space, address| {
            operands[0] = this.pointer(space, address, 0);
            smallvec![this.out.emit(inst.op, Type::I32, inst.mode, &operands)]
        };
        let old = self.in_its_space(inst.args[0], |space| space == Type::SharedPtr, access)?[0];
        Ok(self.out.bitcast(old, word_type(inst.ty)))
    }
}
