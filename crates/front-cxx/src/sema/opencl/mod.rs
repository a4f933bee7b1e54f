//! OpenCL C's built-in names.
//!
//! A program sees none of the C++ library by its own names. The library declares what OpenCL calls `name` as
//! `__cl_name` or, if that works lane by lane, once for each element type, as in `__cl_name_f32`. Families that
//! spell types and sizes in their names, such as `convert_int4_sat`, are made here.

mod data;
mod lanewise;
mod printf;

use smallvec::SmallVec;
use warpsmith_base::Symbol;

use super::atomic::{AtomicName, Family};
use super::lookup::Want;
use super::overload::{Candidates, Request};
use super::{Checked, Sema, fail};
use crate::entity::{Entity, Flags, FunctionId, ScopeId};
use crate::names;
use crate::syntax::{Declarator, Pos};
use crate::tree::{Node, Overloads};
use crate::types::{Signature, Type};
use data::DataFunction;

/// The name of each element type, the suffix of the library's functions for it, and the type.
const ELEMENTS: [(&str, &str, Type); 11] = [
    ("char", "i8", Type::CHAR),
    ("uchar", "u8", Type::UNSIGNED_CHAR),
    ("short", "i16", Type::SHORT),
    ("ushort", "u16", Type::UNSIGNED_SHORT),
    ("int", "i32", Type::INT),
    ("uint", "u32", Type::UNSIGNED),
    ("long", "i64", Type::LONG),
    ("ulong", "u64", Type::UNSIGNED_LONG),
    ("half", "f16", Type::FLOAT16),
    ("float", "f32", Type::FLOAT),
    ("double", "f64", Type::DOUBLE),
];

/// The starts of the names of what is not supported.
const UNSUPPORTED: [(&str, &[&str]); 4] = [
    ("images", &["read_image", "write_image", "get_image_"]),
    ("pipes", &["pipe", "read_pipe", "write_pipe", "reserve_id_t", "reserve_read_pipe", "reserve_write_pipe"]),
    ("device-side queues", &["queue_t", "ndrange_", "clk_event_t", "enqueue_", "get_default_queue"]),
    ("sub-group and work-group functions", &["sub_group_", "get_sub_group_", "work_group_"]),
];

/// The number at the end of a name such as `float4`, which is 1 if there is none.
fn lanes_spelled(digits: &str) -> Option<u16> {
    match digits {
        "" => Some(1),
        "2" | "3" | "4" | "8" | "16" => digits.parse().ok(),
        _ => None,
    }
}

/// The element and lanes of a type such as `uint` or `float4`.
fn shape_spelled(name: &str) -> Option<(Type, u16)> {
    ELEMENTS.iter().find_map(|&(spelling, _, element)| Some((element, lanes_spelled(name.strip_prefix(spelling)?)?)))
}

fn c11_atomic(name: &str) -> Option<AtomicName> {
    let operation = name.strip_prefix("atomic_")?;
    AtomicName::in_family(Family::OpenCl, operation.strip_suffix("_explicit").unwrap_or(operation))
}

