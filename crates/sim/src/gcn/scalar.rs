//! The scalar ALU.

use warpsmith_isa_gcn::{Feature, Inst, Opcode, Operand, Trait};

use super::operations::{Operation, extend};
use super::wave::{Wave, not_simulated};
use crate::wave::{Step, fault};

/// Hardware registers.
const MODE: u32 = 1;
const FLAT_SCRATCH_LO: u32 = 20;
const FLAT_SCRATCH_HI: u32 = 21;

impl Wave<'_> {
    pub fn scalar_alu(&mut self, inst: &Inst, operation: Option<&Operation>) -> Step {
        use Opcode::*;
        let info = inst.opcode.info();
        if let Some(operation) = operation {
            return self.shared_operation(inst, operation);
        }
        let source = |index: usize| extend(self.uniform(inst, index, info.src[index].element), info.src[index].element);
        let (a, b, carry) = (source(0), source(1), i64::from(self.scc));
        let (dwords, immediate) = (info.dst[0].dwords, i64::from(inst.offset));
        let old = self.scalar(inst.dst[0], dwords) as i64;
        let bits = 32 * u32::from(info.src[0].dwords.max(dwords));
        let bit = |position: i64| 1i64 << (position as u32 & (bits - 1));
        let carrying = |value: i64| (value, value >> 32 != 0);
        let overflowing = |value: i64| (value, i32::try_from(value).is_err());
        let tested = |value: i64| (value, value << (64 - bits) != 0);
        let (value, scc) = match inst.opcode {
            SAddU32 => carrying(a + b),
            SAddcU32 => carrying(a + b + carry),
            SSubU32 => carrying(a - b),
            SSubbU32 => carrying(a - b - carry),
            SLshl1AddU32 => carrying((a << 1) + b),
            SLshl2AddU32 => carrying((a << 2) + b),
            SLshl3AddU32 => carrying((a << 3) + b),
            SLshl4AddU32 => carrying((a << 4) + b),
            SAddI32 => overflowing(a + b),
            SAddkI32 => overflowing(a + immediate),
            SSubI32 => overflowing(a - b),
            SMinI32 | SMinU32 => (a.min(b), a < b),
            SMaxI32 | SMaxU32 => (a.max(b), a > b),
            SAbsdiffI32 => tested(i64::from((a - b) as i32).abs()),
            SAbsI32 => tested(a.abs()),
            SMulkI32 => tested(a * immediate),
            SMovkI32 => tested(immediate),
            SCmovkI32 => tested(if self.scc { immediate } else { old }),
            SCmovB32 | SCmovB64 => tested(if self.scc { a } else { old }),
            SCselectB32 | SCselectB64 => tested(if self.scc { a } else { b }),
            SBfeU32 | SBfeI32 | SBfeU64 | SBfeI64 => {
                let (start, width) = (b as u32 & (bits - 1), (b >> 16) as u32 & 0x7f);
                let unused = 64 - width.min(64);
                tested(match info.src[0].element.is_signed() {
                    true => (a >> start).unbounded_shl(unused).unbounded_shr(unused),
                    false => (a as u64 >> start).unbounded_shl(unused).unbounded_shr(unused) as i64,
                })
            }
            SBcnt0I32B32 | SBcnt0I32B64 => tested((bits - a.count_ones()).into()),
            SBcnt1I32B32 | SBcnt1I32B64 => tested(a.count_ones().into()),
            SSextI32I8 => tested((a as i8).into()),
            SSextI32I16 => tested((a as i16).into()),
            SBitset0B32 | SBitset0B64 => tested(old & !bit(a)),
            SBitset1B32 | SBitset1B64 => tested(old | bit(a)),
            SBitcmp0B32 | SBitcmp0B64 => (0, a & bit(b) == 0),
            SBitcmp1B32 | SBitcmp1B64 => (0, a & bit(b) != 0),
            SPackLlB32B16 => tested(a & 0xffff | b << 16),
            SPackLhB32B16 => tested(a & 0xffff | b & !0xffff),
            SPackHlB32B16 => tested(a >> 16 | b << 16),
            SPackHhB32B16 => tested(a >> 16 | b & !0xffff),
            SGetpcB64 => tested(self.next_address() as i64),
            SGetregB32 | SSetregB32 | SSetregImm32B32 => return self.hardware_register(inst, a as u32),
            SSetGprIdxOn => {
                self.indexed = inst.src[1].0 as u8 & 15;
                let m0 = self.m0() & !0xf0ff | a as u32 & 0xff | u32::from(self.indexed) << 12;
                self.set_scalar(Operand::M0, 1, m0.into());
                return Ok(());
            }
            _ if info.has(Trait::Compare) => {
                let b = if info.src[0].element.is_signed() { immediate } else { immediate & 0xffff };
                (0, info.condition >> (a.cmp(&b) as i8 + 1) & 1 == 1)
            }
            _ => {
                let exec = self.scalar(Operand::EXEC, dwords) as i64;
                let mask = match inst.opcode {
                    SAndSaveexecB32 | SAndSaveexecB64 => a & exec,
                    SOrSaveexecB32 | SOrSaveexecB64 => a | exec,
                    SXorSaveexecB32 | SXorSaveexecB64 => a ^ exec,
                    SAndNot0SaveexecB32 | SAndNot0SaveexecB64 => !a & exec,
                    SAndNot1SaveexecB32 | SAndNot1SaveexecB64 => a & !exec,
                    SOrNot1SaveexecB32 | SOrNot1SaveexecB64 => a | !exec,
                    _ => return not_simulated(),
                };
                self.set_scalar(Operand::EXEC, dwords, mask as u64);
                (exec, tested(mask).1)
            }
        };
        self.set_scalar(inst.dst[0], dwords, value as u64);
        if info.has(Trait::WritesScc) {
            self.scc = scc;
        }
        Ok(())
    }

    /// Reads or writes a field of a hardware register.
    fn hardware_register(&mut self, inst: &Inst, value: u32) -> Step {
        let selector = u32::from(inst.offset as u16);
        let register = selector & 63;
        let start = selector >> 6 & 31;
        let width = (selector >> 11) + 1;
        let mask = u32::MAX >> (32 - width) << start;
        let has_flat_scratch = !self.program.processor.has(Feature::ArchitectedScratch);
        let old = match register {
            MODE if mask <= 0xff => self.denormals << 4 | self.rounding,
            FLAT_SCRATCH_LO if has_flat_scratch => self.flat_scratch as u32,
            FLAT_SCRATCH_HI if has_flat_scratch => (self.flat_scratch >> 32) as u32,
            _ => return fault(format!("these bits of hardware register {register} are not simulated")),
        };
        let new = old & !mask | value << start & mask;
        match register {
            _ if inst.opcode == Opcode::SGetregB32 => self.set_scalar(inst.dst[0], 1, ((old & mask) >> start).into()),
            MODE => (self.denormals, self.rounding) = (new >> 4, new & 15),
            FLAT_SCRATCH_LO => self.flat_scratch = self.flat_scratch >> 32 << 32 | u64::from(new),
            _ => self.flat_scratch = self.flat_scratch & 0xffff_ffff | u64::from(new) << 32,
        }
        Ok(())
    }
}
