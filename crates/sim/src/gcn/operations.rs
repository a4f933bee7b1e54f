//! What each ALU instruction computes from its sources, for all lanes at once.
//!
//! Sources arrive widened by their types: integers to `i64`, and floats to `f64`. The result is narrowed likewise, so
//! one entry serves an operation at every width, packed or not, in the scalar and the vector unit.

use std::cmp::Ordering;
use std::f64::consts::TAU;

use warpsmith_isa_gcn::{Element, Feature, Opcode, Processor, Trait, Unit};

use super::division;
use crate::float::{Format, Rounding, extreme};

const F16: Format = Format::F16;
const BF16: Format = Format::BF16;

pub fn format_of(element: Element) -> Format {
    match element {
        Element::F16 => F16,
        Element::Bf16 => BF16,
        Element::F64 => Format::F64,
        _ => Format::F32,
    }
}

fn format_of_width(bits: u32) -> Format {
    [F16, Format::F32, Format::F64][bits as usize / 32]
}

/// The integer of type `element` in the low bits of `bits`.
pub fn extend(bits: u64, element: Element) -> i64 {
    let unused = 64 - element.bits();
    if element.is_signed() { (bits << unused) as i64 >> unused } else { (bits << unused >> unused) as i64 }
}

/// Rounds to nearest. A NaN comes out quiet, as the hardware's do.
#[inline]
pub fn narrow(value: f64, format: Format) -> u64 {
    match format {
        Format::F64 => value.to_bits(),
        Format::F32 => (value as f32).to_bits().into(),
        _ if value.is_nan() => {
            format.round(f64::INFINITY.copysign(value), Rounding::NearestEven) | 1 << (format.fraction_bits - 1)
        }
        _ => format.round(value, Rounding::NearestEven),
    }
}

/// What is the same for every lane.
#[derive(Clone, Copy)]
pub struct Context {
    /// The widths of the result and of the first source.
    pub bits: u32,
    pub source_bits: u32,
    /// The outcomes that make a compare true, or the truth table of `v_bitop3`, or which factors are signed.
    pub table: u8,
}

impl Context {
    pub fn format(self) -> Format {
        format_of_width(self.bits)
    }

    fn count(self, count: i64) -> u32 {
        count as u32 & (self.bits - 1)
    }
}

/// One lane's sources, and its bit of VCC.
#[derive(Clone, Copy)]
struct Lane {
    context: Context,
    index: usize,
    vcc: bool,
}

pub struct Sources<'a> {
    pub rows: [&'a [u64]; 3],
    pub vcc: u64,
    pub context: Context,
}

type Function = fn(&Sources, &mut [u64]);

trait Value: Copy {
    fn from_bits(bits: u64) -> Self;
    fn into_bits(self) -> u64;
}

macro_rules! value {
    ($($ty:ty: $from:expr, $into:expr;)*) => {$(
        impl Value for $ty {
            fn from_bits(bits: u64) -> $ty {
                $from(bits)
            }

            fn into_bits(self) -> u64 {
                $into(self)
            }
        }
    )*};
}

value! {
    i64: u64::cast_signed, i64::cast_unsigned;
    u64: std::convert::identity, std::convert::identity;
    u32: |bits| bits as u32, u64::from;
    bool: |bits| bits != 0, u64::from;
    f64: f64::from_bits, f64::to_bits;
}

#[inline(always)]
fn map<S: Value, R: Value>(sources: &Sources, out: &mut [u64], function: impl Fn(S, S, S, Lane) -> R) {
    let [a, b, c] = sources.rows.map(|row| &row[..out.len()]);
    for (index, result) in out.iter_mut().enumerate() {
        let lane = Lane { context: sources.context, index, vcc: sources.vcc >> (index & 63) & 1 == 1 };
        *result = function(S::from_bits(a[index]), S::from_bits(b[index]), S::from_bits(c[index]), lane).into_bits();
    }
}

