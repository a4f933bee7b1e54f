//! Matrix instructions. A fragment is the part of a matrix that one lane holds in its registers.

use warpsmith_isa_ptx::{DataType, Mnemonic, Modifier, TypeKind};

use super::Parsed;
use super::arithmetic::Float;
use super::context::{Context, Fault, Request, replace};
use super::decode::Decoder;
use super::integer::Integer;
use super::program::{Action, LANES, Mask, Register, Row, first_lane};
use crate::memory::Direction;
use crate::shared::Access;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    A,
    B,
    Accumulator,
}

/// A matrix in registers. `B` is kept transposed, so that both factors have `k` columns.
pub struct Matrix {
    element: DataType,
    registers: Vec<Register>,
    columns: usize,
    /// For each element of each lane's fragment in turn, its position in the matrix, row by row.
    positions: Vec<usize>,
}

impl Matrix {
    fn per_register(element: DataType) -> usize {
        (32 / element.bits()).max(1) as usize
    }

    /// The lane, the register and the bit offset of each element, and its position.
    fn elements(&self) -> impl Iterator<Item = (usize, Register, u32, usize)> {
        let per_lane = self.positions.len() / LANES;
        let per_register = Matrix::per_register(self.element);
        self.positions.iter().enumerate().map(move |(index, &position)| {
            let (lane, index) = (index / per_lane, index % per_lane);
            let shift = (index % per_register) as u32 * self.element.bits();
            (lane, self.registers[index / per_register], shift, position)
        })
    }

    fn get(&self, rows: &[Row]) -> Vec<u64> {
        let mut codes = vec![0; self.positions.len()];
        self.elements().for_each(|(lane, register, shift, position)| codes[position] = rows[register][lane] >> shift);
        codes
    }

    fn set(&self, rows: &mut [Row], mut code_at: impl FnMut(usize) -> u64) {
        let ones = Integer::of(self.element).ones();
        for (lane, register, shift, position) in self.elements() {
            let bits = &mut rows[register][lane];
            *bits = *bits & !(ones << shift) | (code_at(position) & ones) << shift;
        }
    }

    pub fn values(&self, rows: &[Row]) -> Vec<f64> {
        values_of(self.element, self.get(rows))
    }
}

/// Every element type, and every sum of integer products, fits in an `f64`.
pub fn values_of(element: DataType, codes: Vec<u64>) -> Vec<f64> {
    let is_float = element.kind() == TypeKind::Floating;
    let float = Float::of(element);
    let int = Integer::of(element);
    codes.into_iter().map(|code| if is_float { float.read(code, 0) } else { int.extend(code) as i64 as f64 }).collect()
}

/// Sets `d` to `a * b + c`, where `b` is transposed.
pub fn multiply_add(rows: &mut [Row], d: &Matrix, [a, b, c]: [&[f64]; 3], depth: usize, saturates: bool) {
    let (float, int) = (Float::of(d.element), Integer::of(d.element));
    d.set(rows, |position| {
        let terms = a[position / d.columns * depth..][..depth].iter().zip(&b[position % d.columns * depth..]);
        let sum = match d.element {
            DataType::F64 => terms.fold(c[position], |sum, (a, b)| a.mul_add(*b, sum)),
            _ => terms.fold(c[position], |sum, (a, b)| a * b + sum),
        };
        match d.element {
            DataType::S32 if saturates => int.saturate(sum as i128),
            DataType::S32 => sum as i64 as u64,
            _ => float.round(sum),
        }
    });
}

/// Where `mma` keeps an element. Four lanes share a row, each with `run` neighbours; then come the rows eight
/// further on, and then the next columns.
fn mma_position(lane: usize, index: usize, run: usize, [rows, columns]: [usize; 2]) -> usize {
    let (group, bands) = (index / run, rows / 8);
    (lane / 4 + group % bands * 8) * columns + group / bands * 4 * run + lane % 4 * run + index % run
}

