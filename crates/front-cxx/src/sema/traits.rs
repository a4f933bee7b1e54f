//! The `__is_*` and `__has_*` type traits, from which standard libraries build theirs.

use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind as T;

use super::call::Dispatch;
use super::{Checked, Failed, Sema, fail};
use crate::entity::{ClassKey, Flags, ScopeId, Traits};
use crate::names;
use crate::syntax::Pos;
use crate::tree::{Kind, Node};
use crate::types::Type;

impl<'a> Sema<'a> {
    pub(super) fn type_trait(&mut self, name: Symbol, types: &[Type], pos: Pos) -> Checked<bool> {
        let operation = match (name, types) {
            (names::IS_SAME, &[one, other]) => return Ok(one == other),
            (names::IS_BASE_OF, &[base, derived]) => {
                let is_class = self.types.class(base).is_some_and(|id| !self.classes[id].is_union());
                return Ok(is_class && self.is_related(derived, base, pos));
            }
            (names::IS_CONVERTIBLE_TO, &[from, to]) if from.is(Type::VOID) || to.is(Type::VOID) => {
                return Ok(from.is(to));
            }
            (names::IS_CONVERTIBLE_TO, &[_, to]) if self.types.is_array(to) || self.types.is_function(to) => {
                return Ok(false);
            }
            (names::IS_CONVERTIBLE_TO, &[from, to]) => self.attempt(|sema| {
                sema.check_destructible(to, pos)?;
                let value = sema.declval(from, pos)?;
                sema.copy_initialize(to, value)
            }),
            (
                names::IS_CONSTRUCTIBLE | names::IS_TRIVIALLY_CONSTRUCTIBLE | names::IS_NOTHROW_CONSTRUCTIBLE,
                [ty, arguments @ ..],
            ) => self.construction(*ty, arguments, pos),
            (
                names::IS_ASSIGNABLE | names::IS_TRIVIALLY_ASSIGNABLE | names::IS_NOTHROW_ASSIGNABLE,
                &[target, source],
            ) => self.assignment_between(target, source, pos),
            (_, &[ty]) => return self.unary_trait(name, ty, pos),
            _ => fail!(self, pos, "`{}` cannot take {} types", self.text(name), types.len()),
        };
        let Some(operation) = operation else { return Ok(false) };
        match name {
            names::IS_NOTHROW_CONSTRUCTIBLE | names::IS_NOTHROW_ASSIGNABLE => self.cannot_throw(operation),
            names::IS_TRIVIALLY_CONSTRUCTIBLE => Ok(is_trivial(operation) && !self.needs_destruction(types[0])),
            names::IS_TRIVIALLY_ASSIGNABLE => Ok(is_trivial(operation)),
            _ => Ok(true),
        }
    }

    /// Tries an operation as if from outside every class.
    fn attempt(&mut self, operation: impl FnOnce(&mut Self) -> Checked<Node<'a>>) -> Option<Node<'a>> {
        self.in_scope(ScopeId::GLOBAL, |sema| sema.quietly(|sema| sema.unevaluated(operation)))
    }

    fn declval(&mut self, ty: Type, pos: Pos) -> Checked<Node<'a>> {
        if ty.is(Type::VOID) {
            return Err(Failed);
        }
        let reference = self.types.rvalue_reference(ty);
        Ok(self.invented(reference, pos))
    }