/// A [`Function`] from a closure over one lane's sources, all taken as `$ty`, and then perhaps its [`Lane`].
macro_rules! each {
    ($ty:ty, |$a:pat_param| $body:expr) => {
        each!($ty, |$a, _, _, _| $body)
    };
    ($ty:ty, |$a:pat_param, $b:pat_param| $body:expr) => {
        each!($ty, |$a, $b, _, _| $body)
    };
    ($ty:ty, |$a:pat_param, $b:pat_param, $c:pat_param| $body:expr) => {
        each!($ty, |$a, $b, $c, _| $body)
    };
    ($ty:ty, |$a:pat_param, $b:pat_param, $c:pat_param, $lane:pat_param| $body:expr) => {
        (|sources, out| map::<$ty, _>(sources, out, |$a, $b, $c, $lane| $body)) as Function
    };
}

pub struct Operation {
    pub value: Function,
    /// The lane mask that is its second result.
    pub carry: Option<Function>,
    /// An integer result saturates.
    pub saturates: bool,
    /// It treats denormals as zeros in any mode.
    pub flushes: bool,
    /// Its sources are not to be widened.
    pub is_raw: bool,
    /// A 16-bit result leaves the other half of its register alone.
    pub keeps_half: bool,
}

/// A mnemonic less its unit, its types and the words that change no value: `v_pk_min_i16` gives `min`.
fn stem(opcode: Opcode) -> String {
    let is_type = |word: &str| {
        let width = word.strip_prefix("bf").or_else(|| word.strip_prefix(['b', 'i', 'u', 'f']));
        matches!(width, Some("16" | "32" | "64"))
    };
    let is_silent = |word: &str| ["s", "v", "nc", "lo", "iflag"].contains(&word) || is_type(word);
    let is_packed = opcode.info().has(Trait::Packed);
    let words = opcode.name().split('_').filter(|&word| !(is_silent(word) || (is_packed && word == "pk")));
    words.collect::<Vec<_>>().join("_")
}

impl Operation {
    /// What `opcode` computes, unless it needs more of the wave than its sources.
    pub fn of(opcode: Opcode, processor: Processor) -> Option<Operation> {
        let (info, stem) = (opcode.info(), stem(opcode));
        let (result, source) = (info.dst[0].element, info.src[0].element);
        let has_flag = ["add", "sub", "min", "max", "bfe"].contains(&&*stem) && info.has(Trait::WritesScc);
        if !matches!(info.unit, Unit::Vector | Unit::Scalar) || has_flag || info.has(Trait::Immediate) {
            return None;
        }
        let is_class = info.has(Trait::Compare) && info.condition == 0;
        let value = match (source.is_float(), result.is_float()) {
            _ if is_class => each!(u64, |a, b, _, lane| b >> class(a, lane.context.source_bits) & 1 == 1),
            _ if info.has(Trait::Compare) => compare(source),
            _ if info.has(Trait::DotProduct) => dot_product(opcode)?,
            (true, true) => float(&stem, opcode)?,
            (false, false) => integer(&stem, opcode)?,
            _ => conversion(&stem, opcode)?,
        };
        let is_new_on_gfx9 = (info.source_count() == 3 && !stem.contains("legacy"))
            || matches!(opcode, Opcode::VAddNcI16 | Opcode::VSubNcI16);
        Some(Operation {
            value,
            carry: carry(opcode),
            saturates: source.is_float() && stem.starts_with("cvt") && !stem.starts_with("cvt_pk"),
            flushes: result == Element::F32
                && (info.has(Trait::Transcendental) || stem.starts_with("mad") || stem == "mac"),
            is_raw: is_class || info.has(Trait::DotProduct) || opcode == Opcode::VPackB32F16,
            keeps_half: processor.has(Feature::KeepsHighHalf) || is_new_on_gfx9,
        })
    }
}

