//! A wave's registers, and its way through a kernel.

use rustc_hash::FxHashMap;
use warpsmith_isa_amdil::{Controls, DestinationModifier, Instruction, Opcode, Operand, RegisterKind, SourceModifier};

use super::arithmetic;
use super::kernel::Kernel;
use crate::memory::no_memory;
use crate::terascale::arithmetic::{SIGN, flushed, saturated};
use crate::terascale::{self, Group, Masks, SmallMemory, Stop, TURNS};
use crate::wave::{
    Lanes, MOST_LANES, Shape, Step, UNWRITTEN, fault, first_lanes, in_lane, lanes_of, mask_where, write_lanes,
};

const MOST_CALLS: usize = 64;

pub struct Context<'a> {
    pub name: &'a str,
    pub kernel: &'a Kernel<'a>,
    pub shape: Shape,
    pub memory: &'a SmallMemory,
    /// Constant buffers 0 and 1.
    pub buffers: [Vec<u8>; 2],
}

/// One component of a register, or of an array's element.
type Cell = (RegisterKind, u16, u32, u32);

/// What a call puts aside.
struct Caller {
    next: usize,
    masks: Masks,
    returned: u64,
}

pub struct Wave<'a> {
    pub context: &'a Context<'a>,
    pub index: usize,
    lanes: usize,
    thread_ids: [Lanes; 3],
    block: [u32; 3],
    cells: FxHashMap<Cell, Lanes>,
    pub masks: Masks,
    /// The lanes that have left the function by `ret_dyn`.
    returned: u64,
    callers: Vec<Caller>,
    at: usize,
}

