//! The bang operators and their spellings.

macro_rules! operators {
    (spelled { $($op:ident $name:literal $operands:literal,)* } unspelled { $($hidden:ident,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[expect(clippy::enum_variant_names, reason = "`GetDagOp` and `SetDagOp` are the language's names")]
        pub enum Op { $($op,)* $($hidden,)* }

        impl Op {
            pub fn named(name: &str) -> Option<Op> {
                match name { $($name => Some(Op::$op),)* _ => None }
            }

            /// What follows the `!`.
            pub fn name(self) -> &'static str {
                match self { $(Op::$op => $name,)* _ => "" }
            }

            /// How many operands a stored operation has.
            pub fn operands(self) -> usize {
                match self { $(Op::$op => $operands,)* _ => 2 }
            }
        }
    };
}

operators! {
    spelled {
        Cast "cast" 1, Not "not" 1, Head "head" 1, Tail "tail" 1, Size "size" 1, Empty "empty" 1,
        LogTwo "logtwo" 1, ListFlatten "listflatten" 1, Repr "repr" 1, ToLower "tolower" 1, ToUpper "toupper" 1,
        Initialized "initialized" 1, GetDagOp "getdagop" 1, GetDagOpName "getdagopname" 1,
        IsA "isa" 1, Exists "exists" 1, Instances "instances" 1,

        Add "add" 2, Sub "sub" 2, Mul "mul" 2, Div "div" 2, And "and" 2, Or "or" 2, Xor "xor" 2,
        Shl "shl" 2, Sra "sra" 2, Srl "srl" 2,
        Eq "eq" 2, Ne "ne" 2, Le "le" 2, Lt "lt" 2, Ge "ge" 2, Gt "gt" 2,
        Con "con" 2, Match "match" 2, StrConcat "strconcat" 2, Interleave "interleave" 2,
        ListConcat "listconcat" 2, ListSplat "listsplat" 2, ListRemove "listremove" 2,
        SetDagOp "setdagop" 2, SetDagOpName "setdagopname" 2, GetDagArg "getdagarg" 2, GetDagName "getdagname" 2,

        If "if" 3, Dag "dag" 3, Foreach "foreach" 3, Filter "filter" 3, Range "range" 3, Subst "subst" 3,
        Substr "substr" 3, Find "find" 3, SetDagArg "setdagarg" 3, SetDagName "setdagname" 3,

        Cond "cond" 0, Foldl "foldl" 0,
    }
    // `list[index]`, `list[indices]` and `first...last`.
    unspelled { Element, Slice, Span, }
}

impl Op {
    pub fn is_arithmetic(self) -> bool {
        use Op::*;
        matches!(self, Add | Sub | Mul | Div | And | Or | Xor | Shl | Sra | Srl)
    }

    /// Whether more than two operands may be written. They nest to the right.
    pub fn is_variadic(self) -> bool {
        use Op::*;
        matches!(self, Add | Mul | And | Or | Xor | Con | StrConcat | ListConcat)
    }
}
