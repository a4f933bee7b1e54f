//! Emits what touches memory: slots, accesses, calls and inline assembly.

use smallvec::SmallVec;

use crate::{
    AsmConstraint, Builder, Facts, Field, FunctionId, InlineAsm, Inst, Intrinsic, Layout, Mode, Op, Type, Value,
};

type Results = SmallVec<[Value; 4]>;

impl Builder {
    /// A new piece of private memory that lasts the whole call. Gives its address, a `LocalPtr`.
    pub fn create_slot(&mut self, layout: Layout) -> Value {
        let slot = self.body.slots.push(layout);
        self.number(Inst::new(Op::SlotAddress, Type::LocalPtr, Mode::NONE, &[]).with_immediate(slot.0))
    }

    /// `mode` holds at least the alignment: see [`Mode::aligned`]. The address may be in any space.
    #[inline]
    pub fn load(&mut self, ty: Type, address: Value, mode: Mode) -> Value {
        self.add_pinned(Inst::new(Op::Load, ty, mode, &[address]))
    }

    #[inline]
    pub fn store(&mut self, address: Value, value: Value, mode: Mode) {
        self.add_pinned(Inst::new(Op::Store, Type::Void, mode, &[address, value]));
    }

    pub fn load_vector(&mut self, types: &[Type], address: Value, mode: Mode) -> Results {
        let load = self.add_pinned(Inst::new(Op::LoadVector, Type::Void, mode, &[address]));
        self.add_results(load, types);
        self.results(load).collect()
    }

    pub fn store_vector(&mut self, address: Value, values: &[Value], mode: Mode) {
        let mut operands = SmallVec::<[Value; 5]>::from_slice(&[address]);
        operands.extend_from_slice(values);
        self.emit(Op::StoreVector, Type::Void, mode, &operands);
    }

    /// What an atomic or a reduction with this mode makes of two values. Its last step is left for the caller to add.
    pub fn combination(&mut self, mode: Mode, old: Value, value: Value) -> Inst {
        let ty = self.ty(old);
        let choice =
            |condition, if_true, if_false| Inst::new(Op::Select, ty, Mode::NONE, &[condition, if_true, if_false]);
        let op = match mode.get(Field::COMBINER) {
            Mode::COMBINE_EXCHANGE => return choice(self.boolean(true), value, old),
            Mode::COMBINE_INCREMENT => {
                let (wraps, zero) = (self.compare(Mode::UGE, old, value), self.int(ty, 0));
                return choice(wraps, zero, self.binary_constant(Op::Add, Mode::NONE, old, 1));
            }
            Mode::COMBINE_DECREMENT => {
                // Zero wraps round to what is at least the bound.
                let less = self.binary_constant(Op::Add, Mode::NONE, old, -1);
                return choice(self.compare(Mode::UGE, less, value), value, less);
            }
            Mode::COMBINE_ADD if ty.is_float() => Op::FAdd,
            Mode::COMBINE_ADD => Op::Add,
            Mode::COMBINE_SMIN => Op::SMin,
            Mode::COMBINE_SMAX => Op::SMax,
            Mode::COMBINE_UMIN => Op::UMin,
            Mode::COMBINE_UMAX => Op::UMax,
            Mode::COMBINE_AND => Op::And,
            Mode::COMBINE_OR => Op::Or,
            _ => Op::Xor,
        };
        Inst::new(op, ty, Mode::NONE, &[old, value])
    }

    /// Copies an `i64` number of bytes. `mode` is `Mode::aligned(to) | Mode::source_aligned(from)`.
    pub fn copy(&mut self, to: Value, from: Value, bytes: Value, mode: Mode) {
        self.add_pinned(Inst::new(Op::Copy, Type::Void, mode, &[to, from, bytes]));
    }

    /// Sets an `i64` number of bytes to an `i8`.
    pub fn fill(&mut self, to: Value, byte: Value, bytes: Value, mode: Mode) {
        self.add_pinned(Inst::new(Op::Fill, Type::Void, mode, &[to, byte, bytes]));
    }

    /// Pointers are passed generic, unless the callee's signature says otherwise.
    pub fn call(&mut self, callee: FunctionId, arguments: &[Value], results: &[Type]) -> Results {
        self.emit_with_results(Op::Call, callee.0, arguments, results)
    }

    pub fn call_indirect(&mut self, callee: Value, arguments: &[Value], results: &[Type]) -> Results {
        self.call_grouped(callee, 0, arguments, results)
    }

    /// An indirect call. For `grouping`, see `Module::indirect_groupings`.
    pub fn call_grouped(&mut self, callee: Value, grouping: u32, arguments: &[Value], results: &[Type]) -> Results {
        let mut operands = SmallVec::<[Value; 8]>::from_slice(&[callee]);
        operands.extend_from_slice(arguments);
        self.emit_with_results(Op::CallIndirect, grouping, &operands, results)
    }

    pub fn inline_asm(&mut self, asm: InlineAsm, inputs: &[Value], outputs: &[Type]) -> Results {
        let number = self.add_asm(asm);
        self.emit_with_results(Op::Asm, number, inputs, outputs)
    }

    /// Gives the immediate for an `asm` instruction.
    pub fn add_asm(&mut self, asm: InlineAsm) -> u32 {
        self.body.asms.push(asm);
        self.body.asms.len() as u32 - 1
    }

    /// Gives its space to the operand, if any, for which inline assembly or an intrinsic has a spelling in each.
    pub(super) fn narrow_address(&mut self, inst: &Inst) {
        let number = inst.immediate() as usize;
        let index = if inst.op == Op::Asm {
            self.body.asms[number].inputs.iter().position(|&input| input == AsmConstraint::ADDRESS)
        } else {
            Intrinsic::ALL[number].info().params.iter().position(|shape| shape.keeps_space)
        };
        let Some(index) = index.filter(|&index| index < inst.args[1].0 as usize) else { return };
        let place = inst.args[0].0 as usize + index;
        let specific = self.most_specific(self.body.pool[place]);
        if matches!(self.ty(specific), Type::GlobalPtr | Type::SharedPtr) {
            self.body.pool[place] = specific;
        }
    }

    pub(crate) fn emit_with_results(
        &mut self,
        op: Op,
        immediate: u32,
        operands: &[Value],
        results: &[Type],
    ) -> Results {
        let ty = if let [only] = results { *only } else { Type::Void };
        let value = self.add_pooled(Inst::new(op, ty, Mode::NONE, &[]).with_immediate(immediate), operands);
        if ty == Type::Void {
            self.add_results(value, results);
        }
        self.results(value).collect()
    }

    #[inline]
    pub(super) fn add_pinned(&mut self, mut inst: Inst) -> Value {
        match inst.op {
            Op::Load | Op::LoadVector | Op::Store | Op::Fill | Op::Atomic | Op::CompareSwap => {
                inst.args[0] = self.most_specific(inst.args[0]);
            }
            Op::Copy => {
                inst.args[0] = self.most_specific(inst.args[0]);
                inst.args[1] = self.most_specific(inst.args[1]);
            }
            _ => {}
        }
        // Like a kernel's pointer parameters, pointers inside its other parameters are global.
        if inst.op == Op::Load && inst.ty == Type::Ptr && self.ty(inst.args[0]) == Type::ParamPtr {
            let pointer = self.push(Inst { ty: Type::GlobalPtr, ..inst }, Facts::unknown(Type::GlobalPtr));
            return self.space_cast(pointer, Type::Ptr);
        }
        self.push(inst, Facts::unknown(inst.ty))
    }
}