fn compare(element: Element) -> Function {
    fn holds<T: PartialOrd>(a: T, b: T, lane: Lane) -> bool {
        lane.context.table >> a.partial_cmp(&b).map_or(3, |order| order as i8 + 1) & 1 == 1
    }
    match element {
        _ if element.is_float() => each!(f64, |a, b, _, lane| holds(a, b, lane)),
        _ if element.is_signed() => each!(i64, |a, b, _, lane| holds(a, b, lane)),
        _ => each!(u64, |a, b, _, lane| holds(a, b, lane)),
    }
}

/// Signalling and quiet NaN, and then from negative infinity up to positive infinity.
fn class(bits: u64, width: u32) -> u32 {
    let format = format_of_width(width);
    let value = format.value(bits);
    let size = match value.abs() {
        _ if value.is_nan() => return (bits >> (format.fraction_bits - 1)) as u32 & 1,
        f64::INFINITY => 3,
        0.0 => 0,
        _ => 1 + u32::from(format.value(format.flush(bits)) != 0.0),
    };
    if value.is_sign_negative() { 5 - size } else { 6 + size }
}

fn median<T: Copy>(a: T, b: T, c: T, min: fn(T, T) -> T, max: fn(T, T) -> T) -> T {
    max(min(a, b), min(max(a, b), c))
}

fn signed_24(value: i64) -> i64 {
    value << 40 >> 40
}

/// The sum of `function` over the `width`-bit parts of `a` and `b`, which it is given with their position.
fn over_parts(a: i64, b: i64, width: u32, function: impl Fn(i64, i64, u32) -> i64) -> i64 {
    let mask = (1 << width) - 1;
    (0..32).step_by(width as usize).map(|at| function(a >> at & mask, b >> at & mask, at)).sum()
}

/// The byte of `v_perm_b32`.
fn permuted_byte(bytes: u64, selector: u64) -> u64 {
    match selector {
        0..8 => bytes >> (8 * selector) & 0xff,
        8..12 => (bytes >> (16 * (selector - 8) + 15) & 1) * 0xff,
        12 => 0,
        _ => 0xff,
    }
}

