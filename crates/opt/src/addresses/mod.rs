//! Strength reduction of addresses. Each access gets a base that it shares with its neighbours, and a constant.
//!
//! In a loop, a base that moves by the same number of bytes each iteration becomes a pointer that is stepped. A base
//! that is one product away from another, as the next row of a matrix is, is made from that one.
//! An offset is never regrouped in 32 bits: the new partial sums could overflow where the source's do not.

mod plan;
mod sum;

use smallvec::SmallVec;
use warpsmith_ir::{Block, Facts, Loop, Mode, Op, Value};

use self::plan::{Making, Plan};
use self::sum::{Base, Depth, Term};
use crate::copier::{Copier, Rewrite, Source};

/// A base of the copy.
#[derive(Clone, Copy)]
struct Anchor {
    pointer: Value,
    /// The constant that `pointer` includes.
    constant: i64,
    /// It may be used in the blocks that this one dominates.
    block: Block,
}

pub struct Addresses {
    plan: Plan,
    /// For each of the plan's groups.
    anchors: Vec<Option<Anchor>>,
}

impl Addresses {
    pub fn new(source: Source) -> Addresses {
        let plan = Plan::new(source);
        Addresses { anchors: vec![None; plan.groups.len()], plan }
    }

    /// The copy of an access's address, if that is computed.
    #[inline]
    pub fn address_of(&mut self, copier: &mut Copier, access: Value) -> Option<Value> {
        let (number, constant) = self.plan.accesses[access]?;
        let anchor = self.anchor_for(copier.source, number, access).unwrap_or_else(|| {
            let anchor = self.make_anchor(copier, access, number, constant);
            *self.anchors[number as usize].insert(anchor)
        });
        Some(copier.out.ptr_offset(anchor.pointer, constant.wrapping_sub(anchor.constant)))
    }

    #[inline]
    fn anchor_for(&self, source: Source, number: u32, access: Value) -> Option<Anchor> {
        self.anchors[number as usize].filter(|anchor| source.cfg().dominates(anchor.block, source.body.origin(access)))
    }

    fn make_anchor(&self, copier: &mut Copier, access: Value, number: u32, constant: i64) -> Anchor {
        let (body, group) = (copier.source.body, &self.plan.groups[number as usize]);
        match group.making {
            Making::FromTerms => Anchor { pointer: from_terms(copier, &group.base), constant: 0, block: Block::ENTRY },
            Making::Following(leader, distance) if let Some(near) = self.anchor_for(copier.source, leader, access) => {
                Anchor { pointer: add_term(copier, near.pointer, distance), ..near }
            }
            // The access is about to run, so its offset has not overflowed.
            _ => {
                let (own, outer_constant) = sum::read(body, body[access].args[0], Depth::Outer);
                let root = copier.value(own.root);
                let pointer = own.terms.iter().fold(root, |pointer, &term| add_term(copier, pointer, term));
                Anchor { pointer, constant: constant.wrapping_sub(outer_constant), block: body.origin(access) }
            }
        }
    }

