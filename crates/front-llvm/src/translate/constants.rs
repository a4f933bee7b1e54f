//! Constants: as values in a function, and as the initial contents of a variable.

use warpsmith_ir::{self as ir, Builder, GlobalId, Op, Relocation, SymbolId, Type, Value};

use super::bits::Bits;
use super::linker::{Linker, Place};
use super::{Parts, Translator, one};
use crate::types::{Kind, TypeId};
use crate::unit::{Constant, ConstantKind, Definition, Operand, Unit};
use crate::{Family, Result, limits};

/// Gives a variable its initial value.
pub fn initialize<'a>(units: &[Unit<'a>], linker: &mut Linker<'a>, place: Place, id: GlobalId) -> Result<()> {
    let symbol = place.of(units);
    let Definition::Variable { initializer: Some(initializer), .. } = symbol.definition else { return Ok(()) };
    let kind = units[place.unit].constant_kind(initializer);
    // LLVM lets NVIDIA's shared memory be `zeroinitializer`, to no effect.
    let is_left_alone = matches!(kind, Some(ConstantKind::Zero | ConstantKind::Bits(0)))
        && units[place.unit].types.layout().family == Family::Nvptx;
    if matches!(kind, Some(ConstantKind::Undefined)) || is_left_alone {
        return Ok(());
    }
    // Expressions are folded by building them, in a function that is then dropped.
    let scratch = ir::Function::new(String::new(), symbol.span, ir::Linkage::Internal, ir::Signature::default());
    let mut translator = Translator::new(units, linker, place, Builder::new(&scratch));
    if translator.linker.module.globals[id].space == Type::SharedPtr {
        return translator.fail("shared memory cannot have an initial value other than `undef` or `poison`");
    }
    if translator.type_of(initializer) != symbol.ty {
        return translator.fail("the initial value has another type than its variable");
    }
    translator.write_constant(id, 0, initializer)
}

