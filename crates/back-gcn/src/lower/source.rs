//! Where a value is, word by word, and the moves that bring it elsewhere.
//!
//! Taking a half, pairing two words and negating a float make no instruction. Only a user that needs the words side by
//! side, or that has no modifiers, pays for them.

use warpsmith_ir::{Type, sign_extend};
use warpsmith_isa_gcn::{Element, Opcode, Operand};

use super::{Lowering, remember};
use crate::code::{Bank, Place, Role, Unit, alignment};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Word {
    #[default]
    None,
    Constant(u32),
    Scalar(Unit),
    Vector(Unit),
    /// A special scalar register.
    Fixed(Operand),
}

impl Word {
    pub fn of(bank: Bank, unit: Unit) -> Word {
        if bank == Bank::Scalar { Word::Scalar(unit) } else { Word::Vector(unit) }
    }

    pub fn is_vector(self) -> bool {
        matches!(self, Word::Vector(_))
    }

    pub fn or(self, other: Word) -> Word {
        if self == Word::None { other } else { self }
    }

    fn unit_in(self, bank: Bank) -> Option<Unit> {
        match (self, bank) {
            (Word::Scalar(unit), Bank::Scalar) | (Word::Vector(unit), Bank::Vector) => Some(unit),
            _ => None,
        }
    }

