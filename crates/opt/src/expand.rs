//! Expands what no machine does in one step: copies, fills, accesses that are not aligned to their size, and atomics
//! on a thread's own memory.

use smallvec::SmallVec;
use warpsmith_ir::{Body, Builder, Field, Mode, Op, Type, Value};

use crate::copier::{self, Copier, Rewrite, Source};

/// The most words that a copy or fill moves without a loop.
const MOST_INLINE_WORDS: u64 = 64;
/// How many words are loaded before any is stored, so that they can merge into vectors.
const WORDS_AT_ONCE: usize = 4;

pub fn expand_memory(source: Source) -> Option<Body> {
    source.has_any(|value| needs_expansion(source.body, value)).then(|| copier::rewrite(source, &mut Expand))
}

#[inline]
fn needs_expansion(body: &Body, value: Value) -> bool {
    let inst = &body[value];
    match inst.op {
        Op::Copy | Op::Fill => true,
        Op::Load => inst.mode.alignment() < inst.ty.bytes(),
        Op::Store => inst.mode.alignment() < body.ty(inst.args[1]).bytes(),
        Op::Atomic | Op::CompareSwap => body.ty(inst.args[0]) == Type::LocalPtr,
        _ => false,
    }
}

struct Expand;

impl Rewrite for Expand {
    fn instruction(&mut self, copier: &mut Copier, value: Value) {
        if !needs_expansion(copier.source.body, value) {
            return copier.copy_inst(value);
        }
        let (inst, operands) = (copier.source.body[value], copier.operands(value));
        let access = Access { address: operands[0], mode: inst.mode };
        match inst.op {
            Op::Load => {
                let loaded = access.load(copier, inst.ty);
                copier.define(value, loaded);
            }
            Op::Store => access.store(copier.out, operands[1]),
            Op::Atomic | Op::CompareSwap => {
                let (out, mode) = (&mut *copier.out, Mode::aligned(inst.ty.bytes()));
                let old = out.load(inst.ty, operands[0], mode);
                let new = if inst.op == Op::Atomic {
                    let last_step = out.combination(inst.mode, old, operands[1]);
                    out.add_inst(last_step)
                } else {
                    let is_expected = out.compare(Mode::EQ, old, operands[1]);
                    out.select(is_expected, operands[2], old)
                };
                out.store(operands[0], new, mode);
                copier.define(value, old);
            }
            op => {
                let to = Access::target_of_copy(operands[0], inst.mode);
                let from = match op {
                    Op::Copy => Origin::Memory(Access::source_of_copy(operands[1], inst.mode)),
                    _ => Origin::Byte(operands[1]),
                };
                move_bytes(copier, to, from, operands[2]);
            }
        }
    }
}

/// An address of the copy, and how it may be accessed.
#[derive(Clone, Copy)]
pub struct Access {
    pub address: Value,
    pub mode: Mode,
}

impl Access {
    pub fn target_of_copy(address: Value, mode: Mode) -> Access {
        Access { address, mode: mode.get(Field::ALIGNMENT) | mode.common(Mode::VOLATILE) }
    }

    pub fn source_of_copy(address: Value, mode: Mode) -> Access {
        Access { address, mode: Mode::aligned(mode.source_alignment()) | mode.common(Mode::VOLATILE | Mode::READ_ONLY) }
    }

    fn alignment(self, out: &Builder) -> u32 {
        self.mode.alignment().max(out.known_alignment(out.most_specific(self.address), 16))
    }

    fn moved(self, address: Value, by_multiple_of: u32) -> Access {
        Access {
            address,
            mode: self.mode.with(Field::ALIGNMENT, Mode::aligned(self.mode.alignment() | by_multiple_of)),
        }
    }

    pub fn after(self, out: &mut Builder, bytes: u32) -> Access {
        self.moved(out.ptr_offset(self.address, bytes.into()), bytes)
    }

    /// The widest type that the access can use for a value of type `ty`, and the mode for that.
    fn unit(self, out: &Builder, ty: Type) -> (Type, Access) {
        let alignment = self.alignment(out);
        let unit = if alignment >= ty.bytes() { ty } else { word(alignment) };
        (unit, Access { mode: self.mode.with(Field::ALIGNMENT, Mode::aligned(alignment)), ..self })
    }

    pub fn load(self, copier: &mut Copier, ty: Type) -> Value {
        let (unit, access) = self.unit(copier.out, ty);
        let mut parts = SmallVec::<[(u32, Value); 8]>::new();
        for offset in (0..ty.bytes()).step_by(unit.bytes() as usize) {
            let part = access.after(copier.out, offset);
            parts.push((offset, copier.load(unit, part.address, part.mode)));
        }
        assemble(copier.out, &parts, ty)
    }

    pub fn store(self, out: &mut Builder, value: Value) {
        let (unit, access) = self.unit(out, out.ty(value));
        for offset in (0..out.ty(value).bytes()).step_by(unit.bytes() as usize) {
            let (target, part) = (access.after(out, offset), extract(out, value, offset, unit));
            if out[part].op != Op::Undef {
                out.store(target.address, part, target.mode);
            }
        }
    }
}

