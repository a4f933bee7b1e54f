//! Reads the top level of a module: its target, its variables and the heads of its functions.

use rustc_hash::FxHashMap;
use warpsmith_isa_ptx::{Feature, Processor};

use super::declaration::Variable;
use super::lexer::{Cursor, Kind, Token, tokenize};
use super::{Parsed, problem};

pub struct Function<'a> {
    pub name: &'a str,
    pub offset: u32,
    pub is_kernel: bool,
    pub results: Vec<Variable<'a>>,
    pub parameters: Vec<Variable<'a>>,
    pub most_threads: Option<[u32; 3]>,
    pub required_threads: Option<[u32; 3]>,
    /// The position among the tokens of its opening brace.
    pub body: Option<usize>,
}

impl<'a> Function<'a> {
    fn parse(cursor: &mut Cursor<'_, 'a>) -> Parsed<Function<'a>> {
        let is_kernel = cursor.advance().text == ".entry";
        let results = Variable::parse_parameters(cursor)?;
        let Token { text: name, offset, .. } = cursor.word()?;
        let parameters = Variable::parse_parameters(cursor)?;
        let (mut most_threads, mut required_threads) = (None, None);
        loop {
            let token = cursor.peek();
            match token.text {
                ".pragma" => cursor.skip_statement()?,
                ".maxntid" => most_threads = Some(parse_extents(cursor)?),
                ".reqntid" => required_threads = Some(parse_extents(cursor)?),
                ".minnctapersm" | ".maxnctapersm" | ".maxnreg" | ".noreturn" | ".maxclusterrank"
                | ".explicitcluster" => drop(parse_extents(cursor)?),
                ".reqnctapercluster" if parse_extents(cursor)? != [1; 3] => {
                    return problem(token.offset, "clusters of several blocks are not simulated");
                }
                ".reqnctapercluster" => {}
                _ => break,
            }
        }
        let body = (cursor.peek().text == "{").then_some(cursor.position);
        if body.is_some() {
            cursor.skip_statement()?;
        }
        Ok(Function { name, offset, is_kernel, results, parameters, most_threads, required_threads, body })
    }
}

/// A directive and up to three numbers after it.
fn parse_extents(cursor: &mut Cursor) -> Parsed<[u32; 3]> {
    cursor.advance();
    let mut extents = [1; 3];
    for extent in &mut extents {
        if cursor.peek().kind == Kind::Number {
            *extent = cursor.count()?;
            cursor.eat(",");
        }
    }
    Ok(extents)
}

#[derive(Clone, Copy)]
pub enum Item {
    Variable(usize),
    Function(usize),
}

/// A module with its function bodies still unread.
pub struct Outline<'a> {
    pub tokens: Vec<Token<'a>>,
    pub version: Feature,
    /// The processor that `.target` names, and where.
    pub target: (Processor, u32),
    /// Whether `.target` says `map_f64_to_f32`.
    pub maps_doubles: bool,
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
    pub items: FxHashMap<&'a str, Item>,
    /// The source files that `.loc` refers to.
    pub files: FxHashMap<u32, &'a str>,
}

impl<'a> Outline<'a> {
    pub fn parse(text: &'a str) -> Parsed<Outline<'a>> {
        let tokens = tokenize(text)?;
        let mut cursor = Cursor { tokens: &tokens, position: 0 };
        cursor.expect(".version")?;
        let number = cursor.peek().text.parse::<f64>().or_else(|_| cursor.unexpected("a version"))?;
        cursor.advance();
        let version = Feature::language_version((number * 10.0).round() as u32);
        cursor.expect(".target")?;
        let name = cursor.word()?;
        let Some(target) = Processor::from_name(name.text) else {
            return problem(name.offset, format!("'{}' is not a known processor", name.text));
        };
        let mut outline = Outline {
            tokens: Vec::new(),
            version,
            target: (target, name.offset),
            maps_doubles: false,
            variables: Vec::new(),
            functions: Vec::new(),
            items: FxHashMap::default(),
            files: FxHashMap::default(),
        };
        while cursor.eat(",") {
            outline.maps_doubles |= cursor.word()?.text == "map_f64_to_f32";
        }
        while cursor.peek().kind != Kind::End {
            outline.parse_item(&mut cursor)?;
        }
        outline.tokens = tokens;
        Ok(outline)
    }

    pub fn kernels(&self) -> impl Iterator<Item = &Function<'a>> {
        self.functions.iter().filter(|function| function.is_kernel && function.body.is_some())
    }

    fn parse_item(&mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<()> {
        let is_external = cursor.eat(".extern");
        let token = cursor.peek();
        match token.text {
            ".visible" | ".weak" | ".common" | ";" => drop(cursor.advance()),
            ".section" | ".pragma" => cursor.skip_statement()?,
            ".address_size" => {
                cursor.advance();
                if cursor.count()? != 64 {
                    return problem(token.offset, "only 64-bit addresses are simulated");
                }
            }
            ".file" => {
                cursor.advance();
                self.files.insert(cursor.count()?, cursor.advance().text.trim_matches('"'));
                while cursor.eat(",") {
                    cursor.advance();
                }
            }
            ".alias" => {
                cursor.advance();
                let names = cursor.list(";", Cursor::word)?;
                match names.last().and_then(|name| self.items.get(name.text)) {
                    Some(&item) => self.items.insert(names[0].text, item),
                    None => return problem(token.offset, "the function that this alias stands for is not declared"),
                };
            }
            ".entry" | ".func" => self.add_function(Function::parse(cursor)?)?,
            _ if Variable::starts_at(token) => {
                for variable in Variable::parse_statement(cursor)? {
                    if !is_external || !self.items.contains_key(variable.name) {
                        self.items.insert(variable.name, Item::Variable(self.variables.len()));
                        self.variables.push(Variable { is_external, ..variable });
                    }
                }
            }
            _ => return cursor.unexpected("a declaration"),
        }
        Ok(())
    }

    fn add_function(&mut self, function: Function<'a>) -> Parsed<()> {
        match self.items.get(function.name) {
            None => {
                self.items.insert(function.name, Item::Function(self.functions.len()));
                self.functions.push(function);
            }
            Some(&Item::Function(index)) if self.functions[index].body.is_none() => self.functions[index] = function,
            Some(Item::Function(_)) if function.body.is_none() => {}
            Some(_) => return problem(function.offset, format!("'{}' is defined twice", function.name)),
        }
        Ok(())
    }
}
