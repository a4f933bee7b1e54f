//! Declares the built-in names, each when it is first looked up: the front end's own, the IR's and the library's.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use warpsmith_base::{Symbol, Text};
use warpsmith_devlib::Declaration;
use warpsmith_ir as ir;
use warpsmith_ir::builtins::{self, CType};
use warpsmith_ir::{Intrinsic, Shape};

use super::atomic::AtomicName;
use super::lookup::Want;
use super::{Checked, Sema, Task, fail};
use crate::entity::{Class, ClassId, Definition, Entity, Flags, FunctionId, ScopeId};
use crate::names;
use crate::options::Dialect;
use crate::parse::Parser;
use crate::syntax::{Name, Pos};
use crate::types::{Qualifiers, Signature, Type, Vector, VectorStyle};

pub type IrBuiltin = &'static builtins::Builtin;

/// In place of a header: the declarations that HIP has instead of CUDA's of the same names.
const HIP_REPLACEMENTS: &str = "HIP's own";

pub(super) struct Library {
    /// The built-in headers that the program includes. `None` where the library itself is compiled.
    headers: Option<Vec<String>>,
    /// Those of them that only remove something.
    removals: Vec<String>,
    /// The declarations that have been read.
    loaded: FxHashSet<u32>,
    /// The using-declarations of names that have not been looked up yet: each name, with its scope and place.
    deferred_uses: Vec<(Symbol, ScopeId, Pos)>,
}

impl Library {
    fn offers(&self, declaration: &Declaration) -> bool {
        let is_included =
            |header| self.headers.as_ref().is_none_or(|all| all.iter().any(|included| included == header));
        declaration.header.is_none_or(is_included)
    }

    fn is_removed_by(&self, header: &str) -> bool {
        self.removals.iter().any(|included| included == header)
    }

    fn text_of(&self, declaration: &Declaration) -> &'static str {
        let mut reduced = warpsmith_devlib::REDUCED_CLASSES.iter();
        reduced
            .find(|class| class.id == declaration.id && self.is_removed_by(class.header))
            .map_or(declaration.text, |class| class.text)
    }

    pub fn new(mut headers: Vec<String>, dialect: Dialect) -> Library {
        let implied: &[&str] = match dialect {
            Dialect::Cuda => &[],
            Dialect::Hip => &[HIP_REPLACEMENTS, "clang", "hip/hip_runtime.h", "cuda_fp16.h", "stdint.h", "math.h"],
            Dialect::OpenCl => &["clang", "opencl-c.h"],
        };
        headers.extend(implied.iter().map(|&header| header.to_owned()));
        let removals = headers.iter().filter(|header| warpsmith_devlib::is_removal(header)).cloned().collect();
        Library { headers: Some(headers), removals, loaded: FxHashSet::default(), deferred_uses: Vec::new() }
    }
}

/// What the pointer parameters of the IR's operations point to, so that any pointer converts to them.
fn any_object() -> Type {
    Type::VOID.with(Qualifiers::CONST | Qualifiers::VOLATILE)
}

impl<'a> Sema<'a> {
    /// Says that the user's tokens are all there, and that any more are the library's.
    pub fn begin_library(&mut self) {
        self.library_start = Pos(self.tokens.len() as u32);
    }

    #[inline]
    pub(super) fn load_library(&mut self, name: Symbol) {
        if !self.bindings.marks(name).is_loaded {
            self.load_name(name);
        }
    }

