//! Calls the builtins and target intrinsics that the IR's tables list under LLVM's names.

use smallvec::SmallVec;
use warpsmith_ir::builtins::{self, Builtin};
use warpsmith_ir::{FloatRules, Intrinsic, Shape, Type, Value};

use super::Call;
use crate::Result;
use crate::translate::bits::Bits;
use crate::translate::{Parts, Translator};
use crate::types::TypeId;

/// Whether the last word of a name only spells an overloaded type, as `f32`, `p3` and `v2bf16` do and `f4e` does not.
fn is_type_suffix(word: &str) -> bool {
    word.strip_prefix("bf").or(word.strip_prefix(['i', 'f'])).is_some_and(|bits| bits.parse::<u32>().is_ok())
        || word.strip_prefix(['p', 'v']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        || matches!(word, "half" | "float" | "double")
        || word.starts_with("sl_")
}

/// A name, and then the name with fewer and fewer of its type suffixes.
fn stems(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| {
        name.rsplit_once('.').filter(|(_, last)| is_type_suffix(last)).map(|(stem, _)| stem)
    })
}

impl Translator<'_, '_> {
    /// Calls what is listed as `name`, which may differ from the call's own.
    pub(super) fn listed_intrinsic(&mut self, call: &Call, name: &str) -> Result<Parts> {
        if let Some(builtin) = stems(name).find_map(builtins::lookup) {
            return self.call_builtin(call, builtin);
        }
        let overloads = Intrinsic::by_llvm_name(name);
        if !overloads.first().is_some_and(|first| stems(name).any(|stem| stem == first.info().llvm_name)) {
            return self.fail(format!("the intrinsic `{}` is not supported", call.name.escape_debug()));
        }
        let ranked = overloads.iter().filter_map(|&intrinsic| Some((self.misfits(call, intrinsic)?, intrinsic)));
        match ranked.min_by_key(|ranked| ranked.0) {
            Some((_, intrinsic)) => self.call_listed(call, intrinsic),
            None => self.call_word_by_word(call, overloads[0]),
        }
    }

    fn call_builtin(&mut self, call: &Call, builtin: &Builtin) -> Result<Parts> {
        let shapes = builtin.params.iter().map(|param| Shape {
            element: param.c_type.value_type(),
            lanes: 1,
            is_unsigned: false,
            is_immediate: false,
            keeps_space: false,
        });
        let shapes: SmallVec<[Shape; 4]> = shapes.collect();
        if self.count_misfits(call.arguments.iter().map(|&argument| self.type_of(argument)), &shapes).is_none() {
            return self.misuse(call);
        }
        let mut arguments = self.lanes_for(call, &shapes)?;
        arguments.iter_mut().zip(&shapes).for_each(|(lane, shape)| *lane = self.fit(*lane, shape.element));
        // Its name says whether it flushes denormals, whatever the function does.
        let result = self.out.call_builtin(builtin, &arguments, FloatRules::default());
        self.give(call, result.as_slice())
    }

    /// The call's result from the scalars that hold its bits.
    pub(super) fn give(&mut self, call: &Call, values: &[Value]) -> Result<Parts> {
        self.reshape(values, call.result)?.map_or_else(|| self.misuse(call), Ok)
    }

    /// How many of some values have the bits that their shapes ask for, but not the types. `None` if one has neither.
    /// Several values in a row may make up one shape.
    fn count_misfits(&self, mut values: impl Iterator<Item = TypeId>, shapes: &[Shape]) -> Option<usize> {
        let mut misfits = 0;
        for shape in shapes {
            let mut wanted = shape.element.bits() * u32::from(shape.lanes);
            while wanted > 0 {
                let data = &self.types[values.next()?];
                if data.bits == 0 || data.part.is_pointer() != shape.element.is_pointer() {
                    return None;
                }
                let bits = if shape.element.is_pointer() { shape.element.bits() * data.lanes } else { data.bits };
                (wanted, misfits) = (wanted.checked_sub(bits)?, misfits + usize::from(data.part != shape.element));
            }
        }
        values.next().is_none().then_some(misfits)
    }

    fn misfits(&self, call: &Call, intrinsic: Intrinsic) -> Option<usize> {
        let (info, results) = (intrinsic.info(), self.leaves(call.result).ok()?);
        let arguments = call.arguments.iter().map(|&argument| self.type_of(argument));
        Some(
            self.count_misfits(arguments, info.params)?
                + self.count_misfits(results.iter().map(|leaf| leaf.0), info.results)?,
        )
    }

    /// The arguments, cut into the lanes of shapes that they are known to fit.
    fn lanes_for(&mut self, call: &Call, shapes: &[Shape]) -> Result<Parts> {
        let (mut lanes, mut next) = (Parts::new(), 0);
        for shape in shapes {
            let mut bits = Bits::default();
            let width = shape.element.bits();
            let end = lanes.len() + usize::from(shape.lanes);
            if shape.is_immediate && shape.lanes == 1 {
                self.immediate(call, next)?;
            }
            while lanes.len() < end && bits.len() < width * u32::from(shape.lanes) {
                let ty = self.type_of(call.arguments[next]);
                let parts = self.operand(call.arguments[next])?;
                next += 1;
                match shape.element.is_pointer() {
                    true => lanes.extend(parts),
                    false => self.append_bits(&mut bits, ty, &parts)?,
                }
            }
            for start in (0..bits.len()).step_by(width as usize) {
                lanes.push(bits.take_scalar(&mut self.out, start, shape.element));
            }
        }
        Ok(lanes)
    }

    pub(super) fn call_listed(&mut self, call: &Call, intrinsic: Intrinsic) -> Result<Parts> {
        if self.misfits(call, intrinsic).is_none() {
            return self.misuse(call);
        }
        let lanes = self.lanes_for(call, intrinsic.info().params)?;
        let results = self.out.call_intrinsic(intrinsic, &lanes);
        self.give(call, &results)
    }

    /// Calls an intrinsic that moves words between lanes once for each word of a value of any type.
    fn call_word_by_word(&mut self, call: &Call, intrinsic: Intrinsic) -> Result<Parts> {
        let (info, width) = (intrinsic.info(), self.types[call.result].bits);
        if info.moved_params.is_empty() || width == 0 || call.arguments.len() != info.params.len() {
            return self.misuse(call);
        }
        let mut arguments = Vec::new();
        for ((&argument, shape), index) in call.arguments.iter().zip(info.params).zip(0..) {
            let (ty, is_moved) = (self.type_of(argument), info.moved_params.contains(&index));
            let fits =
                if is_moved { ty == call.result } else { self.count_misfits([ty].into_iter(), &[*shape]).is_some() };
            if !fits {
                return self.misuse(call);
            }
            let parts = self.operand(argument)?;
            arguments.push((self.bits_of(ty, &parts)?, shape.element, is_moved));
        }
        let mut moved = Bits::default();
        for start in (0..width).step_by(32) {
            let word = |(bits, ty, is_moved): &(Bits, Type, bool)| {
                bits.take_scalar(&mut self.out, if *is_moved { start } else { 0 }, *ty)
            };
            let lanes: Parts = arguments.iter().map(word).collect();
            moved.push(self.out.call_intrinsic(intrinsic, &lanes)[0], 32);
        }
        self.value_of_bits(&moved, call.result)
    }
}
