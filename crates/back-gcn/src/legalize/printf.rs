//! Turns `vprintf` into a record in the buffer that ROCm's runtime prints from when the kernel ends.
//!
//! The buffer starts with the bytes that are taken and the bytes that it has. A record names its format, which is in
//! the metadata. HIP's has a word with its size, a key of eight bytes, and each argument in a multiple of eight bytes.
//! OpenCL's has the format's number, and then arguments whose sizes are in the metadata too.

use std::cell::RefCell;

use warpsmith_codegen::expand::{Expander, Expansion, Target};
use warpsmith_ir::{Body, FunctionId, GlobalId, Inst, Intrinsic, Mode, Op, Type, Value};
use warpsmith_opt::Source;

use crate::Runtime;
use crate::inputs::{HIDDEN_ARGUMENTS, PRINTF_BUFFER};

const HEADER_BYTES: i64 = 8;
/// In the first word of HIP's record, below its size.
const HAS_KEY: i64 = 2;

pub struct Printer {
    pub vprintf: FunctionId,
    pub runtime: Runtime,
    /// As the metadata has them.
    pub formats: RefCell<Vec<String>>,
}

/// One argument, as the front end has packed it.
struct Argument {
    offset: u32,
    size: u32,
    /// For a string, where its conversion is in the format.
    string: Option<std::ops::Range<usize>>,
}

fn arguments_of(format: &str) -> Vec<Argument> {
    let (mut arguments, mut end, mut marks) = (Vec::new(), 0u32, format.char_indices());
    while let Some((start, _)) = marks.find(|&(_, mark)| mark == '%') {
        let mut is_long = false;
        for (at, mark) in marks.by_ref() {
            is_long |= "ljzt".contains(mark);
            let size = match mark {
                '*' | 'c' => 4,
                'd' | 'i' | 'o' | 'u' | 'x' | 'X' => 4 << u32::from(is_long),
                _ if "speEfFgGaA".contains(mark) => 8,
                _ if "-+ #0123456789.hljzt".contains(mark) => continue,
                _ => break,
            };
            end = end.next_multiple_of(size) + size;
            arguments.push(Argument { offset: end - size, size, string: (mark == 's').then_some(start..at + 1) });
            if mark != '*' {
                break;
            }
        }
    }
    arguments
}

fn constant_string(source: Source, pointer: Value) -> Option<String> {
    let (base, offset) = source.body.base_and_offset(source.body.most_specific(pointer));
    let global = (source.body[base].op == Op::GlobalAddress).then(|| GlobalId(source.body[base].immediate()))?;
    let global = Some(&source.module.globals[global]).filter(|global| global.is_immutable)?;
    let bytes = global.data.get(usize::try_from(offset).ok()?..).unwrap_or_default();
    Some(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into_owned())
}

/// The pointer that the code before a call has stored among its arguments.
fn stored_pointer(source: Source, call: Value, offset: u32) -> Option<Value> {
    let body = source.body;
    let (buffer, start) = body.base_and_offset(body.most_specific(body.operands(call)[1]));
    let before = source.schedule.all_insts().iter().take_while(|&&value| value != call);
    let stores = before.filter(|&&value| matches!(body[value].op, Op::Store | Op::StoreVector));
    let stored = stores.filter_map(|&store| {
        let (&address, values) = body.operands(store).split_first()?;
        let (base, at) = body.base_and_offset(address);
        let distance = usize::try_from(start + i64::from(offset) - at).ok().filter(|_| base == buffer)?;
        values.get(distance / 8).copied().filter(|&value| distance % 8 == 0 && body.ty(value).is_pointer())
    });
    stored.last()
}

impl Target for Printer {
    fn expansion(&self, _: &Body, _: &Inst) -> Option<Expansion> {
        None
    }

    fn may_change_pooled(&self, inst: &Inst) -> bool {
        inst.op == Op::Call && inst.immediate() == self.vprintf.0
    }

