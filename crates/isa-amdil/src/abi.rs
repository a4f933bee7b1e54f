//! What a kernel and its runtime agree on, as in AMD's OpenCL: constant buffers 0 and 1, and comments that describe
//! the arguments.

/// The UAV that is global memory, and the LDS.
pub const GLOBAL_UAV: u32 = 11;
pub const LDS_ID: u32 = 1;
pub const LDS_BYTES: u32 = 32 << 10;
/// The threads of a wave, and the most of a block, on the GPUs that took IL.
pub const WAVE_LANES: u32 = 64;
pub const MOST_BLOCK_THREADS: u32 = 1024;
/// Where a thread that traps writes. Hardware drops the write, and the simulator reports it.
pub const TRAP_ADDRESS: u32 = u32::MAX - 3;
/// The bytes of a register, and the most registers in a constant buffer or an indexed array.
pub const ELEMENT: u32 = 16;
pub const MOST_ELEMENTS: u32 = 4096;

/// Where the launch's numbers are in constant buffer 0, in bytes.
pub const GLOBAL_SIZE: u32 = 0;
pub const DIMENSIONS: u32 = 12;
pub const BLOCK_SIZE: u32 = 16;
pub const GRID_SIZE: u32 = 32;
pub const GLOBAL_OFFSET: u32 = 96;
pub const LAUNCH_BYTES: u32 = 15 * ELEMENT;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// So many bytes.
    Value(u32),
    /// 32 bits: an offset in a UAV, or in LDS.
    GlobalPointer,
    LocalPointer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    pub passing: Passing,
    /// In constant buffer 1, where each starts an element.
    pub offset: u32,
}

impl Argument {
    pub fn end(self) -> u32 {
        self.offset.saturating_add(if let Passing::Value(bytes) = self.passing { bytes } else { 4 })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Metadata {
    pub name: String,
    pub arguments: Vec<Argument>,
    /// Without what a launch adds.
    pub lds_bytes: u32,
}

/// The names of types, with the bytes of one element. A struct counts bytes.
const TYPES: [(&str, u32); 11] = [
    ("u8", 1),
    ("u16", 2),
    ("u32", 4),
    ("u64", 8),
    ("i8", 1),
    ("i16", 2),
    ("i32", 4),
    ("i64", 8),
    ("float", 4),
    ("double", 8),
    ("struct", 1),
];

impl Metadata {
    pub fn push(&mut self, passing: Passing) {
        let offset = self.arguments.last().map_or(0, |last| last.end().min(1 << 30).next_multiple_of(ELEMENT));
        self.arguments.push(Argument { passing, offset });
    }

    pub fn comments(&self) -> Vec<String> {
        let describe = |(index, &Argument { passing, offset }): (usize, &Argument)| match passing {
            Passing::GlobalPointer => format!("pointer:arg{index}:u8:1:1:{offset}:uav:{GLOBAL_UAV}:4:RW:0:0"),
            Passing::LocalPointer => format!("pointer:arg{index}:u8:1:1:{offset}:hl:{LDS_ID}:4:RW:0:0"),
            Passing::Value(bytes) => match TYPES.iter().find(|entry| entry.1 == bytes) {
                Some((ty, _)) => format!("value:arg{index}:{ty}:1:1:{offset}"),
                None => format!("value:arg{index}:struct:{bytes}:1:{offset}"),
            },
        };
        let symbol = format!("__OpenCL_{}_kernel", self.name);
        let head = [format!("ARGSTART:{symbol}"), format!("memory:hwlocal:{}", self.lds_bytes)];
        head.into_iter()
            .chain(self.arguments.iter().enumerate().map(describe))
            .chain([format!("ARGEND:{symbol}")])
            .collect()
    }

    /// Takes in what one comment says. `None` means that it is about an argument that cannot be passed.
    pub fn read(&mut self, comment: &str) -> Option<()> {
        // The functions that a kernel calls have such comments too, under their plain names.
        if let Some(name) = comment.strip_prefix("ARGSTART:__OpenCL_").and_then(|rest| rest.strip_suffix("_kernel")) {
            *self = Metadata { name: name.to_owned(), ..Metadata::default() };
        }
        let (passing, offset) = match comment.split(':').collect::<Vec<_>>()[..] {
            ["memory", "hwlocal", bytes] => return bytes.parse().ok().map(|bytes| self.lds_bytes = bytes),
            ["pointer", _, _, _, "1", offset, "hl", ..] => (Passing::LocalPointer, offset),
            ["pointer", _, _, _, "1", offset, "uav", ..] => (Passing::GlobalPointer, offset),
            ["value", _, ty, count, "1", offset] => {
                let size = TYPES.iter().find(|entry| entry.0 == ty)?.1;
                (Passing::Value(size.checked_mul(count.parse().ok()?)?), offset)
            }
            ["pointer" | "value" | "image" | "counter", ..] => return None,
            _ => return Some(()),
        };
        self.arguments.push(Argument { passing, offset: offset.parse().ok()? });
        Some(())
    }
}
