//! What a module's kernels and functions must agree on before any is compiled.

use std::borrow::Cow;

use warpsmith_codegen::expand::Spare;
use warpsmith_ir::{
    Body, Function, FunctionId, GlobalId, Linkage, Module, Op, Schedule, Type, placement_alignment, placement_order,
};

use crate::inputs::Inputs;

/// NVIDIA's driver supplies these, and no AMD runtime does. A call that has not been rewritten is an error.
pub const NVIDIA_SERVICES: [&str; 3] = ["vprintf", "__assertfail", "__cuda_syscall_aligned_malloc"];

/// A function in the form that selection takes.
pub struct Legal<'a> {
    pub id: FunctionId,
    pub function: &'a Function,
    pub body: Cow<'a, Body>,
    pub schedule: Schedule,
    pub inputs: Inputs,
    /// Those of this module that it calls by name.
    pub callees: Vec<FunctionId>,
    /// Whether it calls through a pointer or into another module.
    pub calls_unknown: bool,
}

impl<'a> Legal<'a> {
    pub fn new(module: &'a Module, id: FunctionId, body: Cow<'a, Body>, schedule: Schedule) -> Legal<'a> {
        let (mut callees, mut calls_unknown) = (Vec::new(), false);
        for inst in schedule.all_insts().iter().map(|&value| &body[value]) {
            let callee = FunctionId(inst.immediate());
            match inst.op {
                Op::Call if module.functions[callee].is_defined() => callees.push(callee),
                Op::Call | Op::CallIndirect => calls_unknown = true,
                _ => {}
            }
        }
        let inputs = Inputs::of(&body, &schedule);
        Legal { id, function: &module.functions[id], body, schedule, inputs, callees, calls_unknown }
    }

    pub fn is_kernel(&self) -> bool {
        self.function.attributes.is_kernel
    }

    pub fn makes_calls(&self) -> bool {
        self.calls_unknown || !self.callees.is_empty()
    }

    fn shared_variables(&self) -> impl Iterator<Item = GlobalId> {
        let used = self.body.values().filter(|&value| self.schedule.use_count(value) > 0);
        let addresses = used
            .map(|value| &self.body[value])
            .filter(|inst| inst.op == Op::GlobalAddress && inst.ty == Type::SharedPtr);
        addresses.map(|inst| GlobalId(inst.immediate()))
    }
}

/// Where shared variables are.
#[derive(Clone, Default)]
pub struct SharedLayout {
    /// In order of variable. Those of dynamic shared memory are not among them.
    addresses: Vec<(GlobalId, u64)>,
    end: u64,
    dynamic_align: u64,
}

impl SharedLayout {
    pub fn add_all(&mut self, module: &Module, variables: impl Iterator<Item = GlobalId>) {
        let with_layout = |id| match module.globals.get(id) {
            Some(global) => (id, global.size, global.align),
            None => (id, Spare::of(module, id).bytes(), Spare::ALIGN),
        };
        let mut variables: Vec<_> = variables.map(with_layout).collect();
        variables.sort_by_key(|&(_, size, align)| placement_order(size, align));
        for (id, size, align) in variables {
            self.add(module, id, size, placement_alignment(size, align).into());
        }
    }

    fn add(&mut self, module: &Module, id: GlobalId, size: u64, align: u64) {
        if module.globals.get(id).is_some_and(|global| global.linkage == Linkage::External) {
            self.dynamic_align = self.dynamic_align.max(align).max(16);
        } else if let Err(at) = self.addresses.binary_search_by_key(&id, |entry| entry.0) {
            let start = self.end.checked_next_multiple_of(align).unwrap_or(u64::MAX);
            self.addresses.insert(at, (id, start));
            self.end = start.saturating_add(size);
        }
    }

    pub fn address(&self, id: GlobalId) -> u64 {
        self.addresses.binary_search_by_key(&id, |entry| entry.0).map_or(self.bytes(), |at| self.addresses[at].1)
    }

    /// Up to where dynamic shared memory starts.
    pub fn bytes(&self) -> u64 {
        self.end.checked_next_multiple_of(self.dynamic_align.max(1)).unwrap_or(u64::MAX)
    }
}

#[derive(Default)]
pub struct Plan {
    /// What every call hands on.
    pub handed_on: Inputs,
    /// The variables that functions use, which start the LDS of each kernel that makes calls.
    pub shared: SharedLayout,
    /// Whether a call may lead into another module.
    pub has_externals: bool,
    pub prints: bool,
}

impl Plan {
    pub fn new(module: &Module, all: &[Legal], prints: bool) -> Plan {
        let mut plan = Plan { prints, ..Plan::default() };
        let functions = all.iter().filter(|legal| !legal.is_kernel());
        functions.clone().for_each(|legal| plan.handed_on.hand_on(legal.inputs));
        plan.shared.add_all(module, functions.flat_map(Legal::shared_variables));
        // A function can find dynamic shared memory only if that starts at one place in every kernel.
        if plan.shared.dynamic_align > 0 {
            let callers = all.iter().filter(|legal| legal.makes_calls());
            plan.shared.add_all(module, callers.flat_map(Legal::shared_variables));
        }
        plan.has_externals =
            module.functions.values().any(|it| !it.is_defined() && !NVIDIA_SERVICES.contains(&&*it.name));
        if plan.has_externals {
            plan.handed_on.hand_on(Inputs::ALL);
        }
        plan
    }
}
