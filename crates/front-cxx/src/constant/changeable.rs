//! What a kernel can change although a constant holds it or refers to it, so that its first value must not be relied on.

use std::ops::Range;

use crate::entity::{Flags, Traits};
use crate::sema::{Sema, with_stack};
use crate::types::Type;

impl Sema<'_> {
    /// Whether a `const` object of this type still has a member, or keeps a temporary, that can be assigned to.
    pub fn has_mutable_part(&self, ty: Type) -> bool {
        self.types.innermost_class(ty).is_some_and(|class| self.classes[class].traits.contains(Traits::HAS_MUTABLE))
    }

    /// Whether the temporaries that a variable of this type keeps alive could be assigned to.
    pub(super) fn can_change_temporaries(&self, ty: Type) -> bool {
        let object = self.types.without_reference(ty);
        (object != ty && !object.is_const()) || self.has_mutable_part(object)
    }

    /// Whether some bytes of an object meet a `mutable` member.
    pub(super) fn meets_mutable(&self, ty: Type, bytes: Range<u64>) -> bool {
        let Some(class) = self.types.innermost_class(ty).filter(|_| self.has_mutable_part(ty)) else { return false };
        let (class, size) = (&self.classes[class], self.classes[class].size.max(1));
        // Bytes that reach into another element of an array count as all of one.
        let start = bytes.start % size;
        let end = start + (bytes.end - bytes.start);
        let (start, end) = if end > size { (0, size) } else { (start, end) };
        let bases = class.bases.iter().map(|base| (base.offset, self.classes[base.class].ty, false));
        let fields = class.fields.iter().map(|&id| &self.fields[id]);
        let fields = fields.map(|field| (field.offset, field.ty, field.flags.contains(Flags::MUTABLE)));
        bases.chain(fields).any(|(offset, part, is_mutable)| {
            let inside = start.saturating_sub(offset)..end.saturating_sub(offset).min(self.known_layout(part).size);
            !inside.is_empty() && (is_mutable || with_stack(|| self.meets_mutable(part, inside)))
        })
    }
}
