//! Reads metadata. A node's number is its index in the unit, so those that we have no use for keep their places.

use super::stream::{BitCursor, Block, Record};
use super::{Fields, Outcome, Reader, text_of};
use crate::unit::{Body, Definition, Flags, Node, Unit};

/// A reference that may be null, which is then `NONE`.
pub fn optional(field: u64) -> u32 {
    (field as u32).wrapping_sub(1)
}

impl<'a> Reader<'a> {
    pub(super) fn metadata(&mut self, unit: &mut Unit<'a>, block: Block<'a>) -> Outcome<()> {
        let mut name = None;
        self.each_record(block, |reader, record| {
            let node = match (record.code, &record.fields[..]) {
                (1, text) => Node::String(text_of(text)),
                (2, &[_, value]) => reader
                    .values
                    .get(value as usize)
                    .filter(|value| value.constant().is_some())
                    .map_or(Node::Other, |&value| Node::Constant(value)),
                (3 | 5, members) => Node::Tuple(members.iter().copied().map(optional).collect()),
                (7, &[_, line, column, scope, ..]) => {
                    Node::Location { line: line as u32, column: column as u32, scope: scope as u32 }
                }
                (16, &[_, name, folder, ..]) => Node::File { name: optional(name), folder: optional(folder) },
                (21, &[_, _, _, _, file, ..]) | (22 | 23, &[_, _, file, ..]) => Node::Scope { file: optional(file) },
                (35, &[count, offset]) => return strings(unit, count, offset, record.blob),
                (4 | 6 | 10 | 36 | 38 | 39, fields) => {
                    match (record.code, fields) {
                        (4, text) => name = Some(text_of(text)),
                        (6, &[kind, ref text @ ..]) => drop(reader.metadata_kinds.insert(kind, text_of(text))),
                        (10, members) => unit.named_nodes.extend(
                            name.take().map(|name| (name, members.iter().map(|&member| member as u32).collect())),
                        ),
                        _ => {}
                    }
                    return Ok(());
                }
                _ => Node::Other,
            };
            unit.add_node(node);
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
            match (
                self.metadata_kinds.get(&kind).map(|name| &**name),
                index,
                &mut unit.symbols[symbol as usize].definition,
            ) {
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
