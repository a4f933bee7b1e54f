//! Types, operations and modes. The enums and their tables are generated from `td/`.

use std::fmt;
use std::ops::BitOr;

include!(concat!(env!("OUT_DIR"), "/operations.rs"));

#[derive(Clone, Copy, PartialEq, Eq)]
enum TypeClass {
    Void,
    Int,
    Float,
    Pointer,
}

pub struct TypeInfo {
    pub name: &'static str,
    bits: u8,
    class: TypeClass,
}

impl Type {
    #[inline]
    pub fn bits(self) -> u32 {
        self.info().bits.into()
    }

    #[inline]
    pub fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    #[inline]
    pub fn is_int(self) -> bool {
        self.info().class == TypeClass::Int
    }

    #[inline]
    pub fn is_float(self) -> bool {
        self.info().class == TypeClass::Float
    }

    #[inline]
    pub fn is_pointer(self) -> bool {
        self.info().class == TypeClass::Pointer
    }

    #[inline]
    pub fn int(bits: u32) -> Option<Type> {
        match bits {
            1 => Some(Type::I1),
            8 => Some(Type::I8),
            16 => Some(Type::I16),
            32 => Some(Type::I32),
            64 => Some(Type::I64),
            _ => None,
        }
    }

    /// The integer type of the same size.
    #[inline]
    pub fn as_int(self) -> Type {
        Type::int(self.bits()).unwrap_or(Type::Void)
    }

    /// All of the type's bits, set.
    #[inline]
    pub fn mask(self) -> u64 {
        u64::MAX.unbounded_shr(64 - self.bits())
    }

    #[inline]
    pub fn signed_max(self) -> i64 {
        (self.mask() >> 1) as i64
    }

    #[inline]
    pub fn signed_min(self) -> i64 {
        !self.signed_max()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.info().name)
    }
}

/// Which types an operand or result may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeRule {
    Any,
    AnyInt,
    AnyFloat,
    AnyPointer,
    IntOrPointer,
    LikeResult,
    LikeFirst,
    IntLikeResult,
    Exactly(Type),
}

/// See the class `Op` in `td/Ops.td`.
pub struct OpInfo {
    pub name: &'static str,
    pub result: TypeRule,
    pub operands: &'static [TypeRule],
    pub immediates: u8,
    pub cost: u8,
    /// Each value that a field of its mode can take, with its spelling.
    pub modes: &'static [(&'static str, Field, Mode)],
    /// Its operands are kept in the body's pool, not in the instruction.
    pub is_pooled: bool,
    pub is_variadic: bool,
    pub is_commutative: bool,
    pub is_leaf: bool,
    pub is_pinned: bool,
    pub has_effect: bool,
    pub reads_memory: bool,
    pub writes_memory: bool,
    pub is_convergent: bool,
    pub is_terminator: bool,
}

pub struct SpecialRegisterInfo {
    pub name: &'static str,
    pub ty: Type,
    pub least: i64,
    pub most: Option<i64>,
    pub grid_axis: Option<usize>,
    pub can_change: bool,
    pub follows_block_size: bool,
}

/// An instruction's modifiers. See `td/Modes.td`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mode(pub u16);

/// Some bits of a [`Mode`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field(pub u16);

impl BitOr for Mode {
    type Output = Mode;

    #[inline]
    fn bitor(self, other: Mode) -> Mode {
        Mode(self.0 | other.0)
    }
}

impl Mode {
    pub const NONE: Mode = Mode(0);
    const LARGEST_ALIGNMENT_LOG2: u32 = 7;

    /// Whether all of these one-bit flags are set.
    #[inline]
    pub fn has(self, flags: Mode) -> bool {
        self.0 & flags.0 == flags.0
    }

    /// One field, to compare with a constant: `mode.get(Field::ROUNDING) == Mode::UP`.
    #[inline]
    pub fn get(self, field: Field) -> Mode {
        Mode(self.0 & field.0)
    }

    #[inline]
    pub fn with(self, field: Field, value: Mode) -> Mode {
        Mode(self.0 & !field.0 | value.0)
    }

    #[inline]
    pub fn without(self, flags: Mode) -> Mode {
        Mode(self.0 & !flags.0)
    }

    /// The flags that both have.
    #[inline]
    pub fn common(self, other: Mode) -> Mode {
        Mode(self.0 & other.0)
    }

