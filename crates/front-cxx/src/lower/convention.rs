//! The vendor's convention for calls, which relocatable code keeps so that it links with other compilers' code.
//!
//! It differs from our own in that a narrow signed integer is extended to a word and, on NVIDIA's GPUs, a plain class
//! or a 128-bit integer travels as one block of bytes.

use smallvec::SmallVec;
use warpsmith_ir as ir;
use warpsmith_ir::{Mode, Value};

use super::function::{Emitter, Scalar, single};
use super::place::Memory;
use super::vector::Values;
use super::{Lowering, is_wide};
use crate::entity::{Definition, Traits};
use crate::options::Family;
use crate::sema::Checked;
use crate::syntax::Pos;
use crate::tree::{Kind, Node};
use crate::types::{Signature, Type};

/// Each word of a block is a value of its own, so a larger class keeps to our own convention.
const MOST_BLOCK_BYTES: u64 = 1 << 15;
/// The convention aligns a block to no more.
const MOST_BLOCK_ALIGN: u32 = 128;

/// How an argument or a result travels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    /// As its own values or, if it is composite, as its address.
    Own,
    Extended,
    /// As its own two values, which make a block.
    Halves,
    /// As the bytes of a class, cut into words of one type.
    Words(ir::Layout, ir::Type),
}

impl Way {
    pub fn block(self) -> Option<ir::Layout> {
        match self {
            Way::Halves => Some(ir::Layout { size: 16, align: 16 }),
            Way::Words(layout, _) => Some(layout),
            Way::Own | Way::Extended => None,
        }
    }
}

impl<'a> Lowering<'_, 'a> {
    /// The signature of what a call calls, if the call keeps this convention. An operation of the IR has none.
    #[inline]
    pub(super) fn vendors_signature(&self, call: Node<'a>) -> Option<Signature<'a>> {
        match call.kind {
            _ if !self.sema.options.keeps_convention => None,
            Kind::Call(id, _) | Kind::CallVirtual(id, _) | Kind::Construct(id, _) => {
                let definition = &self.sema.functions[id].definition;
                (!matches!(definition, Definition::Builtin(_) | Definition::Intrinsic(_)))
                    .then(|| self.sema.signature(id))
            }
            Kind::CallPointer(callee, _) => self.sema.types.pointee_signature(callee.ty),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn way(&mut self, ty: Type, pos: Pos) -> Checked<Way> {
        if self.sema.options.keeps_convention { self.vendors_way(ty, pos) } else { Ok(Way::Own) }
    }

    fn vendors_way(&mut self, ty: Type, pos: Pos) -> Checked<Way> {
        let has_blocks = self.sema.options.device.family == Family::Ptx;
        if !has_blocks || !self.sema.types.is_composite(ty) {
            return Ok(match self.sema.integer_type(ty) {
                Some(integer) if integer.is_signed() && matches!(integer.bits(), 8 | 16) => Way::Extended,
                _ if has_blocks && is_wide(ty) => Way::Halves,
                _ => Way::Own,
            });
        }
        let layout = self.sema.layout(ty, pos)?;
        let traits = self.sema.types.class(ty).map_or(Traits::empty(), |class| self.sema.classes[class].traits);
        let has_own_copy = traits.contains(Traits::NOT_TRIVIALLY_COPYABLE | Traits::COMPLEX_COPY);
        if has_own_copy || traits.contains(Traits::NEEDS_DESTRUCTION) || layout.size > MOST_BLOCK_BYTES {
            return Ok(Way::Own);
        }
        let word = ir::Type::int(8 * layout.align).unwrap_or(ir::Type::I64);
        Ok(Way::Words(ir::Layout { size: layout.size as u32, align: layout.align.min(MOST_BLOCK_ALIGN) }, word))
    }

    /// The values that carry a `ty` across a call.
    #[inline]
    pub(super) fn carriers(&self, ty: Type, way: Way) -> SmallVec<[ir::Type; 2]> {
        match way {
            Way::Own | Way::Halves => self.passed_types(ty),
            Way::Extended => SmallVec::from_elem(ir::Type::I32, 1),
            Way::Words(layout, word) => SmallVec::from_elem(word, (layout.size / word.bytes()) as usize),
        }
    }

    /// Whether a result is built through a hidden parameter.
    #[inline]
    pub(super) fn is_built_by_callee(&self, ty: Type, way: Way) -> bool {
        way == Way::Own && self.sema.types.is_composite(ty)
    }
}

impl Emitter<'_, '_, '_> {
    /// Adds the carriers of a scalar, or of the class at an address.
    #[inline]
    pub(super) fn send(&mut self, value: Scalar, way: Way, carriers: &mut Values) {
        match way {
            Way::Own | Way::Halves => self.push_parts(value, carriers),
            Way::Extended => carriers.push(self.builder.sign_extend(value.low, ir::Type::I32)),
            Way::Words(layout, word) => {
                for offset in (0..layout.size).step_by(word.bytes() as usize) {
                    let address = self.builder.ptr_offset(value.low, offset.into());
                    carriers.push(self.builder.load(word, address, Mode::aligned(word.bytes())));
                }
            }
        }
    }

    /// The scalar that some carriers hold, or the address of a new copy of the class.
    #[inline]
    pub(super) fn take(&mut self, carriers: &[Value], ty: Type, way: Way, pos: Pos) -> Checked<Scalar> {
        Ok(match way {
            Way::Own | Way::Halves => self.assembled(carriers, ty),
            Way::Extended => single(self.builder.truncate(carriers[0], self.unit.value_type(ty))),
            Way::Words(..) => {
                let copy = self.temporary(ty, pos)?;
                self.store_words(copy, carriers);
                single(self.generic(copy.address))
            }
        })
    }

    pub(super) fn store_words(&mut self, object: Memory, words: &[Value]) {
        for (index, &word) in (0..).zip(words) {
            let bytes = self.builder.ty(word).bytes();
            let address = self.builder.ptr_offset(object.address, index * i64::from(bytes));
            self.builder.store(address, word, Mode::aligned(bytes));
        }
    }
}
