//! Follows the structured steps: branches, loops, their flags, and the copies that phis leave.

use warpsmith_codegen::structure::{Flag, Step, structure};
use warpsmith_codegen::{Copies, Move};
use warpsmith_ir::{Block, Mode, Op, Stage, Type, Value};
use warpsmith_isa_r600::Opcode;

use super::{Lowering, Outcome, Unfinished};
use crate::code::{Effects, Inst, Kind, Mark, Operand, Reg, Run};

/// Two bundles' worth.
const MOST_EARLY_MOVES: usize = 8;

impl Lowering<'_> {
    pub(super) fn lower_body(&mut self) -> Outcome {
        let (body, schedule, selection, coalescing) = (self.body, self.schedule, self.selection, self.coalescing);
        for &phi in schedule.all_insts().iter().filter(|&&value| body[value].op == Op::Phi) {
            if self.places[coalescing.leader(phi)].is_none() {
                self.places[coalescing.leader(phi)] = Some(self.variable().into());
            }
        }
        if self.function.attributes.stage == Some(Stage::Vertex) {
            self.flow(Opcode::CallFs);
            self.end_run(None);
        }
        let copies = |from, to| Copies::on_edge(body, schedule, selection, coalescing, from, to);
        for step in structure(body, &schedule.cfg, &|from, to| !copies(from, to).0.is_empty()) {
            match step {
                Step::Block(block) => schedule.insts(block).iter().try_for_each(|&value| self.lower_value(value))?,
                Step::Edge(from, to) => self.make_copies(copies(from, to)),
                Step::If(true) => self.start_if(self.test.0, self.test.1),
                Step::If(false) => self.start_if(self.test.0.inverted(Op::ICmp), self.test.1),
                Step::IfFlag(flag) => {
                    let flag = self.flag(flag);
                    self.start_if(Mode::NE, [flag.into(), Operand::ZERO]);
                }
                Step::IfFlagIs(flag, number) => {
                    let flag = self.flag(flag);
                    self.start_if(Mode::EQ, [flag.into(), Operand::constant(number)]);
                }
                Step::SetFlag(flag, number) => {
                    let flag = self.flag(flag);
                    self.copy(flag, Operand::constant(number));
                }
                Step::Else => self.end_arm(Mark::Else),
                Step::EndIf => {
                    self.end_arm(Mark::EndIf);
                    self.drop_arm_of_moves();
                }
                Step::Loop(header) => self.start_loop(header),
                Step::Break => self.end_run(Some(Mark::Break)),
                Step::EndLoop => self.end_arm(Mark::EndLoop),
            }
        }
        self.export_outputs();
        self.end_run(None);
        Ok(())
    }

    pub(super) fn end_run(&mut self, then: Option<Mark>) {
        self.code.runs.push(Run { insts: std::mem::take(&mut self.insts), then });
        self.first_of_run = Reg(self.code.regs.len() as u32);
        self.word_indices.clear();
    }

    fn flag(&mut self, name: Flag) -> Reg {
        let flag = self.flags.get(&name).copied().unwrap_or_else(|| self.variable());
        self.flags.insert(name, flag);
        flag
    }

    fn make_copies(&mut self, copies: Copies) {
        let mut saved = Operand::ZERO;
        copies.in_order(self.body, |step| {
            let (to, from) = match step {
                Move::Copy { to, from } => (to, self.operand(from)),
                Move::Restore { to } => (to, saved),
                Move::Save { from } => {
                    saved = self.compute(Opcode::Mov, &[self.operand(from)]);
                    return;
                }
            };
            self.copy(self.operand(to).reg().expect("a phi has a register"), from);
        });
    }

    fn start_if(&mut self, condition: Mode, [a, b]: [Operand; 2]) {
        let is_less = condition.has(Mode::LESS) && condition != Mode::NE;
        let (condition, sources) = if is_less { (condition.swapped(), [b, a]) } else { (condition, [a, b]) };
        let opcode = match condition {
            Mode::EQ => Opcode::PredSeteInt,
            Mode::NE => Opcode::PredSetneInt,
            Mode::SGT => Opcode::PredSetgtInt,
            Mode::SGE => Opcode::PredSetgeInt,
            Mode::UGT => Opcode::PredSetgtUint,
            _ => Opcode::PredSetgeUint,
        };
        self.insts.push(Inst::alu(opcode, &[], &sources));
        self.end_run(Some(Mark::If));
        self.unfinished_outside.push(self.unfinished);
    }

    /// An arm may have been jumped over, with its waits.
    fn end_arm(&mut self, mark: Mark) {
        let outside = self.unfinished_outside.pop().expect("the steps are nested");
        let either = Unfinished {
            global: self.unfinished.global || outside.global,
            scratch: self.unfinished.scratch || outside.scratch,
        };
        self.unfinished = either;
        self.unfinished_outside.extend(matches!(mark, Mark::Else).then_some(either));
        self.end_run(Some(mark));
    }

    /// Where an `else` only sets variables that the other arm sets anew, all lanes do that before the branch.
    fn drop_arm_of_moves(&mut self) {
        let [.., before, first, second] = &mut self.code.runs[..] else { return };
        let (Some(Mark::If), Some(Mark::Else)) = (&before.then, &first.then) else { return };
        let predicate = before.insts.last().expect("it sets the predicate");
        let is_set_anew = |reg: Reg| {
            let is_read = |inst: &Inst| inst.read_regs().any(|read| read == reg);
            let mention = first.insts.iter().find(|inst| is_read(inst) || inst.results.contains(&reg));
            !is_read(predicate) && mention.is_some_and(|inst| !is_read(inst))
        };
        let can_go_first =
            |inst: &Inst| matches!(inst.kind, Kind::Alu { opcode: Opcode::Mov, .. }) && is_set_anew(inst.results[0]);
        if second.insts.len() <= MOST_EARLY_MOVES && second.insts.iter().all(can_go_first) {
            let last = before.insts.len() - 1;
            before.insts.splice(last..last, second.insts.drain(..));
            first.then = Some(Mark::EndIf);
            self.code.runs.pop();
        }
    }

    fn start_loop(&mut self, header: Block) {
        let (body, schedule) = (self.body, self.schedule);
        let insts = schedule.loop_insts(schedule.cfg.loop_headed_by(header).expect("it is a header"));
        let stores_to = |space: Type| {
            let is_write =
                |value: Value| matches!(body[value].op, Op::Store | Op::StoreVector | Op::Atomic | Op::CompareSwap);
            insts.iter().any(|&value| is_write(value) && body.ty(body.operands(value)[0]) == space)
        };
        self.unfinished.global |= stores_to(Type::GlobalPtr);
        self.unfinished.scratch |= self.code.scratch_elements > 0 && stores_to(Type::LocalPtr);
        self.unfinished_outside.push(self.unfinished);
        let carried = schedule.phis(body, header).iter().filter_map(|&phi| self.operand(phi).reg()).collect();
        self.end_run(Some(Mark::Loop(carried)));
    }

    fn flow(&mut self, opcode: Opcode) {
        self.insts.push(Inst::new(Kind::Flow(opcode), &[], &[], Effects::NONE));
    }

    /// The branch jumps past it when no lane is there.
    pub(super) fn trap(&mut self) {
        self.start_if(Mode::EQ, [Operand::ZERO; 2]);
        self.flow(Opcode::Halt);
        self.end_arm(Mark::EndIf);
    }

    pub(super) fn barrier(&mut self) {
        self.finish_global_stores();
        let effects = Effects::writing(Effects::GLOBAL | Effects::LDS);
        self.insts.push(Inst { effects, ..Inst::alu(Opcode::GroupBarrier, &[], &[]) });
    }
}
