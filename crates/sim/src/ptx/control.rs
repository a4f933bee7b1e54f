//! Decodes branches, calls, barriers and what moves the stack, and finds where divergent lanes meet again.

use warpsmith_isa_ptx::{DataType, Mnemonic, Modifier, SpecialRegister};

use super::Parsed;
use super::body::Operand;
use super::context::{Fault, STACK_BASE, STACK_BYTES};
use super::decode::Decoder;
use super::lexer::Constant;
use super::program::{
    Action, Barrier, Call, Callee, Instruction, LANES, Reduction, Register, Slot, effect, first_lane, lanes,
};
use crate::flow::post_dominators;

/// An instruction that is valid, but stops the launch if a thread comes to it.
pub fn not_simulated(spelling: &str) -> Action {
    let cause = format!("comes to '{spelling}', which is not simulated");
    effect(move |context| Err(Fault::new(first_lane(context.mask), cause.clone())))
}

pub fn is_clock(register: SpecialRegister) -> bool {
    use SpecialRegister::*;
    matches!(register, Clock | ClockHi | Clock64 | Globaltimer | GlobaltimerLo | GlobaltimerHi)
}

pub fn read_clock(result: Register, shift: u32) -> Action {
    effect(move |context| {
        context.rows[result] = [context.block.clock >> shift; LANES];
        Ok(())
    })
}

impl Decoder<'_, '_, '_, '_> {
    pub fn control(&mut self) -> Parsed<Action> {
        Ok(match (self.opcode.mnemonic, &self.operands[..]) {
            (Mnemonic::Bra, &[Operand::Label(target)]) => Action::Jump(target),
            (Mnemonic::Brx, &[_, Operand::Label(list)]) => match self.body.target_list(list).cloned() {
                Some(targets) => Action::Switch(self.source(0, DataType::U32)?, targets),
                None => return self.fail("this is not the label of a .branchtargets"),
            },
            (Mnemonic::Call, _) => Action::Call(self.call()?),
            (Mnemonic::Ret, _) if !self.body.is_kernel => Action::Return,
            (Mnemonic::Ret | Mnemonic::Exit, _) => Action::Exit,
            (Mnemonic::Nanosleep, _) => effect(|context| {
                context.warp.polls += 1;
                Ok(())
            }),
            _ => Action::Trap,
        })
    }

    /// The length of a lane's stack stands for its stack pointer, and is always a multiple of 8.
    pub fn stack(&mut self) -> Parsed<Action> {
        if self.opcode.mnemonic == Mnemonic::Stackrestore {
            let saved = self.source(0, self.ty())?;
            return Ok(effect(move |context| {
                lanes(context.mask).try_for_each(|lane| {
                    let (stack, top) = (&mut context.warp.stacks[lane], context.rows[saved][lane] as u32);
                    let top = top.wrapping_sub(STACK_BASE as u32) as usize;
                    if top > stack.length() || !top.is_multiple_of(8) {
                        return Err(Fault::new(lane, "restores a stack pointer that is not one of its own"));
                    }
                    stack.truncate(top);
                    Ok(())
                })
            }));
        }
        let result = self.result(0)?;
        let size = if self.operands.len() > 1 { self.source(1, self.ty())? } else { self.constant(0) };
        let size_bits = if self.ty() == DataType::U32 { u32::MAX.into() } else { u64::MAX };
        let align = (self.immediate(2).unwrap_or(8) as u64).clamp(1, STACK_BASE).next_power_of_two();
        Ok(effect(move |context| {
            lanes(context.mask).try_for_each(|lane| {
                let (stack, size) = (&mut context.warp.stacks[lane], context.rows[size][lane] & size_bits);
                let start = (stack.length() as u64).next_multiple_of(align);
                if start.saturating_add(size) > STACK_BYTES.into() {
                    return Err(Fault::new(lane, format!("overflows its stack by allocating {size} bytes")));
                }
                stack
                    .grow((start + size).next_multiple_of(8) as usize)
                    .map_err(|cause| Fault::without_room(lane, &cause))?;
                context.rows[result][lane] = STACK_BASE + start;
                Ok(())
            })
        }))
    }

