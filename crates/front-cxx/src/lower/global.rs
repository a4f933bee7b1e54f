//! Objects that last for the whole launch: variables, strings, constants and virtual function tables.

use warpsmith_base::Span;
use warpsmith_base::conventions::{LOCAL_ARGUMENT_ALIGNMENT, LOCAL_ARGUMENTS};
use warpsmith_ir as ir;
use warpsmith_ir::Linkage;

use super::{Lowering, local_name};
use crate::constant::{Constant, Static};
use crate::entity::{Flags, Variable, VariableId, VariableInitializer};
use crate::mangle;
use crate::options::ExecutionSpace;
use crate::sema::{Checked, Failed, POINTER_SIZE, Table, fail};
use crate::syntax::Pos;
use crate::tree::Kind;
use crate::types::Type;

/// Dynamic shared memory is given this alignment at least, since programs carve it up by casting.
const DYNAMIC_SHARED_ALIGNMENT: u32 = 16;

impl<'a> Lowering<'_, 'a> {
    pub(super) fn global(&mut self, object: Static<'a>, pos: Pos) -> Checked<ir::GlobalId> {
        if let Some(&known) = self.globals.get(&object) {
            return Ok(known);
        }
        match object {
            Static::Variable(id) => self.variable(id, pos),
            Static::String(bytes) => {
                // Four bytes suit every kind of character.
                let id = self.add_constant(object, "string", bytes.len() as u64, 4, pos);
                self.module.globals[id].data = bytes.to_vec();
                Ok(id)
            }
            Static::Temporary(number) => {
                let temporary = self.sema.statics.temporary(number);
                let id = self.add_constant(object, "temporary", temporary.value.bytes.len() as u64, 16, pos);
                self.module.globals[id].is_immutable = !temporary.is_changeable;
                self.set_value(id, temporary.value, pos).map(|()| id)
            }
            Static::Table(class, index) => self.virtual_table(class, index, pos),
            Static::Function(_) => Err(Failed),
        }
    }

    /// The launch's dynamic shared memory, in which PTX kernels get their `__local` arguments.
    pub(super) fn dynamic_shared(&mut self) -> ir::GlobalId {
        if let Some(&ir::SymbolId::Global(known)) = self.symbols.get(LOCAL_ARGUMENTS) {
            return known;
        }
        let global = ir::Global::new(
            LOCAL_ARGUMENTS.into(),
            Span::NONE,
            Linkage::External,
            ir::Type::SharedPtr,
            0,
            LOCAL_ARGUMENT_ALIGNMENT,
        );
        let id = self.module.globals.push(global);
        self.symbols.insert(LOCAL_ARGUMENTS.into(), ir::SymbolId::Global(id));
        id
    }

    fn add_constant(&mut self, object: Static<'a>, name: &str, size: u64, align: u32, pos: Pos) -> ir::GlobalId {
        let name = local_name(name, self.module.globals.len()) + "g";
        let global = ir::Global::new(name, self.sema.span(pos), Linkage::Internal, ir::Type::GlobalPtr, size, align);
        let id = self.module.globals.push(ir::Global { is_immutable: true, ..global });
        self.globals.insert(object, id);
        id
    }

    fn virtual_table(&mut self, ty: Type, index: u32, pos: Pos) -> Checked<ir::GlobalId> {
        let class = self.sema.types.class(ty).ok_or(Failed)?;
        if index == 0 {
            self.classes_with_tables.push(class);
        }
        let table = self.sema.virtual_tables(class).swap_remove(index as usize);
        let size = POINTER_SIZE * (Table::FIRST_FUNCTION + table.entries.len() as u64);
        let id = self.add_constant(Static::Table(ty, index), "table", size, POINTER_SIZE as u32, pos);
        self.module.globals[id].data = table.offset.to_le_bytes().to_vec();
        if let Some(deallocator) = self.sema.deallocator(class)? {
            let target = ir::SymbolId::Function(self.function(deallocator, pos)?);
            let relocation = ir::Relocation { offset: POINTER_SIZE * Table::DEALLOCATOR, target, addend: 0 };
            self.module.globals[id].relocations.push(relocation);
        }
        for (slot, (function, offset)) in (Table::FIRST_FUNCTION..).zip(table.entries) {
            if self.sema.functions[function].flags.intersects(Flags::PURE | Flags::DELETED)
                || !self.sema.is_device_function(function)
            {
                continue;
            }
            self.sema.check_covariance(function)?;
            let mut target = self.function(function, pos)?;
            if offset != table.offset {
                let result = self.sema.signature(function).result;
                let way = self.way(result, pos)?;
                let this = usize::from(self.is_built_by_callee(result, way));
                target = self.thunk(target, this, offset as i64 - table.offset as i64);
            }
            let relocation =
                ir::Relocation { offset: POINTER_SIZE * slot, target: ir::SymbolId::Function(target), addend: 0 };
            self.module.globals[id].relocations.push(relocation);
        }
        Ok(id)
    }

    /// A function that moves the parameter `this` by some bytes, and calls another.
    fn thunk(&mut self, callee: ir::FunctionId, this: usize, bytes: i64) -> ir::FunctionId {
        let ir::Function { span, ref signature, ref grouping, .. } = self.module.functions[callee];
        let name = local_name("thunk", self.module.functions.len());
        let mut thunk = ir::Function::new(name, span, Linkage::Internal, signature.clone());
        let mut builder = ir::Builder::new(&thunk);
        let mut arguments: Vec<_> = (0..signature.params.len()).map(|index| builder.param(index)).collect();
        arguments[this] = builder.ptr_offset(arguments[this], bytes);
        let results = builder.call(callee, &arguments, &signature.results);
        builder.ret(&results[..signature.results.len()]);
        (thunk.body, thunk.grouping) = (builder.finish(), grouping.clone());
        self.module.functions.push(thunk)
    }

    fn set_value(&mut self, id: ir::GlobalId, constant: &Constant<'a>, pos: Pos) -> Checked<()> {
        let mut data = constant.bytes.to_vec();
        for (offset, object, addend) in self.sema.statics.pointers_in(constant) {
            let target = match object {
                Static::Function(function) => ir::SymbolId::Function(self.function(function, pos)?),
                _ => ir::SymbolId::Global(self.global(object, pos)?),
            };
            if matches!(target, ir::SymbolId::Global(other) if self.module.globals[other].space == ir::Type::SharedPtr)
            {
                fail!(self.sema, pos, "the address of a `__shared__` variable is not a constant");
            }
            data[offset..offset + POINTER_SIZE as usize].fill(0);
            self.module.globals[id].relocations.push(ir::Relocation { offset: offset as u64, target, addend });
        }
        data.truncate(data.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
        self.module.globals[id].data = data;
        Ok(())
    }

    fn variable(&mut self, id: VariableId, pos: Pos) -> Checked<ir::GlobalId> {
        let is_shared = self.sema.variables[id].flags.contains(Flags::SHARED);
        let initializer = if is_shared { None } else { self.sema.variable_initializer(id, pos)? };
        let Variable { name, ty, flags, scope, align, pos: declared_at, .. } = self.sema.variables[id];
        let is_local = self.sema.scopes[scope].function.is_some() && !flags.contains(Flags::EXTERN);
        let element = self.sema.types.innermost_element(ty).0;
        let is_immutable = (ty.is_const() || self.sema.types.is_reference(ty))
            && !ty.is_volatile()
            && !self.sema.has_mutable_part(ty)
            && initializer.is_some()
            && !self.sema.is_left_to_host(id);
        let is_on_device = flags.intersects(Flags::MEMORY_SPACE)
            || self.sema.options.default_execution_space == ExecutionSpace::Device;
        if !is_on_device && !is_local && !is_immutable && !self.sema.is_library(declared_at) {
            fail!(self.sema, pos, "`{}` is a host variable; mark it `__device__` to use it here", self.sema.text(name));
        }
        let is_defined = flags.contains(Flags::DEFINED);
        if !is_defined && !is_shared && !self.sema.options.relocatable {
            fail!(self.sema, pos, "`{}` is used, but never defined", self.sema.text(name));
        }
        let is_root = flags.contains(Flags::ROOT);
        let repeated = if is_defined && (is_root || !is_immutable) { self.repeated_symbol(id) } else { None };
        let linkage = match repeated {
            _ if !is_defined => Linkage::External,
            Some(_) => Linkage::Weak,
            None if is_root => Linkage::Exported,
            None => Linkage::Internal,
        };
        let symbol = repeated.unwrap_or_else(|| match linkage {
            Linkage::Internal if is_local || is_immutable || is_shared => {
                local_name(self.sema.text(name), self.module.globals.len()) + "g"
            }
            _ => mangle::variable(self.sema, id),
        });
        let mut align = self.sema.layout(element, declared_at)?.align.max(align);
        let mut size =
            if is_defined { self.sema.layout(ty, declared_at)?.size } else { self.sema.known_layout(ty).size };
        if is_shared && !is_defined {
            (size, align) = (0, align.max(DYNAMIC_SHARED_ALIGNMENT));
        }
        if let (false, Some(&ir::SymbolId::Global(earlier))) = (is_defined, self.symbols.get(&symbol)) {
            self.module.globals[earlier].align = self.module.globals[earlier].align.max(align);
            self.globals.insert(Static::Variable(id), earlier);
            return Ok(earlier);
        }
        let space = if is_shared {
            ir::Type::SharedPtr
        } else if flags.contains(Flags::CONSTANT) {
            ir::Type::ConstantPtr
        } else {
            ir::Type::GlobalPtr
        };
        if linkage != Linkage::Internal {
            self.symbols.insert(symbol.clone(), ir::SymbolId::Global(self.module.globals.next_key()));
        }
        let global = ir::Global::new(symbol, self.sema.span(declared_at), linkage, space, size, align);
        let global =
            self.module.globals.push(ir::Global { is_immutable, is_managed: flags.contains(Flags::MANAGED), ..global });
        self.globals.insert(Static::Variable(id), global);
        if !is_shared && let Some(constant) = self.sema.nonzero_value(id, pos)? {
            self.set_value(global, constant, declared_at)?;
        }
        Ok(global)
    }

    /// The symbol of a variable that several units may define, and that must be one object once they are linked.
    fn repeated_symbol(&mut self, id: VariableId) -> Option<String> {
        let Variable { flags, scope, pos, instance, .. } = self.sema.variables[id];
        if !self.sema.options.relocatable || self.sema.is_library(pos) {
            return None;
        }
        let is_defined_once = match self.sema.scopes[scope].function {
            Some(function) => self.sema.functions[function].flags.contains(Flags::KERNEL),
            None => flags.contains(Flags::ROOT) && !flags.contains(Flags::INLINE) && instance.is_none(),
        };
        let symbol = if is_defined_once { None } else { mangle::common_variable(self.sema, id) }?;
        if self.sema.scopes[scope].function.is_none() {
            return Some(symbol);
        }
        // One function may have several of a name, which every unit meets in the same order.
        let numbered = (0..).map(|number| format!("{symbol}_{number}"));
        std::iter::once(symbol.clone()).chain(numbered).find(|symbol| !self.symbols.contains_key(symbol))
    }

    /// Whether a local variable is a constant object, which needs no copy in each thread's frame.
    pub(super) fn is_constant_table(&mut self, id: VariableId) -> bool {
        let Variable { ty, flags, initializer: VariableInitializer::Checked(value), pos, .. } = self.sema.variables[id]
        else {
            return false;
        };
        let is_changeable = !ty.is_const() || self.sema.has_mutable_part(ty) || self.sema.needs_destruction(ty);
        let is_listed = self.sema.types.is_array(ty) && matches!(value.kind, Kind::Aggregate(_));
        let is_worthwhile = (flags.contains(Flags::CONSTEXPR) || is_listed) && self.sema.data_size(ty) > 0;
        is_worthwhile && !is_changeable && !ty.is_volatile() && self.sema.constant_of(id, pos).is_some()
    }
}
