//! A wave's state, and its way through the control-flow program.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use warpsmith_isa_r600::abi::EXPORT_PARAMETER;
use warpsmith_isa_r600::{Bundle, Control, ExportWord, Fetch, GPRS, Lock, Opcode, Processor, Stack, Swizzle};

use super::Module;
use super::object::Function;
use crate::graphics::{Registers, Resources};
use crate::terascale::{self, Group, Masks, SmallMemory, Stop, TURNS};
use crate::wave::{Lanes, MOST_LANES, Shape, Step, UNWRITTEN, fault, first_lanes, write_lanes};

/// What all the waves of a launch share.
pub struct Context<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub processor: Processor,
    /// Constant buffer 0.
    pub constants: Vec<u8>,
    pub code: Vec<u8>,
    pub memory: Option<&'a SmallMemory>,
    pub resources: Option<&'a Resources>,
    gprs: usize,
}

impl<'a> Context<'a> {
    /// `memory` comes with the address of the section `.data` in it.
    pub fn new(
        module: &'a Module,
        function: &'a Function,
        constants: Vec<u8>,
        memory: Option<(&'a SmallMemory, u32)>,
        resources: Option<&'a Resources>,
    ) -> Context<'a> {
        let code = module.object.text.relocated(memory.map_or(0, |it| it.1));
        // LLVM does not count the GPRs of arrays.
        let gprs = if function.launching.is_some() { function.config.gprs.max(1) + 1 } else { GPRS + 4 } as usize;
        let (processor, memory) = (module.processor(), memory.map(|it| it.0));
        Context { module, function, processor, constants, code, memory, resources, gprs }
    }
}

pub struct Wave<'a> {
    pub context: &'a Context<'a>,
    pub index: usize,
    /// How many lanes have a thread.
    pub lanes: usize,
    thread_ids: [Lanes; 3],
    /// Four for each GPR.
    pub registers: Vec<Lanes>,
    pub masks: Masks,
    /// The control-flow instruction, and the next part of its clause once that has started.
    at: usize,
    part: Option<usize>,
    /// What each slot computed in the last bundle.
    pub previous: [Lanes; 5],
    pub index_register: Lanes,
    pub predicate: u64,
    /// The lanes that stay active after this clause.
    pub next_active: u64,
    pub lds_queue: VecDeque<Lanes>,
    pub killed: u64,
    /// Four for each element, as far as they have been written.
    pub scratch: Vec<Lanes>,
    pub returned: Lanes,
    /// The elements of scratch that have been written since the last wait.
    pub awaited_scratch: BTreeSet<usize>,
    /// Whether an atomic's return may be unfinished.
    pub awaits_return: bool,
    /// Along x and along y.
    pub gradients: [[Lanes; 4]; 2],
    /// Positions and colours come before parameters.
    exports: BTreeMap<(bool, u32), [Lanes; 4]>,
}

