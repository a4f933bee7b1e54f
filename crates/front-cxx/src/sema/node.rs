//! Building typed nodes, with the conversions that need no choice.

use super::access::Access;
use super::{Checked, Sema, fail, with_stack};
use crate::entity::{ClassId, Flags};
use crate::syntax::Pos;
use crate::tree::{Category, Element, Expr, Integer, Kind, Node};
use crate::types::{Type, TypeKind};

impl<'a> Sema<'a> {
    #[inline]
    pub(super) fn node(&self, kind: Kind<'a>, ty: Type, category: Category, pos: Pos) -> Node<'a> {
        self.alloc(Expr { kind, ty, category, pos })
    }

    #[inline]
    pub(super) fn value(&self, kind: Kind<'a>, ty: Type, pos: Pos) -> Node<'a> {
        self.node(kind, ty, Category::Prvalue, pos)
    }

    #[inline]
    pub(super) fn int(&self, value: i128, ty: Type, pos: Pos) -> Node<'a> {
        self.value(Kind::Int(Integer(value)), ty, pos)
    }

    pub(super) fn boolean(&self, value: bool, pos: Pos) -> Node<'a> {
        self.int(i128::from(value), Type::BOOL, pos)
    }

    pub(super) fn aggregate_of(&self, elements: &[Element<'a>], ty: Type, pos: Pos) -> Node<'a> {
        self.value(Kind::Aggregate(self.list(elements)), ty, pos)
    }

    /// What a pointer points to.
    pub(super) fn deref(&self, pointer: Node<'a>, category: Category) -> Node<'a> {
        let ty = self.types.pointee(pointer.ty).unwrap_or(Type::VOID);
        match pointer.kind {
            Kind::AddressOf(object) if object.ty.is(ty) && self.types.is_function(ty) => object,
            _ => self.node(Kind::Deref(pointer), ty, category, pointer.pos),
        }
    }

    pub(super) fn address_of(&mut self, object: Node<'a>) -> Node<'a> {
        let ty = self.types.pointer(object.ty);
        self.address_as(object, ty)
    }

    /// The address of an object, as a pointer of this type. A prvalue is put in a temporary.
    pub(super) fn address_as(&mut self, object: Node<'a>, ty: Type) -> Node<'a> {
        let object = self.materialize(object);
        if let Kind::Deref(pointer) = object.kind {
            return self.retyped(pointer, ty);
        }
        self.mark_variables(object, Flags::ESCAPES);
        self.value(Kind::AddressOf(object), ty, object.pos)
    }

    /// Flags the variables that a glvalue may be.
    pub(super) fn mark_variables(&mut self, mut object: Node<'a>, mut flags: Flags) {
        loop {
            object = match object.kind {
                Kind::Variable(variable) => return self.variables[variable].flags |= flags,
                Kind::Comma(_, inner) | Kind::Assign(inner, _) | Kind::Member(inner, _) | Kind::BitField(inner, ..) => {
                    inner
                }
                Kind::Swizzle(vector, _) => vector,
                Kind::Update(update) => update.target,
                Kind::Conditional(_, then, otherwise) => {
                    flags |= Flags::ESCAPES;
                    self.mark_variables(then, flags);
                    otherwise
                }
                _ => return,
            }
        }
    }

    /// The same bits under another type.
    #[inline]
    pub(super) fn retyped(&self, expr: Node<'a>, ty: Type) -> Node<'a> {
        if expr.ty == ty { expr } else { self.alloc(Expr { ty, ..*expr }) }
    }

    pub(super) fn materialize(&self, expr: Node<'a>) -> Node<'a> {
        if expr.is_prvalue() { self.node(Kind::Temporary(expr), expr.ty, Category::Xvalue, expr.pos) } else { expr }
    }

    /// The same object as a glvalue of another type or category.
    pub(super) fn viewed_as(&mut self, object: Node<'a>, ty: Type, category: Category) -> Node<'a> {
        let object = self.materialize(object);
        if object.ty.is(ty) && object.ty.is_volatile() == ty.is_volatile() {
            return self.node(object.kind, ty, category, object.pos);
        }
        let pointer = self.types.pointer(ty);
        let pointer = self.address_as(object, pointer);
        self.deref(pointer, category)
    }

    /// The value of an operand: objects are read, and arrays and functions become pointers.
    /// An object of a class stays as it is, since copying one is an initialisation.
    #[inline]
    pub(super) fn load(&mut self, expr: Node<'a>) -> Checked<Node<'a>> {
        if expr.ty.is_arithmetic() {
            return Ok(self.load_scalar(expr));
        }
        Ok(match self.types.kind(expr.ty) {
            TypeKind::Basic if expr.ty == Type::UNRESOLVED => {
                return self.resolved(expr).and_then(|single| self.load(single));
            }
            TypeKind::Array(..) | TypeKind::Function(_) => {
                let pointer = self.types.decayed(expr.ty);
                self.address_as(expr, pointer)
            }
            TypeKind::Class(_) => expr,
            _ => self.load_scalar(expr),
        })
    }

    #[inline]
    pub(super) fn load_scalar(&mut self, expr: Node<'a>) -> Node<'a> {
        let ty = expr.ty.unqualified();
        let kind = match expr.kind {
            _ if expr.is_prvalue() => return self.retyped(expr, ty),
            Kind::Variable(variable) if expr.ty.is_const() => {
                self.folded_variable(variable, expr.pos).unwrap_or(Kind::Load(expr))
            }
            Kind::Temporary(value) => return self.retyped(value, ty),
            Kind::Swizzle(vector, lanes) => Kind::Swizzle(self.load_scalar(vector), lanes),
            Kind::Conditional(..) | Kind::Comma(..) => with_stack(|| self.load_branches(expr)),
            _ => Kind::Load(expr),
        };
        self.value(kind, ty, expr.pos)
    }

    /// Reading inside each branch keeps the variables there out of memory.
    fn load_branches(&mut self, expr: Node<'a>) -> Kind<'a> {
        match expr.kind {
            Kind::Conditional(condition, then, otherwise) => {
                Kind::Conditional(condition, self.load_scalar(then), self.load_scalar(otherwise))
            }
            Kind::Comma(first, second) => Kind::Comma(first, self.load_scalar(second)),
            _ => Kind::Load(expr),
        }
    }

    /// Converts a scalar prvalue, without asking whether that is allowed.
    #[inline]
    pub(super) fn convert(&self, value: Node<'a>, ty: Type) -> Node<'a> {
        let ty = ty.unqualified();
        match value.kind {
            _ if value.ty == ty => value,
            Kind::Int(integer) if ty.is_integer() && value.ty.is_integer() => {
                self.int(ty.wrap(integer.0), ty, value.pos)
            }
            _ => self.value(Kind::Convert(value), ty, value.pos),
        }
    }

    /// The type that an operand has in arithmetic. Those that are not promoted stay as they are.
    #[inline]
    pub fn promoted(&self, ty: Type) -> Type {
        match ty.unqualified() {
            Type::CHAR32 => Type::UNSIGNED,
            Type::WCHAR => Type::INT,
            Type::STORED_HALF => Type::FLOAT,
            ty if ty.is_integer() && ty.bits() < 32 => Type::INT,
            ty if ty.is_arithmetic() => ty,
            ty => match self.types.enumeration(ty) {
                Some(id) if !self.enums[id].is_scoped => self.enums[id].promoted,
                _ => ty,
            },
        }
    }

    /// Like `promoted`, but a bit-field is an `int` or `unsigned` if one holds its values, whatever its type.
    #[inline]
    pub(super) fn promoted_operand(&self, value: Node<'a>) -> Type {
        match bit_field_width(value) {
            Some(..32) if value.ty.is_integer() => Type::INT,
            Some(32) if value.ty.is_signed() => Type::INT,
            Some(32) if value.ty.is_integer() => Type::UNSIGNED,
            _ => self.promoted(value.ty),
        }
    }

    /// The result of a cast has the very type that it names, even if it was read from a bit-field.
    pub(super) fn without_width(&self, value: Node<'a>) -> Node<'a> {
        if self.promoted_operand(value) == self.promoted(value.ty) {
            value
        } else {
            self.value(Kind::Convert(value), value.ty, value.pos)
        }
    }

    /// The offset of a base that is to be converted to, if it is unambiguous and accessible.
    pub(super) fn base_offset(&mut self, derived: ClassId, base: ClassId, access: Access, pos: Pos) -> Checked<u64> {
        let is_hidden = |class| !self.has_access(class, Flags::PROTECTED);
        let problem = match self.base_path(derived, base) {
            None => "not a base",
            Some(path) if path.is_ambiguous => "an ambiguous base",
            Some(path) if access == Access::Checked && path.hidden_by.is_some_and(is_hidden) => "an inaccessible base",
            Some(path) => return Ok(path.offset),
        };
        fail!(
            self,
            pos,
            "`{}` is {problem} of `{}`",
            self.show(self.classes[base].ty),
            self.show(self.classes[derived].ty)
        )
    }

    /// The part of an object that is of the class `base`, as a glvalue.
    pub(super) fn base_object(&mut self, object: Node<'a>, base: ClassId, access: Access) -> Checked<Node<'a>> {
        let object = self.materialize(object);
        let Some(derived) = self.types.class(object.ty).filter(|&derived| derived != base) else { return Ok(object) };
        let offset = self.base_offset(derived, base, access, object.pos)?;
        let ty = self.classes[base].ty.with(object.ty.qualifiers());
        Ok(self.node(Kind::Member(object, offset), ty, object.category, object.pos))
    }

    /// The result of something whose declared type is `ty`. `kind` gives a pointer if that is a reference.
    pub(super) fn result_of(&mut self, kind: Kind<'a>, ty: Type, pos: Pos) -> Node<'a> {
        let Some(referent) = self.types.referent(ty) else {
            return self.value(kind, if self.types.is_class(ty) { ty } else { ty.unqualified() }, pos);
        };
        let pointer = self.types.pointer(referent);
        self.deref(self.value(kind, pointer, pos), self.category_of(ty))
    }

    pub(super) fn category_of(&self, ty: Type) -> Category {
        match self.types.kind(ty) {
            TypeKind::RvalueReference(referent) if !self.types.is_function(referent) => Category::Xvalue,
            TypeKind::Reference(_) | TypeKind::RvalueReference(_) => Category::Lvalue,
            _ => Category::Prvalue,
        }
    }

    /// An expression of a declared type that is never evaluated, as `std::declval` gives.
    pub(super) fn invented(&self, ty: Type, pos: Pos) -> Node<'a> {
        self.node(Kind::Uninitialized, self.types.without_reference(ty), self.category_of(ty), pos)
    }
}

/// The width of the bit-field that an expression designates or has read.
#[inline]
pub(super) fn bit_field_width(mut expr: Node) -> Option<u32> {
    loop {
        expr = match expr.kind {
            Kind::BitField(_, _, bits) => return Some(bits.width.into()),
            Kind::Load(inner) | Kind::Comma(_, inner) | Kind::Assign(inner, _) => inner,
            Kind::Update(update) if expr.is_lvalue() => update.target,
            _ => return None,
        }
    }
}
