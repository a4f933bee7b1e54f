//! OpenCL's `__local` arguments for PTX, which the CUDA driver cannot allocate.

use warpsmith_base::conventions::{LOCAL_ARGUMENT_ALIGNMENT, LOCAL_ARGUMENTS};

use crate::{Argument, Launch};

impl Launch {
    /// If this PTX asks for that, makes room for each `__local` argument in dynamic shared memory, and passes its
    /// offset there instead.
    pub fn place_local_arguments(&mut self, ptx: &str) {
        let has_locals = self.arguments.iter().any(|argument| matches!(argument, Argument::Local { .. }));
        if !has_locals || !ptx.contains(LOCAL_ARGUMENTS) {
            return;
        }
        for argument in &mut self.arguments {
            if let Argument::Local { bytes } = *argument {
                let offset = self.shared_bytes.checked_next_multiple_of(LOCAL_ARGUMENT_ALIGNMENT).unwrap_or(u32::MAX);
                self.shared_bytes = offset.saturating_add(bytes);
                *argument = Argument::Value { bytes: offset.to_le_bytes().to_vec(), pointers: Vec::new() };
            }
        }
    }
}
