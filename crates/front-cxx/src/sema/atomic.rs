//! The atomic builtins of clang, HIP and OpenCL 2.0, which take any type of 32 or 64 bits.

use smallvec::SmallVec;
use warpsmith_base::Symbol;
use warpsmith_ir::Mode;

use super::{Checked, Sema, fail};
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
}

/// What a name such as `__hip_atomic_fetch_add` does. No operation stands for a fence.
#[derive(Clone, Copy)]
pub struct AtomicName {
    family: Family,
    operation: Option<Atomic>,
}

impl AtomicName {
    pub fn parse(name: &str) -> Option<AtomicName> {
        let families = [
            ("__atomic_", Family::Gnu),
            ("__scoped_atomic_", Family::Scoped),
            ("__hip_atomic_", Family::Hip),
            ("__opencl_atomic_", Family::OpenCl),
        ];
        families.into_iter().find_map(|(prefix, family)| AtomicName::in_family(family, name.strip_prefix(prefix)?))
    }

    pub fn in_family(family: Family, operation: &str) -> Option<AtomicName> {
        let is_gnu = matches!(family, Family::Gnu | Family::Scoped);
        let operation = match (operation, is_gnu) {
            ("thread_fence", true) => return Some(AtomicName { family, operation: None }),
            ("load_n", true) | ("load", false) => Atomic::Load,
            ("store_n", true) | ("store", false) => Atomic::Store,
            ("exchange_n", true) | ("exchange", false) => Atomic::Exchange,
            ("compare_exchange_n", true) => Atomic::CompareExchange,
            ("compare_exchange_strong" | "compare_exchange_weak", false) => Atomic::CompareExchange,
            ("fetch_add", _) => Atomic::Fetch(BinaryOp::Add),
            ("fetch_sub", _) => Atomic::Fetch(BinaryOp::Subtract),
            ("fetch_and", _) => Atomic::Fetch(BinaryOp::And),
            ("fetch_or", _) => Atomic::Fetch(BinaryOp::Or),
            ("fetch_xor", _) => Atomic::Fetch(BinaryOp::Xor),
            ("fetch_min", _) => Atomic::FetchMinimum,
            ("fetch_max", _) => Atomic::FetchMaximum,
            _ => return None,
        };
        Some(AtomicName { family, operation: Some(operation) })
    }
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

/// A scope below the block counts as the block.
fn scope(family: Family, number: Option<i128>) -> Mode {
    match (family, number) {
        (Family::Hip, Some(1..=3)) | (Family::Scoped, Some(2..=4)) | (Family::OpenCl, Some(0 | 1 | 4)) => {
            Mode::BLOCK_SCOPE
        }
        (Family::Hip, Some(4)) | (Family::Scoped, Some(1)) | (Family::OpenCl, Some(2)) => Mode::DEVICE_SCOPE,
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
        AtomicName { family, operation }: AtomicName,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let (values, orders) = match operation {
            None => (0, 1),
            Some(Atomic::Load) => (1, 1),
            Some(Atomic::CompareExchange) => (3, 2),
            Some(_) => (2, 1),
        };
        let has_weakness = orders == 2 && matches!(family, Family::Gnu | Family::Scoped);
        let first_order = values + usize::from(has_weakness);
        let (unscoped, given) = (first_order + orders, arguments.len());
        let is_complete = given == unscoped + usize::from(family != Family::Gnu);
        if !is_complete && !(family == Family::OpenCl && (given == values || given == unscoped)) {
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
        match operation {
            Some(operation) => self.atomic_access(operation, ordering(order), reach, &arguments[..values], pos),
            None => Ok(self.fence(ordering(order), reach, pos)),
        }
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
