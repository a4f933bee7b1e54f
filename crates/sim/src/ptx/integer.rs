//! Integer arithmetic, logic and bit fields.

use warpsmith_isa_ptx::DataType::{B32, U32};
use warpsmith_isa_ptx::{DataType, Mnemonic, Modifier, TypeKind};

use super::Parsed;
use super::decode::{Decoder, for_each_lane};
use super::program::Action;

/// An integer type, or one lane of a packed one.
#[derive(Clone, Copy)]
pub struct Integer {
    pub bits: u32,
    pub is_signed: bool,
}

impl Integer {
    pub fn of(ty: DataType) -> Integer {
        Integer { bits: ty.bits() / ty.lanes(), is_signed: ty.kind() == TypeKind::Signed }
    }

    #[inline(always)]
    pub fn ones(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    #[inline(always)]
    fn sign_bit(self) -> u64 {
        u64::from(self.is_signed) << (self.bits - 1)
    }

    /// A key whose unsigned order is the order of the values.
    #[inline(always)]
    pub fn key(self, bits: u64) -> u64 {
        bits & self.ones() ^ self.sign_bit()
    }

    /// The value, extended to 64 bits.
    #[inline(always)]
    pub fn extend(self, bits: u64) -> u64 {
        self.key(bits).wrapping_sub(self.sign_bit())
    }

    #[inline]
    pub fn value(self, bits: u64) -> i128 {
        i128::from(self.key(bits)) - i128::from(self.sign_bit())
    }

    pub fn saturate(self, value: i128) -> u64 {
        let least = -i128::from(self.sign_bit());
        value.clamp(least, least + i128::from(self.ones())) as u64
    }

    #[inline]
    pub fn min(self, a: u64, b: u64) -> u64 {
        if self.key(a) < self.key(b) { a } else { b }
    }

    #[inline]
    pub fn max(self, a: u64, b: u64) -> u64 {
        if self.key(a) > self.key(b) { a } else { b }
    }

    fn high_product(self, a: u64, b: u64) -> u64 {
        (self.value(a).wrapping_mul(self.value(b)) >> self.bits) as u64
    }

    /// The `length` bits from `position` on. Beyond them, and beyond the type, comes the last one if it is signed.
    fn field(self, bits: u64, position: u32, length: u32) -> u64 {
        if length == 0 {
            return 0;
        }
        Integer { bits: length.min(self.bits), ..self }.extend((self.value(bits) >> position.min(self.bits)) as u64)
    }
}

/// `count` low bits, for any count.
fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

impl Decoder<'_, '_, '_, '_> {
    pub fn integer_arithmetic(&mut self) -> Parsed<Action> {
        use Mnemonic::*;
        let (ty, mnemonic) = (self.ty(), self.opcode.mnemonic);
        let int = Integer::of(ty);
        let (is_high, saturates) = (self.has(Modifier::Hi), self.has(Modifier::Sat));
        if self.has(Modifier::Cc) || matches!(mnemonic, Addc | Subc | Madc) {
            return self.with_carry();
        }
        match mnemonic {
            Add | Min | Max if ty.lanes() == 2 || self.has(Modifier::Relu) => {
                let floor = if self.has(Modifier::Relu) { 0 } else { int.sign_bit() };
                let lane = move |a: u64, b: u64| match mnemonic {
                    Add => a.wrapping_add(b) & int.ones(),
                    Min => int.max(int.min(a, b), floor) & int.ones(),
                    _ => int.max(int.max(a, b), floor) & int.ones(),
                };
                self.map([ty; 2], move |[a, b]| lane(a, b) | lane(a >> int.bits, b >> int.bits) << int.bits)
            }
            Add if saturates => self.map([ty; 2], move |[a, b]| int.saturate(int.value(a) + int.value(b))),
            Sub if saturates => self.map([ty; 2], move |[a, b]| int.saturate(int.value(a) - int.value(b))),
            Add => self.map([ty; 2], |[a, b]| a.wrapping_add(b)),
            Sub => self.map([ty; 2], |[a, b]| a.wrapping_sub(b)),
            Neg => self.map([ty], |[a]| a.wrapping_neg()),
            Abs => self.map([ty], move |[a]| (int.extend(a) as i64).unsigned_abs()),
            Min => self.map([ty; 2], move |[a, b]| int.min(a, b)),
            Max => self.map([ty; 2], move |[a, b]| int.max(a, b)),
            Sad => self.map([ty; 3], move |[a, b, c]| c.wrapping_add(int.value(a).abs_diff(int.value(b)) as u64)),
            Mul if is_high => self.map([ty; 2], move |[a, b]| int.high_product(a, b)),
            Mul if self.has(Modifier::Lo) => self.map([ty; 2], |[a, b]| a.wrapping_mul(b)),
            Mul => self.map([ty; 2], move |[a, b]| int.extend(a).wrapping_mul(int.extend(b))),
            Mad if saturates => {
                self.map([ty; 3], move |[a, b, c]| int.saturate(int.value(int.high_product(a, b)) + int.value(c)))
            }
            Mad if is_high => self.map([ty; 3], move |[a, b, c]| int.high_product(a, b).wrapping_add(c)),
            Mad if self.has(Modifier::Lo) => self.map([ty; 3], |[a, b, c]| a.wrapping_mul(b).wrapping_add(c)),
            Mad => self.map([ty; 3], move |[a, b, c]| int.extend(a).wrapping_mul(int.extend(b)).wrapping_add(c)),
            Mul24 | Mad24 => {
                let (narrow, shift) = (Integer { bits: 24, ..int }, if is_high { 16 } else { 0 });
                let product = move |a, b| int.value(((narrow.value(a) * narrow.value(b)) >> shift) as u64);
                if mnemonic == Mul24 {
                    return self.map([ty; 2], move |[a, b]| product(a, b) as u64);
                }
                self.map([ty; 3], move |[a, b, c]| {
                    let sum = product(a, b) + int.value(c);
                    if saturates { int.saturate(sum) } else { sum as u64 }
                })
            }
            // Division by zero gives an unspecified value, and no trap.
            Div => self.map([ty; 2], move |[a, b]| int.value(a).checked_div(int.value(b)).unwrap_or(-1) as u64),
            Rem => self.map([ty; 2], move |[a, b]| int.value(a).checked_rem(int.value(b)).unwrap_or(-1) as u64),
            Dp4a | Dp2a => {
                let count = if mnemonic == Dp4a { 4 } else { 2 };
                let left = Integer { bits: 32 / count, ..int };
                let right = Integer::of(self.type_at(1));
                let (right, skipped) = (Integer { bits: 8, ..right }, if is_high { 16 } else { 0 });
                self.map([B32; 3], move |[a, b, c]| {
                    let term = |i| left.value(a >> (left.bits * i)) * right.value(b >> (8 * i + skipped));
                    c.wrapping_add((0..count).map(term).sum::<i128>() as u64)
                })
            }
            _ => self.bit_operation(),
        }
    }

