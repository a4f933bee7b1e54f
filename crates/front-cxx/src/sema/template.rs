//! Template arguments: reading them, matching them to parameters, and expanding packs.

use smallvec::SmallVec;
use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind as T;

use super::lookup::{NameClass, Want, template_parameter};
use super::{Checked, Failed, Sema, fail, with_stack};
use crate::entity::{Entity, ScopeId, ScopeKind, TemplateId};
use crate::names;
use crate::syntax::{self, BaseType, Operand, ParameterKind, Pos, TemplateParameter};
use crate::tree::{Kind, Node, Written};
use crate::types::{Argument, Arguments, DependentExpr, Piece, Type, TypeKind};

pub(super) type WrittenList<'a> = SmallVec<[Written<'a>; 4]>;
pub(super) type ArgumentList<'a> = SmallVec<[Argument<'a>; 4]>;

/// A template's parameters, with the scope around them.
#[derive(Clone, Copy)]
pub(super) struct Parameters<'a> {
    pub list: &'a [TemplateParameter<'a>],
    pub scope: ScopeId,
}

impl<'a> Sema<'a> {
    /// The template that a class was made from.
    pub(super) fn template_of(&self, ty: Type) -> Option<TemplateId> {
        Some(self.classes[self.types.class(ty)?].instance?.0)
    }

    /// Runs `work` for each element of some packs, with whether that element is itself an unexpanded pattern.
    /// Says false, and does nothing, if the packs cannot be lined up until more is known.
    pub(super) fn expand_patterns(
        &mut self,
        packs: &'a [Symbol],
        pos: Pos,
        mut work: impl FnMut(&mut Self, bool) -> Checked<()>,
    ) -> Checked<bool> {
        let mut shape: Option<SmallVec<[bool; 16]>> = None;
        for &pack in packs {
            let is_open = |sema: &Self, ty| matches!(sema.types.kind(ty), TypeKind::Expansion(_));
            let this_shape = match self.lookup(pack, pos, Want::WholePack)? {
                Some(Entity::Pack(_, elements)) => {
                    elements.iter().map(|it| matches!(it, Argument::Expansion(_))).collect()
                }
                Some(Entity::VariablePack(elements)) => {
                    elements.iter().map(|&id| is_open(self, self.variables[id].ty)).collect()
                }
                _ => fail!(self, pos, "`{}` is not a parameter pack", self.text(pack)),
            };
            match &shape {
                Some(first) if *first == this_shape => {}
                Some(first) if first.iter().chain(&this_shape).any(|&is_open| is_open) => return Ok(false),
                Some(first) => fail!(self, pos, "these packs have {} and {} elements", first.len(), this_shape.len()),
                None => shape = Some(this_shape),
            }
        }
        for (index, is_open) in shape.unwrap_or_default().into_iter().enumerate() {
            let scope = self.new_scope(ScopeKind::Expansion(packs, index as u32), self.scope);
            self.in_scope(scope, |sema| work(sema, is_open))?;
        }
        Ok(true)
    }

    /// Runs `work` for each element of packs that are known.
    pub(super) fn expand(
        &mut self,
        packs: &'a [Symbol],
        pos: Pos,
        mut work: impl FnMut(&mut Self) -> Checked<()>,
    ) -> Checked<()> {
        let is_regular = self.expand_patterns(packs, pos, |sema, _| work(sema))?;
        if is_regular { Ok(()) } else { fail!(self, pos, "the lengths of these packs are not known here") }
    }

    /// Runs `work` for each element of a list, with its expansions expanded.
    #[inline]
    pub(super) fn for_each_element(
        &mut self,
        list: syntax::Exprs<'a>,
        mut work: impl FnMut(&mut Self, &'a syntax::Expr<'a>) -> Checked<()>,
    ) -> Checked<()> {
        for &element in list {
            match element.kind {
                syntax::Kind::Expansion(pattern, packs) => {
                    self.expand(packs, element.pos, |sema| work(sema, pattern))?
                }
                _ => work(self, element)?,
            }
        }
        Ok(())
    }

