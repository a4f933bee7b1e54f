//! The maths library as IR. Each function is compiled once a process for each set of options, and never changes.

use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use warpsmith_front_cxx::{self as front, FloatOptions};
use warpsmith_ir::{Inlining, Linkage, Module};
use warpsmith_isa_ptx::Features;
use warpsmith_opt::Level;

use crate::backend::Calls;
use crate::watch::Watch;
use crate::{Options, pipeline};

/// All that a library function's IR depends on.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    name: String,
    arch: u32,
    features: Option<Features>,
    float: FloatOptions,
    device: front::Device,
}

static COMPILED: LazyLock<RwLock<FxHashMap<Key, Arc<Module>>>> = LazyLock::new(RwLock::default);

/// Gives every `Library` declaration its body.
pub fn import_all(module: &mut Module, options: &Options) {
    for id in module.functions.keys() {
        let function = &mut module.functions[id];
        let is_of_heap = function.linkage == Linkage::External && ["malloc", "free"].contains(&&*function.name);
        if is_of_heap && options.backend.calls() == Calls::Costly {
            (function.name, function.linkage) = (format!("__ws_heap_{}", function.name), Linkage::Library);
        }
        if module.functions[id].linkage == Linkage::Library {
            let library = compiled(&module.functions[id].name, options);
            warpsmith_opt::import(module, &library);
        }
    }
}

/// The signature of the function that LLVM IR calls by a name such as `__nv_sinf`, if the library has it.
#[cfg(feature = "llvm")]
pub fn signature(name: &str, options: &Options) -> Option<warpsmith_ir::Signature> {
    let library = front::has_library_function(name).then(|| compiled(name, options))?;
    library.functions.values().find(|function| function.name == name).map(|function| function.signature.clone())
}

fn compiled(name: &str, options: &Options) -> Arc<Module> {
    let front::Options { arch, float, device, .. } = options.front;
    let key = Key { name: name.to_owned(), arch, features: options.backend.ptx_features(), float, device };
    if let Some(module) = COMPILED.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
        return module.clone();
    }
    // No lock is held while compiling. Threads that race get equal modules, and keep the first.
    let compiled = front::compile_library_function(name, &front::Options { arch, float, device, ..Default::default() });
    let mut module = compiled.unwrap_or_else(|log| panic!("the library's `{name}` does not compile: {log}"));
    if options.backend.calls() == Calls::Costly {
        module.functions.values_mut().for_each(|function| function.attributes.inlining = Inlining::Always);
    }
    let optimizer = warpsmith_opt::Options { level: Level::O2, ..options.optimizer() };
    pipeline::optimize(&mut module, options, &optimizer, &mut Watch::new(options));
    COMPILED.write().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert(Arc::new(module)).clone()
}
