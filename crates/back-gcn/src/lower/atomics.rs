//! Atomics, fences and barriers: which caches each scope must pass, write back and invalidate.

use warpsmith_codegen::select::Operand as Matched;
use warpsmith_ir::{Field, Inst, Mode, Op, Type, Value};
use warpsmith_isa_gcn::Opcode::{self, *};
use warpsmith_isa_gcn::{Access, Element, Feature, Generation, Trait, Unit, cache};

use super::Lowering;
use super::source::{Source, Word};
use crate::code::{Bank, Place, Role};
use crate::scratch::Direction;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Block,
    Device,
    System,
}

fn scope_of(mode: Mode) -> Scope {
    match mode.get(Field::SCOPE) {
        _ if mode.has(Mode::VOLATILE) => Scope::System,
        Mode::BLOCK_SCOPE => Scope::Block,
        Mode::SYSTEM_SCOPE => Scope::System,
        _ => Scope::Device,
    }
}

/// What an atomic does, and to what, as the instruction set's description says it.
fn meaning(atomic: &Inst) -> Option<(Access, Element)> {
    let (unsigned, signed) = match atomic.ty.bits() {
        32 => (Element::U32, Element::I32),
        64 => (Element::U64, Element::I64),
        _ => return None,
    };
    Some(match atomic.mode.get(Field::COMBINER) {
        _ if atomic.op == Op::CompareSwap => (Access::CompareSwap, unsigned),
        Mode::COMBINE_EXCHANGE => (Access::Swap, unsigned),
        Mode::COMBINE_ADD if atomic.ty == Type::F32 => (Access::Add, Element::F32),
        _ if atomic.ty.is_float() => return None,
        Mode::COMBINE_ADD => (Access::Add, unsigned),
        Mode::COMBINE_SMIN => (Access::Min, signed),
        Mode::COMBINE_SMAX => (Access::Max, signed),
        Mode::COMBINE_UMIN => (Access::Min, unsigned),
        Mode::COMBINE_UMAX => (Access::Max, unsigned),
        Mode::COMBINE_AND => (Access::And, unsigned),
        Mode::COMBINE_OR => (Access::Or, unsigned),
        Mode::COMBINE_XOR => (Access::Xor, unsigned),
        Mode::COMBINE_INCREMENT => (Access::Inc, unsigned),
        Mode::COMBINE_DECREMENT => (Access::Dec, unsigned),
        _ => return None,
    })
}

