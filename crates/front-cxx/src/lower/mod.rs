//! Lowering: typed trees to IR. Only what the kernels reach is lowered, and a body that nothing has needed yet is
//! checked here for the first time.
//!
//! Composite arguments are passed as the address of the caller's temporary, and a composite result is built through
//! a first, hidden parameter. A 128-bit integer is two values, and a vector is one for each lane. `convention` has
//! what differs in relocatable code.

mod atomic;
mod call;
mod cleanup;
mod convention;
mod function;
mod global;
mod place;
mod scalar;
mod statement;
mod vector;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpsmith_base::limits;
use warpsmith_ir as ir;
use warpsmith_ir::{FloatRules, Inlining, Linkage, Mode};

use crate::constant::Static;
use crate::entity::{ClassId, Definition, Flags, Function, FunctionId, VariableId};
use crate::mangle;
use crate::options::{Family, FloatOptions};
use crate::sema::{Checked, Sema, fail};
use crate::syntax::{AttributeKind, Pos};
use crate::types::{Qualifiers, Signature, Type};

/// The largest object that a function may keep in its frame.
pub const MAX_FRAME_OBJECT: u32 = 1 << 30;
/// The functions that NVIDIA's driver links in.
const DRIVER_FUNCTIONS: &[&str] = &["malloc", "free", "vprintf", "__assertfail", "__cuda_syscall_aligned_malloc"];

pub struct Lowering<'s, 'a> {
    sema: &'s mut Sema<'a>,
    module: ir::Module,
    rules: FloatRules,
    functions: SecondaryMap<FunctionId, Option<ir::FunctionId>>,
    globals: FxHashMap<Static<'a>, ir::GlobalId>,
    /// The functions and variables that are known by name, so that two declarations of one share it.
    symbols: FxHashMap<String, ir::SymbolId>,
    /// The functions whose bodies are still to be lowered, each with the instantiations that led to it.
    pending: Vec<(FunctionId, ir::FunctionId, usize)>,
    /// How many instantiations led to the function being lowered.
    depth: usize,
    /// Where each local variable is, once it has been declared.
    locals: SecondaryMap<VariableId, Option<place::Place>>,
    classes_with_tables: Vec<ClassId>,
    /// The ordinary function that stands for each kernel that is called.
    called_kernels: FxHashMap<FunctionId, FunctionId>,
}

/// How operators are computed under these options.
pub fn float_rules(options: FloatOptions) -> FloatRules {
    let approximate = if options.fast_math { Mode::APPROX } else { Mode::FULL_RANGE };
    FloatRules {
        flush_denormals: options.flush_denormals,
        contract: options.contract,
        division: if options.approximate_division { approximate } else { Mode::EXACT },
        approximate_sqrt: options.approximate_square_root,
    }
}

impl<'s, 'a> Lowering<'s, 'a> {
    pub fn new(sema: &'s mut Sema<'a>) -> Lowering<'s, 'a> {
        Lowering {
            rules: float_rules(FloatOptions {
                contract: sema.options.float.contract && !sema.forbids_contraction,
                ..sema.options.float
            }),
            functions: SecondaryMap::with_capacity(sema.functions.len()),
            locals: SecondaryMap::with_capacity(sema.variables.len() + 32),
            sema,
            module: ir::Module::default(),
            globals: FxHashMap::default(),
            symbols: FxHashMap::default(),
            pending: Vec::new(),
            depth: 0,
            classes_with_tables: Vec::new(),
            called_kernels: FxHashMap::default(),
        }
    }

    /// Lowers every root and all that it reaches. Errors are reported, and leave the module unfit for use.
    pub fn finish(mut self) -> ir::Module {
        for id in self.sema.variables.keys() {
            if self.sema.variables[id].flags.contains(Flags::ROOT) {
                let global = self.global(Static::Variable(id), self.sema.variables[id].pos);
                self.require_cause(global, self.sema.variables[id].pos);
            }
        }
        for id in self.sema.functions.keys() {
            if self.sema.functions[id].flags.contains(Flags::ROOT) {
                let function = self.function(id, self.sema.functions[id].pos);
                self.require_cause(function, self.sema.functions[id].pos);
            }
        }
        while let Some((id, target, depth)) = self.pending.pop().filter(|_| !self.sema.diagnostics.is_full()) {
            if depth > limits::INSTANTIATION_DEPTH {
                self.sema.run_away(self.sema.functions[id].pos);
                break;
            }
            self.depth = depth;
            let defined = self.define(id, target);
            self.require_cause(defined, self.sema.functions[id].pos);
        }
        for class in std::mem::take(&mut self.classes_with_tables) {
            let _ = self.sema.check_deletions(class);
        }
        self.module
    }

