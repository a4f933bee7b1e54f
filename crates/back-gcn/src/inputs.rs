//! What code reads of its kernel's launch.

use warpsmith_ir::{Body, Intrinsic, Op, Schedule, SpecialRegister, Type, Value};

/// The runtime's own arguments, which follow the kernel's, as they are since code object 5.
pub struct HiddenArgument {
    pub kind: &'static str,
    pub offset: u32,
    pub size: u32,
}

pub const HIDDEN_BYTES: u32 = 256;

const fn hidden(kind: &'static str, offset: u32, size: u32) -> HiddenArgument {
    HiddenArgument { kind, offset, size }
}

const BLOCK_COUNTS: usize = 0;
const GLOBAL_OFFSETS: usize = 9;
const GRID_DIMENSIONS: usize = 12;
pub const PRINTF_BUFFER: usize = 13;
const DYNAMIC_LDS_SIZE: usize = 14;

pub const HIDDEN_ARGUMENTS: [HiddenArgument; 15] = [
    hidden("hidden_block_count_x", 0, 4),
    hidden("hidden_block_count_y", 4, 4),
    hidden("hidden_block_count_z", 8, 4),
    hidden("hidden_group_size_x", 12, 2),
    hidden("hidden_group_size_y", 14, 2),
    hidden("hidden_group_size_z", 16, 2),
    hidden("hidden_remainder_x", 18, 2),
    hidden("hidden_remainder_y", 20, 2),
    hidden("hidden_remainder_z", 22, 2),
    hidden("hidden_global_offset_x", 40, 8),
    hidden("hidden_global_offset_y", 48, 8),
    hidden("hidden_global_offset_z", 56, 8),
    hidden("hidden_grid_dims", 64, 2),
    hidden("hidden_printf_buffer", 72, 8),
    hidden("hidden_dynamic_lds_size", 120, 4),
];

/// A value that comes from outside the function.
#[derive(Clone, Copy)]
pub enum Launched {
    Param(usize),
    Thread(usize),
    BlockSize(usize),
    Block(usize),
    /// This one of [`HIDDEN_ARGUMENTS`].
    Hidden(usize),
    DispatchPacket,
    Queue,
    Arguments,
    HiddenArguments,
}

impl Launched {
    #[inline]
    pub fn of(body: &Body, value: Value) -> Option<Launched> {
        let index = body[value].immediate() as usize;
        match body[value].op {
            Op::Param => Some(Launched::Param(index)),
            Op::Special => Launched::of_special(SpecialRegister::ALL[index]),
            Op::PureIntrinsic => match body.intrinsic(value)? {
                Intrinsic::AmdgcnDispatchPtr => Some(Launched::DispatchPacket),
                Intrinsic::AmdgcnQueuePtr => Some(Launched::Queue),
                Intrinsic::AmdgcnKernargSegmentPtr => Some(Launched::Arguments),
                Intrinsic::AmdgcnImplicitargPtr => Some(Launched::HiddenArguments),
                _ => None,
            },
            _ => None,
        }
    }

    fn of_special(register: SpecialRegister) -> Option<Launched> {
        use SpecialRegister::*;
        let axis = |axes: [SpecialRegister; 3]| axes.iter().position(|&each| each == register);
        let hidden = |first: usize| move |axis: usize| Launched::Hidden(first + axis);
        match register {
            WorkDimensions => Some(Launched::Hidden(GRID_DIMENSIONS)),
            DynamicSharedBytes => Some(Launched::Hidden(DYNAMIC_LDS_SIZE)),
            _ => (axis([ThreadX, ThreadY, ThreadZ]).map(Launched::Thread))
                .or(axis([BlockSizeX, BlockSizeY, BlockSizeZ]).map(Launched::BlockSize))
                .or(axis([BlockX, BlockY, BlockZ]).map(Launched::Block))
                .or(axis([GridSizeX, GridSizeY, GridSizeZ]).map(hidden(BLOCK_COUNTS)))
                .or(axis([GlobalOffsetX, GlobalOffsetY, GlobalOffsetZ]).map(hidden(GLOBAL_OFFSETS))),
        }
    }
}

/// All that a function reads, apart from its parameters.
#[derive(Clone, Copy, Default)]
pub struct Inputs {
    /// How many axes of the thread's id.
    pub thread_axes: u32,
    pub block_ids: [bool; 3],
    pub block_sizes: bool,
    pub dispatch_packet: bool,
    pub queue: bool,
    /// A bit for each of [`HIDDEN_ARGUMENTS`] that is read by name, and whether their address is taken.
    pub hidden: u16,
    pub hidden_address: bool,
    /// Whether generic addresses are made of, or tested for, each space.
    pub shared_aperture: bool,
    pub private_aperture: bool,
}

impl Inputs {
    /// What a function of another module may read.
    pub const ALL: Inputs = Inputs {
        thread_axes: 3,
        block_ids: [true; 3],
        block_sizes: false,
        dispatch_packet: true,
        queue: true,
        hidden: 0,
        hidden_address: true,
        shared_aperture: false,
        private_aperture: false,
    };

    pub fn of(body: &Body, schedule: &Schedule) -> Inputs {
        let mut inputs = Inputs::default();
        for &value in schedule.all_insts() {
            let inst = &body[value];
            let space = match inst.op {
                Op::IsSpace => Type::ALL[inst.immediate() as usize],
                Op::SpaceCast => body.ty(inst.args[0]),
                _ => Type::Void,
            };
            let tests_both = inst.op == Op::IsSpace && space == Type::GlobalPtr;
            inputs.shared_aperture |= space == Type::SharedPtr || tests_both;
            inputs.private_aperture |= space == Type::LocalPtr || tests_both;
            match Launched::of(body, value) {
                Some(Launched::Thread(axis)) => inputs.thread_axes = inputs.thread_axes.max(axis as u32 + 1),
                Some(Launched::BlockSize(_)) => (inputs.block_sizes, inputs.dispatch_packet) = (true, true),
                Some(Launched::Block(axis)) => inputs.block_ids[axis] = true,
                Some(Launched::Hidden(index)) => inputs.hidden |= 1 << index,
                Some(Launched::DispatchPacket) => inputs.dispatch_packet = true,
                Some(Launched::Queue) => inputs.queue = true,
                Some(Launched::HiddenArguments) => inputs.hidden_address = true,
                Some(Launched::Param(_) | Launched::Arguments) | None => {}
            }
        }
        inputs
    }

    /// Adds what must be handed to a function that reads `callee`.
    pub fn hand_on(&mut self, callee: Inputs) {
        self.thread_axes = self.thread_axes.max(callee.thread_axes);
        self.block_ids = [0, 1, 2].map(|axis| self.block_ids[axis] || callee.block_ids[axis]);
        self.dispatch_packet |= callee.dispatch_packet;
        self.queue |= callee.queue;
        self.hidden_address |= callee.hidden_address || callee.hidden != 0;
    }

    pub fn hidden_arguments(self) -> impl Iterator<Item = &'static HiddenArgument> {
        let is_read = move |&index: &usize| self.hidden >> index & 1 == 1;
        (0..HIDDEN_ARGUMENTS.len()).filter(is_read).map(|index| &HIDDEN_ARGUMENTS[index])
    }
}
