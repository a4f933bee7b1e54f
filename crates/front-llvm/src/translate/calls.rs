//! Calls, and the receiving of parameters and giving of results.

use warpsmith_ir::{FunctionId, Intrinsic, Layout, Linkage, Mode, Op, Type, Value};

use super::convention::{Convention, Passing, Role, Way};
use super::integers::Int;
use super::intrinsics::Call;
use super::memory::{further, stack_layout};
use super::{Parts, Translator, one};
use crate::types::TypeId;
use crate::unit::{AttributeList, ConstantKind, Instruction, Operand};
use crate::{Family, Result};

/// Whether a value that is passed as one type can be taken as another.
fn adapts(from: Type, to: Type) -> bool {
    from.bits() == to.bits()
        || (from.is_pointer() && to.is_pointer())
        || [from, to].iter().all(|ty| ty.is_int() && ty.bits() <= 32)
}

impl Translator<'_, '_> {
    fn send(&mut self, passing: &Passing, parts: &[Value]) -> Result<Parts> {
        let (ty, source_align) = (passing.ty, passing.attributes.align.max(1));
        Ok(match passing.way {
            Way::Parts => parts.into(),
            Way::Integer { ty: word, is_signed } => {
                let int = self.pointer_as_integer(ty, parts)?;
                self.resize(&int, word.bits(), is_signed).words
            }
            Way::Words { layout, word } if passing.attributes.by_value.is_some() => {
                self.load_words(parts[0], layout.size, word, Mode::aligned(source_align))
            }
            Way::Words { layout, word } => {
                let (slot, mode) = (self.slot(layout), Mode::aligned(layout.align));
                self.store(ty, slot, parts, mode)?;
                self.load_words(slot, layout.size, word, mode)
            }
            Way::Copied(layout) => {
                let copy = self.copy_to_stack(parts[0], layout, source_align);
                one(self.fit(copy, self.types[ty].part))
            }
            Way::InParameters(_) => return self.fail("a kernel cannot be called as a function"),
        })
    }

    fn copy_to_stack(&mut self, from: Value, layout: Layout, source_align: u32) -> Value {
        let slot = self.slot(layout);
        let size = self.out.constant(Type::I64, layout.size.into());
        self.out.copy(slot, from, size, Mode::aligned(layout.align) | Mode::source_aligned(source_align));
        slot
    }

    fn receive(&mut self, passing: &Passing, values: &[Value]) -> Result<Parts> {
        let (ty, is_by_value) = (passing.ty, passing.attributes.by_value.is_some());
        let (bytes, layout) = match passing.way {
            Way::Parts | Way::Copied(_) => return Ok(values.into()),
            Way::Integer { ty: word, .. } => {
                let int = self.resize(&Int::of(values[0], word.bits()), self.types[ty].bits, false);
                return self.integer_as_pointer(int, ty);
            }
            Way::Words { layout, .. } => {
                let slot = self.slot(layout);
                self.store_words(slot, values, Mode::aligned(layout.align));
                (slot, layout)
            }
            Way::InParameters(layout) if is_by_value => (self.copy_to_stack(values[0], layout, layout.align), layout),
            Way::InParameters(_) if passing.attributes.by_reference.is_some() => return Ok(values.into()),
            Way::InParameters(layout) => (values[0], layout),
        };
        if is_by_value {
            Ok(one(self.fit(bytes, self.types[ty].part)))
        } else {
            self.load(ty, bytes, Mode::aligned(layout.align))
        }
    }

    pub(super) fn receive_parameters(&mut self, convention: &Convention) -> Result<()> {
        let all: Parts = (0..convention.signature.params.len()).map(|index| self.out.param(index)).collect();
        let mut rest = &all[..];
        for (passing, local) in convention.params.iter().zip(0..) {
            let parts = self.receive(passing, rest.split_off(..passing.count).expect("the signature has them"))?;
            self.define(local, &parts);
            self.spend(0)?;
        }
        self.further_arguments = rest.first().copied();
        Ok(())
    }

    pub(super) fn leave(&mut self, convention: &Convention, result: Option<Operand>) -> Result<()> {
        let parts = result.map(|result| self.fitted_operand(result)).transpose()?.unwrap_or_default();
        let results = self.send(&convention.result, &parts)?;
        // Once this function is inlined, its return would not give the stack back.
        if let Some(stack) = self.stack_on_entry {
            self.out.call_intrinsic(Intrinsic::StackRestore, &[stack]);
        }
        self.out.ret(&results);
        Ok(())
    }

