//! Strength reduction of addresses. Each access gets a base that it shares with its neighbours, and a constant.
//!
//! In a loop, a base that moves by the same number of bytes each iteration becomes a pointer that is stepped.
//! Elsewhere an access uses the base of one that has already run, or else its own offset less the constants outside it.
//! An offset is never regrouped in 32 bits: the new partial sums could overflow where the source's do not.

mod sum;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpsmith_ir::{Block, Facts, Loop, Op, Value};

use self::sum::{Base, Depth, Term, Widening};
use crate::copier::{Copier, Rewrite, Source};
use crate::loops::Induction;
use crate::table::Table;

/// The most pointers that one loop steps. Each takes registers for the whole loop.
const MOST_STEPPED: usize = 12;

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
    /// For each access with a computed address: the number of its base, and its constant.
    accesses: Table<Value, Option<(u32, i64)>>,
    anchors: Vec<Option<Anchor>>,
    stepped: Table<Loop, Vec<(u32, Base)>>,
}

impl Addresses {
    pub fn new(source: Source) -> Addresses {
        let (body, cfg) = (source.body, source.cfg());
        let (mut accesses, mut stepped) = (Table::for_values(body, None), Table::new(cfg.loops.len(), Vec::new()));
        let mut numbers = FxHashMap::default();
        for &access in source.schedule.all_insts().iter().filter(|&&value| is_access(body[value].op)) {
            let address = body[access].args[0];
            if body[address].op != Op::PtrAdd {
                continue;
            }
            let ((base, constant), next) = (sum::read(body, address, Depth::Whole), numbers.len() as u32);
            let number = *numbers.entry(base).or_insert_with_key(|base| {
                let around = source.schedule.block_of(address).and_then(|block| cfg.innermost_loop(block));
                if let Some(of) = around.filter(|&of| stepped[of].len() < MOST_STEPPED && can_step(source, of, base)) {
                    stepped[of].push((next, base.clone()));
                }
                next
            });
            accesses[access] = Some((number, constant));
        }
        Addresses { accesses, anchors: vec![None; numbers.len()], stepped }
    }

    /// The copy of an access's address, if that is computed.
    #[inline]
    pub fn address_of(&mut self, copier: &mut Copier, access: Value) -> Option<Value> {
        let ((number, constant), source) = (self.accesses[access]?, copier.source);
        let (known, block) = (&mut self.anchors[number as usize], source.body.origin(access));
        let anchor = known.filter(|anchor| source.cfg().dominates(anchor.block, block)).unwrap_or_else(|| {
            let (own, outer_constant) = sum::read(source.body, source.body[access].args[0], Depth::Outer);
            let root = copier.value(own.root);
            let pointer = own.terms.iter().fold(root, |pointer, &term| add_term(copier, pointer, term));
            // The access is about to run, so its offset has not overflowed.
            *known.insert(Anchor { pointer, constant: constant.wrapping_sub(outer_constant), block })
        });
        Some(copier.out.ptr_offset(anchor.pointer, constant.wrapping_sub(anchor.constant)))
    }

    /// Copies a loop, with a phi for each pointer that it steps.
    pub fn copy_loop<R: Rewrite>(copier: &mut Copier, pass: &mut R, addresses: fn(&mut R) -> &mut Addresses, of: Loop) {
        let (source, header) = (copier.source, copier.source.cfg().loops[of].header);
        let Some(mut initial) = copier.enter(header) else { return };
        let (stepped, own_phis) = (std::mem::take(&mut addresses(pass).stepped[of]), initial.len());
        copier.bind_phis(header, &initial);
        let strides: SmallVec<[Value; 4]> = stepped.iter().map(|(_, base)| stride(copier, of, base)).collect();
        initial.extend(stepped.iter().map(|(_, base)| start(copier, base)));

        let open = copier.open_copy_of_loop(of, initial.clone(), source.unroll_hint(of));
        let pointers = &open.phis[own_phis..];
        for (index, (&pointer, (number, _))) in pointers.iter().zip(&stepped).enumerate() {
            let low_zeros = [initial[own_phis + index], strides[index]].map(|v| copier.out.facts(v).low_zeros);
            let aligned = Facts { low_zeros: low_zeros[0].min(low_zeros[1]), ..copier.out.facts(pointer) };
            copier.out.assume(pointer, aligned);
            addresses(pass).anchors[*number as usize] = Some(Anchor { pointer, constant: 0, block: header });
        }
        copier.copy_iteration(pass, of, &open.phis, None);
        let mut back_edges = copier.take_pending(header);
        for edge in &mut back_edges {
            edge.arguments.extend(pointers.iter().zip(&strides).map(|(&p, &stride)| copier.out.ptr_add(p, stride)));
        }
        copier.close_loop(open, back_edges);
        // After the loop a stepped pointer would keep its last value alive beside its next.
        for (number, _) in &stepped {
            addresses(pass).anchors[*number as usize] = None;
        }
    }
}

fn is_access(op: Op) -> bool {
    matches!(op, Op::Load | Op::Store | Op::Atomic | Op::CompareSwap)
}

fn add_term(copier: &mut Copier, pointer: Value, term: Term) -> Value {
    let copy = copier.value(term.value);
    let bytes = term.bytes(copier.out, copy);
    copier.out.ptr_add(pointer, bytes)
}

/// The variable of a loop that a term is, if widening it each iteration is the same as adding its widened step.
fn as_induction(source: Source, of: Loop, term: Term) -> Option<Induction> {
    let body = source.body;
    let is_header_phi = body[term.value].op == Op::Phi && body.origin(term.value) == source.cfg().loops[of].header;
    let variable = source.induction(of, Some(term.value).filter(|_| is_header_phi)?)?;
    let is_natural = body.facts(variable.phi).is_non_negative() && body.facts(variable.step).is_non_negative();
    let stays_in_range = term.widening == Widening::Signed && is_natural;
    (stays_in_range || term.widening.commutes_with(body[variable.next].mode)).then_some(variable)
}

fn can_step(source: Source, of: Loop, base: &Base) -> bool {
    let mut varying = base.terms.iter().filter(|term| source.schedule.varies_in(term.value, of)).peekable();
    !source.schedule.varies_in(base.root, of)
        && varying.peek().is_some()
        && varying.all(|&term| as_induction(source, of, term).is_some())
}

/// A base in the first iteration. Terms of outer loops come first, so that their sum can be hoisted.
fn start(copier: &mut Copier, base: &Base) -> Value {
    let (source, mut terms) = (copier.source, base.terms.clone());
    terms.sort_by_key(|term| source.schedule.block_of(term.value).map(|block| source.cfg().position(block)));
    let root = copier.value(base.root);
    terms.into_iter().fold(root, |pointer, term| add_term(copier, pointer, term))
}

fn stride(copier: &mut Copier, of: Loop, base: &Base) -> Value {
    let source = copier.source;
    let mut total = copier.out.constant(source.body.ty(base.root).as_int(), 0);
    for &term in &base.terms {
        if let Some(variable) = as_induction(source, of, term) {
            let step = copier.value(variable.step);
            let bytes = term.bytes(copier.out, step);
            total = copier.out.binary(Op::Add, warpsmith_ir::Mode::NONE, total, bytes);
        }
    }
    total
}
