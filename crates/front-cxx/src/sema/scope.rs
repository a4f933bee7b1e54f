//! Scopes, and the table of what each declares.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpsmith_base::Symbol;

use super::{Checked, Sema, fail};
use crate::entity::{ClassId, Entity, FunctionId, Scope, ScopeId, ScopeKind};
use crate::names::UNNAMED;
use crate::syntax::{Declarator, ParameterKind, Pos, TemplateParameter};
use crate::types::{Argument, Arguments, Placeholder, TypeKind};

const NO_BINDING: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Binding<'a> {
    pub entity: Entity<'a>,
    pub pos: Pos,
    earlier: u32,
}

/// What is known of a name, whatever the scope.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    /// Some parameter pack has this name.
    pub is_pack: bool,
    /// The library has been asked for it.
    pub is_loaded: bool,
}

pub(super) struct Bindings<'a> {
    latest: FxHashMap<(ScopeId, Symbol), u32>,
    all: Vec<Binding<'a>>,
    marks: Vec<Marks>,
}

impl<'a> Bindings<'a> {
    pub fn new(symbols: usize, expected: usize) -> Bindings<'a> {
        Bindings {
            latest: FxHashMap::with_capacity_and_hasher(expected, Default::default()),
            all: Vec::with_capacity(expected),
            marks: vec![Marks::default(); symbols + 64],
        }
    }

    #[inline]
    pub fn marks(&self, symbol: Symbol) -> Marks {
        self.marks.get(symbol.index()).copied().unwrap_or_default()
    }

    pub fn marks_mut(&mut self, symbol: Symbol) -> &mut Marks {
        if symbol.index() >= self.marks.len() {
            self.marks.resize(symbol.index() + 64, Marks::default());
        }
        &mut self.marks[symbol.index()]
    }
}

#[inline]
pub(super) fn filter_bit(symbol: Symbol) -> u64 {
    1 << (symbol.0 % 64)
}

impl<'a> Sema<'a> {
    #[inline]
    pub fn new_scope(&mut self, kind: ScopeKind<'a>, parent: ScopeId) -> ScopeId {
        let mut scope = Scope { kind, parent, filter: 0, ..self.scopes[parent] };
        match kind {
            ScopeKind::Function(function, _) => scope.function = Some(function),
            ScopeKind::Class(_) => scope.function = None,
            ScopeKind::Template(parameters, arguments) => {
                scope.filter = parameters.iter().fold(0, |bits, parameter| bits | filter_bit(parameter.name));
                scope.dependent_depth += u16::from(self.types.any_dependent(arguments));
                scope.is_templated = true;
            }
            ScopeKind::Expansion(packs, _) => {
                scope.filter = packs.iter().fold(0, |bits, &pack| bits | filter_bit(pack))
            }
            _ => {}
        }
        self.scopes.push(scope)
    }

