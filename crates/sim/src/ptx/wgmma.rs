//! Matrix products across a group of four warps, with factors in shared memory.
//!
//! Each warp computes its sixteen rows of the sum as it comes to the instruction. The four meet at `wgmma.wait_group`,
//! so that none can release the factors while another has yet to read them.

use warpsmith_isa_ptx::DataType;

use super::Parsed;
use super::bulk::{CHUNK, read_chunk, swizzled};
use super::context::{Context, Fault};
use super::declaration::Space;
use super::decode::Decoder;
use super::matrix::{Matrix, Role, multiply_add, synchronize_warp, values_of, whole_warp};
use super::program::{Action, BARRIERS, Barrier, GROUP_WARPS, LANES, Register, effect};

const WARP_ROWS: usize = 16;

/// A factor in shared memory. It has a row for each row or column of the sum.
struct Described {
    descriptor: Register,
    element: DataType,
    depth: usize,
    /// Whether neighbours in memory are in neighbouring rows.
    is_transposed: bool,
}

impl Described {
    /// The elements of some rows, row by row.
    fn values(&self, context: &mut Context, rows: std::ops::Range<usize>) -> Result<Vec<f64>, Fault> {
        let bits = context.rows[self.descriptor][0];
        let [start, leading, stride] = [0, 16, 32].map(|shift| (bits >> shift & 0x3fff) << 4);
        let (mode, pattern_start) = ([0, 3, 2, 1][(bits >> 62) as usize], (bits >> 49 & 7) << 7);
        let (size, width) = (self.element.bits() as usize / 8, (CHUNK as u64) << mode);
        // Memory holds lines of `width` bytes in groups of eight. These lead to the next group, and along a line.
        let (down, along) = if self.is_transposed && mode == 0 { (leading, stride) } else { (stride, leading) };
        let (lines, places) =
            if self.is_transposed { (0..self.depth, rows.clone()) } else { (rows.clone(), 0..self.depth) };
        let mut codes = vec![0; rows.len() * self.depth];
        for line in lines {
            for first in places.clone().step_by(CHUNK / size) {
                let byte = (first * size) as u64;
                let group = line as u64 / 8;
                let within = line as u64 % 8;
                let address = start + group * down + within * width + byte / width * along + byte % width;
                let address = swizzled(address.wrapping_sub(pattern_start), mode).wrapping_add(pattern_start);
                let chunk = read_chunk(context, 0, Space::Shared, address)?;
                for (place, shift) in (first..places.end).zip((0..128).step_by(8 * size)) {
                    let (row, k) = if self.is_transposed { (place, line) } else { (line, place) };
                    codes[(row - rows.start) * self.depth + k] = (chunk >> shift) as u64;
                }
            }
        }
        Ok(values_of(self.element, codes))
    }
}

enum First {
    InRegisters(Matrix),
    InMemory(Described),
}

impl Decoder<'_, '_, '_, '_> {
    pub fn warp_group(&mut self) -> Parsed<Action> {
        if self.says("wait_group") {
            let number = self.prepare(|row| {
                effect(move |context| {
                    context.rows[row] = [(BARRIERS + context.warp.index / GROUP_WARPS) as u64; LANES];
                    Ok(())
                })
            });
            let threads = Some(self.constant((GROUP_WARPS * LANES) as u64));
            return Ok(Action::Barrier(Barrier {
                number,
                threads,
                is_aligned: true,
                is_of_group: true,
                waits: true,
                reduction: None,
            }));
        }
        if !self.says("mma_async") {
            return Ok(effect(|_| Ok(())));
        }
        match (&self.opcode.types().collect::<Vec<_>>()[..], self.shape()) {
            (&[d, a, b], Some([64, n @ 8..=256, k])) if !self.says("sp") && a.bits() >= 8 => {
                let has_shape = n % 8 == 0
                    && [a, b].iter().all(|factor| k * factor.bits() as usize == 256)
                    && matches!(d.bits(), 16 | 32);
                if has_shape {
                    self.group_product([d, a, b], n, k)
                } else {
                    self.fail(format!("'{}' has no such shape", self.spelling))
                }
            }
            _ => self.not_simulated(),
        }
    }

    /// After the factors come whether to add to the sum, the factors' signs, and whether each is transposed.
    fn group_product(&mut self, [sum, a, b]: [DataType; 3], columns: usize, depth: usize) -> Parsed<Action> {
        let d = self.fragment(0, Role::Accumulator, sum, [WARP_ROWS, columns])?;
        let adds = self.source(3, DataType::Pred)?;
        let sign = if self.immediate(4).unwrap_or(1) * self.immediate(5).unwrap_or(1) < 0 { -1.0 } else { 1.0 };
        let is_in_memory = self.part_count(1) == 1;
        let mut described = |index: usize, element: DataType, flag: usize| {
            let is_transposed = self.immediate(flag) == Some(1);
            self.source(index, DataType::B64).map(|descriptor| Described { descriptor, element, depth, is_transposed })
        };
        let second = described(2, b, 6 + usize::from(is_in_memory))?;
        let first = match is_in_memory {
            true => First::InMemory(described(1, a, 6)?),
            false => First::InRegisters(self.fragment(1, Role::A, a, [WARP_ROWS, depth])?),
        };
        let saturates = self.says("satfinite");
        self.body.linker.program.shared.note_access_size(CHUNK);
        Ok(whole_warp(move |context| {
            let top = context.warp.index % GROUP_WARPS * WARP_ROWS;
            synchronize_warp(context);
            let mut a = match &first {
                First::InRegisters(matrix) => matrix.values(context.rows),
                First::InMemory(described) => described.values(context, top..top + WARP_ROWS)?,
            };
            a.iter_mut().for_each(|value| *value *= sign);
            let b = second.values(context, 0..columns)?;
            synchronize_warp(context);
            let c =
                if context.rows[adds][0] & 1 == 1 { d.values(context.rows) } else { vec![0.0; WARP_ROWS * columns] };
            multiply_add(context.rows, &d, [&a, &b, &c], depth, saturates);
            Ok(())
        }))
    }
}
