//! The hooks for intrinsics whose instructions have immediates, register tuples or a result that they update.

use smallvec::SmallVec;
use warpsmith_ir::{Intrinsic, Type, Value};
use warpsmith_isa_gcn::{Element, Extension, Feature, Flags, Opcode, Operand, Trait, encode};

use super::Lowering;
use super::source::{Source, Word};
use crate::code::{Bank, Instruction, OPERANDS, Place, Role, Unit};

type Words = SmallVec<[Word; 16]>;

/// The arguments of a call, with those that must be constants apart from the others.
struct Arguments {
    values: SmallVec<[Words; 4]>,
    constants: SmallVec<[u32; 4]>,
}

impl Arguments {
    fn source(&self, index: usize) -> Source {
        Source::word(self.values[index][0])
    }

    /// The constants as bits, the first lowest.
    fn flags(&self) -> u8 {
        self.constants.iter().rev().fold(0, |bits, &flag| bits << 1 | (flag & 1) as u8)
    }
}

impl Lowering<'_> {
    fn arguments(&mut self, call: Value, intrinsic: Intrinsic) -> Option<Arguments> {
        let body = self.body;
        let mut arguments = Arguments { values: SmallVec::new(), constants: SmallVec::new() };
        for (operands, shape) in body.arguments_of(call, intrinsic).zip(intrinsic.info().params) {
            if shape.is_immediate {
                arguments.constants.push(body.constant_bits(operands[0])? as u32);
                continue;
            }
            let mut words = Words::new();
            for &operand in operands {
                let source = self.source(operand);
                words.extend_from_slice(self.unmodified(source).used_words());
            }
            arguments.values.push(words);
        }
        Some(arguments)
    }

    /// Emits the one instruction of an intrinsic. `None` if the processor or the instruction cannot take it.
    pub(super) fn intrinsic(&mut self, opcode: Opcode, call: Value) -> Option<Source> {
        let (info, intrinsic) = (opcode.info(), self.body.intrinsic(call)?);
        let arguments = self.arguments(call, intrinsic).filter(|_| opcode.exists_on(self.processor))?;
        match opcode {
            _ if info.has(Trait::Wmma) || info.has(Trait::Mfma) => self.multiply_matrices(opcode, call, &arguments),
            _ if info.has(Trait::DotProduct) => {
                let sum = self.compute(opcode, &[0, 1, 2].map(|index| arguments.source(index)));
                let clamps = arguments.constants.last() == Some(&1);
                let signs = arguments.constants.len() - 1;
                let inst = self.last_inst();
                inst.flags.set(Flags::CLAMP, clamps);
                // Where there are no flags for the signs, this instruction serves an intrinsic whose factors are signed.
                if matches!(opcode, Opcode::VDot4I32Iu8 | Opcode::VDot8I32Iu4) {
                    inst.neg = if signs == 0 { 0b11 } else { arguments.flags() & 0b11 };
                }
                Some(sum)
            }
            Opcode::VMovB32 => self.move_across_lanes(&arguments),
            Opcode::VPermlane16B32 | Opcode::VPermlanex16B32 => {
                let value = self.in_bank(Bank::Vector, &arguments.values[1]);
                let [low, high] = [2, 3].map(|index| self.in_bank(Bank::Scalar, &arguments.values[index]));
                let result = self.update(opcode, arguments.values[0][0], &[value, low, high]);
                self.last_inst().op_sel = arguments.flags();
                Some(result)
            }
            Opcode::VWritelaneB32 => {
                let [value, lane] = [0, 1].map(|index| self.in_bank(Bank::Scalar, &arguments.values[index]));
                self.code.push(Opcode::SMovB32, &[Place::Fixed(Operand::M0)], &[lane]);
                let result = self.update(opcode, arguments.values[2][0], &[value, Place::Fixed(Operand::M0)]);
                self.lift_lds_limit();
                Some(result)
            }
            Opcode::VDivScaleF32 | Opcode::VDivScaleF64 => {
                let [numerator, denominator] = [0, 1].map(|index| Source::of_words(&arguments.values[index]));
                let scaled = if arguments.flags() == 1 { numerator } else { denominator };
                let scaled = self.compute(opcode, &[scaled, denominator, numerator]);
                let flag = self.compute(self.code.mask_move(), &[self.physical_mask(Operand::VCC)]);
                self.body.results(call).zip([scaled, flag]).for_each(|(result, source)| self.define(result, source));
                Some(Source::NONE)
            }
            // The rest have their constant, if any, in the instruction's own field.
            _ => {
                let sources: SmallVec<[Source; 2]> =
                    arguments.values.iter().map(|words| Source::of_words(words)).collect();
                let result = self.compute(opcode, &sources);
                let field = arguments.constants.first().map_or(0, |&bits| bits as u16);
                self.last_inst().offset = if info.has(Trait::Immediate) { (field as i16).into() } else { field.into() };
                Some(result)
            }
        }
    }

    /// Emits an instruction that leaves some lanes of its result with the value `old`.
    fn update(&mut self, opcode: Opcode, old: Word, sources: &[Place]) -> Source {
        let unit = self.fresh_copy(&[old]);
        let instruction = self.code.push(opcode, &[Place::Virtual(unit, 1)], sources);
        instruction.units[OPERANDS - 1] = unit;
        instruction.widths[OPERANDS - 1] = 1;
        instruction.role = Role::Updates;
        Source::word(Word::Vector(unit))
    }

    /// VGPRs that start with these words, and that an instruction may overwrite.
    pub(super) fn fresh_copy(&mut self, words: &[Word]) -> Unit {
        let first = self.code.create(Bank::Vector, words.len());
        self.move_words(Bank::Vector, first, words);
        first
    }

    fn move_across_lanes(&mut self, arguments: &Arguments) -> Option<Source> {
        let [control, row_mask, bank_mask, bound_ctrl] = arguments.constants[..].try_into().ok()?;
        let extension = Extension::Dpp {
            control: control.try_into().ok()?,
            row_mask: row_mask as u8 & 15,
            bank_mask: bank_mask as u8 & 15,
            bound_ctrl: bound_ctrl != 0,
            fetch_inactive: false,
        };
        if !self.processor.has_dpp_control(control) {
            return None;
        }
        let value = self.in_bank(Bank::Vector, arguments.values.last()?);
        let result = self.update(Opcode::VMovB32, arguments.values[0][0], &[value]);
        self.last_inst().extension = extension;
        Some(result)
    }

    /// The sum is made in the addend's registers, so that a chain of these needs no moves.
    fn multiply_matrices(&mut self, opcode: Opcode, call: Value, arguments: &Arguments) -> Option<Source> {
        let (info, addend) = (opcode.info(), &arguments.values[2]);
        let factors = [0, 1].map(|index| self.in_bank(Bank::Vector, &arguments.values[index]));
        let starts_at_zero = addend.iter().all(|&word| word == Word::Constant(0));
        let first = if starts_at_zero { self.code.create(Bank::Vector, addend.len()) } else { self.fresh_copy(addend) };
        let sum = Place::Virtual(first, addend.len() as u8);
        let mut instruction =
            Instruction::new(opcode, &[sum], &[factors[0], factors[1], if starts_at_zero { Place::ZERO } else { sum }]);
        let (inst, flags) = (&mut instruction.inst, arguments.flags());
        match arguments.constants[..] {
            [cbsz, abid, blgp] if info.has(Trait::Mfma) => {
                let [cbsz, abid, blgp] = [cbsz, abid, blgp].map(u8::try_from);
                inst.extension = Extension::Broadcast { cbsz: cbsz.ok()?, abid: abid.ok()?, blgp: blgp.ok()? };
            }
            _ if info.dst[0].element == Element::I32 => {
                inst.neg = flags & 0b11;
                inst.flags.set(Flags::CLAMP, flags & 0b100 != 0);
            }
            _ => inst.op_sel = flags << 2,
        }
        self.can_encode(&instruction).then(|| self.code.instructions.push(instruction))?;
        let mut next = first;
        for result in self.body.results(call) {
            let bits = self.body.ty(result).bits() as u8;
            self.define(result, Source::register(Bank::Vector, next, bits));
            next = next.plus(usize::from(bits) / 32);
        }
        Some(Source::NONE)
    }

    /// Whether the fields of an instruction on VGPRs hold the user's constants.
    fn can_encode(&self, instruction: &Instruction) -> bool {
        let mut trial = *instruction;
        for slot in (0..OPERANDS).filter(|&slot| instruction.widths[slot] > 0) {
            *trial.operand_mut(slot) = Operand::vgpr(0);
        }
        encode(&trial.inst, self.processor, &mut Vec::new()).is_ok()
    }

    /// A count of cycles, in as many bits as the processor gives, or of a clock that runs at a steady rate.
    pub(super) fn read_time(&mut self, ty: Type) -> Source {
        /// The message that asks for the steady clock, on the processors that have no `s_memtime`.
        const GET_REALTIME: u16 = 131;
        let pair = self.code.create(Bank::Scalar, 2);
        if self.processor.has(Feature::Gfx11) {
            self.code.push(Opcode::SSendmsgRtnB64, &[Place::Virtual(pair, 2)], &[Place::Fixed(Operand(GET_REALTIME))]);
        } else {
            self.code.push(Opcode::SMemtime, &[Place::Virtual(pair, 2)], &[]);
        }
        Source::register(Bank::Scalar, pair, ty.bits() as u8)
    }

    /// Does what the trap handler would: tells the host that this queue's wave has failed, and halts.
    pub(super) fn abort_queue(&mut self) {
        const GET_DOORBELL: u16 = 128;
        const DOORBELL_BITS: i64 = 0x3ff;
        const WAVE_ABORTED: i32 = 0x400;
        const INTERRUPT: i32 = 1;
        const HALT_FOR_GOOD: i32 = 5;
        let answer = self.code.create(Bank::Scalar, 1);
        self.code.push(Opcode::SSendmsgRtnB32, &[Place::Virtual(answer, 1)], &[Place::Fixed(Operand(GET_DOORBELL))]);
        let answer = Source::register(Bank::Scalar, answer, 32);
        let doorbell = self.compute(Opcode::SAndB32, &[answer, Source::integer(DOORBELL_BITS)]);
        let message = [doorbell.words[0].place(), Place::integer(WAVE_ABORTED)];
        self.code.push(Opcode::SOrB32, &[Place::Fixed(Operand::M0)], &message);
        self.code.push(Opcode::SSendmsg, &[], &[]).inst.offset = INTERRUPT;
        self.code.push(Opcode::SSethalt, &[], &[]).inst.offset = HALT_FOR_GOOD;
    }
}
