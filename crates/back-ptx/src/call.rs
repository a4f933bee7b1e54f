//! Parameters, calls and returns, in NVIDIA's calling convention.
//!
//! A function's parameters are `%a0` and on, and its result is `%v`. A call's are `%x0` and on, and `%y`.
//! Several results travel as one struct, and so does each group of parameters.

use warpsmith_ir::{FunctionId, Grouping, Layout, Op, Param, SymbolId, Type, Value};

use crate::function::{Argument, FunctionWriter, class_of};
use crate::text::{Comma, Offset, Output, Print, put};

/// Where one parameter or result is among the `.param` variables.
#[derive(Clone, Copy)]
pub struct Place {
    variable: usize,
    offset: u32,
    bytes: u32,
    /// The variable, if it is a block of bytes.
    block: Option<Layout>,
}

/// The size of a value that travels by itself. Small integers are widened.
fn passed_bytes(ty: Type) -> u32 {
    if ty.is_int() { ty.bytes().max(4) } else { ty.bytes() }
}

pub fn parameter_places(types: impl Iterator<Item = Type>, grouping: &Grouping) -> Vec<Place> {
    let mut places = Vec::<Place>::new();
    let mut groups = grouping.params.iter().peekable();
    for (index, ty) in types.enumerate() {
        let next = places.last().map(|last| Place { offset: last.offset + last.bytes, ..*last });
        let within = next.filter(|next| next.block.is_some_and(|block| next.offset < block.size));
        places.push(within.unwrap_or_else(|| {
            let block = groups.next_if(|group| group.0 == index).map(|group| group.1);
            let bytes = if block.is_some() { ty.bytes() } else { passed_bytes(ty) };
            Place { variable: next.map_or(0, |next| next.variable + 1), offset: 0, bytes, block }
        }));
    }
    places
}

pub fn result_places(types: impl Iterator<Item = Type>, grouping: &Grouping) -> Vec<Place> {
    let (mut places, mut size, mut align) = (Vec::new(), 0u32, 1);
    for ty in types {
        let bytes = if grouping.result.is_some() { ty.bytes() } else { passed_bytes(ty) };
        let offset = size.next_multiple_of(bytes);
        places.push(Place { variable: 0, offset, bytes, block: None });
        (size, align) = (offset + bytes, align.max(bytes));
    }
    let block = grouping.result.or((places.len() > 1).then(|| Layout { size: size.next_multiple_of(align), align }));
    places.iter_mut().for_each(|place| place.block = block);
    places
}

/// The first place in each variable.
fn variables(places: &[Place]) -> impl Iterator<Item = Place> {
    places.iter().copied().filter(|place| place.offset == 0)
}

/// A place in a `.param` variable.
#[derive(Clone, Copy)]
struct Passed {
    name: &'static str,
    /// Whether the variable's number follows its name.
    is_numbered: bool,
    place: Place,
}

impl Passed {
    fn parameter(name: &'static str, place: Place) -> Passed {
        Passed { name, is_numbered: true, place }
    }

    /// A result, or anything in a prototype.
    fn unnumbered(name: &'static str, place: Place) -> Passed {
        Passed { name, is_numbered: false, place }
    }

    fn write_name(self, out: &mut Output) {
        put!(*out, self.name);
        if self.is_numbered {
            put!(*out, self.place.variable);
        }
    }

    fn declare(self, out: &mut Output) {
        match self.place.block {
            Some(block) => put!(*out, ".param .align ", block.align, " .b8 "),
            None => put!(*out, ".param .b", 8 * self.place.bytes, " "),
        }
        self.write_name(out);
        if let Some(block) = self.place.block {
            put!(*out, "[", block.size, "]");
        }
    }
}

impl Print for Passed {
    fn print(self, out: &mut Output) {
        put!(*out, "[");
        self.write_name(out);
        put!(*out, Offset(self.place.offset.into()), "]");
    }
}

/// The results, name and parameters of a function. In a prototype, all are called `_`.
pub fn write_signature(out: &mut Output, name: &str, parameters: &[Place], results: &[Place]) {
    let is_prototype = name == "_";
    for result in variables(results) {
        put!(*out, "(");
        Passed::unnumbered(if is_prototype { "_" } else { "%v" }, result).declare(out);
        put!(*out, ") ");
    }
    put!(*out, name, "(");
    for parameter in variables(parameters) {
        put!(*out, Comma(parameter.variable));
        let passed = if is_prototype { Passed::unnumbered("_", parameter) } else { Passed::parameter("%a", parameter) };
        passed.declare(out);
    }
    put!(*out, ")");
}

