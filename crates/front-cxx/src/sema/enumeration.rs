//! Enumerations.

use warpsmith_base::Symbol;

use super::lookup::Qualified;
use super::{Checked, Sema, fail};
use crate::entity::{Entity, Enum, EnumId, Flags, ScopeId, ScopeKind};
use crate::names;
use crate::syntax::{Attributes, Expr, Name, Pos};
use crate::tree::Node;
use crate::types::{Type, TypeKind};

pub struct EnumHead<'a> {
    pub name: Option<&'a Name<'a>>,
    pub pos: Pos,
    pub is_scoped: bool,
    pub underlying: Option<Type>,
    pub is_definition: bool,
}

/// The state of reading one list of enumerators.
pub struct Enumerators {
    pub scope: ScopeId,
    id: EnumId,
    ty: Type,
    next: i128,
    next_type: Type,
    least: i128,
    greatest: i128,
}

impl<'a> Sema<'a> {
    pub fn declare_enum(&mut self, head: &EnumHead<'a>) -> Checked<Type> {
        let underlying = head.underlying.unwrap_or(Type::UNSIGNED);
        if !underlying.is_integer() || underlying.bits() > 64 {
            fail!(self, head.pos, "an enumeration cannot be based on `{}`", self.show(underlying));
        }
        let mut owner = self.owner_scope(self.scope);
        if let Some(name) = head.name {
            if let Some(Qualified::Scope(scope)) = self.qualified_scope(name)? {
                owner = scope;
            }
            let earlier = self.earlier_type(owner, name, head.is_definition);
            let may_declare_again = |id: EnumId| !(head.is_definition && self.enums[id].is_defined);
            match earlier {
                Some(Entity::Tag(ty)) if self.types.enumeration(ty).is_some_and(may_declare_again) => return Ok(ty),
                Some(_) => fail!(self, name.pos, "`{}` is already defined", self.text(name.symbol)),
                None => {}
            }
        }
        let id = self.enums.next_key();
        let enumeration = Enum {
            name: head.name.map_or(names::UNNAMED, |name| name.symbol),
            scope: self.new_scope(ScopeKind::Enum(id), owner),
            underlying,
            promoted: head.underlying.map_or(Type::INT, |ty| self.promoted(ty)),
            is_scoped: head.is_scoped,
            is_fixed: head.underlying.is_some(),
            is_defined: false,
            early_types: Default::default(),
        };
        self.enums.push(enumeration);
        let ty = self.types.add(TypeKind::Enum(id));
        if let Some(name) = head.name {
            self.bind(owner, name.symbol, name.pos, Entity::Tag(ty));
        }
        Ok(ty)
    }

    pub fn begin_enumerators(&mut self, ty: Type) -> Enumerators {
        let id = self.types.enumeration(ty).expect("`declare_enum` gives an enumeration");
        Enumerators { scope: self.enums[id].scope, id, ty, next: 0, next_type: Type::INT, least: 0, greatest: 0 }
    }

    pub fn declare_enumerator(
        &mut self,
        list: &mut Enumerators,
        name: Symbol,
        pos: Pos,
        value: Option<&'a Expr<'a>>,
    ) -> Checked<()> {
        let (value, ty) = match value {
            Some(value) => self.typed_constant(value)?,
            None => (list.next, first_that_holds([list.next_type, Type::LONG, Type::UNSIGNED_LONG], [list.next; 2])),
        };
        (list.least, list.greatest) = (list.least.min(value), list.greatest.max(value));
        let range = [list.least, list.greatest];
        let enumeration = &mut self.enums[list.id];
        if !enumeration.is_fixed {
            enumeration.promoted =
                first_that_holds([Type::INT, Type::UNSIGNED, Type::LONG, Type::UNSIGNED_LONG], range);
            enumeration.underlying =
                first_that_holds([Type::UNSIGNED, Type::INT, Type::UNSIGNED_LONG, Type::LONG], range);
            if ty != Type::INT {
                enumeration.early_types.insert(name, ty);
            }
        }
        let (underlying, is_scoped) = (enumeration.underlying, enumeration.is_scoped);
        if !holds(underlying, range) {
            fail!(self, pos, "{value} does not fit in `{}`", self.show(underlying));
        }
        (list.next, list.next_type) = (value + 1, ty);
        let enumerator = Entity::Enumerator(list.ty, value as i64);
        self.bind_once(list.scope, name, pos, enumerator)?;
        if is_scoped { Ok(()) } else { self.bind_once(self.scopes[list.scope].parent, name, pos, enumerator) }
    }

    /// `attributes` are those before the braces and after them.
    pub fn finish_enumerators(&mut self, list: &Enumerators, attributes: Attributes<'a>, pos: Pos) -> Checked<()> {
        let is_c = self.is_c(pos);
        let enumeration = &mut self.enums[list.id];
        enumeration.is_defined = true;
        if attributes.flags.contains(Flags::PACKED) && !enumeration.is_fixed {
            let types =
                [Type::UNSIGNED_CHAR, Type::SIGNED_CHAR, Type::UNSIGNED_SHORT, Type::SHORT, enumeration.underlying];
            enumeration.underlying = first_that_holds(types, [list.least, list.greatest]);
        }
        // In C, a variable of an enumeration is just an integer of that type.
        if is_c && enumeration.underlying.bits() >= 32 {
            enumeration.promoted = enumeration.underlying;
        }
        if self.requested_alignment(attributes.list)? > self.known_layout(list.ty).align {
            fail!(self, pos, "an enumeration cannot be aligned; put the attribute on a member or variable");
        }
        Ok(())
    }

    /// The value of an enumerator of the type `ty`.
    pub(super) fn enumerator(&self, ty: Type, bits: i64, name: &Name) -> Node<'a> {
        let Some(enumeration) = self.types.enumeration(ty).map(|id| &self.enums[id]) else {
            return self.int(bits.into(), ty, name.pos);
        };
        if !enumeration.is_defined {
            let early = enumeration.early_types.get(&name.symbol).copied().unwrap_or(Type::INT);
            let ty = if enumeration.is_fixed { enumeration.underlying } else { early };
            return self.int(ty.wrap(bits.into()), ty, name.pos);
        }
        let value = enumeration.underlying.wrap(bits.into());
        let is_int = self.is_c(name.pos) && holds(Type::INT, [value; 2]);
        self.int(value, if is_int { Type::INT } else { ty }, name.pos)
    }

    /// The integer type that holds values of an integer or enumeration type.
    #[inline]
    pub fn integer_type(&self, ty: Type) -> Option<Type> {
        if ty.is_integer() { Some(ty.unqualified()) } else { Some(self.enums[self.types.enumeration(ty)?].underlying) }
    }
}

fn holds(ty: Type, range: [i128; 2]) -> bool {
    range.iter().all(|&value| ty.wrap(value) == value)
}

fn first_that_holds(types: impl IntoIterator<Item = Type>, range: [i128; 2]) -> Type {
    types.into_iter().find(|&ty| holds(ty, range)).unwrap_or(Type::LONG)
}
