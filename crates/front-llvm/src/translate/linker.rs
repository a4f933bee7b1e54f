//! Finds the definition of each symbol among the inputs, and declares in the module those that are reached.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use warpsmith_base::Span;
use warpsmith_ir::{self as ir, FunctionId, Global, Module, SymbolId, Type};

use super::attributes::Annotations;
use super::convention::Convention;
use crate::unit::{ConstantKind, Definition, Linkage, Symbol, Unit};
use crate::{Family, Input, Options, Result, error, limits};

/// A symbol of one of the inputs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub unit: usize,
    pub symbol: u32,
}

impl Place {
    pub fn of<'u, 'a>(self, units: &'u [Unit<'a>]) -> &'u Symbol<'a> {
        &units[self.unit].symbols[self.symbol as usize]
    }
}

/// Of the symbols with one name, the strongest stands for all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Declared,
    InLibrary,
    Discardable,
    Weak,
    Strong,
}

pub struct Linker<'a> {
    pub options: &'a Options<'a>,
    pub module: Module,
    /// What is declared in the module, and still needs its body or its initial value.
    pub pending: VecDeque<(Place, SymbolId)>,
    /// Where each of the module's variables comes from.
    pub origins: Vec<Place>,
    /// In all the initial values so far.
    pub initial_bytes: u64,
    is_library: Vec<bool>,
    annotations: Vec<Annotations>,
    by_name: FxHashMap<Cow<'a, str>, (Strength, Place)>,
    targets: FxHashMap<Place, SymbolId>,
    /// The functions that the device library or the driver has.
    provided: FxHashMap<String, FunctionId>,
}

