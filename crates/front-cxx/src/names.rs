//! The names that mean something to the front end, with symbols fixed at build time.

use std::sync::LazyLock;

use warpsmith_base::{Interner, Symbol};
use warpsmith_preprocess::{TokenKind, fixed_symbols};

fixed_symbols! {
    from warpsmith_preprocess::names::END;
    // Keys for things that have no name. No identifier is spelled like these.
    UNNAMED = "(unnamed)", CONSTRUCTOR = "(constructor)", DESTRUCTOR = "(destructor)", CONVERSION = "(conversion)",
    USING_DIRECTIVE = "(using)", ANONYMOUS_NAMESPACE = "(anonymous namespace)",

    OPERATOR_PLUS = "operator+", OPERATOR_MINUS = "operator-", OPERATOR_STAR = "operator*",
    OPERATOR_SLASH = "operator/", OPERATOR_PERCENT = "operator%", OPERATOR_AMP = "operator&",
    OPERATOR_PIPE = "operator|", OPERATOR_CARET = "operator^", OPERATOR_TILDE = "operator~",
    OPERATOR_BANG = "operator!", OPERATOR_ASSIGN = "operator=", OPERATOR_LESS = "operator<",
    OPERATOR_GREATER = "operator>", OPERATOR_PLUS_ASSIGN = "operator+=", OPERATOR_MINUS_ASSIGN = "operator-=",
    OPERATOR_STAR_ASSIGN = "operator*=", OPERATOR_SLASH_ASSIGN = "operator/=",
    OPERATOR_PERCENT_ASSIGN = "operator%=", OPERATOR_AMP_ASSIGN = "operator&=", OPERATOR_PIPE_ASSIGN = "operator|=",
    OPERATOR_CARET_ASSIGN = "operator^=", OPERATOR_SHIFT_LEFT = "operator<<", OPERATOR_SHIFT_RIGHT = "operator>>",
    OPERATOR_SHIFT_LEFT_ASSIGN = "operator<<=", OPERATOR_SHIFT_RIGHT_ASSIGN = "operator>>=",
    OPERATOR_EQUAL = "operator==", OPERATOR_NOT_EQUAL = "operator!=", OPERATOR_LESS_EQUAL = "operator<=",
    OPERATOR_GREATER_EQUAL = "operator>=", OPERATOR_AND = "operator&&", OPERATOR_OR = "operator||",
    OPERATOR_INCREMENT = "operator++", OPERATOR_DECREMENT = "operator--", OPERATOR_COMMA = "operator,",
    OPERATOR_ARROW_STAR = "operator->*", OPERATOR_ARROW = "operator->", OPERATOR_CALL = "operator()",
    OPERATOR_INDEX = "operator[]", OPERATOR_NEW = "operator new", OPERATOR_DELETE = "operator delete",
    OPERATOR_NEW_ARRAY = "operator new[]", OPERATOR_DELETE_ARRAY = "operator delete[]",

    FINAL = "final", OVERRIDE = "override", PUSH = "push", POP = "pop",
    STD = "std", INITIALIZER_LIST = "initializer_list", TUPLE_SIZE = "tuple_size", TUPLE_ELEMENT = "tuple_element",
    GET = "get", VALUE = "value", TYPE = "type", BEGIN = "begin", END_OF_RANGE = "end",
    X = "x", Y = "y", Z = "z", UINT3 = "uint3", DIM3 = "dim3", MALLOC = "malloc", FREE = "free",

    // OpenCL's keywords.
    KERNEL = "kernel", RESERVED_KERNEL = "__kernel", GLOBAL = "global", RESERVED_GLOBAL = "__global",
    LOCAL = "local", RESERVED_LOCAL = "__local", CONSTANT = "constant", RESERVED_CONSTANT = "__constant",
    GENERIC = "generic", RESERVED_PRIVATE = "__private", RESERVED_GENERIC = "__generic",
    READ_ONLY = "read_only", RESERVED_READ_ONLY = "__read_only", WRITE_ONLY = "write_only",
    RESERVED_WRITE_ONLY = "__write_only", READ_WRITE = "read_write", RESERVED_READ_WRITE = "__read_write",
    RESTRICT = "restrict", TYPEOF = "typeof", C_BOOL = "_Bool", C_ALIGNAS = "_Alignas", C_ALIGNOF = "_Alignof",

    // From here to `LAST_BUILTIN`, each name is declared by the front end itself.
    THREAD_INDEX = "threadIdx", BLOCK_INDEX = "blockIdx", BLOCK_SIZE = "blockDim", GRID_SIZE = "gridDim",
    WARP_SIZE = "warpSize", ARCH = "__ws_arch", FAST_MATH = "__ws_fast_math", FLUSH_DENORMALS = "__ws_ftz",
    WAVE_LANES = "__ws_wave_lanes", IS_PTX = "__ws_is_ptx", IS_GCN = "__ws_is_gcn",
    FUNC = "__func__", FUNCTION = "__FUNCTION__", PRETTY_FUNCTION = "__PRETTY_FUNCTION__",
    INT128 = "__int128_t", UINT128 = "__uint128_t",
    VA_LIST = "va_list", VA_START = "va_start", VA_COPY = "va_copy", VA_END = "va_end",
    PRINTF = "printf", MEMCPY = "memcpy", MEMSET = "memset",
    BUILTIN_MEMCPY = "__builtin_memcpy", BUILTIN_MEMSET = "__builtin_memset",
    EXPECT = "__builtin_expect", ASSUME = "__builtin_assume", CUDA_ASSUME = "__assume",
    ASSUME_ALIGNED = "__builtin_assume_aligned", UNREACHABLE = "__builtin_unreachable",
    ADDRESS_OF = "__builtin_addressof", LAUNDER = "__builtin_launder", CONSTANT_P = "__builtin_constant_p",
    IS_CONSTANT_EVALUATED = "__builtin_is_constant_evaluated",
    SHUFFLE_VECTOR = "__builtin_shufflevector", AMD_FENCE = "__builtin_amdgcn_fence",
    ALLOCA = "__builtin_alloca", ALIGNED_ALLOCA = "__builtin_alloca_with_align",
    HUGE_VAL = "__builtin_huge_val", HUGE_VALF = "__builtin_huge_valf", HUGE_VALL = "__builtin_huge_vall",
    INF = "__builtin_inf", INFF = "__builtin_inff", NAN = "__builtin_nan", NANF = "__builtin_nanf",
    NANL = "__builtin_nanl", NANS = "__builtin_nans", NANSF = "__builtin_nansf", NANSL = "__builtin_nansl",

    // From here on, each name has syntax of its own.
    OFFSET_OF = "__builtin_offsetof", BIT_CAST = "__builtin_bit_cast", UNDERLYING_TYPE = "__underlying_type",
    INTEGER_PACK = "__integer_pack", VA_ARG = "va_arg", CONVERT_VECTOR = "__builtin_convertvector",
    VECTOR_STEP = "__builtin_vec_step",
    IS_SAME = "__is_same", IS_BASE_OF = "__is_base_of", IS_CONVERTIBLE_TO = "__is_convertible_to",
    IS_CLASS = "__is_class", IS_UNION = "__is_union", IS_ENUM = "__is_enum", IS_EMPTY = "__is_empty",
    IS_FINAL = "__is_final", IS_ABSTRACT = "__is_abstract", IS_POLYMORPHIC = "__is_polymorphic",
    IS_AGGREGATE = "__is_aggregate", IS_POD = "__is_pod", IS_TRIVIAL = "__is_trivial",
    IS_STANDARD_LAYOUT = "__is_standard_layout", IS_LITERAL_TYPE = "__is_literal_type",
    IS_TRIVIALLY_COPYABLE = "__is_trivially_copyable", IS_CONSTRUCTIBLE = "__is_constructible",
    IS_TRIVIALLY_CONSTRUCTIBLE = "__is_trivially_constructible",
    IS_NOTHROW_CONSTRUCTIBLE = "__is_nothrow_constructible", IS_ASSIGNABLE = "__is_assignable",
    IS_TRIVIALLY_ASSIGNABLE = "__is_trivially_assignable", IS_NOTHROW_ASSIGNABLE = "__is_nothrow_assignable",
    IS_DESTRUCTIBLE = "__is_destructible", IS_TRIVIALLY_DESTRUCTIBLE = "__is_trivially_destructible",
    IS_NOTHROW_DESTRUCTIBLE = "__is_nothrow_destructible", HAS_TRIVIAL_DESTRUCTOR = "__has_trivial_destructor",
    HAS_TRIVIAL_CONSTRUCTOR = "__has_trivial_constructor", HAS_TRIVIAL_COPY = "__has_trivial_copy",
    HAS_TRIVIAL_ASSIGN = "__has_trivial_assign", HAS_VIRTUAL_DESTRUCTOR = "__has_virtual_destructor",
    HAS_UNIQUE_REPRESENTATIONS = "__has_unique_object_representations",
}

