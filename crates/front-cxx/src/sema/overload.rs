//! Overload resolution: which functions are viable, and which is best.

use std::cmp::Ordering;

use smallvec::SmallVec;
use warpsmith_base::{Diagnostic, Span, Symbol};

use super::conversion::{Conversion, UserConversions};
use super::{Checked, Failed, Sema, fail};
use crate::entity::{Flags, Function, FunctionId};
use crate::names;
use crate::syntax::Pos;
use crate::tree::{Category, Kind, Node, Overloads, Written};
use crate::types::{Signature, Type, TypeKind};

/// How many candidates an error lists.
const CANDIDATE_NOTES: usize = 8;

/// The arguments that candidates are tried against.
#[derive(Clone, Copy)]
pub(super) struct Request<'r, 'a> {
    pub arguments: &'r [Node<'a>],
    pub object: Option<Node<'a>>,
    pub template_arguments: Option<&'r [Written<'a>]>,
    /// Whether the first argument may go through a constructor or conversion function.
    pub first_argument: UserConversions,
    pub pos: Pos,
}

impl<'r, 'a> Request<'r, 'a> {
    pub fn new(arguments: &'r [Node<'a>], pos: Pos) -> Request<'r, 'a> {
        Request { arguments, object: None, template_arguments: None, first_argument: UserConversions::Allowed, pos }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Callee {
    Function(FunctionId),
    /// A built-in operator, by its operand types.
    Builtin([Type; 2]),
}

pub(super) struct Candidate {
    pub callee: Callee,
    /// For the object, if there is one, and then for each argument.
    pub conversions: SmallVec<[Conversion; 3]>,
    /// For a conversion function: from its result to the type that is wanted.
    pub result: Option<Conversion>,
}

impl Candidate {
    pub fn function(&self) -> Option<FunctionId> {
        match self.callee {
            Callee::Function(id) => Some(id),
            Callee::Builtin(_) => None,
        }
    }
}

pub(super) type Candidates = SmallVec<[Candidate; 4]>;

#[derive(Clone, Copy)]
pub(super) enum Choice {
    None,
    Best(Callee),
    Ambiguous,
}

impl<'a> Sema<'a> {
    fn accepts_count(&self, function: FunctionId, count: usize) -> bool {
        let signature = self.signature(function);
        let has_pack = || signature.parameters.iter().any(|&ty| matches!(self.types.kind(ty), TypeKind::Expansion(_)));
        count >= usize::from(self.functions[function].required)
            && (count <= signature.parameters.len() || signature.is_variadic || has_pack())
    }

    /// Adds a function, or the instance of a template, if it is viable.
    pub(super) fn add_candidate(
        &mut self,
        candidates: &mut Candidates,
        mut function: FunctionId,
        request: &Request<'_, 'a>,
    ) {
        if !self.accepts_count(function, request.arguments.len()) {
            return;
        }
        let mut conversions = SmallVec::new();
        if let Some(object) = request.object {
            let Some(conversion) = self.object_conversion(object, function) else { return };
            conversions.push(conversion);
        }
        if self.functions[function].template_parameters.is_some() {
            match self.deduce_call(function, request.template_arguments, request.arguments, request.pos) {
                Some(instance) if self.accepts_count(instance, request.arguments.len()) => function = instance,
                _ => return,
            }
        } else if request.template_arguments.is_some() {
            return;
        }
        let parameters = self.signature(function).parameters;
        // A constructor template is never a copy constructor that takes its class by value.
        if let (names::CONSTRUCTOR, [only], Some(class)) =
            (self.functions[function].name, parameters, self.functions[function].class)
            && *only == self.classes[class].ty
        {
            return;
        }
        for (index, &argument) in request.arguments.iter().enumerate() {
            let user = if index == 0 { request.first_argument } else { UserConversions::Allowed };
            let conversion = match parameters.get(index) {
                Some(&parameter) => self.implicit_conversion(argument, parameter, user),
                None => Some(Conversion::ELLIPSIS),
            };
            let Some(conversion) = conversion else { return };
            conversions.push(conversion);
        }
        if !self.is_ignored_move(function, request.pos) {
            candidates.push(Candidate { callee: Callee::Function(function), conversions, result: None });
        }
    }

    pub(super) fn add_builtin_candidates(
        &mut self,
        candidates: &mut Candidates,
        forms: &[[Type; 2]],
        operands: &[Node<'a>],
    ) {
        let functions = candidates.len();
        // The forms are all pairs of a few types, so each conversion is worked out once.
        let mut known = SmallVec::<[(usize, Type, Option<Conversion>); 16]>::new();
        for &form in forms {
            // A function with the same parameters takes the built-in operator's place.
            let replaces =
                |id: FunctionId| self.functions[id].instance.is_none() && self.signature(id).parameters == form;
            if candidates[..functions].iter().filter_map(Candidate::function).any(replaces) {
                continue;
            }
            let convert = |(index, &operand): (usize, &Node<'a>)| {
                if let Some(&(.., conversion)) = known.iter().find(|&&(at, to, _)| at == index && to == form[index]) {
                    return conversion;
                }
                let conversion = self.implicit_conversion(operand, form[index], UserConversions::Allowed);
                known.push((index, form[index], conversion));
                conversion
            };
            if let Some(conversions) = operands.iter().enumerate().map(convert).collect() {
                candidates.push(Candidate { callee: Callee::Builtin(form), conversions, result: None });
            }
        }
    }

    pub(super) fn choose(&mut self, candidates: &[Candidate], arguments: usize) -> Choice {
        let mut best = 0;
        for index in 1..candidates.len() {
            if self.is_better(&candidates[index], &candidates[best], arguments) {
                best = index;
            }
        }
        let Some(winner) = candidates.get(best) else { return Choice::None };
        let beats_all =
            candidates.iter().all(|other| other.callee == winner.callee || self.is_better(winner, other, arguments));
        if beats_all { Choice::Best(winner.callee) } else { Choice::Ambiguous }
    }

    fn is_better(&mut self, one: &Candidate, other: &Candidate, arguments: usize) -> bool {
        let mut has_better = false;
        for (mine, theirs) in one.conversions.iter().zip(&other.conversions) {
            match self.compare_conversions(mine, theirs) {
                Ordering::Less => has_better = true,
                Ordering::Greater => return false,
                Ordering::Equal => {}
            }
        }
        if has_better {
            return true;
        }
        if let Some(order) = one.result.zip(other.result).map(|(mine, theirs)| self.compare_conversions(&mine, &theirs))
            && order.is_ne()
        {
            return order.is_lt();
        }
        match (one.callee, other.callee) {
            (Callee::Function(one), Callee::Function(other)) => self.wins_tie(one, other, Some(arguments)),
            (Callee::Builtin(_), Callee::Function(other)) => self.functions[other].instance.is_some(),
            _ => false,
        }
    }

    /// Decides between two functions that suit the arguments equally well.
    fn wins_tie(&mut self, one: FunctionId, other: FunctionId, arguments: Option<usize>) -> bool {
        let (mine, theirs) = (self.functions[one], self.functions[other]);
        match (mine.instance, theirs.instance) {
            (Some((mine, _)), Some((theirs, _))) => {
                if self.is_more_specialized(mine, theirs, arguments) {
                    return true;
                }
                if self.is_more_specialized(theirs, mine, arguments) {
                    return false;
                }
            }
            (None, None) => {}
            (mine, _) => return mine.is_none(),
        }
        // A class's own member hides one that a using-declaration brings in from a base.
        if let Some((derived, base)) = mine.class.zip(theirs.class).filter(|(derived, base)| derived != base) {
            return self.base_path(derived, base).is_some();
        }
        let rank = |function: &Function| (self.is_library(function.pos), function.flags.contains(Flags::IMPLICIT));
        let is_host_only = |id| !self.is_device_function(id);
        (is_host_only(one), rank(&mine)) < (is_host_only(other), rank(&theirs))
    }

    pub(super) fn most_specialized(&mut self, functions: &[FunctionId]) -> Option<FunctionId> {
        functions
            .iter()
            .copied()
            .find(|&one| functions.iter().all(|&other| one == other || self.wins_tie(one, other, None)))
    }

    /// The function that a call of `name` uses.
    pub(super) fn select(
        &mut self,
        name: Symbol,
        functions: &[FunctionId],
        request: &Request<'_, 'a>,
    ) -> Checked<FunctionId> {
        if let Some(function) = self.obvious_choice(functions, request) {
            return Ok(function);
        }
        let mut candidates = Candidates::new();
        functions.iter().for_each(|&function| self.add_candidate(&mut candidates, function, request));
        match self.choose(&candidates, request.arguments.len()) {
            Choice::Best(Callee::Function(function)) => Ok(function),
            Choice::Ambiguous => Err(self.report_ambiguity(name, request.arguments, &candidates, request.pos)),
            _ => Err(self.report_no_match(name, functions, request)),
        }
    }

    /// The only function there is, or the only one that takes exactly these arithmetic values.
    #[inline]
    fn obvious_choice(&self, functions: &[FunctionId], request: &Request<'_, 'a>) -> Option<FunctionId> {
        let is_plain = |id: FunctionId| {
            let Function { name, flags, template_parameters, .. } = self.functions[id];
            template_parameters.is_none() && (name == names::CONSTRUCTOR || !flags.contains(Flags::METHOD))
        };
        if request.template_arguments.is_some() {
            return None;
        }
        if let [only] = *functions
            && self.functions[only].name != names::CONSTRUCTOR
        {
            return (is_plain(only) && self.accepts_count(only, request.arguments.len())).then_some(only);
        }
        if !request.arguments.iter().all(|argument| argument.ty.is_arithmetic()) {
            return None;
        }
        let mut exact = functions.iter().copied().filter(|&id| {
            let parameters = self.signature(id).parameters;
            let fits = |(&parameter, argument): (&Type, &Node)| self.types.without_reference(parameter).is(argument.ty);
            parameters.len() >= request.arguments.len() && parameters.iter().zip(request.arguments).all(fits)
        });
        let only = exact.next().filter(|_| exact.next().is_none())?;
        let parameters = self.signature(only).parameters;
        let takes_values =
            parameters.len() == request.arguments.len() && parameters.iter().all(|ty| ty.is_arithmetic());
        (is_plain(only) && takes_values).then_some(only)
    }

    #[cold]
    pub(super) fn report_no_match(
        &mut self,
        name: Symbol,
        functions: &[FunctionId],
        request: &Request<'_, 'a>,
    ) -> Failed {
        if self.is_quiet {
            return Failed;
        }
        let object = request.object.filter(|object| !object.ty.qualifiers().is_empty());
        let object = object.map_or(String::new(), |object| format!(" on a `{}`", self.show(object.ty)));
        let message = format!(
            "no {} takes {}{object}",
            self.show_callee(name, functions.first()),
            self.show_operands(request.arguments)
        );
        self.report_candidates(message, functions, request.pos)
    }

    #[cold]
    pub(super) fn report_ambiguity(
        &mut self,
        name: Symbol,
        arguments: &[Node<'a>],
        candidates: &[Candidate],
        pos: Pos,
    ) -> Failed {
        if self.is_quiet {
            return Failed;
        }
        let functions: Vec<_> = candidates.iter().filter_map(Candidate::function).collect();
        let message = format!(
            "more than one {} suits {}",
            self.show_callee(name, functions.first()),
            self.show_operands(arguments)
        );
        self.report_candidates(message, &functions, pos)
    }

    fn show_callee(&self, name: Symbol, example: Option<&FunctionId>) -> String {
        match example.and_then(|&id| self.functions[id].class) {
            Some(class) if name == names::CONSTRUCTOR => {
                format!("constructor of `{}`", self.show(self.classes[class].ty))
            }
            _ if name == names::CONVERSION => "conversion".into(),
            _ => format!("`{}`", self.text(name)),
        }
    }

    fn report_candidates(&mut self, message: String, functions: &[FunctionId], pos: Pos) -> Failed {
        let mut diagnostic = Diagnostic::error(self.span(pos), message);
        for &id in functions.iter().take(CANDIDATE_NOTES) {
            let Function { pos, flags, .. } = self.functions[id];
            let span =
                if self.is_library(pos) || flags.contains(Flags::IMPLICIT) { Span::NONE } else { self.span(pos) };
            diagnostic = diagnostic.with_note(span, format!("a candidate is `{}`", self.show_function(id)));
        }
        self.report(diagnostic)
    }

    /// An expression with a type of its own. An overloaded name must stand for one function.
    #[inline]
    pub fn resolved(&mut self, expr: Node<'a>) -> Checked<Node<'a>> {
        if expr.ty != Type::UNRESOLVED {
            return Ok(expr);
        }
        let Kind::Overloads(set) = expr.kind else {
            let what = if matches!(expr.kind, Kind::BoundPointer(..)) { "a member function" } else { "a braced list" };
            fail!(self, expr.pos, "{what} cannot be used as a value here")
        };
        match self.addressed_function(set, None, expr.pos) {
            Some(function) => self.function_value(set, function, expr.pos),
            None => fail!(self, expr.pos, "`{}` does not name a single function here", self.show_name(set.name)),
        }
    }

    /// The function of an overload set that has the function type `wanted`, or else the only one.
    pub(super) fn addressed_function(
        &mut self,
        set: &Overloads<'a>,
        wanted: Option<Type>,
        pos: Pos,
    ) -> Option<FunctionId> {
        let wanted = wanted
            .and_then(|ty| self.types.signature(ty))
            .map(|it| self.types.function(Signature { is_noexcept: false, ..it }));
        let mut matches = SmallVec::<[FunctionId; 2]>::new();
        for &candidate in set.functions {
            let function = match self.functions[candidate].template_parameters {
                Some(_) if wanted.is_none() && set.template_arguments.is_none() => None,
                Some(_) => self.deduce_function(candidate, set.template_arguments, wanted, pos),
                None => set.template_arguments.is_none().then_some(candidate),
            };
            let function = function.filter(|&id| self.settle_result(id, pos).is_ok());
            matches.extend(function.filter(|&id| wanted.is_none_or(|ty| self.functions[id].ty == ty)));
        }
        let have_one_type = matches.iter().all(|&id| self.functions[id].ty == self.functions[matches[0]].ty);
        self.most_specialized(&matches).filter(|_| have_one_type)
    }

    /// A function as an lvalue or, after `&`, its address.
    pub(super) fn function_value(&mut self, set: &Overloads<'a>, function: FunctionId, pos: Pos) -> Checked<Node<'a>> {
        self.use_function(function, pos)?;
        let ty = self.function_type(function, pos)?;
        let flags = self.functions[function].flags;
        if flags.contains(Flags::METHOD) {
            if !set.is_address || set.object.is_some() {
                fail!(self, pos, "the member function `{}` must be called", self.show_name(set.name));
            }
            return self.method_pointer(function, pos);
        }
        if flags.contains(Flags::KERNEL) && !self.is_unevaluated {
            self.functions[function].flags |= Flags::ROOT;
        }
        let value = self.node(Kind::Function(function), ty, Category::Lvalue, pos);
        Ok(if set.is_address { self.address_of(value) } else { value })
    }
}
