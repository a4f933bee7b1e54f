//! One LLVM module in memory: what the text parser and the bitcode reader both fill, and the translator reads.

use std::borrow::Cow;
use std::ops::Index;

use smallvec::SmallVec;
use warpsmith_base::Span;
use warpsmith_ir::{Mode, Op};

use crate::bitcode::Reader;
use crate::layout::DataLayout;
use crate::types::{TypeId, Types};

/// A function's own value or a constant. Where an instruction holds a block or an index, it is just that number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Operand(pub u32);

impl Operand {
    const CONSTANT: u32 = 1 << 31;

    #[inline]
    pub fn of_constant(index: usize) -> Operand {
        Operand(index as u32 | Operand::CONSTANT)
    }

    /// Its index among the constants, if it is one.
    #[inline]
    pub fn constant(self) -> Option<usize> {
        (self.0 >= Operand::CONSTANT).then_some((self.0 & !Operand::CONSTANT) as usize)
    }
}

/// Some neighbours in one of the unit's pools.
#[derive(Clone, Copy, Debug, Default)]
pub struct Run {
    pub start: u32,
    pub end: u32,
}

impl Run {
    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn append<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Run {
        let start = pool.len() as u32;
        pool.extend_from_slice(items);
        Run { start, end: pool.len() as u32 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Constant {
    pub ty: TypeId,
    pub kind: ConstantKind,
}

#[derive(Clone, Copy, Debug)]
pub enum ConstantKind {
    /// An integer or float of at most 64 bits.
    Bits(u64),
    /// In `Unit::bytes`: a wider scalar, or an array or vector of scalars, as memory holds it.
    Data(Run),
    Zero,
    /// `undef` or `poison`.
    Undefined,
    /// In `Unit::operands`.
    Aggregate(Run),
    Splat(Operand),
    Symbol(u32),
    /// In `Unit::expressions`.
    Expression(u32),
    /// In `Unit::assemblies`.
    Assembly(u32),
    /// A node that is passed to an intrinsic.
    Metadata(u32),
    Unsupported(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cast {
    Trunc,
    ZExt,
    SExt,
    FloatToUnsigned,
    FloatToSigned,
    UnsignedToFloat,
    SignedToFloat,
    /// `fptrunc` or `fpext`.
    Float,
    PointerToInt,
    IntToPointer,
    Bit,
    Space,
}

/// What `atomicrmw` does, in the order of the bitcode's numbers.
pub const UPDATES: [(&str, Update); 23] = [
    ("xchg", Update::Exchange),
    ("add", Update::Int(Op::Add)),
    ("sub", Update::Int(Op::Sub)),
    ("and", Update::Int(Op::And)),
    ("nand", Update::Nand),
    ("or", Update::Int(Op::Or)),
    ("xor", Update::Int(Op::Xor)),
    ("max", Update::Int(Op::SMax)),
    ("min", Update::Int(Op::SMin)),
    ("umax", Update::Int(Op::UMax)),
    ("umin", Update::Int(Op::UMin)),
    ("fadd", Update::Float(Op::FAdd)),
    ("fsub", Update::Float(Op::FSub)),
    ("fmax", Update::Float(Op::FMax)),
    ("fmin", Update::Float(Op::FMin)),
    ("uinc_wrap", Update::Increment),
    ("udec_wrap", Update::Decrement),
    ("usub_cond", Update::SubtractIfAble),
    ("usub_sat", Update::SubtractToZero),
    ("fmaximum", Update::KeepingNan(Op::FMax)),
    ("fminimum", Update::KeepingNan(Op::FMin)),
    ("fmaximumnum", Update::Float(Op::FMax)),
    ("fminimumnum", Update::Float(Op::FMin)),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    Exchange,
    Int(Op),
    Float(Op),
    KeepingNan(Op),
    Nand,
    Increment,
    Decrement,
    SubtractIfAble,
    SubtractToZero,
}

/// What an instruction does. Its operands are in the order of the text, except where noted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Int(Op),
    /// `fneg` too.
    Float(Op),
    FloatRemainder,
    Cast(Cast),
    /// The instruction's mode is the condition.
    CompareInts,
    CompareFloats,
    Select,
    Freeze,
    Address(TypeId),
    ExtractValue,
    InsertValue,
    ExtractLane,
    InsertLane,
    Shuffle,
    /// Takes the count.
    Allocate(TypeId),
    Load,
    /// Takes the address, and then the value.
    Store,
    Update(Update),
    CompareExchange,
    Fence,
    /// Takes the callee, and then the arguments. `attributes` is in `Unit::attribute_lists`.
    Call {
        function_type: TypeId,
        attributes: u32,
    },
    NextArgument,
    /// Takes pairs of a block and a value.
    Phi,
    /// Takes a block.
    Jump,
    Branch,
    /// Takes the value, the default block, and then pairs of a constant and a block.
    Switch,
    Return,
    Unreachable,
}

impl Operation {
    pub fn is_terminator(self) -> bool {
        use Operation::*;
        matches!(self, Jump | Branch | Switch | Return | Unreachable)
    }
}

bitflags::bitflags! {
    /// The flags that change our code. Dropping any other is always right.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u8 {
        /// Also `inbounds`.
        const NO_SIGNED_WRAP = 1;
        const NO_UNSIGNED_WRAP = 2;
        const DISJOINT = 4;
        const CONTRACT = 8;
        const APPROXIMATE = 16;
        const NO_NANS = 32;
        const INVARIANT = 64;
    }
}

/// Stands where an instruction has no result, or no metadata of some kind.
pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub operation: Operation,
    pub flags: Flags,
    /// A comparison's condition, or an access's volatility, ordering and scope.
    pub mode: Mode,
    /// In bytes, or 0 for the type's own.
    pub align: u32,
    /// The type of the result.
    pub ty: TypeId,
    pub result: u32,
    pub operands: Run,
    pub span: Span,
    /// Its `!dbg` node, which is kept only if line information is wanted.
    pub location: u32,
}

impl Instruction {
    /// `ty` matters only where the operands do not imply it.
    #[inline]
    pub fn new(operation: Operation, ty: TypeId, span: Span) -> Instruction {
        let (flags, mode, operands) = Default::default();
        Instruction { operation, flags, mode, align: 0, ty, result: NONE, operands, span, location: NONE }
    }
}

#[derive(Debug, Default)]
pub struct Body {
    /// The type of each of the function's own values. The parameters are first.
    pub locals: Vec<TypeId>,
    pub instructions: Vec<Instruction>,
    /// In `instructions`. The first is the entry. Each ends in its only terminator.
    pub blocks: Vec<Run>,
    /// Each block whose terminator has a `!llvm.loop`, with that node.
    pub loops: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ParamAttributes {
    /// The type that `byval` points to.
    pub by_value: Option<TypeId>,
    pub by_reference: Option<TypeId>,
    pub align: u32,
    pub stack_align: u32,
    pub no_alias: bool,
    pub sign_extends: bool,
}

/// The attributes of a result and then of each parameter. Those past the end have none.
#[derive(Clone, Debug, Default)]
pub struct AttributeList(pub Vec<ParamAttributes>);

impl AttributeList {
    pub fn result(&self) -> ParamAttributes {
        self.0.first().copied().unwrap_or_default()
    }

    pub fn param(&self, index: usize) -> ParamAttributes {
        self.0.get(index + 1).copied().unwrap_or_default()
    }

    /// `position` is 0 for the result.
    pub fn at(&mut self, position: usize) -> &mut ParamAttributes {
        if self.0.len() <= position {
            self.0.resize(position + 1, ParamAttributes::default());
        }
        &mut self.0[position]
    }
}

/// Attributes of functions: each a name and a value, which may be empty.
pub type AttributeGroup<'a> = Vec<(Cow<'a, str>, Cow<'a, str>)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External,
    /// It is kept, and another module's definition may stand in for it.
    Weak,
    /// Like `Weak`, but dropped if unused.
    Discardable,
    Internal,
    /// A list for the compiler, such as `llvm.used`.
    Appending,
}

/// The calling conventions that matter to us, by LLVM's numbers.
pub mod convention {
    pub const PTX_KERNEL: u32 = 71;
    pub const SPIR_KERNEL: u32 = 76;
    pub const AMDGPU_VS: u32 = 87;
    pub const AMDGPU_GS: u32 = 88;
    pub const AMDGPU_PS: u32 = 89;
    pub const AMDGPU_CS: u32 = 90;
    pub const AMDGPU_KERNEL: u32 = 91;
    pub const AMDGPU_HS: u32 = 93;
    pub const AMDGPU_LS: u32 = 95;
    pub const AMDGPU_ES: u32 = 96;
}

#[derive(Debug, Default)]
pub struct Function {
    pub convention: u32,
    /// In `Unit::attribute_lists`.
    pub attributes: u32,
    /// In `Unit::attribute_groups`.
    pub groups: SmallVec<[u32; 2]>,
    /// Its `!reqd_work_group_size` node.
    pub work_group_size: Option<u32>,
    pub is_defined: bool,
    /// Bitcode's is absent until it is needed.
    pub body: Option<Body>,
}

#[derive(Debug)]
pub enum Definition {
    /// It has only been mentioned so far.
    Missing,
    Function(Function),
    Variable {
        initializer: Option<Operand>,
        is_constant: bool,
        align: u32,
    },
    Alias(Operand),
}

#[derive(Debug)]
pub struct Symbol<'a> {
    /// Empty if it is only numbered.
    pub name: Cow<'a, str>,
    pub span: Span,
    pub linkage: Linkage,
    pub space: u32,
    /// The type of the function, or of what the variable holds.
    pub ty: TypeId,
    pub definition: Definition,
}

impl Symbol<'_> {
    pub fn is_defined(&self) -> bool {
        match &self.definition {
            Definition::Missing => false,
            Definition::Function(function) => function.is_defined,
            Definition::Variable { initializer, .. } => initializer.is_some(),
            Definition::Alias(_) => true,
        }
    }

