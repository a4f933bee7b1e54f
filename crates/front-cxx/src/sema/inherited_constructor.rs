//! Constructors that a class inherits by a `using` declaration.

use super::call::NodeList;
use super::list::Elements;
use super::special::{Overrides, Subobject};
use super::{Checked, Failed, Sema};
use crate::entity::*;
use crate::names;
use crate::syntax::Pos;
use crate::tree::{Body, Intrinsic, Kind, Node, Nodes, Statement};
use crate::types::Type;

impl<'a> Sema<'a> {
    pub(super) fn inherit_constructors(&mut self, class: ClassId, base: ClassId) {
        self.classes[class].extra().inherits_constructors_of.push(base);
        self.classes[class].traits |= Traits::NOT_AGGREGATE;
    }

    /// Builds an object with a constructor of its class or of a base, from arguments that have been converted.
    pub(super) fn construct_inherited(
        &mut self,
        class: ClassId,
        constructor: FunctionId,
        arguments: Nodes<'a>,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        let Class { ty, scope, bases, .. } = self.classes[class];
        if self.functions[constructor].class == Some(class) {
            return Ok(self.value(Kind::Construct(constructor, arguments), ty, pos));
        }
        let elements = self.inherited_elements(class, constructor, arguments, pos)?;
        if self.base_towards(class, constructor)? == bases[0].class {
            return Ok(self.aggregate_of(&elements, ty, pos));
        }
        // The arguments must be evaluated before the earlier bases are built, so they go through a call.
        let flags = Flags::IMPLICIT | Flags::METHOD | Flags::INLINE | Flags::CONSTEXPR | Flags::DEFINED;
        let own = self.new_function(names::CONSTRUCTOR, self.functions[constructor].ty, flags, pos, scope);
        self.functions[own].definition = Definition::Inherited(constructor);
        Ok(self.value(Kind::Construct(own, arguments), ty, pos))
    }

    /// The direct base through which a class inherits a constructor.
    fn base_towards(&mut self, class: ClassId, constructor: FunctionId) -> Checked<ClassId> {
        let owner = self.functions[constructor].class.ok_or(Failed)?;
        let mut bases = self.classes[class].bases.iter().map(|base| base.class);
        bases.find(|&base| self.base_path(base, owner).is_some()).ok_or(Failed)
    }

    fn inherited_elements(
        &mut self,
        class: ClassId,
        constructor: FunctionId,
        arguments: Nodes<'a>,
        pos: Pos,
    ) -> Checked<Elements<'a>> {
        let base = self.base_towards(class, constructor)?;
        let value = super::with_stack(|| self.construct_inherited(base, constructor, arguments, pos))?;
        let overrides = Overrides::from_slice(&[(Subobject::Base(base), value)]);
        self.in_scope(self.classes[class].scope, |sema| sema.member_elements(class, &overrides, pos))
    }

    /// It passes on the very objects that it was given, with no copies.
    pub(super) fn inherited_body(&mut self, id: FunctionId, constructor: FunctionId) -> Checked<Body<'a>> {
        let (pos, class) = (self.functions[id].pos, self.functions[id].class.ok_or(Failed)?);
        let (mut parameters, mut arguments) = (Vec::new(), NodeList::new());
        for &ty in self.signature(id).parameters {
            let (parameter, object) = self.hidden_parameter(ty, pos)?;
            let is_indirect = self.types.is_composite(ty) || self.types.is_reference(ty);
            parameters.push(parameter);
            arguments.push(if is_indirect { self.address_of(object) } else { self.load_scalar(object) });
        }
        if self.signature(id).is_variadic {
            let buffer = self.types.pointer(Type::CHAR);
            arguments.push(self.value(Kind::Intrinsic(Intrinsic::ReceiveVariadic, &[]), buffer, pos));
        }
        let elements = self.inherited_elements(class, constructor, self.list(&arguments), pos)?;
        let (this, mut statements) = (self.this_of_type(self.classes[class].ty, pos), Vec::new());
        self.push_initializations(this, &elements, &mut statements);
        Ok(Body::of(self.list(&parameters), Statement::Block(self.list(&statements), pos)))
    }
}