    fn expand_pooled(&self, ex: &mut Expander, source: Source, call: Value, operands: &[Value]) -> Option<Value> {
        let (&[_, packed], Type::I32) = (operands, source.body.ty(call)) else { return None };
        let mut format = constant_string(source, source.body.operands(call)[0])?;
        let mut arguments = arguments_of(&format);
        let success = if self.runtime == Runtime::Hip { arguments.len() as i64 } else { 0 };
        if self.runtime == Runtime::OpenCl {
            // Sizes are fixed there, and every string is a literal, so it goes into the format.
            for Argument { offset, string, .. } in arguments.iter().rev() {
                let Some(place) = string.clone() else { continue };
                let text = constant_string(source, stored_pointer(source, call, *offset)?)?;
                let text = padded(&format[place.start + 1..place.end - 1], &text)?;
                format.replace_range(place, &text.replace('%', "%%"));
            }
            arguments.retain(|argument| argument.string.is_none());
        }
        let has_room = self.write_record(ex, self.add_format(&format, &arguments), &arguments, packed);
        let [success, failure] = [success, -1].map(|result| ex.out.int(Type::I32, result));
        Some(ex.out.select(has_room, success, failure))
    }
}

/// A string, as a conversion with these flags, width and precision prints it.
fn padded(layout: &str, text: &str) -> Option<String> {
    let number = |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse::<u16>().ok().map(usize::from) };
    let (width, precision) =
        layout.split_once('.').map_or((layout, Some(text.len())), |(width, rest)| (width, number(rest)));
    let text = text.get(..precision?.min(text.len()))?;
    let fill = number(width.trim_start_matches('-'))?;
    Some(if width.starts_with('-') { format!("{text:<fill$}") } else { format!("{text:>fill$}") })
}

/// A part of a record: a number, or a string with its terminator.
enum Field {
    Number(Value),
    String { start: Value, bytes: Value },
}

impl Printer {
    /// Gives its number, which is also its key.
    fn add_format(&self, format: &str, arguments: &[Argument]) -> i64 {
        let mut formats = self.formats.borrow_mut();
        let number = formats.len() + 1;
        formats.push(match self.runtime {
            Runtime::Hip => format!("0:0:{number:x},{format}"),
            Runtime::OpenCl => {
                let sizes: String = arguments.iter().map(|argument| format!("{}:", argument.size)).collect();
                format!("{number}:{}:{sizes}{}", arguments.len(), format.replace('\n', "\\n").replace(':', "\\72"))
            }
        });
        number as i64
    }

    /// Gives whether the buffer had room.
    fn write_record(&self, ex: &mut Expander, number: i64, arguments: &[Argument], packed: Value) -> Value {
        let is_hip = self.runtime == Runtime::Hip;
        let mut fields = vec![Field::Number(ex.out.int(if is_hip { Type::I64 } else { Type::I32 }, number))];
        for &Argument { offset, size, ref string } in arguments {
            let at = ex.out.ptr_offset(packed, offset.into());
            let ty = if size == 8 { Type::I64 } else { Type::I32 };
            let value = ex.out.load(ty, at, Mode::aligned(size));
            fields.push(match string {
                Some(_) => measure_string(ex, value),
                None => Field::Number(if is_hip { ex.out.zero_extend(value, Type::I64) } else { value }),
            });
        }
        let mut ends = vec![ex.out.int(Type::I32, if is_hip { 4 } else { 0 })];
        for field in &fields {
            let bytes = match *field {
                Field::Number(value) => ex.out.int(Type::I32, ex.out.ty(value).bytes().into()),
                Field::String { bytes, .. } => {
                    let past = ex.with_int(Op::Add, bytes, 7);
                    ex.with_int(Op::And, past, !7)
                }
            };
            ends.push(ex.op(Op::Add, &[ends[ends.len() - 1], bytes]));
        }
        let size = ends[fields.len()];
        let (record, has_room) = reserve(ex, size);
        let [writing, done] = ex.out.create_blocks();
        ex.out.branch(has_room, writing, done);
        ex.out.seal_and_switch_to(writing);
        if is_hip {
            let shifted = ex.with_int(Op::Shl, size, 2);
            let control = ex.with_int(Op::Or, shifted, HAS_KEY);
            ex.out.store(record, control, Mode::aligned(4));
        }
        for (field, start) in fields.into_iter().zip(ends) {
            let to = ex.out.ptr_add(record, start);
            write_field(ex, to, field);
        }
        ex.out.jump(done);
        ex.out.seal_and_switch_to(done);
        has_room
    }
}