    pub fn function(&self) -> Option<&Function> {
        if let Definition::Function(function) = &self.definition { Some(function) } else { None }
    }
}

#[derive(Debug)]
pub struct Assembly<'a> {
    pub template: Cow<'a, str>,
    pub constraints: Cow<'a, str>,
    pub has_effect: bool,
}

/// Metadata. Nodes name one another by their indices in `Unit::nodes`, or by `NONE`.
#[derive(Clone, Debug)]
pub enum Node<'a> {
    /// One that we have no use for.
    Other,
    String(Cow<'a, str>),
    Constant(Operand),
    Tuple(Vec<u32>),
    Location {
        line: u32,
        column: u32,
        scope: u32,
    },
    Scope {
        file: u32,
    },
    File {
        name: u32,
        folder: u32,
    },
}

pub struct Unit<'a> {
    pub types: Types,
    pub symbols: Vec<Symbol<'a>>,
    pub constants: Vec<Constant>,
    pub operands: Vec<Operand>,
    pub bytes: Vec<u8>,
    pub expressions: Vec<Instruction>,
    pub assemblies: Vec<Assembly<'a>>,
    /// The first is empty.
    pub attribute_lists: Vec<AttributeList>,
    pub attribute_groups: Vec<AttributeGroup<'a>>,
    pub nodes: Vec<Node<'a>>,
    pub named_nodes: Vec<(Cow<'a, str>, Vec<u32>)>,
    /// `module asm`, a line each.
    pub assembly: Vec<(Span, String)>,
    /// For bitcode: what reads its bodies.
    pub reader: Option<Box<Reader<'a>>>,
}

