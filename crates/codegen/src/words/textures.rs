//! The kinds of texture, and the coordinates that AMD's samplers take for a cube.

use warpsmith_ir::{Intrinsic, Mode, Op, Type, Value};

use crate::expand::Expander;

/// TGSI's kinds of texture, in the order of their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureTarget {
    /// How many of the coordinates are fractions of the texture. A layer's number follows them.
    pub axes: usize,
    pub has_layers: bool,
    pub is_cube: bool,
    /// Its coordinates count texels.
    pub is_rectangle: bool,
    /// For a shadow texture: the channel that has the value to compare with.
    pub reference: Option<usize>,
}

impl TextureTarget {
    /// Number 0 is a buffer, which has no sampler.
    pub fn new(number: u64) -> Option<TextureTarget> {
        let plain =
            |axes| TextureTarget { axes, has_layers: false, is_cube: false, is_rectangle: false, reference: None };
        let cube = TextureTarget { is_cube: true, ..plain(2) };
        let rectangle = TextureTarget { is_rectangle: true, ..plain(2) };
        let layered = |axes| TextureTarget { has_layers: true, ..plain(axes) };
        let shadow = |target, channel| TextureTarget { reference: Some(channel), ..target };
        Some(match number {
            1 => plain(1),
            2 => plain(2),
            3 => plain(3),
            4 => cube,
            5 => rectangle,
            6 => shadow(plain(1), 2),
            7 => shadow(plain(2), 2),
            8 => shadow(rectangle, 2),
            9 => layered(1),
            10 => layered(2),
            11 => shadow(layered(1), 2),
            12 => shadow(layered(2), 3),
            13 => shadow(cube, 3),
            _ => return None,
        })
    }
}

/// Calls a sampling intrinsic on a cube again with s and t from 1 to 2 and the face, in place of a direction.
pub fn project_onto_cube(ex: &mut Expander, intrinsic: Intrinsic, operands: &[Value]) -> Option<Value> {
    use Intrinsic::*;
    let samples = matches!(intrinsic, AmdgpuTex | AmdgpuTxb | AmdgpuTxl | AmdgpuTxd);
    if !samples || !TextureTarget::new(ex.out.constant_bits(*operands.last()?)?)?.is_cube {
        return None;
    }
    let (mut lanes, direction) = (operands.to_vec(), *operands.first_chunk()?);
    let [t, s, major, face] = *ex.out.call_intrinsic(AmdgpuCube, &operands[..4]).first_chunk()?;
    let size = ex.op(Op::FAbs, &[major]);
    let scale = ex.emit(Op::Rcp, Type::F32, Mode::APPROX, &[size]);
    let centred = [s, t].map(|along| ex.op(Op::FMul, &[along, scale]));
    let [s, t] = centred.map(|along| ex.with_float(Op::FAdd, along, 1.5));
    lanes[..3].copy_from_slice(&[s, t, face]);
    if intrinsic == AmdgpuTxd {
        let inverse = ex.op(Op::CopySign, &[scale, major]);
        let zero = ex.out.float(Type::F32, 0.0);
        for gradient in lanes[4..12].chunks_mut(4) {
            // The derivative of a quotient.
            let [along_t, along_s, along_major, _] = ex.out.cube_axes(direction, *gradient.first_chunk()?);
            let growth = ex.op(Op::FMul, &[along_major, inverse]);
            let [s, t] = [(along_s, centred[0]), (along_t, centred[1])].map(|(along, centred)| {
                let terms = [ex.op(Op::FMul, &[along, scale]), ex.op(Op::FMul, &[centred, growth])];
                ex.op(Op::FSub, &terms)
            });
            gradient[..3].copy_from_slice(&[s, t, zero]);
        }
    }
    let first = ex.out.call_intrinsic(intrinsic, &lanes)[0];
    Some(ex.out[first].args[0])
}
