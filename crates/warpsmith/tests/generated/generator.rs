//! Writes random kernels that have no undefined behaviour and always end.
//!
//! Each thread has sixteen words of its own in local, shared and global memory, and reaches them in many ways.
//! Expressions have no side effects, so the order in which they are evaluated does not matter.

use fastrand::Rng;

pub const THREADS: usize = 40;
pub const INPUT_WORDS: usize = 128;
pub const WORDS_PER_THREAD: usize = 32;

const TYPES: [&str; 9] = ["u32", "u32", "int", "u64", "i64", "u8", "signed char", "u16", "short"];

const PRELUDE: &str = "\
typedef unsigned u32; typedef unsigned long long u64; typedef long long i64;
typedef unsigned char u8; typedef unsigned short u16;
struct alignas(16) Quad { u32 x, y; u16 low, high; u8 bytes[4]; };
struct Mixed { u8 tag; i64 wide; short small; u32 *link; };
template <class To, class From> __device__ To bits(const From &from, int at) {
  To to; __builtin_memcpy(&to, (const char *)&from + at, sizeof to); return to;
}
template <class T> __device__ void put(void *to, int at, T value) { __builtin_memcpy((char *)to + at, &value, sizeof value); }
template <class T> __device__ T quotient(T a, T b) { return b == 0 || b == T(-1) ? a : T(a / b + a % b * u64(3)); }
__device__ void exchange(u32 &a, u32 &b) { u32 kept = a; a = b; b = kept; }
__device__ bool is_chosen(const u32 *p, u32 x) { if (x & 1) return false; return p[x & 15] > x; }
__device__ __noinline__ Quad stir(Quad q, u32 *p) { q.x += p[q.y & 15]; p[3] ^= q.low; q.bytes[1]++; return q; }
__device__ const u32 TABLE[8] = {3, 1, 4, 1, 5, 9, 2, 6};
";

struct Generator {
    rng: Rng,
    text: String,
    /// Loop variables in scope. Each stays within -64..64.
    counters: Vec<String>,
    /// The arrays of sixteen words that this kernel uses.
    arrays: Vec<&'static str>,
    /// Whether indices depend on data. If not, local arrays can become registers.
    has_data_indices: bool,
    names: usize,
}