impl<'a> Linker<'a> {
    pub fn new(units: &[Unit<'a>], inputs: &[Input], options: &'a Options<'a>) -> Result<Linker<'a>> {
        let mut linker = Linker {
            options,
            module: Module { has_unpadded_objects: true, ..Module::default() },
            pending: VecDeque::new(),
            origins: Vec::new(),
            initial_bytes: 0,
            is_library: inputs.iter().map(|input| input.is_library).collect(),
            annotations: units.iter().map(Annotations::new).collect(),
            by_name: FxHashMap::default(),
            targets: FxHashMap::default(),
            provided: FxHashMap::default(),
        };
        if units.len() > 1 {
            for (index, unit) in units.iter().enumerate() {
                (0..unit.symbols.len() as u32)
                    .try_for_each(|symbol| linker.offer(units, Place { unit: index, symbol }))?;
            }
        }
        Ok(linker)
    }

    fn offer(&mut self, units: &[Unit<'a>], place: Place) -> Result<()> {
        let symbol = place.of(units);
        let strength = match symbol.linkage {
            Linkage::Internal | Linkage::Appending => return Ok(()),
            _ if symbol.name.is_empty() => return Ok(()),
            _ if !symbol.is_defined() => Strength::Declared,
            _ if self.is_library[place.unit] => Strength::InLibrary,
            Linkage::Discardable => Strength::Discardable,
            Linkage::Weak => Strength::Weak,
            Linkage::External => Strength::Strong,
        };
        match self.by_name.entry(symbol.name.clone()) {
            Entry::Occupied(first) if (first.get().0, strength) == (Strength::Strong, Strength::Strong) => {
                let diagnostic = error(symbol.span, format!("`@{}` is defined twice", symbol.name.escape_debug()));
                return Err(Box::new(diagnostic.with_note(first.get().1.of(units).span, "it is also defined here")));
            }
            Entry::Occupied(first) if first.get().0 >= strength => {}
            entry => drop(entry.insert_entry((strength, place))),
        }
        Ok(())
    }

    /// The symbol that stands for this one.
    pub fn resolve(&self, units: &[Unit], place: Place) -> Place {
        let symbol = place.of(units);
        let chosen = self.by_name.get(&*symbol.name).filter(|_| symbol.linkage != Linkage::Internal);
        chosen.map_or(place, |chosen| chosen.1)
    }

    /// Declares what must be in the output: variables and then functions, each in the order of their definitions.
    pub fn add_exports(&mut self, units: &[Unit]) -> Result<()> {
        for (index, unit) in units.iter().enumerate() {
            if self.is_library[index] {
                continue;
            }
            if let Some(&(span, _)) = unit.assembly.first().filter(|_| self.options.target != Family::Nvptx) {
                return Err(error(span, "`module asm` is only supported in PTX"));
            }
            self.module.assembly.extend_from_slice(&unit.assembly);
            let mut places: Vec<Place> =
                (0..unit.symbols.len() as u32).map(|symbol| Place { unit: index, symbol }).collect();
            places.sort_by_key(|place| (place.of(units).function().is_some(), place.of(units).span));
            let (mut used, mut aliases) = (Vec::new(), Vec::new());
            for place in places {
                let symbol = place.of(units);
                let is_kept = matches!(symbol.linkage, Linkage::External | Linkage::Weak)
                    || self.annotations[index].is_kernel(unit, place.symbol);
                if symbol.name.starts_with("llvm.") {
                    used.extend(listed_symbols(unit, symbol)?);
                } else if is_kept && self.is_alias(units, place) {
                    aliases.push(place);
                } else if is_kept && symbol.is_defined() {
                    self.target(units, place)?;
                }
            }
            aliases.into_iter().try_for_each(|alias| self.export_alias(units, alias))?;
            for symbol in used {
                self.keep(units, Place { unit: index, symbol })?;
            }
        }
        Ok(())
    }

    fn is_alias(&self, units: &[Unit], place: Place) -> bool {
        matches!(self.resolve(units, place).of(units).definition, Definition::Alias(_))
    }

    /// Exports an alias of a function as a function that calls it. Any other alias is known only to these inputs.
    fn export_alias(&mut self, units: &[Unit], alias: Place) -> Result<()> {
        let aliasee = |place: &Place| match place.of(units).definition {
            Definition::Alias(aliasee) => Some(Place { symbol: units[place.unit].symbol_behind(aliasee)?, ..*place }),
            _ => None,
        };
        let mut chain = std::iter::successors(Some(alias), aliasee).take(limits::NESTING as usize);
        let function =
            chain.find(|place| place.of(units).function().is_some()).filter(|_| self.resolve(units, alias) == alias);
        let Some(SymbolId::Function(callee)) = function.map(|place| self.target(units, place)).transpose()? else {
            return Ok(());
        };
        let (symbol, original) = (alias.of(units), &self.module.functions[callee]);
        if original.attributes.is_kernel {
            return Err(error(symbol.span, "a kernel cannot have an alias"));
        }
        let linkage = if symbol.linkage == Linkage::Weak { ir::Linkage::Weak } else { ir::Linkage::Exported };
        let mut thunk = ir::Function::new(symbol.name.to_string(), symbol.span, linkage, original.signature.clone());
        let mut out = ir::Builder::new(&thunk);
        let arguments: Vec<_> = (0..thunk.signature.params.len()).map(|index| out.param(index)).collect();
        let results = out.call(callee, &arguments, &thunk.signature.results);
        out.ret(&results);
        (thunk.body, thunk.grouping) = (out.finish(), original.grouping.clone());
        self.module.functions.push(thunk);
        Ok(())
    }

    /// Exports a symbol of `llvm.used` that would otherwise be dropped if nothing reached it.
    fn keep(&mut self, units: &[Unit], place: Place) -> Result<()> {
        if self.resolve(units, place).of(units).linkage == Linkage::Discardable && !self.is_alias(units, place) {
            let linkage = match self.target(units, place)? {
                SymbolId::Function(id) => &mut self.module.functions[id].linkage,
                SymbolId::Global(id) => &mut self.module.globals[id].linkage,
            };
            if *linkage == ir::Linkage::Internal {
                *linkage = ir::Linkage::Weak;
            }
        }
        Ok(())
    }

    /// The module's function or variable for a symbol that is not an alias.
    pub fn target(&mut self, units: &[Unit], place: Place) -> Result<SymbolId> {
        let place = self.resolve(units, place);
        if let Some(&target) = self.targets.get(&place) {
            return Ok(target);
        }
        let symbol = place.of(units);
        let linkage = match symbol.linkage {
            _ if !symbol.is_defined() => ir::Linkage::External,
            _ if self.is_library[place.unit] || symbol.name.is_empty() => ir::Linkage::Internal,
            Linkage::External => ir::Linkage::Exported,
            Linkage::Weak => ir::Linkage::Weak,
            _ => ir::Linkage::Internal,
        };
        let name = if symbol.name.is_empty() { "unnamed".to_owned() } else { symbol.name.to_string() };
        let target = match symbol.definition {
            Definition::Function(_) => SymbolId::Function(self.declare_function(units, place, name, linkage)?),
            Definition::Variable { is_constant, align, .. } => {
                let mut global = variable(&units[place.unit], symbol, name, linkage, align)?;
                global.is_immutable &= is_constant;
                global.is_managed =
                    self.annotations[place.unit].get(&units[place.unit], place.symbol, "managed") == Some(1);
                self.origins.push(place);
                SymbolId::Global(self.module.globals.push(global))
            }
            _ => return Err(error(symbol.span, format!("`@{}` can only be called", name.escape_debug()))),
        };
        if symbol.is_defined() {
            self.pending.push_back((place, target));
        }
        self.targets.insert(place, target);
        Ok(target)
    }

    pub fn apply_alignments(&self, units: &mut [Unit]) {
        self.annotations.iter().zip(units).for_each(|(annotations, unit)| annotations.apply_alignments(unit));
    }

    pub fn attributes_of(&self, units: &[Unit], place: Place) -> ir::Attributes {
        self.annotations[place.unit].function_attributes(&units[place.unit], place.symbol)
    }

    fn declare_function(
        &mut self,
        units: &[Unit],
        place: Place,
        name: String,
        linkage: ir::Linkage,
    ) -> Result<FunctionId> {
        let (unit, symbol) = (&units[place.unit], place.of(units));
        let attributes = self.attributes_of(units, place);
        let Convention { signature, grouping, .. } = Convention::of_symbol(unit, place.symbol, &attributes)?;
        // A variadic function takes its further arguments in memory, which is just how the driver's takes them.
        let is_printf = !symbol.is_defined() && matches!(&*name, "printf" | "vprintf") && signature.params.len() == 2;
        let name = if is_printf { "vprintf".to_owned() } else { name };
        if !symbol.is_defined()
            && let Some(id) = self.library_function(&name)
        {
            return Ok(id);
        }
        let is_launched = attributes.is_kernel && linkage == ir::Linkage::Internal && !self.is_library[place.unit];
        let linkage = if is_launched { ir::Linkage::Exported } else { linkage };
        let id = self.module.functions.push(ir::Function {
            attributes,
            grouping,
            ..ir::Function::new(name, symbol.span, linkage, signature)
        });
        if is_printf {
            self.provided.insert("vprintf".to_owned(), id);
        }
        Ok(id)
    }

    /// Declares a function of the device library, if that has one with this name.
    pub fn library_function(&mut self, name: &str) -> Option<FunctionId> {
        if let Some(&id) = self.provided.get(name) {
            return Some(id);
        }
        let signature = (self.options.library)(name)?;
        let id =
            self.module.functions.push(ir::Function::new(name.to_owned(), Span::NONE, ir::Linkage::Library, signature));
        self.provided.insert(name.to_owned(), id);
        Some(id)
    }
}

/// It is marked immutable if it would be as a `constant`.
fn variable(unit: &Unit, symbol: &Symbol, name: String, linkage: ir::Linkage, align: u32) -> Result<Global> {
    let space = match unit.types.layout().pointer_type(symbol.space) {
        Some(Type::Ptr | Type::GlobalPtr) if symbol.space <= 4 => Type::GlobalPtr,
        Some(space @ (Type::SharedPtr | Type::ConstantPtr)) => space,
        _ => return Err(error(symbol.span, format!("a variable cannot be in address space {}", symbol.space))),
    };
    let data = &unit.types[symbol.ty];
    if symbol.is_defined() && !data.is_sized {
        return Err(error(symbol.span, "this variable's type has no size"));
    }
    let linkage = if space == Type::SharedPtr && symbol.is_defined() { ir::Linkage::Internal } else { linkage };
    Ok(Global {
        is_immutable: symbol.is_defined() && linkage != ir::Linkage::Weak && space != Type::SharedPtr,
        ..Global::new(name, symbol.span, linkage, space, data.size, if align == 0 { data.align } else { align })
    })
}

/// The symbols that one of LLVM's own variables asks to keep.
fn listed_symbols(unit: &Unit, list: &Symbol) -> Result<Vec<u32>> {
    let Definition::Variable { initializer: Some(initializer), .. } = list.definition else { return Ok(Vec::new()) };
    let Some(ConstantKind::Aggregate(members)) = unit.constant_kind(initializer) else { return Ok(Vec::new()) };
    match &*list.name {
        "llvm.used" | "llvm.compiler.used" => {
            Ok(unit[members].iter().filter_map(|&each| unit.symbol_behind(each)).collect())
        }
        "llvm.global_ctors" | "llvm.global_dtors" if !unit[members].is_empty() => {
            Err(error(list.span, format!("`@{}` is not supported: no driver runs such functions", list.name)))
        }
        _ => Ok(Vec::new()),
    }
}
