//! Turns debug locations into spans.
//!
//! The sources that they name are not at hand. A function gets one made-up file with a line for each of its locations,
//! as long as the column, and renumbered as `#line` would.

use std::path::Path;

use rustc_hash::FxHashMap;
use warpsmith_base::{SourceMap, Span, Text, limits};

use crate::unit::{Body, Node, Unit};

/// A greater column becomes this.
const LAST_COLUMN: u32 = 256;

fn file_name(unit: &Unit, scope: u32) -> Option<Text> {
    let Node::Scope { file } = *unit.node(scope) else { return None };
    let Node::File { name, folder } = *unit.node(file) else { return None };
    Some(Text::copy_of(&Path::new(unit.string(folder).unwrap_or("")).join(unit.string(name)?).to_string_lossy()))
}

/// Each instruction's position, or `Span::NONE` where it has none. Empty if none has one.
pub fn positions(unit: &Unit, body: &Body, sources: &mut SourceMap) -> Vec<Span> {
    let mut text = String::new();
    let mut offsets = FxHashMap::default();
    let mut lines = Vec::new();
    let mut files: FxHashMap<u32, Option<Text>> = FxHashMap::default();
    let room = limits::TOTAL_SOURCE_BYTES.saturating_sub(sources.end().0 as usize);
    for instruction in &body.instructions {
        if let Node::Location { line: line @ 1.., column, scope } = *unit.node(instruction.location)
            && text.len() < room
            && !offsets.contains_key(&instruction.location)
            && let Some(file) = files.entry(scope).or_insert_with(|| file_name(unit, scope))
        {
            lines.push((text.len(), line, file.clone()));
            text.push('\n');
            text.extend(std::iter::repeat_n(' ', column.clamp(1, LAST_COLUMN) as usize - 1));
            offsets.insert(instruction.location, text.len());
            text.push(' ');
        }
    }
    if lines.is_empty() {
        return Vec::new();
    }
    let file = sources.add(Text::Static(""), Text::copy_of(&text));
    let start = sources.start(file);
    for (line_before, line, name) in lines {
        sources.renumber_after(start.offset(line_before), line, Some(name));
    }
    let position = |location| offsets.get(&location).map_or(Span::NONE, |&offset| start.offset(offset));
    body.instructions.iter().map(|instruction| position(instruction.location)).collect()
}
