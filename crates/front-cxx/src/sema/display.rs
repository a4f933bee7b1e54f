//! Types, names and functions as messages show them.

use warpsmith_base::Symbol;

use super::Sema;
use crate::entity::{FunctionId, ScopeId, ScopeKind};
use crate::names;
use crate::tree::{Kind, Node};
use crate::types::{Argument, Placeholder, Qualifiers, RefQualifier, Signature, Type, TypeKind, VectorStyle};

/// How deep inside a type its parts are still spelled out.
const SHOWN_DEPTH: usize = 6;

/// Writes types, calling template parameters what one template calls them.
#[derive(Clone, Copy)]
struct Printer<'s, 'a> {
    sema: &'s Sema<'a>,
    parameters: &'s [crate::syntax::TemplateParameter<'a>],
    depth: usize,
}

impl<'a> Sema<'a> {
    fn printer(&self) -> Printer<'_, 'a> {
        Printer { sema: self, parameters: &[], depth: 0 }
    }

    pub fn show(&self, ty: Type) -> String {
        self.printer().declaration(ty, String::new())
    }

    pub(super) fn show_arguments(&self, arguments: &[Argument<'a>]) -> String {
        format!("<{}>", self.printer().list(arguments))
    }

    pub(super) fn show_scope(&self, scope: ScopeId) -> String {
        self.printer().scope(scope).trim_end_matches("::").to_string()
    }

    pub(super) fn show_name(&self, name: Symbol) -> &str {
        self.text(name)
            .trim_start_matches('(')
            .strip_suffix(')')
            .filter(|_| name != names::OPERATOR_CALL)
            .unwrap_or(self.text(name))
    }

    pub(super) fn show_operands(&self, operands: &[Node<'a>]) -> String {
        let show = |operand: &Node<'a>| match operand.kind {
            Kind::List(_) => "{...}".to_string(),
            Kind::Overloads(set) => self.show_name(set.name).to_string(),
            _ => self.show(operand.ty),
        };
        format!("`({})`", operands.iter().map(show).collect::<Vec<_>>().join(", "))
    }

    pub(super) fn show_function_name(&self, id: FunctionId) -> String {
        let class = self.functions[id].class.map_or("", |class| self.text(self.classes[class].name));
        match self.functions[id].name {
            names::CONSTRUCTOR => class.to_string(),
            names::DESTRUCTOR => format!("~{class}"),
            names::CONVERSION => format!("operator {}", self.show(self.signature(id).result)),
            name => self.text(name).to_string(),
        }
    }

    pub fn show_function(&self, id: FunctionId) -> String {
        let function = &self.functions[id];
        let printer = Printer { parameters: function.template_parameters.unwrap_or_default(), ..self.printer() };
        let arguments = function.instance.map_or(String::new(), |(_, arguments)| self.show_arguments(arguments));
        format!(
            "{}{}{arguments}{}",
            printer.scope(function.owner),
            self.show_function_name(id),
            printer.parameter_list(self.signature(id))
        )
    }
}

impl<'a> Printer<'_, 'a> {
    fn deeper(self) -> Self {
        Printer { depth: self.depth + 1, ..self }
    }

    /// The qualifier that leads into a scope, with its `::`.
    fn scope(self, scope: ScopeId) -> String {
        let sema = self.sema;
        let mut parts = Vec::new();
        for scope in sema.enclosing(scope).take_while(|&scope| scope != ScopeId::GLOBAL) {
            parts.push(match sema.scopes[scope].kind {
                ScopeKind::Namespace { is_inline: true, .. } | ScopeKind::Template(..) => continue,
                ScopeKind::Namespace { name, .. } => sema.text(name).to_owned(),
                ScopeKind::Enum(id) => sema.text(sema.enums[id].name).to_owned(),
                ScopeKind::Class(id) if sema.classes[id].closure().is_some() => {
                    parts.push("(lambda)".to_owned());
                    break;
                }
                ScopeKind::Class(id) => {
                    let arguments =
                        sema.classes[id].instance.map_or(String::new(), |(_, all)| format!("<{}>", self.list(all)));
                    format!("{}{arguments}", sema.text(sema.classes[id].name))
                }
                _ => break,
            });
        }
        parts.iter().rev().flat_map(|part| [part, "::"]).collect()
    }

    fn parameter(self, placeholder: Placeholder) -> String {
        let name = self.parameters.get(usize::from(placeholder.index)).map(|parameter| self.sema.text(parameter.name));
        name.map_or_else(|| format!("T{}", placeholder.index + 1), str::to_string)
    }