/// A byte of a string. A null pointer is the empty one.
fn byte_of(ex: &mut Expander, start: Value, index: Value) -> Value {
    let (byte, zero) = (ex.out.declare(Type::I8), ex.out.int(Type::I8, 0));
    let [reading, done] = ex.out.create_blocks();
    let is_valid = ex.out.is_non_zero(start);
    ex.out.set(byte, zero);
    ex.out.branch(is_valid, reading, done);
    ex.out.seal_and_switch_to(reading);
    let at = ex.out.ptr_add(start, index);
    let read = ex.out.load(Type::I8, at, Mode::NONE);
    ex.out.set(byte, read);
    ex.out.jump(done);
    ex.out.seal_and_switch_to(done);
    ex.out.get(byte)
}

fn measure_string(ex: &mut Expander, address: Value) -> Field {
    let (start, zero) = (ex.out.bitcast(address, Type::Ptr), ex.out.int(Type::I32, 0));
    let bytes = ex.repeat(zero, |ex, index| {
        let byte = byte_of(ex, start, index);
        (ex.with_int(Op::Add, index, 1), ex.out.compare_constant(Mode::EQ, byte, 0))
    });
    Field::String { start, bytes }
}

/// Records are aligned only to words.
fn write_field(ex: &mut Expander, to: Value, field: Field) {
    match field {
        Field::Number(value) => {
            let words = if ex.out.ty(value) == Type::I64 { ex.halves(value).to_vec() } else { vec![value] };
            for (offset, word) in (0..).step_by(4).zip(words) {
                let at = ex.out.ptr_offset(to, offset);
                ex.out.store(at, word, Mode::aligned(4));
            }
        }
        Field::String { start, bytes } => {
            let zero = ex.out.int(Type::I32, 0);
            ex.repeat(zero, |ex, index| {
                let (byte, at) = (byte_of(ex, start, index), ex.out.ptr_add(to, index));
                ex.out.store(at, byte, Mode::NONE);
                let next = ex.with_int(Op::Add, index, 1);
                (next, ex.out.compare(Mode::EQ, next, bytes))
            });
        }
    }
}

/// Takes bytes of the buffer, unless too few are left. Gives their address, and whether it did.
fn reserve(ex: &mut Expander, size: Value) -> (Value, Value) {
    let hidden = ex.out.call_intrinsic(Intrinsic::AmdgcnImplicitargPtr, &[])[0];
    let at = ex.out.ptr_offset(hidden, HIDDEN_ARGUMENTS[PRINTF_BUFFER].offset.into());
    let buffer = ex.out.load(Type::GlobalPtr, at, Mode::aligned(8));
    let at = ex.out.ptr_offset(buffer, 4);
    let capacity = ex.out.load(Type::I32, at, Mode::aligned(4));
    let guess = ex.out.int(Type::I32, 0);
    let fits = |ex: &mut Expander, taken| {
        let left = ex.op(Op::Sub, &[capacity, taken]);
        ex.out.compare(Mode::ULE, size, left)
    };
    let taken = ex.repeat(guess, |ex, taken| {
        let (has_room, more) = (fits(ex, taken), ex.op(Op::Add, &[taken, size]));
        let wanted = ex.out.select(has_room, more, taken);
        let found = ex.emit(Op::CompareSwap, Type::I32, Mode::RELAXED, &[buffer, taken, wanted]);
        (found, ex.out.compare(Mode::EQ, found, taken))
    });
    let start = ex.with_int(Op::Add, taken, HEADER_BYTES);
    (ex.out.ptr_add(buffer, start), fits(ex, taken))
}
