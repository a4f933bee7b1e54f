//! Programs that grow in one way each.

pub struct Shape {
    pub name: &'static str,
    /// The smaller size, which is about that of the largest real kernels that we know.
    pub size: usize,
    pub source: fn(usize) -> String,
}

pub const SHAPES: [Shape; 13] = [
    Shape { name: "straight", size: 1500, source: straight },
    Shape { name: "kernels", size: 200, source: kernels },
    Shape { name: "inlined", size: 400, source: |count| functions(count, "") },
    Shape { name: "called", size: 400, source: |count| functions(count, "__noinline__") },
    Shape { name: "branches", size: 500, source: branches },
    Shape { name: "loops", size: 200, source: loops },
    Shape { name: "exits", size: 500, source: exits },
    Shape { name: "cases", size: 300, source: cases },
    Shape { name: "irreducible", size: 50, source: irreducible },
    Shape { name: "nested-branches", size: 20, source: nested_branches },
    Shape { name: "nested-loops", size: 8, source: nested_loops },
    Shape { name: "pressure", size: 300, source: |count| pressure(count, 0) },
    Shape { name: "pressure-branches", size: 300, source: |count| pressure(count, count / 10) },
];

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn named_kernel(name: &str, body: &str) -> String {
    let start = "unsigned *p = out + threadIdx.x, a = p[0], b = p[1], c = p[2];";
    let head = format!("extern \"C\" __global__ void {name}(const unsigned *in, unsigned *out)");
    format!("{head} {{\n{start}\n{body}*p = a + b + c;\n}}\n")
}

fn kernel(body: &str) -> String {
    named_kernel("k", body)
}

fn straight(count: usize) -> String {
    kernel(&lines(count, |i| format!("a = a * b + in[{i}]; b ^= a >> {}; p[{}] = b;", 1 + i % 9, 64 * i)))
}

fn kernels(count: usize) -> String {
    lines(count, |i| named_kernel(&format!("k{i}"), &format!("while (a < {i}) a += in[b++];\n")))
}

fn functions(count: usize, attribute: &str) -> String {
    let body = |i| format!("if (x & 4) p[{i}] = x; return x * {} + p[1];", 2 * i + 3);
    let definitions =
        lines(count, |i| format!("__device__ {attribute} unsigned f{i}(unsigned x, unsigned *p) {{ {} }}", body(i)));
    definitions + &kernel(&lines(count, |i| format!("a = f{i}(a, p);")))
}

fn branches(count: usize) -> String {
    kernel(&lines(count, |i| {
        format!("if (a & {}) {{ b += in[a]; p[{i}] = c; }} else {{ c ^= in[b]; }} a += b;", 1 << (i % 8))
    }))
}

fn loops(count: usize) -> String {
    kernel(&lines(count, |i| format!("for (unsigned i = 0; i < a % 8; i++) b += in[i + {i}] * c; a ^= b;")))
}

fn exits(count: usize) -> String {
    let steps = lines(count, |i| {
        format!("a += in[a]; if (a == {i}) {{ b = p[{i}]; {}; }}", ["break", "continue", "return"][i % 3])
    });
    kernel(&format!("while (c--) {{\n{steps}}}\n"))
}

fn cases(count: usize) -> String {
    let cases = lines(count, |i| format!("case {i}: b = b * {} + in[c + {i}]; break;", i + 2));
    kernel(&format!("while (c--) switch (in[a++]) {{\n{cases}}}\n"))
}

fn irreducible(count: usize) -> String {
    kernel(&lines(count, |i| {
        format!("if (a & 1) goto odd{i}; even{i}: a += in[b]; odd{i}: if (in[++b] > a) goto even{i};")
    }))
}

fn nested_branches(depth: usize) -> String {
    let opening = |i| format!("a += in[a]; if (a > {i}) {{");
    let closing = |i| format!("}} else b += in[a + {i}]; p[{i}] = b;");
    kernel(&(lines(depth, opening) + &lines(depth, closing)))
}

fn nested_loops(depth: usize) -> String {
    let opening = |i| format!("for (unsigned i{i} = in[a]; i{i} < b; i{i}++) {{ a += in[i{i}];");
    kernel(&(lines(depth, opening) + &lines(depth, |i| format!("p[{i}] = a; }}"))))
}

/// So many values are all alive around a loop, which also has some branches.
fn pressure(count: usize, branches: usize) -> String {
    let loads = lines(count, |i| format!("unsigned v{i} = p[{}];", 64 * i));
    let updates = lines(count, |i| format!("v{i} += v{} >> 1;", (i + 1) % count));
    let choices = lines(branches, |i| format!("if (v{i} & 1) p[{i}] = a++;"));
    kernel(&format!("{loads}while (c--) {{\n{updates}{choices}}}\n{}", lines(count, |i| format!("a ^= v{i};"))))
}
