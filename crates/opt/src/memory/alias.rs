//! Alias analysis, from address spaces, distinct variables, `restrict` and constant offsets. Types are not used.

use std::ops::Range;

use smallvec::SmallVec;
use warpsmith_ir::{Block, GlobalId, Linkage, Loop, Mode, Op, Table, Type, Value};

use crate::copier::Source;

/// What a pointer points into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Object {
    /// Not yet known: a phi's operand that the analysis has not come to.
    Pending,
    Slot(u32),
    Variable(u32),
    Param(u32),
    Unknown,
}

/// A live instruction that reads or writes memory.
#[derive(Clone, Copy)]
pub struct Access {
    pub inst: Value,
    pub block: Block,
    /// `Ptr` where it may touch any space.
    pub space: Type,
    pub object: Object,
    /// `Value::NONE` where it has no one address.
    pub base: Value,
    pub offset: i64,
    pub bytes: u32,
    /// It changes memory, or orders other threads' changes before later accesses.
    pub writes: bool,
    /// It is a scalar load or store that is neither volatile nor atomic.
    pub is_plain: bool,
    /// It is a plain load of global memory that nothing writes while the kernel runs.
    pub is_read_only: bool,
}

impl Access {
    /// Whether it reads memory that nothing can change.
    #[inline]
    pub fn is_fixed(&self) -> bool {
        !self.writes && (self.is_read_only || matches!(self.space, Type::ConstantPtr | Type::ParamPtr))
    }
}

pub struct Memory<'a> {
    pub source: Source<'a>,
    /// In the order of the schedule.
    pub accesses: Vec<Access>,
    indices: Table<Value, u32>,
    /// For each parameter, whether it is `restrict` and whether the analysis loses track of it.
    params: SmallVec<[ParamUse; 16]>,
}

#[derive(Clone, Copy)]
struct ParamUse {
    is_restricted: bool,
    escapes: bool,
}

