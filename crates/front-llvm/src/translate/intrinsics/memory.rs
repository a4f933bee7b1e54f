//! The generic intrinsics on memory: copies and fills, masked accesses, and lists of arguments.

use warpsmith_ir::{Intrinsic, Mode, Op, Type, Value};

use super::{Call, Known};
use crate::Result;
use crate::translate::integers::Int;
use crate::translate::memory::further;
use crate::translate::{Parts, Translator, one};
use crate::types::TypeId;

impl Translator<'_, '_> {
    pub(super) fn memory_intrinsic(&mut self, call: &Call, words: &[&str]) -> Known {
        match words {
            ["memcpy" | "memmove" | "memset", "element", ..] => return Ok(None),
            [name @ ("memcpy" | "memmove" | "memset"), ..] => self.transfer(call, name)?,
            ["masked", name @ ("load" | "store" | "gather" | "scatter" | "expandload" | "compressstore"), ..] => {
                return self.masked(call, name).map(Some);
            }
            ["ptrmask", ..] => {
                self.takes(call, "=I")?;
                let bits = self.int_bits(call, self.type_of(call.arguments[1]))?;
                return self.by_lane(call.arguments, |t, x| t.mask_address(call, x[0][0], x[1][0], bits)).map(Some);
            }
            ["va_start", ..] => {
                self.takes(call, "p")?;
                let list = self.pointer(call.arguments[0])?;
                let Some(first) = self.further_arguments else { return self.fail("this function is not variadic") };
                self.store(TypeId::PTR, list, &[first], Mode::aligned(8))?;
            }
            ["va_copy", ..] => {
                self.takes(call, "pp")?;
                let to = self.pointer(call.arguments[0])?;
                let from = self.pointer(call.arguments[1])?;
                let next = self.load(TypeId::PTR, from, Mode::aligned(8))?;
                self.store(TypeId::PTR, to, &next, Mode::aligned(8))?;
            }
            ["stacksave", ..] if self.stack_on_entry.is_some() => {
                let stack = self.out.call_intrinsic(Intrinsic::StackSave, &[])[0];
                return self.integer_as_pointer(Int::of(stack, 64), call.result).map(Some);
            }
            ["stackrestore", ..] if self.stack_on_entry.is_some() => {
                self.takes(call, "p")?;
                let saved = self.operand(call.arguments[0])?;
                let stack = self.word_of(self.type_of(call.arguments[0]), &saved, Type::I64)?;
                self.out.call_intrinsic(Intrinsic::StackRestore, &[stack]);
            }
            // An object of a constant size lasts the whole call, so there is nothing to give back.
            ["stacksave", ..] => return Ok(Some(self.blank(call.result, false).collect())),
            ["stackrestore", ..] => {}
            _ => return Ok(None),
        }
        Ok(Some(Parts::new()))
    }

    fn transfer(&mut self, call: &Call, name: &str) -> Result<()> {
        // Before LLVM 7, an alignment came before the last argument.
        let has_alignment = call.arguments.len() == 5;
        self.takes(call, if has_alignment { "p?iwb" } else { "p?ib" })?;
        let stated = if has_alignment { self.immediate(call, 3)? as u32 } else { 1 };
        let [to_align, from_align] = [0, 1].map(|index| call.list.param(index).align.max(stated).max(1));
        let mode = Mode::aligned(to_align) | Mode::VOLATILE.when(self.immediate(call, call.arguments.len() - 1)? != 0);
        let to = self.pointer(call.arguments[0])?;
        let bytes = self.integer(call.arguments[2])?;
        let bytes = self.resize(&bytes, 64, false).words[0];
        if name == "memset" {
            let byte =
                if self.type_of(call.arguments[1]) == TypeId::I8 { self.scalar(call, 1)? } else { self.misuse(call)? };
            self.out.fill(to, byte, bytes, mode);
            return Ok(());
        }
        let from = self.pointer(call.arguments[1])?;
        let mode = mode | Mode::source_aligned(from_align);
        if name == "memmove" {
            return self.move_bytes(to, from, bytes, mode);
        }
        self.out.copy(to, from, bytes, mode);
        Ok(())
    }

    /// It stays a pointer into its object, so that its space is still known.
    fn mask_address(&mut self, call: &Call, pointer: Value, mask: Value, bits: u32) -> Result<Parts> {
        if !self.out.ty(pointer).is_pointer() || !matches!(bits, 32 | 64) {
            return self.misuse(call);
        }
        let word = self.out.ty(pointer).as_int();
        let (number, dropped) = (self.out.bitcast(pointer, word), self.out.not(mask));
        let dropped = self.out.zero_extend(dropped, word);
        let excess = self.out.binary(Op::And, Mode::NONE, number, dropped);
        let back = self.out.negate(Mode::NONE, excess);
        Ok(one(self.out.ptr_add(pointer, back)))
    }

    fn masked(&mut self, call: &Call, name: &str) -> Result<Parts> {
        let writes = matches!(name, "store" | "scatter" | "compressstore");
        // Before LLVM 22, an alignment followed the address.
        let (at, has_alignment) = (usize::from(writes), call.arguments.len() == 4);
        let (values, addresses, mask) = match (writes, call.arguments) {
            (true, &[values, addresses, .., mask]) | (false, &[addresses, .., mask, values]) => {
                (values, addresses, mask)
            }
            _ => return self.misuse(call),
        };
        let types = self.types;
        let ty = self.type_of(values);
        let is_spread = matches!(name, "gather" | "scatter");
        let lane = types[ty].lane;
        let address_data = &types[self.type_of(addresses)];
        let mask_data = &types[self.type_of(mask)];
        let fits = types.is_vector(ty)
            && types[lane].size * 8 == types[lane].bits.into()
            && (mask_data.lane, mask_data.lanes) == (TypeId::I1, types[ty].lanes)
            && address_data.part.is_pointer()
            && address_data.lanes == if is_spread { types[ty].lanes } else { 1 };
        if !fits {
            return self.misuse(call);
        }
        let align = if has_alignment { self.immediate(call, at + 1)? as u32 } else { call.list.param(at).align };
        let mode = Mode::aligned(if align == 0 && is_spread { types[lane].align } else { align.max(1) });
        let mode = if is_spread { mode } else { further(mode, types[lane].size) };
        let size = types[lane].size as i64;
        let values = self.operand(values)?;
        let addresses = self.operand(addresses)?;
        let mask = self.operand(mask)?;
        let (mut next, mut results) = (addresses[0], Parts::new());
        for (index, (value, &is_active)) in self.lanes(ty, &values).zip(&mask).enumerate() {
            let address = if is_spread { addresses[index] } else { next };
            results.extend(match writes {
                true => self.only_if(is_active, &[], |t| t.store(lane, address, value, mode).map(|()| Parts::new()))?,
                false => self.only_if(is_active, value, |t| t.load(lane, address, mode))?,
            });
            let steps = if matches!(name, "load" | "store") { self.out.boolean(true) } else { is_active };
            let steps = self.out.zero_extend(steps, Type::I32);
            let bytes = self.out.binary_constant(Op::Mul, Mode::NSW, steps, size);
            next = self.out.ptr_add(next, bytes);
        }
        Ok(results)
    }
}
