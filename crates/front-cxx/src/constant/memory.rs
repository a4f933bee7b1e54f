//! The evaluator's objects: those on its stack, and those that outlive it.

use rustc_hash::FxHashMap;

use super::arithmetic::{float_from_bits, float_to_bits};
use super::{Evaluated, Evaluator, Stop, Value, stop};
use crate::entity::{BitRange, Flags, FunctionId, Variable, VariableId};
use crate::sema::Sema;
use crate::syntax::Pos;
use crate::tree::Node;
use crate::types::Type;

/// The most memory that one evaluation may use.
const STACK_BYTES: u64 = 256 << 20;
/// How many bytes are made or filled in what counts as one step.
const BYTES_PER_STEP: usize = 32;
/// Set in the number of an object on the stack.
const ON_STACK: u32 = 1 << 31;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unset,
    Set,
    /// The first of the eight bytes of a pointer to an object.
    Pointer,
}

/// Object 0 is no object, so that a null pointer is all zeros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Pointer {
    pub object: u32,
    pub offset: i32,
}

impl Pointer {
    pub const NULL: Pointer = Pointer { object: 0, offset: 0 };

    pub fn plus(self, bytes: u64) -> Pointer {
        Pointer { offset: self.offset.saturating_add(i32::try_from(bytes).unwrap_or(i32::MAX)), ..self }
    }

    fn to_bits(self) -> u64 {
        u64::from(self.object) << 32 | u64::from(self.offset as u32)
    }

    fn from_bytes(bytes: &[u8]) -> Pointer {
        let bits = integer_from(&bytes[..8]) as u64;
        Pointer { object: (bits >> 32) as u32, offset: bits as i32 }
    }
}

/// A finished object.
pub struct Constant<'a> {
    pub bytes: &'a [u8],
    states: &'a [State],
}

/// Something that a constant can point to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Static<'a> {
    Variable(VariableId),
    String(&'a [u8]),
    Function(FunctionId),
    /// One of a class's tables of virtual functions.
    Table(Type, u32),
    /// A temporary that a constant keeps alive, by its number.
    Temporary(u32),
}

#[derive(Clone, Copy)]
pub struct Temporary<'a> {
    pub value: &'a Constant<'a>,
    /// Whether a kernel can assign to it, so that the value is only its first.
    pub is_changeable: bool,
}

#[derive(Default)]
pub struct Statics<'a> {
    objects: Vec<Static<'a>>,
    numbers: FxHashMap<Static<'a>, u32>,
    temporaries: Vec<Temporary<'a>>,
}

impl<'a> Statics<'a> {
    pub(super) fn pointer_to(&mut self, object: Static<'a>) -> Pointer {
        let number = *self.numbers.entry(object).or_insert_with(|| {
            self.objects.push(object);
            self.objects.len() as u32
        });
        Pointer { object: number, offset: 0 }
    }

    pub(super) fn target(&self, pointer: Pointer) -> Option<(Static<'a>, i64)> {
        Some((*self.objects.get((pointer.object as usize).checked_sub(1)?)?, pointer.offset.into()))
    }

    pub fn temporary(&self, number: u32) -> Temporary<'a> {
        self.temporaries[number as usize]
    }

    /// Each pointer in a constant: where it is, what it points into, and how far.
    pub fn pointers_in(&self, constant: &Constant) -> Vec<(usize, Static<'a>, i64)> {
        let starts = constant.states.iter().enumerate().filter(|(_, state)| **state == State::Pointer);
        let target = |at: usize| self.target(Pointer::from_bytes(constant.bytes.get(at..at + 8)?));
        starts.filter_map(|(at, _)| target(at).map(|(object, offset)| (at, object, offset))).collect()
    }
}

#[derive(Default)]
pub(super) struct Stack {
    bytes: Vec<u8>,
    states: Vec<State>,
    /// Where each object starts. It ends where the next does.
    starts: Vec<usize>,
}

impl Stack {
    pub fn mark(&self) -> usize {
        self.starts.len()
    }