impl<'a> Memory<'a> {
    pub fn new(source: Source<'a>) -> Memory<'a> {
        let params = source.function.signature.params.iter();
        let params = params.map(|param| ParamUse { is_restricted: param.no_alias, escapes: false }).collect();
        let mut memory = Memory { source, accesses: Vec::new(), indices: Table::for_values(source.body, 0), params };
        let objects = find_objects(source);
        for &block in &source.cfg().order {
            for &value in source.schedule.insts(block) {
                memory.note_escapes(&objects, value);
                if let Some(access) = describe(source, &objects, value, block) {
                    memory.indices[value] = memory.accesses.len() as u32;
                    memory.accesses.push(access);
                }
            }
        }
        memory.mark_read_only();
        memory
    }

    pub fn access_of(&self, inst: Value) -> &Access {
        &self.accesses[self.indices[inst] as usize]
    }

    #[inline]
    fn note_escapes(&mut self, objects: &Table<Value, Object>, user: Value) {
        let body = self.source.body;
        for (index, &operand) in body.operands(user).iter().enumerate() {
            if let Object::Param(param) = objects[operand] {
                let op = body[user].op;
                let is_tracked = objects[user] == objects[operand] || op == Op::ICmp || (index == 0 && op.is_access());
                self.params[param as usize].escapes |= !is_tracked;
            }
        }
    }

    /// Other threads run the same code, so what a kernel does not write through a `restrict` pointer, nothing does.
    fn mark_read_only(&mut self) {
        let body = self.source.body;
        let mut written = SmallVec::<[Access; 8]>::new();
        for access in self.accesses.iter().filter(|access| access.writes && changes_memory(self.source, access.inst)) {
            if !written.iter().any(|other| (other.space, other.object) == (access.space, access.object)) {
                written.push(*access);
            }
        }
        for index in 0..self.accesses.len() {
            let access = &self.accesses[index];
            let is_candidate = access.is_plain && !access.writes && access.space == Type::GlobalPtr;
            // Without `restrict`, another kernel or the host may write it.
            let is_restricted =
                matches!(access.object, Object::Param(param) if self.params[param as usize].is_restricted);
            let is_unwritten = || is_restricted && !written.iter().any(|write| self.may_share_object(access, write));
            let is_marked = body[access.inst].mode.has(Mode::READ_ONLY);
            self.accesses[index].is_read_only =
                is_candidate && (is_marked || (self.source.function.attributes.is_kernel && is_unwritten()));
        }
    }

    /// Whether two accesses may be to one variable, array or allocation, at whatever offsets.
    fn may_share_object(&self, a: &Access, b: &Access) -> bool {
        let is_apart = |own: Object, other: Object| match (own, other) {
            (Object::Param(param), Object::Unknown) => {
                let ParamUse { is_restricted, escapes } = self.params[param as usize];
                is_restricted && !escapes
            }
            (Object::Param(param), _) => self.params[param as usize].is_restricted,
            (Object::Slot(_), Object::Unknown) => false,
            (Object::Slot(_), _) | (Object::Variable(_), Object::Variable(_)) => true,
            _ => false,
        };
        let may_share_space = a.space == b.space || a.space == Type::Ptr || b.space == Type::Ptr;
        let are_apart = a.object != b.object && (is_apart(a.object, b.object) || is_apart(b.object, a.object));
        may_share_space && !are_apart
    }

    /// Whether `a` and `b` may touch the same byte, or must keep their order, when their bases have the same value.
    #[inline]
    pub fn may_conflict(&self, a: &Access, b: &Access) -> bool {
        if a.base == b.base && a.base != Value::NONE {
            return a.offset.wrapping_sub(b.offset) < b.bytes.into()
                && b.offset.wrapping_sub(a.offset) < a.bytes.into();
        }
        self.may_interfere(a, b)
    }

    /// Like [`Memory::may_conflict`], at whatever offsets.
    #[inline]
    pub fn may_interfere(&self, a: &Access, b: &Access) -> bool {
        let orders_all = a.base == Value::NONE || b.base == Value::NONE;
        !a.is_fixed() && !b.is_fixed() && (orders_all || self.may_share_object(a, b))
    }
}

/// Which of a body's accesses are in a loop.
pub fn accesses_in(source: Source, accesses: &[Access], of: Loop) -> Range<usize> {
    let cfg = source.cfg();
    let at = |position: u32| accesses.partition_point(|access| cfg.position(access.block) < position);
    at(cfg.loops[of].positions.start)..at(cfg.loops[of].positions.end)
}

/// False for barriers, fences, pauses and clocks, which count as writes only for the order that they impose.
fn changes_memory(source: Source, inst: Value) -> bool {
    let op = source.body[inst].op;
    matches!(op, Op::Call | Op::CallIndirect | Op::Asm | Op::Intrinsic) || (op.is_access() && op.info().writes_memory)
}

fn describe(source: Source, objects: &Table<Value, Object>, value: Value, block: Block) -> Option<Access> {
    let (body, inst) = (source.body, &source.body[value]);
    let info = inst.op.info();
    if !(info.reads_memory || info.writes_memory) || (inst.op == Op::Call && !body.has_effect(value)) {
        return None;
    }
    let anywhere = Access {
        inst: value,
        block,
        space: Type::Ptr,
        object: Object::Unknown,
        base: Value::NONE,
        offset: 0,
        bytes: 0,
        writes: body.has_effect(value),
        is_plain: false,
        is_read_only: false,
    };
    if !inst.op.is_access() {
        return Some(anywhere);
    }
    let operands = body.operands(value);
    let (space, object) = (body.ty(operands[0]), objects[operands[0]]);
    let object = if object == Object::Pending { Object::Unknown } else { object };
    if !inst.mode.is_plain_access() {
        // Programs pass data between threads with atomics and volatile flags, so no access moves across one.
        return Some(Access { space, object, ..anywhere });
    }
    let (base, offset) = body.base_and_offset(operands[0]);
    let bytes = match inst.op {
        Op::Load | Op::LoadVector => body.result_bytes(value),
        _ => operands[1..].iter().map(|&stored| body.ty(stored).bytes()).sum(),
    };
    Some(Access { space, object, base, offset, bytes, is_plain: matches!(inst.op, Op::Load | Op::Store), ..anywhere })
}

fn find_objects(source: Source) -> Table<Value, Object> {
    let body = source.body;
    let mut objects = Table::for_values(body, Object::Unknown);
    let mut derived = Vec::new();
    for value in body.values().filter(|&value| body.ty(value).is_pointer()) {
        let number = body[value].immediate();
        objects[value] = match body[value].op {
            Op::SlotAddress => Object::Slot(number),
            // Variables defined elsewhere may be one: all of dynamic shared memory's names are.
            Op::GlobalAddress if source.module.globals[GlobalId(number)].linkage == Linkage::External => {
                Object::Unknown
            }
            Op::GlobalAddress => Object::Variable(number),
            Op::Param => Object::Param(number),
            Op::PtrAdd | Op::SpaceCast | Op::Select | Op::Phi if source.schedule.block_of(value).is_some() => {
                derived.push(value);
                Object::Pending
            }
            _ => Object::Unknown,
        };
    }
    // Each value changes at most twice, and only a chain of loops takes more than two rounds.
    const ROUNDS: usize = 16;
    for _ in 0..ROUNDS {
        let mut has_changed = false;
        for &value in &derived {
            let pointers = body.operands(value).iter().filter(|&&operand| body.ty(operand).is_pointer());
            let known = pointers.map(|&operand| objects[operand]).filter(|&object| object != Object::Pending);
            let object = known.reduce(|a, b| if a == b { a } else { Object::Unknown }).unwrap_or(Object::Pending);
            has_changed |= std::mem::replace(&mut objects[value], object) != object;
        }
        if !has_changed || source.cfg().order.len() == 1 {
            return objects;
        }
    }
    derived.iter().for_each(|&value| objects[value] = Object::Unknown);
    objects
}