impl Lowering<'_> {
    /// `values` are the one to combine or, for a compare-and-swap, the new one and the expected one.
    pub(super) fn atomic(&mut self, atomic: Value, matched: Matched, values: &[Source]) -> Option<Source> {
        let (inst, address) = (self.body[atomic], self.address(atomic, matched));
        let words = inst.ty.bytes() as usize / 4;
        let ((access, element), is_used) = (meaning(&inst)?, self.schedule.use_count(atomic) > 0);
        let is_writable = matches!(address.space, Type::GlobalPtr | Type::Ptr | Type::SharedPtr);
        let unit = is_writable.then(|| self.unit_for(address.space))?;
        let opcode = self.processor.atomic(unit, access, element, is_used)?;
        let mut all: Vec<Word> =
            values.iter().flat_map(|&value| self.unmodified(value).words.into_iter().take(words)).collect();
        let (is_lds, mut data) = (unit == Unit::Lds, [Place::NONE; 2]);
        if opcode.info().has(Trait::ExpectsFirst) {
            all.rotate_left(words);
        }
        for (place, run) in data.iter_mut().zip(all.chunks(if is_lds { words } else { all.len() })) {
            *place = self.in_bank(Bank::Vector, run);
        }
        let returns = if is_lds { opcode.info().dst[0].dwords > 0 } else { is_used };
        let first = returns.then(|| match unit == Unit::Buffer {
            // A buffer's atomic gives its result in place of its data.
            true => {
                let copy = self.fresh_copy(&all);
                data[0] = Place::Virtual(copy, all.len() as u8);
                copy
            }
            false => self.code.create(Bank::Vector, words),
        });
        self.release(inst.mode);
        self.access(opcode, address, first.map_or(Place::NONE, |first| Place::Virtual(first, words as u8)), data);
        self.last_inst().cache = match (self.processor.generation(), scope_of(inst.mode.without(Mode::VOLATILE))) {
            _ if is_lds => 0,
            (Generation::Cdna3, Scope::System) => cache::SC1,
            (Generation::Rdna4, scope) => self.scope_bits(scope),
            _ => 0,
        };
        self.acquire(inst.mode);
        Some(first.map_or(Source::NONE, |first| Source::register(Bank::Vector, first, 32 * words as u8)))
    }

    /// A scope, for the processors whose instructions name one.
    fn scope_bits(&self, scope: Scope) -> u8 {
        let names = if self.processor.has(Feature::CacheScopes) {
            [cache::SCOPE_SE, cache::SCOPE_DEV, cache::SCOPE_SYS]
        } else {
            [cache::SC0, cache::SC1, cache::SC0 | cache::SC1]
        };
        names[scope as usize]
    }

    /// The cache policy of a volatile or atomic load or store.
    pub(super) fn coherent_policy(&self, direction: Direction, mode: Mode) -> u8 {
        match (self.processor.generation(), direction) {
            (Generation::Cdna3 | Generation::Rdna4, _) => self.scope_bits(scope_of(mode)),
            (Generation::Rdna2, Direction::Load) => cache::GLC | cache::DLC,
            (Generation::Rdna3, Direction::Load) if mode.has(Mode::VOLATILE) => cache::GLC | cache::DLC,
            (Generation::Rdna3, Direction::Store) if mode.has(Mode::VOLATILE) => cache::DLC,
            (_, Direction::Load) => cache::GLC,
            (_, Direction::Store) => 0,
        }
    }

    pub(super) fn drain(&mut self) {
        self.code.push(SNop, &[], &[]).role = Role::Drain;
    }

    fn control_cache(&mut self, opcode: Opcode, policy: u8, role: Role) {
        let instruction = self.code.push(opcode, &[], &[]);
        (instruction.inst.cache, instruction.role) = (policy, role);
    }

    pub(super) fn release(&mut self, mode: Mode) {
        if matches!(mode.get(Field::ORDERING), Mode::RELEASE | Mode::ACQUIRE_RELEASE | Mode::SEQUENTIAL) {
            self.publish(scope_of(mode));
        }
    }

    pub(super) fn acquire(&mut self, mode: Mode) {
        if matches!(mode.get(Field::ORDERING), Mode::ACQUIRE | Mode::ACQUIRE_RELEASE | Mode::SEQUENTIAL) {
            self.drain();
            self.invalidate(scope_of(mode));
        }
    }

    pub(super) fn fence(&mut self, mode: Mode) {
        self.publish(scope_of(mode));
        self.invalidate(scope_of(mode));
    }

    /// Makes the accesses so far visible in a scope.
    fn publish(&mut self, scope: Scope) {
        let write_back = match (self.processor.generation(), scope) {
            (Generation::Cdna2, Scope::System) => Some((BufferWbl2, 0)),
            (Generation::Cdna3, Scope::Device | Scope::System) => Some((BufferWbl2, self.scope_bits(scope))),
            (Generation::Rdna4, Scope::System) => Some((GlobalWb, self.scope_bits(scope))),
            _ => None,
        };
        if let Some((opcode, policy)) = write_back {
            self.drain();
            self.control_cache(opcode, policy, Role::Plain);
        }
        self.drain();
    }

    /// Drops what the caches below a scope hold.
    fn invalidate(&mut self, scope: Scope) {
        let role = if scope == Scope::Block { Role::BetweenUnits } else { Role::Plain };
        let policy = self.scope_bits(scope);
        let steps: &[(Opcode, u8)] = match (self.processor.generation(), scope) {
            (Generation::Rdna4, _) => &[(GlobalInv, policy)],
            (Generation::Rdna2 | Generation::Rdna3, Scope::Block) => &[(BufferGl0Inv, 0)],
            (Generation::Rdna2 | Generation::Rdna3, _) => &[(BufferGl1Inv, 0), (BufferGl0Inv, 0)],
            (_, Scope::Block) => &[],
            (Generation::Gcn1, _) => &[(BufferWbinvl1, 0)],
            (Generation::Cdna3, _) => &[(BufferInv, policy)],
            (_, Scope::System) => &[(BufferInvl2, 0), (BufferWbinvl1Vol, 0)],
            (_, Scope::Device) => &[(BufferWbinvl1Vol, 0)],
        };
        steps.iter().for_each(|&(opcode, policy)| self.control_cache(opcode, policy, role));
    }

    pub(super) fn barrier(&mut self) {
        self.publish(Scope::Block);
        if self.is_one_wave {
            return;
        }
        if self.processor.has(Feature::SplitBarrier) {
            // -1 is the work-group's own barrier.
            self.code.push(SBarrierSignal, &[], &[Place::integer(-1)]);
            self.code.push(SBarrierWait, &[], &[]).inst.offset = -1;
        } else {
            self.code.push(SBarrier, &[], &[]);
        }
        self.invalidate(Scope::Block);
    }
}
