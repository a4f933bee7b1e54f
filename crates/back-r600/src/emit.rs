//! Writes scheduled code as a program: real registers, bank swizzles, the stack, and the targets of branches.

use warpsmith_isa_r600::abi::{Config, Role};
use warpsmith_isa_r600::{
    Alu, Bundle, Control, ExportWord, Feature, Fetch, Lock, Opcode, Origin, Program, ScratchFetch, Source, Stack,
    StoreWord, Swizzle, TRANS, TextureFetch, Use, VertexFetch, ports,
};

use crate::allocate::Allocation;
use crate::code::{Code, Inst, Kind, Mark, Operand, Place, Reg};
use crate::schedule::{Entry, Item, LOCKED_DWORDS, Locks, Scheduled, Slots};

struct Emitter<'a> {
    code: &'a Code,
    channels: &'a [Option<u8>],
    allocation: &'a Allocation,
    config: &'a mut Config,
    /// Whether anything waits for stores, which must then be acknowledged.
    waits: bool,
    controls: Vec<Control>,
    stack: Stack,
    /// For each branch that is open, the instruction that jumps to its next arm.
    branches: Vec<usize>,
    /// For each loop that is open, its start and its breaks.
    loops: Vec<(usize, Vec<usize>)>,
}

/// Adds the size of the stack to `config`, and whether the code kills.
pub fn emit(code: &Code, scheduled: &Scheduled, allocation: &Allocation, config: &mut Config) -> Program {
    // The fetch shader is called through the stack.
    config.stack_entries = u32::from(config.role == Role::VertexShader);
    let is_waiting =
        |kind| matches!(kind, Kind::Flow(Opcode::WaitAck) | Kind::Store { opcode: Opcode::MemScratch, .. });
    let waits = scheduled.items.iter().any(|item| matches!(item, Item::Control(inst) if is_waiting(inst.kind)));
    let mut emitter = Emitter {
        code,
        channels: &scheduled.channels,
        allocation,
        config,
        waits,
        controls: Vec::with_capacity(scheduled.items.len() + 1),
        stack: Stack::default(),
        branches: Vec::new(),
        loops: Vec::new(),
    };
    for item in &scheduled.items {
        let control = match item {
            Item::Alu { bundles, locks } => emitter.alu_clause(bundles, locks),
            Item::Fetches(insts) => {
                let mut fetches = Vec::with_capacity(insts.len());
                insts.iter().for_each(|inst| fetches.extend(emitter.fetches(inst)));
                Control::Fetch { opcode: insts[0].fetch_clause(code.processor), fetches }
            }
            Item::Control(inst) => emitter.control(inst),
            Item::Mark(mark) => {
                emitter.mark(mark);
                continue;
            }
        };
        emitter.controls.push(control);
    }
    // Before Cayman, a bit of the last instruction ends the program.
    let mut controls = emitter.controls;
    if code.processor.has(Feature::Vliw4) {
        controls.push(Control::flow(Opcode::CfEnd));
    } else if !matches!(controls.last(), Some(Control::Store(..) | Control::Export(..))) {
        controls.push(Control::flow(Opcode::Nop));
    }
    Program { controls }
}

