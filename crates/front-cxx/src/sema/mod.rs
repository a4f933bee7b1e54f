//! Semantic analysis: gives syntax its meaning, as entities and typed trees.
//!
//! Nothing here works on a dependent expression. A template's signature is turned into patterns for deduction, and
//! everything else waits until the arguments are known, when the same syntax is checked in a scope that binds them.

mod access;
mod alignment;
mod allocation;
mod associated;
pub(crate) mod atomic;
mod body;
mod builtin;
mod call;
mod capture;
mod cast;
mod class;
mod class_template;
mod conditional;
mod conversion;
mod deduce;
mod dependent_base;
mod designator;
mod display;
mod enumeration;
mod expression;
mod function;
mod generic_capture;
mod guide;
mod inherited_constructor;
mod initialize;
mod lambda;
mod layout;
mod library;
mod list;
mod literal;
mod lookup;
mod member;
mod namespace;
mod node;
mod opencl;
mod operator;
mod ordering;
mod overload;
mod overloaded_operator;
mod packing;
mod polymorphism;
mod scope;
mod special;
mod statement;
mod structured_binding;
mod template;
mod traits;
mod type_syntax;
mod unit;
mod variable;
mod vector;
mod vector_operator;

use bumpalo::Bump;
use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use warpsmith_base::{Diagnostic, Diagnostics, Interner, SourceMap, Span, Symbol, limits};
use warpsmith_preprocess::{Output, Token, TokenFlags};

use crate::Dialect;
use crate::constant::Statics;
use crate::entity::*;
use crate::names::UNNAMED;
use crate::options::Options;
use crate::syntax::{Attribute, Pos};
use crate::tree::Statement;
use crate::types::{Arguments, Type, Types};

/// More tokens than this are seldom declarations.
const MOST_TOKENS_FORESEEN: usize = 1 << 18;

pub use class::ClassHead;
pub use enumeration::{EnumHead, Enumerators};
pub use function::{Declared, FunctionTail};
pub use layout::POINTER_SIZE;
pub use library::IrBuiltin;
pub use lookup::NameClass;
pub use polymorphism::Table;

/// How many instantiations an error lists.
const INSTANTIATION_NOTES: usize = 6;
/// How deep a tree may be. A chain of `+` is as deep as it is long.
pub const TREE_DEPTH: usize = 64 * limits::NESTING;

/// An error has been reported, or a substitution has quietly failed.
#[derive(Clone, Copy, Debug)]
pub struct Failed;

pub type Checked<T> = Result<T, Failed>;

/// Returns with an error. The message is not built where failure is quiet.
macro_rules! fail {
    ($sema:expr, $pos:expr, $($message:tt)+) => {{
        if !$sema.is_quiet {
            let (pos, message) = ($pos, format!($($message)+));
            $sema.error(pos, message);
        }
        return Err($crate::sema::Failed);
    }};
}
pub(crate) use fail;

/// Runs `work` with enough stack for several more levels of any recursion here, and a plain walk of the deepest type.
pub fn with_stack<R>(work: impl FnOnce() -> R) -> R {
    const SPARE: usize = if cfg!(debug_assertions) { 3 << 19 } else { 1 << 20 };
    stacker::maybe_grow(SPARE, 8 << 20, work)
}

/// Something that is checked away from the place that needs it.
#[derive(Clone, Copy)]
pub enum Task {
    Class(ClassId),
    Function(FunctionId),
    Variable(VariableId),
    Other,
}