fn integer(stem: &str, opcode: Opcode) -> Option<Function> {
    const LOW_24: i64 = 0xff_ffff;
    let is_signed = opcode.info().dst[0].element.is_signed();
    Some(match stem {
        _ if opcode == Opcode::VMbcntLoU32B32 => {
            each!(u64, |a, b, _, lane| b + u64::from((a & ((1 << lane.index) - 1)).count_ones()))
        }
        "mbcnt_hi" => each!(u64, |a, b, _, lane| b + u64::from((a << 32 & ((1 << lane.index) - 1)).count_ones())),
        "mov" | "movrels" | "movreld" | "accvgpr_read" | "accvgpr_write" | "accvgpr_mov" | "cvt" => each!(i64, |a| a),
        "cndmask" => each!(i64, |a, b, c| if c != 0 { b } else { a }),
        "add" | "add_co" => each!(i64, |a, b| a.wrapping_add(b)),
        "sub" | "sub_co" => each!(i64, |a, b| a.wrapping_sub(b)),
        "subrev" | "subrev_co" => each!(i64, |a, b| b - a),
        "add_co_ci" | "add3" => each!(i64, |a, b, c| a + b + c),
        "sub_co_ci" => each!(i64, |a, b, c| a - b - c),
        "subrev_co_ci" => each!(i64, |a, b, c| b - a - c),
        "mul" => each!(i64, |a, b| a.wrapping_mul(b)),
        "mul_hi" => each!(i64, |a, b| a.wrapping_mul(b) >> 32),
        "mad" | "mad_legacy" => each!(i64, |a, b, c| a.wrapping_mul(b).wrapping_add(c)),
        "mul_u24" => each!(i64, |a, b| (a & LOW_24) * (b & LOW_24)),
        "mul_i24" => each!(i64, |a, b| signed_24(a) * signed_24(b)),
        "mul_hi_u24" => each!(i64, |a, b| ((a & LOW_24) * (b & LOW_24)) >> 32),
        "mul_hi_i24" => each!(i64, |a, b| (signed_24(a) * signed_24(b)) >> 32),
        "mad_u24" => each!(i64, |a, b, c| (a & LOW_24) * (b & LOW_24) + c),
        "mad_i24" => each!(i64, |a, b, c| signed_24(a) * signed_24(b) + c),
        "min" => each!(i64, |a, b| a.min(b)),
        "max" => each!(i64, |a, b| a.max(b)),
        "min3" => each!(i64, |a, b, c| a.min(b).min(c)),
        "max3" => each!(i64, |a, b, c| a.max(b).max(c)),
        "med3" => each!(i64, |a, b, c| median(a, b, c, i64::min, i64::max)),
        "minmax" => each!(i64, |a, b, c| a.min(b).max(c)),
        "maxmin" => each!(i64, |a, b, c| a.max(b).min(c)),
        "and" => each!(i64, |a, b| a & b),
        "or" => each!(i64, |a, b| a | b),
        "xor" => each!(i64, |a, b| a ^ b),
        "wqm" => each!(u64, |a| ((a | a >> 1 | a >> 2 | a >> 3) & 0x1111_1111_1111_1111) * 15),
        "not" => each!(i64, |a| !a),
        "nand" => each!(i64, |a, b| !(a & b)),
        "nor" => each!(i64, |a, b| !(a | b)),
        "xnor" => each!(i64, |a, b| !(a ^ b)),
        "and_not1" => each!(i64, |a, b| a & !b),
        "or_not1" => each!(i64, |a, b| a | !b),
        "and_or" => each!(i64, |a, b, c| a & b | c),
        "or3" => each!(i64, |a, b, c| a | b | c),
        "xor3" => each!(i64, |a, b, c| a ^ b ^ c),
        "xad" => each!(i64, |a, b, c| (a ^ b) + c),
        "bfi" => each!(i64, |a, b, c| a & b | !a & c),
        "bitop3" => each!(i64, |a, b, c, lane| {
            let pick = |row: u8, bit: u8, value: i64| if row & bit != 0 { value } else { !value };
            let rows = (0..8).filter(|row| lane.context.table >> row & 1 == 1);
            rows.fold(0, |bits, row| bits | pick(row, 4, a) & pick(row, 2, b) & pick(row, 1, c))
        }),
        "lshl" => each!(i64, |a, b, _, lane| a << lane.context.count(b)),
        "lshr" => each!(i64, |a, b, _, lane| a as u64 >> lane.context.count(b)),
        "ashr" => each!(i64, |a, b, _, lane| a >> lane.context.count(b)),
        "lshlrev" => each!(i64, |a, b, _, lane| b << lane.context.count(a)),
        "lshrrev" => each!(i64, |a, b, _, lane| b as u64 >> lane.context.count(a)),
        "ashrrev" => each!(i64, |a, b, _, lane| b >> lane.context.count(a)),
        "lshl_add" if opcode == Opcode::VLshlAddU64 => each!(i64, |a, b, c| (a << (b & 7)).wrapping_add(c)),
        "lshl_add" => each!(u32, |a, b, c| (a << (b & 31)).wrapping_add(c)),
        "add_lshl" => each!(u32, |a, b, c| a.wrapping_add(b) << (c & 31)),
        "lshl_or" => each!(u32, |a, b, c| a << (b & 31) | c),
        "alignbit" => each!(u64, |a, b, c| (a << 32 | b) >> (c & 31)),
        "alignbyte" => each!(u64, |a, b, c| (a << 32 | b) >> (8 * (c & 3))),
        "perm" => each!(u64, |a, b, c| {
            [0, 8, 16, 24].into_iter().map(|at| permuted_byte(a << 32 | b, c >> at & 0xff) << at).sum::<u64>()
        }),
        "bfe" if is_signed => each!(i64, |a, b, c| {
            let unused = 64 - (c & 31) as u32;
            (a >> (b & 31)).unbounded_shl(unused).unbounded_shr(unused)
        }),
        "bfe" => each!(i64, |a, b, c| a >> (b & 31) & ((1 << (c & 31)) - 1)),
        "bfm" => each!(i64, |a, b, _, lane| ((1u64 << lane.context.count(a)) - 1) << lane.context.count(b)),
        "bfrev" | "brev" => each!(u64, |a, _, _, lane| a.reverse_bits() >> (64 - lane.context.bits)),
        "bcnt" => each!(u32, |a, b| b.wrapping_add(a.count_ones())),
        "ctz" => each!(u64, |a| if a == 0 { u32::MAX } else { a.trailing_zeros() }),
        "clz" => each!(u64, |a, _, _, lane| {
            let top = a << (64 - lane.context.source_bits);
            if top == 0 { u32::MAX } else { top.leading_zeros() }
        }),
        "cls" => each!(i64, |a, _, _, lane| {
            let unused = 64 - lane.context.source_bits;
            let top = (a ^ (a << unused >> 63)) << unused;
            if top == 0 { u32::MAX } else { top.leading_zeros() }
        }),
        "sad" if opcode == Opcode::VSadU16 => each!(i64, |a, b, c| c + over_parts(a, b, 16, |a, b, _| (a - b).abs())),
        "sad" => each!(i64, |a, b, c| c + (a - b).abs()),
        "sad_u8" => each!(i64, |a, b, c| c + over_parts(a, b, 8, |a, b, _| (a - b).abs())),
        "lerp_u8" => each!(i64, |a, b, c| over_parts(a, b, 8, |a, b, at| (a + b + (c >> at & 1)) >> 1 << at)),
        "cvt_pk" if opcode == Opcode::VCvtPkU16U32 => each!(i64, |a, b| a.min(0xffff) | b.min(0xffff) << 16),
        "cvt_pk" => each!(i64, |a, b| a.clamp(-0x8000, 0x7fff) & 0xffff | b.clamp(-0x8000, 0x7fff) << 16),
        _ => return None,
    })
}

