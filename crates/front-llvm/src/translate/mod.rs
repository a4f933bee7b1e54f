//! Translates units to one module of our IR.
//!
//! A value of any type becomes a list of scalars, its *parts*: an aggregate its members' in order, a vector its lanes,
//! and an integer over 64 bits its words, the lowest first.

mod assembly;
mod atomics;
mod attributes;
mod bits;
mod calls;
mod constants;
mod convention;
mod escapes;
mod floats;
mod flow;
mod function;
mod instructions;
mod integers;
mod intrinsics;
mod lines;
mod linker;
mod memory;

use smallvec::SmallVec;
use warpsmith_base::{SourceMap, Span};
use warpsmith_ir::{Builder, FloatRules, Module, SymbolId, Type, Value};

use self::flow::Flow;
use self::linker::{Linker, Place};
use crate::types::{TypeId, Types};
use crate::unit::{NONE, Operand, Unit};
use crate::{Input, Options, Result, error, limits};

type Parts = SmallVec<[Value; 4]>;

#[inline]
fn one(value: Value) -> Parts {
    Parts::from_buf_and_len([value; 4], 1)
}

pub fn link<'a>(
    mut units: Vec<Unit<'a>>,
    inputs: &[Input],
    options: &'a Options,
    sources: &mut SourceMap,
) -> Result<Module> {
    let mut linker = Linker::new(&units, inputs, options)?;
    linker.apply_alignments(&mut units);
    linker.add_exports(&units)?;
    while let Some((place, target)) = linker.pending.pop_front() {
        match target {
            SymbolId::Global(id) => constants::initialize(&units, &mut linker, place, id)?,
            SymbolId::Function(id) => {
                let body = units[place.unit].take_body(place.symbol)?;
                let spans = options.line_info.then(|| lines::positions(&units[place.unit], &body, sources));
                function::translate(&units, &mut linker, place, id, &body, &spans.unwrap_or_default())?;
            }
        }
    }
    for (unit, _) in units.iter_mut().zip(inputs).filter(|(_, input)| !input.is_library) {
        unit.check_remaining_bodies()?;
    }
    Ok(linker.module)
}

/// Where a function's own value is kept.
#[derive(Clone, Copy)]
struct Local {
    /// Its first part in the pool, or `NONE` until it is defined.
    start: u32,
    block: u32,
}

/// Translates one function, or one variable's initial value.
struct Translator<'t, 'a> {
    units: &'t [Unit<'a>],
    unit: &'t Unit<'a>,
    types: &'t Types,
    place: Place,
    linker: &'t mut Linker<'a>,
    out: Builder,
    rules: FloatRules,
    /// The instruction's position in the input, for errors.
    span: Span,
    local_types: &'t [TypeId],
    locals: Vec<Local>,
    pool: Vec<Value>,
    flow: Flow,
    block: u32,
    /// Where a variadic function's further arguments are.
    further_arguments: Option<Value>,
    /// Present if the function has an `alloca` that is not one slot.
    stack_on_entry: Option<Value>,
    /// In order, the results of each `alloca` that must make a new object on each trip of a loop.
    outliving_allocations: Vec<u32>,
    constant_depth: u32,
    /// Scalars of constants and of phis' operands that have been visited.
    work: usize,
}

