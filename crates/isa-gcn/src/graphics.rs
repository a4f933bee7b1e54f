//! What [`Inst::offset`](crate::Inst::offset) holds in image instructions and exports, and what a shader starts with.

/// An image's coordinates count texels.
pub const UNNORMALIZED: i32 = 1;
/// A layer or a face follows them.
pub const LAYERED: i32 = 2;

/// The bits of an export that say where it goes. Colours start at 0.
pub const TARGET: i32 = 63;
pub const NO_TARGET: i32 = 9;
pub const FIRST_POSITION: i32 = 12;
pub const FIRST_PARAMETER: i32 = 32;
/// It is the last colour or the last position.
pub const DONE: i32 = 64;
/// EXEC says which pixels are kept.
pub const VALID_MASK: i32 = 128;

pub const COLOURS: u32 = 8;
pub const PARAMETERS: u32 = 32;

/// In place of the dispatch packet, a shader gets a table with a descriptor of an image and one of a sampler for each
/// texture unit. In place of arguments it gets its constants.
pub const IMAGE_WORDS: u32 = 8;
pub const SAMPLER_WORDS: u32 = 4;
pub const CONSTANTS: u32 = 16384;

/// The key of a kernel's metadata that makes it a shader, and its values.
pub const STAGE_KEY: &str = ".warpsmith_shader";
pub const PIXEL_STAGE: &str = "pixel";
pub const VERTEX_STAGE: &str = "vertex";

pub(crate) fn target_name(target: i32) -> String {
    match target {
        0..8 => format!("mrt{target}"),
        8 => "mrtz".to_owned(),
        NO_TARGET => "null".to_owned(),
        FIRST_POSITION..16 => format!("pos{}", target - FIRST_POSITION),
        FIRST_PARAMETER.. => format!("param{}", target - FIRST_PARAMETER),
        _ => format!("invalid_target_{target}"),
    }
}
