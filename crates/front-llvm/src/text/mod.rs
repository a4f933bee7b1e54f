//! The parser of LLVM's text, in the dialects of LLVM 7 to 24. This file has the module's top level.

mod attributes;
mod constants;
mod cursor;
mod function;
mod instructions;
mod literals;
mod metadata;
mod types;

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use warpsmith_base::Span;

use self::cursor::{Cursor, Name};
use self::function::Scope;
use self::types::NamedType;
use crate::types::TypeId;
use crate::unit::{Definition, Linkage, Symbol, Unit};
use crate::{Locate, Options, Result, error, limits};

/// Parses a module whose first byte is at `start`.
pub fn parse<'a>(text: &'a str, start: Span, options: &Options) -> Result<Unit<'a>> {
    let mut parser = Parser {
        cursor: Cursor::new(text, start),
        unit: options.empty_unit(),
        keeps_locations: options.line_info,
        depth: 0,
        symbols: FxHashMap::default(),
        named_types: FxHashMap::default(),
        has_found_types: false,
        groups: FxHashMap::default(),
        nodes: FxHashMap::default(),
        scope: Scope::default(),
    };
    while !parser.cursor.is_at_end() {
        parser.top_level()?;
    }
    parser.finish()
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    unit: Unit<'a>,
    keeps_locations: bool,
    depth: u32,
    symbols: FxHashMap<Name<'a>, u32>,
    named_types: FxHashMap<Name<'a>, NamedType>,
    /// Whether the text has been searched for types that are defined after their use.
    has_found_types: bool,
    /// The unit's index for each number of the text.
    groups: FxHashMap<u32, u32>,
    nodes: FxHashMap<u32, u32>,
    scope: Scope<'a>,
}

fn linkage_named(word: &str) -> Option<Linkage> {
    Some(match word {
        "external" | "extern_weak" => Linkage::External,
        "weak" | "weak_odr" | "common" => Linkage::Weak,
        "linkonce" | "linkonce_odr" | "available_externally" => Linkage::Discardable,
        "internal" | "private" => Linkage::Internal,
        "appending" => Linkage::Appending,
        _ => return None,
    })
}

fn starts_top_level(word: &str) -> bool {
    matches!(word, "define" | "declare" | "attributes" | "target" | "source_filename" | "module" | "uselistorder")
}