pub struct Sema<'a> {
    pub arena: &'a Bump,
    pub options: &'a Options,
    pub sources: &'a mut SourceMap,
    pub diagnostics: &'a mut Diagnostics,
    pub interner: Interner,
    /// The user's tokens, then those of library declarations as they are needed.
    pub tokens: Vec<Token>,
    pub library_start: Pos,

    pub types: Types<'a>,
    pub scopes: PrimaryMap<ScopeId, Scope<'a>>,
    pub classes: PrimaryMap<ClassId, Class<'a>>,
    pub enums: PrimaryMap<EnumId, Enum>,
    pub fields: PrimaryMap<FieldId, Field<'a>>,
    pub functions: PrimaryMap<FunctionId, Function<'a>>,
    pub variables: PrimaryMap<VariableId, Variable<'a>>,
    pub templates: PrimaryMap<TemplateId, Template<'a>>,
    bindings: scope::Bindings<'a>,
    library: library::Library,
    instances: FxHashMap<(TemplateId, Arguments<'a>), Entity<'a>>,
    function_instances: FxHashMap<(FunctionId, Arguments<'a>), FunctionId>,
    pub statics: Statics<'a>,

    pub scope: ScopeId,
    /// Whether an error is only a failed substitution.
    pub is_quiet: bool,
    /// Whether the expression being checked is an operand of `sizeof`, `decltype` or their like.
    is_unevaluated: bool,
    /// Whether an initialisation is tried only to rank a candidate, which narrowing does not affect.
    is_ranking: bool,
    /// The open tasks, with the place that needed each.
    tasks: Vec<(Task, Pos)>,
    instantiation_depth: usize,
    substitutions: usize,
    /// The depth of the innermost task, and the count of substitutions when the latest began directly under one.
    task_depth: usize,
    outer_substitution: usize,
    /// Set once a limit on instantiation is passed, after which nothing more is instantiated.
    pub has_run_away: bool,
    expression_depth: usize,
    /// The member types that are not public, by their class.
    restricted_types: FxHashMap<(ScopeId, Symbol), Flags>,
    /// The function template whose signature is being substituted into, which may be a friend.
    substituted_function: Option<FunctionId>,
    /// Each `#pragma pack`, in order, with the limit that holds after it.
    packings: Vec<(Pos, Option<u32>)>,
    has_aligned_typedefs: bool,
    /// Functions of the main file whose bodies are checked once their declaration ends.
    pending_bodies: Vec<FunctionId>,
    pub spare_statements: Vec<Vec<Statement<'a>>>,
    /// The result types of functions as they were declared, where an `auto` in them has since been replaced.
    deduced_results: FxHashMap<FunctionId, Type>,
    /// The attributes of functions' later declarations, with the template parameters as each of those names them.
    later_attributes: FxHashMap<FunctionId, Vec<(Attribute<'a>, template::Parameters<'a>)>>,
    /// Whether any class so far needs its objects destroyed.
    pub has_destructors: bool,
    pub forbids_contraction: bool,
    /// Each `delete` that finds its operator through the object's table, with the class that it names.
    virtual_deletions: Vec<(ClassId, Pos)>,
    /// What each name that an OpenCL program has not declared stands for.
    opencl_names: FxHashMap<Symbol, Option<Entity<'a>>>,
}

impl<'a> Sema<'a> {
    pub fn new(
        arena: &'a Bump,
        options: &'a Options,
        preprocessed: Output,
        interner: Interner,
        sources: &'a mut SourceMap,
        diagnostics: &'a mut Diagnostics,
    ) -> Sema<'a> {
        let Output { mut tokens, builtin_headers, forbids_contraction, has_packing } = preprocessed;
        tokens.reserve(512);
        // Tables start near the size that headers fill them to, so that they seldom move.
        let one_in = |ratio: usize, fewest: usize| (tokens.len().min(MOST_TOKENS_FORESEEN) / ratio).max(fewest);
        let mut scopes = PrimaryMap::with_capacity(one_in(28, 128));
        scopes.push(Scope {
            kind: ScopeKind::Namespace { name: UNNAMED, is_inline: false },
            parent: ScopeId::GLOBAL,
            filter: 0,
            function: None,
            dependent_depth: 0,
            is_templated: false,
        });
        let mut sema = Sema {
            arena,
            options,
            sources,
            diagnostics,
            bindings: scope::Bindings::new(interner.count(), one_in(36, 112)),
            interner,
            library_start: Pos::ANYWHERE,
            types: Types::new(one_in(80, 56)),
            scopes,
            classes: PrimaryMap::with_capacity(one_in(320, 4)),
            enums: PrimaryMap::new(),
            fields: PrimaryMap::new(),
            functions: PrimaryMap::with_capacity(one_in(80, 32)),
            variables: PrimaryMap::with_capacity(96),
            templates: PrimaryMap::with_capacity(one_in(112, 4)),
            tokens,
            library: library::Library::new(builtin_headers, options.dialect),
            instances: FxHashMap::default(),
            function_instances: FxHashMap::default(),
            statics: Statics::default(),
            scope: ScopeId::GLOBAL,
            is_quiet: false,
            is_unevaluated: false,
            is_ranking: false,
            tasks: Vec::new(),
            instantiation_depth: 0,
            substitutions: 0,
            task_depth: 0,
            outer_substitution: 0,
            has_run_away: false,
            expression_depth: 0,
            packings: Vec::new(),
            has_aligned_typedefs: false,
            restricted_types: FxHashMap::default(),
            substituted_function: None,
            pending_bodies: Vec::new(),
            spare_statements: Vec::new(),
            deduced_results: FxHashMap::default(),
            later_attributes: FxHashMap::default(),
            has_destructors: false,
            forbids_contraction,
            virtual_deletions: Vec::new(),
            opencl_names: FxHashMap::default(),
        };
        if has_packing {
            sema.read_packings();
        }
        sema
    }

    #[inline]
    pub fn alloc<V>(&self, value: V) -> &'a V {
        self.arena.alloc(value)
    }

    #[inline]
    pub fn list<V: Copy>(&self, values: &[V]) -> &'a [V] {
        match values {
            [] => &[],
            [one] => std::slice::from_ref(self.arena.alloc(*one)),
            _ => self.arena.alloc_slice_copy(values),
        }
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        self.interner.text(symbol)
    }

    pub fn span(&self, pos: Pos) -> Span {
        self.tokens.get(pos.index()).map_or(Span::NONE, |token| token.span)
    }

    #[inline]
    pub fn is_opencl(&self) -> bool {
        self.options.dialect == Dialect::OpenCl
    }

    /// Whether the code here follows OpenCL C's rules. The library is C++ in every dialect.
    #[inline]
    pub fn is_c(&self, pos: Pos) -> bool {
        self.is_opencl() && !self.is_library(pos)
    }

    pub fn is_library(&self, pos: Pos) -> bool {
        pos >= self.library_start
    }

    /// Library code has no position, so that once it is inlined it takes that of the user's call.
    pub fn span_for_user(&self, pos: Pos) -> Span {
        if self.is_library(pos) { Span::NONE } else { self.span(pos) }
    }

    fn is_in_main_file(&self, pos: Pos) -> bool {
        !self.is_library(pos) && self.tokens[pos.index()].flags.has(TokenFlags::MAIN_FILE)
    }

    #[cold]
    pub fn error(&mut self, pos: Pos, message: String) -> Failed {
        self.report(Diagnostic::error(self.span(pos), message))
    }

    /// Records a diagnostic with the chain of instantiations that led to it.
    #[cold]
    pub fn report(&mut self, mut diagnostic: Diagnostic) -> Failed {
        if self.is_quiet {
            return Failed;
        }
        let mut chain: Vec<_> = self.tasks.iter().rev().copied().collect();
        if let Some(&(Task::Function(outermost), _)) = chain.last() {
            let mut user = self.functions[outermost].first_use.and_then(|(_, user)| user);
            while let Some(function) = user.filter(|_| chain.len() < 2 * INSTANTIATION_NOTES) {
                let Some((pos, next)) = self.functions[function].first_use else { break };
                chain.push((Task::Function(function), pos));
                user = next;
            }
        }
        let notes = chain.into_iter().filter_map(|(task, pos)| Some((self.span(pos), self.describe_task(task)?)));
        let notes: Vec<_> = notes.take(INSTANTIATION_NOTES).collect();
        diagnostic.notes.extend(notes);
        self.diagnostics.push(diagnostic);
        Failed
    }

    fn describe_task(&self, task: Task) -> Option<String> {
        let is_templated = |scope: ScopeId| self.scopes[scope].is_templated;
        let name = match task {
            Task::Class(id) if is_templated(self.classes[id].scope) => self.show(self.classes[id].ty),
            Task::Function(id) if is_templated(self.functions[id].scope) || self.is_library(self.functions[id].pos) => {
                self.show_function(id)
            }
            Task::Variable(id) if is_templated(self.variables[id].scope) => self.text(self.variables[id].name).into(),
            _ => return None,
        };
        Some(format!("in `{name}`, which is needed here"))
    }

    #[inline]
    fn in_scope<R>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Tries something whose failure is no error.
    #[inline]
    pub fn quietly<R>(&mut self, work: impl FnOnce(&mut Self) -> Checked<R>) -> Option<R> {
        let was_quiet = std::mem::replace(&mut self.is_quiet, true);
        let result = work(self);
        self.is_quiet = was_quiet;
        result.ok()
    }

    /// Whether an expression is only being tested. What is tolerated elsewhere must fail here, as it chooses an overload.
    fn is_probing(&self) -> bool {
        self.is_quiet && self.is_unevaluated
    }

    fn unevaluated<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let was_unevaluated = std::mem::replace(&mut self.is_unevaluated, true);
        let result = work(self);
        self.is_unevaluated = was_unevaluated;
        result
    }

    /// Checks a template's syntax in a scope that binds its parameters. Errors stay as loud or quiet as they were.
    fn substituting<R>(&mut self, scope: ScopeId, pos: Pos, work: impl FnOnce(&mut Self) -> Checked<R>) -> Checked<R> {
        if self.has_run_away {
            return Err(Failed);
        }
        if self.instantiation_depth >= limits::INSTANTIATION_DEPTH {
            return Err(self.run_away(pos));
        }
        if self.instantiation_depth <= self.task_depth {
            self.outer_substitution = self.substitutions;
        }
        if self.substitutions >= limits::SUBSTITUTIONS
            || self.substitutions - self.outer_substitution >= limits::INNER_SUBSTITUTIONS
        {
            return Err(self.stop_substituting(pos));
        }
        self.substitutions += 1;
        self.instantiation_depth += 1;
        let result = if self.instantiation_depth.is_multiple_of(4) {
            with_stack(|| self.in_scope(scope, work))
        } else {
            self.in_scope(scope, work)
        };
        self.instantiation_depth -= 1;
        result
    }

    #[cold]
    pub fn run_away(&mut self, pos: Pos) -> Failed {
        self.stop_instantiating(
            pos,
            format!("templates or lambdas are instantiated more than {} deep", limits::INSTANTIATION_DEPTH),
        )
    }

    #[cold]
    fn stop_substituting(&mut self, pos: Pos) -> Failed {
        let cause = match self.substitutions >= limits::SUBSTITUTIONS {
            true => format!("templates take more than {} substitutions", limits::SUBSTITUTIONS),
            false => format!("one substitution takes more than {} others", limits::INNER_SUBSTITUTIONS),
        };
        self.stop_instantiating(pos, cause)
    }

    /// Comes before a class or function is made from a template.
    fn limit_instances(&mut self, pos: Pos) -> Checked<()> {
        if self.instances.len() + self.function_instances.len() < limits::INSTANCES {
            return Ok(());
        }
        let cause = format!("templates make more than {} types and functions", limits::INSTANCES);
        Err(if self.has_run_away { Failed } else { self.stop_instantiating(pos, cause) })
    }

    /// Passing a limit on instantiation is an error even in a substitution.
    #[cold]
    fn stop_instantiating(&mut self, pos: Pos, cause: String) -> Failed {
        self.has_run_away = true;
        let was_quiet = std::mem::replace(&mut self.is_quiet, false);
        self.error(pos, cause);
        self.is_quiet = was_quiet;
        Failed
    }

    /// Refuses a type with so many others inside one another that walking it could exhaust the stack.
    #[inline]
    fn limit_depth(&mut self, ty: Type, pos: Pos) -> Checked<()> {
        if self.types.depth(ty) > limits::NESTING {
            fail!(self, pos, "this type is nested more than {} deep", limits::NESTING);
        }
        Ok(())
    }

    /// Checks something apart from the place at `pos` that needs it. Its errors are real ones.
    fn run_task<R>(
        &mut self,
        task: Task,
        scope: ScopeId,
        pos: Pos,
        work: impl FnOnce(&mut Self) -> Checked<R>,
    ) -> Checked<R> {
        let outer = (self.is_quiet, self.is_unevaluated, self.task_depth);
        (self.is_quiet, self.is_unevaluated, self.task_depth) = (false, false, self.instantiation_depth + 1);
        self.tasks.push((task, pos));
        let result = self.substituting(scope, pos, work);
        self.tasks.pop();
        (self.is_quiet, self.is_unevaluated, self.task_depth) = outer;
        result
    }
}