    /// What a name stands for if it is a template or function parameter, looking in nothing else.
    pub(super) fn parameter_named(&self, name: Symbol, pos: Pos) -> Option<Entity<'a>> {
        self.enclosing(self.scope).find_map(|scope| match self.scopes[scope].kind {
            _ if self.scopes[scope].filter & super::scope::filter_bit(name) == 0 => None,
            ScopeKind::Template(parameters, arguments) => template_parameter(parameters, arguments, name),
            ScopeKind::Prototype(_) => self.declared_in(scope, name, pos, Want::Any),
            ScopeKind::Block => self
                .declared_in(scope, name, pos, Want::Any)
                .filter(|it| matches!(it, Entity::MemberTypedef(_) | Entity::OwnClass(_))),
            _ => None,
        })
    }

    /// The positions of the identifiers in an operand that are looked up with no qualifier.
    pub(super) fn free_names(&self, operand: &Operand) -> impl Iterator<Item = (Symbol, Pos)> + use<'_, 'a> {
        (operand.start.0..operand.end.0).map(Pos).filter_map(|pos| Some((self.free_name(pos)?, pos)))
    }

    pub(super) fn free_name(&self, pos: Pos) -> Option<Symbol> {
        let token = self.tokens[pos.index()];
        let previous = self.tokens[pos.index().saturating_sub(1)].kind;
        let is_free =
            token.kind == T::Identifier && !matches!(previous, T::Dot | T::Arrow | T::ColonColon | T::Template);
        is_free.then(|| token.symbol())
    }

    fn is_dependent_entity(&self, entity: Entity<'a>) -> bool {
        match entity {
            Entity::Type(ty) => self.types.is_dependent(ty),
            Entity::MemberTypedef(_) | Entity::OwnClass(_) => true,
            Entity::Argument(argument) => self.types.is_dependent_argument(argument),
            Entity::Pack(_, elements) => self.types.any_dependent(elements),
            Entity::Variable(id) => self.types.is_dependent(self.variables[id].ty),
            Entity::VariablePack(all) => all.iter().any(|&id| self.types.is_dependent(self.variables[id].ty)),
            _ => false,
        }
    }

    /// The operand as a pattern, if it names a parameter that is not yet known.
    #[inline]
    pub(super) fn dependent_expression(&mut self, operand: &Operand<'a>) -> Option<&'a DependentExpr<'a>> {
        if !self.is_dependent_context() {
            return None;
        }
        let is_dependent = |(name, pos)| self.parameter_named(name, pos).is_some_and(|it| self.is_dependent_entity(it));
        if self.free_names(operand).any(is_dependent) { Some(self.expression_pattern(operand)) } else { None }
    }

    fn expression_pattern(&mut self, operand: &Operand<'a>) -> &'a DependentExpr<'a> {
        let mut pieces = SmallVec::<[Piece; 16]>::new();
        for pos in (operand.start.0..operand.end.0).map(Pos) {
            let token = self.tokens[pos.index()];
            let parameter = self.free_name(pos).and_then(|name| self.parameter_named(name, pos));
            pieces.push(match (parameter, token.kind) {
                (Some(Entity::Type(ty)), _) => Piece::Argument(Argument::Type(ty)),
                (Some(Entity::Variable(id)), _) => Piece::Argument(Argument::Type(self.variables[id].ty)),
                (Some(Entity::Template(id)), _) => Piece::Argument(Argument::Template(id)),
                (Some(Entity::Argument(argument)), _) => Piece::Argument(*argument),
                (Some(Entity::Pack(_, elements)), _) => Piece::Argument(Argument::Pack(elements)),
                // Two of these may be one token, and the operand's last may be shared with the list around it.
                (_, T::Greater | T::GreaterGreater) if self.closes_arguments(pos) => continue,
                (_, T::Identifier | T::Number | T::Character | T::String) => Piece::Token(token.kind, token.payload),
                _ => Piece::Token(token.kind, 0),
            });
        }
        self.alloc(DependentExpr { pieces: self.list(&pieces), syntax: operand.expr, scope: self.scope })
    }

    fn closes_arguments(&self, pos: Pos) -> bool {
        matches!(
            self.tokens[pos.index() + 1].kind,
            T::Greater | T::GreaterGreater | T::ColonColon | T::Comma | T::CloseParen
        )
    }

    /// A value that is not yet known, as a pattern. A lone parameter can be deduced.
    pub(super) fn dependent_value(&mut self, operand: &Operand<'a>) -> Option<Argument<'a>> {
        let dependent = self.dependent_expression(operand)?;
        let mut expr = operand.expr;
        while let syntax::Kind::Parenthesized(inner) = expr.kind {
            expr = inner;
        }
        if let syntax::Kind::Name(name) = expr.kind
            && !name.is_qualified()
            && let Ok(Some(Entity::Argument(parameter))) = self.lookup(name.symbol, name.pos, Want::Any)
        {
            return Some(*parameter);
        }
        Some(Argument::Expression(dependent))
    }

    pub(super) fn written_arguments(&mut self, operands: &'a [Operand<'a>]) -> Checked<WrittenList<'a>> {
        let mut all = WrittenList::new();
        for operand in operands {
            match operand.expr.kind {
                syntax::Kind::Expansion(pattern, packs) => self.expand_argument(operand, pattern, packs, &mut all)?,
                syntax::Kind::Builtin(names::INTEGER_PACK, &[count])
                    if self.dependent_expression(operand).is_none() =>
                {
                    let count = self.integer_constant(count)?;
                    if !(0..=1 << 16).contains(&count) {
                        fail!(self, operand.start, "`__integer_pack` cannot make {count} integers");
                    }
                    all.extend((0..count as i64).map(|value| Written::Argument(Argument::Value(Type::INT, value))));
                }
                syntax::Kind::Builtin(names::INTEGER_PACK, _) => all.push(self.opaque_expansion(operand)),
                _ => all.push(with_stack(|| self.written_argument(operand))?),
            }
        }
        Ok(all)
    }

    fn opaque_expansion(&mut self, operand: &Operand<'a>) -> Written<'a> {
        let pattern = Argument::Expression(self.expression_pattern(operand));
        Written::Argument(Argument::Expansion(self.alloc(pattern)))
    }

    fn expand_argument(
        &mut self,
        whole: &Operand<'a>,
        pattern: &'a syntax::Expr<'a>,
        packs: &'a [Symbol],
        all: &mut WrittenList<'a>,
    ) -> Checked<()> {
        let pattern = Operand { expr: pattern, ..*whole };
        let is_regular = self.expand_patterns(packs, whole.expr.pos, |sema, is_open| {
            let mut written = sema.written_argument(&pattern)?;
            if is_open {
                let argument = sema.unmatched_argument(written)?;
                written = Written::Argument(Argument::Expansion(sema.alloc(argument)));
            }
            all.push(written);
            Ok(())
        })?;
        if !is_regular {
            all.push(self.opaque_expansion(whole));
        }
        Ok(())
    }

    pub(super) fn written_argument(&mut self, operand: &Operand<'a>) -> Checked<Written<'a>> {
        let mut named = None;
        match operand.expr.kind {
            syntax::Kind::Type(ty) => return Ok(Written::Argument(Argument::Type(self.type_of(ty)?))),
            syntax::Kind::Name(name) => {
                let entity = self.resolve(name, Want::Any)?;
                let argument = match (self.class_of_entity(entity), entity, name.arguments) {
                    (NameClass::TypeTemplate, Entity::Template(id), None) => Some(Argument::Template(id)),
                    (_, Entity::Argument(argument), None) => Some(*argument),
                    (NameClass::Type | NameClass::TypeTemplate | NameClass::InjectedTemplate, ..) => {
                        Some(Argument::Type(self.entity_type(entity, name)?))
                    }
                    _ => None,
                };
                if let Some(argument) = argument {
                    return Ok(Written::Argument(argument));
                }
                named = Some((entity, name));
            }
            _ => {}
        }
        if let Some(dependent) = self.dependent_value(operand) {
            return Ok(Written::Argument(dependent));
        }
        let was_unevaluated = std::mem::replace(&mut self.is_unevaluated, false);
        let value = match named {
            Some((entity, name)) => self.entity_expression(entity, name),
            None => self.check(operand.expr),
        };
        self.is_unevaluated = was_unevaluated;
        value.map(Written::Value)
    }

    /// Arguments for a template whose parameters are not known.
    pub(super) fn unmatched_arguments(&mut self, operands: &'a [Operand<'a>]) -> Checked<Arguments<'a>> {
        let written = self.written_arguments(operands)?;
        self.unmatched(&written)
    }

    pub(super) fn unmatched(&mut self, written: &[Written<'a>]) -> Checked<Arguments<'a>> {
        let arguments: ArgumentList =
            written.iter().map(|&one| self.unmatched_argument(one)).collect::<Checked<_>>()?;
        Ok(self.list(&arguments))
    }

    fn unmatched_argument(&mut self, written: Written<'a>) -> Checked<Argument<'a>> {
        match written {
            Written::Argument(argument) => Ok(argument),
            Written::Value(value) => self.value_argument(value, Type::AUTO),
        }
    }

    /// Binds written arguments to a template's parameters, with defaults for the rest. Gives `None` if an expansion
    /// of unknown length stands where one parameter is expected.
    pub(super) fn match_arguments(
        &mut self,
        template: TemplateId,
        written: &[Written<'a>],
        pos: Pos,
    ) -> Checked<Option<Arguments<'a>>> {
        let parameters = self.parameters_of(template);
        let mut bound = ArgumentList::new();
        let mut rest = written;
        for (index, parameter) in parameters.list.iter().enumerate() {
            let argument = match rest {
                _ if parameter.is_pack => self.convert_pack(parameters, &bound, std::mem::take(&mut rest), pos)?,
                [Written::Argument(Argument::Expansion(_)), ..] => return Ok(None),
                [first, others @ ..] => {
                    rest = others;
                    self.convert_argument(parameters, &bound, *first, pos)?
                }
                [] => {
                    let Some(list) = self.declaration_with_default(template, index) else {
                        fail!(self, pos, "`{}` needs more template arguments", self.text(self.templates[template].name))
                    };
                    self.default_template_argument(Parameters { list, ..parameters }, &bound, pos)?
                }
            };
            bound.push(argument);
        }
        if rest.iter().any(|extra| !matches!(extra, Written::Argument(Argument::Expansion(_)))) {
            fail!(self, pos, "`{}` has too many template arguments", self.text(self.templates[template].name));
        }
        Ok(Some(self.list(&bound)))
    }

    /// The parameters of whichever declaration of a template gives one of them a default.
    fn declaration_with_default(&self, id: TemplateId, index: usize) -> Option<&'a [TemplateParameter<'a>]> {
        let template = &self.templates[id];
        let mut declarations = template.other_parameters.iter().copied().chain([template.parameters]);
        declarations.find(|list| list.get(index).is_some_and(|it| it.default.is_some()))
    }

    /// The default for the parameter after those in `bound`.
    pub(super) fn default_template_argument(
        &mut self,
        parameters: Parameters<'a>,
        bound: &[Argument<'a>],
        pos: Pos,
    ) -> Checked<Argument<'a>> {
        let default = parameters.list[bound.len()].default.ok_or(Failed)?;
        let scope = self.template_scope(parameters.scope, parameters.list, self.list(bound));
        let written = self.substituting(scope, pos, |sema| sema.written_argument(default))?;
        self.convert_argument(parameters, bound, written, pos)
    }

    pub(super) fn convert_pack(
        &mut self,
        parameters: Parameters<'a>,
        bound: &[Argument<'a>],
        written: &[Written<'a>],
        pos: Pos,
    ) -> Checked<Argument<'a>> {
        if let (ParameterKind::Value(ty), []) = (parameters.list[bound.len()].kind, written) {
            // The type of an empty pack can still fail to substitute.
            self.value_parameter_type(parameters, bound, ty, pos)?;
        }
        let elements: ArgumentList =
            written.iter().map(|&one| self.convert_argument(parameters, bound, one, pos)).collect::<Checked<_>>()?;
        Ok(Argument::Pack(self.list(&elements)))
    }

    pub(super) fn value_parameter_type(
        &mut self,
        parameters: Parameters<'a>,
        bound: &[Argument<'a>],
        ty: &'a syntax::TypeId<'a>,
        pos: Pos,
    ) -> Checked<Type> {
        if let (BaseType::Known(known), []) = (ty.specifiers.base, ty.parts) {
            return Ok(known);
        }
        let scope = self.template_scope(parameters.scope, parameters.list, self.list(bound));
        let ty = self.substituting(scope, pos, |sema| sema.type_of(ty))?;
        Ok(self.types.decayed(ty))
    }

    /// Makes an argument fit the parameter after those in `bound`.
    pub(super) fn convert_argument(
        &mut self,
        parameters: Parameters<'a>,
        bound: &[Argument<'a>],
        written: Written<'a>,
        pos: Pos,
    ) -> Checked<Argument<'a>> {
        use Argument as A;
        let needed = match (parameters.list[bound.len()].kind, written) {
            (_, Written::Argument(argument @ (A::Expansion(_) | A::Expression(_)))) => return Ok(argument),
            (ParameterKind::Type, Written::Argument(argument @ A::Type(ty))) if !self.types.has_auto(ty) => {
                return Ok(argument);
            }
            (ParameterKind::Type, _) => "a type",
            (ParameterKind::Template(wanted), Written::Argument(A::Template(id)))
                if self.is_quiet && !self.accepts_parameters(id, wanted) =>
            {
                return Err(Failed);
            }
            (ParameterKind::Template(_), Written::Argument(argument @ (A::Template(_) | A::TemplateParameter(_)))) => {
                return Ok(argument);
            }
            (ParameterKind::Template(_), Written::Argument(A::Type(ty))) if self.template_of(ty).is_some() => {
                return self.template_of(ty).map(A::Template).ok_or(Failed);
            }
            (ParameterKind::Template(_), _) => "a template",
            (ParameterKind::Value(_), Written::Argument(A::Type(_) | A::Template(_) | A::TemplateParameter(_))) => {
                "a value"
            }
            (ParameterKind::Value(_), Written::Argument(argument @ A::ValueParameter(_))) => return Ok(argument),
            (ParameterKind::Value(ty), _) => {
                let ty = self.value_parameter_type(parameters, bound, ty, pos)?;
                let value = match written {
                    Written::Argument(argument @ (A::Value(own, _) | A::Function(own, _) | A::Variable(own, _)))
                        if own == ty =>
                    {
                        return Ok(argument);
                    }
                    Written::Argument(argument) => self.argument_expression(&argument, pos)?,
                    Written::Value(value) => value,
                };
                return self.value_argument(value, if self.types.is_dependent(ty) { Type::AUTO } else { ty });
            }
        };
        fail!(self, pos, "template argument {} must be {needed}", bound.len() + 1)
    }

    /// Whether a template takes arguments of the kinds that a template template parameter lists.
    fn accepts_parameters(&self, id: TemplateId, wanted: &[TemplateParameter<'a>]) -> bool {
        let own = self.templates[id].parameters;
        let kind_at = |list: &[TemplateParameter<'a>], index: usize| {
            list.get(index).or(list.last().filter(|last| last.is_pack)).map(|it| std::mem::discriminant(&it.kind))
        };
        (0..own.len().max(wanted.len())).all(|index| match (kind_at(own, index), kind_at(wanted, index)) {
            (Some(own), Some(wanted)) => own == wanted,
            (Some(_), None) => own[index].is_pack || self.declaration_with_default(id, index).is_some(),
            (None, _) => wanted[index].is_pack,
        })
    }

    fn value_argument(&mut self, value: Node<'a>, mut ty: Type) -> Checked<Argument<'a>> {
        if self.types.has_auto(ty) {
            ty = self.deduce_auto(ty, value, None)?.unqualified();
        }
        if ty.is_float() || self.types.is_composite(ty) {
            fail!(self, value.pos, "a template argument of type `{}` is not supported", self.show(ty));
        }
        // NVIDIA's compiler lets any integer stand for a `bool` here.
        if ty != Type::BOOL {
            self.check_narrowing(value, ty)?;
        }
        let converted = self.copy_initialize(ty, value)?;
        if let Kind::Int(integer) = converted.kind
            && ty.bits() <= 64
        {
            return Ok(Argument::Value(ty, integer.0 as i64));
        }
        self.evaluate_argument(converted, ty)
    }

    /// A class template's arguments as its instances are known by, with the pack spread out.
    pub(super) fn flattened(&self, arguments: Arguments<'a>) -> Arguments<'a> {
        match arguments {
            [Argument::Pack(elements)] => elements,
            [first @ .., Argument::Pack(elements)] => {
                self.list(&first.iter().chain(*elements).copied().collect::<ArgumentList>())
            }
            _ => arguments,
        }
    }

    /// The reverse of `flattened`.
    pub fn grouped(&self, parameters: &[TemplateParameter], flat: Arguments<'a>) -> Arguments<'a> {
        match parameters.split_last() {
            Some((last, first)) if last.is_pack && flat.len() >= first.len() => {
                let (single, pack) = flat.split_at(first.len());
                self.list(&single.iter().copied().chain([Argument::Pack(pack)]).collect::<ArgumentList>())
            }
            _ => flat,
        }
    }
}