    /// A failure that no error explains would leave something out of a module that looks complete.
    fn require_cause<T>(&mut self, result: Checked<T>, pos: Pos) {
        if result.is_err() && !self.sema.diagnostics.has_errors() {
            self.sema.error(pos, "this could not be compiled, and the compiler has failed to say why".into());
        }
    }

    /// The type of a scalar's value, or of each half of a 128-bit one.
    #[inline]
    fn value_type(&self, ty: Type) -> ir::Type {
        match self.sema.integer_type(ty).unwrap_or(ty.unqualified()) {
            Type::BOOL => ir::Type::I1,
            Type::FLOAT => ir::Type::F32,
            Type::DOUBLE | Type::LONG_DOUBLE => ir::Type::F64,
            Type::FLOAT16 | Type::STORED_HALF => ir::Type::F16,
            Type::BFLOAT16 => ir::Type::BF16,
            ty if ty.is_integer() => ir::Type::int(ty.bits()).unwrap_or(ir::Type::I64),
            ty if self.sema.types.member_pointer(ty).is_some() => ir::Type::I64,
            _ => ir::Type::Ptr,
        }
    }

    /// The values that carry an argument or result of this type.
    fn passed_types(&self, ty: Type) -> SmallVec<[ir::Type; 2]> {
        match ty {
            _ if ty.is(Type::VOID) => SmallVec::new(),
            _ if self.sema.types.is_composite(ty) => SmallVec::from_elem(ir::Type::Ptr, 1),
            _ => {
                let (element, lanes) = self.sema.types.shape(ty);
                SmallVec::from_elem(self.value_type(element), if is_wide(ty) { 2 } else { lanes.into() })
            }
        }
    }

    fn layout(&mut self, ty: Type, pos: Pos) -> Checked<ir::Layout> {
        let layout = self.sema.layout(ty, pos)?;
        match u32::try_from(layout.size) {
            Ok(size) if size <= MAX_FRAME_OBJECT => Ok(ir::Layout { size, align: layout.align }),
            _ => fail!(
                self.sema,
                pos,
                "a local `{}` is larger than the limit of {MAX_FRAME_OBJECT} bytes",
                self.sema.show(ty)
            ),
        }
    }

    fn signature(
        &mut self,
        signature: Signature<'a>,
        flags: Flags,
        pos: Pos,
    ) -> Checked<(ir::Signature, ir::Grouping)> {
        let result_way = self.way(signature.result, pos)?;
        let builds_result = self.is_built_by_callee(signature.result, result_way);
        let mut grouping = ir::Grouping { result: result_way.block(), ..ir::Grouping::default() };
        let hidden = usize::from(builds_result) + usize::from(flags.contains(Flags::METHOD));
        let mut params = Vec::with_capacity(hidden + signature.parameters.len());
        params.resize(hidden, ir::Param::scalar(ir::Type::Ptr));
        for &ty in signature.parameters {
            if flags.contains(Flags::KERNEL) {
                params.push(self.kernel_param(ty, pos)?);
            } else {
                let way = self.way(ty, pos)?;
                grouping.params.extend(way.block().map(|block| (params.len(), block)));
                params.extend(self.carriers(ty, way).into_iter().map(ir::Param::scalar));
            }
        }
        params.extend(signature.is_variadic.then_some(ir::Param::scalar(ir::Type::Ptr)));
        let results = if builds_result { Vec::new() } else { self.carriers(signature.result, result_way).to_vec() };
        Ok((ir::Signature { params, results }, grouping))
    }

    /// A kernel takes each argument as one parameter.
    fn kernel_param(&mut self, ty: Type, pos: Pos) -> Checked<ir::Param> {
        if self.sema.types.is_composite(ty) || is_wide(ty) || self.sema.types.is_vector(ty) {
            return self.layout(ty, pos).map(ir::Param::bytes);
        }
        let is_shared = self.sema.types.pointee(ty).is_some_and(|it| it.space() == Qualifiers::SHARED_SPACE);
        Ok(ir::Param::scalar(match self.value_type(ty) {
            ir::Type::I1 => ir::Type::I8,
            // An offset into the dynamic shared memory.
            _ if is_shared && self.sema.options.device.family == Family::Ptx => ir::Type::I32,
            _ if is_shared => ir::Type::SharedPtr,
            other => other,
        }))
    }