    fn load_name(&mut self, name: Symbol) {
        self.bindings.marks_mut(name).is_loaded = true;
        if names::is_builtin(name) {
            let entity = match name {
                names::INT128 => Entity::Type(Type::INT128),
                names::UINT128 => Entity::Type(Type::UNSIGNED_INT128),
                names::VA_LIST => Entity::Type(self.types.pointer(Type::CHAR)),
                _ => Entity::Builtin(name),
            };
            self.bind(ScopeId::GLOBAL, name, self.library_start, entity);
        }
        let declarations = warpsmith_devlib::declarations(self.text(name));
        let is_replacement = |declaration: &Declaration| declaration.header == Some(HIP_REPLACEMENTS);
        let is_replaced = self.options.dialect == Dialect::Hip && declarations.iter().any(is_replacement);
        if let Some(builtin) = builtins::lookup(self.text(name)).filter(|_| !is_replaced) {
            self.declare_ir_builtin(name, builtin);
        } else if declarations.is_empty() && self.text(name).starts_with("__") {
            self.declare_rare_builtin(name);
        }
        if declarations.is_empty() && self.bindings(ScopeId::GLOBAL, name).next().is_none() {
            self.declare_synonym(name);
        }
        for declaration in declarations {
            let is_offered = is_replacement(declaration) == is_replaced && self.library.offers(declaration);
            if is_offered && self.library.loaded.insert(declaration.id) {
                // An error here has been reported, and leaves the name undeclared.
                let _ = self.read_declaration(declaration);
            }
        }
        while let Some(index) = self.library.deferred_uses.iter().position(|deferred| deferred.0 == name) {
            let (_, scope, pos) = self.library.deferred_uses.swap_remove(index);
            if let Some(entity) = self.declared_in(ScopeId::GLOBAL, name, pos, Want::Any) {
                self.bind(scope, name, pos, entity);
            }
        }
    }

    /// Says that a class is being defined by the tokens at `start`.
    pub(super) fn offer_friends(&mut self, class: ClassId, start: Pos) {
        if self.is_library(start)
            && let friends @ [_, ..] = warpsmith_devlib::friends(self.text(self.classes[class].name))
        {
            self.classes[class].extra().library_friends = friends;
        }
    }

    pub(super) fn load_friends(&mut self, class: ClassId, name: Symbol) {
        let Class { scope, ref extra, .. } = self.classes[class];
        for friend in extra.as_ref().map_or(&[][..], |extra| extra.library_friends) {
            if friend.name == self.text(name)
                && !friend.unless.is_some_and(|header| self.library.is_removed_by(header))
                && self.library.loaded.insert(friend.id)
            {
                let start = self.append_tokens(Text::Static("<built-in>"), Text::Static(friend.text));
                // An error here has been reported, and leaves the friend undeclared.
                let _ =
                    self.run_task(Task::Other, scope, start, |sema| Parser::new(sema, start).recovering_declaration());
            }
        }
    }

    /// Puts off `using ::name;` if that names a part of the library that has not been read, and says whether it has.
    /// Programs bring all of the maths into `std` that way, and then use little of it.
    pub(super) fn defer_use(&mut self, scope: ScopeId, name: &Name<'a>) -> bool {
        let is_global =
            |declaration: &Declaration| declaration.namespace.is_empty() && self.library.offers(declaration);
        let text = self.text(name.symbol);
        let can_wait = !self.bindings.marks(name.symbol).is_loaded
            && (warpsmith_devlib::declarations(text).iter().any(is_global) || builtins::lookup(text).is_some());
        if can_wait {
            self.library.deferred_uses.push((name.symbol, scope, name.pos));
        }
        can_wait
    }

    /// `__builtin_sqrtf` and its like are other names for the library's functions.
    fn declare_synonym(&mut self, name: Symbol) {
        let Some(plain) = self.text(name).strip_prefix("__builtin_").map(str::to_string) else { return };
        let plain = self.interner.intern(&plain);
        self.load_library(plain);
        if let Some(functions @ Entity::Functions(_)) =
            self.declared_in(ScopeId::GLOBAL, plain, self.library_start, Want::Any)
        {
            self.bind(ScopeId::GLOBAL, name, self.library_start, functions);
        }
    }

