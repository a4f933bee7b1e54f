//! Calls, the front end's intrinsics, and inline assembly.

use smallvec::SmallVec;
use warpsmith_ir as ir;
use warpsmith_ir::{AsmConstraint, Linkage, Mode, SpecialRegister, Value};

use super::MAX_FRAME_OBJECT;
use super::convention::Way;
use super::function::{Emitter, NOTHING, Scalar, single};
use super::place::{Memory, Place};
use super::vector::Values;
use crate::entity::{Definition, Flags, FunctionId};
use crate::names;
use crate::sema::Table;
use crate::sema::{Checked, Failed, POINTER_SIZE, fail};
use crate::syntax::Pos;
use crate::tree::{Asm, AsmOperand, Expr, Intrinsic, Kind, Node, Nodes};
use crate::types::Signature;

/// The values that a call is given.
#[derive(Default)]
struct Arguments<'a> {
    values: Values,
    grouping: ir::Grouping,
    /// The callee's, if the call keeps the vendor's convention.
    signature: Option<Signature<'a>>,
}

impl<'a> Emitter<'_, '_, 'a> {
    fn push_arguments(&mut self, nodes: Nodes<'a>, is_reversed: bool, given: &mut Arguments<'a>) -> Checked<()> {
        // The parameters lie between `this` and the buffer for a `...`.
        let (types, is_variadic) = given.signature.map_or((&[][..], false), |it| (it.parameters, it.is_variadic));
        let first = nodes.len() - types.len() - usize::from(is_variadic);
        let second = is_reversed.then(|| self.scalar(nodes[1])).transpose()?;
        for (index, &argument) in nodes.iter().enumerate() {
            let value = match second {
                Some(computed) if index == 1 => computed,
                _ => self.scalar(argument)?,
            };
            let declared = types.get(index.wrapping_sub(first));
            let way = declared.map_or(Ok(Way::Own), |&ty| self.unit.way(ty, argument.pos))?;
            given.grouping.params.extend(way.block().map(|block| (given.values.len(), block)));
            self.send(value, way, &mut given.values);
        }
        Ok(())
    }

    /// Any kind of call. A composite result, or the object that a constructor builds, goes to `target`.
    pub fn call(&mut self, expr: Node<'a>, target: Option<Memory>) -> Checked<Scalar> {
        let (call, is_reversed) = expr.with_order();
        let signature = self.unit.vendors_signature(call);
        let way = signature.map_or(Ok(Way::Own), |signature| self.unit.way(signature.result, expr.pos))?;
        let built = target.filter(|_| way == Way::Own);
        let types = if built.is_some() { SmallVec::new() } else { self.unit.carriers(expr.ty, way) };
        let mut given = Arguments { signature, ..Arguments::default() };
        given.values.extend(built.map(|built| self.generic(built.address)));
        given.grouping.result = way.block();
        let results = match call.kind {
            Kind::Call(function, arguments) | Kind::Construct(function, arguments) => {
                self.push_arguments(arguments, is_reversed, &mut given)?;
                self.locate_at(expr.pos);
                self.call_function(function, &given.values, &types, expr.pos)?
            }
            Kind::CallPointer(callee, arguments) => {
                let callee = self.scalar(callee)?.low;
                self.push_arguments(arguments, is_reversed, &mut given)?;
                self.locate_at(expr.pos);
                self.call_address(callee, given, &types)
            }
            Kind::CallVirtual(function, arguments) => {
                let this = given.values.len();
                self.push_arguments(arguments, is_reversed, &mut given)?;
                self.locate_at(expr.pos);
                let callee = self.virtual_function(function, given.values[this])?;
                self.call_address(callee, given, &types)
            }
            _ => fail!(self.unit.sema, expr.pos, "this has no value"),
        };
        if let (Some(target), Way::Words(..)) = (target, way) {
            self.store_words(target, &results);
            return Ok(NOTHING);
        }
        self.take(&results[..types.len()], expr.ty, way, expr.pos)
    }

    fn call_address(&mut self, callee: Value, given: Arguments, types: &[ir::Type]) -> SmallVec<[Value; 4]> {
        if given.grouping == ir::Grouping::default() {
            return self.builder.call_indirect(callee, &given.values, types);
        }
        let groupings = &mut self.unit.module.indirect_groupings;
        groupings.push(given.grouping);
        self.builder.call_grouped(callee, groupings.len() as u32, &given.values, types)
    }

    /// Gives at least as many values as there are `types` of results.
    pub fn call_function(
        &mut self,
        function: FunctionId,
        values: &[Value],
        types: &[ir::Type],
        pos: Pos,
    ) -> Checked<SmallVec<[Value; 4]>> {
        Ok(match self.unit.sema.functions[function].definition {
            Definition::Builtin(builtin) => {
                self.builder.call_builtin(builtin, values, self.unit.rules).into_iter().collect()
            }
            Definition::Intrinsic(intrinsic) => {
                let lanes = self.builder.call_intrinsic(intrinsic, values);
                lanes
                    .into_iter()
                    .map(|lane| if self.builder.ty(lane).is_pointer() { self.generic(lane) } else { lane })
                    .collect()
            }
            _ if self.unit.sema.functions[function].flags.intersects(Flags::KERNEL | Flags::SHADER) => {
                let copy =
                    *self.unit.called_kernels.entry(function).or_insert_with(|| self.unit.sema.callable_copy(function));
                self.call_function(copy, values, types, pos)?
            }
            Definition::Library(library) => self.call_function(library, values, types, pos)?,
            _ => {
                let callee = self.unit.function(function, pos)?;
                self.builder.call(callee, values, types)
            }
        })
    }

