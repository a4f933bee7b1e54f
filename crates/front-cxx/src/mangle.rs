//! Symbols, as the Itanium C++ ABI spells them.

use std::fmt::Write;

use cranelift_entity::EntityRef;
use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind as T;

use crate::entity::{Entity, Flags, FunctionId, ScopeId, ScopeKind, TemplateId, VariableId};
use crate::names;
use crate::sema::{Sema, with_stack};
use crate::syntax::{self, Kind, Name, Operand, Qualifier};
use crate::types::{Argument, Placeholder, Qualifiers, RefQualifier, Signature, Type, TypeKind};

/// The ABI's codes for operators, in the order of their names from `OPERATOR_PLUS` on.
const OPERATORS: &[&str] = &[
    "pl", "mi", "ml", "dv", "rm", "an", "or", "eo", "co", "nt", "aS", "lt", "gt", "pL", "mI", "mL", "dV", "rM", "aN",
    "oR", "eO", "ls", "rs", "lS", "rS", "eq", "ne", "le", "ge", "aa", "oo", "pp", "mm", "cm", "pm", "pt", "cl", "ix",
    "nw", "dl", "na", "da",
];

/// Something that is written once, and later referred to by number.
#[derive(Clone, Copy, PartialEq)]
enum Substitute {
    Type(Type),
    Namespace(ScopeId),
    Template(TemplateId),
    FunctionTemplate(FunctionId),
    TemplateParameter(Placeholder),
}

struct Mangler<'s, 'a> {
    sema: &'s mut Sema<'a>,
    out: String,
    substitutes: Vec<Substitute>,
    /// Whether something has been written that another unit may use the same name for.
    is_unit_local: bool,
}

pub fn function(sema: &mut Sema, id: FunctionId) -> String {
    if sema.functions[id].flags.contains(Flags::C_LINKAGE) {
        return sema.text(sema.functions[id].name).to_string();
    }
    let mut mangler = Mangler::new(sema);
    mangler.encoding(id);
    mangler.out
}

/// Whether a function's symbol means the same function in every unit.
pub fn is_common_function(sema: &mut Sema, id: FunctionId) -> bool {
    let mut mangler = Mangler::new(sema);
    mangler.encoding(id);
    !mangler.is_unit_local
}

/// A variable's symbol, if that means the same variable in every unit. It may be a function's own.
pub fn common_variable(sema: &mut Sema, id: VariableId) -> Option<String> {
    let mut mangler = Mangler::new(sema);
    mangler.variable_name(id);
    let Mangler { sema, out, is_unit_local, .. } = mangler;
    let is_in_function = sema.scopes[sema.variables[id].scope].function.is_some();
    (!is_unit_local).then(|| if is_in_function { out } else { variable(sema, id) })
}

pub fn variable(sema: &mut Sema, id: VariableId) -> String {
    let variable = sema.variables[id];
    let owner = sema.owner_scope(variable.scope);
    let is_plain =
        owner == ScopeId::GLOBAL || variable.flags.contains(Flags::C_LINKAGE) || sema.scopes[owner].function.is_some();
    if is_plain && variable.instance.is_none() {
        return sema.text(variable.name).to_string();
    }
    let mut mangler = Mangler::new(sema);
    mangler.variable_name(id);
    mangler.out
}

fn operator_code(name: Symbol, is_unary: bool) -> Option<&'static str> {
    match name {
        names::OPERATOR_PLUS if is_unary => Some("ps"),
        names::OPERATOR_MINUS if is_unary => Some("ng"),
        names::OPERATOR_STAR if is_unary => Some("de"),
        names::OPERATOR_AMP if is_unary => Some("ad"),
        _ => OPERATORS.get(name.0.checked_sub(names::OPERATOR_PLUS.0)? as usize).copied(),
    }
}

impl<'s, 'a> Mangler<'s, 'a> {
    fn new(sema: &'s mut Sema<'a>) -> Self {
        Mangler { sema, out: "_Z".into(), substitutes: Vec::new(), is_unit_local: false }
    }

