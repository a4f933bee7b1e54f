//! Tokens, and the names whose symbols are fixed at build time.

use std::sync::LazyLock;

use warpsmith_base::{Interner, Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub flags: TokenFlags,
    /// For an identifier, keyword or literal: the symbol of its whole spelling.
    /// For `(`, `[` and `{` in finished output: how many tokens further on its partner is, or 0 if it has none.
    pub payload: u32,
    /// Where the token stands or, if a macro made it, where the outermost macro was used.
    pub span: Span,
}

const _: () = assert!(size_of::<Token>() == 12);

impl Token {
    #[inline]
    pub fn symbol(self) -> Symbol {
        Symbol(self.payload)
    }

    pub fn spelling(self, interner: &Interner) -> &str {
        self.kind.spelling().unwrap_or_else(|| interner.text(self.symbol()))
    }

    #[inline]
    pub(crate) fn new(kind: TokenKind, payload: u32, span: Span) -> Token {
        Token { kind, flags: TokenFlags::default(), payload, span }
    }

    #[inline]
    pub(crate) fn is_named(self, name: Symbol) -> bool {
        self.kind == TokenKind::Identifier && self.symbol() == name
    }

    /// Whether space or a line break comes before it.
    pub(crate) fn is_spaced(self) -> bool {
        self.flags.has(TokenFlags::SPACE_BEFORE) || self.flags.has(TokenFlags::LINE_START)
    }

