//! Metadata nodes, and how to read them.

use std::borrow::Cow;

use super::{Operand, Unit};

/// Metadata. Nodes name one another by their indices in `Unit::nodes`, or by `NONE`.
#[derive(Clone, Debug)]
pub enum Node<'a> {
    /// One that we have no use for.
    Other,
    String(Cow<'a, str>),
    Constant(Operand),
    Tuple(Vec<u32>),
    Location {
        line: u32,
        column: u32,
        scope: u32,
    },
    Scope {
        file: u32,
    },
    File {
        name: u32,
        folder: u32,
    },
}

impl<'a> Unit<'a> {
    pub fn add_node(&mut self, node: Node<'a>) -> u32 {
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    pub fn node(&self, index: u32) -> &Node<'a> {
        self.nodes.get(index as usize).unwrap_or(&Node::Other)
    }

    pub fn tuple(&self, index: u32) -> &[u32] {
        if let Node::Tuple(members) = self.node(index) { members } else { &[] }
    }

    pub fn string(&self, index: u32) -> Option<&str> {
        if let Node::String(text) = self.node(index) { Some(text) } else { None }
    }

    pub fn node_constant(&self, index: u32) -> Option<Operand> {
        if let Node::Constant(constant) = *self.node(index) { Some(constant) } else { None }
    }

    pub fn number(&self, index: u32) -> Option<u64> {
        self.constant_bits(self.node_constant(index)?)
    }

    /// The members of each tuple under a name such as `nvvm.annotations`.
    pub fn named_tuples(&self, name: &str) -> impl Iterator<Item = &[u32]> {
        let lists = self.named_nodes.iter().filter(move |named| named.0 == name);
        lists.flat_map(|named| &named.1).map(|&node| self.tuple(node))
    }
}
