//! Translates a function's blocks, phis and terminators.
//!
//! A block is translated only once an edge to it has been built, so what a constant condition rules out costs nothing,
//! and may use what the target lacks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;
use warpsmith_base::Span;
use warpsmith_ir::{Block, Builder, FunctionId, Intrinsic, Mode, Unroll, Value};

use super::convention::Convention;
use super::flow::{Flow, successors};
use super::linker::{Linker, Place};
use super::{Local, Parts, Translator, attributes, escapes, part_types};
use crate::types::TypeId;
use crate::unit::{Body, Instruction, NONE, Operand, Operation, Unit};
use crate::{Family, Result};

/// `positions` has a span for each instruction, or is empty if they keep their own.
pub fn translate<'a>(
    units: &[Unit<'a>],
    linker: &mut Linker<'a>,
    place: Place,
    id: FunctionId,
    body: &Body,
    positions: &[Span],
) -> Result<()> {
    let (unit, attributes) = (&units[place.unit], linker.attributes_of(units, place));
    let function = &mut linker.module.functions[id];
    // Bitcode keeps some attributes with the body.
    function.attributes = attributes;
    function.span = positions.iter().copied().find(|&position| position != Span::NONE).unwrap_or(function.span);
    let out = Builder::new(function);
    let convention = Convention::of_symbol(unit, place.symbol, &function.attributes)?;
    let mut translator = Translator::new(units, linker, place, out);
    translator.rules.flush_denormals |= attributes::flushes_denormals(unit, place.symbol);
    translator.local_types = &body.locals;
    translator.locals = vec![Local { start: NONE, block: 0 }; body.locals.len()];
    translator.pool.reserve(2 * body.locals.len());
    translator.flow = Flow::new(unit, body);
    if translator.flow.is_entered_late[0] {
        return translator.fail("a function's first block cannot be branched to");
    }
    let is_dynamic = |each: &Instruction| {
        matches!(each.operation, Operation::Allocate(_)) && unit[each.operands][0].constant().is_none()
    };
    translator.outliving_allocations = escapes::outliving_allocations(unit, body, &translator.flow);
    if translator.linker.options.target == Family::Nvptx
        && (!translator.outliving_allocations.is_empty() || body.instructions.iter().any(is_dynamic))
    {
        translator.stack_on_entry = Some(translator.out.call_intrinsic(Intrinsic::StackSave, &[])[0]);
    }
    translator.receive_parameters(&convention)?;
    let blocks = body.blocks.iter().map(|_| BlockState::default()).collect();
    let mut walk = Walk { translator, body, positions, convention, blocks, ready: BinaryHeap::new() };
    walk.run()?;
    let built = walk.translator.out.finish();
    linker.module.functions[id].body = built;
    Ok(())
}

#[derive(Default)]
struct BlockState {
    built: Option<Block>,
    /// For each of the built block's predecessors in turn, the parts of all its phis.
    incoming: Vec<Value>,
    edges: usize,
    /// Where in its phis' lists the last predecessor was found.
    last_found: usize,
    /// Those whose operands are not all known yet.
    open_phis: Vec<Value>,
}

struct Walk<'t, 'a> {
    translator: Translator<'t, 'a>,
    body: &'t Body,
    positions: &'t [Span],
    convention: Convention,
    blocks: Vec<BlockState>,
    /// The ranks of the blocks that are reached, but not translated yet.
    ready: BinaryHeap<Reverse<u32>>,
}

fn column(incoming: &[Value], index: usize, width: usize) -> Parts {
    incoming.iter().copied().skip(index).step_by(width).collect()
}