impl<'t, 'a> Translator<'t, 'a> {
    fn new(units: &'t [Unit<'a>], linker: &'t mut Linker<'a>, place: Place, out: Builder) -> Translator<'t, 'a> {
        let (unit, rules) = (&units[place.unit], linker.options.float);
        Translator {
            units,
            unit,
            types: &unit.types,
            place,
            linker,
            out,
            rules,
            span: unit.symbols[place.symbol as usize].span,
            local_types: &[],
            locals: Vec::new(),
            pool: Vec::new(),
            flow: Flow::default(),
            block: 0,
            further_arguments: None,
            stack_on_entry: None,
            outliving_allocations: Vec::new(),
            constant_depth: 0,
            work: 0,
        }
    }

    #[cold]
    fn fail<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(error(self.span, message))
    }

    #[cold]
    fn unsupported<T>(&self, what: &str, ty: TypeId) -> Result<T> {
        self.fail(format!("{what} `{}` is not supported", self.types.show(ty)))
    }

    #[inline]
    fn type_of(&self, operand: Operand) -> TypeId {
        self.unit.type_of(self.local_types, operand)
    }

    /// How many parts a value of a type has, if that is within the limit.
    #[inline]
    fn part_count(&self, ty: TypeId) -> Result<usize> {
        part_count(self.types, ty, self.span)
    }

    /// Counts some work, and refuses a function that has grown too large.
    #[inline]
    fn spend(&mut self, scalars: usize) -> Result<()> {
        self.work += scalars;
        if self.work.max(self.pool.len()).max(self.out.value_count()) > limits::FUNCTION_SCALARS {
            return self.fail(format!("this is over the limit of {} scalar values", limits::FUNCTION_SCALARS));
        }
        Ok(())
    }

    #[inline]
    fn define(&mut self, local: u32, parts: &[Value]) {
        self.locals[local as usize] = Local { start: self.pool.len() as u32, block: self.block };
        self.pool.extend_from_slice(parts);
    }

    /// An operand's parts. A pointer to parameters may have that type in place of its address space's.
    #[inline]
    fn operand(&mut self, operand: Operand) -> Result<Parts> {
        if let Some(index) = operand.constant() {
            return self.constant(index);
        }
        let Local { start, block } = self.locals[operand.0 as usize];
        if start == NONE || !self.flow.dominators.dominates(block, self.block) {
            return self.fail("this uses a value that is not defined on every path to it");
        }
        Ok(match self.types[self.local_types[operand.0 as usize]].parts {
            1 => one(self.pool[start as usize]),
            count => Parts::from_slice(&self.pool[start as usize..][..count as usize]),
        })
    }

    /// An operand's parts, each with the type that its own type says.
    #[inline]
    fn fitted_operand(&mut self, operand: Operand) -> Result<Parts> {
        let mut parts = self.operand(operand)?;
        let ty = self.types[self.type_of(operand)].part;
        if ty.is_pointer() {
            parts.iter_mut().for_each(|part| *part = self.fit(*part, ty));
        }
        Ok(parts)
    }

    /// A pointer as one of another type.
    #[inline]
    fn fit(&mut self, pointer: Value, to: Type) -> Value {
        if self.out.ty(pointer) == to {
            return pointer;
        }
        let generic = self.out.space_cast(pointer, Type::Ptr);
        self.out.space_cast(generic, to)
    }

    /// Emits a loop that runs at least once. `step` gives the next state, and whether to go round again.
    fn repeat(
        &mut self,
        initial: &[Value],
        step: impl FnOnce(&mut Self, &[Value]) -> Result<(Parts, Value)>,
    ) -> Result<Parts> {
        let [header, exit] = self.out.create_blocks();
        self.out.jump(header);
        self.out.switch_to(header);
        let state: Parts = initial.iter().map(|&value| self.out.open_phi(self.out.ty(value))).collect();
        let (next, goes_on) = step(self, &state)?;
        self.out.branch(goes_on, header, exit);
        let edges = self.out.blocks[header].predecessors.len();
        for ((&phi, &first), &later) in state.iter().zip(initial).zip(&next) {
            self.out.close_phi(phi, &[first, later][..edges]);
        }
        self.out.seal(header);
        self.out.seal_and_switch_to(exit);
        Ok(next)
    }

    /// What `then` gives, which runs only if a condition holds; or else `otherwise`.
    fn only_if(
        &mut self,
        condition: Value,
        otherwise: &[Value],
        then: impl FnOnce(&mut Self) -> Result<Parts>,
    ) -> Result<Parts> {
        match self.out.constant_bits(condition) {
            Some(0) => return Ok(otherwise.into()),
            Some(_) => return then(self),
            None => {}
        }
        let [taken, join] = self.out.create_blocks();
        self.out.branch(condition, taken, join);
        self.out.seal_and_switch_to(taken);
        let results = then(self)?;
        self.out.jump(join);
        self.out.seal_and_switch_to(join);
        let edges = self.out.blocks[join].predecessors.len().max(1);
        Ok(otherwise.iter().zip(results).map(|(&skipped, result)| self.out.phi(&[skipped, result][..edges])).collect())
    }
}

#[inline]
fn part_count(types: &Types, ty: TypeId, span: Span) -> Result<usize> {
    if types[ty].parts > limits::VALUE_SCALARS {
        let limit = limits::VALUE_SCALARS;
        return Err(error(span, format!("a value of `{}` is over the limit of {limit} scalars", types.show(ty))));
    }
    Ok(types[ty].parts as usize)
}

fn part_types(types: &Types, ty: TypeId, span: Span) -> Result<SmallVec<[Type; 8]>> {
    let mut all = SmallVec::with_capacity(part_count(types, ty, span)?);
    types.for_each_leaf(ty, 0, &mut |leaf, _| {
        all.extend(std::iter::repeat_n(types[leaf].part, types[leaf].parts as usize))
    });
    Ok(all)
}
