//! Turns the rules that selection chose into machine instructions on virtual registers.

mod assembly;
mod atomics;
mod calls;
mod control;
mod entry;
mod interface;
mod intrinsics;
mod memory;
mod operands;
mod order;
mod shader;
mod source;

use smallvec::{Array, SmallVec};
use warpsmith_codegen::select::{Choice, Offer, Operand as Matched, Selection};
use warpsmith_codegen::tables::{Input, Operation};
use warpsmith_ir::{Block, Body, Module, Op, Schedule, Stage, Table, Type, Value};
use warpsmith_isa_gcn::{Feature, Flags, Inst, Opcode, Operand, Processor};

use self::control::Condition;
use self::entry::Entry;
pub use self::interface::{Argument, ArgumentKind, Interface};
use self::source::{Source, Word};
use crate::budget;
use crate::code::{Bank, Code, Place, Unit};
use crate::generated::{self, Hook, OPERATIONS, TABLES};
use crate::plan::{Legal, Plan};
use crate::uniformity::{Class, Uniformity};

/// What the runtime's trap handler takes to mean that the kernel has failed, and that it should stop in a debugger.
const TRAP_FAILED: i32 = 2;
const TRAP_DEBUG: i32 = 3;

/// The instruction that the processor has no way to do.
pub struct Unsupported(pub Value);

pub fn lower(
    module: &Module,
    legal: &Legal,
    plan: &Plan,
    processor: Processor,
) -> Result<(Code, Interface), Unsupported> {
    let body = &*legal.body;
    let schedule = &legal.schedule;
    let uniformity = Uniformity::new(legal, processor);
    let features = processor.features().0;
    let offer = Offer { tables: &TABLES, features, enabled: features };
    let selection = Selection::new(body, schedule, offer, &uniformity.notes, generated::select).map_err(Unsupported)?;
    let mut lowering = Lowering {
        module,
        plan,
        body,
        schedule,
        uniformity: &uniformity,
        selection: &selection,
        processor,
        stage: legal.function.attributes.stage,
        is_one_wave: budget::threads(legal.function, processor) <= processor.wave_size(),
        code: Code::new(processor, legal),
        sources: Table::for_values(body, Source::NONE),
        kept: Vec::new(),
        masks: vec![Unit::NONE; uniformity.flow.stations.len()],
        recent: SmallVec::new(),
        buffers: SmallVec::new(),
        moved_bases: SmallVec::new(),
        block: Block::ENTRY,
        interface: Interface::default(),
        entry: Entry::default(),
        condition: Condition::None,
    };
    lowering.enter(legal)?;
    lowering.lower_stations()?;
    Ok((lowering.code, lowering.interface))
}

/// Adds to a short list, in place of its oldest item once it is full.
fn remember<A: Array>(list: &mut SmallVec<A>, item: A::Item) {
    if list.len() == list.inline_size() {
        list.remove(0);
    }
    list.push(item);
}

struct Lowering<'a> {
    module: &'a Module,
    plan: &'a Plan,
    body: &'a Body,
    schedule: &'a Schedule,
    uniformity: &'a Uniformity,
    selection: &'a Selection,
    processor: Processor,
    stage: Option<Stage>,
    /// Whether a block never has more threads than a wave.
    is_one_wave: bool,
    code: Code,
    /// Where each value is.
    sources: Table<Value, Source>,
    /// For values that escape their loop: what each lane last saw of them. It is empty until one does.
    kept: Vec<Source>,
    /// For each station, the mask of the lanes that wait for it.
    masks: Vec<Unit>,
    /// The latest moves of this block into a new register, which later instructions may share.
    recent: SmallVec<[(Word, Word); 8]>,
    /// Likewise, the descriptors of buffers that start at these addresses.
    buffers: SmallVec<[([Word; 2], Place); 4]>,
    /// And the sums of addresses and offsets that were too long for an instruction.
    moved_bases: SmallVec<[(Source, i64, Source); 4]>,
    block: Block,
    interface: Interface,
    entry: Entry,
    /// What the block's branch tests, once its rule has been applied.
    condition: Condition,
}