    /// The token with the same space before it as `other`.
    #[inline]
    pub(crate) fn spaced_like(mut self, other: Token) -> Token {
        let spacing = TokenFlags::SPACE_BEFORE.0 | TokenFlags::LINE_START.0;
        self.flags.0 = self.flags.0 & !spacing | other.flags.0 & spacing;
        self
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TokenFlags(pub(crate) u8);

impl TokenFlags {
    pub const LINE_START: TokenFlags = TokenFlags(1);
    pub const SPACE_BEFORE: TokenFlags = TokenFlags(2);
    /// The token stands in the main file, not in a header.
    pub const MAIN_FILE: TokenFlags = TokenFlags(4);
    /// The token names a macro that may never expand it.
    pub const PAINTED: TokenFlags = TokenFlags(8);

    #[inline]
    pub fn has(self, flag: TokenFlags) -> bool {
        self.0 & flag.0 != 0
    }

    #[inline]
    pub(crate) fn insert(&mut self, flag: TokenFlags) {
        self.0 |= flag.0;
    }
}

macro_rules! token_kinds {
    (
        spelled_by_symbol { $($(#[$doc:meta])* $open:ident,)* }
        punctuation { $($mark:ident = $mark_text:literal,)* }
        keywords { $($keyword:ident = $keyword_text:literal,)* }
        other_spellings { $($alias_text:literal => $aliased:ident,)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum TokenKind { $($(#[$doc])* $open,)* $($mark,)* $($keyword,)* }

        impl TokenKind {
            /// The spelling of every token of this kind, where they share one.
            pub fn spelling(self) -> Option<&'static str> {
                match self {
                    $(TokenKind::$open => None,)*
                    $(TokenKind::$mark => Some($mark_text),)*
                    $(TokenKind::$keyword => Some($keyword_text),)*
                }
            }

            pub fn is_keyword(self) -> bool {
                matches!(self, $(TokenKind::$keyword)|*)
            }
        }

        const KEYWORDS: &[(&str, TokenKind)] =
            &[$(($keyword_text, TokenKind::$keyword),)* $(($alias_text, TokenKind::$aliased),)*];
    };
}

token_kinds! {
    spelled_by_symbol {
        Identifier,
        /// A preprocessing number: any integer or float literal, with its suffix, not yet checked.
        Number,
        /// A character literal, with its prefix, quotes and suffix.
        Character,
        /// A string literal, raw or not, with its prefix, quotes and suffix.
        String,
        /// A character that starts no token, or a quote that is never closed.
        Stray,
        /// In a macro's body, the parameter with the payload as its index. Never in finished output.
        Parameter,
        /// Where the expansion of the macro with the payload as its symbol ends. Never in finished output.
        MacroEnd,
    }
    punctuation {
        End = "",
        // `#pragma unroll N` and its kin reach the parser as `Pragma`, the expanded tokens, and `PragmaEnd`.
        Pragma = "#pragma", PragmaEnd = "",
        OpenParen = "(", CloseParen = ")", OpenBracket = "[", CloseBracket = "]", OpenBrace = "{", CloseBrace = "}",
        Semicolon = ";", Comma = ",", Colon = ":", ColonColon = "::", Question = "?",
        Dot = ".", DotStar = ".*", Ellipsis = "...", Arrow = "->", ArrowStar = "->*",
        Plus = "+", Minus = "-", Star = "*", Slash = "/", Percent = "%", PlusPlus = "++", MinusMinus = "--",
        Amp = "&", Pipe = "|", Caret = "^", Tilde = "~", Bang = "!", AmpAmp = "&&", PipePipe = "||",
        Less = "<", Greater = ">", LessEqual = "<=", GreaterEqual = ">=", EqualEqual = "==", BangEqual = "!=",
        LessLess = "<<", GreaterGreater = ">>",
        Equal = "=", PlusEqual = "+=", MinusEqual = "-=", StarEqual = "*=", SlashEqual = "/=", PercentEqual = "%=",
        AmpEqual = "&=", PipeEqual = "|=", CaretEqual = "^=", LessLessEqual = "<<=", GreaterGreaterEqual = ">>=",
        Hash = "#", HashHash = "##",
        // OpenCL's address spaces. They are ordinary names in C++, so only the front end makes these tokens.
        GlobalSpace = "__global", LocalSpace = "__local", ConstantSpace = "__constant", AnySpace = "__private",
    }
    keywords {
        Alignas = "alignas", Alignof = "alignof", Asm = "asm", Auto = "auto", Bool = "bool", Break = "break",
        Case = "case", Catch = "catch", Char = "char", Char16 = "char16_t", Char32 = "char32_t", Class = "class",
        Const = "const", Constexpr = "constexpr", ConstCast = "const_cast", Continue = "continue",
        Decltype = "decltype", Default = "default", Delete = "delete", Do = "do", Double = "double",
        DynamicCast = "dynamic_cast", Else = "else", Enum = "enum", Explicit = "explicit", Extern = "extern",
        False = "false", Float = "float", For = "for", Friend = "friend", Goto = "goto", If = "if",
        Inline = "inline", Int = "int", Long = "long", Mutable = "mutable", Namespace = "namespace", New = "new",
        Noexcept = "noexcept", Nullptr = "nullptr", Operator = "operator", Private = "private",
        Protected = "protected", Public = "public", Register = "register", ReinterpretCast = "reinterpret_cast",
        Return = "return", Short = "short", Signed = "signed", Sizeof = "sizeof", Static = "static",
        StaticAssert = "static_assert", StaticCast = "static_cast", Struct = "struct", Switch = "switch",
        Template = "template", This = "this", ThreadLocal = "thread_local", Throw = "throw", True = "true",
        Try = "try", Typedef = "typedef", Typeid = "typeid", Typename = "typename", Union = "union",
        Unsigned = "unsigned", Using = "using", Virtual = "virtual", Void = "void", Volatile = "volatile",
        WChar = "wchar_t", While = "while",
        Attribute = "__attribute__", Extension = "__extension__", Restrict = "__restrict__", Typeof = "__typeof__",
        Int128 = "__int128", Float16 = "_Float16", BFloat16 = "__bf16", StoredHalf = "__fp16",
        // CUDA's specifiers. NVIDIA's headers make macros of these; as keywords they cost nothing to set up.
        Global = "__global__", Device = "__device__", Host = "__host__", Shared = "__shared__",
        Constant = "__constant__", Managed = "__managed__", GridConstant = "__grid_constant__",
        ForceInline = "__forceinline__", NoInline = "__noinline__", Align = "__align__",
        LaunchBounds = "__launch_bounds__", MaxRegisters = "__maxnreg__", ClusterDims = "__cluster_dims__",
    }
    other_spellings {
        "__asm__" => Asm, "__asm" => Asm, "__volatile__" => Volatile, "__volatile" => Volatile,
        "__inline__" => Inline, "__inline" => Inline, "__restrict" => Restrict, "__const" => Const,
        "__signed__" => Signed, "__alignof__" => Alignof, "__alignof" => Alignof, "__typeof" => Typeof,
        "__attribute" => Attribute, "__decltype" => Decltype, "_Static_assert" => StaticAssert,
        "__builtin_align__" => Align,
        "and" => AmpAmp, "or" => PipePipe, "not" => Bang, "xor" => Caret, "bitand" => Amp, "bitor" => Pipe,
        "compl" => Tilde, "and_eq" => AmpEqual, "or_eq" => PipeEqual, "xor_eq" => CaretEqual, "not_eq" => BangEqual,
    }
}

/// What an identifier with this symbol is once preprocessing is over.
#[inline]
pub(crate) fn keyword_or_identifier(symbol: Symbol) -> TokenKind {
    KEYWORDS.get(symbol.index()).map_or(TokenKind::Identifier, |&(_, kind)| kind)
}

/// Whether a name is one of CUDA's specifiers, which programs may test for as macros.
pub(crate) fn is_cuda_specifier(symbol: Symbol) -> bool {
    keyword_or_identifier(symbol) as u8 >= TokenKind::Global as u8
}

/// Declares constants for names that a stage compares against, numbered on from symbol `$first`.
/// `ALL` lists their spellings in order, for the stage to add to its starting interner; `END` is the next symbol.
#[macro_export]
macro_rules! fixed_symbols {
    (from $first:expr; $($name:ident = $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name,)* }
        $(pub const $name: warpsmith_base::Symbol = warpsmith_base::Symbol($first + Position::$name as u32);)*
        pub const ALL: &[&str] = &[$($text,)*];
        pub const END: u32 = $first + ALL.len() as u32;
    };
}

/// The names that mean something to the preprocessor. Those from `FILE` on are built-in macros.
pub mod names {
    fixed_symbols! {
        from super::KEYWORDS.len() as u32;
        DEFINE = "define", UNDEF = "undef", INCLUDE = "include", INCLUDE_NEXT = "include_next", IFDEF = "ifdef",
        IFNDEF = "ifndef", ELIF = "elif", ELIFDEF = "elifdef", ELIFNDEF = "elifndef", ENDIF = "endif",
        LINE_DIRECTIVE = "line", ERROR = "error", WARNING = "warning", PRAGMA = "pragma", DEFINED = "defined",
        ONCE = "once", PUSH_MACRO = "push_macro", POP_MACRO = "pop_macro", MESSAGE = "message",
        UNROLL = "unroll", NOUNROLL = "nounroll", PACK = "pack", VA_ARGS = "__VA_ARGS__", VA_OPT = "__VA_OPT__",
        FILE = "__FILE__", LINE = "__LINE__", COUNTER = "__COUNTER__", PRAGMA_OPERATOR = "_Pragma",
        HAS_INCLUDE = "__has_include", HAS_INCLUDE_NEXT = "__has_include_next", HAS_BUILTIN = "__has_builtin",
        HAS_ATTRIBUTE = "__has_attribute", HAS_CPP_ATTRIBUTE = "__has_cpp_attribute",
    }
}

/// An interner that holds the keywords and [`names`]. Every interner given to this crate starts as a clone of it.
pub fn starting_interner() -> &'static Interner {
    static INTERNER: LazyLock<Interner> = LazyLock::new(|| {
        let mut interner = Interner::with_capacity(896);
        for name in KEYWORDS.iter().map(|(text, _)| text).chain(names::ALL) {
            interner.intern(name);
        }
        assert_eq!(interner.count(), names::END as usize, "a fixed name is listed twice");
        interner
    });
    &INTERNER
}
