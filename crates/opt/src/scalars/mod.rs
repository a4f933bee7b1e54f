//! Scalar replacement: turns slots that are only accessed at constant offsets into SSA variables, a piece each.
//!
//! A slot that is indexed at run time, but only ever holds a copy of a kernel parameter or of constant data, is
//! replaced by that original.

mod choices;
mod pieces;
mod uses;

use smallvec::SmallVec;
use warpsmith_ir::{Body, Builder, Op, Slot, Type, Value, Variable};

pub use self::choices::split_pointer_choices;
use self::pieces::{Piece, Pieces};
use self::uses::{Fate, Place, Uses};
use crate::copier::{self, Copier, Rewrite, Source};
use crate::expand::{self, Access};

pub fn replace_scalars(source: Source) -> Option<Body> {
    if source.body.slots.is_empty() {
        return None;
    }
    let uses = Uses::find(source)?;
    let pieces = Pieces::cut(source.body, &uses);
    let mut pass = Replace { uses: &uses, pieces: &pieces, variables: vec![None; pieces.all.len()] };
    Some(copier::rewrite(source, &mut pass))
}

struct Replace<'a> {
    uses: &'a Uses,
    pieces: &'a Pieces,
    /// One for each piece, once it has been met.
    variables: Vec<Option<Variable>>,
}

impl Rewrite for Replace<'_> {
    #[inline]
    fn instruction(&mut self, copier: &mut Copier, value: Value) {
        let inst = &copier.source.body[value];
        match inst.op {
            Op::PtrAdd | Op::SpaceCast => self.address(copier, value),
            Op::Load => match self.uses.replaced(inst.args[0]) {
                Some(place) => {
                    let loaded = self.read(copier.out, place, inst.ty);
                    copier.define(value, loaded);
                }
                None => self.copy_load(copier, value),
            },
            Op::Store => match self.uses.replaced(inst.args[0]) {
                Some(place) => {
                    let stored = copier.value(inst.args[1]);
                    self.write(copier.out, place, stored);
                }
                None => copier.copy_inst(value),
            },
            Op::Copy => self.copy(copier, value),
            Op::Fill => self.fill(copier, value),
            _ => copier.copy_inst(value),
        }
    }
}

impl Replace<'_> {
    /// Makes the address of a slot that stands for its original point there instead.
    fn redirect(&self, copier: &mut Copier, address: Value) {
        let inst = &copier.source.body[address];
        if inst.op == Op::SlotAddress
            && let Fate::Forwarded { root, offset } = self.uses.fates[Slot(inst.immediate())]
        {
            let root = copier.out.add_inst(copier.source.body[root]);
            let original = copier.out.ptr_offset(root, offset);
            copier.define(address, original);
        }
    }

    fn address(&mut self, copier: &mut Copier, value: Value) {
        let inst = &copier.source.body[value];
        match self.uses.fate_of(value) {
            Some(Fate::Replaced) => {}
            Some(Fate::Forwarded { .. }) => {
                self.redirect(copier, inst.args[0]);
                // No cast is needed: only accesses use these addresses, and they take any space.
                let mut copy = copier.value(inst.args[0]);
                if inst.op == Op::PtrAdd {
                    let bytes = copier.value(inst.args[1]);
                    copy = copier.out.ptr_add(copy, bytes);
                }
                copier.define(value, copy);
            }
            _ => copier.copy_inst(value),
        }
    }

    fn copy_load(&mut self, copier: &mut Copier, load: Value) {
        self.redirect(copier, copier.source.body[load].args[0]);
        copier.copy_inst(load);
    }

    fn variable(&mut self, out: &mut Builder, index: usize) -> Variable {
        *self.variables[index].get_or_insert_with(|| out.declare(self.pieces.all[index].ty))
    }

    fn read(&mut self, out: &mut Builder, place: Place, ty: Type) -> Value {
        let mut parts = SmallVec::<[(u32, Value); 4]>::new();
        for (index, piece) in self.pieces.overlapping(place, ty.bytes()) {
            let variable = self.variable(out, index);
            let start = piece.offset.max(place.offset);
            let end = piece.end().min(place.offset + ty.bytes());
            let whole = out.get(variable);
            if (start, end) == (piece.offset, piece.end()) {
                parts.push((start - place.offset, whole));
            } else {
                let bytes = (start..end)
                    .map(|at| (at - place.offset, expand::extract(out, whole, at - piece.offset, Type::I8)));
                parts.extend(bytes);
            }
        }
        expand::assemble(out, &parts, ty)
    }

    /// Every store's ends are ends of pieces.
    fn write(&mut self, out: &mut Builder, place: Place, value: Value) {
        for (index, piece) in self.pieces.overlapping(place, out.ty(value).bytes()) {
            let variable = self.variable(out, index);
            let part = expand::extract(out, value, piece.offset - place.offset, piece.ty);
            out.set(variable, part);
        }
    }

    fn fill(&mut self, copier: &mut Copier, value: Value) {
        let body = copier.source.body;
        let [to, byte, bytes] = body[value].args;
        let (Some(place), Some(bytes)) = (self.uses.replaced(to), body.constant_bits(bytes)) else {
            return copier.copy_inst(value);
        };
        let byte = copier.value(byte);
        for (index, piece) in self.pieces.overlapping(place, bytes as u32) {
            let variable = self.variable(copier.out, index);
            let repeated = expand::repeat_byte(copier.out, byte, piece.ty);
            copier.out.set(variable, repeated);
        }
    }

    fn copy(&mut self, copier: &mut Copier, value: Value) {
        let body = copier.source.body;
        let [to, from, bytes] = body[value].args;
        let mode = body[value].mode;
        if matches!(self.uses.fate_of(to), Some(Fate::Forwarded { .. })) {
            return;
        }
        self.redirect(copier, from);
        let (to_place, from_place) = (self.uses.replaced(to), self.uses.replaced(from));
        let (Some(cut_by), Some(bytes)) = (to_place.or(from_place), body.constant_bits(bytes)) else {
            return copier.copy_inst(value);
        };
        let pieces = self.pieces.overlapping(cut_by, bytes as u32);
        let mut parts = SmallVec::<[(u32, Value); 16]>::new();
        for (_, &Piece { offset, ty }) in pieces {
            let offset = offset - cut_by.offset;
            let part = match from_place {
                Some(place) => self.read(copier.out, place.after(offset), ty),
                None => Access::source_of_copy(copier.value(from), mode).after(copier.out, offset).load(copier, ty),
            };
            parts.push((offset, part));
        }
        for (offset, part) in parts {
            match to_place {
                Some(place) => self.write(copier.out, place.after(offset), part),
                None => {
                    let target = Access::target_of_copy(copier.value(to), mode);
                    target.after(copier.out, offset).store(copier.out, part);
                }
            }
        }
    }
}
