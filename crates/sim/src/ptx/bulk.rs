//! Bulk copies, and the tensor maps that describe their tiles. Like any asynchronous copy, they are complete at once.
//!
//! A tensor map's bytes are opaque to programs, so its layout here is our own: only `tensormap.replace` can make one.

use warpsmith_isa_ptx::DataType;

use super::access::{Address, Combiner};
use super::body::Operand;
use super::context::{Context, Fault, Request, replace};
use super::declaration::Space;
use super::decode::Decoder;
use super::program::{Action, Register, effect, first_lane, lanes};
use super::{Parsed, mbarrier};
use crate::memory::Direction;
use crate::shared::Access;

/// Bulk copies move shared memory in aligned pieces of this size, and swizzling moves such pieces about.
pub const CHUNK: usize = 16;
const MAP_BYTES: u64 = 128;
const MOST_RANK: usize = 5;
const MOST_BOX_SIDE: u64 = 256;

/// A field of a tensor map, which has `count` values of `size` bytes.
#[derive(Clone, Copy)]
struct Field {
    name: &'static str,
    offset: u64,
    size: usize,
    count: usize,
}

const fn field(name: &'static str, offset: u64, size: usize, count: usize) -> Field {
    Field { name, offset, size, count }
}

const ADDRESS: Field = field("global_address", 0, 8, 1);
const STRIDES: Field = field("global_stride", 8, 8, MOST_RANK - 1);
const SIZES: Field = field("global_dim", 40, 4, MOST_RANK);
const BOX: Field = field("box_dim", 60, 4, MOST_RANK);
const STEPS: Field = field("element_stride", 80, 4, MOST_RANK);
/// One less than the number of dimensions.
const RANK: Field = field("rank", 100, 4, 1);
const ELEMENT: Field = field("elemtype", 104, 4, 1);
const INTERLEAVE: Field = field("interleave_layout", 108, 4, 1);
const SWIZZLE: Field = field("swizzle_mode", 112, 4, 1);
const FILL: Field = field("fill_mode", 116, 4, 1);
const FIELDS: [Field; 10] = [ADDRESS, STRIDES, SIZES, BOX, STEPS, RANK, ELEMENT, INTERLEAVE, SWIZZLE, FILL];

/// By the numbers of `.elemtype`.
const ELEMENTS: [DataType; 13] = {
    use DataType::*;
    [U8, U16, U32, S32, U64, S64, F16, F32, F32, F64, Bf16, F32, F32]
};

/// Where a byte of shared memory goes when rows of `16 << mode` bytes are swizzled.
pub fn swizzled(address: u64, mode: u64) -> u64 {
    address ^ (address >> 7 & ((1 << mode) - 1)) << 4
}

pub fn read_chunk(context: &mut Context, lane: usize, space: Space, address: u64) -> Result<u128, Fault> {
    let mut chunk = 0;
    context.access(Request::read(lane, space, address, CHUNK), |place, _| {
        chunk = u128::from(place.get(1, 8)) << 64 | u128::from(place.get(0, 8));
        Access::Read
    })?;
    Ok(chunk)
}

fn write_chunk(context: &mut Context, lane: usize, space: Space, address: u64, chunk: u128) -> Result<(), Fault> {
    context.access(Request::write(lane, space, address, CHUNK), |place, _| {
        Access::of_store(replace(place, 0, 8, chunk as u64) | replace(place, 1, 8, (chunk >> 64) as u64))
    })
}

/// Stores an element or, in a reduction, combines it with what is there.
fn put(context: &mut Context, request: Request, value: u64, combiner: Option<&Combiner>) -> Result<(), Fault> {
    context.access(request, |place, _| {
        place.update(0, request.size, |old| combiner.map_or(value, |combine| combine(old, value, 0)));
        Access::Strong(Direction::Write)
    })
}

/// What a tensor map says, with a value for each dimension in use.
struct TensorMap {
    base: u64,
    /// An index into `ELEMENTS`, and the bytes of that type.
    kind: usize,
    size: u64,
    /// In bytes, from the second dimension on.
    strides: Vec<u64>,
    sizes: Vec<u64>,
    steps: Vec<u64>,
    /// The elements that a tile has.
    counts: Vec<u64>,
    swizzle: u64,
    fills_nan: bool,
}

