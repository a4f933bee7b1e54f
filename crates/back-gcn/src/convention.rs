//! The calling convention of functions that are not kernels, which is that of LLVM 22.

use warpsmith_isa_gcn::Operand;

/// The words of arguments, and of results, that travel in v0 and on. Further arguments are on the stack. Results that
/// do not all fit are stored at an address that is the first argument.
pub const ARGUMENT_VGPRS: usize = 31;
pub const RESULT_VGPRS: usize = 32;

/// What a caller hands on of the kernel's launch.
pub const DISPATCH_PACKET: Operand = Operand::sgpr(4);
pub const QUEUE: Operand = Operand::sgpr(6);
pub const HIDDEN_ARGUMENTS: Operand = Operand::sgpr(8);
pub const BLOCK_IDS: Operand = Operand::sgpr(12);
/// Ten bits for each axis.
pub const THREAD_IDS: Operand = Operand::vgpr(31);

pub const RETURN_ADDRESS: Operand = Operand::sgpr(30);
/// The stack grows upward. Where scratch is a buffer, these two count the bytes of all lanes.
pub const STACK_POINTER: Operand = Operand::sgpr(32);
pub const FRAME_POINTER: Operand = Operand::sgpr(33);
pub const STACK_ALIGN: u32 = 16;

/// Our own choices: where a function keeps the lanes that called it, and a register that is free at its ends.
pub const CALLING_LANES: Operand = Operand::sgpr(28);
pub const SPARE: Operand = Operand::sgpr(27);

/// Whether a call leaves a register as it was. In lanes that are off, it leaves every VGPR.
pub fn is_preserved(register: Operand) -> bool {
    let index = register.index();
    match register.is_vgpr() {
        true => index >= 40 && index & 8 != 0,
        false => (30..40).contains(&index) || index >= 48 && index & 8 == 0 || index >= 96,
    }
}

/// The `nth` VGPR that a call preserves.
pub fn preserved_vgpr(nth: u32) -> Operand {
    Operand::vgpr(40 + nth / 8 * 16 + nth % 8)
}