    fn call(&mut self) -> Parsed<Call> {
        let operands = self.operands.clone();
        let (results, rest) = match &operands[..] {
            [Operand::List(results), rest @ ..] => (&results[..], rest),
            rest => (&[][..], rest),
        };
        let callee = match rest.first() {
            Some(&Operand::Function(index)) => Callee::Direct(index),
            Some(address) => Callee::Indirect(self.value(address, DataType::U64)?),
            None => return self.fail("a call needs a function"),
        };
        let arguments = if let Some(Operand::List(arguments)) = rest.get(1) { &arguments[..] } else { &[] };
        if results.iter().any(|result| !matches!(result, Operand::Register { .. } | Operand::Frame { .. })) {
            return self.fail("a call's result is a register or a .param variable");
        }
        let mut slot = |operand: &Operand| match *operand {
            Operand::Frame { offset, size } if offset <= u64::from(self.body.function.frame_bytes - size) => {
                Ok(Slot::Frame { offset: offset as u32, size })
            }
            Operand::Frame { .. } => self.fail("a call takes whole variables"),
            Operand::Register { row, .. } => Ok(Slot::Register(row)),
            Operand::Constant(Constant::Single(bits)) => Ok(Slot::Register(self.constant(bits.into()))),
            _ => self.value(operand, DataType::B64).map(Slot::Register),
        };
        let arguments = arguments.iter().map(&mut slot).collect::<Parsed<_>>()?;
        Ok(Call { callee, arguments, results: results.iter().map(slot).collect::<Parsed<_>>()? })
    }

    pub fn barrier(&mut self) -> Parsed<Action> {
        let finish = self.choose::<fn(u32, u32) -> u64>(&[
            (Modifier::Popc, |count, _| count.into()),
            (Modifier::And, |count, all| (count == all).into()),
            (Modifier::Or, |count, _| (count > 0).into()),
        ]);
        let (mut first, mut end, mut reduction) = (0, self.operands.len(), None);
        if let Some(finish) = finish {
            (first, end) = (1, end - 1);
            reduction =
                Some(Reduction { result: self.result(0)?, predicate: self.source(end, DataType::Pred)?, finish });
        }
        Ok(Action::Barrier(Barrier {
            number: self.source(first, DataType::U32)?,
            threads: (first + 1 < end).then(|| self.source(first + 1, DataType::U32)).transpose()?,
            is_aligned: self.opcode.mnemonic == Mnemonic::Bar || self.has(Modifier::Aligned),
            is_of_group: false,
            waits: !self.has(Modifier::Arrive),
            reduction,
        }))
    }
}

/// Sets each branch's `rejoin` to its immediate post-dominator.
///
/// Lanes that go straight to an exit or a trap are never waited for, so those ways do not count. Otherwise one early
/// `return` would keep the other lanes apart to the end of the kernel.
pub fn find_rejoins(code: &mut [Instruction]) {
    let ends_thread = |position: usize| {
        code[position].guard.is_none() && matches!(code[position].action, Action::Exit | Action::Trap)
    };
    let successors = |(position, instruction): (usize, &Instruction)| {
        let mut next = match &instruction.action {
            Action::Jump(target) => vec![*target],
            Action::Switch(_, targets) => targets.clone(),
            Action::Return if instruction.guard.is_some() => vec![code.len() - 1],
            Action::Return | Action::Exit | Action::Trap => Vec::new(),
            _ => return vec![position + 1],
        };
        next.extend(instruction.guard.map(|_| position + 1));
        if !next.iter().all(|&target| ends_thread(target)) {
            next.retain(|&target| !ends_thread(target));
        }
        next
    };
    let graph: Vec<Vec<usize>> = code.iter().enumerate().map(successors).collect();
    for (position, rejoin) in post_dominators(&graph).into_iter().enumerate() {
        let is_branch = matches!(code[position].action, Action::Jump(_) | Action::Switch(..) | Action::Return);
        code[position].rejoin = if is_branch { rejoin } else { Some(position + 1) };
    }
}
