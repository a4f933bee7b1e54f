//! Joins separately compiled modules by the names of their symbols.

use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::FxHashMap;
use warpsmith_base::{Diagnostic, Span};
use warpsmith_ir::{Function, Global, Linkage, Module};

use super::renumber_relocations;

trait Symbol: Clone {
    fn head(&mut self) -> (&mut String, &mut Linkage, Span);

    /// Whether code that was compiled against one can use the other.
    fn agrees_with(&self, other: &Self) -> bool;
}

impl Symbol for Function {
    fn head(&mut self) -> (&mut String, &mut Linkage, Span) {
        (&mut self.name, &mut self.linkage, self.span)
    }

    fn agrees_with(&self, other: &Function) -> bool {
        let shape = |function: &Function| {
            let params: Vec<_> = function.signature.params.iter().map(|param| (param.ty, param.bytes)).collect();
            (params, function.signature.results.clone(), function.attributes.is_kernel)
        };
        shape(self) == shape(other)
    }
}

impl Symbol for Global {
    fn head(&mut self) -> (&mut String, &mut Linkage, Span) {
        (&mut self.name, &mut self.linkage, self.span)
    }

    fn agrees_with(&self, other: &Global) -> bool {
        self.space == other.space
    }
}

/// Adds `other` to `whole`. The definitions of a library give way to any others.
pub fn link(whole: &mut Module, other: Module, is_library: bool) -> Result<(), Diagnostic> {
    let (functions, taken_functions) = merge(&mut whole.functions, other.functions, is_library)?;
    let (globals, taken_globals) = merge(&mut whole.globals, other.globals, is_library)?;
    for id in taken_functions {
        whole.functions[id].body.renumber_symbols(|old| functions[old as usize].0, |old| globals[old as usize].0);
    }
    for id in taken_globals {
        renumber_relocations(&mut whole.globals[id], &functions, &globals);
    }
    Ok(())
}

/// Gives the new key of each added symbol, and the keys that now hold one of them.
fn merge<K: EntityRef, T: Symbol>(
    whole: &mut PrimaryMap<K, T>,
    added: PrimaryMap<K, T>,
    is_library: bool,
) -> Result<(Vec<K>, Vec<K>), Diagnostic> {
    let mut by_name: FxHashMap<String, K> = whole.iter_mut().map(|(key, own)| (own.head().0.clone(), key)).collect();
    let (mut keys, mut taken) = (Vec::new(), Vec::new());
    for (_, mut symbol) in added {
        let (name, linkage, span) = symbol.head();
        if is_library && *linkage == Linkage::Exported {
            *linkage = Linkage::Weak;
        }
        let (name, linkage) = (name.clone(), *linkage);
        let namesake = by_name.get(&name).map(|&key| (key, *whole[key].head().1));
        let key = match namesake {
            Some((key, own)) if own != Linkage::Internal && linkage != Linkage::Internal => {
                if !whole[key].agrees_with(&symbol) {
                    return Err(Diagnostic::error(span, format!("`{name}` has another type in an earlier module")));
                }
                if (own, linkage) == (Linkage::Exported, Linkage::Exported) {
                    return Err(Diagnostic::error(span, format!("`{name}` is defined in an earlier module too")));
                }
                if strength(linkage) > strength(own) {
                    whole[key] = symbol;
                    taken.push(key);
                }
                key
            }
            _ => {
                let key = whole.push(symbol);
                by_name.insert(name.clone(), key);
                if let Some((earlier, _)) = namesake {
                    let (hidden, shown) = if linkage == Linkage::Internal { (key, earlier) } else { (earlier, key) };
                    let mut names = (key.index()..).map(|number| format!("{name}${number}"));
                    let fresh = names.find(|name| !by_name.contains_key(name)).unwrap_or_default();
                    whole[hidden].head().0.clone_from(&fresh);
                    by_name.extend([(fresh, hidden), (name, shown)]);
                }
                taken.push(key);
                key
            }
        };
        keys.push(key);
    }
    Ok((keys, taken))
}

fn strength(linkage: Linkage) -> u8 {
    match linkage {
        Linkage::Exported => 2,
        Linkage::Weak => 1,
        _ => 0,
    }
}
