//! What each instruction computes in one component. Transcendental ones give the correctly rounded result.

use std::cmp::Ordering;

use warpsmith_isa_amdil::{Instruction, Opcode};

use crate::terascale::arithmetic::{bit_field, each_lane, extreme, flushed, found_bit, legacy_product};
use crate::wave::Lanes;

/// Whether a negated source is an integer.
pub fn reads_integers(opcode: Opcode) -> bool {
    opcode.mnemonic().starts_with(['i', 'u'])
}

/// `None` for an instruction that is not simulated.
pub fn compute(instruction: &Instruction, [a, b, c, d]: &[Lanes; 4], lanes: usize) -> Option<Lanes> {
    macro_rules! words {
        (|$a:pat_param, $b:pat_param, $c:pat_param| $body:expr) => {
            each_lane([a, b, c], lanes, |$a, $b, $c| $body as u32)
        };
    }
    macro_rules! signed {
        (|$a:pat_param, $b:pat_param| $body:expr) => {
            words!(|a, b, _| (|$a: i32, $b: i32| $body)(a as i32, b as i32))
        };
    }
    macro_rules! of_floats {
        (|$a:pat_param, $b:pat_param, $c:pat_param| $body:expr) => {
            words!(|a, b, c| {
                let ($a, $b, $c) = (flushed(a), flushed(b), flushed(c));
                $body
            })
        };
    }
    macro_rules! floats {
        (|$a:pat_param, $b:pat_param, $c:pat_param| $body:expr) => {
            of_floats!(|$a, $b, $c| flushed(f32::to_bits($body)).to_bits())
        };
    }
    let (control, mask) = (instruction.control, |truth: bool| -i32::from(truth));
    let product = |a: f32, b: f32| if control & 1 == 1 { a * b } else { legacy_product(a, b) };
    let funnel = |high: u32, low: u32, count: u32| (u64::from(high) << 32 | u64::from(low)) >> (count % 32);
    use Opcode::*;
    Some(match instruction.opcode {
        Mov => *a,
        CmovLogical => words!(|a, b, c| if a != 0 { b } else { c }),
        Abs => floats!(|a, _, _| a.abs()),
        Add => floats!(|a, b, _| a + b),
        Sub => floats!(|a, b, _| a - b),
        Mul => floats!(|a, b, _| product(a, b)),
        Mad => floats!(|a, b, c| flushed(product(a, b).to_bits()) + c),
        Fma => floats!(|a, b, c| a.mul_add(b, c)),
        Div if control == Div.usual_control() => floats!(|a, b, _| a / b),
        Max => floats!(|a, b, _| extreme(a, b, Ordering::Greater)),
        Min => floats!(|a, b, _| extreme(a, b, Ordering::Less)),
        Frc => floats!(|a, _, _| a - a.floor()),
        RoundNearest => floats!(|a, _, _| a.round_ties_even()),
        RoundNeginf => floats!(|a, _, _| a.floor()),
        RoundPlusinf => floats!(|a, _, _| a.ceil()),
        RoundZ => floats!(|a, _, _| a.trunc()),
        RcpVec => floats!(|a, _, _| a.recip()),
        SqrtVec => floats!(|a, _, _| a.sqrt()),
        RsqVec => floats!(|a, _, _| f64::from(a).sqrt().recip() as f32),
        ExpVec => floats!(|a, _, _| libm::exp2(a.into()) as f32),
        LogVec => floats!(|a, _, _| libm::log2(a.into()) as f32),
        SinVec => floats!(|a, _, _| libm::sin(a.into()) as f32),
        CosVec => floats!(|a, _, _| libm::cos(a.into()) as f32),
        Eq => of_floats!(|a, b, _| mask(a == b)),
        Ne => of_floats!(|a, b, _| mask(a != b)),
        Lt => of_floats!(|a, b, _| mask(a < b)),
        Ge => of_floats!(|a, b, _| mask(a >= b)),
        Ftoi => of_floats!(|a, _, _| a as i32),
        Ftou => of_floats!(|a, _, _| a),
        Itof => signed!(|a, _| (a as f32).to_bits()),
        Utof => words!(|a, _, _| (a as f32).to_bits()),

        Inot => words!(|a, _, _| !a),
        Inegate => words!(|a, _, _| a.wrapping_neg()),
        Iand => words!(|a, b, _| a & b),
        Ior => words!(|a, b, _| a | b),
        Ixor => words!(|a, b, _| a ^ b),
        Iadd => words!(|a, b, _| a.wrapping_add(b)),
        Imul | Umul => words!(|a, b, _| a.wrapping_mul(b)),
        Imad | Umad => words!(|a, b, c| a.wrapping_mul(b).wrapping_add(c)),
        Umul24 | Umad24 => words!(|a, b, c| (a & 0xff_ffff).wrapping_mul(b & 0xff_ffff).wrapping_add(c)),
        ImulHigh => signed!(|a, b| (i64::from(a) * i64::from(b)) >> 32),
        UmulHigh => words!(|a, b, _| (u64::from(a) * u64::from(b)) >> 32),
        Udiv => words!(|a, b, _| a.checked_div(b).unwrap_or(u32::MAX)),
        Umod => words!(|a, b, _| a.checked_rem(b).unwrap_or(u32::MAX)),
        Imax => signed!(|a, b| a.max(b)),
        Imin => signed!(|a, b| a.min(b)),
        Umax => words!(|a, b, _| a.max(b)),
        Umin => words!(|a, b, _| a.min(b)),
        Ieq => words!(|a, b, _| mask(a == b)),
        Ine => words!(|a, b, _| mask(a != b)),
        Ilt => signed!(|a, b| mask(a < b)),
        Ige => signed!(|a, b| mask(a >= b)),
        Ult => words!(|a, b, _| mask(a < b)),
        Uge => words!(|a, b, _| mask(a >= b)),
        Ishl => words!(|a, b, _| a.wrapping_shl(b)),
        Ushr => words!(|a, b, _| a.wrapping_shr(b)),
        Ishr => signed!(|a, b| a.wrapping_shr(b as u32)),
        Icbits => words!(|a, _, _| a.count_ones()),
        UbitReverse => words!(|a, _, _| a.reverse_bits()),
        Ffb if control == 0 => words!(|a, _, _| found_bit(a.trailing_zeros())),
        Ffb if control == 1 => words!(|a, _, _| found_bit(a.leading_zeros())),
        IbitExtract | UbitExtract => words!(|a, b, c| bit_field(c, b, a, instruction.opcode == IbitExtract)),
        UbitInsert => std::array::from_fn(|lane| {
            let field = (1u32.wrapping_shl(a[lane]) - 1).wrapping_shl(b[lane]);
            c[lane].wrapping_shl(b[lane]) & field | d[lane] & !field
        }),
        Bitalign => words!(|a, b, c| funnel(a, b, c)),
        Bytealign => words!(|a, b, c| funnel(a, b, c.wrapping_mul(8))),
        _ => return None,
    })
}
