//! What attributes, `nvvm.annotations` and module flags say of functions and variables.

use rustc_hash::FxHashMap;
use warpsmith_ir::{Attributes, Inlining, Stage};

use crate::alignment;
use crate::unit::{Definition, Unit, convention};

/// For each symbol that has any, the names and numbers of its `nvvm.annotations`.
#[derive(Default)]
pub struct Annotations(FxHashMap<u32, Vec<(u32, u32)>>);

impl Annotations {
    pub fn new(unit: &Unit) -> Annotations {
        let mut annotations = Annotations::default();
        for (&first, pairs) in unit.named_tuples("nvvm.annotations").filter_map(<[u32]>::split_first) {
            let Some(symbol) = unit.node_constant(first).and_then(|constant| unit.symbol_behind(constant)) else {
                continue;
            };
            let numbered =
                pairs.as_chunks().0.iter().filter_map(|&[name, value]| Some((name, unit.number(value)? as u32)));
            annotations.0.entry(symbol).or_default().extend(numbered);
        }
        annotations
    }

    pub fn get(&self, unit: &Unit, symbol: u32, name: &str) -> Option<u32> {
        self.0.get(&symbol)?.iter().find(|pair| unit.string(pair.0) == Some(name)).map(|pair| pair.1)
    }

    /// Whether the host starts it. That holds for shaders too.
    pub fn is_kernel(&self, unit: &Unit, symbol: u32) -> bool {
        use convention::{AMDGPU_KERNEL, AMDGPU_PS, AMDGPU_VS, PTX_KERNEL, SPIR_KERNEL};
        unit.symbols[symbol as usize].function().is_some_and(|function| {
            matches!(function.convention, PTX_KERNEL | AMDGPU_KERNEL | SPIR_KERNEL | AMDGPU_PS | AMDGPU_VS)
                || self.get(unit, symbol, "kernel") == Some(1)
                || attribute(unit, symbol, "nvvm.kernel").is_some()
        })
    }

    /// Up to three sizes, from an attribute or from annotations named `stem` and an axis. If any is zero, all are.
    fn shape(&self, unit: &Unit, symbol: u32, name: &str, stem: &str) -> Option<[u32; 3]> {
        let sizes = match attribute(unit, symbol, name) {
            Some(list) => [0, 1, 2].map(|axis| list.split(',').nth(axis)?.trim().parse().ok()),
            None if !self.0.contains_key(&symbol) => return None,
            None => ['x', 'y', 'z'].map(|axis| self.get(unit, symbol, &format!("{stem}{axis}"))),
        };
        let unset = if sizes.contains(&Some(0)) { Some([0; 3]) } else { None };
        unset.or((sizes != [None; 3]).then(|| sizes.map(|size| size.unwrap_or(1))))
    }

    /// Makes each `align` an attribute. Its high half is the position of a parameter, from 1, or 0 for the result.
    pub fn apply_alignments(&self, unit: &mut Unit) {
        for (&symbol, pairs) in &self.0 {
            let Some(function) = unit.symbols[symbol as usize].function() else { continue };
            let stated = pairs.iter().filter(|pair| unit.string(pair.0) == Some("align"));
            let mut valid =
                stated.filter_map(|&(_, value)| Some((value >> 16, alignment((value & 0xffff).into())?))).peekable();
            if valid.peek().is_none() {
                continue;
            }
            let mut list = unit.attribute_lists[function.attributes as usize].clone();
            valid.for_each(|(position, align)| list.at(position as usize).stack_align = align);
            unit.attribute_lists.push(list);
            if let Definition::Function(function) = &mut unit.symbols[symbol as usize].definition {
                function.attributes = unit.attribute_lists.len() as u32 - 1;
            }
        }
    }

    pub fn function_attributes(&self, unit: &Unit, symbol: u32) -> Attributes {
        let inlining = if attribute(unit, symbol, "noinline").is_some() {
            Inlining::Never
        } else if attribute(unit, symbol, "alwaysinline").is_some() {
            Inlining::Always
        } else {
            Inlining::Allowed
        };
        let Some(function) = unit.symbols[symbol as usize].function().filter(|_| self.is_kernel(unit, symbol)) else {
            return Attributes { inlining, ..Attributes::default() };
        };
        let number = |name: &str| {
            let stated = attribute(unit, symbol, name).and_then(|value| value.parse().ok());
            stated.or_else(|| self.get(unit, symbol, name.strip_prefix("nvvm.")?))
        };
        let work_group = || {
            let &[x, y, z] = unit.tuple(function.work_group_size?) else { return None };
            let size = |node| u32::try_from(unit.number(node)?).ok().filter(|&size| size > 0);
            Some([size(x)?, size(y)?, size(z)?])
        };
        let threads = |name, stem| self.shape(unit, symbol, name, stem).filter(|&shape| shape != [0; 3]);
        let block_shape = threads("nvvm.reqntid", "reqntid").or_else(work_group);
        let flat_bound =
            || attribute(unit, symbol, "amdgpu-flat-work-group-size")?.split_once(',')?.1.trim().parse().ok();
        let largest = block_shape.or_else(|| threads("nvvm.maxntid", "maxntid"));
        Attributes {
            is_kernel: true,
            stage: match function.convention {
                convention::AMDGPU_PS => Some(Stage::Pixel),
                convention::AMDGPU_VS => Some(Stage::Vertex),
                _ => None,
            },
            inlining,
            max_threads: largest.map(|shape| shape.into_iter().fold(1, u32::saturating_mul)).or_else(flat_bound),
            min_blocks: number("nvvm.minctasm"),
            max_cluster_blocks: number("nvvm.maxclusterrank").or_else(|| number("nvvm.cluster_max_blocks")),
            max_registers: number("nvvm.maxnreg"),
            block_shape,
            cluster_shape: self.shape(unit, symbol, "nvvm.cluster_dim", "cluster_dim_"),
            max_grid: None,
        }
    }
}

/// The value of a function's attribute.
fn attribute<'u>(unit: &'u Unit, symbol: u32, name: &str) -> Option<&'u str> {
    let groups = &unit.symbols[symbol as usize].function()?.groups;
    let mut attributes = groups.iter().flat_map(|&group| &unit.attribute_groups[group as usize]);
    attributes.find(|attribute| attribute.0 == name).map(|attribute| &*attribute.1)
}

/// Whether a function may flush f32 denormals, both as operands and as results.
pub fn flushes_denormals(unit: &Unit, symbol: u32) -> bool {
    let own = |name| attribute(unit, symbol, name);
    let modern = own("denormal_fpenv").and_then(|modes| modes.rsplit("float:").next());
    let modes = modern.or(own("denormal-fp-math-f32")).or(own("denormal-fp-math"));
    let flushes = |mode: &str| matches!(mode.trim(), "preserve-sign" | "preservesign");
    modes.is_some_and(|modes| modes.split([',', '|']).all(flushes)) || own("nvptx-f32ftz") == Some("true")
}

pub fn module_flag(unit: &Unit, name: &str) -> Option<u64> {
    unit.named_tuples("llvm.module.flags").find_map(|flag| match *flag {
        [_, key, value] if unit.string(key) == Some(name) => unit.number(value),
        _ => None,
    })
}
