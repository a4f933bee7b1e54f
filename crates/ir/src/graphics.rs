//! The arithmetic intrinsics of graphics shaders, as ordinary operations.

use smallvec::smallvec;

use crate::intrinsics::Lanes;
use crate::{Builder, Intrinsic, Mode, Op, Type, Value};

/// TGSI's bound on the exponent of `lit_z`.
const LARGEST_SHININESS: f64 = 128.0;

impl Builder {
    /// The lanes that a graphics intrinsic gives, if other operations can compute them.
    pub fn expand_graphics(&mut self, intrinsic: Intrinsic, lanes: &[Value]) -> Option<Lanes> {
        use Intrinsic::*;
        let result = match (intrinsic, lanes) {
            (AmdgpuCos, &[x]) => self.unary(Op::Cos, Mode::FTZ, x),
            (AmdgpuSin, &[x]) => self.unary(Op::Sin, Mode::FTZ, x),
            (AmdgpuFloor, &[x]) => self.unary(Op::FRound, Mode::DOWN, x),
            (AmdgpuTrunc, &[x]) => self.unary(Op::FRound, Mode::TOWARD_ZERO, x),
            (AmdgpuRcp, &[x]) => self.unary(Op::Rcp, Mode::APPROX | Mode::FTZ, x),
            (AmdgpuRsq, &[x]) => {
                let size = self.unary(Op::FAbs, Mode::NONE, x);
                self.unary(Op::Rsqrt, Mode::FTZ, size)
            }
            (AmdgpuSsg, &[x]) => {
                let [one, zero, minus_one] = [1.0, 0.0, -1.0].map(|value| self.float(Type::F32, value));
                let rest = self.choose_by_sign(Mode::FOLT, x, [minus_one, zero]);
                self.choose_by_sign(Mode::FOGT, x, [one, rest])
            }
            (AmdgpuDiv, &[a, b]) => {
                let reciprocal = self.unary(Op::Rcp, Mode::APPROX | Mode::FTZ, b);
                self.call_intrinsic(AmdgpuMul, &[a, reciprocal])[0]
            }
            (AmdgpuMul, &[a, b]) => self.legacy_product(a, b),
            (AmdgpuPow, &[base, exponent]) => self.legacy_power(base, exponent),
            (AmdgpuSeq, &[a, b]) => self.comparison_as_float(Mode::FOEQ, a, b),
            (AmdgpuSne, &[a, b]) => self.comparison_as_float(Mode::FUNE, a, b),
            (AmdgpuSgt, &[a, b]) => self.comparison_as_float(Mode::FOGT, a, b),
            (AmdgpuSge, &[a, b]) => self.comparison_as_float(Mode::FOGE, a, b),
            (AmdgpuSle, &[a, b]) => self.comparison_as_float(Mode::FOLE, a, b),
            (AmdgpuCndlt, &[x, a, b]) => self.choose_by_sign(Mode::FOLT, x, [a, b]),
            (AmdgpuLrp, &[weight, a, b]) => {
                let one = self.float(Type::F32, 1.0);
                let rest = self.binary(Op::FSub, Mode::NONE, one, weight);
                self.sum_of_products(&[weight, rest], &[a, b])
            }
            (AmdgpuImax, &[a, b]) => self.binary(Op::SMax, Mode::NONE, a, b),
            (AmdgpuImin, &[a, b]) => self.binary(Op::SMin, Mode::NONE, a, b),
            (AmdgpuUmax, &[a, b]) => self.binary(Op::UMax, Mode::NONE, a, b),
            (AmdgpuUmin, &[a, b]) => self.binary(Op::UMin, Mode::NONE, a, b),
            (AmdgpuArl, &[x]) => self.convert(Op::FToS, Mode::DOWN, x, Type::I32),
            (AmdgpuDp4, _) => self.sum_of_products(&lanes[..4], &lanes[4..]),
            (TgsiLitZ, &[x, y, exponent]) => self.specular_term(x, y, exponent),
            (AmdgpuMullit, &[a, b, c]) => return Some(smallvec![self.lighting_product(a, b, c); 4]),
            (AmdgpuCube, &[x, y, z, _]) => return Some(Lanes::from_slice(&self.cube_axes([x, y, z], [x, y, z]))),
            (AmdgpuSwizzle, &[x, y, z, w, selector]) => return Some(self.swizzle([x, y, z, w], selector)),
            (AmdgpuLoadImm, &[register]) => return Some(self.constant_register(register)),
            (AmdgpuKilp, []) => {
                let negative = self.float(Type::F32, -1.0);
                return Some(self.call_intrinsic(AmdgpuKill, &[negative]));
            }
            _ => return None,
        };
        Some(smallvec![result])
    }

    /// The first of `choices` if `x condition 0`, else the second.
    fn choose_by_sign(&mut self, condition: Mode, x: Value, choices: [Value; 2]) -> Value {
        let holds = self.compare_constant(condition, x, 0);
        self.select(holds, choices[0], choices[1])
    }

    fn comparison_as_float(&mut self, condition: Mode, a: Value, b: Value) -> Value {
        let holds = self.compare(condition, a, b);
        let [one, zero] = [1.0, 0.0].map(|it| self.float(Type::F32, it));
        self.select(holds, one, zero)
    }