impl Index<Run> for Unit<'_> {
    type Output = [Operand];

    #[inline]
    fn index(&self, run: Run) -> &[Operand] {
        &self.operands[run.range()]
    }
}

impl<'a> Unit<'a> {
    pub fn new(layout: DataLayout) -> Unit<'a> {
        Unit {
            types: Types::new(layout),
            symbols: Vec::new(),
            constants: Vec::new(),
            operands: Vec::new(),
            bytes: Vec::new(),
            expressions: Vec::new(),
            assemblies: Vec::new(),
            attribute_lists: vec![AttributeList::default()],
            attribute_groups: Vec::new(),
            nodes: Vec::new(),
            named_nodes: Vec::new(),
            assembly: Vec::new(),
            reader: None,
        }
    }

    /// A defined function's body, which can be taken once. The metadata of the body before it may then be gone.
    pub fn take_body(&mut self, symbol: u32) -> crate::Result<Body> {
        if let Some(mut reader) = self.reader.take() {
            let body = reader.body(self, symbol);
            self.reader = Some(reader);
            return body;
        }
        match &mut self.symbols[symbol as usize].definition {
            Definition::Function(function) => Ok(function.body.take().expect("it has a body")),
            _ => unreachable!("it is a function"),
        }
    }

    /// Reads the bodies that have not been taken, to find their faults.
    pub fn check_remaining_bodies(&mut self) -> crate::Result<()> {
        let Some(mut reader) = self.reader.take() else { return Ok(()) };
        reader.unread_bodies().into_iter().try_for_each(|symbol| reader.body(self, symbol).map(drop))
    }

    pub fn set_triple(&mut self, triple: &str) -> Result<(), String> {
        self.types.set_layout(self.types.layout().with_triple(triple)?)
    }

    pub fn set_data_layout(&mut self, text: &str) -> Result<(), String> {
        self.types.set_layout(self.types.layout().with_text(text)?)
    }

    #[inline]
    pub fn add_constant(&mut self, ty: TypeId, kind: ConstantKind) -> Operand {
        self.constants.push(Constant { ty, kind });
        Operand::of_constant(self.constants.len() - 1)
    }

    pub fn add_node(&mut self, node: Node<'a>) -> u32 {
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    pub fn add_attribute_list(&mut self, list: AttributeList) -> u32 {
        if list.0.is_empty() {
            return 0;
        }
        self.attribute_lists.push(list);
        self.attribute_lists.len() as u32 - 1
    }

    #[inline]
    pub fn type_of(&self, locals: &[TypeId], operand: Operand) -> TypeId {
        operand.constant().map_or_else(|| locals[operand.0 as usize], |index| self.constants[index].ty)
    }

    #[inline]
    pub fn constant_kind(&self, operand: Operand) -> Option<ConstantKind> {
        Some(self.constants[operand.constant()?].kind)
    }

    /// The bits of a constant scalar of at most 64, or of each lane of a splat.
    pub fn constant_bits(&self, operand: Operand) -> Option<u64> {
        let lane = match self.constant_kind(operand)? {
            ConstantKind::Splat(lane) => lane,
            ConstantKind::Aggregate(lanes) => *self[lanes].first()?,
            _ => operand,
        };
        match self.constant_kind(lane)? {
            ConstantKind::Bits(bits) => Some(bits),
            ConstantKind::Zero => Some(0),
            ConstantKind::Data(data) if self.types.is_vector(self.constants[lane.constant()?].ty) => {
                self.bytes[data.range()].first().map(|&byte| byte.into())
            }
            _ => None,
        }
    }

    /// The symbol that a constant is the address of, through casts and offsets of zero.
    pub fn symbol_behind(&self, mut operand: Operand) -> Option<u32> {
        for _ in 0..crate::limits::NESTING {
            match self.constant_kind(operand)? {
                ConstantKind::Symbol(symbol) => return Some(symbol),
                ConstantKind::Expression(index) => {
                    let expression = &self.expressions[index as usize];
                    let (&first, indices) = self[expression.operands].split_first()?;
                    let is_same_place = matches!(expression.operation, Operation::Cast(_) | Operation::Address(_))
                        && indices.iter().all(|&index| self.constant_bits(index) == Some(0));
                    operand = is_same_place.then_some(first)?;
                }
                _ => return None,
            }
        }
        None
    }

    pub fn node(&self, index: u32) -> &Node<'a> {
        self.nodes.get(index as usize).unwrap_or(&Node::Other)
    }

    pub fn tuple(&self, index: u32) -> &[u32] {
        if let Node::Tuple(members) = self.node(index) { members } else { &[] }
    }

    pub fn string(&self, index: u32) -> Option<&str> {
        if let Node::String(text) = self.node(index) { Some(text) } else { None }
    }

    pub fn node_constant(&self, index: u32) -> Option<Operand> {
        if let Node::Constant(constant) = *self.node(index) { Some(constant) } else { None }
    }

    pub fn number(&self, index: u32) -> Option<u64> {
        self.constant_bits(self.node_constant(index)?)
    }

    /// The members of each tuple under a name such as `nvvm.annotations`.
    pub fn named_tuples(&self, name: &str) -> impl Iterator<Item = &[u32]> {
        let lists = self.named_nodes.iter().filter(move |named| named.0 == name);
        lists.flat_map(|named| &named.1).map(|&node| self.tuple(node))
    }
}

