//! The state of lowering one function, with its parameters and local variables.

use smallvec::SmallVec;
use warpsmith_ir as ir;
use warpsmith_ir::{Block, Builder, Value};

use super::cleanup::Cleanup;
use super::convention::Way;
use super::place::{Memory, Place};
use super::vector::{Values, Vectors};
use super::{Lowering, is_wide};
use crate::constant::Static;
use crate::entity::{Flags, FunctionId, Variable, VariableId};
use crate::sema::{Checked, with_stack};
use crate::syntax::Pos;
use crate::tree::{Body, Expr, Kind, Node};
use crate::types::Type;

/// A scalar's value. `high` is `Value::NONE` unless it has 128 bits. `vector` says how one stands for a vector.
pub(super) type Scalar = ir::Wide;

#[inline]
pub(super) fn single(low: Value) -> Scalar {
    Scalar { low, high: Value::NONE }
}

/// What an expression of type `void` gives.
pub(super) const NOTHING: Scalar = Scalar { low: Value::NONE, high: Value::NONE };

/// A scalar that changes, held in SSA form.
#[derive(Clone, Copy)]
pub(super) struct Register {
    low: ir::Variable,
    high: Option<ir::Variable>,
}

/// Where `break` or `continue` goes, and how many cleanups stay.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub block: Block,
    pub cleanups: usize,
}

pub(super) struct Emitter<'e, 's, 'a> {
    pub unit: &'e mut Lowering<'s, 'a>,
    pub builder: Builder,
    pub function: FunctionId,
    pub body: &'a Body<'a>,
    pub this: Value,
    pub variadic_arguments: Value,
    /// Where a composite result is built.
    pub result: Option<Memory>,
    result_way: Way,
    /// The old value and the right operand of the `Update` being lowered.
    pub update: [Scalar; 2],
    pub vectors: Vectors<'a>,
    /// The operand of a sum that is about to be lowered.
    pub addend: Option<Node<'a>>,
    pub cleanups: Vec<Cleanup<'a>>,
    /// The temporaries that only some paths make, each with whether it has been made.
    pub guards: Vec<(Node<'a>, ir::Variable)>,
    pub open_conditions: u32,
    pub block_end: Pos,
    pub labels: Vec<Block>,
    pub break_to: Option<Exit>,
    pub continue_to: Option<Exit>,
    depth: usize,
}

impl<'e, 's, 'a> Emitter<'e, 's, 'a> {
    pub fn new(unit: &'e mut Lowering<'s, 'a>, builder: Builder, function: FunctionId, body: &'a Body<'a>) -> Self {
        Emitter {
            unit,
            builder,
            function,
            body,
            this: Value::NONE,
            variadic_arguments: Value::NONE,
            result: None,
            result_way: Way::Own,
            update: [NOTHING; 2],
            vectors: Vectors::default(),
            addend: None,
            cleanups: Vec::new(),
            guards: Vec::new(),
            open_conditions: 0,
            block_end: Pos::ANYWHERE,
            labels: Vec::new(),
            break_to: None,
            continue_to: None,
            depth: 0,
        }
    }

    pub fn emit(mut self) -> Checked<ir::Body> {
        let function = &self.unit.sema.functions[self.function];
        let flags = function.flags;
        let pos = function.pos;
        let result = self.unit.sema.signature(self.function).result;
        self.builder.span = self.unit.sema.span_for_user(pos);
        self.result_way = self.unit.way(result, pos)?;
        let mut next = 0..;
        let mut param = |builder: &Builder| builder.param(next.next().unwrap_or(0));
        if self.unit.is_built_by_callee(result, self.result_way) {
            self.result = Some(self.object_at(param(&self.builder), result));
        } else if let Way::Words(..) = self.result_way {
            self.result = Some(self.temporary(result, pos)?);
        }
        if flags.contains(Flags::METHOD) {
            self.this = param(&self.builder);
        }
        for &id in self.body.parameters {
            let ty = self.unit.sema.variables[id].ty;
            let value = if flags.contains(Flags::KERNEL) {
                single(param(&self.builder))
            } else {
                let way = self.unit.way(ty, pos)?;
                let carriers: Values = self.unit.carriers(ty, way).iter().map(|_| param(&self.builder)).collect();
                self.take(&carriers, ty, way, pos)?
            };
            self.receive(id, value)?;
        }
        if self.unit.sema.signature(self.function).is_variadic {
            self.variadic_arguments = param(&self.builder);
        }
        self.labels = self.body.labels.iter().map(|_| self.builder.create_block()).collect();
        self.statement(&self.body.statement)?;

        self.return_nothing();
        self.seal_labels();
        Ok(self.builder.finish())
    }

