//! Moves functions and variables between modules, and drops those that nothing reaches.

mod merge;

use cranelift_entity::{EntitySet, PrimaryMap};
use warpsmith_base::Span;
use warpsmith_ir::{
    Body, Function, FunctionId, Global, GlobalId, Linkage, Module, Op, Schedule, Signature, SymbolId, Value,
};

pub use self::merge::link;

/// Gives each of `module`'s `Library` declarations its definition in `library`, with all that the library holds.
/// What `module` has imported already under the same name is shared.
pub fn import(module: &mut Module, library: &Module) {
    let functions: Vec<FunctionId> = (library.functions.values())
        .map(|function| {
            let is_import = |linkage| matches!(linkage, Linkage::Library | Linkage::Internal | Linkage::External);
            let found = module.functions.iter().find(|(_, own)| own.name == function.name && is_import(own.linkage));
            let found = found.map(|(id, _)| id);
            let declared = || Function::new(function.name.clone(), Span::NONE, Linkage::Library, Signature::default());
            found.unwrap_or_else(|| module.functions.push(declared()))
        })
        .collect();
    let known_globals = module.globals.len();
    let globals: Vec<GlobalId> = (library.globals.values())
        .map(|global| {
            let found = module.globals.iter().find(|(_, own)| own.name == global.name && own.data == global.data);
            let found = found.map(|(id, _)| id);
            found.unwrap_or_else(|| module.globals.push(global.clone()))
        })
        .collect();
    for global in module.globals.values_mut().skip(known_globals) {
        (global.linkage, global.span) = (Linkage::Internal, Span::NONE);
        renumber_relocations(global, &functions, &globals);
    }
    for (function, &id) in library.functions.values().zip(&functions) {
        if module.functions[id].linkage == Linkage::Library {
            let imported = &mut module.functions[id];
            *imported = function.clone();
            imported.linkage = if function.linkage.is_exported() { Linkage::Internal } else { function.linkage };
            imported.body.renumber_symbols(|old| functions[old as usize].0, |old| globals[old as usize].0);
            imported.forget_spans();
        }
    }
}

fn renumber_relocations(global: &mut Global, functions: &[FunctionId], globals: &[GlobalId]) {
    for relocation in &mut global.relocations {
        relocation.target = match relocation.target {
            SymbolId::Function(id) => SymbolId::Function(functions[id.0 as usize]),
            SymbolId::Global(id) => SymbolId::Global(globals[id.0 as usize]),
        };
    }
}

/// Calls `finish` on each defined function that kernels and exported symbols reach, and drops all that they do not.
/// `finish` adds to a list what the function reaches once it is done with it.
pub(crate) fn keep_reachable(module: &mut Module, mut finish: impl FnMut(&mut Module, FunctionId, &mut Vec<SymbolId>)) {
    let functions = module.functions.iter().filter(|(_, function)| function.is_root());
    let globals = module.globals.iter().filter(|(_, global)| global.linkage.is_exported());
    let mut pending: Vec<SymbolId> =
        functions.map(|(id, _)| SymbolId::Function(id)).chain(globals.map(|(id, _)| SymbolId::Global(id))).collect();
    let (mut live_functions, mut live_globals) = (EntitySet::new(), EntitySet::new());
    while let Some(target) = pending.pop() {
        match target {
            SymbolId::Global(id) if live_globals.insert(id) => {
                pending.extend(module.globals[id].relocations.iter().map(|relocation| relocation.target));
            }
            SymbolId::Function(id) if live_functions.insert(id) && module.functions[id].is_defined() => {
                finish(module, id, &mut pending);
            }
            _ => {}
        }
    }
    let functions = retain(&mut module.functions, &live_functions);
    let globals = retain(&mut module.globals, &live_globals);
    for function in module.functions.values_mut() {
        function.body.renumber_symbols(|old| functions[old as usize].0, |old| globals[old as usize].0);
    }
    for global in module.globals.values_mut() {
        renumber_relocations(global, &functions, &globals);
    }
}

/// The functions and variables that a body's live instructions name.
pub(crate) fn symbols_used<'a>(body: &'a Body, schedule: &'a Schedule) -> impl Iterator<Item = SymbolId> + 'a {
    let named = |value: Value| match body[value].op {
        Op::Call | Op::FunctionAddress => Some((value, SymbolId::Function(FunctionId(body[value].immediate())))),
        Op::GlobalAddress => Some((value, SymbolId::Global(GlobalId(body[value].immediate())))),
        _ => None,
    };
    let is_live = |value: Value| schedule.use_count(value) > 0 || schedule.block_of(value).is_some();
    body.values().filter_map(named).filter_map(move |(value, target)| is_live(value).then_some(target))
}

/// Drops the entries that are not live. Gives the new key of each; dead instructions may still ask for a dropped one's.
fn retain<K: cranelift_entity::EntityRef, T>(entries: &mut PrimaryMap<K, T>, live: &EntitySet<K>) -> Vec<K> {
    let old = std::mem::take(entries);
    old.into_iter().map(|(key, entry)| if live.contains(key) { entries.push(entry) } else { K::new(0) }).collect()
}
