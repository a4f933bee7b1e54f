//! OpenCL C's keywords. The preprocessor knows those of C++.

use warpsmith_preprocess::{Token, TokenKind as T};

use crate::names;

/// Makes names of the keywords that only C++ has, and keywords of the names that OpenCL reserves.
pub fn read_as_opencl(tokens: &mut [Token], version: u32) {
    for token in tokens {
        token.kind = match token.kind {
            T::Identifier => match token.symbol() {
                names::KERNEL | names::RESERVED_KERNEL => T::Global,
                names::GLOBAL | names::RESERVED_GLOBAL => T::GlobalSpace,
                names::LOCAL | names::RESERVED_LOCAL => T::LocalSpace,
                names::CONSTANT | names::RESERVED_CONSTANT => T::ConstantSpace,
                names::GENERIC if version >= 200 => T::AnySpace,
                // Access qualifiers, which only images have, are passed over in the same way.
                word if (names::RESERVED_PRIVATE..=names::RESERVED_READ_WRITE).contains(&word) => T::AnySpace,
                names::RESTRICT => T::Restrict,
                names::TYPEOF => T::Typeof,
                names::C_BOOL => T::Bool,
                names::C_ALIGNAS => T::Alignas,
                names::C_ALIGNOF => T::Alignof,
                _ => continue,
            },
            T::Private => T::AnySpace,
            T::Alignas | T::Catch | T::Char16 | T::Char32 | T::Class | T::ConstCast | T::Constexpr => T::Identifier,
            T::Decltype | T::Delete | T::DynamicCast | T::Explicit | T::Friend | T::Mutable => T::Identifier,
            T::Namespace | T::New | T::Noexcept | T::Nullptr | T::Operator | T::Protected | T::Public => T::Identifier,
            T::ReinterpretCast | T::StaticCast | T::Template | T::This | T::ThreadLocal | T::Throw => T::Identifier,
            T::Try | T::Typeid | T::Typename | T::Using | T::Virtual | T::WChar => T::Identifier,
            // An operator that is spelled as a word, such as `and`, has a symbol.
            T::AmpAmp | T::PipePipe | T::Bang | T::Caret | T::Amp | T::Pipe | T::Tilde if token.payload != 0 => {
                T::Identifier
            }
            T::AmpEqual | T::PipeEqual | T::CaretEqual | T::BangEqual if token.payload != 0 => T::Identifier,
            _ => continue,
        };
    }
}