    fn with_carry(&mut self) -> Parsed<Action> {
        use Mnemonic::*;
        let (ty, mnemonic) = (self.ty(), self.opcode.mnemonic);
        let (int, is_high) = (Integer::of(ty), self.has(Modifier::Hi));
        let (result, [a, b]) = self.registers([ty; 2])?;
        let (addend, flag) = (self.optional_source(3, ty)?, self.body.carry());
        // As in the hardware, a subtraction adds the complement and one, and so sets the flag if it does not borrow.
        // NVRTC's 128-bit division relies on that: it follows `subc.cc` with `addc`.
        let subtracts = matches!(mnemonic, Sub | Subc);
        let carry_in = if matches!(mnemonic, Addc | Subc | Madc) { flag } else { self.constant(subtracts.into()) };
        let carry_out = if self.has(Modifier::Cc) { flag } else { self.body.new_row() };
        Ok(for_each_lane(move |rows, lane| {
            let (a, b, carry) = (rows[a][lane], rows[b][lane], i128::from(rows[carry_in][lane]));
            let (left, right) = match addend {
                Some(c) => (if is_high { int.high_product(a, b) } else { a.wrapping_mul(b) }, rows[c][lane]),
                None => (a, b),
            };
            let right = if subtracts { !right } else { right };
            let sum = i128::from(left & int.ones()) + i128::from(right & int.ones()) + carry;
            (rows[result][lane], rows[carry_out][lane]) = (sum as u64, (sum >> int.bits) as u64 & 1);
        }))
    }

