//! For processors with no flat addresses: makes each generic access a choice among accesses to one space.

use smallvec::SmallVec;
use warpsmith_ir::{Body, Inst, Mode, Module, Op, Type, Value};
use warpsmith_opt::{Copier, Rewrite, Source, rewrite};

/// The spaces, other than global memory, that a generic pointer of a module can point into.
pub fn spaces_in_use(module: &Module) -> Vec<Type> {
    let is_in_use = |&space: &Type| {
        module.functions.values().any(|function| {
            let body = &function.body;
            let makes = |value| body[value].op == Op::SpaceCast && body.ty(body[value].args[0]) == space;
            let is_open = !function.attributes.is_kernel && function.linkage.is_exported();
            is_open || body.values().any(makes)
        })
    };
    [Type::SharedPtr, Type::LocalPtr].into_iter().filter(is_in_use).collect()
}

fn is_generic_access(body: &Body, value: Value) -> bool {
    body[value].op.is_access() && body.ty(body.operands(value)[0]) == Type::Ptr
}

pub fn choose_spaces(source: Source, spaces: &[Type]) -> Option<Body> {
    source.has_any(|value| is_generic_access(source.body, value)).then(|| rewrite(source, &mut Choose { spaces }))
}

struct Choose<'a> {
    spaces: &'a [Type],
}

impl Rewrite for Choose<'_> {
    fn instruction(&mut self, copier: &mut Copier, value: Value) {
        let body = copier.source.body;
        match body[value].op {
            _ if is_generic_access(body, value) => self.access(copier, value),
            // The access defined these.
            Op::Result if is_generic_access(body, body[value].args[0]) => {}
            _ => copier.copy_inst(value),
        }
    }
}

impl Choose<'_> {
    fn access(&self, copier: &mut Copier, access: Value) {
        let (body, mut operands) = (copier.source.body, copier.operands(access));
        let op = body[access].op;
        let pointer = operands[0];
        let join = copier.out.create_block();
        let variables: SmallVec<[_; 4]> =
            body.results(access).map(|result| copier.out.declare(body.ty(result))).collect();
        let can_be_in = |space: &&Type| **space != Type::LocalPtr || !matches!(op, Op::Atomic | Op::CompareSwap);
        for &space in self.spaces.iter().filter(can_be_in).chain(&[Type::GlobalPtr]) {
            let otherwise = (space != Type::GlobalPtr).then(|| {
                let test = Inst::new(Op::IsSpace, Type::I1, Mode::NONE, &[pointer]).with_immediate(space as u32);
                let is_here = copier.out.add_inst(test);
                let [here, otherwise] = copier.out.create_blocks();
                copier.out.branch(is_here, here, otherwise);
                copier.out.seal_and_switch_to(here);
                otherwise
            });
            operands[0] = copier.out.space_cast(pointer, space);
            let copy = copier.out.add_copy(copier.source.body, access, &operands);
            for (&variable, result) in variables.iter().zip(copier.out.results(copy)) {
                copier.out.set(variable, result);
            }
            copier.out.jump(join);
            copier.out.seal_and_switch_to(otherwise.unwrap_or(join));
        }
        for (result, variable) in body.results(access).zip(variables) {
            let copy = copier.out.get(variable);
            copier.define(result, copy);
        }
    }
}