impl Emitter<'_> {
    fn gpr(&self, reg: Reg) -> u8 {
        self.allocation.gpr_of[reg.index()].expect("a register that is read has a GPR")
    }

    fn channel(&self, reg: Reg) -> u8 {
        self.channels[reg.index()].expect("a register that is mentioned has a channel")
    }

    /// The GPR that some operands are in.
    fn gpr_of_all(&self, operands: &[Operand]) -> u32 {
        operands.iter().find_map(Operand::reg).map_or(0, |reg| self.gpr(reg).into())
    }

    fn source(&self, operand: Operand, locks: &Locks, bundle: &mut Bundle) -> Source {
        let (origin, channel) = match operand.place {
            Place::Reg(reg) => (Origin::Gpr(self.gpr(reg)), self.channel(reg)),
            Place::Array { word, .. } => (Origin::Gpr(self.allocation.array_gpr + word), Code::ARRAY_CHANNEL),
            Place::Constant(bits) if let Some(origin) = Origin::inline(bits) => (origin, 0),
            Place::Constant(bits) => {
                let index = bundle.literals.iter().take_while(|&&literal| literal != bits).count();
                bundle.literals.extend((index == bundle.literals.len()).then_some(bits));
                (Origin::Literal, index as u8)
            }
            Place::Cached(dword) => {
                let lock = u8::from(locks[0] != Some(dword / LOCKED_DWORDS));
                (Origin::Cached { lock, index: (dword % LOCKED_DWORDS / 4) as u8 }, dword as u8 % 4)
            }
            Place::Previous(slot) if usize::from(slot) == TRANS => (Origin::PreviousScalar, 0),
            Place::Previous(slot) => (Origin::PreviousVector, slot),
            Place::LdsQueue => (Origin::LdsQueue, 0),
            Place::WaveId => (Origin::WaveId, 0),
            Place::EngineId => (Origin::EngineId, 0),
        };
        let is_relative = matches!(operand.place, Place::Array { is_indexed: true, .. });
        Source {
            origin,
            channel,
            is_relative,
            is_absolute: operand.modifiers.is_absolute,
            is_negated: operand.modifiers.is_negated,
        }
    }

    fn alu(&mut self, entry: &Entry, locks: &Locks, bundle: &mut Bundle) -> Alu {
        let mut alu = Alu { clamps: entry.clamps, ..Alu::new(entry.opcode, entry.channel.expect("it has a slot")) };
        for (source, &operand) in alu.sources.iter_mut().zip(entry.used_sources()) {
            *source = self.source(operand, locks, bundle);
        }
        let (gpr, is_relative) = match entry.result {
            Some(Place::Reg(reg)) => (self.allocation.gpr_of[reg.index()], false),
            Some(Place::Array { word, is_indexed }) => (Some(self.allocation.array_gpr + word), is_indexed),
            _ => (None, false),
        };
        let branches = entry.opcode.purpose() == Use::Predicates;
        self.config.kills |= entry.opcode.purpose() == Use::Kills;
        Alu {
            gpr: gpr.unwrap_or(0),
            writes: gpr.is_some(),
            is_relative,
            updates_mask: branches,
            updates_predicate: branches,
            ..alu
        }
    }

    fn alu_clause(&mut self, bundles: &[Slots], locks: &Locks) -> Control {
        let bundle = |slots: &Slots| {
            let mut bundle = Bundle::default();
            bundle.slots =
                slots.each_ref().map(|entry| entry.as_ref().map(|entry| self.alu(entry, locks, &mut bundle)));
            let swizzles = ports::find_swizzles(&bundle.reads()).expect("the scheduler found some");
            for (slot, swizzle) in bundle.slots.iter_mut().zip(swizzles) {
                if let Some(alu) = slot {
                    alu.bank_swizzle = swizzle;
                }
            }
            bundle
        };
        let lock =
            |held: Option<u32>| held.map_or(Lock::default(), |held| Lock { buffer: 0, line: 2 * held as u8, lines: 2 });
        Control::Alu { opcode: Opcode::Alu, locks: locks.map(lock), bundles: bundles.iter().map(bundle).collect() }
    }

    /// One fetch or, with gradients, three.
    fn fetches(&self, inst: &Inst) -> Vec<Fetch> {
        let Kind::Fetch { template, components } = inst.kind else { unreachable!("a clause has only fetches") };
        let mut selectors = [Swizzle::MASKED; 4];
        for (&reg, component) in inst.results.iter().zip(components) {
            selectors[usize::from(self.channel(reg))] = component;
        }
        let gpr = inst.results.first().map_or(0, |&reg| self.gpr(reg).into());
        let swizzle = Swizzle::new(selectors).0;
        let source_gpr = self.gpr_of_all(&inst.sources);
        let source_channel = inst.read_regs().next().map_or(0, |reg| self.channel(reg).into());
        let (opcode, word) = match template {
            Fetch::Vertex(word) => {
                return vec![Fetch::Vertex(VertexFetch { gpr, swizzle, source_gpr, source_channel, ..word })];
            }
            Fetch::Scratch(word) => {
                let size = word.is_indexed * (self.code.scratch_elements - 1);
                return vec![Fetch::Scratch(ScratchFetch { gpr, swizzle, source_gpr, source_channel, size, ..word })];
            }
            Fetch::Texture(opcode, word) => (opcode, word),
        };
        let reading = |sources: &[Operand]| {
            let constant = |source: Operand| if source == Operand::ZERO { Swizzle::ZERO } else { Swizzle::ONE };
            let selectors =
                [0, 1, 2, 3].map(|at| sources[at].reg().map_or(constant(sources[at]), |reg| self.channel(reg)));
            let source_gpr = self.gpr_of_all(sources);
            let source_swizzle = Swizzle::new(selectors).0;
            TextureFetch { source_gpr, source_swizzle, swizzle: Swizzle::new([Swizzle::MASKED; 4]).0, ..word }
        };
        let gradients = [Opcode::SetGradientsH, Opcode::SetGradientsV].into_iter().zip(inst.sources[4..].chunks(4));
        let sample = Fetch::Texture(opcode, TextureFetch { gpr, swizzle, ..reading(&inst.sources[..4]) });
        gradients.map(|(opcode, sources)| Fetch::Texture(opcode, reading(sources))).chain([sample]).collect()
    }

    fn control(&self, inst: &Inst) -> Control {
        match inst.kind {
            Kind::Export(opcode, word) => {
                Control::Export(opcode, ExportWord { gpr: self.gpr_of_all(&inst.sources), ..word })
            }
            Kind::Store { opcode, word, data } => {
                let (data, index) = inst.sources.split_at(data.into());
                let returns = word.rat_operation(self.code.processor.generation()).is_some_and(Opcode::is_returning);
                let mark = u32::from(self.waits || returns);
                let size =
                    if opcode == Opcode::MemScratch && !index.is_empty() { self.code.scratch_elements - 1 } else { 0 };
                let gpr = self.gpr_of_all(data);
                let index_gpr = self.gpr_of_all(index);
                let kind = word.kind | (mark * StoreWord::ACKNOWLEDGED);
                Control::Store(opcode, StoreWord { gpr, index_gpr, kind, mark, size, ..word })
            }
            Kind::Flow(opcode) => Control::flow(opcode),
            _ => unreachable!("the rest are in clauses"),
        }
    }

    /// Adds an instruction whose target is, for now, the next one, and gives its index.
    fn flow(&mut self, opcode: Opcode, pops: u8) -> usize {
        self.controls.push(Control::Flow { opcode, target: self.controls.len() as u32 + 1, pops });
        self.controls.len() - 1
    }

    fn aim(&mut self, from: usize, to: usize, popping: u8) {
        if let Control::Flow { target, pops, .. } = &mut self.controls[from] {
            (*target, *pops) = (to as u32, popping);
        }
    }

    /// Changes the opcode of the last instruction, if it starts a plain ALU clause.
    fn fold_into_clause(&mut self, with: Opcode) -> bool {
        let Some(Control::Alu { opcode: opcode @ Opcode::Alu, .. }) = self.controls.last_mut() else { return false };
        *opcode = with;
        true
    }

    fn mark(&mut self, mark: &Mark) {
        let processor = self.code.processor;
        match mark {
            Mark::If => {
                if self.stack.may_break_push_before(processor) || !self.fold_into_clause(Opcode::AluPushBefore) {
                    let clause = self.controls.pop();
                    self.flow(Opcode::Push, 0);
                    self.controls.extend(clause);
                }
                let jump = self.flow(Opcode::Jump, 0);
                self.branches.push(jump);
                self.stack.pushes += 1;
            }
            Mark::Else => {
                let jump = self.branches.pop().expect("the marks are nested");
                let other = self.flow(Opcode::Else, 0);
                self.aim(jump, other, 0);
                self.branches.push(other);
            }
            Mark::EndIf => {
                if !self.fold_into_clause(Opcode::AluPopAfter) {
                    self.flow(Opcode::Pop, 1);
                }
                let jump = self.branches.pop().expect("the marks are nested");
                self.aim(jump, self.controls.len(), 1);
                self.stack.pushes -= 1;
            }
            Mark::Loop(_) => {
                let start = self.flow(Opcode::LoopStartDx10, 0);
                self.loops.push((start, Vec::new()));
                self.stack.loops += 1;
            }
            Mark::Break => {
                let exit = self.flow(Opcode::LoopBreak, 0);
                self.loops.last_mut().expect("a break is in a loop").1.push(exit);
            }
            Mark::EndLoop => {
                let (start, breaks) = self.loops.pop().expect("the marks are nested");
                let end = self.flow(Opcode::LoopEnd, 0);
                self.aim(start, end + 1, 0);
                self.aim(end, start + 1, 0);
                breaks.into_iter().for_each(|exit| self.aim(exit, end, 0));
                self.stack.loops -= 1;
            }
        }
        self.config.stack_entries = self.config.stack_entries.max(self.stack.safe_entries(processor));
    }
}