impl<'t> Walk<'t, '_> {
    fn run(&mut self) -> Result<()> {
        self.block(0)?;
        while let Some(Reverse(rank)) = self.ready.pop() {
            let block = self.translator.flow.order[rank as usize];
            let built = self.built(block);
            self.translator.out.switch_to(built);
            self.block(block)?;
        }
        self.mark_loops();
        for &block in &self.translator.flow.order {
            let state = &self.blocks[block as usize];
            for (index, &phi) in state.open_phis.iter().enumerate() {
                self.translator.out.close_phi(phi, &column(&state.incoming, index, state.open_phis.len()));
            }
            state.built.into_iter().for_each(|block| self.translator.out.seal(block));
        }
        Ok(())
    }

    fn built(&mut self, block: u32) -> Block {
        *self.blocks[block as usize].built.get_or_insert_with(|| self.translator.out.create_block())
    }

    fn phis(&self, block: u32) -> &'t [Instruction] {
        let all = &self.body.instructions[self.body.blocks[block as usize].range()];
        &all[..all.iter().take_while(|instruction| instruction.operation == Operation::Phi).count()]
    }

    fn move_to(&mut self, index: usize) {
        self.translator.span = self.body.instructions[index].span;
        match self.positions.get(index) {
            Some(&Span::NONE) => {}
            position => self.translator.out.span = position.copied().unwrap_or(self.translator.span),
        }
    }

    fn block(&mut self, block: u32) -> Result<()> {
        self.translator.block = block;
        let (range, phis) = (self.body.blocks[block as usize].range(), self.phis(block));
        if !phis.is_empty() {
            self.move_to(range.start);
            self.define_phis(block, phis)?;
        }
        for index in range.skip(phis.len()) {
            self.move_to(index);
            let (instruction, translator) = (&self.body.instructions[index], &mut self.translator);
            if instruction.operation.is_terminator() {
                return self.terminator(instruction);
            }
            let parts = translator.instruction(instruction)?;
            if instruction.result != NONE {
                translator.define(instruction.result, &parts);
            }
            translator.spend(0)?;
            if translator.out.current_block().is_none() {
                break;
            }
        }
        Ok(())
    }

    fn define_phis(&mut self, block: u32, phis: &[Instruction]) -> Result<()> {
        let (translator, state) = (&mut self.translator, &mut self.blocks[block as usize]);
        let Some(width) = state.incoming.len().checked_div(state.edges) else {
            return translator.fail("a function's first block cannot have a `phi`");
        };
        let mut index = 0;
        for phi in phis {
            let mut parts = Parts::new();
            for ty in part_types(translator.types, phi.ty, phi.span)? {
                parts.push(if translator.flow.is_entered_late[block as usize] {
                    *state.open_phis.push_mut(translator.out.open_phi(ty))
                } else {
                    translator.out.phi(&column(&state.incoming, index, width))
                });
                index += 1;
            }
            translator.define(phi.result, &parts);
        }
        Ok(())
    }

    /// The parts that the current block gives to the phis of another.
    fn outgoing(&mut self, to: u32) -> Result<Parts> {
        let phis = self.phis(to);
        let translator = &mut self.translator;
        let mut row = Parts::new();
        let from = Operand(translator.block);
        let last = &mut self.blocks[to as usize].last_found;
        for phi in phis {
            translator.span = phi.span;
            let pairs = translator.unit[phi.operands].as_chunks::<2>().0;
            // Phis tend to list their blocks alike, and in the order that they are reached or in reverse.
            let mut candidates = [*last, *last + 1, last.wrapping_sub(1)].into_iter().chain(0..pairs.len());
            let Some(found) = candidates.find(|&index| pairs.get(index).is_some_and(|pair| pair[0] == from)) else {
                return translator.fail("this `phi` lacks a value for one of its block's predecessors");
            };
            *last = found;
            row.extend(translator.fitted_operand(pairs[found][1])?);
            translator.spend(translator.types[phi.ty].parts as usize)?;
        }
        Ok(row)
    }

    fn terminator(&mut self, instruction: &Instruction) -> Result<()> {
        let unit = self.translator.unit;
        let operands = &unit[instruction.operands];
        let mut targets = successors(unit, instruction);
        targets.sort_unstable_by_key(|&block| self.translator.flow.dominators.position(block));
        targets.dedup();
        let mut rows = SmallVec::<[Parts; 2]>::new();
        for &to in &targets {
            self.built(to);
            rows.push(self.outgoing(to)?);
        }
        self.translator.span = instruction.span;
        match instruction.operation {
            Operation::Jump => {
                let to = self.built(operands[0].0);
                self.translator.out.jump(to);
            }
            Operation::Branch => {
                let (if_true, if_false) = (self.built(operands[1].0), self.built(operands[2].0));
                let condition = self.translator.operand(operands[0])?[0];
                self.translator.out.branch(condition, if_true, if_false);
            }
            Operation::Switch => self.switch(operands)?,
            Operation::Return => {
                let ty = operands.first().map_or(TypeId::VOID, |&value| self.translator.type_of(value));
                if ty != self.convention.result.ty {
                    let expected = unit.types.show(self.convention.result.ty);
                    return self.translator.fail(format!("this function must return `{expected}`"));
                }
                self.translator.leave(&self.convention, operands.first().copied())?;
            }
            _ => self.translator.out.unreachable(),
        }
        for (to, row) in targets.into_iter().zip(rows) {
            let built = self.built(to);
            let state = &mut self.blocks[to as usize];
            let edges = self.translator.out.blocks[built].predecessors.len();
            if state.edges == 0 && edges > 0 {
                self.ready.push(Reverse(self.translator.flow.dominators.position(to)));
            }
            self.translator.spend((edges - state.edges) * row.len())?;
            (state.edges..edges).for_each(|_| state.incoming.extend_from_slice(&row));
            state.edges = edges;
        }
        Ok(())
    }

    fn switch(&mut self, operands: &[Operand]) -> Result<()> {
        let value = self.translator.integer(operands[0])?;
        let default = self.built(operands[1].0);
        let mut cases = Vec::new();
        for &[constant, block] in operands[2..].as_chunks().0 {
            let (target, translator) = (self.built(block.0), &mut self.translator);
            let case = translator.integer(constant)?;
            match (&case.words[..], translator.out.constant_bits(case.words[0])) {
                ([_], Some(bits)) => cases.push((bits, target)),
                _ => {
                    let is_case = translator.compare(Mode::EQ, &value, &case);
                    let rest = translator.out.create_block();
                    translator.out.branch(is_case, target, rest);
                    translator.out.seal_and_switch_to(rest);
                }
            }
        }
        cases.sort_unstable();
        if cases.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return self.translator.fail("two cases of this `switch` are equal");
        }
        self.translator.out.switch(value.words[0], &cases, default);
        Ok(())
    }

    fn mark_loops(&mut self) {
        let (unit, flow) = (self.translator.unit, &self.translator.flow);
        for &(latch, node) in self.body.loops.iter().filter(|(latch, _)| flow.dominators.is_reachable(*latch)) {
            let terminator = &self.body.instructions[self.body.blocks[latch as usize].end as usize - 1];
            let header = successors(unit, terminator).into_iter().find(|&to| flow.dominators.dominates(to, latch));
            let request = unit.tuple(node).iter().find_map(|&property| unroll_request(unit, unit.tuple(property)));
            if let Some((header, request)) = header.and_then(|header| self.blocks[header as usize].built).zip(request) {
                self.translator.out.set_unroll(header, request);
            }
        }
    }
}

fn unroll_request(unit: &Unit, property: &[u32]) -> Option<Unroll> {
    match unit.string(*property.first()?)? {
        "llvm.loop.unroll.disable" => Some(Unroll::Times(1)),
        "llvm.loop.unroll.full" | "llvm.loop.unroll.enable" => Some(Unroll::Full),
        "llvm.loop.unroll.count" => Some(Unroll::Times((unit.number(*property.get(1)?)? as u32).max(1))),
        _ => None,
    }
}
