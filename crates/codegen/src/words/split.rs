//! Copies a body with each value as one word or two. The bits above an 8-bit or 16-bit value are undefined.

use smallvec::{SmallVec, smallvec};
use warpsmith_ir::{
    Block, Builder, GlobalId, Inst, Linkage, Mode, Op, Schedule, Slot, SpecialRegister, Table, Type, Value, Variable,
    Wide,
};
use warpsmith_opt::Source;

use super::data::tag;
use super::{Abilities, Arguments, Data, Words};
use crate::expand::Spare;

/// What the launch's shared memory is aligned to.
const DYNAMIC_ALIGNMENT: u64 = 16;

/// The instruction that has no word form.
pub type Outcome<T> = Result<T, Value>;
pub type WordList = SmallVec<[Value; 8]>;

pub struct Splitter<'a> {
    pub source: Source<'a>,
    pub out: Builder,
    pub abilities: Abilities,
    arguments: Option<Arguments<'a>>,
    data: &'a Data,
    /// `high` is `Value::NONE` for a value of one word.
    parts: Table<Value, Wide>,
    /// For each phi, one for each word.
    variables: Table<Value, SmallVec<[Variable; 2]>>,
    /// The memories that a generic pointer can lead to, beside global memory.
    pub generic_spaces: SmallVec<[Type; 4]>,
}

/// The type of the word, or of each word, that holds a type.
pub fn word_type(ty: Type) -> Type {
    if matches!(ty, Type::I1 | Type::F32) { ty } else { Type::I32 }
}

pub fn word_count(ty: Type) -> usize {
    ty.bits().div_ceil(32) as usize
}

pub fn one(word: Value) -> Wide {
    Wide { low: word, high: Value::NONE }
}

pub fn words_of(parts: Wide) -> impl Iterator<Item = Value> {
    [parts.low, parts.high].into_iter().filter(|&word| word != Value::NONE)
}

pub fn split(source: Source, data: &Data, abilities: Abilities, arguments: Option<Arguments>) -> Outcome<Words> {
    let (body, cfg) = (source.body, source.cfg());
    let mut splitter = Splitter {
        source,
        out: Builder::new(source.function),
        abilities,
        arguments,
        data,
        parts: Table::for_values(body, one(Value::NONE)),
        variables: Table::for_values(body, SmallVec::new()),
        generic_spaces: (!data.constants.bytes.is_empty()).then_some(Type::ConstantPtr).into_iter().collect(),
    };
    let (shared_bytes, private_bytes) = splitter.lay_out_memory();
    splitter.survey();
    // The copy's blocks have the numbers of the source's.
    for _ in 1..body.blocks.len() {
        splitter.out.create_block();
    }
    cfg.order.iter().try_for_each(|&block| splitter.block(block))?;
    let is_open = |&block: &Block| !cfg.is_reachable(block) || cfg.loop_headed_by(block).is_some();
    body.blocks.keys().filter(is_open).for_each(|block| splitter.out.seal(block));
    let body = splitter.out.finish();
    Ok(Words { schedule: Schedule::new(&body), body, shared_bytes, private_bytes })
}

