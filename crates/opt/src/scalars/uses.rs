//! Finds how each slot is used, and so what can become of it.

use warpsmith_ir::{GlobalId, Mode, Op, Slot, Table, Type, Value};

use crate::copier::Source;

/// A larger slot would not fit in registers anyway.
const LARGEST_REPLACED: u32 = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub slot: Slot,
    pub offset: u32,
}

impl Place {
    /// The offset of a place that is known only at run time.
    const VARIABLE: u32 = u32::MAX;

    pub fn after(self, bytes: u32) -> Place {
        Place { offset: self.offset + bytes, ..self }
    }

    /// Its offset stays known only if the distance is, and it stays within a slot of this size.
    fn moved(self, distance: Option<i64>, size: u32) -> Place {
        let offset = distance.and_then(|distance| distance.checked_add(self.offset.into()));
        let inside = offset.filter(|offset| self.offset != Place::VARIABLE && (0..=size.into()).contains(offset));
        Place { offset: inside.map_or(Place::VARIABLE, |offset| offset as u32), ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Kept,
    Replaced,
    /// It holds what is at this offset from a parameter or an immutable variable.
    Forwarded {
        root: Value,
        offset: i64,
    },
}

#[derive(Clone, Copy, Default)]
struct Usage {
    is_used: bool,
    escapes: bool,
    is_indexed: bool,
    writes: u32,
    original: Option<(Value, i64)>,
}

/// A load, store, or one side of a copy or fill, at a constant offset.
pub struct Touch {
    pub place: Place,
    pub bytes: u32,
    /// `Void` for a copy or fill.
    pub ty: Type,
}

pub struct Uses {
    places: Table<Value, Option<Place>>,
    pub fates: Table<Slot, Fate>,
    pub touches: Vec<Touch>,
    /// Copies between slots: to, from, bytes.
    pub copies: Vec<(Place, Place, u32)>,
}

impl Uses {
    /// `None` if every slot must stay as it is.
    pub fn find(source: Source) -> Option<Uses> {
        let body = source.body;
        let places = Table::for_values(body, None);
        let fates = Table::new(body.slots.len(), Fate::Kept);
        let mut uses = Uses { places, fates, touches: Vec::new(), copies: Vec::new() };
        let mut usages = Table::new(body.slots.len(), Usage::default());
        for value in body.values().filter(|&value| body[value].op == Op::SlotAddress) {
            uses.places[value] = Some(Place { slot: Slot(body[value].immediate()), offset: 0 });
        }
        for &value in source.schedule.all_insts().iter().filter(|&&value| body[value].op != Op::Phi) {
            for (index, &operand) in body.operands(value).iter().enumerate() {
                if let Some(place) = uses.places[operand] {
                    uses.note(source, value, index, place, &mut usages[place.slot]);
                }
            }
        }
        for &phi in source.cfg().order.iter().flat_map(|&block| source.phis(block)) {
            for place in body.operands(phi).iter().filter_map(|&operand| uses.places[operand]) {
                usages[place.slot].escapes = true;
            }
        }
        for (slot, layout) in &body.slots {
            let usage = usages[slot];
            uses.fates[slot] = match usage.original {
                _ if usage.escapes || !usage.is_used => Fate::Kept,
                _ if !usage.is_indexed && layout.size <= LARGEST_REPLACED => Fate::Replaced,
                Some((root, offset)) if usage.writes == 1 => Fate::Forwarded { root, offset },
                _ => Fate::Kept,
            };
        }
        body.slots.keys().any(|slot| uses.fates[slot] != Fate::Kept).then_some(uses)
    }

    /// Records that operand `index` of `user` points to `place`.
    fn note(&mut self, source: Source, user: Value, index: usize, place: Place, usage: &mut Usage) {
        let (body, inst) = (source.body, &source.body[user]);
        let size = body.slots[place.slot].size;
        let (ty, bytes) = match (inst.op, index) {
            (Op::SpaceCast, _) => {
                self.places[user] = Some(place);
                return;
            }
            (Op::PtrAdd, _) => {
                self.places[user] = Some(place.moved(body.signed_constant(inst.args[1]), size));
                return;
            }
            (Op::Load, _) => (inst.ty, Some(inst.ty.bytes().into())),
            (Op::Store, 0) => (body.ty(inst.args[1]), Some(body.ty(inst.args[1]).bytes().into())),
            (Op::Copy | Op::Fill, _) => (Type::Void, body.constant_bits(inst.args[2])),
            _ => {
                usage.escapes = true;
                return;
            }
        };
        let is_write = inst.op != Op::Load && index == 0;
        usage.is_used = true;
        // A volatile copy is about its other side, which other threads can see.
        usage.escapes |= inst.mode.has(Mode::VOLATILE) && inst.op != Op::Copy;
        usage.writes += u32::from(is_write);
        let Some(bytes) = bytes.filter(|&bytes| bytes.saturating_add(place.offset.into()) <= size.into()) else {
            usage.is_indexed = true;
            return;
        };
        self.touches.push(Touch { place, bytes: bytes as u32, ty });
        if inst.op == Op::Copy && is_write {
            match self.places[inst.args[1]] {
                Some(from) => self.copies.push((place, from, bytes as u32)),
                None if bytes == u64::from(size) => {
                    usage.original = unchanging(source, inst.args[1], body.slots[place.slot].align)
                }
                None => {}
            }
        }
    }

    pub fn fate_of(&self, address: Value) -> Option<Fate> {
        self.places[address].map(|place| self.fates[place.slot])
    }

    /// Where an address points, if that is into a slot which is being replaced.
    #[inline]
    pub fn replaced(&self, address: Value) -> Option<Place> {
        self.places[address].filter(|place| self.fates[place.slot] == Fate::Replaced)
    }
}

/// An address as a root and an offset, if it is a multiple of `align` and what is there can never change.
fn unchanging(source: Source, address: Value, align: u32) -> Option<(Value, i64)> {
    let (root, offset) = source.body.base_and_offset(address);
    let inst = &source.body[root];
    let root_align = match inst.op {
        Op::Param => source.function.signature.params[inst.immediate() as usize].bytes?.align,
        Op::GlobalAddress => Some(&source.module.globals[GlobalId(inst.immediate())]).filter(|g| g.is_immutable)?.align,
        _ => return None,
    };
    (root_align >= align && offset % i64::from(align) == 0).then_some((root, offset))
}
