//! Parameters, calls and returns, in NVIDIA's calling convention.
//!
//! A function's parameters are `%a0` and on, and its result is `%v`. A call's are `%x0` and on, and `%y`.
//! Several results travel as one struct.

use warpsmith_ir::{FunctionId, Op, Param, Target as Symbol, Type, Value};

use crate::function::{Argument, FunctionWriter};
use crate::text::{Comma, Offset, Output, Print, put};

/// The size of a value as a function's parameter or result. Small integers are widened.
fn passed_bytes(ty: Type) -> u32 {
    if ty.is_int() { ty.bytes().max(4) } else { ty.bytes() }
}

/// Each of some results, with its offset.
fn result_offsets(types: impl Iterator<Item = Type>) -> impl Iterator<Item = u32> {
    types.scan(0u32, |end, ty| {
        let offset = end.next_multiple_of(passed_bytes(ty));
        *end = offset + passed_bytes(ty);
        Some(offset)
    })
}

fn write_result_declaration(out: &mut Output, name: &str, results: &[Type]) {
    if let [only] = *results {
        return put!(*out, ".param .b", 8 * passed_bytes(only), " ", name);
    }
    let align = results.iter().copied().map(passed_bytes).max().unwrap_or(1);
    let last = result_offsets(results.iter().copied()).zip(results).last();
    let size = last.map_or(0, |(offset, &ty)| offset + passed_bytes(ty)).next_multiple_of(align);
    put!(*out, ".param .align ", align, " .b8 ", name, "[", size, "]");
}

/// The results, name and parameters of a function. In a prototype, all are called `_`.
pub fn write_signature(out: &mut Output, name: &str, parameters: impl Iterator<Item = Type>, results: &[Type]) {
    let is_prototype = name == "_";
    if !results.is_empty() {
        put!(*out, "(");
        write_result_declaration(out, if is_prototype { name } else { "%v" }, results);
        put!(*out, ") ");
    }
    put!(*out, name, "(");
    for (index, ty) in parameters.enumerate() {
        put!(*out, Comma(index), ".param .b", 8 * passed_bytes(ty));
        if is_prototype { put!(*out, " _") } else { put!(*out, " %a", index) }
    }
    put!(*out, ")");
}

pub fn write_kernel_parameters(out: &mut Output, parameters: &[Param]) {
    put!(*out, "(");
    for (index, Param { ty, bytes, .. }) in parameters.iter().enumerate() {
        put!(*out, if index == 0 { "\n\t.param " } else { ",\n\t.param " });
        match (bytes, ty) {
            (Some(layout), _) => put!(*out, ".align ", layout.align, " .b8 %a", index, "[", layout.size.max(1), "]"),
            (None, Type::F32 | Type::F64) => put!(*out, ".f", ty.bits(), " %a", index),
            (None, _) => put!(*out, ".u", 8 * ty.bytes(), " %a", index),
        }
    }
    put!(*out, ")");
}

/// A `.param` variable: its name, its number if it has one, and an offset in it.
#[derive(Clone, Copy)]
struct Passed(&'static str, Option<usize>, u32);

impl Print for Passed {
    fn print(self, out: &mut Output) {
        put!(*out, "[", self.0);
        self.1.into_iter().for_each(|number| put!(*out, number));
        put!(*out, Offset(self.2.into()), "]");
    }
}

impl FunctionWriter<'_, '_> {
    fn receive(&mut self, value: Value, from: Passed) {
        let (ty, register) = (self.body.ty(value), self.register(value));
        match ty {
            Type::I1 => put!(self.out, "\tld.param.u8 %h0, ", from, ";\n\tsetp.ne.b16 ", register, ", %h0, 0;\n"),
            _ => put!(self.out, "\tld.param.b", ty.bits(), " ", register, ", ", from, ";\n"),
        }
    }

    fn send(&mut self, value: Value, to: Passed) {
        let (ty, mut argument) = (self.body.ty(value), self.value(value));
        if let (Type::I1 | Type::I8 | Type::I16, Argument::Register(register, _)) = (ty, argument) {
            let widened = self.fresh(crate::function::class_of(Type::I32));
            match ty {
                Type::I1 => put!(self.out, "\tselp.b32 ", widened, ", 1, 0, ", register, ";\n"),
                _ => put!(self.out, "\tcvt.u32.u", ty.bits(), " ", widened, ", ", register, ";\n"),
            }
            argument = widened.into();
        }
        put!(self.out, "\tst.param.b", 8 * passed_bytes(ty), " ", to, ", ");
        self.write_argument(argument);
        put!(self.out, ";\n");
    }

    pub fn read_parameter(&mut self, value: Value) {
        let index = self.body[value].immediate() as usize;
        match self.plan.function.signature.params[index].bytes {
            Some(_) => self.take_address(value),
            None => self.receive(value, Passed("%a", Some(index), 0)),
        }
    }

    pub fn leave(&mut self, inst: Value) {
        let (body, results) = (self.body, self.body.operands(inst));
        for (&result, offset) in results.iter().zip(result_offsets(results.iter().map(|&each| body.ty(each)))) {
            self.send(result, Passed("%v", None, offset));
        }
        put!(self.out, "\tret;\n");
    }

    pub fn call(&mut self, inst: Value) {
        let (body, mut arguments) = (self.body, self.body.operands(inst));
        let address = (body[inst].op == Op::CallIndirect).then(|| arguments.split_off_first()).flatten();
        let address = address.map(|&address| self.in_register(address));
        let result_types: smallvec::SmallVec<[Type; 4]> = body.results(inst).map(|result| body.ty(result)).collect();

        put!(self.out, "\t{\n");
        for (index, &argument) in arguments.iter().enumerate() {
            put!(self.out, "\t.param .b", 8 * passed_bytes(body.ty(argument)), " %x", index, ";\n");
        }
        if !result_types.is_empty() {
            put!(self.out, "\t");
            write_result_declaration(&mut self.out, "%y", &result_types);
            put!(self.out, ";\n");
        }
        if address.is_some() {
            put!(self.out, "\t%t: .callprototype ");
            write_signature(&mut self.out, "_", arguments.iter().map(|&each| body.ty(each)), &result_types);
            put!(self.out, ";\n");
        }
        arguments.iter().enumerate().for_each(|(index, &each)| self.send(each, Passed("%x", Some(index), 0)));

        put!(self.out, if result_types.is_empty() { "\tcall " } else { "\tcall (%y), " });
        match address {
            Some(address) => put!(self.out, address),
            None => {
                let callee = FunctionId(body[inst].immediate());
                if self.module.module.functions[callee].attributes.is_kernel {
                    self.module.error(self.span(inst), "a kernel cannot be called as a function");
                }
                put!(self.out, self.module.symbols.name(Symbol::Function(callee)));
            }
        }
        put!(self.out, ", (");
        (0..arguments.len()).for_each(|index| put!(self.out, Comma(index), "%x", index));
        put!(self.out, if address.is_some() { "), %t;\n" } else { ");\n" });
        for (result, offset) in body.results(inst).zip(result_offsets(result_types.iter().copied())) {
            if self.plan.schedule.use_count(result) > 0 {
                self.receive(result, Passed("%y", None, offset));
            }
        }
        put!(self.out, "\t}\n");
    }
}
