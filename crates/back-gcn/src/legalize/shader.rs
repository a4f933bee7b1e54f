//! Writes a shader's constants, derivatives, outputs and discarding as ordinary operations.
//!
//! The result has one `return`. Its operands are whether the pixel is kept, and four channels for each export.

use std::collections::BTreeMap;

use smallvec::SmallVec;
use warpsmith_codegen::expand::{self, Expander, Expansion, Target};
use warpsmith_codegen::words::project_onto_cube;
use warpsmith_ir::{Body, Builder, Inst, Intrinsic, Mode, Op, Stage, Type, Value, Variable};
use warpsmith_isa_gcn::graphics::{COLOURS, CONSTANTS, PARAMETERS};
use warpsmith_opt::{Copier, Rewrite, Source};

type Lanes = SmallVec<[Value; 16]>;

struct Cubes;

impl Target for Cubes {
    fn expansion(&self, _: &Body, _: &Inst) -> Option<Expansion> {
        None
    }

    fn may_change_pooled(&self, inst: &Inst) -> bool {
        inst.op.is_intrinsic()
    }

    fn expand_pooled(&self, ex: &mut Expander, source: Source, value: Value, operands: &[Value]) -> Option<Value> {
        project_onto_cube(ex, source.body.intrinsic(value)?, operands)
    }
}

pub fn project_cubes(source: Source) -> Option<Body> {
    source.function.attributes.stage.and_then(|_| expand::expand(source, &Cubes))
}

pub fn gather_outputs(source: Source) -> Option<Body> {
    let (stage, body) = (source.function.attributes.stage?, source.body);
    let mut out = Builder::new(source.function);
    let mut pass = Outputs { stage, is_kept: out.declare(Type::I1), registers: BTreeMap::new() };
    let (yes, zero) = (out.boolean(true), out.float(Type::F32, 0.0));
    out.set(pass.is_kept, yes);
    let stores = source.schedule.all_insts().iter().copied();
    let stores = stores.filter(|&value| body.intrinsic(value) == Some(Intrinsic::AmdgpuStoreOutput));
    let stored = stores.filter_map(|store| body.constant_bits(body.operands(store)[1]));
    for register in (0..source.function.signature.results.len() as u64).chain(stored).map(|index| index / 4) {
        let has_room = stage == Stage::Vertex || pass.registers.len() < COLOURS as usize;
        if has_room && register < PARAMETERS.into() {
            let channels = pass.registers.entry(register).or_insert_with(|| [(); 4].map(|()| out.declare(Type::F32)));
            channels.iter().for_each(|&channel| out.set(channel, zero));
        }
    }
    let params: Lanes = (0..source.function.signature.params.len()).map(|index| out.param(index)).collect();
    if let Some(results) = Copier::inline(source, &mut out, &params, &[], &mut pass) {
        for (index, &result) in (0..).zip(&results) {
            if pass.write(&mut out, index, result).is_none() {
                // It has no pattern, and so it is reported.
                let index = out.constant(Type::I32, index);
                out.call_intrinsic(Intrinsic::AmdgpuStoreOutput, &[result, index]);
            }
        }
        let variables = std::iter::once(pass.is_kept).chain(pass.registers.into_values().flatten());
        let returned: Lanes = variables.map(|variable| out.get(variable)).collect();
        out.ret(&returned);
    }
    Some(out.finish())
}

struct Outputs {
    stage: Stage,
    is_kept: Variable,
    registers: BTreeMap<u64, [Variable; 4]>,
}

impl Rewrite for Outputs {
    fn instruction(&mut self, copier: &mut Copier, value: Value) {
        let body = copier.source.body;
        if let Some(intrinsic) = body.intrinsic(value) {
            let operands = copier.operands(value);
            let Some(lanes) = self.replace(copier.out, intrinsic, &operands) else { return copier.copy_inst(value) };
            copier.define(value, Value::NONE);
            body.results(value).zip(lanes).for_each(|(result, lane)| copier.define(result, lane));
        } else if body[value].op != Op::Result || !self.has_replaced(body, body[value].args[0]) {
            copier.copy_inst(value);
        }
    }
}

impl Outputs {
    /// Whether the call has defined its several results itself.
    fn has_replaced(&self, body: &Body, call: Value) -> bool {
        match body.intrinsic(call) {
            Some(Intrinsic::AmdgpuDdx | Intrinsic::AmdgpuDdy) => self.stage == Stage::Pixel,
            intrinsic => intrinsic == Some(Intrinsic::AmdgpuCube),
        }
    }

    fn write(&self, out: &mut Builder, index: u64, value: Value) -> Option<()> {
        let variable = self.registers.get(&(index / 4))?[index as usize % 4];
        let value = out.bitcast(value, Type::F32);
        out.set(variable, value);
        Some(())
    }

    fn replace(&self, out: &mut Builder, intrinsic: Intrinsic, operands: &[Value]) -> Option<Lanes> {
        use Intrinsic::*;
        let is_pixel = self.stage == Stage::Pixel;
        match intrinsic {
            AmdgpuDp4 | AmdgpuCube => return out.expand_graphics(intrinsic, operands).map(Lanes::from_iter),
            AmdgpuDdx | AmdgpuDdy if is_pixel => {
                let neighbour = if intrinsic == AmdgpuDdx { 1 } else { 2 };
                return Some(operands[..4].iter().map(|&lane| difference(out, lane, neighbour)).collect());
            }
            AmdgpuLoadConst => {
                let index = out.constant_bits(operands[0]).filter(|&index| index < CONSTANTS.into())?;
                let constants = out.call_intrinsic(AmdgcnKernargSegmentPtr, &[])[0];
                let address = out.ptr_offset(constants, 4 * index as i64);
                return Some([out.load(Type::F32, address, Mode::aligned(4))].into_iter().collect());
            }
            AmdgpuStoreOutput => self.write(out, out.constant_bits(operands[1])?, operands[0])?,
            AmdgpuKill if is_pixel => {
                let zero = out.float(Type::F32, 0.0);
                let was_kept = out.get(self.is_kept);
                let stays = out.compare(Mode::FUGE, operands[0], zero);
                let is_kept = out.binary(Op::And, Mode::NONE, was_kept, stays);
                out.set(self.is_kept, is_kept);
            }
            AmdgpuReserveReg => {}
            _ => return None,
        }
        Some(Lanes::new())
    }
}

/// The value in lane `neighbour` of the quad, less that in its first lane.
fn difference(out: &mut Builder, value: Value, neighbour: u64) -> Value {
    const WITHIN_QUADS: u64 = 0x8000;
    let [far, near] = [neighbour, 0].map(|lane| {
        let pattern = out.constant(Type::I32, WITHIN_QUADS | (lane * 0b0101_0101));
        let bits = out.call_intrinsic(Intrinsic::AmdgcnDsSwizzle, &[value, pattern])[0];
        out.bitcast(bits, Type::F32)
    });
    out.binary(Op::FSub, Mode::NONE, far, near)
}
