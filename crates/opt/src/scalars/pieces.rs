//! Cuts slots into pieces at the ends of their accesses. A copy carries its cuts from one slot to the other.

use std::ops::Range;

use warpsmith_ir::{Body, Slot, Table, Type};

use super::uses::{Fate, Place, Uses};

#[derive(Clone, Copy)]
pub struct Piece {
    pub offset: u32,
    pub ty: Type,
}

impl Piece {
    pub fn end(self) -> u32 {
        self.offset + self.ty.bytes()
    }
}

pub struct Pieces {
    /// Those of each slot in turn, in order and with no gaps.
    pub all: Vec<Piece>,
    by_slot: Table<Slot, Range<usize>>,
}

/// What is known at one byte of a slot.
#[derive(Clone, Copy)]
struct Mark {
    is_cut: bool,
    /// The narrowest type that is accessed here, or `Void`.
    ty: Type,
}

impl Mark {
    fn add(&mut self, other: Mark) {
        self.is_cut |= other.is_cut;
        if other.ty != Type::Void && (self.ty == Type::Void || other.ty.bits() < self.ty.bits()) {
            self.ty = other.ty;
        }
    }
}

impl Pieces {
    pub fn cut(body: &Body, uses: &Uses) -> Pieces {
        let is_replaced = |slot: Slot| uses.fates[slot] == Fate::Replaced;
        let (mut starts, mut total) = (Table::new(body.slots.len(), 0), 0);
        for (slot, layout) in body.slots.iter().filter(|&(slot, _)| is_replaced(slot)) {
            starts[slot] = total;
            total += layout.size as usize + 1;
        }
        let index = |place: Place| starts[place.slot] + place.offset as usize;
        let mut marks = vec![Mark { is_cut: false, ty: Type::Void }; total];
        for touch in uses.touches.iter().filter(|touch| is_replaced(touch.place.slot)) {
            marks[index(touch.place)].add(Mark { is_cut: true, ty: touch.ty });
            marks[index(touch.place.after(touch.bytes))].is_cut = true;
        }
        // Cuts that two sweeps do not carry cost a few shifts, and nothing else.
        let copies = uses.copies.iter().filter(|(to, from, _)| is_replaced(to.slot) && is_replaced(from.slot));
        for &(to, from, bytes) in copies.clone().chain(copies.rev()) {
            for (to, from) in (index(to)..).zip(index(from)..).take(bytes as usize) {
                let mut mark = marks[to];
                mark.add(marks[from]);
                (marks[to], marks[from]) = (mark, mark);
            }
        }
        let mut pieces = Pieces { all: Vec::new(), by_slot: Table::new(body.slots.len(), 0..0) };
        for (slot, layout) in body.slots.iter().filter(|&(slot, _)| is_replaced(slot)) {
            let first = pieces.all.len();
            pieces.cut_slot(&marks[starts[slot]..][..layout.size as usize], layout.align);
            pieces.by_slot[slot] = first..pieces.all.len();
        }
        pieces
    }

    fn cut_slot(&mut self, marks: &[Mark], align: u32) {
        let mut offset = 0u32;
        while let Some((mark, after)) = marks[offset as usize..].split_first() {
            let room = 1 + after.iter().take(7).take_while(|mark| !mark.is_cut).count() as u32;
            let ty = if mark.ty != Type::Void && mark.ty.bytes() <= room {
                mark.ty
            } else {
                // Words suit registers best; but eight aligned bytes may be a pointer or a double.
                let widest = if align == 8 { 8 } else { 4 };
                let bytes = 1 << room.ilog2().min((offset | widest).trailing_zeros());
                Type::int(8 * bytes).expect("a power of two up to eight")
            };
            self.all.push(Piece { offset, ty });
            offset += ty.bytes();
        }
    }

    /// The pieces that share a byte with a range, each with its index in `all`.
    #[inline]
    pub fn overlapping(&self, place: Place, bytes: u32) -> impl Iterator<Item = (usize, &Piece)> {
        let range = self.by_slot[place.slot].clone();
        let first = range.start + self.all[range.clone()].partition_point(|piece| piece.end() <= place.offset);
        (first..).zip(&self.all[first..range.end]).take_while(move |(_, piece)| piece.offset < place.offset + bytes)
    }
}