impl<'a> Wave<'a> {
    pub fn new(context: &'a Context<'a>, index: usize) -> Wave<'a> {
        Wave {
            context,
            index,
            lanes: context.shape.lanes_in(index),
            thread_ids: context.shape.thread_ids(index),
            block: [0; 3],
            cells: FxHashMap::default(),
            masks: Masks::default(),
            returned: 0,
            callers: Vec::new(),
            at: 0,
        }
    }

    /// The element that each lane's index leads to, which must have been declared.
    fn elements(&self, operand: &Operand) -> Step<Lanes> {
        let (kernel, immediate) = (self.context.kernel, operand.immediate.unwrap_or(0));
        let length = match operand.kind {
            RegisterKind::ImmediateBuffer => kernel.immediates.len() as u32 / 4,
            kind => kernel.lengths.get(&(kind, operand.number)).copied().unwrap_or(0),
        };
        let elements = operand.index.as_ref().map_or(Ok([0; MOST_LANES]), |index| self.read(index, 0))?;
        let elements = elements.map(|element| element.wrapping_add(immediate));
        if let Some(lane) = lanes_of(self.masks.active).find(|&lane| elements[lane] >= length) {
            return in_lane(lane, Err(format!("out-of-bounds access: element {} of {length}", elements[lane] as i32)));
        }
        Ok(elements)
    }

    fn each_lane(&self, value: impl Fn(usize) -> u32) -> Lanes {
        let mut lanes = UNWRITTEN;
        lanes_of(self.masks.active).for_each(|lane| lanes[lane] = value(lane));
        lanes
    }

    fn register(&self, operand: &Operand, component: u32) -> Step<Lanes> {
        use RegisterKind::*;
        let (kind, number, axis) = (operand.kind, operand.number, component as usize);
        let Context { kernel, shape, buffers, .. } = self.context;
        let cell = |element: u32| self.cells.get(&(kind, number, element, component)).unwrap_or(&UNWRITTEN);
        let absolute =
            |axis: usize, lane: usize| self.block[axis].wrapping_mul(shape.block[axis]) + self.thread_ids[axis][lane];
        let [x, y, z] = self.block;
        Ok(match kind {
            Temporary => *cell(0),
            Literal if let Some(literal) = kernel.literals.get(&number) => [literal[axis]; MOST_LANES],
            IndexedTemporary => self.elements(operand).map(|at| self.each_lane(|lane| cell(at[lane])[lane]))?,
            ImmediateBuffer => self
                .elements(operand)
                .map(|at| self.each_lane(|lane| kernel.immediates[4 * at[lane] as usize + axis]))?,
            ConstantBuffer if let Some(buffer) = buffers.get(usize::from(number)) => {
                let word =
                    |element: u32| buffer.as_chunks().0.get(4 * element as usize + axis).copied().unwrap_or_default();
                self.elements(operand).map(|at| self.each_lane(|lane| u32::from_le_bytes(word(at[lane]))))?
            }
            ThreadInGroup | AbsoluteThread | GroupId if axis == 3 => [0; MOST_LANES],
            ThreadInGroup => self.thread_ids[axis],
            AbsoluteThread => self.each_lane(|lane| absolute(axis, lane)),
            GroupId => [self.block[axis]; MOST_LANES],
            ThreadInGroupFlat => self.each_lane(|lane| (self.index * MOST_LANES + lane) as u32),
            GroupIdFlat => {
                [z.wrapping_mul(shape.grid[1]).wrapping_add(y).wrapping_mul(shape.grid[0]).wrapping_add(x); MOST_LANES]
            }
            AbsoluteThreadFlat => self.each_lane(|lane| {
                let step = |flat: u32, axis: usize| {
                    flat.wrapping_mul(shape.grid[axis])
                        .wrapping_mul(shape.block[axis])
                        .wrapping_add(absolute(axis, lane))
                };
                (0..3).rev().fold(0, step)
            }),
            _ => return fault("it reads a register that is not declared, or that a kernel does not have"),
        })
    }

    /// One component of a source, with its modifiers applied as to a float.
    pub fn read(&self, operand: &Operand, component: usize) -> Step<Lanes> {
        let modifier = operand.source_modifier();
        let rare = modifier.inverts
            | modifier.biases
            | modifier.doubles
            | modifier.takes_sign
            | modifier.divisor
            | modifier.clamps;
        if rare != 0 || operand.relative.is_some() || operand.dimension.is_some() {
            return fault("this form of source is not supported");
        }
        let lanes = match modifier.selectors()[component] {
            SourceModifier::ZERO => [0; MOST_LANES],
            SourceModifier::ONE => [1f32.to_bits(); MOST_LANES],
            selector => self.register(operand, selector % 4)?,
        };
        let (cleared, flipped) = (SIGN * modifier.is_absolute, SIGN * (modifier.negated >> component & 1));
        Ok(if cleared | flipped == 0 { lanes } else { lanes.map(|bits| bits & !cleared ^ flipped) })
    }

    /// Computes each component that a destination takes, and then writes them all.
    pub fn write(&mut self, to: &Operand, mut compute: impl FnMut(&Self, usize) -> Step<Lanes>) -> Step {
        let modifier = to.destination_modifier();
        let Some(&scale) = [1.0, 2.0, 4.0, 8.0, 0.5, 0.25, 0.125].get(modifier.scale as usize) else {
            return fault("this scale does not exist");
        };
        let finish = |bits: u32| match flushed(bits) * scale {
            value if modifier.clamps == 1 => saturated(value).to_bits(),
            value => value.to_bits(),
        };
        let mut results = [None; 4];
        for (component, action) in modifier.actions().into_iter().enumerate() {
            results[component] = match action {
                DestinationModifier::SKIP => None,
                DestinationModifier::WRITE if modifier.scale | modifier.clamps == 0 => Some(compute(self, component)?),
                DestinationModifier::WRITE => Some(compute(self, component)?.map(finish)),
                DestinationModifier::ZERO => Some([0; MOST_LANES]),
                _ => Some([1f32.to_bits(); MOST_LANES]),
            };
        }
        let elements = match to.kind {
            RegisterKind::Temporary => None,
            RegisterKind::IndexedTemporary => {
                let more = results.len() * MOST_LANES;
                let bytes = (self.cells.len() + more) * size_of::<Lanes>();
                self.cells.try_reserve(more).or_else(|_| fault(no_memory(bytes)))?;
                Some(self.elements(to)?)
            }
            _ => return fault("this kind of register cannot be written"),
        };
        for (component, result) in (0..).zip(&results).filter_map(|(component, it)| Some((component, it.as_ref()?))) {
            let mut write = |element: u32, mask: u64| {
                write_lanes(
                    self.cells.entry((to.kind, to.number, element, component)).or_insert(UNWRITTEN),
                    result,
                    mask,
                );
            };
            match &elements {
                None => write(0, self.masks.active),
                Some(elements) => lanes_of(self.masks.active).for_each(|lane| write(elements[lane], 1 << lane)),
            }
        }
        Ok(())
    }

    fn compute(&mut self, instruction: &Instruction) -> Step {
        let Some(destination) = &instruction.destination else { return fault("this instruction is not supported") };
        self.write(destination, |wave, component| {
            let mut sources = [[0; MOST_LANES]; 4];
            for (lanes, source) in sources.iter_mut().zip(&instruction.sources) {
                *lanes = wave.read(source, component)?;
                // On an integer, the modifier is the two's complement.
                if source.source_modifier().negated >> component & 1 == 1
                    && arithmetic::reads_integers(instruction.opcode)
                {
                    *lanes = lanes.map(|bits| (bits ^ SIGN).wrapping_neg());
                }
            }
            arithmetic::compute(instruction, &sources, wave.lanes)
                .map_or_else(|| fault("this instruction is not supported"), Ok)
        })
    }

    /// The active lanes that an instruction applies to.
    fn passing(&self, instruction: &Instruction) -> Step<u64> {
        let Some(source) = instruction.sources.first() else { return Ok(self.masks.active) };
        let lanes = self.read(source, 0)?;
        let wants_zero = instruction.opcode.mnemonic().ends_with("logicalz");
        Ok(mask_where(self.masks.active, |lane| (lanes[lane] == 0) == wants_zero))
    }

    /// Gives the next instruction, or `None` at the end of the kernel.
    fn step(&mut self, instruction: &Instruction, group: &mut Group) -> Step<Option<usize>> {
        use Opcode::*;
        let partners = &self.context.kernel.partners;
        let (partner, mut next) = (partners[self.at], self.at + 1);
        match instruction.opcode {
            IfLogicalz | IfLogicalnz | Else => {
                if instruction.opcode == Else {
                    self.masks.invert()?;
                } else {
                    self.masks.push();
                    self.masks.active = self.passing(instruction)?;
                }
                next = if self.masks.active & !self.returned == 0 { partner } else { next };
            }
            Endif => self.masks.pop()?,
            Whileloop => self.masks.start_loop(),
            Break | BreakLogicalz | BreakLogicalnz | Continue | ContinueLogicalz | ContinueLogicalnz => {
                let comes_back = matches!(instruction.opcode, Continue | ContinueLogicalz | ContinueLogicalnz);
                next = if self.masks.leave(self.passing(instruction)?, comes_back)? { partners[partner] } else { next };
            }
            Endloop => {
                self.masks.leave(self.returned, false)?;
                next = if self.masks.end_loop()? { partner + 1 } else { next };
            }
            Call if self.callers.len() == MOST_CALLS => return fault("calls nest too deeply"),
            Call => {
                let inner = Masks::new(self.masks.active);
                let masks = std::mem::replace(&mut self.masks, inner);
                self.callers.push(Caller { next, masks, returned: std::mem::take(&mut self.returned) });
                next = partner + 1;
            }
            RetDyn => self.returned |= self.masks.active,
            Ret | Endfunc | Endmain | End | Func => match self.callers.pop() {
                Some(caller) => (next, self.masks, self.returned) = (caller.next, caller.masks, caller.returned),
                None => return Ok(None),
            },
            Fence => {}
            opcode if matches!(opcode.holds(), Controls::Id | Controls::Resource) => self.access(instruction, group)?,
            _ => self.compute(instruction)?,
        }
        self.masks.active &= !self.returned;
        Ok(Some(next))
    }
}

impl terascale::Wave for Wave<'_> {
    fn start(&mut self, block: [u32; 3]) {
        (self.block, self.at) = (block, 0);
        (self.masks, self.returned) = (Masks::new(first_lanes(self.lanes)), 0);
        self.cells.clear();
    }

    fn run(&mut self, group: &mut Group) -> Step<Stop> {
        let mut turns = 0;
        while turns < TURNS {
            let instruction = self.context.kernel.code[self.at];
            group.spend()?;
            let Some(next) = self.step(instruction, group)? else { return Ok(Stop::Ended) };
            turns += u32::from(next <= self.at);
            self.at = next;
            if instruction.opcode == Opcode::Fence && instruction.control & Instruction::FENCE_THREADS != 0 {
                return Ok(Stop::AtBarrier);
            }
        }
        Ok(Stop::Yielded)
    }

    fn site(&self) -> String {
        let Context { name, kernel, .. } = self.context;
        format!("{name}: {}: instruction {}: {}", kernel.metadata.name, self.at, kernel.code[self.at].text())
    }
}