    fn virtual_function(&mut self, function: FunctionId, this: Value) -> Checked<Value> {
        let class = &self.unit.sema.classes[self.unit.sema.functions[function].class.ok_or(Failed)?];
        let slot = class.virtuals().iter().position(|&other| other == function).ok_or(Failed)?;
        let mode = Mode::aligned(POINTER_SIZE as u32);
        let table = self.builder.load(ir::Type::Ptr, this, mode);
        let entry = self.builder.ptr_offset(table, (slot as i64 + Table::FIRST_FUNCTION as i64) * POINTER_SIZE as i64);
        Ok(self.builder.load(ir::Type::Ptr, entry, mode))
    }

    pub fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: Nodes<'a>, pos: Pos) -> Checked<Scalar> {
        use SpecialRegister::*;
        Ok(single(match (intrinsic, arguments) {
            (Intrinsic::Geometry(name, axis), _) => {
                let axes = match name {
                    names::THREAD_INDEX => [ThreadX, ThreadY, ThreadZ],
                    names::BLOCK_INDEX => [BlockX, BlockY, BlockZ],
                    names::BLOCK_SIZE => [BlockSizeX, BlockSizeY, BlockSizeZ],
                    _ => [GridSizeX, GridSizeY, GridSizeZ],
                };
                self.builder.special(axes[usize::from(axis)])
            }
            (Intrinsic::Atomic(operation, mode), _) => self.atomic(operation, mode, arguments, pos)?,
            (Intrinsic::Fence(mode), _) => {
                self.builder.emit(ir::Op::Fence, ir::Type::Void, mode, &[]);
                Value::NONE
            }
            (Intrinsic::Allocate, &[&Expr { kind: Kind::Int(size), .. }, &Expr { kind: Kind::Int(align), .. }]) => {
                if self.continue_to.is_some() || self.body.has_goto {
                    fail!(self.unit.sema, pos, "`alloca` is not supported where it could run twice in one call");
                }
                let slot = self.builder.create_slot(ir::Layout { size: size.0 as u32, align: align.0 as u32 });
                self.generic(slot)
            }
            (Intrinsic::IsConstantEvaluated, _) => self.builder.boolean(false),
            (Intrinsic::PassVariadic, _) => self.pass_variadic(arguments)?,
            (Intrinsic::ReceiveVariadic, _) => self.variadic_arguments,
            (Intrinsic::Printf, &[format, values]) => self.printf(format, values, pos)?,
            (Intrinsic::Memcpy, &[to, from, size]) => {
                let to = self.bytes_at(to)?;
                let from = self.bytes_at(from)?;
                let size = self.scalar(size)?.low;
                let mode = Mode::aligned(to.align) | Mode::source_aligned(from.align);
                self.builder.copy(to.address, from.address, size, mode);
                self.generic(to.address)
            }
            (Intrinsic::Memset, &[to, byte, size]) => {
                let to = self.bytes_at(to)?;
                let byte = self.scalar(byte)?.low;
                let size = self.scalar(size)?.low;
                let byte = self.builder.truncate(byte, ir::Type::I8);
                self.builder.fill(to.address, byte, size, Mode::aligned(to.align));
                self.generic(to.address)
            }
            _ => {
                self.builder.unreachable();
                Value::NONE
            }
        }))
    }

    /// What a pointer given to `memcpy` points to. Only the address of a variable says how that is aligned.
    fn bytes_at(&mut self, pointer: Node<'a>) -> Checked<Memory> {
        match pointer.kind {
            Kind::AddressOf(object) if matches!(object.kind, Kind::Variable(_) | Kind::Temporary(_)) => {
                self.memory(object)
            }
            _ => Ok(Memory { address: self.address(pointer)?, align: 1, is_volatile: false }),
        }
    }

    fn pass_variadic(&mut self, values: Nodes<'a>) -> Checked<Value> {
        let mut whole = ir::Layout { size: 0, align: 8 };
        let mut offsets = SmallVec::<[u32; 8]>::new();
        for value in values {
            let mut layout = self.unit.layout(value.ty, value.pos)?;
            // OpenCL's `printf` takes the lanes as so many arguments.
            if let Some(vector) = self.unit.sema.types.vector(value.ty).filter(|_| self.unit.sema.is_opencl()) {
                let align = vector.lane_size() as u32;
                layout = ir::Layout { size: align * u32::from(vector.lanes), align };
            }
            let offset = whole.size.next_multiple_of(layout.align);
            whole = ir::Layout {
                size: offset.saturating_add(layout.size).min(MAX_FRAME_OBJECT),
                align: whole.align.max(layout.align),
            };
            offsets.push(offset);
        }
        if values.is_empty() {
            return Ok(self.builder.constant(ir::Type::Ptr, 0));
        }
        let buffer = Memory { address: self.builder.create_slot(whole), align: whole.align, is_volatile: false };
        for (value, offset) in values.iter().zip(offsets) {
            let part = self.part_of(buffer, offset.into());
            self.build(value, part)?;
        }
        Ok(self.generic(buffer.address))
    }

    fn printf(&mut self, format: Node<'a>, values: Node<'a>, pos: Pos) -> Checked<Value> {
        let (format, buffer) = (self.scalar(format)?.low, self.scalar(values)?.low);
        self.locate_at(pos);
        let signature =
            ir::Signature { params: vec![ir::Param::scalar(ir::Type::Ptr); 2], results: vec![ir::Type::I32] };
        let declaration = ir::Function::new("vprintf".into(), self.builder.span, Linkage::External, signature);
        let vprintf = self.unit.add_named(declaration, pos)?;
        Ok(self.builder.call(vprintf, &[format, buffer], &[ir::Type::I32])[0])
    }

    pub fn inline_asm(&mut self, asm: &'a Asm<'a>) -> Checked<()> {
        let mut inputs = Values::new();
        let mut constraints = Vec::new();
        let mut places = SmallVec::<[Place; 4]>::new();
        let register = |operand: &AsmOperand| AsmConstraint::Register(operand.constraint.into());
        let types: SmallVec<[ir::Type; 4]> = asm
            .outputs
            .iter()
            .map(|output| register_type(output.constraint, self.unit.value_type(output.value.ty)))
            .collect();
        for output in asm.outputs {
            places.push(self.place(output.value)?);
        }
        for input in asm.inputs {
            // A string is pasted into the text, and a constant keeps its number taken.
            if let Kind::String(_) = input.value.kind {
                constraints.push(AsmConstraint::Immediate);
                inputs.push(self.builder.int(ir::Type::I32, 0));
                continue;
            }
            let value = self.scalar(input.value)?.low;
            let tied = usize::from(input.constraint.wrapping_sub(b'0'));
            let (constraint, ty) = match input.constraint {
                b'n' => (AsmConstraint::Immediate, self.builder.ty(value)),
                b'0'..=b'9' => match types.get(tied).filter(|ty| ty.bits() == self.builder.ty(value).bits()) {
                    Some(&ty) => (AsmConstraint::Tied(tied as u32), ty),
                    None => fail!(self.unit.sema, input.value.pos, "there is no output {tied} of this operand's size"),
                },
                letter => (register(input), register_type(letter, self.builder.ty(value))),
            };
            constraints.push(constraint);
            inputs.push(self.builder.bitcast(value, ty));
        }
        for (index, output) in asm.outputs.iter().enumerate().filter(|(_, output)| output.is_read) {
            let value = self.read(places[index], output.value.ty).low;
            constraints.push(AsmConstraint::Tied(index as u32));
            inputs.push(self.builder.bitcast(value, types[index]));
        }
        self.locate_at(asm.pos);
        let template = with_strings(asm);
        let outputs = asm.outputs.iter().map(register).collect();
        let inline = ir::InlineAsm {
            template,
            outputs,
            inputs: constraints,
            has_effect: asm.is_volatile || asm.clobbers_memory,
        };
        let results = self.builder.inline_asm(inline, &inputs, &types);
        for ((output, place), result) in asm.outputs.iter().zip(places).zip(results) {
            let value = self.builder.bitcast(result, self.unit.value_type(output.value.ty));
            self.write(place, single(value));
        }
        Ok(())
    }
}

/// The text of inline assembly, with each operand of the constraint `C` in its place.
fn with_strings(asm: &Asm) -> String {
    let (mut text, mut rest) = (String::with_capacity(asm.text.len()), asm.text);
    while let Some(percent) = rest.find('%') {
        let after = &rest[percent + 1..];
        let length = if after.starts_with('%') { 1 } else { after.bytes().take_while(u8::is_ascii_digit).count() };
        let number = after[..length].parse::<usize>().ok();
        let input = number.and_then(|number| asm.inputs.get(number.checked_sub(asm.outputs.len())?));
        match input.map(|input| input.value.kind) {
            Some(Kind::String(bytes)) => text.extend([&rest[..percent], &String::from_utf8_lossy(bytes)]),
            _ => text.push_str(&rest[..=percent + length]),
        }
        rest = &after[length..];
    }
    text + rest
}

fn register_type(constraint: u8, operand: ir::Type) -> ir::Type {
    match constraint {
        // AMD's registers take any type, and an address keeps its space.
        b'v' | b's' | b'a' | b'p' => operand,
        b'h' => ir::Type::I16,
        b'r' => ir::Type::I32,
        b'f' => ir::Type::F32,
        b'd' => ir::Type::F64,
        _ => ir::Type::I64,
    }
}
