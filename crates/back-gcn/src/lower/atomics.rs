//! Atomics, fences and barriers: which caches each scope must pass, write back and invalidate.

use warpsmith_codegen::select::Operand as Matched;
use warpsmith_ir::{Field, Mode, Op, Type, Value};
use warpsmith_isa_gcn::Opcode::{self, *};
use warpsmith_isa_gcn::{Feature, Generation, cache};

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

/// One operation on global memory, on flat memory, on LDS, on LDS with no result, and on a buffer.
type BySpace = [Opcode; 5];

#[rustfmt::skip]
fn integer_atomics(combiner: Mode) -> Option<[BySpace; 2]> {
    Some(match combiner {
        Mode::COMBINE_EXCHANGE => [
            [GlobalAtomicSwapB32, FlatAtomicSwapB32, DsStorexchgRtnB32, DsStorexchgRtnB32, BufferAtomicSwapB32],
            [GlobalAtomicSwapB64, FlatAtomicSwapB64, DsStorexchgRtnB64, DsStorexchgRtnB64, BufferAtomicSwapB64]],
        Mode::COMBINE_ADD => [
            [GlobalAtomicAddU32, FlatAtomicAddU32, DsAddRtnU32, DsAddU32, BufferAtomicAddU32],
            [GlobalAtomicAddU64, FlatAtomicAddU64, DsAddRtnU64, DsAddU64, BufferAtomicAddU64]],
        Mode::COMBINE_SMIN => [
            [GlobalAtomicMinI32, FlatAtomicMinI32, DsMinRtnI32, DsMinI32, BufferAtomicMinI32],
            [GlobalAtomicMinI64, FlatAtomicMinI64, DsMinRtnI64, DsMinI64, BufferAtomicMinI64]],
        Mode::COMBINE_SMAX => [
            [GlobalAtomicMaxI32, FlatAtomicMaxI32, DsMaxRtnI32, DsMaxI32, BufferAtomicMaxI32],
            [GlobalAtomicMaxI64, FlatAtomicMaxI64, DsMaxRtnI64, DsMaxI64, BufferAtomicMaxI64]],
        Mode::COMBINE_UMIN => [
            [GlobalAtomicMinU32, FlatAtomicMinU32, DsMinRtnU32, DsMinU32, BufferAtomicMinU32],
            [GlobalAtomicMinU64, FlatAtomicMinU64, DsMinRtnU64, DsMinU64, BufferAtomicMinU64]],
        Mode::COMBINE_UMAX => [
            [GlobalAtomicMaxU32, FlatAtomicMaxU32, DsMaxRtnU32, DsMaxU32, BufferAtomicMaxU32],
            [GlobalAtomicMaxU64, FlatAtomicMaxU64, DsMaxRtnU64, DsMaxU64, BufferAtomicMaxU64]],
        Mode::COMBINE_AND => [
            [GlobalAtomicAndB32, FlatAtomicAndB32, DsAndRtnB32, DsAndB32, BufferAtomicAndB32],
            [GlobalAtomicAndB64, FlatAtomicAndB64, DsAndRtnB64, DsAndB64, BufferAtomicAndB64]],
        Mode::COMBINE_OR => [
            [GlobalAtomicOrB32, FlatAtomicOrB32, DsOrRtnB32, DsOrB32, BufferAtomicOrB32],
            [GlobalAtomicOrB64, FlatAtomicOrB64, DsOrRtnB64, DsOrB64, BufferAtomicOrB64]],
        Mode::COMBINE_XOR => [
            [GlobalAtomicXorB32, FlatAtomicXorB32, DsXorRtnB32, DsXorB32, BufferAtomicXorB32],
            [GlobalAtomicXorB64, FlatAtomicXorB64, DsXorRtnB64, DsXorB64, BufferAtomicXorB64]],
        Mode::COMBINE_INCREMENT => [
            [GlobalAtomicIncU32, FlatAtomicIncU32, DsIncRtnU32, DsIncU32, BufferAtomicIncU32],
            [GlobalAtomicIncU64, FlatAtomicIncU64, DsIncRtnU64, DsIncU64, BufferAtomicIncU64]],
        Mode::COMBINE_DECREMENT => [
            [GlobalAtomicDecU32, FlatAtomicDecU32, DsDecRtnU32, DsDecU32, BufferAtomicDecU32],
            [GlobalAtomicDecU64, FlatAtomicDecU64, DsDecRtnU64, DsDecU64, BufferAtomicDecU64]],
        _ => return None,
    })
}

const FLOAT_ADD: BySpace = [GlobalAtomicAddF32, FlatAtomicAddF32, DsAddRtnF32, DsAddF32, BufferAtomicAddF32];
const COMPARE_SWAP: [BySpace; 2] = [
    [GlobalAtomicCmpswapB32, FlatAtomicCmpswapB32, DsCmpstoreRtnB32, DsCmpstoreB32, BufferAtomicCmpswapB32],
    [GlobalAtomicCmpswapB64, FlatAtomicCmpswapB64, DsCmpstoreRtnB64, DsCmpstoreB64, BufferAtomicCmpswapB64],
];

impl Lowering<'_> {
    /// `values` are the one to combine or, for a compare-and-swap, the new one and the expected one.
    pub(super) fn atomic(&mut self, atomic: Value, matched: Matched, values: &[Source]) -> Option<Source> {
        let (inst, address) = (self.body[atomic], self.address(atomic, matched));
        let words = inst.ty.bytes() as usize / 4;
        let combiner = inst.mode.get(Field::COMBINER);
        let [global, flat, lds, lds_without_result, buffer] = match inst.op {
            Op::CompareSwap => COMPARE_SWAP[words.checked_sub(1)?],
            _ if inst.ty == Type::F32 && combiner == Mode::COMBINE_ADD => FLOAT_ADD,
            _ if inst.ty.is_float() && combiner != Mode::COMBINE_EXCHANGE => return None,
            _ => integer_atomics(combiner)?[words.checked_sub(1)?],
        };
        let is_used = self.schedule.use_count(atomic) > 0;
        let mut opcode = match address.space {
            Type::GlobalPtr if self.processor.has(Feature::FlatAddresses) => global,
            Type::GlobalPtr => buffer,
            Type::Ptr => flat,
            Type::SharedPtr if is_used => lds,
            Type::SharedPtr => lds_without_result,
            _ => return None,
        };
        let mut all: Vec<Word> =
            values.iter().flat_map(|&value| self.unmodified(value).words.into_iter().take(words)).collect();
        let (is_lds, mut data) = (address.space == Type::SharedPtr, [Place::NONE; 2]);
        if is_lds && inst.op == Op::CompareSwap && !opcode.exists_on(self.processor) {
            opcode = [DsCmpstRtnB32, DsCmpstRtnB64][words - 1];
            all.rotate_left(words);
        }
        for (place, run) in data.iter_mut().zip(all.chunks(if is_lds { words } else { all.len() })) {
            *place = self.in_bank(Bank::Vector, run);
        }
        let returns = if is_lds { opcode.info().dst[0].dwords > 0 } else { is_used };
        let first = returns.then(|| match opcode == buffer {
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
