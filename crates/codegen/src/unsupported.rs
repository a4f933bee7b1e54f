//! Words the error for an instruction that a target has no code for.

use warpsmith_base::{Diagnostic, Span};
use warpsmith_ir::{Body, Field, Function, FunctionId, Mode, Module, Op, SpecialRegister, Type, Value};

/// `body` is `function`'s, or a copy of it.
pub fn unsupported(module: &Module, function: &Function, body: &Body, value: Value, target: &str) -> Diagnostic {
    let what = describe(module, function, body, value);
    Diagnostic::error(span_in(function, body, value), format!("{what} is not supported on {target}"))
}

/// Where an instruction comes from, or else its function.
pub fn span_in(function: &Function, body: &Body, value: Value) -> Span {
    Some(body.span(value)).filter(|&span| span != Span::NONE).unwrap_or(function.span)
}

fn describe(module: &Module, function: &Function, body: &Body, value: Value) -> String {
    let inst = &body[value];
    if let Some(intrinsic) = body.intrinsic(value) {
        let mut arguments = body.arguments_of(value, intrinsic).zip(intrinsic.info().params);
        let varies = arguments.any(|(words, shape)| shape.is_immediate && body.constant_bits(words[0]).is_none());
        let detail = if varies { ", with a variable where it needs a constant," } else { "" };
        return format!("this call of `{}`{detail}", intrinsic.source_name());
    }
    match inst.op {
        Op::Call => match &module.functions[FunctionId(inst.immediate())] {
            callee if callee.is_defined() => format!("a call to `{}`, which cannot be inlined,", callee.name),
            callee if callee.name == "vprintf" && !body.operands(value).is_empty() => {
                let format = body.base_and_offset(body.most_specific(body.operands(value)[0])).0;
                let detail =
                    if body[format].op == Op::GlobalAddress { "" } else { " with a format that is not constant" };
                format!("`printf`{detail}")
            }
            callee => format!("a call to the external function `{}`", callee.name),
        },
        Op::CallIndirect | Op::FunctionAddress => "a function pointer".to_owned(),
        Op::Asm => "this inline assembly".to_owned(),
        Op::Special | Op::ReadCounter => {
            format!("reading `{}`", SpecialRegister::ALL[inst.immediate() as usize].info().name)
        }
        Op::Barrier => "a numbered barrier".to_owned(),
        Op::Atomic | Op::CompareSwap if inst.ty.bits() == 64 => "an atomic of 64 bits".to_owned(),
        op if inst.ty == Type::F64 || body.operands(value).iter().any(|&operand| body.ty(operand) == Type::F64) => {
            format!("the operation `{}` on a `double`", op.info().name)
        }
        op if op.is_access() => {
            let place = if function.attributes.stage.is_some() { " in a shader" } else { "" };
            format!("this access to memory{place}")
        }
        op if inst.ty.is_float() && inst.mode.get(Field::ROUNDING) != Mode::NEAREST => {
            format!("the operation `{}` with directed rounding", op.info().name)
        }
        op => format!("this form of the operation `{}`", op.info().name),
    }
}