    /// A `__grid_constant__` has one address for all threads, so a scalar whose address is taken comes as bytes.
    fn give_addresses_to_grid_constants(&mut self, id: FunctionId, params: &mut [ir::Param], pos: Pos) -> Checked<()> {
        let variables = self.sema.body(id, pos)?.map_or(&[][..], |body| body.parameters);
        for (param, &variable) in params.iter_mut().zip(variables) {
            let (ty, flags) = (self.sema.variables[variable].ty, self.sema.variables[variable].flags);
            if flags.contains(Flags::GRID_CONSTANT | Flags::ESCAPES) {
                *param = ir::Param::bytes(self.layout(ty, pos)?);
            }
        }
        Ok(())
    }

    /// The module's function for one of the program's, which is lowered later if it is defined.
    fn function(&mut self, id: FunctionId, pos: Pos) -> Checked<ir::FunctionId> {
        if let Some(known) = self.functions[id] {
            return Ok(known);
        }
        self.sema.require_device_function(id, pos)?;
        let definition = self.sema.definition(id, pos)?;
        if let Definition::Library(library) = definition {
            return self.function(library, pos);
        }
        let Function { flags, pos: declared_at, name, .. } = self.sema.functions[id];
        let linkage = self.linkage(id, definition, pos)?;
        let symbol = match linkage {
            Linkage::Internal
                if !flags.intersects(Flags::NO_INLINE | Flags::KERNEL) || self.sema.is_library(declared_at) =>
            {
                local_name(self.sema.text(name), self.module.functions.len())
            }
            _ => mangle::function(self.sema, id),
        };
        let (mut signature, grouping) = self.signature(self.sema.signature(id), flags, declared_at)?;
        if let (Definition::Source(source), true) = (definition, flags.contains(Flags::KERNEL))
            && source.parameters.iter().any(|it| it.ty.specifiers.attributes.flags.contains(Flags::GRID_CONSTANT))
        {
            self.give_addresses_to_grid_constants(id, &mut signature.params, pos)?;
        }
        let mut function = ir::Function::new(symbol, self.sema.span_for_user(declared_at), linkage, signature);
        (function.attributes, function.grouping) = (self.attributes(id)?, grouping);
        let is_defined = !matches!(linkage, Linkage::External | Linkage::Library);
        let target = if linkage == Linkage::Internal {
            self.module.functions.push(function)
        } else {
            self.add_named(function, pos)?
        };
        self.functions[id] = Some(target);
        if is_defined {
            let is_templated = self.sema.scopes[self.sema.functions[id].scope].is_templated;
            self.pending.push((id, target, self.depth + usize::from(is_templated)));
        }
        Ok(target)
    }

    fn add_named(&mut self, function: ir::Function, pos: Pos) -> Checked<ir::FunctionId> {
        let is_declaration = |function: &ir::Function| matches!(function.linkage, Linkage::External | Linkage::Library);
        match self.symbols.get(&function.name) {
            None => {
                self.symbols.insert(function.name.clone(), ir::SymbolId::Function(self.module.functions.next_key()));
                Ok(self.module.functions.push(function))
            }
            Some(&ir::SymbolId::Function(earlier))
                if is_declaration(&function) && self.module.functions[earlier].signature == function.signature =>
            {
                Ok(earlier)
            }
            Some(_) => fail!(self.sema, pos, "two different things have the symbol `{}`", function.name),
        }
    }

    fn linkage(&mut self, id: FunctionId, definition: Definition<'a>, pos: Pos) -> Checked<Linkage> {
        let Function { flags, instance, pos: declared_at, name, .. } = self.sema.functions[id];
        let is_root = flags.intersects(Flags::ROOT | Flags::KERNEL);
        let may_repeat = self.sema.options.relocatable && (instance.is_some() || flags.contains(Flags::INLINE));
        Ok(match definition {
            Definition::None => {
                let is_provided = self.sema.is_library(declared_at) || DRIVER_FUNCTIONS.contains(&self.sema.text(name));
                if !is_provided && !self.sema.options.relocatable {
                    fail!(self.sema, pos, "`{}` is used, but never defined", self.sema.show_function(id));
                }
                Linkage::External
            }
            Definition::Builtin(_) | Definition::Intrinsic(_) => {
                fail!(self.sema, pos, "`{}` is built in, and can only be called", self.sema.text(name))
            }
            _ if flags.contains(Flags::KERNEL) && self.is_hidden_from_linker(id) => Linkage::Internal,
            _ if is_root && may_repeat && mangle::is_common_function(self.sema, id) => Linkage::Weak,
            _ if is_root => Linkage::Exported,
            _ if flags.contains(Flags::LIBRARY) => Linkage::Library,
            _ => Linkage::Internal,
        })
    }

