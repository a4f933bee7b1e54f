//! Operations that only some targets have. The table is generated from `td/Intrinsics*.td`.
//!
//! An instruction's operands are its arguments' lanes, in order, and its results likewise. The lanes of a vector that
//! are narrower than 32 bits travel packed in `i32` words, the first lane lowest.

use smallvec::SmallVec;

use crate::{Body, Builder, Mode, Op, Type, Value};

include!(concat!(env!("OUT_DIR"), "/intrinsics.rs"));

pub type Lanes = SmallVec<[Value; 8]>;

/// A parameter or result: a scalar, or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub element: Type,
    pub lanes: u8,
    pub is_unsigned: bool,
    pub is_immediate: bool,
    pub keeps_space: bool,
}

impl Shape {
    fn is_packed(self) -> bool {
        self.lanes > 1 && (8..32).contains(&self.element.bits())
    }

    /// The types of the operands or results that carry it.
    pub fn carriers(self) -> std::iter::RepeatN<Type> {
        let lanes = usize::from(self.lanes);
        if self.is_packed() {
            std::iter::repeat_n(Type::I32, (lanes * self.element.bytes() as usize).div_ceil(4))
        } else {
            std::iter::repeat_n(self.element, lanes)
        }
    }
}

/// See the class `Intrinsic` in `td/Intrinsics.td`.
pub struct IntrinsicInfo {
    pub name: &'static str,
    pub op: Op,
    pub results: &'static [Shape],
    pub params: &'static [Shape],
    pub llvm_name: &'static str,
    pub c_name: &'static str,
    pub moved_params: &'static [u8],
}

impl Intrinsic {
    pub fn by_c_name(name: &str) -> Option<Intrinsic> {
        BY_C_NAME.binary_search_by(|it| it.info().c_name.cmp(name)).ok().map(|index| BY_C_NAME[index])
    }

    /// The overloads of the longest LLVM name that `name` is, or starts with before a dot.
    pub fn by_llvm_name(mut name: &str) -> &'static [Intrinsic] {
        loop {
            let rest = &BY_LLVM_NAME[BY_LLVM_NAME.partition_point(|it| it.info().llvm_name < name)..];
            let overloads = &rest[..rest.partition_point(|it| it.info().llvm_name == name)];
            match name.rsplit_once('.') {
                Some((stem, _)) if overloads.is_empty() => name = stem,
                _ => return overloads,
            }
        }
    }

    /// What a user would call it.
    pub fn source_name(self) -> &'static str {
        let info = self.info();
        if info.c_name.is_empty() { info.llvm_name } else { info.c_name }
    }
}

impl Op {
    #[inline]
    pub fn is_intrinsic(self) -> bool {
        matches!(self, Op::PureIntrinsic | Op::WaveIntrinsic | Op::Intrinsic)
    }
}

impl Body {
    /// The intrinsic that an instruction calls, if any.
    #[inline]
    pub fn intrinsic(&self, value: Value) -> Option<Intrinsic> {
        self[value].op.is_intrinsic().then(|| Intrinsic::ALL[self[value].immediate() as usize])
    }

    /// The operands of a call of `intrinsic`, one slice for each of its parameters.
    pub fn arguments_of(&self, call: Value, intrinsic: Intrinsic) -> impl Iterator<Item = &[Value]> {
        let mut rest = self.operands(call);
        intrinsic.info().params.iter().filter_map(move |shape| rest.split_off(..shape.carriers().len()))
    }
}

impl Builder {
    /// Calls an intrinsic with all the lanes of its arguments, and gives all the lanes of its results.
    /// A lane may have any type of its element's size, and a pointer may be generic.
    pub fn call_intrinsic(&mut self, intrinsic: Intrinsic, mut lanes: &[Value]) -> Lanes {
        let info = intrinsic.info();
        let mut operands = Lanes::new();
        for shape in info.params {
            let argument = lanes.split_off(..shape.lanes.into()).expect("every lane of every parameter is given");
            if shape.is_packed() {
                operands.extend(self.pack_words(argument));
            } else {
                operands.extend(argument.iter().map(|&lane| self.as_element(lane, shape.element)));
            }
        }
        let is_native = matches!(intrinsic, Intrinsic::AmdgpuMul | Intrinsic::AmdgpuDp4 | Intrinsic::AmdgpuCube);
        if !(is_native && self.stage().is_some())
            && let Some(results) = self.expand_graphics(intrinsic, &operands)
        {
            return results;
        }
        let types: SmallVec<[Type; 8]> = info.results.iter().flat_map(|shape| shape.carriers()).collect();
        let carried = self.emit_with_results(info.op, intrinsic as u32, &operands, &types);
        let (mut carried, mut results) = (&carried[..], Lanes::new());
        for shape in info.results {
            let result = carried.split_off(..shape.carriers().len()).expect("each result has its carriers");
            if shape.is_packed() {
                results.extend(self.unpack_words(result, shape.element).into_iter().take(shape.lanes.into()));
            } else {
                results.extend_from_slice(result);
            }
        }
        results
    }

    fn as_element(&mut self, lane: Value, element: Type) -> Value {
        if self.ty(lane) == element || !(self.ty(lane).is_pointer() && element.is_pointer()) {
            return self.bitcast(lane, element);
        }
        let generic = self.space_cast(lane, Type::Ptr);
        self.space_cast(generic, element)
    }

    /// Lanes of 8 or 16 bits as `i32` words. What is left of the last word is zero.
    pub fn pack_words(&mut self, lanes: &[Value]) -> Lanes {
        let mut parts: Lanes = lanes.iter().map(|&lane| self.bitcast(lane, self.ty(lane).as_int())).collect();
        while let Some(narrow) = parts.first().map(|&part| self.ty(part)).filter(|ty| ty.bits() < 32) {
            let zero = self.constant(narrow, 0);
            parts = parts.chunks(2).map(|pair| self.join(pair[0], *pair.get(1).unwrap_or(&zero))).collect();
        }
        parts
    }

    fn join(&mut self, low: Value, high: Value) -> Value {
        if self.ty(low) == Type::I16 {
            return self.emit(Op::Pack, Type::I32, Mode::NONE, &[low, high]);
        }
        let [low, high] = [low, high].map(|byte| self.zero_extend(byte, Type::I16));
        let high = self.binary_constant(Op::Shl, Mode::NONE, high, 8);
        self.binary(Op::Or, Mode::NONE, low, high)
    }

    /// All the lanes of 8 or 16 bits that `i32` words hold.
    pub fn unpack_words(&mut self, words: &[Value], element: Type) -> Lanes {
        let mut lanes = Lanes::new();
        for &word in words {
            for half in [self.truncate(word, Type::I16), self.convert(Op::HighHalf, Mode::NONE, word, Type::I16)] {
                if element.bits() == 16 {
                    lanes.push(self.bitcast(half, element));
                } else {
                    let high = self.binary_constant(Op::LShr, Mode::NONE, half, 8);
                    lanes.extend([half, high].map(|byte| self.truncate(byte, element)));
                }
            }
        }
        lanes
    }
}
