//! Makes each call through a pointer a loop, in every round of which the lanes with one target call it.

use smallvec::SmallVec;
use warpsmith_ir::{Body, Builder, Intrinsic, Mode, Op, Type, Value};
use warpsmith_opt::{Copier, Rewrite, Source, rewrite};

pub fn call_one_target_at_a_time(source: Source) -> Option<Body> {
    source.has_any(|value| source.body[value].op == Op::CallIndirect).then(|| rewrite(source, &mut OneTarget))
}

struct OneTarget;

impl Rewrite for OneTarget {
    fn instruction(&mut self, copier: &mut Copier, value: Value) {
        let body = copier.source.body;
        match body[value].op {
            Op::CallIndirect => call_in_rounds(copier, value),
            // The call defined these.
            Op::Result if body[body[value].args[0]].op == Op::CallIndirect => {}
            _ => copier.copy_inst(value),
        }
    }
}

fn of_first_lane(out: &mut Builder, bits: Value) -> Value {
    let halves = [Op::Trunc, Op::HighHalf].map(|op| {
        let half = out.convert(op, Mode::NONE, bits, Type::I32);
        out.call_intrinsic(Intrinsic::AmdgcnReadfirstlane, &[half])[0]
    });
    out.emit(Op::Pack, Type::I64, Mode::NONE, &halves)
}

fn call_in_rounds(copier: &mut Copier, call: Value) {
    let (body, operands) = (copier.source.body, copier.operands(call));
    let types: SmallVec<[Type; 4]> = body.results(call).map(|result| body.ty(result)).collect();
    let out = &mut *copier.out;
    let [header, calling, latch, exit] = out.create_blocks();
    let variables: SmallVec<[_; 4]> = types.iter().map(|&ty| out.declare(ty)).collect();
    out.jump(header);
    out.switch_to(header);
    for (&variable, &ty) in variables.iter().zip(&types) {
        let none_yet = out.undef(ty);
        out.set(variable, none_yet);
    }
    let own = out.bitcast(operands[0], Type::I64);
    let chosen = of_first_lane(out, own);
    let is_chosen = out.compare(Mode::EQ, own, chosen);
    out.branch(is_chosen, calling, latch);
    out.seal_and_switch_to(calling);
    let callee = out.bitcast(chosen, Type::Ptr);
    let results = out.call_indirect(callee, &operands[1..], &types);
    variables.iter().zip(results).for_each(|(&variable, result)| out.set(variable, result));
    out.jump(latch);
    out.seal_and_switch_to(latch);
    out.branch(is_chosen, exit, header);
    out.seal(header);
    out.seal_and_switch_to(exit);
    for (result, variable) in body.results(call).zip(variables) {
        let copy = copier.out.get(variable);
        copier.define(result, copy);
    }
}
