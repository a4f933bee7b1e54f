//! Frees slots whose address only escapes into a choice between pointers, as in `std::max` or `c ? *p : fallback`.
//!
//! The choice becomes a number that says which slot was chosen, beside a pointer for when none was. Each access then
//! branches on the number. Scalar replacement and if-conversion usually leave one select.

use smallvec::SmallVec;
use warpsmith_ir::{Block, Body, Inst, Mode, Op, Slot, Table, Type, Value, Variable};

use crate::copier::{self, Copier, Rewrite, Source};
use crate::deeper;

const LARGEST_SLOT: u32 = 64;
const MOST_PLACES: usize = 8;

/// A pointer that is one of some places in slots, or else something unknown.
#[derive(Clone, Default)]
struct Choice {
    /// Each is a slot's address plus a constant. Its number in the source is its tag.
    places: SmallVec<[Value; 2]>,
    may_be_other: bool,
    /// For a phi: the variables for its tag and for its other pointer.
    variables: Option<[Variable; 2]>,
}

/// The tag of a pointer that is in no slot.
const OTHER: u64 = u32::MAX as u64;

pub fn split_pointer_choices(source: Source) -> Option<Body> {
    let body = source.body;
    let is_choice = |value: Value| match body[value].op {
        Op::Phi => body.ty(value).is_pointer() && source.cfg().loop_headed_by(body.origin(value)).is_none(),
        op => op == Op::Select && body.ty(value).is_pointer(),
    };
    if body.slots.is_empty() || !source.has_any(is_choice) {
        return None;
    }
    let mut choices: Table<Value, Option<Box<Choice>>> = Table::for_values(body, None);
    for &value in source.schedule.all_insts().iter().filter(|&&value| is_choice(value)) {
        let mut choice = Choice::default();
        for &operand in body.operands(value).iter().filter(|&&operand| body.ty(operand).is_pointer()) {
            let operand = body.most_specific(operand);
            match &choices[operand] {
                Some(inner) => {
                    choice.places.extend_from_slice(&inner.places);
                    choice.may_be_other |= inner.may_be_other;
                }
                None if is_in_small_slot(body, operand) => choice.places.push(operand),
                None => choice.may_be_other = true,
            }
        }
        choice.places.sort_unstable();
        choice.places.dedup();
        choices[value] = (1..=MOST_PLACES).contains(&choice.places.len()).then(|| Box::new(choice));
    }
    let is_split =
        |value: Value| address_indices(body[value].op).any(|at| chosen(body, &choices, body[value].args[at]).is_some());
    source.has_any(is_split).then(|| copier::rewrite(source, &mut Split { choices }))
}

fn is_in_small_slot(body: &Body, address: Value) -> bool {
    let base = &body[body.base_and_offset(address).0];
    base.op == Op::SlotAddress && body.slots[Slot(base.immediate())].size <= LARGEST_SLOT
}

fn address_indices(op: Op) -> std::ops::Range<usize> {
    match op {
        Op::Load | Op::Store => 0..1,
        Op::Copy => 0..2,
        _ => 0..0,
    }
}

/// The choice that an address is a constant distance from.
fn chosen(body: &Body, choices: &Table<Value, Option<Box<Choice>>>, address: Value) -> Option<(Value, i64)> {
    let (base, offset) = body.base_and_offset(address);
    choices[base].as_ref().map(|_| (base, offset))
}

struct Split {
    choices: Table<Value, Option<Box<Choice>>>,
}

impl Rewrite for Split {
    const SEES_EMPTY_BLOCKS: bool = true;

    fn instruction(&mut self, copier: &mut Copier, value: Value) {
        let (body, inst) = (copier.source.body, copier.source.body[value]);
        let split = address_indices(inst.op).find_map(|at| Some((at, chosen(body, &self.choices, inst.args[at])?)));
        match split {
            Some((at, (choice, offset))) => self.split_access(copier, value, at, choice, offset),
            None => copier.copy_inst(value),
        }
    }

    fn terminator(&mut self, copier: &mut Copier, block: Block) {
        let body = copier.source.body;
        for &to in body.blocks[block].successors() {
            let edge = body.edge_index(block, to);
            for &phi in copier.source.phis(to) {
                let Some(choice) = &mut self.choices[phi] else { continue };
                let variables =
                    *choice.variables.get_or_insert_with(|| [Type::I32, Type::Ptr].map(|ty| copier.out.declare(ty)));
                for (variable, part) in variables.into_iter().zip(self.parts(copier, body.operands(phi)[edge])) {
                    copier.out.set(variable, part);
                }
            }
        }
        copier.copy_terminator(block);
    }
}

impl Split {
    /// A pointer's tag, and the generic pointer that it is if the tag is `OTHER`.
    fn parts(&self, copier: &mut Copier, pointer: Value) -> [Value; 2] {
        let body = copier.source.body;
        let pointer = body.most_specific(pointer);
        match self.choices[pointer].as_deref() {
            Some(&Choice { variables: Some(variables), .. }) => variables.map(|variable| copier.out.get(variable)),
            Some(_) => {
                let [condition, a, b] = body[pointer].args;
                let (a, b) = deeper(|| (self.parts(copier, a), self.parts(copier, b)));
                let condition = copier.value(condition);
                [0, 1].map(|part| copier.out.select(condition, a[part], b[part]))
            }
            None if is_in_small_slot(body, pointer) => {
                [copier.out.constant(Type::I32, pointer.0.into()), copier.out.undef(Type::Ptr)]
            }
            None => {
                let copy = copier.value(pointer);
                [copier.out.constant(Type::I32, OTHER), copier.out.space_cast(copy, Type::Ptr)]
            }
        }
    }

    fn split_access(&self, copier: &mut Copier, access: Value, at: usize, pointer: Value, offset: i64) {
        let body = copier.source.body;
        let choice = self.choices[pointer].as_deref().expect("it is a choice");
        let [tag, other] = self.parts(copier, pointer);
        let mut operands = copier.operands(access);
        let Inst { op, ty, mode, .. } = body[access];
        let (result, done) = (copier.out.declare(ty), copier.out.create_block());
        let ways = choice.places.iter().copied().map(Some).chain(choice.may_be_other.then_some(None));
        let mut ways = ways.peekable();
        while let Some(way) = ways.next() {
            let mut otherwise = None;
            if let Some(place) = way.filter(|_| ways.peek().is_some()) {
                let is_this = copier.out.compare_constant(Mode::EQ, tag, place.0.into());
                let [this, next] = copier.out.create_blocks();
                copier.out.branch(is_this, this, next);
                copier.out.seal_and_switch_to(this);
                otherwise = Some(next);
            }
            let (base, place_offset) = way.map_or((other, 0), |place| {
                let (slot, place_offset) = body.base_and_offset(place);
                (copier.value(slot), place_offset)
            });
            operands[at] = copier.out.ptr_offset(base, place_offset.wrapping_add(offset));
            let value = copier.out.emit(op, ty, mode, &operands);
            copier.out.set(result, value);
            copier.out.jump(done);
            if let Some(next) = otherwise {
                copier.out.seal_and_switch_to(next);
            }
        }
        copier.out.seal_and_switch_to(done);
        if op == Op::Load {
            let loaded = copier.out.get(result);
            copier.define(access, loaded);
        }
    }
}
