//! What the runtime reads to launch each kernel: MessagePack in an ELF note, and YAML in assembly.

use std::borrow::Cow;

use rmp::encode::{self, ByteBuf};
use warpsmith_ir::{Stage, Type};
use warpsmith_isa_gcn::{Descriptor, Feature, graphics};

use super::CodeObject;
use crate::kernel::Kernel;
use crate::lower::{Argument, ArgumentKind};
use crate::routine::Routine;

/// No access needs more.
const LOCAL_ARGUMENT_ALIGN: u32 = 16;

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

/// A string of YAML that the assembler's own lexer passes over whole.
fn quoted(text: &str) -> String {
    let escaped = |mark: char| match mark {
        _ if mark.is_control() || "\"\\".contains(mark) => format!("\\u{:04x}", u32::from(mark)),
        _ => mark.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

fn of_argument(argument: &Argument) -> Node<'static> {
    let (kind, space) = match argument.kind {
        ArgumentKind::Value => ("by_value", None),
        ArgumentKind::Pointer(Type::SharedPtr) => ("dynamic_shared_pointer", Some("local")),
        ArgumentKind::Pointer(Type::ConstantPtr) => ("global_buffer", Some("constant")),
        ArgumentKind::Pointer(_) => ("global_buffer", Some("global")),
        ArgumentKind::Hidden(kind) => (kind, None),
    };
    let align = (space == Some("local")).then_some((".pointee_align", Node::Number(LOCAL_ARGUMENT_ALIGN)));
    let space = space.map(|space| (".address_space", text(space)));
    let common = [
        (".offset", Node::Number(argument.offset)),
        (".size", Node::Number(argument.size)),
        (".value_kind", text(kind)),
    ];
    Node::Map(space.into_iter().chain(align).chain(common).collect())
}

impl CodeObject<'_> {
    pub(super) fn metadata(&self) -> Node<'_> {
        let mut entries = vec![
            ("amdhsa.kernels", Node::List(self.kernels.iter().map(|kernel| self.of_kernel(kernel)).collect())),
            ("amdhsa.target", text(self.target_name())),
            ("amdhsa.version", Node::List(vec![Node::Number(1), Node::Number(2)])),
        ];
        if !self.formats.is_empty() {
            entries.push(("amdhsa.printf", Node::List(self.formats.iter().map(text).collect())));
        }
        Node::Map(entries)
    }

    fn of_kernel(&self, kernel: &Kernel) -> Node<'_> {
        use Node::Number;
        let Routine { function, interface, .. } = &self.routines[kernel.routine];
        let (descriptor, name) = (&kernel.descriptor, &function.name);
        let mut entries = vec![
            (".args", Node::List(interface.arguments.iter().map(of_argument).collect())),
            (".group_segment_fixed_size", Number(descriptor.lds_bytes)),
            (".kernarg_segment_align", Number(interface.argument_align)),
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
        let has = |feature| self.processor.has(feature);
        entries
            .extend(has(Feature::Gfx10).then_some((".workgroup_processor_mode", Number(descriptor.wgp_mode.into()))));
        entries.extend(has(Feature::Agprs).then_some((".agpr_count", Number(0))));
        let shape = function.attributes.block_shape;
        entries.extend(shape.map(|shape| (".reqd_workgroup_size", Node::List(shape.map(Number).into()))));
        let stage_name = |stage| if stage == Stage::Pixel { graphics::PIXEL_STAGE } else { graphics::VERTEX_STAGE };
        entries.extend(function.attributes.stage.map(|stage| (graphics::STAGE_KEY, text(stage_name(stage)))));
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
            Node::Text(text) => *out += &format!(" !str {}", quoted(text)),
        }
    }
}
