//! Reads the declarations of variables, registers and parameters.

use warpsmith_isa_ptx::DataType;

use super::lexer::{Constant, Cursor, Kind, NESTING, Token};
use super::{Parsed, problem};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Space {
    Generic,
    Global,
    Const,
    Shared,
    Local,
    Param,
    Register,
}

impl Space {
    /// The space that a directive or a modifier names, given without its dot.
    pub fn from_name(name: &str) -> Option<Space> {
        Some(match name.split("::").next()? {
            "global" => Space::Global,
            "const" => Space::Const,
            "shared" => Space::Shared,
            "local" => Space::Local,
            "param" => Space::Param,
            "reg" => Space::Register,
            _ => return None,
        })
    }
}

#[derive(Debug, Clone)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub offset: u32,
    pub space: Space,
    pub is_external: bool,
    pub element: DataType,
    /// More than 1 for `.v2` and its kin.
    pub vector: u32,
    pub alignment: u32,
    /// How many elements there are, counting those of a vector.
    pub length: u64,
    /// For `name<count>`, which declares that many numbered registers.
    pub numbered: Option<u32>,
    /// Initial values, each with the index of its element.
    pub initializer: Vec<(u64, Initial<'a>)>,
}

#[derive(Debug, Clone, Copy)]
pub enum Initial<'a> {
    Constant(Constant),
    /// The address of `name` plus `addend`. A mask picks one byte of that.
    Address {
        name: Token<'a>,
        addend: i64,
        mask: u64,
    },
}

impl<'a> Variable<'a> {
    pub fn size(&self) -> u64 {
        self.length.saturating_mul(self.element.bits().div_ceil(8).into())
    }

    pub fn starts_at(token: Token) -> bool {
        token.kind == Kind::Directive && Space::from_name(&token.text[1..]).is_some()
    }

    /// A whole statement, which may declare several names.
    pub fn parse_statement(cursor: &mut Cursor<'_, 'a>) -> Parsed<Vec<Variable<'a>>> {
        let common = Variable::parse_attributes(cursor)?;
        cursor.list(";", |cursor| common.clone().parse_declarator(cursor))
    }

    pub fn parse_parameters(cursor: &mut Cursor<'_, 'a>) -> Parsed<Vec<Variable<'a>>> {
        if !cursor.eat("(") {
            return Ok(Vec::new());
        }
        cursor.list(")", |cursor| Variable::parse_attributes(cursor)?.parse_declarator(cursor))
    }

    fn parse_attributes(cursor: &mut Cursor<'_, 'a>) -> Parsed<Variable<'a>> {
        let (mut space, mut element, mut vector, mut alignment, mut is_pointer) = (None, None, 1, 1, false);
        while cursor.peek().kind == Kind::Directive {
            let token = cursor.advance();
            match &token.text[1..] {
                // What follows `.ptr` describes the memory that a parameter points to.
                "ptr" => is_pointer = true,
                "align" => match cursor.count()? {
                    bytes if !bytes.is_power_of_two() || bytes > 1 << 16 => {
                        return problem(token.offset, "an alignment is a power of two, up to 65536");
                    }
                    bytes if !is_pointer => alignment = bytes,
                    _ => {}
                },
                "attribute" => {
                    cursor.expect("(")?;
                    cursor.list(")", |cursor| Ok(cursor.advance()))?;
                }
                "v2" => vector = 2,
                "v4" => vector = 4,
                "texref" | "samplerref" | "surfref" => element = Some(DataType::B64),
                name => match (Space::from_name(name), DataType::from_name(name)) {
                    (Some(named), _) => space = space.or(Some(named)),
                    (_, Some(named)) => element = Some(named),
                    _ => return problem(token.offset, format!("'{}' is not a type or an attribute", token.text)),
                },
            }
        }
        let (Some(space), Some(element)) = (space, element) else { return cursor.unexpected("a space and a type") };
        Ok(Variable {
            name: "",
            offset: 0,
            space,
            is_external: false,
            element,
            vector,
            alignment: alignment.max(element.bits() / 8 * vector),
            length: 1,
            numbered: None,
            initializer: Vec::new(),
        })
    }

    fn parse_declarator(mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<Variable<'a>> {
        Token { text: self.name, offset: self.offset, .. } = cursor.word()?;
        if cursor.eat("<") {
            self.numbered = Some(cursor.count()?);
            cursor.expect(">")?;
        }
        let mut extents = Vec::new();
        while cursor.eat("[") {
            extents.push(if cursor.peek().text == "]" { 0 } else { cursor.integer()? as u64 });
            cursor.expect("]")?;
        }
        extents.extend((self.vector > 1).then_some(u64::from(self.vector)));
        if extents.len() > NESTING as usize {
            return problem(self.offset, format!("an array has at most {NESTING} dimensions"));
        }
        self.length = product(&extents);
        if cursor.eat("=") {
            let given = self.parse_initializer(cursor, &extents, 0)?;
            if extents.first() == Some(&0) {
                self.length = given.saturating_mul(product(&extents[1..]));
            }
            if self.initializer.iter().any(|&(index, _)| index >= self.length) {
                return problem(self.offset, format!("'{}' has too many initial values", self.name));
            }
        }
        Ok(self)
    }

    /// Reads the values of the part that has `extents` and starts at element `first`. Returns how many it has.
    fn parse_initializer(&mut self, cursor: &mut Cursor<'_, 'a>, extents: &[u64], first: u64) -> Parsed<u64> {
        let Some((_, inner)) = extents.split_first() else {
            self.initializer.push((first, parse_initial(cursor)?));
            return Ok(1);
        };
        cursor.expect("{")?;
        let mut next = first;
        let items = cursor.list("}", |cursor| {
            self.parse_initializer(cursor, inner, next)?;
            next = next.saturating_add(product(inner));
            Ok(())
        })?;
        Ok(items.len() as u64)
    }
}

fn product(extents: &[u64]) -> u64 {
    extents.iter().fold(1, |length, &extent| length.saturating_mul(extent))
}

fn parse_initial<'a>(cursor: &mut Cursor<'_, 'a>) -> Parsed<Initial<'a>> {
    let mut mask = None;
    if cursor.starts_constant() {
        match cursor.constant()? {
            Constant::Integer(bits) if bits != 0 && cursor.eat("(") => mask = Some(bits as u64),
            constant => return Ok(Initial::Constant(constant)),
        }
    }
    let is_generic = cursor.second_is("(") && cursor.eat("generic") && cursor.eat("(");
    let name = cursor.word()?;
    if is_generic {
        cursor.expect(")")?;
    }
    let addend = if matches!(cursor.peek().text, "+" | "-") { cursor.integer()? } else { 0 };
    if mask.is_some() {
        cursor.expect(")")?;
    }
    Ok(Initial::Address { name, addend, mask: mask.unwrap_or(u64::MAX) })
}
