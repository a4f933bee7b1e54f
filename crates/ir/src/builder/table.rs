//! The table behind value numbering. It holds only numbers: the keys are the body's instructions.
//!
//! An instruction is filed under its newest operand if no other is, and is hashed otherwise. So most are found, or
//! known to be new, from memory that was just written, however large the body is.

use crate::{Inst, Value};

pub(super) struct ValueTable {
    /// For each value, the first instruction whose newest operand it was.
    first_users: Vec<Value>,
    /// A power of two in length, at most half full, probed linearly.
    hashed: Vec<Value>,
    hashed_count: usize,
}

/// Where an instruction that the table lacks belongs.
#[derive(Clone, Copy)]
pub(super) enum Vacancy {
    FirstUser(Value),
    Hashed(usize),
}

impl ValueTable {
    pub fn with_capacity(values: usize) -> ValueTable {
        let hashed = vec![Value::NONE; values.next_power_of_two()];
        ValueTable { first_users: vec![Value::NONE; values], hashed, hashed_count: 0 }
    }

    /// The value that equals `inst`, or the place for it.
    #[inline]
    pub fn find(&self, inst: &Inst, insts: &[Inst]) -> Result<Value, Vacancy> {
        if let Some(&newest) = inst.args[..inst.op.info().operands.len()].iter().max() {
            match self.first_users.get(newest.0 as usize) {
                None | Some(&Value::NONE) => return Err(Vacancy::FirstUser(newest)),
                Some(&user) if insts[user.0 as usize] == *inst => return Ok(user),
                Some(_) => {}
            }
        }
        self.probe(inst, insts).map_err(Vacancy::Hashed)
    }

    #[inline]
    fn probe(&self, inst: &Inst, insts: &[Inst]) -> Result<Value, usize> {
        let mask = self.hashed.len() - 1;
        let mut at = hash(inst) & mask;
        loop {
            match self.hashed[at] {
                Value::NONE => return Err(at),
                value if insts[value.0 as usize] == *inst => return Ok(value),
                _ => at = (at + 1) & mask,
            }
        }
    }

    #[inline]
    pub fn insert(&mut self, vacancy: Vacancy, value: Value, insts: &[Inst]) {
        match vacancy {
            Vacancy::FirstUser(operand) => {
                if operand.0 as usize >= self.first_users.len() {
                    self.first_users.resize(2 * insts.len(), Value::NONE);
                }
                self.first_users[operand.0 as usize] = value;
            }
            Vacancy::Hashed(at) => {
                self.hashed[at] = value;
                self.hashed_count += 1;
                if 2 * self.hashed_count > self.hashed.len() {
                    self.grow(insts);
                }
            }
        }
    }

    #[cold]
    fn grow(&mut self, insts: &[Inst]) {
        let larger = vec![Value::NONE; 4 * self.hashed.len()];
        for value in std::mem::replace(&mut self.hashed, larger) {
            if value != Value::NONE
                && let Err(vacancy) = self.probe(&insts[value.0 as usize], insts)
            {
                self.hashed[vacancy] = value;
            }
        }
    }
}

#[inline]
fn hash(inst: &Inst) -> usize {
    let head = inst.op as u64 | (inst.ty as u64) << 8 | u64::from(inst.mode.0) << 16 | u64::from(inst.args[0].0) << 32;
    let product = u128::from(head ^ 0x243f_6a88_85a3_08d3) * u128::from(inst.bits() ^ 0x9e37_79b9_7f4a_7c15);
    let folded = (product >> 64) as u64 ^ product as u64;
    (folded ^ folded >> 32) as usize
}
