//! Barriers in shared memory, which count arrivals and the bytes of asynchronous copies.

use warpsmith_isa_ptx::DataType;

use super::Parsed;
use super::context::{Context, Fault, Request};
use super::declaration::Space;
use super::decode::Decoder;
use super::program::{Action, effect, lanes};
use crate::memory::Direction;
use crate::shared::Access;

const FIELD_BITS: u32 = 20;
const MOST: i64 = (1 << FIELD_BITS) - 1;

/// What a barrier's eight bytes hold. The token that an arrival gives is the state before it.
#[derive(Clone, Copy)]
pub struct State {
    expected: i64,
    pending: i64,
    /// Copies may finish before they are expected, which makes this negative.
    pub pending_bytes: i64,
    parity: u64,
}

impl State {
    /// Tells an initialised barrier from zeros, and from memory that has not been written.
    const MARK: u64 = 0b10;

    fn of(bits: u64) -> State {
        let field = |index: u32| (bits >> (3 + index * FIELD_BITS)) as i64 & MOST;
        State {
            expected: field(0),
            pending: field(1),
            pending_bytes: bits as i64 >> (3 + 2 * FIELD_BITS),
            parity: bits >> 2 & 1,
        }
    }

    fn bits(self) -> u64 {
        let counts = (self.pending_bytes << FIELD_BITS | self.pending) << FIELD_BITS | self.expected;
        (counts as u64) << 3 | self.parity << 2 | State::MARK
    }
}

/// Changes the barrier at an address, and ends its phase if nothing more is awaited. Gives its old state.
pub fn update(
    context: &mut Context,
    lane: usize,
    (space, address): (Space, u64),
    change: impl FnOnce(&mut State),
) -> Result<State, Fault> {
    let mut outcome = Err("uses an mbarrier that is not initialised");
    context.access(Request::write(lane, space, address, 8), |place, _| {
        let old = State::of(place.get(0, 8));
        let mut new = old;
        change(&mut new);
        if place.get(0, 8) & 3 != State::MARK {
            return Access::Strong(Direction::Read);
        }
        if (new.pending, new.pending_bytes) == (0, 0) && new.bits() != old.bits() {
            (new.pending, new.parity) = (new.expected, new.parity ^ 1);
        }
        outcome = Err("takes a count of an mbarrier out of its range");
        if [new.expected, new.pending, new.pending_bytes.abs()].iter().all(|count| (0..=MOST).contains(count)) {
            place.set(0, 8, new.bits());
            outcome = Ok(old);
        }
        Access::Strong(Direction::Write)
    })?;
    outcome.map_err(|cause| Fault::new(lane, cause))
}

impl Decoder<'_, '_, '_, '_> {
    pub fn mbarrier(&mut self) -> Parsed<Action> {
        if self.says("pending_count") {
            return self.map([DataType::B64], |[token]| State::of(token).pending as u64);
        }
        if self.says("test_wait") || self.says("try_wait") {
            return self.test_phase();
        }
        let has_result = (self.says("arrive") || self.says("arrive_drop")) && !self.says("cp");
        let result = has_result.then(|| self.result(0)).transpose()?;
        let address = self.address(usize::from(has_result), self.space(), 8)?;
        let count = match self.optional_source(usize::from(has_result) + 1, DataType::U32)? {
            Some(count) => count,
            None => self.constant(1),
        };
        let initialises = self.says("init");
        let invalidates = self.says("inval");
        let drops = self.says("arrive_drop");
        let bytes_sign = i64::from(self.says("expect_tx")) - i64::from(self.says("complete_tx"));
        // Copies are complete at once, so one that first raises the count leaves it as it was.
        let arrives = has_result || self.says("noinc");
        Ok(effect(move |context| {
            context.block.shared.release(context.warp.index);
            for lane in lanes(context.mask) {
                let at = address.in_lane(context.rows, lane);
                let count = i64::from(context.rows[count][lane] as u32);
                if initialises && !(1..=MOST).contains(&count) {
                    return Err(Fault::new(lane, format!("initialises an mbarrier with a count of {count}")));
                }
                if initialises || invalidates {
                    let fresh = State { expected: count, pending: count, pending_bytes: 0, parity: 0 };
                    context.write(lane, address.space, at, 8, if initialises { fresh.bits() } else { 0 })?;
                    continue;
                }
                let arrivals = if bytes_sign == 0 { count } else { 1 } * i64::from(arrives);
                let old = update(context, lane, (address.space, at), |state| {
                    state.pending_bytes += bytes_sign * count;
                    state.pending -= arrivals;
                    state.expected -= arrivals * i64::from(drops);
                })?;
                result.into_iter().for_each(|result| context.rows[result][lane] = old.bits());
            }
            Ok(())
        }))
    }

    /// Whether the phase that a token or a parity names is over.
    fn test_phase(&mut self) -> Parsed<Action> {
        let result = self.result(0)?;
        let address = self.address(1, self.space(), 8)?;
        let by_parity = self.says("parity");
        let phase = self.source(2, if by_parity { DataType::U32 } else { DataType::B64 })?;
        Ok(effect(move |context| {
            for lane in lanes(context.mask) {
                let (at, phase) = (address.in_lane(context.rows, lane), context.rows[phase][lane]);
                let awaited = if by_parity { phase & 1 } else { State::of(phase).parity };
                let is_over = update(context, lane, (address.space, at), |_| {})?.parity != awaited;
                context.rows[result][lane] = is_over.into();
                if is_over {
                    context.block.shared.acquire(context.warp.index);
                }
            }
            context.warp.polls += 1;
            Ok(())
        }))
    }
}