impl<'t> Translator<'t, '_> {
    fn nested_constant<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.constant_depth >= limits::NESTING {
            return self
                .fail(format!("a constant refers to itself, or is nested past the limit of {}", limits::NESTING));
        }
        self.spend(1)?;
        self.constant_depth += 1;
        let result = crate::with_stack(|| evaluate(self));
        self.constant_depth -= 1;
        result
    }

    pub(super) fn constant(&mut self, index: usize) -> Result<Parts> {
        let Constant { ty, kind } = self.unit.constants[index];
        match kind {
            ConstantKind::Bits(bits) => Ok(one(self.out.constant(self.types[ty].part, bits))),
            _ if self.types[ty].parts == 0 => Ok(Parts::new()),
            _ => self.nested_constant(|translator| translator.composite_constant(ty, kind)),
        }
    }

    /// The parts of a scalar or vector that is zero or, if `is_undefined`, may be anything.
    pub(super) fn blank(&mut self, ty: TypeId, is_undefined: bool) -> std::iter::RepeatN<Value> {
        let part = self.types[ty].part;
        // An undefined value could set the bits that an odd width must keep zero.
        let is_undefined = is_undefined && (part.is_pointer() || self.types.lane_bits(ty) == part.bits());
        let value = if is_undefined { self.out.undef(part) } else { self.out.constant(part, 0) };
        std::iter::repeat_n(value, self.types[ty].parts as usize)
    }

    fn composite_constant(&mut self, ty: TypeId, kind: ConstantKind) -> Result<Parts> {
        let (unit, count, mut parts) = (self.unit, self.part_count(ty)?, Parts::new());
        self.spend(count)?;
        match kind {
            ConstantKind::Zero | ConstantKind::Undefined => {
                unit.types.for_each_leaf(ty, 0, &mut |leaf, _| {
                    parts.extend(self.blank(leaf, matches!(kind, ConstantKind::Undefined)))
                });
            }
            ConstantKind::Data(data) => {
                let element = if let Kind::Array(element, _) = unit.types[ty].kind { element } else { ty };
                for bytes in unit.bytes[data.range()].chunks(unit.types[element].bits.div_ceil(8) as usize) {
                    let mut bits = Bits::default();
                    bytes.chunks(8).for_each(|word| bits.push(self.out.constant(Type::I64, little_endian(word)), 64));
                    parts.extend(self.value_of_bits(&bits, element)?);
                }
            }
            ConstantKind::Aggregate(members) => {
                for &member in &unit[members] {
                    parts.extend(self.operand(member)?);
                }
            }
            ConstantKind::Splat(lane) => parts.extend(self.operand(lane)?.iter().copied().cycle().take(count)),
            ConstantKind::Symbol(_) if !self.types[ty].part.is_pointer() => {
                return self.unsupported("a symbol's address as", ty);
            }
            ConstantKind::Symbol(symbol) => {
                let address = self.address_of(Place { unit: self.place.unit, symbol })?;
                parts.push(self.fit(address, self.types[ty].part));
            }
            ConstantKind::Expression(index) => return self.instruction(&unit.expressions[index as usize]),
            ConstantKind::Unsupported(what) => return self.fail(format!("{what} is not supported on GPUs")),
            _ => return self.fail("inline assembly can only be called"),
        }
        Ok(parts)
    }

    /// A symbol's address, in its own space.
    fn address_of(&mut self, place: Place) -> Result<Value> {
        let place = self.linker.resolve(self.units, place);
        if let Definition::Alias(aliasee) = place.of(self.units).definition {
            let own = self.enter_unit(place);
            let address = self.pointer(aliasee);
            self.enter_unit(own);
            return address;
        }
        Ok(match self.linker.target(self.units, place)? {
            SymbolId::Function(id) => self.out.function_address(id),
            SymbolId::Global(id) => self.out.global_address(id, &self.linker.module.globals[id]),
        })
    }

    /// Goes on to read the constants of another unit. Gives the place to come back to.
    fn enter_unit(&mut self, place: Place) -> Place {
        (self.unit, self.types) = (&self.units[place.unit], &self.units[place.unit].types);
        std::mem::replace(&mut self.place, place)
    }

    /// The bytes of the constant string that a pointer is known to be the start of, without its terminator.
    pub(super) fn string_at(&self, pointer: Value) -> Option<&'t [u8]> {
        let address = &self.out[self.out.most_specific(pointer)];
        let place =
            *self.linker.origins.get(address.immediate() as usize).filter(|_| address.op == Op::GlobalAddress)?;
        let (unit, symbol) = (&self.units[place.unit], place.of(self.units));
        let Definition::Variable { initializer: Some(initializer), .. } = symbol.definition else { return None };
        let ConstantKind::Data(data) = unit.constant_kind(initializer)? else { return None };
        unit.bytes[data.range()].split(|&byte| byte == 0).next()
    }

    fn write_constant(&mut self, id: GlobalId, offset: u64, constant: Operand) -> Result<()> {
        let (unit, ty) = (self.unit, self.type_of(constant));
        match unit.constant_kind(constant) {
            _ if unit.types[ty].size == 0 => Ok(()),
            Some(ConstantKind::Zero | ConstantKind::Undefined) => Ok(()),
            Some(ConstantKind::Bits(bits)) => self.write_bytes(id, offset, &bits.to_le_bytes()),
            Some(ConstantKind::Data(data)) if unit.types.is_aggregate(ty) => {
                self.write_bytes(id, offset, &unit.bytes[data.range()])
            }
            Some(ConstantKind::Aggregate(members)) if unit.types.is_aggregate(ty) => {
                self.nested_constant(|translator| {
                    translator.spend(members.range().len() / 16)?;
                    let fields = (0..).map_while(|index| unit.types.member(ty, index));
                    let mut members = unit[members].iter().zip(fields);
                    members
                        .try_for_each(|(&member, field)| translator.write_constant(id, offset + field.offset, member))
                })
            }
            _ => {
                let parts = self.operand(constant)?;
                let pieces = self.pieces_of(ty, &parts, 1)?;
                pieces.into_iter().try_for_each(|(at, value)| self.write_piece(id, offset + at, value))
            }
        }
    }

    /// Makes room for the first `end` bytes of a variable.
    fn reserve(&mut self, id: GlobalId, end: u64) -> Result<&mut ir::Global> {
        self.linker.initial_bytes += end.saturating_sub(self.linker.module.globals[id].data.len() as u64);
        if self.linker.initial_bytes > limits::INITIAL_BYTES {
            return self.fail(format!("the initial values are over the limit of {} bytes", limits::INITIAL_BYTES));
        }
        let global = &mut self.linker.module.globals[id];
        global.data.resize(global.data.len().max(end as usize), 0);
        Ok(global)
    }

    fn write_bytes(&mut self, id: GlobalId, offset: u64, bytes: &[u8]) -> Result<()> {
        let Some(last) = bytes.iter().rposition(|&byte| byte != 0) else { return Ok(()) };
        self.reserve(id, offset + last as u64 + 1)?.data[offset as usize..][..=last].copy_from_slice(&bytes[..=last]);
        Ok(())
    }

    fn write_piece(&mut self, id: GlobalId, offset: u64, value: Value) -> Result<()> {
        if let Some(bits) = self.out.constant_bits(value).or((self.out[value].op == Op::Undef).then_some(0)) {
            return self.write_bytes(id, offset, &bits.to_le_bytes());
        }
        match self.relocation(value, offset) {
            Some(relocation) => self.reserve(id, offset + 8).map(|global| global.relocations.push(relocation)),
            None => self.fail("this initial value is neither a number nor a 64-bit address that a loader can fill in"),
        }
    }

    fn relocation(&self, mut value: Value, offset: u64) -> Option<Relocation> {
        // Only NVIDIA's constant memory has 64-bit addresses that differ from the generic ones.
        let (mut addend, mut is_generic) = (0i64, self.linker.options.target != Family::Nvptx);
        if self.out.ty(value).bits() != 64 {
            return None;
        }
        loop {
            let inst = &self.out[value];
            let target = match inst.op {
                Op::FunctionAddress => SymbolId::Function(ir::FunctionId(inst.immediate())),
                Op::GlobalAddress if is_generic || inst.ty == Type::GlobalPtr => {
                    SymbolId::Global(GlobalId(inst.immediate()))
                }
                Op::SpaceCast | Op::Bitcast | Op::PtrAdd | Op::Add => {
                    if matches!(inst.op, Op::PtrAdd | Op::Add) {
                        addend = addend.wrapping_add(self.out.signed_constant(inst.args[1])?);
                    }
                    (value, is_generic) = (inst.args[0], is_generic || inst.ty == Type::Ptr);
                    continue;
                }
                _ => return None,
            };
            return Some(Relocation { offset, target, addend });
        }
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}