/// The scope of a `syncscope`. A narrower one than we have becomes the block's.
pub fn scope_named(name: &str) -> Option<Mode> {
    Some(match name.strip_suffix("one-as").map_or(name, |name| name.trim_end_matches('-')) {
        "" | "system" => Mode::SYSTEM_SCOPE,
        "agent" | "device" => Mode::DEVICE_SCOPE,
        "cluster" => Mode::CLUSTER_SCOPE,
        "workgroup" | "block" | "wavefront" | "singlethread" => Mode::BLOCK_SCOPE,
        _ => return None,
    })
}

/// The orderings, in the order of the bitcode's numbers.
pub const ORDERINGS: [(&str, Mode); 7] = [
    ("", Mode::NOT_ATOMIC),
    ("unordered", Mode::RELAXED),
    ("monotonic", Mode::RELAXED),
    ("acquire", Mode::ACQUIRE),
    ("release", Mode::RELEASE),
    ("acq_rel", Mode::ACQUIRE_RELEASE),
    ("seq_cst", Mode::SEQUENTIAL),
];

/// One ordering that serves a `cmpxchg` whether it succeeds or fails.
pub fn joint_ordering(success: Mode, failure: Mode) -> Mode {
    match (success, failure) {
        (Mode::RELEASE, Mode::ACQUIRE) => Mode::ACQUIRE_RELEASE,
        _ => Mode(success.0.max(failure.0)),
    }
}

