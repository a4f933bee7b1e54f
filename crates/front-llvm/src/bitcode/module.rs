//! Reads the module's block: its symbols, and where their bodies are.

use std::borrow::Cow;

use warpsmith_base::Span;

use super::stream::{Block, Entry, Record};
use super::{Fields, Outcome, Reader, entry, id, text_of};
use crate::types::{Kind, TypeId};
use crate::unit::{ConstantKind, Definition, Function, Linkage, Operand, Symbol, Unit, scope_named};

const VERSION: u64 = 1;
const TRIPLE: u64 = 2;
const DATA_LAYOUT: u64 = 3;
const ASSEMBLY: u64 = 4;
const VARIABLE: u64 = 7;
const FUNCTION: u64 = 8;
const ALIAS: u64 = 14;
const RESOLVED_FUNCTION: u64 = 18;

fn linkage_numbered(number: u64) -> Linkage {
    match number {
        1 | 8 | 10 | 16 | 17 => Linkage::Weak,
        2 => Linkage::Appending,
        3 | 9 | 13 | 14 => Linkage::Internal,
        4 | 11 | 12 | 18 | 19 => Linkage::Discardable,
        _ => Linkage::External,
    }
}

impl<'a> Reader<'a> {
    pub(super) fn module(&mut self, unit: &mut Unit<'a>, mut module: Block<'a>) -> Outcome<()> {
        let (mut record, mut bodies) = (Record::default(), Vec::new());
        loop {
            let mut block = match self.next(&mut module, &mut record)? {
                Entry::Block(block) => block,
                Entry::Record => {
                    self.module_record(unit, &record)?;
                    continue;
                }
                Entry::End => return self.finish(unit, bodies),
            };
            match block.id {
                Block::INFO => block.read_info(&mut self.info)?,
                id::TYPES => self.each_record(block, |reader, record| reader.type_record(&mut unit.types, record))?,
                id::ATTRIBUTE_GROUPS => {
                    self.each_record(block, |reader, record| reader.attribute_group(unit, record))?
                }
                id::ATTRIBUTE_LISTS => self.each_record(block, |reader, record| reader.attribute_list(unit, record))?,
                id::CONSTANTS => self.constants(unit, block)?,
                id::METADATA | id::METADATA_KINDS => self.metadata(unit, block)?,
                id::SYMBOL_NAMES if !self.has_string_table => {
                    self.each_record(block, |_, record| name_symbol(unit, record))?
                }
                id::SCOPES => {
                    self.scopes.clear();
                    self.each_record(block, |reader, record| {
                        let name = text_of(&record.fields);
                        reader.scopes.push((name.clone(), scope_named(&name)));
                        Ok(())
                    })?;
                }
                id::FUNCTION => bodies.push(block),
                _ => {}
            }
        }
    }

    fn module_record(&mut self, unit: &mut Unit<'a>, record: &Record) -> Outcome<()> {
        let mut fields = Fields(&record.fields);
        match record.code {
            VERSION => match fields.next()? {
                version @ (1 | 2) => self.has_string_table = version == 2,
                version => return Err(format!("version {version} of the format is not supported")),
            },
            TRIPLE | DATA_LAYOUT if !self.values.is_empty() => return Err("the target is named after a symbol".into()),
            TRIPLE => unit.set_triple(&text_of(fields.0))?,
            DATA_LAYOUT => unit.set_data_layout(&text_of(fields.0))?,
            ASSEMBLY => unit.assembly.extend(text_of(fields.0).lines().map(|line| (Span::NONE, line.to_owned()))),
            VARIABLE | FUNCTION | ALIAS => self.symbol(unit, record.code, fields)?,
            RESOLVED_FUNCTION => return Err("`ifunc` is not supported on GPUs".into()),
            _ => {}
        }
        Ok(())
    }

    /// Until `finish`, an initial value or an aliasee is held as its number.
    fn symbol(&mut self, unit: &mut Unit<'a>, code: u64, mut fields: Fields) -> Outcome<()> {
        let mut name = Cow::default();
        if self.has_string_table {
            let (start, length) = (fields.next()? as usize, fields.next()? as usize);
            let bytes = self.strings.get(start..).and_then(|rest| rest.get(..length));
            self.reserve(length / 16)?;
            name = String::from_utf8_lossy(bytes.ok_or("a name is outside the table of strings")?);
        }
        let number = fields.clone().next()?;
        let ty = self.ty(&mut fields)?;
        let (space, linkage, definition) = match code {
            VARIABLE => {
                let flags = fields.next()?;
                let initializer = fields.word()?;
                let linkage = fields.next()?;
                let align = fields.alignment();
                let [_section, _visibility, thread_local, _unnamed, external] = [(); 5].map(|()| fields.next_or_zero());
                if thread_local != 0 || flags & 2 == 0 {
                    return Err("a variable is `thread_local`, or does not state its type".into());
                }
                let initializer = initializer.checked_sub(1).map(Operand);
                let is_constant = flags & 1 == 1 && external == 0;
                (flags >> 2, linkage, Definition::Variable { initializer, is_constant, align })
            }
            FUNCTION => {
                let convention = fields.word()?;
                let is_defined = fields.next()? == 0;
                let linkage = fields.next()?;
                let list = fields.entry(&self.lists, "list of attributes")?.clone();
                unit.types.signature(ty).ok_or("a function must have a function's type")?;
                let attributes = self.with_pointees(unit, list.values, number)?;
                let function =
                    Function { convention, attributes, groups: list.groups, is_defined, ..Function::default() };
                (fields.0.get(11).copied().unwrap_or(0), linkage, Definition::Function(function))
            }
            _ => {
                let (space, aliasee) = (fields.next()?, fields.word()?);
                (space, fields.next()?, Definition::Alias(Operand(aliasee)))
            }
        };
        let (space, linkage) = (space as u32, linkage_numbered(linkage));
        let pointer = if space == 0 { TypeId::PTR } else { unit.types.intern(Kind::Pointer(space))? };
        self.values.push(unit.add_constant(pointer, ConstantKind::Symbol(unit.symbols.len() as u32)));
        unit.symbols.push(Symbol { name, span: Span::NONE, linkage, space, ty, definition });
        Ok(())
    }

    /// Bodies come in the order of the functions that have one.
    fn finish(&mut self, unit: &mut Unit, bodies: Vec<Block<'a>>) -> Outcome<()> {
        let mut bodies = bodies.into_iter();
        for (symbol, index) in unit.symbols.iter_mut().zip(0..) {
            match &mut symbol.definition {
                Definition::Variable { initializer: Some(value), .. } | Definition::Alias(value) => {
                    *value = *entry(&self.values, value.0.into(), "constant")?;
                }
                Definition::Function(Function { is_defined: true, .. }) => {
                    self.bodies.insert(index, bodies.next().ok_or("a function lacks its body")?);
                }
                _ => {}
            }
        }
        self.module_nodes = unit.nodes.len();
        Ok(())
    }
}

/// Before LLVM 5, names followed the bodies. A function's record has its body's place too.
fn name_symbol(unit: &mut Unit, record: &Record) -> Outcome<()> {
    const OF_FUNCTION: u64 = 3;
    let mut fields = Fields(&record.fields);
    let index = fields.next()?;
    fields.take(u64::from(record.code == OF_FUNCTION))?;
    unit.symbols.get_mut(index as usize).ok_or("a name is for no symbol")?.name = text_of(fields.0);
    Ok(())
}