pub fn whole_warp(run: impl Fn(&mut Context) -> Result<(), Fault> + Sync + 'static) -> Action {
    let effect = Box::new(move |context: &mut Context| match context.mask {
        Mask::MAX => run(context),
        mask => Err(Fault::new(first_lane(mask), "runs a matrix instruction without its whole warp")),
    });
    Action::Collective { members: None, shown: None, effect }
}

impl Decoder<'_, '_, '_, '_> {
    pub fn matrix(&mut self) -> Parsed<Action> {
        match self.opcode.mnemonic {
            Mnemonic::Movmatrix => {
                let (result, [source]) = self.registers([DataType::B32])?;
                let (from, to) = (tile(source, false), tile(result, true));
                Ok(whole_warp(move |context| {
                    let codes = from.get(context.rows);
                    to.set(context.rows, |position| codes[position]);
                    Ok(())
                }))
            }
            Mnemonic::Ldmatrix => self.move_tiles(Direction::Read),
            Mnemonic::Stmatrix => self.move_tiles(Direction::Write),
            _ if self.has(Modifier::Load) => self.move_fragment(Direction::Read),
            _ if self.has(Modifier::Store) => self.move_fragment(Direction::Write),
            _ => self.multiply(),
        }
    }

    /// The numbers of a modifier such as `m16n8k8`.
    pub fn shape(&self) -> Option<[usize; 3]> {
        self.spelling.split('.').find_map(|word| {
            let numbers =
                word.strip_prefix('m')?.split(['n', 'k']).map(|number| number.parse::<u16>().ok().map(usize::from));
            numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
        })
    }

    /// The rows and columns of the matrix in `role`.
    fn extents(&self, role: Role) -> [usize; 2] {
        let [m, n, k] = self.shape().expect("every form of a matrix product has a shape");
        match role {
            Role::A => [m, k],
            Role::B => [n, k],
            Role::Accumulator => [m, n],
        }
    }

    /// The matrix in operand `index`, which is the result if that is 0.
    pub fn fragment(&mut self, index: usize, role: Role, element: DataType, extents: [usize; 2]) -> Parsed<Matrix> {
        let per_register = Matrix::per_register(element);
        let (size, is_wmma) = (extents[0] * extents[1], self.opcode.mnemonic == Mnemonic::Wmma);
        // The f16 factors of `wmma` always take eight registers, and so hold each element more than once.
        let per_lane = if is_wmma && element == DataType::F16 && role != Role::Accumulator { 16 } else { size / LANES };
        let run = if role == Role::Accumulator { 2 } else { per_register };
        let position = |slot: usize| mma_position(slot / per_lane, slot % per_lane % (size / LANES), run, extents);
        let count = per_lane / per_register;
        let ty = if element.bits() < 32 { DataType::B32 } else { element };
        let registers = if index == 0 { self.results(0, count)? } else { self.sources(index, count, ty)? };
        Ok(Matrix { element, registers, columns: extents[1], positions: (0..per_lane * LANES).map(position).collect() })
    }

    fn multiply(&mut self) -> Parsed<Action> {
        let types = match self.opcode.types().collect::<Vec<_>>()[..] {
            [d, a, b, c] => [d, a, b, c],
            [d, .., c] => [d, DataType::F16, DataType::F16, c],
            _ => unreachable!("every form of a matrix product has two or four types"),
        };
        let mut fragment = |index: usize, role: Role| self.fragment(index, role, types[index], self.extents(role));
        let (a, b) = (fragment(1, Role::A)?, fragment(2, Role::B)?);
        let (c, d) = (fragment(3, Role::Accumulator)?, fragment(0, Role::Accumulator)?);
        let saturates = self.has(Modifier::Satfinite);
        Ok(whole_warp(move |context| {
            let depth = a.columns;
            let [a, b, c] = [&a, &b, &c].map(|matrix| matrix.values(context.rows));
            multiply_add(context.rows, &d, [&a, &b, &c], depth, saturates);
            Ok(())
        }))
    }

