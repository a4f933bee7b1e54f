//! Sizes, alignments and offsets, as the Itanium C++ ABI gives them.

use smallvec::SmallVec;
use warpsmith_base::limits;

use super::{Checked, Sema, fail, with_stack};
use crate::entity::{Base, BitRange, Class, ClassId, FieldId, Flags, Traits};
use crate::names;
use crate::syntax::Pos;
use crate::types::{Type, TypeKind};

pub const POINTER_SIZE: u64 = 8;
/// The largest object, far above any GPU's memory, so that sums of sizes cannot overflow.
const MAX_SIZE: u64 = 1 << 48;

#[derive(Clone, Copy)]
pub struct Layout {
    pub size: u64,
    pub align: u32,
}

/// The way from a class to one of its bases.
#[derive(Clone, Copy)]
pub struct BasePath {
    pub offset: u64,
    pub steps: u16,
    pub is_ambiguous: bool,
    /// A class on the way whose base is not public.
    pub hidden_by: Option<ClassId>,
}

/// The state of laying out one class.
struct Placement {
    /// The end of the data so far, in bits.
    end: u64,
    /// The size so far, which empty bases can take past the data.
    size: u64,
    align: u32,
    /// The most that `#pragma pack` lets a base or member be aligned to.
    limit: u32,
    is_packed: bool,
    /// The empty classes placed so far, since two of one type may not share an address.
    empties: SmallVec<[(ClassId, u64); 4]>,
}

impl<'a> Sema<'a> {
    /// The layout of a type, which is completed if it can be. A reference is laid out as a pointer.
    pub fn layout(&mut self, ty: Type, pos: Pos) -> Checked<Layout> {
        match self.types.kind(ty) {
            TypeKind::Class(class) => self.complete_class(class, pos)?,
            TypeKind::Array(element, Some(length)) => {
                let element = with_stack(|| self.layout(element, pos))?;
                let Some(size) = element.size.checked_mul(length).filter(|&size| size <= MAX_SIZE) else {
                    fail!(self, pos, "`{}` is larger than {MAX_SIZE} bytes", self.show(ty));
                };
                return Ok(Layout { size, ..element });
            }
            TypeKind::Basic if ty.bits() > 0 => {}
            TypeKind::Pointer(_) | TypeKind::Reference(_) | TypeKind::RvalueReference(_) => {}
            TypeKind::Enum(_) | TypeKind::Vector(_) | TypeKind::MemberPointer { .. } => {}
            _ => fail!(self, pos, "the type `{}` has no size", self.show(ty)),
        }
        Ok(self.known_layout(ty))
    }

    /// The layout of a type that is complete.
    pub fn known_layout(&self, ty: Type) -> Layout {
        match self.types.kind(ty) {
            // It holds a `double`, but takes the room that it does on the host.
            TypeKind::Basic if ty.is(Type::LONG_DOUBLE) => Layout { size: 16, align: 16 },
            TypeKind::Basic => Layout { size: u64::from(ty.bits() / 8), align: (ty.bits() / 8).max(1) },
            TypeKind::Class(class) => Layout { size: self.classes[class].size, align: self.classes[class].align },
            TypeKind::Enum(id) => self.known_layout(self.enums[id].underlying),
            TypeKind::Vector(vector) => {
                Layout { size: vector.size(), align: vector.align.unwrap_or(vector.size() as u32) }
            }
            TypeKind::Array(element, length) => {
                let element = self.known_layout(element);
                Layout { size: element.size.saturating_mul(length.unwrap_or(0)), ..element }
            }
            TypeKind::MemberPointer { member, .. } if self.types.is_function(member) => {
                Layout { size: 2 * POINTER_SIZE, align: POINTER_SIZE as u32 }
            }
            _ => Layout { size: POINTER_SIZE, align: POINTER_SIZE as u32 },
        }
    }

    /// The bytes that copying an object must touch. Its other bytes may belong to a class derived from it.
    pub fn data_size(&self, ty: Type) -> u64 {
        self.types.class(ty).map_or_else(|| self.known_layout(ty).size, |class| self.classes[class].data_size)
    }