impl Lowering<'_> {
    fn lower_value(&mut self, place: Value) -> Result<(), Unsupported> {
        let Some(choice) = self.selection.choice(place) else { return Ok(()) };
        let matched = self.selection.operands(choice);
        let mut results: SmallVec<[Source; 4]> = SmallVec::new();
        for step in TABLES.steps(choice.rule) {
            let (mut inputs, mut count) = ([Source::NONE; 6], 0);
            for &input in step.inputs.iter().take_while(|&&input| input != Input::None) {
                inputs[count] = match input {
                    Input::Operand(index) => match matched[usize::from(index)] {
                        Matched::Value(value) => self.source(value),
                        Matched::Integer(integer) => Source::integer(integer),
                        _ => Source::NONE,
                    },
                    Input::Step(index) => results[usize::from(index)],
                    Input::Integer(integer) => Source::integer(integer),
                    Input::None => Source::NONE,
                };
                count += 1;
            }
            results.push(match OPERATIONS[usize::from(step.instruction)] {
                Operation::Machine(opcode) if count == 0 && self.body[place].op.is_intrinsic() => {
                    self.intrinsic(opcode, place).ok_or(Unsupported(place))?
                }
                Operation::Machine(opcode) if !opcode.exists_on(self.processor) => return Err(Unsupported(place)),
                Operation::Machine(opcode) => self.compute(opcode, &inputs[..count]),
                Operation::Pseudo(hook) => self.call_hook(hook, choice, &inputs[..count])?,
            });
        }
        if let Some(&result) = results.last().filter(|result| !result.is_none()) {
            self.define(choice.root, result);
        }
        Ok(())
    }

    fn call_hook(&mut self, hook: Hook, choice: Choice, inputs: &[Source]) -> Result<Source, Unsupported> {
        let (root, first) = (choice.root, inputs.first().copied().unwrap_or(Source::NONE));
        let address = || self.selection.operands(choice)[0];
        Ok(match hook {
            Hook::Reuse => self.unmodified(first),
            Hook::LowWord => self.unmodified(first).low(),
            Hook::HighWord => self.unmodified(first).high(),
            Hook::Pair => Source::pair(self.unmodified(first).words[0], self.unmodified(inputs[1]).words[0]),
            Hook::Negated => first.negated(),
            Hook::Magnitude => first.magnitude(),
            Hook::AsUnsigned => self.zero_extended(first),
            Hook::AsSigned => self.sign_extended(first),
            Hook::CarryOf => self.physical_mask(Operand::VCC),
            Hook::ActiveLanes => self.physical_mask(Operand::EXEC),
            Hook::Clamped => {
                self.last_inst().flags |= Flags::CLAMP;
                first
            }
            Hook::SignedBytesDot if self.processor.has(Feature::Gfx11) => {
                let sum = self.compute(Opcode::VDot4I32Iu8, inputs);
                self.last_inst().neg = 0b11;
                sum
            }
            Hook::SignedBytesDot => self.compute(Opcode::VDot4I32I8, inputs),
            Hook::MemoryLoad => self.load(root, address()),
            Hook::MemoryStore => self.store(root, address(), &inputs[1..]),
            Hook::MemoryAtomic => self.atomic(root, address(), &inputs[1..]).ok_or(Unsupported(root))?,
            Hook::InVcc => {
                let mask = self.in_bank(Bank::Scalar, first.resized(self.bits_of(Type::I1)).used_words());
                self.code.push(self.code.mask_move(), &[Place::Fixed(Operand::VCC)], &[mask]);
                Source::NONE
            }
            Hook::Rounded => {
                self.set_rounding(0);
                first
            }
            Hook::ReadTime => self.read_time(self.body.ty(root)),
            Hook::CallFunction => self.call(root).map(|()| Source::NONE)?,
            Hook::InlineAssembly => self.inline_assembly(root).map(|()| Source::NONE).ok_or(Unsupported(root))?,
            Hook::ReadTexture => self.read_texture(root).map(|()| Source::NONE).ok_or(Unsupported(root))?,
            Hook::SharedAperture => self.entry.shared_aperture,
            Hook::PrivateAperture => self.entry.private_aperture,
            Hook::Arguments => self.entry.arguments,
            Hook::LaunchValue => self.launch_value(root),
            _ => {
                self.call_effect(hook, root, first);
                Source::NONE
            }
        })
    }

    fn call_effect(&mut self, hook: Hook, root: Value, first: Source) {
        match hook {
            Hook::BranchOnScc => self.condition = Condition::Scc,
            Hook::BranchOnMask => self.condition = Condition::Mask(first),
            Hook::MemoryFence => self.fence(self.body[root].mode),
            Hook::Barrier => self.barrier(),
            Hook::Rounding => {
                if let Word::Constant(direction) = first.words[0] {
                    self.set_rounding(direction);
                }
            }
            Hook::Drain => self.drain(),
            Hook::ReturnResults if self.stage.is_some() => self.export_outputs(root),
            Hook::ReturnResults => self.return_results(root),
            Hook::Trap => {
                self.code.push(Opcode::STrap, &[], &[]).inst.offset = TRAP_FAILED;
                if self.processor.has(Feature::IgnoredTrap) {
                    self.abort_queue();
                }
            }
            Hook::Breakpoint => self.code.push(Opcode::STrap, &[], &[]).inst.offset = TRAP_DEBUG,
            // A sleep may be of any length up to twice what was asked.
            Hook::Sleep => self.code.push(Opcode::SSleep, &[], &[]).inst.offset = 1,
            _ => {}
        }
    }

    /// For floats of every size.
    fn set_rounding(&mut self, direction: u32) {
        /// The four low bits of the register MODE.
        const ROUNDING_FIELDS: i32 = 3 << 11 | 1;
        let fields = direction | direction << 2;
        if Opcode::SRoundMode.exists_on(self.processor) {
            self.code.push(Opcode::SRoundMode, &[], &[]).inst.offset = fields as i32;
        } else {
            self.code.push(Opcode::SSetregImm32B32, &[], &[Place::Literal(fields)]).inst.offset = ROUNDING_FIELDS;
            // The register cannot be set again for two cycles.
            self.code.push(Opcode::SNop, &[], &[]).inst.offset = 1;
        }
    }

    fn last_inst(&mut self) -> &mut Inst {
        &mut self.code.instructions.last_mut().expect("a step comes before").inst
    }

    /// What follows cannot use the registers that earlier moves have filled.
    fn forget_shared_moves(&mut self) {
        self.recent.clear();
        self.buffers.clear();
        self.moved_bases.clear();
    }

    fn mask_words(&self) -> usize {
        self.processor.mask_dwords().into()
    }

    fn bits_of(&self, ty: Type) -> u8 {
        (if ty == Type::I1 { self.processor.wave_size() } else { ty.bits() }) as u8
    }

    fn physical_mask(&self, first: Operand) -> Source {
        Source::pair(Word::Fixed(first), Word::Fixed(first.plus(1))).resized(self.bits_of(Type::I1))
    }

    fn source(&mut self, value: Value) -> Source {
        self.source_in(value, self.block)
    }

    /// Where a user in `block` finds a value.
    #[inline]
    fn source_in(&self, value: Value, block: Block) -> Source {
        let inst = &self.body[value];
        match inst.op {
            Op::Const => Source::constant(inst.bits(), inst.ty).resized(self.bits_of(inst.ty)),
            Op::Undef => Source::integer(0).resized(self.bits_of(inst.ty)),
            _ if self.has_escaped(value, block) => self.kept[value.0 as usize],
            _ => self.sources[value],
        }
    }

    /// Whether the lanes in `block` may have got a value in different iterations of a loop.
    #[inline]
    fn has_escaped(&self, value: Value, block: Block) -> bool {
        let escapes_from = |definer| self.uniformity.flow.escapes(&self.schedule.cfg, definer, block);
        self.uniformity.note(value).escapes() && self.schedule.block_of(value).is_some_and(escapes_from)
    }

    fn define(&mut self, value: Value, source: Source) {
        let (ty, note) = (self.body.ty(value), self.uniformity.note(value));
        let mut source = source.resized(self.bits_of(ty));
        if note.class() == Class::Scalar {
            source = self.unmodified(source);
            source = self.each_word(source, Lowering::scalar_word);
        }
        self.sources[value] = source;
        if note.escapes() {
            self.keep(value, source);
        }
    }

    /// Gives a value a place that later iterations leave alone for the lanes that have left the loop.
    fn keep(&mut self, value: Value, source: Source) {
        self.kept.resize(self.body.value_count(), Source::NONE);
        self.kept[value.0 as usize] = if self.body.ty(value) == Type::I1 {
            let mask = self.code.create(Bank::Scalar, self.mask_words());
            let cfg = &self.schedule.cfg;
            let outermost = cfg.loops_around(self.block).last().expect("it escapes a loop");
            self.code.register_mut(mask).floor = self.first_block_of(cfg.loops[outermost].header);
            self.merge_mask(mask, source);
            Source::register(Bank::Scalar, mask, source.bits)
        } else {
            self.each_word(source, |this, word| match word {
                Word::Constant(_) => word,
                _ => this.vector_word(word),
            })
        };
    }
}