impl<'a> Sema<'a> {
    /// Looks a name up at the outermost level of an OpenCL program.
    pub(super) fn lookup_in_opencl(&mut self, name: Symbol, pos: Pos, want: Want) -> Checked<Option<Entity<'a>>> {
        if self.text(name).starts_with("__") {
            return self.lookup_in(ScopeId::GLOBAL, name, pos, want);
        }
        let is_declared = self.bindings(ScopeId::GLOBAL, name).any(|binding| binding.pos <= pos);
        match self.declared_in(ScopeId::GLOBAL, name, pos, want).filter(|_| is_declared) {
            Some(Entity::Functions(all)) => {
                let is_own = |&id: &FunctionId| !self.is_library(self.functions[id].pos);
                let own: SmallVec<[FunctionId; 4]> = all.iter().copied().filter(is_own).collect();
                Ok(Some(Entity::Functions(self.list(&own))))
            }
            Some(tag @ Entity::Tag(_)) if want == Want::Any => Ok(self.opencl_name(name)?.or(Some(tag))),
            Some(entity) => Ok(Some(entity)),
            None if want == Want::Any => {
                self.opencl_name(name)?.map_or_else(|| self.undeclared(name, pos), |it| Ok(Some(it)))
            }
            None => Ok(self.opencl_name(name)?.filter(|entity| matches!(entity, Entity::Type(_)))),
        }
    }

    fn undeclared(&mut self, name: Symbol, pos: Pos) -> Checked<Option<Entity<'a>>> {
        let text = self.text(name);
        let is_of = |start: &&str| text == *start || (text.starts_with(start) && *start != "pipe");
        match UNSUPPORTED.iter().find(|(_, starts)| starts.iter().any(is_of)) {
            Some((what, _)) => fail!(self, pos, "`{}` cannot be used: {what} are not supported", self.text(name)),
            None => Ok(None),
        }
    }

    /// What the library declares under this name.
    fn library_entity(&mut self, name: &str) -> Checked<Option<Entity<'a>>> {
        if warpsmith_devlib::declarations(name).is_empty() {
            return Ok(None);
        }
        let name = self.interner.intern(name);
        self.lookup_in(ScopeId::GLOBAL, name, self.library_start, Want::Any)
    }

    fn opencl_name(&mut self, name: Symbol) -> Checked<Option<Entity<'a>>> {
        if let Some(&known) = self.opencl_names.get(&name) {
            return Ok(known);
        }
        let text = self.text(name);
        let entity = match shape_spelled(text) {
            Some((element, lanes)) => Some(Entity::Type(self.types.lanes_of(element, lanes))),
            None if name == names::PRINTF
                || DataFunction::parse(text).is_some()
                || lanewise::takes_floats(text)
                || lanewise::takes_integers(text) =>
            {
                Some(Entity::Builtin(name))
            }
            None if self.options.opencl.version >= 200 && c11_atomic(text).is_some() => Some(Entity::Builtin(name)),
            None => match self.library_entity(&["__cl_", text].concat())? {
                Some(Entity::Tag(ty)) => Some(Entity::Type(ty)),
                other => other,
            },
        };
        self.opencl_names.insert(name, entity);
        Ok(entity)
    }

    /// A program's own overloads of a built-in function leave the others usable.
    pub(super) fn call_in_opencl(
        &mut self,
        set: &Overloads<'a>,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let is_own = !self.is_library(self.functions[set.functions[0]].pos);
        let is_overloadable = |&id: &FunctionId| self.functions[id].flags.contains(Flags::OVERLOADABLE);
        if is_own
            && set.functions.iter().any(is_overloadable)
            && let Some(builtin) = self.opencl_name(set.name)?
        {
            let (mut candidates, request) = (Candidates::new(), Request::new(arguments, pos));
            set.functions.iter().for_each(|&function| self.add_candidate(&mut candidates, function, &request));
            let is_exact =
                candidates.iter().any(|it| it.conversions.iter().all(|conversion| conversion.is_near_exact()));
            let call = |sema: &mut Self| match builtin {
                Entity::Functions(functions) => sema.call_overloads(&Overloads { functions, ..*set }, arguments, pos),
                _ => sema.opencl_call(set.name, arguments, pos),
            };
            if !is_exact && let Some(result) = self.quietly(call) {
                return Ok(result);
            }
        }
        self.call_overloads(set, arguments, pos)
    }

    /// Calls one of the functions that are not plain declarations of the library.
    pub(super) fn opencl_call(&mut self, name: Symbol, arguments: &[Node<'a>], pos: Pos) -> Checked<Node<'a>> {
        let text = self.text(name);
        let result = match (DataFunction::parse(text), c11_atomic(text), arguments) {
            (Some(function), ..) => self.data_call(function, arguments, pos)?,
            (_, Some(atomic), _) => return self.atomic_call(name, atomic, arguments, pos),
            (.., [format, values @ ..]) if name == names::PRINTF => return self.opencl_printf(format, values, pos),
            _ => self.lanewise_call(name, arguments, pos)?,
        };
        match result {
            Some(result) => Ok(result),
            None => fail!(self, pos, "no `{}` takes {}", self.text(name), self.show_operands(arguments)),
        }
    }

    pub(super) fn check_opencl_kernel(&mut self, signature: Signature<'a>, declarator: &Declarator<'a>) -> Checked<()> {
        let written = declarator.ty.function().map_or(&[][..], |function| function.parameters);
        for (&ty, parameter) in signature.parameters.iter().zip(written) {
            if self.types.class(ty).is_some_and(|class| self.is_library(self.classes[class].pos)) {
                fail!(self, parameter.pos, "a kernel cannot take an image: images are not supported");
            }
            if self.types.pointee(ty).is_some_and(|object| object.space().is_empty()) {
                fail!(
                    self,
                    parameter.pos,
                    "a kernel's pointer must be to `__global`, `__constant` or `__local` memory"
                );
            }
        }
        Ok(())
    }
}
