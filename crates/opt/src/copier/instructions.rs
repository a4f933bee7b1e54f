//! Copies one instruction.

use smallvec::SmallVec;
use warpsmith_ir::{FunctionId, GlobalId, Inst, Linkage, Mode, Op, SymbolId, Type, Value};

use super::Copier;

impl Copier<'_, '_> {
    #[inline]
    pub fn copy_inst(&mut self, value: Value) {
        let original = &self.source.body[value];
        let info = original.op.info();
        if info.is_pooled || original.op == Op::LoadVector {
            return self.copy_with_results(value);
        }
        // It is built in one go: to read it whole just after changing a part would stall the processor.
        let mut arg = |index: usize| {
            if index < info.operands.len() { self.value(original.args[index]) } else { original.args[index] }
        };
        let inst = Inst { args: [arg(0), arg(1), arg(2)], ..*original };
        let copy = match (inst.op, &self.call) {
            (Op::Param, Some(call)) => call.arguments[inst.immediate() as usize],
            (Op::Result, _) => Value(inst.args[0].0 + 1 + inst.immediate()),
            (Op::Load, _) => self.load(inst.ty, inst.args[0], inst.mode),
            _ => self.out.add_inst(inst),
        };
        self.define(value, copy);
    }

    /// Copies a scalar access, with another address.
    pub fn copy_access(&mut self, access: Value, address: Value) {
        let mut inst = self.source.body[access];
        for operand in &mut inst.args[1..inst.op.info().operands.len()] {
            *operand = self.value(*operand);
        }
        inst.args[0] = address;
        let copy = if inst.op == Op::Load { self.load(inst.ty, address, inst.mode) } else { self.out.add_inst(inst) };
        self.define(access, copy);
    }

    pub fn operands(&mut self, value: Value) -> SmallVec<[Value; 8]> {
        self.source.body.operands(value).iter().map(|&operand| self.value(operand)).collect()
    }

    fn copy_with_results(&mut self, value: Value) {
        let (body, operands) = (self.source.body, self.operands(value));
        let is_indirect = body[value].op == Op::CallIndirect;
        let copy = match is_indirect.then(|| self.known_callee(value, &operands)).flatten() {
            Some(callee) => {
                let call = Inst { op: Op::Call, ..body[value].with_immediate(callee.0) };
                self.out.add_changed_copy(body, value, call, &operands[1..])
            }
            None => self.out.add_copy(body, value, &operands),
        };
        self.define(value, copy);
    }

    fn known_callee(&self, call: Value, operands: &[Value]) -> Option<FunctionId> {
        let (address, body) = (&self.out[operands[0]], self.source.body);
        let id = (address.op == Op::FunctionAddress).then(|| FunctionId(address.immediate()))?;
        let signature = &self.source.module.functions[id].signature;
        let takes = signature.params.iter().map(|param| param.ty).eq(operands[1..].iter().map(|&v| self.out.ty(v)));
        (takes && body.results(call).map(|result| body.ty(result)).eq(signature.results.iter().copied())).then_some(id)
    }

    /// Emits a load, or gives its value if it reads a variable that never changes.
    #[inline]
    pub fn load(&mut self, ty: Type, address: Value, mode: Mode) -> Value {
        let known = if mode.is_plain_access() { self.read_immutable(ty, address) } else { None };
        known.unwrap_or_else(|| self.out.load(ty, address, mode))
    }

    #[inline]
    fn read_immutable(&mut self, ty: Type, address: Value) -> Option<Value> {
        let (base, offset) = self.out.base_and_offset(self.out.most_specific(address));
        let globals = &self.source.module.globals;
        let id = (self.out[base].op == Op::GlobalAddress).then(|| GlobalId(self.out[base].immediate()))?;
        // Numbers past the module's stand for a back end's own memory.
        let global = ((id.0 as usize) < globals.len()).then(|| &globals[id])?;
        let start = u64::try_from(offset).ok()?;
        let end = start + u64::from(ty.bytes());
        if !global.is_immutable || global.linkage == Linkage::External || end > global.size {
            return None;
        }
        let first_after = global.relocations.partition_point(|relocation| relocation.offset + 8 <= start);
        let Some(relocation) = global.relocations.get(first_after).filter(|relocation| relocation.offset < end) else {
            let byte = |at: u64| u64::from(global.data.get(at as usize).copied().unwrap_or(0));
            return Some(self.out.constant(ty, (start..end).rev().fold(0, |bits, at| bits << 8 | byte(at))));
        };
        if (relocation.offset, ty.bits()) != (start, 64) {
            return None;
        }
        let target = match relocation.target {
            SymbolId::Function(id) => self.out.function_address(id),
            SymbolId::Global(id) => self.out.global_address(id, &globals[id]),
        };
        let target = self.out.ptr_offset(target, relocation.addend);
        let generic = self.out.space_cast(target, Type::Ptr);
        Some(self.out.bitcast(generic, ty))
    }
}
