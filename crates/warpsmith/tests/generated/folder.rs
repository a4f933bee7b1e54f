//! Whatever the constant folder gives for an operation, each target's code gives for it at run time.

use std::fmt::Write;

use fastrand::Rng;
use warpsmith::launch::{Argument, Buffer, Element, Launch};
use warpsmith::{Options, Program};
use warpsmith_ir::{Field, Inst, Mode, Op, Type, TypeRule, evaluate, float_bits};

const INTEGERS: [Type; 5] = [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64];
const FLOATS: [Type; 4] = [Type::F16, Type::BF16, Type::F32, Type::F64];
/// The fields that choose among results, as opposed to those that allow several.
const FIELDS: [Field; 5] = [
    Field::ROUNDING,
    Field::INT_CONDITION,
    Field::FLOAT_CONDITION,
    Field::FIRST_SIGNED_FIELD,
    Field::SECOND_SIGNED_FIELD,
];
const THREADS: usize = 64;

/// An operation with its mode and types.
struct Form {
    inst: Inst,
    spelling: String,
    operands: Vec<Type>,
}

fn types_for(rule: TypeRule, result: Type, first: Type) -> Vec<Type> {
    match rule {
        TypeRule::Any => [&INTEGERS[..], &FLOATS].concat(),
        TypeRule::AnyInt | TypeRule::IntOrPointer => INTEGERS.into(),
        TypeRule::AnyFloat => FLOATS.into(),
        TypeRule::LikeResult => vec![result],
        TypeRule::LikeFirst => vec![first],
        TypeRule::Exactly(ty) if INTEGERS.contains(&ty) || FLOATS.contains(&ty) => vec![ty],
        _ => Vec::new(),
    }
}

fn is_well_typed(op: Op, to: Type, from: Type) -> bool {
    match op {
        Op::ZExt | Op::SExt => to.bits() > from.bits(),
        Op::Trunc => to.bits() < from.bits(),
        Op::Pack => to.bits() == 2 * from.bits() && from != Type::I8,
        Op::HighHalf => from.bits() == 2 * to.bits() && to != Type::I8,
        Op::Bitcast => to.bits() == from.bits() && to != from,
        Op::FConvert => to != from,
        Op::And | Op::Or | Op::Xor | Op::Select => true,
        Op::ICmp | Op::FCmp => from != Type::I1,
        _ => to != Type::I1 && from != Type::I1,
    }
}

fn forms() -> Vec<Form> {
    let mut forms = Vec::new();
    for op in Op::ALL.into_iter().filter(|op| !op.info().is_pinned && !op.info().operands.is_empty()) {
        let info = op.info();
        let chosen = info.modes.iter().filter(|(_, field, _)| FIELDS.contains(field));
        let mut modes: Vec<_> = chosen.map(|&(name, _, mode)| (format!("{}.{name}", info.name), mode)).collect();
        if modes.is_empty() || op == Op::Dot4 {
            modes.push((info.name.to_owned(), Mode::NONE));
        }
        for ty in types_for(info.result, Type::Void, Type::Void) {
            for first in types_for(info.operands[0], ty, Type::Void).into_iter().filter(|&it| is_well_typed(op, ty, it))
            {
                let rest = info.operands[1..].iter().flat_map(|&rule| types_for(rule, ty, first));
                let operands: Vec<Type> = [first].into_iter().chain(rest).collect();
                for (spelling, mode) in &modes {
                    let inst = Inst::new(op, ty, *mode, &[]);
                    forms.push(Form { inst, spelling: spelling.clone(), operands: operands.clone() });
                }
            }
        }
    }
    forms
}

fn edgy_bits(rng: &mut Rng, ty: Type) -> u64 {
    let power = 1u64 << rng.u32(0..ty.bits());
    let tie = rng.u64(..) << rng.u32(..64) | power;
    let any = [rng.u64(0..4), power, power - 1, power.wrapping_neg(), !rng.u64(0..3), tie, rng.u64(..)];
    let any = any[rng.usize(..any.len())] & ty.mask();
    if !ty.is_float() || rng.u8(..3) == 0 {
        return any;
    }
    let bound = 2f64.powi(rng.choice([7, 8, 15, 16, 31, 32, 63, 64]).unwrap());
    let sizes = [0.0, f64::from(rng.u8(..8)) / 2.0, f64::INFINITY, bound, bound - 1.0, rng.f64() * bound, rng.f64()];
    float_bits(sizes[rng.usize(..sizes.len())] * if rng.bool() { 1.0 } else { -1.0 }, ty)
}

/// The least normal number counts too, since a result may be flushed before it is rounded up to that.
fn is_denormal(bits: u64, ty: Type) -> bool {
    matches!(ty, Type::F32 | Type::BF16)
        && (1..=float_bits(f32::MIN_POSITIVE.into(), ty)).contains(&(bits & ty.mask() >> 1))
}