    pub(super) fn base_path(&self, derived: ClassId, base: ClassId) -> Option<BasePath> {
        if derived == base {
            return Some(BasePath { offset: 0, steps: 0, is_ambiguous: false, hidden_by: None });
        }
        let mut found: Option<BasePath> = None;
        for direct in self.classes[derived].bases {
            let Some(rest) = self.base_path(direct.class, base) else { continue };
            found = Some(BasePath {
                offset: direct.offset + rest.offset,
                steps: rest.steps + 1,
                is_ambiguous: rest.is_ambiguous || found.is_some(),
                hidden_by: rest.hidden_by.or((!direct.is_public).then_some(derived)),
            });
        }
        found
    }

    /// A few lines can double a class many times over, and much that is done with a class visits each of its parts.
    pub(super) fn count_subobjects(&mut self, id: ClassId) -> Checked<()> {
        let class = &self.classes[id];
        let class_of = |&field: &FieldId| self.types.innermost_class(self.fields[field].ty);
        let parts = class.bases.iter().map(|base| Some(base.class)).chain(class.fields.iter().map(class_of));
        let counts = parts.map(|part| 1 + part.map_or(0, |part| self.classes[part].subobjects));
        let (count, pos) = (counts.fold(0, u32::saturating_add), class.pos);
        if count > limits::SUBOBJECTS {
            fail!(self, pos, "this class has more than {} bases and members, counting theirs", limits::SUBOBJECTS);
        }
        // Placing an empty base compares it with every other.
        let bases = class.bases.iter().map(|base| 1 + self.classes[base.class].base_subobjects).sum();
        if bases > limits::BASES {
            fail!(self, pos, "this class has more than {} bases, counting theirs", limits::BASES);
        }
        (self.classes[id].subobjects, self.classes[id].base_subobjects) = (count, bases);
        Ok(())
    }

    pub(super) fn lay_out(&mut self, id: ClassId) -> Checked<()> {
        let class = &self.classes[id];
        let (limit, is_packed) = (class.packing.unwrap_or(u32::MAX), class.flags.contains(Flags::PACKED));
        let has_overlap = class.fields.iter().any(|&field| self.fields[field].flags.contains(Flags::MAY_OVERLAP));
        let (is_union, attributes, pos) = (class.is_union(), class.attributes, class.pos);
        let mut placement = Placement { end: 0, size: 0, align: 1, limit, is_packed, empties: SmallVec::new() };
        self.place_bases(id, &mut placement);
        for index in 0..self.classes[id].fields.len() {
            if is_union {
                placement.end = 0;
            }
            let field = self.classes[id].fields[index];
            self.place_field(field, &mut placement);
            if has_overlap {
                self.collect_empties(self.fields[field].ty, self.fields[field].offset, &mut placement.empties);
            }
            placement.size = placement.size.max(placement.end.div_ceil(8));
            if placement.size > MAX_SIZE {
                fail!(self, pos, "this class is larger than {MAX_SIZE} bytes");
            }
        }
        let align = placement.align.max(self.requested_alignment(attributes)?);
        let class = &mut self.classes[id];
        let has_flexible_array = placement.size == 0 && class.traits.contains(Traits::NOT_EMPTY);
        class.align = align;
        class.size = placement.size.max(u64::from(!has_flexible_array)).next_multiple_of(u64::from(align));
        class.data_size = match class.traits {
            traits if !traits.contains(Traits::NOT_EMPTY) => 0,
            traits if traits.contains(Traits::REUSABLE_PADDING) && !is_union => placement.end.div_ceil(8),
            _ => class.size,
        };
        Ok(())
    }

