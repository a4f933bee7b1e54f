//! Loads and stores whose address may not be a multiple of their size, which are made a byte at a time.

use warpsmith_codegen::select::Choice;
use warpsmith_codegen::tables::Text;
use warpsmith_ir::Op;

use crate::function::{Argument, FunctionWriter, Register, class_of};
use crate::text::put;

fn advanced(address: Argument, bytes: u32) -> Argument {
    match address {
        Argument::Register(base, offset) => Argument::Register(base, offset + bytes as i32),
        Argument::Symbol(base, offset) => Argument::Symbol(base, offset + bytes as i32),
        _ => unreachable!("an address is a register or a symbol"),
    }
}

impl FunctionWriter<'_, '_> {
    /// `text` is the instruction for one byte. `stored` counts only for a store.
    pub fn access_in_pieces(&mut self, text: Text, choice: Choice, address: Argument, stored: Argument) {
        let inst = &self.body[choice.root];
        let ty = if inst.op == Op::Load { inst.ty } else { self.body.ty(inst.args[1]) };
        let (class, bits) = (class_of(ty), ty.bits());
        let (byte, whole) = (Register::scratch(class), self.fresh(class));
        if inst.op == Op::Store {
            self.write_move(whole, stored);
            for index in 0..ty.bytes() {
                put!(self.out, "\tshr.u", bits, " ", byte, ", ", whole, ", ", 8 * index, ";\n");
                self.write_text(text, choice, &[stored, advanced(address, index), byte.into()]);
            }
            return;
        }
        self.write_text(text, choice, &[whole.into(), address]);
        for index in 1..ty.bytes() {
            self.write_text(text, choice, &[byte.into(), advanced(address, index)]);
            // The result may share a register with the address, so it is written last.
            let sum = if index + 1 == ty.bytes() { self.register(choice.root) } else { whole };
            put!(self.out, "\tshl.b", bits, " ", byte, ", ", byte, ", ", 8 * index, ";\n");
            put!(self.out, "\tor.b", bits, " ", sum, ", ", whole, ", ", byte, ";\n");
        }
    }
}