/// The conditions of `icmp`, in the order of the bitcode's numbers, which start at 32.
pub const INT_CONDITIONS: [(&str, Mode); 10] = [
    ("eq", Mode::EQ),
    ("ne", Mode::NE),
    ("ugt", Mode::UGT),
    ("uge", Mode::UGE),
    ("ult", Mode::ULT),
    ("ule", Mode::ULE),
    ("sgt", Mode::SGT),
    ("sge", Mode::SGE),
    ("slt", Mode::SLT),
    ("sle", Mode::SLE),
];

/// The conditions of `fcmp`, in the order of the bitcode's numbers.
pub const FLOAT_CONDITIONS: [(&str, Mode); 16] = [
    ("false", Mode::NONE),
    ("oeq", Mode::FOEQ),
    ("ogt", Mode::FOGT),
    ("oge", Mode::FOGE),
    ("olt", Mode::FOLT),
    ("ole", Mode::FOLE),
    ("one", Mode::FONE),
    ("ord", Mode::ORDERED),
    ("uno", Mode::UNORDERED),
    ("ueq", Mode::FUEQ),
    ("ugt", Mode::FUGT),
    ("uge", Mode::FUGE),
    ("ult", Mode::FULT),
    ("ule", Mode::FULE),
    ("une", Mode::FUNE),
    ("true", ALWAYS),
];

/// The condition of `fcmp true`.
pub const ALWAYS: Mode = Mode(Mode::ORDERED.0 | Mode::UNORDERED.0);

/// What a table such as `ORDERINGS` has for a name.
pub fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}
