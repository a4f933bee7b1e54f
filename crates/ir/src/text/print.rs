//! Writes a module as text. Values, blocks and slots are numbered afresh, so equal programs print alike.

use std::fmt::{self, Write};

use super::{INLININGS, KINDS, LINKAGES, counts, immediate_names, shapes};
use crate::evaluate::float_value;
use crate::{
    AsmConstraint, Block, Body, Function, FunctionId, Global, GlobalId, Linkage, Mode, Module, Op, Schedule, Slot,
    SymbolId, Type, Unroll, Value, sign_extend,
};

pub fn print(module: &Module) -> String {
    let mut out = String::new();
    let mut print_all = || {
        module.globals.values().try_for_each(|global| write_global(&mut out, module, global))?;
        module.functions.values().try_for_each(|function| write_function(&mut out, module, function))
    };
    print_all().expect("writing to a string cannot fail");
    out
}

pub fn print_function(module: &Module, function: &Function) -> String {
    let mut out = String::new();
    write_function(&mut out, module, function).expect("writing to a string cannot fail");
    out
}

/// Text in quotes, with `\` and two hexadecimal digits for each byte that is not plain.
fn quoted(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:02x}"),
    };
    format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
}

fn symbol(name: &str) -> String {
    let is_plain = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    format!("@{}", if is_plain { name.to_owned() } else { quoted(name.as_bytes()) })
}

fn target_symbol(module: &Module, target: SymbolId) -> String {
    symbol(match target {
        SymbolId::Function(id) => &module.functions[id].name,
        SymbolId::Global(id) => &module.globals[id].name,
    })
}

fn linkage_name(linkage: Linkage) -> &'static str {
    LINKAGES.iter().find(|entry| entry.1 == linkage).map_or("", |entry| entry.0)
}

fn joined(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

fn write_global(out: &mut String, module: &Module, global: &Global) -> fmt::Result {
    let (linkage, name) = (linkage_name(global.linkage), symbol(&global.name));
    write!(out, "global {linkage} {name} {} size {} align {}", global.space, global.size, global.align)?;
    for (word, is_set) in [(" immutable", global.is_immutable), (" managed", global.is_managed)] {
        out.push_str(if is_set { word } else { "" });
    }
    if !global.data.is_empty() {
        write!(out, " data {}", quoted(&global.data))?;
    }
    for relocation in &global.relocations {
        write!(out, " at {} {} {}", relocation.offset, target_symbol(module, relocation.target), relocation.addend)?;
    }
    writeln!(out)
}

fn write_function(out: &mut String, module: &Module, function: &Function) -> fmt::Result {
    let mut attributes = function.attributes;
    let params = function.signature.params.iter().map(|param| match param.bytes {
        Some(layout) => format!("size {} align {}", layout.size, layout.align),
        None => {
            let align = if param.align > 1 { format!(" align {}", param.align) } else { String::new() };
            format!("{}{}{align}", param.ty, if param.no_alias { " no_alias" } else { "" })
        }
    });
    let kind = KINDS.iter().find(|kind| (kind.1, kind.2) == (attributes.is_kernel, attributes.stage));
    let kind = kind.map_or("function", |kind| kind.0);
    write!(out, "{kind} {} {}({})", linkage_name(function.linkage), symbol(&function.name), joined(params))?;
    if !function.signature.results.is_empty() {
        write!(out, " gives {}", joined(function.signature.results.iter().map(Type::to_string)))?;
    }
    for (name, _) in INLININGS.iter().filter(|entry| entry.1 == attributes.inlining) {
        write!(out, " {name}")?;
    }
    for (name, count) in counts(&mut attributes) {
        count.map_or(Ok(()), |count| write!(out, " {name} {count}"))?;
    }
    for (name, shape) in shapes(&mut attributes) {
        shape.map_or(Ok(()), |[x, y, z]| write!(out, " {name} {x} {y} {z}"))?;
    }
    if function.is_defined() {
        writeln!(out, " {{")?;
        BodyPrinter::new(module, &function.body).print(out)?;
        out.push('}');
    }
    writeln!(out)
}

struct BodyPrinter<'a> {
    module: &'a Module,
    body: &'a Body,
    schedule: Schedule,
    numbers: Vec<u32>,
    used_slots: Vec<Slot>,
}