    /// A scope in which template parameters stand for these arguments. Any beyond the last argument are not visible.
    pub(super) fn template_scope(
        &mut self,
        parent: ScopeId,
        parameters: &'a [TemplateParameter<'a>],
        arguments: Arguments<'a>,
    ) -> ScopeId {
        self.new_scope(ScopeKind::Template(parameters, arguments), parent)
    }

    /// A scope in which template parameters are unknown.
    pub fn dependent_scope(&mut self, parent: ScopeId, parameters: &'a [TemplateParameter<'a>]) -> ScopeId {
        let depth = self.scopes[parent].dependent_depth;
        let arguments: SmallVec<[Argument; 6]> =
            parameters.iter().enumerate().map(|(index, parameter)| self.placeholder(parameter, depth, index)).collect();
        self.template_scope(parent, parameters, self.list(&arguments))
    }

    pub(super) fn placeholder(&mut self, parameter: &TemplateParameter, depth: u16, index: usize) -> Argument<'a> {
        let placeholder = Placeholder { depth, index: index as u16 };
        let argument = match parameter.kind {
            ParameterKind::Type => Argument::Type(self.types.intern(TypeKind::Parameter(placeholder))),
            ParameterKind::Value(_) => Argument::ValueParameter(placeholder),
            ParameterKind::Template(_) => Argument::TemplateParameter(placeholder),
        };
        if parameter.is_pack {
            Argument::Pack(self.list(&[Argument::Expansion(self.alloc(argument))]))
        } else {
            argument
        }
    }

    /// The template scopes at the inside of `scope`, put inside `target` instead.
    pub(super) fn moved_into(&mut self, scope: ScopeId, target: ScopeId) -> ScopeId {
        let Scope { kind, parent, .. } = self.scopes[scope];
        if !matches!(kind, ScopeKind::Template(..)) {
            return target;
        }
        let parent = self.moved_into(parent, target);
        self.new_scope(kind, parent)
    }

    /// The scope that declarations made in `scope` belong to.
    pub fn owner_scope(&self, mut scope: ScopeId) -> ScopeId {
        while matches!(
            self.scopes[scope].kind,
            ScopeKind::Template(..) | ScopeKind::Expansion(..) | ScopeKind::Prototype(_)
        ) {
            scope = self.scopes[scope].parent;
        }
        scope
    }

    /// `scope` and those around it, from the inside out.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + use<'_, 'a> {
        std::iter::successors(Some(scope), |&scope| (scope != ScopeId::GLOBAL).then(|| self.scopes[scope].parent))
    }

    pub fn is_namespace(&self, scope: ScopeId) -> bool {
        matches!(self.scopes[scope].kind, ScopeKind::Namespace { .. })
    }

    pub(super) fn enclosing_namespace(&self, scope: ScopeId) -> ScopeId {
        self.enclosing(scope).find(|&scope| self.is_namespace(scope)).unwrap_or(ScopeId::GLOBAL)
    }

    pub fn class_of_scope(&self, scope: ScopeId) -> Option<ClassId> {
        match self.scopes[self.owner_scope(scope)].kind {
            ScopeKind::Class(class) => Some(class),
            _ => None,
        }
    }

    pub fn class_being_declared(&self) -> Option<ClassId> {
        self.class_of_scope(self.scope)
    }

    #[inline]
    pub fn current_function(&self) -> Option<FunctionId> {
        self.scopes[self.scope].function
    }

    #[inline]
    pub(super) fn is_dependent_context(&self) -> bool {
        self.scopes[self.scope].dependent_depth > 0
    }

    pub(super) fn bind(&mut self, scope: ScopeId, name: Symbol, pos: Pos, entity: Entity<'a>) {
        self.scopes[scope].filter |= filter_bit(name);
        let index = self.bindings.all.len() as u32;
        let earlier = self.bindings.latest.insert((scope, name), index).unwrap_or(NO_BINDING);
        self.bindings.all.push(Binding { entity, pos, earlier });
    }

    /// Everything that this very scope declares under a name, latest first.
    #[inline]
    pub(super) fn bindings(&self, scope: ScopeId, name: Symbol) -> impl Iterator<Item = &Binding<'a>> {
        let may_exist = self.scopes[scope].filter & filter_bit(name) != 0;
        let latest = if may_exist { self.bindings.latest.get(&(scope, name)).copied() } else { None };
        let at = |index: u32| self.bindings.all.get(index as usize);
        std::iter::successors(latest.and_then(at), move |binding| at(binding.earlier))
    }

    /// What a declaration at `pos` could be declaring again. The library's names and the user's are kept apart.
    pub(super) fn earlier_declarations(
        &self,
        scope: ScopeId,
        name: Symbol,
        pos: Pos,
    ) -> impl Iterator<Item = Entity<'a>> {
        let is_library = self.is_library(pos);
        let is_shared = !self.is_namespace(scope);
        self.bindings(scope, name)
            .filter(move |binding| is_shared || self.is_library(binding.pos) == is_library)
            .map(|binding| binding.entity)
    }

    /// Declares a name that nothing but a class or enumeration in the scope may already have.
    pub(super) fn bind_once(&mut self, scope: ScopeId, name: Symbol, pos: Pos, entity: Entity<'a>) -> Checked<()> {
        let clashes = |earlier: Entity| !matches!(earlier, Entity::Tag(_) | Entity::Poisoned);
        if name != UNNAMED && self.earlier_declarations(scope, name, pos).any(clashes) {
            fail!(self, pos, "`{}` is already declared in this scope", self.text(name));
        }
        self.bind(scope, name, pos, entity);
        Ok(())
    }

    /// Declares a name whose declaration has failed, so that its uses add no errors.
    pub fn poison(&mut self, name: Symbol, pos: Pos) {
        self.bind(self.owner_scope(self.scope), name, pos, Entity::Poisoned);
    }

    pub fn poison_declarator(&mut self, declarator: &Declarator) {
        if let Some(name) = declarator.name.filter(|name| !name.is_qualified()) {
            self.poison(name.symbol, name.pos);
        }
    }

    pub fn mark_pack_name(&mut self, name: Symbol) {
        self.bindings.marks_mut(name).is_pack = true;
    }

    #[inline]
    pub fn is_pack_name(&self, name: Symbol) -> bool {
        self.bindings.marks(name).is_pack
    }
}