const LAST_BUILTIN: Symbol = NANSL;

/// Whether the front end itself declares this name in the global namespace.
pub fn is_builtin(symbol: Symbol) -> bool {
    (THREAD_INDEX..=LAST_BUILTIN).contains(&symbol)
}

/// Whether this name, before a `(`, starts an expression whose operands may be types.
pub fn has_own_syntax(symbol: Symbol) -> bool {
    (OFFSET_OF.0..END).contains(&symbol.0)
}

/// The name of the function that overloads an operator of one token.
pub fn of_operator(operator: TokenKind) -> Option<Symbol> {
    use TokenKind as T;
    Some(match operator {
        T::Plus => OPERATOR_PLUS,
        T::Minus => OPERATOR_MINUS,
        T::Star => OPERATOR_STAR,
        T::Slash => OPERATOR_SLASH,
        T::Percent => OPERATOR_PERCENT,
        T::Amp => OPERATOR_AMP,
        T::Pipe => OPERATOR_PIPE,
        T::Caret => OPERATOR_CARET,
        T::Tilde => OPERATOR_TILDE,
        T::Bang => OPERATOR_BANG,
        T::Equal => OPERATOR_ASSIGN,
        T::Less => OPERATOR_LESS,
        T::Greater => OPERATOR_GREATER,
        T::PlusEqual => OPERATOR_PLUS_ASSIGN,
        T::MinusEqual => OPERATOR_MINUS_ASSIGN,
        T::StarEqual => OPERATOR_STAR_ASSIGN,
        T::SlashEqual => OPERATOR_SLASH_ASSIGN,
        T::PercentEqual => OPERATOR_PERCENT_ASSIGN,
        T::AmpEqual => OPERATOR_AMP_ASSIGN,
        T::PipeEqual => OPERATOR_PIPE_ASSIGN,
        T::CaretEqual => OPERATOR_CARET_ASSIGN,
        T::LessLess => OPERATOR_SHIFT_LEFT,
        T::GreaterGreater => OPERATOR_SHIFT_RIGHT,
        T::LessLessEqual => OPERATOR_SHIFT_LEFT_ASSIGN,
        T::GreaterGreaterEqual => OPERATOR_SHIFT_RIGHT_ASSIGN,
        T::EqualEqual => OPERATOR_EQUAL,
        T::BangEqual => OPERATOR_NOT_EQUAL,
        T::LessEqual => OPERATOR_LESS_EQUAL,
        T::GreaterEqual => OPERATOR_GREATER_EQUAL,
        T::AmpAmp => OPERATOR_AND,
        T::PipePipe => OPERATOR_OR,
        T::PlusPlus => OPERATOR_INCREMENT,
        T::MinusMinus => OPERATOR_DECREMENT,
        T::Comma => OPERATOR_COMMA,
        T::ArrowStar => OPERATOR_ARROW_STAR,
        T::Arrow => OPERATOR_ARROW,
        T::New => OPERATOR_NEW,
        T::Delete => OPERATOR_DELETE,
        _ => return None,
    })
}

/// An interner that holds the preprocessor's names and these.
pub fn starting_interner() -> Interner {
    static INTERNER: LazyLock<Interner> = LazyLock::new(|| {
        let mut interner = warpsmith_preprocess::starting_interner().clone();
        for name in ALL {
            interner.intern(name);
        }
        assert_eq!(interner.count(), END as usize, "a fixed name is listed twice");
        interner
    });
    INTERNER.clone()
}
