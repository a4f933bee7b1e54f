//! The code at the two ends of a kernel or function, which can be written only once registers are allocated.

use warpsmith_isa_gcn::{Counter, Opcode, Operand, Wait};

use crate::allocate::{SavedSgpr, Usage};
use crate::code::{Code, Instruction, Place, Role};
use crate::convention::{CALLING_LANES, FRAME_POINTER, RETURN_ADDRESS, SPARE, STACK_ALIGN, STACK_POINTER};
use crate::lower::Interface;
use crate::scratch::{self, Direction, ScratchAddress};

pub struct Ends {
    pub prologue: Vec<Instruction>,
    pub epilogue: Vec<Instruction>,
}

/// Adds to the frame what a function saves.
pub fn enclose(code: &mut Code, usage: &Usage, interface: &Interface) -> Ends {
    let saves_at = code.scratch_bytes.next_multiple_of(4);
    let align = if code.follows_convention() { STACK_ALIGN } else { 4 };
    code.scratch_bytes = (saves_at + 4 * usage.saved_vgprs.len() as u32).next_multiple_of(align);
    let (start, frame) = (code.instructions.len(), Frame { usage, saves_at });
    if code.is_kernel {
        start_kernel(code, interface);
    } else {
        frame.enter(code);
    }
    let prologue = code.instructions.split_off(start);
    if code.is_kernel {
        code.push(Opcode::SEndpgm, &[], &[]);
    } else {
        frame.leave(code);
    }
    Ends { prologue, epilogue: code.instructions.split_off(start) }
}

fn push(code: &mut Code, opcode: Opcode, result: Operand, sources: &[Place]) {
    code.push(opcode, &[Place::Fixed(result)], sources);
}

/// A distance on the stack, as the stack pointer counts.
fn stack_distance(code: &Code, bytes: u32) -> Place {
    Place::integer(bytes.wrapping_mul(scratch::stack_scale(code.processor)) as i32)
}

fn start_kernel(code: &mut Code, interface: &Interface) {
    if scratch::is_a_buffer(code.processor) && (code.scratch_bytes > 0 || interface.reaches_scratch) {
        let [low, high] = [scratch::BUFFER, scratch::BUFFER.plus(1)];
        let wave_offset = Operand::sgpr(interface.initial_sgprs - 1);
        push(code, Opcode::SAddU32, low, &[Place::Fixed(low), Place::Fixed(wave_offset)]);
        push(code, Opcode::SAddcU32, high, &[Place::Fixed(high), Place::ZERO]);
    }
    if code.makes_calls {
        push(code, Opcode::SMovB32, STACK_POINTER, &[stack_distance(code, code.scratch_bytes)]);
    }
}

struct Frame<'a> {
    usage: &'a Usage,
    saves_at: u32,
}

impl Frame<'_> {
    fn enter(&self, code: &mut Code) {
        // The caller's loads may be unfinished.
        let mut wait = Wait::default();
        let jobs = [Counter::Load, Counter::Lds, Counter::Scalar, Counter::Export];
        jobs.into_iter().for_each(|job| wait.require(code.processor.counter(job), 0));
        code.instructions.extend(wait.instructions(code.processor).map(Instruction::from));

        push(code, code.mask_move(), CALLING_LANES, &[Place::EXEC]);
        self.transfer_vgprs(code, Direction::Store);
        for &SavedSgpr { register, holder, lane } in &self.usage.saved_sgprs {
            push(code, Opcode::VWritelaneB32, holder, &[Place::Fixed(register), Place::integer(lane as i32)]);
        }
        if code.makes_calls {
            let frame = stack_distance(code, code.scratch_bytes);
            push(code, Opcode::SMovB32, FRAME_POINTER, &[Place::Fixed(STACK_POINTER)]);
            push(code, Opcode::SAddI32, STACK_POINTER, &[Place::Fixed(STACK_POINTER), frame]);
        }
    }

    fn leave(&self, code: &mut Code) {
        if code.makes_calls {
            push(code, Opcode::SMovB32, STACK_POINTER, &[Place::Fixed(FRAME_POINTER)]);
        }
        for &SavedSgpr { register, holder, lane } in &self.usage.saved_sgprs {
            push(code, Opcode::VReadlaneB32, register, &[Place::Fixed(holder), Place::integer(lane as i32)]);
        }
        if self.usage.saved_vgprs.is_empty() {
            push(code, code.mask_move(), Operand::EXEC, &[Place::Fixed(CALLING_LANES)]);
        }
        self.transfer_vgprs(code, Direction::Load);
        code.push(Opcode::SNop, &[], &[]).role = Role::Drain;
        code.push(Opcode::SSetpcB64, &[], &[Place::Fixed(RETURN_ADDRESS)]);
    }

    /// In all lanes, since the holders of SGPRs use those that are off. It leaves on the lanes that called.
    fn transfer_vgprs(&self, code: &mut Code, direction: Direction) {
        /// Up to here, the offsets of all the saved registers fit in an instruction.
        const NEAR: u32 = 2048;
        if self.usage.saved_vgprs.is_empty() {
            return;
        }
        let mut at = ScratchAddress { base: STACK_POINTER, index: Place::NONE, offset: self.saves_at as i32 };
        if self.saves_at > NEAR {
            push(code, Opcode::SAddI32, SPARE, &[Place::Fixed(STACK_POINTER), stack_distance(code, self.saves_at)]);
            (at.base, at.offset) = (SPARE, 0);
        }
        push(code, code.mask_move(), Operand::EXEC, &[Place::integer(-1)]);
        for &register in &self.usage.saved_vgprs {
            code.access_scratch(direction, Place::Fixed(register), 4, at);
            at.offset += 4;
        }
        push(code, code.mask_move(), Operand::EXEC, &[Place::Fixed(CALLING_LANES)]);
    }
}
