//! The hash table behind value numbering. It holds only numbers: the keys are the body's instructions.

use crate::{Inst, Value};

pub(super) struct ValueTable {
    /// A power of two in length, at most half full, probed linearly.
    entries: Vec<Value>,
    count: usize,
}

impl ValueTable {
    pub fn with_capacity(values: usize) -> ValueTable {
        ValueTable { entries: vec![Value::NONE; (2 * values).next_power_of_two()], count: 0 }
    }

    /// The value that equals `inst`, or the place for it.
    #[inline]
    pub fn find(&self, inst: &Inst, insts: &[Inst]) -> Result<Value, usize> {
        let mask = self.entries.len() - 1;
        let mut at = hash(inst) & mask;
        loop {
            match self.entries[at] {
                Value::NONE => return Err(at),
                value if insts[value.0 as usize] == *inst => return Ok(value),
                _ => at = (at + 1) & mask,
            }
        }
    }

    #[inline]
    pub fn insert(&mut self, vacancy: usize, value: Value, insts: &[Inst]) {
        self.entries[vacancy] = value;
        self.count += 1;
        if 2 * self.count > self.entries.len() {
            self.grow(insts);
        }
    }

    #[cold]
    fn grow(&mut self, insts: &[Inst]) {
        let larger = vec![Value::NONE; 4 * self.entries.len()];
        for value in std::mem::replace(&mut self.entries, larger) {
            if value != Value::NONE
                && let Err(vacancy) = self.find(&insts[value.0 as usize], insts)
            {
                self.entries[vacancy] = value;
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