    fn place_bases(&mut self, id: ClassId, placement: &mut Placement) {
        let is_polymorphic = |class: ClassId| self.classes[class].traits.contains(Traits::POLYMORPHIC);
        let mut bases = SmallVec::<[Base; 4]>::from_slice(self.classes[id].bases);
        let primary = bases.iter().position(|base| is_polymorphic(base.class));
        if primary.is_none() && is_polymorphic(id) {
            (placement.end, placement.size) = (8 * POINTER_SIZE, POINTER_SIZE);
            placement.align = if placement.is_packed { 1 } else { placement.limit.min(POINTER_SIZE as u32) };
        }
        for index in primary.into_iter().chain((0..bases.len()).filter(|&index| Some(index) != primary)) {
            let base = &self.classes[bases[index].class];
            bases[index].offset = self.place_overlapping(base, base.align.min(placement.limit), placement);
            self.collect_empties(base.ty, bases[index].offset, &mut placement.empties);
        }
        self.classes[id].bases = self.list(&bases);
    }

    /// Gives the offset of a base or member whose padding others may use. An empty one is all padding.
    fn place_overlapping(&self, part: &Class, align: u32, placement: &mut Placement) -> u64 {
        let is_empty = !part.traits.contains(Traits::NOT_EMPTY);
        let offset = match is_empty && self.fits_at(part.ty, 0, placement) {
            true => 0,
            false => self.next_offset(part.ty, align, placement),
        };
        if !is_empty {
            placement.end = 8 * (offset + part.data_size);
        }
        placement.size = placement.size.max(offset + if is_empty { part.size } else { part.data_size });
        placement.align = placement.align.max(align);
        offset
    }

    fn next_offset(&self, ty: Type, align: u32, placement: &Placement) -> u64 {
        let mut offset = placement.end.div_ceil(8).next_multiple_of(u64::from(align));
        while !self.fits_at(ty, offset, placement) {
            offset += u64::from(align);
        }
        offset
    }

    fn fits_at(&self, ty: Type, offset: u64, placement: &Placement) -> bool {
        if placement.empties.is_empty() {
            return true;
        }
        let mut own = SmallVec::new();
        self.collect_empties(ty, offset, &mut own);
        !own.iter().any(|empty| placement.empties.contains(empty))
    }

    /// Only the first element of an array can meet an empty base.
    fn collect_empties(&self, ty: Type, offset: u64, all: &mut SmallVec<[(ClassId, u64); 4]>) {
        let Some(id) = self.types.innermost_class(ty) else { return };
        let class = &self.classes[id];
        if !class.traits.contains(Traits::NOT_EMPTY) {
            all.push((id, offset));
        }
        for base in class.bases {
            self.collect_empties(self.classes[base.class].ty, offset + base.offset, all);
        }
        for &field in &class.fields {
            self.collect_empties(self.fields[field].ty, offset + self.fields[field].offset, all);
        }
    }

    fn place_field(&mut self, id: FieldId, placement: &mut Placement) {
        let field = self.fields[id];
        let natural = self.known_layout(field.ty);
        let is_packed = placement.is_packed || field.flags.contains(Flags::PACKED);
        let align = field.align.max(if is_packed { 1 } else { natural.align }).min(placement.limit);
        self.fields[id].align = align;
        if let Some(class) = self.types.class(field.ty).filter(|_| field.flags.contains(Flags::MAY_OVERLAP)) {
            self.fields[id].offset = self.place_overlapping(&self.classes[class], align, placement);
            return;
        }
        let Some(BitRange { width, .. }) = field.bits else {
            let offset = self.next_offset(field.ty, align, placement);
            (placement.end, placement.align) = (8 * (offset + natural.size), placement.align.max(align));
            self.fields[id].offset = offset;
            return;
        };
        if field.align != 0 {
            placement.end = placement.end.next_multiple_of(8 * u64::from(field.align.min(placement.limit)));
        }
        let unit = 8 * natural.size;
        let straddles = placement.end % unit + u64::from(width) > unit;
        if width == 0 || (straddles && !is_packed && placement.limit == u32::MAX) {
            placement.end = placement.end.next_multiple_of(unit);
        }
        if field.name != names::UNNAMED {
            placement.align = placement.align.max(align);
        }
        self.fields[id].offset = placement.end / 8;
        self.fields[id].bits = Some(BitRange { start: (placement.end % 8) as u8, width });
        placement.end += u64::from(width);
    }
}
