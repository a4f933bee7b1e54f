//! Calls of intrinsics. Those that are a builtin or a target's own operation come from the IR's tables; the files here
//! have those that are several operations, or depend on their types.

mod amd;
mod floats;
mod integers;
mod memory;
mod nvvm;
mod tables;
mod vectors;

use smallvec::SmallVec;
use warpsmith_ir::{Mode, Op, SpecialRegister, Type, Value};

use super::{Parts, Translator, one, part_types};
use crate::Result;
use crate::types::{Kind, TypeId};
use crate::unit::{AttributeList, ConstantKind, Flags, Operand};

#[derive(Clone, Copy)]
pub struct Call<'c> {
    pub name: &'c str,
    pub arguments: &'c [Operand],
    pub result: TypeId,
    pub flags: Flags,
    pub list: &'c AttributeList,
}

/// The parts of an intrinsic's result, or `None` if its name is not known there.
type Known = Result<Option<Parts>>;

impl Translator<'_, '_> {
    /// Translates a call of a function that has no body, if it is one that the compiler knows.
    pub(super) fn built_in(&mut self, call: &Call) -> Known {
        let parts = match call.name.strip_prefix("llvm.") {
            Some(name) => self.intrinsic(call, &name.split('.').collect::<SmallVec<[&str; 12]>>())?,
            None if matches!(call.name, "__nvvm_reflect" | "__nvvm_reflect_ocl") => self.reflect(call)?,
            None => return Ok(None),
        };
        let fits = |(&part, ty): (&Value, Type)| {
            self.out.ty(part) == ty || (self.out.ty(part) == Type::ParamPtr && ty.is_pointer())
        };
        let types = part_types(self.types, call.result, self.span)?;
        if parts.len() == types.len() && parts.iter().zip(types).all(fits) {
            Ok(Some(parts))
        } else {
            self.misuse(call)
        }
    }

    /// `words` is its name after `llvm.`, cut at the dots.
    fn intrinsic(&mut self, call: &Call, words: &[&str]) -> Result<Parts> {
        let own = match words {
            ["nvvm", rest @ ..] => self.nvvm_intrinsic(call, rest)?,
            ["amdgcn" | "r600", rest @ ..] => self.amd_intrinsic(call, rest)?,
            _ => self.generic_intrinsic(call, words)?,
        };
        match own {
            Some(parts) => Ok(parts),
            None => self.listed_intrinsic(call, call.name),
        }
    }

    fn generic_intrinsic(&mut self, call: &Call, words: &[&str]) -> Known {
        type Group<'t, 'a> = fn(&mut Translator<'t, 'a>, &Call, &[&str]) -> Known;
        let groups: [Group; 5] = [
            Self::float_intrinsic,
            Self::integer_intrinsic,
            Self::memory_intrinsic,
            Self::vector_intrinsic,
            Self::other_intrinsic,
        ];
        groups.into_iter().find_map(|group| group(self, call, words).transpose()).transpose()
    }

    fn other_intrinsic(&mut self, call: &Call, words: &[&str]) -> Known {
        Ok(Some(match words {
            [
                "dbg" | "assume" | "lifetime" | "donothing" | "sideeffect" | "prefetch" | "pseudoprobe" | "va_end",
                ..,
            ]
            | ["invariant", "end", ..]
            | ["experimental", "noalias", ..]
            | ["var" | "codeview", "annotation", ..]
            | ["fake", "use", ..] => Parts::new(),
            ["expect" | "annotation", ..]
            | ["ssa", "copy", ..]
            | ["ptr", "annotation", ..]
            | ["launder" | "strip", "invariant", ..]
            | ["arithmetic", "fence", ..] => self.takes(call, "=*").and_then(|()| self.operand(call.arguments[0]))?,
            ["invariant", "start", ..]
            | ["returnaddress" | "frameaddress", ..]
            | ["experimental", "convergence", _] => self.blank(call.result, false).collect(),
            ["allow", "runtime" | "ubsan", "check"] => one(self.out.boolean(true)),
            ["is", "constant", ..] => {
                self.takes(call, "?")?;
                let parts = self.operand(call.arguments[0])?;
                one(self.out.boolean(parts.iter().all(|&part| self.out.constant_bits(part).is_some())))
            }
            ["objectsize", ..] => {
                self.takes(call, "pb*")?;
                let wants_least = self.immediate(call, 1)? != 0;
                self.int_constant(self.int_bits(call, call.result)?, if wants_least { 0 } else { -1 }).words
            }
            ["trap" | "ubsantrap"] => self.effect(Op::Trap),
            ["debugtrap"] => self.effect(Op::Breakpoint),
            ["read_register" | "read_volatile_register", ..] => {
                let name = call.arguments.first().and_then(|&register| self.register_name(register));
                match name {
                    Some("exec") => one(self.active_lanes(Type::I64)),
                    Some("exec_lo") => one(self.active_lanes(Type::I32)),
                    _ => return self.fail("of named registers, only `exec` and `exec_lo` can be read"),
                }
            }
            ["vscale", ..] => self.int_constant(self.int_bits(call, call.result)?, 1).words,
            ["readcyclecounter"] => one(self.out.special(SpecialRegister::Clock64)),
            ["readsteadycounter"] => one(self.out.special(SpecialRegister::GlobalTimer)),
            // Nothing that we compile changes the mode, which starts as rounding to nearest.
            ["get", "rounding"] | ["flt", "rounds"] => one(self.out.constant(Type::I32, 1)),
            _ => return Ok(None),
        }))
    }