    /// Returns with no value, which leaves any scalar result unspecified.
    pub fn return_nothing(&mut self) {
        if let Some(built) = self.result {
            return self.return_value(if self.result_way == Way::Own { NOTHING } else { single(built.address) });
        }
        let types = self.unit.carriers(self.unit.sema.signature(self.function).result, self.result_way);
        let values: Values = types.into_iter().map(|ty| self.builder.undef(ty)).collect();
        self.builder.ret(&values);
    }

    #[inline]
    pub fn return_value(&mut self, value: Scalar) {
        let mut carriers = Values::new();
        self.send(value, self.result_way, &mut carriers);
        self.builder.ret(&carriers);
    }

    /// Runs a step of the walk over a tree.
    #[inline]
    pub fn descend<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        self.depth += 1;
        let result = if self.depth.is_multiple_of(16) { with_stack(|| work(self)) } else { work(self) };
        self.depth -= 1;
        result
    }

    #[inline]
    pub fn locate_at(&mut self, pos: Pos) {
        self.builder.span = self.unit.sema.span_for_user(pos);
    }

    fn receive(&mut self, id: VariableId, mut value: Scalar) -> Checked<()> {
        let Variable { ty, flags, pos, .. } = self.unit.sema.variables[id];
        let received = if value.high == Value::NONE { self.builder.ty(value.low) } else { ir::Type::Void };
        let is_kernel_data = received == ir::Type::ParamPtr;
        if self.unit.sema.types.is_composite(ty)
            || (is_kernel_data && flags.contains(Flags::GRID_CONSTANT | Flags::ESCAPES))
        {
            let mut object = self.object_at(value.low, ty);
            if is_kernel_data
                && flags.intersects(Flags::ESCAPES | Flags::REASSIGNED)
                && !flags.contains(Flags::GRID_CONSTANT)
            {
                let copy = self.temporary(ty, pos)?;
                self.copy(copy, object, self.unit.sema.data_size(ty));
                object = copy;
            }
            self.unit.locals[id] = Some(Place::Memory(object));
            return Ok(());
        }
        if is_kernel_data {
            value = self.read(Place::Memory(self.object_at(value.low, ty)), ty);
        } else if received == ir::Type::I8 && self.unit.value_type(ty) == ir::Type::I1 {
            value.low = self.builder.is_non_zero(value.low);
        } else if received == ir::Type::SharedPtr {
            value.low = self.generic(value.low);
        } else if received == ir::Type::I32 && self.unit.sema.types.is_pointer(ty) {
            let start = self.unit.dynamic_shared();
            let start = self.builder.global_address(start, &self.unit.module.globals[start]);
            let address = self.builder.ptr_add(start, value.low);
            value.low = self.generic(address);
        }
        self.bind_scalar(id, Some(value))
    }

    /// Gives a scalar variable its home and, unless it is left uninitialised, its value.
    pub fn bind_scalar(&mut self, id: VariableId, value: Option<Scalar>) -> Checked<()> {
        let Variable { ty, flags, .. } = self.unit.sema.variables[id];
        let place = match value {
            _ if flags.contains(Flags::ESCAPES) || ty.is_volatile() => Place::Memory(self.slot_for(id)?),
            // A jump could pass over the declaration, and then the value would not reach its uses.
            Some(value)
                if !flags.contains(Flags::REASSIGNED)
                    && (self.body.labels.is_empty() || flags.contains(Flags::PARAMETER)) =>
            {
                self.unit.locals[id] = Some(Place::Fixed(value));
                return Ok(());
            }
            _ => self.new_variable(ty),
        };
        self.unit.locals[id] = Some(place);
        match (value, place) {
            (Some(value), _) => self.write(place, value),
            (None, Place::Memory(_)) => {}
            (None, _) => {
                let parts: SmallVec<[Value; 4]> =
                    self.unit.passed_types(ty).iter().map(|&ty| self.builder.undef(ty)).collect();
                let unspecified = self.assembled(&parts, ty);
                self.write(place, unspecified);
            }
        }
        Ok(())
    }

    fn slot_for(&mut self, id: VariableId) -> Checked<Memory> {
        let Variable { ty, align, pos, .. } = self.unit.sema.variables[id];
        let mut layout = self.unit.layout(ty, pos)?;
        layout.align = layout.align.max(align);
        Ok(Memory { address: self.builder.create_slot(layout), align: layout.align, is_volatile: ty.is_volatile() })
    }

    pub fn declare(&mut self, id: VariableId, value: Node<'a>) -> Checked<()> {
        let Variable { ty, flags, pos, .. } = self.unit.sema.variables[id];
        let mark = self.cleanups.len();
        if !self.unit.sema.types.is_composite(ty) {
            let folded =
                if self.unit.sema.is_constant(id, pos) { self.unit.sema.folded_variable(id, pos) } else { None };
            let value = folded.map_or(value, |kind| self.unit.sema.alloc(Expr { kind, ..*value }));
            let scalar = match value.kind {
                Kind::Uninitialized => None,
                // A variable is in scope in its own initialiser.
                _ if flags.contains(Flags::ESCAPES) => {
                    self.bind_scalar(id, None)?;
                    let (place, scalar) = (self.variable(id, pos)?, self.scalar(value)?);
                    self.write(place, scalar);
                    return self.end_declaration(mark, id, value);
                }
                _ => Some(self.scalar(value)?),
            };
            self.bind_scalar(id, scalar)?;
            return self.end_declaration(mark, id, value);
        }
        if ty.is_const() && self.body.named_result != Some(id) && self.unit.is_constant_table(id) {
            self.unit.locals[id] = Some(Place::Memory(self.static_object(Static::Variable(id), pos)?));
            return Ok(());
        }
        let object = match self.result.filter(|_| self.body.named_result == Some(id)) {
            Some(result) => result,
            None => self.slot_for(id)?,
        };
        self.unit.locals[id] = Some(Place::Memory(object));
        self.build(value, object)?;
        self.end_declaration(mark, id, value)?;
        self.destroy_later(object, ty, pos, Some(id));
        Ok(())
    }

    #[inline]
    pub fn variable(&mut self, id: VariableId, pos: Pos) -> Checked<Place> {
        let Variable { flags, scope, ty, .. } = self.unit.sema.variables[id];
        let is_own = flags.contains(Flags::AUTOMATIC) && self.unit.sema.scopes[scope].function == Some(self.function);
        match self.unit.locals[id] {
            Some(place) if is_own => Ok(place),
            // It is used in its own initialiser, where it has no value yet.
            None if is_own => Ok(self.new_variable(ty)),
            _ => self.static_object(Static::Variable(id), pos).map(Place::Memory),
        }
    }

    pub fn static_object(&mut self, object: Static<'a>, pos: Pos) -> Checked<Memory> {
        let id = self.unit.global(object, pos)?;
        let global = &self.unit.module.globals[id];
        let is_volatile = matches!(object, Static::Variable(id) if self.unit.sema.variables[id].ty.is_volatile());
        Ok(Memory { address: self.builder.global_address(id, global), align: global.align, is_volatile })
    }

    /// A place for a scalar or vector that changes, held in SSA form.
    pub fn new_variable(&mut self, ty: Type) -> Place {
        if let Some(vector) = self.unit.sema.types.vector(ty) {
            let lanes: SmallVec<[Place; 4]> = (0..vector.lanes).map(|_| self.new_variable(vector.element)).collect();
            return self.lane_places(&lanes);
        }
        let value_type = self.unit.value_type(ty);
        Place::Register(Register {
            low: self.builder.declare(value_type),
            high: is_wide(ty).then(|| self.builder.declare(value_type)),
        })
    }

    #[inline]
    pub fn get(&mut self, register: Register) -> Scalar {
        Scalar {
            low: self.builder.get(register.low),
            high: register.high.map_or(Value::NONE, |high| self.builder.get(high)),
        }
    }

    #[inline]
    pub fn set(&mut self, register: Register, value: Scalar) {
        self.builder.set(register.low, value.low);
        if let Some(high) = register.high {
            self.builder.set(high, value.high);
        }
    }
}
