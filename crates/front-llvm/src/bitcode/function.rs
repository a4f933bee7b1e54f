//! Reads a function's block, and numbers its values.

use rustc_hash::FxHashMap;
use warpsmith_base::Span;

use super::metadata::optional;
use super::stream::{Block, Entry, Record};
use super::{Fields, Outcome, Reader, id};
use crate::types::TypeId;
use crate::unit::{Body, ConstantKind, Instruction, NONE, Node, Operand, Run, Unit};

const DECLARE_BLOCKS: u64 = 1;
const SAME_LOCATION: u64 = 33;
const LOCATION: u64 = 35;
const OPERAND_BUNDLE: u64 = 55;
const BLOCK_ADDRESS_USERS: u64 = 60;
const FIRST_DEBUG_RECORD: u64 = 61;
const LAST_DEBUG_RECORD: u64 = 66;

/// The function that is being read.
pub struct Scope<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub unit: &'r mut Unit<'a>,
    pub body: Body,
    pub span: Span,
    block_count: u64,
    /// The values that have been used before their definitions, by their numbers.
    awaited: FxHashMap<u32, Operand>,
    last_location: u32,
}

impl<'a> Reader<'a> {
    pub(super) fn function(&mut self, unit: &mut Unit<'a>, symbol: u32, mut block: Block<'a>) -> Outcome<Body> {
        unit.nodes.truncate(self.module_nodes);
        let (ty, span) = (unit.symbols[symbol as usize].ty, unit.symbols[symbol as usize].span);
        let locals = unit.types.signature(ty).map(|signature| signature.1.to_vec()).unwrap_or_default();
        self.values.extend((0..locals.len() as u32).map(Operand));
        let (body, awaited) = (Body { locals, ..Body::default() }, FxHashMap::default());
        let mut scope = Scope { reader: self, unit, body, span, block_count: 0, awaited, last_location: NONE };
        let mut record = Record::default();
        loop {
            let Scope { reader, unit, body, .. } = &mut scope;
            match reader.next(&mut block, &mut record)? {
                Entry::Record => scope.record(&record)?,
                Entry::Block(inner) => match inner.id {
                    id::CONSTANTS if body.instructions.is_empty() => reader.constants(unit, inner)?,
                    id::METADATA => reader.metadata(unit, inner)?,
                    id::ATTACHMENTS => {
                        reader.each_record(inner, |reader, record| reader.attachments(unit, symbol, body, record))?
                    }
                    _ => {}
                },
                Entry::End => return scope.finish(),
            }
        }
    }
}

impl Scope<'_, '_> {
    fn record(&mut self, record: &Record) -> Outcome<()> {
        let mut fields = Fields(&record.fields);
        match record.code {
            DECLARE_BLOCKS if self.block_count == 0 => self.block_count = fields.word()?.into(),
            LOCATION | SAME_LOCATION if self.reader.keeps_locations => {
                if record.code == LOCATION {
                    let line = fields.word()?;
                    let column = fields.word()?;
                    let scope = optional(fields.next()?);
                    self.last_location = self.unit.add_node(Node::Location { line, column, scope });
                }
                if let Some(last) = self.body.instructions.last_mut() {
                    last.location = self.last_location;
                }
            }
            LOCATION
            | SAME_LOCATION
            | OPERAND_BUNDLE
            | BLOCK_ADDRESS_USERS
            | FIRST_DEBUG_RECORD..=LAST_DEBUG_RECORD => {}
            code => self.instruction(code, fields).and_then(|instruction| self.add(instruction))?,
        }
        Ok(())
    }

    fn add(&mut self, mut instruction: Instruction) -> Outcome<()> {
        self.unit.check(&self.body.locals, &mut instruction)?;
        if instruction.ty != TypeId::VOID {
            let number = self.reader.values.len() as u32;
            let value = self.awaited.remove(&number).unwrap_or_else(|| self.new_local(instruction.ty));
            self.reader.values.push(self.with_type(value, instruction.ty)?);
            instruction.result = value.0;
        }
        self.body.instructions.push(instruction);
        if instruction.operation.is_terminator() {
            let start = self.body.blocks.last().map_or(0, |last| last.end);
            self.body.blocks.push(Run { start, end: self.body.instructions.len() as u32 });
        }
        Ok(())
    }

    fn finish(self) -> Outcome<Body> {
        let is_ended = self.body.blocks.last().is_some_and(|last| last.end as usize == self.body.instructions.len());
        if !is_ended || self.body.blocks.len() as u64 != self.block_count {
            return Err("a block has no terminator".into());
        }
        if !self.awaited.is_empty() {
            return Err("a value is used, but never defined".into());
        }
        Ok(self.body)
    }

    fn new_local(&mut self, ty: TypeId) -> Operand {
        self.body.locals.push(ty);
        Operand(self.body.locals.len() as u32 - 1)
    }

    #[inline]
    pub fn type_of(&self, value: Operand) -> TypeId {
        self.unit.type_of(&self.body.locals, value)
    }

    #[inline]
    fn with_type(&self, value: Operand, ty: TypeId) -> Outcome<Operand> {
        if self.type_of(value) == ty {
            return Ok(value);
        }
        let [one, other] = [self.type_of(value), ty].map(|ty| self.unit.types.show(ty));
        Err(format!("a value has both the types `{one}` and `{other}`"))
    }

    /// The number of the value that is this far before the next one.
    #[inline]
    pub fn number_before(&self, distance: u64) -> u32 {
        (self.reader.values.len() as u32).wrapping_sub(distance as u32)
    }

    pub fn numbered(&mut self, number: u32, ty: TypeId) -> Outcome<Operand> {
        let value = match self.reader.values.get(number as usize).or_else(|| self.awaited.get(&number)) {
            _ if ty == TypeId::METADATA => self.unit.add_constant(ty, ConstantKind::Metadata(number)),
            Some(&value) => value,
            None => {
                let value = self.new_local(ty);
                self.awaited.insert(number, value);
                value
            }
        };
        self.with_type(value, ty)
    }

    /// A value whose type the instruction implies.
    #[inline]
    pub fn value(&mut self, fields: &mut Fields, ty: TypeId) -> Outcome<Operand> {
        self.numbered(self.number_before(fields.next()?), ty)
    }

    /// A value, which its type follows if it is not defined yet.
    #[inline]
    pub fn typed_value(&mut self, fields: &mut Fields) -> Outcome<Operand> {
        let number = self.number_before(fields.next()?);
        match self.reader.values.get(number as usize) {
            Some(&value) => Ok(value),
            None => self.reader.ty(fields).and_then(|ty| self.numbered(number, ty)),
        }
    }

    pub fn block(&self, fields: &mut Fields) -> Outcome<Operand> {
        let index = fields.next()?;
        if index < self.block_count {
            Ok(Operand(index as u32))
        } else {
            Err(format!("there is no block with the number {index}"))
        }
    }
}