    fn register_name(&self, argument: Operand) -> Option<&str> {
        let ConstantKind::Metadata(node) = self.unit.constant_kind(argument)? else { return None };
        self.unit.string(*self.unit.tuple(node).first()?)
    }

    fn effect(&mut self, op: Op) -> Parts {
        self.out.emit(op, Type::Void, Mode::NONE, &[]);
        Parts::new()
    }

    #[cold]
    fn misuse<T>(&self, call: &Call) -> Result<T> {
        let shown: Vec<String> =
            call.arguments.iter().take(16).map(|&each| self.types.show(self.type_of(each))).collect();
        let (name, result) = (call.name.escape_debug(), self.types.show(call.result));
        self.fail(format!("`{name}` cannot take ({}) and give `{result}`", shown.join(", ")))
    }

    /// Checks the arguments against a pattern, with a letter for each:
    /// `=` has the result's type and `^` the first argument's; `b` is an `i1`, `w` an `i32` and `i` any scalar integer;
    /// `I` is an integer, or a vector of them shaped like the first argument; `p` is a pointer and `?` anything.
    /// A final `*` allows any further arguments.
    fn takes(&self, call: &Call, pattern: &str) -> Result<()> {
        let (letters, types) = (pattern.trim_end_matches('*').as_bytes(), self.types);
        let fits = |(letter, &argument): (&u8, &Operand)| {
            let (ty, first) = (self.type_of(argument), self.type_of(call.arguments[0]));
            match letter {
                b'=' => ty == call.result,
                b'^' => ty == first,
                b'b' => ty == TypeId::I1,
                b'w' => ty == TypeId::I32,
                b'i' => matches!(types[ty].kind, Kind::Int(_)),
                b'I' => {
                    matches!(types.lane_kind(ty), Kind::Int(_)) && [1, types[first].lanes].contains(&types[ty].lanes)
                }
                b'p' => matches!(types[ty].kind, Kind::Pointer(_)),
                _ => true,
            }
        };
        let is_counted =
            call.arguments.len() == letters.len() || (pattern.ends_with('*') && call.arguments.len() > letters.len());
        if is_counted && letters.iter().zip(call.arguments).all(fits) { Ok(()) } else { self.misuse(call) }
    }

    /// The width of an integer, or of a vector's integers.
    fn int_bits(&self, call: &Call, ty: TypeId) -> Result<u32> {
        if let Kind::Int(bits) = self.types.lane_kind(ty) { Ok(bits) } else { self.misuse(call) }
    }

    /// An argument that is one scalar.
    fn scalar(&mut self, call: &Call, index: usize) -> Result<Value> {
        match self.operand(call.arguments[index])?[..] {
            [only] => Ok(only),
            _ => self.misuse(call),
        }
    }

    /// An argument that must be a constant.
    fn immediate(&mut self, call: &Call, index: usize) -> Result<u64> {
        let value = self.scalar(call, index)?;
        let name = call.name.escape_debug();
        self.out
            .constant_bits(value)
            .map_or_else(|| self.fail(format!("argument {} of `{name}` must be a constant", index + 1)), Ok)
    }
}