    fn bit_operation(&mut self) -> Parsed<Action> {
        use Mnemonic::*;
        let ty = self.ty();
        let (int, clamps) = (Integer::of(ty), self.has(Modifier::Clamp));
        let amount = move |n: u64| if clamps { (n as u32).min(32) } else { n as u32 % 32 };
        let byte = |n: u64| u32::from(n as u8);
        match self.opcode.mnemonic {
            And => self.map([ty; 2], |[a, b]| a & b),
            Or => self.map([ty; 2], |[a, b]| a | b),
            Xor => self.map([ty; 2], |[a, b]| a ^ b),
            Not => self.map([ty], |[a]| !a),
            Cnot => self.map([ty], move |[a]| (a & int.ones() == 0).into()),
            Lop3 => self.map([ty; 4], |[a, b, c, table]| {
                let pick = |row: u32, bit: u32, input: u64| if row >> bit & 1 == 1 { input } else { !input };
                let rows = (0..8).filter(|row| table >> row & 1 == 1);
                rows.fold(0, |result, row| result | pick(row, 2, a) & pick(row, 1, b) & pick(row, 0, c))
            }),
            Shl => self.map([ty, U32], |[a, n]| a.unbounded_shl(n as u32)),
            Shr if int.is_signed => {
                self.map([ty, U32], move |[a, n]| (int.extend(a) as i64).unbounded_shr(n as u32) as u64)
            }
            Shr => self.map([ty, U32], move |[a, n]| (a & int.ones()).unbounded_shr(n as u32)),
            Shf if self.has(Modifier::L) => self.map([ty; 3], move |[a, b, n]| pair(a, b) << amount(n) >> 32),
            Shf => self.map([ty; 3], move |[a, b, n]| pair(a, b) >> amount(n)),
            Popc => self.map([ty], move |[a]| (a & int.ones()).count_ones().into()),
            Clz => self.map([ty], move |[a]| ((a & int.ones()).leading_zeros() + int.bits - 64).into()),
            Brev => self.map([ty], move |[a]| a.reverse_bits() >> (64 - int.bits)),
            Bfind => {
                let from_top = self.has(Modifier::Shiftamt);
                self.map([ty], move |[a]| {
                    let highest = ((if int.value(a) < 0 { !a } else { a }) & int.ones()).checked_ilog2();
                    highest.map_or(u32::MAX, |bit| if from_top { int.bits - 1 - bit } else { bit }).into()
                })
            }
            Bfe => self.map([ty, U32, U32], move |[a, position, length]| int.field(a, byte(position), byte(length))),
            Bfi => self.map([ty, ty, U32, U32], move |[field, base, position, length]| {
                let mask = low_bits(byte(length)).unbounded_shl(byte(position));
                base & !mask | field.unbounded_shl(byte(position)) & mask
            }),
            Szext => self.map([ty; 2], move |[a, length]| int.field(a, 0, amount(length))),
            Bmsk => self.map([ty; 2], move |[position, length]| low_bits(amount(length)) << amount(position)),
            Fns => {
                self.map([ty; 3], |[mask, base, offset]| nth_set_bit(mask as u32, base as u32, offset as i32).into())
            }
            Prmt => {
                // What each mode means as ordinary selectors, for each value of the low two bits.
                let modes = self.choose::<[u64; 4]>(&[
                    (Modifier::F4e, [0x3210, 0x4321, 0x5432, 0x6543]),
                    (Modifier::B4e, [0x5670, 0x6701, 0x7012, 0x0123]),
                    (Modifier::Rc8, [0x0000, 0x1111, 0x2222, 0x3333]),
                    (Modifier::Ecl, [0x3210, 0x3211, 0x3222, 0x3333]),
                    (Modifier::Ecr, [0x0000, 0x1110, 0x2210, 0x3210]),
                    (Modifier::Rc16, [0x1010, 0x3232, 0x1010, 0x3232]),
                ]);
                self.map([ty; 3], move |[a, b, c]| permute(pair(a, b), modes.map_or(c, |mode| mode[c as usize % 4])))
            }
            _ => self.not_simulated(),
        }
    }
}

fn pair(low: u64, high: u64) -> u64 {
    high << 32 | u64::from(low as u32)
}

fn permute(bytes: u64, selectors: u64) -> u64 {
    let pick = |index: usize| {
        let selector = (selectors >> (4 * index)) as usize;
        let byte = bytes.to_le_bytes()[selector & 7];
        if selector & 8 == 0 { byte } else { (byte as i8 >> 7) as u8 }
    };
    u32::from_le_bytes(std::array::from_fn(pick)).into()
}

fn nth_set_bit(mask: u32, base: u32, offset: i32) -> u32 {
    let is_set = |bit: &u32| mask.unbounded_shr(*bit) & 1 == 1;
    let found = match offset {
        0 => Some(base).filter(is_set),
        1.. => (base..32).filter(is_set).nth(offset as usize - 1),
        _ => (0..=base.min(31)).rev().filter(is_set).nth(offset.unsigned_abs() as usize - 1),
    };
    found.unwrap_or(u32::MAX)
}
