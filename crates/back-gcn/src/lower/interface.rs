//! What a kernel's descriptor and metadata must say of it, and the layout of its arguments.

use warpsmith_ir::{Layout, Signature, Type};

use crate::inputs::{HIDDEN_ARGUMENTS, HIDDEN_BYTES, Inputs, PRINTF_BUFFER};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ArgumentKind {
    Value,
    /// Into this space.
    Pointer(Type),
    Hidden(&'static str),
}

#[derive(Clone, Copy)]
pub struct Argument {
    pub kind: ArgumentKind,
    pub offset: u32,
    pub size: u32,
}

#[derive(Default)]
pub struct Interface {
    pub arguments: Vec<Argument>,
    pub argument_bytes: u32,
    pub argument_align: u32,
    /// Where the runtime's own arguments start.
    pub hidden_offset: u32,
    pub lds_bytes: u64,
    /// With what it hands on in calls.
    pub inputs: Inputs,
    /// Whether generic addresses or the functions that it calls may be in scratch.
    pub reaches_scratch: bool,
    pub user_sgprs: u32,
    /// Those, and the ones that follow them.
    pub initial_sgprs: u32,
}

impl Interface {
    pub(super) fn lay_out_arguments(&mut self, signature: &Signature, prints: bool) {
        self.argument_align = 8;
        for param in &signature.params {
            let scalar = Layout { size: param.ty.bytes(), align: param.ty.bytes() };
            let Layout { size, align } = param.bytes.unwrap_or(scalar);
            let offset = self.argument_bytes.next_multiple_of(align);
            let is_pointer = param.ty.is_pointer() && !matches!(param.ty, Type::ParamPtr | Type::LocalPtr);
            let kind = if is_pointer { ArgumentKind::Pointer(param.ty) } else { ArgumentKind::Value };
            self.arguments.push(Argument { kind, offset, size });
            (self.argument_bytes, self.argument_align) = (offset + size, self.argument_align.max(align));
        }
        self.argument_bytes = self.argument_bytes.next_multiple_of(4);
        self.hidden_offset = self.argument_bytes.next_multiple_of(8);

        // The runtime fills in those that are listed, and makes a buffer for `printf` only if that one is.
        let mut listed = self.inputs;
        if listed.hidden_address {
            listed.hidden = ((1 << HIDDEN_ARGUMENTS.len()) - 1) & !(u16::from(!prints) << PRINTF_BUFFER);
        }
        for hidden in listed.hidden_arguments() {
            let kind = ArgumentKind::Hidden(hidden.kind);
            let offset = self.hidden_offset + hidden.offset;
            self.arguments.push(Argument { kind, offset, size: hidden.size });
            self.argument_bytes = self.hidden_offset + HIDDEN_BYTES;
        }
    }
}
