//! What code and its driver agree on. All but the section [`LAUNCH_SECTION`] is as Mesa takes it from LLVM.

use crate::{Generation, Processor};

/// Pairs of a register and its value, one run for each function.
pub const CONFIG_SECTION: &str = ".AMDGPU.config";
/// What [`CONFIG_SECTION`] cannot say: a [`Launching`] for each function.
pub const LAUNCH_SECTION: &str = ".warpsmith.launch";

const COMPUTE_RESOURCES: u32 = 0x288d4;
const SHADER_CONTROL: u32 = 0x2880c;
const KILL_ENABLE: u32 = 0x40;
const LDS_ALLOCATION: u32 = 0x288e8;

/// The buffers that vertex fetches read, by byte.
pub const GLOBAL_BUFFER: u32 = 1;
pub const CODE_BUFFER: u32 = 2;
pub const ARGUMENT_BUFFER: u32 = 3;
/// Where the atomics of RAT 0 leave old values. It is read by dword.
pub const RETURN_BUFFER: u32 = 160;
/// A thread's place in that buffer is `(engine * RETURN_WAVES + wave) * RETURN_LANES + lane`.
pub const RETURN_WAVES: u32 = 256;
pub const RETURN_LANES: u32 = 64;
/// The resource of texture unit 0. Those below it are constant buffers.
pub const FIRST_TEXTURE: u32 = 16;

/// Where three sizes each are in constant buffer 0, in bytes.
pub const GRID_SIZE: u32 = 0;
pub const GLOBAL_SIZE: u32 = 12;
pub const BLOCK_SIZE: u32 = 24;
/// Arguments are aligned from here, and not from the start of the buffer.
pub const ARGUMENTS: u32 = 36;
pub const CONSTANT_BUFFER_BYTES: u32 = 64 << 10;

/// The dwords that follow the arguments. Mesa gives the first four.
#[derive(Clone, Copy)]
pub enum Implicit {
    Dimensions = 0,
    GlobalOffset = 1,
    /// The address at which the section `.data` was put in global memory.
    Data = 4,
    DynamicLdsBytes = 5,
}
pub const IMPLICIT_DWORDS: u32 = 6;

/// What `kind` means in an export.
pub const EXPORT_PIXEL: u32 = 0;
pub const EXPORT_POSITION: u32 = 1;
pub const EXPORT_PARAMETER: u32 = 2;
pub const FIRST_POSITION: u32 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Kernel,
    VertexShader,
    PixelShader,
}

/// One function's run of [`CONFIG_SECTION`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    pub role: Role,
    pub gprs: u32,
    pub stack_entries: u32,
    pub kills: bool,
    pub lds_dwords: u32,
}

impl Role {
    fn resources(self, generation: Generation) -> u32 {
        match self {
            Role::VertexShader => generation.vertex_resources(),
            Role::PixelShader => generation.pixel_resources(),
            Role::Kernel if generation < Generation::Evergreen => generation.vertex_resources(),
            Role::Kernel => COMPUTE_RESOURCES,
        }
    }
}

impl Config {
    pub const MOST_STACK_ENTRIES: u32 = 255;

    pub fn write(&self, processor: Processor, words: &mut Vec<u32>) {
        words.extend([self.role.resources(processor.generation()), self.gprs | self.stack_entries << 8]);
        words.extend([SHADER_CONTROL, if self.kills { KILL_ENABLE } else { 0 }]);
        if self.role == Role::Kernel {
            words.extend([LDS_ALLOCATION, self.lds_dwords]);
        }
    }

    /// Takes one run from the front of `words`.
    pub fn read(processor: Processor, words: &mut &[u32]) -> Option<Config> {
        let &[register, resources, SHADER_CONTROL, control] = words.split_off(..4)? else { return None };
        let (role, lds_dwords) = match **words {
            [LDS_ALLOCATION, dwords, ..] => words.split_off(..2).map(|_| (Role::Kernel, dwords))?,
            _ if register == processor.generation().pixel_resources() => (Role::PixelShader, 0),
            _ => (Role::VertexShader, 0),
        };
        let (gprs, stack_entries, kills) = (resources & 0xff, resources >> 8 & 0xff, control & KILL_ENABLE != 0);
        Some(Config { role, gprs, stack_entries, kills, lds_dwords })
    }
}

/// One argument of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    pub offset: u32,
    pub bytes: u32,
    pub is_pointer: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Launching {
    /// It is a kernel, and not a shader or a function that takes and gives its values in GPRs.
    pub is_launched: bool,
    /// The elements of 16 bytes that each thread needs in the scratch ring.
    pub scratch_elements: u32,
    pub arguments: Vec<Argument>,
}

impl Launching {
    /// Adds an argument after the others.
    pub fn push(&mut self, bytes: u32, align: u32, is_pointer: bool) {
        let offset = ARGUMENTS + (self.end() - ARGUMENTS).next_multiple_of(align.max(1));
        self.arguments.push(Argument { offset, bytes, is_pointer });
    }

    fn end(&self) -> u32 {
        self.arguments.last().map_or(ARGUMENTS, |last| last.offset.saturating_add(last.bytes).min(1 << 30))
    }

    /// The offset of an implicit argument.
    pub fn implicit(&self, which: Implicit) -> u32 {
        self.end().next_multiple_of(4) + 4 * which as u32
    }

    pub fn write(&self, words: &mut Vec<u32>) {
        words.extend([self.is_launched.into(), self.scratch_elements, self.arguments.len() as u32]);
        words.extend(self.arguments.iter().flat_map(|it| [it.offset, it.bytes, it.is_pointer.into()]));
    }

    pub fn read(words: &mut &[u32]) -> Option<Launching> {
        let &[kind, scratch_elements, count] = words.split_off(..3)? else { return None };
        let (entries, _) = words.split_off(..3 * count as usize)?.as_chunks();
        let arguments = entries.iter().map(|&[offset, bytes, kind]| Argument { offset, bytes, is_pointer: kind != 0 });
        Some(Launching { is_launched: kind != 0, scratch_elements, arguments: arguments.collect() })
    }
}
