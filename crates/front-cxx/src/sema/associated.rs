//! Argument-dependent lookup.

use smallvec::SmallVec;
use warpsmith_base::Symbol;

use super::Sema;
use super::lookup::Namespaces;
use crate::entity::{ClassId, Entity, FunctionId, ScopeId, ScopeKind};
use crate::syntax::Pos;
use crate::tree::{Kind, Node};
use crate::types::{Argument, Type, TypeKind};

/// Where the types of some arguments lead.
#[derive(Default)]
struct Associated {
    namespaces: Namespaces,
    classes: SmallVec<[ClassId; 8]>,
    /// The classes whose template arguments have been followed.
    expanded: SmallVec<[ClassId; 8]>,
}

impl<'a> Sema<'a> {
    /// Adds the functions that argument-dependent lookup finds.
    pub(super) fn add_associated_functions(
        &mut self,
        name: Symbol,
        pos: Pos,
        arguments: &[Node<'a>],
        functions: &mut SmallVec<[FunctionId; 16]>,
    ) {
        let mut associated = Associated::default();
        for argument in arguments {
            match argument.kind {
                Kind::Overloads(set) => {
                    set.functions.iter().for_each(|&id| self.associate(self.functions[id].ty, pos, &mut associated))
                }
                _ => self.associate(argument.ty, pos, &mut associated),
            }
        }
        // A template's calls see what is declared anywhere, since its point of instantiation may be the very end.
        let from = if self.scopes[self.scope].is_templated { Pos::ANYWHERE } else { pos };
        let mut add = |function: FunctionId| {
            if !functions.contains(&function) {
                functions.push(function);
            }
        };
        if !associated.namespaces.is_empty() {
            self.load_library(name);
        }
        associated.classes.iter().for_each(|&class| self.load_friends(class, name));
        for &namespace in &associated.namespaces {
            for binding in self.bindings(namespace, name).filter(|binding| self.is_visible(binding, from)) {
                if let Entity::Functions(some) = binding.entity {
                    some.iter().copied().for_each(&mut add);
                }
            }
        }
        for extra in associated.classes.iter().filter_map(|&class| self.classes[class].extra.as_ref()) {
            extra.hidden_friends.iter().copied().filter(|&id| self.functions[id].name == name).for_each(&mut add);
        }
    }

    fn associate(&mut self, ty: Type, pos: Pos, all: &mut Associated) {
        match self.types.kind(ty) {
            TypeKind::Pointer(inner)
            | TypeKind::Reference(inner)
            | TypeKind::RvalueReference(inner)
            | TypeKind::Array(inner, _) => {
                self.associate(inner, pos, all);
            }
            TypeKind::Function(signature) => {
                signature.parameters.iter().chain([&signature.result]).for_each(|&part| self.associate(part, pos, all));
            }
            TypeKind::MemberPointer { class, member } => {
                [class, member].iter().for_each(|&part| self.associate(part, pos, all))
            }
            TypeKind::Enum(id) => self.associate_surroundings(self.enums[id].scope, all),
            TypeKind::Class(class) if !all.expanded.contains(&class) => {
                all.expanded.push(class);
                // A failure to instantiate the class has been reported, and leaves it with no bases or friends.
                let _ = self.try_to_complete(class, pos);
                self.associate_class(class, all);
                for argument in self.classes[class].instance.map_or(&[][..], |(_, arguments)| arguments) {
                    match *argument {
                        Argument::Type(ty) => super::with_stack(|| self.associate(ty, pos, all)),
                        Argument::Template(id) => self.associate_namespace(self.templates[id].scope, all),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    fn associate_class(&self, class: ClassId, all: &mut Associated) {
        if !all.classes.contains(&class) {
            all.classes.push(class);
        }
        self.associate_surroundings(self.classes[class].scope, all);
        self.known_bases(class).iter().for_each(|base| self.associate_class(base.class, all));
    }

    fn associate_surroundings(&self, scope: ScopeId, all: &mut Associated) {
        all.classes.extend(self.class_of_scope(self.scopes[scope].parent));
        self.associate_namespace(scope, all);
    }

    fn associate_namespace(&self, scope: ScopeId, all: &mut Associated) {
        let mut namespace = self.enclosing_namespace(scope);
        while matches!(self.scopes[namespace].kind, ScopeKind::Namespace { is_inline: true, .. }) {
            namespace = self.scopes[namespace].parent;
        }
        if !all.namespaces.contains(&namespace) {
            all.namespaces.extend(self.inline_set(namespace));
        }
    }
}
