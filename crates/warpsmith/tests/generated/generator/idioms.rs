//! Expressions that the optimiser knows as a whole, and that chance would seldom put together.

use super::Generator;

impl Generator<'_> {
    pub(super) fn idiom(&mut self, a: &str, b: &str) -> String {
        let (ty, width) = self.pick(&[("u32", 32), ("u64", 64)]);
        match self.rng.u8(..5) {
            0 => {
                let (count, joiner) = (self.rng.u32(1..width), self.pick(&["|", "^", "+"]));
                let low = self.pick(&[a, b]);
                format!("(({ty}({a}) << {count}) {joiner} ({ty}({low}) >> {}))", width - count)
            }
            1 => format!("rotated_{}<{ty}>({a}, {b})", self.pick(&["left", "right"])),
            2 => format!("least<{}>({a}, {b})", self.pick(&["u8", "signed char", "short"])),
            3 => format!("(u64(u32({a})) * u32({}) + u32({}) + (u64({b}) >> 32))", self.value(0), self.value(0)),
            _ => self.shuffled_bytes(ty, width / 8),
        }
    }

    /// Most bytes of the result are some byte of one of two variables.
    fn shuffled_bytes(&mut self, ty: &str, size: u32) -> String {
        let sources = [self.variable(), self.variable()];
        let parts = (0..size).map(|to| {
            let (source, from) = (self.pick(&sources), self.rng.u32(..size));
            let (direction, distance) = (if from > to { ">>" } else { "<<" }, 8 * from.abs_diff(to));
            let mask = self.pick(&[0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0, 0xffff, 0x7f]);
            format!("({ty}({source}) {direction} {distance} & {ty}({mask}) << {})", 8 * to)
        });
        format!("({})", parts.collect::<Vec<_>>().join(" | "))
    }
}