    fn sum_of_products(&mut self, left: &[Value], right: &[Value]) -> Value {
        let first = self.binary(Op::FMul, Mode::CONTRACT, left[0], right[0]);
        left[1..].iter().zip(&right[1..]).fold(first, |sum, (&a, &b)| {
            let product = self.binary(Op::FMul, Mode::CONTRACT, a, b);
            self.binary(Op::FAdd, Mode::CONTRACT, sum, product)
        })
    }

    /// Zero times anything is zero.
    fn legacy_product(&mut self, a: Value, b: Value) -> Value {
        let product = self.binary(Op::FMul, Mode::NONE, a, b);
        let zero = self.float(Type::F32, 0.0);
        let unless_first = self.choose_by_sign(Mode::FOEQ, a, [zero, product]);
        self.choose_by_sign(Mode::FOEQ, b, [zero, unless_first])
    }

    fn legacy_power(&mut self, base: Value, exponent: Value) -> Value {
        let logarithm = self.unary(Op::Log2, Mode::FTZ, base);
        let scaled = self.call_intrinsic(Intrinsic::AmdgpuMul, &[exponent, logarithm])[0];
        self.unary(Op::Exp2, Mode::FTZ, scaled)
    }

    fn specular_term(&mut self, x: Value, y: Value, exponent: Value) -> Value {
        let [zero, least, most] = [0.0, -LARGEST_SHININESS, LARGEST_SHININESS].map(|it| self.float(Type::F32, it));
        let [base, exponent] = [(y, zero), (exponent, least)].map(|(a, b)| self.binary(Op::FMax, Mode::NONE, a, b));
        let exponent = self.binary(Op::FMin, Mode::NONE, exponent, most);
        let power = self.legacy_power(base, exponent);
        self.choose_by_sign(Mode::FOGT, x, [power, zero])
    }

    fn lighting_product(&mut self, a: Value, b: Value, c: Value) -> Value {
        let product = self.call_intrinsic(Intrinsic::AmdgpuMul, &[a, b])[0];
        let lowest = f64::from(f32::MIN);
        let lowest = self.float(Type::F32, lowest);
        let is_above = self.compare(Mode::FOGT, b, lowest);
        let lit = self.select(is_above, product, lowest);
        self.choose_by_sign(Mode::FOGT, c, [lit, lowest])
    }

    /// For the face of a cube that `direction` points at: `vector` along its t and s axes, twice `vector` along the
    /// major axis, and the face's number.
    pub fn cube_axes(&mut self, direction: [Value; 3], vector: [Value; 3]) -> [Value; 4] {
        let [size_x, size_y, size_z] = direction.map(|part| self.unary(Op::FAbs, Mode::NONE, part));
        let [minus_x, minus_y, minus_z] = vector.map(|part| self.unary(Op::FNeg, Mode::NONE, part));
        let [x, y, z] = vector;
        let face = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(|it| self.float(Type::F32, it));
        let faces = [
            [[minus_y, minus_z, x, face[0]], [minus_y, z, x, face[1]]],
            [[z, x, y, face[2]], [minus_z, x, y, face[3]]],
            [[minus_y, x, z, face[4]], [minus_y, minus_x, z, face[5]]],
        ];
        let [y_beats_x, z_beats_x, z_beats_y] =
            [(size_y, size_x), (size_z, size_x), (size_z, size_y)].map(|(a, b)| self.compare(Mode::FOGE, a, b));
        let z_is_major = self.binary(Op::And, Mode::NONE, z_beats_x, z_beats_y);
        let mut axes = [0, 1, 2, 3].map(|part| {
            let [on_x, on_y, on_z] = [0, 1, 2].map(|axis| {
                self.choose_by_sign(Mode::FOLT, direction[axis], [faces[axis][1][part], faces[axis][0][part]])
            });
            let rest = self.select(y_beats_x, on_y, on_x);
            self.select(z_is_major, on_z, rest)
        });
        axes[2] = self.binary(Op::FAdd, Mode::NONE, axes[2], axes[2]);
        axes
    }

    /// Two bits of `selector` pick each lane, the first lane's lowest.
    fn swizzle(&mut self, [x, y, z, w]: [Value; 4], selector: Value) -> Lanes {
        let pick = |lane: i64| {
            let [is_odd, is_upper] = [1, 2].map(|bit| {
                let bit = self.binary_constant(Op::And, Mode::NONE, selector, bit << (2 * lane));
                self.is_non_zero(bit)
            });
            let (lower, upper) = (self.select(is_odd, y, x), self.select(is_odd, w, z));
            self.select(is_upper, upper, lower)
        };
        (0..4).map(pick).collect()
    }

    fn constant_register(&mut self, register: Value) -> Lanes {
        let first = self.binary_constant(Op::Shl, Mode::NONE, register, 2);
        let load = |channel: i64| {
            let index = self.binary_constant(Op::Add, Mode::NONE, first, channel);
            self.call_intrinsic(Intrinsic::AmdgpuLoadConst, &[index])[0]
        };
        (0..4).map(load).collect()
    }
}
