//! OpenCL's `printf`. A conversion of a vector, such as `%v2hlf`, becomes one for each lane.

use smallvec::SmallVec;
use warpsmith_preprocess::TokenKind as T;

use crate::sema::{Checked, Sema, fail};
use crate::syntax::Pos;
use crate::tree::Node;
use crate::types::Type;

/// The length of the start of `text` that has only these characters.
fn run_of(text: &[u8], characters: &[u8]) -> usize {
    text.iter().take_while(|byte| characters.contains(byte)).count()
}

impl<'a> Sema<'a> {
    pub(super) fn opencl_printf(&mut self, format: Node<'a>, values: &[Node<'a>], pos: Pos) -> Checked<Node<'a>> {
        let text = self.types.pointer(Type::CHAR.as_const());
        let format = self.copy_initialize(text, format)?;
        let mut rest = self.evaluate_string(format)?;
        let mut plain = Vec::new();
        let mut values = SmallVec::<[Node; 8]>::from_slice(values);
        let mut next = 0;
        while let Some(percent) = rest.iter().position(|&byte| byte == b'%') {
            plain.extend(rest.split_off(..percent).unwrap_or_default());
            let mut take = |skipped: usize, characters: &[u8]| {
                let length = skipped + run_of(rest.get(skipped..).unwrap_or_default(), characters);
                rest.split_off(..length).unwrap_or_default()
            };
            let start = take(1, b"-+ #.0123456789");
            let marker = take(0, b"v");
            let count = take(0, b"0123456789");
            let size = take(0, b"hl");
            let conversion = take(1, b"");
            let value = values.get_mut(next).filter(|_| conversion != b"%");
            next += usize::from(value.is_some());
            let (element, lanes) = value.as_ref().map_or((Type::VOID, 1), |value| self.types.shape(value.ty));
            if count != (if lanes > 1 { lanes.to_string() } else { String::new() }).as_bytes() || marker.len() > 1 {
                fail!(self, pos, "conversion {next} of this format does not have its argument's number of lanes");
            }
            let Some(value) = value.filter(|_| lanes > 1) else {
                plain.extend([start, size, conversion].concat());
                continue;
            };
            // The lanes are promoted, so they first take the sign that the conversion reads them with.
            if element.is_integer() {
                let signed = if element.bits() == 8 { Type::SIGNED_CHAR } else { element.signed_of_size() };
                let read_as = if matches!(conversion, b"d" | b"i") { signed } else { signed.to_unsigned() };
                let ty = self.types.lanes_of(read_as, lanes);
                let lanes = self.load_scalar(value);
                *value = self.convert(lanes, ty);
            }
            let one =
                [start, if element.is_integer() && element.bits() == 64 { b"l" } else { b"" }, conversion].concat();
            plain.extend(vec![one; lanes.into()].join(&b','));
        }
        plain.extend(rest.iter().chain(&[0]));
        let format = self.string_of(self.list(&plain), Type::CHAR, format.pos);
        let count = self.printf(format, &values, pos)?;
        // The result is 0, or -1 for a failure.
        self.builtin_binary(T::GreaterGreater, count, self.int(31, Type::INT, pos), pos)
    }
}
