//! The C functions that are one operation each. The table is generated from `td/Builtins.td`.

use smallvec::SmallVec;

use crate::{Builder, FloatRules, Inst, Mode, Op, SpecialRegister, Type, Value};

include!(concat!(env!("OUT_DIR"), "/builtins.rs"));

/// A C type in a builtin's signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CType {
    Void,
    Bool,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    LongLong,
    ULongLong,
    Float,
    Double,
    /// `const volatile void *` as a parameter, and `void *` as a result.
    Pointer,
}

impl CType {
    /// The type of the value that a front end passes or gets.
    pub fn value_type(self) -> Type {
        match self {
            CType::Void => Type::Void,
            CType::Bool => Type::I1,
            CType::Short | CType::UShort => Type::I16,
            CType::Int | CType::UInt => Type::I32,
            CType::Long | CType::LongLong | CType::ULongLong => Type::I64,
            CType::Float => Type::F32,
            CType::Double => Type::F64,
            CType::Pointer => Type::Ptr,
        }
    }
}

/// A parameter or result.
#[derive(Clone, Copy, Debug)]
pub struct Passed {
    pub c_type: CType,
    operand: Type,
}

#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub result: Passed,
    pub params: &'static [Passed],
    op: Op,
    mode: Mode,
    constants: &'static [u64],
    immediate: u32,
    follows_options: bool,
    ignores_ftz_option: bool,
}

pub fn all() -> &'static [Builtin] {
    BUILTINS
}

pub fn lookup(name: &str) -> Option<&'static Builtin> {
    BUILTINS.binary_search_by(|builtin| builtin.name.cmp(name)).ok().map(|index| &BUILTINS[index])
}

impl Builtin {
    fn mode_under(&self, rules: FloatRules) -> Mode {
        let reads_single = self.params.first().is_some_and(|param| param.operand == Type::F32);
        let ty = if reads_single { Type::F32 } else { self.result.operand };
        if self.follows_options {
            return self.mode | rules.mode(self.op, ty);
        }
        self.mode | rules.flush_mode(self.op, ty).when(!self.ignores_ftz_option)
    }
}

impl Builder {
    /// Calls a builtin with arguments of its parameters' value types. Gives the result, unless that is `void`.
    pub fn call_builtin(&mut self, builtin: &Builtin, arguments: &[Value], rules: FloatRules) -> Option<Value> {
        let mut operands = SmallVec::<[Value; 4]>::new();
        for (param, &argument) in builtin.params.iter().zip(arguments) {
            operands.push(self.reinterpret(argument, param.operand));
        }
        for &constant in builtin.constants {
            operands.push(self.constant(Type::I32, constant));
        }
        let (op, ty, mode) = (builtin.op, builtin.result.operand, builtin.mode_under(rules));
        let result = match op.info().immediates {
            0 => self.emit(op, ty, mode, &operands),
            _ => self.add_inst(Inst::new(op, ty, mode, &operands).with_immediate(builtin.immediate)),
        };
        (ty != Type::Void).then(|| self.reinterpret(result, builtin.result.c_type.value_type()))
    }

    /// The same bits or, between `i1` and a wider integer, the same truth.
    fn reinterpret(&mut self, value: Value, to: Type) -> Value {
        match (self.ty(value), to) {
            (from, _) if from == to => value,
            (_, Type::I1) => self.is_non_zero(value),
            (Type::I1, _) => self.zero_extend(value, to),
            _ => self.bitcast(value, to),
        }
    }
}