    fn construction(&mut self, ty: Type, arguments: &[Type], pos: Pos) -> Option<Node<'a>> {
        self.attempt(|sema| {
            sema.layout(ty, pos)?;
            sema.check_destructible(ty, pos)?;
            let values: Vec<_> =
                arguments.iter().map(|&argument| sema.declval(argument, pos)).collect::<Checked<_>>()?;
            sema.direct_initialize(ty, &values, pos)
        })
    }

    fn assignment_between(&mut self, target: Type, source: Type, pos: Pos) -> Option<Node<'a>> {
        self.attempt(|sema| {
            let (target, source) = (sema.declval(target, pos)?, sema.declval(source, pos)?);
            sema.binary(T::Equal, target, source, pos)
        })
    }

    fn unary_trait(&mut self, name: Symbol, ty: Type, pos: Pos) -> Checked<bool> {
        let key = self.types.class(ty).map(|id| self.classes[id].key);
        match name {
            names::IS_CLASS => return Ok(key.is_some_and(|key| key != ClassKey::Union)),
            names::IS_UNION => return Ok(key == Some(ClassKey::Union)),
            names::IS_ENUM => return Ok(self.types.is_enum(ty)),
            _ => {}
        }
        let element = self.types.innermost_element(ty).0;
        let class = self.types.class(element);
        if let Some(class) = class {
            self.complete_class(class, pos)?;
        }
        let traits = class.map_or(Traits::empty(), |id| self.classes[id].traits);
        let is_object =
            !element.is(Type::VOID) && !self.types.is_reference(element) && !self.types.is_function(element);
        let is_copyable = is_object && !traits.intersects(Traits::NOT_TRIVIALLY_COPYABLE | Traits::NEEDS_DESTRUCTION);
        let is_destructible = |sema: &mut Self| {
            let has_size = sema.quietly(|sema| sema.layout(ty, pos)).is_some();
            has_size
                && (class.is_none()
                    || sema.attempt(|sema| sema.destroy(sema.invented(element, pos), Dispatch::Direct, pos)).is_some())
        };
        let is_made_trivially = |sema: &mut Self| sema.construction(element, &[], pos).is_some_and(is_trivial);
        Ok(match name {
            names::IS_EMPTY => key.is_some_and(|key| key != ClassKey::Union) && !traits.contains(Traits::NOT_EMPTY),
            names::IS_FINAL => key.is_some() && class.is_some_and(|id| self.classes[id].flags.contains(Flags::FINAL)),
            names::IS_ABSTRACT => traits.contains(Traits::ABSTRACT),
            names::IS_POLYMORPHIC => key.is_some() && traits.contains(Traits::POLYMORPHIC),
            names::IS_AGGREGATE => self.is_aggregate(ty),
            names::IS_TRIVIALLY_COPYABLE => is_copyable,
            names::IS_TRIVIAL => is_copyable && is_made_trivially(self),
            names::IS_STANDARD_LAYOUT => is_object && !traits.contains(Traits::NOT_STANDARD_LAYOUT),
            names::IS_POD => is_copyable && !traits.contains(Traits::NOT_STANDARD_LAYOUT) && is_made_trivially(self),
            names::IS_LITERAL_TYPE => !traits.contains(Traits::NEEDS_DESTRUCTION) && !self.types.is_function(ty),
            names::IS_DESTRUCTIBLE | names::IS_NOTHROW_DESTRUCTIBLE => is_destructible(self),
            names::IS_TRIVIALLY_DESTRUCTIBLE => !traits.contains(Traits::NEEDS_DESTRUCTION) && is_destructible(self),
            names::HAS_TRIVIAL_DESTRUCTOR => !traits.contains(Traits::NEEDS_DESTRUCTION) && !element.is(Type::VOID),
            names::HAS_TRIVIAL_CONSTRUCTOR => is_object && is_made_trivially(self),
            names::HAS_TRIVIAL_COPY | names::HAS_TRIVIAL_ASSIGN => {
                is_object && !traits.contains(Traits::NOT_TRIVIALLY_COPYABLE)
            }
            names::HAS_VIRTUAL_DESTRUCTOR => class.is_some_and(|id| {
                self.classes[id].virtuals().iter().any(|&it| self.functions[it].name == names::DESTRUCTOR)
            }),
            names::HAS_UNIQUE_REPRESENTATIONS => {
                is_copyable && self.value_bytes(element) == Some(self.known_layout(element).size)
            }
            _ => fail!(self, pos, "`{}` cannot be used with one type", self.text(name)),
        })
    }

    /// How many bytes of a type hold its value, if each value has just one pattern of them.
    fn value_bytes(&self, ty: Type) -> Option<u64> {
        let (element, count) = self.types.innermost_element(ty);
        let Some(class) = self.types.class(element).map(|id| &self.classes[id]) else {
            return (!element.is_float()).then(|| self.known_layout(ty).size);
        };
        let fields = class
            .fields
            .iter()
            .map(|&id| self.value_bytes(self.fields[id].ty).filter(|_| self.fields[id].bits.is_none()));
        let parts = class.bases.iter().map(|base| self.value_bytes(self.classes[base.class].ty)).chain(fields);
        let sizes: Vec<u64> = parts.collect::<Option<_>>()?;
        let one = if class.is_union() { sizes.into_iter().min().unwrap_or(0) } else { sizes.into_iter().sum() };
        Some(count * one)
    }
}

/// Whether an operation calls nothing.
fn is_trivial(operation: Node) -> bool {
    let mut is_plain = !matches!(operation.kind, Kind::Call(..) | Kind::CallVirtual(..) | Kind::Construct(..));
    operation.for_each_operand(|operand| is_plain &= is_trivial(operand));
    is_plain
}