impl Form {
    /// Three operands and the folder's result, for up to `count` tries.
    fn cases(&self, count: usize, has_denormals: bool) -> Vec<[u64; 4]> {
        let (mut rng, ty) = (Rng::with_seed(0), self.inst.ty);
        let case = |_| {
            let mut bits = [0, 1, 2].map(|index| self.operands.get(index).map_or(0, |&ty| edgy_bits(&mut rng, ty)));
            match self.inst.op {
                Op::Shl | Op::LShr | Op::AShr => bits[1] %= u64::from(ty.bits()),
                Op::SDiv | Op::SRem if bits[..2] == [ty.signed_min() as u64 & ty.mask(), ty.mask()] => return None,
                _ => {}
            }
            let result = evaluate(&self.inst, self.operands[0], bits)?;
            let mut values = bits.into_iter().zip(self.operands.iter().copied()).chain([(result, ty)]);
            (has_denormals || !values.any(|(bits, ty)| is_denormal(bits, ty)))
                .then_some([bits[0], bits[1], bits[2], result])
        };
        (0..count).filter_map(case).collect()
    }

    /// Each thread reads the operands of one case, and stores its result after them.
    fn kernel(&self, target: &str) -> String {
        let mut text = format!("; warpsmith module {} {target}\n", env!("CARGO_PKG_VERSION"));
        text += "kernel exported @k(ptr) {\nb0:\nv0:global_ptr = param 0\n";
        text += "v1:i32 = special x_thread\nv2:i32 = special x_block\n";
        writeln!(text, "v3:i32 = mul v2, {THREADS}:i32\nv4:i32 = add v1, v3\nv5:i32 = shl v4, 5:i32").unwrap();
        text += "v6:i64 = zext v5\nv7:global_ptr = ptr_add v0, v6\n";
        let mut names = Vec::new();
        for (index, &ty) in self.operands.iter().enumerate() {
            writeln!(text, "v1{index}:global_ptr = ptr_add v7, {}:i64", 8 * index).unwrap();
            match ty {
                Type::I1 => writeln!(text, "v3{index}:i8 = load v1{index}\nv2{index}:i1 = trunc v3{index}").unwrap(),
                _ => writeln!(text, "v2{index}:{ty} = load.align8 v1{index}").unwrap(),
            }
            names.push(format!("v2{index}"));
        }
        writeln!(text, "v40:{} = {} {}", self.inst.ty, self.spelling, names.join(", ")).unwrap();
        let stored = if self.inst.ty == Type::I1 { "v41" } else { "v40" };
        text += if self.inst.ty == Type::I1 { "v41:i8 = zext v40\n" } else { "" };
        text + &format!("v42:global_ptr = ptr_add v7, 24:i64\nstore.align8 v42, {stored}\nreturn\n}}\n")
    }

    /// Whether it was compared: not if the folder always declines, or the target refuses the operation.
    fn check(&self, target: &str, count: usize) -> Result<bool, String> {
        let cases = self.cases(count, !matches!(target, "cypress" | "cayman" | "redwood" | "amdil"));
        if cases.is_empty() {
            return Ok(false);
        }
        let options = Options::parse(["--verify-ir", "--target", target]).unwrap();
        let compiled = match Program::new("form.ir", &self.kernel(target)).compile(&options) {
            Ok(compiled) => compiled,
            Err(error) if error.log.contains("not supported") || error.log.contains(" needs ") => return Ok(false),
            Err(error) => return Err(error.log),
        };
        let blocks = cases.len().div_ceil(THREADS);
        let padded = cases.iter().cycle().take(blocks * THREADS);
        let bytes = padded.flat_map(|&[a, b, c, _]| [a, b, c, 0]).flat_map(u64::to_le_bytes).collect();
        let mut launch = Launch {
            grid: [blocks as u32, 1, 1],
            block: [THREADS as u32, 1, 1],
            buffers: vec![Buffer::new("cases", Element::U64, bytes)],
            arguments: vec![Argument::buffer(0, 0)],
            ..Launch::default()
        };
        crate::judges::run(&compiled, &options, &mut launch).map_err(|error| error.to_string())?;
        for (case, bytes) in cases.iter().zip(launch.buffers[0].bytes.chunks(32)) {
            let result = u64::from_le_bytes(bytes[24..].try_into().unwrap());
            if result != case[3] {
                return Err(format!("{:x?} folds to {:#x}, and runs to {result:#x}", &case[..3], case[3]));
            }
        }
        Ok(true)
    }
}

#[test]
fn the_folder_agrees_with_the_simulators() {
    let is_exhaustive = std::env::var_os("WARPSMITH_EXHAUSTIVE").is_some();
    let targets = ["sm_90", "gfx1100", "cypress", "amdil", "sm_50", "gfx942", "gfx600", "gfx1200", "cayman", "redwood"];
    let (count, targets) = if is_exhaustive { (10_000, &targets[..]) } else { (THREADS, &targets[..4]) };
    let (forms, mut faults) = (forms(), Vec::new());
    for target in targets {
        let mut compared = 0;
        for form in &forms {
            match form.check(target, count) {
                Ok(is_compared) => compared += usize::from(is_compared),
                Err(fault) => {
                    faults.push(format!("{target}: {} {:?} to {}: {fault}", form.spelling, form.operands, form.inst.ty))
                }
            }
        }
        println!("{target}: {compared} of {} forms agree", forms.len());
        assert!(compared > forms.len() / 4, "{target} refuses most forms: {faults:#?}");
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
