//! Attributes in their standard, GNU and CUDA spellings.

use smallvec::SmallVec;
use warpsmith_preprocess::TokenKind as T;

use super::Parser;
use crate::entity::Flags;
use crate::sema::{Checked, fail};
use crate::syntax::{Attribute, AttributeKind, Attributes, Exprs, Pos};
use crate::types::VectorStyle;

/// Whether a token can start an attribute. `[` can too, if another follows it.
#[inline]
pub(super) fn starts_attribute(kind: T) -> bool {
    matches!(kind, T::Attribute | T::Alignas | T::Align | T::LaunchBounds | T::MaxRegisters | T::ClusterDims)
}

enum Meaning {
    Flag(Flags),
    WithOperands(AttributeKind),
    /// It changes what a type is, so that ignoring it would give wrong results.
    Unsupported,
}

fn meaning(name: &str) -> Meaning {
    match name.trim_matches('_') {
        "aligned" => Meaning::WithOperands(AttributeKind::Aligned),
        "launch_bounds" => Meaning::WithOperands(AttributeKind::LaunchBounds),
        "maxnreg" => Meaning::WithOperands(AttributeKind::MaxRegisters),
        "cluster_dims" => Meaning::WithOperands(AttributeKind::ClusterDims),
        "no_unique_address" => Meaning::Flag(Flags::MAY_OVERLAP),
        "packed" => Meaning::Flag(Flags::PACKED),
        "amdgpu_flat_work_group_size" => Meaning::WithOperands(AttributeKind::BlockSizeRange),
        "reqd_work_group_size" => Meaning::WithOperands(AttributeKind::BlockShape),
        "amdgpu_num_vgpr" => Meaning::WithOperands(AttributeKind::MaxRegisters),
        "opencl_unroll_hint" => Meaning::WithOperands(AttributeKind::UnrollHint),
        "ext_vector_type" => Meaning::WithOperands(AttributeKind::Vector(VectorStyle::Extended)),
        "vector_size" => Meaning::WithOperands(AttributeKind::Vector(VectorStyle::Gnu)),
        "address_space" => Meaning::WithOperands(AttributeKind::AddressSpace),
        "amdgpu_ps" => Meaning::Flag(Flags::PIXEL_SHADER | Flags::DEVICE | Flags::C_LINKAGE),
        "amdgpu_vs" => Meaning::Flag(Flags::VERTEX_SHADER | Flags::DEVICE | Flags::C_LINKAGE),
        "overloadable" => Meaning::Flag(Flags::OVERLOADABLE),
        "always_inline" => Meaning::Flag(Flags::FORCE_INLINE),
        "noinline" => Meaning::Flag(Flags::NO_INLINE),
        "global" => Meaning::Flag(Flags::KERNEL),
        "device" => Meaning::Flag(Flags::DEVICE),
        "host" => Meaning::Flag(Flags::HOST),
        "shared" => Meaning::Flag(Flags::SHARED),
        "constant" => Meaning::Flag(Flags::CONSTANT),
        "managed" => Meaning::Flag(Flags::MANAGED),
        "grid_constant" => Meaning::Flag(Flags::GRID_CONSTANT),
        "aggregate" => Meaning::Flag(Flags::AGGREGATES),
        "library" => Meaning::Flag(Flags::LIBRARY | Flags::C_LINKAGE),
        "mode" | "alias" | "cleanup" | "matrix_type" => Meaning::Unsupported,
        _ => Meaning::Flag(Flags::empty()),
    }
}

/// Whether an attribute has an effect here.
pub fn is_known_attribute(name: &str) -> bool {
    match meaning(name) {
        Meaning::Flag(flags) => !flags.is_empty(),
        Meaning::WithOperands(_) => true,
        Meaning::Unsupported => false,
    }
}

impl<'a> Parser<'_, 'a> {
    #[inline]
    pub(super) fn at_attribute(&self) -> bool {
        starts_attribute(self.token.kind) || (self.at(T::OpenBracket) && self.peek(1) == T::OpenBracket)
    }

    /// Adds any attributes at the cursor to `all`.
    #[inline]
    pub(super) fn attributes(&mut self, all: &mut Attributes<'a>) -> Checked<()> {
        while self.at_attribute() {
            self.attribute_group(all)?;
        }
        Ok(())
    }

    pub(super) fn skip_attributes(&mut self) -> Checked<()> {
        self.attributes(&mut Attributes::default())
    }

    fn attribute_group(&mut self, all: &mut Attributes<'a>) -> Checked<()> {
        let keyword = self.token.kind;
        let pos = self.advance();
        let kind = match keyword {
            T::OpenBracket => {
                self.advance();
                self.bracketed(T::CloseBracket, |parser| parser.attribute_list(all, T::CloseBracket))?;
                return self.expect(T::CloseBracket);
            }
            T::Attribute => {
                return self
                    .parenthesized(|outer| outer.parenthesized(|inner| inner.attribute_list(all, T::CloseParen)));
            }
            T::LaunchBounds => AttributeKind::LaunchBounds,
            T::MaxRegisters => AttributeKind::MaxRegisters,
            T::ClusterDims => AttributeKind::ClusterDims,
            _ => AttributeKind::Aligned,
        };
        self.attribute_with_operands(all, kind, pos)
    }

    fn attribute_list(&mut self, all: &mut Attributes<'a>, close: T) -> Checked<()> {
        while !self.at(close) {
            if self.eat(T::Comma) {
                continue;
            }
            if self.peek(1) == T::ColonColon {
                self.jump(self.pos.after(2));
            }
            if !self.at(T::Identifier) && !self.token.kind.is_keyword() {
                return Err(self.expected("an attribute"));
            }
            let meaning = meaning(self.token.spelling(&self.sema.interner));
            let token = self.token;
            let pos = self.advance();
            match meaning {
                Meaning::WithOperands(kind) => self.attribute_with_operands(all, kind, pos)?,
                Meaning::Flag(flag) => {
                    all.flags |= flag;
                    if self.at(T::OpenParen) {
                        self.skip()?;
                    }
                }
                Meaning::Unsupported => {
                    fail!(self.sema, pos, "the attribute `{}` is not supported", token.spelling(&self.sema.interner))
                }
            }
        }
        Ok(())
    }

    fn attribute_with_operands(&mut self, all: &mut Attributes<'a>, kind: AttributeKind, pos: Pos) -> Checked<()> {
        let mut operands: Exprs = &[];
        if self.at(T::OpenParen) {
            operands = self.parenthesized(|parser| parser.comma_list(T::CloseParen, Self::type_or_expression))?;
        }
        let mut list = SmallVec::<[Attribute; 2]>::from_slice(all.list);
        list.push(Attribute { kind, operands, pos, end: self.pos });
        all.list = self.list(&list);
        Ok(())
    }
}