    /// These flags if `condition` holds, else none.
    #[inline]
    pub fn when(self, condition: bool) -> Mode {
        if condition { self } else { Mode::NONE }
    }

    /// The mode of a plain access to an address that is a multiple of `bytes`.
    #[inline]
    pub fn aligned(bytes: u32) -> Mode {
        Mode(bytes.trailing_zeros().min(Mode::LARGEST_ALIGNMENT_LOG2) as u16)
    }

    /// The part of a copy's mode which says that its source is a multiple of `bytes`.
    pub fn source_aligned(bytes: u32) -> Mode {
        Mode(Mode::aligned(bytes).0 << Field::SOURCE_ALIGNMENT.0.trailing_zeros())
    }

    #[inline]
    pub fn alignment(self) -> u32 {
        1 << self.get(Field::ALIGNMENT).0
    }

    pub fn source_alignment(self) -> u32 {
        1 << (self.get(Field::SOURCE_ALIGNMENT).0 >> Field::SOURCE_ALIGNMENT.0.trailing_zeros())
    }

    /// Whether an access is neither volatile nor atomic.
    #[inline]
    pub fn is_plain_access(self) -> bool {
        !self.has(Mode::VOLATILE) && self.get(Field::ORDERING) == Mode::NOT_ATOMIC
    }

    /// Whether so many neighbours of one type must be accessed as a vector. Programs put a flag beside its data in a
    /// volatile vector, so that other threads see both or neither.
    #[inline]
    pub fn keeps_together(self, lanes: usize, lane: Type) -> bool {
        let fits = || lanes as u32 * lane.bytes() <= self.alignment().min(16);
        self.has(Mode::VOLATILE) && matches!(lanes, 2 | 4) && lane != Type::I1 && fits()
    }

    // The outcomes of which a comparison's condition is a set.
    pub const LESS: Mode = Mode(1);
    pub const EQUAL: Mode = Mode(2);
    pub const GREATER: Mode = Mode(4);
    pub const UNSIGNED: Mode = Mode(8);

    /// The condition that holds with the operands exchanged.
    #[inline]
    pub fn swapped(self) -> Mode {
        self.without(Mode::LESS | Mode::GREATER)
            | Mode::LESS.when(self.has(Mode::GREATER))
            | Mode::GREATER.when(self.has(Mode::LESS))
    }

    /// The condition of an `icmp` or `fcmp` that holds just when this one does not.
    #[inline]
    pub fn inverted(self, op: Op) -> Mode {
        let outcomes = Mode::LESS | Mode::EQUAL | Mode::GREATER | Mode::UNORDERED.when(op == Op::FCmp);
        Mode(self.0 ^ outcomes.0)
    }
}

/// How a compile's options want float operators computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatRules {
    pub flush_denormals: bool,
    pub contract: bool,
    /// `Mode::EXACT`, `Mode::FULL_RANGE` or `Mode::APPROX`.
    pub division: Mode,
    pub approximate_sqrt: bool,
}

impl Default for FloatRules {
    fn default() -> FloatRules {
        FloatRules { flush_denormals: false, contract: true, division: Mode::EXACT, approximate_sqrt: false }
    }
}

impl FloatRules {
    /// The mode for an operator on operands of type `ty`. For a conversion, pass f32 if either side is.
    #[inline]
    pub fn mode(self, op: Op, ty: Type) -> Mode {
        let is_single = ty == Type::F32;
        let own = match op {
            Op::FAdd | Op::FSub | Op::FMul => Mode::CONTRACT.when(self.contract),
            Op::FDiv if is_single => self.division,
            Op::Sqrt if is_single => Mode::APPROX.when(self.approximate_sqrt),
            _ => Mode::NONE,
        };
        own | self.flush_mode(op, ty)
    }

    #[inline]
    pub(crate) fn flush_mode(self, op: Op, ty: Type) -> Mode {
        Mode::FTZ.when(self.flush_denormals && ty == Type::F32 && op.info().modes.iter().any(|mode| mode.0 == "ftz"))
    }
}

impl Op {
    /// Whether it reads or writes memory at the address that is its first operand, and nowhere else.
    #[inline]
    pub fn is_access(self) -> bool {
        matches!(self, Op::Load | Op::LoadVector | Op::Store | Op::StoreVector | Op::Atomic | Op::CompareSwap)
    }
}
