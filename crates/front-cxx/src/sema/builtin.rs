//! The variables and functions that the front end itself provides.

use smallvec::SmallVec;
use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind as T;

use super::alignment::{FUNDAMENTAL_ALIGNMENT, is_alignment};
use super::atomic::AtomicName;
use super::lookup::Want;
use super::{Checked, Sema, fail};
use crate::entity::{Entity, ScopeId};
use crate::lower::MAX_FRAME_OBJECT;
use crate::names;
use crate::options::{Dialect, Family};
use crate::syntax::{self, Name, Pos};
use crate::tree::{Category, Element, Intrinsic, Kind, Node};
use crate::types::Type;

/// In CUDA source a warp has this many lanes on every target.
const WARP_SIZE: i128 = 32;
const SIGNALLING_NAN: f64 = f64::from_bits(0x7ff4_0000_0000_0000);

fn is_geometry(name: Symbol) -> bool {
    (names::THREAD_INDEX..=names::GRID_SIZE).contains(&name)
}

impl<'a> Sema<'a> {
    /// `threadIdx.x` and its like, without the library's `uint3`.
    #[inline]
    pub(super) fn geometry_member(
        &mut self,
        access: T,
        object: &'a syntax::Expr<'a>,
        member: &Name<'a>,
    ) -> Option<Node<'a>> {
        let syntax::Kind::Name(name) = object.kind else { return None };
        if access != T::Dot || !is_geometry(name.symbol) || !(names::X..=names::Z).contains(&member.symbol) {
            return None;
        }
        let is_builtin = self.quietly(|sema| sema.resolve(name, Want::Any)) == Some(Entity::Builtin(name.symbol));
        is_builtin.then(|| self.geometry(name.symbol, (member.symbol.0 - names::X.0) as u8, name.pos))
    }

    fn geometry(&self, name: Symbol, axis: u8, pos: Pos) -> Node<'a> {
        self.value(Kind::Intrinsic(Intrinsic::Geometry(name, axis), &[]), Type::UNSIGNED, pos)
    }

    pub(super) fn builtin_name(&mut self, name: Symbol, pos: Pos) -> Checked<Node<'a>> {
        Ok(match name {
            names::WARP_SIZE if self.options.dialect == Dialect::Cuda => self.int(WARP_SIZE, Type::INT, pos),
            names::WARP_SIZE | names::WAVE_LANES => self.int(self.options.device.wave_lanes.into(), Type::INT, pos),
            names::IS_PTX => self.boolean(self.options.device.family == Family::Ptx, pos),
            names::IS_GCN => self.boolean(self.options.device.family == Family::Gcn, pos),
            names::ARCH => self.int(self.options.arch.into(), Type::INT, pos),
            names::FAST_MATH => self.boolean(self.options.float.fast_math, pos),
            names::FLUSH_DENORMALS => self.boolean(self.options.float.flush_denormals, pos),
            names::FUNC | names::FUNCTION | names::PRETTY_FUNCTION => {
                let text = match self.current_function() {
                    Some(id) if name == names::PRETTY_FUNCTION => self.show_function(id),
                    Some(id) => self.show_function_name(id),
                    None => String::new(),
                };
                self.string_of(self.list(format!("{text}\0").as_bytes()), Type::CHAR, pos)
            }
            _ if is_geometry(name) => {
                let class =
                    if matches!(name, names::THREAD_INDEX | names::BLOCK_INDEX) { names::UINT3 } else { names::DIM3 };
                let Some(Entity::Tag(ty) | Entity::Type(ty)) =
                    self.lookup_in(ScopeId::GLOBAL, class, self.library_start, Want::Any)?
                else {
                    fail!(self, pos, "`{}` is not declared", self.text(class))
                };
                self.layout(ty, pos)?;
                let axes = [0, 1, 2].map(|axis| Element::at(4 * u64::from(axis), self.geometry(name, axis, pos)));
                let value = self.aggregate_of(&axes, ty, pos);
                self.node(Kind::Temporary(value), ty.as_const(), Category::Lvalue, pos)
            }
            _ => fail!(self, pos, "`{}` is built in, and can only be called", self.text(name)),
        })
    }

    pub(super) fn builtin_call(&mut self, name: Symbol, syntax: syntax::Exprs<'a>, pos: Pos) -> Checked<Node<'a>> {
        let arguments = self.check_list(syntax)?;
        if self.is_c(pos) && !self.text(name).starts_with("__") {
            return self.opencl_call(name, arguments, pos);
        }
        if let Some(atomic) = AtomicName::parse(self.text(name)) {
            return self.atomic_call(name, atomic, arguments, pos);
        }
        let bytes = self.types.pointer(Type::VOID);
        let constant_bytes = self.types.pointer(Type::VOID.as_const());
        let float = |sema: &Self, value: f64, ty| Ok(sema.value(Kind::Float(value), ty, pos));
        let (intrinsic, result, parameters): (_, _, &[Type]) = match (name, arguments) {
            (names::PRINTF, [format, values @ ..]) => return self.printf(format, values, pos),
            (names::MEMCPY | names::BUILTIN_MEMCPY, [_, _, _]) => {
                (Intrinsic::Memcpy, bytes, &[bytes, constant_bytes, Type::SIZE])
            }
            (names::MEMSET | names::BUILTIN_MEMSET, [_, _, _]) => {
                (Intrinsic::Memset, bytes, &[bytes, Type::INT, Type::SIZE])
            }
            (names::ASSUME | names::CUDA_ASSUME | names::VA_END, [_]) => {
                return Ok(self.value(Kind::Uninitialized, Type::VOID, pos));
            }
            (names::VA_START, &[list, _]) => return self.start_variadic(list, pos),
            (names::VA_COPY, &[to, from]) => return self.binary(T::Equal, to, from, pos),
            (names::SHUFFLE_VECTOR, _) => return self.shuffle_vectors(arguments, pos),
            (names::AMD_FENCE, &[order, scope, ..]) => return self.named_scope_fence(order, scope, pos),
            (names::ALLOCA, &[size]) => return self.frame_room(size, None, pos),
            (names::ALIGNED_ALLOCA, &[size, bits]) => return self.frame_room(size, Some(bits), pos),
            (names::UNREACHABLE, []) => (Intrinsic::Unreachable, Type::VOID, &[]),
            (names::IS_CONSTANT_EVALUATED, []) => (Intrinsic::IsConstantEvaluated, Type::BOOL, &[]),
            (names::EXPECT, &[value, _]) => return self.copy_initialize(Type::LONG, value),
            (names::ASSUME_ALIGNED, &[pointer, _] | &[pointer, _, _]) => {
                return self.cast(T::OpenParen, bytes, pointer, pos);
            }
            (names::LAUNDER, &[pointer]) => return self.load(pointer),
            (names::ADDRESS_OF, &[object]) => return self.builtin_prefix(T::Amp, object, pos),
            (names::CONSTANT_P, &[value]) => {
                let is_constant =
                    matches!(value.kind, Kind::Float(_)) || self.quietly(|sema| sema.integer_value(value)).is_some();
                return Ok(self.int(is_constant.into(), Type::INT, pos));
            }
            (names::HUGE_VAL | names::INF, []) => return float(self, f64::INFINITY, Type::DOUBLE),
            (names::HUGE_VALF | names::INFF, []) => return float(self, f64::INFINITY, Type::FLOAT),
            (names::HUGE_VALL, []) => return float(self, f64::INFINITY, Type::LONG_DOUBLE),
            (names::NAN, [_]) => return float(self, f64::NAN, Type::DOUBLE),
            (names::NANF, [_]) => return float(self, f64::NAN, Type::FLOAT),
            (names::NANL, [_]) => return float(self, f64::NAN, Type::LONG_DOUBLE),
            (names::NANS, [_]) => return float(self, SIGNALLING_NAN, Type::DOUBLE),
            (names::NANSF, [_]) => return float(self, SIGNALLING_NAN, Type::FLOAT),
            (names::NANSL, [_]) => return float(self, SIGNALLING_NAN, Type::LONG_DOUBLE),
            _ => fail!(self, pos, "`{}` cannot be called with {}", self.text(name), self.show_operands(arguments)),
        };
        let converted: SmallVec<[Node; 3]> = arguments
            .iter()
            .zip(parameters)
            .map(|(argument, &ty)| self.copy_initialize(ty, argument))
            .collect::<Checked<_>>()?;
        Ok(self.value(Kind::Intrinsic(intrinsic, self.list(&converted)), result, pos))
    }

    /// `alloca`, of a constant size.
    fn frame_room(&mut self, size: Node<'a>, aligned_bits: Option<Node<'a>>, pos: Pos) -> Checked<Node<'a>> {
        let size = self.integer_value(size)?;
        let align = match aligned_bits {
            Some(bits) => self.integer_value(bits)? / 8,
            None => FUNDAMENTAL_ALIGNMENT.into(),
        };
        if !(0..MAX_FRAME_OBJECT.into()).contains(&size) || !is_alignment(align) {
            fail!(self, pos, "a frame has no room of {size} bytes that is aligned to {align}");
        }
        let operands = [size, align].map(|value| self.int(value, Type::INT, pos));
        let pointer = self.types.pointer(Type::VOID);
        Ok(self.value(Kind::Intrinsic(Intrinsic::Allocate, self.list(&operands)), pointer, pos))
    }

    pub(super) fn printf(&mut self, format: Node<'a>, values: &[Node<'a>], pos: Pos) -> Checked<Node<'a>> {
        let text = self.types.pointer(Type::CHAR.as_const());
        if let Some(value) = values.iter().find(|value| self.types.is_class(value.ty)) {
            fail!(self, value.pos, "`printf` cannot print a `{}`", self.show(value.ty));
        }
        let arguments = [self.copy_initialize(text, format)?, self.variadic_arguments(values, pos)?];
        Ok(self.value(Kind::Intrinsic(Intrinsic::Printf, self.list(&arguments)), Type::INT, pos))
    }

    fn start_variadic(&mut self, list: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        if !self.current_function().is_some_and(|function| self.signature(function).is_variadic) {
            fail!(self, pos, "`va_start` needs a function that takes `...`");
        }
        let buffer = self.types.pointer(Type::CHAR);
        self.binary(T::Equal, list, self.value(Kind::Intrinsic(Intrinsic::ReceiveVariadic, &[]), buffer, pos), pos)
    }

    /// `va_arg`: aligns the list's pointer, moves it past one `ty`, and gives that.
    fn next_variadic(&mut self, list: Node<'a>, ty: Type, pos: Pos) -> Checked<Node<'a>> {
        let (layout, pointer) = (self.layout(ty, pos)?, self.types.pointer(ty));
        let number = |sema: &Self, value: u64| sema.int(value.into(), Type::SIZE, pos);
        let address = self.cast(T::ReinterpretCast, Type::SIZE, list, pos)?;
        let negated = self.prefix(T::Minus, address, pos)?;
        let padding = self.binary(T::Amp, negated, number(self, u64::from(layout.align) - 1), pos)?;
        let step = self.binary(T::Plus, padding, number(self, layout.size), pos)?;
        let end = self.binary(T::PlusEqual, list, step, pos)?;
        let start = self.binary(T::Minus, end, number(self, layout.size), pos)?;
        Ok(self.deref(self.retyped(start, pointer), Category::Lvalue))
    }

    /// A builtin whose operands may be types.
    pub(super) fn type_builtin(&mut self, name: Symbol, operands: syntax::Exprs<'a>, pos: Pos) -> Checked<Node<'a>> {
        match (name, operands) {
            (names::OFFSET_OF, &[designator]) => {
                let offset = self.designated_member(designator)?.1;
                Ok(self.int(offset, Type::SIZE, pos))
            }
            (names::VA_ARG, &[list, ty]) => {
                let (list, ty) = (self.check(list)?, self.named_type(ty)?);
                self.next_variadic(list, ty, pos)
            }
            (names::VECTOR_STEP, &[operand]) => {
                let ty = self.type_of_operand(operand)?;
                Ok(self.int(self.types.shape(ty).1.next_power_of_two().into(), Type::INT, pos))
            }
            (names::CONVERT_VECTOR, &[value, ty]) => self.convert_lanes(value, ty),
            (names::BIT_CAST, &[ty, value]) => {
                let (ty, value) = (self.named_type(ty)?, self.check(value)?);
                self.bit_cast(ty.unqualified(), value, pos)
            }
            _ => {
                let mut types = SmallVec::<[Type; 4]>::new();
                self.for_each_element(operands, |sema, operand| sema.named_type(operand).map(|ty| types.push(ty)))?;
                let holds = self.type_trait(name, &types, pos)?;
                Ok(self.boolean(holds, pos))
            }
        }
    }

    /// The type and offset of the member in `offsetof`.
    fn designated_member(&mut self, designator: &'a syntax::Expr<'a>) -> Checked<(Type, i128)> {
        let (mut offset, mut part) = match designator.kind {
            syntax::Kind::Type(ty) => return Ok((self.type_of(ty)?, 0)),
            syntax::Kind::Index(array, index) => {
                let (array, offset) = self.designated_member(array)?;
                let index = self.integer_constant(index)?;
                (offset, self.array_element(self.invented_object(array, designator.pos), index as u64)?)
            }
            syntax::Kind::Member(T::Dot, object, name) => {
                let (class, offset) = self.designated_member(object)?;
                let object = self.invented_object(class, name.pos);
                let member = self.member_named(object, name)?;
                (offset, self.member_of(object, member, name)?)
            }
            _ => fail!(self, designator.pos, "`offsetof` needs the name of a member"),
        };
        let ty = part.ty;
        while let Kind::Member(outer, inner_offset) = part.kind {
            (part, offset) = (outer, offset + i128::from(inner_offset));
        }
        if !matches!(part.kind, Kind::Uninitialized) {
            fail!(self, designator.pos, "this member has no offset in bytes");
        }
        Ok((ty, offset))
    }

    fn invented_object(&self, ty: Type, pos: Pos) -> Node<'a> {
        self.node(Kind::Uninitialized, ty, Category::Lvalue, pos)
    }

    pub(super) fn bit_cast(&mut self, ty: Type, value: Node<'a>, pos: Pos) -> Checked<Node<'a>> {
        let (wanted, given) = (self.layout(ty, pos)?, self.layout(value.ty, pos)?);
        if wanted.size != given.size {
            fail!(self, pos, "`{}` and `{}` differ in size", self.show(value.ty), self.show(ty));
        }
        let is_plain = |ty: Type| ty.is_arithmetic() && !ty.is(Type::BOOL) && !ty.is(Type::LONG_DOUBLE);
        let has_lanes = |ty: Type| self.types.is_vector(ty) || (is_plain(ty) && ty.bits() <= 64);
        if (is_plain(ty) && is_plain(value.ty)) || (has_lanes(ty) && has_lanes(value.ty)) {
            let value = self.load_scalar(value);
            return Ok(self.value(Kind::BitCast(value), ty, pos));
        }
        // As a member, the new view keeps the alignment of the old object.
        let address = self.address_of(value);
        let view = self.node(Kind::Member(self.deref(address, Category::Lvalue), 0), ty, Category::Lvalue, pos);
        Ok(self.value(Kind::Load(view), ty, pos))
    }
}