    /// Ends the lives of the objects made since `mark`.
    pub fn release(&mut self, mark: usize) {
        if let Some(&start) = self.starts.get(mark) {
            self.bytes.truncate(start);
            self.states.truncate(start);
            self.starts.truncate(mark);
        }
    }

    fn extent(&self, pointer: Pointer) -> Option<std::ops::Range<usize>> {
        let index = pointer.object.checked_sub(ON_STACK)? as usize;
        Some(*self.starts.get(index)?..self.starts.get(index + 1).copied().unwrap_or(self.bytes.len()))
    }
}

fn integer_from(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))
}

/// The scalar at the start of some bytes.
pub(super) fn decode(sema: &Sema, bytes: &[u8], ty: Type) -> Value {
    let bits = integer_from(&bytes[..(sema.known_layout(ty).size as usize).min(bytes.len())]);
    match sema.integer_type(ty) {
        Some(integer) => Value::Int(integer.wrap(bits as i128)),
        None if ty.is_float() => Value::Float(float_from_bits(bits as u64, ty)),
        None if sema.types.member_pointer(ty).is_some() => Value::Int((bits as i64).into()),
        None => Value::Pointer(Pointer::from_bytes(&bits.to_le_bytes())),
    }
}

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn allocate(&mut self, ty: Type, pos: Pos) -> Evaluated<Pointer> {
        let size = self.sema.layout(ty, pos)?.size;
        let start = self.stack.bytes.len();
        if start as u64 + size > STACK_BYTES {
            return stop(pos, "it needs more than 256 MiB of memory");
        }
        self.steps += size as usize / BYTES_PER_STEP;
        self.stack.starts.push(start);
        self.stack.bytes.resize(start + size as usize, 0);
        self.stack.states.resize(start + size as usize, State::Unset);
        Ok(Pointer { object: ON_STACK + (self.stack.starts.len() - 1) as u32, offset: 0 })
    }

    /// Where some bytes of an object that may be changed are on the stack.
    fn writable(&self, pointer: Pointer, size: u64, pos: Pos) -> Evaluated<std::ops::Range<usize>> {
        let Some(extent) = self.stack.extent(pointer) else {
            return stop(pos, "it changes an object from outside itself");
        };
        let range = within(pointer, size, extent.len(), pos)?;
        Ok(extent.start + range.start..extent.start + range.end)
    }

    /// Some bytes and their states, which are all set where the second slice is empty.
    fn readable(&mut self, pointer: Pointer, size: u64, pos: Pos) -> Evaluated<(&[u8], &[State])> {
        let (bytes, states) = match (self.stack.extent(pointer), self.sema.statics.target(pointer)) {
            (Some(extent), _) => (&self.stack.bytes[extent.clone()], &self.stack.states[extent]),
            (None, Some((Static::String(bytes), _))) => (bytes, &[][..]),
            (None, Some((Static::Temporary(number), _))) => {
                let Temporary { value, is_changeable } = self.sema.statics.temporary(number);
                if is_changeable {
                    return stop(pos, "it reads a temporary that is not `const`");
                }
                (value.bytes, value.states)
            }
            (None, Some((Static::Variable(id), _))) => {
                let constant = self.constant_variable(id, pos)?;
                let start = u64::try_from(pointer.offset).unwrap_or(0);
                if self.sema.meets_mutable(self.sema.variables[id].ty, start..start.saturating_add(size)) {
                    return stop(pos, "it reads a `mutable` member");
                }
                (constant.bytes, constant.states)
            }
            _ => return stop(pos, "it reads through a pointer to no object"),
        };
        let range = within(pointer, size, bytes.len(), pos)?;
        Ok((&bytes[range.clone()], states.get(range).unwrap_or_default()))
    }

    fn constant_variable(&mut self, id: VariableId, pos: Pos) -> Evaluated<&'a Constant<'a>> {
        let Variable { ty, flags, name, .. } = self.sema.variables[id];
        if !(ty.is_const() || self.sema.types.is_reference(ty))
            || ty.is_volatile()
            || flags.contains(Flags::PARAMETER)
            || self.sema.is_left_to_host(id)
        {
            return Err(Stop::Because(pos, "`{}` is not one", name));
        }
        self.sema.evaluate_variable(id, pos)
    }

    pub(super) fn read(&mut self, pointer: Pointer, ty: Type, pos: Pos) -> Evaluated<Value> {
        if let Some(vector) = self.sema.types.vector(ty) {
            return self.read_lanes(pointer, vector, pos);
        }
        let size = self.sema.known_layout(ty).size;
        let (source, states) = self.readable(pointer, size, pos)?;
        let (mut bytes, is_address) = ([0; 16], states.first() == Some(&State::Pointer));
        if states.contains(&State::Unset) {
            return stop(pos, "it reads an object that has no value");
        }
        bytes[..source.len()].copy_from_slice(source);
        match decode(self.sema, &bytes, ty) {
            Value::Pointer(pointer) if is_address || pointer == Pointer::NULL => Ok(Value::Pointer(pointer)),
            value @ (Value::Int(_) | Value::Float(_)) if !is_address => Ok(value),
            _ => stop(pos, "it mixes up an address and a number"),
        }
    }

    pub(super) fn write(&mut self, pointer: Pointer, ty: Type, value: Value, pos: Pos) -> Evaluated<()> {
        let range = self.writable(pointer, self.sema.known_layout(ty).size, pos)?;
        let bits = match value {
            Value::Int(value) => value as u128,
            Value::Float(value) => float_to_bits(value, ty).into(),
            Value::Pointer(pointer) => pointer.to_bits().into(),
            Value::Lanes(_) => return self.write_lanes(pointer, ty, value, pos),
        };
        self.stack.bytes[range.clone()].copy_from_slice(&bits.to_le_bytes()[..range.len()]);
        self.stack.states[range.clone()].fill(State::Set);
        if matches!(value, Value::Pointer(pointer) if pointer.object != 0) {
            self.stack.states[range.start] = State::Pointer;
        }
        Ok(())
    }

    pub(super) fn read_bits(&mut self, pointer: Pointer, bits: BitRange, ty: Type, pos: Pos) -> Evaluated<Value> {
        let unit = integer_from(self.readable(pointer, bits.bytes(), pos)?.0);
        let at_top = unit << (128 - u32::from(bits.start) - u32::from(bits.width));
        let is_signed = self.sema.integer_type(ty).is_some_and(Type::is_signed);
        let unused = 128 - u32::from(bits.width);
        Ok(Value::Int(if is_signed { at_top as i128 >> unused } else { (at_top >> unused) as i128 }))
    }

    pub(super) fn write_bits(&mut self, pointer: Pointer, bits: BitRange, value: i128, pos: Pos) -> Evaluated<()> {
        let range = self.writable(pointer, bits.bytes(), pos)?;
        let mask = ((1 << bits.width) - 1) << bits.start;
        let unit = integer_from(&self.stack.bytes[range.clone()]) & !mask | (value as u128) << bits.start & mask;
        self.stack.bytes[range.clone()].copy_from_slice(&unit.to_le_bytes()[..range.len()]);
        self.stack.states[range].fill(State::Set);
        Ok(())
    }

    pub(super) fn fill(&mut self, pointer: Pointer, byte: u8, size: u64, pos: Pos) -> Evaluated<()> {
        let range = self.writable(pointer, size, pos)?;
        self.steps += range.len() / BYTES_PER_STEP;
        self.stack.bytes[range.clone()].fill(byte);
        self.stack.states[range].fill(State::Set);
        Ok(())
    }

    pub(super) fn copy(&mut self, to: Pointer, from: Pointer, size: u64, pos: Pos) -> Evaluated<()> {
        if size == 0 {
            return Ok(());
        }
        let (bytes, states) = self.readable(from, size, pos)?;
        let (bytes, states) = (bytes.to_vec(), states.to_vec());
        self.fill(to, 0, size, pos)?;
        let range = self.writable(to, size, pos)?;
        self.stack.bytes[range.clone()].copy_from_slice(&bytes);
        self.stack.states[range][..states.len()].copy_from_slice(&states);
        Ok(())
    }

    /// Evaluates the initialiser of a variable, as the object that it then is.
    pub(super) fn initial_value(&mut self, id: VariableId, initializer: Node<'a>) -> Evaluated<&'a Constant<'a>> {
        let Variable { ty, flags, pos, .. } = self.sema.variables[id];
        let object = self.allocate(ty, pos)?;
        if !flags.contains(Flags::AUTOMATIC) {
            self.fill(object, 0, self.sema.known_layout(ty).size, pos)?;
            if self.sema.holds_member_offset(ty) {
                self.build(self.sema.null_of(ty, pos), object)?;
            }
        }
        self.build(initializer, object)?;
        let lasting = self.sema.statics.pointer_to(Static::Variable(id));
        self.freeze(id, object, &mut vec![(object.object, lasting.object)], pos)
    }

    /// Takes an object off the stack, with the temporaries that it points to. `moved` lists those taken so far.
    fn freeze(
        &mut self,
        owner: VariableId,
        object: Pointer,
        moved: &mut Vec<(u32, u32)>,
        pos: Pos,
    ) -> Evaluated<&'a Constant<'a>> {
        let Some(extent) = self.stack.extent(object) else { return stop(pos, "it points to an object that has ended") };
        for at in extent.clone().filter(|&at| self.stack.states[at] == State::Pointer).collect::<Vec<_>>() {
            let Some(mut pointer) = self.stack.bytes.get(at..at + 8).map(Pointer::from_bytes) else { continue };
            if let Some((Static::Variable(id), _)) = self.sema.statics.target(pointer)
                && self.sema.variables[id].flags & (Flags::AUTOMATIC | Flags::CONSTEXPR) == Flags::AUTOMATIC
            {
                return Err(Stop::Because(pos, "the address of `{}` is not one", self.sema.variables[id].name));
            }
            if pointer.object >= ON_STACK {
                pointer.object = match moved.iter().find(|(old, _)| *old == pointer.object) {
                    Some(&(_, new)) => new,
                    None => self.keep_temporary(owner, pointer, moved, pos)?,
                };
                self.stack.bytes[at..at + 8].copy_from_slice(&pointer.to_bits().to_le_bytes());
            }
        }
        let bytes = self.sema.list(&self.stack.bytes[extent.clone()]);
        let states = self.sema.list(&self.stack.states[extent]);
        Ok(self.sema.alloc(Constant { bytes, states }))
    }

    fn keep_temporary(
        &mut self,
        owner: VariableId,
        object: Pointer,
        moved: &mut Vec<(u32, u32)>,
        pos: Pos,
    ) -> Evaluated<u32> {
        let Variable { ty, flags, name, .. } = self.sema.variables[owner];
        let is_changeable = self.sema.can_change_temporaries(ty);
        if is_changeable && flags.contains(Flags::AUTOMATIC) {
            return Err(Stop::Because(pos, "each thread has its own temporary for `{}`", name));
        }
        let number = self.sema.statics.temporaries.len();
        self.sema.statics.temporaries.push(Temporary { value: &Constant { bytes: &[], states: &[] }, is_changeable });
        let lasting = self.sema.statics.pointer_to(Static::Temporary(number as u32));
        moved.push((object.object, lasting.object));
        self.sema.statics.temporaries[number].value = self.freeze(owner, object, moved, pos)?;
        Ok(lasting.object)
    }
}

fn within(pointer: Pointer, size: u64, length: usize, pos: Pos) -> Evaluated<std::ops::Range<usize>> {
    match usize::try_from(pointer.offset) {
        Ok(start) if (start as u64).saturating_add(size) <= length as u64 => Ok(start..start + size as usize),
        _ => stop(pos, "it reaches outside an object"),
    }
}
