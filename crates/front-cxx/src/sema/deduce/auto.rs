//! The types that `auto` and `decltype(auto)` stand for.

use super::Deduction;
use crate::names;
use crate::sema::{Checked, Sema, fail};
use crate::syntax::{self, ParameterKind, TemplateParameter};
use crate::tree::{Kind, Node};
use crate::types::{Argument, Signature, Type, TypeKind};

const AUTO_PARAMETER: &[TemplateParameter] =
    &[TemplateParameter { name: names::UNNAMED, kind: ParameterKind::Type, is_pack: false, default: None }];

impl<'a> Sema<'a> {
    /// Replaces the `auto` in a type by what an initialiser makes it. `syntax` is needed for `decltype(auto)`.
    pub(in crate::sema) fn deduce_auto(
        &mut self,
        ty: Type,
        value: Node<'a>,
        syntax: Option<&'a syntax::Expr<'a>>,
    ) -> Checked<Type> {
        if ty.is(Type::DECLTYPE_AUTO) {
            return match syntax {
                Some(syntax) => self.declared_type(syntax, value),
                None => Ok(self.type_with_category(value)),
            };
        }
        if ty.is(Type::AUTO) && value.ty != Type::UNRESOLVED {
            return Ok(self.types.decayed(value.ty).with(ty.qualifiers()));
        }
        let mut deduction = Deduction::new(AUTO_PARAMETER, value.pos);
        let is_deduced = match value.kind {
            Kind::List(elements) => {
                elements.iter().all(|&element| self.deduce_from_value(&mut deduction, Type::AUTO, element))
            }
            _ => self.deduce_from_value(&mut deduction, ty, value),
        };
        let Some(Argument::Type(mut deduced)) = deduction.slots[0].filter(|_| is_deduced) else {
            fail!(self, value.pos, "`{}` cannot be deduced from `{}`", self.show(ty), self.show(value.ty))
        };
        if let Kind::List(_) = value.kind {
            deduced = self.initializer_list_of(deduced, value.pos)?;
        }
        Ok(self.replace_auto(ty, deduced))
    }

    fn replace_auto(&mut self, ty: Type, deduced: Type) -> Type {
        let replaced = match self.types.kind(ty) {
            _ if !self.types.has_auto(ty) => return ty,
            TypeKind::Pointer(inner) => {
                let inner = self.replace_auto(inner, deduced);
                self.types.pointer(inner)
            }
            TypeKind::Reference(inner) => {
                let inner = self.replace_auto(inner, deduced);
                self.types.reference(inner)
            }
            TypeKind::RvalueReference(inner) => {
                let inner = self.replace_auto(inner, deduced);
                self.types.rvalue_reference(inner)
            }
            TypeKind::Array(inner, length) => {
                let inner = self.replace_auto(inner, deduced);
                self.types.array(inner, length)
            }
            TypeKind::Function(signature) => {
                let result = self.replace_auto(signature.result, deduced);
                self.types.function(Signature { result, ..signature })
            }
            _ => deduced,
        };
        self.types.qualified(replaced, ty.qualifiers())
    }
}
