//! Gives an ALU instruction operands that it can read: inline constants, one literal, modifiers, and no more scalar
//! values than the constant bus carries.

use smallvec::SmallVec;
use warpsmith_isa_gcn::{Element, Feature, Inst, Opcode, Operand, OperandKind, Trait, Unit as ExecutionUnit, encode};

use super::Lowering;
use super::source::{Source, Word};
use crate::code::{Bank, Place};

/// The scalar values that one instruction has taken so far.
struct Bus {
    taken: SmallVec<[Place; 4]>,
    width: usize,
}

impl Bus {
    fn has_room(&self) -> bool {
        self.taken.len() < self.width
    }

    /// Returns whether it fits.
    fn take(&mut self, place: Place) -> bool {
        let is_second_literal = |taken: &Place| matches!((taken, place), (Place::Literal(_), Place::Literal(_)));
        if !self.taken.contains(&place) {
            if !self.has_room() || self.taken.iter().any(is_second_literal) {
                return false;
            }
            self.taken.push(place);
        }
        true
    }
}

fn constant_of(words: &[Word]) -> Option<u64> {
    match *words {
        [Word::Constant(bits)] => Some(bits.into()),
        [Word::Constant(low), Word::Constant(high)] => Some(u64::from(high) << 32 | u64::from(low)),
        _ => None,
    }
}