    /// Whether NVIDIA's linker may meet another kernel with this one's symbol. The driver finds it all the same.
    fn is_hidden_from_linker(&mut self, kernel: FunctionId) -> bool {
        self.sema.options.keeps_convention
            && self.sema.options.device.family == Family::Ptx
            && (self.sema.functions[kernel].flags.contains(Flags::STATIC)
                || !mangle::is_common_function(self.sema, kernel))
    }

    fn attributes(&mut self, id: FunctionId) -> Checked<ir::Attributes> {
        let flags = self.sema.functions[id].flags;
        let mut attributes =
            ir::Attributes { is_kernel: flags.intersects(Flags::KERNEL | Flags::SHADER), ..ir::Attributes::default() };
        if flags.intersects(Flags::SHADER) {
            attributes.stage =
                Some(if flags.contains(Flags::PIXEL_SHADER) { ir::Stage::Pixel } else { ir::Stage::Vertex });
        }
        // To users, the library's short functions are single operations at any level.
        let is_intrinsic = self.sema.is_library(self.sema.functions[id].pos) && !flags.contains(Flags::LIBRARY);
        if flags.contains(Flags::NO_INLINE) {
            attributes.inlining = Inlining::Never;
        } else if flags.contains(Flags::FORCE_INLINE) || is_intrinsic {
            attributes.inlining = Inlining::Always;
        }
        if !flags.contains(Flags::KERNEL) {
            return Ok(attributes);
        }
        for (kind, values) in self.sema.kernel_attributes(id)? {
            let value = |index: usize| values.get(index).copied().filter(|&value| value > 0);
            match kind {
                AttributeKind::LaunchBounds => {
                    (attributes.max_threads, attributes.min_blocks, attributes.max_cluster_blocks) =
                        (value(0), value(1), value(2));
                }
                AttributeKind::MaxRegisters => attributes.max_registers = value(0),
                AttributeKind::ClusterDims if values.is_empty() => {
                    attributes.cluster_shape = Some(ir::Attributes::ANY_CLUSTER)
                }
                AttributeKind::ClusterDims => {
                    attributes.cluster_shape = Some([0, 1, 2].map(|axis| value(axis).unwrap_or(1)))
                }
                AttributeKind::BlockSizeRange => attributes.max_threads = value(1),
                AttributeKind::BlockShape => {
                    let shape = [0, 1, 2].map(|axis| value(axis).unwrap_or(1));
                    attributes.block_shape = Some(shape);
                    attributes.max_threads = Some(shape.into_iter().fold(1, u32::saturating_mul));
                }
                _ => {}
            }
        }
        Ok(attributes)
    }

    fn define(&mut self, id: FunctionId, target: ir::FunctionId) -> Checked<()> {
        let pos = self.sema.functions[id].pos;
        let Some(body) = self.sema.body(id, pos)? else {
            fail!(self.sema, pos, "`{}` has no body", self.sema.show_function(id))
        };
        let mut param =
            self.module.functions[target].signature.params.len() - usize::from(self.sema.signature(id).is_variadic);
        for &parameter in body.parameters.iter().rev() {
            let ty = self.sema.variables[parameter].ty;
            let way = self.way(ty, pos)?;
            param -=
                if self.sema.functions[id].flags.contains(Flags::KERNEL) { 1 } else { self.carriers(ty, way).len() };
            let passed = &mut self.module.functions[target].signature.params[param];
            passed.no_alias = ty.qualifiers().contains(Qualifiers::RESTRICT) && passed.ty.is_pointer();
        }
        let builder = ir::Builder::new(&self.module.functions[target]);
        self.module.functions[target].body = function::Emitter::new(self, builder, id, body).emit()?;
        Ok(())
    }
}

#[inline]
fn is_wide(ty: Type) -> bool {
    ty.is(Type::INT128) || ty.is(Type::UNSIGNED_INT128)
}

/// A symbol for something that no other module can see. Most are inlined away, so they are not worth mangling.
fn local_name(name: &str, number: usize) -> String {
    let mut symbol = String::with_capacity(name.len() + 6);
    symbol.extend(name.chars().filter(|&character| character.is_ascii_alphanumeric() || character == '_'));
    if !symbol.starts_with(|first: char| !first.is_ascii_digit()) {
        symbol.insert(0, '_');
    }
    symbol.push('$');
    symbol.push_str(itoa::Buffer::new().format(number));
    symbol
}