impl TensorMap {
    /// `None` if it is not valid for `rank` dimensions, or not simulated.
    fn read(context: &mut Context, lane: usize, map: Address, rank: usize) -> Result<Option<TensorMap>, Fault> {
        let start = map.in_lane(context.rows, lane);
        let mut read = |Field { offset, size, count, .. }| -> Result<Vec<u64>, Fault> {
            let value = |index| context.read(lane, map.space, start + offset + (index * size) as u64, size);
            (0..count.min(rank)).map(value).collect()
        };
        let (base, strides, sizes) = (read(ADDRESS)?[0], read(STRIDES)?, read(SIZES)?);
        let (sides, mut steps) = (read(BOX)?, read(STEPS)?);
        let kind = read(ELEMENT)?[0] as usize;
        let swizzle = read(SWIZZLE)?[0];
        let fills_nan = read(FILL)?[0] == 1;
        let size = ELEMENTS.get(kind).map_or(0, |element| u64::from(element.bits()) / 8);
        let is_valid = (read(RANK)?[0] + 1, read(INTERLEAVE)?[0]) == (rank as u64, 0)
            && sides.iter().all(|side| (1..=MOST_BOX_SIDE).contains(side))
            && steps.iter().all(|step| (1..=8).contains(step))
            && size > 0
            && (sides[0] * size).is_multiple_of(CHUNK as u64)
            && (swizzle == 0 || (swizzle <= 3 && sides[0] * size <= 16 << swizzle));
        if !is_valid {
            return Ok(None);
        }
        // The innermost dimension takes no step.
        steps[0] = 1;
        let counts = sides.iter().zip(&steps).map(|(side, step)| side.div_ceil(*step)).collect();
        Ok(Some(TensorMap { base, kind, size, strides, sizes, steps, counts, swizzle, fills_nan }))
    }

    /// Where element `index` of the tile at `corner` is, unless that is outside the tensor.
    fn address(&self, corner: &[i64], mut index: u64) -> Option<u64> {
        let mut address = self.base;
        for (axis, start) in corner.iter().enumerate() {
            let coordinate = start + (index % self.counts[axis] * self.steps[axis]) as i64;
            if !(0..self.sizes[axis] as i64).contains(&coordinate) {
                return None;
            }
            let stride = if axis == 0 { self.size } else { self.strides[axis - 1] };
            address = address.wrapping_add(stride.wrapping_mul(coordinate as u64));
            index /= self.counts[axis];
        }
        Some(address)
    }
}

/// One copy of a tile between a tensor and shared memory.
struct TileCopy {
    map: Address,
    corner: Vec<Register>,
    shared: Address,
    goes_to_shared: bool,
    /// For a reduction, one for each of `ELEMENTS`.
    combiners: Vec<Combiner>,
}

impl TileCopy {
    /// Gives the tile's size in bytes.
    fn run(&self, context: &mut Context, lane: usize) -> Result<u64, Fault> {
        let start = self.shared.in_lane(context.rows, lane);
        let map = TensorMap::read(context, lane, self.map, self.corner.len())?;
        let Some(map) = map.filter(|_| start.is_multiple_of(128)) else {
            let cause =
                "copies a tile that is not aligned to 128 bytes, or whose tensor map is not valid or not simulated";
            return Err(Fault::new(lane, cause));
        };
        let TensorMap { kind, size, ref counts, swizzle, fills_nan, .. } = map;
        let corner: Vec<i64> =
            self.corner.iter().map(|&register| (context.rows[register][lane] as i32).into()).collect();
        let (per_chunk, ones) = (CHUNK as u64 / size, u64::MAX >> (64 - 8 * size));
        let pitch = if swizzle == 0 { counts[0] * size } else { 16 << swizzle };
        let total = counts.iter().product::<u64>();
        for first in (0..total).step_by(per_chunk as usize) {
            let at = swizzled(start + first / counts[0] * pitch + first % counts[0] * size, swizzle);
            let mut chunk = if self.goes_to_shared { 0 } else { read_chunk(context, lane, Space::Shared, at)? };
            for (index, shift) in (first..first + per_chunk).zip((0..).step_by(8 * size as usize)) {
                match (map.address(&corner, index), self.goes_to_shared) {
                    (Some(address), true) => {
                        chunk |= u128::from(context.read(lane, Space::Global, address, size as usize)? & ones) << shift
                    }
                    (None, true) if fills_nan => chunk |= u128::from(ones >> 1) << shift,
                    (Some(address), false) => {
                        let request = Request::write(lane, Space::Global, address, size as usize);
                        put(context, request, (chunk >> shift) as u64 & ones, self.combiners.get(kind))?;
                    }
                    (None, _) => {}
                }
            }
            if self.goes_to_shared {
                write_chunk(context, lane, Space::Shared, at, chunk)?;
            }
        }
        Ok(total * size)
    }
}

/// An action that runs a copy in each lane, and then tells a barrier, if there is one, of the bytes that it moved.
fn copying(
    barrier: Option<Address>,
    copy: impl Fn(&mut Context, usize) -> Result<u64, Fault> + Sync + 'static,
) -> Action {
    effect(move |context| {
        for lane in lanes(context.mask) {
            let bytes = copy(context, lane)?;
            if let Some(barrier) = barrier {
                context.block.shared.release(context.warp.index);
                let at = (barrier.space, barrier.in_lane(context.rows, lane));
                mbarrier::update(context, lane, at, |state| state.pending_bytes -= bytes as i64)?;
            }
        }
        Ok(())
    })
}