impl<'a> BodyPrinter<'a> {
    fn new(module: &'a Module, body: &'a Body) -> BodyPrinter<'a> {
        let schedule = Schedule::new(body);
        let mut numbers = vec![0; body.value_count()];
        for (number, value) in schedule.all_insts().iter().filter(|&&value| body.ty(value) != Type::Void).enumerate() {
            numbers[value.0 as usize] = number as u32;
        }
        let addresses = body.values().filter(|&v| body[v].op == Op::SlotAddress && schedule.use_count(v) > 0);
        let mut used_slots: Vec<Slot> = addresses.map(|address| Slot(body[address].immediate())).collect();
        used_slots.sort_unstable();
        BodyPrinter { module, body, schedule, numbers, used_slots }
    }

    fn print(&self, out: &mut String) -> fmt::Result {
        for (number, &slot) in self.used_slots.iter().enumerate() {
            writeln!(out, "  slot{number} size {} align {}", self.body.slots[slot].size, self.body.slots[slot].align)?;
        }
        for &block in &self.schedule.cfg.order {
            write!(out, "{}:", self.block(block))?;
            match self.body.blocks[block].unroll {
                Unroll::Default => writeln!(out)?,
                Unroll::Full => writeln!(out, " unroll")?,
                Unroll::Times(count) => writeln!(out, " unroll {count}")?,
            }
            for &value in self.schedule.insts(block).iter().filter(|&&value| self.body[value].op != Op::Result) {
                self.print_inst(out, block, value)?;
            }
        }
        Ok(())
    }

    fn block(&self, block: Block) -> String {
        format!("b{}", self.schedule.cfg.position(block))
    }

    fn operand(&self, value: Value) -> String {
        let inst = &self.body[value];
        match inst.op {
            Op::Const => match float_value(inst.bits(), inst.ty) {
                Some(float) if float.is_finite() && inst.ty == Type::F32 => format!("{:?}:f32", float as f32),
                Some(float) if float.is_finite() => format!("{float:?}:{}", inst.ty),
                _ if inst.ty.is_float() => format!("{:#x}:{}", inst.bits(), inst.ty),
                _ if inst.ty == Type::I1 => format!("{}:i1", inst.bits()),
                _ => format!("{}:{}", sign_extend(inst.bits(), inst.ty), inst.ty),
            },
            Op::Undef => format!("undef:{}", inst.ty),
            Op::SlotAddress => format!("slot{}", self.used_slots.partition_point(|slot| slot.0 < inst.immediate())),
            Op::GlobalAddress => target_symbol(self.module, SymbolId::Global(GlobalId(inst.immediate()))),
            Op::FunctionAddress => target_symbol(self.module, SymbolId::Function(FunctionId(inst.immediate()))),
            _ => format!("v{}", self.numbers[value.0 as usize]),
        }
    }

    fn print_inst(&self, out: &mut String, block: Block, value: Value) -> fmt::Result {
        let (body, inst) = (self.body, &self.body[value]);
        let results = joined(body.results(value).map(|result| format!("{}:{}", self.operand(result), body.ty(result))));
        write!(out, "  {results}{}{}", if results.is_empty() { "" } else { " = " }, inst.op.info().name)?;
        for &(spelling, field, mode) in inst.op.info().modes {
            if mode != Mode::NONE && inst.mode.get(field) == mode {
                write!(out, ".{spelling}")?;
            }
        }
        let mut items: Vec<String> = self.immediate(value).into_iter().collect();
        let operands = body.operands(value).iter().map(|&operand| self.operand(operand));
        if inst.op == Op::Phi {
            let cfg = &self.schedule.cfg;
            let mut incoming: Vec<_> = body.blocks[block].predecessors.iter().copied().zip(operands).collect();
            incoming.retain(|&(from, _)| cfg.is_reachable(from));
            incoming.sort_by_key(|&(from, _)| cfg.position(from));
            items.extend(incoming.into_iter().map(|(from, operand)| format!("{} {operand}", self.block(from))));
        } else {
            items.extend(operands);
        }
        if inst.op.info().is_terminator {
            items.extend(body.blocks[block].successors().iter().map(|&to| self.block(to)));
        }
        writeln!(out, "{}{}", if items.is_empty() { "" } else { " " }, joined(items))
    }

    fn immediate(&self, value: Value) -> Option<String> {
        let inst = &self.body[value];
        let number = inst.immediate();
        Some(match inst.op {
            _ if inst.op.info().immediates == 0 => return None,
            Op::Call => target_symbol(self.module, SymbolId::Function(FunctionId(number))),
            Op::Asm => {
                let asm = &self.body.asms[number as usize];
                let constraint = |constraint: &AsmConstraint| match constraint {
                    AsmConstraint::Register(letter) => letter.to_string(),
                    AsmConstraint::Immediate => "n".to_owned(),
                    AsmConstraint::Tied(output) => output.to_string(),
                };
                let constraints = joined(asm.outputs.iter().chain(&asm.inputs).map(constraint));
                let effect = if asm.has_effect { "volatile " } else { "" };
                format!("{effect}{} ({constraints})", quoted(asm.template.as_bytes()))
            }
            op => immediate_names(op).get(number as usize).map_or(number.to_string(), |&name| name.to_owned()),
        })
    }
}
