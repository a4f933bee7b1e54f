//! Alignment that attributes ask for, and `alignof`.
//!
//! A typedef's alignment is no part of its type. It goes to the members and variables that are declared by its name.

use super::lookup::Want;
use super::{Checked, Sema, fail};
use crate::entity::Entity;
use crate::syntax::{self, AttributeKind, BaseType, Part, Pos, TypeId};
use crate::types::{Type, Vector};

/// The most that an alignment may be.
const MAX_ALIGNMENT: i128 = 1 << 20;
/// What suits every built-in type: the alignment that `malloc`, `alloca` and a bare `aligned` give.
pub(super) const FUNDAMENTAL_ALIGNMENT: u32 = 16;

pub(super) fn is_alignment(bytes: i128) -> bool {
    (1..=MAX_ALIGNMENT).contains(&bytes) && bytes.count_ones() == 1
}

impl<'a> Sema<'a> {
    /// What a declaration's attributes ask for, or the typedef that it names. 0 if neither asks.
    #[inline]
    pub(super) fn declared_alignment(&mut self, ty: &TypeId<'a>) -> Checked<u32> {
        let requested = self.requested_alignment(ty.specifiers.attributes.list)?;
        if self.has_aligned_typedefs
            && let BaseType::Named(name) = ty.specifiers.base
            && ty.parts.iter().all(|part| matches!(part, Part::Array(_)))
            && let Entity::AlignedType(_, inherited) = self.resolve(name, Want::Any)?
        {
            return Ok(requested.max(inherited));
        }
        Ok(requested)
    }

    pub(super) fn typedef_entity(&mut self, ty: Type, alignment: u32, pos: Pos) -> Checked<Entity<'a>> {
        let natural = if alignment == 0 { 0 } else { self.layout(ty, pos)?.align };
        if alignment < natural {
            fail!(self, pos, "a typedef cannot lower a type's alignment; put the value in a packed struct");
        }
        self.has_aligned_typedefs |= alignment > natural;
        Ok(if alignment > natural { Entity::AlignedType(ty, alignment) } else { Entity::Type(ty) })
    }

    /// What an alias template stands for.
    pub(super) fn aliased_type(&mut self, syntax: &TypeId<'a>) -> Checked<Type> {
        let (ty, pos) = (self.type_of(syntax)?, syntax.specifiers.pos);
        if self.is_dependent_context() {
            return Ok(ty);
        }
        let alignment = self.declared_alignment(syntax)?;
        let ty = self.aligned_vector(ty, alignment);
        if alignment != 0 && alignment != self.layout(ty, pos)?.align {
            fail!(self, pos, "an alias template cannot change a type's alignment");
        }
        Ok(ty)
    }

    /// Only in a vector is a typedef's alignment a part of the type.
    pub(super) fn aligned_vector(&mut self, ty: Type, alignment: u32) -> Type {
        let Some(vector) = self.types.vector(ty).filter(|_| alignment != 0) else { return ty };
        let align = Some(alignment).filter(|&align| u64::from(align) != vector.size());
        self.types.vector_of(Vector { align, ..vector }).with(ty.qualifiers())
    }

    /// `alignof`, of a type or of the object that an expression names.
    pub(super) fn alignment_of(&mut self, mut operand: &'a syntax::Expr<'a>) -> Checked<u32> {
        let ty = self.type_of_operand(operand)?;
        let element = self.types.innermost_element(self.types.without_reference(ty)).0;
        let natural = self.layout(element, operand.pos)?.align;
        while let syntax::Kind::Parenthesized(inner) = operand.kind {
            operand = inner;
        }
        Ok(match (operand.kind, self.named_entity(operand)?) {
            (syntax::Kind::Type(ty), _) => natural.max(self.declared_alignment(ty)?),
            (_, Some(Entity::Variable(id))) => natural.max(self.variables[id].align),
            (_, Some(Entity::Field(id))) if self.fields[id].align != 0 => self.fields[id].align,
            _ => natural,
        })
    }

    /// The greatest alignment that attributes ask for, or 0.
    #[inline]
    pub(super) fn requested_alignment(&mut self, attributes: &[syntax::Attribute<'a>]) -> Checked<u32> {
        let mut greatest = 0;
        for attribute in attributes.iter().filter(|attribute| attribute.kind == AttributeKind::Aligned) {
            if attribute.operands.is_empty() {
                greatest = greatest.max(FUNDAMENTAL_ALIGNMENT);
            }
            self.for_each_element(attribute.operands, |sema, operand| {
                greatest = greatest.max(sema.alignment_operand(operand)?);
                Ok(())
            })?;
        }
        Ok(greatest)
    }

    pub(super) fn alignment_operand(&mut self, operand: &'a syntax::Expr<'a>) -> Checked<u32> {
        if let syntax::Kind::Type(_) = operand.kind {
            return self.alignment_of(operand);
        }
        let value = self.integer_constant(operand)?;
        if value != 0 && !is_alignment(value) {
            fail!(self, operand.pos, "an alignment must be a power of two up to {MAX_ALIGNMENT}, not {value}");
        }
        Ok(value as u32)
    }
}
