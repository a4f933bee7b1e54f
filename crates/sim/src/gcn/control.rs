//! Branches, calls, barriers, waits, and the other instructions that act on a wave as a whole.

use warpsmith_isa_gcn::{Feature, Inst, Opcode, Operand};

use super::program::Prepared;
use super::wave::{POLLS, Wave, not_simulated};
use crate::wave::{Step, fault};

impl Wave<'_> {
    pub fn control(&mut self, inst: &Inst, prepared: &Prepared) -> Step {
        use Opcode::*;
        let vcc = self.scalar(Operand::VCC, self.mask_dwords());
        let is_taken = match inst.opcode {
            SBranch => true,
            SCbranchScc0 | SCbranchScc1 => self.scc == (inst.opcode == SCbranchScc1),
            SCbranchVccz | SCbranchVccnz => (vcc == 0) == (inst.opcode == SCbranchVccz),
            SCbranchExecz | SCbranchExecnz => (self.exec() == 0) == (inst.opcode == SCbranchExecz),
            _ => return self.other_control(inst, prepared),
        };
        self.next = prepared.target.filter(|_| is_taken).unwrap_or(self.next);
        Ok(())
    }

    fn other_control(&mut self, inst: &Inst, prepared: &Prepared) -> Step {
        use Opcode::*;
        const DEALLOCATE_VGPRS: i32 = 3;
        match inst.opcode {
            SEndpgm => self.has_ended = true,
            SSetpcB64 | SSwappcB64 => {
                let address = self.scalar(inst.src[0], 2);
                let Some(site) = self.program.module.code.site(address.wrapping_sub(self.program.image_address)) else {
                    return fault(format!("the wave jumps to {}", self.program.global.describe(address)));
                };
                self.set_scalar(inst.dst[0], 2, self.next_address());
                self.next = site;
            }
            SBarrierSignal if inst.src[0].as_integer() != Some(-1) => return fault("named barriers are not simulated"),
            SBarrier | SBarrierSignal => {
                self.counters.check_barrier()?;
                self.signals += 1;
            }
            STrap => return fault("the kernel traps"),
            SSleep => self.polls = POLLS,
            SDenormMode => self.denormals = inst.offset as u32 & 15,
            SRoundMode => self.rounding = inst.offset as u32 & 15,
            SSetGprIdxOff => self.indexed = 0,
            SSendmsg if inst.offset == DEALLOCATE_VGPRS && self.program.processor.has(Feature::Gfx11) => {}
            SWaitcnt | SWaitcntVscnt | SWaitLoadcnt | SWaitStorecnt | SWaitDscnt | SWaitKmcnt | SWaitExpcnt
            | SWaitLoadcntDscnt | SWaitStorecntDscnt => self.counters.wait(prepared.wait),
            SNop
            | SClause
            | SDelayAlu
            | SWaitcntDepctr
            | SWaitSamplecnt
            | SWaitBvhcnt
            | SBarrierWait
            | SSetprio
            | SSetInstPrefetchDistance
            | SIcacheInv => {}
            SCodeEnd => return fault("the wave runs off the end of its function"),
            _ => return not_simulated(),
        }
        Ok(())
    }
}
