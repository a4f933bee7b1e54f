//! Files that have been damaged must be refused by the simulator, or stop it, and never make it panic.

use warpsmith::launch::{Argument, Buffer, Element, Launch};
use warpsmith::sim::{self, Binary};

use crate::compile;

/// Its branches nest deeply enough to fill more than one entry of the stack.
const NESTED: &str = "
    __global__ void nested(int *p) {
      int x = p[threadIdx.x];
      volatile int *q = p + threadIdx.x;
      if (x & 1) { *q = 1; if (x & 2) { *q = 2; if (x & 4) { *q = 3; if (x & 8) { *q = 4; if (x & 16) { *q = 5;
        if (x & 32) { *q = 6; } *q += 1; } *q += 1; } *q += 1; } *q += 1; } *q += 1; }
    }";
/// Where an ELF header of 32 bits has the processor, and the register that starts a kernel's configuration.
const FLAGS: usize = 36;
const KERNEL_RESOURCES: u32 = 0x288d4;

fn run(object: &[u8]) -> Result<(), String> {
    let mut launch = Launch {
        block: [64, 1, 1],
        buffers: vec![Buffer::new("p", Element::U32, (0..64).flat_map(u32::to_le_bytes).collect())],
        arguments: vec![Argument::buffer(0, 0)],
        ..Launch::default()
    };
    let limits = sim::Options { instruction_budget: 10_000, ..sim::Options::default() };
    let report = Binary::parse("damaged", object).and_then(|binary| binary.run(&mut launch, &limits));
    report.and_then(|report| report.fault.map_or(Ok(()), Err)).map_err(|error| error.to_string())
}

fn assert_stops(target: &str, damage: impl Fn(&mut [u8]), cause: &str) {
    let mut object = compile("nested.cu", NESTED, target, "-O3").unwrap();
    assert_eq!(run(&object), Ok(()));
    damage(&mut object);
    let fault = run(&object).unwrap_err();
    assert!(fault.contains(cause), "{fault}");
}

/// The count of GPRs, and then that of stack entries.
fn resources(object: &mut [u8]) -> &mut [u8] {
    let register = object.windows(4).position(|bytes| bytes == KERNEL_RESOURCES.to_le_bytes()).unwrap();
    &mut object[register + 4..]
}

#[test]
fn too_few_registers_or_stack_entries_are_found() {
    for target in ["cedar", "cypress", "cayman"] {
        assert_stops(target, |object| resources(object)[0] = 0, "is beyond");
        assert_stops(target, |object| resources(object)[1] = 0, "the stack overflows");
    }
}

#[test]
fn code_for_another_processor_is_found() {
    let [redwood, cayman] = [11, 15];
    assert_stops("juniper", |object| object[FLAGS] = redwood, "corrupts the stack");
    assert_stops("cypress", |object| object[FLAGS] = cayman, "a fetch has modifiers that are not supported");
    assert_eq!(run(&compile("nested.cu", NESTED, "redwood", "-O3").unwrap()), Ok(()));
}

#[test]
fn no_flipped_bit_causes_a_panic() {
    for target in ["cypress", "cayman", "amdil"] {
        let mut object = compile("nested.cu", NESTED, target, "-O3").unwrap();
        for bit in 0..8 * object.len() {
            object[bit / 8] ^= 1 << (bit % 8);
            _ = run(&object);
            _ = Binary::parse("damaged", &object).map(|binary| binary.disassemble());
            object[bit / 8] ^= 1 << (bit % 8);
        }
    }
}
