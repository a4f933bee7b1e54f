//! Calls, parameters and returns, by the [convention](crate::convention). Every value travels as words in VGPRs.

use smallvec::SmallVec;
use warpsmith_ir::{FunctionId, Layout, Op, Signature, SymbolId, Type, Value};
use warpsmith_isa_gcn::{Feature, Opcode, Operand};

use super::source::{Source, Word};
use super::{Lowering, Unsupported};
use crate::code::{Bank, Place, Role};
use crate::convention::{self, ARGUMENT_VGPRS, RESULT_VGPRS};
use crate::plan::NVIDIA_SERVICES;
use crate::scratch::{Direction, ScratchAddress};

type Words = SmallVec<[Word; 8]>;

fn words_in(ty: Type) -> usize {
    ty.bits().div_ceil(32) as usize
}

fn word_count(types: impl IntoIterator<Item = Type>) -> usize {
    types.into_iter().map(words_in).sum()
}

impl Lowering<'_> {
    /// A value from the words that it travelled in.
    pub(super) fn passed_value(&mut self, passed: Source, ty: Type) -> Source {
        if ty != Type::I1 {
            return passed;
        }
        let bit = self.compute(Opcode::VAndB32, &[Source::integer(1), passed]);
        self.compute(Opcode::VCmpNeU32, &[Source::integer(0), bit])
    }

    fn words_to_pass(&mut self, values: &[Value]) -> Words {
        let mut words = Words::new();
        for &value in values {
            let source = self.source(value);
            let source = match self.body.ty(value) {
                Type::I1 => self.compute(Opcode::VCndmaskB32, &[Source::integer(0), Source::integer(1), source]),
                _ => self.unmodified(source),
            };
            words.extend_from_slice(source.used_words());
        }
        words
    }

    fn load_word(&mut self, at: ScratchAddress) -> Word {
        let unit = self.code.create(Bank::Vector, 1);
        self.code.access_scratch(Direction::Load, Place::Virtual(unit, 1), 4, at);
        Word::Vector(unit)
    }

    fn store_words(&mut self, words: &[Word], at: ScratchAddress) {
        for (offset, &word) in (0..).step_by(4).zip(words) {
            let data = self.in_bank(Bank::Vector, &[word]);
            self.code.access_scratch(Direction::Store, data, 4, ScratchAddress { offset, ..at });
        }
    }

    /// A value of the next one or two words.
    fn take_words(&mut self, ty: Type, next: &mut usize, take: impl Fn(&mut Self, usize) -> Word) -> Source {
        let first = std::mem::replace(next, *next + words_in(ty));
        let low = take(self, first);
        if words_in(ty) == 2 { Source::pair(low, take(self, first + 1)) } else { Source::word(low) }
    }

    pub(super) fn take_params(&mut self, signature: &Signature) -> Result<(), Unsupported> {
        let (body, mut next) = (self.body, 0);
        let mut is_used = vec![false; signature.params.len()];
        for &param in self.schedule.all_insts().iter().filter(|&&value| body[value].op == Op::Param) {
            if body.ty(param) == Type::ParamPtr {
                return Err(Unsupported(param));
            }
            is_used[body[param].immediate() as usize] = true;
        }
        let take = |this: &mut Self, index: usize| match index.checked_sub(ARGUMENT_VGPRS) {
            None => this.take_fixed(Operand::vgpr(index as u32), 1).words[0],
            Some(on_stack) => this.load_word(this.code.in_frame(4 * on_stack as u32)),
        };
        if word_count(signature.results.iter().copied()) > RESULT_VGPRS {
            self.entry.result_address = self.take_words(Type::LocalPtr, &mut next, take).words[0];
        }
        for (param, is_used) in signature.params.iter().zip(is_used) {
            let source =
                self.take_words(param.ty, &mut next, |this, at| if is_used { take(this, at) } else { Word::None });
            self.entry.params.push(source);
        }
        self.code.scratch_bytes = 4 * next.saturating_sub(ARGUMENT_VGPRS) as u32;
        Ok(())
    }

    fn set_fixed(&mut self, to: Operand, words: &[Word]) {
        let (opcode, from) = match words {
            [word] => (if to.is_vgpr() { Opcode::VMovB32 } else { Opcode::SMovB32 }, self.as_operand(*word)),
            _ => (Opcode::SMovB64, self.in_bank(Bank::Scalar, words)),
        };
        self.code.push(opcode, &[Place::Fixed(to)], &[from]).role = Role::ToFixed;
    }

    fn set_vgprs(&mut self, words: &[Word]) {
        (0..).zip(words).for_each(|(index, &word)| self.set_fixed(Operand::vgpr(index), &[word]));
    }

    pub(super) fn return_results(&mut self, terminator: Value) {
        let words = self.words_to_pass(self.body.operands(terminator));
        if words.len() <= RESULT_VGPRS {
            return self.set_vgprs(&words);
        }
        let index = self.entry.result_address.place();
        self.store_words(&words, ScratchAddress { base: Operand::NONE, index, offset: 0 });
    }

    fn hand_on_inputs(&mut self) {
        let inputs = self.plan.handed_on;
        for (is_wanted, to, source) in [
            (inputs.dispatch_packet, convention::DISPATCH_PACKET, self.entry.dispatch_packet),
            (inputs.queue, convention::QUEUE, self.entry.queue),
            (inputs.hidden_address, convention::HIDDEN_ARGUMENTS, self.entry.hidden_arguments),
            (inputs.thread_axes > 0, convention::THREAD_IDS, Source::word(self.entry.packed_thread_ids)),
        ] {
            if is_wanted {
                self.set_fixed(to, source.used_words());
            }
        }
        for axis in (0..3).filter(|&axis| inputs.block_ids[axis]) {
            if !self.processor.has(Feature::ArchitectedIds) {
                self.set_fixed(convention::BLOCK_IDS.plus(axis as u32), &[self.entry.block_ids[axis]]);
            }
        }
    }

    /// A pointer to call through is the same in all the lanes that are on.
    pub(super) fn call(&mut self, call: Value) -> Result<(), Unsupported> {
        let (body, mut arguments) = (self.body, self.body.operands(call));
        let callee = if body[call].op == Op::Call {
            let id = FunctionId(body[call].immediate());
            let function = &self.module.functions[id];
            if function.attributes.is_kernel || !function.is_defined() && NVIDIA_SERVICES.contains(&&*function.name) {
                return Err(Unsupported(call));
            }
            self.address_of(SymbolId::Function(id))
        } else {
            self.source(*arguments.split_off_first().expect("the first operand is the callee"))
        };
        let callee = self.in_bank(Bank::Scalar, &callee.words);
        let mut words = self.words_to_pass(arguments);
        let result_words = word_count(body.results(call).map(|result| body.ty(result)));
        let stored_at = (result_words > RESULT_VGPRS)
            .then(|| self.reserve_scratch(Layout { size: 4 * result_words as u32, align: convention::STACK_ALIGN }));
        if let Some(offset) = stored_at {
            words.insert(0, self.frame_address(offset).words[0]);
        }
        let (in_registers, on_stack) = words.split_at(words.len().min(ARGUMENT_VGPRS));
        self.store_words(on_stack, ScratchAddress { base: convention::STACK_POINTER, index: Place::NONE, offset: 0 });
        self.set_vgprs(in_registers);
        self.hand_on_inputs();
        self.code.push(Opcode::SSwappcB64, &[Place::Fixed(convention::RETURN_ADDRESS)], &[callee]).role = Role::Call;
        self.forget_shared_moves();

        let take = |this: &mut Self, index: usize| match stored_at {
            None => this.take_fixed(Operand::vgpr(index as u32), 1).words[0],
            Some(offset) => this.load_word(this.code.in_frame(offset.saturating_add(4 * index as u32))),
        };
        let mut next = 0;
        let results: SmallVec<[Source; 4]> =
            body.results(call).map(|result| self.take_words(body.ty(result), &mut next, take)).collect();
        for (result, source) in body.results(call).zip(results) {
            let source = self.passed_value(source, body.ty(result));
            self.define(result, source);
        }
        self.lift_lds_limit();
        Ok(())
    }
}