    /// Adds the tokens of some text after all others, and gives the position of the first.
    pub fn append_tokens(&mut self, name: Text, text: Text) -> Pos {
        let (file, start) = (self.sources.add(name, text), Pos(self.tokens.len() as u32));
        warpsmith_preprocess::tokenize(file, self.sources, &mut self.interner, &mut self.tokens);
        start
    }

    fn read_declaration(&mut self, declaration: &'static Declaration) -> Checked<()> {
        let text = Text::Static(self.library.text_of(declaration));
        let start = self.append_tokens(Text::Static(declaration.header.unwrap_or("<built-in>")), text);
        self.run_task(Task::Other, ScopeId::GLOBAL, start, |sema| {
            for part in declaration.namespace.split("::").filter(|part| !part.is_empty()) {
                let part = sema.interner.intern(part);
                sema.enter_namespace(part, start, false)?;
            }
            Parser::new(sema, start).translation_unit();
            Ok(())
        })
    }

    fn declare_ir_builtin(&mut self, name: Symbol, builtin: IrBuiltin) {
        let parameters: SmallVec<[Type; 4]> =
            builtin.params.iter().map(|passed| self.c_type(passed.c_type, any_object())).collect();
        let result = self.c_type(builtin.result.c_type, Type::VOID);
        self.declare_operation(name, result, &parameters, Definition::Builtin(builtin));
    }

    fn declare_rare_builtin(&mut self, name: Symbol) {
        if let Some(intrinsic) = Intrinsic::by_c_name(self.text(name)) {
            let info = intrinsic.info();
            let parameters: SmallVec<[Type; 6]> =
                info.params.iter().map(|&shape| self.shaped_type(shape, any_object())).collect();
            let result = info.results.first().map_or(Type::VOID, |&shape| self.shaped_type(shape, Type::VOID));
            self.declare_operation(name, result, &parameters, Definition::Intrinsic(intrinsic));
        } else if AtomicName::parse(self.text(name)).is_some_and(|atomic| atomic.exists_in(self.options.dialect)) {
            self.bind(ScopeId::GLOBAL, name, self.library_start, Entity::Builtin(name));
        }
    }

    /// An intrinsic's vectors are of GNU's style, so that any others of their size convert to them.
    fn shaped_type(&mut self, shape: Shape, pointee: Type) -> Type {
        let element = match shape.element {
            ir::Type::I1 => Type::BOOL,
            ir::Type::I8 => Type::SIGNED_CHAR,
            ir::Type::I16 => Type::SHORT,
            ir::Type::I32 => Type::INT,
            ir::Type::I64 => Type::LONG,
            ir::Type::F16 => Type::FLOAT16,
            ir::Type::BF16 => Type::BFLOAT16,
            ir::Type::F32 => Type::FLOAT,
            ir::Type::F64 => Type::DOUBLE,
            _ => self.types.pointer(pointee),
        };
        let element = if shape.is_unsigned { element.to_unsigned() } else { element };
        let vector = Vector { element, lanes: shape.lanes.into(), style: VectorStyle::Gnu, align: None };
        if shape.lanes == 1 { element } else { self.types.vector_of(vector) }
    }

    fn declare_operation(&mut self, name: Symbol, result: Type, parameters: &[Type], definition: Definition<'a>) {
        let ty = self.types.function(Signature::new(result, self.list(parameters)));
        let id = self.new_function(name, ty, Flags::DEVICE | Flags::C_LINKAGE, self.library_start, ScopeId::GLOBAL);
        (self.functions[id].definition, self.functions[id].scope) = (definition, ScopeId::GLOBAL);
        self.bind_function(ScopeId::GLOBAL, id, self.library_start);
    }