fn word(bytes: u32) -> Type {
    Type::int(8 * bytes).expect("a power of two up to eight")
}

#[derive(Clone, Copy)]
enum Origin {
    Memory(Access),
    Byte(Value),
}

impl Origin {
    fn read(self, copier: &mut Copier, ty: Type, locate: impl FnOnce(&mut Builder, Access) -> Access) -> Value {
        match self {
            Origin::Memory(access) => locate(copier.out, access).load(copier, ty),
            Origin::Byte(byte) => repeat_byte(copier.out, byte, ty),
        }
    }
}

fn move_bytes(copier: &mut Copier, to: Access, from: Origin, bytes: Value) {
    let mut alignment = to.alignment(copier.out);
    if let Origin::Memory(from) = from {
        alignment = alignment.min(from.alignment(copier.out));
    }
    let widest = if alignment > 8 { 4 } else { alignment };
    let Some(total) = copier.out.constant_bits(bytes).filter(|total| total / u64::from(widest) <= MOST_INLINE_WORDS)
    else {
        return move_in_loop(copier, to, from, bytes, word(copier.out.known_alignment(bytes, widest)));
    };
    let (total, mut offset) = (total as u32, 0);
    while offset < total {
        let mut words = SmallVec::<[(u32, Value); WORDS_AT_ONCE]>::new();
        while offset < total && words.len() < WORDS_AT_ONCE {
            let ty = word(widest.min(1 << (total - offset).ilog2()));
            words.push((offset, from.read(copier, ty, |out, access| access.after(out, offset))));
            offset += ty.bytes();
        }
        for (offset, value) in words {
            to.after(copier.out, offset).store(copier.out, value);
        }
    }
}

fn move_in_loop(copier: &mut Copier, to: Access, from: Origin, bytes: Value, unit: Type) {
    let out = &mut *copier.out;
    let (position, zero) = (out.declare(Type::I64), out.constant(Type::I64, 0));
    let [test, step, done] = out.create_blocks();
    out.set(position, zero);
    out.jump(test);
    out.switch_to(test);
    let offset = out.get(position);
    let has_more = out.compare(Mode::ULT, offset, bytes);
    out.branch(has_more, step, done);
    out.seal_and_switch_to(step);
    let locate = |out: &mut Builder, access: Access| Access {
        address: out.ptr_add(access.address, offset),
        mode: access.mode.with(Field::ALIGNMENT, Mode::aligned(unit.bytes())),
    };
    let value = from.read(copier, unit, locate);
    let out = &mut *copier.out;
    locate(out, to).store(out, value);
    let next = out.binary_constant(Op::Add, Mode::NSW | Mode::NUW, offset, unit.bytes().into());
    out.set(position, next);
    out.jump(test);
    out.seal(test);
    out.seal_and_switch_to(done);
}

/// A value of type `ty` whose every byte is `byte`.
pub fn repeat_byte(out: &mut Builder, byte: Value, ty: Type) -> Value {
    let wide = out.zero_extend(byte, ty.as_int());
    let repeated = out.binary_constant(Op::Mul, Mode::NONE, wide, 0x0101_0101_0101_0101);
    out.bitcast(repeated, ty)
}

/// The bytes of `value` from `offset` on, as a `ty`.
pub fn extract(out: &mut Builder, value: Value, offset: u32, ty: Type) -> Value {
    let size = out.ty(value).bytes();
    if size == ty.bytes() {
        return out.bitcast(value, ty);
    }
    let (whole, half) = (out.bitcast(value, word(size)), size / 2);
    // Going by halves lets the builder see through `pack`.
    if half >= 2 && (offset >= half || offset + ty.bytes() <= half) {
        let op = if offset >= half { Op::HighHalf } else { Op::Trunc };
        let part = out.convert(op, Mode::NONE, whole, word(half));
        return extract(out, part, offset % half, ty);
    }
    let shifted = out.binary_constant(Op::LShr, Mode::NONE, whole, (8 * offset).into());
    let part = out.truncate(shifted, ty.as_int());
    out.bitcast(part, ty)
}

/// A `ty` made of parts, each at its byte offset. They are in order, and leave no gap.
pub fn assemble(out: &mut Builder, parts: &[(u32, Value)], ty: Type) -> Value {
    if let [(_, only)] = *parts {
        return out.bitcast(only, ty);
    }
    let (start, half) = (parts[0].0, ty.bytes() / 2);
    let whole = match parts.iter().position(|part| part.0 == start + half).filter(|_| half >= 2) {
        Some(middle) => {
            let halves = [&parts[..middle], &parts[middle..]].map(|parts| assemble(out, parts, word(half)));
            out.emit(Op::Pack, ty.as_int(), Mode::NONE, &halves)
        }
        None => parts.iter().fold(out.constant(ty.as_int(), 0), |whole, &(offset, part)| {
            let bits = out.bitcast(part, out.ty(part).as_int());
            let wide = out.zero_extend(bits, ty.as_int());
            let placed = out.binary_constant(Op::Shl, Mode::NONE, wide, (8 * (offset - start)).into());
            out.binary(Op::Or, Mode::NONE, whole, placed)
        }),
    };
    out.bitcast(whole, ty)
}
