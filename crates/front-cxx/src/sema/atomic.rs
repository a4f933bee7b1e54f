//! The atomic builtins of clang, CUDA, HIP and OpenCL 2.0, which take any type of 32 or 64 bits.

use smallvec::SmallVec;
use warpsmith_base::Symbol;
use warpsmith_ir::Mode;
use warpsmith_preprocess::TokenKind as T;

use super::{Checked, Sema, fail};
use crate::Dialect;
use crate::syntax::Pos;
use crate::tree::{Atomic, BinaryOp, Intrinsic, Kind, Node};
use crate::types::Type;

/// The families differ in how they number scopes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// `__atomic_*`, which has no scopes.
    Gnu,
    Scoped,
    Hip,
    OpenCl,
    Nvidia,
}

/// How a builtin takes its values and gives its result.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Plain,
    /// Pointers stand for the values, and one more takes any old value.
    ThroughPointers,
    /// It gives the value that it has stored.
    NewValue,
    NoResult,
}

/// What a name such as `__hip_atomic_fetch_add` does. No operation stands for a fence.
#[derive(Clone, Copy)]
pub struct AtomicName {
    family: Family,
    operation: Option<Atomic>,
    form: Form,
}

impl AtomicName {
    pub fn parse(name: &str) -> Option<AtomicName> {
        let families = [
            ("__atomic_", Family::Gnu),
            ("__scoped_atomic_", Family::Scoped),
            ("__hip_atomic_", Family::Hip),
            ("__opencl_atomic_", Family::OpenCl),
            ("__nv_atomic_", Family::Nvidia),
        ];
        families.into_iter().find_map(|(prefix, family)| AtomicName::in_family(family, name.strip_prefix(prefix)?))
    }

    pub fn in_family(family: Family, operation: &str) -> Option<AtomicName> {
        let is_gnu = family.is_like_gnu();
        let (operation, form) = match (operation, is_gnu) {
            ("thread_fence", true) => return Some(AtomicName { family, operation: None, form: Form::Plain }),
            ("compare_exchange_strong" | "compare_exchange_weak", false) => (Atomic::CompareExchange, Form::Plain),
            _ if let Some(name) = operation.strip_prefix("fetch_") => (combination(name)?, Form::Plain),
            (_, false) => (transfer(operation).filter(|&it| it != Atomic::CompareExchange)?, Form::Plain),
            _ if let Some(name) = operation.strip_suffix("_n") => (transfer(name)?, Form::Plain),
            _ if let Some(transfer) = transfer(operation) => (transfer, Form::ThroughPointers),
            _ if family == Family::Nvidia => (combination(operation)?, Form::NoResult),
            _ => (
                combination(operation.strip_suffix("_fetch")?).filter(|it| matches!(it, Atomic::Fetch(_)))?,
                Form::NewValue,
            ),
        };
        Some(AtomicName { family, operation: Some(operation), form })
    }

    pub fn exists_in(self, dialect: Dialect) -> bool {
        (self.family == Family::Nvidia) == (dialect == Dialect::Cuda)
    }
}

impl Family {
    fn is_like_gnu(self) -> bool {
        matches!(self, Family::Gnu | Family::Scoped | Family::Nvidia)
    }
}

fn transfer(name: &str) -> Option<Atomic> {
    Some(match name {
        "load" => Atomic::Load,
        "store" => Atomic::Store,
        "exchange" => Atomic::Exchange,
        "compare_exchange" => Atomic::CompareExchange,
        _ => return None,
    })
}

fn combination(name: &str) -> Option<Atomic> {
    Some(match name {
        "add" => Atomic::Fetch(BinaryOp::Add),
        "sub" => Atomic::Fetch(BinaryOp::Subtract),
        "and" => Atomic::Fetch(BinaryOp::And),
        "or" => Atomic::Fetch(BinaryOp::Or),
        "xor" => Atomic::Fetch(BinaryOp::Xor),
        "min" => Atomic::FetchMinimum,
        "max" => Atomic::FetchMaximum,
        _ => return None,
    })
}

// The numbers of C++'s memory orders.
const RELAXED: i128 = 0;
const CONSUME: i128 = 1;
const ACQUIRE: i128 = 2;
const RELEASE: i128 = 3;
const ACQUIRE_RELEASE: i128 = 4;