    fn c_type(&mut self, c_type: CType, pointee: Type) -> Type {
        match c_type {
            CType::Void => Type::VOID,
            CType::Bool => Type::BOOL,
            CType::Short => Type::SHORT,
            CType::UShort => Type::UNSIGNED_SHORT,
            CType::Int => Type::INT,
            CType::UInt => Type::UNSIGNED,
            CType::Long => Type::LONG,
            CType::LongLong => Type::LONG_LONG,
            CType::ULongLong => Type::UNSIGNED_LONG_LONG,
            CType::Float => Type::FLOAT,
            CType::Double => Type::DOUBLE,
            CType::Pointer => self.types.pointer(pointee),
        }
    }

    /// The `[[ws::library]]` function of this name, whatever header declares it.
    pub fn library_function(&mut self, name: &str) -> Checked<FunctionId> {
        self.library.headers = None;
        let symbol = self.interner.intern(name);
        if let Some(Entity::Functions(all)) = self.lookup_in(ScopeId::GLOBAL, symbol, self.library_start, Want::Any)?
            && let Some(&id) = all.iter().find(|&&id| self.functions[id].flags.contains(Flags::LIBRARY))
        {
            return Ok(id);
        }
        fail!(self, Pos::ANYWHERE, "the library has no function `{name}`")
    }
}

#[cfg(test)]
mod tests {
    use bumpalo::Bump;
    use warpsmith_base::{Diagnostics, SourceMap};
    use warpsmith_preprocess::Output;

    use super::*;
    use crate::lower::Lowering;

    #[test]
    fn every_library_function_lowers_to_valid_ir() {
        lower_every_function(&[]);
    }

    #[test]
    fn the_library_needs_nothing_that_a_program_can_remove() {
        let removals = warpsmith_devlib::header_names().filter(|header| warpsmith_devlib::is_removal(header));
        lower_every_function(&Vec::from_iter(removals.map(str::to_owned)));
    }

    /// Each name is tried alone, since the library's declarations may be read in any order. Only CUDA has removals.
    fn lower_every_function(removals: &[String]) {
        let cuda = crate::Options { arch: 900, ..Default::default() };
        let device = crate::Device { family: crate::Family::Gcn, wave_lanes: 64, ..cuda.device };
        let hip = crate::Options { dialect: Dialect::Hip, device, ..cuda.clone() };
        let mut faults = std::collections::BTreeSet::new();
        for name in warpsmith_devlib::names() {
            let is_hip = |it: &Declaration| it.header.is_some_and(|header| header.to_lowercase().starts_with("hip"));
            let options = if warpsmith_devlib::declarations(name).iter().any(is_hip) { &hip } else { &cuda };
            let mut sources = SourceMap::default();
            let mut diagnostics = Diagnostics::default();
            let arena = Bump::new();
            let interner = names::starting_interner();
            let mut sema = Sema::new(&arena, options, Output::default(), interner, &mut sources, &mut diagnostics);
            sema.begin_library();
            sema.library.headers = None;
            if options.dialect == Dialect::Cuda {
                sema.library.removals = removals.to_vec();
            }
            let symbol = sema.interner.intern(name);
            sema.load_library(symbol);
            for class in sema.classes.keys().filter(|&class| sema.classes[class].name == symbol).collect::<Vec<_>>() {
                let _ = sema.try_to_complete(class, sema.library_start);
                for friend in warpsmith_devlib::friends(name) {
                    let friend = sema.interner.intern(friend.name);
                    sema.load_friends(class, friend);
                }
            }
            for function in sema.functions.values_mut() {
                let is_plain = function.template_parameters.is_none() && function.instance.is_none();
                function.flags.set(Flags::ROOT, is_plain && matches!(function.definition, Definition::Source(_)));
            }
            let module = Lowering::new(&mut sema).finish();
            faults.extend(diagnostics.iter().map(|diagnostic| diagnostic.render(&sources)));
            let defined = module.functions.values().filter(|function| function.is_defined());
            faults.extend(defined.filter_map(|function| warpsmith_ir::verify(&module, function).err()));
        }
        assert!(faults.is_empty(), "{}", Vec::from_iter(faults).join("\n"));
    }
}