fn carry(opcode: Opcode) -> Option<Function> {
    use Opcode::*;
    Some(match opcode {
        VAddCoU32 => each!(i64, |a, b| (a + b) >> 32 != 0),
        VAddCoCiU32 => each!(i64, |a, b, c| (a + b + c) >> 32 != 0),
        VSubCoU32 => each!(i64, |a, b| b > a),
        VSubCoCiU32 => each!(i64, |a, b, c| b + c > a),
        VSubrevCoU32 => each!(i64, |a, b| a > b),
        VSubrevCoCiU32 => each!(i64, |a, b, c| a + c > b),
        VMadU64U32 => each!(u64, |a, b, c| (a * b).checked_add(c).is_none()),
        VMadI64I32 => each!(i64, |a, b, c| i128::from(a * b) + i128::from(c) < 0),
        VDivScaleF32 | VDivScaleF64 => each!(f64, |a, b, c, lane| division::scale(a, b, c, lane.context.format()).1),
        _ => return None,
    })
}

fn dot_product(opcode: Opcode) -> Option<Function> {
    use Opcode::*;
    fn integers([a, b, c]: [i64; 3], width: u32, signed: u8) -> i64 {
        let factor = |part: i64, bit: u8| if signed & bit != 0 { part << (64 - width) >> (64 - width) } else { part };
        let addend = if signed == 0 { c } else { (c as i32).into() };
        addend + over_parts(a, b, width, |a, b, _| factor(a, 1) * factor(b, 2))
    }
    fn floats(a: u64, b: u64, c: u64, format: Format) -> f64 {
        format.value(a) * format.value(b) + format.value(a >> 16) * format.value(b >> 16) + Format::F32.value(c)
    }
    // Bit 2 makes the addend signed whatever the factors are.
    Some(match opcode {
        VDot2F32F16 | VDot2accF32F16 => each!(u64, |a, b, c| floats(a, b, c, F16)),
        VDot2F32Bf16 => each!(u64, |a, b, c| floats(a, b, c, BF16)),
        VDot2I32I16 => each!(i64, |a, b, c| integers([a, b, c], 16, 3)),
        VDot2U32U16 => each!(i64, |a, b, c| integers([a, b, c], 16, 0)),
        VDot4I32I8 | VDot4cI32I8 => each!(i64, |a, b, c| integers([a, b, c], 8, 3)),
        VDot4U32U8 => each!(i64, |a, b, c| integers([a, b, c], 8, 0)),
        VDot8I32I4 => each!(i64, |a, b, c| integers([a, b, c], 4, 3)),
        VDot8U32U4 => each!(i64, |a, b, c| integers([a, b, c], 4, 0)),
        VDot4I32Iu8 => each!(i64, |a, b, c, lane| integers([a, b, c], 8, lane.context.table | 4)),
        VDot8I32Iu4 => each!(i64, |a, b, c, lane| integers([a, b, c], 4, lane.context.table | 4)),
        _ => return None,
    })
}