    pub(super) fn call(&mut self, instruction: &Instruction, function_type: TypeId, attributes: u32) -> Result<Parts> {
        let unit = self.unit;
        let (&callee, arguments) = unit[instruction.operands].split_first().expect("a call has a callee");
        let own_list = &unit.attribute_lists[attributes as usize];
        let mut list = own_list;
        match unit.constant_kind(callee) {
            Some(ConstantKind::Assembly(index)) => {
                return self.inline_assembly(&unit.assemblies[index as usize], arguments, instruction.ty);
            }
            Some(ConstantKind::Symbol(index)) => {
                let symbol = &unit.symbols[index as usize];
                let call =
                    Call { name: &symbol.name, arguments, result: instruction.ty, flags: instruction.flags, list };
                if !symbol.is_defined()
                    && let Some(parts) = self.built_in(&call)?
                {
                    return Ok(parts);
                }
                // The callee's own attributes say how it takes its arguments. A call need not repeat them all.
                if let Some(function) = symbol.function().filter(|_| symbol.ty == function_type) {
                    list = &unit.attribute_lists[function.attributes as usize];
                }
            }
            _ => {}
        }
        let convention = Convention::new(self.types, function_type, list, Role::Function, self.span)?;
        let mut values = Parts::new();
        for (passing, &argument) in convention.params.iter().zip(arguments) {
            let parts = self.fitted_operand(argument)?;
            values.extend(self.send(passing, &parts)?);
        }
        if convention.is_variadic {
            values.push(self.pack_further_arguments(arguments, convention.params.len(), own_list)?);
        }
        let (address, wanted) = (self.pointer(callee)?, &convention.signature.results);
        let direct = match self.out[address].op {
            Op::FunctionAddress => self.call_directly(FunctionId(self.out[address].immediate()), &values, wanted)?,
            _ => None,
        };
        let results = direct.unwrap_or_else(|| {
            let address = self.fit(address, Type::Ptr);
            let groupings = &mut self.linker.module.indirect_groupings;
            groupings.push(convention.grouping);
            self.out.call_grouped(address, groupings.len() as u32, &values, wanted)
        });
        self.receive(&convention.result, &results)
    }

    /// A callee in another input or in the library may have types that differ in ways that do not matter.
    /// With any others, LLVM leaves it to the call to go wrong, if it is ever made: then this gives `None`.
    fn call_directly(&mut self, callee: FunctionId, arguments: &[Value], wanted: &[Type]) -> Result<Option<Parts>> {
        let function = &self.linker.module.functions[callee];
        if function.attributes.is_kernel {
            return self.fail("a kernel cannot be called as a function");
        }
        let params: Vec<Type> = function.signature.params.iter().map(|param| param.ty).collect();
        let given = function.signature.results.clone();
        let fits = arguments.len() == params.len()
            && arguments.iter().zip(&params).all(|(&value, &to)| adapts(self.out.ty(value), to));
        if !fits
            || (!wanted.is_empty() && given.len() != wanted.len())
            || given.iter().zip(wanted).any(|(&from, &to)| !adapts(from, to))
        {
            if function.linkage == Linkage::Library {
                return self.fail(format!("this call does not match the type of the library's `{}`", function.name));
            }
            return Ok(None);
        }
        let arguments = self.adapt(arguments, &params);
        let results = self.out.call(callee, &arguments, &given);
        Ok(Some(self.adapt(&results, wanted)))
    }

    fn adapt(&mut self, values: &[Value], types: &[Type]) -> Parts {
        let adapt = |(&value, &to): (&Value, &Type)| match self.out.ty(value) {
            from if from.is_pointer() && to.is_pointer() => self.fit(value, to),
            from if from.bits() == to.bits() => self.out.bitcast(value, to),
            _ => self.out.zero_extend(value, to),
        };
        values.iter().zip(types).map(adapt).collect()
    }

    /// The alignment that a value has among a variadic function's further arguments.
    fn further_alignment(&self, ty: TypeId) -> u32 {
        self.types[ty].align.max(if self.linker.options.target == Family::Nvptx { 1 } else { 4 })
    }

    /// Stores the arguments from `first` on one after another, and gives their address.
    fn pack_further_arguments(&mut self, arguments: &[Operand], first: usize, list: &AttributeList) -> Result<Value> {
        let (mut placed, mut size, mut most_aligned) = (Vec::new(), 0u64, 1);
        for (index, &argument) in arguments.iter().enumerate().skip(first) {
            let (ty, parts) = match list.param(index).by_value {
                Some(ty) => (ty, self.pointer(argument).and_then(|address| self.load(ty, address, Mode::NONE))?),
                None => (self.type_of(argument), self.operand(argument)?),
            };
            self.spend(parts.len())?;
            let align = self.further_alignment(ty);
            let offset = size.next_multiple_of(align.into());
            (size, most_aligned) = (offset + self.types[ty].size, most_aligned.max(align));
            placed.push((ty, parts, offset));
        }
        let slot = self.slot(stack_layout(size, most_aligned, self.span)?);
        for (ty, parts, offset) in placed {
            let address = self.out.ptr_offset(slot, offset as i64);
            self.store(ty, address, &parts, further(Mode::aligned(most_aligned), offset))?;
        }
        Ok(self.out.space_cast(slot, Type::Ptr))
    }

    /// `va_arg`. A list is one generic pointer.
    pub(super) fn next_argument(&mut self, list: Operand, ty: TypeId) -> Result<Parts> {
        let (list, align) = (self.pointer(list)?, self.further_alignment(ty));
        let next = self.out.load(Type::Ptr, list, Mode::aligned(8));
        let number = self.out.bitcast(next, Type::I64);
        let negated = self.out.negate(Mode::NONE, number);
        let padding = self.out.binary_constant(Op::And, Mode::NONE, negated, i64::from(align) - 1);
        let address = self.out.ptr_add(next, padding);
        let after = self.out.ptr_offset(address, self.types[ty].size as i64);
        self.out.store(list, after, Mode::aligned(8));
        self.load(ty, address, Mode::aligned(align))
    }
}