    /// As an operand of 32 bits.
    pub fn place(self) -> Place {
        match self {
            Word::None => Place::NONE,
            Word::Constant(bits) => Place::integer(bits as i32),
            Word::Scalar(unit) | Word::Vector(unit) => Place::Virtual(unit, 1),
            Word::Fixed(operand) => Place::Fixed(operand),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Source {
    pub words: [Word; 2],
    pub bits: u8,
    /// Whether the bits above a narrow value are known to be zero.
    pub is_zero_extended: bool,
    /// What is yet to be done to a float: its magnitude first, and then its negation.
    pub abs: bool,
    pub neg: bool,
}

impl Source {
    pub const NONE: Source = Source::pair(Word::None, Word::None);

    pub const fn pair(low: Word, high: Word) -> Source {
        Source { words: [low, high], bits: 64, is_zero_extended: false, abs: false, neg: false }
    }

    pub fn word(word: Word) -> Source {
        Source { bits: 32, ..Source::pair(word, Word::None) }
    }

    /// Of one word or two.
    pub fn of_words(words: &[Word]) -> Source {
        words.get(1).map_or(Source::word(words[0]), |&high| Source::pair(words[0], high))
    }

    pub fn integer(value: i64) -> Source {
        Source::pair(Word::Constant(value as u32), Word::Constant((value >> 32) as u32))
    }

    /// Small negative integers are extended, so that they are inline constants.
    pub fn constant(bits: u64, ty: Type) -> Source {
        Source::integer(if ty.is_int() { sign_extend(bits, ty) } else { bits as i64 })
    }

    pub fn register(bank: Bank, first: Unit, bits: u8) -> Source {
        let high = if bits > 32 { Word::of(bank, first.plus(1)) } else { Word::None };
        Source { bits, ..Source::pair(Word::of(bank, first), high) }
    }

    pub fn is_none(&self) -> bool {
        self.words[0] == Word::None
    }

    /// Whether either word is.
    pub fn is_in_vgprs(&self) -> bool {
        self.words.iter().any(|word| word.is_vector())
    }

    pub fn is_modified(&self) -> bool {
        self.neg || self.abs
    }

    pub fn used_words(&self) -> &[Word] {
        &self.words[..usize::from(self.bits).div_ceil(32)]
    }

    pub fn resized(self, bits: u8) -> Source {
        Source { bits, is_zero_extended: self.is_zero_extended && bits >= self.bits, ..self }
    }

    pub fn low(self) -> Source {
        self.resized(self.bits.min(32))
    }

    pub fn high(self) -> Source {
        Source::word(self.words[1])
    }

    pub fn negated(self) -> Source {
        Source { neg: !self.neg, is_zero_extended: false, ..self }
    }

    pub fn magnitude(self) -> Source {
        Source { abs: true, neg: false, is_zero_extended: false, ..self }
    }
}

impl Lowering<'_> {
    pub(super) fn each_word(&mut self, mut source: Source, change: impl Fn(&mut Self, Word) -> Word) -> Source {
        for index in 0..source.used_words().len() {
            source.words[index] = change(self, source.words[index]);
        }
        source
    }

    /// Runs whichever of two instructions suits where the first operand is.
    pub(super) fn compute_either(&mut self, [scalar, vector]: [Opcode; 2], word: Word, constant: u32) -> Word {
        let opcode = if word.is_vector() { vector } else { scalar };
        self.compute(opcode, &[Source::word(word), Source::word(Word::Constant(constant))]).words[0]
    }

    #[inline]
    pub(super) fn unmodified(&mut self, source: Source) -> Source {
        if source.is_modified() { self.apply_modifiers(source) } else { source }
    }

    fn apply_modifiers(&mut self, source: Source) -> Source {
        let index = source.used_words().len() - 1;
        let sign = 1u32 << ((source.bits - 1) % 32);
        let (opcodes, constant) = match (source.abs, source.neg) {
            (true, true) => ([Opcode::SOrB32, Opcode::VOrB32], sign),
            (true, false) => ([Opcode::SAndB32, Opcode::VAndB32], !sign),
            _ => ([Opcode::SXorB32, Opcode::VXorB32], sign),
        };
        let mut words = source.words;
        words[index] = match words[index] {
            Word::Constant(bits) => {
                Word::Constant((if source.abs { bits & !sign } else { bits }) ^ (sign * u32::from(source.neg)))
            }
            word => self.compute_either(opcodes, word, constant),
        };
        Source { words, abs: false, neg: false, ..source }
    }

    pub(super) fn zero_extended(&mut self, source: Source) -> Source {
        if source.bits >= 32 || source.is_zero_extended {
            return source;
        }
        let mask = (1 << source.bits) - 1;
        let word = match source.words[0] {
            Word::Constant(bits) => Word::Constant(bits & mask),
            word => self.compute_either([Opcode::SAndB32, Opcode::VAndB32], word, mask),
        };
        Source { bits: source.bits, is_zero_extended: true, ..Source::word(word) }
    }

    pub(super) fn sign_extended(&mut self, source: Source) -> Source {
        let unused = 32u8.saturating_sub(source.bits);
        match source.words[0] {
            _ if unused == 0 => source,
            Word::Constant(bits) => Source::word(Word::Constant(((bits << unused) as i32 >> unused) as u32)),
            Word::Vector(_) => {
                self.compute(Opcode::VBfeI32, &[source, Source::integer(0), Source::integer(source.bits.into())])
            }
            _ => self.compute(if source.bits == 8 { Opcode::SSextI32I8 } else { Opcode::SSextI32I16 }, &[source]),
        }
    }

    pub(super) fn shifted_right(&mut self, word: Word, count: u32) -> Source {
        let (value, count) = (Source::word(word), Source::integer(count.into()));
        match word {
            _ if count == Source::integer(0) => value,
            Word::Vector(_) => self.compute(Opcode::VLshrrevB32, &[count, value]),
            _ => self.compute(Opcode::SLshrB32, &[value, count]),
        }
    }

    /// A word as the scalar unit can read it. It must be the same in every lane.
    pub(super) fn scalar_word(&mut self, word: Word) -> Word {
        if word.is_vector() { self.moved(Bank::Scalar, word) } else { word }
    }

    pub(super) fn vector_word(&mut self, word: Word) -> Word {
        if word.is_vector() { word } else { self.moved(Bank::Vector, word) }
    }

    /// A word from outside a bank, in a register of it.
    fn moved(&mut self, bank: Bank, word: Word) -> Word {
        if let Some(&(_, to)) = self.recent.iter().find(|(from, to)| *from == word && to.unit_in(bank).is_some()) {
            return to;
        }
        let unit = self.code.create(bank, 1);
        self.move_word(bank, unit, word);
        if !matches!(word, Word::Fixed(_)) {
            remember(&mut self.recent, (word, Word::of(bank, unit)));
        }
        Word::of(bank, unit)
    }

    /// A word as the source of a move.
    pub(super) fn as_operand(&self, word: Word) -> Place {
        match word {
            Word::Constant(bits) => self.inline(bits.into(), Element::B32).unwrap_or(Place::Literal(bits)),
            _ => word.place(),
        }
    }

    pub(super) fn move_word(&mut self, bank: Bank, to: Unit, word: Word) {
        let opcode = match bank {
            Bank::Vector => Opcode::VMovB32,
            Bank::Scalar if word.is_vector() => Opcode::VReadfirstlaneB32,
            Bank::Scalar => Opcode::SMovB32,
        };
        let from = self.as_operand(word);
        let role = if word.unit_in(bank).is_some() { Role::Copy } else { Role::Plain };
        self.code.push(opcode, &[Place::Virtual(to, 1)], &[from]).role = role;
    }

    pub(super) fn move_words(&mut self, bank: Bank, to: Unit, words: &[Word]) {
        if let (Bank::Scalar, &[low, high]) = (bank, words) {
            let whole = match (low, high) {
                (Word::Constant(low), Word::Constant(high)) => {
                    Operand::integer(i64::from(high) << 32 | i64::from(low)).map(Place::Fixed)
                }
                _ => self.as_run(bank, words),
            };
            if let Some(from) = whole {
                let role = if matches!(from, Place::Virtual(..)) { Role::Copy } else { Role::Plain };
                self.code.push(Opcode::SMovB64, &[Place::Virtual(to, 2)], &[from]).role = role;
                return;
            }
        }
        for (index, &word) in words.iter().enumerate() {
            self.move_word(bank, to.plus(index), word);
        }
    }

    /// The operand that these words are already, if they are side by side in one bank.
    fn as_run(&self, bank: Bank, words: &[Word]) -> Option<Place> {
        if let (Word::Fixed(first), Bank::Scalar) = (words[0], bank) {
            let is_run = words.get(1).is_none_or(|&next| next == Word::Fixed(first.plus(1)));
            return is_run.then_some(Place::Fixed(first));
        }
        let first = words[0].unit_in(bank)?;
        if words.len() > 1 {
            let register = self.code.register(first);
            let is_run = words.iter().enumerate().all(|(index, word)| word.unit_in(bank) == Some(first.plus(index)));
            let offset = first.index() - register.first.index();
            let is_aligned = offset.is_multiple_of(alignment(bank, words.len(), self.processor));
            if !is_run || !is_aligned || offset + words.len() > register.width.into() {
                return None;
            }
        }
        Some(Place::Virtual(first, words.len() as u8))
    }

    /// These words as one operand in registers of a bank.
    pub(super) fn in_bank(&mut self, bank: Bank, words: &[Word]) -> Place {
        match (self.as_run(bank, words), words) {
            (Some(place), _) => place,
            (None, &[word]) => self.moved(bank, word).place(),
            (None, _) => {
                let first = self.code.create(bank, words.len());
                self.move_words(bank, first, words);
                Place::Virtual(first, words.len() as u8)
            }
        }
    }
}