pub fn generate(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut arrays = vec!["local"];
    arrays.extend(["mine", "tile", "p"].into_iter().filter(|_| rng.bool()));
    let has_data_indices = rng.bool();
    let mut generator =
        Generator { rng, text: PRELUDE.to_owned(), counters: Vec::new(), arrays, has_data_indices, names: 0 };
    generator.kernel();
    generator.text
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// Some inputs are the same for every thread, so that some values and branches are.
    fn thread(&mut self) -> &'static str {
        self.pick(&["t", "9", "30"])
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn kernel(&mut self) {
        let restrict = self.pick(&["", "__restrict__"]);
        self.line(format!("extern \"C\" __global__ void generated(const u32 *{restrict} in, u32 *{restrict} out) {{"));
        self.line(format!("__shared__ Quad tiles[{THREADS}][4]; const int t = threadIdx.x;"));
        self.line(format!("u32 *mine = out + t * {WORDS_PER_THREAD}, *tile = (u32 *)tiles[t], fuel = 40;"));
        self.line("alignas(16) u32 local[16] = {in[t], 7};");
        let first = self.pick(&["mine", "tile", "local"]);
        self.line(format!("u32 *p = {first}; for (int i = 0; i < 16; i++) tile[i] = in[t + i];"));
        self.line("Quad q = ((const Quad *)in)[t & 15], r = {}; Mixed m = {1, t, 3, mine}, n = m;");
        for (index, ty) in TYPES.iter().enumerate() {
            let initial = if self.rng.bool() { format!("in[{} + {index}]", self.thread()) } else { self.constant() };
            self.line(format!("{ty} v{index} = {initial};"));
        }
        for _ in 0..self.rng.usize(3..12) {
            self.statement(3);
        }
        for index in 0..TYPES.len() {
            self.line(format!("mine[{}] = v{index} ^ u64(v{index}) >> 32;", 16 + index));
        }
        self.line("for (int i = 0; i < 16; i++) mine[25] = mine[25] * 31 + local[i] + tile[i] * 7;");
        self.line("mine[26] = q.x + q.y * 3 + q.high + q.bytes[1] + r.low + r.y; mine[27] = m.wide + u64(n.small) + n.tag;\n}");
    }

    fn constant(&mut self) -> String {
        let (power, any) = (1u32 << self.rng.u32(..32), self.rng.u32(..));
        let small = self.rng.u32(..20);
        format!("{}u", self.pick(&[small, small, power, power - 1, any, 0u32.wrapping_sub(small)]))
    }

    /// An `int` in 0..16.
    fn index(&mut self) -> String {
        let offset = self.rng.usize(..16);
        match self.rng.u8(..4) {
            0 if self.has_data_indices => format!("{} & 15", self.value(1)),
            1 | 2 if !self.counters.is_empty() => {
                let counter = self.pick(&self.counters.clone());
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

    fn array(&mut self) -> &'static str {
        self.pick(&self.arrays.clone())
    }

    fn place(&mut self) -> String {
        match self.rng.u8(..7) {
            0..=2 => format!("v{}", self.rng.usize(..TYPES.len())),
            3 => self
                .pick(&[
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
                ])
                .into(),
            _ => format!("{}[{}]", self.array(), self.index()),
        }
    }

    /// An expression of some unsigned type of at least 32 bits, or a narrower value that is cast to one.
    fn value(&mut self, depth: u32) -> String {
        let wide = self.pick(&["u32", "u32", "u64"]);
        if depth == 0 {
            return match self.rng.u8(..8) {
                0 | 1 => self.constant(),
                2 if !self.counters.is_empty() => format!("{wide}({})", self.pick(&self.counters.clone())),
                3 => format!("in[{} + ({})]", self.thread(), self.index()),
                4 => format!("TABLE[({}) / 2]", self.index()),
                _ => format!("({wide})({})", self.place()),
            };
        }
        let (a, b, ty) = (self.value(depth - 1), self.value(self.rng.clone().u32(..depth)), self.pick(&TYPES));
        match self.rng.u8(..12) {
            0..=3 => format!("({a} {} {b})", self.pick(&["+", "-", "*", "&", "|", "^"])),
            4 => format!("({a} << ({b} & 31))"),
            5 => format!("({wide})(({ty}){a} >> {})", self.rng.u32(..32)),
            6 => format!("({wide})quotient<{ty}>({a}, {b})"),
            7 => format!(
                "({wide})(({ty}){a} {} {})",
                self.pick(&["/", "%"]),
                self.pick(&[2, 3, 7, 10, 16, -4, -5, 1000])
            ),
            8 => format!("({} ? {a} : {b})", self.condition(depth - 1)),
            9 => format!("({wide})bits<{ty}>({}, {})", self.pick(&["q", "r"]), self.rng.u32(..9)),
            10 => format!("({wide})({})", self.condition(depth - 1)),
            _ => format!("({wide})({ty}){a}"),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.rng.u8(..6) {
            0 | 1 if depth > 0 => {
                let (a, b) = (self.condition(depth - 1), self.condition(depth - 1));
                format!("{}({a} {} {b})", self.pick(&["", "!"]), self.pick(&["&&", "||"]))
            }
            2 => format!("({} & {}) != 0", self.value(depth), self.pick(&[1, 3, 8])),
            3 if self.has_data_indices => format!("is_chosen({}, {})", self.array(), self.value(0)),
            _ => {
                let (ty, operator) = (self.pick(&TYPES), self.pick(&["<", "<=", ">", ">=", "==", "!="]));
                format!("({ty}){} {operator} ({ty}){}", self.value(depth), self.value(0))
            }
        }
    }

    fn block(&mut self, depth: u32) {
        self.line("{");
        for _ in 0..self.rng.usize(1..4) {
            self.statement(depth);
        }
        self.line("}");
    }

    fn statement(&mut self, depth: u32) {
        match self.rng.u8(..if depth == 0 { 9 } else { 18 }) {
            0..=4 => {
                let (place, value) = (self.place(), self.value(2));
                let operator = self.pick(&["+", "^", "* 3 +"]);
                let line =
                    self.pick(&[format!("{place} = {value};"), format!("{place} = u64({place}) {operator} {value};")]);
                self.line(line);
            }
            5..=7 => self.memory_statement(),
            8 if !self.counters.is_empty() => {
                let line = format!("if ({}) {};", self.condition(1), self.pick(&["break", "continue"]));
                self.line(line);
            }
            8 => self.memory_statement(),
            9..=11 => {
                let line = format!("if ({})", self.condition(2));
                self.line(line);
                self.block(depth - 1);
                if self.rng.bool() {
                    self.line("else");
                    self.block(depth - 1);
                }
            }
            12 => self.switch(depth - 1),
            13 => self.tangle(depth - 1),
            _ => self.counted_loop(depth - 1),
        }
    }

    fn memory_statement(&mut self) {
        let (array, other, quad) = (self.array(), self.array(), self.pick(&["q", "r"]));
        let (at, ty) = (4 * self.rng.u32(..4), self.pick(&TYPES));
        let line = match self.rng.u8(..9) {
            0 => format!("exchange({array}[{}], {other}[{}]);", self.index(), self.index()),
            1 => format!("*(Quad *)({array} + {at}) = {quad};"),
            2 => format!("{quad} = *(Quad *)({array} + {at});"),
            3 => format!("put<{ty}>({array}, {}, {});", self.rng.u32(..56), self.value(1)),
            4 => format!("put<{ty}>(&{quad}, {}, {});", self.rng.u32(..9), self.value(1)),
            5 => format!("p = {} ? {array} : {other};", self.condition(0)),
            6 if self.has_data_indices => format!("r = stir({quad}, {array});"),
            7 => format!("__builtin_memset({array} + {at}, {}, {});", self.value(0), self.rng.u32(..17)),
            _ => self
                .pick(&["m = n;", "n = m;", "r = q;", "m.link = tile + 2;", "{ Quad kept = q; q = r; r = kept; }"])
                .into(),
        };
        self.line(line);
    }

    fn counted_loop(&mut self, depth: u32) {
        let (i, step) = (self.fresh("at"), self.rng.u32(1..4));
        let (end, start) = (self.fresh("end"), self.rng.u32(..3));
        let bound = match self.rng.u8(..4) {
            0 if !self.counters.is_empty() => format!("({} & 7)", self.pick(&self.counters.clone())),
            0 | 1 => format!("int({} % 20)", self.value(0)),
            _ => self.rng.u32(..if depth == 0 { 50 } else { 10 }).to_string(),
        };
        self.line(format!("{{ const int {end} = {bound};"));
        let pragma = self.pick(&["", "", "", "#pragma unroll", "#pragma unroll 1", "#pragma unroll 3"]);
        let (ty, array) = (self.pick(&["int", "int", "u32", "i64", "u64"]), self.array());
        let head = self.pick(&[
            format!("for ({ty} k = {start}; k < {end}; k += {step}) {{ const int {i} = k;"),
            format!("for ({ty} k = {start}; k <= {end}; k += 1 + (t & 1)) {{ const int {i} = k;"),
            format!("for (int {i} = {end}; {i} >= -{start}; {i} -= {step}) {{"),
            format!("for ({ty} k = {end}; k--;) {{ const int {i} = k;"),
            format!("for (int {i} = {end}; {i} > 0; {i} >>= 1) {{"),
            format!("for (u32 k = -1u - {end}; k < -1u; k++) {{ const int {i} = k & 31;"),
            format!("for (u32 *s = {array}, *e = s; e != s + {end} % 17; e++) {{ const int {i} = e - s; *e += v0;"),
        ]);
        self.line(format!("{pragma}\n{head}"));
        self.counters.push(i);
        self.block(depth);
        self.counters.pop();
        self.line("}}");
    }

    fn switch(&mut self, depth: u32) {
        let line = format!("switch ({} % 9) {{", self.value(1));
        self.line(line);
        for case in 0..7 {
            if self.rng.bool() {
                self.line(if case == 3 { "default:".to_owned() } else { format!("case {case}:") });
                self.block(depth.min(1));
                let end = self.pick(&["", "break;", "break;"]);
                self.line(end);
            }
        }
        self.line("}");
    }

    /// Blocks that jump to one another at will, which often makes irreducible loops.
    fn tangle(&mut self, depth: u32) {
        let labels: Vec<String> = (0..self.rng.usize(2..5)).map(|_| self.fresh("label")).collect();
        for label in &labels {
            let line =
                format!("if (fuel && {}) {{ fuel--; goto {}; }}\n{label}:", self.condition(0), self.pick(&labels));
            self.line(line);
            self.block(depth.min(1));
        }
        let line = format!("if (fuel > 20) {{ fuel -= 7; goto {}; }}", self.pick(&labels));
        self.line(line);
    }
}