impl Decoder<'_, '_, '_, '_> {
    pub fn bulk(&mut self) -> Parsed<Action> {
        if ["commit_group", "wait_group", "prefetch"].iter().any(|word| self.says(word)) {
            return Ok(effect(|_| Ok(())));
        }
        let spaces: Vec<Space> = self.spelling.split('.').filter_map(Space::from_name).collect();
        let is_plain =
            |word: &str| !["multicast", "im2col", "tile::", "cp_mask"].iter().any(|start| word.starts_with(start));
        let (&[to_space, from_space], true) = (&spaces[..], self.spelling.split('.').all(is_plain)) else {
            return self.not_simulated();
        };
        let (is_tensor, reduces) = (self.says("tensor"), self.says("reduce"));
        self.body.linker.program.depends_on_block_order |= reduces;
        let barrier = (to_space == Space::Shared)
            .then(|| self.address(if is_tensor { 2 } else { 3 }, Space::Shared, 8))
            .transpose()?;
        if is_tensor {
            let copy = self.tile_copy(to_space)?;
            return Ok(copying(barrier, move |context, lane| copy.run(context, lane)));
        }
        let element = self.opcode.types().last().filter(|_| reduces);
        let size = element.map_or(CHUNK, |element| element.bits() as usize / 8);
        let (to, from) = (self.address(0, to_space, size)?, self.address(1, from_space, CHUNK)?);
        let bytes = self.source(2, DataType::U32)?;
        let combiner = element.map(|element| self.combiner_of(element));
        Ok(copying(barrier, move |context, lane| {
            let target = to.in_lane(context.rows, lane);
            let source = from.in_lane(context.rows, lane);
            let bytes = context.rows[bytes][lane] as u32;
            if !bytes.is_multiple_of(CHUNK as u32) {
                return Err(Fault::new(
                    lane,
                    format!("copies {bytes} bytes in bulk, which is not a multiple of {CHUNK}"),
                ));
            }
            for offset in (0..u64::from(bytes)).step_by(CHUNK) {
                let chunk = read_chunk(context, lane, from.space, source + offset)?;
                if combiner.is_none() {
                    write_chunk(context, lane, to.space, target + offset, chunk)?;
                    continue;
                }
                for within in (0..CHUNK).step_by(size) {
                    let request = Request::write(lane, to.space, target + offset + within as u64, size);
                    put(context, request, (chunk >> (8 * within)) as u64, combiner.as_ref())?;
                }
            }
            Ok(bytes.into())
        }))
    }

    fn tile_copy(&mut self, to_space: Space) -> Parsed<TileCopy> {
        let (goes_to_shared, reduces) = (to_space == Space::Shared, self.says("reduce"));
        let index = usize::from(goes_to_shared);
        let parts = if let Some(Operand::List(parts)) = self.operands.get(index) { parts.clone() } else { Vec::new() };
        let (map, corner) = match &parts[..] {
            [map, Operand::Vector(corner)] if (1..=MOST_RANK).contains(&corner.len()) => (map, corner),
            _ => return self.fail(format!("'{}' needs a tensor map and its coordinates in brackets", self.spelling)),
        };
        self.operands[index] = map.clone();
        let corner = corner.iter().map(|coordinate| self.value(coordinate, DataType::S32)).collect::<Parsed<_>>()?;
        let combiners = ELEMENTS.iter().filter(|_| reduces).map(|&element| self.combiner_of(element)).collect();
        let map = self.address(index, Space::Generic, 4)?;
        let shared = self.address(1 - index, Space::Shared, CHUNK)?;
        Ok(TileCopy { map, corner, shared, goes_to_shared, combiners })
    }

    pub fn tensor_map(&mut self) -> Parsed<Action> {
        if self.says("cp_fenceproxy") {
            let (to, from) = (self.address(0, Space::Global, CHUNK)?, self.address(1, Space::Shared, CHUNK)?);
            return Ok(effect(move |context| {
                // The warp copies the map once, together.
                let lane = first_lane(context.mask);
                context.block.shared.warp_sync(lanes(context.mask).map(|lane| context.warp.thread(lane)));
                let target = to.in_lane(context.rows, lane);
                let source = from.in_lane(context.rows, lane);
                (0..MAP_BYTES).step_by(CHUNK).try_for_each(|offset| {
                    let chunk = read_chunk(context, lane, from.space, source + offset)?;
                    write_chunk(context, lane, to.space, target + offset, chunk)
                })
            }));
        }
        let Some(Field { offset, size, count, .. }) = FIELDS.into_iter().find(|field| self.says(field.name)) else {
            return self.not_simulated();
        };
        let index = match self.immediate(1) {
            _ if count == 1 => 0,
            Some(index) if (0..count as i64).contains(&index) => index as u64,
            _ => return self.fail("this field of a tensor map has no value with that index"),
        };
        let map = self.address(0, self.space(), size)?;
        let value = self.source(if count == 1 { 1 } else { 2 }, DataType::B32)?;
        Ok(effect(move |context| {
            lanes(context.mask).try_for_each(|lane| {
                let address = map.in_lane(context.rows, lane) + offset + index * size as u64;
                context.write(lane, map.space, address, size, context.rows[value][lane])
            })
        }))
    }
}
