//! Checks that a function is well formed. Tests run it after every pass; a release compile never does.

use crate::{Block, Body, Function, FunctionId, Intrinsic, Module, Op, Schedule, Shape, Type, TypeRule, Value};

/// The first fault in a defined function of `module`.
pub fn verify(module: &Module, function: &Function) -> Result<(), String> {
    let body = &function.body;
    let in_function = |fault: String| format!("in `{}`: {fault}", function.name);
    verify_edges(body).map_err(in_function)?;
    verify_numbering(body).map_err(in_function)?;
    let schedule = Schedule::new(body);
    let mut is_defined = vec![false; body.value_count()];
    for &block in &schedule.cfg.order {
        for &value in schedule.insts(block) {
            let at_value = |fault: String| in_function(format!("{value} ({}): {fault}", body[value].op.info().name));
            verify_types(module, function, value).map_err(at_value)?;
            verify_dominance(body, &schedule, &is_defined, block, value).map_err(at_value)?;
            is_defined[value.0 as usize] = true;
        }
    }
    Ok(())
}

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

fn verify_edges(body: &Body) -> Result<(), String> {
    ensure(body.blocks[Block::ENTRY].predecessors.is_empty(), || "an edge leads to the entry".into())?;
    for (block, data) in &body.blocks {
        let is_entered = block == Block::ENTRY || !data.predecessors.is_empty();
        ensure(!is_entered || data.terminator != Value::NONE, || format!("{block} has no terminator"))?;
        for &to in data.successors() {
            let listed = body.blocks.get(to).map(|to| to.predecessors.iter().filter(|&&from| from == block).count());
            ensure(listed == Some(1), || format!("{block} is not once among the predecessors of a successor"))?;
        }
        for &from in &data.predecessors {
            ensure(body.blocks[from].successors().contains(&block), || format!("{from} does not lead to {block}"))?;
        }
    }
    Ok(())
}

fn verify_numbering(body: &Body) -> Result<(), String> {
    for value in body.values() {
        for &operand in body.operands(value) {
            ensure((operand.0 as usize) < body.value_count(), || {
                format!("{value} has an operand that does not exist")
            })?;
            let is_exempt = [value, operand].iter().any(|&v| body[v].op == Op::Phi) || body[operand].op.info().is_leaf;
            ensure(operand < value || is_exempt, || format!("{value} comes before its operand {operand}"))?;
        }
    }
    Ok(())
}

fn verify_dominance(
    body: &Body,
    schedule: &Schedule,
    is_defined: &[bool],
    block: Block,
    value: Value,
) -> Result<(), String> {
    let operands = body.operands(value);
    let predecessors = &body.blocks[block].predecessors;
    let is_phi = body[value].op == Op::Phi;
    ensure(!is_phi || operands.len() == predecessors.len(), || "it has not one operand for each predecessor".into())?;
    for (index, &operand) in operands.iter().enumerate() {
        let used_in = if is_phi { predecessors[index] } else { block };
        if body[operand].op.info().is_leaf || !schedule.cfg.is_reachable(used_in) {
            continue;
        }
        let is_available = schedule.block_of(operand).is_some_and(|from| schedule.cfg.dominates(from, used_in));
        let is_in_order = is_phi || is_defined[operand.0 as usize];
        ensure(is_available && is_in_order, || format!("{operand} is not defined on every path to it"))?;
    }
    Ok(())
}

fn obeys(rule: TypeRule, ty: Type, result: Type, first: Type) -> bool {
    match rule {
        TypeRule::Any => true,
        TypeRule::AnyInt => ty.is_int(),
        TypeRule::AnyFloat => ty.is_float(),
        TypeRule::AnyPointer => ty.is_pointer(),
        TypeRule::IntOrPointer => ty.is_int() || ty.is_pointer(),
        TypeRule::LikeResult => ty == result,
        TypeRule::LikeFirst => ty == first,
        TypeRule::IntLikeResult => ty == result.as_int(),
        TypeRule::Exactly(exact) => ty == exact,
    }
}

fn verify_types(module: &Module, function: &Function, value: Value) -> Result<(), String> {
    let body = &function.body;
    let (inst, info) = (&body[value], body[value].op.info());
    let types: Vec<Type> = body.operands(value).iter().map(|&operand| body.ty(operand)).collect();
    let results: Vec<Type> = body.results(value).map(|result| body.ty(result)).collect();
    let (ty, first) = (inst.ty, types.first().copied().unwrap_or(Type::Void));
    let by_table = obeys(info.result, ty, ty, first)
        && types.len() >= info.operands.len()
        && info.operands.iter().zip(&types).all(|(&rule, &operand)| obeys(rule, operand, ty, first));
    let is_vector = |types: &[Type]| {
        let has_length = matches!(types.len(), 2 | 4) || (types.len() == 3 && types[0].bits() == 32);
        has_length && types.iter().all(|t| t.bits() == types[0].bits())
    };
    let by_operation = || match inst.op {
        Op::ZExt | Op::SExt => ty.bits() > first.bits(),
        Op::Trunc => ty.bits() < first.bits(),
        Op::Pack => ty.bits() == 2 * first.bits() && first != Type::I8,
        Op::HighHalf => 2 * ty.bits() == first.bits() && ty != Type::I8,
        Op::Bitcast => ty.bits() == first.bits(),
        Op::SpaceCast => (ty == Type::Ptr) != (first == Type::Ptr),
        Op::Phi => types.iter().all(|&operand| operand == ty),
        Op::Load => ty.bits() >= 8,
        Op::Store => types[1].bits() >= 8 && !matches!(first, Type::ParamPtr),
        Op::LoadVector => is_vector(&results),
        Op::StoreVector => is_vector(&types[1..]),
        Op::Return => types == function.signature.results,
        Op::Param => function.signature.params.get(inst.immediate() as usize).is_some_and(|p| p.ty.bits() == ty.bits()),
        Op::Call => module.functions.get(FunctionId(inst.immediate())).is_some_and(|callee| {
            results == callee.signature.results
                && callee.signature.params.iter().map(|p| p.ty).eq(types.iter().copied())
        }),
        Op::Asm => body
            .asms
            .get(inst.immediate() as usize)
            .is_some_and(|asm| (asm.inputs.len(), asm.outputs.len()) == (types.len(), results.len())),
        _ => body.intrinsic(value).map(Intrinsic::info).is_none_or(|info| {
            let carry = |types: &[Type], shapes: &[Shape]| {
                shapes.iter().flat_map(|shape| shape.carriers()).eq(types.iter().copied())
            };
            let narrowed = usize::from(first.is_pointer() && info.params.first().is_some_and(|it| it.keeps_space));
            info.op == inst.op && carry(&types[narrowed..], &info.params[narrowed..]) && carry(&results, info.results)
        }),
    };
    ensure(by_table && by_operation(), || format!("it cannot take {types:?} and give {results:?}"))?;
    let known_bits = info.modes.iter().fold(0, |bits, (_, field, _)| bits | field.0);
    ensure(inst.mode.0 & !known_bits == 0, || format!("it has no mode {:#x}", inst.mode.0))
}
