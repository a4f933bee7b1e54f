//! Writes random kernels that have no undefined behaviour and always end.
//!
//! Each thread has sixteen words of its own in local, shared and global memory, and reaches them in many ways.
//! Expressions have no side effects, so the order in which they are evaluated does not matter.

mod cooperation;
mod expressions;
mod idioms;
mod statements;
mod walks;

use std::collections::BTreeSet;

use fastrand::Rng;

/// Two waves of 64 or three of 32, the last of them partly filled.
pub const THREADS: usize = 72;
pub const INPUT_WORDS: usize = 128;
const WORDS_PER_THREAD: usize = 32;
/// The words that all threads update with atomics, in shared memory and again in global memory.
const TOTALS: usize = 16;
pub const OUTPUT_WORDS: usize = THREADS * WORDS_PER_THREAD + 2 * TOTALS;

pub const PRELUDE: &str = include_str!("../prelude.h");

/// The types of the variables `v0` and on.
const TYPES: [&str; 9] = ["u32", "u32", "int", "u64", "i64", "u8", "signed char", "u16", "short"];
/// A function has as parameters these, and the variables in `PASSED`. It declares the rest of what a kernel has.
const PARAMETERS: &str = "const u32 *in, const int t, u32 *mine, u32 *tile, u32 *p, Quad q, Mixed m, float f0, \
    int calls, u32 v0, int v2, u64 v3, u8 v5, short &v8";
const PASSED: [usize; 5] = [0, 2, 3, 5, 8];

/// A statement or expression, named by the seed that it grows from.
pub type Part = u64;

pub struct Generated {
    /// What follows the prelude.
    pub text: String,
    /// The options that it needs, or is meant to try.
    pub options: Vec<&'static str>,
    /// Each comes before those inside it.
    pub parts: Vec<Part>,
}

/// Whether a program keeps to what the R600 family and AMD IL have: no doubles, and no atomics of 64 bits.
pub fn is_portable(seed: u64) -> bool {
    seed.is_multiple_of(2)
}

/// Leaving out any parts changes nothing else, and gives a program that is just as well defined.
pub fn generate(seed: u64, left_out: &BTreeSet<Part>) -> Generated {
    let mut rng = Rng::with_seed(seed);
    let mut arrays = vec!["local"];
    arrays.extend(["mine", "tile", "p"].into_iter().filter(|_| rng.bool()));
    let style = Style {
        is_portable: is_portable(seed),
        has_data_indices: rng.bool(),
        has_floats: rng.u8(..3) == 0,
        may_contract: rng.bool(),
        cooperates: rng.u8(..3) == 0,
        arrays,
    };
    let mut options = Vec::from_iter((!style.may_contract).then_some("--fmad=false"));
    options.extend((rng.u8(..5) == 0).then_some("--maxrregcount=24"));

    let (text, parts, scope) = Default::default();
    let mut generator = Generator { rng, text, parts, left_out, style, scope, functions: 0, names: 0 };
    for _ in 0..generator.pick(&[0, 0, 0, 1, 2]) {
        generator.function();
    }
    generator.kernel();
    Generated { text: generator.text, options, parts: generator.parts }
}

/// What one program makes use of. Programs that lack a thing open other paths through the compiler.
struct Style {
    is_portable: bool,
    /// Whether indices depend on data. If not, local arrays can become registers.
    has_data_indices: bool,
    has_floats: bool,
    /// If so, every product of floats is exact, so that fusing it changes nothing.
    may_contract: bool,
    /// Whether threads wait for one another. If not, they may return early.
    cooperates: bool,
    /// Those of sixteen words that it writes to.
    arrays: Vec<&'static str>,
}

/// What the statement that is being written may refer to.
#[derive(Default)]
struct Scope {
    is_kernel: bool,
    /// Loop variables. Each stays within -64..64.
    counters: Vec<String>,
    /// Whether the innermost loop is one that threads may leave apart.
    may_break: bool,
}

struct Generator<'a> {
    rng: Rng,
    text: String,
    parts: Vec<Part>,
    left_out: &'a BTreeSet<Part>,
    style: Style,
    scope: Scope,
    /// How many have been written.
    functions: usize,
    names: usize,
}

impl Generator<'_> {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// Writes something with random numbers of its own, unless it is left out.
    fn part<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let part = self.rng.u64(..);
        if self.left_out.contains(&part) {
            return None;
        }
        self.parts.push(part);
        let outer = std::mem::replace(&mut self.rng, Rng::with_seed(part));
        let written = write(self);
        self.rng = outer;
        Some(written)
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn declare_variables(&mut self, passed: &[usize]) {
        self.line("alignas(16) u32 local[16] = {in[t], 7}; u32 fuel = 40; Quad r = {}; Mixed n = m;");
        for (index, ty) in TYPES.iter().enumerate().filter(|(index, _)| !passed.contains(index)) {
            let initial = if self.rng.bool() { format!("in[{} + {index}]", self.thread()) } else { self.constant() };
            self.line(format!("{ty} v{index} = {initial};"));
        }
        let ty = self.float_types()[1];
        self.line(format!("{ty} f1 = 0.1f;"));
    }

    fn function(&mut self) {
        let inlining = self.pick(&["", "__noinline__", "__noinline__"]);
        let name = self.functions;
        self.line(format!("__device__ {inlining} Quad function{name}({PARAMETERS}) {{"));
        self.declare_variables(&PASSED);
        for _ in 0..self.rng.usize(1..4) {
            self.statement(2);
        }
        if self.rng.u8(..4) == 0 {
            self.part(|this| this.call("if (calls > 0)", &format!("function{name}"), "calls - 1"));
        }
        self.line("q.x += v0 + v1 + v4 + local[1] + r.y + n.middle; q.y ^= v3 >> 9; q.low += v2 ^ v5 ^ v7;");
        self.line("q.high ^= bits<u32>(f0, 0) >> 12; return q;\n}");
        self.functions += 1;
    }

    fn kernel(&mut self) {
        self.scope.is_kernel = true;
        let (restrict, first) = (self.pick(&["", "__restrict__"]), self.pick(&["mine", "tile", "local"]));
        self.line("extern \"C\" __global__ void");
        self.line(format!("generated(const u32 *{restrict} in, u32 *{restrict} out, Given given) {{"));
        self.line(format!("__shared__ Quad tiles[{THREADS}][4]; const int t = threadIdx.x;"));
        self.line(format!("u32 *mine = out + t * {WORDS_PER_THREAD}, *tile = (u32 *)tiles[t];"));
        self.line("Quad q = ((const Quad *)in)[t & 15]; Mixed m = {1, t, 3, mine}; float f0 = t - 7.25f;");
        self.declare_variables(&[]);
        self.line(format!("u32 *p = {first}; for (int i = 0; i < 16; i++) tile[i] = in[t + i];"));
        if self.style.cooperates {
            self.cooperating_statements();
        } else {
            for _ in 0..self.rng.usize(3..9) {
                self.statement(3);
            }
        }
        for index in 0..TYPES.len() {
            self.line(format!("mine[{}] = v{index} ^ u64(v{index}) >> 32;", 16 + index));
        }
        self.line("for (int i = 0; i < 16; i++) mine[25] = mine[25] * 31 + local[i] + tile[i] * 7;");
        self.line("mine[26] = q.x + q.y * 3 + q.high + q.bytes[1] + r.low + r.y;");
        self.line("mine[27] = m.wide + u64(n.small) + n.tag + m.nibble + n.middle + m.flag;");
        self.line("put(mine, 112, f0); put(mine, 116, f1);\n}");
    }
}
