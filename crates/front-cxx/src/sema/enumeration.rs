//! Enumerations.

use warpsmith_base::Symbol;

use super::lookup::Qualified;
use super::{Checked, Sema, fail};
use crate::entity::{Entity, Enum, EnumId, ScopeId, ScopeKind};
use crate::names;
use crate::syntax::{Expr, Name, Pos};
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
        Enumerators { scope: self.enums[id].scope, id, ty, next: 0, least: 0, greatest: 0 }
    }

    pub fn declare_enumerator(
        &mut self,
        list: &mut Enumerators,
        name: Symbol,
        pos: Pos,
        value: Option<&'a Expr<'a>>,
    ) -> Checked<()> {
        let value = value.map_or(Ok(list.next), |value| self.integer_constant(value))?;
        (list.least, list.greatest) = (list.least.min(value), list.greatest.max(value));
        let holds_all = |ty: &Type| ty.wrap(list.least) == list.least && ty.wrap(list.greatest) == list.greatest;
        let enumeration = &mut self.enums[list.id];
        if !enumeration.is_fixed {
            let first_of = |types: [Type; 4]| types.into_iter().find(holds_all).unwrap_or(Type::LONG);
            enumeration.promoted = first_of([Type::INT, Type::UNSIGNED, Type::LONG, Type::UNSIGNED_LONG]);
            enumeration.underlying = first_of([Type::UNSIGNED, Type::INT, Type::UNSIGNED_LONG, Type::LONG]);
        }
        let (underlying, is_scoped) = (enumeration.underlying, enumeration.is_scoped);
        if !holds_all(&underlying) {
            fail!(self, pos, "{value} does not fit in `{}`", self.show(underlying));
        }
        list.next = value + 1;
        let enumerator = Entity::Enumerator(list.ty, value as i64);
        self.bind_once(list.scope, name, pos, enumerator)?;
        if is_scoped { Ok(()) } else { self.bind_once(self.scopes[list.scope].parent, name, pos, enumerator) }
    }

    pub fn finish_enumerators(&mut self, list: &Enumerators) {
        self.enums[list.id].is_defined = true;
    }

    /// The integer type that holds values of an integer or enumeration type.
    #[inline]
    pub fn integer_type(&self, ty: Type) -> Option<Type> {
        if ty.is_integer() { Some(ty.unqualified()) } else { Some(self.enums[self.types.enumeration(ty)?].underlying) }
    }
}
