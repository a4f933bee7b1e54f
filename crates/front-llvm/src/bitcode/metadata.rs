//! Reads metadata. A node's number is its index in the unit, so those that we have no use for keep their places.

use super::stream::{BitCursor, Block, Record};
use super::{Fields, Outcome, Reader, text_of};
use crate::unit::{Body, Definition, Flags, Node, Unit};

const OLD_STRING: u64 = 1;
const VALUE: u64 = 2;
const TUPLE: u64 = 3;
const NAME: u64 = 4;
const DISTINCT_TUPLE: u64 = 5;
const KIND: u64 = 6;
const LOCATION: u64 = 7;
const NAMED_NODE: u64 = 10;
const FILE: u64 = 16;
const SUBPROGRAM: u64 = 21;
const LEXICAL_BLOCK: u64 = 22;
const LEXICAL_BLOCK_FILE: u64 = 23;
const STRINGS: u64 = 35;
const SYMBOL_ATTACHMENT: u64 = 36;
const INDEX_OFFSET: u64 = 38;
const INDEX: u64 = 39;

/// A reference that may be null, which is then `NONE`.
pub fn optional(field: u64) -> u32 {
    (field as u32).wrapping_sub(1)
}

impl<'a> Reader<'a> {
    pub(super) fn metadata(&mut self, unit: &mut Unit<'a>, block: Block<'a>) -> Outcome<()> {
        let mut name = None;
        self.each_record(block, |reader, record| {
            let node = match (record.code, &record.fields[..]) {
                (OLD_STRING, text) => Some(Node::String(text_of(text))),
                (VALUE, &[_, value]) => {
                    let constant = reader.values.get(value as usize).filter(|value| value.constant().is_some());
                    Some(constant.map_or(Node::Other, |&value| Node::Constant(value)))
                }
                (TUPLE | DISTINCT_TUPLE, members) => Some(Node::Tuple(members.iter().copied().map(optional).collect())),
                (LOCATION, &[_, line, column, scope, ..]) => {
                    Some(Node::Location { line: line as u32, column: column as u32, scope: scope as u32 })
                }
                (FILE, &[_, name, folder, ..]) => Some(Node::File { name: optional(name), folder: optional(folder) }),
                (SUBPROGRAM, &[_, _, _, _, file, ..]) | (LEXICAL_BLOCK | LEXICAL_BLOCK_FILE, &[_, _, file, ..]) => {
                    Some(Node::Scope { file: optional(file) })
                }
                (STRINGS, &[count, offset]) => return strings(unit, count, offset, record.blob),
                (NAME, text) => {
                    name = Some(text_of(text));
                    None
                }
                (NAMED_NODE, members) => {
                    let members = members.iter().map(|&member| member as u32).collect();
                    unit.named_nodes.extend(name.take().map(|name| (name, members)));
                    None
                }
                (KIND, &[kind, ref text @ ..]) => {
                    reader.metadata_kinds.insert(kind, text_of(text));
                    None
                }
                (KIND | SYMBOL_ATTACHMENT | INDEX_OFFSET | INDEX, _) => None,
                _ => Some(Node::Other),
            };
            unit.nodes.extend(node);
            Ok(())
        })
    }

    /// What is attached to an instruction or, where no instruction is named, to the function.
    pub(super) fn attachments(&self, unit: &mut Unit, symbol: u32, body: &mut Body, record: &Record) -> Outcome<()> {
        let mut fields = Fields(&record.fields);
        let index = if fields.0.len() % 2 == 1 { Some(fields.word()?) } else { None };
        if index.is_some_and(|index| index as usize >= body.instructions.len()) {
            return Err("metadata is attached to an instruction that does not exist".into());
        }
        for &[kind, node] in fields.0.as_chunks().0 {
            let name = self.metadata_kinds.get(&kind).map(|name| &**name);
            match (name, index, &mut unit.symbols[symbol as usize].definition) {
                (Some("invariant.load"), Some(index), _) => body.instructions[index as usize].flags |= Flags::INVARIANT,
                (Some("llvm.loop"), Some(index), _) if body.instructions[index as usize].operation.is_terminator() => {
                    body.loops.push((body.blocks.partition_point(|block| block.end <= index) as u32, node as u32));
                }
                (Some("reqd_work_group_size"), None, Definition::Function(function)) => {
                    function.work_group_size = Some(node as u32)
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// A blob with the lengths of some strings and, from `offset` on, their bytes.
fn strings<'a>(unit: &mut Unit<'a>, count: u64, offset: u64, blob: &'a [u8]) -> Outcome<()> {
    const OUTSIDE: &str = "a string of metadata is outside its table";
    let (lengths, mut bytes) = blob.split_at_checked(offset as usize).ok_or(OUTSIDE)?;
    let mut lengths = BitCursor::new(lengths);
    for _ in 0..count {
        let text = bytes.split_off(..lengths.variable(6)? as usize).ok_or(OUTSIDE)?;
        unit.add_node(Node::String(String::from_utf8_lossy(text)));
    }
    Ok(())
}
