//! Integers, floats, conditions and the places that hold them.

use super::{Generator, TYPES};

const MEMBERS: [&str; 14] = [
    "q.x",
    "q.y",
    "q.low",
    "q.high",
    "q.bytes[1]",
    "r.y",
    "r.low",
    "m.wide",
    "n.small",
    "n.tag",
    "*m.link",
    "m.nibble",
    "n.middle",
    "m.flag",
];
const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

impl Generator<'_> {
    /// Some inputs are the same for every thread, so that some values and branches are.
    pub(super) fn thread(&mut self) -> &'static str {
        self.pick(&["t", "9", "30"])
    }

    pub(super) fn constant(&mut self) -> String {
        let (power, any) = (1u32 << self.rng.u32(..32), self.rng.u32(..));
        let small = self.rng.u32(..70);
        match self.rng.u8(..8) {
            0 => {
                format!("{}ull", self.pick(&[u64::from(power) << 32, (-i64::from(small)) as u64, u64::from(any) << 19]))
            }
            _ => format!("{}u", self.pick(&[small, small % 8, power, power - 1, any, small.wrapping_neg()])),
        }
    }

    pub(super) fn counter(&mut self) -> String {
        self.pick(&self.scope.counters.clone())
    }

    /// A number in 0..16.
    pub(super) fn index(&mut self) -> String {
        let offset = self.rng.usize(..16);
        match self.rng.u8(..4) {
            0 if self.style.has_data_indices => format!("{} & 15", self.value(self.rng.clone().u32(..2))),
            1 | 2 if !self.scope.counters.is_empty() => {
                let counter = self.counter();
                self.pick(&[
                    format!("({counter} + {offset}) & 15"),
                    format!("({counter} & 7) + {}", offset / 2),
                    format!("({counter} + 64) % 4 * 4 + {}", offset % 4),
                    format!("15 - ({counter} + 64) / 9"),
                ])
            }
            _ => offset.to_string(),
        }
    }

    pub(super) fn array(&mut self) -> &'static str {
        self.pick(&self.style.arrays.clone())
    }

    fn readable_array(&mut self) -> &'static str {
        let written = self.array();
        let given = if self.scope.is_kernel { "given.words" } else { "in" };
        self.pick(&["TABLE", "CONSTANTS", "in", given, written])
    }

    pub(super) fn variable(&mut self) -> String {
        format!("v{}", self.rng.usize(..TYPES.len()))
    }

    pub(super) fn place(&mut self) -> String {
        match self.rng.u8(..7) {
            0..=2 => self.variable(),
            3 => self.pick(&MEMBERS).into(),
            _ => format!("{}[{}]", self.array(), self.index()),
        }
    }

    /// An expression of some unsigned type of at least 32 bits.
    pub(super) fn value(&mut self, depth: u32) -> String {
        self.part(|this| if depth == 0 { this.leaf() } else { this.operation(depth - 1) }).unwrap_or("1u".into())
    }

    fn leaf(&mut self) -> String {
        let wide = self.pick(&["u32", "u32", "u64"]);
        match self.rng.u8(..24) {
            0..=5 => self.constant(),
            6..=8 if !self.scope.counters.is_empty() => format!("({wide}){}", self.counter()),
            9..=11 => format!("({wide})in[{} + ({})]", self.thread(), self.index()),
            12 | 13 => format!("({wide}){}[{}]", self.readable_array(), self.index()),
            14 => {
                let (first, second) = (self.readable_array(), self.readable_array());
                let [first, second] = [first, second].map(|array| format!("(const u32 *){array}"));
                format!("({wide})*(({} & 1 ? {first} : {second}) + ({}))", self.variable(), self.index())
            }
            15 if self.scope.is_kernel => format!("({wide}){}", self.pick(&["given.small", "given.wide", "t"])),
            _ => format!("({wide})({})", self.place()),
        }
    }

    fn operation(&mut self, depth: u32) -> String {
        let (wide, ty) = (self.pick(&["u32", "u32", "u64"]), self.pick(&TYPES));
        let kind = self.rng.u8(..if self.style.has_floats { 20 } else { 17 });
        match kind {
            0 => return format!("({wide})bits<{ty}>({}, {})", self.pick(&["q", "r"]), self.rng.u32(..9)),
            1 => return format!("({wide})({})", self.condition(depth)),
            17.. => return format!("({wide}){}", self.integer_of_float()),
            _ => {}
        }
        let a = self.value(depth);
        match kind {
            2 => return format!("({wide})(({ty}){a} >> {})", self.rng.u32(..if ty.ends_with("64") { 64 } else { 32 })),
            3 => {
                let divisor = self.pick(&[2, 3, 7, 10, 16, -4, -5, 1000, 0x7654_3211]);
                return format!("({wide})(({ty}){a} {} {divisor})", self.pick(&["/", "%"]));
            }
            4 => return format!("({}({wide})({ty}){a})", self.pick(&["", "", "-", "~"])),
            _ => {}
        }
        let b = self.value(self.rng.clone().u32(..=depth));
        match kind {
            5 => {
                let (left, right) = (format!("{a} << ({b} & 31)"), format!("({ty}){a} >> ({b} & 31)"));
                let long = format!("{}({a}) {} ({b} & 63)", self.pick(&["u64", "i64"]), self.pick(&["<<", ">>"]));
                format!("({wide})({})", self.pick(&[left, right, long]))
            }
            6 => format!("({wide})quotient<{ty}>({a}, {b})"),
            7 | 8 => format!("({} ? {a} : {b})", self.condition(depth)),
            9 => format!("({wide}){}", self.intrinsic(&a, &b)),
            // Signed, and too small to overflow.
            10 => format!("({wide})(short({a}) {} (signed char){b})", self.pick(&["+", "-", "*"])),
            11 => format!("({wide}){}", self.idiom(&a, &b)),
            _ => format!("({a} {} {b})", self.pick(&["+", "-", "*", "&", "|", "^"])),
        }
    }

    fn intrinsic(&mut self, a: &str, b: &str) -> String {
        let ty = self.pick(&["int", "u32", "i64", "u64"]);
        match self.rng.u8(..9) {
            0 | 1 => {
                format!("{}({a})", self.pick(&["__popc", "__popcll", "__clz", "__clzll", "__ffs", "__ffsll", "__brev"]))
            }
            2 | 3 => {
                format!("{}({a}, {b})", self.pick(&["__mulhi", "__umulhi", "__mul64hi", "__umul64hi", "__umul24"]))
            }
            4 => format!("{}({a}, {b}, {})", self.pick(&["__funnelshift_l", "__funnelshift_r"]), self.value(0)),
            5 => format!("__byte_perm({a}, {b}, {} & 0x7777)", self.value(0)),
            6 => {
                let (operator, shift) = (self.pick(&["+", "-", "*"]), self.value(0));
                let widest = self.pick(&["u128", "__int128"]);
                format!("({widest}((u128({a}) << 47) {operator} i64({b})) >> ({shift} & 127))")
            }
            _ => format!("{}({ty}({a}), {ty}({b}))", self.pick(&["min", "max"])),
        }
    }

    /// Those of `f0` and `f1`.
    pub(super) fn float_types(&self) -> [&'static str; 2] {
        ["float", if self.style.is_portable { "float" } else { "double" }]
    }

    fn integer_of_float(&mut self) -> String {
        let ty = self.pick(&self.float_types());
        let real = self.real(ty, 1);
        match self.rng.u8(..4) {
            0 => format!("bits<{}>({real}, 0)", if ty == "float" { "u32" } else { "u64" }),
            1 => format!("{}(fabsf(tame({real})) * 2048)", self.pick(&["u32", "u64"])),
            2 => format!("i64(tame({real}) * 0x1p40f)"),
            _ => format!("int(tame({real}))"),
        }
    }

    /// A float that every processor must round alike. With a depth of up to two, it is zero or normal.
    pub(super) fn real(&mut self, ty: &'static str, depth: u32) -> String {
        let write = |this: &mut Self| if depth == 0 { this.real_leaf(ty) } else { this.real_operation(ty, depth - 1) };
        format!("({ty})({})", self.part(write).unwrap_or("1".into()))
    }

    fn real_leaf(&mut self, ty: &str) -> String {
        match self.rng.u8(..6) {
            0 => self.pick(&["0.0f", "-0.0f", "1.0f", "-1.0f", "0.5f", "2.0f", "-4.0f", "0.3f", "1234.567f"]).into(),
            1 => format!("{ty}(({}){}) * 0x1p-40f + 1", self.pick(&["u64", "i64"]), self.value(0)),
            2 => format!("{ty}(({}){}) / 256", self.pick(&["u32", "int", "short", "u8"]), self.value(0)),
            _ => self.pick(&["f0", "f1"]).into(),
        }
    }

    fn real_operation(&mut self, ty: &'static str, depth: u32) -> String {
        let a = self.real(ty, depth);
        let b = self.real(ty, 0);
        let f = if ty == "float" { "f" } else { "" };
        match self.rng.u8(..12) {
            0 | 1 if self.style.may_contract => format!("{ty}(short({})) * u8({})", self.value(0), self.value(0)),
            0 | 1 => format!("{a} * {b}"),
            2 => format!("fma{f}({a}, {b}, {})", self.real(ty, 0)),
            3 => format!("{a} / tame({b})"),
            4 => format!("sqrt{f}(fabs{f}({a}))"),
            5 => format!("{}{f}({a})", self.pick(&["floor", "ceil", "trunc", "rint", "fabs", "-fabs"])),
            // The host may give either of two zeros.
            6 => format!("{}{f}({a}, {b}) + 0", self.pick(&["fmin", "fmax"])),
            7 => self.pick(&[format!("copysign{f}({a}, {b})"), format!("-{a}")]),
            8 => format!("{} ? {a} : {b}", self.condition(0)),
            _ => format!("{a} {} {b}", self.pick(&["+", "-"])),
        }
    }

    pub(super) fn condition(&mut self, depth: u32) -> String {
        self.part(|this| this.test(depth)).unwrap_or("t < 99".into())
    }

    fn test(&mut self, depth: u32) -> String {
        match self.rng.u8(..8) {
            7 if self.scope.is_kernel => format!("(given.wide >> {} & 1) != 0", self.rng.u8(..64)),
            0 | 1 if depth > 0 => {
                let (a, b) = (self.condition(depth - 1), self.condition(depth - 1));
                format!("{}({a} {} {b})", self.pick(&["", "!"]), self.pick(&["&&", "||"]))
            }
            2 => format!("({} & {}) != 0", self.value(depth), self.pick(&[1, 3, 8])),
            3 if self.style.has_data_indices => format!("is_chosen({}, {})", self.array(), self.value(0)),
            4 if self.style.has_floats => {
                let ty = self.pick(&self.float_types());
                format!("{} {} {}", self.real(ty, depth.min(1)), self.pick(&COMPARISONS), self.real(ty, 0))
            }
            _ => {
                let (ty, operator) = (self.pick(&TYPES), self.pick(&COMPARISONS));
                format!("({ty}){} {operator} ({ty}){}", self.value(depth), self.value(0))
            }
        }
    }
}