impl<'a> Wave<'a> {
    fn new(context: &'a Context, index: usize, lanes: usize, thread_ids: [Lanes; 3]) -> Wave<'a> {
        Wave {
            context,
            index,
            lanes,
            thread_ids,
            registers: vec![UNWRITTEN; 4 * context.gprs],
            masks: Masks::new(first_lanes(lanes)),
            at: 0,
            part: None,
            previous: [UNWRITTEN; 5],
            index_register: UNWRITTEN,
            predicate: 0,
            next_active: 0,
            lds_queue: VecDeque::new(),
            killed: 0,
            scratch: Vec::new(),
            returned: UNWRITTEN,
            awaited_scratch: BTreeSet::new(),
            awaits_return: false,
            gradients: [[UNWRITTEN; 4]; 2],
            exports: BTreeMap::new(),
        }
    }

    pub fn for_kernel(context: &'a Context, shape: Shape, index: usize) -> Wave<'a> {
        Wave::new(context, index, shape.lanes_in(index), shape.thread_ids(index))
    }

    pub fn for_shader(context: &'a Context, inputs: &[Registers]) -> Wave<'a> {
        let mut wave = Wave::new(context, 0, inputs.len(), [UNWRITTEN; 3]);
        wave.registers.fill([0; MOST_LANES]);
        for (lane, inputs) in inputs.iter().enumerate() {
            let channels = wave.registers.iter_mut().zip(inputs.as_flattened());
            channels.for_each(|(register, input)| register[lane] = input.to_bits());
        }
        wave
    }

    pub fn outputs(&self) -> Vec<Registers> {
        let of_lane = |lane: usize| {
            let exports = self.exports.values().filter(|_| self.killed >> lane & 1 == 0);
            exports.map(|channels| channels.each_ref().map(|it| f32::from_bits(it[lane]))).collect()
        };
        (0..self.lanes).map(of_lane).collect()
    }

    /// The channels of a GPR, or constants, as a swizzle picks them.
    pub fn swizzled(&self, gpr: u32, swizzle: Swizzle) -> [Lanes; 4] {
        let channels = std::array::from_fn(|channel| self.registers[4 * gpr as usize + channel]);
        swizzle.selectors().map(|selector| select(&channels, selector, 1f32.to_bits()).unwrap_or([0; MOST_LANES]))
    }

    fn export(&mut self, word: &ExportWord) {
        for step in 0..=word.burst {
            let channels = self.swizzled(word.gpr + step, Swizzle(word.swizzle));
            let export = self.exports.entry((word.kind == EXPORT_PARAMETER, word.base + step));
            let pairs = export.or_insert([[0; MOST_LANES]; 4]).iter_mut().zip(&channels);
            pairs.for_each(|(to, from)| write_lanes(to, from, self.masks.active));
        }
    }

    fn stack(&self) -> Stack {
        let (loops, pushes) = self.masks.depth();
        Stack { loops, pushes }
    }

    fn check_stack(&self) -> Step {
        let needed = self.stack().least_entries(self.context.processor);
        let given = self.context.function.config.stack_entries;
        if needed > given {
            return fault(format!("the stack overflows: it needs {needed} entries, and the function asks for {given}"));
        }
        Ok(())
    }

    fn push(&mut self) -> Step {
        self.masks.push();
        self.check_stack()
    }

    fn pop(&mut self, count: u8) -> Step {
        (0..count).try_for_each(|_| self.masks.pop())
    }

    /// Gives whether it goes to its target.
    fn flow(&mut self, opcode: Opcode, pops: u8) -> Step<bool> {
        match opcode {
            Opcode::Push => self.push()?,
            Opcode::Pop => self.pop(pops)?,
            Opcode::Jump | Opcode::Else => {
                if opcode == Opcode::Else {
                    self.masks.invert()?;
                }
                if self.masks.active == 0 {
                    return self.pop(pops).map(|()| true);
                }
            }
            Opcode::LoopStartDx10 if self.masks.active == 0 => return Ok(true),
            Opcode::LoopStartDx10 => {
                self.masks.start_loop();
                self.check_stack()?;
            }
            Opcode::LoopBreak | Opcode::LoopContinue => {
                return self.masks.leave(self.masks.active, opcode == Opcode::LoopContinue);
            }
            Opcode::LoopEnd => return self.masks.end_loop(),
            Opcode::WaitAck => (self.awaited_scratch, self.awaits_return) = (BTreeSet::new(), false),
            Opcode::Halt => return fault("the kernel trapped"),
            _ => {}
        }
        Ok(false)
    }

    /// Gives whether it came to a barrier, after which it goes on with the next bundle.
    fn alu_clause(&mut self, opcode: Opcode, locks: &[Lock; 2], bundles: &[Bundle], group: &mut Group) -> Step<bool> {
        if self.part.is_none() {
            group.spend()?;
            if opcode == Opcode::AluPushBefore {
                if self.stack().breaks_push_before(self.context.processor) {
                    return fault("ALU_PUSH_BEFORE corrupts the stack at this depth on this processor");
                }
                self.push()?;
            }
            (self.predicate, self.next_active) = (self.masks.active, self.masks.active);
        }
        for (part, bundle) in bundles.iter().enumerate().skip(self.part.unwrap_or(0)) {
            self.part = Some(part);
            group.spend()?;
            if self.run_bundle(bundle, locks, group)? {
                self.part = Some(part + 1);
                return Ok(true);
            }
        }
        (self.part, self.masks.active) = (None, self.next_active);
        self.pop(u8::from(opcode == Opcode::AluPopAfter) + 2 * u8::from(opcode == Opcode::AluPop2After))?;
        Ok(false)
    }

    fn fetch_clause(&mut self, fetches: &[Fetch], group: &mut Group) -> Step {
        for (part, fetch) in fetches.iter().enumerate() {
            self.part = Some(part);
            group.spend()?;
            let (texel, one) = match fetch {
                Fetch::Vertex(word) => (self.fetch_vertex(word)?, 1),
                Fetch::Scratch(word) => (self.fetch_scratch(word)?, 1),
                Fetch::Texture(opcode, word) => (self.fetch_texture(*opcode, word)?, 1f32.to_bits()),
            };
            let (gpr, swizzle) = fetch.destination();
            for (channel, selector) in swizzle.selectors().into_iter().enumerate() {
                if let Some(value) = select(&texel, selector, one) {
                    write_lanes(&mut self.registers[4 * gpr as usize + channel], &value, self.masks.active);
                }
            }
        }
        self.part = None;
        Ok(())
    }
}

fn select(components: &[Lanes; 4], selector: u8, one: u32) -> Option<Lanes> {
    match selector {
        Swizzle::ZERO => Some([0; MOST_LANES]),
        Swizzle::ONE => Some([one; MOST_LANES]),
        _ => components.get(usize::from(selector)).copied(),
    }
}

impl terascale::Wave for Wave<'_> {
    fn start(&mut self, block: [u32; 3]) {
        *self = Wave::new(self.context, self.index, self.lanes, self.thread_ids);
        self.registers[..3].copy_from_slice(&self.thread_ids);
        self.registers[4..7].copy_from_slice(&block.map(|id| [id; MOST_LANES]));
    }

    fn run(&mut self, group: &mut Group) -> Step<Stop> {
        let mut turns = 0;
        while let Some(control) = self.context.function.program.controls.get(self.at) {
            if !matches!(control, Control::Alu { .. }) {
                group.spend()?;
            }
            let mut next = self.at + 1;
            match control {
                &Control::Flow { opcode, target, pops } if self.flow(opcode, pops)? => next = target as usize,
                Control::Alu { opcode, locks, bundles } if self.alu_clause(*opcode, locks, bundles, group)? => {
                    return Ok(Stop::AtBarrier);
                }
                Control::Flow { .. } | Control::Alu { .. } => {}
                Control::Fetch { fetches, .. } => self.fetch_clause(fetches, group)?,
                Control::Export(_, word) => self.export(word),
                Control::Store(Opcode::MemScratch, word) => self.store_scratch(word)?,
                Control::Store(_, word) => self.store_global(word)?,
            }
            turns += u32::from(next <= self.at);
            self.at = next;
            if turns == TURNS {
                return Ok(Stop::Yielded);
            }
        }
        Ok(Stop::Ended)
    }

    fn site(&self) -> String {
        self.context.module.describe(self.context.function, self.at, self.part)
    }
}
