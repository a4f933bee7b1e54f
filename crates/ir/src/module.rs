//! Modules: functions and variables, with what a linker or loader needs to know of them.

use cranelift_entity::{PrimaryMap, entity_impl};
use warpsmith_base::Span;

use crate::{Body, Layout, Type};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(pub u32);
entity_impl!(FunctionId, "function");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GlobalId(pub u32);
entity_impl!(GlobalId, "global");

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub functions: PrimaryMap<FunctionId, Function>,
    pub globals: PrimaryMap<GlobalId, Global>,
    /// For each indirect call whose immediate is not 0, at one less than that: the grouping of its callee.
    pub indirect_groupings: Vec<Grouping>,
    /// Assembly text that goes outside any function, and where it was given.
    pub assembly: Vec<(Span, String)>,
    /// Whether a load's alignment speaks only of its address. In C++ it is a type's, whose size is a multiple of it.
    pub has_unpadded_objects: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Defined here, for this module alone: dropped if nothing uses it, unless it is a kernel.
    Internal,
    /// Defined here, and always emitted under its name.
    Exported,
    /// Like `Exported`, but other modules may define it too.
    Weak,
    /// Defined elsewhere. For a shared variable: the launch's dynamic shared memory.
    External,
    /// A function of the device library, which the pipeline imports before it optimises.
    Library,
}

impl Linkage {
    pub fn is_exported(self) -> bool {
        matches!(self, Linkage::Exported | Linkage::Weak)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Param {
    pub ty: Type,
    /// A kernel's parameter that is a block of bytes. Its value is a `ParamPtr` to them, which may only be read.
    pub bytes: Option<Layout>,
    /// `restrict`: what is written while the function runs, and reached through this, is reached through nothing else.
    pub no_alias: bool,
    /// What a pointer's address is promised to be a multiple of.
    pub align: u32,
}

impl Param {
    pub fn scalar(ty: Type) -> Param {
        Param { ty, bytes: None, no_alias: false, align: 1 }
    }

    pub fn bytes(layout: Layout) -> Param {
        Param { ty: Type::ParamPtr, bytes: Some(layout), no_alias: false, align: 1 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub params: Vec<Param>,
    pub results: Vec<Type>,
}

/// Which neighbours among a function's parameters, and whether its results, are the words of one struct or vector.
/// NVIDIA's calling convention passes each such group as one block of bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grouping {
    /// Each group's first parameter, in order. Its words are all of that one's type.
    pub params: Vec<(usize, Layout)>,
    pub result: Option<Layout>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    Allowed,
    Always,
    Never,
}

/// The place of a shader in the graphics pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Vertex,
    Pixel,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    pub is_kernel: bool,
    /// Set for a kernel that is a shader. Its parameters are the channels of its inputs, four to a register, and its
    /// results likewise those of its outputs. Each has 32 bits.
    pub stage: Option<Stage>,
    pub inlining: Inlining,
    /// The most threads that a block may have.
    pub max_threads: Option<u32>,
    /// The fewest blocks that should fit on one multiprocessor.
    pub min_blocks: Option<u32>,
    pub max_cluster_blocks: Option<u32>,
    pub max_registers: Option<u32>,
    /// The one shape that a block may have.
    pub block_shape: Option<[u32; 3]>,
    /// Set if it must be launched in clusters.
    pub cluster_shape: Option<[u32; 3]>,
    /// The most blocks that the target launches along each axis.
    pub max_grid: Option<[u32; 3]>,
}

impl Attributes {
    /// The `cluster_shape` that leaves the choice to the launch.
    pub const ANY_CLUSTER: [u32; 3] = [0; 3];
}

#[derive(Clone, Debug)]
pub struct Function {
    /// The symbol: mangled, where the language mangles.
    pub name: String,
    pub span: Span,
    pub linkage: Linkage,
    pub signature: Signature,
    pub grouping: Grouping,
    pub attributes: Attributes,
    /// Has no blocks where the function is only declared.
    pub body: Body,
}

impl Function {
    pub fn new(name: String, span: Span, linkage: Linkage, signature: Signature) -> Function {
        Function {
            name,
            span,
            linkage,
            signature,
            grouping: Grouping::default(),
            attributes: Attributes::default(),
            body: Body::default(),
        }
    }

    /// Drops all positions, for a move away from the sources that they are in.
    pub fn forget_spans(&mut self) {
        self.span = Span::NONE;
        self.body.places.iter_mut().for_each(|place| place.span = Span::NONE);
    }

    /// Whether it is emitted even if nothing uses it.
    pub fn is_root(&self) -> bool {
        self.linkage.is_exported() || (self.attributes.is_kernel && self.linkage == Linkage::Internal)
    }

    pub fn is_defined(&self) -> bool {
        !self.body.blocks.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolId {
    Function(FunctionId),
    Global(GlobalId),
}

/// Eight bytes of a variable's initial value that hold a generic address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub offset: u64,
    pub target: SymbolId,
    pub addend: i64,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    pub span: Span,
    pub linkage: Linkage,
    /// The type of its address: `GlobalPtr`, `ConstantPtr` or `SharedPtr`.
    pub space: Type,
    pub size: u64,
    pub align: u32,
    /// Neither a kernel nor the host ever changes it, so loads of it may be folded.
    pub is_immutable: bool,
    pub is_managed: bool,
    /// The first bytes of its initial value. The rest are zero. Shared variables have none.
    pub data: Vec<u8>,
    /// In order of offset.
    pub relocations: Vec<Relocation>,
}

impl Global {
    /// A zeroed variable that may change.
    pub fn new(name: String, span: Span, linkage: Linkage, space: Type, size: u64, align: u32) -> Global {
        Global {
            name,
            span,
            linkage,
            space,
            size,
            align,
            is_immutable: false,
            is_managed: false,
            data: Vec::new(),
            relocations: Vec::new(),
        }
    }
}
