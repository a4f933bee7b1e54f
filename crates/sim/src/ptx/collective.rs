//! Shuffles, votes, matches and reductions: instructions whose lanes see each other's operands.

use warpsmith_isa_ptx::{DataType, Mnemonic, Modifier};

use super::Parsed;
use super::context::Context;
use super::decode::Decoder;
use super::integer::Integer;
use super::program::{Action, Effect, LANES, Mask, Register, effect, first_lane, lanes, true_lanes};

impl Decoder<'_, '_, '_, '_> {
    pub fn collective(&mut self) -> Parsed<Action> {
        match self.opcode.mnemonic {
            Mnemonic::Activemask => {
                let result = self.result(0)?;
                Ok(Action::Compute(Box::new(move |rows, mask| {
                    lanes(mask).for_each(|lane| rows[result][lane] = mask.into());
                })))
            }
            Mnemonic::Bar => {
                let effect: Effect = Box::new(|context| {
                    let warp = &context.warp;
                    context.block.shared.warp_sync(lanes(warp.participants).map(|lane| warp.thread(lane)));
                    Ok(())
                });
                Ok(Action::Collective { members: Some(self.source(0, DataType::B32)?), shown: None, effect })
            }
            Mnemonic::Shfl => self.shuffle(),
            Mnemonic::Vote => {
                let kind = [Modifier::All, Modifier::Any, Modifier::Uni].into_iter().find(|&each| self.has(each));
                self.exchange(Some(DataType::Pred), move |context, _, members| {
                    let ballot = true_lanes(&context.warp.shown) & members;
                    let result = match kind {
                        Some(Modifier::All) => (ballot == members).into(),
                        Some(Modifier::Any) => (ballot != 0).into(),
                        Some(_) => (ballot == 0 || ballot == members).into(),
                        None => ballot.into(),
                    };
                    (result, false)
                })
            }
            Mnemonic::Match => {
                let (bits, needs_all) = (Integer::of(self.ty()).ones(), self.has(Modifier::All));
                self.exchange(Some(self.ty()), move |context, lane, members| {
                    let shown = &context.warp.shown;
                    let equal = lanes(members).filter(|&other| (shown[other] ^ shown[lane]) & bits == 0);
                    let equal = equal.fold(0, |mask, other| mask | 1 << other);
                    (if needs_all && equal != members { 0 } else { equal.into() }, equal == members)
                })
            }
            Mnemonic::Redux => {
                let combine = self.combiner();
                self.exchange(Some(self.ty()), move |context, _, members| {
                    let values = lanes(members).map(|other| context.warp.shown[other]);
                    (values.reduce(|a, b| combine(a, b, 0)).unwrap_or(0), false)
                })
            }
            _ => self.exchange(None, |_, lane, members| (first_lane(members) as u64, first_lane(members) == lane)),
        }
    }

    fn shuffle(&mut self) -> Parsed<Action> {
        let (distance, control) = (self.source(2, DataType::B32)?, self.source(3, DataType::B32)?);
        let mode = [Modifier::Up, Modifier::Down, Modifier::Bfly].into_iter().find(|&each| self.has(each));
        self.exchange(Some(DataType::B32), move |context, lane, _| {
            let field = |register: Register, shift: u32| (context.rows[register][lane] >> shift) as i32 & 31;
            let (own, distance, segment) = (lane as i32, field(distance, 0), field(control, 8));
            let bound = own & segment | field(control, 0) & !segment;
            let other = match mode {
                Some(Modifier::Up) => own - distance,
                Some(Modifier::Down) => own + distance,
                Some(_) => own ^ distance,
                None => own & segment | distance & !segment,
            };
            let in_range = if mode == Some(Modifier::Up) { other >= bound } else { other <= bound };
            (context.warp.shown[if in_range { other as usize } else { lane }], in_range)
        })
    }

    /// An instruction whose lanes show their first source, of type `shown`. Given a lane and the members that it
    /// names, `outcome` gives that lane's result and the predicate that may follow it.
    fn exchange(
        &mut self,
        shown: Option<DataType>,
        outcome: impl Fn(&Context, usize, Mask) -> (u64, bool) + Sync + 'static,
    ) -> Parsed<Action> {
        let (result, predicate) = self.result_pair()?;
        let shown = shown.map(|ty| self.source(1, ty)).transpose()?;
        let members =
            self.has(Modifier::Sync).then(|| self.source(self.operands.len() - 1, DataType::B32)).transpose()?;
        let run = move |context: &mut Context| {
            for lane in lanes(context.mask) {
                let named = members.map_or(Mask::MAX, |members| context.rows[members][lane] as Mask);
                let (value, truth) = outcome(context, lane, named & context.warp.participants);
                context.rows[result][lane] = value;
                if let Some(predicate) = predicate {
                    context.rows[predicate][lane] = truth.into();
                }
            }
        };
        if members.is_some() {
            let effect: Effect = Box::new(move |context| {
                run(context);
                Ok(())
            });
            return Ok(Action::Collective { members, shown, effect });
        }
        // Before `.sync`, whichever lanes were active took part.
        Ok(effect(move |context| {
            context.warp.shown = shown.map_or([0; LANES], |shown| context.rows[shown]);
            context.warp.participants = context.mask;
            run(context);
            Ok(())
        }))
    }
}