fn min(a: f64, b: f64) -> f64 {
    extreme(a, b, Ordering::Less)
}

fn max(a: f64, b: f64) -> f64 {
    extreme(a, b, Ordering::Greater)
}

#[inline]
fn fused(a: f64, b: f64, c: f64, bits: u32) -> f64 {
    match bits {
        64 => a.mul_add(b, c),
        32 => (a as f32).mul_add(b as f32, c as f32).into(),
        _ => F16.value(F16.multiply_add(a, b, c, Rounding::NearestEven)),
    }
}

/// AMD's MI200 manual gives 2^29 ulp for `v_rcp_f64`, `v_rsq_f64` and `v_sqrt_f64`, so code must refine them.
fn approximation(exact: f64, lane: Lane) -> f64 {
    if lane.context.bits == 64 && exact.is_normal() { f64::from_bits(exact.to_bits() >> 29 << 29) } else { exact }
}

fn float(stem: &str, opcode: Opcode) -> Option<Function> {
    Some(match stem {
        _ if opcode.info().has(Trait::Mix) => each!(f64, |a, b, c| fused(a, b, c, 32)),
        "cvt" => each!(f64, |a| a),
        "add" => each!(f64, |a, b| a + b),
        "sub" => each!(f64, |a, b| a - b),
        "subrev" => each!(f64, |a, b| b - a),
        "mul" => each!(f64, |a, b| a * b),
        "mul_dx9_zero" => each!(f64, |a, b| if a == 0.0 || b == 0.0 { 0.0 } else { a * b }),
        "fma" | "fma_legacy" | "fmac" | "fmamk" | "fmaak" => {
            each!(f64, |a, b, c, lane| fused(a, b, c, lane.context.bits))
        }
        "mad" | "mac" | "madmk" | "madak" => {
            each!(f64, |a, b, c| Format::F32.value(Format::F32.flush(narrow(a * b, Format::F32))) + c)
        }
        "min" => each!(f64, |a, b| min(a, b)),
        "max" => each!(f64, |a, b| max(a, b)),
        "min_legacy" => each!(f64, |a, b| if a < b { a } else { b }),
        "max_legacy" => each!(f64, |a, b| if a >= b { a } else { b }),
        "minimum" => each!(f64, |a, b| if a.is_nan() || b.is_nan() { f64::NAN } else { min(a, b) }),
        "maximum" => each!(f64, |a, b| if a.is_nan() || b.is_nan() { f64::NAN } else { max(a, b) }),
        "min3" => each!(f64, |a, b, c| min(min(a, b), c)),
        "max3" => each!(f64, |a, b, c| max(max(a, b), c)),
        "minmax" => each!(f64, |a, b, c| max(min(a, b), c)),
        "maxmin" => each!(f64, |a, b, c| min(max(a, b), c)),
        "med3" => each!(f64, |a, b, c| {
            if a.is_nan() || b.is_nan() || c.is_nan() { min(min(a, b), c) } else { median(a, b, c, min, max) }
        }),
        "trunc" => each!(f64, |a| a.trunc()),
        "ceil" => each!(f64, |a| a.ceil()),
        "floor" => each!(f64, |a| a.floor()),
        "rndne" => each!(f64, |a| a.round_ties_even()),
        "fract" => each!(f64, |a, _, _, lane| {
            let (format, part) = (lane.context.format(), a - a.floor());
            if part.is_nan() { part } else { part.min(format.value(narrow(1.0, format) - 1)) }
        }),
        "frexp_mant" => each!(f64, |a| libm::frexp(a).0),
        "ldexp" => each!(f64, |a, b| libm::scalbn(a, b.to_bits() as i32)),
        "rcp" => each!(f64, |a, _, _, lane| approximation(1.0 / a, lane)),
        "rsq" => each!(f64, |a, _, _, lane| approximation(1.0 / a.sqrt(), lane)),
        "sqrt" => each!(f64, |a, _, _, lane| approximation(a.sqrt(), lane)),
        "exp" => each!(f64, |a| libm::exp2(a)),
        "log" => each!(f64, |a| libm::log2(a)),
        "sin" => each!(f64, |a| if a != 0.0 && (2.0 * a).fract() == 0.0 { 0.0 } else { libm::sin(a.fract() * TAU) }),
        "cos" => each!(f64, |a| if (2.0 * a).fract().abs() == 0.5 { 0.0 } else { libm::cos(a.fract() * TAU) }),
        "div_scale" => each!(f64, |a, b, c, lane| division::scale(a, b, c, lane.context.format()).0),
        "div_fmas" => each!(f64, |a, b, c, lane| {
            if lane.vcc { division::unscale(a, b, c, lane.context.format()) } else { fused(a, b, c, lane.context.bits) }
        }),
        "div_fixup" | "div_fixup_legacy" => {
            each!(f64, |a, b, c, lane| division::fix_up(a, b, c, lane.context.format()))
        }
        "trig_preop" => each!(f64, |a, b| division::two_over_pi_segment(a, b.to_bits() as u32)),
        _ => return None,
    })
}

