//! Writes a target intrinsic: the text of its pattern, with its results and arguments as `td/SelectNvvm.td` says.

use smallvec::SmallVec;
use warpsmith_ir::{Shape, Type, Value};

use crate::function::{Argument, FunctionWriter};
use crate::text::{Comma, put};

impl FunctionWriter<'_, '_> {
    /// `start` is where the pattern's text has been written.
    pub fn complete_intrinsic(&mut self, call: Value, start: usize) {
        let (body, text) = (self.body, self.out.0.split_off(start));
        let intrinsic = body.intrinsic(call).expect("only intrinsics have this hook");
        let (info, mut results) = (intrinsic.info(), body.results(call));
        let mut groups = SmallVec::<[(Shape, SmallVec<[Argument; 4]>); 8]>::new();
        for &shape in info.results {
            let registers = results.by_ref().take(shape.carriers().len()).map(|result| self.register(result).into());
            groups.push((shape, registers.collect()));
        }
        for (&shape, values) in info.params.iter().zip(body.arguments_of(call, intrinsic)) {
            let argument = |&value: &Value| match body.constant_bits(value) {
                Some(bits) if shape.is_immediate => Argument::Integer(bits as i64),
                _ => self.in_register(value).into(),
            };
            groups.push((shape, values.iter().map(argument).collect()));
        }

        let mut pieces = text.trim_ascii_end().split(|&byte| byte == b'#');
        let mut opcode = pieces.next().unwrap_or_default();
        if info.params.first().is_some_and(|shape| shape.keeps_space) {
            let last_modifier = opcode.iter().rposition(|&byte| byte == b'.').expect("an access has a type");
            self.out.0.extend_from_slice(&opcode[..last_modifier]);
            self.write_space_of(body.operands(call)[0]);
            opcode = &opcode[last_modifier..];
        }
        self.out.0.extend_from_slice(opcode);
        for piece in pieces {
            self.write_arguments(&groups[usize::from(piece[0] - b'0')].1);
            self.out.0.extend_from_slice(&piece[1..]);
        }
        for (index, (shape, arguments)) in groups.iter().enumerate().filter(|_| !text.contains(&b'#')) {
            let (open, close) = if shape.element.is_pointer() { ("[", "]") } else { ("", "") };
            put!(self.out, if index == 0 { " " } else { ", " }, open);
            self.write_arguments(arguments);
            put!(self.out, close);
        }
        put!(self.out, ";\n");
    }

    /// ptxas does not infer the space of a `wmma`, and loads a shared tile with one instruction only if it is told.
    pub fn write_space_of(&mut self, pointer: Value) {
        match self.body.ty(pointer) {
            Type::GlobalPtr => put!(self.out, ".global"),
            Type::SharedPtr => put!(self.out, ".shared"),
            _ => {}
        }
    }

    fn write_arguments(&mut self, arguments: &[Argument]) {
        for (index, &argument) in arguments.iter().enumerate() {
            put!(self.out, Comma(index));
            self.write_argument(argument);
        }
    }
}