    /// Copies a loop, with a phi for each pointer that it steps.
    pub fn copy_loop<R: Rewrite>(copier: &mut Copier, pass: &mut R, addresses: fn(&mut R) -> &mut Addresses, of: Loop) {
        let (source, header) = (copier.source, copier.source.cfg().loops[of].header);
        let Some(mut initial) = copier.enter(header) else { return };
        copier.bind_phis(header, &initial);
        let stepped = std::mem::take(&mut addresses(pass).plan.stepped[of]);
        let own_phis = initial.len();
        let (mut starts, mut strides) = (SmallVec::<[Anchor; 4]>::new(), SmallVec::<[Value; 4]>::new());
        for &number in &stepped {
            let this = addresses(pass);
            strides.push(stride(copier, of, &this.plan.groups[number as usize].base));
            starts.push(this.first_anchor(copier, of, number));
        }
        initial.extend(starts.iter().map(|start| start.pointer));

        let open = copier.open_copy_of_loop(of, initial, source.unroll_hint(of));
        let pointers = &open.phis[own_phis..];
        for (index, &pointer) in pointers.iter().enumerate() {
            let low_zeros = [starts[index].pointer, strides[index]].map(|value| copier.out.facts(value).low_zeros);
            let aligned = Facts { low_zeros: low_zeros[0].min(low_zeros[1]), ..copier.out.facts(pointer) };
            copier.out.assume(pointer, aligned);
            addresses(pass).anchors[stepped[index] as usize] = Some(Anchor { pointer, ..starts[index] });
        }
        copier.copy_iteration(pass, of, &open.phis, None);
        let mut back_edges = copier.take_pending(header);
        for edge in &mut back_edges {
            edge.arguments.extend(pointers.iter().zip(&strides).map(|(&p, &stride)| copier.out.ptr_add(p, stride)));
        }
        copier.close_loop(open, back_edges);
        // After the loop a stepped pointer would keep its last value alive beside its next.
        for &number in &stepped {
            addresses(pass).anchors[number as usize] = None;
        }
    }

    /// A stepped base in the first iteration.
    fn first_anchor(&self, copier: &mut Copier, of: Loop, number: u32) -> Anchor {
        let (source, group) = (copier.source, &self.plan.groups[number as usize]);
        let block = source.body.origin(group.first);
        // Then the pointer is used only once the first access has run in the first iteration, with no overflow.
        if group.first_dominates_all() && source.is_in_every_iteration(block, of) {
            let (_, constant) = self.plan.accesses[group.first].expect("it is in a group");
            let address = in_first_iteration(copier, of, source.body[group.first].args[0]);
            let (pointer, outer_constant) = copier.out.base_and_offset(address);
            return Anchor { pointer, constant: constant.wrapping_sub(outer_constant), block };
        }
        Anchor { pointer: from_terms(copier, &group.base), constant: 0, block: source.cfg().loops[of].header }
    }
}

/// Copies an expression of a loop's variables, which are bound to their first values.
fn in_first_iteration(copier: &mut Copier, of: Loop, value: Value) -> Value {
    let (source, inst) = (copier.source, copier.source.body[value]);
    if inst.op == Op::Phi || !source.schedule.varies_in(value, of) {
        return copier.value(value);
    }
    let operands: SmallVec<[Value; 2]> =
        source.body.operands(value).iter().map(|&operand| in_first_iteration(copier, of, operand)).collect();
    copier.out.emit(inst.op, inst.ty, inst.mode, &operands)
}

fn bytes(copier: &mut Copier, term: Term) -> Value {
    let values: SmallVec<[Value; 4]> = term.factors().map(|factor| copier.value(factor.value)).collect();
    term.bytes(copier.out, &values)
}

fn add_term(copier: &mut Copier, pointer: Value, term: Term) -> Value {
    let bytes = bytes(copier, term);
    copier.out.ptr_add(pointer, bytes)
}

/// Terms of outer loops come first, so that their sum can be hoisted.
fn from_terms(copier: &mut Copier, base: &Base) -> Value {
    let (source, mut terms) = (copier.source, base.terms.clone());
    let position = |value| source.schedule.block_of(value).map(|block| source.cfg().position(block));
    terms.sort_by_key(|term| term.factors().map(|factor| position(factor.value)).max());
    let root = copier.value(base.root);
    terms.into_iter().fold(root, |pointer, term| add_term(copier, pointer, term))
}

fn stride(copier: &mut Copier, of: Loop, base: &Base) -> Value {
    let source = copier.source;
    let zero = copier.out.constant(source.body.ty(base.root).as_int(), 0);
    base.terms.iter().filter_map(|&term| plan::growth(source, of, term)).fold(zero, |total, growth| {
        let bytes = bytes(copier, growth);
        copier.out.binary(Op::Add, Mode::NONE, total, bytes)
    })
}
