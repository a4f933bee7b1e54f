//! Each integer operation at random widths up to 128 bits, simulated and compared with Rust's arithmetic.

use fastrand::Rng;
use warpsmith::launch::{Argument, Buffer, Element, Launch};
use warpsmith::{Processor, Program, sim};

use crate::{compile, seeds};

/// Two operands of some width, read both ways.
struct Operands {
    bits: u32,
    a: u128,
    b: u128,
    signed_a: i128,
    signed_b: i128,
}

impl Operands {
    fn ones(&self) -> u128 {
        u128::MAX >> (128 - self.bits)
    }

    fn clamp(&self, value: i128) -> u128 {
        value.clamp(!(self.ones() >> 1) as i128, (self.ones() >> 1) as i128) as u128
    }

    fn amount(&self) -> u32 {
        (self.b % u128::from(self.bits)) as u32
    }
}

/// `T` is the type, and `%n` is `%b` modulo the width. `None` is poison, or undefined.
type Case = (&'static str, fn(&Operands) -> Option<u128>);

const CASES: &[Case] = &[
    ("add T %a, %b", |x| Some(x.a.wrapping_add(x.b))),
    ("sub T %a, %b", |x| Some(x.a.wrapping_sub(x.b))),
    ("mul T %a, %b", |x| Some(x.a.wrapping_mul(x.b))),
    ("udiv T %a, %b", |x| x.a.checked_div(x.b)),
    ("urem T %a, %b", |x| x.a.checked_rem(x.b)),
    ("sdiv T %a, %b", |x| (x.signed_b.abs_diff(0) > 1).then(|| (x.signed_a / x.signed_b) as u128)),
    ("srem T %a, %b", |x| (x.signed_b.abs_diff(0) > 1).then(|| (x.signed_a % x.signed_b) as u128)),
    ("shl T %a, %n", |x| Some(x.a << x.amount())),
    ("lshr T %a, %n", |x| Some(x.a >> x.amount())),
    ("ashr T %a, %n", |x| Some((x.signed_a >> x.amount()) as u128)),
    ("call T @llvm.smin(T %a, T %b)", |x| Some(x.signed_a.min(x.signed_b) as u128)),
    ("call T @llvm.umax(T %a, T %b)", |x| Some(x.a.max(x.b))),
    ("call T @llvm.scmp(T %a, T %b)", |x| Some(x.signed_a.cmp(&x.signed_b) as i128 as u128)),
    ("call T @llvm.abs(T %a, i1 false)", |x| Some(x.signed_a.unsigned_abs())),
    ("call T @llvm.ctpop(T %a)", |x| Some(x.a.count_ones().into())),
    ("call T @llvm.ctlz(T %a, i1 false)", |x| Some((x.a.leading_zeros() + x.bits - 128).into())),
    ("call T @llvm.cttz(T %a, i1 false)", |x| Some(x.a.trailing_zeros().min(x.bits).into())),
    ("call T @llvm.bitreverse(T %a)", |x| Some(x.a.reverse_bits() >> (128 - x.bits))),
    ("call T @llvm.fshl(T %a, T %b, T %b)", |x| Some(x.a << x.amount() | x.b.unbounded_shr(x.bits - x.amount()))),
    ("call T @llvm.sadd.sat(T %a, T %b)", |x| Some(x.clamp(x.signed_a.saturating_add(x.signed_b)))),
    ("call T @llvm.ssub.sat(T %a, T %b)", |x| Some(x.clamp(x.signed_a.saturating_sub(x.signed_b)))),
    ("call T @llvm.uadd.sat(T %a, T %b)", |x| Some(x.a.saturating_add(x.b).min(x.ones()))),
    ("call T @llvm.usub.sat(T %a, T %b)", |x| Some(x.a.saturating_sub(x.b))),
    ("call T @llvm.smul.fix.sat(T %a, T %b, i32 0)", |x| Some(x.clamp(x.signed_a.saturating_mul(x.signed_b)))),
    ("call T @llvm.fptosi.sat(double %real)", |x| Some(x.clamp(x.signed_a as f64 as i128))),
];

const THREADS: usize = 32;

/// Each thread has two operands and then a result for each case, in 16 bytes each.
fn kernel(bits: u32) -> String {
    let mut text = format!(
        "define ptx_kernel void @all(ptr %all) {{
        %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
        %p = getelementptr [{} x i128], ptr %all, i32 %t
        %q = getelementptr i128, ptr %p, i32 1
        %a = load T, ptr %p
        %b = load T, ptr %q
        %n = urem T %b, {bits}
        %real = sitofp T %a to double\n",
        CASES.len() + 2
    );
    for (index, (operation, _)) in (2..).zip(CASES) {
        text += &format!(
            "%r{index} = {operation}\n%p{index} = getelementptr i128, ptr %p, i32 {index}
            store T %r{index}, ptr %p{index}\n"
        );
    }
    text.replace('T', &format!("i{bits}")) + "ret void }"
}

#[test]
fn operations_agree_with_rust() {
    const EDGES: [u32; 9] = [2, 8, 16, 31, 32, 33, 64, 65, 128];
    for seed in seeds(14) {
        let mut rng = Rng::with_seed(seed);
        let bits = EDGES.get(seed as usize).copied().unwrap_or_else(|| rng.u32(2..128));
        let mut number = || (rng.i128(..) >> rng.u32(128 - bits..128).min(rng.u32(128 - bits..128))) << (128 - bits);
        let operands = |(a, b): (i128, i128)| {
            let spare = 128 - bits;
            Operands { bits, a: a as u128 >> spare, b: b as u128 >> spare, signed_a: a >> spare, signed_b: b >> spare }
        };
        let pairs: Vec<Operands> = (0..THREADS).map(|_| (number(), number())).map(operands).collect();
        let row = |pair: &Operands| [pair.a, pair.b].into_iter().chain(CASES.iter().map(|_| 0));
        let bytes = pairs.iter().flat_map(row).flat_map(u128::to_le_bytes).collect();
        let mut launch = Launch {
            block: [THREADS as u32, 1, 1],
            buffers: vec![Buffer::new("all", Element::U8, bytes)],
            arguments: vec![Argument::buffer(0, 0)],
            ..Launch::default()
        };
        let ptx = compile(&Program::new("all.ll", &kernel(bits)), "").unwrap();
        let report =
            sim::ptx::Module::parse("all.ptx", &ptx).unwrap().run(Processor::Sm90, &mut launch, &Default::default());
        assert_eq!(report.unwrap().fault, None);
        for (pair, row) in pairs.iter().zip(launch.buffers[0].bytes.as_chunks().0.chunks(CASES.len() + 2)) {
            for ((operation, meaning), &result) in CASES.iter().zip(&row[2..]) {
                let got = u128::from_le_bytes(result);
                let wanted = meaning(pair).map(|value| value & pair.ones());
                assert!(
                    wanted.is_none_or(|wanted| wanted == got),
                    "i{bits} {operation} of {:#x}, {:#x} is {got:#x}",
                    pair.a,
                    pair.b
                );
            }
        }
    }
}