impl Splitter<'_> {
    pub fn word(&mut self, bits: u32) -> Value {
        self.out.constant(Type::I32, bits.into())
    }

    /// Gives each slot and shared variable its address, and returns the bytes that each kind takes.
    fn lay_out_memory(&mut self) -> (u64, u64) {
        let Source { module, body, schedule, .. } = self.source;
        let (mut shared, mut private, mut dynamic) = (0u64, 0u64, Vec::new());
        for value in body.values().filter(|&value| schedule.use_count(value) > 0) {
            let (end, size, align) = match body[value] {
                inst @ Inst { op: Op::SlotAddress, .. } => {
                    let layout = body.slots[Slot(inst.immediate())];
                    (&mut private, layout.size.into(), layout.align)
                }
                inst @ Inst { op: Op::GlobalAddress, ty: Type::SharedPtr, .. } => {
                    let id = GlobalId(inst.immediate());
                    match module.globals.get(id) {
                        Some(global) if global.linkage == Linkage::External => {
                            dynamic.push((value, global.align));
                            continue;
                        }
                        Some(global) => (&mut shared, global.size, global.align),
                        None => (&mut shared, Spare::of(module, id).bytes(), Spare::ALIGN),
                    }
                }
                _ => continue,
            };
            let start = end.next_multiple_of(align.max(4).into());
            *end = start.saturating_add(size).min(u32::MAX.into()).next_multiple_of(4);
            self.parts[value] = one(self.word(start as u32));
        }
        if let Some(align) = dynamic.iter().map(|it| it.1).max() {
            shared = shared.next_multiple_of(DYNAMIC_ALIGNMENT.max(align.into()));
        }
        dynamic.iter().for_each(|&(value, _)| self.parts[value] = one(self.word(shared as u32)));
        (shared, private)
    }

    fn survey(&mut self) {
        let body = self.source.body;
        for &value in self.source.schedule.all_insts() {
            let inst = body[value];
            if inst.op == Op::Phi {
                let declare = |_| self.out.declare(word_type(inst.ty));
                self.variables[value] = (0..word_count(inst.ty)).map(declare).collect();
            } else if inst.op == Op::SpaceCast && body.ty(inst.args[0]).bits() == 32 {
                let space = body.ty(inst.args[0]);
                self.generic_spaces.retain(|other| *other != space);
                self.generic_spaces.push(space);
            }
        }
    }

    fn block(&mut self, block: Block) -> Outcome<()> {
        let (source, body) = (self.source, self.source.body);
        if block != Block::ENTRY {
            if source.cfg().loop_headed_by(block).is_none() {
                self.out.seal(block);
            }
            self.out.switch_to(block);
        }
        for &phi in source.phis(block) {
            let words: WordList = self.variables[phi].iter().map(|&it| self.out.get(it)).collect();
            self.define(phi, Wide { low: words[0], high: words.get(1).copied().unwrap_or(Value::NONE) });
        }
        for &value in source.inner_insts(block) {
            self.out.span = body.span(value);
            self.instruction(value)?;
        }
        self.terminator(block)
    }

    fn terminator(&mut self, block: Block) -> Outcome<()> {
        let (source, body) = (self.source, self.source.body);
        let (terminator, successors) = (body.blocks[block].terminator, body.blocks[block].successors());
        self.out.span = body.span(terminator);
        for &to in successors.iter().filter(|&&to| !source.phis(to).is_empty()) {
            let index = body.edge_index(block, to);
            for &phi in source.phis(to) {
                let words = words_of(self.parts(body.operands(phi)[index])?);
                words.zip(&self.variables[phi]).for_each(|(word, &variable)| self.out.set(variable, word));
            }
        }
        let mut operands = WordList::new();
        for &operand in body.operands(terminator) {
            operands.extend(words_of(self.parts(operand)?));
        }
        match *successors {
            [to] => self.out.jump(to),
            [if_true, if_false] => self.out.branch(operands[0], if_true, if_false),
            _ if body[terminator].op == Op::Return => {
                let widen =
                    |word| if self.out.ty(word) == Type::I1 { self.out.zero_extend(word, Type::I32) } else { word };
                let results: WordList = operands.into_iter().map(widen).collect();
                self.out.ret(&results);
            }
            _ => self.out.unreachable(),
        }
        Ok(())
    }

    /// An `i64` that is known to be small gets a high word that needs none of its own computing.
    pub fn define(&mut self, value: Value, mut parts: Wide) {
        let (ty, facts) = (self.source.body.ty(value), self.source.body.facts(value));
        if ty == Type::I64 && facts.min >= 0 && facts.max <= u32::MAX.into() {
            parts.high = self.word(0);
        } else if ty == Type::I64 && facts.fits_signed(Type::I32) {
            parts.high = self.out.binary_constant(Op::AShr, Mode::NONE, parts.low, 31);
        }
        self.parts[value] = parts;
    }

    pub fn parts(&mut self, value: Value) -> Outcome<Wide> {
        let (known, inst) = (self.parts[value], self.source.body[value]);
        let (ty, is_wide) = (word_type(inst.ty), inst.ty.bits() == 64);
        let pair = |low, high| Wide { low, high: if is_wide { high } else { Value::NONE } };
        Ok(match inst.op {
            _ if known.low != Value::NONE => known,
            Op::Const => pair(self.out.constant(ty, inst.bits()), self.word((inst.bits() >> 32) as u32)),
            Op::Undef => pair(self.out.undef(ty), self.out.undef(ty)),
            Op::GlobalAddress => {
                let (space, offset) = self.data.place(GlobalId(inst.immediate())).ok_or(value)?;
                let mut low = self.word(offset);
                if space == Type::GlobalPtr {
                    let base = self.read_argument(self.arguments.and_then(|it| it.variables).ok_or(value)?, Type::I32);
                    low = self.out.binary(Op::Add, Mode::NONE, base, low);
                }
                pair(low, self.word(tag(space)))
            }
            _ => return Err(value),
        })
    }

    /// A value of at most one word.
    fn read_argument(&mut self, offset: u32, ty: Type) -> Value {
        let address = self.word(offset);
        self.load_in(Type::ParamPtr, address, ty.bytes(), word_type(ty), Mode::READ_ONLY)[0]
    }

    fn parameter(&mut self, inst: Inst) -> Wide {
        let index = inst.immediate() as usize;
        let params = &self.source.function.signature.params;
        // A truth value comes as a byte.
        let ty = if inst.ty == Type::I1 { Type::I8 } else { inst.ty };
        let words: WordList = match self.arguments.map(|arguments| arguments.offsets[index]) {
            Some(offset) if params[index].bytes.is_some() => return one(self.word(offset)),
            Some(offset) if ty.is_pointer() => smallvec![self.read_argument(offset, Type::I32), self.word(0)],
            Some(offset) if ty.bits() == 64 => {
                smallvec![self.read_argument(offset, Type::I32), self.read_argument(offset + 4, Type::I32)]
            }
            Some(offset) => smallvec![self.read_argument(offset, ty)],
            None => {
                let first: usize = params[..index].iter().map(|param| word_count(param.ty)).sum();
                let param = Inst::new(Op::Param, word_type(ty), Mode::NONE, &[]);
                (first..first + word_count(ty))
                    .map(|word| self.out.add_inst(param.with_immediate(word as u32)))
                    .collect()
            }
        };
        let low = if inst.ty == Type::I1 { self.lowest_bit(words[0]) } else { words[0] };
        Wide { low, high: if ty.bits() == 64 { words[1] } else { Value::NONE } }
    }

    fn special(&mut self, value: Value, inst: Inst) -> Outcome<Wide> {
        let offset = self.arguments.and_then(|it| (it.special)(SpecialRegister::ALL[inst.immediate() as usize]));
        let low = match offset {
            Some(offset) => self.read_argument(offset, Type::I32),
            None if inst.ty == Type::I32 => return Ok(one(self.out.add_inst(inst))),
            None => return Err(value),
        };
        if inst.ty == Type::I64 {
            return Ok(Wide { low, high: self.word(0) });
        }
        self.out.assume(low, self.source.body.facts(value));
        Ok(one(low))
    }

    fn instruction(&mut self, value: Value) -> Outcome<()> {
        let inst = self.source.body[value];
        let parts = match inst.op {
            Op::Result => return Ok(()),
            Op::Load | Op::LoadVector => return self.load(value),
            Op::Store | Op::StoreVector => return self.store(value),
            Op::Atomic | Op::CompareSwap => one(self.atomic(value)?),
            Op::Param => self.parameter(inst),
            Op::Special => self.special(value, inst)?,
            op if op.info().is_pinned || op.info().is_pooled => return self.copy(value),
            _ => self.operation(value)?,
        };
        self.define(value, parts);
        Ok(())
    }

    /// Copies an instruction whose operands and results are words already.
    fn copy(&mut self, value: Value) -> Outcome<()> {
        let (body, inst) = (self.source.body, self.source.body[value]);
        let is_word = |value: Value| word_type(body.ty(value)) == body.ty(value);
        let is_foreign = matches!(inst.op, Op::Asm | Op::Call | Op::CallIndirect);
        if is_foreign || !body.operands(value).iter().copied().chain(body.results(value)).all(is_word) {
            return Err(value);
        }
        let operands: WordList =
            body.operands(value).iter().map(|&it| Ok(self.parts(it)?.low)).collect::<Outcome<_>>()?;
        let copy = self.out.add_copy(body, value, &operands);
        body.results(value).zip(self.out.results(copy)).for_each(|(result, word)| self.define(result, one(word)));
        Ok(())
    }
}