/// Between floats and integers, or bits.
fn conversion(stem: &str, opcode: Opcode) -> Option<Function> {
    fn pair(a: f64, b: f64, format: Format) -> u64 {
        narrow(a, format) | narrow(b, format) << 16
    }
    Some(match stem {
        "cvt" if opcode.info().dst[0].element.is_float() => each!(i64, |a| a as f64),
        "cvt" => each!(f64, |a| a as i64),
        "cvt_floor" => each!(f64, |a| a.floor() as i64),
        "cvt_nearest" => each!(f64, |a| (a + 0.5).floor() as i64),
        "cvt_ubyte0" => each!(u32, |a| f64::from(a & 0xff)),
        "cvt_ubyte1" => each!(u32, |a| f64::from(a >> 8 & 0xff)),
        "cvt_ubyte2" => each!(u32, |a| f64::from(a >> 16 & 0xff)),
        "cvt_ubyte3" => each!(u32, |a| f64::from(a >> 24)),
        "cvt_hi" => each!(u64, |a| F16.value(a >> 16)),
        "cvt_pk" if opcode == Opcode::VCvtPkBf16F32 => each!(f64, |a, b| pair(a, b, BF16)),
        "cvt_pk" => each!(f64, |a, b| pair(a, b, F16)),
        "cvt_pk_rtz" => {
            each!(f64, |a, b| F16.round(a, Rounding::TowardZero) | F16.round(b, Rounding::TowardZero) << 16)
        }
        "pack" => each!(u64, |a, b| a & 0xffff | b << 16),
        "frexp_exp" => each!(f64, |a| i64::from(if a.is_finite() { libm::frexp(a).1 } else { 0 })),
        _ => return None,
    })
}
