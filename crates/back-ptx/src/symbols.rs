//! The names of functions and variables, and the list of those that the output needs.
//!
//! Names that the back end makes up start with `%`, which those of a module never do in the output.

use std::borrow::Cow;

use warpsmith_base::Span;
use warpsmith_ir::{FunctionId, Linkage, Module, SymbolId, Type};

/// Names that ptxas has taken.
const RESERVED: [&str; 4] = ["WARP_SZ", "function_name", "inlined_at", "A7"];

pub struct Symbols<'a> {
    module: &'a Module,
    /// For each function and then each variable, its name once it is used.
    names: Vec<Option<Cow<'a, str>>>,
    /// For each function, whether anything but its own definition names it.
    referred_to: Vec<bool>,
    /// In order of first use.
    pub used: Vec<SymbolId>,
}

fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub fn is_identifier(name: &str) -> bool {
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || (matches!(c, '_' | '$') && name.len() > 1));
    starts_well && name.bytes().all(|byte| is_plain(byte) || byte == b'$') && !RESERVED.contains(&name)
}

impl<'a> Symbols<'a> {
    pub fn new(module: &'a Module) -> Symbols<'a> {
        let names = vec![None; module.functions.len() + module.globals.len()];
        Symbols { module, names, referred_to: vec![false; module.functions.len()], used: Vec::new() }
    }

    /// A symbol's name in the module, where it is declared, and whether others know it by that name.
    pub fn declaration(&self, symbol: SymbolId) -> (&'a str, Span, bool) {
        match symbol {
            SymbolId::Function(id) => {
                let function = &self.module.functions[id];
                (&function.name, function.span, function.linkage != Linkage::Internal || function.attributes.is_kernel)
            }
            SymbolId::Global(id) => {
                let global = &self.module.globals[id];
                let is_public = global.linkage != Linkage::Internal && global.space != Type::SharedPtr;
                (&global.name, global.span, is_public)
            }
        }
    }

    pub fn is_referred_to(&self, function: FunctionId) -> bool {
        self.referred_to[function.0 as usize]
    }

    /// The name by which code or data refers to a symbol, which will then be declared and defined.
    pub fn name(&mut self, symbol: SymbolId) -> &str {
        if let SymbolId::Function(id) = symbol {
            self.referred_to[id.0 as usize] = true;
        }
        self.define(symbol)
    }

    /// The name under which a symbol will be defined.
    pub fn define(&mut self, symbol: SymbolId) -> &str {
        let index = match symbol {
            SymbolId::Function(id) => id.0 as usize,
            SymbolId::Global(id) => self.module.functions.len() + id.0 as usize,
        };
        let (name, _, is_public) = self.declaration(symbol);
        self.names[index].get_or_insert_with(|| {
            self.used.push(symbol);
            if is_public {
                return name.into();
            }
            // Private names can be anything, and need not be distinct.
            let kept = name.bytes().map(|byte| if is_plain(byte) { byte.into() } else { '_' });
            let start = if name.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
            start.chars().chain(kept).chain(['$']).chain(itoa::Buffer::new().format(self.used.len()).chars()).collect()
        })
    }
}