    fn list(self, arguments: &[Argument<'a>]) -> String {
        let shown: Vec<_> =
            arguments.iter().map(|argument| self.deeper().argument(argument)).filter(|it| !it.is_empty()).collect();
        shown.join(", ")
    }

    fn argument(self, argument: &Argument<'a>) -> String {
        let sema = self.sema;
        match *argument {
            Argument::Type(ty) => self.declaration(ty, String::new()),
            Argument::Value(Type::BOOL, bits) => (bits != 0).to_string(),
            Argument::Value(ty, bits) => {
                sema.integer_type(ty).map_or(bits.into(), |it| it.wrap(bits.into())).to_string()
            }
            Argument::Function(_, id) => sema.show_function_name(id),
            Argument::Variable(_, id) => sema.text(sema.variables[id].name).to_string(),
            Argument::Template(id) => sema.text(sema.templates[id].name).to_string(),
            Argument::Pack(elements) => self.list(elements),
            Argument::ValueParameter(placeholder) | Argument::TemplateParameter(placeholder) => {
                self.parameter(placeholder)
            }
            Argument::Expression(_) => "...".into(),
            Argument::Expansion(pattern) => format!("{}...", self.argument(pattern)),
        }
    }

    fn parameter_list(self, signature: Signature<'a>) -> String {
        let mut parameters: Vec<_> =
            signature.parameters.iter().map(|&ty| self.deeper().declaration(ty, String::new())).collect();
        parameters.extend(signature.is_variadic.then(|| "...".to_string()));
        let reference = match signature.ref_qualifier {
            RefQualifier::None => "",
            RefQualifier::Lvalue => " &",
            RefQualifier::Rvalue => " &&",
        };
        format!("({}) {}", parameters.join(", "), qualifiers(signature.qualifiers)).trim_end().to_string() + reference
    }

    /// A type around the part of a declarator that has been written so far.
    fn declaration(self, ty: Type, inner: String) -> String {
        let (sema, own) = (self.sema, qualifiers(ty.qualifiers()));
        let indirect = |mark: String, target: Type| {
            let inner = format!("{mark}{own}{inner}").trim_end().to_string();
            let needs_parentheses = matches!(
                sema.types.kind(target),
                TypeKind::Array(..) | TypeKind::DependentArray(..) | TypeKind::Function(_)
            );
            self.deeper().declaration(target, if needs_parentheses { format!("({inner})") } else { inner })
        };
        let name = match sema.types.kind(ty) {
            _ if self.depth > SHOWN_DEPTH => "...".into(),
            TypeKind::Pointer(target) => return indirect("*".into(), target),
            TypeKind::Reference(target) => return indirect("&".into(), target),
            TypeKind::RvalueReference(target) => return indirect("&&".into(), target),
            TypeKind::MemberPointer { class, member } => {
                return indirect(format!("{}::*", self.declaration(class, String::new())), member);
            }
            TypeKind::Array(element, length) => {
                let length = length.map_or(String::new(), |length| length.to_string());
                return self.deeper().declaration(element.with(ty.qualifiers()), format!("{inner}[{length}]"));
            }
            TypeKind::DependentArray(element, length) => {
                return self
                    .deeper()
                    .declaration(element.with(ty.qualifiers()), format!("{inner}[{}]", self.argument(length)));
            }
            TypeKind::Function(signature) => {
                return self.deeper().declaration(signature.result, inner + &self.parameter_list(signature));
            }
            TypeKind::Expansion(pattern) => return self.declaration(pattern, inner) + "...",
            TypeKind::Basic if ty.is(Type::FLOAT16) && sema.is_opencl() => "half".into(),
            TypeKind::Basic => ty.basic().map_or("", |basic| basic.name).to_string(),
            TypeKind::Class(id) => self.scope(sema.classes[id].scope).trim_end_matches("::").to_string(),
            TypeKind::Enum(id) => self.scope(sema.enums[id].scope).trim_end_matches("::").to_string(),
            TypeKind::Parameter(placeholder) => self.parameter(placeholder),
            TypeKind::Specialization(template, arguments) => {
                format!("{}<{}>", self.argument(template), self.list(arguments))
            }
            TypeKind::Member(scope, name, _) => {
                format!("{}::{}", self.deeper().declaration(scope, String::new()), sema.text(name))
            }
            TypeKind::Decltype(_) => "decltype(...)".into(),
            TypeKind::Vector(vector) => {
                let element = self.declaration(vector.element, String::new());
                match vector.style {
                    _ if sema.is_opencl() => format!("{}{}", element.replace("unsigned ", "u"), vector.lanes),
                    VectorStyle::Extended => format!("{element} __attribute__((ext_vector_type({})))", vector.lanes),
                    VectorStyle::Gnu => format!("{element} __attribute__((vector_size({})))", vector.size()),
                }
            }
            TypeKind::DependentVector(element, ..) => format!("vector of {}", self.declaration(element, String::new())),
        };
        let separator = if inner.is_empty() || inner.starts_with('[') { "" } else { " " };
        format!("{own}{name}{separator}{inner}")
    }
}

/// Each with a space after it.
fn qualifiers(qualifiers: Qualifiers) -> String {
    let words = [
        (Qualifiers::GLOBAL_SPACE, "__global "),
        (Qualifiers::SHARED_SPACE, "__local "),
        (Qualifiers::CONSTANT_SPACE, "__constant "),
        (Qualifiers::CONST, "const "),
        (Qualifiers::VOLATILE, "volatile "),
        (Qualifiers::RESTRICT, "__restrict__ "),
    ];
    words.iter().filter(|(flag, _)| qualifiers.contains(*flag)).map(|(_, word)| *word).collect()
}
