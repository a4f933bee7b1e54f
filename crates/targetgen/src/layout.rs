//! Reads where an encoding puts its fields, and what numbers an instruction has.

use warpsmith_tablegen::{Error, Record};

/// Neighbouring bits of a field that are neighbours in the instruction too.
pub struct Piece<'a> {
    pub field: &'a str,
    pub from: usize,
    pub at: usize,
    pub width: usize,
}

/// What a format's `Inst` says.
#[derive(Default)]
pub struct Layout<'a> {
    pub bits: usize,
    pub fixed_mask: u128,
    pub fixed: u128,
    pub pieces: Vec<Piece<'a>>,
}

impl<'a> Layout<'a> {
    pub fn of(format: Record<'a>) -> Result<Layout<'a>, Error> {
        let bits = format.bits("Inst")?;
        let mut layout = Layout { bits: bits.len(), ..Layout::default() };
        for (at, bit) in bits.into_iter().enumerate() {
            let Some((field, from)) = bit.as_field_bit() else {
                layout.fixed_mask |= 1 << at;
                layout.fixed |= u128::from(bit.as_bit().unwrap_or(false)) << at;
                continue;
            };
            match layout.pieces.last_mut() {
                Some(last) if last.field == field && (last.from + last.width, last.at + last.width) == (from, at) => {
                    last.width += 1;
                }
                _ => layout.pieces.push(Piece { field, from, at, width: 1 }),
            }
        }
        Ok(layout)
    }
}

/// An instruction's number in each generation, which is negative where that lacks it.
pub fn numbers(instruction: Record, generations: &[Record]) -> Result<Vec<i64>, Error> {
    let numbers = instruction.ints("Numbers")?;
    if numbers.len() != generations.len() {
        return Err(Error::at(instruction, "there must be one number for each generation"));
    }
    Ok(numbers)
}

pub fn number_taken(instruction: Record, rival: Record, generation: Record) -> Error {
    Error::at(instruction, format!("`{}` has this number on {} too", rival.name(), generation.name()))
}