    fn push(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn source_name(&mut self, name: Symbol) {
        self.is_unit_local |= name == names::ANONYMOUS_NAMESPACE;
        let text = if name == names::ANONYMOUS_NAMESPACE { "_GLOBAL__N_1" } else { self.sema.text(name) };
        let _ = write!(self.out, "{}{text}", text.len());
    }

    /// The forms `_`, `0_`, `1_` and so on, in the given base.
    fn ordinal(&mut self, index: usize, radix: usize) {
        let digits = std::iter::successors(index.checked_sub(1), |rest| Some(rest / radix).filter(|&rest| rest > 0));
        let digits: Vec<_> = digits.filter_map(|rest| char::from_digit((rest % radix) as u32, radix as u32)).collect();
        self.out.extend(digits.iter().rev().map(char::to_ascii_uppercase).chain(['_']));
    }

    fn refer_to(&mut self, key: Substitute) -> bool {
        let Some(index) = self.substitutes.iter().position(|&known| known == key) else { return false };
        self.push("S");
        self.ordinal(index, 36);
        true
    }

    /// Writes something, or a reference to where it has been written.
    fn once(&mut self, key: Substitute, write: impl FnOnce(&mut Self)) {
        if !self.refer_to(key) {
            with_stack(|| write(self));
            self.substitutes.push(key);
        }
    }

    fn is_std(&self, scope: ScopeId) -> bool {
        let entry = &self.sema.scopes[scope];
        matches!(entry.kind, ScopeKind::Namespace { name: names::STD, .. }) && entry.parent == ScopeId::GLOBAL
    }

    /// Writes the name of something in `owner`. `rest` writes its prefix and its own part.
    fn scoped(&mut self, owner: ScopeId, signature: Option<Signature<'a>>, rest: impl FnOnce(&mut Self)) {
        let function = self.sema.enclosing(owner).find_map(|scope| self.sema.scopes[scope].function);
        if let Some(function) = function {
            self.push("Z");
            self.encoding(function);
            self.push("E");
        }
        let is_nested = owner != ScopeId::GLOBAL && !self.is_std(owner) && self.sema.scopes[owner].function.is_none();
        if !is_nested {
            return rest(self);
        }
        self.push("N");
        if let Some(signature) = signature {
            self.qualifiers(signature.qualifiers);
            self.ref_qualifier(signature.ref_qualifier);
        }
        rest(self);
        self.push("E");
    }

    fn parent_of(&self, scope: ScopeId) -> ScopeId {
        self.sema.owner_scope(self.sema.scopes[scope].parent)
    }

    fn prefix(&mut self, scope: ScopeId) {
        match self.sema.scopes[scope].kind {
            _ if scope == ScopeId::GLOBAL => {}
            _ if self.is_std(scope) => self.push("St"),
            ScopeKind::Namespace { name, .. } => self.once(Substitute::Namespace(scope), |mangler| {
                mangler.prefix(mangler.parent_of(scope));
                mangler.source_name(name);
            }),
            ScopeKind::Class(class) => self.type_prefix(self.sema.classes[class].ty),
            _ => {}
        }
    }

    fn type_prefix(&mut self, ty: Type) {
        match self.sema.types.kind(ty) {
            TypeKind::Parameter(_) | TypeKind::Decltype(_) => self.ty(ty),
            _ => self.once(Substitute::Type(ty), |mangler| mangler.named_type(ty)),
        }
    }

    /// A class, enumeration or dependent name, with its prefix but with no `N` and `E`.
    fn named_type(&mut self, ty: Type) {
        match self.sema.types.kind(ty) {
            TypeKind::Class(id) => match self.sema.classes[id].instance {
                Some((template, arguments)) => self.template_id(&Argument::Template(template), arguments),
                None => self.plain_name(self.sema.classes[id].scope, self.sema.classes[id].name),
            },
            TypeKind::Enum(id) => self.plain_name(self.sema.enums[id].scope, self.sema.enums[id].name),
            TypeKind::Specialization(template, arguments) => self.template_id(template, arguments),
            TypeKind::Member(scope, name, arguments) => {
                self.type_prefix(scope);
                self.source_name(name);
                if !arguments.is_empty() {
                    self.substitutes.push(Substitute::Type(Type::UNRESOLVED));
                    self.arguments(arguments);
                }
            }
            _ => self.ty(ty),
        }
    }

    /// The name of a class or enumeration whose members are in `scope`.
    fn plain_name(&mut self, scope: ScopeId, name: Symbol) {
        self.prefix(self.parent_of(scope));
        if name != names::UNNAMED {
            return self.source_name(name);
        }
        // The ABI numbers unnamed types within their parent. This counts the types of their function, which are alike
        // in every unit, or else numbers them within the unit.
        let scopes = &self.sema.scopes;
        let function_of = |scope: ScopeId| scopes[scopes[scope].parent].function;
        let is_type = |scope: ScopeId| matches!(scopes[scope].kind, ScopeKind::Class(_) | ScopeKind::Enum(_));
        let function = function_of(scope);
        let earlier =
            scopes.keys().take(scope.index()).filter(|&other| is_type(other) && function_of(other) == function);
        let number = if function.is_some() { earlier.count() } else { scope.index() };
        self.is_unit_local |= function.is_none();
        self.push("Ut");
        self.ordinal(number, 10);
    }

    fn template_name(&mut self, template: &Argument<'a>) {
        match *template {
            Argument::Template(id) => self.once(Substitute::Template(id), |mangler| {
                mangler.prefix(mangler.sema.owner_scope(mangler.sema.templates[id].scope));
                mangler.source_name(mangler.sema.templates[id].name);
            }),
            Argument::TemplateParameter(parameter) => {
                self.once(Substitute::TemplateParameter(parameter), |it| it.parameter(parameter))
            }
            _ => self.argument(template),
        }
    }

    fn template_id(&mut self, template: &Argument<'a>, flat: &'a [Argument<'a>]) {
        self.template_name(template);
        let parameters = if let Argument::Template(id) = *template { self.sema.templates[id].parameters } else { &[] };
        self.arguments(self.sema.grouped(parameters, flat));
    }

    fn encoding(&mut self, id: FunctionId) {
        let function = self.sema.functions[id];
        self.is_unit_local |= function.flags.contains(Flags::STATIC) && self.sema.is_namespace(function.owner);
        if function.flags.contains(Flags::C_LINKAGE) {
            return self.source_name(function.name);
        }
        let declared = function.instance.map_or(id, |(template, _)| template);
        let signature = Signature { result: self.sema.declared_result(declared), ..self.sema.signature(declared) };
        self.scoped(function.owner, Some(signature), |mangler| match function.instance {
            None => mangler.function_name(id),
            Some((template, arguments)) => {
                mangler.once(Substitute::FunctionTemplate(template), |mangler| mangler.function_name(template));
                mangler.arguments(arguments);
            }
        });
        if function.instance.is_some() && !matches!(function.name, names::CONSTRUCTOR | names::CONVERSION) {
            self.ty(signature.result);
        }
        self.parameters(signature);
    }

    fn function_name(&mut self, id: FunctionId) {
        let (function, signature) = (self.sema.functions[id], self.sema.signature(id));
        self.prefix(function.owner);
        let operands = signature.parameters.len() + usize::from(function.flags.contains(Flags::METHOD));
        match (function.name, operator_code(function.name, operands == 1)) {
            (_, Some(code)) => self.push(code),
            (names::CONSTRUCTOR, _) => self.push("C1"),
            (names::DESTRUCTOR, _) => self.push("D1"),
            (names::CONVERSION, _) => {
                self.push("cv");
                self.ty(signature.result);
            }
            (name, _) => match self.sema.text(name).strip_prefix("operator\"\"") {
                Some(suffix) => drop(write!(self.out, "li{}{suffix}", suffix.len())),
                None => self.source_name(name),
            },
        }
    }

    fn variable_name(&mut self, id: VariableId) {
        let variable = self.sema.variables[id];
        let owner = self.sema.owner_scope(variable.scope);
        self.is_unit_local |= self.sema.is_unit_local_variable(id);
        self.scoped(owner, None, |mangler| match variable.instance {
            Some(&(template, arguments)) => mangler.template_id(&Argument::Template(template), arguments),
            None => {
                mangler.prefix(owner);
                mangler.source_name(variable.name);
            }
        });
    }

    fn parameters(&mut self, signature: Signature<'a>) {
        signature.parameters.iter().for_each(|&ty| self.ty(ty));
        match (signature.is_variadic, signature.parameters) {
            (true, _) => self.push("z"),
            (false, []) => self.push("v"),
            _ => {}
        }
    }

    fn qualifiers(&mut self, qualifiers: Qualifiers) {
        self.push(match qualifiers & Qualifiers::SPACES {
            Qualifiers::GLOBAL_SPACE => "U3AS1",
            Qualifiers::SHARED_SPACE => "U3AS3",
            Qualifiers::CONSTANT_SPACE => "U3AS4",
            _ => "",
        });
        let codes = [(Qualifiers::RESTRICT, 'r'), (Qualifiers::VOLATILE, 'V'), (Qualifiers::CONST, 'K')];
        self.out.extend(codes.iter().filter(|(flag, _)| qualifiers.contains(*flag)).map(|(_, code)| code));
    }

    fn ref_qualifier(&mut self, qualifier: RefQualifier) {
        self.push(match qualifier {
            RefQualifier::None => "",
            RefQualifier::Lvalue => "R",
            RefQualifier::Rvalue => "O",
        });
    }

    fn parameter(&mut self, placeholder: Placeholder) {
        self.push("T");
        self.ordinal(placeholder.index.into(), 10);
    }

    fn ty(&mut self, ty: Type) {
        match ty.basic() {
            Some(basic) if ty.qualifiers().is_empty() => self.push(basic.mangling),
            _ => self.once(Substitute::Type(ty), |mangler| mangler.compound_type(ty)),
        }
    }

    fn compound_type(&mut self, ty: Type) {
        let (code, inner) = match self.sema.types.kind(ty) {
            TypeKind::Array(element, length) => {
                let _ = write!(self.out, "A{}", length.map_or(String::new(), |length| length.to_string()));
                ("_", element.with(ty.qualifiers()))
            }
            TypeKind::DependentArray(element, length) => {
                self.push("A");
                self.value(length);
                ("_", element.with(ty.qualifiers()))
            }
            _ if !ty.qualifiers().is_empty() => {
                self.qualifiers(ty.qualifiers());
                ("", ty.unqualified())
            }
            TypeKind::Vector(vector) => {
                let _ = write!(self.out, "Dv{}", vector.lanes);
                ("_", vector.element)
            }
            TypeKind::DependentVector(element, length, _) => {
                self.push("Dv");
                self.value(length);
                ("_", element)
            }
            TypeKind::Pointer(inner) => ("P", inner),
            TypeKind::Reference(inner) => ("R", inner),
            TypeKind::RvalueReference(inner) => ("O", inner),
            TypeKind::Expansion(inner) => ("Dp", inner),
            TypeKind::MemberPointer { class, member } => {
                self.push("M");
                self.ty(class);
                ("", member)
            }
            TypeKind::Function(signature) => return self.function_type(signature),
            TypeKind::Parameter(placeholder) => return self.parameter(placeholder),
            TypeKind::Decltype(dependent) => {
                self.push(if matches!(dependent.syntax.kind, Kind::Name(_) | Kind::Member(..)) { "Dt" } else { "DT" });
                self.expression(dependent.syntax, dependent.scope);
                return self.push("E");
            }
            TypeKind::Member(..) => {
                self.push("N");
                self.named_type(ty);
                return self.push("E");
            }
            kind => {
                let owner = match kind {
                    TypeKind::Class(id) => self.parent_of(self.sema.classes[id].scope),
                    TypeKind::Enum(id) => self.parent_of(self.sema.enums[id].scope),
                    TypeKind::Specialization(&Argument::Template(id), _) => {
                        self.sema.owner_scope(self.sema.templates[id].scope)
                    }
                    _ => ScopeId::GLOBAL,
                };
                return self.scoped(owner, None, |mangler| mangler.named_type(ty));
            }
        };
        self.push(code);
        self.ty(inner);
    }

    fn function_type(&mut self, signature: Signature<'a>) {
        self.qualifiers(signature.qualifiers);
        self.push(if signature.is_noexcept { "DoF" } else { "F" });
        self.ty(signature.result);
        self.parameters(signature);
        self.ref_qualifier(signature.ref_qualifier);
        self.push("E");
    }

    fn arguments(&mut self, arguments: &[Argument<'a>]) {
        self.push("I");
        arguments.iter().for_each(|argument| self.argument(argument));
        self.push("E");
    }

    fn argument(&mut self, argument: &Argument<'a>) {
        match *argument {
            Argument::Type(ty) => self.ty(ty),
            Argument::Expansion(&Argument::Type(pattern)) => {
                let ty = self.sema.types.intern(TypeKind::Expansion(pattern));
                self.ty(ty);
            }
            Argument::Template(id) if !self.refer_to(Substitute::Template(id)) => {
                self.scoped(self.sema.owner_scope(self.sema.templates[id].scope), None, |mangler| {
                    mangler.template_name(argument)
                });
            }
            Argument::Template(_) => {}
            Argument::TemplateParameter(_) => self.template_name(argument),
            Argument::Pack(elements) => {
                self.push("J");
                elements.iter().for_each(|element| self.argument(element));
                self.push("E");
            }
            Argument::Value(..) => self.value(argument),
            Argument::Function(ty, _) | Argument::Variable(ty, _) if self.sema.types.is_reference(ty) => {
                self.value(argument)
            }
            _ => {
                self.push("X");
                self.value(argument);
                self.push("E");
            }
        }
    }

    /// A template argument as an expression.
    fn value(&mut self, argument: &Argument<'a>) {
        match *argument {
            Argument::Value(ty, bits) => {
                self.push("L");
                self.ty(ty);
                let value = self.sema.integer_type(ty).map_or(bits.into(), |integer| integer.wrap(bits.into()));
                let _ = write!(self.out, "{}{}E", if value < 0 { "n" } else { "" }, value.unsigned_abs());
            }
            Argument::Function(ty, _) | Argument::Variable(ty, _) => {
                self.push(if self.sema.types.is_reference(ty) { "L_Z" } else { "adL_Z" });
                match *argument {
                    Argument::Function(_, id) => self.encoding(id),
                    Argument::Variable(_, id) => self.variable_name(id),
                    _ => {}
                }
                self.push("E");
            }
            Argument::ValueParameter(placeholder) => self.parameter(placeholder),
            Argument::Expression(dependent) => self.expression(dependent.syntax, dependent.scope),
            Argument::Expansion(pattern) => {
                self.push("sp");
                self.value(pattern);
            }
            _ => self.argument(argument),
        }
    }

    /// The common forms of a dependent expression. Others get a vendor's code that is unique within the program.
    fn expression(&mut self, expr: &'a syntax::Expr<'a>, scope: ScopeId) {
        let code = |operator, is_unary| names::of_operator(operator).and_then(|name| operator_code(name, is_unary));
        let (code, operands): (_, &[&syntax::Expr]) = match expr.kind {
            Kind::Parenthesized(inner) => (Some(""), &[inner]),
            Kind::Prefix(operator, operand) => (code(operator, true), &[operand]),
            Kind::Binary(operator, left, right) => (code(operator, false), &[left, right]),
            Kind::Conditional(operands) => (Some("qu"), operands),
            Kind::Query(T::Sizeof, operand) => {
                (Some(if matches!(operand.kind, Kind::Type(_)) { "st" } else { "sz" }), &[operand])
            }
            Kind::Name(name) if self.dependent_name(name, scope) => return,
            Kind::Literal | Kind::Type(_) | Kind::Name(_) => match self.sema.pattern_of(expr, scope) {
                Some(argument) if !matches!(argument, Argument::Expression(_)) => return self.value(&argument),
                _ => (None, &[]),
            },
            _ => (None, &[]),
        };
        match code {
            Some(code) => {
                self.push(code);
                operands.iter().for_each(|operand| with_stack(|| self.expression(operand, scope)));
            }
            None => drop(write!(self.out, "u4exprLj{}EE", expr.pos.0)),
        }
    }

    /// Writes `Scope::name` if its scope is dependent, and says whether it is.
    fn dependent_name(&mut self, name: &'a Name<'a>, scope: ScopeId) -> bool {
        let (Qualifier::Name(_), Some(Entity::Dependent(outer))) = (name.qualifier, self.sema.entity_in(name, scope))
        else {
            return false;
        };
        self.push("sr");
        self.ty(outer);
        self.source_name(name.symbol);
        if let Some(operands) = name.arguments {
            let patterns =
                operands.iter().filter_map(|operand: &Operand<'a>| self.sema.pattern_of(operand.expr, scope));
            let arguments: Vec<_> = patterns.collect();
            self.arguments(&arguments);
        }
        true
    }
}