impl<'a> Parser<'a> {
    /// Runs one level of a recursive rule.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::NESTING {
            return Err(error(self.cursor.span(), format!("this is nested past the limit of {}", limits::NESTING)));
        }
        self.depth += 1;
        let parsed = crate::with_stack(|| parse(self));
        self.depth -= 1;
        parsed
    }

    /// Items with commas between them, up to and including the byte `close`.
    fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.cursor.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.cursor.eat(b',') {
                return self.cursor.expect(close);
            }
        }
    }

    fn top_level(&mut self) -> Result<()> {
        let span = self.cursor.span();
        match self.cursor.peek() {
            b'@' => return self.variable_or_alias(),
            b'%' => return self.type_definition(),
            b'!' => return self.metadata_definition(),
            b'$' => {
                self.cursor.name(b'$')?;
                self.cursor.expect(b'=')?;
                self.cursor.expect_word("comdat")?;
                self.cursor.word();
                return Ok(());
            }
            b'^' => {
                self.cursor.name(b'^')?;
                self.cursor.expect(b'=')?;
                self.cursor.word();
                self.cursor.expect(b':')?;
                self.cursor.word();
                return self.cursor.skip_parentheses().map(drop);
            }
            _ => {}
        }
        let Some(word) = self.cursor.word_of(|word| starts_top_level(word).then_some(word)) else {
            return self.cursor.expected("a definition or declaration");
        };
        match word {
            "define" | "declare" => self.function(word == "define"),
            "attributes" => self.attribute_group(),
            "uselistorder" => self.use_list_order(),
            "module" => {
                self.cursor.expect_word("asm")?;
                let line = self.cursor.string()?;
                self.unit.assembly.push((span, line.into_owned()));
                Ok(())
            }
            "source_filename" => self.assigned_string().map(drop),
            _ if self.cursor.eat_word("triple") => {
                let triple = self.assigned_string()?;
                self.unit.set_triple(&triple).at(span)
            }
            _ => {
                self.cursor.expect_word("datalayout")?;
                let layout = self.assigned_string()?;
                self.unit.set_data_layout(&layout).at(span)
            }
        }
    }

    fn assigned_string(&mut self) -> Result<Cow<'a, str>> {
        self.cursor.expect(b'=')?;
        self.cursor.string()
    }

    fn use_list_order(&mut self) -> Result<()> {
        if self.cursor.eat_word("label") {
            self.cursor.name(b'%')?;
        } else {
            self.typed_value()?;
        }
        self.cursor.expect(b',')?;
        self.cursor.expect(b'{')?;
        self.list(b'}', |parser| parser.cursor.number::<u32>().map(drop))
    }

    /// Reads `@name`, and gives the symbol, which may have no definition yet.
    fn symbol(&mut self) -> Result<u32> {
        let (span, name) = (self.cursor.span(), self.cursor.name(b'@')?);
        let symbols = &mut self.unit.symbols;
        Ok(*self.symbols.entry(name).or_insert_with_key(|name| {
            let name = if let Name::Text(text) = name { text.clone() } else { Cow::default() };
            let (linkage, definition) = (Linkage::External, Definition::Missing);
            symbols.push(Symbol { name, span, linkage, space: 0, ty: TypeId::VOID, definition });
            symbols.len() as u32 - 1
        }))
    }

    /// Gives a symbol all but its name.
    fn define(&mut self, index: u32, defined: Symbol<'a>) -> Result<()> {
        let symbol = &mut self.unit.symbols[index as usize];
        if !matches!(symbol.definition, Definition::Missing) {
            let diagnostic = error(defined.span, format!("`@{}` is declared twice", symbol.name.escape_debug()));
            return Err(Box::new(diagnostic.with_note(symbol.span, "it is first declared here")));
        }
        *symbol = Symbol { name: std::mem::take(&mut symbol.name), ..defined };
        Ok(())
    }

    fn variable_or_alias(&mut self) -> Result<()> {
        let (span, index) = (self.cursor.span(), self.symbol()?);
        self.cursor.expect(b'=')?;
        let stated = self.cursor.word_of(linkage_named);
        let (mut space, mut may_change) = (0, false);
        let keyword = loop {
            match self.cursor.peek_word() {
                "addrspace" => space = self.address_space()?,
                "global" | "constant" | "alias" => break self.cursor.word(),
                "dso_local"
                | "dso_preemptable"
                | "default"
                | "hidden"
                | "protected"
                | "dllimport"
                | "dllexport"
                | "unnamed_addr"
                | "local_unnamed_addr"
                | "externally_initialized" => {
                    may_change |= self.cursor.word() == "externally_initialized";
                }
                word @ ("thread_local" | "ifunc") => {
                    return Err(error(self.cursor.span(), format!("`{word}` is not supported on GPUs")));
                }
                _ => return self.cursor.expected("`global`, `constant` or `alias`"),
            }
        };
        let ty = self.ty()?;
        let mut definition = if keyword == "alias" {
            self.cursor.expect(b',')?;
            Definition::Alias(self.aliasee()?)
        } else {
            let initializer = (stated != Some(Linkage::External)).then(|| self.constant(ty)).transpose()?;
            Definition::Variable { initializer, is_constant: keyword == "constant" && !may_change, align: 0 }
        };
        while self.cursor.eat(b',') {
            if self.cursor.peek() == b'!' {
                self.attachment()?;
            } else if let (true, Definition::Variable { align, .. }) = (self.cursor.eat_word("align"), &mut definition)
            {
                *align = self.alignment()?;
            } else if self.cursor.word().is_empty() {
                return self.cursor.expected("a property of the variable");
            } else if self.cursor.peek() == b'"' {
                self.cursor.raw_string()?;
            } else {
                self.cursor.skip_parentheses()?;
            }
        }
        self.function_attributes(|cursor, word| !cursor.starts_line() && !starts_top_level(word))?;
        let linkage = stated.unwrap_or(Linkage::External);
        self.define(index, Symbol { name: Cow::default(), span, linkage, space, ty, definition })
    }

    fn finish(self) -> Result<Unit<'a>> {
        // Since LLVM 21, intrinsics need no declaration.
        let is_missing = |&(_, &index): &(&Name, &u32)| {
            let symbol = &self.unit.symbols[index as usize];
            matches!(symbol.definition, Definition::Missing) && !symbol.name.starts_with("llvm.")
        };
        match self.symbols.iter().filter(is_missing).min_by_key(|entry| entry.1) {
            Some((name, &index)) => {
                Err(error(self.unit.symbols[index as usize].span, format!("`@{name}` is used, but never declared")))
            }
            None => Ok(self.unit),
        }
    }
}
