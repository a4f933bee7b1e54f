//! What the runtime reads to launch each kernel: MessagePack in an ELF note, and YAML in assembly.

use std::borrow::Cow;

use rmp::encode::{self, ByteBuf};
use warpsmith_isa_gcn::{Descriptor, Feature};

use super::CodeObject;
use crate::kernel::Kernel;
use crate::lower::{Argument, ArgumentKind};

pub enum Node<'a> {
    Number(u32),
    Truth(bool),
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Map(Vec<(&'static str, Node<'a>)>),
}

fn text<'a>(text: impl Into<Cow<'a, str>>) -> Node<'a> {
    Node::Text(text.into())
}

fn of_argument(argument: &Argument) -> Node<'static> {
    let kind = match argument.kind {
        ArgumentKind::Value => "by_value",
        ArgumentKind::Pointer => "global_buffer",
        ArgumentKind::BlockCount(axis) => {
            ["hidden_block_count_x", "hidden_block_count_y", "hidden_block_count_z"][axis]
        }
        ArgumentKind::DynamicLdsSize => "hidden_dynamic_lds_size",
    };
    let space = (argument.kind == ArgumentKind::Pointer).then_some((".address_space", text("global")));
    let common = [
        (".offset", Node::Number(argument.offset)),
        (".size", Node::Number(argument.size)),
        (".value_kind", text(kind)),
    ];
    Node::Map(space.into_iter().chain(common).collect())
}

impl CodeObject<'_> {
    pub(super) fn metadata(&self) -> Node<'_> {
        Node::Map(vec![
            ("amdhsa.kernels", Node::List(self.kernels.iter().map(|kernel| self.of_kernel(kernel)).collect())),
            ("amdhsa.target", text(self.target_name())),
            ("amdhsa.version", Node::List(vec![Node::Number(1), Node::Number(2)])),
        ])
    }

    fn of_kernel<'k>(&self, kernel: &'k Kernel) -> Node<'k> {
        use Node::Number;
        let (descriptor, name) = (&kernel.descriptor, &kernel.function.name);
        let mut entries = vec![
            (".args", Node::List(kernel.arguments.iter().map(of_argument).collect())),
            (".group_segment_fixed_size", Number(descriptor.lds_bytes)),
            (".kernarg_segment_align", Number(kernel.argument_align)),
            (".kernarg_segment_size", Number(descriptor.kernarg_bytes)),
            (".max_flat_workgroup_size", Number(kernel.max_threads)),
            (".name", text(name)),
            (".private_segment_fixed_size", Number(descriptor.scratch_bytes)),
            (".sgpr_count", Number(descriptor.sgprs + Descriptor::special_sgprs(self.processor))),
            (".sgpr_spill_count", Number(kernel.resources.spilled_sgprs)),
            (".symbol", text(format!("{name}.kd"))),
            (".uniform_work_group_size", Number(1)),
            (".uses_dynamic_stack", Node::Truth(descriptor.uses_dynamic_stack)),
            (".vgpr_count", Number(descriptor.vgprs)),
            (".vgpr_spill_count", Number(kernel.resources.spilled_vgprs)),
            (".wavefront_size", Number(self.processor.wave_size())),
        ];
        let is_rdna = self.processor.has(Feature::Gfx10);
        entries.push(if is_rdna {
            (".workgroup_processor_mode", Number(descriptor.wgp_mode.into()))
        } else {
            (".agpr_count", Number(0))
        });
        let shape = kernel.function.attributes.block_shape;
        entries.extend(shape.map(|shape| (".reqd_workgroup_size", Node::List(shape.map(Number).into()))));
        Node::Map(entries)
    }
}

impl Node<'_> {
    /// Writing to memory cannot fail.
    pub fn write_packed(&self, out: &mut ByteBuf) {
        match self {
            Node::Number(number) => _ = encode::write_uint(out, (*number).into()),
            Node::Truth(truth) => _ = encode::write_bool(out, *truth),
            Node::Text(text) => _ = encode::write_str(out, text),
            Node::List(items) => {
                _ = encode::write_array_len(out, items.len() as u32);
                items.iter().for_each(|item| item.write_packed(out));
            }
            Node::Map(entries) => {
                _ = encode::write_map_len(out, entries.len() as u32);
                for (key, value) in entries {
                    _ = encode::write_str(out, key);
                    value.write_packed(out);
                }
            }
        }
    }

    /// Appends what follows a key or a dash that stands at `indent`.
    pub fn write_yaml(&self, indent: usize, out: &mut String) {
        let mut write_item = |label: &str, item: &Node| {
            *out += &format!("\n{:indent$}{label}", "");
            item.write_yaml(indent + 2, out);
        };
        match self {
            Node::List(items) if items.is_empty() => *out += " []",
            Node::List(items) => items.iter().for_each(|item| write_item("-", item)),
            Node::Map(entries) => entries.iter().for_each(|(key, value)| write_item(&format!("{key}:"), value)),
            Node::Number(number) => *out += &format!(" {number}"),
            Node::Truth(truth) => *out += &format!(" {truth}"),
            // The tag keeps a name such as `true` or `y` a string.
            Node::Text(text) => *out += &format!(" !str {}", super::assembly::quoted(text)),
        }
    }
}