    /// `wmma.load` and `wmma.store`.
    fn move_fragment(&mut self, direction: Direction) -> Parsed<Action> {
        let role = self.choose(&[(Modifier::A, Role::A), (Modifier::B, Role::B)]).unwrap_or(Role::Accumulator);
        let (size, is_load) = (self.ty().bits() as usize / 8, direction == Direction::Read);
        let matrix = self.fragment(usize::from(!is_load), role, self.ty(), self.extents(role))?;
        let address = self.address(usize::from(is_load), self.space(), size)?;
        let [rows, columns] = self.extents(role);
        let by_rows = self.has(Modifier::Row) != (role == Role::B);
        let stride = match self.optional_source(2, DataType::U32)? {
            Some(stride) => stride,
            None => self.constant(if by_rows { columns } else { rows } as u64),
        };
        Ok(whole_warp(move |context| {
            let base = address.in_lane(context.rows, 0);
            let stride = u64::from(context.rows[stride][0] as u32);
            let mut codes = matrix.get(context.rows);
            synchronize_warp(context);
            for (lane, _, _, position) in matrix.elements() {
                let (row, column) = ((position / columns) as u64, (position % columns) as u64);
                let index = if by_rows { row * stride + column } else { column * stride + row };
                let at = base.wrapping_add(index * size as u64);
                match direction {
                    Direction::Read => codes[position] = context.read(lane, address.space, at, size)?,
                    Direction::Write => context.write(lane, address.space, at, size, codes[position])?,
                }
            }
            synchronize_warp(context);
            if is_load {
                matrix.set(context.rows, |position| codes[position]);
            }
            Ok(())
        }))
    }

    /// `ldmatrix` and `stmatrix`: each lane gives the address of one row of an 8 by 8 tile.
    fn move_tiles(&mut self, direction: Direction) -> Parsed<Action> {
        let count = self.choose(&[(Modifier::X2, 2), (Modifier::X4, 4)]).unwrap_or(1);
        let is_load = direction == Direction::Read;
        let registers = if is_load { self.results(0, count)? } else { self.sources(1, count, DataType::B32)? };
        let address = self.address(usize::from(is_load), self.space(), 16)?;
        let tiles: Vec<Matrix> = registers.iter().map(|&register| tile(register, self.has(Modifier::Trans))).collect();
        Ok(whole_warp(move |context| {
            let mut codes: Vec<u64> = tiles.iter().flat_map(|tile| tile.get(context.rows)).collect();
            synchronize_warp(context);
            for (lane, row) in codes.chunks_mut(8).enumerate() {
                let (space, address) = (address.space, address.in_lane(context.rows, lane));
                context.access(Request { lane, space, address, size: 16, direction }, |place, _| {
                    if is_load {
                        (0..8).for_each(|index| row[index] = place.get(index, 2));
                        return Access::Read;
                    }
                    let changed = (0..8).filter(|&index| replace(place, index, 2, row[index])).count();
                    Access::of_store(changed > 0)
                })?;
            }
            synchronize_warp(context);
            if is_load {
                tiles.iter().zip(codes.chunks(64)).for_each(|(tile, codes)| tile.set(context.rows, |at| codes[at]));
            }
            Ok(())
        }))
    }
}

/// The warp moves a matrix as one, so no lane's part of that races with another lane.
pub fn synchronize_warp(context: &mut Context) {
    context.block.shared.warp_sync((0..LANES).map(|lane| context.warp.thread(lane)));
}

fn tile(register: Register, is_transposed: bool) -> Matrix {
    let positions = (0..64).map(|slot| if is_transposed { slot % 8 * 8 + slot / 8 } else { slot }).collect();
    Matrix { element: DataType::B16, registers: vec![register], columns: 8, positions }
}