/// What is not known until the kernel runs counts as the strongest.
fn ordering(number: Option<i128>) -> Mode {
    match number {
        Some(RELAXED) => Mode::RELAXED,
        Some(CONSUME | ACQUIRE) => Mode::ACQUIRE,
        Some(RELEASE) => Mode::RELEASE,
        Some(ACQUIRE_RELEASE) => Mode::ACQUIRE_RELEASE,
        _ => Mode::SEQUENTIAL,
    }
}

/// A scope below the block counts as the block, and a cluster as the device.
fn scope(family: Family, number: Option<i128>) -> Mode {
    match (family, number) {
        (Family::Hip, Some(1..=3)) | (Family::Scoped, Some(2..=4)) | (Family::OpenCl, Some(0 | 1 | 4)) => {
            Mode::BLOCK_SCOPE
        }
        (Family::Hip, Some(4)) | (Family::Scoped, Some(1)) | (Family::OpenCl, Some(2)) => Mode::DEVICE_SCOPE,
        (Family::Nvidia, Some(0 | 1)) => Mode::BLOCK_SCOPE,
        (Family::Nvidia, Some(2 | 3)) => Mode::DEVICE_SCOPE,
        _ => Mode::SYSTEM_SCOPE,
    }
}

impl<'a> Sema<'a> {
    fn known_integer(&mut self, value: Node<'a>) -> Checked<Option<i128>> {
        let value = self.integer_operand(value)?;
        Ok(self.quietly(|sema| sema.integer_value(value)))
    }

    pub(super) fn atomic_call(
        &mut self,
        name: Symbol,
        AtomicName { family, operation, form }: AtomicName,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let (values, orders) = match operation {
            None => (0, 1),
            Some(Atomic::Load) => (1, 1),
            Some(Atomic::CompareExchange) => (3, 2),
            Some(_) => (2, 1),
        };
        let has_weakness = orders == 2 && family.is_like_gnu();
        let has_place_for_old =
            form == Form::ThroughPointers && matches!(operation, Some(Atomic::Load | Atomic::Exchange));
        let first_order = values + usize::from(has_weakness || has_place_for_old);
        let (unscoped, given) = (first_order + orders, arguments.len());
        let is_complete = match family {
            Family::Gnu => given == unscoped,
            Family::Scoped | Family::Hip => given == unscoped + 1,
            Family::Nvidia => [unscoped, unscoped + 1].contains(&given),
            Family::OpenCl => [values, unscoped, unscoped + 1].contains(&given),
        };
        if !is_complete {
            fail!(self, pos, "`{}` cannot be called with {}", self.text(name), self.show_operands(arguments));
        }
        let mut known = SmallVec::<[Option<i128>; 3]>::new();
        for &argument in arguments.get(first_order..).unwrap_or_default() {
            known.push(self.known_integer(argument)?);
        }
        // One order serves for both the success and the failure of a comparison.
        let order = match known[..known.len().min(orders)] {
            [Some(RELAXED), failure] => failure,
            [Some(RELEASE), failure] if failure != Some(RELAXED) => None,
            [success, ..] => success,
            [] => None,
        };
        let reach = match known.get(orders) {
            None if family == Family::OpenCl => Mode::DEVICE_SCOPE,
            number => scope(family, number.copied().flatten()),
        };
        let Some(operation) = operation else { return Ok(self.fence(ordering(order), reach, pos)) };
        let mut operands = SmallVec::<[Node; 3]>::from_slice(&arguments[..values]);
        if form == Form::ThroughPointers && operation != Atomic::Load {
            operands[values - 1] = self.builtin_prefix(T::Star, operands[values - 1], pos)?;
        }
        let mut result = self.atomic_access(operation, ordering(order), reach, &operands, pos)?;
        if has_place_for_old {
            let place = self.builtin_prefix(T::Star, arguments[values], pos)?;
            result = self.builtin_binary(T::Equal, place, result, pos)?;
        }
        Ok(match form {
            Form::NewValue => self.with_new_value(result),
            _ if form == Form::NoResult || has_place_for_old => self.value(Kind::Convert(result), Type::VOID, pos),
            _ => result,
        })
    }