impl Lowering<'_> {
    pub(super) fn inline(&self, bits: u64, element: Element) -> Option<Place> {
        Operand::inline(bits, element, self.processor).map(Place::Fixed)
    }

    /// Emits an instruction, and gives its first result. A second goes to VCC. Inputs past its last only set its order.
    pub(super) fn compute(&mut self, opcode: Opcode, inputs: &[Source]) -> Source {
        let count = opcode.info().source_count();
        let mut sources = [Source::NONE; 3];
        sources[..count].copy_from_slice(&inputs[..count]);

        let opcode = self.shortest_form(opcode, &mut sources);
        let sources = &mut sources[..count];
        self.apply_unencodable_modifiers(opcode, sources);
        let places = self.place_sources(opcode, sources);
        let (results, result) = self.create_results(opcode);

        let inst = &mut self.code.push(opcode, &results, &places[..count]).inst;
        for (index, source) in sources.iter().enumerate() {
            inst.neg |= u8::from(source.neg) << index;
            inst.abs |= u8::from(source.abs) << index;
        }
        result
    }

    /// The opcode that does the same in the fewest bytes, with `sources` put in its order.
    #[inline]
    fn shortest_form(&mut self, mut opcode: Opcode, sources: &mut [Source; 3]) -> Opcode {
        if opcode == Opcode::VFmaF32 {
            opcode = self.with_literal(sources).unwrap_or(opcode);
        }
        let info = opcode.info();
        // The short encodings take only a VGPR second.
        if let Some(commuted) = info.commuted
            && info.unit == ExecutionUnit::Vector
            && sources[0].words[0].is_vector()
            && !sources[1].words[0].is_vector()
            && commuted.exists_on(self.processor)
        {
            opcode = commuted;
            sources.swap(0, 1);
        }
        opcode
    }

    /// Negates, or takes the magnitude of, each source for which the instruction cannot do that itself.
    #[inline]
    fn apply_unencodable_modifiers(&mut self, opcode: Opcode, sources: &mut [Source]) {
        let info = opcode.info();
        for (source, wanted) in sources.iter_mut().zip(&info.src) {
            let modifies =
                wanted.element.is_float() && !info.has(Trait::Packed) && constant_of(source.used_words()).is_none();
            if source.is_modified() && (!modifies || source.abs && info.has(Trait::CarryOut)) {
                *source = self.unmodified(*source);
            }
        }
    }

    /// Puts each source where the instruction can read it.
    #[inline]
    fn place_sources(&mut self, opcode: Opcode, sources: &[Source]) -> [Place; 3] {
        let (info, processor) = (opcode.info(), self.processor);
        let is_vector = info.unit == ExecutionUnit::Vector;
        let width = if !is_vector {
            usize::MAX
        } else if info.has(Trait::OneScalarSource) {
            1
        } else {
            processor.constant_bus() as usize - usize::from(info.has(Trait::ReadsVcc))
        };
        let mut bus = Bus { taken: SmallVec::new(), width };

        let mut places = [Place::NONE; 3];
        // A mask comes last, and has nowhere else to be.
        for index in (0..sources.len()).rev() {
            let wanted = info.src[index];
            let words = &sources[index].words[..wanted.dwords_on(processor).into()];
            places[index] = match wanted.kind {
                OperandKind::Vector | OperandKind::Data => self.in_bank(Bank::Vector, words),
                OperandKind::Mask | OperandKind::Scalar => {
                    let place = self.in_bank(Bank::Scalar, words);
                    bus.take(place);
                    place
                }
                OperandKind::Literal => Place::Literal(constant_of(words).expect("the form was chosen for it") as u32),
                // A lane's number cannot be a literal.
                OperandKind::ScalarSource if is_vector => {
                    let inline = constant_of(words).and_then(|bits| self.inline(bits, wanted.element));
                    inline.unwrap_or_else(|| self.in_bank(Bank::Scalar, words))
                }
                _ if !is_vector => self.scalar_operand(words, wanted.element, &mut bus),
                _ if words.iter().any(|word| word.is_vector()) => self.in_bank(Bank::Vector, words),
                _ => self.broadcast_operand(opcode, sources, index, words, &mut bus),
            };
        }
        places
    }

    /// Where the instruction writes, and its first result as a source for others.
    #[inline]
    fn create_results(&mut self, opcode: Opcode) -> ([Place; 2], Source) {
        let info = opcode.info();
        let bank = if matches!(info.dst[0].kind, OperandKind::Scalar | OperandKind::Mask) {
            Bank::Scalar
        } else {
            Bank::Vector
        };
        let (mut results, mut result) = ([Place::NONE; 2], Source::NONE);
        if info.dst[0].kind != OperandKind::None {
            let words = info.dst[0].dwords_on(self.processor);
            let first = self.code.create(bank, words.into());
            (results[0], result) = (Place::Virtual(first, words), Source::register(bank, first, 32 * words));
        }
        if info.has(Trait::CarryOut) {
            results[1] = Place::Fixed(Operand::VCC);
        }
        (results, result)
    }

    /// The short form of a fused multiply-add that has one literal and two VGPRs, with the operands in its order.
    fn with_literal(&self, sources: &mut [Source; 3]) -> Option<Opcode> {
        let is_literal = |source: &Source| {
            constant_of(&source.words[..1]).is_some_and(|bits| self.inline(bits, Element::F32).is_none())
        };
        let at = sources.iter().position(is_literal)?;
        let vectors = sources.iter().filter(|source| source.words[0].is_vector()).count();
        let opcode = if at == 2 { Opcode::VFmaakF32 } else { Opcode::VFmamkF32 };
        let suits = vectors == 2 && !sources.iter().any(Source::is_modified) && opcode.exists_on(self.processor);
        if suits && at == 0 {
            sources.swap(0, 1);
        }
        suits.then_some(opcode)
    }

    fn scalar_operand(&mut self, words: &[Word], element: Element, bus: &mut Bus) -> Place {
        let constant = constant_of(words);
        let literal = constant.filter(|_| words.len() == 1).map(|bits| Place::Literal(bits as u32));
        let direct =
            constant.and_then(|bits| self.inline(bits, element)).or_else(|| literal.filter(|&it| bus.take(it)));
        direct.unwrap_or_else(|| self.in_bank(Bank::Scalar, words))
    }

    /// An operand of a vector instruction that is a constant or in scalar registers.
    fn broadcast_operand(
        &mut self,
        opcode: Opcode,
        all: &[Source],
        index: usize,
        words: &[Word],
        bus: &mut Bus,
    ) -> Place {
        let (element, is_packed) = (opcode.info().src[index].element, opcode.info().has(Trait::Packed));
        if let Some(bits) = constant_of(words) {
            // Processors differ in what the halves of a packed operand make of a constant.
            if let Some(inline) = self.inline(bits, element).filter(|_| !is_packed || bits == 0) {
                return inline;
            }
            let literal = match words.len() {
                _ if is_packed => None,
                1 => Some(bits as u32 & (u32::MAX >> (32 - element.bits()))),
                _ => (element == Element::F64 && bits as u32 == 0).then_some((bits >> 32) as u32),
            };
            if let Some(literal) = literal.map(Place::Literal)
                && self.takes_literal(opcode, all, index)
                && bus.take(literal)
            {
                return literal;
            }
        }
        let is_in_registers = words.iter().all(|word| !matches!(word, Word::Constant(_)));
        if is_in_registers || bus.has_room() {
            let place = self.in_bank(Bank::Scalar, words);
            if bus.take(place) {
                return place;
            }
        }
        self.in_bank(Bank::Vector, words)
    }

    /// Before RDNA only the short encodings do, as their first source.
    fn takes_literal(&self, opcode: Opcode, sources: &[Source], index: usize) -> bool {
        self.processor.has(Feature::Vop3Literal) || {
            let (info, vgpr) = (opcode.info(), Operand::vgpr(0));
            let is_simple = index == 0
                && info.dst[0].kind == OperandKind::Vector
                && !info.has(Trait::CarryOut)
                && sources.len() <= 2
                && sources[1..].iter().all(|source| source.words[0].is_vector())
                && !sources.iter().any(Source::is_modified);
            let trial =
                Inst::new(opcode, &[vgpr], &[Operand::LITERAL, vgpr][..sources.len().min(2)]).with_literal(0x1234);
            is_simple && encode(&trial, self.processor, &mut Vec::new()).is_ok()
        }
    }
}
