//! One LLVM module in memory: what the text parser and the bitcode reader both fill, and the translator reads.

mod instruction;
mod metadata;
mod symbol;
mod tables;

use std::borrow::Cow;
use std::ops::Index;

use warpsmith_base::Span;

pub use self::instruction::{Body, Cast, Flags, Instruction, Operation, Update};
pub use self::metadata::Node;
pub use self::symbol::{
    AttributeGroup, AttributeList, Definition, Function, Linkage, ParamAttributes, Symbol, convention,
};
pub use self::tables::{
    ALWAYS, FIRST_INT_CONDITION, FLOAT_CONDITIONS, INT_CONDITIONS, ORDERINGS, UPDATES, joint_ordering, named,
    scope_named,
};
use crate::bitcode::Reader;
use crate::layout::DataLayout;
use crate::types::{TypeId, Types};

/// Stands where an instruction has no result, or no metadata of some kind.
pub const NONE: u32 = u32::MAX;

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

#[derive(Debug)]
pub struct Assembly<'a> {
    pub template: Cow<'a, str>,
    pub constraints: Cow<'a, str>,
    pub has_effect: bool,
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
}