    /// Makes an access that gives the old value give the new one, by combining the two again.
    fn with_new_value(&mut self, access: Node<'a>) -> Node<'a> {
        let Kind::Intrinsic(intrinsic @ Intrinsic::Atomic(Atomic::Fetch(op), _), &[pointer, operand]) = access.kind
        else {
            return access;
        };
        let (ty, pos, (variable, named)) = (access.ty, access.pos, self.named_value(operand));
        let old = self.value(Kind::Intrinsic(intrinsic, self.list(&[pointer, named])), ty, pos);
        // A signed sum wraps here.
        let wrapping = if ty.is_signed() && ty.is_integer() { ty.to_unsigned() } else { ty };
        let new =
            self.value(Kind::Binary(op, self.convert(old, wrapping), self.convert(named, wrapping)), wrapping, pos);
        self.value(Kind::Let(variable, operand, self.convert(new, ty)), ty, pos)
    }

    fn atomic_access(
        &mut self,
        operation: Atomic,
        order: Mode,
        reach: Mode,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let pointer = self.load(arguments[0])?;
        let object = self.types.pointee(pointer.ty).filter(|&object| {
            let is_number = object.is_arithmetic() && matches!(self.known_layout(object).size, 4 | 8);
            match operation {
                _ if object.is_const() && operation != Atomic::Load => false,
                Atomic::Fetch(op) => is_number && (object.is_integer() || op.takes_floats()),
                Atomic::FetchMinimum | Atomic::FetchMaximum => is_number,
                Atomic::Load | Atomic::Store if object.is_arithmetic() => object.bits() <= 64,
                _ => is_number || self.types.is_pointer(object),
            }
        });
        let Some(ty) = object.map(Type::unqualified) else {
            fail!(self, pointer.pos, "this atomic operation cannot work through `{}`", self.show(pointer.ty))
        };
        let expected = self.types.pointer(ty);
        let (parameters, result): (&[Type], _) = match operation {
            Atomic::CompareExchange => (&[expected, ty], Type::BOOL),
            Atomic::Store => (&[ty], Type::VOID),
            _ => (&[ty], ty),
        };
        let order = match (operation, order) {
            (Atomic::Load, Mode::RELEASE | Mode::ACQUIRE_RELEASE)
            | (Atomic::Store, Mode::ACQUIRE | Mode::ACQUIRE_RELEASE) => {
                fail!(self, pos, "this memory order does not suit the operation")
            }
            _ => order,
        };
        let mut operands = SmallVec::<[Node; 3]>::from_slice(&[pointer]);
        for (&argument, &parameter) in arguments[1..].iter().zip(parameters) {
            operands.push(self.copy_initialize(parameter, argument)?);
        }
        Ok(self.value(Kind::Intrinsic(Intrinsic::Atomic(operation, order | reach), self.list(&operands)), result, pos))
    }

    fn fence(&self, order: Mode, reach: Mode, pos: Pos) -> Node<'a> {
        let kind = if order == Mode::RELAXED {
            Kind::Uninitialized
        } else {
            Kind::Intrinsic(Intrinsic::Fence(order | reach), &[])
        };
        self.value(kind, Type::VOID, pos)
    }

    /// `__builtin_amdgcn_fence(order, "scope")`. Further strings only narrow it to some address spaces.
    pub(super) fn named_scope_fence(&mut self, order: Node<'a>, scope: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        let order = self.integer_value(order)?;
        let text = self.types.pointer(Type::CHAR.as_const());
        let name = self.copy_initialize(text, scope)?;
        let name = self.evaluate_string(name)?;
        let reach = match name.strip_suffix(b"-one-as").unwrap_or(name) {
            b"singlethread" | b"wavefront" | b"workgroup" => Mode::BLOCK_SCOPE,
            b"agent" => Mode::DEVICE_SCOPE,
            b"" | b"one-as" => Mode::SYSTEM_SCOPE,
            _ => fail!(self, scope.pos, "this is not the name of a scope"),
        };
        Ok(self.fence(ordering(Some(order)), reach, pos))
    }
}
