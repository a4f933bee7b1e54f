//! The text form of a module, which prints and parses back. `docs/ir.md` describes it.

mod lexer;
mod parse;
mod print;

pub use parse::parse;
pub use print::{print, print_function};

use crate::{Attributes, Inlining, Intrinsic, Linkage, Op, SpecialRegister, Stage, Type};

const LINKAGES: [(&str, Linkage); 5] = [
    ("internal", Linkage::Internal),
    ("exported", Linkage::Exported),
    ("weak", Linkage::Weak),
    ("external", Linkage::External),
    ("library", Linkage::Library),
];

/// What starts a function, whether that is a kernel, and its stage.
const KINDS: [(&str, bool, Option<Stage>); 4] = [
    ("function", false, None),
    ("kernel", true, None),
    ("vertex_shader", true, Some(Stage::Vertex)),
    ("pixel_shader", true, Some(Stage::Pixel)),
];
const INLININGS: [(&str, Inlining); 2] = [("always_inline", Inlining::Always), ("never_inline", Inlining::Never)];

fn counts(attributes: &mut Attributes) -> [(&'static str, &mut Option<u32>); 4] {
    [
        ("max_threads", &mut attributes.max_threads),
        ("min_blocks", &mut attributes.min_blocks),
        ("max_cluster_blocks", &mut attributes.max_cluster_blocks),
        ("max_registers", &mut attributes.max_registers),
    ]
}

fn shapes(attributes: &mut Attributes) -> [(&'static str, &mut Option<[u32; 3]>); 3] {
    [
        ("block_shape", &mut attributes.block_shape),
        ("cluster_shape", &mut attributes.cluster_shape),
        ("max_grid", &mut attributes.max_grid),
    ]
}

/// The names of an operation's immediates, in order of number, where they have names.
fn immediate_names(op: Op) -> Vec<&'static str> {
    match op {
        Op::Special | Op::ReadCounter => SpecialRegister::ALL.iter().map(|register| register.info().name).collect(),
        Op::IsSpace => Type::ALL.iter().map(|ty| ty.info().name).collect(),
        _ if op.is_intrinsic() => Intrinsic::ALL.iter().map(|intrinsic| intrinsic.info().name).collect(),
        _ => Vec::new(),
    }
}