pub fn kernel_parameter_bytes(parameters: &[Param]) -> u64 {
    parameters.iter().fold(0, |end, &Param { ty, bytes, .. }| {
        let Layout { size, align } = bytes.unwrap_or(Layout { size: ty.bytes(), align: ty.bytes() });
        end.next_multiple_of(align.into()) + u64::from(size.max(1))
    })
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
        if let (Type::I1 | Type::I8 | Type::I16, Argument::Register(register, _), 4) = (ty, argument, to.place.bytes) {
            let widened = self.fresh(class_of(Type::I32));
            match ty {
                Type::I1 => put!(self.out, "\tselp.b32 ", widened, ", 1, 0, ", register, ";\n"),
                _ => put!(self.out, "\tcvt.u32.u", ty.bits(), " ", widened, ", ", register, ";\n"),
            }
            argument = widened.into();
        }
        put!(self.out, "\tst.param.b", 8 * to.place.bytes, " ", to, ", ");
        self.write_argument(argument);
        put!(self.out, ";\n");
    }

    pub fn read_parameter(&mut self, value: Value) {
        let index = self.body[value].immediate() as usize;
        match self.plan.function.signature.params[index].bytes {
            Some(_) => self.take_address(value),
            None => self.receive(value, Passed::parameter("%a", self.plan.parameters[index])),
        }
    }

    pub fn leave(&mut self, inst: Value) {
        let (body, results) = (self.body, self.body.operands(inst));
        let places = result_places(results.iter().map(|&each| body.ty(each)), &self.plan.function.grouping);
        results.iter().zip(places).for_each(|(&result, place)| self.send(result, Passed::unnumbered("%v", place)));
        put!(self.out, "\tret;\n");
    }

    pub fn call(&mut self, inst: Value) {
        let body = self.body;
        let module = self.module.module;
        let mut arguments = self.body.operands(inst);
        let address = (body[inst].op == Op::CallIndirect).then(|| arguments.split_off_first()).flatten();
        let address = address.map(|&address| self.in_register(address));
        let number = body[inst].immediate();
        let grouping = match (address, number.checked_sub(1)) {
            (None, _) => &module.functions[FunctionId(number)].grouping,
            (Some(_), Some(index)) => &module.indirect_groupings[index as usize],
            (Some(_), None) => &Grouping::default(),
        };
        let parameters = parameter_places(arguments.iter().map(|&each| body.ty(each)), grouping);
        let results = result_places(body.results(inst).map(|result| body.ty(result)), grouping);

        put!(self.out, "\t{\n");
        let outgoing = variables(&parameters).map(|place| Passed::parameter("%x", place));
        for variable in outgoing.chain(variables(&results).map(|place| Passed::unnumbered("%y", place))) {
            put!(self.out, "\t");
            variable.declare(&mut self.out);
            put!(self.out, ";\n");
        }
        if address.is_some() {
            put!(self.out, "\t%t: .callprototype ");
            write_signature(&mut self.out, "_", &parameters, &results);
            put!(self.out, ";\n");
        }
        arguments.iter().zip(&parameters).for_each(|(&each, &place)| self.send(each, Passed::parameter("%x", place)));

        put!(self.out, if results.is_empty() { "\tcall " } else { "\tcall (%y), " });
        match address {
            Some(address) => put!(self.out, address),
            None => {
                if module.functions[FunctionId(number)].attributes.is_kernel {
                    self.module.error(self.span(inst), "a kernel cannot be called as a function");
                }
                put!(self.out, self.module.symbols.name(SymbolId::Function(FunctionId(number))));
            }
        }
        put!(self.out, ", (");
        variables(&parameters).for_each(|place| put!(self.out, Comma(place.variable), "%x", place.variable));
        put!(self.out, if address.is_some() { "), %t;\n" } else { ");\n" });
        for (result, place) in body.results(inst).zip(results) {
            if self.plan.schedule.use_count(result) > 0 {
                self.receive(result, Passed::unnumbered("%y", place));
            }
        }
        put!(self.out, "\t}\n");
    }
}
