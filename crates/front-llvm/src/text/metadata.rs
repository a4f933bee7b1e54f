//! Parses metadata. Debug information is passed over, but for lines and files where those are wanted.

use super::Parser;
use super::cursor::Name;
use crate::Result;
use crate::types::TypeId;
use crate::unit::{ConstantKind, NONE, Node, Operand};

impl<'a> Parser<'a> {
    /// The unit's index for the node with a number in the text.
    fn numbered_node(&mut self, number: u32) -> u32 {
        *self.nodes.entry(number).or_insert_with(|| self.unit.add_node(Node::Other))
    }

    pub(super) fn metadata_definition(&mut self) -> Result<()> {
        let name = self.cursor.name(b'!')?;
        self.cursor.expect(b'=')?;
        match (name, self.node_contents()?) {
            (Name::Text(name), Node::Tuple(members)) => self.unit.named_nodes.push((name, members)),
            (Name::Text(_), _) | (_, Node::Other) => {}
            (Name::Number(number), node) => {
                let index = self.numbered_node(number);
                self.unit.nodes[index as usize] = node;
            }
        }
        Ok(())
    }

    /// `!name` and its node. Gives `NONE` for a location that is not wanted.
    #[inline]
    pub(super) fn attachment(&mut self) -> Result<(&'a str, u32)> {
        self.cursor.expect(b'!')?;
        let name = self.cursor.word();
        if name == "dbg" && !self.keeps_locations && self.cursor.byte_at(1).is_ascii_digit() {
            return self.cursor.name(b'!').map(|_| (name, NONE));
        }
        Ok((name, self.node()?))
    }

    pub(super) fn metadata_argument(&mut self) -> Result<Operand> {
        let node = self.node()?;
        Ok(self.unit.add_constant(TypeId::METADATA, ConstantKind::Metadata(node)))
    }

    /// A reference to a node, or one that is written in place.
    fn node(&mut self) -> Result<u32> {
        if self.cursor.peek() == b'!' && self.cursor.byte_at(1).is_ascii_digit() {
            self.cursor.expect(b'!')?;
            return self.cursor.number().map(|number| self.numbered_node(number));
        }
        if self.cursor.eat_word("null") {
            return Ok(NONE);
        }
        let node = self.nested(Self::node_contents)?;
        Ok(self.unit.add_node(node))
    }

    fn node_contents(&mut self) -> Result<Node<'a>> {
        self.cursor.eat_word("distinct");
        if !self.cursor.eat(b'!') {
            let ty = self.ty()?;
            return match self.cursor.peek() {
                b'%' => self.cursor.name(b'%').map(|_| Node::Other),
                _ => self.constant(ty).map(Node::Constant),
            };
        }
        if self.cursor.peek() == b'"' {
            return self.cursor.string().map(Node::String);
        }
        if self.cursor.eat(b'{') {
            let mut members = Vec::new();
            self.list(b'}', |parser| parser.node().map(|member| members.push(member)))?;
            return Ok(Node::Tuple(members));
        }
        let kind = self.cursor.word();
        if self.cursor.peek() != b'(' {
            return self.cursor.expected("metadata");
        }
        let tells_place =
            matches!(kind, "DILocation" | "DIFile" | "DISubprogram") || kind.starts_with("DILexicalBlock");
        if self.keeps_locations && tells_place {
            self.place(kind)
        } else {
            self.cursor.skip_parentheses().map(|_| Node::Other)
        }
    }

    fn place(&mut self, kind: &str) -> Result<Node<'a>> {
        let (mut line, mut column, mut scope, mut file, mut name, mut folder) = (0, 0, NONE, NONE, NONE, NONE);
        self.cursor.expect(b'(')?;
        self.list(b')', |parser| {
            let field = parser.cursor.word();
            parser.cursor.expect(b':')?;
            match field {
                "line" => line = parser.cursor.number()?,
                "column" => column = parser.cursor.number()?,
                "scope" => scope = parser.node()?,
                "file" => file = parser.node()?,
                "filename" => name = parser.unit.add_node(Node::String(parser.cursor.string()?)),
                "directory" => folder = parser.unit.add_node(Node::String(parser.cursor.string()?)),
                _ if parser.cursor.peek() == b'"' => drop(parser.cursor.raw_string()?),
                _ if parser.cursor.peek() == b'!' => drop(parser.node()?),
                _ => while !parser.cursor.word().is_empty() && parser.cursor.eat(b'|') {},
            }
            Ok(())
        })?;
        Ok(match kind {
            "DILocation" => Node::Location { line, column, scope },
            "DIFile" => Node::File { name, folder },
            _ => Node::Scope { file },
        })
    }
}
